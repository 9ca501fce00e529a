"""The deck-builder's page, built as its package.json says, and played in Chromium and in Node."""

import json
import shutil
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

import hoyle
from hoyle.cli import main
from hoyle.npm.package import PYODIDE
from tests.npm.helpers import MODULES, ROOT, needs_pyodide, run
from tests.web.conftest import PATIENCE, browser  # noqa: F401

pytestmark = needs_pyodide

EXAMPLE = ROOT / "examples/deck-builder"
SEED = 3
IN_NODE = f"""
import {{ load }} from "./rules/index.js";
import {{ answer, begin }} from "./dist/voyage.js";
const voyage = await begin(await load(), {SEED}), saves = [await voyage.world.save()];
for (let question; (question = await voyage.world.question); saves.push(await voyage.world.save())) {{
  await answer(voyage, question.options[0]);
}}
console.log(JSON.stringify(saves));
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    made = shutil.ignore_patterns("node_modules", "rules", "dist")
    shutil.copytree(EXAMPLE / "web", folder, ignore=made, dirs_exist_ok=True)
    assert json.loads((folder / "package.json").read_text())["dependencies"] == {"pyodide": PYODIDE}
    (folder / "node_modules").symlink_to(MODULES)
    assert main(["build", str(EXAMPLE), "--web", str(folder / "rules")]) == 0
    run("tsc", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def saves():
    """Python's, at each question and at the end, for a player who always takes the first option."""
    world, found = hoyle.load(EXAMPLE).world(SEED), []
    for name in ("next_card", "discard", "recover", "new_card", "new_relic"):
        world.take_over(name)
    hero = world.call("set_sail")
    while world.question or hero["fate"] == "sailing":
        with suppress(hoyle.Question):
            if world.question:
                found.append(world.save())
                world.answer(world.question.options[0])
            else:
                world.call("go_on", hero)
    return [*found, world.save()]


def test_a_whole_voyage_in_node_has_the_saves_of_python(site, saves):
    assert (
        len(saves) > 20 and json.loads(run("node", "--input-type=module", "-e", IN_NODE, cwd=site)) == saves
    )


def test_a_fight_in_chromium(site, saves, browser):  # noqa: F811
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    Thread(target=server.serve_forever, daemon=True).start()
    address, page, trouble = f"http://127.0.0.1:{server.server_port}/", browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
    table, question, ahead = page.locator("main"), page.locator("#question"), iter(saves[1:])

    def take_the_first():
        page.locator(".option > button:enabled").first.click()
        assert page.evaluate("localStorage.getItem('deck-builder')") == next(ahead)

    try:
        page.goto(f"{address}?seed={SEED}")
        for _ in range(5):
            take_the_first()
        expect(page.locator("#log")).to_contain_text("The crab hits you for 9.")

        page.get_by_role("region", name="the crab").get_by_role("button", name="threat 9").click()
        expect(page.get_by_role("dialog")).to_contain_text("threat of crab #11 is 9")
        expect(page.get_by_role("dialog")).to_contain_text("foes.hoyle:")
        page.keyboard.press("Escape")

        before = table.inner_text()
        page.reload()
        expect(table).to_have_text(before, use_inner_text=True)
        while question.inner_text().startswith("Play a card"):
            take_the_first()
        for asked in ("Add a card to your deck, or pass.", "Take a relic."):
            expect(question).to_have_text(asked)
            take_the_first()
        expect(page.get_by_role("region", name="the eel")).to_be_visible()
        assert trouble == []
    finally:
        page.close()
        server.shutdown()
        server.server_close()
