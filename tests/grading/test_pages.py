"""What feedback pages and the class report hold, and what they must not."""

import re
from html.parser import HTMLParser

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from pca_classroom.errors import UserError
from pca_classroom.pages.text import markdown
from pca_classroom.sample import LABEL, SHOWN_STUDENT, grade_sample
from tests.grading.support import MARKUP, SANDBOX, SHOWS_MARKUP, WRONG_SQUARE, attention


def active_parts(page):
    """Whatever in a page could run, or fetch something."""
    found = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend([tag] * (tag in ("script", "iframe", "link", "svg", "object", "form")))
            for name, value in attributes:
                address = name in ("src", "href") and not value.startswith(("data:image/", "#"))
                if name.startswith("on") or address:
                    found.append(f"{name}={value}")

    Parser().feed(page)
    return found + re.findall(r"url\((?!data:)|@import", page)


def test_feedback_shows_the_work_and_no_secret(course):
    helper = new_code_cell("def my_helper():\n    pass")
    course.hand_in("ann", helper, square_answer=WRONG_SQUARE, why=r"Since $\frac{a}{b}$.")
    course.grade()
    course.mark("ann", 2, "**Good** start.")
    course.grade()
    page = course.page("ann")
    for shown in ("A square", "abs", "my_helper", "twice five is 10", "<mfrac>", "<strong>Good"):
        assert shown in page
    seed = (course.out / "seed").read_text(encoding="ascii").strip()
    for secret in ("4321", "18671041", "HIDDEN", "MODEL-", "RUBRIC-LINE", seed):
        assert secret not in page


def test_a_students_markup_stays_text(course):
    own = [new_code_cell(SHOWS_MARKUP), new_markdown_cell(f"# {MARKUP}")]
    raising = f"def square(x):\n    raise ValueError({MARKUP!r})"
    course.hand_in("ann", *own, why=MARKUP, square_answer=raising)
    course.grade()
    assert "&lt;script&gt;" in course.page("ann")
    assert active_parts(course.page("ann")) == []
    report = (course.results / "report.html").read_text(encoding="utf-8")
    assert active_parts(report) == ["href=feedback/ann.html"]


@pytest.mark.parametrize(
    "text",
    [r"$\text{<script>x</script>}$", r"$\href{javascript:x}{y}$", r"$\frac{$", "[a](b) ![c](d)"],
)
def test_mathematics_and_links_carry_nothing_active(text):
    assert active_parts(markdown(text)) == []


def test_unmarked_work_has_no_total(course):
    course.hand_in("ann", why="Because.")
    course.grade()
    assert "There is no total yet" in course.page("ann")
    assert 'class="total"' not in course.page("ann")


def test_a_test_that_nobody_passes_is_pointed_out(course):
    for number in range(5):
        course.hand_in(f"student{number}", square_answer=WRONG_SQUARE)
    assert "Nobody passed square" in attention(course.grade())


@pytest.mark.usefixtures("course")
def test_the_sample_class(tmp_path):
    run, _, _ = grade_sample(tmp_path / "sample", "canvas", sandbox=SANDBOX)
    right, _, _, _, unmarked, late, blank, broken, missing, *_ = run.results
    points = sum(line.question.points for line in right.lines)
    assert (right.score, late.score, blank.score) == (points, pytest.approx(0.9 * points), 0)
    assert [r.status for r in (unmarked, broken, missing)] == ["needs_marking", "held", "missing"]
    assert [(pair.student, pair.other) for pair in run.alike] == [("1001", "1006")]

    report = (run.folder.results / "report.html").read_text(encoding="utf-8")
    page = run.folder.feedback(SHOWN_STUDENT).read_text(encoding="utf-8")
    lost = next(t for t in run.results[1].record.tasks if t.task_id == "principal_axes")
    assert lost.mistake == "ascending" and lost.section in report and lost.section in page
    assert re.search(r'<code>principal_axes</code>: .*?"number">(\d+)<', report, re.S)[1] == "2"
    assert LABEL in report and LABEL in page
    assert "data:image/" in page and active_parts(page) == []


def test_the_sample_leaves_another_folder_alone(tmp_path):
    (tmp_path / "late.toml").touch()
    with pytest.raises(UserError, match="not a sample class"):
        grade_sample(tmp_path, "moodle", sandbox=SANDBOX)
