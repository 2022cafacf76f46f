"""Calling a student's function, and recording what it did."""

import copy
import linecache
import numbers
import sys
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

LIBRARIES = ("pca_lab", "sklearn")
FREE_TO_USE = ("pca_lab.datasets", "pca_lab.plots")
IMPORTING = ("<module>", "__getattr__")  # an import is not yet a use


@dataclass(frozen=True)
class Raised:
    """An exception, and the last line of the student's own code that ran before it."""

    kind: str
    message: str
    function: str = ""
    line_number: int = 0
    line: str = ""


@dataclass(frozen=True)
class Attempt:
    """One call: its plain value or its error, and the library code that it used."""

    value: Any = None
    error: Raised | None = None
    used: tuple[str, ...] = ()  # such as "pca_lab.PCA" or "sklearn"


class RemoteFunction(ABC):
    """A student's function that lives in another process."""

    @abstractmethod
    def attempt(self, args: tuple[Any, ...]) -> Attempt:
        """Return what `attempt(function, args)` gives over there."""


def attempt(function: Callable[..., Any] | RemoteFunction, args: tuple[Any, ...]) -> Attempt:
    """Call `function` on copies of `args`, so that it may change them in place."""
    if isinstance(function, RemoteFunction):
        return function.attempt(args)
    args = copy.deepcopy(args)
    watch, previous = _LibraryWatch(), sys.getprofile()
    try:
        threading.setprofile(watch)
        sys.setprofile(watch)
        try:
            value = function(*args)
            if sys.getprofile() is not watch:
                watch.used.add("sys.setprofile")
        finally:
            sys.setprofile(previous)
            threading.setprofile(previous)
        return Attempt(plain(value), used=tuple(sorted(watch.used)))
    except (Exception, SystemExit) as error:
        return Attempt(error=_locate(error), used=tuple(sorted(watch.used)))


def plain(value: Any) -> Any:
    """Reduce a value to None, numbers, text, arrays, and lists or tuples of those."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return tuple(plain(item) for item in value)
    if isinstance(value, list | range):
        return [plain(item) for item in value]
    if hasattr(value, "toarray"):
        return value.toarray()
    if hasattr(value, "__array__"):
        array = np.array(value)
        return plain(array.tolist()) if array.dtype == object else array
    if isinstance(value, int | float | complex):
        return value
    if isinstance(value, numbers.Number) or hasattr(value, "__float__"):
        return float(value)
    return f"<{type(value).__name__}>"


class _LibraryWatch:
    """A profile function that notes each entry into pca_lab or scikit-learn from outside them."""

    def __init__(self) -> None:
        self.used: set[str] = set()
        self._entry: FrameType | None = None

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if self._entry is not None:
            if event == "return" and frame is self._entry:
                self._entry = None
        elif event == "call" and str(frame.f_globals.get("__name__")).startswith(LIBRARIES):
            self._entry = frame
            module, name = frame.f_globals["__name__"], frame.f_code.co_name
            if name in IMPORTING:
                return
            if "self" in frame.f_locals:
                owner = type(frame.f_locals["self"])
                module, name = owner.__module__, owner.__name__
            if not module.startswith(FREE_TO_USE):
                self.used.add(f"pca_lab.{name}" if module.startswith("pca_lab") else "sklearn")


def _locate(error: BaseException) -> Raised:
    kind, message = type(error).__name__, str(error)
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    if not frames:
        return Raised(kind, message)
    notebook = frames[0][0].f_globals
    frame, number = [(frame, n) for frame, n in frames if frame.f_globals is notebook][-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    return Raised(kind, message, frame.f_code.co_name, number, line)
