"""Diagnoses that all tasks share. Each gives a mistake's name and the advice, or None."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from pca_lab.arrays import Array
from pca_lab.checks.trial import Case
from pca_lab.checks.values import Output, close, parts, shapes

Diagnosis: TypeAlias = tuple[str, str]
Results: TypeAlias = Sequence[tuple[Case, Output]]

# If undoing a slip makes every output right, that slip is the mistake.
_SLIPS: list[tuple[str, Callable[[Array], Array], str]] = [
    ("transposed", np.transpose, "is transposed: its rows should be its columns."),
    ("extra-axis", np.squeeze, "has the right numbers and an extra axis of length 1."),
    ("reversed", lambda a: a[::-1] if a.ndim else a, "is in reverse order."),
    ("reversed", lambda a: a[..., ::-1] if a.ndim else a, "has its columns in reverse order."),
    (
        "wrong-sign",
        np.negative,
        "has the wrong sign. Is a minus lost, or a subtraction the wrong way round?",
    ),
    ("missing-root", np.sqrt, "is the square of the right one. Is a square root missing?"),
    ("missing-square", np.square, "is the root of the right one. Is a square missing?"),
    ("off-by-one", lambda a: a + 1, "is too small by exactly 1."),
    ("off-by-one", lambda a: a - 1, "is too large by exactly 1."),
    ("complement", lambda a: 1 - a, "is 1 minus the right one. Which share is asked for?"),
    ("upside-down", lambda a: 1 / a, "is 1 over the right one. Is a fraction upside down?"),
    ("percentage", lambda a: a / 100, "is a percentage. Give a fraction, with 1 for the whole."),
]

_ROW_FACTORS: list[tuple[str, Callable[[int], float], str]] = [
    ("divides-by-n-1", lambda n: n / max(n - 1, 1), "divides by n − 1. This course divides by n."),
    ("sum-for-mean", lambda n: n, "is n times too large. Is a division by n missing?"),
    ("mean-for-sum", lambda n: 1 / n, "is n times too small: a mean for a sum, or a lost n."),
]

_FACTORS = {
    "2": " Is a half missing, or something counted twice?",
    "0.5": " Is a factor of 2 missing?",
    "1.44": " `np.log2` does that. The natural logarithm is `np.log`.",
}

_CONSTANT = (
    "It gives the same result whatever it is passed. Does a fixed number, or a variable from "
    "another cell, stand in for an argument? If not, the arguments cancel: check the brackets."
)
_ALWAYS_ZERO = (
    "It always gives 0, or nothing. Is a starting value never replaced, as when a comparison or a "
    "sign is the wrong way round? Or is something subtracted from itself?"
)
_NAN = (
    "The result holds NaN. That comes of 0 / 0, the mean of an empty selection, or the root or "
    "logarithm of a negative number, even one that is negative only by rounding."
)
_INFINITE = (
    "The result holds infinity. That comes of a division by 0, the logarithm of 0, or a number "
    "too large for its type."
)


def explain_outputs(results: Results, case: Case, output: Output) -> Diagnosis | None:
    """Look for a general fault in all the `results`, of which (`case`, `output`) is a wrong one."""
    lost = shapes(output) == shapes(case.expected) and case.lost_numbers(output)
    zero = not any(part.any() for _, out in results for part in parts(out))
    constant = all(close(other, output, 0) for _, other in results)
    # A judge says better what is wrong with zeros of the right shape.
    if len(results) > 1 and not lost and (constant or (zero and case.task.judge is None)):
        return "ignores-input", _ALWAYS_ZERO if zero else _CONSTANT
    if all(case.args and close(out, case.args[0], 0) for case, out in results):
        return "returns-input", "It gives its input back unchanged. Is a result never stored?"
    if slip := explain_slip(results):
        return slip
    if lost:
        return "not-finite", _NAN if any(np.isnan(a).any() for a in parts(output)) else _INFINITE
    return None


def explain_slip(results: Results) -> Diagnosis | None:
    """Look for one general change that makes all the `results` right."""
    case, output = results[0]
    if _out_of_order(results):
        wanted = f" Return `{', '.join(case.task.returns)}`." if case.task.returns else ""
        return "swapped-outputs", f"The values come back in the wrong order.{wanted}"
    for name, undo, advice in _SLIPS:
        for which, chosen in _choices(case):
            if all(c.flaw(_changed(out, undo, chosen)) is None for c, out in results):
                return name, f"{which} {advice}"
    # Any one number is some multiple of any other, so a lone value tells nothing of factors.
    if len(results) == 1 or any(shapes(out) != shapes(c.expected) for c, out in results):
        return None
    found = (_wrong_factor(results, index) for index in range(len(parts(output))))
    return next(filter(None, found), None)


def _out_of_order(results: Results) -> bool:
    places = range(len(parts(results[0][1])))
    orders = list(itertools.permutations(places))[1:] if len(places) < 5 else [places[::-1]]
    return any(
        all(case.flaw(tuple(out[i] for i in order)) is None for case, out in results)
        for order in orders
    )


def _wrong_factor(results: Results, index: int) -> Diagnosis | None:
    """Recognise a part that is a multiple of the right one, and say what the multiple is."""

    def cured_by(factors: Iterable[float]) -> bool:
        return all(
            case.flaw(_changed(output, functools.partial(np.multiply, 1 / factor), {index})) is None
            for (case, output), factor in zip(results, np.array(list(factors)), strict=True)
        )

    case, output = results[0]
    which = subject(case, index)
    factors = [_factor(parts(out)[index], parts(c.expected)[index]) for c, out in results]
    usual = np.nanmedian(factors)
    if cured_by(usual for _ in results):
        times = f"{usual:.3g}"
        cause = _FACTORS.get(times, "")
        return "constant-factor", f"{which} is always {times} times the right one.{cause}"
    for name, of_rows, advice in _ROW_FACTORS:
        if np.ndim(case.args[0]) and cured_by(of_rows(len(c.args[0])) for c, _ in results):
            return name, f"{which} {advice}"
    if parts(output)[index].size > 2 and cured_by(factors):
        return "wrong-scale", f"{which} has the right proportions. Check what you divide it by."
    return None


def _factor(got: Array, wanted: Array) -> float:
    finite = np.isfinite(wanted)
    return float(got[finite] @ wanted[finite] / (wanted[finite] @ wanted[finite]))


def _changed(output: Output, change: Callable[[Array], Array], chosen: set[int]) -> Output:
    new = tuple(np.asarray(change(a)) if i in chosen else a for i, a in enumerate(parts(output)))
    return new if isinstance(output, tuple) else new[0]


def _choices(case: Case) -> Iterator[tuple[str, set[int]]]:
    """Each part of an output alone, and then all of them."""
    count = len(parts(case.expected))
    for index in range(count):
        yield subject(case, index), {index}
    if count > 1:
        yield "Each value", set(range(count))


def subject(case: Case, index: int) -> str:
    """What a message calls one part of an output."""
    if not isinstance(case.expected, tuple):
        return "The result"
    names = case.task.returns
    return f"`{names[index]}`" if names else f"Value {index + 1} of {len(case.expected)}"


def listed(names: Iterable[str]) -> str:
    """Names as code, with commas and an "and"."""
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last
