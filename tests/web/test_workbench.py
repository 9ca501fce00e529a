"""`hoyle open`, from the command to the page and back to the files."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.web.helpers import MARKUP, chart, point, program

PATIENCE = 120
TITLE = f"a night's watch {MARKUP}"
RULES = f"""clock 1min
## Pitch that burns in an hour. {MARKUP}
const burn = 6  # Measured.
const luck = 50%
const spins = 0
const hours = 10h

enum way {{ left, right }}
## Which way to turn.
decision turn() from [way.left, way.right] = way.left

trait fuel {{ prop worth = 1 }}
table fuels: [type fuel] from "fuels.csv" key name

type cave {{
  prop light = 1
  prop motto = "{MARKUP}"
  prop heading = way.left
  slot things accepts torch
  interaction explore {{ heading = turn() }}
}}
## A stick that burns. {MARKUP}
type torch {{
  prop pitch = 90 in 0..100 {{ stage dim; stage blazing from 45 {{ modify parent.light += 5 }} }}
  pitch -= burn per hour
  interaction feed {{ require pitch < 80 else still_fresh; pitch += resin.worth }}
}}
type moth {{ prop beats = 0; on tick {{ if chance(50%) {{ beats += 1 }} }} }}

scenario "{TITLE}" {{
  let den = spawn cave
  let brand = spawn torch into den
  repeat spins {{ repeat spins {{ den.light += 0 }} }}
  wait 10h
  expect brand.pitch >= 30
  measure left = brand.pitch
}}
scenario "dice" {{
  let den = spawn cave(light: random_int(1, 1000) + (1000 if chance(luck) else 0))
  expect den.light > 100
  measure score = den.light
}}
scenario "moths" {{ let m = spawn moth; wait until m.beats < 0 within hours }}
"""
FILES = {"cave.hoyle": RULES, "fuels.csv": "Name,Worth\r\nResin,12\r\nMoss,12\r\n"}


@pytest.fixture
def server(write):
    write({name: text.encode() for name, text in FILES.items()})
    call = [sys.executable, "-m", "hoyle", "open", "--no-browser"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        server.address = server.stdout.readline().strip()
        yield server
        server.send_signal(signal.SIGINT)
        try:
            said = server.communicate(timeout=PATIENCE)[1]
        finally:
            server.kill()
        assert (server.returncode, "Traceback" in said) == (0, False), said


@pytest.fixture
def page(browser, server):
    """It must ask nothing of any other address, meet no error, and make no tag of an author's text."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(server.address) or trouble.append(asked.url))
    page.goto(server.address)
    expect(page.get_by_label("Expectations")).to_be_visible()
    yield page
    assert (trouble, sum(frame.locator("img").count() for frame in page.frames)) == ([], 0)
    page.close()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def prop(page, name):
    return region(page, "Props").get_by_role("button", name=re.compile(rf"^{name}\b"))


def all_have_names(page):
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = ("slider", "button", "combobox", "searchbox", "textbox", "progressbar")
    return all(node["name"]["value"] for node in nodes if node["role"]["value"] in roles)


