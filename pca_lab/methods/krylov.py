"""A few leading eigenpairs of a large centred matrix, in few passes over it.

An n×n kernel is far larger than the processor's cache, so the cost is the number of times that
it is read. Multiplying a block of vectors at once takes about a fifth as many readings as
`leading_eigenpairs` would, and gives the same pairs.
"""

from collections.abc import Callable

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.eigen import fix_signs
from pca_lab.methods.memory import row_blocks

MOST_PASSES = 40


def symmetric_product(M: Array, V: Array, entrywise: Callable[[Array], Array]) -> Array:
    """entrywise(M) @ V, reading only half of the symmetric M and storing no second matrix."""
    M = M.T if M.flags.f_contiguous else M
    product = np.empty(V.shape)
    for rows in row_blocks(len(M), len(M), 2**17):
        strip = entrywise(M[rows, : rows.stop])
        product[rows] = strip @ V[: rows.stop]
        product[: rows.start] += strip[:, : rows.start].T @ V[rows]
    return product


def block_lanczos(
    times: Callable[[Array], Array], n: int, p: int, rounding: float
) -> tuple[Array, Array] | None:
    """The p leading pairs of H K H, as `leading_eigenpairs` gives them, where times(V) is K V.

    They lie almost wholly in the span Q of V, K V, K² V, …, so they come from the small matrix
    T = Qᵀ K Q. Keeping Q orthogonal to the constant vector does the centring. Returns None if
    they have not settled, as happens when many eigenvalues are nearly equal. An eigenvalue
    below `rounding` is no more than noise.
    """
    width, rng = p + 2, np.random.default_rng(0)
    passes = min(MOST_PASSES, (n - 1) // width)
    Q, T = np.full((n, 1), n**-0.5), np.zeros((passes * width, passes * width))
    V = rng.standard_normal((n, width))
    for size in range(width, passes * width + 1, width):
        for _ in range(2):  # the second round removes what rounding left of the first
            V = np.linalg.qr(V - Q @ (Q.T @ V)).Q
        Q = np.hstack([Q, V])
        V = times(np.ascontiguousarray(V))
        inside = Q.T @ V
        V -= Q @ inside
        T[size - width : size, :size] = inside[1:].T
        values, U = np.linalg.eigh(T[:size, :size])
        values, U = values[: -p - 1 : -1], U[:, : -p - 1 : -1]
        errors = np.linalg.norm(V @ U[-width:], axis=0)  # |H K y - λ y| for each pair
        if size > width and (errors <= 1e-11 * np.abs(values) + rounding / 64).all():
            return values, fix_signs((Q[:, 1:] @ U).T)
        if np.linalg.norm(V, axis=0).min() <= rounding:  # nothing new, so look elsewhere
            V += rounding / (64 * n) * rng.standard_normal(V.shape)
    return None
