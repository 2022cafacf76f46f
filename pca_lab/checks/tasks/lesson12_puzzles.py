"""The tasks of 12_isomap that the lecture doesn't work out."""

import itertools
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.geometry import HUGE, TINY, alike, anywhere, distances, per_size, pieces
from pca_lab.reference.distances import distances_to
from pca_lab.reference.isomap import knn_graph, shortest_paths

WRONG = "Where it goes wrong"


def _geodesics(X: Array, k: int) -> Array:
    return shortest_paths(knn_graph(X, k))


def _looped_wire(rng: Generator, n: int, tail: float) -> Array:
    """Shuffled points on a wire that passes once over itself. A long tail draws its mean away."""
    t = np.linspace(-rng.uniform(1.2, 1.25), tail, 400)
    curve = np.column_stack([t**2 - 1, t**3 - t, 0.19 * t])
    along = np.cumsum(np.linalg.norm(np.gradient(curve, axis=0), axis=1))
    stops = along[-1] * (rng.permutation(n) + rng.uniform(0.4, 0.6, n)) / n
    return anywhere(rng, np.column_stack([np.interp(stops, along, x) for x in curve.T]))


def _wires(rng: Generator) -> list[tuple[Array, int]]:
    wire = _looped_wire(rng, 40, 1.4)
    return [(wire, 3), (HUGE * _looped_wire(rng, 56, 1.6), 4), (TINY * wire, 3)]


def _between(score: Callable[[Array, Array], Array], X: Array, k: int) -> Array:
    """Halfway between the pair with the highest `score(path, straight distance)`."""
    pairs = np.transpose(np.triu_indices(len(X), 1))
    return X[pairs[score(_geodesics(X, k)[*pairs.T], distances(X)[*pairs.T]).argmax()]].mean(axis=0)


def _shrinkage(speck: Array, X: Array, k: int) -> float:
    """The least share of its length that any path keeps, once the speck is there."""
    pairs = np.triu_indices(len(X), 1)
    return (_geodesics(np.vstack([X, speck]), k)[pairs] / _geodesics(X, k)[pairs]).min()


def _judge_speck(speck: Array, X: Array, k: int) -> str | None:
    if _shrinkage(speck, X, k) <= 0.25:
        return None
    return (
        "No path fell to a quarter of its length. The speck must have neighbours on two stretches "
        "of wire that are close through the air and far apart along the wire."
    )


def _is_on_a_sample(speck: Array, X: Array, _: int) -> bool:
    return alike(speck, X[distances_to(X, speck).argmin()])


def _is_a_step(speck: Array, X: Array, _: int) -> bool:
    """Whether it is the difference of two samples, or half of it."""
    steps = (X[:, None] - X).reshape(-1, len(speck))
    return any(np.isclose(steps, times * speck).all(axis=1).any() for times in (1, 2))


def _is_on_one_stretch(speck: Array, X: Array, k: int) -> bool:
    near = distances_to(X, speck).argsort()[:k]
    D_G = _geodesics(X, k)
    return max(D_G[near][:, near].max(), distances_to(X, speck).min()) < D_G.max() / 8


def _torn_rope(rng: Generator, gaps: list[int]) -> tuple[Array, Array]:
    """Shuffled points round most of a circle, in runs with these gaps between, and their graph."""
    runs = [[gap, *rng.uniform(0.8, 1.2, rng.integers(2, 4))] for gap in [0, *gaps]]
    along = np.cumsum(np.concatenate(runs))
    angle = rng.permutation(1.4 * np.pi * along / along[-1])
    X = anywhere(rng, np.column_stack([np.cos(angle), np.sin(angle)]))
    return X, knn_graph(X, 2)


