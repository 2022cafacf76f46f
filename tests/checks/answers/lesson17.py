"""Sample answers for 17_tsne."""

import numpy as np
from scipy.optimize import brentq
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.special import logsumexp, rel_entr, softmax
from scipy.stats import entropy

from tests.checks.samples import equivalent, right, wrong


def squares(X):
    return np.sum((X[:, None] - X) ** 2, axis=2)


def shares(w):
    return w / w.sum()


def hollow(W):
    return W - np.diag(np.diag(W))


hand = "perplexity_by_hand"
right(hand)(lambda: np.exp(entropy([4, 1, 1, 1, 1])))
wrong(hand, "entropy-only")(lambda: 2)
wrong(hand, "counts-everyone")(lambda: 5)
wrong(hand, "mixed-bases")(lambda: 7.39)
wrong(hand, "unweighted")(lambda: 2 ** np.mean([1, 3, 3, 3, 3]))
wrong(hand, "miscounted")(lambda: 2 ** (1 / 2 + 3 / 8))


@right("attention_row")
def row(s, sigma):
    return softmax(-s / 2 / sigma**2)


att = "attention_row"
right(att)(lambda s, sigma: np.exp(-s / 2 / sigma**2 - logsumexp(-s / 2 / sigma**2)))
right(att)(lambda s, sigma: shares(np.exp((min(s) - s) / (2 * sigma * sigma))))
wrong(att, "sigma-not-squared")(lambda s, sigma: shares(np.exp(-s / (2 * sigma))))
wrong(att, "sigma-not-squared")(lambda s, sigma: softmax(-s / (2 * sigma)))
wrong(att, "underflow")(lambda s, sigma: shares(np.exp(-s / (2 * sigma**2))))
wrong(att, "underflow")(lambda s, sigma: shares(np.exp(-s / (2 * sigma**2)) + 1e-300))
wrong(att, "overflow")(lambda s, sigma: shares(np.exp(-(s - s.max()) / (2 * sigma**2))))
wrong(att, "missing-two")(lambda s, sigma: softmax(-s / sigma**2))
wrong(att, "brackets")(lambda s, sigma: softmax(-s / 2 * sigma**2))
wrong(att, "squared-twice")(lambda s, sigma: row(s**2, sigma))
wrong(att, "overflow")(lambda s, sigma: shares(np.exp((s[0] - s) / (2 * sigma**2))))
wrong(att, "overflow")(lambda s, sigma: shares(np.exp((np.median(s) - s) / (2 * sigma**2))))
wrong(att, "underflow")(lambda s, sigma: shares(np.exp(np.maximum(-s / 2 / sigma**2, -700))))
wrong(att, "underflow")(
    lambda s, sigma: row(s, sigma) if s.min() > 100 else shares(np.exp(-s / 2 / sigma**2))
)
wrong(att, "underflow")(
    lambda s, sigma: shares(w) if (w := np.exp(-s / 2 / sigma**2)).any() else row(s, sigma)
)
wrong(att, "integer-array")(lambda s, sigma: row(s, sigma).astype(s.dtype))
wrong(att, "twins-dropped")(lambda s, sigma: shares(row(s, sigma) * (s > 0)))
wrong(att, "two-squared")(lambda s, sigma: softmax(-s / (2 * sigma) ** 2))
wrong(att, "plain-distances")(lambda s, sigma: row(s**0.5, sigma))
wrong(att, "far-favoured")(lambda s, sigma: row(-s, sigma))
wrong(att, "rescaled")(lambda s, sigma: row(s / s.max(), sigma))
wrong(att, "no-total")(lambda s, sigma: np.exp((s.min() - s) / 2 / sigma**2))
wrong(att, "sigma-misplaced")(lambda s, sigma: row(s, sigma**2))


