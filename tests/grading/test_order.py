"""Two hand-ins from one student, with no time to say which is the later."""

import os
import time

import pytest

from tests.grading.support import WRONG_SQUARE, attention
from tests.lms.support import write_folder

HELD = {"ann": ("held", "")}


def folder(course, name, *, days_old=0, who="ann.ipynb", **answers):
    path = write_folder(course.root / name, {who: course.notebook(**answers)})
    os.utime(path / who, (time.time() - days_old * 86400,) * 2)
    return path


@pytest.mark.parametrize("who", ["ann.ipynb", "ANN.ipynb", "Ann_1_assignsubmission_file/a.ipynb"])
def test_an_older_folder_that_was_never_graded_lowers_no_mark(course, who):
    course.grade(folder(course, "late", who=who.replace("ANN", "ann")))
    run = course.grade(folder(course, "week", who=who, square_answer=WRONG_SQUARE))
    assert list(course.marks().values()) == [("held", "")]
    assert "the one in 'week' does worse on square." in attention(run)


@pytest.mark.parametrize(("chosen", "score"), [("late", "9"), ("week", "4")])
def test_the_hold_lasts_until_one_is_chosen_and_the_choice_lasts_too(course, chosen, score):
    late = folder(course, "late", why="Because.")
    week = folder(course, "week", why="Because.", square_answer=WRONG_SQUARE)
    course.grade(late)
    course.mark("ann", 2)
    for handins in (week, week, late, folder(course, "others", who="bob.ipynb")):
        assert "name them: --go-back ann" in attention(course.grade(handins))
        assert course.marks()["ann"] == ("held", "")
    course.grade(course.root / chosen, go_back=["ann"])
    for handins in (week, late):
        assert course.marks()["ann"] == ("graded", score)
        course.grade(handins)
    assert course.marks()["ann"] == ("graded", score)


@pytest.mark.parametrize(
    ("first", "second", "days_old"),
    [
        ({"square_answer": WRONG_SQUARE, "why": "A long way round."}, {"why": "Signs."}, 9),
        ({}, {"why": "Signs."}, 9),
        ({"why": "Signs cancel."}, {"why": "Signs cancel. Two make a plus."}, 9),
        ({"why": "Signs cancle."}, {"why": "Signs cancel."}, 0),
        ({"why": "Signs."}, {"why": "Signs.", "square_answer": "square = lambda x: x * x"}, 0),
    ],
)
def test_an_ordinary_resubmission_goes_through(course, first, second, days_old):
    course.grade(folder(course, "week", **first))
    run = course.grade(folder(course, "late", days_old=days_old, **second))
    assert course.marks() == {"ann": ("needs_marking", "7")} and "go-back" not in attention(run)
    assert second["why"] in course.page("ann")


@pytest.mark.parametrize(
    ("draft", "days_old"), [("", 0), ("Signs", 0), ("I have no idea why it is so.", 9)]
)
def test_an_earlier_draft_of_a_written_answer_is_held(course, draft, days_old):
    course.grade(folder(course, "late", why="Signs cancel."))
    course.grade(folder(course, "week", why=draft, days_old=days_old))
    assert course.marks() == HELD


def test_both_are_judged_by_todays_tests(course):
    course.set_lesson(hidden="assert isinstance(square(2), int)")
    course.grade(folder(course, "late", square_answer="square = lambda x: x**2.0"))
    assert course.marks() == {"ann": ("graded", "2")}
    course.set_lesson()
    course.grade(folder(course, "week", square_answer=WRONG_SQUARE))
    assert course.marks() == HELD


def test_an_older_file_that_was_mended_is_still_compared(course):
    course.grade(folder(course, "late"))
    course.grade(write_folder(course.root / "week", {"ann.ipynb": b"{"}))
    week = folder(course, "week", square_answer=WRONG_SQUARE)
    for _ in range(2):
        course.grade(week)
        assert course.marks() == HELD
    course.grade(week, go_back=["ann"])
    assert course.marks() == {"ann": ("graded", "2")}


def test_an_older_helper_beside_the_same_notebook_is_held(course):
    notebook = course.notebook(square_answer="from tools import square")
    for helper in (b"square = lambda x: x * x", b"square = abs"):
        write_folder(course.handins, {"ann/work.ipynb": notebook, "ann/tools.py": helper})
        course.grade()
    assert course.marks() == HELD


def test_a_new_team_mate_is_held_with_the_team(course):
    course.grade(late := folder(course, "late", who="bob.ipynb"))
    (teams := course.root / "teams.csv").write_text("team,student\nred,ann\nred,bob\n")
    week = folder(course, "week", who="bob.ipynb", square_answer=WRONG_SQUARE)
    course.grade(week, teams=teams)
    assert course.marks() == HELD | {"bob": ("held", "")}
    course.grade(late, go_back=["ann", "bob"])
    course.grade(week)
    assert course.marks() == {"ann": ("graded", "7"), "bob": ("graded", "7")}


def test_a_time_settles_it_even_for_a_lower_mark(course):
    for day, answers in enumerate([{}, {"square_answer": WRONG_SQUARE}], 1):
        stamp = f"2026-02-0{day} 04:30:00 UTC".encode()
        files = {"ann/mini/mini.ipynb": course.notebook(**answers), "ann/mini/timestamp.txt": stamp}
        course.grade(write_folder(course.handins, files))
    assert course.marks() == {"ann": ("graded", "2")}
