"""Model-written right and wrong answers for 03_pca."""

import numpy as np

from tests.checks.samples import equivalent, right, wrong


def cov(X):
    return np.cov(X, rowvar=False, bias=True)


@right("eigenvalues_by_hand")
def quadratic_formula():
    return (9 + np.sqrt(81 - 56)) / 2, (9 - np.sqrt(81 - 56)) / 2


wrong("eigenvalues_by_hand", "reversed")(lambda: [2, 7])
wrong("eigenvalues_by_hand", "diagonal-entries")(lambda: (6, 3))
wrong("eigenvalues_by_hand", "wrong-sign")(lambda: [-2, -7])
wrong("eigenvalues_by_hand", "unrecognised")(lambda: [8, 1])


@right("center")
def center_in_place(X):
    for j in range(X.shape[1]):
        X[:, j] -= sum(X[:, j]) / len(X)
    return X


right("center")(lambda X: (np.eye(len(X)) - 1 / len(X)) @ X)
right("center")(lambda X: [row - np.mean(X, 0) for row in X])
wrong("center", "one-mean")(lambda X: X - np.mean(X))
wrong("center", "row-means")(lambda X: X - X.mean(axis=1, keepdims=True))
wrong("center", "row-means")(lambda X: X - np.mean(X, 1))
wrong("center", "standardised")(lambda X: (X - X.mean(0)) / X.std(0))
wrong("center", "returns-mean")(lambda X: X.sum(0) / len(X))
wrong("center", "wrong-sign")(lambda X: X.mean(0) - X)
wrong("center", "returns-input")(lambda X: X)


@right("covariance")
def covariance_by_loops(X):
    n, d = X.shape
    mean = X.mean(0)
    return [
        [sum((x[j] - mean[j]) * (x[k] - mean[k]) for x in X) / n for k in range(d)]
        for j in range(d)
    ]


right("covariance")(cov)
right("covariance")(lambda X: X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0)))
wrong("covariance", "no-centring")(lambda X: np.dot(X.T, X) / X.shape[0])
wrong("covariance", "divides-by-n-1")(lambda X: np.cov(X.T))
wrong("covariance", "sum-for-mean")(lambda X: (X - X.mean(0)).T @ (X - X.mean(0)))
wrong("covariance", "compares-samples")(lambda X: np.cov(X))
wrong("covariance", "compares-samples")(lambda X: (X - X.mean(0)) @ (X - X.mean(0)).T / len(X))
wrong("covariance", "one-mean")(lambda X: (X - X.mean()).T.dot(X - X.mean()) / len(X))
wrong("covariance", "divides-by-d")(lambda X: (X - X.mean(0)).T @ (X - X.mean(0)) / len(X[0]))
wrong("covariance", "correlation")(lambda X: cov(X / X.std(0)))
wrong("covariance", "shape-clash")(lambda X: (X - X.mean(0)).T * (X - X.mean(0)) / len(X))

right("variance_along")(lambda X, a: a @ cov(X) @ a / (a @ a))
right("variance_along")(lambda X, a: np.var(X @ (a / (np.linalg.norm(a) + 1e-8))))
right("variance_along")(lambda X, a: a[None] @ cov(X) @ a[:, None] / sum(a**2))
wrong("variance_along", "not-unit-length")(lambda X, a: a @ cov(X) @ a)
wrong("variance_along", "normalised-once")(lambda X, a: a @ cov(X) @ a / np.sqrt(a @ a))
wrong("variance_along", "copies-for-scores")(lambda X, a: a @ cov(X) @ a / (a @ a) ** 2)
wrong("variance_along", "no-centring")(lambda X, a: a @ X.T @ X @ a / len(X) / (a @ a))
wrong("variance_along", "missing-square")(lambda X, a: np.std(X @ a / np.linalg.norm(a)))
wrong("variance_along", "divides-by-n-1")(lambda X, a: np.var(X @ a, ddof=1) / (a @ a))


def axes_by_eig(X, p, matrix=cov, descending=True):
    values, vectors = np.linalg.eig(matrix(X))
    order = np.argsort(-values if descending else values)[:p]
    return vectors[:, order].T, values[order]


