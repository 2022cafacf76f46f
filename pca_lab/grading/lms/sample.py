from collections.abc import Iterable
from datetime import datetime
from pathlib import Path


def write_download(
    lms: str,
    students: Iterable[tuple[str, str, bytes | None, datetime | None]],
    folder: Path,
    *,
    title: str = "03_pca",
    maximum: float = 100,
    due: datetime | None = None,
) -> tuple[Path, Path]:
    """Records are (id, name, notebook, time). Moodle's and Canvas's ids are digits.

    An id given twice has two attempts. With `due`, later hand-ins get the LMS's late mark.
    """
    raise NotImplementedError