def _fan(rng: Generator) -> tuple[Array, Array]:
    """One piece is a hub with two spokes. A third lies between, and two lone points flank one."""
    radii = np.r_[0, 1, 1.1, 1.2, 1.3, 1.02, 1.12, 1.22, 1.15, 1.25, 1.35, 1.1, 1.1]
    angle = np.repeat([0, 1.6, 0.85, 0.2, -0.2], [5, 3, 3, 1, 1])
    X = radii[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    X, G = anywhere(rng, X + rng.uniform(0, 0.01, X.shape)), np.where(np.eye(13), 0, np.inf)
    G[:11, :11] = knn_graph(X[:11], 2)
    return X, G


def _torn_ropes(rng: Generator) -> list[tuple[Array, Array]]:
    # With gaps that are short, long and short, joining each piece to its nearest is not enough.
    three, four, five, whole = (
        _torn_rope(rng, gaps) for gaps in ([3, 4], [3, 6, 4], [5, 3, 7, 4], [])
    )
    scaled = [(TINY * four[0], TINY * four[1]), (HUGE * five[0], HUGE * five[1])]
    return [three, *scaled, whole, _fan(rng)]


def _bridged(X: Array, G: Array, sides: Iterable[tuple[Array, Array]]) -> Array:
    """G with the shortest edge between each of the pairs of sets in `sides`."""
    D, G = distances(X), G.copy()
    for a, b in sides:
        gaps = np.where(np.outer(a, b), D, np.inf)
        i, j = np.unravel_index(gaps.argmin(), gaps.shape)
        G[i, j] = G[j, i] = D[i, j]
    return G


def _join_pieces(X: Array, G: Array) -> Array:
    while len(found := pieces(np.isfinite(G))) > 1:
        G = _bridged(X, G, [(found[0], ~found[0])])
    return G


def _added(out: Array, G: Array) -> int:
    return int(np.isfinite(out).sum() - np.isfinite(G).sum())


def _has_right_bridges(out: Array, X: Array, G: Array) -> bool:
    return np.array_equal(np.isfinite(out), np.isfinite(_join_pieces(X, G)))


def _ratios(X: Array, first: int = 1) -> Array:
    nearest = np.sort(distances(X))
    return nearest[:, first] / nearest[:, first + 1]


def _near_ties(rng: Generator) -> Array:
    """Points round a circle, so evenly spaced that the estimate is about 15."""
    along = np.cumsum(np.resize([1, 1.07], 8) + rng.uniform(0, 0.01, 8))
    angle = 2 * np.pi * along / along[-1]
    return anywhere(rng, np.column_stack([np.cos(angle), np.sin(angle)]))


def _dimension(X: Array) -> float:
    return -1 / np.log(_ratios(X)).mean()


PUZZLES = (
    Task(
        name="short_circuit",
        section=WRONG,
        claim="With the speck added, some path should fall to a quarter of its length or less.",
        solve=lambda X, k: _between(np.divide, X, k),
        draw=_wires,
        judge=_judge_speck,
        mistakes=[
            Mistake(
                "fixed-scale",
                "It fails on a tiny wire, and is right on the same wire enlarged. Is there a fixed "
                "threshold, or a constant added to the distances, that suits only one scale?",
                when=lambda speck, X, k: X.std() < 100 * TINY,
            ),
            Mistake(
                "at-the-mean",
                "That is the mean of the points, which need not lie between two stretches of "
                "wire. Look for where the wire passes close to itself.",
                like=lambda X, k: X.mean(axis=0),
            ),
            Mistake(
                "between-the-ends",
                "That is halfway between the wire's two ends. They are far apart along the "
                "wire, but not close through the air. You need the pair whose path is the "
                "greatest multiple of its straight distance.",
                like=partial(_between, lambda path, straight: path),
            ),
            Mistake(
                "on-a-sample",
                "The speck sits exactly on a sample, so it has that sample's neighbours and "
                "opens no new route. Did a 0 / 0 on the diagonal win your search?",
                when=_is_on_a_sample,
            ),
            Mistake(
                "step-for-midpoint",
                "That is the step from one bead to another, or half of it, and not a place "
                "between them. The midpoint is half their sum.",
                when=_is_a_step,
            ),
            Mistake(
                "one-stretch",
                "All the speck's neighbours are on one stretch of the wire, so it bridges "
                "nothing. It must be about as near to another stretch.",
                when=_is_on_one_stretch,
            ),
        ],
    ),
    Task(
        name="join_pieces",
        section=WRONG,
        claim=(
            "It should be G with the new edges of least total length that leave it in one piece, "
            "each as long as the straight distance between its ends."
        ),
        solve=_join_pieces,
        draw=_torn_ropes,
        invariant=per_size,
        mistakes=[
            Mistake(
                "one-way-edges",
                "The table is no longer symmetric. Each new edge needs both its entries.",
                when=lambda out, X, G: not np.allclose(out, out.T),
            ),
            Mistake(
                "wrong-lengths",
                "The right pairs are joined, but every edge should hold the straight distance "
                "between its ends.",
                when=_has_right_bridges,
            ),
            Mistake(
                "joins-every-pair",
                "Every piece is joined to every other, as in the colleague's code. An edge "
                "between pieces that can reach each other already is a short circuit.",
                like=lambda X, G: _bridged(X, G, itertools.combinations(pieces(np.isfinite(G)), 2)),
            ),
            Mistake(
                "still-in-pieces",
                "The graph is still in pieces, so some paths are infinite and MDS can't use "
                "it. Bridges among a few pieces can leave those cut off from the rest, so count "
                "the pieces again as you go.",
                when=lambda out, X, G: len(pieces(np.isfinite(out))) > 1,
            ),
            Mistake(
                "paths-for-edges",
                "Every pair has a finite entry. Return the table of edges, with inf where there "
                "is none, and not the paths or the straight distances.",
                when=lambda out, X, G: np.isfinite(out).all(),
            ),
            Mistake(
                "within-a-piece",
                "Some new edges join points that could reach each other already. An inf in G "
                "means only that there is no edge. Look for inf in the shortest paths.",
                when=lambda out, X, G: np.any(
                    np.isfinite(out) & np.isinf(G) & np.isfinite(shortest_paths(G))
                ),
            ),
            Mistake(
                "long-bridges",
                "The graph is in one piece, with the right number of new edges, but shorter "
                "ones would do. Any point of any piece may be the end of a bridge, so search all "
                "the pairs that can't yet reach each other.",
                when=lambda out, X, G: _added(out, G) == _added(_join_pieces(X, G), G),
            ),
            Mistake(
                "spare-bridges",
                "There are more new edges than it takes. After each one, ask again which "
                "points can reach each other.",
                when=lambda out, X, G: _added(out, G) > _added(_join_pieces(X, G), G),
            ),
        ],
    ),
    Task(
        name="dimension_from_ratios",
        section="How many dimensions?",
        claim="It should be the p at which the points' sum of log(p ρ^(p − 1)) is greatest.",
        solve=_dimension,
        draw=lambda rng: [
            (cloud(rng, 4, 2),),
            (TINY * cloud(rng, 40, 6),),
            (HUGE * cloud(rng, 15, 20),),
            (_near_ties(rng),),
        ],
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "rounded",
                "The estimate was rounded, or sought among whole numbers only. Let p be any "
                "positive number, and set the slope to 0.",
                when=lambda out, X: out % 1 == 0 and abs(out - _dimension(X)) < 1,
            ),
            Mistake(
                "mean-of-estimates",
                "You estimated p from each point and averaged. One near-tie then swamps the "
                "rest. Find the one p that suits all the ratios together.",
                like=lambda X: np.mean(-1 / np.log(_ratios(X))),
            ),
            Mistake(
                "log-of-mean",
                "You took the logarithm of the mean ratio. Take each one's logarithm first.",
                like=lambda X: -1 / np.log(_ratios(X).mean()),
            ),
            Mistake(
                "log-of-mean",
                "You took the logarithm of the mean of 1 / ρ. Take each logarithm first.",
                like=lambda X: 1 / np.log(np.mean(1 / _ratios(X))),
            ),
            Mistake(
                "squared-distances",
                "That is half the estimate, as comes from ratios of squared distances.",
                like=lambda X: _dimension(X) / 2,
            ),
            Mistake(
                "own-neighbour",
                "The estimate is 0. Each point's nearest is itself, and that one doesn't count.",
                like=lambda X: 0,
            ),
            Mistake(
                "skips-nearest",
                "You compared the second and third neighbours. Skip only the point itself.",
                like=lambda X: -1 / np.log(_ratios(X, 2)).mean(),
            ),
            Mistake(
                "other-base",
                "The logarithm is to base 10. The slope of ρᵖ brings in the natural one.",
                like=lambda X: _dimension(X) * np.log(10),
            ),
            Mistake(
                "matches-the-mean",
                "That p gives the right mean ratio, which is a fair estimate, but not the most "
                "likely one. Take the logarithm of the product, and set its slope to 0.",
                like=lambda X: 1 / (1 / _ratios(X).mean() - 1),
            ),
            Mistake(
                "missing-n",
                "The estimate is n times too small. Each of the n points brings its own log p "
                "to the sum.",
                like=lambda X: _dimension(X) / len(X),
            ),
        ],
    ),
)
