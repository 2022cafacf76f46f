"""Model-written right and wrong answers for 11_mds."""

import itertools

import numpy as np
from scipy import linalg
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist, squareform

from pca_lab.methods import mds
from tests.checks.samples import equivalent, right, wrong


@right("gram_row_by_hand")
def from_the_triangle():
    corners = np.array([[0, 0], [9, 0], [0, 12]]) - [3, 4]
    return corners @ corners[0]


wrong("gram_row_by_hand", "missing-square")(lambda: [3, -1, -2])
wrong("gram_row_by_hand", "missing-factor")(lambda: [-50, 4, 46])
wrong("gram_row_by_hand", "no-grand-mean")(lambda: [75, 48, 27])
wrong("gram_row_by_hand", "wrong-sign")(lambda: [-25, 2, 23])


def H(D):
    return np.eye(len(D)) - np.ones(D.shape) / len(D)


@right("double_center")
def gram(D):
    return -0.5 * H(D) @ (D * D) @ H(D)


@right("double_center")
def gram_in_place(D):
    D **= 2
    D -= D.mean(axis=0)
    D -= D.mean(axis=1, keepdims=True)
    return D / -2


@right("double_center")
def gram_by_loops(D):
    S, n = D**2, len(D)
    return [
        [(S[i].mean() + S[j].mean() - S[i, j] - S.mean()) / 2 for j in range(n)] for i in range(n)
    ]


task = "double_center"
wrong(task, "missing-square")(lambda D: -0.5 * H(D) @ D @ H(D))
wrong(task, "missing-factor")(lambda D: H(D) @ D**2 @ H(D))
wrong(task, "wrong-sign")(lambda D: 0.5 * H(D) @ D**2 @ H(D))
wrong(task, "no-grand-mean")(lambda D: ((S := D**2).mean(0) + S.mean(1)[:, None] - S) / 2)
wrong(task, "same-means-twice")(lambda D: ((S := D**2).mean(0) + S.mean(1) - S - S.mean()) / 2)
wrong(task, "centred-once")(lambda D: -0.5 * D**2 @ H(D))
wrong(task, "matrix-square")(lambda D: -0.5 * H(D) @ D @ D @ H(D))
wrong(task, "elementwise-product")(lambda D: -0.5 * H(D) * D**2 * H(D))
wrong(task, "sums-for-means")(lambda D: ((S := D**2).sum(0) + S.sum(1)[:, None] - S - S.sum()) / 2)
equivalent(task, "means = S.mean(axis=1)", "the table is symmetric")
equivalent(task, "means = S.mean(axis=-1)", "the table is symmetric")


def root(values):
    return np.sqrt(np.where(values > 0, values, 0))


def embed(B, p, scale=root, key=np.negative):
    values, vectors = np.linalg.eigh(B)
    keep = np.argsort(key(values))[:p]
    return vectors[:, keep] @ np.diag(scale(values[keep]))


@right("classical_mds")
def mds_by_eig(D, p):
    values, vectors = np.linalg.eig(gram(D))
    Y = np.zeros((len(D), p))
    for column, j in enumerate(np.argsort(values.real)[::-1][:p]):
        if values[j].real > 1e-9:
            Y[:, column] = -vectors[:, j].real * values[j].real ** 0.5
    return Y


@wrong("classical_mds", "size-for-value")
def mds_by_svd(D, p):
    _, s, Vt = np.linalg.svd(gram(D))
    return Vt[:p].T * s[:p] ** 0.5


@wrong("classical_mds", "rows-for-columns")
def mds_from_rows(D, p):
    values, vectors = np.linalg.eigh(gram(D))
    return vectors[-p:].T * root(values[-p:])


@wrong("classical_mds", "mismatched-order")
def mds_with_only_values_reversed(D, p):
    values, vectors = np.linalg.eigh(gram(D))
    return vectors[:, :p] * root(values[::-1][:p])


@wrong("classical_mds", "flipped-rows")
def mds_with_rows_reversed(D, p):
    values, vectors = np.linalg.eigh(gram(D))
    return vectors[::-1][:, :p] * root(values[::-1][:p])


@wrong("classical_mds", "drops-columns")
def mds_of_positive_values(D, p):
    return embed(gram(D), min(p, np.sum(np.linalg.eigvalsh(gram(D)) > 1e-8)))


