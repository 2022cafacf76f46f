"""Real digits with simulated faults of collection."""

from dataclasses import dataclass

import numpy as np

from pca_lab.arrays import Array
from pca_lab.datasets.containers import Images
from pca_lab.datasets.images import digits

SIDE = 28


@dataclass(frozen=True)
class Scans(Images):
    """`Images` with the `scanner` (0 or 1) that made each."""

    scanner: Array


def turn(X: Array, which: Array) -> Array:
    """A copy of the digits `X`, with the rows marked in `which` turned 90° anticlockwise."""
    images = X.reshape(-1, SIDE, SIDE).copy()
    images[which] = np.rot90(images[which], axes=(1, 2))
    return images.reshape(X.shape)


def scanned_digits() -> tuple[Scans, Scans]:
    """A careless collection of 3s and 8s, and a fair one. The scanners are simulated.

    Scanner 1 adds a grey haze. In the careless set it made most of the 8s and few of the 3s, and
    the last 20 of each digit's 320 rows are second scans of earlier pages.
    """
    rng, source = np.random.default_rng(0), digits()

    def scan(pages: Array, scanner: Array) -> Scans:
        ink = np.concatenate([source.X[source.y == digit][pages] for digit in (3, 8)])
        haze = 0.25 * scanner[:, None] * (1 - ink)
        X = (ink + haze + rng.normal(0, 0.01, ink.shape)).clip(0, 1)
        return Scans(X, np.repeat([3, 8], len(pages)), source.shape, scanner)

    pages = np.r_[:300, :20]
    odd_one_out = pages % 15 == 7
    careless = scan(pages, np.r_[odd_one_out, ~odd_one_out].astype(int))
    return careless, scan(np.arange(300, 500), np.arange(400) % 2)
