"""The life of an object: birth, moving, lying dormant, and going."""

from collections.abc import Collection, Mapping

from hoyle import ir, limits
from hoyle.model.specs import Kind
from hoyle.runtime.errors import LimitPassed, RuleError
from hoyle.runtime.objects.placement import find_slot, free_cell, target_of
from hoyle.runtime.props.reading import read_base
from hoyle.runtime.props.writing import fit
from hoyle.runtime.reactive.graph import NO_READERS, tell
from hoyle.runtime.state.cells import Countdown, freeze, make_cell
from hoyle.runtime.state.objects import Object, Slot
from hoyle.runtime.state.world import World
from hoyle.runtime.time import timers
from hoyle.runtime.time.events import listen, run_own
from hoyle.runtime.time.settling import StageWatcher
from hoyle.values import short_name

Given = Mapping[str, object]


class _Copied(dict[str, object]):
    """Stored values, among which even a number that is `none` stands. `unwritten` are still as they began."""

    unwritten: Collection[str] = ()


def likeness(thing: Object | None) -> tuple[str | None, Given]:
    """What to spawn for a copy of it. Until it is gone, a prop with no cell is as its type has it."""
    if thing is None:
        return None, {}
    names = thing.kind.props if thing.gone else thing.cells
    given = _Copied({name: read_base(thing, name, None) for name in names if name != ir.PARTIES})
    given.unwritten = () if thing.gone else unwritten(thing)
    return thing.kind.name, given


def unwritten(thing: Object) -> set[str]:
    return {name for name, cell in thing.cells.items() if not cell.written}


def conceive(world: World, kind: Kind, given: Given) -> Object:
    """An object that is not yet in the world."""
    if len(world.objects) >= limits.OBJECTS:
        raise LimitPassed(f"the world passed the limit on the number of objects, {limits.OBJECTS:_}")
    if kind.node.singleton:
        refuse_second(world, kind)
    world.spend(kind.weight)
    world.objects_made += 1
    thing = Object(world, kind, world.objects_made)
    if given:
        give(thing, given, given.unwritten if type(given) is _Copied else ())
    return thing


def refuse_second(world: World, kind: Kind) -> None:
    if kind.node.singleton and kind.name in world.singletons:
        living = world.singletons[kind.name]
        raise RuleError(
            "second-singleton", f"`{short_name(kind.name)}` is a singleton, and {living} still lives"
        )


def give(thing: Object, given: Given, unwritten: Collection[str]) -> None:
    for name, value in given.items():
        spec = thing.kind.props.get(name)
        if (
            spec is not None
            and not spec.derived
            and (value is not None or not spec.numeric or type(given) is _Copied)
        ):
            make_cell(thing, spec, value).written = name not in unwritten


def give_first_values(thing: Object, but: Collection[str] = ()) -> None:
    world = thing.world
    if world.unborn >= limits.TREE_DEPTH:
        most = f"{limits.TREE_DEPTH}, each spawned by a first value of the last"
        raise LimitPassed(f"objects passed the limit on nesting, {most}")
    world.unborn += 1
    try:
        for name in thing.kind.made_at_birth:
            cell = thing.cell(name)
            if cell is not None and cell.ends and name not in but:
                fit(cell)
    finally:
        world.unborn -= 1


def spawn_beside(world: World, name: str | None, given: Given, maker: Object | None) -> Object | None:
    """`spawn` with no `into`."""
    if name is None:
        return None
    if maker is not None and maker.slot is not None:
        return spawn_into(world, name, given, maker.slot, None)
    thing = conceive(world, _spawnable(world, name), given)
    give_first_values(thing)
    bring_in(thing, None)
    return thing


def spawn_into(
    world: World, name: str | None, given: Given, target: Object | Slot | None, slot_name: str | None
) -> Object | None:
    if name is None or target is None:
        return None
    thing = conceive(world, _spawnable(world, name), given)
    slot = find_slot(thing, *target_of(target, slot_name), falls=not thing.kind.node.bound)
    thing.parent, thing.slot = slot.owner if slot else None, slot
    give_first_values(thing)
    if slot is None:
        discard(thing)
    else:
        bring_in(thing, slot)
    return thing


