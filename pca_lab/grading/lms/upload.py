from collections.abc import Mapping
from pathlib import Path

from pca_lab.grading.lms.download import Download
from pca_lab.grading.lms.sheet import Sheet


def write_upload(sheet: Sheet, shares: Mapping[str, float], path: Path) -> list[str]:
    raise NotImplementedError


def write_feedback_zip(download: Download, pages: Mapping[str, Path], path: Path) -> list[str]:
    """Returns notes for the instructor."""
    raise NotImplementedError
