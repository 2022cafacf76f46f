"""Whitening: a linear map after which the data have the identity as their covariance."""

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.centered import Centered
from pca_lab.methods.svd import SVD


def whitenable(data: Centered, found: SVD, precision: float) -> int:
    """How many leading principal axes hold real variation, and so can be scaled up to 1.

    A stored number x is off by up to `precision` · |x|. In float32, or far from the origin, that
    gives a column that is the sum of two others a little variance of its own. It doesn't count.
    """
    n, d = data.X.shape
    deviations = found.s / np.sqrt(n)
    unit = deviations[0] or 1.0
    weights = found.A**2
    sizes = np.sqrt((deviations / unit) ** 2 @ weights) * unit  # of the numbers in each column
    if data.mean is not None:
        sizes += np.abs(data.mean)
    unit = sizes.max() or 1.0
    noise = precision * (1 + np.sqrt(d / n)) * unit * np.sqrt(weights @ (sizes / unit) ** 2)
    return int(np.cumprod(deviations > noise).sum())


def require_rank(rank: int, p: int) -> None:
    """Refuse to whiten p components of data that vary in fewer directions."""
    if p > rank or rank == 0:
        advice = f"Use n_components={rank} or fewer." if rank else "All its rows are the same."
        raise ValueError(
            f"Cannot whiten {max(p, 1)} components: once centred, X has rank {rank}, since it has "
            f"few distinct rows, or columns that are constant or depend on others. {advice}"
        )


def precision_of(X: Array) -> float:
    """The relative rounding error of the coarsest floating-point type in an array or table."""
    dtypes = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", None)]
    coarse = [t for t in dtypes if isinstance(t, np.dtype) and t.kind == "f"]
    return max(float(np.finfo(t).eps) for t in [np.float64, *coarse])
