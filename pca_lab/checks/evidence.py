"""What is printed under a diagnosis: one input, and what came back."""

import inspect
import textwrap
from typing import Any

import numpy as np

from pca_lab.checks.task import Task
from pca_lab.checks.trial import Trial
from pca_lab.checks.values import Malformed

WHOLE = 40  # An array with more entries is shown only at its corners.


def evidence(task: Task, wrong: Trial) -> str:
    lines = []
    if task.draw is not None:
        names = inspect.signature(task.solve).parameters
        lines += [_show(f"{n} =", arg) for n, arg in zip(names, wrong.case.args, strict=False)]
    if (error := wrong.attempt.error) is not None:
        place = f"{error.function}, line {error.line_number}: {error.line}"
        lines += [place] if error.function else []
        lines.append(f"{error.kind}: {textwrap.shorten(error.message, 300)}")
    else:
        readable = wrong.attempt.value if isinstance(wrong.output, Malformed) else wrong.output
        lines.append(_show("your result:", readable))
        if task.draw is not None:
            only = task.invariant is None and task.judge is None
            lines.append(
                _show("right result:" if only else "one right result:", wrong.case.expected)
            )
            lines += _worst_entry(wrong.output, wrong.case.expected) if only else []
    lines += [f"warning: {what}, at `{line}`" for what, line in wrong.attempt.warned[:2]]
    return textwrap.indent("\n".join(lines), "    ") + f"\nSee “{task.section}” in the lecture."


def _worst_entry(got: Any, wanted: Any) -> list[str]:
    """The corners of a large result may all be right."""
    if not (isinstance(got, np.ndarray) and got.shape == np.shape(wanted) and got.size > WHOLE):
        return []
    at = np.unravel_index(np.argmax(np.where(got == wanted, 0, np.abs(got - wanted))), got.shape)
    return [f"furthest out: entry {list(map(int, at))} is {got[at]:.6g}, not {wanted[at]:.6g}"]


def _show(label: str, value: Any) -> str:
    several = isinstance(value, list | tuple) and len(value) > 0
    arrays = several and all(isinstance(one, np.ndarray) for one in value)
    if arrays and len(value) > 4:
        return f"{label} arrays of the shapes {', '.join(str(one.shape) for one in value)}"
    if arrays or several and isinstance(value, tuple) and len(value) <= 4:
        labels = [label] + [" " * len(label)] * (len(value) - 1)
        return "\n".join(map(_show, labels, value))
    if not isinstance(value, np.ndarray | float):
        return f"{label} {textwrap.shorten(repr(value), 200)}"
    array = np.asarray(value)
    if array.dtype.kind == "f" and np.all(np.abs(array) < 1e9) and np.all(array % 1 == 0):
        array = array.astype(int)  # so that indices and labels look like what they are
    # Rounding noise is shown as 0, but not numbers that are small throughout.
    large = array.dtype.kind != "f" or bool(np.any(np.abs(array) >= 0.01))
    text = np.array2string(
        array, precision=4, suppress_small=large, threshold=WHOLE, edgeitems=2, prefix=f"{label} "
    )
    return f"{label} {text}" + (f"  shape {array.shape}" if array.size > WHOLE else "")
