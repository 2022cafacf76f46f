"""Model-written right and wrong answers for 14_choosing."""

import itertools
import math

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import rankdata, zscore
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_lab import PCA, KernelPCA
from tests.checks.samples import equivalent, right, wrong

right("trust_by_hand")(lambda: 1 - 2 * 3 / (5 * 6))
wrong("trust_by_hand", "whole-rank")(lambda: 0.733)
wrong("trust_by_hand", "missing-two")(lambda: 1 - 3 / 30)
wrong("trust_by_hand", "complement")(lambda: 0.2)

ranking = "neighbor_ranks"


@right(ranking)
def ranks(X):
    return rankdata(cdist(X, X), axis=1) - 1


@right(ranking)
def ranks_by_assignment(X):
    R = np.empty((len(X), len(X)), int)
    for i, x in enumerate(X):
        R[i, np.argsort(((X - x) ** 2).sum(1))] = range(len(X))
    return R


right(ranking)(lambda X: [[sum(row < entry) for entry in row] for row in cdist(X, X)])
wrong(ranking, "order-for-rank")(lambda X: np.argsort(cdist(X, X)))
wrong(ranking, "wrong-axis")(lambda X: np.argsort(np.argsort(cdist(X, X), axis=0)))
wrong(ranking, "wrong-axis")(lambda X: np.argsort(np.argsort(cdist(X, X)), axis=0))
wrong(ranking, "descending")(lambda X: rankdata(-cdist(X, X), axis=1) - 1)
wrong(ranking, "not-euclidean")(lambda X: rankdata(cdist(X, X, "cityblock"), axis=1) - 1)
wrong(ranking, "off-by-one")(lambda X: rankdata(cdist(X, X), axis=1))
wrong(ranking, "transposed")(lambda X: cdist(X, X).argsort(0).argsort(0))


def trust(X, Y, k, first=1, fine=lambda r, k: max(r - k, 0), top=2):
    n, R, near = len(X), ranks(X), np.argsort(cdist(Y, Y))[:, first : first + k]
    total = sum(fine(R[i, j], k) for i in range(n) for j in near[i])
    return 1 - top * total / (n * k * (2 * n - 3 * k - 1))


T = "trustworthiness"


@right(T)
def trust_by_intruders(X, Y, k):
    intruders = (ranks(Y) <= k) & (ranks(X) > k)
    worst = len(X) * sum(r - k for r in range(len(X) - k, len(X)))
    return 1 - np.sum((ranks(X) - k) * intruders) / worst


@right(T)
def trust_by_lists(X, Y, k):
    n, total = len(X), 0
    for in_data, on_map in zip(cdist(X, X).argsort().tolist(), cdist(Y, Y).argsort(), strict=True):
        total += sum(in_data.index(j) - k for j in set(on_map[: k + 1]) - set(in_data[: k + 1]))
    return 1 - total / (n * k * (2 * n - 3 * k - 1) / 2)


right(T)(trust)
wrong(T, "continuity")(lambda X, Y, k: trust(Y, X, k))
wrong(T, "self-as-neighbour")(lambda X, Y, k: trust(X, Y, k, first=0))
wrong(T, "negative-fines")(lambda X, Y, k: trust(X, Y, k, fine=lambda r, k: r - k))
wrong(T, "whole-rank")(lambda X, Y, k: trust(X, Y, k, fine=lambda r, k: r if r > k else 0))
wrong(T, "ranks-off-by-one")(lambda X, Y, k: trust(X, Y, k, fine=lambda r, k: max(r - 1 - k, 0)))
wrong(T, "missing-two")(lambda X, Y, k: trust(X, Y, k, top=1))
wrong(T, "complement")(lambda X, Y, k: 1 - trust(X, Y, k))
wrong(T, "counts-intruders")(lambda X, Y, k: trust(X, Y, k, fine=lambda r, k: r > k))


