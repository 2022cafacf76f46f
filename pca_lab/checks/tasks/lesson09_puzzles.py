"""The tasks of 09_nmf that construct."""

import itertools

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.vq import vq_encode, vq_update

Pair = tuple[Array, Array]
ROUNDING = 1e-6
FACTOR_MARGIN = 0.01


def _stuck_codebook(factor: float) -> Pair:
    half = np.sqrt(factor)
    X = np.array([[-half, -1], [half, -1], [-half, 1], [half, 1]])
    return X, (X[::2] + X[1::2]) / 2


def _has_tie(X: Array, codebook: Array) -> bool:
    first, second = np.sum((X - codebook[:, None]) ** 2, axis=2)
    return bool((np.abs(first - second) <= 1e-9 * (first + second)).any())


def _has_idler(X: Array, codebook: Array) -> bool:
    return len(set(vq_encode(X, codebook))) < 2


def _moves(X: Array, codebook: Array) -> bool:
    shift = vq_update(X, vq_encode(X, codebook), codebook) - codebook
    return bool(np.abs(shift).max() > 1e-5 * np.ptp(X, axis=0).max())


def _excess(X: Array, codebook: Array) -> float:
    """The squared error of this codebook over that of the best, found by trying every split."""
    splits = [np.array([0, *rest]) for rest in itertools.product([0, 1], repeat=len(X) - 1)]
    least = min(np.sum((X - vq_update(X, codes, codebook)[codes]) ** 2) for codes in splits)
    return np.sum((X - codebook[vq_encode(X, codebook)]) ** 2) / least


def _has_excess(out: Pair, *factors: float) -> bool:
    return any(abs(_excess(*out) / factor - 1) <= FACTOR_MARGIN for factor in factors)


def _judge_stuck(out: Pair, factor: float) -> str | None:
    if _has_tie(*out) or _has_idler(*out) or _moves(*out):
        return (
            "Each sample should be strictly nearer to one prototype, and each prototype should "
            "be the mean of some samples that chose it."
        )
    if _has_excess(out, factor):
        return None
    return (
        f"k-means is stuck, as it should be, but with {_excess(*out):.4g} times the least "
        f"squared error, and {factor:g} is wanted."
    )


STUCK_CODEBOOK = Task(
    name="stuck_codebook",
    section="One factorisation, three rules",
    claim="It should be four samples and two prototypes in the plane, at which k-means is stuck.",
    solve=_stuck_codebook,
    draw=lambda rng: [(round(size * rng.uniform(1.2, 3), 1),) for size in (4, 1, 300)],
    judge=_judge_stuck,
    mistakes=[
        Mistake(
            "tie",
            "A sample is equally near both prototypes, so the least nudge might set k-means "
            "going again. Make every choice strict.",
            when=lambda out, factor: _has_tie(*out),
        ),
        Mistake(
            "unused-prototype",
            "Nobody chooses one of the prototypes. That is a way to be stuck, but this task "
            "wants both of them in use.",
            when=lambda out, factor: _has_idler(*out),
        ),
        Mistake(
            "not-stuck",
            "One more round of k-means would move your codebook. Each prototype must be the "
            "mean of the samples that are nearest to it, which may not be those that you meant.",
            when=lambda out, factor: _moves(*out),
        ),
        Mistake(
            "already-best",
            "k-means has stopped, but at the best codebook there is. Pair the samples the other "
            "way, so that each prototype serves two that are far apart.",
            when=lambda out, factor: _has_excess(out, 1),
        ),
        Mistake(
            "missing-root",
            "You have built the trap, and its error is `factor` squared times the least. The "
            "error is made of squared distances.",
            when=lambda out, factor: _has_excess(out, factor**2),
        ),
    ],
)


def _double_exposures(rng: Generator) -> list[Pair]:
    cases = []
    for n, d, units in [(3, 3, (1.0, 1.0)), (7, 12, (1e3, 50.0)), (2, 5, (0.05, 1.0))]:
        W, H = rng.uniform(0.5, 2, (n, 2)).round(1), rng.uniform(1, 3, (2, d)).round(1)
        W[np.diag_indices(2)] += 2  # so that neither factor is near to rank 1
        H[np.diag_indices(2)] += [9, 4]
        H[:, 0] /= 10 if d > 5 else 1  # the pixel that reaches 0 first need not be a bright one
        cases.append((W, np.diag(units) @ rng.permutation(H, axis=1)))
    return cases


def _widest_wedge(W: Array, H: Array) -> Pair:
    R = np.array([[1, -np.min(H[0] / H[1])], [-np.min(H[1] / H[0]), 1]])
    return W @ np.linalg.inv(R), np.maximum(R @ H, 0)


def _same_product(out: Pair, W: Array, H: Array) -> bool:
    return bool(np.abs(out[0] @ out[1] - W @ H).max() <= 1e-5 * np.max(W @ H))


def _floors(rows: Array) -> Array:
    """Each row's least entry, as a share of its largest size."""
    return rows.min(axis=1) / np.abs(rows).max(axis=1)


def _touching(H: Array) -> int:
    """How many parts have a zero, and nothing below it."""
    return int(np.sum(np.abs(_floors(H)) <= ROUNDING))


def _judge_wedge(out: Pair, W: Array, H: Array) -> str | None:
    if not _same_product(out, W, H):
        return "The new weights times the new parts should equal `W @ H`."
    # With that product, parts that both have a zero enclose the old ones: no weight is negative.
    return None if _touching(out[1]) == 2 else "The least entry of each part should be 0."


WIDEST_WEDGE = Task(
    name="widest_wedge",
    section="Are these the parts?",
    claim="It should be (n, 2) weights and two parts with the old product, each part with a 0.",
    solve=_widest_wedge,
    draw=_double_exposures,
    judge=_judge_wedge,
    mistakes=[
        Mistake(
            "subtracts-constant",
            "You took a constant from each part, and no weights can put it back. A new part has "
            "to be a blend of the two old ones.",
            when=lambda out, W, H: np.allclose(out[1], H - H.min(axis=1, keepdims=True)),
        ),
        Mistake(
            "stale-value",
            "The parts have changed and the weights have not, so the product is different. "
            "Whatever is taken out of a part must be made up in the weights.",
            when=lambda out, W, H: np.allclose(out[0], W) and not np.allclose(out[1], H),
        ),
        Mistake(
            "wrong-weights",
            "The parts are right, but your weights don't rebuild `W @ H` from them. If the parts "
            "are R H, the weights must undo R, from the right.",
            when=lambda out, W, H: (
                _touching(out[1]) == 2
                and _same_product((W @ H @ np.linalg.pinv(out[1]), out[1]), W, H)
            ),
        ),
        Mistake(
            "negative-parts",
            "The product is right, but a part has gone below zero. Stop subtracting as soon as "
            "the first pixel reaches 0: which pixel is that?",
            when=lambda out, W, H: _same_product(out, W, H) and _floors(out[1]).min() < -ROUNDING,
        ),
        Mistake(
            "one-side",
            "The product is right, and one part has its zero. Now open the wedge's other side.",
            when=lambda out, W, H: _same_product(out, W, H) and _touching(out[1]) == 1,
        ),
        Mistake(
            "no-zeros",
            "That is a factorisation with the right product, but no part has an entry of 0.",
            when=lambda out, W, H: _same_product(out, W, H) and _floors(out[1]).min() > ROUNDING,
        ),
    ],
)
