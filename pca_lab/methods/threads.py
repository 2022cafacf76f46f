"""Sharing blocks of work among the cores, for the steps that BLAS would leave to one.

NumPy and SciPy's sparse products let go of Python's lock, so plain threads are enough. But BLAS
threads spin for a tenth of a second after each product, and would take the cores from ours. So
`sharing` lends us BLAS's threads for a whole computation, and `each` uses them within it.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import NamedTuple, TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that it is found)
from threadpoolctl import LibController, ThreadpoolController

from pca_lab.methods.memory import row_blocks

Part = TypeVar("Part")
Result = TypeVar("Result")

WORK = 2**26  # So many multiplications take about a millisecond, which repays starting a thread.
UNLOCKED = 512  # `@` keeps Python's lock unless its result has about this many numbers.


class _Loan(NamedTuple):
    others: list[ThreadPoolExecutor]  # the pool, once for each thread but the caller's
    undo: ExitStack


_loan: ContextVar[_Loan | None] = ContextVar("loan", default=None)
_lent = Lock()  # BLAS's limit is the whole process's, so only one caller may change it


@contextmanager
def sharing(worthwhile: bool = True) -> Iterator[None]:
    """Hold BLAS to one thread, and let `each` use as many as BLAS was allowed."""
    if not (worthwhile and _lent.acquire(blocking=False)):
        yield
        return
    with ExitStack() as undo:
        undo.callback(_lent.release)
        counts = [blas.num_threads for blas in _blas()]
        for blas, count in zip(_blas(), counts, strict=True):
            undo.callback(blas.set_num_threads, count)
            blas.set_num_threads(1)
        spare = min(counts, default=1) - 1
        pools = [_pool(spare, os.getpid())] * spare if spare else []
        undo.callback(_loan.reset, _loan.set(_Loan(pools, undo)))
        yield


def stop_sharing() -> None:
    """Give BLAS its threads back early, before a large product or decomposition."""
    if loan := _loan.get():
        loan.undo.close()


def split(work: Callable[[slice], Result], n: int) -> list[Result]:
    """`work` on an equal share of n rows for each thread."""
    if not (loan := _loan.get()):
        return [work(slice(0, n))]
    return each(work, row_blocks(n, 1, -(-n // (1 + len(loan.others)))))


def each(
    work: Callable[[Part], Result], parts: Iterable[Part], worthwhile: bool = True
) -> list[Result]:
    """`[work(part) for part in parts]`, on several cores if called within `sharing`."""
    waiting, done = deque(enumerate(parts)), {}
    if not (worthwhile and len(waiting) > 1 and (loan := _loan.get())):
        return [work(part) for _, part in waiting]

    def take_turns() -> None:
        _loan.set(None)  # A part is one thread's work, and so is rounded the same by any of them.
        try:
            while waiting:
                try:
                    i, part = waiting.popleft()
                except IndexError:  # Another thread took the last.
                    return
                done[i] = work(part)
        finally:
            waiting.clear()  # An error or an interrupt stops the other threads too.

    pools = loan.others[: len(waiting) - 1]
    helping = [pool.submit(copy_context().run, take_turns) for pool in pools]
    try:
        copy_context().run(take_turns)
    finally:  # A thread that has not begun has nothing left to do.
        wait(begun := [future for future in helping if not future.cancel()])
    for future in begun:
        future.result()
    return [done[i] for i in range(len(done))]


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Threads that sleep between fits. A forked process has none of them, so it gets its own."""
    return ThreadPoolExecutor(threads)


@cache
def _blas() -> list[LibController]:
    """NumPy's BLAS and SciPy's. Finding them takes longer than a small fit."""
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
