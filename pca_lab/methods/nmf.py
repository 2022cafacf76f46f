"""Non-negative matrix factorisation, X ≈ W H: the multiplicative updates of Lee and Seung.

W (n × p) holds each sample's weights, and the rows of H (p × d) are the parts. X may be sparse.
A solver is a generator that yields (W, H, loss) after each step, for as long as it is asked.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, issparse

from pca_lab.arrays import Array
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.progress import steps
from pca_lab.methods.svd import truncated_svd

TINY = 1e-30  # Keeps 0 / 0 out of the updates. X is scaled so that its largest entry is 1.
WINDOW = 10

Solver = Iterator[tuple[Array, Array, float]]


def squared_error_updates(X: Array, W: Array, H: Array) -> Solver:
    """Lower |X - W H|² by multiplying each entry by the ratio of its gradient's two parts."""
    total = sum_of_squares(X)
    while True:
        H = H * (W.T @ X) / (W.T @ W @ H + TINY)
        XHt, HHt = X @ H.T, H @ H.T
        W = W * XHt / (W @ HHt + TINY)
        # |X - W H|², multiplied out so as to reuse the products above.
        yield W, H, max(0.0, total - 2 * np.vdot(W, XHt) + np.vdot(W.T @ W, HHt))


def divergence_updates(X: Array, W: Array, H: Array) -> Solver:
    """Lower the divergence Σ X log(X / W H) - X + W H in the same way."""
    Q = quotient(X, W, H)
    while True:
        H = H * (W.T @ Q) / (W.sum(axis=0)[:, None] + TINY)
        W = update_weights(X, W, H)
        Q = quotient(X, W, H)
        yield W, H, divergence(X, W, H, Q)


def update_weights(X: Array, W: Array, H: Array) -> Array:
    """The divergence's update of W."""
    return W * (quotient(X, W, H) @ H.T) / (H.sum(axis=1) + TINY)


def quotient(X: Array, W: Array, H: Array) -> Array:
    """X / (W H), entry by entry. Where X is 0 so is this, so a sparse X stays sparse."""
    if not isinstance(X, csr_array):
        Q = W @ H
        Q += TINY
        return np.divide(X, Q, out=Q)
    rows, Ht = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), H.T.copy()
    WH = np.empty(X.nnz)
    for part in row_blocks(X.nnz, len(H), 2**15):
        WH[part] = np.einsum("ij,ij->i", W.take(rows[part], 0), Ht.take(X.indices[part], 0))
    return csr_array((X.data / (WH + TINY), X.indices, X.indptr), shape=X.shape)


def divergence(X: Array, W: Array, H: Array, Q: Array) -> float:
    """Σ X log Q - X + W H, for Q = X / (W H)."""
    x, q = entries(X), entries(Q)
    logs = sum(x[part] @ np.log(q[part] + TINY) for part in row_blocks(len(x), 1, 2**15))
    return max(0.0, float(logs - x.sum() + W.sum(axis=0) @ H.sum(axis=1)))


def squared_error(X: Array, W: Array, H: Array) -> float:
    """|X - W H|², from the differences themselves if the quick way cancels to almost nothing."""
    total = sum_of_squares(X)
    error = total - 2 * np.vdot(W, X @ H.T) + np.vdot(W.T @ W, H @ H.T)
    if error > 1e-6 * total:
        return float(error)
    return sum(sum_of_squares(X[rows] - W[rows] @ H) for rows in row_blocks(*X.shape))


def sum_of_squares(X: Array) -> float:
    return float(entries(X) @ entries(X))


def entries(X: Array) -> Array:
    """The stored numbers of a dense or sparse matrix, in one flat array."""
    return np.asarray(X.data) if issparse(X) else X.ravel()


def settle(
    solver: Solver, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, Array, list[float], bool]:
    """Run a solver until ten steps have lowered the loss by under a share `tol` each.

    Returns W, H, the loss after each step, and whether it settled within `max_iter` steps.
    """
    losses: list[float] = []
    for _ in steps(max_iter, "NMF", verbose):
        W, H, loss = next(solver)
        losses.append(loss)
        if tol > 0 and len(losses) > WINDOW and losses[-WINDOW - 1] - loss <= WINDOW * tol * loss:
            return W, H, losses, True
    return W, H, losses, False


def random_start(X: Array, p: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Random W and H whose product has about the mean of X."""
    (n, d), size = X.shape, 2 * np.sqrt(X.mean() / p)
    return size * rng.random((n, p)), size * rng.random((p, d))


def svd_start(X: Array, p: int) -> tuple[Array, Array]:
    """W and H from the SVD (Boutsidis and Gallopoulos 2008), with no randomness.

    Each term y aᵀ of the SVD is cut down to y₊a₊ᵀ or y₋a₋ᵀ, whichever is larger. Zeros become
    small numbers, because multiplying could never move them.
    """
    A, _, _, Y = truncated_svd(X, p)
    Y = X @ A.T if Y is None else Y
    plus, minus = (
        np.linalg.norm(np.maximum(sign * Y, 0), axis=0)
        * np.linalg.norm(np.maximum(sign * A, 0), axis=1)
        for sign in (1, -1)
    )
    flip = np.where(plus >= minus * (1 - 1e-8), 1.0, -1.0)
    W, H = np.maximum(Y * flip, 0), np.maximum(A * flip[:, None], 0)
    W, H = balance(W, H)
    return np.maximum(W, 0.1 * W.mean()), np.maximum(H, 0.1 * H.mean())


def balance(W: Array, H: Array) -> tuple[Array, Array]:
    """The same product W H, with each part as long as its column of weights, largest first."""
    w, h = np.linalg.norm(W, axis=0), np.linalg.norm(H, axis=1)
    size = np.sqrt(w * h)
    order = np.argsort(-size, kind="stable")
    return (W * (size / (w + TINY)))[:, order], (H * (size / (h + TINY))[:, None])[order]
