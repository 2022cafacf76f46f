"""The tasks of 07_fisherfaces that construct and derive."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, small_table, unsigned
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.reference.lda import class_means
from pca_lab.reference.pca import center, covariance

GAIN_MARGIN = 0.01


def line(w: Array, *_: Array) -> Array:
    """All of a vector but its sign and length."""
    return unsigned(w / np.linalg.norm(w))


def _without(v: Array, along: Array) -> Array:
    return v - along * (v @ along) / (along @ along)


def _steps(x: Array, y: Array) -> Array:
    """Each value less the mean of its class."""
    return x - class_means(x, y)[np.unique_inverse(y).inverse_indices]


def _weak_features(rng: Generator) -> list[tuple[Array, Array, float]]:
    cases = []
    for sizes, unit, gain in [([3, 5], 1, 2), ([30, 11], 1e3, 40), ([8, 15], 0.1, 5)]:
        y = rng.permutation(np.repeat(rng.choice(20, 2, replace=False), sizes))
        spread = _steps(rng.permutation(len(y)) + rng.uniform(0, 1, len(y)), y)
        x = 5 + (y == y.max()) + rng.uniform(1, 2) * spread / spread.std()
        cases.append((unit * x.round(2), y, round(gain * rng.uniform(1.1, 2), 1)))
    # The statement's example, whose steps are all of one size: no power of them is anything new.
    x, y = np.array([0.0, 0, 2, 2, 1, 1, 3, 3]), np.repeat([4, -3], 4)
    return [*cases, (x, y, round(rng.uniform(1.2, 1.8), 1))]


def _silent_partner(x: Array, y: Array, gain: float) -> Array:
    steps = _steps(x, y)
    other = np.linalg.qr(np.c_[y == y[0], y != y[0], steps], mode="complete").Q[:, 3]
    return np.sqrt(gain - 1) * steps / steps.std() + other / other.std()


def _is_silent(z: Array, y: Array) -> bool:
    return bool(np.ptp(class_means(z, y)) <= 1e-4 * z.std())


def _is_flat(z: Array) -> bool:
    return bool(z.std() <= 1e-9 * np.abs(z).max())


def _gain(z: Array, x: Array, y: Array) -> float:
    """For a silent z, the gain is the scatter of x within classes over what z leaves of it."""
    steps = _steps(x, y)
    return steps.var() / _without(steps, _steps(z, y)).var()


def _has_gain(z: Array, x: Array, y: Array, gain: float) -> bool:
    return _is_silent(z, y) and bool(abs(_gain(z, x, y) / gain - 1) <= GAIN_MARGIN)


def _judge_partner(z: Array, x: Array, y: Array, gain: float) -> str | None:
    if _is_flat(z) or not _is_silent(z, y):
        return "Your feature should vary, and have the same mean in both classes."
    if _has_gain(z, x, y, gain):
        return None
    return (
        f"Your feature is useless alone, as it should be, but it multiplies the best Fisher "
        f"ratio by {_gain(z, x, y):.4g}, and {gain:g} is wanted. Within the classes it follows `x` "
        f"too {'closely' if _gain(z, x, y) > gain else 'loosely'}. "
        "Two ingredients mix as you intend only if they are exactly perpendicular and "
        "equally long, and it is the squares of their weights that share out the "
        "scatter."
    )


SILENT_PARTNER = Task(
    name="silent_partner",
    section="Two classes by hand",
    claim="It should be n values with equal class means, which multiply the best ratio by `gain`.",
    solve=_silent_partner,
    draw=_weak_features,
    judge=_judge_partner,
    mistakes=[
        Mistake(
            "constant",
            "Your feature never varies, so S_W has no inverse.",
            when=lambda z, x, y, gain: _is_flat(z),
        ),
        Mistake(
            "not-silent",
            "The two classes have different means of your feature, so it is of some use alone. "
            "Each ingredient, even random noise, must average to the same in each class.",
            when=lambda z, x, y, gain: not _is_silent(z, y),
        ),
        Mistake(
            "singular",
            "Your feature cancels all the spread of `x`, so S_W has no inverse and the ratio is "
            "infinite. You have the main ingredient: now dilute it.",
            when=lambda z, x, y, gain: _gain(z, x, y) > 1e9,
        ),
        Mistake(
            "no-help",
            "The best ratio has not changed. Within the classes your feature is uncorrelated "
            "with `x`, so it can't cancel any of its spread.",
            when=lambda z, x, y, gain: _has_gain(z, x, y, 1),
        ),
        Mistake(
            "off-by-one",
            "Your gain is too large by exactly 1. With none of `x`'s steps in the mixture, the "
            "gain is 1 and not 0.",
            when=lambda z, x, y, gain: _has_gain(z, x, y, gain + 1),
        ),
        Mistake(
            "missing-root",
            "A square root is missing. Scatter is a sum of squares, so "
            "a share of the scatter is the square of a share of the mixture.",
            when=lambda z, x, y, gain: any(
                _has_gain(z, x, y, made)
                for made in (gain**2, 1 + (gain - 1) ** 2, gain**2 / (2 * gain - 1))
            ),
        ),
        Mistake(
            "complement",
            "The two ingredients have each other's weights. A large gain needs mostly the "
            "steps of `x`, and little else.",
            when=lambda z, x, y, gain: _has_gain(z, x, y, gain / (gain - 1)),
        ),
    ],
)


def _nearly_square(rng: Generator) -> list[tuple[Array, Array]]:
    """With more features, rounding would decide whether a plain `pinv` works once centred."""
    tables = [small_table(rng, 4, 3), cloud(rng, 12, 11), 1e3 * cloud(rng, 7, 6)]
    labels = [rng.integers(-9, 9) + np.array([0, 2, 7, 3])[:c] for c in (3, 4, 3)]
    return [(X, rng.permutation(np.resize(y, len(X)))) for X, y in zip(tables, labels, strict=True)]


def _rigged_axis(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(center(X), center(y))[0]


def _lands_on(scores: Array, places: Array) -> bool:
    return bool(np.ptp(scores - places) <= 1e-3 * np.ptp(places))


def _judge_rigged(w: Array, X: Array, y: Array) -> str | None:
    if _lands_on(X @ w, y):
        return None
    return "The scores `X @ w` should be the labels, plus one shift that is the same for all."


def _weights_and_shift(X: Array, y: Array, ones_at: int) -> Array:
    return np.linalg.solve(np.insert(X, ones_at, 1, axis=1), y)


def _collapses(w: Array, X: Array, y: Array) -> bool:
    return bool(_steps(X @ w, y).std() < 1e-6 * (X @ w).std())


def _in_reach_of_within(w: Array, X: Array, y: Array) -> bool:
    """Whether w has no part along which the classes collapse."""
    steps = _steps(X, y)
    return bool(w.any()) and np.allclose(line(np.linalg.pinv(steps, 1e-10) @ steps @ w), line(w))


RIGGED_AXIS = Task(
    name="rigged_axis",
    section="How many components?",
    claim="It should be d weights, whose scores are the labels plus one shift.",
    solve=_rigged_axis,
    draw=_nearly_square,
    judge=_judge_rigged,
    mistakes=[
        Mistake(
            "no-centring",
            "That is the best fit with no shift, and n equations are too many for n − 1 weights. "
            "The shift is one more unknown. Centring the labels alone doesn't remove it.",
            when=lambda w, X, y: any(
                np.allclose(X @ w, X @ np.linalg.lstsq(X, aim)[0]) for aim in (y, center(y))
            ),
        ),
        Mistake(
            "position-for-label",
            "The classes land at 0, 1, 2 and so on. They should be as far apart as their labels.",
            when=lambda w, X, y: _lands_on(X @ w, np.unique_inverse(y).inverse_indices),
        ),
        *variants(
            "shift-kept",
            "The shift is among your weights. Drop the entry that belongs to your column of "
            "ones, and no other.",
            lambda X, y: _weights_and_shift(X, y, 0),
            lambda X, y: _weights_and_shift(X, y, 0)[:-1],
            lambda X, y: _weights_and_shift(X, y, X.shape[1]),
            lambda X, y: _weights_and_shift(X, y, X.shape[1])[1:],
        ),
        *variants(
            "row-dropped",
            "You dropped a sample to make the matrix square, and that one lands in the wrong "
            "place. Add an unknown instead: the shift.",
            lambda X, y: np.linalg.solve(X[1:], y[1:]),
            lambda X, y: np.linalg.solve(X[:-1], y[:-1]),
        ),
        Mistake(
            "one-mean",
            "You subtracted one number from everything. Each feature has its own mean: which "
            "`axis`?",
            like=lambda X, y: np.linalg.lstsq(X - X.mean(), center(y))[0],
        ),
        Mistake(
            "transpose-for-inverse",
            "Multiplying by the transpose doesn't undo `X`. Solve the equations.",
            like=lambda X, y: center(X).T @ y,
        ),
        Mistake(
            "wrong-spacing",
            "Each class lands on one point, but the points are not the right distances apart. "
            "The labels say where they belong, so even the length and the sign of `w` matter.",
            when=_collapses,
        ),
        Mistake(
            "pseudo-inverse",
            "Your direction lies among those in which the classes have some spread, as it does "
            "after `pinv` of S_W. The one that you want is where they have none.",
            when=_in_reach_of_within,
        ),
    ],
)


def _stains(rng: Generator) -> list[tuple[Array, Array, Array]]:
    cases = [(np.array([[4.0, 1, 0], [1, 2, 1], [0, 1, 3]]), np.array([1.0, -2, 0]), 1.0)]
    for d, unit in [(6, 1.0), (4, 100.0)]:
        cases.append((20 * covariance(unit * cloud(rng, 20, d)), unit * direction(rng, d), unit))
    stained = [(within, gap, unit * direction(rng, len(gap))) for within, gap, unit in cases]
    stained[1][2][[0, -1]] = 0  # a stain need not touch every feature
    return stained


def _stain_proof(within: Array, gap: Array, stain: Array) -> Array:
    fisher, correction = np.linalg.solve(within, np.column_stack([gap, stain])).T
    return fisher - correction * (stain @ fisher) / (stain @ correction)


def _sees(w: Array, stain: Array) -> bool:
    return bool(abs(w @ stain) > 1e-4 * np.linalg.norm(w) * np.linalg.norm(stain))


def _has_the_form(w: Array, within: Array, gap: Array, stain: Array) -> bool:
    """Whether S_W w is some blend of the gap and the stain."""
    rest = _without(_without(within @ w, stain), _without(gap, stain))
    return bool(np.linalg.norm(rest) < 1e-6 * np.linalg.norm(within @ w))


STAIN_PROOF = Task(
    name="stain_proof",
    section="Scatter within and between",
    claim=(
        "Of all the directions that are perpendicular to the stain, it should be the one with "
        "the largest Fisher ratio."
    ),
    solve=_stain_proof,
    draw=_stains,
    invariant=line,
    tolerance=1e-4,
    mistakes=[
        Mistake(
            "ignores-stain",
            "That is Fisher's ordinary direction, whose scores move when the stain is added.",
            like=lambda within, gap, stain: np.linalg.solve(within, gap),
        ),
        Mistake(
            "projected-afterwards",
            "You took Fisher's direction and removed its part along the stain. That is blind to "
            "the stain, but another blind direction has a larger ratio: the nearest is not the "
            "best. Put the constraint into the Lagrangian.",
            like=lambda within, gap, stain: _without(np.linalg.solve(within, gap), stain),
        ),
        Mistake(
            "projected-first",
            "You removed the stain from the gap, and S_W⁻¹ then turned the result, so it is no "
            "longer perpendicular to the stain. It is w itself that must be.",
            like=lambda within, gap, stain: np.linalg.solve(within, _without(gap, stain)),
        ),
        Mistake(
            "mean-to-mean",
            "That is blind to the stain, but it ignores the shape of the "
            "classes, which `within` describes.",
            like=lambda within, gap, stain: _without(gap, stain),
        ),
        Mistake(
            "missing-inverse",
            "You multiplied by S_W where its inverse belongs.",
            like=lambda within, gap, stain: _stain_proof(np.linalg.inv(within), gap, stain),
        ),
        Mistake(
            "wrong-multiplier",
            "Your w has the right form, but the wrong amount of the stain's term. Choose that "
            "amount so that w · stain comes to 0.",
            when=_has_the_form,
        ),
        Mistake(
            "no-last-inverse",
            "Your w is itself a blend of the gap and the stain. It is S_W w that should be "
            "one, so solve for w.",
            when=lambda w, within, gap, stain: _has_the_form(w, np.eye(len(w)), gap, stain),
        ),
        Mistake(
            "wrong-correction",
            "You correct Fisher's direction along the stain itself. S_W⁻¹ acts on the "
            "stain's term too.",
            when=lambda w, within, gap, stain: _has_the_form(w, within, gap, within @ stain),
        ),
        Mistake(
            "not-the-best",
            "Your direction is blind to the stain, but another blind one has a larger Fisher "
            "ratio. At the best, S_W w is a blend of the gap and the stain.",
            when=lambda w, within, gap, stain: w.any() and not _sees(w, stain),
        ),
    ],
)
