"""The tasks of 14_choosing that go beyond the lecture."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, rotation
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.distances import pairwise_distances
from pca_lab.reference.kernel_pca import center_kernel, kernel_scores, rbf_kernel
from pca_lab.reference.measures import between_group_share


def _rings(rng: Generator) -> list[tuple[Array, Array]]:
    """Pairs of rings that no one γ parts, even in units of the median."""
    cases = []
    for inner, outer, ratio, unit in [
        (20, 20, 0.35, 1),
        (34, 8, 0.05, 20),
        (12, 24, 0.3, 1e5),
        (24, 16, 0.325, 1e-4),
    ]:
        y = np.repeat([0, 1], [inner, outer])
        angle = 2 * np.pi * np.r_[np.arange(inner) / inner, np.arange(outer) / outer]
        radius = np.where(y, 1, ratio) * rng.uniform(0.97, 1.03, len(y))
        X = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)] @ rotation(rng, 2)
        order = rng.permutation(len(y))
        cases.append((unit * rng.uniform(1, 3) * (X[order] + rng.uniform(30, 60, 2)), y[order]))
    # Either ring may be called 0. A search that counts on the component's sign fails one way.
    return [*cases, *((X, 1 - y) for X, y in cases)]


def _median(X: Array) -> float:
    return float(np.median(pairwise_distances(X, X)[np.triu_indices(len(X), 1)] ** 2))


def _share(K: Array, y: Array) -> float:
    return between_group_share(np.linalg.eigh(K).eigenvectors[:, -1:], y)[0]


def _choose_gamma(X: Array, y: Array) -> float:
    squared = pairwise_distances(X, X) ** 2
    tries = np.geomspace(1e-2, 1e2, 17) / _median(X)
    good = [gamma for gamma in tries if _share(center_kernel(np.exp(-gamma * squared)), y) > 0.9]
    return good[len(good) // 2]


def _judge_gamma(gamma: Array, X: Array, y: Array) -> str | None:
    if gamma <= 0:
        return "γ must be positive."
    if not _share(center_kernel(rbf_kernel(X, float(gamma))), y) >= 0.8:
        return (
            "With your γ, component 1 doesn't part the rings. If you search, do your tries follow "
            "the data's units, reach far enough both ways, and lie close enough together? Does "
            "your score forgive the component's sign, which is arbitrary? And is what you return "
            "the best γ itself?"
        )
    return None


def _is_power_of_ten(number: Array) -> bool:
    return bool(abs(np.log10(number) - np.log10(number).round()) < 1e-6)


CHOOSE_GAMMA = Task(
    name="choose_gamma",
    section="Kernel PCA",
    claim="It should be one positive number, with which component 1 parts the rings.",
    solve=_choose_gamma,
    draw=_rings,
    judge=_judge_gamma,
    invariant=lambda gamma, X, y: gamma * _median(X),
    allow=["pca_lab.KernelPCA"],
    mistakes=[
        Mistake(
            "median-rule",
            "1 over the median squared distance is a place to start, and here it fails. Try "
            "values on both sides, and measure each.",
            like=lambda X, y: 1 / _median(X),
        ),
        Mistake(
            "score-for-gamma",
            "That looks like the best share. Return the γ that earned it.",
            when=lambda gamma, X, y: 0.9 < gamma < 1,
        ),
        Mistake(
            "ignores-units",
            "It works for rings of ordinary size, and not for tiny or huge ones. Scale your tries "
            "by the data's squared distances.",
            when=lambda gamma, X, y: abs(np.log10(gamma * _median(X))) > 3,
        ),
        Mistake(
            "steps-too-long",
            "Powers of ten can step over every good value. Put your tries closer together.",
            when=lambda gamma, X, y: _is_power_of_ten(gamma * _median(X)),
        ),
        Mistake(
            "no-centring",
            "Your γ suits the kernel matrix as it stands, and not the centred one. Does your "
            "search centre it? If so, look at its score: the component's sign is arbitrary, so a "
            "correlation has to be squared.",
            when=lambda gamma, X, y: gamma > 0 and _share(rbf_kernel(X, gamma), y) > 0.9,
        ),
    ],
)


def _fits_and_newcomers(rng: Generator) -> list[tuple[Array, Array, Array]]:
    cases = []
    for n, m, p, scale in [(4, 2, 1, 1), (12, 5, 3, 1e-8), (7, 7, 2, 1e6), (6, 1, 2, 1)]:
        whole = scale * rbf_kernel(np.r_[cloud(rng, n, 3), cloud(rng, 9, 3)[:m] / 2], 0.02)
        K = whole[:n, :n]
        cases.append((K, kernel_scores(center_kernel(K), p), whole[n:, :n]))
    cases.append((K, -cases[-1][1], whole[n:, :n]))  # the signs are those of Y, whatever they are
    x = rng.permutation([1, 2, 4, 8, 16])[:, None]  # whole numbers, with a fractional mean
    return [*cases, (x @ x.T, x - x.mean(), np.outer([7, 3], x))]


def _placed(K_new: Array, Y: Array, power: float = 1) -> Array:
    return K_new @ Y / np.sum(Y**2, axis=0) ** power


def _has_right_pattern(out: Array, K: Array, Y: Array, K_new: Array) -> bool:
    factors = out / _placed(K_new - K.mean(axis=0), Y)
    return bool(np.all(factors > 0)) and np.allclose(factors / factors[0], 1)


KERNEL_TRANSFORM = Task(
    name="kernel_transform",
    section="Kernel PCA",
    claim=(
        "Each score should be the dot product of a new sample's features, less the training mean, "
        "with a unit axis. Passing K as K_new should give Y back."
    ),
    solve=lambda K, Y, K_new: _placed(K_new - K.mean(axis=0), Y),
    draw=_fits_and_newcomers,
    invariant=lambda out, K, Y, K_new: out / abs(Y).max(),
    mistakes=[
        Mistake(
            "no-centring",
            "The new samples' features are not measured from the training mean. What does that "
            "mean add to each column of `K_new`?",
            like=lambda K, Y, K_new: _placed(K_new, Y),
        ),
        Mistake(
            "test-mean",
            "The new samples were centred on their own mean, so each one's place depends on its "
            "company. The column means must come from `K`.",
            like=lambda K, Y, K_new: _placed(K_new - K_new.mean(axis=0), Y),
        ),
        Mistake(
            "not-scaled",
            "Each column is too large by its eigenvalue. Try `K_new = K`, and recall what the "
            "centred K does to an eigenvector.",
            like=lambda K, Y, K_new: _placed(K_new - K.mean(axis=0), Y, 0),
        ),
        Mistake(
            "root-for-eigenvalue",
            "Each column is too large by the root of its eigenvalue. The columns of `Y` are not "
            "unit vectors: they carry one such root already.",
            like=lambda K, Y, K_new: _placed(K_new - K.mean(axis=0), Y, 0.5),
        ),
        Mistake(
            "variance-for-eigenvalue",
            "The result is n times too large. An eigenvalue of the centred K is the sum of a "
            "column's squares, and not their mean.",
            like=lambda K, Y, K_new: len(K) * _placed(K_new - K.mean(axis=0), Y),
        ),
        Mistake(
            "one-eigenvalue",
            "You divided by one number for the whole of `Y`. Each column has its own eigenvalue.",
            like=lambda K, Y, K_new: (K_new - K.mean(axis=0)) @ Y / np.sum(Y**2),
        ),
        Mistake(
            "wrong-eigenvalues",
            "Each column has the right pattern and the wrong size. Divide by the "
            "eigenvalues of the centred K, which are the summed squares of the columns of "
            "`Y`.",
            when=_has_right_pattern,
        ),
        Mistake(
            "signs-of-its-own",
            "Some columns have the wrong sign. The axes must point as they do in `Y`, and "
            "eigenvectors that you find afresh need not.",
            when=lambda out, K, Y, K_new: np.allclose(abs(out / _placed(K_new - K.mean(0), Y)), 1),
        ),
    ],
)


def _shadows(rng: Generator) -> list[tuple[Array, Array, Array]]:
    # The first is in whole numbers, as the example is.
    cases: list[tuple[Array, Array, Array]] = [
        (rng.integers(-9, 9, (2, 3)), rng.integers(2, 6, (1, 3)), rng.integers(1, 9, (2, 1)))
    ]
    for n, d, p, data, axes in [(9, 30, 2, 1e-6, 1), (5, 8, 3, 1e4, 1e-3), (4, 6, 4, 1, 50)]:
        A = axes * rng.normal(0.3, 1, (p, d))
        cases.append((data * cloud(rng, n, d), A, data * axes * cloud(rng, n, p)))
    return cases


def _lifted(Y: Array, A: Array) -> Array:
    """The shortest rows whose projections are Y."""
    return Y @ np.linalg.pinv(A).T


def _lands(out: Array, X: Array, A: Array, Y: Array) -> bool:
    return np.allclose(out @ A.T, Y, atol=1e-4 * abs(Y).max())


CAST_SHADOW = Task(
    name="cast_shadow",
    section="Random projections",
    claim=(
        "The result times A.T should be Y, and each sample should move only within the span of "
        "A's rows."
    ),
    solve=lambda X, A, Y: X + _lifted(Y - X @ A.T, A),
    draw=_shadows,
    invariant=lambda out, X, A, Y: out / abs(X).max(),
    mistakes=[
        Mistake(
            "data-thrown-away",
            "The shadow is right, but nothing of X is left. Start from each sample, and add only "
            "what its shadow lacks.",
            like=lambda X, A, Y: _lifted(Y, A),
        ),
        Mistake(
            "old-shadow-kept",
            "The new shadow lies on top of the old one. X casts a shadow already, so move by the "
            "difference.",
            like=lambda X, A, Y: X + _lifted(Y, A),
        ),
        Mistake(
            "move-alone",
            "Those are the right moves. Add them to X.",
            like=lambda X, A, Y: _lifted(Y - X @ A.T, A),
        ),
        Mistake(
            "wrong-sign",
            "The samples move away from their targets. Is a subtraction the wrong way round?",
            like=lambda X, A, Y: X - _lifted(Y - X @ A.T, A),
        ),
        Mistake(
            "as-orthonormal",
            "That would work if the rows of A were orthonormal. Put your move through A, and see "
            "which p × p matrix is left to undo.",
            like=lambda X, A, Y: X + (Y - X @ A.T) @ A,
        ),
        Mistake(
            "as-orthogonal",
            "You allowed for the rows' lengths, but they are not perpendicular either: a move "
            "along one changes every coordinate of the shadow.",
            like=lambda X, A, Y: X + (Y - X @ A.T) / np.sum(A**2, axis=1) @ A,
        ),
        Mistake(
            "moves-too-far",
            "The shadow is right, but the samples move further than they must. Any part of a move "
            "that is perpendicular to all of A's rows is wasted.",
            when=_lands,
        ),
    ],
)
