"""The marking page in a real browser, used as a hurried marker uses it."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output, new_raw_cell

from pca_classroom.store.assignment import named_cells
from tests.grading.support import MARKUP, PIXEL, SHOWS_MARKUP, WRONG_SQUARE
from tests.marking.support import give, graded, script_of, set_model

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
expect.set_options(timeout=30_000)
pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tabs(browser):
    """One browser's tabs, in which no script may fail and no other host may be asked."""
    errors, hosts = [], set()
    with browser.new_context() as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield context
    assert errors == [] and hosts <= {"127.0.0.1", None}


@contextmanager
def serving(course):
    command = [sys.executable, "-m", "pca_lab", "mark", "--no-launch", "--no-sandbox"]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def opened(tabs, address):
    page = tabs.new_page()
    page.goto(address)
    page.locator("#answer .box").wait_for()
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def whose(page):
    return re.search(r"Answer by (\w+)", page.locator("#answer .box").inner_text())[1][::-1]


def wait_until_saved(page):
    expect(page.locator("#status")).to_have_text("✓ Saved")


def scores(course):
    """Each student's mark for the written answer, as `grade` now reports it."""
    course.grade()
    return {row["student"]: row["why"] for row in course.rows()}


def test_a_question_is_marked_with_the_keys(course, tabs):
    course.hand_in("blank")
    graded(course, ["annika", "bobbie", "cyrus", "dinah", "edda"])
    course.mark("edda", 1.5)
    with serving(course) as address:
        page = opened(tabs, address)
        expect(page.locator("#left")).to_have_text("4 left")
        assert "annika" not in page.inner_text("body")
        press(page, "Enter")
        expect(page.locator("#refusal")).to_contain_text("Tick what is earned")
        order = [whose(page)]
        press(page, "1 2 3 Enter")
        order.append(whose(page))
        press(page, "1 2 Enter")
        page.keyboard.type("Give an example.\n")  # asked once
        expect(page.locator("#left")).to_have_text("2 left")
        order.append(whose(page))
        press(page, "1 c")
        page.keyboard.type("Too short, 1 line.\n")
        order.append(whose(page))
        press(page, "0 q Enter")
        expect(page.locator("#done")).to_be_visible()
        wait_until_saved(page)
        given = dict(zip(order, "3210", strict=True))
        assert scores(course) == given | {"blank": "0", "edda": "1.5"}
        assert "Give an example." in course.page(order[2]) and "Too short" in course.page(order[3])

        page.go_back()
        page.check("#names")
        expect(page.locator("#answers")).to_contain_text("annika")
        page.click("#edit")
        page.locator("[name=points]").first.fill("0,5")
        page.get_by_text("Apply to all").click()
        expect(page.locator("#status")).to_contain_text("3 marks with it")
        assert [scores(course)[one] for one in order] == ["2.5", "1.5", "0.5", "0"]
        press(page, "u")
        expect(page.locator("#status")).to_contain_text("as it was")
        assert [scores(course)[one] for one in order] == ["3", "2", "1", "0"]


def test_typed_numbers(course, tabs):
    set_model(course, "### BEGIN SOLUTION\nNo rubric.\n### END SOLUTION")
    course.hand_in("ann", why="Because.")
    course.grade()
    course.mark("ann", 1, "Thin.")
    with serving(course) as address:
        page = opened(tabs, f"{address}#{script_of(course, 'ann').submission.id}/why")
        for wrong in ("12", "2/3", "-1", "1e0", "two"):
            page.click("#typed")
            page.keyboard.type(f"{wrong}\n")
            expect(page.locator("#refusal")).to_contain_text(wrong)
        assert scores(course) == {"ann": "1"}
        for start, typed, mark in (("click", "2", "2"), ("m", "1,5", "1.5"), ("", "2.5", "2.5")):
            page.click("#typed") if start == "click" else press(page, start)
            page.keyboard.type(f"{typed}\n")
            wait_until_saved(page)
            assert scores(course) == {"ann": mark}
            page.go_back()


def test_back_reload_and_undo_lose_nothing(course, tabs):
    with serving(graded(course)) as address:
        page = opened(tabs, address)
        first = whose(page)
        press(page, "1 3 Enter")
        second = whose(page)
        press(page, "3 c")
        page.keyboard.type("Half writ")
        page.go_back()
        expect(page.locator("#typed")).to_have_value("2")
        expect(page.locator("#given")).to_contain_text("Marked by")
        press(page, "Control+. Enter")
        page.reload()
        expect(page.locator("#comment")).to_have_value("Half writ")
        assert whose(page) == second
        press(page, "Enter")
        wait_until_saved(page)
        assert scores(course) == {first: "2", second: "1"}
        press(page, "Control+z")
        expect(page.locator("#left")).to_have_text("1 left")
        wait_until_saved(page)
        assert scores(course) == {first: "2", second: ""}


def test_praise_does_not_go_out_with_a_lowered_mark(course, tabs):
    with serving(graded(course)) as address:
        page = opened(tabs, address)
        first = whose(page)
        press(page, "a c")
        page.keyboard.type("Complete.\n")
        wait_until_saved(page)
        page.go_back()
        expect(page.locator("#typed")).to_have_value("3")
        press(page, "m 1 Enter")
        expect(page.locator("#refusal")).to_contain_text("written for full marks")
        assert scores(course)[first] == "3"


