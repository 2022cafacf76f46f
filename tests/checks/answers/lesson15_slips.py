"""Wrong answers to 15_ppca, each made by one edit to the text of a right answer."""

import numpy as np

from tests.checks.answers.lesson15 import by_zeros
from tests.checks.samples import right, wrong


def edits(task, source, *table):
    """Register `source` as right, and each (mistake, old text, new text) as wrong."""

    def answer(text, label):
        names = {"np": np, "inv": np.linalg.inv, "infer": by_zeros}
        exec(text, names)
        names["f"].__name__ = label
        return names["f"]

    right(task)(answer(source, "unedited"))
    for mistake, old, new in table:
        assert old in source, old
        wrong(task, mistake)(answer(source.replace(old, new), f"{new} for {old}"))


wrong("gap_by_hand", "weight-missing")(lambda: 20 + 3 * 5 / 5)
wrong("gap_by_hand", "wrong-feature")(lambda: 10 + 3 * 2)
wrong("gap_by_hand", "only-the-mean")(lambda: 20)
wrong("gap_by_hand", "weight-not-squared")(lambda: 20 + 3 * 10 / 3)
wrong("gap_by_hand", "noise-added")(lambda: 20 + 3 * 2 + 1)
wrong("gap_by_hand", "not-inverted")(lambda: 20 + 3 * 10 * 5)

edits(
    "fit_ppca",
    """
def f(X, p):
    n, d = X.shape
    Y = X - X.mean(0)
    _, s, Vt = np.linalg.svd(Y)
    values = np.append(s**2 / n, np.zeros(d - len(s)))
    noise = values[p:].sum() / (d - p)
    return np.sqrt(values[:p] - noise)[:, None] * Vt[:p], noise
""",
    ("one-mean", "mean(0)", "mean()"),
    ("standardised", "svd(Y)", "svd(Y / Y.std(0))"),
    ("divides-by-d", "s**2 / n", "s**2 / d"),
    ("singular-values", "s**2 / n", "s / n"),
    ("values-squared", "s**2 / n", "(s**2 / n) ** 2"),
    ("wrong-leftovers", "values[p:].sum() / (d - p)", "values[-p:].mean()"),
    ("wrong-leftovers", "values[p:].sum() / (d - p)", "values[p]"),
    ("averages-over-n", "(d - p)", "(n - p)"),
    ("leftovers-added", " / (d - p)", ""),
    ("noise-added", "- noise", "+ noise"),
    ("noise-squared", "- noise", "- noise**2"),
    ("noise-rooted", "- noise", "- noise**0.5"),
    ("root-too-soon", "np.sqrt(values[:p] - noise)", "(np.sqrt(values[:p]) - noise)"),
    ("wrong-lengths", "values[:p] - noise", "values[:p] - noise / d"),
    ("fixed-scale", "values[p:].sum() / (d - p)", "values[p:].mean() + 1e-11"),
    ("wrong-variances", "s**2 / n", "s**3 / n"),
    ("wrong-centring", "X.mean(0)", "X.sum(0)"),
)

edits(
    "log_density",
    """
def f(X, mean, W, noise):
    d, Y = len(mean), X - mean
    C = W.T @ W + noise * np.eye(d)
    far = (Y @ inv(C) * Y).sum(1)
    logdet = np.linalg.slogdet(C)[1]
    logs = -(d * np.log(2 * np.pi) + logdet + far) / 2
    return logs
""",
    ("mean-added", "X - mean", "X + mean"),
    ("one-mean", "X - mean", "X - mean.mean()"),
    ("own-mean", "X - mean", "X - X.mean(0)"),
    ("noise-rooted", "noise *", "noise**0.5 *"),
    ("wrong-product", "W.T @ W", "W @ W.T"),
    ("bare-identity", "noise * ", ""),
    ("wrong-identity", "eye(d)", "eye(len(W))"),
    ("noise-subtracted", "+ noise", "- noise"),
    ("noise-on-both", "W.T @ W", "noise * (W.T @ W)"),
    ("ignores-noise", " + noise * np.eye(d)", ""),
    ("no-weights", "W.T @ W + ", ""),
    ("diagonal-only", "Y @ inv(C)", "Y / np.diag(C)"),
    ("entrywise-inverse", "inv(C)", "(1 / C)"),
    ("inverted-twice", "(Y @ inv(C) * Y)", "((Y @ inv(C)) ** 2)"),
    ("rows-mixed", "* Y)", "@ Y.T)"),
    ("distance-averaged", "sum(1)", "mean(1)"),
    ("distance-power", "+ far", "+ far**2"),
    ("determinant-unlogged", "slogdet(C)[1]", "det(C)"),
    ("logged-twice", "+ logdet", "+ np.log(logdet)"),
    ("term-sign", "+ logdet", "- logdet"),
    ("not-logged", "return logs", "return np.exp(logs)"),
    ("determinant-underflows", "np.linalg.slogdet(C)[1]", "np.log(np.linalg.det(C) + 1e-300)"),
    ("wrong-determinant", "+ logdet", "+ d * logdet"),
    ("wrong-offset", "np.log(2", "np.log10(2"),
    ("wrong-distance", "* Y)", "* X)"),
    ("fixed-scale", "noise *", "(noise + 1e-9) *"),
    ("wrong-centring", "X - mean", "X - 2 * mean"),
    ("wrong-signal", "W.T @ W", "2 * W.T @ W"),
)

