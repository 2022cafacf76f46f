"""Model-written right and wrong answers for 12_isomap."""

import itertools

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.sparse import csgraph
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.csgraph import floyd_warshall as my_own_work
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import linregress

from pca_lab.methods import graphs, mds, paths
from pca_lab.methods.isomap import isomap
from tests.checks.answers import lesson11
from tests.checks.answers.lesson11 import embed, gram
from tests.checks.samples import equivalent, right, wrong

right("paths_by_hand")(lambda: np.cumsum([2.0, 3, 2, 4]))
wrong("paths_by_hand", "keeps-direct-edges")(lambda: [2, 7, 9, 13])
wrong("paths_by_hand", "one-stop-only")(lambda: (2, 5, 9, 15))
wrong("paths_by_hand", "wrong-shape")(lambda: [0, 2, 5, 7, 11])


@right("knn_graph")
def graph(X, k, first=1, empty=np.inf, both_ways=True, metric="euclidean", diagonal=0):
    D = cdist(X, X, metric)
    G = np.full(D.shape, empty)
    for i, row in enumerate(D):
        for j in np.argsort(row)[first : first + k]:
            G[i, j] = row[j]
            if both_ways:
                G[j, i] = row[j]
    np.fill_diagonal(G, diagonal)
    return G


@right("knn_graph")
def graph_by_tree(X, k):
    lengths, nearest = KDTree(X).query(X, k + 1)
    G = np.full((len(X), len(X)), np.inf)
    np.put_along_axis(G, nearest, lengths, axis=1)
    return np.minimum(G, G.T)


@right("knn_graph")
def graph_by_dot_products(X, k):
    squares = (X**2).sum(1)
    D = np.sqrt(np.abs(squares[:, None] + squares - 2 * X @ X.T))
    far = np.ones(D.shape, bool)
    far[np.arange(len(X))[:, None], np.argpartition(D, k)[:, : k + 1]] = False
    D[far & far.T] = np.inf
    return D


task = "knn_graph"
wrong(task, "not-symmetric")(lambda X, k: graph(X, k, both_ways=False))
wrong(task, "mutual-neighbours")(lambda X, k: np.maximum(G := graph(X, k, both_ways=False), G.T))
wrong(task, "own-neighbour")(lambda X, k: graph(X, k, first=0))
wrong(task, "extra-neighbour")(lambda X, k: graph(X, k + 2, first=0))
wrong(task, "zero-for-no-edge")(lambda X, k: graph(X, k, empty=0.0))
wrong(task, "infinite-diagonal")(lambda X, k: graph(X, k, diagonal=np.inf))
wrong(task, "missing-root")(lambda X, k: graph(X, k, metric="sqeuclidean"))
wrong(task, "wrong-lengths")(
    lambda X, k: np.where(graph(X, k) < np.inf, 1 - np.eye(len(X)), np.inf)
)
wrong(task, "not-euclidean")(lambda X, k: graph(X, k, metric="cityblock"))
wrong(task, "long-edges-lost")(lambda X, k: np.where(graph(X, k) > 1e6, np.inf, graph(X, k)))


@right("shortest_paths")
def floyd(G, loops=lambda m, i, j: (m, i, j), settled=()):
    for indices in itertools.product(range(len(G)), repeat=3):
        m, i, j = loops(*indices)
        if (i, j) not in settled:
            G[i, j] = min(G[i, j], G[i, m] + G[m, j])
    return G


def floyd_warshall(G):
    """A helper may share a name with one of SciPy's."""
    return floyd(G)


@right("shortest_paths")
def by_doubling(G):
    while not np.allclose(longer := np.min(G[:, None] + G[None], axis=2), G):
        G = longer
    return G


@wrong("shortest_paths", "row-plus-row")
def without_broadcasting(G):
    for m in range(len(G)):
        G = np.minimum(G[m, :] + G[:, m], G)
    return G


@wrong("shortest_paths", "stale-value")
def compared_with_the_edges(G):
    D = G.copy()
    for m in range(len(G)):
        D = np.minimum(np.add.outer(D[m], D[m]), G)
    return D


@wrong("shortest_paths", "stale-value")
def never_fed_back(G):
    for row in G:
        D = np.minimum(G, row[:, None] + row)
    return D


task = "shortest_paths"
wrong(task, "library-paths")(lambda G: my_own_work(G, directed=False))
for routine in (csgraph.shortest_path, dijkstra, csgraph.johnson, csgraph.bellman_ford):
    wrong(task, "library-paths")(lambda G, routine=routine: routine(G))
