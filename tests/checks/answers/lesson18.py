"""Sample answers for 18_embeddings."""

import numpy as np
from scipy.cluster.vq import vq
from scipy.linalg import hadamard, orth, sqrtm
from scipy.spatial.distance import cdist

from tests.checks.samples import equivalent, right, wrong

hand = "code_bytes_by_hand"
right(hand)(lambda: 32 * np.log2(64) / 8)
wrong(hand, "bits-for-bytes")(lambda: 32 * 6)
wrong(hand, "a-byte-a-block")(lambda: 32)
wrong(hand, "a-bit-a-prototype")(lambda: 32 * 64 / 8)
wrong(hand, "one-block")(lambda: 6 / 8)
wrong(hand, "width-for-count")(lambda: 384 / 32 * 6 / 8)
wrong(hand, "a-code-a-number")(lambda: 384 * 6 / 8)
wrong(hand, "wrong-bits")(lambda: 32 * np.log(64) / 8)
wrong(hand, "lectures-size")(lambda: 48)
wrong(hand, "whole-vector")(lambda: 384 * 4)


@right("best_pages")
def top(S, k):
    return np.argsort(S)[:, ::-1][:, :k]


best = "best_pages"
right(best)(lambda S, k: [sorted(range(len(s)), key=lambda i: -s[i])[:k] for s in S])
right(best)(lambda S, k: np.argpartition(-S, range(k))[:, :k])
wrong(best, "ascending")(lambda S, k: np.argsort(S)[:, :k])
wrong(best, "scores-for-pages")(lambda S, k: np.sort(S)[:, ::-1][:, :k])
wrong(best, "queries-reversed")(lambda S, k: np.argsort(S, axis=1)[::-1, :k])
wrong(best, "not-in-order")(lambda S, k: np.argsort(S)[:, -k:])
wrong(best, "by-page-number")(
    lambda S, k: [[i for i, _ in sorted(enumerate(s))[::-1][:k]] for s in S]
)
wrong(best, "by-size")(lambda S, k: top(abs(S), k))
wrong(best, "first-skipped")(lambda S, k: top(S, k + 1)[:, 1:])
wrong(best, "minus-outside")(lambda S, k: -np.argsort(S)[:, :k])
wrong(best, "negative-scores")(lambda S, k: np.argsort(1 / S)[:, :k])
wrong(best, "partitioned")(lambda S, k: np.argpartition(-S, k)[:, :k])
wrong(best, "places-for-pages")(lambda S, k: top(S[:, :k], k))
wrong(best, "queries-mixed")(lambda S, k: [top(S, k)[0] for _ in S])
wrong(best, "ranks-for-pages")(lambda S, k: (-S).argsort().argsort()[:, :k])
wrong(best, "rows-cut")(lambda S, k: np.argsort(-S)[:k])
wrong(best, "wrong-axis")(lambda S, k: np.argsort(-S, axis=0)[:, :k])
wrong(best, "wrong-slice")(lambda S, k: np.take_along_axis(S, np.argsort(-S)[:, -k:], 1))
wrong(best, "wrong-slice")(lambda S, k: np.argsort(-S)[:, k:])


@wrong(best, "later-places")
def by_deleting(S, k):
    rows = [list(row) for row in S]
    return [[(i := np.argmax(row), row.pop(i))[0] for _ in range(k)] for row in rows]


@wrong(best, "negative-scores")
def by_striking_out(S, k):
    winners = []
    for _ in range(k):
        winners.append(S.argmax(1))
        S[range(len(S)), winners[-1]] = -1e9
    return np.transpose(winners)


@wrong(best, "not-in-order")
def partitioned(S, k):
    return np.argpartition(-S, k - 1)[:, :k]


def hits(found, true):
    return sum(len(set(a) & set(b)) for a, b in zip(found, true, strict=True))


