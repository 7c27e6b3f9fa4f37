import shutil

import pytest

from support.lab import missing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A test waits for a state of the page, and never for a time. This limit only ends one that would hang.
PATIENCE_MS = 600_000


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET, timeout=PATIENCE_MS)


@pytest.fixture
def open_page(browser):
    """Opens a report in a new tab, and fails the test on a script error or on any other request."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(PATIENCE_MS)
    troubles = []

    def opened(path, view="", width=1280, height=800):
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": height})
        tab.on("pageerror", troubles.append)
        # Chromium's own warnings, such as one about a slow handler, depend on the machine's load.
        tab.on("console", lambda message: message.type != "error" or troubles.append(message.text))
        tab.on("request", lambda sent: sent.url.startswith(path.as_uri()) or troubles.append(sent.url))
        tab.add_init_script("addEventListener('error', () => document.body.classList.add('failed'))")
        tab.goto(f"{path.as_uri()}#{view}")
        tab.locator("main:not([aria-busy]), .failed").first.wait_for(state="attached")
        return tab

    yield opened
    context.close()
    assert troubles == []
