"""Model-written right and wrong answers for 05_svd_lsi."""

import heapq
import math

import numpy as np
from numpy.linalg import norm, svd
from scipy.sparse.linalg import svds
from scipy.spatial.distance import cdist, cosine

from tests.checks.samples import equivalent, right, wrong

by_hand = "singular_values_by_hand"
right(by_hand)(lambda: np.sqrt(np.roots([1, -52, 576])))
wrong(by_hand, "missing-root")(lambda: (36, 16))
wrong(by_hand, "reversed")(lambda: [4, 6])
wrong(by_hand, "diagonal-entries")(lambda: [5.66, 4.47])
wrong(by_hand, "diagonal-entries")(lambda: [4, 4])


def rebuild(A, layers, stretch=True):
    U, s, Vt = svd(A)
    chosen = [j for j in layers if j < len(s)]
    return sum((np.outer(U[:, j], Vt[j]) * (s[j] if stretch else 1) for j in chosen), 0 * A)


@right("low_rank")
def project_on_eigenvectors(A, k):
    V = np.linalg.eigh(A.T @ A)[1][:, -k:]
    return A @ V @ V.T


@right("low_rank")
def zero_the_rest(A, k):
    U, s, Vt = svd(A, full_matrices=False)
    s[k:] = 0
    return U @ np.diag(s) @ Vt


@wrong("low_rank", "rows-for-columns")
def third_result_taken_for_v(A, k):
    U, s, V = svd(A)
    return U[:, :k] @ np.diag(s[:k]) @ V[:, :k].T


right("low_rank")(lambda A, k: rebuild(A, range(k)))
wrong("low_rank", "centred")(lambda A, k: A.mean(0) + rebuild(A - A.mean(0), range(k)))
wrong("low_rank", "centred")(lambda A, k: rebuild(A - A.mean(0), range(k)))
wrong("low_rank", "no-singular-values")(lambda A, k: rebuild(A, range(k), stretch=False))
wrong("low_rank", "ascending")(lambda A, k: rebuild(A, range(min(A.shape))[::-1][:k]))
wrong("low_rank", "off-by-one")(lambda A, k: rebuild(A, range(k - 1)))
wrong("low_rank", "off-by-one")(lambda A, k: rebuild(A, range(k + 1)))
wrong("low_rank", "one-layer")(lambda A, k: rebuild(A, [k - 1]))
wrong("low_rank", "ignores-k")(lambda A, k: rebuild(A, range(len(A))))
wrong("low_rank", "scores-only")(lambda A, k: svd(A).U[:, :k] * svd(A).S[:k])
wrong("low_rank", "unrecognised")(lambda A, k: A * (np.arange(A.shape[1]) < k))

error = "truncation_error"
right(error)(lambda s, k: math.hypot(*s[k:]))
right(error)(lambda s, k: sum(value**2 for value in s[k:]) ** 0.5)
right(error)(lambda s, k: np.sqrt(abs(s @ s - s[:k] @ s[:k])))
wrong(error, "missing-root")(lambda s, k: s[k:] @ s[k:])
wrong(error, "kept-for-dropped")(lambda s, k: math.hypot(*s[:k]))
wrong(error, "plain-sum")(lambda s, k: sum(s[k:]))
wrong(error, "off-by-one")(lambda s, k: math.hypot(*s[k + 1 :]))
wrong(error, "off-by-one")(lambda s, k: math.hypot(*s[k - 1 :]))
wrong(error, "missing-square")(lambda s, k: sum(s[k:]) ** 0.5)
wrong(error, "one-layer")(lambda s, k: s[k])
wrong(error, "difference-of-lengths")(lambda s, k: math.hypot(*s) - math.hypot(*s[:k]))

idf = "idf_weights"
right(idf)(lambda C: [math.log(len(C) / sum(c > 0 for c in column)) for column in C.T])
right(idf)(lambda C: -np.log((C != 0).mean(0)))
right(idf)(lambda C: np.log(len(C)) - np.log(np.sign(C).sum(0) + 1e-9))
wrong(idf, "counts-occurrences")(lambda C: np.log(C.shape[0] / np.sum(C, 0)))
wrong(idf, "wrong-axis")(lambda C: np.log(C.shape[1] / (C > 0).sum(1)))
wrong(idf, "missing-log")(lambda C: len(C) / (C > 0).sum(0))
wrong(idf, "log-base")(lambda C: np.log10(len(C) / (C > 0).sum(0)))
wrong(idf, "upside-down")(lambda C: np.log((C > 0).mean(0)))
wrong(idf, "added-one")(lambda C: np.log(1 + len(C) / (C > 0).sum(0)))
wrong(idf, "added-one")(lambda C: np.log(len(C) / ((C > 0).sum(0) + 1)))
wrong(idf, "d-for-n")(lambda C: np.log(len(C[0]) / (C > 0).sum(0)))


