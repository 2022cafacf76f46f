import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import nnls
from scipy.special import kl_div
from sklearn import decomposition

from pca_lab import NMF, datasets
from pca_lab.methods import nmf, nmf_fast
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


@pytest.mark.parametrize(
    ("updates", "loss"),
    [(squared_error_updates, "frobenius"), (divergence_updates, "kullback-leibler")],
)
def test_updates_of_large_data_follow_those_in_double_precision(updates, loss):
    X = datasets.digits().X[::25]
    losses = nmf.settle(updates(X, *nmf.svd_start(X, 4)), 0, 250)[2]
    model = NMF(4, solver="mu", beta_loss=loss, tol=0, max_iter=250).fit(X)
    assert_allclose(model.loss_curve_[:50], losses[:50], rtol=1e-6)
    assert model.loss_curve_[-1] < losses[-1] * (1 + 1e-6)  # Faded entries may come back sooner.
    assert np.all(np.diff(model.loss_curve_) <= 0)
    assert not model.components_[:, ~X.any(axis=0)].any()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit", [0, 1e-15, 1e15])
def test_large_data_of_low_rank_are_factorised(form, unit):
    X = unit * np.kron(np.diag([1.0, 2, 3]), np.ones((180, 170)))
    assert NMF(4, tol=0, max_iter=40).fit(form(X)).reconstruction_err_ <= 1e-6 * np.linalg.norm(X)


def test_the_head_start_lowers_the_divergence(monkeypatch):
    ahead = NMF(10, beta_loss="kullback-leibler").fit(FACES)
    monkeypatch.setattr(nmf_fast, "head_start", lambda X, unit, W, H: (W, H))
    plain = NMF(10, beta_loss="kullback-leibler").fit(FACES)
    assert ahead.reconstruction_err_ < plain.reconstruction_err_ and ahead.n_iter_ < plain.n_iter_
