"""What can be said of a wrong answer that matches no known mistake: where it is right, and how."""

import contextlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pca_lab.arrays import Array
from pca_lab.checks.common import Results, listed, subject
from pca_lab.checks.trial import Call, Case, Trial, make_case
from pca_lab.checks.values import close, parts, shapes
from pca_lab.reference.projections import unit_rows

# Each takes the student's array and the right one, and gives two that agree if the advice holds.
_Likeness = tuple[Callable[[Array, Array], tuple[Any, Any]], str]


def _corner(array: Array, like: Array) -> Array:
    return array[tuple(map(slice, like.shape))]


_TINY, _HUGE = 1e-3, 1e5
_FIXED = "Is there a fixed threshold, an added constant or a rounding that suits only one scale?"
_NO_AXIS = "The right numbers were boiled down to one. Is an `axis` missing from a sum or a mean?"
_NOT_ADDED = "They add up to the right result, so a sum is missing. `*` adds nothing up: `@` does."
_OTHER_SHAPE: list[_Likeness] = [
    (
        lambda got, right: (got.ravel(), right.ravel()),
        "The numbers are right, and only need `reshape` to lay them out.",
    ),
    (
        lambda got, right: (got.ravel(), right[0].ravel()),
        "Only the first came back. Is `return` inside a loop, or one index used for a slice?",
    ),
    (
        lambda got, right: (got.ravel(), right[-1].ravel()),
        "Only the last came back. Does each pass of a loop overwrite the one before, or is one "
        "index used for a slice?",
    ),
    (lambda got, right: (got, right[1:]), "The first is missing. Counting starts at 0."),
    (
        lambda got, right: (got, _corner(right, got)),
        "It is right as far as it goes. A `range` or a slice stops too soon.",
    ),
    (
        lambda got, right: (_corner(got, right), right),
        "It begins with the right numbers, and then goes on. Cut it down with a slice.",
    ),
    (lambda got, right: (got, right.sum()), _NO_AXIS),
    (lambda got, right: (got, right.mean()), _NO_AXIS),
    (lambda got, right: (got.sum(), right), _NOT_ADDED),
    (lambda got, right: (got.sum(axis=-1), right), _NOT_ADDED),
    (lambda got, right: (got.mean(), right), "Their mean is the right result. Average them."),
    (
        lambda got, right: (got.diagonal(), right),
        "The right numbers are on its diagonal: everything was paired with everything. A column "
        "of shape (n, 1), as `keepdims=True` makes, does that when it meets a flat array.",
    ),
]
_SAME_SHAPE: list[_Likeness] = [
    (
        lambda got, right: (got, np.trunc(right)),
        "The decimals were cut off, as they are by `//`, by `int`, and by an array that was made "
        "to hold whole numbers.",
    ),
    *(
        (
            lambda got, right, places=places: (got, right.round(places)),
            "It is right, but rounded. Return it with all its decimals.",
        )
        for places in range(5)
    ),
    (
        lambda got, right: (got, np.abs(right)),
        "The sizes are right, but the minus signs are lost, as they are to `abs` or a square.",
    ),
    (
        lambda got, right: (got[got != 0], right[got != 0]) if got.ndim else (got, right),
        "Some entries are right, and the rest are still 0. Does a loop skip some, take its "
        "length from the wrong array, or have `return` inside it?",
    ),
    (
        lambda got, right: (np.sort(got, axis=None), np.sort(right, axis=None)),
        "The right numbers are there, in the wrong places.",
    ),
    (
        lambda got, right: (got - got[0, :], right - right[0, :]),
        "Every row is off by the same vector. Look at what is subtracted or added back: is it the "
        "right mean, along the right `axis`, and with the right sign?",
    ),
    (
        lambda got, right: (unit_rows(got[:, :]), unit_rows(right)),
        "Each row points the right way, but has the wrong length. What is it divided by?",
    ),
    (
        lambda got, right: (unit_rows(got[:, :].T), unit_rows(right.T)),
        "Each column has the right proportions, but the wrong size. What is it divided by?",
    ),
]


