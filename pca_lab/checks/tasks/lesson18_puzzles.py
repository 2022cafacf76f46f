"""The tasks of 18_embeddings that mend and improve an index built on PCA."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.faults import Faults
from pca_lab.checks.inputs import cloud, rising, rotation, small_table
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson18_codes import Step, ways
from pca_lab.reference.pca import center, covariance, principal_axes
from pca_lab.reference.projections import unit_rows


def _searches(rng: Generator) -> list[tuple[Array, Array, Array]]:
    sizes = [(4, 3, 2, 1), (4, 20, 6, 3), (7, 5, 4, 4)]
    (Q, X, A), *others = [
        (small_table(rng, t, d), small_table(rng, n, d), rotation(rng, d)[:p])
        for t, n, d, p in sizes
    ]
    return [(Q.astype(int), X.astype(int), A), *others]  # whole numbers, as in the example


def _scores(
    Q: Array,
    X: Array,
    A: Array,
    mean: Step = lambda Q, X: X.mean(axis=0),
    queries: Step = same,
    pages: Step = np.subtract,
    back: Step = lambda Q, mu, P: Q @ mu[:, None],
    score: Step = lambda Q, X, P: Q @ P @ X.T,
) -> Array:
    mu, P = mean(Q, X), A.T @ A
    return score(queries(Q, mu), pages(X, mu), P) + back(Q, mu, P)


def _is_level(out: Array, args: tuple[Any, ...], *axes: int) -> bool:
    """Whether the errors vanish when their means along these axes are taken off."""
    errors = out - _scores(*args)
    for axis in axes:
        errors -= errors.mean(axis=axis, keepdims=True)
    return np.allclose(errors, 0, atol=1e-6)


_QUERY_CENTRED = (
    "Subtracting a mean from the query takes a different amount off each page's score, which "
    "changes their order. Only the pages are centred."
)

SHORT_SCORES = Task(
    name="short_scores",
    section="The shape of the cloud",
    claim="It should be each query's dot product with μ + Aᵀy, the rebuilt page.",
    solve=lambda Q, X, A: _scores(Q, X, A),
    draw=_searches,
    mistakes=[
        # The buggy code itself, which is told of one bug at a time.
        Mistake(
            "query-centred",
            _QUERY_CENTRED,
            like=lambda Q, X, A: (Q - X.mean(axis=0)) @ A.T @ A @ center(X).T,
        ),
        Mistake(
            "query-centred", _QUERY_CENTRED, like=lambda Q, X, A: _scores(Q - X.mean(axis=0), X, A)
        ),
        Mistake(
            "mean-projected",
            "That keeps only the part of the mean that lies along the axes. PCA centres the "
            "pages, projects them, and puts the whole mean back.",
            like=lambda Q, X, A: Q @ A.T @ A @ X.T,
        ),
        Mistake(
            "query-rebuilt",
            "You rebuilt the queries as well. Only the pages are stored, so use Q as it is.",
            like=lambda Q, X, A: _scores((Q - X.mean(axis=0)) @ A.T @ A + X.mean(axis=0), X, A),
        ),
        Mistake(
            "one-mean",
            "You took the mean of each page. PCA takes that of each column: which `axis`?",
            like=lambda Q, X, A: Q @ (X - center(X.T).T @ (np.eye(len(X.T)) - A.T @ A)).T,
        ),
        Mistake(
            "cosines",
            "You scaled the vectors to length 1. A score is the plain dot product.",
            like=lambda Q, X, A: unit_rows(Q) @ unit_rows(_scores(np.eye(X.shape[1]), X, A).T).T,
        ),
        Mistake(
            "cosines",
            "You scaled the queries to length 1. A score is the plain dot product.",
            like=lambda Q, X, A: _scores(unit_rows(Q), X, A),
        ),
        *slips(
            _scores,
            queries=ways("query-centred", _QUERY_CENTRED, np.subtract, lambda Q, mu: center(Q)),
            mean=[
                *ways(
                    "one-mean",
                    "The mean is one number. It needs one for each column: which `axis`?",
                    lambda Q, X: np.full(X.shape[1], X.mean()),
                ),
                *ways(
                    "mean-of-queries",
                    "You used the mean of the queries. PCA was fitted to the pages.",
                    lambda Q, X: Q.mean(axis=0),
                ),
            ],
            pages=ways(
                "no-centring",
                "The pages must have their mean taken off before they are projected.",
                same,
                np.add,
            ),
            score=ways(
                "not-projected",
                "The axes play no part. A page keeps only what lies along the rows of A.",
                lambda Q, X, P: Q @ X.T,
            ),
            back=[
                *ways(
                    "mean-left-out",
                    "A rebuilt page includes the mean, and yours don't. That leaves the order "
                    "alone, but puts each query's scores out by one amount.",
                    lambda Q, mu, P: 0,
                ),
                *ways(
                    "mean-subtracted",
                    "The mean was taken off the pages, so its share of the score must be added.",
                    lambda Q, mu, P: -Q @ mu[:, None],
                ),
                *ways(
                    "query-centred",
                    "The mean's share of a score is its dot product with the query as given, "
                    "neither centred nor swapped for the mean.",
                    lambda Q, mu, P: (Q - mu) @ mu[:, None],
                    lambda Q, mu, P: mu @ mu,
                ),
                *ways(
                    "mean-for-score",
                    "The mean is a vector like a page, and can't be added to scores. Add it to the "
                    "rebuilt pages, or add its dot product with each query.",
                    lambda Q, mu, P: mu,
                ),
            ],
        ),
        symptom(
            "wrong-offset",
            "The order is right now, but each query's scores are all out by one amount. Each needs "
            "that query's own dot product with the pages' whole mean.",
            lambda out, *args: _is_level(out, args, 1),
        ),
        symptom(
            "query-centred",
            "Each page's scores are out by an amount of its own, which changes the order. Is "
            "something still subtracted from the queries, or added for each page?",
            lambda out, *args: _is_level(out, args, 1, 0),
        ),
        Mistake(
            "wrong-offset",
            "It is right when the pages are already centred, so look at the mean. It comes off the "
            "pages before they are projected, and goes back on after they are rebuilt.",
            right_on=lambda Q, X, A: (Q, center(X), A),
        ),
    ],
)


def _hadamard(p: int) -> Array:
    return np.ones((1, 1)) if p == 1 else np.kron([[1, 1], [1, -1]], _hadamard(p // 2))


def _whose_subspace(A: Array, X: Array, p: int) -> str:
    """Which wrong axes the rows of A span. Signs are ignored, as `eigh` leaves them free."""
    uncentred = [("no-centring", X - mean) for mean in (0, X.mean(), X.mean(axis=1)[:, None])]
    for fault, table in [("", center(X)), *uncentred, ("standardised", center(X) / X.std(axis=0))]:
        V = np.linalg.svd(table).Vh
        cuts = {
            "": [V[:p]],
            "smallest-axes": [V[-p:]],
            "rows-for-columns": [W.T[end] for W in (V, V[::-1]) for end in (np.s_[:p], np.s_[-p:])],
            "features-reversed": [V[-p:, ::-1], V[:p, ::-1]],
        }
        for cut, bases in cuts.items():
            if any(np.allclose(np.abs(A.T @ A), np.abs(W.T @ W), atol=1e-3) for W in bases):
                return cut or fault or "other-subspace"
    return "other-subspace"


def _even_fault(A: Array, X: Array, p: int) -> str | tuple[Any, ...] | None:
    principal, C = principal_axes(X, p)[0], A @ covariance(X) @ A.T
    variances, lengths = np.diag(C), np.linalg.norm(A, axis=1)
    if not np.allclose(A @ A.T, np.eye(p), atol=1e-4):
        if np.ptp(lengths) > 1e-3 * lengths.max():
            return "stretched", lengths.min(), lengths.max()
        if np.allclose(A @ A.T, np.diag(lengths**2), atol=1e-4 * lengths.max() ** 2):
            return "not-orthonormal", lengths[0]
        return "not-perpendicular" if np.linalg.matrix_rank(A, rtol=1e-6) == p else "repeated-axes"
    if not np.allclose(A.T @ A, principal.T @ principal, atol=1e-3):
        return _whose_subspace(A, X, p)
    if np.ptp(variances) <= 2e-3 * variances.max():
        return None
    turned = not np.allclose(C, np.diag(variances), atol=1e-6 * variances.max())
    return "uneven" if turned else "not-turned", variances.min(), variances.max()


EVEN = Faults(
    _even_fault,
    {
        "stretched": "The rows' lengths run from {:.3g} to {:.3g}. Stretching the axes, as "
        "whitening does, would change the scores. Even out the variances by turning them, with a "
        "matrix whose rows have length 1.",
        "not-orthonormal": "The rows are perpendicular, but have length {:.3g} in place of 1. A "
        "row of p signs has length √p.",
        "not-perpendicular": "The rows are not perpendicular. Either the axes were stretched "
        "before they were mixed, as by their variances, or the rows of your table of signs are not "
        "perpendicular.",
        "repeated-axes": "Some rows are copies or mixtures of the others. The rows of your table "
        "of signs must be perpendicular: check its minus signs, and that it is applied with `@`.",
        "smallest-axes": "The rows span the p axes of least variance. `eigh` puts the smallest "
        "first, and `svd` the largest.",
        "rows-for-columns": "You cut the table of axes the wrong way. `eigh` gives them as "
        "columns, and `svd` as the rows of its third result.",
        "features-reversed": "The entries within each axis are reversed. `eigh` gives the axes as "
        "columns, so reverse the columns, and not the rows.",
        "no-centring": "Those are the leading directions of uncentred pages. Subtract each "
        "column's own mean first.",
        "standardised": "Those are the axes of the standardised pages. Use the covariance, and not "
        "the correlation.",
        "other-subspace": "The rows don't span the first p principal axes. Take the eigenvectors "
        "of the covariance with the largest eigenvalues, and mix only those, with the table of "
        "signs on their left.",
        "not-turned": "Those are the principal axes themselves, with variances from {:.3g} to "
        "{:.3g}. Now mix them, so that each new axis has an equal share of every one.",
        "uneven": "The subspace is right, but the variances run from {:.3g} to {:.3g}. Every new "
        "axis needs the same squared weight on each of the p principal axes: exactly, and on "
        "all p of them.",
    },
)

EVEN_AXES = Task(
    name="even_axes",
    section="Sharing the load",
    claim="It should be p orthonormal rows that span PCA's subspace and have equal variances.",
    solve=lambda X, p: _hadamard(p) @ principal_axes(X, p)[0] / np.sqrt(p),
    draw=lambda rng: [
        (cloud(rng, 6, 4), 2),
        (1e-3 * cloud(rng, 40, 11), 8),
        (cloud(rng, 9, 4), 4),
        (rising(rng), 2),
    ],
    judge=EVEN.judge,
    mistakes=[
        *EVEN.mistakes(),
        *(
            Mistake(name, advice, like=like, by_shape=True)
            for like, name, advice in [
                (
                    lambda X, p: X[:, :p],
                    "scores-for-axes",
                    "There is a row for each page, as in the scores. Return the axes themselves.",
                ),
                (
                    lambda X, p: X.T[:p],
                    "pages-for-features",
                    "Each axis has an entry for every page. `np.cov` wants `X.T`, and the axes of "
                    "an SVD are its right vectors.",
                ),
                (
                    lambda X, p: X[:p].T,
                    "transposed",
                    "The axes are columns here. Return them as rows, in an array of shape (p, d).",
                ),
                (
                    lambda X, p: np.eye(p),
                    "table-for-axes",
                    "That is p × p, like the table of signs. Use it to mix the (p, d) axes.",
                ),
            ]
        ),
    ],
)
