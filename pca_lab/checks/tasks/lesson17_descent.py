"""The tasks of 17_tsne that move a map downhill."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import Slip, slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson17_maps import (
    CURVES,
    DISTANCES,
    ONE_COLUMN,
    TOTALS,
    each,
    hollow,
    share_out,
    tables_and_maps,
)
from pca_lab.reference import tsne
from pca_lab.reference.tsne import squares

GRADIENT = "The gradient is a pull and a push"


def _with_rho(rng: Generator) -> list[tuple[Array, Array, float]]:
    return [(*case, rho) for case, rho in zip(tables_and_maps(rng), (1, 4, 0.5), strict=True)]


def _with_rhos(rng: Generator) -> list[tuple[Array, Array, list[float]]]:
    plans: list[list[float]] = [[1, 1], [4, 4, 1, 1, 1], [12, 2, 0.5]]
    return [(*case, rhos) for case, rhos in zip(tables_and_maps(rng), plans, strict=True)]


def gradient(
    P: Array,
    W: Array,
    Y: Array,
    balance: Callable[[Array, Array], Array],
    weigh: Callable[[Array, Array], Array],
    total: Callable[[Array], Array] = share_out,
    gaps: Callable[[Array, Array], Array] = tsne.weighted_gaps,
    front: float = 4,
) -> Array:
    """What every tail's gradient shares: `weigh(balance(P, Q), Q)` multiplies the gaps."""
    Q = total(W)
    return front * gaps(weigh(balance(P, Q), Q), Y)


SUM_SLIPS: dict[str, list[Slip]] = {
    "total": TOTALS,
    "gaps": [
        *each(
            "half-a-gap",
            "Only one half of (yᵢ − yⱼ) is there. The sum is yᵢ times a row sum of the table, "
            "less a row of its product with Y.",
            lambda F, Y: F @ Y,
            lambda F, Y: -F @ Y,
            lambda F, Y: F.sum(axis=1)[:, None] * Y,
        ),
        (
            lambda F, Y: F.sum(axis=1)[:, None] * Y + F @ Y,
            "gaps-added",
            "That has yᵢ + yⱼ, where the gap yᵢ − yⱼ is wanted.",
        ),
        *each(
            "brackets",
            "The 4 multiplies only one of the two terms. Put brackets round their difference.",
            lambda F, Y: F.sum(axis=1)[:, None] * Y - F @ Y / 4,
        ),
        *each(
            "no-diagonal",
            "Row i's sum should multiply yᵢ alone. Is `np.diag` or the `axis` missing from it?",
            lambda F, Y: (F.sum(axis=1) - F) @ Y,
            lambda F, Y: (F.sum(axis=1)[:, None] - F) @ Y,
            lambda F, Y: F.sum() * Y - F @ Y,
        ),
        (
            lambda F, Y: tsne.weighted_gaps(F, Y) / len(Y),
            "mean-for-sum",
            "That is the mean over j. The gradient takes the sum.",
        ),
        *each(
            "part-of-the-sum",
            "Each point feels only the points on one side of it in the list. Sum over every j.",
            lambda F, Y: tsne.weighted_gaps(np.triu(F), Y),
            lambda F, Y: tsne.weighted_gaps(np.tril(F), Y),
        ),
    ],
    "front": [
        (
            -4,
            "wrong-sign",
            "The sign is reversed. The gradient has p − q times yᵢ − yⱼ, summed over j.",
        ),
        (1, "missing-four", "The factor 4 is missing."),
        (2, "missing-four", "The factor is 4, not 2: moving yᵢ changes both uᵢⱼ and uⱼᵢ."),
    ],
}
UNBALANCED = symptom(
    "unbalanced",
    "The rows don't add up to zero, so action and reaction differ. Look at the sum over j: each "
    "pair should give one number times (yᵢ − yⱼ) to row i, and the opposite to row j.",
    lambda G, *_: np.abs(G.sum(axis=0)).max() > 1e-4 * np.abs(G).max(),
)


def _kl_gradient(
    P: Array,
    Y: Array,
    rho: float,
    distance: Callable[[Array], Array] = squares,
    curve: Callable[[Array], Array] = lambda u: 1 / (1 + u),
    balance: Callable[..., Array] = lambda P, Q, rho: rho * P - Q,
    weigh: Callable[..., Array] = lambda B, W, Q, Y: B * W,
    **steps: Any,
) -> Array:
    W = curve(distance(Y))
    return gradient(
        P, W, Y, lambda P, Q: balance(P, Q, rho), lambda B, Q: weigh(B, W, Q, Y), **steps
    )


