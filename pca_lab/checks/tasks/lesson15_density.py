"""The task of 15_ppca that judges how likely a sample is."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import same, slips, symptom
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson15_model import (
    CENTRING,
    DIAGONAL,
    FITTING,
    INVERSE,
    NOISE,
    ORDINARY_UNITS,
    Step,
    alike,
    model,
    on_diagonal,
    zero_mean,
)
from pca_lab.reference.ppca import log_density

LOG_2PI = np.log(2 * np.pi)


def _samples_and_model(rng: Generator) -> list[tuple[Array, Array, Array, float]]:
    cases = []
    sizes = [(3, 2, 1, 1), (2, 5, 2, 1), (5, 3, 2, 1), (7, 4, 3, 100), (4, 100, 3, 1e-5)]
    for n, d, p, unit in sizes:
        mean, W, noise = model(rng, d, p, unit)
        X = mean + unit * rng.normal(0, 2, (n, d)).round(1)
        X[-1] = mean  # where the distance drops out, so that the other terms show
        cases.append((X, mean, W, noise))
    # In these units the determinant is 1, and drops out too.
    X, mean, W, noise = cases[2]
    unit = np.linalg.det(on_diagonal(W.T @ W, noise)) ** (-0.5 / len(mean))
    return [*cases, (unit * X, unit * mean, unit * W, unit**2 * noise)]


def _density(
    X: Array,
    mean: Array,
    W: Array,
    noise: float,
    centre: Step = lambda X, mean: X - mean,
    variance: Step = same,
    signal: Step = lambda W: W.T @ W,
    add: Step = on_diagonal,
    invert: Step = np.linalg.inv,
    distances: Step = lambda solved, Y: np.sum(solved * Y, axis=1),
    volume: Step = lambda Sigma: np.linalg.slogdet(Sigma)[1],
    constant: Step = lambda n, d, p: d * LOG_2PI,
    weights: tuple[float, float, float] = (-0.5, -0.5, -0.5),
    report: Step = same,
) -> Array:
    Y, Sigma = centre(X, mean), add(signal(W), variance(noise))
    terms = constant(*X.shape, len(W)), volume(Sigma), distances(Y @ invert(Sigma), Y)
    return report(sum(weight * term for weight, term in zip(weights, terms, strict=True)))


CONSTANT = "Each of the d features brings one log 2π."
OWN_ROW = "Each row needs just its own x̃ᵀΣ⁻¹x̃."
DENSITY_SLIPS = slips(
    _density,
    centre=[
        *(
            (lambda X, mean, used=used: X - used(mean), name, advice)
            for used, name, advice in CENTRING
        ),
        (
            lambda X, mean: X - X.mean(axis=0),
            "own-mean",
            "X is centred on its own average. Subtract the model's `mean`.",
        ),
    ],
    variance=NOISE,
    signal=[
        (
            lambda W: W @ W.T + 0 * np.eye(W.shape[1]),
            "wrong-product",
            "W Wᵀ is p × p. Σ is d × d, and is built from WᵀW.",
        )
    ],
    add=[
        *DIAGONAL,
        (lambda G, noise: G, "ignores-noise", "Σ lacks its σ²I, without which it has no inverse."),
        (
            lambda G, noise: on_diagonal(0 * G, noise),
            "no-weights",
            "Σ has only the noise. Add WᵀW.",
        ),
        (
            lambda G, noise: np.diag(np.diag(G) + noise),
            "diagonal-only",
            "The features are treated as independent. Σ has entries off its diagonal too.",
        ),
    ],
    invert=[
        *INVERSE,
        (
            same,
            "not-inverted",
            "The distance uses Σ where it needs Σ⁻¹: a step along a wide direction should count "
            "for less.",
        ),
        (
            lambda Sigma: np.eye(len(Sigma)),
            "not-inverted",
            "That is the ordinary squared distance. Σ⁻¹ belongs between the two x̃.",
        ),
    ],
    distances=[
        (
            lambda A, Y: np.sum(A * A, axis=1),
            "inverted-twice",
            "The squared length of Σ⁻¹x̃ has Σ⁻¹ in it twice. Take its dot product with x̃ itself.",
        ),
        (
            lambda A, Y: np.sum(A @ Y.T, axis=1),
            "rows-mixed",
            f"An n × n product pairs every row with every other, and you added them up. {OWN_ROW}",
        ),
        (
            lambda A, Y: np.sum(A * Y),
            "rows-mixed",
            f"The distances of all the rows were added together. {OWN_ROW} Is `axis=1` missing?",
        ),
        (
            lambda A, Y: np.mean(A * Y, axis=1),
            "distance-averaged",
            "The distance is averaged over the features. A dot product adds them up.",
        ),
        (
            lambda A, Y: np.sum(A * Y, axis=1) ** 0.5,
            "distance-power",
            "x̃ᵀΣ⁻¹x̃ goes in as it is. Don't take its root.",
        ),
        (
            lambda A, Y: np.sum(A * Y, axis=1) ** 2,
            "distance-power",
            "x̃ᵀΣ⁻¹x̃ is a squared distance already. Don't square it.",
        ),
    ],
    volume=[
        (
            lambda Sigma: np.log(np.linalg.det(Sigma)),
            "determinant-underflows",
            "With many features the determinant is too small for the computer, and the density "
            "too large. Stay with logarithms from the start, as `np.linalg.slogdet` and `logpdf` "
            "do.",
        ),
        (
            lambda Sigma: 0,
            "no-determinant",
            "The log of the determinant is missing. Without it, a wider model always wins.",
        ),
        (
            lambda Sigma: 1,
            "sign-for-logarithm",
            "`slogdet` gives a sign and then a logarithm. You took the sign.",
        ),
        (
            np.linalg.det,
            "determinant-unlogged",
            "The determinant goes in without its logarithm, which `np.linalg.slogdet` gives.",
        ),
        (
            lambda Sigma: np.log(np.linalg.slogdet(Sigma)[1]),
            "logged-twice",
            "`slogdet` gives the logarithm already. Don't take it again.",
        ),
        (
            lambda Sigma: np.log(np.diag(Sigma)).sum(),
            "diagonal-only",
            "The determinant of Σ is not the product of its diagonal. Use `np.linalg.slogdet`.",
        ),
    ],
    constant=[
        (lambda n, d, p: 0, "wrong-constant", f"The constant is missing. {CONSTANT}"),
        (lambda n, d, p: LOG_2PI, "wrong-constant", f"The constant lacks its d. {CONSTANT}"),
        (
            lambda n, d, p: n * LOG_2PI,
            "wrong-constant",
            f"The constant counts the rows of X. {CONSTANT}",
        ),
        (
            lambda n, d, p: p * LOG_2PI,
            "wrong-constant",
            f"The constant counts the rows of W. {CONSTANT}",
        ),
        (
            lambda n, d, p: d * np.log(np.pi),
            "wrong-constant",
            f"The constant has π for 2π. {CONSTANT}",
        ),
        (
            lambda n, d, p: d * 2 * np.pi,
            "wrong-constant",
            f"The constant lacks its logarithm. {CONSTANT}",
        ),
    ],
    weights=[
        *(
            (weights, "half-misplaced", "The −½ multiplies all three terms. Check your brackets.")
            for weights in [
                (-0.5, -0.5, -1),
                (-0.5, -1, -0.5),
                (-1, -0.5, -0.5),
                (-0.5, 1, 1),
                (-0.5, -1, -1),
                (-0.5, -0.5, 1),
                (-1, -1, -0.5),
            ]
        ),
        (
            (-0.5, 0.5, -0.5),
            "term-sign",
            "The log of the determinant has the wrong sign, as it would for Σ⁻¹. A larger Σ "
            "should lower the density.",
        ),
        (
            (-0.5, -0.5, 0.5),
            "term-sign",
            "The distance has the wrong sign. A row further from the mean should be less likely.",
        ),
        (
            (-0.5, 0.5, 0.5),
            "term-sign",
            "The minus sign reaches only the constant. All three terms lower the density.",
        ),
    ],
    report=[
        (np.mean, "averaged", "That is the average, ℓ. Give each row's own log density."),
        (np.sum, "averaged", "That is the total over the rows. Give each row's own log density."),
        (np.exp, "not-logged", "That is the density itself. Give its logarithm."),
    ],
)


def _same_offset(out: Array, X: Array, mean: Array, W: Array, noise: float) -> bool:
    wanted = log_density(X, mean, W, noise)
    return alike(out - out[0], wanted - wanted[0])


def _only_determinant_wrong(out: Array, X: Array, mean: Array, W: Array, noise: float) -> bool:
    volume = np.linalg.slogdet(on_diagonal(W.T @ W, noise))[1]
    return abs(volume) > 1e-9 and _same_offset(out, X, mean, W, noise)


def _right_at_the_mean(out: Array, X: Array, mean: Array, W: Array, noise: float) -> bool:
    return alike(out[-1], log_density(X, mean, W, noise)[-1])


LOG_DENSITY = Task(
    name="log_density",
    section=FITTING,
    claim="Each entry should be the logarithm of the normal density with covariance "
    "WᵀW + noise × I, at that row.",
    solve=log_density,
    draw=_samples_and_model,
    mistakes=[
        *DENSITY_SLIPS,
        Mistake(
            "wrong-identity",
            "The identity in Σ is p × p. Σ has a row for each feature, so it is d × d.",
            like=lambda X, mean, W, noise: _density(
                X, mean, W, noise, add=lambda G, noise: G + noise * np.eye(len(W))
            ),
        ),
        Mistake(
            "sign-for-logarithm",
            "Each row gets two numbers. `slogdet` gives a sign and then a logarithm: take just "
            "the second.",
            like=lambda X, *model: X[:, :2],
            by_shape=True,
        ),
        symptom(
            "determinant-underflows",
            "With many features in small units the determinant comes out wrong, as it is too "
            "small for the computer. Adding a small number won't save it: use "
            "`np.linalg.slogdet`.",
            lambda out, X, *rest: X.shape[1] > 50 and _same_offset(out, X, *rest),
        ),
        symptom(
            "wrong-determinant",
            "The distances and the constant are right, but not the determinant's term. It is the "
            "log of the determinant of the whole d × d matrix Σ, taken once, times −½.",
            _only_determinant_wrong,
        ),
        symptom(
            "wrong-offset",
            "The distances are right, but every row is off by the same amount. That is so even "
            "when the determinant of Σ is 1, so look first at the constant, d times the natural "
            "log of 2π, and then at whose determinant you take.",
            _same_offset,
        ),
        symptom(
            "wrong-distance",
            f"The constant and the determinant are right, but not the distance. {OWN_ROW} It is "
            "then multiplied by −½.",
            _right_at_the_mean,
        ),
        ORDINARY_UNITS,
        Mistake(
            "wrong-centring",
            "It is right when `mean` is 0, so the fault is in the centring. Subtract `mean` "
            "once, on both sides of Σ⁻¹.",
            right_on=zero_mean,
        ),
        Mistake(
            "wrong-signal",
            "It is right when W is 0, so the fault is in what W adds to Σ. That is the matrix "
            "product WᵀW, for rows that need not be orthogonal.",
            right_on=lambda X, mean, W, noise: (X, mean, 0 * W, noise),
        ),
    ],
)
