"""Vector quantisation: stand each sample in for the nearest of p prototypes (k-means)."""

import numpy as np

from pca_lab.arrays import Array
from pca_lab.methods.lda import group_sums
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.neighbors import nearest
from pca_lab.methods.progress import steps
from pca_lab.methods.scaling import EPS


def spread_out_start(X: Array, p: int, rng: np.random.Generator) -> Array:
    """p rows of X, each drawn with odds that grow as its squared distance from those so far.

    This is k-means++ (Arthur and Vassilvitskii 2007), keeping the best of a few draws each time.
    """
    x2 = np.einsum("ij,ij->i", X, X)
    chosen, gaps = [], np.full(len(X), np.inf)
    draws = rng.integers(len(X), size=1)
    for _ in range(p):
        trials = (-2 * X[draws]) @ X.T
        trials += x2
        trials += x2[draws, None]
        np.minimum(trials, gaps, out=trials)
        best = trials.sum(axis=1).argmin()
        chosen.append(draws[best])
        gaps = np.maximum(trials[best], 0)
        odds = gaps.cumsum()
        draws = odds.searchsorted(rng.random(2 + int(np.log(p))) * odds[-1])
    return X[chosen]


def lloyd(
    X: Array, codebook: Array, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, int, bool]:
    """Assign each sample to its nearest prototype, move each prototype to its mean, and repeat.

    A sample whose prototype leads the runner-up by some margin cannot change sides until the
    prototypes have moved that far in all, so it is not looked at until then (Hamerly 2010).
    Returns the codebook, the number of steps, and whether it settled. X should be centred.
    """
    p = len(codebook)
    labels, margins = _nearest_with_margin(X, codebook, np.arange(len(X)))
    sums, counts = group_sums(X, labels, p), np.bincount(labels, minlength=p)
    small = tol * np.vdot(X, X) / X.size
    for step in steps(max_iter, "VQ", verbose):
        moved = sums / np.maximum(counts, 1)[:, None]
        if not counts.all():
            _reuse_empty(X, moved, counts == 0)
        shifts = np.linalg.norm(moved - codebook, axis=1)
        codebook = moved
        if shifts @ shifts <= small:
            return codebook, step + 1, True
        margins -= (shifts + shifts.max())[labels]
        doubtful = np.flatnonzero(margins <= 0)
        new, margins[doubtful] = _nearest_with_margin(X, codebook, doubtful)
        differs = new != labels[doubtful]
        changed, new = doubtful[differs], new[differs]
        sums += group_sums(X[changed], new, p) - group_sums(X[changed], labels[changed], p)
        labels[changed] = new
        counts = np.bincount(labels, minlength=p)
    return codebook, max_iter, False


def _nearest_with_margin(X: Array, codebook: Array, rows: Array) -> tuple[Array, Array]:
    """For these rows of X, the nearest prototype, and how much farther the runner-up is."""
    labels, margins = np.empty(len(rows), dtype=np.intp), np.empty(len(rows))
    c2, doubled = np.vecdot(codebook, codebook), -2 * codebook.T
    for part in row_blocks(len(rows), max(codebook.shape), 2**17):
        block = X.take(rows[part], axis=0)
        x2, each = np.einsum("ij,ij->i", block, block), np.arange(len(block))
        squares = block @ doubled  # |x - c|² - |x|²
        squares += c2
        best = squares.argmin(axis=1)
        first = squares[each, best] + x2
        squares[each, best] = np.inf
        second = squares[each, squares.argmin(axis=1)] + x2
        margins[part] = np.sqrt(np.abs(second)) - np.sqrt(np.abs(first))
        close = second - first < 4 * X.shape[1] * EPS * x2  # Rounding could have decided these.
        if close.any():
            best[close], margins[part][close] = nearest(codebook, block[close])[1][:, 0], 0
        labels[part] = best
    return labels, margins


def _reuse_empty(X: Array, codebook: Array, empty: Array) -> None:
    """Move prototypes that have no samples to the samples that are served worst."""
    distances = nearest(codebook[~empty], X)[0][:, 0]
    codebook[empty] = X[np.argsort(-distances, kind="stable")[: empty.sum()]]
