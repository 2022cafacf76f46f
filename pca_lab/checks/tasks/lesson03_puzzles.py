"""The tasks of 03_pca that debug, derive and construct."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import cloud, direction, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.pca import covariance, explained_variance_ratio, principal_axes

Classes = tuple[Array, Array]


def _matrices_and_direction(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [small_table(rng, 5, 2), 1e-4 * cloud(rng, 30, 5), 1e3 * cloud(rng, 3, 4)]
    directions = [direction(rng, X.shape[1]) for X in tables]
    cases = [
        (covariance(X), a / np.linalg.norm(a)) for X, a in zip(tables, directions, strict=True)
    ]
    X = cloud(rng, 20, 3)
    return [*cases, (covariance(X), principal_axes(X, 1)[0][0])]


def _across(e: Array) -> Array:
    return np.eye(len(e)) - np.outer(e, e)


def _clouds(rng: Generator) -> list[tuple[Array]]:
    tables = [small_table(rng, 4, 2), cloud(rng, 30, 5), 1e-4 * cloud(rng, 9, 3)]
    return [(X,) for X in (*tables, 1e6 * cloud(rng, 4, 6))]


def _reach(squared: Callable[[int, float, float], float]) -> Callable[[Array], float]:
    """The root of a formula in n and the two largest eigenvalues, as a function of the data."""
    return lambda X: np.sqrt(squared(len(X), *principal_axes(X, 2)[1]))


def _whole_multiple(factor: float) -> bool:
    return bool(factor > 0.5 and abs(factor - np.round(factor)) < 1e-6)


def _directions_and_n(rng: Generator) -> list[tuple[Array, int]]:
    # With so many points, two random samples of one spread always overlap well enough.
    # Each tidy vector from which to find a way across `a` is parallel to one of these.
    ramp, *tidy = np.array([1.0, 2]), *np.diag(direction(rng, 3)), np.full(4, 0.1)
    return [(a, int(rng.integers(400, 500))) for a in (ramp, 20 * direction(rng, 5), *tidy)]


def _two_rails(a: Array, n: int) -> Classes:
    rail = np.outer(np.linspace(-20, 20, n), np.linalg.svd(a[None]).Vh[1])
    return rail + a / np.linalg.norm(a), rail - a / np.linalg.norm(a)


def _gap(classes: Classes, a: Array) -> float:
    """The width of the empty band between the classes' scores along a."""
    first, second = (X @ a / np.linalg.norm(a) for X in classes)
    return max(first.min() - second.max(), second.min() - first.max())


def _best_cut(classes: Classes) -> float:
    """The largest share of the points that a threshold on the first component sorts rightly."""
    scores = np.vstack(classes) @ principal_axes(np.vstack(classes), 1)[0][0]
    lead = np.cumsum(np.where(np.argsort(scores) < len(classes[0]), 1, -1))
    return 0.5 + np.abs(lead).max() / len(scores)


def _rails_fault(classes: Classes, a: Array, n: int) -> str | None:
    both, e = np.vstack(classes), a / np.linalg.norm(a)
    if any(len(np.unique(X, axis=0)) < n for X in classes):
        return "repeated-rows"
    if not _gap(classes, a) > 1 - 1e-4:
        return "spread-along-a" if max(np.ptp(X @ e) for X in classes) > 1 else "small-gap"
    if abs(principal_axes(both, 1)[0][0] @ e) > 0.9 and _best_cut(classes) > 0.6:
        return "gap-grows-with-a" if _gap(classes, a) > 0.99 * (a @ e) > 20 else "pca-finds-the-gap"
    if not explained_variance_ratio(both)[0] >= 0.9:
        return "small-share"
    return "classes-part" if _best_cut(classes) > 0.6 else None


RAILS = Faults(
    _rails_fault,
    {
        "repeated-rows": "Some points coincide. Spread each class out, across `a`.",
        "small-gap": "Along `a`, the gap between the classes is less than 1. Scores are measured "
        "along the unit vector: `a` itself may be short, and any noise along it narrows the gap.",
        "spread-along-a": "The classes spread along `a`, and leave no gap of 1 between them. All "
        "their spread, noise too, must be orthogonal to `a`. To project, use the unit vector.",
        "pca-finds-the-gap": "PCA is not fooled: its first axis runs along `a`. Give the points a "
        "spread that is far larger than the gap and has nothing to do with their class, however "
        "long `a` is.",
        "gap-grows-with-a": "For a long `a` the gap is so wide that PCA finds it. Step along the "
        "unit vector, and not along `a` itself.",
        "small-share": "The first component explains less than 90% of the variance. Stretch the "
        "classes further, and along one direction only.",
        "classes-part": "A cut on the first component still sorts over 60% of the points. Give "
        "both classes the same spread along it, about the same middle.",
    },
)