right(task)(lambda G: floyd_warshall(G))
wrong(task, "one-stop-only")(lambda G: np.min([np.add.outer(row, row) for row in G], axis=0))
wrong(task, "loop-order")(lambda G: floyd(G, lambda i, j, m: (m, i, j)))
wrong(task, "keeps-direct-edges")(
    lambda G: floyd(G, settled=set(map(tuple, np.argwhere(np.isfinite(G)))))
)
wrong(task, "counts-hops")(lambda G: floyd(np.where(np.inf > G, np.sign(G), G)))
wrong(task, "finite-for-no-path")(lambda G: floyd(np.minimum(G, 1e9)))
wrong(task, "skips-a-stop")(lambda G: floyd(G, lambda m, i, j: (max(m, 1), i, j)))
wrong(task, "returns-input")(lambda G: G.copy())


@right("count_pieces")
def count_by_crossing_off(D_G):
    unseen, pieces = set(range(len(D_G))), 0
    while unseen:
        unseen -= set(np.flatnonzero(D_G[unseen.pop()] < np.inf))
        pieces += 1
    return pieces


task = "count_pieces"
right(task)(lambda D: np.sum(1 / np.isfinite(D).sum(1)))
right(task)(lambda D: connected_components(np.isfinite(D))[0])
wrong(task, "counts-sizes")(lambda D: np.unique(np.isinf(D).sum(0)).size)
wrong(task, "skips-lone-points")(lambda D: len({tuple(r) for r in np.isfinite(D) if r.sum() > 1}))
wrong(task, "counts-points")(lambda D: len(np.unique(D, axis=0)))
wrong(task, "counts-unreachable")(lambda D: list(D[0]).count(np.inf) + 1)
wrong(task, "at-most-two")(lambda D: len(np.unique(np.isfinite(D))))
wrong(task, "at-most-two")(lambda D: 1 if np.isfinite(D).all() else 2)
wrong(task, "off-by-one")(lambda D: connected_components(np.isfinite(D))[1].max())


def geodesics(X, k, **options):
    return dijkstra(graph(X, k, **options))


task = "isomap"
right(task)(lambda X, k, p: -embed(gram(geodesics(X, k)), p)[:, ::-1])
right(task)(lambda X, k, p: embed(gram(by_doubling(graph_by_tree(X, k))), p))
right(task)(lambda X, k, p: embed(gram(dijkstra(graph(X, k, both_ways=False), False)), p))
wrong(task, "shortcut")(
    lambda X, k, p: mds.classical_mds(paths.shortest_paths(graphs.knn_graph(X, k)), p)
)
wrong(task, "shortcut")(lambda X, k, p: mds.classical_mds(geodesics(X, k), p))
wrong(task, "straight-distances")(lambda X, k, p: embed(gram(dijkstra(cdist(X, X))), p))
wrong(task, "squared-twice")(lambda X, k, p: embed(gram(geodesics(X, k) ** 2), p))
wrong(task, "own-neighbour")(lambda X, k, p: embed(gram(geodesics(X, k, first=0)), p))
wrong(task, "infinite-distances")(lambda X, k, p: embed(gram(graph(X, k)), p))
wrong(task, "infinite-distances")(lambda X, k, p: embed(gram(graph(X, k)), p, np.sqrt))
wrong(task, "missing-root")(lambda X, k, p: embed(gram(geodesics(X, k)), p, np.positive))
wrong(task, "missing-square")(lambda X, k, p: embed(gram(geodesics(X, k) ** 0.5), p))
wrong(task, "ascending")(lambda X, k, p: embed(gram(geodesics(X, k)), p, key=np.positive))
wrong(task, "mutual-neighbours")(
    lambda X, k, p: embed(gram(dijkstra(np.maximum(G := graph(X, k, both_ways=False), G.T))), p)
)
wrong(task, "infinite-distances")(lambda X, k, p: embed(gram(geodesics(X, 1)), p, np.sqrt))
wrong(task, "ignores-p")(lambda X, k, p: embed(gram(geodesics(X, k)), 2))
wrong(task, "not-scaled")(lambda X, k, p: embed(gram(geodesics(X, k)), p, np.ones_like))
wrong(task, "shortcut")(lambda X, k, p: isomap(X, k, p))


def r(a, b):
    a, b = np.ravel(a) - np.mean(a), np.ravel(b) - np.mean(b)
    return a @ b / np.sqrt((a @ a) * (b @ b) + 1e-12)


def pairs(D):
    return squareform(D, checks=False)


