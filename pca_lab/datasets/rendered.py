"""Simulated photographs of one head, whose pose and lighting are known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_lab.arrays import Array
from pca_lab.datasets.containers import Images

SIDE = 48
FACTORS = {"yaw": 45, "pitch": 20, "light": 50}  # each runs from minus to plus this many degrees

# Dark patches, mirrored left and right: centre (across, up), half-width, half-height, darkness.
MARKS = [
    (0.33, 0.20, 0.20, 0.12, 0.85),  # eyes
    (0.00, -0.10, 0.13, 0.13, 0.50),  # nose
    (0.00, -0.45, 0.36, 0.11, 0.85),  # mouth
]


@dataclass(frozen=True)
class PosedFaces(Images):
    """`Images` whose `y` (n × 3) holds the angles, in degrees, that `factors` names."""

    factors: tuple[str, ...]


def posed_faces(n: int = 700, seed: int = 0) -> PosedFaces:
    """Simulated: n faces of 48 × 48 pixels, at random yaw (±45°), pitch (±20°) and light (±50°)."""
    angles = np.random.default_rng(seed).uniform(-1, 1, (n, 3)) * list(FACTORS.values())
    return PosedFaces(render_faces(*angles.T), angles, (SIDE, SIDE), tuple(FACTORS))


def render_faces(yaw: ArrayLike, pitch: ArrayLike = 0, light: ArrayLike = 0) -> Array:
    """A face painted on a shaded ball: one row of 48 × 48 pixels for each set of angles.

    Positive degrees turn it to the viewer's right, tip it up, and move the lamp to the right.
    """
    angles = np.radians(np.broadcast_arrays(yaw, pitch, light), dtype=float).reshape(3, -1, 1)
    (cos_yaw, cos_pitch, cos_light), (sin_yaw, sin_pitch, sin_light) = (
        wave(angles).astype(np.float32) for wave in (np.cos, np.sin)
    )
    grid = np.linspace(-1.05, 1.05, SIDE, dtype=np.float32)
    x, y = np.tile(grid, SIDE), np.repeat(-grid, SIDE)
    on_ball = x**2 + y**2 < 1
    x, y = x[on_ball], y[on_ball]
    z = np.sqrt(1 - x**2 - y**2)

    # Undo the pose, to find which point of the head each pixel looks at.
    across, depth = x * cos_yaw - z * sin_yaw, x * sin_yaw + z * cos_yaw
    up, forward = y * cos_pitch - depth * sin_pitch, y * sin_pitch + depth * cos_pitch
    shading = 0.25 + 0.75 * np.maximum(x * sin_light + z * cos_light, 0)

    X = np.zeros((len(shading), SIDE * SIDE))
    X[:, on_ball] = _paint(np.abs(across), up, forward) * shading
    return X


def _paint(across: Array, up: Array, forward: Array) -> Array:
    """How pale the head is at these points. Soft edges make the image change smoothly with pose."""
    paleness = 0.65 - 0.35 * np.tanh(3.6 * up - 6.3 * forward + 2.7)  # hair above and behind
    for mark_across, mark_up, wide, high, darkness in MARKS:
        spread = ((across - mark_across) / wide) ** 2 + ((up - mark_up) / high) ** 2
        paleness *= 1 - darkness * np.exp(-np.minimum(spread, 30)) * (forward > 0)
    return paleness
