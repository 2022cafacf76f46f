"""The tasks of 04_compression that go beyond its lecture."""

import functools

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import rotation
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.reference.compression import components_for


def _ink(axes: Array, strength: float) -> Array:
    unseen = np.linalg.svd(axes).Vh[-1]
    return strength * unseen / np.abs(unseen).max()


def _obvious_patterns(d: int) -> Array:
    """A flat patch, a ramp, stripes, and the first and last pixels alone."""
    return np.vstack([np.ones(d), np.arange(d), np.arange(d) % 2, np.eye(d)[[0, -1]]])


def _formats(rng: Generator) -> list[tuple[Array, float]]:
    obvious = np.linalg.qr(np.vstack([_obvious_patterns(9), rng.standard_normal(9)]).T).Q.T
    bases = [rotation(rng, 3)[:1], rotation(rng, 20)[:6], rotation(rng, 6)[:5]]
    bases += [rotation(rng, 6) @ obvious, rotation(rng, 8)[:2], rotation(rng, 30)[:2]]
    sizes = [1, 0.1, 40, 1, 1e-4, 0.1]
    return [(A, size * int(rng.integers(2, 9))) for A, size in zip(bases, sizes, strict=True)]


def _ink_fault(ink: Array, axes: Array, strength: float) -> str | None:
    length, seen = np.linalg.norm(ink), np.linalg.norm(axes @ ink)
    if length == 0:
        return "no-ink"
    if seen > 1e-5 * length:
        return "visible-ink"
    return None if abs(np.abs(ink).max() / strength - 1) < 1e-4 else "wrong-strength"


INK = Faults(
    _ink_fault,
    {
        "no-ink": "That is all zeros. The codes don't change, but neither does the picture.",
        "visible-ink": (
            "Adding that changes the codes. They change by the ink's own scores, so its dot "
            "product with every axis must be 0."
        ),
        "wrong-strength": (
            "The encoder can't see it, as wanted. As the very last step, scale it so that its "
            "largest entry, ignoring signs, is `strength`."
        ),
    },
)


def _worth_keeping(variances: Array) -> int:
    return int(np.sum(variances > 2 * np.median(variances)))


def _noisy_spectra(rng: Generator) -> list[tuple[Array]]:
    """Strong signal, weak signal and noise. The gap at 2σ² is clear, but is not the widest."""
    spectra = []
    for d, strong, weak, scale in [(17, 2, 2, 1), (60, 5, 4, 1e-6), (90, 8, 3, 1e3), (30, 0, 2, 1)]:
        strong += int(rng.integers(3)) * (d > 30)
        # Where the noise hardly scatters, every estimate of σ² is good, and the gap can be less.
        low, high, below, above = (0.98, 1.02, 1.7, 2.3) if d == 60 else (0.7, 1.25, 1.45, 2.6)
        signal = (above + rng.uniform(0, 0.15)) * np.cumprod([1, *rng.uniform(2.2, 3, strong)])
        noise = np.linspace(low, high, d - strong - weak)
        spectrum = np.r_[signal[:strong], below + rng.uniform(0, 0.05, weak), noise]
        spectra.append((np.sort(spectrum)[::-1] * scale * rng.uniform(2, 9),))
    return spectra


def _greedy_bits(variances: Array, budget: int, factor: float = 4) -> Array:
    bits = np.zeros(len(variances), dtype=int)
    for _ in range(budget):
        bits[np.argmax(variances / float(factor) ** bits)] += 1
    return bits


def _is_best_share(bits: Array, variances: Array, budget: int, factor: float = 4) -> bool:
    """Whether no share has less error, if each bit divides a component's error by `factor`."""
    least = variances @ float(factor) ** -_greedy_bits(variances, budget, factor)
    return bool(bits.sum() == budget and variances @ float(factor) ** -bits <= least * (1 + 1e-9))


