"""Saving marks, without a browser."""

from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from pca_classroom.errors import UserError
from pca_classroom.marking import views
from pca_classroom.marking.desk import open_desk
from pca_classroom.marking.questions import questions_of
from pca_classroom.marking.rubric import read_rubric
from pca_classroom.notebooks.masters import Master
from pca_classroom.store.marks import Item
from tests.grading.support import WRONG_SQUARE, attention, cell
from tests.grading.test_editions import old_class  # noqa: F401
from tests.judge.support import Handin
from tests.marking.support import MODEL, entry, give, graded, save, script_of, set_model
from tests.test_imports import ROOT


@pytest.mark.parametrize(
    ("rubric", "points"),
    [
        ("One point each:\n- a;\n- b\n  and more;\n- c.", [1, 1, 1]),
        ("Half a point each:\n1. a\n2. b", [0.5, 0.5]),
        ("\n- a (2 points)\n- b\n- c", [2, 0.5, 0.5]),
        ("\n- 3 points: a\n- [-1 mark] b", [3, -1]),
        ("\n- names 2 points on the line\n- b\n\nBe generous.", [1.5, 1.5]),
        ("Anything sensible.", []),
    ],
)
def test_a_rubrics_points(rubric, points):
    items = read_rubric(f"Model. **Rubric.** {rubric}", 3)[1].items
    assert [item.points for item in items] == points