task = "classical_mds"
right(task)(lambda D, p: embed(gram(D), p) @ np.linalg.qr(np.vander(np.arange(p) + 2.0)).Q)
right(task)(lambda D, p: embed(gram(D), p, lambda v: np.maximum(v, 1e-12) ** 0.5))
wrong(task, "shortcut")(lambda D, p: embed(mds.double_center(D), p))
wrong(task, "ignores-p")(lambda D, p: embed(gram(D), 2))
wrong(task, "negative-root")(lambda D, p: embed(gram(D), p, np.sqrt))
wrong(task, "negative-made-positive")(lambda D, p: embed(gram(D), p, lambda v: abs(v) ** 0.5))
wrong(task, "not-scaled")(lambda D, p: np.linalg.eigh(gram(D))[1][:, -p:])
wrong(task, "missing-root")(lambda D, p: embed(gram(D), p, lambda v: v))
wrong(task, "missing-root")(lambda D, p: embed(gram(D), p, lambda v: np.maximum(v, 0)))
wrong(task, "ascending")(lambda D, p: embed(gram(D), p, key=np.positive))
wrong(task, "missing-square")(lambda D, p: embed(-H(D) @ D @ H(D) / 2, p))
wrong(task, "squared-twice")(lambda D, p: embed(gram(D * D), p))
wrong(task, "transposed")(lambda D, p: embed(gram(D), p).T)
wrong(task, "shortcut")(lambda D, p: mds.classical_mds(D, p))


@right("stress")
def stress_by_loops(D, Y):
    pairs = [(D[i, j], np.linalg.norm(Y[i] - Y[j])) for i in range(len(D)) for j in range(i)]
    return (sum((a - b) ** 2 for a, b in pairs) / sum(a * a for a, _ in pairs)) ** 0.5


def error(D, Y):
    return np.sum((D - cdist(Y, Y)) ** 2)


task = "stress"
right(task)(lambda D, Y: np.sqrt(error(D, Y) / (np.sum(D**2) + 1e-12)))
right(task)(lambda D, Y: np.linalg.norm(squareform(D) - pdist(Y)) / np.linalg.norm(squareform(D)))
wrong(task, "missing-root")(lambda D, Y: error(D, Y) / np.sum(D**2))
wrong(task, "not-relative")(lambda D, Y: error(D, Y) ** 0.5)
wrong(task, "wrong-denominator")(lambda D, Y: (error(D, Y) / np.sum(cdist(Y, Y) ** 2)) ** 0.5)
wrong(task, "squared-distances")(
    lambda D, Y: np.sqrt(np.sum((D**2 - cdist(Y, Y, "sqeuclidean")) ** 2) / np.sum(D**2))
)
wrong(task, "absolute-errors")(lambda D, Y: np.mean(abs(cdist(Y, Y) - D)) / np.mean(D))
wrong(task, "root-on-top-only")(lambda D, Y: np.sqrt(error(D, Y)) / (D * D).sum())
wrong(task, "difference-of-squares")(
    lambda D, Y: np.sqrt(abs(np.sum(D**2 - cdist(Y, Y) ** 2)) / np.sum(D**2))
)
wrong(task, "pairs-counted-unequally")(
    lambda D, Y: np.linalg.norm(squareform(D) - pdist(Y)) / np.linalg.norm(D)
)
wrong(task, "square-of-sum")(lambda D, Y: np.sqrt(error(D, Y) / np.sum(D) ** 2))
wrong(task, "unsquared-total")(lambda D, Y: np.sqrt(error(D, Y) / D.sum()))


def spectrum(D):
    return np.linalg.eigvalsh(gram(D))


def below(values):
    return sum(-value for value in values if value < -1e-10)


task = "negative_share"
right(task)(lambda D: below(v := np.linalg.eigvals(gram(D)).real) / sum(abs(v)))
right(task)(lambda D: (1 - np.trace(gram(D)) / np.linalg.norm(gram(D), "nuc")) / 2)
right(task)(lambda D: below(v := spectrum(D)) / abs(v).sum())
wrong(task, "signed-total")(lambda D: below(spectrum(D)) / np.trace(gram(D)))
wrong(task, "positive-total")(lambda D: below(spectrum(D)) / below(-spectrum(D)))
wrong(task, "no-double-centring")(lambda D: below(v := np.linalg.eigvalsh(D)) / abs(v).sum())
wrong(task, "counts-eigenvalues")(lambda D: np.mean(spectrum(D) < -1e-9))
wrong(task, "missing-abs")(lambda D: (v := spectrum(D))[v < 0].sum() / abs(v).sum())
wrong(task, "complement")(lambda D: below(-spectrum(D)) / abs(spectrum(D)).sum())


