"""A table with a number for each pair of points, made a tile at a time and on every core."""

from collections.abc import Callable

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.threads import WORK, each, sharing, split

TILE = 2**17  # numbers, so that a tile stays in the cache for all its steps
WHOLE = 4 * TILE  # A table up to this size is one tile.
FEW = 11  # So few rows are too thin for a matrix product, or for threads, to pay.

Tile = Callable[[slice, slice], Array]  # from some rows of X and of Y to their part of the table


@finite
def tiled(tile: Tile, X: Array, Y: Array, dtype: type = float) -> Array:
    """The (n, m) table for the rows of X and Y. If X is Y, only half of it is computed.

    A large one is rounded to `dtype` as it is stored.
    """
    n, m = len(X), len(Y)
    if n * m <= WHOLE:
        with sharing(n * m * X.shape[1] > 4 * WORK):
            return tile(slice(0, n), slice(0, m))
    height = max(int(TILE**0.5), TILE // m)
    down = list(row_blocks(n, 1, height))
    across = down if X is Y else list(row_blocks(m, min(n, height), TILE))
    table: Array = np.empty((n, m), dtype)

    def fill(place: tuple[slice, slice]) -> None:
        rows, columns = place
        table[rows, columns] = part = tile(rows, columns)
        if X is Y and rows != columns:
            table[columns, rows] = part.T

    with sharing():
        each(fill, [(r, c) for r in down for c in across if X is not Y or c.start <= r.start])
    return table


@finite
def dot_products(X: Array, Y: Array) -> Array:
    """X Yᵀ. If a table is all one tile, the cores share the features instead."""
    first, *others = split(lambda share: X[:, share] @ Y[:, share].T, X.shape[1])
    return sum(others, first)


@finite
def row_products(X: Array, Y: Array) -> Array:
    """X Yᵀ. For a few long rows, BLAS is several times faster if it takes one row at a time."""
    return X @ Y.T if len(X) > FEW else (Y @ X[:, :, None])[:, :, 0]
