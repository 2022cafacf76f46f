"""The tasks of 18_embeddings on product quantisation, and helpers for all of its tables."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.reference.distances import pairwise_distances
from pca_lab.reference.embeddings import pq_encode, pq_scores
from pca_lab.reference.pca import center
from pca_lab.reference.projections import unit_rows

Step: TypeAlias = Callable[..., Any]

PQ = "Fewer bits: product quantisation"


def ways(name: str, advice: str, *choices: Any) -> list[tuple[Any, str, str]]:
    """Rows for `slips`, of one mistake that can be made in one or several ways."""
    return [(choice, name, advice) for choice in choices]


CODE_BYTES = Task(
    name="code_bytes_by_hand",
    section=PQ,
    claim="A code holds one prototype's number for each block, and a byte is 8 bits.",
    solve=lambda: 24,
    mistakes=[
        Mistake(name, advice, when=lambda out, sizes=sizes: np.isclose(out, sizes, 0.01).any())
        for sizes, name, advice in [
            ([192], "bits-for-bytes", "That is the number of bits."),
            ([32], "a-byte-a-block", "One of 64 can be named in less than a byte."),
            (
                [256, 2048],
                "a-bit-a-prototype",
                "A code names one prototype in each block, which takes log₂ 64 bits, not 64.",
            ),
            ([6, 0.75], "one-block", "That is for one block, and a code has all 32."),
            (
                [9, 12, 72],
                "width-for-count",
                "12 is the width of a block. A code has one entry for each of the 32 blocks.",
            ),
            (
                [288, 2304],
                "a-code-a-number",
                "A whole block shares one prototype, so there are 32 entries, not 384.",
            ),
            (
                [20, 28, 40, 160, 224, 4 * np.log(64)],
                "wrong-bits",
                "Count the bits of one block again: 2 to which power is 64?",
            ),
            (
                [48],
                "lectures-size",
                "That is the size of the lecture's code, which has 96 blocks of 16 prototypes.",
            ),
            ([384, 1536], "whole-vector", "A code holds prototypes' numbers, and no coordinates."),
        ]
    ],
)


def _pages_and_codebooks(rng: Generator) -> list[tuple[Array, Array]]:
    sizes = [(4, 2, 3, 2), (25, 3, 5, 4), (9, 4, 7, 1), (8, 1, 6, 3)]
    return [(rng.normal(1, 2, (n, m * w)), rng.normal(1, 2, (m, c, w))) for n, m, c, w in sizes]


def _in_two_units(rng: Generator) -> list[tuple[Array, Array]]:
    *cases, (X, books) = _pages_and_codebooks(rng)
    return [*cases, (1e10 * X, 1e10 * books)]  # beyond any number that stands in for infinity


def _queries_and_codes(rng: Generator) -> list[tuple[Array, Array, Array]]:
    return [
        (Q.round(1), rng.integers(books.shape[1], size=(len(Q) + 2, len(books))), books.round(1))
        for Q, books in _pages_and_codebooks(rng)
    ]


def _block(X: Array, b: int, m: int) -> Array:
    return np.split(X, m, axis=1)[b]


_CUTS = [
    *ways(
        "overlapping-blocks",
        "Your blocks overlap. Block b starts at column b × (d / m), not at column b.",
        lambda X, b, m: X[:, b : b + X.shape[1] // m],
    ),
    *ways(
        "strided-blocks",
        "Your blocks take every m-th column. A block is a run of neighbouring columns.",
        lambda X, b, m: X[:, b::m],
    ),
    *ways(
        "one-block",
        "The same columns serve for every block. The slice has to move on with b.",
        lambda X, b, m: _block(X, 0, m),
        lambda X, b, m: _block(X, -1, m),
    ),
    *ways(
        "rows-split",
        "The blocks are runs of columns, so `np.split` needs `axis=1`.",
        lambda X, b, m: np.split(X, m)[b],
    ),
    *ways(
        "reshape-for-transpose",
        "`reshape` reads the entries in order, so a shape that starts with m mixes up the rows. "
        "Make the blocks the second axis.",
        lambda X, b, m: X.reshape(m, len(X), -1)[b],
    ),
]
_BOOKS = ways(
    "one-codebook",
    "Every block used the same codebook. Each has its own.",
    lambda books: books[[0] * len(books)],
    lambda books: books[[-1] * len(books)],
)
_AS_GIVEN = [
    (center, "centred", "You subtracted the mean. Use the vectors as they are given."),
    (unit_rows, "unit-length", "You scaled the vectors to length 1. Use them as they are given."),
]
_SIZES = (
    "It is right when `codebooks` has shape (2, 2, 2), so a size is fixed or mixed up. They are, "
    "in order, the number of blocks, the number of prototypes and the width of a block."
)
_LATER_BLOCKS = "It is right when there is only one block, so look at how it goes on to the next."


def _encode(
    X: Array,
    codebooks: Array,
    pages: Step = same,
    cut: Step = _block,
    books: Step = same,
    gaps: Step = lambda B, Z: np.linalg.norm(B[:, None] - Z, axis=2),
    pick: Step = lambda gaps, book: gaps.argmin(axis=1),
    join: Step = lambda codes: np.stack(codes, axis=1),
) -> Array:
    X, m = pages(X), len(codebooks)
    return join([pick(gaps(cut(X, b, m), Z), Z) for b, Z in enumerate(books(codebooks))])


PQ_ENCODE = Task(
    name="pq_encode",
    section=PQ,
    claim="Entry (i, b) should number the prototype that is nearest to block b of page i.",
    solve=pq_encode,
    draw=_in_two_units,
    mistakes=[
        *slips(
            _encode,
            cut=_CUTS,
            books=_BOOKS,
            pages=_AS_GIVEN,
            pick=[
                *ways(
                    "farthest",
                    "You took the farthest prototype. The nearest has the least distance.",
                    lambda gaps, Z: gaps.argmax(axis=1),
                ),
                *ways(
                    "always-last",
                    "The last prototype always wins. Does the search update its least distance so "
                    "far, as well as the code?",
                    lambda gaps, Z: np.full(len(gaps), len(Z) - 1),
                ),
                *ways(
                    "always-first",
                    "Every code is 0. `argmin` of one number is 0, so does a sum or a norm lack "
                    "its `axis`? Or is the search's first guess never replaced? Check its starting "
                    "distance and its comparison.",
                    lambda gaps, Z: np.zeros(len(gaps)),
                ),
                *ways(
                    "second-nearest",
                    "You took the second nearest prototype. No page is among them, so skip none.",
                    lambda gaps, Z: gaps.argsort()[:, 1],
                ),
                *ways(
                    "distances-for-codes",
                    "You kept the least distance. A code says where it is: use `argmin`.",
                    lambda gaps, Z: gaps.min(axis=1),
                    lambda gaps, Z: gaps.min(axis=1) ** 2,
                    lambda gaps, Z: np.trunc(gaps.min(axis=1)),
                    lambda gaps, Z: np.trunc(gaps.min(axis=1) ** 2),
                ),
                *ways(
                    "prototypes-for-codes",
                    "You kept the prototypes themselves. A code holds only their numbers.",
                    lambda gaps, Z: Z[gaps.argmin(axis=1)],
                ),
                *ways(
                    "wrong-axis",
                    "`argmin` has to run over the prototypes, for each page. Check its `axis`.",
                    lambda gaps, Z: gaps.argmin(axis=0),
                    lambda gaps, Z: gaps.argmin(),
                    lambda gaps, Z: np.full(len(gaps), gaps.argmin()),
                ),
            ],
            gaps=[
                *ways(
                    "largest-product",
                    "You chose by dot product or cosine. Choose by distance.",
                    lambda B, Z: -B @ Z.T,
                    lambda B, Z: -B @ unit_rows(Z).T,
                ),
                *ways(
                    "other-distance",
                    "That is not the straight-line distance. Square each difference, and then add "
                    "them up.",
                    city_block,
                    summed_first,
                    lambda B, Z: (B[:, None] - Z).sum(axis=2),
                    lambda B, Z: np.abs(B[:, None] - Z).max(axis=2),
                    lambda B, Z: (B[:, None] ** 2 - Z**2).sum(axis=2),
                ),
                *ways(
                    "sum-for-difference",
                    "A plus stands for a minus. The distance is that of x − z, not of x + z.",
                    lambda B, Z: pairwise_distances(B, -Z),
                ),
                *ways(
                    "wrong-expansion",
                    "Check the signs and the factor 2 in ‖x − z‖² = ‖x‖² − 2 x·z + ‖z‖².",
                    *(lambda B, Z, a=a: (Z**2).sum(axis=1) + a * B @ Z.T for a in (-1, 1)),
                    lambda B, Z: -(Z**2).sum(axis=1) - 2 * B @ Z.T,
                    lambda B, Z: np.linalg.norm(Z, axis=1) - 2 * B @ Z.T,
                ),
                *ways(
                    "wrong-axis",
                    "The squared differences were added up over the prototypes. A distance adds "
                    "them over the coordinates, which are the last axis.",
                    lambda B, Z: ((B[:, None] - Z) ** 2).sum(axis=1),
                ),
            ],
            join=[
                *ways(
                    "reshape-for-transpose",
                    "`reshape` keeps the codes in order, block after block. Each block's should be "
                    "a column, which takes a transpose.",
                    lambda codes: np.reshape(codes, (-1, len(codes))),
                ),
                *ways(
                    "joined-end-to-end",
                    "The blocks' results were joined end to end. Stand each block's codes in a "
                    "column, as `np.column_stack` does.",
                    np.hstack,
                ),
                *ways(
                    "one-block",
                    "Only one block's codes come back. Is `return` inside the loop, or `append` "
                    "outside it?",
                    *(lambda codes, b=b: codes[b][:, None] for b in (0, -1)),
                    lambda codes: np.outer(codes[0], np.eye(len(codes))[0]),
                ),
            ],
        ),
        Mistake(
            "wrong-axis",
            "There is a column for each prototype, where one for each block is wanted. `argmin` "
            "has to run over the prototypes, and m is `len(codebooks)`.",
            like=lambda X, books: np.zeros((len(X), books.shape[1])),
            by_shape=True,
        ),
        Mistake(
            "fixed-scale",
            "It fails only when the distances are huge. Start the search from `np.inf`.",
            right_on=lambda X, books: (X / np.abs(X).max(), books / np.abs(X).max()),
        ),
        Mistake(
            "sizes-mixed",
            _SIZES,
            right_on=lambda X, books: (np.resize(X, (len(X), 4)), np.resize(books, (2, 2, 2))),
        ),
        Mistake(
            "later-blocks",
            f"{_LATER_BLOCKS} Each needs its own columns, its own codebook and a fresh search.",
            right_on=lambda X, books: (_block(X, 0, len(books)), books[:1]),
        ),
        Mistake(
            "other-distance",
            "It is right when a block has one coordinate, so look at the distance. It should add "
            "up the squared differences of all the block's coordinates.",
            right_on=lambda X, books: (X[:, :: books.shape[2]], books[:, :, :1]),
        ),
        Mistake(
            "pages-mixed",
            "It is right for one page, so the pages are getting mixed up. Each needs a search and "
            "a row of its own.",
            right_on=lambda X, books: (X[:1], books),
        ),
        Mistake(
            "prototype-skipped",
            "The last prototype is never chosen. Check the `range` of the search.",
            right_on=lambda X, books: (X, np.concatenate([books, books[:, -1:]], axis=1)),
        ),
    ],
)


def _decoded(codes: Array, codebooks: Array) -> Array:
    return codebooks[np.arange(len(codebooks)), codes].reshape(len(codes), -1)


def _look_up(
    Q: Array,
    codes: Array,
    codebooks: Array,
    queries: Step = same,
    cut: Step = _block,
    books: Step = same,
    table: Step = lambda B, Z: B @ Z.T,
    look: Step = lambda T, codes, b: T[:, codes[:, b]],
    total: Step = sum,
) -> Array:
    Q, m = queries(Q), len(codebooks)
    return total([look(table(cut(Q, b, m), Z), codes, b) for b, Z in enumerate(books(codebooks))])


PQ_SCORES = Task(
    name="pq_scores",
    section=PQ,
    claim="A score should add up each block of the query times the page's prototype for it.",
    solve=pq_scores,
    draw=_queries_and_codes,
    mistakes=[
        *slips(
            _look_up,
            cut=_CUTS,
            queries=_AS_GIVEN,
            books=[
                *_BOOKS,
                *ways(
                    "integer-array",
                    "The prototypes lost their decimals. Were they copied into an array of whole "
                    "numbers, like `codes`?",
                    np.trunc,
                ),
            ],
            table=[
                *ways(
                    "query-rounded",
                    "You encoded the query too, which only adds error. Use it as it is.",
                    lambda B, Z: Z[pairwise_distances(B, Z).argmin(axis=1)] @ Z.T,
                ),
                *ways(
                    "distances-for-scores",
                    "You measured distances. A score is a dot product.",
                    pairwise_distances,
                    lambda B, Z: pairwise_distances(B, Z) ** 2,
                    lambda B, Z: -(pairwise_distances(B, Z) ** 2),
                ),
                *ways(
                    "cosines",
                    "Your table holds cosines. A score is the plain dot product.",
                    lambda B, Z: unit_rows(B) @ unit_rows(Z).T,
                ),
            ],
            look=[
                *ways(
                    "one-column-of-codes",
                    "Every block looked up the same codes. Block b's are in column b alone.",
                    lambda T, codes, b: T[:, codes[:, 0]],
                    lambda T, codes, b: T[:, codes],
                ),
                *ways(
                    "row-of-codes",
                    "`codes[b]` is page b's row, and so is what a loop over `codes` gives. Block "
                    "b's codes are a column.",
                    lambda T, codes, b: T[:, codes[b]],
                ),
                *ways(
                    "wrong-axis",
                    "The codes picked rows of the table, which are queries. Pick its columns.",
                    lambda T, codes, b: T[codes[:, b]],
                ),
                *ways(
                    "counted-from-one",
                    "The codes count from 0, so take nothing off them.",
                    lambda T, codes, b: T[:, codes[:, b] - 1],
                ),
                *ways(
                    "no-look-up",
                    "That scores the prototypes. Each page still has to pick its own, by its code.",
                    same,
                ),
            ],
            total=[
                *ways(
                    "last-block-only",
                    "Only the last block counts. Add each block's look-ups to the total.",
                    lambda found: found[-1],
                ),
                *ways(
                    "first-block-only",
                    "Only the first block counts. Is `return` inside the loop?",
                    lambda found: found[0],
                ),
                *ways(
                    "block-skipped",
                    "The first or the last block is left out. Check the loop's `range`.",
                    lambda found: np.sum(np.array(found)[1:], axis=0),
                    lambda found: np.sum(np.array(found)[:-1], axis=0),
                ),
                *ways(
                    "blocks-not-added",
                    "A dot product is the sum of the blocks' parts, and not their mean, product "
                    "or largest.",
                    *(lambda found, f=f: f(found, axis=0) for f in (np.mean, np.prod, np.max)),
                ),
                *ways(
                    "wrong-axis",
                    "The look-ups must be added up over the blocks, and over nothing else.",
                    np.array,
                    *(lambda found, a=a: np.sum(found, axis=a) for a in (1, 2)),
                ),
            ],
        ),
        *variants(
            "distances-for-scores",
            "You measured distances. A score is a dot product.",
            lambda Q, codes, books: pairwise_distances(Q, _decoded(codes, books)),
            lambda Q, codes, books: -pairwise_distances(Q, _decoded(codes, books)),
        ),
        *(
            Mistake(
                "cosines",
                "You scaled the rebuilt pages to length 1. A score is the plain dot product.",
                like=lambda Q, codes, books, f=f: f(Q) @ unit_rows(_decoded(codes, books)).T,
            )
            for f in (same, unit_rows)
        ),
        Mistake(
            "reshape-for-transpose",
            "The prototypes were stacked block by block, and `reshape` then mixed up the pages. "
            "Join each page's prototypes side by side, as `np.hstack` does.",
            like=lambda Q, codes, books: np.inner(
                Q, books[np.arange(len(books))[:, None], codes.T].reshape(len(codes), -1)
            ),
        ),
        Mistake(
            "codes-for-prototypes",
            "You multiplied by the codes. A code only names a prototype, so look that up first.",
            like=lambda Q, codes, books: Q @ codes.repeat(books.shape[2], axis=1).T,
        ),
        symptom(
            "integer-array",
            "The scores lose their decimals on the way. Is the table or the total an array of "
            "whole numbers?",
            lambda out, Q, codes, books: (
                not np.any(out % 1)
                and np.all(np.abs(out - pq_scores(Q, codes, books)) <= len(books))
            ),
        ),
        symptom(
            "no-look-up",
            "All the pages get the same score. Each must pick its own prototypes, by its codes.",
            lambda out, *_: np.allclose(out, out[:, :1]),
        ),
        Mistake(
            "sizes-mixed",
            _SIZES,
            right_on=lambda Q, codes, books: (
                np.resize(Q, (len(Q), 4)),
                np.resize(codes, (len(codes), 2)) % 2,
                np.resize(books, (2, 2, 2)),
            ),
        ),
        Mistake(
            "later-blocks",
            f"{_LATER_BLOCKS} Each pairs its own columns of Q with its own codebook and column of "
            "codes, and adds to one total.",
            right_on=lambda Q, codes, books: (_block(Q, 0, len(books)), codes[:, :1], books[:1]),
        ),
        Mistake(
            "wrong-product",
            "It is right when a block has one coordinate, so look at the dot product within a "
            "block. It multiplies matching coordinates, and then adds up.",
            right_on=lambda Q, codes, books: (Q[:, :: books.shape[2]], codes, books[:, :, :1]),
        ),
        Mistake(
            "total-not-reset",
            "It is right for one query and one page, so look at how several are kept apart. The "
            "result has a row for each query and a column for each page, each with its own total.",
            right_on=lambda Q, codes, books: (Q[:1], codes[:1], books),
        ),
    ],
)
