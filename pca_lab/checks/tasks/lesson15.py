"""Tasks of 15_ppca."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, rising, small_table
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson15_density import LOG_DENSITY
from pca_lab.checks.tasks.lesson15_gaps import FILL_GAPS, GAP_BY_HAND, POSTERIOR
from pca_lab.checks.tasks.lesson15_learning import HIDE_TO_DECEIVE, REFIT_FEATURE
from pca_lab.checks.tasks.lesson15_model import FITTING, ORDINARY_UNITS, Step, alike
from pca_lab.checks.tasks.lesson15_puzzles import DREAM, ERROR_BARS, NEXT_QUESTION
from pca_lab.reference.pca import covariance, eigenpairs
from pca_lab.reference.ppca import fit_ppca
from pca_lab.reference.projections import unit_rows

Fit = tuple[Array, float]


def _tables_and_p(rng: Generator) -> list[tuple[Array, int]]:
    tables = [(small_table(rng, 6, 3), 1), (cloud(rng, 40, 6), 3), (cloud(rng, 5, 8), 2)]
    unsorted = rising(rng)
    return [*tables, (1e-5 * cloud(rng, 20, 4), 2), (1e3 * unsorted, 2)]


def _fit(
    X: Array,
    p: int,
    centre: Step = lambda X: X - X.mean(axis=0),
    variances: Step = lambda squares, n: squares / n,
    order: Step = lambda axes, values: (axes, values),
    leftover: Step = lambda values, n, p: values[p:].mean(),
    signal: Step = np.subtract,
    root: Step = np.sqrt,
    report: Step = same,
) -> Fit:
    axes, squares = eigenpairs(centre(X).T @ centre(X))
    axes, values = order(
        axes, variances(np.where(squares > 1e-12 * squares[0], squares, 0), len(X))
    )
    noise = leftover(values, len(X), p)
    return root(signal(values[:p], noise))[:, None] * axes[:p], report(noise)


UNSQUARED = "A singular value is not a variance. Square it, and then divide by n."
WRONG_AXES = (
    "The rows of W point the wrong way. `eigh` gives its eigenvectors as columns, smallest "
    "first: take columns, and reorder them with the eigenvalues."
)
LEFTOVERS = "The noise is averaged over the wrong eigenvalues. It takes all but the p largest."
FIT_SLIPS = slips(
    _fit,
    centre=[
        (same, "no-centring", "The data were not centred before the covariance was taken."),
        (
            lambda X: X - X.mean(),
            "one-mean",
            "One mean was taken for the whole table. Each column has its own: use `axis=0`.",
        ),
        (
            lambda X: X - X.mean(axis=1)[:, None],
            "one-mean",
            "Each row was centred on its own mean. Centre the columns, with `axis=0`.",
        ),
        (
            lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
            "standardised",
            "The features were scaled to variance 1. Use their covariance, in their own units.",
        ),
    ],
    variances=[
        (
            lambda s, n: s / (n - 1),
            "divides-by-n-1",
            "The covariance divides by n − 1, as `np.cov` does. The likeliest model has n.",
        ),
        (
            lambda s, n: s,
            "sum-for-mean",
            "The variances are n times too large. The covariance divides by n.",
        ),
        (
            lambda s, n: s / len(s),
            "divides-by-d",
            "The covariance divides by the number of features. It should be n, the number of rows.",
        ),
        (lambda s, n: s**0.5, "singular-values", UNSQUARED),
        (lambda s, n: s**0.5 / n, "singular-values", UNSQUARED),
        (lambda s, n: (s / n) ** 0.5, "singular-values", UNSQUARED),
        (
            lambda s, n: (s / n) ** 2,
            "values-squared",
            "The eigenvalues of the covariance are variances already. Don't square them.",
        ),
    ],
    order=[
        (
            lambda axes, values: (axes[::-1], values[::-1]),
            "smallest-first",
            "You kept the smallest eigenvalues, so λ − σ² is negative. `eigh` puts them first.",
        ),
    ],
    leftover=[
        (
            lambda v, n, p: v[:-p].mean(),
            "wrong-leftovers",
            f"{LEFTOVERS} You left out the p smallest, which `eigh` puts first.",
        ),
        (
            lambda v, n, p: np.nan,
            "wrong-leftovers",
            "The noise is the mean of nothing. Keep all d eigenvalues until it is worked out.",
        ),
        (
            lambda v, n, p: v[p:n].mean(),
            "too-few-values",
            "With fewer samples than features the SVD gives only n values. The noise is an "
            "average over all d − p directions, including those with variance 0.",
        ),
        (
            lambda v, n, p: v[p:][v[p:] > 0].mean(),
            "too-few-values",
            "Eigenvalues of 0 were dropped. They count among the d − p that make the noise.",
        ),
        (
            lambda v, n, p: v[p:].sum() / len(v),
            "averages-over-d",
            "The leftover variance is shared among d − p directions, not all d.",
        ),
        (
            lambda v, n, p: v[p:].sum() / (n - p),
            "averages-over-n",
            "The leftover variance is shared among d − p directions, not n − p.",
        ),
        (
            lambda v, n, p: v[p:].sum(),
            "leftovers-added",
            "The noise is the sum of the leftover eigenvalues. It should be their average.",
        ),
        (
            lambda v, n, p: v[p + 1 :].mean(),
            "wrong-leftovers",
            f"{LEFTOVERS} Counting from 0, they start at index p.",
        ),
        (
            lambda v, n, p: v[p - 1 :].mean(),
            "wrong-leftovers",
            f"{LEFTOVERS} Counting from 0, they start at index p.",
        ),
        (lambda v, n, p: v[-p:].mean(), "wrong-leftovers", f"{LEFTOVERS} You took the p smallest."),
        (lambda v, n, p: v[:p].mean(), "wrong-leftovers", f"{LEFTOVERS} You took those p."),
        (lambda v, n, p: v.mean(), "wrong-leftovers", f"{LEFTOVERS} You took them all."),
    ],
    signal=[
        (
            lambda kept, noise: kept,
            "noise-counted-twice",
            "The rows of W are too long. The noise supplies σ² along the axes too, so W supplies "
            "only the rest of each eigenvalue.",
        ),
        (np.add, "noise-added", "σ² is added to each eigenvalue, and should be taken from it."),
        (
            lambda kept, noise: noise - kept,
            "noise-added",
            "The subtraction is the wrong way round: a row's squared length is λ − σ².",
        ),
        (
            lambda kept, noise: kept - noise**2,
            "noise-squared",
            "The average of the leftovers is σ² already. Take it from λ without squaring it.",
        ),
        (
            lambda kept, noise: kept - noise**0.5,
            "noise-rooted",
            "σ is taken from each eigenvalue. Take away the variance, σ².",
        ),
        (
            lambda kept, noise: (kept**0.5 - noise) ** 2,
            "root-too-soon",
            "Subtract σ² from λ first, and take the root last.",
        ),
        (
            lambda kept, noise: (kept**0.5 - noise**0.5) ** 2,
            "root-too-soon",
            "Subtract σ² from λ first, and take the root last.",
        ),
    ],
    root=[
        (same, "missing-root", "λ − σ² is the squared length of a row. Take its root."),
        (
            np.ones_like,
            "unit-rows",
            "The rows of W have length 1. Stretch each, so that the model has the data's "
            "variance along it.",
        ),
    ],
    report=[
        (np.sqrt, "deviation-for-variance", "The second result is σ. Return the variance, σ²."),
        (
            np.square,
            "noise-squared",
            "The average of the leftovers is σ² already. Return it without squaring it.",
        ),
    ],
)


def _fit_parts(fit: Fit, X: Array, p: int) -> set[str]:
    """Which parts of a fit are right."""
    (W, noise), (best, least) = fit, fit_ppca(X, p)
    sizes, wanted = (np.sort(np.sum(rows**2, axis=1)) for rows in (W, best))
    found = {
        "noise": alike(noise, least),
        "lengths": alike(sizes, wanted),
        "variances": alike(sizes + noise, wanted + least),
        "axes": alike(unit_rows(W).T @ unit_rows(W), unit_rows(best).T @ unit_rows(best)),
    }
    return {part for part, is_right in found.items() if is_right}


FIT_PPCA = Task(
    name="fit_ppca",
    section=FITTING,
    claim="`noise` should be the mean of the d − p smallest eigenvalues, and row j of W the "
    "j-th principal axis, with squared length λⱼ − noise.",
    solve=fit_ppca,
    draw=_tables_and_p,
    invariant=lambda out, X, p: (out[0].T @ out[0] / X.var(), out[1] / X.var()),
    returns=("W", "noise"),
    mistakes=[
        *FIT_SLIPS,
        Mistake("fixed-scale", ORDINARY_UNITS.advice, when=lambda fit, X, p: X.std() < 1e-3),
        Mistake(
            "wrong-axes",
            f"The noise and the rows' lengths are right. {WRONG_AXES}",
            when=lambda *args: _fit_parts(*args) >= {"noise", "lengths"},
        ),
        symptom(
            "wrong-axes",
            "There are two slips. The covariance divides by n − 1, and should by n. Also: "
            f"{WRONG_AXES}",
            lambda fit, X, p: (
                _fit_parts(fit, X / np.sqrt(1 - 1 / len(X)), p) >= {"noise", "lengths"}
            ),
        ),
        symptom(
            "wrong-leftovers",
            "The axes and their eigenvalues are right, but not the noise. It is the sum of all "
            "the eigenvalues after the first p, divided by d − p.",
            lambda *args: _fit_parts(*args) >= {"axes", "variances"},
        ),
        symptom(
            "wrong-lengths",
            "The noise and the axes are right, but not the rows' lengths. Each row's squared "
            "length, plus the noise, should make its own eigenvalue.",
            lambda *args: _fit_parts(*args) >= {"axes", "noise"},
        ),
        symptom(
            "wrong-axes",
            "The noise is right, but the rows of W are not along the principal axes. Are they "
            "the top p columns of what `eigh` gives, and is each row stretched by a single "
            "number?",
            lambda *args: "noise" in _fit_parts(*args),
        ),
        symptom(
            "smallest-first",
            "The noise is averaged over the largest eigenvalues. `eigh` puts the smallest first, "
            "so reverse both the values and the vectors.",
            lambda fit, X, p: alike(fit[1], eigenpairs(covariance(X))[1][:-p].mean()),
        ),
        symptom(
            "wrong-variances",
            "The axes are right, but neither their lengths nor the noise. Check the eigenvalues "
            "that both come from: all d of them should add up to `X.var(axis=0).sum()`.",
            lambda *args: "axes" in _fit_parts(*args),
        ),
        Mistake(
            "wrong-centring",
            "It is right for data whose mean is 0, so the fault is in the centring. Subtract "
            "each column's own mean, once, and use the centred table from there on.",
            right_on=lambda X, p: (X - X.mean(axis=0), p),
        ),
    ],
)


TASKS = (
    GAP_BY_HAND,
    FIT_PPCA,
    LOG_DENSITY,
    DREAM,
    POSTERIOR,
    FILL_GAPS,
    ERROR_BARS,
    NEXT_QUESTION,
    REFIT_FEATURE,
    HIDE_TO_DECEIVE,
)
