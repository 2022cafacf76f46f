"""What the loaders return, and where the bundled files are."""

from dataclasses import dataclass
from pathlib import Path

from pca_lab.arrays import Array

FILES = Path(__file__).parent / "files"


@dataclass(frozen=True)
class Images:
    """Images as rows of `X` (n × d, from 0 to 1), with labels `y` and one image's `shape`."""

    X: Array
    y: Array
    shape: tuple[int, ...]

    @property
    def images(self) -> Array:
        """`X` with each row folded back into a picture."""
        return self.X.reshape(-1, *self.shape)


@dataclass(frozen=True)
class Table:
    """Measurements `X` (n × d), labels `y` (or None) and the names of the d columns."""

    X: Array
    y: Array | None
    features: list[str]
