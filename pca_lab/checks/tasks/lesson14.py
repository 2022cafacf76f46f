"""Tasks of 14_choosing."""

import itertools
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, unsigned
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.geometry import are_eigenvectors, distances
from pca_lab.checks.tasks.lesson14_beyond import CAST_SHADOW, CHOOSE_GAMMA, KERNEL_TRANSFORM
from pca_lab.checks.values import close
from pca_lab.reference.distances import nearest
from pca_lab.reference.kernel_pca import center_kernel, kernel_scores, rbf_kernel
from pca_lab.reference.measures import distortion, neighbor_ranks, trustworthiness
from pca_lab.reference.pca import center, eigenpairs, principal_axes
from pca_lab.reference.projections import unit_rows

TRUST = "Can you trust the neighbours?"
KERNEL = "Kernel PCA"


def _on_a_line(rng: Generator) -> Array:
    """Whole numbers, as in the examples, with no tied distances."""
    return rng.permutation([0, 1, 3, 7, 15, 31])[:, None]


def _ranked(rng: Generator) -> list[tuple[Array]]:
    sizes = [(4, 2, 1), (15, 4, 1e-6), (6, 8, 1e6), (15, 8, 1)]
    near_tie = rng.permutation([0, 1 + 1e-6, -1, 3.3, -7.1])[:, None] * rng.uniform(1, 2)
    return [
        *((scale * cloud(rng, n, d),) for n, d, scale in sizes),
        (near_tie,),
        (_on_a_line(rng),),
    ]


def _maps(rng: Generator) -> list[tuple[Array, Array, int]]:
    cases = []
    # The last is in ordinary units, so that a slip that needs k > 1 isn't blamed on the scale.
    sizes = [(5, 2, 1, 1, 1), (25, 5, 2, 4, 1e-6), (16, 4, 3, 7, 1e6), (20, 5, 3, 6, 1)]
    for n, d, p, k, scale in sizes:
        X = cloud(rng, n, d)
        cases.append((scale * X, (X[:, :p] + rng.normal(0, 2, (n, p))) / scale, k))
    return [*cases, (_on_a_line(rng), _on_a_line(rng), 2)]


def _trust(
    X: Array,
    Y: Array,
    k: int,
    near: int = 0,
    fine: Callable[[Array], Array] = lambda excess: excess.clip(0),
) -> float:
    n, on_map = len(X), neighbor_ranks(Y)
    excess = neighbor_ranks(X)[(on_map > 0) & (on_map <= k + near)] - k
    return 1 - 2 * fine(excess).sum() / (n * k * (2 * n - 3 * k - 1))


def _trust_from(ranks: Array, neighbors: Array, k: int) -> float:
    """T from any table of ranks, and any table whose columns 1 to k list the neighbours."""
    n, fines = len(ranks), np.take_along_axis(ranks, neighbors[:, 1 : k + 1], axis=1) - k
    return 1 - 2 * fines.clip(0).sum() / (n * k * (2 * n - 3 * k - 1))


def _fined_by_change(X: Array, Y: Array, k: int) -> float:
    on_map = neighbor_ranks(Y)
    return _trust_from(neighbor_ranks(X) - on_map + k, on_map.argsort(), k)


def _lacks_brackets(out: Array, X: Array, Y: Array, k: int) -> bool:
    last = 2 * len(X) - 3 * k - 1
    too_large_by = (1 - out) / (1 - trustworthiness(X, Y, k))
    return bool(np.isclose(too_large_by, [last**2, (k * last) ** 2]).any())


def _stretched(rng: Generator) -> list[tuple[Array, Array]]:
    """Maps that mostly shrink, and that mostly stretch."""
    tables = [
        (cloud(rng, 4, 3), 0.5),
        (1e6 * cloud(rng, 15, 5), 3.0),
        (1e-2 * cloud(rng, 9, 4), 0.8),
    ]
    X = cloud(rng, 6, 3)
    # The worst pair lands in one place. It is the last pair, and then the first.
    merged = [(X, X[rows, :2] / 9) for rows in ([0, 1, 2, 3, 4, 4], [1, 1, 2, 3, 4, 5])]
    return [*((X, scale * X[:, :-1]) for X, scale in tables), *merged]


