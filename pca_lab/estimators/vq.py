"""Vector quantisation as a scikit-learn transformer."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np

from pca_lab.arrays import Array
from pca_lab.estimators.base import (
    Reducer,
    check_count,
    check_number,
    random_generator,
    warn_unfinished,
)
from pca_lab.methods.threads import sharing
from pca_lab.methods.vq import Samples, encode, lloyd, spread_out_start


@dataclass(repr=False, eq=False)
class VQ(Reducer):
    """Vector quantisation by k-means: X ≈ W H, where each row of W is a single 1 among zeros.

    `predict` gives the index of the nearest prototype, and `transform` gives W, so that
    `inverse_transform` rebuilds the data as it does for PCA and NMF. (The `transform` of
    scikit-learn's KMeans gives distances.)

    Parameters
    ----------
    n_components : int, default=8
        The number of prototypes p.
    n_clusters : int or None, default=None
        KMeans's name for the same number. If given, it is used instead.
    n_init : int or "auto", default=1
        The number of starts to try ("auto" is 1). The one with the least error is kept.
    tol : float, default=1e-4
        Stop when the prototypes' squared moves sum to less than this share of a feature's
        typical variance.
    max_iter : int, default=300
        The most steps to take from each start.
    random_state : int, Generator or None, default=0
        The seed for the starts.
    verbose : bool, default=False
        Show a progress bar.
    init, algorithm, copy_x
        Accepted as in scikit-learn. The start is always "k-means++", and the others change nothing.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The codebook H, one prototype a row. `cluster_centers_` is another name for it.
    labels_ : ndarray of shape (n,)
        The prototype of each training row.
    inertia_ : float
        The summed squared distance of the training rows from their prototypes.
    n_iter_ : int
        The number of steps taken.

    Examples
    --------
    >>> from pca_lab import VQ
    >>> model = VQ(2).fit([[0], [2], [10], [14]])
    >>> model.inverse_transform(model.transform([[3], [9]])).ravel()
    array([ 1., 12.])
    """

    n_components: int = 8
    _: KW_ONLY
    n_clusters: int | None = None
    n_init: int | str = 1
    tol: float = 1e-4
    max_iter: int = 300
    random_state: Any = 0
    verbose: bool = False
    init: Literal["k-means++"] = "k-means++"
    algorithm: Literal["lloyd", "elkan"] = "lloyd"
    copy_x: bool = True

    _order = "C"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the codebook for X (n × d); y is ignored."""
        X = self._training_data(X, min_samples=1, single=True)
        name = "n_components" if self.n_clusters is None else "n_clusters"
        p = check_count(name, getattr(self, name), len(X), f"X has n_samples={len(X)}")
        tol, max_iter = check_number("tol", self.tol), check_count("max_iter", self.max_iter)
        starts = 1 if self.n_init == "auto" else check_count("n_init", self.n_init)
        rng, least = random_generator(self.random_state), np.inf
        with sharing(X.size > 2**18):  # BLAS's own threads only slow products as thin as these.
            samples = Samples(X)
            for _ in range(starts):
                start = spread_out_start(samples, p, rng)
                codebook, labels, count, done = lloyd(samples, start, tol, max_iter, self.verbose)
                if (error := samples.error(codebook, labels)) < least:
                    least, settled = error, done
                    self.components_, self.labels_, self.n_iter_ = codebook, labels, count
        with np.errstate(over="ignore"):
            self.cluster_centers_, self.inertia_ = self.components_, float(np.square(least))
        if (used := np.count_nonzero(np.bincount(self.labels_))) < p:
            message = f"Only {used} of {p} prototypes are in use: X has too few distinct rows."
            warnings.warn(message, stacklevel=2)
        elif not settled:
            warn_unfinished(self)
        self._n_features_out = p
        return self

    def predict(self, X: Any) -> Array:
        """The index of the prototype nearest to each row."""
        return encode(self._new_data(X, single=True), self.components_)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """Find the codebook for X and return each row's prototype."""
        return self.fit(X).labels_

    def transform(self, X: Any) -> Array:
        """The codes W (n × p): a 1 at each row's nearest prototype."""
        return self._one_hot(self.predict(X))

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Find the codebook for X and return its codes W."""
        return self._one_hot(self.fit_predict(X))

    def inverse_transform(self, X: Any) -> Array:
        """The prototypes W H that these codes stand for."""
        return self._codes(X) @ self.components_

    def _one_hot(self, labels: Array) -> Array:
        return (labels[:, None] == np.arange(self._n_features_out)).astype(float)