@right("distortion")
def worst_pair(X, Y):
    pairs = itertools.combinations(range(len(X)), 2)
    ratios = [math.dist(Y[i], Y[j]) / math.dist(X[i], X[j]) for i, j in pairs]
    return max(max(ratios) - 1, 1 - min(ratios))


right("distortion")(lambda X, Y: np.max(abs(cdist(Y, Y) - cdist(X, X)) / (cdist(X, X) + 1e-9)))
right("distortion")(lambda X, Y: np.linalg.norm(1 - pdist(Y) / pdist(X), np.inf))
wrong("distortion", "one-sided")(lambda X, Y: max(pdist(Y) / pdist(X) - 1))
wrong("distortion", "one-sided")(lambda X, Y: abs(max(pdist(Y) / pdist(X) - 1)))
wrong("distortion", "upside-down")(lambda X, Y: max(abs(pdist(X) / pdist(Y) - 1)))
wrong("distortion", "missing-root")(lambda X, Y: max(abs(pdist(Y) ** 2 / pdist(X) ** 2 - 1)))
wrong("distortion", "mean-for-max")(lambda X, Y: np.mean(abs(pdist(Y) / pdist(X) - 1)))
wrong("distortion", "self-pairs")(lambda X, Y: abs(cdist(Y, Y) / cdist(X, X) - 1).max())

rbf = "rbf_kernel"
right(rbf)(lambda X, g: [[math.exp(-g * (a - b) @ (a - b)) for b in X] for a in X])
right(rbf)(lambda X, g: np.exp(-squareform(pdist(X, "sqeuclidean"))) ** g)
right(rbf)(lambda X, g: np.exp(g * (2 * X @ X.T - (X**2).sum(1) - (X**2).sum(1)[:, None])))
wrong(rbf, "missing-square")(lambda X, g: np.exp(-g * cdist(X, X)))
wrong(rbf, "zero-diagonal")(lambda X, g: squareform(np.exp(-g * pdist(X) ** 2)))
wrong(rbf, "wrong-sign")(lambda X, g: np.exp(g * cdist(X, X, "sqeuclidean")))
wrong(rbf, "gamma-as-width")(lambda X, g: np.exp(-(cdist(X, X) ** 2) / (2 * g**2)))
wrong(rbf, "square-misplaced")(lambda X, g: np.exp(-g * cdist(X, X)) ** 2)
wrong(rbf, "square-misplaced")(lambda X, g: np.exp((-g * cdist(X, X)) ** 2))
wrong(rbf, "square-misplaced")(lambda X, g: np.exp(-((g * cdist(X, X)) ** 2)))


def centring(K):
    return np.eye(len(K)) - 1 / len(K)


centre = "center_kernel"


@right(centre)
def one_side_after_the_other(K):
    K -= K.mean(0)
    K -= K.mean(1, keepdims=True)
    return K


right(centre)(lambda K: centring(K) @ K @ centring(K))
right(centre)(lambda K: K - np.add.outer(K.mean(1), K.mean(0)) + K.mean())
wrong(centre, "centred-once")(lambda K: centring(K) @ K)
wrong(centre, "centred-once")(lambda K: K @ centring(K))
wrong(centre, "no-grand-mean")(lambda K: K - K.mean(0) - K.mean(1, keepdims=True))
wrong(centre, "no-grand-mean")(lambda K: K - K.mean(0) - K.mean(1)[:, None] - K.mean())
wrong(centre, "same-means-twice")(lambda K: K - K.mean(0) - K.mean(1) + K.mean())
wrong(centre, "one-mean")(lambda K: K - np.mean(K))
wrong(centre, "elementwise-product")(lambda K: centring(K) * K * centring(K))
wrong(centre, "as-distances")(lambda K: -0.5 * centring(K) @ K @ centring(K))
wrong(centre, "unrecognised")(lambda K: centring(K))


def by_eig(K, p, scale=np.sqrt):
    values, vectors = np.linalg.eig(K)
    top = np.argsort(-values.real)[:p]
    return vectors[:, top] * scale(values[top])


scores = "kernel_scores"