right("recall")(lambda found, true: hits(found, true) / true.size)
right("recall")(lambda found, true: (found[:, :, None] == true[:, None]).any(1).mean())
right("recall")(lambda f, t: np.mean([page in f[i] for i in range(len(t)) for page in t[i]]))
wrong("recall", "queries-pooled")(lambda found, true: np.mean(np.isin(true, found)))
wrong("recall", "precision")(lambda found, true: hits(found, true) / found.size)
wrong("recall", "count-for-share")(lambda found, true: hits(found, true) / len(true))
wrong("recall", "same-place-only")(lambda f, t: (f[:, : t.shape[1]] == t).mean())
wrong("recall", "list-cut-short")(lambda f, t: hits(f[:, : t.shape[1]], t) / t.size)
wrong("recall", "every-pair")(lambda f, t: (f[:, :, None] == t[:, None]).mean())
wrong("recall", "whole-division")(lambda f, t: hits(f, t) // t.size)
wrong("recall", "divided-twice")(lambda f, t: hits(f, t) / len(t) * t.shape[1])
wrong("recall", "first-query-only")(lambda f, t: np.isin(t[0], f[0]).mean())
wrong("recall", "last-query-only")(lambda f, t: hits(f[-1:], t[-1:]) / t.size)
wrong("recall", "query-skipped")(lambda f, t: hits(f[1:], t[1:]) / t.size)
wrong("recall", "queries-mixed")(lambda f, t: np.isin(t, f[0]).mean())
wrong("recall", "columns-for-rows")(
    lambda f, t: np.mean([np.isin(t[i], f[i]) for i in range(t.shape[1])])
)


def by_sets(share):
    return lambda f, t: np.mean([share(set(a), set(b)) for a, b in zip(f, t, strict=True)])


wrong("recall", "all-or-nothing")(by_sets(lambda f, t: bool(f & t)))
wrong("recall", "both-lists")(by_sets(lambda f, t: len(f & t) / len(f | t)))
wrong("recall", "everything-counts")(by_sets(lambda f, t: len(f and t) / len(t)))
wrong("recall", "not-the-overlap")(by_sets(lambda f, t: len(f | t) / len(t)))


def rebuilt(Z, X, A):
    return (Z - X.mean(0)) @ A.T @ A + X.mean(0)


short = "short_scores"
right(short)(lambda Q, X, A: Q @ rebuilt(X, X, A).T)
right(short)(lambda Q, X, A: [[q @ x for x in rebuilt(X, X, A)] for q in Q])
right(short)(lambda Q, X, A: ((X - X.mean(0)) @ A.T @ A @ Q.T + Q @ X.mean(0)).T)
wrong(short, "query-centred")(lambda Q, X, A: (Q - X.mean(0)) @ A.T @ ((X - X.mean(0)) @ A.T).T)
wrong(short, "mean-left-out")(lambda Q, X, A: Q @ A.T @ ((X - X.mean(0)) @ A.T).T)
wrong(short, "mean-projected")(lambda Q, X, A: (Q @ A.T) @ (X @ A.T).T)
wrong(short, "query-rebuilt")(lambda Q, X, A: rebuilt(Q, X, A) @ rebuilt(X, X, A).T)
wrong(short, "query-centred")(lambda Q, X, A: (Q - X.mean(0)) @ A.T @ A @ X.T)
wrong(short, "integer-array")(lambda Q, X, A: Q @ rebuilt(X, X, A).astype(X.dtype).T)
wrong(short, "cosines")(lambda Q, X, A: 1 - cdist(Q, rebuilt(X, X, A), "cosine"))
wrong(short, "mean-for-score")(lambda Q, X, A: Q @ A.T @ A @ (X - X.mean(0)).T + X.mean(0))
wrong(short, "mean-of-queries")(lambda Q, X, A: Q @ rebuilt(X, Q, A).T)
wrong(short, "mean-subtracted")(lambda Q, X, A: Q @ (rebuilt(X, X, A) - 2 * X.mean(0)).T)
wrong(short, "no-centring")(lambda Q, X, A: Q @ (X @ A.T @ A + X.mean(0)).T)
wrong(short, "not-projected")(lambda Q, X, A: Q @ X.T)
wrong(short, "one-mean")(lambda Q, X, A: Q @ rebuilt(X, X.ravel(), A).T)
wrong(short, "wrong-offset")(lambda Q, X, A: Q @ A.T @ A @ (X - X.mean(0)).T + (Q @ X.T).mean())


def runs(X, books):
    return X.reshape(len(X), len(books), -1)


def strides(X, books):
    return X.reshape(len(X), -1, len(books)).transpose(0, 2, 1)


def windows(X, books):
    return np.hstack([X[:, b : b + books.shape[2]] for b in range(len(books))])


def unit(X):
    return X / np.linalg.norm(X, axis=-1, keepdims=True)


def by_blocks(blocks, books):
    pairs = zip(blocks, books, strict=True)
    return np.transpose([((B[:, None] - Z) ** 2).sum(2).argmin(1) for B, Z in pairs])


def gaps(blocks, books):
    return np.sum((blocks[:, :, None] - books) ** 2, axis=3)


@right("pq_encode")
def encode(X, books):
    return gaps(runs(X, books), books).argmin(2)


enc = "pq_encode"
right(enc)(lambda X, Z: np.transpose([vq(runs(X, Z)[:, b], Z[b])[0] for b in range(len(Z))]))
right(enc)(lambda X, Z: encode(X, Z).astype(np.uint8))
wrong(enc, "largest-product")(lambda X, Z: np.einsum("nbw,bcw->nbc", runs(X, Z), Z).argmax(2))
wrong(enc, "farthest")(lambda X, Z: gaps(runs(X, Z), Z).argmax(2))
wrong(enc, "overlapping-blocks")(lambda X, books: encode(windows(X, books), books))
wrong(enc, "other-distance")(
    lambda X, books: abs(X.reshape(len(X), len(books), 1, -1) - books).sum(3).argmin(2)
)
wrong(enc, "one-codebook")(lambda X, Z: gaps(runs(X, Z), Z[0]).argmin(2))
wrong(enc, "strided-blocks")(lambda X, Z: gaps(strides(X, Z), Z).argmin(2))
wrong(enc, "always-first")(lambda X, Z: gaps(runs(X, Z), Z).sum(2, keepdims=True).argmin(2))
wrong(enc, "always-last")(lambda X, Z: (gaps(runs(X, Z), Z) < np.inf).sum(2) - 1)
wrong(enc, "fixed-scale")(lambda X, Z: gaps(runs(X, Z), Z).clip(0, 1e9).argmin(2))
wrong(enc, "centred")(lambda X, Z: encode(X - X.mean(0), Z))
wrong(enc, "unit-length")(lambda X, Z: encode(unit(X), Z))
wrong(enc, "distances-for-codes")(lambda X, Z: gaps(runs(X, Z), Z).min(2))
wrong(enc, "joined-end-to-end")(lambda X, Z: np.concatenate(encode(X, Z).T))
wrong(enc, "later-blocks")(lambda X, Z: encode(X, Z) + Z.shape[1] * np.arange(len(Z)))
wrong(enc, "one-block")(lambda X, Z: encode(X, Z)[:, -1:])
wrong(enc, "pages-mixed")(lambda X, Z: [encode(X, Z)[-1] for _ in X])
wrong(enc, "prototype-skipped")(lambda X, Z: encode(X, Z[:, :-1]))
wrong(enc, "prototypes-for-codes")(lambda X, Z: Z[range(len(Z)), encode(X, Z)])
wrong(enc, "reshape-for-transpose")(lambda X, Z: encode(X, Z).T.reshape(len(X), -1))
wrong(enc, "rows-split")(lambda X, Z: by_blocks(np.split(X, len(Z)), Z))
wrong(enc, "sizes-mixed")(lambda X, Z: encode(X, Z[:, : Z.shape[2]]))
wrong(enc, "second-nearest")(lambda X, Z: gaps(runs(X, Z), Z).argsort()[..., 1])
wrong(enc, "sum-for-difference")(lambda X, Z: encode(-X, Z))
wrong(enc, "wrong-axis")(lambda X, Z: gaps(runs(X, Z), Z).argmin(1))
wrong(enc, "wrong-expansion")(lambda X, Z: (Z * (Z - runs(X, Z)[:, :, None])).sum(3).argmin(2))


def decode(codes, books):
    return np.hstack([book[codes[:, b]] for b, book in enumerate(books)])


def look_ups(blocks, codes, books):
    return np.einsum("tbw,bcw->tbc", blocks, books)[:, range(len(books)), codes]


def tables(blocks, books):
    return [B @ Z.T for B, Z in zip(blocks, books, strict=True)]


def picking(pick, cut=lambda Q, Z: np.hsplit(Q, len(Z))):
    return lambda Q, codes, Z: sum(pick(T, codes, b) for b, T in enumerate(tables(cut(Q, Z), Z)))


def own_column(T, codes, b):
    return T[:, codes[:, b]]


scores = "pq_scores"
right(scores)(lambda Q, codes, Z: Q @ decode(codes, Z).T)
right(scores)(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z).sum(2))
right(scores)(lambda Q, codes, Z: [decode(codes, Z) @ q for q in Q])
wrong(scores, "query-rounded")(lambda Q, codes, Z: decode(encode(Q, Z), Z) @ decode(codes, Z).T)
wrong(scores, "last-block-only")(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z)[..., -1])
wrong(scores, "one-codebook")(lambda Q, codes, books: Q @ books[0][codes].reshape(len(codes), -1).T)
wrong(scores, "overlapping-blocks")(
    lambda Q, codes, books: windows(Q, books) @ decode(codes, books).T
)
wrong(scores, "distances-for-scores")(lambda Q, codes, Z: cdist(Q, decode(codes, Z)) ** 2)
wrong(scores, "strided-blocks")(lambda Q, codes, Z: look_ups(strides(Q, Z), codes, Z).sum(2))
wrong(scores, "block-skipped")(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z)[..., 1:].sum(2))
wrong(scores, "blocks-not-added")(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z).mean(2))
wrong(scores, "first-block-only")(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z)[..., 0])
wrong(scores, "distances-for-scores")(lambda Q, codes, Z: -cdist(Q, decode(codes, Z)))
wrong(scores, "centred")(lambda Q, codes, Z: (Q - Q.mean(0)) @ decode(codes, Z).T)
wrong(scores, "unit-length")(lambda Q, codes, Z: unit(Q) @ decode(codes, Z).T)
wrong(scores, "cosines")(lambda Q, codes, Z: Q @ unit(decode(codes, Z)).T)
wrong(scores, "codes-for-prototypes")(lambda Q, codes, Z: runs(Q, Z).sum(2) @ codes.T)
wrong(scores, "counted-from-one")(lambda Q, codes, Z: Q @ decode(codes - 1, Z).T)
wrong(scores, "later-blocks")(lambda Q, codes, Z: Q @ decode(codes, Z[::-1]).T)
wrong(scores, "total-not-reset")(lambda Q, codes, Z: np.cumsum(Q @ decode(codes, Z).T, axis=1))
wrong(scores, "wrong-product")(
    lambda Q, codes, Z: runs(Q, Z).sum(2) @ decode(codes, Z.sum(2, keepdims=True)).T
)
wrong(scores, "reshape-for-transpose")(
    lambda Q, codes, Z: Q @ np.reshape([Z[b, k] for b, k in enumerate(codes.T)], (len(codes), -1)).T
)
wrong(scores, "integer-array")(picking(lambda T, codes, b: T.astype(int)[:, codes[:, b]]))
wrong(scores, "no-look-up")(picking(lambda T, codes, b: T))
wrong(scores, "one-column-of-codes")(picking(lambda T, codes, b: T[:, codes[:, 0]]))
wrong(scores, "row-of-codes")(picking(lambda T, codes, b: T[:, codes[b]]))
wrong(scores, "wrong-axis")(picking(lambda T, codes, b: T[codes[:, b]]))
wrong(scores, "one-block")(picking(own_column, lambda Q, Z: [Q[:, : Z.shape[2]] for _ in Z]))
wrong(scores, "rows-split")(picking(own_column, lambda Q, Z: np.split(Q, len(Z))))
wrong(scores, "sizes-mixed")(lambda Q, codes, Z: look_ups(runs(Q, Z), codes, Z)[..., :2].sum(2))


