"""A judge's whole job for one hand-in: read it, rebuild it, run it and judge it."""

import contextlib
import pickle
import sys
import tempfile
from collections.abc import Container
from pathlib import Path
from typing import IO

from pca_classroom.judge.demonstrations import demonstrations, saved_outputs, unneeded
from pca_classroom.judge.explain import with_doubt
from pca_classroom.judge.marks import Held, Job, Marked, TaskMark
from pca_classroom.judge.plans import as_it_stands, retries
from pca_classroom.judge.tests import Judge
from pca_classroom.judge.transcript import transcript
from pca_classroom.limits import JUDGE_MEMORY
from pca_classroom.notebooks.cells import Cell, Unmarkable, read_notebook
from pca_classroom.notebooks.companions import companions_in
from pca_classroom.notebooks.lesson import Part
from pca_classroom.notebooks.outputs import Output
from pca_classroom.notebooks.rebuild import Rebuilt, rebuild
from pca_classroom.sandbox.confine import limit_memory
from pca_classroom.sandbox.launch import Launcher
from pca_classroom.sandbox.session import Session, Step
from pca_classroom.sandbox.student import settle_in
from pca_lab.checks.run import UNANSWERED

_RAISE = "raise NotImplementedError()"


def serve(reader: IO[bytes], writer: IO[bytes], launcher: Launcher) -> None:
    """Mark each job that the grader sends. Both ends are trusted, so this pipe uses pickle."""
    limit_memory(JUDGE_MEMORY)  # a value as small as range(10**12) can ask for any amount
    while True:
        job = pickle.load(reader)
        result: Marked | Held
        try:
            result = _mark(job, launcher)
        except Unmarkable as problem:
            result = Held(str(problem))
        except Exception as error:
            result = Held(f"The grader failed on it, with {type(error).__name__}: {error}")
        pickle.dump(result, writer)
        writer.flush()


def _mark(job: Job, launcher: Launcher) -> Marked:
    lesson, saved = job.lesson, read_notebook(job.path)
    work = rebuild(lesson, saved, companions_in(job.path.parent, saved.cells))
    slots, repairs = work.slots, list(work.repairs)
    first = list(as_it_stands(lesson, slots))
    shown = {} if job.candid else saved_outputs(lesson, work)
    marks, outputs = _run(job, launcher, work, _without(first, work, shown), set(lesson.tests))
    errors = {at: made[-1] for at, made in outputs.items() if made and "ename" in made[-1]}
    for at, error in errors.items():
        part = slots[at].part
        is_stub = error["ename"] == "NotImplementedError"
        if is_stub and part is not None and _has_leftover_raise(lesson.parts[part], slots[at].cell):
            repairs.append(
                f"The cell {lesson.parts[part].title} ends in an error, since its `{_RAISE}` was "
                "left in beside the answer. That costs no marks: delete the line."
            )
        elif error["ename"] == "Stopped":
            title = "that the student added" if part is None else lesson.parts[part].title
            repairs.append(f"The cell {title} was stopped: {error['evalue']}.")
    runs = retries(lesson, slots, _without(first, work, demonstrations(lesson, work)), errors)
    while (failed := {at for at, mark in marks.items() if mark.message}) and (
        steps := next(runs, None)
    ):
        for index, mark in _run(job, launcher, work, steps, failed)[0].items():
            if mark.score > marks[index].score or not mark.message:
                marks[index] = mark
                repairs.append(
                    f"`{mark.task_id}` was marked without the scratch work in added cells or "
                    "failing lines beside answers, and with added definitions run first."
                )
    broken = [(slots[at].cell, error) for at, error in errors.items()]
    for index in (index for index, mark in marks.items() if mark.mistake):
        saved_as = work.saved[index].outputs if index in work.saved else ()
        ticked = any("✓" in output.get("text", "") for output in saved_as)
        marks[index] = with_doubt(marks[index], broken, ticked=ticked)
    tasks = tuple(mark for _, mark in sorted(marks.items()))
    unanswered = (*(task.task_id for task in tasks if task.mistake == UNANSWERED), *work.blank)
    return Marked(
        transcript(lesson, slots, outputs | shown, marks), tasks, tuple(repairs), unanswered
    )


def _has_leftover_raise(part: Part, cell: Cell) -> bool:
    """The first edition's stubs for a value have one below `name = ...`."""
    return part.role == "answer" and _RAISE in cell.text.splitlines() and part.is_answered_by(cell)


def _without(steps: list[Step], work: Rebuilt, slots: Container[int]) -> list[Step]:
    left_out = unneeded(work, slots)
    return [step for step in steps if step.slot not in left_out]


def _run(
    job: Job, launcher: Launcher, work: Rebuilt, steps: list[Step], tests: set[int]
) -> tuple[dict[int, TaskMark], dict[int, list[Output]]]:
    """The marks for these tests after one run of the notebook, and its outputs by slot."""
    files = work.files | job.lesson.files
    with (
        tempfile.TemporaryDirectory(dir=launcher.folder, ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
        contextlib.closing(Session(launcher, files, steps, job.limits)) as session,
    ):
        session.revive()
        outputs = dict(session.outputs)
        errors = {
            name: shown[-1]
            for at, shown in outputs.items()
            if (part := work.slots[at].part) is not None and shown and "ename" in shown[-1]
            for name in job.lesson.parts[part].asked
        }
        settle_in(Path(folder), job.lesson.files | job.lesson.private)
        try:
            return Judge(job, session, errors).marks(tests), outputs
        finally:
            _forget_modules_in(folder)


def _forget_modules_in(folder: str) -> None:
    """Another lesson may come with a helper file of the same name."""
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__") if module else "").startswith(folder):
            del sys.modules[name]
