import numpy as np
from scipy.stats import multivariate_normal

from tests.checks.samples import equivalent, right, wrong

right("gap_by_hand")(lambda: 20 + 6 / 5 * 5)
wrong("gap_by_hand", "ignores-noise")(lambda: 20 + 3 * 5 / 2)
wrong("gap_by_hand", "gap-as-mean")(lambda: 22.14)
wrong("gap_by_hand", "mean-not-restored")(lambda: 6)
wrong("gap_by_hand", "stops-at-z")(lambda: 2)
wrong("gap_by_hand", "no-centring")(lambda: 20 + 3 * 30 / 5)


def by_svd(length=lambda v, s: (v - s) ** 0.5, count=lambda n, d, p: d - p, ddof=0, out=float):
    def fit(X, p):
        _, s, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False)
        values = s**2 / (len(X) - ddof)
        noise = values[p:].sum() / count(*X.shape, p)
        return np.diag(length(values[:p], noise)) @ Vt[:p], out(noise)

    return fit


@wrong("fit_ppca", "smallest-first")
def as_eigh_gives_them(X, p):
    values, V = np.linalg.eigh(np.cov(X.T, bias=True))
    return (V[:, :p] * np.sqrt(values[:p] - values[p:].mean())).T, values[p:].mean()


fit = "fit_ppca"
right(fit)(by_svd())
right(fit)(by_svd(lambda v, s: -np.sqrt(v - s)))
right(fit)(lambda X, p: (by_svd()(X, p)[0][::-1], by_svd()(X, p)[1]))
wrong(fit, "noise-counted-twice")(by_svd(lambda v, s: v**0.5))
wrong(fit, "unit-rows")(by_svd(lambda v, s: v**0))
wrong(fit, "missing-root")(by_svd(lambda v, s: v - s))
wrong(fit, "too-few-values")(by_svd(count=lambda n, d, p: min(n, d) - p))
wrong(fit, "averages-over-d")(by_svd(count=lambda n, d, p: d))
wrong(fit, "deviation-for-variance")(by_svd(out=np.sqrt))
wrong(fit, "no-centring")(lambda X, p: by_svd()(np.r_[X, -X], p))
wrong(fit, "sum-for-mean")(lambda X, p: by_svd(ddof=len(X) - 1)(X, p))
wrong(fit, "wrong-axes")(lambda X, p: (by_svd()(X, p)[0][:, ::-1], by_svd()(X, p)[1]))
wrong(fit, "divides-by-n-1")(by_svd(ddof=1))


def sigma(W, noise):
    return W.T @ W + noise * np.eye(W.shape[1])


def density(logdet=lambda S: np.log(np.linalg.eigvalsh(S)).sum(), invert=np.linalg.inv, count=len):
    def each(X, mean, W, noise):
        S = sigma(W, noise)
        fixed = count(mean) * np.log(2 * np.pi) + logdet(S)
        return np.array([-0.5 * (fixed + x @ invert(S) @ x) for x in X - mean])

    return each


log = "log_density"
right(log)(density())
right(log)(density(lambda S: 2 * np.log(np.diag(np.linalg.cholesky(S))).sum()))
right(log)(lambda X, mean, W, noise: multivariate_normal(mean, sigma(W, noise)).logpdf(X))
wrong(log, "determinant-underflows")(density(lambda S: np.log(np.linalg.det(S))))
wrong(log, "no-determinant")(density(lambda S: 0))
wrong(log, "wrong-constant")(density(count=lambda mean: 1))
wrong(log, "sign-for-logarithm")(density(logdet=lambda S: np.linalg.slogdet(S)[0]))
wrong(log, "half-misplaced")(density(invert=lambda S: 2 * np.linalg.inv(S)))
wrong(log, "no-identity")(
    lambda X, mean, W, noise: density(lambda S: np.linalg.slogdet(S)[1])(
        X, mean, np.vstack([W, np.full(len(mean), noise**0.5)]), 1e-14 * noise
    )
)
wrong(log, "not-inverted")(density(invert=np.array))
wrong(log, "no-centring")(lambda X, mean, W, noise: density()(X + mean, mean, W, noise))
wrong(log, "noise-squared")(lambda X, mean, W, noise: density()(X, mean, W, noise**2))
wrong(log, "averaged")(lambda *args: density()(*args).mean())


