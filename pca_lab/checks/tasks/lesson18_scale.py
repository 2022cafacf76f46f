"""The tasks of 18_embeddings on tables and matrices that are too large."""

from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, small_table, unsigned
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson18_codes import Step, ways
from pca_lab.checks.values import close
from pca_lab.reference.embeddings import sketched_svd
from pca_lab.reference.pca import center, covariance
from pca_lab.reference.projections import unit_rows
from pca_lab.reference.svd import low_rank, truncated_svd

HUGE = "Axes of a table too large to hold"


def _sketches(rng: Generator) -> list[tuple[Array, Array, int]]:
    tables = [small_table(rng, 4, 3), rng.normal(0.2, 1, (30, 9)), rng.normal(0.2, 1, (8, 20))]
    return [
        (X, rng.normal(size=(X.shape[1], probes)), passes)
        for X, probes, passes in zip(tables, (2, 4, 3), (0, 2, 1), strict=True)
    ]


def _layers(out: tuple[Array, Array], *_: object) -> tuple[Array, Array]:
    return out[0], unsigned(out[1])


def _basis(M: Array) -> Array:
    return np.linalg.qr(M).Q


def _sketch(
    X: Array,
    Omega: Array,
    passes: int,
    table: Step = same,
    bases: tuple[Step, Step] = (_basis, _basis),
    count: Step = same,
    layers: Step = lambda svd: svd[1:],
) -> tuple[Array, Array]:
    X, (first, later) = table(X), bases
    B = first(X @ Omega)
    for _ in range(count(passes)):
        B = later(X @ (X.T @ B))
    return layers(np.linalg.svd(B.T @ X, full_matrices=False))


def _from_the_right(X: Array, Omega: Array, passes: int, extra: int) -> tuple[Array, Array]:
    V = _basis(np.linalg.matrix_power(X.T @ X, passes + extra) @ Omega)
    return truncated_svd(X @ V @ V.T, V.shape[1])[1:]


def _unit_columns(M: Array) -> Array:
    return unit_rows(M.T).T


def _is_a_sketch(out: tuple[Array, Array], X: Array, *_: object) -> bool:
    """Whether some orthonormal B among the columns of X gives this SVD."""
    Bt = out[0][:, None] * out[1] @ np.linalg.pinv(X)
    return close(Bt @ Bt.T, np.eye(len(Bt)))


