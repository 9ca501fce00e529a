"""What a table means: its cells by type, its records and its types."""

import json

import pytest

import hoyle
from hoyle.compile.unit import Unit
from hoyle.explain.questions import why_expression
from hoyle.ir.storing import dumps, loads
from hoyle.program import load_texts
from tests.tables.sheets import CLEAN, RULES, files, mistake

CELLS = """
clock 2s
enum Size { Small, very_big }
type Goblin {}
type sea_hag {}
record row(x: TYPE)
table rows: [row] from "a.tsv"
scenario "s" { expect rows[0].x == WANTED }
"""


@pytest.mark.parametrize(
    ("type", "cell", "wanted"),
    [
        *(("number", cell, "1200.5") for cell in ("1,200.5", "1.200,5", "1'200.5", "1 200,5", "120050%")),
        *(("number", cell, "-0.125") for cell in ("-0,125", "−1/8", "-.125", "-1,25E-01", "-12,5 %")),
        ("number", "1.200", "1.2"),
        ("number", "12,34,567", "1234567"),
        ("number", "１２", "12"),
        ("number", "1/3", "1 / 3"),
        ("duration", "1h 30min", "90min"),
        ("duration", "1,5 Hours", "90min"),
        ("duration", "3 ticks", "6s"),
        ("dice", "d20", "1d20"),
        ("dice", "2D6 + 1", "2d6 + 1"),
        ("bool", "No", "false"),
        ("text", " =1 + x ", '"=1 + x"'),
        ("text", "#FF0000", '"#FF0000"'),
        ("Size", "small", "Small"),
        ("Size", "Very Big", "very_big"),
        ("[type]", "goblin | Sea-Hag", "[Goblin, sea_hag]"),
        ("[number]", "1,2,3", "[1, 2, 3]"),
        ("[number]", "1,5; 2", "[1.5, 2]"),
        ("[duration]", "1s, 2min", "[1s, 2min]"),
    ],
)
def test_a_cell_is_read_by_its_type(passes, type, cell, wanted):
    passes(CELLS.replace("TYPE", type).replace("WANTED", wanted), files={"a.tsv": f"x\n{cell}\n"})


@pytest.mark.parametrize(
    ("type", "cell", "words"),
    [
        ("number", "1,2,3", "must be a number"),
        ("number", "1½", "must be a number"),
        ("duration", "3", "give it a unit"),
        ("bool", "2", "write `TRUE`"),
        ("type", "sea hog", "did you mean `sea_hag`"),
        ("[number]", "1,000", "one number or several"),
        ("[text: number]", "a", "only an object in JSON"),
        ("Goblin", "Goblin", "no cell can hold"),
    ],
)
def test_a_cell_of_another_type_is_refused(diagnose, type, cell, words):
    (found,) = diagnose(
        CELLS.replace("TYPE", type).replace("WANTED", "none"), files={"a.tsv": f"x\n{cell}\n"}
    )
    assert words in str(found)


def test_nested_json_fills_records_lists_and_maps(passes):
    rows = [{"id": 7, "Attacks": [{"Max Damage": 3}, {"max_damage": 1, "reach": 9}], "speed": {"swim": "4s"}}]
    rules = """
        enum gait { walk, swim }
        record attack(max_damage: number, reach: number = 2 + 3)
        record beast(attacks: [attack], speed: [gait: duration], lore: text = none)
        table beasts: [number: beast] from "a.json" key id
        scenario "s" { expect beasts[7] == beast([attack(3, 5), attack(1, 9)], [swim: 4s]) }
    """
    passes(rules, files={"a.json": json.dumps(rows)})


def test_a_repeated_key_of_a_map_is_an_error(diagnose):
    rules = 'record r(x: number)\ntable _t: [number: r] from "a.csv" key "The ID"'
    (found,) = diagnose(rules, files={"a.csv": "the id,x\n1,1\n1.0,2\n"})
    assert (found.code, found.line) == ("duplicate-key", 3)


def test_rows_are_types_like_any_other(passes):
    rules = """
        type coin {}
        trait beast { prop legs: number; prop prey = coin; derived size = 2 * legs }
        table beasts: [text: type beast] from "a.csv" key name
        extend will_o_wisp { legs = 0; prop glow = 3 }
        scenario "s" {
          let wisp = spawn beasts["Will-o'-Wisp"]
          expect [wisp.legs, (spawn will_o_wisp).glow, (spawn rat_large).size] == [0, 3, 8]
          expect [wisp.prey, (spawn rat_large).prey] == [rat_large, coin]
        }
    """
    passes(rules, files={"a.csv": "name,legs,prey,size\nWill-o'-Wisp,,Rat (Large),\nRat (Large),4,,99\n"})


