"""Leading eigenpairs of a symmetric matrix, and the course's sign convention."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dsymv, ssymv
from scipy.linalg.lapack import dsyevr

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.krylov import DOUBLE, Implicit, lanczos, no_overflow
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.threads import UNLOCKED, each, sharing, stop_sharing


@finite
def leading_eigenpairs(S: Array | Implicit, p: int) -> tuple[Array, Array]:
    """The p largest eigenvalues of the symmetric S, largest first, and unit eigenvectors as rows.

    "Largest" is algebraic: 1 comes before -5. For a few pairs of a large matrix, Lanczos iteration
    reaches the same answer, to rounding, in about n² steps a pair where the full decomposition
    takes n³.
    """
    S = S if isinstance(S, Implicit) else stored(S)
    if max(8 * p, 130 * p**0.28) <= S.n and (pairs := lanczos(S, p)):
        return pairs[0], fix_signs(pairs[1])
    if S.patience:
        return leading_eigenpairs(stored(S.build(), S.precision), p)
    require_memory(S.n, S.n, "This decomposition", copies=4)
    values, vectors = _by_lapack(no_overflow(S.build()), p)
    order = (-values).argsort(kind="stable")[:p]
    return values[order], fix_signs(vectors.T[order])


def _by_lapack(S: Array, p: int) -> tuple[Array, Array]:
    """At least the p leading eigenvalues, and their vectors as columns."""
    if len(S) > 400:
        stop_sharing()
    elif len(S) >= 32 + 6 * p:
        with sharing():  # SciPy's BLAS has its own threads, which compete with NumPy's.
            values, vectors, found, _, failed = dsyevr(S, range="I", lower=1, il=len(S) - p + 1)
        if found == p and not failed:  # Ties can defeat it.
            return values[:p], vectors
    return np.linalg.eigh(S)


@finite
def stored(S: Array, precision: float = DOUBLE) -> Implicit:
    """A matrix that exists already."""
    return Implicit(len(S), multiplier(S), lambda: S, precision=precision)


@finite
def multiplier(
    M: Array, entries: Callable[[Array], Array] = np.asarray
) -> Callable[[Array], Array]:
    """The function from V to V @ entries(M), which reads only half of the symmetric M.

    BLAS does that on one core. A large M is shared among the cores, and its entries are never all
    stored: each strip of its lower half is used as it stands, and transposed for the upper half.
    """
    M = M.T if M.flags.f_contiguous else M
    single = entries(M[0, :1]).dtype == np.float32
    if len(M) <= (1000 if entries is not np.asarray else 2800 if single else 2000):
        S, symv = (
            np.asfortranarray(entries(M).T, "f" if single else "d"),
            ssymv if single else dsymv,
        )
        return lambda V: np.array([symv(1, S, v) for v in V], dtype=float)
    strips = list(row_blocks(len(M), 1, UNLOCKED // 2))[::-1]

    def times(V: Array) -> Array:
        V = V.astype(np.float32) if single else V

        def share(rows: slice) -> Array:
            strip = entries(M[rows, : rows.stop])
            part = (V[:, None, rows] @ strip)[:, 0]
            part[:, rows] += (strip[:, : rows.start] @ V[:, : rows.start, None])[:, :, 0]
            return part

        product = np.zeros(V.shape)
        for part in each(share, strips):
            product[:, : part.shape[1]] += part
        return product

    return times


@finite
def signs(A: Array) -> Array:
    """For each row of A, the sign that makes its entry of largest magnitude positive.

    Of entries that tie but for rounding, as in (1, -1), the first one decides.
    """
    high, low = A.max(axis=1), -A.min(axis=1)
    positive = high >= low
    for i in (np.abs(high - low) < 1e-8 * high).nonzero()[0]:
        positive[i] = A[i, np.argmax(np.abs(A[i]) > (1 - 2e-8) * high[i])] > 0
    return np.where(positive, 1.0, -1.0)


@finite
def fix_signs(A: Array) -> Array:
    """A, with each row flipped if need be so that its entry of largest magnitude is positive."""
    return A * signs(A)[:, None]
