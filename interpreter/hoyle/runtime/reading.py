"""How rules read a world. With a `reader`, each of these also notes what was read."""

from collections.abc import Collection
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from hoyle import ir
from hoyle.numbers import ONE
from hoyle.runtime.errors import RuleError
from hoyle.runtime.graph import Node
from hoyle.values import STAGE, Symbol, short_name, symbol

if TYPE_CHECKING:
    from hoyle.runtime.cells import Cell
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

STATUSES = "<statuses>"  # The key, among an object's slots, of where its statuses are.

by_age = attrgetter("id")


def watch(thing: "Object | None", name: str, reader: Node) -> Any:
    """An effective value, which may be a line."""
    if thing is None:
        return None
    cells = thing.cells
    if name in cells:
        cell: Any = cells[name]
    elif name in thing.values or (cell := thing.cell(name)) is None:
        thing.readers[reader] = None  # If it ever gets a cell, that takes these readers over.
        return thing.values.get(name)
    cell.readers[reader] = None
    return cell.value if cell.fresh else cell.compute()


def read(thing: "Object", name: str, reader: Node | None) -> Any:
    return thing.values[name] if reader is None else watch(thing, name, reader)


def _cell(thing: "Object | None", name: str, reader: Node | None) -> "Cell | None":
    if thing is None:
        return None
    if reader is not None:
        thing.readers[reader] = None
    return thing.cell(name)


def read_base(thing: "Object | None", name: str, reader: Node | None) -> Any:
    cell = _cell(thing, name, reader)
    if cell is None or reader is None:
        return cell and cell.stored()
    cell.readers[reader] = None
    if not cell.fresh:
        cell.floor = cell.ceiling = 0
    if cell.ends and not cell.ends.exposed:
        cell.ends.exposed = True
        cell.world.restless[cell] = None
    return cell.stored_line()


def _ends(thing: "Object | None", name: str, reader: Node | None) -> tuple[Any, Any]:
    cell = _cell(thing, name, reader)
    if cell is None:
        return None, None
    return cell.ends.read(reader) if cell.ends else (cell.low, cell.high)


def read_min(thing: "Object | None", name: str, reader: Node | None) -> Any:
    return _ends(thing, name, reader)[0]


def read_max(thing: "Object | None", name: str, reader: Node | None) -> Any:
    return _ends(thing, name, reader)[1]


def read_stage(thing: "Object | None", name: str, reader: Node | None) -> Symbol | None:
    if thing is None:
        return None
    value, spec = read(thing, name, reader), thing.kind.props.get(name)
    if spec is None or (index := spec.stage_of(value)) < 0:
        return None
    return symbol(STAGE, spec.node.stages[index].name)


def in_stage(thing: "Object | None", name: str, stage: str, mode: str, reader: Node | None) -> bool:
    if thing is None:
        return False
    value = thing.values[name] if reader is None else watch(thing, name, reader)
    if value is None:
        return False
    spec = thing.kind.props[name]
    wanted = spec.stage_index.get(stage)
    if wanted is None:
        return False
    if spec.numeric:
        # Only the edges that matter are compared, so that a moving value wakes nobody at the others.
        low, high = spec.bands[wanted]
        reached = mode == "is at most" or low is None or value >= low
        holds = reached and (mode == "is at least" or high is None or value < high)
    else:
        index = spec.stage_of(value)
        holds = (index >= wanted or mode == "is at most") and (0 <= index <= wanted or mode == "is at least")
    return holds != (mode == "is not")


def ancestor(thing: "Object | None", having: str, reader: Node | None) -> "Object | None":
    first = thing
    while thing is not None:
        if reader is not None:
            thing.readers[reader] = None
        if thing is not first and (having in thing.kind.props or having in thing.kind.slots):
            break
        thing = thing.parent
    return thing


def items(thing: "Object | None", name: str, reader: Node | None) -> "tuple[Object, ...] | None":
    if thing is None:
        return None
    slot = thing.slots.get(name) or thing.slot_named(name)
    if slot is not None:
        return slot.read(reader)
    if reader is not None:
        thing.readers[reader] = None
    return None


def contents(thing: "Object | None", which: str, reader: Node | None) -> "tuple[Object, ...] | None":
    if thing is None or which == "statuses":
        return items(thing, STATUSES, reader)
    if reader is not None:
        thing.readers[reader] = None
    names = thing.kind.slots
    if which == "contents" and which in names:
        return items(thing, which, reader)
    found = [each for name in names for each in items(thing, name, reader) or ()]
    return tuple(sorted(found, key=by_age) if len(names) > 1 else found)


def is_inside(thing: "Object | None", owner: "Object | None", name: str, reader: Node | None) -> bool:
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


def instances(world: "World", kinds: frozenset[str], reader: Node | None) -> "tuple[Object, ...]":
    return (world.rosters.get(kinds) or world.roster(kinds)).read(reader)


def singleton(world: "World", name: str, reader: Node | None) -> "Object | None":
    if reader is not None:
        world.singleton_changes.readers[reader] = None
    return world.singletons.get(name)


def signals(world: "World", name: str, reader: Node | None) -> int:
    channel = world.channel(name)
    if reader is not None:
        channel.readers[reader] = None
        channel.heeded = True
    return channel.count * ONE


def narrow(value: Any, kinds: frozenset[str], wanted: str) -> Any:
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
