"""Tasks of 07_fisherfaces."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, unsigned
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson06 import ENTRIES_REVERSED, EXACT_MATCH
from pca_lab.checks.tasks.lesson07_puzzles import RIGGED_AXIS, SILENT_PARTNER, STAIN_PROOF, line
from pca_lab.checks.tasks.lesson07_scatter import (
    AVERAGED,
    EMPTY_CLASSES,
    SCATTER,
    SCATTER_TASKS,
    added_covariances,
    draw_classes,
    means_by_position,
    total_scatter,
    within_scatter,
)
from pca_lab.reference.distances import nearest, pairwise_distances
from pca_lab.reference.lda import (
    class_means,
    fisher_axes,
    fisher_direction,
    fisher_ratio,
    nearest_neighbor,
    scatter_matrices,
)
from pca_lab.reference.pca import eigenpairs
from pca_lab.reference.projections import unit_rows

TWO_CLASSES = "Two classes by hand"


def _pairs(rng: Generator) -> list[tuple[Array, Array]]:
    X, y = draw_classes(rng, [3, 4], 2)
    return [
        (X, y),
        (X[:, ::-1].copy(), y),  # `eig` puts the best direction first in only one of these two
        draw_classes(rng, [25, 7], 4, unit=1e4),
        draw_classes(rng, [6, 14], 3, lowest=-30),
    ]


def _directions(rng: Generator) -> list[tuple[Array, Array, Array]]:
    lengths = (1, 1, 1e3, 0.05)
    return [
        (*scatter_matrices(X, y), length * direction(rng, X.shape[1]))
        for (X, y), length in zip(_pairs(rng), lengths, strict=True)
    ]


def _gap(X: Array, y: Array) -> Array:
    return np.diff(class_means(X, y), axis=0)[0]


def _problems(rng: Generator) -> list[tuple[Array, Array, int]]:
    """Scatter matrices whose Fisher ratios are well apart, and a number of axes."""
    cases = []
    sizes = [(2, 1, 1, 1, 0.1), (6, 4, 3, 1e3, 1e3), (3, 3, 2, 1, 1e-9), (2, 2, 2, 1, 1)]
    for d, rank, p, unit, apart in sizes:
        root = unit * np.linalg.cholesky(total_scatter(cloud(rng, 12, d)))
        ratios = apart * total_scatter(cloud(rng, rank + 1, d))
        cases.append((root @ root.T, root @ ratios @ root.T, p))
    within, between, p = cases[0]  # `eig` sorts rightly for only one order of these two features
    return [*cases, (np.flip(within).copy(), np.flip(between).copy(), p)]


def _along(axes: Array, wanted: Array) -> bool:
    """Whether each row lies along its row of `wanted`, whatever its length."""
    return np.allclose(unsigned(unit_rows(axes)), unsigned(unit_rows(wanted)), atol=1e-6)


def _ranks(axes: Array, within: Array, between: Array) -> list[int]:
    """Each row's place among the eigenvectors, largest ratio first, or -1 if it is none."""
    best = fisher_axes(within, between, len(within))
    values = np.array([fisher_ratio(within, between, w) for w in best])
    found = []
    for w in unit_rows(axes):
        misses = np.linalg.norm(between @ w - np.outer(values, within @ w), axis=1)
        fits = misses <= 1e-8 * np.linalg.norm(between)
        found.append(int(fits.argmax()) if fits.any() else -1)
    return found


def _are_smallest(axes: Array, within: Array, between: Array, p: int) -> bool:
    last = fisher_axes(within, between, len(within))[: -p - 1 : -1]
    return _ranks(axes, within, between) == _ranks(last, within, between)


def _still_white(axes: Array, within: Array, between: Array, p: int) -> bool:
    """Whether the rows are the answer in coordinates that make the classes round."""
    values, V = np.linalg.eigh(within)
    roots = [np.linalg.cholesky(within), V * values**0.5, V * values**0.5 @ V.T]
    return any(_along(axes, fisher_axes(within, between, p) @ root) for root in roots)


def _top_of_symmetric(M: Array, p: int) -> Array:
    return eigenpairs(M)[0][:p]


def _scipy_vectors(top: Array, bottom: Array) -> Array:
    """SciPy itself, so that the signs, errors and nonsense are the student's own."""
    from scipy.linalg import eigh

    return eigh(top, bottom)[1]


def _among(rows: Array, table: Array) -> bool:
    return all(any(_along(row[None], other[None]) for other in table) for row in rows)


