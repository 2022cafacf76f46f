"""The truncated SVD as a scikit-learn transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np

from pca_lab.arrays import Array
from pca_lab.estimators.base import Reducer, check_components
from pca_lab.methods.centered import Centered, sharing_for
from pca_lab.methods.svd import centered_norm, decompose


@dataclass(repr=False, eq=False)
class TruncatedSVD(Reducer):
    """The best rank-p approximation of a dense or sparse matrix, with no centring.

    On a documents × terms matrix this is latent semantic indexing. The result is exact, not
    randomised.

    Parameters
    ----------
    n_components : int or None, default=2
        The rank p. None keeps min(n, d).
    algorithm, n_iter, n_oversamples, power_iteration_normalizer, tol, random_state
        Accepted as in scikit-learn, and ignored: the answer is always exact.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The right singular vectors, as rows. The entry of largest magnitude in each is positive.
    singular_values_ : ndarray of shape (p,)
        Largest first.
    explained_variance_ : ndarray of shape (p,)
        The variance of each output column, dividing by n. It need not be in order.
    explained_variance_ratio_ : ndarray of shape (p,)
        The same, as a share of the total variance of X.

    Examples
    --------
    >>> from pca_lab import TruncatedSVD
    >>> TruncatedSVD(2).fit([[0.96, 1.72], [2.28, 0.96]]).singular_values_
    array([3., 1.])
    """

    _accepts_sparse = True

    n_components: int | None = 2
    _: KW_ONLY
    algorithm: Literal["randomized", "arpack"] = "randomized"
    n_iter: int = 5
    n_oversamples: int = 10
    power_iteration_normalizer: str = "auto"
    tol: float = 0.0
    random_state: Any = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Decompose X (n × d); y is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Decompose X and return its scores U diag(s), of shape (n, p)."""
        with sharing_for(X := self._training_data(X, min_samples=1, single=True, search=False)):
            A, s, size, Y = decompose(
                data := Centered(X), check_components(self.n_components, X.shape)
            )
            Y, self._single = data.project(A) if Y is None else Y, data.X.dtype == np.float32
            unit = size or 1.0
            variances = (Y / unit).var(axis=0)
            total = (centered_norm(data.X, size) / unit) ** 2 / len(Y)
        self.components_, self.singular_values_ = A, s
        self.explained_variance_ratio_ = variances / total if total else np.zeros(len(s))
        with np.errstate(over="ignore"):
            self.explained_variance_ = (np.sqrt(variances) * unit) ** 2
        self._n_features_out = len(s)
        return Y

    def transform(self, X: Any) -> Array:
        """The scores X Aᵀ of new rows."""
        return self._project(X)

    def inverse_transform(self, X: Any) -> Array:
        """The dense rows Y A that have these scores."""
        return self._codes(X) @ self.components_
