"""The truncated singular value decomposition, X ≈ U diag(s) A."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import norm
from scipy.sparse import csr_array, issparse

from pca_lab.arrays import Array
from pca_lab.methods.centered import NARROW, Centered, centered
from pca_lab.methods.eigen import fix_signs, leading_eigenpairs, signs, stored
from pca_lab.methods.finite import finite, require_finite
from pca_lab.methods.krylov import DOUBLE, SINGLE, Implicit
from pca_lab.methods.memory import require_memory, row_blocks
from pca_lab.methods.scaling import EPS, center, safe_unit
from pca_lab.methods.threads import each, stop_sharing

# A Gram matrix holds squares, so an eigenvalue below this share of the largest has lost half
# of its digits.
RESOLVED = 1e-8


class SVD(NamedTuple):
    """The p leading singular triples of a matrix."""

    A: Array  # (p, d): the right singular vectors, as rows
    s: Array  # (p,): the singular values, largest first; exactly 0 beyond the rank
    norm: float  # the root of the sum of all the squared singular values, kept or not
    Y: Array | None = None  # (n, p): the scores X Aᵀ = U diag(s), when they came at no cost


@finite
def truncated_svd(X: Array, p: int) -> SVD:
    """The SVD of a dense or sparse X, which is not centred, cut to p components."""
    X = csr_array(X, dtype=np.float64) if issparse(X) else np.asarray(X, dtype=np.float64)
    return decompose(Centered(X), int(p))


@finite
def centered_norm(X: Array, size: float) -> float:
    """|X - mean|, given size = |X|: by Pythagoras, unless that would cancel most of the digits."""
    n = X.shape[0]
    share = 1 - n * (norm(np.ones(n, X.dtype) @ X / n) / size) ** 2 if size else 0.0
    if share > (1e-4 if X.dtype == float else 0.1) or issparse(X):
        return float(size * np.sqrt(max(share, 0.0)))
    return float(norm(center(X)[0].ravel()))


def decompose(data: Centered, keep: int | float) -> SVD:
    """The SVD cut to `keep` components, or to the fewest that hold that share of the squares.

    It comes by the fastest route that is accurate for these data. If they are float32 and that
    is not enough, they are left as float64. Dense data need not have been searched for NaN: that
    is done only if the Gram matrix, which would show it, has not served.
    """
    single = data.X.dtype == np.float32
    if issparse(data.X) and (unit := safe_unit(data.X)) != 1:
        X = data.X / unit
        A, s, size, _ = decompose(centered(X) if data.has_mean else Centered(X), keep)
        return SVD(A, s * unit, size * unit)
    if not single or isinstance(keep, float) or 2 * keep < min(data.X.shape):
        with np.errstate(all="ignore"):
            G, total = _gram(data, keep)
        safe = 1e-15 < total < 1e30 if single else 1e-200 < total < 1e200
        if safe and (found := _through_gram(data, G, total, keep)):
            return found
    require_finite(data.X)
    if single:
        data.to_double()
    return decompose(data, keep) if single else _directly(data, keep)


def _through_gram(data: Centered, G: Implicit, total: float, keep: int | float) -> SVD | None:
    """The SVD from the smaller Gram matrix G, or None if squaring has lost a component.

    X = U diag(s) A gives XᵀX = Aᵀ diag(s²) A and X Xᵀ = U diag(s²) Uᵀ. So the eigenvectors of the
    first are the axes, and those of the second give them as A = diag(1/s) Uᵀ X.
    """
    # A share usually needs few components, and a few are cheaper to find than all of them.
    counts = [keep] if isinstance(keep, int) else sorted({min(G.n, c) for c in (128, 512, G.n)})
    for count in [c for c in counts if 8 * c <= G.n or c == counts[-1]]:
        squares, V = leading_eigenpairs(G, count)
        if squares.sum() >= keep * total:
            break
    p = _count(squares / total, keep)
    squares, V = squares[:p], V[:p].copy()
    if data.X.dtype == np.float32 and not _holds_in_single(data, squares, V):
        return None
    rank = np.count_nonzero(squares > RESOLVED * squares[0])
    s = np.zeros(p)
    s[:rank] = np.sqrt(squares[:rank])
    # The other values are rightly 0 if X has nothing along their vectors, but only X can tell.
    nothing = _rounding(data, s[0]) * np.sqrt(p - rank)
    if not data.wide:
        if rank == p or np.linalg.norm(data.project(V[rank:])) <= nothing:
            return SVD(V, s, np.sqrt(total))
        return None if issparse(data.X) else _second_pass(data, G.build(), p)
    A = data.combine(V[:rank] / s[:rank, None])
    if rank < p:
        rest = data.combine(V[rank:])
        if np.linalg.norm(rest - rest @ A.T @ A) > nothing:
            return None
        A = _complete(A, p)
    flip = signs(A)
    A *= flip[:, None]
    return SVD(A, s, np.sqrt(total), V.T * (s * flip))


def _count(shares: Array, keep: int | float) -> int:
    """`keep` itself, or the number of these falling shares that first add up to it."""
    if isinstance(keep, int):
        return keep
    enough = int(np.searchsorted(np.cumsum(np.maximum(shares, 0)), keep - 1e-12)) + 1
    return min(enough, max(1, int(np.count_nonzero(shares > 0))))


def _holds_in_single(data: Centered, squares: Array, V: Array) -> bool:
    """Whether float32 has left each of these eigenvalues about five digits.

    Rounding moves an entry of G by about 1e-7 of the squares that went into it, so it moves an
    eigenvalue by 1e-7 of the diagonal entries that its vector draws on.
    """
    Z = data.X if data.wide else data.X[:: max(1, len(data.X) // 256)]
    Z = Z if data.shift is None else Z - data.shift
    diagonal = np.vecdot(Z, Z) if data.wide else np.square(Z, dtype=float).mean(0) * len(data.X)
    return bool((squares > np.maximum(1e-2 * (V**2 @ diagonal), 1e-5 * squares[0])).all())


def _second_pass(data: Centered, G: Array, p: int) -> SVD | None:
    """The SVD of tall data whose small components were blurred in G, or None if they still are.

    Rough axes V are enough to part the small components from the large. Each column of Y = X Vᵀ
    is then squared at its own size, and R in YᵀY = RᵀR has the singular values of X.
    """
    if len(G) > NARROW:
        stop_sharing()
    V = np.linalg.eigh(G).eigenvectors.T[::-1].copy()

    def square(rows: slice) -> Array:
        Y = (data.X[rows] - data.mean) @ V.T
        return Y.T.dot(Y)

    H = np.sum(each(square, row_blocks(len(data.X), len(G), max(2**17, 16 * G.size))), axis=0)
    lengths = np.sqrt(H.diagonal())
    if lengths.min() <= _rounding(data, lengths[0]):
        return None
    if np.linalg.eigvalsh(H / lengths / lengths[:, None])[0] < 1e-4:
        return None
    _, s, turn = np.linalg.svd(np.linalg.cholesky(H).T)
    return SVD(fix_signs(turn[:p] @ V), s[:p], float(norm(s)))


def _directly(data: Centered, keep: int | float) -> SVD:
    """LAPACK's SVD, which squares nothing. X = QR has the axes and singular values of R."""
    n, d = data.X.shape
    if data.X.min() == 0 == data.X.max():
        p = _count(np.zeros(1), keep)
        return SVD(np.eye(p, d), np.zeros(p), 0.0)
    require_memory(n, d, "An SVD with singular values this far apart", copies=3)
    stop_sharing()
    X = data.X.toarray() if hasattr(data.X, "toarray") else data.X
    X = center(X)[0] if data.has_mean else X
    if data.wide:
        axes, s, _ = np.linalg.svd(X.T, full_matrices=False)
        A = axes.T
    else:
        _, s, A = np.linalg.svd(np.linalg.qr(X, mode="r"))
    s[s <= _rounding(data, s[0])] = 0
    p = _count((s / (norm(s) or 1)) ** 2, keep)
    return SVD(fix_signs(A[:p]), s[:p], float(norm(s)))


