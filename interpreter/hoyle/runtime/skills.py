"""Skills: starting and ending. All their state is in ordinary props."""

from bisect import insort
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from hoyle import ir
from hoyle.compile.compiler import Compiler
from hoyle.compile.statements import FUEL
from hoyle.compile.unit import Compiled
from hoyle.numbers import ONE
from hoyle.runtime.charging import Charger, Gain, Trigger
from hoyle.runtime.errors import Refusal
from hoyle.runtime.events import mention
from hoyle.runtime.graph import drain, rank_of
from hoyle.runtime.kinds import Kind, runnables
from hoyle.runtime.lines import times
from hoyle.runtime.objects import Object
from hoyle.runtime.reading import watch
from hoyle.runtime.writing import store, write, write_difference, write_sum

if TYPE_CHECKING:
    from hoyle.runtime.world import World


def equip(compiler: Compiler, kind: Kind, skill: ir.Skill, aimed_at: set[str]) -> None:
    """`aimed_at` names each prop that a modifier or a rate of the program aims at.

    It takes the skill's gains out of the type's `rates`, and so must come before those are wired.
    """
    if skill.kind == "passive":
        return
    props = kind.props
    props["time_left"].after_write = _idle_has_no_time
    props["points"].after_write = props["stored"].after_write = props["active"].after_write = bank
    props["time_left"].when_empty = deactivate
    if skill.kind in ("ammo", "next"):
        props["ammo_left"].when_empty = deactivate
    kind.on_start, kind.on_end = runnables(compiler, skill.on_start), runnables(compiler, skill.on_end)
    kind.at_birth = bank
    bare = all(props[name].plain and name not in aimed_at for name in ("active", "stored"))
    kind.wiring.append(partial(Charger, bare=bare))
    for line, function in list(kind.rates) if bare else ():
        if _is_gain(line):
            kind.rates.remove((line, function))
            rest = compiler.rates(replace(line, scope=line.scope[2:]))
            kind.wiring.append(partial(Gain, node=line, function=rest))
    if skill.triggers:
        ready_is_plain = bare and "ready" not in aimed_at
        eager = ready_is_plain and not skill.requires and any(_is_own(t, "ready") for t in skill.triggers)
        kind.wiring.append(partial(Trigger, test=_would_start(compiler, skill, bare), eager=eager))


def _is_own(expr: ir.Expr, name: str) -> bool:
    return (
        isinstance(expr, ir.Read)
        and isinstance(expr.target, ir.Self)
        and (expr.name, expr.facet) == (name, "value")
    )


def _is_gain(line: ir.Rate) -> bool:
    """Whether its gate opens with `not active and stored < charges`."""
    match line.scope:
        case [ir.Guard(ir.Unary("not", active)), ir.Guard(ir.Binary("<", stored, charges)), *_]:
            return _is_own(active, "active") and _is_own(stored, "stored") and _is_own(charges, "charges")
    return False


def _would_start(compiler: Compiler, skill: ir.Skill, bare: bool) -> Compiled:
    triggers = [compiler.gate([test]) for test in skill.triggers]
    allowed = compiler.gate([require.test for require in skill.requires])

    def would_start(world: "World", thing: Object) -> Any:
        reader = world.reader
        if not bare and (watch(thing, "stored", reader) < ONE or watch(thing, "active", reader)):
            return False
        for test in triggers:
            if test(world, thing):
                return not skill.requires or allowed(world, thing)
        return False

    return would_start


def bank(thing: Object) -> None:
    if thing.charger is not None:
        thing.charger.refresh()


def _idle_has_no_time(thing: Object) -> None:
    if thing.charger is not None and not thing.values["active"]:
        thing.charger.time_left.run_for(0, False)