@right(scores)
def by_projection(K, p):
    U, s, _ = np.linalg.svd(K)
    return -K @ U[:, :p] / np.sqrt(s[:p])


@right(scores)
def column_by_column(K, p):
    values, vectors = np.linalg.eigh(K)
    return np.column_stack([vectors[:, -j] * values[-j] ** 0.5 for j in range(1, p + 1)])


@wrong(scores, "rows-for-columns")
def from_rows(K, p):
    values, vectors = np.linalg.eigh(K)
    return vectors[::-1][:p].T * np.sqrt(values[::-1][:p])


@wrong(scores, "ascending")
def unsorted(K, p):
    values, vectors = np.linalg.eigh(K)
    return (vectors * values**0.5)[:, :p]


right(scores)(by_eig)
wrong(scores, "not-scaled")(lambda K, p: np.linalg.eigh(K)[1][:, ::-1][:, :p])
wrong(scores, "missing-root")(lambda K, p: by_eig(K, p, abs))
wrong(scores, "ascending")(lambda K, p: np.fliplr(by_eig(K, p)))
wrong(scores, "transposed")(lambda K, p: by_eig(K, p).T)


def by_pipeline(X, y, folds, *steps):
    model = make_pipeline(*steps, KNeighborsClassifier(1))
    return cross_val_predict(model, X, y, cv=PredefinedSplit(folds))


def by_loop(X, y, folds, p, own_scale=False, axes_on_all=False, scale=True):
    predicted = y.copy()
    for fold in set(folds):
        A, B = X[folds != fold], X[folds == fold]
        mean, spread = A.mean(0), A.std(0, ddof=1) if scale else 1
        A, B = (
            (A - mean) / spread,
            zscore(B) * A.std(0) / spread if own_scale else (B - mean) / spread,
        )
        V = np.linalg.eigh(np.cov((np.r_[A, B] if axes_on_all else A).T))[1][:, -p:]
        predicted[folds == fold] = y[folds != fold][cdist(B @ V, A @ V).argmin(1)]
    return predicted


cv = "cross_validate"


@right(cv)
def row_by_row(X, y, folds, p):
    for_each = []
    for x, fold in zip(X, folds, strict=True):
        A = X[folds != fold]
        axes = np.linalg.svd(zscore(A))[2][:p]
        for_each.append(
            y[folds != fold][np.linalg.norm((A - x) / A.std(0) @ axes.T, axis=1).argmin()]
        )
    return for_each


@wrong(cv, "wrong-labels")
def labels_of_all_rows(X, y, folds, p):
    nearest = by_loop(X, np.arange(len(y)), folds, p)
    return [y[np.sum(folds[:row] != fold)] for row, fold in zip(nearest, folds, strict=True)]


right(cv)(by_loop)
right(cv)(lambda X, y, f, p: by_pipeline(X, y, f, StandardScaler(), PCA(p)))
wrong(cv, "leakage")(lambda X, y, f, p: by_loop(zscore(X), y, f, p, scale=False))
wrong(cv, "leakage")(lambda X, y, f, p: by_loop(X, y, f, p, axes_on_all=True))
wrong(cv, "leakage")(lambda X, y, f, p: by_loop(zscore(X), y, f, p, axes_on_all=True, scale=False))
wrong(cv, "test-mean")(lambda X, y, f, p: by_loop(X, y, f, p, own_scale=True))
wrong(cv, "not-standardised")(lambda X, y, f, p: by_loop(X, y, f, p, scale=False))
wrong(cv, "ignores-p")(lambda X, y, f, p: by_loop(X, y, f, X.shape[1]))
wrong(cv, "self-as-neighbour")(lambda X, y, f, p: y[cdist(X, X).argmin(1)])
wrong(cv, "fold-order")(
    lambda X, y, f, p: np.concatenate([by_loop(X, y, f, p)[f == k] for k in np.unique(f)])
)
wrong(cv, "wrong-shape")(lambda X, y, f, p: np.mean(by_loop(X, y, f, p) == y))

