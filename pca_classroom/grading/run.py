"""One run of `pca-lab grade`, from the download to the upload."""

import functools
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from pca_classroom import lms
from pca_classroom.copying.survey import Likeness, survey
from pca_classroom.errors import UserError
from pca_classroom.files import write
from pca_classroom.grading import exports
from pca_classroom.grading.contest import contests
from pca_classroom.grading.intake import take_in
from pca_classroom.grading.order import arrivals
from pca_classroom.grading.update import Updater, protect_marks
from pca_classroom.judge import Graders
from pca_classroom.lms.lateness import read_policy
from pca_classroom.notebooks.lesson import Lesson
from pca_classroom.notebooks.masters import Master
from pca_classroom.pages.report import report_page
from pca_classroom.results.attention import Topic, find_topics
from pca_classroom.results.moves import Move, find_moves, reported
from pca_classroom.results.result import Result
from pca_classroom.results.settle import settle
from pca_classroom.store.database import open_gradebook, transaction
from pca_classroom.store.folder import Folder
from pca_classroom.store.gradebook import Gradebook, enrolled, stored_records
from pca_classroom.store.options import Options, recall, remember
from pca_classroom.store.setting import class_editions, save_setting

_NO_OPTIONS = Options()


@dataclass(frozen=True)
class Run:
    folder: Folder
    results: list[Result]
    notebooks_run: int
    moves: list[Move]
    topics: list[Topic]
    alike: list[Likeness]


def grade_class(
    master: Master,
    handins: Path,
    out: Path,
    *,
    sheet: lms.Sheet | None = None,
    options: Options = _NO_OPTIONS,
    sandbox: bool = True,
    force: bool = False,
    started: Graders | None = None,
) -> Run:
    """Mark what is new or changed, fold in manual marks and lateness, and write every file."""
    folder = Folder(out, master.id)
    _check_paths(handins, sheet, folder)
    options, notes = recall(options, folder)
    policy = read_policy(options.late) if options.late else None

    with folder.locked() as scratch, open_gradebook(out) as db, ExitStack() as workers:
        graders = functools.cache(
            lambda: workers.enter_context(started or Graders(sandbox=sandbox))
        )
        editions = class_editions(db, master, options.edition)
        lesson = editions.master.lesson
        download = lms.collect(
            handins, scratch, lesson, sheet=sheet, teams=options.teams, enrolled=enrolled(db)
        )
        stored = stored_records(db, master.id)
        if policy:
            policy.check_students([record.handin for record in stored.values()] + download.handins)
        arrived = arrivals(download, stored, folder, options.go_back)
        contested = contests(arrived, download, editions, folder, graders)
        with transaction(db):
            book = Gradebook(db, master.id, editions.master.template)
            protect_marks(book, upgraded=save_setting(db, editions), changed=book.changed_cells)
            records, remarks = take_in(download, arrived, contested, book, folder, sheet=sheet)
            # If this run stops short, the last one's upload may no longer be right.
            (folder.results / exports.UPLOAD).unlink(missing_ok=True)
            remember(options, folder)

        notebooks_run = Updater(editions, book, folder).update(
            records, graders, sandbox=sandbox, force=force
        )
        workers.close()
        with transaction(db):
            results = settle(records, lesson.questions, book, folder, policy)

        moves = find_moves(results)
        notes += [*filter(None, [editions.note]), *download.notes, *remarks]
        lessons = {n: replace(m.lesson, label=options.label) for n, m in editions.masters.items()}
        alike = survey(editions.master, records, folder)
        topics = _publish(lessons, results, moves, alike, sheet, folder, notes)
        with transaction(db):
            for result in results:
                result.record.reported = reported(result)
                book.save(result.record)
    return Run(folder, results, notebooks_run, moves, topics, alike)


def _publish(
    lessons: dict[int, Lesson],
    results: list[Result],
    moves: list[Move],
    alike: list[Likeness],
    sheet: lms.Sheet | None,
    folder: Folder,
    notes: list[str],
) -> list[Topic]:
    """Write every file. `lessons` has the class's edition and any later ones, by number."""
    lesson = lessons[min(lessons)]
    exports.write_grades(lesson, results, folder)
    exports.write_feedback(lessons, results, folder)
    notes = notes + (exports.write_upload(lesson, results, sheet, folder) if sheet else [])
    topics = find_topics(
        lesson, results, notes + exports.write_feedback_zip(lessons, results, folder)
    )
    write(folder.results / exports.REPORT, report_page(lesson, results, topics, moves, alike))
    exports.log_moves(moves, folder)
    return topics


def _check_paths(handins: Path, sheet: lms.Sheet | None, folder: Folder) -> None:
    """What a run reads must lie apart from what it writes."""
    source, root = handins.resolve(), folder.root.resolve()
    if root.is_relative_to(source):
        raise UserError(
            f"{folder.root} lies inside {handins}, so its files would be taken for hand-ins. "
            "Name another folder with --out."
        )
    if any(source.is_relative_to(root / name) for name in ("submitted", "autograded")):
        raise UserError(
            f"Grading writes to {handins}. Give the download, or a copy of this folder."
        )
    written = [root / folder.lesson / name for name in (exports.UPLOAD, exports.GRADES)]
    if sheet and sheet.path.resolve() in written:
        raise UserError(f"Grading writes to {sheet.path}. Give the sheet that the LMS exported.")
