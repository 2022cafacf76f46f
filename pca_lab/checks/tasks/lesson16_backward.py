"""The tasks of 16_autoencoders that go back through layers."""

from collections.abc import Container, Iterable

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import Slip, slips
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson16_shared import (
    BACKPROPAGATION,
    BEND,
    ONCE,
    SAMPLES,
    START,
    Parts,
    Step,
    first_slopes,
    network,
    numbers,
    once_right,
    only_factors,
    relative,
    unbiased,
)
from pca_lab.reference.autoencoder import Network, backpropagate, layer_backward


def _layers(rng: Generator) -> list[tuple[Array, Array, Array]]:
    sizes = [(2, 1, 3, 1), (7, 5, 3, 1e-6), (1, 3, 2, 1), (4, 4, 4, 100)]
    return [
        (numbers(rng, n, j), numbers(rng, j, k), unit * numbers(rng, n, k))
        for n, j, k, unit in sizes
    ]


def _layer(
    H: Array,
    W: Array,
    G: Array,
    given: Step = lambda H, W, G: G,
    weights: Step = lambda H, G: H.T @ G,
    bias: Step = lambda G: G.sum(axis=0),
    inputs: Step = lambda H, W, G: G @ W.T,
) -> Parts:
    G = given(H, W, G)
    return weights(H, G), bias(G), inputs(H, W, G)


_INSIDE_G = "You divided by n, but that factor is inside G already."
_NO_BEND = "This layer has no bend. Leave rectifiers to the next task."
_BY_WEIGHTS = "A weight's slope is its input times its output's slope, added up over the samples."
_BY_BIAS = "A bias touches every sample, so its slope adds up a whole column of G."
_SUMS: dict[str, list[Slip]] = {
    "weights": [
        (lambda H, G: H.T @ G / len(H), "averaged-twice", _INSIDE_G),
        (
            lambda H, G: np.outer(H[-1], G[-1]),
            "combines-samples",
            "Only the last sample reaches the weights' slopes. Does a loop use `=` for `+=`?",
        ),
        (np.multiply, "weights-step", f"`*` pairs entries, and adds nothing up. {_BY_WEIGHTS}"),
        (
            lambda H, G: G.T @ H,
            "transposed",
            "The weights' slopes are transposed. They have W's shape.",
        ),
    ],
    "bias": [
        (lambda G: G.mean(axis=0), "mean-for-bias", f"{_BY_BIAS} Don't average it."),
        (
            lambda G: G.sum(axis=1),
            "bias-axis",
            f"{_BY_BIAS} You added along the rows: which `axis`?",
        ),
        (np.sum, "bias-axis", f"{_BY_BIAS} You added all of G into one number: give an `axis`."),
        (np.asarray, "bias-not-added", f"{_BY_BIAS} You gave G itself."),
        (lambda G: G[0], "bias-not-added", f"{_BY_BIAS} You took only the first row."),
        (lambda G: G[-1], "bias-not-added", f"{_BY_BIAS} You took only the last row."),
    ],
}

