from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from pca_lab.grading.handin import Handin
from pca_lab.grading.lms.sheet import Sheet


@dataclass(frozen=True)
class Download:
    lms: str | None  # "moodle", "canvas", "blackboard", or None without an LMS's naming
    handins: list[Handin]
    notes: list[str]


def collect(
    handins: Path,
    scratch: Path,
    exercise: NotebookNode,
    *,
    sheet: Sheet | None = None,
    teams: Path | None = None,
) -> Download:
    """Messages name the options `--gradebook` and `--teams`."""
    raise NotImplementedError
