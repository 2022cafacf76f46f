"""Leading eigenpairs of a symmetric matrix, and the course's sign convention."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import norm
from scipy.sparse.linalg import LinearOperator, eigsh

from pca_lab.arrays import Array


def leading_eigenpairs(S: Array | LinearOperator, p: int) -> tuple[Array, Array]:
    """The p largest eigenvalues of the symmetric S, largest first, and unit eigenvectors as rows.

    "Largest" is algebraic: 1 comes before -5. S may be an operator that only multiplies. For a
    few pairs of a large matrix, Lanczos iteration reaches the same answer, to rounding, in about
    n² steps a pair where the full decomposition takes n³.
    """
    n = S.shape[0]
    if suits_lanczos(n, p):
        values, vectors = _lanczos_eigenpairs(S, p)
    else:
        values, vectors = np.linalg.eigh(S if isinstance(S, np.ndarray) else S @ np.eye(n))
    order = np.argsort(-values, kind="stable")[:p]
    return values[order], fix_signs(vectors.T[order])


def suits_lanczos(n: int, p: int) -> bool:
    """Whether p pairs of an n × n matrix are few enough for iteration to be the faster way."""
    return n > 200 and p <= n / 8


def _lanczos_eigenpairs(S: Array | LinearOperator, p: int) -> tuple[Array, Array]:
    """The p leading pairs, in any order, with the vectors as columns.

    Lanczos can overlook copies of a repeated eigenvalue, which symmetric data have. So we look
    again with the found pairs taken out of S, and swap in anything larger that turns up.
    """
    n, rng = S.shape[0], np.random.default_rng(0)
    size = norm(S @ rng.standard_normal(n)) / np.sqrt(n)
    if size == 0:
        return np.zeros(p), np.eye(n, p)

    def largest(times: Callable[[Array], Array], k: int, tol: float) -> tuple[Array, Array]:
        return eigsh(LinearOperator((n, n), times, dtype=float), k, which="LA", tol=tol, rng=rng)

    # ARPACK judges each eigenvalue against its own size, so keep them all away from zero.
    lift = 1e-3
    values, V = largest(lambda v: S @ v / size + lift * v, p, 1e-13)

    def rest(v: Array) -> Array:
        return S @ v / size + lift * v - V @ ((values - min(0, values.min())) * (v @ V))

    while p > 1 and largest(rest, 1, 1e-3)[0][0] > values.min() + 1e-12 * values.max():
        least = values.argmin()
        (values[least],), V[:, [least]] = largest(rest, 1, 1e-13)
    return (values - lift) * size, V


def signs(A: Array) -> Array:
    """For each row of A, the sign that makes its entry of largest magnitude positive.

    Of entries that tie but for rounding, as in (1, -1), the first one decides.
    """
    high, low = A.max(axis=1), -A.min(axis=1)
    positive = high >= low
    for i in np.flatnonzero(np.abs(high - low) < 1e-8 * high):
        positive[i] = A[i, np.argmax(np.abs(A[i]) > (1 - 2e-8) * high[i])] > 0
    return np.where(positive, 1.0, -1.0)


def fix_signs(A: Array) -> Array:
    """A, with each row flipped if need be so that its entry of largest magnitude is positive."""
    return A * signs(A)[:, None]
