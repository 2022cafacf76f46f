"""A generated class, graded from download to upload, for trying the grader."""

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import nbformat

from pca_classroom.errors import UserError
from pca_classroom.files import write
from pca_classroom.grading.run import Run, grade_class
from pca_classroom.lms import read_sheet
from pca_classroom.lms.sample import write_download
from pca_classroom.marking.desk import open_desk
from pca_classroom.marking.entries import Entry
from pca_classroom.notebooks.masters import Master, find_master
from pca_classroom.sample.answers import MISTAKES, WRITTEN
from pca_classroom.store.assignment import named_cells
from pca_classroom.store.marks import Mark
from pca_classroom.store.options import Options

LESSON = "03_pca"
LABEL = "Generated sample: these students do not exist. Their work and marks are model-written."
SOLUTION_MARKER = re.compile(r" *### (BEGIN|END) SOLUTION\n?")
_DUE = datetime(2026, 2, 2, 23, 59)
_LATE_FILE = f'due = "{_DUE:%Y-%m-%d %H:%M}"\nzone = "Europe/London"\npenalty = "10%"\n'


@dataclass(frozen=True)
class _Student:
    mistakes: Sequence[str] = ()
    written: str | None = None
    kind: str = "worked"  # or "late", "blank", "broken", "missing"


_CLASS = [
    _Student(written="good"),
    _Student(["smallest first", "one step"], "partial"),
    _Student(["no centring"], "good too"),
    _Student(["long direction", "rows for columns"], "no remedy"),
    _Student(["n - 1"], "unmarked"),
    _Student([], "good", "late"),  # a copy of the first, for the report to find
    _Student(kind="blank"),
    _Student(kind="broken"),
    _Student(kind="missing"),
    _Student(["row means"]),
    _Student(["long direction", "smallest first"], "unmarked too"),
    _Student([], "no cause"),
]
_FIRST_ID = 1001
PLANTED = "Student 06 has copied Student 01's written answer, for the report to find."
SHOWN_STUDENT = str(_FIRST_ID + 1)


def grade_sample(folder: Path, lms: str, *, sandbox: bool) -> tuple[Run, Path, Path]:
    """Write the class into `folder` and grade it. Returns the run, the download and the sheet."""
    readme = folder / "GENERATED.txt"
    if folder.exists() and not readme.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is not a sample class. Move it, or run this in another folder.")
    master = find_master(LESSON)
    if not _model_answers(master):
        raise UserError("The sample class is made from the solutions. Run this in a clone.")
    write(readme, f"{LABEL}\nMade by `pca-lab sample`. You can delete this folder.\n")
    write(folder / ".gitignore", "*\n")
    write(folder / "late.toml", _LATE_FILE)
    students = [
        (
            str(_FIRST_ID + index),
            f"Student {index + 1:02}",
            _notebook(master, student),
            _DUE + timedelta(hours=9 if student.kind == "late" else -3 - index),
        )
        for index, student in enumerate(_CLASS)
    ]
    download, sheet_path = write_download(lms, students, folder, title=LESSON, due=_DUE)

    out, sheet = folder / "grading", read_sheet(sheet_path, LESSON)
    options = Options(late=folder / "late.toml", label=LABEL)
    first = grade_class(master, download, out, sandbox=sandbox)  # which offers the LMS no marks
    _mark_written_answers(out, master)
    second = grade_class(master, download, out, sheet=sheet, options=options, sandbox=sandbox)
    return replace(second, notebooks_run=first.notebooks_run, moves=[]), download, sheet_path


def _model_answers(master: Master) -> dict[str, str]:
    """Each task's solved cell, without nbgrader's markers."""
    return {
        name.removesuffix("_answer"): SOLUTION_MARKER.sub("", cell.source).rstrip()
        for name, cell in named_cells(master.notebook).items()
        if SOLUTION_MARKER.search(cell.source)
    }


def _notebook(master: Master, student: _Student) -> bytes | None:
    if student.kind == "missing":
        return None
    notebook = copy.deepcopy(master.exercise)
    answers = {} if student.kind == "blank" else _model_answers(master)
    for task, right, wrong in (MISTAKES[name] for name in student.mistakes):
        answers[task] = answers[task].replace(right, wrong)
    for name, cell in named_cells(notebook).items():
        if not cell.metadata.nbgrader.get("solution"):
            continue
        if cell.cell_type == "code":
            cell.source = answers.get(name.removesuffix("_answer"), cell.source)
        elif student.written:
            cell.source = WRITTEN[student.written][0]
    data = nbformat.writes(notebook).encode()
    return data[: len(data) // 2] if student.kind == "broken" else data


def _mark_written_answers(out: Path, master: Master) -> None:
    """Do what a marker would do, leaving some answers to try it on."""
    students = {str(_FIRST_ID + index): student for index, student in enumerate(_CLASS)}
    with open_desk(out, master) as desk:
        for script in desk.scripts():
            student = students.get(script.submission.record.student, _Student())
            _, earned, comment = WRITTEN[student.written or "unmarked"]
            if earned and script.is_waiting and not script.line.doubt:
                items = script.asked.rubric.items
                ticks = sorted(item.id for at, item in enumerate(items) if at in earned)
                mark = Mark(tuple(ticks), comment=comment)
                desk.save(Entry(script.submission.id, script.name, script.answer, mark, "a model"))