def _ratios(X: Array, Y: Array) -> Array:
    pairs = np.triu_indices(len(X), 1)
    return distances(Y)[pairs] / distances(X)[pairs]


def _kernels(rng: Generator) -> list[tuple[Array]]:
    small = 3 * rng.integers(1, 4, (3, 2)) + np.eye(3, 2, dtype=int)  # its means are never whole
    large = cloud(rng, 12, 5)
    tiny = 1e-8 * rbf_kernel(cloud(rng, 8, 3), 0.05)
    return [(small @ small.T,), (tiny,), (1e6 * large @ large.T,)]


def _centered_kernels(rng: Generator) -> list[tuple[Array, int]]:
    tables = [(cloud(rng, 3, 2), 1), (1e-5 * cloud(rng, 12, 5), 3), (1e4 * cloud(rng, 5, 4), 4)]
    kernels = [(center_kernel(X @ X.T), p) for X, p in [*tables, (cloud(rng, 7, 5), 4)]]
    whole = rng.permutation([-3, 1, 2])
    return [*kernels, (2 * np.outer(whole, whole), 1)]


def _scores(K: Array, p: int, power: float) -> Array:
    vectors, values = eigenpairs(K)
    return vectors[:p].T * values[:p] ** power


def _smallest(K: Array, p: int) -> Array:
    values, vectors = np.linalg.eigh(K)
    return vectors[:, :p] * np.sqrt(values[:p])


def _folded(rng: Generator) -> list[tuple[Array, Array, Array, int]]:
    # Few rows, many labels and no structure, so that any change of fit changes some predictions.
    cases = []
    for n, d, count, p in [(6, 2, 2, 1), (30, 8, 3, 2), (26, 6, 4, 3)]:
        X = rng.normal(3, 1, (n, d)) * rng.permutation(10.0 ** np.arange(d)) / 1e3
        cases.append((X, rng.permutation(n) % 9 * 50, rng.permutation(n) % count, p))
    # Whole numbers and p = d, as in the example, and more folds than the usual five.
    whole = rng.integers(0, 30_000, (24, 2))
    return [*cases, (whole, 50 * rng.permutation(24) + 50, rng.permutation(24) % 6, 2)]


def _predict(X: Array, y: Array, folds: Array, p: int, slip: str = "") -> Array:
    predicted = np.zeros_like(y)
    for fold in np.unique(folds):
        held, train = folds == fold, folds != fold
        scaled_on = X if slip in ("scale on all", "fit on all") else X[train]
        Z = (X - scaled_on.mean(axis=0)) / (1 if slip == "raw" else scaled_on.std(axis=0))
        if slip == "own scale":
            Z[held] = (X[held] - X[held].mean(axis=0)) / X[held].std(axis=0)
        fitted = Z if slip in ("axes on all", "fit on all") else Z[train]
        axes = principal_axes(fitted, X.shape[1])[0]
        Y = Z if slip == "all axes" else Z @ (axes[-p:] if slip == "last axes" else axes[:p]).T
        labels = y if slip == "all labels" else y[train]
        predicted[held] = labels[nearest(Y[held], Y[train])]
    return predicted


def _refits_axes(out: Array, X: Array, y: Array, folds: Array, p: int) -> bool:
    """Whether each fold was projected on axes of its own, with whatever signs."""

    def explains(held: Array) -> bool:
        Z = (X - X[~held].mean(axis=0)) / X[~held].std(axis=0)
        new, old = (center(Z[rows]) @ principal_axes(Z[rows], p)[0].T for rows in (held, ~held))
        signs = itertools.product([1, -1], repeat=p)
        return any(np.array_equal(out[held], y[~held][nearest(new * s, old)]) for s in signs)

    return all(explains(folds == fold) for fold in np.unique(folds))


def _leaves_folds_blank(out: Array, X: Array, y: Array, folds: Array, p: int) -> bool:
    is_right = out == _predict(X, y, folds, p)
    rows = [folds == fold for fold in np.unique(folds)]
    return bool(out.any()) and all(is_right[one].all() or not out[one].any() for one in rows)


def _slip(slip: str) -> Callable[..., Array]:
    return lambda X, y, folds, p: _predict(X, y, folds, p, slip)


