"""Nearest neighbours, exact whatever the data's offset and unit, in memory that grows as n."""

import numpy as np
from scipy.spatial import KDTree

from pca_lab.arrays import Array
from pca_lab.methods.distances import (
    FEW_FEATURES,
    exact_squares,
    in_safe_units,
    squares_by_product,
)
from pca_lab.methods.distances import pairwise_distances as pairwise_distances
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.threads import each, sharing


@finite
def nearest(X: Array, Q: Array, k: int = 1, S: Array | None = None) -> tuple[Array, Array]:
    """(distances, indices), each (m, k), of the rows of X nearest each row of Q, in order.

    S is the table of their squared distances in safe units, if the caller has that already.
    """
    X, Q, unit = in_safe_units(X, Q)
    if not 1 <= k <= len(X):
        raise ValueError(f"Cannot find {k} neighbours among {len(X)} points: use 1 to {len(X)}.")
    if X.shape[1] <= FEW_FEATURES:
        tree, blocks = KDTree(X, 16), list(row_blocks(len(Q), k, 2**13))
        with sharing(len(blocks) > 1):
            found = each(lambda rows: tree.query(Q[rows], range(1, k + 1)), blocks)
    else:
        found = _nearest_by_product(X, Q, k, S)
    distances, indices = map(np.concatenate, zip(*found, strict=True))
    return distances * unit, indices


@finite
def nearest_others(X: Array, k: int, S: Array | None = None) -> tuple[Array, Array]:
    """Like `nearest(X, X, k)`, but no point is its own neighbour (a duplicate of it may be)."""
    n = len(X)
    if not 1 <= k < n:
        raise ValueError(
            f"n_neighbors={k} is not possible with n_samples={n}: "
            "use at least 1, and fewer than the number of samples."
        )
    distances, indices = nearest(X, X, k + 1, S)
    # Among duplicates a point need not come first in its own list, or be in it at all.
    drop = indices == np.arange(n)[:, None]
    drop[~drop.any(axis=1), -1] = True
    return distances[~drop].reshape(n, k), indices[~drop].reshape(n, k)


@finite
def nearest_or_same(X: Array, Q: Array, k: int) -> tuple[Array, Array]:
    """Like `nearest`, but a query that is a row of X gets that row as all k of its neighbours.

    A method that places new points by their neighbours then leaves a training point where it is.
    """
    distances, indices = nearest(X, Q, k)
    same = distances[:, 0] == 0
    distances[same], indices[same] = 0, indices[same, :1]
    return distances, indices


def _nearest_by_product(X: Array, Q: Array, k: int, S: Array | None) -> list[tuple[Array, Array]]:
    """Find candidates for a block of queries at a time, and keep each query's k best."""
    (n, d), by_table = X.shape, S is not None or len(X) < 100 * k
    step = min(2**20 // n, 2**23 // d) if by_table else min(max(128, 2**19 // n), 2**21 // d)

    def search(rows: slice) -> tuple[Array, Array]:
        block = Q if step >= len(Q) else Q[rows]  # the product of X with itself costs half
        if by_table:
            table = squares_by_product(block, X) if S is None else S[rows]
            i, j, squares = _candidates_from_table(X, block, k, table)
        else:
            i, j, squares = _candidates_from_shortlist(X, block, k)
        first = np.searchsorted(i, np.arange(len(block)))
        lists = np.full((len(block), np.bincount(i).max()), np.inf)
        lists[i, np.arange(len(i)) - first[i]] = squares
        best = first[:, None] + lists.argsort(kind="stable")[:, :k]
        return np.sqrt(squares[best]), j[best]

    with sharing(not by_table and len(Q) > 2 * step):  # A table shares out its own tiles.
        return each(search, row_blocks(len(Q), 1, step))


def _candidates_from_table(X: Array, Q: Array, k: int, S: Array) -> tuple[Array, Array, Array]:
    """(query, point, squared distance), from all the distances. Close calls are redone exactly."""
    i, j = np.divmod(np.flatnonzero(_kth_smallest(S, k)[:, None] * (1 + 1e-9) >= S), len(X))
    squares, close = S[i, j], np.bincount(i)[i] > k
    squares[close] = exact_squares(Q, i[close], X, j[close])
    return i, j, squares


def _candidates_from_shortlist(X: Array, Q: Array, k: int) -> tuple[Array, Array, Array]:
    """The same from a rough product, which pays when few of the points are wanted.

    Single precision is twice as fast, and is used unless it leaves the shortlist long.
    """
    n = len(X)
    mean = X[:: max(1, n // 64)].mean(axis=0)  # any point in the midst of the data will do
    shortlist = _shortlist(X, Q, k, mean, np.float32)
    if np.count_nonzero(shortlist) > len(Q) * (2 * k + n / 50):
        shortlist = _shortlist(X, Q, k, mean, np.float64)
    i, j = np.divmod(np.flatnonzero(shortlist), n)
    return i, j, exact_squares(Q, i, X, j)


def _shortlist(X: Array, Q: Array, k: int, mean: Array, dtype: type[np.floating]) -> Array:
    """An (m, n) mask of the points that, for all rounding can do, may be among the k nearest."""
    n, d = X.shape
    Q = np.subtract(Q, mean, out=np.empty(Q.shape, dtype))
    q2, limits = np.vecdot(Q, Q), np.finfo(dtype)
    Q *= -2
    scores = np.empty((n, len(Q)), dtype)  # |x|² - 2 q·x, which orders points as distance does
    for tile in row_blocks(n, d, 2**19 if d > 2**11 else 2**18):
        points = np.subtract(X[tile], mean, out=np.empty(X[tile].shape, dtype))
        np.matmul(points, Q.T, out=scores[tile])
        scores[tile] += np.vecdot(points, points)[:, None]
    # The k-th best among the bests of eight bounds the k-th best of all, and is quicker to find.
    kth = _kth_smallest(scores[: n - n % 8].reshape(8, -1, len(Q)).min(axis=0).T, k)
    rounding = 4 * (d + 4) * (limits.eps * (q2 + np.abs(q2 + kth)) + limits.tiny)
    return (scores <= kth + rounding).T


def _kth_smallest(S: Array, k: int) -> Array:
    kth = np.empty(len(S), S.dtype)
    for rows in row_blocks(len(S), S.shape[1], 2**16):
        kth[rows] = np.partition(S[rows], k - 1, axis=1)[:, k - 1]
    return kth
