"""Benchmark cases for classical MDS, Isomap, LLE and kernel PCA."""

from functools import partial

import numpy as np
from scipy.sparse import eye_array
from scipy.spatial.distance import cdist
from sklearn import decomposition, manifold
from sklearn.manifold._locally_linear import barycenter_kneighbors_graph
from sklearn.metrics.pairwise import pairwise_kernels

from benchmarks.floors import kernel_seconds, svd_seconds
from benchmarks.timing import Case
from pca_lab import LLE, ClassicalMDS, Isomap, KernelPCA, datasets
from pca_lab.methods.mds import double_center
from pca_lab.reference.kernel_pca import center_kernel


def roll(n):
    return datasets.swiss_roll(n).X


def cube(n):
    return np.random.default_rng(0).random((n, 5))


def digits(n):
    X = datasets.digits().X
    return X[np.random.default_rng(0).permutation(len(X))[:n]]


def faces():
    return datasets.faces().X


def city_block_distances(n):
    return cdist(cube(n), cube(n), "cityblock")


def strain(B, Y):
    """|B - Y Yᵀ| / |B|, which MDS, Isomap and kernel PCA minimise, each for its own B."""
    return float(np.linalg.norm(B - Y @ Y.T) / np.linalg.norm(B))


def isomap_strain(model, X, y, Y):
    return strain(double_center(model.dist_matrix_), Y)


def kernel_strain(model, X, y, Y):
    K = pairwise_kernels(X, metric=model.kernel, filter_params=True, gamma=model.gamma)
    return strain(center_kernel(K), Y)


def lle_cost(model, X, y, Y):
    """|Y - W Y|, with scikit-learn's own weights W for both sides."""
    W = barycenter_kneighbors_graph(X, model.n_neighbors)
    return float(np.linalg.norm((eye_array(len(X)) - W) @ Y))


def mds(name, data, metric="euclidean"):
    tuned = {}
    if metric == "euclidean":  # The same coordinates, from a class with another name.
        tuned["PCA"] = decomposition.PCA(2)
    peer = manifold.ClassicalMDS(metric=metric)

    def error(model, X, y, Y):
        return strain(double_center(X if metric == "precomputed" else cdist(X, X)), Y)

    ours, floor = ClassicalMDS(metric=metric), partial(svd_seconds, p=2) if tuned else None
    return Case("ClassicalMDS", name, data, ours, peer, error, "strain", tuned, floor=floor)


def isomap(name, data):
    peer = partial(manifold.Isomap, n_neighbors=10)
    tuned = {"arpack, Dijkstra": peer(eigen_solver="arpack", path_method="D", tol=1e-8)}
    ours = Isomap(n_neighbors=10)
    return Case("Isomap", name, data, ours, peer(), isomap_strain, "strain", tuned)


def lle(name, data):
    peer = partial(manifold.LocallyLinearEmbedding, n_neighbors=12, random_state=0)
    ours = LLE(n_neighbors=12)
    return Case("LLE", name, data, ours, peer(), lle_cost, "|Y - WY|", slack=1e-7)


def kernel_pca(name, data, p, **kernel):
    peer = partial(decomposition.KernelPCA, p, random_state=0, **kernel)
    tuned = {solver: peer(eigen_solver=solver) for solver in ("arpack", "randomized")}
    ours = KernelPCA(p, **kernel)
    return Case(
        "KernelPCA",
        f"{name}, p={p}",
        data,
        ours,
        peer(),
        kernel_strain,
        "strain",
        tuned,
        floor=partial(kernel_seconds, p=p, **kernel),
    )


CASES = [
    mds("roll 200×3", partial(roll, 200)),
    mds("roll 2000×3", partial(roll, 2000)),
    mds("digits 2000×784", partial(digits, 2000)),
    mds("faces 400×10304", faces),
    mds("distances 100×100", partial(city_block_distances, 100), "precomputed"),
    mds("distances 2000×2000", partial(city_block_distances, 2000), "precomputed"),
    isomap("roll 150×3", partial(roll, 150)),
    isomap("roll 1000×3", partial(roll, 1000)),
    isomap("roll 5000×3", partial(roll, 5000)),
    isomap("cube 2000×5", partial(cube, 2000)),
    isomap("digits 2000×784", partial(digits, 2000)),
    isomap("faces 400×10304", faces),
    lle("roll 150×3", partial(roll, 150)),
    lle("roll 1000×3", partial(roll, 1000)),
    lle("roll 20000×3", partial(roll, 20000)),
    lle("cube 2000×5", partial(cube, 2000)),
    lle("digits 2000×784", partial(digits, 2000)),
    lle("faces 400×10304", faces),
    kernel_pca("RBF, roll 200×3", partial(roll, 200), 2, kernel="rbf", gamma=0.01),
    kernel_pca("RBF, roll 4000×3", partial(roll, 4000), 2, kernel="rbf", gamma=0.01),
    kernel_pca("RBF, digits 2000×784", partial(digits, 2000), 20, kernel="rbf", gamma=0.01),
    kernel_pca("cubic, faces 400×10304", faces, 20, kernel="poly"),
]
