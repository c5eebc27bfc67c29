"""LexStat (List 2012; Rama et al. 2017, section 6.4.3): sound correspondences for each pair of doculects."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.correspondences import Correspondences, Recipe
from torchcog.cognates.lexicon import Lexicon, nth_pairs
from torchcog.cognates.models.distances import downey_distance
from torchcog.cognates.models.sca import SCA
from torchcog.cognates.nodes import Nodes
from torchcog.cognates.partition import Partitioner
from torchcog.cognates.sounds.sca import in_context
from torchcog.cognates.wordlist import WordList
from torchcog.core.errors import UserError, check_integer, check_number, check_seed
from torchcog.core.progress import progress_bar
from torchcog.dp import SimilarPairs, Words, backend
from torchcog.dp.triangles import running_total

MAX_LINKS = 100_000_000  # in one family; sorting takes 24 bytes for each


@dataclass(eq=False, repr=False, kw_only=True)
class LexStat(SCA):
    """It has no weights to keep: it learns from the list that it clusters."""

    name = "lexstat"
    default_partitioner = Partitioner("infomap", 0.55)
    cpu_pairs_per_second = 1.5e6

    shuffles: int = 5
    weight: float = 0.67
    pseudocount: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("shuffles", self.shuffles, 1, 1000)
        check_number("weight", self.weight, 0, 1)
        check_number("pseudocount", self.pseudocount, 1e-9, 100)
        check_seed(self.seed)

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        raise UserError("LexStat scores words by their doculects; give a word list to cluster(), or use SCA")

    def nodes(self, wordlist: WordList, classification: str | None, codes: np.ndarray | None = None) -> Nodes:
        return Nodes.by_doculect(wordlist, classification, codes, as_phones=True)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        families, symbols = nodes.doculects[:, 0], in_context(nodes.words)
        table = self.symbol_scores().to(symbols.device)
        recipe = Recipe(table, self.gap, self.shuffles, self.weight, self.pseudocount, self.seed)
        _, firsts, sizes = np.unique(nodes.groups.numpy(), return_index=True, return_counts=True)
        n_synonyms = np.bincount(families[firsts], sizes * (sizes + 1) / 2).astype(int)  # pairs, per family
        if max_distance >= 1:
            _check_room(n_synonyms.max(initial=0))
        for family in np.flatnonzero(n_synonyms):
            members = torch.from_numpy(np.flatnonzero(families == family))
            groups = nodes.groups[members]
            lexicon = Lexicon.of(nodes.doculects[members.numpy(), 1], groups.numpy())
            words = symbols[members.to(symbols.device)]
            links = _links(Correspondences(words, lexicon, recipe), n_synonyms[family], max_distance)
            starts = running_total(groups.unique_consecutive(return_counts=True)[1])
            yield SimilarPairs(members, starts, *links)


def _links(family: Correspondences, n_synonyms: int, max_distance: float) -> list[Tensor]:
    """Rows, columns and distances. Doculect pairs go in chunks, since all tables would not fit in memory."""
    loops, n_doculects = backend.loops_for(family.words)[0], family.lexicon.n_doculects
    size = max(1, loops.pairs_per_call() // family.cost)

    def chunks(n_pairs: int) -> Iterator[np.ndarray]:
        return (np.arange(start, min(start + size, n_pairs)) for start in range(0, n_pairs, size))

    own_scores = torch.empty(len(family.words), device=family.words.device)
    with_themselves = (np.stack([doculects, doculects], 1) for doculects in chunks(n_doculects))
    for indices, scores in loops.map_calls(family.scores, with_themselves):
        is_own = indices[:, 0] == indices[:, 1]
        own_scores[indices[is_own, 0]] = scores[is_own]

    def close(numbers: np.ndarray) -> tuple[int, list[np.ndarray]]:
        indices, scores = family.scores(nth_pairs(numbers))
        distances = downey_distance(scores, own_scores, indices)
        kept = (distances <= max_distance) & (indices[:, 0] >= indices[:, 1])
        return len(numbers), [x.cpu().numpy() for x in (*indices[kept].T, distances[kept])]

    # Memory is taken only as it is written to, and joining pieces at the end would take twice as much.
    links = [np.empty(min(n_synonyms, MAX_LINKS), dtype) for dtype in (np.int32, np.int32, np.float32)]
    n_links, n_pairs = 0, n_doculects * (n_doculects + 1) // 2
    with progress_bar("comparing", n_pairs, "doculect pairs") as bar:
        for n_done, found in loops.map_calls(close, chunks(n_pairs)):
            start, n_links = n_links, n_links + len(found[0])
            _check_room(n_links)
            for index, values in enumerate(found):
                links[index][start:n_links] = values
            bar.update(n_done)
    # A row's columns came in ascending order, because a group's nodes are ordered by doculect.
    order = links[0][:n_links].argsort(kind="stable")
    return [torch.from_numpy(links.pop(0)[order]) for _ in range(len(links))]


def _check_room(n_links: int) -> None:
    if n_links > MAX_LINKS:
        cure = "use by=family, partition=infomap or a lower threshold"
        raise UserError(f"lexstat: over {MAX_LINKS:,} links would not fit in memory; {cure}")
