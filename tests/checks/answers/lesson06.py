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
wrong(by_hand, "first-for-second")(lambda: [0, 0, 0, 1])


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
wrong(axes, "recipe-for-axis")(lambda X, p: np.linalg.svd(products(X - X.mean(0))).U.T[:p])
wrong(axes, "ascending")(lambda X, p: snapshot(X, p, order=1))
wrong(axes, "ignores-p")(lambda X, p: snapshot(X, None))
wrong(axes, "transposed")(lambda X, p: snapshot(X, p).T)
wrong(axes, "wrong-order")(lambda X, p: snapshot(X, p)[::-1])
wrong(axes, "unrecognised")(lambda X, p: np.eye(p, X.shape[1]))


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
wrong(task, "wrong-side")(lambda g, b, t: ((g <= t).mean(), (b <= t).mean()))
wrong(task, "swapped-outputs")(lambda g, b, t: rates(g, b, t)[::-1])
wrong(task, "percentage")(lambda g, b, t: 100 * rates(g, b, t))


def search(good, bad, cost=rates, candidates=None):
    candidates = sorted([*good, *bad]) if candidates is None else candidates
    return min(candidates, key=lambda t: sum(cost(good, bad, t)))


@right("best_threshold")
def last_best_midpoint(good, bad):
    both = np.sort([*good, *bad])[::-1]
    return search(good, bad, candidates=(both[1:] + both[:-1]) / 2)


@wrong("best_threshold", "grid")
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
wrong(task, "never-not-a-face")(lambda e, g, who, a, b: np.where(g > b, -1, who))

for images in ("X", "(X - X.mean())", "(X - X.sum(axis=0))", "(X + X.mean(axis=0))"):
    equivalent(axes, f"mixtures = recipes @ {images}", "a recipe adds up to 0, so shifts cancel")


@wrong(axes, "large-matrix")
def by_the_covariance(X, p):
    return np.linalg.eigh(np.cov(X.T))[1].T[::-1][:p]


@wrong(axes, "unit-columns")
def lengths_down_the_columns(X, p):
    mixtures = snapshot(X, p, np.ones_like)
    return mixtures / norm(mixtures, axis=0)


@wrong(axes, "unsorted")
def eig_as_it_comes(X, p):
    mixtures = np.linalg.eig(products(X - X.mean(0)))[1].real.T[:p] @ (X - X.mean(0))
    return mixtures / norm(mixtures, axis=1, keepdims=True)


right(axes)(lambda X, p: np.linalg.svd(X - X.mean(0), full_matrices=False).Vh[:p])
wrong(axes, "large-matrix")(lambda X, p: np.linalg.svd(X - X.mean(0)).Vh[:p])
wrong("closest_face", "starting-value")(
    lambda y, G: min([(0, 9999), *enumerate(norm(G - y, axis=1))], key=lambda pair: pair[1])
)
wrong("best_threshold", "grid")(
    lambda g, b: search(g, b, candidates=np.linspace(min(g), max(b), 100))
)


def fitted(x, shown, m, A):
    return np.linalg.pinv(A.T[shown]) @ (x - m)[shown]


@right("unmask")
def fill_and_repeat(x, visible, mean, axes):
    face = mean
    for _ in range(80):
        face = mean + axes @ (np.where(visible, x, face) - mean) @ axes
    return face


task = "unmask"
right(task)(lambda x, v, m, A: m + fitted(x, v, m, A) @ A)
right(task)(lambda x, v, m, A: m + A.T @ np.linalg.inv(A * v @ A.T) @ (A * v) @ (x - m))
wrong(task, "mask-projected")(lambda x, v, m, A: m + A.T @ A @ (x - m))
wrong(task, "mask-projected")(lambda x, v, m, A: m + A.T @ A @ (np.where(v, x, 0) - m))
wrong(task, "dot-products")(lambda x, v, m, A: m + A[:, v] @ (x - m)[v] @ A)
wrong(task, "no-centring")(lambda x, v, m, A: m + fitted(x, v, 0, A) @ A)
wrong(task, "mean-not-restored")(lambda x, v, m, A: fitted(x, v, m, A) @ A)
wrong(task, "pasted-back")(lambda x, v, m, A: np.where(v, x, m + fitted(x, v, m, A) @ A))
wrong(task, "scores-for-points")(fitted)


