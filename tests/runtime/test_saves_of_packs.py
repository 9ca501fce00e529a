"""In every pack, a world that is saved at a random point and restored goes on exactly as the original."""

import random
from pathlib import Path

import pytest

from hoyle import ir
from hoyle.program import load
from hoyle.runtime import saves
from hoyle.runtime.state.world import World
from hoyle.runtime.time.clock import advance

PACKS = Path(__file__).parent.parent / "packs"


def play(model, scenario, chance):
    """The last save of the scenario and some more time. With `chance`, it is restored at random points."""
    statements = scenario.body.statements
    kept = [s.local for s in statements if isinstance(s, ir.Let)]
    values, world, restores = [None] * len(kept), World(model, seed=0), 0
    steps = [ir.Block((statement,)) for statement in statements] + [None] * 3
    for block in steps:
        if block is None:
            advance(world, 7 * world.clock + world.clock // 3)
        else:
            model.block_keeping(block, kept, settles=True)(world, None, values)
        if chance and chance.random() < 0.3:
            held = {
                str(i): (value, local.type) for i, (local, value) in enumerate(zip(kept, values, strict=True))
            }
            text, back = saves.save(world, held), {name: kind for name, (_, kind) in held.items()}
            world = saves.restore(model, text, held=back)
            values, restores = list(back.values()), restores + 1
        assert not world.errors
    return saves.save(world), restores


@pytest.mark.parametrize("pack", ["injuries", "mastery", "battle"])
def test_saving_at_random_points_changes_nothing(pack):
    loaded, chance = load(sorted((PACKS / pack).glob("*.hoyle"))), random.Random(pack)
    model, restores = loaded.model(), 0
    for scenario in chance.sample(loaded.scenarios, 15):
        text, count = play(model, scenario, chance)
        assert text == play(model, scenario, None)[0], scenario.name
        restores += count
    assert restores > 20
