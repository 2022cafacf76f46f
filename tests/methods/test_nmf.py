import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import nnls
from scipy.special import kl_div
from sklearn import decomposition

from pca_lab import NMF, datasets
from pca_lab.methods.nmf import divergence_updates, squared_error_updates
from pca_lab.methods.nmf_fast import least_squares_weights

FACES = datasets.faces().images[::3, ::8, ::8].reshape(134, -1)
COUNTS = np.random.default_rng(0).poisson(np.kron(np.eye(3), np.ones((15, 10))) * 3 + 0.1)
every_solver = pytest.mark.parametrize("solver", ["auto", "mu"])
every_loss = pytest.mark.parametrize("loss", ["frobenius", "kullback-leibler"])


@pytest.mark.parametrize(
    ("updates", "loss"),
    [(squared_error_updates, "frobenius"), (divergence_updates, "kullback-leibler")],
)
def test_multiplicative_updates_are_those_of_scikit_learn(updates, loss):
    rng = np.random.default_rng(0)
    W, H = rng.random((134, 4)), rng.random((4, FACES.shape[1]))
    solver = updates(FACES, W, H)
    ours = [next(solver) for _ in range(20)][-1]
    # It updates W first, so give it the transposed problem.
    peer = decomposition.NMF(4, init="custom", solver="mu", beta_loss=loss, tol=0, max_iter=20)
    assert_allclose(ours[1], peer.fit_transform(FACES.T, W=H.T.copy(), H=W.T.copy()).T)
    assert_allclose(ours[0], peer.components_.T)


@every_solver
@every_loss
def test_the_loss_falls_and_is_reported_truly(solver, loss):
    X = 255 * FACES
    model = NMF(6, solver=solver, beta_loss=loss)
    W = model.fit_transform(X)
    rebuilt = model.inverse_transform(W)
    actual = ((X - rebuilt) ** 2).sum() if loss == "frobenius" else kl_div(X, rebuilt).sum()
    assert W.min() >= 0 and model.components_.min() >= 0
    assert np.all(np.diff(model.loss_curve_) <= 0)
    assert_allclose(model.loss_curve_[-1], actual, rtol=0.01)
    assert_allclose(model.reconstruction_err_**2, actual * (1 if loss == "frobenius" else 2))
    plain = NMF(6, solver=solver, beta_loss=loss).fit(FACES).reconstruction_err_
    assert_allclose(model.reconstruction_err_ / plain, 255 if loss == "frobenius" else 255**0.5)


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
def test_default_loss_is_no_worse_than_scikit_learn():
    theirs = [decomposition.NMF(20, random_state=seed).fit(FACES) for seed in range(3)]
    assert NMF(20).fit(FACES).reconstruction_err_ <= np.median(
        [m.reconstruction_err_ for m in theirs]
    )


@every_solver
@every_loss
def test_sparse_input_gives_the_dense_result(solver, loss):
    model = NMF(3, solver=solver, beta_loss=loss, tol=0, max_iter=10)
    assert_allclose(
        model.fit_transform(sparse.csc_matrix(COUNTS)), model.fit_transform(COUNTS), atol=1e-3
    )


def test_an_exact_factorisation_is_found_beyond_single_precision():
    rng = np.random.default_rng(0)
    X = np.maximum(rng.normal(size=(40, 3)), 0) @ np.maximum(rng.normal(size=(3, 30)), 0)
    assert NMF(3).fit(X).reconstruction_err_ < 1e-6 * np.linalg.norm(X)


@pytest.mark.parametrize("awkward", [False, True])
def test_weights_are_exact_least_squares(awkward):
    H = FACES[:30].copy()
    if awkward:
        H[1], H[2], H[3] = H[0], 0, H[4] + H[5]
    W = least_squares_weights(FACES, H)
    assert W.min() >= 0
    least = [nnls(H.T, x)[1] for x in FACES]
    assert_allclose(np.linalg.norm(FACES - W @ H, axis=1), least, atol=1e-7)


def test_random_starts_differ_by_seed():
    first, second = (NMF(5, init="random", random_state=seed).fit(FACES) for seed in (0, 1))
    assert not np.allclose(first.components_, second.components_, atol=1e-2)
    assert_allclose(first.reconstruction_err_, second.reconstruction_err_, rtol=0.02)


def test_negative_input_says_what_to_do():
    with pytest.raises(ValueError, match="Negative values.*Do not centre"):
        NMF(2).fit(FACES - 0.5)
    with pytest.raises(ValueError, match="Negative values"):
        NMF(2).fit(FACES).transform(-FACES)
