import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from pca_lab import LLE, Isomap, datasets
from pca_lab.methods import graphs, paths
from pca_lab.methods.graphs import knn_graph, piece_sizes
from pca_lab.methods.neighbors import nearest_others
from pca_lab.methods.paths import shortest_paths

SPLIT = np.array([0, 1, 2, 3, 100, 101, 102, 103])[:, None]


def test_an_edge_needs_only_one_end_to_choose_it():
    inf = np.inf
    assert_array_equal(knn_graph([[0], [1], [3]], 1), [[0, 1, inf], [1, 0, 2], [inf, 2, 0]])


@pytest.mark.parametrize(("few_edges", "largest_degree"), [(0, 0), (0, 8), (0, 160), (230, 0)])
@pytest.mark.parametrize("kind", ["roll", "cube", "duplicates", "pieces", "isolated", "hub"])
def test_sweeps_and_removal_agree_with_dijkstra(kind, few_edges, largest_degree, monkeypatch):
    monkeypatch.setattr(paths, "FEW_EDGES", few_edges)
    monkeypatch.setattr(paths, "LARGEST_DEGREE", largest_degree)
    X = np.random.default_rng(0).random((230, 5))
    if kind == "roll":
        X = datasets.swiss_roll(230).X
    elif kind == "duplicates":
        X[:90] = X[90:180]
    elif kind == "pieces":
        X[::3] += 50
    G = knn_graph(X, 5)
    if kind in ("isolated", "hub"):
        G[0, 1:] = G[1:, 0] = np.inf if kind == "isolated" else 0.4
    before = G.copy()
    assert_allclose(shortest_paths(G), dijkstra(csgraph_from_dense(G, null_value=np.inf)))
    assert_array_equal(G, before)
    assert_allclose(paths.paths_to(G, np.arange(0, 230, 9)), shortest_paths(G)[:, ::9])


@pytest.mark.parametrize("single_cost", [1e-9, 30, 1e9])  # always singly, both, always by rows
def test_sweeps_are_exact_among_many_equal_paths(single_cost, monkeypatch):
    monkeypatch.setattr(paths, "FEW_EDGES", 230)
    monkeypatch.setattr(paths, "SINGLE_COST", single_cost)
    grid = np.indices((13, 13)).reshape(2, -1).T
    blocks = np.abs(grid[:, None] - grid).sum(axis=2)
    assert_array_equal(shortest_paths(np.where(blocks == 1, 1, np.inf)), blocks)


@pytest.mark.parametrize("n", [1, 4, 230])
def test_an_edge_given_one_way_runs_both_ways(n):
    chain = csr_array((np.ones(n - 1), (np.arange(n - 1), np.arange(1, n))), (n, n))
    assert_array_equal(shortest_paths(chain), np.abs(np.arange(n) - np.arange(n)[:, None]))


@pytest.mark.parametrize("length", [-1, np.nan])
def test_impossible_edges_are_refused(length):
    with pytest.raises(ValueError, match="negative|NaN"):
        shortest_paths(np.array([[0, length], [length, 0]]))


@pytest.mark.parametrize("method", [Isomap, LLE])
def test_a_split_graph_names_its_pieces_and_the_least_k(method):
    with pytest.raises(ValueError, match=r"2 pieces \(of 4, 4 points\).*n_neighbors=4"):
        method(n_neighbors=2, n_components=1).fit(SPLIT)
    Y = method(n_neighbors=4, n_components=1).fit_transform(SPLIT)
    assert Y[:4].max() < Y[4:].min() or Y[4:].max() < Y[:4].min()


@pytest.mark.parametrize("seed", range(12))
def test_the_named_k_is_the_least_even_among_ties(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (60, 2)) + 3 * rng.integers(0, 3, (60, 1))
    with pytest.raises(ValueError, match="pieces") as error:
        Isomap(n_neighbors=1).fit(X)
    k = int(re.search(r"Use n_neighbors=(\d+)", str(error.value))[1])
    assert len(piece_sizes(nearest_others(X, k)[1])) == 1
    assert len(piece_sizes(nearest_others(X, k - 1)[1])) > 1


@pytest.mark.parametrize("method", [Isomap, LLE])
def test_the_default_takes_the_neighbours_it_needs_up_to_a_limit(method):
    X = np.random.default_rng(0).random((240, 2)) + 50 * (np.arange(240) % 2)[:, None]
    with pytest.warns(UserWarning, match="Using n_neighbors=12"):
        assert method().fit(X[:24]).n_neighbors_ == 12
    with pytest.raises(ValueError, match="Use n_neighbors=120"):
        method().fit(X)


def test_the_search_for_k_has_a_limit(monkeypatch):
    monkeypatch.setattr(graphs, "LARGEST_SEARCH", 0)
    X = np.arange(240.0)[:, None] + 1e4 * (np.arange(240) % 2)[:, None]
    with pytest.raises(ValueError, match="2 pieces.*far more neighbours"):
        Isomap(n_neighbors=3).fit(X)


def test_lle_warns_of_groups_that_only_an_outsider_joins():
    X = np.array([0, 1, 2, 6.1, 10, 11, 12])[:, None]
    with pytest.warns(UserWarning, match=r"2 groups \(of 3, 3 points\).*n_neighbors=3"):
        model = LLE(n_neighbors=2, n_components=1).fit(X)
    assert model.reconstruction_error_ < 1e-20
