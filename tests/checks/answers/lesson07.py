"""Model-written right and wrong answers for 07_fisherfaces."""

import math

import numpy as np
import scipy.linalg
import scipy.optimize
from numpy.linalg import inv, norm
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tests.checks.samples import equivalent, right, wrong

right("fisher_by_hand")(lambda: [2.5, -1])
right("fisher_by_hand")(lambda: (-0.93, 0.37))
wrong("fisher_by_hand", "mean-to-mean")(lambda: [-3, -1])
wrong("fisher_by_hand", "missing-inverse")(lambda: [4, 5])
wrong("fisher_by_hand", "inverse-signs")(lambda: [3.5, 2])
wrong("fisher_by_hand", "lost-sign")(lambda: [5, 2])


def groups(X, y):
    return [X[y == k] for k in sorted(set(y))]


@right("class_means")
def means_by_indicators(X, y):
    member = y == np.unique(y)[:, None]
    return member @ X / member.sum(1, keepdims=True)


means = "class_means"
right(means)(lambda X, y: [sum(G) / len(G) for G in groups(X, y)])
right(means)(lambda X, y: np.stack([np.average(X, 0, y == k) for k in np.unique(y)]))
wrong(means, "one-mean")(lambda X, y: [G.mean() for G in groups(X, y)])
wrong(means, "sum-for-mean")(lambda X, y: [sum(G) for G in groups(X, y)])
wrong(means, "pooled-groups")(lambda X, y: [sum(G) / len(y) for G in groups(X, y)])
wrong(means, "unsorted-labels")(lambda X, y: [X[y == k].mean(0) for k in dict.fromkeys(y)])
wrong(means, "labels-as-indices")(lambda X, y: [X[y == k].mean(0) for k in range(len(set(y)))])


def spread(G):
    return sum(np.outer(x, x) for x in G - G.mean(0))


def within(X, y, of_class=spread):
    return sum(of_class(G) for G in groups(X, y))


def between(X, y, origin=None, weight=len, product=np.outer):
    origin = X.mean(0) if origin is None else origin
    total = np.zeros((X.shape[1], X.shape[1]))
    for G in groups(X, y):
        total += weight(G) * product(G.mean(0) - origin, G.mean(0) - origin)
    return total


@right("scatter_matrices")
def by_projection(X, y):
    same = y[:, None] == y
    typical = same @ X / same.sum(1, keepdims=True)
    return (X - typical).T @ (X - typical), spread(typical)


@wrong("scatter_matrices", "mean-of-means")
def from_the_mean_of_means(X, y):
    return within(X, y), between(X, y, np.mean([G.mean(0) for G in groups(X, y)], 0))


@wrong("scatter_matrices", "shared-array")
def two_names_for_one_array(X, y):
    S_W = S_B = np.zeros((X.shape[1], X.shape[1]))
    S_W += within(X, y)
    S_B += between(X, y)
    return S_W, S_B


@wrong("scatter_matrices", "divides-by-n-1")
def size_times_default_cov(X, y):
    return within(X, y, lambda G: len(G) * covariance(G)), between(X, y)


def covariance(G):
    return np.cov(G.T)


task = "scatter_matrices"
right(task)(lambda X, y: (within(X, y), between(X, y)))
right(task)(lambda X, y: [within(X, y), spread(X) - within(X, y)])
wrong(task, "unweighted-classes")(lambda X, y: (within(X, y), between(X, y, weight=lambda G: 1)))
wrong(task, "no-centring")(lambda X, y: (within(X, y), between(X, y, 0)))
wrong(task, "total-for-within")(lambda X, y: (spread(X), between(X, y)))
wrong(task, "covariance-for-scatter")(lambda X, y: (within(X, y, covariance), between(X, y)))
wrong(task, "inner-for-outer")(lambda X, y: (within(X, y), between(X, y, product=np.dot)))
wrong(task, "last-class-only")(lambda X, y: (spread(groups(X, y)[-1]), between(X, y)))
wrong(task, "swapped-outputs")(lambda X, y: (between(X, y), within(X, y)))
wrong(task, "mean-for-sum")(lambda X, y: (within(X, y) / len(X), between(X, y)))

