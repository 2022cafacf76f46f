"""Sums over groups of rows, for class means and cluster means."""

import numpy as np
from scipy.sparse import csc_array

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.threads import each


@finite
def group_sums(X: Array, groups: Array, count: int, origin: Array | None = None) -> Array:
    """The sum of the rows of X, or of X - origin, in each of the groups 0 to count - 1."""
    n, d = X.shape
    if origin is not None:
        blocks = row_blocks(n, d, max(2**18, 8 * count * d))
        return np.add.reduce(each(lambda b: group_sums(X[b] - origin, groups[b], count), blocks))
    # A sparse matrix is slow to set up, and would copy an X that is stored by columns.
    if n * count * (d + 16) < 2**19 or X.flags.f_contiguous and count <= min(d, 32):
        return (groups == np.arange(count)[:, None]).astype(float) @ X
    return csc_array((np.ones(n), groups, np.arange(n + 1)), shape=(count, n)) @ X
