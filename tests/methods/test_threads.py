from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, get_ident

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pca_lab.methods.threads import each, sharing


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def two_threads():
    with threadpool_limits(2, "blas"):
        if blas_threads() != {2}:
            pytest.skip("this BLAS has no threads to lend")
        yield
        assert blas_threads() == {2}


def test_two_threads_work_at_once_and_keep_the_order_and_the_error_state(two_threads):
    together = Barrier(2, timeout=30)

    def work(i):
        together.wait()
        return i, np.geterr()["over"], blas_threads()

    with np.errstate(over="raise"), sharing():
        assert each(work, range(6)) == [(i, "raise", {1}) for i in range(6)]


def test_a_limit_of_one_thread_is_kept():
    with threadpool_limits(1, "blas"), sharing():
        assert set(each(lambda _: get_ident(), range(50))) == {get_ident()}


def test_an_error_in_any_thread_reaches_the_caller(two_threads):
    together, caller = Barrier(2, timeout=30), get_ident()

    def work(_):
        together.wait()
        return [0][get_ident() != caller]

    with pytest.raises(IndexError), sharing():
        each(work, range(2))


def test_nested_and_simultaneous_calls_finish_and_restore_the_limit(two_threads):
    def table(_):
        with sharing(), sharing():
            return each(lambda i: each(lambda j: i * j, range(3)), range(3))

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(table, range(40))) == 40 * [[[0, 0, 0], [0, 1, 2], [0, 2, 4]]]
