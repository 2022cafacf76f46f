"""From a wrong answer's trials to the message that the student reads."""

import contextlib
import dataclasses
import inspect
from collections.abc import Sequence

import numpy as np

from pca_lab.checks import clues, sorted_eig
from pca_lab.checks.calls import plain
from pca_lab.checks.common import Diagnosis, Results, explain_outputs, explain_slip
from pca_lab.checks.errors import explain_error, explain_lost
from pca_lab.checks.evidence import evidence
from pca_lab.checks.failure import CheckFailed
from pca_lab.checks.faults import Measured
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.trial import Call, Case, Trial, make_case
from pca_lab.checks.values import Malformed, Output, as_output, close, dictionary, parts, shapes

UNRECOGNISED = "unrecognised"
_SYMPTOMS = (UNRECOGNISED, "wrong-shape", "wrong-scale", "constant-factor", "not-finite")
_POWER_MISPLACED = (
    "A square or a root is taken at the wrong step. Squaring and then adding is not the same as "
    "adding and then squaring, and so it is with roots: check what is inside each bracket."
)


def diagnose(
    task: Task,
    trials: Sequence[Trial],
    sorted_trials: Sequence[Sequence[Trial]],
    call: Call,
) -> CheckFailed:
    """Name the mistake behind `trials`, of which at least one is wrong.

    `sorted_trials` are the same cases, tried again with an `eig` that sorts. `call` tries
    the answer on other arguments.
    """
    name, advice = _unsorted(task, trials, sorted_trials, call) or _explain(task, trials, call)
    error, own = _wrong(trials)[0].attempt.error, {mistake.name for mistake in task.mistakes}
    vague = name in _SYMPTOMS or error is not None and name not in own
    if name in (UNRECOGNISED, "wrong-scale") and (step := _broken_step(task, trials, call)):
        if not step.last_resort:
            name, advice = step.name, step.advice
        elif name == UNRECOGNISED:
            results = [(t.case, t.output) for t in trials if not isinstance(t.output, Malformed)]
            name, advice = _with_clues((step.name, step.advice), clues.wrong_numbers(results))
    elif error is not None:
        told = explain_error(error)[1]
        if advice.startswith(told) and (step := _broken_step(task, trials, call)):
            advice = f"{told} {step.advice}"
    if name == UNRECOGNISED and (changed := _changed_names(task, trials)):
        advice += f" It also changes {changed} in place, so later lines see the changed values."
    shown = evidence(task, _wrong(trials)[0])
    headline = f"`{task.name}` is not right yet. {advice}"
    return CheckFailed(headline, name, task.section, shown, vague)


def _wrong(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.flaw is not None]


def _broken_step(task: Task, trials: Sequence[Trial], call: Call) -> Mistake | None:
    """The first step without which the answer is right, or that its results point at."""
    for mistake in task.mistakes:
        if mistake.last_resort and all(_fits(mistake, trial) for trial in trials):
            return mistake
        if mistake.right_on is not None:
            cases = (make_case(task, trial.case.run(mistake.right_on)) for trial in trials)
            if all(Trial(case, call(case.args)).flaw is None for case in cases):
                return mistake
    return None


def _known(task: Task, trials: Sequence[Trial], paired: bool = False) -> Mistake | None:
    mistakes = (m for m in task.mistakes if m.paired == paired and not m.last_resort)
    return next((m for m in mistakes if all(_fits(m, trial) for trial in trials)), None)


def _imitable(task: Task) -> list[Mistake]:
    return [mistake for mistake in task.mistakes if mistake.like and not mistake.paired]


