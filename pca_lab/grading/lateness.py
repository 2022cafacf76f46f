from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pca_lab.grading.handin import Handin


@dataclass(frozen=True)
class Lateness:
    penalty: float = 0.0
    reason: str = ""  # empty when on time
    problem: str | None = None


class Policy:
    def assess(self, handin: Handin) -> Lateness:
        raise NotImplementedError

    def check_students(self, handins: Iterable[Handin]) -> None:
        """Raise UserError if an extension names nobody in the class. Call it before marking."""
        raise NotImplementedError


def read_policy(path: Path) -> Policy:
    raise NotImplementedError
