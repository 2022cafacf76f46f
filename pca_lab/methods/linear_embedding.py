"""MDS of Euclidean distances, and kernel PCA with the linear kernel, by way of PCA.

Both decompose the n×n matrix Xc Xcᵀ of the centred data. With the SVD Xc = U diag(s) A, that is
U diag(s²) Uᵀ, so their coordinates U diag(s) are the principal scores Xc Aᵀ.
"""

from typing import NamedTuple

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.centered import Centered, centered, sharing_for
from pca_lab.methods.eigen import signs
from pca_lab.methods.finite import finite
from pca_lab.methods.kernel_pca import warn_of_zero_columns
from pca_lab.methods.svd import decompose


class LinearEmbedding(NamedTuple):
    """Coordinates Y = (X - mean) Aᵀ. Beyond the rank of X, the rows of A are zero."""

    coordinates: Array
    eigenvalues: Array
    A: Array
    mean: Array | None

    def place(self, X: Array) -> Array:
        """The coordinates of new points."""
        return Centered(X, self.mean).project(self.A)

    def restore(self, Y: Array) -> Array:
        """The points that have the coordinates Y."""
        return Y @ self.A + self.mean


@finite
def embed_points(X: Array, p: int | None) -> LinearEmbedding:
    """The first p coordinates of the rows of X. None asks for as many as vary."""
    with sharing_for(X):
        A, s, _, Y = decompose(data := centered(X), min(p or len(X), *X.shape))
        Y = data.project(A) if Y is None else Y
    rank = int(np.count_nonzero(s))
    if not rank == len(s) == p:
        zeros = 0, (p or max(1, rank)) - rank
        A, s = np.pad(A[:rank], (zeros, (0, 0))), np.pad(s[:rank], zeros)
        Y = np.pad(Y[:, :rank], ((0, 0), zeros))
        warn_of_zero_columns(s)
    flip = signs(Y.T)
    with np.errstate(over="ignore"):
        return LinearEmbedding(Y * flip, s**2, A * flip[:, None], data.mean)
