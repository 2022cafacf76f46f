"""How the checks do on the sample answers and on mutants: `python -m tests.checks.measure`."""

import contextlib
import io
import signal
import sys
from collections import Counter

from pca_lab.checks.diagnose import UNRECOGNISED
from pca_lab.checks.run import verdict
from pca_lab.checks.trial import quietly
from tests.checks import model_solutions, samples
from tests.checks.model_solutions import TASKS
from tests.checks.mutants import mutants

samples.load()


def diagnosis(task, answer, seed):
    """The name of the mistake that the check finds, or None if it accepts the answer."""
    with quietly(), contextlib.redirect_stdout(io.StringIO()):
        failure = verdict(TASKS[task], answer, seed)
    return failure and failure.mistake


def outcomes(task, seeds):
    """Each (sample answer to the task, seed, diagnosis), the model solution among them."""
    model = samples.Sample(task, "model solution", model_solutions.answer(task))
    chosen = [model, *(s for s in samples.RIGHT + samples.WRONG if s.task == task)]
    return [(s, seed, diagnosis(task, s.answer, seed)) for seed in seeds for s in chosen]


class _Endless(BaseException):
    pass


def _stop(*_):
    raise _Endless


def mutant_is_rejected(task, tree, seed):
    previous = signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2)
    try:
        try:
            with quietly():
                answer = model_solutions.answer(task, tree)
        except Exception:  # the mutant's cell fails before the check is reached
            return True
        return diagnosis(task, answer, seed) is not None
    except _Endless:
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def mutant_outcomes(task, seeds):
    """Each mutant's changed line, and whether the check rejects it on every seed."""
    return [
        (line, all(mutant_is_rejected(task, tree, seed) for seed in seeds))
        for line, tree in mutants(model_solutions.source(task))
    ]


def main(seeds):
    count = Counter()
    for task in TASKS:
        for sample, _, found in outcomes(task, seeds):
            if sample.mistake is None:
                count.update({"right": 1, "accepted": found is None})
            else:
                named = found == sample.mistake != UNRECOGNISED
                count.update({"wrong": 1, "rejected": found is not None, "named": named})
        for line, rejected in mutant_outcomes(task, [0]):
            explained = not rejected and line in samples.EQUIVALENT[task]
            count.update({"mutants": 1, "killed": rejected, "equivalent": explained})
    print(f"{len(TASKS)} tasks, {len(seeds)} seeds")
    for kind, fate in [("right", "accepted"), ("wrong", "rejected"), ("wrong", "named")]:
        print(f"{count[kind] // len(seeds)} {kind} answers: {count[fate] / count[kind]:.2%} {fate}")
    print("{mutants} mutants: {killed} rejected, {equivalent} equivalent".format_map(count))


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 200))
