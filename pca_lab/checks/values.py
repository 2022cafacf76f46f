"""Reading an answer as numbers, and comparing numbers."""

from typing import Any, TypeAlias

import numpy as np

from pca_lab.arrays import Array

Output: TypeAlias = Array | tuple[Array, ...]

# An answer of all zeros has no size of its own to measure errors against.
SMALLEST_SCALE = 1e-2
SQUARABLE = 1e70


class Malformed(Exception):
    """An answer that is not numbers at all. Its arguments are a mistake's name and the advice."""


def dictionary(expected: Any) -> Malformed:
    """The refusal of a dictionary that can't be read as the answer."""
    wanted = "an array" if np.ndim(parts(expected)[0]) else "a single number"
    if isinstance(expected, tuple):
        wanted = f"{len(expected)} values, with commas between"
    return Malformed("dictionary", f"It gave a dictionary. Give {wanted}, as the task describes.")


def parts(output: Any) -> tuple[Array, ...]:
    """The arrays of an output, whether it has one or several."""
    return tuple(map(np.asarray, output if isinstance(output, tuple) else (output,)))


def shapes(output: Output) -> tuple[tuple[int, ...], ...]:
    """The shape of each part."""
    return tuple(part.shape for part in parts(output))


def as_output(value: Any, expected: Any) -> Output:
    """Read `value` as float arrays, as many as `expected` has."""
    if value is None:
        raise Malformed("returned-none", "It gave None. Is a `return` missing?")
    if isinstance(value, dict):
        if isinstance(expected, tuple) or not all(isinstance(key, float) for key in value):
            raise dictionary(expected)
        value = [value[key] for key in sorted(value)]  # {label: entry}, smallest label first
    if not isinstance(expected, tuple):
        return _as_floats(value, np.ndim(expected) == 0)
    count = len(expected)
    several = isinstance(value, tuple | list) or np.ndim(value) == np.ndim(expected[0]) + 1
    if not several or len(value) != count:
        raise Malformed(
            "wrong-count", f"It should give {count} values, with commas between, and nothing else."
        )
    return tuple(_as_floats(v, np.ndim(e) == 0) for v, e in zip(value, expected, strict=True))


def close(output: Any, expected: Any, tolerance: float = 1e-5) -> bool:
    """Whether each part has the shape of `expected`'s, and its values within `tolerance`."""
    if shapes(output) != shapes(expected):
        return False
    for got, wanted in zip(parts(output), parts(expected), strict=True):
        scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.0)
        margin = tolerance * max(scale, SMALLEST_SCALE)
        if not np.allclose(got, wanted, rtol=0, atol=margin, equal_nan=True):
            return False
    return True


def _as_floats(value: Any, single: bool) -> Array:
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(v, int | float) for v in array.flat):
            array = array.astype(float)  # whole numbers too large for int64
    except (ValueError, OverflowError):
        raise Malformed(
            "wrong-count",
            "It gave several things of different sizes where one result is wanted. If a function "
            "that you call gives several results, pick out the one that you need.",
        ) from None
    if array.dtype.kind not in "biufc":
        raise Malformed(
            "not-numbers",
            "It gave something other than numbers. Is a method missing its brackets, as in "
            "`X.sum` for `X.sum()`, or is a number in quotes? A set or a generator has to be made "
            "into an array.",
        )
    if array.dtype.kind == "c" and not close(array.real + array.imag, array.real, 1e-8):
        raise Malformed(
            "complex-values",
            "It gave complex numbers. `np.linalg.eig` does that for a matrix that is not "
            "symmetric, and so does the root of a negative number.",
        )
    array = array.real.astype(float)
    # Judges square what they are given, and a NaN from an overflow would pass their comparisons.
    array[np.abs(array) > SQUARABLE] = np.inf
    array[np.abs(array) < 1 / SQUARABLE] = 0
    return array.reshape(()) if single and array.size == 1 else array
