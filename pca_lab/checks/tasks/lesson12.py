"""Tasks of 12_isomap."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud
from pca_lab.checks.slips import city_block
from pca_lab.checks.task import Mistake, Route, Task
from pca_lab.checks.tasks import lesson11
from pca_lab.checks.tasks.geometry import (
    HUGE,
    TINY,
    anywhere,
    bent_strip,
    distances,
    per_size,
    shape_of_map,
)
from pca_lab.checks.tasks.lesson11 import stretched_by
from pca_lab.checks.tasks.lesson12_puzzles import PUZZLES
from pca_lab.reference.distances import pairwise_distances
from pca_lab.reference.isomap import isomap, knn_graph, residual_variance, shortest_paths
from pca_lab.reference.mds import classical_mds
from pca_lab.reference.measures import neighbor_ranks

PATHS = "Step two: shortest paths"
# The routines are compiled, but each first has its graph checked by Python code in the package.
# Their bare names are left alone, since a student may well call a helper `floyd_warshall`.
GRAPH_LIBRARY = Route(
    "library-paths",
    "It lets SciPy's graph routines find the paths. That is the sensible thing to do at work, "
    "but this task is to find them yourself.",
    pattern=r"^scipy\.sparse\.csgraph\.",
)


def points_and_k(rng: Generator) -> list[tuple[Array, int]]:
    """Clouds with no tied distances, each with a number of neighbours."""
    sizes = [(4, 2, 1, 1), (25, 3, 4, TINY), (8, 10, 2, 10 * HUGE), (9, 1, 3, 1)]
    return [(unit * cloud(rng, n, d), k) for n, d, k, unit in sizes]


def _choices(X: Array, k: int, measure: Callable[..., Array] = pairwise_distances) -> Array:
    """The edges that each row chose, before the table is made symmetric."""
    D = measure(X, X)
    return np.where(D.argsort().argsort() <= k, D, np.inf)


def _lacks_long_edges(out: Array, G: Array) -> bool:
    return np.allclose(out, np.where(out[np.isfinite(out)].max() * 1.000001 >= G, G, np.inf))


def _has_right_edges(out: Array, X: Array, k: int) -> bool:
    return np.array_equal(np.isfinite(out), np.isfinite(knn_graph(X, k)))


def _one_stop(G: Array) -> Array:
    return (G[:, :, None] + G).min(axis=1)


def _through(stops: slice, G: Array) -> Array:
    for m in range(len(G))[stops]:
        G = np.minimum(G, G[:, [m]] + G[m])
    return G


def _forgets_routes(G: Array) -> Array:
    D = G
    for m in range(len(G)):
        D = np.minimum(G, D[:, [m]] + D[m])
    return D


def _stop_innermost(G: Array) -> Array:
    for i, j in itertools.product(range(len(G)), repeat=2):
        G[i, j] = (G[i] + G[:, j]).min()
    return G


def _row_plus_row(G: Array) -> Array:
    for m in range(len(G)):
        G = np.minimum(G, G[:, m] + G[m])
    return G


def _trail(rng: Generator, order: Array, cuts: tuple[int, ...] = ()) -> Array:
    """A chain through the points in `order`, with bypasses that are in turn longer and shorter."""
    n = len(order)
    links = rng.uniform(1, 4, n - 1).round(1)
    links[list(cuts)] = np.inf
    G = np.where(np.eye(n), 0, np.inf)
    G[order[:-1], order[1:]] = links
    for i in range(0, n - 2, 3):
        G[order[i], order[i + 2]] = links[i] + links[i + 1] + 0.7 * (-1) ** i
    return np.minimum(G, G.T)


def _trails(rng: Generator) -> list[tuple[Array]]:
    # In this one, the first and last points are stops that no route can avoid.
    needs_all = _trail(rng, np.array([1, 2, 0, 6, 3, 4, 5]))
    sizes = [(4, (), 1), (20, (), TINY), (12, (5,), 1), (9, (7,), HUGE)]
    graphs = [unit * _trail(rng, rng.permutation(n), cuts) for n, cuts, unit in sizes]
    return [(G,) for G in [*graphs, needs_all]]


def _broken_trails(rng: Generator) -> list[tuple[Array]]:
    sizes = [(4, (1,)), (7, ()), (14, (0, 4, 8)), (16, (2, 5, 8, 11)), (11, (4, 9))]
    graphs = [_trail(rng, rng.permutation(n), cuts) for n, cuts in sizes]
    return [
        (shortest_paths(G),) for G in [*graphs, HUGE * graphs[1], _trail(rng, np.arange(3), (0, 1))]
    ]


def _piece_sizes(D_G: Array) -> Array:
    return np.unique(np.isfinite(D_G), axis=0).sum(axis=1)


def _loop(rng: Generator, n: int) -> Array:
    """Points round a circle. Their paths have a negative eigenvalue that outweighs the third."""
    angle = (rng.permutation(n) + rng.uniform(-0.2, 0.2, n)) * 2 * np.pi / n
    return anywhere(rng, np.column_stack([np.cos(angle), np.sin(angle)]))


def _on_paths(test: Callable[..., Any] | None) -> Callable[..., Any] | None:
    """A function whose arguments end in (D, p), as one whose arguments end in (X, k, p)."""

    def with_paths(*args: Any) -> Any:
        *output, X, k, p = args
        return test and test(*output, shortest_paths(knn_graph(X, k)), p)

    return test and with_paths


# The last step is pasted in from the lesson before, and its mistakes come with it.
MDS_SLIPS = [
    replace(mistake, like=_on_paths(mistake.like), when=_on_paths(mistake.when))
    for task in lesson11.TASKS
    for mistake in task.mistakes
    if task.name == "classical_mds"
    # These need an eigenvalue that is not positive, which the statement rules out.
    if mistake.name not in ("negative-root", "negative-made-positive", "drops-columns")
]


def _fast_mds_on_graph(X: Array, k: int, p: int) -> Array:
    """The fast MDS refuses infinite distances in its own words."""
    from pca_lab.methods import mds

    return mds.classical_mds(knn_graph(X, k), p)


def _paths_and_maps(rng: Generator) -> list[tuple[Array, Array]]:
    cases = []
    for n, p, unit in [(4, 1, 1), (15, 2, TINY), (10, 3, HUGE)]:
        D = shortest_paths(_trail(rng, rng.permutation(n)))
        cases.append((unit * D, unit * (classical_mds(D, p) + cloud(rng, n, p))))
    cases[-1][1][0] = cases[-1][1][1]  # a map may put two points in one place
    return cases


def _correlation(D: Array, Y: Array, power: int = 1, offset: int = 1) -> float:
    pairs = np.triu_indices(len(D), offset)
    return np.corrcoef(D[pairs] ** power, distances(Y)[pairs] ** power)[0, 1]


def _unexplained(D: Array, D_map: Array) -> float:
    pairs = np.triu_indices(len(D), 1)
    return np.mean((D - D_map)[pairs] ** 2) / D[pairs].var()


def _journeys(rng: Generator) -> list[tuple[Array, int, int]]:
    journeys = []
    for n, first, last in [(5, 0, 3), (30, 2, 26), (24, 21, 1), (6, 2, 3)]:
        order = rng.permutation(n)
        journeys.append((shortest_paths(_trail(rng, order)), int(order[first]), int(order[last])))
    # A way round that is only just longer than a long path, and a point that can't be reached.
    order = rng.permutation(6)
    G = _trail(rng, order, (4,))
    G *= 95 / G[order[:4], order[1:5]].sum()
    # A little over the promised 0.01, or rounding would decide the fate of `< 0.01`.
    G[order[0], order[2]] = G[order[2], order[0]] = G[order[1], order[[0, 2]]].sum() - 0.012
    return [*journeys, (shortest_paths(G), int(order[0]), int(order[4]))]


def _waypoints(D_G: Array, start: int, end: int, equal: Callable[..., Any] = np.isclose) -> Array:
    order = D_G[start].argsort()
    return order[equal(D_G[start] + D_G[end], D_G[start, end])[order]]


BUILD_ON = "Every term of an update must come from the table so far, and none from the original G."
COUNTS_ITSELF = (
    "Each point has one neighbour too few. Its nearest point is itself, at distance 0, and that "
    "one doesn't count."
)

TASKS = (
    Task(
        name="paths_by_hand",
        section=PATHS,
        claim=(
            "Each number should be the least total length of any route from A, with any number "
            "of stops."
        ),
        solve=lambda: np.array([2, 5, 7, 11]),
        mistakes=[
            Mistake(
                "keeps-direct-edges",
                "You took the direct track from A to C. Is there a shorter way round?",
                when=lambda lengths: lengths[1] == 7,
            ),
            Mistake(
                "one-stop-only",
                "Your routes make one stop at most. Once you have a better way to C, use it "
                "to go on from C.",
                like=lambda: [2, 5, 9, 15],
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="knn_graph",
        section="Step one: the neighbour graph",
        claim=(
            "Entry (i, j) should be the distance if either point is among the other's k "
            "nearest, 0 if i = j, and inf otherwise."
        ),
        solve=knn_graph,
        draw=points_and_k,
        invariant=per_size,
        mistakes=[
            Mistake(
                "not-symmetric",
                "The edges run one way only. If i chooses j, then entry (j, i) needs the "
                "length too.",
                like=_choices,
            ),
            Mistake(
                "mutual-neighbours",
                "You kept an edge only where both points chose it. One is enough. Remember "
                "that no edge is inf, the largest value.",
                like=lambda X, k: np.maximum(_choices(X, k), _choices(X, k).T),
            ),
            Mistake("own-neighbour", COUNTS_ITSELF, like=lambda X, k: knn_graph(X, k - 1)),
            Mistake(
                "own-neighbour",
                f"{COUNTS_ITSELF} The edges also run one way only: fill in (j, i) with (i, j).",
                like=lambda X, k: _choices(X, k - 1),
            ),
            Mistake(
                "extra-neighbour",
                "Each point has k + 1 neighbours. Check where your slice ends.",
                like=lambda X, k: knn_graph(X, k + 1),
            ),
            Mistake(
                "zero-for-no-edge",
                "Pairs with no edge hold 0, which would make them a free journey. They need "
                "`np.inf`.",
                like=lambda X, k: np.nan_to_num(knn_graph(X, k), posinf=0),
            ),
            Mistake(
                "infinite-diagonal",
                "The diagonal is inf. Each point is at distance 0 from itself.",
                when=lambda out, X, k: np.isinf(out.diagonal()).all(),
            ),
            Mistake(
                "missing-root",
                "The edges hold squared distances. Paths add up lengths, so take the root.",
                like=lambda X, k: knn_graph(X, k) ** 2,
            ),
            Mistake(
                "not-euclidean",
                "You added absolute differences. Use the Euclidean distance.",
                like=lambda X, k: np.minimum(G := _choices(X, k, city_block), G.T),
            ),
            Mistake(
                "long-edges-lost",
                "Only the longest edges are missing. Does a large number stand for no edge? "
                "Distances may be millions, so use `np.inf` throughout.",
                when=lambda out, X, k: X.std() > HUGE and _lacks_long_edges(out, knn_graph(X, k)),
            ),
            Mistake(
                "wrong-lengths",
                "The right pairs are joined, but each edge should hold the Euclidean distance "
                "between its ends.",
                when=_has_right_edges,
            ),
            Mistake(
                "spare-edges",
                "Some points are joined though neither chose the other. Does each row keep only "
                "its own choices? `G[:, nearest]` fills whole columns, so index the rows too.",
                when=lambda out, X, k: np.all(np.isfinite(out) >= np.isfinite(knn_graph(X, k))),
            ),
            Mistake(
                "farthest",
                "Each point is joined to those farthest from it. `np.argsort` puts the smallest "
                "distances first.",
                when=lambda out, X, k: np.isfinite(out[neighbor_ranks(X) == len(X) - 1]).all(),
            ),
        ],
    ),
    Task(
        name="shortest_paths",
        section=PATHS,
        claim=(
            "Entry (i, j) should be the least total length of any route from i to j, and inf "
            "if there is none."
        ),
        solve=shortest_paths,
        draw=_trails,
        invariant=per_size,
        without=[GRAPH_LIBRARY],
        mistakes=[
            Mistake(
                "one-stop-only", f"Only routes with one stop were found. {BUILD_ON}", like=_one_stop
            ),
            *[
                Mistake(
                    "stale-value", f"Each stop throws away earlier routes. {BUILD_ON}", like=like
                )
                for like in (_forgets_routes, lambda G: np.minimum(G, G[:, [-1]] + G[-1]))
            ],
            Mistake(
                "loop-order",
                "Some long routes are missed, because the loop over stops is innermost. Every "
                "pair must try one stop before the next opens.",
                like=_stop_innermost,
            ),
            Mistake(
                "skips-a-stop",
                "Routes through the last point are missed. Every point must have its turn as a "
                "stop.",
                like=partial(_through, slice(-1)),
            ),
            Mistake(
                "skips-a-stop",
                "Routes through point 0 are missed. Every point must have its turn as a stop.",
                like=partial(_through, slice(1, None)),
            ),
            Mistake(
                "keeps-direct-edges",
                "Pairs that have an edge were never updated, but a way round can be shorter "
                "than the edge.",
                when=lambda out, G: (
                    np.array_equal(out[np.isfinite(G)], G[np.isfinite(G)])
                    and np.isfinite(out).sum() == np.isfinite(shortest_paths(G)).sum()
                ),
            ),
            Mistake(
                "counts-hops",
                "You counted the edges on each path. Add up their lengths.",
                like=lambda G: shortest_paths(np.where(np.isfinite(G), G > 0, np.inf)),
            ),
            Mistake(
                "row-plus-row",
                "Row m and column m were both flat arrays, so their sum has n entries and not "
                "n × n. One of them needs shape (n, 1).",
                like=_row_plus_row,
            ),
            Mistake(
                "finite-for-no-path",
                "The paths are right, but pairs in different pieces should stay at `np.inf`.",
                when=lambda out, G: np.allclose(
                    out[np.isfinite(D := shortest_paths(G))], D[np.isfinite(D)]
                ),
            ),
        ],
    ),
    Task(
        name="count_pieces",
        section="Where it goes wrong",
        claim="It should count the groups of points that can reach each other and nothing else.",
        solve=lambda D_G: len(_piece_sizes(D_G)),
        draw=_broken_trails,
        mistakes=[
            Mistake(
                "counts-sizes",
                "You told the pieces apart by their sizes, but two pieces can be the same size.",
                like=lambda D_G: len(set(_piece_sizes(D_G))),
            ),
            Mistake(
                "skips-lone-points",
                "A point that reaches no other is a piece too.",
                like=lambda D_G: np.sum(_piece_sizes(D_G) > 1),
            ),
            Mistake(
                "counts-points",
                "That is the number of points. Rows of one piece hold different distances, so "
                "compare only where they are finite.",
                like=len,
            ),
            Mistake(
                "at-most-two",
                "Your count never passes 2, so it tells only whether the graph is broken. Compare "
                "whole rows: without an `axis`, `np.unique` sees just True and False.",
                like=lambda D_G: 1 + np.isinf(D_G).any(),
            ),
            Mistake(
                "assumes-order",
                "You counted the places where a point can't reach the next in the table. The "
                "points of one piece need not be listed together.",
                like=lambda D_G: 1 + np.isinf(D_G.diagonal(1)).sum(),
            ),
            Mistake(
                "counts-unreachable",
                "You counted each point that the first can't reach as a piece. Some of those "
                "can reach each other.",
                like=lambda D_G: 1 + np.isinf(D_G[0]).sum(),
            ),
        ],
    ),
    Task(
        name="isomap",
        section="Step three: unroll",
        claim=(
            "The map should be the classical MDS of the shortest paths in the graph of k "
            "neighbours."
        ),
        solve=isomap,
        draw=lambda rng: [
            (bent_strip(rng, 6, 0), 3, 1),
            (TINY / 10 * bent_strip(rng, 40, 0.3), 6, 2),
            (HUGE * bent_strip(rng, 30, 0.2), 9, 3),
            (_loop(rng, 16), 4, 4),
        ],
        invariant=shape_of_map,
        once_allowed=[
            "pca_lab.classical_mds",
            "pca_lab.double_center",
            "pca_lab.knn_graph",
            "pca_lab.shortest_paths",
        ],
        mistakes=[
            Mistake(
                "straight-distances",
                "That is MDS of the straight distances, which is PCA. Give it the shortest "
                "paths in the neighbour graph.",
                like=lambda X, k, p: classical_mds(distances(X), p),
            ),
            Mistake("own-neighbour", COUNTS_ITSELF, like=lambda X, k, p: isomap(X, k - 1, p)),
            *MDS_SLIPS,
            Mistake(
                "mutual-neighbours",
                "The graph keeps an edge only where both points chose it. One is enough.",
                like=lambda X, k, p: classical_mds(
                    shortest_paths(np.maximum(G := _choices(X, k), G.T)), p
                ),
            ),
            *[
                Mistake(
                    "infinite-distances",
                    "MDS was given a table with inf in it. It needs the shortest paths, and not "
                    "the graph itself. If it had those, your graph is in pieces: it is missing "
                    "edges, so some points can't reach each other.",
                    like=like,
                )
                for like in (
                    lambda X, k, p: stretched_by(np.sqrt, knn_graph(X, k), p),
                    lambda X, k, p: stretched_by(
                        lambda v: np.fmax(v, 0) ** 0.5, knn_graph(X, k), p
                    ),
                    _fast_mds_on_graph,
                )
            ],
        ],
    ),
    Task(
        name="residual_variance",
        section="How many dimensions?",
        claim=(
            "It should be 1 − r², where r correlates D with the map's distances over the pairs "
            "i < j."
        ),
        solve=residual_variance,
        draw=_paths_and_maps,
        mistakes=[
            Mistake(
                "includes-diagonal",
                "The diagonal was included. Its zeros agree on any map, which flatters the "
                "correlation.",
                like=lambda D, Y: 1 - np.corrcoef(D.ravel(), distances(Y).ravel())[0, 1] ** 2,
            ),
            Mistake(
                "includes-diagonal",
                "The diagonal was included. `np.triu_indices` starts on it unless you give an "
                "offset.",
                like=lambda D, Y: 1 - _correlation(D, Y, offset=0) ** 2,
            ),
            Mistake(
                "missing-square",
                "That is 1 − r. The share explained is the square of the correlation.",
                like=lambda D, Y: 1 - _correlation(D, Y),
            ),
            Mistake(
                "squared-distances",
                "You correlated the squared distances. Use the distances themselves.",
                like=lambda D, Y: 1 - _correlation(D, Y, 2) ** 2,
            ),
            Mistake(
                "whole-table",
                "`np.corrcoef` returns a 2 × 2 table. Pick out the one entry that compares the two "
                "lists with each other.",
                like=lambda D, Y: (1 - np.eye(2)) * residual_variance(D, Y),
            ),
            Mistake(
                "correlates-rows",
                "Given two tables, `np.corrcoef` correlates their rows with each other. Give "
                "it two flat lists of distances.",
                like=lambda D, Y: 1 - np.corrcoef(D)[0, 1] ** 2,
            ),
            Mistake(
                "includes-zeros",
                "`np.triu` keeps the whole table and fills the rest with zeros, which flatter "
                "the correlation. Pick out the entries above the diagonal instead.",
                like=lambda D, Y: (
                    1 - np.corrcoef(np.triu(D).ravel(), np.triu(distances(Y)).ravel())[0, 1] ** 2
                ),
            ),
            Mistake(
                "errors-for-correlation",
                "That is the squared error over the variance of D. A correlation forgives a map "
                "of the wrong size, and this does not.",
                like=lambda D, Y: _unexplained(D, distances(Y)),
            ),
            Mistake(
                "no-centring",
                "Your r is the cosine between the two lists. A correlation centres each first.",
                like=lambda D, Y: (
                    1 - np.sum(D * (E := distances(Y))) ** 2 / np.sum(D**2) / np.sum(E**2)
                ),
            ),
            Mistake(
                "square-misplaced",
                "That is (1 − r)². Square r before you subtract it.",
                like=lambda D, Y: (1 - _correlation(D, Y)) ** 2,
            ),
        ],
    ),
    Task(
        name="waypoints",
        section="Along the path",
        claim=(
            "It should list every point m whose distances to `start` and `end` add up to the "
            "distance between them, nearest to `start` first."
        ),
        solve=lambda D_G, start, end: _waypoints(D_G, start, end),
        draw=_journeys,
        mistakes=[
            Mistake(
                "not-in-order",
                "Those are the right points, listed by their numbers. List them in the order "
                "in which the path meets them.",
                like=lambda *args: np.sort(_waypoints(*args)),
            ),
            Mistake(
                "exact-equality",
                "Some stops are missing, because rounding makes their sums differ in the last "
                "digit. Allow a tiny difference.",
                like=partial(_waypoints, equal=np.equal),
            ),
            Mistake(
                "loose-tolerance",
                "A point that is only nearly on the way got in. Allow for rounding in the last "
                "digits and no more: another route may be longer by just 0.01.",
                like=partial(_waypoints, equal=partial(np.isclose, atol=0.05)),
            ),
            Mistake(
                "ends-missing",
                "`start` and `end` belong in the list too.",
                like=lambda *args: _waypoints(*args)[1:-1],
            ),
            Mistake(
                "positions-for-points",
                "That is the order of the stops within your shorter list. Use it to pick out "
                "the points' own numbers.",
                like=lambda *args: _waypoints(*args).argsort().argsort(),
            ),
            Mistake(
                "ends-twice",
                "`start` and `end` are listed twice. They pass the test like any other stop, so "
                "there is no need to add them.",
                like=lambda D_G, start, end: [start, *_waypoints(D_G, start, end), end],
            ),
            *[
                Mistake(
                    "ends-missing",
                    "One end of the path is missing. Both `start` and `end` belong in the list.",
                    like=like,
                )
                for like in (
                    lambda *args: _waypoints(*args)[1:],
                    lambda *args: _waypoints(*args)[:-1],
                )
            ],
            Mistake(
                "reversed",
                "The path runs from `end` to `start`. Sort the stops by their distance from "
                "`start`.",
                like=lambda *args: _waypoints(*args)[::-1],
            ),
            Mistake(
                "not-in-order",
                "Those are the right points, in the wrong order. Sort them by their distance "
                "from `start`, nearest first.",
                when=lambda out, *args: set(out) == set(_waypoints(*args)),
            ),
        ],
    ),
    *PUZZLES,
)
