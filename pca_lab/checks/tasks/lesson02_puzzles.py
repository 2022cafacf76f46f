"""The tasks of 02_projections that construct, derive and debug."""

import dataclasses

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import rotation, small_table
from pca_lab.checks.routes import EIGENSOLVER
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.values import close
from pca_lab.reference.projections import orthonormalize

PLANE = "Onto a plane"
FAINT = 3e-3  # the share of a row that lies along its hardest axis to see


def _walls(rng: Generator) -> list[tuple[Array, ...]]:
    def walls(n: int, d: int, degrees: float, size: float) -> tuple[Array, ...]:
        # In four dimensions, the walls ignore the first feature and the last.
        e1, across = np.eye(d)[[2, 1]] if d == 4 else rotation(rng, d)[:2]
        e2 = np.cos(np.radians(degrees)) * e1 + np.sin(np.radians(degrees)) * across
        return e1, e2, *(size * rng.uniform(-9, 9, (2, n)).round(1))

    settings = [(3, 2, 50, 1), (20, 3, 130, 1e4), (4, 6, 4, 0.01), (1, 4, 75, 1)]
    return [walls(n, d, degrees + rng.uniform(0, 9), size) for n, d, degrees, size in settings]


def _shadow_fault(X: Array, e1: Array, e2: Array, first: Array, second: Array) -> str | None:
    margin = 1e-4 * np.abs([first, second]).max()
    misses = sum(np.abs(X @ e - y).max() > margin for e, y in [(e1, first), (e2, second)])
    return [None, "one-shadow", "no-shadow"][misses]


SHADOWS = Faults(
    _shadow_fault,
    {
        "one-shadow": "One shadow is right and the other is not. Print `X @ e1` and `X @ e2`, "
        "and mend the wrong one by a move that the other direction is blind to.",
        "no-shadow": "`X @ e1` should equal `first`, and `X @ e2` should equal `second`. Neither "
        "does.",
    },
)


def _mixed(axes: Array, first: Array, second: Array) -> Array:
    return np.column_stack([first, second]) @ axes


def _planar_tables(rng: Generator) -> list[tuple[Array]]:
    def along(degrees: float) -> Array:
        c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return (rng.standard_normal((30, 2)) * [3, 1] + [1, 0.5]) @ [[c, s], [-s, c]]

    upright = np.outer(rng.uniform(1, 5, 3).round(1), [0, 1])
    falling = upright[:, [1, 1]] * [1, -1]  # the weight of cos 2θ is exactly 0
    quadrants = [along(20), along(65), 1e-4 * along(110), along(160)]  # of 2θ
    return [(X,) for X in (small_table(rng, 3, 2), *quadrants, upright, falling)]


def _sums(X: Array) -> tuple[float, float]:
    """The weights of sin 2θ and cos 2θ in twice the summed squared scores."""
    (a, b), (_, c) = X.T @ X
    return 2 * b, a - c


def _half_angle(up: float, across: float) -> float:
    return np.degrees(np.arctan2(up, across)) / 2


def _best_angle(X: Array) -> float:
    return _half_angle(*_sums(X))


def _line(degrees: float, X: Array) -> Array:
    """What an angle says of a line, which a half turn leaves the same."""
    return np.array([np.cos(np.radians(2 * degrees)), np.sin(np.radians(2 * degrees))])


def _flat_tables(rng: Generator) -> list[tuple[Array]]:
    def flat(rank: int, d: int, last: float = 1) -> Array:
        mixing = np.eye(rank) + np.tril(rng.uniform(0.3, 0.6, (rank, rank)), -1)
        mixing[-1, -1] = last
        rows = mixing @ rotation(rng, d)[:rank]
        return np.vstack([rows[0], 0.7 * rows[0], rows[1:], rng.uniform(-1, 1, (4, rank)) @ rows])

    rank = int(rng.integers(3, 6))
    short_last = np.tri(3) @ rotation(rng, 6)[:3] * [[5], [5], [2e-4]]
    tables = [flat(2, 3), flat(1, 4), short_last, flat(rank, 8, FAINT)]
    tables += [1e-15 * flat(rank, 7), 1e15 * flat(3, 9), np.vstack([np.zeros(6), flat(4, 6)])]
    negative = -np.outer(rng.uniform(1, 9, 6), rng.uniform(1, 2, 4))
    return [(X,) for X in (*tables, negative)]


