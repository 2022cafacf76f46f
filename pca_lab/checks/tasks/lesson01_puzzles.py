"""The tasks of 01_curse that debug, derive and construct."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import direction
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.distances import distances_to, pairwise_distances


def _byte_images(rng: Generator) -> list[tuple[Array, ...]]:
    # The last pair's squares add up to more than 32 bits can hold.
    ranges = [((1, 3), 0, 100, 120, 256), ((6, 9), 0, 256, 0, 256), ((200, 210), 245, 256, 0, 10)]
    pairs = [
        (rng.integers(a, b, shape, dtype=np.uint8), rng.integers(c, d, shape, dtype=np.uint8))
        for shape, a, b, c, d in ranges
    ]
    dark = pairs[0][0]
    return [*pairs, (dark, dark + 1)]  # only √3 apart, so rounding shows


def _length(differences: Array) -> float:
    return np.sqrt(np.sum(differences**2))


def _boxes(rng: Generator) -> list[tuple[int, float]]:
    dimensions = [2, 3, 1, *rng.integers([5, 10, 1000], [9, 30, 9000]).tolist()]
    return [(d, round(rng.uniform(1.5, 6), 1) * (0.1 if d > 9 else 1)) for d in dimensions]


def _hubs(rng: Generator) -> list[tuple[Array, int]]:
    d = int(rng.integers(4, 9))
    hubs = [(direction(rng, k), n) for k, n in [(2, 4), (3, 5), (d, 2 * d), (30, 20), (1, 2)]]
    return [*hubs, (rng.integers(2, 9, 3) * [0, 1, 1], 3)]


def _lead(X: Array, q: Array) -> float:
    """The least ratio of a row's distance from another row to its distance from q."""
    others = pairwise_distances(X, X) + np.diag(np.full(len(X), np.inf))
    return np.min(others.min(axis=1) / distances_to(X, q))


def _crowd_fault(X: Array, q: Array, n: int) -> str | None:
    if not distances_to(X, q).all():
        return "includes-the-hub"
    if (lead := _lead(X, q)) > 1 + 1e-5:
        return None
    if lead == 0:
        return "repeated-rows"
    flat = np.linalg.matrix_rank(X - q, rtol=1e-9) < min(3, len(q))
    return "too-few-directions" if flat else "narrow-angles"


CROWD = Faults(
    _crowd_fault,
    {
        "includes-the-hub": "One of the rows is `q` itself. Return only the crowd around it.",
        "repeated-rows": "Two rows are the same point, so each is the other's nearest neighbour.",
        "too-few-directions": "The crowd lies on a line or a plane, where there is too little "
        "room. Use all d directions.",
        "narrow-angles": "Some row is at least as near to another row as to `q`. Seen from `q`, "
        "the rows need wide angles between them.",
    },
)

