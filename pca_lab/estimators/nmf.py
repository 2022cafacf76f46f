"""Non-negative matrix factorisation as a scikit-learn transformer."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from pca_lab.arrays import Array
from pca_lab.estimators.base import (
    Reducer,
    check_components,
    check_count,
    check_number,
    random_generator,
    warn_unfinished,
)
from pca_lab.methods import nmf, nmf_fast
from pca_lab.methods.scaling import safe_unit

SOLVERS = {
    ("auto", "frobenius"): nmf_fast.coordinate_descent,
    ("cd", "frobenius"): nmf_fast.coordinate_descent,
    ("mu", "frobenius"): nmf.squared_error_updates,
    ("auto", "kullback-leibler"): nmf_fast.divergence_with_momentum,
    ("mu", "kullback-leibler"): nmf.divergence_updates,
}


@dataclass(repr=False, eq=False)
class NMF(Reducer):
    """Non-negative matrix factorisation: X ≈ W H, with no negative entry in W or H.

    X may be dense or sparse. The result does not depend on its unit.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of parts p. None takes min(n, d).
    init : {None, "nndsvd", "nndsvda", "nndsvdar", "random"}, default=None
        Where to start: at random, or else from the SVD with its zeros made small numbers.
    solver : {"auto", "cd", "mu"}, default="auto"
        "mu" is the multiplicative updates of Lee and Seung. "auto" is faster: coordinate
        descent ("cd") for the squared error, and the updates with momentum for the divergence.
    beta_loss : {"frobenius", "kullback-leibler"}, default="frobenius"
        The loss: the squared error |X - W H|², or the divergence Σ X log(X / W H) - X + W H.
    tol : float, default=3e-4
        Stop when ten steps have lowered the loss by less than this share each. 0 runs all steps.
    max_iter : int, default=1000
        The most steps to take.
    random_state : int, Generator or None, default=0
        The seed for ``init="random"``.
    verbose : bool, default=False
        Show a progress bar.
    alpha_W, alpha_H, l1_ratio
        As in scikit-learn, but only with no penalty.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        H: the parts, as rows, largest first.
    loss_curve_ : ndarray of shape (n_iter_,)
        The loss after each step. It never rises.
    reconstruction_err_ : float
        |X - W H|, or the root of twice the divergence, as in scikit-learn.
    n_components_ : int
        The number of parts.
    n_iter_ : int
        The number of steps taken.

    Examples
    --------
    >>> from pca_lab import NMF
    >>> model = NMF(2).fit([[1, 1, 0], [0, 0, 3], [2, 2, 1]])
    >>> model.components_ > 0.01  # the first two features make one part
    array([[ True,  True, False],
           [False, False,  True]])
    """

    _accepts_sparse = True

    n_components: int | None = None
    _: KW_ONLY
    init: Literal["nndsvd", "nndsvda", "nndsvdar", "random", None] = None
    solver: Literal["auto", "cd", "mu"] = "auto"
    beta_loss: Literal["frobenius", "kullback-leibler"] = "frobenius"
    tol: float = 3e-4
    max_iter: int = 1000
    random_state: Any = 0
    verbose: bool = False
    alpha_W: Literal[0] = 0
    alpha_H: Literal[0, "same"] = "same"
    l1_ratio: float = 0.0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the parts of X (n × d); y is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Find the parts H of X and return its weights W (n × p)."""
        X, unit = _non_negative(self._training_data(X, min_samples=1))
        self._check_parameters()
        p = check_components(self.n_components, X.shape)
        if self.init == "random":
            W, H = nmf.random_start(X, p, random_generator(self.random_state))
        else:
            W, H = nmf.svd_start(X, p)
        H, losses = self._descend(X, W, H)
        W = self._weights(X, H)
        root = np.sqrt(unit)
        with np.errstate(over="ignore"):
            if self.beta_loss == "frobenius":
                self.loss_curve_ = losses * unit * unit
                self.reconstruction_err_ = np.sqrt(nmf.squared_error(X, W, H)) * unit
            else:
                self.loss_curve_ = losses * unit
                loss = nmf.divergence(X, W, H, nmf.quotient(X, W, H))
                self.reconstruction_err_ = np.sqrt(2 * loss) * root
        self.components_, self.n_iter_ = H * root, len(losses)
        self.n_components_ = self._n_features_out = p
        return W * root

    def transform(self, X: Any) -> Array:
        """The non-negative weights W that best rebuild new rows from the parts."""
        X, unit = _non_negative(self._new_data(X))
        size = self.components_.max() or 1.0
        return self._weights(X, self.components_ / size) * (unit / size)

    def inverse_transform(self, X: Any) -> Array:
        """The rows W H that these weights build."""
        return self._codes(X) @ self.components_

    def _descend(self, X: Array, W: Array, H: Array) -> tuple[Array, Array]:
        """The parts and the loss curve. Solvers see X scaled to a largest entry of 1."""
        top, method = float(X.max()) or 1.0, SOLVERS[self.solver, self.beta_loss]
        W, H = W / np.sqrt(top), H / np.sqrt(top)
        if method is nmf_fast.divergence_with_momentum and (X > 0).sum() > np.prod(X.shape) / 10:
            W, H = nmf_fast.head_start(X, top, W, H)  # It misleads on data as sparse as text.
        if self.solver == "mu" and X.size < 2**17:
            solver = method(nmf.divided(X, top), W, H)
        else:
            solver = nmf_fast.single_precision_first(method, X, top, W, H)
        W, H, losses, settled = nmf.settle(solver, self.tol, self.max_iter, self.verbose)
        if self.tol > 0 and not settled:
            warn_unfinished(self)
        _, H = nmf.balance(W.astype(np.float64), H.astype(np.float64))
        power = 2 if self.beta_loss == "frobenius" else 1
        return H * np.sqrt(top), np.array(losses) * top**power

    def _weights(self, X: Array, H: Array) -> Array:
        if self.beta_loss == "frobenius":
            return nmf_fast.least_squares_weights(X, H)
        return nmf_fast.divergence_weights(X, H)

    def _check_parameters(self) -> None:
        if (self.solver, self.beta_loss) not in SOLVERS:
            raise ValueError('solver="cd" handles only the squared error. Use "auto" or "mu".')
        check_number("tol", self.tol)
        check_count("max_iter", self.max_iter)


def _non_negative(X: Array) -> tuple[Array, float]:
    """X / unit, and that unit, which is 1 unless X is extremely large or small."""
    X = csr_array(X) if issparse(X) else np.ascontiguousarray(X)
    if (least := X.min()) < 0:
        raise ValueError(
            f"Negative values in data passed to NMF (the least is {least:g}). Do not centre or "
            "standardise X first: use the raw values, or shift them with MinMaxScaler."
        )
    unit = safe_unit(X)
    return X if unit == 1 else nmf.divided(X, unit), unit
