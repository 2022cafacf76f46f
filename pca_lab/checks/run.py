"""`check`: the same judge in a student's notebook and in the grader."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from pca_lab.checks.calls import Attempt, RemoteFunction, attempt, plain
from pca_lab.checks.diagnose import diagnose
from pca_lab.checks.failure import CheckFailed
from pca_lab.checks.task import Task, find_task
from pca_lab.checks.trial import Trial, draw_cases, quietly

PUBLIC_SEED = 0
_seed = ContextVar("seed", default=PUBLIC_SEED)


def check(name: str, answer: Any) -> None:
    """Judge the answer to a task: print a tick, or raise `AssertionError` with a diagnosis.

    >>> check("covariance", covariance)
    ✓ covariance is right.
    """
    if failure := verdict(find_task(name), answer, _seed.get()):
        raise failure
    print(f"✓ {name} is right.")


@contextlib.contextmanager
def using_seed(seed: int) -> Iterator[None]:
    """Make the checks that run inside draw their inputs from `seed`."""
    token = _seed.set(seed)
    try:
        yield
    finally:
        _seed.reset(token)


def verdict(task: Task, answer: Any, seed: int) -> CheckFailed | None:
    """What is wrong with `answer` on the inputs of `seed`, or None if it is right."""

    def refuse(mistake: str, text: str) -> CheckFailed:
        return CheckFailed(f"`{task.name}` {text}", mistake, task.section)

    if answer is ... or (isinstance(answer, str) and answer == plain(...)):
        return refuse("not-answered", "is not answered yet.")
    is_function = callable(answer) or isinstance(answer, RemoteFunction)
    if task.draw is not None and not is_function:
        return refuse(
            "not-a-function",
            "should be a function. Pass it without brackets, and don't reuse its name.",
        )
    trials = []
    for case in draw_cases(task, seed):
        made = attempt(answer, case.args) if is_function else Attempt(plain(answer))
        if made.error is not None and made.error.kind == "NotImplementedError":
            if made.error.function in (task.name, ""):
                return refuse("not-answered", "is not answered yet.")
            return refuse("not-answered", f"needs `{made.error.function}`, not answered yet.")
        if borrowed := [name for name in made.used if name not in task.allow]:
            return refuse(
                "shortcut",
                f"calls `{borrowed[0]}`, which this task doesn't allow. Build it from NumPy.",
            )
        trials.append(Trial(case, made))
    with quietly():
        return diagnose(task, trials) if any(t.flaw is not None for t in trials) else None
