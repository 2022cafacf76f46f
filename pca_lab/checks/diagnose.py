"""From a wrong answer's trials to the message that the student reads."""

import inspect
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_lab.checks.calls import plain
from pca_lab.checks.common import Diagnosis, explain_error, explain_outputs
from pca_lab.checks.failure import CheckFailed
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.trial import Trial
from pca_lab.checks.values import Malformed, as_output, shapes

UNRECOGNISED = "unrecognised"


def diagnose(task: Task, trials: Sequence[Trial]) -> CheckFailed:
    """Name the mistake behind `trials`, of which at least one is wrong."""
    wrong = next(trial for trial in trials if trial.flaw is not None)
    name, advice = _explain(task, trials, wrong)
    return CheckFailed(
        f"`{task.name}` is not right yet. {advice}", name, task.section, _evidence(task, wrong)
    )


def _explain(task: Task, trials: Sequence[Trial], wrong: Trial) -> Diagnosis:
    for mistake in task.mistakes:
        if all(_fits(mistake, trial) for trial in trials):
            return mistake.name, mistake.advice
    if wrong.attempt.error is not None:
        return explain_error(wrong.attempt.error)
    if isinstance(wrong.output, Malformed):
        return wrong.output.args
    results = [(t.case, t.output) for t in trials if not isinstance(t.output, Malformed)]
    general = explain_outputs(results, wrong.case, wrong.output)
    if general is None or general[0] == "wrong-shape":
        likely = _near_match(task, trials, wrong, by_shape=general is not None)
        if likely is not None:
            return likely.name, likely.advice
    return general or (UNRECOGNISED, str(wrong.flaw))


def _near_match(
    task: Task, trials: Sequence[Trial], wrong: Trial, by_shape: bool
) -> Mistake | None:
    """A known mistake that is partly hidden, by a second slip or by a case with tied answers."""
    imitated = [mistake for mistake in task.mistakes if mistake.like is not None]
    for mistake in imitated:
        if _fits(mistake, wrong) and 2 * sum(_fits(mistake, t) for t in trials) > len(trials):
            return mistake
    alike = (m for m in imitated if all(_fits(m, trial, by_shape=True) for trial in trials))
    return next(alike, None) if by_shape else None


def _fits(mistake: Mistake, trial: Trial, by_shape: bool = False) -> bool:
    """Whether the answer behaves on this trial as that mistake does."""
    case, output, error = trial.case, trial.output, trial.attempt.error
    try:
        if mistake.when is not None:
            return trial.flaw is None or (
                not isinstance(output, Malformed)
                and shapes(output) == shapes(case.expected)
                and not case.lost_numbers(output)
                and bool(case.run(mistake.when, output))
            )
        assert mistake.like is not None
        made = as_output(plain(case.run(mistake.like)), case.expected)
        if isinstance(output, Malformed):
            return False
        return shapes(output) == shapes(made) if by_shape else case.same(output, made)
    except Exception as raised:  # many mistakes work on some shapes and raise on others
        return mistake.like is not None and error is not None and error.message == str(raised)


def _evidence(task: Task, wrong: Trial) -> str:
    lines = []
    if task.draw is not None:
        names = inspect.signature(task.solve).parameters
        lines += [_show(f"{n} =", arg) for n, arg in zip(names, wrong.case.args, strict=False)]
    if (error := wrong.attempt.error) is not None:
        place = f"{error.function}, line {error.line_number}: {error.line}"
        lines += [place] if error.function else []
        lines.append(f"{error.kind}: {textwrap.shorten(error.message, 300)}")
    else:
        readable = wrong.attempt.value if isinstance(wrong.output, Malformed) else wrong.output
        lines.append(_show("your result:", readable))
        if task.draw is not None:
            only = task.invariant is None and task.judge is None
            lines.append(
                _show("right result:" if only else "one right result:", wrong.case.expected)
            )
    return textwrap.indent("\n".join(lines), "    ") + f"\nSee “{task.section}” in the lecture."


def _show(label: str, value: Any) -> str:
    if isinstance(value, tuple) and 0 < len(value) <= 4:
        labels = [label] + [" " * len(label)] * (len(value) - 1)
        return "\n".join(map(_show, labels, value))
    if not isinstance(value, np.ndarray | float):
        return f"{label} {textwrap.shorten(repr(value), 200)}"
    array = np.asarray(value)
    if array.dtype.kind == "f" and np.all(np.abs(array) < 1e9) and np.all(array % 1 == 0):
        array = array.astype(int)  # so that indices and labels look like what they are
    text = np.array2string(
        array, precision=4, suppress_small=True, threshold=40, edgeitems=2, prefix=f"{label} "
    )
    return f"{label} {text}" + (f"  shape {array.shape}" if array.size > 40 else "")
