"""Watching a student's function run: whose code it calls, and which names it reads."""

import gc
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

import numpy as np

LIBRARIES = ("pca_lab", "sklearn")
FREE_TO_USE = ("pca_lab.datasets", "pca_lab.plots")
NUMERICAL = ("numpy.linalg", "scipy")
IMPORTING = ("<module>", "__getattr__")  # an import is not yet a use


class Watch:
    """A profile function for one call of an answer that lives in `notebook`."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self.used: set[str] = set()  # entries into pca_lab or scikit-learn from outside them
        self.names: set[str] = set()  # what the notebook's code names, and numerical routines run
        self._notebook = notebook
        self._seen: set[CodeType] = set()
        self._entry: FrameType | None = None
        self._collecting = False

    def call(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        previous = sys.getprofile()
        gc.callbacks.append(self._note_collection)
        threading.setprofile(self)
        sys.setprofile(self)
        try:
            value = function(*args)
            if sys.getprofile() is not self:
                self.used.add("sys.setprofile")
            return value
        finally:
            sys.setprofile(previous)
            threading.setprofile(previous)
            gc.callbacks.remove(self._note_collection)

    def _note_collection(self, phase: str, _: object) -> None:
        """The garbage collector may finish old generators and objects, which is no use of them."""
        self._collecting = phase == "start"

    def lend(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """One of our functions, which is no shortcut during this call, and is one in any other."""
        lender = self

        def lent(*args: Any, **named: Any) -> Any:
            assert lender  # keeps it among the frame's variables, where `_note_entry` looks
            return function(*args, **named)

        return lent

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if self._collecting or frame.f_code is Watch._note_collection.__code__:
            return
        if event == "return" and frame is self._entry:
            self._entry = None
        if event == "return":
            self._note_squares(frame)
        if event != "call":
            return
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if code not in self._seen:
            self._seen.add(code)
            if getattr(self._notebook.get(code.co_name), "__code__", None) is code:
                self.names.add(code.co_name)  # though reached by another name
            if frame.f_globals is self._notebook:
                self.names.update(code.co_names)
            elif module.startswith(NUMERICAL) and code.co_name not in IMPORTING:
                self.names.add(f"{module}.{code.co_name}")
        if self._entry is None and module.startswith(LIBRARIES):
            self._entry = frame
            self._note_entry(module, code.co_name, frame.f_locals)

    def _note_squares(self, frame: FrameType) -> None:
        """Name the square matrices that were built, so that a route can be told by their size."""
        numerical = str(frame.f_globals.get("__name__")).startswith(NUMERICAL)
        if (numerical or frame.f_globals is self._notebook) and frame.f_code.co_name != "<module>":
            for value in frame.f_locals.values():
                if isinstance(value, np.ndarray) and value.ndim == 2 and len(value) == len(value.T):
                    self.names.add(f"square matrix of side {len(value)}")

    def _note_entry(self, module: str, name: str, variables: Any) -> None:
        if name in IMPORTING or variables.get("lender") is self:
            return
        if "self" in variables:
            owner = type(variables["self"])
            module, name = owner.__module__, owner.__name__
        if not module.startswith(FREE_TO_USE):
            self.used.add(f"pca_lab.{name}" if module.startswith("pca_lab") else "sklearn")
