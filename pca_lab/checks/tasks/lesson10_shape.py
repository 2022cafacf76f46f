"""The tasks of 10_ica that whiten signals and measure their shape."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson10_unmix import is_linear
from pca_lab.reference.ica import (
    excess_kurtosis,
    whiten,
)
from pca_lab.reference.pca import center, covariance


def _is_white(Z: Array, variance: float = 1) -> bool:
    return np.allclose(covariance(Z) / variance, np.eye(Z.shape[1]), rtol=0, atol=1e-4)


def _judge_white(Z: Array, X: Array) -> str | None:
    if np.abs(Z.mean(axis=0)).max() > 1e-4:
        return "Each column should have mean 0."
    if not _is_white(Z):
        return "The covariance matrix of the result, dividing by n, should be the identity."
    return (
        None
        if is_linear(Z, X)
        else "Each column should be a weighted sum of the centred columns of `X`."
    )


def _has_variances(Z: Array, X: Array, power: int) -> bool:
    """Whether the variances of Z along its principal axes are those of X to this power."""
    got, given = (np.linalg.eigvalsh(covariance(table)) for table in (Z, X))
    return np.allclose(got, np.sort(given**power), rtol=1e-3)


def _stretches_as_whitening(Z: Array, X: Array) -> bool:
    """Whether the map from X to Z stretches by the right amounts, along whatever directions."""
    stretches = np.linalg.svd(np.linalg.lstsq(center(X), Z)[0], compute_uv=False)
    return np.allclose(stretches**-2, np.linalg.eigvalsh(covariance(X)), rtol=1e-3)


def _whitens_uncentred(Z: Array, X: Array) -> bool:
    A = np.linalg.lstsq(center(X), Z)[0]
    return np.allclose(A.T @ (X.T @ X / len(X)) @ A, np.eye(len(A)), atol=1e-4)


def _tables(rng: Generator) -> list[tuple[Array]]:
    """Then one in very different units, and one with the fewest samples that can be whitened."""
    in_units = cloud(rng, 9, 3) * [1, 1e4, 30]
    return [(small_table(rng, 5, 2),), (cloud(rng, 30, 4),), (in_units,), (cloud(rng, 4, 3),)]


def _signals(rng: Generator) -> list[tuple[Array]]:
    few = rng.permutation(np.array([1, 2, 2, 4, 9]) + rng.uniform(0, 1, 5).round(1))
    return [(few,), (3e4 * rng.exponential(size=40),), (rng.uniform(-0.9, 0.1, 25),)]


def _moment(s: Array, power: int = 4) -> float:
    return float(np.mean(center(s) ** power))


SHAPE_TASKS = (
    Task(
        name="whiten",
        section="Whitening does half the job",
        claim=(
            "The result should be a linear map of the centred data, with the identity as its "
            "covariance matrix."
        ),
        solve=whiten,
        draw=_tables,
        judge=_judge_white,
        mistakes=[
            Mistake(
                "no-centring",
                "The columns don't average to 0. Centre the data, and transform the centred table.",
                when=lambda Z, X: np.abs(Z.mean(axis=0)).max() > 1e-4 and is_linear(Z, X),
            ),
            Mistake(
                "ignores-input",
                "The result is white, but it is not a linear map of `X`, so the sources are "
                "no longer in it.",
                when=lambda Z, X: _is_white(Z) and not is_linear(Z, X),
            ),
            Mistake(
                "divides-by-n-1",
                "The variances are 1 only if you divide by n − 1. This course divides by n: "
                "`np.cov` needs `bias=True`.",
                when=lambda Z, X: _is_white(Z, 1 - 1 / len(Z)),
            ),
            Mistake(
                "sum-for-mean",
                "Each column has length 1, so its variance is 1/n. A covariance is a mean "
                "over the samples.",
                when=lambda Z, X: _is_white(Z, 1 / len(Z)),
            ),
            Mistake(
                "standardised",
                "Each column has variance 1, but they are still correlated. Turn to the "
                "principal axes before you scale.",
                like=lambda X: center(X) / X.std(axis=0),
            ),
            Mistake(
                "not-scaled",
                "The variances are as they were. Turn to the principal axes, and scale each score.",
                when=lambda Z, X: _has_variances(Z, X, 1),
            ),
            Mistake(
                "missing-root",
                "You divided by the variances. Dividing by standard deviations is what leaves "
                "a variance of 1.",
                when=lambda Z, X: _has_variances(Z, X, -1),
            ),
            Mistake(
                "missing-inverse",
                "You multiplied by the standard deviations. Divide by them.",
                when=lambda Z, X: _has_variances(Z, X, 2),
            ),
            Mistake(
                "no-centring",
                "You transform the centred data, but your covariance matrix comes from `X` "
                "before centring.",
                when=_whitens_uncentred,
            ),
            Mistake(
                "wrong-scales",
                "The columns are uncorrelated, so the directions are right, but their variances "
                "are not 1. Divide each score by its own standard deviation. If you reorder the "
                "eigenvectors, reorder the eigenvalues too.",
                when=lambda Z, X: _is_white(Z / Z.std(axis=0)),
            ),
            Mistake(
                "wrong-directions",
                "You scaled by the right amounts, but along the wrong directions. Project on "
                "the eigenvectors first (`eigh` gives them as columns), and divide each score "
                "by the root of its own eigenvalue.",
                when=_stretches_as_whitening,
            ),
        ],
    ),
    Task(
        name="excess_kurtosis",
        section="Mixtures are more Gaussian",
        claim="It should be the mean fourth power of the standardised signal, less 3.",
        solve=excess_kurtosis,
        draw=_signals,
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "not-excess",
                "That is the plain kurtosis, which is 3 for a Gaussian. The excess is 0 for one.",
                like=lambda s: excess_kurtosis(s) + 3,
            ),
            Mistake(
                "no-centring",
                "The result changes when the signal is shifted. Subtract the mean first.",
                when=lambda k, s: np.isclose(
                    k + 3, np.mean(s**4) / np.array([s.var(), np.mean(s**2)]) ** 2
                ).any(),
            ),
            Mistake(
                "not-scaled",
                "The result grows with the signal's loudness. Standardise it first.",
                when=lambda k, s: np.isclose(k + 3, [_moment(s), np.mean(s**4)]).any(),
            ),
            Mistake(
                "missing-root",
                "You divided the signal by its variance. Standardising divides by the "
                "standard deviation.",
                like=lambda s: _moment(s) / s.var() ** 4 - 3,
            ),
            Mistake(
                "missing-square",
                "The mean fourth power is divided by the variance only once. It needs the "
                "variance squared.",
                like=lambda s: _moment(s) / s.var() - 3,
            ),
            Mistake(
                "divides-by-n-1",
                "Your variance divides by n − 1. This course divides by n.",
                like=lambda s: _moment(s) / s.var(ddof=1) ** 2 - 3,
            ),
            Mistake(
                "not-scaled",
                "That is the excess times the variance squared, so it grows with the signal's "
                "loudness. Standardise the signal first.",
                like=lambda s: excess_kurtosis(s) * s.var() ** 2,
            ),
            Mistake(
                "sum-for-mean",
                "You added up the fourth powers. Take their mean.",
                like=lambda s: len(s) * (excess_kurtosis(s) + 3) - 3,
            ),
            Mistake(
                "missing-brackets",
                "Only the mean was divided by the standard deviation. Put brackets round the "
                "subtraction.",
                like=lambda s: np.mean((s - s.mean() / s.std()) ** 4) - 3,
            ),
            Mistake(
                "mean-before-power",
                "That is always −3, since a standardised signal averages to 0. Raise each value "
                "to the fourth power (`**`) before you average.",
                like=lambda s: -3,
            ),
            Mistake(
                "wrong-power",
                "That is the third power, which measures lopsidedness. Kurtosis uses the fourth.",
                like=lambda s: _moment(s, 3) / s.std() ** 3 - 3,
            ),
            Mistake(
                "wrong-sign",
                "You added 3. Subtract it, so that a Gaussian scores 0.",
                like=lambda s: excess_kurtosis(s) + 6,
            ),
        ],
    ),
)