edits(
    "dream",
    """
def f(mean, W, noise, n):
    rng, d = np.random.default_rng(5), len(mean)
    Z = rng.normal(size=(n, len(W)))
    jolts = noise**0.5 * rng.normal(size=(n, d))
    C, white = W.T @ W + noise * np.eye(d), rng.normal(size=(n, d))
    return Z @ W + jolts + mean
""",
    ("deviation-for-variance", "**0.5", "**0.25"),
    ("unit-noise", "noise**0.5 * ", ""),
    ("noise-twice", "Z @ W", "white @ np.linalg.cholesky(C).T"),
    ("wrong-root", "Z @ W + jolts", "white @ C"),
    ("wrong-root", "Z @ W + jolts", "white @ np.linalg.cholesky(C)"),
    ("shared-latent", "Z @ W", "Z[0] @ W"),
    ("latent-scaled", "Z @ W", "noise**0.5 * Z @ W"),
    ("independent-features", "Z @ W + jolts", "white * np.diag(C) ** 0.5"),
    ("one-noise-a-row", "+ jolts", "+ jolts[:, 0]"),
    ("mean-twice", "+ mean", "+ 2 * mean"),
    ("wrong-mean", "+ mean", "+ mean.mean()"),
    ("one-sample", "Z @ W + jolts", "np.tile(Z[0] @ W + jolts[0], (n, 1))"),
    ("wrong-noise", "noise**0.5", "noise / 2"),
    ("wrong-latent", "Z @ W", "Z**3 @ W"),
    ("same-seed", "* rng.normal(size=(n, d))", "* np.random.default_rng(5).normal(size=(n, d))"),
    ("same-seed", "+ jolts", "- np.random.default_rng(5).normal(0, noise**0.5, (n, d))"),
    (
        "same-seed",
        "rng.normal(size=(n, len(W)))",
        "np.random.default_rng(5).normal(size=(len(W), n)).T",
    ),
)

edits(
    "posterior",
    """
def f(x, mean, W, noise):
    seen = ~np.isnan(x)
    V, y = W[:, seen], x[seen] - mean[seen]
    M = V @ V.T + noise * np.eye(len(W))
    return inv(M) @ V @ y, noise * inv(M)
""",
    ("wrong-columns", "W[:, seen]", "W[seen]"),
    ("mean-not-masked", "mean[seen]", "mean"),
    ("gap-as-zero", "W[:, seen], x[seen] - mean[seen]", "W, np.nan_to_num(x) - mean"),
    ("gaps-not-found", "~np.isnan(x)", "x != np.nan"),
    ("nan-times-zero", "W[:, seen], x[seen] - mean[seen]", "W * seen, x - mean"),
    ("mask-inverted", "~", ""),
    ("mean-added", "- mean", "+ mean"),
    ("one-mean", "mean[seen]", "mean.mean()"),
    ("noise-rooted", "noise * inv", "noise**0.5 * inv"),
    ("wrong-product", "V @ V.T", "V.T @ V"),
    ("inner-for-outer", "V @ V.T", "sum(w @ w.T for w in V.T)"),
    ("bare-identity", "noise * np.eye", "np.eye"),
    ("noise-subtracted", "+ noise", "- noise"),
    ("noise-on-both", "V @ V.T", "noise * V @ V.T"),
    ("diagonal-only", "inv(M)", "np.diag(1 / np.diag(M))"),
    ("scaled-mean", "inv(M) @", "noise * inv(M) @"),
    ("wrong-identity", "len(W)", "len(x)"),
    ("nothing-seen", "noise * inv(M)", "noise * inv(M) * seen.any()"),
    ("wrong-covariance", "noise * inv(M)", "noise * inv(M) @ inv(M)"),
    ("wrong-gain", "inv(M) @ V", "np.linalg.pinv(V.T)"),
    ("wrong-matrix", "V @ V.T", "V @ V.T / len(x)"),
    ("fixed-scale", "M = ", "noise += 1e-9; M = "),
    ("wrong-centring", "mean[seen]", "2 * mean[seen]"),
    ("gaps-mishandled", "W[:, seen], x[seen] - mean[seen]", "W, np.where(seen, x - mean, 1)"),
    ("noise-misplaced", "M = ", "noise = 1 / noise; M = "),
    (
        "one-component-only",
        "inv(M) @ V @ y, noise * inv(M)",
        "V @ y / M.sum(), noise * M / M.sum() ** 2",
    ),
)

