"""The benchmark's cases for PCA, SVD, LDA, NMF, VQ and ICA."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from picard import Picard
from scipy.sparse import csr_array, issparse
from sklearn import decomposition as peer
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.floors import svd_seconds
from benchmarks.timing import Case
from pca_lab import LDA, NMF, PCA, VQ, FastICA, Infomax, TruncatedSVD, datasets
from pca_lab.arrays import Array
from pca_lab.methods.finite import energy
from pca_lab.methods.measures import source_correlations
from pca_lab.methods.nmf import squared_error

Data = Callable[[], Any]


def labelled(load: Data) -> Data:
    return lambda: ((data := load()).X, data.y)


faces, digits, wine = labelled(datasets.faces), labelled(datasets.digits), labelled(datasets.wine)


def small_faces() -> Array:
    images = datasets.faces().images[:, 32:104, 13:79]
    return images.reshape(400, 24, 3, 22, 3).mean(axis=(2, 4)).reshape(400, -1)


def some_digits() -> Array:
    return datasets.digits().X[::5].copy()


def moved_digits(n: int) -> Array:
    """Up to 50,000 digits: the 5,000 in a random order, then copies moved by a pixel or two."""
    images = datasets.digits().images[np.random.default_rng(0).permutation(5000)]
    moves = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1), (0, 2)]
    copies = [np.roll(images, move, (1, 2)) for move in moves[: -(-n // 5000)]]
    return np.concatenate(copies)[:n].reshape(n, -1)


def simulated(n: int, d: int) -> Data:
    """Ten classes around the origin, in 30 hidden variables of falling spread, plus noise."""

    def draw() -> tuple[Array, Array]:
        rng, y = np.random.default_rng(0), np.arange(n) % 10
        hidden = rng.standard_normal((n, 30)) + rng.standard_normal((10, 30))[y]
        X = hidden / np.arange(1, 31) @ rng.standard_normal((30, d))
        return X + rng.uniform(-0.5, 0.5, (n, d)), y

    return draw


def text(n: int = 3000, d: int = 10000) -> csr_array:
    """Simulated word counts: n documents on 40 topics, 100 words each, by Zipf's law."""
    rng = np.random.default_rng(0)
    zipf = 1 / np.arange(10, d + 10)
    ranks = rng.choice(d, (n, 100), p=zipf / zipf.sum())
    topics = np.array([rng.permutation(d) for _ in range(40)])
    on_topic = rng.random(ranks.shape) < 0.5
    words = np.where(on_topic, topics[rng.integers(40, size=(n, 1)), ranks], ranks)
    where = np.repeat(np.arange(n, dtype=np.int32), 100), words.ravel().astype(np.int32)
    return csr_array((np.ones(words.size), where), shape=(n, d))


def mixed(S: Array) -> tuple[Array, Array]:
    return S @ np.random.default_rng(1).uniform(0.2, 1, (S.shape[1],) * 2), S


def sounds() -> tuple[Array, Array]:
    return mixed(datasets.sounds().S)


def laplace(n: int, p: int) -> Data:
    return lambda: mixed(np.random.default_rng(0).laplace(size=(n, p)))


def lost_variance(model: Any, X: Array, y: Any, Y: Array) -> float:
    mean = X.mean(axis=0)
    total = energy(X) / X.shape[0] - mean @ mean if issparse(X) else X.var(axis=0).sum()
    return 1 - (X @ axes(model).T).var(axis=0).sum() / total


def lost_energy(model: Any, X: Array, y: Any, Y: Array) -> float:
    return 1 - energy(X @ axes(model).T) / energy(X)


def axes(model: Any) -> Array:
    """Exactly orthonormal, so that rounding to float32 cannot pass for a better fit."""
    return np.linalg.qr(model.components_.T.astype(float)).Q.T


def held_out_error(model: Any, X: Array, y: Array, Y: Array) -> float:
    halves = StratifiedKFold(2, shuffle=True, random_state=0)
    return float(1 - cross_val_score(model, X, y, cv=halves).mean())


def relative_error(model: Any, X: Array, y: Any, W: Array) -> float:
    return float(np.sqrt(squared_error(X, W, model.components_.astype(float)) / energy(X)))


def mean_divergence(model: Any, X: Array, y: Any, W: Array) -> float:
    return float(model.reconstruction_err_**2 / 2 / X.sum())


def inertia_share(model: Any, X: Array, y: Any, Y: Array) -> float:
    return float(model.inertia_ / X.var(axis=0).sum() / len(X))


def worst_match(model: Any, X: Array, S: Array, found: Array) -> float:
    return float(1 - source_correlations(S, found).min())