@right("principal_axes")
def axes_by_svd(X, p):
    X -= X.mean(0)
    _, s, Vt = np.linalg.svd(X)
    return [-Vt[:p], s[:p] ** 2 / len(X)]


@right("principal_axes")
def axes_by_sorting_pairs(X, p):
    values, vectors = np.linalg.eigh(cov(X))
    pairs = sorted(zip(values, vectors.T, strict=True), key=lambda pair: -pair[0])[:p]
    return [v for _, v in pairs], [value for value, _ in pairs]


@wrong("principal_axes", "ascending")
def axes_unsorted(X, p):
    values, vectors = np.linalg.eigh(cov(X))
    return vectors.T[:p], values[:p]


@wrong("principal_axes", "rows-for-columns")
def axes_from_rows(X, p):
    values, vectors = np.linalg.eigh(cov(X))
    return vectors[::-1][:p], values[::-1][:p]


@wrong("principal_axes", "unpaired")
def only_values_sorted(X, p):
    values, vectors = np.linalg.eigh(cov(X))
    return vectors[:, :p].T, np.sort(values)[::-1][:p]


@wrong("principal_axes", "unpaired")
def only_values_reversed_with_other_rounding(X, p):
    values, vectors = np.linalg.eigh(X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0)))
    return vectors.T[:p], values[::-1][:p]


@wrong("principal_axes", "ascending")
def unsorted_and_over_n_minus_1(X, p):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors.T[:p], values[:p]


@wrong("principal_axes", "wrong-axis")
def reversed_before_transposing(X, p):
    values, vectors = np.linalg.eigh(cov(X))
    return vectors[::-1].T[:p], values[::-1][:p]


right("principal_axes")(axes_by_eig)
wrong("principal_axes", "no-centring")(lambda X, p: axes_by_eig(X, p, lambda X: X.T @ X / len(X)))
wrong("principal_axes", "divides-by-n-1")(lambda X, p: axes_by_eig(X, p, lambda X: np.cov(X.T)))
wrong("principal_axes", "swapped-outputs")(lambda X, p: axes_by_eig(X, p)[::-1])
wrong("principal_axes", "wrong-count")(lambda X, p: axes_by_eig(X, p)[0])
wrong("principal_axes", "ignores-p")(lambda X, p: axes_by_eig(X, None))
wrong("principal_axes", "transposed")(lambda X, p: tuple(a.T for a in axes_by_eig(X, p)))
wrong("principal_axes", "reversed")(lambda X, p: tuple(a[::-1] for a in axes_by_eig(X, p)))
wrong("principal_axes", "unrecognised")(lambda X, p: (np.eye(X.shape[1])[:p], X.var(0)[:p]))


def shares(values):
    return values / np.sum(values)


def singular_values(X):
    s = np.linalg.svd(X - X.mean(0), compute_uv=False)
    return np.pad(s, (0, X.shape[1] - len(s)))


ratio = "explained_variance_ratio"
right(ratio)(lambda X: shares(axes_by_eig(X, None)[1]))
right(ratio)(lambda X: shares(singular_values(X) ** 2))
right(ratio)(lambda X: sorted(np.linalg.eigvalsh(np.cov(X.T)) / X.var(0, ddof=1).sum())[::-1])
wrong(ratio, "no-centring")(lambda X: shares(np.linalg.eigvalsh(X.T @ X))[::-1])
wrong(ratio, "ascending")(lambda X: shares(np.linalg.eigvalsh(cov(X))))
wrong(ratio, "not-shares")(lambda X: np.linalg.eigvalsh(cov(X))[::-1])
wrong(ratio, "cumulative")(lambda X: np.cumsum(shares(singular_values(X) ** 2)))
wrong(ratio, "feature-variances")(lambda X: shares(np.diag(cov(X))))
wrong(ratio, "missing-square")(lambda X: shares(singular_values(X)))
wrong(ratio, "too-few-values")(lambda X: shares(np.linalg.svd(X - X.mean(0))[1] ** 2))
wrong(ratio, "percentage")(lambda X: 100 * shares(singular_values(X) ** 2))

