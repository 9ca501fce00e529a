"""Explanations, as a host and a failed scenario get them."""

import json
from textwrap import dedent

import pytest

import hoyle


def assert_says(why, text):
    assert str(why) == dedent(text).strip("\n")


def test_a_value_with_what_applies_and_what_does_not(camp):
    camp.fire["fuel"] = 40
    camp.world.apply("smoky", camp.place, thickness=2)
    assert_says(
        camp.world.why(camp.place, "temperature"),
        """
        temperature of clearing #1 is 30
              2  stored
            +10  campfire #2, passive radiates          camp.hoyle:33
          +200%  smoky #4                               camp.hoyle:64   thickness is 2
             30  clamped from 36 to the range -50..30   camp.hoyle:47
          not applied:
             +5  campfire #2, stage roaring             camp.hoyle:27   fuel is 40; stage roaring starts at 60
        """,
    )


def test_it_is_data_first_and_changes_nothing(camp):
    before = camp.world.save()
    data = json.loads(json.dumps(camp.world.why(camp.place, "felt").as_data()))
    assert data["headline"] == "felt of clearing #1 is 16 (mild)"
    [below] = data["below"]
    assert [(row["role"], row["figure"], row["source"]) for row in below["rows"]] == [
        ("stored", "2", None),
        ("modifier", "+5", 2),
        ("modifier", "+10", 2),
    ]
    assert camp.world.save() == before


def test_rates_and_writes(camp):
    camp.world.do(camp.fire, "stoke")
    assert_says(
        camp.world.why(camp.fire, "fuel"),
        """
        fuel of campfire #2 is 89.4 (roaring)
          89.4  stored
          rates:
          -0.3  per tick: campfire #2   camp.hoyle:32
          writes:
          89.4  at 30min, from 79.4     camp.hoyle:42   interaction stoke
        """,
    )
    assert "has had 1 write" in str(camp.world.history(camp.fire, "fuel"))


def test_history_is_off_unless_asked_for(rules):
    world = rules.world()
    assert "not being recorded" in str(world.history(world.spawn("flask"), "fill"))


def test_interactions_skills_and_mutations(camp):
    world = camp.world
    skill = world.spawn("flare", into=camp.place)
    world.advance("90min")
    for hard in (True, False, False):
        world.remember(camp.fire, "stokings", hard=hard)
    assert world.why(camp.fire, "stoke").headline == "`stoke` on campfire #2 can be done, and takes 30min"
    assert "it takes an instrument" in str(world.why(camp.fire, "douse"))
    assert world.why(skill).headline == "flare #4 is not ready: 1.5 of 4 points"
    assert_says(
        world.why(camp.fire, "fierce"),
        """
        campfire #2 does not have fierce: 3 of 4 stokings, 33% match
          when 60% of stokings match hard   camp.hoyle:35
        """,
    )
    world.advance("3h")
    camp.place["sky"] = "rain"
    assert "parent.sky is rain" in str(world.why(skill))


RULES = """
type ant { prop legs = 6; prop mate: ant = none; slot back; interaction shed { legs -= 1 } }
type crumb { modify parent.legs -= 1 }
"""


def failure(outcomes, statements):
    return outcomes(f'{RULES}scenario "s" {{\nlet a = spawn ant\n{statements}\n}}')[0].message


def test_a_failed_expect_shows_both_sides_the_time_and_where_each_came_from(outcomes):
    assert_says(
        failure(outcomes, "spawn crumb into a\nwait 90s\ndo a.shed\nexpect a.legs == 6"),
        """
        expected `a.legs == 6`, but at 1min 30s the left side is 4 and the right side is 6
          legs of ant #1 is 4
             5  stored
            -1  crumb #2              test.hoyle:3
            writes:
             5  at 1min 30s, from 6   test.hoyle:2   interaction shed
        """,
    )