@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/*/*.ipynb")), ids=lambda p: p.stem)
def test_the_courses_rubrics_add_up(path):
    for asked in questions_of(Master(path.stem, path)):
        if not asked.question.automatic:
            assert sum(item.points for item in asked.rubric.items) == asked.question.points
            assert asked.prompt.strip() and asked.model


def test_ticks_give_a_mark_and_its_reasons(course):
    graded(course)
    for mark, why in [
        ({"typed": 12, "comment": "x"}, "not between 0 and 3"),
        ({"typed": float("nan"), "comment": "x"}, "not between 0 and 3"),
        ({"typed": 2}, "needs a comment"),
        ({"ticks": [1, 2]}, "needs a comment"),
        ({"ticks": [1, 2, 3], "extra": 1}, "needs a comment"),
        ({"question": "square", "typed": 5}, "needs a comment"),
    ]:
        with pytest.raises(UserError, match=why):
            give(course, "ann", **mark)
    assert give(course, "ann", [1, 3]) == give(course, "bob", [1, 2, 3]) == "saved"
    course.grade()
    assert course.marks() == {"ann": ("graded", "9"), "bob": ("graded", "10")}
    assert "What about zero?" in course.page("ann")
    for secret in ("Think about signs", "RUBRIC-", "MODEL-"):
        assert secret not in course.page("ann")
    standing = script_of(course, "ann").standing
    assert standing.marker == "Ana" and standing.at
    with course.gradebook() as book:
        assert book.find_submission("mini", "ann").score == 9


def test_changing_an_item_applies_to_all_who_have_it(course):
    graded(course, ["ann", "bob", "cy"])
    give(course, "ann", [1, 3])
    give(course, "bob", [3])
    course.mark("cy", 1)
    signs, zero, _ = script_of(course, "ann").asked.rubric.items
    with open_desk(course.out, course.master) as desk:
        changed = [replace(signs, points=0.5), replace(zero, advice="Try 0.")]
        assert desk.change_rubric("why", [*changed, Item("added-a", "rude", -1)], "Ben") == 1
        with pytest.raises(UserError, match="1 marked with that item"):
            desk.change_rubric("why", [], "Ben", [signs.id])
    course.grade()
    assert [score for _, score in course.marks().values()] == ["8.5", "8", "8"]
    assert "Try 0." in course.page("bob") and "about zero" not in course.page("bob")
    assert "left no comment" in course.page("cy")

    set_model(course, MODEL.replace("RUBRIC-SIGNS", "something else"))
    assert script_of(course, "ann").standing.mark.typed == 1.5


def test_a_second_mark_waits_for_a_choice(course):
    graded(course, ["ann"])
    unmarked = script_of(course, "ann")
    course.mark("ann", 1, "From formgrader.")
    assert save(course, entry(unmarked, [1, 2, 3])) == "disputed"
    assert "two different marks" in attention(course.grade())
    assert course.marks() == {"ann": ("needs_marking", "7")}
    give(course, "ann", [1, 3])
    course.grade()
    assert course.marks() == {"ann": ("graded", "9")}
    assert {one.score for one in script_of(course, "ann").box.log} == {1, 2, 3}


def test_a_changed_answer_is_shown_beside_the_old_one(course):
    graded(course, ["ann"])
    give(course, "ann", [1, 3], comment="OLD-COMMENT")
    course.hand_in("ann", why="Answer by me & I.")
    course.grade()
    script = script_of(course, "ann")
    assert script.is_waiting and script.standing.mark.comment == ""
    assert (script.earlier.score, script.earlier.mark.comment) == (2, "OLD-COMMENT")
    with open_desk(course.out, course.master) as desk:
        changes = views.work_view(desk, script)["changes_html"]
    assert changes == "Answer by <del>nna.</del><ins>me &amp; I.</ins>"

    course.hand_in("ann", why="Answer by nna.")
    course.grade(go_back=("ann",))
    assert len(script_of(course, "ann").standing.mark.ticks) == 2
    course.hand_in("ann", why="A third answer.")
    course.grade()
    assert save(course, entry(script, [1, 2, 3])) == "outdated"
    give(course, "ann", [1, 2, 3])
    course.grade()
    assert course.marks() == {"ann": ("graded", "10")}
    assert "OLD-COMMENT" not in course.page("ann")


def test_a_comment_on_a_blank_does_not_pass_to_the_answer(course):
    set_model(course)
    course.hand_in("ann")
    course.grade()
    give(course, "ann", comment="You left this out.")
    script = script_of(graded(course, ["ann"]), "ann")
    assert (script.standing.mark.comment, script.earlier.told) == ("", "You left this out.")


def test_a_test_is_overruled_with_a_reason(course):
    course.hand_in("ann", square_answer=WRONG_SQUARE)
    course.grade()
    assert not script_of(course, "ann").is_waiting  # a blank
    give(course, "ann", question="square", typed=4, comment="Only the sign is wrong.")
    give(course, "ann", question="double", extra=1, comment="Neat.")
    course.grade()
    assert course.marks() == {"ann": ("graded", "7")}
    assert "Only the sign" in course.page("ann") and "Neat." in course.page("ann")
    give(course, "ann", question="square")
    course.grade()
    assert course.marks() == {"ann": ("graded", "3")} and "Only the sign" not in course.page("ann")


def test_a_team_is_marked_once(course):
    set_model(course)
    course.hand_in("bob", why="Ours.")
    teams = course.root / "teams.csv"
    teams.write_text("team,student\nred,ann\nred,bob\n", encoding="utf-8")
    course.grade(teams=teams)
    assert [script_of(course, one).is_waiting for one in ("ann", "bob")] == [True, False]
    give(course, "ann", [1, 3])
    course.grade()
    assert course.marks() == {"ann": ("graded", "9"), "bob": ("graded", "9")}
    assert "What about zero?" in course.page("bob")


def test_code_and_task_cells_are_marked_by_hand(course):
    code = "### BEGIN SOLUTION\nx = 1\n# **Rubric.**\n# - names it\n# - sets it\n### END SOLUTION"
    text = "Draw it.\n\n=== BEGIN MARK SCHEME ===\nSCHEME\n=== END MARK SCHEME ==="
    task = cell(new_markdown_cell, "draw", text, points=2)
    task.metadata.nbgrader.update(grade=False, task=True)
    own = [cell(new_code_cell, "style", code, points=4, solution=True), task]
    set_model(course, change=lambda notebook: notebook.cells.extend(own))
    course.hand_in("ann", new_code_cell("print('my drawing')"), style="x = 2")
    course.grade()
    script = script_of(course, "ann", "draw")
    assert (script.asked.model.strip(), script.asked.prompt.strip()) == ("SCHEME", "Draw it.")
    with open_desk(course.out, course.master) as desk:
        assert "my drawing" in views.work_view(desk, script)["html"]
    give(course, "ann", [1], "style", comment="Wrong value.")
    give(course, "ann", question="draw", typed=1, comment="No axes.")
    course.grade()
    assert course.marks() == {"ann": ("graded", "10")}
    assert "Wrong value." in course.page("ann") and "No axes." in course.page("ann")
    course.hand_in("ann", new_code_cell("print('another drawing')"), style="x = 2")
    course.grade()
    assert course.marks() == {"ann": ("needs_marking", "9")}


def test_a_class_of_the_first_release_has_its_marks_and_its_own_edition(old_class):  # noqa: F811
    (old_class.handins / "new.ipynb").write_bytes(Handin(old_class.master).bytes())
    old_class.grade()
    with open_desk(old_class.out, old_class.master) as desk:
        questions = views.class_view(desk, desk.scripts())["questions"]
    first, second = (
        {answer["who"]: answer for answer in question["answers"]}
        for question in questions
        if not question["automatic"]
    )
    assert list(second) == ["new"] and "new" not in first
    assert first["right"]["standing"]["mark"]["comment"] == "Clear and complete."
    assert first["changed"]["waiting"] and first["changed"]["earlier"]["told"] == "Too short."
