"""Skills: turning points into charges, starting and ending. All their state is in ordinary props."""

from typing import TYPE_CHECKING, Any

from hoyle.check import ir
from hoyle.compile.compiler import Compiler
from hoyle.numbers import ONE
from hoyle.runtime.cells import Countdown
from hoyle.runtime.errors import Refusal
from hoyle.runtime.events import announce
from hoyle.runtime.graph import Node, drain, rank_of
from hoyle.runtime.kinds import Kind
from hoyle.runtime.lines import still, times
from hoyle.runtime.objects import Object
from hoyle.runtime.reactions import Gate, Upkeep
from hoyle.runtime.reading import read, read_base
from hoyle.runtime.writing import store, write, write_difference, write_sum

if TYPE_CHECKING:
    from hoyle.runtime.world import World

_WAS_FULL = "was full"


def equip(compiler: Compiler, kind: Kind, skill: ir.Skill) -> None:
    if skill.kind == "passive":
        return
    props = kind.props
    props["points"].after_write = props["stored"].after_write = bank
    props["time_left"].when_empty = deactivate
    if skill.kind in ("ammo", "next"):
        props["ammo_left"].when_empty = deactivate
    kind.wiring.append(lambda thing: Upkeep(thing, _needs_banking, bank))
    kind.at_birth = bank
    if skill.triggers:
        triggers = [compiler.gate([test]) for test in skill.triggers]
        allowed = compiler.gate([require.test for require in skill.requires])

        def would_start(world: "World", thing: Object) -> Any:
            ready = read(thing, "ready", world.reader)
            return ready and any(test(world, thing) for test in triggers) and allowed(world, thing)

        kind.wiring.append(lambda thing: Gate(thing, thing.world.triggers, thing.world.armed, would_start))


def _figures(thing: Object, reader: Node | None) -> tuple[Any, int, int, int, bool]:
    points = read_base(thing, "points", reader) or 0
    stored = still(read_base(thing, "stored", reader)) or 0
    cost, charges = (still(read(thing, name, reader)) or 0 for name in ("cost", "charges"))
    return points, stored, cost, charges - charges % ONE, read(thing, _WAS_FULL, reader)


def _needs_banking(world: "World", thing: Object) -> bool:
    points, stored, cost, charges, was_full = _figures(thing, world.reader)
    if stored < charges:
        return bool(was_full or points >= cost)
    return bool(stored > charges or not was_full or points != cost)


def bank(thing: Object) -> None:
    """Turns points into charges."""
    points, stored, cost, charges, was_full = _figures(thing, None)
    if stored < charges:
        if not was_full and points < cost:
            return
        if was_full:
            points = 0
        made = points // cost if cost else charges // ONE
        points, stored = points - made * cost, stored + made * ONE
    if stored >= charges:
        points, stored = cost, charges
    for name, value in (("points", points), ("stored", stored), (_WAS_FULL, stored >= charges)):
        cell = thing.cell(name)
        assert cell is not None
        store(cell, cell.stored(), value)


def _run(thing: Object, blocks: tuple[ir.Block, ...]) -> None:
    world = thing.world
    for block in blocks:
        if not thing.gone:
            world.run(block, world.engine.compiler.block(block), thing)


def _set_time(thing: Object, left: int | None, running: bool) -> None:
    cell = thing.cells.get("time_left")
    if isinstance(cell, Countdown) and not cell.retired:
        cell.run_for(left, running)
        thing.world.relink()


def check(thing: Object) -> ir.Skill:
    """Raises the refusal that `activate` would meet."""
    skill = thing.kind.node.skill
    try:
        if skill is not None and skill.kind != "passive" and thing.active:
            bank(thing)
        if skill is None or not thing.active or not thing.values["ready"]:
            raise Refusal("not_ready", subject=thing)
        if skill.requires:
            thing.world.engine.compiler.requires(skill.requires)(thing.world, thing)
    except Refusal as refusal:
        refusal.attempt = f"activating {thing}"
        raise
    return skill


def activate(thing: Object | None) -> None:
    if thing is not None:
        _start(thing, check(thing))


def _start(thing: Object, skill: ir.Skill) -> None:
    write(thing, "active", True)
    write_difference(thing, "stored", ONE)
    write_sum(thing, "activations", ONE)
    ammo = ONE if skill.kind == "next" else thing.values["ammo"] if skill.kind == "ammo" else 0
    if (cell := thing.cell("ammo_left")) is not None:
        store(cell, cell.stored(), ammo or 0)
    _set_time(thing, thing.values["duration"] if skill.kind in ("duration", "ammo") else None, running=True)
    activations = thing.values["activations"]
    _run(thing, skill.on_start)
    announce(thing.world, "started", thing)
    spent = skill.kind == "instant" or (skill.kind == "ammo" and not thing.values["ammo_left"])
    if spent and thing.values["activations"] == activations:
        deactivate(thing)


def deactivate(thing: Object | None) -> None:
    skill = thing.kind.node.skill if thing else None
    if thing is None or skill is None or skill.kind == "passive" or thing.gone:
        return
    world = thing.world
    if not read_base(thing, "active", None) or thing in world.skills_ending:
        return
    world.skills_ending.add(thing)
    try:
        _run(thing, skill.on_end)
        write(thing, "active", False)
        write(thing, "ammo_left", 0)
        _set_time(thing, 0, running=False)
    finally:
        world.skills_ending.discard(thing)
    world.skills_ended[thing] = world.events_emitted
    announce(world, "ended", thing)


def skill_gain(thing: Object, event: int, amount: int | None) -> None:
    values = thing.values
    if not values["active"] and event > thing.world.skills_ended.get(thing, 0):
        write_sum(thing, "points", times(amount, values["gain_rate"]))


def skill_spend(thing: Object) -> None:
    if thing.values["active"]:
        write_difference(thing, "ammo_left", ONE)


def skill_trigger(thing: Object) -> None:
    try:
        skill = check(thing)
    except Refusal:
        return
    _start(thing, skill)


def try_triggers(world: "World") -> None:
    """Step 4 of a tick: oldest first, each tested at its turn."""
    last = -1
    while True:
        for gate in drain(world.triggers):
            gate.refresh()
        gate = min((gate for gate in world.armed if gate.rank > last), key=rank_of, default=None)
        if gate is None:
            return
        last = gate.rank
        skill = gate.owner.kind.node.skill
        assert skill is not None
        _start(gate.owner, skill)
