"""Kernels: the (n, m) dot products of the rows of X and Y in a feature space that is not built."""

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.distances import from_distances
from pca_lab.methods.finite import finite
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
def polynomial_kernel(
    X: Array, Y: Array, gamma: float, degree: int, coef0: float, dtype: type = float
) -> Array:
    """(γ x·y + coef0) ** degree, by multiplying, which is far faster than a general power."""

    def tile(rows: slice, columns: slice) -> Array:
        base = dot_products(X[rows], Y[columns])
        base *= gamma
        base += coef0
        K = base * base if degree > 1 else base
        for _ in range(degree - 2):
            K *= base
        return K

    return tiled(tile, X, Y, dtype)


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
