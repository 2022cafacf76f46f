import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from pca_lab.methods import memory
from pca_lab.methods.distances import pairwise_distances
from pca_lab.methods.neighbors import nearest, nearest_others

HARD = {
    "plain": lambda X: X,
    "offset": lambda X: X + 1e9,
    "distant clusters": lambda X: X + 1e9 * (np.arange(len(X)) % 2)[:, None],
    "separate clusters": lambda X: X + 300 * (np.arange(len(X)) % 2)[:, None],
    "outlier": lambda X: np.vstack([X[1:], 1e13 * X[:1]]),
    "duplicates": lambda X: X[np.arange(len(X)) % 12],
    "uint8": lambda X: (np.abs(X) * 60).astype(np.uint8),
    "bool": lambda X: X > 0,
    "float32": lambda X: (X + 1e4).astype(np.float32),
    "huge constant column": lambda X: np.column_stack([X, np.full(len(X), 1e200)]),
}


@pytest.mark.parametrize(("d", "k"), [(3, 4), (40, 4), (40, 1)])  # one for each way of searching
@pytest.mark.parametrize("kind", HARD)
def test_distances_and_neighbours_are_exact(kind, d, k):
    X = HARD[kind](np.random.default_rng(0).normal(size=(220, d)))
    D = cdist(X.astype(float), X.astype(float))
    assert_allclose(pairwise_distances(X), D, rtol=1e-11)
    assert_allclose(pairwise_distances(X[:7], X), D[:7], rtol=1e-11)
    assert_allclose(nearest(X[20:], X[:20], k)[0], np.sort(D[:20, 20:])[:, :k], rtol=1e-11)

    np.fill_diagonal(D, np.inf)
    distances, indices = nearest_others(X, k)
    assert_allclose(distances, np.sort(D)[:, :k], rtol=1e-11)
    assert_allclose(np.take_along_axis(D, indices, axis=1), distances, rtol=1e-11)


@pytest.mark.parametrize("d", [3, 40])
@pytest.mark.parametrize("unit", [1e-200, 1e-11, 1e13, 1e200])
def test_the_unit_does_not_matter(unit, d):
    X = np.random.default_rng(1).normal(size=(50, d))
    assert_allclose(pairwise_distances(X * unit) / unit, cdist(X, X), rtol=1e-11)
    assert_array_equal(nearest_others(X * unit, 3)[1], nearest_others(X, 3)[1])


@pytest.mark.parametrize(("d", "k"), [(200, 2), (200, 20), (3, 20)])
def test_many_blocks_of_queries_and_points(d, k):
    X = np.random.default_rng(2).normal(size=(1500, d))
    D = pairwise_distances(X)
    assert_array_equal(nearest_others(X, k)[1], np.argsort(D)[:, 1 : k + 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nearest(np.eye(3), np.eye(3), 4), "use 1 to 3"),
        (lambda: nearest_others(np.eye(3), 3), "fewer than the number of samples"),
        (lambda: nearest(np.eye(3), np.eye(2)), "same number of features"),
        (lambda: pairwise_distances([[0.0], [np.nan]]), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_table_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="2,000,000 × 2,000,000.*fewer samples"):
        pairwise_distances(np.ones((2_000_000, 1)))


@pytest.mark.parametrize(("limit", "limited"), [("5000\n", True), ("max\n", False)])
def test_a_containers_limit_counts(tmp_path, monkeypatch, limit, limited):
    (tmp_path / "limit").write_text(limit, encoding="ascii")
    monkeypatch.setattr(memory, "CONTAINER_LIMIT", tmp_path / "limit")
    assert (memory.available_bytes() == 5000) == limited
