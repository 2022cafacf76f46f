"""Tasks of 11_mds."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, rotation, small_table
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.geometry import (
    HUGE,
    TINY,
    alike,
    are_eigenvectors,
    distances,
    per_size,
    ring_road,
    shape_of_map,
)
from pca_lab.checks.tasks.lesson11_puzzles import PUZZLES
from pca_lab.reference.distances import distances_to
from pca_lab.reference.ica import decorrelate
from pca_lab.reference.mds import (
    align_map,
    classical_mds,
    coordinates,
    double_center,
    negative_share,
    place_point,
    stress,
)
from pca_lab.reference.pca import center

GRAM = "From distances to dot products"
COORDINATES = "From dot products to coordinates"


def stretched_by(stretch: Callable[[Array], Array], D: Array, p: int) -> Array:
    """MDS with another function of the eigenvalues in place of the root, and with no guard."""
    values, vectors = np.linalg.eigh(double_center(D))
    return (vectors * stretch(values))[:, ::-1][:, :p]


def _tables(rng: Generator) -> list[tuple[Array]]:
    twins = distances(cloud(rng, 12, 4)[[0, *range(12)]])
    rings = [ring_road(rng, 4).round(1), TINY * ring_road(rng, 9), HUGE * ring_road(rng, 7)]
    no_triangles = ring_road(rng, 6) ** 2
    return [(D,) for D in [*rings, twins, no_triangles]]


def _share_below(D: Array, bar: float) -> float:
    values = np.linalg.eigvalsh(double_center(D))
    return float(np.abs(values[values < bar]).sum() / np.abs(values).sum())


def _tables_and_p(rng: Generator) -> list[tuple[Array, int]]:
    flat = [(distances(small_table(rng, 4, 2)), 2), (HUGE * distances(cloud(rng, 15, 5)), 3)]
    # On the ring of 9 a negative eigenvalue outweighs the third; on that of 5 the fourth is one.
    rings = [(TINY / 10 * ring_road(rng, 9), 3), (ring_road(rng, 5), 4)]
    return [*flat, (distances(cloud(rng, 7, 3)), 1), *rings]


def _by_size(D: Array, p: int) -> Array:
    U, sizes, _ = np.linalg.svd(double_center(D))
    return (U * np.sqrt(sizes))[:, :p]


def _has_right_lengths(out: Array, D: Array, p: int) -> bool:
    lengths = np.sort(np.linalg.norm([out, classical_mds(D, p)], axis=1))
    return alike(*lengths)


def _maps(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [(small_table(rng, 3, 2), 1), (TINY * cloud(rng, 14, 5), 3)]
    shadows = [(distances(X), X[:, :p]) for X, p in tables]
    return [*shadows, (HUGE * ring_road(rng, 8), HUGE * cloud(rng, 8, 2))]


def _relative(error: Array, size: Array) -> float:
    return float(np.linalg.norm(error) / np.linalg.norm(size))


def _negative_share(B: Array, total: Callable[[Array], Array] = np.abs) -> float:
    values = np.linalg.eigvalsh(B)
    return -values[values < 0].sum() / total(values).sum()


def _is_a_count(out: Array, D: Array) -> bool:
    """Whether it is a small whole number, over n or over the eigenvalues' summed sizes."""
    counts = out * np.array([len(D), np.linalg.norm(double_center(D), "nuc")])
    return bool(np.isclose(counts[:, None], np.arange(1, len(D))).any())


def _pairs_of_maps(rng: Generator) -> list[tuple[Array, Array]]:
    pairs = []
    for n, p, mirror, unit in [(4, 2, 1, 1), (12, 2, -1, 1), (15, 3, 1, TINY), (9, 3, -1, HUGE)]:
        Y = small_table(rng, n, p)
        turned = (Y + rng.normal(0, 0.2, (n, p))) @ rotation(rng, p)
        turned[:, 0] *= mirror
        target = (rng.uniform(1.3, 2) * turned + rng.uniform(5, 9, p)).round(1)
        pairs.append((unit * Y, unit * target))
    # As in the example, two places lie along an axis, so the maps' product has no inverse.
    return [*pairs, (np.array([[0.0, 0], [2, 0]]), np.array([[5, 0], [5, rng.uniform(3, 9)]]))]


def _turn(Y: Array, target: Array) -> Array:
    return decorrelate(Y.T @ target)


def _turn_without_mirror(Y: Array, target: Array) -> Array:
    U, _, Vt = np.linalg.svd(Y.T @ target)
    U[:, -1] *= np.linalg.det(U @ Vt)
    return U @ Vt