task = "residual_variance"
right(task)(lambda D, Y: 1 - r(pairs(D), pdist(Y)) ** 2)
right(task)(lambda D, Y: 1 - linregress(D[D > 0], cdist(Y, Y)[D > 0]).rvalue ** 2)
right(task)(
    lambda D, Y: np.polyfit(pdist(Y), pairs(D), 1, full=True)[1] / pairs(D).var() / len(pairs(D))
)
wrong(task, "includes-diagonal")(lambda D, Y: 1 - r(D, cdist(Y, Y)) ** 2)
wrong(task, "includes-diagonal")(
    lambda D, Y: 1 - r(D[(i := np.tril_indices(len(D)))], cdist(Y, Y)[i]) ** 2
)
wrong(task, "missing-square")(lambda D, Y: 1 - r(pairs(D), pdist(Y)))
wrong(task, "squared-distances")(lambda D, Y: 1 - r(pairs(D**2), pdist(Y, "sqeuclidean")) ** 2)
wrong(task, "whole-table")(lambda D, Y: 1 - np.corrcoef(pairs(D), pdist(Y)) ** 2)
wrong(task, "correlates-rows")(lambda D, Y: 1 - np.corrcoef(D, cdist(Y, Y))[0, 1] ** 2)
wrong(task, "includes-zeros")(lambda D, Y: 1 - r(np.triu(D, 1), np.triu(cdist(Y, Y), 1)) ** 2)
wrong(task, "errors-for-correlation")(
    lambda D, Y: np.sum((pairs(D) - pdist(Y)) ** 2) / np.sum((pairs(D) - pairs(D).mean()) ** 2)
)
wrong(task, "square-misplaced")(lambda D, Y: (1 - r(pairs(D), pdist(Y))) ** 2)
wrong(task, "complement")(lambda D, Y: r(pairs(D), pdist(Y)) ** 2)


def on_the_way(D, start, end):
    return [m for m in range(len(D)) if abs(D[start, m] + D[m, end] - D[start, end]) < 1e-9]


@right("waypoints")
def step_by_step(D, start, end):
    route = [start]
    while (here := route[-1]) != end:
        route.append(min(set(on_the_way(D, here, end)) - {here}, key=lambda m: D[here, m]))
    return route


@wrong("waypoints", "exact-equality")
def with_equals(D, start, end):
    stops = np.where(D[start, :] + D[end, :] == D[start, end])[0]
    return sorted(stops, key=lambda m: D[start, m])


task = "waypoints"
right(task)(lambda D, a, b: sorted(on_the_way(D, a, b), key=lambda m: -D[m, b]))
right(task)(lambda D, a, b: [m for m in np.argsort(D[a]) if D[a, m] + D[m, b] <= D[a, b] + 1e-6])
wrong(task, "loose-tolerance")(
    lambda D, a, b: [m for m in np.argsort(D[a]) if D[a, m] + D[m, b] < D[a, b] + 0.1]
)
wrong(task, "not-in-order")(on_the_way)
wrong(task, "ends-missing")(lambda D, a, b: [m for m in step_by_step(D, a, b) if m not in (a, b)])
wrong(task, "positions-for-points")(lambda D, a, b: np.argsort(D[a, on_the_way(D, a, b)]))
wrong(task, "reversed")(lambda D, a, b: step_by_step(D, b, a))
wrong(task, "not-in-order")(lambda D, a, b: (route := step_by_step(D, a, b))[1:] + route[:1])


def halfway(X, score):
    return X[list(np.unravel_index(np.argmax(score), score.shape))].mean(0)


@right("short_circuit")
def closest_of_the_far_pairs(X, k):
    D_G = geodesics(X, k)
    return halfway(X, -np.where(D_G.max() / 3 < D_G, cdist(X, X), np.inf))


task = "short_circuit"
right(task)(lambda X, k: halfway(X, geodesics(X, k) / (cdist(X, X) + 1e-9)))
right(task)(lambda X, k: halfway(X, geodesics(X, k) - 5 * cdist(X, X)))
wrong(task, "fixed-scale")(lambda X, k: halfway(X, geodesics(X, k) / (cdist(X, X) + 1)))
wrong(task, "at-the-mean")(lambda X, k: X.mean(0))
wrong(task, "between-the-ends")(lambda X, k: halfway(X, geodesics(X, k)))
wrong(task, "between-the-ends")(lambda X, k: halfway(X, geodesics(X, k) - cdist(X, X)))
wrong(task, "on-a-sample")(lambda X, k: halfway(X, geodesics(X, k) / cdist(X, X)))
wrong(task, "one-stretch")(lambda X, k: halfway(X, -np.where(D := cdist(X, X), D, np.inf)))