def wrong_shape(results: Results, guess: str | None) -> str:
    """Say what shape came back and why, with a `guess` at the cause if the numbers show none."""
    case, output = next((c, out) for c, out in results if shapes(out) != shapes(c.expected))
    pairs = enumerate(zip(shapes(output), shapes(case.expected), strict=True))
    index, (got, right) = next((i, pair) for i, pair in pairs if pair[0] != pair[1])
    has = f"has shape {got}" if got else "is a single number"
    wanted = f"shape {right}" if right else "a single number"
    told = f"{subject(case, index)} {has}, where {wanted} is wanted."
    if cause := _likeness(_OTHER_SHAPE, results, index, same_shape=False):
        return f"{told} {cause}"
    if guess:
        return f"{told} One possible cause: {guess}"
    if len(results) == 1:
        return told
    if len(got) > len(right):
        return f"{told} An axis is left over. Is a sum or a last step missing, or `*` used for `@`?"
    if len(got) < len(right):
        return f"{told} An axis was lost. Is an `axis=` missing, or one index used for a slice?"
    return f"{told} {_mixed_lengths(results, index) or 'Check each axis and slice.'}"


def wrong_numbers(results: Results) -> str | None:
    """Say which values of an output of the right shape are at fault, and how they differ."""
    case, output = results[0]
    names, count = case.task.returns, len(parts(output))
    if count == 1:
        return _likeness(_SAME_SHAPE, results, 0, same_shape=True)
    for index in range(count):
        if _only_faults(results, {index}):
            which = f"`{names[index]}`" if names else f"value {index + 1} of {count}"
            cause = _likeness(_SAME_SHAPE, results, index, same_shape=True)
            return " ".join(filter(None, [f"Only {which} is wrong.", cause]))
    right = [name for i, name in enumerate(names) if _only_faults(results, {*range(count)} - {i})]
    if right and (wrong := [name for name in names if name not in right]):
        return f"You have {listed(right)} right, so look at {listed(wrong)}."
    causes = {_likeness(_SAME_SHAPE, results, index, same_shape=True) for index in range(count)}
    return causes.pop() if len(causes) == 1 else None


def when_it_fails(trials: Sequence[Trial], call: Call) -> str | None:
    """Say what the inputs of the failed trials have in common, if the others all lack it."""
    failed = [trial.flaw is not None for trial in trials]
    if not 2 <= sum(failed) <= len(failed) - 2:
        return None
    traits = [_traits(trial.case) for trial in trials]
    # A small input may be got right by luck, but seldom if its answer has fractions.
    whole = all(np.all(a % 1 == 0) for trial in trials for a in parts(trial.case.expected))
    found = [clue for clue in traits[0] if [one.get(clue) for one in traits] == failed]
    # The tiny and huge inputs may also be the only ones that are long or hard.
    if any(_FIXED in clue for clue in found) and not _right_at_unit_size(trials, call):
        found = [clue for clue in found if _FIXED not in clue]
    return next((clue for clue in found if not whole or "fails only" in clue), None)


def _right_at_unit_size(trials: Sequence[Trial], call: Call) -> bool:
    """Whether each failed input is got right once its tiny or huge numbers are scaled to 1."""
    for case in (trial.case for trial in trials if trial.flaw is not None):
        numbers = (arg if isinstance(arg, np.ndarray | float) else 0 for arg in case.args)
        sizes = [np.abs(one).max(initial=0) for one in numbers]
        odd = [i for i, size in enumerate(sizes) if 0 < size < _TINY or size > _HUGE]
        args = tuple(a / sizes[odd[0]] if i in odd else a for i, a in enumerate(case.args))
        try:
            if Trial(make_case(case.task, args), call(args)).flaw is not None:
                return False
        except Exception:  # the scaled arguments may be nonsense
            return False
    return True


