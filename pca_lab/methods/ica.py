"""Independent component analysis by FastICA (Hyvärinen 1999).

Z (n × p) holds whitened observations. The rows of W unmix them: the sources are S = Z Wᵀ.
"""

from collections.abc import Callable

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.progress import steps
from pca_lab.methods.threads import each
from pca_lab.methods.tiles import FEW, row_products
from pca_lab.reference.ica import decorrelate

# A contrast maps sources (p × m) to g(S), and to the sum of g′(S) along each row.
Contrast = Callable[[Array], tuple[Array, Array]]

PATIENCE = 300

nearest_rotation = finite(decorrelate)


@finite
def logcosh(S: Array) -> tuple[Array, Array]:
    g = np.tanh(S)
    return g, S.shape[1] - np.vecdot(g, g)


def _exp(S: Array) -> tuple[Array, Array]:
    bell = np.exp(-0.5 * S * S)
    g = S * bell
    return g, bell.sum(axis=1) - np.vecdot(S, g)


def _cube(S: Array) -> tuple[Array, Array]:
    return S * S * S, 3 * np.vecdot(S, S)


CONTRASTS = {"logcosh": logcosh, "exp": _exp, "cube": _cube}


@finite
def fixed_point_step(Z: Array, W: Array, contrast: Contrast) -> Array:
    """w ← E[g(w·z) z] - E[g′(w·z)] w for every row w, summed a block of samples at a time."""

    def share_of(rows: slice) -> Array:
        g, slopes = contrast(W.astype(Z.dtype) @ Z[rows].T)
        return (row_products(g, Z[rows].T) - slopes[:, None] * W) / len(Z)

    blocks = row_blocks(len(Z), len(W), 2**16 if len(W) <= FEW else 2**13 * len(W))
    return np.add.reduce(each(share_of, blocks, len(W) > FEW))


@finite
def fastica(
    Z: Array, W: Array, contrast: Contrast, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, int, bool]:
    """Repeat the step from the rotation W until no row turns by more than 1 - |cos| = tol.

    Returns W, the number of steps, and whether it settled. Full steps can swing to and fro for
    ever, so once one undoes the step before, only a part of each is taken. Rows that are
    still circling after PATIENCE steps start again from another rotation.
    """
    if tol > 1e-10:  # float32 is faster, and turns a row by only about 1 - |cos| = 1e-13.
        Z = Z.astype(np.float32, copy=False)
    share, last_move = 1.0, np.zeros_like(W)
    for step in steps(max_iter, "FastICA", verbose):
        new = nearest_rotation(fixed_point_step(Z, W, contrast))
        cosines = np.vecdot(new, W)
        new *= np.where(cosines < 0, -1, 1)[:, None]
        if (turn := 1 - np.abs(cosines).min()) < tol:
            return new, step + 1, True
        move = new - W
        if np.vdot(move, last_move) < -0.5 * np.vdot(last_move, last_move):
            share = max(share / 2, 0.1)
        W, last_move = new if share == 1 else nearest_rotation(W + share * move), move
        if (step + 1) % PATIENCE == 0 and step + PATIENCE < max_iter and turn > 1e-4:
            share, W = 1.0, nearest_rotation(np.random.default_rng(step).standard_normal(W.shape))
    return W, max_iter, False


@finite
def rough_start(Z: Array, contrast: Contrast, rng: np.random.Generator) -> Array:
    """A random rotation, improved on a sample of the rows if there are many.

    The early steps only have to find the neighbourhood of the answer, which a sample shows as
    well as the whole. Every row counts in the steps that follow, so the answer is the same.
    """
    n, p = Z.shape
    W = nearest_rotation(rng.standard_normal((p, p)))
    size = max(1000 * p, n // 25)
    if 3 * size > n:
        return W
    sample = Z.T.take(np.sort(rng.integers(n, size=size)), axis=1).astype(np.float32, copy=False)
    sample -= sample.mean(axis=1, keepdims=True)
    variances, V = np.linalg.eigh(row_products(sample, sample) / size)
    if variances[0] < 0.25:  # The sample missed a source that is nearly always silent.
        return W
    sample = (V / np.sqrt(variances) @ V.T @ sample).T
    return fastica(sample, W, contrast, 1e-4, 30)[0]