task = "fisher_ratio"
right(task)(lambda W, B, w: np.sum(B * np.outer(w, w)) / np.sum(W * np.outer(w, w)))
right(task)(lambda W, B, w: w.dot(B.dot(w)) / (w.dot(W.dot(w)) + 1e-10))
right(task)(lambda W, B, w: (w[None] @ B @ w[:, None]) / (w[None] @ W @ w[:, None]))
wrong(task, "upside-down")(lambda W, B, w: (w @ W @ w) / (w @ B @ w))
wrong(task, "total-for-within")(lambda W, B, w: (w @ B @ w) / (w @ (W + B) @ w))
wrong(task, "one-sided")(lambda W, B, w: norm(w @ B) / norm(w @ W))
wrong(task, "missing-brackets")(lambda W, B, w: w.T @ B @ w / w.T @ W @ w)
wrong(task, "ignores-direction")(lambda W, B, w: np.trace(B) / np.trace(W))


def gap(X, y):
    return X[y == y.max()].mean(0) - X[y == y.min()].mean(0)


def from_covariances(G):
    return len(G) * np.cov(G, rowvar=False, bias=True)


task = "fisher_direction"
right(task)(lambda X, y: -1e-6 * inv(within(X, y, from_covariances)) @ gap(X, y))
right(task)(lambda X, y: scipy.linalg.eigh(between(X, y), within(X, y))[1][:, -1])
right(task)(lambda X, y: np.linalg.lstsq(X - X.mean(0), y - y.mean())[0])
right(task)(lambda X, y: inv(within(X, y) + 1e-8 * np.eye(X.shape[1])) @ gap(X, y))
wrong(task, "mean-to-mean")(lambda X, y: gap(X, y) / norm(gap(X, y)))
wrong(task, "missing-inverse")(lambda X, y: gap(X, y) @ within(X, y))
wrong(task, "covariance-for-scatter")(lambda X, y: inv(within(X, y, covariance)) @ gap(X, y))
wrong(task, "elementwise-inverse")(lambda X, y: within(X, y) ** -1 @ gap(X, y))
wrong(task, "ignores-labels")(lambda X, y: np.linalg.svd(X - X.mean(0)).Vh[0])


def by_eig(W, B, p):
    values, vectors = np.linalg.eig(inv(W) @ B)
    return vectors[:, np.argsort(-values.real)[:p]].T.real


@right("fisher_axes")
def by_whitening(W, B, p):
    values, V = np.linalg.eigh(W)
    whiten = V / np.sqrt(values)
    return -np.linalg.svd(whiten.T @ B @ whiten).Vh[:p] @ whiten.T


task = "fisher_axes"
right(task)(lambda W, B, p: [w / np.sqrt(w @ W @ w) for w in by_eig(W, B, p)])
right(task)(lambda W, B, p: np.flip(scipy.linalg.eigh(B, W)[1][:, -p:], 1).T)
wrong(task, "wrong-scale")(by_eig)
wrong(task, "ascending")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][:, :p].T)
wrong(task, "wrong-order")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][:, -p:].T)
wrong(task, "transposed")(lambda W, B, p: by_whitening(W, B, p).T)
wrong(task, "not-symmetric")(lambda W, B, p: np.linalg.eigh(inv(W) @ B)[1][:, ::-1][:, :p].T)
wrong(task, "swapped-arguments")(lambda W, B, p: scipy.linalg.eigh(W, B)[1][:, ::-1][:, :p].T)
wrong(task, "ignores-within")(lambda W, B, p: np.linalg.svd(B).Vh[:p])
wrong(task, "ignores-p")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][:, ::-1].T)
wrong(task, "unrecognised")(lambda W, B, p: inv(np.linalg.cholesky(W))[:p])


