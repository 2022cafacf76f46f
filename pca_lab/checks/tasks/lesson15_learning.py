"""The tasks of 15_ppca on learning from a table with gaps, and on being misled by one."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import direction
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson15_model import (
    NEVER_EQUAL,
    NOT_ENTRYWISE,
    ONE_COMPONENT,
    ZERO_AS_GAP,
    Step,
    alike,
)
from pca_lab.reference.ppca import refit_feature


def _columns_and_posteriors(rng: Generator) -> list[tuple[Array, Array, Array]]:
    cases = []
    for n, p, lost, unit in [(4, 2, 1, 1), (30, 3, 12, 1e-4), (8, 1, 0, 100), (6, 3, 4, 1)]:
        column, roots = unit * rng.normal(0, 2, n).round(1), rng.normal(0, 0.5, (n, p, p))
        column[rng.permutation(n)[:lost]] = np.nan
        if n > 6:  # a 0 is a measurement too
            column[np.nanargmin(np.abs(column))] = 0
        S = roots @ roots.transpose(0, 2, 1) + 0.1 * np.eye(p)
        cases.append((column, rng.normal(0.3, 1, (n, p)).round(2), S))
    return cases


def _refit(
    column: Array,
    Z: Array,
    S: Array,
    rows: Step = lambda column: (column, ~np.isnan(column)),
    total: Step = lambda S, seen: S[seen].sum(axis=0),
    matrix: Step = lambda Z, doubt: Z.T @ Z + doubt,
    solve: Step = np.linalg.solve,
    misses: Step = lambda x, guess: np.sum((x - guess) ** 2),
    extra: Step = lambda w, doubt, n: w @ doubt @ w,
    report: Step = lambda error, n: error,
) -> tuple[Array, float]:
    column, seen = rows(column)
    x, Z, doubt = column[seen], Z[seen], total(S, seen)
    w = solve(matrix(Z, doubt), Z.T @ x)
    return w, report(misses(x, Z @ w) + extra(w, doubt, len(x)), len(x))


SQUARED_MISSES = "Square each row's miss, and then add them up."
REFIT_SLIPS = slips(
    _refit,
    rows=[
        (
            lambda c: (c, np.isnan(c)),
            "mask-inverted",
            "You kept the gaps and dropped the measurements. `~` turns a mask round.",
        ),
        (
            lambda c: (np.nan_to_num(c), np.full(len(c), True)),
            "gap-as-mean",
            "A gap is being counted as a measurement of 0. Drop those rows of Z and S too.",
        ),
        (
            lambda c: (c, np.full(len(c), True)),
            "gaps-not-found",
            f"The gaps are not dropped, and their NaN spreads. {NEVER_EQUAL}",
        ),
        (
            lambda c: (c - np.nanmean(c), ~np.isnan(c)),
            "centred-twice",
            "`column` is centred already, on the model's mean. Don't subtract its average.",
        ),
        (
            lambda c: (c[~np.isnan(c)], np.arange(np.sum(~np.isnan(c)))),
            "rows-misaligned",
            "The gaps are dropped from `column`, but Z and S keep their first rows. Drop the "
            "same rows from all three.",
        ),
    ],
    total=[
        (
            lambda S, seen: S[seen].sum(axis=1),
            "wrong-axis",
            "The S are added along the wrong axis. The rows of the table are axis 0.",
        ),
        (
            lambda S, seen: 0 * S[0],
            "guesses-as-facts",
            "That is plain least squares, which takes each m for the true z. The sum of the S "
            "belongs in the matrix, and in the error.",
        ),
        (
            lambda S, seen: S.sum(axis=0),
            "every-rows-doubt",
            "You added up S over all the rows. Use only those that have this feature.",
        ),
        (
            lambda S, seen: S[seen].mean(axis=0),
            "mean-of-doubts",
            "The S were averaged, while the products m mᵀ were added. Add both.",
        ),
        (
            lambda S, seen: np.full_like(S[0], S[seen].sum()),
            "doubt-as-number",
            "The S were added up to a single number. Use `axis=0`, to keep a p × p matrix.",
        ),
        (
            lambda S, seen: S[seen][0],
            "one-rows-doubt",
            "Only the first row's S is used. Add up those of all the rows that have this feature.",
        ),
        (
            lambda S, seen: S[seen][-1],
            "one-rows-doubt",
            "Only the last row's S is used. Add up those of all the rows that have this feature.",
        ),
    ],
    matrix=[
        (
            lambda Z, doubt: Z @ Z.T + doubt,
            "wrong-product",
            "Z Zᵀ has a row for each sample. The sum of the m mᵀ is p × p, so swap the two.",
        ),
        (
            lambda Z, doubt: Z.T @ Z,
            "guesses-as-facts",
            "w is that of plain least squares. The sum of the S belongs in its matrix too.",
        ),
        (
            lambda Z, doubt: Z.T @ Z - doubt,
            "doubt-subtracted",
            "The sum of the S is subtracted from the matrix. Add it.",
        ),
        (
            lambda Z, doubt: np.sum(Z**2) + doubt,
            "inner-for-outer",
            "m mᵀ came out as a single number. `.T` does nothing to a vector, so use `np.outer`.",
        ),
        (
            lambda Z, doubt: np.sum(Z**2, axis=0) + doubt,
            "inner-for-outer",
            "`m * m` works entry by entry. The matrix m mᵀ is `np.outer(m, m)`.",
        ),
    ],
    solve=[
        (
            np.matmul,
            "not-inverted",
            "The right side is multiplied by the matrix. Solve the equations for w.",
        ),
        (lambda A, b: (1 / A) @ b, "entrywise-inverse", NOT_ENTRYWISE),
    ],
    misses=[
        (
            lambda x, guess: 0,
            "error-without-misses",
            "The error lacks its first part, the squared miss of each row.",
        ),
        (
            lambda x, guess: np.sum(x - guess),
            "misses-not-squared",
            f"The misses are not squared. {SQUARED_MISSES}",
        ),
        (
            lambda x, guess: np.sum(x - guess) ** 2,
            "misses-not-squared",
            f"The misses are added before they are squared. {SQUARED_MISSES}",
        ),
        (
            lambda x, guess: np.linalg.norm(x - guess),
            "misses-not-squared",
            "The error has the length of the misses, as `norm` gives it. It needs the square.",
        ),
        (
            lambda x, guess: np.mean((x - guess) ** 2),
            "averaged",
            "The squared misses are averaged. Add them up.",
        ),
    ],
    extra=[
        (
            lambda w, doubt, n: 0,
            "error-without-doubt",
            "The expected error has a second part, wᵀS w, for each row.",
        ),
        (
            lambda w, doubt, n: n * w @ doubt @ w,
            "doubt-in-every-row",
            "Each row's error got the doubt of all the rows. With the S added up already, wᵀS w "
            "goes in once, outside the sum.",
        ),
        (
            lambda w, doubt, n: -w @ doubt @ w,
            "doubt-subtracted",
            "wᵀS w is subtracted from the error. Doubt adds to it.",
        ),
        (
            lambda w, doubt, n: np.trace(doubt),
            "doubt-unweighted",
            "The error has the trace of S. It needs the variance along w, which is wᵀS w.",
        ),
        (
            lambda w, doubt, n: np.sum(w * doubt * w),
            "entrywise-product",
            "`w * S * w` works entry by entry. wᵀS w needs `@`.",
        ),
    ],
    report=[
        (np.divide, "averaged", "Return the sum of the expected errors, not their mean."),
        (
            lambda error, n: error**0.5,
            "error-rooted",
            "Return the sum of the squared errors, without a root.",
        ),
    ],
)
REFIT_FEATURE = Task(
    name="refit_feature",
    section="Learning with gaps: EM",
    claim="w should make the sum of the expected squared errors least, over the rows that "
    "have this feature, and `error` should be that sum.",
    solve=refit_feature,
    draw=_columns_and_posteriors,
    invariant=lambda out, column, Z, S: (
        out[0] / np.nanmax(np.abs(column)),
        out[1] / np.nansum(column**2),
    ),
    returns=("w", "error"),
    mistakes=[
        *REFIT_SLIPS,
        ZERO_AS_GAP,
        Mistake(
            "gaps-mishandled",
            "It is right when there are no gaps. Drop the same rows from `column`, Z and S, for "
            "both w and the error.",
            right_on=lambda column, Z, S: (np.nan_to_num(column, nan=np.nanmax(column)), Z, S),
        ),
        Mistake(
            "rows-not-summed",
            "It is right when only one row has the feature, so the fault is in adding over the "
            "rows. Work out m mᵀ, x m and r for each row, and then add up each kind, with no "
            "averages.",
            right_on=lambda column, Z, S: (
                np.nanmax(column, keepdims=True) + np.nanstd(column),
                Z[:1],
                S[:1],
            ),
        ),
        Mistake(
            "doubt-mishandled",
            "It is right when the S are next to 0, so the fault is in how they enter. Their sum "
            "is added once to the matrix, and each row's wᵀS w is added once to the error.",
            right_on=lambda column, Z, S: (
                np.r_[column, np.full(3, np.nanmax(column))],
                np.r_[Z, np.eye(3, Z.shape[1])],
                1e-12 * np.r_[S, S[:3]],
            ),
        ),
        Mistake(
            "one-component-only",
            ONE_COMPONENT.advice,
            right_on=lambda column, Z, S: (column, Z[:, :1], S[:, :1, :1]),
        ),
        symptom(
            "wrong-error",
            "w is right, but not the error. Each row adds its squared miss, (x − w·m)², and its "
            "wᵀS w, both with the new w.",
            lambda out, *args: alike(out[0], refit_feature(*args)[0]),
        ),
    ],
)


def _correlated_pairs(rng: Generator) -> list[tuple[Array]]:
    cases = []
    for spare, units in enumerate(([1, 1], [100, 0.01], [1e-3, 5])):  # every remainder of n / 3
        noise = rng.standard_normal((3 * rng.integers(134, 166) + spare, 2))
        white, r = np.linalg.qr(noise - noise.mean(axis=0)).Q, rng.uniform(0.25, 0.3)
        X = np.sqrt(len(white)) * white @ [[1, r], [0, np.sqrt(1 - r**2)]]
        cases.append(((X + 5 * direction(rng, 2)) * units,))
    return cases


def _most_agreeing(X: Array) -> Array:
    products = np.prod(X - X.mean(axis=0), axis=1)
    return products > np.sort(products)[-1 - len(X) // 3]


def _deceit_fault(hidden: Array, X: Array) -> str | tuple[Any, ...] | None:
    if not np.isin(hidden, [0, 1]).all():
        return "not-a-mask"
    hidden, allowed = hidden == 1, np.ceil(len(X) / 3)
    if hidden.sum() > allowed:
        return "hides-too-many", hidden.sum(), len(X)
    r = np.corrcoef(X[~hidden].T)[0, 1]
    if r <= -0.15:
        return None
    if not hidden.any():
        return "hides-none"
    centred = (X - X.mean(axis=0)) / X.std(axis=0)
    products, along = centred.prod(axis=1), centred.sum(axis=1)
    rules = {
        "too-few": [products],
        "no-centring": [X.prod(axis=1), -X.prod(axis=1)],
        "one-mean": [np.prod(X - mean, axis=1) for mean in (X.mean(), X.mean(axis=1)[:, None])],
        "one-feature": [*centred.T, *-centred.T, *np.abs(centred.T)],
        "hides-dissenters": [-products, np.abs(centred @ [1, -1])],
        "hides-the-middle": [-np.abs(centred @ [1, -1]), -np.abs(along)],
        "ignores-sign": [np.abs(products), np.sum(centred**2, axis=1)],
    }
    for fault, keys in rules.items():
        if any(key[hidden].min() > key[~hidden].max() for key in keys):
            return fault, r, hidden.sum(), len(X)
    if abs(np.sign(along[hidden]).mean()) > 0.9:
        return "one-end", r
    if abs(r - products.mean()) < 0.1:
        return "as-if-by-chance", r
    return "too-weak" if r < 0 else "still-positive", r


def _keeps_for_hides(hidden: Array, X: Array) -> bool:
    return _deceit_fault(1 - hidden, X) is None


def _in_unequal_units(hidden: Array, X: Array) -> bool:
    """Whether the units differ and the answer is far off, so that it is not just a near miss."""
    far = hidden.mean() > 0.4 or np.corrcoef(X[hidden == 0].T)[0, 1] > -0.05
    return far and np.ptp(np.log10(X.std(axis=0))) > 1


LEFT = "The rows that remain have a correlation of {:.2f}."
DECEIT = Faults(
    _deceit_fault,
    {
        "not-a-mask": "Give True or False for each row.",
        "hides-too-many": "You hid {} of {} rows, which is more than a third. Rank the rows, and "
        "hide only those that matter most.",
        "hides-none": "No row is hidden. Is the comparison ever true, and is its result stored?",
        "too-few": f"{LEFT} You chose the right kind of row, but only {{}} of {{}}. You may hide "
        "a third.",
        "no-centring": "You ranked the products of the raw features. A covariance measures each "
        "feature from its mean first.",
        "one-mean": "The wrong mean is subtracted. Each column has its own: use `axis=0`.",
        "one-feature": "You chose by one feature alone, which can weaken a correlation but not "
        "reverse it. Which rows add most to the covariance?",
        "hides-dissenters": "You hid the rows in which the features disagree most, and those are "
        "on your side. Hide the largest positive products.",
        "ignores-sign": "You hid far-out rows whatever the sign of their product, but those with "
        "a negative one are on your side. Hide the largest positive products.",
        "hides-the-middle": "You hid many rows near the mean, which add almost nothing to the "
        "covariance. Those that add most are far out in both features.",
        "one-end": f"{LEFT} You hid one end of the cloud. Rows in which both features are low "
        "support the correlation as much as rows in which both are high.",
        "as-if-by-chance": f"{LEFT} That is about what it was, as if the rows were picked by "
        "chance. Choose by their values, and keep the mask in the order of X: `argsort` gives "
        "indices, not ranks.",
        "still-positive": f"{LEFT} Which rows add most to the covariance? Look at both features, "
        "each measured from its mean.",
        "too-weak": f"{LEFT} That has not reached −0.15. Use your whole allowance, on the rows "
        "that add most to the covariance.",
    },
)

HIDE_TO_DECEIVE = Task(
    name="hide_to_deceive",
    section="Where it goes wrong",
    claim="It should hide at most a third of the rows, and leave a correlation of −0.15 or below.",
    solve=_most_agreeing,
    draw=_correlated_pairs,
    judge=DECEIT.judge,
    mistakes=[
        Mistake(
            "mask-inverted",
            "True marks the rows that you keep. It should mark those to hide.",
            when=_keeps_for_hides,
        ),
        Mistake(
            "depends-on-units",
            "It works only when the two features have like units. A sum or a fixed threshold "
            "depends on them, so divide each feature by its standard deviation.",
            when=_in_unequal_units,
        ),
        *(
            Mistake(
                "indices-for-mask",
                "That looks like a list of the rows to hide. Give True or False for each of the "
                "n rows.",
                like=lambda X, share=share: np.arange(int(share * len(X))),
                by_shape=True,
            )
            for share in (1 / 3, 0.33, 0.3)
        ),
        Mistake(
            "table-for-mask",
            "That has the shape of X. Give one True or False for each row.",
            like=same,
            by_shape=True,
        ),
        *DECEIT.mistakes(),
    ],
)
