import os
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from threading import Barrier, get_ident

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import issparse, random_array
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from pca_lab import PCA, TruncatedSVD
from pca_lab.methods.distances import pairwise_distances
from pca_lab.methods.eigen import multiplier
from pca_lab.methods.finite import require_finite
from pca_lab.methods.kernels import polynomial_kernel, rbf_kernel
from pca_lab.methods.threads import each, sharing, split, stop_sharing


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


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_threads_of_its_own(two_threads):
    def meet():
        together = Barrier(2, timeout=30)
        with sharing():
            each(lambda _: together.wait(), range(2))

    meet()
    (child := get_context("fork").Process(target=meet)).start()
    child.join()
    assert child.exitcode == 0


def test_the_threads_can_be_given_back_early_and_borrowed_again(two_threads):
    with sharing():
        assert split(lambda rows: rows, 5) == [slice(0, 3), slice(3, 5)]
        stop_sharing()
        assert (blas_threads(), split(lambda rows: rows, 5)) == ({2}, [slice(0, 5)])
        with sharing():
            assert blas_threads() == {1}


def falling(n, d):
    rng = np.random.default_rng(0)
    signal = rng.standard_normal((n, 6)) * 0.6 ** np.arange(6) @ rng.standard_normal((6, d))
    return signal + 0.1 * rng.random((n, d))


LARGE = {
    "tall": lambda: falling(27001, 41),
    "tall, far away": lambda: falling(27001, 41) + 20,
    "tall, float32, far away": lambda: (falling(27001, 41) + 20).astype(np.float32),
    "wide, Fortran": lambda: np.asfortranarray(falling(41, 27001)),
    "wide, far away": lambda: falling(41, 27001) + 20,
    "no Gram matrix, tall": lambda: falling(1501, 701) + 1,
    "no Gram matrix, wide": lambda: falling(701, 1501) + 1,
    "no Gram matrix, Fortran": lambda: np.asfortranarray(falling(6201, 501)) + 1,
    "sparse, tall": lambda: random_array((20001, 41), density=0.1, rng=0, format="csc"),
    "sparse, wide": lambda: random_array((41, 20001), density=0.1, rng=0, format="csr"),
    "sparse, no Gram matrix": lambda: random_array((901, 401), density=0.2, rng=0, format="csr"),
}


@pytest.mark.parametrize("name", LARGE)
@pytest.mark.parametrize("method", [PCA, TruncatedSVD])
def test_a_shared_fit_is_exact_and_the_same_every_time(name, method):
    X = LARGE[name]()
    with threadpool_limits(3, "blas"):
        Y = (model := method(3)).fit_transform(X)
        assert_array_equal(method(3).fit_transform(X), Y)
    dense = X.toarray() if issparse(X) else X.astype(float)
    dense -= dense.mean(axis=0) * (method is PCA)
    digits = 1e-4 if X.dtype == np.float32 else 1e-9
    assert_allclose(model.singular_values_, np.linalg.svd(dense, compute_uv=False)[:3], rtol=digits)
    assert_allclose(Y, dense @ model.components_.T, atol=digits * np.abs(Y).max())


@pytest.mark.parametrize("d", [3, 20])
@pytest.mark.parametrize("m", [None, 750])
def test_tiles_make_the_whole_table(two_threads, d, m):
    X = np.random.default_rng(0).random((801, d))
    X[700] = X[5] + 1e-9  # in different tiles, and too close for the expansion
    Y = X if m is None else X[:m].copy()
    assert_allclose(D := pairwise_distances(X, Y), cdist(X, Y), rtol=1e-12)
    assert m or np.array_equal(D, D.T)
    assert_allclose(rbf_kernel(X, Y, 0.3), np.exp(-0.3 * cdist(X, Y) ** 2), rtol=1e-12)
    assert_allclose(polynomial_kernel(X, Y, 0.5, 4, 1), (0.5 * X @ Y.T + 1) ** 4, rtol=1e-12)


@pytest.mark.parametrize(("n", "entries"), [(90, np.square), (1100, np.square), (2100, np.asarray)])
def test_half_of_a_symmetric_table_gives_the_whole_product(two_threads, n, entries):
    x, V = np.random.default_rng(0).random(n), np.random.default_rng(1).random((2, n))
    M = np.abs(x[:, None] - x)
    with sharing():
        assert_allclose(multiplier(M, entries)(V), V @ entries(M), rtol=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [9, 2**14 + 9, 2**23 + 9])
@pytest.mark.parametrize("place", [0, -1])
def test_no_share_of_the_input_escapes_the_check(two_threads, n, place):
    x = np.zeros(n, np.float32)
    x[place] = 1e30
    assert not require_finite(x)
    x[place] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        require_finite(x)