SKETCHED_SVD = Task(
    name="sketched_svd",
    section=HUGE,
    claim="It should be the singular values and right vectors of BᵀX, for the lecture's B.",
    solve=sketched_svd,
    draw=_sketches,
    invariant=_layers,
    tolerance=1e-4,
    returns=("s", "Vt"),
    mistakes=[
        Mistake(
            "full-svd",
            "That is the exact SVD of X, which is what we can't afford. Start from X Ω.",
            like=lambda X, Omega, passes: truncated_svd(X, Omega.shape[1])[1:],
        ),
        *(
            Mistake(
                "full-svd",
                "There are too many layers. Either you took the SVD of X or BBᵀX in place of BᵀX, "
                "or B is square, as `scipy.linalg.qr` and `np.linalg.svd` make it unless told "
                "otherwise. B should have l columns.",
                like=lambda X, Omega, passes, full=full: np.linalg.svd(X, full)[1:],
                by_shape=True,
            )
            for full in (False, True)
        ),
        Mistake(
            "full-matrices",
            "`Vt` has d rows, and only the first l matter. The SVD needs `full_matrices=False`.",
            like=lambda X, Omega, passes: (Omega[0], np.eye(X.shape[1])),
            by_shape=True,
        ),
        *(
            Mistake(
                "left-for-right",
                "Those are not right vectors of BᵀX, which have d entries each. They are the third "
                "result of `svd`, when it is given that l × d matrix.",
                like=like,
                by_shape=True,
            )
            for like in (
                lambda X, Omega, passes: (Omega[0], Omega.T @ Omega),
                lambda X, Omega, passes: (Omega[0], X @ Omega),
                lambda X, Omega, passes: (Omega[0], (X @ Omega).T),
            )
        ),
        *variants(
            "other-side",
            "You sketched the rows of X, with a basis of d entries. The lecture's B has n rows, "
            "and begins as a basis for X Ω.",
            *(partial(_from_the_right, extra=extra) for extra in (0, 1)),
        ),
        *slips(
            _sketch,
            count=[
                (lambda passes: 0, "no-passes", "The passes have no effect. Each must replace B."),
                *ways(
                    "one-pass-short",
                    "That is one pass too few. Making the first B from X Ω is not a pass.",
                    lambda passes: passes - 1,
                ),
                *ways(
                    "extra-pass",
                    "That is one pass too many. With `passes = 0`, B comes straight from X Ω.",
                    lambda passes: passes + 1,
                    lambda passes: max(passes, 1),
                ),
                *ways(
                    "one-pass-only",
                    "Only one pass takes effect. Each must start from the B that the last one "
                    "made, and `return` must wait for the loop to end.",
                    lambda passes: min(passes, 1),
                ),
                *ways(
                    "fixed-passes",
                    "It makes the same number of passes, whatever `passes` is.",
                    lambda passes: 1,
                    lambda passes: 2,
                ),
            ],
            bases=[
                *ways(
                    "not-orthonormal",
                    "B must be orthonormal, or it stretches the singular values. Use "
                    "`np.linalg.qr`.",
                    (same, same),
                ),
                *ways(
                    "not-orthonormal",
                    "A pass stretches B, so it needs `np.linalg.qr` again after each one.",
                    (_basis, same),
                ),
                *ways(
                    "not-orthonormal",
                    "The first B needs `np.linalg.qr` too, since there may be no pass to mend it.",
                    (same, _basis),
                ),
                *ways(
                    "triangle-for-basis",
                    "You kept the triangle from `np.linalg.qr`. The basis is its first result.",
                    (lambda M: np.linalg.qr(M).R,) * 2,
                ),
                *ways(
                    "not-perpendicular",
                    "Rescaling B doesn't make its columns perpendicular. Use `np.linalg.qr`.",
                    (_unit_columns, _unit_columns),
                    (_basis, _unit_columns),
                    (_basis, lambda M: M / np.linalg.norm(M)),
                ),
            ],
            table=[
                (center, "centred", "You centred X. This task takes the SVD of the table as it is.")
            ],
            layers=[
                *ways(
                    "missing-root",
                    "`s` holds the squares, as eigenvalues do. Is a square root missing?",
                    lambda svd: (svd.S**2, svd.Vh),
                ),
                (lambda svd: (np.diag(svd.S), svd.Vh), "diagonal", "`s` should be a flat array."),
                *ways(
                    "ascending",
                    "The layers come smallest first, as `eigh` gives them. Reverse both results.",
                    lambda svd: (svd.S[::-1], svd.Vh[::-1]),
                ),
            ],
        ),
        symptom(
            "wrong-vectors",
            "`s` is right, but `Vt` is not. It should hold the small matrix's right vectors as "
            "rows, of length 1 and in the order of `s`. `svd` gives them so already.",
            lambda out, *args: close(out[0], sketched_svd(*args)[0]),
        ),
        symptom(
            "wrong-values",
            "`Vt` is right, but `s` is not. Return the singular values of BᵀX just as they come.",
            lambda out, *args: close(unsigned(out[1]), unsigned(sketched_svd(*args)[1])),
        ),
        symptom(
            "not-orthonormal",
            "B spans the right directions, but is not orthonormal. `np.linalg.qr` must be the last "
            "thing that happens to it, with or without passes.",
            lambda out, *args: (
                close(out[1].T @ out[1], unsigned(sketched_svd(*args)[1]).sum(0))
                and not _is_a_sketch(out, *args)
            ),
        ),
        symptom(
            "wrong-pass",
            "It is right with no pass, so look at the pass. Each replaces B by an orthonormal "
            "basis for X(XᵀB), once.",
            lambda out, X, Omega, passes: passes > 0,
        ),
        symptom(
            "other-start",
            "Your B is orthonormal, but is not the lecture's. Start from X Ω, with the `Omega` "
            "that you are given.",
            _is_a_sketch,
        ),
        Mistake(
            "needs-a-pass",
            "It is right with at least one pass, but `passes` may be 0. Make B before the loop, "
            "and take the SVD after it.",
            right_on=lambda X, Omega, passes: (X, Omega, passes + 1),
        ),
    ],
)