def moved(Y, target, how):
    A, B = Y - Y.mean(0), target - target.mean(0)
    return A @ how(A, B) + target.mean(0)


def polar(A, B):
    values, vectors = np.linalg.eigh(B.T @ A @ A.T @ B)
    return A.T @ B @ vectors / np.sqrt(values) @ vectors.T


def by_svd(A, B, proper=False):
    V, _, Ut = np.linalg.svd(B.T @ A)
    if proper and np.linalg.det(V @ Ut) < 0:
        Ut[-1] *= -1
    return (V @ Ut).T


@wrong("align_map", "wrong-turn")
def transposed_again(Y, target):
    U, _, V = np.linalg.svd((Y - Y.mean(0)).T @ target)
    return moved(Y, target, lambda A, B: U @ V.T)


@wrong("align_map", "one-mean")
def without_an_axis(Y, target):
    A, B = Y - np.mean(Y), target - np.mean(target)
    return A @ by_svd(A, B) + np.mean(target)


task = "align_map"
right(task)(lambda Y, T: moved(Y, T, lambda A, B: orthogonal_procrustes(A, B)[0]))
right(task)(lambda Y, T: moved(Y, T, lambda A, B: linalg.polar(A.T @ B)[0]))
wrong(task, "not-finite")(lambda Y, T: moved(Y, T, polar))
right(task)(lambda Y, T: moved(Y, T, by_svd))
wrong(task, "no-centring")(lambda Y, T: Y @ orthogonal_procrustes(Y, T)[0])
wrong(task, "mean-not-restored")(lambda Y, T: moved(Y, T - T.mean(0), by_svd))
wrong(task, "mean-not-restored")(lambda Y, T: moved(Y, T - T.mean(0), by_svd) + Y.mean(0))
wrong(task, "turned-backwards")(lambda Y, T: moved(Y, T, lambda A, B: by_svd(A, B).T))
wrong(task, "no-reflection")(lambda Y, T: moved(Y, T, lambda A, B: by_svd(A, B, proper=True)))
wrong(task, "resized")(lambda Y, T: moved(Y, T, lambda A, B: by_svd(A, B) * B.std() / A.std()))
wrong(task, "not-rigid")(lambda Y, T: moved(Y, T, lambda A, B: np.linalg.pinv(A) @ B))
wrong(task, "not-rigid")(lambda Y, T: T)


@right("place_point")
def place_by_differences(Y, distances):
    known = (Y * Y).sum(1) - distances**2
    return np.linalg.lstsq(2 * (Y[1:] - Y[0]), known[1:] - known[0])[0]


def right_side(Y, squares):
    return sum((y @ y - square) * y for y, square in zip(Y, squares, strict=True)) / 2


task = "place_point"
right(task)(lambda Y, d: np.linalg.inv(Y.T @ Y) @ right_side(Y, d**2))
right(task)(lambda Y, d: np.linalg.pinv(Y) @ ((cdist(Y, Y) ** 2).mean(0) - d**2) / 2)
wrong(task, "missing-square")(lambda Y, d: np.linalg.solve(Y.T @ Y, right_side(Y, d)))
wrong(task, "no-lengths")(lambda Y, d: np.linalg.solve(Y.T @ Y, -0.5 * Y.T @ d**2))
wrong(task, "lengths-not-squared")(
    lambda Y, d: np.linalg.solve(Y.T @ Y, (np.linalg.norm(Y, axis=1) - d * d) @ Y / 2)
)
wrong(task, "not-solved")(lambda Y, d: right_side(Y, d**2))
wrong(task, "assumes-diagonal")(lambda Y, d: right_side(Y, d**2) / np.diag(Y.T @ Y))
wrong(task, "constant-factor")(lambda Y, d: np.linalg.solve(Y.T @ Y, 2 * right_side(Y, d**2)))
wrong(task, "wrong-sign")(lambda Y, d: np.linalg.pinv(Y) @ (d**2 - (Y**2).sum(1)) / 2)


def without(D, *towns):
    return np.delete(np.delete(D, towns, 0), towns, 1)


def share(D):
    return -(v := spectrum(D))[v < 0].sum() / abs(v).sum()


def stretched(n, longest, squared):
    D = 1 - np.eye(n)
    D[0, -1] = D[-1, 0] = squared**0.5
    return D / D.max() * longest