def cos(X, q):
    return np.array([1 - cosine(x, q) for x in X])


right("cosine_scores")(cos)
right("cosine_scores")(lambda X, q: (X / norm(X, axis=1, keepdims=True)) @ (q / norm(q)))
right("cosine_scores")(lambda X, q: [x @ q / (norm(x) * norm(q) + 1e-8) for x in X])
wrong("cosine_scores", "dot-products")(lambda X, q: np.dot(X, q))
wrong("cosine_scores", "one-norm")(lambda X, q: X @ q / (norm(X) * norm(q)))
wrong("cosine_scores", "wrong-axis")(lambda X, q: X @ q / (norm(X, axis=0) * norm(q)))
wrong("cosine_scores", "not-unit-length")(lambda X, q: X @ q / norm(X, axis=1))
wrong("cosine_scores", "not-unit-length")(lambda X, q: X @ (q / norm(q)))
wrong("cosine_scores", "missing-brackets")(lambda X, q: X @ q / norm(X, axis=1) * norm(q))
wrong("cosine_scores", "complement")(lambda X, q: cdist(X, [q], "cosine")[:, 0])


def search(C, q, V):
    return cos(C @ V, q @ V)


def centred_search(C, q, k):
    mean = C.mean(0)
    return search(C - mean, q - mean, svd(C - mean).Vh[:k].T)


lsi = "lsi_scores"
right(lsi)(lambda C, q, k: search(C, q, -svd(C).Vh[:k].T))
right(lsi)(lambda C, q, k: search(C, q, np.linalg.eigh(C.T @ C)[1][:, -k:]))
right(lsi)(lambda C, q, k: cos(svd(C).U[:, :k] * svd(C).S[:k], svd(C).Vh[:k] @ q))
wrong(lsi, "ignores-k")(lambda C, q, k: cos(C, q))
wrong(lsi, "ignores-k")(lambda C, q, k: search(C, q, svd(C, full_matrices=False).Vh.T))
wrong(lsi, "centred")(centred_search)
wrong(lsi, "query-not-projected")(lambda C, q, k: cos(rebuild(C, range(k)), q))
wrong(lsi, "no-singular-values")(lambda C, q, k: cos(svd(C).U[:, :k], svd(C).Vh[:k] @ q))
wrong(lsi, "whitened")(lambda C, q, k: search(C, q, svd(C).Vh[:k].T / svd(C).S[:k]))
wrong(lsi, "left-for-right")(lambda C, q, k: search(C, q, svd(C).U[:, :k]))
wrong(lsi, "rows-for-columns")(lambda C, q, k: search(C, q, svd(C).Vh[:, :k]))
wrong(lsi, "dot-products")(lambda C, q, k: C @ svd(C).Vh[:k].T @ (svd(C).Vh[:k] @ q))


def around(points, j):
    return cos(points, points[j])


related = "related_terms"
right(related)(lambda C, j, k: around(rebuild(C, range(k)).T, j))
right(related)(lambda C, j, k: around(C.T @ svd(C).U[:, :k], j))
right(related)(lambda C, j, k: search(C.T, C[:, j], np.linalg.eigh(C @ C.T)[1][:, -k:]))
wrong(related, "no-singular-values")(lambda C, j, k: around(svd(C).Vh[:k].T, j))
wrong(related, "half-stretch")(lambda C, j, k: around(svd(C).Vh[:k].T * svd(C).S[:k] ** 0.5, j))
wrong(related, "compares-samples")(lambda C, j, k: around(C @ svd(C).Vh[:k].T, j))
wrong(related, "ignores-k")(lambda C, j, k: cos(C.T, C[:, j]))
wrong(related, "dot-products")(lambda C, j, k: rebuild(C, range(k)).T @ C[:, j])

