"""Tasks of 08_practical."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, small_table, unsigned
from pca_lab.checks.slips import city_block
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson08_components import BY_POSITION, COMPONENT_TASKS, draw_labels
from pca_lab.checks.tasks.lesson08_forgery import DIAGNOSE, WATERMARK, WINNING_SCORE
from pca_lab.reference.distances import nearest, pairwise_distances
from pca_lab.reference.pca import principal_axes

HONEST = "Is the test honest?"
REPRESENTATIVE = "Is it representative?"


def _splits(rng: Generator) -> list[tuple[Array, float]]:
    plans = [((3, 4), 0.5), ((3, 8, 13), 0.25), ((21, 9, 1), 0.75), ((2, 5), 1.0), ((3, 2), 0.0)]
    return [(draw_labels(rng, *sizes), fraction) for sizes, fraction in plans]


def _last(y: Array, fraction: float, whole: Callable[[Array], Array] = np.floor) -> Array:
    same = y[:, None] == y
    return np.triu(same).sum(axis=1) <= whole(fraction * same.sum(axis=1))


def _from_the_end(whole: Callable[[Array], Array]) -> Callable[..., Array]:
    """The mask from `rows[-count:]`, which is every row when the count is 0."""
    return lambda y, fraction: _last(y, fraction, lambda m: np.where(whole(m), whole(m), np.inf))


def _tails_only(test: Array, y: Array, fraction: float) -> bool:
    """Whether each class's marked rows are its last, however many there are."""
    return all(np.diff(test[y == label], prepend=0).min() >= 0 for label in np.unique(y))


def _slice_of_all(y: Array, fraction: float) -> Array:
    """The mask from slicing the whole table at places that count within one class."""
    sizes = np.unique_counts(y).counts[:, None]
    rows = np.arange(len(y))
    return ((rows >= sizes - np.floor(fraction * sizes)) & (rows < sizes)).any(axis=0)


def _two_sets(rng: Generator) -> list[tuple[Array, Array, int]]:
    small = (small_table(rng, 4, 2), small_table(rng, 3, 2), 1)
    return [
        small,
        (small[0][:, ::-1].copy(), small[1].copy(), 1),  # so that an unsorted `eig` shows
        (cloud(rng, 20, 5), cloud(rng, 8, 5), 3),
        (1e-6 * cloud(rng, 6, 7), 1e-6 * cloud(rng, 6, 7), 2),
        (1e6 * cloud(rng, 9, 3), 1e6 * cloud(rng, 12, 3), 3),
    ]


def _project(X: Array, fitted: Array, p: int, mean: Array | None = None) -> Array:
    return (X - (fitted.mean(axis=0) if mean is None else mean)) @ principal_axes(fitted, p)[0].T


def _both(X_train: Array, X_test: Array, p: int, fitted: Array) -> tuple[Array, Array]:
    return _project(X_train, fitted, p), _project(X_test, fitted, p)


def _on_axes(axes: Array, X_train: Array, X_test: Array) -> tuple[Array, ...]:
    return tuple((X - X_train.mean(axis=0)) @ axes.T for X in (X_train, X_test))


def _alike(scores: Array, other: Array) -> bool:
    return np.allclose(abs(scores), abs(other), atol=1e-6 * abs(other).max())


def _near_copies(rng: Generator) -> list[tuple[Array, Array, float]]:
    # Whole numbers, so that a distance of exactly 5 comes out exactly however it is computed.
    steps = np.array([[3, 4], [0, 0], [4, 4], [3, -3], [0, 6], [-1, 1], [9, -7]], dtype=float)
    cases = []
    for n, m, d, scale in [(2, 3, 2, 1), (10, 7, 3, 2), (7, 7, 4, 2**-14), (1, 6, 2, 2**20)]:
        train = rng.integers(0, 9, (n, d)) + 30.0 * rng.permutation(n)[:, None]
        test = train[rng.integers(n, size=m)] + np.pad(steps[:m], [(0, 0), (d - 2, 0)])
        cases.append((scale * train, scale * rng.permutation(test), scale * 5.0))
    X_train, X_test, radius = cases[1]
    cases += [(X_train, X_test + 1000, radius), (X_train, X_train[[0, -1]], radius)]  # none, all
    return [*cases, (X_train, X_test, 0.0), (np.vstack([X_train, X_train[:8]]), X_test, radius)]


