"""Locally linear embedding as a scikit-learn transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from tqdm import tqdm

from pca_lab.arrays import Array
from pca_lab.estimators.base import check_count, check_number
from pca_lab.estimators.embedding import Embedder, check_neighbors
from pca_lab.methods.lle import carry_over, connected_weights, lle_embed, unite_duplicates


@dataclass(repr=False, eq=False)
class LLE(Embedder):
    """Locally linear embedding: each point stays the same mixture of its neighbours.

    Parameters
    ----------
    n_neighbors : int or None, default=None
        Each point is rebuilt from this many others. If that leaves the graph in pieces, the error
        names the least number that joins them; if it leaves several groups with no neighbour
        outside themselves, a warning does. None means 5, or with a warning the least number
        that avoids both, if it is at most 100.
    n_components : int, default=2
        The number of coordinates, at most the number of features.
    reg : float, default=1e-3
        Each local Gram matrix gets `reg` × its trace on the diagonal.
    verbose : bool, default=False
        Show the progress of the fit.
    method
        As in scikit-learn, but only "standard".
    eigen_solver, neighbors_algorithm, tol, n_jobs, random_state
        Accepted as in scikit-learn, and ignored: the answer is always exact.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, p)
        The coordinates, in columns of mean 0 and length 1. The entry of largest magnitude in each
        is positive. Copies of a point are then moved to their mean place.
    weights_ : sparse array of shape (n, n)
        W, with X ≈ W X. Its rows sum to 1 and its diagonal is 0.
    reconstruction_error_ : float
        |Y - W Y|², the sum of the eigenvalues that belong to the coordinates.
    n_neighbors_ : int
        The number of neighbours used.

    Notes
    -----
    The model refers to the training array and does not copy it, so leave that unchanged.

    Examples
    --------
    >>> from pca_lab import LLE, datasets
    >>> LLE(n_neighbors=12).fit_transform(datasets.swiss_roll(500).X).shape
    (500, 2)
    """

    _: KW_ONLY
    n_neighbors: int | None = None
    n_components: int = 2
    reg: float = 1e-3
    verbose: bool = False
    method: Literal["standard"] = "standard"
    eigen_solver: Literal["auto", "arpack", "dense"] = "auto"
    neighbors_algorithm: Literal["auto", "brute", "kd_tree", "ball_tree"] = "auto"
    tol: float = 0.0
    n_jobs: int | None = None
    random_state: Any = None

    _order = "C"

    def inverse_transform(self, X: Any) -> Array:
        """Points on the manifold at these coordinates, each a mixture of nearby training rows."""
        codes = self._codes(X)
        return carry_over(self.embedding_, self._X, codes, self.n_neighbors_, self.reg)

    def _embed(self, X: Array) -> Array:
        n, d = X.shape
        k, reg = check_neighbors(self.n_neighbors, n), check_number("reg", self.reg)
        limit = f"X has n_samples={n}, n_features={d}"
        p = check_count("n_components", self.n_components, min(n - 1, d), limit)
        with tqdm(total=2, desc="LLE", disable=not self.verbose) as bar:
            W, repeated = connected_weights(X, k, reg)
            bar.update()
            Y = unite_duplicates(X, lle_embed(W, p), repeated)
            bar.update()
        self._X, self.n_neighbors_, self.weights_ = X, W.nnz // n, W
        self.reconstruction_error_ = float(np.sum((Y - W @ Y) ** 2))
        return Y

    def _place(self, X: Array) -> Array:
        return carry_over(self._X, self.embedding_, X, self.n_neighbors_, self.reg)
