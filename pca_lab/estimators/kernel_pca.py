"""Kernel PCA as a scikit-learn transformer."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from math import comb
from typing import Any, Literal, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils.metaestimators import available_if
from tqdm import tqdm

from pca_lab.arrays import Array
from pca_lab.estimators.base import check_choice, check_count, check_number
from pca_lab.estimators.embedding import TableEmbedder, require_square, symmetric
from pca_lab.methods import kernels
from pca_lab.methods.finite import energy
from pca_lab.methods.kernel_pca import Embedding, embed_rounded
from pca_lab.methods.linear_embedding import LinearEmbedding, embed_points
from pca_lab.methods.memory import require_memory
from pca_lab.methods.scaling import EPS, center
from pca_lab.methods.threads import sharing
from pca_lab.methods.tiles import WHOLE

KERNELS = ("linear", "rbf", "poly", "sigmoid", "cosine", "precomputed")
OVERFLOW = "The kernel overflows. Standardise X first, or lower gamma."


@dataclass(repr=False, eq=False)
class KernelPCA(TableEmbedder):
    """Kernel PCA: PCA in a feature space that is known only through its dot products.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of coordinates. Those beyond the positive eigenvalues are zero, with a warning.
        None keeps one for each positive eigenvalue.
    kernel : {"linear", "rbf", "poly", "sigmoid", "cosine", "precomputed"} or callable
        The dot product, as in scikit-learn; "linear" by default. A callable takes two
        rows. With "precomputed", `fit` takes the (n, n) kernel matrix and `transform` the (m, n)
        values between new points and the training points.
    gamma : float or None, default=None
        The scale of the "rbf", "poly" and "sigmoid" kernels. None means 1/d.
    degree : int, default=3
        The degree of the "poly" kernel.
    coef0 : float, default=1
        The constant of the "poly" and "sigmoid" kernels.
    alpha : float, default=1.0
        The ridge penalty of the regression behind `inverse_transform`.
    fit_inverse_transform : bool, default=False
        Solve that regression once, in `fit`. Otherwise each `inverse_transform` solves it.
    n_landmarks : int or None, default=None
        Approximate the answer from each row's kernel with this many random rows.
        None is exact, and needs an n × n matrix. The linear and cosine kernels need neither, nor
        does the polynomial kernel of a few features.
    random_state : int, Generator or None, default=0
        The seed for the landmarks.
    verbose : bool, default=False
        Show the progress of the fit.
    eigen_solver, iterated_power, copy_X, tol, max_iter, n_jobs
        Accepted as in scikit-learn, and ignored: the answer is always exact.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, p)
        The coordinates. The entry of largest magnitude in each column is positive.
    eigenvalues_ : ndarray of shape (p,)
        The leading eigenvalues of the centred kernel matrix; 0 in place of any not positive.
    eigenvectors_ : ndarray of shape (n, p)
        Their unit eigenvectors, as columns.
    gamma_ : float
        The scale used.
    landmarks_ : ndarray of shape (m,)
        Which training rows are the landmarks: all of them, if the answer is exact.
    X_fit_ : ndarray of shape (m, d)
        Those rows.

    Examples
    --------
    >>> from pca_lab import KernelPCA, datasets
    >>> KernelPCA(2, kernel="rbf", gamma=0.01).fit_transform(datasets.swiss_roll(500).X).shape
    (500, 2)
    """

    n_components: int | None = None
    _: KW_ONLY
    kernel: str | Callable[[Array, Array], float] = "linear"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1
    alpha: float = 1.0
    fit_inverse_transform: bool = False
    verbose: bool = False
    eigen_solver: Literal["auto", "arpack", "dense", "randomized"] = "auto"
    iterated_power: int | str = "auto"
    copy_X: bool = True
    tol: float = 0.0
    max_iter: int | None = None
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find coordinates for the rows of X and keep them in `embedding_`; y is ignored."""
        self._single = getattr(X, "dtype", None) == np.float32
        return super().fit(X)

    @available_if(lambda self: self.kernel != "precomputed")
    def inverse_transform(self, X: Any) -> Array:
        """Points that have about these coordinates.

        With the linear kernel this is PCA's reconstruction. With others no exact answer need
        exist, and it is the mean row plus a kernel ridge regression on the coordinates.
        """
        codes = self._codes(X)
        if self._linear and self.kernel == "linear":
            return self._linear.restore(codes)
        known = self.embedding_[self._chosen]
        weights, mean = self._inverse or self._regress(known)
        return mean + self._in_blocks(
            len(codes), lambda rows: self._kernel(codes[rows], known) @ weights
        )

    def _embed(self, X: Array) -> Array:
        n, d = X.shape
        p = self.n_components
        p = None if p is None else check_count("n_components", p, n, f"X has n_samples={n}")
        self._check_kernel()
        self.gamma_ = 1 / d if self.gamma is None else check_number("gamma", self.gamma)
        if given := self.kernel == "precomputed":
            require_square(X, "kernel")
        self._linear: LinearEmbedding | None = None
        if self._has_few_features(n, d):
            self._linear = embed_points(self._features(X), p)
            self._chosen: Array | slice = slice(None)
            self.X_fit_, self.landmarks_ = X.copy(), np.arange(n)
            Y, self.eigenvalues_ = self._linear.coordinates, self._linear.eigenvalues
        else:
            self._chosen = self._choose_landmarks(n, p, given)
            self.X_fit_ = X[self._chosen] if given else X[self._chosen].copy()
            with tqdm(total=2, desc="KernelPCA", disable=not self.verbose) as bar:
                Y = self._embed_kernel(X, p, bar.update)
                bar.update(2 - bar.n)
        regress = self.fit_inverse_transform and self.kernel != "linear"
        self._inverse = self._regress(Y[self._chosen]) if regress else None
        lengths = np.hypot.reduce(Y, axis=0)
        self.eigenvectors_ = Y / np.where(lengths > 0, lengths, 1)
        return Y

    def _embed_kernel(self, X: Array, p: int | None, built: Callable[[], Any]) -> Array:
        n = len(X)
        if self._single and p and n == len(self.X_fit_) and (rough := self._embed_rounded(X, p)):
            self._map, self.eigenvalues_ = rough, rough.eigenvalues
            return rough.coordinates
        K = self._table(self.X_fit_)
        K = symmetric(K, "kernel") if self.kernel == "precomputed" else K
        built()
        return self._embed_table(K, lambda rows: self._table(X[rows]), n, p, distances=False)

    @np.errstate(over="ignore", invalid="ignore")
    def _embed_rounded(self, X: Array, p: int) -> Embedding | None:
        """The answer from a table in float32, if that is large enough to pay, and accurate."""
        if len(X) ** 2 <= WHOLE:
            return None
        if self.kernel == "rbf":
            return embed_rounded(kernels.rounded_rbf_kernel(X, self.gamma_), p)
        if self.kernel == "poly" and self.coef0 >= 0:
            Z = (np.sqrt(self.gamma_) * X).astype(np.float32)
            return embed_rounded(kernels.polynomial_kernel(Z, Z, 1, self.degree, self.coef0), p)
        return None

    def _place(self, X: Array) -> Array:
        if self._linear:
            return self._linear.place(self._features(X))
        with sharing(len(X) * len(self.landmarks_) > WHOLE):  # so that BLAS sleeps between tables
            return self._in_blocks(len(X), lambda rows: self._map.place(self._table(X[rows])))

    def _has_few_features(self, n: int, d: int) -> bool:
        """Whether the feature space is small enough to build, so that no table is needed."""
        exact = self.n_landmarks is None or check_count("n_landmarks", self.n_landmarks) >= n
        if self.kernel == "poly":
            return exact and self.coef0 >= 0 and 4 * comb(d + self.degree, d) <= n
        return self.kernel == "linear" or self.kernel == "cosine" and exact

    def _features(self, X: Array) -> Array:
        if self.kernel != "poly":
            return X if self.kernel == "linear" else kernels.unit_rows(X)
        with np.errstate(over="ignore", invalid="ignore"):
            features = kernels.polynomial_features(X, self.gamma_, self.degree, self.coef0)
        if not np.isfinite(energy(features)):
            raise ValueError(OVERFLOW)
        return features

    def _check_kernel(self) -> None:
        if not callable(self.kernel):
            check_choice("kernel", self.kernel, KERNELS)
        check_count("degree", self.degree)
        check_number("coef0", self.coef0, least=-np.inf)
        check_number("alpha", self.alpha)
        if self.fit_inverse_transform and self.kernel == "precomputed":
            raise ValueError(
                "A precomputed kernel has no points to go back to. Set fit_inverse_transform=False."
            )

    def _table(self, X: Array) -> Array:
        """The kernel with the landmarks, up to a constant: a wide RBF less 1 keeps its digits."""
        if self.kernel == "precomputed":
            return X[:, self._chosen]
        if self.kernel == "rbf":
            return kernels.rbf_kernel(X, self.X_fit_, self.gamma_, less_one=True)
        return self._kernel(X, self.X_fit_)

    def _kernel(self, X: Array, Y: Array) -> Array:
        require_memory(len(X), len(Y), "The kernel")
        with np.errstate(over="ignore", invalid="ignore"):
            if callable(self.kernel):
                K = cdist(X, Y, self.kernel)
            elif self.kernel == "rbf":
                K = kernels.rbf_kernel(X, Y, self.gamma_)
            elif self.kernel == "poly":
                K = kernels.polynomial_kernel(X, Y, self.gamma_, self.degree, self.coef0)
            elif self.kernel == "sigmoid":
                K = kernels.polynomial_kernel(X, Y, self.gamma_, 1, self.coef0)
                np.tanh(K, out=K)
            else:
                K = kernels.cosine_kernel(X, Y)
            if not (np.isfinite(energy(K)) or np.isfinite(K.sum())):
                raise ValueError(OVERFLOW)
        return K

    def _regress(self, Y: Array) -> tuple[Array, Array]:
        """The weights (K + αI)⁻¹ Xc of the ridge regression from the coordinates, and the mean."""
        require_memory(len(Y), len(Y), "The inverse of kernel PCA", copies=2)
        K, (centered, mean) = self._kernel(Y, Y), center(self.X_fit_)
        rounding = len(K) * EPS * np.abs(K.diagonal()).max()  # duplicates make K singular
        K[np.diag_indices_from(K)] += max(self.alpha, rounding) or 1
        return np.linalg.solve(K, centered), mean
