"""Model-written right and wrong answers for 04_compression."""

import itertools
import math

import numpy as np
from numpy.linalg import norm
from scipy.linalg import null_space

from pca_lab import PCA
from pca_lab.methods.pca import principal_axes
from tests.checks.samples import equivalent, right, wrong

right("rms_by_hand")(lambda: math.sqrt((25 + 15 + 5) / 5))
wrong("rms_by_hand", "whole-sample")(lambda: 25 + 15 + 5)
wrong("rms_by_hand", "whole-sample")(lambda: 6.7)
wrong("rms_by_hand", "missing-root")(lambda: 45 / 5)
wrong("rms_by_hand", "kept-for-lost")(lambda: math.sqrt(110 / 5))
wrong("rms_by_hand", "wrong-denominator")(lambda: 3.87)

curve = "error_curve"
right(curve)(lambda v: v.sum() - np.concatenate([[0], np.cumsum(v)]))
right(curve)(lambda v: list(itertools.accumulate(-v, initial=sum(v))))
right(curve)(lambda v: np.triu(np.ones((len(v) + 1, len(v)))) @ v)
wrong(curve, "kept-for-lost")(lambda v: [sum(v[:p]) for p in range(len(v) + 1)])
wrong(curve, "missing-end")(lambda v: v.sum() - np.cumsum(v))
wrong(curve, "missing-end")(lambda v: [sum(v[p:]) for p in range(len(v))])
wrong(curve, "shares-for-amounts")(lambda v: 1 - np.cumsum([0, *v]) / sum(v))
wrong(curve, "per-feature")(lambda v: [sum(v[p:]) / len(v) for p in range(len(v) + 1)])
wrong(curve, "not-summed")(lambda v: [*v, 0])
wrong(curve, "reversed")(lambda v: np.cumsum([0, *v[::-1]]))


def shares(v):
    return np.cumsum(v / v.sum())


@right("components_for")
def add_until_enough(variances, fraction):
    p = 0
    while sum(variances[:p]) / sum(variances) < fraction:
        p += 1
    return p


count = "components_for"
right(count)(lambda v, f: np.searchsorted(shares(v), f) + 1)
right(count)(lambda v, f: np.where(shares(v) >= f - 1e-12)[0][0] + 1)
wrong(count, "off-by-one")(lambda v, f: np.argmax(shares(v) >= f))
wrong(count, "strict-boundary")(lambda v, f: np.argmax(shares(v) > f) + 1)
wrong(count, "strict-boundary")(lambda v, f: np.searchsorted(shares(v), f, side="right") + 1)
wrong(count, "always-one")(lambda v, f: np.argmax(np.cumsum(v) >= f) + 1)
wrong(count, "extra-square")(lambda v, f: add_until_enough(v * v, f))
wrong(count, "share-of-count")(lambda v, f: math.ceil(f * len(v)))
wrong(count, "nearest-for-enough")(lambda v, f: np.argmin(abs(shares(v) - f)) + 1)


def eigenvectors(X):
    return np.linalg.eigh(np.cov(X.T))[1]


def projector(X, p):
    V = eigenvectors(X)[:, -p:]
    return V @ V.T


def truncated(M, p):
    U, s, Vt = np.linalg.svd(M, full_matrices=False)
    return U[:, :p] * s[:p] @ Vt[:p]


@right("reconstruct")
def with_the_course_axes(X, p):
    axes = principal_axes(X, p)[0]
    return [X.mean(0) + sum((e @ (x - X.mean(0))) * e for e in axes) for x in X]


@right("reconstruct")
def by_eig(X, p):
    values, V = np.linalg.eig(np.cov(X.T))
    V = V[:, np.argsort(-values.real)[:p]]
    return (X - X.mean(0)) @ V @ V.T + X.mean(0)


@wrong("reconstruct", "ascending")
def smallest_first(X, p):
    V = eigenvectors(X)[:, :p]
    return (X - X.mean(0)) @ V @ V.T + X.mean(0)


@wrong("reconstruct", "shortcut")
def by_the_estimator(X, p):
    pca = PCA(p).fit(X)
    return pca.inverse_transform(pca.transform(X))


