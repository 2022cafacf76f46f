"""The tasks of 15_ppca that debug, derive and choose."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import direction
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson15_model import (
    INFERENCE,
    NEVER_EQUAL,
    ORDINARY_UNITS,
    ZERO_AS_GAP,
    Step,
    alike,
    model,
    on_diagonal,
    rows_with_gaps,
)
from pca_lab.reference.ppca import posterior


def _dream(mean: Array, W: Array, noise: float, n: int) -> Array:
    return np.random.default_rng(0).multivariate_normal(mean, on_diagonal(W.T @ W, noise), n)


def _resembles(X: Array, Sigma: Array) -> bool:
    """Whether X has this covariance to seven standard errors, whitened without dividing by 0."""
    root = np.linalg.inv(np.linalg.cholesky(on_diagonal(Sigma, 1e-9 * np.trace(Sigma))))
    return bool(np.abs(root @ (np.cov(X.T) - Sigma) @ root.T).max() < 10 / np.sqrt(len(X)))


def _spread_as(covariance: Step, X: Array, mean: Array, W: Array, noise: float, n: int) -> bool:
    return _resembles(X, covariance(W.T @ W, noise))


def _reuses_draws(X: Array, W: Array) -> bool:
    """Whether z and the noise were filled from one stream of numbers, by rows or by columns.

    A number then goes into two different samples, so the covariance can't show it. In the model,
    the parts of a sample along and across the rows of W are independent.
    """
    centred = X - X.mean(axis=0)
    along = centred @ np.linalg.pinv(W)
    across = centred - along @ W
    return any(
        abs(np.corrcoef(z, noise[: len(z)])[0, 1]) > 10 / np.sqrt(len(X))
        for z, noise in product(
            [along.ravel(), along.T.ravel()], [across.ravel(), across.T.ravel()]
        )
    )


def _dream_fault(
    X: Array, mean: Array, W: Array, noise: float, n: int
) -> str | tuple[Any, ...] | None:
    Sigma = on_diagonal(W.T @ W, noise)
    whiten = np.linalg.inv(np.linalg.cholesky(Sigma))

    def lies_at(centre: Array) -> bool:
        return bool(np.abs(whiten @ (X.mean(axis=0) - centre)).max() < 7 / np.sqrt(n))

    if _resembles(X, Sigma):
        times = next((k for k in (1, 0, 2, -1) if lies_at(k * mean)), None)
        if times == 1 and _reuses_draws(X, W):
            return "same-seed"
        return {1: None, 0: "no-mean", 2: "mean-twice", -1: "no-mean", None: "wrong-mean"}[times]
    if np.all(X[0] == X):
        return "one-sample"
    # Across the rows of W there is only noise. What is left along them comes from z.
    across = np.linalg.svd(W)[2][len(W) :]
    found = (X @ across.T).var(axis=0).mean()
    if abs(found / noise - 1) > 0.1:
        return "wrong-noise", found, noise
    return "wrong-latent", (X.var(axis=0).sum() - len(mean) * found) / np.sum(W**2)


DREAMS = Faults(
    _dream_fault,
    {
        "no-mean": "The spread is right, but `mean` is not added to the samples.",
        "mean-twice": "The spread is right, but `mean` is added twice. The noise has mean 0.",
        "wrong-mean": "The spread is right, but the samples are not centred on `mean`.",
        "one-sample": "All the samples are the same. Is one draw repeated, or the generator made "
        "afresh, with the same seed, for each?",
        "same-seed": "The mean and the spread are right, but the samples are not independent: the "
        "noise repeats the numbers that were drawn for z. Two generators with one seed give the "
        "same numbers, so seed once, and draw both from that generator.",
        "wrong-noise": "Across the rows of W, where there is only noise, the variance is {:.3g} "
        "and should be {:.3g}. Each entry needs its own normal noise, whose variance is `noise`.",
        "wrong-latent": "The noise has the right size, but what comes from z does not have the "
        "covariance WᵀW: its variance is {:.2f} times that. Each sample needs p standard normal "
        "numbers of its own, drawn apart from the noise.",
    },
)

UNIFORM = "`random` and `rand` draw evenly from 0 to 1: use `standard_normal`."
ONE_A_ROW = "All the features of a sample got the same noise. Each needs its own."
# What the covariance becomes, from G = WᵀW and the noise variance v.
_COVARIANCES: list[tuple[Step, str, str]] = [
    (
        lambda G, v: G,
        "shared-noise",
        "The samples all lie in one flat sheet, so no noise tells one from another. Every entry "
        "of every sample needs its own: how many numbers did you draw?",
    ),
    (
        lambda G, v: on_diagonal(G, v**2),
        "variance-for-deviation",
        "Your noise has variance `noise` squared. `rng.normal` wants a standard deviation, and so "
        "does a factor on standard normal numbers.",
    ),
    (
        lambda G, v: on_diagonal(G, v**4),
        "variance-for-deviation",
        "`noise` is squared, but it is a variance already. The standard deviation is its root.",
    ),
    (
        lambda G, v: on_diagonal(G, v**0.5),
        "deviation-for-variance",
        "The noise has the root of `noise` for its variance. Take the root once for a standard "
        "deviation, and not at all for a covariance matrix.",
    ),
    (
        lambda G, v: on_diagonal(G, 1),
        "unit-noise",
        "Your noise has variance 1, whatever `noise` is.",
    ),
    (
        lambda G, v: on_diagonal(G, 2 * v),
        "noise-twice",
        "The noise goes in twice. A sample drawn with covariance Σ has it already.",
    ),
    (lambda G, v: on_diagonal(G, v / 12), "uniform-draws", f"The noise is not normal. {UNIFORM}"),
    (lambda G, v: on_diagonal(G / 12, v), "uniform-draws", f"z is not normal. {UNIFORM}"),
    (lambda G, v: on_diagonal(G, v) / 12, "uniform-draws", f"The draws are not normal. {UNIFORM}"),
    (
        lambda G, v: np.linalg.matrix_power(on_diagonal(G, v), 2),
        "wrong-root",
        "The covariance is Σ squared, as when standard normal numbers are multiplied by Σ "
        "itself. They need a square root of it, or else the recipe.",
    ),
    (
        lambda G, v: (L := np.linalg.cholesky(on_diagonal(G, v))).T @ L,
        "wrong-root",
        "The Cholesky factor is the wrong way round. Samples in rows need its transpose.",
    ),
    (np.add, "one-noise-a-row", ONE_A_ROW),
    (lambda G, v: G + v**2, "one-noise-a-row", ONE_A_ROW),
    (
        lambda G, v: on_diagonal(0 * G, v),
        "shared-latent",
        "Only the noise differs from sample to sample. Each needs a z of its own, to mix the "
        "rows of W.",
    ),
    (
        lambda G, v: on_diagonal(v * G, v),
        "latent-scaled",
        "z has the variance `noise`. It should be standard normal.",
    ),
    (
        lambda G, v: np.diag(np.diag(G) + v),
        "independent-features",
        "Each feature has the right variance, but they don't vary together. They must share one z.",
    ),
]

DREAM = Task(
    name="dream",
    section="A recipe for data",
    claim="It should be n independent samples from the model.",
    solve=_dream,
    draw=lambda rng: [
        (*model(rng, d, p, unit), int(rng.integers(4000, 5000)))
        for d, p, unit in [(2, 1, 1), (4, 2, 0.01), (3, 2, 10)]
    ],
    judge=DREAMS.judge,
    mistakes=[
        *(
            Mistake(name, advice, when=partial(_spread_as, covariance))
            for covariance, name, advice in _COVARIANCES
        ),
        Mistake(
            "one-noise-a-row",
            "The noise is n numbers, one for each sample. Every entry needs its own: n × d in all.",
            like=lambda mean, W, noise, n: np.zeros((n, len(mean))) + np.zeros(n),
        ),
        # Named here, since reversing the rows hides it, and it would be told as a reversal.
        Mistake(
            "same-seed",
            DREAMS.advice["same-seed"],
            when=lambda *dreamt: _dream_fault(*dreamt) == "same-seed",
        ),
        *DREAMS.mistakes(),
    ],
)


def _doubt(x: Array, W: Array, noise: float) -> Array:
    return posterior(x, np.zeros(len(x)), W, noise)[1]


def _along(W: Array, S: Array) -> Array:
    """The variance that each feature inherits from the doubt about z."""
    return np.sum(W * (S @ W), axis=0)


def _bars(
    x: Array,
    W: Array,
    noise: float,
    doubt: Step = _doubt,
    along: Step = _along,
    own: Step = same,
    combine: Step = lambda from_z, noise: np.sqrt(from_z + noise),
    place: Step = lambda x, bars: np.where(np.isnan(x), bars, 0),
) -> Array:
    return place(x, combine(along(W, doubt(x, W, noise)), own(noise)))


def _error_bars(x: Array, W: Array, noise: float) -> Array:
    return _bars(x, W, noise)


def _off_by_a_variance(out: Array, x: Array, W: Array, noise: float) -> bool:
    rest = (out**2 - _along(W, _doubt(x, W, noise)))[np.isnan(x)]
    return not out[~np.isnan(x)].any() and np.allclose(rest, rest[:1], rtol=1e-4, atol=0)


AS_IT_IS = "`noise` is σ², a variance already. Add it as it is, with no square or root."
ROOT_LAST = "Add the two variances, and take the root last."
BAR_SLIPS = slips(
    _bars,
    doubt=[
        (
            lambda x, W, noise: np.eye(len(W)),
            "ignores-evidence",
            "That is the feature's spread before anything is measured. The entries that you have "
            "narrow z from I to S.",
        ),
        (
            lambda x, W, noise: _doubt(np.zeros(len(x)), W, noise),
            "gaps-as-measured",
            "S is worked out as if every entry were measured. Pass `posterior` x itself, with "
            "its gaps, and zeros only for the mean.",
        ),
        (
            lambda x, W, noise: _doubt(np.where(np.isnan(x), 0, np.nan), W, noise),
            "mask-inverted",
            "S is built from the gaps' columns of W. It comes from those of the measured entries.",
        ),
        (
            lambda x, W, noise: _doubt(x, W, noise) / noise,
            "unscaled-covariance",
            "M⁻¹ is used for S, without its factor σ².",
        ),
        (
            lambda x, W, noise: np.linalg.inv(_doubt(x, W, noise)),
            "not-inverted",
            "S is inverted. The variance along a vector takes the covariance itself.",
        ),
    ],
    along=[
        (
            lambda W, S: np.diag(S) @ W**2,
            "diagonal-only",
            "You used only the diagonal of S. The doubts about the entries of z are correlated.",
        ),
        (
            lambda W, S: S.sum(axis=0) @ W**2,
            "entrywise-product",
            "`w * S * w` works entry by entry. wᵀS w needs `@`.",
        ),
        (
            lambda W, S: np.sum((S @ W) ** 2, axis=0),
            "doubt-twice",
            "The squared length of S w has S in it twice. The variance along w is wᵀS w.",
        ),
        (
            lambda W, S: np.trace(S),
            "doubt-unweighted",
            "The trace of S is the doubt about all of z. Feature j feels only that along its wⱼ.",
        ),
        (
            lambda W, S: np.zeros(W.shape[1]),
            "only-noise",
            "That is the noise alone. z is uncertain too, and the feature inherits that through "
            "wⱼ.",
        ),
    ],
    own=[
        (
            np.zeros_like,
            "forgets-own-noise",
            "That is the doubt about z alone. Even if z were known, the missing feature would "
            "have noise of its own.",
        ),
        (np.negative, "noise-subtracted", "`noise` is subtracted. Independent variances add."),
        (np.square, "noise-not-a-variance", AS_IT_IS),
        (np.sqrt, "noise-not-a-variance", AS_IT_IS),
    ],
    combine=[
        (np.add, "missing-root", "Those are variances. Take their roots."),
        (
            lambda a, b: a**0.5 + b**0.5,
            "adds-deviations",
            f"You added two standard deviations. {ROOT_LAST}",
        ),
        (
            lambda a, b: a**0.5 + b,
            "adds-deviations",
            f"`noise` is added outside the root. {ROOT_LAST}",
        ),
        (
            np.hypot,
            "variances-squared",
            "wᵀS w and `noise` are variances already. Add them without squaring.",
        ),
        (
            lambda a, b: np.sqrt(a**2 + b),
            "variances-squared",
            "wᵀS w is a variance already. Don't square it.",
        ),
    ],
    place=[
        (
            lambda x, bars: np.where(np.isnan(x), bars, np.nan),
            "nan-kept",
            "The measured entries have NaN for a bar. They are known, so give 0.",
        ),
        (
            lambda x, bars: 0 * bars,
            "gaps-not-found",
            f"Every bar is 0, as if there were no gaps. {NEVER_EQUAL} If you did, are the bars "
            "stored?",
        ),
        (
            lambda x, bars: bars,
            "doubts-measurements",
            "An entry that was measured is known, so its bar is 0.",
        ),
        (
            lambda x, bars: ~np.isnan(x) * bars,
            "mask-inverted",
            "The bars are at the measured entries, and the zeros at the gaps. Turn the mask round.",
        ),
        (
            lambda x, bars: bars[np.isnan(x)],
            "gaps-only",
            "There is a bar for each gap only. Give d numbers, with 0 at the measured entries.",
        ),
        (
            lambda x, bars: 0 * x,
            "nan-kept",
            "The gaps' NaN is still in the result. Start from `np.zeros`, since NaN times 0 is "
            "NaN.",
        ),
    ],
)
ERROR_BARS = Task(
    name="error_bars",
    section=INFERENCE,
    claim="A gap's entry should be the standard deviation of wⱼ·z + εⱼ, when z has the "
    "posterior covariance S. A measured entry's should be 0.",
    solve=_error_bars,
    draw=lambda rng: [(x, W, noise) for x, _, W, noise in rows_with_gaps(rng)],
    invariant=lambda out, x, W, noise: out / np.sqrt(noise),
    mistakes=[
        *BAR_SLIPS,
        ZERO_AS_GAP,
        symptom(
            "doubts-measurements",
            "The gaps are right. An entry that was measured is known, so its bar is 0.",
            lambda out, x, *model: alike(np.isnan(x) * out, _bars(x, *model)),
        ),
        symptom(
            "wrong-own-noise",
            "The doubt that comes from z is right, but not what is added to it. The feature's "
            "own noise adds its variance, once.",
            _off_by_a_variance,
        ),
        ORDINARY_UNITS,
        Mistake(
            "wrong-posterior",
            "It is right when nothing is measured, so the fault is in S, or in matching each gap "
            "with its own column of W. S comes from the measured entries' columns.",
            right_on=lambda x, W, noise: (x * np.nan, W, noise),
        ),
        Mistake(
            "wrong-inherited",
            "It is right when W is 0, so the fault is in the part that comes from z. That is the "
            "variance of wⱼ·z: one number for each gap, from column j of W and the whole of S.",
            right_on=lambda x, W, noise: (x, 0 * W, noise),
        ),
    ],
)


def _after_each(x: Array, W: Array, noise: float) -> Array:
    """What S would become on measuring each feature (by Sherman and Morrison)."""
    S = _doubt(x, W, noise)
    return S - np.einsum("ij,kj,j->jik", S @ W, S @ W, 1 / (_along(W, S) + noise))


def _ask(
    x: Array,
    W: Array,
    noise: float,
    doubt: Step = lambda S, W: np.trace(S, axis1=1, axis2=2),
    pick: Step = np.argmin,
    index: Step = lambda gaps, best, doubts: gaps[best],
) -> float:
    gaps = np.flatnonzero(np.isnan(x))
    doubts = doubt(_after_each(x, W, noise)[gaps], W[:, gaps])
    return index(gaps, pick(doubts), doubts)


def _best(x: Array, W: Array, noise: float) -> int:
    return int(_ask(x, W, noise))


TRACE = "Doubt is the trace of S, the sum of its diagonal."
_RIVALS: list[tuple[Step, str, str]] = [
    (
        lambda S, W: -np.sum(W**2, axis=0),
        "largest-weights",
        "The gaps are ranked by the size of their weights, as if nothing were measured yet. But "
        "a gap may only repeat what the measured entries say, so find S from them and it "
        "together.",
    ),
    (
        lambda S, W: np.linalg.det(S),
        "widest-bar",
        "These choices follow the width of the error bars, or the determinant of S, which comes "
        "to the same. A good guess, but we asked for the trace of S after the measurement.",
    ),
    (lambda S, W: S.sum(axis=(1, 2)), "not-the-trace", f"You added up every entry of S. {TRACE}"),
    (
        lambda S, W: np.sum(S**2, axis=(1, 2)),
        "not-the-trace",
        f"You measured S by its norm. {TRACE}",
    ),
    (
        lambda S, W: np.linalg.eigvalsh(S)[:, -1],
        "not-the-trace",
        f"You measured S by its largest eigenvalue. {TRACE}",
    ),
    (
        lambda S, W: S.max(axis=(1, 2)),
        "not-the-trace",
        f"You measured S by its largest entry. {TRACE}",
    ),
    (lambda S, W: S[:, 0, 0], "not-the-trace", f"You used only the first entry of S. {TRACE}"),
    (
        lambda S, W: np.einsum("jii->j", np.abs(S) ** 0.5),
        "not-the-trace",
        f"You added standard deviations. {TRACE}",
    ),
    (
        lambda S, W: np.sum(W**2, axis=0),
        "not-the-trace",
        f"That gap has the smallest weights, as when the trace of M is made least. {TRACE}",
    ),
]


def _questions(rng: Generator) -> list[tuple[Array, Array, float]]:
    """Rows with one clear winner, on which the tempting rules are wrong."""
    cases = []
    sizes = [(6, 2, 1, 1), (12, 3, 4, 1e-3), (9, 3, 2, 100), (7, 2, 0, 1), (14, 4, 3, 100)]
    for (d, p, seen, unit), rivals in zip(
        sizes, [(0, 1), (3, 4), (5, 7), (2, 6), (0, 1)], strict=True
    ):
        for _ in range(200):
            W = unit * (rng.normal(0, 1, (p, d)) * rng.uniform(0.3, 2, d)).round(2)
            x, noise = np.full(d, np.nan), unit**2 * round(rng.uniform(0.2, 0.6), 2)
            x[rng.permutation(d)[:seen]] = unit * direction(rng, seen)
            S, V = _after_each(x, W, noise)[np.isnan(x)], W[:, np.isnan(x)]
            doubts = np.trace(S, axis1=1, axis2=2)
            picks = {_RIVALS[k][0](S, V).argmin() for k in rivals}
            clear = np.diff(np.sort(doubts))[0] > 1e-3
            if clear and doubts.argmin() not in picks and (len(picks) == 2 or rivals != (0, 1)):
                break
        cases.append((x, W, noise))
    # The first gap wins, as the other mostly repeats a measured 0.
    cases.append((np.array([np.nan, 0, np.nan]), np.array([[0, 4, 3], [1, 0, 0]]) / 1e3, 5e-7))
    # The one gap left says nothing about z, and repeating a measurement is not on offer.
    return [*cases, (np.array([1.0, rng.random(), np.nan]), np.array([[2.0, 1, 0.01]]), 0.5)]


def _asks_again(out: Array, x: Array, W: Array, noise: float) -> bool:
    return bool(np.isnan(x).all()) or out in np.flatnonzero(~np.isnan(x))


NEXT_QUESTION = Task(
    name="next_question",
    section=INFERENCE,
    claim="It should be the index of the gap which, once measured, leaves S with the least trace.",
    solve=_best,
    draw=_questions,
    mistakes=[
        *slips(
            _ask,
            doubt=_RIVALS,
            pick=[
                (
                    np.argmax,
                    "most-doubt",
                    "That question leaves the most doubt. Choose the one that leaves the least.",
                ),
                (
                    lambda doubts: len(doubts) - 1,
                    "trials-pile-up",
                    "That is always the last gap. Does each trial start from a fresh copy of "
                    "`x`? If so, is the least doubt so far updated along with its index, and "
                    "that index returned?",
                ),
                (
                    lambda doubts: 0,
                    "nothing-tried",
                    "That is always the first gap. Does each trial put a number in its gap, and "
                    "pass that copy to `posterior`? If so, is `return` inside the loop, or is "
                    "the least index taken for the least doubt?",
                ),
            ],
            index=[
                (
                    lambda gaps, best, doubts: best,
                    "place-among-gaps",
                    "That is the gap's place in the list of gaps. Give its index in `x`.",
                ),
                (
                    lambda gaps, best, doubts: doubts[best],
                    "doubt-for-index",
                    "That is the doubt that is left. Give the index of the gap that leaves it.",
                ),
            ],
        ),
        Mistake(
            "noise-not-a-variance",
            "S is worked out with `noise` squared. It is σ² already.",
            like=lambda x, W, noise: _best(x, W, noise**2),
        ),
        Mistake(
            ZERO_AS_GAP.name,
            ZERO_AS_GAP.advice,
            like=lambda x, W, noise: _best(np.where(x == 0, np.nan, x), W, noise),
        ),
        Mistake(
            "first-skipped",
            "Feature 0 is never chosen. Does the loop start at 1, or is the index 0 read as False?",
            like=lambda x, W, noise: _best(
                x, W * np.r_[~np.isnan(x[0]), np.ones(len(x) - 1)], noise
            ),
        ),
        symptom(
            "asks-again",
            "That entry is measured already. Only the gaps may compete, so a measured entry must "
            "not win with a doubt of 0, or by being counted again.",
            _asks_again,
        ),
        Mistake(
            "wrong-ranking",
            "It is right when p is 1, where the largest weight always wins. With more components "
            "there is no such short cut. For each gap, find S from the measured entries and that "
            "gap alone, and compare the traces.",
            right_on=lambda x, W, noise: (x, np.linalg.norm(W, axis=0)[None], noise),
        ),
    ],
)
