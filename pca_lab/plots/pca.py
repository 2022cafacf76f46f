"""Drawings for 03_pca: clouds with their axes, a writing arm and stick figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pca_lab.arrays import Array
from pca_lab.plots.charts import curves
from pca_lab.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SIDE_VIEW, panel, panels


def cloud_and_line(
    X: Array, e: Array, through: Array, *, ax: Any = None, **settings: Any
) -> Figure:
    """Points, the line through a point along the unit vector `e`, and each point's error."""
    figure, ax = panel(ax)
    feet = through + np.outer((X - through) @ e, e)
    ax.add_collection(LineCollection(list(np.stack([X, feet], axis=1)), colors=RED, linewidths=0.8))
    ax.axline(through, through + e, color=BLACK, linewidth=1)
    ax.scatter(*X.T, s=18, color=BLUE, zorder=3)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", **settings)
    return figure


def playground(X: Array, angle: float) -> Figure:
    """A line through the mean at `angle` degrees, and how variance and error share the total."""
    figure, (left, right) = panels(2, size=(8, 3.6))
    angles = np.append(np.arange(181.0), angle)
    lines = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    kept = (X @ lines.T).var(axis=0)
    lost = X.var(axis=0).sum() - kept
    cloud_and_line(X, lines[-1], X.mean(axis=0), ax=left, xlim=(-9, 9), ylim=(-7, 7))
    left.plot(0, 0, "+", color=GREY, markersize=12)
    shares = {"variance kept": kept[:-1], "error": lost[:-1]}
    curves(
        angles[:-1], shares, xlabel="angle of the line (degrees)", ylabel="mean square", ax=right
    )
    right.lines[1].set_color(RED)
    right.legend(loc="upper center", ncols=2)
    right.scatter([angle, angle], [kept[-1], lost[-1]], color=[BLUE, RED], zorder=3)
    right.set(title=f"variance {kept[-1]:.2f} + error {lost[-1]:.2f}", ylim=(0, 1.2 * kept.max()))
    return figure


def cloud_and_axes(
    X: Array, axes: Array, variances: Array, *, ax: Any = None, **settings: Any
) -> Figure:
    """Points with an arrow along each axis, two standard deviations long."""
    figure, ax = panel(ax)
    mean = X.mean(axis=0)
    ax.scatter(*X.T, s=18, color=BLUE, zorder=4)
    for i, (axis, variance, color) in enumerate(zip(axes, variances, [RED, GREEN], strict=False)):
        tip = mean + 2 * np.sqrt(variance) * axis
        arrow = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, mean, arrowprops=arrow)
        ax.annotate(
            f"$e_{i + 1}$",
            tip,
            10 * axis,
            textcoords="offset points",
            ha="center",
            va="center",
            color=color,
            size=12,
        )
        ax.update_datalim([tip + 0.5 * axis])
    ax.autoscale_view()
    ax.set(**{"xlabel": "$x_1$", "ylabel": "$x_2$", "aspect": "equal", **settings})
    return figure


def handwriting(path: ArrayLike, letter: Array, *, ax: Any = None, **settings: Any) -> Figure:
    """A path in the plane, with the pen lifted wherever `letter` changes."""
    figure, ax = panel(ax, size=(6.4, 2.8))
    for stroke in np.split(np.asarray(path), np.flatnonzero(letter[1:] != letter[:-1]) + 1):
        ax.plot(*stroke.T[:2], color=BLUE)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(**{"xlabel": "component 1", "ylabel": "component 2", **settings})
    return figure


def robot(joints: Array, letter: Array, *, ax: Any = None) -> Figure:
    """The path of a robot's tip, with the arm drawn at its first and last poses."""
    figure, ax = panel(ax)
    handwriting(joints[:, -1], letter, ax=ax, xlabel="across (m)", ylabel="up (m)")
    for pose, color in [(joints[0], GREY), (joints[-1], ORANGE)]:
        ax.plot(*pose.T, "o-", color=color, linewidth=4, markersize=7, alpha=0.7, zorder=1)
    ax.locator_params(axis="x", nbins=5)
    return figure


def stick_figures(rows: Mapping[str, Sequence[Array]], titles: Sequence[str]) -> Figure:
    """A row of skeletons for each entry of `rows`, seen from the side, under `titles`."""
    figure, ax = panel(size=(8, 1.55 * len(rows) + 0.3))
    wide, high = 28, 32
    for r, poses in enumerate(rows.values()):
        for c, bones in enumerate(poses):
            placed = bones @ SIDE_VIEW + [wide * c, -high * r]
            ax.add_collection(
                LineCollection(list(placed), colors=BLUE if r else BLACK, capstyle="round")
            )
    ax.set_xticks(wide * np.arange(len(titles)), titles)
    ax.set_yticks(-high * np.arange(len(rows)), list(rows))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(aspect="equal", frame_on=False)
    ax.autoscale_view()
    return figure


def four_flips(Y: ArrayLike, letter: Array) -> Figure:
    """Handwriting in the first two scores, under each choice of their signs."""
    figure, ax = panel(size=(8, 2.2))
    path = np.real(np.asarray(Y))[:, :2]
    apart = [0.6, 1] * np.ptp(path, axis=0)
    for signs in [(1, 1), (-1, 1), (1, -1), (-1, -1)]:
        handwriting((path + apart) * signs, letter, ax=ax, xticks=[], yticks=[])
    ax.set(xlabel="± component 1", ylabel="± component 2")
    return figure
