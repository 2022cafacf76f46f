"""Seeded properties: what rotating, shifting, rescaling and reordering the data must not change."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn.base import clone

from pca_lab import LDA, NMF, PCA, VQ, Eigenfaces, FastICA, Infomax, TruncatedSVD

seeded = settings(derandomize=True, deadline=None, max_examples=6, database=None)
seeds = st.integers(0, 10**6)
EXACT = [PCA(2), PCA(2, whiten=True), LDA(), Eigenfaces(2)]
ICA = [FastICA(2, tol=1e-14), Infomax(2, tol=1e-10)]


def models(*chosen):
    return pytest.mark.parametrize("model", chosen, ids=repr)


def sample(seed, may_be_wide=True):
    """Three tight classes of non-negative points, tall or wide."""
    rng = np.random.default_rng(seed)
    n, d = (24, 40) if may_be_wide and seed % 2 else (90, 5)
    y = rng.permutation(n) % 3
    return 5 * rng.random((3, d))[y] + 5 * np.eye(3, d)[y] + 0.2 * rng.random((n, d)), y, rng


def mixture(seed):
    rng = np.random.default_rng(seed)
    return rng.laplace(size=(600, 2)) @ rng.standard_normal((2, 3)), None, rng


def data_for(model, seed, **options):
    return mixture(seed) if model in ICA else sample(seed, **options)


def assert_close(actual, expected, tolerance=1e-5):
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max())


@models(*EXACT, *ICA, VQ(3))
@seeded
@given(seed=seeds, power=st.integers(0, 8))
def test_translation(model, seed, power):
    X, y, rng = data_for(model, seed)
    moved = X + 10.0**power * rng.standard_normal(X.shape[1])
    assert_close(clone(model).fit_transform(moved, y), clone(model).fit_transform(X, y))


@models(*EXACT, *ICA, VQ(3), TruncatedSVD(2), NMF(2), NMF(2, beta_loss="kullback-leibler"))
@seeded
@given(seed=seeds, unit=st.sampled_from([1e-200, 1e-60, 1e-15, 1 / 3, 255, 1e15, 1e60, 1e200]))
def test_scale(model, seed, unit):
    X, y, _ = data_for(model, seed)
    scaled, plain = (clone(model).fit_transform(Z, y) for Z in (unit * X, X))
    tolerance = 1e-2 if isinstance(model, NMF) else 1e-5
    assert_close(scaled / np.abs(scaled).max(), plain / np.abs(plain).max(), tolerance)


@models(*EXACT, *ICA, VQ(3), TruncatedSVD(2))
@seeded
@given(seed=seeds)
def test_rotation(model, seed):
    X, y, rng = data_for(model, seed, may_be_wide=not isinstance(model, LDA))
    turned = X @ np.linalg.qr(rng.standard_normal((X.shape[1],) * 2)).Q
    assert_close(*(pdist(clone(model).fit_transform(Z, y)) for Z in (turned, X)))


@models(*EXACT, *ICA, TruncatedSVD(2))
@seeded
@given(seed=seeds)
def test_order_of_rows(model, seed):
    X, y, rng = data_for(model, seed)
    order = rng.permutation(len(X))
    shuffled = clone(model).fit_transform(X[order], None if y is None else y[order])
    assert_close(shuffled, clone(model).fit_transform(X, y)[order])


@models(NMF(2), VQ(3))
@seeded
@given(seed=seeds)
def test_order_of_rows_where_only_the_product_is_unique(model, seed):
    X, _, rng = sample(seed)
    order, model = rng.permutation(len(X)), clone(model)
    shuffled, plain = (model.inverse_transform(model.fit_transform(Z)) for Z in (X[order], X))
    assert_close(shuffled, plain[order], 1e-2)


@seeded
@given(seed=seeds)
def test_lda_ignores_the_unit_of_each_column(seed):
    X, y, rng = sample(seed)
    units = 10.0 ** rng.integers(-150, 150, X.shape[1])
    assert_close(*(pdist(LDA().fit_transform(Z, y)) for Z in (X * units, X)))
