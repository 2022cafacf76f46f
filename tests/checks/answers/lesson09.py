"""Model-written right and wrong answers for 09_nmf."""

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from scipy.special import kl_div, xlogy

from tests.checks.samples import equivalent, right, wrong

right("nmf_update_by_hand")(lambda: (4 * 10 / 20, 2 * 15 / 10))
wrong("nmf_update_by_hand", "ratio-only")(lambda: [10 / 20, 15 / 10])
wrong("nmf_update_by_hand", "upside-down")(lambda: [8, 1.33])
wrong("nmf_update_by_hand", "no-denominator")(lambda: [40, 30])
wrong("nmf_update_by_hand", "reversed")(lambda: [3, 2])

right("vq_encode")(lambda X, C: vq(X, C)[0])
right("vq_encode")(lambda X, C: np.argmax(2 * X @ C.T - (C**2).sum(1), axis=1))
right("vq_encode")(lambda X, C: len(C) - 1 - cdist(X, C[::-1]).argmin(1))
right("vq_encode")(lambda X, C: [min(range(len(C)), key=lambda a: sum((x - C[a]) ** 2)) for x in X])
wrong("vq_encode", "farthest")(lambda X, C: cdist(X, C).argmax(1))
wrong("vq_encode", "wrong-axis")(lambda X, C: cdist(C, X).argmin(1))
wrong("vq_encode", "value-for-index")(lambda X, C: cdist(X, C, "sqeuclidean").min(1))
wrong("vq_encode", "returns-prototypes")(lambda X, C: C[vq(X, C)[0]])
wrong("vq_encode", "not-euclidean")(lambda X, C: [abs(x - C).sum(1).argmin() for x in X])
wrong("vq_encode", "sum-before-square")(lambda X, C: [np.argmin((x - C).sum(1) ** 2) for x in X])
wrong("vq_encode", "dot-product")(lambda X, C: [np.argmax(C @ x) for x in X])
wrong("vq_encode", "off-by-one")(lambda X, C: vq(X, C)[0] + 1)
wrong("vq_encode", "shape-clash")(lambda X, C: np.linalg.norm(X - C, axis=1).argmin())


def prototypes(X, codes, C, summary=lambda rows: rows.mean(0)):
    return [summary(X[codes == a]) if a in codes else old for a, old in enumerate(C)]


@right("vq_update")
def means_by_one_hot(X, codes, C):
    W = np.eye(len(C))[codes]
    counts = W.sum(0)[:, None]
    return np.where(counts > 0, W.T @ X / (counts + 1e-9), C)


@right("vq_update")
def means_by_running_average(X, codes, C):
    for i, (x, a) in enumerate(zip(X, codes, strict=True)):
        C[a] += (x - C[a]) / np.sum(codes[: i + 1] == a)
    return C


@wrong("vq_update", "position-for-index")
def means_by_enumerate(X, codes, C):
    for row, a in enumerate(sorted(set(codes))):
        C[row] = X[codes == a].mean(0)
    return C


right("vq_update")(prototypes)
wrong("vq_update", "unused-prototype")(lambda X, c, C: [X[c == a].mean(0) for a in range(len(C))])
wrong("vq_update", "unused-prototype")(lambda X, c, C: [X[c == a].mean(0) for a in np.unique(c)])
wrong("vq_update", "unused-prototype")(lambda X, c, C: prototypes(X, c, np.zeros_like(C)))
wrong("vq_update", "sum-for-mean")(lambda X, c, C: prototypes(X, c, C, sum))
wrong("vq_update", "one-mean")(lambda X, c, C: prototypes(X, c, C, lambda r: r.mean() + 0 * r[0]))
wrong("vq_update", "one-sample")(lambda X, c, C: prototypes(X, c, C, lambda rows: rows[0]))


def new_H(X, W, H, eps=1e-9):
    return H * W.T.dot(X) / (W.T.dot(W.dot(H)) + eps)


def new_W(X, W, H, eps=1e-9):
    return W * X.dot(H.T) / (W.dot(H).dot(H.T) + eps)


def kl_H(X, W, H, eps=1e-9):
    return H * (W.T @ (X / (W @ H + eps))) / (W.T @ np.ones_like(X) + eps)


def kl_W(X, W, H, eps=1e-9):
    return W * ((X / (W @ H + eps)) @ H.T) / (np.ones_like(X) @ H.T + eps)


