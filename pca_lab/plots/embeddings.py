"""Drawings for embeddings and their indexes (lesson 18)."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from pca_lab.arrays import Array
from pca_lab.plots import live
from pca_lab.plots.live.panels import Panel
from pca_lab.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED


def results(title: str, scores: Array, names: Sequence[str], answers: Sequence[int]) -> Panel:
    """The five best pages with their scores, and a tick on those that answer the query."""
    best = np.argsort(-scores, kind="stable")[:5]
    at = np.column_stack([np.zeros(5), -np.arange(5)])
    ends, good = at + np.outer(scores[best], [1, 0]), np.isin(best, answers)
    texts = [f"{'✓ ' * int(hit)}{names[i]}" for i, hit in zip(best, good, strict=True)]
    return live.plane(
        live.segments(at, at + [1, 0], width=7, opacity=0.2),
        live.segments(at[~good], ends[~good], width=7),
        live.segments(at[good], ends[good], color=GREEN, width=7),
        live.labels(at + [0.5, 0.08], texts),
        title=title,
        xlim=(-0.05, 1.05),
        ylim=(-4.3, 0.8),
        axes=False,
        aspect=1.25,
    )


def cosine_counts(X: Array) -> Panel:
    """A histogram of the cosines between different rows."""
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    cosines = (unit @ unit.T)[np.triu_indices(len(X), 1)]
    counts, edges = np.histogram(cosines, np.linspace(-0.4, 1, 57))
    shares = counts / len(cosines)
    return live.plane(
        live.bars((edges[1:] + edges[:-1]) / 2, shares),
        live.line([0, 0], [0, 0.12], color=BLACK, width=1, dashed=True),
        title=f"mean cosine {abs(cosines.mean()):.2f}",
        xlabel="cosine between two pages",
        ylabel="share of the pairs",
    )


def score_cloud(title: str, true: Array, rough: Array, names: Sequence[str]) -> Panel:
    """Rough scores against true ones, with a line above which the rough ten best lie."""
    best, cut = np.argsort(-true)[:10], np.sort(rough)[-10]
    at, ends = np.column_stack([true, rough]), [true.min(), true.max()]
    kinds = np.where(np.isin(np.arange(len(true)), best), "true ten best", "other pages")
    return live.plane(
        live.points(at, kinds, size=2.2, names=names),
        live.points(at[best], color=ORANGE, size=4),
        live.line(ends, [cut, cut], color=BLACK, width=1, dashed=True),
        title=f"{title}: finds {np.sum(rough[best] >= cut)} of 10",
        xlabel="true score",
        ylabel="rough score",
        refit=True,
    )


def coded_block(title: str, block: Array, codebook: Array, page: int) -> Panel:
    """Two coordinates of every page, their prototypes, and the one that a page is rounded to."""
    code = cdist(block[[page]], codebook).argmin()
    return live.plane(
        live.points(block, color=GREY, size=1.6, opacity=0.6),
        live.points(codebook, color=BLUE, size=4.5, label="prototypes"),
        live.segments(block[page], codebook[code], color=RED, width=2.5),
        live.points(block[page], color=RED, size=5, label="one page"),
        title=f"{title}: code {code}",
        equal=True,
        axes=False,
    )


def turned_pair(Y: Array, degrees: float) -> list[Panel]:
    """Two centred coordinates after a turn, and the share of their variance that each holds."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned, reach = Y @ [[cos, sin], [-sin, cos]], 1.05 * np.linalg.norm(Y, axis=1).max()
    shares = turned.var(axis=0) / Y.var(axis=0).sum()
    return [
        live.plane(
            live.points(turned[::2], size=1.8, opacity=0.6),
            xlabel="coordinate 1",
            ylabel="coordinate 2",
            xlim=(-reach, reach),
            ylim=(-reach, reach),
            equal=True,
        ),
        live.plane(
            live.bars([1, 2], shares),
            live.labels([[1, -0.09], [2, -0.09]], ["coordinate 1", "coordinate 2"]),
            title=f"shares of the variance: {shares[0]:.0%} and {shares[1]:.0%}",
            ylim=(-0.12, 1),
            axes=False,
        ),
    ]