def _scatter(X: Array) -> Array:
    return len(X) * covariance(X)


def _deletions(rng: Generator) -> list[tuple[int, Array, Array, Array]]:
    tables = [(small_table(rng, 5, 2), 2), (cloud(rng, 20, 4), 13), (cloud(rng, 6, 3), 1)]
    cases = [(len(X), X.mean(axis=0), _scatter(X), X[:r]) for X, r in tables]
    # Whole numbers throughout, as in the example, and only one page is left.
    mean, half = rng.integers(2, 9, 3), rng.integers(-5, 6, (2, 3))
    return [*cases, (4, mean, 2 * half.T @ half, mean + np.r_[half, -half[1:]])]


def _forget(
    n: int,
    mean: Array,
    S: Array,
    batch: Array,
    own: Step = lambda batch, mean: _scatter(batch),
    gap: Step = lambda rest, middle, mean: rest - middle,
    weight: Step = lambda n, r: (n - r) * r / n,
    sign: int = 1,
    product: Step = np.outer,
    last: Step = same,
) -> tuple[Array, Array]:
    r = len(batch)
    rest = (n * mean - batch.sum(axis=0)) / (n - r)
    delta = gap(rest, batch.mean(axis=0), mean)
    between = sign * weight(n, r) * product(delta, delta)
    return rest, last(S - own(batch, mean) - between, n - r)


def _errs_along(directions: Step) -> Step:
    """A test of whether the scatter is wrong only within the span of some of the means."""

    def test(out: tuple[Array, Array], n: int, mean: Array, S: Array, batch: Array) -> bool:
        rest, right = _forget(n, mean, S, batch)
        rows = np.array(directions(mean, rest))
        P = np.linalg.pinv(rows) @ rows
        return close(right + P @ (out[1] - right) @ P, out[1])

    return test


def _rescales_the_whole(out: tuple[Array, Array], n: int, mean: Array, S: Array, B: Array) -> bool:
    """Whether the scatter is made of the right three terms, with some multiple of S for S."""
    terms = np.reshape([S, _scatter(B), unsigned(mean - B.mean(axis=0))], (3, -1)).T
    weights = np.linalg.lstsq(terms, out[1].ravel())[0]
    return close(terms @ weights, out[1].ravel()) and not np.isclose(weights[0], 1)


def _wrong_mean(name: str, advice: str, *means: Step) -> list[Mistake]:
    """Mistakes that show in the mean, whatever becomes of the scatter."""
    return [
        Mistake(name, advice, when=lambda out, n, mu, S, B, f=f: np.allclose(out[0], f(n, mu, B)))
        for f in means
    ]