def _aligned_by(turn: Callable[[Array, Array], Array], Y: Array, target: Array) -> Array:
    return center(Y) @ turn(center(Y), center(target)) + target.mean(axis=0)


def _is_resized(out: Array, Y: Array, target: Array) -> bool:
    got, wanted = center(out), center(align_map(Y, target))
    return alike(got / got.std(), wanted / wanted.std()) and not alike(got, wanted)


def _is_in_place(out: Array, target: Array) -> bool:
    return alike(out.mean(axis=0), target.mean(axis=0))


def _latecomers(rng: Generator) -> list[tuple[Array, Array]]:
    cases = []
    for n, p, unit in [(4, 2, 1), (15, 3, TINY), (9, 2, HUGE), (3, 1, 1)]:
        Y = center(cloud(rng, n, p))
        cases.append((unit * Y, unit * distances_to(Y, 1 + 4 * rng.random(p))))
    return cases


NOT_SQUARED = "The distances were not squared. Square every entry before taking any mean."
NO_HALF = "The factor is missing. After the means are taken out, what is left is −2 times B."

TASKS = (
    Task(
        name="gram_row_by_hand",
        section=GRAM,
        claim=(
            "The row should add up to 0, and begin with the first farm's squared distance from "
            "the centre."
        ),
        solve=lambda: np.array([25, -2, -23]),
        mistakes=[
            Mistake("missing-square", NOT_SQUARED, when=lambda row: np.allclose(row, [3, -1, -2])),
            Mistake(
                "missing-factor", NO_HALF, when=lambda row: np.allclose(np.abs(row), [50, 4, 46])
            ),
            Mistake(
                "no-grand-mean",
                "The row doesn't add up to 0. The mean of the whole table has been taken out "
                "twice, so add it back once.",
                when=lambda row: np.allclose(row, [75, 48, 27]),
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="double_center",
        section=GRAM,
        claim=(
            "B should be symmetric, its rows should add up to 0, and B[i, i] + B[j, j] − 2 "
            "B[i, j] should be the squared distance from i to j."
        ),
        solve=double_center,
        draw=_tables,
        invariant=partial(per_size, power=2),
        mistakes=[
            Mistake("missing-square", NOT_SQUARED, like=lambda D: double_center(np.sqrt(D))),
            Mistake("missing-factor", NO_HALF, like=lambda D: -2 * double_center(D)),
            Mistake(
                "ones-for-identity",
                "H has the same number in every entry. It should be the identity matrix, with 1/n "
                "taken from each entry.",
                like=lambda D: np.full(D.shape, -np.sum(D**2) * (1 - 1 / len(D)) ** 2 / 2),
            ),
            Mistake(
                "no-grand-mean",
                "Every entry is off by the same amount. The row means and the column means "
                "of the original table each take out its overall mean, so that is added back "
                "once. If you centre the rows and then the result's columns, nothing is.",
                when=lambda out, D: alike(out - out.mean(), double_center(D)),
            ),
            Mistake(
                "same-means-twice",
                "The result is not symmetric: both sets of means were subtracted in the same "
                "direction. The row means need shape (n, 1).",
                like=lambda D: -(D**2 - 2 * np.mean(D**2, axis=0) + np.mean(D**2)) / 2,
            ),
            Mistake(
                "centred-once",
                "Only the rows or only the columns add up to 0. Both need centring.",
                when=lambda out, D: any(alike(B, -center(D**2) / 2) for B in (out, out.T)),
            ),
            Mistake(
                "matrix-square",
                "You multiplied D by itself as a matrix. Square each entry by itself.",
                like=lambda D: double_center(np.sqrt(D @ D)),
            ),
            Mistake(
                "elementwise-product",
                "H was multiplied in entry by entry. H S H is a matrix product.",
                like=lambda D: -((D / len(D)) ** 2) / 2,
            ),
            Mistake(
                "sums-for-means",
                "You took out the sums of the rows and columns. It is their means that go.",
                like=lambda D: -((S := D**2) - S.sum(0) - S.sum(1)[:, None] + S.sum()) / 2,
            ),
        ],
    ),
    Task(
        name="classical_mds",
        section=COORDINATES,
        claim=(
            "Y Yᵀ should be the part of B that belongs to its p largest eigenvalues, leaving "
            "out any that are negative."
        ),
        solve=classical_mds,
        draw=_tables_and_p,
        invariant=shape_of_map,
        once_allowed=["pca_lab.double_center"],
        mistakes=[
            Mistake(
                "negative-root",
                "You took the root of a negative eigenvalue. These distances are not "
                "Euclidean, and such a coordinate should be 0.",
                like=partial(stretched_by, np.sqrt),
            ),
            Mistake(
                "size-for-value",
                "A large negative eigenvalue was kept as if it were positive. The SVD, or "
                "sorting by absolute value, loses the signs.",
                like=_by_size,
            ),
            Mistake(
                "negative-made-positive",
                "A negative eigenvalue was made positive, which adds distance that isn't "
                "there. Its coordinate should be 0.",
                like=partial(stretched_by, lambda v: np.sqrt(np.abs(v))),
            ),
            Mistake(
                "not-scaled",
                "Those are the unit eigenvectors, so the map has lost its size and "
                "proportions. Stretch each by the root of its eigenvalue.",
                when=lambda out, D, p: np.allclose(out.T @ out, np.eye(p)),
            ),
            *[
                Mistake(
                    "missing-root",
                    "Each eigenvector was multiplied by its eigenvalue. Y appears twice in Y "
                    "Yᵀ, so it takes the square root.",
                    like=like,
                )
                for like in (
                    partial(stretched_by, np.positive),
                    partial(stretched_by, lambda v: v.clip(0)),
                )
            ],
            Mistake(
                "ascending",
                "You kept the smallest eigenvalues. `np.linalg.eigh` sorts upwards, so the "
                "ones you want are at the end.",
                like=lambda D, p: classical_mds(D, len(D))[:, -p:],
            ),
            Mistake(
                "no-double-centring",
                "Those come from the eigenvectors of the distances themselves. Double centre "
                "first.",
                like=coordinates,
            ),
            Mistake(
                "divided-by-n",
                "The map is too small by the root of n. Unlike a covariance, B is not divided by "
                "n.",
                like=lambda D, p: classical_mds(D, p) / np.sqrt(len(D)),
            ),
            Mistake(
                "fixed-threshold",
                "It is right in ordinary units, but loses coordinates when the distances are "
                "small. Compare the eigenvalues with 0, and not with a fixed small number.",
                when=lambda out, D, p: D.max() < 0.1 and not out.any(axis=0).all(),
            ),
            Mistake(
                "mismatched-order",
                "The eigenvectors were stretched by each other's eigenvalues. Whatever "
                "reorders the eigenvalues must reorder the columns too.",
                when=lambda out, D, p: (
                    _has_right_lengths(out, D, p) and are_eigenvectors(out, double_center(D))
                ),
            ),
            Mistake(
                "flipped-rows",
                "Each eigenvector is upside down. `[::-1]` reverses a table's rows, and it is "
                "the columns that need reversing.",
                when=lambda out, D, p: are_eigenvectors(out[::-1], double_center(D)),
            ),
            Mistake(
                "rows-for-columns",
                "The eigenvectors are the columns of what `eigh` returns, and you took its rows.",
                when=lambda out, D, p: (
                    _has_right_lengths(out, D, p) and not alike(center(out), out)
                ),
            ),
            Mistake("missing-square", NOT_SQUARED, like=lambda D, p: classical_mds(np.sqrt(D), p)),
            Mistake(
                "squared-twice",
                "The distances were squared twice. `double_center` squares them itself.",
                like=lambda D, p: classical_mds(D**2, p),
            ),
            Mistake(
                "ignores-p",
                "The map always has two columns. It should have p.",
                like=lambda D, p: classical_mds(D, 2),
            ),
            Mistake(
                "drops-columns",
                "Some columns are missing. Keep all p, with zeros where the eigenvalue is not "
                "positive.",
                like=lambda D, p: (Y := classical_mds(D, p))[:, Y.std(axis=0) > 1e-4 * D.max()],
            ),
            Mistake(
                "centred-twice",
                "The table was double centred twice, which squares the entries of B. Do it once.",
                like=lambda D, p: classical_mds(double_center(D), p),
            ),
        ],
    ),
    Task(
        name="stress",
        section="Stress: how wrong is the map?",
        claim=(
            "It should be the root of: the summed squared differences between D and the map's "
            "distances, over the summed squares of D."
        ),
        solve=stress,
        draw=_maps,
        mistakes=[
            Mistake(
                "not-relative",
                "That is the size of the errors, in the units of D. Divide by the size of the "
                "distances.",
                like=lambda D, Y: np.linalg.norm(D - distances(Y)),
            ),
            Mistake(
                "wrong-denominator",
                "You divided by the map's distances. Some books do, but here the given "
                "distances go below the line.",
                like=lambda D, Y: _relative(D - distances(Y), distances(Y)),
            ),
            Mistake(
                "squared-distances",
                "You compared squared distances. Subtract the distances first, and square the "
                "difference.",
                like=lambda D, Y: _relative(D**2 - distances(Y) ** 2, D),
            ),
            Mistake(
                "absolute-errors",
                "You added up absolute errors. Stress adds up their squares, and takes a root "
                "at the end.",
                like=lambda D, Y: np.abs(D - distances(Y)).sum() / D.sum(),
            ),
            Mistake(
                "root-on-top-only",
                "Only the top of the fraction is under the root. The summed squares of D "
                "belong under it too.",
                like=lambda D, Y: np.linalg.norm(D - distances(Y)) / np.sum(D**2),
            ),
            Mistake(
                "square-of-sum",
                "Below the line you have the plain sum of D, or the root of its square. Square "
                "each distance first, then add, and then take the root.",
                like=lambda D, Y: np.linalg.norm(D - distances(Y)) / D.sum(),
            ),
            Mistake(
                "difference-of-squares",
                "You subtracted the squares of the distances. Subtract the distances first, "
                "and square the difference.",
                when=lambda out, D, Y: np.isclose(out**2, abs(1 - _relative(distances(Y), D) ** 2)),
            ),
            Mistake(
                "pairs-counted-unequally",
                "One sum counts each pair once and the other counts it twice. Use the same "
                "pairs above and below the line.",
                when=lambda out, D, Y: np.isclose((out / stress(D, Y)) ** 2, [0.5, 2]).any(),
            ),
            Mistake(
                "squared-distances",
                "You compared squared distances, above and below the line. Use the distances "
                "themselves.",
                like=lambda D, Y: _relative(D**2 - distances(Y) ** 2, D**2),
            ),
            Mistake(
                "dot-products",
                "You compared D with the map's dot products. It needs the map's distances.",
                like=lambda D, Y: _relative(D - Y @ Y.T, D),
            ),
            Mistake(
                "unsquared-total",
                "Below the line, the distances were added up without being squared.",
                like=lambda D, Y: _relative(D - distances(Y), np.sqrt(D)),
            ),
            Mistake(
                "spectral-norm",
                "For a table, `np.linalg.norm(A, 2)` is its largest singular value. Leave out the "
                "2 to get the root of the summed squares.",
                like=lambda D, Y: np.linalg.norm(D - distances(Y), 2) / np.linalg.norm(D, 2),
            ),
        ],
    ),
    Task(
        name="negative_share",
        section="Negative eigenvalues",
        claim=(
            "It should be the summed sizes of B's negative eigenvalues over the summed sizes "
            "of all of them."
        ),
        solve=negative_share,
        once_allowed=["pca_lab.double_center"],
        draw=lambda rng: [*_tables(rng), (TINY / 100 * distances(cloud(rng, 6, 3)),)],
        mistakes=[
            *variants(
                "fixed-tolerance",
                "It is right for distances of everyday size, but not in a tiny unit. No fixed "
                "number is small beside every table's eigenvalues, so compare them with 0.",
                *(partial(_share_below, bar=bar) for bar in (-1e-6, -1e-5, 1e-6)),
            ),
            Mistake(
                "missing-abs",
                "The share is negative, because the negative eigenvalues kept their signs. Add up "
                "their sizes.",
                like=lambda D: -negative_share(D),
            ),
            Mistake(
                "signed-total",
                "In your total the negative eigenvalues cancel some of the positive ones. Add "
                "up their sizes.",
                like=lambda D: _negative_share(double_center(D), np.positive),
            ),
            Mistake(
                "positive-total",
                "You divided by the positive eigenvalues alone. The total takes in the "
                "negative ones' sizes too.",
                like=lambda D: _negative_share(double_center(D), lambda values: values.clip(0)),
            ),
            Mistake(
                "no-double-centring",
                "Those are the eigenvalues of the distances themselves. Double centre first.",
                like=_negative_share,
            ),
            Mistake(
                "finds-no-negatives",
                "The share is always 0. Singular values are never negative, and nor are "
                "eigenvalues once they are clipped or made absolute. Pick out the negative ones "
                "first.",
                like=lambda D: 0,
            ),
            Mistake(
                "missing-square",
                "The distances were not squared before double centring.",
                like=lambda D: negative_share(np.sqrt(D)),
            ),
            Mistake(
                "squared-eigenvalues",
                "You added up the eigenvalues' squares. Their sizes are their absolute values.",
                like=lambda D: (
                    _relative((v := np.linalg.eigvalsh(double_center(D))).clip(max=0), v) ** 2
                ),
            ),
            Mistake(
                "counts-eigenvalues",
                "You counted the negative eigenvalues. A comparison gives only True and False: use "
                "it to pick them out, and add up their sizes.",
                when=_is_a_count,
            ),
        ],
    ),
    Task(
        name="align_map",
        section=COORDINATES,
        claim=(
            "The result should keep every distance in Y, share the target's mean, and be "
            "turned or mirrored to lie as close to the target as it can."
        ),
        solve=align_map,
        draw=_pairs_of_maps,
        invariant=per_size,
        mistakes=[
            Mistake(
                "no-centring",
                "The maps were not centred, so Y was turned about the origin and not about "
                "its own mean.",
                like=lambda Y, T: Y @ _turn(Y, T),
            ),
            Mistake(
                "one-mean",
                "You took one mean of all the entries. Each coordinate has its own, so the "
                "mean needs an axis.",
                like=lambda Y, T: (Y - Y.mean()) @ _turn(Y - Y.mean(), T - T.mean()) + T.mean(),
            ),
            Mistake(
                "mean-not-restored",
                "The map is turned correctly but lies in the wrong place. Turn the centred Y, "
                "and then add the target's mean.",
                when=lambda out, Y, T: alike(center(out), center(align_map(Y, T))),
            ),
            Mistake(
                "turned-backwards",
                "That turn would take the target to Y, and you need the opposite. Check the "
                "order in the product whose SVD you take.",
                like=partial(_aligned_by, lambda Y, T: _turn(T, Y)),
            ),
            Mistake(
                "no-reflection",
                "You allowed only rotations. MDS can give a mirror image, so R may be a "
                "reflection too.",
                like=partial(_aligned_by, _turn_without_mirror),
            ),
            Mistake(
                "keeps-singular-values",
                "You multiplied all three parts of the SVD back together. R must be orthogonal, "
                "so the singular values stay out.",
                like=partial(_aligned_by, lambda Y, T: Y.T @ T),
            ),
            Mistake(
                "resized",
                "The map was resized as well as turned. Its distances should stay as they are.",
                when=_is_resized,
            ),
            Mistake(
                "not-rigid",
                "The map's distances have changed, so R is not orthogonal. A least-squares fit "
                "is not, and nor is a product with the singular values in it.",
                when=lambda out, Y, T: (
                    not alike(distances(out), distances(Y)) and _is_in_place(out, T)
                ),
            ),
            Mistake(
                "wrong-turn",
                "The map has the right shape and place, but faces the wrong way. Check R: the "
                "SVD is of the centred maps' product, and its third part comes already "
                "transposed.",
                when=lambda out, Y, T: alike(distances(out), distances(Y)) and _is_in_place(out, T),
            ),
        ],
    ),
    Task(
        name="place_point",
        section=COORDINATES,
        claim="The point should lie at the given distance from every row of Y.",
        solve=place_point,
        draw=_latecomers,
        invariant=per_size,
        mistakes=[
            Mistake(
                "missing-square",
                "The new point's distances were not squared.",
                like=lambda Y, d: place_point(Y, np.sqrt(d)),
            ),
            Mistake(
                "no-lengths",
                "The squared length of each row of Y is missing from its weight, or one total "
                "stands in for them all.",
                like=lambda Y, d: np.linalg.lstsq(2 * Y, -(d**2))[0],
            ),
            Mistake(
                "not-solved",
                "That is the right-hand side of the equations. They still have to be solved for x.",
                like=lambda Y, d: Y.T @ Y @ place_point(Y, d),
            ),
            Mistake(
                "assumes-diagonal",
                "You divided by the diagonal of YᵀY. That works until the map is rotated, so "
                "solve with the whole matrix.",
                like=lambda Y, d: Y.T @ Y @ place_point(Y, d) / np.sum(Y**2, axis=0),
            ),
            Mistake(
                "lengths-not-squared",
                "The lengths of the rows of Y were not squared. `np.linalg.norm` has already "
                "taken the root.",
                like=lambda Y, d: np.linalg.lstsq(2 * Y, np.linalg.norm(Y, axis=1) - d**2)[0],
            ),
            Mistake(
                "constant-factor",
                "The point is twice too far from the centre. The right-hand side has a ½ in front.",
                like=lambda Y, d: 2 * place_point(Y, d),
            ),
        ],
    ),
    *PUZZLES,
)