def bisection(measure, middle=lambda a, b: (a * b) ** 0.5, rounds=30, ends=(1e-6, 1e6)):
    def search(s, perplexity):
        low, high = ends
        for _ in range(rounds):
            sigma = middle(low, high)
            low, high = (low, sigma) if measure(row(s, sigma)) > perplexity else (sigma, high)
        return sigma

    return search


def perplexity(p):
    return np.exp(-np.sum(p * np.log(p + 1e-300)))


@right("find_sigma")
def width(s, k):
    return np.exp(brentq(lambda t: perplexity(row(s, np.exp(t))) - k, -14, 14))


find = "find_sigma"
right(find)(bisection(perplexity, rounds=20))
right(find)(bisection(perplexity, lambda a, b: (a + b) / 2, 60))
wrong(find, "log-of-zero")(bisection(lambda p: np.exp(-np.sum(p * np.log(p)))))
wrong(find, "runs-to-an-end")(bisection(lambda p: -perplexity(p)))
wrong(find, "mixed-bases")(bisection(lambda p: perplexity(p) ** np.log(2)))
wrong(find, "mixed-bases")(bisection(lambda p: perplexity(p) ** (1 / np.log(2))))
wrong(find, "entropy-for-perplexity")(bisection(lambda p: np.log2(perplexity(p))))
wrong(find, "missing-root")(lambda s, k: width(s, k) ** 2)
wrong(find, "stops-at-once")(bisection(perplexity, rounds=1))
wrong(find, "stops-early")(lambda s, k: 0.998 * width(s, k))
wrong(find, "stops-early")(bisection(perplexity, rounds=11))
wrong(find, "runs-to-an-end")(bisection(lambda p: 1 / perplexity(p)))
wrong(find, "runs-to-an-end")(bisection(perplexity, ends=(1e-3, 1e3), middle=lambda a, b: a))
wrong(find, "not-the-width")(lambda s, k: np.log(width(s, k)))
wrong(find, "range-too-narrow")(bisection(perplexity, ends=(1e-3, 1e3)))
wrong(find, "range-too-narrow")(bisection(perplexity, ends=(1e-6, 1e3)))
wrong(find, "misses-small-widths")(bisection(perplexity, lambda a, b: (a + b) / 2, 25))
wrong(find, "misses-small-widths")(bisection(perplexity, ends=(1e-3, 1e6)))
wrong(find, "misses-small-widths")(bisection(perplexity, ends=(1e-5, 1e6)))
wrong(find, "range-too-narrow")(bisection(perplexity, ends=(1e-6, 1e5)))
wrong(find, "range-too-narrow")(
    lambda s, k: bisection(perplexity, ends=(1e-6, s.max() ** 0.5))(s, k)
)
wrong(find, "underflow")(lambda s, k: width(s, k) if s.min() < 700 * width(s, k) ** 2 else 30)


def rows(S, k):
    others = [np.delete(s, i) for i, s in enumerate(S)]
    return np.array([np.insert(row(s, width(s, k)), i, 0) for i, s in enumerate(others)])


def both(R):
    return shares(R + R.T)


def with_widths(S, widths):
    return both(softmax(-(S + np.diag(np.full(len(S), np.inf))) / 2 / np.c_[widths] ** 2, axis=1))


joint = "joint_affinities"
right(joint)(lambda X, k: both(rows(squares(X), k)))
right(joint)(lambda X, k: both(rows(squareform(pdist(X)) ** 2, 1.001 * k)))
right(joint)(lambda X, k: both(rows(squares(X), 0.999 * k)))
wrong(joint, "plain-distances")(lambda X, k: both(rows(cdist(X, X), k)))
wrong(joint, "width-counts-itself")(
    lambda X, k: with_widths(S := squares(X), [width(s, k) for s in S])
)
wrong(joint, "one-width")(lambda X, k: with_widths(S := squares(X), [width(S[0, 1:], k)]))
wrong(joint, "brackets")(lambda X, k: ((R := rows(squares(X), k)) + R.T) / 2 * len(X))
wrong(joint, "not-symmetric")(lambda X, k: shares(rows(squares(X), k)))
wrong(joint, "sums-to-n")(lambda X, k: len(X) * both(rows(squares(X), k)))
wrong(joint, "attends-to-itself")(
    lambda X, k: both(np.array([row(s, width(s, k)) for s in squares(X)]))
)


