"""LexStat (List 2012; Rama et al. 2017, section 6.4.3): sound correspondences for each pair of doculects."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.lexicon import Lexicon, nth_pairs
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.sounds.sca import in_context
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.distances import downey_distance
from torchcog.cognates.models.lexstat.correspondences import Correspondences, Recipe
from torchcog.cognates.models.sca import SCA
from torchcog.core.errors import UserError
from torchcog.core.progress import progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import SimilarPairs, Words, backend
from torchcog.dp.triangles import running_total

MAX_LINKS = 100_000_000  # in one family; sorting takes 24 bytes for each
MAX_SYNONYM_PAIRS = 5_000_000  # of two doculects, which are scored at once


class LexStat(SCA):
    """It has no weights to keep: it learns from the list that it clusters."""

    name = "lexstat"
    default_partitioner = Partitioner("infomap", 0.55)
    cpu_pairs_per_second = 1.5e6

    shuffles: int = setting(5, "How many random words each word is aligned with", low=1, high=1000)
    weight: float = setting(0.67, "The weight of learned correspondences against SCA's scores", low=0, high=1)
    pseudocount: float = setting(1.0, "Added to attested and expected counts", low=1e-9, high=100)
    seed: int = seed_setting()

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        raise UserError("LexStat scores words by their doculects; give a word list to cluster(), or use SCA")

    def nodes(self, wordlist: WordList, classification: str | None, codes: np.ndarray | None = None) -> Nodes:
        return Nodes.by_doculect(wordlist, classification, codes, as_phones=True)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        families = nodes.doculects[:, 0]
        _, firsts, sizes = np.unique(nodes.groups.numpy(), return_index=True, return_counts=True)
        n_synonyms = np.bincount(families[firsts], sizes * (sizes + 1) / 2).astype(int)  # pairs, per family
        if max_distance >= 1:
            _check_room(n_synonyms.max(initial=0))
        _check_synonyms(nodes)
        for family in np.flatnonzero(n_synonyms):
            members = np.flatnonzero(families == family)
            links = _links(self._family(nodes, members), n_synonyms[family], max_distance)
            starts = running_total(nodes.groups[members].unique_consecutive(return_counts=True)[1])
            yield SimilarPairs(torch.from_numpy(members), starts, *links)

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        """Each group gets the share of its family, in a sample of the pairs of doculects."""
        if max_distance >= 1:
            return [1.0] * len(groups)
        _check_synonyms(nodes)
        families = [nodes.doculects[members[0], 0] for members in groups]
        shares = {
            family: self._family(nodes, np.flatnonzero(nodes.doculects[:, 0] == family)).link_share(
                max_distance
            )
            for family in set(families)
        }
        return [shares[family] for family in families]

    def _family(self, nodes: Nodes, members: np.ndarray) -> "_Family":
        symbols = in_context(nodes.words[torch.from_numpy(members).to(nodes.words.device)])
        table = self.symbol_scores().to(symbols.device)
        recipe = Recipe(table, self.gap, self.shuffles, self.weight, self.pseudocount, self.seed)
        lexicon = Lexicon.of(nodes.doculects[members, 1], nodes.groups.numpy()[members])
        return _Family(Correspondences(symbols, lexicon, recipe))


class _Family:
    """The distances within a family. Doculect pairs go in chunks, since all their tables would not fit."""

    def __init__(self, correspondences: Correspondences) -> None:
        self.correspondences = correspondences
        words, lexicon = correspondences.words, correspondences.lexicon
        self.loops = backend.loops_for(words)[0]
        self.n_doculect_pairs = lexicon.n_doculects * (lexicon.n_doculects + 1) // 2
        doculects = np.arange(lexicon.n_doculects).repeat(np.diff(lexicon.starts))
        cost = max(correspondences.cost, 4 * int(_synonym_pairs(doculects, lexicon.concepts).max()))
        self.chunk_size = max(1, self.loops.pairs_per_call() // cost)

        self.own_scores = torch.empty(len(words), device=words.device)
        with_themselves = (np.stack([chunk, chunk], 1) for chunk in self.chunks(lexicon.n_doculects))
        for indices, scores in self.loops.map_calls(correspondences.scores, with_themselves):
            is_own = indices[:, 0] == indices[:, 1]
            self.own_scores[indices[is_own, 0]] = scores[is_own]

    def chunks(self, n_pairs: int) -> Iterator[np.ndarray]:
        starts = range(0, n_pairs, self.chunk_size)
        return (np.arange(start, min(start + self.chunk_size, n_pairs)) for start in starts)

    def distances(self, numbers: np.ndarray) -> tuple[Tensor, Tensor]:
        """The synonyms [pair, 2] of the doculect pairs with these numbers, and their distances."""
        indices, scores = self.correspondences.scores(nth_pairs(numbers))
        return indices, downey_distance(scores, self.own_scores, indices)

    def link_share(self, max_distance: float) -> float:
        """The share of the synonyms that are this close, in one random chunk."""
        numbers = np.random.default_rng(0).integers(self.n_doculect_pairs, size=self.chunk_size)
        _, distances = self.distances(numbers)
        return int((distances <= max_distance).sum()) / max(len(distances), 1)


def _links(family: _Family, n_synonyms: int, max_distance: float) -> list[Tensor]:
    """Rows, columns and distances."""

    def close(numbers: np.ndarray) -> tuple[int, list[np.ndarray]]:
        indices, distances = family.distances(numbers)
        kept = (distances <= max_distance) & (indices[:, 0] >= indices[:, 1])
        return len(numbers), [x.cpu().numpy() for x in (*indices[kept].T, distances[kept])]

    if n_synonyms > MAX_LINKS:
        _check_room(int(n_synonyms * family.link_share(max_distance)))
    # Memory is taken only as it is written to, and joining pieces at the end would take twice as much.
    links = [np.empty(min(n_synonyms, MAX_LINKS), dtype) for dtype in (np.int32, np.int32, np.float32)]
    n_links = 0
    with progress_bar("comparing", family.n_doculect_pairs, "doculect pairs") as bar:
        for n_done, found in family.loops.map_calls(close, family.chunks(family.n_doculect_pairs)):
            start, n_links = n_links, n_links + len(found[0])
            _check_room(n_links)
            for index, values in enumerate(found):
                links[index][start:n_links] = values
            bar.update(n_done)
    # A row's columns came in ascending order, because a group's nodes are ordered by doculect.
    order = links[0][:n_links].argsort(kind="stable")
    return [torch.from_numpy(links.pop(0)[order]) for _ in range(len(links))]


def _synonym_pairs(doculects: np.ndarray, concepts: np.ndarray) -> np.ndarray:
    """[doculect] Its pairs of words for one concept. No two doculects have more than the larger of theirs."""
    n_concepts = concepts.max(initial=0) + 1
    slots, sizes = np.unique(doculects * n_concepts + concepts, return_counts=True)
    return np.bincount(slots // n_concepts, sizes**2, minlength=1)


def _check_synonyms(nodes: Nodes) -> None:
    doculects = nodes.doculects[:, 1]
    n_pairs = _synonym_pairs(doculects, nodes.groups.numpy())
    if n_pairs.max() > MAX_SYNONYM_PAIRS:
        name = nodes.wordlist.doculects[nodes.word_of_node[np.argmax(doculects == n_pairs.argmax())]]
        raise UserError(
            f"{nodes.wordlist.source}: the doculect '{name}' has {int(n_pairs.max()):,} pairs of synonyms, "
            f"and lexstat's limit is {MAX_SYNONYM_PAIRS:,}; check the concepts, or use model=adaptive"
        )


def _check_room(n_links: int) -> None:
    if n_links > MAX_LINKS:
        cure = "use by=family, partition=infomap or a lower threshold"
        raise UserError(f"lexstat: over {MAX_LINKS:,} links would not fit in memory; {cure}")