def test_tune(page):
    figures, changes = page.locator(".figures"), region(page, "Changes")
    expect(page.get_by_label("Scenario")).to_have_value(TITLE)
    expect(region(page, "Values")).to_contain_text(f"Pitch that burns in an hour. {MARKUP}")
    page.get_by_role("slider", name="burn", exact=True).press("ArrowRight")
    expect(figures).to_contain_text("20 was 30")
    expect(page.get_by_label("Expectations").get_by_role("img")).to_have_accessible_name("fails")
    expect(point(chart(page, "brand.pitch over time"), 0.5)).to_have_text("55 at 5h · blazing · was 60")
    assert all_have_names(page)

    page.reload()
    expect(changes).to_contain_text("burn 6 → 7")
    press(page, "Reset burn")
    expect(page.get_by_label("Expectations").get_by_role("img")).to_have_accessible_name("holds")
    expect(page.locator(".ghost")).to_have_count(0)

    slider = page.get_by_role("slider", name="burn", exact=True)
    slider.drag_to(slider, target_position={"x": 1, "y": 10})
    expect(figures).to_contain_text("90 was 30")
    enter(page, "Value of resin.worth", "20.5")
    press(page, "Write back all")
    expect(changes).to_contain_text("Wrote burn = 0 to cave.hoyle. Wrote resin.worth = 20.5 to fuels.csv.")
    assert Path("cave.hoyle").read_bytes().decode() == RULES.replace("burn = 6", "burn = 0")
    assert Path("fuels.csv").read_bytes() == b"Name,Worth\r\nResin,20.5\r\nMoss,12\r\n"

    enter(page, "Value of burn", "2")
    Path("cave.hoyle").write_text(newer := RULES.replace("burn = 6", "burn = 4"))
    expect(figures).to_contain_text("70 was 50")
    press(page, "Write back burn")
    expect(changes.get_by_role("alert")).to_contain_text("burn is now 4 there")
    assert Path("cave.hoyle").read_text() == newer
    Path("cave.hoyle").write_text(RULES.replace("burn = 6", "burn = 2"))
    expect(changes.get_by_role("listitem")).to_have_count(0)


def test_it_follows_the_files_and_says_what_has_gone_wrong(page, server):
    figures = page.locator(".figures")
    Path("fuels.csv").write_text("Name,Worth\nResin,twelve\n")
    expect(page.get_by_role("alert")).to_contain_text("row 2, column B")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("twelve")
    expect(page.get_by_text("What is below is old")).to_be_visible()
    expect(page.locator(".old .figures")).to_contain_text("30")
    Path("fuels.csv").write_text("Name,Worth\nResin,12\n")
    Path("cave.hoyle").write_text(RULES.replace("-= burn", "-= brun"))
    press(page.get_by_role("alert"), "cave.hoyle:25")
    expect(page.get_by_role("dialog").locator("[aria-current=true]")).to_have_text("pitch -= brun per hour")
    page.keyboard.press("Escape")
    Path("cave.hoyle").write_text(RULES.replace("burn = 6", "burn = 5"))
    expect(figures).to_contain_text("40")
    expect(page.locator(".old")).to_have_count(0)

    enter(page, "Value of spins", "100000")
    expect(page.get_by_role("alert")).to_contain_text("passed the limit on work")
    page.get_by_role("button", name="Look").click()
    expect(page.get_by_role("alert")).to_contain_text("passed the limit on work")
    page.keyboard.press("1")
    press(page, "Reset spins")

    page.get_by_label("Scenario").select_option("moths")
    expect(page.get_by_label("Expectations")).to_contain_text("at 10h")
    enter(page, "Value of hours", "3000d")
    page.get_by_label("Find a const or a first value").fill("luck")  # It still answers.
    expect(region(page, "Values").get_by_role("slider")).to_have_count(1)
    press(page, "Stop")
    expect(page.get_by_text("The run was stopped")).to_be_visible()

    server.send_signal(signal.SIGINT)
    expect(page.get_by_role("alert")).to_contain_text("The page has lost its server")
    server.wait(PATIENCE)


def test_look(page):
    page.keyboard.press("2")
    why = region(page, "Why")
    expect(region(page, "Objects").get_by_role("button")).to_have_text(["den", "brand things"])
    expect(prop(page, "motto")).to_contain_text(MARKUP)
    page.get_by_role("slider", name="Time", exact=True).fill("200")
    prop(page, "light").click()
    expect(why).to_contain_text("light of cave #1 is 6")
    press(why, "cave.hoyle:24")
    expect(page.get_by_role("dialog").locator("[aria-current=true]")).to_contain_text(
        "modify parent.light += 5"
    )
    page.keyboard.press("Escape")
    press(page, "Next event")
    expect(why).to_contain_text("light of cave #1 is 1")
    expect(page.get_by_role("slider", name="Time", exact=True)).to_have_attribute(
        "aria-valuetext", "7h 31min"
    )

    region(page, "Objects").get_by_role("button", name="den").press("ArrowDown")
    page.get_by_role("slider", name="Time", exact=True).fill("200")
    expect(prop(page, "pitch")).to_have_text("pitch blazing 70")
    prop(page, "pitch").click()
    page.reload()
    expect(why).to_contain_text("pitch of torch #2 is 70 (blazing)")
    expect(chart(page, "brand.pitch over time")).to_be_visible()
    assert all_have_names(page)
    page.emulate_media(color_scheme="dark")
    expect(why).to_have_css("background-color", "rgb(29, 32, 39)")


