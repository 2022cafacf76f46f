import shutil

import pytest


@pytest.fixture
def page():
    """A page in the Chromium or Chrome on PATH. Only tests marked `browser` may use it."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "google-chrome", "chromium-browser")
    executable = next(filter(None, map(shutil.which, names)), None)
    assert executable, "The browser tests need Chromium or Chrome on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        yield page
        browser.close()
