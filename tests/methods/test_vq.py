import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from pca_lab import VQ
from pca_lab.methods.vq import Samples, encode, lloyd


@pytest.mark.parametrize(("n", "d", "p"), [(2000, 2, 12), (300, 40, 7), (900, 3, 300)])
def test_skipping_samples_changes_nothing_in_lloyds_algorithm(n, d, p):
    X = np.random.default_rng(0).standard_normal((n, d))
    peer = KMeans(p, init=X[:p], tol=0).fit(X)
    assert_allclose(lloyd(Samples(X), X[:p], 0, 300)[0], peer.cluster_centers_, atol=1e-10)


def test_codes_rebuild_the_nearest_prototypes():
    X = np.random.default_rng(0).standard_normal((200, 3))
    model = VQ(n_clusters=5)
    rebuilt = model.inverse_transform(model.fit_transform(X))
    assert_array_equal(rebuilt, model.components_[model.predict(X)])
    assert_allclose(model.inertia_, ((X - rebuilt) ** 2).sum())
    assert VQ(5, n_init=5).fit(X).inertia_ <= model.inertia_


@pytest.mark.parametrize("far", [1e3, 1e6, 1e12])
def test_one_distant_point_does_not_blur_the_rest(far):
    rng = np.random.default_rng(0)
    clusters = np.repeat([0, 10, 20, 30], 25)[:, None] + 0.1 * rng.standard_normal((100, 2))
    X = np.vstack([clusters, [far, far]])
    for seed in range(5):
        assert VQ(5, random_state=seed).fit(X).inertia_ < 3


def test_too_few_distinct_rows():
    X = np.repeat([[0.1, 5], [0.3, 7]], 10, axis=0)
    with pytest.warns(UserWarning, match="Only 2 of 4"):
        assert VQ(4).fit(X).inertia_ < 1e-25


def test_a_prototype_without_samples_is_reused():
    X = np.array([[-1], [-0.9], [0.9], [1]])
    codebook = lloyd(Samples(X), np.array([[0.0], [9]]), 0, 20)[0]
    assert_allclose(np.sort(codebook, axis=0), [[-0.95], [0.95]])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_large_data_give_exact_means_on_any_number_of_threads(dtype):
    rng = np.random.default_rng(0)
    X = (1000 + rng.random((8, 256))[np.arange(8200) % 8] + rng.random((8200, 256))).astype(dtype)
    models = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            models.append(model := VQ(8, tol=0).fit(X))
    assert_array_equal(models[0].components_, model.components_)
    means = [X[model.labels_ == k].mean(axis=0, dtype=float) for k in range(8)]
    assert_allclose(model.components_, means, rtol=1e-13)
    assert_allclose(model.inertia_, ((X - model.components_[model.labels_]) ** 2).sum())


@pytest.mark.parametrize(("n", "unit"), [(100, 1), (4000, 1), (100, 1e-200), (100, 1e200)])
def test_calls_too_close_for_single_precision_are_made_exactly(n, unit):
    X = np.random.default_rng(0).random((n, 20)) + 1e6 * (np.arange(n) % 2)[:, None]
    labels = Samples(unit * X).assign(unit * X[:10], np.arange(n))[0]
    assert_array_equal(labels, cdist(X, X[:10]).argmin(axis=1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e-200, 1e-25, 1, 1e19, 1e200])
@pytest.mark.parametrize("d", [2, 12, 130])
def test_a_row_gets_the_same_code_alone_and_beside_a_distant_one(unit, d):
    rng = np.random.default_rng(0)
    X, codebook = rng.integers(3, size=(40, d)), rng.integers(3, size=(6, d))  # with many ties
    unit = 2.0 ** round(np.log2(unit))
    codes = encode(unit * X, unit * codebook)
    assert_array_equal(cdist(X, codebook)[np.arange(40), codes], cdist(X, codebook).min(axis=1))
    assert_array_equal([encode(unit * x[None], unit * codebook)[0] for x in X], codes)
    assert_array_equal(encode(unit * np.r_[X, 1e30 + X[:1]], unit * codebook)[:-1], codes)