PUZZLES = (
    Task(
        name="deflate",
        section="Centring and the covariance matrix",
        claim="It should be the covariance matrix of the points x − (e·x) e.",
        solve=lambda C, e: _across(e) @ C @ _across(e),
        draw=_matrices_and_direction,
        invariant=lambda out, C, e: out / np.trace(C),
        mistakes=[
            *(
                Mistake(
                    "inner-for-outer",
                    "`.T` does nothing to an array of shape (d,), so `e @ e.T` is the number 1. "
                    "The d × d table of products is `np.outer`.",
                    like=like,
                )
                for like in (
                    lambda C, e: (np.eye(len(e)) - 1) @ C,
                    lambda C, e: (np.eye(len(e)) - 1) @ C @ (np.eye(len(e)) - 1),
                )
            ),
            *(
                Mistake(
                    "one-side-only",
                    "That is right when `e` is an eigenvector, and otherwise it is not even "
                    "symmetric. C averages x xᵀ, in which the point appears twice.",
                    like=like,
                )
                for like in (lambda C, e: _across(e) @ C, lambda C, e: C @ _across(e))
            ),
            Mistake(
                "only-for-eigenvectors",
                "That removes the variance along `e`, but leaves its covariance with the other "
                "directions, which is 0 only for an eigenvector. Apply P to the points, and see "
                "what becomes of x xᵀ.",
                like=lambda C, e: C - (e @ C @ e) * np.outer(e, e),
            ),
            Mistake(
                "elementwise-product",
                "`*` multiplies matrices entry by entry. Their product is written with `@`.",
                like=lambda C, e: _across(e) * C * _across(e),
            ),
            Mistake(
                "elementwise-product",
                "`e * e` is a vector of squares. The d × d table of products is `np.outer`.",
                like=lambda C, e: (np.eye(len(e)) - e * e) @ C @ (np.eye(len(e)) - e * e).T,
            ),
            Mistake(
                "subtracts-from-c",
                "That takes a variance of exactly 1 from C, whatever its units. Apply P to the "
                "points, and see what becomes of x xᵀ.",
                like=lambda C, e: C - np.outer(e, e),
            ),
            Mistake(
                "kept-for-lost",
                "That is the covariance of the parts along `e`. Keep the rest.",
                like=lambda C, e: (e @ C @ e) * np.outer(e, e),
            ),
            Mistake(
                "one-for-identity",
                "`1 - ...` subtracts from a table of ones. The identity is `np.eye`.",
                like=lambda C, e: (1 - np.outer(e, e)) @ C @ (1 - np.outer(e, e)),
            ),
        ],
    ),
    Task(
        name="tipping_distance",
        section="Route two: the greatest variance",
        claim="With the new point, the n + 1 points should vary as much along e₂ as along e₁.",
        solve=_reach(lambda n, first, second: (n + 1) * (first - second)),
        draw=_clouds,
        invariant=lambda out, X: out / X.std(axis=0).max(),
        mistakes=[
            Mistake(
                "mean-stays-put",
                "Nearly. But the new point pulls the mean towards itself, and variance is "
                "measured from the new mean.",
                like=_reach(lambda n, first, second: n * (first - second)),
            ),
            Mistake(
                "counts-n-points",
                "The new point dilutes the old variances too, since there are now n + 1 points "
                "to average over. Or did your eigenvalues divide by n − 1?",
                like=_reach(lambda n, first, second: (n + 1) ** 2 / n * (first - second)),
            ),
            Mistake(
                "divides-by-n-1",
                "The eigenvalues divide by n − 1, as those of `np.cov` do. This course divides "
                "by n.",
                like=_reach(lambda n, first, second: (n + 1) * n / (n - 1) * (first - second)),
            ),
            Mistake(
                "ignores-n",
                "The new point is one among many, so its squared distance is averaged with the "
                "rest. A larger crowd takes a more distant point.",
                like=_reach(lambda n, first, second: first - second),
            ),
            Mistake(
                "ignores-second-variance",
                "The cloud has the variance λ₂ along e₂ already. The new point need only make up "
                "the difference.",
                like=_reach(lambda n, first, second: (n + 1) * first),
            ),
            Mistake(
                "ascending",
                "You used the two smallest eigenvalues. `np.linalg.eigh` sorts upwards.",
                like=lambda X: np.sqrt(
                    (len(X) + 1) * np.ptp(np.linalg.eigvalsh(covariance(X))[:2])
                ),
            ),
            Mistake(
                "deviations-for-variances",
                "You subtracted standard deviations. Subtract variances, and take the root last.",
                like=_reach(lambda n, first, second: (n + 1) * (first**0.5 - second**0.5) ** 2),
            ),
            Mistake(
                "last-for-second",
                "You used the smallest eigenvalue, which is the second only when d is 2. "
                "`np.linalg.eigh` sorts upwards.",
                like=lambda X: np.sqrt((len(X) + 1) * np.ptp(np.linalg.eigvalsh(covariance(X)))),
            ),
            Mistake(
                "wrong-count-of-points",
                "λ₁ − λ₂ is right, and the factor in front of it is not. n is the number of rows, "
                "and each new variance averages over n + 1 points, about their new mean.",
                when=lambda out, X: _whole_multiple(out**2 / np.subtract(*principal_axes(X, 2)[1])),
            ),
            Mistake(
                "sum-for-difference",
                "You added the two eigenvalues. The new point has to make up the gap between them.",
                like=_reach(lambda n, first, second: (n + 1) * (first + second)),
            ),
            Mistake(
                "no-centring",
                "The eigenvalues are those of data that were not centred.",
                like=lambda X: np.sqrt(
                    (len(X) + 1) * np.ptp(np.linalg.eigvalsh(X.T @ X / len(X))[-2:])
                ),
            ),
        ],
    ),
    Task(
        name="fool_pca",
        section="Route two: the greatest variance",
        claim="It should be two classes, apart along `a` and mixed along the first component.",
        solve=_two_rails,
        draw=_directions_and_n,
        judge=RAILS.judge,
        mistakes=RAILS.mistakes(),
    ),
)
