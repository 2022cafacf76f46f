"""Locally linear embedding (Roweis and Saul 2000): keep how each point mixes its neighbours."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from pca_lab.arrays import Array
from pca_lab.methods.distances import in_safe_units, squares_by_product
from pca_lab.methods.eigen import fix_signs
from pca_lab.methods.finite import finite
from pca_lab.methods.graphs import USUAL_K, closed_group_sizes, connected_neighbors, directed_graph
from pca_lab.methods.groups import group_sums
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.neighbors import nearest_or_same, nearest_others
from pca_lab.methods.scaling import EPS
from pca_lab.methods.threads import each, sharing

SHIFT = 1e-13  # makes I - W invertible, though it sends constants to zero


@finite
def lle(X: Array, k: int, p: int, reg: float = 1e-3) -> Array:
    """(n, p) coordinates in which each point is the same mixture of its k neighbours as in X."""
    W, repeated = connected_weights(X, k, reg)
    return unite_duplicates(np.asarray(X), lle_embed(W, p), repeated)


@finite
def connected_weights(X: Array, k: int | None, reg: float) -> tuple[csr_array, Array]:
    """The sparse W on the graph of `connected_neighbors`, and which rows of X have a copy."""
    S = _shared_table(X, k or USUAL_K, reg)
    distances, neighbors = connected_neighbors(X, k, closed_group_sizes, S)
    return directed_graph(mixing_weights(X, X, neighbors, reg, S), neighbors), distances[:, 0] == 0


@finite
def lle_weights(X: Array, k: int, reg: float = 1e-3) -> Array:
    """The dense (n, n) W with X ≈ W X, where each row sums to 1 over that point's k neighbours."""
    require_memory(len(X), len(X), "A dense table of weights")
    neighbors = nearest_others(X, k, S := _shared_table(X, k, reg))[1]
    return directed_graph(mixing_weights(X, X, neighbors, reg, S), neighbors).toarray()


def _shared_table(X: Array, k: int, reg: float) -> Array | None:
    """All squared distances, if X is so short and wide that they are the quickest way to C."""
    # A table's rounding, about 1e-13, must be small beside `reg`.
    pays = len(X) < min(np.shape(X)[-1], 60 * k) and reg >= 1e-6
    return squares_by_product(*in_safe_units(X, X)[:2]) if pays else None


@finite
def mixing_weights(
    X: Array, Q: Array, neighbors: Array, reg: float, S: Array | None = None
) -> Array:
    """(m, k) weights, summing to 1, that best rebuild each row of Q from its neighbours in X.

    With Z the neighbours less the point, the error is wᵀ C w for C = Z Zᵀ, which is least when
    C w is constant. C is singular if k > d, so it gets `reg` × its trace on the diagonal.
    If Q is X, its squared distances S may be given, and C then comes from those.
    """
    if S is None:
        X, Q, _ = in_safe_units(X, Q)
    (m, k), d = neighbors.shape, np.shape(X)[1]
    flat = 2 * d < k and reg >= 1e-6 and S is None  # Woodbury's identity then leaves d equations.

    def solve(rows: slice) -> Array:
        near, ones = neighbors[rows], np.ones((k, 1))
        if S is None:
            Z = X[near]
            Z -= Q[rows, None]
            C = Z.mT @ Z if flat else Z @ Z.mT
        else:  # 2 (a - x)·(b - x) = |a - x|² + |b - x|² - |a - b|²
            spokes = np.take_along_axis(S[rows], near, axis=1)
            C = spokes[:, :, None] + spokes[:, None] - S[near[:, :, None], near[:, None]]
        trace = np.einsum("ijj->i", C)[:, None, None]
        C /= (trace := np.where(trace > 0, trace, 1))
        C += max(reg, k * EPS) * np.eye(C.shape[1])
        return 1 - Z @ np.linalg.solve(C, Z.mT @ ones / trace) if flat else np.linalg.solve(C, ones)

    with sharing(wide := S is None and d > 128 and m * k * d > 2**22):
        blocks = row_blocks(m, k * (max(k, d) if S is None else k), 2**17 if wide else 2**16)
        weights = np.concatenate(each(solve, blocks))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


