"""Two-level InfoMap on undirected graphs (Rosvall and Bergstrom 2008; Rosvall, Axelsson and Bergstrom 2009).

InfoMap divides a graph into *modules*, here cognate sets, so that a random walk on it has the shortest code.
The *flow* of a node or link is the share of its steps that the walk spends there. With f(x) = x log x, flow p
and exit flow q per module, and Q the sum of all q, the search minimises

    f(Q) + sum over modules of [f(q + p) - 2 f(q)],

which is the map equation without its constant term. A node stands for all copies of a form, with all their
links, so the value is that of the graph of words. Below, `modules` [node] always holds each node's module,
as a number below the number of nodes.

The infomap package holds the GIL and needs a millisecond for the smallest graph, and a sweep has
200,000 of them. It is the oracle in the tests.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled, inlined

# A small graph is searched until its best partition turns up again. In a large one, luck averages out.
MAX_TRIALS = 10
MAX_LINKS_IN_ALL_TRIALS = 20_000
MAX_SWEEPS = 10  # over the nodes, before their modules are contracted
MIN_GAIN = 1e-10  # in code length, of a move
MIN_RELATIVE_GAIN = 1e-4  # of a round of tuning


class FlowNetwork(NamedTuple):
    """One graph with its flows. Each link is listed under both of its nodes, and none is a loop."""

    starts: ndarray  # [node + 1] a node's links are those from `starts[node]` up to `starts[node + 1]`
    neighbours: ndarray  # [link] the node that it leads to
    link_flows: ndarray  # [link]
    flows: ndarray  # [node] they sum to 1


def infomap(graphs: Graphs, seed: int) -> ndarray:
    """[node] A label for each node's module. A link weighs 1 minus its distance.

    A graph's result depends only on that graph and the seed.
    """
    labels = np.arange(len(graphs.nodes))
    random_state = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    _partition_graphs(graphs, graphs.link_starts(), random_state, labels)
    return labels


@compiled
def _partition_graphs(graphs: Graphs, link_starts: ndarray, initial_state: ndarray, labels: ndarray) -> None:
    """For each graph that has links, write the best of several searches into `labels` [node]."""
    for graph in range(len(link_starts) - 1):
        network = _flow_network(graphs, link_starts, graph)
        if len(network.neighbours) == 0:
            continue
        random_state = initial_state.copy()
        # A greedy search can miss the partition in which no link is cut.
        best_modules = _components(network)
        shortest = _code_length(network, best_modules)
        n_links = link_starts[graph + 1] - link_starts[graph]
        for _ in range(max(1, min(MAX_TRIALS, MAX_LINKS_IN_ALL_TRIALS // n_links))):
            modules, length = _search(network, random_state)
            if abs(length - shortest) <= MIN_GAIN:
                break
            if length < shortest:
                best_modules = modules
                shortest = length
        first = graphs.starts[graph]
        for node in range(len(best_modules)):
            labels[first + node] = first + best_modules[node]


@inlined
def _flow_network(graphs: Graphs, link_starts: ndarray, graph: int) -> FlowNetwork:
    """The flows of one of the graphs, whose nodes are numbered from 0."""
    first = graphs.starts[graph]
    flows = np.zeros(graphs.starts[graph + 1] - first)
    # Links are counted two places on. So `starts[node + 1]` is where a node's next link goes, and ends up
    # where the links of the following node start.
    starts = np.zeros(len(flows) + 2, np.int64)
    for link in range(link_starts[graph], link_starts[graph + 1]):
        if graphs.rows[link] != graphs.columns[link] and graphs.distances[link] < 1:
            starts[graphs.rows[link] - first + 2] += 1
            starts[graphs.columns[link] - first + 2] += 1
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]

    neighbours = np.empty(starts[-1], np.int32)
    link_flows = np.empty(starts[-1])
    total_flow = 0.0
    for link in range(link_starts[graph], link_starts[graph + 1]):
        a, b = graphs.rows[link] - first, graphs.columns[link] - first
        n_partners = graphs.copies[first + b] - (a == b)  # of each word of a; none is linked to itself
        flow = (1.0 - graphs.distances[link]) * graphs.copies[first + a] * n_partners
        if a == b:
            flows[a] += flow
            total_flow += flow
        elif flow > 0:
            for node, neighbour in ((a, b), (b, a)):
                neighbours[starts[node + 1]] = neighbour
                link_flows[starts[node + 1]] = flow
                starts[node + 1] += 1
                flows[node] += flow
                total_flow += flow
    for link in range(len(link_flows)):
        link_flows[link] /= total_flow
    for node in range(len(flows)):
        flows[node] /= total_flow
    return FlowNetwork(starts[:-1], neighbours, link_flows, flows)


@inlined
def _components(network: FlowNetwork) -> ndarray:
    """The modules that are the network's connected components."""
    modules = np.full(len(network.flows), -1)
    stack = np.empty(len(modules), np.int64)
    for root in range(len(modules)):
        if modules[root] < 0:
            modules[root] = stack[0] = root
            n_stacked = 1
            while n_stacked:
                n_stacked -= 1
                node = stack[n_stacked]
                for neighbour in network.neighbours[network.starts[node] : network.starts[node + 1]]:
                    if modules[neighbour] < 0:
                        modules[neighbour] = root
                        stack[n_stacked] = neighbour
                        n_stacked += 1
    return modules