def _gaps(X_train: Array, X_test: Array) -> Array:
    return pairwise_distances(X_test, X_train).min(axis=1)


def _predictions(rng: Generator) -> list[tuple[Array, Array, Array]]:
    cases = []
    for sizes in [(2, 4), (5, 13, 7, 11), (1, 6, 3)]:
        groups = draw_labels(rng, *sizes)
        groups = np.roll(groups, -groups.argmax())  # so that they don't appear in sorted order
        truth = rng.choice([3, 6, 8], len(groups))
        wrong = _last(groups, 0.4) | (groups == groups.max()) & (min(sizes) == 1)
        cases.append((truth, np.where(wrong, np.where(truth == 3, 8, 3), truth), groups))
    return cases


def _accuracies(y_true: Array, y_predicted: Array, groups: Array) -> Array:
    return _counts(y_true == y_predicted, groups) / _counts(np.ones(len(groups)), groups)


def _means_over(values: Array, groups: Array, labels: Any) -> list[float]:
    return [values[groups == label].mean() for label in labels]


def _counts(marked: Array, groups: Array) -> Array:
    return np.bincount(np.unique(groups, return_inverse=True)[1], marked)


def _collections(rng: Generator) -> list[tuple[Array, Array]]:
    """Labels for which the usual ways to make one number of a pair give some number twice."""
    cases = []
    for classes, conditions, fewest in [
        ([3, 4], [0, 2], 1),
        ([0, 3, 10], [0, 1], 3),
        ([1, 5], [0, 2, 4], 2),
        ([3, 5], [0, 20], 2),
    ]:
        pairs = np.array([(label, condition) for label in classes for condition in conditions])
        rows = rng.permutation(np.repeat(pairs, fewest + rng.permutation(len(pairs)), axis=0))
        cases.append((rows[:, 0].copy(), rows[:, 1].copy()))
    return cases


def _cells(y: Array, condition: Array) -> Array:
    return y * (np.ptp(condition) + 1) + condition


def _rarest(y: Array, condition: Array) -> int:
    return int(np.unique(_cells(y, condition), return_counts=True)[1].min())


def _balanced(y: Array, condition: Array) -> Array:
    same = _cells(y, condition)[:, None] == _cells(y, condition)
    return np.tril(same).sum(axis=1) <= _rarest(y, condition)


def _even(keep: Array, groups: Array) -> bool:
    return bool(np.ptp(_counts(keep, groups)) == 0)


def _judge_balance(keep: Array, y: Array, condition: Array) -> str | None:
    if not np.isin(keep, (0, 1)).all():
        return "Every entry should be True or False."
    kept = _counts(keep, _cells(y, condition))
    if np.ptp(kept) or kept.sum() != _balanced(y, condition).sum():
        return (
            f"You kept {kept.astype(int).tolist()} rows of the combinations. Each should keep as "
            f"many as the rarest one has, which here is {_rarest(y, condition)}."
        )
    return None


INTO_A_COPY = "Indexing twice, as in `a[mask][:3] = True`, writes into a copy and not into `a`."
INVERTED = "Your mask is the wrong way round. It should be True for the rows {}."
ROW_NUMBERS = "Those are row numbers. Return a mask, with one True or False for every row."

