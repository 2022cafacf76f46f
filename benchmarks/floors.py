"""The products that an exact answer needs, and their time if the cores shared them perfectly.

Each count of products with a vector is ARPACK's, at the precision of the data.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.metrics.pairwise import pairwise_kernels
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.timing import best_times
from pca_lab.reference.kernel_pca import center_kernel


def svd_seconds(X: Any, p: int) -> float:
    """The scores, and the cheaper of two ways to the axes: with the Gram matrix, or without."""
    Z = X if X.shape[0] > X.shape[1] else X.T
    m = Z.shape[1]
    A = np.ones((m, p), X.dtype)
    ways = [_iteration_seconds(lambda v: Z.T @ (Z @ v), m, p, X.dtype)]
    if m <= 2000:
        G = (Z.T @ Z).toarray() if issparse(Z) else Z.T @ Z
        ways.append(_seconds(lambda: Z.T @ Z) + _table_seconds(G, p))
    return min(ways) + _seconds(lambda: Z @ A if issparse(Z) else A.T @ Z.T)


def kernel_seconds(X: Any, p: int, kernel: str, **options: Any) -> float:
    """The dot products of all rows, and the iteration on the kernel."""
    K = center_kernel(pairwise_kernels(X, metric=kernel, **options)).astype(X.dtype)
    return _seconds(lambda: X @ X.T) + _table_seconds(K, p)


def _table_seconds(S: Any, p: int) -> float:
    S, symv = np.asfortranarray(S), get_blas_funcs("symv", [S])
    return _iteration_seconds(lambda v: symv(1, S, v), len(S), p, S.dtype)


def _iteration_seconds(times: Callable[[Any], Any], n: int, p: int, dtype: Any) -> float:
    vectors = []

    def counted(v: Any) -> Any:
        vectors.append(v)
        return times(v)

    eigsh(LinearOperator((n, n), counted, dtype=dtype), p, which="LA")
    return len(vectors) * _seconds(lambda: times(vectors[0]))


def _seconds(product: Callable[[], Any]) -> float:
    threads = min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
    with threadpool_limits(1, "blas"):
        return best_times([product], 0.1)[0] / threads
