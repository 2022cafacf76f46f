"""Model-written right and wrong answers for 01_curse."""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gamma

from tests.checks.samples import equivalent, right, wrong

right("distance_by_hand")(lambda: math.dist((1, 5, 2, 0), (3, 1, 7, 2)))
wrong("distance_by_hand", "manhattan")(lambda: 2 + 4 + 5 + 2)
wrong("distance_by_hand", "missing-root")(lambda: 4 + 16 + 25 + 4)
wrong("distance_by_hand", "sum-before-square")(lambda: abs(-2 + 4 - 5 - 2))
wrong("distance_by_hand", "unrecognised")(lambda: math.sqrt(45))

right("grid_cells")(lambda b, d: math.prod([b] * d))
right("grid_cells")(lambda b, d: np.power(float(b), d))
right("grid_cells")(lambda b, d: round(math.exp(d * math.log(b))))
wrong("grid_cells", "product-for-power")(lambda b, d: sum([b] * d))
wrong("grid_cells", "swapped-power")(lambda b, d: pow(d, b))
wrong("grid_cells", "caret-for-power")(lambda b, d: b ^ d)
wrong("grid_cells", "ignores-input")(lambda b, d: 5**3)
wrong("grid_cells", "returned-none")(lambda b, d: print(b**d))


@right("shell_fraction")
def peel_one_dimension_at_a_time(d, eps):
    peel = 0
    for _ in range(d):
        peel += (1 - peel) * eps
    return peel


@right("shell_fraction")
def from_the_volumes(d, eps):
    ball = np.pi ** (d / 2) / gamma(d / 2 + 1)
    return (ball - ball * (1 - eps) ** d) / ball


right("shell_fraction")(lambda d, eps: -np.expm1(d * np.log1p(-eps)))
right("shell_fraction")(lambda d, eps: 1 - math.pow(1 - eps, d))
wrong("shell_fraction", "complement")(lambda d, eps: pow(1 - eps, d))
wrong("shell_fraction", "thickness-for-radius")(lambda d, eps: 1 - pow(eps, d))
wrong("shell_fraction", "thickness-for-radius")(lambda d, eps: (1 - (1 - eps)) ** d)
wrong("shell_fraction", "product-for-power")(lambda d, eps: eps * d)
wrong("shell_fraction", "fixed-dimension")(lambda d, eps: 3 * eps - 3 * eps**2 + eps**3)
wrong("shell_fraction", "percentage")(lambda d, eps: 100 - 100 * (1 - eps) ** d)

right("distances_to")(lambda X, q: [math.dist(x, q) for x in X])
right("distances_to")(lambda X, q: np.linalg.norm(q - X, axis=1))
right("distances_to")(lambda X, q: np.sqrt((X * X).sum(1) - 2 * X @ q + q @ q))
wrong("distances_to", "wrong-axis")(lambda X, q: np.sqrt(sum((X - q) ** 2)))
wrong("distances_to", "missing-axis")(lambda X, q: np.sqrt(np.sum((X - q) ** 2)))
wrong("distances_to", "missing-root")(lambda X, q: np.sum((X - q) ** 2, 1))
wrong("distances_to", "manhattan")(lambda X, q: np.sqrt((X - q) ** 2).sum(1))
wrong("distances_to", "sum-before-square")(lambda X, q: np.sqrt((X - q).sum(1) ** 2))
wrong("distances_to", "mean-for-sum")(lambda X, q: np.sqrt(np.mean((X - q) ** 2, 1)))
wrong("distances_to", "extra-axis")(lambda X, q: cdist(X, [q]))
wrong("distances_to", "difference-of-lengths")(
    lambda X, q: [abs(math.hypot(*x) - math.hypot(*q)) for x in X]
)


def fill_table(X, Y, dtype=float):
    D = np.zeros((len(X), len(Y)), dtype)
    for i, j in np.ndindex(D.shape):
        D[i, j] = np.linalg.norm(X[i] - Y[j])
    return D


def expanded_squares(X, Y):
    return (X**2).sum(1)[:, None] + (Y**2).sum(1) - 2 * X @ Y.T


pairs = "pairwise_distances"
right(pairs)(fill_table)
right(pairs)(lambda X, Y: cdist(X, Y))
right(pairs)(lambda X, Y: np.sqrt(((X[:, None, :] - Y[None]) ** 2).sum(-1)))
right(pairs)(lambda X, Y: np.sqrt(np.maximum(expanded_squares(X, Y), 0)))
wrong(pairs, "missing-root")(lambda X, Y: cdist(X, Y, "sqeuclidean"))
wrong(pairs, "not-finite")(lambda X, Y: np.sqrt(expanded_squares(X, Y)))
wrong(pairs, "transposed")(lambda X, Y: [np.linalg.norm(X - y, axis=1) for y in Y])
wrong(pairs, "row-by-row")(lambda X, Y: np.sqrt(((X - Y) ** 2).sum(axis=1)))
wrong(pairs, "ignores-argument")(lambda X, Y: fill_table(X, X))
wrong(pairs, "wrong-axis")(lambda X, Y: np.sqrt(((X[:, None] - Y) ** 2).sum(axis=1)))
wrong(pairs, "manhattan")(lambda X, Y: cdist(X, Y, "cityblock"))
wrong(pairs, "whole-numbers")(lambda X, Y: fill_table(X, Y, int))


