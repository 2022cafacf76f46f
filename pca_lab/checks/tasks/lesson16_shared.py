"""What the tasks of 16_autoencoders share: inputs, and the slips in the first G."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import direction
from pca_lab.checks.steps import Slip
from pca_lab.checks.task import Mistake
from pca_lab.checks.values import close
from pca_lab.reference.autoencoder import Network

BACKPROPAGATION = "Backpropagation"
BEND = "Adding a bend"

Parts: TypeAlias = tuple[Array, ...]
Step: TypeAlias = Callable[..., Any]


def numbers(rng: Generator, rows: int, columns: int) -> Array:
    """A table with one decimal place, both signs and no zeros."""
    return direction(rng, rows * columns).reshape(rows, columns)


def network(rng: Generator, d: int, h: int, p: int) -> list[Array]:
    """Biases are not 0, and no unit's input is exactly 0, where a rectifier has no slope."""
    sizes = [(d, h), (h, p), (p, h), (h, d)]
    return [rng.normal(0, 0.8, shape) for size in sizes for shape in (size, size[1:])]


def unbiased(net: Network) -> list[Array]:
    return [part if part.ndim == 2 else 0 * part for part in net]


def relative(output: Parts, right: Parts) -> Parts:
    """Each part in units of the right one, so that tiny gradients are judged as strictly as any."""
    return tuple(a / (np.abs(b).max() or 1) for a, b in zip(output, right, strict=True))


def once_right(solve: Step, places: Iterable[int], name: str, advice: str) -> Mistake:
    """The step that is left to blame when the results at these places are right."""

    def holds(output: Parts, *args: Any) -> bool:
        right = solve(*args)
        ours, theirs = relative(right, right), relative(output, right)
        return all(close(theirs[i], ours[i], 1e-4) for i in places)

    return Mistake(name, advice, when=holds, last_resort=True)


def in_proportion(output: Parts, right: Parts) -> bool:
    pairs = zip(relative(output, output), relative(right, right), strict=True)
    return all(close(got, wanted) or close(-got, wanted) for got, wanted in pairs)


def only_factors(solve: Step, advice: str) -> Mistake:
    told = f"Each gradient has the right proportions, so only a factor is wrong. {advice}"
    return Mistake(
        "wrong-factor",
        told,
        when=lambda out, *args: in_proportion(out, solve(*args)),
        last_resort=True,
    )


def first_slopes(
    rebuilt: Array, target: Array, miss: Step = np.subtract, two: int = 2, over: Step = len
) -> Array:
    """G, where every sweep starts."""
    return two * miss(rebuilt, target) / over(target)


_SLOPE_OF_SQUARE = "The slope of a square is twice the miss"
START: dict[str, list[Slip]] = {
    "two": [
        (1, "missing-two", f"A factor of 2 is missing. {_SLOPE_OF_SQUARE}."),
        (4, "wrong-factor", "The slopes are doubled. The 2 from the square goes in just once."),
    ],
    "miss": [
        (
            lambda a, b: b - a,
            "miss-reversed",
            "The sign is wrong. The miss is the rebuild minus "
            "its target, and a gradient points uphill.",
        ),
        (lambda a, b: (a - b) ** 2, "wrong-miss", f"You squared the miss. {_SLOPE_OF_SQUARE}."),
        (lambda a, b: abs(a - b), "wrong-miss", "The miss must keep its sign, so take no `abs`."),
        (lambda a, b: a, "wrong-miss", "G is made from the rebuild alone. Subtract its target."),
    ],
    "over": [
        (lambda X: 1, "not-averaged", "The division by n is missing. J averages over the samples."),
        (
            np.size,
            "averages-features",
            "You averaged over the features too. J only adds over those.",
        ),
        (
            lambda X: X.shape[1],
            "averages-features",
            "You divided by d. J averages over the n rows.",
        ),
        (lambda X: np.float64(len(X) - 1), "divides-by-n-1", "You divided by n − 1, and J has n."),
        (lambda X: len(X) ** 2, "averaged-twice", "You divided by n twice. Once, in G, is enough."),
        (lambda X: 2 / np.float64(2 // len(X)), "wrong-factor", "`2 // n` rounds down. Use `/`."),
    ],
}
ONCE = "The 2 / n goes in once, in the first G. After that there are only sums."
SAMPLES = Mistake(
    "combines-samples",
    "It is right for one sample, so the fault is in how samples are combined. Each adds its own "
    "part to the gradient, and the total is divided by n once.",
    right_on=lambda X, *rest: (X[:1], *rest),
)
