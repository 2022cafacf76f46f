"""The task of 04_compression that rounds to a few bits."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.compression import (
    quantize,
)


def _values(rng: Generator) -> list[tuple[Array, int]]:
    def clear_of_ties(
        shape: tuple[int, ...], bits: int, low: float, scale: float = 1
    ) -> tuple[Array, int]:
        top = 2**bits - 1
        places = rng.integers(0, top, shape) + rng.choice([0.1, 0.3, 0.7, 0.9], shape)
        places.flat[rng.choice(places.size, 2, replace=False)] = 0, top
        return scale * (low + rng.integers(11, 30) / 10 * places), bits

    return [
        clear_of_ties((5,), 2, -2.6),
        clear_of_ties((12, 4), 5, -7.3, 1e-6),
        clear_of_ties((30,), 8, 3.4, 1e6),
        clear_of_ties((3, 6), 1, -7.3),  # all negative
        clear_of_ties((2, 3, 2), 16, -2.6),
    ]


def _quantized(
    values: Array, steps: int, rounding: np.ufunc = np.rint
) -> tuple[Array, float, float]:
    low, step = values.min(), np.ptp(values) / steps
    return rounding((values - low) / step), low, step


def _cut_off(levels: Array, values: Array, bits: int) -> bool:
    """Whether the levels were rounded down, even the top one if it came out a hair too small."""
    places = _quantized(values, 2**bits - 1, np.positive)[0]
    return bool(
        np.all((levels <= places + 1e-6) & (levels >= places - 1 - 1e-6))
        and np.all(levels % 1 == 0)
        and not np.array_equal(levels, places.round())
    )


QUANTIZE = Task(
    name="quantize",
    section="Real bytes",
    claim=(
        "The levels should be whole numbers from 0 to 2**bits − 1, with low + level × step "
        "within half a step of each value."
    ),
    solve=quantize,
    draw=_values,
    invariant=lambda out, v, bits: (out[0], *np.divide(out[1:], quantize(v, bits)[2])),
    mistakes=[
        Mistake(
            "small-integers",
            "The high levels have wrapped round or been cut off. They reach 2**bits − 1, which may "
            "be too much for a small type, such as `np.uint8` or `np.int16`. Plain `int` is safe.",
            when=lambda out, v, bits: bits > 8 and out[0].max() < 2 ** (bits - 1),
        ),
        Mistake(
            "fence-post",
            "The top level is one too high to fit in that many bits. There is one step "
            "fewer than there are levels.",
            like=lambda v, bits: _quantized(v, 2**bits),
        ),
        Mistake(
            "not-rounded",
            "The levels still have decimals. Round each to the nearest whole number.",
            like=lambda v, bits: _quantized(v, 2**bits - 1, np.positive),
        ),
        Mistake(
            "rounds-down",
            "The levels were rounded down, which doubles the worst error. Go to the nearest one.",
            when=lambda out, v, bits: _cut_off(out[0], v, bits) and out[2] < 1.001 * np.ptp(v),
        ),
        Mistake(
            "no-offset",
            "The levels count from the value 0. Level 0 should stand for `low`.",
            when=lambda out, v, bits: np.allclose(out[0], np.round(v / out[2])),
        ),
        Mistake(
            "values-for-levels",
            "Those are the rounded values. Return the number of each one's level.",
            when=lambda out, v, bits: np.allclose(out[0], v, atol=out[2] / 2),
        ),
        Mistake(
            "wrong-step",
            "`low` is right, and `step` is not. Divide the range by `(2**bits - 1)`, with "
            "just those brackets, and with `**` for the power.",
            when=lambda out, v, bits: (
                np.isclose(out[1], v.min(), atol=0)
                and not np.isclose(out[2], quantize(v, bits)[2], atol=0)
            ),
        ),
        Mistake(
            "wrong-levels",
            "`low` and `step` are right, and the levels are not. Subtract `low`, in brackets, "
            "then divide by `step`, and round last.",
            when=lambda out, v, bits: (
                np.allclose(out[1:], quantize(v, bits)[1:], atol=0)
                and not np.array_equal(out[0] - 1, quantize(v, bits)[0])
            ),
        ),
        Mistake(
            "range-for-each-column",
            "Each column has its own `low` and `step`. Use one range for the whole array, "
            "with no `axis`.",
            like=lambda v, bits: (v, v[0], v[0]),
            by_shape=True,
        ),
    ],
)
