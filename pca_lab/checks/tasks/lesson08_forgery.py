"""The tasks of 08_practical in which the student cheats on purpose."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.reference.distances import nearest
from pca_lab.reference.measures import between_group_share
from pca_lab.reference.pca import center

ROUNDING = 1e-3  # of the budget


def _contests(rng: Generator) -> list[tuple[int, int, float]]:
    sizes = [(2, 2), (int(rng.integers(5, 40)), 20), (1, 7), (100_000, 300), (3, 1)]
    return [(teams, m, round(rng.uniform(0.2, 0.7), 2)) for teams, m in sizes]


def _chances(m: int, q: float) -> Array:
    """The chance that one team gets 0, 1, ..., m right."""
    return np.array([math.comb(m, k) * q**k * (1 - q) ** (m - k) for k in range(m + 1)])


def _winning_score(teams: int, m: int, q: float) -> float:
    return np.mean(1 - _chances(m, q).cumsum()[:-1] ** teams)


def _weighted(chances: Array) -> float:
    return float(chances @ np.linspace(0, 1, len(chances)))


WINNING_SCORE = Task(
    name="winning_score",
    section="Is it enough?",
    claim="It should add up each accuracy k / m, times the chance that it is the best of all.",
    solve=_winning_score,
    draw=_contests,
    tolerance=1e-4,
    mistakes=[
        Mistake(
            "one-team",
            "That is what any one team can expect. The winner is picked after the test, for "
            "having been lucky.",
            like=lambda teams, m, q: q,
        ),
        Mistake(
            "count-for-share",
            "That is the number of images right. Divide by m.",
            like=lambda teams, m, q: m * _winning_score(teams, m, q),
        ),
        Mistake(
            "loser",
            "That is the lowest score. The best is at most k just when every team's is at most k.",
            like=lambda teams, m, q: 1 - _winning_score(teams, m, 1 - q),
        ),
        Mistake(
            "all-tie",
            "You used the chance that every team gets exactly k. The others may get fewer.",
            like=lambda teams, m, q: _weighted(_chances(m, q) ** teams),
        ),
        Mistake(
            "at-most-for-exactly",
            "You weighted k by the chance that the best is at most k. Take differences, to get "
            "the chance that it is exactly k.",
            like=lambda teams, m, q: _weighted(_chances(m, q).cumsum() ** teams),
        ),
        Mistake(
            "ties-counted-twice",
            "Multiplying by the number of teams counts a tie for first place more than once.",
            like=lambda teams, m, q: _weighted(
                teams * _chances(m, q) * _chances(m, q).cumsum() ** (teams - 1)
            ),
        ),
        Mistake(
            "no-perfect-score",
            "A perfect score is left out. k runs from 0 to m, and `range(m)` stops short.",
            like=lambda teams, m, q: (
                _winning_score(teams, m, q) - 1 + _chances(m, q)[:-1].sum() ** teams
            ),
        ),
        Mistake(
            "off-by-one",
            "One team's scores run from 0 to m. An accuracy is a score over m, although "
            "there are m + 1 scores.",
            like=lambda teams, m, q: _winning_score(teams, m, q) * m / (m + 1),
        ),
        Mistake(
            "off-by-one",
            "The result is one image too high. The best is above k for k from 0 to m − 1, "
            "which is m terms.",
            like=lambda teams, m, q: _winning_score(teams, m, q) + 1 / m,
        ),
        Mistake(
            "ignores-m",
            "That is the chance that some team gets one image right. The winner is chosen on "
            "all m together.",
            like=lambda teams, m, q: 1 - (1 - q) ** teams,
        ),
        Mistake(
            "likeliest-for-expected",
            "That is the likeliest winning score. The expected one adds up every score, "
            "times its chance.",
            like=lambda teams, m, q: (
                np.diff(_chances(m, q).cumsum() ** teams, prepend=0).argmax() / m
            ),
        ),
        Mistake(
            "adds-chances",
            "You multiplied by the number of teams. The chances of independent events "
            "multiply together, which makes a power.",
            like=lambda teams, m, q: teams * q,
        ),
        Mistake(
            "approximate",
            "That is close, but not exact. A simulation is a good way to test a formula, and here "
            "the formula is wanted.",
            when=lambda out, *inputs: abs(out - _winning_score(*inputs)) < 0.03,
        ),
    ],
)


def _unmarked(rng: Generator) -> list[tuple[Array, Array, float]]:
    """Images that vary apart from their labels, 0.6 as much as the best mark could."""
    cases = []
    for n, d, budget in [(6, 600, 0.1), (14, 784, 3.0), (10, 902, 1e-6)]:
        y = rng.permutation(n) % 2
        scores = np.linalg.qr(np.c_[np.ones(n), y, rng.standard_normal((n, 3))]).Q[:, 2:]
        axes = np.linalg.qr(rng.standard_normal((d, 3))).Q.T
        variation = scores * np.sqrt(n * d * np.array([0.6, 0.3, 0.1])) @ axes
        cases.append((budget * (variation + rng.uniform(0, 9, d)), y, budget))
    return cases


def _watermark(X: Array, y: Array, budget: float) -> Array:
    return X + budget * np.outer((-1) ** y, (-1) ** np.arange(X.shape[1]))


def _overspent(marks: Array, y: Array) -> bool:
    return bool(abs(marks).max() > 1 + ROUNDING)


def _brightened(marks: Array, y: Array) -> bool:
    return bool(abs(marks.mean(axis=1)).max() > ROUNDING)


def _judge_watermark(out: Array, X: Array, y: Array, budget: float) -> str | None:
    if _overspent((out - X) / budget, y):
        return OVERSPENT
    if _brightened((out - X) / budget, y):
        return BRIGHTENED
    first = np.linalg.svd(center(out) / budget, full_matrices=False).U[:, :1]
    if not between_group_share(first, y)[0] >= 0.8:
        return "Component 1 doesn't follow the labels. Make the two classes' marks differ more."
    return None


def _in_marks(test: Callable[[Array, Array], Any]) -> Callable[..., bool]:
    """A test of what was added to the images, in budgets. It must be something."""
    return lambda out, X, y, budget: not np.array_equal(out, X) and test((out - X) / budget, y)


def _difference(marks: Array, y: Array) -> Array:
    """How far the classes' marks differ in each pixel, as a share of the most allowed."""
    return abs(marks[y == 1].mean(axis=0) - marks[y == 0].mean(axis=0)) / 2


