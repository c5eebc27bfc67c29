"""LexStat (List 2012; Rama et al. 2017, section 6.4.3): sound correspondences for each pair of doculects."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import torch

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.doculect_words import DoculectWords
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.sounds.sca import in_context
from torchcog.cognates.models.distances import DistanceFunction
from torchcog.cognates.models.lexstat.correspondences import Correspondences
from torchcog.cognates.models.lexstat.family import FamilyDistances, check_link_count, count_synonym_pairs
from torchcog.cognates.models.sca import SCA
from torchcog.core.errors import UserError
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import SimilarPairs, Words
from torchcog.dp.ragged import running_total

MAX_SYNONYM_PAIRS = 5_000_000  # of two doculects, which are scored at once


class LexStat(SCA):
    """SCA's scores, mixed with the sound correspondences that each pair of doculects shows.

    It learns them anew from every list that it clusters. So it has no weights, works only through `cluster`,
    and cannot be called on bare words. Its keyword arguments are the settings of `model=lexstat`.
    """

    name = "lexstat"
    reads_doculects = True
    default_partitioner = Partitioner("infomap", 0.55)
    cpu_pairs_per_second = 1.5e6

    shuffles: int = setting(5, "How many random words each word is aligned with", low=1, high=1000)
    weight: float = setting(0.67, "The weight of learned correspondences against SCA's scores", low=0, high=1)
    pseudocount: float = setting(1.0, "Added to attested and expected counts", low=1e-9, high=100)
    seed: int = seed_setting()

    def distance_function(self, words: Words) -> DistanceFunction:
        raise UserError("LexStat scores words by their doculects; give a word list to cluster(), or use SCA")

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """Yield the close pairs of one family at a time."""
        _, first_nodes, sizes = np.unique(nodes.groups.numpy(), return_index=True, return_counts=True)
        n_synonym_pairs = np.bincount(nodes.families[first_nodes], sizes * (sizes + 1) / 2).astype(int)
        if max_distance >= 1:
            check_link_count(n_synonym_pairs.max(initial=0))
        _check_synonyms(nodes)
        for family in np.flatnonzero(n_synonym_pairs).tolist():
            members = np.flatnonzero(nodes.families == family)
            links = self._family_distances(nodes, family).links(n_synonym_pairs[family], max_distance)
            starts = running_total(nodes.groups[members].unique_consecutive(return_counts=True)[1])
            yield SimilarPairs(torch.from_numpy(members), starts, *links)

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        """Give each group the share of close pairs in a sample of its family's pairs of doculects."""
        if max_distance >= 1:
            return [1.0] * len(groups)
        _check_synonyms(nodes)
        share_of = cache(lambda family: self._family_distances(nodes, family).link_share(max_distance))
        return [share_of(nodes.families[members[0]]) for members in groups]

    def _family_distances(self, nodes: Nodes, family: int) -> FamilyDistances:
        """Prepare to score the nodes of one family, which are numbered from 0 in their order."""
        members = np.flatnonzero(nodes.families == family)
        symbols = in_context(nodes.words[torch.from_numpy(members).to(nodes.words.device)])
        lexicon = DoculectWords.of(nodes.doculects[members], nodes.groups.numpy()[members])
        return FamilyDistances(Correspondences(symbols, lexicon, self))


def _check_synonyms(nodes: Nodes) -> None:
    """Raise a `UserError` if one doculect has too many words for the same concepts."""
    n_pairs = count_synonym_pairs(nodes.doculects, nodes.groups.numpy())
    if n_pairs.max() > MAX_SYNONYM_PAIRS:
        name = nodes.wordlist.doculects[nodes.word_of_node[np.argmax(nodes.doculects == n_pairs.argmax())]]
        raise UserError(
            f"{nodes.wordlist.source}: the doculect '{name}' has {int(n_pairs.max()):,} pairs of synonyms, "
            f"and lexstat's limit is {MAX_SYNONYM_PAIRS:,}; check the concepts, or use model=adaptive"
        )
