"""Linear discriminant analysis as a scikit-learn classifier and transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from pca_lab.arrays import Array
from pca_lab.estimators.base import Reducer, check_count, check_number, class_labels
from pca_lab.methods.centered import Centered, sharing_for
from pca_lab.methods.lda import discriminants


@dataclass(repr=False, eq=False)
class LDA(ClassifierMixin, Reducer):
    """Fisher's linear discriminant analysis: project on the axes that best part the classes.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of axes that `transform` keeps, at most min(c - 1, d) for c classes, which is
        what None keeps. `predict` always uses them all.
    shrinkage : float, "auto" or None, default=None
        How far, from 0 to 1, to pull the within-class covariance towards its diagonal. "auto"
        is the estimate of Ledoit and Wolf. None means 0 if there are enough samples to estimate
        that covariance (n - c ≥ d), and "auto" if there are not.
    priors : array-like of shape (c,) or None, default=None
        The probability of each class. None takes their shares of the training data.
    solver
        Accepted as in scikit-learn, and ignored: the answer is always exact.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The axes, as rows, scaled so that the classes have variance 1 along each (dividing by n).
    scalings_ : ndarray of shape (d, min(c - 1, d))
        All the axes, as columns.
    explained_variance_ratio_ : ndarray of shape (p,)
        Each axis's share of the between-class variance.
    classes_ : ndarray of shape (c,)
        The labels, sorted.
    priors_ : ndarray of shape (c,)
        Their probabilities.
    means_ : ndarray of shape (c, d)
        The class means.
    xbar_ : ndarray of shape (d,)
        The overall mean.
    shrinkage_ : float
        The shrinkage that was used.

    Examples
    --------
    >>> from pca_lab import LDA, datasets
    >>> iris = datasets.iris()
    >>> LDA().fit(iris.X, iris.y).score(iris.X, iris.y)
    0.98
    """

    n_components: int | None = None
    _: KW_ONLY
    shrinkage: float | str | None = None
    priors: Any = None
    solver: Literal["svd", "lsqr", "eigen"] = "svd"

    def fit(self, X: Any, y: Any) -> Self:
        """Find the axes for the rows of X (n × d) and their class labels y."""
        X = self._training_data(X, single=True)
        classes, labels = class_labels(self, y, len(X))
        (n, d), c = X.shape, len(classes)
        if c < 2:
            raise ValueError("y has only one class. LDA needs at least two to tell apart.")
        if n == c:
            raise ValueError("Every sample is a class of its own. LDA needs repeated labels.")
        p = min(c - 1, d)
        if self.n_components is not None:
            reason = f"{c} classes and n_features={d} give at most min(c - 1, d) axes"
            p = check_count("n_components", self.n_components, p, reason)
        self.classes_, self.priors_ = classes, self._priors(np.bincount(labels))
        with sharing_for(X):
            A, ratios, self.means_, self.shrinkage_ = discriminants(
                X, labels, self.priors_, self._shrinkage(enough_samples=n - c >= d)
            )
            self.xbar_ = self.means_[0] + self.priors_ @ (self.means_ - self.means_[0])
            self._centers = (self.means_ - self.xbar_) @ A.T
        self.scalings_, self.components_ = A.T, A[:p]
        self.explained_variance_ratio_ = ratios[:p] / (ratios.sum() or 1)
        self._n_features_out = p
        return self

    def transform(self, X: Any) -> Array:
        """The coordinates (X - mean) Aᵀ on the discriminant axes."""
        return self._project(X, mean="xbar_")

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class, if the classes are Gaussians of one covariance."""
        return softmax(self._scores(X), axis=1)

    def predict_log_proba(self, X: Any) -> Array:
        """The logarithm of `predict_proba`."""
        return log_softmax(self._scores(X), axis=1)

    def decision_function(self, X: Any) -> Array:
        """A score for each class, or with two classes the log odds of the second."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    @property
    def coef_(self) -> Array:
        """The weights in `decision_function(X) = X @ coef_.T + intercept_`."""
        return _contrast(self._centers @ self.scalings_.T)

    @property
    def intercept_(self) -> Array:
        """The constants in the same formula."""
        return _contrast(self._offsets()) - self.coef_ @ self.xbar_

    def _scores(self, X: Any) -> Array:
        """log prior - |y - center|² / 2, without the |y|² that all classes share."""
        Y = Centered(self._new_data(X), self.xbar_).project(self.scalings_.T)
        return Y @ self._centers.T + self._offsets()

    def _offsets(self) -> Array:
        return np.log(self.priors_) - np.vecdot(self._centers, self._centers) / 2

    def _priors(self, counts: Array) -> Array:
        priors = counts if self.priors is None else np.asarray(self.priors, dtype=float)
        if priors.shape != counts.shape or not np.all((priors > 0) & (priors < np.inf)):
            raise ValueError(f"priors must be {len(counts)} positive numbers, one for each class.")
        return priors / priors.sum()

    def _shrinkage(self, enough_samples: bool) -> float | None:
        if self.shrinkage is None:
            return 0.0 if enough_samples else None
        if self.shrinkage == "auto":
            return None
        if check_number('shrinkage, unless "auto" or None,', self.shrinkage) > 1:
            raise ValueError(f"shrinkage must be between 0 and 1, not {self.shrinkage}.")
        return float(self.shrinkage)


def _contrast(by_class: Array) -> Array:
    return by_class[1:] - by_class[:1] if len(by_class) == 2 else by_class
