"""Model-written right and wrong answers for 10_ica."""

import itertools

import numpy as np
from scipy import linalg, optimize, stats

import pca_lab
from tests.checks.samples import equivalent, right, wrong

right("sources_by_hand")(lambda: np.linalg.solve([[2, 1], [5, 3]], [4, 9]))
wrong("sources_by_hand", "mixes-again")(lambda: [2 * 4 + 9, 5 * 4 + 3 * 9])
wrong("sources_by_hand", "rows-for-columns")(lambda: np.linalg.solve([[2, 5], [1, 3]], [4, 9]))
wrong("sources_by_hand", "reversed")(lambda: [-2, 3])


def cov(X):
    return np.cov(X.T, bias=True)


def white(X, matrix=cov, power=0.5, eps=0, shift=True):
    values, vectors = np.linalg.eig(matrix(X))
    return ((X - shift * X.mean(0)) @ vectors / (values + eps) ** power).real


def noise_like(X):
    return white(np.random.default_rng(0).laplace(size=X.shape))


@wrong("whiten", "wrong-directions")
def eigenvectors_as_rows(X):
    values, vectors = np.linalg.eigh(cov(X))
    return (X - X.mean(0)) @ vectors.T / np.sqrt(values)


@wrong("whiten", "wrong-scales")
def only_the_values_reversed(X):
    values, vectors = np.linalg.eigh(cov(X))
    return (X - X.mean(0)) @ vectors / np.sqrt(values[::-1])


right("whiten")(white)
right("whiten")(lambda X: white(X, eps=1e-8))
right("whiten")(lambda X: (X - X.mean(0)) @ np.linalg.inv(linalg.sqrtm(cov(X))))
right("whiten")(lambda X: np.linalg.solve(np.linalg.cholesky(cov(X)), (X - X.mean(0)).T).T)
right("whiten")(lambda X: np.linalg.qr(X - X.mean(0)).Q * len(X) ** 0.5)
wrong("whiten", "no-centring")(lambda X: white(X, shift=False))
wrong("whiten", "no-centring")(lambda X: white(X, lambda X: X.T @ X / len(X), shift=False))
wrong("whiten", "ignores-input")(noise_like)
wrong("whiten", "divides-by-n-1")(lambda X: white(X, lambda X: np.cov(X.T)))
wrong("whiten", "sum-for-mean")(lambda X: np.linalg.svd(X - X.mean(0), full_matrices=False)[0])
wrong("whiten", "standardised")(lambda X: stats.zscore(X))
wrong("whiten", "not-scaled")(lambda X: white(X, power=0))
wrong("whiten", "missing-root")(lambda X: white(X, power=1))
wrong("whiten", "transposed")(lambda X: white(X).T)

kurtosis = "excess_kurtosis"
right(kurtosis)(lambda s: stats.kurtosis(s))
right(kurtosis)(lambda s: sum(((x - s.mean()) / (s.std() + 1e-9)) ** 4 for x in s) / len(s) - 3)
right(kurtosis)(lambda s: np.var(stats.zscore(s) ** 2) - 2)
wrong(kurtosis, "not-excess")(lambda s: np.mean(stats.zscore(s) ** 4))
wrong(kurtosis, "no-centring")(lambda s: np.mean((s / s.std()) ** 4) - 3)
wrong(kurtosis, "not-scaled")(lambda s: np.mean(s**4) - 3)
wrong(kurtosis, "missing-root")(lambda s: np.mean(((s - s.mean()) / s.var()) ** 4) - 3)
wrong(kurtosis, "missing-square")(lambda s: np.mean((s - s.mean()) ** 4) / np.var(s) - 3)
wrong(kurtosis, "divides-by-n-1")(lambda s: np.mean(stats.zscore(s, ddof=1) ** 4) - 3)


def step(Z, W, average=np.mean, slope=lambda y: 1 - np.tanh(y) ** 2):
    return np.array([average(Z.T * np.tanh(Z @ w), axis=1) - slope(Z @ w).mean() * w for w in W])