TASKS = (
    *COMPONENT_TASKS,
    Task(
        name="stratified_split",
        section=REPRESENTATIVE,
        claim=(
            "In each class the last rows should be True, as many as `fraction` times its size, "
            "rounded down."
        ),
        solve=lambda y, fraction: _last(y, fraction),
        draw=_splits,
        mistakes=[
            Mistake(
                "not-stratified",
                "You held out the end of the whole table. Take the end of each class.",
                like=lambda y, fraction: _last(0 * y, fraction),
            ),
            Mistake(
                "nothing-marked",
                f"No row is ever marked. {INTO_A_COPY}",
                like=lambda y, fraction: 0 * y,
            ),
            Mistake(
                "rounds-too-soon",
                "`fraction` is rounded down to 0. Multiply first, and round afterwards.",
                like=lambda y, fraction: _last(y, int(fraction)),
            ),
            Mistake(
                "first-rows",
                "You held out the first rows of each class. Take the last.",
                like=lambda y, fraction: _last(y[::-1], fraction)[::-1],
            ),
            *variants(
                "rounds-up",
                "The number held out was rounded up. That also happens if you round the "
                "training size down.",
                lambda y, fraction: _last(y, fraction, np.ceil),
                _from_the_end(np.ceil),
            ),
            *variants(
                "rounds-to-nearest",
                "The number held out was rounded to the nearest. Round it down.",
                lambda y, fraction: _last(y, fraction, np.round),
                _from_the_end(np.round),
            ),
            Mistake(
                "minus-zero-slice",
                "A class that should give no rows gave all of them. A slice from -0 starts at "
                "the beginning.",
                like=_from_the_end(np.floor),
            ),
            Mistake(
                "indices-for-mask",
                ROW_NUMBERS,
                like=lambda y, fraction: np.flatnonzero(_last(y, fraction)),
            ),
            Mistake(
                "complement",
                INVERTED.format("to test on"),
                like=lambda y, fraction: ~_last(y, fraction),
            ),
            Mistake(
                "wrong-end",
                "You skip as many rows as you should hold out, and hold out the rest. Count from "
                "the end of the class.",
                like=lambda y, fraction: ~_last(y[::-1], fraction)[::-1],
            ),
            Mistake(
                "labels-as-indices",
                BY_POSITION,
                like=lambda y, fraction: _last(y, fraction) & (y < len(set(y))),
            ),
            Mistake(
                "one-class",
                "Only one class has rows held out. Is `return`, or the making of the mask, "
                "inside the loop? Or does a `break` end it?",
                when=lambda test, y, fraction: any(
                    np.array_equal(test, _last(y, fraction) & (y == k)) for k in y
                ),
            ),
            Mistake(
                "position-for-row",
                "You marked places that count within a class. Turn them into row numbers of the "
                "whole table first.",
                like=_slice_of_all,
            ),
            Mistake(
                "not-the-last",
                "The right number is held out of each class, but they are not its last rows. "
                "Don't shuffle or sort.",
                when=lambda test, y, fraction: np.array_equal(
                    _counts(test, y), _counts(_last(y, fraction), y)
                ),
            ),
            Mistake(
                "classes-in-blocks",
                "It is right only when the labels come sorted. A class's rows may be anywhere.",
                right_on=lambda y, fraction: (np.sort(y), fraction),
            ),
            Mistake(
                "wrong-count-held",
                "The held-out rows are the last of each class, but there are too many or too "
                "few. Each class gives `fraction` of its own size, rounded down, even to none.",
                when=_tails_only,
                last_resort=True,
            ),
        ],
    ),
    Task(
        name="held_out_scores",
        section=HONEST,
        claim=(
            "Both sets should have the training mean subtracted, and be projected on the same "
            "p training axes, largest variance first."
        ),
        solve=lambda X_train, X_test, p: _both(X_train, X_test, p, X_train),
        draw=_two_sets,
        invariant=lambda out, X_train, X_test, p: unsigned(np.vstack(out).T / X_train.std()),
        allow=["pca_lab.PCA"],
        mistakes=[
            Mistake(
                "leakage",
                "The axes were fitted on both sets together, so the test set leaks into them.",
                like=lambda X_train, X_test, p: _both(
                    X_train, X_test, p, np.vstack([X_train, X_test])
                ),
            ),
            Mistake(
                "fits-on-test",
                "The axes were fitted on the test set. Fit them on the training set.",
                like=lambda X_train, X_test, p: _both(X_train, X_test, p, X_test),
            ),
            Mistake(
                "refits-on-test",
                "The test set got axes of its own, so its scores can't be compared with the "
                "training scores. Fit once.",
                when=lambda out, X_train, X_test, p: _alike(out[1], _project(X_test, X_test, p)),
            ),
            Mistake(
                "test-mean",
                "The test set was centred on its own mean. Subtract the training mean from both.",
                like=lambda X_train, X_test, p: tuple(
                    _project(X, X_train, p, X.mean(axis=0)) for X in (X_train, X_test)
                ),
            ),
            Mistake(
                "no-centring",
                "The test scores are not measured from the training mean. Subtract it before "
                "projecting.",
                when=lambda out, X_train, X_test, p: _alike(
                    out[1], _project(X_test, X_train, p, np.zeros(1))
                ),
            ),
            Mistake(
                "leakage",
                "The axes are honest, but the mean is that of both sets together. Take it from "
                "the training set alone.",
                like=lambda X_train, X_test, p: tuple(
                    _project(X, X_train, p, np.vstack([X_train, X_test]).mean(axis=0))
                    for X in (X_train, X_test)
                ),
            ),
            Mistake(
                "no-centring",
                "The training scores don't average to 0. Subtract the training mean before "
                "projecting.",
                when=lambda out, X_train, X_test, p: _alike(
                    out[0], _project(X_train, X_train, p, np.zeros(1))
                ),
            ),
            Mistake(
                "no-centring",
                "The axes come from the training set before it was centred. Centre it first.",
                like=lambda X_train, X_test, p: _on_axes(
                    np.linalg.svd(X_train).Vh[:p], X_train, X_test
                ),
            ),
            Mistake(
                "centred-twice",
                "The training mean came off the test set twice. `transform` subtracts it for you.",
                when=lambda out, X_train, X_test, p: _alike(
                    out[1], _project(X_test, X_train, p, 2 * X_train.mean(axis=0))
                ),
            ),
            Mistake(
                "wrong-test-scores",
                "The training scores are right. The test set needs just the same treatment: the "
                "same mean, and the same axes with the same signs.",
                when=lambda out, X_train, X_test, p: _alike(out[0], _project(X_train, X_train, p)),
            ),
            Mistake(
                "standardised",
                "You also divided each feature by its standard deviation. Only subtract the mean.",
                like=lambda X_train, X_test, p: _both(
                    X_train / X_train.std(axis=0),
                    X_test / X_train.std(axis=0),
                    p,
                    X_train / X_train.std(axis=0),
                ),
            ),
            Mistake(
                "rescaled",
                "The axes are right, but each column has been rescaled. Don't whiten the scores.",
                when=lambda out, X_train, X_test, p: _alike(
                    *(Y / Y.std(axis=0) for Y in (out[0], _project(X_train, X_train, p)))
                ),
            ),
            Mistake(
                "wrong-axes",
                "Your first column doesn't have the largest variance that an axis can give. "
                "`eigh` sorts upwards and gives its axes as columns, and `svd` gives them as "
                "rows.",
                when=lambda out, X_train, X_test, p: (
                    out[0][:, 0].var() < (1 - 1e-6) * _project(X_train, X_train, 1).var()
                ),
            ),
        ],
    ),
    Task(
        name="find_copies",
        section=HONEST,
        claim=(
            "Entry i should be True just when the nearest training row is at most `radius` "
            "from test row i."
        ),
        solve=lambda X_train, X_test, radius: _gaps(X_train, X_test) <= radius,
        draw=_near_copies,
        mistakes=[
            Mistake(
                "strict-boundary",
                "A row at exactly `radius` counts as a copy.",
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test) < radius,
            ),
            Mistake(
                "missing-root",
                "You compared squared distances with a radius that is not squared.",
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test) ** 2 <= radius,
            ),
            Mistake(
                "wrong-axis",
                "That has an entry for each training row. The question is about each test row.",
                like=lambda X_train, X_test, radius: _gaps(X_test, X_train) <= radius,
            ),
            Mistake(
                "index-for-value",
                "You compared the nearest row's number with `radius`. `argmin` gives the place of "
                "the least distance, and you need the distance itself.",
                like=lambda X_train, X_test, radius: nearest(X_test, X_train) <= radius,
            ),
            Mistake(
                "not-euclidean",
                "You added absolute differences. Use the Euclidean distance.",
                like=lambda X_train, X_test, radius: (
                    city_block(X_test, X_train).min(axis=1) <= radius
                ),
            ),
            Mistake(
                "squared-radius",
                "You squared the radius, but not the distances.",
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test) <= radius**2,
            ),
            Mistake(
                "not-euclidean",
                "You compared each feature's difference with `radius`. Use the Euclidean distance.",
                like=lambda X_train, X_test, radius: (
                    abs(X_test[:, None] - X_train).max(axis=2).min(axis=1) <= radius
                ),
            ),
            Mistake(
                "indices-for-mask",
                ROW_NUMBERS,
                like=lambda X_train, X_test, radius: np.flatnonzero(
                    _gaps(X_train, X_test) <= radius
                ),
            ),
            Mistake(
                "counts-for-mask",
                "Those are counts of the training rows within reach. Give True if there is any.",
                like=lambda X_train, X_test, radius: (
                    pairwise_distances(X_test, X_train) <= radius
                ).sum(axis=1),
            ),
            Mistake(
                "complement",
                INVERTED.format("that have a twin"),
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test) > radius,
            ),
            *variants(
                "not-the-nearest",
                "You tested the farthest training row, or the average one. A single near row is "
                "enough, so test the nearest.",
                lambda X_train, X_test, radius: (
                    pairwise_distances(X_test, X_train).max(axis=1) <= radius
                ),
                lambda X_train, X_test, radius: (
                    pairwise_distances(X_test, X_train).mean(axis=1) <= radius
                ),
            ),
            Mistake(
                "missing-axis",
                "That is one answer for the whole table. Each test row needs its own: which "
                "`axis`?",
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test).min() <= radius,
            ),
            Mistake(
                "distances-for-mask",
                "Those are the least distances. Compare each with `radius`.",
                like=lambda X_train, X_test, radius: _gaps(X_train, X_test),
            ),
            Mistake(
                "one-training-row",
                "Only the first training row decides. Does the loop stop after it?",
                like=lambda X_train, X_test, radius: _gaps(X_train[:1], X_test) <= radius,
            ),
            Mistake(
                "one-training-row",
                "Only the last training row decides. Does the loop overwrite a True?",
                like=lambda X_train, X_test, radius: _gaps(X_train[-1:], X_test) <= radius,
            ),
        ],
    ),
    Task(
        name="group_accuracies",
        section=REPRESENTATIVE,
        claim=(
            "Each entry should be a group's correct predictions over its size, smallest label "
            "first."
        ),
        solve=_accuracies,
        draw=_predictions,
        mistakes=[
            Mistake(
                "divides-by-n",
                "You divided by the number of all the rows. Divide by the size of the group.",
                like=lambda y_true, y_predicted, groups: (
                    _counts(y_true == y_predicted, groups) / len(groups)
                ),
            ),
            Mistake(
                "sum-for-mean",
                "Those are counts. Divide each by the size of its group.",
                like=lambda y_true, y_predicted, groups: _counts(y_true == y_predicted, groups),
            ),
            Mistake(
                "absent-groups",
                "There is an entry for every number up to the largest label. The labels have gaps, "
                "so visit only those that occur.",
                like=lambda y_true, y_predicted, groups: (
                    np.bincount(groups, y_true == y_predicted) / np.bincount(groups)
                ),
            ),
            Mistake(
                "ignores-groups",
                "That is the accuracy of each class. Divide the rows by `groups`.",
                like=lambda y_true, y_predicted, groups: _accuracies(y_true, y_predicted, y_true),
            ),
            Mistake(
                "wrong-order",
                "The values are right, but not in increasing order of the groups' labels.",
                when=lambda out, *inputs: np.allclose(np.sort(out), np.sort(_accuracies(*inputs))),
            ),
            Mistake(
                "labels-as-indices",
                BY_POSITION,
                like=lambda truth, said, groups: _means_over(
                    truth == said, groups, range(len(set(groups)))
                ),
            ),
            Mistake(
                "repeated-labels",
                "There is an entry for every row, so the groups repeat. Loop over "
                "`np.unique(groups)`.",
                like=lambda truth, said, groups: _means_over(truth == said, groups, groups),
            ),
            Mistake(
                "ignores-groups",
                "You looked for each group's label among the classes, and found no rows. Make "
                "the mask from `groups`.",
                like=lambda truth, said, groups: _means_over(
                    truth == said, truth, np.unique(groups)
                ),
            ),
            Mistake(
                "ignores-groups",
                "Every group got the accuracy of all the rows together. Pick out its own rows "
                "first.",
                when=lambda out, truth, said, groups: np.allclose(out, np.mean(truth == said)),
            ),
            Mistake(
                "labels-averaged",
                "You averaged the predicted labels themselves. Average whether each one is right.",
                like=lambda truth, said, groups: _means_over(said, groups, np.unique(groups)),
            ),
            Mistake(
                "labels-as-numbers",
                "It is right only for classes called 0 and 1. Compare the labels with `==`.",
                right_on=lambda truth, said, groups: (
                    truth % 2,
                    (truth + (truth != said)) % 2,
                    groups,
                ),
            ),
        ],
    ),
    Task(
        name="balanced_subset",
        section="A classifier that learns the wrong thing",
        claim="The mask should keep as many rows of every combination as the rarest one has.",
        solve=_balanced,
        draw=_collections,
        judge=_judge_balance,
        mistakes=[
            Mistake(
                "nothing-marked",
                "No row is marked. Print how many you mean to keep of each combination. If that "
                "is 0, you counted one that never occurs: labels may be any whole numbers. If "
                f"not, the marks are lost. {INTO_A_COPY}",
                when=lambda keep, *inputs: not keep.any(),
            ),
            Mistake(
                "complement",
                INVERTED.format("to keep"),
                when=lambda keep, y, condition: not _judge_balance(1 - keep, y, condition),
            ),
            Mistake(
                "everything-kept",
                "Every row is kept. Start from a mask of False, and take the number to keep from "
                "the rarest combination, not the commonest.",
                when=lambda keep, *inputs: keep.all(),
            ),
            Mistake(
                "position-for-row",
                "You marked the first rows of the whole table. Mark the row numbers of each "
                "combination.",
                when=lambda keep, y, condition: np.array_equal(
                    keep, np.arange(len(y)) < _rarest(y, condition)
                ),
            ),
            Mistake(
                "too-few-kept",
                "The combinations are level, but you could keep more of each: as many as the "
                "rarest has.",
                when=lambda keep, y, condition: _even(keep, _cells(y, condition)),
            ),
            Mistake(
                "each-class-alone",
                "The conditions are level within each class, but the classes keep different "
                "numbers. The rarest combination of all sets one number for every class.",
                when=lambda keep, y, condition: all(
                    _even(keep[y == label], condition[y == label]) for label in np.unique(y)
                ),
            ),
            Mistake(
                "sum-as-label",
                "Different combinations were counted as one. Adding a class to a condition, even "
                "with a factor, can give two of them the same number.",
                when=lambda keep, y, condition: any(
                    _even(keep, k * y + condition) or _even(keep, y + k * condition)
                    for k in range(1, 11)
                ),
            ),
            Mistake(
                "pairs-left-out",
                "Some combinations keep nothing. Visit every class with every condition, in two "
                "nested loops: `zip` only pairs first with first.",
                when=lambda keep, y, condition: (
                    keep.any()
                    and _counts(keep, _cells(y, condition)).min() == 0
                    and len(set(_counts(keep, _cells(y, condition)))) == 2
                ),
            ),
            Mistake(
                "with-replacement",
                "Some combinations keep fewer rows than the rarest has. If you choose rows at "
                "random, can the same row be drawn twice?",
                when=lambda keep, y, condition: np.isin(
                    _counts(keep, _cells(y, condition)), 1 + np.arange(_rarest(y, condition))
                ).all(),
            ),
            Mistake(
                "one-factor",
                "The classes or the conditions are level in total, but they still go "
                "together. Count each combination of the two.",
                when=lambda keep, y, condition: _even(keep, y) or _even(keep, condition),
            ),
            Mistake(
                "indices-for-mask",
                ROW_NUMBERS,
                like=lambda y, condition: np.flatnonzero(_balanced(y, condition)),
            ),
        ],
    ),
    WINNING_SCORE,
    WATERMARK,
    DIAGNOSE,
)
