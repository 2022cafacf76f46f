"""Fisher's linear discriminants: axes that part the classes, relative to their own spread.

The axes solve B a = λ W a, for the between-class covariance B and the within-class covariance W.
After whitening by W, that is plain PCA of the class means.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsm

from pca_lab.arrays import Array
from pca_lab.methods.centered import NARROW, Centered
from pca_lab.methods.eigen import fix_signs
from pca_lab.methods.finite import finite
from pca_lab.methods.groups import group_sums
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.svd import truncated_svd
from pca_lab.methods.threads import each, sharing, stop_sharing

# Keeps W invertible when columns depend on one another, and changes nothing else visibly.
LEAST_SHRINKAGE = 1e-10
# A feature that is constant within each class is given this share of its whole spread.
LEAST_SPREAD = 1e-6

Map = Callable[[Array], Array]


class Discriminants(NamedTuple):
    """What LDA learns."""

    A: Array  # (min(c - 1, d), d): the axes, scaled so that A W Aᵀ = I
    ratios: Array  # between-class over within-class variance along each axis
    means: Array  # (c, d): the class means
    shrinkage: float


@finite
def discriminants(
    X: Array, labels: Array, priors: Array, shrinkage: float | None = None
) -> Discriminants:
    """The discriminant axes for `labels` from 0 to c - 1, which have the probabilities `priors`.

    W is replaced by (1 - shrinkage) W + shrinkage diag(W). None estimates the shrinkage.
    """
    (n, d), c, origin = X.shape, len(priors), X[0].astype(float)
    require_memory(min(n, d), min(n, d), "LDA", copies=3)
    counts = np.bincount(labels)
    M = group_sums(X, labels, c, origin) / counts[:, None]

    def within(rows: slice) -> Array:
        """What is left of these rows when the means of their classes are taken off."""
        R = np.subtract(X[rows], origin, order="C")
        for part in row_blocks(len(R), d, 2**16):
            R[part] -= M.take(labels[rows][part], axis=0)
        return R

    blocks = list(row_blocks(n, d, max(2**17, 4 * d * d)))
    if min(n, d) > NARROW:
        stop_sharing()
    with np.errstate(over="ignore", invalid="ignore"):
        if d <= n:
            W: Array = sum(each(lambda rows: (R := within(rows)).T.dot(R), blocks), np.zeros(()))
        squares = W.diagonal() if d <= n else np.einsum("ij,ij->j", R := within(slice(n)), R)
    spread = np.maximum(np.sqrt(squares / n), LEAST_SPREAD * np.abs(M - counts / n @ M).max(axis=0))
    if not np.all((spread == 0) | (spread > 1e-100) & (spread < 1e100)):  # Squares were lost.
        units = np.where((ranges := np.ptp(X, axis=0).astype(float)) > 1e-295, ranges, np.inf)
        found = discriminants((X - origin) / units, labels, priors, shrinkage)
        return found._replace(A=fix_signs(found.A / units), means=origin + M)
    scale = 1 / np.where(spread, spread, np.inf)  # so that the features' units do not matter

    if d <= n:
        W *= np.outer(scale / n, scale)
        if shrinkage is None:
            lengths = each(lambda rows: within(rows) ** 2 @ (scale**2 / n), blocks)
            shrinkage = _ledoit_wolf(np.concatenate(lengths), W, d)
        whiten, unwhiten_axes = _whitener_by_features(W, shrinkage)
    else:
        R *= scale / np.sqrt(n)
        G = Centered(R).gram()
        shrinkage = _ledoit_wolf(G.diagonal(), G, d) if shrinkage is None else shrinkage
        whiten, unwhiten_axes = _whitener_by_samples(Centered(R), G, shrinkage)
    between = whiten(np.sqrt(priors)[:, None] * (M - priors @ M) * scale)
    V, s, *_ = truncated_svd(between, min(c - 1, d))
    V[s == 0] = 0  # The means do not differ along these.
    return Discriminants(fix_signs(unwhiten_axes(V) * scale), s**2, origin + M, shrinkage)


def _whitener_by_features(W: Array, shrinkage: float) -> tuple[Map, Map]:
    """With W = L Lᵀ, a row m is whitened to m L⁻ᵀ, and an axis v there is v L⁻¹ here."""
    W *= 1 - shrinkage
    np.fill_diagonal(W, 1 + LEAST_SHRINKAGE)
    L = np.linalg.cholesky(W)
    return lambda M: _over(M, L, transposed=True), lambda V: _over(V, L)


def _over(M: Array, L: Array, transposed: bool = False) -> Array:
    """M L⁻¹, or M L⁻ᵀ, for a lower triangular L."""
    with sharing(M.size > 500):  # SciPy's BLAS has its own threads, which compete with NumPy's.
        return dtrsm(1, L.T, M.T, trans_a=transposed).T


def _whitener_by_samples(R: Centered, G: Array, shrinkage: float) -> tuple[Map, Map]:
    """The same two maps for wide data, from the n × n matrix G = R Rᵀ, where W = RᵀR.

    With shrinkage α, let (1 - α) G + α I = L Lᵀ and C = (1 - α) L⁻ᵀ (L + √α I)⁻¹. Then
    F = (I - Rᵀ C R) / √α whitens, as F Fᵀ is the inverse of (1 - α) W + α I.
    """
    floor, eye = np.sqrt(max(shrinkage, 1e-8)), np.eye(len(G), dtype=bool)
    G *= 1 - shrinkage
    L = np.linalg.cholesky(np.add(G, floor**2, out=G, where=eye))
    lifted = np.add(L, np.multiply(floor, eye, out=G), out=G)  # G is not needed again.

    def times(M: Array, first: Array, second: Array) -> Array:
        U = _over(_over(R.project(M).T, first, transposed=True), second)
        return (M - R.combine((1 - shrinkage) * U)) / floor

    return lambda M: times(M, L, lifted), lambda V: times(V, lifted, L)


def _ledoit_wolf(lengths: Array, G: Array, d: int) -> float:
    """The shrinkage of Ledoit and Wolf (2004): the sampling noise in W over its distance from I.

    Both need only the squared lengths of R's rows, and the sum of squares of G, RᵀR or R Rᵀ.
    """
    squares, trace = np.vdot(G, G), np.trace(G)
    noise, distance = lengths @ lengths - squares / len(lengths), squares - trace**2 / d
    # With two samples a class the noise looks like zero, when in truth it is at its worst.
    return float(np.clip(noise / distance, 1e-3, 1)) if distance > 0 else 1.0