def in_turn(first, second, **options):
    def step(X, W, H):
        H = first(X, W, H, **options)
        return second(X, W, H, **options), H

    return step


for task, of_H, of_W in [("nmf_step", new_H, new_W), ("divergence_step", kl_H, kl_W)]:
    right(task)(in_turn(of_H, of_W, eps=1e-6))
    wrong(task, "not-finite")(in_turn(of_H, of_W, eps=0))
    wrong(task, "half-a-step")(in_turn(of_H, lambda X, W, H: W))
    wrong(task, "stale-value")(lambda X, W, H, f=of_H, g=of_W: (g(X, W, H), f(X, W, H)))
    wrong(task, "wrong-order")(lambda X, W, H, f=of_H, g=of_W: (g(X, W, H), f(X, g(X, W, H), H)))
    wrong(task, "swapped-outputs")(lambda X, W, H, f=of_H, g=of_W: in_turn(f, g)(X, W, H)[::-1])
    wrong(task, "wrong-weights")(in_turn(of_H, lambda X, W, H, g=of_W: g(X, W, H) / (W + 1e-9)))


@right("nmf_step")
def step_in_place(X, W, H):
    H *= W.T @ X / np.maximum(W.T @ W @ H, 1e-12)
    W *= X @ H.T / np.maximum(W @ H @ H.T, 1e-12)
    return [W, H]


@right("nmf_step")
def step_by_loops(X, W, H):
    model = W @ H
    for a, j in np.ndindex(H.shape):
        H[a, j] *= W[:, a] @ X[:, j] / (W[:, a] @ model[:, j] + 1e-9)
    model = W @ H
    for i, a in np.ndindex(W.shape):
        W[i, a] *= X[i] @ H[a] / (model[i] @ H[a] + 1e-9)
    return W, H


@wrong("nmf_step", "stale-value")
def one_model(X, W, H):
    model = W @ H
    H = H * (W.T @ X) / (W.T @ model + 1e-9)
    return W * (X @ H.T) / (model @ H.T + 1e-9), H


wrong("nmf_step", "not-finite")(
    in_turn(lambda *a: new_H(*a, eps=0) + 1e-9, lambda *a: new_W(*a, eps=0) + 1e-9)
)
wrong("nmf_step", "other-loss")(in_turn(kl_H, kl_W))
wrong("nmf_step", "ratio-only")(
    in_turn(
        lambda X, W, H: W.T @ X / (W.T @ W @ H + 1e-9),
        lambda X, W, H: X @ H.T / (W @ H @ H.T + 1e-9),
    )
)
wrong("nmf_step", "upside-down")(
    in_turn(
        lambda X, W, H: H * (W.T @ W @ H) / (W.T @ X + 1e-9),
        lambda X, W, H: W * (W @ H @ H.T) / (X @ H.T + 1e-9),
    )
)
wrong("nmf_step", "missing-brackets")(in_turn(lambda X, W, H: H * W.T @ X / (W.T @ W @ H), new_W))
wrong("nmf_step", "missing-brackets")(in_turn(new_H, lambda X, W, H: W * X @ H.T / (W @ H @ H.T)))
wrong("nmf_step", "shape-clash")(in_turn(lambda X, W, H: H * (W @ X) / (W @ W @ H), new_W))


def repeat(X, H, steps, start=1.0, update=new_W):
    W = np.full((len(X), len(H)), start)
    for _ in range(steps):
        W = update(X, W, H)
    return W


@wrong("nmf_weights", "parts-move")
def weights_by_whole_steps(X, H, steps):
    W = np.ones((len(X), len(H)))
    for _ in range(steps):
        W, H = step_in_place(X, W, H)
    return W


@wrong("nmf_weights", "stale-value")
def supply_outside_the_loop(X, H, steps):
    supply = np.ones((len(X), len(H))) @ H @ H.T + 1e-9
    return repeat(X, H, steps, update=lambda X, W, H: W * (X @ H.T) / supply)


