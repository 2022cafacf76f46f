"""`pca-lab grade`: from the LMS's download to its upload."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from pca_classroom.cli.imports import quick_imports
from pca_classroom.errors import UserError

if TYPE_CHECKING:
    from pca_classroom.lms import Sheet

LessonArgument = Annotated[str, Argument(metavar="ID", help="The lesson, such as 03_pca.")]
EditionOption = Annotated[
    str | None,
    Option(metavar="WHICH", help="What the class was set: a number, latest, or the notebook."),
]
OutOption = Annotated[
    Path, Option(metavar="DIR", help="The folder that holds the gradebook and all results.")
]
NoSandboxOption = Annotated[
    bool, Option("--no-sandbox", help="Run hand-ins unconfined, where confining is impossible.")
]
GradebookOption = Annotated[
    Path | None, Option(metavar="SHEET", help="The LMS's sheet, to be filled in for upload.")
]
IdColumnOption = Annotated[
    str | None, Option(metavar="HEADER", help="The sheet's column of student ids.")
]
GradeColumnOption = Annotated[
    str | None, Option(metavar="HEADER", help="The sheet's column for these marks.")
]
MaxGradeOption = Annotated[
    float | None, Option(metavar="N", help="The maximum, where the sheet gives none.")
]


def grade(
    lesson: LessonArgument,
    handins: Annotated[Path, Argument(help="A zip or folder of hand-ins, as it was downloaded.")],
    out: OutOption = Path("grading"),
    gradebook: GradebookOption = None,
    late: Annotated[
        Path | None, Option(metavar="FILE", help="The due time, penalty and extensions (TOML).")
    ] = None,
    teams: Annotated[
        Path | None, Option(metavar="FILE", help="A table of teams and their students' ids.")
    ] = None,
    id_column: IdColumnOption = None,
    grade_column: GradeColumnOption = None,
    max_grade: MaxGradeOption = None,
    edition: EditionOption = None,
    go_back: Annotated[
        list[str] | None,
        Option(metavar="STUDENT", help="Count this download's hand-in, whichever came later."),
    ] = None,
    no_sandbox: NoSandboxOption = False,
    force: Annotated[bool, Option("--force", help="Run unchanged hand-ins again too.")] = False,
) -> None:
    """Mark a class, and write its marks, feedback and report. Run it again to regrade."""
    from pca_classroom.judge import Graders

    # On a first run the workers will be needed, and can load their libraries while we load ours.
    is_first = not (out / lesson).exists()
    with Graders(sandbox=not no_sandbox) if is_first else nullcontext() as started:
        with quick_imports():
            from pca_classroom.grading.run import grade_class
            from pca_classroom.grading.summary import summary
            from pca_classroom.notebooks.masters import find_master
            from pca_classroom.store.options import Options

        master = find_master(lesson)
        if started:
            started.warm(master.lesson)
        run = grade_class(
            master,
            handins,
            out,
            sheet=sheet_of(gradebook, master.id, id_column, grade_column, max_grade),
            options=Options(late, teams, edition=edition, go_back=tuple(go_back or ())),
            sandbox=not no_sandbox,
            force=force,
            started=started,
        )
    echo(summary(run))


def sheet_of(
    path: Path | None, title: str, ids: str | None, grades: str | None, maximum: float | None
) -> "Sheet | None":
    """The sheet that --gradebook names, with the column for `title`."""
    from pca_classroom.lms import read_sheet

    if not path and (ids or grades or maximum is not None):
        raise UserError("--id-column, --grade-column and --max-grade need --gradebook.")
    if not path:
        return None
    return read_sheet(path, title, id_column=ids, grade_column=grades, max_grade=maximum)
