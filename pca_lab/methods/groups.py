"""Sums over groups of rows, for class means and cluster means."""

import numpy as np
from scipy.sparse import csc_array

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite


@finite
def group_sums(X: Array, groups: Array, count: int) -> Array:
    """The sum of the rows of X in each of the groups 0 to count - 1."""
    n, d = X.shape
    # A sparse matrix is slow to set up, and would copy an X that is stored by columns.
    if n * count * (d + 16) < 2**19 or X.flags.f_contiguous and count <= min(d, 32):
        members = np.zeros((count, n))
        members[groups, np.arange(n)] = 1
        return members @ X
    return csc_array((np.ones(n), groups, np.arange(n + 1)), shape=(count, n)) @ X
