"""Tasks of 06_eigenfaces."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, rotation, small_table, unsigned
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.task import Mistake, Route, Task, variants
from pca_lab.checks.tasks.lesson06_door import DOOR
from pca_lab.checks.tasks.lesson06_puzzles import NO_CENTRING, PUZZLES, REFUSING, projected
from pca_lab.reference.distances import distances_to
from pca_lab.reference.eigenfaces import (
    closest_face,
    face_space_distance,
    snapshot_axes,
    snapshot_matrix,
)
from pca_lab.reference.pca import center
from pca_lab.reference.projections import unit_rows
from pca_lab.reference.svd import truncated_svd

SMALL_MATRIX = "The small matrix"

# The drawn tables have fewer than ten images, so a square matrix with a longer side is d × d.
LARGE_MATRIX = Route(
    "large-matrix",
    "It builds a d × d matrix, which for real faces has a hundred million entries. Work from the "
    "n × n one. (`np.linalg.svd` builds one too, unless it is given `full_matrices=False`.)",
    pattern=r"^square matrix of side \d\d",
)


def _images(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(8, 30, 4, 1), (5, 9, 1, 0.01), (9, 14, 8, 1e4)]
    return [(small_table(rng, 3, 4), 2), *((s * cloud(rng, n, d), p) for n, d, p, s in sizes)]


def _gram(X: Array) -> Array:
    return X @ X.T


def _axes(X: Array, p: int, power: int = 0) -> Array:
    """The top right singular vectors, each as long as its singular value to this power."""
    _, s, Vt = truncated_svd(X, p)
    return Vt * s[:, None] ** power


def _axis_numbers(rows: Array, X: Array) -> list[int]:
    """Which principal axis each row lies along, or -1 for none."""
    cosines = np.abs(unit_rows(rows) @ _axes(center(X), len(X) - 1).T)
    return [int(c.argmax()) if c.max() > 1 - 1e-8 else -1 for c in cosines]


def _recipes(X: Array) -> Array:
    return np.linalg.eigh(snapshot_matrix(X)).eigenvectors


def _mixed_by(rows: Array, recipes: Array, X: Array) -> bool:
    """Whether each row lies along the mixture of centred images that one of the recipes makes."""
    cosines = np.abs(unit_rows(rows) @ unit_rows(recipes @ center(X)).T)
    return bool((cosines > 1 - 1e-8).any(axis=1).all())


def _probes(rng: Generator) -> list[tuple[Array, Array, Array]]:
    return [
        (3 * scale * direction(rng, d), scale * direction(rng, d), rotation(rng, d)[:p])
        for p, d, scale in [(1, 3, 1), (3, 12, 1e6), (2, 5, 1e-8), (3, 6, 1)]
    ]


def _closest(distances: Array, choose: Callable[[Array], Any] = np.argmin) -> tuple[int, float]:
    return choose(distances), distances[choose(distances)]


def _galleries(rng: Generator) -> list[tuple[Array, Array]]:
    galleries = [small_table(rng, 4, 2), cloud(rng, 25, 6), cloud(rng, 5, 5), cloud(rng, 6, 1)]
    probes = [
        gallery.mean(axis=0).round(1)
        + direction(rng, gallery.shape[1])
        + 0.003 * rng.random(gallery.shape[1])
        for gallery in galleries
    ]
    cases = [(s * y, s * G) for s, y, G in zip([1, 1e12, 1e-8, 1], probes, galleries, strict=True)]
    y = rng.integers(-9, 9, 2)
    G = y + np.array([[0, 5], [6, -4], [3, -3]])  # by city blocks, the first row is the nearest
    return [*cases, (y, G), (y, G[::-1].copy()), (G[1].copy(), G)]


CITY_BLOCK = (
    "You added absolute differences. Euclidean distance adds their squares and takes the root."
)
ENTRIES_REVERSED = (
    "You reversed the entries of each eigenvector. `eigh` gives columns, so reverse only those: "
    "`[::-1]` reverses the rows, and `np.flip` with no `axis` reverses both."
)
EXACT_MATCH = (
    "It goes wrong only when a distance is exactly 0. That is the best match of all: don't skip "
    "it, or let 0 stand for “none found yet”."
)
SUMMED_FIRST = "You added the differences before squaring them, so they cancel. Square first."

TASKS = (
    Task(
        name="eigenface_by_hand",
        section=SMALL_MATRIX,
        claim=(
            "It should be the rows of the centred table, mixed as the eigenvector says, and "
            "scaled to length 1."
        ),
        solve=lambda: np.array([2, 1, -2, 0]) / 3,
        invariant=unsigned,
        tolerance=0.03,
        mistakes=[
            Mistake(
                "not-unit-length",
                "The direction is right, but the length is not 1.",
                when=lambda e: np.allclose(
                    unsigned(e) / (e @ e), unsigned(np.array([2, 1, -2, 0])) / 9, atol=0.02
                ),
            ),
            Mistake(
                "recipe-for-axis",
                "That has one entry for each image. An eigenface has one for each pixel.",
                like=lambda: np.array([1, 0, -1]) / np.sqrt(2),
            ),
            Mistake(
                "first-for-second",
                "That is the first eigenface. Mix the rows by the second eigenvector.",
                like=lambda: [0, 0, 0, 1],
            ),
            Mistake(
                "lost-sign",
                "The sizes are right, but a sign is not. The recipe subtracts the whole third "
                "row, minus signs and all.",
                when=lambda e: np.allclose(abs(e), np.array([2, 1, 2, 0]) / 3, atol=0.02),
            ),
        ],
    ),
    Task(
        name="snapshot_matrix",
        section=SMALL_MATRIX,
        claim="Entry (i, j) should be the dot product of centred images i and j.",
        solve=snapshot_matrix,
        draw=lambda rng: (
            [(X,) for X, _ in _images(rng)]
            + [(1e-6 * cloud(rng, 6, 4),), (rng.integers(0, 256, (4, 6)),)]
        ),
        invariant=lambda B, X: B / X.var(axis=0).sum(),
        mistakes=[
            Mistake("no-centring", NO_CENTRING, like=_gram),
            Mistake(
                "compares-features",
                "The result is d × d, the large matrix that we are avoiding. Which side does "
                "the transpose go on?",
                like=lambda X: _gram(center(X).T),
            ),
            Mistake(
                "row-means",
                "You subtracted each image's own mean brightness. The mean face averages down "
                "each column.",
                like=lambda X: _gram(center(X.T).T),
            ),
            Mistake(
                "one-mean",
                "You subtracted one number from everything. Each pixel has its own mean: "
                "which `axis`?",
                like=lambda X: _gram(X - X.mean()),
            ),
            Mistake(
                "row-means",
                "`np.cov(X)` takes off each image's own mean brightness, and divides by d − 1. "
                "You need only the dot products of the centred images.",
                when=lambda B, X: any(
                    np.allclose(B / np.cov(table), 1) for table in (X, center(X))
                ),
            ),
            *variants(
                "half-centred",
                "Only one side of your product is centred. Both must be.",
                lambda X: center(X) @ X.T,
                lambda X: X @ center(X).T,
            ),
            Mistake(
                "standardised",
                "You also divided each pixel by its standard deviation. Only subtract the mean.",
                when=lambda B, X: np.allclose(
                    B / np.trace(B), _gram(center(X) / X.std(axis=0)) / X.size
                ),
            ),
        ],
    ),
    Task(
        name="snapshot_axes",
        section=SMALL_MATRIX,
        claim=(
            "Row j should be a unit mixture of the centred images, made by the eigenvector of "
            "B with the j-th largest eigenvalue. Are you taking the columns of `eigh`'s "
            "result?"
        ),
        solve=snapshot_axes,
        draw=_images,
        invariant=lambda axes, X, p: unsigned(axes),
        without=[LARGE_MATRIX],
        mistakes=[
            Mistake("no-centring", NO_CENTRING, like=_axes),
            Mistake(
                "no-centring",
                "The images that you mix are centred, but those in your n × n matrix are not.",
                like=lambda X, p: unit_rows(_axes(X.T, p) @ center(X)),
            ),
            Mistake(
                "one-mean",
                "You subtracted one number from everything. Each pixel has its own mean: which "
                "`axis`?",
                like=lambda X, p: _axes(X - X.mean(), p),
            ),
            Mistake(
                "row-means",
                "Your n × n matrix has each image's own mean brightness taken off, as `np.cov(X)` "
                "does. Subtract the mean face.",
                like=lambda X, p: unit_rows(_axes(center(X.T), p) @ center(X)),
            ),
            Mistake(
                "unit-columns",
                "Each pixel's column has length 1. It is each axis, a row, that should have.",
                like=lambda X, p: unit_rows(_axes(center(X), p, 1).T).T,
            ),
            Mistake(
                "not-unit-length",
                "The directions are right, but each has length √β. A unit recipe doesn't make "
                "a unit mixture.",
                like=lambda X, p: _axes(center(X), p, 1),
            ),
            Mistake(
                "missing-root",
                "You divided by the eigenvalue β. A mixture's length is its square root.",
                like=lambda X, p: _axes(center(X), p, -1),
            ),
            Mistake(
                "not-unit-length",
                "The directions are right, but not the lengths. Each row needs dividing by "
                "its own.",
                when=lambda out, X, p: _axis_numbers(out, X) == list(range(p)),
            ),
            Mistake(
                "recipe-for-axis",
                "Those are the eigenvectors of B, with one entry an image. Use them to mix "
                "the centred images.",
                like=lambda X, p: _axes(center(X).T, p),
            ),
            Mistake(
                "ascending",
                "Those axes are from the small end. `np.linalg.eigh` sorts upwards, so "
                "reverse its order before you keep any.",
                when=lambda out, X, p: (
                    # The smallest eigenvalue is 0, and its mixture is only rounding error.
                    set(_axis_numbers(out, X)) >= set(range(len(X) - p, len(X) - 1))
                    and (p == len(X) - 1 or 0 not in _axis_numbers(out, X))
                    and (p == 1 or _axis_numbers(out, X)[0] != 0)
                    and sorted(_axis_numbers(out, X)) != list(range(p))
                ),
            ),
            Mistake(
                "ignores-p",
                "An axis came back for every image. Keep only the first p.",
                like=lambda X, p: _axes(center(X), len(X)),
                by_shape=True,
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eigh` returns, and you mixed the "
                "images by its rows.",
                when=lambda out, X, p: any(
                    _mixed_by(out, _recipes(X)[:, ::order], X) for order in (1, -1)
                ),
            ),
            Mistake(
                "wrong-axis",
                ENTRIES_REVERSED,
                # The first recipe is constant, so its mixture is only rounding error.
                when=lambda out, X, p: _mixed_by(out[1:], _recipes(X)[::-1].T, X),
            ),
            Mistake(
                "wrong-order",
                "Those are the right p axes, in the wrong order. `eigh` sorts upwards, so its "
                "last p need reversing.",
                when=lambda out, X, p: sorted(_axis_numbers(out, X)) == list(range(p)),
            ),
            Mistake(
                "values-not-reversed",
                "You divided by the root of the smallest eigenvalue, which is 0. Put the "
                "eigenvalues in the same order as the eigenvectors, and keep the same p of both.",
                like=lambda X, p: (
                    _recipes(X).T[::-1][:p]
                    @ center(X)
                    / np.linalg.eigh(snapshot_matrix(X))[0][:p, None] ** 0.5
                ),
            ),
            Mistake(
                "mean-added",
                "An axis is a direction, and has no mean face in it. Don't add the mean back.",
                when=lambda out, X, p: _axis_numbers(out - X.mean(axis=0), X) == list(range(p)),
            ),
        ],
    ),
    Task(
        name="face_space_distance",
        section=REFUSING,
        claim=(
            "It should be the length of x minus its reconstruction, which is the mean plus the "
            "scores times the axes."
        ),
        solve=face_space_distance,
        draw=_probes,
        invariant=lambda distance, x, mean, axes: distance / np.linalg.norm(x),
        mistakes=[
            Mistake(
                "no-centring",
                NO_CENTRING,
                like=lambda x, mean, axes: face_space_distance(x, 0 * mean, axes),
            ),
            Mistake(
                "mean-not-restored",
                "You compared x with a reconstruction that has no mean in it. Add the mean "
                "back first.",
                like=lambda x, mean, axes: np.linalg.norm(x - axes @ (x - mean) @ axes),
            ),
            Mistake(
                "no-centring",
                "You added the mean back, but never subtracted it before projecting.",
                like=lambda x, mean, axes: np.linalg.norm(x - mean - axes @ x @ axes),
            ),
            Mistake(
                "kept-for-dropped",
                "That is the length of the part within face space. Measure the part that is "
                "left over.",
                like=lambda x, mean, axes: np.linalg.norm(axes @ (x - mean)),
            ),
            Mistake(
                "distance-to-mean",
                "That is the distance to the mean face. Face space is a whole sheet, and its "
                "closest point is the reconstruction.",
                like=lambda x, mean, axes: np.linalg.norm(x - mean),
            ),
            Mistake(
                "mean-twice",
                "You compared the centred image with a reconstruction that has the mean in it. "
                "Either both have the mean, or neither does.",
                like=lambda x, mean, axes: np.linalg.norm(x - 2 * mean - axes @ (x - mean) @ axes),
            ),
            *variants(
                "difference-of-lengths",
                "You subtracted one length from another. Subtract the two images first, and then "
                "take the length of what is left.",
                lambda x, mean, axes: norm(x - mean) - norm(axes @ (x - mean)),
                lambda x, *space: norm(x) - norm(projected(x, *space)),
                lambda x, *space: abs(norm(x) - norm(projected(x, *space))),
            ),
            Mistake(
                "city-block", CITY_BLOCK, like=lambda x, *space: abs(x - projected(x, *space)).sum()
            ),
            Mistake(
                "sum-before-square",
                SUMMED_FIRST,
                like=lambda x, *space: abs(sum(x - projected(x, *space))),
            ),
            *variants(
                "mean-for-sum",
                "You averaged the squared differences. A distance adds them up, and takes the "
                "root.",
                lambda x, *space: face_space_distance(x, *space) / len(x) ** 0.5,
                lambda x, *space: face_space_distance(x, *space) ** 2 / len(x),
            ),
            *variants(
                "one-axis",
                "Only one eigenface went into the reconstruction. Add up the share of each.",
                lambda x, mean, axes: face_space_distance(x, mean, axes[:1]),
                lambda x, mean, axes: face_space_distance(x, mean, axes[-1:]),
            ),
        ],
    ),
    Task(
        name="closest_face",
        section="Who is it?",
        claim=(
            "It should give the index of the row at the least Euclidean distance, and then "
            "that distance."
        ),
        solve=closest_face,
        draw=_galleries,
        invariant=lambda out, scores, gallery: (out[0], out[1] / np.abs(gallery).max()),
        mistakes=[
            Mistake(
                "farthest",
                "That is the farthest face. The best match has the least distance.",
                like=lambda scores, gallery: _closest(distances_to(gallery, scores), np.argmax),
            ),
            Mistake(
                "wrong-axis",
                "You measured down the columns, for one number a component. Each row of the "
                "gallery needs one distance.",
                like=lambda scores, gallery: _closest(np.linalg.norm(gallery - scores, axis=0)),
            ),
            Mistake(
                "city-block",
                CITY_BLOCK,
                like=lambda scores, gallery: _closest(city_block(scores[None], gallery)[0]),
            ),
            Mistake(
                "starting-value",
                "It goes wrong only when every face is very far away. If your search starts from "
                "a large number, start from `np.inf`.",
                when=lambda out, scores, gallery: out[1] <= 1e11 < closest_face(scores, gallery)[1],
            ),
            Mistake(
                "missing-axis",
                "The whole gallery was added up into one distance, so the index is always 0. "
                "Give the sum (or the norm) an `axis`, so that each row keeps its own.",
                like=lambda scores, gallery: (0, np.linalg.norm(gallery - scores)),
            ),
            Mistake(
                "sum-before-square",
                SUMMED_FIRST,
                like=lambda scores, gallery: _closest(summed_first(scores[None], gallery)[0]),
            ),
            Mistake(
                "difference-of-lengths",
                "You compared lengths, and two far-apart rows may have the same one. Subtract "
                "first, and then take the length.",
                like=lambda scores, gallery: _closest(abs(norm(gallery, axis=1) - norm(scores))),
            ),
            Mistake("exact-match", EXACT_MATCH, when=lambda out, *row: not closest_face(*row)[1]),
            Mistake(
                "skips-nearest",
                "That is the second nearest. Every row of the gallery counts, so skip nothing.",
                like=lambda scores, gallery: _closest(
                    distances_to(gallery, scores), lambda d: d.argsort()[1]
                ),
            ),
            Mistake(
                "another-rows-distance",
                "The index is right, but the distance is that of another row. In a loop, return "
                "the best distance so far, and not the last that you measured.",
                when=lambda out, scores, gallery: (
                    out[0] == closest_face(scores, gallery)[0]
                    and np.isclose(out[1], distances_to(gallery, scores), atol=0).any()
                ),
            ),
            Mistake(
                "another-rows-index",
                "The distance is right, but the index is not its row's, counting from 0. In a "
                "loop, note the index only when you find a nearer face.",
                when=lambda out, scores, gallery: np.isclose(
                    out[1], closest_face(scores, gallery)[1], atol=0
                ),
            ),
            Mistake(
                "all-distances",
                "The index is right, but every row's distance came with it. Give just the least.",
                like=lambda scores, gallery: (
                    closest_face(scores, gallery)[0],
                    distances_to(gallery, scores),
                ),
            ),
        ],
    ),
    *DOOR,
    *PUZZLES,
)
