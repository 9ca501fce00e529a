"""Saved worlds: under the same rules, under edited ones, and damaged."""

import json
import random
from pathlib import Path

import pytest

import hoyle
from hoyle.runtime.saves import VERSION

FOLDER = Path(__file__).parent / "saves"
FARM = (FOLDER / "farm.hoyle").read_text("utf-8")


def rules_with(*edits, more=""):
    text = FARM
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return hoyle.load_texts({"farm.hoyle": text + more})


RULES = rules_with()


def farm():
    world = RULES.world(seed=5)
    world.call("set_up")
    return world


def figures(world, eggs="eggs", kind="hen"):
    """After two more hours."""
    home, hen = world.object(1), world.objects(kind)[0]
    world.emit("bell")
    world.advance("2h")
    assert not world.errors
    return hen[eggs], hen["health"], home["alarms"], world.signals("cluck"), home["favourite"][eggs]


FIGURES = (1415, 3, 11, 1, 7)


def test_a_restored_world_goes_on_as_the_original():
    world = farm()
    twin = RULES.restore(world.save())
    assert twin.save() == world.save()
    assert twin.changes == []
    assert figures(twin) == figures(world) == FIGURES
    assert twin.save() == world.save()


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_format_version_opens_whole(version):
    text = (FOLDER / f"version-{version}.json").read_text("utf-8")
    assert json.loads(text)["version"] == version
    fresh = farm().save()
    if version == 1:  # It holds no seed, so its chance stands in.
        fresh = fresh.replace('"seed": "0000000000000005"', '"seed": "9e3779b97f4a7c1a"')
    assert RULES.restore(text).save() == fresh


def test_equal_worlds_save_equal_text_whatever_was_read():
    quiet, watched = farm(), farm()
    watched.on_stage(lambda _: None)
    for _ in range(60):
        watched.advance("1min")
        assert all(thing.props for thing in watched.objects())
    quiet.advance("1h")
    assert quiet.save() == watched.save()


def test_lines_may_move_and_declarations_be_added():
    edited = rules_with(
        ("clock 1min", "\n\ntype fox {}\n\nclock 1min"),
        ("  when count(yard)", "  when count(yard) > 9 { alarms += 500 }\n  when count(yard)"),
        ("  once on bell {", "  on bell when alarms < 0 { alarms = 0 }\n  once on bell {"),
        ("  every 10min", "  prop age = size * 2\n  every 1h { age += 1 }\n  every 10min"),
        ("    after gap", "    after 1h { signal late }\n    after gap"),
    )
    world = edited.restore(farm().save())
    assert figures(world) == FIGURES
    assert (world.objects("hen")[0]["age"], world.signals("late")) == (2 * 11 + 1, 0)


def test_a_timer_whose_words_changed_keeps_its_time_and_locals():
    world = rules_with(("bird.eggs += eggs", "bird.eggs += 2 * eggs")).restore(farm().save())
    assert figures(world)[0] == FIGURES[0] + 1000


def test_renames_are_followed():
    edits = [(": hen", ": duck"), ("= hen", "= duck"), (" hen ", " duck "), ("accepts hen", "accepts duck")]
    edits += [
        ("spawn hen", "spawn duck"),
        (".eggs", ".laid"),
        ("prop eggs", "prop laid"),
        ("{ eggs +=", "{ laid +="),
    ]
    edits += [
        ("(eggs: 5)", "(laid: 5)"),
        ("yard", "run"),
        ("rye", "oats"),
        ("price:", "paid:"),
        ("famous", "known"),
    ]
    names = "hen to goose", "goose to duck", "duck.eggs to laid", "farm.yard to run", "crop.rye to oats"
    names += "sale.price to paid", "farm.famous to known"
    world = rules_with(*edits, more="".join(f"renamed {name}\n" for name in names)).restore(farm().save())
    home = world.object(1)
    assert (home["sown"], home["breed"], home["sales"][0].paid, home.mutations) == (
        "oats",
        "duck",
        2.5,
        ["known"],
    )
    assert len(home.slot("run")) == 1
    assert figures(world, "laid", "duck") == FIGURES