def nudge(x, t, m, A, limit, least=0):
    step = t - A @ (x - m)
    return max(least, norm(step) - limit) * A.T @ step / norm(step)


@right("forged_photo")
def new_scores_and_old_detail(x, target, mean, axes, limit):
    scores = axes @ (x - mean)
    if math.dist(scores, target) <= limit:
        return x
    wanted = target + (scores - target) * limit / math.dist(scores, target)
    return mean + wanted @ axes + (x - mean - scores @ axes)


@wrong("forged_photo", "cross-fade")
def fade_to_the_target(x, t, m, A, limit):
    own = min(1, limit / math.dist(t, A @ (x - m)))
    return own * x + (1 - own) * (m + t @ A)


task = "forged_photo"
right(task)(lambda x, *door: x + nudge(x, *door))
right(task)(lambda x, t, m, A, limit: x + nudge(x, t, m, A, 0.999 * limit))
wrong(task, "goes-too-far")(lambda x, t, m, A, limit: x + A.T @ (t - A @ (x - m)))
wrong(task, "detail-lost")(lambda x, t, m, A, limit: m + t @ A)
wrong(task, "already-in")(lambda x, *door: x + nudge(x, *door, least=-np.inf))
wrong(task, "no-centring")(lambda x, t, m, A, limit: x + nudge(x, t, 0, A, limit))
wrong(task, "change-for-photo")(nudge)
wrong(task, "wrong-share")(
    lambda x, t, m, A, limit: x + limit * nudge(x, t, m, A, 0) / norm(nudge(x, t, m, A, 0))
)


def away(images, fitted_to, mean_of, p):
    A, differences = snapshot(fitted_to, p), images - mean_of.mean(0)
    return norm(differences - differences @ A.T @ A, axis=-1)


@right("rehearsal_distances")
def a_person_at_a_time(X, people, p):
    distances = np.zeros(len(X))
    for who in set(people):
        distances[people == who] = away(X[people == who], X[people != who], X[people != who], p)
    return distances


def rehearsal(axes_from, mean_from):
    def answer(X, people, p):
        distances = []
        for i, who in enumerate(people):
            kept = {"all": X, "photos": X[np.arange(len(X)) != i], "people": X[people != who]}
            distances.append(away(X[i], kept[axes_from], kept[mean_from], p))
        return distances

    return answer


task = "rehearsal_distances"
right(task)(rehearsal("people", "people"))
right(task)(lambda X, people, p: a_person_at_a_time(X - X.mean(0), people, p))
wrong(task, "both-leaks")(rehearsal("photos", "all"))
wrong(task, "other-shots")(rehearsal("photos", "photos"))
wrong(task, "mean-leaks")(rehearsal("people", "all"))
wrong(task, "nothing-held-out")(rehearsal("all", "all"))
wrong(task, "wrong-order")(lambda X, who, p: a_person_at_a_time(X, who, p)[np.argsort(who)])

wrong(axes, "one-mean")(lambda X, p: snapshot(X - X.mean(), p, centre=False))
wrong(axes, "row-means")(lambda X, p: mixed(X, lambda _: np.linalg.eigh(np.cov(X))[1].T[::-1][:p]))
wrong("best_threshold", "worst-threshold")(lambda g, b: search(b, g))
wrong("best_threshold", "balanced-rates")(lambda g, b: min(g, key=lambda t: max(rates(g, b, t))))
wrong("unmask", "mask-inverted")(lambda x, v, m, A: m + fitted(x, ~v, m, A) @ A)
wrong("forged_photo", "wrong-way")(lambda x, *door: x - nudge(x, *door))
wrong("forged_photo", "wrong-step")(lambda x, *door: x + nudge(x, *door) / 2)


wrong(by_hand, "lost-sign")(lambda: [0.67, 0.33, 0.67, 0])
wrong("snapshot_matrix", "row-means")(lambda X: np.cov(X - X.mean(0)))
wrong("snapshot_matrix", "half-centred")(lambda X: (X - X.mean(0)) @ X.T)
wrong("snapshot_matrix", "standardised")(lambda X: (Z := (X - X.mean(0)) / X.std(0)) @ Z.T)


