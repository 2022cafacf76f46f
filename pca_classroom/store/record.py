"""What is known of one student's hand-in, beyond what nbgrader's tables have room for."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime

from pca_classroom.judge.marks import TaskMark
from pca_classroom.lms.handin import Handin

CONTESTED = "Nothing shows which of two hand-ins is the later."  # stored in gradebooks


@dataclass(frozen=True)
class Reported:
    status: str
    score: float | None
    marks: dict[str, float | None]
    penalty: float


@dataclass(frozen=True)
class Listing:
    """What the lesson's last sheet said of a student."""

    lms: str | None
    id: str  # the same in every lesson, or empty
    excused: bool


@dataclass
class Record:
    key: str  # the id in nbgrader, which is safe in paths, globs and URLs

    # What was handed in.
    handin: Handin  # without its notebook, which lies in submitted/
    content: str | None = None  # digest of that notebook
    feedback_name: str | None = None  # the page's name in the LMS's feedback zip
    team: str | None = None  # the first of the students who share this hand-in
    listing: Listing | None = None
    # Digests of problems that later files ended, and of hand-ins that were not let replace another.
    mended: list[str] = field(default_factory=list)

    # What marking it gave.
    held: str | None = None
    tasks: list[TaskMark] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # question → digest of its answer
    blank: list[str] = field(default_factory=list)  # the questions that were not attempted
    kept: list[TaskMark] = field(default_factory=list)  # its marks before an upgrade
    edition: int = 1
    # question → the answer's digest, its mark and its extra credit, if it has changed since
    outdated: dict[str, tuple[str, float | None, float | None]] = field(default_factory=dict)
    autograded: str | None = None  # digest of the notebook that formgrader shows
    marked_from: str | None = None  # digest of the hand-in, tests and seed together

    # What the last finished run wrote.
    reported: Reported | None = field(default=None, repr=False)
    page: str | None = field(default=None, repr=False)  # digest of what the feedback came from
    # The row of Moodle's worksheet as it was last downloaded, and the mark that first went in.
    offered: list[str] = field(default_factory=list, repr=False)

    @property
    def student(self) -> str:
        return self.handin.student

    @property
    def who(self) -> str:
        name = self.handin.name
        return self.student if name in ("", self.student) else f"{name} ({self.student})"

    @property
    def missing(self) -> bool:
        return self.content is None and self.handin.problem is None

    @property
    def is_contested(self) -> bool:
        """Whether the student is held until the instructor says which of two hand-ins counts."""
        return (self.handin.problem or "").startswith(CONTESTED)

    @property
    def is_from_moodle(self) -> bool:
        on_its_sheet = self.listing is not None and self.listing.lms == "moodle"
        return on_its_sheet or "_assignsubmission_" in (self.feedback_name or "")

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=datetime.isoformat)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        fields = json.loads(text)
        handin = fields["handin"]
        for name in ("handed_in", "due_in_lms", "first_seen"):
            handin[name] = handin.get(name) and datetime.fromisoformat(handin[name])
        fields["handin"] = Handin(**handin | {"notes": tuple(handin["notes"])})
        for name in ("tasks", "kept"):
            fields[name] = [TaskMark(**task) for task in fields.get(name, [])]
        fields["outdated"] = {name: tuple(pair) for name, pair in fields["outdated"].items()}
        fields["reported"] = fields["reported"] and Reported(**fields["reported"])
        fields["listing"] = fields.get("listing") and Listing(**fields["listing"])
        return cls(**fields)
