"""A task's check, as data: how to draw inputs, what is right, and the mistakes that it knows."""

import difflib
import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.random import Generator

from pca_lab.checks import tasks

OWN_TASKS = "lesson_tasks.py"  # an instructor's own, beside the notebook


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that the check can name.

    Give `like`, a function of the task's inputs that makes this mistake, or `when`, a test of
    `(output, *inputs)` for outputs of the right shape. `name` is counted in class reports, so it
    stays the same from one release to the next. Set `by_shape` if the shape of `like`'s result
    is enough to tell the mistake. With neither, it is named when the judge returns its `advice`.

    `right_on` finds a broken step, whatever the slip. It maps the task's inputs to ones that
    switch that step off, and the mistake is named if the answer is right on those and nothing else
    explains it. A `paired` mistake, of two slips, is tried after every single one. A
    `last_resort` is a `when` that waits as `right_on` does, and is told in place of the claim.
    """

    name: str
    advice: str
    like: Callable[..., Any] | None = None
    when: Callable[..., Any] | None = None
    by_shape: bool = False
    right_on: Callable[..., tuple[Any, ...]] | None = None
    paired: bool = False
    last_resort: bool = False


def variants(name: str, advice: str, *likes: Callable[..., Any]) -> list[Mistake]:
    """One mistake that can be made in several ways."""
    return [Mistake(name, advice, like=like) for like in likes]


@dataclass(frozen=True)
class Route:
    """A way to the answer that the statement rules out.

    `pattern` is looked for in each NumPy or SciPy routine that ran, as "module.function", and in
    each global name or attribute that the student's code spells. Compiled routines show only so.
    A square matrix that either of them holds shows as "square matrix of side 30".
    """

    name: str
    advice: str
    pattern: str

    def is_among(self, names: Iterable[str]) -> bool:
        return any(re.search(self.pattern, name) for name in names)


@dataclass(frozen=True, eq=False)
class Task:
    """One autograded task.

    Attributes
    ----------
    name
        Unique in the course; also the id of the task's test cell.
    section
        The heading of the lecture section that teaches it.
    claim
        The property of a right answer, told when no known mistake explains a wrong one.
    solve
        Gives one right answer, as an array, a number or a tuple of those. Its parameter names
        appear in messages. For a task whose answer is a value, it takes no arguments. It stands in
        for a wrong answer in later tasks, so its parameters are named as the stub's.
    draw
        Gives argument tuples, smallest first, from a random generator. None for a value.
    mistakes
        Tried in order, before the diagnoses that all tasks share.
    invariant
        Maps `(output, *inputs)` to what the mathematics fixes, where signs, order or a rotation are
        free. Outputs are compared through it.
    judge
        For tasks with many right answers. It takes `(output, *inputs)` and returns the property
        that is broken, or None. It replaces the comparison with `solve`.
    allow
        Library code that the statement permits, such as "pca_lab.PCA" or "sklearn".
    without
        Routes that the statement rules out.
    once_allowed
        Library code and routes, by name, that only the first edition's statement permitted. That
        edition's notebooks keep their marks for them.
    tolerance
        The largest error accepted, as a share of the answer's largest entry.
    returns
        What the statement calls each of several results, for messages.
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
    without: Sequence[Route] = ()
    once_allowed: Sequence[str] = ()
    tolerance: float = 1e-5
    returns: Sequence[str] = ()


@functools.cache
def _shipped() -> dict[str, Sequence[Task]]:
    """Each module's `TASKS`. A module without any holds helpers."""
    names = (info.name for info in pkgutil.iter_modules(tasks.__path__))
    modules = {f"{name}.py": importlib.import_module(f"{tasks.__name__}.{name}") for name in names}
    return {name: getattr(module, "TASKS", ()) for name, module in modules.items()}


@functools.cache
def _run(source: str) -> dict[str, Any]:
    module: dict[str, Any] = {"__name__": "pca_lab_lesson_tasks"}
    exec(compile(source, OWN_TASKS, "exec"), module)
    return module


def tasks_in(source: str) -> Sequence[Task]:
    """The tasks that an instructor's own module makes."""
    return _run(source).get("TASKS", ())


def _lessons() -> list[Sequence[Task]]:
    """The tasks, in groups within which one may be built on another."""
    source = Path(OWN_TASKS).read_text(encoding="utf-8") if Path(OWN_TASKS).is_file() else ""
    own, owners = tasks_in(source), dict[str, str]()
    for module, lesson in (_shipped() | {OWN_TASKS: own}).items():
        for task in lesson:
            if task.name in owners:
                where = f"{owners[task.name]} and {module}"
                raise ValueError(f"Two tasks are called {task.name!r}, in {where}. Rename one.")
            owners[task.name] = module
    # A sealed task has no right answer to lend to a later one.
    groups = [[task] for task in own] if _run(source).get("SEALED") else [own]
    return [*_shipped().values(), *groups]


def is_shipped(name: str) -> bool:
    return any(task.name == name for lesson in _shipped().values() for task in lesson)


def task_files(names: Container[str]) -> list[str]:
    """The modules in `tasks/` that list any of these tasks."""
    return [file for file, own in _shipped().items() if any(task.name in names for task in own)]


def all_tasks() -> list[Task]:
    """Every task, in the order of the lessons."""
    return [task for lesson in _lessons() for task in lesson]


def earlier_tasks(task: Task) -> Sequence[Task]:
    """The tasks before this one in its lesson."""
    return next((one[: one.index(task)] for one in _lessons() if task in one), ())


def find_task(name: str) -> Task:
    """The task with this name."""
    for task in all_tasks():
        if task.name == name:
            return task
    close = difflib.get_close_matches(str(name), [task.name for task in all_tasks()], n=1)
    hint = f"Did you mean {close[0]!r}?" if close else 'Call it as check("name", answer).'
    raise LookupError(f"There is no task called {name!r}. {hint}")