top = "top_matches"
right(top)(lambda s, m: np.argsort(s, kind="stable")[::-1][:m])
right(top)(lambda s, m: heapq.nlargest(m, range(len(s)), key=s.__getitem__))
right(top)(lambda s, m: sorted(range(len(s)), key=lambda i: -s[i])[:m])
wrong(top, "ascending")(lambda s, m: s.argsort()[:m])
wrong(top, "reversed")(lambda s, m: s.argsort()[-m:])
wrong(top, "ascending")(lambda s, m: np.flip(s.argsort()[:m]))
wrong(top, "values-for-indices")(lambda s, m: sorted(s, reverse=True)[:m])
wrong(top, "absolute-value")(lambda s, m: abs(s).argsort()[::-1][:m])
wrong(top, "repeats-ties")(lambda s, m: [list(s).index(v) for v in sorted(s)[::-1][:m]])
wrong(top, "off-by-one")(lambda s, m: (-s).argsort()[:m] + 1)


@wrong("low_rank", "rows-for-columns")
def both_cut_by_columns(A, k):
    U, s, V = svd(A)
    return U[:, :k] @ np.diag(s[:k]) @ V[:, :k]


@wrong("low_rank", "vector-for-diagonal")
def no_diagonal_matrix(A, k):
    U, s, Vt = svd(A, full_matrices=False)
    return U[:, :k] @ s[:k] @ Vt[:k]


@wrong(related, "rows-for-columns")
def third_result_as_v(counts, j, k):
    _, s, V = svd(counts)
    terms = V[:, :k] @ np.diag(s[:k])
    return [1 - cosine(term, terms[j]) for term in terms]


for task, start, end in [
    ("low_rank", "U, s, Vt", ""),
    (lsi, "axes", ".Vh[:k]"),
    (related, "_, s, Vt", ""),
]:
    for option in ("", ", full_matrices=True"):
        table = "A" if task == "low_rank" else "counts"
        line = f"{start} = np.linalg.svd({table}{option}){end}"
        equivalent(task, line, "the extra vectors are sliced off")


@wrong(top, "picked-again")
def crossed_off_with_zero(scores, m):
    best = []
    for _ in range(m):
        best.append(scores.argmax())
        scores[best[-1]] = 0
    return best


wrong(top, "unordered")(lambda s, m: np.sort(np.argsort(-s)[:m]))
wrong(top, "unrecognised")(lambda s, m: [s.argmax()] * m)


def both_by_eigh(A, k, order=-1):
    (values, V), U = np.linalg.eigh(A.T @ A), np.linalg.eigh(A @ A.T)[1]
    return U[:, ::order][:, :k], np.sqrt(abs(values[::order][:k])), V[:, ::order][:, :k].T


def from_the_right(A, k, power):
    _, s, Vt = both_by_eigh(A, k)
    return A @ Vt.T / s**power, s ** max(power, 1), Vt


@right("mended_svd")
def flip_to_match(A, k):
    U, s, Vt = both_by_eigh(A, k)
    return U * np.sign(np.diag(U.T @ A @ Vt.T)), s, Vt


@right("mended_svd")
def from_the_left(A, k):
    U, s, _ = both_by_eigh(A, k)
    return U, s, U.T @ A / (s[:, None] + 1e-12)


@wrong("mended_svd", "negative-values")
def signs_left_in_the_middle(A, k):
    U, _, Vt = both_by_eigh(A, k)
    return U, np.diag(U.T @ A @ Vt.T), Vt


@wrong("mended_svd", "unpaired-signs")
def first_entries_made_positive(A, k):
    U, s, Vt = both_by_eigh(A, k)
    return U * np.sign(U[0]), s, Vt * np.sign(Vt[:, :1])


mend = "mended_svd"
right(mend)(lambda A, k: from_the_right(A, k, 1))
wrong(mend, "unpaired-signs")(both_by_eigh)
wrong(mend, "not-unit-length")(lambda A, k: from_the_right(A, k, 0))
wrong(mend, "missing-root")(lambda A, k: from_the_right(A, k, 2))
wrong(mend, "ascending")(lambda A, k: both_by_eigh(A, k, order=1))
wrong(mend, "library-svd")(lambda A, k: (svd(A).U[:, :k], svd(A).S[:k], svd(A).Vh[:k]))

fold = "fold_in_word"
right(fold)(lambda D, c: D.T @ c / np.sqrt(np.diag(D.T @ D)))
right(fold)(lambda D, c: np.linalg.lstsq(D, c)[0] * norm(D, axis=0))
right(fold)(lambda D, c: [u @ c / norm(u) for u in D.T])
wrong(fold, "stretched-twice")(lambda D, c: D.T @ c)
wrong(fold, "no-singular-values")(lambda D, c: np.linalg.pinv(D) @ c)
wrong(fold, "wrong-axis")(lambda D, c: (D.T / norm(D, axis=1)) @ c)
wrong(fold, "one-norm")(lambda D, c: D.T @ c / norm(D))
wrong(fold, "mean-document")(lambda D, c: np.average(D, axis=0, weights=c))


