"""Simulated toys for the first two lessons: a cartoon face, and a sculpture with two shadows."""

import numpy as np
from numpy.typing import ArrayLike

from pca_lab.arrays import Array

_YES = [
    "#...#.#####..####",
    "#...#.#.....#....",
    ".#.#..#.....#....",
    "..#...####...###.",
    "..#...#.........#",
    "..#...#.........#",
    "..#...#####.####.",
]
_NO = [
    "#....#...####.",
    "##...#..#....#",
    "#.#..#..#....#",
    "#..#.#..#....#",
    "#...##..#....#",
    "#....#..#....#",
    "#....#...####.",
]


def cartoon_faces(smile: ArrayLike, gaze: ArrayLike) -> Array:
    """A row of 112 × 92 pixels for each setting of two knobs, which both run from −1 to 1."""
    smile, gaze = np.reshape(smile, (-1, 1, 1)), np.reshape(gaze, (-1, 1, 1))
    y, x = np.arange(112.0)[:, None] - 55.5, np.arange(92.0) - 45.5
    head = 0.3 + 0.45 * (6 - np.hypot(x / 43, y / 53) * 6).clip(0, 0.2) * 5
    whites = 0.25 * (13 - np.hypot(np.abs(x) - 17, y + 14)).clip(0, 1)
    across = sum(np.exp(-(((x - eye - 6 * gaze) / 6) ** 2)) for eye in (-17, 17))
    pupils = across * np.exp(-(((y + 14) / 6) ** 2))
    lips = 25 + 7 * smile * (0.7 - (x / 18) ** 2)
    mouth = (1 - ((y - lips) / 4) ** 2).clip(0) * (1 - (x / 24) ** 8).clip(0)
    return ((head + whites) * (1 - pupils) * (1 - 0.8 * mouth)).reshape(-1, 112 * 92)


def sculpture() -> Array:
    """2,100 points (across, back, up), whose shadow is YES from the front and NO from the side."""
    rng, each = np.random.default_rng(0), 300
    layers = []
    for height, rows in enumerate(zip(_YES[::-1], _NO[::-1], strict=True)):
        inked = [np.flatnonzero(np.array(list(row)) == "#") - len(row) / 2 for row in rows]
        across, back = (rng.choice(columns, each) for columns in inked)
        layers.append(np.column_stack([across, back, np.full(each, height - len(_YES) / 2)]))
    corners = np.vstack(layers)
    return corners + rng.random(corners.shape)
