"""Tasks of 17_tsne. Those here make the table P."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud
from pca_lab.checks.steps import slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson17_descent import DESCENT_TASKS
from pca_lab.checks.tasks.lesson17_maps import (
    DISTANCES,
    MAP_TASKS,
    TABLE_FAULTS,
    TWINS,
    each,
    hollow,
)
from pca_lab.checks.tasks.lesson17_puzzles import PUZZLES
from pca_lab.reference import tsne
from pca_lab.reference.tsne import squares

ATTENTION = "From distances to attention"
BASES = "The bases differ. Use 2 to the power with log₂, or e to the power with ln."
UNDERFLOW = (
    "For a hermit every weight rounds to 0, or nearly, and nothing done afterwards brings them "
    "back. Shift the squared distances before `np.exp`, so that the nearest has the exponent 0."
)
OVERFLOW = (
    "After that shift a near sample's weight can be too large to store. Shift so that the "
    "nearest has the weight 1, and the rest have less."
)
ITSELF = (
    "Each sample is at distance 0 from itself, and takes most of its own attention. Leave it out "
    "before you find the width and the shares."
)


def _shares(weights: Array) -> Array:
    return weights / weights.sum()


def _rows_and_widths(rng: Generator) -> list[tuple[Array, float]]:
    near, hermit = rng.uniform(1, 9, 3).round(1), rng.uniform(0, 9, 6) + rng.uniform(5e5, 9e5)
    mixed = np.append(rng.uniform(1, 4, 4), 1e5)  # shifting by the mean or the most overflows
    return [
        (near, 1.5),
        (hermit, rng.uniform(1.5, 2)),
        (mixed, 0.7),
        (1e-8 * (near + 5930), 2e-4),  # unshifted, these weights keep a digit or two
        (np.array([1e5, 2e5, 0, mixed[0], 3e5]), 0.8),  # the first or the median overflows too
        (rng.integers(1000, 9000, 4), 40.0),  # whole numbers, as in the example
    ]


def _attention(
    s: Array,
    sigma: float,
    given: Callable[[Array], Array] = np.positive,
    below: Callable[[float], float] = lambda sigma: 2 * sigma**2,
    shift: Callable[[Array], Array] = lambda s: s - s.min(),
    share: Callable[[Array], Array] = _shares,
) -> Array:
    return share(np.exp(-shift(given(s)) / below(sigma)))


ATTENTION_SLIPS = slips(
    _attention,
    below=[
        (lambda g: 2 * g, "sigma-not-squared", "The formula divides by 2σ², not 2σ."),
        (lambda g: g**2, "missing-two", "The formula divides by 2σ², and yours lacks the 2."),
        (lambda g: 4 * g**2, "two-squared", "The 2 is squared or doubled too. Divide by 2σ²."),
        (
            lambda g: 2 / g**2,
            "brackets",
            "`/ 2 * sigma**2` multiplies by σ². Put brackets round `2 * sigma**2`.",
        ),
    ],
    given=[
        (np.square, "squared-twice", "`s` holds squared distances already."),
        (np.sqrt, "plain-distances", "The formula takes `s` as it is, with no root."),
    ],
    shift=[
        *each("underflow", UNDERFLOW, np.positive),
        *each(
            "overflow",
            OVERFLOW,
            *(lambda s, by=by: s - by(s) for by in (np.max, np.mean, np.median, lambda s: s[0])),
        ),
        *each(
            "far-favoured",
            "The farthest sample gets the most attention. The exponent has the wrong sign.",
            lambda s: s.min() - s,
            lambda s: s.max() - s,
        ),
        *each(
            "rescaled",
            "Dividing `s` by a number changes the shares, just as another σ would. Only "
            "subtracting one leaves them alone.",
            *(lambda s, by=by: s / by(s) for by in (np.min, np.max, np.mean, np.sum)),
            lambda s: (s - s.min()) / np.ptp(s),
        ),
        (
            lambda s: (s - s.min()) ** 2,
            "squared-twice",
            "The shifted `s` is squared again. It holds squared distances already.",
        ),
    ],
    share=[(np.positive, "no-total", "Those are the weights. Divide them by their sum.")],
)


def _rows_and_perplexities(rng: Generator) -> list[tuple[Array, float]]:
    def row(m: int) -> Array:
        return rng.permutation(np.cumsum(rng.uniform(0.5, 2, m)))

    cases = [(row(4).round(1), 2.5), (row(40), 12.0), (row(9) + 1e4, 3.0)]
    cases.append((np.append(row(8), 1e6), 3.0))  # at the right width, the last share is exactly 0
    cases.append((row(5), 4.99))  # a width beyond the farthest sample
    cases.append(_with_width(1.5e-6)(row(20), rng.uniform(2, 9)))
    return [*cases, _with_width(7e5)(row(12), rng.uniform(6, 10))]


def _reached(sigma: Array, s: Array) -> float:
    return tsne.perplexity_of(tsne.attention_row(s, float(sigma)))


def _sigma_flaw(sigma: Array, s: Array, perplexity: float) -> str | None:
    if sigma <= 0:
        return "A width has to be positive."
    if abs(_reached(sigma, s) / perplexity - 1) < 1.5e-3:
        return None
    return (
        f"At that width the perplexity is {_reached(sigma, s):.4g}, not {perplexity:.4g}. Print "
        "`low`, `high` and your own perplexity at each round. Do the two close in? And does "
        "your perplexity give 3.364 for the lecture's shares of ½, ¼, ⅛ and ⅛?"
    )


def _aims_at(target: Callable[[float], float]) -> Callable[[Array, float], float]:
    """The search that reaches this other perplexity, or else the top of its range."""
    return lambda s, k: tsne.find_sigma(s, target(k)) if target(k) < len(s) else 1e6


def _stands_for(width: Callable[[Array], Array]) -> Callable[..., bool]:
    """Whether the result is the right width in another form."""
    return lambda result, s, k: abs(_reached(width(result), s) / k - 1) < 5e-3


def _ends_on_the_wrong_side(sigma: Array, s: Array, perplexity: float) -> bool:
    """Whether it is a power of ten, as a range's end is, and leaves 1 in the wrong direction."""
    power = np.log10(sigma)
    wanted = np.log10(tsne.find_sigma(s, perplexity))
    return bool(abs(power - power.round()) < 1e-3 and power * wanted < 0)


