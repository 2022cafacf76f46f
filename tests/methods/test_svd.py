import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import decomposition

from pca_lab import TruncatedSVD


def test_the_worked_example():
    model = TruncatedSVD(2)
    Y = model.fit_transform([[0.96, 1.72], [2.28, 0.96]])
    assert_allclose(model.singular_values_, [3, 1])
    assert_allclose(model.components_[0], [0.8, 0.6])
    assert_allclose(Y[:, 0], [1.8, 2.4])


@pytest.mark.parametrize("shape", [(40, 25), (25, 40), (300, 220), (220, 300)])
@pytest.mark.parametrize(
    "form", [np.asarray, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]
)
def test_agrees_with_scikit_learn(shape, form):
    X = np.random.default_rng(0).poisson(0.2, shape)
    ours, theirs = (
        TruncatedSVD(4),
        decomposition.TruncatedSVD(4, algorithm="arpack", random_state=0),
    )
    assert_allclose(ours.fit_transform(form(X)), theirs.fit_transform(X), atol=1e-8)
    for name in ("components", "singular_values", "explained_variance", "explained_variance_ratio"):
        assert_allclose(getattr(ours, f"{name}_"), getattr(theirs, f"{name}_"), atol=1e-8)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize("shape", [(3000, 5000), (5000, 3000)])
def test_sparse_data_of_low_rank_stay_sparse(unit, shape, monkeypatch):
    monkeypatch.setattr("pca_lab.methods.memory.available_bytes", lambda: 10**7)
    X = sparse.coo_array((unit * np.array([3.0, 3, 1]), ([0, 7, 9], [4, 2, 8])), shape=shape)
    model = TruncatedSVD(5).fit(X)
    assert_allclose(model.singular_values_ / unit, [3, 3, 1, 0, 0])
    assert_allclose(model.components_ @ model.components_.T, np.eye(5), atol=1e-10)


def test_an_empty_sparse_matrix():
    assert not TruncatedSVD(2).fit_transform(sparse.csr_array((3000, 5000))).any()


def test_repeated_sparse_entries_are_summed():
    X = sparse.csr_array(([1.0, 2, 4], [0, 0, 1], [0, 2, 3]))
    model = TruncatedSVD(2).fit(X)
    assert_allclose(model.singular_values_, [4, 3])
    assert_allclose(model.explained_variance_ratio_.sum(), 1)
    assert X.nnz == 3


def test_a_large_offset_does_not_drown_the_small_singular_values():
    X = np.random.default_rng(0).standard_normal((50, 3)) + 1e8
    model = TruncatedSVD(3).fit(X)
    assert_allclose(model.singular_values_, np.linalg.svd(X, compute_uv=False), rtol=1e-6)
    assert_allclose(model.explained_variance_ratio_.sum(), 1, rtol=1e-6)
