"""Where nothing dates two hand-ins, the new one replaces the other only if no work is lost.

Both are marked by today's tests, since the stored marks may come from others.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pca_classroom.grading.order import Arrival, Order
from pca_classroom.judge import Graders
from pca_classroom.judge.marks import Held, Marked
from pca_classroom.lms import Download
from pca_classroom.lms.text import listed
from pca_classroom.notebooks.editions import Editions
from pca_classroom.notebooks.lesson import Lesson
from pca_classroom.store.answers import read_answers
from pca_classroom.store.folder import Folder
from pca_classroom.store.record import CONTESTED, Record
from pca_classroom.store.seed import course_seed

_SAME_TIME_SECONDS = 60


def contests(
    arrivals: Iterable[Arrival],
    download: Download,
    editions: Editions,
    folder: Folder,
    graders: Callable[[], Graders],
) -> dict[Path, str]:
    """The download's notebooks that may be earlier than the stored ones, each with the reason."""
    pairs = [
        (one.stored, new, old)
        for one in arrivals
        if one.order is Order.UNKNOWN and one.stored and (new := one.handin.notebook)
        if (old := folder.latest(one.stored.key, one.stored.content))
    ]
    if not pairs:
        return {}
    jobs = [
        ((at, path == new), editions.for_file(path), path)
        for at, (_, new, old) in enumerate(pairs)
        for path in (old, new)
    ]
    reasons, waiting = {}, {}
    for (at, is_new), outcome in graders().mark_proved(jobs, seed=course_seed(folder.root)):
        waiting[at, is_new] = outcome
        if (at, not is_new) not in waiting:
            continue
        stored, path, _ = pairs[at]
        before, after = waiting.pop((at, False)), waiting.pop((at, True))
        seen = stored.handin.first_seen
        looks_older = bool(seen and download.saved[path] < seen.timestamp() - _SAME_TIME_SECONDS)
        if loss := _loss(editions.master.lesson, stored, before, after, looks_older):
            reasons[path] = (
                f"{CONTESTED} Compared with the one graded before, the one in "
                f"{download.name!r} {loss}"
            )
    return reasons


def _loss(
    lesson: Lesson, stored: Record, old: Marked | Held, new: Marked | Held, looks_older: bool
) -> str | None:
    """What `new` would cost, as the end of a sentence."""
    if isinstance(old, Held):
        return None
    if isinstance(new, Held):
        return f"can't be marked. {new.reason}"
    now = {task.task_id: task for task in new.tasks}
    worse = [
        task.task_id
        for task in (*old.tasks, *stored.kept)
        if (rival := now.get(task.task_id))
        # A marker may yet give full marks for a test that is in doubt.
        and rival.score < (task.max_score if task.doubt and not rival.doubt else task.score)
    ]
    worse += [name for name in new.unanswered if name not in old.unanswered]
    if worse:
        return f"does worse on {listed(list(dict.fromkeys(worse)))}."
    if sum(task.score for task in new.tasks) > sum(task.score for task in old.tasks):
        return None  # progress, so that any other change is a revision
    drafts = list(_drafts(lesson, old, new, looks_older))
    return f"may have an earlier draft of {listed(drafts)}." if drafts else None


def _drafts(lesson: Lesson, old: Marked, new: Marked, looks_older: bool) -> Iterator[str]:
    """The written answers that are shorter now, or that lack words in a file with an old date."""
    before, after = (read_answers(lesson, one.notebook) for one in (old, new))
    for name in (q.name for q in lesson.questions if not (q.automatic or q.name in old.unanswered)):
        had, has = before[name].text.split(), after[name].text.split()
        if len(has) < len(had) or (looks_older and not set(had) <= set(has)):
            yield name