def _with_width(sigma: float) -> Callable[[Array, float], tuple[Array, float]]:
    """The same problem, in the units that give it this answer."""
    return lambda s, k: (s * (sigma / tsne.find_sigma(s, k)) ** 2, k)


SEARCH_MISTAKES = [
    Mistake(
        "range-too-narrow",
        "A perplexity near m needs a width beyond the farthest sample. Search up to 10⁶.",
        when=lambda sigma, s, k: abs(sigma / np.sqrt(s.max()) - 1) < 1e-3,
    ),
    *variants(
        "stops-at-once",
        "The search gets no further than its first round. Is `return` inside the loop, or the "
        "middle worked out before it?",
        lambda s, k: 1.0,
        lambda s, k: 5e5,
        lambda s, k: 1e3 if tsne.find_sigma(s, k) > 1 else 1e-3,
    ),
    Mistake(
        "log-of-zero",
        "The search stopped where the farthest sample's share rounds to 0. There 0 × log 0 "
        "makes the entropy NaN, so leave out the shares that are 0.",
        when=lambda sigma, s, k: 700 < np.ptp(s) / (2 * sigma**2) < 790,
    ),
    *(
        Mistake("not-the-width", f"The search is right, but that is {form}. Return σ.", when=when)
        for form, when in [
            ("the logarithm of σ", _stands_for(np.exp)),
            ("the logarithm of σ", _stands_for(lambda t: 10**t)),
            ("2σ²", _stands_for(lambda t: np.sqrt(t / 2))),
            ("1 / 2σ²", _stands_for(lambda t: (2 * t) ** -0.5)),
        ]
    ),
    Mistake(
        "not-the-width",
        "That is the perplexity that the search reached. Return the width that gave it.",
        when=lambda result, s, k: abs(result / k - 1) < 5e-3,
    ),
    *variants(
        "runs-to-an-end",
        "The search always runs to the top of its range, as if the perplexity were always too "
        "low. Is the entropy a sum with a minus sign, and is its logarithm undone in the same "
        "base? If so, the search keeps the wrong half.",
        *(lambda s, k, top=top: 10.0**top for top in range(3, 11)),
    ),
    *variants(
        "runs-to-an-end",
        "The search always runs to the bottom of its range. If `low` starts at 0, "
        "`np.sqrt(low * high)` never leaves it. If not, your perplexity always seems too high: is "
        "it NaN, from 0 × log 0, or is it compared with the target's logarithm?",
        lambda s, k: 0.0,
        lambda s, k: 1e-3,
    ),
    Mistake(
        "runs-to-an-end",
        "The search keeps the wrong half, and runs to an end of its range. Too high a perplexity "
        "calls for a narrower Gaussian.",
        when=_ends_on_the_wrong_side,
    ),
    *variants(
        "mixed-bases",
        BASES,
        _aims_at(lambda k: k ** np.log(2)),
        _aims_at(lambda k: k ** np.log2(np.e)),
        _aims_at(lambda k: k ** np.log(10)),
        _aims_at(lambda k: k ** np.log2(10)),
    ),
    *variants(
        "entropy-for-perplexity",
        "The entropy is compared with the target, which is a perplexity. Undo the logarithm first.",
        _aims_at(np.exp2),
        _aims_at(np.exp),
    ),
    *variants(
        "entropy-for-perplexity",
        "That width makes `2 * H` or `H**2` equal to the target. The perplexity is `2**H`.",
        _aims_at(lambda k: 2 ** (k / 2)),
        _aims_at(lambda k: 2 ** np.sqrt(k)),
    ),
    Mistake(
        "underflow",
        f"It is right when the nearest sample is close. {UNDERFLOW}",
        right_on=lambda s, k: (s - s.min(), k),
    ),
    Mistake(
        "misses-small-widths",
        "It is right for large widths, but not for small ones. For a width near 10⁻⁶, print "
        "`low` and `high` when your search ends. Do they enclose it, and agree to four digits?",
        right_on=_with_width(3e5),
    ),
    Mistake(
        "range-too-narrow",
        "It is right for widths near 1, but not for extreme ones. Search from 10⁻⁶ to 10⁶.",
        right_on=_with_width(1.7),
    ),
    Mistake(
        "stops-early",
        "The width is close, but its perplexity is out by more than one part in a thousand. Run "
        "more rounds, or stop on a tighter test. "
        "Anything added inside the logarithm must be tiny.",
        when=lambda sigma, s, k: abs(_reached(sigma, s) / k - 1) < 0.06,
        paired=True,  # ahead of the shared diagnoses, which would find a factor of about 1
    ),
]