def widths(S, k):
    return np.array([width(np.delete(s, i), k) for i, s in enumerate(S)])


def joined(join):
    return lambda X, k: join(rows(squares(X), k), len(X))


wrong(joint, "squared-twice")(lambda X, k: both(rows(squares(X) ** 2, k)))
wrong(joint, "not-euclidean")(lambda X, k: both(rows(cdist(X, X, "cityblock"), k)))
wrong(joint, "perplexity-for-width")(lambda X, k: with_widths(squares(X), [k]))
wrong(joint, "width-changed")(lambda X, k: with_widths(S := squares(X), widths(S, k) ** 2))
wrong(joint, "mismatched-distances")(lambda X, k: with_widths(S := squares(X), widths(S**0.5, k)))
wrong(joint, "wrong-shares")(lambda X, k: both(rows(squares(X), k - 0.5)))
wrong(joint, "sample-skipped")(joined(lambda R, n: ((A := R * (np.c_[:n] > 0)) + A.T) / 2 / n))
wrong(joint, "not-averaged")(joined(lambda R, n: shares(np.maximum(R, R.T))))
wrong(joint, "short-rows")(joined(lambda R, n: both(R[:, 1:])))
wrong(joint, "missing-two")(joined(lambda R, n: (R + R.T) / n))
wrong(joint, "row-totals")(joined(lambda R, n: (R + R.T) / sum(R + R.T)))
wrong(joint, "nothing-stored")(joined(lambda R, n: both(R).astype(int)))
wrong(joint, "diagonal-filled")(joined(lambda R, n: both(np.roll(R, 1, axis=1))))
wrong(joint, "wrong-total")(joined(lambda R, n: (R * R.T) / n))


wrong(joint, "integer-array")(lambda X, k: both(rows(squares(X), k)).astype(X.dtype))


def with_far(far):
    return lambda X, k: both(np.array([row(s, width(s, k)) for s in far(squares(X))]))


wrong(joint, "twins-dropped")(with_far(lambda S: np.where(S > 0, S, np.inf)))
wrong(joint, "diagonal-filled")(with_far(lambda S: S + 1e9 * np.eye(len(S))))


def weights(Y, alpha=1):
    return hollow((1 + squares(Y) / alpha) ** -alpha)


@right("map_affinities")
def Q(Y):
    return shares(weights(Y))


maps = "map_affinities"
right(maps)(lambda Y: shares(squareform(1 / (1 + pdist(Y) ** 2))))
right(maps)(lambda Y: weights(Y) / ((1 / (1 + squares(Y))).sum() - len(Y)))
wrong(maps, "diagonal-counted")(lambda Y: hollow(shares(1 / (1 + squares(Y)))))
wrong(maps, "plain-distances")(lambda Y: shares(squareform(1 / (1 + pdist(Y)))))
wrong(maps, "column-totals")(lambda Y: weights(Y) / sum(weights(Y)))
wrong(maps, "row-totals")(lambda Y: weights(Y) / weights(Y).sum(1)[:, None])
wrong(maps, "no-total")(lambda Y: weights(Y))
wrong(maps, "half-total")(lambda Y: squareform(shares(1 / (1 + pdist(Y) ** 2))))
wrong(maps, "flat-pairs")(lambda Y: shares(1 / (1 + pdist(Y) ** 2)) / 2)
wrong(maps, "like-p")(lambda Y: both(weights(Y) / weights(Y).sum(1)[:, None]))
wrong(maps, "diagonal-filled")(lambda Y: Q(Y) + np.eye(len(Y)))
wrong(maps, "not-symmetric")(lambda Y: np.triu(Q(Y)))
wrong(maps, "wrong-total")(lambda Y: Q(Y) ** 3)
wrong(maps, "not-euclidean")(lambda Y: shares(squareform(1 / (1 + pdist(Y, "cityblock")))))
wrong(maps, "matrix-inverse")(lambda Y: shares(hollow(np.linalg.inv(1 + squares(Y)))))
wrong(maps, "twins-dropped")(lambda Y: shares(weights(Y) * (squares(Y) > 0)))
right(maps)(lambda Y: shares(hollow((1 + squares(Y)) ** -1)))
wrong(maps, "integer-array")(lambda Y: Q(Y).astype(Y.dtype))
wrong(maps, "one-column")(lambda Y: Q(Y[:, :2]))

