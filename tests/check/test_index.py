"""What an editor can ask of a checked program."""

import pytest

from tests.check.checking import checked

SOURCE = """\
enum element { fire, water }
event hit(target: any, amount: number)
trait armed {
  ## How hard it hits.
  prop power = 1 { stage weak; stage strong from 5 }
  formula damage(armour: number) = power - armour
}
type pike: armed { override formula damage(armour: number) = 2; on hit { signal ouch } }
type wall { prop power = 2; slot rack accepts pike }
type door { prop power = 3 }
scenario "s" {
  let p = spawn pike(power: 3)
  let q = p if p.power is strong else spawn wall
  expect q.power > sum(o.damage(armour: 1) for o in q.rack)
  let kept = fire
}
formula feeble(w: pike) = w.power.stage == weak
renamed door.might to power
"""


@pytest.fixture(scope="module")
def index():
    return checked(SOURCE).index


def point(line, text):
    return "main.hoyle", line, SOURCE.splitlines()[line - 1].index(text) + 1


def meanings(index, line, text):
    return next(found for place, found in index.references if place[:3] == point(line, text))


def test_a_name_leads_to_its_declaration(index):
    (power,) = meanings(index, 12, "power")
    assert (power.identity, power.place.line, power.doc) == (
        ("prop", "armed", "power"),
        5,
        "How hard it hits.",
    )
    assert index.spell(index.type_of(power)) == "number"
    assert [place.line for place, found in index.references if power in found] == [5, 6, 12, 13, 14, 17]
    assert [d.kind for d in (*meanings(index, 13, "strong"), *meanings(index, 15, "fire"))] == [
        "stage",
        "enum member",
    ]
    assert [d.place.line for d in (*meanings(index, 17, "weak"), *meanings(index, 18, "door"))] == [5, 10]
    assert meanings(index, 14, "armour")[0].place.line == 8


def test_a_member_may_mean_several_which_then_keep_one_name(index):
    assert [d.owner for d in meanings(index, 14, "power")] == ["armed", "wall"]
    assert {d.owner for d in index.family(meanings(index, 5, "power"))} == {"armed", "wall"}
    assert {d.owner for d in index.family(meanings(index, 6, "damage"))} == {"armed", "pike"}


def test_what_may_follow_an_expression(index):
    value = index.expressions_at(*point(14, "q.rack"))[0]
    assert index.spell(value.type) == "pike | wall"
    assert {"power", "rack", "damage", "parent"} <= {d.name for d in index.after_dot(value)}
    prop = index.expressions_at(*point(13, "power"))[0]
    assert [d.name for d in index.stages_of(prop)] == ["weak", "strong"]
    assert "base" in [d.name for d in index.after_dot(prop)]


def test_the_names_in_scope(index):
    def names(line, text):
        return [d.name for d in index.names_at(*point(line, text))]

    assert names(14, "o.damage")[:3] == ["o", "q", "p"]
    assert {"kept", "o", "power"}.isdisjoint(names(14, "expect"))
    assert {"amount", "power", "fire", "wall", "clamp"} <= set(names(8, "signal"))