def from_extremes(formula, metric="euclidean"):
    def answer(X, q):
        distances = sorted(cdist([q], X, metric)[0])
        return formula(distances[0], distances[-1])

    return answer


def gap(distances):
    return (max(distances) - min(distances)) / min(distances)


contrast = "relative_contrast"
right(contrast)(from_extremes(lambda near, far: far / near - 1))
right(contrast)(from_extremes(lambda near, far: (far - near) / (near + 1e-9)))
right(contrast)(lambda X, q: gap([np.linalg.norm(x - q) for x in X]))
wrong(contrast, "plain-ratio")(from_extremes(lambda near, far: far / near))
wrong(contrast, "wrong-denominator")(from_extremes(lambda near, far: 1 - near / far))
wrong(contrast, "missing-brackets")(from_extremes(lambda near, far: far - near / near))
wrong(contrast, "wrong-sign")(from_extremes(lambda near, far: (near - far) / near))
wrong(contrast, "missing-root")(from_extremes(lambda near, far: far / near - 1, "sqeuclidean"))
wrong(contrast, "ignores-argument")(lambda X, q: gap(np.sqrt((X**2).sum(1))))
wrong(contrast, "skips-nearest")(lambda X, q: gap(sorted(cdist([q], X)[0])[1:]))
wrong(contrast, "wrong-axis")(lambda X, q: gap(np.sqrt(sum((X - q) ** 2))))


@right("nearest_other")
def hide_the_diagonal(D):
    np.fill_diagonal(D, np.inf)
    return D.argmin(axis=0)


other = "nearest_other"
right(other)(lambda D: [min((v, j) for j, v in enumerate(row) if v > 0)[1] for row in D])
right(other)(lambda D: np.argmin(D + 2 * D.max() * np.eye(len(D)), axis=1))
wrong(other, "own-neighbour")(lambda D: np.argmin(D, axis=1))
wrong(other, "values-for-indices")(lambda D: [min(row[row > 0]) for row in D])
wrong(other, "own-neighbour")(lambda D: np.argmin(D + 999 * np.eye(len(D)), axis=1))
equivalent(other, "return np.argsort(D)[:, 1]", "the last axis is the default")
wrong(other, "zero-times-infinity")(lambda D: (np.identity(len(D)) * np.inf + D).argmin(1))
wrong(other, "farthest")(lambda D: np.argsort(D, axis=1)[:, -1])
wrong(other, "shifted-indices")(lambda D: [np.argmin(row[row > 0]) for row in D])
wrong(other, "rows-for-columns")(lambda D: np.argsort(D, axis=1)[1, :])
wrong(other, "second-nearest")(lambda D: np.argsort(D, axis=1)[:, 2])