LAYER_BACKWARD = Task(
    name="layer_backward",
    section=BACKPROPAGATION,
    claim="The three results should be the lecture's three sums, by W, by b and by H. Use G just "
    "as it comes.",
    solve=layer_backward,
    draw=_layers,
    invariant=lambda out, *args: relative(out, layer_backward(*args)),
    returns=("dW", "db", "dH"),
    mistakes=[
        Mistake(
            "averaged-twice",
            _INSIDE_G,
            like=lambda H, W, G: (H.T @ G / len(H), G.mean(axis=0), G @ W.T),
        ),
        *slips(
            _layer,
            given=[
                (lambda H, W, G: G / len(G), "averaged-twice", _INSIDE_G),
                (lambda H, W, G: G * (H @ W > 0), "gate-too-early", _NO_BEND),
                (lambda H, W, G: G.clip(0), "gate-too-early", _NO_BEND),
                (
                    lambda H, W, G: np.vstack([0 * G[:1], G[1:]]),
                    "combines-samples",
                    "The first sample is left out. Counting starts at 0.",
                ),
                (
                    lambda H, W, G: np.vstack([G[:-1], 0 * G[:1]]),
                    "combines-samples",
                    "The last sample is left out. A `range` stops too soon.",
                ),
            ],
            **_SUMS,
            inputs=[
                (lambda H, W, G: G @ W.T * (H > 0), "gate-too-early", _NO_BEND),
                (lambda H, W, G: G @ W, "not-transposed", "Going back, G meets W's transpose."),
                (lambda H, W, G: H @ W, "input-step", "H W goes forwards. `dH` comes back from G."),
            ],
        ),
        only_factors(layer_backward, "Any 2 or 1 / n is inside G already, so just add up."),
        once_right(layer_backward, [1, 2], "weights-step", _BY_WEIGHTS),
        once_right(
            layer_backward, [0, 2], "bias-step", f"{_BY_BIAS} Neither H nor W comes into it."
        ),
        once_right(
            layer_backward,
            [0, 1],
            "input-step",
            "An input's slope adds up the slopes of "
            "its sample's outputs, each times the weight that leads there. It needs only G and W.",
        ),
        Mistake(
            "combines-samples",
            "It is right for one sample. With more, `dW` and `db` add up every sample's part, and "
            "`dH` keeps a row for each.",
            right_on=lambda H, W, G: (H[:1], W, G[:1]),
        ),
    ],
)


def _batches(rng: Generator) -> list[tuple[Array, Array, Network]]:
    sizes = [(3, 2, 4, 1), (9, 5, 7, 2), (1, 4, 9, 3), (6, 6, 6, 6)]
    return [(numbers(rng, n, d), numbers(rng, n, d), network(rng, d, h, p)) for n, d, h, p in sizes]


def _sweep(
    X: Array,
    target: Array,
    net: Network,
    ends: Step = lambda X, target: (X, target),
    bends: Container[int] = (1, 3),
    gates: Container[int] | None = None,
    gate: Step = lambda G, H: G * (H > 0),
    late: bool = False,
    source: Step = lambda values, layer: values[layer - 1],
    order: Iterable[int] = range(8),
    miss: Step = np.subtract,
    two: int = 2,
    over: Step = len,
    **sums: Step,
) -> Parts:
    X, target = ends(X, target)
    values, found = [X], list[Array]()
    for layer in (1, 2, 3, 4):
        Z = values[-1] @ net[2 * layer - 2] + net[2 * layer - 1]
        values.append(Z.clip(0) if layer in bends else Z)
    G = first_slopes(values[4], target, miss, two, over)
    for layer in (4, 3, 2, 1):
        gated = gate(G, values[layer]) if layer in (bends if gates is None else gates) else G
        H, W = source(values, layer), net[2 * layer - 2]
        found[:0], G = _layer(H, W, G if late else gated, **sums)[:2], gated @ W.T
    return tuple(found[i] for i in order)


_ONLY_TWO_BEND = "Only layers 1 and 3 bend. The code and the output have no rectifier."
_EXTRA = [(1, 2, 3), (1, 3, 4), (1, 2, 3, 4)]
_INPUTS = "Each layer's weights need that layer's own input: X, H1, Y and H3."
_GATE = "Take it back through W{1}, make it 0 wherever H{0} is 0, and then use it for layer {0}."

