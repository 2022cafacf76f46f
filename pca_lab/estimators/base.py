"""What the estimators share: a base class, and checks whose errors say what to do."""

import warnings
from collections.abc import Collection
from functools import cache
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from pca_lab.arrays import Array
from pca_lab.methods.centered import Centered
from pca_lab.methods.finite import EXACT_INTEGERS, checked, energy, require_finite


class Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer that computes in float64.

    A subclass is a dataclass of its parameters, and `fit` holds each `Literal` to its choices. It
    calls `_training_data` in `fit` and `_new_data` in `transform`, and ends `fit` by setting
    `_n_features_out`, the number of output columns, which marks it as fitted.
    """

    _n_features_out: int
    components_: Array
    _accepts_sparse = False
    _accepts_gaps = False
    _single = False  # whether float32 was enough for the training data
    _order = "K"  # "C" for a method that picks out rows, which is slow in a DataFrame's order

    def __init_subclass__(cls, **options: Any) -> None:
        for name in {"fit", "fit_transform", "transform", "predict"} & vars(cls).keys():
            setattr(cls, name, checked(vars(cls)[name]))
        super().__init_subclass__(**options)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_n_features_out")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._accepts_sparse
        tags.input_tags.allow_nan = self._accepts_gaps
        return tags

    def _training_data(
        self, X: Any, min_samples: int = 2, single: bool = False, search: bool = True
    ) -> Array:
        """X as a finite float64 matrix, which may be the caller's own: never write to it.

        With `single`, a float32 matrix is left as it is, if it is large enough for that to pay.
        A method that would notice NaN by itself can spare a plain array the `search` for it.
        """
        self.__dict__.pop("_n_features_out", None)  # A fit that fails leaves no half-old model.
        for name, choices in _choices(type(self).__init__).items():
            check_choice(name, getattr(self, name), choices)
        return self._matrix(X, True, min_samples, single, search)

    def _new_data(self, X: Any, single: bool = False) -> Array:
        """The same for data given to a fitted model, which must have the training columns."""
        self._require_fit()
        return self._matrix(X, False, 1, single)

    def _project(self, X: Any, mean: str = "mean_") -> Array:
        """(X - mean) Aᵀ for new rows, where A is `components_` and `mean` names an attribute.

        NaN or infinity in X would spoil the result, which is far quicker to search.
        """
        self._require_fit()

        def project(search: bool) -> Array:
            rows = self._matrix(X, False, 1, self._single, search)
            return Centered(rows, getattr(self, mean, None)).project(self.components_)

        with np.errstate(over="ignore", invalid="ignore"):
            Y = project(search=False)
        return Y if energy(Y) < EXACT_INTEGERS**2 else project(search=True)

    def _codes(self, Y: Any) -> Array:
        """The same for the input of `inverse_transform`, which has one column a component."""
        self._require_fit()
        codes = check_array(Y, dtype=np.float64, ensure_all_finite=False)
        require_finite(Y, "X", codes)
        if codes.shape[1] != self._n_features_out:
            raise ValueError(
                f"inverse_transform got {codes.shape[1]} columns, but this model has "
                f"{self._n_features_out} components. Pass it what transform returned."
            )
        return codes

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _matrix(
        self, X: Any, reset: bool, min_samples: int, single: bool = False, search: bool = True
    ) -> Array:
        if self._accepts_gaps and isinstance(X, np.ma.MaskedArray):
            X = np.ma.filled(X.astype(np.float64), np.nan)
        # scikit-learn's checks take longer than a small fit, and a plain array needs none.
        if (
            type(X) is np.ndarray
            and X.ndim == 2
            and X.dtype.kind in "fiub"
            and X.shape[0] >= min_samples
            and X.shape[1] > 0
            and (reset or X.shape[1] == self.n_features_in_)
            and not hasattr(self, "feature_names_in_")
        ):
            self.n_features_in_: int = X.shape[1]
            matrix: Any = X
        elif (dtype := _plain_table_type(X)) and len(X) >= min_samples:
            matrix = validate_data(self, X, reset=reset, skip_check_array=True).to_numpy(dtype)
        else:
            matrix = validate_data(
                self,
                _numeric_table(X),
                reset=reset,
                dtype=[np.float64, np.float32],
                accept_sparse=["csr", "csc"] if self._accepts_sparse else False,
                ensure_all_finite=False,
                ensure_min_samples=min_samples,
            )
            if issparse(matrix) and not matrix.has_canonical_format:
                matrix = matrix.copy()
                matrix.sum_duplicates()
        if not (single and matrix.dtype == "f" and matrix.size >= 2**18 and not issparse(matrix)):
            layout = {} if issparse(matrix) else {"order": self._order}
            matrix = matrix.astype(np.float64, copy=False, **layout)
        if not search and type(X) is np.ndarray and X.dtype.kind == "f":
            return matrix
        known = np.where(np.isnan(matrix), 0, matrix) if self._accepts_gaps else matrix
        everyday = require_finite(X, "X", known, getattr(self, "feature_names_in_", None))
        return matrix if everyday else matrix.astype(np.float64, copy=False)


@cache
def _choices(constructor: Any) -> dict[str, tuple[Any, ...]]:
    kinds = constructor.__annotations__.items()
    return {name: get_args(kind) for name, kind in kinds if get_origin(kind) is Literal}


def _plain_table_type(X: Any) -> Any:
    """The type that holds all of a DataFrame, if its columns are plain arrays of numbers."""
    kinds = set(X.dtypes) if hasattr(X, "iloc") and X.ndim == 2 else set()
    plain = kinds and all(isinstance(t, np.dtype) and t.kind in "fiub" for t in kinds)
    return np.result_type(*kinds).type if plain else None


def _numeric_table(X: Any) -> Any:
    """X, after naming any column of a DataFrame that does not hold numbers."""
    if not hasattr(X, "iloc") or X.ndim != 2:
        return X
    for position, dtype in enumerate(X.dtypes):
        if dtype.kind not in "fiubc" and not _holds_numbers(X.iloc[:, position]):
            raise ValueError(
                f"Column {X.columns[position]!r} holds {dtype} values, not numbers. "
                "Drop it, or encode it as numbers first."
            )
    return X


def _holds_numbers(column: Any) -> bool:
    try:
        column.astype(np.float64)
    except (TypeError, ValueError):
        return False
    return True


def class_labels(model: Any, y: Any, n: int) -> tuple[Array, Array]:
    """The sorted distinct labels in y, and each of the n samples' position among them."""
    if y is None:
        name = type(model).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iubU"):
        y = column_or_1d(y, warn=True)
        if y.dtype.kind in "fO" and any(label is None or label != label for label in y):
            raise ValueError("y contains NaN or None. Drop the rows that have no label.")
        check_classification_targets(y)
    if len(y) != n:
        raise ValueError(f"X has {n} rows but y has {len(y)} labels. Give one label a row.")
    return np.unique(y, return_inverse=True)


