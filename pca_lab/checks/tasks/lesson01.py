"""Tasks of 01_curse."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, small_table
from pca_lab.checks.slips import city_block
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson01_puzzles import PUZZLES
from pca_lab.reference.distances import (
    distances_to,
    pairwise_distances,
    relative_contrast,
    shell_fraction,
)

DISTANCE = "Measuring distance"

MANHATTAN = (
    "That adds up the sizes of the differences, which is the distance along a grid of "
    "streets. For the straight line, square them, add, and take the root."
)
MISSING_ROOT = "That is the squared distance. One step is left: the square root."
SUM_FIRST = (
    "The differences were added before they were squared, so positive and negative ones "
    "cancel. Square each one first."
)
LENGTHS = (
    "That compares the two points' distances from the origin. Subtract the points first, and "
    "then measure the length."
)


def _grids(rng: Generator) -> list[tuple[int, int]]:
    # The last count is too large for NumPy's integers.
    steps = rng.integers([5, 2, 7, 1, 3], [10, 4, 13, 2, 6])
    features = rng.integers([2, 7, 4, 2, 42], [5, 20, 7, 9, 50])
    return [(int(b), int(d)) for b, d in zip(steps, features, strict=True)]


def _shells(rng: Generator) -> list[tuple[int, float]]:
    ranges = [(2, 4, 0.1, 0.4), (5, 20, 0.02, 0.1), (80, 200, 0.003, 0.01), (1, 2, 0.6, 0.9)]
    ranges += [(20, 60, 0.0001, 0.0005), (100, 200, 0.5, 0.99)]
    return [
        (int(rng.integers(a, b)), round(rng.uniform(low, high), 4)) for a, b, low, high in ranges
    ]


def _tables_and_point(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [small_table(rng, 3, 2), cloud(rng, 30, 5), cloud(rng, 4, 9)]
    # The second decimal keeps the point off the rows of the small table.
    cases = [(X, direction(rng, X.shape[1]) + 0.05) for X in tables]
    whole = 2 * rng.integers(-9, 9, (6, 3)), 2 * rng.integers(-9, 9, 3) + 1
    scaled = [(size * cloud(rng, 7, 3), size * direction(rng, 3)) for size in (1e-3, 1e12)]
    X, q = cloud(rng, 5, 3), direction(rng, 3)
    ranked = X[np.argsort(distances_to(X, q))]  # a loop meets each extreme first, and last
    return [*cases, whole, *scaled, (ranked, q), (ranked[::-1].copy(), q)]


def _with_own_row(rng: Generator) -> list[tuple[Array, Array]]:
    X = rng.integers(-9, 9, (3, 3))  # whole, so that any formula gives exactly 0
    return [*_tables_and_point(rng), (X, X[1].copy())]


def _two_tables(rng: Generator) -> list[tuple[Array, Array]]:
    same = cloud(rng, 30, 7)
    return [
        (small_table(rng, 3, 2), small_table(rng, 4, 2)),
        (cloud(rng, 20, 5), cloud(rng, 8, 5)),
        (cloud(rng, 6, 3), cloud(rng, 6, 3)),
        (same, same.copy()),
        (rng.integers(-9, 9, (5, 3)), rng.integers(-9, 9, (2, 3))),
        (1e8 * cloud(rng, 4, 3), 1e8 * cloud(rng, 5, 3)[:1]),
    ]


def _contrast(distances: Array) -> float:
    return float(np.ptp(distances) / distances.min())


def _distance_tables(rng: Generator) -> list[tuple[Array]]:
    # Gaps that double leave no ties, and neighbours that are not always mutual.
    line = rng.permutation([0, 1, 3, 7]) * rng.integers(2, 9)
    tables = [cloud(rng, 12, 3) / 20, 1e-12 * cloud(rng, 9, 4), 1e20 * cloud(rng, 25, 6)]
    pair = small_table(rng, 2, 2)  # where the nearest neighbour is also the farthest
    whole = np.abs(line[:, None] - line)
    return [(whole,), *((pairwise_distances(X, X),) for X in (*tables, pair))]


def _images(rng: Generator) -> list[tuple[Array, int]]:
    small = rng.integers(0, 10, (4, 6)).astype(float)
    shapes = [((12, 6), 3), ((8, 8), 4), ((2, 3), 1), ((5, 10), 5)]
    images = [(rng.random(shape), size) for shape, size in shapes]
    return [(small, 2), *images, (rng.integers(-99, 999, (6, 4)), 2)]


def _blocks(image: Array, size: int) -> Array:
    """The pixels of block (i, j), along the last axis."""
    windows = np.lib.stride_tricks.sliding_window_view(image, (size, size))[::size, ::size]
    return windows.reshape(*windows.shape[:2], -1)


def _stored_at_corners(image: Array, size: int) -> Array:
    means = np.zeros(np.array(image.shape) // size)
    for i, j in np.ndindex(means.shape):
        means[i * size, j * size] = _blocks(image, size)[i, j].mean()
    return means


TASKS = (
    Task(
        name="distance_by_hand",
        section=DISTANCE,
        claim="It should be the root of the sum of the four squared differences.",
        solve=lambda: 7,
        mistakes=[
            Mistake("manhattan", MANHATTAN, like=lambda: 13),
            Mistake("missing-root", MISSING_ROOT, like=lambda: 49),
            Mistake("sum-before-square", SUM_FIRST, like=lambda: 5),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="grid_cells",
        section="First surprise: space is empty",
        claim="Each of the d features should multiply the number of cells by b.",
        solve=lambda b, d: b**d,
        draw=_grids,
        mistakes=[
            Mistake(
                "product-for-power",
                "That grows linearly with d. Each new feature cuts every cell that there is "
                "into b, so it multiplies the count.",
                like=lambda b, d: b * d,
            ),
            Mistake(
                "swapped-power",
                "That is d to the power b, a polynomial in d. Which of the two counts the "
                "multiplications?",
                like=lambda b, d: d**b,
            ),
            Mistake(
                "caret-for-power",
                "In Python, `^` compares the bits of two whole numbers. A power is written "
                "with `**`.",
                like=lambda b, d: b ^ d,
            ),
            Mistake(
                "integer-overflow",
                "It is right until the count passes about 10¹⁹, where NumPy's whole numbers wrap "
                "round without a word. Python's own `**` has no such limit.",
                like=lambda b, d: np.power(b, d),
            ),
            Mistake(
                "loop-count",
                "b is multiplied in once too often, or once too seldom. Start from 1, and "
                "multiply exactly d times.",
                when=lambda out, b, d: np.isclose(out / float(b) ** d, [b, 1 / b], atol=0).any(),
            ),
            Mistake(
                "fixed-steps",
                "That is right for two steps a feature. Use `b`.",
                like=lambda b, d: 2**d,
            ),
        ],
    ),
    Task(
        name="shell_fraction",
        section="Second surprise: peeling an orange",
        claim="It should be the share of the volume that is left when the inner ball is taken out.",
        solve=shell_fraction,
        draw=_shells,
        mistakes=[
            Mistake(
                "complement",
                "That is the share of the flesh. The shell is the rest.",
                like=lambda d, eps: (1 - eps) ** d,
            ),
            Mistake(
                "thickness-for-radius",
                "`eps` is the thickness of the shell, and you used it as a radius. What is "
                "the radius of the ball inside the shell?",
                like=lambda d, eps: 1 - eps**d,
            ),
            Mistake(
                "thickness-for-radius",
                "That is the share of a tiny ball of radius `eps`. The shell is not a ball, "
                "so find the ball inside it first.",
                like=lambda d, eps: eps**d,
            ),
            Mistake(
                "product-for-power",
                "That holds only roughly, for a very thin shell, and can pass 1. A volume "
                "scales by the radius to the power d.",
                like=lambda d, eps: d * eps,
            ),
            Mistake(
                "fixed-dimension",
                "The power is a fixed number. It should follow `d`.",
                when=lambda out, d, eps: np.isclose(out, 1 - (1 - eps) ** np.arange(1, 4)).any(),
            ),
            Mistake(
                "product-for-power",
                "The inner radius was multiplied by d. Raise it to the power d, with `**`.",
                like=lambda d, eps: 1 - (1 - eps) * d,
            ),
            Mistake(
                "diameter-for-radius",
                "`eps` was taken off twice, as for the side of a cube. A radius loses it once.",
                like=lambda d, eps: 1 - (1 - 2 * eps) ** d,
            ),
            Mistake(
                "missing-brackets",
                "The power reaches only `eps`. Put brackets around the whole inner radius.",
                like=lambda d, eps: -(eps**d),
            ),
        ],
    ),
    Task(
        name="distances_to",
        section=DISTANCE,
        claim="Entry i should be the root of the summed squared differences between row i and `q`.",
        solve=distances_to,
        draw=_with_own_row,
        mistakes=[
            Mistake(
                "wrong-axis",
                "There is one number for each feature, and we want one for each sample. The "
                "axis that you name is the one that disappears.",
                like=lambda X, q: np.linalg.norm(X - q, axis=0),
            ),
            Mistake(
                "missing-axis",
                "The whole table was added up into one number. Give the sum (or the norm) an "
                "`axis`, so that each row keeps its own.",
                like=lambda X, q: np.linalg.norm(X - q),
            ),
            Mistake("manhattan", MANHATTAN, like=lambda X, q: np.abs(X - q).sum(axis=1)),
            Mistake("sum-before-square", SUM_FIRST, like=lambda X, q: np.abs((X - q).sum(axis=1))),
            Mistake(
                "difference-of-lengths",
                LENGTHS,
                like=lambda X, q: np.abs(np.linalg.norm(X, axis=1) - np.linalg.norm(q)),
            ),
            Mistake(
                "mean-for-sum",
                "The squares were averaged. Pythagoras adds them.",
                like=lambda X, q: distances_to(X, q) / np.sqrt(len(q)),
            ),
            Mistake(
                "squared-too-soon",
                "The points were squared before they were subtracted. Square their differences.",
                like=lambda X, q: np.sqrt((X**2 - q**2).sum(axis=1)),
            ),
            Mistake(
                "missing-square",
                "The differences were never squared, so their sum can be negative and have no "
                "root.",
                like=lambda X, q: np.sqrt((X - q).sum(axis=1)),
            ),
            Mistake(
                "missing-brackets",
                "That is half the squared distance. `** 1 / 2` is read as `(... ** 1) / 2`, so "
                "use `np.sqrt`.",
                like=lambda X, q: distances_to(X, q) ** 2 / 2,
            ),
            Mistake(
                "total-not-reset",
                "Each row's sum still holds those of the rows before it. Start the total from 0 "
                "for every row.",
                like=lambda X, q: np.sqrt(np.cumsum(distances_to(X, q) ** 2)),
            ),
            Mistake(
                "not-summed",
                "That is one number for each entry. Add up each row's squares before you take the "
                "root.",
                like=lambda X, q: np.abs(X - q),
            ),
        ],
    ),
    Task(
        name="pairwise_distances",
        section=DISTANCE,
        claim="Entry (i, j) should be the Euclidean distance from row i of `X` to row j of `Y`.",
        solve=pairwise_distances,
        draw=_two_tables,
        mistakes=[
            Mistake(
                "row-by-row",
                "Subtracting the two tables pairs row i with row i only. You need every row "
                "of `X` with every row of `Y`: use a loop, or an extra axis.",
                like=distances_to,
            ),
            Mistake(
                "ignores-argument",
                "Those are the distances among the rows of `X`. The columns of the result "
                "should stand for the rows of `Y`.",
                like=lambda X, Y: pairwise_distances(X, X),
            ),
            Mistake(
                "wrong-axis",
                "The differences have three axes, (n, m, d), and you added along one that "
                "counts samples. The features are on the last.",
                like=lambda X, Y: np.linalg.norm(X[:, None] - Y, axis=1),
            ),
            Mistake("manhattan", MANHATTAN, like=city_block),
            Mistake(
                "whole-numbers",
                "The decimals were cut off. An array that was made to hold whole numbers does "
                "that to whatever you store in it.",
                like=lambda X, Y: pairwise_distances(X, Y).astype(int),
            ),
            Mistake(
                "missing-axis",
                "All the pairs were added up into one number. Give the sum (or the norm) the "
                "`axis` of the features.",
                like=lambda X, Y: np.linalg.norm(X[:, None] - Y),
            ),
            Mistake(
                "one-length",
                "Both loops run over the rows of `X`. The inner one should run over those of `Y`, "
                "which may be more or fewer.",
                like=lambda X, Y: (
                    pairwise_distances(X, Y[np.arange(len(X))]) @ np.eye(len(X), len(Y))
                ),
            ),
        ],
    ),
    Task(
        name="relative_contrast",
        section="Third surprise: looking for a neighbour",
        claim=(
            "It should be the gap between the largest and smallest distances from `q`, divided "
            "by the smallest."
        ),
        solve=relative_contrast,
        draw=_tables_and_point,
        mistakes=[
            Mistake(
                "plain-ratio",
                "That is farthest / nearest, which falls to 1. The contrast divides the gap "
                "between them by the nearest.",
                like=lambda X, q: relative_contrast(X, q) + 1,
            ),
            Mistake(
                "wrong-denominator",
                "You divided by the farthest distance. Divide by the nearest.",
                like=lambda X, q: np.ptp(distances_to(X, q)) / distances_to(X, q).max(),
            ),
            Mistake(
                "skips-nearest",
                "You passed over the smallest distance, as the lecture did for a face's "
                "distance from itself. Here `q` is not a row, so every distance counts.",
                like=lambda X, q: _contrast(np.sort(distances_to(X, q))[1:]),
            ),
            Mistake(
                "missing-brackets",
                "Division comes before subtraction, so that is the farthest distance minus 1. "
                "Put brackets around the gap.",
                like=lambda X, q: distances_to(X, q).max() - 1,
            ),
            Mistake(
                "missing-root",
                "That is the contrast of the squared distances. Take their roots first.",
                like=lambda X, q: _contrast(distances_to(X, q) ** 2),
            ),
            Mistake(
                "ignores-argument",
                "Those distances are from the origin. Measure them from `q`.",
                like=lambda X, q: relative_contrast(X, 0 * q),
            ),
            Mistake(
                "wrong-axis",
                "The squares were added down the columns. There should be one distance for "
                "each row.",
                like=lambda X, q: _contrast(np.linalg.norm(X - q, axis=0)),
            ),
            Mistake(
                "indices-for-values",
                "`argmax` and `argmin` say where the distances are. `max` and `min` give the "
                "distances themselves.",
                like=lambda X, q: distances_to(X, q).argmax() / distances_to(X, q).argmin() - 1,
            ),
            Mistake(
                "not-sorted",
                "You took the last and the first distance, but they are in the order of the rows. "
                "Find the largest and the smallest.",
                like=lambda X, q: np.divide(*distances_to(X[[-1, 0]], q)) - 1,
            ),
            Mistake(
                "wrong-denominator",
                "The gap is right. Divide it by the nearest distance, and by nothing else.",
                when=lambda out, X, q: np.isclose(
                    np.ptp(r := distances_to(X, q)) / out, [1, r.mean()]
                ).any(),
            ),
        ],
    ),
    Task(
        name="nearest_other",
        section="Why there is hope",
        claim=(
            "Entry i should be the column of the smallest distance in row i, leaving out "
            "column i. Distances can be of any size."
        ),
        solve=lambda D: np.argsort(D)[:, 1],
        draw=_distance_tables,
        mistakes=[
            Mistake(
                "own-neighbour",
                "Every sample has found itself, at distance 0. Skip the diagonal, or make it "
                "infinite. NaN won't do, since `argmin` picks it.",
                like=lambda D: np.arange(len(D)),
            ),
            Mistake(
                "values-for-indices",
                "Those are the distances to the nearest neighbours. Say where they are: the "
                "functions that do so begin with `arg`.",
                like=lambda D: np.sort(D)[:, 1],
            ),
            Mistake(
                "zero-times-infinity",
                "0 times infinity is NaN, so multiplying `np.eye` by `np.inf` spoils every "
                "entry off the diagonal. Assign to the diagonal instead.",
                like=lambda D: np.argmin(D + np.inf * np.eye(len(D)), axis=1),
            ),
            Mistake(
                "farthest",
                "Those are the farthest samples. Look for the smallest distance.",
                like=lambda D: D.argmax(axis=1),
            ),
            Mistake(
                "shifted-indices",
                "Removing a sample's own entry moves the later ones down by one place, so "
                "their indices are 1 too small.",
                like=lambda D: np.argsort(D)[:, 1] - (np.argsort(D)[:, 1] > np.arange(len(D))),
            ),
            Mistake(
                "rows-for-columns",
                "That is one sample's whole ranking. You want one place from every sample's "
                "ranking: a column, if each row was sorted.",
                like=lambda D: np.argsort(D)[1],
            ),
            *variants(
                "second-nearest",
                "Those are the second nearest. In a ranking, place 0 is the sample itself, unless "
                "you have hidden it already.",
                lambda D: np.argsort(D)[:, 2],
                lambda D: np.argsort(D)[:, 2 % len(D)],
            ),
            Mistake(
                "skips-first-column",
                "You left out column 0 for every sample. Each one's own zero is in a different "
                "column, on the diagonal.",
                like=lambda D: D[:, 1:].argmin(axis=1),
            ),
            Mistake(
                "skips-close-neighbours",
                "It fails only when the distances are tiny. A small distance need not be a "
                "sample's own, so pick out the diagonal by its position.",
                when=lambda out, D: D.max() < 1e-9,
            ),
            Mistake(
                "own-neighbour",
                "Some samples still find themselves. A number that hides the diagonal must be "
                "larger than any distance could be, as `np.inf` is.",
                when=lambda out, D: (out == np.arange(len(D))).any(),
            ),
        ],
    ),
    Task(
        name="block_means",
        section="Reducing the dimension",
        claim=(
            "Entry (i, j) should be the mean of the block whose top left pixel is in row i × "
            "size and column j × size."
        ),
        solve=lambda image, size: _blocks(image, size).mean(axis=2),
        draw=_images,
        mistakes=[
            Mistake(
                "sum-for-mean",
                "Each block was added up. Average it instead.",
                like=lambda image, size: _blocks(image, size).sum(axis=2),
            ),
            Mistake(
                "wrong-denominator",
                "You divided each sum by `size`. How many pixels does a block hold?",
                like=lambda image, size: _blocks(image, size).sum(axis=2) / size,
            ),
            Mistake(
                "one-pixel",
                "That keeps one pixel of each block and ignores the rest. Average them all.",
                like=lambda image, size: image[::size, ::size],
            ),
            Mistake(
                "runs-for-blocks",
                "`reshape` reads along the rows, so you averaged runs of pixels and not "
                "square blocks. Split the height and the width separately, or use loops.",
                like=lambda image, size: image.reshape(len(image) // size, -1, size**2).mean(
                    axis=2
                ),
            ),
            Mistake(
                "wrong-axis",
                "You averaged pixels that lie far apart. When `reshape` splits a length in "
                "two, the count of blocks comes first and `size` second.",
                like=lambda image, size: image.reshape(size, len(image) // size, size, -1).mean(
                    axis=(0, 2)
                ),
            ),
            Mistake(
                "overlapping-blocks",
                "Your blocks start one pixel apart, so they overlap. Each should start `size` "
                "pixels after the last.",
                like=lambda image, size: np.lib.stride_tricks.sliding_window_view(
                    image, (size, size)
                )[: len(image) // size, : image.shape[1] // size].mean(axis=(2, 3)),
            ),
            Mistake(
                "pixels-for-blocks",
                "An index ran off the small image. The block that starts at pixel i is block "
                "number i // size, so the two images need different indices.",
                like=_stored_at_corners,
            ),
            Mistake(
                "one-length",
                "The result is always square. The height and the width each need their own count "
                "of blocks.",
                like=lambda image, size: np.zeros((len(image) // size,) * 2),
                by_shape=True,
            ),
            Mistake(
                "wrong-axis",
                "The result has the shape of one block. After the `reshape`, average the two axes "
                "of length `size`, and keep those that count blocks.",
                like=lambda image, size: image.reshape(-1, size, image.shape[1] // size, size).mean(
                    axis=(0, 2)
                ),
            ),
            Mistake(
                "short-slices",
                "Each block lacks its last row and column. A slice stops just before its end, so "
                "it needs no −1.",
                like=lambda image, size: _blocks(image, size)[
                    ..., np.arange(size**2).reshape(size, size)[:-1, :-1].ravel()
                ].mean(axis=2),
            ),
            Mistake(
                "chained-index",
                "`image[a:b][c:d]` cuts the rows twice. Rows and columns go in one pair of "
                "brackets: `image[a:b, c:d]`.",
                like=lambda image, size: [
                    [
                        image[i : i + size][j : j + size].mean()
                        for j in range(0, image.shape[1], size)
                    ]
                    for i in range(0, len(image), size)
                ],
            ),
        ],
    ),
    *PUZZLES,
)
