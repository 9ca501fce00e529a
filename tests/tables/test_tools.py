"""Rows, as the commands that tune, search and record meet them."""

import pytest

from hoyle.program import load_texts
from tests.tables.sheets import mistake

SHEET = "Name;Price\nRope;1\n+1 Sword;9\nNone;7\n"
SHOP = """
trait item { prop price = 0 in 0..50; interaction sell { parent.gold += 2 * price; destroy self } }
table items: [type item] from "items.csv" key name
const gift: type item = rope
decision buy() from items = rope
type hero {
  prop gold = 10
  slot bag
  interaction shop { let kind = buy(); gold -= kind.price; spawn kind into bag }
}
scenario "a hero" { let ann = spawn hero; measure worth = gift.price ?? -1 }
"""


@pytest.fixture
def shop(write):
    write({"a.hoyle": SHOP, "items.csv": SHEET})


def test_each_row_is_swept_whatever_its_name(shop, cli):
    reply = cli("sim", ".", "--sweep", "gift=each items", "--runs", 1, "--jobs", 1, "--format", "json")
    assert [point["measures"]["worth"]["mean"] for point in reply.json["results"]] == [1, 9, 7]


@pytest.mark.parametrize("price", [9, 7])
def test_a_finding_can_be_played_whatever_its_rows_are_called(shop, write, cli, price):
    write({"b.hoyle": f"extend hero {{ invariant gold != {10 + price} }}"})
    [finding] = cli("explore", ".", "--runs", 20, "--jobs", 1, "--format", "json").json["findings"]
    write({"c.hoyle": finding["scenario"]})
    reply = cli("test", ".", "-k", "broken")
    assert reply.status == 1 and "broken-invariant" in reply.out


def test_a_setting_of_a_trait_that_every_row_overrides_is_refused(shop, write, cli):
    reply = cli("test", ".", "--set", "item.price=3")
    assert reply.status == 2 and "would set nothing" in reply.err and "`1_sword.price`" in reply.err
    write({"items.csv": SHEET.replace("Rope;1", "Rope;")})
    assert "worth = 3" in cli("test", ".", "--set", "item.price=3").out


def test_a_setting_spelt_as_in_the_sheet_gets_its_name(shop, write, cli):
    write({"items.csv": SHEET + "Old Iron Key;2\n"})
    assert "did you mean `old_iron_key.price`?" in cli("test", ".", "--set", "Old Iron Key.Price=3").err
    assert "`items` is a const" in cli("test", ".", "--set", "items[0].price=3").err


def test_a_cell_that_would_be_clamped_is_told():
    loaded = load_texts({"a.hoyle": SHOP, "items.csv": "Name;Price\nRope;60\nPin;0\nGem;50\n"})
    assert [(d.code, d.line, d.help) for d in loaded.diagnostics] == [
        ("cell-outside-range", 2, "it becomes 50"),
    ]
    loaded = load_texts({"a.hoyle": SHOP, "items.csv": "Name;Price\nRope;-1\n"})
    assert [d.help for d in loaded.diagnostics] == ["it becomes 0"]


@pytest.mark.parametrize("cell", ["1W6", "1-6", "d%"])
def test_a_cell_that_is_no_dice_is_told_how_dice_go(cell):
    rules = 'record row(hit: dice)\ntable rows: [row] from "FILE"'
    assert "`2d6`" in mistake(f"hit\n{cell}\n", "a.csv", rules).help


def test_a_swept_value_that_would_be_clamped_is_told(write, cli):
    write({"a.hoyle": 'type rat { prop aim = 50% in 0..1 }\nscenario "s" { measure hit = chance(rat.aim) }'})
    reply = cli("sim", "--sweep", "rat.aim=40%,60", "--runs", 2, "--jobs", 1)
    assert reply.status == 0 and "60 is outside the range of `aim`" in reply.out
    reply = cli("solve", "--vary", "rat.aim=0..1", "--target", "hit=50", "--runs", 2, "--jobs", 1)
    assert "is written as in `50%`" in reply.out