def test_a_failed_expect_names_the_part_that_fails(outcomes):
    assert "`a.legs > 7` is false: a.legs is 6" in failure(outcomes, "expect a.legs > 1 and a.legs > 7")
    assert "a.mate.legs is none, as a.mate is none" in failure(outcomes, "expect a.mate.legs == 6")
    assert "expected `a is not gone`" in failure(outcomes, "destroy a\nexpect a is not gone")
    assert "`count(instances(any)) == 9`" in failure(outcomes, "expect count(instances(any)) == 9")
    assert "left side is 0s and the right side is 1h" in failure(outcomes, "expect now == 1h")


KNIGHT = """
type knight {
  prop attack = 10
  prop hp = 50
  prop luck: number = none
  derived share = hp / 100
  derived low = share < 0.3
  slot gear
  passive fury when low { modify attack += 7 }
  interaction limp { require self has fracture else whole }
  interaction run { require not (self has fracture) else broken }
  interaction beg { require poorly(self) else proud }
  interaction bet { require chance(100%) else lost }
}
formula poorly(k: knight) = k.hp < 20
type ring { modify parent.attack *= 2 }
type banner { boost parent.attack by 50% }
type sword { modify parent.attack += 5; modify parent.luck += 1; parent.luck += 1 per tick }
type curse { boost parent.attack by -80% }
type spell { prop power = 1; modify parent.attack = power }
type fracture {}
"""


@pytest.fixture
def knight(tmp_path):
    def knight(*gear):
        (tmp_path / "k.hoyle").write_text(KNIGHT)
        world = hoyle.load(tmp_path / "k.hoyle").world(history=True)
        ann = world.spawn("knight")
        for name in gear:
            world.spawn(name, into=ann)
        return world, ann

    return knight


def figures(why):
    return [row.figure for row in why.rows if row.role != "not applied"]


def test_rows_come_in_the_order_of_the_arithmetic(knight):
    world, ann = knight("ring", "banner", "sword")
    assert (figures(world.why(ann, "attack")), ann["attack"]) == (["10", "+5", "+50%", "×2"], 45)
    world.spawn("banner", into=ann)
    for power in (3, 4):
        world.spawn("spell", into=ann, power=power)
    why = world.why(ann, "attack")
    assert (figures(why), ann["attack"]) == (["10", "=4", "+5", "+50%", "+50%", "18", "×2"], 36)
    assert (why.rows[-1].figure, why.rows[-1].remark) == ("=3", "spell #7 sets it too, and the newest wins")
    assert [(row.role, row.remark) for row in world.why(ann, "luck").rows[1:]] == [
        ("not applied", "a value that is none stays so"),
        ("stopped rate", "a value that is none stays so"),
    ]


def test_boosts_below_all_have_a_row(knight):
    world, ann = knight("curse", "curse")
    assert world.why(ann, "attack").rows[3][:3] == (
        "clamp",
        "0",
        "the boosts add up to -160%, and anything below -100% gives 0",
    )


def test_a_gate_is_followed_through_derived_values_and_formulas(knight):
    world, ann = knight()
    why = world.why(ann, "attack")
    assert why.rows[1].remark == "low is false, as `share < 0.3` is false: share is 0.5"
    assert why.below[0].below[0].rows[0].remark == "hp is 50"
    assert world.why(ann, "beg").rows[0].remark == "`k.hp < 20` is false: k.hp is 50"


def test_has_says_what_is_held(knight):
    world, ann = knight("ring")
    assert world.why(ann, "limp").rows[0].remark == "knight #1 holds none"
    world.spawn("fracture", into=ann)
    assert world.why(ann, "run").rows[0].remark == "`self has fracture` is true: knight #1 holds fracture #3"


def test_what_is_not_known_is_not_claimed(knight):
    world, ann = knight()
    why = world.why(ann, "bet")
    assert why.headline == "`bet` on knight #1 may be refused"
    assert why.rows[0].remark == "`chance(1)` draws chance or changes the world"
    for hp in range(300):
        ann["hp"] = hp
    assert "at least 200 writes" in world.history(ann, "hp").headline
