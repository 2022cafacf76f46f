"""Bundled tables: irises, wines and cities."""

from dataclasses import dataclass

import numpy as np

from pca_lab.arrays import Array
from pca_lab.datasets.containers import FILES, Table


@dataclass(frozen=True)
class Cities:
    """Each city's name and region, and its latitude and longitude in degrees."""

    names: Array
    region: Array
    latitude: Array
    longitude: Array


def iris() -> Table:
    """Four measurements of 150 irises of three species (Fisher)."""
    return _labelled_table("iris.csv")


def wine() -> Table:
    """Thirteen measurements of 178 wines from three cultivars (Forina and Aeberhard)."""
    return _labelled_table("wine.csv")


def cities() -> Cities:
    """44 cities, twenty of them in the region "Europe" (GeoNames)."""
    names, region, latitude, longitude = _cells("cities.csv")[1:].T
    return Cities(names, region, latitude.astype(float), longitude.astype(float))


def _labelled_table(file: str) -> Table:
    cells = _cells(file)
    return Table(cells[1:, :-1].astype(float), cells[1:, -1].astype(int), cells[0, :-1].tolist())


def _cells(file: str) -> Array:
    return np.loadtxt(FILES / file, dtype=str, delimiter=",", encoding="utf-8")
