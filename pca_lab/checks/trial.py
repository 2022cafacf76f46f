"""One drawn input, with a right answer to it and the student's."""

import contextlib
import copy
import functools
import warnings
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pca_lab.checks.calls import Attempt
from pca_lab.checks.task import Task
from pca_lab.checks.values import Malformed, Output, as_output, close, parts, shapes

# Each kind of input is drawn twice, so that a near miss has to be lucky twice.
ROUNDS = 2

Call = Callable[[tuple[Any, ...]], Attempt]  # tries the student's answer on other arguments


@dataclass(frozen=True)
class Case:
    """Arguments for a task, and one right answer to them."""

    task: Task
    args: tuple[Any, ...]
    expected: Output
    in_floats: tuple[Any, ...] | None = None  # the arguments, if whole numbers stand for floats

    def run(self, function: Callable[..., Any], *first: Any) -> Any:
        """Call one of the task's own functions on copies of the arguments."""
        return function(*copy.deepcopy(first + self.args))

    def same(self, output: Output, other: Output) -> bool:
        """Whether two outputs differ only in what the task leaves free."""
        invariant, tolerance = self.task.invariant, self.task.tolerance
        if invariant is None:
            return close(output, other, tolerance)
        if not shapes(output) == shapes(other) == shapes(self.expected):
            # The invariant may not take this shape, but signs are what it most often forgives.
            sizes = (tuple(map(np.abs, parts(one))) for one in (output, other))
            return close(next(sizes), next(sizes), tolerance)
        return close(self.run(invariant, output), self.run(invariant, other), tolerance)

    def lost_numbers(self, output: Output) -> bool:
        """Whether an output of the right shape has NaN, or infinity where none belongs."""
        pairs = zip(parts(output), parts(self.expected), strict=True)
        return any(
            np.isnan(got).any() or (np.isinf(got).any() and np.isfinite(wanted).all())
            for got, wanted in pairs
        )

    def flaw(self, output: Output) -> str | None:
        """The property that an output breaks, or None if it is right."""
        if shapes(output) != shapes(self.expected) or self.lost_numbers(output):
            return self.task.claim
        try:
            if self.task.judge is not None:
                return self.run(self.task.judge, output)
            return None if self.same(output, self.expected) else self.task.claim
        except np.linalg.LinAlgError:  # an output so degenerate that it can't be measured
            return self.task.claim


@dataclass(frozen=True)
class Trial:
    """What a student's answer did with one case."""

    case: Case
    attempt: Attempt

    @functools.cached_property
    def output(self) -> Output | Malformed:
        """The answer as numbers, or why it can't be read so."""
        try:
            return as_output(self.attempt.value, self.case.expected)
        except Malformed as problem:
            return problem

    @functools.cached_property
    def flaw(self) -> str | None:
        """The property that the answer breaks here, or None if it is right."""
        if isinstance(self.output, Malformed):
            return self.case.task.claim
        return self.case.flaw(self.output)


@functools.lru_cache(maxsize=32)
def draw_cases(task: Task, seed: int) -> tuple[Case, ...]:
    """The cases of a task for a seed. Treat them as read-only: they are cached."""
    rng = np.random.default_rng([seed, zlib.crc32(task.name.encode())])
    drawn = [()] if task.draw is None else [args for _ in range(ROUNDS) for args in task.draw(rng)]
    floats = {i for args in drawn for i, arg in enumerate(args) if _holds(arg, "f")}
    return tuple(_with_floats(make_case(task, args), floats) for args in drawn)


def _with_floats(case: Case, places: set[int]) -> Case:
    whole = {i for i, arg in enumerate(case.args) if i in places and _holds(arg, "iu")}
    args = tuple(arg.astype(float) if i in whole else arg for i, arg in enumerate(case.args))
    return replace(case, in_floats=args) if whole else case


def _holds(arg: Any, kinds: str) -> bool:
    return isinstance(arg, np.ndarray) and arg.dtype.kind in kinds


def make_case(task: Task, args: tuple[Any, ...]) -> Case:
    answer = task.solve(*copy.deepcopy(args))
    return Case(task, args, as_output(answer, answer))


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Hide the warnings that come of judging nonsense or of making a mistake on purpose."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
