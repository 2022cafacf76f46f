"""nbgrader's own example course, graded as it is."""

import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest

from pca_classroom.errors import UserError
from pca_classroom.notebooks.masters import find_master

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"


@pytest.fixture
def theirs(course):
    for folder in ("source", "submitted"):
        shutil.copytree(GUIDE / folder, course.root / folder)
    course.master, course.results = find_master("ps1", course.root), course.out / "ps1"
    course.handins = course.root / "submitted"
    return course


def automatic(course):
    return {row["student"]: list(row.values())[7:11] for row in course.rows()}


def test_an_assignment_of_two_notebooks_gets_nbgraders_marks(theirs):
    theirs.grade()
    by_nbgrader = {"bitdiddle": ["0", "1", "0", "0.5"], "hacker": ["1", "1", "0.5", "0.5"]}
    assert automatic(theirs) == by_nbgrader
    assert {(row["status"], row["max_score"]) for row in theirs.rows()} == {("needs_marking", "13")}
    (theirs.handins / "hacker/ps1/problem2.ipynb").unlink()
    run = theirs.grade(go_back=["hacker"])
    assert "problem2.ipynb was not handed in." in run.results[1].record.handin.notes
    assert automatic(theirs) == by_nbgrader


def test_tests_that_nbgrader_has_yet_to_fill_in_are_refused(theirs):
    notebook = nbformat.read(theirs.master.path, 4)
    test = next(cell for cell in notebook.cells if "assert squares" in cell.source)
    test.source = "### AUTOTEST squares(2)"
    nbformat.write(notebook, theirs.master.path)
    with pytest.raises(UserError, match="AUTOTEST"):
        theirs.grade()
