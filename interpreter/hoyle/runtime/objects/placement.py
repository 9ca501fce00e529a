"""Which slot, and which cell of it, has room for an object."""

from collections.abc import Iterator

from hoyle.model.specs import Kind, SlotSpec
from hoyle.numbers import ONE
from hoyle.runtime.props.reading import read_base
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.reactive.lines import Number
from hoyle.runtime.state.objects import Object, Slot

Limits = tuple[int | None, int | None]  # A slot's `holds` and `capacity`.


def limits_of(spec: SlotSpec, owner: Object, watched: bool = False) -> Limits:
    holds, capacity = spec.holds, spec.capacity
    return holds and holds[watched](owner.world, owner), capacity and capacity[watched](owner.world, owner)


def free_cell(slot: Slot, kind: Kind) -> int | None:
    """The first stack of that type with room, or else the first empty cell that accepts it."""
    spec, stacks = slot.spec, slot.stacks
    assert spec is not None and spec.cells is not None and spec.cell_count is not None
    last = len(spec.cells) - 1
    slot.owner.world.spend(len(stacks))
    if kind.node.stackable:
        for index in sorted(stacks):
            height = spec.cells[min(index, last)][1]
            if stacks[index][0].kind is kind and (height is None or (len(stacks[index]) + 1) * ONE <= height):
                return index
    # All cells after the last that is described are alike, so one empty one speaks for the rest.
    for index in range(min(spec.cell_count, last + len(stacks) + 1)):
        match = spec.cells[min(index, last)][0]
        if index not in stacks and (match is None or kind.name in match):
            return index
    return None


class Load:
    """The sum of one prop's stored values over a slot. `unknown` have changed, or are moving."""

    __slots__ = ("sizes", "slot", "total", "unknown")

    def __init__(self, slot: Slot) -> None:
        self.slot, self.total = slot, 0
        self.sizes: dict[Object, Size] = {}
        self.unknown = dict(slot.members)
        slot.followers += (self,)

    def moved(self, thing: Object) -> None:
        if size := self.sizes.pop(thing, None):
            self.total -= size.value
            size.retire()
            thing.world.buried()
        if thing in self.slot.members:
            self.unknown[thing] = None
        else:
            self.unknown.pop(thing, None)

    def read(self, name: str) -> int:
        moving = 0
        self.slot.owner.world.spend(len(self.unknown) >> 1)
        for thing in [*self.unknown]:
            cell = thing.cell(name)
            if cell is not None and (cell.slope or cell.ends or cell.spec.countdown):
                moving += cell.stored() or 0
            else:
                size = self.sizes[thing] = Size(self, thing, (cell and cell.stored()) or 0)
                self.total += size.value
                del self.unknown[thing]
                read_base(thing, name, size)
        return self.total + moving


class Size(Node):
    """What one object adds to a load, until that changes."""

    __slots__ = ("load", "thing", "value")

    def __init__(self, load: Load, thing: Object, value: int) -> None:
        super().__init__(thing.world)
        self.load, self.thing, self.value = load, thing, value

    def invalidate(self) -> None:
        if not self.retired:
            self.load.moved(self.thing)


def _load(slot: Slot, name: str, reader: Node | None) -> Number:
    if reader is not None:
        slot.owner.world.spend(len(slot.members) >> 1)
        return sum(read_base(each, name, reader) or 0 for each in slot.members)
    load = slot.load = slot.load if isinstance(slot.load, Load) else Load(slot)
    return load.read(name)


def objection(
    slot: Slot, kind: Kind, thing: Object | None, reader: Node | None = None, limits: Limits | None = None
) -> str | None:
    """Why the slot would not take the object, or without one, a new object of that type."""
    spec = slot.spec
    if spec is None or kind.status is not None or not spec.accepts(kind.name):
        return "not_accepted"
    node = spec.node
    if reader is not None:
        slot.readers[reader] = None
    holds, capacity = limits or limits_of(spec, slot.owner, reader is not None)
    if holds is not None and (len(slot.members) + 1) * ONE > holds:
        return "slot_full"
    if capacity is not None and node.capacity_of is not None:
        measure = kind.props.get(node.capacity_of)
        size = read_base(thing, node.capacity_of, reader) if thing else measure and measure.initial
        if _load(slot, node.capacity_of, reader) + (size or 0) > capacity:
            return "slot_full"
    if spec.cells is not None and free_cell(slot, kind) is None:
        return "slot_full"
    if kind.node.claims and (claims := {claim for claim in kind.node.claims if claim[0] == spec.name}):
        slot.owner.world.spend(len(slot.members) >> 1)
        if any(not claims.isdisjoint(each.kind.node.claims) for each in slot.members):
            return "slot_full"
    return None


def slots_of(owner: Object, name: str | None, manual: bool = False) -> Iterator[Slot]:
    """The slot of that name; without a name, each that is open to that way of placing."""
    if owner.gone:
        return
    specs = owner.kind.slots
    names = [name] if name else [n for n, s in specs.items() if (s.node.manual if manual else s.node.auto)]
    yield from (slot for each in names if (slot := owner.slot_named(each)))


def find_slot(thing: Object, owner: Object | None, name: str | None, falls: bool) -> Slot | None:
    """The first slot of `owner` that takes the object; if it `falls`, then of each object above."""
    while owner is not None:
        if not thing.born:
            thing.parent = owner  # Its first values may be asked for, and may read it.
        if not thing.born or not (thing.slots and thing in owner.lineage()):
            for slot in slots_of(owner, name) if owner is not thing else ():
                if thing in slot.members or objection(slot, thing.kind, thing) is None:
                    return slot
        owner, name = owner.parent if falls else None, None
    return None


def target_of(target: Object | Slot | None, name: str | None) -> tuple[Object | None, str | None]:
    """An `into`, whose target may be what `place_of` gave, as an object and a slot's name."""
    if isinstance(target, Slot):
        return target.owner, target.spec.name if target.spec else None
    return target, name
