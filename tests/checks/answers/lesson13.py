"""Model-written right and wrong answers for 13_lle."""

import numpy as np
from scipy.linalg import eigh
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pca_lab.methods import lle, neighbors
from tests.checks.samples import equivalent, right, wrong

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


@wrong("lle_weights", "shortcut")
def with_the_courses_functions(X, k, reg):
    near = neighbors.nearest_others(X, k)[1]
    W = np.zeros((len(X), len(X)))
    np.put_along_axis(W, near, lle.mixing_weights(X, X, near, reg), axis=1)
    return W


def compact(X, k, reg):
    return np.take_along_axis(all_at_once(X, k, reg), nearest(X, k), axis=1)


task = "lle_weights"
right(task)(lambda *args: table(*args, with_the_multiplier, nearest_by_sorting))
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
wrong(task, "not-spread-out")(compact)
wrong(task, "positions-for-points")(lambda X, k, reg: compact(X, k, reg) @ np.eye(k, len(X)))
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
wrong(task, "threshold-for-zero")(lambda W, p: (e := eigh(M(W)))[1][:, e[0] > 1e-6][:, :p])
wrong(task, "skips-two")(lambda W, p: eigh(M(W))[1][:, 2 : p + 2])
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


def on_a_ring(m, radius):
    return radius * np.column_stack([np.cos(turn := np.arange(m) * 2 * np.pi / m), np.sin(turn)])


