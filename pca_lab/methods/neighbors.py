"""Euclidean distances and nearest neighbours, exact whatever the data's offset and unit.

The expansion |x - y|² = |x|² + |y|² - 2 x·y turns distances into one fast matrix product, but
rounding ruins it for points that are close together and far from the origin. So it is trusted
only where it is accurate, and the other distances come from the differences x - y.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pca_lab.arrays import Array
from pca_lab.methods.memory import require_memory, row_blocks

FEW_FEATURES = 10  # up to here, trees and plain differences beat the matrix product


def pairwise_distances(X: Array, Y: Array | None = None) -> Array:
    """The (n, m) distances from the rows of X to the rows of Y, or among the rows of X."""
    X, Y, unit = _in_safe_units(X, X if Y is None else Y)
    require_memory(len(X), len(Y), "A table of distances")
    D = cdist(X, Y) if X.shape[1] <= FEW_FEATURES else _distances_by_product(X, Y)
    if unit != 1:
        D *= unit
    return D


def nearest(X: Array, Q: Array, k: int = 1) -> tuple[Array, Array]:
    """(distances, indices), each (m, k), of the rows of X nearest each row of Q, in order."""
    X, Q, unit = _in_safe_units(X, Q)
    if not 1 <= k <= len(X):
        raise ValueError(f"Cannot find {k} neighbours among {len(X)} points: use 1 to {len(X)}.")
    if X.shape[1] <= FEW_FEATURES:
        distances, indices = KDTree(X).query(Q, k)
    else:
        distances, indices = _nearest_by_product(X, Q, k)
    return distances.reshape(-1, k) * unit, indices.reshape(-1, k)


def nearest_others(X: Array, k: int) -> tuple[Array, Array]:
    """Like `nearest(X, X, k)`, but no point is its own neighbour (a duplicate of it may be)."""
    n = len(X)
    if not 1 <= k < n:
        raise ValueError(
            f"n_neighbors={k} is not possible with n_samples={n}: "
            "use at least 1, and fewer than the number of samples."
        )
    distances, indices = nearest(X, X, k + 1)
    # Among duplicates a point need not come first in its own list, or be in it at all.
    drop = indices == np.arange(n)[:, None]
    drop[~drop.any(axis=1), -1] = True
    return distances[~drop].reshape(n, k), indices[~drop].reshape(n, k)


def nearest_or_same(X: Array, Q: Array, k: int) -> tuple[Array, Array]:
    """Like `nearest`, but a query that is a row of X gets that row as all k of its neighbours.

    A method that places new points by their neighbours then leaves a training point where it is.
    """
    distances, indices = nearest(X, Q, k)
    same = distances[:, 0] == 0
    distances[same], indices[same] = 0, indices[same, :1]
    return distances, indices


def _in_safe_units(X: Array, Y: Array) -> tuple[Array, Array, float]:
    """X and Y as float64, divided by a power of two (which is exact) if squares could overflow."""
    same = X is Y
    X = np.asarray(X, dtype=float)
    Y = X if same else np.asarray(Y, dtype=float)
    if X.ndim != 2 or Y.ndim != 2 or X.shape[1] != Y.shape[1]:
        raise ValueError(
            f"Points must be rows with the same number of features, not {X.shape} and {Y.shape}."
        )
    size = np.max([X.max(initial=0), -X.min(initial=0), Y.max(initial=0), -Y.min(initial=0)])
    if not np.isfinite(size):
        raise ValueError("The points contain NaN or infinity. Drop or fill in those values.")
    if size == 0 or 1e-12 < size < 1e12:
        return X, Y, 1.0
    unit = 2.0 ** (int(np.frexp(size)[1]) - 1)
    return X / unit, Y / unit, unit


def _exact_distances(X: Array, i: Array, Y: Array, j: Array) -> Array:
    """The distances |X[i] - Y[j]| for a list of pairs, from their differences."""
    squares = np.empty(len(i))
    for pairs in row_blocks(len(i), X.shape[1], 2**15):
        difference = X[i[pairs]]
        difference -= Y[j[pairs]]
        squares[pairs] = np.vecdot(difference, difference)
    return np.sqrt(squares)


def _distances_by_product(X: Array, Y: Array) -> Array:
    """All distances by the expansion, redoing those in which over three digits cancelled."""
    mean = Y.mean(axis=0)
    Yc = Y - mean
    Xc = Yc if X is Y else X - mean
    x2, y2 = np.vecdot(Xc, Xc), np.vecdot(Yc, Yc)
    D = Xc @ Yc.T
    for rows in row_blocks(*D.shape, 2**16):
        block, lengths = D[rows], x2[rows, None] + y2
        block *= -2
        block += lengths
        i, j = np.divmod(np.flatnonzero(block < 1e-3 * lengths), len(Y))
        block[i, j] = 0
        np.sqrt(block, out=block)
        block[i, j] = _exact_distances(X[rows], i, Y, j)
    return D


def _nearest_by_product(X: Array, Q: Array, k: int) -> tuple[Array, Array]:
    """Shortlist by the expansion, a block of queries at a time, then rank by exact distances."""
    mean = X.mean(axis=0)
    Xc = X - mean
    x2 = np.vecdot(Xc, Xc)
    distances, indices = np.empty((len(Q), k)), np.empty((len(Q), k), dtype=np.intp)
    for rows in row_blocks(len(Q), max(X.shape), 2**20):
        i, j = _shortlist(Xc, x2, Q[rows] - mean, k)
        exact = _exact_distances(Q[rows], i, X, j)
        first = np.searchsorted(i, np.arange(rows.stop - rows.start))
        best = np.lexsort((exact, i))[first[:, None] + np.arange(k)]
        distances[rows], indices[rows] = exact[best], j[best]
    return distances, indices


def _shortlist(X: Array, x2: Array, Q: Array, k: int) -> tuple[Array, Array]:
    """Pairs (query, point) that are within rounding error of a query's k nearest."""
    q2 = np.vecdot(Q, Q)
    scores = (-2 * Q) @ X.T
    scores += x2
    kth = scores.min(axis=1) if k == 1 else np.partition(scores, k - 1, axis=1)[:, k - 1]
    rounding = 4 * (X.shape[1] + 4) * np.finfo(X.dtype).eps * (q2 + np.abs(q2 + kth))
    return np.divmod(np.flatnonzero(scores <= (kth + rounding)[:, None]), len(X))
