"""Calling a student's function, and recording what it did."""

import contextlib
import copy
import inspect
import linecache
import numbers
import sys
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pca_lab.arrays import Array
from pca_lab.checks import sorted_eig
from pca_lab.checks.task import find_task
from pca_lab.checks.watch import LIBRARIES, Watch


@dataclass(frozen=True)
class Raised:
    """An exception, and the last line of the student's own code that ran before it."""

    kind: str
    message: str
    function: str = ""
    line_number: int = 0
    line: str = ""
    caller: str = ""  # the answer's own line, if that one is in a function that it called


@dataclass(frozen=True)
class Attempt:
    """One call: its plain value or its error, and the library code that it used."""

    value: Any = None
    error: Raised | None = None
    used: tuple[str, ...] = ()  # such as "pca_lab.PCA" or "sklearn"
    names: tuple[str, ...] = ()  # such as "center" or "numpy.linalg._linalg.eigh"
    changed: dict[int, Array] = field(default_factory=dict)  # arguments it overwrote, by position
    warned: tuple[tuple[str, str], ...] = ()  # each warning, and the line of the answer behind it


class RemoteFunction(ABC):
    """A student's function that lives in another process."""

    @abstractmethod
    def attempt(self, args: tuple[Any, ...], replaced: Sequence[str]) -> Attempt:
        """What `attempt` gives over there."""

    @abstractmethod
    def beside(self, name: str) -> Any:
        """What `beside` gives over there."""


Answer = Callable[..., Any] | RemoteFunction


def right_answer(name: str) -> Any:
    """A function or a value that passes the task."""
    task = find_task(name)
    return task.solve if task.draw else task.solve()


def attempt(
    function: Answer,
    args: tuple[Any, ...],
    replaced: Sequence[str] = (),
    right: Callable[[str], Any] = right_answer,
) -> Attempt:
    """Call `function` on copies of `args`, with right answers to the tasks in `replaced`."""
    if isinstance(function, RemoteFunction):
        return function.attempt(args, replaced)
    notebook = _notebook(function)
    watch, own = Watch(notebook), {name: notebook[name] for name in replaced if name in notebook}
    value, error, given = None, None, copy.deepcopy(args)
    heard: list[warnings.WarningMessage] = []
    try:
        with contextlib.ExitStack() as stack:
            heard = stack.enter_context(warnings.catch_warnings(record=True, action="default"))
            stack.enter_context(np.errstate(all="warn", under="ignore"))
            for name in replaced:
                if name in sorted_eig.ORDERS:
                    stack.enter_context(sorted_eig.sorting(notebook, sorted_eig.ORDERS[name]))
                else:
                    notebook[name] = watch.lend(ours) if callable(ours := right(name)) else ours
                    if _is_the_students(own.get(name), name) and callable(ours):
                        stack.enter_context(_redirected(own[name], notebook[name]))
                        notebook[name] = own[name]
            value = plain(watch.call(function, given))
    except (Exception, SystemExit) as raised:
        error = _locate(raised)
    finally:
        for name in replaced:
            notebook.pop(name, None)
        notebook.update(own)
    changed = {
        index: after
        for index, (before, after) in enumerate(zip(args, given, strict=True))
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    }
    used, names = tuple(sorted(watch.used)), tuple(sorted(watch.names))
    return Attempt(value, error, used, names, changed, _own_warnings(function, heard))


def _own_warnings(
    function: Callable[..., Any], heard: Iterable[warnings.WarningMessage]
) -> tuple[tuple[str, str], ...]:
    """The warnings from the function's own cell, as opposed to a library's code."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    return tuple(
        (str(warning.message), linecache.getline(warning.filename, warning.lineno).strip())
        for warning in heard
        if warning.filename == cell
    )


def _is_the_students(function: Any, name: str) -> bool:
    return (
        inspect.isfunction(function)
        and function.__name__ == name
        and not function.__closure__
        and not str(function.__module__).startswith((*LIBRARIES, "numpy", "scipy"))
    )


def _forward(*args: Any, _to: Callable[..., Any], **named: Any) -> Any:
    return _to(*args, **named)


@contextlib.contextmanager
def _redirected(function: Any, to: Callable[..., Any]) -> Iterator[None]:
    """Change the function itself, which an alias, a default or a helper module may also hold."""
    kept = function.__code__, function.__kwdefaults__
    function.__code__ = _forward.__code__.replace(co_name=function.__name__)
    function.__kwdefaults__ = {"_to": to}
    try:
        yield
    finally:
        function.__code__, function.__kwdefaults__ = kept


def beside(function: Answer, name: str) -> Any:
    """The value of `name` in the notebook that holds `function`, or `...` if it has none."""
    if isinstance(function, RemoteFunction):
        return function.beside(name)
    return _notebook(function).get(name, ...)


def _notebook(function: Callable[..., Any]) -> dict[str, Any]:
    return getattr(inspect.unwrap(function), "__globals__", vars(sys.modules["__main__"]))


def plain(value: Any) -> Any:
    """Reduce a value to None, numbers, text, arrays, and lists, tuples or dicts of those."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return tuple(plain(item) for item in value)
    if isinstance(value, list | range | ValuesView):
        if set(map(type, value)) == {float}:  # a training loop may pass millions through here
            return list(value)
        return [plain(item) for item in value]
    if isinstance(value, Mapping) and not hasattr(value, "toarray"):
        numbered = all(isinstance(key, numbers.Real) for key in value)
        return {float(key) if numbered else str(key): plain(value[key]) for key in value}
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


def _locate(error: BaseException) -> Raised:
    kind, message = type(error).__name__, str(error)
    frames = list(traceback.walk_tb(error.__traceback__))[2:]  # past `attempt` and its watch
    frames = [(frame, n) for frame, n in frames if frame.f_code.co_filename != __file__]
    if not frames:
        return Raised(kind, message)
    notebook = frames[0][0].f_globals
    own = [(frame.f_code, n) for frame, n in frames if frame.f_globals is notebook]
    lines = [linecache.getline(code.co_filename, n).strip() for code, n in own]
    (code, number), caller = own[-1], lines[0] if lines[0] != lines[-1] else ""
    return Raised(kind, message, code.co_name, number, lines[-1], caller)