right("nmf_weights")(repeat)
right("nmf_weights")(lambda X, H, steps: [repeat(x[None], H, steps)[0] for x in X])
right("nmf_weights")(
    lambda X, H, steps: repeat(X, H, steps, update=lambda X, W, H: new_H(X.T, H.T, W.T, 1e-6).T)
)
wrong("nmf_weights", "one-step")(lambda X, H, steps: X @ H.T / (H @ H.T).sum(0))
wrong("nmf_weights", "off-by-one")(lambda X, H, steps: repeat(X, H, len(range(1, steps))))
wrong("nmf_weights", "off-by-one")(lambda X, H, steps: repeat(X, H, steps + 1))
wrong("nmf_weights", "not-finite")(lambda *a: repeat(*a, update=lambda *b: new_W(*b, eps=0)))
wrong("nmf_weights", "missing-brackets")(
    lambda *a: repeat(*a, update=lambda X, W, H: W * X @ H.T / (W @ H @ H.T))
)
wrong("nmf_weights", "zero-start")(lambda X, H, steps: repeat(X, H, steps, start=0.0))
wrong("nmf_weights", "negative-weights")(lambda X, H, steps: np.linalg.lstsq(H.T, X.T)[0].T)
wrong("nmf_weights", "projects")(lambda X, H, steps: X @ H.T)


@right("nmf_divergence")
def divergence_by_loop(X, Y):
    return sum(x * np.log(x / y) - x + y if x else y for x, y in zip(X.flat, Y.flat, strict=True))


right("nmf_divergence")(lambda X, Y: kl_div(X, Y).sum())
right("nmf_divergence")(lambda X, Y: np.sum(X * np.log((X + 1e-9) / (Y + 1e-9)) - X + Y))
wrong("nmf_divergence", "log-of-zero")(lambda X, Y: np.sum(X * np.log(X / Y) - X + Y))
wrong("nmf_divergence", "skips-zeros")(lambda X, Y: np.nansum(X * np.log(X / Y) - X + Y))
wrong("nmf_divergence", "missing-terms")(lambda X, Y: xlogy(X, X / Y).sum())
wrong("nmf_divergence", "wrong-sign")(lambda X, Y: np.sum(xlogy(X, X / Y) - (Y - X)))
wrong("nmf_divergence", "wrong-logarithm")(lambda X, Y: np.sum(X * np.log10(X / Y + 1e-12) - X + Y))
wrong("nmf_divergence", "mean-for-sum")(lambda X, Y: kl_div(X, Y).mean())
wrong("nmf_divergence", "wrong-shape")(lambda X, Y: kl_div(X, Y))


@right("divergence_step")
def divergence_step_by_averages(X, W, H):
    Q = X / (W @ H + 1e-9)
    H = H * [np.average(Q, axis=0, weights=w) for w in W.T]
    Q = X / (W @ H + 1e-9)
    return W * np.transpose([np.average(Q, axis=1, weights=h) for h in H]), H


@right("divergence_step")
def divergence_step_by_shares(X, W, H):
    H = np.einsum("ia,aj,ij->aj", W / W.sum(0), H, X / np.maximum(W @ H, 1e-12))
    return np.einsum("ia,aj,ij->ia", W, H, X / np.maximum(W @ H, 1e-12)) / H.sum(1), H


@wrong("divergence_step", "stale-value")
def one_quotient(X, W, H):
    Q = X / (W @ H + 1e-9)
    H *= W.T @ Q / W.sum(0, keepdims=True).T
    W *= Q @ H.T / H.sum(1)
    return W, H


@wrong("divergence_step", "stale-value")
def sums_taken_first(X, W, H):
    sums, H = H.sum(1), kl_H(X, W, H)
    return W * ((X / (W @ H + 1e-9)) @ H.T) / sums, H


def divided_by(total):
    return in_turn(
        lambda X, W, H: H * (W.T @ (X / (W @ H + 1e-9))) / total(W),
        lambda X, W, H: W * ((X / (W @ H + 1e-9)) @ H.T) / total(H),
    )


wrong("divergence_step", "other-loss")(step_in_place)
wrong("divergence_step", "missing-brackets")(
    in_turn(lambda X, W, H: H * W.T @ (X / (W @ H + 1e-9)) / W.sum(0)[:, None], kl_W)
)
wrong("divergence_step", "no-denominator")(divided_by(lambda M: 1))
wrong("divergence_step", "one-sum")(divided_by(np.sum))
wrong("divergence_step", "one-sum")(
    in_turn(lambda X, W, H: kl_H(X, W, H) * W.sum(0)[:, None] / W.sum(), kl_W)
)
wrong("divergence_step", "sums-not-turned")(divided_by(lambda M: M.sum(axis=0)))
wrong("divergence_step", "sums-not-turned")(
    in_turn(kl_H, lambda X, W, H: W * (X / (W @ H + 1e-9) @ H.T) / H.sum(1)[:, None])
)


