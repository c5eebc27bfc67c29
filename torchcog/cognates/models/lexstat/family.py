"""LexStat's distances among the words of one family, in bounded memory."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.doculect_words import nth_pairs
from torchcog.cognates.models.distances import downey_distance
from torchcog.cognates.models.lexstat.correspondences import Correspondences
from torchcog.core.errors import UserError
from torchcog.core.progress import progress_bar
from torchcog.dp import backend

MAX_LINKS = 100_000_000  # in one family; sorting takes 24 bytes for each


class FamilyDistances:
    """Goes through a family's pairs of doculects in chunks, since the tables of all of them would not fit.

    The pairs of doculects are numbered (0, 0), (1, 0), (1, 1), (2, 0) and so on.

    Attributes:
        loops: The CPU's or the GPU's loops, which size and spread the chunks.
        chunk_size: The number of pairs of doculects that are scored at once.
        self_scores: [word] Each word's score with itself, under the table of its doculect with itself.
    """

    def __init__(self, correspondences: Correspondences) -> None:
        self.correspondences = correspondences
        lexicon = correspondences.lexicon
        self.loops = backend.loops_for(correspondences.words)[0]
        self.n_doculect_pairs = lexicon.n_doculects * (lexicon.n_doculects + 1) // 2
        doculects = np.arange(lexicon.n_doculects).repeat(np.diff(lexicon.starts))
        cost = max(correspondences.cost, 4 * int(count_synonym_pairs(doculects, lexicon.concepts).max()))
        self.chunk_size = max(1, self.loops.pairs_per_call() // cost)

        self.self_scores = torch.empty(len(doculects), device=correspondences.words.device)
        with_themselves = (np.stack([chunk, chunk], 1) for chunk in self._chunks(lexicon.n_doculects))
        for indices, scores in self.loops.map_calls(correspondences.scores, with_themselves):
            is_same_word = indices[:, 0] == indices[:, 1]
            self.self_scores[indices[is_same_word, 0]] = scores[is_same_word]

    def link_share(self, max_distance: float) -> float:
        """Estimate the share of the synonyms that are at most this far apart, from one random chunk."""
        chunk = np.random.default_rng(0).integers(self.n_doculect_pairs, size=self.chunk_size)
        _, distances = self._distances(chunk)
        return int((distances <= max_distance).sum()) / max(len(distances), 1)

    def links(self, n_synonym_pairs: int, max_distance: float) -> list[Tensor]:
        """Find the close pairs among the family's `n_synonym_pairs` pairs of words for one concept.

        Returns:
            Three tensors [link]: the later word, in ascending order, the earlier word, and their distance.
        """

        def links_in(chunk: np.ndarray) -> tuple[int, list[np.ndarray]]:
            indices, distances = self._distances(chunk)
            is_link = (distances <= max_distance) & (indices[:, 0] >= indices[:, 1])
            return len(chunk), [values.cpu().numpy() for values in (*indices[is_link].T, distances[is_link])]

        if n_synonym_pairs > MAX_LINKS:
            check_link_count(int(n_synonym_pairs * self.link_share(max_distance)))
        # Memory is taken only as it is written to, and joining pieces at the end would take twice as much.
        links = [np.empty(min(n_synonym_pairs, MAX_LINKS), kind) for kind in (np.int32, np.int32, np.float32)]
        n_links = 0
        with progress_bar("comparing", self.n_doculect_pairs, "doculect pairs") as bar:
            for n_done, new_links in self.loops.map_calls(links_in, self._chunks(self.n_doculect_pairs)):
                start = n_links
                n_links += len(new_links[0])
                check_link_count(n_links)
                for index, values in enumerate(new_links):
                    links[index][start:n_links] = values
                bar.update(n_done)
        # Each word's partners came in ascending order, because a concept's words are ordered by doculect.
        order = links[0][:n_links].argsort(kind="stable")
        # Each array is freed as soon as its sorted copy is made.
        return [torch.from_numpy(links.pop(0)[order]) for _ in range(len(links))]

    def _chunks(self, stop: int) -> Iterator[np.ndarray]:
        """Yield the numbers below `stop`, a chunk at a time."""
        for start in range(0, stop, self.chunk_size):
            yield np.arange(start, min(start + self.chunk_size, stop))

    def _distances(self, chunk: np.ndarray) -> tuple[Tensor, Tensor]:
        """Return the synonyms [pair, 2] of the pairs of doculects with these numbers, and their distances."""
        indices, scores = self.correspondences.scores(nth_pairs(chunk))
        return indices, downey_distance(scores, self.self_scores, indices)


def count_synonym_pairs(doculects: np.ndarray, concepts: np.ndarray) -> np.ndarray:
    """Count each doculect's ordered pairs of words for one concept, given both arrays as [word].

    The larger count of two doculects is also a bound on the pairs between them.
    """
    n_concepts = concepts.max(initial=0) + 1
    slots, sizes = np.unique(doculects * n_concepts + concepts, return_counts=True)
    return np.bincount(slots // n_concepts, sizes**2, minlength=1)


def check_link_count(n_links: int) -> None:
    """Raise a `UserError` if this many links of one family would not fit in memory."""
    if n_links > MAX_LINKS:
        advice = "use by=family, partition=infomap or a lower threshold"
        raise UserError(f"lexstat: over {MAX_LINKS:,} links would not fit in memory; {advice}")