def library(pair=(1, 1), link=1, loud=2, spare=0, meet=0):
    def answer(d, i, j, k):
        table, rest = np.zeros((d, d)), sorted(set(range(d)) - {i, j})
        table[-1, [i, j, rest[-1]]] = pair[0], meet, link
        table[-2, [j, rest[-1]]] = pair[1], link
        for row in range(k - 1 + spare):
            table[row, rest[row]] = loud
        return table

    return answer


synonyms = "make_synonyms"
right(synonyms)(library())
right(synonyms)(library(link=5, loud=3))
right(synonyms)(library(pair=(1, 2), link=20, loud=100))
wrong(synonyms, "not-counts")(library(loud=1.5))
wrong(synonyms, "word-unused")(library(pair=(1, 0)))
wrong(synonyms, "words-meet")(library(meet=1))
wrong(synonyms, "nothing-dropped")(library(loud=0))
wrong(synonyms, "tied-layers")(library(loud=1))
wrong(synonyms, "words-dropped")(library(pair=(1, 2), link=0, loud=9))


@wrong(synonyms, "difference-kept")
def one_subject_too_quiet(d, i, j, k):
    table = library(pair=(3, 3), link=3, loud=4)(d, i, j, k)
    table[0] /= 4
    return table


@wrong(synonyms, "no-company")
def each_on_its_own(d, i, j, k):
    counts = np.arange(1, d + 1)
    counts[[i, j]] = 20, 30
    return np.diag(counts)


for line in [
    "for row, term in enumerate(others[:k - 1], start=3):",
    "table[-1, [i, link]] = table[1, [j, link]] = 1",
    "table[row, term] = 3",
]:
    equivalent(synonyms, line, "documents may come in any order, and other subjects be louder")

wrong(top, "ranks-for-indices")(lambda s, m: (-s).argsort().argsort()[:m])
wrong(top, "skips-best")(lambda s, m: s.argsort()[::-1][1 : m + 1])
wrong(top, "cut-too-soon")(lambda s, m: s[:m].argsort()[::-1])
wrong(fold, "half-stretch")(lambda D, c: D.T @ c / np.sqrt(norm(D, axis=0)))
wrong(mend, "absolute-value")(lambda A, k: [abs(part) for part in both_by_eigh(A, k)])


def cosines_with(rows, query):
    return rows @ query / norm(rows, axis=1) / norm(query)


wrong("idf_weights", "missing-brackets")(lambda counts: np.log(len(counts)) / (counts > 0).sum(0))
wrong("top_matches", "reversed-too-soon")(lambda scores, m: np.argsort(scores[::-1])[:m])


@wrong("low_rank", "rows-for-columns")
def low_rank_rows_for_columns(A, k):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:k] @ np.diag(s[:k]) @ Vt[:k]


@wrong("low_rank", "extra-square")
def low_rank_extra_square(A, k):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :k] * s[:k] ** 2 @ Vt[:k]


wrong("truncation_error", "mean-for-sum")(lambda s, k: np.sqrt(np.mean(s[k:] ** 2)))
wrong("truncation_error", "last-k")(lambda s, k: np.linalg.norm(s[-k:]))
wrong("truncation_error", "shares-for-amounts")(
    lambda s, k: np.linalg.norm(s[k:]) / np.linalg.norm(s)
)
wrong("idf_weights", "wrong-threshold")(lambda counts: np.log(len(counts) / (counts > 1).sum(0)))
wrong("cosine_scores", "missing-root")(
    lambda X, query: X @ query / ((X**2).sum(1) * (query @ query))
)


@wrong("lsi_scores", "query-rescaled")
def lsi_scores_query_rescaled(counts, query, k):
    U, s, Vt = np.linalg.svd(counts, full_matrices=False)
    return cosines_with(U[:, :k] * s[:k], Vt[:k] @ query / s[:k])


@wrong("lsi_scores", "lengths-too-soon")
def lsi_scores_lengths_too_soon(counts, query, k):
    V = np.linalg.svd(counts)[2][:k].T
    return (counts @ V) @ (query @ V) / np.linalg.norm(counts, axis=1) / np.linalg.norm(query)


@wrong("lsi_scores", "query-not-projected")
def lsi_scores_query_not_projected(counts, query, k):
    V = np.linalg.svd(counts)[2][:k].T
    return cosines_with(counts @ V, query)