@inlined
def _search(network: FlowNetwork, random_state: ndarray) -> tuple[ndarray, float]:
    """The modules of one greedy search, and their code length.

    After a first merging, rounds of tuning move single nodes and then submodules, for as long as that pays.
    """
    n_nodes = len(network.flows)
    modules = _merge(network, np.arange(n_nodes), random_state)
    length = _code_length(network, modules)
    while True:
        modules = _merge(network, modules, random_state)

        submodules = np.arange(n_nodes)
        _move_nodes(network, submodules, modules, random_state)
        coarse_network = _contract(network, submodules)
        coarse_modules = np.empty(len(coarse_network.flows), np.int64)
        for node in range(n_nodes):
            coarse_modules[submodules[node]] = modules[node]
        _renumber(coarse_modules, n_nodes)
        modules = _relabel(submodules, _merge(coarse_network, coarse_modules, random_state))

        previous_length = length
        length = _code_length(network, modules)
        if previous_length - length <= MIN_RELATIVE_GAIN * abs(length):
            return modules, length


@compiled
def _merge(network: FlowNetwork, modules: ndarray, random_state: ndarray) -> ndarray:
    """Move nodes between `modules`, then treat the modules as nodes, and so on until none merge.

    Returns each original node's final module. `modules` is overwritten.
    """
    final_modules = np.arange(len(modules))
    while True:
        _move_nodes(network, modules, np.zeros(len(modules), np.int64), random_state)
        network = _contract(network, modules)
        _relabel(final_modules, modules)
        if len(network.flows) == len(modules):
            return final_modules
        modules = np.arange(len(network.flows))


@compiled
def _move_nodes(network: FlowNetwork, modules: ndarray, regions: ndarray, random_state: ndarray) -> None:
    """Move each node, in random order, to the module that shortens the code most. `modules` is updated.

    A node joins only neighbours that have the same of the `regions` [node].
    """
    starts, neighbours, link_flows, flows = network
    n_nodes = len(flows)
    module_flows, exits = _module_flows(network, modules)
    terms = np.empty(n_nodes)  # [module] its term in the map equation
    sizes = np.zeros(n_nodes, np.int64)  # [module] its number of nodes
    total_exit = 0.0
    for module in range(n_nodes):
        terms[module] = _module_term(exits[module], module_flows[module])
        total_exit += exits[module]
    for module in modules:
        sizes[module] += 1
    flow_to = np.zeros(n_nodes)  # [module] from the node at hand; all 0 between nodes
    candidates = np.empty(n_nodes + 1, np.int64)  # the modules that the node at hand may join
    needs_visit = np.full(n_nodes, True)
    order = _shuffled(n_nodes, random_state)
    empty_module = 0
    for _ in range(MAX_SWEEPS):
        any_moved = False
        for node in order:
            if not needs_visit[node]:
                continue
            needs_visit[node] = False
            source = modules[node]

            # The candidates are the modules of its neighbours, and an empty one unless it is alone already.
            n_candidates = 0
            node_exit = 0.0
            for link in range(starts[node], starts[node + 1]):
                node_exit += link_flows[link]
                if regions[neighbours[link]] == regions[node]:
                    module = modules[neighbours[link]]
                    candidates[n_candidates] = module
                    n_candidates += flow_to[module] == 0  # counts a module once, without a branch
                    flow_to[module] += link_flows[link]
            if sizes[source] > 1:
                while sizes[empty_module]:
                    empty_module = (empty_module + 1) % n_nodes
                candidates[n_candidates] = empty_module
                n_candidates += 1

            # A move changes the code length once by leaving the source, and once by joining the target.
            source_exit = exits[source] - node_exit + 2 * flow_to[source]
            source_term = _module_term(source_exit, module_flows[source] - flows[node])
            change_by_leaving = source_term - terms[source] - _plogp(total_exit)
            exit_after_leaving = total_exit - exits[source] + source_exit
            target = source
            best_change = -MIN_GAIN
            best_added_exit = 0.0
            for module in candidates[:n_candidates]:
                added_exit = node_exit - 2 * flow_to[module]
                flow_to[module] = 0
                if module != source:
                    term = _module_term(exits[module] + added_exit, module_flows[module] + flows[node])
                    total_term = _plogp(exit_after_leaving + added_exit)
                    change = change_by_leaving + term - terms[module] + total_term
                    if change < best_change:
                        target = module
                        best_change = change
                        best_added_exit = added_exit
            if target == source:
                continue

            any_moved = True
            modules[node] = target
            total_exit = exit_after_leaving + best_added_exit
            exits[source] = source_exit
            exits[target] += best_added_exit
            for module, sign in ((source, -1), (target, 1)):
                sizes[module] += sign
                module_flows[module] += sign * flows[node]
                terms[module] = _module_term(exits[module], module_flows[module])
            for neighbour in neighbours[starts[node] : starts[node + 1]]:
                needs_visit[neighbour] = True
        if not any_moved:
            return


