"""Reports in the dark, on paper, on a phone, to a screen reader and in Firefox."""

import base64
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from hoyle.cli import main
from tests.web.helpers import EXAMPLES, chart, place, program

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
# The lightness of a picture's corner, and the greatest in its first lines, where the title is.
LIGHTNESS = """async (encoded) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(image.width, 90).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.width, 90);
  return [data[3], data[0], data.reduce((most, value, at) => (at % 4 ? most : Math.max(most, value)))];
}"""
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.closest("header p, .command, .faint")) continue; // Paths.
    for (const word of walker.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    rules = 'const luck = 10%\nconst bonus = 1\nscenario "s" { measure score = random(0, luck) + bonus }'
    (folder / "a.hoyle").write_text(rules)
    sweeps = ["--sweep", "luck=10%,20%", "--sweep", "bonus=1,2", "--runs", "20", "--jobs", "1"]
    assert main(["sim", str(folder / "a.hoyle"), *sweeps, "--html", str(folder / "a.html")]) == 0
    return folder / "a.html"


def test_a_page_is_light(tmp_path, cli):
    cli("run", EXAMPLES / "injuries", "--html", tmp_path / "a.html")
    assert (tmp_path / "a.html").stat().st_size < 150_000


def test_charts_and_their_pictures_follow_a_switch_to_dark(visit, example):
    page = visit(example("injuries"), color_scheme="light")
    figure = chart(page, "bob.pathogen over time")
    expect(figure.locator("text").first).to_have_css("fill", "rgb(93, 103, 124)")
    page.emulate_media(color_scheme="dark")
    expect(figure.locator("text").first).to_have_css("fill", "rgb(155, 164, 182)")
    with page.expect_download() as saved:
        figure.get_by_role("button", name="Save a picture").click()
    opacity, ground, ink = page.evaluate(
        LIGHTNESS, base64.b64encode(saved.value.path().read_bytes()).decode()
    )
    assert (saved.value.suggested_filename, opacity) == ("bob.pathogen.png", 255)
    assert ground < 50 and ink > 200


def test_printing_gives_the_whole_page_with_no_chart_cut(visit, example, sweep):
    def sheets(page):
        call = [program("pdftotext"), "-layout", "-", "-"]
        return (
            subprocess.run(call, input=page.pdf(), capture_output=True, check=True)
            .stdout.decode()
            .split("\f")
        )

    page = visit(example("injuries"), color_scheme="dark")
    printed = sheets(page)
    for sheet in printed:  # Each chart has the times in view above it, and an axis of time below.
        assert sheet.count("0s to 6d 9h 45min") == len(re.findall(r"0s +1d +2d +3d +4d +5d +6d", sheet))
    assert "".join(printed).count("0s to 6d 9h 45min") == page.locator(".chart").count() == 12
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(29, 35, 48)")

    page = visit(sweep)
    assert len(re.findall(r"luck +mean +95% interval", "".join(sheets(page)))) == 2
    expect(page.locator("table")).to_have_count(0)


def test_a_phone_shows_all_and_scrolls_on_a_chart(visit, example, sweep):
    for path in (example("battle"), sweep, example("injuries")):
        page = visit(path, **PHONE)
        for fold in page.get_by_text("The figures").all():
            fold.click()
            expect(page.locator("table").first).to_be_visible()
        spilling = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.className)"
        assert page.locator("html, .scrolls, .frame, .card").evaluate_all(spilling) == []
        assert (page.evaluate("innerWidth"), page.evaluate(BROKEN_WORDS)) == (360, [])
        widths = page.locator(".x.axis > line").evaluate_all(
            "all => all.map(l => l.getBoundingClientRect().width)"
        )
        assert min(widths) > 250

    x, y = place(page.locator(".chart").first, 0.5)
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("Start", 0), ("Move", 30), ("Move", 60), ("Move", 120)]:
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y - rise}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate("new Promise(done => requestAnimationFrame(() => done(scrollY)))") > 50


def test_every_control_and_chart_has_a_name(visit, example, sweep):
    for path in (example("battle"), sweep):
        page = visit(path)
        nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
        roles = ("slider", "button", "combobox", "searchbox", "table")
        named = [(n["role"]["value"], n["name"]["value"]) for n in nodes if n["role"]["value"] in roles]
        assert [role for role, name in named if not name] == []
        assert sum(role == "slider" for role, _ in named) >= page.locator(".chart").count() > 0


def test_firefox_draws_a_report(example, tmp_path):
    firefox = program("firefox-esr", "firefox")
    settings = {"browser.dom.window.dump.enabled": True, "network.dns.disabled": True}
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items())
    )
    probe = """<script>
      const plot = document.querySelector("[aria-label='bobs_wound.infection over time']");
      plot.dispatchEvent(new KeyboardEvent("keydown", { key: "PageUp" }));
      const stroke = getComputedStyle(plot.querySelector(".line")).stroke;
      queueMicrotask(() => dump(`${plot.getAttribute("aria-valuetext")}; ${stroke}\\n`));
    </script>"""
    path = tmp_path / "report.html"
    path.write_text(example("injuries").read_text("utf-8") + probe, "utf-8")
    call = [firefox, "--headless", "--offline", "--profile", tmp_path, "--screenshot", tmp_path / "a.png"]
    done = subprocess.run(
        [*call, path.as_uri()], capture_output=True, timeout=180, env={"HOME": str(tmp_path)}
    )
    assert re.search(r"^(\d+) at \1h · clean; rgb\(31, 104, 189\)$", done.stdout.decode(), re.MULTILINE), done
