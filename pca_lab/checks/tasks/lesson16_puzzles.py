"""The tasks of 16_autoencoders that construct and debug."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import cloud, direction, rising
from pca_lab.checks.steps import Slip, slips
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson16_shared import BEND, Parts, Step, numbers, once_right, relative
from pca_lab.checks.values import close
from pca_lab.reference.autoencoder import adam_step, two_layers
from pca_lab.reference.pca import center, principal_axes


def _tangle(X: Array, r: float) -> tuple[Array, Array]:
    axes, variances = principal_axes(X, 2)
    R = np.linalg.cholesky([[1, r], [r, 1]]).T / np.sqrt(variances)[:, None]
    return axes.T @ R, np.linalg.solve(R, axes)


def _tangle_fault(network: Parts, X: Array, r: float) -> tuple[Any, ...] | None:
    (E, D), (axes, variances) = network, principal_axes(X, 2)
    Y, best = X @ E / X.std(), X @ axes.T @ axes / X.std()
    if not close(Y @ D, best, 1e-4):
        if close(Y @ np.linalg.lstsq(Y, best)[0], best, 1e-4):
            return "decoder-does-not-undo", _decoder_cause(axes @ E, D @ axes.T, D)
        return "wrong-plane", _plane_cause(E, X)
    found = np.corrcoef(Y.T)[0, 1]
    if abs(found - r) <= 1e-3:
        return None
    if abs(found) < 1e-6:
        return ("still-uncorrelated",)
    return "wrong-correlation", _mixing_cause(axes @ E, np.sqrt(variances), r, found), r, found


def _alike(one: Any, other: Any) -> bool:
    """Whether two arrays agree but for their signs, which are free in an axis."""
    scale = np.abs(other).max()
    return close(np.abs(one) / scale, np.abs(other) / scale)


def _first(causes: dict[str, Any], otherwise: str) -> str:
    return next((cause for cause, holds in causes.items() if holds), otherwise)


def _plane_cause(E: Array, X: Array) -> str:
    def axes_used(table: Array, E: Array) -> Array:
        weights = np.abs(np.linalg.svd(table)[2] @ E).max(axis=1)
        return np.flatnonzero(weights > 1e-6 * weights.max()) + 1

    used, spreads = axes_used(X, E), X.std(axis=0)
    standardised = (axes_used(X / spreads, one) for one in (E, E * spreads[:, None]))
    causes = {
        "The columns of E are multiples of each other, so the code holds only one number. Mix the "
        "two scores in two different ways.": np.linalg.matrix_rank(E, rtol=1e-9) < 2,
        f"Yours mix axes {' and '.join(map(str, used))}, counting from the largest. `eigh` puts "
        "the smallest first, and `eig` doesn't sort.": len(used) == 2,
        "Yours come from standardised features. It is the scores that need scaling, and not "
        "X.": any(len(one) == 2 for one in standardised),
    }
    return _first(
        causes,
        "Yours are not made of two principal axes. Those are the columns of what `eigh` gives, "
        "and the rows of `svd`'s Vt.",
    )


def _decoder_cause(R: Array, undo: Array, D: Array) -> str:
    """`R` and `undo` are what the encoder does after PCA's, and the decoder before PCA's."""
    both, inverse = R @ undo, np.linalg.pinv(R)
    causes = {
        "Its rows leave PCA's plane. Build it from the same two axes as the encoder.": not _alike(
            np.linalg.norm(undo), np.linalg.norm(D)
        ),
        "You used a transpose, which undoes only a rotation.": _alike(undo, R.T),
        "It mixes a second time.": _alike(undo, R),
        "It is still PCA's own decoder.": _alike(undo, np.eye(2)),
        "You transposed the inverse.": _alike(undo, inverse.T),
        "You inverted entry by entry, as `1 / R` does.": _alike(np.abs(undo * R).max(), 1),
        "It undoes the mixing, but not the scaling.": _alike(both, np.diag(both.diagonal())),
        "It rescales the codes, but doesn't unmix them.": _alike(undo, np.diag(undo.diagonal())),
        "It has the right factors in the wrong order, or one is transposed. What was done last "
        "must be undone first.": _alike(np.linalg.det(both), 1),
    }
    return _first(causes, "Check that D @ E is the identity.")


def _mixing_cause(R: Array, spreads: Array, r: float, found: float) -> str:
    def gives_r(mixing: Array) -> bool:
        first, second = (mixing / np.linalg.norm(mixing, axis=0)).T
        return _alike(first @ second, r)

    def with_weight(*weights: float) -> bool:
        return any(_alike(found, r / np.hypot(r, weight)) for weight in weights)

    sizes = spreads[:, None]
    unit = "For the mixture to have variance 1, the squares of its two weights must add up to 1."
    causes = {
        "Only its sign is wrong. The share of the first code in the second must have r's "
        "sign.": _alike(found, r),
        "Your mixture would do if the scores had equal variance. Scale each to variance 1 before "
        "you mix them: scaling afterwards changes no correlation.": gives_r(R),
        "You divided the scores by their variances. Divide by the roots.": gives_r(R * sizes**2),
        "Each score is multiplied by its spread, or divided by the other's.": gives_r(R / sizes),
        "You took a root too many. Singular values are already in proportion to the "
        "spreads.": gives_r(R * sizes**0.5),
        "Your mixing matrix is transposed. Each code is made by a column of it.": any(
            gives_r(one.T) for one in (R, R * spreads, R / spreads)
        ),
        "You mixed with the correlation matrix itself, which puts r in twice. Leave the first "
        f"score alone. {unit}": _alike(found, 2 * r / (1 + r * r)),
        "The two weights have changed places. It is the first score that takes r.": _alike(
            found, np.sqrt(1 - r * r)
        ),
        f"The scaling is right, and the second score's weight is not. {unit}": with_weight(
            1, r, 1 - r, 1 - r * r, np.sqrt(1 - r), np.sqrt(1 + r * r), 0.8
        ),
    }
    made = R * sizes / np.linalg.norm(R[:, 0] * spreads)
    if _alike(made[:, 0], [1, 0]):
        share = abs(made[0, 1])
        if _alike(share, r):
            return _first(
                causes,
                "The first score's share is right, and the second's is not. "
                f"Divide each score by its own standard deviation. {unit}",
            )
        return _first(causes, f"Your second code takes {share:.2f} of the first, where it needs r.")
    first, second = (f"{a:z.2f} z₁ {b:+z.2f} z₂" for a, b in made.T)
    return _first(
        causes,
        f"With z₁ and z₂ for the scores at variance 1, your codes go as {first} and {second}. If "
        f"the first is z₁, the second needs r of z₁. {unit}",
    )


def _tables_and_r(rng: Generator) -> list[tuple[Array, float]]:
    tables = [cloud(rng, 5, 3), 1e-4 * cloud(rng, 30, 6), 1e3 * cloud(rng, 5, 8)]
    tables.append(rising(rng))
    spans = [(0.3, 0.7), (-0.8, -0.2), (0.9, 0.99), (0, 0)]
    return [(center(X), round(rng.uniform(*r), 2)) for X, r in zip(tables, spans, strict=True)]


TANGLES = Faults(
    _tangle_fault,
    {
        "wrong-plane": "No decoder could get PCA's rebuild from this code. {} It must mix the "
        "scores on the two axes of largest variance.",
        "decoder-does-not-undo": "The code holds all that it should, but the decoder doesn't undo "
        "it. {} It needs the inverse of all that you did to the scores, on the left of the axes.",
        "still-uncorrelated": "The rebuild is right, but the codes are uncorrelated. Mix some of "
        "one into the other. Turning scores of equal variance doesn't do that.",
        "wrong-correlation": "The rebuild is right, but the correlation is not r. {} For r = {}, "
        "yours is {:.3f}.",
    },
)

TANGLED_CODES = Task(
    name="tangled_codes",
    section="What a linear autoencoder learns",
    claim="X E D should be PCA's rebuild, and the columns of X E should have correlation r.",
    solve=_tangle,
    draw=_tables_and_r,
    returns=("E", "D"),
    judge=TANGLES.judge,
    mistakes=[
        *TANGLES.mistakes(),
        Mistake(
            "returns-codes",
            "Your first result has a row for each sample, as the code X @ E has. Return E itself.",
            like=lambda X, r: (X[:, :2], X[:2]),
            by_shape=True,
        ),
    ],
)


def _moments(rng: Generator) -> list[tuple[Array, Array, Array, int, float]]:
    first = (direction(rng, 3), np.zeros(3), np.zeros(3), 1, 0.1)
    cases = []
    for shape, t, unit in [((1, 2), 2, 1), ((4, 3), 30, 0.01), ((2, 5), 400, 100)]:
        g, m, root = (unit * numbers(rng, *shape) for _ in range(3))
        cases.append((g, m, root**2, t, round(rng.uniform(0.01, 0.1), 3)))
    # A unit that has never been on has no slope at all, which is what the 1e-8 is for.
    return [first, *cases, (np.array([0, rng.uniform(1, 2)]), np.zeros(2), np.zeros(2), 5, 0.1)]


def _adam(
    g: Array,
    m: Array,
    v: Array,
    t: int,
    rate: float,
    size: Step = lambda v, share: np.sqrt(v / share),
    keeps: Step = lambda old, new, scaled: new,
    shares: Step = lambda t: (1 - 0.9**t, 1 - 0.99**t),
    means: Step = lambda g, m, v: (0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2),
    top: Step = lambda g, m, rate: -rate * m,
    uses: Step = lambda old, new: new,
    guard: float = 1e-8,
) -> Parts:
    new, (first, second) = means(g, m, v), shares(t)
    up, down = uses((m, v), new)
    change = top(g, up / first, rate) / (size(down, second) + guard)
    return change, *keeps((m, v), new, (new[0] / first, new[1] / second))


_UNITS = (
    "The change depends on the units of g. v is a mean of squares and m is not, so a root is "
    "needed before one divides the other."
)
_SCALED = (
    "You hand back {} scaled up, so the next step scales again. The scaling is for this step's "
    "change only."
)
_SHARES = "For the change, m is divided by 1 − 0.9ᵗ and v by 1 − 0.99ᵗ."
_MEANS = "m keeps 0.9 of itself and takes 0.1 of g, and v keeps 0.99 and takes 0.01 of g²."
_ADAM_SLIPS: dict[str, list[Slip]] = {
    "size": [
        (np.divide, "missing-root", _UNITS),
        (
            lambda v, share: np.sqrt(v) / share,
            "scaling-outside-root",
            "Divide v by 1 − 0.99ᵗ first, and take the root of the result.",
        ),
        (lambda v, share: (v / share) ** 2, "missing-root", "You squared v, which needs a root."),
        (
            lambda v, share: v / share / 2,
            "missing-root",
            "v is halved. A root is `** 0.5`, not `** 1 / 2`.",
        ),
    ],
    "keeps": [
        (lambda old, new, scaled: scaled, "keeps-scaled-means", _SCALED.format("m and v")),
        (lambda old, new, scaled: (scaled[0], new[1]), "keeps-scaled-means", _SCALED.format("m")),
        (lambda old, new, scaled: (new[0], scaled[1]), "keeps-scaled-means", _SCALED.format("v")),
        (
            lambda old, new, scaled: old,
            "keeps-old-means",
            "You hand back m and v as they came, so they never move. Return the new means.",
        ),
        (
            lambda old, new, scaled: (new[0], new[1] ** 0.5),
            "keeps-root",
            "You hand back the root of v. The root is for this step's change only.",
        ),
        (
            lambda old, new, scaled: (scaled[0], scaled[1] ** 0.5),
            "keeps-root",
            "You hand back m and v scaled up, with v's root taken. Both are for the change only.",
        ),
    ],
    "shares": [
        (lambda t: (1, 1), "no-scaling", f"The scaling is missing, or cancels out. {_SHARES}"),
        (
            lambda t: (1, 1 - 0.99**t),
            "one-scaling",
            "Only v is scaled up for the change. m started at 0 too.",
        ),
        (
            lambda t: (1 - 0.9**t, 1),
            "one-scaling",
            "Only m is scaled up for the change. v started at 0 too.",
        ),
        (
            lambda t: (1 - 0.9 ** (t + 1), 1 - 0.99 ** (t + 1)),
            "wrong-scaling",
            "t counts from 1 already, so don't add 1.",
        ),
        (
            lambda t: (1 - 0.9 ** (t - 1), 1 - 0.99 ** (t - 1)),
            "wrong-scaling",
            "The powers are t, not t − 1.",
        ),
        (
            lambda t: (1 - 0.9 * t, 1 - 0.99 * t),
            "wrong-scaling",
            "t is a power, written with `**`.",
        ),
        (lambda t: (0.1, 0.01), "wrong-scaling", f"The scaling ignores t. {_SHARES}"),
        (lambda t: (1 - 0.9**t,) * 2, "wrong-scaling", f"v is scaled with m's 0.9. {_SHARES}"),
        (
            lambda t: (1 / (1 - 0.9**t), 1 / (1 - 0.99**t)),
            "wrong-scaling",
            f"You multiplied. {_SHARES}",
        ),
        (
            lambda t: (1, 1) if t > 1 else (0.1, 0.01),
            "wrong-scaling",
            f"Scale at every step. {_SHARES}",
        ),
    ],
    "means": [
        (
            lambda g, m, v: (0.1 * m + 0.9 * g, 0.01 * v + 0.99 * g**2),
            "wrong-means",
            f"The weights have changed places. {_MEANS}",
        ),
        (
            lambda g, m, v: (0.1 * g, 0.01 * g**2),
            "wrong-means",
            "The m and v that are passed in are ignored. Don't reset them.",
        ),
        (
            lambda g, m, v: (0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g),
            "wrong-means",
            "v is a mean of g², not of g.",
        ),
        (
            lambda g, m, v: (0.9 * m + 0.1 * g, 0.99 * v + 0.01 * abs(g)),
            "wrong-means",
            "v must stay a mean of g². Mend the units where v is used.",
        ),
    ],
    "uses": [
        (uses, "wrong-change", f"The change uses the old {which}. Take in g first.")
        for which, uses in [
            ("m and v", lambda old, new: old),
            ("m", lambda old, new: (old[0], new[1])),
            ("v", lambda old, new: (new[0], old[1])),
        ]
    ],
    "top": [
        (lambda g, m, rate: rate * m, "wrong-sign", "The change goes uphill. Keep the minus sign."),
        (lambda g, m, rate: -m, "no-rate", "The change is never multiplied by `rate`."),
        (
            lambda g, m, rate: -rate * g,
            "slope-for-mean",
            "The change uses g, where it needs the mean m.",
        ),
    ],
    "guard": [
        (
            0,
            "divides-by-zero",
            "A weight whose slope has always been 0 gives 0 / 0. Keep the 1e-8.",
        ),
        (1e8, "wrong-change", "The guard is the tiny 1e-8, and you have 1e8."),
    ],
}

ADAM_STEP = Task(
    name="adam_step",
    section=BEND,
    claim=f"The running means that you return are wrong. {_MEANS} Return them just so, and scale "
    "only the copies that make the change.",
    solve=adam_step,
    draw=_moments,
    invariant=lambda out, *args: relative(out, adam_step(*args)),
    tolerance=1e-4,
    returns=("change", "m", "v"),
    mistakes=[
        # The code as it was given: one bug at a time.
        Mistake(
            "missing-root",
            _UNITS,
            like=partial(_adam, size=np.divide, keeps=lambda old, new, scaled: scaled),
        ),
        *slips(_adam, **_ADAM_SLIPS),
        Mistake(
            "wrong-scaling",
            f"It is right once t is large, so the fault is in the scaling. {_SHARES} The means "
            "that you return are not scaled.",
            right_on=lambda g, m, v, t, rate: (g, m, v, 10**5, rate),
        ),
        once_right(
            adam_step,
            [1, 2],
            "wrong-change",
            "The change is minus `rate` times the new m, over the root of the new v plus 1e-8, "
            "with both means scaled up first.",
        ),
        once_right(
            adam_step,
            [1],
            "wrong-means",
            "The v that you return should be 0.99 of the old one plus 0.01 of each g², with no "
            "scaling and no root. Other books use other constants.",
        ),
    ],
)


def _thread(X: Array) -> Parts:
    n = len(X)
    slopes = np.diff(X, axis=0, append=X[-1:])
    return np.ones((1, n)), -np.arange(n), np.diff(slopes, axis=0, prepend=0), X[0]


def _thread_fault(decoder: Parts, X: Array) -> tuple[Any, ...] | None:
    codes, unit = np.arange(len(X))[:, None], np.abs(X).max()

    def draws(drawn: Array, wanted: Array) -> bool:
        return close(drawn / unit, wanted / unit, 1e-3)

    hidden, drawn = two_layers(codes, *decoder)
    (W1, b1, W2, b2), miss, gaps = decoder, drawn - X, np.diff(X, axis=0)
    if draws(drawn, X):
        return None
    if draws(two_layers(codes + 1, *decoder)[1], X):
        return ("counts-from-one",)
    if draws(two_layers(codes - 1, *decoder)[1], X):
        return ("starts-early",)
    if draws(drawn - miss[0], X):
        return ("wrong-offset",)
    if draws(drawn[1:], X[1:]) and not hidden[0].any():
        return ("misses-first",)
    if (rank := np.linalg.matrix_rank(np.column_stack([hidden, np.ones(len(X))]))) < len(X):
        switches = np.array2string(
            -b1[W1[0] != 0] / W1[W1 != 0] + 0, precision=2, separator=", ", threshold=6
        )
        return "too-few-bends", rank, len(X), switches
    if draws(W2[:-1], gaps) or draws(W2[1:], gaps):
        return ("hinges-keep-rising",)
    unbent = codes @ W1 + b1
    causes = {
        "W2 is just the rows of X, which would work only if one unit were on at a time": any(
            draws(W2, rows) for rows in (X, X - b2)
        ),
        "You multiplied by `hidden`, where you need to undo it": draws(W2, hidden @ X),
        "Your table `hidden` is transposed: it has a row for each code": any(
            draws(hidden.T @ W2, rows) for rows in (X, X - b2)
        ),
        "You solved for the table before its rectifier": any(
            draws(W2, np.linalg.pinv(unbent, rtol=1e-9) @ rows) for rows in (X, X - b2)
        ),
        "W2 holds only whole numbers, as an array of integers must": np.all(W2 % 1 == 0)
        and W2.any(),
        "The changes of slope are right, but the first slope is not": draws(
            X[2:] + np.diff(miss, 2, axis=0), X[2:]
        ),
        "The changes of slope have the wrong sign": draws(
            np.diff(drawn + X, 2, axis=0) + X[2:], X[2:]
        ),
        "Each change of slope comes a step early or late, so W2 and b1 don't line up": any(
            draws(np.diff(a[1:] - b[:-1], 2, axis=0) + X[3:], X[3:])
            for a, b in [(drawn, X), (X, drawn)]
        ),
    }
    first = next(i for i in range(len(X)) if not draws(X + miss * (codes <= i), X))
    cause = "W2 must be worked out for this very W1 and b1"
    if first == len(X) - 1:
        cause = "That is the last one, so a loop or a slice may stop too soon"
    elif first > 1:
        cause = "Every earlier unit is still rising there, and a new one adds only what they lack"
    return "misses-points", _first(causes, f"It first misses at the code {first}. {cause}")


_SWITCH = "A unit with weight 1 and bias b switches on just after the code −b."
THREADS = Faults(
    _thread_fault,
    {
        "counts-from-one": "Your decoder draws the first row for the code 1. Codes start at 0.",
        "starts-early": f"Your decoder draws every row one code early. {_SWITCH}",
        "wrong-offset": "The curve has the right shape, but every row is off by the same vector, "
        "so `b2` is wrong. It must add just what hidden @ W2 still lacks.",
        "misses-first": "Only row 0 is missed. No unit is on at the code 0, so the decoder draws "
        "`b2` there. Use that, or switch each unit on a step earlier.",
        "too-few-bends": "These hidden units can reach only {} of the {} rows, whatever W2 is. "
        "They switch at the codes {}, and a bend is needed for each step from 0 to n − 1. "
        f"{_SWITCH}",
        "hinges-keep-rising": "W2 holds the slopes from row to row. But a unit that is on keeps "
        "rising, so each new one must add only the change of slope.",
        "misses-points": "The hidden units would do, but the curve misses the rows. {}. You need "
        "hidden @ W2 + b2 = X.",
    },
)

THREAD_POINTS = Task(
    name="thread_points",
    section=BEND,
    claim="For the code i, the decoder should draw row i of X.",
    solve=_thread,
    draw=lambda rng: [
        (unit * numbers(rng, n, d),) for n, d, unit in [(4, 2, 1), (12, 3, 1e-4), (5, 9, 100)]
    ],
    judge=THREADS.judge,
    returns=("W1", "b1", "W2", "b2"),
    mistakes=[
        *THREADS.mistakes(),
        Mistake(
            "singular-matrix",
            "Your table `hidden` has no inverse. Print it. Without the rectifier, or with units "
            "that never switch, it is only a line. If no unit is on at the code 0, its first row "
            f"is all zeros. {_SWITCH}",
            like=lambda X: np.linalg.inv(np.zeros((1, 1))),
        ),
    ],
)