FORGET_BATCH = Task(
    name="forget_batch",
    section=HUGE,
    claim="It should be the mean and the scatter that the remaining pages have by themselves.",
    solve=lambda n, mean, S, batch: _forget(n, mean, S, batch),
    draw=_deletions,
    returns=("mean", "S"),
    mistakes=[
        *_wrong_mean(
            "one-mean",
            "The batch's mean or sum is one number. It needs one for each column: which `axis`?",
            lambda n, mean, B: (n * mean - len(B) * B.mean()) / (n - len(B)),
            lambda n, mean, B: (n * mean - B.sum()) / (n - len(B)),
        ),
        *_wrong_mean(
            "columns-for-rows",
            "You counted the batch's columns. r is the number of its rows.",
            lambda n, mean, B: (n * mean - len(mean) * B.mean(axis=0)) / (n - len(mean)),
            lambda n, mean, B: (n * mean - B.sum(axis=0)) / (n - len(mean)),
        ),
        Mistake(
            "wrong-mean",
            "Mend the mean first. Take the batch's sum from n × mean, and divide by n − r.",
            when=lambda out, n, mean, S, batch: (
                not np.allclose((n - len(batch)) * out[0], n * mean - batch.sum(axis=0))
            ),
        ),
        Mistake(
            "scatter-about-old-mean",
            "That is the scatter of the rest about the old mean. Their own mean has moved.",
            like=partial(_forget, weight=lambda n, r: r * ((n - r) / n) ** 2),
        ),
        *slips(
            _forget,
            sign=[
                *ways(
                    "no-between-term",
                    "The whole scatter also holds a part for the gap between the two means. Take "
                    "it off.",
                    0,
                ),
                *ways(
                    "between-term-added",
                    "Merging added the term in δδᵀ, so forgetting must subtract it.",
                    -1,
                ),
            ],
            gap=ways(
                "old-mean",
                "δ joins the means of the batch and of the rest. You used that of all the pages.",
                lambda rest, middle, mean: mean - middle,
                lambda rest, middle, mean: mean - rest,
            ),
            weight=[
                *ways(
                    "counts-all-pages",
                    "The two parts have n − r and r pages, and n is their total.",
                    lambda n, r: n * r / (n + r),
                ),
                *ways(
                    "wrong-weight",
                    "δδᵀ has the wrong weight. The lecture's is n₁n₂ / n, for parts of n₁ and n₂ "
                    "pages.",
                    lambda n, r: 1,
                    lambda n, r: (n - r) * r,
                    lambda n, r: (n - r) * r // n,
                ),
            ],
            product=ways(
                "no-outer-product",
                "δδᵀ is a d × d matrix. `.T` does nothing to a flat array, so use `np.outer`.",
                np.dot,
                np.multiply,
            ),
            own=[
                *ways(
                    "batch-scatter-kept",
                    "The batch's scatter about its own mean is still in there.",
                    lambda B, mean: 0,
                    lambda B, mean: -_scatter(B),
                ),
                *ways(
                    "covariance-for-scatter",
                    "You took off the batch's covariance. Its scatter is a sum, with no division.",
                    lambda B, mean: covariance(B),
                    lambda B, mean: np.cov(B.T),
                ),
                *ways(
                    "divides-by-n-1",
                    "`np.cov` divides by r − 1 unless it is given `bias=True`, and so gives NaN "
                    "for one page. The batch's scatter is a plain sum, with no division.",
                    lambda B, mean: len(B) * np.cov(B.T),
                    lambda B, mean: (len(B) - 1) * np.cov(B.T),
                ),
                *ways(
                    "pages-for-features",
                    "The batch's scatter is d × d, and yours is r × r. Check the transpose: "
                    "`np.cov` wants the pages as columns.",
                    lambda B, mean: center(B) @ center(B).T,
                    lambda B, mean: len(B) * np.cov(B, bias=True),
                    lambda B, mean: np.cov(B),
                ),
                *ways(
                    "batch-not-centred",
                    "The batch's scatter must be measured from the batch's own mean.",
                    lambda B, mean: B.T @ B,
                    lambda B, mean: (B - mean).T @ (B - mean),
                ),
            ],
            last=ways(
                "mean-for-sum",
                "You divided the scatter by the number of pages. It is a sum, with no division.",
                np.divide,
            ),
        ),
        symptom(
            "wrong-weight",
            "The mean is right, and the scatter is out only by a multiple of δδᵀ, where δ joins "
            "the means of the batch and of the rest. Measure the batch's scatter from its own "
            "mean, and check the sign and the weight of δδᵀ.",
            _errs_along(lambda mean, rest: [mean - rest]),
        ),
        symptom(
            "wrong-moments",
            "The mean is right, and the scatter is out only by outer products of the means. For "
            "any set of pages, Σ xxᵀ is their scatter plus their count times μμᵀ. Check each such "
            "term's mean, count and sign.",
            _errs_along(lambda mean, rest: [mean, rest]),
        ),
        symptom(
            "scatter-rescaled",
            "The mean is right, but `S` was multiplied or divided by something. It is a sum "
            "already, so the batch's part is simply subtracted from it.",
            _rescales_the_whole,
        ),
        Mistake(
            "wrong-batch-scatter",
            "It is right for a batch of one page, so look at the batch's own scatter, which is 0 "
            "then, and at each place where r comes in.",
            right_on=lambda n, mean, S, batch: (n, mean, S, batch[:1]),
        ),
        Mistake(
            "no-outer-product",
            "It is right with one column, so a product of two vectors has the wrong shape. Each "
            "term of a scatter is d × d, as `np.outer` makes it.",
            right_on=lambda n, mean, S, batch: (n, mean[:1], S[:1, :1], batch[:, :1]),
        ),
    ],
)


