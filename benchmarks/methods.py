"""Time every method beside scikit-learn: python -m benchmarks.methods [--only NAME] [--growth]."""

import argparse
import time
import warnings
from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from sklearn.base import clone
from threadpoolctl import threadpool_info

from benchmarks import growth, linear_cases, manifold_cases
from benchmarks.timing import Case, best_times, others_cpu_seconds, peak_memory, split

BUSY = 0.2  # cores used by other programs; beyond this, threads stall and times mean little
CAP = 20  # so that no one case can carry the second mean
HEADER = (
    "| Method | Data | Ours | × default | × fastest equal | Error: ours / default "
    "| Memory | × transform |\n|---|---|--:|--:|--:|---|--:|--:|"
)


class Run(NamedTuple):
    """One estimator's results: medians over the seeds, and a model fitted on all the data."""

    seconds: float
    error: float
    model: Any


class Row(NamedTuple):
    """One case's line of the table, and its speed against the default."""

    text: str
    speed: float


def measure(case: Case, models: Sequence[Any], X: Any, y: Any) -> list[Run]:
    """Time `fit_transform` of each model, taking turns, and judge what it returns."""
    times, errors, results = [], [], {}

    def fit(i: int, model: Any) -> None:
        results[i] = model, model.fit_transform(X, y)

    for seed in range(case.seeds):
        seeded = [clone(model) for model in models]
        for model in seeded:
            if case.seeds > 1 and "random_state" in model.get_params():
                model.set_params(random_state=seed)
        calls = [partial(fit, i, model) for i, model in enumerate(seeded)]
        times.append(best_times(calls, 0.3 / case.seeds))
        errors.append([case.error(model, X, y, Y) for model, Y in results.values()])
    return [
        Run(median(t[i] for t in times), median(e[i] for e in errors), results[i][0])
        for i in range(len(models))
    ]


def compare(case: Case) -> Row:
    X, y = split(case.data())
    start, others = time.perf_counter(), others_cpu_seconds()
    ours, *peers = measure(case, [case.ours, case.default, *case.tuned.values()], X, y)
    busy = others_cpu_seconds() - others > BUSY * (time.perf_counter() - start)
    default = peers[0]
    equal = [
        (run.seconds, label)
        for run, label in zip(peers, ["default", *case.tuned], strict=True)
        if run.error <= ours.error + case.slack
    ]
    fastest = f"{min(equal)[0] / ours.seconds:.1f} ({min(equal)[1]})" if equal else "none equal"
    verdict = ", **worse**" if ours.error > default.error + case.slack else ""
    mine, theirs = (peak_memory(partial(run.model.fit_transform, X, y)) for run in (ours, default))
    cells = [
        case.method,
        case.data_name,
        f"{ours.seconds * 1000:,.{2 if ours.seconds < 0.01 else 0}f} ms" + " (busy)" * busy,
        f"{default.seconds / ours.seconds:.1f}",
        fastest,
        f"{case.error_name} {ours.error:.4g} / {default.error:.4g}{verdict}",
        f"{mine / theirs:.2f} ({mine / 1e6:,.1f} MB)",
        transform_speed(ours.model, default.model, X[: case.transform_rows]),
    ]
    cells = [cell.replace("|", r"\|") for cell in cells]
    return Row(f"| {' | '.join(cells)} |", default.seconds / ours.seconds)


def transform_speed(ours: Any, default: Any, X: Any) -> str:
    if not hasattr(default, "transform"):
        return "peer has none"
    mine, theirs = best_times([partial(model.transform, X) for model in (ours, default)], 0.1)
    return f"{theirs / mine:.1f}"


def summary(speeds: Sequence[float]) -> str:
    capped = geometric_mean(min(speed, CAP) for speed in speeds)
    return (
        f"Geometric mean over {len(speeds)} cases: **{geometric_mean(speeds):.1f}×** the default, "
        f"or **{capped:.1f}×** with each ratio capped at {CAP}×. The median is "
        f"{median(speeds):.1f}× and the lowest {min(speeds):.1f}×. "
        "Each × is the peer's time over ours, and memory is our peak over the default's. "
        '"Busy" marks a time taken while other programs were running.'
    )


def print_speeds(cases: Sequence[Case]) -> None:
    print(HEADER, flush=True)
    speeds, start = [], time.perf_counter()
    for case in cases:
        row = compare(case)
        print(row.text, flush=True)
        speeds.append(row.speed)
    pools = {
        f"{pool['architecture']} kernels, {pool['num_threads']} thread(s)"
        for pool in threadpool_info()
        if "architecture" in pool
    }
    blas = f" BLAS: {'; '.join(sorted(pools))}." if pools else ""
    print(f"\n{summary(speeds)}\n\nRun in {time.perf_counter() - start:.0f} s.{blas}")


def print_growth(cases: Sequence[growth.Growth]) -> None:
    print(growth.HEADER, flush=True)
    for case in cases:
        print(growth.growth_row(case), flush=True)
    print(
        "\nA peak is what Python and NumPy hold beyond the input during `fit_transform`. "
        "It leaves out compiled libraries' own memory, such as LLE's sparse factors."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only cases whose method or data has this text")
    parser.add_argument("--growth", action="store_true", help="memory at ten times the usual size")
    options = parser.parse_args()
    every = growth.CASES if options.growth else [*linear_cases.CASES, *manifold_cases.CASES]
    only = options.only.lower()
    cases: list[Any] = [c for c in every if only in f"{c.method} {c.data_name}".lower()]
    if not cases:
        parser.error(f"no case matches; try {', '.join(sorted({c.method for c in every}))}")
    warnings.simplefilter("ignore")  # The table reports each fit's error, converged or not.
    (print_growth if options.growth else print_speeds)(cases)


if __name__ == "__main__":
    main()