def _explain(task: Task, trials: Sequence[Trial], call: Call) -> Diagnosis:
    wrong = _wrong(trials)[0]
    known = _known(task, trials)
    # An overwritten mean looks just like a forgotten one, which the task may know by name.
    if all(_suits_changed_arguments(trial, only_shifted=bool(known)) for trial in _wrong(trials)):
        changed = _changed_names(task, trials)
        return "changes-argument", (
            f"It changes {changed} in place, as `-=` does, and the result is right only for the "
            "changed values. What that step removes, such as the mean, can't be found from the "
            "array afterwards. Save it first, and use it wherever it is still needed."
        )
    if all(_right_in_floats(trial.case, call) for trial in _wrong(trials)):
        return "integer-array", (
            "It fails only on an array of whole numbers. An array that is made like one, as by "
            "`copy` or `np.zeros_like`, holds no fraction or infinity. Start with `.astype(float)`."
        )
    if known:
        return known.name, known.advice
    if wrong.attempt.error is not None:
        return _with_clues(explain_error(wrong.attempt.error), clues.when_it_fails(trials, call))
    if isinstance(wrong.attempt.value, dict):
        return dictionary(wrong.case.expected).args
    if wrong.attempt.value is None and any(t.attempt.value is not None for t in trials):
        return "returned-none", (
            "It gave None for some inputs only. A loop runs out, or no `if` holds, before a "
            "`return` is reached."
        )
    if isinstance(wrong.output, Malformed):
        name, advice = wrong.output.args
        wanted = name == "wrong-count" and task.returns
        return name, f"{advice} Return `{', '.join(task.returns)}`." if wanted else advice
    results = [(t.case, t.output) for t in trials if not isinstance(t.output, Malformed)]
    general = explain_outputs(results, wrong.case, wrong.output)
    if general and general[0] == "not-finite":
        lost = "NaN" if any(np.isnan(a).any() for a in parts(wrong.output)) else "infinity"
        general = general[0], explain_lost(lost, wrong.attempt.warned) or general[1]
    # Where many answers are right, a shift, factor or sign may make a wrong one right by chance.
    by_chance = ("off-by-one", "constant-factor", "wrong-scale", "wrong-sign")
    if general and general[0] in by_chance and _name_of(task, wrong.flaw) != UNRECOGNISED:
        general = None
    vague = general is None or general[0] in ("wrong-scale", "constant-factor", "not-finite")
    if vague and (pair := _known(task, trials, paired=True)):
        return pair.name, pair.advice
    if found := general or _with_a_slip(task, trials) or _near_match(task, trials):
        return found
    if shapes(wrong.output) != shapes(wrong.case.expected):
        return _wrong_shape(task, trials, results)
    name, advice = _name_of(task, wrong.flaw), str(wrong.flaw)
    if name != UNRECOGNISED:
        return name, advice
    return _with_clues(
        (name, advice), clues.wrong_numbers(results), clues.when_it_fails(trials, call)
    )


def _with_clues(diagnosis: Diagnosis, *found: str | None) -> Diagnosis:
    return diagnosis[0], " ".join(filter(None, [diagnosis[1], *found]))


def _name_of(task: Task, flaw: str | None) -> str:
    if isinstance(flaw, Measured):
        return flaw.name
    return next((m.name for m in task.mistakes if m.advice == flaw), UNRECOGNISED)


def _unsorted(
    task: Task, trials: Sequence[Trial], sorted_trials: Sequence[Sequence[Trial]], call: Call
) -> Diagnosis | None:
    """Whether sorting `eig` mends the answer, or lays bare a second mistake."""
    if not all(map(_wrong, sorted_trials)):
        return "unsorted", sorted_eig.ADVICE
    if sorted_trials and _explain(task, trials, call)[0] == UNRECOGNISED:
        for name, advice in (_explain(task, again, call) for again in sorted_trials):
            if name != UNRECOGNISED:
                return "unsorted", f"{sorted_eig.ADVICE} There is a second mistake too. {advice}"
    return None


def _changed_names(task: Task, trials: Sequence[Trial]) -> str:
    names = enumerate(inspect.signature(task.solve).parameters)
    return " and ".join(f"`{n}`" for i, n in names if any(i in t.attempt.changed for t in trials))


