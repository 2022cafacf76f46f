"""t-SNE (van der Maaten and Hinton 2008): a map whose neighbours are those of the data."""

from operator import call
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.special import xlogy

from pca_lab.arrays import Array
from pca_lab.methods.finite import finite
from pca_lab.methods.graphs import directed_graph
from pca_lab.methods.memory import row_blocks
from pca_lab.methods.progress import steps
from pca_lab.methods.repulsion import by_pairs, repulsion
from pca_lab.methods.threads import each, sharing


@finite
def choice_probabilities(distances: Array, perplexity: float) -> Array:
    """For each row of rising distances, Gaussian weights that sum to 1 and have this perplexity."""
    P = np.empty(distances.shape)
    for rows in row_blocks(len(P), distances.shape[1], 2**15):
        squares = (distances[rows] / np.maximum(distances[rows, -1:], 1e-300)) ** 2
        squares -= squares[:, :1]
        log_beta = np.full(len(squares), 24.0)
        for halving in range(22):  # bisection, between -8 and 56
            beta = np.exp(log_beta)
            weights = np.exp(np.maximum(squares * -beta[:, None], -60))
            total = weights.sum(axis=1)
            entropy = np.log(total) + beta * np.vecdot(weights, squares) / total
            log_beta += np.sign(entropy - np.log(perplexity)) * 16 / 2**halving
        P[rows] = weights / total[:, None]
    return P


@finite
def affinities(distances: Array, neighbors: Array, perplexity: float) -> csr_array:
    """The upper half of the symmetric P, which as a whole sums to 1."""
    P = directed_graph(choice_probabilities(distances, perplexity), neighbors)
    return csr_array(triu(P + P.T, 1) / (2 * len(neighbors)), dtype=np.float32)


class _Attraction:
    """The forces Σⱼ pᵢⱼ wᵢⱼ (yᵢ - yⱼ), with each pair of neighbours visited once."""

    def __init__(self, P: csr_array) -> None:
        self.P, self.counts, self.j = P, np.diff(P.indptr), P.indices.astype(np.intp)
        self.weights = P.copy()
        self.transposed = self.weights.T  # shares its entries

    def spreads(self, Y: Array, rows: slice) -> tuple[slice, Array]:
        """1 / w for the pairs in these rows of P."""
        pairs = slice(self.P.indptr[rows.start], self.P.indptr[rows.stop])
        gaps = Y.T.take(self.j[pairs], axis=0)
        gaps -= Y.T[rows].repeat(self.counts[rows], axis=0)
        gaps *= gaps
        return pairs, sum(gaps.T[1:], 1 + gaps[:, 0])

    def __call__(self, Y: Array) -> Array:
        n, Y = Y.shape[1], np.asfortranarray(Y)
        for rows in row_blocks(n, 1 + self.P.nnz // n, 2**15):
            pairs, spread = self.spreads(Y, rows)
            np.divide(self.P.data[pairs], spread, out=self.weights.data[pairs])
        Y1 = np.vstack([Y, np.ones_like(Y[0])])  # SciPy multiplies so few faster one at a time.
        sums = np.array([self.weights @ y + self.transposed @ y for y in Y1])
        return sums[-1] * Y - sums[:-1]


@finite
@sharing()
def descend(
    P: csr_array,
    start: Array,
    exaggeration: float,
    rate: float | None,
    count: int,
    exact: bool = False,
    verbose: bool = False,
) -> tuple[Array, float]:
    """The (n, p) map after `count` steps of gradient descent, and its divergence KL(P ‖ Q).

    The exaggeration of the attraction fades away over the first quarter of the steps. Ending it
    at a stroke tears clusters apart, which takes hundreds of steps to mend.
    """
    Y, attract = np.array(start.T, np.float32, order="C"), _Attraction(P)
    n, repel = len(start), by_pairs if exact else repulsion
    forces: list[Any] = [lambda: repel(Y), lambda: attract(Y)]  # Y changes in place.
    velocity, gains = np.zeros_like(Y), np.ones_like(Y)
    for step in steps(count, "TSNE", verbose):
        early = 1 - 4 * step / count
        factor = exaggeration ** min(max(1.25 * early, 0), 1)
        momentum, auto = (0.8, n / factor) if early > 0 else (0.92, 2 * n)
        (push, Z), pull = each(call, forces, n > 2000)
        gradient = factor * pull - push / Z  # a quarter of it, strictly
        # A coordinate that keeps going the same way takes ever longer steps.
        gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        velocity = momentum * velocity - (auto if rate is None else 4 * rate) * gains * gradient
        Y += np.clip(velocity, -5, 5, out=velocity)
        Y -= Y.mean(axis=1, keepdims=True)
    p, spread = P.data.astype(float), attract.spreads(Y, slice(0, n))[1]
    return Y.T.astype(float), float(2 * xlogy(p, p * spread * repel(Y)[1]).sum())


@finite
def place(Y: Array, distances: Array, neighbors: Array, perplexity: float) -> Array:
    """Where new points come to rest on the map Y, each pulled by its neighbours there.

    The pull weakens with distance, so a point settles among most of its neighbours, and not in
    the gap between them and the rest. A copy of a training point gets that point's place.
    """
    P, near = choice_probabilities(distances, perplexity), Y[neighbors]
    y = np.median(near, axis=1)
    for _ in range(30):
        gaps = near - y[:, None]
        pull = P / (1 + np.einsum("ijk,ijk->ij", gaps, gaps))
        y += np.einsum("ij,ijk->ik", pull, gaps) / pull.sum(axis=1, keepdims=True)
    return np.where(distances[:, :1] == 0, near[:, 0], y)