@right("nearest_neighbor")
def by_loops(X, y, T):
    return [min(zip(X, y, strict=True), key=lambda pair: math.dist(pair[0], t))[1] for t in T]


@wrong("nearest_neighbor", "nearest-mean")
def by_class_means(X, y, T):
    return np.unique(y)[cdist(T, means_by_indicators(X, y)).argmin(1)]


task = "nearest_neighbor"
right(task)(lambda X, y, T: y[KDTree(X).query(T)[1]])
right(task)(lambda X, y, T: y[np.argmax(2 * T @ X.T - (X**2).sum(1), axis=1)])
wrong(task, "indices-for-labels")(lambda X, y, T: KDTree(X).query(T)[1])
wrong(task, "farthest")(lambda X, y, T: y[cdist(T, X).argmax(1)])
wrong(task, "wrong-axis")(lambda X, y, T: y[cdist(X, T).argmin(1)])
wrong(task, "city-block")(lambda X, y, T: y[cdist(T, X, "cityblock").argmin(1)])
wrong(task, "sum-before-square")(lambda X, y, T: [y[np.argmin((X - t).sum(1) ** 2)] for t in T])
wrong(task, "skips-nearest")(lambda X, y, T: y[KDTree(X).query(T, 2)[1][:, 1]])
wrong(task, "dot-product")(lambda X, y, T: y[np.argmax(T @ X.T, axis=1)])
wrong(task, "missing-axis")(lambda X, y, T: [y[np.argmin(norm(X - t))] for t in T])

wrong("class_means", "repeated-labels")(lambda X, y: [X[y == k].mean(0) for k in y])
wrong("fisher_ratio", "elementwise-product")(lambda W, B, w: (w.T * B * w) / (w.T * W * w))
wrong("fisher_axes", "rows-for-columns")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][::-1][:p])
wrong("fisher_axes", "rows-for-columns")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][:p, ::-1])
wrong("fisher_axes", "wrong-axis")(lambda W, B, p: scipy.linalg.eigh(B, W)[1][::-1, :p].T)


@wrong("fisher_direction", "labels-as-indices")
def classes_zero_and_one(X, y):
    a, b = X[y == 0], X[y == 1]
    within = sum(len(M) * np.cov(M.T, bias=True) for M in (a, b))
    return inv(within) @ (a.mean(0) - b.mean(0))


@wrong("fisher_direction", "labels-as-indices")
def empty_classes_have_no_scatter(X, y):
    a, b = X[y == 0], X[y == 1]
    within = sum((M - M.mean(0)).T @ (M - M.mean(0)) for M in (a, b))
    return np.linalg.solve(within, a.mean(0) - b.mean(0))


def scaled(axes, W):
    return [w / np.sqrt(w @ W @ w) for w in axes]


@wrong("fisher_axes", "still-white")
def never_mapped_back(W, B, p):
    root = inv(np.linalg.cholesky(W))
    return np.linalg.svd(root @ B @ root.T).Vh[:p]


@wrong("fisher_axes", "wrong-shape")
def drops_small_ratios(W, B, p):
    values, vectors = scipy.linalg.eigh(B, W)
    return vectors.T[values > 1e-6][::-1][:p]


task = "fisher_axes"
wrong(task, "reversed-product")(lambda W, B, p: by_eig(np.eye(len(W)), B @ inv(W), p))
wrong(task, "rows-for-columns")(lambda W, B, p: np.linalg.eig(inv(W) @ B)[1].real[:p])
wrong(task, "wrong-scale")(lambda W, B, p: [w / (w @ W @ w) for w in by_eig(W, B, p)])
wrong(task, "not-symmetric")(lambda W, B, p: scaled(np.linalg.eigh(inv(W) @ B)[1].T[::-1][:p], W))
wrong("scatter_matrices", "class-of-one")(
    lambda X, y: (within(X, y, lambda G: (len(G) - 1) * covariance(G)), between(X, y))
)
wrong("scatter_matrices", "covariance-for-scatter")(
    lambda X, y: (within(X, y, lambda G: spread(G) / len(G)), between(X, y))
)
wrong("class_means", "unrecognised")(lambda X, y: means_by_indicators(X, y).round(6))


