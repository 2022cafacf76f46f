"""A judge and its mistakes at once, for a task whose answers can fail in a few known ways."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pca_lab.checks.task import Mistake


class Measured(str):
    """Advice with numbers filled in, which keeps its mistake's name."""

    name: str

    def __new__(cls, advice: str, name: str = "") -> "Measured":
        filled = super().__new__(cls, advice)
        filled.name = name
        return filled


@dataclass(frozen=True)
class Faults:
    """`find` takes `(output, *inputs)`, and gives a key of `advice`, or None for a right answer.

    It may give `(key, *measured)`, to fill the advice's `{}` with the student's own numbers.
    """

    find: Callable[..., str | tuple[Any, ...] | None]
    advice: Mapping[str, str]

    def judge(self, *output_and_inputs: Any) -> str | None:
        fault = self.find(*output_and_inputs)
        if isinstance(fault, tuple):
            return Measured(self.advice[fault[0]].format(*fault[1:]), fault[0])
        return fault and self.advice[fault]

    def mistakes(self) -> list[Mistake]:
        return [Mistake(name, advice) for name, advice in self.advice.items()]
