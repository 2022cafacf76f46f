"""The tasks of 11_mds that the lecture doesn't work out."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import cloud, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.geometry import HUGE, TINY, distances, per_size, ring_road
from pca_lab.reference.mds import classical_mds, double_center, negative_share, stress

NEGATIVE = "Negative eigenvalues"
HONEST, FORGED = 1e-6, 1e-3  # negative shares


def _parts(D: Array) -> list[Array]:
    """The table without each of its places in turn."""
    return [D[kept][:, kept] for kept in ~np.eye(len(D), dtype=bool)]


def _forged_table(n: int, longest: float) -> Array:
    # Among m places that are 1 apart, one squared distance can grow to 2 (m − 1) / (m − 2).
    D = 1 - np.eye(n)
    D[0, 1] = D[1, 0] = np.sqrt((n - 1) / (n - 2) + (n - 2) / (n - 3))
    return D * longest / D.max()


def _is_table(D: Array) -> bool:
    apart = ~np.eye(len(D), dtype=bool)
    slack = 1e-6 * np.abs(D).max()
    return bool(
        (D[apart] > slack).all() and np.abs([*D.diagonal(), *(D - D.T).flat]).max() <= slack
    )


def _forgery_fault(D: Array, _: int, longest: float) -> str | None:
    """The name of the first rule that the table breaks."""
    if not _is_table(D):
        return "not-a-table"
    if negative_share(D) < HONEST:
        return "honest-table"
    if max(map(negative_share, _parts(D))) >= HONEST:
        return "caught-in-a-part"
    if negative_share(D) < FORGED:
        return "faint-forgery"
    return None if np.isclose(D.max() / longest, 1) else "wrong-size"


FORGERY = Faults(
    _forgery_fault,
    {
        "not-a-table": (
            "A table of distances is symmetric, with 0 on its diagonal and positive numbers "
            "everywhere else. Did you change entry (i, j) and forget (j, i)?"
        ),
        "honest-table": (
            "The whole table is Euclidean, so it is no forgery. Any table measured between real "
            "points is. Start from one, and push an entry further than the points could go."
        ),
        "caught-in-a-part": (
            "The whole table is impossible, but so is one of its parts, and the inspector would "
            "see it. The lie must be small enough that n − 1 places can still make room for it."
        ),
        "faint-forgery": (
            "Nearly: every part is honest and the whole is not, but its negative share is below "
            "0.001. Push the lie a little further."
        ),
        "wrong-size": "The forgery works, but its largest entry is not `longest`. Rescale it.",
    },
)


def _find_misprint(D: Array) -> Array:
    """Without either guilty town, B has only two eigenvalues."""
    left_over = [np.linalg.svd(double_center(part)).S[2] for part in _parts(D)]
    return np.argsort(left_over)[:2]


def _worst(table: Array) -> Array:
    return np.array(np.unravel_index(table.argmax(), table.shape))


def _map_errors(D: Array) -> Array:
    return D - distances(classical_mds(D, 2))


def _worst_detour(D: Array) -> Array:
    return _worst(D - (D[:, :, None] + D).min(axis=1))


def _worst_towns(power: int, D: Array) -> Array:
    return np.sum(np.abs(_map_errors(D)) ** power, axis=1).argsort()[-2:]


def _flat_stress(D: Array) -> float:
    return stress(D, classical_mds(D, 2))


def _below(bar: float, D: Array) -> Array:
    return np.flatnonzero([_flat_stress(part) < bar for part in _parts(D)])


def _worst_parts(measure: Callable[[Array], float], D: Array) -> Array:
    return np.argsort([measure(part) for part in _parts(D)])[-2:]


def _loudest_in_last_eigenvector(D: Array) -> Array:
    return np.abs(np.linalg.eigh(double_center(D)).eigenvectors[:, 0]).argsort()[-2:]


GUESSES: list[Callable[[Array], Array]] = [
    partial(_worst_towns, 1),
    partial(_worst_towns, 2),
    _loudest_in_last_eigenvector,
]


def _misprint(rng: Generator, n: int, factor: float, at_ends: bool = False) -> Array:
    """With `at_ends`, it lies between the first town and the last, which are close together."""
    # Towns round a ring: no three are in line, so a small lie always shows.
    angle = 2 * np.pi * (rng.permutation(n) + rng.uniform(-0.3, 0.3, n)) / n
    X = rng.uniform(8, 10, (n, 1)) * np.column_stack([np.cos(angle), np.sin(angle)])
    D = distances(np.r_[X[:-1], 1.19 * X[:1]] if at_ends else X)
    i, j = (0, n - 1) if at_ends else rng.choice(n, 2, replace=False)
    D[i, j] = D[j, i] = factor * D[i, j]
    return D


def _defeats_guesses(D: Array) -> bool:
    return all(set(guess(D)) != set(_find_misprint(D)) for guess in GUESSES)


def _misprinted(rng: Generator) -> list[tuple[Array]]:
    # Rules of thumb that are usually right must fail on every seed, and not just in the grader.
    hard = next(filter(_defeats_guesses, (_misprint(rng, 6, 1.02) for _ in itertools.count())))
    others = [HUGE * _misprint(rng, 9, 0.1), TINY * _misprint(rng, 16, 0.98, at_ends=True)]
    return [(D,) for D in [_misprint(rng, 6, 10), hard, *others]]


def _toll(D: Array) -> float:
    return -2 * np.linalg.eigvalsh(double_center(D))[0]


def _negatives(D: Array) -> Array:
    return np.linalg.eigvalsh(double_center(D)).clip(max=0)


def _tolled_tables(rng: Generator) -> list[tuple[Array]]:
    # The ring of 24, like the world, needs a toll above its largest squared distance.
    rings = [ring_road(rng, 4).round(1), TINY * ring_road(rng, 9), HUGE * ring_road(rng, 24)]
    return [(D,) for D in [*rings, distances(cloud(rng, 7, 3))]]


def _pulls(weigh: Callable[[Array, Array], Array], D: Array, Y: Array) -> Array:
    """For each point, the sum of its steps from the others, each times `weigh(d, D)`."""
    d = distances(Y)
    weights = np.where(np.eye(len(D)), 0, weigh(d + np.eye(len(D)), D))
    return weights.sum(axis=1, keepdims=True) * Y - weights @ Y


def _stress_gradient(D: Array, Y: Array) -> Array:
    return _pulls(lambda d, D: 2 * (d - D) / d, D, Y)


def _wrong_maps(rng: Generator) -> list[tuple[Array, Array]]:
    return [
        (ring_road(rng, 3).round(1), small_table(rng, 3, 2)),
        (TINY * distances(cloud(rng, 10, 5)), TINY * cloud(rng, 10, 3)),
        (HUGE * ring_road(rng, 6), HUGE * cloud(rng, 6, 1)),
    ]


def _times(factor: float, D: Array, Y: Array) -> Array:
    return factor * _stress_gradient(D, Y)


PUZZLES = (
    Task(
        name="forged_table",
        section=NEGATIVE,
        claim="The table should not be Euclidean, though it is with any one place left out.",
        solve=_forged_table,
        draw=lambda rng: [*((n, round(rng.uniform(5, 900), 1)) for n in (4, 7, 5, 6)), (6, 2)],
        judge=FORGERY.judge,
        mistakes=[
            Mistake(
                "whole-numbers",
                "It fails when `longest` is an `int`, and the table then holds only whole numbers. "
                "An array filled with an `int` drops fractions, so start from `float(longest)`.",
                when=lambda D, n, longest: isinstance(longest, int) and not np.any(D % 1),
            ),
            *FORGERY.mistakes(),
        ],
    ),
    Task(
        name="find_misprint",
        section=NEGATIVE,
        claim=(
            "It should give the two towns whose distance is misprinted. Without either of them, "
            "the rest of the table fits a flat map exactly. Misprints can be as small as 2%."
        ),
        solve=_find_misprint,
        draw=_misprinted,
        invariant=lambda out, D: np.sort(out),
        mistakes=[
            Mistake(
                "trusts-the-map",
                "That is the pair that the map fits worst. But the map was drawn to fit the "
                "misprint too, and a big enough lie gets its way. Judge by maps that haven't "
                "seen it.",
                like=lambda D: _worst(np.abs(_map_errors(D))),
            ),
            Mistake(
                "one-sided",
                "That is the pair that the map draws most too short. A misprint can be too "
                "small as well as too large, and it bends the map that you judge it by.",
                like=lambda D: _worst(_map_errors(D)),
            ),
            Mistake(
                "largest-entry",
                "That is the table's largest entry. A misprint can be small, or too small.",
                like=_worst,
            ),
            Mistake(
                "triangles-only",
                "That is the entry that most exceeds a way round it. A small misprint breaks "
                "no triangle, and one that is too short puts the blame on a neighbour.",
                like=_worst_detour,
            ),
            *[
                Mistake(
                    "worst-for-best",
                    "You accused the towns without which the table is still at its worst. It is "
                    "when a guilty town leaves that the trouble stops.",
                    like=partial(_worst_parts, measure),
                )
                for measure in (negative_share, _flat_stress)
            ],
            *[
                Mistake(
                    "rule-of-thumb",
                    "A town's summed errors, or its entry in an eigenvector, is a good clue. But "
                    "with few towns and a small misprint, it points at the innocent. Put each "
                    "suspect to a test that the misprint has no part in.",
                    like=guess,
                )
                for guess in GUESSES
            ],
            Mistake(
                "trusts-the-map",
                "That is the pair with the worst relative error, but on a map that was drawn to "
                "fit the misprint too. Judge by maps that haven't seen it.",
                like=lambda D: _worst(np.abs(_map_errors(D)) / (D + np.eye(len(D)))),
            ),
            *[
                Mistake(
                    "loose-threshold",
                    "It accuses too many towns. A small misprint leaves very little stress, but "
                    "without a guilty town there is none. Take the two towns that leave least.",
                    like=partial(_below, bar),
                )
                for bar in (1e-2, 1e-3)
            ],
            Mistake(
                "one-town",
                "That is one town. A distance has two ends, and the table is mended by leaving "
                "out either. Return both.",
                like=lambda D: _find_misprint(D)[0],
                by_shape=True,
            ),
        ],
    ),
    Task(
        name="flattening_toll",
        section=NEGATIVE,
        claim=(
            "It should be the least c ≥ 0 that leaves B with no negative eigenvalue, when it is "
            "added to each squared distance off the diagonal."
        ),
        solve=lambda D: _toll(D),
        draw=_tolled_tables,
        invariant=partial(per_size, power=2),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "half-the-toll",
                "That is only half enough. Follow c through double centring, with its factor "
                "of −½, to see how far it lifts each eigenvalue.",
                like=lambda D: _toll(D) / 2,
            ),
            Mistake(
                "half-the-toll",
                "That is a quarter of what is needed. Double centring halves the toll, so you "
                "must make up for the half, and not halve again.",
                like=lambda D: _toll(D) / 4,
            ),
            Mistake(
                "negative-toll",
                "The toll is negative. It has to lift a negative eigenvalue up to 0.",
                when=lambda out, D: out < 0 and np.isclose(-out / _toll(D), [0.5, 1]).any(),
            ),
            Mistake(
                "search-too-short",
                "That is the largest squared distance, and the toll can be more. If you search, "
                "reach further.",
                when=lambda out, D: out < _toll(D) and np.isclose(out / D.max() ** 2, 1, 0.01),
            ),
            Mistake(
                "pays-for-each",
                "You added up the negative eigenvalues. One toll lifts them all at once, so "
                "only the lowest matters.",
                like=lambda D: -2 * _negatives(D).sum(),
            ),
            Mistake(
                "root-of-toll",
                "That is the root of the toll. It is added to the squared distances, and "
                "should be given in their units.",
                like=lambda D: np.sqrt(_toll(D) * (negative_share(D) > HONEST)),
            ),
            Mistake(
                "wrong-end",
                "You used the largest eigenvalue. It is the lowest that has to reach 0.",
                like=lambda D: 2 * np.linalg.eigvalsh(double_center(D))[-1],
            ),
            Mistake(
                "no-toll",
                "The toll is 0 even for a table that is not Euclidean. It comes from the lowest "
                "eigenvalue, which is negative. Was that one lost, to clipping, to `abs` before "
                "`min`, or to a comparison with 0?",
                like=lambda D: 0,
            ),
            Mistake(
                "no-double-centring",
                "That comes from an eigenvalue of the distances, or of their squares. It is B's "
                "lowest that has to reach 0.",
                when=lambda out, D: np.isclose(
                    -out / np.linalg.eigvalsh([D, D**2])[:, :1], [1, 2]
                ).any(),
            ),
        ],
    ),
    Task(
        name="stress_gradient",
        section="Stress: how wrong is the map?",
        claim="Entry (i, a) should be the slope of J as Y[i, a] alone is changed.",
        solve=_stress_gradient,
        draw=_wrong_maps,
        invariant=per_size,
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "downhill",
                "That points downhill. The gradient points the way in which J grows.",
                like=partial(_times, -1),
            ),
            Mistake(
                "pairs-counted-twice",
                "It is twice too large. J counts each pair once, so point i meets each other "
                "point in just one term.",
                like=partial(_times, 2),
            ),
            Mistake(
                "missing-two",
                "It is half the gradient. The slope of a square brings down a 2.",
                like=partial(_times, 0.5),
            ),
            Mistake(
                "not-unit-steps",
                "Far pairs pull too hard. The gradient of a distance is a vector of length 1, "
                "so each step from j to i must be divided by its length.",
                like=partial(_pulls, lambda d, D: 2 * (d - D)),
            ),
            Mistake(
                "divided-by-given",
                "You divided each step by the given distance. Its length is the map's distance.",
                like=partial(_pulls, lambda d, D: 2 * (d - D) / (D + np.eye(len(D)))),
            ),
            Mistake(
                "later-points-only",
                "Each point feels only those after it. The term for i < j moves y_j too.",
                like=partial(_pulls, lambda d, D: np.triu(2 * (d - D) / d)),
            ),
            Mistake(
                "zero-over-zero",
                "Every entry is NaN. Each point is at distance 0 from itself, so keep the "
                "diagonal out of the division.",
                like=lambda D, Y: np.nan * Y,
            ),
        ],
    ),
)