for sorts in ("argsort(axis=1).argsort()", "argsort().argsort(axis=1)"):
    equivalent(ranking, f"return cdist(X, X).{sorts}", "the last axis is the default")
for axis in (1, -1):
    equivalent(centre, f"means = K.mean(axis={axis})", "K is symmetric")


def parting(X, y, gamma, centred=True):
    K = np.exp(-gamma * cdist(X, X) ** 2)
    first = np.linalg.eigh(centring(K) @ K @ centring(K) if centred else K)[1][:, -1]
    return np.corrcoef(first, y)[0, 1] ** 2


def search(X, y, tries, **options):
    return max(tries, key=lambda gamma: parting(X, y, gamma, **options))


def start(X):
    return 1 / np.median(pdist(X) ** 2)


pick = "choose_gamma"


@right(pick)
def first_that_works(X, y):
    for gamma in start(X) * 2.0 ** np.array(sorted(range(-7, 8), key=abs)):
        first = KernelPCA(1, kernel="rbf", gamma=gamma).fit_transform(X)[:, 0]
        if np.corrcoef(first, y)[0, 1] ** 2 > 0.85:
            return gamma


right(pick)(lambda X, y: search(X, y, start(X) * np.logspace(-2, 2, 15)))
right(pick)(lambda X, y: search(X, y, np.logspace(-1, 2, 13) / X.var(0).sum()))
wrong(pick, "median-rule")(lambda X, y: start(X))
wrong(pick, "score-for-gamma")(
    lambda X, y: max(parting(X, y, g) for g in start(X) * np.logspace(-2, 2, 15))
)
wrong(pick, "ignores-units")(lambda X, y: search(X, y, np.logspace(-2, 2, 17)))
wrong(pick, "steps-too-long")(lambda X, y: search(X, y, start(X) * np.logspace(-2, 2, 5)))
wrong(pick, "no-centring")(
    lambda X, y: search(X, y, start(X) * np.logspace(-2, 2, 15), centred=False)
)


def centre_new(K, K_new):
    return K_new - K.mean(0) - K_new.mean(1, keepdims=True) + K.mean()


place = "kernel_transform"
right(place)(lambda K, Y, N: centre_new(K, N) @ np.linalg.pinv(Y).T)
right(place)(lambda K, Y, N: np.linalg.lstsq(Y, centre_new(K, N).T)[0].T)
right(place)(lambda K, Y, N: N @ Y / (Y**2).sum(0) - (K @ Y / (Y**2).sum(0)).mean(0))
wrong(place, "no-centring")(lambda K, Y, N: (N - N.mean(1, keepdims=True)) @ Y / (Y**2).sum(0))
wrong(place, "test-mean")(lambda K, Y, N: centre_new(N, N) @ Y / (Y**2).sum(0))
wrong(place, "not-scaled")(lambda K, Y, N: centre_new(K, N) @ Y)
wrong(place, "root-for-eigenvalue")(
    lambda K, Y, N: centre_new(K, N) @ Y / np.linalg.norm(Y, axis=0)
)
wrong(place, "variance-for-eigenvalue")(lambda K, Y, N: centre_new(K, N) @ Y / Y.var(0))
wrong(place, "one-eigenvalue")(lambda K, Y, N: centre_new(K, N) @ Y / np.linalg.norm(Y) ** 2)


def lift(Y, A):
    return Y @ np.linalg.inv(A @ A.T) @ A


shadow = "cast_shadow"


@wrong(shadow, "moves-too-far")
def first_pixels_only(X, A, Y):
    X = X.astype(float)
    X[:, : len(A)] += np.linalg.solve(A[:, : len(A)], (Y - X @ A.T).T).T
    return X