def dreamer(size=lambda n, d: (n, d), power=0.5, latent="standard_normal", shift=1):
    def dream(mean, W, noise, n):
        rng = np.random.default_rng(3)
        Z = getattr(rng, latent)((n, len(W)))
        return Z @ W + shift * mean + rng.normal(0, noise**power, size(n, len(mean)))

    return dream


right("dream")(dreamer())
right("dream")(lambda mean, W, noise, n: multivariate_normal(mean, sigma(W, noise), seed=1).rvs(n))
right("dream")(lambda mean, W, noise, n: dreamer()(mean, -W, noise, 2 * n)[n:])


@right("dream")
def two_seeds(mean, W, noise, n):
    Z = np.random.default_rng(0).normal(size=(n, len(W)))
    return Z @ W + np.random.default_rng(1).normal(mean, noise**0.5, (n, len(mean)))


wrong("dream", "shared-noise")(dreamer(lambda n, d: d, power=1))
wrong("dream", "shared-noise")(dreamer(lambda n, d: d))
wrong("dream", "variance-for-deviation")(dreamer(power=1))
wrong("dream", "one-noise-a-row")(dreamer(lambda n, d: (n, 1)))
wrong("dream", "no-mean")(dreamer(shift=0))
wrong("dream", "uniform-draws")(dreamer(latent="random"))


def conditioned(x, mean, W, noise):
    """By conditioning the joint normal of z and x, with no M."""
    seen = np.isfinite(x)
    gain = W[:, seen] @ np.linalg.inv(sigma(W[:, seen], noise))
    return gain @ (x - mean)[seen], np.eye(len(W)) - gain @ W[:, seen].T


def by_zeros(x, mean, W, noise, cross_out=True, scale=True):
    W = W * ~np.isnan(x) if cross_out else W
    M = W @ W.T + noise * np.eye(len(W))
    return np.linalg.solve(M, W @ np.nan_to_num(x - mean)), np.linalg.inv(M) * noise**scale


def inverting(invert):
    def infer(x, mean, W, noise):
        V = W * ~np.isnan(x)
        inverse = invert(V @ V.T, noise)
        return inverse @ V @ np.nan_to_num(x - mean), noise * inverse

    return infer


post = "posterior"
right(post)(conditioned)
right(post)(by_zeros)
right(post)(lambda x, mean, W, noise: by_zeros((x - mean) / noise**0.5, 0, W / noise**0.5, 1))
wrong(post, "gap-as-mean")(lambda *args: by_zeros(*args, cross_out=False))
wrong(post, "no-centring")(lambda x, mean, W, noise: by_zeros(x, 0, W, noise))
wrong(post, "noise-squared")(lambda x, mean, W, noise: by_zeros(x, mean, W, noise**2))
wrong(post, "entrywise-inverse")(inverting(lambda G, s: (G + s * np.eye(len(G))) ** -1))
wrong(post, "no-identity")(inverting(lambda G, s: np.linalg.inv(G + s)))
wrong(post, "ignores-noise")(inverting(lambda G, s: np.linalg.inv(G)))
wrong(post, "not-inverted")(
    lambda *a: (by_zeros(*a)[0], a[3] * np.linalg.inv(by_zeros(*a)[1] / a[3]))
)
wrong(post, "unscaled-covariance")(lambda *args: by_zeros(*args, scale=False))


def filler(infer=by_zeros, where=np.isnan, shift=1):
    def fill(X, mean, W, noise):
        for x in X:
            x[where(x)] = (W.T @ infer(x, mean, W, noise)[0] + shift * mean)[where(x)]
        return X

    return fill


