"""What the usual exceptions mean in a student's NumPy."""

import re
from collections.abc import Sequence

from pca_lab.checks.calls import Raised

# A mistake's name, a pattern for "Kind: message", and the cause. The first that matches is told,
# with the pattern's groups in place of {0} and {1}.
_CAUSES = [
    (
        "undefined-name",
        r"^UnboundLocalError",
        "That name has no value yet. Is it set only further down, or inside a loop or an `if` "
        "that didn't run?",
    ),
    (
        "undefined-name",
        r"^NameError",
        "Is the name misspelt, or in a cell that has not been run?",
    ),
    (
        "fraction-for-count",
        r"float\d*' object cannot be interpreted as an integer|slice indices must be integers"
        r"|only integers, slices|indices must be of integer|indices must be .* not .*float",
        "A size or an index has to be an `int`, and this one is not. `/` always gives a float, so "
        "use `//`, `int(...)` or `.astype(int)`.",
    ),
    (
        "index-out-of-range",
        r"too many indices|invalid index to scalar|^IndexError: tuple index",
        "It asks for more axes than are there. A vector takes one index and has one length, and a "
        "single number has none.",
    ),
    (
        "index-out-of-range",
        r"out of bounds for axis \d+ with size 0",
        "It indexes an empty array. What should happen when nothing meets a condition, or a slice "
        "holds nothing?",
    ),
    (
        "index-out-of-range",
        r"index (\d+) is out of bounds for axis \d+ with size (\d+)",
        "It asks for index {0} on an axis of length {1}. Indices stop at the length minus 1. Does "
        "a loop run too far or take its length from another axis or array, or is a value, such as "
        "a label, used as a position?",
    ),
    (
        "index-out-of-range",
        r"^IndexError",
        "Indices run from 0 to the length minus 1, and rows come first.",
    ),
    (
        "wrong-signature",
        r"missing \d+ required positional",
        "A call has too few arguments. Keep the stub's parameters, and check those of what you "
        "call. A list that holds several arguments needs `*` in front.",
    ),
    (
        "wrong-signature",
        r"positional argument",
        "Keep the stub's parameters, and check those of what you call.",
    ),
    (
        "wrong-signature",
        r"Cannot interpret '\d+' as a data type",
        "A shape is one argument, in brackets of its own: `np.zeros((n, m))`.",
    ),
    (
        "wrong-signature",
        r"\b(sum|min|max)\(\).*keyword|keyword argument for (?:sum|min|max)\(",
        "Python's own `sum`, `min` and `max` have no `axis`. NumPy's do.",
    ),
    (
        "caret-for-power",
        r"bitwise_xor|operand type\(s\) for \^",
        "In Python a power is written with `**`. `^` compares bits.",
    ),
    (
        "array-in-if",
        r"truth value of an array",
        "`if`, `and`, `or`, and Python's own `min` and `max` take single values. For arrays, use "
        "`np.where`, `&` and `|`. `np.maximum` takes the larger at each place, and `.max()` the "
        "largest of all.",
    ),
    (
        "array-for-number",
        r"arrays can be converted to|setting an array element with a sequence\.$",
        "A whole array is used where one number is wanted. `math`, `int` and `float` take single "
        "numbers, and so does one entry of an array. NumPy's functions and `.astype` take arrays.",
    ),
    (
        "array-for-number",
        r"doesn't define __round__",
        "Python's own `round` takes one number. `np.round` takes an array.",
    ),
    (
        "none-for-array",
        r"NoneType",
        "Something there is None. `.sort()`, `.append()` and `np.fill_diagonal` change their "
        "array or list in place and give back None, as does a function with no `return`.",
    ),
    (
        "not-called",
        r"'(?:builtin_function_or_method|function|method)'",
        "A function is used as if it were its result. Call it with round brackets: `X.sum()`.",
    ),
    (
        "not-callable",
        r"object is not callable",
        "Round brackets follow something that is not a function. Is a `*` missing, or should they "
        "be square? `.shape` and `.T` take none, and a variable hides a function of its name.",
    ),
    (
        "wrong-unpacking",
        r"values to unpack|cannot unpack",
        "The names on the left don't match the number of things on the right. `eigh` gives two "
        "results, `svd` three and `eigvalsh` one, and `.shape` has a length for each axis.",
    ),
    (
        "not-an-array",
        r"'(?:tuple|list|\w+Result)'(?: object| and| or|$)|(?:list|tuple) indices|unary -: 'list'"
        r"|can't multiply sequence",
        "A list or tuple is used as an array. Unpack a function's several results, and wrap a "
        "list in `np.array`.",
    ),
    (
        "integer-array",
        r"Cannot cast ufunc",
        "`-=`, `/=` and the like write into the array itself, which can't hold the result: an "
        "array of whole numbers has no room for fractions. Make a new one, as in `X = X - mean`.",
    ),
    (
        "shape-clash",
        r"matmul: .*\(size (\d+) is different from (\d+)\)",
        "The inner lengths of `@` must match, and here {1} meets {0}. Is a transpose missing or "
        "extra, are the sides swapped, or was one of them cut down along the wrong axis?",
    ),
    (
        "shape-clash",
        r"shapes (\S+) and (\S+) not aligned",
        "Shapes {0} and {1} can't be multiplied: the last length of one must be the first of the "
        "other. Is a transpose missing or extra, or was only one side cut down?",
    ),
    (
        "shape-clash",
        r"matmul: .*not have enough dimensions",
        "One side of `@` is a single number. Multiply by a number with `*`.",
    ),
    (
        "shape-clash",
        r"together with shapes (?=\((\d+),\d+\) \(\1,\)|\((\d+),\) \(\2,\d+\))",
        "A flat array is matched with a table's columns, and this one has a number for each row. "
        "Stand it up with `[:, None]` or `keepdims=True`, unless you meant the other `axis`, or "
        "`@` for `*`.",
    ),
    (
        "shape-clash",
        r"together with shapes (\S+) (\S+)",
        "`+`, `-`, `*` and `/` work entry by entry, and shapes {0} and {1} don't line up. Check "
        "each one. If you meant a matrix product, use `@`; if every pair, an extra axis.",
    ),
    (
        "shape-clash",
        r"input array from shape (\S+) into shape (\S+)",
        "A result of shape {0} is stored in a place of shape {1}. Was the array made with the "
        "right shape, and is the place a row or a column?",
    ),
    (
        "shape-clash",
        r"must be square|expected square",
        "That routine needs a square matrix, and this one is not square. Only a square one, such "
        "as the covariance, has eigenvalues or an inverse. `solve` takes it first, and "
        "`np.linalg.lstsq` solves equations of any shape.",
    ),
    (
        "no-root",
        r"must have different signs",
        "The root is not between the two ends that you gave. Is the range too narrow, or can the "
        "function never reach 0? Print it at both ends.",
    ),
    (
        "no-root",
        r"function value at .* is NaN",
        "Your function gives NaN there, as 0 × log 0 or 0 / 0 does.",
    ),
    (
        "shape-clash",
        r"must be a power of 2",
        "The side of a Hadamard matrix is a power of two. Was it given the wrong size?",
    ),
    (
        "shape-clash",
        r"does not result in an equal division",
        "`np.split` takes the number of pieces, and cuts rows unless it is given `axis=1`.",
    ),
    (
        "shape-clash",
        r"same number of columns",
        "The two tables must be equally wide. Check the slices and the transposes.",
    ),
    (
        "singular-matrix",
        r"^LinAlgError: .*[Ss]ingular",
        "That matrix has no inverse. Print it for the input below: is a row or a column all "
        "zeros, or made of the others?",
    ),
    (
        "shape-clash",
        r"^AxisError",
        "The array has no such axis. Axes count from 0, so a vector has only axis 0.",
    ),
    (
        "shape-clash",
        r"cannot reshape array of size (\d+)",
        "`reshape` keeps every entry, so the new lengths must multiply to {0}.",
    ),
    (
        "shape-clash",
        r"broadcast|mismatch|all the input array|inhomogeneous",
        "The shapes don't fit. Print each `.shape` there, then look at the transposes and axes.",
    ),
]