def _data_and_perplexities(rng: Generator) -> list[tuple[Array, float]]:
    uneven = np.vstack([cloud(rng, 7, 3), 0.1 * cloud(rng, 6, 3), [[300, 0, 0]]])
    uneven[1] = uneven[0]
    cases = [((100 * cloud(rng, 4, 2)).astype(int), 2.2), (uneven, 4.0)]
    return [*cases, (1e-3 * cloud(rng, 8, 5), 3.5), (5e4 * cloud(rng, 5, 2), 2.5)]


@functools.lru_cache(maxsize=512)  # many slips share their widths, which are slow to find
def _width(s: tuple[float, ...], perplexity: float) -> float:
    return tsne.find_sigma(np.array(s), perplexity)


def _widths(S: Array, perplexity: float) -> Array:
    return np.array([_width(tuple(s), perplexity) for s in S])


def _others(S: Array) -> Array:
    return S[~np.eye(len(S), dtype=bool)].reshape(len(S), -1)


def _rows(S: Array, widths: Array) -> Array:
    return np.array(list(map(tsne.attention_row, S, widths)))


def _rows_of_others(S: Array, widths: Array) -> Array:
    return _rows(S + np.diag(np.full(len(S), np.inf)), widths)


def _by(
    widths: Callable[[Array, float], Array], rows: Callable[[Array, Array], Array] = _rows_of_others
) -> Callable[[Array, float], Array]:
    """Every sample's attention, when its width and its shares are found in these ways."""
    return lambda S, perplexity: rows(S, widths(S, perplexity))


def _right_widths(S: Array, perplexity: float) -> Array:
    return _widths(_others(S), perplexity)


def _one_width(pick: Callable[[Array], float]) -> Callable[[Array, float], Array]:
    return _by(lambda S, k: np.full(len(S), pick(_right_widths(S, k))))


