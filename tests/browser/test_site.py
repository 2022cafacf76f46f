"""The website that `make site` built."""

import functools
import http.server
import threading
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.browser
ROOT = Path(__file__).parents[2]
SITE = ROOT / "site"
LESSONS = sorted(path.stem for path in ROOT.glob("lectures/*.ipynb"))


@pytest.fixture(scope="module")
def address():
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SITE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_figure_has_its_own_alt_text(lesson):
    cells = nbformat.read(ROOT / "lectures" / f"{lesson}.ipynb", as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    written = [
        about.alt
        for o in outputs
        for mime, about in o.get("metadata", {}).items()
        if "image" in mime
    ]
    html = BeautifulSoup((SITE / "lectures" / f"{lesson}.html").read_bytes(), "html.parser")
    assert written
    assert [image["alt"] for image in html.select("article img")] == written


def test_no_solution_is_published():
    pages = [path for path in SITE.rglob("*") if path.suffix in (".html", ".ipynb")]
    exercises = [path for path in pages if "exercises" in path.parts]
    assert len(exercises) == 2 * len(LESSONS)
    for path in exercises:
        text = path.read_text(encoding="utf-8")
        assert "YOUR CODE HERE" in text
        assert "BEGIN SOLUTION" not in text and "Model answer" not in text


def test_pages_fit_a_phone_set_their_mathematics_and_ask_no_other_host(page, address):
    failed, elsewhere = [], []
    page.on("response", lambda response: response.ok or failed.append(response.url))
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (elsewhere.append(route.request.url), route.abort()),
    )
    page.set_viewport_size({"width": 390, "height": 800})
    for path in sorted([*SITE.glob("*.html"), *SITE.glob("[!_]*/*.html")]):
        page.goto(f"{address}/{path.relative_to(SITE).as_posix()}")
        if page.locator(".math").count():
            page.evaluate("MathJax.startup.promise.then(() => 0)")
            assert page.locator("mjx-container").count() >= page.locator(".math").count(), path
        assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
    assert failed == elsewhere == []


def test_search_finds_a_lesson(page, address):
    page.goto(f"{address}/search.html?q=geodesic")
    page.locator("#search-results a[href*='lectures/12_isomap']").first.wait_for()