# Weights that are wrong in the same way wherever they are used.
WRONG_WEIGHTS = {
    "plain-distances": lambda u: 1 / (1 + u**0.5),
    "squared-twice": lambda u: 1 / (1 + u**2),
    "gaussian-map": lambda u: np.exp(-u),
    "no-reciprocal": lambda u: 1 / 1 + u,
    "square-misplaced": lambda u: 1 / (1 + u**0.5) ** 2,
    "missing-one": lambda u: 1 / (u + np.eye(len(u))),
    "wrong-weights": lambda u: 1 / (2 + u),
}
WRONG_TOTALS = {
    "diagonal-counted": lambda W: W / (W.sum() + len(W)),
    "column-totals": lambda W: W / sum(W),
    "row-totals": lambda W: W / W.sum(1)[:, None],
    "half-total": lambda W: W / np.triu(W).sum(),
    "twins-dropped": lambda W: shares(np.where(W == 1, 0, W)),
    "no-total": lambda W: W,
}
for name, w in WRONG_WEIGHTS.items():
    wrong(maps, name)(lambda Y, w=w: shares(hollow(w(squares(Y)))))

cost = "kl_cost"
right(cost)(lambda P, Y: entropy(P.ravel(), Q(Y).ravel()))
right(cost)(lambda P, Y: rel_entr(P, Q(Y)).sum())
right(cost)(lambda P, Y: np.sum(P * np.log((P + 1e-12) / (Q(Y) + 1e-12))))
wrong(cost, "log-of-zero")(lambda P, Y: np.sum(P * np.log(P / Q(Y))))
wrong(cost, "base-two")(lambda P, Y: entropy(P.ravel(), Q(Y).ravel(), base=2))
wrong(cost, "each-pair-once")(lambda P, Y: np.triu(rel_entr(P, Q(Y))).sum())
wrong(cost, "no-total")(lambda P, Y: rel_entr(P, weights(Y)).sum())
wrong(cost, "ratio-upside-down")(lambda P, Y: P[P > 0] @ np.log(Q(Y)[P > 0] / P[P > 0]))
wrong(cost, "tables-swapped")(lambda P, Y: rel_entr(Q(Y)[P > 0], P[P > 0]).sum())
wrong(cost, "log-of-zero")(lambda P, Y: rel_entr(Q(Y), P).sum())
wrong(cost, "integer-array")(lambda P, Y: rel_entr(P, Q(Y)).astype(Y.dtype).sum())
wrong(cost, "base-ten")(lambda P, Y: entropy(P.ravel(), Q(Y).ravel(), base=10))
wrong(cost, "base-two")(lambda P, Y: entropy(P.ravel(), Q(Y).ravel(), base=2) / 2)
for name, J in {
    "wrong-weight": lambda p, q: np.log(p / q).sum(),
    "log-misplaced": lambda p, q: np.sum(p * np.log(p) / q),
    "cross-entropy": lambda p, q: -p @ np.log(q),
    "fines-left-out": lambda p, q: np.sum(rel_entr(p, q) - p + q),
    "signs-lost": lambda p, q: p @ abs(np.log(p / q)),
    "counted-twice": lambda p, q: 2 * p @ np.log(p / q),
    "mean-for-sum": lambda p, q: rel_entr(p, q).mean(),
    "part-of-the-sum": lambda p, q: rel_entr(p, q)[-1],
    "zeros-count": entropy,
    "wrong-sum": lambda p, q: np.log(p @ (p / q)),
}.items():
    wrong(cost, name)(lambda P, Y, J=J: J(P[P > 0], Q(Y)[P > 0]))