def sparseness(H, size=lambda h: sum(abs(h)), length=np.linalg.norm, d=None):
    root = (d or len(H[0])) ** 0.5
    return [(root - size(h) / length(h)) / (root - 1) for h in H]


hoyer = "hoyer_sparseness"
right(hoyer)(sparseness)
right(hoyer)(lambda H: sparseness(H, length=lambda h: np.sqrt(h @ h) + 1e-9))
right(hoyer)(lambda H: (1 - abs(H).mean(1) / np.mean(H**2, 1) ** 0.5) / (1 - H.shape[1] ** -0.5))
wrong(hoyer, "missing-abs")(lambda H: sparseness(H, size=sum))
wrong(hoyer, "rows-for-columns")(lambda H: sparseness(H.T))
wrong(hoyer, "wrong-dimension")(lambda H: sparseness(H, d=len(H)))
wrong(hoyer, "missing-root")(lambda H: sparseness(H, length=lambda h: h @ h))
wrong(hoyer, "one-norm")(lambda H: sparseness(H, length=lambda h: np.linalg.norm(H)))
wrong(hoyer, "counts-zeros")(lambda H: 1 - np.count_nonzero(H, axis=1) / H.shape[1])
wrong(hoyer, "wrong-shape")(lambda H: np.mean(sparseness(H)))

for task, mutant in [
    ("nmf_step", "H = H * (W.T @ X) / (W.T @ W @ H - 1e-09)"),
    ("nmf_step", "W = W * (X @ H.T) / (W @ (H @ H.T) - 1e-09)"),
    ("nmf_weights", "W = W * demand / (W @ overlaps - 1e-09)"),
    ("divergence_step", "H = H * (W.T @ (X / (W @ H - 1e-09))) / W.sum(axis=0)[:, None]"),
    ("divergence_step", "W = W * (X / (W @ H - 1e-09) @ H.T) / H.sum(axis=1)"),
]:
    equivalent(task, mutant, "a tiny number of either sign turns 0 / 0 into 0")


def box(long, short=1, across=False):
    X = np.array([[0, 0], [long, 0], [long, short], [0, short]])
    return X, (X[[0, 1]] + X[[3, 2]] if across else X[[0, 2]] + X[[1, 3]]) / 2


@right("stuck_codebook")
def turned_and_far_away(factor):
    return [part @ [[3, 4], [-4, 3]] + [20, -7] for part in box(factor**0.5)]


task = "stuck_codebook"
right(task)(lambda factor: box(1, factor**-0.5))
right(task)(lambda factor: box(1e-6, 1e-6 * factor**0.5, across=True))
wrong(task, "tie")(lambda factor: (box(factor)[0], [[factor / 2, 0.5]] * 2))
wrong(task, "unused-prototype")(lambda f: (box((f - 1) ** 0.5)[0], [[0, 0], [1e6, 1e6]]))
wrong(task, "not-stuck")(lambda factor: (box(factor**0.5)[0], [[0, 0], [0, 1]]))
wrong(task, "already-best")(lambda factor: box(factor**0.5, across=True))
wrong(task, "missing-root")(box)
wrong(task, "unrecognised")(lambda factor: box(2 * factor**0.5))
wrong(task, "ignores-input")(lambda factor: box(1000))


def peel(W, H, order=(0, 1), most=np.min, repay=1):
    for a in order:
        seen = H[1 - a] > 1e-9 * H[1 - a].max()
        amount = most(H[a, seen] / H[1 - a, seen])
        H[a] -= amount * H[1 - a]
        W[:, 1 - a] += repay * amount * W[:, a]
    return W, H


@right("widest_wedge")
def from_the_extreme_pixels(W, H):
    slopes = H[0] / H[1]
    parts = np.array([slopes.max() * H[1] - H[0], H[0] - slopes.min() * H[1]])
    return np.linalg.lstsq(parts.T, (W @ H).T)[0].T, parts


task = "widest_wedge"
right(task)(peel)
right(task)(lambda W, H: peel(W, H, order=(1, 0)))
wrong(task, "subtracts-constant")(lambda W, H: (W, H - H.min(1)[:, None]))
wrong(task, "stale-value")(lambda W, H: peel(W, H, repay=0))
wrong(task, "wrong-weights")(lambda W, H: peel(W, H, repay=-1))
wrong(task, "negative-parts")(lambda W, H: peel(W, H, most=np.mean))
wrong(task, "one-side")(lambda W, H: peel(W, H, order=[0]))
wrong(task, "no-zeros")(lambda W, H: (2 * W, H / 2))


