"""The tasks of 10_ica that construct, debug and derive."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import rotation, unsigned
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.ica import whiten
from pca_lab.reference.pca import center, eigenpairs

Pair = tuple[Array, Array]
LIMITS = "What cannot be recovered"


def correlations(S: Array, T: Array) -> Array:
    """Of each column of S with each column of T."""
    return np.corrcoef(S.T, T.T)[: S.shape[1], S.shape[1] :]


def _lopsided_signals(rng: Generator) -> list[tuple[Array]]:
    """Skewed and off centre, with every value repeated, so that noise can't pass as a function.

    As in the statement's examples, one is never negative, and the last is symmetric about 0.
    In two, the median is at one end.
    """
    cases = []
    for counts, unit, start in [([2, 2, 5], 1, -3), ([3] * 25, 1e3, -3), ([15] + [2] * 7, 0.1, 0)]:
        levels = len(counts)
        values = np.cumsum(np.arange(levels) + rng.uniform(1, 2, levels)).round(1) + start
        cases.append((unit * rng.permutation(np.repeat(values, counts)),))
    return [*cases, (rng.integers(1, 4) * rng.permutation([-1.0, -1, 0, 0, 1, 1]),)]


def _hidden_twin(s: Array) -> Array:
    y = center(s) / s.std()
    return y**2 - np.mean(y**3) * y


def _is_flat(t: Array) -> bool:
    return bool(t.std() <= 1e-9 * np.abs(t).max())


def _is_function(t: Array, s: Array) -> bool:
    return all(np.ptp(t[s == value]) <= 1e-6 * t.std() for value in np.unique(s))


def _follows(t: Array, *signals: Array) -> bool:
    return any(abs(np.corrcoef(t, signal)[0, 1]) > 1 - 1e-9 for signal in signals)


def _judge_twin(t: Array, s: Array) -> str | None:
    if _is_flat(t) or not _is_function(t, s):
        return "The twin should vary, and have equal values wherever `s` does."
    r = np.corrcoef(t, s)[0, 1]
    if abs(r) <= 1e-4:
        return None
    return (
        f"`s` fixes your twin, as it should, but their correlation is {r:.2g} and not 0. "
        "Your curve still has a straight-line trend in it."
    )


HIDDEN_TWIN = Task(
    name="hidden_twin",
    section="Uncorrelated is not independent",
    claim="It should be n values that are a function of `s`, and are uncorrelated with it.",
    solve=_hidden_twin,
    draw=_lopsided_signals,
    judge=_judge_twin,
    mistakes=[
        Mistake(
            "constant",
            "Your twin never varies, rounding apart, so it tells nothing about `s`. If you took "
            "the trend out of a curve, that curve is a straight line at the values of `s` below, "
            "so nothing was left. Start from one that bends at any three values.",
            when=lambda t, s: _is_flat(t) or np.abs(t).max() < 1e-12 * np.abs(s).max(),
        ),
        Mistake(
            "not-a-function-of-s",
            "Two instants with the same value of `s` got different values. So the twin depends "
            "on something else too, such as chance or the position in the array.",
            when=lambda t, s: not _is_function(t, s),
        ),
        Mistake(
            "straight-line",
            "Your twin is a straight-line function of `s`, which is as correlated as can be.",
            when=lambda t, s: _follows(t, s),
        ),
        Mistake(
            "needs-symmetry",
            "That works for a signal that is symmetric, like the lecture's coins. This one is "
            "lopsided, so your curve still has a straight-line trend in it. Take that out.",
            when=lambda t, s: _follows(
                t, *(bend(x) for bend in (np.square, np.abs, np.cos) for x in (s, center(s)))
            ),
        ),
        Mistake(
            "no-centring",
            "Your twin is perpendicular to `s`, but correlation is about `s` less its mean.",
            when=lambda t, s: abs(t @ s) <= 1e-6 * np.linalg.norm(t) * np.linalg.norm(s),
        ),
        Mistake(
            "wrong-trend",
            "Your twin is a parabola, which can work, but it still leans. The multiple of "
            "`s` to take from a curve is their covariance over the variance of `s`.",
            when=lambda t, s: np.allclose(np.polyval(np.polyfit(s, t, 2), s), t),
        ),
        Mistake(
            "flat-for-table",
            "A column met a flat array, and everything was paired with everything. "
            "`remove_source` wants a table, so give it `t[:, None]`, and take the one column "
            "of its result.",
            like=lambda s: np.outer(s, s),
            by_shape=True,
        ),
    ],
)


def _two_runs(rng: Generator) -> list[Pair]:
    """Runs that differ by a cycle, which for three sources or more is not its own inverse."""
    cases = []
    for m, d, spread in [(6, 2, 2), (60, 3, 3), (200, 6, 300)]:
        sources = whiten(rng.laplace(size=(m, d)))
        sources += 0.1 * np.roll(sources, 1, axis=1)  # on a short stretch they correlate a little
        sources = center(np.vstack([rng.normal(0, 1e-4, d), sources]))  # it opens in silence
        cycle, order = rng.permutation(d)[:5], np.arange(d)  # a sixth source keeps its place
        order[cycle] = np.roll(cycle, 1)
        sizes = [rng.permutation(np.geomspace(1, spread, d)) * rng.uniform(1, 2, d) for _ in "ab"]
        signs = rng.permutation(np.resize([-1, 1], d))
        again = center(sources + rng.normal(0, 0.005, sources.shape))
        cases.append((sources * sizes[0], again[:, order] * sizes[1] * signs))
    return cases


def _line_up(old: Array, new: Array) -> Pair:
    order = np.abs(correlations(old, new)).argmax(axis=1)
    return order, np.sum(old * new[:, order], axis=0) / np.sum(new[:, order] ** 2, axis=0)


def _judge_lined_up(out: Pair, old: Array, new: Array) -> str | None:
    order, factors = _line_up(old, new)
    if not np.array_equal(out[0], order):
        return "`order[k]` should be the column of `new` that holds the source in `old[:, k]`."
    if not np.allclose(out[1], factors, rtol=0.05, atol=0):
        return "The order is right, but `new[:, order] * factors` should be close to `old`."
    return None


def _ordered_by(table: Callable[[Array, Array], Array]) -> Callable[..., bool]:
    """A test of whether the order is the largest entries of this table, along either axis."""
    return lambda out, old, new: any(
        np.array_equal(out[0], table(old, new).argmax(axis)) for axis in (0, 1)
    )


def _sizes_are(out: Pair, order: Array, factors: Array) -> bool:
    return np.array_equal(out[0], order) and np.allclose(abs(out[1]), abs(factors), 0.05, 0)


def _in_the_new_order(out: Pair, old: Array, new: Array) -> bool:
    order, factors = _line_up(old, new)
    made = (factors[np.argsort(order)], old.std(axis=0) / new.std(axis=0))
    return any(_sizes_are(out, order, one) for one in made)


LINE_UP = Task(
    name="line_up",
    section=LIMITS,
    claim="It should be d column numbers and d factors, with `new[:, order] * factors` near `old`.",
    solve=_line_up,
    draw=_two_runs,
    judge=_judge_lined_up,
    mistakes=[
        Mistake(
            "missing-abs",
            "A source that came back upside down was matched with the wrong column. What is its "
            "correlation with its old self?",
            when=_ordered_by(correlations),
        ),
        Mistake(
            "lost-sign",
            "The order and the sizes are right, but some source is left upside down. Where does "
            "each factor get its sign? It needs the right pair of columns, and all their instants.",
            when=lambda out, old, new: _sizes_are(out, *_line_up(old, new)),
        ),
        Mistake(
            "inverse-order",
            "Your order says where each new column should go, and indexing needs to know where "
            "each should come from. With two sources those are the same. Try three in a cycle.",
            when=lambda out, old, new: np.array_equal(out[0], np.argsort(_line_up(old, new)[0])),
        ),
        Mistake(
            "factors-out-of-order",
            "The order is right, but the factors are applied after the columns have been "
            "moved, and yours were worked out for the columns as they stood.",
            when=_in_the_new_order,
        ),
        Mistake(
            "not-scaled",
            "A loud column attracted the match of a quiet one. Compare correlations, which "
            "ignore scale, and not products or covariances.",
            when=_ordered_by(lambda old, new: np.abs(old.T @ new)),
        ),
    ],
)


def _lagged(Z: Array) -> Array:
    return Z[:-1].T @ Z[1:]


def _both_ways(Z: Array) -> Pair:
    return _lagged(Z), _lagged(Z).T


def _axes(M: Array) -> Array:
    return eigenpairs(M + M.T)[0]


def _drifting_signals(rng: Generator) -> list[tuple[Array]]:
    """Short, so that the lagged products are far from symmetric. Some signals alternate."""
    cases: list[tuple[Array]] = []
    for n, memories in [(8, [0.6, -0.9]), (40, [0.9, 0.2, -0.7]), (90, [0.8, 0.3, -0.2, -0.9])]:
        S = rng.standard_normal((n, len(memories)))
        for t in range(1, n):
            S[t] += memories * S[t - 1]
        cases.append((whiten(S) @ rotation(rng, len(memories)),))
    return cases


def _is_one_of(W: Array, *candidates: Array) -> bool:
    """Whether its rows or columns are, in any order and sign, the rows of a candidate."""
    matches = (np.abs(M @ rows.T).max(axis=1) for M in (W, W.T) for rows in candidates)
    return any(np.allclose(match, 1, 0, 1e-9) for match in matches)


def _from_eig(W: Array, Z: Array) -> bool:
    vectors = [np.linalg.eig(L).eigenvectors.real for L in _both_ways(Z)]
    return any(all(np.isclose(abs(w), abs(V.T)).all(axis=1).any() for w in W) for V in vectors)


NOT_SYMMETRIC = (
    "The matrix of lagged products is not symmetric, and {} Work out the slope of wᵀLw with "
    "care: L appears in it twice, in two different ways."
)

ROTATION_BY_TIME = Task(
    name="rotation_by_time",
    section=LIMITS,
    claim=(
        "The rows should be orthonormal, and each should make the sum of y(t) y(t + 1) as large "
        "as the rows above it allow."
    ),
    solve=lambda Z: _axes(_lagged(Z)),
    draw=_drifting_signals,
    invariant=lambda W, Z: unsigned(W),
    mistakes=[
        Mistake(
            "not-symmetric",
            NOT_SYMMETRIC.format("`eigh` reads only half of it."),
            when=lambda W, Z: _is_one_of(W, *(np.linalg.eigh(L)[1].T for L in _both_ways(Z))),
        ),
        Mistake(
            "not-symmetric",
            NOT_SYMMETRIC.format("its own eigenvectors are not the answer."),
            when=_from_eig,
        ),
        Mistake(
            "not-symmetric",
            NOT_SYMMETRIC.format("its singular vectors are not the answer."),
            when=lambda W, Z: _is_one_of(W, *(np.linalg.svd(L).Vh for L in _both_ways(Z))),
        ),
        Mistake(
            "wraps-round",
            "You paired the last instant with the first, as `np.roll` does. There are only "
            "n − 1 pairs of neighbours.",
            like=lambda Z: _axes(Z.T @ np.roll(Z, 1, axis=0)),
        ),
        Mistake(
            "differences",
            "You made the squared differences between neighbours small. That is a fine method, "
            "but it counts the two ends differently from the sum that is asked for.",
            like=lambda Z: _axes(-np.diff(Z, axis=0).T @ np.diff(Z, axis=0)),
        ),
        Mistake(
            "wrong-order",
            "The directions are right, but not their order. The largest sum comes first, and a "
            "negative one comes last, however big it is.",
            when=lambda W, Z: np.allclose(np.abs(W @ _axes(_lagged(Z)).T).max(axis=1), 1, 0, 1e-9),
        ),
        Mistake(
            "rows-for-columns",
            "`eigh` gives the directions as columns, and you have taken or reversed its rows. "
            "Transpose it first.",
            when=lambda W, Z: _is_one_of(W, _axes(_lagged(Z)), _axes(_lagged(Z))[:, ::-1]),
        ),
    ],
)
