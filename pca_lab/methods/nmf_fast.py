"""Faster ways down the same two losses as `nmf`, and the weights of new samples."""

import numpy as np
from scipy.optimize import nnls

from pca_lab.arrays import Array
from pca_lab.methods.nmf import (
    TINY,
    Solver,
    divergence,
    quotient,
    sum_of_squares,
    update_weights,
)


def sweep(H: Array, WtX: Array, WtW: Array, passes: int = 1) -> Array:
    """Give each row of H in turn its best non-negative value, the other rows held still.

    The squared error is a parabola in row k, lowest at (WtX[k] - Σ WtW[k, j] H[j]) / WtW[k, k]
    with j ≠ k in the sum. Where that is negative, 0 is the best allowed.
    """
    lengths = WtW.diagonal()[:, None] + TINY
    targets, overlaps = WtX / lengths, WtW / lengths
    np.fill_diagonal(overlaps, 0)
    H = H.copy()
    for _ in range(passes):
        for row, target, overlap in zip(H, targets, overlaps, strict=True):
            np.maximum(target - overlap @ H, 0, out=row)
    return H


def coordinate_descent(X: Array, W: Array, H: Array) -> Solver:
    """Lower |X - W H|² by sweeping H, then Wᵀ, with momentum (Ang and Gillis 2019).

    Each factor is fitted to where the other is heading, not to where it stands. A step that
    would raise the loss is dropped, and the momentum with it, so the loss never rises.
    """
    total, loss = sum_of_squares(X), np.inf
    Wt = ahead = np.ascontiguousarray(W.T)
    H_before, momentum, ceiling = H, 0.5, 1.0
    while True:
        H_swept = sweep(H, ahead @ X, ahead @ ahead.T)
        H_new = np.maximum(H_swept + momentum * (H_swept - H_before), 0)
        HXt, HHt = H_new @ X.T, H_new @ H_new.T
        Wt_new = sweep(ahead, HXt, HHt)
        new_loss = max(0.0, total - 2 * np.vdot(Wt_new, HXt) + np.vdot(Wt_new @ Wt_new.T, HHt))
        if new_loss <= loss:
            ahead = np.maximum(Wt_new + momentum * (Wt_new - Wt), 0)
            Wt, H, H_before, loss = Wt_new, H_new, H_swept, new_loss
            momentum, ceiling = min(ceiling, 1.05 * momentum), min(1.0, 1.01 * ceiling)
        else:
            ahead, H_before = Wt, H
            momentum, ceiling = momentum / 1.5, momentum
        yield Wt.T, H, loss


def divergence_with_momentum(X: Array, W: Array, H: Array) -> Solver:
    """The multiplicative updates for the divergence, each repeating part of the step before.

    Steps are factors here, so the repeat is a power of the last factor and keeps entries
    positive. As above, a step that would raise the loss is dropped with its momentum.
    """
    loss, run, Q = np.inf, 0, quotient(X, W, H)
    W_factor = H_factor = 1.0
    while True:
        momentum = run / (run + 3)
        H_factor = _limited(H_factor**momentum * (W.T @ Q) / (W.sum(axis=0)[:, None] + TINY))
        H_new = np.maximum(H * H_factor, 1e-12)
        W_factor = _limited(W_factor**momentum * update_weights(X, W, H_new) / (W + TINY))
        W_new = np.maximum(W * W_factor, 1e-12)
        Q = quotient(X, W_new, H_new)
        new_loss = divergence(X, W_new, H_new, Q)
        if new_loss <= loss:
            W, H, loss, run = W_new, H_new, new_loss, run + 1
        else:
            run, Q = 0, quotient(X, W, H)
        yield W, H, loss


def _limited(factor: Array) -> Array:
    return np.clip(factor, 1e-3, 1e3)


def least_squares_weights(X: Array, H: Array) -> Array:
    """The non-negative W with the least |X - W H|², exactly, row by row.

    With Hᵀ = Q R, |x - w H| differs from |x Q - w Rᵀ| by a constant, which leaves p equations.
    """
    Q, R = np.linalg.qr(H.T)
    return np.array([nnls(R, b, maxiter=100 * len(H))[0] for b in X @ Q])


def divergence_weights(X: Array, H: Array, count: int) -> Array:
    """The W that `count` multiplicative updates reach from equal weights, H held still."""
    W = np.ones((X.shape[0], len(H)))
    for _ in range(count):
        W = update_weights(X, W, H)
    return W