def weighted(demand=np.multiply, supply=np.multiply, eps=1e-9, fresh=True):
    def step(X, M, W, H):
        new = H * (W.T @ demand(M, X) / (W.T @ supply(M, W @ H) + eps))
        H = new if fresh else H
        return W * (demand(M, X) @ H.T / (supply(M, W @ H) @ H.T + eps)), new

    return step


@right("weighted_step")
def by_sums(X, M, W, H):
    H *= np.einsum("ia,ij,ij->aj", W, M, X) / (np.einsum("ia,ij,ib,bj->aj", W, M, W, H) + 1e-9)
    W *= np.einsum("aj,ij,ij->ia", H, M, X) / (np.einsum("aj,ij,ib,bj->ia", H, M, W, H) + 1e-9)
    return W, H


def unweighted(M, table):
    return table


def squared(M, table):
    return M * M * table


task = "weighted_step"
right(task)(weighted(eps=1e-12))
right(task)(lambda X, M, W, H: weighted()(X, 2 * M, W, H))
wrong(task, "ignores-trust")(weighted(unweighted, unweighted))
wrong(task, "holes-are-black")(lambda X, M, W, H: step_in_place(M * X, W, H))
wrong(task, "trusts-holes")(weighted(demand=unweighted))
wrong(task, "wrong-power")(weighted(squared, squared))
wrong(task, "wrong-power")(lambda X, M, W, H: weighted()(X, M != 0, W, H))
wrong(task, "stale-value")(weighted(fresh=False))
wrong(task, "not-finite")(weighted(eps=0))
wrong(task, "half-a-step")(lambda X, M, W, H: (W, weighted()(X, M, W, H)[1]))
wrong(task, "wrong-order")(lambda X, M, W, H: [A.T for A in by_sums(X.T, M.T, H.T, W.T)[::-1]])
wrong(task, "missing-brackets")(lambda X, M, W, H: (W, H * (W.T @ (M * X)) / (W.T @ (M * W @ H))))
wrong(task, "missing-brackets")(lambda X, M, W, H: (W, H * (W.T @ M * X)))


@wrong("weighted_step", "ignores-trust")
def only_the_parts_are_weighted(X, M, W, H):
    H = weighted()(X, M, W, H)[1]
    return new_W(X, W, H), H


@wrong("weighted_step", "upside-down")
def supply_over_demand(X, M, W, H):
    H = H * (W.T @ (M * (W @ H))) / (W.T @ (M * X) + 1e-9)
    return W * ((M * (W @ H)) @ H.T) / ((M * X) @ H.T + 1e-9), H


for mutant in [
    "H = H * (W.T @ trusted) / (W.T @ (M * (W @ H)) - 1e-09)",
    "W = W * (trusted @ H.T) / (M * (W @ H) @ H.T - 1e-09)",
]:
    equivalent("weighted_step", mutant, "a tiny number of either sign turns 0 / 0 into 0")


wrong("nmf_update_by_hand", "wrong-supply")(lambda: [8, 6])
wrong("vq_encode", "missing-square")(lambda X, C: [(x - C).sum(1).argmin() for x in X])
wrong("vq_encode", "missing-axis")(lambda X, C: [np.argmin(np.linalg.norm(x - C)) for x in X])
wrong("vq_update", "pooled-groups")(
    lambda X, c, C: prototypes(X, c, C, lambda rows: rows.sum(0) / len(X))
)
wrong("vq_update", "one-prototype")(lambda X, c, C: [X[c == 0].mean(0), *C[1:]])
wrong("vq_update", "old-prototype-counted")(
    lambda X, c, C: [np.mean([old, *X[c == k]], 0) for k, old in enumerate(C)]
)

wrong("nmf_step", "half-a-step")(lambda X, W, H: (W * (X @ H.T) / (W @ H @ H.T + 1e-9), H))
wrong("divergence_step", "ratio-only")(
    lambda X, W, H: (W, W.T @ (X / (W @ H + 1e-9)) / W.sum(0)[:, None])
)
wrong("divergence_step", "upside-down")(
    lambda X, W, H: (W, H * (W.T @ (W @ H / (X + 1e-9))) / W.sum(0)[:, None])
)
wrong("divergence_step", "mean-for-sum")(
    lambda X, W, H: (W, H * (W.T @ (X / (W @ H + 1e-9))) / W.mean(0)[:, None])
)
wrong("weighted_step", "ratio-only")(
    lambda X, M, W, H: (W, W.T @ (M * X) / (W.T @ (M * (W @ H)) + 1e-9))
)


