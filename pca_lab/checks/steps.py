"""Mistakes from one formula, and a table of the ways in which each of its steps goes wrong."""

import itertools
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

from pca_lab.checks.task import Mistake

Slip: TypeAlias = tuple[Any, str, str]  # a wrong choice for a step, the mistake's name, the advice


def slips(formula: Callable[..., Any], **steps: Iterable[Slip]) -> list[Mistake]:
    """Each wrong choice for a keyword of `formula`, and each pair of them in different steps.

    The keywords' defaults give the right answer. A pair takes the name of its earlier slip. As
    any advice may be told beside another, it should not say that the rest is right.
    """
    table = [(step, *slip) for step, choices in steps.items() for slip in choices]
    found = [
        Mistake(name, advice, like=partial(formula, **{step: choice}))
        for step, choice, name, advice in table
    ]
    for first, second in itertools.combinations(table, 2):
        (step, choice, name, advice), (later, also, _, more) = first, second
        if step != later:
            both = advice if more == advice else f"There are two slips. {advice} Also: {more}"
            like = partial(formula, **{step: choice, later: also})
            found.append(Mistake(name, both, like=like, paired=True))
    return found


def same(value: Any, *_: Any) -> Any:
    """A step that changes nothing."""
    return value


def symptom(name: str, advice: str, when: Callable[..., Any]) -> Mistake:
    """What an output shows of the broken step. It is told only if no slip or pair fits."""
    return Mistake(name, advice, when=when, last_resort=True)