def _count_axes(X: Array, share: float = 1e-8) -> int:
    return int(np.linalg.matrix_rank(X, rtol=share))


PUZZLES = (
    Task(
        name="sculpt",
        section=PLANE,
        claim="It should be n points whose scores are `first` along `e1` and `second` along `e2`.",
        solve=lambda e1, e2, first, second: _mixed(np.linalg.pinv([e1, e2]).T, first, second),
        draw=_walls,
        judge=SHADOWS.judge,
        mistakes=[
            Mistake(
                "as-if-orthogonal",
                "Scores times axes rebuild a point only when the axes are orthogonal. These "
                "overlap, so a step along `e2` changes the score along `e1` too.",
                like=lambda e1, e2, *scores: _mixed(np.array([e1, e2]), *scores),
            ),
            Mistake(
                "other-wall",
                "You straightened the axes, so `second` is now the score along the straightened "
                "one. It is wanted along `e2` itself. How much of it does the first step supply?",
                like=lambda e1, e2, *scores: _mixed(orthonormalize(np.array([e1, e2])), *scores),
            ),
            Mistake(
                "spoils-the-first",
                "Your second step, along `e2`, mends the second score and spoils the first. Step "
                "in a direction that `e1` is blind to.",
                like=lambda e1, e2, a, b: _mixed(np.array([e1, e2]), a, b - (e1 @ e2) * a),
            ),
            Mistake(
                "short-step",
                "The second step goes the right way, but not far enough. A step of length 1 that "
                "way adds less than 1 to the score along `e2`.",
                like=lambda e1, e2, a, b: _mixed(
                    orthonormalize(np.array([e1, e2])), a, b - (e1 @ e2) * a
                ),
            ),
            Mistake(
                "scores-for-coordinates",
                "You used the scores as the beads' coordinates, which works only for walls along "
                "the features. Build each bead from `e1` and `e2`.",
                like=lambda e1, e2, a, b: np.column_stack([a, b]),
            ),
            Mistake(
                "overshoots",
                "The second step supplies all of `second`. But the first step has supplied some "
                "of it already, so add only what is missing.",
                when=lambda X, e1, e2, a, b: _shadow_fault(X, e1, e2, a, b + (e1 @ e2) * a) is None,
            ),
            Mistake(
                "short-step",
                "The second step goes the right way, but not far enough. Divide by what one such "
                "step adds to the score along `e2`.",
                like=lambda e1, e2, a, b: _mixed(
                    np.array([e1, e2 - (e1 @ e2) * e1]), a, b - (e1 @ e2) * a
                ),
            ),
            Mistake(
                "swapped-walls",
                "The shadows are on the wrong walls: `first` belongs to `e1`.",
                when=lambda X, e1, e2, a, b: _shadow_fault(X, e1, e2, b, a) is None,
            ),
            *SHADOWS.mistakes(),
        ],
    ),
    Task(
        name="best_angle",
        section="Which line?",
        claim="It should be the angle, in degrees, at which the squared scores add up to the most.",
        solve=_best_angle,
        draw=_planar_tables,
        invariant=_line,
        tolerance=4e-6,
        without=[
            dataclasses.replace(
                EIGENSOLVER,
                advice="It asks a library for eigenvectors or singular vectors. Those are the "
                "next lesson's way, and this task is to find the formula.",
            )
        ],
        mistakes=[
            Mistake(
                "radians",
                "That is the right line, in radians. `np.degrees` converts it.",
                like=lambda X: np.radians(_best_angle(X)),
            ),
            Mistake(
                "worst-line",
                "That is the peak of the error, a right angle from its valley. Check your signs.",
                like=lambda X: _best_angle(X) + 90,
            ),
            Mistake(
                "sometimes-the-worst",
                "That is the best line for some tables, and the worst for others. The wave is "
                "flat at both, and `np.arctan` of a ratio can't tell which is which. "
                "`np.arctan2` can.",
                like=lambda X: np.degrees(np.arctan(np.divide(*_sums(X)))) / 2,
            ),
            Mistake(
                "mirrored-line",
                "That is the best line's mirror image in the diagonal. In the weight of cos 2θ, "
                "which feature's squares are subtracted?",
                like=lambda X: 90 - _best_angle(X),
            ),
            Mistake(
                "towards-the-mean",
                "That points at the mean. Points on opposite sides of the origin cancel in a mean, "
                "though they suit the same line. Work with the squared scores.",
                like=lambda X: 2 * _half_angle(*X.mean(axis=0)[::-1]),
            ),
            Mistake(
                "not-halved",
                "That is twice the angle. The wave is in 2θ.",
                like=lambda X: 2 * _best_angle(X),
            ),
            Mistake(
                "lost-cross-term",
                "A factor of 2 is lost. The square of x₁ cos θ + x₂ sin θ has the cross term "
                "twice, and the formulas for cos²θ and sin²θ each bring in a half.",
                like=lambda X: _half_angle(_sums(X)[0] / 2, _sums(X)[1]),
            ),
            Mistake(
                "swapped-arguments",
                "`np.arctan2` takes the weight of the sine first, and then that of the cosine.",
                like=lambda X: _half_angle(*_sums(X)[::-1]),
            ),
            Mistake(
                "vertical-errors",
                "That is the regression line, which measures errors straight up and down. Ours "
                "meet the line at a right angle.",
                like=lambda X: 2 * _half_angle(X[:, 0] @ X[:, 1], X[:, 0] @ X[:, 0]),
            ),
            Mistake(
                "needless-centring",
                "The mean was subtracted first. This line passes through the origin.",
                like=lambda X: _best_angle(X - X.mean(axis=0)),
            ),
            Mistake(
                "lost-cross-term",
                "The weight of sin 2θ is twice too large beside that of cos 2θ. Halve both, or "
                "neither.",
                like=lambda X: _half_angle(2 * _sums(X)[0], _sums(X)[1]),
            ),
            Mistake(
                "sum-for-difference",
                "In the weight of cos 2θ, you added the two features' squares. The formula for "
                "sin²θ has a minus.",
                like=lambda X: _half_angle(_sums(X)[0], np.sum(X**2)),
            ),
            Mistake(
                "radians",
                "That is 2θ, in radians. Halve it, and convert it with `np.degrees`.",
                like=lambda X: np.arctan2(*_sums(X)),
            ),
            Mistake(
                "equal-squares",
                "It fails only when the weight of cos 2θ is 0. The best line is then one of the "
                "two diagonals. `np.arctan2` finds which, with no special case.",
                when=lambda out, X: abs(_sums(X)[1]) < 1e-9 * np.sum(X**2),
            ),
            Mistake(
                "only-nearly",
                "That is close, as a search or a rounded result would be. The formula is exact.",
                when=lambda out, X: close(_line(out, X), _line(_best_angle(X), X), 0.03),
            ),
        ],
    ),
    Task(
        name="count_axes",
        section=PLANE,
        claim="It should count the rows that are not mixtures of the rows before them.",
        solve=lambda X: _count_axes(X),
        draw=_flat_tables,
        without=[
            dataclasses.replace(
                EIGENSOLVER,
                advice="It lets a library count, with `matrix_rank` or singular values. That is "
                "sensible at work, but this task is to mend the loop.",
            )
        ],
        mistakes=[
            Mistake(
                "fixed-threshold",
                "It works at ordinary sizes, and fails when the data are tiny or huge. Rounding "
                "grows with the numbers, so compare what is left with the row's own length.",
                when=lambda out, X: not 1e-9 < np.abs(X).max() < 1e9,
            ),
            Mistake(
                "zero-row",
                "It fails only when a row is all zeros. Nothing is left of such a row, so it must "
                "not become an axis. Does your test let it in, and divide by 0?",
                when=lambda out, X: not X.any(axis=1).all(),
            ),
            Mistake(
                "loose-threshold",
                "It throws away a faint direction that is really there. Your threshold is too "
                "high, or is compared with something other than the row's own length. Rounding "
                "leaves far less than a millionth of a row.",
                when=lambda out, X: _count_axes(X, 0.05) <= out < _count_axes(X),
            ),
            Mistake(
                "counts-rounding",
                "It still finds more axes than there are. Print the length of `r` for a row that "
                "is a mixture of earlier ones. Is it exactly 0?",
                when=lambda out, X: out > _count_axes(X),
            ),
        ],
    ),
)
