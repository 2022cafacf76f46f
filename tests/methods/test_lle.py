import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_lab import LLE, datasets
from pca_lab.methods.lle import lle, lle_embed, lle_weights, mixing_weights
from pca_lab.methods.neighbors import nearest_others


def test_weights_by_hand():
    assert_allclose(lle_weights([[0], [1], [3]], 2, reg=1e-12)[1], [2 / 3, 0, 1 / 3], atol=1e-4)


def test_no_point_is_its_own_neighbour():
    X = np.array([[0], [0], [1], [3], [4]])
    model = LLE(n_neighbors=2, n_components=1).fit(X)
    W = model.weights_.toarray()
    assert_array_equal(W, lle_weights(X, 2))
    assert_array_equal(W.diagonal(), 0)
    assert_allclose(W.sum(axis=1), 1)
    assert W[0, 1] == W[1, 0] == pytest.approx(0.999, abs=1e-3)
    assert_array_equal(lle(X, 2, 1), model.embedding_)


@pytest.mark.parametrize(
    ("n", "d", "k", "p", "reg"),
    [
        (3, 2, 2, 2, 1e-3),
        (9, 8, 4, 8, 1e-3),
        (150, 2, 3, 2, 1e-3),  # several closed groups
        (150, 2, 8, 3, 0),  # the coordinates themselves cost nothing
        (150, 3, 149, 2, 1e-3),
        (150, 200, 60, 2, 1e-3),  # eigenvalues close together
        (150, 30, 10, 25, 1e-3),
        (150, 200, 100, 1, 1),  # so close that the basis must widen
    ],
)
def test_the_embedding_has_the_least_cost(n, d, k, p, reg):
    W = lle_weights(np.random.default_rng(0).random((n, d)), k, reg)
    Y, R = lle_embed(W, p), np.eye(n) - W
    assert_allclose(Y.T @ Y, np.eye(p), atol=1e-12)
    assert_allclose(Y.mean(axis=0), 0, atol=1e-12)
    centered_basis = np.linalg.svd(np.ones((1, n))).Vh[1:].T
    least = np.linalg.svd(R @ centered_basis, compute_uv=False)[::-1][:p]
    assert_allclose(np.linalg.norm(R @ Y, axis=0), least, rtol=1e-8, atol=1e-10)


def test_new_points_go_there_and_back():
    model = LLE(n_neighbors=12).fit(datasets.swiss_roll(1000).X)
    new = datasets.swiss_roll(50, seed=1).X
    back = model.inverse_transform(model.transform(new))
    assert np.median(np.linalg.norm(back - new, axis=1)) < 0.3


@pytest.mark.parametrize(("offset", "spread"), [(0, 1), (1e9, 1), (0, 1e-7), (0, 0)])
def test_wide_data_get_the_same_weights_from_distances_as_from_differences(offset, spread):
    rng = np.random.default_rng(0)
    X = offset + np.repeat(rng.random((5, 90)), 8, axis=0) + spread * rng.random((40, 90))
    neighbors = nearest_others(X, 6)[1]
    expected = mixing_weights(X, X.copy(), neighbors, 1e-3)
    weights = np.take_along_axis(lle_weights(X, 6), neighbors, axis=1)
    assert_allclose(weights, expected, atol=1e-9)


def test_weights_shared_among_the_cores_are_those_found_a_few_at_a_time():
    X = np.random.default_rng(0).random((600, 600))
    neighbors = nearest_others(X, 12)[1]
    few = mixing_weights(X, X[::50], neighbors[::50], 1e-3)
    assert_allclose(mixing_weights(X, X, neighbors, 1e-3)[::50], few, atol=1e-13)


@pytest.mark.parametrize("reg", [1e-6, 1e-3])
@pytest.mark.parametrize("copies", [1, 7, 15])
def test_few_features_get_the_same_weights_as_when_padded_with_zeros(copies, reg):
    X = np.repeat(datasets.swiss_roll(60).X, copies, axis=0)
    neighbors, padded = nearest_others(X, 12)[1], np.pad(X, [(0, 0), (0, 9)])
    expected = mixing_weights(padded, padded, neighbors, reg)
    assert_allclose(mixing_weights(X, X, neighbors, reg), expected, atol=1e-8)
