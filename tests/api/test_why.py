"""Explanations, as a host and a failed scenario get them."""

import json
from textwrap import dedent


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
