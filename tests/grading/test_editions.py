"""A task that a student was never given is never a 0, and an upgrade lowers no mark."""

import json
import zipfile
from pathlib import Path

import pytest

from pca_classroom.errors import UserError
from pca_classroom.notebooks.masters import find_master
from tests.grading.support import attention
from tests.judge.support import Handin

CUBE = "def cube(x):\n    return x**3"


def maxima(course):
    return {row["max_score"] for row in course.rows()}


def test_a_graded_class_keeps_its_tasks_until_the_instructor_says_otherwise(course):
    course.hand_in("ann")
    course.grade()
    course.set_lesson(cube=True)
    course.hand_in("bob", cube_answer=CUBE)
    run = course.grade()
    assert course.marks() == {"ann": ("graded", "7"), "bob": ("graded", "7")}
    assert maxima(course) == {"10"} and "without `cube_answer`" in attention(run)
    assert [result.record.repairs for result in run.results] == [[], []]

    course.grade(edition="latest")
    assert course.marks() == {"ann": ("held", ""), "bob": ("graded", "11")}
    assert maxima(course) == {"14"}


def test_a_task_added_before_the_first_run_holds_until_the_edition_is_named(course):
    handed_out = course.hand_in("ann")
    course.set_lesson(cube=True)
    assert "earlier edition" in attention(course.grade())
    assert course.marks() == {"ann": ("held", "")}
    for edition in (str(handed_out), None):
        course.grade(edition=edition)
        assert (course.marks(), maxima(course)) == ({"ann": ("graded", "7")}, {"10"})
    with pytest.raises(UserError, match="no edition of mini"):
        course.grade(edition="9")


@pytest.mark.parametrize(("stamped", "mark"), [(True, ("graded", "7")), (False, ("held", ""))])
def test_deleting_a_task_raises_no_mark(course, stamped, mark):
    course.set_lesson(cube=True)
    notebook = json.loads(course.notebook())
    notebook["cells"] = [cell for cell in notebook["cells"] if "cube" not in cell["id"]]
    notebook["metadata"] = notebook["metadata"] if stamped else {}
    (course.handins / "ann.ipynb").write_text(json.dumps(notebook))
    course.grade()
    assert (course.marks(), maxima(course)) == ({"ann": mark}, {"14"})


@pytest.fixture
def old_class(course):
    """Model-written hand-ins of 03_pca, as version 0.1.0 graded them, with manual marks."""
    with zipfile.ZipFile(Path(__file__).parent / "class_of_format_1.zip") as archive:
        archive.extractall(course.root)
    course.master, course.results = find_master("03_pca"), course.out / "03_pca"
    return course


def test_a_class_of_the_first_release_opens_whole_and_no_mark_falls(old_class):
    before = {row["student"]: row for row in old_class.rows()}
    run = old_class.grade()
    assert [(m.record.student, m.before, m.after) for m in run.moves] == [("one_slip", "4", "13")]
    for options in ({}, {"force": True}):
        assert old_class.grade(**options).moves == []
        after = {row["student"]: row for row in old_class.rows()}
        assert after | {"one_slip": None} == before | {"one_slip": None}
    for student, text in [
        ("right", "Clear and complete."),
        ("one_slip", "Say why."),
        ("one_slip", "right, once <code>center</code> is"),
        ("overruled", "A good remedy."),
        ("overruled", "Only the centring is missing."),
        ("eigh", "keeps the mark that it had"),
    ]:
        assert text in old_class.page(student)
    assert "changed after it was given 2" in attention(run)
    assert "Too short." not in old_class.page("changed")


def test_in_that_class_a_notebook_brought_up_to_date_is_marked_on_the_same_tasks(old_class):
    (old_class.handins / "new.ipynb").write_bytes(Handin(old_class.master).bytes())
    [new] = [result for result in old_class.grade().results if result.record.student == "new"]
    assert (new.auto_score, new.record.repairs, new.record.edition) == (13, [], 2)
    assert maxima(old_class) == {"16"}


def test_first_edition_hand_ins_in_a_new_class(old_class):
    old_class.out = old_class.root / "new"
    old_class.results = old_class.out / "03_pca"
    assert "--edition 1" in attention(old_class.grade())
    assert {status for status, _ in old_class.marks().values()} == {"held"}
    old_class.grade(edition="1")
    assert old_class.marks()["right"] == ("needs_marking", "13")
    assert old_class.marks()["eigh"] == ("graded", "11")


@pytest.mark.parametrize(("value", "score"), [("[7, 2]", 1), ("[6, 3]", 0), ("...", 0)])
def test_a_raise_left_below_a_first_edition_value_is_named(course, value, score):
    course.master, course.results = find_master("03_pca"), course.out / "03_pca"
    handin = Handin(course.master.archived(1), solved=False)
    cell = f"eigenvalues_by_hand = {value}\n# YOUR CODE HERE\nraise NotImplementedError()"
    handin.write("eigenvalues_by_hand_answer", cell)
    (course.handins / "ann.ipynb").write_bytes(handin.bytes())
    assert course.grade(edition="1").results[0].score == score
    assert ("left in beside the answer" in course.page("ann")) == (value != "...")
