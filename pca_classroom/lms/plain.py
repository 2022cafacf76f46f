"""Hand-ins without an LMS's naming: NAME.ipynb, NAME.zip or NAME/anything."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any

from pca_classroom.lms.archive import Entry, is_clutter
from pca_classroom.lms.dates import read_time
from pca_classroom.lms.naming import File
from pca_classroom.lms.text import id_key
from pca_classroom.notebooks.cells import BadFile

_COPY = re.compile(r" ?\(\d+\)$|^Copy of |-Copy\d+$")
_UNIVERSAL = ("UTC", "GMT")
_HANDIN = re.compile(
    r"(.+?)(?:\.ipynb)*\.(?:ipynb(?:\.txt|\.json)?|zip|pdf|html?|py|docx?|odt|7z|rar|tgz|tar(?:\.gz)?)",
    re.IGNORECASE,
)


def plain_files(
    entries: list[Entry], source: Path, lesson: str, known: Container[str]
) -> tuple[list[File], list[str]]:
    """The files that belong to somebody, and notes. `known` has the class's ids, by `id_key`."""
    entries = [entry for entry in entries if ".." not in entry.parts]
    depth = _wrappers(entries, source, lesson, known)
    owned = ((entry, _owner(entry, entry.parts[depth:])) for entry in entries)
    files = [File(entry, owner, owner) for entry, owner in owned if owner]
    # A browser or Colab renames a second download of ann.ipynb, which is still Ann's.
    owners = {file.owner for file in files}
    for at, file in enumerate(files):
        first = _COPY.sub("", file.owner)
        if (first in owners or id_key(first) in known) and id_key(file.owner) not in known:
            files[at] = replace(file, owner=first, label=first)
    notes = []
    if depth and not known:
        wrapper = "/".join(files[0].entry.parts[:depth]) if files else ""
        notes.append(f"{wrapper!r} was taken for the folder of the class, not of one student.")
    if len(owners) == 1 and any(file.entry.parts[depth + 1 :] for file in files):
        [owner] = owners
        if id_key(owner) not in known:
            notes.append(
                f"The folder {owner!r} was taken for one student's. If it only holds the hand-ins, "
                "grade that folder itself."
            )
    return _with_timestamps(files, lesson), notes


def _wrappers(entries: list[Entry], source: Path, lesson: str, known: Container[str]) -> int:
    """How many folders lie around the students, as when a folder is zipped or unpacked whole."""
    depth = wrappers = 0
    while True:
        paths = [e.parts for e in entries if not e.is_clutter and _owner(e, e.parts[depth:])]
        tops = {path[depth] for path in paths}
        if len(tops) != 1 or any(len(path) == depth + 1 for path in paths):
            return wrappers
        [top], depth = tops, depth + 1
        if id_key(top) in known:
            return wrappers
        inside = {path[depth] for path in paths if path[-1].lower().endswith((".ipynb", ".zip"))}
        names = {id_key(_COPY.sub("", name.partition(".ipynb")[0])) for name in inside}
        # One student's folder holds copies of one name, or something named after the lesson.
        is_class = len(names) > 1 and id_key(lesson) not in names
        if is_class or any(name in known for name in names) or top == source.stem:
            wrappers = depth


def _with_timestamps(files: list[File], lesson: str) -> list[File]:
    """`nbgrader collect` puts the time in NAME/LESSON/timestamp.txt, in UTC unless it says not."""
    times: dict[str, dict[str, Any]] = {}
    for file in files:
        *_, folder, name = ("", *file.entry.parts)
        if name == "timestamp.txt" and folder in (lesson, file.owner):
            with suppress(BadFile):
                text = file.entry.head(100).decode(errors="replace").strip()
                stamp, zone = re.subn(r" [A-Z]{3,5}$", "", text)
                clock = text.rpartition(" ")[2] if zone and text[-3:] not in _UNIVERSAL else None
                when = read_time(stamp)
                aware = when and (when if when.tzinfo or clock else when.replace(tzinfo=UTC))
                times[file.owner] = {"attempt": aware, "clock": clock}
    return [replace(file, **times.get(file.owner, {})) for file in files]


def _owner(entry: Entry, parts: tuple[str, ...]) -> str | None:
    if not parts or is_clutter(parts[0]) or is_clutter(entry.parts[0]):
        return None
    if len(parts) > 1:
        return parts[0]
    if match := _HANDIN.fullmatch(parts[0]):
        return match[1]
    try:  # it may be a notebook under another ending
        is_notebook = entry.opens_like_json() and b'"cells"' in entry.head(10_000)
    except BadFile:
        return parts[0]  # held, rather than overlooked
    return re.sub(r"\.(txt|json)$", "", parts[0]) if is_notebook else None
