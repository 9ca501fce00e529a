from pathlib import Path
from types import SimpleNamespace

import pytest

import hoyle

CAMP = Path(__file__).parent / "camp.hoyle"


@pytest.fixture(scope="module")
def rules():
    return hoyle.load(CAMP)


@pytest.fixture
def camp(rules):
    world = rules.world(seed=1, history=True)
    place = world.spawn("clearing")
    fire = world.spawn("campfire", into=place, fuel=80)
    return SimpleNamespace(
        world=world, place=place, fire=fire, flask=world.spawn("flask", into=place, fill=100)
    )