right(shadow)(lambda X, A, Y: X - lift(X @ A.T, A) + lift(Y, A))
right(shadow)(lambda X, A, Y: X + np.linalg.lstsq(A, Y.T - A @ X.T)[0].T)
right(shadow)(lambda X, A, Y: [x + lift(y - A @ x, A) for x, y in zip(X, Y, strict=True)])
wrong(shadow, "data-thrown-away")(lambda X, A, Y: np.linalg.lstsq(A, Y.T)[0].T)
wrong(shadow, "old-shadow-kept")(lambda X, A, Y: X + lift(Y, A))
wrong(shadow, "move-alone")(lambda X, A, Y: lift(Y - X @ A.T, A))
wrong(shadow, "wrong-sign")(lambda X, A, Y: X + lift(X @ A.T - Y, A))
wrong(shadow, "as-orthonormal")(lambda X, A, Y: X - X @ A.T @ A + Y @ A)
wrong(shadow, "as-orthogonal")(lambda X, A, Y: X + (Y - X @ A.T) / np.diag(A @ A.T) @ A)

for columns in ("1)[:, -1]", "2)[:, 0]"):
    line = f"first = kernel_scores(center_kernel(rbf_kernel(X, gamma)), {columns}"
    equivalent(pick, line, "it is still the first column")
for tries in ("100, 16", "100, 18", "101, 17", "99, 17"):
    line = f"return max(np.geomspace(0.01, {tries}) / np.median(pdist(X) ** 2), key=share)"
    equivalent(pick, line, "any fine enough grid will do")
for axis in (1, -1):
    line = f"return (K_new - K.mean(axis={axis})) @ Y / np.sum(Y ** 2, axis=0)"
    equivalent(place, line, "K is symmetric")


def trust_from(table, listed, k, extra=0):
    n = len(table)
    fines = sum(max(0, table[i][j] - k) for i in range(n) for j in listed[i][1 : k + 1 + extra])
    return 1 - 2 * fines / (n * k * (2 * n - 3 * k - 1))


def worst_ratio(X, Y):
    return max(pdist(Y) / pdist(X), key=lambda ratio: abs(ratio - 1))


def rows_reversed(K, p):
    values, vectors = np.linalg.eigh(K)
    return vectors[::-1, ::-1][:, :p] * np.sqrt(values[::-1][:p])


def axes_of_their_own(X, y, folds, p):
    predicted = np.zeros_like(y)
    for held in (folds == fold for fold in set(folds)):
        Z = StandardScaler().fit(X[~held]).transform(X)
        new, old = PCA(p).fit_transform(Z[held]), PCA(p).fit_transform(Z[~held])
        predicted[held] = y[~held][cdist(new, old).argmin(axis=1)]
    return predicted


for name, slip in {
    "missing-brackets": lambda X, Y, k: 1 - (1 - trust(X, Y, k)) * (2 * len(X) - 3 * k - 1) ** 2,
    "rank-for-order": lambda X, Y, k: trust_from(ranks(X), ranks(Y).astype(int), k),
    "order-for-rank": lambda X, Y, k: trust_from(cdist(X, X).argsort(), cdist(Y, Y).argsort(), k),
    "extra-neighbour": lambda X, Y, k: trust_from(ranks(X), cdist(Y, Y).argsort(), k, extra=1),
}.items():
    wrong("trustworthiness", name)(slip)
wrong("distortion", "self-pairs")(lambda X, Y: abs(cdist(Y, Y) / (cdist(X, X) + 1e-12) - 1).max())
wrong("distortion", "ratio-for-change")(worst_ratio)
wrong("distortion", "signed-change")(lambda X, Y: worst_ratio(X, Y) - 1)
wrong("distortion", "not-relative")(lambda X, Y: abs(pdist(Y) - pdist(X)).max())
wrong("rbf_kernel", "list-of-pairs")(lambda X, gamma: np.exp(-gamma * pdist(X) ** 2))
wrong("rbf_kernel", "squared-twice")(lambda X, g: np.exp(-g * cdist(X, X, "sqeuclidean") ** 2))
wrong("center_kernel", "extra-grand-mean")(lambda K: centring(K) @ K @ centring(K) + K.mean())
wrong("center_kernel", "as-distances")(lambda K: -centring(K) @ K**2 @ centring(K) / 2)
wrong("kernel_scores", "flipped-rows")(rows_reversed)
wrong("cross_validate", "test-axes")(axes_of_their_own)
wrong("cross_validate", "folds-left-out")(
    lambda X, y, folds, p: by_loop(X, y, folds, p) * (folds < folds.max())
)
wrong("kernel_transform", "wrong-eigenvalues")(
    lambda K, Y, K_new: centre_new(K, K_new) @ Y / np.linalg.eigvalsh(K)[::-1][: Y.shape[1]]
)