@right("loose_cloud")
def two_rings_and_a_go_between(n, k):
    left, right = on_a_ring((n - 1) // 2, 1), on_a_ring(n // 2, 1)
    return np.vstack([-left - [50, 0], right * [-1, 1] + [50, 0], [0, 0]])


@right("loose_cloud")
def two_walls(n, k):
    return [[0, -1]] + [[(-1) ** i * 1000, i] for i in range(n - 1)]


task = "loose_cloud"
right(task)(lambda n, k: 1e-6 * np.array(two_walls(n, k))[::-1, ::-1])
wrong(task, "repeated-points")(lambda n, k: [[0, 0]] + [[(-1) ** i, 0] for i in range(n - 1)])
wrong(task, "in-pieces")(lambda n, k: [[(-1) ** i * 1000, i] for i in range(n)])
wrong(task, "firmly-tied")(lambda n, k: on_a_ring(n, k))
wrong(task, "firmly-tied")(lambda n, k: np.vstack([on_a_ring(n - 1, 1), [1000, 0]]))


@right("pin_map")
def by_blocks(W, pinned, places, matrix=M, sign=-1):
    free = [i for i in range(len(W)) if i not in pinned]
    Y, A = np.zeros((len(W), places.shape[1])), matrix(W)
    Y[pinned] = places
    Y[free] = sign * np.linalg.inv(A[np.ix_(free, free)]) @ A[np.ix_(free, pinned)] @ places
    return Y


@right("pin_map")
def with_multipliers(W, pinned, places):
    E = np.eye(len(W))[pinned]
    system = np.block([[M(W), E.T], [E, np.zeros((len(E), len(E)))]])
    return np.linalg.solve(system, np.pad(places, [(len(W), 0), (0, 0)]))[: len(W)]


def with_springs(W, pinned, places, stiffness):
    E = np.eye(len(W))[pinned]
    return np.linalg.solve(M(W) + stiffness * E.T @ E, stiffness * E.T @ places)


task = "pin_map"
right(task)(lambda *args: with_springs(*args, 1e9))
wrong(task, "pins-moved")(lambda *args: with_springs(*args, 1))
wrong(task, "pins-pay-nothing")(lambda *args: by_blocks(*args, R))
wrong(task, "transposed-weights")(lambda *args: by_blocks(*args, lambda W: M(W.T)))
wrong(task, "sign-of-pull")(lambda *args: by_blocks(*args, sign=1))
wrong(task, "pins-out-of-order")(lambda W, pinned, places: by_blocks(W, sorted(pinned), places))
wrong(task, "free-rows-only")(lambda W, at, places: np.delete(by_blocks(W, at, places), at, axis=0))


def choose(Y, p, is_fresh):
    chosen = [0]
    for j in range(1, Y.shape[1]):
        if len(chosen) < p and is_fresh(Y[:, chosen], Y[:, j]):
            chosen.append(j)
    return chosen


def unlike_neighbors(known, v, k=5):
    guess = v[KDTree(known).query(known, k + 1)[1][:, 1:]].mean(axis=1)
    return np.corrcoef(guess, v)[0, 1] < 0.5


def beyond_a_polynomial(known, v, degree):
    known = known / abs(known).max(0)
    powers = [e for e in np.ndindex(*[degree + 1] * known.shape[1]) if sum(e) <= degree]
    terms = np.column_stack([np.prod(known**e, axis=1) for e in powers])
    return np.var(v - terms @ np.linalg.lstsq(terms, v)[0]) > 0.3 * v.var()


task = "fresh_columns"
right(task)(lambda Y, p: choose(Y, p, unlike_neighbors))
right(task)(lambda Y, p: choose(Y, p, lambda known, v: unlike_neighbors(known, v, 15)))
right(task)(lambda Y, p: choose(Y, p, lambda known, v: beyond_a_polynomial(known, v, 6)))
wrong(task, "takes-the-first")(lambda Y, p: choose(Y, p, lambda A, v: abs(v @ A).max() < 0.1))
wrong(task, "one-bend-only")(lambda Y, p: choose(Y, p, lambda A, v: beyond_a_polynomial(A, v, 2)))
wrong(task, "one-at-a-time")(lambda Y, p: choose(Y, p, lambda A, v: unlike_neighbors(A[:, :1], v)))
wrong(task, "skips-a-fresh-one")(lambda Y, p: [0, *range(Y.shape[1] - p + 1, Y.shape[1])])
wrong(task, "finds-none")(lambda Y, p: choose(Y, p, lambda A, v: np.var(v) > 0.5))
wrong(task, "columns-for-numbers")(lambda Y, p: Y[:, choose(Y, p, unlike_neighbors)])
equivalent(task, "if np.mean((column - column[twin]) ** 2) >= column.var():", "there are no ties")
equivalent("pin_map", "Y = np.ones((len(W), places.shape[1]))", "every row is filled in")
for gap in ["", "9 * ", "11 * "]:
    line = f"return np.column_stack([(-1) ** i * {gap}n * np.sign(i), i])"
    equivalent("loose_cloud", line, "the walls are still far enough apart")


def without_itself(X, k):
    return [cdist([x], np.delete(X, i, 0))[0].argsort()[:k] for i, x in enumerate(X)]


def placed_by_mask(X, k, reg):
    W = table(X, k, reg)
    for row, near in zip(W, nearest_by_sorting(X, k), strict=True):
        row[row != 0] = row[near]
    return W


def pulled_by_mask(W, pinned, places):
    Y = by_blocks(W, np.sort(pinned), places)
    Y[pinned] = places
    return Y


def stored_in_a_copy(W, pinned, places):
    Y = np.zeros((len(W), places.shape[1]))
    Y[pinned] = places
    return Y


def one_clump_too_small(n, k):
    x = np.r_[-100 - 1.1 * np.arange(k), 100.3 + np.arange(n - k - 1), 0]
    return np.c_[x, 0 * x]


wrong("neighbor_indices", "shifted-numbers")(without_itself)
wrong("local_gram", "covariance")(lambda x, near: np.cov(near - x))
wrong("local_gram", "one-side-moved")(lambda x, near: near @ (near - x).T)
wrong("local_gram", "elementwise-product")(lambda x, near: (near - x) * (near - x))
wrong("solve_weights", "mean-for-trace")(lambda C, reg: by_inverse(C, reg / len(C)))
wrong("lle_weights", "regularised-twice")(
    lambda X, k, reg: table(X, k, reg, lambda C, r: by_inverse(C + r * C.trace() * np.eye(k), r))
)
wrong("lle_weights", "one-row-only")(lambda X, k, reg: table(X, k, reg) * np.eye(len(X), 1))
wrong("lle_weights", "wrong-columns")(placed_by_mask)
wrong("lle_weights", "wrong-patch")(lambda X, k, reg: table(X, k, reg / k))
wrong("loose_cloud", "leaky-group")(one_clump_too_small)
wrong("pin_map", "pins-out-of-order")(pulled_by_mask)
wrong("pin_map", "not-settled")(stored_in_a_copy)

wrong("embedding_cost", "one-for-identity")(lambda W, Y: np.linalg.norm((1 - W) @ Y) ** 2)
wrong("embedding_cost", "spectral-norm")(lambda W, Y: np.linalg.norm(W @ Y - Y, ord=2) ** 2)


@wrong("pin_map", "pins-moved")
def free_where_still_zero(W, pinned, places):
    placed = places.any(axis=1)
    return by_blocks(W, pinned[placed], places[placed])


def one_place_too_far(X, k):
    return [[j for j in row.argpartition(k + 1)[: k + 1] if row[j]] for row in cdist(X, X)]


wrong("neighbor_indices", "place-past-the-end")(one_place_too_far)
wrong("lle_weights", "raised-error")(lambda *args: table(*args, find=one_place_too_far))
wrong("loose_cloud", "firmly-tied")(
    lambda n, k: [[0, -1]] + [[(-1) ** i * 10, i // 2] for i in range(n - 1)]
)
task = "fresh_columns"
wrong(task, "unrecognised")(lambda Y, p: choose(Y, p, lambda A, v: beyond_a_polynomial(A, v, 4)))
wrong(task, "wrong-shape")(lambda Y, p: choose(Y[:, :-1], p, unlike_neighbors))
