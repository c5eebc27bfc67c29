"""The limits that keep clustering within about 3 GB. What exceeds one is refused before the work starts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.base import CognateModel
from torchcog.core.errors import UserError
from torchcog.core.threads import Result, threaded_map

# The adaptive model holds a distance for every two sets of a concept. ASJP 20's largest has 10,477 words.
MAX_WORDS_PER_CONCEPT = 30_000
# The links of one concept, by partitioning method. Average linkage takes all pairs of 12,000 forms.
MAX_LINKS = {"average": 72_006_000, "components": 30_000_000, "infomap": 30_000_000}
MAX_LINKS_PER_THREAD = 4_000_000


def check_size(wordlist: WordList, groups: np.ndarray) -> None:
    """Refuse a list if a group has too many words. `groups` [word] is -1 for a word that is in none."""
    sizes = np.bincount(groups[groups >= 0], minlength=1)
    if sizes.max() > MAX_WORDS_PER_CONCEPT:
        concept = wordlist.concepts[int(np.argmax(groups == sizes.argmax()))]
        raise UserError(
            f"{wordlist.source}: the concept '{concept}' has {sizes.max():,} words, and the limit is "
            f"{MAX_WORDS_PER_CONCEPT:,}; check the column of concepts, or use by=family"
        )


def check_links(model: CognateModel, nodes: Nodes, max_distance: float, method: str = "infomap") -> None:
    """Refuse a list if one group has more links than the partitioning `method` has room for.

    A link is a pair of nodes within `max_distance`. Their number is estimated from a sample of the pairs.
    """
    limit = MAX_LINKS[method]
    _, starts, sizes = np.unique(nodes.groups.numpy(), return_index=True, return_counts=True)
    n_pairs = sizes * (sizes + 1) // 2
    large = np.flatnonzero(n_pairs > limit)
    if not len(large):
        return
    members = [starts[group] + np.arange(sizes[group]) for group in large]
    n_links = n_pairs[large] * model.link_shares(nodes, members, max_distance)
    if n_links.max() > limit:
        concept = nodes.wordlist.concepts[nodes.word_of_node[members[n_links.argmax()][0]]]
        fewer_links = "partition=infomap" if method == "average" else "a lower threshold"
        raise UserError(
            f"{nodes.wordlist.source}: under model={model.name} the concept '{concept}' has about "
            f"{n_links.max() / 1e6:.0f} million links, and the limit is {limit / 1e6:.0f} million; "
            f"use model=adaptive, by=family or {fewer_links}"
        )


def map_graphs(function: Callable[[Graphs], Result], tasks: Iterable[Graphs]) -> Iterator[Result]:
    """Yield the function's result for each task, in order.

    Small tasks run on threads. Large ones run one at a time, and no task is drawn ahead of them, since
    drawing a task scores its graphs.
    """
    for is_large, run in groupby(tasks, lambda graphs: len(graphs.rows) > MAX_LINKS_PER_THREAD):
        mapper = map if is_large else threaded_map
        yield from mapper(function, run)
