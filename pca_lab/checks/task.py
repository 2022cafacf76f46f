"""A task's check, as data: how to draw inputs, what is right, and the mistakes that it knows."""

import difflib
import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from pca_lab.checks import tasks


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that the check can name.

    Give `like`, a function of the task's inputs that makes this mistake, or `when`, a test of
    `(output, *inputs)` for outputs of the right shape. `name` is counted in class reports, so it
    stays the same from one release to the next.
    """

    name: str
    advice: str
    like: Callable[..., Any] | None = None
    when: Callable[..., Any] | None = None


@dataclass(frozen=True, eq=False)
class Task:
    """One autograded task.

    Attributes
    ----------
    name : unique in the course; also the id of the task's test cell.
    section : the heading of the lecture section that teaches it.
    claim : the property of a right answer, told when no known mistake explains a wrong one.
    solve : gives one right answer, as an array, a number or a tuple of those. Its parameter
        names appear in messages. For a task whose answer is a value, it takes no arguments.
    draw : gives argument tuples, smallest first, from a random generator. None for a value.
    mistakes : tried in order, before the diagnoses that all tasks share.
    invariant : maps `(output, *inputs)` to what the mathematics fixes, where signs, order or a
        rotation are free. Outputs are compared through it.
    judge : for tasks with many right answers. It takes `(output, *inputs)` and returns the
        property that is broken, or None. It replaces the comparison with `solve`.
    allow : library code that the statement permits, such as "pca_lab.PCA" or "sklearn".
    tolerance : the largest error accepted, as a share of the answer's largest entry.
    """

    name: str
    section: str
    claim: str
    solve: Callable[..., Any]
    draw: Callable[[Generator], Sequence[tuple[Any, ...]]] | None = None
    mistakes: Sequence[Mistake] = ()
    invariant: Callable[..., Any] | None = None
    judge: Callable[..., str | None] | None = None
    allow: Sequence[str] = ()
    tolerance: float = 1e-5


def all_tasks() -> Iterator[Task]:
    """Every task, in the order of the lessons. A lesson's module loads when it is reached."""
    for module in pkgutil.iter_modules(tasks.__path__):
        yield from importlib.import_module(f"{tasks.__name__}.{module.name}").TASKS


def find_task(name: str) -> Task:
    """The task with this name."""
    for task in all_tasks():
        if task.name == name:
            return task
    close = difflib.get_close_matches(str(name), [task.name for task in all_tasks()], n=1)
    hint = f"Did you mean {close[0]!r}?" if close else 'Call it as check("name", answer).'
    raise LookupError(f"There is no task called {name!r}. {hint}")
