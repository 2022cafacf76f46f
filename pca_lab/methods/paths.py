"""Shortest paths between all pairs of nodes.

Dijkstra's algorithm from every node gives the answer. The same answer comes several times faster
in one of two ways. Where paths have few edges, as in many dimensions, a few sweeps of Bellman and
Ford's rule find them. Elsewhere, taking nodes out of the graph and putting them back leaves few
nodes for Dijkstra.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, reverse_cuthill_mckee

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.graphs import both_ways, edge_table
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.progress import steps

FEW_EDGES = 1.5  # in a path, over √(n / degree): surfaces have more, and solids fewer
SOURCES = 64  # how many are swept together
SINGLE_COST = 30  # of passing on one distance alone, over that of doing so in a sweep
LARGEST_DEGREE = 160  # removing a node with more edges costs more than running Dijkstra from it

Removal = tuple[int, Array, Array]  # a node, its neighbours when it left, and those edges' lengths
Edges = tuple[Array, Array, Array]  # their starts, in order, their ends and their lengths


@finite
def shortest_paths(G: Array | csr_array, verbose: bool = False) -> Array:
    """The (n, n) lengths of the shortest paths in an undirected graph; inf where there is none.

    G holds the edge lengths: a table with inf for no edge, or a sparse matrix.
    """
    graph = both_ways(G)
    n = graph.shape[0]
    require_memory(n, n, "Finding all shortest paths")
    D, place = (_by_sweeps if _paths_are_short(graph) else _by_removal)(graph, verbose)
    _reorder(D, place)
    return D


@finite
def paths_to(G: csr_array, targets: Array, verbose: bool = False) -> Array:
    """The (n, m) lengths of the shortest paths from every node to these m."""
    graph = both_ways(G)
    order = reverse_cuthill_mckee(graph, True)  # neighbours then lie close together in memory
    graph, place = graph[order][:, order], np.argsort(order)
    D, blocks = np.empty((len(place), len(targets))), list(row_blocks(len(targets), 1, 8))
    for block in steps(len(blocks), "Shortest paths", verbose):
        D[order, blocks[block]] = dijkstra(graph, indices=place[targets[blocks[block]]]).T
    return D


def _paths_are_short(graph: csr_array) -> bool:
    """Whether a node with the fewest edges, which lies far out, reaches all others in few steps."""
    hops = dijkstra(graph, indices=np.diff(graph.indptr).argmin(), unweighted=True)
    return bool(hops.max() < FEW_EDGES * max(6, len(hops) / np.sqrt(1 + graph.nnz)))


def _by_sweeps(graph: csr_array, verbose: bool) -> tuple[Array, Array]:
    """The distances, with the nodes of most edges first, and each node's place in that order."""
    n, order = graph.shape[0], np.argsort(-np.diff(graph.indptr), kind="stable")
    place, graph = np.argsort(order), graph[order]
    starts, ends = np.arange(n).repeat(np.diff(graph.indptr)), place[graph.indices]
    D, blocks = np.empty((n, n)), list(row_blocks(n, 1, SOURCES))
    tables = _tables(starts, ends, graph.data)
    for block in steps(len(blocks), "Shortest paths", verbose):
        sources, done = blocks[block], blocks[block].start
        W = np.empty((n, sources.stop - done))
        W[:done], W[done:] = D[:done, sources], np.inf  # known from the other end
        np.fill_diagonal(W[done:], 0)
        lowered = _sweep(W, [table for table in tables if table[0][-1] >= done])
        live = np.minimum(starts, ends) >= done  # Edges from the known nodes have given their all.
        _settle(W, lowered, (starts[live], ends[live], graph.data[live]))
        D[done:, sources], D[sources, done:] = W[done:], W[done:].T
    return D, place


def _settle(W: Array, lowered: Array, edges: Edges) -> None:
    """Pass on the `lowered` distances until none is: by whole rows while many are, else singly."""
    degree, tables = np.bincount(edges[0], minlength=len(W)), _tables(*edges)
    many = np.count_nonzero(degree) * W.shape[1] / SINGLE_COST
    while count := np.count_nonzero(lowered):
        lowered = _sweep(W, tables) if count > many else _spread(W, lowered, degree, *edges[1:])