def _right_in_floats(case: Case, call: Call) -> bool:
    return case.in_floats is not None and Trial(case, call(case.in_floats)).flaw is None


def _suits_changed_arguments(trial: Trial, only_shifted: bool) -> bool:
    """Whether the output is right for the arguments as the answer left them."""
    case, changed = trial.case, trial.attempt.changed
    if not changed or isinstance(trial.output, Malformed):
        return False
    try:
        for index, after in changed.items():
            shift = after - case.args[index]
            if shift.shape != case.args[index].shape or not np.isfinite(shift).all():
                return False
            if only_shifted and not close(shift, np.broadcast_to(shift[0], shift.shape)):
                return False
        args = tuple(changed.get(index, arg) for index, arg in enumerate(case.args))
        return make_case(case.task, args).flaw(trial.output) is None
    except Exception:  # the changed arguments may be nonsense
        return False


def _with_a_slip(task: Task, trials: Sequence[Trial]) -> Diagnosis | None:
    """The one known mistake whose result this is, but for a slip that all tasks recognise."""
    outputs = [t.output for t in trials if not isinstance(t.output, Malformed)]
    if task.draw is None or len(outputs) < len(trials):
        return None
    found: dict[str, str] = {}
    for mistake in _imitable(task):
        with contextlib.suppress(Exception):  # many mistakes raise on some shapes
            cases = [_as_if_right(mistake, trial.case) for trial in trials]
            slip = explain_slip(list(zip(cases, outputs, strict=True)))
            # A scale or a shift by 1 is too often just another way to write a single slip.
            if slip and slip[0] not in ("wrong-scale", "off-by-one"):
                both = f"Two slips together would give this. {mistake.advice} And then: {slip[1]}"
                if {mistake.name, slip[0]} <= {"missing-root", "missing-square"}:
                    both = _POWER_MISPLACED
                found.setdefault(mistake.name, both)
    return found.popitem() if len(found) == 1 else None


def _as_if_right(mistake: Mistake, case: Case) -> Case:
    """The case as it would be if the mistake's result were the right one."""
    made = _made_by(mistake, case)
    invariant = case.task.invariant if shapes(made) == shapes(case.expected) else None
    return Case(dataclasses.replace(case.task, judge=None, invariant=invariant), case.args, made)


def _near_match(task: Task, trials: Sequence[Trial]) -> Diagnosis | None:
    """A known mistake that is partly hidden, as by a case with tied answers."""
    wrong = _wrong(trials)
    for mistake in _imitable(task):
        alike = [trial for trial in wrong if _fits(mistake, trial)]
        # Counts and indices can agree by chance, and so can errors. Fractions can't.
        telling = any(
            not isinstance(t.output, Malformed) and any(np.any(a % 1 > 0) for a in parts(t.output))
            for t in alike
        )
        enough = 2 * len(alike) > len(wrong) if telling else len(alike) == len(wrong)
        if enough and 2 * sum(_fits(mistake, trial) for trial in trials) > len(trials):
            return mistake.name, mistake.advice
    return None


def _wrong_shape(task: Task, trials: Sequence[Trial], results: Results) -> Diagnosis:
    """A known mistake that gives the same wrong shape is seldom proved by that alone."""
    alike = next(
        (m for m in _imitable(task) if all(_fits(m, t, by_shape=True) for t in trials)), None
    )
    if alike and alike.by_shape:
        return alike.name, alike.advice
    return "wrong-shape", clues.wrong_shape(results, alike.advice if alike else None)


def _made_by(mistake: Mistake, case: Case) -> Output:
    assert mistake.like is not None
    return as_output(plain(case.run(mistake.like)), case.expected)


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
        made = _made_by(mistake, case)
        if isinstance(output, Malformed):
            return False
        return shapes(output) == shapes(made) if by_shape else case.same(output, made)
    except Exception as raised:  # many mistakes work on some shapes and raise on others
        return mistake.like is not None and error is not None and error.message == str(raised)
