"""Drawings for 10_ica: clouds of two signals, their histograms, and one person among the rest."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pca_lab.arrays import Array
from pca_lab.methods.measures import excess_kurtosis
from pca_lab.plots.style import BLACK, BLUE, GREEN, GREY, RED, panel, panels

REACH = 4  # standard deviations


def cloud(X: Array, letter: str, *, ax: Any = None, **settings: Any) -> Figure:
    """Two signals against each other, on axes called `letter` 1 and 2."""
    figure, ax = panel(ax)
    ax.plot(*X.T, ".", color=BLUE, markersize=2, markeredgewidth=0)
    ax.set(xlabel=f"${letter}_1$", ylabel=f"${letter}_2$", aspect="equal", **settings)
    ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH))
    return figure


def histogram(signal: Array, name: str, *, ax: Any = None) -> Figure:
    """The values of a signal once standardised, under the Gaussian's bell."""
    figure, ax = panel(ax)
    standard = (signal - signal.mean()) / signal.std()
    counts, edges = np.histogram(standard, 41, (-REACH, REACH))
    ax.stairs(counts / len(signal) / np.diff(edges), edges, fill=True, color=BLUE)
    values = np.linspace(-REACH, REACH, 200)
    ax.plot(values, np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi), color=BLACK, linewidth=1)
    ax.set(xlabel="standardised value", ylabel="density", title=name)
    return figure


def search(Z: Array, angle: float) -> Figure:
    """White data, their histogram along a line at `angle` degrees, and every line's kurtosis."""
    figure, (left, middle, right) = panels(3, size=(8.5, 2.9))
    angles = np.append(np.arange(0.0, 181, 3), angle)
    lines = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    along = Z @ lines
    kurtosis = excess_kurtosis(along)
    cloud(Z[:2500], "z", ax=left, title="whitened mixtures")
    left.axline((0, 0), lines[:, -1], color=RED)
    histogram(along[:, -1], "along the line", ax=middle)
    middle.set(ylim=(0, 0.7))
    right.axhline(0, color=GREY, linewidth=0.8)
    right.plot(angles[:-1], kurtosis[:-1])
    right.plot(angle, kurtosis[-1], "o", color=RED)
    right.set(xlabel="angle (degrees)", ylabel="excess kurtosis", title=f"κ = {kurtosis[-1]:z.2f}")
    right.set(
        xticks=range(0, 181, 45), ylim=(min(-1.4, kurtosis.min()), max(0.3, 1.1 * kurtosis.max()))
    )
    return figure


def one_against_rest(
    Y: Array, chosen: Array, train: Array, *, ax: Any = None, **settings: Any
) -> Figure:
    """Two components of every face, with the `chosen` person's training and test shots marked."""
    figure, ax = panel(ax)
    ax.scatter(*Y[~chosen].T, s=10, color=GREY, linewidths=0, label="everyone else")
    ax.scatter(*Y[chosen & train].T, s=30, color=RED, label="training shots")
    ax.scatter(*Y[chosen & ~train].T, s=36, color=GREEN, marker="^", label="test shots")
    ax.set(xlabel="best component", ylabel="second best", **settings)
    return figure