def second_look(score):
    return lambda Q, X, lists, k: [
        sorted(pages, key=lambda i: -score(q, X[i]))[:k] for q, pages in zip(Q, lists, strict=True)
    ]


def exact(Q, X, lists):
    return np.einsum("td,tld->tl", Q, X[lists])


right("rerank")(second_look(np.dot))
right("rerank")(lambda Q, X, L, k: L[np.arange(len(Q))[:, None], top(exact(Q, X, L), k)])
right("rerank")(lambda Q, X, L, k: [L[i][top(exact(Q, X, L), k)[i]] for i in range(len(Q))])
wrong("rerank", "places-for-pages")(lambda Q, X, L, k: top(exact(Q, X, L), k))
wrong("rerank", "ignores-shortlist")(lambda Q, X, L, k: top(Q @ X.T, k))
wrong("rerank", "ascending")(second_look(lambda q, x: -q @ x))
wrong("rerank", "cosines")(second_look(lambda q, x: q @ x / np.linalg.norm(x)))
wrong("rerank", "by-size")(second_look(lambda q, x: abs(q @ x)))
wrong("rerank", "distances-for-scores")(second_look(lambda q, x: -np.linalg.norm(q - x)))
wrong("rerank", "wrong-scores")(second_look(lambda q, x: q.sum() * x.sum()))
wrong("rerank", "by-page-number")(lambda Q, X, L, k: np.sort(L)[:, ::-1][:, :k])
wrong("rerank", "not-reranked")(lambda Q, X, L, k: L[:, :k])
wrong("rerank", "scores-for-pages")(lambda Q, X, L, k: -np.sort(-exact(Q, X, L))[:, :k])
wrong("rerank", "other-shortlist")(lambda Q, X, L, k: np.take(L, top(exact(Q, X, L), k)))
wrong("rerank", "queries-mixed")(lambda Q, X, L, k: np.unique(L)[top(Q @ X[np.unique(L)].T, k)])
wrong("rerank", "masked-with-zero")(
    lambda Q, X, L, k: top(Q @ X.T * [np.isin(range(len(X)), pages) for pages in L], k)
)