right("pca_scores")(lambda X, axes: [[a @ (x - X.mean(0)) for a in axes] for x in X])
right("pca_scores")(lambda X, axes: X @ axes.T - axes @ X.mean(0))
right("pca_scores")(lambda X, axes: np.linalg.lstsq(axes.T, (X - X.mean(0)).T)[0].T)
wrong("pca_scores", "no-centring")(lambda X, axes: np.inner(X, axes))
wrong("pca_scores", "missing-transpose")(lambda X, axes: (X - X.mean(0)) @ axes)
wrong("pca_scores", "transposed")(lambda X, axes: axes @ (X - X.mean(0)).T)
wrong("pca_scores", "reconstruction")(lambda X, axes: (X - X.mean(0)) @ (axes.T @ axes))


def iterate(C, steps=200, size=np.linalg.norm, v=None):
    v = np.random.default_rng(5).random(len(C)) if v is None else v
    for _ in range(steps):
        v = C @ v
        v = v / size(v)
    return v @ C @ v / (v @ v), v


@right("power_iteration")
def until_still(C):
    v, previous = np.random.default_rng(1).normal(size=len(C)), 0
    while np.linalg.norm(v - previous) > 1e-9:
        previous, v = v, C @ v / np.linalg.norm(C @ v)
    return np.linalg.norm(C @ v), -v


@wrong("power_iteration", "overflow")
def rescales_after_the_loop(C):
    v = np.random.default_rng(0).standard_normal(len(C))
    for _ in range(200):
        v = np.dot(C, v)
    e = v / np.sqrt(v @ v)
    return e @ C @ e, e


right("power_iteration")(lambda C: iterate(C, 100))
right("power_iteration")(lambda C: iterate(C, size=lambda v: np.linalg.norm(v) + 1e-8))
wrong("power_iteration", "not-converged")(lambda C: iterate(C, 2))
wrong("power_iteration", "not-unit-length")(lambda C: iterate(C, size=lambda v: np.abs(v).max()))
wrong("power_iteration", "unlucky-start")(lambda C: iterate(C, v=np.eye(len(C))[0]))
wrong("power_iteration", "unlucky-start")(lambda C: iterate(C, v=np.ones(len(C))))
wrong("power_iteration", "wrong-eigenvalue")(lambda C: (1.0, iterate(C)[1]))
wrong("power_iteration", "not-finite")(lambda C: iterate(C, size=lambda v: 1))
wrong("power_iteration", "swapped-outputs")(lambda C: iterate(C)[::-1])
wrong("power_iteration", "not-converged")(lambda C: iterate(C, 1))


@wrong("explained_variance_ratio", "data-for-covariance")
def eigenvalues_of_the_table(X):
    values = np.sort(np.linalg.eigvalsh(X))[::-1]
    return values / values.sum()


equivalent("power_iteration", "v = np.random.default_rng(1).standard_normal(len(C))", "any start")
for steps in (199, 201):
    equivalent("power_iteration", f"for _ in range({steps}):", "it converged long before")


@wrong("principal_axes", "unsorted")
def trusts_the_order_of_eig(X, p):
    values, vectors = np.linalg.eig(cov(X))
    return vectors.T[:p], values[:p]


wrong(ratio, "unsorted")(lambda X: shares(np.linalg.eigvals(cov(X))))


def across(e):
    return np.identity(len(e)) - e[:, None] * e


@right("deflate")
def multiplied_out(C, e):
    return C - np.outer(e, C @ e) - np.outer(C @ e, e) + (e @ C @ e) * np.outer(e, e)


right("deflate")(lambda C, e: across(e) @ C @ across(e).T)
right("deflate")(lambda C, e: np.einsum("ij,jk,lk", across(e), C, across(e)))
wrong("deflate", "inner-for-outer")(lambda C, e: (np.eye(len(C)) - e @ e.T) @ C)
wrong("deflate", "one-side-only")(lambda C, e: across(e) @ C)
wrong("deflate", "only-for-eigenvectors")(lambda C, e: C - e @ C @ e * np.outer(e, e))
wrong("deflate", "elementwise-product")(lambda C, e: across(e) * C * across(e).T)
wrong("deflate", "kept-for-lost")(lambda C, e: np.outer(e, e) @ C @ np.outer(e, e))