def looping(update):
    def weights(X, H, steps):
        W = np.ones((len(X), len(H)))
        for _ in range(steps):
            W = update(X, W, H)
        return W

    return weights


wrong("nmf_weights", "ratio-only")(looping(lambda X, W, H: X @ H.T / (W @ H @ H.T + 1e-9)))
wrong("nmf_weights", "other-loss")(
    looping(lambda X, W, H: W * (X / (W @ H + 1e-9) @ H.T) / H.sum(1))
)
wrong("nmf_divergence", "missing-terms")(lambda X, Y: np.sum(xlogy(X, X / Y) + Y))
wrong("nmf_divergence", "upside-down")(lambda X, Y: np.sum(xlogy(X, Y / (X + 1e-12)) - X + Y))
wrong("nmf_divergence", "missing-factor")(lambda X, Y: np.sum(xlogy(X > 0, X / Y) - X + Y))
wrong(hoyer, "one-sum")(
    lambda H: (len(H.T) ** 0.5 - abs(H).sum() / np.linalg.norm(H, axis=1)) / (len(H.T) ** 0.5 - 1)
)
wrong(hoyer, "missing-brackets")(
    lambda H: [(len(h) ** 0.5 - sum(abs(h)) / (h @ h) ** 0.5) / len(h) ** 0.5 - 1 for h in H]
)


wrong("weighted_step", "wrong-weights")(
    lambda X, M, W, H: (W + 1, H * (W.T @ (M * X)) / (W.T @ (M * (W @ H)) + 1e-9))
)


@wrong("divergence_step", "one-sum")
def second_sum_has_no_axis(X, W, H):
    H = H * (W.T @ (X / (W @ H + 1e-9))) / W.sum(0)[:, None]
    return W * (X / (W @ H + 1e-9) @ H.T) / H.sum(), H


@wrong("vq_update", "row-zero")
def any_of_the_row_numbers(X, codes, C):
    chosen = [np.flatnonzero(codes == a) for a in range(len(C))]
    return [X[rows].mean(0) if rows.any() else old for rows, old in zip(chosen, C, strict=True)]


@wrong("nmf_divergence", "zeros-mishandled")
def zeros_become_ones(X, Y):
    return kl_div(np.where(X > 0, X, 1), Y).sum()


def factor_of(task, tiny):
    """What multiplies H in each kind of step."""
    return {
        "nmf_step": lambda X, W, H: W.T @ X / (W.T @ W @ H + tiny),
        "divergence_step": lambda X, W, H: W.T @ (X / (W @ H + tiny)) / W.sum(0)[:, None],
        "weighted_step": lambda X, M, W, H: W.T @ (M * X) / (W.T @ (M * (W @ H)) + tiny),
    }[task]


def new_parts(task, combine, tiny):
    return lambda *args: (args[-2], combine(args[-1], factor_of(task, tiny)(*args)))


for name in ("nmf_step", "divergence_step", "weighted_step"):
    wrong(name, "ratio-added")(new_parts(name, np.add, 1e-9))
    wrong(name, "large-guard")(new_parts(name, np.multiply, 1e9))
wrong("divergence_step", "own-sums")(
    lambda X, W, H: (W, H * (W.T @ (X / (W @ H + 1e-9))) / H.sum(1)[:, None])
)


wrong("vq_encode", "exact-match")(lambda X, C: np.where(D := cdist(X, C), D, np.inf).argmin(1))
wrong("vq_encode", "unrecognised")(lambda X, C: np.minimum(cdist(X, C), 1e9).argmin(1))
wrong("weighted_step", "unrecognised")(lambda X, M, W, H: weighted()(X, M * (X > 0), W, H))


@wrong("nmf_weights", "stops-early")
def stops_once_it_seems_settled(X, H, steps):
    W = np.ones((len(X), len(H)))
    for _ in range(steps):
        old, W = W, new_W(X, W, H)
        if abs(W - old).max() < 1e-4:
            break
    return W


@wrong("widest_wedge", "negative-parts")
def cancels_the_brightest_pixel(W, H):
    for a, b in [(0, 1), (1, 0)]:
        amount = (H[a] / H[b])[H[b].argmax()]
        H[a] -= amount * H[b]
        W[:, b] += amount * W[:, a]
    return W, H
