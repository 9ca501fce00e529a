"""What `hoyle doc` says, and where it writes it. The page itself is tried in tests/web."""

import csv
import io
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from hoyle.program import load, load_texts
from hoyle.reference.entries import LISTS, reference
from hoyle.reference.formats import as_markdown, as_table

GAME = Path(__file__).with_name("game.hoyle")
MARKUP = "=1+1 </script><img src=x> [a](b) *c* _d_ `e` | &amp; ![f](g) ~~h~~ http://i.example \\"


def entries_of(loaded):
    data = reference(loaded)
    return {entry["id"]: entry for key in LISTS for entry in data[key]}


@pytest.fixture(scope="module")
def game():
    return entries_of(load(GAME))


def said(entry, section, name=""):
    rules = (rule for rule in entry["rules"] if (rule["section"], rule["name"]) == (section, name))
    return [line for rule in rules for line in rule["lines"]]


def test_a_type_has_its_text_and_its_values(game):
    adder, boar = game["adder"], game["boar"]
    assert (adder["doc"], adder["traits"]) == ("Has 4 health, and poisons 25% of the time.", ["beast"])
    assert (adder["file"], GAME.is_absolute()) == ("game.hoyle", True)
    first = {"health": 4, "pace": 2, "crit": 0.05, "rest": 90, "asleep": False, "leaves": "bones"}
    assert (adder["props"], adder["derived"]) == (first, {"threat": 8, "crowd": None})
    assert list(boar["shown"].values()) == [
        "20 to 30",
        "2",
        "5%",
        "1min 30s",
        "no",
        "ham",
        "varies",
        "varies",
    ]
    assert game["pins"]["shown"] == {"hurts": "3d4-1", "wear": "3d4-1", "usual": "6.5"}
    docs = [rule["doc"] for name in ("adder", "carp") for rule in game[name]["rules"] if rule["doc"]]
    assert docs == ["At most 4 to start with.", "At most 12 to start with."]


@pytest.mark.parametrize(
    ("id", "section", "name", "lines"),
    [
        (
            "adder",
            "Stages",
            "health: hurt",
            "While its health is under 5. Alert: danger.|Its pace is multiplied by 50%.",
        ),
        (
            "carp",
            "Interactions",
            "feed",
            "The instrument is food.|It takes 1min.|Only if it is not asleep (or it is refused with dozing)."
            "|Destroy instrument.|By chance, one of these:|  75% of the time:|    Add 1 to its health."
            "|  25% of the time:|    Apply venom to it for 6s.",
        ),
        (
            "adder",
            "Reactions",
            "",
            "On struck, if who is it:|  If a chance of 25% comes up:|    Apply venom to prey(it) for 6s.",
        ),
        ("carp", "Reactions", "", "Every its rest:|  Set its asleep to true."),
        (
            "boar",
            "Mutations",
            "enraged",
            "It is gained when its health is under 5.|Its pace is boosted by 20%.",
        ),
        ("boar", "Slots", "gut", "It holds food, up to 2."),
        ("venom", "Status", "", "A second application adds to its stacks, up to 3, and restarts the time."),
        ("venom", "Effects", "", "Its holder's health falls by 1 every second."),
        (
            "dash",
            "Skill",
            "",
            "It stays active for its duration."
            "|Points gained every second: 2, while its holder is not asleep.",
        ),
        ("dash", "Effects", "", "While it is active:|  Its holder's pace is higher by 4."),
        ("dazed", "Reactions", "", "While its holder is asleep, every 2s:|  Take 1 from its holder's pace."),
        (
            "dazed",
            "Status",
            "",
            "A second application takes the place of the first."
            "|On round_ends, if who is its holder, one of its turns is used up.",
        ),
        (
            "den",
            "Interactions",
            "stir",
            "Shuffle its litter.|Apply dazed to the last of its litter for 2 turns."
            "|Move a copy of the first of its litter into its litter at place 0.",
        ),
        ("whip", "Effects", "", "Its wear is higher by 1 (of the group oil, only the largest counts)."),
        (
            "whip",
            "Reactions",
            "",
            "When it is made:|  Set its wear to (a roll of its hurts + 1d4)"
            " + (one of [1, 2], by the weights [3, 1]) + its hurts.max.",
        ),
        ("on struck", "Rules", "", "On struck, if harm is over 9:|  Signal ouch."),
        (
            "decision prey",
            "Rules",
            "prey(who)",
            "A choice among every beast.|If nobody is asked, it is the first of options.",
        ),
    ],
)
def test_rules_are_in_plain_words(game, id, section, name, lines):
    assert said(game[id], section, name) == lines.split("|")