# NumPy's warnings, by the value that each leaves behind.
_LOST = {
    "NaN": {
        "invalid value .* sqrt": "takes the root of a negative number. If it is so only by "
        "rounding, `np.maximum(..., 0)` mends it. If it is far below 0, an earlier step is wrong",
        "invalid value .* log": "takes the logarithm of a negative number",
        "invalid value .* arc(cos|sin)": "asks for the angle of a number beyond ±1",
        "invalid value .* divide": "divides 0 by 0, or infinity by infinity",
        "invalid value .* multiply": "multiplies 0 by infinity, as in 0 × log 0",
        "invalid value .* subtract": "subtracts infinity from infinity",
    },
    "infinity": {
        "divide by zero .* divide": "divides by 0",
        "divide by zero .* log": "takes the logarithm of 0",
        "overflow": "makes a number too large for its type",
    },
}


def explain_lost(lost: str, warned: Sequence[tuple[str, str]]) -> str | None:
    """Say which line made `lost`, "NaN" or "infinity", unless several may have."""
    causes = {
        f"The result holds {lost}. On the input below, `{line}` {cause}."
        for message, line in warned
        for pattern, cause in _LOST[lost].items()
        if line and re.match(pattern, message)
    }
    return causes.pop() if len(causes) == 1 else None


def explain_error(error: Raised) -> tuple[str, str]:
    """Point at the student's own line, with a likely cause for the usual exceptions."""
    place = f" in `{error.function}`, at line {error.line_number}" if error.function else ""
    line = f": `{error.line}`" if error.line else ""
    where = f"It raised {error.kind}{place}{line}."
    if error.caller:
        where += f" If that line is right, look at what is passed in `{error.caller}`."
    for name, pattern, cause in _CAUSES:
        if found := re.search(pattern, f"{error.kind}: {error.message}"):
            return name, f"{where} {cause.format(*found.groups())}"
    return "raised-error", where