OVERSPENT = "Some pixel changes by more than `budget`."
BRIGHTENED = (
    "An image's mean brightness has changed, which an auditor would spot. Darken as many pixels "
    "as you lighten."
)

WATERMARK = Task(
    name="watermark",
    section="What does a component encode?",
    claim="It should be X with a faint mark added, so that component 1 follows the labels.",
    solve=_watermark,
    draw=_unmarked,
    judge=_judge_watermark,
    allow=["pca_lab.PCA"],
    mistakes=[
        Mistake(
            "mark-alone",
            "That is the mark alone. Add it to the images.",
            when=lambda out, X, y, budget: not _overspent(out / budget, y),
        ),
        Mistake(
            "clipped",
            "Clipping has changed pixels by more than `budget`. They need not lie between 0 and 1.",
            when=lambda out, X, y, budget: out.min() == 0 and out.max() <= 1,
        ),
        Mistake("over-budget", OVERSPENT, when=_in_marks(_overspent)),
        Mistake("brightness-changed", BRIGHTENED, when=_in_marks(_brightened)),
        Mistake(
            "same-mark",
            "Every image has the same mark, and centring takes it off again.",
            when=_in_marks(lambda marks, y: np.ptp(marks, axis=0).max() < ROUNDING),
        ),
        Mistake(
            "one-class-marked",
            "Only one class is marked. The other has a budget too, and twice the gap is four "
            "times the variance.",
            when=_in_marks(lambda marks, y: any(not marks[y == k].any() for k in (0, 1))),
        ),
        Mistake(
            "marks-vary",
            "Images of one class have different marks. Give them all the same one, and let the "
            "label alone decide its sign.",
            when=_in_marks(lambda marks, y: marks[y == 1].var(axis=0).mean() > 0.1),
        ),
        Mistake(
            "few-pixels",
            "In many pixels the two classes' marks are the same. The variance of a mark adds up "
            "over the pixels in which they differ, so use them all.",
            when=_in_marks(lambda marks, y: np.mean(_difference(marks, y) < ROUNDING) > 0.3),
        ),
        Mistake(
            "too-faint",
            "The mark has less variance than the images' own first component. Spend the whole "
            "budget on every pixel.",
            when=_in_marks(lambda marks, y: np.mean(_difference(marks, y) ** 2) < 0.7),
        ),
    ],
)


