"""Faster ways down the same two losses as `nmf`, and the weights of new samples."""

import numpy as np
from scipy.optimize import nnls

from pca_lab.arrays import Array
from pca_lab.methods import nmf
from pca_lab.methods.finite import energy, finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.nmf import TINY, Method, Solver, quotient, update_parts, update_weights


def _sweep(H: Array, WtX: Array, WtW: Array, passes: int = 2) -> Array:
    """Give each row of H in turn its best non-negative value, the other rows held still.

    The squared error is a parabola in row k, lowest at (WtX[k] - Σ WtW[k, j] H[j]) / WtW[k, k]
    with j ≠ k in the sum. Where that is negative, 0 is the best allowed.
    """
    lengths = WtW.diagonal()[:, None] + TINY
    targets, overlaps = np.divide(WtX, lengths, order="C"), WtW / lengths
    overlaps.flat[:: len(H) + 1] = 0
    if lengths.min() <= TINY:  # Leave a part that has no weights as it is, so it can come back.
        targets = np.where(lengths <= TINY, H, targets)
    H, zeros = H.copy(), np.zeros(H.shape[1], H.dtype)
    for row, target, overlap in passes * list(zip(H, targets, overlaps, strict=True)):
        np.maximum(target - overlap.dot(H), zeros, out=row)
    return H


@finite
def coordinate_descent(X: Array, W: Array, H: Array) -> Solver:
    """Lower |X - W H|² by sweeping H, then Wᵀ, with momentum (Ang and Gillis 2019).

    Each factor is fitted to where the other is heading, not to where it stands. A step that
    would raise the loss is dropped, and the momentum with it, so the loss never rises.
    """
    total, loss = energy(X), np.inf
    Wt = ahead = np.ascontiguousarray(W.T)
    H_before, momentum, ceiling = H, 0.5, 1.0
    while True:
        H_swept = _sweep(H, ahead @ X, ahead @ ahead.T)
        H_new = _extrapolate(H_before, H_swept, momentum)
        HXt, HHt = np.ascontiguousarray((X @ H_new.T).T), H_new @ H_new.T
        Wt_new = _sweep(ahead, HXt, HHt)
        new_loss = nmf.expanded_error(total, Wt_new, HXt, HHt)
        if new_loss <= loss:
            ahead = _extrapolate(Wt, Wt_new, momentum)
            Wt, H, H_before, loss = Wt_new, H_new, H_swept, new_loss
            momentum, ceiling = min(ceiling, 1.05 * momentum), min(1.0, 1.01 * ceiling)
        else:
            ahead, H_before = Wt, H
            momentum, ceiling = momentum / 1.5, momentum
        yield Wt.T, H, loss


def _extrapolate(before: Array, now: Array, momentum: float) -> Array:
    ahead = now - before
    ahead *= momentum
    ahead += now
    return ahead.clip(0, np.inf, out=ahead)


@finite
def head_start(X: Array, unit: float, W: Array, H: Array) -> tuple[Array, Array]:
    """A start for the divergence of X / unit, from 20 of the squared error's far longer steps."""
    W, H, *_ = nmf.settle(single_precision_first(coordinate_descent, X, unit, W, H), 0, 20)
    W, H = nmf.balance(W, H)
    return np.maximum(W, 0.05 * W.mean()), np.maximum(H, 0.05 * H.mean())


@finite
def divergence_with_momentum(X: Array, W: Array, H: Array) -> Solver:
    """The multiplicative updates for the divergence, each carried on past where it lands.

    As above, a step that would raise the loss is dropped, and the momentum starts again.
    """
    loss, run, Q = np.inf, 0, quotient(X, W, H)
    W_before, H_before = W, H
    while True:
        momentum = run / (run + 3)
        H_landed = update_parts(Q, W, H)
        H_new = _carry_on(H_before, H_landed, momentum)
        W_landed = update_weights(quotient(X, W, H_new), W, H_new)
        W_new = _carry_on(W_before, W_landed, momentum)
        Q = quotient(X, W_new, H_new)
        new_loss = nmf.divergence(X, W_new, H_new, Q)
        if new_loss <= loss:
            W, H, W_before, H_before = W_new, H_new, W_landed, H_landed
            loss, run = new_loss, run + 1
        else:
            run, Q = 0, quotient(X, W, H)
        yield W, H, loss


