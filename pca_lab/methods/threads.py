"""Sharing blocks of work among the cores, for the steps that BLAS would leave to one.

NumPy and SciPy's sparse products let go of Python's lock, so plain threads are enough. But BLAS
threads spin for a tenth of a second after each product, and would take the cores from ours. So
`sharing` lends us BLAS's threads for a whole computation, and `each` uses them within it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Part = TypeVar("Part")
Result = TypeVar("Result")

_others: ContextVar[list[ThreadPoolExecutor]] = ContextVar("others")
_lent = Lock()  # BLAS's limit is the whole process's, so only one caller may change it


@contextmanager
def sharing(worthwhile: bool = True) -> Iterator[None]:
    """Hold BLAS to one thread, and let `each` use as many as BLAS was allowed."""
    with ExitStack() as undo:
        if worthwhile and _lent.acquire(blocking=False):
            undo.callback(_lent.release)
            count = min((blas.num_threads for blas in _blas().lib_controllers), default=1)
            undo.enter_context(_blas().limit(limits=1))
            pool = undo.enter_context(ThreadPoolExecutor(max(1, count - 1)))
            undo.callback(_others.reset, _others.set([pool] * (count - 1)))
        yield


def each(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """`[work(part) for part in parts]`, on several cores if called within `sharing`."""
    waiting, done = deque(enumerate(parts)), {}

    def take_turns() -> None:
        try:
            while waiting:
                try:
                    i, part = waiting.popleft()
                except IndexError:  # Another thread took the last.
                    return
                done[i] = work(part)
        finally:
            waiting.clear()  # An error or an interrupt stops the other threads too.

    pools = _others.get([])[: max(0, len(waiting) - 1)]
    helping = [pool.submit(copy_context().run, take_turns) for pool in pools]
    take_turns()
    for future in helping:
        if not future.cancel():  # One that has not begun has nothing left to do.
            future.result()
    return [done[i] for i in range(len(done))]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")  # Finding them outlasts a small fit.
