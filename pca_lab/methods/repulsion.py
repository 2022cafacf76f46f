"""The part of t-SNE's gradient that involves every pair of points.

Y is (p, n) here, one row a coordinate, and wᵢⱼ = 1 / (1 + |yᵢ - yⱼ|²). Each function returns the
forces Σⱼ wᵢⱼ² (yᵢ - yⱼ), and Z, the sum of w over all pairs of different points.
"""

from functools import lru_cache

import numpy as np
from scipy import fft

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks

SPACING = 0.5  # of the grid, where w falls to a half in a distance of 1
PAIRS_PER_CELL = 50  # so many pairs cost as much as one cell of the grid


@finite
def repulsion(Y: Array) -> tuple[Array, float]:
    """By whichever way is cheaper for a map of this size."""
    (p, n), extent = Y.shape, np.ptp(Y, axis=1)
    if p != 2 or n * n < PAIRS_PER_CELL * (np.prod(extent / SPACING) + 4 * n):
        return by_pairs(Y)
    return on_grid(Y)


@finite
def by_pairs(Y: Array) -> tuple[Array, float]:
    """Exactly, from strips of the lower half of w."""
    n, ones = Y.shape[1], np.ones_like(Y[0])
    lengths = np.sum(Y * Y, axis=0)
    Y1 = np.vstack([Y, ones])
    left, right = np.vstack([-2 * Y, 1 + lengths, ones]).T, np.vstack([Y1, lengths])
    Y1, below = Y1.T.copy(), np.tri(64, k=-1, dtype=Y.dtype)
    sums, Z = np.zeros_like(Y1), 0.0
    for rows in row_blocks(n, 1, len(below)):
        w = left[rows] @ right[:, : rows.stop]
        np.reciprocal(w, out=w)
        w[:, rows] *= below[: len(w), : len(w)]
        Z += 2 * float(ones[rows] @ w @ ones[: rows.stop])
        w *= w
        sums[rows] += w @ Y1[: rows.stop]
        sums[: rows.stop] += w.T @ Y1[rows]
    return sums[:, -1] * Y - sums.T[:-1], Z


@finite
def on_grid(Y: Array) -> tuple[Array, float]:
    """To about 3%, in a plane: spread the points on a grid, convolve by FFT, and read back.

    The idea is that of Linderman and others (2019). Each point is shared among 3 × 3 cells.
    """
    low = Y.min(axis=1, keepdims=True)
    extent = (Y.max(axis=1) - low[:, 0]).tolist()
    size = max(*extent, 1e-9) / SPACING  # A map that is tiny, or vast, gets 64 to 2,048 cells.
    spacing = SPACING * 2.0 ** np.floor(np.log2(size / np.clip(size, 64, 1024)))
    position = (Y - low) / np.float32(spacing)
    cell = np.rint(position)
    t = position - cell
    shares = np.stack([(t - 0.5) ** 2 / 2, 0.75 - t * t, (t + 0.5) ** 2 / 2], axis=1)
    shares = (shares[0, :, None] * shares[1]).reshape(9, -1)
    rows, columns = (fft.next_fast_len(int(e / spacing) // 16 * 16 + 20, True) for e in extent)
    corner = cell[0].astype(np.intp) * columns + cell[1].astype(np.intp)
    cells = corner + np.add.outer(columns * np.arange(3), np.arange(3)).reshape(9, 1)
    density = np.zeros(rows * columns, np.float32)
    np.add.at(density, cells.ravel(), shares.ravel())

    # The grid is padded to twice its size, so that it doesn't wrap. Padding is not transformed.
    w, push = _kernels(rows, columns, float(spacing))
    waves = fft.fft(fft.rfft(density.reshape(rows, columns), 2 * columns), 2 * rows, axis=0)
    Z = np.vdot(waves, w * waves).real - Y.shape[1]  # less each point with itself
    field = fft.irfft(fft.ifft(push * waves, axis=1, overwrite_x=True)[:, :rows])[..., :columns]
    forces = field.reshape(2, -1).take(cells, axis=1)
    return np.einsum("pcn,cn->pn", forces, shares), float(Z)


@lru_cache(maxsize=2)
def _kernels(rows: int, columns: int, spacing: float) -> tuple[Array, Array]:
    """The spectra of w and of the force."""
    a, b = fft.fftfreq(2 * rows)[:, None], fft.fftfreq(2 * columns)
    steps = np.array(np.broadcast_arrays(2 * rows * a, 2 * columns * b), np.float32) * spacing
    w = 1 / (1 + np.sum(steps**2, axis=0))
    blur = (np.sinc(a) * np.sinc(b[: columns + 1])).astype(np.float32) ** 6  # of sharing, twice
    spectrum = fft.rfft2(w).real / (2 * rows * columns)
    spectrum[:, [0, -1]] /= 2  # The other columns stand for their mirror images too.
    return spectrum / blur, fft.rfft2(steps * w * w) / blur
