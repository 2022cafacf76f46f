"""Tasks of 10_ica."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, rotation, small_table, unsigned
from pca_lab.checks.task import Mistake, Task, variants
from pca_lab.checks.tasks.lesson10_puzzles import (
    HIDDEN_TWIN,
    LINE_UP,
    ROTATION_BY_TIME,
)
from pca_lab.checks.tasks.lesson10_shape import SHAPE_TASKS
from pca_lab.checks.tasks.lesson10_unmix import UNMIX, invertible
from pca_lab.reference.ica import (
    decorrelate,
    fastica_step,
    infomax_step,
    whiten,
)
from pca_lab.reference.pca import center
from pca_lab.reference.projections import unit_rows


def _white_and_rotation(rng: Generator) -> list[tuple[Array, Array]]:
    sizes = [(5, 2), (40, 3), (25, 4)]
    return [(whiten(rng.exponential(size=(n, d))), rotation(rng, d)) for n, d in sizes]


def _pull(Z: Array, W: Array) -> Array:
    """E[z g] for each row of W."""
    return np.tanh(Z @ W.T).T @ Z / len(Z)


def _slopes(Z: Array, W: Array) -> Array:
    """E[g′] for each row of W, as a column."""
    return np.mean(np.cosh(Z @ W.T) ** -2, axis=0)[:, None]


def _mixtures_and_source(rng: Generator) -> list[tuple[Array, Array]]:
    few = small_table(rng, 4, 2), rng.permutation([3.0, 1, -2, -2])
    sizes = [(1, 1e4), (1e3, 0.02)]
    return [few] + [(a * cloud(rng, 30, 3), b * center(rng.uniform(0, 9, 30))) for a, b in sizes]


def _infomax_inputs(rng: Generator) -> list[tuple[Array, Array, float]]:
    tables = _white_and_rotation(rng)
    return [(Z, invertible(rng, len(W)), round(rng.uniform(0.1, 0.5), 2)) for Z, W in tables]


def _bracket(Z: Array, W: Array, weight: float = 1) -> Array:
    """I - E[tanh(s) sᵀ], with the average multiplied by `weight`."""
    return np.eye(len(W)) - weight * _pull(Z, W) @ W.T


def _across(rows: Array, W: Array) -> Array:
    """Each row without its part along its own row of W, which is all that g′ can change."""
    return rows - np.sum(rows * W, axis=1, keepdims=True) * W


def _tanh_average_is(*averages: Callable[[Array, Array], Any]) -> Callable[..., bool]:
    """A test of whether an Infomax step used one of these, from Z and S, for E[tanh(s) sᵀ]."""
    return lambda new, Z, W, rate: any(
        np.allclose(new, W + rate * (np.eye(len(W)) - average(Z, Z @ W.T)) @ W)
        for average in averages
    )


def _face_codes(rng: Generator) -> list[tuple[Array, Array, Array]]:
    sizes = [(3, 2, 4), (8, 3, 6), (2, 3, 5)]  # the last, like the example, has n < p
    return [(small_table(rng, n, p), rotation(rng, d)[:p], invertible(rng, p)) for n, p, d in sizes]


TASKS = (
    Task(
        name="sources_by_hand",
        section="The mixing model",
        claim="Multiplying your two values by A should give x back.",
        solve=lambda: np.array([3, -2]),
        mistakes=[
            Mistake(
                "mixes-again",
                "That is A x, which mixes once more. You want the s for which A s = x.",
                like=lambda: [17, 47],
            ),
            Mistake(
                "rows-for-columns",
                "You read the columns of A as the microphones. Each microphone is a row.",
                like=lambda: [-33, 14],
            ),
            Mistake(
                "inverse-signs",
                "In the inverse of a 2 × 2 matrix, the diagonal entries change places, and the "
                "other two change sign.",
                when=lambda s: list(s) in ([21, 38], [-1, 7]),
            ),
        ],
        tolerance=1e-3,
    ),
    *SHAPE_TASKS,
    Task(
        name="fastica_step",
        section="FastICA",
        claim=(
            "Each row w should become E[z g(w·z)] − E[g′(w·z)] w, averaging over the rows z of `Z`."
        ),
        solve=fastica_step,
        draw=_white_and_rotation,
        invariant=lambda new, Z, W: unsigned(new),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "missing-terms",
                "That is only the first average. The term with g′ is missing.",
                like=_pull,
            ),
            Mistake(
                "sum-for-mean",
                "The first term is a sum over the samples. Both terms are means.",
                like=lambda Z, W: len(Z) * _pull(Z, W) - _slopes(Z, W) * W,
            ),
            Mistake(
                "wrong-axis",
                "The averages of g′ scale the columns of `W`. Each belongs to a row, so they "
                "need the shape (d, 1).",
                like=lambda Z, W: _pull(Z, W) - _slopes(Z, W).T * W,
            ),
            Mistake(
                "one-mean",
                "You averaged g′ over all the directions at once. Each row needs its own: "
                "which `axis`?",
                like=lambda Z, W: _pull(Z, W) - _slopes(Z, W).mean() * W,
            ),
            Mistake(
                "one-mean",
                "The first average became a single number. It is a vector, with one entry for "
                "each column of `Z`: which `axis`?",
                like=lambda Z, W: _pull(Z, W).mean(axis=1, keepdims=True) - _slopes(Z, W) * W,
            ),
            Mistake(
                "missing-square",
                "Your g′ is 1 − tanh. The slope of tanh has a square in it.",
                like=lambda Z, W: _pull(Z, W) - (1 - np.tanh(W @ Z.T)).mean(axis=1)[:, None] * W,
            ),
            Mistake(
                "missing-transpose",
                "The outputs came from the columns of `W`. The directions are its rows.",
                like=lambda Z, W: _pull(Z, W.T) - _slopes(Z, W.T) * W,
            ),
            Mistake(
                "rescaled",
                "The step is right, but you went on to rescale or decorrelate it. Leave that "
                "to the next task.",
                when=lambda new, Z, W: any(
                    np.allclose(new, tidy(fastica_step(Z, W))) for tidy in (unit_rows, decorrelate)
                ),
            ),
            Mistake(
                "wrong-sign",
                "You added the two terms. The second is subtracted.",
                like=lambda Z, W: _pull(Z, W) + _slopes(Z, W) * W,
            ),
            Mistake(
                "missing-factor",
                "The average of g′ has to multiply w before it is subtracted.",
                like=lambda Z, W: _pull(Z, W) - _slopes(Z, W),
            ),
            Mistake(
                "missing-transpose",
                "The first average is transposed. Its row k belongs to row k of `W`.",
                like=lambda Z, W: _pull(Z, W).T - _slopes(Z, W) * W,
            ),
            Mistake(
                "wrong-dimension",
                "You divided the first sum by d. It is a mean over the n samples.",
                like=lambda Z, W: _pull(Z, W) * len(Z) / len(W) - _slopes(Z, W) * W,
            ),
            Mistake(
                "wrong-average",
                "The first average is not E[z g]. It pairs the tanh of each output with that "
                "sample's row of `Z`.",
                when=lambda new, Z, W: any(
                    np.allclose(new + _slopes(Z, W) * W, pull)
                    for pull in (W, _pull(Z, W) @ W.T, np.tanh(Z).T @ Z / len(Z))
                ),
            ),
            Mistake(
                "wrong-slope",
                "The first average is right, but not the number that multiplies w. Work out 1 − "
                "tanh² for each of the n outputs, and only then take their mean.",
                when=lambda new, Z, W: np.allclose(
                    unsigned(_across(new, W)), unsigned(_across(_pull(Z, W), W))
                ),
            ),
        ],
    ),
    Task(
        name="decorrelate",
        section="FastICA",
        claim="It should be W with all its singular values changed to 1.",
        solve=decorrelate,
        draw=lambda rng: [
            (size * invertible(rng, d),) for d, size in [(2, 1), (3, 1e3), (4, 0.02)]
        ],
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "only-normalised",
                "The rows have length 1, but they are not perpendicular to each other.",
                like=unit_rows,
            ),
            Mistake(
                "extra-transpose",
                "`np.linalg.svd` returns Vᵀ, already transposed, and you transposed it again.",
                like=lambda W: np.linalg.svd(W).U @ np.linalg.svd(W).Vh.T,
            ),
            Mistake(
                "elementwise-product",
                "You multiplied the two factors entry by entry, with `*`. A matrix product "
                "needs `@`.",
                like=lambda W: np.linalg.svd(W).U * np.linalg.svd(W).Vh,
            ),
            Mistake(
                "keeps-stretch",
                "That is `W` itself. Leave the singular values out of the product.",
                like=lambda W: W,
            ),
            Mistake(
                "missing-root",
                "The singular values were inverted, where they should become 1. W Wᵀ holds their "
                "squares, so it takes the inverse of its square root.",
                like=lambda W: np.linalg.inv(W).T,
            ),
            Mistake(
                "reversed-product",
                "The two factors are the wrong way round. U comes first, as it does in W.",
                like=lambda W: np.linalg.svd(W).Vh @ np.linalg.svd(W).U,
            ),
            Mistake(
                "no-flip",
                "You forced the determinant to be +1. The nearest matrix may include a flip.",
                when=lambda R, W: np.linalg.det(W) < 0 and np.isclose(np.linalg.det(R), 1),
            ),
            Mistake(
                "not-nearest",
                "The rows are orthonormal, but other such rows are nearer to `W`. The nearest "
                "keeps both rotations in the SVD of `W`, just as it is given, and drops the "
                "stretch between them.",
                when=lambda R, W: np.allclose(R @ R.T, np.eye(len(W))),
            ),
        ],
    ),
    UNMIX,
    Task(
        name="remove_source",
        section="Infomax",
        claim=(
            "Each column should lose just the multiple of `s` that leaves it uncorrelated with `s`."
        ),
        solve=lambda X, s: X - np.outer(s, s @ X) / (s @ s),
        draw=_mixtures_and_source,
        mistakes=[
            Mistake(
                "not-unit-length",
                "The result depends on the scale of `s`. Divide each weight by the source's "
                "own mean square.",
                when=lambda out, X, s: any(
                    np.allclose(out, X - np.outer(s, s @ X) / size)
                    for size in (1, len(s), np.linalg.norm(s), len(s) * s.std())
                ),
            ),
            Mistake(
                "sum-for-mean",
                "Each weight is a sum divided by a mean, so it is n times too large. Use two "
                "means, or two sums.",
                like=lambda X, s: X - np.outer(s, s @ X) / s.var(),
            ),
            Mistake(
                "divides-by-n-1",
                "The top of each weight divides by n − 1 and the bottom by n. `np.cov` needs "
                "`bias=True` to agree with `np.var`.",
                like=lambda X, s: X - np.outer(s, s @ X) / (len(s) - 1) / s.var(),
            ),
            *variants(
                "no-outer-product",
                "Two flat arrays were multiplied entry by entry. You need each of the n values "
                "of `s` times each of the d weights: an outer product, of shape (n, d).",
                lambda X, s: s * (s @ X),
                lambda X, s: (s @ X) * s,
            ),
            Mistake(
                "one-weight",
                "You subtracted `s` itself from every column. Each microphone hears it with a "
                "weight of its own.",
                like=lambda X, s: X - s[:, None],
            ),
            Mistake(
                "returns-removed",
                "That is the share to be taken out. Return what is left.",
                like=lambda X, s: np.outer(s, s @ X) / (s @ s),
            ),
            Mistake(
                "mean-not-restored",
                "The source is gone, but so are the columns' means. They should stay.",
                like=lambda X, s: center(X) - np.outer(s, s @ X) / (s @ s),
            ),
            Mistake(
                "wrong-sign",
                "You added the source's share. Subtract it.",
                like=lambda X, s: X + np.outer(s, s @ X) / (s @ s),
            ),
            Mistake(
                "no-outer-product",
                "You subtracted the d weights themselves. Each has to multiply the source first, "
                "in an outer product.",
                like=lambda X, s: X - s @ X / (s @ s),
            ),
            Mistake(
                "correlation-for-weight",
                "A correlation has lost the loudness of both signals, so it is not the weight. "
                "Use E[x s] / E[s²].",
                like=lambda X, s: X - np.outer(s, np.corrcoef(s, X.T)[0, 1:]),
            ),
            Mistake(
                "wrong-weights",
                "Each column loses a multiple of `s`, as it should, but not the right one. Each "
                "needs its own weight, E[x s] / E[s²], with the source alone underneath.",
                when=lambda out, X, s: (
                    (out != X).any() and np.allclose(X - out, np.outer(s, s @ (X - out)) / (s @ s))
                ),
            ),
        ],
    ),
    Task(
        name="infomax_step",
        section="Infomax",
        claim="It should be W + η (I − E[tanh(s) sᵀ]) W, where s = W z for each row z of `Z`.",
        solve=infomax_step,
        draw=_infomax_inputs,
        mistakes=[
            Mistake(
                "sum-for-mean",
                "You summed over the samples. E is their mean.",
                like=lambda Z, W, rate: W + rate * _bracket(Z, W, len(Z)) @ W,
            ),
            Mistake(
                "wrong-order",
                "The average is transposed. In entry (j, k), the tanh belongs to output j.",
                like=lambda Z, W, rate: W + rate * _bracket(Z, W).T @ W,
            ),
            Mistake(
                "missing-transpose",
                "The outputs came from the columns of `W`. With samples in rows, s = W z "
                "needs a transpose.",
                like=lambda Z, W, rate: W + rate * _bracket(Z, W.T) @ W,
            ),
            Mistake(
                "missing-factor",
                "The bracket has to be multiplied by `W`, on its right, as a matrix product.",
                when=lambda new, Z, W, rate: any(
                    np.allclose(new, W + rate * move)
                    for move in (_bracket(Z, W), _bracket(Z, W) * W, W @ _bracket(Z, W))
                ),
            ),
            Mistake(
                "one-for-identity",
                "You subtracted from the number 1, which NumPy puts in every entry. I is the "
                "identity matrix, with zeros off its diagonal.",
                like=lambda Z, W, rate: W + rate * (1 - _pull(Z, W) @ W.T) @ W,
            ),
            Mistake(
                "wrong-sign",
                "That step goes downhill. The likelihood is to be made larger.",
                like=lambda Z, W, rate: infomax_step(Z, W, -rate),
            ),
            Mistake(
                "returns-change",
                "That is the change alone. Add it to `W`.",
                like=lambda Z, W, rate: infomax_step(Z, W, rate) - W,
            ),
            Mistake(
                "no-rate",
                "The step is right, but it was never multiplied by `rate`.",
                like=lambda Z, W, rate: infomax_step(Z, W, 1),
            ),
            Mistake(
                "inputs-for-outputs",
                "`Z` stands where the outputs should. Both factors of the average are made from "
                "s = W z.",
                when=_tanh_average_is(
                    lambda Z, S: np.tanh(S).T @ Z / len(Z),
                    lambda Z, S: np.tanh(Z).T @ Z / len(Z),
                    lambda Z, S: np.tanh(Z).T @ S / len(Z),
                ),
            ),
            Mistake(
                "misplaced-tanh",
                "The tanh belongs round the first factor alone: tanh(s) times plain s.",
                when=_tanh_average_is(
                    lambda Z, S: np.tanh(S.T @ S) / len(Z),
                    lambda Z, S: np.tanh(S.T @ S / len(Z)),
                    lambda Z, S: np.tanh(S).T @ np.tanh(S) / len(Z),
                ),
            ),
            Mistake(
                "inner-for-outer",
                "Your average multiplies entry by entry. It is a d × d table of every tanh(s_j) "
                "against every s_k, which takes `@`.",
                when=_tanh_average_is(
                    lambda Z, S: np.mean(np.tanh(S) * S),
                    lambda Z, S: np.mean(np.tanh(S) * S, axis=0),
                ),
            ),
            Mistake(
                "wrong-dimension",
                "You divided the sum by d. It is a mean over the n samples.",
                when=_tanh_average_is(lambda Z, S: np.tanh(S).T @ S / Z.shape[1]),
            ),
        ],
    ),
    Task(
        name="independent_coefficients",
        section="Two ways to make faces independent",
        claim=(
            "Each code should be W times that face's scores, and the codes times the images "
            "should equal Y P."
        ),
        solve=lambda Y, P, W: (Y @ W.T, np.linalg.inv(W).T @ P),
        draw=_face_codes,
        mistakes=[
            Mistake(
                "other-architecture",
                "That is architecture I, which unmixes the images. Here `W` unmixes the scores.",
                like=lambda Y, P, W: (Y @ np.linalg.inv(W), W @ P),
            ),
            Mistake(
                "transpose-for-inverse",
                "Those images would be right if `W` were a rotation. It is not, so undoing it "
                "takes an inverse.",
                like=lambda Y, P, W: (Y @ W.T, W @ P),
            ),
            Mistake(
                "missing-transpose",
                "The images undo `W`, but the codes were made with its transpose. That is "
                "what they must undo.",
                like=lambda Y, P, W: (Y @ W.T, np.linalg.inv(W) @ P),
            ),
            Mistake(
                "missing-transpose",
                "The codes came from the columns of `W`. Each row of `W` makes one coefficient.",
                when=lambda out, Y, P, W: np.allclose(out[0], Y @ W),
            ),
            Mistake(
                "fitted-to-faces",
                "These images rebuild the faces given, but with fewer faces than images, many "
                "would. Find them from `W` and `P` alone, so that they suit any face.",
                like=lambda Y, P, W: (Y @ W.T, np.linalg.lstsq(Y @ W.T, Y @ P)[0]),
            ),
            Mistake(
                "wrong-images",
                "The codes are right, but with these images they no longer rebuild Y P. Undo in "
                "the images what you did to the scores.",
                when=lambda out, Y, P, W: np.allclose(out[0], Y @ W.T),
            ),
            Mistake(
                "wrong-codes",
                "The images are right, but not the codes. `W` itself unmixes each face's scores, "
                "and those are a row of `Y`.",
                when=lambda out, Y, P, W: np.allclose(W.T @ out[1], P),
            ),
        ],
    ),
    HIDDEN_TWIN,
    LINE_UP,
    ROTATION_BY_TIME,
)
