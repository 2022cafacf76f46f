"""The tasks of 07_fisherfaces that build the scatter matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.lda import (
    class_means,
    scatter_matrices,
)
from pca_lab.reference.pca import center, covariance

SCATTER = "Scatter within and between"


def draw_classes(
    rng: Generator, sizes: list[int], d: int, unit: float = 1, lowest: int = 2
) -> tuple[Array, Array]:
    """Shuffled classes of different shapes, whose labels have gaps and first appear unsorted."""
    X = np.vstack([cloud(rng, size + 1, d)[1:] for size in sizes]).round(1)
    y = np.repeat(lowest + 2 * rng.choice(14, len(sizes), replace=False), sizes)
    order = rng.permutation(len(y))
    order = np.roll(order, -int(y[order].argmax()))
    return unit * X[order], y[order]


def _tables(rng: Generator) -> list[tuple[Array, Array]]:
    return [
        draw_classes(rng, [2, 3], 2),
        draw_classes(rng, [12, 5, 8], 4, unit=1e-4),
        draw_classes(rng, [3, 2, 6, 4], 3, unit=1e4, lowest=-30),
        draw_classes(rng, [2, 1, 3], 7),  # a class of one, and more features than samples
    ]


def _members(X: Array, y: Array) -> list[Array]:
    return [X[y == label] for label in np.unique(y)]


def _alone(y: Array) -> Array:
    return np.sum(y[:, None] == y, axis=1) == 1


def means_by_position(X: Array, y: Array) -> Array:
    return np.array([X[y == k].mean(axis=0) for k in range(len(set(y)))])


def total_scatter(X: Array) -> Array:
    return len(X) * covariance(X)


def within_scatter(X: Array, y: Array) -> Array:
    return scatter_matrices(X, y)[0]


def added_covariances(X: Array, y: Array, ddof: int) -> Array:
    return np.sum([np.cov(M.T, ddof=ddof) for M in _members(X, y)], axis=0)


def _rescaled_covariances(X: Array, y: Array, less: int) -> tuple[Array, Array]:
    within = np.sum([(len(M) - less) * np.cov(M.T) for M in _members(X, y)], axis=0)
    return within, scatter_matrices(X, y)[1]


def _between(X: Array, y: Array, origin: Array | float, weighted: bool = True) -> Array:
    offsets = class_means(X, y) - origin
    return offsets.T * (np.unique_counts(y).counts if weighted else 1) @ offsets


def _added_up(X: Array, y: Array, labels: Any) -> tuple[Array, Array]:
    """Both scatters, from a loop over these labels."""
    classes = [X[y == label] for label in labels]
    offsets = np.array([M.mean(axis=0) for M in classes]) - X.mean(axis=0)
    return np.sum([center(M).T @ center(M) for M in classes], axis=0), offsets.T * [
        len(M) for M in classes
    ] @ offsets


def _within_is(make: Callable[[Array], Any]) -> Callable[..., bool]:
    """A test of whether `within` adds up `make` over the classes, whatever `between` is."""
    return lambda out, X, y: _alike(out[0], np.sum([make(M) for M in _members(X, y)], axis=0))


def _alike(got: Array, wanted: Array) -> bool:
    return np.allclose(got, wanted, atol=1e-6 * np.abs(wanted).max())


EMPTY_CLASSES = (
    "The NaN suggests the mean of an empty class. The labels need not be 0, 1, 2 and so on: use "
    "those that occur."
)
AVERAGED = (
    "You added the classes' covariances, which gives a small class the same say as a large "
    "one. A scatter is a sum, with no division."
)

SCATTER_TASKS = (
    Task(
        name="class_means",
        section=SCATTER,
        claim="Row k should be the mean of the samples that have the k-th smallest label.",
        solve=class_means,
        draw=_tables,
        invariant=lambda means, X, y: means / X.std(),
        mistakes=[
            Mistake(
                "one-mean",
                "Each class got one number. It needs a mean for each feature: which `axis`?",
                like=lambda X, y: class_means(X, y).mean(axis=1),
            ),
            Mistake(
                "sum-for-mean",
                "Those are the classes' sums. Divide each by its own size.",
                like=lambda X, y: [M.sum(axis=0) for M in _members(X, y)],
            ),
            Mistake(
                "pooled-groups",
                "You divided by all n samples. Each class has its own size.",
                like=lambda X, y: [M.sum(axis=0) / len(X) for M in _members(X, y)],
            ),
            Mistake(
                "unsorted-labels",
                "The means are right, but not in ascending order of label. A `set` or a "
                "`dict` doesn't sort.",
                when=lambda out, X, y: np.allclose(
                    np.sort(out, axis=0), np.sort(class_means(X, y), axis=0)
                ),
            ),
            Mistake("labels-as-indices", EMPTY_CLASSES, like=means_by_position),
            Mistake(
                "repeated-labels",
                "There is a row for every sample, so the means repeat. Loop over the different "
                "labels, once each, and not over `y` itself.",
                like=lambda X, y: [X[y == label].mean(axis=0) for label in y],
            ),
            Mistake(
                "one-sample",
                "Only the last sample of each class is in its sum. `sums[index] += X` adds just "
                "once where an index repeats, and `np.add.at` adds every time.",
                like=lambda X, y: [M[-1] / len(M) for M in _members(X, y)],
            ),
        ],
    ),
    Task(
        name="scatter_matrices",
        section=SCATTER,
        claim=(
            "`within` should add up the outer products of the steps from each class mean to "
            "its samples, and the two matrices should add up to the total scatter."
        ),
        solve=scatter_matrices,
        draw=_tables,
        invariant=lambda both, X, y: np.divide(both, X.var()),
        mistakes=[
            Mistake(
                "unweighted-classes",
                "`within` is right, but `between` counts each class once. Weight each by its "
                "number of samples.",
                like=lambda X, y: (
                    within_scatter(X, y),
                    _between(X, y, X.mean(axis=0), weighted=False),
                ),
            ),
            Mistake(
                "mean-of-means",
                "`between` is measured from the mean of the class means. With unequal "
                "classes, that is not the mean of all the samples.",
                like=lambda X, y: (
                    within_scatter(X, y),
                    _between(X, y, class_means(X, y).mean(axis=0)),
                ),
            ),
            Mistake(
                "no-centring",
                "`between` is measured from the origin. Subtract the overall mean from each "
                "class mean.",
                like=lambda X, y: (within_scatter(X, y), _between(X, y, 0)),
            ),
            Mistake(
                "total-for-within",
                "Your `within` is the total scatter. Centre each class on its own mean.",
                like=lambda X, y: (total_scatter(X), scatter_matrices(X, y)[1]),
            ),
            Mistake(
                "covariance-for-scatter",
                AVERAGED,
                when=lambda out, X, y: np.allclose(out[0], added_covariances(X, y, 0)),
            ),
            Mistake(
                "covariance-for-scatter",
                AVERAGED,
                like=lambda X, y: (added_covariances(X, y, 1), scatter_matrices(X, y)[1]),
            ),
            Mistake(
                "divides-by-n-1",
                "`np.cov` divides by n − 1 unless it is given `bias=True`, so multiplying by "
                "the size of the class doesn't undo it.",
                like=lambda X, y: _rescaled_covariances(X, y, less=0),
            ),
            Mistake(
                "class-of-one",
                "A class with one sample gave NaN, because `np.cov` divided 0 by n − 1 = 0. Its "
                "scatter is simply zero.",
                like=lambda X, y: _rescaled_covariances(X, y, less=1),
            ),
            Mistake(
                "shared-array",
                "Both results are the total scatter. `a = b = np.zeros(...)` gives one array "
                "two names, so make each matrix separately.",
                like=lambda X, y: (total_scatter(X), total_scatter(X)),
            ),
            Mistake(
                "inner-for-outer",
                "Every entry of `between` is the same. For a one-dimensional array `.T` does "
                "nothing, so you made a dot product where an outer product is wanted.",
                when=lambda out, X, y: np.allclose(out[1], np.trace(scatter_matrices(X, y)[1])),
            ),
            Mistake(
                "last-class-only",
                "Only the last class is counted. Add to the matrices in the loop, and don't "
                "overwrite them.",
                when=lambda out, X, y: np.allclose(out[0], total_scatter(_members(X, y)[-1])),
            ),
            Mistake(
                "labels-as-indices",
                EMPTY_CLASSES,
                like=lambda X, y: _added_up(X, y, range(len(set(y)))),
            ),
            Mistake(
                "repeated-labels",
                "Each class is added once for every sample in it. Loop over `np.unique(y)`, and "
                "not over `y` itself.",
                like=lambda X, y: _added_up(X, y, y),
            ),
            Mistake(
                "no-centring",
                "`within` is measured from the origin. Subtract each class's mean from its "
                "samples.",
                when=_within_is(lambda M: M.T @ M),
            ),
            Mistake(
                "one-mean",
                "Each class's mean is one number. It needs one for each feature: which `axis`?",
                when=_within_is(lambda M: (M - M.mean()).T @ (M - M.mean())),
            ),
            Mistake(
                "weighted-twice",
                "`within` has a term for every sample already. Only `between` is weighted by the "
                "sizes of the classes.",
                when=_within_is(lambda M: len(M) * total_scatter(M)),
            ),
            Mistake(
                "inner-for-outer",
                "Every row of a matrix is the same. On one-dimensional arrays `.T` does nothing, "
                "and neither `@` nor `*` makes a matrix: use `np.outer`.",
                when=lambda out, X, y: any(S.any() and not np.ptp(S, axis=0).any() for S in out),
            ),
            Mistake(
                "one-mean",
                "The overall mean is one number. It needs one for each feature: which `axis`?",
                when=lambda out, X, y: _alike(out[1], _between(X, y, X.mean())),
            ),
            Mistake(
                "mean-of-means",
                "`between` counts each class once, and is measured from the mean of the class "
                "means. Weight each class by its size, and measure from the mean of all the "
                "samples.",
                when=lambda out, X, y: _alike(out[1], total_scatter(class_means(X, y))),
            ),
            Mistake(
                "unweighted-classes",
                "In `between`, every class has the weight n. Use its own size: `len` of a mask "
                "counts the `False` entries too.",
                when=lambda out, X, y: _alike(
                    out[1], len(X) * _between(X, y, X.mean(axis=0), weighted=False)
                ),
            ),
            Mistake(
                "mean-for-sum",
                "You divided by n, as for a covariance. A scatter is a sum, with no division.",
                when=lambda out, X, y: any(
                    _alike(len(X) * got, wanted)
                    for got, wanted in zip(out, scatter_matrices(X, y), strict=True)
                ),
            ),
            Mistake(
                "first-class-only",
                "Only the first class is counted. Is `return` inside the loop?",
                when=lambda out, X, y: _alike(out[0], total_scatter(_members(X, y)[0])),
            ),
            Mistake(
                "class-of-one",
                "It is right unless a class has only one sample. Such a class adds nothing to "
                "`within`, but it still counts in `between`.",
                right_on=lambda X, y: (np.r_[X, X[_alone(y)]], np.r_[y, y[_alone(y)]]),
            ),
        ],
    ),
)