def _budgets(rng: Generator) -> list[tuple[Array, int]]:
    def spectrum(d: int, slowest: float) -> Array:
        return rng.uniform(50, 90) * np.cumprod(rng.uniform(slowest - 0.3, slowest, d))

    return [
        (spectrum(3, 0.55).round(1), int(rng.integers(4, 8))),
        (spectrum(20, 0.9) * 1e-9, int(rng.integers(20, 30))),
        (spectrum(8, 0.6) * 1e6, int(rng.integers(40, 60))),
        (np.r_[np.repeat(spectrum(3, 0.5), 2), 0, 0], int(rng.integers(9, 16))),
        (spectrum(12, 0.9), int(rng.integers(3, 7))),
        (spectrum(2, 0.5), int(rng.integers(40, 50))),
    ]


def _bits_fault(bits: Array, variances: Array, budget: int) -> str | None:
    if bits.min() < 0:
        return "negative-bits"
    if np.abs(bits - bits.round()).max() > 1e-6:
        return "not-rounded"
    if bits.round().sum() != budget:
        return "budget-missed"
    return None if _is_best_share(bits.round(), variances, budget) else "better-share"


BITS = Faults(
    _bits_fault,
    {
        "negative-bits": "A component can't have fewer than 0 bits, however small its variance.",
        "not-rounded": "Bits come whole, and some of yours are fractions.",
        "budget-missed": (
            "The bits don't add up to the budget. Rounding each share by itself does that, and "
            "so does a loop that runs once too often or too seldom."
        ),
        "better-share": (
            "Moving a bit from one component to another would lower the error. How much does "
            "one more bit save for each component, given the bits that it has already?"
        ),
    },
)