@right("forged_table")
def hub_too_close(n, longest):
    D = 1 - np.eye(n)
    D[0, 1:] = D[1:, 0] = np.sqrt((n - 3) / (2 * n - 4))
    return longest * D


@right("forged_table")
def forged_by_search(n, longest):
    tables = [stretched(n, longest, squared) for squared in np.linspace(2, 4, 101)]
    return [D for D in tables if share(without(D, 1)) < 1e-9][-1]


task = "forged_table"
right(task)(lambda n, longest: stretched(n, longest, 2 * (n - 2) / (n - 3)))
wrong(task, "honest-table")(lambda n, longest: longest * (1 - np.eye(n)))
wrong(task, "caught-in-a-part")(lambda n, longest: stretched(n, longest, 9))
wrong(task, "faint-forgery")(lambda n, longest: stretched(n, longest, 2.001 * (n - 1) / (n - 2)))
wrong(task, "wrong-size")(lambda n, longest: hub_too_close(n, 1))
wrong(task, "not-a-table")(lambda n, longest: np.triu(hub_too_close(n, longest)))


def worst(table):
    return np.unravel_index(np.argmax(table), table.shape)


def off_the_map(D):
    return D - cdist(Y := embed(gram(D), 2), Y)


@right("find_misprint")
def leave_two_out(D):
    def flat_without(town):
        return np.abs(off_the_map(without(D, town))).max() < 1e-6 * D.max()

    return next(p for p in itertools.combinations(range(len(D)), 2) if all(map(flat_without, p)))


def shares_without(D):
    return [share(without(D, i)) for i in range(len(D))]


task = "find_misprint"
right(task)(lambda D: np.argsort(shares_without(D))[:2])
right(task)(
    lambda D: [
        i for i in range(len(D)) if np.linalg.matrix_rank(gram(without(D, i)), rtol=1e-9) < 3
    ]
)
wrong(task, "trusts-the-map")(lambda D: worst(off_the_map(D) ** 2))
wrong(task, "one-sided")(lambda D: worst(off_the_map(D)))
wrong(task, "largest-entry")(worst)
wrong(task, "triangles-only")(lambda D: worst(np.max([D - r[:, None] - r for r in D], axis=0)))
wrong(task, "worst-for-best")(lambda D: np.argsort(shares_without(D))[::-1][:2])


@right("flattening_toll")
def toll_by_halving(D, reach=len):
    low, high = 0, reach(D) * D.max() ** 2
    for _ in range(40):
        c = (low + high) / 2
        low, high = (c, high) if share(np.sqrt(D**2 + c * (D > 0))) > 1e-12 else (low, c)
    return high


task = "flattening_toll"
right(task)(lambda D: max(0, -2 * min(spectrum(D))))
right(task)(lambda D: np.linalg.eigvalsh(H(D) @ D**2 @ H(D)).max())
wrong(task, "half-the-toll")(lambda D: abs(spectrum(D).min()))
wrong(task, "half-the-toll")(lambda D: -spectrum(D).min() / 2)
wrong(task, "negative-toll")(lambda D: 2 * spectrum(D)[0])
wrong(task, "pays-for-each")(lambda D: 2 * below(spectrum(D)))
wrong(task, "root-of-toll")(lambda D: np.sqrt(2 * abs(spectrum(D)[0])))


@right("stress_gradient")
def gradient(D, Y, pull=lambda d, given: 2 * (d - given) / d, pairs=itertools.permutations):
    slopes = np.zeros(Y.shape)
    for i, j in pairs(range(len(Y)), 2):
        slopes[i] += pull(np.linalg.norm(Y[i] - Y[j]), D[i, j]) * (Y[i] - Y[j])
    return slopes


@right("stress_gradient")
def gradient_by_nudging(D, Y):
    def J(y):
        return error(D, y.reshape(Y.shape)) / 2

    return approx_fprime(Y.ravel(), J, 1e-7 * D.max()).reshape(Y.shape)


def all_steps(D, Y, tiny):
    return 2 * np.einsum("ij,ija->ia", 1 - D / (cdist(Y, Y) + tiny), Y[:, None] - Y)


