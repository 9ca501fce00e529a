import pytest

from hoyle.ide.completion import complete
from tests.ide.helpers import CAMP, CURSOR, opened


def offers(**texts):
    return complete(*opened(**texts)).offers


def names(found):
    return {offer.name + offer.suffix.strip() for offer in found}


def holds(found, wanted, unwanted):
    """With no `unwanted`, there must be nothing else."""
    if unwanted is None:
        assert names(found) == set(wanted.split())
    else:
        assert names(found) >= set(wanted.split())
        assert not names(found) & set(unwanted.split())


CAMPER = "warmth mood worn comfort rested nights parent", "thickness fuel nap let"


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("modify parent.‸", *CAMPER),
        ("modify parent.wa‸ += 1", *CAMPER),
        ("modify parent.wa‸mrth += 1", *CAMPER),
        ("boost parent.‸", *CAMPER),
        ("parent.‸", *CAMPER),
        ("transfer 1 from parent.‸", *CAMPER),
        ("passive when parent.‸", *CAMPER),
        ("passive when parent.‸ {\n  modify thickness += 1\n}", *CAMPER),
        ("passive when max(1, parent.‸ {\n  modify thickness += 1\n}", *CAMPER),
        ("on spawn { parent.‸ }", *CAMPER),
        ("derived d = max(1,\n  parent.‸,\n  3)", *CAMPER),
        ("derived d = ancestor.‸", "warmth", "thickness"),
        ("derived d = parent.warmth.‸", "base min max stage", None),
        ("derived d = (2d6 + 1).‸", "min max mean", None),
        ("prop d = 1d4; derived e = d.‸", "min max mean base", None),
        ("prop d: ‸", "dice number", "warmth"),
        ("modify thickness += 1 group wool; boost thickness by 1 group ‸", "wool", None),
        ("modify thickness += 1 ‸", "group", "turns"),
        ("slot s ordered ‸", "locked accepts", "warmth"),
        ("counts turns ‸", "on from", None),
        ("on spawn { let n = choose([1], ‸) }", "weights: stream:", "warmth"),
        ("on spawn { let n = roll(1d6, stream: ‸) }", "thickness", "weights:"),
        ("on spawn { spawn ‸ }", "copy", "thickness"),
        ("on spawn { spawn copy of ‸ }", "parent", "into"),
        ("derived d = parent.bed.‸", "row col", "warmth"),
        ("derived d = weather.‸", "clear rain", None),
        ("derived d = sum(b.‸ for b in parent.worn)", "thickness", "warmth"),
        ("when parent.warmth is ‸", "freezing cosy not at", None),
        ("when parent.warmth is at least c‸", "freezing cosy", None),
        ("when parent is ‸", "camper living hot gone", "cosy chill"),
        ("when parent has ‸", "soaked hardy blanket", "chill"),
        ("when parent.sky == ‸", "clear rain", "shut"),
        ("on ‸", "splash applied tick spawn", "camper"),
        ("on splash(‸", "target: amount:", None),
        ("on splash(target: parent, ‸) {}", "amount:", None),
        ("on splash { let x = ‸ }", "amount target thickness chill max", "x nap splash"),
        ("on splash { event.‸ }", "target amount cancelled", None),
        ("on splash { target.‸ }", *CAMPER),
        ("interaction fold { require true else ‸ }", "too_cold no_fuel slot_full", "chill"),
        ("slot pocket accepts ‸", "camper living firewood", "chill"),
        ("prop p: ‸", "number duration weather spot camper", "chill"),
        ("tags ‸", "hot firewood", "camper"),
        ("prop p = 1 { stage s alert ‸ }", "safe watch caution danger fatal", None),
        ("‸", "prop slot modify thickness", "let wait scenario"),
        ("prop ‸", "", None),
        ("# parent.‸", "", None),
        ('prop p = "parent.‸"', "", None),
        ("prop p = 12‸", "", None),
    ],
)
def test_in_a_body(line, wanted, unwanted):
    holds(offers(more_hoyle=f"extend blanket {{\n{line}\n}}\nconst after_it = 1\n"), wanted, unwanted)


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("spawn ‸", "camper stove jar__content_water", "living soaked chill"),
        ("spawn camper(‸", "warmth: mood: sky: bed:", None),
        ("spawn camper(‸) into ann", "warmth: mood: sky: bed:", None),
        ("spawn camper(mood: 1, ‸", "warmth: sky: bed:", None),
        ("spawn camper(mood: 1, w‸: 3)", "warmth sky bed", None),
        ("let x = spawn stove(‸", "fuel: flue:", None),
        ("spawn camper(sky: ‸", "clear rain ann", "shut"),
        ("let kind = stove\nspawn kind(‸", "fuel: flue:", None),
        ("expect ann.sky in [clear, ‸", "rain", "shut"),
        ("expect first(ann.mutations) == ‸", "hardy", ""),
        ("apply ‸", "soaked", None),
        ("apply soaked(‸", "depth:", "warmth:"),
        ("emit ‸", "splash", "camper"),
        ("emit splash(target: ann, ‸", "amount:", None),
        ("soak(‸", "who: ann", "warmth:"),
        ("remember ann.nights(‸", "cold:", "warmth:"),
        ("do ann.‸", "nap", None),
        ("grant ‸", "hardy", None),
        ("expect refused ‸", "too_cold no_fuel", "ann"),
        ("expect (try do ann.nap) == ‸", "too_cold no_fuel", ""),
        ("expect signals(‸", "yelped crackled splash", "ann"),
        ("expect ann.warmth.stage == ‸", "freezing cosy", "embers"),
        ("expect (spawn stove).fuel is ‸", "embers blazing", "cosy"),
        ("wait until ann.‸", *CAMPER),
        ("if true {\n} else if ann.‸", *CAMPER),
        ("for b in ann.worn { b.‸ }", "thickness", "warmth"),
        ("let = = 3\nexpect ann.‸", *CAMPER),
        ("‸\nlet later = 1", "ann wait expect soak", "later prop"),
    ],
)
def test_in_a_scenario(line, wanted, unwanted):
    holds(offers(more_hoyle=f'scenario "s" {{\nlet ann = spawn camper\n{line}\n}}\n'), wanted, unwanted)


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("‸", "type trait scenario use", "prop let chill"),
        ("use ‸", "battle injuries", "camper"),
        ("type t: ‸", "living burning", "camper"),
        ("extend blanket {\n  modify parent.‸", *CAMPER),
        ("use injuries\nconst c = injuries.‸", "wound", "camper"),
    ],
)
def test_at_the_top(text, wanted, unwanted):
    holds(offers(more_hoyle=text), wanted, unwanted)


