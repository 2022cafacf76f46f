"""Fold a download into what is stored. A download may hold only part of the class."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pca_classroom.grading.order import Arrival, Order
from pca_classroom.lms import Download, Sheet
from pca_classroom.lms.handin import Handin
from pca_classroom.lms.text import Routine, id_key, listed
from pca_classroom.store.folder import Folder, digest, digests, file_digest, joint_digest
from pca_classroom.store.gradebook import Gradebook
from pca_classroom.store.record import Listing, Record


def take_in(
    download: Download,
    arrivals: Sequence[Arrival],
    contests: Mapping[Path, str],
    book: Gradebook,
    folder: Folder,
    *,
    sheet: Sheet | None,
) -> tuple[list[Record], list[str]]:
    """Every student's record, and notes for the instructor. A sheet lists the whole class."""
    records, notes = book.records(), list[str]()
    handins = _enrol(download.handins, records, book, notes)
    absent = {student for student, record in records.items() if not record.missing}
    absent -= {handin.student for handin in handins if handin.notebook or handin.problem}
    moved_on = {
        one.handin.notebook: records[one.handin.student]
        for one in arrivals
        if one.order is Order.EARLIER and one.handin.notebook and one.stored and one.stored.content
    }
    teams: dict[Path, str] = {}
    for handin, arrival in zip(handins, arrivals, strict=True):
        student, record, file = handin.student, records[handin.student], handin.notebook
        if arrival.order is Order.EARLIER:
            notes.append(
                f"{record.who}: this download's hand-in is older than the one already graded, "
                f"which still counts. To have the older one count, add {_go_back(record)}."
            )
        elif record.missing and file in moved_on:
            _join(record, handin, moved_on[file], folder)
        elif file and file in contests and (record.missing or arrival.order is not Order.LATER):
            _contest(record, file, contests[file])
        elif student not in absent and not (record.is_contested and arrival.order is Order.SAME):
            _replace(record, handin, folder)
            record.team = teams.setdefault(file, student) if file else None
            record.feedback_name = download.feedback_names.get(student)
        if sheet and (row := sheet.row(student)):
            record.listing = Listing(sheet.lms, row.lasting_id, row.is_excused)
        book.save(record)

    if sheet:
        for student in records.keys() - {handin.student for handin in handins}:
            if records[student].missing:
                book.forget(records.pop(student))
    ordered = [records[student] for student in sorted(records)]
    return ordered, [*notes, *_class_notes(ordered, absent, book)]


def _enrol(
    handins: Sequence[Handin], records: dict[str, Record], book: Gradebook, notes: list[str]
) -> list[Handin]:
    """Give each student one record, under today's spelling of their id. Gives their hand-ins."""
    respelt = defaultdict(list)
    for student in sorted(records.keys() - {handin.student for handin in handins}):
        respelt[id_key(student)].append(records[student])
    enrolled = []
    for handin in handins:
        student = handin.student
        for twin in respelt.pop(id_key(student), []):
            handin = _merge(twin, handin, records, book, notes)
        record = records.get(student)
        if record and handin.name in ("", student):
            handin = replace(handin, name=record.handin.name)
        key = book.enrol(student, handin.name, record.key if record else None)
        records[student] = record or Record(key, Handin(student, handin.name))
        enrolled.append(handin)
    return enrolled


def _merge(
    twin: Record, handin: Handin, records: dict[str, Record], book: Gradebook, notes: list[str]
) -> Handin:
    """Make one student of two spellings of an id. Gives the hand-in, held if that is unsafe."""
    book.forget(records.pop(twin.student))
    own = records.get(handin.student)
    if own is None or own.missing:
        name = handin.student if twin.handin.name == twin.student else twin.handin.name
        twin.handin = replace(twin.handin, student=handin.student, name=name)
        records[handin.student] = twin
    elif not twin.missing:
        both = f"{twin.student} and {handin.student} were graded apart, but are one student"
        notes.append(f"{both}. Manual marks given to {twin.student} don't count.")
        if not handin.notebook:
            return replace(handin, problem=f"{both}. Grade the download with their last hand-in.")
    return handin


def _join(record: Record, handin: Handin, mate: Record, folder: Folder) -> None:
    """Give a team's new member the hand-in that has since replaced this download's."""
    shared = replace(mate.handin, student=handin.student, name=handin.name, problem=None)
    _replace(record, replace(shared, notebook=folder.submitted(mate.key)), folder)
    record.handin = replace(record.handin, problem=mate.handin.problem)
    record.team = mate.team = mate.team or mate.student


def _contest(record: Record, rival: Path, reason: str) -> None:
    """Hold the student, and leave the stored hand-in in place until the instructor chooses."""
    record.handin = replace(record.handin, problem=reason)
    if (files := joint_digest(digests(rival))) not in record.mended:
        record.mended.append(files)


def _replace(record: Record, handin: Handin, folder: Folder) -> None:
    notebook = None if handin.problem else handin.notebook
    content = file_digest(notebook) if notebook else None
    folder.place(record.key, notebook)
    if content and record.handin.problem:
        record.mended.append(digest(record.handin.problem))
    is_same = content is not None and content == record.content
    if is_same and not (handin.handed_in or handin.marked_late or handin.marked_on_time):
        # Moodle's times come from its sheet; a run without the sheet must not forget them.
        handin = replace(record.handin, name=handin.name, notes=handin.notes, problem=None)
    seen = record.handin.first_seen if is_same else None
    record.handin = replace(handin, notebook=None, first_seen=seen or datetime.now(UTC))
    if not is_same:
        record.content, record.kept, record.marked_from = content, [], None


def _class_notes(records: Sequence[Record], absent: set[str], book: Gradebook) -> Iterator[str]:
    if contested := [record for record in records if record.is_contested]:
        yield (
            "To choose between a student's two hand-ins, grade the download that has the one that "
            f"should count, and name them: {' '.join(map(_go_back, contested))}"
        )
    if names := [one.who for one in records if one.student in absent and not one.is_contested]:
        yield Routine(
            f"Not in this download, so their earlier hand-ins still count: {listed(names)}."
        )
    if strays := book.submitted_keys() - {one.key for one in records if not one.missing}:
        yield (
            "In the gradebook, but under no id of any download, so left out of the "
            f"results: {listed(sorted(strays))}."
        )


def _go_back(record: Record) -> str:
    return f"--go-back {shlex.quote(record.student)}"