def check(thing: Object) -> ir.Skill:
    """Raises the refusal that `activate` would meet."""
    skill = thing.kind.node.skill
    try:
        if thing.active:
            bank(thing)
        if skill is None or thing.charger is None or not thing.active or not thing.values["ready"]:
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
    charger, world, mode = thing.charger, thing.world, skill.kind
    assert charger is not None
    store(charger.active, charger.active.base, True)
    stored = charger.stored.stored()
    store(charger.stored, stored, stored - ONE if stored > ONE else 0)
    charger.refresh()
    activations, ammo = charger.activations, charger.ammo_left
    store(activations, activations.base, count := activations.base + ONE)
    if mode == "ammo" or mode == "next":
        store(ammo, ammo.stored(), ONE if mode == "next" else thing.values["ammo"] or 0)
    elif ammo.base:
        write(thing, "ammo_left", 0)
    charger.time_left.run_for(
        thing.values["duration"] if mode == "duration" or mode == "ammo" else None, True
    )
    try:
        for block, function in thing.kind.on_start:
            if not thing.gone:
                world.run(block, function, thing)
        mention(world, world.started, thing)
    except BaseException:  # A limit, or Ctrl-C. Nothing else would ever end an instant skill.
        if mode == "instant":
            _go_idle(thing)
        raise
    spent = mode == "instant" or (mode == "ammo" and not thing.values["ammo_left"])
    if spent and thing.values["activations"] == count:
        deactivate(thing)


def deactivate(thing: Object | None) -> None:
    if thing is None or thing.charger is None or not thing.charger.active.base:
        return
    world, kind = thing.world, thing.kind
    if kind.on_end:
        if thing in world.skills_ending:
            return
        world.skills_ending.add(thing)
        try:
            for block, function in kind.on_end:
                if not thing.gone:
                    world.run(block, function, thing)
        finally:
            world.skills_ending.discard(thing)
            _go_idle(thing)
    else:
        _go_idle(thing)
    if world.chain:
        world.skills_ended[thing] = world.fuel
    mention(world, world.ended, thing)


def _go_idle(thing: Object) -> None:
    """Its `on end` may have destroyed it, or made it a type that is no such skill."""
    charger = thing.charger
    if charger is None:
        if not thing.kind.is_passive:
            write(thing, "active", False)
            write(thing, "ammo_left", 0)
        return
    store(charger.active, charger.active.base, False)
    charger.wake()
    if charger.ammo_left.base or charger.ammo_left.slope:
        write(thing, "ammo_left", 0)
    charger.time_left.run_for(0, False)


def skill_gain(thing: Object, event: list[Any], amount: int | None) -> None:
    """Fuel only falls while rules run, so it tells whether the event began before the skill ended."""
    charger, ended = thing.charger, thing.world.skills_ended
    if charger is None or amount is None or (ended and thing in ended and event[FUEL] > ended[thing]):
        return
    if charger.taking:  # The short way of `write_sum`, without its call and its search for the cell.
        cell = charger.points
        points = cell.base + amount
        if cell.floor < points and points < cell.ceiling and not cell.fresh:
            cell.base = points
        else:
            write_sum(thing, "points", amount)
    elif not (charger.active.base if charger.bare else thing.values["active"]):
        write_sum(thing, "points", times(amount, thing.values["gain_rate"]))


def skill_spend(thing: Object) -> None:
    if thing.values["active"]:
        write_difference(thing, "ammo_left", ONE)


def skill_trigger(thing: Object) -> None:
    try:
        skill = check(thing)
    except Refusal:
        return
    _start(thing, skill)


def _latest_first(trigger: Trigger) -> int:
    return -trigger.rank


def try_triggers(world: "World") -> None:
    """Step 4 of a tick: oldest first, each tested at its turn."""
    stale, armed = world.triggers, world.armed
    for trigger in drain(stale):
        trigger.refresh()
    waiting, last = sorted(armed, key=rank_of, reverse=True), -1
    while waiting:
        trigger = waiting.pop()
        if trigger.rank > last and trigger in armed:
            last, skill = trigger.rank, trigger.owner.kind.node.skill
            assert skill is not None
            _start(trigger.owner, skill)
            for other in drain(stale) if stale else ():
                other.refresh()
                if other.rank > last and other in armed:
                    insort(waiting, other, key=_latest_first)
