"""Tasks of 16_autoencoders."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.steps import slips
from pca_lab.checks.task import Mistake, Task
from pca_lab.checks.tasks.lesson16_backward import BACKPROPAGATE, LAYER_BACKWARD
from pca_lab.checks.tasks.lesson16_linear import LINEAR_GRADIENTS, SLOPES_BY_HAND, TIED_GRADIENT
from pca_lab.checks.tasks.lesson16_puzzles import ADAM_STEP, TANGLED_CODES, THREAD_POINTS
from pca_lab.checks.tasks.lesson16_shared import (
    BEND,
    Parts,
    Step,
    network,
    numbers,
    once_right,
    unbiased,
)
from pca_lab.reference.autoencoder import Network, decode, encode, two_layers


def _halves(rng: Generator) -> list[Parts]:
    sizes = [(2, 2, 3, 1), (7, 5, 6, 3), (1, 3, 8, 2), (4, 4, 4, 4)]
    cases = [(numbers(rng, n, d), *network(rng, d, h, p)[:4]) for n, d, h, p in sizes]
    H, W1, b1, W2, b2 = cases[0]
    return [*cases, (H, W1, b1 - (H @ W1 + b1).max() - 1, W2, b2)]  # no unit is on


def _half(
    H: Array,
    W1: Array,
    b1: Array,
    W2: Array,
    b2: Array,
    bend: Step = lambda Z: Z.clip(0),
    first: Step = lambda bend, Z, b: bend(Z + b),
    fed: str = "hidden",
    second: Step = lambda Z, b1, b2: Z + b2,
    last: Step = np.asarray,
    given: str = "hidden",
) -> Parts:
    tables = {"input": H, "unbent": H @ W1 + b1, "hidden": first(bend, H @ W1, b1)}
    return tables[given], last(second(tables[fed] @ W2, b1, b2))


_RECTIFIER = "A rectifier keeps each positive number as it is, and makes the rest 0."

TWO_LAYERS = Task(
    name="two_layers",
    section=BEND,
    claim="`hidden` should be H W1 + b1 with its negatives made 0, and `output` should be "
    "hidden W2 + b2.",
    solve=two_layers,
    draw=_halves,
    returns=("hidden", "output"),
    mistakes=[
        *slips(
            _half,
            bend=[
                (
                    np.asarray,
                    "no-bend",
                    "Nothing bends. Make the first layer's negative entries 0.",
                ),
                (
                    lambda Z: Z.max(0),
                    "max-for-maximum",
                    "`np.max(Z, 0)` takes the largest of each "
                    "column. `np.maximum(Z, 0)` compares each entry with 0.",
                ),
                (
                    lambda Z: 1.0 * (Z > 0),
                    "wrong-bend",
                    f"`hidden` only says which units are on. {_RECTIFIER}",
                ),
                (lambda Z: Z[Z > 0], "wrong-bend", f"`Z[Z > 0]` drops entries. {_RECTIFIER}"),
                (np.abs, "wrong-bend", f"`abs` turns the negatives round. {_RECTIFIER}"),
                (lambda Z: Z.clip(None, 0), "wrong-bend", f"You kept the negatives. {_RECTIFIER}"),
                (lambda Z: Z.clip(0, 1), "wrong-bend", f"You cut `hidden` off at 1. {_RECTIFIER}"),
                (
                    lambda Z: Z.clip(0, Z.max()),
                    "wrong-bend",
                    "Clipping at the largest entry fails if all are negative. Set no upper limit.",
                ),
            ],
            first=[
                (
                    lambda bend, Z, b: bend(Z) + b,
                    "bias-after-bend",
                    "The bias goes inside the rectifier, where it decides when a unit switches on.",
                ),
                (lambda bend, Z, b: bend(Z), "misplaces-bias", "`b1` is never added."),
                (lambda bend, Z, b: bend(Z - b), "misplaces-bias", "`b1` is subtracted. Add it."),
            ],
            fed=[
                (table, "wrong-input", f"The second layer is fed {what}. Feed it `hidden`.")
                for table, what in [
                    ("unbent", "the numbers before the rectifier"),
                    ("input", "`H`"),
                ]
            ],
            second=[
                (lambda Z, b1, b2: Z, "misplaces-bias", "`b2` is never added."),
                (
                    lambda Z, b1, b2: Z + b1,
                    "misplaces-bias",
                    "The second layer adds `b1` for `b2`.",
                ),
            ],
            last=[
                (
                    lambda Z: Z.clip(0),
                    "bends-output",
                    "The second layer has no rectifier: codes and centred pixels may be negative.",
                )
            ],
            given=[
                ("unbent", "hidden-before-bend", "Return `hidden` as it is after the rectifier.")
            ],
        ),
        Mistake(
            "misplaces-bias",
            "It is right when the biases are 0. Each layer adds its own bias to every row, once, "
            "straight after its matrix product.",
            right_on=lambda H, *half: (H, *unbiased(half)),
        ),
        Mistake(
            "combines-samples",
            "It is right for one sample. With more, each row must go through on its own.",
            right_on=lambda H, *half: (H[:1], *half),
        ),
        Mistake(
            "wrong-bend",
            "It is right while no number is negative, so look at the rectifier. It comes once, "
            f"after H W1 + b1. {_RECTIFIER}",
            right_on=lambda *args: tuple(map(np.abs, args)),
        ),
        once_right(
            two_layers,
            [0],
            "second-layer",
            "The second layer multiplies `hidden` by W2 and adds b2, and does nothing more.",
        ),
        Mistake(
            "wrong-bend",
            f"The layers are right, but the bend between them is not. {_RECTIFIER}",
            when=lambda out, H, W1, b1, W2, b2: (
                np.allclose(out[0] @ W2 + b2, out[1])
                and np.all(np.diff(out[0].ravel()[np.argsort(H @ W1 + b1, axis=None)]) >= 0)
            ),
            last_resort=True,
        ),
    ],
)


def _walks(rng: Generator) -> list[tuple[object, ...]]:
    sizes = [(3, 6, 1, 4), (6, 9, 2, 7), (4, 8, 3, 2), (5, 12, 2, 5)]
    return [(*numbers(rng, 2, d), network(rng, d, h, p), steps) for d, h, p, steps in sizes]


def _walk(
    start: Array,
    end: Array,
    net: Network,
    steps: int,
    blended: str = "codes",
    shares: Step = lambda steps: np.linspace(0, 1, steps),
    blend: Step = lambda a, b, s: a + s * (b - a),
    encoder: Step = encode,
    decoder: Step = decode,
) -> Array:
    def at(stage: str, ends: Array) -> Array:
        return blend(*ends, shares(steps)[:, None]) if stage == blended else ends

    codes = encoder(at("samples", np.array([start, end])), net)
    return at("rebuilds", decoder(at("codes", codes), net))


_TOOK_HIDDEN = (
    "`two_layers` returns `(hidden, output)`, and you took the first. The code and the drawing are "
    "both outputs."
)
_BLEND = "Go from the first code by a share of the difference, second minus first."
_BOTH_ENDS = "Include both ends."

CODE_WALK = Task(
    name="code_walk",
    section="Digits through two numbers",
    claim="Row k should be the decoding of the point k / (steps − 1) of the way between the two "
    "codes. Both come from `two_layers`: it encodes with `net[:4]`, and decodes with `net[4:]`.",
    solve=lambda start, end, net, steps: _walk(start, end, net, steps),
    draw=_walks,
    mistakes=[
        Mistake(
            "walks-in-pixels",
            "That is a fade in pixels. Encode the two ends, blend their codes, and decode those.",
            like=lambda start, end, net, steps: np.linspace(start, end, steps),
        ),
        *slips(
            _walk,
            blended=[
                (
                    "samples",
                    "walks-in-pixels",
                    "You blended the samples and then encoded the "
                    "blends. Encode the two ends, and blend their codes.",
                ),
                (
                    "rebuilds",
                    "blends-rebuilds",
                    "You decoded the two ends and blended the pictures, "
                    "which is only a fade. Blend the codes, and decode each blend.",
                ),
            ],
            shares=[
                (
                    lambda n: np.arange(n) / n,
                    "stops-short",
                    f"The walk stops one step short of the second code. {_BOTH_ENDS}",
                ),
                (
                    lambda n: np.arange(1, n + 1) / n,
                    "wrong-shares",
                    f"The first code is left out. {_BOTH_ENDS}",
                ),
                (
                    lambda n: np.arange(1, n + 1) / (n + 1),
                    "wrong-shares",
                    f"Every point is inside. {_BOTH_ENDS}",
                ),
                (
                    lambda n: np.arange(n + 1) / n,
                    "wrong-shares",
                    "There is a point too many. `steps` counts the points, and not the gaps.",
                ),
                (
                    lambda n: np.linspace(0, 1),
                    "wrong-shares",
                    "`np.linspace` gives 50 points, unless you pass it `steps`.",
                ),
                (
                    np.arange,
                    "wrong-shares",
                    "Each step is the whole way long. Divide it into `steps` − 1 gaps.",
                ),
                (
                    lambda n: np.arange(n) // (n - 1),
                    "wrong-shares",
                    "The shares of the way are rounded down, as by `//`, so the walk jumps.",
                ),
                (
                    lambda n: np.arange(1, n + 1) / (n - 1),
                    "wrong-shares",
                    "The walk is a step late. Count from 0.",
                ),
                (lambda n: np.arange(n) / n - 1, "wrong-shares", "`steps - 1` needs its brackets."),
            ],
            blend=[
                (
                    lambda a, b, s: a + s * b,
                    "wrong-blend",
                    f"You add a share of the second code. {_BLEND}",
                ),
                (lambda a, b, s: a + s * (a - b), "wrong-blend", f"The walk leads away. {_BLEND}"),
                (
                    lambda a, b, s: a + s * abs(b - a),
                    "wrong-blend",
                    f"`abs` loses the direction. {_BLEND}",
                ),
                (lambda a, b, s: s * (b - a), "wrong-blend", f"The walk starts from 0. {_BLEND}"),
                (
                    lambda a, b, s: b + s * (a - b),
                    "reversed",
                    "The walk goes from `end` to `start`.",
                ),
                (
                    lambda a, b, s: a + 0 * s,
                    "wrong-blend",
                    "The walk never leaves the first code. "
                    "Is `start` encoded twice, or the share never used?",
                ),
                (
                    lambda a, b, s: b + 0 * s,
                    "wrong-blend",
                    "Every point is the second code. Is `end` encoded twice?",
                ),
            ],
            encoder=[
                (lambda X, net: two_layers(X, *net[:4])[0], "hidden-for-output", _TOOK_HIDDEN),
                (
                    lambda X, net: encode(X, net).clip(0),
                    "bends-output",
                    "The code has no rectifier.",
                ),
                (
                    lambda X, net: X,
                    "not-encoded",
                    "The decoder's weights meet a sample. Encode each end first, with `net[:4]`.",
                ),
            ],
            decoder=[
                (lambda Y, net: two_layers(Y, *net[4:])[0], "hidden-for-output", _TOOK_HIDDEN),
                (lambda Y, net: Y, "returns-codes", "Those are the codes. Now decode them."),
                (
                    lambda Y, net: decode(Y, net).clip(0),
                    "bends-output",
                    "The drawing has no rectifier.",
                ),
                (encode, "wrong-half", "You decode with the encoder. The decoder is `net[4:]`."),
            ],
        ),
        Mistake(
            "wrong-shares",
            "The two ends are right, and the points between are not. Their codes should be evenly "
            "spaced, with `steps` − 1 equal gaps.",
            right_on=lambda start, end, net, steps: (start, end, net, 2),
        ),
        Mistake(
            "wrong-blend",
            "Encoding and decoding are right, but the walk doesn't run from the first code to the "
            f"second. {_BLEND} The shares run from 0 to 1.",
            right_on=lambda start, end, net, steps: (start, start, net, steps),
        ),
        Mistake(
            "misplaces-bias",
            "It is right when every bias is 0. Each of the four layers adds its own, before any "
            "rectifier, as your `two_layers` does.",
            right_on=lambda start, end, net, steps: (start, end, unbiased(net), steps),
        ),
        Mistake(
            "no-bend",
            "It is right while no number is negative, so a rectifier is missing or extra. Only "
            "layers 1 and 3 bend, as in your `two_layers`.",
            right_on=lambda a, b, net, steps: (abs(a), abs(b), [abs(part) for part in net], steps),
        ),
        Mistake(
            "wrong-blend",
            f"The first row is right, but the walk doesn't end at the second code. {_BLEND}",
            when=lambda out, start, end, net, steps: np.allclose(
                out[0], decode(encode(start, net), net)
            ),
            last_resort=True,
        ),
    ],
)

TASKS = (
    SLOPES_BY_HAND,
    LINEAR_GRADIENTS,
    TIED_GRADIENT,
    TANGLED_CODES,
    TWO_LAYERS,
    LAYER_BACKWARD,
    BACKPROPAGATE,
    ADAM_STEP,
    CODE_WALK,
    THREAD_POINTS,
)