def check_count(name: str, value: Any, most: int | None = None, because: str = "") -> int:
    """A parameter that must be a whole number from 1 to `most`; `because` explains that limit."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    if most is not None and int(value) > most:
        advice = f"Use {name}={most} or fewer." if most > 0 else "Give it more data."
        raise ValueError(f"{name}={value} is too many: {because}. {advice}")
    return int(value)


def check_components(value: Any, shape: tuple[int, ...]) -> int:
    """`n_components` for a method that finds at most min(n, d); None asks for all of them."""
    n, d = shape
    if value is None:
        return min(n, d)
    return check_count("n_components", value, min(n, d), f"X has n_samples={n}, n_features={d}")


def check_number(name: str, value: Any, least: float = 0.0) -> float:
    """A parameter that must be a finite number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= least:
        raise ValueError(f"{name} must be a number of at least {least:g}, not {value!r}.")
    require_finite(float(value), name)
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """A parameter that must be one of `choices`."""
    if isinstance(value, np.ndarray) or value not in list(choices):
        allowed = "one of " * (len(choices) > 1) + ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be {allowed}, not {value!r}.")


def random_generator(random_state: Any) -> np.random.Generator:
    """A generator from what scikit-learn takes as `random_state`, or from a generator."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    return np.random.default_rng(random_state)


def warn_unfinished(model: Any) -> None:
    """Say that an iterative fit ran out of iterations."""
    warnings.warn(
        f"{type(model).__name__} did not settle within max_iter={model.max_iter} steps. "
        "Raise max_iter or tol, or ask for fewer components.",
        ConvergenceWarning,
        stacklevel=3,
    )
