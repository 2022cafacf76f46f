"""Tasks of 09_nmf."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson09_puzzles import STUCK_CODEBOOK, WIDEST_WEDGE
from pca_lab.checks.tasks.lesson09_updates import (
    BRACKETS,
    RATIO_ONLY,
    UPDATES,
    WEIGHTED_STEP,
    WRONG_WEIGHTS,
    ZERO_OVER_ZERO,
    factorisations,
    parts_follow,
    positive,
    step_mistakes,
)
from pca_lab.checks.tasks.lesson09_vq import VQ_TASKS
from pca_lab.reference.nmf import (
    TINY,
    divergence_step,
    hoyer_sparseness,
    nmf_divergence,
    nmf_step,
)

DIVERGENCE = "Another loss: the divergence"


def _squared(X: Array, W: Array, H: Array, tiny: float = TINY) -> Array:
    return W.T @ X / (W.T @ W @ H + tiny)


def _divergent(X: Array, W: Array, H: Array, tiny: float = TINY) -> Array:
    return (W / W.sum(axis=0)).T @ (X / (W @ H + tiny))


def _stale_quotient(X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    new = H * _divergent(X, W, H)
    return W * (X / (W @ H + TINY) @ new.T) / new.sum(axis=1), new


def _stale_supply(out: tuple[Array, Array], X: Array, W: Array, H: Array) -> bool:
    new = H * _squared(X, W, H)
    return any(
        np.allclose(out[0], W * (X @ new.T) / (W @ H @ last.T + TINY), rtol=1e-4)
        for last in (H, new)
    )


def _stale_sums(X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    weights, new = divergence_step(X, W, H)
    return weights * new.sum(axis=1) / H.sum(axis=1), new


def _one_sum_of_parts(X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    weights, new = divergence_step(X, W, H)
    return weights * new.sum(axis=1) / new.sum(), new


def _new_samples(rng: Generator) -> list[tuple[Array, Array, int]]:
    # The long run is on dim samples, whose weights seem to have settled well before they have.
    plans = zip(factorisations(rng), (1, 1, 0.005, 1), (1, 2, 40, 3), strict=True)
    return [(unit * X, H, steps) for (X, _, H), unit, steps in plans]


def _weights(X: Array, H: Array, steps: int, parts_move: bool = False, tiny: float = TINY) -> Array:
    W = np.ones((len(X), len(H)))
    for _ in range(steps):
        H = H * _squared(X, W, H) if parts_move else H
        W = W * _squared(X.T, H.T, W.T, tiny).T
    return W


def _repeated(X: Array, H: Array, steps: int, update: Callable[[Array], Array]) -> Array:
    W = np.ones((len(X), len(H)))
    for _ in range(steps):
        W = update(W)
    return W


def _approximations(rng: Generator) -> list[tuple[Array, Array]]:
    # One table is blank. The last model is far too dim, so that the terms can't cancel by chance.
    tables = [X for X, _, _ in factorisations(rng)]
    return [
        (X * size, positive(rng, *X.shape)) for X, size in zip(tables, (1, 0, 0.2, 50), strict=True)
    ]


def _logs(X: Array, X_hat: Array) -> float:
    return nmf_divergence(X, X_hat) + np.sum(X - X_hat)


def _parts(rng: Generator) -> list[tuple[Array]]:
    signed = positive(rng, 5, 8) * rng.permuted(np.tile([1, 1, -1, 0], (5, 2)), axis=1)
    units = np.geomspace(1e-2, 1e4, 5)[:, None]
    extremes = rng.uniform(1, 9) * np.array([[0, -1, 0, 0, 0], [1, -1, 1, 1, -1]])
    return [(positive(rng, 2, 4) * [[1, 0, 1, 0], [1, 1, 1, 1]],), (signed * units,), (extremes,)]


def _hoyer(sums: Array, lengths: Array, d: int) -> Array:
    return (np.sqrt(d) - sums / lengths) / (np.sqrt(d) - 1)


def _from_ratio(formula: Callable[[Array, int], Array]) -> Callable[[Array], Array]:
    """A formula in d and the right ratio of each row's two sizes."""
    return lambda H: formula(np.abs(H).sum(axis=1) / np.linalg.norm(H, axis=1), H.shape[1])


OTHER_LOSS = "Those are the updates for the lecture's other loss."

