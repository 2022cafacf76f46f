"""The tasks of 05_svd_lsi that go beyond its lecture."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import rotation, unsigned
from pca_lab.checks.task import Mistake, Route, Task
from pca_lab.checks.values import close
from pca_lab.reference.projections import unit_rows
from pca_lab.reference.svd import low_rank, truncated_svd

Factors = tuple[Array, Array, Array]

LIBRARY_SVD = Route(
    "library-svd",
    "It calls a library's SVD. That is the sensible thing to do at work, but this task is to "
    "mend the one that is made from `eigh`.",
    pattern=r"linalg.*\._?svd(s|vals)?$|^_?[sd]ges[dv]d",
)


def _spread_out(rng: Generator, n: int, d: int) -> Array:
    """A matrix of full rank, with singular values that are well apart."""
    rank = min(n, d)
    s = rng.uniform(6, 9) * np.cumprod(rng.uniform(0.5, 0.8, rank))
    return rotation(rng, n)[:, :rank] * s @ rotation(rng, d)[:rank]


def _to_factorise(rng: Generator) -> list[tuple[Array, int]]:
    sizes = [(3, 2, 2, 1), (5, 9, 5, 1e-2), (12, 7, 4, 1e4), (6, 6, 5, 1), (4, 3, 1, 1)]
    # No single entry of these vectors, nor the first nor the last, shows every layer's sign.
    diagonal = np.diag([1, -rng.integers(5, 9), -3, 2])
    return [*((scale * _spread_out(rng, n, d), k) for n, d, k, scale in sizes), (diagonal, 2)]


def _paired(factors: Factors, A: Array, k: int) -> Factors:
    """All that is fixed, given that a left and a right vector may change sign together."""
    U, s, Vt = factors
    return U.T[:, :, None] * Vt[:, None], s / np.linalg.norm(A), unsigned(Vt)


def _right_but_for_signs(factors: Factors, A: Array, k: int) -> bool:
    ours, theirs = (
        (unsigned(U.T), np.abs(s) / np.linalg.norm(A), unsigned(Vt))
        for U, s, Vt in (truncated_svd(A, k), factors)
    )
    return close(theirs, ours)


def _stretched(A: Array, k: int, left: int = 0, middle: int = 1) -> Factors:
    U, s, Vt = truncated_svd(A, k)
    return U * s**left, s**middle, Vt


def _fold_in_word(documents: Array, column: Array) -> Array:
    return unit_rows(documents.T) @ column


def _new_words(rng: Generator) -> list[tuple[Array, Array]]:
    cases = []
    for n, k, scale in [(3, 2, 1), (12, 4, 1e4), (7, 1, 0.1), (5, 5, 1)]:
        U, s, _ = truncated_svd(scale * _spread_out(rng, n, 6), k)
        cases.append((U * s, rng.permutation(np.r_[0.0, 2, rng.integers(1, 4, n - 2)])))
    whole = rng.integers(2, 4) * np.array([[3, 0], [-4, 0], [0, 2]])
    return [*cases, (whole, rng.integers(1, 9, 3))]


def _synonyms(d: int, i: int, j: int, k: int) -> Array:
    link, *others = np.setdiff1d(range(d), [i, j])
    table = np.zeros((d, d), dtype=int)
    table[[0, 0, 1, 1], [i, link, j, link]] = 1
    table[range(2, k + 1), others[: k - 1]] = 2
    return table


def _vocabularies(rng: Generator) -> list[tuple[int, ...]]:
    d, k = rng.integers([8, 3], [13, 6]).tolist()
    # The fixed pairs take up the terms that a guess would use to link them: an end, or the next.
    drawn = (d, *rng.choice(d, 2, replace=False).tolist(), k)
    return [(4, 3, 2, 2), drawn, (7, 0, 1, 5), (9, 8, 0, 2)]


def _library_fault(table: Array, d: int, i: int, j: int, k: int) -> str | None:
    if table.min() < 0 or np.any(table % 1):
        return "not-counts"
    pair = table.T[[i, j]]
    if not pair.any(axis=1).all():
        return "word-unused"
    if pair.all(axis=0).any():
        return "words-meet"
    company = (pair @ table).all(axis=0).any()
    s, kept = np.linalg.svdvals(table), low_rank(table, k).T[[i, j]]
    if s[k] < 1e-9 * s[0]:
        return "nothing-dropped"
    if s[k - 1] < 1.01 * s[k]:
        return "tied-layers" if company else "no-company"
    if np.any(np.linalg.norm(kept, axis=1) < 0.1 * np.linalg.norm(pair, axis=1)):
        return "words-dropped"
    if unit_rows(kept).prod(axis=0).sum() >= 0.99:
        return None
    return "difference-kept" if company else "no-company"


LIBRARY = Faults(
    _library_fault,
    {
        "not-counts": "The entries are counts, so each must be a whole number, and 0 or more.",
        "word-unused": "Terms i and j must each occur somewhere. They are columns of the table.",
        "words-meet": "A document contains both terms. They must never meet.",
        "nothing-dropped": (
            "Your table has rank k or less, so truncating it changes nothing, and the two terms "
            "stay at right angles. It needs more than k layers."
        ),
        "tied-layers": (
            "Singular values k and k + 1 are within 1% of each other, so it is luck which layer "
            "is dropped. Larger counts make a layer stronger."
        ),
        "words-dropped": (
            "Almost nothing is left of one of the two terms at rank k. The other subjects are "
            "so strong, or so many, that they take all k layers."
        ),
        "no-company": (
            "No third term occurs both beside i and beside j. The company that words keep is "
            "all that LSI knows of them. Are you using the `i` and `j` that are passed in?"
        ),
        "difference-kept": (
            "The two terms keep the same company, but a layer that tells them apart is still "
            "among the first k. What could crowd it out?"
        ),
    },
)

PUZZLES = (
    Task(
        name="mended_svd",
        section="Turn, stretch, turn",
        claim=(
            "It should give U (n, k), s (k,) and Vt (k, d), largest first and with unit vectors, "
            "such that A v = σ u in every layer."
        ),
        solve=lambda A, k: truncated_svd(A, k),
        draw=_to_factorise,
        invariant=_paired,
        without=[LIBRARY_SVD],
        mistakes=[
            Mistake(
                "zero-entry",
                "It fails only on a diagonal matrix, like the task's example. Do you read a sign "
                "from one entry of a vector? That entry may be 0. Use the whole vector.",
                when=lambda out, A, k: not A.all(),
            ),
            Mistake(
                "negative-values",
                "You have found the trouble, but a singular value can't be negative. Move each "
                "minus sign into one of the layer's vectors.",
                when=lambda out, A, k: out[1].min() < 0 and _right_but_for_signs(out, A, k),
            ),
            Mistake(
                "unpaired-signs",
                "Every vector and value is right by itself, and yet some layers are subtracted "
                "where they should be added. Compare A v with σ u for each layer.",
                when=lambda out, A, k: not A.all() or _right_but_for_signs(out, A, k),
            ),
            Mistake(
                "absolute-value",
                "Making every entry positive turns the vectors. Only a whole vector may change "
                "sign.",
                when=lambda out, A, k: min(out[0].min(), out[2].min()) >= 0,
            ),
            Mistake(
                "not-unit-length",
                "Your left vectors have lengths σ. Those are the scores, UΣ.",
                like=lambda A, k: _stretched(A, k, left=1),
            ),
            Mistake(
                "missing-root",
                "You took the eigenvalues of AᵀA for the singular values, which are their roots.",
                like=lambda A, k: _stretched(A, k, left=-1, middle=2),
            ),
            Mistake(
                "ascending",
                "Those layers are from the small end. `np.linalg.eigh` sorts upwards.",
                when=lambda out, A, k: out[1][0] < 1.001 * np.linalg.svdvals(A)[-1],
            ),
            Mistake(
                "left-not-unit",
                "The values and the right vectors are right, and the left vectors point the right "
                "way. Give each length 1: A v has length σ.",
                when=lambda out, A, k: close(
                    _paired((unit_rows(out[0].T).T, out[1], out[2]), A, k),
                    _paired(truncated_svd(A, k), A, k),
                ),
            ),
            Mistake(
                "right-not-unit",
                "The values are right, and the right vectors point along the true ones. Give each "
                "length 1: Aᵀ u has length σ.",
                when=lambda out, A, k: (
                    close(out[1], truncated_svd(A, k)[1])
                    and not close(out[2], unit_rows(out[2]))
                    and close(unsigned(unit_rows(out[2])), unsigned(truncated_svd(A, k)[2]))
                ),
            ),
            Mistake(
                "wrong-right-vectors",
                "The values are right, but the right vectors are not theirs. `eigh` gives "
                "eigenvectors in columns, smallest first, so reverse the columns too.",
                when=lambda out, A, k: (
                    close(out[1], truncated_svd(A, k)[1])
                    and not close(unsigned(out[2]), unsigned(truncated_svd(A, k)[2]))
                ),
            ),
        ],
    ),
    Task(
        name="fold_in_word",
        section="Three comparisons",
        claim="For a column of the original table, it should give that term's row of VΣ.",
        solve=_fold_in_word,
        draw=_new_words,
        mistakes=[
            Mistake(
                "stretched-twice",
                "That is the term's row of VΣ², since `documents` has a Σ in it already. How "
                "long are the columns of UΣ?",
                like=lambda documents, column: column @ documents,
            ),
            Mistake(
                "no-singular-values",
                "That is the term's row of V alone. It is compared with rows of VΣ, so you have "
                "divided by Σ once too often.",
                like=lambda documents, column: column @ documents / np.sum(documents**2, axis=0),
            ),
            Mistake(
                "wrong-axis",
                "You scaled each document to length 1. It is the columns of U that have length 1.",
                like=lambda documents, column: column @ unit_rows(documents),
            ),
            Mistake(
                "one-norm",
                "You divided by one length for the whole table. Each column has its own σ.",
                like=lambda documents, column: column @ documents / np.linalg.norm(documents),
            ),
            Mistake(
                "half-stretch",
                "You divided by the root of each σ. A column of UΣ has length σ itself.",
                like=lambda documents, column: (
                    column @ documents / np.sum(documents**2, axis=0) ** 0.25
                ),
            ),
            Mistake(
                "mean-document",
                "That is the average of the documents that use the word. It is a place among "
                "the documents, and the terms have a map of their own. Multiply out XᵀU.",
                like=lambda documents, column: column @ documents / column.sum(),
            ),
            Mistake(
                "stretched-twice",
                "You multiplied by the singular values. `documents` has them in it already, so "
                "divide them out.",
                like=lambda documents, column: (
                    column @ documents * np.linalg.norm(documents, axis=0)
                ),
            ),
            Mistake(
                "sum-for-length",
                "You divided each column by its sum. It is its Euclidean length that equals σ.",
                like=lambda documents, column: column @ documents / documents.sum(axis=0),
            ),
            Mistake(
                "counts-rescaled",
                "You scaled the counts to length 1. Use them as they are: twice the counts go "
                "twice as far.",
                like=lambda documents, column: (
                    _fold_in_word(documents, column) / np.linalg.norm(column)
                ),
            ),
        ],
    ),
    Task(
        name="make_synonyms",
        section="Latent semantic indexing",
        claim="It should be (d, d) counts in which terms i and j never meet, yet merge at rank k.",
        solve=_synonyms,
        draw=_vocabularies,
        judge=LIBRARY.judge,
        mistakes=LIBRARY.mistakes(),
    ),
)
