"""Drawings for t-SNE (lesson 17)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from pca_lab.arrays import Array
from pca_lab.plots import live
from pca_lab.plots.live.panels import Panel
from pca_lab.plots.style import BLACK, BLUE, GREY, ORANGE, RED, panel


def bare_map(Y: Array, groups: Any = None, title: str = "", **dots: Any) -> Panel:
    """A map with no axes, since its coordinates mean nothing, at the size that fills the panel."""
    centered = Y - (Y.min(axis=0) + Y.max(axis=0)) / 2
    marks = live.points(centered / np.abs(centered).max(), groups, **dots)
    return live.plane(marks, title=title, equal=True, axes=False)


def one_legend(first: Panel, *others: Panel) -> list[Panel]:
    """Panels that are coloured alike, with the legend under the first alone."""
    bare = (replace(one, marks=[replace(mark, legend=[]) for mark in one.marks]) for one in others)
    return [first, *bare]


def spotlights(X: Array, rows: Array, sigmas: Mapping[int, float]) -> list[Panel]:
    """The reach of two samples' attention, and their shares of it in falling order."""
    marks, shares = [live.points(X, color=GREY, size=3)], []
    turn = np.linspace(0, 2 * np.pi, 80)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    looks = [(BLUE, "in the town"), (ORANGE, "in the country")]
    for (i, sigma), (color, label) in zip(sigmas.items(), looks, strict=True):
        marks += [
            live.segments(X[i], X[rows[i] > rows[i].max() / 10], color=color, opacity=0.5),
            live.line(X[i] + 2 * sigma * circle, color=color, width=2),
            live.points(X[i], color=color, size=6),
        ]
        ranked = np.sort(rows[i])[::-1][:40]
        shares.append(live.line(np.arange(1, 41), ranked, color=color, label=label))
    (left, low), (right, high) = X.min(axis=0) - 0.5, X.max(axis=0) + 0.5
    view: dict[str, Any] = {"xlim": (left, right), "ylim": (low, high), "equal": True}
    return [
        live.plane(*marks, title="circles of radius 2σ", axes=False, **view),
        live.plane(*shares, xlabel="neighbour, nearest first", ylabel="attention", refit=True),
    ]


def two_tails(distances: Sequence[float]) -> Figure:
    """A Gaussian and the heavy tail, with an arrow from each distance to its equal in weight."""
    figure, ax = panel(None)
    r = np.linspace(0, 8, 300)
    ax.plot(r, np.exp(-(r**2)), color=BLUE, label="Gaussian, in the data")
    ax.plot(r, 1 / (1 + r**2), color=ORANGE, linestyle="--", label="heavy tail, on the map")
    for near in distances:
        weight, far = np.exp(-(near**2)), np.sqrt(np.expm1(near**2))
        ax.annotate("", (far, weight), (near, weight), arrowprops={"arrowstyle": "->"})
        ax.text(far + 0.1, 1.1 * weight, f"{near:g} → {far:.1f}")
    ax.set(xlabel="distance", ylabel="weight", yscale="log", ylim=(0.008, 1.2), xlim=(0, 8.6))
    ax.legend()
    return figure


def tug_of_war(Y: Array, groups: Array, pull: Array, push: Array) -> Panel:
    """Each point with the two forces on it."""
    return live.plane(
        live.arrows(Y, Y + pull, color=BLACK, width=1.5, label="pull"),
        live.arrows(Y, Y + push, color=RED, width=1.5, label="push"),
        live.points(Y, groups, size=6),
        equal=True,
        refit=True,
        axes=False,
    )


def marked_map(Y: Array, index: int, name: str) -> Panel:
    """A faint map with an arrow at one of its points."""
    away = Y[index] - Y.mean(axis=0)
    tail = Y[index] + 0.15 * np.ptp(Y[:, 0]) * away / np.linalg.norm(away)
    return live.plane(
        live.points(Y, color=GREY),
        live.arrows(tail, Y[index], color=BLACK, width=2),
        live.points(Y[index], color=RED, size=6, label=name),
        equal=True,
        axes=False,
    )


def dial(rhos: Sequence[float], kept: Sequence[float], rho: float) -> Panel:
    """The share of neighbours kept at each exaggeration, with a dot on this one."""
    return live.plane(
        live.line(rhos, kept),
        live.points([rho, kept[list(rhos).index(rho)]], color=ORANGE, size=7),
        xlabel="exaggeration ρ",
        ylabel="share of ten neighbours kept",
        ylim=(0, 0.7),
    )


def distance_counts(before: Array, after: Array) -> Panel:
    """Two histograms of distances, each measured against its own median."""
    edges, marks = np.linspace(0.025, 1.625, 33), []
    for distances, color, label in [(before, BLUE, "before"), (after, ORANGE, "after")]:
        shares = np.histogram(distances / np.median(distances), edges)[0] / len(distances)
        marks.append(live.bars(edges[1:] - 0.025, shares, color=color, label=label))
    return live.plane(*marks, xlabel="distance ÷ the median", ylabel="share of the pairs")
