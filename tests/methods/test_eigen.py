import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import block_diag, random_array

from pca_lab.methods.eigen import fix_signs, leading_eigenpairs, stored
from pca_lab.methods.krylov import lanczos
from pca_lab.methods.svd import truncated_svd

N = 240
ROTATION = np.linalg.qr(np.random.default_rng(0).standard_normal((N, N))).Q
SPECTRA = {
    "a triple": np.r_[5, 5, 5, 4, 3, 2, 1, np.linspace(0.1, 0, N - 7)],
    "ten copies, the rest close behind": np.r_[[2] * 10, np.linspace(1.9, 0, N - 10)],
    "two values": np.r_[[2] * 100, [1] * (N - 100)],
    "low rank": np.r_[3, 2, 1, [0] * (N - 3)],
    "large negatives": np.r_[2, 1, np.linspace(0, -9, N - 2)],
    "zero": np.zeros(N),
}


@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.parametrize(
    ("p", "unit"), [(1, 1), (3, 1), (7, 1), (12, 1e-90), (12, 1e90), (40, 1), (N, 1)]
)
def test_leading_pairs_are_all_found_and_always_the_same(name, p, unit):
    S = ROTATION * SPECTRA[name] @ ROTATION.T
    values, V = leading_eigenpairs(unit * S, p)
    assert_allclose(values / unit, SPECTRA[name][:p], atol=1e-10)
    assert_allclose(V @ S, values[:, None] / unit * V, atol=1e-9)
    assert_allclose(V @ V.T, np.eye(p), atol=1e-9)
    assert_array_equal(leading_eigenpairs(unit * S, p)[1], V)


@pytest.mark.parametrize("n", range(38, 130, 7))
def test_a_small_matrix_of_tied_eigenvalues_gives_all_the_pairs_asked_for(n):
    S = np.eye(n) - 1 / n
    for p in 1, 2, 5:
        values, V = leading_eigenpairs(S, p)
        assert_allclose(values, np.ones(p))
        assert_allclose(V @ S @ V.T, np.eye(p), atol=1e-12)


def test_rounding_does_not_decide_a_sign():
    rows = np.array([[-1, 1 + 1e-15], [-1, 1 - 1e-15], [1, -3]])
    assert_allclose(fix_signs(rows), [[1, -1], [1, -1], [-1, 3]])


@pytest.mark.parametrize("p", [2, 5, 20])
def test_sparse_data_keep_every_copy_of_a_repeated_singular_value(p):
    X = block_diag([random_array((40, 60), density=0.1, rng=0)] * 9)
    expected = np.linalg.svd(X.toarray(), compute_uv=False)[:p]
    assert_allclose(truncated_svd(X, p).s, expected, rtol=1e-12)


def test_pairs_that_do_not_settle_come_from_the_full_decomposition():
    spectrum = np.cos(np.linspace(0, np.pi, 600)) - np.linspace(0, 1, 600) ** 8 * 1e6
    S = np.diag(spectrum)
    assert lanczos(stored(S), 2) is None
    assert_allclose(leading_eigenpairs(S, 2)[0], spectrum[:2], atol=1e-9)
