"""Coordinates from a table of dot products (kernel PCA), or of distances (MDS and Isomap).

Both are the leading eigenvectors of the centred kernel K, which for distances is -D²/2.
"""

import warnings
from typing import NamedTuple

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.eigen import leading_eigenpairs, multiplier
from pca_lab.methods.finite import energy, finite
from pca_lab.methods.krylov import DOUBLE, SINGLE, Implicit
from pca_lab.methods.scaling import EPS, safe_unit
from pca_lab.reference.kernel_pca import center_kernel


class Embedding(NamedTuple):
    """The coordinates Y = V √Λ, and the map that places new points among them."""

    coordinates: Array  # (n, p)
    eigenvalues: Array  # (p,), largest first; 0 where there is no positive one
    A: Array
    offset: Array
    unit: float | None  # in which distances are safe to square; None for dot products

    def place(self, table: Array) -> Array:
        """The coordinates of new points, from their rows of the table."""
        return _entries(table, self.unit) @ self.A + self.offset


@finite
def kernel_pca(K: Array, p: int) -> Array:
    """(n, p) coordinates from a symmetric kernel matrix that is not yet centred."""
    return embed_table(np.asarray(K, dtype=float), p, distances=False).coordinates


@finite
def embed_table(M: Array, p: int | None, distances: bool, warn: bool = True) -> Embedding:
    """p coordinates from the symmetric M; None asks for one for each positive eigenvalue."""
    n = len(M)
    if M.shape != (n, n) or not (p is None or 1 <= p <= n):
        raise ValueError(f"A square matrix gives 1 to n components, not {p} from shape {M.shape}.")
    # No distance is more than twice the largest in any one row.
    unit, factor = (safe_unit(M[0]), -0.5) if distances else (None, 1.0)
    first_row = _entries(M[0], unit)
    size = float(np.abs([first_row, _entries(M.diagonal(), unit)]).max()) or 1.0
    rounding = 8 * n * EPS * abs(factor)  # each entry's can move an eigenvalue n times as far

    times_table = multiplier(M, lambda strip: _entries(strip, unit)) if distances else multiplier(M)

    def times(V: Array) -> Array:
        product = times_table(V - V.sum(axis=1, keepdims=True) / n)
        return (product - product.sum(axis=1, keepdims=True) / n) / (size / factor)

    def build() -> Array:
        return center_kernel(np.asarray(_entries(M, unit), dtype=float)) / (size / factor)

    precision = SINGLE if first_row.dtype == np.float32 else DOUBLE
    values, V = leading_eigenpairs(Implicit(n, times, build, rounding / 64, precision), p or n)
    roots = np.sqrt(np.where(values > rounding, values * size, 0.0))
    roots = roots[: p or max(1, int(np.count_nonzero(roots)))]
    if warn:
        warn_of_zero_columns(roots)
    V, scale = V[: len(roots)].T, unit or 1.0
    # Y = (K - column means) H V / √Λ. The first point's place is known, which gives the means.
    A = V * (factor * scale / np.where(roots > 0, roots, np.inf))
    A -= A.mean(axis=0)
    Y = V * (roots * scale)
    with np.errstate(over="ignore"):
        return Embedding(Y, (roots * scale) ** 2, A, Y[0] - first_row @ A, unit)


@finite
def embed_rounded(K: Array, p: int) -> Embedding | None:
    """The same for a kernel in float32, or None unless each eigenvalue keeps about five digits.

    Rounding moves an eigenvalue by up to 1e-6 of the larger entries, and the iteration stops at
    about 1e-7 of the largest eigenvalue. A narrow kernel's eigenvalues crowd around its diagonal.
    """
    if not 1e-20 < energy(K) < 1e30:
        return None
    found = embed_table(K, p, distances=False, warn=False)
    least = max(2 * np.abs([K[0], K.diagonal()]).max(), 1e-3 * found.eigenvalues[0])
    return found if found.eigenvalues[-1] > least else None


def _entries(part: Array, unit: float | None) -> Array:
    """Dot products as they are, or distances squared (in float64, where integers can't wrap)."""
    return part if unit is None else np.square(part if unit == 1 else part / unit, dtype=float)


@finite
def warn_of_zero_columns(roots: Array) -> None:
    """Say so if some of the requested coordinates have no variance to describe."""
    p, positive = len(roots), np.count_nonzero(roots)
    if positive < p:
        warnings.warn(
            f"Only {positive} of the {p} leading eigenvalues are positive, so the last "
            f"{p - positive} column(s) of the embedding are zero.",
            stacklevel=2,
        )
