"""Marks over several runs: changed tests, changed hand-ins and manual marks."""

import nbformat
import pytest

from pca_classroom.store.assignment import named_cells
from tests.grading.support import PIXEL, WRONG_SQUARE, attention


def test_grades_csv_has_each_status_and_no_zero_for_held_work(course):
    course.hand_in("right", why="Two negatives.")
    course.hand_in("half", square_answer=WRONG_SQUARE)
    (course.handins / "broken.ipynb").write_bytes(course.notebook()[:200])
    (course.handins / "absent").mkdir()
    course.grade()
    assert (course.results / "grades.csv").read_text(encoding="utf-8").splitlines() == [
        "student,name,status,score,max_score,auto_score,auto_max,double,square,why",
        "absent,absent,missing,,10,,7,,,",
        "broken,broken,held,,10,,7,,,",
        "half,half,graded,2,10,2,7,2,0,0",
        "right,right,needs_marking,7,10,7,7,2,5,",
    ]


def test_an_unchanged_run_runs_nothing_and_rewrites_no_page(course):
    course.hand_in("ann")
    assert course.grade().notebooks_run == 1
    page = course.results / "feedback/ann.html"
    written = page.stat().st_mtime_ns
    again = course.grade()
    assert (again.notebooks_run, again.moves, page.stat().st_mtime_ns) == (0, [], written)
    page.unlink()
    assert course.grade(force=True).notebooks_run == 1
    assert page.exists()


def test_a_fixed_test_moves_marks_even_of_students_absent_from_the_download(course):
    course.set_lesson(hidden="assert square(2) == 4")
    first = course.hand_in("ann", square_answer=WRONG_SQUARE, why="Because.")
    course.hand_in("bob")
    course.grade()
    course.mark("ann", 2, "Say more.")
    course.grade()
    first.unlink()
    course.set_lesson()
    run = course.grade()
    assert course.marks() == {"ann": ("graded", "4"), "bob": ("graded", "7")}
    assert [(m.record.student, m.before, m.after, m.why) for m in run.moves] == [
        ("ann", "9", "4", "square 5 -> 0")
    ]
    assert "Say more." in course.page("ann")
    course.grade()
    assert [row["after"] for row in course.rows("moved.csv")] == ["4"]


def test_questions_come_and_go_and_manual_marks_come_back_with_them(course):
    course.hand_in("ann", why="Because.")
    course.grade()
    course.mark("ann", 2.5, "Nearly.")
    course.set_lesson(extra_test="assert double(0) == 0", written=None)
    course.grade()
    assert course.marks() == {"ann": ("graded", "8")}
    with course.gradebook() as book:
        submission = book.find_submission("mini", "ann")
        assert (submission.score, submission.max_score) == (8, 8)
    course.set_lesson()
    course.grade()
    assert course.marks() == {"ann": ("graded", "9.5")}
    assert "Nearly." in course.page("ann")


@pytest.fixture
def marked(course):
    course.hand_in("ann", why="First try.")
    course.grade()
    course.mark("ann", 1, "Too short.")
    return course


@pytest.mark.parametrize("answer", ["Second try.", ""])
def test_an_answer_that_changed_after_marking_waits_until_a_mark_is_typed(marked, answer):
    marked.hand_in("ann", why=answer)
    for _ in range(2):
        run = marked.grade(go_back=[] if answer else ["ann"])
        assert marked.marks() == {"ann": ("needs_marking", "7")}
        assert "changed after it was given 1. Type a mark" in attention(run)
    assert "Too short." not in marked.page("ann")
    with marked.gradebook() as book:
        grade = book.find_grade("why", "mini", "mini", "ann")
        assert (grade.manual_score, grade.needs_manual_grade) == (None, True)
    marked.mark("ann", None)  # what formgrader saves when a marker only moves on
    marked.grade()
    assert marked.marks() == {"ann": ("needs_marking", "7")}
    marked.mark("ann", 1)
    marked.grade()
    assert marked.marks() == {"ann": ("graded", "8")}


