"""The two halves of k-means, in 09_nmf."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import small_table
from pca_lab.checks.slips import city_block, summed_first
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson06 import EXACT_MATCH
from pca_lab.reference.distances import pairwise_distances
from pca_lab.reference.vq import vq_encode, vq_update

RULES = "One factorisation, three rules"


def _codebooks(rng: Generator) -> list[tuple[Array, Array]]:
    # Among this many samples, some have another nearest prototype by any other distance.
    X, codebook = rng.uniform(1, 9, (150, 4)), rng.uniform(1, 9, (9, 4))
    tied = codebook[[0, 1, 0, 2, 3, 4]]
    few = small_table(rng, 5, 2), rng.permutation(small_table(rng, 3, 2))
    exact = np.round(codebook * 1024) / 1024  # any formula puts these exactly 0 from themselves
    own = np.r_[X[:57], exact[:3]], exact
    return [few, (1e-6 * X, 1e-6 * codebook), (1e12 * X[:20], 1e12 * tied), own]


def _code_distances(codes: Array, X: Array, codebook: Array) -> Array:
    """How far each sample is from its chosen prototype, or -1 if the code is not an index."""
    chosen = codes[:, None] == np.arange(len(codebook))
    return np.where(chosen, pairwise_distances(X, codebook) / X.std(), -1).max(axis=1)


def _assignments(rng: Generator) -> list[tuple[Array, Array, Array]]:
    few = small_table(rng, 5, 2), rng.permutation([0, 0, 0, 1, 1]), small_table(rng, 2, 2)
    with_gaps = rng.permutation(np.repeat([0, 2, 3], [6, 1, 4]))
    X, codebook = small_table(rng, 11, 3), small_table(rng, 5, 3)
    X[with_gaps == 2] = 0  # a prototype that is chosen, and moves to the origin
    first = np.argsort(with_gaps != 2, kind="stable")  # `any` of its row numbers, [0], is False
    large = 1e4 * X[first], with_gaps[first], 1e4 * codebook
    return [few, (1e-4 * X, with_gaps, 1e-4 * codebook), large]


def _packed(X: Array, codes: Array, codebook: Array) -> Array:
    """The right means, in the first rows whatever their codes."""
    return vq_update(X, np.unique(codes, return_inverse=True)[1], codebook)


def _summarised(X: Array, codes: Array, codebook: Array, summary: Callable[[Array], Any]) -> Array:
    for code in np.unique(codes):
        codebook[code] = summary(X[codes == code])
    return codebook


def _keeps_old(out: Array, X: Array, codes: Array, codebook: Array) -> bool:
    rows = X[codes == 0]
    return any(
        np.allclose(out[0] * (len(rows) + extra) / (sum(rows) + codebook[0]), 1) for extra in (0, 1)
    )


VQ_TASKS = (
    Task(
        name="vq_encode",
        section=RULES,
        claim=(
            "Entry i should be the index, from 0, of the prototype at the least Euclidean "
            "distance from sample i."
        ),
        solve=vq_encode,
        draw=_codebooks,
        invariant=_code_distances,
        mistakes=[
            Mistake(
                "farthest",
                "Those are the farthest prototypes. The nearest has the least distance.",
                like=lambda X, H: pairwise_distances(X, H).argmax(axis=1),
            ),
            Mistake(
                "wrong-axis",
                "You found a sample for each prototype. Each sample needs a prototype: which "
                "`axis`?",
                like=lambda X, H: pairwise_distances(X, H).argmin(axis=0),
            ),
            Mistake(
                "value-for-index",
                "Those are the least distances, or their squares. Give the place where each "
                "occurs.",
                when=lambda out, X, H: any(
                    np.allclose(out, pairwise_distances(X, H).min(axis=1) ** power)
                    for power in (1, 2)
                ),
            ),
            Mistake(
                "returns-prototypes",
                "Those are the prototypes themselves. Give their indices.",
                like=lambda X, H: H[vq_encode(X, H)],
            ),
            Mistake(
                "not-euclidean",
                "You added up absolute differences. Euclidean distance adds up their squares.",
                like=lambda X, H: city_block(X, H).argmin(axis=1),
            ),
            Mistake(
                "sum-before-square",
                "You added the differences before squaring them, so they cancel. Square each "
                "one first.",
                like=lambda X, H: summed_first(X, H).argmin(axis=1),
            ),
            Mistake(
                "dot-product",
                "You chose the largest dot product, which favours long prototypes. Compare "
                "distances.",
                like=lambda X, H: (X @ H.T).argmax(axis=1),
            ),
            Mistake(
                "wrong-axis",
                "The squared differences were added down the columns. Each prototype needs one "
                "distance, so add along the rows.",
                like=lambda X, H: np.linalg.norm(X[:, None] - H, axis=1).argmin(axis=1),
            ),
            Mistake(
                "missing-square",
                "You added the differences without squaring them, so a negative one counts as "
                "near.",
                like=lambda X, H: (X[:, None] - H).sum(axis=2).argmin(axis=1),
            ),
            Mistake(
                "missing-axis",
                "Every sample chose prototype 0, as happens when all its distances are added up "
                "into one. Does the sum (or the norm) have an `axis`?",
                like=lambda X, H: np.zeros(len(X)),
            ),
            Mistake("exact-match", EXACT_MATCH, right_on=lambda X, H: (X * (1 + 1e-6), H)),
        ],
    ),
    Task(
        name="vq_update",
        section=RULES,
        claim=(
            "Row a should be the mean of the samples whose code is a, or the old prototype if "
            "there are none."
        ),
        solve=vq_update,
        draw=_assignments,
        invariant=lambda moved, X, codes, codebook: moved / X.std(),
        mistakes=[
            Mistake(
                "unused-prototype",
                "A prototype that nobody chose became zeros. It should stay where it was.",
                like=lambda X, codes, H: vq_update(X, codes, 0 * H),
            ),
            Mistake(
                "unused-prototype",
                "A prototype that nobody chose became NaN, the mean of nothing. It should "
                "stay where it was.",
                like=lambda X, codes, H: vq_update(X, codes, np.nan * H),
            ),
            Mistake(
                "unused-prototype",
                "A prototype that nobody chose was dropped, which renumbers the rest. It "
                "should stay where it was.",
                like=lambda X, codes, H: vq_update(X, codes, H)[np.unique(codes)],
            ),
            Mistake(
                "position-for-index",
                "The means are right, but some are in the wrong rows. Each belongs in the row "
                "that its code names, even when an earlier code is unused.",
                like=_packed,
            ),
            Mistake(
                "row-zero",
                "A prototype that only sample 0 chose has not moved. `any` of row numbers asks "
                "whether one is not 0. To see whether there are some, use `len`.",
                like=lambda X, codes, H: np.where(
                    np.isin(range(len(H)), codes[1:])[:, None], vq_update(X, codes, H), H
                ),
            ),
            Mistake(
                "sum-for-mean",
                "Each prototype is the sum of its samples. It should be their mean.",
                like=partial(_summarised, summary=sum),
            ),
            Mistake(
                "one-mean",
                "Each prototype is one number repeated. Each feature needs its own mean: "
                "which `axis`?",
                like=partial(_summarised, summary=np.mean),
            ),
            Mistake(
                "pooled-groups",
                "You divided by all n samples. Divide by the number that chose this prototype.",
                like=lambda X, codes, H: _summarised(X, codes, H, lambda rows: sum(rows) / len(X)),
            ),
            Mistake(
                "one-prototype",
                "Only one prototype has moved. Is `return`, or the copy of the codebook, inside "
                "the loop?",
                when=lambda out, X, codes, H: np.any(out != H, axis=1).sum() == 1,
            ),
            *variants(
                "one-sample",
                "Each prototype is just one of its samples. It should be the mean of them all.",
                partial(_summarised, summary=lambda rows: rows[0]),
                partial(_summarised, summary=lambda rows: rows[-1]),
            ),
            Mistake(
                "old-prototype-counted",
                "The old prototype is mixed into the new one. A sum of samples should start from "
                "zero.",
                when=_keeps_old,
            ),
        ],
    ),
)
