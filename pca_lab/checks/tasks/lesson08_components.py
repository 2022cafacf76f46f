"""The tasks of 08_practical that ask what a component follows, and whether it is stable."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, rotation, small_table
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.reference.lda import class_means
from pca_lab.reference.measures import axis_overlap, between_group_share

ENCODE = "What does a component encode?"


def draw_labels(rng: Generator, *sizes: int) -> Array:
    """Shuffled labels with gaps between their values, in groups of these sizes."""
    return rng.permutation(np.repeat(rng.permutation([0, 5, 7, 11])[: len(sizes)], sizes))


def _grouped_scores(rng: Generator) -> list[tuple[Array, Array]]:
    few, many = draw_labels(rng, 2, 3), draw_labels(rng, 4, 15, 9, 1)
    scores = (cloud(rng, 29, 3) + 0.3 * many[:, None]) * [1e-2, 1, 1e5]
    cases = [(small_table(rng, 5, 2), few), (scores, many - 5), (cloud(rng, 5, 1), 100 + few)]
    return [*cases, (rng.integers(0, 20, (29, 2)), many)]


def _group_means(scores: Array, groups: Array) -> Array:
    """Each row replaced by the mean of its group."""
    return np.array([scores[groups == group].mean(axis=0) for group in groups])


def _unweighted(out: Array, scores: Array, groups: Array) -> bool:
    means = np.unique(_group_means(scores, groups), axis=0)
    sums = [((means - middle.mean(axis=0)) ** 2).sum(axis=0) for middle in (scores, means)]
    within = np.mean([scores[groups == group].var(axis=0) for group in set(groups)], axis=0)
    counts = (1, len(means), len(scores))
    tops = [scores.var(axis=0) - within, *(s / n for s in sums for n in counts)]
    return any(np.allclose(out * scores.var(axis=0), top) for top in tops)


def _uncentered(out: Array, scores: Array, groups: Array) -> bool:
    """Whether either scatter, or both, was measured from 0."""
    tops, bottoms = (
        (table.var(axis=0), np.mean(table**2, axis=0))
        for table in (_group_means(scores, groups), scores)
    )
    return any(np.allclose(out, top / bottom) for top in tops for bottom in bottoms)


def _share_over(
    scores: Array, groups: Array, labels: Any, axis: int | None = 0, origin: Any = None
) -> Array:
    """The share, from a loop over these labels that takes each group's mean along this axis."""
    origin = scores.mean(axis=0) if origin is None else origin
    members = [scores[groups == label] for label in labels]
    between = sum(len(M) * (M.mean(axis) - origin) ** 2 for M in members)
    return between / ((scores - origin) ** 2).sum(axis=0)


def _over_one_total(shares: Array, scores: Array, groups: Array) -> bool:
    between = _group_means(scores, groups).var(axis=0)
    totals = scores.var(axis=0).sum(), scores.var(), scores.var() * scores.shape[1]
    return any(np.allclose(shares * total, between) for total in totals)


def _axis_pairs(rng: Generator) -> list[tuple[Array, Array]]:
    return [
        (rotation(rng, d)[:p], rotation(rng, d)[:p]) for p, d in [(2, 3), (1, 4), (3, 7), (4, 4)]
    ]


UNWEIGHTED = "Every group counted equally. Weight each group's term by its number of members."
OVER_WITHIN = "That is between over within, Fisher's ratio. A share divides by the total."
BY_POSITION = "The labels need not be 0, 1, 2 and so on. Visit those that occur, with `np.unique`."

