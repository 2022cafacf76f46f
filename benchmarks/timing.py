"""One comparison with scikit-learn, and how its time and memory are measured."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

REST = 0.12  # seconds; OpenBLAS spins for about 0.1
LONG = 1  # A call of so many seconds is made only once.
clock = time.perf_counter
wake_blas = False  # whether each call follows a threaded product, as it may in a pipeline
SQUARE = np.ones((200, 200))


@dataclass(frozen=True)
class Case:
    """Our estimator beside its peer on one data set.

    The estimators are unfitted, and are cloned for each run. What is timed is `fit_transform`,
    then `transform` of the same rows (at most `transform_rows`), where the peer has one.
    """

    method: str
    data_name: str
    data: Callable[[], Any]  # Returns X, or (X, y).
    ours: Any
    default: Any
    # (fitted model, X, y, output of fit_transform) -> a number, where lower is better.
    error: Callable[[Any, Any, Any, Any], float]
    error_name: str
    tuned: Mapping[str, Any] = field(default_factory=dict)  # The peer's other settings, by label.
    slack: float = 1e-6  # Errors that differ by less count as equal.
    seeds: int = 1  # With more, `random_state` varies, and the table has medians.
    transform_rows: int = 2000
    floor: Callable[[Any], float] | None = None  # Seconds for the products that X needs.
    fresh: bool = False  # Whether no solver has been tuned to this shape.


def split(data: Any) -> tuple[Any, Any]:
    """(X, y) from what a case's `data` returns."""
    return data if isinstance(data, tuple) else (data, None)


def best_times(calls: Sequence[Callable[[], Any]], seconds: float = 0.3) -> list[float]:
    """The least time of each call, over two turns that together last about `seconds`.

    So no short call is judged on a cold start. BLAS and OpenMP threads spin for a while after
    their work, so a rest before each turn keeps one call from slowing the next.
    """
    times: list[list[float]] = [[] for _ in calls]
    for call, taken in 2 * list(zip(calls, times, strict=True)):
        if taken and taken[0] > LONG:
            continue
        time.sleep(REST)
        end = clock() + seconds / 2
        while clock() < end:
            if wake_blas:
                np.dot(SQUARE, SQUARE)
            start = clock()
            call()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def others_cpu_seconds() -> float:
    """The processor time that all other programs have used so far."""
    used = psutil.cpu_times()
    return float(used.user + used.system + getattr(used, "nice", 0) - time.process_time())


def peak_memory(call: Callable[[], Any]) -> int:
    """The most bytes that Python and NumPy held at once during the call, beyond its input."""
    gc.collect()
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