PUZZLES = (
    Task(
        name="byte_distance",
        section="Measuring distance",
        claim="It should be the Euclidean distance between the two images' grey levels, 0 to 255.",
        solve=lambda a, b: _length(a.astype(float) - b),
        draw=_byte_images,
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "squares-wrap",
                "The squares are still held in bytes, so 16² comes out as 0. Print the `.dtype` "
                "of each step, and change the type before any arithmetic. `.astype` makes a "
                "copy, which you must keep.",
                like=lambda a, b: _length(a - b),
            ),
            Mistake(
                "converted-too-late",
                "The subtraction is still done in bytes, where 3 − 5 is 254, and nothing "
                "afterwards can undo that. Convert before you subtract.",
                like=lambda a, b: _length((a - b).astype(float)),
            ),
            Mistake(
                "type-too-small",
                "16 bits hold the differences, but not their squares. Use `float`.",
                like=lambda a, b: _length(a.astype(np.int16) - b),
            ),
            Mistake(
                "type-too-small",
                "`np.int8` has signs, but it is still a byte, and wraps round at 127. Use `float`.",
                like=lambda a, b: _length(a.astype(np.int8) - b.astype(np.int8)),
            ),
            Mistake(
                "matrix-norm",
                "For a table, `np.linalg.norm(..., 2)` measures something else. Leave the 2 out.",
                like=lambda a, b: np.linalg.norm(a.astype(float) - b, 2),
            ),
            Mistake(
                "rescaled",
                "Dividing by 255 does cure the wrapping, but the distance is wanted in the "
                "images' own units.",
                like=lambda a, b: _length(a / 255 - b / 255),
            ),
            Mistake(
                "manhattan",
                "That adds up the sizes of the differences. Square them, add, and take the root.",
                like=lambda a, b: np.abs(a.astype(float) - b).sum(),
            ),
            Mistake(
                "unsigned-type",
                "A larger type is no help if it has no sign: 3 − 5 still wraps round. Use `float`.",
                when=lambda out, a, b: any(
                    np.isclose(out, _length((a.astype(kind) - b).astype(float)))
                    for kind in (np.uint16, np.uint32, np.uint64)
                ),
            ),
        ],
    ),
    Task(
        name="middle_orange",
        section="Measuring distance",
        claim="It should reach from the middle of the box to the skin of a packed orange.",
        solve=lambda d, r: r * (np.sqrt(d) - 1),
        draw=_boxes,
        mistakes=[
            Mistake(
                "reaches-the-centre",
                "That reaches the centre of a packed orange. The middle one stops at its skin.",
                like=lambda d, r: r * np.sqrt(d),
            ),
            Mistake(
                "corner-for-centre",
                "You measured to a corner of the box. An orange's centre is only half as far.",
                like=lambda d, r: r * (2 * np.sqrt(d) - 1),
            ),
            Mistake(
                "missing-root",
                "Going r along each of d features in turn makes d × r, but the straight line is "
                "shorter. Use Pythagoras.",
                like=lambda d, r: r * (d - 1),
            ),
            Mistake(
                "missing-square",
                "Pythagoras adds the squares of the coordinates, and each coordinate is r.",
                like=lambda d, r: np.sqrt(d * r) - r,
            ),
            *(
                Mistake(
                    "unit-radius",
                    "That is right only when r is 1. Both the distance to a packed orange's "
                    "centre and its radius grow with r.",
                    like=like,
                )
                for like in (
                    lambda d, r: np.sqrt(d) - 1,
                    lambda d, r: np.sqrt(d) - r,
                    lambda d, r: r * np.sqrt(d) - 1,
                )
            ),
            Mistake(
                "fixed-dimension",
                "That is right in the plane only. A packed orange's centre has d coordinates.",
                like=lambda d, r: r * (np.sqrt(2) - 1),
            ),
            Mistake(
                "kept-in-the-box",
                "You stopped it at the walls. Only the other oranges hold it back, so trust your "
                "formula.",
                like=lambda d, r: r * min(np.sqrt(d) - 1, 2),
            ),
            Mistake(
                "diameter-for-radius",
                "That is the middle orange's diameter, as you get by measuring to a corner of the "
                "box. Measure from centre to centre.",
                like=lambda d, r: 2 * r * (np.sqrt(d) - 1),
            ),
            Mistake(
                "diameter-for-radius",
                "You took away a whole orange. From its centre to its skin is one radius.",
                like=lambda d, r: r * (np.sqrt(d) - 2),
            ),
            Mistake(
                "wrong-centre",
                "Your oranges' centres are r / 2 from the middle along each feature. The box has "
                "side 4r, so they are r.",
                like=lambda d, r: r * (np.sqrt(d) / 2 - 1),
            ),
        ],
    ),
    Task(
        name="hub_crowd",
        section="Third surprise: looking for a neighbour",
        claim="It should be n rows, each nearer to `q` than to any other row.",
        solve=lambda q, n: q + np.vstack([np.eye(len(q)), -np.eye(len(q))])[:n],
        draw=_hubs,
        judge=CROWD.judge,
        mistakes=[
            Mistake(
                "one-way-only",
                "One step along each feature makes only d points, and up to 2d are wanted. Which "
                "other way can you step?",
                like=lambda q, n: q + np.eye(len(q))[:n],
            ),
            Mistake(
                "ignores-n",
                "All 2d points came back. Keep n of them.",
                like=lambda q, n: q + np.vstack([np.eye(len(q)), -np.eye(len(q))]),
                by_shape=True,
            ),
            Mistake(
                "about-the-origin",
                "That crowd surrounds the origin. Move it to `q`.",
                when=lambda X, q, n: _crowd_fault(X, 0 * q, n) is None,
            ),
            Mistake(
                "mirrored-in-the-origin",
                "Some points surround −q. Reverse the steps, and only then add `q`.",
                when=lambda X, q, n: np.isclose(distances_to(X, -q), distances_to(X, q)[0]).any(),
            ),
            Mistake(
                "zero-entry",
                "It fails only when an entry of `q` is 0. A multiple of 0 is no step: add to it.",
                when=lambda X, q, n: not q.all() and not distances_to(X, q).all(),
            ),
            *CROWD.mistakes(),
        ],
    ),
)