def piece_of(G):
    return connected_components(np.isfinite(G))[1]


def bridge(X, G, allowed):
    D = cdist(X, X)
    i, j = divmod(np.argmin(np.where(allowed, D, np.inf)), len(X))
    G[i, j] = G[j, i] = D[i, j]


@right("join_pieces")
def grow_from_the_first(X, G):
    while (outside := piece_of(G) != 0).any():
        bridge(X, G, np.outer(outside, ~outside))
    return G


@right("join_pieces")
def shortest_first(X, G):
    D, piece = cdist(X, X), piece_of(G)
    for i, j in sorted(itertools.combinations(range(len(X)), 2), key=lambda pair: D[pair]):
        if piece[i] != piece[j]:
            G[i, j] = G[j, i] = D[i, j]
            piece[piece == piece[i]] = piece[j]
    return G


@right("join_pieces")
def by_spanning_tree(X, G, within_pieces=1e-9):
    D = cdist(X, X)
    costs = D / D.max() * np.where(np.isinf(dijkstra(G)), 1, within_pieces)
    tree = D * (csgraph.minimum_spanning_tree(sparse.csr_array(costs)).toarray() > 0)
    across = (tree + tree.T > 0) & np.isinf(dijkstra(G))
    return np.where(across, tree + tree.T, G)


def joined(X, G, sides):
    piece = piece_of(G)
    for a, b in sides([piece == label for label in np.unique(piece)]):
        bridge(X, G, np.outer(a, b))
    return G


task = "join_pieces"
wrong(task, "joins-every-pair")(lambda X, G: joined(X, G, lambda s: itertools.combinations(s, 2)))
wrong(task, "still-in-pieces")(lambda X, G: joined(X, G, lambda sets: [(a, ~a) for a in sets]))
wrong(task, "long-bridges")(lambda X, G: joined(X, G, itertools.pairwise))
wrong(task, "long-bridges")(lambda X, G: joined(X, G, lambda s: [(s[0], b) for b in s[1:]]))
wrong(task, "spare-bridges")(lambda X, G: np.where(np.isinf(dijkstra(G)), cdist(X, X), G))
wrong(task, "paths-for-edges")(lambda X, G: dijkstra(shortest_first(X, G)))
wrong(task, "one-way-edges")(lambda X, G: np.where(np.tri(len(G)), by_spanning_tree(X, G), G))
wrong(task, "wrong-lengths")(lambda X, G: np.where(np.inf > G, G, by_spanning_tree(X, G) ** 2))


def ratios(X, first=1, metric="euclidean"):
    nearest = np.sort(cdist(X, X, metric))
    return nearest[:, first] / nearest[:, first + 1]


@right("dimension_from_ratios")
def by_climbing(X, top=999):
    rho = ratios(X)
    return minimize_scalar(lambda p: -np.sum(np.log(p) + (p - 1) * np.log(rho)), bounds=(0, top)).x


task = "dimension_from_ratios"
right(task)(lambda X: len(X) / np.sum(np.log(1 / ratios(X))))
right(task)(lambda X: 1 / np.diff(np.log(KDTree(X).query(X, [2, 3])[0])).mean())
wrong(task, "rounded")(lambda X: round(by_climbing(X)))
wrong(task, "mean-of-estimates")(lambda X: np.mean(1 / np.log(1 / ratios(X))))
wrong(task, "log-of-mean")(lambda X: -1 / np.log(np.mean(ratios(X))))
wrong(task, "log-of-mean")(lambda X: 1 / np.log(np.mean(ratios(X) ** -1)))
wrong(task, "squared-distances")(lambda X: -1 / np.log(ratios(X, 1, "sqeuclidean")).mean())
wrong(task, "own-neighbour")(lambda X: -1 / np.log(ratios(X, 0)).mean())
wrong(task, "skips-nearest")(lambda X: -1 / np.log(ratios(X, 2)).mean())
wrong(task, "matches-the-mean")(lambda X: (mean := ratios(X).mean()) / (1 - mean))
wrong(task, "other-base")(lambda X: -1 / np.log10(ratios(X)).mean())
wrong(task, "wrong-sign")(lambda X: 1 / np.log(ratios(X)).mean())