edits(
    "fill_gaps",
    """
def f(X, mean, W, noise):
    filled = X.copy()
    for i in range(len(X)):
        m = infer(X[i], mean, W, noise)[0]
        for j in np.flatnonzero(np.isnan(X[i])):
            filled[i, j] = m @ W[:, j] + mean[j]
    return filled
""",
    ("no-centring", "X[i], mean,", "X[i], 0,"),
    ("gap-as-zero", "infer(X[i]", "infer(np.nan_to_num(X[i])"),
    ("own-mean", "mean[j]", "np.nanmean(X[:, j])"),
    ("noise-added", "mean[j]", "mean[j] + noise"),
    ("mask-inverted", "np.isnan", "~np.isnan"),
    ("last-row-only", "range(len(X))", "[-1]"),
    ("one-gap-a-row", "(X[i])):", "(X[i]))[:1]:"),
    ("empty-row-skipped", "range(len(X))", "np.flatnonzero(np.isfinite(X).any(1))"),
    ("whole-table", "infer(X[i], mean, W, noise)[0]", "W[:, ~np.isnan(X)]"),
    ("pair-for-mean", "noise)[0]", "noise)"),
    ("fixed-scale", "W, noise)[0]", "W, noise + 1e-9)[0]"),
    ("wrong-mean", "mean[j]", "mean.mean()"),
    ("rows-mixed", "infer(X[i]", "infer(X[0]"),
    ("noise-misplaced", "W, noise)[0]", "W, noise**0.5)[0]"),
    ("one-component-only", "m @ W[:, j]", "m[0] * W[0, j]"),
    ("wrong-rebuilding", "W[:, j]", "W[:, 0]"),
)

edits(
    "error_bars",
    """
def f(x, W, noise):
    gaps, S = np.isnan(x), infer(x, 0, W, noise)[1]
    bars = np.sqrt([w @ S @ w + noise for w in W.T])
    return np.where(gaps, bars, 0)
""",
    ("gaps-as-measured", "infer(x", "infer(np.zeros(len(x))"),
    ("mask-inverted", "bars, 0", "0, bars"),
    ("unscaled-covariance", "[1]", "[1] / noise"),
    ("not-inverted", "@ S @", "@ inv(S) @"),
    ("entrywise-product", "w @ S @ w", "(w * S * w).sum()"),
    ("doubt-twice", "w @ S @ w", "((S @ w) ** 2).sum()"),
    ("doubt-unweighted", "w @ S @ w", "np.trace(S)"),
    ("only-noise", "w @ S @ w + ", ""),
    ("noise-subtracted", "+ noise", "- noise"),
    ("variances-squared", "w @ S @ w", "(w @ S @ w) ** 2"),
    ("gaps-not-found", "np.isnan(x)", "x == np.nan"),
    ("gaps-only", "np.where(gaps, bars, 0)", "bars[gaps]"),
    ("nan-kept", "np.where(gaps, bars, 0)", "0 * x + gaps * bars"),
    ("wrong-own-noise", "+ noise", "+ 2 * noise"),
    ("fixed-scale", "W, noise)[1]", "W, noise + 1e-9)[1]"),
    ("wrong-posterior", "W, noise)[1]", "W, noise**2)[1]"),
    ("wrong-inherited", "w @ S @ w", "np.trace(S) * w @ w"),
)