rebuild = "reconstruct"
right(rebuild)(lambda X, p: truncated(X - X.mean(0), p) + X.mean(0))
right(rebuild)(lambda X, p: (X - X.mean(0)) @ projector(X, p) + X.mean(0))
wrong(rebuild, "mean-not-restored")(lambda X, p: truncated(X - X.mean(0), p))
wrong(rebuild, "no-centring")(lambda X, p: X @ projector(X, p) + X.mean(0))
wrong(rebuild, "no-centring")(lambda X, p: X @ projector(X, p))
wrong(rebuild, "no-centring")(truncated)
wrong(rebuild, "one-mean")(lambda X, p: (X - np.mean(X)) @ projector(X, p) + np.mean(X))
wrong(rebuild, "one-mean")(lambda X, p: truncated(X - X.mean(0), p) + np.mean(X))
wrong(rebuild, "scores-for-points")(lambda X, p: (X - X.mean(0)) @ eigenvectors(X)[:, -p:])
wrong(rebuild, "ignores-p")(lambda X, p: truncated(X - X.mean(0), None) + X.mean(0))

gain = "compression_gain"
right(gain)(lambda n, d, p: (n * d - n * p - p * d - d) / (n * d))
right(gain)(lambda n, d, p: 1 - p / d - (p + 1) / n)
right(gain)(lambda n, d, p: 1 - sum(map(math.prod, [(n, p), (p, d), (d,)])) / n / d)
wrong(gain, "free-basis")(lambda n, d, p: (d - p) / d)
wrong(gain, "free-basis")(lambda n, d, p: 1 - (n * p + d) / (n * d))
wrong(gain, "free-mean")(lambda n, d, p: 1 - p * (n + d) / (n * d))
wrong(gain, "mean-size")(lambda n, d, p: 1 - (n * p + p * d + n) / (n * d))
wrong(gain, "mean-size")(lambda n, d, p: 1 - (n * p + p * d + 1) / (n * d))
wrong(gain, "compression-ratio")(lambda n, d, p: n * d / (n * p + p * d + d))
wrong(gain, "complement")(lambda n, d, p: (n * p + p * d + d) / (n * d))
wrong(gain, "missing-brackets")(lambda n, d, p: 1 - (p * (n + d) + d) / n * d)
wrong(gain, "clipped")(lambda n, d, p: max(0, 1 - (n * p + p * d + d) / (n * d)))
wrong(gain, "percentage")(lambda n, d, p: 100 - 100 * (n * p + p * d + d) / (n * d))


def first(test):
    return next(filter(test, itertools.count(1)))


even = "break_even"
right(even)(lambda d, p: first(lambda n: n * p + p * d + d < n * d))
right(even)(lambda d, p: first(lambda n: 1 - (n * p + p * d + d) / (n * d) > 0))
right(even)(lambda d, p: first(lambda n: 1 - p / d - (p + 1) / n > 0))
right(even)(lambda d, p: np.floor((p + 1) * d / (d - p)) + 1)
right(even)(lambda d, p: math.ceil((p * d + d + 1) / (d - p)))
wrong(even, "not-rounded")(lambda d, p: (p * d + d) / (d - p))
wrong(even, "off-by-one")(lambda d, p: int((p * d + d) / (d - p)))
wrong(even, "off-by-one")(lambda d, p: np.ceil((p * d + d) / (d - p)) + 1)
wrong(even, "strict-boundary")(lambda d, p: first(lambda n: n * p + p * d + d <= n * d))
wrong(even, "free-mean")(lambda d, p: first(lambda n: n * p + p * d < n * d))


def rounded(finish, spare=1):
    def answer(values, bits):
        low, high = np.min(values), np.max(values)
        step = (high - low) / (2**bits - spare)
        return finish((values - low) / step, low, step), low, step

    return answer


@right("quantize")
def nearest_of_the_levels(values, bits):
    levels, step = np.linspace(values.min(), values.max(), 2**bits, retstep=True)
    return np.abs(values[..., None] - levels).argmin(axis=-1), levels[0], step


