"""Drawings for 07_fisherfaces: labelled points on a line, and directions that part them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pca_lab.arrays import Array
from pca_lab.plots.charts import scatter
from pca_lab.plots.style import BLACK, GREEN, GREY, RED, panel, panels


def class_histograms(scores: Array, labels: Array, *, ax: Any = None, **settings: Any) -> Figure:
    """How one score is spread in each class."""
    figure, ax = panel(ax)
    edges = np.histogram_bin_edges(scores, 30)
    for label in np.unique(labels):
        ax.stairs(*np.histogram(scores[labels == label], edges), fill=True, alpha=0.6, label=label)
    ax.margins(y=0.2)
    ax.legend(loc="upper center", ncols=2)
    ax.set(**{"xlabel": "score", "ylabel": "samples", **settings})
    return figure


def halfway_line(Y: Array, labels: Array, means: Array, *, ax: Any, title: str) -> Figure:
    """Two classes, their `means`, and the line of points that are equally far from both."""
    figure = scatter(Y, labels, ax=ax, title=title, aspect="equal")
    across, up = means[1] - means[0]
    middle = means.mean(axis=0)
    ax.axline(middle, middle + np.array([-up, across]) / np.hypot(across, up), color=BLACK)
    ax.scatter(*means.T, s=90, marker="X", color=BLACK, edgecolors="white")
    return figure


def directions(X: Array, labels: Array, lines: Mapping[str, Array], *, ax: Any = None) -> Figure:
    """Labelled points, with a line through their mean along each named direction."""
    figure, ax = panel(ax)
    mean = X.mean(axis=0)
    styles = [(RED, "-"), (GREY, "--"), (GREEN, ":")]
    for (name, w), (color, style) in zip(lines.items(), styles, strict=False):
        ax.axline(mean, mean + w / np.linalg.norm(w), color=color, linestyle=style, label=name)
    scatter(X, labels, xlabel="$x_1$", ylabel="$x_2$", legend=len(lines) > 1, ax=ax)
    ax.set_aspect("equal", adjustable="datalim")
    return figure


def shadows(X: Array, labels: Array, w: Array, title: str) -> Figure:
    """Labelled points with a line along `w`, beside their scores on that line."""
    figure, (left, right) = panels(2)
    directions(X, labels, {"w": w}, ax=left)
    class_histograms((X - X.mean(axis=0)) @ w, labels, ax=right, title=title)
    return figure