fill = "fill_gaps"
right(fill)(filler())
right(fill)(filler(conditioned))
right(fill)(lambda X, mean, W, noise: filler()(X - mean, 0 * mean, W, noise) + mean)
wrong(fill, "overwrites-measurements")(filler(where=lambda x: slice(None)))
wrong(fill, "mean-not-restored")(filler(shift=0))
wrong(fill, "gaps-not-found")(filler(where=lambda x: x == np.inf))
wrong(fill, "first-row-only")(lambda X, *model: np.r_[filler()(X[:1], *model), X[1:]])
wrong(fill, "centred-twice")(filler(lambda x, mean, *rest: by_zeros(x - mean, mean, *rest)))
wrong(fill, "only-the-mean")(lambda X, mean, W, noise: np.nan_to_num(X - mean) + mean)
wrong(fill, "gap-as-mean")(filler(lambda *args: by_zeros(*args, cross_out=False)))


def bars(formula, everywhere=False):
    def each(x, W, noise):
        S = by_zeros(x, 0, W, noise)[1]
        return np.array([formula(w, S, noise) for w in W.T]) * (np.isnan(x) | everywhere)

    return each


@right("error_bars")
def by_precision(x, W, noise):
    gaps, out = np.isnan(x), np.zeros(len(x))
    out[gaps] = np.diag(np.linalg.inv(np.linalg.inv(sigma(W, noise))[gaps][:, gaps])) ** 0.5
    return out


bar = "error_bars"
right(bar)(bars(lambda w, S, noise: np.sqrt(w @ S @ w + noise)))
right(bar)(bars(lambda w, S, noise: np.hypot(np.sqrt(w @ S @ w), np.sqrt(noise))))
wrong(bar, "forgets-own-noise")(bars(lambda w, S, noise: np.sqrt(w @ S @ w)))
wrong(bar, "ignores-evidence")(bars(lambda w, S, noise: np.sqrt(w @ w + noise)))
wrong(bar, "diagonal-only")(bars(lambda w, S, noise: np.sqrt(w**2 @ np.diag(S) + noise)))
wrong(bar, "adds-deviations")(bars(lambda w, S, noise: np.sqrt(w @ S @ w) + np.sqrt(noise)))
wrong(bar, "noise-not-a-variance")(
    lambda x, W, s: np.sqrt(by_precision(x, W, s) ** 2 + np.isnan(x) * (s**2 - s))
)
wrong(bar, "doubts-measurements")(bars(lambda w, S, noise: np.sqrt(w @ S @ w + noise), True))
wrong(bar, "missing-root")(bars(lambda w, S, noise: w @ S @ w + noise))


def asker(doubt=np.trace, index=lambda gaps, best: gaps[best]):
    def ask(x, W, noise):
        gaps = np.flatnonzero(np.isnan(x))
        tries = [np.where(np.arange(len(x)) == j, 0, x) for j in gaps]
        return index(gaps, np.argmin([doubt(by_zeros(t, 0, W, noise)[1]) for t in tries]))

    return ask


ask = "next_question"
right(ask)(asker())
right(ask)(asker(lambda S: np.diag(S).mean()))
right(ask)(asker(lambda S: np.linalg.eigvalsh(S).sum()))
wrong(ask, "largest-weights")(lambda x, W, noise: np.argmax(np.isnan(x) * (W**2).sum(0)))
wrong(ask, "widest-bar")(lambda x, W, noise: by_precision(x, W, noise).argmax())
wrong(ask, "widest-bar")(asker(np.linalg.det))
wrong(ask, "most-doubt")(asker(lambda S: -np.trace(S)))
wrong(ask, "trials-pile-up")(asker(index=lambda gaps, best: gaps[-1]))
wrong(ask, "nothing-tried")(asker(doubt=len))
wrong(ask, "place-among-gaps")(asker(index=lambda gaps, best: best))


def refitter(doubt=lambda S, seen: S[seen].sum(0), in_error=1, total=np.sum):
    def refit(column, Z, S):
        seen = column == column
        x, M, D = column[seen], Z[seen], doubt(S, seen)
        w = np.linalg.pinv(sum(np.outer(m, m) for m in M) + D) @ (x @ M)
        return w, total((x - M @ w) ** 2 + in_error * w @ D @ w / len(x))

    return refit


