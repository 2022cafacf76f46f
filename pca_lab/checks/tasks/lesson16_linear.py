"""The tasks of 16_autoencoders on the gradients of a linear network."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import Slip, slips
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson16_shared import (
    BACKPROPAGATION,
    ONCE,
    SAMPLES,
    START,
    Parts,
    Step,
    first_slopes,
    in_proportion,
    numbers,
    once_right,
    only_factors,
    relative,
)
from pca_lab.checks.values import close
from pca_lab.reference.autoencoder import linear_gradients
from pca_lab.reference.pca import center

_DATA: list[Slip] = [
    (center, "centres-data", "Use X as it comes. It is being centred, as it is by `np.cov`."),
    (
        lambda X: X * (np.arange(len(X)) == len(X) - 1)[:, None],
        "combines-samples",
        "Only the last sample counts. Does a loop use `=` where it should add with `+=`?",
    ),
    (
        lambda X: X * (np.arange(len(X)) == 0)[:, None],
        "combines-samples",
        "Only the first sample counts. Is `return` inside the loop?",
    ),
]
_ORDER = Mistake(
    "product-order",
    "It is right when XᵀX is a multiple of the identity, so XᵀX is missing or in the wrong "
    "place in a product. Matrices can't change places: build G first, and work back from it.",
    right_on=lambda X, *rest: (np.eye(X.shape[1]) * X.shape[1] ** 0.5, *rest),
)


def _by_hand(two: int = 2, miss: Step = np.subtract, back: Step = np.dot, by: Any = (1, 2)) -> Any:
    return back(two * miss(np.array([3, 6]), [1, 2]), [1, 2]) * np.array(by)


_THROUGH_D = "The blame reaches the code through D: multiply each output's slope by its weight"

SLOPES_BY_HAND = Task(
    name="slopes_by_hand",
    section="A bottleneck",
    claim="Each slope is the slope by the code, times the feature that the weight multiplies.",
    solve=lambda: _by_hand(),
    tolerance=1e-3,
    mistakes=[
        Mistake(
            "decoder-slopes",
            f"Those are the decoder's slopes, or else you left its weights out. "
            f"{_THROUGH_D}, and add.",
            like=lambda: [12, 24],
        ),
        Mistake(
            "skips-decoder",
            f"Those are the slopes by the rebuild. {_THROUGH_D}, and add. Then go on to E.",
            like=lambda: [4, 8],
        ),
        Mistake(
            "wrong-input",
            "That is the slope by the code. Go on to each weight of E.",
            like=lambda: 20,
        ),
        *slips(
            _by_hand,
            two=START["two"],
            miss=START["miss"],
            back=[
                (lambda G, D: G, "skips-decoder", f"{_THROUGH_D}, and add."),
                (
                    np.multiply,
                    "skips-decoder",
                    "The one code feeds both outputs, so add what "
                    "comes back from them into one slope, before you go on to E.",
                ),
            ],
            by=[
                (
                    (1, 1),
                    "wrong-input",
                    "That is the slope by the code. Multiply it by the feature "
                    "that each weight of E meets.",
                ),
                ((3, 3), "wrong-input", "The weights of E multiply x, and not the code."),
            ],
        ),
        Mistake(
            "wrong-code-slope",
            f"The last step is right, but the slope by the code is not. Check the miss. "
            f"{_THROUGH_D}, and add.",
            when=lambda slopes: slopes[1] == 2 * slopes[0] != 0,
            last_resort=True,
        ),
    ],
)


def _linear_networks(rng: Generator) -> list[tuple[Array, Array, Array]]:
    """Data, an encoder and a decoder that have nothing to do with one another."""
    sizes = [(3, 2, 1, 1), (9, 5, 3, 1e-4), (2, 6, 2, 100), (4, 4, 4, 1)]
    return [
        (unit * numbers(rng, n, d), numbers(rng, d, p) / 2, numbers(rng, p, d) / 2)
        for n, d, p, unit in sizes
    ]


def _linear(
    X: Array,
    E: Array,
    D: Array,
    data: Step = np.asarray,
    encoder: Step = lambda X, E, D, G: X.T @ G @ D.T,
    decoder: Step = lambda X, E, D, G: (X @ E).T @ G,
    **start: Any,
) -> Parts:
    X = data(X)
    G = first_slopes(X @ E @ D, X, **start)
    return encoder(X, E, D, G), decoder(X, E, D, G)


_BY_ENCODER = (
    "Take G back through the decoder to the code, and then multiply by the encoder's input."
)
_BY_DECODER = (
    "The decoder's gradient is made from G and the decoder's own input, which is the code."
)

LINEAR_GRADIENTS = Task(
    name="linear_gradients",
    section=BACKPROPAGATION,
    claim="Both gradients are wrong, so look first at what they share: G, which is 2 / n times "
    "the miss X E D − X.",
    solve=linear_gradients,
    draw=_linear_networks,
    invariant=lambda out, *args: relative(out, linear_gradients(*args)),
    returns=("dE", "dD"),
    mistakes=[
        *slips(
            _linear,
            data=_DATA,
            **START,
            encoder=[
                (
                    lambda X, E, D, G: X.T @ G @ E,
                    "assumes-tied",
                    "The blame goes back to the code through the decoder, as G Dᵀ. "
                    "E is not Dᵀ here.",
                ),
                (lambda X, E, D, G: X.T @ G, "skips-decoder", f"`dE` skips D. {_BY_ENCODER}"),
                (
                    lambda X, E, D, G: G @ D.T,
                    "wrong-input",
                    "`dE` stops at the slopes by the code. Multiply by the encoder's input too.",
                ),
                (
                    lambda X, E, D, G: (X @ E @ D).T @ G @ D.T,
                    "wrong-input",
                    "`dE` uses the rebuild, but the encoder's input is X.",
                ),
                (
                    lambda X, E, D, G: X.T @ G @ D.reshape(E.shape),
                    "reshape-for-transpose",
                    "`reshape` puts the entries of D in the wrong places. Use `.T`.",
                ),
                (
                    lambda X, E, D, G: (X @ E).T @ G @ D.T,
                    "wrong-input",
                    "`dE` uses the code, but the encoder's input is X.",
                ),
            ],
            decoder=[
                (lambda X, E, D, G: X.T @ G, "wrong-input", f"`dD` uses X. {_BY_DECODER}"),
                (
                    lambda X, E, D, G: D @ X.T @ G,
                    "assumes-tied",
                    "The code is X E. Dᵀ is not E here.",
                ),
            ],
        ),
        only_factors(linear_gradients, ONCE),
        Mistake(
            "takes-a-step",
            "Those are the weights after a step downhill. Return the gradients themselves.",
            when=lambda out, X, E, D: in_proportion(
                (E - out[0], D - out[1]), linear_gradients(X, E, D)
            ),
            last_resort=True,
        ),
        SAMPLES,
        _ORDER,
        Mistake(
            "assumes-tied",
            "It is right when D is Eᵀ, so one of them stands in for the other. The code is X E, "
            "and the blame goes back through D.",
            right_on=lambda X, E, D: (X, E, E.T),
        ),
        once_right(linear_gradients, [1], "encoder-step", f"G is right. {_BY_ENCODER}"),
        once_right(linear_gradients, [0], "decoder-step", _BY_DECODER),
    ],
)


def _tied(X: Array, E: Array, join: Step = lambda dE, dD: dE + dD.T, **steps: Any) -> Array:
    return join(*_linear(X, E, E.T, **steps))


def _mixes_routes(output: Array, X: Array, E: Array) -> bool:
    dE, dD = linear_gradients(X, E, E.T)
    routes = np.column_stack([dE.ravel(), dD.T.ravel()]) / np.mean(X**2)
    got = output.ravel() / np.mean(X**2)
    return close(routes @ np.linalg.lstsq(routes, got)[0], got)


_DOUBLED = "You doubled the slope of one route, but the two differ. Work out each, and add them."
_HALVED = (
    "That is half the gradient. Add the two routes, without averaging them, and keep the 2 from "
    "the square."
)
_ADD_ROUTES = "The chain rule adds the slopes of the two routes"
_TURN = "The decoder's slopes have the shape of Eᵀ. Transpose them before you add them."

TIED_GRADIENT = Task(
    name="tied_gradient",
    section=BACKPROPAGATION,
    claim="Each entry should be the slope of J when that weight changes in both of its places. "
    "Compare each of your two routes with what task 2 gives when the decoder is Eᵀ.",
    solve=lambda X, E: _tied(X, E),
    draw=lambda rng: [(X, E) for X, E, _ in _linear_networks(rng)],
    invariant=lambda out, X, E: out / np.mean(X**2),
    mistakes=[
        *slips(
            _tied,
            join=[
                (
                    lambda dE, dD: dE,
                    "encoder-only",
                    "That is the slope through the encoder alone. The same weights decode too.",
                ),
                (
                    lambda dE, dD: dD.T,
                    "decoder-only",
                    "That is the slope through the decoder alone. "
                    "The encoder's is missing, or has cancelled because you took EᵀE to be I.",
                ),
                (lambda dE, dD: 2 * dE, "one-route-doubled", _DOUBLED),
                (lambda dE, dD: 2 * dD.T, "one-route-doubled", _DOUBLED),
                (
                    lambda dE, dD: dE + dD.reshape(dE.shape),
                    "reshape-for-transpose",
                    "`reshape` gives "
                    "the decoder's slopes the right shape, but puts them in the wrong "
                    "places. Use `.T`.",
                ),
                (
                    lambda dE, dD: dE - dD.T,
                    "routes-not-added",
                    f"{_ADD_ROUTES}, and you subtracted.",
                ),
                (
                    lambda dE, dD: dE * dD.T,
                    "routes-not-added",
                    f"{_ADD_ROUTES}, and you multiplied.",
                ),
                (lambda dE, dD: dE + dD, "route-not-transposed", _TURN),
                (lambda dE, dD: dD + dE, "route-not-transposed", _TURN),
                (
                    lambda dE, dD: np.array([dE, dD.T]),
                    "routes-not-added",
                    f"{_ADD_ROUTES}, and you return both.",
                ),
            ],
            data=_DATA,
            **START | {"two": [(1, "halved", _HALVED), *START["two"][1:]]},
        ),
        Mistake(
            "assumes-orthonormal",
            "That is the slope of the variance that is lost. It equals J only while the columns "
            "of E are orthonormal, so work from J itself.",
            like=lambda X, E: -2 * X.T @ X @ E / len(X),
        ),
        SAMPLES,
        _ORDER,
        Mistake(
            "routes-misweighted",
            "The terms are right, but a route has the wrong factor or sign. Both start from "
            "the same G, with its 2 / n, and each counts once.",
            when=_mixes_routes,
            last_resort=True,
        ),
        Mistake(
            "assumes-orthonormal",
            "It is right when the columns of E are orthonormal, but E may be any matrix. Don't "
            "rescale it, invert it or cancel EᵀE, and check the route through the encoder.",
            right_on=lambda X, E: (X, np.linalg.qr(E).Q),
        ),
    ],
)
