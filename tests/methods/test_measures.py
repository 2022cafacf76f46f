import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn import manifold
from sklearn.linear_model import LinearRegression

from pca_lab.methods import measures

X = np.random.default_rng(0).laplace(size=(60, 4)) + 3
Y, D = X[:, :2], cdist(X, X)
each_unit = pytest.mark.parametrize("unit", [1, 1e-200, 1e200])


@each_unit
def test_measures_of_a_map(unit):
    trust = manifold.trustworthiness(X, Y, n_neighbors=7)
    assert measures.trustworthiness(X * unit, Y * unit, 7) == pytest.approx(trust)
    r = np.corrcoef(pdist(X), pdist(Y))[0, 1]
    assert measures.residual_variance(D * unit, Y) == pytest.approx(1 - r**2)
    stress = np.linalg.norm(pdist(X) - pdist(Y)) / np.linalg.norm(pdist(X))
    assert measures.stress(D * unit, Y * unit) == pytest.approx(stress)


def test_ties_and_duplicates_do_not_cost_trust():
    assert measures.trustworthiness(np.round(Y), np.round(Y)[:, ::-1] * 3) == 1


def test_relative_error():
    assert measures.relative_error(np.uint8([30, 40]), np.uint8([30, 50])) == pytest.approx(0.2)
    assert measures.relative_error([0, 0], [0, 0]) == 0


@each_unit
def test_sparseness_and_kurtosis(unit):
    H = np.array([[0, 0, -5, 0], [2, 2, 2, 2], [3, 4, 0, 0], [0, 0, 0, 0]]) * float(unit)
    assert_allclose(measures.hoyer_sparseness(H), [1, 0, 0.6, 1])
    assert measures.hoyer_sparseness(H[2]) == pytest.approx(0.6)
    assert_allclose(measures.excess_kurtosis(X * unit), stats.kurtosis(X))
    assert measures.excess_kurtosis([unit, -unit]) == pytest.approx(-2)
    assert measures.excess_kurtosis([0.1 * unit] * 7) == 0


def test_between_group_share():
    scores = np.array([[0, 1, 5, 0], [0, -1, 5, 2], [3, 0, 5, 4]]) + 1e9
    assert_allclose(measures.between_group_share(scores, list("aab")), [1, 0, 0, 0.75], atol=1e-12)


def test_nearest_neighbour_accuracy():
    points, labels = [0, 1, 3, 10], list("aabb")
    assert measures.nearest_neighbor_accuracy(points, labels) == 0.75
    assert measures.nearest_neighbor_accuracy(points, labels, [-1, 2.9], list("aa")) == 0.5


def test_factor_r2():
    factor = X[:, 0] + X[:, 3]
    expected = LinearRegression().fit(Y, factor).score(Y, factor)
    assert measures.factor_r2(Y * [1e-30, 1e30], factor) == pytest.approx(expected)
    assert_allclose(measures.factor_r2(Y[:, [0, 0, 1]], Y), 1)


def test_each_source_gets_its_own_match():
    order, r = measures.match_sources(X[:, :3], X[:, [2, 3, 0, 1]] * [5, 1, -2, 1])
    assert_array_equal(order, [2, 3, 0])
    assert_allclose(r, [-1, 1, 1])
    assert measures.source_correlations(Y, Y[:, [0, 0]])[1] < 0.5


@each_unit
def test_procrustes_undoes_a_rigid_motion(unit):
    moved = Y @ [[0.6, 0.8], [0.8, -0.6]] + 9
    assert_allclose(measures.procrustes(moved * unit, Y * unit) / unit, Y)
    assert_allclose(measures.procrustes(moved * 3 * unit, Y, scale=True), Y)
    assert_allclose(pdist(measures.procrustes(moved * 3, Y)), 3 * pdist(Y))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measures.trustworthiness(X, Y, 30), "under half"),
        (lambda: measures.trustworthiness(X, Y[1:]), "60 and 59"),
        (lambda: measures.residual_variance(X, Y), "square"),
        (lambda: measures.relative_error(X, Y), "shapes must match"),
        (lambda: measures.excess_kurtosis([1, np.nan]), "NaN"),
        (lambda: measures.match_sources(X, Y), "4 sources"),
        (lambda: measures.nearest_neighbor_accuracy(X, [0, 1]), "one for each row"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
