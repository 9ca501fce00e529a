"""What a reload retunes, and what subscribers hear of it."""

import pytest

import hoyle


def rules(text):
    return hoyle.load_texts({"rules.hoyle": text})


ORC = """const pace = {0}
type orc {{
  prop speed = pace
  prop top = pace * 10
  prop hp = top in 0..top
  prop luck = random_int(1, 1e9) + pace
  prop born = now
  prop title = "rank {0}"
  hp += 1 per second
}}
type chief {{ prop speed = pace }}
action clone(of: orc) -> orc {{ return spawn copy of of }}"""


@pytest.mark.parametrize("through", [lambda world: world, hoyle.World.fork])
def test_a_prop_is_retuned_just_if_it_was_never_written(through):
    world = rules(ORC.format(3)).world()
    plain, same, back, promoted = (world.spawn("orc") for _ in range(4))
    given = world.spawn("orc", speed=3)
    same["speed"], same["title"] = 3, "rank 3"
    back["speed"] += 1
    back["speed"] -= 1
    back["hp"] = 29
    world.become(promoted, "chief")
    copies = [world.call("clone", each) for each in (plain, same)]
    world.advance(5)
    world = through(world)
    assert world.reload(rules(ORC.format(9)), retune=True) == []
    speeds = [world.object(each)["speed"] for each in (plain, same, back, given, promoted, *copies)]
    assert speeds == [9, 3, 3, 3, 9, 9, 3]
    tuned = {"speed": 9, "top": 90, "hp": 90, "title": "rank 9"}
    assert world.object(plain).props == {**tuned, "luck": plain["luck"], "born": 0}
    assert (world.object(back)["hp"], world.object(same)["title"]) == (30, "rank 3")


def test_retuning_goes_on_from_reload_to_reload_and_only_when_asked():
    world = rules(ORC.format(3)).world()
    orc = world.spawn("orc")
    for pace, retune, speed in (4, True, 4), (5, True, 5), (6, False, 5), (7, True, 5):
        world.reload(rules(ORC.format(pace)), retune=retune)
        assert orc["speed"] == speed


def test_subscribers_hear_of_stages_that_move_and_objects_that_no_longer_fit():
    text = "type orc {{ prop hp = 10 {{ stage weak; stage strong from {} }} }}\n"
    world, heard = rules(text.format(5) + "type ghost {}").world(), []
    world.spawn("orc"), world.spawn("ghost")
    world.on_stage(heard.append, "hp")
    world.on("destroy", heard.append)
    world.reload(rules(text.format(50)))
    assert [(x.subject.id, x.old, x.new, x.subject.gone) for x in heard] == [
        (1, "strong", "weak", False),
        (2, None, None, True),
    ]


DRUM = """event {hit}(n: number)
action {loud}() -> bool {{ return false }}
type drum {{ prop {wear} = 0 {{ stage new; stage old from 1 }}
  every 1s {{ if {loud}() {{ emit {hit}(n: 1); signal {boom}; {wear} += 1 }} }} }}
"""


def test_all_that_a_host_holds_follows_new_names_for_good():
    names = {"hit": "struck", "loud": "noisy", "wear": "age", "boom": "bang"}
    world, heard = rules(DRUM.format(**{name: name for name in names})).world(), []
    world.spawn("drum")
    stops = [
        world.on("hit", heard.append),
        world.on("boom", heard.append),
        world.on_stage(heard.append, "wear"),
    ]
    feed = world.watch("wear")
    world.bind("loud", lambda: True)
    lines = "".join(f"renamed {'drum.' * (old == 'wear')}{old} to {new}\n" for old, new in names.items())
    world.reload(rules(lines + DRUM.format(**names)))
    world.reload(rules(DRUM.format(**names)))
    world.advance(1)
    assert [each.name for each in heard] == ["struck", "bang", "age"]
    assert [change[1:] for change in feed.changes()] == [("age", 0, 1)]
    for stop in stops:
        stop()
    world.advance(1)
    assert len(heard) == 3
