"""The grading folder: where things lie, and who may write there."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from pca_classroom.errors import UserError
from pca_classroom.files import write
from pca_classroom.store.seed import SEED_FILE

GRADEBOOK = "gradebook.db"
_LOCK, _SCRATCH = ".grade.lock", ".scratch"


def digest(content: str | bytes) -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def _contents(notebook: Path) -> dict[str, bytes]:
    """A notebook, under the name "", and the other files in its folder."""
    paths = [path for path in sorted(notebook.parent.rglob("*")) if path.is_file()]
    names = ["" if p == notebook else p.relative_to(notebook.parent).as_posix() for p in paths]
    return {name: path.read_bytes() for name, path in zip(names, paths, strict=True)}


def digests(notebook: Path) -> dict[str, str]:
    """The digest of each file of a hand-in. The notebook's is under the name ""."""
    return {name: digest(data) for name, data in _contents(notebook).items()}


def joint_digest(files: dict[str, str]) -> str:
    return digest(str(sorted(files.items())))


@dataclass(frozen=True)
class Folder:
    """One lesson's share of the grading folder. A `key` is a student's id in nbgrader."""

    root: Path
    lesson: str

    @property
    def results(self) -> Path:
        return self.root / self.lesson

    def submitted(self, key: str) -> Path:
        return self.root / "submitted" / key / self.lesson / f"{self.lesson}.ipynb"

    def autograded(self, key: str) -> Path:
        return self.root / "autograded" / key / self.lesson / f"{self.lesson}.ipynb"

    def earlier(self, key: str, content: str) -> Path:
        return self.results / "earlier" / f"{key}-{content[:12]}.ipynb"

    def feedback(self, key: str) -> Path:
        return self.results / "feedback" / f"{key}.html"

    def team_feedback(self, key: str) -> Path:
        return self.results / "feedback" / "teams" / f"{key}.html"

    def files(self, key: str) -> dict[str, str]:
        return digests(self.submitted(key))

    def latest(self, key: str, content: str | None) -> Path | None:
        """The stored notebook with this digest or, with none, the last one that was replaced."""
        if content:
            return self.submitted(key) if self.restore(key, content) else None
        pattern = self.earlier(key, "?" * 12)
        kept = pattern.parent.glob(pattern.name)
        return max(kept, key=lambda path: path.stat().st_mtime_ns, default=None)

    def place(self, key: str, notebook: Path | None) -> None:
        """Make `notebook`, with what lies beside it, the hand-in. The one before is kept."""
        self._install(key, _contents(notebook) if notebook else {})

    def _install(self, key: str, new: dict[str, bytes]) -> None:
        target = self.submitted(key)
        old = _contents(target)
        kept = self.earlier(key, digest(old.get("", b"")))
        for name in sorted(old.keys() | new.keys(), reverse=True):  # the notebook last
            if old.get(name) == new.get(name):
                continue
            path = target.parent / name if name else target
            if name in old:
                write(kept.with_suffix("") / name if name else kept, old[name])
            if name in new:
                write(path, new[name])
            else:
                path.unlink()

    def restore(self, key: str, content: str) -> bool:
        """See that the hand-in with this digest is in place. False if no copy of it is left."""
        if file_digest(self.submitted(key)) == content:
            return True
        if file_digest(self.earlier(key, content)) != content:
            return False
        self._install(
            key, _contents(self.submitted(key)) | {"": self.earlier(key, content).read_bytes()}
        )
        return True

    @contextmanager
    def locked(self) -> Iterator[Path]:
        """Keep other runs out, and give a scratch folder. A dead process's lock is freed."""
        lock, scratch, is_new = (
            FileLock(self.root / _LOCK),
            self.root / _SCRATCH,
            not self.root.exists(),
        )
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            self._hide_from_git()
            lock.acquire(blocking=False)
        except Timeout as error:
            raise UserError(
                f"Another `pca-lab grade` is using {self.root}. Wait for it to end, then run again."
            ) from error
        except OSError as error:
            raise UserError(
                f"Cannot keep marks in {self.root}: {error.strerror}. Name a folder with --out."
            ) from error
        mask = os.umask(0o077)
        try:
            self._hide_from_others()
            shutil.rmtree(scratch, ignore_errors=True)  # a killed run's
            scratch.mkdir()
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            os.umask(mask)
            lock.release()
            if is_new and sys.exception() and not (self.root / "submitted").exists():
                shutil.rmtree(self.root, ignore_errors=True)

    def _hide_from_others(self) -> None:
        """The whole folder if it is ours alone, and otherwise what is ours in it."""
        ours = [self.root / name for name in (GRADEBOOK, "submitted", "autograded", self.lesson)]
        if b"*" in (self.root / ".gitignore").read_bytes().splitlines():
            ours.append(self.root)
        for path in filter(Path.exists, ours):
            with suppress(PermissionError):  # it is a colleague's, who has chosen to share it
                path.chmod(path.stat().st_mode & 0o700)

    def _hide_from_git(self) -> None:
        ignore = self.root / ".gitignore"
        present = ignore.read_bytes().splitlines() if ignore.exists() else []
        if b"*" in present:
            return
        # A folder that holds other things too has only our own files hidden.
        ours = [f"{GRADEBOOK}*", _LOCK, SEED_FILE, f"{SEED_FILE}.*", f".{SEED_FILE}.*"]
        ours += [f"{_SCRATCH}/", "submitted/", "autograded/", "totals*", f"{self.lesson}/"]
        lines = [f"/{name}" for name in ours] if any(self.root.iterdir()) else ["*"]
        if absent := [line for line in lines if line.encode() not in present]:
            with ignore.open("a", encoding="utf-8") as file:
                file.write("\n# Students' work and marks\n" + "\n".join(absent) + "\n")
