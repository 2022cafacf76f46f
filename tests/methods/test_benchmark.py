"""The benchmark's table must not flatter us."""

import numpy as np
import pytest
from sklearn import decomposition
from sklearn.preprocessing import FunctionTransformer

from benchmarks.floors import svd_seconds
from benchmarks.growth import Growth, growth_row
from benchmarks.linear_cases import lost_variance, wine
from benchmarks.methods import Row, compare, summary
from benchmarks.timing import Case
from pca_lab import PCA


def row(ours, default, monkeypatch):
    def once(calls, seconds):
        return [(call(), 1.0 + 2 * i)[1] for i, call in enumerate(calls)]

    monkeypatch.setattr("benchmarks.methods.best_times", once)
    return compare(Case("PCA", "wine", wine, ours, default, lost_variance, "lost"))


def test_a_less_accurate_result_is_marked(monkeypatch):
    result = row(PCA(1), decomposition.PCA(2), monkeypatch)
    assert "**worse**" in result.text and result.speed == 3


def test_a_less_accurate_peer_does_not_count_as_equal(monkeypatch):
    text = row(PCA(2), decomposition.PCA(1), monkeypatch).text
    assert "none equal" in text and "worse" not in text


def test_one_huge_ratio_does_not_carry_the_capped_mean():
    text = " ".join(summary([Row("", 2, 5), Row("", 8, 8000)]).split())
    assert "**4.0×** the peer's fastest" in text and "**200.0×** its default" in text
    assert "4.0× and 10.0× with ratios capped" in text


@pytest.mark.parametrize(("power", "marked"), [(1, True), (2, False)])
def test_memory_that_outgrows_the_need_is_marked(power, marked):
    table = FunctionTransformer(lambda X: X @ X.T)
    case = Growth(table, "n×1", lambda n: np.ones((n, 1)), 200, power)
    assert ("**too fast**" in growth_row(case)) == marked


def test_the_floor_counts_each_product_that_arpack_takes(monkeypatch):
    monkeypatch.setattr("benchmarks.floors._seconds", lambda product: (product(), 1)[1])
    rng = np.random.default_rng(0)
    flat = rng.standard_normal((300, 100))
    assert 20 < svd_seconds(flat * 0.5 ** np.arange(100), 2) < svd_seconds(flat, 2) < 300
