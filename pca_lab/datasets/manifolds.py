"""Simulated points on curved surfaces."""

from dataclasses import dataclass

import numpy as np

from pca_lab.arrays import Array

SCROLL_TEXT = [
    " #  # ### #   #   ### ",
    " #  # #   #   #   # # ",
    " #### ##  #   #   # # ",
    " #  # #   #   #   # # ",
    " #  # ### ### ### ### ",
]


@dataclass(frozen=True)
class Sheet:
    """Points `X` (n × 3) on a bent sheet, and where each lies `along` and `across` the flat one."""

    X: Array
    along: Array
    across: Array


@dataclass(frozen=True)
class Scroll(Sheet):
    """A `Sheet` that is written on: `ink` says which points are dark."""

    ink: Array


def swiss_roll(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Sheet:
    """Simulated: n points spread evenly over a sheet of about 89 × 21, rolled into a spiral."""
    rng = np.random.default_rng(seed)
    roll = _roll_up(rng.random(n), rng.random(n))
    return Sheet(roll.X + noise * rng.standard_normal((n, 3)), roll.along, roll.across)


def s_curve(n: int = 1000, seed: int = 0) -> Sheet:
    """Simulated: n points spread evenly over a sheet of 3π × 4, bent into the letter S."""
    rng = np.random.default_rng(seed)
    along, across = rng.uniform(0, 3 * np.pi, n), rng.uniform(0, 4, n)
    angle = along - 1.5 * np.pi
    X = np.column_stack([np.sin(angle), across, np.sign(angle) * (np.cos(angle) - 1)])
    return Sheet(X, along, across)


def scroll() -> Scroll:
    """Simulated: a Swiss roll of 528 points with a word on it. The first point is at top left."""
    letters = np.array([list(line) for line in SCROLL_TEXT]) == "#"
    ink = np.pad(letters.repeat(2, axis=0).repeat(2, axis=1), [(1, 1), (0, 0)])
    # Shaken a little off the grid, so that no two neighbours are tied.
    cells = np.indices(ink.shape) + np.random.default_rng(0).uniform(0.3, 0.7, (2, *ink.shape))
    down, along = cells.reshape(2, -1) / np.array(ink.shape)[:, None]
    roll = _roll_up(along, 1 - down)
    return Scroll(roll.X, roll.along, roll.across, ink.ravel())


def _roll_up(along: Array, across: Array) -> Sheet:
    """Points of the unit square, laid on the Swiss roll."""
    # The spiral's length grows almost as the angle squared, so this spreads the points evenly.
    angle = np.pi * np.sqrt(1.5**2 + (4.5**2 - 1.5**2) * along)
    X = np.column_stack([angle * np.cos(angle), 21 * across, angle * np.sin(angle)])
    return Sheet(X, _spiral_length(angle) - _spiral_length(np.array(1.5 * np.pi)), 21 * across)


def _spiral_length(angle: Array) -> Array:
    return (angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2
