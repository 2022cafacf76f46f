"""The tasks of 15_ppca that infer z and fill gaps."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson15_model import (
    CENTRING,
    DIAGONAL,
    GAP_AS_MEAN,
    INFERENCE,
    INVERSE,
    NEVER_EQUAL,
    NO_CENTRING,
    NOISE,
    NOT_ENTRYWISE,
    ONE_COMPONENT,
    ORDINARY_UNITS,
    UNIT_NOISE,
    ZERO_AS_GAP,
    Step,
    alike,
    model,
    on_diagonal,
    rows_with_gaps,
    zero_mean,
)
from pca_lab.reference.ppca import fill_gaps, posterior

_BY_HAND = [
    (
        27.5,
        "ignores-noise",
        "That is the point on the line, as if there were no noise. M includes σ².",
    ),
    (20 + 30 / 14, "gap-as-mean", GAP_AS_MEAN),
    (7.5, "ignores-noise", "M includes σ², and at the end the mean is added back."),
    (
        25,
        "weight-missing",
        "Check m. M is the measured weight squared, plus σ², and m is that weight times x₁ − μ₁, "
        "over M.",
    ),
    (6, "mean-not-restored", "That is x₂ − μ₂. Add the mean back."),
    (16, "wrong-feature", "You added back μ₁. The second feature has its own mean."),
    (24, "wrong-feature", "m is multiplied by the first feature's weight. Use the second's."),
    (
        24.5,
        "wrong-feature",
        "You crossed out the wrong column. M and m use the measured feature's.",
    ),
    (2, "stops-at-z", "That is m. Now use it to make x₂."),
    (22, "stops-at-z", "That is m + μ₂. Multiply m by the second feature's weight first."),
    (38, "no-centring", NO_CENTRING),
    (20, "only-the-mean", "That is μ₂ alone. x₁ is above its mean, and that says something of z."),
    (
        30,
        "weight-not-squared",
        "M is the measured weight times itself, plus σ². Is the square missing?",
    ),
    (23, "weight-missing", "Check m. It is the first feature's weight times x₁ − μ₁, over M."),
    (
        27,
        "noise-added",
        "That is 1 too many. The noise averages 0, so it adds nothing to the guess.",
    ),
    (170, "not-inverted", "m is multiplied by M, and should be divided by it."),
    (50, "not-inverted", "m was never divided by M."),
]
GAP_BY_HAND = Task(
    name="gap_by_hand",
    section=INFERENCE,
    claim="Find M and m from the first feature alone, then put m into the second's recipe.",
    solve=lambda: 26,
    mistakes=[Mistake(name, advice, like=lambda v=value: v) for value, name, advice in _BY_HAND],
    tolerance=1e-3,
)


def _posterior(
    x: Array,
    mean: Array,
    W: Array,
    noise: float,
    cross_out: Step = lambda x, mean, W: (x[~np.isnan(x)], mean[~np.isnan(x)], W[:, ~np.isnan(x)]),
    centre: Step = same,
    variance: Step = same,
    product: Step = lambda W: W @ W.T,
    add: Step = on_diagonal,
    invert: Step = np.linalg.inv,
    for_m: Step = lambda M, inverse, noise: inverse,
    for_S: Step = lambda M, inverse, noise: noise * inverse,
) -> tuple[Array, Array]:
    (x, mean, W), noise = cross_out(x, centre(mean) + 0 * mean, W), variance(noise)
    M = add(product(W), noise)
    inverse = invert(M)
    return for_m(M, inverse, noise) @ W @ (x - mean), for_S(M, inverse, noise)


def _first_columns(x: Array, mean: Array, W: Array) -> tuple[Array, Array, Array]:
    seen = ~np.isnan(x)
    return x[seen], mean[seen], W[:, : seen.sum()]


POSTERIOR_SLIPS = slips(
    _posterior,
    cross_out=[
        (
            lambda x, mean, W: (x, mean, W[~np.isnan(x)]),
            "wrong-columns",
            "The mask picks rows of W. A feature is a column, so the mask goes after the comma.",
        ),
        (
            lambda x, mean, W: (x[~np.isnan(x)], mean, W[:, ~np.isnan(x)]),
            "mean-not-masked",
            "The gaps are dropped from x, but not from `mean`. Cross out the same entries of both.",
        ),
        (lambda x, mean, W: (np.where(np.isnan(x), mean, x), mean, W), "gap-as-mean", GAP_AS_MEAN),
        (
            lambda x, mean, W: (np.nan_to_num(x), mean, W),
            "gap-as-zero",
            "A gap is being treated as a measurement of 0. Cross it out, with its entry of "
            "`mean` and its column of W.",
        ),
        (
            lambda x, mean, W: (x, mean, W),
            "gaps-not-found",
            f"The gaps are not crossed out, and their NaN spreads. {NEVER_EQUAL}",
        ),
        (
            lambda x, mean, W: (x, mean, W * ~np.isnan(x)),
            "nan-times-zero",
            "The gaps are still in x − μ, and NaN times 0 is NaN. Index with the mask to drop "
            "them.",
        ),
        (
            lambda x, mean, W: (x[np.isnan(x)], mean[np.isnan(x)], W[:, np.isnan(x)]),
            "mask-inverted",
            "You kept the gaps and crossed out the measurements. `~` turns a mask round.",
        ),
        (
            _first_columns,
            "wrong-columns",
            "W keeps its first few columns. It should keep those of the measured entries.",
        ),
    ],
    centre=CENTRING,
    variance=NOISE,
    product=[
        (
            lambda W: W.T @ W + 0 * np.eye(len(W)),
            "wrong-product",
            "WᵀW has a row for each feature. M is p × p, and is built from W Wᵀ.",
        ),
        (
            lambda W: np.full((len(W), len(W)), np.sum(W**2)),
            "inner-for-outer",
            "w wᵀ came out as a single number. `.T` does nothing to a vector, so use `np.outer`.",
        ),
    ],
    add=[
        *DIAGONAL,
        *(
            (lambda G, noise, used=used: on_diagonal(G, used(noise)), name, f"Look at M. {advice}")
            for used, name, advice in NOISE
        ),
        (
            lambda G, noise: G,
            "ignores-noise",
            "M lacks its σ²I, without which a row with few entries has no answer.",
        ),
    ],
    invert=[*INVERSE, (same, "not-inverted", "M is never inverted. Both m and S need M⁻¹.")],
    for_m=[
        (
            lambda M, inverse, noise: noise * inverse,
            "scaled-mean",
            "m has a factor σ² too many, as when S is used for M⁻¹. Only S has that factor.",
        ),
        (
            lambda M, inverse, noise: inverse / noise,
            "scaled-mean",
            "m is divided by σ², and should not be.",
        ),
        (lambda M, inverse, noise: M, "not-inverted", "m has M where it needs M⁻¹."),
    ],
    for_S=[
        (
            lambda M, inverse, noise: inverse,
            "unscaled-covariance",
            "S is M⁻¹ without its factor σ². With nothing seen, S should be I.",
        ),
        (
            lambda M, inverse, noise: inverse / noise,
            "unscaled-covariance",
            "S is M⁻¹ divided by σ². Multiply, so that with nothing seen S is I.",
        ),
        (
            lambda M, inverse, noise: inverse * noise**2,
            "noise-squared",
            "S has `noise` squared. It is σ² already.",
        ),
        (
            lambda M, inverse, noise: inverse * noise**0.5,
            "noise-rooted",
            "S has the root of `noise`. It needs σ², which is `noise` itself.",
        ),
        (lambda M, inverse, noise: noise * M, "not-inverted", "S has M where it needs M⁻¹."),
        (
            lambda M, inverse, noise: noise / M,
            "entrywise-inverse",
            f"S divides by M. {NOT_ENTRYWISE}",
        ),
        (
            lambda M, inverse, noise: noise * np.diag(np.diag(inverse)),
            "diagonal-only",
            "S has only its diagonal. `* np.eye(p)` wipes out the rest, which counts too.",
        ),
    ],
)


def _share_one_matrix(
    out: tuple[Array, Array], x: Array, mean: Array, W: Array, noise: float
) -> bool:
    return alike(out[0], out[1] @ W @ np.nan_to_num(x - mean) / noise)


POSTERIOR = Task(
    name="posterior",
    section=INFERENCE,
    claim="m and S should come from the lecture's formulas, with the gaps crossed out of "
    "x − μ and out of the columns of W.",
    solve=posterior,
    draw=rows_with_gaps,
    returns=("m", "S"),
    mistakes=[
        *POSTERIOR_SLIPS,
        ZERO_AS_GAP,
        Mistake(
            "wrong-identity",
            "The identity in M is d × d. M has a row for each component, so it is p × p.",
            like=lambda x, mean, W, noise: _posterior(
                x, mean, W, noise, add=lambda G, noise: G + noise * np.eye(len(x))
            ),
        ),
        symptom(
            "nothing-seen",
            "It is wrong only when every entry is a gap. Then z is as the recipe draws it, with "
            "mean 0 and covariance I. The formulas give that with no special case.",
            lambda out, x, *model: np.isnan(x).all(),
        ),
        ORDINARY_UNITS,
        Mistake(
            "wrong-centring",
            "It is right when `mean` is 0, so the fault is in x − μ. Each measured entry loses "
            "its own entry of `mean`, once, and nothing is added back to m.",
            right_on=zero_mean,
        ),
        Mistake(
            "gaps-mishandled",
            "It is right when there are no gaps, so the fault is in the crossing out. Drop the "
            "same entries from x, from `mean` and from the columns of W, in both M and m.",
            right_on=lambda x, mean, *rest: (np.where(np.isnan(x), 2 * mean, x), mean, *rest),
        ),
        UNIT_NOISE,
        symptom(
            "wrong-covariance",
            "m is right, so M is too, but S is not. It is the whole inverse of that same M, "
            "times σ².",
            lambda out, *args: alike(out[0], posterior(*args)[0]),
        ),
        symptom(
            "wrong-gain",
            "S is right, so M is too, but m is not. x − μ is multiplied by the measured columns "
            "of W, and then by the inverse of that same M.",
            lambda out, *args: alike(out[1], posterior(*args)[1]),
        ),
        symptom(
            "wrong-matrix",
            "m and S follow rightly from your M⁻¹, but it is not the right one. Multiply the "
            "measured columns of W by their transpose, add σ²I and nothing else, and invert the "
            "sum.",
            _share_one_matrix,
        ),
        ONE_COMPONENT,
    ],
)


def _tables_with_gaps(rng: Generator) -> list[tuple[Array, Array, Array, float]]:
    cases = []
    for n, d, p, unit in [(2, 3, 1, 1), (9, 6, 3, 1e-4), (5, 8, 2, 100)]:
        mean, W, noise = model(rng, d, p, unit)
        X = mean + unit * rng.normal(0, 2, (n, d)).round(1)
        if n > 2:  # neither 0 nor the mean marks a gap
            X[0, 2:4] = 0, mean[3]
        X[2:][rng.random((n - 2, d)) < 0.5] = X[0, 1] = X[4:5] = np.nan
        cases.append((X, mean, W, noise))
    return cases


def _fill(
    X: Array,
    mean: Array,
    W: Array,
    noise: float,
    shown: Step = lambda X, mean: X,
    rebuild: Step = lambda Z, W, X, mean, noise: Z @ W + mean,
    store: Step = lambda X, guesses: np.where(np.isnan(X), guesses, X),
) -> Array:
    Z = np.array([posterior(x, mean, W, noise)[0] for x in shown(X, mean)])
    return store(X, rebuild(Z, W, X, mean, noise))


def _only(which: Step) -> Step:
    """Store the guesses in those gaps that `which` picks from the mask of them all."""
    return lambda X, guesses: np.where(np.isnan(X) & which(np.isnan(X)), guesses, X)


def _row(gaps: Array) -> Array:
    return np.arange(len(gaps))[:, None]


def _gaps_right(out: Array, X: Array, *model: Any) -> bool:
    return alike(out[np.isnan(X)], fill_gaps(X, *model)[np.isnan(X)])


FILL_SLIPS = slips(
    _fill,
    shown=[
        (
            lambda X, mean: X - mean,
            "centred-twice",
            "The mean is subtracted twice. `posterior` does that itself, so pass it the row as "
            "it is.",
        ),
        (
            lambda X, mean: X + mean,
            "no-centring",
            "m is found without subtracting the mean. `posterior` needs the model's `mean`.",
        ),
        (lambda X, mean: np.where(np.isnan(X), mean, X), "gap-as-mean", GAP_AS_MEAN),
        (
            lambda X, mean: np.nan_to_num(X),
            "gap-as-zero",
            "The gaps became 0 before m was found, so they count as measurements. Pass "
            "`posterior` the row with its NaN.",
        ),
    ],
    rebuild=[
        (
            lambda Z, W, X, mean, noise: Z @ W + np.nanmean(X, axis=0),
            "own-mean",
            "The guesses are centred on the table's own averages. Add the model's `mean`.",
        ),
        (
            lambda Z, W, X, mean, noise: Z @ W,
            "mean-not-restored",
            "The guesses are still centred. Add the mean back.",
        ),
        (
            lambda Z, W, X, mean, noise: Z @ W - mean,
            "mean-not-restored",
            "The mean is subtracted from the guesses. Add it back.",
        ),
        (
            lambda Z, W, X, mean, noise: 0 * Z @ W + mean,
            "only-the-mean",
            "Every gap got its column's mean. Let the rest of the row have its say, through m.",
        ),
        *(
            (
                lambda Z, W, X, mean, noise, k=power: Z @ W + mean + noise**k,
                "noise-added",
                "The noise is added to each guess. It averages 0, so an expected value has none.",
            )
            for power in (1, 0.5)
        ),
    ],
    store=[
        (
            lambda X, guesses: guesses,
            "overwrites-measurements",
            "The measured entries have been replaced too. Keep them.",
        ),
        (
            lambda X, guesses: np.where(np.isnan(X), X, guesses),
            "mask-inverted",
            "The measurements are replaced and the gaps are kept. Turn the mask round, or swap "
            "the last two arguments of `np.where`.",
        ),
        (
            lambda X, guesses: X,
            "gaps-not-found",
            f"The gaps are still there. {NEVER_EQUAL} If you did, is the guess stored in the "
            "table that you return? NaN plus or times anything is still NaN.",
        ),
        (
            _only(lambda gaps: _row(gaps) == 0),
            "first-row-only",
            "Only the first row is filled. Is `return` inside the loop?",
        ),
        (
            _only(lambda gaps: _row(gaps) == len(gaps) - 1),
            "last-row-only",
            "Only the last row is filled. Is the line that stores the guesses outside the loop?",
        ),
        (
            _only(lambda gaps: gaps.cumsum(axis=1) == 1),
            "one-gap-a-row",
            "Only the first gap of each row is filled. A row may have several.",
        ),
        (
            _only(lambda gaps: ~gaps.all(axis=1)[:, None]),
            "empty-row-skipped",
            "A row with no measurements is left unfilled. It needs no special case: its m is 0.",
        ),
    ],
)
FILL_GAPS = Task(
    name="fill_gaps",
    section=INFERENCE,
    claim="Measured entries should stay as they are, and a gap in column j should become "
    "wⱼ·m + μⱼ, with its own row's m.",
    solve=fill_gaps,
    draw=_tables_with_gaps,
    invariant=lambda out, X, mean, W, noise: out / np.sqrt(noise),
    mistakes=[
        *FILL_SLIPS,
        ZERO_AS_GAP,
        Mistake(
            "whole-table",
            "`posterior` takes one row at a time, since each has its own gaps. Loop over them.",
            like=posterior,
        ),
        Mistake(
            "pair-for-mean",
            "`posterior` gives two results, m and S. Take just the first.",
            like=lambda X, mean, W, noise: posterior(X[0], mean, W, noise) @ W,
        ),
        symptom(
            "overwrites-measurements",
            "The gaps are right, but the measured entries have changed. Copy them from X as it "
            "was given.",
            _gaps_right,
        ),
        ORDINARY_UNITS,
        Mistake(
            "wrong-mean",
            "It is right when `mean` is 0, so the fault is in the mean. `posterior` subtracts "
            "the model's `mean`, and a gap in column j gets back `mean[j]`, once.",
            right_on=zero_mean,
        ),
        Mistake(
            "rows-mixed",
            "It is right for a table of one row. With more, each row needs its own gaps and its "
            "own m.",
            right_on=lambda X, *model: (X[-1:], *model),
        ),
        UNIT_NOISE,
        ONE_COMPONENT,
        Mistake(
            "wrong-rebuilding",
            "It is right when W is 0, so the fault is in wⱼ·m. wⱼ is the gap's own column of the "
            "whole W, and m is the posterior's mean, not a random draw.",
            right_on=lambda X, mean, W, noise: (X, mean, 0 * W, noise),
        ),
    ],
)
