"""Two-level InfoMap on undirected graphs (Rosvall and Bergstrom 2008; Rosvall, Axelsson and Bergstrom 2009).

With f(x) = x log x, flow p and exit flow q per module, and Q the sum of all q, the search minimises

    f(Q) + sum over modules of [f(q + p) - 2 f(q)],

which is the map equation without its constant term. A node stands for all copies of a form, with all their
links, so the value is that of the graph of words.

The infomap package holds the GIL and needs a millisecond for the smallest graph, and a sweep has
200,000 of them. It is the oracle in the tests.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled, inlined

# A small graph is searched until its best partition turns up a second time; in a large one luck averages out.
MAX_TRIALS, LINKS_PER_GRAPH_FOR_TRIALS = 10, 20_000
MAX_SWEEPS = 10
MIN_GAIN = 1e-10  # of a move
MIN_RELATIVE_GAIN = 1e-4  # of a round of tuning


class Network(NamedTuple):
    """Node n's neighbours are `neighbours[starts[n]:starts[n + 1]]`. All flows are shares of the total."""

    starts: ndarray
    neighbours: ndarray
    link_flows: ndarray
    flows: ndarray


def infomap(graphs: Graphs, seed: int) -> ndarray:
    """A label per node. Links weigh 1 - distance. A graph's result depends on it and the seed alone."""
    labels = np.arange(len(graphs.nodes))
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    _partition_all(graphs, graphs.link_starts(), state, labels)
    return labels