def test_a_mark_stands_while_its_answer_is_the_same_or_comes_back(marked):
    marked.hand_in("ann", why="First  try.\n", square_answer=WRONG_SQUARE)
    marked.grade(go_back=["ann"])
    assert marked.marks() == {"ann": ("graded", "3")}
    for answer in ("Second try.", "Third try.", "First try."):
        marked.hand_in("ann", why=answer)
        marked.grade(go_back=["ann"])
    assert marked.marks() == {"ann": ("graded", "8")}


def test_a_new_picture_is_a_changed_answer(marked):
    path = marked.handins / "ann.ipynb"
    notebook = nbformat.read(path, 4)
    named_cells(notebook)["why"].attachments = {"a.png": {"image/png": PIXEL}}
    nbformat.write(notebook, path)
    marked.grade()
    assert marked.marks() == {"ann": ("needs_marking", "7")}
    assert PIXEL in marked.page("ann")


def test_a_mark_out_of_other_points_waits(marked):
    marked.set_lesson(written=6)
    marked.grade()
    assert marked.marks() == {"ann": ("needs_marking", "7")}


def test_a_broken_resubmission_is_held_and_loses_nothing(marked):
    path = marked.handins / "ann.ipynb"
    good = path.read_bytes()
    path.write_bytes(b"%PDF-1.7")
    run = marked.grade()
    assert marked.marks() == {"ann": ("held", "")}
    assert run.moves[0].after == "held"
    assert "This is not a zero" in marked.page("ann")
    assert good in [kept.read_bytes() for kept in (marked.results / "earlier").iterdir()]
    path.write_bytes(good)
    marked.grade(go_back=["ann"])
    assert marked.marks() == {"ann": ("graded", "8")}


@pytest.mark.parametrize(("score", "extra"), [(30, None), (-1, None), (3, 30)])
def test_an_impossible_mark_is_reported_and_not_counted(marked, score, extra):
    marked.mark("ann", score, extra=extra)
    assert "the question is out of 3" in attention(marked.grade())
    assert marked.marks() == {"ann": ("needs_marking", "7")}


def test_partial_credit_for_code_does_not_outlive_the_code(course):
    course.hand_in("ann", square_answer=WRONG_SQUARE)
    course.grade()
    course.mark("ann", 3, question="square")
    course.grade()
    assert course.marks() == {"ann": ("graded", "5")}
    course.hand_in("ann")
    course.grade()
    assert course.marks()["ann"][0] == "needs_marking"
    course.mark("ann", 5, question="square")
    course.grade()
    assert course.marks() == {"ann": ("graded", "7")}


def test_a_page_that_shows_an_old_answer_cannot_mark_the_new_one(course):
    ids = set()
    for answer in ("First try.", "Second try."):
        course.hand_in("ann", why=answer)
        course.grade()
        with course.gradebook() as book:
            ids.add(book.find_grade("why", "mini", "mini", "ann").id)
    assert len(ids) == 2


def test_a_team_is_run_once_and_marked_once(course, tmp_path):
    teams = tmp_path / "teams.csv"
    teams.write_text("team,student\nRed,ann\nRed,bob\nRed,cat\n", encoding="utf-8")
    course.hand_in("bob", why="Ours.")
    assert course.grade(teams=teams).notebooks_run == 1
    with course.gradebook() as book:
        waiting = [
            s.student.id for s in book.assignment_submissions("mini") if s.needs_manual_grade
        ]
    assert waiting == ["ann"]
    course.mark("ann", 3, "Well argued.")
    course.mark("cat", 1)
    course.grade()
    assert [score for _, score in course.marks().values()] == ["10", "10", "8"]
    assert "Well argued." in course.page("bob")
    course.hand_in("bob", why="Ours, changed.")
    course.grade()
    assert {status for status, _ in course.marks().values()} == {"needs_marking"}


def test_equal_hand_ins_outside_a_team_share_no_manual_mark(course):
    course.hand_in("ann", why="Same.")
    course.hand_in("bob", why="Same.")
    course.grade()
    course.mark("ann", 3)
    course.grade()
    assert course.marks() == {"ann": ("graded", "10"), "bob": ("needs_marking", "7")}
