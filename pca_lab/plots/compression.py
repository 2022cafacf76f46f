"""Drawings for 04_compression: rebuilt images, and what they cost."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from pca_lab.arrays import Array
from pca_lab.plots.charts import curves
from pca_lab.plots.pictures import gallery
from pca_lab.plots.style import COLORS, GREY, MARKERS, panel, panels


def four_components(row_axes: Array, patch_axes: Array, patch_scores: Array) -> Figure:
    """A square image's first four axes, by rows and by patches, and each patch's four scores."""
    figure, (top, middle, bottom) = panels(4, 3, size=(8, 4.8), height_ratios=[1, 0.8, 1.8])
    side, across = int(np.sqrt(patch_axes.shape[1])), int(np.sqrt(len(patch_scores)))
    reach = 1.1 * np.abs(row_axes).max()
    for j in range(4):
        columns, weights = np.arange(row_axes.shape[1]), {"": row_axes[j]}
        curves(columns, weights, xlabel="column", ylabel="", ax=top[j], yticks=[0])
        top[j].xaxis.set_label_coords(0.5, -0.08)  # or it reads as the title of the patch below
        top[j].set(title=f"component {j + 1}", ylim=(-reach, reach), xticks=[0, len(columns)])
        gallery(patch_axes[j], (side, side), scale="signed", ax=middle[j])
        # Trim the gallery's margin, which inside a frame would pass for a row of white pixels.
        foot = middle[j].get_ylim()[0]
        middle[j].set(frame_on=True, ylim=(foot, foot - side))
        middle[j].spines[:].set_visible(True)
        # A few strong edges would otherwise leave the rest of the map a flat grey.
        limit = np.percentile(np.abs(patch_scores[:, j]), 99)
        gallery(0.5 + patch_scores[:, j] / (2 * limit), (across, across), ax=bottom[j])
    for ax, label in [(top[0], "row axis"), (middle[0], "patch axis"), (bottom[0], "patch scores")]:
        ax.set_ylabel(label)
    return figure


def bill(parts: Mapping[str, Mapping[str, int]]) -> Figure:
    """A bar for each way of storing the data, divided into its parts, in millions of numbers."""
    figure, ax = panel(size=(7, 2.6))
    names = list(dict.fromkeys(name for bar in parts.values() for name in bar))
    left = np.zeros(len(parts))
    for name, color in zip(names, [GREY, *COLORS], strict=False):
        widths = np.array([bar.get(name, 0) for bar in parts.values()]) / 1e6
        ax.barh(list(parts), widths, left=left, color=color, label=name)
        left += widths
    ax.invert_yaxis()
    ax.set_xlabel("numbers stored (millions)")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def size_and_error(formats: Mapping[str, Sequence[tuple[int, float]]], disk: int) -> Figure:
    """Each format's (bytes, error) pairs, beside the capacity of a disk."""
    figure, ax = panel(size=(6.4, 3.8))
    for (name, pairs), marker in zip(formats.items(), MARKERS, strict=False):
        sizes, errors = np.transpose(pairs)
        ax.plot(sizes / 1e6, errors, marker=marker, label=name, clip_on=False)
    ax.axvline(disk / 1e6, color=GREY, linestyle=":", label="a floppy disk")
    ax.set(xlabel="all 400 faces (megabytes)", ylabel="RMS error (grey levels)")
    ax.set(xlim=(0, None), ylim=(0, None))
    ax.legend()
    return figure