def reach(squared, matrix=cov):
    return lambda X: squared(len(X), np.linalg.eigvalsh(matrix(X))[::-1]) ** 0.5


@right("tipping_distance")
def by_bisection(X):
    (e1, e2), _ = axes_by_eig(X, 2)
    low, high = 0, 100 * X.std(0).sum()
    for _ in range(50):
        more = np.vstack([X, X.mean(0) + (low + high) / 2 * e2.real])
        tipped = np.var(more @ e2) > np.var(more @ e1)
        low, high = (low, (low + high) / 2) if tipped else ((low + high) / 2, high)
    return low


tip = "tipping_distance"
right(tip)(reach(lambda n, v: (n + 1) * (v[0] - v[1])))
right(tip)(lambda X: np.sqrt(-np.diff(singular_values(X) ** 2)[0] * (1 + 1 / len(X))))
wrong(tip, "mean-stays-put")(reach(lambda n, v: n * v[0] - n * v[1]))
wrong(tip, "counts-n-points")(reach(lambda n, v: (v[0] - v[1]) * (n + 1) ** 2 / n))
wrong(tip, "divides-by-n-1")(reach(lambda n, v: (n + 1) * (v[0] - v[1]), lambda X: np.cov(X.T)))
wrong(tip, "ignores-n")(reach(lambda n, v: v[0] - v[1]))
wrong(tip, "ignores-second-variance")(reach(lambda n, v: (n + 1) * v[0]))
wrong(tip, "last-for-second")(reach(lambda n, v: (n + 1) * (v[0] - v[-1])))
wrong(tip, "missing-root")(reach(lambda n, v: ((n + 1) * (v[0] - v[1])) ** 2))


def rails(a, n, length=50, long=None, step=None):
    rng, e = np.random.default_rng(0), a / np.linalg.norm(a)
    long = across(e) @ rng.normal(size=len(a)) if long is None else long
    spreads = length * rng.normal(size=(2, n, 1)) * long / np.linalg.norm(long)
    return spreads[0], spreads[1] + (e if step is None else step)


fool = "fool_pca"
right(fool)(rails)
right(fool)(lambda a, n: np.array(rails(a, n, 1000, step=-5 * a / np.linalg.norm(a))))
right(fool)(lambda a, n: [X + 100 for X in rails(a, n, 3)])
wrong(fool, "repeated-rows")(lambda a, n: (np.tile(a, (n, 1)), np.tile(-a, (n, 1))))
wrong(fool, "small-gap")(lambda a, n: rails(a, n, 5000, step=a))
wrong(fool, "spread-along-a")(
    lambda a, n: rails(a, n, long=np.eye(len(a))[1], step=3 * a / np.linalg.norm(a))
)
wrong(fool, "pca-finds-the-gap")(lambda a, n: rails(a, n, 0.1))
wrong(fool, "small-share")(lambda a, n: rails(a, n, 0.8))
wrong(fool, "classes-part")(lambda a, n: (rails(a, n)[0], rails(a, n, 500)[1]))
for line in ("along", "along * np.linalg.norm(along)"):
    equivalent(fool, f"rail = np.outer(np.arange(n), {line})", "any long rail will do")
equivalent(fool, "return (rail, rail - e)", "either class may be on either side")
equivalent(fool, "v = np.random.default_rng(1).standard_normal(len(a))", "any start")
wrong("deflate", "subtracts-from-c")(lambda C, e: C - e[:, None] * e)
wrong(tip, "ascending")(reach(lambda n, v: (n + 1) * abs(v[-1] - v[-2])))
wrong(tip, "deviations-for-variances")(reach(lambda n, v: (n + 1) * np.diff(v[:2] ** 0.5) ** 2))
wrong("principal_axes", "singular-values")(
    lambda X, p: (axes_by_eig(X, p)[0], singular_values(X)[:p])
)


@wrong("explained_variance_ratio", "wrong-total")
def explained_variance_ratio_wrong_total(X):
    C = np.cov(X.T, bias=True)
    return np.linalg.eigvalsh(C)[::-1] / C.sum()


