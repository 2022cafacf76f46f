"""Model-written right and wrong answers for 06_eigenfaces."""

import math
import operator

import numpy as np
from numpy.linalg import norm
from scipy.spatial import KDTree
from scipy.stats import percentileofscore

from tests.checks.samples import equivalent, right, wrong

by_hand = "eigenface_by_hand"
right(by_hand)(lambda: [-0.67, -0.33, 0.67, 0])
right(by_hand)(lambda: np.array([4, 2, -4, 0]) / 6)
wrong(by_hand, "not-unit-length")(lambda: [2.83, 1.41, -2.83, 0])
wrong(by_hand, "not-unit-length")(lambda: [2, 1, -2, 0])
wrong(by_hand, "recipe-for-axis")(lambda: [0.707, 0, -0.707])
wrong(by_hand, "unrecognised")(lambda: [0, 0, 0, 1])


def products(Z):
    return np.array([[a @ b for b in Z] for a in Z])


@right("snapshot_matrix")
def double_centred(X):
    H = np.eye(len(X)) - 1 / len(X)
    return H @ X @ X.T @ H


right("snapshot_matrix")(lambda X: products(X - X.mean(0)))
right("snapshot_matrix")(lambda X: np.einsum("ik,jk->ij", X - X.mean(0), X - X.mean(0)))
wrong("snapshot_matrix", "no-centring")(lambda X: products(X))
wrong("snapshot_matrix", "compares-features")(lambda X: len(X) * np.cov(X.T, bias=True))
wrong("snapshot_matrix", "row-means")(lambda X: products(X - X.mean(1)[:, None]))
wrong("snapshot_matrix", "one-mean")(lambda X: products(X - np.mean(X)))
wrong("snapshot_matrix", "mean-for-sum")(lambda X: products(X - X.mean(0)) / len(X))


def snapshot(X, p, length=np.sqrt, centre=True, order=-1):
    Z = X - X.mean(0) * centre
    values, vectors = np.linalg.eigh(Z @ Z.T)
    values, vectors = np.abs(values[::order][:p]), vectors[:, ::order][:, :p]
    return (Z.T @ vectors / length(values + 1e-12)).T


@right("snapshot_axes")
def one_at_a_time_by_eig(X, p):
    X -= X.mean(0)
    values, vectors = np.linalg.eig(X @ X.T / len(X))
    mixtures = [X.T @ vectors[:, j] for j in np.argsort(-values.real)[:p]]
    return [-m / (norm(m) + 1e-8) for m in mixtures]


@right("snapshot_axes")
def from_left_vectors(X, p):
    U, s, _ = np.linalg.svd(X - X.mean(0), full_matrices=False)
    return U[:, :p].T @ X / s[:p, None]


axes = "snapshot_axes"
right(axes)(snapshot)
wrong(axes, "no-centring")(lambda X, p: snapshot(X, p, centre=False))
wrong(axes, "not-unit-length")(lambda X, p: snapshot(X, p, np.ones_like))
wrong(axes, "not-unit-length")(lambda X, p: snapshot(X, p, lambda b: np.sqrt(b / len(X))))
wrong(axes, "not-unit-length")(lambda X, p: snapshot(X, p, lambda b: np.sqrt(b.sum())))
wrong(axes, "missing-root")(lambda X, p: snapshot(X, p, np.abs))
wrong(axes, "recipe-for-axis")(lambda X, p: np.linalg.svd(X - X.mean(0)).U.T[:p])
wrong(axes, "ascending")(lambda X, p: snapshot(X, p, order=1))
wrong(axes, "ignores-p")(lambda X, p: snapshot(X, None))
wrong(axes, "transposed")(lambda X, p: snapshot(X, p).T)
wrong(axes, "reversed")(lambda X, p: snapshot(X, p)[::-1])
wrong(axes, "unrecognised")(lambda X, p: np.eye(X.shape[1])[:p])


def mixed(X, choose):
    Z = X - X.mean(0)
    mixtures = choose(np.linalg.eigh(Z @ Z.T)[1]) @ Z
    return mixtures / norm(mixtures, axis=1, keepdims=True)


wrong(axes, "rows-for-columns")(lambda X, p: mixed(X, lambda U: U[::-1][:p]))
wrong(axes, "rows-for-columns")(lambda X, p: mixed(X, lambda U: U[:, ::-1][:p]))
wrong(axes, "wrong-axis")(lambda X, p: mixed(X, lambda U: U[::-1][:, :p].T))

off = "face_space_distance"
right(off)(lambda x, m, A: math.dist(x, m + sum((a @ (x - m)) * a for a in A)))
right(off)(lambda x, m, A: np.sqrt(norm(x - m) ** 2 - norm(A @ (x - m)) ** 2))
right(off)(lambda x, m, A: np.linalg.lstsq(A.T, x - m)[1] ** 0.5)
wrong(off, "missing-root")(lambda x, m, A: np.sum((x - m - A.T @ A @ (x - m)) ** 2))
wrong(off, "no-centring")(lambda x, m, A: norm(x - A.T @ A @ x))
wrong(off, "no-centring")(lambda x, m, A: math.dist(x, A.T @ A @ x + m))
wrong(off, "mean-not-restored")(lambda x, m, A: math.dist(x, A.T @ A @ (x - m)))
wrong(off, "mean-twice")(lambda x, m, A: math.dist(x - m, m + A.T @ A @ (x - m)))
wrong(off, "kept-for-dropped")(lambda x, m, A: norm(A.T @ A @ (x - m)))
wrong(off, "distance-to-mean")(lambda x, m, A: math.dist(x, m))


