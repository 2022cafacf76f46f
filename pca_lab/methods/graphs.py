"""The neighbour graph, and whether it holds together."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse
from scipy.sparse.csgraph import connected_components

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import require_memory
from pca_lab.methods.neighbors import nearest_others

USUAL_K = 5
LARGEST_AUTOMATIC_K = 100
LARGEST_SEARCH = 2**24  # n × k, when looking for the least k that joins a graph


@finite
def knn_graph(X: Array, k: int) -> Array:
    """The (n, n) edge lengths: an edge wherever either point is among the other's k nearest.

    Other entries are inf, and the diagonal is 0.
    """
    require_memory(len(X), len(X), "The neighbour graph")
    return edge_table(both_ways(directed_graph(*nearest_others(X, k))))


@finite
def directed_graph(values: Array, neighbors: Array, n: int | None = None) -> csr_array:
    """The sparse matrix whose row i holds `values[i]` in the columns `neighbors[i]`."""
    m, k = neighbors.shape
    starts = np.arange(0, m * k + 1, k, dtype=np.int32)
    return csr_array((values.flatten(), neighbors.astype(np.int32).ravel(), starts), (m, n or m))


@finite
def both_ways(G: Array | csr_array) -> csr_array:
    """A symmetric sparse graph, from a sparse one or a table with inf for no edge.

    Where the two directions differ the shorter counts. The zero between two duplicate points is
    stored, so it is still an edge.
    """
    n = np.shape(G)[0]
    if np.shape(G) != (n, n):
        raise ValueError(f"A graph's edge lengths form a square matrix, not {np.shape(G)}.")
    if issparse(G):
        entries = coo_array(G)
        i, j, lengths = entries.row.astype(int), entries.col.astype(int), entries.data
    else:
        i, j = np.nonzero(np.not_equal(G, np.inf) & ~np.eye(n, dtype=bool))
        lengths = np.asarray(G)[i, j]
    if not (lengths >= 0).all():
        raise ValueError("An edge's length cannot be negative. Use inf for no edge.")
    edges, which = np.unique(np.concatenate([i * n + j, j * n + i]), return_inverse=True)
    shortest = np.full(len(edges), np.inf)
    np.minimum.at(shortest, which, np.tile(lengths, 2))
    starts = np.searchsorted(edges, n * np.arange(n + 1))
    return csr_array((shortest, (edges % n).astype(np.int32), starts.astype(np.int32)), (n, n))


@finite
def edge_table(G: csr_array) -> Array:
    """A sparse graph as an (n, n) table: inf where there is no edge, 0 on the diagonal."""
    edges, table = G.tocoo(), np.full(G.shape, np.inf)
    table[edges.row, edges.col] = edges.data
    np.fill_diagonal(table, 0)
    return table


@finite
def piece_sizes(neighbors: Array) -> Array:
    """The number of points in each connected piece of the graph."""
    graph = directed_graph(np.ones(neighbors.shape), neighbors)
    return np.bincount(connected_components(graph, directed=False)[1])


@finite
def closed_group_sizes(neighbors: Array) -> Array:
    """The sizes of the smallest groups whose points have all their neighbours inside the group.

    Each piece has at least one. LLE can slide such groups past each other at no cost.
    """
    graph = directed_graph(np.ones(neighbors.shape), neighbors)
    group = connected_components(graph, connection="strong")[1]
    looks_outside = (group[neighbors] != group[:, None]).any(axis=1)
    return np.delete(np.bincount(group), group[looks_outside])


def _least_joining_k(X: Array, k: int, parts: Callable[[Array], Array] = piece_sizes) -> int | None:
    """The least number of neighbours, above k, that leaves one part; None if it is too large."""
    n = len(X)
    limit = min(n - 1, max(LARGEST_SEARCH // n, LARGEST_AUTOMATIC_K))
    while k < limit:
        too_few, k = k, min(4 * k, limit)
        distances, neighbors = nearest_others(X, k)
        if len(parts(neighbors)) == 1:
            while k - too_few > 1:
                middle = (too_few + k) // 2
                joined = len(parts(neighbors[:, :middle])) == 1
                too_few, k = (too_few, middle) if joined else (middle, k)
            tied = (np.diff(distances[:, k - 2 : k + 1]) == 0).any()
            return _settle_ties(X, k, parts) if tied else k
    return None


def _settle_ties(X: Array, k: int, parts: Callable[[Array], Array]) -> int:
    """A search for k neighbours may break ties otherwise than the longer one that suggested k."""

    def joined(k: int) -> bool:
        return len(parts(nearest_others(X, k)[1])) == 1

    k = next(more for more in range(k, len(X)) if joined(more))
    return next((fewer + 1 for fewer in range(k - 1, 0, -1) if not joined(fewer)), 1)


@finite
def connected_neighbors(
    X: Array, k: int | None, parts: Callable[[Array], Array] = piece_sizes, S: Array | None = None
) -> tuple[Array, Array]:
    """`nearest_others(X, k, S)`, or a ValueError if that graph is in pieces.

    With k=None, 5 neighbours are used, or the least larger number that leaves one part.
    """
    automatic = k is None
    k = max(1, min(USUAL_K, len(X) - 1)) if k is None else k
    distances, neighbors = nearest_others(X, k, S)
    if len(parts(neighbors)) == 1:
        return distances, neighbors

    least = _least_joining_k(X, k, parts)
    if automatic and least is not None and least <= LARGEST_AUTOMATIC_K:
        message = f"Using n_neighbors={least}, since with fewer the graph does not hold together."
        warnings.warn(message, stacklevel=2)
        return nearest_others(X, least, S)
    if len(sizes := piece_sizes(neighbors)) > 1:
        least = least if parts is piece_sizes else _least_joining_k(X, k)
        raise ValueError(
            f"With n_neighbors={k} the neighbour graph is disconnected: it falls into "
            f"{_describe(sizes, 'pieces')}, and nothing says where one lies from another. "
            f"{_advice(least)}, or embed each piece by itself."
        )
    warnings.warn(
        f"With n_neighbors={k} there are {_describe(parts(neighbors), 'groups')} that have no "
        f"neighbour outside themselves, so the first coordinates only tell those groups apart. "
        f"{_advice(least)}.",
        stacklevel=2,
    )
    return distances, neighbors


def _describe(sizes: Array, noun: str) -> str:
    largest = ", ".join(str(size) for size in np.sort(sizes)[::-1][:6])
    return f"{len(sizes)} {noun} (of {largest}{', …' if len(sizes) > 6 else ''} points)"


def _advice(least: int | None) -> str:
    if least is None:
        return "Joining them would take far more neighbours: use fewer samples"
    return f"Use n_neighbors={least}, the least that joins them"
