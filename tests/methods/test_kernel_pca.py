import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition
from sklearn.metrics import pairwise

from pca_lab import KernelPCA
from pca_lab.methods import kernels
from pca_lab.methods.kernel_pca import kernel_pca
from pca_lab.reference.kernel_pca import center_kernel

POINTS = np.random.default_rng(0).normal(size=(280, 3)) * [1, 2, 3] + 1
FEW = POINTS[:40]


def test_kernels_agree_with_scikit_learn():
    X = np.vstack([FEW, np.zeros(3)])
    assert_allclose(kernels.rbf_kernel(X, X[:4]), pairwise.rbf_kernel(X, X[:4]), atol=1e-12)
    assert_allclose(kernels.cosine_kernel(X, X[:4]), pairwise.cosine_similarity(X, X[:4]))


@pytest.mark.parametrize("X", [FEW, POINTS])
def test_a_precomputed_kernel_gives_the_same_and_is_left_alone(X):
    K = kernels.rbf_kernel(X)
    model = KernelPCA(3, kernel="precomputed").fit(K)
    assert_allclose(model.embedding_, KernelPCA(3, kernel="rbf").fit_transform(X), atol=1e-8)
    assert_allclose(model.transform(K[:5]), kernel_pca(K, 3)[:5], atol=1e-8)
    assert_array_equal(K, kernels.rbf_kernel(X))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_precomputed_kernel_in_any_unit(unit):
    K = kernels.rbf_kernel(POINTS)
    assert_allclose(kernel_pca(K * unit, 3) / np.sqrt(unit), kernel_pca(K, 3), atol=1e-8)


def test_none_keeps_the_positive_eigenvalues():
    linear, custom = KernelPCA().fit(FEW), KernelPCA(kernel=np.dot).fit(FEW)
    assert_allclose(linear.eigenvalues_, custom.eigenvalues_)
    assert_allclose(linear.eigenvectors_, custom.eigenvectors_, atol=1e-12)
    assert KernelPCA(kernel="poly", degree=2).fit_transform(FEW).shape == (40, 9)


def test_a_very_wide_rbf_is_pca():
    Y = KernelPCA(2, kernel="rbf", gamma=0.5).fit_transform(POINTS * 1e-10)
    assert_allclose(Y * 1e10, KernelPCA(2).fit_transform(POINTS), atol=1e-8)


@pytest.mark.parametrize("gamma", [3, 100, 1e9])
def test_a_very_narrow_rbf_has_crowded_eigenvalues_and_one_answer(gamma):
    model = KernelPCA(4, kernel="rbf", gamma=gamma)
    Y = model.fit_transform(POINTS)
    B = center_kernel(kernels.rbf_kernel(POINTS, gamma=gamma))
    assert_allclose(model.eigenvalues_, np.linalg.eigvalsh(B)[:-5:-1])
    assert_allclose(B @ Y, Y * model.eigenvalues_, atol=1e-9)
    assert_array_equal(model.fit_transform(POINTS), Y)


@pytest.mark.parametrize("early", [False, True])
def test_the_inverse_is_scikit_learns_about_the_mean(early):
    X, options = FEW - FEW.mean(axis=0), {"kernel": "rbf", "gamma": 0.1, "alpha": 0.1}
    theirs = decomposition.KernelPCA(4, fit_inverse_transform=True, **options)
    ours = KernelPCA(4, fit_inverse_transform=early, **options)
    expected = theirs.inverse_transform(theirs.fit_transform(X))
    assert_allclose(ours.inverse_transform(ours.fit_transform(X + 1e3)) - 1e3, expected, atol=1e-8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "gaussian"}, "kernel must be one of"),
        ({"kernel": "rbf", "gamma": -1}, "gamma must be"),
        ({"kernel": "poly", "gamma": 1e200}, "overflows"),
        ({"kernel": "precomputed"}, "must be square"),
        ({"kernel": "precomputed", "fit_inverse_transform": True}, "no points to go back to"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        KernelPCA(2, **options).fit(FEW)


def test_the_cosine_kernel_needs_no_table(monkeypatch):
    X = np.random.default_rng(0).random((900, 6))
    X[3] = 0
    table = KernelPCA(3, kernel="precomputed").fit(pairwise.cosine_similarity(X))
    monkeypatch.setattr("pca_lab.methods.memory.available_bytes", lambda: 10**6)
    model = KernelPCA(3, kernel="cosine").fit(X)
    assert_allclose(model.embedding_, table.embedding_, atol=1e-10)
    assert_allclose(model.transform(5 * X[:9]), table.embedding_[:9], atol=1e-10)


@pytest.mark.parametrize(
    ("n", "offset", "options", "rounded"),
    [
        (800, 0, {"kernel": "rbf"}, True),
        (2900, 1000, {"kernel": "rbf"}, True),
        (800, 0, {"kernel": "rbf", "gamma": 2}, True),  # too narrow for a product in float32
        (800, 0, {"kernel": "poly"}, True),
        (800, 0, {"kernel": "poly", "gamma": 1e-6}, False),  # all but constant
        (800, 1000, {"kernel": "poly"}, False),
        (800, 0, {"kernel": "poly", "gamma": 1e20}, False),  # beyond float32
        (800, 0, {"kernel": "rbf", "gamma": 1e-30}, False),
    ],
)
@pytest.mark.filterwarnings("error")
def test_float32_keeps_five_digits_or_is_not_used(n, offset, options, rounded):
    X = np.random.default_rng(0).standard_normal((n, 12)) * 0.85 ** np.arange(12) + offset
    X = X.astype(np.float32)
    single, double = (KernelPCA(4, **options).fit(one) for one in (X, X.astype(float)))
    assert np.array_equal(single.embedding_, double.embedding_) != rounded
    assert_allclose(single.eigenvalues_, double.eigenvalues_, rtol=1e-6)
    for Y in single.embedding_[:50], single.transform(X[:50]):
        assert_allclose(Y, double.embedding_[:50], atol=2e-5 * np.abs(double.embedding_).max())


@pytest.mark.filterwarnings("error")
def test_float32_is_not_used_where_a_narrow_kernel_crowds_the_eigenvalues():
    X = np.random.default_rng(0).standard_normal((800, 100)).astype(np.float32)
    single, double = (KernelPCA(3, kernel="rbf", gamma=0.1).fit(Z) for Z in (X, X.astype(float)))
    assert_allclose(single.embedding_, double.embedding_, atol=1e-6)


@pytest.mark.parametrize(("degree", "coef0"), [(1, 1), (2, 0), (3, 1), (5, 2.5), (3, -1)])
def test_the_polynomial_kernel_of_few_features_is_scikit_learns(degree, coef0):
    options = {"kernel": "poly", "degree": degree, "coef0": coef0, "gamma": 0.2}
    ours, theirs = (kind(3, **options).fit(POINTS) for kind in (KernelPCA, decomposition.KernelPCA))
    assert_allclose(ours.eigenvalues_, theirs.eigenvalues_, rtol=1e-10)
    assert_allclose(np.abs(ours.transform(FEW + 1)), np.abs(theirs.transform(FEW + 1)), rtol=1e-7)


def test_the_polynomial_kernel_of_few_features_needs_no_table(monkeypatch):
    X = np.random.default_rng(0).random((3000, 3))
    monkeypatch.setattr("pca_lab.methods.memory.available_bytes", lambda: 10**6)
    assert KernelPCA(kernel="poly").fit_transform(X).shape == (3000, 19)
    with pytest.raises(ValueError, match="overflows"):
        KernelPCA(2, kernel="poly", gamma=1e200).fit(X)
