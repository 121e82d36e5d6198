import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# The default of five seconds is too short when other tests keep every core busy.
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, nothing may load from elsewhere, and no text may run."""
    tab, faults = browser.new_page(), []

    def note_if_remote(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", note_if_remote)
    yield tab
    assert not faults and tab.title() != "run"
    tab.close()
