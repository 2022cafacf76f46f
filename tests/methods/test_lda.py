import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from pca_lab import LDA, PCA, datasets

wine = datasets.wine()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("equal_priors", [False, True])
def test_agrees_with_scikit_learn(classes, equal_priors):
    keep = wine.y < wine.y.min() + classes
    X, y = wine.X[keep], wine.y[keep]
    priors = np.full(classes, 1 / classes) if equal_priors else None
    ours = LDA(priors=priors).fit(X, y)
    theirs = LinearDiscriminantAnalysis(priors=priors).fit(X, y)
    assert_allclose(np.abs(ours.transform(X)), np.abs(theirs.transform(X)), atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)
    for name in ("explained_variance_ratio_", "means_", "xbar_", "coef_", "intercept_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-5)


@pytest.mark.parametrize("d", [3, 200])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_feature_that_equals_the_label_separates_perfectly(d, offset):
    y = np.arange(120) % 3
    X = np.c_[y, np.random.default_rng(0).standard_normal((120, d))] + offset
    assert LDA().fit(X[:60], y[:60]).score(X[60:], y[60:]) == 1


def test_a_perfect_feature_does_not_drown_the_others():
    y, noise = np.arange(120) % 3, np.random.default_rng(0).standard_normal((120, 2))
    X = np.c_[y == 0, 10 * (y == 1) + noise[:, 0], noise[:, 1]]
    assert LDA().fit(X, y).score(X, y) == 1


def test_a_difference_of_features_that_equals_the_label():
    y, noise = np.arange(100) % 2, 100 * np.random.default_rng(0).standard_normal(100)
    X = np.c_[noise, noise + y]
    assert LDA().fit(X, y).score(X, y) == 1


def test_constant_and_dependent_columns_change_nothing():
    padded = np.c_[wine.X, np.full(178, 0.1), wine.X[:, 0] + wine.X[:, 1], wine.X[:, 5]]
    assert_allclose(
        LDA().fit(padded, wine.y).predict_proba(padded),
        LDA().fit(wine.X, wine.y).predict_proba(wine.X),
        atol=1e-6,
    )


def test_fisherfaces_and_raw_pixels():
    faces = datasets.faces()
    train = np.random.default_rng(0).permuted(np.tile(np.arange(10) < 5, (40, 1)), axis=1).ravel()

    def accuracy(X, train):
        return LDA().fit(X[train], faces.y[train]).score(X[~train], faces.y[~train])

    assert accuracy(faces.X, train) > 0.95
    assert accuracy(PCA(50).fit(faces.X[train]).transform(faces.X), train) > 0.94
    first = faces.shot <= 5
    assert accuracy(PCA(160).fit(faces.X[first]).transform(faces.X), first) == 0.41


def test_predict_uses_every_axis():
    one, both = LDA(1).fit(wine.X, wine.y), LDA().fit(wine.X, wine.y)
    assert_array_equal(one.predict(wine.X), both.predict(wine.X))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, 1, 1, 1], "only one class"),
        ([1, 2, 3, 4], "repeated labels"),
        ([1, 2, 1], "4 rows but y has 3"),
        (["a", None, "a", "b"], "no label"),
    ],
)
def test_bad_labels(y, message):
    with pytest.raises(ValueError, match=message):
        LDA().fit(wine.X[:4], y)


@pytest.mark.parametrize("d", [150, 520])
@pytest.mark.parametrize("form", [np.asfortranarray, np.float32])
def test_large_data_are_whitened_exactly_in_blocks(d, form):
    rng, y = np.random.default_rng(0), np.arange(n := 2**21 // d) % 4
    X = form(1000 + rng.random((4, d))[y] + rng.standard_normal((n, d)))
    model = LDA().fit(X, y)
    means = np.array([X[y == k].mean(axis=0, dtype=float) for k in range(4)])
    assert_allclose(model.means_, means, rtol=1e-13)
    Y = (X - means[y]) @ model.scalings_
    assert_allclose(Y.T @ Y / n, np.eye(3), atol=1e-9)


@pytest.mark.parametrize("n", [12, 178])
@pytest.mark.parametrize("shrinkage", [0.3, "auto"])
def test_axes_solve_the_shrunken_problem_in_any_units(n, shrinkage):
    X, y = (part[np.linspace(0, 177, n, dtype=int)] for part in (wine.X, wine.y - wine.y.min()))
    units = np.r_[1e-200, 1e200, np.ones(11)]
    model = LDA(shrinkage=shrinkage).fit(X * units, y)
    means = model.means_ / units
    W, B = np.cov((X - means[y]).T, bias=True), np.cov(means[y].T, bias=True)
    W += model.shrinkage_ * (np.diag(W.diagonal()) - W)
    expected = eigh(B, W)[1][:, :-3:-1].T
    assert_allclose(np.abs(model.components_ * units), np.abs(expected), rtol=1e-6)


def test_a_feature_that_equals_the_label_is_scaled_alike_in_any_order_of_rows():
    y = np.arange(60) % 3
    X = np.column_stack([y, np.random.default_rng(0).random((60, 2))])
    assert_allclose(
        LDA().fit(X[1:], y[1:]).transform(X), LDA().fit(X[:0:-1], y[:0:-1]).transform(X), atol=1e-3
    )
