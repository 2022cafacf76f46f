"""The tasks of 17_tsne that derive and construct."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import cloud
from pca_lab.checks.steps import slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson17_descent import GRADIENT, SUM_SLIPS, UNBALANCED, gradient
from pca_lab.checks.tasks.lesson17_maps import (
    DISTANCES,
    each,
    random_affinities,
    share_out,
    tables_and_maps,
)
from pca_lab.reference import tsne
from pca_lab.reference.pca import center
from pca_lab.reference.tsne import squares

PUSH = (
    "When every weight is 1, q is 1 over the number of ordered pairs of different points, and "
    "the sum of yᵢ − yⱼ over all j is n yᵢ."
)


def _with_alpha(rng: Generator) -> list[tuple[Array, Array, float]]:
    alphas = (2.0, rng.uniform(0.3, 0.7), rng.uniform(4, 9))
    return [(*case, alpha) for case, alpha in zip(tables_and_maps(rng), alphas, strict=True)]


def _tail(u: Array, alpha: float) -> Array:
    return (1 + u / alpha) ** -alpha


def _tail_gradient(
    P: Array,
    Y: Array,
    alpha: float,
    distance: Callable[[Array], Array] = squares,
    curve: Callable[[Array, float], Array] = _tail,
    factor: Callable[[Array, float], Array] = lambda u, alpha: 1 / (1 + u / alpha),
    **steps: Any,
) -> Array:
    u = distance(Y)
    return gradient(P, curve(u, alpha), Y, np.subtract, lambda B, Q: B * factor(u, alpha), **steps)


def _perfect_map(P: Array, Y: Array, alpha: float) -> tuple[Array, Array, float]:
    return share_out(_tail(squares(Y), alpha)), Y, alpha


TAIL_SLIPS = slips(
    _tail_gradient,
    factor=[
        (
            _tail,
            "old-formula",
            "That is t-SNE's gradient with the new w put in. Its lone w was minus the slope "
            "of ln w, which equals w only when α = 1. Differentiate the new one.",
        ),
        (
            lambda u, a: a / (1 + u / a),
            "inner-derivative",
            "That is α times too large. The chain rule brings out a 1 / α from the bracket.",
        ),
        (
            lambda u, a: 1 / (a + u),
            "outer-derivative",
            "That is α times too small. The power brings down an α, which cancels the 1 / α.",
        ),
        (
            lambda u, a: (1 + u / a) ** (-a - 1),
            "slope-of-w",
            "You multiplied p − q by the slope of w. But the first bracket is −(p − q) / w, "
            "so one w cancels.",
        ),
        (
            lambda u, a: 1 + u / a,
            "wrong-factor",
            "The factor after p − q is upside down. It should fall with distance.",
        ),
        (
            lambda u, a: 1 / (1 + u),
            "old-factor",
            "The factor after p − q has no α in its bracket. Differentiate the new w.",
        ),
    ],
    curve=[
        (
            lambda u, a: 1 / (1 + u),
            "old-q",
            "Q is still that of t-SNE. Make it from the new weights.",
        ),
        *each(
            "wrong-weights",
            "In w, the squared distance alone is divided by α, and the 1 is added afterwards.",
            lambda u, a: (1 + u) ** -a,
            lambda u, a: (1 + u * a) ** -a,
        ),
        *each(
            "wrong-weights",
            "In w, the bracket is raised to the power −α.",
            lambda u, a: (1 + u / a) ** a,
            lambda u, a: (1 + u / a) ** -1,
            lambda u, a: (1 + u / a) ** (-(a + 1) / 2),
        ),
    ],
    distance=DISTANCES[:2],
    **SUM_SLIPS,
)


def _laplacian(P: Array) -> Array:
    return np.diag(P.sum(axis=1)) - P


def _border(
    P: Array,
    matrix: Callable[[Array], Array] = _laplacian,
    pick: Callable[[Array], float] = lambda values: values[1],
    push: Callable[[int], float] = lambda n: 1 / (n - 1),
    solve: Callable[[float, float], float] = lambda c, value: c / value,
) -> float:
    return solve(push(len(P)), pick(np.linalg.eigvalsh(matrix(P))))


BORDER_SLIPS = slips(
    _border,
    push=[
        (
            lambda n: 1 / n,
            "counts-n-squared",
            "Nearly. Z counts only the n(n − 1) pairs of different points, and the sum of "
            "yᵢ − yⱼ over all j is n yᵢ.",
        ),
        *each(
            "one-push-only",
            "The push is n times too small. The sum of yᵢ − yⱼ over all j is n yᵢ, not yᵢ.",
            lambda n: 1 / (n * (n - 1)),
            lambda n: 1 / n**2,
        ),
        (
            lambda n: 2 / (n - 1),
            "half-total",
            "The push is twice too large. Z counts each pair in both orders.",
        ),
        *each(
            "four-kept",
            "The 4 stands before both pull and push, so it cancels.",
            lambda n: 4 / (n - 1),
            lambda n: 1 / (4 * (n - 1)),
        ),
        *each(
            "wrong-push",
            f"The eigenvalue is set against the wrong push. {PUSH}",
            lambda n: 1,
            lambda n: n,
            lambda n: n - 1,
            lambda n: n / (n - 1),
        ),
    ],
    pick=[
        (
            lambda values: values[-1],
            "largest-eigenvalue",
            "The largest eigenvalue says where the first pattern starts to shrink. The map "
            "implodes only when the last does, the one that the springs pull in least.",
        ),
        *each(
            "wrong-eigenvalue",
            "That is the wrong eigenvalue. `eigh` gives them in rising order, from index 0, and "
            "the pattern that holds out longest has the smallest after the 0.",
            lambda values: values[2],
            lambda values: values[-2],
        ),
    ],
    matrix=[
        *each(
            "not-the-laplacian",
            "Those eigenvalues are not the Laplacian's. L is a diagonal matrix of P's row sums, "
            "as `np.diag` makes, less P.",
            np.positive,
            np.negative,
            lambda P: P.sum(axis=1) - P,
            lambda P: P.sum(axis=1)[:, None] - P,
            lambda P: np.eye(len(P)) - P,
            lambda P: np.diag(P.sum(axis=1)) + P,
            lambda P: -_laplacian(P),
            lambda P: _laplacian(P) / np.sqrt(np.outer(P.sum(axis=1), P.sum(axis=1))),
        ),
    ],
    solve=[
        (
            lambda c, value: value / c,
            "upside-down",
            "The fraction is upside down. At the border ρλ equals the push, so solve that for ρ.",
        ),
        (
            np.multiply,
            "brackets",
            "You multiply by the eigenvalue, as `1 / a * b` does by b. It belongs below the line.",
        ),
    ],
)


def _has_the_eigenvalue(rho: Array, P: Array) -> bool:
    """Whether the result is a simple fraction times the right one."""
    ratio = float(rho / _border(P))
    return ratio > 1e-4 and abs(Fraction(ratio).limit_denominator(2000) / ratio - 1) < 1e-10


def _ring(P: Array) -> tuple[Array]:
    """Affinities whose rows all have the same sum."""
    shift = np.roll(np.eye(len(P)), 1, axis=1)
    return ((shift + shift.T) / (2 * len(P)),)


def _graphs(rng: Generator) -> list[tuple[Array]]:
    """Many, as the eigenvalue 0 rounds to either sign. The last is two clusters, barely joined."""
    side = np.arange(12) < 5
    parted = share_out(random_affinities(rng, 12) * np.where(side == side[:, None], 1, 3e-4))
    return [*((random_affinities(rng, n),) for n in (3, 12, 6, 4, 5, 7, 8, 9, 10)), (parted,)]


def _data_and_slack(rng: Generator) -> list[tuple[Array, float]]:
    tables = [cloud(rng, 4, 2).round(2), 1e4 * cloud(rng, 9, 3), 1e-3 * cloud(rng, 12, 8)]
    tables[1] -= tables[1].max()  # so that its largest entry says nothing of its size
    tables.append(1e3 * np.tile(center(cloud(rng, 5, 1)), 30) + 1e-3)  # nor its sum, nor its range
    tables[2][-1] += 0.02  # an outlier, far beyond the typical distance
    return list(zip(tables, (0.1, 0.001, 0.01, 0.01), strict=True))


def _levelled(X: Array, slack: float) -> Array:
    return np.hstack([X, np.sqrt(squares(X).max() / (2 * slack)) * np.eye(len(X))])


def _level_fault(level: Array, X: Array, slack: float) -> str | tuple[Any, ...] | None:
    D = np.sqrt(squares(level)[np.triu_indices(len(X), 1)])
    if not 0 < D.max() <= (1 + 1.001 * slack) * D.min():
        before = squares(X)[np.triu_indices(len(X), 1)]
        gains = D**2 - before
        if np.ptp(D**2 / before) <= 1e-9 * np.max(D**2 / before):
            return "nothing-moved"
        # X may have been rescaled too, which P does not notice.
        slope, gain = np.polyfit(before / before.max(), (D / D.max()) ** 2, 1)
        if np.allclose(slope * before / before.max() + gain, (D / D.max()) ** 2, 0, 1e-9):
            return "step-too-short", D.max() / D.min(), 1 + slack
        return "not-level", gains.min(), gains.max()
    if np.ptp(D) < 1e-13 * D.max():
        return "all-equal"
    # A perplexity is reached to a part in a thousand, so P is known no more closely than this.
    changes = (
        np.abs(tsne.joint_affinities(level, k) - tsne.joint_affinities(X, k)).max()
        for k in (1.5, 0.6 * len(X))
    )
    return None if len(X) * max(changes) < 2e-3 else "affinities-changed"


LEVEL = Faults(
    _level_fault,
    {
        "nothing-moved": "The distances keep the proportions of those of X. Each sample needs a "
        "step in a direction of its own, of a length above 0: a shared move or a change of scale "
        "does nothing. (This X may have 0 as its largest entry.)",
        "step-too-short": "Every squared distance gains the same amount, as it should, but too "
        "little: the largest distance is {:.5g} times the smallest, and {:.5g} is allowed. The "
        "step t adds 2t² to each squared distance, so size it from X's largest squared distance "
        "and `slack`.",
        "not-level": "The squared distances gain anything from {:.4g} to {:.4g}, and should all "
        "gain the same large amount. That takes steps of one length, at right angles to X and to "
        "each other, with X itself left as it is.",
        "all-equal": "The distances are equal down to their last digits, so no trace of X is "
        "left. Either X is missing, or the step is so huge that rounding swallows it, as when t² "
        "is used for t.",
        "affinities-changed": "The distances are level, but P has changed. Keep the shape of X, "
        "and let every squared distance gain exactly the same amount, not just roughly.",
    },
)

PUZZLES = (
    Task(
        name="tail_gradient",
        section=GRADIENT,
        claim="It should be the slope of the cost along each coordinate of each point.",
        solve=lambda P, Y, alpha: _tail_gradient(P, Y, alpha),
        draw=_with_alpha,
        tolerance=1e-4,
        mistakes=[
            *TAIL_SLIPS,
            UNBALANCED,
            Mistake(
                "wrong-factor",
                "It gives 0 for a perfect map, so Q is right. The fault is in the factor after "
                "p − q. That should be minus the slope of w with respect to the squared distance, "
                "divided by w.",
                right_on=_perfect_map,
            ),
            Mistake(
                "wrong-weights",
                "It is right for α = 1. For another α it is not 0 on a perfect map, so look at "
                "where α comes into p − q. It belongs in the weights that make Q, and not on P.",
                right_on=lambda P, Y, alpha: (P, Y, 1.0),
            ),
        ],
    ),
    Task(
        name="collapse_point",
        section="One dial, three methods",
        claim="At that ρ, pull and push should cancel for the pattern that is pulled in least.",
        solve=lambda P: _border(P),
        draw=_graphs,
        tolerance=1e-3,
        mistakes=[
            *BORDER_SLIPS,
            Mistake(
                "constant-eigenvector",
                "You divided by the eigenvalue 0. Its constant eigenvector only moves the map.",
                when=lambda rho, P: abs(rho) > 1e10,
            ),
            symptom(
                "wrong-push",
                f"The eigenvalue is the right one, but the push is not. {PUSH}",
                _has_the_eigenvalue,
            ),
            Mistake(
                "small-value-skipped",
                "It fails when two clusters are barely joined. The eigenvalue after the 0 is then "
                "tiny too, so pick it by its place, and not with a threshold.",
                right_on=lambda P: (share_out(P + 0.01),),
            ),
            Mistake(
                "even-rows",
                "It is right when all the rows of P have the same sum, but they seldom do. Put "
                "each row's own sum on the diagonal of L, and don't rescale the rows.",
                right_on=_ring,
            ),
            Mistake(
                "wrong-eigenvalue",
                "It is right when all the pairs are alike, so the push is right. But then L's "
                "eigenvalues are alike too. Which one belongs to the pattern pulled in least?",
                right_on=lambda P: (tsne.map_affinities(np.zeros((len(P), 1))),),
            ),
        ],
    ),
    Task(
        name="level_distances",
        section="Where it goes wrong: what P forgets",
        claim="It should be (n, d + n) data with almost equal distances and the affinities of X.",
        solve=_levelled,
        draw=_data_and_slack,
        judge=LEVEL.judge,
        mistakes=[
            *LEVEL.mistakes(),
            Mistake(
                "distances-for-data",
                "That is an (n, n) table. Return X, with n more columns beside it.",
                like=lambda X, slack: squares(X),
                by_shape=True,
            ),
            *variants(
                "spare-columns",
                "The spare columns make an (n, n) block, with a row and a column for each sample. "
                "It goes beside X, as `np.hstack` puts it.",
                lambda X, slack: np.hstack([X, np.eye(X.shape[1])]),
                lambda X, slack: X + np.eye(len(X)),
                lambda X, slack: np.vstack([X, np.eye(len(X))]),
            ),
        ],
    ),
)
