"""Setting a type's first values, and the doc comments that follow them."""

import pickle

import pytest

import hoyle

CARDS = """
const fee = 3
trait card {
  ## Starts at {cost}.
  prop cost = 1 in 0..9
  prop title: text = "Card"
  prop odds = 25%
  prop luck = random(1, 2)
  derived worth = 10 - cost
  ## Pay {cost}.
  interaction play {}
}
## {title}: {worth} for {fee}, {odds:%}. {{cost}} {luck} {nobody} {cost + 1} {"a": {"b": 1}}
type jab: card { cost = 2 }
type parry: card {}
const dearest = max(kind.cost for kind in types(card))
scenario "s" { measure paid = (spawn jab).cost + dearest }
"""


@pytest.fixture(scope="module")
def rules():
    return hoyle.load_texts({"cards.hoyle": CARDS})


def costs(rules):
    return [rules.world().spawn(name)["cost"] for name in ("jab", "parry")]


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({"jab.cost": 5}, [5, 1]),
        ({"parry.cost": "fee + 1"}, [2, 4]),
        ({"card.cost": 7}, [2, 7]),
        ({"parry.cost": 4, "card.cost": 7}, [2, 4]),
        ({"card.cost": 7, "parry.cost": 4}, [2, 4]),
        ({"jab.cost": 50}, [9, 1]),
    ],
)
def test_a_setting_replaces_a_first_value(rules, settings, wanted):
    tuned = pickle.loads(pickle.dumps(rules.with_consts(settings)))
    assert (costs(tuned), tuned.consts["dearest"]) == (wanted, max(wanted))


@pytest.mark.parametrize(
    ("name", "value", "error", "words"),
    [
        ("jab.cots", 1, hoyle.UnknownName, "did you mean `cost`"),
        ("jba.cost", 1, hoyle.UnknownName, "did you mean `jab.cost`"),
        ("cost", 1, hoyle.UnknownName, "as in `jab.cost`"),
        ("jab.worth", 1, ValueError, "derived value"),
        ("jab.cost", "2s", ValueError, "must be a number"),
        ("jab.cost", "2 +", ValueError, "expected a value"),
        ("jab.cost", "worth", ValueError, "depends on itself"),
    ],
)
def test_a_wrong_setting(rules, name, value, error, words):
    with pytest.raises(error, match=words):
        rules.with_consts({name: value})


def test_a_doc_is_filled_in_and_other_braces_stand(rules):
    tuned = rules.with_consts({"jab.title": "Big jab", "jab.cost": 4})
    assert tuned.doc("jab") == 'Big jab: 6 for 3, 25%. {cost} {luck} {nobody} {cost + 1} {"a": {"b": 1}}'
    assert [tuned.doc(name, "cost") for name in ("jab", "parry")] == ["Starts at 4.", "Starts at 1."]
    world = tuned.world()
    assert [option.doc for option in world.interactions(world.spawn("jab"))] == ["Pay 4."]


def test_a_project_and_a_sweep_set_first_values(write, cli):
    write({"cards.hoyle": CARDS, "hoyle.toml": "[settings]\nparry.cost = 6"})
    results = cli("sim", "--sweep", "jab.cost=4,8", "--runs", 2, "--jobs", 1, "--format", "json").json[
        "results"
    ]
    assert [result["measures"]["paid"]["mean"] for result in results] == [10, 16]


def test_additions_do_not_depend_on_the_order_of_loading(write):
    write(
        {"z.hoyle": "const drops = [0]", "a.hoyle": "extend drops += [1]", "b.hoyle": "extend drops += [2]"}
    )
    for order in ("zab", "bza"):
        assert hoyle.load(*(f"{name}.hoyle" for name in order)).consts["drops"] == [0, 1, 2]


def test_a_loop_that_only_running_shows_is_an_error_in_the_rules():
    text = "trait t { derived top = max(k.top for k in types(t)) ?? 0 }\ntype a: t {}\nformula f() = a.top"
    with pytest.raises(hoyle.RuleError, match=r"`a\.top` depends on itself"):
        hoyle.load_texts({"a.hoyle": text}).world().call("f")