def _only_rows(kept: slice) -> Callable[[Array, float], Array]:
    def rows(S: Array, widths: Array) -> Array:
        table = np.zeros(S.shape)
        table[kept] = _rows_of_others(S, widths)[kept]
        return table

    return _by(_right_widths, rows)


def _affinities(
    X: Array,
    perplexity: float,
    distance: Callable[[Array], Array] = squares,
    attend: Callable[[Array, float], Array] = lambda S, k: _by(_right_widths)(S, k),
    join: Callable[[Array], Array] = lambda C: (C + C.T) / 2,
    total: Callable[[Array], Array] = lambda A: A / len(A),
) -> Array:
    return total(join(attend(distance(X), perplexity)))


AFFINITY_SLIPS = slips(
    _affinities,
    distance=DISTANCES,
    attend=[
        *each(
            "attends-to-itself",
            ITSELF,
            _by(_widths, _rows),
            _by(_widths, lambda S, w: hollow(_rows(S, w))),
            _by(_widths, lambda S, w: len(S) * _shares(hollow(_rows(S, w)))),
        ),
        *each(
            "attends-to-itself",
            "The widths leave each sample out, but the shares do not. Give `attention_row` the "
            "same distances as `find_sigma`.",
            _by(_right_widths, _rows),
            _by(_right_widths, lambda S, w: hollow(_rows(S, w))),
        ),
        (
            _by(_widths),
            "width-counts-itself",
            "The shares leave each sample out, but the search for its width does not. Give "
            "`find_sigma` the same distances as `attention_row`.",
        ),
        *each(
            "one-width",
            "Every sample got the same width. Each needs its own, from its own row of distances.",
            _one_width(lambda w: w[0]),
            _one_width(lambda w: w[-1]),
            _one_width(np.mean),
            _one_width(lambda w: 1.0),
            _by(lambda S, k: np.repeat(_widths(_others(S).reshape(1, -1), k), len(S))),
        ),
        *each(
            "mismatched-distances",
            "The widths and the shares come from different distances. Give `find_sigma` and "
            "`attention_row` the same squared ones.",
            _by(lambda S, k: _right_widths(S**0.5, k)),
            _by(_right_widths, lambda S, w: _rows_of_others(S**0.5, w)),
        ),
        *each(
            "width-changed",
            "The width is changed on its way. `attention_row` takes σ as `find_sigma` gives it.",
            _by(lambda S, k: _right_widths(S, k) ** 2),
            _by(lambda S, k: _right_widths(S, k) ** 0.5),
        ),
        *each(
            "sample-skipped",
            "Some samples give no attention. Does the loop skip one, or end too soon?",
            *map(_only_rows, (np.s_[1:], np.s_[:-1], np.s_[:1], np.s_[-1:])),
        ),
        (
            _by(lambda S, k: np.full(len(S), k)),
            "perplexity-for-width",
            "The perplexity is used as the width. Find each sample's σ with `find_sigma` first.",
        ),
    ],
    join=[
        *each(
            "not-symmetric",
            "That is the attention in one direction only. Average it with its transpose.",
            np.positive,
            np.transpose,
        ),
        *each(
            "not-averaged",
            "A pair's two shares are combined in the wrong way. Add them, and divide by 2n.",
            lambda C: len(C) * _shares(np.maximum(C, C.T)),
            lambda C: len(C) * _shares(C * C.T),
        ),
        *each(
            "brackets",
            "Only one of the two directions is divided by 2n. Put brackets round their sum.",
            lambda C: len(C) * C + C.T / 2,
        ),
        (
            lambda C: C + C.T,
            "missing-two",
            "The two directions are added, but not halved. Divide by 2n.",
        ),
    ],
    total=[
        (
            np.positive,
            "sums-to-n",
            "The division by n is missing. Each sample brings a unit, and P should add up to 1.",
        ),
        *each(
            "row-totals",
            "Each row or column is divided by its own sum. One number, 2n, divides them all.",
            lambda A: A / A.sum(axis=0),
            lambda A: A / A.sum(axis=1, keepdims=True),
        ),
        (
            lambda A: A * len(A),
            "brackets",
            "`/ 2 * n` multiplies by n. Put brackets round `2 * n`.",
        ),
    ],
)

