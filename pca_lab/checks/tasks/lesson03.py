"""Tasks of 03_pca."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, rotation, small_table, unsigned
from pca_lab.checks.routes import EIGENSOLVER
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson03_puzzles import PUZZLES
from pca_lab.reference.pca import (
    center,
    covariance,
    eigenpairs,
    explained_variance_ratio,
    pca_scores,
    power_iteration,
    principal_axes,
)

BY_HAND = "Solving it by hand"
COVARIANCE = "Centring and the covariance matrix"
ALGORITHM = "All the components at once"


def _tables(rng: Generator) -> list[tuple[Array]]:
    tables = [small_table(rng, 4, 2), cloud(rng, 30, 4), cloud(rng, 4, 6), out_of_order(rng)]
    return [(X,) for X in (*tables, 1e-5 * cloud(rng, 9, 3), 1e6 * cloud(rng, 8, 2))]


def out_of_order(rng: Generator) -> Array:
    """Features that barely correlate, and only with the next, which `eig` leaves unsorted."""
    X = cloud(rng, 20, 4)
    scores = pca_scores(X, principal_axes(X, 4)[0])[:, [2, 0, 3, 1]]
    return scores @ (np.eye(4) + np.diag(rng.uniform(0.005, 0.02, 3), 1)) + X.mean(axis=0)


def _tables_and_direction(rng: Generator) -> list[tuple[Array, Array]]:
    cases = [(X, direction(rng, X.shape[1])) for (X,) in _tables(rng)]
    return [*cases, (cloud(rng, 3, 3), direction(rng, 3) * [0, 0.1, 0.1])]


def _per_variance(output: Array, X: Array, *_: object) -> Array:
    """A variance as a share of the total, so that tiny data are judged as strictly as any."""
    return output / X.var(axis=0).sum()


def _shares(values: Array) -> Array:
    return values / values.sum()


def _tables_and_p(rng: Generator) -> list[tuple[Array, int]]:
    wide, square = cloud(rng, 5, 7), cloud(rng, 20, 3)
    cases = [(small_table(rng, 5, 3), 2), (cloud(rng, 40, 6), 4), (wide, 1), (square, 3)]
    return [*cases, (out_of_order(rng), 3), (1e-6 * cloud(rng, 9, 4), 2)]


def _takes_rows(axes: Array, X: Array) -> bool:
    """Whether every axis holds an entry of the first eigenvector, as rows of `eigh`'s matrix do."""
    first = np.abs(principal_axes(X, 1)[0][0])
    return all(np.isclose(np.abs(axis)[:, None], first).any() for axis in axes)


def _least_first(axes: Array, X: Array) -> bool:
    """Whether these are the last axes, judged by their variances, since null axes are arbitrary."""
    least = np.linalg.eigvalsh(covariance(X))[: len(axes)]
    return np.allclose(_per_variance(np.var(X @ axes.T, axis=0) - least, X), 0, atol=1e-6)


def _covariances(rng: Generator) -> list[tuple[Array]]:
    # The leading eigenvector of the last is perpendicular to (1, 1, 1) and to the first axis.
    # Products with 2 and -1 are exact, so rounding can't rescue those starts on any machine.
    awkward = np.array([[rng.uniform(1.5, 2), 0, 0], [0, 2, -1], [0, -1, 2]])
    large, small = 1e4 * covariance(cloud(rng, 30, 5)), 1e-4 * covariance(cloud(rng, 30, 4))
    singular = covariance(cloud(rng, 3, 5))
    return [(covariance(cloud(rng, 9, 2)),), (large,), (small,), (awkward,), (singular,)]


def _rescaled_last(C: Array, steps: int) -> tuple[float, Array]:
    v = np.random.default_rng(0).standard_normal(len(C))
    for _ in range(steps):
        v = C @ v
    v /= np.linalg.norm(v)
    return float(v @ C @ v), v


def _is_eigenvector(C: Array, v: Array) -> bool:
    return bool(np.allclose(C @ v * (v @ v) / (v @ C @ v), v, atol=1e-6 * np.linalg.norm(v)))


def _leads(C: Array, v: Array) -> bool:
    return bool(abs(eigenpairs(C)[0][0] @ v) > (1 - 1e-6) * np.linalg.norm(v))


