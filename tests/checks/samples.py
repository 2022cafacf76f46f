"""The register of sample answers. All of them are model-written.

Each module in `answers/` adds its lesson's with the decorators here.
"""

import functools
import importlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    task: str
    label: str
    answer: object
    mistake: str | None = None  # the name that a good diagnosis gives


RIGHT, WRONG = [], []
EQUIVALENT = defaultdict(dict)


def _label(answer):
    return f"{answer.__name__}, line {answer.__code__.co_firstlineno}"


def right(task):
    """Register a right answer. For a value task, the function returns the value."""

    def register(answer):
        RIGHT.append(Sample(task, _label(answer), answer))
        return answer

    return register


def wrong(task, mistake):
    """Register a wrong answer and its mistake's name: "unrecognised" if the check has none."""

    def register(answer):
        WRONG.append(Sample(task, _label(answer), answer, mistake))
        return answer

    return register


def equivalent(task, mutant, why):
    """Record why a mutant of a model solution is still a right answer."""
    EQUIVALENT[task][mutant] = why


@functools.cache
def load():
    for path in sorted((Path(__file__).parent / "answers").glob("*.py")):
        importlib.import_module(f"tests.checks.answers.{path.stem}")