TASKS = (
    Task(
        name="nmf_update_by_hand",
        section=UPDATES,
        claim=(
            "Each entry of H should be multiplied by its entry of WᵀX and divided by its entry "
            "of WᵀWH."
        ),
        solve=lambda: np.array([2, 3]),
        mistakes=[
            Mistake(
                "ratio-only",
                "Those are the ratios of demand to supply. They multiply the old entries.",
                like=lambda: [0.5, 1.5],
            ),
            Mistake(
                "upside-down",
                "You multiplied by supply over demand, which moves away from the data.",
                when=lambda H: np.allclose(H, [8, 4 / 3], atol=0.05),
            ),
            Mistake(
                "no-denominator",
                "You have the demand, but have not divided by the supply.",
                when=lambda H: list(H) in ([10, 15], [40, 30]),
            ),
            Mistake(
                "wrong-supply",
                "The supply is WᵀWH, and WᵀW is 1² + 2². You divided by something else.",
                when=lambda H: np.isclose(H[0] / H[1], [4 / 3, 2 / 3], atol=0.02).any(),
            ),
        ],
        tolerance=1e-3,
    ),
    *VQ_TASKS,
    Task(
        name="nmf_step",
        section=UPDATES,
        claim=(
            "H should be multiplied, entry by entry, by WᵀX over WᵀWH, and then W by XHᵀ over "
            "WHHᵀ, with the new H."
        ),
        solve=nmf_step,
        draw=factorisations,
        tolerance=1e-4,
        mistakes=[
            *step_mistakes(_squared),
            Mistake("other-loss", OTHER_LOSS, like=divergence_step),
            Mistake(
                "stale-value",
                "The supply in the update of `W` still uses the old `H`. Work out every "
                "product again once `H` has changed.",
                when=_stale_supply,
            ),
            Mistake("wrong-weights", WRONG_WEIGHTS, when=parts_follow(_squared)),
        ],
    ),
    Task(
        name="nmf_weights",
        section=UPDATES,
        claim=(
            "W should start as ones and be multiplied by XHᵀ over WHHᵀ exactly `steps` times, "
            "with H held still."
        ),
        solve=lambda X, H, steps: _weights(X, H, steps),
        draw=_new_samples,
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "parts-move",
                "You updated `H` too, so these are weights for other parts than those given.",
                like=lambda X, H, steps: _weights(X, H, steps, parts_move=True),
            ),
            Mistake(
                "stale-value",
                "Every round divides by the first round's supply. The supply depends on `W`, "
                "so it belongs inside the loop.",
                like=lambda X, H, steps: _weights(X, H, 1) ** steps,
            ),
            Mistake("missing-brackets", BRACKETS, like=lambda X, H, steps: _weights(X, H, 0) * X),
            Mistake("not-finite", ZERO_OVER_ZERO, like=partial(_weights, tiny=0)),
            Mistake(
                "one-step",
                "That is the result of one step. Is `return` inside the loop? If not, does each "
                "round start from the last round's `W`?",
                like=lambda X, H, steps: _weights(X, H, 1),
            ),
            Mistake(
                "off-by-one",
                "The loop runs once too few.",
                like=lambda X, H, steps: _weights(X, H, steps - 1),
            ),
            Mistake(
                "off-by-one",
                "The loop runs once too often.",
                like=lambda X, H, steps: _weights(X, H, steps + 1),
            ),
            Mistake(
                "parts-move",
                "A whole step of NMF moves `H` before it updates `W`, even if you throw that `H` "
                "away. Write out the update of `W` alone.",
                like=lambda X, H, steps: _repeated(X, H, steps, lambda W: nmf_step(X, W, H)[0]),
            ),
            Mistake(
                "ratio-only",
                RATIO_ONLY,
                like=lambda X, H, steps: _repeated(
                    X, H, steps, lambda W: _squared(X.T, H.T, W.T).T
                ),
            ),
            Mistake(
                "other-loss",
                OTHER_LOSS,
                like=lambda X, H, steps: _repeated(
                    X, H, steps, lambda W: W * _divergent(X.T, H.T, W.T).T
                ),
            ),
            Mistake(
                "projects",
                "Those are dot products with the parts, which give the weights only if the parts "
                "are orthonormal.",
                like=lambda X, H, steps: X @ H.T,
            ),
            Mistake(
                "zero-start",
                "Every weight is 0. Multiplying can never move a zero, so start from ones.",
                when=lambda W, X, H, steps: not W.any(),
            ),
            Mistake(
                "negative-weights",
                "Some weights are negative. Least squares allows that, and the multiplicative "
                "update never does.",
                when=lambda W, X, H, steps: W.min() < 0 or np.allclose(W, X @ np.linalg.pinv(H)),
            ),
            Mistake(
                "stops-early",
                "It is right for a few steps, but not for many. Take every step, even if `W` "
                "seems to have settled.",
                right_on=lambda X, H, steps: (X, H, min(steps, 3)),
            ),
        ],
    ),
    Task(
        name="nmf_divergence",
        section=DIVERGENCE,
        claim=(
            "It should add up x log(x / x̂) − x + x̂ over all entries, where an entry with x = "
            "0 gives just x̂."
        ),
        solve=nmf_divergence,
        draw=_approximations,
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "log-of-zero",
                "A zero in `X` made the result NaN. Keep the zeros away from the logarithm.",
                like=lambda X, Y: nmf_divergence(X, Y) if X.all() else np.nan,
            ),
            Mistake(
                "skips-zeros",
                "You left out the entries where `X` is 0. Only their logarithm term vanishes: "
                "ink where none belongs still costs.",
                like=lambda X, Y: nmf_divergence(X[X > 0], Y[X > 0]),
            ),
            Mistake(
                "missing-terms",
                "That is only the logarithm term, which can be negative. There are two more.",
                like=_logs,
            ),
            Mistake(
                "wrong-sign",
                "The two terms after the logarithm have each other's signs.",
                like=lambda X, Y: _logs(X, Y) + np.sum(X - Y),
            ),
            Mistake(
                "wrong-logarithm",
                "You used logarithms to base 10. The divergence needs the natural one.",
                like=lambda X, Y: _logs(X, Y) / np.log(10) + np.sum(Y - X),
            ),
            Mistake(
                "mean-for-sum",
                "That is the mean over the entries. Their sum is wanted.",
                like=lambda X, Y: nmf_divergence(X, Y) / X.size,
            ),
            *variants(
                "missing-terms",
                "One of the two terms after the logarithm is missing. There are both − x and + x̂.",
                lambda X, Y: _logs(X, Y) + Y.sum(),
                lambda X, Y: _logs(X, Y) - X.sum(),
            ),
            Mistake(
                "upside-down",
                "The fraction in the logarithm is upside down. `X` goes on top.",
                like=lambda X, Y: np.sum(Y - X) - _logs(X, Y),
            ),
            Mistake(
                "wrong-logarithm",
                "You used logarithms to base 2. The divergence needs the natural one.",
                like=lambda X, Y: _logs(X, Y) / np.log(2) + np.sum(Y - X),
            ),
            Mistake(
                "missing-factor",
                "Each logarithm has to be multiplied by its entry of `X`.",
                like=lambda X, Y: np.log((X / Y)[X > 0]).sum() + np.sum(Y - X),
            ),
            Mistake(
                "zeros-mishandled",
                "It is right unless `X` holds a zero. Such an entry should add just its x̂.",
                right_on=lambda X, Y: (X + (X == 0), Y),
            ),
        ],
    ),
    Task(
        name="divergence_step",
        section=DIVERGENCE,
        claim=(
            "Each entry of H, and then of W, should be multiplied by a weighted average of Q = "
            "X / WH, with Q worked out afresh in between."
        ),
        solve=divergence_step,
        draw=factorisations,
        tolerance=1e-4,
        mistakes=[
            *step_mistakes(_divergent),
            Mistake("other-loss", OTHER_LOSS, like=nmf_step),
            Mistake(
                "stale-value",
                "`Q` is out of date in the second update. `H` has changed, so work it out again.",
                like=_stale_quotient,
            ),
            Mistake(
                "stale-value",
                "The update of `W` divides by the sums of the old `H`. It needs those of the "
                "new one.",
                like=_stale_sums,
            ),
            Mistake(
                "no-denominator",
                "The weighted sums of `Q` were never divided by the sums of their weights.",
                when=parts_follow(lambda X, W, H: W.T @ (X / (W @ H + TINY))),
            ),
            Mistake(
                "own-sums",
                "`H` was divided by its own sums. Its update divides by the sums of `W`.",
                when=parts_follow(
                    lambda X, W, H: W.T @ (X / (W @ H + TINY)) / H.sum(axis=1)[:, None]
                ),
            ),
            Mistake(
                "one-sum",
                "You divided by the sum of a whole matrix. Each part needs its own sum: which "
                "`axis`?",
                when=parts_follow(lambda X, W, H: W.T @ (X / (W @ H + TINY)) / W.sum()),
            ),
            *variants(
                "sums-not-turned",
                "The p sums lie the wrong way to divide by. They must stand as a column, of "
                "shape (p, 1), for the rows of `H`, and lie flat for the columns of `W`.",
                lambda X, W, H: H / W.sum(axis=0),
                lambda X, W, H: W / H.sum(axis=1, keepdims=True),
            ),
            Mistake(
                "upside-down",
                "Your `Q` is upside down. It is `X` over `WH`.",
                when=parts_follow(lambda X, W, H: (W / W.sum(axis=0)).T @ (W @ H / (X + TINY))),
            ),
            Mistake(
                "mean-for-sum",
                "You divided by the means of the weights. A weighted average divides by their sum.",
                when=parts_follow(lambda X, W, H: len(X) * _divergent(X, W, H)),
            ),
            Mistake(
                "one-sum",
                "The update of `W` divides by the sum of all of `H`. Each part needs its own sum: "
                "which `axis`?",
                like=_one_sum_of_parts,
            ),
            Mistake("wrong-weights", WRONG_WEIGHTS, when=parts_follow(_divergent)),
        ],
    ),
    Task(
        name="hoyer_sparseness",
        section="Measuring sparseness",
        claim=(
            "Each row should give (√d − r) / (√d − 1), where r is the sum of its absolute "
            "values over its length."
        ),
        solve=hoyer_sparseness,
        draw=_parts,
        mistakes=[
            Mistake(
                "missing-abs",
                "Negative entries cancel positive ones in your sum. It should add up their sizes.",
                like=lambda H: _hoyer(H.sum(axis=1), np.linalg.norm(H, axis=1), H.shape[1]),
            ),
            Mistake(
                "rows-for-columns",
                "You measured each column. The parts are the rows.",
                like=lambda H: hoyer_sparseness(H.T),
            ),
            Mistake(
                "wrong-dimension",
                "You took the number of rows for d. It is the number of entries in one row.",
                like=lambda H: _hoyer(np.abs(H).sum(axis=1), np.linalg.norm(H, axis=1), len(H)),
            ),
            Mistake(
                "missing-root",
                "You divided by the sum of squares. The length is its root.",
                like=lambda H: _hoyer(np.abs(H).sum(axis=1), np.sum(H**2, axis=1), H.shape[1]),
            ),
            Mistake(
                "one-norm",
                "You divided by the length of the whole table. Each row needs its own: which "
                "`axis`?",
                like=lambda H: _hoyer(np.abs(H).sum(axis=1), np.sqrt(np.sum(H**2)), H.shape[1]),
            ),
            Mistake(
                "counts-zeros",
                "That is the share of exact zeros. Hoyer's measure also credits entries that "
                "are merely small.",
                like=lambda H: np.mean(H == 0, axis=1),
            ),
            Mistake(
                "missing-abs",
                "You took the size of the sum, after negative entries had cancelled positive "
                "ones. Take the sizes first.",
                like=lambda H: _hoyer(abs(H.sum(axis=1)), np.linalg.norm(H, axis=1), H.shape[1]),
            ),
            Mistake(
                "one-sum",
                "You added up the whole table. Each row needs its own sum: which `axis`?",
                like=lambda H: _hoyer(abs(H).sum(), np.linalg.norm(H, axis=1), H.shape[1]),
            ),
            Mistake(
                "wrong-dimension",
                "You took the size of the whole table for d. It is the number of entries in one "
                "row.",
                like=lambda H: _hoyer(abs(H).sum(axis=1), np.linalg.norm(H, axis=1), H.size),
            ),
            Mistake(
                "missing-root",
                "The formula has √d in both places, and you have d.",
                like=_from_ratio(lambda r, d: (d - r) / (d - 1)),
            ),
            *variants(
                "missing-brackets",
                "A bracket is out of place. Work out the ratio of the two sizes first, then √d "
                "less that, and divide by the whole of √d − 1.",
                _from_ratio(lambda r, d: (d**0.5 - r) / d**0.5 - 1),
                _from_ratio(lambda r, d: (d**0.5 - r) / (d - 1) ** 0.5),
                _from_ratio(lambda r, d: d**0.5 - r / (d**0.5 - 1)),
                lambda H: (
                    (H.shape[1] ** 0.5 - abs(H).sum(axis=1))
                    / np.linalg.norm(H, axis=1)
                    / (H.shape[1] ** 0.5 - 1)
                ),
            ),
        ],
    ),
    STUCK_CODEBOOK,
    WIDEST_WEDGE,
    WEIGHTED_STEP,
)
