"""The benchmark's table must not flatter us."""

from sklearn import decomposition

from benchmarks.linear_cases import lost_variance, wine
from benchmarks.methods import compare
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