@wrong("trustworthiness", "rank-on-map")
def fined_by_change_of_rank(X, Y, k):
    n, (before, after) = len(X), (rankdata(cdist(A, A), axis=1) for A in (X, Y))
    return 1 - 2 * (before - after)[after <= k + 1].clip(0).sum() / (n * k * (2 * n - 3 * k - 1))


@wrong("kernel_scores", "wrong-lengths")
def projected_and_stretched(K, p):
    U, s, _ = np.linalg.svd(K)
    return K @ U[:, :p] * np.sqrt(s[:p])


@wrong("cross_validate", "smallest-axes")
def first_columns_of_eigh(X, y, folds, p):
    out = y.copy()
    for held in folds == np.unique(folds)[:, None]:
        Z = StandardScaler().fit(X[~held]).transform(X)
        Y = Z @ np.linalg.eigh(np.cov(Z[~held].T)).eigenvectors[:, :p]
        out[held] = y[~held][cdist(Y[held], Y[~held]).argmin(1)]
    return out


wrong("rbf_kernel", "square-of-sum")(lambda X, g: np.exp(-g * (X[:, None] - X).sum(2) ** 2))


def stored_like(array, values):
    out = np.zeros_like(array, shape=np.shape(values))
    out[:] = values
    return out


def ranks_with_itself_first(X):
    squares = np.sum((X[:, None] - X) ** 2, axis=2)
    np.fill_diagonal(squares, -np.inf)
    return squares.argsort().argsort()


@right(rbf)
def scaled_in_place(X, gamma):
    squares = np.sum((X[:, None] - X) ** 2, axis=2)
    squares *= -gamma
    return np.exp(squares)


@wrong(place, "signs-of-its-own")
def with_fresh_eigenvectors(K, Y, K_new):
    scores = column_by_column(centring(K) @ K @ centring(K), Y.shape[1])
    return centre_new(K, K_new) @ np.linalg.pinv(scores).T


def validated(X, y, folds, p, store=lambda X, Z: Z, top=lambda V, p: V[:, -p:], most=99):
    out = np.zeros_like(y)
    for held in folds == np.unique(folds)[:most, None]:
        Z = store(X, (X - X[~held].mean(0)) / X[~held].std(0))
        Y = Z @ top(np.linalg.eigh(np.cov(Z[~held].T)).eigenvectors, p)
        out[held] = y[~held][cdist(Y[held], Y[~held]).argmin(1)]
    return out


right(ranking)(ranks_with_itself_first)
right(T)(lambda X, Y, k: trust_from(ranks_with_itself_first(X), cdist(Y, Y).argsort(), k))
wrong("distortion", "unrecognised")(lambda X, Y: worst_pair(X[1:], Y[1:]))
wrong(centre, "integer-array")(lambda K: stored_like(K, centring(K) @ K @ centring(K)))
wrong(scores, "integer-array")(lambda K, p: stored_like(K, column_by_column(K, p)))
wrong(cv, "integer-array")(lambda *args: validated(*args, store=stored_like))
wrong(cv, "folds-left-out")(lambda *args: validated(*args, most=5))
wrong(cv, "unrecognised")(
    lambda *args: validated(*args, top=lambda V, p: V[:, : len(V) - p - 1 : -1])
)
wrong(place, "integer-array")(lambda K, Y, N: stored_like(N, centre_new(K, N)) @ Y / (Y**2).sum(0))
wrong(shadow, "integer-array")(lambda X, A, Y: stored_like(X, X + lift(Y - X @ A.T, A)))