COMPONENT_TASKS = (
    Task(
        name="share_by_hand",
        section=ENCODE,
        claim=(
            "Divide the scatter between the groups by the total scatter about the mean of all six."
        ),
        solve=lambda: 0.75,
        mistakes=[
            Mistake("over-within", OVER_WITHIN, like=lambda: 3),
            Mistake(
                "unweighted",
                UNWEIGHTED,
                when=lambda x: np.isclose(x, np.array([18, 20, 54, 60]) / 64, atol=5e-3).any(),
            ),
            Mistake(
                "mean-of-means",
                "Your overall mean is halfway between the groups' means. Average all six scores.",
                when=lambda x: np.isclose(x, 54 / 70, atol=5e-3),
            ),
            Mistake(
                "no-denominator",
                "That is the scatter between the groups, or its mean. Divide it by the total.",
                when=lambda x: x in (48, 8),
            ),
            Mistake(
                "divides-by-n-1",
                "The top and the bottom are divided by different counts. Use two plain sums of "
                "squares.",
                when=lambda x: np.isclose(x, [0.9, 0.625, 3.75, 4.5]).any(),
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="between_group_share",
        section=ENCODE,
        claim=(
            "Entry j should be column j's scatter between the groups, over its total scatter "
            "about its mean."
        ),
        solve=between_group_share,
        draw=_grouped_scores,
        mistakes=[
            Mistake("unweighted", UNWEIGHTED, when=_unweighted),
            Mistake(
                "over-within",
                OVER_WITHIN,
                like=lambda scores, groups: 1 / (1 / between_group_share(scores, groups) - 1),
            ),
            Mistake(
                "no-centring",
                "Both scatters should be measured from the column's mean, and these scores "
                "don't average to 0.",
                when=_uncentered,
            ),
            Mistake(
                "one-mean",
                "You used one overall mean for the whole table. Each column has its own, so "
                "average down the rows only.",
                like=lambda S, groups: _share_over(S, groups, set(groups), origin=S.mean()),
            ),
            Mistake(
                "pooled-columns",
                "The columns were added together. Each needs its own share, so sum down the "
                "rows only.",
                like=lambda scores, groups: np.average(
                    between_group_share(scores, groups), weights=scores.var(axis=0)
                ),
            ),
            Mistake(
                "one-total",
                "You divided by the scatter of all the columns together. Each column has its "
                "own total.",
                when=_over_one_total,
            ),
            Mistake(
                "labels-as-numbers",
                "That is r² with the labels, which equals the share only for two groups. With "
                "more, the labels' values mean nothing.",
                like=lambda scores, groups: np.corrcoef(groups, scores.T)[0, 1:] ** 2,
            ),
            Mistake(
                "one-mean",
                "Each group's mean is one number. It needs one for each column: which `axis`?",
                like=lambda S, groups: _share_over(S, groups, set(groups), axis=None),
            ),
            Mistake(
                "mean-of-means",
                "Your overall mean is the mean of the groups' means. With unequal groups, that "
                "is not the mean of all the rows.",
                like=lambda S, groups: _share_over(
                    S, groups, set(groups), origin=class_means(S, groups).mean(axis=0)
                ),
            ),
            Mistake(
                "labels-as-indices",
                BY_POSITION,
                like=lambda S, groups: _share_over(S, groups, range(len(set(groups)))),
            ),
            Mistake(
                "repeated-labels",
                "Each group is added once for every row in it. Loop over `np.unique(groups)`.",
                like=lambda S, groups: _share_over(S, groups, groups),
            ),
            *variants(
                "groups-left-out",
                "Not every group is counted. There may be any number, so add each one's term in "
                "a loop, with `+=`, and return after it.",
                lambda S, groups: _share_over(S, groups, [groups.max()]),
                lambda S, groups: _share_over(S, groups, [groups.min()]),
                lambda S, groups: _share_over(S, groups, np.unique(groups)[:2]),
            ),
            Mistake(
                "negative-labels",
                "It goes wrong only when a label is negative. Loop over `np.unique(groups)`.",
                right_on=lambda S, groups: (S, groups - min(0, groups.min())),
            ),
        ],
    ),
    Task(
        name="axis_overlap",
        section="Would other data give other axes?",
        claim=(
            "It should be the sum of the squared dot products of every axis of A with every "
            "axis of B, over p."
        ),
        solve=axis_overlap,
        draw=_axis_pairs,
        mistakes=[
            Mistake(
                "matched-pairs",
                "Each axis met only its partner in the same row. Axes can swap places, so "
                "compare each with all of the others.",
                like=lambda A, B: np.mean(np.sum(A * B, axis=1) ** 2),
            ),
            Mistake(
                "best-match",
                "Each axis counts only its best match. Add its squared dot products with them all.",
                like=lambda A, B: np.mean(np.max((A @ B.T) ** 2, axis=1)),
            ),
            Mistake(
                "divides-by-p-squared",
                "You averaged all p × p terms. Divide their sum by p.",
                like=lambda A, B: np.mean((A @ B.T) ** 2),
            ),
            Mistake(
                "missing-square",
                "The dot products need squaring before they are added.",
                when=lambda out, A, B: np.isclose(
                    out * len(A), [np.sum(A @ B.T), np.abs(A @ B.T).sum()]
                ).any(),
            ),
            Mistake(
                "rows-for-columns",
                "That is always 1. The axes are rows, so the table of their dot products is p "
                "× p: which side does the transpose go on?",
                like=lambda A, B: 1,
            ),
            Mistake(
                "sum-before-square",
                "You added the dot products before squaring them, so they cancel. Square first.",
                like=lambda A, B: np.sum(A @ B.T) ** 2 / len(A),
            ),
            Mistake(
                "missing-square",
                "A norm is the root of a sum of squares. The overlap needs the sum itself.",
                like=lambda A, B: np.linalg.norm(A @ B.T) / len(A),
            ),
            Mistake(
                "wrong-dimension",
                "You divided by d, the length of an axis. Divide by p, the number of axes.",
                like=lambda A, B: np.sum((A @ B.T) ** 2) / A.shape[1],
            ),
            Mistake(
                "elementwise-product",
                "`A * B` multiplies entry by entry. The table of dot products needs `@` and a "
                "transpose.",
                like=lambda A, B: np.sum((A * B) ** 2) / len(A),
            ),
        ],
    ),
)
