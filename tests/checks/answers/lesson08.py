"""Model-written right and wrong answers for 08_practical."""

import itertools
import math
from collections import Counter

import numpy as np
from scipy.linalg import subspace_angles
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.stats import binom

from pca_lab import PCA
from tests.checks.samples import equivalent, right, wrong

right("share_by_hand")(lambda: 1 - 16 / 64)
wrong("share_by_hand", "over-within")(lambda: 48 / 16)
wrong("share_by_hand", "unweighted")(lambda: 0.31)
wrong("share_by_hand", "mean-of-means")(lambda: 0.77)
wrong("share_by_hand", "complement")(lambda: 16 / 64)
wrong("share_by_hand", "percentage")(lambda: 75)


def members(S, g):
    return [S[g == label] for label in set(g)]


def within(S, g):
    return sum(len(part) * part.var(0) for part in members(S, g))


def between(S, g):
    return sum(len(part) * (part.mean(0) - S.mean(0)) ** 2 for part in members(S, g))


share = "between_group_share"


@right(share)
def share_by_regression(S, g):
    design = (g[:, None] == np.unique(g)).astype(float)
    return (design @ np.linalg.lstsq(design, S)[0]).var(0) / S.var(0)


right(share)(lambda S, g: 1 - within(S, g) / (len(S) * S.var(0)))
right(share)(lambda S, g: [between(s, g) / (between(s, g) + within(s, g) + 1e-9) for s in S.T])
wrong(share, "unweighted")(lambda S, g: np.var([m.mean(0) for m in members(S, g)], 0) / S.var(0))
wrong(share, "unweighted")(
    lambda S, g: sum((m.mean(0) - S.mean(0)) ** 2 for m in members(S, g)) / S.var(0) / len(S)
)
wrong(share, "over-within")(lambda S, g: between(S, g) / within(S, g))
wrong(share, "no-centring")(lambda S, g: 1 - within(S, g) / np.sum(S**2, 0))
wrong(share, "no-centring")(lambda S, g: between(S, g) / np.sum(S**2, 0))
wrong(share, "one-mean")(lambda S, g: 1 - within(S, g) / np.sum((S - S.mean()) ** 2, 0))
wrong(share, "pooled-columns")(lambda S, g: between(S, g).sum() / np.sum((S - S.mean(0)) ** 2))
wrong(share, "one-total")(lambda S, g: between(S, g) / np.sum((S - S.mean(0)) ** 2))
wrong(share, "labels-as-numbers")(lambda S, g: [np.corrcoef(s, g)[0, 1] ** 2 for s in S.T])
wrong(share, "sum-for-mean")(lambda S, g: between(S, g) / S.var(0))
wrong(share, "complement")(lambda S, g: within(S, g) / len(S) / S.var(0))

overlap = "axis_overlap"
right(overlap)(lambda A, B: sum(np.dot(a, b) ** 2 for a in A for b in B) / len(A))
right(overlap)(lambda A, B: np.trace(A.T @ A @ B.T @ B) / len(B))
right(overlap)(lambda A, B: np.mean(np.cos(subspace_angles(A.T, B.T)) ** 2))
wrong(overlap, "matched-pairs")(lambda A, B: np.mean(np.diag(A @ B.T) ** 2))
wrong(overlap, "divides-by-p-squared")(lambda A, B: np.mean([(a @ b) ** 2 for a in A for b in B]))
wrong(overlap, "missing-square")(lambda A, B: abs(np.inner(A, B)).sum() / len(A))
wrong(overlap, "rows-for-columns")(lambda A, B: ((A.T @ B) ** 2).sum() / len(A))
wrong(overlap, "sum-for-mean")(lambda A, B: np.linalg.norm(A @ B.T) ** 2)


def split_by(pick):
    def split(y, fraction):
        test = np.full(len(y), False)
        for label in set(y):
            rows = np.where(y == label)[0]
            test[pick(rows, fraction * len(rows))] = True
        return test

    return split


