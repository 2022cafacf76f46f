"""Kernels: the (n, m) dot products of the rows of X and Y in a feature space that is not built."""

from itertools import combinations_with_replacement

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.distances import from_distances
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import require_memory
from pca_lab.methods.tiles import dot_products, tiled


@finite
def rbf_kernel(
    X: Array,
    Y: Array | None = None,
    gamma: float | None = None,
    *,
    less_one: bool = False,
    dtype: type = float,
) -> Array:
    """exp(-γ |x - y|²). Y is X, and `gamma` is 1/d, unless they are given.

    A wide kernel is nearly 1 everywhere, and keeps more digits with `less_one`.
    """
    rate = 1 / np.shape(X)[1] if gamma is None else gamma

    def fall(S: Array, unit: float) -> None:
        with np.errstate(over="ignore"):  # -inf is a fine exponent
            S *= -min(rate * unit * unit, np.finfo(float).max)
        (np.expm1 if less_one else np.exp)(S, out=S)

    return from_distances(fall, X, Y, dtype)


@finite
def rounded_rbf_kernel(X: Array, gamma: float) -> Array:
    """That kernel less 1 among the rows of X, in float32.

    With z = √(2γ) (x - mean), the exponent is z·z′ - |z|²/2 - |z′|²/2. Unless the kernel is narrow
    these terms are small, so little cancels, and even the product can be taken in float32.
    """
    Z = ((X - X.mean(axis=0)) * np.sqrt(2 * gamma)).astype(np.float32)
    if not (halves := np.vecdot(Z, Z) / 2).max() < 32:
        return rbf_kernel(X, X, gamma, less_one=True, dtype=np.float32)

    def tile(rows: slice, columns: slice) -> Array:
        S = dot_products(Z[rows], Z[columns])
        S -= halves[rows, None]
        S -= halves[columns]
        return np.expm1(S, out=S)

    return tiled(tile, Z, Z, np.float32)


@finite
def polynomial_kernel(X: Array, Y: Array, gamma: float, degree: int, coef0: float) -> Array:
    """(γ x·y + coef0) ** degree, by multiplying, which is far faster than a general power."""

    def tile(rows: slice, columns: slice) -> Array:
        base = dot_products(X[rows], Y[columns])
        base *= gamma
        base += coef0
        K = base * base if degree > 1 else base
        for _ in range(degree - 2):
            K *= base
        return K

    return tiled(tile, X, Y, X.dtype.type)


@finite
def polynomial_features(X: Array, gamma: float, degree: int, coef0: float) -> Array:
    """Rows whose dot products are the polynomial kernel, for coef0 ≥ 0.

    With z = (√γ x, √coef0), the kernel is (z·z′) ** degree. Multiplied out, that has a term for
    each product of `degree` entries of z, as many times as its factors can be ordered.
    """
    Z = np.vstack([np.sqrt(gamma) * X.T, np.full(len(X), np.sqrt(coef0))])
    factors = np.array(list(combinations_with_replacement(range(len(Z)), degree))).T
    require_memory(len(X), factors.shape[1], "The polynomial features", copies=2)
    features, repeats = Z[factors[0]], np.ones((factors.shape[1], 1))
    for k in range(1, degree):
        repeats = np.where((factors[k] == factors[k - 1])[:, None], repeats + 1, 1)
        features *= Z[factors[k]]
        features *= np.sqrt((k + 1) / repeats)
    return features.T


@finite
def cosine_kernel(X: Array, Y: Array) -> Array:
    """The cosine of the angle between x and y; 0 if either is the zero vector."""
    U = unit_rows(X)
    return polynomial_kernel(U, U if X is Y else unit_rows(Y), 1, 1, 0)


@finite
def unit_rows(X: Array) -> Array:
    """X with each row scaled to length 1, unless it is zero."""
    largest = np.abs(X).max(axis=1, keepdims=True)
    X = X / np.where(largest > 0, largest, 1)  # so that no square overflows
    return X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), 1)