@finite
def lle_embed(W: Array | csr_array, p: int) -> Array:
    """The (n, p) centred, orthonormal Y with the least |Y - W Y|², for dense or sparse W.

    Its columns are the bottom eigenvectors of M = RᵀR, with R = I - W, after the constant one.
    Within a basis Q that holds them, they are the bottom right singular vectors of R Q.
    Each step keeps the best few, and adds M⁻¹ and M⁻² times those that are wanted.
    """
    n = W.shape[0]
    if not 1 <= p < n:
        raise ValueError(f"{n} points cannot give {p} coordinates. Ask for 1 to {n - 1}.")
    R = eye_array(n, format="csr") - csr_array(W)
    last_cost, width, ones = np.inf, p, np.ones((n, 1))
    # Each step goes from SciPy to NumPy and back, and their idle BLAS threads would compete.
    with sharing():
        magnify = _inverse(R)
        best = magnify(np.random.default_rng(0).standard_normal((n, p)))
        for step in range(1, 10 * n.bit_length() + 1):  # by the last, the basis spans everything
            once = magnify(best[:, :width])
            Q = _orthonormal(ones, best, once, magnify(once))
            _, s, Vt = np.linalg.svd(np.linalg.qr(R @ Q, mode="r"))
            change, cost = np.linalg.norm(Vt[-p:, best.shape[1] :]), s[-p:].sum()
            best = (Vt[::-1][: width + 6] @ Q.T).T
            if cost >= last_cost or change < 1e-8 or s[-p] < SHIFT:
                break
            # Eigenvalues that lie close together need a wider basis.
            last_cost, width = cost, p << step // 10
    return fix_signs(best.T[:p]).T


def _inverse(R: csr_array) -> Callable[[Array], Array]:
    """A function from Y to an orthonormal basis, of mean zero, for M⁻¹ Y, where M = RᵀR.

    Multiplying by M⁻¹ = R⁻¹ R⁻ᵀ magnifies the bottom eigenvectors most. R is far sparser than M,
    so it is several times cheaper to factorise, and it does not square the eigenvalues' errors.
    """
    ones, options = np.ones((R.shape[0], 1)), {"SymmetricMode": True}
    invertible = R + SHIFT * eye_array(len(ones), format="csr")
    factors = splu(invertible.T, "MMD_AT_PLUS_A", 0.01, panel_size=4, options=options)
    null = factors.solve(ones)  # what Rᵀ sends to zero
    return lambda Y: _orthonormal(ones, factors.solve(_orthonormal(null, factors.solve(Y)), "T"))


def _orthonormal(unwanted: Array, *blocks: Array) -> Array:
    """An orthonormal basis for the columns of the blocks, at right angles to one unwanted one."""
    V = np.concatenate([block.T for block in (unwanted, *blocks)]).T
    return qr(V, mode="economic", overwrite_a=True, check_finite=False)[0][:, 1:]


@finite
def unite_duplicates(X: Array, Y: Array, repeated: Array) -> Array:
    """Y, with the copies of each `repeated` row of X moved to their mean place.

    They differ in Y only because a tie for the last neighbour had to go to one of them.
    """
    if not repeated.any():
        return Y
    _, point, copies = np.unique(X[repeated], axis=0, return_inverse=True, return_counts=True)
    united = Y.copy()
    united[repeated] = (group_sums(Y[repeated], point, len(copies)) / copies[:, None])[point]
    return fix_signs(united.T).T


@finite
def carry_over(X: Array, Y: Array, Q: Array, k: int, reg: float = 1e-3) -> Array:
    """Map the points Q from the space of X to that of Y, where X[i] is known to go to Y[i].

    Each is written as a mixture of its k neighbours in X, and goes to the same mixture in Y.
    """
    neighbors = nearest_or_same(X, Q, k)[1]
    return directed_graph(mixing_weights(X, Q, neighbors, reg), neighbors, len(X)) @ Y
