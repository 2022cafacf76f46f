"""The tasks of 13_lle that the lecture doesn't work out."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.geometry import HUGE, TINY, alike, bent_strip, distances, per_size, pieces
from pca_lab.reference.distances import neighbor_indices
from pca_lab.reference.lle import lle_weights

MAP = "From weights to a map"


def _loose_cloud(n: int, k: int) -> Array:
    """Two cliques that choose only among themselves, and a go-between whom nobody chooses."""
    i = np.arange(n)
    return np.column_stack([(-1) ** i * (n + i) * (i > 0), np.sin(i)])


def _cloud_fault(X: Array, n: int, k: int) -> str | None:
    """The name of the first rule that the cloud breaks."""
    if np.sort(distances(X))[:, 1].min() == 0:
        return "repeated-points"
    chose = np.eye(n)[neighbor_indices(X, k)].sum(axis=1) > 0
    if len(pieces(chose)) > 1:
        return "in-pieces"
    if np.linalg.svd(np.eye(n) - lle_weights(X, k, 0.1)).S[-2] <= 1e-7:
        return None
    # The points that every chain of choices can reach are the one group that is closed.
    core = np.linalg.matrix_power(chose | np.eye(n, dtype=bool), n).all(axis=0)
    return "leaky-group" if np.sum(~core) >= k else "firmly-tied"


CLOUD = Faults(
    _cloud_fault,
    {
        "repeated-points": "Some of the points are the same. They must all be different.",
        "in-pieces": (
            "The neighbour graph is in pieces, so Isomap would refuse it too. Some point has to "
            "choose neighbours on both sides of the gap."
        ),
        "leaky-group": (
            "One group chooses only among itself, but a second does not: some of its members "
            "choose a point outside it. A group needs at least k + 1 points, all nearer to each "
            "other than to any outsider."
        ),
        "firmly-tied": (
            "The graph is in one piece, but only the constant map is free. For a group to move at "
            "no cost, none of its members may choose a point outside it, and you need two "
            "such groups."
        ),
    },
)


def _pinned_by(
    equations: Callable[[Array], Array], W: Array, pinned: Array, places: Array
) -> Array:
    """The map that has its pins in place, and whose free rows of `equations(I − W) @ Y` are 0."""
    A, right = equations(np.eye(len(W)) - W), np.zeros((len(W), places.shape[1]))
    A[pinned], right[pinned] = np.eye(len(W))[pinned], places
    return np.linalg.solve(A, right)


def _pin_map(W: Array, pinned: Array, places: Array) -> Array:
    return _pinned_by(lambda R: R.T @ R, W, pinned, places)


def _pins(rng: Generator) -> list[tuple[Array, Array, Array]]:
    cases = []
    for n, k, m, p, unit in [(5, 3, 2, 1, 1), (24, 6, 4, 2, TINY), (14, 5, 5, 3, HUGE)]:
        W = lle_weights(bent_strip(rng, n, 0.3), k, 0.1)
        pinned = np.roll(np.sort(rng.choice(n, m, replace=False)), 1)  # never in order
        cases.append((W, pinned, unit * small_table(rng, m, p)))
    cases[0][2][:] -= cases[0][2][-1]  # as in the example, one pin is at 0
    return cases


def _with_free_rows(change: Callable[[Array], Array], W: Array, pinned: Array, at: Array) -> Array:
    Y = change(_pin_map(W, pinned, at))
    Y[pinned] = at
    return Y


def _vibrations(rng: Generator, modes: str) -> Array:
    """Columns like LLE's on a box. The mode "21" bends twice along it and once across it."""
    bends = np.array([list(mode) for mode in modes.split()], dtype=int)
    at = rng.random((400, 1, bends.shape[1]))
    Y = np.cos(np.pi * at * bends).prod(axis=2) + rng.normal(0, 0.01, (400, len(bends)))
    return np.linalg.qr(Y - Y.mean(axis=0)).Q


def _spectra(rng: Generator) -> list[tuple[Array, int]]:
    def strip(copies: int) -> str:
        return " ".join([*(f"{bend}0" for bend in range(1, copies + 2)), "01", "11", "21"])

    # In the second box, both column 1 and the last column are fresh.
    boxes = ["100 200 010 110 300 001 101", "100 010 110 200 020 210 001"]
    cases = [(strip(1), 2), (strip(4), 2), (boxes[0], 2), (boxes[1], 3)]
    return [(_vibrations(rng, modes), p) for modes, p in cases]


def _first_fresh(left_over: Callable[[Array, Array], float], Y: Array, p: int) -> Array:
    """The first p columns of which those chosen before leave over half the variance."""
    chosen = [0]
    for j, column in enumerate(Y.T[1:], start=1):
        if left_over(Y[:, chosen], column) > column.var() / 2:
            chosen.append(j)
    return np.array(chosen[:p])


def _by_neighbors(known: Array, column: Array) -> float:
    squares = np.sum((known[:, None] - known) ** 2, axis=2)
    return np.mean((column[np.argpartition(squares, 1)[:, 1]] - column) ** 2) / 2


