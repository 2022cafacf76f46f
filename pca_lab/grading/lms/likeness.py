"""Whether a file is a copy of the exercise, and how much work it holds."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pca_lab.grading.lms.archive import Unreadable


@dataclass(frozen=True)
class Outline:
    """What survives of a notebook when an editor drops its metadata or a student retypes it."""

    sources: list[str]
    stubs: set[str]
    cell_ids: set[str]
    grade_ids: set[str]

    @classmethod
    def of(cls, notebook: Mapping[str, Any]) -> Self:
        outline = cls([], set(), set(), set())
        for cell in filter(None, map(_mapping, notebook["cells"])):
            source = cell.get("source") or ""
            text = "".join(map(str, source)) if isinstance(source, list) else str(source)
            text = "\n".join(line.rstrip() for line in text.strip().splitlines())
            nbgrader = _mapping(_mapping(cell.get("metadata")).get("nbgrader"))
            if text:
                outline.sources.append(text)
            if nbgrader.get("solution"):
                outline.stubs.add(text)
            if "id" in cell:
                outline.cell_ids.add(str(cell["id"]))
            if "grade_id" in nbgrader:
                outline.grade_ids.add(str(nbgrader["grade_id"]))
        return outline

    @classmethod
    def parse(cls, data: bytes) -> Self:
        try:
            notebook = json.loads(data)
        except (ValueError, RecursionError):
            what = "a PDF, not a notebook" if data.startswith(b"%PDF") else "not valid JSON"
            raise Unreadable(f"is {what}" if data else "is empty") from None
        if not isinstance(_mapping(notebook).get("cells"), list):
            raise Unreadable("is JSON, but not a notebook")
        return cls.of(notebook)

    def lines(self) -> set[str]:
        return {line for source in self.sources for line in source.splitlines() if len(line) > 11}

    def functions(self) -> set[str]:
        return set(re.findall(r"^def (\w+)", "\n".join(self.sources), re.MULTILINE))

    def digest(self) -> bytes:
        return hashlib.sha256(json.dumps(self.sources).encode()).digest()

    def resembles(self, exercise: Self) -> bool:
        text = _share(exercise.lines(), self.lines())
        return (
            text >= 0.5
            or _share(exercise.grade_ids, self.grade_ids) > 0.5
            or _share(exercise.functions(), self.functions()) >= 0.5
            # Some tools number cells alike in every notebook, so ids alone prove nothing.
            or (text >= 0.2 and _share(exercise.cell_ids, self.cell_ids) > 0.5)
        )

    def answers(self, exercise: Self) -> int:
        """How many of the exercise's answer cells no longer read as they were given out."""
        given = sum(source in exercise.stubs for source in exercise.sources)
        return given - sum(source in exercise.stubs for source in self.sources)

    def is_untouched(self, exercise: Self) -> bool:
        return set(self.sources) <= set(exercise.sources)


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
