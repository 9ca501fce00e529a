"""How rules look around a world. With a `reader`, each of these also notes what was read."""

from collections.abc import Collection
from typing import Any

from hoyle import ir
from hoyle.runtime.errors import RuleError
from hoyle.runtime.props.reading import read
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.state.objects import NOBODY, STATUSES, Object, Slot, by_age
from hoyle.runtime.state.world import World
from hoyle.values import short_name


def ancestor(thing: Object | None, having: str, reader: Node | None) -> Object | None:
    first = thing
    while thing is not None:
        if reader is not None:
            thing.readers[reader] = None
        if thing is not first and (having in thing.kind.props or having in thing.kind.slots):
            break
        thing = thing.parent
    return thing


def items(thing: Object | None, name: str, reader: Node | None) -> tuple[Object, ...] | None:
    if thing is None:
        return None
    slot = thing.slots.get(name) or thing.slot_named(name)
    if slot is not None:
        return slot.read(reader)
    if reader is not None:
        thing.readers[reader] = None
    return None


def contents(thing: Object | None, which: str, reader: Node | None) -> tuple[Object, ...] | None:
    if thing is None or which == "statuses":
        return items(thing, STATUSES, reader)
    if reader is not None:
        thing.readers[reader] = None
    names = thing.kind.slots
    if which == "contents" and which in names:
        return items(thing, which, reader)
    found = [each for name in names for each in items(thing, name, reader) or ()]
    return tuple(sorted(found, key=by_age))


def slots_in(thing: Object | None, name: str | None, which: str | None, reader: Node) -> tuple[Slot, ...]:
    """The slots whose members `items` gives for that `name`, or else `contents` for `which`."""
    if thing is None:
        return ()
    thing.readers[reader] = None
    if which == "statuses" or (which == "contents" and which in thing.kind.slots):
        name = STATUSES if which == "statuses" else which
    return tuple(slot for each in ([name] if name else thing.kind.slots) if (slot := thing.slot_named(each)))


def is_inside(thing: Object | None, owner: Object | None, name: str, reader: Node | None) -> bool:
    if thing is None or owner is None:
        return False
    if reader is not None:
        thing.readers[reader] = None
    slot = owner.slots.get(name)
    return slot is not None and thing in slot.members


def has(subject: Any, kinds: Collection[str | None], mutation: str | None, reader: Node | None) -> bool:
    if subject is None:
        return False
    if isinstance(subject, tuple):
        for each in subject:
            if isinstance(each, str):
                if each in kinds or each == mutation:
                    return True
            elif each is not None:
                if reader is not None:
                    each.readers[reader] = None
                if each.kind.name in kinds:
                    return True
        return False
    if reader is not None:
        subject.readers[reader] = None
    if subject.kind.node.mutations:
        mutations = read(subject, ir.MUTATIONS, reader)
        if mutation in mutations or (isinstance(kinds, tuple) and kinds[0] in mutations):
            return True
    if not kinds:
        return False
    if reader is not None:
        for name in (STATUSES, *subject.kind.slots):
            items(subject, name, reader)
    for slot in subject.slots.values():
        for each in slot.members:
            if each.kind.name in kinds:
                return True
    return False


def instances(world: World, kinds: frozenset[str], reader: Node | None) -> tuple[Object, ...]:
    return (world.rosters.get(kinds) or world.roster(kinds)).read(reader)


def singleton(world: World, name: str, reader: Node | None) -> Object | None:
    if reader is not None:
        world.singleton_changes.readers[reader] = None
    return world.singletons.get(name)


def narrow(value: Any, kinds: frozenset[str], wanted: str) -> object:
    if isinstance(value, tuple):
        for each in value:
            if each is not None and (isinstance(each, (tuple, str)) or each.kind.name not in kinds):
                narrow(each, kinds, wanted)
    elif value is not None:
        name = value if isinstance(value, str) else value.kind.name
        if name not in kinds:
            what = f"`{short_name(name)}`" if name is value else value
            raise RuleError("wrong-object", f"{wanted} is wanted here, and {what} is not one")
    return value


def watch_shape(thing: Object | None, reader: Node) -> object:
    """The object, or `NOBODY`, for a reader of its type or its place."""
    if thing is None:
        return NOBODY
    thing.readers[reader] = None
    return thing