split = "stratified_split"


@right(split)
def count_down_from_the_end(y, fraction):
    left, test = {label: int(n * fraction) for label, n in Counter(y).items()}, []
    for label in y[::-1]:
        test.insert(0, left[label] > 0)
        left[label] -= 1
    return test


@wrong(split, "nothing-marked")
def written_into_a_copy(y, fraction):
    test = np.full(len(y), False)
    for label, n in Counter(y).items():
        test[y == label][n - int(fraction * n) :] = True
    return test


last_rows = right(split)(split_by(lambda rows, m: rows[::-1][: math.floor(m)]))
right(split)(lambda y, f: [sum(y[i:] == c) <= f * sum(y == c) for i, c in enumerate(y)])
wrong(split, "not-stratified")(lambda y, f: np.arange(len(y)) >= len(y) - int(f * len(y)))
wrong(split, "first-rows")(split_by(lambda rows, m: rows[: int(m)]))
wrong(split, "rounds-up")(split_by(lambda rows, m: rows[int(len(rows) - m) :]))
wrong(split, "rounds-to-nearest")(split_by(lambda rows, m: rows[-round(m) :]))
wrong(split, "minus-zero-slice")(split_by(lambda rows, m: rows[-int(m) :]))
wrong(split, "indices-for-mask")(lambda y, f: np.where(last_rows(y, f))[0])
wrong(split, "complement")(lambda y, f: ~last_rows(y, f))


def axes(X, p):
    return np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :p]


held = "held_out_scores"


@right(held)
def project_then_shift(A, B, p):
    Y = np.vstack([A, B]) @ -axes(A, p)
    return np.split(Y - Y[: len(A)].mean(0), [len(A)])


right(held)(lambda A, B, p: [(X - A.mean(0)) @ axes(A, p) for X in (A, B)])
right(held)(lambda A, B, p: (PCA(p).fit_transform(A), PCA(p).fit(A).transform(B)))
wrong(held, "leakage")(lambda A, B, p: np.split(PCA(p).fit_transform(np.r_[A, B]), [len(A)]))
wrong(held, "refits-on-test")(lambda A, B, p: (PCA(p).fit_transform(A), PCA(p).fit_transform(B)))
wrong(held, "test-mean")(lambda A, B, p: [(X - X.mean(0)) @ axes(A, p) for X in (A, B)])
wrong(held, "no-centring")(lambda A, B, p: (A @ axes(A, p), B @ axes(A, p)))
wrong(held, "swapped-outputs")(lambda A, B, p: project_then_shift(A, B, p)[::-1])
wrong(held, "wrong-axes")(lambda A, B, p: [(X - A.mean(0))[:, :p] for X in (A, B)])

copies = "find_copies"
right(copies)(lambda A, B, r: [any(math.dist(a, b) <= r for a in A) for b in B])
right(copies)(lambda A, B, r: KDTree(A).query(B)[0] <= r + 1e-9)
right(copies)(lambda A, B, r: ((A**2).sum(1) - 2 * B @ A.T).min(1) + (B**2).sum(1) <= r**2)
wrong(copies, "strict-boundary")(lambda A, B, r: (cdist(B, A) < r).any(1))
wrong(copies, "missing-root")(lambda A, B, r: [((A - b) ** 2).sum(1).min() <= r for b in B])
wrong(copies, "wrong-axis")(lambda A, B, r: cdist(A, B).min(1) <= r)
wrong(copies, "index-for-value")(lambda A, B, r: np.argmin(cdist(A, B), axis=0) <= r)
wrong(copies, "not-euclidean")(lambda A, B, r: cdist(B, A, "cityblock").min(1) <= r)
wrong(copies, "indices-for-mask")(lambda A, B, r: np.where(cdist(B, A).min(1) <= r)[0])
wrong(copies, "complement")(lambda A, B, r: cdist(B, A).min(1) > r)

