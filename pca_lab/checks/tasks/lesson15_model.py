"""What the tasks of 15_ppca share: drawn models, and the ways to get Σ or M wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import direction
from pca_lab.checks.steps import Slip
from pca_lab.checks.task import Mistake

Step: TypeAlias = Callable[..., Any]

FITTING = "The likeliest pancake"
INFERENCE = "From a sample back to its cause"
GAP_AS_MEAN = (
    "A gap is being treated as a measurement that came out exactly average. Leave it out "
    "altogether: cross out its column of W too, so that it plays no part in M."
)
NO_CENTRING = "The mean was not subtracted. The formula needs x − μ."
NEVER_EQUAL = "`== np.nan` is never true, so find them with `np.isnan`."
ONE_MEAN = "One number is subtracted from every feature. Each has its own entry of `mean`."


def model(rng: Generator, d: int, p: int, unit: float = 1) -> tuple[Array, Array, float]:
    """A mean, weights whose rows are not orthogonal, and a noise variance well away from 1."""
    W = np.array([direction(rng, d) for _ in range(p)])
    noise = round(rng.choice([0.25, 4]) * rng.uniform(0.8, 1.2), 2)
    return unit * 3 * direction(rng, d), unit * W, unit**2 * noise


def rows_with_gaps(rng: Generator) -> list[tuple[Array, Array, Array, float]]:
    """Rows with some entries, with all, with fewer than p, and with none."""
    cases = []
    sizes = [(3, 2, 1, 1), (9, 3, 4, 1e-4), (4, 1, 0, 100), (5, 3, 4, 1), (3, 2, 3, 1)]
    for d, p, lost, unit in sizes:
        mean, W, noise = model(rng, d, p, unit)
        x = mean + unit * direction(rng, d)
        order = rng.permutation(d)
        if d > 3 and d - lost > 1:  # neither 0 nor the mean marks a gap
            x[order[-2:]] = 0, mean[order[-1]]
        x[order[:lost]] = np.nan
        cases.append((x, mean, W, noise))
    return cases


def alike(got: Any, wanted: Any) -> bool:
    """Whether two arrays agree, whatever their units."""
    return bool(np.abs(got - wanted).max(initial=0) <= 1e-5 * np.abs(wanted).max(initial=0))


def on_diagonal(G: Array, noise: float) -> Array:
    return G + noise * np.eye(len(G))


NOISE: list[Slip] = [
    (np.square, "noise-squared", "`noise` is σ², a variance already. Don't square it."),
    (np.sqrt, "noise-rooted", "The formula has σ², which is `noise` itself. Don't take its root."),
]
DIAGONAL: list[Slip] = [
    (
        np.add,
        "no-identity",
        "`+ noise` adds to every entry. It belongs on the diagonal alone: use `np.eye`.",
    ),
    (
        lambda G, noise: on_diagonal(G, 1),
        "bare-identity",
        "The identity matrix is added as it is. Multiply it by `noise`.",
    ),
    (
        lambda G, noise: on_diagonal(G, -noise),
        "noise-subtracted",
        "σ²I is subtracted from the product of the weights. It should be added.",
    ),
    (
        lambda G, noise: noise * on_diagonal(G, 1),
        "noise-on-both",
        "`noise` multiplies the product of the weights too. It belongs to the identity alone.",
    ),
]
NOT_ENTRYWISE = "`/`, `1 / A` and `A ** -1` work entry by entry. A matrix needs `np.linalg.inv`."
INVERSE: list[Slip] = [
    (np.reciprocal, "entrywise-inverse", NOT_ENTRYWISE),
    (
        lambda A: np.diag(1 / np.diag(A)),
        "diagonal-only",
        "Only the diagonal of the matrix is inverted. The entries off it count too.",
    ),
]
CENTRING: list[Slip] = [
    (np.zeros_like, "no-centring", NO_CENTRING),
    (np.negative, "mean-added", "The mean is added, where the formula needs x − μ."),
    (np.mean, "one-mean", ONE_MEAN),
]


def _one_component(X: Array, mean: Array, W: Array, noise: float) -> tuple[Any, ...]:
    return X, mean, W[:1], noise


def zero_mean(X: Array, mean: Array, W: Array, noise: float) -> tuple[Any, ...]:
    return X - mean, 0 * mean, W, noise


def _in_units(variance: float, *args: Any) -> tuple[Any, ...]:
    """The same problem, in the units in which the noise has this variance."""
    *arrays, noise = args
    return *(array * np.sqrt(variance / noise) for array in arrays), variance


ONE_COMPONENT = Mistake(
    "one-component-only",
    "It is right when p is 1, so a step treats a matrix as a number. Is there a `*` for `@`, a "
    "`/` for an inverse, or a dot product for an outer one?",
    right_on=_one_component,
)
UNIT_NOISE = Mistake(
    "noise-misplaced",
    "It is right when `noise` is 1, so look at each place where `noise` belongs. It is σ² itself.",
    right_on=partial(_in_units, 1.0),
)
ZERO_AS_GAP = Mistake(
    "zero-as-gap",
    "It fails only where an entry is 0, as given or once centred. That is a measurement like any "
    "other. Only NaN is a gap, so keep the mask from `np.isnan`.",
    right_on=lambda x, *rest: (x + 1e-9 * np.abs(np.nan_to_num(x)).max(), *rest),
)
ORDINARY_UNITS = Mistake(
    "fixed-scale",
    "It is right in ordinary units, but not in tiny or huge ones. Is there a small constant "
    "added for safety, a threshold or a rounding? None is needed.",
    right_on=partial(_in_units, 2.0),
)
