"""Tasks of 04_compression."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, rotation, small_table
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson03 import out_of_order
from pca_lab.checks.tasks.lesson04_puzzles import PUZZLES
from pca_lab.checks.tasks.lesson04_quantize import QUANTIZE
from pca_lab.reference.compression import (
    break_even,
    components_for,
    compression_gain,
    decompress,
    error_curve,
    reconstruct,
)
from pca_lab.reference.pca import center, pca_scores, principal_axes
from pca_lab.reference.projections import project_onto_axes
from pca_lab.reference.svd import low_rank

PRICE = "The price of each component"
BILL = "The whole bill"
BYTES = "Real bytes"

KEPT_FOR_LOST = (
    "That uses the eigenvalues that are kept. The error comes from those that are dropped."
)
MEAN_NOT_RESTORED = "The result is still centred on 0. Add the mean back at the end."
MEAN_SUBTRACTED = "The mean was subtracted at the end. Decoding adds it back."
ONE_MEAN = "You used one mean for the whole table. Each column needs its own: which `axis`?"


def _spectrum(rng: Generator, d: int) -> Array:
    return rng.uniform(20, 50) * np.cumprod(rng.uniform(0.6, 0.9, d))


def _targets(rng: Generator) -> list[tuple[Array, float]]:
    def between(variances: Array, p: int, part: float) -> tuple[Array, float]:
        return variances, float(
            (variances[: p - 1].sum() + part * variances[p - 1]) / variances.sum()
        )

    # Whole numbers that add up to 64 make every share exact, however it is worked out.
    rest = np.sort(rng.integers(1, 7, rng.integers(3, 6)))[::-1]
    exact = np.array([64.0 - rest.sum(), *rest, 0, 0])
    return [
        between(exact.astype(int), 2, 0.25),
        between(exact, int(rng.integers(2, 4)), 1),
        (exact, 1.0),
        between(_spectrum(rng, 30), int(rng.integers(5, 13)), 0.2),
        between(_spectrum(rng, 8) / 1e6, 1, 0.7),
        (1e6 * np.array([60_000.0, 29_997, 10_003]), 0.9),  # two components fall a hair short
        between(_spectrum(rng, 6), 6, 0.7),
    ]


def _through(X: Array, A: Array) -> Array:
    return project_onto_axes(X, A)[1]


def _axes(X: Array, p: int) -> Array:
    return principal_axes(X, p)[0]


def _pair_for_axes(X: Array, p: int) -> Array:
    pair: Any = principal_axes(X, p)
    return X @ pair.T


def _tables_and_p(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(30, 6, 3, 1), (5, 8, 2, 1e-8), (40, 12, 9, 1e6), (9, 3, 3, 1)]
    tables = [(scale * cloud(rng, n, d), p) for n, d, p, scale in sizes]
    whole = (10 * small_table(rng, 5, 3)).astype(int)
    return [(small_table(rng, 4, 2), 1), *tables, (whole, 2), (out_of_order(rng), 2)]


def _spectra(rng: Generator) -> list[tuple[Array]]:
    whole = np.r_[np.sort(rng.integers(1, 6, 5))[::-1], 0, 0]
    spectra = [_spectrum(rng, 3).round(1), _spectrum(rng, 12) * 1e-12, whole, _spectrum(rng, 1)]
    return [(spectrum,) for spectrum in spectra]


def _sizes(rng: Generator) -> list[tuple[int, ...]]:
    # The last has too few samples to pay for its basis.
    ranges = [
        ([10, 5, 1], [20, 9, 3]),
        ([200, 50, 5], [900, 99, 20]),
        ([11, 300, 20], [19, 900, 40]),
    ]
    return [tuple(rng.integers(low, high).tolist()) for low, high in ranges]


def _bases(rng: Generator) -> list[tuple[int, int]]:
    p, q = rng.integers([2, 20], [9, 60]).tolist()
    # Where p is 1/2 or 3/4 of d the gain passes through 0, exactly so even in floating point.
    slow = (7 * p + 262, 7 * p + 255)  # over ten thousand samples, and never exactly 0
    return [(2 * p, p), (2 * p + 3, 2), (3 * q + 1, q), (4 * q, 3 * q), slow]


def _files(rng: Generator) -> list[tuple[Array, float, float, Array, Array]]:
    return [
        (
            rng.integers(0, 16, (n, p)).astype(kind),
            round(rng.uniform(-9, -2), 1) * (-1) ** (n == 1),
            round(rng.uniform(0.2, 0.8), 2),
            rotation(rng, d)[:p],
            direction(rng, d).astype(kind),
        )
        for n, p, d, kind in [(3, 1, 2, float), (20, 3, 7, float), (5, 4, 4, int), (1, 2, 3, float)]
    ]


TASKS = (
    Task(
        name="rms_by_hand",
        section=PRICE,
        claim="It should be the root of the mean squared error of a single feature.",
        solve=lambda: 3,
        mistakes=[
            Mistake(
                "whole-sample",
                "That is J, the squared error of a whole sample. Share it among the features, "
                "and take the root.",
                like=lambda: 45,
            ),
            Mistake(
                "whole-sample",
                "That is the error of a whole sample. Share J among the features before you "
                "take the root.",
                when=lambda value: abs(value - 45**0.5) < 0.05,
            ),
            Mistake("kept-for-lost", KEPT_FOR_LOST, when=lambda value: abs(value - 22**0.5) < 0.05),
            Mistake(
                "wrong-denominator",
                "You divided by the number of dropped components. The error is spread over "
                "all d features.",
                when=lambda value: abs(value - 15**0.5) < 0.05,
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="error_curve",
        section=PRICE,
        claim="Entry p should be the sum of the eigenvalues after the first p, for p from 0 to d.",
        solve=error_curve,
        draw=_spectra,
        invariant=lambda errors, variances: errors / variances.sum(),
        mistakes=[
            Mistake("kept-for-lost", KEPT_FOR_LOST, like=lambda v: v.sum() - error_curve(v)),
            Mistake(
                "missing-end",
                "The entry for p = 0 is missing. With no components, the error is the whole "
                "variance.",
                like=lambda v: error_curve(v)[1:],
            ),
            Mistake(
                "missing-end",
                "The entry for p = d is missing. `range(d)` stops one short of d.",
                like=lambda v: error_curve(v)[:-1],
            ),
            Mistake(
                "shares-for-amounts",
                "Those are shares of the total. Give the errors themselves.",
                like=lambda v: error_curve(v) / v.sum(),
            ),
            Mistake(
                "per-feature",
                "You divided by d, as for the RMS error. J is the error of a whole sample, "
                "and the eigenvalues are means over the samples already.",
                like=lambda v: error_curve(v) / len(v),
            ),
            Mistake(
                "not-summed",
                "Each entry is only the next eigenvalue. All the later ones are dropped too.",
                like=lambda v: np.append(v, 0),
            ),
            Mistake(
                "off-by-one",
                "Each entry keeps one component too many. Counting from 0, the first eigenvalue "
                "that is dropped has index p.",
                like=lambda v: np.append(error_curve(v)[1:], 0),
            ),
            Mistake(
                "summed-from-the-front",
                "Those are running totals of the largest eigenvalues, reversed. The dropped ones "
                "are the smallest, so reverse before you add up as well.",
                like=lambda v: np.append(v.cumsum()[::-1], 0),
            ),
            Mistake("kept-for-lost", KEPT_FOR_LOST, like=np.cumsum),
            Mistake(
                "extra-square",
                "The eigenvalues are squared errors already. Add them as they are.",
                like=lambda v: error_curve(v**2),
            ),
        ],
    ),
    Task(
        name="components_for",
        section="Choosing p",
        claim=(
            "The first p eigenvalues should reach that fraction of the total, and the first p "
            "− 1 should fall short."
        ),
        solve=components_for,
        draw=_targets,
        mistakes=[
            Mistake(
                "off-by-one",
                "That is a position, which counts from 0. The number of components is one more.",
                like=lambda v, f: components_for(v, f) - 1,
            ),
            Mistake(
                "counts-the-rest",
                "That counts the running totals that are large enough. You want the place of the "
                "first of them.",
                like=lambda v, f: np.sum(v.cumsum() / v.sum() >= f),
            ),
            Mistake(
                "always-one",
                "It always gives 1, so look at your comparison. It needs running totals, divided "
                "by the whole total, and then the first True, which `argmax` finds.",
                like=lambda v, f: 1,
            ),
            Mistake(
                "strict-boundary",
                "It goes wrong only when a running total meets the fraction exactly. That "
                "counts as enough.",
                when=lambda p, v, f: f in v.cumsum() / v.sum(),
            ),
            Mistake(
                "nearly-enough",
                "It goes wrong only when a running share is within a hair of the fraction. "
                "Compare the two as they are, with no rounding.",
                when=lambda p, v, f: np.abs(v.cumsum() / v.sum() - f).min() < 1e-4,
            ),
            Mistake(
                "not-shares",
                "The running totals were compared with the fraction itself. The eigenvalues "
                "don't add up to 1, so bring in their total.",
                when=lambda p, v, f: (
                    p == np.sum(v.cumsum() < f) + 1 or (v.sum() < f and p in (1, len(v)))
                ),
            ),
            Mistake(
                "nearest-for-enough",
                "That is the running share closest to the fraction, which may fall short of "
                "it. Take the first that reaches it.",
                like=lambda v, f: np.abs(v.cumsum() / v.sum() - f).argmin() + 1,
            ),
            Mistake(
                "extra-square",
                "The eigenvalues are variances already. Don't square them.",
                like=lambda v, f: components_for(v**2, f),
            ),
            Mistake(
                "share-of-count",
                "That is a fraction of the number of components. It is their variance that "
                "must reach the fraction.",
                when=lambda p, v, f: abs(p - f * len(v)) <= 1,
            ),
            Mistake(
                "one-short",
                "That counts the running totals up to the fraction, which usually fall short of "
                "it. Count those strictly below it, and then take one more.",
                when=lambda p, v, f: p == np.sum(v.cumsum() / v.sum() <= f) or (f == 1 and p == 0),
            ),
        ],
    ),
    Task(
        name="reconstruct",
        section="Encode, drop, decode",
        claim=(
            "Each row should be the mean, plus the centred sample's projection on the first p "
            "principal axes."
        ),
        solve=reconstruct,
        draw=_tables_and_p,
        invariant=lambda rebuilt, X, p: rebuilt / np.abs(X).max(),
        allow=["pca_lab.principal_axes"],
        mistakes=[
            Mistake(
                "mean-not-restored",
                f"{MEAN_NOT_RESTORED} Save it before you centre, since afterwards it is 0.",
                like=lambda X, p: reconstruct(X, p) - X.mean(axis=0),
            ),
            Mistake(
                "no-centring",
                "The mean was added at the end, but never taken away. Centre the data before "
                "projecting.",
                like=lambda X, p: _through(X, _axes(X, p)) + X.mean(axis=0),
            ),
            Mistake(
                "no-centring",
                "The axes are right, but you projected on a plane through the origin. "
                "Subtract the mean first, and add it back last.",
                like=lambda X, p: _through(X, _axes(X, p)),
            ),
            Mistake(
                "no-centring",
                "The data were never centred, so even the axes are wrong. Subtract the mean "
                "first, and add it back last.",
                like=low_rank,
            ),
            Mistake(
                "one-mean",
                ONE_MEAN,
                like=lambda X, p: _through(X - X.mean(), _axes(X, p)) + X.mean(),
            ),
            Mistake(
                "one-mean",
                ONE_MEAN,
                like=lambda X, p: reconstruct(X, p) - X.mean(axis=0) + X.mean(),
            ),
            Mistake(
                "scores-for-points",
                "Those are the codes, with p columns. Go on, and decode them.",
                like=lambda X, p: pca_scores(X, _axes(X, p)),
            ),
            Mistake(
                "ascending",
                "You kept the components with the least variance. `np.linalg.eigh` lists the "
                "smallest first.",
                like=lambda X, p: _through(center(X), _axes(X, X.shape[1])[-p:]) + X.mean(axis=0),
            ),
            Mistake(
                "ignores-p",
                "The data came back unchanged, so nothing was dropped. Keep only the first p axes.",
                like=lambda X, p: X,
            ),
            Mistake(
                "not-unpacked",
                "A pair of results was used as one array. `principal_axes` returns "
                "`(axes, variances)`, so give each its own name.",
                like=_pair_for_axes,
            ),
            Mistake(
                "mean-subtracted",
                MEAN_SUBTRACTED,
                like=lambda X, p: reconstruct(X, p) - 2 * X.mean(axis=0),
            ),
        ],
    ),
    Task(
        name="compression_gain",
        section=BILL,
        claim=(
            "It should be 1 minus the numbers stored (codes, basis and mean) over the numbers "
            "in the data."
        ),
        solve=compression_gain,
        draw=_sizes,
        mistakes=[
            Mistake(
                "free-basis",
                "That counts only the codes, as the salesman did. The decoder also needs the "
                "basis and the mean.",
                like=lambda n, d, p: 1 - p / d,
            ),
            Mistake(
                "free-basis",
                "The basis is not on your bill. Each of its p axes has d numbers.",
                like=lambda n, d, p: 1 - p / d - 1 / n,
            ),
            Mistake(
                "free-mean",
                "Nearly: the mean is missing from your bill.",
                like=lambda n, d, p: 1 - p / d - p / n,
            ),
            Mistake(
                "mean-size",
                "The mean is a whole sample, with one number for each feature.",
                when=lambda gain, n, d, p: np.isclose(
                    (1 - gain) * n * d - p * (n + d), [1, n, p]
                ).any(),
            ),
            Mistake(
                "compression-ratio",
                "That is how many times smaller the result is. The gain is the share that is "
                "saved.",
                like=lambda n, d, p: 1 / (p / d + (p + 1) / n),
            ),
            *variants(
                "missing-brackets",
                "`/ n * d` divides by n and then multiplies by d. Put brackets around the "
                "size of the data.",
                lambda n, d, p: 1 - (n * p + p * d + d) / n * d,
                lambda n, d, p: (n * d - (n * p + p * d + d)) / n * d,
            ),
            Mistake(
                "clipped",
                "A gain can be negative, when the basis costs more than it saves. Report it "
                "as it is.",
                when=lambda gain, n, d, p: p >= n and gain >= 0,
            ),
            Mistake(
                "free-codes",
                "The codes are not on your bill. Each of the n samples has p scores.",
                like=lambda n, d, p: 1 - (p + 1) / n,
            ),
            Mistake(
                "count-for-share",
                "That is how many numbers are saved. Divide by how many the data had.",
                like=lambda n, d, p: n * d * compression_gain(n, d, p),
            ),
            Mistake(
                "wrong-denominator",
                "You divided the saving by the size of the file. Divide by the size of the data.",
                like=lambda n, d, p: 1 / (p / d + (p + 1) / n) - 1,
            ),
            Mistake(
                "missing-brackets",
                "Only the last item on the bill is divided. Put brackets around all three.",
                like=lambda n, d, p: 1 - n * p + p * d + 1 / n,
            ),
        ],
    ),
    Task(
        name="break_even",
        section=BILL,
        claim=(
            "With n samples, codes, basis and mean should take fewer numbers than the data, "
            "and with n − 1 they should not."
        ),
        solve=break_even,
        draw=_bases,
        mistakes=[
            Mistake(
                "not-rounded",
                "That is not a whole number. Find where the gain crosses zero, and give the "
                "first whole number beyond it.",
                like=lambda d, p: (p + 1) * d / (d - p),
            ),
            Mistake(
                "not-rounded",
                "That is not a whole number. Round the crossing down before you add 1.",
                like=lambda d, p: (p + 1) * d / (d - p) + 1,
            ),
            Mistake(
                "off-by-one",
                "That is the last n that saves nothing. You want the first that saves something.",
                like=lambda d, p: break_even(d, p) - 1,
            ),
            Mistake(
                "strict-boundary",
                "It goes wrong only when some n gives a gain of exactly zero, which is not "
                "enough. Rounding up leaves a whole number where it is.",
                like=lambda d, p: math.ceil((p + 1) * d / (d - p)),
            ),
            Mistake(
                "off-by-one",
                "Rounding up and then adding 1 goes one too far, unless the crossing is a "
                "whole number. You want the first whole number beyond it.",
                like=lambda d, p: math.ceil((p + 1) * d / (d - p)) + 1,
            ),
            Mistake(
                "free-mean",
                "The mean has to be paid for too, as well as the p axes.",
                when=lambda n, d, p: 0 <= n - p * d / (d - p) <= 1,
            ),
            Mistake(
                "rounds-to-nearest",
                "The nearest whole number may lie on either side of the crossing. Round down, and "
                "add 1.",
                when=lambda n, d, p: n - round((p + 1) * d / (d - p)) in (0, 1),
            ),
            Mistake(
                "missing-brackets",
                "Only the 1 is multiplied by d. Put brackets around p + 1.",
                when=lambda n, d, p: abs(n - p - d / (d - p)) <= 1,
            ),
        ],
    ),
    QUANTIZE,
    Task(
        name="decompress",
        section=BYTES,
        claim=(
            "Each row should be the mean plus the axes, weighted by the scores that its levels "
            "stand for."
        ),
        solve=decompress,
        draw=_files,
        mistakes=[
            Mistake(
                "mean-not-restored",
                MEAN_NOT_RESTORED,
                like=lambda L, low, step, A, mean: (low + L * step) @ A,
            ),
            Mistake(
                "no-offset",
                "`low` is never used. Level 0 stands for `low`, and not for a score of 0.",
                like=lambda L, low, step, A, mean: L * step @ A + mean,
            ),
            Mistake(
                "levels-for-scores",
                "The levels were used as if they were scores. Turn them back into scores first.",
                like=lambda L, low, step, A, mean: L @ A + mean,
            ),
            Mistake(
                "wrong-order",
                "`low` is a score already, so it shouldn't be multiplied by `step`. Undo the "
                "encoder's last step first.",
                like=lambda L, low, step, A, mean: (L + low) * step @ A + mean,
            ),
            Mistake(
                "wrong-order",
                "`low` was added to the features. It belongs to the scores, before they meet "
                "the axes.",
                like=lambda L, low, step, A, mean: low + L * step @ A + mean,
            ),
            Mistake(
                "extra-transpose",
                "The transpose is for encoding. To decode, (n, p) times (p, d) fits as it is.",
                like=lambda L, low, step, A, mean: (low + L * step) @ A.T + mean,
            ),
            Mistake(
                "mean-subtracted",
                MEAN_SUBTRACTED,
                like=lambda L, low, step, A, mean: (low + L * step) @ A - mean,
            ),
            Mistake(
                "not-undone",
                "The levels are turned into the wrong scores. The encoder subtracted `low` and "
                "divided by `step`, so multiply by `step` and add `low`.",
                when=lambda out, L, low, step, A, mean: any(
                    np.allclose(out, scores @ A + mean)
                    for scores in (
                        low + L / step,
                        L * step - low,
                        (L - low) / step,
                        (L - low) * step,
                    )
                ),
            ),
            Mistake(
                "scores-for-points",
                "Those are the scores. Go on, and mix the axes by them.",
                like=lambda L, low, step, A, mean: low + L * step,
            ),
        ],
    ),
    *PUZZLES,
)