marks = "group_accuracies"
right(marks)(lambda t, p, g: [1 - np.mean(t[g == k] != p[g == k]) for k in sorted(set(g))])
right(marks)(lambda t, p, g: np.bincount(g, t == p)[np.unique(g)] / np.bincount(g)[np.unique(g)])
right(marks)(lambda t, p, g: [sum((t == p) & (g == k)) / sum(g == k) for k in np.unique(g)])
wrong(marks, "divides-by-n")(lambda t, p, g: [np.mean((t == p) & (g == k)) for k in np.unique(g)])
wrong(marks, "sum-for-mean")(lambda t, p, g: [sum((t == p)[g == k]) for k in np.unique(g)])
wrong(marks, "absent-groups")(
    lambda t, p, g: [np.mean((t == p)[g == k]) for k in range(max(g) + 1)]
)
wrong(marks, "ignores-groups")(lambda t, p, g: [np.mean(p[t == k] == k) for k in np.unique(t)])
wrong(marks, "wrong-order")(lambda t, p, g: [np.mean((t == p)[g == k]) for k in Counter(g)])
wrong(marks, "complement")(lambda t, p, g: [np.mean((t != p)[g == k]) for k in np.unique(g)])


def level(*factors, most=None):
    keys = list(zip(*factors, strict=True))
    most = most or min(Counter(keys).values())
    return np.array([keys[:i].count(key) < most for i, key in enumerate(keys)])


balance = "balanced_subset"


@right(balance)
def drawn_at_random(y, condition):
    order = np.random.default_rng(0).permutation(len(y))
    return level(y[order], condition[order])[np.argsort(order)]


@wrong(balance, "each-class-alone")
def class_by_class(y, condition):
    keep = np.full(len(y), False)
    for label in set(y):
        keep[y == label] = level(condition[y == label])
    return keep


@wrong(balance, "with-replacement")
def drawn_with_replacement(y, condition):
    cells = [np.flatnonzero((y == a) & (condition == b)) for a in set(y) for b in set(condition)]
    drawn = [np.random.default_rng(0).choice(rows, min(map(len, cells))) for rows in cells]
    return np.isin(np.arange(len(y)), drawn)


@wrong(balance, "nothing-marked")
def conditions_taken_as_0_and_1(y, condition):
    cells = [np.flatnonzero((y == a) & (condition == b)) for a in set(y) for b in (0, 1)]
    return np.isin(np.arange(len(y)), [rows[: min(map(len, cells))] for rows in cells])


right(balance)(lambda y, c: level(y, c))
right(balance)(lambda y, c: level(y[::-1], c[::-1])[::-1].astype(int))
wrong(balance, "too-few-kept")(lambda y, c: level(y, c, most=1))
wrong(balance, "one-factor")(lambda y, c: level(y))
wrong(balance, "one-factor")(lambda y, c: level(c))
wrong(balance, "indices-for-mask")(lambda y, c: np.nonzero(level(y, c))[0])
wrong(balance, "complement")(lambda y, c: ~level(y, c))
wrong(balance, "sum-as-label")(lambda y, c: level(y + c))
equivalent(split, "test = np.zeros(len(y))", "ones and zeros are read as True and False")


def scores(m):
    return np.arange(m + 1)


def at_most(t, m, q):
    return binom.cdf(scores(m), m, q) ** t


def exactly(t, m, q):
    return np.diff(at_most(t, m, q), prepend=0)


winner = "winning_score"


@right(winner)
def score_by_score(t, m, q):
    total = below = 0
    for k in range(m + 1):
        up_to = below + math.comb(m, k) * q**k * (1 - q) ** (m - k)
        total, below = total + k / m * (up_to**t - below**t), up_to
    return total


@wrong(winner, "approximate")
def simulated(t, m, q):
    marks = np.random.default_rng(0).binomial(m, q, (10_000 if t < 99 else 5, t))
    return marks.max(1).mean() / m


