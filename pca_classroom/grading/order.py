"""Whether a hand-in came after the one that is stored, and so may replace it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto

from pca_classroom.errors import UserError
from pca_classroom.lms import Download
from pca_classroom.lms.handin import Handin
from pca_classroom.lms.text import id_key
from pca_classroom.store.folder import Folder, digest, digests, joint_digest
from pca_classroom.store.record import Record

_ATTACHMENT = re.compile(r"_(\d+)_feedback\.\w+$")


class Order(Enum):
    LATER = auto()  # or the first, or chosen by the instructor
    SAME = auto()
    EARLIER = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Arrival:
    """A hand-in of this download, beside what is stored for its student."""

    handin: Handin
    stored: Record | None
    order: Order


def arrivals(
    download: Download, records: dict[str, Record], folder: Folder, go_back: Collection[str]
) -> list[Arrival]:
    chosen = set(map(id_key, go_back))
    if unknown := chosen - {id_key(handin.student) for handin in download.handins}:
        raise UserError(f"--go-back names {min(unknown)!r}, who is not in this download.")
    present = {student: record for student, record in records.items() if not record.missing}
    respelt = {id_key(student): record for student, record in present.items()}
    found = []
    for handin in download.handins:
        stored = present.get(handin.student) or respelt.get(id_key(handin.student))
        if stored is None or id_key(handin.student) in chosen:
            order = Order.LATER
        else:
            order = _by_lms(handin, download, stored) or _by_history(handin, stored, folder)
        found.append(Arrival(handin, stored, order))
    return found


def _by_lms(handin: Handin, download: Download, stored: Record) -> Order | None:
    new, old = handin.handed_in, stored.handin.handed_in
    if new and old and (new.tzinfo is None) == (old.tzinfo is None) and new != old:
        return Order.EARLIER if new < old else Order.LATER
    # Canvas gives no times, but attachments' numbers grow, and pages are named after them.
    names = (download.feedback_names.get(handin.student), stored.feedback_name)
    ours, theirs = (_ATTACHMENT.search(name or "") for name in names)
    if download.lms == "canvas" and ours and theirs and ours[1] != theirs[1]:
        # A held hand-in is mended by removing the last upload.
        is_mending = (stored.content is None or stored.held) and not stored.is_contested
        return Order.EARLIER if int(ours[1]) < int(theirs[1]) and not is_mending else Order.LATER
    return None


def _by_history(handin: Handin, stored: Record, folder: Folder) -> Order:
    """What was replaced once is earlier, since nothing shows that it was handed in again."""
    if not handin.notebook:
        was_mended = stored.content is not None and digest(handin.problem or "") in stored.mended
        return Order.EARLIER if was_mended else Order.UNKNOWN
    files = digests(handin.notebook)
    if files[""] != stored.content:
        if folder.earlier(stored.key, files[""]).exists():
            return Order.EARLIER
    elif files == folder.files(stored.key):
        return Order.SAME
    was_passed_over = joint_digest(files) in stored.mended and not stored.is_contested
    return Order.EARLIER if was_passed_over else Order.UNKNOWN