def _by_quadratic(known: Array, column: Array) -> float:
    ones = np.column_stack([np.ones(len(known)), known])
    terms = (ones[:, :, None] * ones[:, None]).reshape(len(known), -1)
    return np.var(column - terms @ np.linalg.lstsq(terms, column)[0])


def _fresh_columns(Y: Array, p: int) -> Array:
    return _first_fresh(_by_neighbors, Y, p)


PUZZLES = (
    Task(
        name="loose_cloud",
        section=MAP,
        claim="The neighbour graph should be in one piece, and M should have two eigenvalues of 0.",
        solve=_loose_cloud,
        draw=lambda rng: [
            (2 * k + 3 + spare, k)
            for k, spare in [(3, 0), (int(rng.integers(12, 15)), 1), (6, int(rng.integers(5, 20)))]
        ],
        judge=CLOUD.judge,
        mistakes=CLOUD.mistakes(),
    ),
    Task(
        name="pin_map",
        section=MAP,
        claim=(
            "The pinned rows should be at their places, and the slope of the embedding cost "
            "should be 0 at every other row."
        ),
        solve=_pin_map,
        draw=_pins,
        invariant=lambda out, W, pinned, places: per_size(out, places),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "pins-pay-nothing",
                "Each free point sits exactly on its mixture, but the pinned points' errors "
                "count too, and they depend on the free ones. Start from the whole cost.",
                like=partial(_pinned_by, lambda R: R),
            ),
            Mistake(
                "transposed-weights",
                "The two factors of M are the wrong way round. The transposed one comes first.",
                like=partial(_pinned_by, lambda R: R @ R.T),
            ),
            Mistake(
                "sign-of-pull",
                "The free points are mirrored through the origin. The pins' term changes sign "
                "when it crosses to the other side of the equation.",
                like=partial(_with_free_rows, np.negative),
            ),
            Mistake(
                "pins-out-of-order",
                "The places went to the wrong pins. `pinned` is not sorted, and a mask of "
                "booleans forgets its order.",
                like=lambda W, pinned, places: _pin_map(W, np.sort(pinned), places),
            ),
            Mistake(
                "pins-out-of-order",
                "The pins are in place, but the free points were pulled towards the wrong ones. "
                "`pinned` is not sorted, and a mask of booleans forgets its order.",
                like=lambda W, pinned, places: _with_free_rows(
                    lambda _: _pin_map(W, np.sort(pinned), places), W, pinned, places
                ),
            ),
            Mistake(
                "free-rows-only",
                "Those are the free points alone. Return all n rows, with the pins among them.",
                like=lambda W, pinned, places: np.delete(_pin_map(W, pinned, places), pinned, 0),
            ),
            Mistake(
                "pins-moved",
                "The pinned rows are not at their places. They must be there exactly.",
                when=lambda out, W, pinned, places: not alike(out[pinned], places),
            ),
            Mistake(
                "not-settled",
                "The pins are in place, but every free row is still 0. Is the solution stored "
                "in the map? `Y[free][:] = ...` writes into a copy.",
                when=lambda out, W, pinned, places: not np.delete(out, pinned, 0).any(),
            ),
        ],
    ),
    Task(
        name="fresh_columns",
        section="Where it goes wrong: a map that looks fine",
        claim=(
            "It should list column 0, and then each next column that is not nearly a function "
            "of those listed so far. Points that agree in those should disagree in a fresh one."
        ),
        solve=_fresh_columns,
        draw=_spectra,
        invariant=lambda out, Y, p: np.sort(out),
        mistakes=[
            Mistake(
                "takes-the-first",
                "Those are simply the first p columns, so every column passes your test. "
                "Correlation can't tell them apart: even the bent copies are uncorrelated. If "
                "you use a threshold, is it in the units of the column?",
                like=lambda Y, p: np.arange(p),
            ),
            Mistake(
                "one-bend-only",
                "You caught the copy that bends once, and kept one that bends more often. A "
                "quadratic can't follow that.",
                like=partial(_first_fresh, _by_quadratic),
            ),
            Mistake(
                "one-at-a-time",
                "You kept a column that follows from two chosen ones together, though from "
                "neither alone. Test it against all of them at once.",
                like=partial(_first_fresh, lambda known, v: _by_neighbors(known[:, :1], v)),
            ),
            Mistake(
                "finds-none",
                "Only column 0 is listed, so your test takes every other column for a copy. Print "
                "its score for each, beside your threshold. A fresh column should stand out when "
                "it is predicted from other points, found by the chosen columns alone.",
                like=lambda Y, p: [0],
            ),
            Mistake(
                "columns-for-numbers",
                "Those are the columns themselves. Return their numbers.",
                like=lambda Y, p: Y[:, _fresh_columns(Y, p)],
            ),
            Mistake(
                "skips-a-fresh-one",
                "You passed over a fresh column, and took a later one in its place. Go through "
                "them in order, and stop as soon as you have p.",
                when=lambda out, Y, p: out.min() == 0 and all(np.sort(out) >= _fresh_columns(Y, p)),
            ),
        ],
    ),
)
