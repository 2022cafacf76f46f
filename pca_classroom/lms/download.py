"""From a folder or zip, as it comes, to one hand-in a student."""

import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pca_classroom import limits
from pca_classroom.errors import UserError
from pca_classroom.lms import archive
from pca_classroom.lms.choice import Choice, choose
from pca_classroom.lms.dates import has_clock_time, longest_duration, read_time
from pca_classroom.lms.gradescope import gradescope_files
from pca_classroom.lms.handin import Handin
from pca_classroom.lms.naming import File, recognize
from pca_classroom.lms.plain import plain_files
from pca_classroom.lms.roster import Party, find_parties
from pca_classroom.lms.sheet import Row, Sheet
from pca_classroom.lms.text import id_key, listed
from pca_classroom.notebooks.lesson import Lesson
from pca_lab.spreadsheets import fold


@dataclass(frozen=True)
class Download:
    lms: str | None  # "moodle", "canvas", "blackboard", or None without an LMS's naming
    handins: list[Handin]  # one a student, in order of id
    notes: list[str]  # for the instructor's attention
    feedback_names: dict[str, str] = field(default_factory=dict)  # entries of the feedback zip
    name: str = ""  # of the folder or zip
    saved: dict[Path, float] = field(default_factory=dict)  # each notebook's date, which may lie


def collect(
    handins: Path,
    scratch: Path,
    lesson: Lesson,
    *,
    sheet: Sheet | None = None,
    teams: Path | None = None,
    enrolled: Iterable[str] = (),
) -> Download:
    """Find each student's notebook in the folder or zip `handins`, and copy it under `scratch`.

    `teams` is the teams file, and `enrolled` has the ids that have been graded before.
    """
    known = {*map(id_key, enrolled), *(sheet.rows if sheet else ())}
    with archive.open_download(handins) as entries:
        lms, files, notes = _sort_files(entries, handins, sheet, lesson.id, known)
        parties = find_parties(files, lms, sheet, teams)
        download = Download(lms, [], notes + _sheet_notes(parties, lms, sheet), name=handins.name)
        scratch.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="handins-", dir=scratch))
        copied, other_lessons = 0, set() if lms else _folders_beside(lesson.id, files)
        for number, party in enumerate(parties):
            if not party.files:
                download.handins.extend(Handin(student, student) for student in party.students)
                continue
            choice = _choose(party, lesson, folder / str(number))
            if choice.is_absent and all(other_lessons & {*f.entry.parts} for f in party.files):
                choice = Choice(choice.file)
            if choice.notebook:
                download.saved[choice.notebook] = choice.file.entry.modified
            copied += sum(path.stat().st_size for path in (folder / str(number)).rglob("*"))
            if copied > limits.DOWNLOAD_BYTES:
                raise UserError(
                    f"{handins} holds over {limits.DOWNLOAD_BYTES // limits.MB:,} MB of notebooks. "
                    "Grade it in parts."
                )
            for student in party.students:
                handin = _handin(student, party, choice, lms, sheet)
                download.handins.append(handin)
                if name := _feedback_name(handin, party, choice.file, lms):
                    download.feedback_names[student] = name
    if sheet:
        _add_missing(download, sheet)
    download.handins.sort(key=lambda handin: handin.student)
    return download


def _sort_files(
    entries: list[archive.Entry], source: Path, sheet: Sheet | None, lesson: str, known: set[str]
) -> tuple[str | None, list[File], list[str]]:
    lms: str | None = None
    notes: list[str] = []
    if (exported := gradescope_files(entries, sheet)) is not None:
        files, entries = exported, [entry for entry in entries if entry.parts[-1][-4:] != ".yml"]
    elif recognized := recognize(entries, sheet):
        lms, files = recognized
    else:
        files, notes = plain_files(entries, source, lesson, known)
    if lms and sheet and sheet.lms not in (None, lms):
        raise UserError(
            f"{source} comes from {lms.title()}, but {sheet.path} from {str(sheet.lms).title()}."
        )
    if not files and not sheet:
        raise UserError(f"{source} holds no hand-ins: expected NAME.ipynb or NAME/anything.ipynb.")
    owned = {file.entry.parts for file in files}
    if strays := [e.name for e in entries if e.parts not in owned and not e.is_clutter]:
        notes.append(f"These files belong to nobody and were not graded: {listed(strays, 20)}.")
    return lms, files, notes


