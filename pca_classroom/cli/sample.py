"""`pca-lab sample`: try the grader on a generated class."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from pca_classroom.cli.grade import NoSandboxOption
from pca_classroom.cli.imports import quick_imports


class Lms(StrEnum):
    moodle = "moodle"
    canvas = "canvas"
    blackboard = "blackboard"


def sample(
    lms: Annotated[
        Lms, Option(case_sensitive=False, help="The format of the download and the sheet.")
    ] = Lms.moodle,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Generate a class in ./sample-class and grade it."""
    with quick_imports():
        from pca_classroom.grading.summary import summary
        from pca_classroom.sample import LABEL, LESSON, PLANTED, SHOWN_STUDENT, grade_sample

    echo(f"{LABEL}\n{PLANTED}")
    run, download, sheet = grade_sample(Path("sample-class"), lms.value, sandbox=not no_sandbox)
    command = f"pca-lab grade {LESSON} {download} --gradebook {sheet} --out {run.folder.root}"
    echo(f"\nTo grade it again: {command}{' --no-sandbox' * no_sandbox}\n")
    echo(summary(run))
    echo(f"One page:  {run.folder.feedback(SHOWN_STUDENT)}")