BACKPROPAGATE = Task(
    name="backpropagate",
    section=BEND,
    claim="Even `db4` is wrong, and it only adds up the first G. So check the way forwards, and "
    "that G starts as 2 / n times (output − target).",
    solve=backpropagate,
    draw=_batches,
    returns=[f"d{kind}{layer}" for layer in (1, 2, 3, 4) for kind in "Wb"],
    mistakes=[
        *slips(
            _sweep,
            **START,
            ends=[
                (
                    lambda X, target: (X, X),
                    "ignores-target",
                    "The miss is measured from `target`, which need not be `X`.",
                ),
                (
                    lambda X, target: (target, target),
                    "ignores-target",
                    "The network is fed `X`, not `target`.",
                ),
            ],
            gates=[
                (
                    (),
                    "no-gates",
                    "The gradient passes through the rectifiers unchanged. Make it 0 "
                    "wherever a unit's output was 0. Test with `> 0`, since an "
                    "output is never below 0.",
                ),
                ((3,), "one-gate", "The gradient ignores the encoder's rectifier, at H1."),
                ((1,), "one-gate", "The gradient ignores the decoder's rectifier, at H3."),
                *((layers, "extra-gate", _ONLY_TWO_BEND) for layers in [*_EXTRA, (2, 4)]),
            ],
            bends=[
                (
                    (),
                    "no-bend",
                    "Nothing bends on the way forwards. Layers 1 and 3 have a rectifier.",
                ),
                *((layers, "extra-gate", _ONLY_TWO_BEND) for layers in _EXTRA),
            ],
            gate=[
                (
                    np.multiply,
                    "output-for-slope",
                    "You multiplied by a rectifier's output. Its slope is just 1 or 0.",
                ),
                (
                    lambda G, H: G.clip(0),
                    "rectifies-gradient",
                    "You set the negative gradients to 0. "
                    "What counts is whether the unit was on, on the way forwards.",
                ),
                (
                    lambda G, H: G * (H <= 0),
                    "gate-reversed",
                    "You kept G where a unit was off. Keep it where the unit was on.",
                ),
                (
                    lambda G, H: 1.0 * (H > 0),
                    "gate-replaces",
                    "The mask replaces G. Multiply G by it.",
                ),
            ],
            late=[
                (
                    True,
                    "gate-too-late",
                    "The rectifier comes too late. Make G 0 where a unit "
                    "was off before you take that layer's own gradients.",
                )
            ],
            source=[
                (lambda values, layer: values[layer], "wrong-input", f"You used outputs. {_INPUTS}")
            ],
            **_SUMS,
            order=[
                (
                    (6, 7, 4, 5, 2, 3, 0, 1),
                    "last-layer-first",
                    "The layers come back last first. Return them in the order of `net`.",
                ),
                (
                    (1, 0, 3, 2, 5, 4, 7, 6),
                    "swapped-outputs",
                    "Give each layer's weights before its bias.",
                ),
                (
                    (0, 2, 4, 6, 1, 3, 5, 7),
                    "swapped-outputs",
                    "Weights and biases take turns, as in `net`.",
                ),
                (
                    (4, 5, 6, 7, 0, 1, 2, 3),
                    "swapped-outputs",
                    "Give the encoder's four first, as in `net`.",
                ),
            ],
        ),
        only_factors(backpropagate, ONCE),
        Mistake(
            "ignores-target",
            "It is right when `target` is `X`, so one stands in for the other. `X` is the first "
            "layer's input, both ways, and `target` is only for the miss.",
            right_on=lambda X, target, net: (X, X, net),
        ),
        Mistake(
            "misplaces-bias",
            "It is right when every bias is 0. Going forwards, each layer adds its own, before "
            "any rectifier. That sum also decides which units were on.",
            right_on=lambda X, target, net: (X, target, unbiased(net)),
        ),
        Mistake(
            SAMPLES.name, SAMPLES.advice, right_on=lambda X, target, net: (X[:1], target[:1], net)
        ),
        once_right(
            backpropagate,
            [1, 3, 5, 7],
            "wrong-input",
            f"G is right all the way back. {_INPUTS} H1 and H3 are taken after the rectifier.",
        ),
        once_right(
            backpropagate,
            [0, 2, 4, 6],
            "bias-step",
            f"{_BY_BIAS} Use the same G as for that layer's weights, after any rectifier.",
        ),
        once_right(
            backpropagate,
            [3, 5, 7],
            "layer-step",
            "G is right as far as layer 2. " + _GATE.format(1, 2),
        ),
        once_right(
            backpropagate,
            [5, 7],
            "layer-step",
            "G is right as far as layer 3. That same G, "
            "with its zeros, must go back through W3 to the code, which has no rectifier.",
        ),
        once_right(backpropagate, [7], "layer-step", "The first G is right. " + _GATE.format(3, 4)),
        Mistake(
            "no-bend",
            "It is right while every unit is on, so look at the rectifiers on the way forwards. "
            "Layers 2 and 4 take H1 and H3, which come after them.",
            right_on=lambda X, target, net: (abs(X), target, [abs(part) for part in net]),
        ),
    ],
)
