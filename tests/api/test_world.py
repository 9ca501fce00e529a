"""Driving a world from Python."""

import pickle
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import hoyle
from tests.api.conftest import CAMP


def test_a_refusal_has_its_reason_and_time_passes(camp):
    with pytest.raises(hoyle.Refused) as refusal:
        camp.world.do(camp.fire, "douse", instrument=camp.flask)
    assert refusal.value.reason == "not_enough_water"
    assert "instrument.fill is 100, splash is 250" in str(pickle.loads(pickle.dumps(refusal.value)))
    camp.world.advance("1h")
    assert (camp.fire["fuel"], type(camp.fire["fuel"]), camp.world.now) == (78.8, float, 3600)


def test_mistakes_in_rules_are_raised_with_their_diagnostics():
    with pytest.raises(hoyle.CheckError) as error:
        hoyle.load_texts({"a.hoyle": "type t {\n  prop warmth = 0\n  warmht += 1 per tick\n}"})
    [found] = pickle.loads(pickle.dumps(error.value)).diagnostics
    assert (found.file, found.line, found.column, found.help) == ("a.hoyle", 3, 3, "did you mean `warmth`?")


def test_use_can_be_confined(write):
    write({"mods/mod.hoyle": 'use "../secret.hoyle"\nuse injuries', "secret.hoyle": "const key = 1"})
    assert hoyle.load("mods").consts["key"] == 1
    with pytest.raises(hoyle.CheckError, match="outside"):
        hoyle.load("mods", confine=["mods"])
    with pytest.raises(FileNotFoundError, match="mods"):
        hoyle.load("mosd")


@pytest.mark.parametrize("kind", [str, Path])
def test_one_folder_confines_as_a_list_of_it_does(write, kind):
    top = write(
        {"mods/ok.hoyle": "const a = 1", "mods/sly.hoyle": 'use "../b.hoyle"', "b.hoyle": "const b = 1"}
    )
    assert hoyle.load("mods/ok.hoyle", confine=kind(top / "mods")).consts == {"a": 1}
    with pytest.raises(hoyle.CheckError, match="outside"):
        hoyle.load("mods/sly.hoyle", confine=kind(top / "mods"))


@pytest.mark.parametrize(
    "span", ["90min", "1h 30min", "1h30min", "1.5h", "6 ticks", 5400, timedelta(minutes=90)]
)
def test_durations(camp, span):
    camp.world.advance(span)
    assert camp.world.now == 5400


@pytest.mark.parametrize(
    ("prop", "value", "back"),
    [
        ("sky", "rain", "rain"),
        ("paths", [{"row": Fraction(1, 4)}], [{"row": 0.25, "col": 0}]),
        ("odds", {"rain": Decimal("0.1")}, {"rain": 0.1}),
        ("dusk", "30min", 1800),
        ("temperature", 99, 30),
    ],
)
def test_values_go_in_and_come_out(camp, prop, value, back):
    camp.place[prop] = value
    assert camp.place[prop] == back


def test_reading_and_navigating(camp):
    world, place, fire, flask = camp.world, camp.place, camp.fire, camp.flask
    place["guest"] = fire
    assert (place["temperature"], place.base("temperature"), place.range("temperature")) == (17, 2, (-50, 30))
    assert (fire.stage("fuel"), fire.alert("fuel"), fire.type, place["guest"]) == (
        "roaring",
        "safe",
        "campfire",
        fire,
    )
    world.put(flask, place, "shelf")
    assert (place.slots, flask.parent, flask.slot_name) == (
        {"ground": [fire], "shelf": [flask]},
        place,
        "shelf",
    )
    assert not world.move(fire, place, "shelf")
    assert world.move(flask, place, "ground")
    assert (place.contents, world.objects("wet"), world.now) == ([fire, flask], [flask], 900)
    assert flask.is_a("wet") and place.has("flask") and flask.get("fuel", 7) == 7
    world.destroy(flask)
    assert flask.gone and flask["fill"] == 100


def test_interactions_are_listed_with_their_refusals(camp):
    before = camp.world.save()
    options = camp.world.interactions(camp.fire, instrument=camp.flask)
    assert [(o.name, o.reason, o.instruments, o.takes) for o in options] == [
        ("douse", "not_enough_water", ["flask"], 0),
        ("stoke", None, None, 1800),
    ]
    assert camp.world.save() == before


