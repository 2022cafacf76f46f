"""Tasks of 02_projections."""

from itertools import product

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, rotation, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson02_puzzles import PUZZLES
from pca_lab.checks.values import close
from pca_lab.reference.projections import (
    orthonormalize,
    project_onto_axes,
    project_onto_line,
    projection_error,
    unit_rows,
)

LINE = "The closest point on a line"
MATRIX = "The matrix of axes"

NOT_UNIT = (
    "The result changes with the length of `a`, though only its direction should matter. The "
    "short formula is for a unit vector."
)
NORMALISED_ONCE = (
    "`a` is used twice, to measure and to rebuild, so its length has to be divided out twice."
)
# Loose enough for weights typed to four decimals, or an epsilon in a denominator.
NEARLY = 1e-4


def _tables_and_direction(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [small_table(rng, 3, 2), cloud(rng, 30, 5), cloud(rng, 4, 7)]
    tables += [1e6 * cloud(rng, 6, 3), cloud(rng, 5, 3)[:1]]
    cases = [
        (X, length * direction(rng, X.shape[1]))
        for X, length in zip(tables, [1, 3, 0.05, 1e5, 0.01], strict=True)
    ]
    with_origin = np.vstack([cloud(rng, 4, 3), np.zeros(3)])
    return [*cases, (with_origin, direction(rng, 3) * [0, 1, 1])]


def _errors(X: Array, candidates: Array) -> Array:
    return np.array([projection_error(X, a) for a in candidates])


def _contest(
    rng: Generator, X: Array, m: int, winner: int, times: float = 0.1
) -> tuple[Array, Array]:
    """Candidates with a clear winner, so short or long that lengths must be divided out."""
    while True:
        candidates = np.array([direction(rng, X.shape[1]) for _ in range(m)])
        errors = np.sort(_errors(X, candidates))
        if errors[1] > 1.02 * errors[0]:
            break
    candidates = np.roll(candidates, winner - _errors(X, candidates).argmin(), axis=0)
    candidates[winner] *= times
    return X, candidates


def _contests(rng: Generator) -> list[tuple[Array, Array]]:
    # A cloud about the origin has scores of both signs, which cancel unless they are squared.
    about_origin = cloud(rng, 20, 3)
    about_origin -= 0.99 * about_origin.mean(axis=0)
    # One far point outweighs five near ones only in squares.
    axes = rotation(rng, 3)
    lopsided = np.vstack([9 * axes[1], np.outer(rng.uniform(2, 3, 5), axes[2])])
    # The winner is not the nearest to the best of all lines, and shares an entry with that one.
    cross = rng.uniform(1, 3) * np.array([[3, 0, 0], [0, 2, 0], [0, 2, 0]])
    return [
        _contest(rng, small_table(rng, 4, 2), 3, int(rng.integers(3))),
        _contest(rng, cloud(rng, 30, 5), 9, int(rng.integers(3, 8))),
        _contest(rng, about_origin, 12, 11),
        _contest(rng, cloud(rng, 5, 8), 7, 0),
        _contest(rng, 1e8 * cloud(rng, 6, 3), 4, 2),
        _contest(rng, 1e-6 * cloud(rng, 6, 3), 4, 1),
        (lopsided, axes * [[2], [0.5], [5]]),
        _contest(rng, cloud(rng, 8, 4), 6, 3, times=10),
        (cross, np.array([[0.0, 0, 2], [2, 0, 1], [2, 4, 0]])),
    ]


def _two_points(rng: Generator) -> list[tuple[Array, Array]]:
    steps = [
        rng.permutation([rng.integers(1, 4), -rng.integers(4, 8)]),
        rng.permutation([rng.integers(1, 4), rng.integers(4, 8)]),
        [rng.integers(1, 9) / 20, 0],
        [0, rng.integers(1, 9)],
    ]
    starts = [direction(rng, 2) + 0.05 for _ in steps]
    pairs = [(u, u + step) for u, step in zip(starts, np.array(steps), strict=True)]
    in_line = np.full(2, starts[0][0])  # with the origin, as in the lecture's problem
    return [*pairs, (in_line, 2 * in_line)]


def _orthogonal(a: Array, b: Array) -> bool:
    return bool(abs(a @ b) < NEARLY * np.linalg.norm(a) * np.linalg.norm(b))


def _hides(a: Array, u: Array, v: Array) -> str | None:
    return (
        None
        if _orthogonal(a, u - v)
        else "It should be a non-zero vector whose dot products with `u` and `v` are equal."
    )


def _group_sizes(weights: Array) -> list[int]:
    scores = np.sort(np.array(list(product([0, 1], repeat=3))) @ weights)
    breaks = np.flatnonzero(np.diff(scores) > 1e-9 * np.ptp(scores))
    return [len(group) for group in np.split(scores, breaks + 1)]


def _slanted_axes(rng: Generator) -> list[tuple[Array]]:
    # Every row stands well clear of the others' span, so an answer that drops dependent rows
    # drops none of these.
    def slanted(p: int, d: int) -> Array:
        mixing = np.diag(rng.uniform(2, 4, p)) + np.tril(rng.uniform(1, 2, (p, p)), -1)
        mixing[1::2] *= -1  # so that some rows meet at obtuse angles
        return mixing @ rotation(rng, d)[:p]

    tables = [slanted(2, 3).round(1), slanted(4, 7), slanted(3, 3), slanted(1, 4)]
    return [(A,) for A in (*tables, 1e6 * slanted(3, 5), 0.01 * slanted(3, 4))]


def _scaled_first(A: Array) -> Array:
    E = unit_rows(A)
    for k in range(len(E)):
        E[k + 1 :] -= np.outer(E[k + 1 :] @ E[k], E[k])
    return E


def _is_identity(M: Array) -> bool:
    return np.allclose(M, np.eye(len(M)), rtol=0, atol=NEARLY)


def _straightens(E: Array, A: Array) -> str | None:
    if not _is_identity(E @ E.T):
        return "Each row's dot product should be 1 with itself, and 0 with every other row."
    if not np.allclose(A @ E.T @ E, A, rtol=0, atol=NEARLY * np.abs(A).max()):
        return "Every row of `A` should be a mixture of the rows that you return."
    return None


def _only_neighbors_orthogonal(E: Array, A: Array) -> bool:
    return len(E) > 2 and not _orthogonal(E[0], E[2]) and all(map(_orthogonal, E, E[1:]))


def _tables_and_axes(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [(small_table(rng, 4, 3), 2), (cloud(rng, 30, 6), 3), (cloud(rng, 5, 4), 1)]
    tables += [(1e6 * cloud(rng, 2, 5), 4), (cloud(rng, 3, 3), 3)]
    return [(X, rotation(rng, X.shape[1])[:p]) for X, p in tables]


TASKS = (
    Task(
        name="scores_by_hand",
        section=LINE,
        claim="Each score should be the point's dot product with the unit vector along (3, 4).",
        solve=lambda: np.array([5, -10, 2.5, -15]),
        mistakes=[
            Mistake(
                "not-unit-length",
                "Those are the dot products with (3, 4) itself, which is not a unit vector.",
                like=lambda: [25, -50, 12.5, -75],
            ),
            Mistake(
                "copies-for-scores",
                "Those count copies of (3, 4). A score counts copies of the unit vector, "
                "which is shorter.",
                like=lambda: [1, -2, 0.5, -3],
            ),
            Mistake(
                "lost-sign",
                "Those are lengths. A point behind the origin has a negative score.",
                like=lambda: [5, 10, 2.5, 15],
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="pixels_by_hand",
        section=MATRIX,
        claim=(
            "The three pixels should be in the same proportions as the others, and make a "
            "vector whose length is the score."
        ),
        solve=lambda: np.array([6, 9, 18]),
        mistakes=[
            Mistake(
                "not-unit-length",
                "That is the score times (2, 3, 6), which is not a unit vector. Divide by its "
                "length.",
                like=lambda: [42, 63, 126],
            ),
            Mistake(
                "sum-for-length",
                "Those pixels add up to the score. It is their Euclidean length that should "
                "equal it.",
                like=lambda: np.array([42, 63, 126]) / 11,
            ),
        ],
        tolerance=5e-3,
    ),
    Task(
        name="project_onto_line",
        section=LINE,
        claim=(
            "Each row should be a multiple of `a`, and differ from its point by a vector "
            "orthogonal to `a`."
        ),
        solve=project_onto_line,
        draw=_tables_and_direction,
        mistakes=[
            Mistake("not-unit-length", NOT_UNIT, like=lambda X, a: np.outer(X @ a, a)),
            Mistake(
                "normalised-once",
                NORMALISED_ONCE,
                like=lambda X, a: project_onto_line(X, a) * np.linalg.norm(a),
            ),
            Mistake(
                "scores-for-points",
                "That is one number for each point. Go on, and turn each number back into a "
                "point on the line.",
                like=lambda X, a: X @ a / np.linalg.norm(a),
            ),
            Mistake(
                "residual",
                "Those are the errors, the parts that the line misses. Return the parts along it.",
                like=lambda X, a: X - project_onto_line(X, a),
            ),
            Mistake(
                "missing-outer-product",
                "`*` tried to pair the n numbers with the d entries of `a`, one to one. Each "
                "number must multiply the whole of `a`, as with `np.outer` in the lecture.",
                like=lambda X, a: X @ a * a / (a @ a),
            ),
            Mistake(
                "elementwise-product",
                "`*` multiplies entry by entry and adds nothing up. A dot product is written "
                "with `@`.",
                like=lambda X, a: X * a * a / (a @ a),
            ),
            Mistake(
                "elementwise-product",
                "`a * a` is a vector of squares. The squared length is their sum, `a @ a`.",
                like=lambda X, a: np.outer(X @ a, a) / (a * a),
            ),
            Mistake(
                "wrong-length",
                "The points are on the line, but all too near or too far. A unit vector is `a` "
                "over its length, which is the root of `a @ a`.",
                when=lambda out, X, a: any(
                    close(out, np.outer(X @ a, a) / size**2) for size in (a @ a, a.sum())
                ),
            ),
        ],
    ),
    Task(
        name="projection_error",
        section="Which line?",
        claim=(
            "It should be the sum, over the points, of the squared distance to the closest "
            "point on the line."
        ),
        solve=projection_error,
        draw=_tables_and_direction,
        mistakes=[
            Mistake(
                "not-unit-length", NOT_UNIT, like=lambda X, a: np.sum((X - np.outer(X @ a, a)) ** 2)
            ),
            Mistake(
                "not-unit-length", NOT_UNIT, like=lambda X, a: np.sum(X**2) - np.sum((X @ a) ** 2)
            ),
            Mistake(
                "normalised-once",
                NORMALISED_ONCE,
                like=lambda X, a: np.sum(X**2) - np.sum((X @ a) ** 2) / np.linalg.norm(a),
            ),
            Mistake(
                "missing-square",
                "You added the distances. Square each one before adding.",
                like=lambda X, a: np.linalg.norm(X - project_onto_line(X, a), axis=1).sum(),
            ),
            Mistake(
                "sum-before-square",
                "The differences were added before they were squared, so positive and "
                "negative ones cancel. Square each one first.",
                like=lambda X, a: np.sum(X - project_onto_line(X, a)) ** 2,
            ),
            Mistake(
                "needless-centring",
                "The mean was subtracted first. In this exercise every line passes through the "
                "origin.",
                like=lambda X, a: projection_error(X - X.mean(axis=0), a),
            ),
            Mistake(
                "kept-for-lost",
                "That is the sum of the squared scores, which the line keeps. The error is "
                "the rest.",
                like=lambda X, a: np.sum(project_onto_line(X, a) ** 2),
            ),
            Mistake(
                "mean-for-sum",
                "That is the mean over all n × d entries. Add them up instead.",
                like=lambda X, a: projection_error(X, a) / X.size,
            ),
            Mistake(
                "not-summed",
                "That is each point's own error. Add them up into one number.",
                like=lambda X, a: np.sum((X - project_onto_line(X, a)) ** 2, axis=1),
            ),
            Mistake(
                "normalised-once",
                NORMALISED_ONCE,
                like=lambda X, a: np.sum((X - np.outer(X @ a, a) / np.linalg.norm(a)) ** 2),
            ),
            Mistake(
                "missing-square",
                "The errors' entries were added without being squared.",
                when=lambda out, X, a: np.isclose(
                    out, [(R := X - project_onto_line(X, a)).sum(), np.abs(R).sum()]
                ).any(),
            ),
            Mistake(
                "matrix-norm",
                "For a table, `np.linalg.norm(..., 2)` measures something else. Leave the 2 out.",
                like=lambda X, a: np.linalg.norm(X - project_onto_line(X, a), 2) ** 2,
            ),
            Mistake(
                "last-only",
                "That is the error of one point only. Add each point's to a total, and `return` "
                "after the loop.",
                when=lambda out, X, a: np.isclose(
                    out, [projection_error(X[[i]], a) for i in (0, -1)]
                ).any(),
            ),
        ],
    ),
    Task(
        name="best_direction",
        section="Which line?",
        claim=(
            "It should be the index, counting from 0, of the candidate with the least "
            "projection error."
        ),
        solve=lambda X, candidates: _errors(X, candidates).argmin(),
        draw=_contests,
        mistakes=[
            Mistake(
                "largest-for-smallest",
                "That is the worst line. The best has the least error, and so the largest "
                "squared scores.",
                like=lambda X, C: _errors(X, C).argmax(),
            ),
            Mistake(
                "values-for-indices",
                "That is the least error itself. Return where it is in the list.",
                like=lambda X, C: _errors(X, C).min(),
            ),
            Mistake(
                "values-for-indices",
                "That is the direction itself. Return its index.",
                like=lambda X, C: C[_errors(X, C).argmin()],
            ),
            Mistake(
                "not-unit-length",
                "Long candidates win, because their dot products are large. Compare them at "
                "length 1.",
                like=lambda X, C: np.sum((X @ C.T) ** 2, axis=0).argmax(),
            ),
            Mistake(
                "missing-square",
                "The scores were added with their signs, so they cancel. Square them first.",
                like=lambda X, C: np.sum(X @ unit_rows(C).T, axis=0).argmax(),
            ),
            Mistake(
                "missing-square",
                "That is the best line for plain scores or distances. Square each before adding.",
                like=lambda X, C: np.abs(X @ unit_rows(C).T).sum(axis=0).argmax(),
            ),
            Mistake(
                "always-the-last",
                "That is always the last candidate. When a loop finds a better line, it must "
                "remember both its index and its error.",
                like=lambda X, C: len(C) - 1,
            ),
        ],
    ),
    Task(
        name="hiding_direction",
        section="What a projection hides",
        claim=(
            "It should be a non-zero vector of two numbers, orthogonal to the step from `u` to `v`."
        ),
        solve=lambda u, v: (u - v)[::-1] * [1, -1],
        draw=_two_points,
        judge=_hides,
        mistakes=[
            Mistake(
                "zero-vector",
                "The zero vector gives every point the same score, but it is not a direction.",
                when=lambda a, u, v: not a.any(),
            ),
            Mistake(
                "overwritten-entry",
                "Both entries have the same size. If you swap them one at a time, the first is "
                "overwritten before it is used. Build a new array.",
                when=lambda a, u, v: abs(a[0]) == abs(a[1]) and abs(a[0]) in np.abs(u - v),
            ),
            Mistake(
                "along-the-difference",
                "That runs from one point to the other, so it parts them as widely as can be. "
                "Turn it through a right angle.",
                when=lambda a, u, v: _orthogonal(a[::-1] * [1, -1], u - v),
            ),
            Mistake(
                "orthogonal-to-a-point",
                "That is orthogonal to one of the points, which gives only that one a score "
                "of 0. It is their difference that must vanish.",
                when=lambda a, u, v: _orthogonal(a, u) or _orthogonal(a, v),
            ),
            Mistake(
                "lost-sign",
                "It fails only when the step from `u` to `v` goes up in one feature and down in "
                "the other. Keep the signs of that step.",
                when=lambda a, u, v: _orthogonal(a, np.abs(u - v)),
            ),
            Mistake(
                "half-turned",
                "A right angle takes two steps: swap the entries, and change the sign of just "
                "one. Check both steps.",
                when=lambda a, u, v: _orthogonal(a * [1, -1], u - v) or _orthogonal(a[::-1], u - v),
            ),
            Mistake(
                "sum-for-difference",
                "That is orthogonal to `u + v`. It is their difference that must vanish.",
                when=lambda a, u, v: _orthogonal(a, u + v),
            ),
        ],
    ),
    Task(
        name="cube_weights",
        section=MATRIX,
        claim=(
            "It should be a flat list of three weights that puts the corners in four groups of two."
        ),
        solve=lambda: np.array([1, 2, 0]),
        judge=lambda w: None if _group_sizes(w) == [2] * 4 else "The groups should be four pairs.",
        mistakes=[
            Mistake(
                "too-few-groups",
                "That makes fewer than four groups. Work out the eight dot products, and see "
                "which corners meet that shouldn't.",
                when=lambda w: len(_group_sizes(w)) < 4,
            ),
            Mistake(
                "too-many-groups",
                "That makes more than four groups. Every corner needs a partner: which weight "
                "would make a feature count for nothing?",
                when=lambda w: len(_group_sizes(w)) > 4,
            ),
            Mistake(
                "unequal-groups",
                "That does make four groups, but of 1, 3, 3 and 1 corners. Each should have two.",
                when=lambda w: _group_sizes(w) == [1, 3, 3, 1],
            ),
        ],
    ),
    Task(
        name="orthonormalize",
        section="Onto a plane",
        claim=(
            "It should have the shape of `A`, with orthonormal rows that span what the rows of "
            "`A` span."
        ),
        solve=orthonormalize,
        draw=_slanted_axes,
        judge=_straightens,
        mistakes=[
            Mistake(
                "only-normalised",
                "The rows have length 1, but are as slanted as before. Subtract from each its "
                "projections on the earlier ones.",
                like=unit_rows,
            ),
            Mistake(
                "rows-for-columns",
                "You straightened the columns of `A`, as `np.linalg.qr` does. The axes are "
                "its rows.",
                like=lambda A: np.linalg.qr(A).Q,
            ),
            Mistake(
                "normalised-too-early",
                "Each row was scaled before the subtracting, which then shortens it. Scale it "
                "afterwards, so that the next row meets a unit axis.",
                like=_scaled_first,
            ),
            Mistake(
                "not-unit-length",
                "The rows are orthogonal, but their lengths are not 1. Scale each one after "
                "the subtracting.",
                when=lambda E, A: _straightens(unit_rows(E), A) is None,
            ),
            Mistake(
                "wrong-span",
                "The rows are orthonormal, but span something else. Build each only from the "
                "rows of `A`.",
                when=lambda E, A: _is_identity(E @ E.T),
            ),
            Mistake(
                "only-previous-axis",
                "Each row is orthogonal to the one before it, but not to the earlier ones. "
                "Subtract the projections on all the finished axes, and let the subtractions "
                "add up.",
                when=_only_neighbors_orthogonal,
            ),
            Mistake(
                "wrong-projection",
                "Even the second row is not orthogonal to the first, so look at the step that "
                "removes a projection. It subtracts the score times the axis, and that axis must "
                "have length 1 already.",
                when=lambda E, A: len(E) == 1 or not _orthogonal(E[0], E[1]),
            ),
            Mistake(
                "not-orthogonal",
                "The first two rows are orthogonal, but later ones are not. Subtract "
                "projections on the finished unit axes, not on the original rows, and take every "
                "one of them in turn.",
                when=lambda E, A: np.allclose(E, unit_rows(E)) and not _is_identity(E @ E.T),
            ),
        ],
    ),
    Task(
        name="project_onto_axes",
        section=MATRIX,
        claim=(
            "`Y[i, j]` should be the dot product of point i with axis j, and row i of `X_hat` "
            "the sum of the axes weighted by those scores."
        ),
        solve=project_onto_axes,
        draw=_tables_and_axes,
        returns=("Y", "X_hat"),
        mistakes=[
            Mistake(
                "samples-in-columns",
                "That is the formula for samples in columns. Ours are rows, so transpose it: "
                "the order of the product changes too.",
                like=lambda X, A: (A @ X, A.T @ A @ X),
            ),
            Mistake(
                "missing-transpose",
                "The axes are rows, so `A` needs a transpose on the way there, and none on "
                "the way back.",
                like=lambda X, A: (X @ A, X @ A @ A.T),
            ),
            Mistake(
                "residual",
                "The scores are right, but the second value is what the axes miss. Return "
                "what they keep.",
                like=lambda X, A: (X @ A.T, X - X @ A.T @ A),
            ),
            Mistake(
                "needless-centring",
                "The mean was subtracted first. In this exercise every plane passes through "
                "the origin, so project the points as they are.",
                when=lambda out, X, A: np.allclose(out[0], (X - X.mean(axis=0)) @ A.T),
            ),
            Mistake(
                "not-rebuilt",
                "The scores are right, but the second value is `X` itself. Rebuild it from "
                "the scores alone.",
                like=lambda X, A: (X @ A.T, X),
            ),
        ],
    ),
    *PUZZLES,
)
