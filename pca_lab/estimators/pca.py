"""Principal component analysis as a scikit-learn transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils.metaestimators import available_if

from pca_lab.arrays import Array
from pca_lab.estimators.base import Reducer, check_components
from pca_lab.methods.centered import Centered, centered, sharing_for
from pca_lab.methods.memory import require_memory
from pca_lab.methods.pca import summarize, variance_shares
from pca_lab.methods.svd import SVD, decompose
from pca_lab.methods.whitening import precision_of, require_rank, whitenable


@dataclass(repr=False, eq=False)
class PCA(Reducer):
    """Principal component analysis: project on the axes along which the data vary most.

    The result is exact for every shape of data. A sparse matrix is not made dense, and
    `partial_fit` reduces data that are too large for memory.

    Parameters
    ----------
    n_components : int, float or None, default=None
        The number of axes, or a fraction between 0 and 1 to keep the fewest axes that explain
        that share of the variance. None keeps min(n, d), or with `whiten` as many as the rank.
    whiten : bool, default=False
        Scale each output column to variance 1.
    svd_solver, copy, iterated_power, n_oversamples, power_iteration_normalizer, tol, random_state
        Accepted as in scikit-learn, and ignored: the answer is always exact.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The axes, as unit rows. The entry of largest magnitude in each is positive.
    explained_variance_ : ndarray of shape (p,)
        The variance along each axis, dividing by n - 1.
    explained_variance_ratio_ : ndarray of shape (p,)
        The share of the total variance along each axis.
    singular_values_ : ndarray of shape (p,)
        The singular values of the centred data.
    noise_variance_ : float
        The mean variance along the axes that were dropped.
    mean_ : ndarray of shape (d,)
        The mean of the training rows.
    n_components_ : int
        The number of axes kept.
    n_samples_ : int
        The number of training rows.

    Examples
    --------
    >>> from pca_lab import PCA, datasets
    >>> PCA(0.9).fit(datasets.faces().X).n_components_
    111
    """

    n_components: int | float | None = None
    _: KW_ONLY
    whiten: Literal[False, True] = False
    svd_solver: Literal["auto", "full", "covariance_eigh", "arpack", "randomized"] = "auto"
    copy: bool = True
    iterated_power: int | str = "auto"
    n_oversamples: int = 10
    power_iteration_normalizer: str = "auto"
    tol: float = 0.0
    random_state: Any = None

    _accepts_sparse = True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the axes of X (n × d), which may be sparse; y is ignored."""
        self._fit(X, scores=False)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Find the axes of X and return its scores (n × p)."""
        return self._scaled(self._fit(X, scores=True)[:, : self.n_components_])

    def _can_go_on(self) -> bool:
        if self.__sklearn_is_fitted__() and not hasattr(self, "_summary"):
            raise AttributeError("fit keeps too little to add to. Give every batch to partial_fit.")
        return True

    @available_if(_can_go_on)
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add a batch of rows. The axes are then exactly those of all the batches so far.

        Batches may be of any size. The model keeps min(n, d) × d numbers, and is ready to use
        once it has seen enough rows for `n_components`. It cannot follow `fit`.
        """
        before = getattr(self, "_summary", None)
        batch = self._training_data(X, 1) if before is None else self._matrix(X, False, 1)
        wanted, d = self.n_components, batch.shape[1]
        fewest = count_or_share(wanted, (d, d)) if wanted is not None else 1
        if issparse(batch):
            require_memory(batch.shape[0], d, "A dense copy of this batch", advice="Use fit.")
        self._summary = summarize(csr_array(batch).toarray() if issparse(batch) else batch, before)
        (n, origin, mean, R), self._single = self._summary, False
        self._precision: float = max(precision_of(X), self._precision if before else 0.0)
        if n >= max(2, fewest + self.whiten):
            self._keep(decompose(Centered(R), count_or_share(wanted, (n, d))), n, origin + mean)
        return self

    def transform(self, X: Any) -> Array:
        """The scores (X - mean) Aᵀ of new rows."""
        return self._scaled(self._project(X))

    def inverse_transform(self, X: Any) -> Array:
        """The points Y A + mean that have these scores."""
        Y = self._codes(X)
        points = (Y * self._deviations if self.whiten else Y) @ self.components_
        points += self.mean_
        return points

    def _fit(self, X: Any, scores: bool) -> Any:
        self.__dict__.pop("_summary", None)
        self._precision = precision_of(X) if self.whiten else 0.0
        with sharing_for(X := self._training_data(X, single=True, search=False)):
            found = decompose(data := centered(X), count_or_share(self.n_components, X.shape))
            self._single = data.X.dtype == np.float32
            self._keep(found, X.shape[0], data.mean)
            return data.project(self.components_) if scores and found.Y is None else found.Y

    def _keep(self, found: SVD, n: int, mean: Array) -> None:
        A, s, size, _ = found
        p, d = A.shape
        if self.whiten:
            rank = whitenable(found, n, mean, self._precision)
            p = rank if self.n_components is None else p
            require_rank(rank, p)
        self.mean_, self.components_, self.singular_values_ = mean, A[:p], s[:p]
        self.explained_variance_ratio_ = variance_shares(found)[:p]
        self._deviations = s[:p] / np.sqrt(n - 1)
        dropped = max(0.0, 1 - self.explained_variance_ratio_.sum()) * (p < min(n, d))
        with np.errstate(over="ignore"):
            self.explained_variance_ = self._deviations**2
            self.noise_variance_ = np.square(size * np.sqrt(dropped / (n - 1))) / max(
                1, min(n, d) - p
            )
        self.n_samples_ = n
        self.n_components_ = self._n_features_out = p

    def _scaled(self, Y: Array) -> Array:
        if self.whiten:
            Y /= self._deviations
        return Y


def count_or_share(n_components: Any, shape: tuple[int, ...]) -> int | float:
    """`n_components` as a number of axes (an int) or a share of the variance (a float)."""
    if not isinstance(n_components, float | np.floating):
        return check_components(n_components, shape)
    if not 0 < n_components < 1:
        raise ValueError(
            f"n_components={n_components} is neither a whole number of components, such as 2, "
            "nor a share of the variance between 0 and 1, such as 0.9. None keeps everything."
        )
    return float(n_components)
