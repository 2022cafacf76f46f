"""Every lesson has the course's form, and every slider draws at the ends of its range."""

import itertools
import re
from pathlib import Path

import nbformat
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pca_lab import plots
from tests.checks.model_solutions import LESSON, TASKS

ROOT = Path(__file__).parents[2]
every_lesson = pytest.mark.parametrize(
    "lesson", sorted(p.stem for p in ROOT.glob("lectures/*.ipynb"))
)


def lecture(lesson):
    return nbformat.read(ROOT / "lectures" / f"{lesson}.ipynb", as_version=4)


def solution(lesson):
    return nbformat.read(ROOT / "solutions" / lesson / f"{lesson}.ipynb", as_version=4)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@every_lesson
def test_lecture_is_light_and_clean(lesson):
    assert (ROOT / "lectures" / f"{lesson}.ipynb").stat().st_size < 1_000_000
    for output in outputs(lecture(lesson)):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not any("widget" in mime for mime in output.get("data", {}))


@every_lesson
def test_figures_have_alt_text(lesson):
    alts = [
        output.metadata.get(mime, {}).get("alt", "")
        for output in outputs(lecture(lesson))
        for mime in output.get("data", {})
        if mime.startswith("image/")
    ]
    assert 8 <= len(alts) <= 12
    assert all(len(alt.split()) >= 6 for alt in alts)


@every_lesson
def test_measured_percentages_in_the_prose_are_printed(lesson):
    notebook = lecture(lesson)
    printed = "".join(output.get("text", "") for output in outputs(notebook))
    quoted = re.findall(r"\d+\.\d+%", "\n".join(sources(notebook, "markdown")))
    assert [number for number in quoted if number not in printed] == []


@every_lesson
def test_exercise_has_six_tasks_and_a_written_question(lesson):
    cells = solution(lesson).cells
    assert list(LESSON.values()).count(lesson) >= 6
    written = [c for c in cells if c.cell_type == "markdown" and c.metadata.nbgrader.grade]
    assert written
    assert all("Model answer" in cell.source and "Rubric" in cell.source for cell in written)


@every_lesson
def test_tasks_point_at_sections_that_exist(lesson):
    headings = re.findall(r"^#+ (.*)", "\n".join(sources(lecture(lesson), "markdown")), re.M)
    sections = {TASKS[task].section for task in LESSON if LESSON[task] == lesson}
    assert sections <= set(headings)


@every_lesson
def test_sliders_draw_at_their_ends(lesson, monkeypatch):
    """Errors in a widget's callback never reach nbval, so call each one directly."""
    sliders = []
    monkeypatch.setattr(plots, "show", lambda figure, alt: None)
    monkeypatch.setattr(
        plots, "slider", lambda draw, alt, start=None, **controls: sliders.append((draw, controls))
    )
    names = {}
    for source in sources(lecture(lesson), "code"):
        exec(source, names)
    assert sliders
    # Drawn after the last cell, as a student would: a later cell may have reused a name.
    for draw, controls in sliders:
        ends = [(list(values)[0], list(values)[-1]) for values in controls.values()]
        for values in itertools.product(*ends):
            FigureCanvasAgg(draw(**dict(zip(controls, values, strict=True)))).draw()