def _exams(rng: Generator) -> list[tuple[Array, Array, Array]]:
    """The larger ones are crowded, so that another distance finds other neighbours."""
    cases = []
    sizes = [(4, 3, 2, 1), (40, 60, 5, 1e-4), (25, 25, 3, 1e12), (6, 1, 3, 1), (30, 40, 4, 1)]
    for n, m, d, unit in sizes:
        points = unit * cloud(rng, n + m, d)
        cases.append((points[:n], rng.permutation(np.arange(n) % 9 * 50 - 40), points[n:]))
    # Some rows are in both sets, with so few binary digits that any formula puts them 0 apart.
    points[:4] = points[n : n + 4] = np.round(points[:4] * 1024) / 1024
    return cases


NO_WHITENING = (
    "That is the line from mean to mean. It ignores the shape of the classes, which S_W describes."
)
NO_INVERSE = (
    "You multiplied by S_W, which favours the directions where the classes are wide. Use its "
    "inverse."
)
ENTRY_BY_ENTRY = (
    "You divided by entries of S_W, as `/` does. That is not the inverse of the "
    "matrix, which takes solving equations."
)

TASKS = (
    Task(
        name="fisher_by_hand",
        section=TWO_CLASSES,
        claim="S_W times your vector should point along the difference of the two means.",
        solve=lambda: np.array([5, -2]),
        invariant=line,
        tolerance=5e-3,
        mistakes=[
            Mistake("mean-to-mean", NO_WHITENING, like=lambda: [3, 1]),
            Mistake("missing-inverse", NO_INVERSE, like=lambda: [8, 10]),
            Mistake(
                "inverse-signs",
                "In the inverse of a 2 × 2 matrix, the entries off the diagonal change sign.",
                like=lambda: [14, 8],
            ),
            Mistake(
                "lost-sign",
                "The sizes are right, but a sign was lost. Multiply your vector by S_W, to see "
                "whether it points from mean to mean.",
                like=lambda: [5, 2],
            ),
            Mistake(
                "inverse-signs",
                "In the inverse of a 2 × 2 matrix, the two entries on the diagonal change places.",
                like=lambda: [2, -1],
            ),
            *variants("elementwise-inverse", ENTRY_BY_ENTRY, lambda: [8, 7], lambda: [6, 1]),
        ],
    ),
    *SCATTER_TASKS,
    Task(
        name="fisher_ratio",
        section=SCATTER,
        claim="It should be wᵀ S_B w divided by wᵀ S_W w.",
        solve=fisher_ratio,
        draw=_directions,
        mistakes=[
            Mistake(
                "total-for-within",
                "You divided by the total scatter. The bottom is the scatter within classes alone.",
                like=lambda within, between, w: fisher_ratio(within + between, between, w),
            ),
            Mistake(
                "one-sided",
                "You measured the lengths of S w. The scatter along w has w on both sides of "
                "the matrix.",
                like=lambda within, between, w: (
                    np.linalg.norm(between @ w) / np.linalg.norm(within @ w)
                ),
            ),
            Mistake(
                "missing-brackets",
                "`@` and `/` are worked from left to right, so the whole denominator needs "
                "brackets.",
                like=lambda within, between, w: w @ between @ w / w @ within @ w,
            ),
            Mistake(
                "elementwise-product",
                "The result is still a matrix. `*` and `/` work entry by entry, so make the top "
                "and the bottom one number each with `@`.",
                like=lambda within, between, w: between / within,
            ),
            Mistake(
                "elementwise-product",
                "`w * S * w` works entry by entry, and puts both copies of w along the rows. wᵀ "
                "S w needs `@`.",
                like=lambda within, between, w: np.sum(between * w**2) / np.sum(within * w**2),
            ),
            Mistake(
                "one-sided",
                "w is used only once. The scatter along w has w on both sides of the matrix.",
                like=lambda within, between, w: np.sum(between @ w) / np.sum(within @ w),
            ),
            *variants(
                "divides-matrices",
                "You divided one matrix by the other, and then applied w. Make the top and the "
                "bottom one number each, and divide last.",
                lambda within, between, w: w @ (between / within) @ w,
                lambda within, between, w: w @ np.linalg.solve(within, between) @ w,
                lambda within, between, w: w @ np.linalg.solve(within, between) @ w / (w @ w),
            ),
            Mistake(
                "ignores-direction",
                "`w` plays no part in that. Measure both scatters along it.",
                like=lambda within, between, w: np.trace(between) / np.trace(within),
            ),
        ],
    ),
    Task(
        name="fisher_direction",
        section=TWO_CLASSES,
        claim=(
            "It should be a non-zero vector w for which S_W w points along the difference of "
            "the two class means."
        ),
        solve=fisher_direction,
        draw=_pairs,
        invariant=line,
        tolerance=1e-4,
        mistakes=[
            Mistake("mean-to-mean", NO_WHITENING, like=_gap),
            Mistake(
                "missing-inverse", NO_INVERSE, like=lambda X, y: within_scatter(X, y) @ _gap(X, y)
            ),
            Mistake(
                "covariance-for-scatter",
                AVERAGED,
                when=lambda out, X, y: any(
                    np.allclose(line(added_covariances(X, y, ddof) @ out), line(_gap(X, y)))
                    for ddof in (0, 1)
                ),
            ),
            *variants(
                "elementwise-inverse",
                ENTRY_BY_ENTRY,
                lambda X, y: 1 / within_scatter(X, y) @ _gap(X, y),
                lambda X, y: _gap(X, y) / within_scatter(X, y),
                lambda X, y: _gap(X, y) / within_scatter(X, y).diagonal(),
            ),
            Mistake(
                "ignores-labels",
                "That is PCA's first axis, which never looks at the labels.",
                like=lambda X, y: _top_of_symmetric(total_scatter(X), 1)[0],
            ),
            Mistake(
                "labels-as-indices", EMPTY_CLASSES, like=lambda X, y: means_by_position(X, y)[0]
            ),
            Mistake(
                "labels-as-indices",
                "The scatter matrix is singular, as it is when both classes come out empty. The "
                "labels need not be 0 and 1: use those that occur.",
                like=lambda X, y: np.linalg.inv(X[y == 0].T @ X[y == 0]),
            ),
            Mistake(
                "elementwise-product",
                "`*` works entry by entry, so the result is still a matrix. Apply S_W⁻¹ with `@`.",
                like=lambda X, y: np.linalg.inv(within_scatter(X, y)) * _gap(X, y),
            ),
            Mistake(
                "wrong-gap",
                "S_W⁻¹ is applied to a class mean, or to their sum. It should be applied to "
                "their difference.",
                when=lambda out, X, y: _among(
                    (within_scatter(X, y) @ out)[None], [[1, 0], [0, 1], [1, 1]] @ class_means(X, y)
                ),
            ),
            Mistake(
                "one-class",
                "That allows for the scatter of one class only. S_W adds up those of both.",
                when=lambda out, X, y: _among(
                    _gap(X, y)[None], np.array([total_scatter(X[y == k]) @ out for k in set(y)])
                ),
            ),
            Mistake(
                "ascending",
                "Your direction has a Fisher ratio of 0. `eigh` sorts upwards, so the best is "
                "its last column.",
                when=lambda out, X, y: abs(fisher_ratio(*scatter_matrices(X, y), out)) < 1e-12,
            ),
        ],
    ),
    Task(
        name="fisher_axes",
        section="More classes",
        claim="Each row w should satisfy S_B w = λ S_W w and wᵀ S_W w = 1, largest λ first.",
        solve=fisher_axes,
        draw=_problems,
        invariant=lambda axes, within, between, p: unsigned(axes @ np.linalg.cholesky(within)),
        mistakes=[
            Mistake(
                "wrong-scale",
                "The directions are right, but wᵀ S_W w is not 1. Each row needs dividing by "
                "the root of that number, which is not its length.",
                when=lambda out, W, B, p: _along(out, fisher_axes(W, B, p)),
            ),
            Mistake(
                "ascending",
                "Those directions have the smallest ratios. The largest should come first, and "
                "both `eigh` and `argsort` sort upwards.",
                when=_are_smallest,
            ),
            Mistake(
                "wrong-order",
                "Each row solves the eigenproblem, but they are not the best p with the largest "
                "ratio first. `eigh` sorts upwards, and `eig` doesn't sort at all.",
                when=lambda out, W, B, p: min(_ranks(out, W, B)) >= 0,
            ),
            Mistake(
                "not-symmetric",
                "You gave `eigh` the product of S_W⁻¹ and S_B. That is not symmetric, and "
                "`eigh` reads only half of it.",
                when=lambda out, W, B, p: _among(out, np.linalg.eigh(np.linalg.solve(W, B))[1].T),
            ),
            Mistake(
                "ignores-within",
                "Those are the eigenvectors of `between` alone. The generalised problem needs "
                "both matrices.",
                when=lambda out, W, B, p: _along(out, _top_of_symmetric(B, p)),
            ),
            Mistake(
                "reversed-product",
                "Those are the eigenvectors of S_B S_W⁻¹. To take S_W off the right-hand side of "
                "S_B w = λ S_W w, its inverse multiplies from the left.",
                when=lambda out, W, B, p: _along(out, fisher_axes(W, B, p) @ W),
            ),
            Mistake(
                "still-white",
                "Those are the directions in the coordinates where the classes are round. Map "
                "them back to the original features.",
                when=_still_white,
            ),
            Mistake(
                "ignores-p",
                "All d directions came back. Keep only the first p.",
                like=lambda within, between, p: fisher_axes(within, between, len(within)),
            ),
            Mistake(
                "swapped-arguments",
                "You gave `eigh` the two matrices the wrong way round. It solves a w = λ b w, "
                "so the top of the ratio comes first.",
                like=lambda within, between, p: _scipy_vectors(within, between).T[::-1][:p],
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eigh` returns, and you took its rows. "
                "Transpose it first.",
                when=lambda out, within, between, p: any(
                    _among(out[:, ::order], _scipy_vectors(between, within)) for order in (1, -1)
                ),
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eig` returns, and you took its rows.",
                when=lambda out, W, B, p: _among(out, np.linalg.eig(np.linalg.inv(W) @ B)[1].real),
            ),
            Mistake(
                "wrong-axis",
                ENTRIES_REVERSED,
                when=lambda out, W, B, p: _among(out[:, ::-1], _scipy_vectors(B, W).T),
            ),
            Mistake(
                "elementwise-inverse",
                ENTRY_BY_ENTRY,
                when=lambda out, W, B, p: _among(out, np.linalg.eigh(B / W)[1].T),
            ),
        ],
    ),
    Task(
        name="nearest_neighbor",
        section="Reduce, then classify",
        claim=(
            "Entry i should be the label of the training row at the least Euclidean distance "
            "from test row i."
        ),
        solve=nearest_neighbor,
        draw=_exams,
        mistakes=[
            Mistake(
                "indices-for-labels",
                "Those are the positions of the nearest rows. Look up their labels.",
                like=lambda X, y, T: nearest(T, X),
            ),
            Mistake(
                "farthest",
                "Those are the labels of the farthest rows. The nearest has the least distance.",
                like=lambda X, y, T: y[pairwise_distances(T, X).argmax(axis=1)],
            ),
            Mistake(
                "wrong-axis",
                "You found the nearest test row for each training row. Search the other way round.",
                like=lambda X, y, T: y[nearest(X, T)],
            ),
            Mistake(
                "city-block",
                "You added absolute differences. Euclidean distance adds their squares.",
                like=lambda X, y, T: y[city_block(T, X).argmin(axis=1)],
            ),
            Mistake(
                "sum-before-square",
                "You added the differences before squaring them, so they cancel. Square each "
                "one first.",
                like=lambda X, y, T: y[summed_first(T, X).argmin(axis=1)],
            ),
            Mistake(
                "nearest-mean",
                "You chose the nearest class mean. This rule looks for the nearest single sample.",
                like=lambda X, y, T: np.unique(y)[nearest(T, class_means(X, y))],
            ),
            Mistake(
                "test-mean",
                "Each set was centred on its own mean, which moves one against the other. "
                "Measure between the rows as they are given.",
                like=lambda X, y, T: y[nearest(T - T.mean(axis=0), X - X.mean(axis=0))],
            ),
            Mistake(
                "skips-nearest",
                "You took the second nearest. Every training row counts, so skip nothing.",
                like=lambda X, y, T: y[pairwise_distances(T, X).argsort(axis=1)[:, 1]],
            ),
            Mistake(
                "missing-axis",
                "Every test row got the first label, as happens when all its distances are "
                "added up into one. Does the sum (or the norm) have an `axis`?",
                like=lambda X, y, T: np.full(len(T), y[0]),
            ),
            Mistake(
                "wrong-axis",
                "The squared differences were added down the columns. Each training row needs "
                "one distance, so add along the rows.",
                like=lambda X, y, T: y[np.linalg.norm(T[:, None] - X, axis=1).argmin(axis=1)],
            ),
            Mistake(
                "dot-product",
                "You chose the largest dot product, which favours long rows. Compare distances.",
                like=lambda X, y, T: y[(T @ X.T).argmax(axis=1)],
            ),
            Mistake(
                "rows-for-labels",
                "Those are the nearest rows themselves. Look up their labels, in `y_train`.",
                like=lambda X, y, T: X[nearest(T, X)],
            ),
            Mistake("exact-match", EXACT_MATCH, right_on=lambda X, y, T: (X, y, T * (1 + 1e-6))),
            Mistake(
                "carried-over",
                "It is right for one test row alone, but not for several. Each needs a fresh "
                "search that owes nothing to the other test rows.",
                right_on=lambda X, y, T: (X, y, T[-1:]),
            ),
        ],
    ),
    SILENT_PARTNER,
    STAIN_PROOF,
    RIGGED_AXIS,
)