@pytest.mark.parametrize(
    ("edits", "missing"),
    [
        ([("brood", "nest")], "the type `brood`"),
        ([("  prop motto =", "  prop slogan =")], "the prop `motto` of `farm`"),
        ([('"早起き \\"early\\""', "3")], "`motto` of `farm`: it now holds another type"),
        ([("rye", "oats")], "it holds `rye`, which is no longer declared"),
        ([("famous", "known")], "it holds `famous`"),
        ([("slot tricks", "slot knacks")], "the slot `tricks` of `hen`"),
        ([("slot tricks", "slot tricks accepts farm")], "a place for `brood` in the slot `tricks`"),
        (
            [("    after gap { bird.eggs += eggs }\n", "")],
            "the timer `after gap { bird.eggs += eggs }` in `action promise` of `farm`",
        ),
    ],
)
def test_what_is_gone_is_listed_unless_dropped(edits, missing):
    rules, text = rules_with(*edits), farm().save()
    with pytest.raises(hoyle.SaveError) as refusal:
        rules.restore(text)
    assert any(missing in line for line in refusal.value.missing)
    assert missing in str(refusal.value)
    world = rules.restore(text, drop=True)
    assert any(missing in line for line in world.changes)
    assert figures(world)[1:] == FIGURES[1:]
    assert rules.restore(world.save()).save() == world.save()


def test_a_value_outside_its_new_range_is_clamped_and_reported():
    world = rules_with(("in 0..100", "in 0..32")).restore(farm().save())
    assert world.changes == ["`hunger` of hen #2 was 35, and is now 32 to fit its range"]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "not a Hoyle save"),
        (lambda text: "[" * 100_000, "not a Hoyle save"),
        (lambda text: '{"level": 3}', "not a Hoyle save"),
        (lambda text: text.replace(f'"version": {VERSION}', '"version": 99'), "newer Hoyle"),
        (
            lambda text: text.replace('"id": 1, "type": "farm"', '"id": 1, "parent": 2, "type": "farm"'),
            "inside itself",
        ),
        (lambda text: text.replace('{"object": 4}', '{"object": 44}'), "#44"),
    ],
)
def test_a_bad_file_gets_a_clear_error(spoil, words):
    with pytest.raises(hoyle.SaveError, match=words):
        RULES.restore(spoil(farm().save()))


def test_a_save_as_windows_editors_leave_it_opens():
    text = farm().save()
    assert RULES.restore("\ufeff" + text.replace("\n", "\r\n")).save() == text


def test_any_one_part_spoilt_is_refused_or_runs():
    text, chance = farm().save(), random.Random(1)
    junk = [
        None,
        True,
        -1,
        0,
        2,
        10**30,
        1.5,
        "",
        "x",
        "-5",
        [],
        [None],
        {},
        {"object": 1},
        {"seconds": "-1"},
    ]

    def places(data):
        for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
            yield data, key
            yield from places(data[key])

    outcomes = set()
    for _ in range(400):
        data = json.loads(text)
        holder, key = chance.choice(list(places(data)))
        holder[key] = chance.choice(junk)
        try:
            world = RULES.restore(json.dumps(data), drop=True)
            world.advance("1h")
            RULES.restore(world.save())
            outcomes.add("ran")
        except hoyle.SaveError:
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}


def test_a_text_made_of_a_name_is_saved_as_a_text():
    rules = rules_with(more="action brag(home: farm) { home.motto = text(home.breed) }")
    world = rules.restore(farm().save())
    world.call("brag", world.object(1))
    assert world.fork().object(1)["motto"] == "hen"


def test_a_paused_timer_that_is_ticks_overdue_stays_so():
    text = farm().save().replace('"left": "270"', '"left": "-150"')
    assert '"left": "-150"' in RULES.restore(text).save()