def steps(x, y):
    return x - [x[y == k].mean() for k in y]


def noise(x, y, centred=steps):
    return centred(np.random.default_rng(1).normal(size=len(x)), y)


def blend(x, y, amount, other=None):
    ours = steps(x, y) / norm(steps(x, y))
    other = noise(x, y) if other is None else other
    other = other - ours * (ours @ other)
    return amount * ours + other / norm(other)


@right("silent_partner")
def by_trial_and_error(x, y, gain):
    def excess(amount):
        X = np.column_stack([x / x.std(), blend(x, y, amount)])
        W, B = within(X, y), between(X, y)
        return scipy.linalg.eigvalsh(B, W)[-1] * W[0, 0] / B[0, 0] - gain

    return blend(x, y, scipy.optimize.brentq(excess, 0, 100, xtol=1e-4))


@right("silent_partner")
def from_a_null_space(x, y, gain):
    other = scipy.linalg.null_space([y == y[0], y != y[0], steps(x, y)])[:, 0]
    r = np.sqrt(1 - 1 / gain)
    return r * steps(x, y) / norm(steps(x, y)) + np.sqrt(1 - r * r) * other


task = "silent_partner"
right(task)(lambda x, y, gain: 100 - 7 * blend(x, y, (gain - 1) ** 0.5))
wrong(task, "constant")(lambda x, y, gain: np.full(len(x), gain))
wrong(task, "not-silent")(lambda x, y, gain: x + noise(x, y) / gain)
wrong(task, "not-silent")(lambda x, y, gain: blend(x, y, gain, noise(x, y, lambda e, y: e)))
wrong(task, "singular")(lambda x, y, gain: gain * steps(x, y))
wrong(task, "no-help")(lambda x, y, gain: blend(x, y, 0))
wrong(task, "off-by-one")(lambda x, y, gain: blend(x, y, gain**0.5))
wrong(task, "missing-root")(lambda x, y, gain: blend(x, y, gain - 1))
wrong(task, "unrecognised")(
    lambda x, y, gain: (gain - 1) ** 0.5 * unit(steps(x, y)) + unit(noise(x, y))
)


def unit(v):
    return v / norm(v)


def off(v, along):
    return v - unit(along) * (unit(along) @ v)


@right("stain_proof")
def in_the_blind_subspace(W, gap, v):
    Q = scipy.linalg.null_space(v[None])
    return Q @ inv(Q.T @ W @ Q) @ Q.T @ gap


@right("stain_proof")
def by_both_conditions_at_once(W, gap, v):
    return np.linalg.solve(np.block([[W, v[:, None]], [v, 0]]), [*gap, 0])[:-1]


task = "stain_proof"
right(task)(lambda W, gap, v: inv(W + 1e7 * norm(W) * np.outer(unit(v), unit(v))) @ gap)
wrong(task, "ignores-stain")(lambda W, gap, v: inv(W) @ gap)
wrong(task, "projected-afterwards")(lambda W, gap, v: off(inv(W) @ gap, v))
wrong(task, "projected-first")(lambda W, gap, v: inv(W) @ off(gap, v))
wrong(task, "mean-to-mean")(lambda W, gap, v: off(gap, v))
wrong(task, "missing-inverse")(lambda W, gap, v: W @ (gap - v * (v @ W @ gap) / (v @ W @ v)))
wrong(task, "wrong-multiplier")(
    lambda W, gap, v: inv(W) @ (gap + v * (v @ inv(W) @ gap) / (v @ inv(W) @ v))
)
wrong(task, "not-the-best")(lambda W, gap, v: off(inv(W) @ off(gap, v), v))


def solve_centred(X, places):
    return np.linalg.pinv(X - X.mean(0)) @ places