SWAPPED = "That is the continuity. Take the neighbours from the map, and their ranks from the data."
WHOLE_RANK = (
    "An intruder is fined only the places by which it misses the first k, and not its whole rank."
)
LEAK = "The held-out rows helped to fit {}. Inside the loop, fit on the other folds only."

TASKS = (
    Task(
        name="trust_by_hand",
        section=TRUST,
        claim=(
            "Add up the fines of each point's nearest neighbour on the map, and put n = 5 and "
            "k = 1 in the formula."
        ),
        solve=lambda: 0.8,
        mistakes=[
            Mistake("whole-rank", WHOLE_RANK, like=lambda: 1 - 8 / 30),
            Mistake("missing-two", "The formula has a 2 on top of its fraction.", like=lambda: 0.9),
        ],
        tolerance=5e-3,
    ),
    Task(
        name="neighbor_ranks",
        section=TRUST,
        claim="Entry (i, j) should count the samples, i included, that are closer to i than j is.",
        solve=neighbor_ranks,
        draw=_ranked,
        mistakes=[
            Mistake(
                "order-for-rank",
                "Row i lists who is in each place. It should give the place of each sample.",
                like=lambda X: distances(X).argsort(axis=1),
            ),
            *[
                Mistake(
                    "wrong-axis",
                    "One of your sorts runs down the columns. Each row is one sample's view, so "
                    "both run along the rows.",
                    like=like,
                )
                for like in (
                    lambda X: distances(X).argsort(axis=0).argsort(axis=1),
                    lambda X: distances(X).argsort(axis=1).argsort(axis=0),
                )
            ],
            Mistake(
                "descending",
                "The farthest come first. The nearest should have the lowest rank.",
                like=lambda X: len(X) - 1 - neighbor_ranks(X),
            ),
            Mistake(
                "not-euclidean",
                "You added absolute differences. Use the Euclidean distance.",
                like=lambda X: city_block(X, X).argsort().argsort(),
            ),
            Mistake(
                "off-by-one",
                "Your ranks start at 1. Here a sample has rank 0 as seen from itself, so take 1 "
                "from each.",
                like=lambda X: neighbor_ranks(X) + 1,
            ),
        ],
    ),
    Task(
        name="trustworthiness",
        section=TRUST,
        claim=(
            "Each of a point's k neighbours in Y is fined max(0, its rank in X − k). T is 1 "
            "minus twice the total over n k (2n − 3k − 1)."
        ),
        solve=trustworthiness,
        draw=_maps,
        mistakes=[
            Mistake("continuity", SWAPPED, like=lambda X, Y, k: trustworthiness(Y, X, k)),
            Mistake(
                "self-as-neighbour",
                "Only k − 1 neighbours are looked at. Is the point itself taking one of the k "
                "places?",
                like=lambda X, Y, k: _trust(X, Y, k, near=-1),
            ),
            Mistake(
                "negative-fines",
                "True neighbours are earning negative fines. They should pay 0.",
                when=lambda out, X, Y, k: np.isclose(
                    out - _trust(X, Y, k, fine=np.positive), [0, 2 / (2 * len(X) - 3 * k - 1)]
                ).any(),
            ),
            Mistake(
                "whole-rank",
                WHOLE_RANK,
                like=lambda X, Y, k: _trust(X, Y, k, fine=lambda e: (e + k) * (e > 0)),
            ),
            Mistake(
                "ranks-off-by-one",
                "Every rank is 1 too small. The nearest other sample has rank 1.",
                like=lambda X, Y, k: _trust(X, Y, k, fine=lambda e: (e - 1).clip(0)),
            ),
            Mistake(
                "missing-two",
                "The penalty is half what it should be. The formula has a 2 on top of its "
                "fraction.",
                like=lambda X, Y, k: (1 + trustworthiness(X, Y, k)) / 2,
            ),
            Mistake(
                "missing-brackets",
                "The total was multiplied by a factor that should divide it. Put the whole of n "
                "k (2n − 3k − 1) in brackets.",
                when=_lacks_brackets,
            ),
            Mistake(
                "rank-for-order",
                "A row of the map's ranks was read as a list of neighbours. Entry j is the rank "
                "of sample j: the neighbours are where it is from 1 to k.",
                like=lambda X, Y, k: _trust_from(neighbor_ranks(X), neighbor_ranks(Y), k),
            ),
            Mistake(
                "order-for-rank",
                "The fines come from one `argsort` of the data's distances, which lists who is "
                "in each place. They need the place of each sample: its rank.",
                like=lambda X, Y, k: _trust_from(distances(X).argsort(), distances(Y).argsort(), k),
            ),
            Mistake(
                "extra-neighbour",
                "Each point has k + 1 neighbours on the map. Check where your slice or your "
                "comparison ends.",
                like=lambda X, Y, k: _trust(X, Y, k, near=1),
            ),
            Mistake(
                "rank-on-map",
                "Each neighbour is fined by how far its rank in the data exceeds its rank on the "
                "map. The fine is by how far it exceeds k.",
                like=_fined_by_change,
            ),
            Mistake(
                "counts-intruders",
                "You counted the intruders. Each is fined its rank in the data, less k.",
                like=lambda X, Y, k: _trust(X, Y, k, fine=lambda e: e > 0),
            ),
        ],
    ),
    Task(
        name="distortion",
        section="Random projections",
        claim=(
            "It should be the largest |distance in Y / distance in X − 1| over all pairs of "
            "different samples."
        ),
        solve=distortion,
        draw=_stretched,
        mistakes=[
            Mistake(
                "one-sided",
                "Only stretching is counted. A pair that shrinks is distorted too.",
                like=lambda X, Y: _ratios(X, Y).max() - 1,
            ),
            Mistake(
                "one-sided",
                "The absolute value comes too late. Take it of each pair's change, and then "
                "the largest.",
                like=lambda X, Y: abs(_ratios(X, Y).max() - 1),
            ),
            Mistake(
                "upside-down",
                "The ratios are upside down. The distance in X goes underneath.",
                like=lambda X, Y: distortion(Y, X),
            ),
            Mistake(
                "missing-root",
                "Those are ratios of squared distances.",
                like=lambda X, Y: abs(_ratios(X, Y) ** 2 - 1).max(),
            ),
            Mistake(
                "mean-for-max",
                "That is the average pair. Report the worst.",
                like=lambda X, Y: abs(_ratios(X, Y) - 1).mean(),
            ),
            Mistake(
                "self-pairs",
                "The result is NaN. A sample's distance to itself gives 0 / 0, so leave those "
                "pairs out.",
                like=lambda X, Y: np.nan,
            ),
            Mistake(
                "self-pairs",
                "The result is never below 1, because each sample's pair with itself has been "
                "given the ratio 0. Leave those pairs out.",
                like=lambda X, Y: max(1, distortion(X, Y)),
            ),
            Mistake(
                "ratio-for-change",
                "That is one of the ratios. Return how far the worst of them lies from 1.",
                when=lambda out, X, Y: np.isclose(out, _ratios(X, Y)).any(),
            ),
            Mistake(
                "signed-change",
                "You found the worst pair, but kept its sign. Give the size of the change.",
                when=lambda out, X, Y: np.isclose(-out, distortion(X, Y)),
            ),
            Mistake(
                "not-relative",
                "That is the largest change in the data's units. Divide each pair's new "
                "distance by its old one.",
                like=lambda X, Y: abs(distances(Y) - distances(X)).max(),
            ),
        ],
    ),
    Task(
        name="rbf_kernel",
        section=KERNEL,
        claim="Entry (i, j) should be exp(−γ times the squared distance between samples i and j).",
        solve=rbf_kernel,
        draw=lambda rng: [
            (cloud(rng, 3, 2).astype(int), 0.1),
            (cloud(rng, 9, 4), rng.uniform(0.02, 0.06)),
            (1e-5 * cloud(rng, 5, 6)[[0, 1, 2, 3, 0]], 3e8),
        ],
        mistakes=[
            Mistake(
                "missing-square",
                "The distance in the exponent should be squared.",
                like=lambda X, gamma: np.exp(-gamma * distances(X)),
            ),
            Mistake(
                "wrong-sign",
                "The kernel should fade with distance, and yours grows. Look at the "
                "exponent's sign.",
                like=lambda X, gamma: rbf_kernel(X, -gamma),
            ),
            Mistake(
                "gamma-as-width",
                "You used γ as a width, as in a Gaussian's 2σ². Here it multiplies the "
                "squared distance.",
                like=lambda X, gamma: rbf_kernel(X, 0.5 / gamma**2),
            ),
            *[
                Mistake(
                    "square-misplaced",
                    "The square takes in γ, or the whole exponential. Only the distance is "
                    "squared: check the brackets.",
                    like=like,
                )
                for like in (
                    lambda X, gamma: rbf_kernel(X, gamma**2),
                    lambda X, gamma: rbf_kernel(X, -(gamma**2)),
                    lambda X, gamma: np.exp(-2 * gamma * distances(X)),
                )
            ],
            Mistake(
                "square-of-sum",
                "You added the differences and then squared, so they cancel. Square first.",
                like=lambda X, gamma: np.exp(-gamma * summed_first(X, X) ** 2),
            ),
            Mistake(
                "zero-diagonal",
                "The diagonal is 0, but a sample's kernel with itself is 1. `squareform` "
                "fills the diagonal with zeros, so use it before the exponential.",
                like=lambda X, gamma: rbf_kernel(X, gamma) - np.eye(len(X)),
            ),
            Mistake(
                "list-of-pairs",
                "`pdist` gives a flat list, with each pair once. `cdist` gives the whole table.",
                like=lambda X, gamma: rbf_kernel(X, gamma)[np.triu_indices(len(X), 1)],
            ),
            Mistake(
                "squared-twice",
                "The distances were squared twice. Were they squared already?",
                like=lambda X, gamma: np.exp(-gamma * distances(X) ** 4),
            ),
            Mistake(
                "gamma-as-width",
                "You divided by γ. Here it multiplies the squared distance.",
                like=lambda X, gamma: rbf_kernel(X, 1 / gamma),
            ),
        ],
    ),
    Task(
        name="center_kernel",
        section=KERNEL,
        claim=(
            "Each entry should lose its row's mean and its column's mean, and gain the overall "
            "mean."
        ),
        solve=center_kernel,
        draw=_kernels,
        invariant=lambda out, K: out / K.max(),
        mistakes=[
            Mistake(
                "centred-once",
                "Only one side is centred. Both features in a dot product lose their mean, so "
                "rows and columns both change.",
                when=lambda out, K: any(
                    close(side / K.max(), (K - K.mean(axis=0)) / K.max()) for side in (out, out.T)
                ),
            ),
            Mistake(
                "extra-grand-mean",
                "The overall mean was added once too often. If you take the second set of means "
                "after subtracting the first, there is nothing to add back.",
                like=lambda K: center_kernel(K) + K.mean(),
            ),
            Mistake(
                "no-grand-mean",
                "Every entry is off by the same amount. The rows' means and the columns' means "
                "each take away the overall mean, so add it back once.",
                when=lambda out, K: np.ptp(out - center_kernel(K)) < 1e-6 * K.max(),
            ),
            Mistake(
                "same-means-twice",
                "The same means were subtracted twice in one direction. Those of the rows "
                "must stand as a column.",
                like=lambda K: K - 2 * K.mean(axis=0) + K.mean(),
            ),
            Mistake(
                "one-mean",
                "You subtracted one mean for the whole table. Each row and each column has "
                "its own.",
                like=lambda K: K - K.mean(),
            ),
            Mistake(
                "elementwise-product",
                "The centring matrix was multiplied in entry by entry. These should be matrix "
                "products.",
                like=lambda K: K * (np.eye(len(K)) - 1 / len(K)) ** 2,
            ),
            Mistake(
                "as-distances",
                "The −½ of MDS turns squared distances into dot products. K holds dot "
                "products already.",
                like=lambda K: -center_kernel(K) / 2,
            ),
            Mistake(
                "as-distances",
                "That is the double centring of MDS, which squares the entries and multiplies "
                "by −½. K holds dot products already, and needs neither.",
                like=lambda K: -center_kernel(K**2) / 2,
            ),
            Mistake(
                "as-distances",
                "The entries were squared first, as distances are in MDS. K holds dot products "
                "already.",
                like=lambda K: center_kernel(K**2),
            ),
        ],
    ),
    Task(
        name="kernel_scores",
        section=KERNEL,
        claim=(
            "Column j should be the unit eigenvector of K with the j-th largest eigenvalue, "
            "times the root of that eigenvalue."
        ),
        solve=kernel_scores,
        draw=_centered_kernels,
        invariant=lambda out, K, p: unsigned(out.T) / K.max(),
        mistakes=[
            Mistake(
                "not-scaled",
                "Those are unit eigenvectors. Stretch each by the root of its eigenvalue.",
                like=lambda K, p: _scores(K, p, 0),
            ),
            Mistake(
                "missing-root",
                "Each column is scaled by its eigenvalue, where the root is wanted.",
                like=lambda K, p: _scores(K, p, 1),
            ),
            Mistake(
                "ascending",
                "The columns have the smallest eigenvalue first. Reverse the order that "
                "`eigh` gives.",
                like=lambda K, p: kernel_scores(K, p)[:, ::-1],
            ),
            Mistake(
                "ascending",
                "You kept the smallest eigenvalues, which are 0 or a little below. `eigh` "
                "lists those first.",
                like=_smallest,
            ),
            Mistake(
                "flipped-rows",
                "Each eigenvector is upside down. `[::-1]` reverses a table's rows, and it is "
                "the columns that need reversing.",
                when=lambda out, K, p: are_eigenvectors(out[::-1], K),
            ),
            Mistake(
                "wrong-lengths",
                "Each column is the right eigenvector, at the wrong length. Its squares should "
                "add up to its eigenvalue of K.",
                when=lambda out, K, p: np.allclose(
                    unsigned(unit_rows(out.T)), unsigned(_scores(K, p, 0).T)
                ),
            ),
            Mistake(
                "rows-for-columns",
                "The columns have the right lengths, but are not the matching eigenvectors. "
                "`eigh` puts those in its columns, smallest eigenvalue first.",
                when=lambda out, K, p: np.allclose((out**2).sum(axis=0) / eigenpairs(K)[1][:p], 1),
            ),
        ],
    ),
    Task(
        name="cross_validate",
        section="Choosing without leaking",
        claim=(
            "Each row should get the label of its nearest row outside its fold, after "
            "standardising and PCA that were fitted outside its fold."
        ),
        solve=_slip(""),
        draw=_folded,
        allow=["pca_lab.PCA", "sklearn"],
        mistakes=[
            Mistake("leakage", LEAK.format("the standardising"), like=_slip("scale on all")),
            Mistake("leakage", LEAK.format("the axes"), like=_slip("axes on all")),
            Mistake(
                "leakage", LEAK.format("the standardising and the axes"), like=_slip("fit on all")
            ),
            Mistake(
                "test-mean",
                "The held-out rows were standardised by their own means and deviations. Use "
                "the training rows'.",
                like=_slip("own scale"),
            ),
            Mistake(
                "not-standardised",
                "The columns were not divided by their deviations, so the largest unit decides.",
                like=_slip("raw"),
            ),
            Mistake(
                "smallest-axes",
                "You projected on the p axes of least variance. `eigh` lists those first.",
                like=_slip("last axes"),
            ),
            Mistake(
                "ignores-p",
                "The neighbours were found in all d dimensions. Project on p axes first.",
                like=_slip("all axes"),
            ),
            Mistake(
                "self-as-neighbour",
                "Every row got its own label, so it was among its own training rows.",
                like=lambda X, y, folds, p: y,
            ),
            Mistake(
                "wrong-labels",
                "The nearest row's number counts among the training rows, but you looked it "
                "up in all of `y`. Use the training rows' labels.",
                like=_slip("all labels"),
            ),
            Mistake(
                "fold-order",
                "The predictions come fold by fold. Put each back in its own row.",
                like=lambda X, y, folds, p: _predict(X, y, folds, p)[
                    np.argsort(folds, kind="stable")
                ],
            ),
            Mistake(
                "folds-left-out",
                "Some folds are right, and others are never filled in. Does the loop reach "
                "every fold number, with the array made before it and the `return` after it?",
                when=_leaves_folds_blank,
            ),
            Mistake(
                "test-axes",
                "The held-out rows were given principal axes of their own. Project them on the "
                "training rows' axes: `transform`, and not `fit_transform`.",
                when=_refits_axes,
            ),
        ],
    ),
    CHOOSE_GAMMA,
    KERNEL_TRANSFORM,
    CAST_SHADOW,
)