def placing(places):
    return lambda Q, X, L, k: np.take_along_axis(L, places(exact(Q, X, L), k), 1)


reranked = placing(top)
wrong("rerank", "cut-too-soon")(lambda Q, X, L, k: reranked(Q, X, L[:, :k], k))
wrong("rerank", "one-query")(lambda Q, X, L, k: reranked(Q[[0] * len(Q)], X, L, k))
wrong("rerank", "query-centred")(lambda Q, X, L, k: reranked(Q - X.mean(0), X, L, k))
wrong("rerank", "vectors-for-pages")(lambda Q, X, L, k: X[reranked(Q, X, L, k)])
wrong("rerank", "other-pages-scored")(
    lambda Q, X, L, k: np.take_along_axis(L, top(exact(Q, X, np.sort(L)), k), 1)
)
wrong("rerank", "not-in-order")(placing(lambda S, k: np.argsort(S)[:, -k:]))
wrong("rerank", "not-in-order")(placing(partitioned))
wrong("rerank", "first-skipped")(placing(lambda S, k: top(S, k + 1)[:, 1:]))
wrong("rerank", "minus-outside")(placing(lambda S, k: -np.argsort(S)[:, :k]))
wrong("rerank", "queries-reversed")(placing(lambda S, k: np.argsort(S)[::-1, :k]))
wrong("rerank", "ranks-for-pages")(placing(lambda S, k: (-S).argsort().argsort()[:, :k]))
wrong("rerank", "rows-cut")(placing(lambda S, k: np.argsort(-S)[:k]))
wrong("rerank", "wrong-axis")(placing(lambda S, k: np.argsort(-S, axis=0)[:, :k]))
wrong("rerank", "wrong-slice")(placing(lambda S, k: np.argsort(-S)))