task = "rigged_axis"
right(task)(solve_centred)
right(task)(lambda X, y: scipy.linalg.lstsq(X - X.mean(0), y)[0])
wrong(task, "no-centring")(lambda X, y: np.linalg.lstsq(X, y - y.mean())[0])
right(task)(lambda X, y: np.linalg.lstsq(X[1:] - X[0], y[1:] - y[0])[0])
right(task)(lambda X, y: np.linalg.lstsq(X - X.mean(0), y - y.mean())[0])
wrong(task, "no-centring")(lambda X, y: np.linalg.pinv(X) @ y)
wrong(task, "wrong-spacing")(lambda X, y: unit(solve_centred(X, y)))
wrong(task, "position-for-label")(lambda X, y: solve_centred(X, np.unique_inverse(y)[1]))
wrong(task, "pseudo-inverse")(lambda X, y: np.linalg.pinv(within(X, y), 1e-10) @ gap(X, y))

for mutant in [
    "steps, noise = (x.copy(), np.random.default_rng(1).standard_normal(len(x)))",
    "return np.sqrt(gain - 1) * steps / steps.std() - noise / noise.std()",
]:
    equivalent("silent_partner", mutant, "any noise will do")


wrong("fisher_by_hand", "elementwise-inverse")(lambda: [3 / 2, 1 / 4])
wrong("fisher_by_hand", "inverse-signs")(lambda: [4, -2])


def looped(
    X,
    y,
    labels=np.unique,
    spread=lambda G: (G - G.mean(0)).T @ (G - G.mean(0)),
    weight=len,
    mu=None,
):
    mu = X.mean(0) if mu is None else mu
    groups = [X[y == k] for k in labels(y)]
    between = sum(weight(G) * np.outer(G.mean(0) - mu, G.mean(0) - mu) for G in groups)
    return 0 * X.T @ X + sum(map(spread, groups)), between


task = "scatter_matrices"
wrong(task, "labels-as-indices")(lambda X, y: looped(X, y, lambda y: range(len(set(y)))))
wrong(task, "repeated-labels")(lambda X, y: looped(X, y, list))
wrong(task, "no-centring")(lambda X, y: looped(X, y, spread=lambda G: G.T @ G))
wrong(task, "weighted-twice")(
    lambda X, y: looped(X, y, spread=lambda G: len(G) ** 2 * np.cov(G.T, bias=True))
)
wrong(task, "inner-for-outer")(lambda X, y: looped(X, y, spread=lambda G: norm(G - G.mean(0)) ** 2))
wrong(task, "one-mean")(lambda X, y: looped(X, y, mu=X.mean()))
wrong(task, "unweighted-classes")(lambda X, y: looped(X, y, weight=lambda G: len(y)))
wrong(task, "mean-of-means")(
    lambda X, y: looped(X, y, weight=lambda G: 1, mu=means_by_indicators(X, y).mean(0))
)

wrong("fisher_ratio", "elementwise-product")(lambda W, B, w: np.sum(w * B * w) / np.sum(w * W * w))
wrong("fisher_ratio", "divides-matrices")(lambda W, B, w: w @ inv(W) @ B @ w)

task = "fisher_direction"
wrong(task, "elementwise-product")(
    lambda X, y: inv(looped(X, y)[0]) * np.subtract(*means_by_indicators(X, y))
)
wrong(task, "wrong-gap")(lambda X, y: inv(looped(X, y)[0]) @ means_by_indicators(X, y).sum(0))
wrong(task, "ascending")(lambda X, y: scipy.linalg.eigh(*looped(X, y)[::-1])[1][:, 0])
wrong("fisher_axes", "elementwise-inverse")(lambda W, B, p: np.linalg.eigh(B / W)[1].T[::-1][:p])
wrong("nearest_neighbor", "rows-for-labels")(lambda X, y, T: X[cdist(T, X).argmin(1)])