def pca(name: str, data: Data, p: int, *solvers: str) -> Case:
    tuned = {solver: peer.PCA(p, svd_solver=solver) for solver in solvers}
    default = peer.PCA(p, random_state=0)
    return Case(
        "PCA",
        f"{name}, p={p}",
        data,
        PCA(p),
        default,
        lost_variance,
        "lost",
        tuned,
        1e-9,
        floor=partial(svd_seconds, p=p),
    )


def svd(name: str, data: Data, p: int) -> Case:
    ours, default = TruncatedSVD(p), peer.TruncatedSVD(p, random_state=0)
    tuned = {"arpack": peer.TruncatedSVD(p, algorithm="arpack", random_state=0)}
    return Case(
        "SVD",
        f"{name}, p={p}",
        data,
        ours,
        default,
        lost_energy,
        "lost",
        tuned,
        1e-9,
        floor=partial(svd_seconds, p=p),
    )


def lda(name: str, data: Data, eigen: bool = False) -> Case:
    tuned = {"eigen": LinearDiscriminantAnalysis("eigen", shrinkage=1e-9)} if eigen else {}
    default = LinearDiscriminantAnalysis()
    return Case("LDA", name, data, LDA(), default, held_out_error, "test error", tuned, 0.005)


def nmf(name: str, data: Data, p: int, seeds: int = 3) -> Case:
    ours, default = NMF(p), peer.NMF(p)
    tuned = {"nndsvd": peer.NMF(p, init="nndsvd")}
    name = f"{name}, p={p}"
    return Case("NMF", name, data, ours, default, relative_error, "residual", tuned, 1e-4, seeds)


def nmf_updates(name: str, data: Data, p: int) -> Case:
    ours, default = NMF(p, solver="mu", tol=0, max_iter=200), peer.NMF(p, solver="mu")
    name = f"{name}, p={p}"
    return Case("NMF, 200 updates", name, data, ours, default, relative_error, "residual", seeds=3)


def nmf_divergence(name: str, data: Data, p: int) -> Case:
    ours = NMF(p, beta_loss="kullback-leibler")
    default = peer.NMF(p, beta_loss="kullback-leibler", solver="mu")
    name = f"{name}, p={p}"
    return Case("NMF, divergence", name, data, ours, default, mean_divergence, "loss", seeds=3)


def vq(name: str, data: Data, p: int) -> Case:
    tuned = {"elkan": KMeans(p, algorithm="elkan")}
    name = f"{name}, p={p}"
    return Case("VQ", name, data, VQ(p), KMeans(p), inertia_share, "lost", tuned, 0.003, seeds=5)


def fastica(name: str, data: Data) -> Case:
    ours, default, tuned = FastICA(), peer.FastICA(), {"eigh": peer.FastICA(whiten_solver="eigh")}
    return Case("FastICA", name, data, ours, default, worst_match, "1 - r", tuned, 1e-4, seeds=5)


def infomax(name: str, data: Data) -> Case:
    default = Picard(ortho=False, extended=True)
    return Case("Infomax (picard)", name, data, Infomax(), default, worst_match, "1 - r", seeds=3)


CASES = [
    pca("wine 178×13", wine, 2, "full"),
    pca("faces 400×10304", faces, 50, "arpack"),
    pca("digits 5000×784", digits, 50, "covariance_eigh"),
    pca("wide 100×230400", simulated(100, 230400), 20, "arpack"),
    pca("tall 100000×100", simulated(100000, 100), 10),
    svd("faces 400×10304", faces, 50),
    svd("digits 5000×784", digits, 50),
    svd("sparse text 3000×10000", text, 50),
    lda("wine 178×13", wine, eigen=True),
    lda("faces 400×10304", faces),
    lda("digits 5000×784", digits, eigen=True),
    lda("tall 100000×100", simulated(100000, 100), eigen=True),
    nmf("wine 178×13", wine, 3),
    nmf("small faces 400×528", small_faces, 49),
    nmf("faces 400×10304", faces, 16, seeds=1),
    nmf("digits 1000×784", some_digits, 20),
    nmf("sparse text 3000×10000", text, 20),
    nmf_updates("small faces 400×528", small_faces, 25),
    nmf_divergence("small faces 400×528", small_faces, 25),
    vq("small faces 400×528", small_faces, 49),
    vq("digits 5000×784", digits, 20),
    vq("tall 50000×3", simulated(50000, 3), 16),
    fastica("Laplace 2000×3", laplace(2000, 3)),
    fastica("sounds 112000×3", sounds),
    fastica("Laplace 200000×4", laplace(200000, 4)),
    fastica("Laplace 100000×20", laplace(100000, 20)),
    infomax("sounds 112000×3", sounds),
    infomax("Laplace 20000×10", laplace(20000, 10)),
]