@right("refit_feature")
def by_extra_rows(column, Z, S):
    seen = ~np.isnan(column)
    A = np.vstack([Z[seen], np.linalg.cholesky(S[seen].sum(0)).T])
    w, (error,), *_ = np.linalg.lstsq(A, np.append(column[seen], np.zeros(Z.shape[1])))
    return w, error


refit = "refit_feature"
right(refit)(refitter())
right(refit)(refitter(lambda S, seen: np.einsum("i,ijk->jk", seen, S)))
wrong(refit, "guesses-as-facts")(refitter(lambda S, seen: 0 * S[0]))
wrong(refit, "error-without-doubt")(refitter(in_error=0))
wrong(refit, "gap-as-mean")(lambda column, Z, S: refitter()(np.nan_to_num(column), Z, S))
wrong(refit, "every-rows-doubt")(refitter(lambda S, seen: S.sum(0)))
wrong(refit, "doubt-in-every-row")(lambda c, Z, S: refitter(in_error=np.isfinite(c).sum())(c, Z, S))
wrong(refit, "mean-of-doubts")(refitter(lambda S, seen: S[seen].mean(0)))
wrong(refit, "averaged")(refitter(total=np.mean))


def hider(key, share=1 / 3):
    def hide(X):
        order = np.argsort(-key(*((X - X.mean(0)) / X.std(0)).T))
        return np.isin(np.arange(len(X)), order[: int(share * len(X))])

    return hide


hide = "hide_to_deceive"
right(hide)(hider(lambda a, b: a * b))
right(hide)(hider(lambda a, b: abs(a + b)))
right(hide)(lambda X: hider(lambda a, b: a * b, 0.3)(X).astype(int))
wrong(hide, "not-a-mask")(lambda X: np.argsort(np.prod(X - X.mean(0), axis=1)))
wrong(hide, "no-centring")(lambda X: X.prod(1) > np.quantile(X.prod(1), 0.7))
wrong(hide, "one-feature")(lambda X: X[:, 1] > np.quantile(X[:, 1], 0.7))
wrong(hide, "as-if-by-chance")(lambda X: np.arange(len(X)) % 4 == 0)
wrong(hide, "hides-too-many")(lambda X: np.prod(X - X.mean(0), axis=1) > 0)
wrong(hide, "hides-dissenters")(hider(lambda a, b: -a * b))
wrong(hide, "too-few")(hider(lambda a, b: a * b, 0.14))

equivalent("dream", "rng = np.random.default_rng(1)", "any seed")
equivalent(
    "dream",
    "return Z @ W + mean - np.sqrt(noise) * rng.standard_normal((n, len(mean)))",
    "the noise is symmetric",
)
equivalent(bar, "_, S = posterior(x, np.ones(len(x)), W, noise)", "S ignores the mean")
equivalent(ask, "return np.trace(posterior(asked, np.ones(len(x)), W, noise)[1])", "as above")
for value in (1, -1):
    equivalent(ask, f"asked[j] = {value}", "S ignores the values")
equivalent(hide, "return products >= np.quantile(products, 0.7)", "one row more is allowed")


def without_zeros(x):
    return np.where(np.nan_to_num(x) != 0, x, np.nan)


@wrong(fit, "unsorted")
def as_eig_gives_them(X, p):
    values, V = np.linalg.eig(np.cov(X.T, bias=True))
    return (V[:, :p] * np.sqrt(values[:p] - values[p:].mean())).T, values[p:].mean()


for task, answer in {post: by_zeros, fill: filler(), bar: by_precision, ask: asker()}.items():
    wrong(task, "zero-as-gap")(lambda x, *rest, f=answer: f(without_zeros(x), *rest))
wrong(refit, "zero-as-gap")(lambda column, Z, S: refitter()(without_zeros(column), Z, S))
wrong(post, "zero-as-gap")(lambda x, mean, *rest: by_zeros(without_zeros(x - mean), 0, *rest))
wrong(hide, "hides-too-many")(
    lambda X: (key := np.prod(X - X.mean(0), axis=1)) >= np.sort(key)[::-1][len(X) // 3]
)