def test_a_second_tab_or_browser_overwrites_nothing(course, tabs, browser):
    with serving(graded(course, ["ann"])) as address, browser.new_context() as elsewhere:
        page, tab, other = (opened(one, address) for one in (tabs, tabs, elsewhere))
        press(page, "a Enter")
        wait_until_saved(page)
        expect(tab.locator("#given")).to_contain_text("Marked by")
        press(other, "1 3 Enter")
        expect(other.locator("#alerts")).to_contain_text("Somebody else")
        expect(other.locator("#rivals .card")).to_have_count(2)
        press(other, "Enter")
        assert scores(course) == {"ann": ""}
        other.get_by_text("Take this one").first.click()
        press(other, "Enter")
        wait_until_saved(other)
        assert scores(course) == {"ann": "3"}


def test_a_stopped_server_loses_nothing(course, tabs):
    with serving(graded(course)) as address:
        page = opened(tabs, address)
        page.wait_for_load_state("networkidle")
        first = whose(page)
    press(page, "a Enter")
    second = whose(page)
    press(page, "2 3 Enter")
    expect(page.locator("#status")).to_have_text("Not saved")
    expect(page.locator("#alerts")).to_contain_text("2 marks not saved yet")
    page.close()
    with serving(course) as address:
        (page := tabs.new_page()).goto(address)
        wait_until_saved(page)
    assert scores(course) == {first: "3", second: "2"}


def test_a_changed_answer_an_overruled_test_and_extra_credit(course, tabs):
    give(graded(course, ["ann"]), "ann", [1, 3], comment="OLD-COMMENT")
    course.hand_in("ann", why="A new answer.", square_answer=WRONG_SQUARE)
    course.grade(go_back=["ann"])  # It has no time and loses marks, so it would be held.
    with serving(course) as address:
        page = opened(tabs, address)
        expect(page.locator("#earlier")).to_contain_text(re.compile("nna.*OLD-COMMENT", re.S))
        expect(page.locator("#comment")).to_have_value("")
        press(page, "s")
        expect(page.locator("#comment")).to_have_value("OLD-COMMENT")
        press(page, "x 1 Enter")
        page.select_option("#questions", "square")
        expect(page.locator("#test")).to_contain_text("The test gave 0 of 5")
        press(page, "4 Enter")
        expect(page.locator("#refusal")).to_contain_text("Say why")
        page.keyboard.type("Only the sign is wrong.\n")
        wait_until_saved(page)
    course.grade()
    assert course.marks() == {"ann": ("graded", "9")}
    assert "Only the sign is wrong." in course.page("ann")


def test_students_text_stays_text_behind_a_token(course, tabs):
    course.hand_in("Zoë <b>", new_code_cell(SHOWS_MARKUP), why="Signs cancel.")
    (result,) = (run := course.grade()).results
    # As if another program had stored the notebook, with its outputs as they came.
    notebook = nbformat.read(stored := run.folder.autograded(result.record.key), 4)
    shown = [{"text/html": MARKUP}, {"image/png": PIXEL, "text/plain": f'">{MARKUP}'}]
    notebook.cells[-1].outputs += [new_output("display_data", data) for data in shown]
    named_cells(notebook)["why"].source = f"</script>Signs cancel. {MARKUP}"
    notebook.cells.append(new_raw_cell(MARKUP))
    nbformat.write(notebook, stored)
    with serving(course) as address:
        page = opened(tabs, address)
        expect(page.locator("#answer")).to_contain_text("Signs cancel. <script>")
        press(page, "n")
        expect(page.locator("#cells img")).to_have_count(1)
        assert page.locator("main script, [onerror]").count() == 0
        root = address.partition("?")[0]
        assert urlsplit(root).hostname == "127.0.0.1"
        assert tabs.request.get(root).status == 403
        assert tabs.request.post(f"{root}class?token=wrong", data="{}").status == 403


def test_a_file_is_marked_offline_and_merged(course, tabs):
    graded(course).command("mark", "--split", "Ana", check=True)
    tabs.set_offline(True)
    page = opened(tabs, (course.results / "markers/mini-Ana.html").as_uri())
    first = whose(page)
    press(page, "a Enter")
    page.reload()
    expect(page.locator("#status")).to_contain_text("1 mark kept here")
    second = whose(page)
    press(page, "1 ArrowLeft")
    expect(page.locator("#status")).to_contain_text("Not saved: 1 answer")
    page.click("#download")
    expect(page.locator("#refusal")).to_contain_text("Save or discard")
    assert whose(page) == second
    press(page, "n 2 Enter")
    page.keyboard.type("Give an example.\n")
    expect(page.locator("#done")).to_be_visible()
    with page.expect_download() as download:
        page.click("#download")
    expect(page.locator("#status")).to_contain_text("All downloaded")
    course.command("mark", "--merge", download.value.path(), check=True)
    assert scores(course) == {first: "3", second: "2"}
    assert "Give an example." in course.page(second)
    assert script_of(course, first).standing.marker == "Ana"


def test_feedback_sets_mathematics_offline_on_a_phone(course, tabs):
    chain = " = ".join([r"\frac{a + b}{c}"] * 12)
    course.hand_in(
        "ann", why=rf"$${chain}$$ \[\boxed{{x}} \begin{{bmatrix}}1\\2\\3\end{{bmatrix}}\]"
    )
    feedback = course.grade().folder.feedback("ann")
    tabs.set_offline(True)
    (page := tabs.new_page()).set_viewport_size({"width": 390, "height": 800})
    page.goto(feedback.as_uri())
    assert page.evaluate("async () => [...await document.fonts.ready][0].status") == "loaded"
    assert page.locator("mo", has_text="[").bounding_box()["height"] > 45
    expect(page.locator("menclose")).to_have_css("border-top-style", "solid")
    assert page.locator("mfrac").last.bounding_box()["x"] < 390