equivalent("short_circuit", "i, j = np.triu_indices(len(X), 2)", "many pairs make a good bridge")
equivalent(
    "short_circuit",
    "worst = np.argmax(shortest_paths(knn_graph(X, k))[i, j] // cdist(X, X)[i, j])",
    "a ratio within 1 of the greatest makes a good bridge",
)
for rounds in [
    "count_pieces(G) - 1",
    *(f"count_pieces(shortest_paths(G)){more}" for more in ["", " - 0", " + 1"]),
]:
    equivalent("join_pieces", f"for _ in range({rounds}):", "spare rounds set G[0, 0] to 0")


def fills_whole_columns(X, k):
    D, G = cdist(X, X), np.where(np.eye(len(X)), 0, np.inf)
    near = D.argsort()[:, 1 : k + 1]
    G[:, near] = D[:, near]
    return np.minimum(G, G.T)


def joins_the_farthest(X, k):
    return graph(X, k, first=len(X) - k)


def shortest_missing_edges(X, G):
    while piece_of(G).max() > 0:
        bridge(X, G, np.isinf(G))
    return G


def half_a_step(X, k):
    ratio = geodesics(X, k) / (cdist(X, X) + np.eye(len(X)))
    i, j = np.unravel_index(ratio.argmax(), ratio.shape)
    return (X[i] - X[j]) / 2


wrong("knn_graph", "spare-edges")(fills_whole_columns)
wrong("knn_graph", "farthest")(joins_the_farthest)
for name, slip in {
    "size-for-value": lambda D, p: embed(gram(D), p, lambda v: abs(v) ** 0.5, lambda v: -abs(v)),
    "no-double-centring": embed,
    "centred-twice": lambda D, p: embed(gram(gram(D)), p),
    "divided-by-n": lambda D, p: embed(gram(D) / len(D), p),
    "fixed-threshold": lambda D, p: embed(gram(D), p, lambda v: np.sqrt(v * (v > 1e-3))),
    "mismatched-order": lesson11.mds_with_only_values_reversed,
    "flipped-rows": lesson11.mds_with_rows_reversed,
    "rows-for-columns": lesson11.mds_from_rows,
}.items():
    wrong("isomap", name)(lambda X, k, p, slip=slip: slip(geodesics(X, k), p))
wrong("waypoints", "ends-twice")(lambda D, start, end: [start, *step_by_step(D, start, end), end])
wrong("waypoints", "ends-missing")(lambda *args: step_by_step(*args)[:-1])
wrong("waypoints", "not-in-order")(
    lambda D, start, end: [start, *sorted(step_by_step(D, start, end)[1:-1]), end]
)
wrong("short_circuit", "step-for-midpoint")(half_a_step)
wrong("join_pieces", "within-a-piece")(shortest_missing_edges)
wrong("dimension_from_ratios", "missing-n")(lambda X: -1 / np.log(ratios(X)).sum())


@wrong("knn_graph", "own-neighbour")
def chooses_itself_and_one_way(X, k):
    D = np.linalg.norm(X[:, None] - X, axis=2)
    return np.where(D.argsort().argsort() < k, D, np.inf)


wrong("count_pieces", "assumes-order")(lambda D_G: 1 + sum(np.diag(D_G, -1) == np.inf))
wrong("residual_variance", "no-centring")(
    lambda D, Y: 1 - (1 - pdist([squareform(D, checks=False), pdist(Y)], "cosine")[0]) ** 2
)


@wrong("join_pieces", "long-bridges")
def by_the_pieces_means(X, G):
    while (piece := piece_of(G)).any():
        means = [X[piece == label].mean(0) for label in np.unique(piece)]
        a, b = min(np.argwhere(D := cdist(means, means)), key=lambda pair: D[*pair])
        bridge(X, G, np.outer(piece == a, piece == b))
    return G


wrong("join_pieces", "spare-bridges")(lambda X, G: by_spanning_tree(X, G, within_pieces=1))
wrong("dimension_from_ratios", "unrecognised")(lambda X: by_climbing(X, top=10))
wrong("residual_variance", "shape-clash")(
    lambda D, Y: 1 - r(D[D > 0], (E := cdist(Y, Y))[E > 0]) ** 2
)
wrong("isomap", "fixed-threshold")(
    lambda X, k, p: embed(gram(geodesics(X, k)), p, lambda v: np.sqrt(v * (v > 1e-6)))
)
right("waypoints")(
    lambda D, a, b: [m for m in D[a].argsort() if D[a, m] + D[m, b] < D[a, b] + 0.01]
)
wrong("waypoints", "loose-tolerance")(
    lambda D, a, b: [m for m in D[a].argsort() if np.isclose(D[a, m] + D[m, b], D[a, b], 1e-3)]
)