@compiled
def _partition_all(graphs: Graphs, link_starts: ndarray, seed: ndarray, labels: ndarray) -> None:
    for graph in range(len(link_starts) - 1):
        first, n_links = graphs.starts[graph], link_starts[graph + 1] - link_starts[graph]
        network = _network(
            graphs, first, graphs.starts[graph + 1], link_starts[graph], link_starts[graph + 1]
        )
        if len(network.neighbours) == 0:
            continue
        random_state = seed.copy()
        # A greedy search can miss the partition in which no link is cut.
        best = _components(network)
        shortest = _code_length(network, best)
        for _ in range(max(1, min(MAX_TRIALS, LINKS_PER_GRAPH_FOR_TRIALS // n_links))):
            modules, length = _search(network, random_state)
            if abs(length - shortest) <= MIN_GAIN:
                break
            if length < shortest:
                best, shortest = modules, length
        for node in range(len(best)):
            labels[first + node] = first + best[node]


@inlined
def _network(graphs: Graphs, first: int, stop: int, first_link: int, link_stop: int) -> Network:
    starts, flows = np.zeros(stop - first + 2, np.int64), np.zeros(stop - first)
    for link in range(first_link, link_stop):
        if graphs.rows[link] != graphs.columns[link] and graphs.distances[link] < 1:
            starts[graphs.rows[link] - first + 2] += 1
            starts[graphs.columns[link] - first + 2] += 1
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]
    neighbours, link_flows = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    total = 0.0
    for link in range(first_link, link_stop):
        x, y = graphs.rows[link] - first, graphs.columns[link] - first
        flow = (
            (1.0 - graphs.distances[link]) * graphs.copies[first + x] * (graphs.copies[first + y] - (x == y))
        )
        if x == y:
            flows[x] += flow
            total += flow
        elif flow > 0:
            for node, neighbour in ((x, y), (y, x)):
                neighbours[starts[node + 1]], link_flows[starts[node + 1]] = neighbour, flow
                starts[node + 1] += 1
                flows[node] += flow
                total += flow
    for link in range(len(link_flows)):
        link_flows[link] /= total
    for node in range(len(flows)):
        flows[node] /= total
    return Network(starts[:-1], neighbours, link_flows, flows)


@inlined
def _components(network: Network) -> ndarray:
    modules, queue = np.full(len(network.flows), -1), np.empty(len(network.flows), np.int64)
    for root in range(len(modules)):
        if modules[root] < 0:
            modules[root], queue[0], n_queued = root, root, 1
            while n_queued:
                n_queued -= 1
                node = queue[n_queued]
                for neighbour in network.neighbours[network.starts[node] : network.starts[node + 1]]:
                    if modules[neighbour] < 0:
                        modules[neighbour], queue[n_queued] = root, neighbour
                        n_queued += 1
    return modules


@inlined
def _search(network: Network, random_state: ndarray) -> tuple[ndarray, float]:
    """Merge greedily; then, while it pays, move single nodes and parts of modules, and merge again."""
    n_nodes = len(network.flows)
    modules = _merge(network, np.arange(n_nodes), random_state)
    length = _code_length(network, modules)
    while True:
        modules = _merge(network, modules, random_state)
        parts = np.arange(n_nodes)
        _move_nodes(network, parts, modules, random_state)
        coarse = _contract(network, parts)
        owners = np.empty(len(coarse.flows), np.int64)
        for node in range(n_nodes):
            owners[parts[node]] = modules[node]
        _renumber(owners, n_nodes)
        _relabel(parts, _merge(coarse, owners, random_state))
        modules, before, length = parts, length, _code_length(network, parts)
        if before - length <= MIN_RELATIVE_GAIN * abs(length):
            return modules, length


@compiled
def _merge(network: Network, modules: ndarray, random_state: ndarray) -> ndarray:
    """Move nodes between `modules`, then treat the modules as nodes, and so on until none merge."""
    result = np.arange(len(modules))
    while True:
        _move_nodes(network, modules, np.zeros(len(modules), np.int64), random_state)
        network = _contract(network, modules)
        _relabel(result, modules)
        if len(network.flows) == len(modules):
            return result
        modules = np.arange(len(network.flows))


@compiled
def _move_nodes(network: Network, modules: ndarray, regions: ndarray, random_state: ndarray) -> None:
    """Move each node, in random order, to the module in its region that shortens the code most."""
    starts, neighbours, link_flows, flows = network
    n_nodes = len(flows)
    module_flows, exits = _module_flows(network, modules)
    terms, sizes, total_exit = np.empty(n_nodes), np.zeros(n_nodes, np.int64), 0.0
    for node in range(n_nodes):
        terms[node] = _module_term(exits[node], module_flows[node])
        sizes[modules[node]] += 1
        total_exit += exits[node]
    flow_to, candidates = np.zeros(n_nodes), np.empty(n_nodes + 1, np.int64)
    unsettled, order, vacant = np.full(n_nodes, True), _shuffled(n_nodes, random_state), 0
    for _ in range(MAX_SWEEPS):
        moved = False
        for node in order:
            if not unsettled[node]:
                continue
            unsettled[node], own, n_candidates, node_exit = False, modules[node], 0, 0.0
            for link in range(starts[node], starts[node + 1]):
                node_exit += link_flows[link]
                if regions[neighbours[link]] == regions[node]:
                    module = modules[neighbours[link]]
                    candidates[n_candidates] = module
                    n_candidates += flow_to[module] == 0
                    flow_to[module] += link_flows[link]
            if sizes[own] > 1:  # it may also leave for a module of its own
                while sizes[vacant]:
                    vacant = (vacant + 1) % n_nodes
                candidates[n_candidates] = vacant
                n_candidates += 1

            exit_left = exits[own] - node_exit + 2 * flow_to[own]
            term_left = _module_term(exit_left, module_flows[own] - flows[node])
            leaving = term_left - terms[own] - _plogp(total_exit)
            others_exit = total_exit - exits[own] + exit_left
            best, best_change, best_exit = own, -MIN_GAIN, 0.0
            for module in candidates[:n_candidates]:
                added_exit, flow_to[module] = node_exit - 2 * flow_to[module], 0
                if module != own:
                    term = _module_term(exits[module] + added_exit, module_flows[module] + flows[node])
                    change = leaving + term - terms[module] + _plogp(others_exit + added_exit)
                    if change < best_change:
                        best, best_change, best_exit = module, change, added_exit
            if best == own:
                continue

            modules[node], total_exit, moved = best, others_exit + best_exit, True
            for module, sign, new_exit in ((own, -1, exit_left), (best, 1, exits[best] + best_exit)):
                exits[module] = new_exit
                sizes[module] += sign
                module_flows[module] += sign * flows[node]
                terms[module] = _module_term(new_exit, module_flows[module])
            for neighbour in neighbours[starts[node] : starts[node + 1]]:
                unsettled[neighbour] = True
        if not moved:
            return


@compiled
def _contract(network: Network, modules: ndarray) -> Network:
    """The network whose nodes are the modules, which are renumbered from 0 in place."""
    n_modules = _renumber(modules, len(modules))
    first_member, next_member = np.full(n_modules, -1), np.empty(len(modules), np.int64)
    for node in range(len(modules)):
        next_member[node], first_member[modules[node]] = first_member[modules[node]], node
    room = min(len(network.neighbours), n_modules * n_modules)
    starts, neighbours, link_flows = (
        np.zeros(n_modules + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room),
    )
    flows, slots, n_links = np.zeros(n_modules), np.full(n_modules, -1), 0
    for module in range(n_modules):
        node = first_member[module]
        while node >= 0:
            flows[module] += network.flows[node]
            for link in range(network.starts[node], network.starts[node + 1]):
                other = modules[network.neighbours[link]]
                if other != module:
                    if slots[other] < starts[module]:
                        slots[other], neighbours[n_links], link_flows[n_links] = n_links, other, 0
                        n_links += 1
                    link_flows[slots[other]] += network.link_flows[link]
            node = next_member[node]
        starts[module + 1] = n_links
    return Network(starts, neighbours[:n_links], link_flows[:n_links], flows)


@compiled
def _module_flows(network: Network, modules: ndarray) -> tuple[ndarray, ndarray]:
    """Each module's flow, and the flow that leaves it."""
    flows, exits = np.zeros(len(modules)), np.zeros(len(modules))
    for node in range(len(modules)):
        module, leaving = modules[node], 0.0
        for link in range(network.starts[node], network.starts[node + 1]):
            leaving += network.link_flows[link] * (modules[network.neighbours[link]] != module)
        flows[module] += network.flows[node]
        exits[module] += leaving
    return flows, exits


@compiled
def _code_length(network: Network, modules: ndarray) -> float:
    flows, exits = _module_flows(network, modules)
    length = total_exit = 0.0
    for module in range(len(flows)):
        length += _module_term(exits[module], flows[module])
        total_exit += exits[module]
    return length + _plogp(total_exit)


@compiled
def _module_term(exit_flow: float, flow: float) -> float:
    return _plogp(exit_flow + flow) - 2 * _plogp(exit_flow)


@compiled
def _plogp(x: float) -> float:
    return x * np.log(x) if x > 1e-15 else 0.0  # sums that should cancel leave dust on either side of 0


@compiled
def _renumber(labels: ndarray, limit: int) -> int:
    """Number labels below `limit` from 0, in place, and count them."""
    new, n_labels = np.full(limit, -1), 0
    for i in range(len(labels)):
        if new[labels[i]] < 0:
            new[labels[i]] = n_labels
            n_labels += 1
        labels[i] = new[labels[i]]
    return n_labels


@inlined
def _relabel(labels: ndarray, new: ndarray) -> None:
    for i in range(len(labels)):
        labels[i] = new[labels[i]]


@inlined
def _shuffled(n: int, random_state: ndarray) -> ndarray:
    """Fisher-Yates on Knuth's MMIX generator: seeding NumPy's would outlast the search of a small graph."""
    order = np.arange(n)
    for i in range(n - 1, 0, -1):
        random_state[0] = random_state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = np.int64(random_state[0] >> np.uint64(33)) % (i + 1)
        order[i], order[j] = order[j], order[i]
    return order