def leading(X, p):
    return np.linalg.svd(X - X.mean(0), full_matrices=False).Vh[:p]


@wrong(axes, "values-not-reversed")
def only_vectors_reversed(X, p):
    Z = X - X.mean(0)
    values, U = np.linalg.eigh(Z @ Z.T)
    return U[:, ::-1][:, :p].T @ Z / np.sqrt(values[:p, None])


wrong(axes, "mean-added")(lambda X, p: leading(X, p) + X.mean(0))
wrong(off, "difference-of-lengths")(lambda x, m, A: norm(x - m) - norm(A @ (x - m)))
wrong(off, "city-block")(lambda x, m, A: norm(x - m - A.T @ A @ (x - m), 1))
wrong(off, "sum-before-square")(lambda x, m, A: np.sqrt(np.sum(x - m - A.T @ A @ (x - m)) ** 2))
wrong(off, "mean-for-sum")(lambda x, m, A: np.mean((x - m - A.T @ A @ (x - m)) ** 2))
wrong(off, "one-axis")(lambda x, m, A: norm(x - m - A[0] * (A[0] @ (x - m))))


def least_of(distances):
    return distances.argmin(), distances.min()


task = "closest_face"
wrong(task, "sum-before-square")(lambda y, G: least_of(np.sqrt((G - y).sum(1) ** 2)))
wrong(task, "difference-of-lengths")(lambda y, G: least_of(abs(norm(G, axis=1) - norm(y))))
wrong(task, "skips-nearest")(lambda y, G: KDTree(G).query(y, [2])[::-1])
wrong(task, "another-rows-distance")(lambda y, G: (KDTree(G).query(y)[1], norm(G[-1] - y)))
wrong(task, "another-rows-index")(lambda y, G: (len(G) - 1, KDTree(G).query(y)[0]))
wrong(task, "all-distances")(lambda y, G: (KDTree(G).query(y)[1], norm(G - y, axis=1)))

task = "door_error_rates"
wrong(task, "wrong-group")(lambda w, u, t: (sum(w > t) / len(w), sum(u <= t) / len(w)))
wrong(task, "wrong-side")(lambda w, u, t: (np.mean(w < t), np.mean(u > t)))
wrong(task, "length-of-mask")(lambda w, u, t: (len(w > t) / len(w), len(u <= t) / len(u)))
wrong(task, "distances-for-counts")(lambda w, u, t: (w[w > t].mean(), u[u <= t].mean()))
wrong("best_threshold", "last-candidate")(lambda w, u: sorted([*w, *u])[-1])

task = "door_verdicts"
wrong(task, "one-threshold")(lambda e, g, who, a, b: np.select([e > a, g > a], [-2, -1], who))
wrong(task, "wrong-side")(lambda e, g, who, a, b: np.select([e < a, g < b], [-2, -1], who))
wrong(task, "wrong-name")(lambda e, g, who, a, b: np.select([e > a, g > b], [-2, -1], 1))


@wrong(task, "two-verdicts")
def if_for_elif(off_space, gaps, people, face_limit, person_limit):
    verdicts = []
    for e, gap, who in zip(off_space, gaps, people, strict=True):
        if e > face_limit:
            verdicts.append(-2)
        verdicts.append(-1 if gap > person_limit else who)
    return verdicts


wrong("unmask", "dot-products")(lambda x, v, m, A: m + A[:, v] @ x[v] @ A)
wrong("unmask", "visible-only")(
    lambda x, v, m, A: m[v] + np.linalg.lstsq(A.T[v], (x - m)[v])[0] @ A[:, v]
)
wrong("forged_photo", "score-by-score")(
    lambda x, t, m, A, limit: x + ((gap := t - A @ (x - m)) - gap.clip(-limit, limit)) @ A
)
wrong("forged_photo", "mean-twice")(
    lambda x, t, m, A, limit: x + m + (gap := t - A @ (x - m)) * (1 - limit / norm(gap)) @ A
)


def rehearsal_with(mean_of, fitted_to=lambda X, own: X[~own]):
    def rehearse(X, people, p):
        for i, x in enumerate(X):
            own = people == people[i]
            z, A = x - mean_of(X, own, i), leading(fitted_to(X, own), p)
            yield norm(z - A.T @ A @ z)

    return lambda *staff: list(rehearse(*staff))