def test_calls_events_statuses_and_skills(camp):
    world, place, fire = camp.world, camp.place, camp.fire
    assert (world.call("scaled", 4), world.call("scaled", 4, by=0.5), fire.call("hours_left")) == (
        8,
        2,
        pytest.approx(80 / 1.2),
    )
    with pytest.raises(hoyle.Refused, match="in_debt"):
        world.call("share", -1, 2)
    with pytest.raises(hoyle.RuleError, match=r"camp.hoyle:14.*division by zero"):
        world.call("share", 1, 0)
    assert world.emit("spark", fire=fire) == {"fire": fire, "height": 81, "cancelled": False}
    world.apply("smoky", place, duration="1h", thickness=0.5)
    assert (place["temperature"], place.statuses[0]["remaining"]) == (25.5, 3600)
    world.remove("smoky", place)
    skill = world.spawn("flare", into=place, initial=4)
    world.activate(skill)
    with pytest.raises(hoyle.Refused, match="not_ready"):
        world.activate(skill)
    assert (place.statuses, skill["activations"]) == ([], 1)


def test_subscribers_hear_in_order_and_may_change_the_world(camp):
    world, heard = camp.world, []
    stop = world.on_stage(lambda h: heard.append((h.time / 900, h.subject, h.old, h.new)), "fuel")
    world.on("out", lambda h: (heard.append((h.time / 900, h.name)), world.spawn("flask", into=camp.place)))
    world.on("spark", lambda h: heard.append(h.fields.height))
    world.emit("spark", fire=camp.fire)
    world.advance("1d")
    stop()
    world.advance("2d")
    assert heard == [81, (67, camp.fire, "roaring", "burning"), (267, "out")]
    assert len(world.objects("flask")) == 2


def test_a_wait_can_end_with_a_signal_and_comings_and_goings_are_told(camp):
    world, heard = camp.world, []
    for name in ("spawn", "destroy"):
        world.on(name, lambda h: heard.append((h.kind, h.subject.type)))
    assert not world.advance("1h", until="out")
    assert world.advance("9d", until=["spark", "out"]) == "out"
    assert world.now == 267 * 900
    world.spawn("flask")
    assert heard == [("destroy", "campfire"), ("spawn", "flask")]


def test_asking_about_put_and_stages(camp):
    assert camp.world.refusal_to_put(camp.flask, camp.place, "shelf") is None
    assert camp.world.refusal_to_put(camp.fire, camp.place, "shelf").reason == "not_accepted"
    assert camp.fire.stages("fuel") == {"embers": None, "burning": 10, "roaring": 60}


def test_what_goes_in_its_own_range_end_keeps_a_value_within_its_range(camp):
    camp.world.advance("1h")
    camp.fire["fuel"] = -11
    assert (camp.fire.gone, camp.fire["fuel"], camp.fire.base("fuel")) == (True, 0, 0)


def test_a_fork_shares_nothing_and_has_the_same_future(camp):
    twin = camp.world.fork()
    twin.object(camp.fire)["fuel"] = 1
    assert camp.fire["fuel"] == 80
    assert twin.spawn("clearing")["breeze"] == camp.world.spawn("clearing")["breeze"]
    with pytest.raises(ValueError, match="another world"):
        twin.destroy(camp.fire)


def test_consts_docs_and_metadata(rules):
    assert hoyle.load(CAMP, consts={"splash": 5}).consts == {"splash": 5}
    assert pickle.loads(pickle.dumps(rules.with_consts(splash="2 * 3"))).consts == {"splash": 6}
    assert (rules.consts, rules.clock, rules.types("wet")) == ({"splash": 250}, 900, ["flask"])
    assert rules.doc("campfire", "fuel") == "What is left to burn."
    codex = hoyle.load_texts(
        {"a.yaml": "object_defs: {box: {storage: true, props: {mass: {value: 1, unit: g}}}}"}
    )
    assert (codex.metadata("box")["storage"], codex.metadata("box", "mass")["unit"]) == (True, "g")


def test_reload_keeps_values_handles_and_subscribers(camp):
    heard = []
    camp.world.on_stage(heard.append, "fuel")
    text = CAMP.read_text().replace("0.3 per tick", "30 per tick; prop ash = 4").replace("flask", "jug")
    assert camp.world.reload(hoyle.load_texts({"camp.hoyle": text})) == ["the type `flask`"]
    camp.world.advance("1 tick")
    assert (camp.fire["fuel"], camp.fire["ash"], camp.flask.gone, heard[0].new) == (50, 4, True, "burning")


def test_what_a_reload_left_behind_cannot_spoil_a_save():
    rules = hoyle.load_texts({"a.hoyle": "type unit { prop mate: unit = none }\nstatus grief {}"})
    world = rules.world()
    lost = world.spawn("unit")
    world.spawn("unit", mate=lost)
    world.destroy(lost)
    world.reload(rules)
    late = world.spawn("unit", mate=lost)
    world.apply("grief", late, source=lost)
    twin = world.fork().object(late)
    assert (twin["mate"], twin.statuses[0]["source"], lost.gone) == (None, None, True)


