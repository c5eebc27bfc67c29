"""LexStat's scores for pairs of doculects: attested against expected sound correspondences."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from torchcog.cognates.data.lexicon import Lexicon, Listed
from torchcog.cognates.data.sounds import sca
from torchcog.dp import GAP, Pairs, Words, overlap_counts, overlap_scores

VOWEL_SCALE = 0.5  # vowels and tones correspond less regularly than consonants


class Recipe(NamedTuple):
    table: Tensor  # SCA's, which aligns the words that are counted
    gap: float
    shuffles: int
    weight: float
    pseudocount: float
    seed: int


class Correspondences:
    """They hold between kinds of sound: SCA's classes, with consonants parted into onsets and codas."""

    def __init__(self, symbols: Words, lexicon: Lexicon, recipe: Recipe) -> None:
        self.symbols, self.lexicon, self.recipe = symbols, lexicon, recipe
        self.orders = _random_orders(symbols, lexicon, recipe.seed)

        device = symbols.device
        classes, contexts = np.divmod(np.arange(len(recipe.table) - 1), len(sca.CONTEXTS))
        kinds = torch.from_numpy(2 * classes + np.isin(contexts, (sca.DESCENDING, sca.FINAL))).to(device)
        heard = kinds[symbols.sounds[symbols.mask()].int()].unique()
        self.kinds = torch.bucketize(kinds, heard).clamp_(max=len(heard) - 1).short()
        self.words = Words(self.kinds[symbols.sounds.int()], symbols.lengths)

        heard_classes = heard // 2
        class_scores = sca.class_scores().to(device)[heard_classes][:, heard_classes]
        is_vocalic = pad(heard_classes >= sca.FIRST_VOWEL, (0, 1))
        scales = torch.where(is_vocalic.outer(is_vocalic), VOWEL_SCALE, 1)
        self.priors = scales * (1 - recipe.weight) * pad(class_scores, (0, 1, 0, 1), value=recipe.gap)
        self.weights = scales * 2 * recipe.weight

    @property
    def cost(self) -> int:
        """About how many numbers it takes to score one pair of doculects."""
        return self.priors.numel() + 4 * self.recipe.shuffles * len(self.words) // self.lexicon.n_doculects

    def scores(self, doculect_pairs: np.ndarray) -> tuple[Tensor, Tensor]:
        """The synonyms [pair, 2] of these doculect pairs, and their scores under the pairs' own tables."""
        synonyms = Listed(*(x.to(self.words.device) for x in self.lexicon.synonyms(doculect_pairs)))
        shuffled = self.lexicon.shuffled(doculect_pairs, self.orders, self.recipe.shuffles)
        attested, n_attested = self._count(synonyms, len(doculect_pairs))
        expected, n_expected = self._count(shuffled, len(doculect_pairs))
        expected *= (n_attested / n_expected)[:, None, None]
        odds = attested.add_(self.recipe.pseudocount).div_(expected.add_(self.recipe.pseudocount))
        tables = odds.log2_().mul_(self.weights).add_(self.priors)
        tables[:, GAP].clamp_(max=0)
        tables[:, :, GAP].clamp_(max=0)
        return synonyms.indices, overlap_scores(Pairs(self.words, synonyms.indices), tables, synonyms.batches)

    def _count(self, listed: Listed, n_batches: int) -> tuple[Tensor, Tensor]:
        """Per doculect pair, how often SCA aligns two kinds, and in how many word pairs."""
        pairs = Pairs(self.symbols, listed.indices)
        counts = overlap_counts(pairs, self.recipe.table, listed.batches, n_batches, self.kinds)
        return counts.float(), listed.sizes(n_batches).to(counts.device)


def _random_orders(words: Words, lexicon: Lexicon, seed: int) -> np.ndarray:
    """Each doculect's words in an order that depends on their sounds and the seed, but not on the file's."""
    words = words.to("cpu")[torch.from_numpy(lexicon.words)]
    doculects = np.repeat(np.arange(lexicon.n_doculects), np.diff(lexicon.starts))
    by_sounds = np.lexsort((*(words.sounds * words.mask()).numpy().T, words.lengths.numpy(), doculects))
    return lexicon.words[by_sounds][np.lexsort((np.random.default_rng(seed).random(len(words)), doculects))]