def pick(distances, choose=min):
    return choose(enumerate(distances), key=lambda pair: pair[1])


right("closest_face")(lambda y, G: pick([math.dist(y, g) for g in G]))
right("closest_face")(lambda y, G: KDTree(G).query(y)[::-1])
right("closest_face")(lambda y, G: pick(np.sqrt((G**2).sum(1) - 2 * G @ y + y @ y)))
wrong("closest_face", "missing-root")(lambda y, G: pick(((G - y) ** 2).sum(1)))
wrong("closest_face", "farthest")(lambda y, G: pick(norm(G - y, axis=1), max))
wrong("closest_face", "wrong-axis")(lambda y, G: pick(np.sqrt(((G - y) ** 2).sum(0))))
wrong("closest_face", "missing-axis")(lambda y, G: pick([np.sqrt(((G - y) ** 2).sum())]))
wrong("closest_face", "city-block")(lambda y, G: pick(abs(G - y).sum(1)))
wrong("closest_face", "swapped-outputs")(lambda y, G: KDTree(G).query(y))
wrong("closest_face", "wrong-count")(lambda y, G: KDTree(G).query(y)[1])


def errors(good, bad, t):
    return np.array([sum(d > t for d in good), sum(d <= t for d in bad)])


def rates(good, bad, t):
    return errors(good, bad, t) / [len(good), len(bad)]


def by_percentiles(good, bad, t):
    accepted = [percentileofscore(group, t, kind="weak") / 100 for group in (good, bad)]
    return 1 - accepted[0], accepted[1]


task = "door_error_rates"
right(task)(rates)
right(task)(by_percentiles)
right(task)(lambda g, b, t: [len(g[g > t]) / len(g), 1 - len(b[b > t]) / len(b)])
wrong(task, "boundary")(lambda g, b, t: ((g >= t).mean(), (b < t).mean()))
wrong(task, "boundary")(lambda g, b, t: ((g > t).mean(), (b < t).mean()))
wrong(task, "counts-for-shares")(lambda g, b, t: errors(g, b, t))
wrong(task, "pooled-groups")(lambda g, b, t: errors(g, b, t) / len([*g, *b]))
wrong(task, "complement")(lambda g, b, t: ((g <= t).mean(), (b <= t).mean()))
wrong(task, "swapped-outputs")(lambda g, b, t: rates(g, b, t)[::-1])
wrong(task, "percentage")(lambda g, b, t: 100 * rates(g, b, t))


def search(good, bad, cost=rates, candidates=None):
    candidates = sorted([*good, *bad]) if candidates is None else candidates
    return min(candidates, key=lambda t: sum(cost(good, bad, t)))


@right("best_threshold")
def last_best_midpoint(good, bad):
    both = np.sort([*good, *bad])[::-1]
    return search(good, bad, candidates=(both[1:] + both[:-1]) / 2)


@wrong("best_threshold", "unrecognised")
def on_a_grid(good, bad):
    return search(good, bad, candidates=np.arange(0, 20, 0.1))


task = "best_threshold"
right(task)(search)
right(task)(lambda g, b: search(g, b, candidates=[*np.nextafter(b, 0), g.max()]))
right(task)(lambda g, b: search(g, b, by_percentiles, g))
wrong(task, "counts-for-shares")(lambda g, b: search(g, b, errors))
wrong(task, "sum-for-join")(lambda g, b: search(g, b, candidates=g + b))
wrong(task, "rule-of-thumb")(lambda g, b: np.mean([g.mean(), b.mean()]))
wrong(task, "one-kind-of-error")(lambda g, b: max(g))
wrong(task, "boundary")(lambda g, b: search(g, b, candidates=b))
wrong(task, "indices-for-values")(lambda g, b: np.argmin([sum(rates(g, b, t)) for t in [*g, *b]]))
wrong(task, "indices-for-values")(lambda g, b: sorted([*g, *b]).index(search(g, b)))
wrong(task, "least-for-argmin")(lambda g, b: sum(rates(g, b, search(g, b))))
wrong(task, "boundary")(lambda g, b: search(g, b, lambda g, b, t: rates(g, b, t - 1e-12)))


def one_by_one(off_space, gaps, people, face, known, over=operator.gt, codes=(-2, -1)):
    return [
        codes[0] if over(e, face) else codes[1] if over(gap, known) else who
        for e, gap, who in zip(off_space, gaps, people, strict=True)
    ]


@right("door_verdicts")
def overwrite(off_space, gaps, people, face, known):
    people[gaps > known] = -1
    people[off_space > face] = -2
    return people


@wrong("door_verdicts", "wrong-order")
def overwrite_backwards(off_space, gaps, people, face, known):
    people[off_space > face] = -2
    people[gaps > known] = -1
    return people


task = "door_verdicts"
right(task)(one_by_one)
right(task)(lambda e, g, who, a, b: np.where((e <= a) & (g <= b), who, -1 - (e > a)))
wrong(task, "boundary")(lambda *args: one_by_one(*args, over=operator.ge))
wrong(task, "array-as-condition")(lambda e, g, who, a, b: -2 if e > a else -1 if g > b else who)
wrong(task, "swapped-codes")(lambda *args: one_by_one(*args, codes=(-1, -2)))
wrong(task, "swapped-thresholds")(lambda e, g, who, a, b: one_by_one(e, g, who, b, a))
wrong(task, "unrecognised")(lambda e, g, who, a, b: np.where(g > b, -1, who))

for images in ("X", "(X - X.mean())", "(X - X.sum(axis=0))", "(X + X.mean(axis=0))"):
    equivalent(axes, f"mixtures = recipes @ {images}", "a recipe adds up to 0, so shifts cancel")
