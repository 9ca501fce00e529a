"""Opens pages in the Chromium on the PATH, with no network beyond this machine's own."""

import pytest
from playwright.sync_api import expect, sync_playwright

from hoyle.cli import main
from tests.web.helpers import EXAMPLES, program

PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as driver:
        quiet = [
            "--disable-quic",
            "--disable-gpu",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.1",
        ]
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page, which must ask for nothing else, meet no error and make no tag of an author's text."""
    pages, trouble = [], []

    def visit(path, **options):
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(path.as_uri()) or trouble.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield visit
    assert (trouble, sum(page.locator("img").count() for page in pages)) == ([], 0)
    for page in pages:
        page.close()


@pytest.fixture
def report(visit, cli, tmp_path):
    """Runs a command, and opens its page."""

    def report(*arguments, **options):
        cli(*arguments, "--html", "report.html")
        return visit(tmp_path / "report.html", **options)

    return report


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The path of the report of `hoyle run` on an example."""
    folder = tmp_path_factory.mktemp("reports")

    def example(name):
        if not (path := folder / f"{name}.html").exists():
            assert main(["run", str(EXAMPLES / name), "--html", str(path)]) == 0
        return path

    return example