@compiled
def _contract(network: FlowNetwork, modules: ndarray) -> FlowNetwork:
    """The network whose nodes are the modules, which are renumbered from 0 in place."""
    n_modules = _renumber(modules, len(modules))
    # The nodes of each module, as a linked list that ends with -1.
    first_member = np.full(n_modules, -1)
    next_member = np.empty(len(modules), np.int64)
    for node in range(len(modules)):
        next_member[node] = first_member[modules[node]]
        first_member[modules[node]] = node

    starts = np.zeros(n_modules + 1, np.int64)
    neighbours = np.empty(min(len(network.neighbours), n_modules * n_modules), np.int32)
    link_flows = np.empty(len(neighbours))
    flows = np.zeros(n_modules)
    last_link_to = np.full(n_modules, -1)  # [module] the newest link that leads to it
    n_links = 0
    for module in range(n_modules):
        node = first_member[module]
        while node >= 0:
            flows[module] += network.flows[node]
            for link in range(network.starts[node], network.starts[node + 1]):
                other = modules[network.neighbours[link]]
                if other != module:
                    if last_link_to[other] < starts[module]:  # this module has no link to it yet
                        last_link_to[other] = n_links
                        neighbours[n_links] = other
                        link_flows[n_links] = 0
                        n_links += 1
                    link_flows[last_link_to[other]] += network.link_flows[link]
            node = next_member[node]
        starts[module + 1] = n_links
    return FlowNetwork(starts, neighbours[:n_links], link_flows[:n_links], flows)


@compiled
def _module_flows(network: FlowNetwork, modules: ndarray) -> tuple[ndarray, ndarray]:
    """Each module's flow and the flow that leaves it, in arrays that are as long as `modules`."""
    flows = np.zeros(len(modules))
    exits = np.zeros(len(modules))
    for node, module in enumerate(modules):
        node_exit = 0.0
        for link in range(network.starts[node], network.starts[node + 1]):
            node_exit += network.link_flows[link] * (modules[network.neighbours[link]] != module)
        flows[module] += network.flows[node]
        exits[module] += node_exit
    return flows, exits


@compiled
def _code_length(network: FlowNetwork, modules: ndarray) -> float:
    """The value of the map equation, without its constant term."""
    flows, exits = _module_flows(network, modules)
    length = total_exit = 0.0
    for module in range(len(flows)):
        length += _module_term(exits[module], flows[module])
        total_exit += exits[module]
    return length + _plogp(total_exit)


@compiled
def _module_term(exit_flow: float, flow: float) -> float:
    """What one module adds to the map equation."""
    return _plogp(exit_flow + flow) - 2 * _plogp(exit_flow)


@compiled
def _plogp(p: float) -> float:
    return p * np.log(p) if p > 1e-15 else 0.0  # sums that should be 0 have rounding errors of either sign


@compiled
def _renumber(labels: ndarray, limit: int) -> int:
    """Number labels that are below `limit` from 0, in place, and return how many distinct ones there are."""
    new_labels = np.full(limit, -1)
    n_labels = 0
    for i, label in enumerate(labels):
        if new_labels[label] < 0:
            new_labels[label] = n_labels
            n_labels += 1
        labels[i] = new_labels[label]
    return n_labels


@inlined
def _relabel(labels: ndarray, new_labels: ndarray) -> ndarray:
    """Replace each of `labels` by its entry in `new_labels`, in place, and return them."""
    for i in range(len(labels)):
        labels[i] = new_labels[labels[i]]
    return labels


@inlined
def _shuffled(n: int, random_state: ndarray) -> ndarray:
    """The numbers below `n` in random order. The one number in `random_state` is advanced.

    This is Fisher-Yates on Knuth's MMIX generator: seeding NumPy's would outlast the search of a small graph.
    """
    order = np.arange(n)
    for i in range(n - 1, 0, -1):
        random_state[0] = random_state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = np.int64(random_state[0] >> np.uint64(33)) % (i + 1)
        order[i], order[j] = order[j], order[i]
    return order
