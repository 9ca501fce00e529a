"""A prop that has never been written has no cell, but its readers still hear of it, and only of it."""

import pytest

import hoyle

RULES = hoyle.load_texts(
    {
        "constants.hoyle": """
        type egg { prop weight = 2; prop shine = 1 }
        type hen { prop weight = 30; prop feathers = 5 }
        type scales { prop on_it: any = none; derived shown = 10 * on_it.weight + (on_it.feathers ?? 0) }
        """
    }
)


@pytest.fixture
def weighing():
    world = RULES.world()
    egg = world.spawn("egg")
    scales = world.spawn("scales", on_it=egg)
    assert scales["shown"] == 20
    return world, egg, scales


def test_a_first_write_reaches_its_readers(weighing):
    _, egg, scales = weighing
    egg["weight"] = 3
    assert scales["shown"] == 30


def test_a_first_write_to_another_prop_drops_no_cached_value(weighing):
    _, egg, scales = weighing
    egg["shine"] = 5
    assert "shown" in scales._inner.values


def test_readers_follow_an_object_that_becomes_another_type(weighing):
    world, egg, scales = weighing
    world.become(egg, "hen")
    assert scales["shown"] == 25
