"""Drawings for 06_eigenfaces: faces beside their eigenfaces, and the choice of thresholds."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from pca_lab.arrays import Array
from pca_lab.plots.charts import scatter
from pca_lab.plots.pictures import matrix
from pca_lab.plots.style import BLACK, RED, panel, panels

OUTCOMES = ["right\nname", "wrong\nname", "unknown", "not a\nface"]


def as_grey(differences: Array) -> Array:
    """Signed images (rows) from 0 to 1, with zero in mid-grey, to stand beside photographs."""
    return 0.5 + 0.5 * differences / np.abs(differences).max(axis=-1, keepdims=True)


def two_distances(
    visitors: Mapping[str, tuple[Array, Array]],
    thresholds: Mapping[str, tuple[float, float]],
) -> Figure:
    """Each group's distances from face space and from the nearest face, and the lines they meet."""
    figure, ax = panel(size=(7, 4.2))
    points = np.vstack([np.column_stack(pair) for pair in visitors.values()])
    groups = np.repeat(list(visitors), [len(pair[0]) for pair in visitors.values()])
    for (name, (face, person)), color in zip(thresholds.items(), [BLACK, RED], strict=False):
        style = {"color": color, "linewidth": 1.2, "linestyle": "-" if color == BLACK else "--"}
        ax.axvline(face, label=name, **style)
        ax.plot([0, face], [person, person], **style)
    scatter(points, groups, ax=ax)
    ax.set(xlabel="distance from face space", ylabel="distance from the nearest face")
    ax.set(xlim=(0, None), ylim=(0, None))
    return figure


def outcome_tables(tables: Mapping[str, Mapping[str, Array]]) -> Figure:
    """For each rule, the percentage of each group of visitors that met each of the `OUTCOMES`."""
    figure, row = panels(len(tables), size=(8, 2.9), sharey=True)
    for ax, (title, groups) in zip(row, tables.items(), strict=True):
        shares = 100 * np.array(list(groups.values()))
        matrix(shares, rows=list(groups), numbers=".0f", limit=100, title=title, ax=ax)
        ax.set_xticks(range(len(OUTCOMES)), OUTCOMES)
        ax.set(xlabel="outcome (% of each row)")
    return figure