for name, w in WRONG_WEIGHTS.items():
    wrong(cost, name)(
        lambda P, Y, w=w: np.sum(P[P > 0] * np.log(P / shares(hollow(w(squares(Y)))))[P > 0])
    )
for name, total in WRONG_TOTALS.items():
    named = name.replace("column", "row")  # the cost can't tell them apart
    wrong(cost, named)(lambda P, Y, total=total: rel_entr(P, total(weights(Y))).sum())


def summed(F, Y):
    return 4 * np.einsum("ij,ijk->ik", F, Y[:, None] - Y)


@right("kl_gradient")
def gradient(P, Y, rho):
    return summed((rho * P - Q(Y)) * weights(Y), Y)


grad = "kl_gradient"
right(grad)(lambda P, Y, r: r * summed(P * weights(Y), Y) - summed(Q(Y) * weights(Y), Y))
right(grad)(lambda P, Y, r: 4 * (np.diag((F := (r * P - Q(Y)) * weights(Y)).sum(0)) - F) @ Y)
wrong(grad, "no-weight")(lambda P, Y, r: summed(r * P - Q(Y), Y))
wrong(grad, "weight-twice")(lambda P, Y, r: summed((r * P - Q(Y)) * weights(Y) ** 2, Y))
wrong(grad, "q-for-w")(lambda P, Y, r: summed((r * P - Q(Y)) * Q(Y), Y))
wrong(grad, "exaggerates-both")(lambda P, Y, r: r * gradient(P, Y, 1))
wrong(grad, "ignores-rho")(lambda P, Y, r: gradient(P, Y, 1))
wrong(grad, "matrix-product")(lambda P, Y, r: summed((r * P - Q(Y)) @ weights(Y), Y))
wrong(grad, "matrix-product")(lambda P, Y, r: summed((r * P - Q(Y)) @ (1 / (1 + squares(Y))), Y))
wrong(grad, "plain-distances")(lambda P, Y, r: summed((r * P - Q(Y)) / (1 + cdist(Y, Y)), Y))
wrong(grad, "wrong-sign")(lambda P, Y, r: -gradient(P, Y, r))
wrong(grad, "diagonal-counted")(
    lambda P, Y, r: summed((r * P - shares(1 / (1 + squares(Y)))) * weights(Y), Y)
)
wrong(grad, "integer-array")(lambda P, Y, r: gradient(P, Y, r).astype(Y.dtype))
wrong(grad, "push-pulls")(lambda P, Y, r: summed((r * P + Q(Y)) * weights(Y), Y))
wrong(grad, "rho-misplaced")(lambda P, Y, r: gradient(P, Y, 1 / r))
wrong(grad, "wrong-pull")(lambda P, Y, r: summed(r * P - Q(Y) * weights(Y), Y))
wrong(grad, "wrong-push")(lambda P, Y, r: summed(r * P * weights(Y) - Q(Y), Y))
wrong(grad, "one-column")(lambda P, Y, r: summed((r * P - Q(Y)) * weights(Y[:, :1]), Y))
wrong(grad, "wrong-weights")(lambda P, Y, r: summed((r * P - Q(Y)) * weights(Y) ** 0.5, Y))
for name, w in list(WRONG_WEIGHTS.items())[:-1]:
    wrong(grad, name)(
        lambda P, Y, r, w=w: summed((r * P - shares(W := hollow(w(squares(Y))))) * W, Y)
    )
