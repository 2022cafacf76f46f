"""Draw the picture at the top of the README and the site: `python tools/draw_cover.py`."""

from pathlib import Path

import numpy as np

from pca_lab import PCA, Isomap, datasets, plots
from pca_lab.plots.manifolds import sheet

figure, (top, bottom) = plots.panels(1, 2, size=(9, 4.2), height_ratios=[1, 1.5])

faces, kept = datasets.faces(), [1, 3, 10, 30, 60, 120, 240]
pca = PCA().fit(faces.X)
scores = pca.transform(faces.X)[60]
rebuilt = [pca.mean_ + scores[:p] @ pca.components_[:p] for p in kept]
titles = ["1 number", *map(str, kept[1:]), "all 10,304"]
plots.gallery(np.array([*rebuilt, faces.X[60]]), faces.shape, titles=titles, ax=top)

roll = datasets.swiss_roll(1500)
left, right = bottom.get_subplotspec().subgridspec(1, 2, width_ratios=[1, 2.6]).subplots()
bottom.remove()
sheet(roll.X, roll.along, title="A rolled sheet", ax=left)
sheet(
    Isomap(n_neighbors=10).fit_transform(roll.X), roll.along, title="unrolled by Isomap", ax=right
)
left.set_axis_off()
right.set_axis_off()

figure.savefig(Path(__file__).parents[1] / "docs/_static/cover.png")