def by_loops(image, size, reduce=np.mean, step=None):
    step = step or size
    rows, columns = (range(0, length // size * step, step) for length in image.shape)
    return [[reduce(image[i : i + size, j : j + size]) for j in columns] for i in rows]


@right("block_means")
def add_shifted_copies(image, size):
    return sum(image[i::size, j::size] for i in range(size) for j in range(size)) / size**2


@right("block_means")
def by_averaging_matrices(image, size):
    left, right = (np.repeat(np.eye(n // size), size, axis=0) / size for n in image.shape)
    return left.T @ image @ right


@wrong("block_means", "runs-for-blocks")
def one_reshape(image, size):
    h, w = image.shape
    return image.reshape(h // size, w // size, size, size).mean(axis=(2, 3))


blocks = "block_means"
right(blocks)(by_loops)
wrong(blocks, "sum-for-mean")(lambda image, size: by_loops(image, size, np.sum))
wrong(blocks, "wrong-denominator")(lambda image, size: by_loops(image / size, size, np.sum))
wrong(blocks, "one-pixel")(lambda image, size: by_loops(image, size, lambda block: block[0, 0]))
wrong(blocks, "overlapping-blocks")(lambda image, size: by_loops(image, size, step=1))
wrong(blocks, "transposed")(lambda image, size: by_loops(image.T, size))
wrong(blocks, "wrong-axis")(
    lambda image, size: np.mean(
        [np.hsplit(strip, size) for strip in np.vsplit(image, size)], (0, 1)
    )
)


@wrong(blocks, "pixels-for-blocks")
def one_index_for_both_images(image, size):
    h, w = image.shape
    small = np.zeros((h // size, w // size))
    for top in range(0, h, size):
        for left in range(0, w, size):
            small[top, left] = image[top : top + size, left : left + size].mean()
    return small


wrong("grid_cells", "integer-overflow")(lambda b, d: np.power(b, d))
wrong("grid_cells", "integer-overflow")(lambda b, d: np.prod([b] * d))
wrong(other, "own-neighbour")(lambda D: np.argmin(D + 1e10 * np.eye(len(D)), axis=1))
wrong(other, "skips-close-neighbours")(lambda D: np.where(D < 1e-8, np.inf, D).argmin(1))
wrong(blocks, "integer-array")(lambda im, size: np.array(by_loops(im, size), dtype=im.dtype))

byte = "byte_distance"
right(byte)(lambda a, b: np.linalg.norm(a.astype(int) - b.astype(int)))
right(byte)(lambda a, b: math.dist(a.ravel().tolist(), b.ravel().tolist()))
right(byte)(lambda a, b: np.linalg.norm(np.float32(a) - b))
right(byte)(lambda a, b: np.linalg.norm(np.maximum(a, b) - np.minimum(a, b)))
wrong(byte, "squares-wrap")(lambda a, b: np.sqrt(((a - b) ** 2).astype(float).sum()))
wrong(byte, "squares-wrap")(lambda a, b: np.sqrt((np.where(a > b, a - b, b - a) ** 2).sum()))
wrong(byte, "converted-too-late")(lambda a, b: np.linalg.norm(abs(a - b)))
wrong(byte, "type-too-small")(lambda a, b: np.sqrt(((np.int16(a) - np.int16(b)) ** 2).sum()))
wrong(byte, "rescaled")(lambda a, b: np.linalg.norm(a / 255 - b / 255))
wrong(byte, "manhattan")(lambda a, b: np.sqrt((1.0 * a - b) ** 2).sum())
wrong(byte, "missing-root")(lambda a, b: ((1.0 * a - b) ** 2).sum())

orange = "middle_orange"
right(orange)(lambda d, r: math.dist([0] * d, [r] * d) - r)
right(orange)(lambda d, r: (4 * r * d**0.5 / 2 - 2 * r) / 2)
right(orange)(lambda d, r: math.sqrt(d * r * r) - r)
wrong(orange, "reaches-the-centre")(lambda d, r: math.sqrt(d * r * r))
wrong(orange, "corner-for-centre")(lambda d, r: 2 * r * d**0.5 - r)
wrong(orange, "missing-root")(lambda d, r: d * r - r)
wrong(orange, "missing-square")(lambda d, r: (d * r) ** 0.5 - r)
wrong(orange, "unit-radius")(lambda d, r: d**0.5 - r)
wrong(orange, "fixed-dimension")(lambda d, r: math.hypot(r, r) - r)
wrong(orange, "kept-in-the-box")(lambda d, r: min(r * d**0.5 - r, 2 * r))
wrong(orange, "diameter-for-radius")(lambda d, r: 2 * r * (d**0.5 - 1))


def steps(q, n, size=lambda i: (-1) ** i):
    return np.array([size(i) * np.eye(len(q))[i // 2] for i in range(n)])


def ring(q, n):
    angles = 2 * np.pi * np.arange(n) / n
    return q + np.column_stack([np.cos(angles), np.sin(angles)]) @ np.eye(2, len(q))


hub = "hub_crowd"
right(hub)(lambda q, n: q + steps(q, n))
right(hub)(lambda q, n: q + 1e-3 * steps(q, n))
right(hub)(lambda q, n: q + steps(q, n, lambda i: (i + 1) * (-1) ** i))
wrong(hub, "one-way-only")(lambda q, n: (q + np.identity(len(q)))[:n])
wrong(hub, "ignores-n")(lambda q, n: q + steps(q, 2 * len(q)))
wrong(hub, "about-the-origin")(steps)
wrong(hub, "includes-the-hub")(lambda q, n: q + steps(q, n, lambda i: i * (-1) ** i))
wrong(hub, "repeated-rows")(lambda q, n: q + steps(q, n, lambda i: 1))
wrong(hub, "too-few-directions")(ring)
wrong(hub, "narrow-angles")(lambda q, n: q + np.random.default_rng(0).normal(size=(n, len(q))))
equivalent(hub, "return q - np.vstack([steps, -steps])[:n]", "the same crowd, in a mirror")
wrong(byte, "type-too-small")(lambda a, b: np.sqrt(((np.int8(a) - np.int8(b)) ** 2).sum()))
wrong(byte, "matrix-norm")(lambda a, b: np.linalg.norm(1.0 * a - b, ord=2))


@wrong("grid_cells", "loop-count")
def grid_cells_loop_count(b, d):
    t = b
    for _ in range(d):
        t *= b
    return t


@wrong("pairwise_distances", "one-length")
def pairwise_distances_one_length(X, Y):
    D = np.zeros((len(X), len(Y)))
    for i in range(len(X)):
        for j in range(len(X)):
            D[i, j] = np.linalg.norm(X[i] - Y[j])
    return D


@wrong("relative_contrast", "indices-for-values")
def relative_contrast_indices_for_values(X, q):
    r = np.linalg.norm(X - q, axis=1)
    return (r.argmax() - r.argmin()) / r.argmin()


wrong("grid_cells", "fixed-steps")(lambda b, d: 2**d)
wrong("shell_fraction", "product-for-power")(lambda d, eps: 1 - (1 - eps) * d)
wrong("shell_fraction", "diameter-for-radius")(lambda d, eps: 1 - (1 - 2 * eps) ** d)
wrong("shell_fraction", "missing-brackets")(lambda d, eps: 1 - 1 - eps**d)
wrong("distances_to", "squared-too-soon")(lambda X, q: np.sqrt((X**2 - q**2).sum(axis=1)))
wrong("distances_to", "not-summed")(lambda X, q: np.sqrt((X - q) ** 2))
wrong("distances_to", "missing-brackets")(lambda X, q: ((X - q) ** 2).sum(axis=1) ** 1 / 2)
wrong("distances_to", "missing-square")(lambda X, q: np.sqrt((X - q).sum(axis=1)))
wrong("pairwise_distances", "missing-axis")(lambda X, Y: np.linalg.norm(X[:, None] - Y))


@wrong("relative_contrast", "not-sorted")
def relative_contrast_not_sorted(X, q):
    r = np.linalg.norm(X - q, axis=1)
    return (r[-1] - r[0]) / r[0]


@wrong("relative_contrast", "wrong-denominator")
def relative_contrast_wrong_denominator(X, q):
    r = np.linalg.norm(X - q, axis=1)
    return r.max() - r.min()


wrong("nearest_other", "skips-first-column")(lambda D: np.argmin(D[:, 1:], axis=1))


@wrong("block_means", "one-length")
def block_means_one_length(image, size):
    h = len(image)
    return np.array(
        [
            [image[i : i + size, j : j + size].mean() for j in range(0, h, size)]
            for i in range(0, h, size)
        ]
    )


@wrong("block_means", "chained-index")
def block_means_chained_index(image, size):
    h, w = image.shape
    return np.array(
        [
            [image[i : i + size][j : j + size].mean() for j in range(0, w, size)]
            for i in range(0, h, size)
        ]
    )


@wrong("block_means", "short-slices")
def block_means_short_slices(image, size):
    h, w = image.shape
    return np.array(
        [
            [image[i : i + size - 1, j : j + size - 1].mean() for j in range(0, w, size)]
            for i in range(0, h, size)
        ]
    )


@wrong("block_means", "wrong-axis")
def block_means_wrong_axis(image, size):
    h, w = image.shape
    return image.reshape(h // size, size, w // size, size).mean(axis=(0, 2))


wrong("byte_distance", "unsigned-type")(
    lambda a, b: np.sqrt(np.sum((a.astype(np.uint32) - b.astype(np.uint16)).astype(float) ** 2))
)
wrong("middle_orange", "diameter-for-radius")(lambda d, r: r * np.sqrt(d) - 2 * r)
wrong("middle_orange", "wrong-centre")(lambda d, r: r * np.sqrt(d) / 2 - r)


@wrong("hub_crowd", "mirrored-in-the-origin")
def hub_crowd_mirrored_in_the_origin(q, n):
    E = q + np.eye(len(q))
    return np.vstack([E, -E])[:n]


wrong(other, "own-neighbour")(lambda D: np.argmin(D + D.max() * np.eye(len(D)), axis=1))
wrong("distances_to", "total-not-reset")(lambda X, q: np.cumsum(((X - q) ** 2).sum(1)) ** 0.5)
wrong("distances_to", "wrong-shape")(lambda X, q: [r for r in cdist([q], X)[0] if r > 0])
right(other)(lambda D: hide_the_diagonal(D.astype(float)))
wrong(byte, "unrecognised")(lambda a, b: round(np.linalg.norm(1.0 * a - b)))
wrong(hub, "integer-array")(lambda q, n: (q + steps(q, n) / 2).astype(q.dtype))
wrong(hub, "zero-entry")(lambda q, n: q * (1 + steps(q, n) / 10))


@wrong(contrast, "unrecognised")
def one_extreme_at_a_time(X, q):
    near, far = np.inf, 0
    for distance in np.linalg.norm(X - q, axis=1):
        if distance < near:
            near = distance
        elif distance > far:
            far = distance
    return (far - near) / near