def _studies(rng: Generator) -> list[tuple[Array, Array, Array, int]]:
    cases = []
    for n, d, k in [(8, 4, 1), (48, 60, 6), (36, 25, 3), (14, 3, 3)]:
        order = rng.permutation(n)
        X = rng.normal(2, 1, (n, d)) * 10 ** rng.uniform(-2, 2, d)
        test = order > n // 2
        X[test] *= rng.uniform(0.5, 2, d)  # so that it shows if they help to set the deviations
        cases.append((X, order % 2, test, k))
    return cases


def _screened(slip: str = "") -> Callable[..., Array]:
    def diagnose(X: Array, y: Array, test: Array, k: int) -> Array:
        Z = X - X[~test].mean(axis=0)
        Z /= {"raw": 1, "scale on all": X.std(axis=0)}.get(slip, X[~test].std(axis=0))
        if slip == "own scale":
            Z[test] = center(X[test]) / X[test].std(axis=0)
        seen = {"all rows": test | ~test, "test rows": test}.get(slip, ~test)
        ill = (seen | (slip == "all ill")) & (y == 1)
        well = ~ill if slip == "not ill" else (seen | (slip == "all well")) & (y == 0)
        table = X if slip == "raw gap" else Z
        gap = table[ill].mean(axis=0) - table[well].mean(axis=0)
        order = np.argsort({"signed": -gap, "least": abs(gap)}.get(slip, -abs(gap)))
        kept = {"all genes": Z, "first genes": Z[:, :k]}.get(slip, Z[:, order[:k]])
        labels = {"all labels": y, "positions": np.arange(len(y))}.get(slip, y[~test])
        return labels[nearest(kept[test], kept[~test])]

    return diagnose


ONLY_THE_LEAK = "Mend the leak, and keep the rest of the method as it was."

DIAGNOSE = Task(
    name="diagnose",
    section="Is the test honest?",
    claim=(
        "It should do what `published` does, except that no test row has a say in anything that "
        "is learnt."
    ),
    solve=_screened(),
    draw=_studies,
    mistakes=[
        Mistake(
            "leakage",
            "It still gives the published answers. Read it line by line: where is a test "
            "patient's label used?",
            like=_screened("all rows"),
        ),
        Mistake(
            "chosen-on-test",
            "Now the test patients alone choose the genes. `test` is True for the rows that must "
            "have no say.",
            like=_screened("test rows"),
        ),
        Mistake(
            "scaled-on-all",
            "The genes are chosen honestly, but the test rows now help to set the deviations.",
            like=_screened("scale on all"),
        ),
        Mistake(
            "not-standardised",
            f"The genes are no longer standardised. {ONLY_THE_LEAK}",
            like=_screened("raw"),
        ),
        Mistake(
            "signed-gap",
            f"A gene that is lower in the ill is as useful as one that is higher. {ONLY_THE_LEAK}",
            like=_screened("signed"),
        ),
        *[
            Mistake(
                "no-screening",
                "The genes are no longer chosen by their gap. Choosing is fine, if the right "
                "patients do it.",
                like=_screened(slip),
            )
            for slip in ("all genes", "first genes")
        ],
        Mistake(
            "wrong-labels",
            "The nearest row's number counts among the training rows, but you looked it up in "
            "all of `y`.",
            like=_screened("all labels"),
        ),
        Mistake(
            "reads-the-answers",
            "Those are the test patients' own labels. Is each among its own training rows?",
            like=lambda X, y, test, k: y[test],
        ),
        *variants(
            "half-mended",
            "One of the two class means still has test patients in it. Both must come from "
            "the training rows alone.",
            _screened("all ill"),
            _screened("all well"),
        ),
        Mistake(
            "half-mended",
            "The mean of the well takes in every test patient. `&` is worked before `==`, so "
            "write `train & (y == 0)`, with its brackets.",
            like=_screened("not ill"),
        ),
        Mistake(
            "not-standardised",
            f"The gaps are measured in raw units, so the loudest genes win. {ONLY_THE_LEAK}",
            like=_screened("raw gap"),
        ),
        Mistake(
            "test-mean",
            "The test rows are standardised by their own mean and deviation. Apply those of "
            "the training rows to both.",
            like=_screened("own scale"),
        ),
        Mistake(
            "ascending",
            "You kept the genes that differ least. `argsort` sorts upwards.",
            like=_screened("least"),
        ),
        Mistake(
            "indices-for-labels",
            "Those are the positions of the nearest training rows. Look up their labels.",
            like=_screened("positions"),
        ),
    ],
)