def step_at_once(Z, W, outputs=np.inner, average=lambda slopes: slopes.mean(0)[:, None]):
    G = np.tanh(outputs(Z, W))
    return G.T @ Z / len(Z) - average(1 - G * G) * W


def polar(W):
    return linalg.polar(W)[0]


def unit_rows(W):
    return W / np.sqrt((W**2).sum(1))[:, None]


right("fastica_step")(step)
right("fastica_step")(step_at_once)
right("fastica_step")(lambda Z, W: -step(Z, W, slope=lambda y: 1 / np.cosh(y) ** 2))
wrong("fastica_step", "missing-terms")(lambda Z, W: step(Z, W, slope=np.zeros_like))
wrong("fastica_step", "sum-for-mean")(lambda Z, W: step(Z, W, average=np.sum))
wrong("fastica_step", "wrong-axis")(lambda Z, W: step_at_once(Z, W, average=lambda a: a.mean(0)))
wrong("fastica_step", "one-mean")(lambda Z, W: step_at_once(Z, W, average=np.mean))
wrong("fastica_step", "missing-transpose")(lambda Z, W: step_at_once(Z, W, outputs=np.dot))
wrong("fastica_step", "rescaled")(lambda Z, W: unit_rows(step(Z, W)))
wrong("fastica_step", "transposed")(lambda Z, W: step(Z, W).T)
wrong("fastica_step", "one-mean")(lambda Z, W: step(Z, W, average=lambda a, axis: a.mean()))
wrong("fastica_step", "wrong-slope")(lambda Z, W: step(Z, W, slope=np.tanh))
wrong("fastica_step", "missing-square")(lambda Z, W: step(Z, W, slope=lambda y: 1 - np.tanh(y)))


@right("decorrelate")
def by_averaging_with_the_inverse(W):
    for _ in range(20):
        W = (W + np.linalg.inv(W).T) / 2
    return W


right("decorrelate")(polar)
right("decorrelate")(lambda W: np.linalg.solve(linalg.sqrtm(W @ W.T), W))
wrong("decorrelate", "only-normalised")(unit_rows)
wrong("decorrelate", "extra-transpose")(lambda W: np.linalg.svd(W)[0] @ np.linalg.svd(W)[2].T)
wrong("decorrelate", "elementwise-product")(lambda W: np.multiply(*np.linalg.svd(W)[::2]))
wrong("decorrelate", "keeps-stretch")(lambda W: polar(W) @ linalg.polar(W)[1])
wrong("decorrelate", "not-nearest")(lambda W: np.linalg.qr(W.T).Q.T)
wrong("decorrelate", "not-nearest")(lambda W: np.eye(len(W)))


def unmixing(Z, steps=50, tidy=polar):
    W = polar(np.random.default_rng(1).normal(size=(Z.shape[1],) * 2))
    for _ in range(steps):
        W = tidy(step_at_once(Z, W))
    return W


@wrong("unmix", "shortcut")
def with_the_course_pca(X):
    Z = pca_lab.PCA(whiten=True).fit_transform(X)
    return Z @ unmixing(Z).T


@right("unmix")
def one_at_a_time_by_kurtosis(X):
    Z, found = white(X), np.zeros((0, X.shape[1]))
    for w in np.eye(X.shape[1]):
        for _ in range(40):
            y = Z @ w
            w = (y * y * y) @ Z / len(Z) - 3 * w
            w -= found.T @ (found @ w)
            w /= np.linalg.norm(w)
        found = np.vstack([found, w])
    return Z @ found.T


