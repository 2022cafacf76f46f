"""Tasks of 05_svd_lsi."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson05_puzzles import PUZZLES
from pca_lab.checks.tasks.lesson05_ranking import TOP_MATCHES
from pca_lab.reference.pca import center
from pca_lab.reference.svd import (
    cosine_scores,
    idf_weights,
    low_rank,
    lsi_scores,
    related_terms,
    truncated_svd,
    truncation_error,
)

LOW_RANK = "The best low-rank approximation"
COMPARISONS = "Three comparisons"
ENGINE = "A real search engine"


def _counts(rng: Generator, n: int, d: int) -> Array:
    """Word counts with zeros and repeats, and singular values that are far from tied."""
    while True:
        counts = rng.poisson(1.3, (n, d)).astype(float)
        counts[:, 0] += 1  # a word in every document ties them all together
        s = np.linalg.svdvals(counts)
        varied = counts.any(axis=0).all() and not counts.all() and counts[:, 1:].max() > 1
        if varied and np.diff(s, append=0).max() < -0.1:
            return counts


def _matrices(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(3, 2, 1), (4, 7, 2), (9, 5, 3), (4, 4, 2), (5, 3, 3)]
    scaled = [(1e-8 * cloud(rng, 7, 4), 1), (1e8 * cloud(rng, 3, 6), 2)]
    whole = _counts(rng, 3, 4).astype(int), 2
    return [*((small_table(rng, n, d), k) for n, d, k in sizes), *scaled, whole]


def _layers(A: Array, chosen: slice | int, power: int = 1) -> Array:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    weights = np.zeros_like(s)
    weights[chosen] = s[chosen] ** power
    return U * weights @ Vt


def _spectra(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(3, 1), (8, 3), (6, 5), (4, 4)]
    spectra = [(rng.uniform(1.2, 3, n).cumsum().round(1)[::-1].copy(), k) for n, k in sizes]
    return [*spectra, (1e-9 * np.r_[np.repeat(spectra[0][0], 2), 0], 3)]


def _axes(counts: Array, k: int) -> Array:
    return truncated_svd(counts, k)[2]


def _columns_of_vt(A: Array, k: int) -> Array:
    return np.linalg.svd(A).Vh[:, :k]


def _on_axes(counts: Array, query: Array, axes: Array) -> Array:
    return cosine_scores(counts @ axes.T, axes @ query)


def _whitened(counts: Array, query: Array, k: int, query_too: bool) -> Array:
    U, s, Vt = truncated_svd(counts, k)
    return cosine_scores(U, Vt @ query / (s if query_too else 1))


def _libraries(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(3, 4, 2), (6, 10, 3), (12, 7, 4), (5, 5, 2)]
    weighted = _counts(rng, 4, 6) * rng.uniform(0.2, 0.3)
    return [(_counts(rng, n, d), k) for n, d, k in sizes] + [(weighted, 4)]


def _chain(rng: Generator) -> Array:
    """Each document shares a term with the next. At rank 2 the ends have a negative cosine."""
    links = np.eye(5, 4, dtype=int) + np.eye(5, 4, -1, dtype=int)
    return links * [2, 3, 3, rng.integers(5, 7)]  # rising, so `eig` leaves it unsorted


def _rows_and_query(rng: Generator) -> list[tuple[Array, Array]]:
    tables = [small_table(rng, 3, 2), 1e6 * cloud(rng, 12, 5), cloud(rng, 4, 4) / 10]
    one_row = rng.integers(1, 9, (1, 3)), rng.integers(1, 9, 3) * [-1, 0, -1]
    return [*((X, direction(rng, X.shape[1])) for X in tables), one_row]


def _searches(rng: Generator) -> list[tuple[Array, Array, int]]:
    return [
        (counts, rng.permutation(np.pad([0.5, 2], (0, counts.shape[1] - 2))), k)
        for counts, k in _libraries(rng)
    ] + [(_chain(rng) * weight, np.array([weight, 0, 0, 0]), 2) for weight in (1, 0.5)]


def _like_row(points: Array, j: int) -> Array:
    return cosine_scores(points, points[j])


def _terms(counts: Array, k: int, power: float = 1) -> Array:
    _, s, Vt = truncated_svd(counts, k)
    return Vt.T * s**power


ONE_TOO_FEW = "You kept k − 1 layers. A slice stops just before its end, so it needs no −1."
ONE_TOO_MANY = "You kept k + 1 layers. Counting from 0, the first k end at index k − 1."
CENTRED = "You centred the table, as PCA would. The truncated SVD takes it as it comes."
CORRELATION = "That is the correlation, which centres each vector first. A cosine does not."
COLUMNS_OF_VT = (
    "You took columns of `svd`'s third result. It is already Vᵀ, so the right vectors are its rows."
)
DOT_PRODUCTS = (
    "Those are dot products, which favour long vectors. A cosine divides by both lengths."
)

TASKS = (
    Task(
        name="singular_values_by_hand",
        section="Turn, stretch, turn",
        claim="The squares of the two singular values add up to the sum of M's squared entries.",
        solve=lambda: np.array([6, 4]),
        mistakes=[
            Mistake(
                "missing-root",
                "Those are the eigenvalues of MᵀM. One step is left.",
                like=lambda: [36, 16],
            ),
            Mistake(
                "diagonal-entries",
                "Those come from a diagonal alone. MᵀM has entries off its diagonal too, so "
                "solve its characteristic equation.",
                when=lambda values: (
                    any(np.allclose(np.sort(values) ** power, [20, 32], atol=1) for power in (1, 2))
                    or list(values) == [4, 4]
                ),
            ),
        ],
        tolerance=1e-3,
    ),
    Task(
        name="low_rank",
        section=LOW_RANK,
        claim=(
            "It should be the sum of the first k layers σ u vᵀ of A. Are the left vectors "
            "taken from columns, and the right ones from rows?"
        ),
        solve=low_rank,
        draw=_matrices,
        invariant=lambda nearest, A, k: nearest / np.abs(A).max(),
        mistakes=[
            Mistake("centred", CENTRED, like=lambda A, k: low_rank(center(A), k) + A.mean(axis=0)),
            Mistake("centred", CENTRED, like=lambda A, k: low_rank(center(A), k)),
            Mistake(
                "no-singular-values",
                "Every layer has size 1. The singular values belong between the two sets of "
                "vectors.",
                like=lambda A, k: _layers(A, slice(k), power=0),
            ),
            Mistake(
                "ascending",
                "You kept the smallest layers. Unlike `eigh`, `svd` puts the largest first.",
                like=lambda A, k: _layers(A, slice(-k, None)),
            ),
            Mistake("off-by-one", ONE_TOO_FEW, like=lambda A, k: low_rank(A, k - 1)),
            Mistake("off-by-one", ONE_TOO_MANY, like=lambda A, k: low_rank(A, k + 1)),
            Mistake(
                "one-layer",
                "That is layer k alone. Add up all of the first k.",
                like=lambda A, k: _layers(A, k - 1),
            ),
            Mistake(
                "ignores-k",
                "That is A itself, rebuilt from all its layers. Keep only the first k.",
                like=lambda A, k: A,
            ),
            Mistake(
                "scores-only",
                "Those are the k scores of each row. Go on, back to the d columns of A.",
                like=lambda A, k: A @ _axes(A, k).T,
            ),
            Mistake(
                "rows-for-columns",
                COLUMNS_OF_VT,
                like=lambda A, k: A @ _axes(A, k).T @ _columns_of_vt(A, k).T,
            ),
            Mistake(
                "rows-for-columns",
                COLUMNS_OF_VT,
                like=lambda A, k: A @ _axes(A, k).T @ _columns_of_vt(A, k),
            ),
            Mistake(
                "rows-for-columns",
                COLUMNS_OF_VT,
                like=lambda A, k: A @ _columns_of_vt(A, k) @ _columns_of_vt(A, k).T,
            ),
            Mistake(
                "vector-for-diagonal",
                "The singular values come as a plain list, so `@` adds the layers up too soon. "
                "`np.diag` makes the matrix Σ of them.",
                like=lambda A, k: (
                    np.linalg.svd(A).U[:, :k] @ np.linalg.svdvals(A)[:k] @ _axes(A, k)
                ),
            ),
            Mistake(
                "extra-square",
                "The singular values were squared. Each layer is σ u vᵀ, with σ as `svd` gives it.",
                like=lambda A, k: _layers(A, slice(k), power=2),
            ),
            Mistake(
                "rows-for-columns",
                "U still has too many columns for k singular values. The left vectors are its "
                "columns, so keep the first k of those.",
                like=lambda A, k: (
                    np.linalg.svd(A, full_matrices=False).U[:k]
                    @ np.diag(np.linalg.svdvals(A)[:k])
                    @ _axes(A, k)
                ),
            ),
        ],
    ),
    Task(
        name="truncation_error",
        section=LOW_RANK,
        claim=(
            "Its square should be the sum of the squares of the singular values after the first k."
        ),
        solve=truncation_error,
        draw=_spectra,
        invariant=lambda error, s, k: error / s[0],
        mistakes=[
            Mistake(
                "kept-for-dropped",
                "That is the size of the layers that you keep. The error is made of the others.",
                like=lambda s, k: np.linalg.norm(s[:k]),
            ),
            Mistake(
                "one-layer",
                "That is only the first layer that you drop. All the others count too.",
                like=lambda s, k: s[k],
            ),
            Mistake(
                "plain-sum",
                "You added the dropped values as they are. The layers are perpendicular, so "
                "it is their squares that add.",
                like=lambda s, k: s[k:].sum(),
            ),
            Mistake("off-by-one", ONE_TOO_FEW, like=lambda s, k: truncation_error(s, k - 1)),
            Mistake("off-by-one", ONE_TOO_MANY, like=lambda s, k: truncation_error(s, k + 1)),
            Mistake(
                "missing-square",
                "Singular values are not eigenvalues: square each one before adding.",
                like=lambda s, k: np.sqrt(s[k:].sum()),
            ),
            Mistake(
                "difference-of-lengths",
                "That is the size of the whole minus the size of what you keep. By Pythagoras "
                "it is their squares that subtract.",
                like=lambda s, k: np.linalg.norm(s) - np.linalg.norm(s[:k]),
            ),
            Mistake(
                "mean-for-sum",
                "You averaged the squares, as for an RMS error. The Frobenius norm adds them.",
                like=lambda s, k: np.sqrt(np.mean(s[k:] ** 2)),
            ),
            Mistake(
                "last-k",
                "You dropped the last k values. It is the first k that are kept, and all the rest "
                "are dropped.",
                like=lambda s, k: np.linalg.norm(s[-k:]),
            ),
            Mistake(
                "shares-for-amounts",
                "That is the error as a share of the whole. Give the error itself.",
                like=lambda s, k: truncation_error(s, k) / np.linalg.norm(s),
            ),
        ],
    ),
    Task(
        name="idf_weights",
        section=ENGINE,
        claim="Entry j should be ln(n / n_j), where n_j of the n documents contain term j.",
        solve=idf_weights,
        draw=lambda rng: [(np.ceil(counts).astype(int),) for counts, _ in _libraries(rng)],
        mistakes=[
            Mistake(
                "counts-occurrences",
                "You counted how often each term occurs. Count the documents that contain it, "
                "once each.",
                like=lambda counts: np.log(len(counts) / counts.sum(axis=0)),
            ),
            Mistake(
                "wrong-axis",
                "You counted the terms in each document. Count down each column, for one "
                "weight a term.",
                like=lambda counts: idf_weights(counts.T),
            ),
            Mistake(
                "missing-log",
                "That is n / n_j. Take its logarithm.",
                like=lambda counts: np.exp(idf_weights(counts)),
            ),
            Mistake(
                "log-base",
                "That logarithm is to base 10. Use the natural one.",
                like=lambda counts: idf_weights(counts) / np.log(10),
            ),
            Mistake(
                "upside-down",
                "Rare terms get the lowest weights. The fraction inside the logarithm is "
                "upside down.",
                like=lambda counts: -idf_weights(counts),
            ),
            Mistake(
                "d-for-n",
                "The top of your fraction is the number of terms. It should be the number of "
                "documents, the rows.",
                like=lambda counts: idf_weights(counts) + np.log(counts.shape[1] / len(counts)),
            ),
            Mistake(
                "added-one",
                "You added 1 inside the logarithm. That is for the counts. A term in every "
                "document should get a weight of 0.",
                like=lambda counts: np.log1p(np.exp(idf_weights(counts))),
            ),
            Mistake(
                "added-one",
                "You added 1 to n_j, as some books do. Every term occurs somewhere, so there "
                "is no zero to guard against.",
                like=lambda counts: np.log(len(counts) / (1 + np.count_nonzero(counts, axis=0))),
            ),
            Mistake(
                "missing-brackets",
                "The logarithm covers only n. Divide first, and take the logarithm of the whole "
                "fraction.",
                like=lambda counts: np.log(len(counts)) / np.count_nonzero(counts, axis=0),
            ),
            Mistake(
                "wrong-threshold",
                "A document contains a term when its count is above 0. Check your comparison.",
                like=lambda counts: np.log(len(counts) / np.sum(counts > 1, axis=0)),
            ),
            Mistake(
                "wrong-axis",
                "You counted the terms in each document. Count down each column, for one weight a "
                "term.",
                like=lambda counts: np.log(len(counts) / np.count_nonzero(counts, axis=1)),
            ),
        ],
    ),
    Task(
        name="cosine_scores",
        section=COMPARISONS,
        claim="Entry i should be the dot product of row i with the query, over both their lengths.",
        solve=cosine_scores,
        draw=_rows_and_query,
        mistakes=[
            Mistake("correlation", CORRELATION, like=lambda X, q: np.corrcoef(X, q)[-1, :-1]),
            Mistake("dot-products", DOT_PRODUCTS, like=lambda X, query: X @ query),
            Mistake(
                "one-norm",
                "You divided by one length for the whole table. Each row needs its own: which "
                "`axis`?",
                like=lambda X, query: X @ query / np.linalg.norm(X) / np.linalg.norm(query),
            ),
            Mistake(
                "wrong-axis",
                "You measured the lengths of the columns. Documents are rows.",
                like=lambda X, query: (
                    X @ query / (np.linalg.norm(X, axis=0) * np.linalg.norm(query))
                ),
            ),
            Mistake(
                "not-unit-length",
                "The scores grow with the length of the query. Divide by that too.",
                like=lambda X, query: cosine_scores(X, query) * np.linalg.norm(query),
            ),
            Mistake(
                "not-unit-length",
                "The scores grow with the length of each row. Divide by that too.",
                like=lambda X, query: X @ query / np.linalg.norm(query),
            ),
            Mistake(
                "missing-brackets",
                "You multiplied by the query's length. `a / b * c` is not `a / (b * c)`.",
                like=lambda X, query: cosine_scores(X, query) * (query @ query),
            ),
            Mistake(
                "missing-root",
                "You divided by the squared lengths. Take their roots.",
                like=lambda X, query: X @ query / np.sum(X**2, axis=1) / (query @ query),
            ),
        ],
    ),
    Task(
        name="lsi_scores",
        section=COMPARISONS,
        claim=(
            "Entry i should be the cosine between document i and the query, after both are "
            "projected on the top k right singular vectors."
        ),
        solve=lsi_scores,
        draw=_searches,
        mistakes=[
            Mistake(
                "ignores-k",
                "That is plain word matching. Project on k axes first.",
                like=lambda counts, query, k: cosine_scores(counts, query),
            ),
            Mistake(
                "ignores-k",
                "You projected on all the singular vectors. Keep the first k.",
                like=lambda counts, query, k: lsi_scores(counts, query, len(query)),
            ),
            Mistake(
                "centred",
                CENTRED,
                like=lambda counts, query, k: lsi_scores(
                    center(counts), query - counts.mean(axis=0), k
                ),
            ),
            Mistake(
                "query-not-projected",
                "The query's length was measured before projecting. It has to be projected "
                "just as the documents are.",
                like=lambda counts, query, k: cosine_scores(low_rank(counts, k), query),
            ),
            Mistake(
                "no-singular-values",
                "Your documents are rows of U, but a projection gives UΣ. Documents and query "
                "must be on one scale.",
                like=lambda counts, query, k: _whitened(counts, query, k, query_too=False),
            ),
            Mistake(
                "whitened",
                "You divided the singular values out of both sides, as some books do. Here we "
                "only project, so the strong layers count for more.",
                like=lambda counts, query, k: _whitened(counts, query, k, query_too=True),
            ),
            Mistake(
                "left-for-right",
                "You projected on the left singular vectors, which have one entry a document. "
                "The axes need one entry a term.",
                like=lambda counts, query, k: _on_axes(
                    counts, query, np.linalg.svd(counts).U[:, :k].T
                ),
            ),
            Mistake(
                "rows-for-columns",
                COLUMNS_OF_VT,
                like=lambda counts, query, k: _on_axes(counts, query, _columns_of_vt(counts, k).T),
            ),
            Mistake(
                "dot-products",
                DOT_PRODUCTS,
                like=lambda counts, query, k: low_rank(counts, k) @ query,
            ),
            Mistake(
                "query-rescaled",
                "The query was scaled by the singular values, and the documents were only "
                "projected. Project both in the same way.",
                when=lambda out, counts, query, k: any(
                    np.allclose(
                        out,
                        cosine_scores(
                            counts @ _axes(counts, k).T, query @ _terms(counts, k, power)
                        ),
                    )
                    for power in (-1, 1)
                ),
            ),
            Mistake(
                "lengths-too-soon",
                "The lengths were measured before projecting. Measure both afterwards.",
                like=lambda counts, query, k: (
                    low_rank(counts, k)
                    @ query
                    / np.linalg.norm(counts, axis=1)
                    / np.linalg.norm(query)
                ),
            ),
            Mistake(
                "query-not-projected",
                "The query has an entry for each term, and meets something that has only k. "
                "Project the query too, and take the axes from the rows of Vᵀ.",
                like=lambda counts, query, k: cosine_scores(counts @ _axes(counts, k).T, query),
            ),
        ],
    ),
    Task(
        name="related_terms",
        section=COMPARISONS,
        claim=(
            "Entry i should be the cosine between columns i and j of the best rank-k approximation."
        ),
        solve=related_terms,
        draw=lambda rng: [
            *((counts, int(rng.integers(min(counts.shape))), k) for counts, k in _libraries(rng)),
            *((_chain(rng) * weight, 3, 2) for weight in (1, 0.5)),
        ],
        mistakes=[
            Mistake(
                "correlation", CORRELATION, like=lambda X, j, k: np.corrcoef(low_rank(X, k).T)[j]
            ),
            Mistake(
                "no-singular-values",
                "Your terms are rows of V alone. Stretch each component by its singular value "
                "first.",
                like=lambda counts, j, k: _like_row(_terms(counts, k, 0), j),
            ),
            Mistake(
                "half-stretch",
                "The root of Σ is for comparing a term with a document. Two terms each take "
                "the whole of it.",
                like=lambda counts, j, k: _like_row(_terms(counts, k, 0.5), j),
            ),
            Mistake(
                "compares-samples",
                "You compared documents. Terms are the columns, and the right singular "
                "vectors place them.",
                like=lambda counts, j, k: _like_row(low_rank(counts, k), j),
            ),
            Mistake(
                "ignores-k",
                "Those are the cosines of the raw columns. Keep only k components.",
                like=lambda counts, j, k: _like_row(counts.T, j),
            ),
            Mistake(
                "dot-products",
                DOT_PRODUCTS,
                like=lambda counts, j, k: _terms(counts, k) @ _terms(counts, k)[j],
            ),
            Mistake(
                "rows-for-columns",
                COLUMNS_OF_VT,
                like=lambda counts, j, k: _like_row(
                    _columns_of_vt(counts, k) * np.linalg.svdvals(counts)[:k], j
                ),
            ),
            Mistake(
                "wrong-stretch",
                "Each component should be multiplied by its singular value. You divided by it, or "
                "multiplied twice.",
                when=lambda out, counts, j, k: any(
                    np.allclose(out, _like_row(_terms(counts, k, power), j)) for power in (-1, 2)
                ),
            ),
            Mistake(
                "one-side-stretched",
                "Term j is a row of V alone, while the others are rows of VΣ. Take it from the "
                "same table.",
                like=lambda counts, j, k: cosine_scores(_terms(counts, k), _terms(counts, k, 0)[j]),
            ),
            Mistake(
                "missing-transpose",
                "Your table has a row for each layer. Transpose it, so that each term has a row.",
                like=lambda counts, j, k: _like_row(_terms(counts, k).T, j),
            ),
        ],
    ),
    TOP_MATCHES,
    *PUZZLES,
)