def _tables(starts: Array, ends: Array, lengths: Array) -> list[Edges]:
    """Nodes of about one degree form a table, each a column that is padded with its last edge."""
    degree = np.bincount(starts)
    stop, nodes, tables = degree.cumsum(), np.argsort(-degree, kind="stable"), []
    while len(nodes) and (most := int(degree[nodes[0]])):
        some, nodes = nodes[: (size := 1 + 1024 // (most + 3))], nodes[size:]
        some = some[degree[some] > 0]
        edge = stop[some] - np.minimum(np.arange(1, most + 1)[:, None], degree[some])
        tables.append((some, ends[edge], lengths[edge][..., None]))
    return tables


def _sweep(W: Array, tables: list[Edges]) -> Array:
    """Lower each row of W to the best way through a neighbour, and say which entries fell."""
    lowered = np.zeros(W.shape, dtype=bool)
    for nodes, neighbors, lengths in tables:
        through = W.take(neighbors, axis=0)
        through += lengths
        old, through = W.take(nodes, axis=0), through.min(axis=0)
        lowered[nodes] = through < old
        W[nodes] = np.minimum(old, through, out=old)
    return lowered


def _spread(W: Array, lowered: Array, degree: Array, ends: Array, lengths: Array) -> Array:
    """The same, by offering only the entries that were just lowered to their nodes' neighbours."""
    entries, at = W.reshape(-1), np.flatnonzero(lowered)
    nodes, sources = np.divmod(at, W.shape[1])
    ways = degree[nodes]
    edge = np.repeat(degree.cumsum()[nodes] - ways.cumsum(), ways) + np.arange(ways.sum())
    to = ends[edge] * W.shape[1] + sources.repeat(ways)
    through = lengths[edge] + entries[at].repeat(ways)
    better = np.flatnonzero(through < entries[to])
    np.minimum.at(entries, to := to[better], through[better])
    lowered = np.zeros(W.size, dtype=bool)
    lowered[to] = True
    return lowered


def _by_removal(graph: csr_array, verbose: bool) -> tuple[Array, Array]:
    """The distances, with the nodes in their order of return, and each node's place in it."""
    n = graph.shape[0]
    D = edge_table(graph)
    removals = _remove_nodes(D, np.diff(graph.indptr))[::-1]
    removed = np.array([node for node, _, _ in removals], dtype=int)
    core = np.setdiff1d(np.arange(n), removed)
    # D is reused in that order, so the finished part is its top left corner.
    place = np.argsort(np.concatenate([core, removed]))
    blocks = list(row_blocks(len(core), n))
    for block in steps(len(blocks), "Dijkstra", verbose and len(blocks) > 1):
        rows = blocks[block]
        D[rows, : len(core)] = dijkstra(graph, indices=core[rows])[:, core]
    with np.errstate():  # restores the buffer size, which is small so that rows are not copied
        np.setbufsize(256)
        for step in steps(len(removals), "Shortest paths", verbose):
            node, neighbors, lengths = removals[step]
            _restore_node(D, place[node], place[neighbors], lengths)
    return D, place


def _remove_nodes(G: Array, degree: Array) -> list[Removal]:
    """Take out the node with the fewest edges, again and again, while that is cheap.

    A path through a node enters from one neighbour and leaves by another. Joining each pair of
    its neighbours by a shortcut of that length keeps all distances among the other nodes.
    """
    n = len(G)
    degree = degree.astype(int)
    present, entries = np.ones(n, dtype=bool), G.reshape(-1)
    removals = []
    while 0 < degree[node := int(degree.argmin())] <= min(LARGEST_DEGREE, n - 1):
        present[node], degree[node] = False, n
        neighbors = ((G[node] < np.inf) & present).nonzero()[0]
        lengths, pairs = G[node].take(neighbors), n * neighbors[:, None] + neighbors
        among = entries.take(pairs)
        edges = degree[neighbors] + (among == np.inf).sum(axis=1) - 1
        np.minimum(among, lengths[:, None] + lengths, out=among)
        removals.append((node, neighbors, lengths))
        # A neighbour with no edge outside this group can follow at once, within the small table.
        if inner := (edges == len(edges) - 1).nonzero()[0][: len(edges) - 1].tolist():
            stay = np.ones(len(edges), dtype=bool)
            for i in inner:
                stay[i], lengths = False, among[i]
                removals.append((neighbors[i], neighbors[stay], lengths[stay]))
                np.minimum(among, lengths[:, None] + lengths, out=among)
            present[neighbors], edges = stay, np.where(stay, edges - len(inner), n)
        degree[neighbors], entries[pairs] = edges, among
    return removals


def _restore_node(D: Array, m: int, neighbors: Array, lengths: Array) -> None:
    """Add node m to the finished distances D[:m, :m]: every path from it starts at a neighbour."""
    through = D[neighbors, :m]
    through += lengths[:, None]
    D[:m, m] = np.minimum.reduce(through, out=D[m, :m])
    D[m, m] = 0


def _reorder(D: Array, order: Array) -> None:
    """D[:] = D[order][:, order], without a second n×n matrix."""
    waiting = np.ones(len(D), dtype=bool)
    for start in range(len(D)):
        if waiting[start]:
            i, first = start, D[start].copy()
            while waiting[i]:
                waiting[i] = False
                source = first if order[i] == start else D[order[i]].copy()  # now in the cache
                source.take(order, out=D[i], mode="clip")  # "clip" skips the bounds check
                i = order[i]