right("quantize")(rounded(lambda places, low, step: (places + 0.5).astype(np.uint16)))
right("quantize")(rounded(lambda places, low, step: np.rint(places).tolist()))
wrong("quantize", "fence-post")(rounded(lambda places, low, step: places.round(), spare=0))
wrong("quantize", "not-rounded")(rounded(lambda places, low, step: places))
wrong("quantize", "rounds-down")(rounded(lambda places, low, step: places.astype(int)))
wrong("quantize", "no-offset")(rounded(lambda places, low, step: np.round(places + low / step)))
wrong("quantize", "values-for-levels")(
    rounded(lambda places, low, step: low + step * places.round())
)
wrong("quantize", "wrong-count")(lambda v, bits: nearest_of_the_levels(v, bits)[:2])

back = "decompress"
right(back)(lambda L, low, step, A, mean: [mean + (row * step + low) @ A for row in L])
right(back)(lambda L, low, step, A, mean: step * (L @ A) + low * A.sum(0) + mean)
right(back)(lambda L, low, step, A, mean: (A.T @ (L.T * step + low)).T + mean)
wrong(back, "mean-not-restored")(lambda L, low, step, A, mean: np.dot(L * step + low, A))
wrong(back, "no-offset")(lambda L, low, step, A, mean: mean + step * (L @ A))
wrong(back, "levels-for-scores")(lambda L, low, step, A, mean: mean + np.dot(L, A))
wrong(back, "wrong-order")(lambda L, low, step, A, mean: mean + step * ((low + L) @ A))
wrong(back, "wrong-order")(lambda L, low, step, A, mean: (L @ A) * step + low + mean)
wrong(back, "extra-transpose")(lambda L, low, step, A, mean: (L * step + low) @ A.T + mean)


@wrong("reconstruct", "not-unpacked")
def keeps_the_pair(X, p):
    axes = principal_axes(X, p)
    return (X - X.mean(0)) @ axes.T @ axes + X.mean(0)


wrong("quantize", "small-integers")(rounded(lambda places, low, step: np.uint8(places.round())))


def dropped(pattern, A):
    return pattern - A.T @ (A @ pattern)


def peaking(pattern, strength):
    return pattern * strength / abs(pattern).max()


def random_pattern(A):
    return np.random.default_rng(1).random(A.shape[1])


@right("invisible_ink")
def the_pixel_that_loses_most(axes, strength):
    return peaking(max((dropped(e, axes) for e in np.eye(len(axes.T))), key=norm), strength)


ink = "invisible_ink"
right(ink)(lambda A, size: peaking(null_space(A).sum(1), -size))
right(ink)(lambda A, size: peaking(np.linalg.eigh(A.T @ A)[1][:, 0], size))
wrong(ink, "no-ink")(lambda A, size: np.zeros(A.shape[1]))
wrong(ink, "visible-ink")(lambda A, size: peaking(random_pattern(A), size))
wrong(ink, "one-axis-only")(lambda A, size: peaking(dropped(random_pattern(A), A[:1]), size))
wrong(ink, "kept-for-dropped")(lambda A, size: peaking(A[-1], size))
wrong(ink, "nothing-left")(lambda A, size: peaking(dropped(np.ones(A.shape[1]), A), size))
wrong(ink, "nothing-left")(lambda A, size: peaking(dropped(np.eye(A.shape[1])[0], A), size))
wrong(ink, "scaled-by-length")(lambda A, size: size * null_space(A)[:, 0])
wrong(ink, "wrong-strength")(lambda A, size: null_space(A)[:, 0])


def least_expected_error(v, noise):
    return np.argmin([p * noise + sum(v[p:] - noise) for p in range(len(v))])