def _carry_on(before: Array, now: Array, momentum: float) -> Array:
    """Repeat part of the last step. Steps are factors here, so that entries stay positive."""
    factor = np.clip(now / (before + TINY), 0.5, 2)
    return np.maximum(now * factor**momentum, 1e-10)


@finite
def single_precision_first(solver: Method, X: Array, unit: float, W: Array, H: Array) -> Solver:
    """Run a solver on X / unit in float32, which is twice as fast, until that starts to matter.

    Each step starts afresh from X, so rounding does not pile up. It only blurs the loss, by
    about 1e-7 of the size of X. Once the loss is small or stalls, float64 takes over. The plain
    updates never drop a step, so they stall when they fall by no more than that blur.
    """
    size, best, stalled = X.sum() / unit, (W, H, np.inf), 0
    blur = 0 if solver in (coordinate_descent, divergence_with_momentum) else 3e-7 * size
    for dtype in np.float32, np.float64:
        W, H = best[0].astype(dtype), best[1].astype(dtype)
        for step in solver(nmf.divided(X, unit, dtype), W, H):
            stalled = stalled + 1 if best[2] - step[2] <= blur else 0
            if dtype is np.float32 and (stalled > 3 or step[2] <= 1e-3 * size):
                best = best if stalled else (step[0], step[1], np.inf)
                break
            best = step if step[2] <= best[2] else best
            yield best


@finite
def least_squares_weights(X: Array, H: Array) -> Array:
    """The non-negative W with the least |X - W H|², exactly.

    Once we know which weights of a row are positive, they solve ordinary normal equations. A few
    sweeps guess which. Then weights that come out negative leave, and those that would lower the
    error join (Kim and Park 2011). SciPy's slower `nnls` takes any row that does not settle.
    """
    lengths = np.linalg.norm(H, axis=1) + TINY
    H = H / lengths[:, None]
    G, B = H @ H.T + 1e-13 * np.eye(len(H)), X @ H.T  # The ridge splits a repeated part's weight.
    W, todo = np.zeros_like(B), np.arange(len(B))
    positive = _sweep(W.T, B.T, G, passes=8).T > 0
    for _ in range(12):
        W[todo] = w = _solve_on(positive, G, b := B[todo])
        wrong = np.where(positive, w < 0, b - w @ G > 1e-12 * b.max(axis=1, keepdims=True))
        again = wrong.any(axis=1)
        todo, positive = todo[again], (positive ^ wrong)[again]
        if len(todo) == 0:
            return W / lengths
    Q, R = np.linalg.qr(H.T)
    W[todo] = [nnls(R, b, maxiter=100 * len(H))[0] for b in X[todo] @ Q]
    return W / lengths


def _solve_on(chosen: Array, G: Array, B: Array) -> Array:
    """Solve G w = b for each row of B, with w zero outside that row's chosen entries."""
    W, sizes = np.zeros_like(B), chosen.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]):  # Systems of one size are solved together.
        alike = np.flatnonzero(sizes == size)
        for block in row_blocks(len(alike), size * size, 2**16):
            rows = alike[block, None]
            j = chosen[alike[block]].nonzero()[1].reshape(-1, size)
            systems = G.take(len(G) * j[:, :, None] + j[:, None, :])
            W[rows, j] = np.linalg.solve(systems, B[rows, j][..., None])[..., 0]
    return W


@finite
def divergence_weights(X: Array, H: Array) -> Array:
    """Weights for the divergence, H held still. Fifty steps for all, so no row affects another."""
    size = X.sum(axis=1)[:, None] / (H.sum() + TINY)
    W = before = np.ones((X.shape[0], len(H)))
    for run in range(50):
        landed = update_weights(quotient(X, W * size, H), W, H)
        W, before = _carry_on(before, landed, run / (run + 3)), landed
    return landed * size
