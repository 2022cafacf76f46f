"""Drawings that set methods side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pca_lab.arrays import Array
from pca_lab.plots.charts import scatter
from pca_lab.plots.pictures import matrix
from pca_lab.plots.style import panel, panels


def maps(
    views: Mapping[str, Array], groups: ArrayLike | None = None, *, shade: ArrayLike | None = None
) -> Figure:
    """A row of maps of the same samples. They have no ticks, since their units don't compare."""
    figure, axes = panels(len(views), size=(8, min(8 / len(views) + 0.7, 3.6)), squeeze=False)
    for ax, (title, Y) in zip(axes[0], views.items(), strict=True):
        scatter(Y, groups, shade=shade, xlabel="", ylabel="", legend=False, title=title, ax=ax)
        ax.set(xticks=[], yticks=[])
        ax.set_aspect("equal", adjustable="datalim")
        ax.spines[:].set(visible=True, color="0.8")
    if groups is not None:
        handles, labels = axes[0, 0].get_legend_handles_labels()
        layout = {"ncols": min(len(labels), 10), "columnspacing": 1, "handletextpad": 0}
        legend = figure.legend(handles, labels, loc="outside lower center", **layout)
        for handle in legend.legend_handles:
            handle.set(sizes=[30])  # type: ignore[union-attr]
    return figure


def kernel_view(X: Array, K: Array, Y: Array, groups: ArrayLike) -> Figure:
    """Points, their kernel matrix and their kernel PCA scores."""
    figure, (left, middle, right) = panels(3, size=(8.6, 2.8))
    scatter(
        X, groups, xlabel="$x_1$", ylabel="$x_2$", title="the data", legend=False, aspect=1, ax=left
    )
    matrix(K, limit=1, title="K, from 0 (white) to 1", xlabel="sample", ylabel="sample", ax=middle)
    return scatter(Y, groups, title="kernel PCA", ax=right)


def ratio_histograms(ratios: Mapping[int, Array]) -> Figure:
    """How much distances changed, for each number of dimensions kept."""
    figure, ax = panel(size=(6, 3))
    for p, values in ratios.items():
        counts, edges = np.histogram(values, 80, (0.2, 1.8))
        ax.stairs(counts, edges, fill=True, alpha=0.6, label=f"p = {p}")
    ax.set(xlabel="distance after / distance before", ylabel="pairs")
    ax.legend()
    return figure


def scoreboard(names: Sequence[str], measures: Mapping[str, str], rows: ArrayLike) -> Figure:
    """A row of bars for each name. `measures` gives each column's title and number format."""
    figure, axes = panels(len(measures), size=(8, 0.7 + 0.3 * len(names)), sharey=True)
    for i, (title, form) in enumerate(measures.items()):
        values = np.asarray(rows)[:, i]
        bars = axes[i].barh(names, np.nan_to_num(values), color=f"C{i}")
        texts = ["no way back" if np.isnan(v) else format(v, form) for v in values]
        axes[i].bar_label(bars, texts, padding=3, size=9)
        axes[i].set(title=title, xticks=[], xlim=(0, 1.35 * np.nanmax(values)))
        axes[i].spines["bottom"].set_visible(False)
    axes[0].invert_yaxis()
    return figure
