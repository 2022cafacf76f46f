"""Euclidean distances that are exact whatever the data's offset and unit.

The expansion |x - y|² = |x|² + |y|² - 2 x·y turns distances into one fast matrix product, but
rounding ruins it for points that are close together and far from the origin. So it is trusted
only where it is accurate, and the other distances come from the differences x - y.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from pca_lab.arrays import Array
from pca_lab.methods.centered import centered
from pca_lab.methods.finite import energy, finite
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.threads import sharing
from pca_lab.methods.tiles import Tile, dot_products, tiled

FEW_FEATURES = 10  # up to here, trees and plain differences beat the matrix product


@finite
def pairwise_distances(X: Array, Y: Array | None = None) -> Array:
    """The (n, m) distances from the rows of X to the rows of Y, or among the rows of X."""

    def root(S: Array, unit: float) -> None:
        np.sqrt(S, out=S)
        if unit != 1:
            S *= unit

    return from_distances(root, X, Y)


@finite
def from_distances(
    change: Callable[[Array, float], None], X: Array, Y: Array | None, dtype: type = float
) -> Array:
    """The table that `change(S, unit)` makes in place, where the distances are unit · √S.

    The unit is 1 for data of everyday size.
    """
    X, Y, unit = in_safe_units(X, X if Y is None else Y)
    require_memory(len(X), len(Y), "A table of distances")
    squares = _by_differences(X, Y) if X.shape[1] <= FEW_FEATURES else _by_product(X, Y)

    def tile(rows: slice, columns: slice) -> Array:
        change(S := squares(rows, columns), unit)
        return S

    return tiled(tile, X, Y, dtype)


@finite
def in_safe_units(X: Array, Y: Array) -> tuple[Array, Array, float]:
    """X and Y as float64, divided by a power of two (which is exact) if squares could overflow."""
    same = X is Y
    X = np.asarray(X, dtype=float)
    Y = X if same else np.asarray(Y, dtype=float)
    if X.ndim != 2 or Y.ndim != 2 or X.shape[1] != Y.shape[1] or not (X.size and Y.size):
        raise ValueError(
            f"Points must be rows with the same number of features, not {X.shape} and {Y.shape}."
        )
    if 1e-20 < energy(X) + (0 if same else energy(Y)) < 1e30:
        return X, Y, 1.0
    varies = (X[0] != X).any(axis=0) | (X[0] != Y).any(axis=0)  # only these may set the unit
    X, Y = X * varies, Y * varies
    unit = float(np.ldexp(0.5, np.frexp(max(np.abs(X).max(), np.abs(Y).max()))[1]))
    X /= unit
    return X, X if same else Y / unit, unit


@finite
def exact_squares(X: Array, i: Array, Y: Array, j: Array) -> Array:
    """|X[i] - Y[j]|² from the differences, for a list of pairs sorted by i."""
    squares = np.empty(len(i))
    for pairs in row_blocks(len(i), X.shape[1], 2**17):
        first, last = i[pairs.start], i[pairs.stop - 1]
        difference = Y[j[pairs]]
        difference -= X[first] if first == last else X[i[pairs]]
        np.vecdot(difference, difference, out=squares[pairs])
    return squares


@finite
def squares_by_product(X: Array, Y: Array) -> Array:
    """All squared distances by the expansion, redoing those in which three digits cancelled."""
    return tiled(_by_product(X, Y), X, Y)


def _by_differences(X: Array, Y: Array) -> Tile:
    return lambda rows, columns: cdist(X[rows], Y[columns], "sqeuclidean")


def _by_product(X: Array, Y: Array) -> Tile:
    Xc, Yc = X, Y
    with sharing():
        if (data := centered(Y)).shift is not None:
            Yc = Y - data.mean
            Xc = Yc if X is Y else X - data.mean
        y2 = np.vecdot(Yc, Yc)
        x2 = y2 if X is Y else np.vecdot(Xc, Xc)

    def tile(rows: slice, columns: slice) -> Array:
        S, lengths = dot_products(Xc[rows], Yc[columns]), x2[rows, None] + y2[columns]
        S *= -2
        S += lengths
        lengths *= 1e-3
        doubtful = lengths > S
        if X is Y and rows == columns:
            np.fill_diagonal(S, 0)
            np.fill_diagonal(doubtful, False)
        i, j = np.divmod(np.flatnonzero(doubtful), S.shape[1])
        S[i, j] = exact_squares(X[rows], i, Y[columns], j)
        return S

    return tile
