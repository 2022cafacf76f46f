"""Kernel PCA: PCA of points that are known only by their dot products, the kernel matrix K.

Classical MDS and Isomap end the same way, with K = -D²/2.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import LinearOperator

from pca_lab.arrays import Array
from pca_lab.methods.eigen import leading_eigenpairs
from pca_lab.methods.memory import require_memory
from pca_lab.methods.scaling import EPS


@dataclass(frozen=True)
class KernelEmbedding:
    """Coordinates found from a kernel matrix, and what it takes to place new points among them."""

    eigenvalues: Array  # (p,), largest first; 0 where there is no positive one
    eigenvectors: Array  # (n, p), unit columns
    kernel_means: Array  # (n,), the mean of each column of K

    @property
    def coordinates(self) -> Array:
        """Y = V √Λ, so that Y Yᵀ is as close as p columns allow to the centred K."""
        return self.eigenvectors * np.sqrt(self.eigenvalues)

    def place(self, K_new: Array) -> Array:
        """Coordinates of m new points from their (m, n) kernel values with the training points."""
        roots = np.sqrt(self.eigenvalues)
        A = self.eigenvectors / np.where(roots > 0, roots, np.inf)
        # Centring A's columns has the effect of centring each new row, for far less work.
        A -= A.mean(axis=0)
        return K_new @ A - self.kernel_means @ A


def center_kernel(K: Array) -> Array:
    """H K H with H = I - 11ᵀ/n: the dot products after the points' mean is moved to the origin."""
    K = np.asarray(K, dtype=float)
    centered = K - K.mean(axis=0)
    centered -= centered.mean(axis=1, keepdims=True)
    return centered


def kernel_pca(K: Array, p: int) -> Array:
    """(n, p) coordinates from a symmetric kernel matrix that is not yet centred."""
    return embed_kernel(np.asarray(K, dtype=float), p).coordinates


def embed_kernel(K: Array, p: int | None) -> KernelEmbedding:
    """The p leading eigenpairs of the centred K. None asks for all the positive ones."""
    n = len(K)
    if p is not None and not 1 <= p <= n:
        raise ValueError(f"{n} points cannot give {p} components. Ask for 1 to {n}.")
    means = np.full(n, 1 / n) @ K
    values, vectors = leading_eigenpairs(_CenteredKernel(K), p or n)
    # Each entry of K is rounded, which can move an eigenvalue by n times as much.
    rounding = 8 * n * EPS * max(np.abs(means).max(), np.abs(K.diagonal()).max())
    values = np.where(values > rounding, values, 0.0)
    kept = p or max(1, np.count_nonzero(values))
    warn_of_zero_columns(values[:kept])
    return KernelEmbedding(values[:kept], vectors[:kept].T, means)


def kernel_ridge(K: Array, targets: Array, alpha: float) -> Array:
    """The weights (K + αI)⁻¹ targets of a kernel ridge regression. K is overwritten."""
    require_memory(*K.shape, "The inverse of kernel PCA")
    rounding = len(K) * EPS * np.abs(K.diagonal()).max()  # duplicates make K singular
    K[np.diag_indices_from(K)] += max(alpha, rounding) or 1
    return np.linalg.solve(K, targets)


def warn_of_zero_columns(eigenvalues: Array) -> None:
    """Say so if some of the requested coordinates have no variance to describe."""
    p, positive = len(eigenvalues), np.count_nonzero(eigenvalues > 0)
    if positive < p:
        warnings.warn(
            f"Only {positive} of the {p} leading eigenvalues are positive, so the last "
            f"{p - positive} column(s) of the embedding are zero.",
            stacklevel=2,
        )


class _CenteredKernel(LinearOperator):
    """H K H without a second n×n matrix: H only subtracts a vector's mean, before and after K."""

    def __init__(self, K: Array) -> None:
        super().__init__(float, K.shape)
        self.K = K if K.flags.f_contiguous else np.asfortranarray(K.T)

    def _matvec(self, v: Array) -> Array:
        product = dsymv(1.0, self.K, v - v.mean())  # reads only half of the symmetric K
        return product - product.mean()

    def _matmat(self, V: Array) -> Array:
        return center_kernel(self.K) @ V