@wrong("related_terms", "missing-transpose")
def related_terms_missing_transpose(counts, j, k):
    U, s, Vt = np.linalg.svd(counts, full_matrices=False)
    T = s[:k, None] * Vt[:k]
    return cosines_with(T, T[j])


@wrong("related_terms", "wrong-stretch")
def related_terms_wrong_stretch(counts, j, k):
    U, s, Vt = np.linalg.svd(counts, full_matrices=False)
    T = Vt[:k].T * s[:k] ** 2
    return cosines_with(T, T[j])


@wrong("related_terms", "one-side-stretched")
def related_terms_one_side_stretched(counts, j, k):
    U, s, Vt = np.linalg.svd(counts, full_matrices=False)
    T = Vt[:k].T * s[:k]
    return cosines_with(T, Vt[:k, j])


@wrong("mended_svd", "wrong-right-vectors")
def mended_svd_wrong_right_vectors(A, k):
    w, V = np.linalg.eigh(A.T @ A)
    V = V[:, :k]
    s = np.sqrt(w[::-1][:k])
    return A @ V / s, s, V.T


@wrong("mended_svd", "left-not-unit")
def mended_svd_left_not_unit(A, k):
    w, V = np.linalg.eigh(A.T @ A)
    V = V[:, ::-1][:, :k]
    s = np.sqrt(w[::-1][:k])
    return A @ V / s**2, s, V.T


wrong("fold_in_word", "counts-rescaled")(
    lambda documents, column: (
        column / np.linalg.norm(column) @ documents / np.linalg.norm(documents, axis=0)
    )
)
wrong("fold_in_word", "stretched-twice")(
    lambda documents, column: column @ documents * np.linalg.norm(documents, axis=0)
)
wrong("fold_in_word", "sum-for-length")(
    lambda documents, column: column @ documents / documents.sum(0)
)


@wrong("mended_svd", "right-not-unit")
def right_vectors_undivided(A, k):
    values, U = np.linalg.eigh(A @ A.T)
    U = U[:, ::-1][:, :k]
    return U, np.sqrt(values[::-1][:k]), U.T @ A


@wrong("low_rank", "rows-for-columns")
def projects_on_columns_of_vt(A, k):
    V = np.linalg.svd(A)[2][:, :k]
    return A @ V @ V.T


wrong(top, "unordered")(lambda s, m: np.argpartition(-s, m - 1)[:m])
wrong("cosine_scores", "correlation")(lambda X, q: [np.corrcoef(x, q)[0, 1] for x in X])


@wrong("related_terms", "correlation")
def correlates_the_columns(counts, j, k):
    U, s, Vt = np.linalg.svd(counts)
    return np.corrcoef(U[:, :k] * s[:k] @ Vt[:k], rowvar=False)[j]


wrong("low_rank", "integer-array")(lambda A, k: rebuild(A, range(k)).astype(A.dtype))
wrong("cosine_scores", "integer-array")(lambda X, q: cos(X, q).astype(X.dtype))
wrong("cosine_scores", "wrong-shape")(lambda X, q: 1 - cdist(X, [q], "cosine").squeeze())
wrong(lsi, "unrecognised")(lambda C, q, k: abs(search(C, q, svd(C).Vh[:k].T)))
wrong(lsi, "unsorted")(lambda C, q, k: search(C, q, np.linalg.eig(C.T @ C)[1][:, :k].real))
wrong(lsi, "raised-error")(
    lambda C, q, k: search(C, q, svds(1.0 * C, k, v0=np.ones(min(C.shape)))[2].T)
)
wrong(related, "unrecognised")(lambda C, j, k: around(C.T @ svd(C).U[:, :k], j).clip(0))
wrong(fold, "integer-array")(lambda D, c: c @ (D / norm(D, axis=0)).astype(D.dtype))


@wrong(mend, "zero-entry")
def signs_from_the_first_row(A, k):
    U, s, Vt = both_by_eigh(A, k)
    return U * np.where(U[0] * (Vt @ A[0]) < 0, -1, 1), s, Vt


@wrong(synonyms, "words-meet")
def linked_by_the_next_term(d, i, j, k):
    link, table = (max(i, j) + 1) % d, np.zeros((d, d))
    table[0, [i, link]] = table[1, [j, link]] = 1
    table[range(2, k + 1), sorted(set(range(d)) - {i, j, link})[: k - 1]] = 2
    return table
