"""Drawings for lesson 15: normal distributions as rings, and pictures and tables with gaps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pca_lab.arrays import Array
from pca_lab.plots import live
from pca_lab.plots.live.marks import Mark
from pca_lab.plots.live.panels import Panel
from pca_lab.plots.pictures import gallery
from pca_lab.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED
from pca_lab.reference.ppca import fill_gaps

GAP = to_rgb("#0B3552")


def with_gaps(images: ArrayLike) -> Array:
    """Grey pictures in colour, with dark blue wherever a pixel is NaN."""
    grey = np.asarray(images, dtype=float)[..., None]
    return np.where(np.isnan(grey), GAP, grey.clip(0, 1))


def face_rows(rows: Mapping[str, ArrayLike], shape: Sequence[int], **options: Any) -> Figure:
    """A named row of pictures for each entry. They may have gaps. `options` go to `gallery`."""
    tiles = with_gaps(np.vstack(list(rows.values())))
    columns = len(tiles) // len(rows)
    return gallery(tiles, (*shape, 3), columns=columns, row_labels=list(rows), **options)


def rings(mean: ArrayLike, Sigma: Array, label: str = "") -> Mark:
    """The ellipses one and two standard deviations from the mean of a normal distribution."""
    values, V = np.linalg.eigh(Sigma)
    turn = np.append(np.linspace(0, 2 * np.pi, 61), np.nan)
    root = V * np.sqrt(values.clip(0)) @ V.T  # symmetric, so that the rings glide without spinning
    ring = np.column_stack([np.cos(turn), np.sin(turn)]) @ root
    return live.line(np.vstack([ring, 2 * ring]) + mean, color=ORANGE, width=2, label=label)


def recipe(clean: Array, X: Array, mean: Array, Sigma: Array) -> Panel:
    """Points on a line, and where noise takes them."""
    return live.plane(
        live.segments(clean, X, opacity=0.5),
        live.points(clean, color=GREY, size=2, label="before the noise"),
        rings(mean, Sigma, "1 and 2 standard deviations"),
        live.points(X, size=3.5, label="samples"),
        xlabel="x₁",
        ylabel="x₂",
        equal=True,
    )


def trial_fit(X: Array, Sigma: Array, curve: Array, here: tuple[float, float]) -> list[Panel]:
    """A model's rings over the data, beside its place on a curve of likelihood against angle."""
    model = live.plane(
        rings(X.mean(axis=0), Sigma), live.points(X, size=6), xlabel="x₁", ylabel="x₂", equal=True
    )
    score = live.plane(
        live.line(curve),
        live.points([here], color=ORANGE, size=7),
        title=f"ℓ = {here[1]:.3f}".replace("-", "−"),
        xlabel="angle of W (degrees)",
        ylabel="log-likelihood ℓ",
    )
    return [model, score]


def guesses(x: Array, best: Array, others: Array, shape: Sequence[int]) -> list[Panel]:
    """What is known of a picture, the best guess at it, and others that would fit."""
    return [
        live.picture(with_gaps(x), (*shape, 3), title="what the model sees", smooth=False),
        live.picture(best, shape, title="its best guess"),
        live.picture(others, shape, title="four that would fit", columns=2),
    ]


def em_frame(
    X: Array, model: tuple[Array, Array, float], climb: Sequence[float], step: int
) -> list[Panel]:
    """Two features of wines with their gaps filled, beside the likelihood so far."""
    mean, W, noise = model
    whole, filled = ~np.isnan(X).any(axis=1), fill_gaps(X, *model)
    cloud = live.plane(
        live.points(filled[whole], size=3, label="both measured"),
        live.points(filled[~whole], color=RED, size=3, label="one guessed"),
        rings(mean, W.T @ W + noise * np.eye(2)),
        xlabel="total phenols",
        ylabel="flavanoids",
    )
    path = np.column_stack([range(len(climb)), climb])
    progress = live.plane(
        live.line(path, color=GREY),
        live.points(path[step], color=ORANGE, size=7),
        xlabel="step of EM",
        ylabel="log-likelihood ℓ",
    )
    return [cloud, progress]


def against_truth(truth: Array, filled: Array, gaps: Array, title: str) -> Panel:
    """One column after filling against its true values. Perfect guesses lie on the diagonal."""
    ends = [truth.min(), truth.max()]
    pairs = np.column_stack([truth, filled])
    return live.plane(
        live.line(ends, ends, color=BLACK, width=1, dashed=True),
        live.points(pairs[~gaps], color=GREY, size=2.5, label="measured"),
        live.points(pairs[gaps], color=RED, size=3.5, label="filled in"),
        title=title,
        xlabel="true proline",
        ylabel="proline in the table",
        ylim=(100, 1750),
    )


def held_out(counts: Sequence[int], trained: ArrayLike, unseen: ArrayLike) -> Panel:
    """The log-likelihood of training and of held-out faces, against p."""
    best = int(np.argmax(unseen))
    return live.plane(
        live.line(counts, trained, color=BLUE, label="the 30 people it learnt from"),
        live.line(counts, unseen, color=GREEN, label="10 strangers"),
        live.points([[counts[best], np.asarray(unseen)[best]]], color=GREEN, size=6),
        xlabel="components, p",
        ylabel="log-likelihood ℓ",
    )


def twenty_questions(curves: Mapping[str, ArrayLike]) -> Panel:
    """Doubt against the number of pixels seen. Each of three players has a row for each game."""
    lines = []
    for (name, games), color in zip(curves.items(), (BLUE, GREY, RED), strict=True):
        doubt = np.pad(np.asarray(games, dtype=float), [(0, 0), (0, 1)], constant_values=np.nan)
        asked = np.indices(doubt.shape)[1]
        width = 1 if len(doubt) > 1 else 2.5
        lines.append(live.line(asked.ravel(), doubt.ravel(), color=color, width=width, label=name))
    return live.plane(*lines, xlabel="pixels asked for", ylabel="doubt: the trace of S")
