"""Interactions that do not wait."""

import json

import pytest

import hoyle

CHEST = """
clock 10 per second
type thief { prop loot = 0 }
type pin {}
type rubble {}
type chest {
  prop open = false
  interaction pick with pin takes 5s { require not open else already_open; open = true; agent.loot += 1 }
  interaction knock { signal knocked }
}
type imp { prop said: reason = none
  action meddle(box: chest) { said = try start box.pick with spawn pin by spawn thief } }
"""


def rules(text=CHEST):
    return hoyle.load_texts({"rules.hoyle": text})


def picking():
    world = rules().world()
    chest, pin, thief = map(world.spawn, ("chest", "pin", "thief"))
    return world, chest, world.start(chest, "pick", instrument=pin, agent=thief)


def test_a_task_ends_when_a_do_would():
    world, chest, task = picking()
    world.advance(4.95)
    assert (task.progress, task.done, task.reason, world.tasks) == (0.99, False, None, [task])
    assert "under way by thief #3, with 0.05s left" in str(
        world.why(chest, "pick", instrument=task.instrument)
    )
    world.advance(0.05)
    assert (task.progress, task.done, task.reason, task.agent["loot"], world.tasks) == (1, True, None, 1, [])
    task.cancel()
    assert task.reason is None
    with pytest.raises(hoyle.Refused, match="already_open"):
        world.start(chest, "pick", instrument=task.instrument)
    assert (world.start(chest, "knock").done, world.signals("knocked")) == (True, 1)


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda world, task: task.cancel(), "cancelled"),
        (lambda world, task: world.destroy(task.instrument), "interrupted"),
        (lambda world, task: world.destroy(task.thing), "interrupted"),
        (lambda world, task: world.become(task.thing, "rubble"), "interrupted"),
        (lambda world, task: world.reload(rules("type chest { prop open = false }")), "interrupted"),
    ],
)
def test_one_that_is_stopped_is_done_at_once(act, reason):
    world, chest, task = picking()
    world.advance(1)
    act(world, task)
    assert (task.done, task.reason, world.tasks) == (True, reason, [])
    world.advance(10)
    assert (task.progress, chest.get("open", False), world.errors) == (0.2, False, [])


def test_a_handle_follows_reloads_and_a_new_name():
    world, chest, task = picking()
    world.advance(1)
    assert world.reload(rules("renamed chest.pick to force\n" + CHEST.replace("pick", "force"))) == []
    world.advance(9)
    assert (task.name, task.done, task.reason, task.progress, chest["open"]) == ("force", True, None, 1, True)


def test_rules_start_a_task_and_a_save_holds_it():
    world = rules().world()
    chest, imp = world.spawn("chest"), world.spawn("imp")
    imp.call("meddle", chest)
    world.advance(2.55)
    twin = world.rules.restore(world.save())
    assert [(task.name, task.thing.id, task.progress) for task in twin.tasks] == [("pick", 1, 0.51)]
    for each in world, twin:
        each.advance(3)
        each.object(imp).call("meddle", each.object(chest))
    assert (imp["said"], twin.save()) == ("already_open", world.save())


@pytest.mark.parametrize(
    "damage", [{"id": 9}, {"party": [1]}, {"party": [77, 2, 3]}, {"due": "-1"}, {"name": 3}]
)
def test_a_damaged_task_is_refused(damage):
    world = picking()[0]
    data = json.loads(world.save())
    data["tasks"][0] |= damage
    with pytest.raises(hoyle.SaveError, match="damaged"):
        world.rules.restore(json.dumps(data))


def test_start_is_still_a_name():
    world = rules("action start(n: number) -> number { var start = n; start += 1; return start }").world()
    assert world.call("start", 1) == 2


def test_tasks_go_on_through_a_question():
    world = rules(
        CHEST + "decision side() from [1, 2]\nextend chest { when open { let _ = side() } }"
    ).world()
    world.take_over("side")
    chest, pin, thief = map(world.spawn, ("chest", "pin", "thief"))
    task, dropped = (world.start(chest, "pick", pin, thief) for _ in range(2))
    world.advance(1)
    dropped.cancel()
    with pytest.raises(hoyle.Question):
        world.advance(9)
    world.answer(1)
    assert (thief["loot"], task.done, task.reason, dropped.reason) == (1, True, None, "cancelled")
