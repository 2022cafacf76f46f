"""The task of 10_ica that is the whole method, and the ways in which it goes astray."""

import functools

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import rotation
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson10_puzzles import (
    correlations,
)
from pca_lab.reference.ica import (
    decorrelate,
    fastica,
    unmix,
    whiten,
)
from pca_lab.reference.pca import center

LEAST_CORRELATION = 0.95


def is_linear(Z: Array, X: Array) -> bool:
    """Whether each column of Z is a weighted sum of the columns of X, plus a constant."""
    basis = whiten(X)
    rest = center(Z) - basis @ basis.T @ center(Z) / len(X)
    return bool(np.linalg.norm(rest) <= 1e-4 * np.linalg.norm(center(Z)))


def invertible(rng: Generator, d: int) -> Array:
    """A matrix that is neither symmetric, orthogonal nor near to singular. If d is odd it flips."""
    stretches = -np.geomspace(1, rng.uniform(3, 4), d)
    return (rotation(rng, d) * stretches @ rotation(rng, d)).round(1)


def _mixture(rng: Generator, n: int, d: int) -> Array:
    S = rng.uniform(-1, 1, (n, d))
    S[:, 1::3] **= 5  # peaked, but with no outliers to upset an answer that uses kurtosis
    return S / S.std(axis=0) @ invertible(rng, d) + rng.uniform(4, 8, d)


def _mixtures(rng: Generator) -> list[tuple[Array]]:
    # With a few sources, rows that are never decorrelated often find them all by luck.
    return [(_mixture(rng, 600, 2),), (1e3 * _mixture(rng, 2000, 10),)]


def _correlations(S: Array, T: Array) -> Array:
    return np.nan_to_num(np.abs(correlations(S, T)))


@functools.lru_cache(maxsize=4)
def _unmixed(table: bytes, d: int) -> Array:
    return unmix(np.frombuffer(table).reshape(-1, d))


def _sources(X: Array) -> Array:
    """A diagnosis asks for them dozens of times."""
    return _unmixed(X.tobytes(), X.shape[1])


def _judge_sources(S: Array, X: Array) -> str | None:
    worst = _correlations(_sources(X), S).max(axis=1).min()
    if worst >= LEAST_CORRELATION:
        return None
    return (
        f"One source correlates with none of your columns at more than {worst:.2f}, and "
        f"{LEAST_CORRELATION} is needed."
    )


def _uncorrelated(S: Array) -> bool:
    return np.allclose(np.corrcoef(S.T), np.eye(S.shape[1]), atol=1e-3)


def _whitenings(X: Array) -> list[Array]:
    """The two usual white tables: along the principal axes, and turned back again."""
    Z = whiten(X)
    return [Z, Z @ decorrelate(Z.T @ center(X))]


def _only_whitened(S: Array, X: Array) -> bool:
    return any(_correlations(S, Z).max(axis=1).min() > 0.9999 for Z in _whitenings(X))


def _turned_back(S: Array, X: Array) -> bool:
    """Whether S is Z W where Z Wᵀ is wanted. The two matrices have the same entries."""
    entries = (
        [np.sort(_correlations(Z, T), None) for T in (S, _sources(X))] for Z in _whitenings(X)
    )
    return any(np.allclose(got, wanted, atol=2e-3) for got, wanted in entries)


def _only_turned(S: Array, X: Array) -> bool:
    R = np.linalg.lstsq(center(X), center(S))[0]
    return np.allclose(R @ R.T, np.eye(len(R)), atol=1e-4)


UNMIX = Task(
    name="unmix",
    section="FastICA",
    claim="Each source should be one column of the result, in any order, sign and scale.",
    solve=unmix,
    draw=_mixtures,
    judge=_judge_sources,
    once_allowed=["pca_lab.PCA"],
    mistakes=[
        Mistake(
            "returns-matrix",
            "That is a d × d matrix. Apply it to the white data, and return the sources.",
            like=lambda X: fastica(whiten(X)),
            by_shape=True,
        ),
        Mistake(
            "shrinks",
            "Your outputs have shrunk to almost nothing. Each step makes the rows of `W` "
            "shorter, so decorrelate them after every step, and keep the result.",
            when=lambda S, X: np.abs(S).max() < 1e-6,
        ),
        Mistake(
            "ignores-input",
            "The columns are not weighted sums of the mixtures, so they can't be the "
            "sources in `X`.",
            when=lambda S, X: not is_linear(S, X),
        ),
        Mistake(
            "not-whitened",
            "Your result is a rotation of `X` itself. The steps and the last product must "
            "both use the whitened table.",
            when=_only_turned,
        ),
        Mistake(
            "only-whitened",
            "Those are the principal components or the white data, which are still "
            "mixtures. Is the rotation updated, and then applied? Is it decorrelated "
            "inside the loop? If not, it shrinks to nothing.",
            when=_only_whitened,
        ),
        Mistake(
            "missing-transpose",
            "You found the right rotation, and projected on its columns. The directions are "
            "the rows of `W`.",
            when=_turned_back,
        ),
        Mistake(
            "repeated-source",
            "Two columns are the same signal. Decorrelate the rows after every step.",
            when=lambda S, X: np.triu(_correlations(S, S), 1).max() > 0.99,
        ),
        Mistake(
            "still-correlated",
            "The columns are correlated, so they are not a rotation of white data. Either "
            "the last `W` has not been decorrelated, or the table that it turns is not white.",
            when=lambda S, X: not _uncorrelated(S),
        ),
        Mistake(
            "wrong-rotation",
            "The columns are white, but still mixed, so the search has not reached the "
            "sources. In each of some 50 rounds, `W` should be replaced by the FastICA step of "
            "the last round's `W`, on the white data, and then decorrelated.",
            when=lambda S, X: _uncorrelated(S),
        ),
    ],
)