right("unmix")(lambda X: 7 - 3 * (white(X) @ unmixing(white(X)).T)[:, ::-1])
wrong("unmix", "returns-matrix")(lambda X: unmixing(white(X), 10))
right("unmix")(lambda X: white(X) @ unmixing(white(X), 30).T)
wrong("unmix", "ignores-input")(noise_like)
wrong("unmix", "only-whitened")(white)
wrong("unmix", "repeated-source")(lambda X: white(X) @ unmixing(white(X), 30, unit_rows).T)
wrong("unmix", "not-whitened")(lambda X: X @ unmixing(white(X), 10).T)
wrong("unmix", "still-correlated")(lambda X: stats.zscore(X) @ unmixing(white(X), 10).T)
wrong("unmix", "shrinks")(lambda X: white(X) @ unmixing(white(X), 30, np.positive).T)
wrong("unmix", "missing-transpose")(lambda X: white(X) @ unmixing(white(X), 20))
wrong("unmix", "wrong-rotation")(lambda X: white(X) @ unmixing(white(X), 1).T)
wrong("unmix", "transposed")(lambda X: unmixing(white(X)) @ white(X).T)

remove = "remove_source"
right(remove)(lambda X, s: np.transpose([x - np.mean(x * s) / np.var(s) * s for x in X.T]))
right(remove)(lambda X, s: X - s[:, None] @ np.linalg.lstsq(s[:, None], X)[0])
right(remove)(lambda X, s: (np.eye(len(s)) - np.outer(s, s) / (s @ s + 1e-9)) @ X)
wrong(remove, "not-unit-length")(lambda X, s: X - s[:, None] * np.mean(X * s[:, None], axis=0))
wrong(remove, "not-unit-length")(lambda X, s: X - np.outer(s, (X.T * s).mean(1) / s.std()))
wrong(remove, "sum-for-mean")(lambda X, s: X - np.outer(s, X.T @ s / np.mean(s**2)))
wrong(remove, "divides-by-n-1")(lambda X, s: X - np.outer(s, np.cov(s, X.T)[0, 1:] / np.var(s)))
wrong(remove, "one-weight")(lambda X, s: (X.T - s).T)
wrong(remove, "returns-removed")(lambda X, s: s[:, None] * (X.T @ s) / sum(s**2))
wrong(remove, "mean-not-restored")(lambda X, s: X - X.mean(0) - np.outer(s, X.T @ s / (s @ s)))
wrong(remove, "no-outer-product")(lambda X, s: X - s * (s @ X) / (s @ s))
wrong(remove, "no-outer-product")(lambda X, s: X - X.T @ s / (s @ s) * s)


def bracket(S, average=np.mean):
    return np.eye(S.shape[1]) - average([np.outer(np.tanh(s), s) for s in S], axis=0)


@right("infomax_step")
def from_the_gradient(Z, W, rate):
    gradient = np.linalg.inv(W.T) - np.tanh(W @ Z.T) @ Z / len(Z)
    W += rate * gradient @ W.T @ W
    return W


infomax = "infomax_step"
right(infomax)(lambda Z, W, rate: W + rate * bracket(Z @ W.T) @ W)
right(infomax)(lambda Z, W, rate: (np.eye(len(W)) + rate * bracket(np.inner(Z, W))) @ W)
wrong(infomax, "sum-for-mean")(lambda Z, W, rate: W + rate * bracket(Z @ W.T, np.sum) @ W)
wrong(infomax, "wrong-order")(lambda Z, W, rate: W + rate * bracket(Z @ W.T).T @ W)
wrong(infomax, "missing-transpose")(lambda Z, W, rate: W + rate * bracket(Z @ W) @ W)
wrong(infomax, "missing-factor")(lambda Z, W, rate: W + rate * bracket(Z @ W.T) * W)
wrong(infomax, "one-for-identity")(
    lambda Z, W, rate: W + rate * (1 - np.tanh(W @ Z.T) @ Z @ W.T / len(Z)) @ W
)
wrong(infomax, "wrong-sign")(lambda Z, W, rate: W - rate * bracket(Z @ W.T) @ W)
wrong(infomax, "returns-change")(lambda Z, W, rate: rate * bracket(Z @ W.T) @ W)