GRADIENT_SLIPS = slips(
    _kl_gradient,
    balance=[
        (
            lambda P, Q, rho: rho * (P - Q),
            "exaggerates-both",
            "ρ multiplies the push as well, so their balance is unchanged. It belongs to P.",
        ),
        (lambda P, Q, rho: P - Q, "ignores-rho", "ρ is not used. Multiply P by it."),
        (
            lambda P, Q, rho: rho * P + Q,
            "push-pulls",
            "The push pulls too. q is subtracted from ρp.",
        ),
    ],
    weigh=[
        (
            lambda B, W, Q, Y: B,
            "no-weight",
            "The factor w is missing. It is what lets a spring weaken with distance.",
        ),
        (
            lambda B, W, Q, Y: B * W**2,
            "weight-twice",
            "w comes in twice. One factor of it is inside q already.",
        ),
        (
            lambda B, W, Q, Y: B * Q,
            "q-for-w",
            "The last factor is the raw weight w, not its share q.",
        ),
        (
            lambda B, W, Q, Y: B / W,
            "no-reciprocal",
            "The last factor is upside down. Multiply by w, which is 1 / (1 + distance²).",
        ),
        *(
            (
                lambda B, W, Q, Y, distance=distance: B / (1 + distance(Y)),
                name,
                f"Look at the last factor, w. {advice}",
            )
            for distance, name, advice in DISTANCES[:2]
        ),
        *each(
            "matrix-product",
            "The weights multiply pair by pair, with `*`. `@` mixes up different pairs.",
            lambda B, W, Q, Y: B @ hollow(W),
            lambda B, W, Q, Y: B @ W,
        ),
    ],
    distance=DISTANCES[:2],
    curve=CURVES,
    **SUM_SLIPS,
)


def _path(P: Array, Y: Array, rhos: Sequence[float]) -> Array:
    return tsne.tsne_path(P, Y, rhos)


def _descent(
    P: Array,
    Y: Array,
    rhos: Sequence[float],
    slope: Callable[..., Array] = lambda P, maps, rho: tsne.kl_gradient(P, maps[-1], rho),
    rate: Callable[[Array, float], float] = lambda Y, rho: len(Y) / (4 * rho),
    carry: Callable[[Array, Array], Array] = lambda V, step: 0.8 * V - step,
    move: Callable[[list[Array], Array, Array], Array] = lambda maps, old, V: maps[-1] + V,
    film: Callable[[Array], Array] = lambda maps: maps[1:],
) -> Array:
    V, maps = np.zeros(Y.shape), [Y]
    for rho in rhos:
        old, V = V, carry(V, rate(Y, rho) * slope(P, maps, rho))
        maps.append(move(maps, old, V))
    return film(np.array(maps))


DESCENT_SLIPS = slips(
    _descent,
    film=[
        (
            lambda maps: maps[[-1] * (len(maps) - 1)],
            "one-frame-repeated",
            "Every frame is the last one. `Y += V` changes the one array that the list holds "
            "many times over. Make a new array at each step.",
        ),
        *each(
            "start-included",
            "The first frame is the start. Store each map after its step, and no other.",
            np.positive,
            lambda maps: maps[:-1],
        ),
        *each(
            "frames-last",
            "The frames are stacked along the wrong axis. The step comes first, as in `np.array`.",
            lambda maps: np.stack(maps[1:], axis=1),
            lambda maps: np.stack(maps[1:], axis=2),
        ),
        (
            lambda maps: np.diff(maps, axis=0),
            "velocities-stored",
            "Those are the velocities. Store the map, after adding the velocity to it.",
        ),
    ],
    slope=[
        (
            lambda P, maps, rho: tsne.kl_gradient(P, maps[0], rho),
            "stale-gradient",
            "Every gradient is taken at the starting map. Take it at the current one.",
        ),
        (
            lambda P, maps, rho: tsne.kl_gradient(P, maps[-1]),
            "ignores-rho",
            "The gradient is not exaggerated. Pass it each step's ρ.",
        ),
        (
            lambda P, maps, rho: tsne.kl_gradient(rho * P, maps[-1], rho),
            "exaggerated-twice",
            "P is multiplied by ρ twice. `kl_gradient` does that itself.",
        ),
    ],
    rate=[
        (
            lambda Y, rho: len(Y) / 4,
            "step-size",
            "The step is n / (4ρ), and yours lacks the ρ below the line.",
        ),
        (
            lambda Y, rho: len(Y) / 4 * rho,
            "step-size",
            "`n / 4 * rho` multiplies by ρ. Put brackets round `4 * rho`.",
        ),
        (
            lambda Y, rho: len(Y) // (4 * rho),
            "step-size",
            "`//` rounds the step size down. Divide with `/`.",
        ),
        *each(
            "step-size",
            "In the step n / (4ρ), n is the number of points, which are the rows of Y.",
            lambda Y, rho: Y.shape[1] / (4 * rho),
            lambda Y, rho: Y.size / (4 * rho),
        ),
    ],
    carry=[
        (
            lambda V, step: -step,
            "no-momentum",
            "Each step forgets the last. Set the velocity to zero once, before the loop, and keep "
            "0.8 of it at each step.",
        ),
        (lambda V, step: 0.8 * V + step, "uphill", "The points climb the gradient. Subtract it."),
        (
            lambda V, step: 0.8 * (V - step),
            "brackets",
            "The 0.8 multiplies the new step too. It belongs to the old velocity alone.",
        ),
    ],
    move=[
        (
            lambda maps, old, V: maps[-1] + old,
            "moves-first",
            "The map moves by the old velocity. Update V first, and then add it to Y.",
        ),
        (
            lambda maps, old, V: maps[0] + V,
            "moves-the-start",
            "Each velocity is added to the starting map. Add it to the current one.",
        ),
    ],
)