def masking(lowest, kind=float):
    def second_look(Q, X, lists, k):
        S = np.array(Q @ X.T, kind)
        for row, pages in zip(S, lists, strict=True):
            row[np.setdiff1d(range(len(X)), pages)] = lowest
        return top(S, k)

    return second_look


right("rerank")(masking(-np.inf))
wrong("rerank", "masked-with-zero")(masking(-1e9))
right("rerank")(masking(-np.inf, None))
wrong("rerank", "integer-array")(
    # In a table of whole numbers, `np.full_like` makes a number of `-np.inf` whose minus is itself.
    lambda Q, X, L, k: np.argsort(
        -np.where(
            [np.isin(range(len(X)), pages) for pages in L],
            Q @ X.T,
            np.iinfo(int).min if X.dtype == int else -np.inf,
        )
    )[:, :k]
)


def leading(X, p):
    return np.linalg.svd(X - X.mean(0)).Vh[:p]


@right("even_axes")
def by_doubling(X, p):
    H = np.ones((1, 1))
    while len(H) < p:
        H = np.block([[H, H], [H, -H]]) / np.sqrt(2)
    return H @ leading(X, p)


@right("even_axes")
def by_turning_pairs(X, p):
    A = leading(X, p)
    for _ in range(100):
        pair = np.argsort((X @ A.T).var(0))[[0, -1]]
        C = np.cov((X @ A[pair].T).T)
        angle = np.arctan2(C[1, 1] - C[0, 0], 2 * C[0, 1]) / 2
        A[pair] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] @ A[pair]
    return A


