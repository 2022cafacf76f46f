from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sheet:
    lms: str  # "moodle", "canvas" or "blackboard"
    path: Path
    maximum: float


def read_sheet(
    path: Path,
    lesson_id: str,
    *,
    id_column: str | None = None,
    grade_column: str | None = None,
    max_grade: float | None = None,
) -> Sheet:
    """Messages name the options `--id-column`, `--grade-column` and `--max-grade`."""
    raise NotImplementedError