for name, total in WRONG_TOTALS.items():
    wrong(grad, name)(lambda P, Y, r, total=total: summed((r * P - total(W := weights(Y))) * W, Y))
WRONG_SUMS = {
    "half-a-gap": lambda F, Y: 4 * F @ Y,
    "gaps-added": lambda F, Y: 4 * (np.diag(sum(F)) + F) @ Y,
    "brackets": lambda F, Y: 4 * np.diag(sum(F)) @ Y - F @ Y,
    "no-diagonal": lambda F, Y: 4 * (sum(F) - F) @ Y,
    "mean-for-sum": lambda F, Y: summed(F, Y) / len(Y),
    "part-of-the-sum": lambda F, Y: summed(np.triu(F), Y),
    "wrong-sign": lambda F, Y: summed(F, -Y),
    "missing-four": lambda F, Y: summed(F, Y) / 4,
    "unbalanced": lambda F, Y: 4 * np.einsum("ij,ijk->ik", F, abs(Y[:, None] - Y)),
}
for name, add in WRONG_SUMS.items():
    wrong(grad, name)(lambda P, Y, r, add=add: add((r * P - Q(Y)) * weights(Y), Y))


def descent(slope):
    def path(P, start, rhos):
        V, Y = 0, start
        return [Y := Y + (V := 0.8 * V - len(Y) / 4 / r * slope(P, Y, start, r)) for r in rhos]

    return path


wrong("tsne_path", "stale-gradient")(descent(lambda P, Y, start, r: gradient(P, start, r)))
wrong("tsne_path", "ignores-rho")(descent(lambda P, Y, start, r: gradient(P, Y, 1)))


def film(store=np.copy, momentum=0.8, rate=lambda n, rho: n / 4 / rho, first=False):
    def path(P, Y, rhos):
        V, frames = np.zeros_like(Y), [Y.copy()] * first
        for rho in rhos:
            V = momentum * V - rate(len(Y), rho) * gradient(P, Y, rho)
            Y += V
            frames.append(store(Y))
        return frames

    return path


right("tsne_path")(film())
right("tsne_path")(film(np.ndarray.tolist))
right("tsne_path")(lambda P, Y, rhos: np.stack(film(first=True)(P, Y, rhos))[1:])
wrong("tsne_path", "one-frame-repeated")(film(lambda Y: Y))
wrong("tsne_path", "start-included")(film(first=True))
wrong("tsne_path", "no-momentum")(film(momentum=0))
wrong("tsne_path", "uphill")(film(rate=lambda n, rho: -n / 4 / rho))
wrong("tsne_path", "step-size")(film(rate=lambda n, rho: n / 4 * rho))
wrong("tsne_path", "step-size")(film(rate=lambda n, rho: 1))
wrong("tsne_path", "wrong-momentum")(film(momentum=0.9))
wrong("tsne_path", "brackets")(film(rate=lambda n, rho: 0.8 * n / 4 / rho))
wrong("tsne_path", "exaggerated-twice")(descent(lambda P, Y, start, r: gradient(r * P, Y, r)))
wrong("tsne_path", "rho-misplaced")(descent(lambda P, Y, start, r: gradient(P, Y, 1 / r)))
wrong("tsne_path", "one-rho")(lambda P, Y, rhos: film()(P, Y, rhos[:1] * len(rhos)))
wrong("tsne_path", "frames-last")(lambda P, Y, rhos: np.dstack(film()(P, Y, rhos)))
wrong("tsne_path", "starts-moving")(lambda P, Y, rhos: film()(P, Y + 0.8, rhos))
wrong("tsne_path", "velocities-stored")(lambda *args: np.diff(film(first=True)(*args), axis=0))


