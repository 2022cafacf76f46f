"""The two collections of documents."""

import numpy as np
import pytest

from pca_lab import datasets


def test_nine_titles_give_the_published_table():
    nine = datasets.nine_titles()
    assert nine.counts.shape == (9, 12)
    assert nine.counts[nine.names.index("c4"), nine.terms.index("system")] == 2
    published = [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]
    assert np.linalg.svdvals(nine.counts) == pytest.approx(published, abs=0.005)


def test_a_query_is_counted_as_a_document_is():
    nine = datasets.nine_titles()
    assert np.array_equal(nine.count(nine.titles), nine.counts)
    assert nine.count("HUMAN-computer interaction, human!").tolist() == [2, 0, 1] + [0] * 9
    assert not nine.count("").any()


def test_idf_counts_documents_and_not_occurrences():
    nine = datasets.nine_titles()
    assert nine.idf[nine.terms.index("system")] == pytest.approx(np.log(9 / 3))


def test_scipy_docs_hold_the_chosen_subpackages():
    docs = datasets.scipy_docs(["linalg", "fft"])
    assert set(docs.topics) == {"linalg", "fft"}
    assert docs.counts.shape == (len(docs.names), len(docs.terms))
    svd = docs.names.index("linalg.svd")
    assert "singular value" in docs.titles[svd].lower()
    assert docs.counts[svd, docs.terms.index("singular")] >= 2
    assert "the" not in docs.terms
    assert (docs.counts > 0).sum(axis=0).min() == 2


def test_one_subpackage_needs_no_list():
    assert datasets.scipy_docs("fft").names == datasets.scipy_docs(["fft", "fft"]).names


@pytest.mark.filterwarnings("error")
def test_all_of_scipy_loads_quietly_with_no_empty_document():
    docs = datasets.scipy_docs()
    assert len(set(docs.names)) == len(docs.names) > 1000
    assert docs.counts.any(axis=1).all()
    assert all(docs.titles)


@pytest.mark.parametrize("subpackages", [[], ["linalg", "astrology"]])
def test_an_unknown_subpackage_is_told_the_choices(subpackages):
    with pytest.raises(ValueError, match="Choose from fft, integrate"):
        datasets.scipy_docs(subpackages)
