"""The tasks of 17_tsne that weigh a map."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.steps import Slip, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference import tsne
from pca_lab.reference.tsne import squares

COST = "What a map costs"
TINY = 1e-7  # on a map shrunk by this, every weight is 1
TWINS = "They are still a pair. Leave out just the diagonal, and not every distance of 0."


def each(name: str, advice: str, *choices: Any) -> list[Slip]:
    """One slip that can be made in several ways."""
    return [(choice, name, advice) for choice in choices]


def hollow(table: Array) -> Array:
    return np.where(np.eye(len(table)), 0, table)


def random_affinities(rng: Generator, n: int) -> Array:
    """Affinities in one piece, with uneven row sums and a zero off the diagonal."""
    upper = np.triu(rng.uniform(0.3, 2, (n, n)) ** 3, 1)
    upper[0, -1] = 0
    return (upper + upper.T) / (2 * upper.sum())


def _maps(rng: Generator, unit: float = 50) -> list[tuple[Array]]:
    """The first has whole numbers, as the examples do, and two points of the second coincide."""
    whole, twins = cloud(rng, 3, 2).round().astype(int), cloud(rng, 8, 3)[[*range(8), 2]]
    return [(whole,), (twins,), (unit * cloud(rng, 6, 1),)]


def tables_and_maps(rng: Generator) -> list[tuple[Array, Array]]:
    return [(random_affinities(rng, len(Y)), Y) for (Y,) in _maps(rng, 1)]


DISTANCES: list[Slip] = [
    (
        lambda X: squares(X) ** 0.5,
        "plain-distances",
        "The formula takes squared distances, and these are plain ones.",
    ),
    (
        lambda X: squares(X) ** 2,
        "squared-twice",
        'The distances are squared twice. `"sqeuclidean"` has squared them already.',
    ),
    *each(
        "not-euclidean",
        "For a squared distance, square each coordinate's difference, and then add them up.",
        lambda X: city_block(X, X),
        lambda X: summed_first(X, X) ** 2,
        lambda X: squares(X) / X.shape[1],
    ),
]
CURVES: list[Slip] = [
    *each(
        "gaussian-map",
        "Those weights are Gaussian. On the map, w is the heavy-tailed 1 / (1 + distance²).",
        lambda u: np.exp(-u),
        lambda u: np.exp(-u / 2),
    ),
    (
        lambda u: 1 + u,
        "no-reciprocal",
        "The weights grow with distance. w is 1 over the whole of (1 + distance²).",
    ),
    *each(
        "square-misplaced",
        "The whole bracket is squared. In 1 / (1 + distance²), only the distance is.",
        lambda u: (1 + u**0.5) ** -2,
        lambda u: (1 + u) ** -2,
    ),
    (
        lambda u: hollow(1 / u),
        "missing-one",
        "The weights are 1 / distance². The 1 below the line is missing.",
    ),
]
INVERSE: Slip = (
    lambda u: np.linalg.inv(1 + u),
    "matrix-inverse",
    "That is the inverse of a matrix. Each weight is 1 over its own entry, as `1 / A` gives.",
)
TOTALS: list[Slip] = [
    *each(
        "diagonal-counted",
        "Each point's weight with itself is 1, and has got into the total Z. Zero it first.",
        lambda W: W / W.sum(),
        lambda W: hollow(W) / W.sum(),
    ),
    (
        lambda W: hollow(W) / hollow(W).sum(axis=0),
        "column-totals",
        "Each column was divided by its own sum, as `sum(W)` and `W.sum(axis=1)` both do. Q has "
        "one total for the whole table, `W.sum()`.",
    ),
    (
        lambda W: hollow(W) / hollow(W).sum(axis=1, keepdims=True),
        "row-totals",
        "Each row was divided by its own sum. Q has one total, Z, for the whole table.",
    ),
    (
        lambda W: 2 * hollow(W) / hollow(W).sum(),
        "half-total",
        "Z counts each pair only once. It should count both orders, so that Q adds up to 1.",
    ),
    (lambda W: share_out(W * (W < 1)), "twins-dropped", f"Two points may coincide. {TWINS}"),
    *each(
        "no-total",
        "The weights w are used for their shares q. Divide them by Z.",
        hollow,
        np.positive,
    ),
]
TABLE_FAULTS = [
    symptom(
        "diagonal-filled",
        "The diagonal is not 0. Entry (i, i) belongs to no pair, so leave that one out of row i, "
        "and keep the others in their own columns.",
        lambda table, *_: np.abs(table.diagonal()).max() > 1e-6,
    ),
    symptom(
        "not-symmetric",
        "The table is not symmetric. A pair has one affinity, which stands at both (i, j) and "
        "(j, i). Is one of the two left out, or changed before the other is worked out?",
        lambda table, *_: not np.allclose(table, table.T, 1e-4),
    ),
    symptom(
        "wrong-total",
        "The table is symmetric, but does not add up to 1. Is every row filled in, and is the "
        "number that divides them the total of the whole table?",
        lambda table, *_: abs(table.sum() - 1) > 1e-3,
    ),
]
WEIGHTS = (
    "It is right on a tiny map, where every weight is 1. So look at how w is made from the "
    "squared distance between two rows of Y, and at whether one total, Z, divides them all."
)
ONE_COLUMN = (
    "It is right for a map of one column, but not for more. Look at each step that adds over "
    "the columns, or that should keep them apart."
)


def share_out(W: Array) -> Array:
    return hollow(W) / hollow(W).sum()


def _map_affinities(
    Y: Array,
    distance: Callable[[Array], Array] = squares,
    curve: Callable[[Array], Array] = lambda u: 1 / (1 + u),
    total: Callable[[Array], Array] = share_out,
) -> Array:
    return total(curve(distance(Y)))


def _cost(
    P: Array,
    Y: Array,
    log: Callable[[Array], Array] = np.log,
    term: Callable[..., Array] = lambda p, q, log: p * log(p / q),
    add: Callable[[Array, Array], float] = lambda terms, kept: terms.sum(),
    **steps: Any,
) -> float:
    return add(np.where(P > 0, term(P, _map_affinities(Y, **steps), log), 0), P > 0)


COST_SLIPS = slips(
    _cost,
    log=[
        (np.log2, "base-two", "That is in bits. The cost uses natural logarithms."),
        (np.log10, "base-ten", "The logarithms are to base 10. The natural one is `np.log`."),
    ],
    term=[
        (
            lambda p, q, log: p * log(q / p),
            "ratio-upside-down",
            "That is minus the cost. The ratio is p / q, and no minus sign goes in front.",
        ),
        (
            lambda p, q, log: q * log(q / p),
            "tables-swapped",
            "That is q ln(q / p), which fines false neighbours and forgives lost ones.",
        ),
        *each(
            "wrong-weight",
            "Each logarithm has to be multiplied by its pair's p.",
            lambda p, q, log: log(p / q),
            lambda p, q, log: q * log(p / q),
        ),
        *each(
            "log-misplaced",
            "The logarithm is of the whole ratio p / q, which makes it ln p − ln q.",
            lambda p, q, log: p * log(p) / q,
            lambda p, q, log: p * log(p) / log(q),
            lambda p, q, log: p * log(p) - log(q),
            lambda p, q, log: p * p / q,
        ),
        (
            lambda p, q, log: -p * log(q),
            "cross-entropy",
            "The sum of p ln p is missing. It is constant, but J includes it.",
        ),
        (
            lambda p, q, log: p * log(p / q) - p + q,
            "fines-left-out",
            "The extra q − p cancels only over all the pairs, those with p = 0 too. Leave it out.",
        ),
        (
            lambda p, q, log: np.abs(p * log(p / q)),
            "signs-lost",
            "A pair with p < q adds a negative term. Keep its sign.",
        ),
    ],
    add=[
        (
            lambda terms, kept: terms.sum() / 2,
            "each-pair-once",
            "That is half the cost. Every pair counts twice, once in each order.",
        ),
        (
            lambda terms, kept: 2 * terms.sum(),
            "counted-twice",
            "That is twice the cost. The whole table holds both orders of each pair already.",
        ),
        *each(
            "mean-for-sum",
            "The terms are averaged. Add them up, since p does the weighting already.",
            lambda terms, kept: terms[kept].mean(),
            lambda terms, kept: terms.mean(),
            lambda terms, kept: terms.sum() / len(terms),
        ),
        *each(
            "part-of-the-sum",
            "That is only one row or one term of the sum. Is `=` used for `+=`, or is `return` or "
            "the starting 0 inside a loop?",
            lambda terms, kept: terms[kept][0],
            lambda terms, kept: terms[kept][-1],
            lambda terms, kept: terms[0].sum(),
            lambda terms, kept: terms[-1].sum(),
        ),
    ],
    distance=DISTANCES[:2],
    curve=CURVES,
    # A sum over a symmetric P can't tell rows from columns.
    total=[slip for slip in TOTALS if slip[1] != "column-totals"],
)


MAP_TASKS = (
    Task(
        name="map_affinities",
        section=COST,
        claim="It should be the weights 1 / (1 + distance²) of different points, over their total.",
        solve=tsne.map_affinities,
        draw=_maps,
        mistakes=[
            *slips(_map_affinities, total=TOTALS, distance=DISTANCES, curve=[*CURVES, INVERSE]),
            Mistake(
                "like-p",
                "That shares out each row and averages the two directions, as for P. Q is "
                "simpler: one total, Z, divides all the weights.",
                like=lambda Y: ((C := (W := tsne.map_weights(Y)) / W.sum(0)) + C.T) / (2 * len(Y)),
            ),
            Mistake(
                "flat-pairs",
                "That lists each pair once, as `pdist` does. `squareform` makes a table of it.",
                like=lambda Y: np.zeros(len(Y) * (len(Y) - 1) // 2),
                by_shape=True,
            ),
            *TABLE_FAULTS,
            Mistake("one-column", ONE_COLUMN, right_on=lambda Y: (Y[:, :1],)),
            Mistake("wrong-weights", WEIGHTS, right_on=lambda Y: (TINY * Y,)),
        ],
    ),
    Task(
        name="kl_cost",
        section=COST,
        claim="It should be the sum of p ln(p / q) over all the entries with p > 0, and so 0 when "
        "P equals `map_affinities(Y)`.",
        solve=tsne.kl_cost,
        draw=tables_and_maps,
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "log-of-zero",
                "The cost is NaN. NumPy gives that for 0 × log 0, so leave out the entries where P "
                "is 0. If you have, the logarithm is given something negative, unlike p / q.",
                like=lambda P, Y: np.nan,
            ),
            Mistake(
                "log-of-zero",
                "The cost is infinite, so a logarithm or a division meets a 0. Take p ln(p / q), "
                "with p on top, over the entries with p > 0 only.",
                like=lambda P, Y: np.inf,
            ),
            *COST_SLIPS,
            Mistake(
                "zeros-count",
                "It is right when no pair has p = 0. Such a pair should add nothing to the cost, "
                "though its weight still counts in Z.",
                right_on=lambda P, Y: (share_out(P + 0.1), Y),
            ),
            Mistake("wrong-weights", WEIGHTS, right_on=lambda P, Y: (P, TINY * Y)),
            Mistake(
                "wrong-sum",
                "It gives 0 for a perfect map, so Q is right. Look at the terms p ln(p / q), and "
                "at whether the sum takes in every pair, in both orders.",
                right_on=lambda P, Y: (tsne.map_affinities(Y), Y),
            ),
        ],
    ),
)