faces, inv = "independent_coefficients", np.linalg.inv
right(faces)(lambda Y, P, W: ([W @ y for y in Y], inv(W.T) @ P))
right(faces)(lambda Y, P, W: ((W @ Y.T).T, (P.T @ np.linalg.pinv(W)).T))
right(faces)(lambda Y, P, W: (np.inner(Y, W), np.linalg.lstsq(W.T, P)[0]))
wrong(faces, "fitted-to-faces")(lambda Y, P, W: (Y @ W.T, np.linalg.pinv(Y @ W.T) @ Y @ P))
wrong(faces, "other-architecture")(lambda Y, P, W: (np.linalg.solve(W.T, Y.T).T, W @ P))
wrong(faces, "transpose-for-inverse")(lambda Y, P, W: (np.inner(Y, W), W.dot(P)))
wrong(faces, "missing-transpose")(lambda Y, P, W: (Y @ W.T, np.linalg.solve(W, P)))
wrong(faces, "missing-transpose")(lambda Y, P, W: (Y @ W, np.linalg.solve(W, P)))
wrong(faces, "missing-transpose")(lambda Y, P, W: (Y @ W, inv(W).T @ P))
wrong(faces, "wrong-images")(lambda Y, P, W: (Y @ W.T, P))
wrong(faces, "swapped-outputs")(lambda Y, P, W: (inv(W.T) @ P, Y @ W.T))

for steps in (49, 51):
    equivalent("unmix", f"for _ in range({steps}):", "it converged long before")


@wrong("decorrelate", "no-flip")
def as_a_proper_rotation(W):
    U, _, Vt = np.linalg.svd(W)
    U[:, -1] *= np.sign(np.linalg.det(W))
    return U @ Vt


@wrong("whiten", "wrong-shape")
def drops_faint_axes(X):
    U, s, _ = np.linalg.svd(X - X.mean(0), full_matrices=False)
    return U[:, s > 1e-3 * s[0]] * len(X) ** 0.5


def residual(t, s):
    return t - np.polyval(np.polyfit(s, t, 1), s)


@right("hidden_twin")
def two_spikes(s):
    low, high = s == s.min(), s == s.max()
    return high / np.sum(high * (s - s.mean())) - low / np.sum(low * (s - s.mean()))


twin = "hidden_twin"
right(twin)(lambda s: residual(abs(s - s.mean()), s))
right(twin)(lambda s: 5 + residual(np.cos(2 * stats.zscore(s)), s))
wrong(twin, "constant")(lambda s: np.full(len(s), s.mean()))
wrong(twin, "constant")(lambda s: residual(s, s))
wrong(twin, "not-a-function-of-s")(lambda s: residual(np.arange(len(s)) ** 2.0, s))
wrong(twin, "straight-line")(lambda s: -s)
wrong(twin, "needs-symmetry")(lambda s: (s - s.mean()) ** 2)
wrong(twin, "needs-symmetry")(lambda s: abs(s))
wrong(twin, "no-centring")(lambda s: s**2 - s * np.sum(s**3) / np.sum(s**2))
wrong(twin, "constant")(lambda s: residual(abs(s), s))
wrong(twin, "constant")(lambda s: residual((s - s.mean()) ** 3, s))
wrong(twin, "constant")(lambda s: residual(abs(s - np.median(s)), s))
wrong(twin, "constant")(lambda s: residual(1.0 * (s > np.median(s)), s))
wrong(twin, "unrecognised")(lambda s: s**3)


def lined_up(old, new, size=abs, axis=0, sign=np.sign, table=np.corrcoef):
    d = old.shape[1]
    r = table(new.T, old.T)[:d, d:]
    order = size(r).argmax(axis)
    return order, sign(r[order, range(d)]) * old.std(0) / new[:, order].std(0)


@right("line_up")
def by_regression(old, new):
    B = np.linalg.lstsq(new, old)[0]
    order = abs(B * new.std(0)[:, None]).argmax(0)
    return order, B[order, range(len(B))]