def _rounding(data: Centered, largest: float) -> float:
    """The size of singular value that rounding alone can produce."""
    return float(8 * np.sqrt(max(data.X.shape)) * EPS * largest)


def _gram(data: Centered, keep: int | float) -> tuple[Implicit, float]:
    """The smaller Gram matrix and its trace. It is built only if that saves time."""
    m, n = sorted(data.X.shape)
    p = keep if isinstance(keep, int) else 128
    precision = SINGLE if data.X.dtype == np.float32 else DOUBLE

    def build() -> Array:
        require_memory(m, m, "This decomposition", copies=2)
        return data.gram()

    if isinstance(data.X, np.ndarray):
        # A pair of products with X costs about as much as 28 rows of the matrix.
        G = Implicit(m, data.times_gram, build, 0.0, precision, patience=m // 28)
        worth_building = G.patience < (10 + p if data.X.dtype == np.float32 else 14 + 1.5 * p)
    else:
        G = Implicit(m, data.times_gram, build)
        worth_building = m * m < 8 * data.X.size and data.X.size < n * (2 * p + 20)
    if worth_building:
        return stored(S := build(), precision), float(S.trace())
    return G, data.sum_of_squares()


def _complete(A: Array, p: int) -> Array:
    """The orthonormal rows of A, then as many more as make p."""
    extra = np.random.default_rng(0).standard_normal((p - len(A), A.shape[1]))
    extra -= extra @ A.T @ A
    return np.vstack([A, np.linalg.qr(extra.T).Q.T])
