"""Inputs that once gave a traceback or a hang."""

import json

import hoyle


def test_half_a_character_from_a_host_is_named(diagnose):
    for name, text in {"a.yaml": 'use: ["\ud800"]', "a.hoyle": 'use "\ud800"'}.items():
        (found,) = diagnose(files={name: text})
        assert found.message == f"cannot read `{name}`: it holds U+D800, which is half of a character"


def test_a_long_saved_list_keeps_the_items_that_fit():
    rules = hoyle.load_texts({"a.hoyle": "type t { prop xs: [number] = [] }"})
    world = rules.world()
    thing = world.spawn("t")
    data = json.loads(world.save())
    data["objects"][0]["props"]["xs"] = ["1"] * 5_000 + [True]
    assert list(rules.restore(json.dumps(data), drop=True).object(thing).props["xs"]) == [1] * 5_000