def test_play(page, cli):
    press(page, "Play")
    played, clock = region(page, "Played"), page.get_by_role("timer")
    page.get_by_label("Type to spawn").select_option("cave")
    press(page, "Spawn")
    page.get_by_label("Type to spawn").select_option("torch")
    press(page, "Spawn into cave_1")
    page.get_by_role("button", name="do torch_1.feed").click()
    expect(played.get_by_role("alert")).to_contain_text(re.compile("refused with still_fresh.*pitch is 90"))
    for hours in (1, 2, 3):
        press(page, "Wait 1h")
        expect(clock).to_have_text(f"{hours}h")
    press(page, "Undo")
    expect(clock).to_have_text("2h")
    page.get_by_role("button", name="do torch_1.feed").click()

    page.get_by_role("button", name="do cave_1.explore").click()
    expect(region(page, "Decision")).to_contain_text("Which way to turn.")
    page.reload()
    press(region(page, "Decision"), "right")
    expect(prop(page, "heading")).to_have_text("heading right")
    region(page, "Objects").get_by_role("button", name="torch_1").click()
    prop(page, "pitch").click()
    press(page, "Expect this value")
    expect(played).to_contain_text("torch_1.pitch → 90")
    assert all_have_names(page)

    enter(page, "Statement", "wait 1 parsec")
    expect(page.locator(".problem.error")).to_be_visible()
    enter(page, "Title of the scenario", "Cave")
    expect(page.get_by_text("cave.hoyle is there already")).to_be_visible()
    enter(page, "Title of the scenario", "A walk")
    expect(page.get_by_text("Wrote a_walk.hoyle, with 2 expectations.")).to_be_visible()
    text = Path("a_walk.hoyle").read_text()
    assert "answer turn with right" in text and "expect torch_1.pitch == 90" in text
    assert (cli("test", "-k", "A walk").status, Path("cave.hoyle").read_text()) == (0, RULES)

    region(page, "Objects").get_by_role("button", name="cave_1").click()
    Path("cave.hoyle").write_text(RULES.replace("prop light = 1", "prop light = 2"))
    expect(prop(page, "light")).to_have_text("light 7")
    press(page, "Undo")
    expect(played).not_to_contain_text("torch_1.pitch → 90")
    expect(prop(page, "light")).to_have_text("light 7")

    enter(page, "Statement", "let m = spawn moth; wait until m.beats < 0 within 3000d")
    press(page, "Stop")
    expect(page.get_by_text("Stopped. The world is as it was.")).to_be_visible()
    expect(clock).to_have_text("2h")


