"""Vector quantisation: stand each sample in for the nearest of p prototypes (k-means)."""

import numpy as np
from scipy.linalg import norm
from scipy.spatial.distance import cdist

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.groups import group_sums
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.neighbors import nearest
from pca_lab.methods.progress import steps
from pca_lab.methods.threads import each
from pca_lab.methods.tiles import row_products


class Samples:
    """The rows of X, and a rough copy that finds nearest prototypes except in close calls.

    The copy is in float32, and holds [z, 1, |z|²] for z = (x - middle) / unit. Its product with
    [-2 c, |c|², 1] is the squared distance from c. The middle is a median, as one distant sample
    would drag a mean away from all the others.
    """

    def __init__(self, X: Array) -> None:
        some = np.sort(X[:: max(1, len(X) // 9)], axis=0)
        self.X, self.middle, self.unit = X, some[len(some) // 2], 1.0
        self.rough = np.empty((len(X), X.shape[1] + 2), np.float32)
        self.blocks, self.z2 = list(row_blocks(len(X), X.shape[1], 2**17)), self.rough[:, -1]
        with np.errstate(over="ignore"):
            each(self._round, self.blocks)
        if not 1e-6 < self.z2.max() < 1e20:
            self.unit = float(np.ptp(X, axis=0).max()) or 1.0
            each(self._round, self.blocks)

    def _round(self, rows: slice) -> None:
        Z, moved = self.rough[rows, :-2], self.X[rows] - self.middle
        Z[:] = moved if self.unit == 1 else moved / self.unit
        self.rough[rows, -2], self.z2[rows] = 1, np.einsum("ij,ij->i", Z, Z)

    def assign(self, codebook: Array, rows: Array, final: bool = False) -> tuple[Array, Array]:
        """For these rows, the nearest prototype, and how many units farther the runner-up is.

        A `final` answer breaks a tie in the same way whichever other rows are given.
        """
        probes = _probes((codebook - self.middle) / self.unit)
        numbers = np.arange(len(probes), dtype=np.min_scalar_type(len(probes)))[:, None]
        labels = np.empty(len(rows), np.intp)
        first, second, z2 = np.empty((3, len(rows)), np.float32)

        def compare(part: slice) -> None:
            block = self.rough.take(rows[part], axis=0)
            squares, m = probes @ block.T, len(block)
            first[part], z2[part] = squares.min(axis=0), block[:, -1]
            labels[part] = ((squares == first[part]) * numbers).max(axis=0)  # a faster argmin
            squares.ravel()[labels[part] * m + np.arange(m)] = np.inf
            second[part] = squares.min(axis=0)

        heavy = probes.size > 2**12  # enough work a row for threads to pay
        each(compare, row_blocks(len(rows), max(probes.shape), 2**19 if heavy else 2**17), heavy)
        error = 2e-6 * probes.shape[1] ** 0.5 * (z2 + np.abs(first)) + 1e-36
        margins = np.sqrt((second - error).clip(0, np.inf)) - np.sqrt(np.abs(first) + error)
        close = np.flatnonzero(~(margins > 0))  # An overflow leaves NaN, which counts as close.
        if len(close) and (final or self.unit != 1 or len(close) * codebook.size > 2**18):
            labels[close] = nearest(codebook, self.X[rows[close]])[1][:, 0]
        elif len(close):  # Plain differences are quicker for a few.
            labels[close] = cdist(self.X[rows[close]], codebook).argmin(axis=1)
        return labels, margins

    def error(self, codebook: Array, labels: Array) -> float:
        """|X - codebook[labels]|, from the differences themselves."""
        return norm(each(lambda b: norm((codebook[labels[b]] - self.X[b]).ravel()), self.blocks))


@finite
def encode(X: Array, codebook: Array) -> Array:
    """The nearest prototype to each row of X."""
    if X.shape[1] > 128:  # A rough copy of long rows costs more than it saves.
        return nearest(codebook, X)[1][:, 0]
    blocks = (Samples(X[rows]) for rows in row_blocks(len(X), X.shape[1], 2**20))
    with np.errstate(all="ignore"):
        return np.hstack([B.assign(codebook, np.arange(len(B.X)), final=True)[0] for B in blocks])


def _probes(C: Array) -> Array:
    return np.concatenate([-2 * C, np.vecdot(C, C)[:, None], np.ones((len(C), 1))], 1, dtype="f")


def spread_out_start(samples: Samples, p: int, rng: np.random.Generator) -> Array:
    """p samples, each drawn with odds that grow as its squared distance from those so far.

    This is k-means++ (Arthur and Vassilvitskii 2007), keeping the best of a few draws each time.
    """
    rough, chosen, long = samples.rough, [], samples.X.shape[1] > 256
    blocks = [rough[rows] for rows in row_blocks(len(rough), rough.shape[1], 2**20)]
    draws, gaps = rng.integers(len(rough), size=1), np.full(len(rough), np.inf, np.float32)
    for _ in range(p):
        P = _probes(rough[draws, :-2])
        P[:, -1] -= 2e-5  # so that rounding is not a gap
        trials = np.hstack(each(lambda B: row_products(P, B) if long else P @ B.T, blocks))  # noqa: B023
        best = np.minimum(trials, gaps, out=trials).clip(0, np.inf, out=trials).sum(axis=1).argmin()
        chosen.append(draws[best])
        gaps = trials[best]
        odds = gaps.cumsum(dtype=float)
        draws = odds.searchsorted(rng.random(2 + int(np.log(p))) * odds[-1])
    return samples.X[chosen].astype(float)


@finite
def lloyd(
    samples: Samples, codebook: Array, tol: float, max_iter: int, verbose: bool = False
) -> tuple[Array, Array, int, bool]:
    """Assign each sample to its nearest prototype, move each prototype to its mean, and repeat.

    A sample whose prototype leads the runner-up by some margin cannot change sides until the
    prototypes have moved that far in all, so it is not looked at until then (Hamerly 2010).
    Returns the codebook, each sample's prototype, the number of steps, and whether it settled.
    """
    X, middle, p = samples.X, samples.middle.astype(float), len(codebook)
    labels, margins = samples.assign(codebook, np.arange(len(X)))
    sums, counts = group_sums(X, labels, p, middle), np.bincount(labels, minlength=p)
    small = tol * np.median(samples.z2) / X.shape[1]
    for step in steps(max_iter, "VQ", verbose):  # noqa: B007
        moved = middle + sums / np.maximum(counts, 1)[:, None]
        if not counts.all():
            _reuse_empty(X, moved, counts == 0)
        shifts = np.linalg.norm((moved - codebook) / samples.unit, axis=1)
        codebook = moved
        margins -= (1.001 * (shifts + shifts.max())).astype(np.float32).take(labels)  # rounded up
        doubtful = np.flatnonzero(margins <= 0)
        new, margins[doubtful] = samples.assign(codebook, doubtful)
        differs = np.flatnonzero(new != labels[doubtful])
        changed, new = doubtful[differs], new[differs]
        old, labels[changed] = labels[changed], new
        if settled := bool(shifts @ shifts <= small):
            break
        movers = X.take(changed, axis=0) - middle
        sums += group_sums(movers, new, p) - group_sums(movers, old, p)
        counts += np.bincount(new, minlength=p) - np.bincount(old, minlength=p)
    labels[margins <= 0] = samples.assign(codebook, np.flatnonzero(margins <= 0), final=True)[0]
    return codebook, labels, step + 1, settled


def _reuse_empty(X: Array, codebook: Array, empty: Array) -> None:
    """Move prototypes that have no samples to the samples that are served worst."""
    distances = nearest(codebook[~empty], X)[0][:, 0]
    codebook[empty] = X[np.argsort(-distances, kind="stable")[: empty.sum()]]
