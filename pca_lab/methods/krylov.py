"""A few leading eigenpairs of a large symmetric matrix S, by block Lanczos iteration.

Repeated multiplication by S magnifies the leading eigenvectors, so they soon lie almost wholly in
the span Q of V, V S, V S², …. They are then found from the small matrix T = Q S Qᵀ.

SciPy's `eigsh` does the same from one starting vector, so it can miss a copy of a repeated
eigenvalue, and it asks only now and then whether it could stop.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dnrm2

from pca_lab.arrays import Array
from pca_lab.methods.scaling import EPS
from pca_lab.methods.threads import sharing

# How far rounding moves an eigenvalue, as a share of the largest, in float32 and in float64.
SINGLE, DOUBLE = 2e-7, 8 * EPS


class Implicit(NamedTuple):
    """A symmetric n × n matrix S that is not stored unless it has to be."""

    n: int
    times: Callable[[Array], Array]  # from the rows V to V S
    build: Callable[[], Array]  # makes S itself
    noise: float = 0.0  # how far rounding in S may have moved an eigenvalue
    precision: float = DOUBLE  # the same, as a share of the largest eigenvalue
    patience: int = 0  # the number of products after which to build S instead; 0 for no limit


def lanczos(S: Implicit, p: int) -> tuple[Array, Array] | None:
    """The p largest eigenvalues and their vectors as rows, or None if they do not settle.

    A block of `width` vectors can find only that many copies of a repeated eigenvalue, which
    symmetric data have. If it finds that many, there may be more, so a wider block looks again.
    """
    width = 2
    while (pairs := _iterate(S, p, width)) and width < p:
        values = pairs[0]
        tie = 1e-9 * np.abs(values) + max(1e-13, S.precision) * np.abs(values).max() + S.noise
        ahead = values > values[-1] + tie  # more copies of the last one would change nothing
        copies = (np.abs(values[:, None] - values) <= tie).sum(axis=0)
        if not (copies[ahead] >= width).any():
            break
        width = min(4 * width, p)
    return pairs


def no_overflow(S: Array) -> Array:
    """S, unless making it from finite numbers has overflowed."""
    if not np.isfinite(S).all():
        raise ValueError("The matrix S overflows to infinity. Look for entries of the wrong size.")
    return S


@sharing()
def _iterate(S: Implicit, p: int, width: int) -> tuple[Array, Array] | None:
    """Grow Q until |y S - λ y| is down to rounding for each pair, or to the `noise` in S."""
    n, rng = S.n, np.random.default_rng(0)
    room = min(n - width, 3 * p + 20 * width)
    Q, T = np.empty((room + width, n)), np.zeros((room + width, room))
    for j in range(width):
        _extend(Q[: j + 1], rng.standard_normal(n), 0, rng)
    start, size, next_look = 0, 0, 2 * p + 6 * width
    for step in range(1, 1 + (S.patience or 2 * n // width)):
        for j, v in enumerate(no_overflow(S.times(Q[size : size + width])), size):
            T[start : j + width + 1, j] = _extend(Q[: j + width + 1], v, start, rng)
        start, size = size, size + width  # S is symmetric, so Q S has nothing along older blocks
        full = size + width > room
        if size < next_look and not full and step != S.patience:
            continue
        values, U = np.linalg.eigh(T[:size, :size], "U")
        values, U = values[::-1], U.T[::-1]
        unit = max(values[0], -values[-1]) or 1.0
        leaving = U[:p, start:] @ T[size : size + width, start:size].T / unit
        allowed = (1e-11 * np.abs(values[:p]) + S.noise) / unit + S.precision
        excess = (np.linalg.norm(leaving, axis=1) / allowed).max()
        if excess <= 1:
            return values[:p], np.ascontiguousarray(U[:p]) @ Q[:size]
        if full:  # Start again from the best vectors so far, on which T is diagonal.
            kept = p + (room - p) // 4
            Q[:kept] = U[:kept].copy() @ Q[:size]
            Q[kept : kept + width], T[:] = Q[size : size + width], 0
            start, size, T[:kept, :kept] = 0, kept, np.diag(values[:kept])
        # Solving T is not free. Each digit that is missing takes a 25th more work, or so.
        next_look = size + int(step * width * min(np.log10(excess), 11) / 25)
    return None


def _extend(Q: Array, v: Array, start: int, rng: np.random.Generator) -> list[float]:
    """Make the last row of Q the direction of v that is new, or any new one if v has none.

    Returns the coordinates of v on the rows from `start`, which are all that it should have.
    """
    known, recent, new = Q[:-1], Q[start:-1], Q[-1]
    along = recent.dot(v)
    v = v - along.dot(recent)
    length = dnrm2(v)
    for _ in range(20):  # Remove what rounding has left along the others, again if that was much.
        np.divide(v, dnrm2(v) or 1, out=new)
        new -= known.dot(new).dot(known)
        if (left := dnrm2(new)) > 0.9:
            new /= left
            return [*along.tolist(), length]
        v = new + EPS * rng.standard_normal(len(v))
    raise np.linalg.LinAlgError("Lanczos iteration found no new direction.")