def test_balance(page):
    press(page, "Balance")
    page.get_by_label("Scenario").select_option("dice")
    page.get_by_label("Runs", exact=True).select_option("100")
    press(page, "Start")
    expect(page.get_by_text("100 of 100 runs")).to_be_visible()
    narrowing, widths = chart(page, "score against runs"), []
    for key in ("Home", "End"):
        narrowing.get_by_role("slider").press(key)
        expect(narrowing.locator(".reading")).to_contain_text("runs = 100:" if widths else "runs = ")
        low, high = re.search(
            r"95%: ([\d.]+) to ([\d.]+)", narrowing.locator(".reading").inner_text()
        ).groups()
        widths.append(float(high) - float(low))
    assert widths[1] < widths[0]
    region(page, "Failed runs").get_by_role("button", name="seed").first.click()
    expect(page.get_by_role("alert")).to_contain_text("expected den.light > 100")

    press(page, "Balance")
    page.get_by_label("Runs", exact=True).select_option("100000")
    page.get_by_label("Sweep").fill("luck")
    page.get_by_label("over", exact=True).fill("0%..100%:5%")
    press(page, "Start")
    page.get_by_label("The runs at").select_option("luck = 100%")
    press(page, "Stop")
    expect(page.get_by_text(re.compile(r"Stopped at [\d,]+ of 2,100,000 runs"))).to_be_visible()
    expect(chart(page, "score against luck")).to_be_visible()
    assert all_have_names(page)
    lowest = page.get_by_role("button", name="lowest")
    score = lowest.locator("b").inner_text()
    lowest.click()
    page.reload()
    expect(prop(page, "light")).to_have_text(f"light {score}")
    assert int(score) > 1000


def test_reference(page):
    press(page, "Reference")
    frame = page.frame_locator("iframe")
    frame.get_by_label("Search").fill("stick")
    frame.get_by_role("link", name="torch").click()
    expect(page).to_have_url(re.compile("entry=torch"))
    page.reload()
    expect(frame.get_by_role("main")).to_contain_text(f"A stick that burns. {MARKUP}")
    Path("cave.hoyle").write_text(RULES.replace("A stick", "A branch"))
    expect(frame.get_by_role("main")).to_contain_text("A branch that burns.")


def test_it_has_the_guards_of_serve(server):
    address = urlsplit(server.address)

    def status(path, **headers):
        connection = HTTPConnection(address.netloc, timeout=PATIENCE)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert (address.hostname, status(address.path), status("/")) == ("127.0.0.1", 200, 403)
    assert status(address.path, Host="example.test") == status(address.path, Origin="null") == 403
    assert status(f"{address.path}cave.hoyle") == status(f"{address.path}../page.py") == 404
    Path("notes.txt").write_text("secret")
    with connect(server.address.replace("http", "ws"), proxy=None) as socket:
        params = {"ticket": 1, "file": "notes.txt", "line": 1, "latest": True}
        socket.send(json.dumps({"jsonrpc": "2.0", "method": "source", "params": params}))
        _, reply = (json.loads(socket.recv(PATIENCE)) for _ in range(2))
    assert reply["params"]["result"]["lines"] == []


def test_firefox_tunes(server, tmp_path_factory):
    """It is driven by WebDriver BiDi, since Playwright drives only a build of its own."""
    profile, ids = tmp_path_factory.mktemp("firefox"), count()
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    call = [
        program("firefox-esr", "firefox"),
        "--headless",
        "--profile",
        profile,
        "--remote-debugging-port=0",
    ]
    script = """(async () => {
      const found = async (selector) => {
        while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 50));
        return document.querySelector(selector);
      };
      const slider = await found("input[aria-label=burn]");
      slider.value = 8;
      slider.dispatchEvent(new Event("input"));
      await found(".chart .ghost");
      return (await found(".figures dd")).textContent;
    })()"""
    with ExitStack() as stack:
        firefox = subprocess.Popen(call, stderr=subprocess.PIPE, text=True, env={"HOME": str(profile)})
        stack.enter_context(firefox)
        stack.callback(firefox.terminate)
        address = next(found[0] for line in firefox.stderr if (found := re.search(r"ws://127\S+", line)))
        socket = stack.enter_context(connect(f"{address}/session", proxy=None, open_timeout=PATIENCE))

        def ask(method, **params):
            socket.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            return json.loads(socket.recv(PATIENCE))["result"]

        ask("session.new", capabilities={})
        context = ask("browsingContext.getTree")["contexts"][0]["context"]
        ask("browsingContext.navigate", context=context, url=server.address, wait="complete")
        reply = ask("script.evaluate", expression=script, target={"context": context}, awaitPromise=True)
    assert reply["result"]["value"] == "10 was 30"