def _updates(rng: Generator) -> list[tuple[Array, Array, int]]:
    sizes = [(4, 2, 3, 1), (20, 6, 4, 2), (9, 5, 5, 3)]
    cases = [(cloud(rng, n, d), rng.normal(size=(d, e)), r) for n, d, e, r in sizes]
    # Whole numbers, as in the example, and so nearly diagonal that `eig` leaves them unsorted.
    X, Delta = (rng.integers(1, 3, (3, 3)) + np.diag([100, 200, 400]) for _ in range(2))
    return [*cases, (X, Delta, 2)]


def _update(
    X: Array,
    Delta: Array,
    r: int,
    inputs: Step = same,
    outputs: Step = np.matmul,
    keep: Step = lambda Vt, r: Vt[:r],
    build: Step = lambda X, Delta, V: Delta @ V.T @ V,
) -> Array:
    return build(X, Delta, keep(np.linalg.svd(outputs(inputs(X), Delta)).Vh, r))


def _keeps_the_best(M: Array, X: Array, Delta: Array, r: int) -> bool:
    """Whether the rows of M lie among the first r right vectors of XΔ."""
    V = truncated_svd(X @ Delta, r)[2]
    return bool(M.any()) and close(M @ V.T @ V, M)


BEST_UPDATE = Task(
    name="best_update",
    section="A small change to a large matrix",
    claim="X M should be the closest matrix of rank r to X Δ.",
    solve=lambda X, Delta, r: np.linalg.pinv(X) @ low_rank(X @ Delta, r),
    draw=_updates,
    tolerance=1e-4,
    mistakes=[
        *variants(
            "ignores-update",
            "You kept the leading directions of X, but Δ may do little along them. Look at X Δ.",
            lambda X, Delta, r: np.linalg.pinv(X) @ low_rank(X, r) @ Delta,
            lambda X, Delta, r: np.linalg.pinv(center(X)) @ low_rank(center(X), r) @ Delta,
        ),
        Mistake(
            "not-truncated",
            "That is Δ itself, whose rank is too high. Keep only r layers of X Δ.",
            like=lambda X, Delta, r: Delta,
        ),
        *variants(
            "columns-weighted",
            "You weighted each row of Δ by the size of its input. That is enough only if the "
            "columns of X are perpendicular. Look at X Δ.",
            *(
                lambda X, Delta, r, f=f: low_rank(f(X.T) * Delta, r) / f(X.T)
                for f in (
                    lambda Xt: np.linalg.norm(Xt, axis=1, keepdims=True),
                    lambda Xt: Xt.std(axis=1, keepdims=True),
                )
            ),
        ),
        *slips(
            _update,
            outputs=[
                *ways(
                    "ignores-inputs",
                    "You took the leading directions of Δ itself. It is X Δ that must be "
                    "approximated.",
                    lambda X, Delta: Delta,
                ),
                *ways(
                    "weighted-twice",
                    "You truncated XᵀX Δ, in which the inputs count twice. It is X Δ that must be "
                    "approximated.",
                    lambda X, Delta: X.T @ X @ Delta,
                ),
            ],
            inputs=[
                *ways(
                    "centred",
                    "You centred X or X Δ, as `np.cov` does. The layer acts on the inputs as they "
                    "are, mean included.",
                    center,
                ),
                *ways(
                    "cholesky-transposed",
                    "`cholesky` gives L with XᵀX = LLᵀ, so it is Lᵀ that can stand in for X.",
                    lambda X: np.linalg.cholesky(X.T @ X),
                ),
            ],
            keep=[
                *ways(
                    "smallest-axes",
                    "You kept the r smallest layers. `eigh` puts the smallest first, and `svd` "
                    "the largest.",
                    lambda Vt, r: Vt[-r:],
                ),
                *ways(
                    "wrong-rank",
                    "Keep the first r layers, which are numbered 0 to r − 1.",
                    lambda Vt, r: Vt[: r + 1],
                    lambda Vt, r: Vt[: r - 1],
                    lambda Vt, r: Vt[:1],
                    lambda Vt, r: Vt[r : r + 1],
                    lambda Vt, r: Vt[r:],
                ),
                *ways(
                    "rows-for-columns",
                    "The right vectors are the rows of `svd`'s third result. You took its columns.",
                    lambda Vt, r: Vt.T[:r],
                ),
            ],
            build=[
                *ways(
                    "outputs-for-update",
                    "Those are outputs, X M. Now find the M that gives them.",
                    lambda X, Delta, V: X @ Delta @ V.T @ V,
                ),
                *ways(
                    "transpose-for-inverse",
                    "You multiplied where you had to undo. Neither Xᵀ nor a root of XᵀX is an "
                    "inverse, so solve for M, or see the second hint.",
                    lambda X, Delta, V: X.T @ X @ Delta @ V.T @ V,
                ),
                *ways(
                    "not-rebuilt",
                    "Those are the coordinates of Δ's rows along r directions. Rebuild the rows.",
                    lambda X, Delta, V: Delta @ V.T,
                ),
                *ways(
                    "projector-for-update",
                    "That is the projection on r directions. It has yet to be applied to Δ.",
                    lambda X, Delta, V: V.T @ V,
                ),
                *ways(
                    "wrong-side",
                    "The right vectors have e entries, like the rows of Δ, so their projection "
                    "goes on the right of Δ.",
                    lambda X, Delta, V: V.T @ V @ Delta,
                ),
            ],
        ),
        symptom(
            "wrong-way-back",
            "You found the right r directions, but X M is not the truncated X Δ. Look at the way "
            "back to M: each singular value must count once, and whatever multiplied Δ on the "
            "left must be undone.",
            _keeps_the_best,
        ),
        symptom(
            "other-directions",
            "M keeps Δ's rows along some directions, as it should, but those are not the first "
            "r right vectors of X Δ. Check which matrix you decompose, and which of its rows or "
            "columns you keep.",
            lambda M, X, Delta, r: close(M @ M.T, M @ Delta.T),
        ),
        Mistake(
            "wrong-weighting",
            "It is right when X is the identity, so look at how X comes in. It is X Δ that must be "
            "truncated, and X that must then be undone.",
            right_on=lambda X, Delta, r: (np.eye(len(Delta)), Delta, r),
        ),
    ],
)