@wrong("silent_partner", "complement")
def weights_exchanged(x, y, gain):
    Q = np.linalg.qr(np.c_[y == y.min(), y == y.max(), x], mode="complete").Q
    return Q[:, 2] + np.sqrt(gain - 1) * Q[:, 3]


wrong("stain_proof", "no-last-inverse")(lambda W, g, v: g - (v @ inv(W) @ g) / (v @ inv(W) @ v) * v)
wrong("stain_proof", "wrong-correction")(
    lambda W, g, v: inv(W) @ g - (v @ inv(W) @ g) / (v @ inv(W) @ v) * v
)

task = "rigged_axis"
wrong(task, "shift-kept")(lambda X, y: np.linalg.solve(np.c_[np.ones(len(X)), X], y)[:-1])
wrong(task, "row-dropped")(lambda X, y: inv(X[:-1]) @ y[:-1])
wrong(task, "one-mean")(lambda X, y: np.linalg.pinv(X - X.mean()) @ (y - y.mean()))
wrong(task, "transpose-for-inverse")(lambda X, y: X.T @ (y - y.mean()))


wrong("scatter_matrices", "mean-for-sum")(lambda X, y: np.array(looped(X, y)) / len(X))
wrong("scatter_matrices", "first-class-only")(lambda X, y: looped(X, y, lambda y: [y.min()]))


@wrong("class_means", "one-sample")
def repeated_indices_add_once(X, y):
    _, index, counts = np.unique(y, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), X.shape[1]))
    sums[index] += X
    return sums / counts[:, None]


@wrong("fisher_direction", "one-class")
def shape_of_the_first_class(X, y):
    first, second = (X[y == label] for label in np.unique(y))
    return inv(np.cov(first.T)) @ (second.mean(0) - first.mean(0))


wrong("scatter_matrices", "class-of-one")(
    lambda X, y: looped(X, y, lambda y: [k for k in set(y) if sum(y == k) > 1])
)
wrong("fisher_axes", "wrong-axis")(lambda W, B, p: np.flip(scipy.linalg.eigh(B, W)[1]).T[:p])
wrong("nearest_neighbor", "test-mean")(
    lambda X, y, T: y[cdist(T - T.mean(0), X - X.mean(0)).argmin(1)]
)


@wrong("nearest_neighbor", "carried-over")
def best_distance_is_never_reset(X, y, T):
    D = cdist(T, X)
    return [y[D[: i + 1].argmin() % len(X)] for i in range(len(T))]


task = "nearest_neighbor"
wrong(task, "exact-match")(lambda X, y, T: y[np.where(D := cdist(T, X), D, np.inf).argmin(1)])
wrong(task, "unrecognised")(lambda X, y, T: y[np.minimum(cdist(T, X), 1e9).argmin(1)])
wrong("fisher_direction", "unsorted")(
    lambda X, y: np.linalg.eig(inv(within(X, y)) @ between(X, y))[1][:, 0].real
)
wrong("fisher_axes", "wrong-shape")(
    lambda W, B, p: scipy.linalg.eigh(B, W)[1].T[len(W) - 1 : len(W) - 1 - p : -1]
)

task = "silent_partner"
right(task)(lambda x, y, gain: blend(x, y, (gain - 1) ** 0.5, steps(np.arange(len(x)) % 2, y)))
wrong(task, "not-finite")(
    lambda x, y, gain: blend(x, y, (gain - 1) ** 0.5, steps(steps(x, y) ** 2, y))
)


@wrong("stain_proof", "not-finite")
def first_weight_eliminated(W, gap, v):
    Q = np.r_[[-v[1:] / v[0]], np.eye(len(v) - 1)]
    return Q @ inv(Q.T @ W @ Q) @ Q.T @ gap


right("rigged_axis")(lambda X, y: inv(spread(X) + 1e-6 * np.eye(len(X.T))) @ (X - X.mean(0)).T @ y)
wrong("fisher_axes", "unsorted")(lambda W, B, p: scaled(np.linalg.eig(inv(W) @ B)[1].real.T[:p], W))