def _spawnable(world: World, name: str) -> Kind:
    kind = world.model.kind(name)
    if kind.status is not None:
        raise RuleError("wrong-object", f"`{short_name(name)}` is a status: it is applied, not spawned")
    return kind


def bring_in(thing: Object, slot: Slot | None) -> None:
    """Puts a conceived object into the world, and starts it."""
    kind = thing.kind
    install(thing, slot)
    if kind.at_birth is not None:
        kind.at_birth(thing)
    if kind.node.reactions:
        note_birth_stages(thing)
    if kind.node.timers:
        timers.start_members(thing)
    if thing.world.journal is not None:
        thing.world.journal.spawned(thing)
    if thing.kind.on_spawn:
        run_own(thing, thing.kind.on_spawn)


def install(thing: Object, slot: Slot | None) -> None:
    """Makes an object part of the world, and runs nothing."""
    world = thing.world
    if slot is not None:
        if slot.owner.parent is not None:
            _check_depth(thing, slot)
        enter(thing, slot)
    thing.born = True
    world.objects[thing.id] = thing
    wire(thing)
    may_sleep = thing.displaced or (slot is not None and (slot.spec is not None or not slot.owner.active))
    if not (may_sleep and follow_place(thing)):
        take_part(thing)
    start_countdowns(thing)
    if thing.readers:
        tell(thing)
    if world.links:
        world.relink()


def start_countdowns(thing: Object) -> None:
    for name in thing.kind.countdowns:
        cell = thing.cells[name]
        cell.set_base(cell.base)


def note_birth_stages(thing: Object) -> None:
    for watcher in thing.watchers:
        if type(watcher) is StageWatcher and watcher.state is None:
            watcher.notice()


def wire(thing: Object) -> None:
    world, kind = thing.world, thing.kind
    if kind.wiring:
        watchers = thing.watchers = []
        for make in kind.wiring:
            if (watcher := make(thing)) is not None:
                watchers.append(watcher)
    if kind.node.singleton:
        world.singletons[kind.name] = thing
        tell(world.singleton_changes)


def unwire(thing: Object) -> None:
    world = thing.world
    for watcher in thing.watchers:
        watcher.retire()
    thing.watchers, thing.charger = (), None
    for roster in world.rosters_of.get(thing.kind.name, ()):
        roster.discard(thing)
    if thing.kind.node.singleton and world.singletons.get(thing.kind.name) is thing:
        del world.singletons[thing.kind.name]
        tell(world.singleton_changes)


def take_part(thing: Object) -> None:
    """Lists the object, or takes it off the lists, as it is active or not."""
    for roster in thing.world.rosters_of.get(thing.kind.name, ()):
        (roster.add if thing.active else roster.discard)(thing)
    if thing.kind.handlers or thing.listening:
        listen(thing)


def _check_depth(thing: Object, slot: Slot) -> None:
    def height(top: Object) -> int:
        return 1 + max(map(height, top.held()), default=0) if top.slots else 1

    if slot.owner.parent is not None and len(slot.owner.lineage()) + height(thing) > limits.TREE_DEPTH:
        raise LimitPassed(f"objects passed the limit on nesting, {limits.TREE_DEPTH} inside one another")


def enter(thing: Object, slot: Slot) -> None:
    thing.parent, thing.slot = slot.owner, slot
    if slot.spec is not None and slot.spec.cells is not None:
        if thing.seat is None:
            thing.seat = free_cell(slot, thing.kind)
        if thing.seat is not None:
            slot.stacks.setdefault(thing.seat, []).append(thing)
    slot.add(thing)


