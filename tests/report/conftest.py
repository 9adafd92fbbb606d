import shutil
from contextlib import contextmanager

import pytest

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run "
    "--disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def visit():
    """Opens a page of a report in Chromium, and fails on any console message or request but the page's own."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_QUIET.split())
        page = browser.new_page(offline=True)
        noise = []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("request", lambda request: noise.append(request.url))

        @contextmanager
        def opened(path, width=1200):
            noise.clear()
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(path.as_uri(), timeout=120_000)
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            yield page
            assert noise == [path.as_uri()]

        yield opened
        browser.close()
