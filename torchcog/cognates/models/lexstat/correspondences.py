"""LexStat's scores for pairs of doculects, from attested against expected sound correspondences."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from torchcog.cognates.data.doculect_words import DoculectWords, PairBatches
from torchcog.cognates.data.sounds import sca
from torchcog.dp import GAP, Pairs, Words, overlap_counts, overlap_scores

if TYPE_CHECKING:
    from torchcog.cognates.models.lexstat.model import LexStat

VOWEL_SCALE = 0.5  # vowels and tones correspond less regularly than consonants


class Correspondences:
    """Scores the words of any two doculects by the sound correspondences between those two.

    Correspondences hold between kinds of sound. A kind is one of SCA's classes, with consonants parted into
    onsets and codas. Only the kinds that occur in the words are numbered.

    Args:
        symbols: The words of one family, as SCA's classes in their prosodic contexts.
        lexicon: The same words, by doculect and concept.
        model: The model whose settings apply.

    Attributes:
        sca_table: [symbol + 1, symbol + 1] The scores that align the words whose sounds are counted.
        kinds: [symbol] The kind of each symbol.
        words: The words, as kinds.
        random_orders: The words of `lexicon`, with those of each doculect shuffled.
        sca_scores: [kind + 1, kind + 1] SCA's weighted part of every table. The gap comes last.
        learned_weights: [kind + 1, kind + 1] The weight of the learned part.
    """

    def __init__(self, symbols: Words, lexicon: DoculectWords, model: "LexStat") -> None:
        self.symbols = symbols
        self.lexicon = lexicon
        self.model = model
        self.sca_table = model.symbol_scores().to(symbols.device)
        self.random_orders = _random_orders(symbols, lexicon, model.seed)

        classes, contexts = np.divmod(np.arange(len(self.sca_table) - 1), len(sca.CONTEXTS))
        is_coda = np.isin(contexts, (sca.DESCENDING, sca.FINAL))
        all_kinds = torch.from_numpy(2 * classes + is_coda).to(symbols.device)
        used_kinds = all_kinds[symbols.sounds[symbols.mask()].int()].unique()
        self.kinds = torch.bucketize(all_kinds, used_kinds).clamp_(max=len(used_kinds) - 1).short()
        self.words = Words(self.kinds[symbols.sounds.int()], symbols.lengths)

        used_classes = used_kinds // 2
        class_scores = sca.class_scores().to(symbols.device)[used_classes][:, used_classes]
        is_vocalic = pad(used_classes >= sca.FIRST_VOWEL, (0, 1))
        scales = torch.where(is_vocalic.outer(is_vocalic), VOWEL_SCALE, 1)
        self.sca_scores = scales * (1 - model.weight) * pad(class_scores, (0, 1, 0, 1), value=model.gap)
        self.learned_weights = scales * 2 * model.weight

    @property
    def cost(self) -> int:
        """About how many numbers are held in memory to score one pair of doculects."""
        for_shuffles = 4 * self.model.shuffles * len(self.words) // self.lexicon.n_doculects
        return self.sca_scores.numel() + for_shuffles

    def scores(self, doculect_pairs: np.ndarray) -> tuple[Tensor, Tensor]:
        """Learn a table for each of the `doculect_pairs` [doculect pair, 2], and align its synonyms by it.

        Returns:
            The indices [pair, 2] of every two words for one concept, and their scores [pair].
        """
        indices, batches = (tensor.to(self.words.device) for tensor in self.lexicon.synonyms(doculect_pairs))
        shuffled = self.lexicon.shuffled(doculect_pairs, self.random_orders, self.model.shuffles)
        attested, n_synonyms = self._count(PairBatches(indices, batches), len(doculect_pairs))
        expected, n_shuffled = self._count(shuffled, len(doculect_pairs))
        expected *= (n_synonyms / n_shuffled)[:, None, None]
        ratios = attested.add_(self.model.pseudocount).div_(expected.add_(self.model.pseudocount))
        tables = ratios.log2_().mul_(self.learned_weights).add_(self.sca_scores)
        tables[:, GAP].clamp_(max=0)
        tables[:, :, GAP].clamp_(max=0)
        return indices, overlap_scores(Pairs(self.words, indices), tables, batches)

    def _count(self, listed: PairBatches, n_doculect_pairs: int) -> tuple[Tensor, Tensor]:
        """Count how often SCA aligns two kinds in the listed word pairs.

        Returns:
            The counts [doculect pair, kind + 1, kind + 1], and the numbers of word pairs [doculect pair].
        """
        pairs = Pairs(self.symbols, listed.indices)
        counts = overlap_counts(pairs, self.sca_table, listed.batches, n_doculect_pairs, self.kinds)
        return counts.float(), listed.sizes(n_doculect_pairs).to(counts.device)


def _random_orders(words: Words, lexicon: DoculectWords, seed: int) -> np.ndarray:
    """Shuffle each doculect's words. The result depends on their sounds, but not on the file's order."""
    words = words.to("cpu")[torch.from_numpy(lexicon.words)]
    doculects = np.repeat(np.arange(lexicon.n_doculects), np.diff(lexicon.starts))
    by_sounds = np.lexsort((*(words.sounds * words.mask()).numpy().T, words.lengths.numpy(), doculects))
    return lexicon.words[by_sounds][np.lexsort((np.random.default_rng(seed).random(len(words)), doculects))]
