"""Which shared answers are too rare to be chance.

Most of a class writes the same three lines honestly. So each shared answer counts by how much
likelier it is for a copier than for anybody, and a match is reported only if a class of this size
should not hold one by chance.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pca_classroom.copying.forms import Form, form_of, phrases
from pca_classroom.notebooks.cells import Cell
from pca_classroom.notebooks.lesson import Lesson, Part
from pca_classroom.notebooks.written import own_words
from pca_lab.arrays import Array

_COPIED_SHARES = (0.3, 0.9)  # of their answers, by one who copies a few and one who copies all
_ODDS = 100  # against an honest class having any match
_FREE_SIZE, _SIZE_FOR_A_NAT = 4, 3  # an answer nobody else has is as rare as it is long
_UNSEEN_WAYS = 10  # for each student, to answer a task on which others agree by chance
_LEAST_PHRASES, _LEAST_SHARE = 8, 0.5  # of the shorter text, where rare phrases weigh more
_ROWS_AT_ONCE = 32  # every pair at once would take memory by the square of the class


@dataclass(frozen=True)
class Work:
    """A hand-in's answers, or a source's, by the name of their cell."""

    owner: str
    answers: dict[str, str]


@dataclass(frozen=True)
class Match:
    work: Work
    other: Work
    code: list[str]  # the answers that are the same, rarest first
    words: list[str]  # those whose prose or comments are mostly the same


def find_matches(lesson: Lesson, class_: Sequence[Work], sources: Sequence[Work]) -> list[Match]:
    """The strongest first. Two who match one source are not also matched with each other."""
    works, size = [*class_, *sources], len(class_)
    parts = [part for part in lesson.parts if part.role == "answer"]
    rarities = {part.name: _rarity(part, works, size) for part in parts if part.asked}
    given = phrases(" ".join(part.public for part in lesson.parts))
    worded = {part.name: _same_words(part, works, size, given) for part in parts}
    is_source = np.arange(len(works)) >= size
    pairs = np.where(is_source, max(size, 1), max(size * (size - 1) / 2, 1))

    def compare(rows: slice) -> tuple[Array, dict[str, Array], Array]:
        """These works beside every work: the evidence, whose words are alike, and who matches."""
        evidence = _evidence(list(rarities.values()), rows, len(works))
        evidence -= np.log(_ODDS * np.where(is_source[rows, None], max(size, 1), pairs))
        words = {name: alike(rows) for name, alike in worded.items() if alike}
        return evidence, words, np.any([evidence > 0, *words.values()], axis=0)

    from_source = compare(slice(size, None))[2] & ~is_source
    matches = []
    for start in range(0, size, _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, size))
        evidence, words, matching = compare(rows)
        unexplained = matching & ~(from_source[:, rows].T @ from_source)
        for row, b in np.argwhere(np.triu(unexplained, start + 1)).tolist():
            a = start + row
            same = {
                name: chance[a] for name, (ids, chance) in rarities.items() if ids[a] == ids[b] >= 0
            }
            code = sorted((name for name in same if same[name] < 1), key=same.__getitem__)
            prose = [name for name in words if words[name][row, b]]
            matches.append((evidence[row, b], Match(works[a], works[b], code, prose)))
    return [match for _, match in sorted(matches, key=lambda one: -one[0])]


def _rarity(part: Part, works: Sequence[Work], size: int) -> tuple[Array, Array]:
    """For each work, a number for its form, or -1, and the chance that anybody would write it."""

    def form(text: str) -> Form | None:
        found = [form_of(text, name) for name in sorted(part.asked)]
        own = [one for one in found if one]
        return (
            Form("\n".join(one.code for one in own), sum(one.size for one in own)) if own else None
        )

    stub, forms = form(part.public), [form(work.answers.get(part.name, "")) for work in works]
    forms = [None if one == stub else one for one in forms]
    free = _FREE_SIZE + (stub.size if stub else 0)
    counts = Counter(one for one in forms[:size] if one)
    numbers = {one: number for number, one in enumerate(dict.fromkeys(forms))}
    others = max(counts.total() - 2, 1)
    agreeing = sum(count for count in counts.values() if count > 1)

    def chance(one: Form) -> float:
        by_length = math.exp(min(free - one.size, 0) / _SIZE_FOR_A_NAT)
        # Where hints lead many to agree, no one answer is rare enough to name a pair by itself.
        by_agreement = (agreeing - counts[one] * (counts[one] > 1)) / others**2 / _UNSEEN_WAYS
        return max((counts[one] - 2) / others, by_length, by_agreement, 1e-30)

    ids = [numbers[one] if one else -1 for one in forms]
    return np.array(ids), np.array([chance(one) if one else 1.0 for one in forms])


def _evidence(rarities: list[tuple[Array, Array]], rows: slice, count: int) -> Array:
    """For each pair, the log of how much likelier their answers are if one copied the other."""
    totals = np.zeros((len(_COPIED_SHARES), len(range(count)[rows]), count), np.float32)
    for ids, chance in rarities:
        both = np.outer(ids[rows] >= 0, ids >= 0)
        for total, share in zip(totals, _COPIED_SHARES, strict=True):
            if_same = np.log(share / chance[rows] + 1 - share)[:, None]
            total += both * np.where(ids[rows, None] == ids, if_same, math.log(1 - share))
    return totals.max(axis=0)


def _same_words(
    part: Part, works: Sequence[Work], size: int, given: set[tuple[str, ...]]
) -> Callable[[slice], Array] | None:
    """A test of which pairs' prose, or comments, mostly consist of the same uncommon phrases."""
    texts = (own_words(Cell(part.kind, work.answers.get(part.name, ""))) for work in works)
    numbers: dict[tuple[str, ...], int] = {}
    own = [
        np.array([numbers.setdefault(one, len(numbers)) for one in phrases(text) - given], int)
        for text in texts
    ]
    if not numbers:
        return None
    columns, starts = np.concatenate(own), np.cumsum([0, *map(len, own)])
    every = sparse.csr_array((np.ones(len(columns)), columns, starts))
    counts = every[:size].sum(axis=0)
    weights = np.log(1 + size / np.maximum(counts, 1))
    # However many have the model answer's words, they did not all think of them.
    telling = np.flatnonzero((counts <= max(4, size / 3)) | (every[size:].sum(axis=0) > 0))
    has, totals = every[:, telling], every @ weights
    weighted = sparse.csr_array(has * weights[telling])

    def alike(rows: slice) -> Array:
        many = (has[rows] @ has.T).toarray() >= _LEAST_PHRASES
        shared = (weighted[rows] @ has.T).toarray()
        return many & (shared >= _LEAST_SHARE * np.minimum(totals[rows, None], totals))

    return alike
