"""Random inputs that show up the usual mistakes, and invariants that forgive what is free."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array


def rotation(rng: Generator, d: int) -> Array:
    """A random orthogonal matrix. It is never symmetric, so a missing transpose shows."""
    Q = np.linalg.qr(rng.standard_normal((d, d))).Q
    Q[:, 0] *= np.sign(np.linalg.det(Q))
    return Q


def cloud(rng: Generator, n: int, d: int) -> Array:
    """n points that are off centre and tilted, with variances that are well apart."""
    rank = min(n - 1, d)
    noise = rng.standard_normal((n, rank))
    scores = np.linalg.qr(noise - noise.mean(axis=0)).Q * np.sqrt(n)
    spreads = rng.uniform(2, 4) * np.cumprod(rng.uniform(0.6, 0.8, rank))
    offset = rng.uniform(2, 6, d) * rng.choice([-1, 1], d)
    return (scores * spreads) @ rotation(rng, d)[:rank] + offset


def small_table(rng: Generator, n: int, d: int) -> Array:
    """A `cloud` rounded to one decimal, so that a student can work it by hand."""
    return cloud(rng, n, d).round(1)


def direction(rng: Generator, d: int) -> Array:
    """A vector with no zero entry, well away from unit length."""
    return (rng.uniform(1, 3, d) * rng.choice([-1, 1], d)).round(1)


def unsigned(rows: Array) -> Array:
    """Each row's outer product with itself, which is all of the row but its sign."""
    return rows[..., :, None] * rows[..., None, :]


def rising(rng: Generator) -> Array:
    """Three features of ever larger variance, which `eig` leaves unsorted."""
    return rng.normal(3, 1, (30, 3)) * [1, 3, 9]