task = "stress_gradient"
right(task)(lambda D, Y: all_steps(D, Y, 1e-9))
wrong(task, "zero-over-zero")(lambda D, Y: all_steps(D, Y, 0))
wrong(task, "downhill")(lambda D, Y: gradient(D, Y, lambda d, given: 2 * (given / d - 1)))
wrong(task, "pairs-counted-twice")(lambda D, Y: gradient(D, Y, lambda d, given: 4 - 4 * given / d))
wrong(task, "missing-two")(lambda D, Y: gradient(D, Y, lambda d, given: 1 - given / d))
wrong(task, "not-unit-steps")(lambda D, Y: gradient(D, Y, lambda d, given: 2 * (d - given)))
wrong(task, "divided-by-given")(lambda D, Y: gradient(D, Y, lambda d, given: 2 * (d / given - 1)))
wrong(task, "later-points-only")(lambda D, Y: gradient(D, Y, pairs=itertools.combinations))
equivalent(task, "apart = cdist(Y, Y) - np.eye(len(Y))", "the diagonal's steps are 0")
equivalent(
    "find_misprint",
    "return np.argsort([stress(part, classical_mds(part, 3)) for part in parts])[:2]",
    "a misprint always leaves a negative eigenvalue, which no map can fit",
)


task = "find_misprint"
wrong(task, "rule-of-thumb")(lambda D: np.argsort(abs(off_the_map(D)).sum(1))[-2:])
wrong(task, "rule-of-thumb")(lambda D: np.argsort(np.linalg.norm(off_the_map(D), axis=0))[-2:])
wrong(task, "rule-of-thumb")(lambda D: np.argsort(np.linalg.eigh(-gram(D))[1][:, -1] ** 2)[-2:])
wrong("flattening_toll", "wrong-end")(lambda D: 2 * spectrum(D).max())
wrong("double_center", "ones-for-identity")(
    lambda D: -(ones := np.ones(D.shape) - 1 / len(D)) @ D**2 @ ones / 2
)
task = "classical_mds"
wrong(task, "no-double-centring")(embed)
wrong(task, "divided-by-n")(lambda D, p: embed(gram(D) / len(D), p))
wrong(task, "fixed-threshold")(lambda D, p: embed(gram(D), p, lambda v: root(v * (v > 1e-3))))
task = "stress"
wrong(task, "dot-products")(lambda D, Y: np.sqrt(np.sum((D - Y @ Y.T) ** 2) / np.sum(D**2)))
wrong(task, "spectral-norm")(lambda D, Y: np.linalg.norm(D - cdist(Y, Y), 2) / np.linalg.norm(D, 2))
task = "negative_share"
wrong(task, "finds-no-negatives")(lambda D: below(s := np.linalg.svd(gram(D)).S) / s.sum())
wrong(task, "missing-square")(lambda D: share(D**0.5))
wrong(task, "squared-eigenvalues")(lambda D: sum((v := spectrum(D))[v < 0] ** 2) / sum(v**2))
wrong("align_map", "keeps-singular-values")(lambda Y, T: moved(Y, T, lambda A, B: A.T @ B))


wrong("classical_mds", "centred-twice")(lambda D, p: embed(gram(gram(D)), p))
wrong("negative_share", "counts-eigenvalues")(
    lambda D: np.sum(spectrum(D) < 0) / np.abs(spectrum(D)).sum()
)
wrong("find_misprint", "one-town")(lambda D: np.argmin(shares_without(D)))
wrong("flattening_toll", "no-toll")(lambda D: max(0, 2 * spectrum(D).min()))
wrong("flattening_toll", "no-double-centring")(lambda D: -2 * np.linalg.eigvalsh(D**2)[0])


@wrong("negative_share", "fixed-tolerance")
def with_a_margin(D):
    values = spectrum(D)
    return np.abs(values[values < 1e-6]).sum() / np.abs(values).sum()


@wrong("forged_table", "whole-numbers")
def filled_with_longest(n, longest):
    D = np.full((n, n), longest)
    D[0] = D[:, 0] = longest * np.sqrt((n - 3) / (2 * n - 4))
    np.fill_diagonal(D, 0)
    return D


@wrong("find_misprint", "loose-threshold")
def content_with_a_small_stress(D):
    parts = [without(D, town) for town in range(len(D))]
    return np.flatnonzero(
        [np.linalg.norm(off_the_map(P)) < 1e-3 * np.linalg.norm(P) for P in parts]
    )


wrong("classical_mds", "fixed-threshold")(
    lambda D, p: embed(gram(D), p, lambda v: root(v * (v > 1e-6)))
)
wrong("find_misprint", "unrecognised")(lambda D: np.argsort(shares_without(D)[:-1])[:2])
wrong("flattening_toll", "search-too-short")(lambda D: toll_by_halving(D, lambda D: 1))