keep = "denoising_count"
right(keep)(lambda v: least_expected_error(v, v[len(v) // 4 :].mean()))
right(keep)(lambda v: least_expected_error(v, v[len(v) // 2 :].mean()))
right(keep)(lambda v: np.argmax(v < 2 * v[len(v) // 2]))
wrong(keep, "mean-for-floor")(lambda v: sum(v > 2 * v.mean()))
wrong(keep, "share-of-variance")(lambda v: add_until_enough(v, 0.9))
wrong(keep, "keeps-noise")(lambda v: sum(v > np.median(v)))
wrong(keep, "weak-signal")(lambda v: sum(v > 2 * v[-1]))
wrong(keep, "weak-signal")(lambda v: sum(v > 1.3 * np.median(v)))
wrong(keep, "off-by-one")(lambda v: sum(v > 2 * np.median(v)) + 1)
equivalent(keep, "return np.sum(signal >= noise)", "no case is a close call")


def one_at_a_time(v, budget, factor=4):
    errors, bits = list(v), [0] * len(v)
    for _ in range(budget):
        j = errors.index(max(errors))
        errors[j] /= factor
        bits[j] += 1
    return bits


@right("share_bits")
def best_savings(variances, budget):
    savings = variances[:, None] * 0.25 ** np.arange(budget)
    return np.bincount(np.argsort(savings.ravel())[-budget:] // budget, minlength=len(variances))


@right("share_bits")
def take_bits_back(variances, budget):
    bits = np.full(len(variances), budget)
    while bits.sum() > budget:
        bits[np.where(bits > 0, variances * 0.25**bits, np.inf).argmin()] -= 1
    return bits


def by_calculus(v, budget):
    logs = np.log2(np.maximum(v, v[0] / 1e4)) / 2
    return budget / len(v) + logs - logs.mean()


share = "share_bits"
right(share)(one_at_a_time)
wrong(share, "halves-for-quarters")(lambda v, budget: one_at_a_time(v, budget, 2))
wrong(share, "errors-not-updated")(lambda v, budget: one_at_a_time(v, budget, 1))
wrong(share, "better-share")(lambda v, budget: one_at_a_time(v, budget, 16))
wrong(share, "equal-shares")(lambda v, budget: np.full(len(v), budget // len(v)))
wrong(share, "in-proportion")(lambda v, budget: np.round(budget * v / sum(v)))
wrong(share, "budget-missed")(lambda v, budget: one_at_a_time(v, budget + 1))
wrong(share, "not-rounded")(lambda v, budget: by_calculus(v, budget).clip(0))
wrong(share, "negative-bits")(lambda v, budget: by_calculus(v, budget) - 2)
equivalent(share, "bits = np.zeros(len(variances))", "whole numbers may be floats")
equivalent(ink, "pattern = np.random.default_rng(1).standard_normal(axes.shape[1])", "any will do")
wrong(keep, "elbow")(lambda v: np.diff(v).argmin() + 1)
wrong(keep, "too-strict")(lambda v: sum(v > 4 * np.median(v)))


wrong("error_curve", "off-by-one")(
    lambda variances: [variances[p + 1 :].sum() for p in range(len(variances) + 1)]
)


@wrong("components_for", "counts-the-rest")
def components_for_counts_the_rest(variances, fraction):
    c = np.cumsum(variances)
    return np.sum(c / c[-1] >= fraction)


wrong("break_even", "not-rounded")(lambda d, p: (p + 1) * d / (d - p) + 1)
wrong("break_even", "rounds-to-nearest")(lambda d, p: round((p + 1) * d / (d - p)) + 1)


@wrong("invisible_ink", "signed-maximum")
def invisible_ink_signed_maximum(axes, strength):
    v = np.random.default_rng(0).standard_normal(axes.shape[1])
    v -= v @ axes.T @ axes
    return v * strength / v.max()


wrong("denoising_count", "mixed-units")(
    lambda variances: int(np.sum(variances > 2 * np.median(variances) ** 2))
)
wrong("error_curve", "summed-from-the-front")(
    lambda variances: np.r_[np.cumsum(variances)[::-1], 0]
)
wrong("error_curve", "extra-square")(
    lambda variances: [(variances[p:] ** 2).sum() for p in range(len(variances) + 1)]
)
wrong("components_for", "one-short")(
    lambda variances, fraction: np.sum(np.cumsum(variances) / variances.sum() <= fraction)
)


@wrong("reconstruct", "mean-subtracted")
def reconstruct_mean_subtracted(X, p):
    A, _ = principal_axes(X, p)
    m = X.mean(0)
    return (X - m) @ A.T @ A - m


wrong("compression_gain", "free-codes")(lambda n, d, p: 1 - (p * d + d) / (n * d))
wrong("compression_gain", "count-for-share")(lambda n, d, p: n * d - (n * p + p * d + d))
wrong("compression_gain", "wrong-denominator")(
    lambda n, d, p: (n * d - (n * p + p * d + d)) / (n * p + p * d + d)
)
wrong("compression_gain", "missing-brackets")(lambda n, d, p: 1 - n * p + p * d + d / (n * d))
wrong("break_even", "missing-brackets")(lambda d, p: int(p + 1 * d / (d - p)) + 1)


@wrong("quantize", "wrong-step")
def quantize_wrong_step(values, bits):
    lo = values.min()
    st = (values.max() - lo) / (2 ^ bits - 1)
    return np.round((values - lo) / st), lo, st


@wrong("quantize", "range-for-each-column")
def quantize_range_for_each_column(values, bits):
    lo = values.min(0)
    st = (values.max(0) - lo) / (2**bits - 1)
    return np.round((values - lo) / st), lo, st


@wrong("quantize", "wrong-levels")
def quantize_wrong_levels(values, bits):
    lo = values.min()
    st = (values.max() - lo) / (2**bits - 1)
    return np.round(values - lo) / st, lo, st


wrong("decompress", "not-undone")(
    lambda levels, low, step, axes, mean: (low + levels / step) @ axes + mean
)
wrong("decompress", "mean-subtracted")(
    lambda levels, low, step, axes, mean: (low + levels * step) @ axes - mean
)
wrong("decompress", "scores-for-points")(lambda levels, low, step, axes, mean: low + levels * step)
wrong("denoising_count", "counts-the-rest")(
    lambda variances: np.sum(variances < 2 * np.median(variances))
)


@wrong("share_bits", "smallest-first")
def share_bits_smallest_first(variances, budget):
    b = np.zeros(len(variances), int)
    for _ in range(budget):
        b[np.argmin(variances / 4.0**b)] += 1
    return b


@wrong("share_bits", "none-dropped")
def share_bits_none_dropped(variances, budget):
    b = np.ones(len(variances), int)
    for _ in range(budget - len(b)):
        b[np.argmax(variances / 4.0**b)] += 1
    return b


wrong("components_for", "not-shares")(
    lambda variances, fraction: np.sum(np.cumsum(variances) < fraction) + 1
)


wrong("compression_gain", "missing-brackets")(lambda n, d, p: (n * d - n * p - p * d - d) / n * d)
wrong(count, "nearly-enough")(lambda v, f: np.argmax(shares(v).round(4) >= f) + 1)
wrong(rebuild, "integer-array")(lambda X, p: np.array(with_the_course_axes(X, p), X.dtype))
wrong(even, "returned-none")(
    lambda d, p: next((n for n in range(10_000) if n * p + p * d + d < n * d), None)
)
wrong(back, "integer-array")(lambda L, low, step, A, m: (L * step + low).astype(L.dtype) @ A + m)
wrong(ink, "nothing-left")(lambda A, size: peaking(dropped(np.arange(A.shape[1]), A), size))
wrong(keep, "weak-signal")(lambda v: sum(v > 1.6 * np.median(v)))
wrong(keep, "too-strict")(lambda v: sum(v > 2.5 * np.median(v)))


@right(count)
def divides_in_place(variances, fraction):
    totals = np.cumsum(variances)
    totals /= totals[-1]
    return np.argmax(totals >= fraction) + 1


@wrong(rebuild, "unsorted")
def trusts_the_order_of_eig(X, p):
    V = np.linalg.eig(np.cov(X.T))[1][:, :p].real
    return (X - X.mean(0)) @ V @ V.T + X.mean(0)


@wrong("quantize", "wrong-step")
def highest_starts_at_zero(values, bits):
    step = (values.max(initial=0) - values.min()) / (2**bits - 1)
    return np.round((values - values.min()) / step), values.min(), step


@wrong(share, "better-share")
def stops_at_sixteen_bits(variances, budget):
    bits = np.zeros(len(variances))
    for _ in range(budget):
        bits[np.argmax(variances / 4**bits * (bits < 16))] += 1
    return bits
