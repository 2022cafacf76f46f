"""Products with the centred data, without storing a centred copy."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, issparse

from pca_lab.arrays import Array
from pca_lab.methods.finite import energy, finite
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.threads import UNLOCKED, WORK, each, sharing, split, stop_sharing

NARROW = 512  # BLAS shares a Gram matrix of up to this size badly among the cores


class Centered:
    """Stands for Xc = X - mean, or with no mean for X itself. X is dense or sparse.

    On paper, (X - mean) Aᵀ = X Aᵀ - mean Aᵀ, so the mean can come off after multiplying. In
    floating point that is accurate only for data near the origin. So data far from it are first
    moved by a `shift`, a block of rows at a time, and only the `rest` of the mean comes off after.

    Products are taken in the precision of X, which is float64 or float32, and returned as float64.
    """

    def __init__(self, X: Array, mean: Array | None = None) -> None:
        self.X, self.has_mean, self.shift = X, mean is not None, None
        self.mean = self.rest = np.zeros(X.shape[1]) if mean is None else mean
        self.wide = X.shape[0] < X.shape[1]
        if mean is not None and issparse(X):  # Only a column with no zero can be far away.
            if _full_columns(M := csr_array(X), 32).any():
                shift = M[:1].toarray()[0] * _full_columns(M, M.shape[0])
                if shift.any():
                    self.X = csr_array((M.data - shift[M.indices], M.indices, M.indptr), M.shape)
                self.rest = mean - shift
        elif mean is not None and _far_from_origin(X, mean):
            self.shift = mean.astype(X.dtype)
            self.rest = mean - self.shift

    def to_double(self) -> None:
        """Go over from float32 to float64."""
        X = self.X.astype(np.float64)
        self.__dict__ = vars(centered(X) if self.has_mean else Centered(X))

    def blocks(self, share: slice) -> Iterator[tuple[slice, Array]]:
        """These rows of X - shift, a few at a time. Each block may overwrite the one before."""
        d, block = self.X.shape[1], None
        if self.shift is None:
            yield share, _rows(self.X, share)
            return
        for part in row_blocks(share.stop - share.start, d, min(max(2**18, 4 * d * d), 2**21)):
            X = self.X[rows := slice(share.start + part.start, share.start + part.stop)]
            block = np.subtract(X, self.shift, out=None if block is None else block[: len(X)])
            yield rows, block

    def project(self, A: Array) -> Array:
        """Xc Aᵀ, the coordinates of the samples on the rows of A."""
        if issparse(self.X):
            Y = self.X @ A.T
            return np.subtract(Y, A @ self.rest, out=Y) if self.has_mean else Y
        Yt, rounded = np.empty((len(A), self.X.shape[0])), A.astype(self.X.dtype, copy=False)

        def fill(share: slice) -> None:
            for rows, block in self.blocks(share):  # BLAS is faster this way round
                if block.dtype == float:
                    np.matmul(A, block.T, out=Yt[:, rows])
                else:
                    Yt[:, rows] = rounded @ block.T
            if self.has_mean:
                Yt[:, share] -= (rounded @ self.rest)[:, None]

        split(fill, len(self.X))
        return Yt.T

    def combine(self, U: Array) -> Array:
        """U Xc, the sums of samples that the rows of U weigh."""
        if self.has_mean:  # Centring the weights centres the samples.
            U = U - U.mean(axis=1, keepdims=True)
        U, Z = U.astype(self.X.dtype, copy=False), self._moved
        if issparse(Z):
            return np.asarray(U @ Z)
        A = np.empty((len(U), Z.shape[1]), Z.dtype)
        split(lambda share: np.matmul(U, Z[:, share], out=A[:, share]), Z.shape[1])
        return A.astype(float, copy=False)

    def gram(self) -> Array:
        """The smaller of XcᵀXc (d × d) and Xc Xcᵀ (n × n)."""
        m, n = sorted(self.X.shape)
        if m > NARROW and (not issparse(self.X) or m * m > self.X.size):
            stop_sharing()  # Each of our threads would hold a matrix of its own.
        Z = self._upright[0] if self.wide else None

        def square(share: slice) -> Array:
            parts = self.blocks(share) if Z is None else [(share, _rows(Z, share))]
            return _total(part.T @ part for _, part in parts)

        G = _total(split(square, n))
        if self.has_mean and self.wide:  # Centring both the rows and the columns of G centres X.
            G -= G.mean(axis=0)
            G -= G.mean(axis=1, keepdims=True)
        elif self.has_mean:
            G -= (n * self.rest)[:, None] * self.rest
        return G

    def times_gram(self, V: Array) -> Array:
        """V @ gram(), without that matrix."""
        if self.wide and self.has_mean:
            V = V - V.mean(axis=1, keepdims=True)
        offsets = np.zeros(len(V)) if self.wide else V @ self.rest
        V, offsets = V.astype(self.X.dtype, copy=False), offsets.astype(self.X.dtype)
        Z, Zt = self._upright
        if issparse(Z):  # SciPy multiplies so few vectors faster one at a time.
            rows = each(lambda i: Zt @ (Z @ V[i] - offsets[i]), range(len(V)), Z.size > 2**16)
            product = np.array(rows)
        else:  # Each strip is used twice while it is in the cache.
            height = max(UNLOCKED // len(V), 2**19 // Z.shape[1])
            strips = (Z[strip] for strip in row_blocks(len(Z), 1, height))
            parts = each(lambda B: ((B @ V[..., None]).mT - offsets[:, None, None]) @ B, strips)
            product = _total(parts)[:, 0]
        return product - product.mean(axis=1, keepdims=True) * (self.wide and self.has_mean)

    def sum_of_squares(self) -> float:
        """|Xc|², which is the trace of `gram()`."""
        return float(energy(self._moved) - self.X.shape[0] * (self.rest @ self.rest))

    @cached_property
    def _moved(self) -> Array:
        return self.X if self.shift is None else self.X - self.shift

    @cached_property
    def _upright(self) -> tuple[Array, Array]:
        """The data with their longer side down, and the transpose of that."""
        return (self._moved.T, self._moved) if self.wide else (self._moved, self._moved.T)


@finite
def sharing_for(X: Array) -> AbstractContextManager[None]:
    """Where X is large enough, the products with it are shared among the cores."""
    work = X.size * (2**10 if issparse(X) else max(64, min(X.shape)))
    return sharing(work > WORK)


@finite
@np.errstate(over="ignore", invalid="ignore")  # `decompose` reports such data.
def centered(X: Array) -> Centered:
    """X about its own mean."""
    n = X.shape[0]
    sums = [_column_sums(X)] if issparse(X) else split(lambda share: _column_sums(X[share]), n)
    data = Centered(X, sum(sums[1:], sums[0]) / n)
    if data.shift is not None or data.X is not X:  # An offset spoils the sum, so sum what is left.
        moved = data.mean - data.rest
        sums = split(lambda share: _total(_column_sums(B) for _, B in data.blocks(share)), n)
        data.rest = _total(sums) / n
        data.mean = moved + data.rest
    return data


def _column_sums(X: Array) -> Array:
    if X.dtype == float and (X.size < 2**19 or issparse(X)):
        return np.ones(X.shape[0]) @ X
    whole, ones = len(X) // 256 * 256, np.ones(256, X.dtype)  # few enough for float32 to add up
    parts = ones @ X[:whole].reshape(-1, 256, X.shape[1])
    return parts.sum(axis=0, dtype=float) + ones[: len(X) - whole] @ X[whole:]


def _rows(X: Array, rows: slice) -> Array:
    return X if rows.stop - rows.start == X.shape[0] else X[rows]  # A sparse slice is a copy.


def _total(parts: Iterable[Array]) -> Array:
    """The dense float64 sum, made in the first part's place."""
    dense = (part.toarray() if hasattr(part, "toarray") else part for part in parts)
    total = next(dense).astype(float, copy=False)
    for part in dense:
        total += part
    return total


def _full_columns(M: csr_array, rows: int) -> Array:
    """Which columns have an entry in each of the first so many rows."""
    rows = min(rows, M.shape[0])
    return np.bincount(M.indices[: M.indptr[rows]], minlength=M.shape[1]) == rows


def _far_from_origin(X: Array, mean: Array) -> bool:
    """Whether the mean is over five times the spread of X, judged on a few rows."""
    sample = X[:: max(1, len(X) // 8)].astype(float, copy=False)
    with np.errstate(all="ignore"):
        offset = mean @ mean
        spread = (np.vecdot(sample, sample) - 2 * (sample @ mean)).sum() / len(sample) + offset
        return not offset < 25 * spread < np.inf
