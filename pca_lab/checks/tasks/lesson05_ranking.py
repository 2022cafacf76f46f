"""The task of 05_svd_lsi that ranks the scores."""

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.task import Mistake, Task


def _score_lists(rng: Generator) -> list[tuple[Array, int]]:
    few = rng.permutation([-1, 0.1, 0.4, 0.6, 0.8]) + rng.uniform(0, 0.09, 5).round(2)
    tied = rng.permutation(np.repeat(rng.uniform(-1, 1, 4), 2))
    negative, close = rng.uniform(-1, 0, 4), 0.5 + 1e-9 * rng.permutation(12)
    many = rng.uniform(-1, 1, 800), 300  # On some processors `argpartition` sorts a shorter list.
    return [(few, 3), (rng.uniform(-1, 1, 30), 6), (tied, 3), (negative, 4), (close, 5), many]


def _places(indices: Array, scores: Array) -> Array:
    """How many scores beat each one that is picked. It fails unless those are indices."""
    at = dict(enumerate(scores))
    return len(scores) - np.searchsorted(np.sort(scores), [at[i] for i in indices], side="right")


def _places_if_valid(indices: Array, scores: Array, m: int) -> Array:
    """The same for any order of tied scores. What is no list of different indices stays itself."""
    valid = np.isin(indices, np.arange(len(scores))).all() and len(np.unique(indices)) == m
    return _places(indices, scores) if valid else indices - 100


def _best_places(scores: Array, m: int) -> list[int]:
    return _places(np.argsort(-scores)[:m], scores).tolist()


TOP_MATCHES = Task(
    name="top_matches",
    section="A real search engine",
    claim="It should be m different indices, from 0, of the highest scores, best first.",
    solve=lambda scores, m: np.argsort(-scores)[:m],
    draw=_score_lists,
    invariant=_places_if_valid,
    mistakes=[
        Mistake(
            "ascending",
            "Those are the worst matches. `np.argsort` puts the lowest first.",
            like=lambda scores, m: np.argsort(scores)[:m],
        ),
        Mistake(
            "ascending",
            "Those are the worst matches, reversed. Reverse the whole order before you keep m.",
            like=lambda scores, m: np.argsort(scores)[:m][::-1],
        ),
        Mistake(
            "values-for-indices",
            "Those are the scores. Give their positions, so that the documents can be looked up.",
            like=lambda scores, m: np.sort(scores)[::-1][:m],
        ),
        Mistake(
            "absolute-value",
            "You ranked by size alone, but a cosine near −1 is a bad match.",
            like=lambda scores, m: np.argsort(-np.abs(scores))[:m],
        ),
        Mistake(
            "ranks-for-indices",
            "Those are the places of the first m documents in the ranking. You want the "
            "documents in the first m places: `np.argsort` once is enough.",
            like=lambda scores, m: np.argsort(np.argsort(-scores))[:m],
        ),
        Mistake(
            "skips-best",
            "The best match is missing. It is at position 0 of the ranking.",
            like=lambda scores, m: np.argsort(-scores)[1 : m + 1],
        ),
        Mistake(
            "cut-too-soon",
            "You kept the first m scores, and then sorted them. Sort them all first.",
            like=lambda scores, m: np.argsort(-scores[:m]),
        ),
        Mistake(
            "reversed-too-soon",
            "You reversed the scores before sorting, which changes their positions. Reverse "
            "what `np.argsort` gives.",
            like=lambda scores, m: np.argsort(scores[::-1])[:m],
        ),
        Mistake(
            "repeats-ties",
            "An index comes twice. Looking a score up by its value finds only the first "
            "of two equal ones.",
            when=lambda out, scores, m: _places(out, scores).tolist() == _best_places(scores, m),
        ),
        Mistake(
            "picked-again",
            "It goes wrong once the scores that are left are negative. A score that you "
            "have set to 0, to cross it off, then beats them all.",
            when=lambda out, scores, m: (
                len(np.unique(out)) < m and np.sum(scores > 0) < m and out[0] == scores.argmax()
            ),
        ),
        Mistake(
            "reversed",
            "Those are the m best, but the best of them comes last.",
            like=lambda scores, m: np.argsort(scores)[-m:],
        ),
        Mistake(
            "unordered",
            "Those are the m best, but not in order of their scores. The best comes first.",
            when=lambda out, scores, m: sorted(_places(out, scores)) == _best_places(scores, m),
        ),
    ],
)
