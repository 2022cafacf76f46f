"""Time every method beside scikit-learn: python -m benchmarks.methods [--help]."""

import argparse
import textwrap
import time
import warnings
from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone
from threadpoolctl import threadpool_info
from tqdm import tqdm

from benchmarks import format_cases, growth, linear_cases, manifold_cases, timing
from benchmarks.timing import Case, best_times, others_cpu_seconds, peak_memory, split

BUSY = 0.2  # cores used by other programs; beyond this, threads stall and times mean little
CAP = 20  # so that no one case can carry the second mean
HEADER = (
    "| Method | Data | Ours | × fastest equal | × default | Error: ours / default "
    "| Memory | × transform |\n|---|---|--:|--:|--:|---|--:|--:|"
)


class Run(NamedTuple):
    """One estimator's results: medians over the seeds, and a model fitted on all the data."""

    seconds: float
    error: float
    model: Any


class Row(NamedTuple):
    """One case's line of the table, and its speed against the fastest equal and the default."""

    text: str
    fair: float
    speed: float
    seconds: float = 0.0
    fresh: bool = False


def measure(case: Case, models: Sequence[Any], X: Any, y: Any) -> list[Run]:
    """Time `fit_transform` of each model, taking turns, and judge what it returns."""
    times, errors, results = [], [], {}
    plain = X.tocsr() if issparse(X) else np.asarray(X, dtype=float)

    def fit(i: int, model: Any) -> None:
        results[i] = model, model.fit_transform(X, y)

    for seed in range(case.seeds):
        seeded = [clone(model) for model in models]
        for model in seeded:
            if case.seeds > 1 and "random_state" in model.get_params():
                model.set_params(random_state=seed)
        calls = [partial(fit, i, model) for i, model in enumerate(seeded)]
        times.append(best_times(calls, 0.15 / case.seeds))
        errors.append(
            [case.error(one, plain, y, np.asarray(Y, float)) for one, Y in results.values()]
        )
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
    tried = [
        (bool(run.error > ours.error + case.slack), run.seconds, label)
        for run, label in zip(peers, ["default", *case.tuned], strict=True)
    ]
    rougher, seconds, label = min(tried)  # If none is as accurate, the fastest of them counts.
    fair, speed = seconds / ours.seconds, default.seconds / ours.seconds
    notes = " (busy)" * (busy and timing.clock is time.perf_counter)
    if fair < 2 and case.floor and ours.seconds > 0.005:
        floor = case.floor(X if issparse(X) else np.asarray(X))
        notes += f" (products {floor / ours.seconds:.0%}; peer {floor / seconds:.0%})"
    verdict = ", **worse**" if ours.error > default.error + case.slack else ""
    cells = [
        case.method,
        case.data_name,
        f"{ours.seconds * 1000:,.{2 if ours.seconds < 0.01 else 0}f} ms{notes}",
        f"{fair:.1f} ({label}{', none equal' * rougher})",
        f"{speed:.1f}",
        f"{case.error_name} {ours.error:.4g} / {default.error:.4g}{verdict}",
        memory(ours, default, X, y),
        transform_speed(ours.model, default.model, X[: case.transform_rows]),
    ]
    cells = [cell.replace("|", r"\|") for cell in cells]
    return Row(f"| {' | '.join(cells)} |", fair, speed, ours.seconds, case.fresh)


def memory(ours: Run, default: Run, X: Any, y: Any) -> str:
    if default.seconds > timing.LONG:  # Tracing memory would take longer still.
        return "not taken"
    mine, theirs = (peak_memory(partial(run.model.fit_transform, X, y)) for run in (ours, default))
    return f"{mine / theirs:.2f} ({mine / 1e6:,.1f} MB)"


def transform_speed(ours: Any, default: Any, X: Any) -> str:
    if not hasattr(default, "transform"):
        return "peer has none"
    mine, theirs = best_times([partial(model.transform, X) for model in (ours, default)], 0.04)
    return f"{theirs / mine:.1f}"


def means(rows: Sequence[Row], cap: float = np.inf) -> tuple[str, ...]:
    pairs = [(min(row.fair, cap), min(row.speed, cap)) for row in rows]
    return tuple(f"{geometric_mean(ratios):.1f}×" for ratios in zip(*pairs, strict=True))


def summary(rows: Sequence[Row]) -> str:
    (fair, speed), capped = means(rows), " and ".join(means(rows, CAP))
    text = (
        f"Over {len(rows)} cases the geometric mean is **{fair}** the peer's fastest equally "
        f"accurate setting, and **{speed}** its default ({capped} with ratios capped at {CAP}×)."
    )
    if fresh := [row for row in rows if row.fresh]:
        text += f" On the {len(fresh)} shapes that no solver was tuned to, it is "
        text += f"{' and '.join(means(fresh))}."
    if long := [row.fair for row in rows if row.seconds > 0.01]:
        text += f" Of the {len(long)} cases that take us over 10 ms, {sum(r < 2 for r in long)} are"
        text += f" under 2× the fastest equal, and the lowest is {min(long):.1f}×."
    return textwrap.fill(text, 100)


def print_speeds(cases: Sequence[Case]) -> None:
    start = time.perf_counter()
    rows = [compare(case) for case in tqdm(cases, disable=None)]
    print(summary(rows), "", HEADER, *(row.text for row in rows), sep="\n")
    pools = {
        f"{pool['architecture']} kernels, {pool['num_threads']} thread(s)"
        for pool in threadpool_info()
        if "architecture" in pool
    }
    blas = f" BLAS: {'; '.join(sorted(pools))}." if pools else ""
    print(f"\nRun in {time.perf_counter() - start:.0f} s.{blas}")


def print_growth(cases: Sequence[growth.Growth]) -> None:
    print(growth.HEADER, flush=True)
    for case in cases:
        print(growth.growth_row(case), flush=True)
    print(
        "\nA peak is what Python and NumPy hold beyond the input during `fit_transform`. "
        "It leaves out compiled libraries' own memory, such as LLE's sparse factors."
    )


def main() -> None:
    from benchmarks import tsne_cases  # here, so that the tests don't need openTSNE

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only cases whose method or data has this text")
    parser.add_argument("--growth", action="store_true", help="memory at ten times the usual size")
    parser.add_argument(
        "--slow", action="store_true", help="add large t-SNE, for five minutes more"
    )
    parser.add_argument(
        "--cpu", action="store_true", help="CPU time, for one thread on a busy machine"
    )
    parser.add_argument("--after-blas", action="store_true", help="with BLAS's threads spinning")
    options = parser.parse_args()
    timing.clock = time.process_time if options.cpu else time.perf_counter
    timing.wake_blas = options.after_blas
    timed = linear_cases.CASES + manifold_cases.CASES + tsne_cases.CASES + format_cases.CASES
    every = growth.CASES if options.growth else timed + tsne_cases.SLOW_CASES * options.slow
    only = options.only.lower()
    cases: list[Any] = [c for c in every if only in f"{c.method} {c.data_name}".lower()]
    if not cases:
        parser.error(f"no case matches; try {', '.join(sorted({c.method for c in every}))}")
    warnings.simplefilter("ignore")  # The table reports each fit's error, converged or not.
    (print_growth if options.growth else print_speeds)(cases)


if __name__ == "__main__":
    main()
