"""Skills: turning points into charges, starting and ending. All their state is in ordinary props."""

from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, Any

from hoyle.check import ir
from hoyle.compile.compiler import Compiler
from hoyle.numbers import ONE
from hoyle.runtime.cells import Countdown
from hoyle.runtime.errors import Refusal
from hoyle.runtime.events import emit
from hoyle.runtime.graph import drain
from hoyle.runtime.kinds import Kind
from hoyle.runtime.lines import still, times
from hoyle.runtime.objects import Object
from hoyle.runtime.reactions import Gate, Upkeep
from hoyle.runtime.reading import watch
from hoyle.runtime.writing import store, write, write_difference, write_sum

if TYPE_CHECKING:
    from hoyle.runtime.world import World

_WAS_FULL = "was full"
_KEPT = ("points", "stored", "active", "activations", "ammo_left", _WAS_FULL)


def equip(compiler: Compiler, kind: Kind, skill: ir.Skill) -> None:
    if skill.kind == "passive":
        return
    props = kind.props
    props["time_left"].after_write = _idle_has_no_time
    props["points"].after_write = props["stored"].after_write = bank
    props["time_left"].when_empty = deactivate
    if skill.kind in ("ammo", "next"):
        props["ammo_left"].when_empty = deactivate
    kind.wiring.append(_banker)
    kind.at_birth = bank
    if skill.triggers:
        triggers = [compiler.gate([test]) for test in skill.triggers]
        allowed = compiler.gate([require.test for require in skill.requires])

        def would_start(world: "World", thing: Object) -> Any:
            reader = world.reader
            if watch(thing, "stored", reader) < ONE or watch(thing, "active", reader):
                return False
            return any(test(world, thing) for test in triggers) and (
                not skill.requires or allowed(world, thing)
            )

        kind.wiring.append(lambda thing: Gate(thing, thing.world.triggers, thing.world.armed, would_start))


def _banker(thing: Object) -> Upkeep:
    """Banks when the cost or the number of charges changes, or a rate brings enough points."""
    for name in _KEPT:
        thing.cell(name)
    upkeep = Upkeep(thing, _watch_terms, bank)
    thing.cells["points"].sentry = thing.cells["stored"].sentry = upkeep
    return upkeep


def _watch_terms(world: "World", thing: Object) -> bool:
    still(watch(thing, "cost", world.reader))
    still(watch(thing, "charges", world.reader))
    return True


def bank(thing: Object) -> None:
    """Turns points into charges."""
    if not thing.born:
        return
    cells, values = thing.cells, thing.values
    points_cell, stored_cell, full_cell = cells["points"], cells["stored"], cells[_WAS_FULL]
    had_points, had_stored, was_full = points_cell.stored(), stored_cell.stored(), full_cell.base
    cost, charges = values["cost"] or 0, (values["charges"] or 0) // ONE * ONE
    points, stored = had_points or 0, had_stored or 0
    if stored < charges:
        if was_full:
            points = 0
        made = points // cost if cost else charges // ONE
        points, stored = points - made * cost, stored + made * ONE
    full = stored >= charges
    if full:
        points, stored = cost, charges
    if points_cell.trip != (trip := None if full else cost):
        points_cell.trip = trip
        points_cell.floor = points_cell.ceiling = 0
        if points_cell.rate:
            thing.world.restless[points_cell] = None
    if points != had_points:
        store(points_cell, had_points, points)
    if stored != had_stored:
        store(stored_cell, had_stored, stored)
    if full != was_full:
        full_cell.base = full_cell.value = values[_WAS_FULL] = full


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


def _idle_has_no_time(thing: Object) -> None:
    if not thing.values["active"]:
        _set_time(thing, 0, running=False)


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
    cells, values = thing.cells, thing.values
    active, stored, activations = cells["active"], cells["stored"], cells["activations"]
    store(active, active.base, True)
    store(stored, stored.stored(), max(0, stored.stored() - ONE))
    bank(thing)
    store(activations, activations.base, count := activations.base + ONE)
    if skill.kind in ("ammo", "next"):
        store(
            cells["ammo_left"],
            cells["ammo_left"].stored(),
            ONE if skill.kind == "next" else values["ammo"] or 0,
        )
    elif cells["ammo_left"].base:
        write(thing, "ammo_left", 0)
    _set_time(thing, values["duration"] if skill.kind in ("duration", "ammo") else None, running=True)
    _run(thing, skill.on_start)
    emit(thing.world, "started", [thing, False, False, 0])
    spent = skill.kind == "instant" or (skill.kind == "ammo" and not thing.values["ammo_left"])
    if spent and thing.values["activations"] == count:
        deactivate(thing)


def deactivate(thing: Object | None) -> None:
    skill = thing.kind.node.skill if thing else None
    if thing is None or skill is None or skill.kind == "passive" or thing.gone or not thing.born:
        return
    world = thing.world
    if not thing.cells["active"].base or thing in world.skills_ending:
        return
    world.skills_ending.add(thing)
    try:
        _run(thing, skill.on_end)
        write(thing, "active", False)
        if thing.values["ammo_left"] or skill.kind in ("ammo", "next"):
            write(thing, "ammo_left", 0)
        _set_time(thing, 0, running=False)
    finally:
        world.skills_ending.discard(thing)
    if world.chain:
        world.skills_ended[thing] = world.events_emitted
    emit(world, "ended", [thing, False, False, 0])


def skill_gain(thing: Object, event: int, amount: int | None) -> None:
    values, ended = thing.values, thing.world.skills_ended
    if not values["active"] and (not ended or event > ended.get(thing, 0)):
        rate = values["gain_rate"]
        write_sum(thing, "points", amount if rate == ONE else times(amount, rate))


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
    stale, armed = world.triggers, world.armed
    waiting = [(gate.rank, id(gate), gate) for gate in armed]
    heapify(waiting)
    last = -1
    while True:
        for gate in drain(stale) if stale else ():
            gate.refresh()
            if gate.rank > last and gate in armed:
                heappush(waiting, (gate.rank, id(gate), gate))
        while waiting and (waiting[0][0] <= last or waiting[0][2] not in armed):
            heappop(waiting)
        if not waiting:
            return
        last, _, gate = heappop(waiting)
        skill = gate.owner.kind.node.skill
        assert skill is not None
        _start(gate.owner, skill)
