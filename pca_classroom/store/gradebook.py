"""One lesson's students in the gradebook. Callers put each change in a `transaction`."""

import re
import sqlite3
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from nbformat import NotebookNode

from pca_classroom.store import marks
from pca_classroom.store.assignment import add_rows, stored_sources, sync_assignment
from pca_classroom.store.database import ensure
from pca_classroom.store.folder import digest
from pca_classroom.store.record import Record

# nbgrader puts ids into paths, globs, URLs and pages as they are. Windows reserves some names.
_PLAIN_ID = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w.@-]{0,63}(?<!\.)", re.I | re.A
)


@dataclass(frozen=True)
class Manual:
    """What a marker typed for one question."""

    score: float | None = None
    extra: float | None = None
    disputed: bool = False  # somebody else marked the same answer otherwise

    @classmethod
    def of(cls, box: marks.Box) -> "Manual":
        return cls(box.score, box.extra, bool(box.rivals))

    @property
    def given(self) -> bool:
        return self.score is not None or bool(self.extra)


def enrolled(db: sqlite3.Connection) -> list[str]:
    """The id of everybody who has been in any lesson's download or sheet."""
    return [student for (student,) in db.execute("SELECT student FROM pca_lab_student")]


def stored_records(db: sqlite3.Connection, lesson: str) -> dict[str, Record]:
    rows = db.execute("SELECT student, record FROM pca_lab_record WHERE lesson = ?", (lesson,))
    return {student: Record.from_json(text) for student, text in rows}


class Gradebook:
    def __init__(self, db: sqlite3.Connection, lesson: str, template: NotebookNode) -> None:
        self.db, self.lesson = db, lesson
        before = stored_sources(db, lesson)
        self._assignment, self._notebook = sync_assignment(db, lesson, template)
        now = stored_sources(db, lesson)
        self.changed_cells = {name for name in before if before[name] != now.get(name)}

    def records(self) -> dict[str, Record]:
        return stored_records(self.db, self.lesson)

    def save(self, record: Record) -> None:
        self.db.execute(
            "INSERT OR REPLACE INTO pca_lab_record VALUES (?, ?, ?)",
            (self.lesson, record.student, record.to_json()),
        )

    def forget(self, record: Record) -> None:
        self.db.execute(
            "DELETE FROM pca_lab_record WHERE lesson = ? AND student = ?",
            (self.lesson, record.student),
        )

    def enrol(self, student: str, name: str, key: str | None = None) -> str:
        """Add or rename a student. Returns their id in nbgrader, the same for every lesson."""
        query = "SELECT key FROM pca_lab_student WHERE student = ?"
        row = self.db.execute(query, (student,)).fetchone()
        key = key or (row["key"] if row else self._new_key(student))
        self.db.execute("INSERT OR IGNORE INTO pca_lab_student VALUES (?, ?)", (student, key))
        self.db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (key,))
        if name and name != key:
            # Formgrader writes names into its pages unescaped.
            first, _, last = re.sub("[<>]", "", name).strip().rpartition(" ")
            self.db.execute(
                "UPDATE student SET first_name = ?, last_name = ? WHERE id = ?",
                (first or None, last, key),
            )
        return key

    def _new_key(self, student: str) -> str:
        # Ids that differ only in case would share a folder on macOS and Windows.
        query = "SELECT 1 FROM student WHERE id = ?1 COLLATE NOCASE AND id != ?1"
        if _PLAIN_ID.fullmatch(student) and not self.db.execute(query, (student,)).fetchone():
            return student
        letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
        return "-".join([*re.findall(r"\w+", letters[:40]), digest(student)[:10]])

    def submitted_keys(self) -> set[str]:
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = ?"
        return {key for (key,) in self.db.execute(query, (self._assignment,))}

    def submission(self, key: str) -> str:
        """The id of the student's submitted notebook, made with its rows if it is new."""
        handed_in = ensure(
            self.db, "submitted_assignment", assignment_id=self._assignment, student_id=key
        )
        submission = ensure(
            self.db, "submitted_notebook", assignment_id=handed_in, notebook_id=self._notebook
        )
        add_rows(self.db, "id", submission)
        return submission

    def manual_marks(self, submission: str) -> dict[str, Manual]:
        return {name: Manual.of(box) for name, box in marks.boxes(self.db, submission).items()}

    def comments(self, submission: str) -> dict[str, str]:
        boxes = sorted(marks.boxes(self.db, submission).items())
        return {name: box.told for name, box in boxes if box.told}

    def flagged(self, submission: str) -> bool:
        query = "SELECT flagged FROM submitted_notebook WHERE id = ?"
        return bool(self.db.execute(query, (submission,)).fetchone()["flagged"])

    def reopen(
        self, submission: str, question: str, score: float | None = None, extra: float | None = None
    ) -> None:
        """Empty a mark's box, since formgrader saves what is in a box that a marker only passes.

        The new id stops a page that shows the old answer from giving a mark.
        """
        self.db.execute(
            f"""UPDATE grade SET id = new_id(), needs_manual_grade = 1, manual_score = :score,
            extra_credit = :extra WHERE {marks.CELL}""",
            {"submission": submission, "question": question, "score": score, "extra": extra},
        )

    def show(
        self, submission: str, scores: Mapping[str, tuple[float | None, bool]], deduction: float
    ) -> None:
        """Set what nbgrader's own tools read: (automatic score, needs a marker) a question."""
        self.db.executemany(
            f"UPDATE grade SET auto_score = :auto, needs_manual_grade = :needs WHERE {marks.CELL}",
            [
                {"submission": submission, "question": name, "auto": auto, "needs": needs}
                for name, (auto, needs) in scores.items()
            ],
        )
        self.db.execute(
            """UPDATE submitted_notebook
            SET late_submission_penalty = ?, flagged = COALESCE(flagged, 0) WHERE id = ?""",
            (deduction, submission),
        )
