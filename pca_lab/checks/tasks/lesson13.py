"""Tasks of 13_lle."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.geometry import (
    HUGE,
    TINY,
    alike,
    are_eigenvectors,
    bent_strip,
    distances,
    per_size,
)
from pca_lab.checks.tasks.lesson12 import points_and_k
from pca_lab.checks.tasks.lesson13_puzzles import MAP, PUZZLES
from pca_lab.reference.distances import neighbor_indices
from pca_lab.reference.lle import embedding_cost, lle_embed, lle_weights, local_gram, solve_weights

WEIGHTS = "Finding the weights"


def _from_place(X: Array, k: int, first: int) -> Array:
    """k places of each point's list from nearest to farthest, in which it is first itself."""
    return distances(X).argsort()[:, first : first + k]


def _patches(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [small_table(rng, 4, 2), TINY * cloud(rng, 4, 6), HUGE * cloud(rng, 5, 4)]
    return [(X[0], X[1:]) for X in tables]


def _grams(rng: Generator) -> list[tuple[Array, float]]:
    # A point beyond the end of its neighbours needs a negative weight.
    beyond = np.outer([1, 2, 3], rng.uniform(1, 2, 2)) + rng.uniform(-0.2, 0.2, (3, 2))
    patches = [*_patches(rng), (np.zeros(2), beyond)]
    return [
        (local_gram(*patch), reg)
        for patch, reg in zip(patches, (0.1, 0.5, 0.01, 0.001), strict=True)
    ]


def _unscaled(C: Array, reg: float) -> Array:
    return np.linalg.solve(C + reg * np.trace(C) * np.eye(len(C)), np.ones(len(C)))


def _shares(w: Array) -> Array:
    return w / w.sum()


def _table(
    X: Array, k: int, reg: float, solve: Callable[..., Array] = solve_weights, first: int = 1
) -> Array:
    """`lle_weights`, with room for a slip in the solving or in the neighbours."""
    W = np.zeros((len(X), len(X)))
    for row, x, near in zip(W, X, _from_place(X, k, first), strict=True):
        row[near] = solve(local_gram(x, X[near]), reg)
    return W


def _is_made_symmetric(out: Array, X: Array, k: int, reg: float) -> bool:
    chosen = lle_weights(X, k, reg) != 0
    return np.array_equal(out != 0, chosen | chosen.T)


def _weights_and_p(rng: Generator) -> list[tuple[Array, int]]:
    # On the last, as on real data, the eigenvalues that matter start at about 1e-9.
    strips = [(5, 0, 2, 0.05, 1), (30, 0.3, 6, 0.05, 2), (20, 0.2, 5, 0.05, 3), (90, 0, 4, 1e-3, 1)]
    return [(lle_weights(bent_strip(rng, n, wide), k, reg), p) for n, wide, k, reg, p in strips]


def _weights_and_maps(rng: Generator) -> list[tuple[Array, Array]]:
    sizes = [(4, 2, 1, 1), (15, 4, 3, TINY), (9, 3, 2, HUGE)]
    return [
        (lle_weights(cloud(rng, n, 3), k, 0.1), unit * small_table(rng, n, p))
        for n, k, p, unit in sizes
    ]


def _cost_matrix(W: Array, product: Callable[[Array, Array], Array] = np.matmul) -> Array:
    residual = np.eye(len(W)) - W
    return product(residual.T, residual)


def _eigenvectors(W: Array, product: Callable[[Array, Array], Array] = np.matmul) -> Array:
    return np.linalg.eigh(_cost_matrix(W, product)).eigenvectors


def _skips_cheap_columns(out: Array, W: Array, p: int) -> bool:
    """Whether it holds p eigenvectors in a row, with only tiny eigenvalues left out below."""
    values, V = np.linalg.eigh(_cost_matrix(W))
    starts = np.flatnonzero(values < 1e-3)[1:] + 1
    return any(np.allclose(_lines(out), _lines(V[:, j : j + p]), atol=1e-4) for j in starts)


def _lines(Y: Array, *_: object) -> Array:
    """The lines along Y's columns, whatever their signs, lengths and order."""
    units = Y / np.linalg.norm(Y, axis=0)
    return units @ units.T


# Slips in one point's weights, which show in the whole table too.
SOLVER_SLIPS: list[tuple[str, str, Callable[[Array, float], Array]]] = [
    (
        "not-normalised",
        "The weights don't add up to 1. Solving gives only their proportions.",
        _unscaled,
    ),
    (
        "reg-without-trace",
        "You added `reg` itself to the diagonal, which depends on the data's units. It should "
        "be `reg` times the trace.",
        lambda C, reg: solve_weights(C, reg / float(np.trace(C))),
    ),
    (
        "unit-length",
        "The weights were scaled to length 1. It is their sum that must be 1.",
        lambda C, reg: (w := _unscaled(C, reg)) / np.linalg.norm(w),
    ),
    (
        "no-negative-weights",
        "Negative weights were removed. They are needed for a point that lies outside its "
        "neighbours.",
        lambda C, reg: _shares(_unscaled(C, reg).clip(0)),
    ),
    (
        "multiplied-for-solved",
        "You multiplied the ones by C. The weights are what C must multiply to give the ones.",
        lambda C, reg: _shares(C.sum(axis=1) + reg * np.trace(C)),
    ),
]
ONE_FOR_IDENTITY = (
    "`1 - W` subtracts every entry from 1. I is the identity matrix, with ones only on its "
    "diagonal."
)
OWN_NEIGHBOR = (
    "Each point is among its own neighbours. It comes first in its sorted row, at distance 0, so "
    "skip that place."
)

TASKS = (
    Task(
        name="weights_by_hand",
        section=WEIGHTS,
        claim=(
            "The weights should add up to 1, and their mixture should be the closest point to "
            "x on the line through the neighbours."
        ),
        solve=lambda: np.array([0.8, 0.2]),
        mistakes=[
            Mistake(
                *SOLVER_SLIPS[0][:2], when=lambda w: np.allclose(w, [4 / 45, 1 / 45], atol=0.005)
            ),
            Mistake(
                "weights-from-distances",
                "Those weights come from the distances alone. The angle between the two steps "
                "matters too: it is in C's other entries.",
                when=lambda w: np.isclose(w[0], [0.613, 0.714], atol=0.01).any(),
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="neighbor_indices",
        section="A point as a mixture of its neighbours",
        claim="Row i should hold the numbers of the k other points nearest to point i.",
        solve=neighbor_indices,
        draw=lambda rng: [*points_and_k(rng), (cloud(rng, 3, 1), 2)],  # as `lle_weights` needs it
        invariant=lambda out, X, k: np.sort(out),
        mistakes=[
            Mistake("own-neighbour", OWN_NEIGHBOR, like=partial(_from_place, first=0)),
            Mistake(
                "one-too-few",
                "Each row has k − 1 neighbours. Your slice starts one later, so it must end "
                "one later too.",
                like=lambda X, k: neighbor_indices(X, k - 1),
            ),
            Mistake(
                "farthest",
                "Those are the farthest points. `np.argsort` puts the smallest distances first.",
                like=lambda X, k: _from_place(X, k, len(X) - k),
            ),
            Mistake(
                "rows-for-columns",
                "Your slice picked k whole rows. Keep every row, and pick k of its columns.",
                like=lambda X, k: distances(X).argsort()[1 : k + 1],
            ),
            Mistake(
                "distances-for-indices",
                "Those are the distances to the neighbours. Give the neighbours' numbers.",
                like=lambda X, k: np.sort(distances(X))[:, 1 : k + 1],
            ),
            Mistake(
                "wrong-axis",
                "You sorted down the columns and then sliced along the rows. Sort each row.",
                like=lambda X, k: distances(X).argsort(axis=0)[:, 1 : k + 1],
            ),
            Mistake(
                "place-past-the-end",
                "It fails when every other point is a neighbour. `np.argpartition` takes a place, "
                "counted from 0, and with k = n − 1 there is no place k + 1.",
                like=lambda X, k: distances(X).argpartition([0, k + 1])[:, 1 : k + 1],
            ),
            Mistake(
                "shifted-numbers",
                "Some numbers are 1 too small. Deleting point i renumbers all the points after "
                "it. Leave it in, and skip it after sorting.",
                like=lambda X, k: (
                    (near := neighbor_indices(X, k)) - (near > np.arange(len(X))[:, None])
                ),
            ),
        ],
    ),
    Task(
        name="local_gram",
        section=WEIGHTS,
        claim="Entry (j, l) should be the dot product of the steps from x to neighbours j and l.",
        solve=local_gram,
        draw=_patches,
        invariant=partial(per_size, power=2),
        mistakes=[
            Mistake(
                "no-centring",
                "Those are dot products of the neighbours themselves. Subtract x from each first.",
                like=lambda x, near: local_gram(0 * x, near),
            ),
            Mistake(
                "centred-on-mean",
                "You centred on the neighbours' mean, so the result knows nothing of x. "
                "Measure the steps from x.",
                like=lambda x, near: local_gram(near.mean(axis=0), near),
            ),
            Mistake(
                "compares-features",
                "The result is d × d, so it compares features where it should compare "
                "neighbours. Which side does the transpose go on?",
                like=lambda x, near: (near - x).T @ (near - x),
            ),
            Mistake(
                "mean-for-sum",
                "You divided by k. Unlike a covariance, this is a plain table of dot products.",
                like=lambda x, near: local_gram(x, near) / len(near),
            ),
            Mistake(
                "covariance",
                "`np.cov` takes out a mean and divides by a count. Here the steps are "
                "multiplied just as they are.",
                when=lambda out, x, near: any(
                    alike(out, np.cov(near - x, bias=bias)) for bias in (True, False)
                ),
            ),
            Mistake(
                "one-side-moved",
                "x was subtracted from only one of the two factors. Both are steps from x.",
                when=lambda out, x, near: any(alike(C, (near - x) @ near.T) for C in (out, out.T)),
            ),
            Mistake(
                "elementwise-product",
                "The steps were multiplied entry by entry. A table of dot products is a matrix "
                "product.",
                like=lambda x, near: (near - x) ** 2,
            ),
        ],
    ),
    Task(
        name="solve_weights",
        section=WEIGHTS,
        claim=(
            "The weights should add up to 1, and the regularised C times them should have all "
            "its entries equal."
        ),
        solve=solve_weights,
        draw=_grams,
        mistakes=[
            *[Mistake(name, advice, like=slip) for name, advice, slip in SOLVER_SLIPS],
            Mistake(
                "diagonal-for-trace",
                "Each diagonal entry grew by a share of itself. All of them get the same "
                "amount: `reg` times their sum, the trace.",
                like=lambda C, reg: solve_weights(C + reg * np.diag(C.diagonal()), 0),
            ),
            Mistake(
                "diagonal-not-regularised",
                "The diagonal was not strengthened: `reg` × the trace is missing, or went on "
                "every entry, which changes nothing.",
                when=lambda out, C, reg: (
                    np.linalg.matrix_rank(C) < len(C) or alike(out, solve_weights(C, 0))
                ),
            ),
            Mistake(
                "mean-for-trace",
                "You added `reg` times the mean of the diagonal. The trace is its sum.",
                like=lambda C, reg: solve_weights(C, reg / len(C)),
            ),
        ],
    ),
    Task(
        name="lle_weights",
        section=MAP,
        claim=(
            "Row i should hold the regularised weights of point i, adding up to 1, in the "
            "columns of its k nearest other points, and 0 elsewhere."
        ),
        solve=lle_weights,
        draw=lambda rng: [
            (cloud(rng, 4, 3), 2, 0.1),
            (TINY * cloud(rng, 25, 3), 6, 0.001),
            (HUGE * cloud(rng, 10, 12), 3, 0.02),
            (cloud(rng, 3, 4), 2, 0.001),  # as in the example, every other point is a neighbour
        ],
        once_allowed=["pca_lab.nearest_others", "pca_lab.mixing_weights"],
        mistakes=[
            *[
                Mistake(name, advice, like=partial(_table, solve=slip))
                for name, advice, slip in SOLVER_SLIPS[:2]
            ],
            Mistake("own-neighbour", OWN_NEIGHBOR, like=partial(_table, first=0)),
            Mistake(
                "indices-for-points",
                "A point was subtracted from its neighbours' numbers. Use the numbers to pick "
                "their coordinates out of `X` first.",
                like=lambda X, k, reg: neighbor_indices(X, k)[0] - X[0],
            ),
            Mistake(
                "ignores-reg",
                "The weights are those of `reg` = 0.001, whatever is passed. Pass `reg` on.",
                like=lambda X, k, reg: lle_weights(X, k, 0.001),
            ),
            Mistake(
                "equal-weights",
                "Every neighbour has the weight 1/k. That adds up to 1, but doesn't rebuild "
                "the point.",
                like=partial(_table, solve=lambda C, reg: _shares(np.ones(len(C)))),
            ),
            Mistake(
                "not-spread-out",
                "The result is n × k. Put each weight in its neighbour's column of an n × n table.",
                like=lambda X, k, reg: np.take_along_axis(
                    lle_weights(X, k, reg), neighbor_indices(X, k), 1
                ),
            ),
            Mistake(
                "positions-for-points",
                "Every row's weights are in the first k columns. Each belongs in the column "
                "with its neighbour's own number.",
                when=lambda out, X, k, reg: out.any(axis=1).all() and not out[:, k:].any(),
            ),
            Mistake(
                "made-symmetric",
                "You filled in both directions, as for Isomap. Here row i holds only point "
                "i's own choices.",
                when=_is_made_symmetric,
            ),
            Mistake(
                "regularised-twice",
                "The diagonal was strengthened twice. `solve_weights` does that itself, so pass "
                "it the plain Gram matrix.",
                like=lambda X, k, reg: lle_weights(X, k, reg * (2 + k * reg)),
            ),
            Mistake(
                "one-row-only",
                "Only one row is filled. Is the `return` inside the loop, or the line that "
                "fills a row outside it? Is the table made afresh on each turn?",
                when=lambda out, X, k, reg: out.any(axis=1).sum() == 1,
            ),
            Mistake(
                "wrong-columns",
                "Each row has the right weights, in the wrong columns. Use one list of "
                "neighbours, in one order, both to find the weights and to place them.",
                when=lambda out, X, k, reg: alike(np.sort(out), np.sort(lle_weights(X, k, reg))),
            ),
            Mistake(
                "wrong-patch",
                "The right neighbours have weights that add up to 1, but not the best ones. "
                "Look at each Gram matrix: its steps start from point i, and `reg` × its trace "
                "goes on the diagonal.",
                when=lambda out, X, k, reg: (
                    np.array_equal(out != 0, lle_weights(X, k, reg) != 0)
                    and np.allclose(out.sum(axis=1), 1)
                ),
            ),
        ],
    ),
    Task(
        name="embedding_cost",
        section=MAP,
        claim="It should be the sum of the squares of all the entries of Y − W Y.",
        solve=embedding_cost,
        draw=_weights_and_maps,
        invariant=lambda out, W, Y: per_size(out, Y, power=2),
        mistakes=[
            Mistake(
                "transposed-weights",
                "You mixed with the columns of W. Point i's weights are in row i.",
                like=lambda W, Y: embedding_cost(W.T, Y),
            ),
            Mistake(
                "mean-for-sum",
                "That is the mean of the squared entries. Add them up.",
                like=lambda W, Y: embedding_cost(W, Y) / Y.size,
            ),
            Mistake(
                "square-of-sum",
                "You added the errors and then squared, so they cancel. Square first.",
                like=lambda W, Y: np.sum(Y - W @ Y) ** 2,
            ),
            Mistake(
                "missing-square",
                "You added up the distances from the points to their mixtures. Square each "
                "one first.",
                like=lambda W, Y: np.linalg.norm(Y - W @ Y, axis=1).sum(),
            ),
            Mistake(
                "one-for-identity",
                ONE_FOR_IDENTITY,
                like=lambda W, Y: np.sum(((1 - W) @ Y) ** 2),
            ),
            Mistake(
                "spectral-norm",
                "That is the largest singular value of the errors, squared. For a table, "
                "`np.linalg.norm` takes in every entry only if you leave out the 2.",
                like=lambda W, Y: np.linalg.norm(Y - W @ Y, 2) ** 2,
            ),
            Mistake(
                "sum-for-trace",
                "The coordinates were mixed with each other. Only the diagonal of YᵀMY holds "
                "the columns' costs.",
                like=lambda W, Y: np.sum(Y.T @ _cost_matrix(W) @ Y),
            ),
        ],
    ),
    Task(
        name="lle_embed",
        section=MAP,
        claim=(
            "The columns should be eigenvectors of (I − W)ᵀ(I − W), for its p smallest "
            "eigenvalues after the first."
        ),
        solve=lle_embed,
        draw=_weights_and_p,
        invariant=_lines,
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "keeps-constant",
                "One column is constant. That is the bottom eigenvector, which puts every "
                "point in one place: skip it.",
                like=lambda W, p: _eigenvectors(W)[:, :p],
            ),
            *[
                Mistake(
                    "largest-eigenvalues",
                    "You took the largest eigenvalues, as in PCA. Here an eigenvalue is a cost, "
                    "so take the smallest.",
                    like=like,
                )
                for like in (
                    lambda W, p: _eigenvectors(W)[:, -p:],
                    lambda W, p: _eigenvectors(W)[:, -p - 1 : -1],
                )
            ],
            Mistake(
                "transposed-weights",
                "That is the answer for Wᵀ. In M the transposed factor comes first, and in an SVD "
                "of I − W it is the right singular vectors that you want.",
                like=lambda W, p: lle_embed(W.T, p),
            ),
            Mistake(
                "one-too-few",
                "There are p − 1 columns. Your slice starts one later, so it must end one "
                "later too.",
                like=lambda W, p: lle_embed(W, p - 1),
            ),
            Mistake(
                "no-product",
                "Those come from I − W alone, which is not symmetric. M is its transpose "
                "times itself.",
                like=lambda W, p: np.linalg.eigh(np.eye(len(W)) - W).eigenvectors[:, 1 : p + 1],
            ),
            Mistake(
                "elementwise-product",
                "The two factors of M were multiplied entry by entry. It is a matrix product.",
                like=lambda W, p: _eigenvectors(W, np.multiply)[:, 1 : p + 1],
            ),
            Mistake(
                "one-for-identity",
                ONE_FOR_IDENTITY,
                like=lambda W, p: np.linalg.eigh((1 - W).T @ (1 - W)).eigenvectors[:, 1 : p + 1],
            ),
            Mistake(
                "skips-two",
                "Two eigenvectors were skipped. Only the first is constant.",
                like=lambda W, p: _eigenvectors(W)[:, 2 : p + 2],
            ),
            Mistake(
                "no-product",
                "You took I − WᵀW. M is the product of (I − W)ᵀ and I − W, which has cross terms.",
                like=lambda W, p: np.linalg.eigh(np.eye(len(W)) - W.T @ W).eigenvectors[
                    :, 1 : p + 1
                ],
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eigh` returns, and you took its rows.",
                when=lambda out, W, p: np.allclose(np.abs(out[0]), len(W) ** -0.5),
            ),
            Mistake(
                "threshold-for-zero",
                "A useful eigenvector was skipped along with the constant one. A good map can "
                "cost less than a billionth, so skip by position, and not by a threshold.",
                when=_skips_cheap_columns,
            ),
            Mistake(
                "unsorted",
                "Those are eigenvectors of M, but not the p just above the constant one. "
                "`np.linalg.eig` gives them in no order, while `eigh` sorts upwards.",
                when=lambda out, W, p: are_eigenvectors(out, _cost_matrix(W)),
            ),
        ],
    ),
    *PUZZLES,
)
