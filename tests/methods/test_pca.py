import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from pca_lab import PCA, datasets
from pca_lab.methods.pca import principal_axes


def cloud(n, d, smallest=0.01):
    rng, r = np.random.default_rng(0), min(n, d)
    axes = np.linalg.qr(rng.standard_normal((d, r))).Q.T
    return rng.standard_normal((n, r)) * np.geomspace(1, smallest, r) @ axes


@pytest.mark.parametrize(("n", "d"), [(200, 12), (15, 90), (30, 30), (260, 220)])
@pytest.mark.parametrize("offset", [0, 0.1, 1e4])
@pytest.mark.parametrize("whiten", [False, True])
def test_agrees_with_scikit_learn(n, d, offset, whiten):
    X = cloud(n, d) + offset
    ours = PCA(5, whiten=whiten).fit(X)
    theirs = decomposition.PCA(5, whiten=whiten, svd_solver="full").fit(X)
    for name in ("components", "explained_variance", "explained_variance_ratio", "noise_variance"):
        assert_allclose(getattr(ours, f"{name}_"), getattr(theirs, f"{name}_"), atol=1e-9)
    assert_allclose(ours.singular_values_, theirs.singular_values_)
    Y = ours.transform(X[:4] * 1.001)
    assert_allclose(Y, theirs.transform(X[:4] * 1.001), atol=1e-7)
    assert_allclose(ours.inverse_transform(Y), theirs.inverse_transform(Y), atol=1e-7)


def test_figures_of_the_course():
    faces = PCA(0.9).fit(datasets.faces().X)
    assert faces.n_components_ == 111
    assert_allclose(faces.explained_variance_ratio_.cumsum()[[9, 49]], [0.5995, 0.816], atol=5e-5)
    assert PCA(0.9).fit(datasets.digits().X).n_components_ == 85
    motion = PCA().fit(datasets.mocap().X).explained_variance_ratio_.cumsum()
    assert_allclose(motion[[0, 9]], [0.733, 0.965], atol=5e-4)
    wine = datasets.wine().X
    shares = [PCA(1).fit(X).explained_variance_ratio_[0] for X in (wine, wine / wine.std(axis=0))]
    assert_allclose(shares, [0.998, 0.362], atol=5e-4)


def test_a_large_offset_changes_nothing():
    X = np.tile([[2, 2], [-2, -2], [1, -1], [-1, 1]], (5, 1)) + 1e9
    assert_allclose(PCA().fit(X).explained_variance_, [80 / 19, 20 / 19])
    A, variances = principal_axes(X, 2)
    assert_allclose(variances, [4, 1])
    assert_allclose(A * 2**0.5, [[1, 1], [1, -1]])


@pytest.mark.parametrize(("n", "d"), [(100, 6), (7, 50)])
@pytest.mark.parametrize("smallest", [1e-4, 1e-6, 1e-10])
def test_tiny_components_keep_their_digits(n, d, smallest):
    X = cloud(n, d, smallest)
    expected = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:6]
    assert_allclose(PCA(6).fit(X).singular_values_, expected, rtol=1e-15 / smallest + 1e-8)


def test_whitening_nearly_equal_columns():
    a, b = np.random.default_rng(0).standard_normal((2, 500))
    Y = PCA(2, whiten=True).fit_transform(np.c_[a, a + 1e-9 * b])
    assert_allclose(np.cov(Y.T), np.eye(2), atol=1e-5)


@pytest.mark.parametrize(("dtype", "offset"), [(float, 0), (float, 1e9), (np.float32, 0)])
def test_whitening_does_not_blow_up_rounding(dtype, offset):
    a, b = np.random.default_rng(0).standard_normal((2, 500))
    X = (np.c_[a, b, a + b] + offset).astype(dtype)
    with pytest.raises(ValueError, match="rank 2.*n_components=2"):
        PCA(3, whiten=True).fit(X)
    assert PCA(whiten=True).fit(X).n_components_ == 2


@pytest.mark.parametrize(("n", "d"), [(40, 8), (8, 40)])
def test_axes_beyond_the_rank_are_still_orthonormal(n, d):
    X = cloud(4, d)[np.arange(n) % 4]
    model = PCA().fit(X)
    assert_allclose(model.components_ @ model.components_.T, np.eye(8), atol=1e-10)
    assert np.count_nonzero(model.explained_variance_) == 3
    assert_allclose(model.inverse_transform(model.transform(X)), X, atol=1e-12)


def test_all_components_of_faces_need_no_direct_svd(monkeypatch):
    monkeypatch.delattr("pca_lab.methods.svd._directly")
    X = datasets.faces().X[np.r_[:200, 0]]
    assert np.count_nonzero(PCA().fit(X).explained_variance_) == 199


def test_a_fraction_takes_the_fewest_components_that_reach_it():
    X = np.array([[2, 2], [-2, -2], [1, -1], [-1, 1]])
    assert [PCA(share).fit(X).n_components_ for share in (0.79, 0.8, 0.81)] == [1, 1, 2]
    noise = np.random.default_rng(0).standard_normal((300, 200))
    assert PCA(0.99).fit(noise).n_components_ == decomposition.PCA(0.99).fit(noise).n_components_


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("smallest", [1, 1e-6])
def test_tall_data_are_not_copied(offset, smallest):
    X = cloud(40000, 20, smallest) + offset
    tracemalloc.start()
    PCA().fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.7 * X.nbytes