def mixed(axes):
    return hadamard(len(axes)) @ axes / np.sqrt(len(axes))


even = "even_axes"
right(even)(lambda X, p: -hadamard(p)[::-1] @ leading(X, p) / p**0.5)
wrong(even, "not-orthonormal")(lambda X, p: hadamard(p) @ leading(X, p) / X.std())
wrong(even, "no-centring")(lambda X, p: hadamard(p) @ np.linalg.svd(X).Vh[:p] / p**0.5)
wrong(even, "stretched")(lambda X, p: leading(X, p) / np.std(X @ leading(X, p).T, axis=0)[:, None])
wrong(even, "not-turned")(leading)
wrong(even, "other-subspace")(lambda X, p: mixed(np.eye(X.shape[1])[:p]))
wrong(even, "smallest-axes")(lambda X, p: mixed(np.linalg.eigh(np.cov(X.T))[1][:, :p].T))
wrong(even, "rows-for-columns")(lambda X, p: mixed(np.linalg.eigh(np.cov(X.T))[1][-p:]))
wrong(even, "features-reversed")(lambda X, p: mixed(np.linalg.eigh(np.cov(X.T))[1][::-1, :p].T))
wrong(even, "unsorted")(lambda X, p: mixed(np.linalg.eig(np.cov(X.T))[1][:, :p].T))
wrong(even, "standardised")(lambda X, p: mixed(leading(X / X.std(0), p)))
wrong(even, "not-perpendicular")(
    lambda X, p: mixed(leading(X, p) / (leading(X, p) @ X.T).std(1)[:, None])
)
wrong(even, "repeated-axes")(lambda X, p: np.ones((p, p)) @ leading(X, p) / p**0.5)
wrong(even, "pages-for-features")(lambda X, p: mixed(leading(X.T, p)))
wrong(even, "scores-for-axes")(lambda X, p: X @ by_doubling(X, p).T)
wrong(even, "table-for-axes")(lambda X, p: hadamard(p) / p**0.5)
wrong(even, "transposed")(lambda X, p: leading(X, p).T @ hadamard(p))
wrong(even, "uneven")(
    lambda X, p: orth(np.random.default_rng(0).normal(size=(p, p))) @ leading(X, p)
)


def layers(M):
    return np.linalg.svd(M, full_matrices=False)[1:]


def sketch(basis=orth, passes=lambda t: t, table=lambda X: X, last=None):
    def svd(X, Omega, t):
        X = table(X)
        B = basis(np.linalg.matrix_power(X @ X.T, passes(t)) @ X @ Omega)
        return last(B, X) if last else layers(B.T @ X)

    return svd


@wrong("sketched_svd", "not-orthonormal")
def one_basis_only(X, Omega, passes):
    B = np.linalg.qr(X @ Omega).Q
    for _ in range(passes):
        B = X @ (X.T @ B)
    return np.linalg.svd(B.T @ X, full_matrices=False)[1:]


@wrong("sketched_svd", "triangle-for-basis")
def second_result(X, Omega, passes):
    _, B = np.linalg.qr(X @ Omega)
    for _ in range(passes):
        _, B = np.linalg.qr(X @ (X.T @ B))
    return layers(B.T @ X)


svd = "sketched_svd"
right(svd)(sketch())
right(svd)(sketch(lambda M: np.linalg.qr(M).Q))
right(svd)(lambda X, Omega, t: (sketch()(X, Omega, t)[0], -sketch()(X, Omega, t)[1]))
wrong(svd, "full-svd")(lambda X, Om, t: [part[: Om.shape[1]] for part in np.linalg.svd(X)[1:]])
wrong(svd, "no-passes")(sketch(passes=lambda t: 0))
wrong(svd, "one-pass-short")(sketch(passes=lambda t: max(t - 1, 0)))
wrong(svd, "extra-pass")(sketch(lambda M: np.linalg.qr(M).Q, lambda t: t + 1))
wrong(svd, "not-orthonormal")(sketch(lambda M: M))
wrong(svd, "centred")(sketch(table=lambda X: X - X.mean(0)))
wrong(svd, "fixed-passes")(sketch(passes=lambda t: 2))
wrong(svd, "one-pass-only")(sketch(passes=lambda t: min(t, 1)))
wrong(svd, "wrong-pass")(sketch(passes=lambda t: 2 * t))
wrong(svd, "not-perpendicular")(sketch(lambda M: unit(M.T).T))
wrong(svd, "full-matrices")(sketch(last=lambda B, X: np.linalg.svd(B.T @ X)[1:]))
wrong(svd, "left-for-right")(sketch(last=lambda B, X: layers(X.T @ B)))
wrong(svd, "full-svd")(sketch(last=lambda B, X: layers(B @ B.T @ X)))
wrong(svd, "ascending")(sketch(last=lambda B, X: [part[::-1] for part in layers(B.T @ X)]))
wrong(svd, "needs-a-pass")(lambda X, Om, t: sketch()(X, Om, t) if t else (0 * Om[0], 0 * Om.T))
wrong(svd, "other-start")(lambda X, Omega, t: sketch()(X, np.eye(*Omega.shape), t))
wrong(svd, "other-side")(
    lambda X, Om, t: [
        part[: Om.shape[1]]
        for part in layers(X @ projector(np.linalg.matrix_power(X.T @ X, t) @ Om))
    ]
)