def test_a_trait_may_be_in_yaml_which_names_the_rows(passes):
    codex = """
        traits: {beast: {props: {legs: {value: 2}}}}
        object_defs: {nest: {interactions: {hatch: {trigger: menu, spawn: {object: rat}}}}}
    """
    rules = 'table beasts: [type beast] from "a.csv" key name\nscenario "s" { expect (spawn rat).legs == 4 }'
    passes(rules, files={"a.yaml": codex, "a.csv": "name,legs\nRat,4\n"})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[type spell]", "[spell]", "write `type spell`"),
        ("[type spell]", "[type spel]", "did you mean `spell`"),
        ("[type spell]", "[[spell]]", "a list or a map"),
        (" key name", "", "add `key name`"),
        (" key name", ' sheet "A" key name', "only a workbook"),
        ("FILE", "spell.csv", "did you mean `spells.csv`"),
        ("FILE", "~$spells.xlsx", "lock file"),
        ("FILE", "spells.xls", "is not a table"),
        ("cost: number", "cost: nubmer", "did you mean `number`"),
    ],
)
def test_a_mistake_in_the_rules_is_told_there(old, new, words):
    found = mistake(CLEAN, "spells.csv", RULES.replace(old, new))
    assert (found.file, words in str(found)) == ("game.hoyle", True)


@pytest.mark.parametrize(
    ("old", "new", "help"),
    [
        ("[type spell]", "[spell]", "write `type spell`"),
        ("Éclair", "", None),
        ("name,cost", "name,price", "add one, or give `cost` a default; nothing reads `price`"),
        (",3,", ",1d6+1,", "for dice, declare it with `: dice` after its name"),
        (",3,,", ",3,,-", "leave it blank for the default"),
    ],
)
def test_one_slip_is_one_mistake_with_its_way_out(old, new, help):
    rules = RULES + "const dear = éclair.cost"
    assert (
        mistake(CLEAN.replace(old, new), "spells.csv", rules.replace(old, new) if "[" in old else rules).help
        == help
    )


def test_why_cites_the_cell():
    rules = (
        RULES
        + """
        record price(cost: number)
        table prices: [text: price] from "FILE" key name
        type shop { derived bill = 2 * prices["Éclair"].cost }
    """
    )
    world = hoyle.load_texts(files(CLEAN, "spells.csv", rules)).world()
    lance = world.spawn("ice_lance")
    assert "spells.csv:2   from row 2, column B `cost`" in str(world.why(lance, "cost"))
    lance["cost"] = 1
    assert "at first 1200, from row 2" in str(world.why(lance, "cost"))
    assert "is 3 (spells.csv, row 3, column B `cost`)" in str(world.why(world.spawn("shop"), "bill"))


def test_why_cites_the_cell_of_a_type_or_a_record():
    more = """
        record price(cost: number)
        table prices: [price] from "FILE"
        extend ice_lance { derived twice = 2 * cost }
        const asked = [ice_lance.cost, ice_lance.twice, prices[1].cost, 1 + éclair.cost]
    """
    world = hoyle.load_texts(files(CLEAN, "spells.csv", RULES + more)).world()._inner
    cost, twice, field, total = (why_expression(world, x) for x in world.program.consts["asked"].value.items)
    assert str(cost).endswith("1200  first value   spells.csv:2   from row 2, column B `cost`")
    assert (twice.rows[0].text, twice.below) == ("= 2 * cost", (cost,))
    assert str(field).endswith("3  field   spells.csv:3   from row 3, column B `cost`")
    assert "éclair.cost is 3 (spells.csv, row 3, column B `cost`)" in str(total)


def test_a_stored_program_keeps_its_cells():
    place = loads(dumps(load_texts(files(CLEAN)).program)).types["éclair"].props["cost"].first.place
    assert (place.file, place.cell) == ("spells.csv", "row 3, column B `cost`")


def test_a_table_needs_no_code(monkeypatch):
    rules = RULES + 'record price(cost: number)\ntable prices: [price] from "FILE"'
    monkeypatch.setattr(Unit, "define", None)
    consts = hoyle.load_texts(files(CLEAN, "spells.csv", rules)).consts
    assert (consts["spells"], len(consts["prices"])) == (["ice_lance", "éclair"], 2)
