"""Bundled faces, digits and photographs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from pca_lab.arrays import Array
from pca_lab.datasets.containers import FILES, Images


@dataclass(frozen=True)
class Faces(Images):
    """`Images` whose label is the person (1 to 40), with each one's `shot` (1 to 10)."""

    shot: Array


def faces() -> Faces:
    """400 faces of 112 × 92 pixels: ten shots of forty people (AT&T Laboratories Cambridge)."""
    with np.load(FILES / "orl_faces.npz") as stored:
        images, person, shot = stored["images"], stored["person"], stored["shot"]
    return Faces(_as_rows(images), person.astype(int), images.shape[1:], shot.astype(int))


def digits() -> Images:
    """5,000 handwritten digits of 28 × 28 pixels (MNIST), **sorted by label**."""
    with np.load(FILES / "mnist_5k.npz") as stored:
        images, label = stored["images"], stored["label"]
    return Images(_as_rows(images), label.astype(int), images.shape[1:])


def photo(name: Literal["camera", "chelsea"] = "camera") -> Array:
    """One photograph from 0 to 1: "camera" (512 × 512, grey) or "chelsea" (300 × 451 × 3)."""
    if name not in ("camera", "chelsea"):
        raise ValueError(f"There is no photograph {name!r}. Choose 'camera' or 'chelsea'.")
    with Image.open(FILES / f"{name}.png") as image:
        return np.asarray(image) / 255


def _as_rows(images: Array) -> Array:
    return images.reshape(len(images), -1) / 255
