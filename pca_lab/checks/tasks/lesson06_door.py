"""The tasks of 06_eigenfaces that choose and apply thresholds."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson06_puzzles import REFUSING
from pca_lab.reference.eigenfaces import door_verdicts


def _rates(welcome: Array, unwelcome: Array, threshold: float) -> tuple[float, float]:
    return float(np.mean(welcome > threshold)), float(np.mean(unwelcome <= threshold))


def _queues(rng: Generator) -> list[tuple[Array, Array, float]]:
    """Two groups of unequal size, each with a visitor on, under and over the threshold at first."""
    cases = []
    for sizes in [(1, 2), (int(rng.integers(15, 30)), 8), (4, int(rng.integers(9, 20)))]:
        threshold = rng.integers(5, 10).item() + 0.25
        welcome, unwelcome = (
            threshold + rng.permutation(np.r_[-2, 0, 3, rng.integers(low, low + 6, size)])
            for size, low in zip(sizes, (-4, -1), strict=True)
        )
        cases.append((welcome, unwelcome, threshold))
    return [*cases, (welcome, unwelcome, 0.1), (welcome, unwelcome, 20.0)]


def _total(threshold: Array | float, welcome: Array, unwelcome: Array) -> float:
    # A threshold that rounding has put a hair under one of the distances still means that one.
    return min(sum(_rates(welcome, unwelcome, float(threshold) * up)) for up in (1, 1 + 2e-7))


def _best(welcome: Array, unwelcome: Array) -> float:
    return min(welcome, key=lambda threshold: sum(_rates(welcome, unwelcome, threshold)))


def _head_count(threshold: Array | float, welcome: Array, unwelcome: Array) -> int:
    return int(np.sum(welcome > threshold) + np.sum(unwelcome <= threshold))


def _is_best_position(index: Array, welcome: Array, unwelcome: Array) -> bool:
    """Whether a best threshold stands at this index of the distances, sorted or as they come."""
    both, least = np.r_[welcome, unwelcome], _total(_best(welcome, unwelcome), welcome, unwelcome)
    return index in np.arange(len(both)) and any(
        np.isclose(_total(candidates[int(index)], welcome, unwelcome), least)
        for candidates in (both, np.sort(both))
    )


def _overlaps(rng: Generator) -> list[tuple[Array, Array]]:
    """Each case springs one trap, so that failing it tells which.

    In two, counting heads misleads, and in the next, balancing the rates does. Two have a best
    interval too narrow for a grid. In the next, welcome and unwelcome visitors tie, and are best
    refused. In the last, the very first candidate makes no errors.
    """
    orders = [
        ("wwwuwu", 1.0, None),
        ("wwwwwwuuwwwuwwwu", 1.0, None),
        ("wuuwuuuuuuuu", 1.0, None),
        ("wwwuuwuwuwuwuu", 1.0, None),
        ("uwwwwwwuuwuuuu", 300.0, 2e-5),
        ("wwuwwwwuuuwuuu", 1e-6, 2e-5),
        ("wuwwuwuuuwu", 1.0, 0),
        ("wuu", 1.0, None),
    ]
    cases = []
    for order, unit, narrow in orders:
        steps = rng.uniform(0.3, 1, len(order)).round(1)
        if narrow is not None:
            steps[[7] if narrow else [5, 6, 7]] = narrow
        distances, kinds = unit * (2 + steps.cumsum()), np.array(list(order))
        cases.append(
            (rng.permutation(distances[kinds == "w"]), rng.permutation(distances[kinds == "u"]))
        )
    return cases


def _minimises(
    cost: Callable[[float, float], float], threshold: Array, welcome: Array, unwelcome: Array
) -> bool:
    """Whether the threshold is the best by some other cost of the two rates."""
    costs = [cost(*_rates(welcome, unwelcome, t)) for t in np.r_[threshold, welcome, unwelcome]]
    return costs[0] < min(costs) + 1e-9


def _needs_every_candidate(welcome: Array, unwelcome: Array) -> bool:
    distances = np.unique(np.r_[welcome, unwelcome])
    return bool(np.diff(distances).min() < 1e-4 * np.ptp(distances))


def _arrivals(rng: Generator) -> list[tuple[Array, Array, Array, float, float]]:
    """Visitors under, on and over each threshold, in every combination."""
    cases = []
    for face, person in [
        (rng.integers(8, 12), rng.integers(3, 6)),
        (rng.integers(3, 6), np.int64(9)),
    ]:
        across, up = rng.permutation(np.mgrid[-1:2, -1:2].reshape(2, -1).T).T.astype(float)
        people = rng.integers(1, 41, 9)
        cases.append((face + across, person + up, people, float(face), float(person)))
    # One person is nearest to all four, and is refused at both ends of the queue.
    off_space, gaps = np.array([[9, 5.25, 3, 9], [8, 3.25, 8, 1]])
    return [*cases, (off_space, gaps, people[[0] * 4], 5.5, 3.5)]


def _refusals(verdicts: Array) -> Array:
    return np.minimum(verdicts, 0)


BOUNDARY = "A distance exactly on the threshold should be accepted. Check each `<` against `<=`."

DOOR = (
    Task(
        name="door_error_rates",
        section=REFUSING,
        claim=(
            "It should give the share of `welcome` above the threshold, and then the share of "
            "`unwelcome` at or below it."
        ),
        solve=_rates,
        draw=_queues,
        mistakes=[
            Mistake(
                "all-on-one-side",
                "It goes wrong only when everybody is on the same side of the threshold.",
                when=lambda out, *door: 0 in _rates(*door),
            ),
            Mistake(
                "boundary",
                BOUNDARY,
                when=lambda out, good, bad, t: any(
                    np.isclose(out[0], _rates(good, bad, t - a)[0])
                    and np.isclose(out[1], _rates(good, bad, t - b)[1])
                    for a in (0, 0.5)
                    for b in (0, 0.5)
                ),
            ),
            Mistake(
                "counts-for-shares",
                "Those are numbers of visitors. Give each as a fraction of its own group.",
                like=lambda good, bad, t: (np.sum(good > t), np.sum(bad <= t)),
            ),
            Mistake(
                "pooled-groups",
                "You divided by all the visitors together. Each rate is a fraction of its own "
                "group.",
                like=lambda good, bad, t: (
                    np.array([np.sum(good > t), np.sum(bad <= t)]) / (len(good) + len(bad))
                ),
            ),
            Mistake(
                "wrong-group",
                "A count was divided by the size of the other group. Each rate is a fraction of "
                "its own.",
                when=lambda out, good, bad, t: all(
                    np.isclose(rate * np.array([len(good), len(bad)]), count).any()
                    for rate, count in zip(out, (np.sum(good > t), np.sum(bad <= t)), strict=True)
                ),
            ),
            Mistake(
                "wrong-side",
                "You counted visitors whom the door treats rightly. The errors are the welcome "
                "above the threshold, and the unwelcome at or below it.",
                when=lambda out, good, bad, t: all(
                    np.isclose(
                        rate,
                        [
                            np.mean(group <= t),
                            np.mean(group > t),
                            np.mean(group < t),
                            np.mean(group >= t),
                        ],
                    ).any()
                    for rate, group in zip(out, (good, bad), strict=True)
                ),
            ),
            Mistake(
                "length-of-mask",
                "A rate is always 1. Count the `True` entries of each mask with `sum`: `len` "
                "counts the `False` ones too, and `any` doesn't count.",
                when=lambda out, *_: 1 in out,
            ),
            Mistake(
                "distances-for-counts",
                "You averaged the distances themselves. Average the `True` and `False` of the "
                "comparison.",
                like=lambda good, bad, t: (good[good > t].mean(), bad[bad <= t].mean()),
            ),
            Mistake(
                "one-group",
                "Your two rates always add up to 1. They are about different people: the second "
                "comes from `unwelcome` alone.",
                when=lambda out, *_: np.isclose(sum(out), 1),
            ),
            Mistake(
                "length-of-tuple",
                "Each count is always 1. `np.where` gives a tuple that holds one array, so `len` "
                "of it counts no visitors.",
                like=lambda good, bad, t: (1 / len(good), 1 / len(bad)),
            ),
            Mistake(
                "equal-groups",
                "It is right only for groups of equal size. Count each group by itself.",
                right_on=lambda good, bad, t: (np.resize(good, 7), np.resize(bad, 7), t),
            ),
        ],
    ),
    Task(
        name="best_threshold",
        section=REFUSING,
        claim="Another threshold has a smaller sum of the two rates. Is every distance tried, and "
        "compared with the least sum so far?",
        solve=_best,
        draw=_overlaps,
        invariant=_total,
        mistakes=[
            Mistake(
                "perfect-first",
                "It goes wrong only when the smallest distance is a threshold with no errors. Is "
                "that one tried, and is a sum of 0 kept as the best?",
                when=lambda out, good, bad: _total(good.min(), good, bad) == 0,
            ),
            Mistake(
                "indices-for-values",
                "That is the position of the best candidate, as `np.argmin` gives it. Return "
                "the candidate itself.",
                when=_is_best_position,
            ),
            Mistake(
                "counts-for-shares",
                "That makes the fewest errors by head count, which favours the larger group. "
                "Add the two rates.",
                when=lambda out, good, bad: (
                    len(good) != len(bad)
                    and _head_count(out, good, bad)
                    == min(_head_count(t, good, bad) for t in [0, *good])
                ),
            ),
            Mistake(
                "rule-of-thumb",
                "That is halfway between the groups' means, which need not be best. Try "
                "candidates and count their errors.",
                when=lambda out, good, bad: np.isclose(
                    out / ((good.mean() + bad.mean()) / 2), 1, 1e-6
                ),
            ),
            Mistake(
                "rule-of-thumb",
                "That is halfway between the farthest welcome visitor and the nearest unwelcome "
                "one, which is right only if the groups don't overlap.",
                when=lambda out, good, bad: np.isclose(
                    out / ((good.max() + bad.min()) / 2), 1, 1e-6
                ),
            ),
            Mistake(
                "one-kind-of-error",
                "That stops at the nearest unwelcome visitor, however many of the welcome lie "
                "beyond. Both rates count.",
                when=lambda out, good, bad: np.isclose(out / bad.min(), 1, 1e-6),
            ),
            Mistake(
                "one-kind-of-error",
                "That refuses nobody who is welcome, however many others it lets in. Both "
                "rates count.",
                when=lambda out, good, bad: np.isclose(out / good.max(), 1, 1e-6),
            ),
            Mistake(
                "least-for-argmin",
                "That is the least sum of the rates. Return the threshold that achieves it.",
                when=lambda out, good, bad: np.isclose(out, _total(_best(good, bad), good, bad)),
            ),
            Mistake(
                "boundary",
                "That is exactly an unwelcome visitor's distance, so it lets that visitor in. "
                "Are the welcome distances among your candidates? Check each `<` against "
                "`<=` too.",
                when=lambda out, good, bad: (
                    out in bad
                    and _total(out * (1 - 1e-9), good, bad)
                    < _total(_best(good, bad), good, bad) + 1e-9
                ),
            ),
            Mistake(
                "last-candidate",
                "That is just the last distance. Return the best candidate so far, and not the "
                "one at which the loop ends.",
                when=lambda out, good, bad: out in (good[-1], bad[-1], max(*good, *bad)),
            ),
            Mistake(
                "grid",
                "It goes wrong only when two distances are very close together. A grid, however "
                "fine, can step over the gap between them, and so can rounding or a fixed margin.",
                when=lambda out, good, bad: _needs_every_candidate(good, bad),
            ),
            Mistake(
                "worst-threshold",
                "That has the largest sum of the rates. Is a `max` in place of a `min`, or are "
                "the two groups swapped?",
                when=functools.partial(_minimises, lambda refused, accepted: -refused - accepted),
            ),
            Mistake(
                "balanced-rates",
                "That makes the two rates as even as they can be. Their sum may be smaller where "
                "they are uneven.",
                when=lambda *case: (
                    _minimises(max, *case) or _minimises(lambda a, b: abs(a - b), *case)
                ),
            ),
            Mistake(
                "sum-for-join",
                "The two arrays may differ in length, so they can't be paired entry by entry. `+` "
                "joins lists, but adds arrays: `np.concatenate` joins those.",
                like=lambda good, bad: min(good + bad, key=lambda t: _total(t, good, bad)),
            ),
            Mistake(
                "stops-early",
                "No smaller threshold does better, but a larger one does. The sum can rise and "
                "then fall again, so the search must go on to the end.",
                when=lambda out, good, bad: (
                    out >= good.min()
                    and all(
                        _total(t, good, bad) >= _total(out, good, bad) for t in good[good < out]
                    )
                ),
            ),
        ],
    ),
    Task(
        name="door_verdicts",
        section=REFUSING,
        claim=(
            "Each entry should be −2 if `off_space` is over `face_limit`, or else −1 if the "
            "gap is over `person_limit`, or else the person."
        ),
        solve=door_verdicts,
        draw=_arrivals,
        mistakes=[
            Mistake(
                "wrong-order",
                "An image that fails both tests came out as unknown. Whether it is a face is "
                "settled first.",
                like=lambda off, gaps, people, face, known: np.select(
                    [gaps > known, off > face], [-1, -2], people
                ),
            ),
            Mistake(
                "boundary",
                BOUNDARY,
                when=lambda out, off, gaps, people, face, known: any(
                    np.array_equal(out, door_verdicts(off, gaps, people, face - a, known - b))
                    for a in (0, 0.5)
                    for b in (0, 0.5)
                ),
            ),
            Mistake(
                "swapped-thresholds",
                "Each distance was compared with the other's threshold.",
                like=lambda off, gaps, people, face, known: door_verdicts(
                    off, gaps, people, known, face
                ),
            ),
            Mistake(
                "swapped-codes",
                "The two refusals are swapped: −2 is for not a face, and −1 for unknown.",
                like=lambda off, gaps, people, face, known: np.select(
                    [off > face, gaps > known], [-1, -2], people
                ),
            ),
            Mistake(
                "array-as-condition",
                "`if`, `and` and `or` need one answer, and got one for every visitor. Take the "
                "visitors one at a time in a loop, or use masks or `np.where`.",
                like=lambda off, gaps, people, face, known: -2 if off > face else people,
            ),
            *variants(
                "one-threshold",
                "Both distances were compared with the same threshold. Each has its own.",
                lambda off, gaps, people, face, known: door_verdicts(off, gaps, people, face, face),
                lambda off, gaps, people, face, known: door_verdicts(
                    off, gaps, people, known, known
                ),
            ),
            *variants(
                "wrong-side",
                "You refuse the near and accept the far. A visitor is refused when a distance is "
                "over its threshold.",
                lambda off, gaps, people, face, known: door_verdicts(
                    -off, -gaps, people, -face, -known
                ),
                lambda off, gaps, people, face, known: np.select(
                    [off <= face, gaps <= known], [-2, -1], people
                ),
            ),
            Mistake(
                "wrong-name",
                "The refusals are right, but an accepted visitor should get their own entry of "
                "`people`.",
                when=lambda out, *door: np.array_equal(
                    _refusals(out), _refusals(door_verdicts(*door))
                ),
            ),
            Mistake(
                "two-verdicts",
                "Some visitors got two verdicts. After a second `if`, both tests are run: use "
                "`elif`.",
                like=lambda off, gaps, people, face, known: np.insert(
                    np.where(gaps > known, -1, people), np.flatnonzero(off > face), -2
                ),
            ),
            Mistake(
                "never-not-a-face",
                "Nobody is told “not a face”. Is `off_space` tested, and does a later line "
                "overwrite its verdict?",
                when=lambda out, *_: -2 not in out,
            ),
            Mistake(
                "both-tests",
                "A visitor far from face space got past that test by being near a gallery face. "
                "Either distance alone is enough to refuse.",
                when=lambda out, off, gaps, people, face, known: np.all(
                    out[(off > face) & (gaps <= known)] > 0
                ),
            ),
        ],
    ),
)
