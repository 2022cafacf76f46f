"""Bundled recordings: pen strokes, motion capture and sound."""

import wave
from dataclasses import dataclass

import numpy as np

from pca_lab.arrays import Array
from pca_lab.datasets.containers import FILES


@dataclass(frozen=True)
class Motion:
    """Joint angles `X` in degrees (frames × 90), their `names`, and the skeleton in BVH text."""

    X: Array
    names: list[str]
    hierarchy: str
    fps: float


@dataclass(frozen=True)
class Sounds:
    """Clips as the columns of `S` (samples × clips, from −1 to 1), at `rate` samples a second."""

    S: Array
    names: tuple[str, ...]
    rate: int


def letters() -> dict[str, list[Array]]:
    """Five pen strokes of each of twenty letters, as (x, y) rows at 200 Hz (Ben H. Williams)."""
    with np.load(FILES / "letters.npz") as stored:
        recordings = np.split(stored["samples"][:, :2], np.cumsum(stored["length"])[:-1])
        names = stored["letter"].tolist()
    strokes: dict[str, list[Array]] = {}
    for name, velocity in zip(names, recordings, strict=True):
        moving = np.flatnonzero(velocity.any(axis=1))
        path = np.cumsum(velocity[moving[0] : moving[-1] + 1], axis=0, dtype=float)
        strokes.setdefault(name.lower(), []).append(path)
    return strokes


def mocap() -> Motion:
    """23 seconds of a person jumping (CMU Graphics Lab, clip 01_01), without the root's motion."""
    root = 6
    with np.load(FILES / "mocap.npz") as stored:
        return Motion(
            stored["channels"][:, root:].astype(float),
            stored["names"][root:].tolist(),
            str(stored["hierarchy"]),
            float(stored["fps"]),
        )


def sounds() -> Sounds:
    """Seven seconds each of speech, guitar and tabla, at 16 kHz."""
    names = ("speech", "guitar", "tabla")
    clips = []
    for name in names:
        with wave.open(str(FILES / f"{name}.wav")) as clip:
            clips.append(np.frombuffer(clip.readframes(clip.getnframes()), "<i2") / 2**15)
            rate = clip.getframerate()
    return Sounds(np.column_stack(clips), names, rate)