def projector(M):
    return M @ np.linalg.pinv(M)


def changed(change):
    return sketch(last=lambda B, X: change(*layers(B.T @ X)))


wrong(svd, "diagonal")(changed(lambda s, Vt: (np.diag(s), Vt)))
wrong(svd, "missing-root")(changed(lambda s, Vt: (s**2, Vt)))
wrong(svd, "wrong-values")(changed(lambda s, Vt: (s**2 / len(s), Vt)))
wrong(svd, "wrong-vectors")(changed(lambda s, Vt: (s, s[:, None] * Vt)))


def about(batch, point):
    return (batch - point).T @ (batch - point)


def forgetting(lost):
    def forget(n, mean, S, batch):
        rest = mean + (mean - batch).sum(0) / (n - len(batch))
        return rest, S - lost(n, len(batch), batch, mean, rest)

    return forget


def between(weight, old=False, own=1):
    return forgetting(
        lambda n, r, B, mean, rest: (
            own * about(B, B.mean(0)) + weight(n, r) * about(B.mean(0)[None], mean if old else rest)
        )
    )


@wrong("forget_batch", "no-outer-product")
def by_inner_product(n, mean, S, batch):
    r, own = len(batch), batch.mean(0)
    rest = (n * mean - r * own) / (n - r)
    return rest, S - about(batch, own) - r * (n - r) / n * (rest - own) @ (rest - own).T


forget = "forget_batch"
right(forget)(between(lambda n, r: r - r * r / n))
right(forget)(between(lambda n, r: n * r / (n - r), old=True))
right(forget)(
    forgetting(
        lambda n, r, B, m, rest: B.T @ B + (n - r) * np.outer(rest, rest) - n * np.outer(m, m)
    )
)
wrong(forget, "no-between-term")(between(lambda n, r: 0))
wrong(forget, "between-term-added")(between(lambda n, r: r * r / n - r))
wrong(forget, "old-mean")(between(lambda n, r: r - r * r / n, old=True))
wrong(forget, "scatter-about-old-mean")(forgetting(lambda n, r, B, mean, rest: about(B, mean)))
wrong(forget, "counts-all-pages")(between(lambda n, r: n * r / (n + r)))
wrong(forget, "covariance-for-scatter")(
    lambda n, mean, S, B: between(lambda n, r: r * (n - r) / n, own=1 / len(B))(n, mean, S, B)
)
wrong(forget, "wrong-mean")(lambda n, mean, S, batch: (mean - batch.sum(0) / n, S))
wrong(forget, "batch-scatter-kept")(between(lambda n, r: r - r * r / n, own=0))
wrong(forget, "wrong-weight")(between(lambda n, r: r * (n - r)))
wrong(forget, "wrong-weight")(between(lambda n, r: n * r / (n - r)))
wrong(forget, "one-mean")(lambda n, mean, S, B: ((n * mean - B.sum()) / (n - len(B)), S))
wrong(forget, "columns-for-rows")(lambda n, mean, S, B: ((n * mean - B.sum(0)) / (n - len(S)), S))
wrong(forget, "wrong-moments")(forgetting(lambda n, r, B, m, rest: B.T @ B - n * np.outer(m, m)))
wrong(forget, "scatter-rescaled")(lambda n, mean, S, B: forgotten(n, mean, n * S, B))


def with_own(own):
    return forgetting(
        lambda n, r, B, mean, rest: own(B, mean) + (r - r * r / n) * about(B.mean(0)[None], rest)
    )


