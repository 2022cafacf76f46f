"""Multiplicative updates under any loss, the slips that they share, and 09_nmf's weighted one."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.nmf import TINY, nmf_step

UPDATES = "Updates that multiply"
ZERO_OVER_ZERO = (
    "A black pixel or a blank sample gave 0 / 0. Add `1e-9` to each denominator, inside its "
    "brackets."
)
BRACKETS = (
    "A product entry by entry met two shapes that don't fit. Python works through `*`, `/` and "
    "`@` from left to right, so put brackets round each matrix product."
)
RATIO_ONLY = "The ratio of demand to supply has replaced the old entries. It should multiply them."
WRONG_WEIGHTS = (
    "`H` is right and `W` is not. Go through your second update term by term: it mirrors the "
    "first, and every product in it uses the new `H`."
)

# From the data, W and H, the factor that multiplies H. That of W is the same rule, transposed.
Rule = Callable[..., Array]
Step = Callable[..., tuple[Array, Array]]


def positive(rng: Generator, rows: int, columns: int) -> Array:
    return rng.uniform(0.5, 4, (rows, columns)).round(1)


def factorisations(rng: Generator) -> list[tuple[Array, Array, Array]]:
    """Small, then with pixels up to 255, then larger, then with zeros."""
    sizes = [(3, 4, 2, 1), (4, 5, 2, 60), (9, 6, 3, 1), (5, 7, 4, 1)]
    cases = [
        (unit * positive(rng, n, d), positive(rng, n, p), positive(rng, p, d))
        for n, d, p, unit in sizes
    ]
    X, W, H = cases[-1]
    X[:, 2] = H[:, 2] = X[1] = W[1] = 0  # a black pixel and a blank sample, after an earlier step
    X[0, 1] = W[3, 1] = H[2, 4] = 0
    return cases


def step_by(rule: Rule, fresh: bool = True) -> Step:
    def step(*args: Array) -> tuple[Array, Array]:
        *data, W, H = args
        new = H * rule(*args)
        return W * rule(*(table.T for table in data), (new if fresh else H).T, W.T).T, new

    return step


def parts_follow(rule: Rule) -> Callable[..., bool]:
    """A test of whether H was updated by this rule, whatever became of W."""
    return lambda out, *args: np.allclose(out[1], args[-1] * rule(*args), rtol=1e-4)


def step_mistakes(rule: Rule) -> list[Mistake]:
    """The slips that are the same under every loss."""

    def weights_first(*args: Array) -> tuple[Array, Array]:
        *data, W, H = (table.T for table in args)
        parts, weights = step_by(rule)(*data, H, W)
        return weights.T, parts.T

    return [
        Mistake(
            "stale-value",
            "`W` was updated from the old `H`. Everything in its update must use the new one.",
            like=step_by(rule, fresh=False),
        ),
        Mistake(
            "wrong-order",
            "You updated `W` first. That also works as a method, but this task asks for `H` first.",
            like=weights_first,
        ),
        Mistake(
            "half-a-step",
            "`H` is right, but `W` came back unchanged. Is its update stored?",
            like=lambda *args: (args[-2], args[-1] * rule(*args)),
        ),
        Mistake(
            "half-a-step",
            "`H` came back unchanged. Return the new one.",
            when=lambda out, *args: np.array_equal(out[1], args[-1]),
        ),
        Mistake(
            "ratio-only",
            RATIO_ONLY,
            when=lambda out, *args: np.allclose(out[1], rule(*args), rtol=1e-4),
        ),
        Mistake(
            "ratio-added",
            "You added the ratio of demand to supply to the old entries. It should multiply them.",
            when=lambda out, *args: np.allclose(out[1], args[-1] + rule(*args), rtol=1e-4),
        ),
        Mistake(
            "upside-down",
            "You multiplied by supply over demand, which moves away from the data.",
            when=lambda out, *args: np.allclose(
                (out[1] * rule(*args))[0, :2], args[-1][0, :2], rtol=1e-4
            ),
        ),
        Mistake(
            "large-guard",
            "The number that you add to a denominator is too large. It should be `1e-9`.",
            when=lambda out, *args: any(
                np.allclose(out[1], args[-1] * rule(*args, tiny=tiny), rtol=1e-6, atol=0)
                for tiny in (1e9, 1)
            ),
        ),
        Mistake("not-finite", ZERO_OVER_ZERO, like=step_by(partial(rule, tiny=0))),
        Mistake("missing-brackets", BRACKETS, like=lambda *args: args[-1] * args[-2].T),
        Mistake("missing-brackets", BRACKETS, like=lambda *args: args[-2] * args[0]),
    ]


def _weighted(X: Array, M: Array, W: Array, H: Array, tiny: float = TINY) -> Array:
    return W.T @ (M * X) / (W.T @ (M * (W @ H)) + tiny)


def _weighted_step(X: Array, M: Array, W: Array, H: Array) -> tuple[Array, Array]:
    return step_by(_weighted)(X, M, W, H)


def _weighted_once(X: Array, M: Array, W: Array, H: Array) -> tuple[Array, Array]:
    new = H * _weighted(X, M, W, H)
    return W * (X @ new.T) / (W @ new @ new.T + TINY), new


def _patchy_tables(rng: Generator) -> list[tuple[Array, Array, Array, Array]]:
    cases = []
    for X, W, H in factorisations(rng):
        M = positive(rng, *X.shape)
        M[np.diag_indices(3)] = 0
        cases.append((X, M, W, H))
    M[:, 5] = 0  # a pixel that was never seen
    return cases


WEIGHTED_STEP = Task(
    name="weighted_step",
    section=UPDATES,
    claim=(
        "Each entry of H, and then of W, should be multiplied by the negative part of its slope "
        "of the weighted error, and divided by the positive part."
    ),
    solve=_weighted_step,
    draw=_patchy_tables,
    tolerance=1e-4,
    mistakes=[
        *step_mistakes(_weighted),
        Mistake("missing-brackets", BRACKETS, like=lambda X, M, W, H: M * W),
        Mistake("missing-brackets", BRACKETS, like=lambda X, M, W, H: W.T @ M * X),
        Mistake(
            "ignores-trust",
            "That is the ordinary step, in which `M` plays no part.",
            like=lambda X, M, W, H: nmf_step(X, W, H),
        ),
        Mistake(
            "holes-are-black",
            "`M` is in your demand but not in your supply, so the model is taught that a lost "
            "pixel is black. It multiplies the whole of each error, both X and WH.",
            when=parts_follow(lambda X, M, W, H: W.T @ (M * X) / (W.T @ W @ H + TINY)),
        ),
        Mistake(
            "trusts-holes",
            "`M` is in your supply but not in your demand, so lost pixels are still believed. "
            "It multiplies the whole of each error, both X and WH.",
            when=parts_follow(lambda X, M, W, H: W.T @ X / (W.T @ (M * (W @ H)) + TINY)),
        ),
        Mistake(
            "wrong-power",
            "That would be right for an `M` of only zeros and ones. The loss has M outside the "
            "square, so the slope has it just once, as it stands.",
            when=lambda out, X, M, W, H: any(
                parts_follow(_weighted)(out, X, made, W, H) for made in (M**2, M**0.5, M > 0)
            ),
        ),
        Mistake(
            "ignores-trust",
            "`H` is right, but `M` plays no part in the update of `W`. It belongs in both.",
            like=_weighted_once,
        ),
        Mistake("wrong-weights", WRONG_WEIGHTS, when=parts_follow(_weighted)),
    ],
)
