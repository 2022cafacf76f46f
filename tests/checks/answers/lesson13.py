"""Model-written right and wrong answers for 13_lle."""

import numpy as np
from scipy.linalg import eigh
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pca_lab.methods import lle, neighbors
from tests.checks.samples import right, wrong

right("weights_by_hand")(lambda: (20 / 25, 5 / 25))
wrong("weights_by_hand", "not-normalised")(lambda: [0.089, 0.022])
wrong("weights_by_hand", "weights-from-distances")(lambda: [0.61, 0.39])
wrong("weights_by_hand", "weights-from-distances")(lambda: [25 / 35, 10 / 35])
wrong("weights_by_hand", "reversed")(lambda: [0.2, 0.8])


@right("neighbor_indices")
def nearest(X, k):
    D = cdist(X, X, "sqeuclidean")
    np.fill_diagonal(D, np.inf)
    return np.argpartition(D, k - 1, axis=1)[:, :k]


@right("neighbor_indices")
def nearest_by_sorting(X, k):
    return [
        sorted(set(range(len(X))) - {i}, key=lambda j, x=x: -np.linalg.norm(X[j] - x))[-k:]
        for i, x in enumerate(X)
    ]


task = "neighbor_indices"
right(task)(lambda X, k: KDTree(X).query(X, k + 1)[1][:, 1:])
wrong(task, "own-neighbour")(lambda X, k: np.argsort(cdist(X, X), axis=1)[:, :k])
wrong(task, "one-too-few")(lambda X, k: np.argsort(cdist(X, X), axis=1)[:, 1:k])
wrong(task, "rows-for-columns")(lambda X, k: np.argsort(cdist(X, X), axis=1)[1 : k + 1])
wrong(task, "farthest")(lambda X, k: np.argsort(-cdist(X, X))[:, :k])
wrong(task, "distances-for-indices")(lambda X, k: KDTree(X).query(X, k + 1)[0][:, 1:])
wrong(task, "transposed")(lambda X, k: np.argsort(cdist(X, X), axis=0)[1 : k + 1])
wrong(task, "wrong-axis")(lambda X, k: np.argsort(cdist(X, X), axis=0)[:, 1 : k + 1])
wrong(task, "off-by-one")(lambda X, k: nearest(X, k) + 1)


@right("local_gram")
def gram_by_loops(x, near):
    return np.array([[(x - a) @ (x - b) for b in near] for a in near])


@right("local_gram")
def gram_from_distances(x, near):
    squares = np.sum((near - x) ** 2, axis=1)
    return (squares[:, None] + squares - cdist(near, near) ** 2) / 2


task = "local_gram"
right(task)(lambda x, near: np.einsum("id,jd->ij", x - near, x - near))
wrong(task, "no-centring")(lambda x, near: near @ near.T)
wrong(task, "centred-on-mean")(lambda x, near: (Z := near - near.mean(0)) @ Z.T)
wrong(task, "compares-features")(lambda x, near: np.dot((x - near).T, x - near))
wrong(task, "mean-for-sum")(lambda x, near: gram_by_loops(x, near) / near.shape[0])
wrong(task, "wrong-sign")(lambda x, near: (x - near) @ (near - x).T)


def solved(C, extra):
    return np.linalg.inv(C + np.diag(np.full(len(C), extra))).sum(axis=1)


def shares(w):
    return w / sum(w)


@right("solve_weights")
def with_the_multiplier(C, reg):
    k = len(C)
    C.flat[:: k + 1] += reg * C.trace()
    system = np.block([[C, np.ones((k, 1))], [np.ones(k), 0]])
    return np.linalg.solve(system, np.eye(k + 1)[k])[:k]


@right("solve_weights")
def by_inverse(C, reg):
    return shares(solved(C, reg * C.trace()))


task = "solve_weights"
right(task)(lambda C, reg: shares(solved(C / (C.trace() + 1e-12), reg)))
wrong(task, "not-normalised")(lambda C, reg: solved(C, reg * C.trace()))
wrong(task, "reg-without-trace")(lambda C, reg: shares(solved(C, reg)))
wrong(task, "unit-length")(lambda C, reg: (w := by_inverse(C, reg)) / np.sqrt(w @ w))
wrong(task, "no-negative-weights")(lambda C, reg: shares(np.maximum(by_inverse(C, reg), 0)))
wrong(task, "multiplied-for-solved")(
    lambda C, reg: shares((C + reg * C.trace() * np.eye(len(C))) @ np.ones(len(C)))
)
wrong(task, "diagonal-not-regularised")(lambda C, reg: shares(solved(C + reg * C.trace(), 0)))
wrong(task, "diagonal-not-regularised")(lambda C, reg: shares(np.linalg.pinv(C).sum(0)))
wrong(task, "diagonal-for-trace")(lambda C, reg: shares(solved(C, reg * np.diag(C))))
wrong(task, "unrecognised")(lambda C, reg: shares(1 / np.diag(C)))


@right("lle_weights")
def table(X, k, reg, solve=by_inverse, find=nearest):
    W = np.zeros((len(X), len(X)))
    for i, near in enumerate(find(X, k)):
        for j, weight in zip(near, solve(gram_by_loops(X[i], X[near]), reg), strict=True):
            W[i][j] = weight
    return W