def _traits(case: Case) -> dict[str, bool]:
    """For each clue, whether it says that this case fails."""
    named = _arguments(case)
    arrays = [arg for arg in named.values() if isinstance(arg, np.ndarray)]
    sizes = [np.abs(array).max(initial=0) for array in arrays]
    tiny, huge = any(0 < size < _TINY for size in sizes), any(size > _HUGE for size in sizes)
    traits = {
        f"It fails only when the numbers are tiny. {_FIXED}": tiny,
        f"It fails only when the numbers are huge. {_FIXED}": huge,
        f"It fails only when the numbers are tiny or huge. {_FIXED}": tiny or huge,
    }
    for name, array in named.items():
        if not isinstance(array, np.ndarray):
            continue
        if array.ndim == 2:
            n, d = array.shape
            for verb, than, fails in [
                ("is right", "as many rows as", n != d),
                ("fails", "fewer rows than", n < d),
                ("fails", "more rows than", n > d),
            ]:
                traits[f"On our inputs it {verb} only when `{name}` has {than} columns."] = fails
        if array.ndim:
            plane = "It is right only in two dimensions. Does a step assume just two features?"
            traits.setdefault(plane, np.shape(array)[-1] != 2)
    return traits


def _arguments(case: Case) -> dict[str, Any]:
    return dict(zip(inspect.signature(case.task.solve).parameters, case.args, strict=False))


def _lengths(case: Case) -> dict[str, int]:
    """Every size that the arguments hold, by its description."""
    lengths = {}
    for name, arg in _arguments(case).items():
        if isinstance(arg, int):
            lengths[f"`{name}`"] = arg
        elif isinstance(arg, np.ndarray):
            words = {1: ["entries"], 2: ["rows", "columns"]}.get(arg.ndim, [])
            for word, length in zip(words, arg.shape, strict=False):
                lengths[f"the number of {word} of `{name}`"] = length
    return lengths


def _mixed_lengths(results: Results, index: int) -> str | None:
    """Name the size that the first wrong axis follows, and the one that it should."""
    known = [_lengths(case) for case, _ in results]

    def label(lengths: Sequence[int]) -> str | None:
        return next((n for n in known[0] if tuple(one.get(n) for one in known) == lengths), None)

    got = zip(*(shapes(output)[index] for _, output in results), strict=False)
    right = zip(*(shapes(case.expected)[index] for case, _ in results), strict=False)
    for axis, (has, wanted) in enumerate(zip(got, right, strict=False)):
        if has != wanted and label(has) and label(wanted):
            return f"Its length along axis {axis} is {label(has)}, and should be {label(wanted)}."
        extra = {one - other for one, other in zip(has, wanted, strict=True)}
        if len(extra) == 1 and (by := extra.pop()) and label(wanted):
            off = f"{abs(by)} too {'long' if by > 0 else 'short'}"
            return f"Axis {axis} is always {off}: its length should be just {label(wanted)}."
    return None


def _likeness(
    table: Sequence[_Likeness], results: Results, index: int, same_shape: bool
) -> str | None:
    """The first advice in `table` that holds for every wrong result. One alone proves nothing."""
    wrong = [(case, out) for case, out in results if case.flaw(out) is not None]
    pairs = [(parts(out)[index], parts(case.expected)[index]) for case, out in wrong]
    pairs = [(got, right) for got, right in pairs if (got.shape == right.shape) == same_shape]
    forgiving = np.positive if same_shape else np.abs  # the sign of an axis is often free
    for compared, advice in table if len(pairs) > 1 else ():
        with contextlib.suppress(IndexError, ValueError):  # it may not have the axes
            alike = (compared(*pair) for pair in pairs)
            if all(close(forgiving(one), forgiving(other), 1e-6) for one, other in alike):
                return advice
    return None


def _only_faults(results: Results, places: set[int]) -> bool:
    """Whether putting in the right values at these places mends every result."""
    return all(
        case.task.judge is None
        and not case.flaw(tuple(case.expected[i] if i in places else a for i, a in enumerate(out)))
        for case, out in results
    )