def test_links_lead_to_what_makes_applies_and_uses(game):
    assert (game["bones"]["made_by"], game["ham"]["made_by"]) == (["adder", "carp", "trait beast"], ["boar"])
    assert game["venom"]["applied_by"] == game["const venom_time"]["used_by"] == ["adder", "trait beast"]
    assert game["decision prey"]["used_by"] == ["adder"]
    assert {rule["name"]: rule["from"] for rule in game["boar"]["rules"]}.items() >= {
        ("feed", "beast"),
        ("enraged", None),
    }


@pytest.mark.parametrize("pack", ["injuries", "mastery", "battle"])
def test_every_rule_of_a_pack_has_words(pack):
    entries = entries_of(load(pack))
    rules = [rule for entry in entries.values() for rule in entry["rules"]]
    assert len(rules) > 50
    assert [line for rule in rules for line in rule["lines"] if "…" in line or len(line.strip()) < 5] == []
    assert {id for rule in rules for id in rule["mentions"]} <= entries.keys()


def test_a_value_that_fails_costs_only_its_own_cell():
    entry = entries_of(load_texts({"a.hoyle": "## {b}\ntype t { prop a = 0; derived b = 1 / a }"}))["t"]
    assert (entry["doc"], entry["props"], entry["derived"]) == ("{b}", {"a": 0}, {"b": None})


def test_an_authors_text_stays_text():
    quoted = MARKUP.replace("\\", "\\\\")
    text = f'trait k {{ prop name = "{quoted}" }}\n## {MARKUP}\n##\n## 1. # - x\ntype t: k {{}}'
    data = reference(load_texts({"a.hoyle": text}))
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown(data))
    read = [[(part.type, part.content) for part in block.children] for block in blocks if block.children]
    assert (read.count([("text", MARKUP)]), read.count([("text", "1. # - x")])) == (2, 1)
    (row,) = csv.DictReader(io.StringIO(as_table(data)))
    assert (row["name"], row["prop name"], row["doc"][:2]) == ("t", f"'{MARKUP}", "'=")


def test_rows_of_a_table_are_tuned_and_listed(write, cli):
    rules = 'trait arm { prop cost = 0; prop swing = 1s }\ntable arms: [type arm] from "arms.csv" key name'
    write({"a.hoyle": rules, "arms.csv": "name,cost,swing\nShort Sword,10,2s\nAxe,-4,\n"})
    assert cli("doc", "--format", "csv", "--set", "short_sword.cost=2.5").out.splitlines() == [
        "name,kind,traits,doc,cost,swing",
        "axe,type,arm,,-4,1s",
        "short_sword,type,arm,,2.5,2s",
    ]
    before = Path("arms.csv").read_text()
    assert (cli("doc", "-o", "arms.csv").status, Path("arms.csv").read_text()) == (2, before)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.json", "a.csv"])
def test_only_an_earlier_reference_is_replaced(write, cli, name):
    write({"mine/" + name: "my own words"})
    assert [cli("doc", GAME, "-o", path).status for path in (name, name, f"mine/{name}")] == [0, 0, 2]
    assert ("adder" in Path(name).read_text("utf-8"), Path("mine", name).read_text()) == (
        True,
        "my own words",
    )


def test_mistakes_write_nothing(write, cli):
    write({"bad.hoyle": "type t { prop a = b }"})
    assert [d["code"] for d in cli("doc", "--format", "json").json["diagnostics"]] == ["unknown-name"]
    assert cli("doc", "-o", "a.html").status == 1
    assert "did you mean `beast`" in cli("doc", GAME, "--only", "baest").err
    assert [cli("doc", GAME, "-o", name, "--format", "csv").status for name in ("b.hoyle", ".")] == [2, 2]
    assert cli("doc", GAME, "-o", "a.txt").status == 2
    assert [path.name for path in Path().iterdir()] == ["bad.hoyle"]


def test_the_passives_of_a_yaml_interaction_are_told_in_its_own_words():
    text = """
    object_defs:
      baker: {props: {heat: {value: 0}}}
      oven:
        props: {fuel: {value: 10}}
        passives: [{conditions: [{subject: agent, prop: heat, gte: 50}], modify: {self: {fuel: 1}}}]
        interactions:
          bake: {trigger: menu, add: {self: {fuel: -1}}, passives: [{modify: {agent: {heat: 3}}}]}
    """
    oven = entries_of(load_texts({"a.yaml": text}))["oven"]
    assert said(oven, "Interactions", "bake") == ["Add -1 to its fuel."]
    assert said(oven, "Effects") == [
        "While bake is under way:",
        "  agent's heat is higher by 3.",
        "While agent's heat is at least 50:",
        "  Its fuel is higher by 1.",
    ]