edits(
    "next_question",
    """
def f(x, W, noise):
    def doubt(j):
        return np.trace(infer(np.where(np.arange(len(x)) == j, 0, x), 0, W, noise)[1])

    gaps = np.flatnonzero(np.isnan(x))
    return min(gaps, key=doubt)
""",
    ("not-the-trace", "np.trace", "np.sum"),
    ("not-the-trace", "np.trace", "np.linalg.norm"),
    ("not-the-trace", "np.trace", "np.max"),
    ("doubt-for-index", "gaps, key=doubt", "map(doubt, gaps)"),
    ("noise-not-a-variance", "noise)[1]", "noise**2)[1]"),
    ("first-skipped", "min(gaps", "min(gaps[gaps > 0]"),
    ("asks-again", "min(gaps", "max(range(len(x))"),
    ("wrong-ranking", "key=doubt", "key=lambda j: -abs(W[:, j]).max()"),
)

edits(
    "refit_feature",
    """
def f(column, Z, S):
    seen = ~np.isnan(column)
    x, M, D = column[seen], Z[seen], S[seen].sum(0)
    w = inv(M.T @ M + D) @ (x @ M)
    return w, ((x - M @ w) ** 2).sum() + w @ D @ w
""",
    ("gaps-not-found", "~np.isnan(column)", "column != np.nan"),
    ("mask-inverted", "~", ""),
    ("centred-twice", "column[seen]", "column[seen] - np.nanmean(column)"),
    ("rows-misaligned", "Z[seen], S[seen]", "Z[: seen.sum()], S[: seen.sum()]"),
    ("wrong-axis", "sum(0)", "sum(1)"),
    ("doubt-as-number", "sum(0)", "sum() + 0 * S[0]"),
    ("one-rows-doubt", ".sum(0)", "[-1]"),
    ("wrong-product", "inv(M.T @ M + D) @ (", "np.linalg.solve(M @ M.T + D, "),
    ("doubt-subtracted", "+ D", "- D"),
    ("inner-for-outer", "M.T @ M", "sum(m @ m.T for m in M)"),
    ("not-inverted", "inv(", "("),
    ("entrywise-inverse", "inv(", "1 / ("),
    ("error-without-misses", "((x - M @ w) ** 2).sum() + ", ""),
    ("misses-not-squared", " ** 2).sum()", ").sum() ** 2"),
    ("doubt-unweighted", "w @ D @ w", "np.trace(D)"),
    ("entrywise-product", "w @ D @ w", "(w * D * w).sum()"),
    ("error-rooted", "((x - M @ w) ** 2).sum() + w @ D @ w", "(x @ x - x @ M @ w) ** 0.5"),
    ("gaps-mishandled", "M.T @ M", "Z.T @ Z"),
    ("rows-not-summed", "(x @ M)", "(x @ M) / len(x)"),
    ("wrong-error", "x - M @ w", "x + M @ w"),
    ("doubt-mishandled", "w @ D @ w", "(w @ D @ w) ** 2"),
    ("one-component-only", "M.T @ M", "np.diag((M**2).sum(0))"),
)

edits(
    "hide_to_deceive",
    """
def f(X):
    a, b = ((X - X.mean(0)) / X.std(0)).T
    key = a * b
    return key > np.quantile(key, 0.67)
""",
    ("mask-inverted", ">", "<"),
    ("depends-on-units", "a * b", "abs((X - X.mean(0)).sum(1))"),
    ("indices-for-mask", "key > np.quantile(key, 0.67)", "np.argsort(-key)[: len(X) // 3]"),
    ("table-for-mask", "key = a * b", "key = X"),
    ("hides-none", "np.quantile(key, 0.67)", "67"),
    ("one-mean", "mean(0)", "mean()"),
    ("ignores-sign", "a * b", "abs(a * b)"),
    ("hides-the-middle", "a * b", "-abs(a - b)"),
    ("one-end", "a * b", "a + b"),
    ("still-positive", "a * b", "abs(a - 2 * b)"),
    ("too-weak", "a * b", "np.where(np.arange(len(X)) % 3, a * b, 0)"),
)
