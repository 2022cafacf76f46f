"""Refusing numbers that no method can use. Every public function here is wrapped in `finite`."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

import numpy as np
from scipy.sparse import issparse

from pca_lab.methods.threads import UNLOCKED, sharing, split

P = ParamSpec("P")
R = TypeVar("R")

LARGEST_VALUE = 1e290  # beyond this, sums of the values themselves overflow
EXACT_INTEGERS = 2.0**53
PIECE = 2**13  # So few numbers add up well in float32, and wake no BLAS thread.
ADVICE = {"D": "If these are paths, is the graph in several pieces?", "G": "Use inf for no edge."}

_checked = ContextVar("checked", default=False)


def finite(function: Callable[P, R]) -> Callable[P, R]:
    """Pass each argument through `require_finite`, unless an outer call has done so already."""
    names = list(signature(function).parameters)

    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if _checked.get():
            return function(*args, **kwargs)
        for name, value in [*zip(names, args, strict=False), *kwargs.items()]:
            require_finite(value, name)
        return _trusting(function, *args, **kwargs)

    # Tracebacks, profiles and the checks' watch for shortcuts all go by this name.
    guarded.__code__ = guarded.__code__.replace(co_name=function.__name__)
    return wraps(function)(guarded)


def checked(method: Callable[..., R]) -> Callable[..., R]:
    """Mark a method that checks its own input, so that what it calls need not read that again."""

    @wraps(method)
    def trusted(self: Any, *args: Any, **kwargs: Any) -> R:
        return _trusting(method, self, *args, **kwargs)

    return trusted


def _trusting(function: Callable[..., R], /, *args: Any, **kwargs: Any) -> R:
    token = _checked.set(True)
    try:
        return function(*args, **kwargs)
    finally:
        _checked.reset(token)


def require_finite(given: Any, name: str = "X", X: Any = None, columns: Any = None) -> bool:
    """Raise a ValueError that says where `given` holds NaN, infinity or what floats would spoil.

    X is `given` as floats, if the caller has that already. As in the lectures, the name G stands
    for a graph, in which infinity means "no edge". Returns whether X is of everyday size.
    """
    if isinstance(given, np.ma.MaskedArray):
        _refuse(np.argwhere(np.ma.getmaskarray(given)), name, "masked values", columns)
    X = _floats(given) if X is None else X
    if energy(X) < EXACT_INTEGERS**2:  # One fast pass clears all everyday data.
        return True
    values = (X := X.tocoo()).data if issparse(X) else X
    bad = np.isnan(values) if name == "G" else ~np.isfinite(values)
    places = np.transpose(X.coords)[bad] if issparse(X) else np.argwhere(bad)
    _refuse(places, name, "NaN or infinity", columns)
    if name == "G":
        return False
    if float(np.abs(values).max()) > LARGEST_VALUE:
        raise ValueError(f"{name} has values beyond {LARGEST_VALUE:g}. Divide it by a constant.")
    if values.ndim == 2 and (j := _blurred_column(given, values)) is not None:
        raise ValueError(
            f"Column {j if columns is None else columns[j]!r} of {name} holds integers beyond 2⁵³, "
            "such as timestamps, whose differences floats would lose. Subtract its least value."
        )
    return False


def energy(X: Any) -> float:
    """The sum of the squares in a dense or sparse X. It is not finite if any of them is not."""
    x = (X.data if issparse(X) else X).ravel(order="K")
    if len(x) <= PIECE:
        return float(np.vdot(x, x))
    odd, pieces = x[: len(x) % PIECE], x[len(x) % PIECE :].reshape(-1, PIECE)
    with np.errstate(all="ignore"), sharing(len(x) > 2 * UNLOCKED * PIECE):
        sums = split(lambda share: np.vecdot(pieces[share], pieces[share]), len(pieces))
        return energy(odd) + float(np.concatenate(sums).sum(dtype=float))


def _floats(given: Any) -> Any:
    """The numbers in an argument of any kind, as a dense or sparse array. Labels may be text."""
    if issparse(given):
        return given if given.format in ("csr", "csc") else given.tocoo()
    if not (type(given) in (list, tuple, float) or hasattr(given, "__array__")):
        return np.zeros(0)
    X = np.asarray(given)
    if X.dtype == object:
        return np.vectorize(lambda x: x if isinstance(x, Real | None) else 0, "d")(X)
    if X.dtype.kind in "iu" and X.itemsize == 8:
        return X.astype(float)
    return X if X.dtype.kind == "f" else np.zeros(0)


def _refuse(places: Any, name: str, what: str, columns: Any) -> None:
    if len(places) == 0:
        return
    if not (first := places[0].tolist()):
        raise ValueError(f"{name} cannot be {what}.")
    if columns is not None:
        first[1] = repr(columns[first[1]])
    place = "row {}, column {}".format(*first) if len(first) == 2 else f"index {first}"
    advice = ADVICE.get(
        name, "Drop those rows, or fill the gaps, say with PPCAImputer or SimpleImputer."
    )
    raise ValueError(
        f"{name} contains {what} in {len(places)} place(s), first at {place}. {advice}"
    )


def _blurred_column(given: Any, X: Any) -> int | None:
    """The first column whose integers were rounded by over a millionth of its range."""
    size = np.abs(X).max(axis=0).astype(float)
    narrow = np.flatnonzero((size >= EXACT_INTEGERS) & (np.ptp(X, axis=0) < 1e6 * np.spacing(size)))
    if narrow.size == 0 or isinstance(given, np.ndarray) and given.dtype.kind == "f":
        return None
    exact = np.asarray(given.astype(object) if hasattr(given, "iloc") else given, dtype=object)
    for j, column in zip(narrow, exact.T[narrow], strict=True):
        integers = {int(x) for x in column if isinstance(x, Integral)}
        if len(integers) > 1 and any(float(x) != x for x in integers):
            return int(j)
    return None
