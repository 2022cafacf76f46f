"""Mark the hand-ins whose marks are out of date, and store each as it is finished."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from pca_classroom.files import write
from pca_classroom.judge import Graders
from pca_classroom.judge.marks import Held, Marked, TaskMark
from pca_classroom.notebooks.editions import Editions
from pca_classroom.results.settle import drop_confirmed
from pca_classroom.store import answers, marks
from pca_classroom.store.database import transaction
from pca_classroom.store.folder import Folder, digest, file_digest
from pca_classroom.store.gradebook import Gradebook
from pca_classroom.store.record import Record
from pca_classroom.store.seed import course_seed

KEPT = "This keeps the mark that it had before the course was upgraded."


def protect_marks(book: Gradebook, *, upgraded: bool, changed: Collection[str]) -> None:
    """An upgrade lowers no mark. A test that the instructor has since `changed` may."""
    for record in book.records().values() if upgraded or changed else ():
        if upgraded and not record.held:
            # The answers are the same, though a new version may read them otherwise.
            record.kept, record.answers = record.tasks, {}
        elif not upgraded:
            record.kept = [task for task in record.kept if task.task_id not in changed]
        book.save(record)


@dataclass(frozen=True)
class Updater:
    editions: Editions
    book: Gradebook
    folder: Folder

    def update(
        self,
        records: Sequence[Record],
        graders: Callable[[], Graders],
        *,
        sandbox: bool,
        force: bool,
    ) -> int:
        """Returns the number of notebooks that were run. A team's is run once."""
        seed = course_seed(self.folder.root)
        waiting: dict[str, list[Record]] = defaultdict(list)
        jobs = {}
        for record in records:
            if record.handin.problem:
                self._store(record, Held(record.handin.problem), None)
            elif record.content is None:
                continue
            elif not self.folder.restore(record.key, record.content):
                lost = Held("The stored copy of this hand-in is gone. Grade its download again.")
                self._store(record, lost, None)
            else:
                path = self.folder.submitted(record.key)
                master = self.editions.for_file(path)
                record.edition = master.lesson.edition
                inputs = digest(f"{self.folder.files(record.key)} {master.digest} {seed} {sandbox}")
                if force or not self._is_current(record, inputs):
                    waiting[inputs].append(record)
                    jobs[inputs] = (inputs, master, path)
        if not jobs:
            return 0

        outcomes = graders().mark_proved(jobs.values(), seed=seed)
        bar = tqdm(outcomes, "Marking", len(jobs), leave=False, unit=" hand-ins", disable=None)
        for inputs, outcome in bar:
            for record in waiting[inputs]:
                self._store(record, outcome, inputs)
        return len(jobs)

    def _is_current(self, record: Record, inputs: str) -> bool:
        # `nbgrader autograde` rewrites the notebook, perhaps from another file or other tests.
        shown = file_digest(self.folder.autograded(record.key))
        # What was held is tried again: the cause may have been the machine's, not the student's.
        is_settled = not record.held and not any(task.doubt for task in record.tasks)
        return is_settled and record.marked_from == inputs and record.autograded == shown

    def _store(self, record: Record, outcome: Marked | Held, inputs: str | None) -> None:
        """Files first, then one transaction that ends with the digest: a kill only repeats work."""
        path = self.folder.autograded(record.key)
        if not record.answers and not record.kept:
            # The gradebook may hold marks for the notebook that is there, whoever graded it.
            with suppress(OSError, ValueError):
                record.answers = self._answers(nbformat.read(path, as_version=4))
        if isinstance(outcome, Held):
            path.unlink(missing_ok=True)
            record.held, record.tasks, record.repairs = outcome.reason, [], []
        else:
            write(path, nbformat.v4.writes(outcome.notebook))
            record.held, record.blank = None, list(outcome.unanswered)
            record.tasks = [_no_lower(task, record.kept) for task in outcome.tasks]
            record.repairs = list(outcome.repairs)
        with transaction(self.book.db):
            if isinstance(outcome, Marked):
                self._note_answers(record, outcome.notebook)
            record.autograded, record.marked_from = file_digest(path), inputs
            self.book.save(record)

    def _note_answers(self, record: Record, notebook: NotebookNode) -> None:
        """Set aside each manual mark that was given for another answer than today's."""
        submission = self.book.submission(record.key)
        manual = self.book.manual_marks(submission)
        drop_confirmed(record, manual)
        for name, answer in self._answers(notebook).items():
            before = record.answers.get(name, answer)
            record.answers[name] = answer
            if answer == before:
                continue
            if manual[name].given:
                record.outdated[name] = (before, manual[name].score, manual[name].extra)
            marks.lapse(self.book.db, submission, name, answer)
            is_back = record.outdated.get(name, [None])[0] == answer
            self.book.reopen(submission, name, *(record.outdated.pop(name)[1:] if is_back else ()))

    def _answers(self, notebook: NotebookNode) -> dict[str, str]:
        """Keep each question's answer, and return their digests."""
        found = answers.read_answers(self.editions.master.lesson, notebook)
        for answer in found.values():
            answers.keep(self.book.db, answer)
        return {name: answer.digest for name, answer in found.items()}


def _no_lower(task: TaskMark, kept: list[TaskMark]) -> TaskMark:
    for old in kept:
        if (old.task_id, old.max_score) == (
            task.task_id,
            task.max_score,
        ) and old.score > task.score:
            return replace(old, message=KEPT)
    return task
