import numpy as np
import pytest
from numpy.testing import assert_allclose
from picard import Picard
from scipy.optimize import brentq
from sklearn import decomposition

from pca_lab import FastICA, Infomax, datasets
from pca_lab.methods.measures import source_correlations

MIXING = np.array([[1, 0.5, 0.3], [0.6, 1, 0.4], [0.2, 0.7, 1]])
PEAKED = np.random.default_rng(0).laplace(size=(3000, 3))
both = pytest.mark.parametrize("kind", [FastICA, Infomax])


def worst_match(S, found):
    return source_correlations(S, found).min()


@pytest.mark.parametrize("fun", ["logcosh", "exp", "cube"])
def test_fastica_agrees_with_scikit_learn(fun):
    X, peer = PEAKED @ MIXING, decomposition.FastICA(fun=fun, tol=1e-12, random_state=0)
    assert (
        worst_match(peer.fit_transform(X), FastICA(fun=fun, tol=1e-12).fit_transform(X)) > 1 - 1e-9
    )


@pytest.mark.parametrize("extended", [False, True])
def test_infomax_agrees_with_picard(extended):
    X, peer = PEAKED @ MIXING, Picard(ortho=False, extended=extended, random_state=0)
    assert (
        worst_match(peer.fit_transform(X), Infomax(extended=extended).fit_transform(X)) > 1 - 1e-9
    )


@both
@pytest.mark.parametrize("seed", range(3))
def test_the_cocktail_party(kind, seed):
    S = datasets.sounds().S
    assert worst_match(S, kind(random_state=seed).fit_transform(S @ MIXING)) > 0.9995


@both
def test_flat_and_peaked_sources_together(kind):
    t = np.arange(3000)
    S = np.c_[np.sin(t / 7), t / 23 % 1, PEAKED[:, 0]]
    assert worst_match(S, kind().fit_transform(S @ MIXING)) > 0.998


@both
def test_a_click_that_a_sample_of_the_rows_would_miss(kind):
    S = np.c_[np.random.default_rng(0).laplace(size=(30000, 2)), np.arange(30000) == 7]
    assert worst_match(S, kind().fit_transform(S @ MIXING)) > 0.999


@both
def test_scale_order_sign_and_inverse(kind):
    X, model = PEAKED * [1, 5, -3] @ MIXING + 7, kind()
    S = model.fit_transform(X)
    assert_allclose(S.std(axis=0), 1)
    assert_allclose(S, PEAKED[:, [1, 2, 0]] * [1, -1, 1] / 2**0.5, atol=0.5)
    assert_allclose(model.inverse_transform(S), X)


@both
@pytest.mark.parametrize("third", [[1, 1], [0, 0]], ids=["sum", "constant"])
@pytest.mark.parametrize(("dtype", "offset"), [(float, 0.1), (float, 1e9), (np.float32, 0.1)])
def test_a_dependent_column_is_not_a_source(kind, third, dtype, offset):
    two = PEAKED[:, :2] @ MIXING[:2, :2]
    X = (np.c_[two, two @ third] + offset).astype(dtype)
    with pytest.warns(UserWarning, match="rank 2"):
        S = kind().fit_transform(X)
    assert S.shape[1] == 2 and worst_match(PEAKED[:, :2], S) > 0.995
    with pytest.raises(ValueError, match="rank 2"):
        kind(3).fit(X)


@both
@pytest.mark.parametrize("units", [[1e-5, 1, 1e5], [1e-30, 1e100, 1]])
def test_microphones_in_very_different_units(kind, units):
    assert worst_match(PEAKED, kind().fit_transform(PEAKED @ MIXING * units)) > 0.995


@both
@pytest.mark.filterwarnings("error")
def test_both_face_architectures_settle(kind):
    X = datasets.faces().images[::2, ::4, ::4].reshape(200, -1)
    assert kind(15).fit_transform(X).shape == (200, 15)
    assert kind(15).fit_transform(X.T).shape == (X.shape[1], 15)


def test_rows_that_circle_start_again(monkeypatch):
    from pca_lab.methods import ica

    spin = np.array([[0.96, 0.28, 0], [-0.28, 0.96, 0], [0, 0, 1]])
    monkeypatch.setattr(ica, "fixed_point_step", lambda Z, W, _: W @ spin if W[2, 2] > 0.999 else W)
    _, steps, settled = ica.fastica(np.zeros((9, 3)), np.eye(3), ica.logcosh, 1e-4, 1000)
    assert settled and steps == ica.PATIENCE + 1


@pytest.mark.parametrize("p", [3, 14])
def test_infomax_ends_in_double_precision(p):
    X = np.random.default_rng(0).laplace(size=(12000, p))
    S = Infomax(extended=False, tol=1e-11).fit_transform(X)
    scales = [brentq(lambda a, s=s: np.mean(np.tanh(a * s) * a * s) - 1, 0.1, 10) for s in S.T]
    assert_allclose(np.tanh(S * scales).T @ (S * scales) / len(S), np.eye(p), atol=1e-10)
