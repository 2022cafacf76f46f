"""Small formulas that several lessons' tasks use, for right answers and for imitating mistakes.

`pca_lab.methods` is not used for these, because importing it would slow the first check.
"""

import numpy as np

from pca_lab.arrays import Array


def center(X: Array) -> Array:
    return X - X.mean(axis=0)


def unit_rows(A: Array) -> Array:
    return A / np.linalg.norm(A, axis=1, keepdims=True)


def shares(values: Array) -> Array:
    return values / values.sum()
