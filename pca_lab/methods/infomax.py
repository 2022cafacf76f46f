"""Infomax (Bell and Sejnowski 1995): the unmixing W under which the data are most likely.

The loss is -log|det W| - Σ E[log p(s)] for the sources s = W z. Classic Infomax takes the peaked
density p(s) ∝ 1 / cosh s. The extended form (Lee, Girolami and Sejnowski 1999) takes
p(s) ∝ exp(-s²/2) / coshᵏ s, with k = 1 for a peaked source and k = -1 for a flat one.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.progress import steps
from pca_lab.methods.tiles import row_products


class Moments(NamedTuple):
    """The averages over samples that the loss and its derivatives need, with t = tanh s."""

    logcosh: Array  # E[log cosh sᵢ]
    ts: Array  # E[tᵢ sⱼ]
    slope: Array  # E[1 - tᵢ²]
    curvature: Array  # E[(1 - tᵢ²) sⱼ²]
    blur: float  # how far rounding may have moved each of them


def _moments(Z: Array, W: Array) -> Moments:
    """All four in one pass over the whitened Z, using log cosh s = |s| - log(1 + |tanh s|)."""
    n, p = Z.shape
    logcosh, ts, tt, ttss = np.zeros(p), np.zeros((p, p)), np.zeros(p), np.zeros((p, p))
    for rows in row_blocks(n, p, max(2**15, 256 * p)):
        S = W.astype(Z.dtype) @ Z[rows].T
        T = np.tanh(S)
        ts += row_products(T, S)
        logcosh += np.abs(S, out=S).sum(axis=1) - np.log(1 + np.abs(T, out=T)).sum(axis=1)
        tt += np.vecdot(T, T)
        ttss += row_products(np.square(T, out=T), np.square(S, out=S))
    blur = 1e-13 if Z.dtype == float else 1e-6
    return Moments(logcosh / n, ts / n, 1 - tt / n, np.vecdot(W, W) - ttss / n, blur)


@finite
def infomax(
    Z: Array, W: Array, extended: bool, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, int, bool]:
    """Lower the loss by steps W ← (I + D) W until the gradient E[ψ(s) sᵀ] - I is under `tol`.

    Bell and Sejnowski step along the gradient. Scaling it by the curvature, as Ablin, Cardoso
    and Gramfort (2018) do, reaches the same point in tens of steps, not thousands.
    Returns W, the number of steps, and whether it settled.
    """
    p = len(W)
    history: deque[tuple[Array, Array]] = deque(maxlen=7)
    data = Z.astype(np.float32)  # Twice as fast, and enough until the loss falls by very little.
    m, k = _moments(data, W), np.ones(p)
    for step in steps(max_iter, "Infomax", verbose):
        if extended and step < 100:  # A source that is nearly Gaussian could switch for ever.
            k = _peakedness(W, m)
        gradient = _gradient(W, m, k, extended)
        if np.abs(gradient).max() < tol:
            return W, max(step, 1), True
        curvature = k[:, None] * m.curvature + extended * np.vecdot(W, W)
        D = -_quasi_newton(gradient, curvature, history)
        for _ in range(12):
            new = W + D @ W
            new_m = _moments(data, new)
            fall = _loss(W, m, k, extended) - _loss(new, new_m, k, extended)
            data = data if fall > m.blur * p else Z
            if fall > -m.blur * p:
                break
            D /= 2
        else:  # No step this way helps. Try once more without the history.
            if not history:
                return W, step + 1, False
            history.clear()
            continue
        change = _gradient(new, new_m, k, extended) - gradient
        if np.vdot(D, change) > 0:
            history.append((D, change))
        W, m = new, new_m
    return W, max_iter, False


def _peakedness(W: Array, m: Moments) -> Array:
    """k for each source: the sign of E[1 - t²] E[s²] - E[t s], which is 0 for a Gaussian."""
    return np.where(m.slope * np.vecdot(W, W) < m.ts.diagonal(), -1.0, 1.0)


def _loss(W: Array, m: Moments, k: Array, extended: bool) -> float:
    # Z is white, so E[s sᵀ] = W Wᵀ.
    return float(k @ m.logcosh + extended * np.vdot(W, W) / 2 - np.linalg.slogdet(W)[1])


def _gradient(W: Array, m: Moments, k: Array, extended: bool) -> Array:
    return k[:, None] * m.ts + extended * (W @ W.T) - np.eye(len(W))


def _quasi_newton(gradient: Array, h: Array, history: deque[tuple[Array, Array]]) -> Array:
    """The gradient divided by the curvature, corrected by what the last steps showed (L-BFGS)."""
    q, weights = gradient.copy(), []
    for D, change in reversed(history):
        weights.append(np.vdot(D, q) / np.vdot(D, change))
        q -= weights[-1] * change
    q = _solve_pairs(q, h)
    for (D, change), weight in zip(history, reversed(weights), strict=True):
        q += (weight - np.vdot(change, q) / np.vdot(D, change)) * D
    return q


def _solve_pairs(G: Array, h: Array) -> Array:
    """Newton's step if the sources were independent, when D[i, j] interacts only with D[j, i].

    Each such pair has the Hessian [[h[i, j], 1], [1, h[j, i]]], lifted here to be positive.
    """
    least = (h + h.T - np.sqrt((h - h.T) ** 2 + 4)) / 2
    lifted = h + np.maximum(0.01 - least, 0)
    D = (lifted.T * G - G.T) / (lifted * lifted.T - 1)
    np.fill_diagonal(D, G.diagonal() / (h.diagonal() + 1))
    return D