def leave(thing: Object) -> None:
    """Takes it out of its slot, which it still remembers."""
    slot = thing.slot
    if slot is not None:
        if thing.seat is not None:
            slot.stacks[thing.seat].remove(thing)
            if not slot.stacks[thing.seat]:
                del slot.stacks[thing.seat]
            thing.seat = None
        slot.discard(thing)


def follow_place(thing: Object) -> bool:
    """Sends it and all that it holds to sleep, or wakes them, as its place now asks. Says if it did."""
    slot = thing.slot
    paused = slot is not None and (_sleeps(slot.owner) or (slot.spec is not None and slot.spec.dormant))
    active = not paused and not thing.displaced
    if paused != thing.paused:
        thing.paused = paused
        for cell in thing.cells.values():
            if type(cell) is Countdown and cell.running:
                cell.run_for(cell.stored(), relinks=False)
    if active == thing.active:
        if thing.displaced and thing.kind.handlers:
            listen(thing)
        return False
    thing.active = active
    take_part(thing)
    timers.follow_owner(thing)
    for watcher in thing.watchers:
        watcher.invalidate()
    for cell in thing.cells.values():
        if cell.spec.modifiers:
            cell.invalidate()
    for each in thing.held():
        follow_place(each)
    return True


def _sleeps(thing: Object) -> bool:
    return thing.paused or thing.displaced


def displace(status: Object, displaced: bool) -> None:
    status.displaced = displaced
    follow_place(status)
    status.world.relink()


def relocate(thing: Object, slot: Slot) -> None:
    if thing in slot.members:
        return
    _check_depth(thing, slot)
    leave(thing)
    enter(thing, slot)
    if not follow_place(thing) and thing.kind.handlers:
        listen(thing)
    tell(thing)
    thing.world.relink()
    if thing.world.journal is not None:
        thing.world.journal.moved(thing)


def is_tied(thing: Object, owner: Object) -> bool:
    """Whether being bound keeps it from going to `owner`."""
    return thing.kind.node.bound and thing.parent is not None and thing.parent is not owner


def move(
    thing: Object | None, target: Object | Slot | None, slot_name: str | None, falls: bool = False
) -> None:
    owner, slot_name = target_of(target, slot_name)
    if thing is None or owner is None or thing.gone or not thing.born or is_tied(thing, owner):
        return
    slot = find_slot(thing, owner, slot_name, falls and not thing.kind.node.bound)
    if slot is not None:
        relocate(thing, slot)
    elif falls and not thing.kind.node.bound:
        destroy(thing)


def drop(thing: Object | None, target: Object | Slot | None, slot_name: str | None) -> None:
    move(thing, target, slot_name, falls=True)


def fall_from(holder: Object, thing: Object) -> None:
    if thing.gone or thing.parent is not holder:
        return
    slot = None if thing.kind.node.bound else find_slot(thing, holder.parent, None, falls=True)
    if slot is None:
        destroy(thing)
    else:
        relocate(thing, slot)


def discard(thing: Object) -> None:
    """Makes it gone, and runs nothing."""
    world = thing.world
    freeze(thing)
    thing.gone, thing.active = True, False
    if thing.born:
        del world.objects[thing.id]
        leave(thing)
        unwire(thing)
        if thing.listening:
            listen(thing)
    for timer in [*thing.timers] if thing.timers else ():
        timers.cancel(world, timer)
    if thing.readers:
        tell(thing)
    thing.readers = NO_READERS
    if world.links:
        world.relink()
    world.buried()


def destroy(thing: Object | None) -> None:
    if thing is None or thing.gone or thing.dying:
        return
    thing.dying = True
    try:
        if thing.born and thing.kind.on_destroy:
            run_own(thing, thing.kind.on_destroy)
    finally:
        if not thing.world.suspended:
            discard(thing)
    if thing.born and thing.world.journal is not None:
        thing.world.journal.destroyed(thing)
    if thing.born and thing.kind.after_destroy is not None:
        thing.kind.after_destroy(thing)
    if thing.slots:
        for each in thing.held():
            fall_from(thing, each)
