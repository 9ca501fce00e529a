"""`become`: the same object with another type, and what it carries over."""

from hoyle import ir
from hoyle.model.specs import Kind
from hoyle.runtime.errors import FAULTS, RuleError
from hoyle.runtime.objects import lifecycle
from hoyle.runtime.objects.placement import Limits, limits_of, objection
from hoyle.runtime.props.writing import fit
from hoyle.runtime.reactive.graph import tell
from hoyle.runtime.state.objects import STATUSES, Object
from hoyle.runtime.state.watchers import Reaction
from hoyle.runtime.time import timers
from hoyle.values import short_name

_OF_A_START = ("active", "time_left", "ammo_left")  # A passive skill has no starts.


def _carried(thing: Object, kind: Kind) -> dict[str, object]:
    carried = {}
    for name, old in thing.kind.props.items():
        new = kind.props.get(name)
        if new is None or old.derived or (cell := thing.cell(name)) is None:
            continue
        a, b = old.node.type, new.node.type
        if a == b or (type(a) is type(b) and not isinstance(a, ir.Scalar | ir.EnumType | ir.RecordType)):
            value = cell.stored()
            carried[name] = (
                value[max(0, len(value) - new.keeps) :] if new.keeps is not None and value else value
            )
    if thing.kind.node.mutations and ir.MUTATIONS in carried:
        carried[ir.MUTATIONS] = tuple(m for m in carried[ir.MUTATIONS] if m in kind.node.mutations)
    if bool(thing.kind.passive) != bool(kind.passive) and thing.kind.node.skill and kind.node.skill:
        return {name: value for name, value in carried.items() if name not in _OF_A_START}
    return carried


def become(thing: Object | None, name: str | None) -> None:
    if thing is None or name is None or thing.gone or not thing.born or name == thing.kind.name:
        return
    world, old = thing.world, thing.kind
    kind = world.model.kind(name)
    if (kind.status is None) != (old.status is None):
        raise RuleError("wrong-object", f"{thing} cannot become `{short_name(name)}`: only one is a status")
    lifecycle.refuse_second(world, kind)
    states = {w.member(): w.state for w in thing.watchers if isinstance(w, Reaction)}
    carried, cells, constants, home = _carried(thing, kind), thing.cells, thing.constants, thing.slot
    unwritten = lifecycle.unwritten(thing)
    lifecycle.unwire(thing)
    for cell in cells.values():
        cell.freeze(None)
    for timer in [t for t in thing.timers if t.spec in old.timers and t.spec not in kind.timers]:
        timers.cancel(world, timer)
    thing.spent &= {handler.key for handler in kind.node.handlers}

    seat = thing.seat if home and thing.seat is not None and len(home.stacks[thing.seat]) == 1 else None
    position = home.read().index(thing) if home and home.in_order else None
    lifecycle.leave(thing)
    thing.take_kind(kind)
    lifecycle.give(thing, carried, unwritten)
    lifecycle.give_first_values(thing, but=carried)
    lifecycle.start_countdowns(thing)
    if home is not None:
        thing.seat = seat
        lifecycle.enter(thing, home)
        if position is not None:
            home.place(thing, position)
    lifecycle.wire(thing)
    for watcher in thing.watchers:
        if isinstance(watcher, Reaction):
            watcher.state = states.get(watcher.member(), watcher.state)
    lifecycle.take_part(thing)
    tell(thing)
    for source in constants.values():
        tell(source)
    world.relink()
    misfits = _refit_slots(thing)
    world.relink()
    # Only now do the passives of others reach the ends that the carried values must lie between.
    for name in kind.made_at_birth:
        if name in carried and thing.cells[name].ends:
            fit(thing.cells[name])
    lifecycle.note_birth_stages(thing)
    timers.start_members(thing)
    if world.journal is not None:
        world.journal.became(thing, old.name)
    for each in misfits:
        lifecycle.fall_from(thing, each)
    if home and home.spec and home.spec.cells is not None and thing.seat is None and not thing.gone:
        lifecycle.leave(thing)
        lifecycle.fall_from(home.owner, thing)


def _limits(thing: Object, name: str) -> Limits:
    """An error in one must not leave the object half changed, so it is then no limit."""
    try:
        return limits_of(thing.kind.slots[name], thing)
    except FAULTS as fault:
        thing.world.record(fault)
        return None, None


def _refit_slots(thing: Object) -> list[Object]:
    """Gives its slots the new type's rules, and returns what no longer fits, out of any slot.

    The limits are read first, with all still in place, since what it holds may be what makes the room.
    """
    misfits, slots = [], thing.slots
    limits = {
        name: _limits(thing, name) for name in thing.kind.slots if name in slots and slots[name].members
    }
    for name, slot in list(thing.slots.items()):
        if name == STATUSES:
            continue
        members = slot.read()
        for each in members:
            lifecycle.leave(each)
        spec = thing.kind.slots.get(name)
        if spec is None:
            del thing.slots[name]
        else:
            slot.spec, slot.in_order = spec, spec.node.ordered
        tell(slot)
        for each in members:
            if spec is None or objection(slot, each.kind, each, limits=limits[name]):
                misfits.append(each)
            else:
                lifecycle.enter(each, slot)
                lifecycle.follow_place(each)
    return sorted(misfits, key=lambda each: each.id)
