"""The page of `hoyle doc`."""

import pytest
from playwright.sync_api import expect

from tests.reference.test_reference import GAME, MARKUP


@pytest.fixture
def opened(visit, cli, tmp_path):
    def opened(*paths, **options):
        assert cli("doc", *paths, "-o", tmp_path / "game.html").status == 0
        return visit(tmp_path / "game.html", **options)

    return opened


def test_a_table_sorts_by_value_with_what_has_none_last(opened):
    page = opened(GAME)
    page.locator("nav").get_by_role("link", name="beast").click()
    names = page.locator("tbody th")
    for column, wanted in [
        ("health", "carp adder boar"),
        ("health", "adder carp boar"),
        ("rest", "carp adder boar"),
        ("leaves", "adder carp boar"),
    ]:
        page.get_by_role("button", name=column).click()
        expect(names).to_have_text(wanted.split())
    page.locator("nav").get_by_role("link", name="weapon").click()
    page.get_by_role("button", name="hurts").click()
    expect(names).to_have_text(["pins", "whip", "club"])


def test_search_and_links_lead_to_entries_and_back(opened):
    page = opened(GAME)
    page.keyboard.type("/poisons")
    expect(page.locator("main b")).to_have_text(["adder"])
    page.keyboard.press("Enter")
    expect(page.locator("main > .doc")).to_have_text("Has 4 health, and poisons 25% of the time.")
    page.get_by_role("link", name="venom", exact=True).first.click()
    expect(page.locator("h2:text('Applied by') + div a")).to_have_text(["adder", "beast"])
    page.go_back()
    expect(page.locator("h1")).to_have_text("adder")
    page.reload()
    expect(page.locator("h1")).to_have_text("adder")


def test_an_authors_text_stays_text_on_a_phone_in_the_dark(opened, write):
    text = MARKUP.replace("`", "").replace("\\", "") + "w" * 90
    write({"a.hoyle": f'trait k {{ prop constructor = "{text}" }}\n## {text}\ntype __proto__: k {{}}'})
    page = opened("a.hoyle", viewport={"width": 360, "height": 700}, color_scheme="dark")
    for view, holder in [
        ("__proto__", ".doc"),
        ("__proto__", "dd"),
        ("trait k", "td"),
        ("search img", "main p"),
    ]:
        page.evaluate("view => { location.hash = view }", view)
        expect(page.locator(holder).last).to_have_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    ground = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")
    assert (len(ground), max(ground) < 60) == (3, True)


def test_of_5000_types_only_those_in_view_are_drawn(opened, write):
    rules = 'trait foe { prop hp = 0; derived twice = 2 * hp }\ntable foes: [type foe] from "a.csv" key name'
    write({"a.hoyle": rules, "a.csv": "name,hp\n" + "".join(f"foe {n},{n}\n" for n in range(5000))})
    page = opened("a.hoyle")
    page.locator("nav").get_by_role("link", name="foe").click()
    page.get_by_role("button", name="twice").click()
    rows = page.locator("tbody tr")
    expect(rows.first.locator("> *")).to_have_text(["foe_4999", "4999", "9998"])
    expect(rows).to_have_count(100)
    rows.last.evaluate("row => { row.closest('.scrolls').scrollTop = 1e6; scrollTo(0, 1e6) }")
    expect(rows).to_have_count(200)
    page.get_by_label("Filter these").fill("foe 4321")
    expect(page.locator("tbody th")).to_have_text(["foe_4321"])