@right("line_up")
def by_assignment(old, new):
    order = optimize.linear_sum_assignment(-abs(stats.zscore(old).T @ stats.zscore(new)))[1]
    return order.tolist(), [a @ b / (b @ b) for a, b in zip(old.T, new.T[order], strict=True)]


@wrong("line_up", "lost-sign")
def signs_from_one_instant(old, new):
    order, factors = lined_up(old, new)
    return order, abs(factors) * np.sign(old[0] * new[0, order])


@wrong("line_up", "factors-out-of-order")
def scales_before_the_shuffle(old, new):
    order, factors = lined_up(old, new)
    return order, np.sign(factors) * old.std(0) / new.std(0)


right("line_up")(lined_up)
wrong("line_up", "missing-abs")(lambda *runs: lined_up(*runs, np.positive, 1, np.ones_like))
wrong("line_up", "missing-abs")(lambda *runs: lined_up(*runs, size=np.positive))
wrong("line_up", "inverse-order")(lambda *runs: lined_up(*runs, axis=1))
wrong("line_up", "inverse-order")(lambda *runs: lined_up(*runs, axis=1, sign=np.ones_like))
wrong("line_up", "lost-sign")(lambda *runs: lined_up(*runs, sign=np.ones_like))
wrong("line_up", "not-scaled")(lambda *runs: lined_up(*runs, table=np.cov))
wrong("line_up", "unrecognised")(
    lambda *runs: lined_up(*runs, size=lambda r: abs(r - np.diag(r.diagonal())))
)
wrong("line_up", "upside-down")(lambda *runs: (lined_up(*runs)[0], 1 / lined_up(*runs)[1]))


def lagged(Z):
    return sum(np.outer(a, b) for a, b in itertools.pairwise(Z)) / len(Z)


def symmetric(L):
    return (L + L.T) / 2


def best_first(M):
    return np.linalg.eigh(-M)[1].T


time = "rotation_by_time"
right(time)(lambda Z: best_first(symmetric(lagged(Z))))
right(time)(lambda Z: np.linalg.svd(symmetric(lagged(Z)) + np.eye(Z.shape[1])).Vh)
right(time)(lambda Z: -best_first(Z.T @ (np.eye(len(Z), k=1) + np.eye(len(Z), k=-1)) @ Z))
wrong(time, "not-symmetric")(lambda Z: best_first(lagged(Z)))
wrong(time, "not-symmetric")(lambda Z: np.linalg.eig(lagged(Z))[1].real.T)
wrong(time, "not-symmetric")(lambda Z: np.linalg.svd(lagged(Z)).Vh)
wrong(time, "wraps-round")(lambda Z: best_first(symmetric(np.roll(Z, -1, 0).T @ Z)))
wrong(time, "differences")(lambda Z: np.linalg.svd(Z[1:] - Z[:-1]).Vh[::-1])
wrong(time, "wrong-order")(lambda Z: np.linalg.eigh(symmetric(lagged(Z)))[1].T)
wrong(time, "wrong-order")(lambda Z: np.linalg.svd(symmetric(lagged(Z))).Vh)
wrong(time, "rows-for-columns")(lambda Z: np.linalg.eigh(symmetric(lagged(Z)))[1][::-1])


wrong("sources_by_hand", "inverse-signs")(lambda: [21, 38])


def scaled_scores(X, scale, matrix=None):
    values, V = np.linalg.eigh(np.cov(X.T, bias=True) if matrix is None else matrix)
    return (X - X.mean(0)) @ V * scale(values)


wrong("whiten", "missing-inverse")(lambda X: scaled_scores(X, np.sqrt))
wrong("whiten", "wrong-scales")(lambda X: scaled_scores(X, lambda v: v[::-1] ** -0.5))
wrong("whiten", "no-centring")(lambda X: scaled_scores(X, lambda v: v**-0.5, X.T @ X / len(X)))