@wrong("tsne_path", "moves-first")
def moves_by_the_old_velocity(P, Y, rhos):
    V, frames = 0, []
    for rho in rhos:
        Y, V = Y + V, 0.8 * V - len(Y) / 4 / rho * gradient(P, Y, rho)
        frames.append(Y)
    return frames


@wrong("tsne_path", "moves-the-start")
def moves_from_the_start(P, Y, rhos):
    V = 0
    return [Y + (V := 0.8 * V - len(Y) / 4 / r * gradient(P, Y + V, r)) for r in rhos]


@right("tail_gradient")
def by_nudging(P, Y, alpha):
    def J(Y):
        return rel_entr(P, shares(weights(Y, alpha))).sum()

    nudges = 1e-5 * np.eye(Y.size).reshape(-1, *Y.shape)
    return np.reshape([(J(Y + h) - J(Y - h)) / 2e-5 for h in nudges], Y.shape)


def tailed(factor, q=lambda Y, a: shares(weights(Y, a))):
    return lambda P, Y, a: summed((P - q(Y, a)) * factor(Y, a), Y)


def lone(Y, a):
    return a / (a + squares(Y))


tail = "tail_gradient"
right(tail)(tailed(lone))
right(tail)(tailed(lambda Y, a: weights(Y, a) ** (1 / a)))
wrong(tail, "old-formula")(tailed(weights))
wrong(tail, "inner-derivative")(tailed(lambda Y, a: a * lone(Y, a)))
wrong(tail, "slope-of-w")(tailed(lambda Y, a: weights(Y, a) * lone(Y, a)))
wrong(tail, "old-q")(tailed(lone, lambda Y, a: Q(Y)))
wrong(tail, "diagonal-counted")(tailed(lone, lambda Y, a: shares(lone(Y, a) ** a)))
wrong(tail, "outer-derivative")(tailed(lambda Y, a: lone(Y, a) / a))
wrong(tail, "integer-array")(lambda P, Y, a: tailed(lone)(P, Y, a).astype(Y.dtype))
wrong(tail, "old-factor")(tailed(lambda Y, a: weights(Y)))
wrong(tail, "wrong-factor")(tailed(lambda Y, a: lone(Y, a) ** 2))
wrong(tail, "wrong-weights")(tailed(lone, lambda Y, a: shares(weights(Y, 1 / a))))
for name, power in {"plain-distances": 1, "squared-twice": 4}.items():
    wrong(tail, name)(
        lambda P, Y, a, k=power: summed(
            (P - shares(hollow((B := 1 + cdist(Y, Y) ** k / a) ** -a))) / B, Y
        )
    )
for name, total in WRONG_TOTALS.items():
    wrong(tail, name)(tailed(lone, lambda Y, a, total=total: total(weights(Y, a))))
for name, add in WRONG_SUMS.items():
    wrong(tail, name)(lambda P, Y, a, add=add: add((P - shares(weights(Y, a))) * lone(Y, a), Y))


def spectrum(P):
    return np.sort(np.linalg.eigvals(np.diag(P.sum(0)) - P).real)


@right("collapse_point")
def by_trying_tiny_maps(P):
    centred = np.linalg.svd(np.ones((1, len(P)))).Vh[1:].T

    def slowest(rho):
        return np.linalg.eigvalsh(centred.T @ gradient(P, 1e-6 * centred, rho))[0]

    return brentq(slowest, 0.01, 1e4)