TASKS = (
    Task(
        name="perplexity_by_hand",
        section=ATTENTION,
        claim="It should be 2 to the power of the entropy, the average of log₂(1/p).",
        solve=lambda: 4,
        tolerance=2e-3,
        mistakes=[
            *variants(
                "entropy-only",
                "That is the entropy. Undo the logarithm.",
                lambda: 2,
                lambda: np.log(4),
            ),
            Mistake(
                "counts-everyone",
                "Five neighbours count as five only if their shares are equal.",
                like=lambda: 5,
            ),
            *variants("mixed-bases", BASES, lambda: np.exp(2), lambda: 2 ** np.log(4)),
            *variants(
                "unweighted",
                "In the entropy, each log₂(1/p) is weighted by its own share p.",
                lambda: 2 ** (13 / 5),
                lambda: 2**13,
            ),
            *variants(
                "miscounted",
                "The entropy has five terms: one for the friend, and one for each acquaintance.",
                *(lambda n=n: 2 ** (1 / 2 + n * 3 / 8) for n in (1, 2, 3, 5)),
            ),
        ],
    ),
    Task(
        name="attention_row",
        section=ATTENTION,
        claim="The shares should add up to 1, in proportion to exp(−s / 2σ²).",
        solve=tsne.attention_row,
        draw=_rows_and_widths,
        mistakes=[
            *ATTENTION_SLIPS,
            Mistake(
                "twins-dropped",
                "A distance of 0 counts too. It is a twin's: the sample itself is not in `s`.",
                like=lambda s, sigma: tsne.attention_row(np.where(s > 0, s, np.inf), sigma),
            ),
            *variants(
                "underflow",
                UNDERFLOW,
                lambda s, sigma: _shares(np.exp(-s / (2 * sigma**2)) + 1e-12),
                lambda s, sigma: (w := np.exp(-s / (2 * sigma**2))) / (w.sum() + 1e-12),
            ),
            Mistake("underflow", UNDERFLOW, right_on=lambda s, sigma: (s - s.min(), sigma)),
            Mistake(
                "sigma-misplaced",
                "It is right when σ = 1, so look at where σ comes in. All of the shifted `s` is "
                "divided by 2σ².",
                right_on=lambda s, sigma: (s / sigma**2, 1.0),
            ),
            Mistake(
                "underflow",
                f"One of the two bugs is still there, and σ is misplaced too. {UNDERFLOW}",
                right_on=lambda s, sigma: ((s - s.min()) / sigma**2, 1.0),
            ),
            symptom(
                "no-total",
                "The shares don't add up to 1. Divide the weights by the sum of those very "
                "weights, shifted in the same way.",
                lambda p, s, sigma: abs(p.sum() - 1) > 1e-5,
            ),
        ],
    ),
    Task(
        name="find_sigma",
        section=ATTENTION,
        claim="It should be the width at which the attention has this perplexity.",
        solve=tsne.find_sigma,
        draw=_rows_and_perplexities,
        judge=_sigma_flaw,
        tolerance=2e-2,  # only for likeness to a mistake, since the judge decides what is right
        mistakes=SEARCH_MISTAKES,
    ),
    Task(
        name="joint_affinities",
        section=ATTENTION,
        claim="It should be each pair's two shares of attention, added and divided by 2n.",
        solve=tsne.joint_affinities,
        draw=_data_and_perplexities,
        tolerance=5e-3,
        mistakes=[
            *AFFINITY_SLIPS,
            Mistake(
                "nothing-stored",
                "The shares never reach the table. Make it of floats, and write to it with one "
                "index, `P[i, others] = ...`: a mask followed by a second index writes to a copy.",
                like=lambda X, k: np.zeros((len(X), len(X))),
            ),
            Mistake(
                "short-rows",
                "Each row has only n − 1 shares. Put a 0 back in at the sample's own place.",
                like=lambda X, k: (rows := _others(squares(X))) + rows.T,
            ),
            Mistake(
                "twins-dropped",
                f"It fails only when two samples coincide. {TWINS}",
                right_on=lambda X, k: (np.unique(X, axis=0), k),
            ),
            *TABLE_FAULTS,
            symptom(
                "wrong-shares",
                "The table is symmetric and adds up to 1, but it holds the wrong shares. Row i "
                "takes the squared distances from sample i, in their own order, with a width of "
                "its own. The two directions are then added.",
                lambda P, X, k: True,
            ),
        ],
    ),
    *MAP_TASKS,
    *DESCENT_TASKS,
    *PUZZLES,
)