wrong(kurtosis, "sum-for-mean")(lambda s: np.sum(stats.zscore(s) ** 4) - 3)
wrong(kurtosis, "missing-brackets")(lambda s: np.mean((s - s.mean() / s.std()) ** 4) - 3)
wrong(kurtosis, "mean-before-power")(lambda s: np.mean(stats.zscore(s)) ** 4 - 3)
wrong(kurtosis, "wrong-power")(lambda s: stats.skew(s) - 3)
wrong(kurtosis, "wrong-sign")(lambda s: np.mean(stats.zscore(s) ** 4) + 3)


def joining(join):
    def fastica_step(Z, W):
        G = np.tanh(W @ Z.T)
        return join(G @ Z, np.mean(1 - G**2, axis=1, keepdims=True), W, len(Z))

    return fastica_step


task = "fastica_step"
wrong(task, "wrong-sign")(joining(lambda pull, slope, W, n: pull / n + slope * W))
wrong(task, "missing-factor")(joining(lambda pull, slope, W, n: pull / n - slope))
wrong(task, "missing-transpose")(joining(lambda pull, slope, W, n: pull.T / n - slope * W))
wrong(task, "wrong-dimension")(joining(lambda pull, slope, W, n: pull / len(W) - slope * W))
wrong("decorrelate", "reversed-product")(lambda W: np.linalg.svd(W)[2] @ np.linalg.svd(W)[0])

wrong(remove, "wrong-sign")(lambda X, s: X + s[:, None] * (s @ X) / (s @ s))
wrong(remove, "correlation-for-weight")(
    lambda X, s: X - s[:, None] * [np.corrcoef(x, s)[0, 1] for x in X.T]
)
wrong(remove, "wrong-weights")(lambda X, s: X - s[:, None] * (s @ X) / (X**2).sum(0))


def averaging(average):
    return lambda Z, W, rate: W + rate * (np.eye(len(W)) - average(Z, Z @ W.T)) @ W


wrong(infomax, "no-rate")(
    lambda Z, W, rate: averaging(lambda Z, S: np.tanh(S.T) @ S / len(S))(Z, W, 1)
)
wrong(infomax, "inputs-for-outputs")(averaging(lambda Z, S: np.tanh(S.T) @ Z / len(S)))
wrong(infomax, "misplaced-tanh")(averaging(lambda Z, S: np.tanh(S.T @ S) / len(S)))
wrong(infomax, "inner-for-outer")(averaging(lambda Z, S: np.mean(S * np.tanh(S))))
wrong(infomax, "wrong-dimension")(averaging(lambda Z, S: np.tanh(S.T) @ S / len(S.T)))
wrong("independent_coefficients", "wrong-codes")(lambda Y, P, W: (Y, np.linalg.solve(W.T, P)))
wrong(twin, "wrong-trend")(lambda s: s**2 - np.corrcoef(s, s**2)[0, 1] * s)
wrong(twin, "flat-for-table")(lambda s: s**2 - np.outer(s, s**2 @ s / (s @ s)))


wrong("fastica_step", "wrong-average")(
    joining(lambda pull, slope, W, n: pull @ W.T / n - slope * W)
)


wrong("decorrelate", "missing-root")(lambda W: np.linalg.inv(W @ W.T) @ W)

wrong("excess_kurtosis", "not-scaled")(lambda s: stats.moment(s, 4) - 3 * s.var() ** 2)
wrong("decorrelate", "not-nearest")(lambda W: linalg.polar(W / linalg.norm(W, axis=1)[:, None])[0])


@wrong("unmix", "wrong-rotation")
def step_taken_for_a_gradient(X):
    Z, W = white(X), np.eye(X.shape[1])
    for _ in range(50):
        G = np.tanh(W @ Z.T)
        W = linalg.polar(W + 0.1 * (G @ Z / len(Z) - (1 - G**2).mean(1)[:, None] * W))[0]
    return Z @ W.T