@right("lle_weights")
def all_at_once(X, k, reg):
    near = nearest(X, k)
    Z = X[near] - X[:, None]
    C = Z @ Z.mT + reg * np.sum(Z**2, axis=(1, 2))[:, None, None] * np.eye(k)
    w = np.linalg.solve(C, np.ones(k))
    return np.einsum("ij,ijn->in", w / w.sum(1, keepdims=True), np.eye(len(X))[near])


@right("lle_weights")
def with_stand_ins(X, k, reg):
    near = neighbors.nearest_others(X, k)[1]
    W = np.zeros((len(X), len(X)))
    np.put_along_axis(W, near, lle.mixing_weights(X, X, near, reg), axis=1)
    return W


task = "lle_weights"
wrong(task, "not-normalised")(lambda *args: table(*args, lambda C, reg: solved(C, reg * C.trace())))
wrong(task, "reg-without-trace")(lambda *args: table(*args, lambda C, reg: shares(solved(C, reg))))
wrong(task, "own-neighbour")(lambda *args: table(*args, find=lambda X, k: KDTree(X).query(X, k)[1]))
wrong(task, "indices-for-points")(
    lambda X, k, reg: [
        by_inverse((Z := near - X[i]) @ Z.T, reg) for i, near in enumerate(nearest(X, k))
    ]
)
wrong(task, "ignores-reg")(lambda X, k, reg: all_at_once(X, k, 1e-3))
wrong(task, "equal-weights")(lambda X, k, reg: np.eye(len(X))[nearest(X, k)].mean(1))
wrong(task, "not-spread-out")(lambda X, k, reg: lle.mixing_weights(X, X, nearest(X, k), reg))
wrong(task, "positions-for-points")(
    lambda X, k, reg: lle.mixing_weights(X, X, nearest(X, k), reg) @ np.eye(k, len(X))
)
wrong(task, "made-symmetric")(lambda *args: ((W := all_at_once(*args)) + W.T) / 2)
wrong(task, "transposed")(lambda *args: all_at_once(*args).T)
wrong(task, "shortcut")(lambda *args: lle.lle_weights(*args))


def R(W):
    return np.identity(W.shape[0]) - W


def M(W):
    return np.identity(W.shape[0]) - W - W.T + W.T @ W


task = "embedding_cost"
right(task)(lambda W, Y: np.trace(Y.T @ M(W) @ Y))
right(task)(lambda W, Y: np.linalg.norm(R(W) @ Y) ** 2)
right(task)(lambda W, Y: sum((y - w @ Y) @ (y - w @ Y) for w, y in zip(W, Y, strict=True)))
wrong(task, "transposed-weights")(lambda W, Y: np.linalg.norm(Y.T @ R(W)) ** 2)
wrong(task, "mean-for-sum")(lambda W, Y: np.square(R(W) @ Y).mean())
wrong(task, "mean-for-sum")(lambda W, Y: np.square(R(W) @ Y).sum(1).mean())
wrong(task, "missing-square")(lambda W, Y: np.trace(cdist(Y, W @ Y)))
wrong(task, "sum-for-trace")(lambda W, Y: (Y.T @ M(W) @ Y).sum())
wrong(task, "square-of-sum")(lambda W, Y: (R(W) @ Y).sum() ** 2)
wrong(task, "missing-square")(lambda W, Y: np.linalg.norm(Y - W @ Y))


@right("lle_embed")
def embed_by_eig(W, p):
    values, vectors = np.linalg.eig(M(W))
    return vectors[:, np.argsort(values)[1 : p + 1]] * -np.sqrt(len(W))


task = "lle_embed"
right(task)(lambda W, p: np.linalg.svd(R(W))[2][-p - 1 : -1].T)
right(task)(lambda W, p: eigh(M(W), subset_by_index=[1, p])[1] * np.arange(1, p + 1))
wrong(task, "keeps-constant")(lambda W, p: eigh(M(W))[1][:, :p])
wrong(task, "largest-eigenvalues")(lambda W, p: np.linalg.svd(M(W))[0][:, 1 : p + 1])
wrong(task, "largest-eigenvalues")(lambda W, p: eigh(M(W))[1][:, ::-1][:, :p])
wrong(task, "transposed-weights")(lambda W, p: eigh(R(W) @ R(W).T)[1][:, 1 : p + 1])
wrong(task, "one-too-few")(lambda W, p: eigh(M(W))[1][:, 1:p])
wrong(task, "elementwise-product")(lambda W, p: eigh(R(W).T * R(W))[1][:, 1 : p + 1])
wrong(task, "one-for-identity")(lambda W, p: eigh(np.dot(1 - W.T, 1 - W))[1][:, 1 : p + 1])
wrong(task, "unsorted")(lambda W, p: np.linalg.eig(M(W))[1][:, 1 : p + 1])
wrong(task, "no-product")(lambda W, p: eigh(R(W))[1][:, 1 : p + 1])
wrong(task, "rows-for-columns")(lambda W, p: eigh(M(W))[1][1 : p + 1].T)
wrong(task, "transposed")(lambda W, p: embed_by_eig(W, p).T)
wrong(task, "unrecognised")(
    lambda W, p: np.linalg.qr(np.vander(np.arange(len(W)), p + 1, True)).Q[:, 1:]
)
