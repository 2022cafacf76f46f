"""Non-negative matrix factorisation, X ≈ W H: the multiplicative updates of Lee and Seung.

W (n × p) holds each sample's weights, and the rows of H (p × d) are the parts. X may be sparse.
A solver is a generator that yields (W, H, loss) after each step, for as long as it is asked.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, issparse

from pca_lab.arrays import Array
from pca_lab.methods.finite import energy, finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.progress import steps
from pca_lab.methods.svd import truncated_svd

TINY = 1e-30  # Keeps 0 / 0 out of the updates. X is scaled so that its largest entry is 1.
WINDOW = 10

Solver = Iterator[tuple[Array, Array, float]]
Method = Callable[[Array, Array, Array], Solver]


@finite
def squared_error_updates(X: Array, W: Array, H: Array) -> Solver:
    """Lower |X - W H|² by multiplying each entry by the ratio of its gradient's two parts."""
    total = energy(X)
    while True:
        H = _times(H, W.T @ X, W.T @ W @ H)
        XHt, HHt = X @ H.T, H @ H.T
        W = _times(W, XHt, W @ HHt)
        yield W, H, expanded_error(total, W.T, XHt.T, HHt)


@finite
def divergence_updates(X: Array, W: Array, H: Array) -> Solver:
    """Lower the divergence Σ X log(X / W H) - X + W H in the same way."""
    Q = quotient(X, W, H)
    while True:
        H = update_parts(Q, W, H)
        W = update_weights(quotient(X, W, H), W, H)
        Q = quotient(X, W, H)
        yield W, H, divergence(X, W, H, Q)


@finite
def update_parts(Q: Array, W: Array, H: Array) -> Array:
    """The divergence's update of H, given Q = X / (W H)."""
    return _times(H, W.T @ Q, W.sum(axis=0)[:, None])


@finite
def update_weights(Q: Array, W: Array, H: Array) -> Array:
    """The same for W."""
    return _times(W, Q @ H.T, H.sum(axis=1))


def _times(A: Array, above: Array, below: Array) -> Array:
    """A · above / below. In float32 a fading entry is held up, or it would underflow for good."""
    return (A if A.dtype != np.float32 else A.clip(1e-15, np.inf)) * above / (below + TINY)


@finite
def quotient(X: Array, W: Array, H: Array) -> Array:
    """X / (W H), entry by entry. Where X is 0 so is this, so a sparse X stays sparse."""
    floor = np.finfo(X.dtype).tiny ** 0.4
    W, H = W + floor, H + floor
    if not isinstance(X, csr_array):
        Q = W @ H
        return np.divide(X, Q, out=Q)
    rows, Ht = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), H.T.copy()
    WH = np.empty(X.nnz, X.dtype)
    for part in row_blocks(X.nnz, len(H), 2**15):
        WH[part] = np.einsum("ij,ij->i", W.take(rows[part], 0), Ht.take(X.indices[part], 0))
    return csr_array((X.data / WH, X.indices, X.indptr), shape=X.shape)


@finite
def divergence(X: Array, W: Array, H: Array, Q: Array) -> float:
    """Σ X log Q - X + W H, for Q = X / (W H)."""
    x, q = (np.asarray(M.data) if issparse(M) else M.ravel() for M in (X, Q))
    parts = row_blocks(len(x), 1, 2**15)
    terms = sum(float(x[part] @ (np.log(q[part] + TINY) - 1)) for part in parts)
    return max(0.0, terms + float(W.sum(axis=0, dtype=float) @ H.sum(axis=1, dtype=float)))


@finite
def expanded_error(total: float, Wt: Array, HXt: Array, HHt: Array) -> float:
    """|X - W H|² multiplied out, given total = |X|², so as to reuse the products of a step."""
    cross, square = np.vecdot(Wt, HXt), np.vecdot(Wt @ Wt.T, HHt)
    return max(0.0, total + float((square - 2 * cross).sum(dtype=np.float64)))


@finite
def squared_error(X: Array, W: Array, H: Array) -> float:
    """|X - W H|², from the differences themselves if the quick way cancels to almost nothing."""
    total = energy(X)
    error = expanded_error(total, W.T, H @ X.T, H @ H.T)
    if error > 1e-6 * total:
        return float(error)
    return sum(energy(X[rows] - W[rows] @ H) for rows in row_blocks(*X.shape))


@finite
def divided(X: Array, unit: float, dtype: type = np.float64) -> Array:
    """X / unit as a new dense or sparse matrix of this dtype."""
    if isinstance(X, csr_array):
        return csr_array((divided(X.data, unit, dtype), X.indices, X.indptr), shape=X.shape)
    return np.divide(X, unit, out=np.empty(X.shape, dtype))


@finite
def settle(
    solver: Solver, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, Array, list[float], bool]:
    """Run a solver until ten steps have lowered the loss by under a share `tol` each.

    Early on a slow patch is often only a plateau, so the bar rises to `tol` over 100 steps.
    Returns W, H, the loss after each step, and whether it settled within `max_iter` steps.
    """
    losses: list[float] = []
    for step in steps(max_iter, "NMF", verbose):
        W, H, loss = next(solver)
        losses.append(loss)
        bar = WINDOW * tol * min(1, step / 100) * loss
        if tol > 0 and step >= WINDOW and losses[step - WINDOW] - loss <= bar:
            return W, H, losses, True
    return W, H, losses, False


@finite
def random_start(X: Array, p: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Random W and H whose product has about the mean of X."""
    (n, d), size = X.shape, 2 * np.sqrt(X.mean() / p)
    return size * rng.random((n, p)), size * rng.random((p, d))


@finite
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
    return np.maximum(W, 0.25 * W.mean()), np.maximum(H, 0.25 * H.mean())


@finite
def balance(W: Array, H: Array) -> tuple[Array, Array]:
    """The same product W H, with each part as long as its column of weights, largest first."""
    w, h = np.linalg.norm(W, axis=0), np.linalg.norm(H, axis=1)
    size = np.sqrt(w * h)
    order = np.argsort(-size, kind="stable")
    W, H = W * (size / np.where(w, w, 1)), H * (size / np.where(h, h, 1))[:, None]
    return W[:, order], H[order]