right(winner)(lambda t, m, q: exactly(t, m, q) @ scores(m) / m)
right(winner)(lambda t, m, q: sum(1 - at_most(t, m, q)) / m)
wrong(winner, "one-team")(lambda t, m, q: binom.mean(m, q) / m)
wrong(winner, "count-for-share")(lambda t, m, q: exactly(t, m, q) @ scores(m))
wrong(winner, "loser")(lambda t, m, q: sum(binom.sf(scores(m), m, q) ** t) / m)
wrong(winner, "all-tie")(lambda t, m, q: binom.pmf(scores(m), m, q) ** t @ scores(m) / m)
wrong(winner, "at-most-for-exactly")(lambda t, m, q: at_most(t, m, q) @ scores(m) / m)
wrong(winner, "ties-counted-twice")(
    lambda t, m, q: t * binom.pmf(scores(m), m, q) * at_most(t - 1, m, q) @ scores(m) / m
)
wrong(winner, "no-perfect-score")(lambda t, m, q: exactly(t, m, q)[:m] @ np.arange(m) / m)


def halves(X):
    return np.repeat([1.0, -1.0], X.shape[1] // 2)


def marked(X, y, pattern):
    return np.where(y[:, None], X + pattern, X - pattern)


def shuffled(X, seed=0):
    return np.random.default_rng(seed).permutation(halves(X))


mark = "watermark"
right(mark)(lambda X, y, b: marked(X, y, b * halves(X)))
right(mark)(lambda X, y, b: marked(X, y, b * shuffled(X)))
right(mark)(lambda X, y, b: marked(X, y, 0.99 * b * np.resize([1, -1], X.shape[1])))
wrong(mark, "mark-alone")(lambda X, y, b: marked(0 * X, y, b * halves(X)))
wrong(mark, "clipped")(lambda X, y, b: marked(X, y, b * halves(X)).clip(0, 1))
wrong(mark, "over-budget")(lambda X, y, b: X + 2 * b * np.outer(y, halves(X)))
wrong(mark, "brightness-changed")(lambda X, y, b: marked(X, y, b))
wrong(mark, "same-mark")(lambda X, y, b: X + b * halves(X))
wrong(mark, "one-class-marked")(lambda X, y, b: X + b * np.outer(y, halves(X)))
wrong(mark, "marks-vary")(lambda X, y, b: X + [b * shuffled(X, i) for i in range(len(X))])
wrong(mark, "few-pixels")(lambda X, y, b: marked(X, y, np.pad([b, -b], (0, X.shape[1] - 2))))
wrong(mark, "few-pixels")(lambda X, y, b: X + [b * shuffled(X, label) for label in y])
wrong(mark, "too-faint")(lambda X, y, b: marked(X, y, b / 2 * halves(X)))
wrong(mark, "returns-input")(lambda X, y, b: X)


def study(X, y, test, k, seen=None, spread=None, size=abs):
    seen = ~test if seen is None else seen
    Z = X / (X[~test].std(0, ddof=1) if spread is None else spread)
    gap = Z[seen][y[seen] == 1].mean(0) - Z[seen][y[seen] == 0].mean(0)
    genes = np.argsort(size(gap))[-k:]
    return y[~test][KDTree(Z[~test][:, genes]).query(Z[test][:, genes])[1]]


genes = "diagnose"


@right(genes)
def by_correlation(X, y, test, k):
    best = np.argsort([-abs(np.corrcoef(gene, y[~test])[0, 1]) for gene in X[~test].T])[:k]
    A, B = X[~test][:, best], X[test][:, best]
    return y[~test][cdist(B, A, "seuclidean", V=A.var(0)).argmin(1)]


@wrong(genes, "wrong-labels")
def labels_of_all_patients(X, y, test, k):
    gap = (X[~test & (y == 1)].mean(0) - X[~test & (y == 0)].mean(0)) / X[~test].std(0)
    Z = (X / X[~test].std(0))[:, np.argsort(-abs(gap))[:k]]
    return y[cdist(Z[test], Z[~test]).argmin(1)]


right(genes)(lambda X, y, t, k: study(X, y, t, k))
right(genes)(lambda X, y, t, k: study(X, np.where(t, -1, y), t, k, seen=t | ~t))
wrong(genes, "leakage")(lambda X, y, t, k: study(X, y, t, k, seen=t | ~t))
wrong(genes, "chosen-on-test")(lambda X, y, t, k: study(X, y, t, k, seen=t))
wrong(genes, "scaled-on-all")(lambda X, y, t, k: study(X, y, t, k, spread=X.std(0)))
wrong(genes, "not-standardised")(lambda X, y, t, k: study(X, y, t, k, spread=1))
wrong(genes, "signed-gap")(lambda X, y, t, k: study(X, y, t, k, size=np.positive))
wrong(genes, "no-screening")(lambda X, y, t, k: study(X, y, t, X.shape[1]))
wrong(genes, "no-screening")(lambda X, y, t, k: study(X[:, :k], y, t, k))
wrong(genes, "reads-the-answers")(lambda X, y, t, k: y[cdist(X[t], X).argmin(1)])


equivalent(mark, "return X - budget * np.outer(2 * y - 1, pattern)", "the opposite mark is as good")
equivalent(mark, "return X + budget / np.outer(2 * y - 1, pattern)", "every entry is 1 or -1")
equivalent(
    mark,
    "pattern = np.random.default_rng(1).permutation(X.shape[1]) % 2 * 2 - 1",
    "any pattern will do",
)
for one, other in [("train", "train & (y == 0)"), ("train & (y == 1)", "train")]:
    line = f"gap = Z[{one}].mean(axis=0) - Z[{other}].mean(axis=0)"
    equivalent(genes, line, "every gap shrinks by the same factor")
equivalent(winner, "k = np.arange(m + 2)", "the extra score has no chance")


wrong("share_by_hand", "no-denominator")(lambda: 48)
wrong("share_by_hand", "divides-by-n-1")(lambda: 8 / 12.8)


def share_of(parts, S, mu):
    return sum(len(part) * (part.mean(0) - mu) ** 2 for part in parts) / ((S - mu) ** 2).sum(0)


wrong(share, "mean-of-means")(
    lambda S, g: share_of(members(S, g), S, np.mean([m.mean(0) for m in members(S, g)], 0))
)
wrong(share, "labels-as-indices")(
    lambda S, g: share_of([S[g == k] for k in range(len(set(g)))], S, S.mean(0))
)
wrong(share, "repeated-labels")(lambda S, g: share_of([S[g == k] for k in g], S, S.mean(0)))
wrong(share, "groups-left-out")(lambda S, g: share_of([S[g == g.max()]], S, S.mean(0)))

wrong(overlap, "sum-before-square")(lambda A, B: np.sum(A @ B.T) ** 2 / len(A))
wrong(overlap, "missing-square")(lambda A, B: np.linalg.norm(B @ A.T) / len(A))
wrong(overlap, "wrong-dimension")(lambda A, B: np.linalg.norm(B @ A.T) ** 2 / len(A.T))
wrong(overlap, "elementwise-product")(lambda A, B: np.linalg.norm(A * B) ** 2 / len(A))


def marking(pick, labels=np.unique):
    def split(y, fraction):
        test = np.zeros(len(y), bool)
        for rows in (np.flatnonzero(y == k) for k in labels(y)):
            test[pick(rows, int(fraction * len(rows)))] = True
        return test

    return split


def tail(rows, m):
    return rows[len(rows) - m :]


wrong(split, "wrong-end")(marking(lambda rows, m: rows[m:]))
wrong(split, "position-for-row")(marking(lambda rows, m: slice(len(rows) - m, len(rows))))
wrong(split, "labels-as-indices")(marking(tail, lambda y: range(len(set(y)))))
wrong(split, "one-class")(marking(tail, lambda y: [y.min()]))
wrong(split, "wrong-count-held")(marking(lambda rows, m: rows[-m - 2 :]))
wrong(split, "not-the-last")(marking(lambda rows, m: np.roll(rows, 1)[:m]))

wrong(held, "fits-on-test")(lambda A, B, p: [PCA(p).fit(B).transform(X) for X in (A, B)])
wrong(held, "rescaled")(lambda A, B, p: [PCA(p, whiten=True).fit(A).transform(X) for X in (A, B)])
wrong(held, "wrong-axes")(
    lambda A, B, p: [(X - A.mean(0)) @ np.linalg.eigh(np.cov(A.T))[1][:, :p] for X in (A, B)]
)

wrong(copies, "counts-for-mask")(lambda A, B, r: (cdist(B, A) <= r).sum(1))
wrong(copies, "complement")(lambda A, B, r: (cdist(B, A) > r).all(1))
wrong(copies, "not-the-nearest")(lambda A, B, r: (cdist(B, A) <= r).all(1))
wrong(copies, "missing-axis")(lambda A, B, r: (cdist(B, A) <= r).any())
wrong(copies, "distances-for-mask")(lambda A, B, r: cdist(B, A).min(1))
wrong(copies, "one-training-row")(lambda A, B, r: cdist(B, A)[:, -1] <= r)

wrong(marks, "labels-as-indices")(
    lambda t, s, g: [(t == s)[g == k].mean() for k in range(len(set(g)))]
)
wrong(marks, "repeated-labels")(lambda t, s, g: [(t == s)[g == k].mean() for k in g])
wrong(marks, "ignores-groups")(lambda t, s, g: [(t == s)[t == k].mean() for k in np.unique(g)])
wrong(marks, "labels-averaged")(lambda t, s, g: [s[g == k].mean() for k in np.unique(g)])


def keeping(pick, pairs=itertools.product):
    def subset(y, condition):
        cells = [
            np.flatnonzero((y == a) & (condition == b))
            for a, b in pairs(np.unique(y), np.unique(condition))
        ]
        return np.isin(
            range(len(y)), np.concatenate([pick(rows, min(map(len, cells))) for rows in cells])
        )

    return subset


wrong(balance, "complement")(keeping(lambda rows, k: rows[k:]))
wrong(balance, "everything-kept")(keeping(lambda rows, k: rows))
wrong(balance, "position-for-row")(keeping(lambda rows, k: range(k)))
wrong(balance, "pairs-left-out")(keeping(lambda rows, k: rows[:k], zip))

wrong(winner, "off-by-one")(lambda t, m, q: np.mean(1 - binom.cdf(range(m + 1), m, q) ** t))
wrong(winner, "ignores-m")(lambda t, m, q: 1 - (1 - q) ** t)
wrong(winner, "likeliest-for-expected")(
    lambda t, m, q: np.diff(binom.cdf(range(-1, m + 1), m, q) ** t).argmax() / m
)
wrong(winner, "adds-chances")(
    lambda t, m, q: np.diff(t * binom.cdf(range(-1, m + 1), m, q)) @ range(m + 1) / m
)


def screening(well=lambda train, y: train & (y == 0), sign=-1, apart=False, look_up=True):
    def diagnose(X, y, test, k):
        Z = (X - X[~test].mean(0)) / X[~test].std(0)
        if apart:
            Z[test] = (X[test] - X[test].mean(0)) / X[test].std(0)
        gap = Z[~test & (y == 1)].mean(0) - Z[well(~test, y)].mean(0)
        kept = Z[:, np.argsort(sign * abs(gap))[:k]]
        closest = cdist(kept[test], kept[~test]).argmin(1)
        return y[~test][closest] if look_up else closest

    return diagnose


wrong(genes, "half-mended")(screening(lambda train, y: y == 0))
wrong(genes, "half-mended")(screening(lambda train, y: train & y == 0))
wrong(genes, "ascending")(screening(sign=1))
wrong(genes, "test-mean")(screening(apart=True))
wrong(genes, "indices-for-labels")(screening(look_up=False))


wrong(held, "centred-twice")(
    lambda A, B, p: [PCA(p).fit(A).transform(X) for X in (A, B - A.mean(0))]
)
wrong(held, "wrong-test-scores")(
    lambda A, B, p: [PCA(p).fit(A).transform(X) for X in (A, B / B.std(0))]
)
wrong(held, "standardised")(
    lambda A, B, p: [PCA(p).fit(A / A.std(0)).transform(X / A.std(0)) for X in (A, B)]
)
wrong(copies, "squared-radius")(lambda A, B, r: cdist(B, A).min(1) <= r * r)
wrong(copies, "not-euclidean")(lambda A, B, r: cdist(B, A, "chebyshev").min(1) <= r)


@wrong("between_group_share", "one-total")
def variance_of_the_whole_table(S, groups):
    return np.var([S[groups == group].mean(0) for group in groups], axis=0) / S.var()


@wrong("between_group_share", "unweighted")
def plain_mean_of_the_variances_within(S, groups):
    return 1 - np.mean([S[groups == group].var(0) for group in set(groups)], axis=0) / S.var(0)


wrong("axis_overlap", "best-match")(lambda A, B: ((A @ B.T) ** 2).max(1).mean())
wrong(split, "rounds-too-soon")(lambda y, f: np.full(len(y), f == 1))
wrong(split, "wrong-count-held")(marking(lambda rows, m: rows[-max(m, 1) :]))
wrong(split, "classes-in-blocks")(marking(lambda rows, m: rows[-1] - np.arange(m)))
wrong(copies, "one-training-row")(lambda A, B, r: cdist(B, A)[:, 0] <= r)
wrong(marks, "labels-as-numbers")(
    lambda t, s, g: [1 - abs(t - s)[g == k].mean() for k in np.unique(g)]
)


@wrong(share, "integer-array")
def means_in_a_table_like_the_scores(S, groups):
    means = np.zeros_like(S)
    for group in set(groups):
        means[groups == group] = S[groups == group].mean(0)
    return means.var(0) / S.var(0)


wrong(share, "negative-labels")(
    lambda S, g: share_of([S[g == k] for k in range(g.max() + 1) if k in g], S, S.mean(0))
)
wrong(balance, "sum-as-label")(lambda y, c: level(y * len(set(c)) + c))
wrong(balance, "sum-as-label")(lambda y, c: level(y * c.max() + c))
wrong(balance, "sum-as-label")(lambda y, c: level(10 * c + y))
wrong(mark, "brightness-changed")(lambda X, y, b: marked(X, y, np.resize([b, b, -b, -b], len(X.T))))


@wrong(copies, "fraction-for-count")
def an_empty_array_holds_floats(A, B, r):
    found = np.full(len(B), False)
    found[np.array([i for i, gaps in enumerate(cdist(B, A)) if gaps.min() <= r])] = True
    return found


@wrong(split, "raised-error")
def one_in_so_many(y, fraction):
    return [sum(y[i:] == c) <= sum(y == c) / (1 / fraction) for i, c in enumerate(y)]


@wrong(genes, "raised-error")
def some_gene_must_be_left_out(X, y, test, k):
    gap = (X[~test & (y == 1)].mean(0) - X[~test & (y == 0)].mean(0)) / X[~test].std(0)
    return study(X[:, np.argpartition(-abs(gap), k)[:k]], y, test, k)


wrong(split, "rounds-up")(split_by(lambda rows, m: rows[-math.ceil(m) :]))
wrong(copies, "unrecognised")(lambda A, B, r: cdist(B, A[: len(B)]).min(1) <= r)
wrong(held, "unsorted")(
    lambda A, B, p: [(X - A.mean(0)) @ np.linalg.eig(np.cov(A.T))[1][:, :p].real for X in (A, B)]
)
