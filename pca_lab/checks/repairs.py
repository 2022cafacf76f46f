"""Finding the place at which one small change would make a wrong function right.

It needs no list of a task's mistakes, and it never decides a mark. `locate` runs it as a program.
"""

import ast
import os
import pickle
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from pca_lab.checks import edits
from pca_lab.checks.calls import Attempt, plain
from pca_lab.checks.task import Task
from pca_lab.checks.trial import Case, Trial, draw_cases, quietly
from pca_lab.checks.values import parts

SECONDS = 1.0
SPARE_BYTES = 500e6

Place = tuple[
    Any, str, Callable[[ast.AST], None]
]  # a node, words that say where it is, and how to replace it


class _OutOfTime(BaseException):
    """Stops a changed function, past any `except Exception` in it."""


def find_slip(
    task: Task,
    answer: Any,
    source: tuple[list[str], int],
    lent: dict[str, Any],
    seed: int,
) -> str | None:
    """The line and the slip. `source` has the answer's lines, and the number of the first."""
    module = ast.increment_lineno(ast.parse(textwrap.dedent("".join(source[0]))), source[1] - 1)
    if not isinstance(definition := module.body[0], ast.FunctionDef):
        return None
    scope = answer.__globals__
    scope.update({"np": np} | scope | lent)
    # Fresh cases too, since one of so many changes may pass the usual ones by luck.
    cases = [*sorted(draw_cases(task, seed), key=_size), *draw_cases(task, seed + 1)]

    def passes(case: Case, seconds: float = SECONDS) -> bool:
        sys.settrace(_stopper(scope, seconds))
        try:
            exec(compile(module, "<changed>", "exec"), scope)
            return Trial(case, Attempt(plain(case.run(scope[definition.name])))).flaw is None
        except _OutOfTime:
            return False
        except (Exception, SystemExit):  # The check then tries floats, in place of whole numbers.
            args = case.in_floats
            return args is not None and passes(Case(task, args, case.expected), seconds)
        finally:
            sys.settrace(None)

    if (telling := next((case for case in cases if not passes(case)), None)) is None:
        return None
    picks = all(np.all(part % 1 == 0) for case in cases for part in parts(case.expected))
    for line, slip in _changes(definition, _quantities(definition, telling), picks):
        if passes(telling, SECONDS / 20) and all(map(passes, cases)):
            return f"One change to line {line} would make it pass: {slip}."
    return None


def _changes(
    definition: ast.FunctionDef, names: list[str], picks: bool
) -> Iterator[tuple[int, str]]:
    """Make each change in turn, the likeliest kind first, and give its line and its slip."""
    places = list(_places(definition))
    from_the_end = sorted(places, key=lambda place: -place[0].lineno)  # where steps are forgotten
    rounds = [(kind, places) for kind in edits.corrections(names)]
    for kind, order in rounds + [(kind, from_the_end) for kind in edits.additions(names, picks)]:
        for node, context, put in order:
            for new, slip in kind(node):
                new = ast.parse(new, mode="eval").body if isinstance(new, str) else new
                put(ast.fix_missing_locations(new))
                yield node.lineno, slip.replace(edits.WHERE, context)
                put(node)


def _places(parent: ast.AST, where: str = "") -> Iterator[Place]:
    if not isinstance(parent, ast.Tuple | ast.Slice):  # which mean little by themselves
        where = "" if isinstance(parent, ast.stmt) else f" in {edits.quoted(parent)}"
    for field, value in ast.iter_fields(parent):
        several = isinstance(value, list)
        for i, node in enumerate(value if several else [value]):
            if isinstance(node, ast.expr | ast.stmt):
                put = partial(value.__setitem__, i) if several else partial(setattr, parent, field)
                yield node, where if isinstance(node, ast.Name | ast.Constant) else "", put
            if isinstance(node, ast.expr | ast.stmt | ast.keyword | ast.comprehension):
                yield from _places(node, where)


def _quantities(definition: ast.FunctionDef, case: Case) -> list[str]:
    """The function's parameters and variables, and the sizes of its arrays."""
    parameters = [one.arg for one in definition.args.args]
    names = (node for node in ast.walk(definition) if isinstance(node, ast.Name))
    stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    sizes: dict[int, str] = {}
    for name, value in zip(parameters, case.args, strict=False):
        for axis, size in enumerate(getattr(value, "shape", ())):
            sizes.setdefault(size, f"{name}.shape[{axis}]" if axis else f"len({name})")
    return list(dict.fromkeys([*parameters, *stored, *sizes.values()]))


def _size(case: Case) -> int:
    return sum(arg.size for arg in case.args if isinstance(arg, np.ndarray))


def _stopper(scope: dict[str, Any], seconds: float) -> Callable[..., Any]:
    """A trace function that stops the student's code, since a changed loop may never end."""
    end = time.process_time() + seconds

    def trace(frame: Any, event: str, _: object) -> Any:
        if frame.f_globals is scope and time.process_time() > end:
            raise _OutOfTime
        return trace if frame.f_globals is scope else None

    return trace


def _exit_at_the_limits() -> None:
    """End the search, even if it is stuck in compiled code."""
    process = psutil.Process()
    most, end = process.memory_info().rss + SPARE_BYTES, time.process_time() + SECONDS
    while process.memory_info().rss < most and time.process_time() < end:
        time.sleep(0.01)
    os._exit(1)


if __name__ == "__main__":
    request = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_at_the_limits, daemon=True).start()
    with quietly():
        if sentence := find_slip(*request):
            Path(sys.argv[1]).write_text(sentence, encoding="utf-8")