@pytest.mark.parametrize(
    ("mistake", "near"),
    [
        (lambda c: c.world.spawn("campfier"), "campfire"),
        (lambda c: c.world.spawn("campfire", fule=1), "fuel"),
        (lambda c: c.world.spawn("flask", into=c.place, slot="shelv"), "shelf"),
        (lambda c: c.fire["fule"], "fuel"),
        (lambda c: c.place.__setitem__("sky", "rian"), "rain"),
        (lambda c: c.world.do(c.fire, "dowse"), "douse"),
        (lambda c: c.world.call("scald"), "scaled"),
        (lambda c: c.world.emit("spark", fier=c.fire), "fire"),
        (lambda c: c.world.on("sprak", print), "spark"),
        (lambda c: c.world.why(c.place, "temprature"), "temperature"),
        (lambda c: c.world.rules.with_consts(splahs=1), "splash"),
    ],
)
def test_a_wrong_name_gets_the_near_miss(camp, mistake, near):
    with pytest.raises(hoyle.UnknownName, match=f"did you mean `{near}`"):
        mistake(camp)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.fire.__setitem__("fuel", "lots"),
        lambda c: c.fire.__setitem__("fuel", True),
        lambda c: c.fire.__setitem__("fuel", float("nan")),
        lambda c: c.place.__setitem__("felt", 1),
        lambda c: c.place.__setitem__("guest", c.flask),
        lambda c: c.world.advance("soon"),
        lambda c: c.world.advance(-1),
        lambda c: c.world.call("scaled"),
        lambda c: c.world.emit("spark"),
        lambda c: c.world.activate(c.fire),
    ],
)
def test_a_wrong_value_changes_nothing(camp, mistake):
    before = camp.world.save()
    with pytest.raises((TypeError, ValueError)):
        mistake(camp)
    assert camp.world.save() == before


@pytest.mark.parametrize(
    ("slip", "error", "said"),
    [
        (lambda c: c.fire.fuel, AttributeError, 'a prop is read as `thing["fuel"]`'),
        (lambda c: c.world.spawn("flask", c.place), TypeError, "give it with its keyword"),
        (lambda c: c.world.why(c.fire), TypeError, "say what to explain"),
        (lambda c: c.world.on("spawn", None), TypeError, "a function to call"),
        (lambda c: c.world.rules.restore(Path("a.json")), TypeError, "the text of a save"),
        (lambda c: c.world.rules.world(seed=1.5), TypeError, "integer"),
        (lambda c: hoyle.load_texts("type t {}"), TypeError, "a dict from file names to texts"),
    ],
)
def test_a_first_slip_is_told_what_to_write(camp, slip, error, said):
    with pytest.raises(error) as raised:
        slip(camp)
    assert said in str(raised.value)


def test_a_text_in_a_list_is_set_as_it_stands():
    text = """
        enum element { fire, water }
        const boss = "Dragon"
        const names = [["a"]]
        const order = [fire]
        const delays = [1s]
        const sizes = [1]
    """
    names = [["boss", "Old Tom", '"Q"', "a\\n\n", "1,000", ""]]
    given = {"names": names, "order": ["water", "element.fire"], "delays": ["1min", timedelta(hours=1)]}
    consts = hoyle.load_texts({"a.hoyle": text}, consts=given).consts
    assert (consts["names"], consts["order"], consts["delays"]) == (names, ["water", "fire"], [60, 3600])
    toml = '[settings]\nnames = [["boss", "Old Tom"]]'
    rules = hoyle.load_texts({"a.hoyle": text, "hoyle.toml": toml})
    assert rules.consts["names"] == [["boss", "Old Tom"]]
    assert rules.with_consts(names="[[boss]]").consts["names"] == [["Dragon"]]
    for wrong in (["1 + 1"], "[1,000, 2,500]"):
        with pytest.raises(ValueError, match="cannot be set"):
            rules.with_consts(sizes=wrong)


def test_a_setting_may_be_huge_but_not_too_small_to_hold():
    rules = hoyle.load_texts({"a.hoyle": "const odds = 0.5"})
    assert [rules.with_consts(odds=n).consts["odds"] for n in (1e12, "1e12", 1e-9)] == [1e12, 1e12, 1e-9]
    for tiny in (1e-12, -1e-200, Decimal("1e-999"), "1e-12"):
        with pytest.raises(ValueError, match="small"):
            rules.with_consts(odds=tiny)
    with pytest.raises(hoyle.CheckError, match=r"hoyle.toml:2.*small"):
        hoyle.load_texts({"a.hoyle": "const odds = 0.5", "hoyle.toml": "[settings]\nodds = 1e-12"})