@wrong("deflate", "elementwise-product")
def deflate_elementwise_product(C, e):
    P = np.eye(len(e)) - e * e.T
    return P @ C @ P.T


@wrong("fool_pca", "gap-grows-with-a")
def fool_pca_gap_grows_with_a(a, n):
    r = np.linalg.svd([a])[2][1]
    L = np.outer(np.linspace(-20, 20, n), r)
    return L, L + a


wrong("center", "sum-for-mean")(lambda X: X - X.sum(0))
wrong("covariance", "compares-samples")(lambda X: np.cov(X, bias=True))


@wrong("covariance", "row-means")
def covariance_row_means(X):
    Z = X - X.mean(1, keepdims=True)
    return Z.T @ Z / len(X)


@wrong("variance_along", "data-for-covariance")
def variance_along_data_for_covariance(X, a):
    e = a / np.linalg.norm(a)
    return e @ X @ e


@wrong("variance_along", "points-for-scores")
def variance_along_points_for_scores(X, a):
    e = a / np.linalg.norm(a)
    return np.var(np.outer(X @ e, e))


@wrong("variance_along", "sum-for-length")
def variance_along_sum_for_length(X, a):
    e = a / a.sum()
    return np.var(X @ e)


@wrong("variance_along", "elementwise-product")
def variance_along_elementwise_product(X, a):
    e = a / np.linalg.norm(a)
    return np.var(X * e)


@wrong("principal_axes", "unpaired")
def principal_axes_unpaired(X, p):
    w, V = np.linalg.eigh(np.cov(X.T, bias=True))
    return V[:, ::-1][:, :p].T, w[:p]


@wrong("principal_axes", "shares-for-amounts")
def principal_axes_shares_for_amounts(X, p):
    w, V = np.linalg.eigh(np.cov(X.T, bias=True))
    return V[:, ::-1][:, :p].T, w[::-1][:p] / w.sum()


@wrong("explained_variance_ratio", "extra-square")
def explained_variance_ratio_extra_square(X):
    w = np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1] ** 2
    return w / w.sum()


wrong("pca_scores", "one-mean")(lambda X, axes: (X - X.mean()) @ axes.T)
wrong("pca_scores", "standardised")(lambda X, axes: (X - X.mean(0)) / X.std(0) @ axes.T)


@wrong("deflate", "one-for-identity")
def deflate_one_for_identity(C, e):
    P = 1 - np.outer(e, e)
    return P @ C @ P


@wrong("tipping_distance", "wrong-count-of-points")
def tipping_distance_wrong_count_of_points(X):
    w = np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1]
    return np.sqrt((X.shape[1] + 1) * (w[0] - w[1]))


@wrong("tipping_distance", "sum-for-difference")
def tipping_distance_sum_for_difference(X):
    w = np.linalg.eigvalsh(np.cov(X.T, bias=True))[::-1]
    return np.sqrt((len(X) + 1) * (w[0] + w[1]))


@wrong("tipping_distance", "no-centring")
def tipping_distance_no_centring(X):
    w = np.linalg.eigvalsh(X.T @ X / len(X))[::-1]
    return np.sqrt((len(X) + 1) * (w[0] - w[1]))


@wrong("power_iteration", "stops-early")
def power_iteration_stops_early(C):
    v = np.random.default_rng(0).standard_normal(len(C))
    for _ in range(200):
        v = C @ v / (np.linalg.norm(C @ v) + 1e-5)
    return v @ C @ v, v


wrong("variance_along", "unrecognised")(lambda X, a: np.var(X @ a) / max(a @ a, 1))
wrong("pca_scores", "ignores-axes")(lambda X, A: (X - X.mean(0)) @ axes_by_eig(X, len(A))[0].T)
wrong(tip, "unrecognised")(reach(lambda n, v: min((n + 1) * (v[0] - v[1]), 1000**2)))
wrong(fool, "not-finite")(lambda a, n: rails(a, n, long=across(a / np.linalg.norm(a)).sum(1)))
wrong(fool, "not-finite")(lambda a, n: rails(a, n, long=np.r_[-a[1], a[0], 0 * a[2:]]))