def test_an_offer_says_what_it_is_and_replaces_the_word_so_far():
    place, found = complete(*opened(more_hoyle="type 猫 {\n  prop 体温 = 1\n  derived d = self.体‸\n}"))
    assert place[1:] == (3, 20, 3, 21)
    assert found[0][:3] == ("体温", "prop", "prop 体温: number = 1")


def test_members_of_the_wanted_enum_come_first():
    found = offers(more_hoyle="extend camper {\n  on spawn { sky = ‸ }\n}")
    assert [offer.name for offer in found[:2]] == ["clear", "rain"]


INTERACTION = "object_defs:\n  pot:\n    props: {heat: {value: 1}}\n    interactions:\n      stir:\n        "


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("‸", "object_defs: traits:", "props:"),
        ("obj‸\ntraits: {}", "object_defs:", "traits:"),
        ("use: [‸", "battle", "camper"),
        ("object_defs:\n  ‸", "", None),
        ("object_defs:\n  pot:\n    ‸", "props: slots: tags:", "object_defs: value:"),
        ("object_defs:\n  pot:\n    tags: [a]\n    pr‸\n    doc: A pot.", "props: slots:", "tags: doc:"),
        ("object_defs:\n  pot:\n    pr‸: {}", "props slots", "props:"),
        ("object_defs:\n  pot:\n    traits: [‸]", "living burning watery", None),
        ("object_defs:\n  pot:\n    tags:\n      - ‸", "hot firewood liquid", "camper"),
        ("object_defs:\n  pot:\n    singleton: ‸", "true false", None),
        ("object_defs:\n  pot:\n    doc: Holds ‸", "", None),
        ("object_defs:\n  pot:\n    traits: [living]\n    values: {‸}", "mood:", None),
        ("object_defs:\n  pot:\n    props:\n      heat: {value: 1, ‸", "range: stages:", "value: slots:"),
        ("object_defs:\n  pot:\n    props:\n      heat: {value: 1, range: {‸}}", "min: max:", None),
        (INTERACTION + "spawn: {object: ‸}", "camper stove", "living fuel"),
        (INTERACTION + "spawn:\n          - ‸", "object: copy_of: count: into:", None),
        (INTERACTION + "spawn: {object: pot,  # [\n          ‸", "copy_of: count: into:", None),
        (INTERACTION + "add: {‸", "self: agent:", "fuel:"),
        (INTERACTION + "trigger: menu\n        add: {self: {‸}}", "heat:", None),
        (INTERACTION + "trigger: menu\n        add:\n          self:\n            ‸", "heat:", None),
        (INTERACTION + "conditions:\n          - {prop: ‸}", "heat fuel warmth", "stove"),
        (INTERACTION + "conditions:\n          - {prop: warmth, in_stage: ‸", "freezing cosy", None),
        (INTERACTION + "conditions:\n          - {test: true, reason: ‸}", "too_cold no_fuel", "fuel"),
        (INTERACTION + "conditions:\n          - {subject: ‸}", "self parent agent", "fuel"),
        (INTERACTION + "trigger: menu\n        conditions:\n          - self.‸", "heat parent", "fuel prop:"),
        (INTERACTION + "trigger: menu\n        duration: 2 * max(1, ‸", "heat chill", "fuel"),
        (INTERACTION + 'trigger: menu\n        run: "spawn blanket(‸"', "thickness:", None),
        (INTERACTION + "signal: ‸", "yelped crackled", "fuel"),
        ("hoyle: |\n  extend blanket {\n    modify parent.‸\n  }\n", *CAMPER),
        ("patch_object_defs:\n  - set: stove.props.‸", "fuel flue", None),
    ],
)
def test_in_a_codex(text, wanted, unwanted):
    holds(offers(more_yaml=text), wanted, unwanted)


def test_a_key_comes_with_the_schema_s_description():
    found = offers(more_yaml=INTERACTION + "spawn: {‸}")
    assert found[0].name == "object"
    assert found[0].doc == "The type to make."


@pytest.mark.parametrize("name", ["camp.hoyle", "things.yaml"])
def test_any_line_may_be_cut_short_anywhere(name):
    lines = (CAMP / name).read_text().split("\n")
    answered = 0
    for number, line in list(enumerate(lines))[::2]:
        cut = line[: number * 7 % (len(line) + 1)] + CURSOR
        text = "\n".join([*lines[:number], cut, *lines[number + 1 :]])
        answered += bool(offers(**{name.replace(".", "_"): text}))
    assert answered > len(lines) / 4


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("‸", "decision", "answer"),
        ("decision tent(who: camper) from who.‸", "worn", "thickness"),
        ("decision tent(who: camper) from who.worn = first(‸)", "options who", "thickness"),
        ('scenario "s" { answer ‸ }', "bed_for", None),
        ('scenario "s" { show ‸ }', "bed_for", "options"),
    ],
)
def test_around_a_decision(text, wanted, unwanted):
    holds(offers(more_hoyle=f"decision bed_for(n: number) from [1, n]\n{text}\n"), wanted, unwanted)