def _folders_beside(lesson: str, files: list[File]) -> set[str]:
    """The other assignments, in a download that has NAME/LESSON/ for several of them."""
    paths = [file.entry.parts[:-1] for file in files]
    homes = {path[: path.index(lesson)] for path in paths if lesson in path[1:]}
    return {path[n] for path in paths for n in range(1, len(path)) if path[:n] in homes} - {lesson}


def _sheet_notes(parties: list[Party], lms: str | None, sheet: Sheet | None) -> list[str]:
    if not sheet:
        return []
    strangers = [
        student if student == party.files[0].label else f"{party.files[0].label} ({student})"
        for party in parties
        for student in party.students
        if not sheet.row(student)
    ]
    if not strangers:
        return sheet.notes
    note = f"Handed in, but not on the sheet, so not in the upload: {listed(strangers, 20)}."
    if lms == "canvas" and strangers[0].startswith("anon_"):
        note += " Canvas hides ids while grading is anonymous; turn that off and download again."
    elif len(strangers) >= len(parties):
        note += " No id matches: is this the sheet for this assignment?"
    return [*sheet.notes, note]


def _choose(party: Party, lesson: Lesson, target: Path) -> Choice:
    if party.problem:
        return Choice(party.files[0], problem=party.problem)
    if all(file.entry.is_clutter and ".ipynb" not in file.entry.name for file in party.files):
        return Choice(party.files[0])  # an empty folder
    return choose(party.files, lesson, target)


def _handin(
    student: str, party: Party, choice: Choice, lms: str | None, sheet: Sheet | None
) -> Handin:
    file = choice.file
    row = sheet.row(student) if sheet else None
    own_label = next((each.label for each in party.files if each.owner == student), student)
    own_label = dict(file.members).get(student, own_label)
    team = [f"Handed in for a team of {len(party.students)}."] if len(party.students) > 1 else []
    handin = Handin(
        student,
        row.name if row else own_label,
        choice.notebook,
        choice.problem,
        handed_in=file.attempt,
        marked_late=file.late,
        notes=(*team, *choice.notes),
        marked_on_time=lms == "canvas" and not file.late,
        clock=file.clock,
    )
    uploader = sheet.row(student if party.is_moodle_group else file.owner) if sheet else None
    return _with_moodle_status(handin, uploader) if lms == "moodle" and uploader else handin


def _with_moodle_status(handin: Handin, row: Row) -> Handin:
    status = fold(row.status)
    late = bool(re.search(r"\blate\b", status))
    draft = ["Moodle lists this hand-in as a draft."] if status.startswith("draft") else []
    return replace(
        handin,
        handed_in=read_time(row.handed_in),
        marked_late=late,
        marked_on_time=status.startswith("submitted") and not late,
        extended_in_lms=row.has_own_date or (has_clock_time(row.due) and not read_time(row.due)),
        due_in_lms=read_time(row.due),
        late_by_at_most=longest_duration(status) if late else None,
        notes=(*handin.notes, *draft),
    )


def _feedback_name(handin: Handin, party: Party, file: File, lms: str | None) -> str | None:
    student = re.sub(r'[<>:"/\\|?*%]', lambda match: f"%{ord(match[0]):02X}", handin.student)
    if lms == "moodle":
        # Moodle reads the number from the second field, and gives a group's to all its members.
        name, number = (file.label, file.owner) if party.is_moodle_group else (handin.name, student)
        name = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
        return f"{name}_{number}_assignsubmission_file_/feedback.html" if number.isdigit() else None
    if lms == "canvas":
        # Canvas takes the first two all-digit fields as the student and their attachment.
        own = [each for each in party.files if each.owner == handin.student and each.attachment]
        tied = own[-1] if own and file not in own else file
        # Canvas gives the page the name of the file that it is tied to, so it must be of that kind.
        kind = Path(tied.entry.parts[-1]).suffix.lower()
        ending = f"{tied.attachment}_feedback{kind if kind in ('.ipynb', '.zip') else '.html'}"
        name = re.sub(r"[\W\d_]", "", handin.name.lower()) or "student"
        prefix = "" if student.startswith("anon_") else f"{name}_"
        return f"{prefix}{student}_{ending}" if tied.attachment else None
    return f"{student}.html"


def _add_missing(download: Download, sheet: Sheet) -> None:
    present = {handin.student for handin in download.handins}
    missing = [row for row in sheet.rows.values() if row.student not in present]
    download.handins.extend(Handin(row.student, row.name) for row in missing)
    if absent := [row.name for row in missing if fold(row.status).startswith("submitted")]:
        download.notes.append(
            f"Submitted according to the sheet, but not in this download: {listed(absent, 20)}."
        )
