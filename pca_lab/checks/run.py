"""`check`: the same judge in a student's notebook and in the grader."""

import contextlib
import re
import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from pca_lab.checks import sorted_eig
from pca_lab.checks.calls import Attempt, RemoteFunction, attempt, beside, plain
from pca_lab.checks.common import listed
from pca_lab.checks.diagnose import diagnose
from pca_lab.checks.failure import CheckFailed
from pca_lab.checks.locate import locate
from pca_lab.checks.task import Task, earlier_tasks, find_task
from pca_lab.checks.trial import Case, Trial, draw_cases, quietly

PUBLIC_SEED = 0
UNANSWERED = "not-answered"


@dataclass
class Conditions:
    """What the checks of one test run under, and what they found besides a pass or a failure."""

    seed: int = PUBLIC_SEED
    edition: int | None = None  # of the statements that the student was given; None for today's
    hanging: Sequence[str] = ()  # tasks whose answers must not be called again
    remarks: list[str] = field(default_factory=list)


_conditions: ContextVar[Conditions] = ContextVar("conditions")


def check(name: str, answer: Any) -> None:
    """Judge the answer to a task: print a tick, or raise `AssertionError` with a diagnosis.

    An answer that fails only through a wrong or blank answer to an earlier task gets its tick.

    >>> __name__ = "__main__"  # as in a notebook
    >>> check("center", lambda X: X - X.mean(axis=0))
    ✓ center is right.
    """
    notebook = sys._getframe(1).f_globals
    # The first edition's notebooks don't say which they are.
    edition = notebook.get("EDITION", 1 if "get_ipython" in notebook else None)
    conditions = _conditions.get(Conditions(edition=edition))
    judge = _Judge(conditions)
    failure, replaced = judge.verdict(find_task(name), answer, locating=True)
    if failure:
        raise failure
    wrong = [one for one in replaced if judge.is_wrong[one]]
    needs = [f"{listed(wrong)} {'are' if wrong[1:] else 'is'}"] if wrong else []
    needs += [f"`{one}` stops changing its arguments" for one in replaced if one not in wrong]
    once = f", once {' and '.join(needs)}" if needs else ""
    conditions.remarks += [f"This is right{once}."] if once else []
    print(f"✓ {name} is right{once}.")


@contextlib.contextmanager
def under(conditions: Conditions) -> Iterator[None]:
    """Have the checks that run inside use these conditions."""
    token = _conditions.set(conditions)
    try:
        yield
    finally:
        _conditions.reset(token)


def verdict(task: Task, answer: Any, seed: int) -> CheckFailed | None:
    """What is wrong with `answer` on the inputs of `seed`, or None if it is right."""
    return _Judge(Conditions(seed)).verdict(task, answer)[0]


class _Judge:
    """One mistake costs one task: an answer is tried again with right versions of wrong ones."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self.is_wrong = dict.fromkeys(conditions.hanging, True)
        self._overwriting: set[str] = set()  # answers that change their arguments in place

    def verdict(
        self, task: Task, answer: Any, locating: bool = False
    ) -> tuple[CheckFailed | None, list[str]]:
        """The answer's own fault, if any, and the earlier answers that had to be replaced."""
        earlier = earlier_tasks(task)
        replaced = [one.name for one in earlier if one.name in self._conditions.hanging]
        while True:
            names: set[str] = set()
            failure = self._try(task, answer, replaced, names)
            suspects = [one for one in earlier if one.name in names and one.name not in replaced]
            found = [one.name for one in suspects if failure and self._harms(one, answer)]
            if not found:
                break
            replaced += found
        swapped = [one.name for one in earlier if one.name in replaced and one.name in names]
        seed = self._conditions.seed
        if locating and failure and failure.vague and (slip := locate(task, answer, swapped, seed)):
            failure = _placed(task, failure, slip)
        if failure and (mended := [one for one in swapped if self.is_wrong[one]]):
            failure = failure.adding(f"This was tried with a right {listed(mended)}.")
        return failure, swapped

    def _harms(self, task: Task, later_answer: Any) -> bool:
        if task.name not in self.is_wrong:
            failure, _ = self.verdict(task, beside(later_answer, task.name))
            self.is_wrong[task.name] = failure is not None
        return self.is_wrong[task.name] or task.name in self._overwriting

    def _try(
        self, task: Task, answer: Any, replaced: list[str], names: set[str]
    ) -> CheckFailed | None:
        """One pass over the cases. The names that the answer read are added to `names`."""
        if answer is ... or (isinstance(answer, str) and answer == plain(...)):
            return unanswered(task)
        is_function = callable(answer) or isinstance(answer, RemoteFunction)
        if task.draw is not None and not is_function:
            advice = "should be a function. Pass it without brackets, and don't reuse its name."
            return _refusal(task, "not-a-function", advice)
        trials = []
        for case in draw_cases(task, self._conditions.seed):
            made = attempt(answer, case.args, replaced) if is_function else Attempt(plain(answer))
            # Whole numbers are there to catch lost fractions. An error, as from `-=`, loses none.
            if made.error and case.in_floats:
                case = Case(task, case.in_floats, case.expected)
                made = attempt(answer, case.args, replaced)
            names.update(made.names)
            if refusal := _met_a_stub(task, made) or self._shortcut(task, made):
                return refusal
            if made.changed:
                self._overwriting.add(task.name)
            trials.append(Trial(case, made))
        with quietly():
            if all(trial.flaw is None for trial in trials):
                return None
            sorted_trials = [
                [Trial(t.case, attempt(answer, t.case.args, [*replaced, order])) for t in trials]
                for order in (sorted_eig.ORDERS if sorted_eig.is_among(names) else ())
            ]
            return diagnose(
                task, trials, sorted_trials, lambda args: attempt(answer, args, replaced)
            )

    def _shortcut(self, task: Task, made: Attempt) -> CheckFailed | None:
        allowed = {*task.allow, *(task.once_allowed if self._conditions.edition == 1 else ())}
        if borrowed := [name for name in made.used if name not in allowed]:
            advice = f"calls `{borrowed[0]}`, which this task doesn't allow. Build it from NumPy."
            return _refusal(task, "shortcut", advice)
        for route in task.without:
            if route.name not in allowed and route.is_among(made.names):
                return _refusal(task, route.name, f"is not right yet. {route.advice}")
        return None


def unanswered(task: Task) -> CheckFailed:
    return _refusal(task, UNANSWERED, "is not answered yet.")


def _placed(task: Task, failure: CheckFailed, slip: str) -> CheckFailed:
    """The line follows a mistake that the task has named, and replaces any guess at the cause."""
    if any(m.name == failure.mistake and not m.last_resort for m in task.mistakes):
        return failure.adding(slip)
    claim = re.sub(r"(?<=\.) [^.]*\?.*", "", task.claim)
    headline = f"`{task.name}` is not right yet. {claim} {slip}"
    return CheckFailed(headline, failure.mistake, task.section, failure.evidence)


def _met_a_stub(task: Task, made: Attempt) -> CheckFailed | None:
    if made.error is None or made.error.kind != "NotImplementedError":
        return None
    if made.error.function in (task.name, ""):
        return unanswered(task)
    return _refusal(task, UNANSWERED, f"needs `{made.error.function}`, not answered yet.")


def _refusal(task: Task, mistake: str, text: str) -> CheckFailed:
    return CheckFailed(f"`{task.name}` {text}", mistake, task.section)
