"""Independent component analysis as scikit-learn transformers."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np

from pca_lab.arrays import Array
from pca_lab.estimators.base import (
    Reducer,
    check_choice,
    check_components,
    check_count,
    check_number,
    random_generator,
    warn_unfinished,
)
from pca_lab.methods.centered import Centered, centered, sharing_for
from pca_lab.methods.eigen import signs
from pca_lab.methods.ica import CONTRASTS, fastica, logcosh, rough_start
from pca_lab.methods.infomax import infomax
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.scaling import rescale
from pca_lab.methods.whitening import precision_of, require_rank, whitening


@dataclass(repr=False, eq=False)
class _ICA(Reducer):
    """Whiten, let a subclass unmix, then give the sources a fixed scale, order and sign."""

    n_components: int | None = None
    _: KW_ONLY
    tol: float = 1e-4
    max_iter: int = 1000
    random_state: Any = 0
    verbose: bool = False

    def _unmix(self, Z: Array, rng: np.random.Generator) -> tuple[Array, int, bool]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the sources mixed in the columns of X (n × d); y is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Find the sources and return them as columns (n × p), each with variance 1."""
        check_number("tol", self.tol)
        check_count("max_iter", self.max_iter)
        with sharing_for(matrix := self._training_data(X)):
            return self._separate(centered(matrix), precision_of(X))

    def transform(self, X: Any) -> Array:
        """The sources in new observations."""
        return self._project(X)

    def inverse_transform(self, X: Any) -> Array:
        """The observations that these sources mix to."""
        return self._codes(X) @ self.mixing_.T + self.mean_

    def _separate(self, data: Centered, precision: float) -> Array:
        n, d = data.X.shape
        K, M = whitening(data, check_components(self.n_components, (n, d)), precision)
        rank = len(K)
        p = rank if self.n_components is None else self.n_components
        require_rank(rank, p)
        if self.n_components is None and rank < min(n - 1, d):
            message = f"X has {d} columns but rank {rank}, so it gives only {rank} sources."
            warnings.warn(message, stacklevel=3)
        self.mean_, self.whitening_ = data.mean, K
        Z = data.project(K)

        W, self.n_iter_, settled = self._unmix(Z, random_generator(self.random_state))
        if not settled:
            warn_unfinished(self)
        W = W / np.linalg.norm(W, axis=1, keepdims=True)
        patterns = np.linalg.inv(W).T @ M
        order = np.argsort(-np.linalg.norm(rescale(patterns)[0], axis=1), kind="stable")
        flip = signs(patterns)[:, None]
        W, self.mixing_ = (W * flip)[order], (patterns * flip)[order].T
        self.components_ = W @ self.whitening_
        self.n_components_ = self._n_features_out = p
        for rows in row_blocks(n, p, max(2**15, 512 * p)):  # The sources take the place of Z.
            Z[rows] = (W @ Z[rows].T).T
        return Z


@dataclass(repr=False, eq=False)
class FastICA(_ICA):
    """Independent components by FastICA: the rotation of whitened data that is least Gaussian.

    The sources come out uncorrelated, with variance 1, the loudest first.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of sources p. None takes as many as the rank of the centred data.
    fun : {"logcosh", "exp", "cube"}, default="logcosh"
        The function that measures distance from a Gaussian. "cube" is kurtosis.
    tol : float, default=1e-4
        Stop when no unmixing row turns by more than 1 - |cos| = tol in a step.
    max_iter : int, default=1000
        The most steps to take.
    random_state : int, Generator or None, default=0
        The seed for the start.
    verbose : bool, default=False
        Show a progress bar.
    whiten, algorithm, whiten_solver
        As in scikit-learn, but only "unit-variance" and "parallel". The solver changes nothing.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The unmixing matrix: the sources are ``(X - mean_) @ components_.T``.
    mixing_ : ndarray of shape (d, p)
        The mixing matrix A of x = A s. The entry of largest magnitude in a column is positive.
    whitening_ : ndarray of shape (p, d)
        The whitening matrix.
    mean_ : ndarray of shape (d,)
        The mean of the training rows.
    n_components_ : int
        The number of sources.
    n_iter_ : int
        The number of steps taken on the whole of the data.

    Examples
    --------
    >>> from pca_lab import FastICA, datasets
    >>> from pca_lab.methods.measures import source_correlations
    >>> S = datasets.sounds().S[:, :2]
    >>> source_correlations(S, FastICA().fit_transform(S @ [[1, 0.6], [0.7, 1]])).round(2)
    array([1., 1.])
    """

    _: KW_ONLY
    fun: Literal["logcosh", "exp", "cube"] = "logcosh"
    whiten: Literal["unit-variance"] = "unit-variance"
    algorithm: Literal["parallel"] = "parallel"
    whiten_solver: Literal["svd", "eigh"] = "svd"

    def _unmix(self, Z: Array, rng: np.random.Generator) -> tuple[Array, int, bool]:
        contrast = CONTRASTS[self.fun]
        W = rough_start(Z, contrast, rng)
        return fastica(Z, W, contrast, self.tol, self.max_iter, self.verbose)


@dataclass(repr=False, eq=False)
class Infomax(_ICA):
    """Independent components by Infomax, which is maximum likelihood.

    The sources come out with variance 1, the loudest first. They may be slightly correlated.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of sources p. None takes as many as the rank of the centred data.
    extended : bool, default=True
        Allow flat sources, such as a sine wave, as well as peaked ones, such as speech. False is
        the method of Bell and Sejnowski, which separates only peaked ones.
    tol : float, default=1e-7
        Stop when no entry of the gradient is larger.
    max_iter : int, default=2000
        The most steps to take.
    random_state : int, Generator or None, default=0
        The seed for the start.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    components_, mixing_, whitening_, mean_, n_components_, n_iter_
        As for `FastICA`.

    Examples
    --------
    >>> from pca_lab import Infomax, datasets
    >>> from pca_lab.methods.measures import source_correlations
    >>> S = datasets.sounds().S[:, :2]
    >>> source_correlations(S, Infomax().fit_transform(S @ [[1, 0.6], [0.7, 1]])).round(2)
    array([1., 1.])
    """

    _: KW_ONLY
    extended: bool = True
    tol: float = 1e-7
    max_iter: int = 2000

    def _unmix(self, Z: Array, rng: np.random.Generator) -> tuple[Array, int, bool]:
        check_choice("extended", self.extended, (False, True))
        W = fastica(Z, rough_start(Z, logcosh, rng), logcosh, 1e-4, 30)[0]
        return infomax(Z, W, bool(self.extended), self.tol, self.max_iter, self.verbose)