PUZZLES = (
    Task(
        name="invisible_ink",
        section="Encode, drop, decode",
        claim="It should be d numbers with no score on any axis, the largest of size `strength`.",
        solve=_ink,
        draw=_formats,
        judge=INK.judge,
        mistakes=[
            Mistake(
                "kept-for-dropped",
                "That is a mixture of the axes, which is just what the encoder keeps. You want "
                "a part that it drops.",
                when=lambda ink, axes, _: (
                    0 < np.linalg.norm(ink) < 1.0001 * np.linalg.norm(axes @ ink)
                ),
            ),
            Mistake(
                "nothing-left",
                "It fails only for axes that rebuild a flat patch, a ramp, stripes or one pixel "
                "perfectly. If you start from such a pattern, nothing is left but rounding error.",
                when=lambda ink, axes, strength: (
                    np.isclose(np.linalg.norm(axes.sum(axis=1)) ** 2, len(ink))
                    and _ink_fault(ink, axes, strength) != "wrong-strength"
                ),
            ),
            Mistake(
                "scaled-by-length",
                "The encoder can't see it, as wanted. But you made its length `strength`, and it "
                "is its largest entry that should be.",
                when=lambda ink, axes, strength: (
                    np.isclose(np.linalg.norm(ink), strength)
                    and _ink_fault(ink, axes, strength) == "wrong-strength"
                ),
            ),
            Mistake(
                "signed-maximum",
                "You scaled by the most positive entry, but a negative one is larger. Take "
                "`np.abs` first.",
                when=lambda ink, axes, strength: (
                    np.isclose(ink.max(), strength)
                    and _ink_fault(ink, axes, strength) == "wrong-strength"
                ),
            ),
            Mistake(
                "one-axis-only",
                "One axis is blind to it, but the others are not. Remove its projections on all "
                "of them, and let the subtractions add up.",
                when=lambda ink, axes, _: (
                    np.abs(axes @ ink).min() < 1e-9 * np.abs(axes @ ink).max()
                    and _ink_fault(ink, axes, 1) == "visible-ink"
                ),
            ),
            *INK.mistakes(),
        ],
    ),
    Task(
        name="denoising_count",
        section="Dropping on purpose: denoising",
        claim=(
            "Another count leaves less error. Keeping a component lets in its noise, and "
            "dropping it loses its signal: for which eigenvalues is the signal the larger?"
        ),
        solve=_worth_keeping,
        draw=_noisy_spectra,
        mistakes=[
            *variants(
                "mean-for-floor",
                "The mean of all the eigenvalues is far above σ², because the few large ones "
                "drag it up. What does a typical one look like?",
                lambda v: np.sum(v > v.mean()),
                lambda v: np.sum(v > 2 * v.mean()),
            ),
            *(
                Mistake(
                    "share-of-variance",
                    "That keeps a fixed share of the variance. But the variance includes the "
                    "noise, so the noisier the data, the more noise that rule keeps.",
                    like=functools.partial(components_for, fraction=fraction),
                )
                for fraction in (0.8, 0.9, 0.95, 0.99)
            ),
            Mistake(
                "elbow",
                "That cuts at the biggest drop. Components beyond it can still bring more signal "
                "than noise: compare each with σ².",
                like=lambda v: np.argmax(-np.diff(v)) + 1,
            ),
            Mistake(
                "elbow",
                "That cuts at the biggest ratio. Components beyond it can still bring more signal "
                "than noise: compare each with σ².",
                like=lambda v: np.argmax(v[:-1] / v[1:]) + 1,
            ),
            Mistake(
                "off-by-one",
                "That is a position, which counts from 0. The number of components is one more.",
                like=lambda v: _worth_keeping(v) - 1,
            ),
            Mistake(
                "mixed-units",
                "The cut changes with the unit of the data. The eigenvalues and σ² are both "
                "variances, so compare them with no square, no root and no fixed number.",
                when=lambda p, v: any(
                    p == np.sum(v > times * np.median(v) ** power)
                    for times in (1, 2)
                    for power in (0, 0.5, 2)
                ),
            ),
            Mistake(
                "counts-the-rest",
                "That counts the components to drop. Count those to keep.",
                like=lambda v: len(v) - _worth_keeping(v),
            ),
            Mistake(
                "too-strict",
                "That drops components which bring more signal than noise. Either your σ² is too "
                "high, or your cut is too far above it.",
                when=lambda p, v: (
                    p % 1 == 0 and np.sum(v > 5 * np.median(v)) <= p < _worth_keeping(v)
                ),
            ),
            Mistake(
                "keeps-noise",
                "That keeps components that are only noise. About half of those lie above σ² by "
                "chance, so being above it is not enough.",
                when=lambda p, v: len(v) / 3 < p <= len(v),
            ),
            Mistake(
                "weak-signal",
                "That keeps components that bring more noise than signal. If you estimate σ², is "
                "yours too low, as the smallest eigenvalue is? Or is your cut too close to it?",
                when=lambda p, v: _worth_keeping(v) + 2 <= p <= len(v) / 3,
            ),
        ],
    ),
    Task(
        name="share_bits",
        section="Real bytes",
        claim="It should be d whole numbers that add up to the budget, and leave the least error.",
        solve=lambda variances, budget: _greedy_bits(variances, budget),
        draw=_budgets,
        judge=BITS.judge,
        mistakes=[
            Mistake(
                "halves-for-quarters",
                "That would be best if a bit halved the error. It halves the step, and so "
                "quarters the squared error.",
                when=functools.partial(_is_best_share, factor=2),
            ),
            Mistake(
                "errors-not-updated",
                "Every bit went to the first component. Each bit that it gets makes its next "
                "one worth less.",
                when=lambda bits, v, budget: bits[0] == budget == np.abs(bits).sum(),
            ),
            Mistake(
                "equal-shares",
                "Those are equal shares, as in the lecture's file. A bit saves more where the "
                "error is larger.",
                when=lambda bits, v, budget: np.abs(bits - budget / len(v)).max() < 1,
            ),
            Mistake(
                "in-proportion",
                "Those are about in proportion to the variances, so the first gets too many. "
                "Four times the variance is made up for by just one more bit.",
                when=lambda bits, v, budget: np.abs(bits - budget * v / v.sum())[1:].max() < 1,
            ),
            Mistake(
                "none-dropped",
                "On this input every component has a bit, though some are worth none. A component "
                "should get even its first bit only when that saves the most.",
                when=lambda bits, v, budget: bits.min() == 1 and _greedy_bits(v, budget).min() == 0,
            ),
            Mistake(
                "smallest-first",
                "The bits went to the smallest variances. A bit saves most where the error is "
                "largest.",
                when=lambda bits, v, budget: bits[0] == 0 and bits.sum() == budget,
            ),
            *BITS.mistakes(),
        ],
    ),
)
