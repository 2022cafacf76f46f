"""Simulated points on curved surfaces."""

from dataclasses import dataclass

import numpy as np

from pca_lab.arrays import Array


@dataclass(frozen=True)
class Sheet:
    """Points `X` (n × 3) on a bent sheet, and where each lies `along` and `across` the flat one."""

    X: Array
    along: Array
    across: Array


def swiss_roll(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Sheet:
    """Simulated: n points spread evenly over a sheet of about 89 × 21, rolled into a spiral."""
    rng = np.random.default_rng(seed)
    # The spiral's length grows almost as the angle squared, so this spreads the points evenly.
    angle = np.pi * np.sqrt(rng.uniform(1.5**2, 4.5**2, n))
    across = rng.uniform(0, 21, n)
    X = np.column_stack([angle * np.cos(angle), across, angle * np.sin(angle)])
    along = _spiral_length(angle) - _spiral_length(np.array(1.5 * np.pi))
    return Sheet(X + noise * rng.standard_normal(X.shape), along, across)


def _spiral_length(angle: Array) -> Array:
    return (angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2