forgotten = with_own(lambda B, mean: about(B, B.mean(0)))
wrong(forget, "batch-not-centred")(with_own(about))
wrong(forget, "pages-for-features")(with_own(lambda B, mean: len(B) * np.cov(B, bias=True)))
wrong(forget, "divides-by-n-1")(with_own(lambda B, mean: len(B) * np.cov(B.T)))
wrong(forget, "wrong-batch-scatter")(with_own(lambda B, mean: len(B) * B.var(0)))


@wrong(forget, "mean-for-sum")
def averaged(n, mean, S, batch):
    mean, S = forgotten(n, mean, S, batch)
    return mean, S / (n - len(batch))


wrong(forget, "not-finite")(
    lambda n, mean, S, B: (
        (got := forgotten(n, mean, S, B))[0],
        got[1] / (n - len(B) - 1) * (n - len(B) - 1),
    )
)


@right(forget)
def in_place(n, mean, S, batch):
    rest, left = forgotten(n, mean, S, batch)
    S -= S - left
    return rest, S


def cut(M, r):
    U, s, Vt = np.linalg.svd(M)
    return U[:, :r] * s[:r] @ Vt[:r]


def onto(M, r):
    Vt = np.linalg.svd(M).Vh[:r]
    return Vt.T @ Vt


update = "best_update"
right(update)(lambda X, D, r: D @ onto(X @ D, r))
right(update)(lambda X, D, r: np.linalg.lstsq(X, cut(X @ D, r))[0])
right(update)(lambda X, D, r: np.linalg.solve(sqrtm(X.T @ X), cut(sqrtm(X.T @ X) @ D, r)))
wrong(update, "ignores-inputs")(lambda X, D, r: cut(D, r))
wrong(update, "outputs-for-update")(lambda X, D, r: cut(X @ D, r))
wrong(update, "ignores-update")(lambda X, D, r: onto(X, r) @ D)
wrong(update, "centred")(lambda X, D, r: D @ onto((X - X.mean(0)) @ D, r))
wrong(update, "not-truncated")(lambda X, D, r: np.linalg.lstsq(X, X @ D)[0])
wrong(update, "not-rebuilt")(lambda X, D, r: D @ np.linalg.svd(X @ D).Vh[:r].T)
wrong(update, "projector-for-update")(lambda X, D, r: onto(X @ D, r))
wrong(update, "wrong-side")(lambda X, D, r: onto(X @ D, r) @ D)
wrong(update, "wrong-rank")(lambda X, D, r: D @ onto(X @ D, r + 1))
wrong(update, "rows-for-columns")(lambda X, D, r: D @ projector(np.linalg.svd(X @ D).Vh[:, :r]))
wrong(update, "smallest-axes")(
    lambda X, D, r: D @ projector(np.linalg.eigh(about(X @ D, 0))[1][:, :r])
)
wrong(update, "other-directions")(
    lambda X, D, r: D @ projector(np.linalg.eigh(about(X @ D, 0))[1][-r:].T)
)
wrong(update, "unsorted")(lambda X, D, r: D @ projector(np.linalg.eig(about(X @ D, 0))[1][:, :r]))
wrong(update, "integer-array")(lambda X, D, r: (D @ onto(X @ D, r)).astype(D.dtype))
wrong(update, "transpose-for-inverse")(lambda X, D, r: X.T @ cut(X @ D, r))
wrong(update, "wrong-way-back")(lambda X, D, r: cut(sqrtm(X.T @ X) @ D, r))
wrong(update, "wrong-weighting")(lambda X, D, r: cut(D * np.abs(X).sum(0)[:, None], r))


def weighting(W):
    return lambda X, D, r: np.linalg.solve(W(X), cut(W(X) @ D, r))


wrong(update, "weighted-twice")(weighting(lambda X: X.T @ X))
wrong(update, "cholesky-transposed")(weighting(lambda X: np.linalg.cholesky(X.T @ X)))
wrong(update, "columns-weighted")(weighting(lambda X: np.diag(np.linalg.norm(X, axis=0))))

equivalent(best, "return np.argsort(-scores)[:, :k]", "the last axis is the default")
for options in ("", ", full_matrices=True"):
    equivalent(update, f"Vt = np.linalg.svd(X @ Delta{options}).Vh[:r]", "the first r are the same")
