"""Hard cases for a face recogniser: images that are not faces, and faces lit from one side."""

import numpy as np
from numpy.typing import ArrayLike

from pca_lab.arrays import Array
from pca_lab.datasets.containers import Images
from pca_lab.datasets.images import photo

HIGH, WIDE = 112, 92  # the size of a face
SCRAPS_A_HALF = 25


def photo_scraps() -> Images:
    """100 grey pieces of the two photographs, each the size of a face.

    `y` is 0 for a piece of a left half and 1 for a right half, so the two sets share no pixel.
    """
    rng = np.random.default_rng(0)
    photos = [photo("camera")[::2, ::2], photo("chelsea")[::2, ::2].mean(axis=2)]
    scraps = []
    for side in (0, 1):
        for image in photos:
            half = np.array_split(image, 2, axis=1)[side]
            corners = rng.integers(np.subtract(half.shape, (HIGH, WIDE)), size=(SCRAPS_A_HALF, 2))
            scraps += [half[top : top + HIGH, left : left + WIDE].ravel() for top, left in corners]
    return Images(np.array(scraps), np.repeat([0, 1], 2 * SCRAPS_A_HALF), (HIGH, WIDE))


def side_light(X: Array, strength: ArrayLike) -> Array:
    """Simulated: faces (rows) brightened on the right and dimmed on the left by up to this share.

    Give one strength, or one for each face. A negative strength puts the lamp on the left.
    """
    gain = 1 + np.outer(np.asarray(strength, dtype=float), np.linspace(-1, 1, WIDE))
    lit = X.reshape(-1, HIGH, WIDE) * gain.reshape(-1, 1, WIDE)
    return lit.clip(0, 1, out=lit).reshape(X.shape)