task = "rehearsal_distances"
wrong(task, "mean-leaks")(rehearsal_with(lambda X, own, i: np.delete(X, i, 0).mean(0)))
wrong(task, "one-mean")(rehearsal_with(lambda X, own, i: X[~own].mean()))
wrong(task, "own-mean")(rehearsal_with(lambda X, own, i: X[own].mean(0)))
wrong(task, "axes-leak")(rehearsal_with(lambda X, own, i: X[~own].mean(0), lambda X, own: X))


wrong("door_error_rates", "one-group")(lambda w, u, t: (np.mean(w > t), np.mean(w <= t)))
wrong("door_verdicts", "both-tests")(
    lambda e, g, who, a, b: np.select([(e > a) & (g > b), g > b], [-2, -1], who)
)


@wrong("snapshot_axes", "wrong-axis")
def flipped_both_ways(X, p):
    X = X - X.mean(0)
    A = np.flip(np.linalg.eigh(X @ X.T)[1])[:, :p].T @ X
    return A / norm(A, axis=1, keepdims=True)


@wrong("best_threshold", "stops-early")
def stops_at_the_first_rise(w, u):
    candidates = np.unique(np.r_[w, u])
    sums = [np.mean(w > t) + np.mean(u <= t) for t in candidates]
    return candidates[np.argmax(np.diff(sums) > 0)]


@wrong("unmask", "visible-first")
def hidden_pixels_come_last(x, visible, mean, axes):
    k = visible.sum()
    return mean + np.linalg.lstsq(axes.T[:k], (x - mean)[:k])[0] @ axes


wrong("door_error_rates", "length-of-tuple")(
    lambda w, u, t: (len(np.where(w > t)) / len(w), len(np.where(u <= t)) / len(u))
)
wrong("door_error_rates", "equal-groups")(
    lambda w, u, t: np.mean([(a > t, b <= t) for a, b in zip(w, u, strict=False)], axis=0)
)


@wrong("snapshot_matrix", "integer-array")
def centred_into_a_copy(X):
    Z = X.copy()
    Z[:] = X - X.mean(0)
    return Z @ Z.T


def scan(values, best=np.inf, index=0):
    """A search for the least, in which a `best` of 0 means that there is none yet."""
    for i, value in enumerate(values):
        if not best or value < best:
            index, best = i, value
    return index, best


task = "closest_face"
wrong(task, "exact-match")(lambda y, G: scan(norm(G - y, axis=1), best=0))
wrong(task, "starting-value")(lambda y, G: pick(np.minimum(norm(G - y, axis=1), 1e9)))
wrong(task, "unrecognised")(lambda y, G: pick(norm(G - y, axis=1)[:-1]))
wrong(task, "integer-array")(lambda y, G: pick(norm(G - y, axis=1).astype(G.dtype)))
wrong(task, "unrecognised")(lambda y, G: (i := abs(G - y).sum(1).argmin(), norm(G[i] - y)))
wrong("door_error_rates", "all-on-one-side")(
    lambda w, u, t: (1 - np.argmax(np.sort(w) > t) / len(w), np.argmax(np.sort(u) > t) / len(u))
)


@wrong("best_threshold", "boundary")
def running_sum_splits_a_tie(w, u):
    order = np.argsort(np.r_[w, u], kind="stable")
    changes = np.repeat([-1 / len(w), 1 / len(u)], [len(w), len(u)])
    return np.r_[w, u][order][changes[order].cumsum().argmin()]


@wrong("best_threshold", "perfect-first")
def no_errors_means_none_yet(w, u):
    candidates = np.sort(np.r_[w, u])
    return candidates[scan([sum(rates(w, u, t)) for t in candidates], best=0)[0]]


wrong("best_threshold", "boundary")(
    lambda w, u: min(w, key=lambda t: np.mean(w > t) + np.mean(u < t))
)
wrong("door_verdicts", "unrecognised")(
    lambda e, g, who, *limits: [*one_by_one(e, g, who, *limits)[:-1], who[-1]]
)


@wrong("forged_photo", "already-in")
def tested_by_city_blocks(x, t, m, A, limit):
    return x if abs(t - A @ (x - m)).sum() <= limit else x + nudge(x, t, m, A, limit, -np.inf)