def _scores_inputs(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [(small_table(rng, 4, 2), 1), (cloud(rng, 30, 5), 3), (cloud(rng, 9, 3), 3)]
    tables.append((1e6 * cloud(rng, 4, 6), 2))
    return [(X, rotation(rng, X.shape[1])[:p]) for X, p in tables]


ONE_MEAN = "You subtracted one mean for the whole table. Each column needs its own: which `axis`?"
ROW_MEANS = (
    "You subtracted each row's mean. Samples are rows, so the mean sample averages down each "
    "column."
)
NO_CENTRING = (
    "The data were not centred, so this measures distance from the origin, not spread about the "
    "mean."
)
ASCENDING = (
    "The smallest come first. `np.linalg.eigh` sorts upwards, so reverse its order before you "
    "keep any."
)
OVERFLOW = (
    "The vector grew too large, or too small, for the computer to hold. Rescale it inside "
    "the loop, after every multiplication."
)

TASKS = (
    Task(
        name="eigenvalues_by_hand",
        section=BY_HAND,
        claim="The two eigenvalues add up to the trace of C and multiply to its determinant.",
        solve=lambda: np.array([7, 2]),
        mistakes=[
            Mistake(
                "diagonal-entries",
                "Those are the diagonal entries, the variances along the old axes. The "
                "determinant also has the off-diagonal product.",
                like=lambda: [6, 3],
            ),
            Mistake(
                "wrong-sign",
                "Variances can't be negative. Check the sign of the λ term in your quadratic.",
                when=lambda values: sorted(values) == [-7, -2],
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="center",
        section=COVARIANCE,
        claim="Each column should be shifted, and only shifted, so that its mean is 0.",
        solve=center,
        draw=_tables,
        invariant=lambda out, X: out / X.std(),
        mistakes=[
            Mistake("one-mean", ONE_MEAN, like=lambda X: X - X.mean()),
            Mistake("row-means", ROW_MEANS, like=lambda X: center(X.T).T),
            Mistake("row-means", ROW_MEANS, like=lambda X: X - X.mean(axis=1)),
            Mistake(
                "standardised",
                "You also divided by the standard deviation. Centring only shifts the data.",
                like=lambda X: center(X) / X.std(axis=0),
            ),
            Mistake(
                "returns-mean",
                "That is the mean itself. Subtract it from every row.",
                like=lambda X: X.mean(axis=0),
            ),
            Mistake(
                "sum-for-mean",
                "You subtracted each column's sum, or the sum over d. A mean divides it by n, the "
                "number of rows.",
                when=lambda out, X: any(
                    np.allclose(X - out, X.sum(axis=0) / k, atol=0) for k in (1, X.shape[1])
                ),
            ),
        ],
    ),
    Task(
        name="covariance",
        section=COVARIANCE,
        claim="Entry (j, k) should be the mean, over the samples, of centred feature j times "
        "centred feature k.",
        solve=covariance,
        draw=_tables,
        invariant=_per_variance,
        mistakes=[
            Mistake("no-centring", NO_CENTRING, like=lambda X: X.T @ X / len(X)),
            Mistake(
                "compares-samples",
                "The result is n × n, so it compares samples where it should compare "
                "features. Which side does the transpose go on?",
                like=lambda X: center(X) @ center(X).T / len(X),
            ),
            Mistake(
                "compares-samples",
                "The result is n × n. `np.cov` takes rows for features unless you pass "
                "`rowvar=False`, and it divides by n − 1 unless you pass `bias=True`.",
                like=np.cov,
            ),
            Mistake(
                "one-mean", ONE_MEAN, like=lambda X: (X - X.mean()).T @ (X - X.mean()) / len(X)
            ),
            Mistake(
                "divides-by-d",
                "You divided by the number of features. The average is over the n samples, "
                "the rows.",
                like=lambda X: covariance(X) * len(X) / X.shape[1],
            ),
            Mistake(
                "correlation",
                "That is the correlation matrix, with 1 on the diagonal. Don't divide by the "
                "standard deviations.",
                like=lambda X: np.corrcoef(X.T),
            ),
            Mistake("row-means", ROW_MEANS, like=lambda X: center(X.T) @ center(X.T).T / len(X)),
            Mistake(
                "compares-samples",
                "The result is n × n. `np.cov` takes rows for features unless you pass "
                "`rowvar=False`.",
                like=lambda X: np.cov(X, bias=True),
            ),
        ],
    ),
    Task(
        name="variance_along",
        section="Route two: the greatest variance",
        claim="It should be the variance, dividing by n, of the points' coordinates along the unit "
        "vector in the direction of `a`.",
        solve=lambda X, a: np.var(X @ a) / (a @ a),
        draw=_tables_and_direction,
        invariant=_per_variance,
        mistakes=[
            Mistake(
                "not-unit-length",
                "The result grows with the length of `a`, though only its direction should "
                "matter. Make it a unit vector first.",
                like=lambda X, a: np.var(X @ a),
            ),
            Mistake(
                "normalised-once",
                "`a` appears twice in the formula, so its length has to be divided out twice.",
                like=lambda X, a: np.var(X @ a) / np.linalg.norm(a),
            ),
            Mistake(
                "copies-for-scores",
                "Dividing the dot products by `a @ a` counts copies of `a`. A coordinate "
                "counts units of length, so divide them by the length of `a`.",
                like=lambda X, a: np.var(X @ a / (a @ a)),
            ),
            Mistake("no-centring", NO_CENTRING, like=lambda X, a: np.mean((X @ a) ** 2) / (a @ a)),
            Mistake(
                "elementwise-product",
                "`*` multiplies entry by entry and adds nothing up. Dot products and matrix "
                "products are written with `@`.",
                like=lambda X, a: np.var(X * a) / (a @ a),
            ),
            Mistake(
                "points-for-scores",
                "That is the variance of all the entries of the projected points. Take that of "
                "the n scores.",
                like=lambda X, a: np.var(np.outer(X @ a, a) / (a @ a)),
            ),
            Mistake(
                "sum-for-length",
                "You divided `a` by the sum of its entries. Its length is `np.linalg.norm(a)`.",
                like=lambda X, a: np.var(X @ a / a.sum()),
            ),
            Mistake(
                "data-for-covariance",
                "`a @ X` doesn't fit, since samples are rows. The scores are `X @ a`, and the "
                "formula of route two takes the covariance matrix, not the data.",
                like=lambda X, a: a @ X @ a / (a @ a),
            ),
        ],
    ),
    Task(
        name="principal_axes",
        section=ALGORITHM,
        claim=(
            "Each row e of `axes` should be a unit vector with C e = λ e, where λ is its entry of "
            "`variances`, largest first."
        ),
        solve=principal_axes,
        draw=_tables_and_p,
        invariant=lambda out, X, p: (unsigned(out[0]), _per_variance(out[1], X)),
        mistakes=[
            Mistake(
                "no-centring",
                NO_CENTRING,
                like=lambda X, p: tuple(part[:p] for part in eigenpairs(X.T @ X / len(X))),
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eigh` returns, and you took its "
                "rows. Transpose it first.",
                when=lambda out, X, p: _takes_rows(out[0], X),
            ),
            Mistake(
                "unpaired",
                "The variances are in order, but the axes were not reordered with them.",
                when=lambda out, X, p: (
                    _least_first(out[0], X) and np.allclose(out[1], principal_axes(X, p)[1])
                ),
            ),
            Mistake("ascending", ASCENDING, when=lambda out, X, p: _least_first(out[0], X)),
            Mistake(
                "wrong-axis",
                "You reversed the entries of each eigenvector, and left the eigenvectors in "
                "their old order. `[::-1]` reverses rows, and `eigh` gives columns.",
                when=lambda out, X, p: _least_first(out[0][:, ::-1], X),
            ),
            Mistake(
                "unpaired",
                "The axes are in order, but the variances are still smallest first. Reverse them "
                "too.",
                like=lambda X, p: (principal_axes(X, p)[0], np.linalg.eigvalsh(covariance(X))[:p]),
            ),
            Mistake(
                "shares-for-amounts",
                "The axes are right. The variances should be the eigenvalues themselves, and not "
                "their shares.",
                like=lambda X, p: (principal_axes(X, p)[0], explained_variance_ratio(X)[:p]),
            ),
            *variants(
                "singular-values",
                "A variance is the square of a singular value, divided by n. Yours is not squared.",
                lambda X, p: (principal_axes(X, p)[0], np.linalg.svd(center(X)).S[:p]),
                lambda X, p: (principal_axes(X, p)[0], np.linalg.svd(center(X)).S[:p] / len(X)),
            ),
            Mistake(
                "ignores-p",
                "All d components came back. Keep only the first p.",
                like=lambda X, p: eigenpairs(covariance(X)),
                by_shape=True,
            ),
        ],
    ),
    Task(
        name="explained_variance_ratio",
        section=ALGORITHM,
        claim="Entry i should be the i-th largest eigenvalue of the covariance matrix over the sum "
        "of all d.",
        solve=explained_variance_ratio,
        draw=_tables,
        mistakes=[
            Mistake("no-centring", NO_CENTRING, like=lambda X: _shares(eigenpairs(X.T @ X)[1])),
            Mistake("ascending", ASCENDING, like=lambda X: explained_variance_ratio(X)[::-1]),
            Mistake(
                "not-shares",
                "Those are the variances themselves. Divide by their total.",
                like=lambda X: eigenpairs(covariance(X))[1],
            ),
            Mistake(
                "cumulative",
                "Those are running totals. Give each component's own share.",
                like=lambda X: explained_variance_ratio(X).cumsum(),
            ),
            Mistake(
                "feature-variances",
                "Those are the shares of the original features. The components' variances are "
                "the eigenvalues.",
                when=lambda out, X: np.allclose(np.sort(out), np.sort(_shares(X.var(axis=0)))),
            ),
            Mistake(
                "missing-square",
                "Those are shares of standard deviations (or singular values). Square them first.",
                like=lambda X: _shares(np.sqrt(np.abs(explained_variance_ratio(X)))),
            ),
            Mistake(
                "too-few-values",
                "That is a value for each sample, as an SVD gives when there are fewer samples "
                "than features. All d are wanted, though some may be 0.",
                like=lambda X: explained_variance_ratio(X)[: len(X)],
            ),
            Mistake(
                "data-for-covariance",
                "Eigenvalues need a square matrix, and `X` is the table of data. Make its "
                "covariance matrix first.",
                like=lambda X: _shares(np.linalg.eigvalsh(X)[::-1]),
            ),
            Mistake(
                "wrong-total",
                "The eigenvalues are right, but the shares don't add up to 1. Divide by the sum "
                "of the eigenvalues, which is the trace of C.",
                when=lambda out, X: (
                    not np.isclose(out.sum(), 100)
                    and np.allclose(_shares(out), explained_variance_ratio(X))
                ),
            ),
            Mistake(
                "extra-square",
                "You squared the eigenvalues. They are variances already.",
                like=lambda X: _shares(explained_variance_ratio(X) ** 2),
            ),
        ],
    ),
    Task(
        name="pca_scores",
        section=ALGORITHM,
        claim="Entry (i, j) should be the dot product of centred sample i with axis j.",
        solve=pca_scores,
        draw=_scores_inputs,
        mistakes=[
            Mistake(
                "no-centring",
                "The scores don't average to 0. Centre the data before projecting.",
                like=lambda X, axes: X @ axes.T,
            ),
            Mistake(
                "missing-transpose",
                "The axes are rows, so `axes` needs a transpose in the product.",
                like=lambda X, axes: center(X) @ axes,
            ),
            Mistake(
                "reconstruction",
                "You went on, back to d coordinates. Stop at the p scores.",
                like=lambda X, axes: center(X) @ axes.T @ axes,
            ),
            Mistake("one-mean", ONE_MEAN, like=lambda X, axes: (X - X.mean()) @ axes.T),
            Mistake(
                "ignores-axes",
                "Those are scores on the data's own principal axes. Use the `axes` that are given.",
                when=lambda Y, X, A: np.allclose(Y.var(axis=0), principal_axes(X, len(A))[1]),
            ),
            Mistake(
                "standardised",
                "You also divided by the standard deviations. Only centre the data.",
                like=lambda X, axes: center(X) / X.std(axis=0) @ axes.T,
            ),
        ],
    ),
    Task(
        name="power_iteration",
        section="Finding an eigenvector by multiplying",
        claim="It should give the largest eigenvalue λ and a unit vector v with C v = λ v. Has the "
        "loop run long enough?",
        solve=lambda C: power_iteration(C),
        draw=_covariances,
        without=[EIGENSOLVER],
        invariant=lambda out, C: (out[0] / np.trace(C), unsigned(out[1])),
        tolerance=1e-3,
        mistakes=[
            Mistake("overflow", OVERFLOW, like=lambda C: _rescaled_last(C, 200)),
            Mistake("overflow", OVERFLOW, like=lambda C: _rescaled_last(C, 100)),
            Mistake(
                "stops-early",
                "It fails only when the entries of C are tiny. Does a fixed tolerance stop the "
                "loop at once, or a constant that is added to the length swamp it? Multiply 200 "
                "times, and divide by the length alone.",
                when=lambda out, C: np.trace(C) < 0.01,
            ),
            Mistake(
                "not-unit-length",
                "The vector's length is not 1. Divide by its Euclidean norm, last of all.",
                when=lambda out, C: abs(np.linalg.norm(out[1]) - 1) > 4e-4,
            ),
            Mistake(
                "wrong-eigenvalue",
                "The vector is right and the eigenvalue is not. It is the variance along v, "
                "which needs C: v has length 1 by now.",
                when=lambda out, C: _leads(C, out[1]) and abs(out[1] @ out[1] - 1) < 1e-3,
            ),
            Mistake(
                "unlucky-start",
                "That is an eigenvector, but not the leading one. A tidy start such as (1, 1, "
                "1) can be exactly perpendicular to it, so start at random.",
                when=lambda out, C: _is_eigenvector(C, out[1]),
            ),
            Mistake(
                "not-converged",
                "The vector is still turning when you stop: C v is not yet parallel to v. "
                "Multiply more times, feeding each result into the next, and keep `return` "
                "outside the loop.",
                when=lambda out, C: not _is_eigenvector(C, out[1]),
            ),
        ],
    ),
    *PUZZLES,
)
