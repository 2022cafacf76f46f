"""Everyday charts. Each takes `ax` to draw in a panel, and axes settings such as `title`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from pca_lab.plots.style import COLORS, MARKERS, panel

LINE_STYLES = ["-", "--", "-.", ":"]


def scatter(
    Y: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    shade: ArrayLike | None = None,
    shade_label: str = "",
    xlabel: str = "component 1",
    ylabel: str = "component 2",
    legend: bool = True,
    ax: Any = None,
    **settings: Any,
) -> Figure:
    """The first two columns of `Y`, marked by `groups` (labels) or shaded by a number.

    A `shade_label` adds a colour bar. Pass `aspect="equal"` where lengths and angles matter.
    """
    figure, ax = panel(ax)
    x, y = np.asarray(Y).T[:2]
    size = float(np.clip(4000 / len(x), 5, 36))
    if groups is None:
        points = ax.scatter(x, y, s=size, c=shade, linewidths=0)
        if shade_label:
            figure.colorbar(points, ax=ax, label=shade_label)
    else:
        for i, group in enumerate(np.unique(np.asarray(groups))):
            chosen = np.asarray(groups) == group
            marker = MARKERS[(i + i // len(COLORS)) % len(MARKERS)]
            ax.scatter(x[chosen], y[chosen], size, marker=marker, linewidths=0, label=str(group))
        if legend:
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=6 / size**0.5)
    ax.set(xlabel=xlabel, ylabel=ylabel, **settings)
    return figure


def curves(
    x: ArrayLike,
    lines: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    ax: Any = None,
    **settings: Any,
) -> Figure:
    """One curve over `x` for each entry of `lines`, with a legend if there are several."""
    figure, ax = panel(ax)
    x = np.asarray(x)
    for i, (label, y) in enumerate(lines.items()):
        marker = MARKERS[i % len(MARKERS)] if len(x) <= 20 else ""
        style = LINE_STYLES[i % len(LINE_STYLES)]
        ax.plot(x, y, linestyle=style, marker=marker, markersize=4, label=label)
    if x.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if len(lines) > 1:
        ax.legend()
    ax.set(xlabel=xlabel, ylabel=ylabel, **settings)
    return figure


def bars(
    names: Sequence[str],
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ax: Any = None,
    **settings: Any,
) -> Figure:
    """Horizontal bars: a row for each of `names`, and in it a bar for each entry of `series`."""
    figure, ax = panel(ax)
    rows, height = np.arange(len(names)), 0.8 / len(series)
    for i, (label, values) in enumerate(series.items()):
        ax.barh(rows + (i + 0.5) * height - 0.4, values, height, label=label)
    ax.set_yticks(rows, names)
    ax.set(xlabel=xlabel, ylim=(len(names) - 0.4, -0.6), **settings)
    if len(series) > 1:
        ax.legend()
    return figure