border = "collapse_point"
right(border)(lambda P: 1 / (len(P) - 1) / spectrum(P)[1])
right(border)(lambda P: np.linalg.norm(np.linalg.inv(np.diag(P.sum(0)) - P + 9), 2) / (len(P) - 1))
wrong(border, "counts-n-squared")(lambda P: 1 / len(P) / spectrum(P)[1])
wrong(border, "largest-eigenvalue")(lambda P: 1 / (len(P) - 1) / spectrum(P)[-1])
wrong(border, "one-push-only")(lambda P: 1 / (len(P) ** 2 - len(P)) / spectrum(P)[1])
wrong(border, "constant-eigenvector")(lambda P: 1 / (len(P) - 1) / (abs(spectrum(P)[0]) + 1e-18))
for name, formula in {
    "half-total": lambda n, values: 2 / (n - 1) / values[1],
    "four-kept": lambda n, values: 4 / (n - 1) / values[1],
    "wrong-push": lambda n, values: 1 / (n + 1) / values[1],
    "wrong-eigenvalue": lambda n, values: 1 / (n - 1) / values[1:].mean(),
    "upside-down": lambda n, values: (n - 1) * values[1],
    "brackets": lambda n, values: 1 / (n - 1) * values[1],
}.items():
    wrong(border, name)(lambda P, formula=formula: formula(len(P), spectrum(P)))
for name, least in {"constant-eigenvector": 0, "small-value-skipped": 1e-3}.items():
    wrong(border, name)(
        lambda P, least=least: 1 / (len(P) - 1) / min(v for v in spectrum(P) if v > least)
    )
wrong(border, "not-the-laplacian")(lambda P: 1 / (len(P) - 1) / np.linalg.eigvalsh(P)[1])
wrong(border, "even-rows")(
    lambda P: 1 / (len(P) - 1) / np.linalg.eigvalsh(np.eye(len(P)) / len(P) - P)[1]
)


def padded(size, spare=np.eye):
    return lambda X, slack: np.hstack([X, size(pdist(X), slack) * spare(len(X))])


def noisy(n):
    return np.eye(n) + np.random.default_rng(0).normal(0, 1e-5, (n, n))


level = "level_distances"
right(level)(padded(lambda D, slack: D.max() / slack))
right(level)(
    padded(lambda D, e: np.sqrt((D.max() ** 2 - ((1 + e) * D.min()) ** 2) / (4 * e + 2 * e**2)))
)
right(level)(lambda X, slack: np.hstack([np.eye(len(X)), X * slack**0.5 / np.linalg.norm(X)]))
wrong(level, "step-too-short")(padded(lambda D, slack: 100))
wrong(level, "step-too-short")(lambda X, slack: np.c_[X / X.sum(), np.eye(len(X)) / slack])
wrong(level, "step-too-short")(padded(lambda D, slack: D.mean() / slack**0.5))
wrong(level, "step-too-short")(lambda X, e: np.c_[X, np.ptp(X) / e**0.5 * np.eye(len(X))])
wrong(level, "nothing-moved")(padded(lambda D, slack: D.max() / slack, lambda n: np.ones((n, n))))
wrong(level, "not-level")(lambda X, slack: np.c_[X, np.tri(len(X)) / slack])
wrong(level, "all-equal")(lambda X, slack: np.eye(len(X), sum(X.shape)))
wrong(level, "affinities-changed")(padded(lambda D, slack: 1e3 * D.max(), noisy))
wrong(level, "distances-for-data")(lambda X, slack: cdist(X, X) + 1 / slack)
wrong(level, "spare-columns")(lambda X, slack: np.hstack([X, np.eye(X.shape[1]) / slack]))

for line in ("low, high = (1e-06, 999999.0)", "low, high = (1e-06, 1000001.0)"):
    equivalent(find, line, "the range is still wide enough")
for line in ("for _ in range(24):", "for _ in range(26):"):
    equivalent(find, line, "the rounds are still enough")
equivalent(find, "if np.exp(-p @ np.log(p)) >= perplexity:", "a tie may go either way")
equivalent(maps, "W = 2 / (1 + cdist(Y, Y, 'sqeuclidean'))", "a common factor cancels")
for task in (grad, tail):
    equivalent(task, "return 4 * (F.sum(axis=0)[:, None] * Y - F @ Y)", "F is symmetric")
equivalent(border, "L = np.diag(P.sum(axis=0)) - P", "P is symmetric")
equivalent(level, "t = pdist(X).max() / slack", "a longer step does too")