def _first_step_is_parallel(path: Array, P: Array, Y: Array, rhos: Sequence[float]) -> bool:
    """Whether the first step goes straight downhill, but not by the right length."""
    step, right = (path[0] - Y).ravel(), (_path(P, Y, rhos[:1])[0] - Y).ravel()
    factor = step @ right / (right @ right)
    return factor > 0 and abs(factor - 1) > 1e-3 and np.allclose(step, factor * right, 1e-3)


DESCENT_TASKS = (
    Task(
        name="kl_gradient",
        section=GRADIENT,
        claim="Row i should be 4 Σ (ρ p − q) w (yᵢ − yⱼ), summed over j, with the q of "
        "`map_affinities(Y)`.",
        solve=tsne.kl_gradient,
        draw=_with_rho,
        mistakes=[
            *GRADIENT_SLIPS,
            UNBALANCED,
            Mistake(
                "rho-misplaced",
                "It is right for ρ = 1, so look at where ρ comes in. It multiplies P once, and "
                "nothing else.",
                right_on=lambda P, Y, rho: (P, Y, 1),
            ),
            Mistake("one-column", ONE_COLUMN, right_on=lambda P, Y, rho: (P, Y[:, :1], rho)),
            Mistake(
                "wrong-push",
                "The pull is right, but the push is not. It should have q times w, where q is w "
                "over the total Z of all the pairs of different points.",
                right_on=lambda P, Y, rho: (P, Y, 1e9),
            ),
            Mistake(
                "wrong-pull",
                "The push is right, but the pull is not. It should have ρ times p times w. Are "
                "there brackets round ρp − q?",
                right_on=lambda P, Y, rho: (P, Y, 1e-9),
            ),
            Mistake(
                "wrong-weights",
                "Pull and push cancel when P equals Q, as they should. So look at what multiplies "
                "ρp − q: the weight 1 / (1 + distance²), and then the gap yᵢ − yⱼ.",
                right_on=lambda P, Y, rho: (tsne.map_affinities(Y), Y, 1),
            ),
        ],
    ),
    Task(
        name="tsne_path",
        section="Going downhill",
        claim="It should hold the map after each step, with the velocity carried between steps. "
        "Check first that the gradient is given the current map and that step's own ρ.",
        solve=_path,
        draw=_with_rhos,
        mistakes=[
            *DESCENT_SLIPS,
            *variants(
                "one-rho",
                "Every step uses the same ρ. Each has its own, in `rhos`.",
                lambda P, Y, rhos: _path(P, Y, [rhos[0]] * len(rhos)),
                lambda P, Y, rhos: _path(P, Y, [rhos[-1]] * len(rhos)),
            ),
            symptom(
                "step-size",
                "The first step goes the right way, but not the right distance. It should be "
                "n / (4ρ) times the gradient, for n points, and be added once.",
                _first_step_is_parallel,
            ),
            Mistake(
                "one-rho",
                "It is right while ρ stays the same. When ρ changes, both the gradient and the "
                "step size take the new one, and the velocity carries on.",
                right_on=lambda P, Y, rhos: (P, Y, [rhos[0]] * len(rhos)),
            ),
            Mistake(
                "rho-misplaced",
                "It is right for ρ = 1. Each step's ρ goes to the gradient, and below the line "
                "in n / (4ρ).",
                right_on=lambda P, Y, rhos: (P, Y, [1] * len(rhos)),
            ),
            Mistake(
                "wrong-momentum",
                "The first step is right, but the later ones are not. Each should keep 0.8 of "
                "the last velocity, and start from the last map.",
                right_on=lambda P, Y, rhos: (P, Y, rhos[:1]),
            ),
            symptom(
                "starts-moving",
                "The first frame is not centred where the start is, and the forces can't do that. "
                "Does the velocity start at zero? Is that frame filled in, from the given map?",
                lambda path, P, Y, rhos: not np.allclose(path[0].mean(axis=0), Y.mean(axis=0)),
            ),
        ],
    ),
)
