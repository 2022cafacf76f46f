"""Tasks of 18_embeddings. Those that rank pages and judge a ranking are here."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson18_codes import CODE_BYTES, PQ, PQ_ENCODE, PQ_SCORES, Step, ways
from pca_lab.checks.tasks.lesson18_puzzles import EVEN_AXES, SHORT_SCORES
from pca_lab.checks.tasks.lesson18_scale import BEST_UPDATE, FORGET_BATCH, SKETCHED_SVD
from pca_lab.reference.distances import pairwise_distances
from pca_lab.reference.embeddings import best_pages, recall, rerank
from pca_lab.reference.pca import center
from pca_lab.reference.projections import unit_rows

RECALL = "Fewer numbers"


def _scores_and_k(rng: Generator) -> list[tuple[Array, int]]:
    small = rng.permutation(8).reshape(2, 4) / 10 - 0.32
    # On some processors `argpartition` sorts a list that is much shorter than 300.
    return [(small, 2), (rng.normal(size=(5, 400)), 300), (rng.normal(0, 1e10, (7, 3)), 3)]


def _lists(rng: Generator) -> list[tuple[Array, Array]]:
    def pages(t: int, k: int, n: int) -> Array:
        return np.array([rng.permutation(n)[:k] for _ in range(t)])

    sizes = [(2, 3, 2, 6), (30, 12, 5, 18), (17, 6, 6, 14), (6, 9, 7, 70)]
    return [(pages(t, found, n), pages(t, true, n)) for t, found, true, n in sizes]


def _shortlists(rng: Generator) -> list[tuple[Array, Array, Array, int]]:
    sizes = [(2, 5, 2, 3, 2), (6, 40, 5, 12, 4), (4, 9, 3, 5, 5), (1, 420, 3, 400, 300)]
    cases = [
        (
            rng.normal(size=(t, d)),
            rng.normal(size=(n, d)) * rng.uniform(0.3, 3, (n, 1)),
            np.array([rng.permutation(n)[:length] for _ in range(t)]),
            k,
        )
        for t, n, d, length, k in sizes
    ]
    Q, X, lists, k = cases[2]  # again in whole numbers, as in the example, and too large to tie
    return [*cases, ((1e6 * Q).astype(int), (1e6 * X).astype(int), lists, k)]


def _best(
    scores: Array,
    k: int,
    key: Step = same,
    order: Step = lambda S: np.argsort(-S),
    cut: Step = lambda order, k: order[:, :k],
    name: Step = same,
) -> Array:
    return name(cut(order(key(scores)), k), scores)


def _same_sets(pages: Array, others: Array) -> bool:
    return np.array_equal(np.sort(pages), np.sort(others))


_WORST = "Those are the worst pages. `np.argsort` puts the smallest first."
_UNORDERED = "Those are the right pages, but the best must come first."
_SCORES = "You kept the scores. Give the numbers of their pages, with `np.argsort`."
_BY_NUMBER = (
    "The pages are sorted by their numbers. Sort by their scores: pairs are sorted by whichever "
    "comes first in them."
)
_NEGATIVE = (
    "It is right while the scores are positive, but they can be below 0. Turn the order round with "
    "a minus sign, and rule a page out with `-np.inf`, not with 0 or any other number."
)
_RANKING = {
    "key": ways(
        "by-size",
        "You ranked by size. A score far below 0 is a bad match, so keep the signs.",
        np.abs,
    ),
    "order": [
        (np.argsort, "ascending", "`np.argsort` puts the smallest first, and the best must lead."),
        *ways(
            "queries-reversed",
            "`[::-1]` reverses the rows, which are the queries. Reverse the columns.",
            lambda S: np.argsort(S)[::-1],
        ),
        *ways(
            "queries-reversed",
            "The rows are reversed as well as the columns, as by `np.flip` with no `axis`.",
            lambda S: np.flip(np.argsort(S)),
        ),
        *ways(
            "minus-outside",
            "The minus sign is on the sorted numbers. Put it on the scores, inside `np.argsort`.",
            lambda S: -np.argsort(S),
        ),
        *ways(
            "wrong-axis",
            "Each query's row must be sorted by itself. Check the `axis`.",
            lambda S: np.argsort(-S, axis=0),
            lambda S: np.argsort(S, axis=0)[::-1],
        ),
        *ways(
            "ranks-for-pages",
            "That gives each page's rank. One `np.argsort` gives the page at each rank.",
            lambda S: np.argsort(np.argsort(-S)),
        ),
    ],
    "cut": [
        *ways(
            "rows-cut",
            "`[:k]` keeps k rows, which are queries. Keep k columns of every row.",
            lambda order, k: order[:k],
        ),
        *ways(
            "wrong-slice",
            "You kept the last k of the sorted row. Sort it with the best first, and keep the "
            "first k.",
            lambda order, k: order[:, -k:],
        ),
        *ways(
            "first-skipped",
            "The best page is skipped. A query is not one of the pages, so start at place 0.",
            lambda order, k: order[:, 1 : k + 1],
        ),
        *ways(
            "wrong-slice",
            "The slice is wrong. It should keep the first k places of each row, for any k.",
            same,
            lambda order, k: order[:, k:],
            lambda order, k: order[:, :-k],
            lambda order, k: order[:, k],
            lambda order, k: order[:, 0],
            *(lambda order, k, fixed=fixed: order[:, :fixed] for fixed in (2, 10)),
        ),
    ],
}

BEST_PAGES = Task(
    name="best_pages",
    section=RECALL,
    claim="Each row should list the numbers of its k highest scores, highest first.",
    solve=best_pages,
    draw=_scores_and_k,
    mistakes=[
        Mistake(
            "not-in-order", _UNORDERED, when=lambda out, S, k: _same_sets(out, best_pages(S, k))
        ),
        Mistake("ascending", _WORST, when=lambda out, S, k: _same_sets(out, best_pages(-S, k))),
        *slips(
            _best,
            **_RANKING,
            name=[(lambda top, S: np.take_along_axis(S, top, 1), "scores-for-pages", _SCORES)],
        ),
        Mistake(
            "wrong-axis",
            "There is a row for each page, as if the columns were sorted. A query is a row.",
            like=lambda S, k: best_pages(S.T, k),
        ),
        Mistake(
            "by-page-number", _BY_NUMBER, like=lambda S, k: best_pages(np.indices(S.shape)[1], k)
        ),
        *variants(
            "partitioned",
            "`np.argpartition` takes a place, and with k = n the last is k − 1. It also leaves the "
            "best k unsorted, so `np.argsort` is simpler.",
            lambda S, k: np.argpartition(-S, k)[:, :k],
            lambda S, k: best_pages(S, np.partition(S, k)[0, :k].size),
        ),
        symptom("scores-for-pages", _SCORES, lambda out, S, k: np.isin(out, S).all()),
        symptom(
            "places-for-pages",
            "Every row holds just 0 to k − 1, which are places among k pages. Did you cut before "
            "sorting, or sort the k best and not look up their page numbers?",
            lambda out, S, k: np.all(np.sort(out) == np.arange(k)),
        ),
        Mistake("negative-scores", _NEGATIVE, right_on=lambda S, k: (S - S.min() + 1, k)),
        Mistake(
            "queries-mixed",
            "It is right for one query, so the rows are getting mixed up. Each needs its own sort.",
            right_on=lambda S, k: (S[:1], k),
        ),
        Mistake(
            "later-places",
            "It is right for k = 1, so look at how the later places are filled. If you delete each "
            "winner, the pages after it change their numbers.",
            right_on=lambda S, k: (S, 1),
        ),
    ],
)


def _recall(
    found: Array,
    true: Array,
    hits: Step = lambda row, wanted, found: np.isin(wanted, row).sum(),
    over: Step = lambda row, wanted: len(wanted),
    total: Step = np.mean,
) -> float:
    return total([hits(f, t, found) / over(f, t) for f, t in zip(found, true, strict=True)])


_POOLED = (
    "A page counts only if it was found for its own query. `np.isin`, `in` or a set on whole "
    "tables looks in every row."
)
_SAME_PLACE = "A page counts wherever it stands in the row. `==` compares only the same places."

RECALL_TASK = Task(
    name="recall",
    section=RECALL,
    claim="It should be the share of the entries of `true` that are in their row of `found`.",
    solve=recall,
    draw=_lists,
    mistakes=[
        *slips(
            _recall,
            hits=[
                (lambda f, t, found: np.isin(t, found).sum(), "queries-pooled", _POOLED),
                *ways(
                    "same-place-only",
                    _SAME_PLACE,
                    lambda f, t, _: np.sum(f[: len(t)] == t),
                    lambda f, t, _: np.sum(np.sort(f[: len(t)]) == np.sort(t)),
                    lambda f, t, _: np.sum(f == t),
                    lambda f, t, _: np.sum(t == f),
                ),
                *ways(
                    "list-cut-short",
                    "Look in the whole row of `found`, which may be longer than that of `true`.",
                    lambda f, t, _: np.isin(t, f[: len(t)]).sum(),
                ),
                *ways(
                    "all-or-nothing",
                    "Each query counts as one hit or one miss. Count each of its true pages.",
                    lambda f, t, _: len(t) * np.isin(t, f).any(),
                    lambda f, t, _: len(t) * np.isin(t, f).all(),
                    lambda f, t, _: len(t) * (t[0] in f),
                    lambda f, t, _: np.isin(t, f).any(),
                ),
                *ways(
                    "not-the-overlap",
                    "Count the pages that are in both rows. For sets that is `&`, not `|` or `-`.",
                    lambda f, t, _: len(np.union1d(f, t)),
                    lambda f, t, _: len(np.setdiff1d(f, t)),
                ),
                *ways(
                    "everything-counts",
                    "Every page counts as a hit. `len` of a mask counts its `False` entries too, "
                    "and the overlap of two sets is `&`, not `and`.",
                    lambda f, t, _: len(t),
                    lambda f, t, _: len(f),
                ),
            ],
            over=[
                *ways(
                    "precision",
                    "You divided by the number found. Divide by the number that should have been.",
                    lambda f, t: len(f),
                ),
                *ways(
                    "both-lists",
                    "You divided by a count of both lists. Divide by that of the true pages alone.",
                    lambda f, t: len(np.union1d(f, t)),
                    lambda f, t: len(f) + len(t),
                    lambda f, t: (len(f) + len(t)) / 2,
                ),
                *ways(
                    "every-pair",
                    "You averaged over every pair of a found page and a true one. First ask "
                    "whether each true page has any match.",
                    lambda f, t: len(f) * len(t),
                ),
                *ways(
                    "count-for-share",
                    "That is a count of pages. Divide the hits by the number of entries in `true`, "
                    "which is t × k.",
                    lambda f, t: 1,
                ),
            ],
            total=[
                *ways(
                    "count-for-share",
                    "The queries' results were added up. Divide by the number of queries too.",
                    np.sum,
                ),
                *ways(
                    "first-query-only",
                    "Only the first query counts. Is `return` inside the loop?",
                    lambda shares: shares[0],
                    lambda shares: shares[0] / len(shares),
                ),
                *ways(
                    "query-skipped",
                    "The first or the last query is left out. Check the loop's `range`.",
                    lambda shares: sum(shares[1:]) / len(shares),
                    lambda shares: sum(shares[:-1]) / len(shares),
                ),
                *ways(
                    "last-query-only",
                    "Only the last query counts. Does each turn of the loop overwrite the count?",
                    lambda shares: shares[-1],
                    lambda shares: shares[-1] / len(shares),
                ),
                *ways(
                    "divided-twice",
                    "You divided by the number of queries twice.",
                    lambda shares: np.mean(shares) / len(shares),
                ),
                *ways(
                    "whole-division",
                    "It is always 0. `//` rounds a share down, and so does an array of whole "
                    "numbers. Or is a whole row tested at once, in place of each page?",
                    lambda shares: np.mean(shares) // 1,
                ),
            ],
        ),
        *variants(
            "queries-pooled",
            _POOLED,
            lambda found, true: np.isin(found, true).mean(),
            lambda found, true: np.isin(found, true).sum() / true.size,
            lambda found, true: np.isin(np.unique(true), found).mean(),
            lambda found, true: len(np.intersect1d(found, true)) / true.size,
        ),
        *variants(
            "same-place-only",
            _SAME_PLACE,
            lambda f, t: np.mean(f == t),
            lambda f, t: np.mean(t == f),
        ),
        Mistake(
            "columns-for-rows",
            "The loop takes its length from the columns. There is a query in each row.",
            like=lambda found, true: recall(found[range(len(true.T))], true[range(len(true.T))]),
        ),
        Mistake(
            "queries-mixed",
            "It is right for one query, so look at how the queries are put together. Each row of "
            "`true` meets its own row of `found`, and every row counts once.",
            right_on=lambda found, true: (found[:1], true[:1]),
        ),
        Mistake(
            "divided-twice",
            "It is right when each query has one true page. With k of them, each is looked for by "
            "itself, and the hits are divided by t × k, once.",
            right_on=lambda found, true: (found, true[:, :1]),
        ),
    ],
)


def _second_look(
    Q: Array,
    X: Array,
    lists: Array,
    k: int,
    score: Step = np.inner,
    listed: Step = same,
    gather: Step = lambda S, lists: np.take_along_axis(S, lists, 1),
    name: Step = lambda top, lists, S: np.take_along_axis(lists, top, 1),
    **ranking: Step,
) -> Array:
    lists = listed(lists, k, len(X))
    exact = gather(score(Q, X), lists)
    return name(_best(exact, k, **ranking), lists, exact)


def _are_listed(pages: Array, lists: Array) -> Array:
    return (pages[:, :, None] == lists[:, None]).any(axis=2)


RERANK = Task(
    name="rerank",
    section=PQ,
    claim="Each row should be its shortlist's k pages with the highest dot products, in order.",
    solve=rerank,
    draw=_shortlists,
    mistakes=[
        Mistake("not-in-order", _UNORDERED, when=lambda out, *args: _same_sets(out, rerank(*args))),
        Mistake("ascending", _WORST, when=lambda out, Q, *rest: _same_sets(out, rerank(-Q, *rest))),
        Mistake(
            "not-reranked",
            "That is the start of each shortlist as it came. Score its pages, and sort by that.",
            like=lambda Q, X, lists, k: lists[:, :k],
        ),
        Mistake(
            "vectors-for-pages",
            "Those are the pages' vectors. Give their numbers.",
            like=lambda Q, X, lists, k: X[rerank(Q, X, lists, k)],
            by_shape=True,
        ),
        *slips(
            _second_look,
            name=[
                *ways(
                    "places-for-pages",
                    "Those are places within the shortlist. Look up the pages that stand there.",
                    same,
                ),
                *ways(
                    "other-shortlist",
                    "Each query's places must be looked up in its own row of `shortlists`. "
                    "`np.take_along_axis` does that, but plain indexing and `np.take` don't.",
                    lambda top, lists, S: np.take(lists, top),
                    lambda top, lists, S: lists[:, top],
                    lambda top, lists, S: lists[top],
                ),
                (lambda top, _, S: np.take_along_axis(S, top, 1), "scores-for-pages", _SCORES),
            ],
            listed=[
                *ways(
                    "ignores-shortlist",
                    "You searched every page. Score only those on the query's shortlist.",
                    lambda lists, k, n: np.tile(np.arange(n), (len(lists), 1)),
                ),
                *ways(
                    "cut-too-soon",
                    "Only the first k of each shortlist were scored. Sort it all, and then cut.",
                    lambda lists, k, n: lists[:, :k],
                ),
                *ways(
                    "other-shortlist",
                    "Every query used the first shortlist. Each has its own row.",
                    lambda lists, k, n: lists[[0] * len(lists)],
                ),
            ],
            score=[
                *ways(
                    "cosines",
                    "You ranked by cosine. Here a score is the plain dot product.",
                    lambda Q, X: Q @ unit_rows(X).T,
                ),
                *ways(
                    "distances-for-scores",
                    "You ranked by distance. Here a score is the dot product.",
                    lambda Q, X: -pairwise_distances(Q, X),
                    pairwise_distances,
                ),
                *ways(
                    "query-centred",
                    "You centred the queries, which changes the order. Use them as they are.",
                    lambda Q, X: (Q - X.mean(axis=0)) @ center(X).T,
                ),
                *ways(
                    "one-query",
                    "Every shortlist was scored against the same query. Each has its own row of Q.",
                    lambda Q, X: Q[[0] * len(Q)] @ X.T,
                    lambda Q, X: Q[[-1] * len(Q)] @ X.T,
                ),
                *ways(
                    "by-page-number",
                    _BY_NUMBER,
                    lambda Q, X: np.tile(np.arange(len(X)), (len(Q), 1)),
                ),
            ],
            gather=ways(
                "other-pages-scored",
                "The scores are not those of the pages that stand at each place. Index X with the "
                "query's own shortlist, in that shortlist's order.",
                same,
                lambda S, lists: S[:, lists],
                lambda S, lists: S[:, : lists.shape[1]],
                lambda S, lists: np.take_along_axis(S, np.sort(lists), 1),
            ),
            **_RANKING,
        ),
        symptom(
            "masked-with-zero",
            "A page that is not on the shortlist wins when the listed ones score below 0. To rule "
            "a page out, give it `-np.inf`, not 0 or any other number.",
            lambda out, Q, X, lists, k: (
                np.all(
                    (out == rerank(Q, X, lists, k))
                    | (np.take_along_axis(Q @ X.T, rerank(Q, X, lists, k), 1) < 0)
                )
                and not _are_listed(out, lists).all()
            ),
        ),
        Mistake(
            "queries-mixed",
            "It is right for one query, so the rows are getting mixed up. Row i of Q goes with row "
            "i of `shortlists`, and with scores of its own.",
            right_on=lambda Q, X, lists, k: (Q[:1], X, lists[:1], k),
        ),
        Mistake(
            "places-for-pages",
            "It is right when each shortlist is 0, 1, 2 and so on, so places in a shortlist are "
            "being confused with page numbers.",
            right_on=lambda Q, X, lists, k: (Q, X, np.argsort(np.sort(lists)), k),
        ),
        symptom(
            "ignores-shortlist",
            "Some of those pages are not on their query's shortlist. If you rule the others out "
            "by their scores, make sure that they sort last.",
            lambda out, Q, X, lists, k: not _are_listed(out, lists).all(),
        ),
        Mistake(
            "wrong-scores",
            "It is right for a shortlist of one page, so look at what you sort by. Each listed "
            "page needs one number, its dot product with the query.",
            right_on=lambda Q, X, lists, k: (Q, X, lists[:, :1], 1),
        ),
    ],
)

TASKS = (
    CODE_BYTES,
    BEST_PAGES,
    RECALL_TASK,
    SHORT_SCORES,
    PQ_ENCODE,
    PQ_SCORES,
    RERANK,
    EVEN_AXES,
    SKETCHED_SVD,
    FORGET_BATCH,
    BEST_UPDATE,
)
