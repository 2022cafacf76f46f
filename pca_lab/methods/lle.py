"""Locally linear embedding (Roweis and Saul 2000): keep how each point mixes its neighbours."""

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import LinearOperator, splu

from pca_lab.arrays import Array
from pca_lab.methods.eigen import fix_signs, leading_eigenpairs
from pca_lab.methods.graphs import closed_group_sizes, connected_neighbors, directed_graph
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.neighbors import nearest_or_same, nearest_others
from pca_lab.methods.scaling import EPS, safe_unit


def lle(X: Array, k: int, p: int, reg: float = 1e-3) -> Array:
    """(n, p) coordinates in which each point is the same mixture of its k neighbours as in X."""
    distances, neighbors = connected_neighbors(X, k, closed_group_sizes)
    W = directed_graph(mixing_weights(X, X, neighbors, reg), neighbors)
    return unite_duplicates(np.asarray(X), lle_embed(W, p), distances[:, 0] == 0)


def lle_weights(X: Array, k: int, reg: float = 1e-3) -> Array:
    """The dense (n, n) W with X ≈ W X, where each row sums to 1 over that point's k neighbours."""
    require_memory(len(X), len(X), "A dense table of weights")
    neighbors = nearest_others(X, k)[1]
    return directed_graph(mixing_weights(X, X, neighbors, reg), neighbors).toarray()


def mixing_weights(X: Array, Q: Array, neighbors: Array, reg: float) -> Array:
    """(m, k) weights, summing to 1, that best rebuild each row of Q from its neighbours in X.

    With Z the neighbours less the point, the error is wᵀ C w for C = Z Zᵀ, which is least when
    C w is constant. C is singular if k > d, so it gets `reg` × its trace on the diagonal.
    """
    X, Q = np.asarray(X, dtype=float), np.asarray(Q, dtype=float)
    m, k = neighbors.shape
    weights = np.empty((m, k))
    for rows in row_blocks(m, k * max(k, X.shape[1]), 2**16):
        Z = X[neighbors[rows]]
        Z -= Q[rows, None]
        if (unit := safe_unit(Z)) != 1:
            Z /= unit
        C = Z @ Z.mT
        trace = np.trace(C, axis1=1, axis2=2)
        C /= np.where(trace > 0, trace, 1)[:, None, None]
        C += max(reg, k * EPS) * np.eye(k)
        weights[rows] = np.linalg.solve(C, np.ones(k))
    return weights / weights.sum(axis=1, keepdims=True)


def lle_embed(W: Array | csr_array, p: int) -> Array:
    """The (n, p) centred, orthonormal Y with the least |Y - W Y|², for dense or sparse W.

    Its columns are the bottom eigenvectors of M = (I - W)ᵀ(I - W), after the constant one.
    """
    n = W.shape[0]
    if not 1 <= p < n:
        raise ValueError(f"{n} points cannot give {p} coordinates. Ask for 1 to {n - 1}.")
    R = eye_array(n, format="csr") - csr_array(W)
    return fix_signs(leading_eigenpairs(_centered_inverse(R.T @ R), p)[1]).T


def _centered_inverse(M: csr_array) -> LinearOperator:
    """M⁻¹ on vectors of mean zero. Its top eigenvectors are M's bottom ones, less the constant."""
    shifted = (M + 1e-14 * M.diagonal().max() * eye_array(M.shape[0])).tocsc()
    options = {"SymmetricMode": True}
    factors = splu(shifted, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options)

    def solve(v: Array) -> Array:
        solution = factors.solve(v - v.mean(axis=0))
        return solution - solution.mean(axis=0)

    return LinearOperator(M.shape, matvec=solve, matmat=solve, dtype=float)


def unite_duplicates(X: Array, Y: Array, repeated: Array) -> Array:
    """Y, with the copies of each `repeated` row of X moved to their mean place.

    They differ in Y only because a tie for the last neighbour had to go to one of them.
    """
    if not repeated.any():
        return Y
    _, point, copies = np.unique(X[repeated], axis=0, return_inverse=True, return_counts=True)
    point = point.ravel()
    sums = np.zeros((len(copies), Y.shape[1]))
    np.add.at(sums, point, Y[repeated])
    united = Y.copy()
    united[repeated] = (sums / copies[:, None])[point]
    return fix_signs(united.T).T


def carry_over(X: Array, Y: Array, Q: Array, k: int, reg: float = 1e-3) -> Array:
    """Map the points Q from the space of X to that of Y, where X[i] is known to go to Y[i].

    Each is written as a mixture of its k neighbours in X, and goes to the same mixture in Y.
    """
    neighbors = nearest_or_same(X, Q, k)[1]
    return directed_graph(mixing_weights(X, Q, neighbors, reg), neighbors, len(X)) @ Y
