"""Objects, the groups that they stand in, and their timers."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from types import SimpleNamespace
from typing import TYPE_CHECKING, Protocol

from hoyle.model.specs import Kind, SlotSpec, TimerSpec
from hoyle.runtime.reactive.graph import Node, Readers, Source, tell
from hoyle.runtime.reactive.lines import still
from hoyle.runtime.state.cells import Cell, Values, make_cell, watch
from hoyle.runtime.state.watchers import Watcher
from hoyle.values import short_name

if TYPE_CHECKING:
    from hoyle.runtime.state.channels import Listener
    from hoyle.runtime.state.world import World

STATUSES = "<statuses>"  # The key, among an object's slots, of where its statuses are.

by_age = attrgetter("id")


class Follower(Protocol):
    def moved(self, thing: "Object") -> None:
        """It has entered or left a group. No rule may run yet."""


class Group:
    """Some objects, as a source. Its `followers` hear of each one that comes or goes.

    They are listed oldest first, or `in_order`, as `members` has them.
    """

    __slots__ = ("_ordered", "followers", "in_order", "members", "readers")

    def __init__(self) -> None:
        self.members: dict[Object, None] = {}
        self.in_order = False
        self.readers: Readers = {}
        self._ordered: tuple[Object, ...] | None = ()
        self.followers: tuple[Follower, ...] = ()

    def read(self, reader: Node | None = None) -> tuple["Object", ...]:
        if reader is not None:
            self.readers[reader] = None
        if self._ordered is None:
            self._ordered = tuple(self.members if self.in_order else sorted(self.members, key=by_age))
        return self._ordered

    def add(self, thing: "Object") -> None:
        self.members[thing] = None
        self._ordered = None
        for follower in self.followers:
            follower.moved(thing)
        if self.readers:
            tell(self)

    def discard(self, thing: "Object") -> None:
        if thing in self.members:
            del self.members[thing]
            self._ordered = None
            for follower in self.followers:
                follower.moved(thing)
            if self.readers:
                tell(self)


class Slot(Group):
    """A slot of one object; without a `spec`, its statuses. `stacks` has what is in each cell in use."""

    __slots__ = ("load", "owner", "spec", "stacks")

    def __init__(self, owner: "Object", spec: SlotSpec | None) -> None:
        super().__init__()
        self.owner = owner
        self.spec = spec
        self.stacks: dict[int, list[Object]] = {}
        self.load: Follower | None = None  # What it holds against its capacity, once that is asked.
        self.in_order = spec is not None and spec.node.ordered

    def arrange(self, order: Sequence["Object"]) -> None:
        """`order` has all its members. Whoever calls this must relink."""
        self.members, self._ordered = dict.fromkeys(order), tuple(order)
        tell(self)

    def place(self, member: "Object", position: int) -> None:
        others = [each for each in self.members if each is not member]
        others.insert(max(0, min(position, len(others))), member)
        self.arrange(others)

    def __str__(self) -> str:
        return f"{self.owner}.{self.spec.name if self.spec else 'statuses'}"


class Object:
    """An object. Its own `readers` are those of its type, its place, and whether it is gone.

    It is `born` once it is in the world, and `active` while it is neither gone nor dormant. It is `paused`
    in a dormant slot, and dormant also while it is a status `displaced` by a stronger one.
    """

    __slots__ = (
        "active", "born", "cells", "charger", "constants", "displaced", "dying", "gone", "id", "kind",
        "listening", "parent", "paused", "readers", "seat", "slot", "slots", "spent", "timers", "values",
        "watchers", "world",
    )  # fmt: skip

    def __init__(self, world: "World", kind: Kind, id: int) -> None:
        self.world = world
        self.id = id
        self.parent: Object | None = None
        self.slot: Slot | None = None
        self.seat: int | None = None  # Its cell, in a slot that has them.
        self.slots: dict[str, Slot] = {}
        self.readers: Readers = {}
        self.active = True
        self.born = self.gone = self.dying = self.paused = self.displaced = False
        self.watchers: Sequence[Watcher] = ()
        self.timers: dict[Timer, None] = {}
        self.spent: frozenset[str] = _NOTHING_SPENT  # Keys of the `once` handlers that have run.
        self.listening: tuple[Listener, ...] = ()
        self.take_kind(kind)

    def take_kind(self, kind: Kind) -> None:
        self.kind = kind
        self.charger: Watcher | None = None  # Once it is in the world, if it is a skill that has points.
        self.cells: dict[str, Cell] = {}
        self.values = Values(kind.constants)
        self.values.owner = self
        self.constants: dict[str, Source] = {}  # The props that are watched, and have no cell.

    def __repr__(self) -> str:
        return f"{short_name(self.kind.name)} #{self.id}"

    def cell(self, name: str) -> Cell | None:
        """The prop of that name, which gets its first value when it is first asked for."""
        cell = self.cells.get(name)
        if cell is None and (spec := self.kind.props.get(name)):
            return make_cell(self, spec)
        return cell

    @property
    def only_displaced(self) -> bool:
        """Whether it is dormant under a stronger status, while its time and its turns run."""
        return self.displaced and not (self.paused or self.gone)

    def stacks(self, reader: Node) -> int:
        """Of a status, watched."""
        count: int = still(watch(self, "stacks", reader))
        return count

    def slot_named(self, name: str) -> Slot | None:
        slot = self.slots.get(name)
        if slot is None:
            spec = self.kind.slots.get(name)
            if spec is not None or name == STATUSES:
                slot = self.slots[name] = Slot(self, spec)
        return slot

    def held(self) -> list["Object"]:
        """All that is directly inside it, statuses too, oldest first."""
        return sorted((thing for slot in self.slots.values() for thing in slot.members), key=by_age)

    def lineage(self) -> list["Object"]:
        """Itself, its parent, and so on up."""
        line = [self]
        while (parent := line[-1].parent) is not None:
            line.append(parent)
        return line


@dataclass(slots=True, eq=False)
class Timer:
    """`due` is a time; while its owner is dormant it is `paused`, and `due` is the time left.

    An `every` that has no good period has a `rest`, which waits for one, and `due` then means nothing.
    """

    id: int
    spec: TimerSpec
    owner: Object | None
    kept: list[object]
    due: int
    paused: bool
    rest: Watcher | None = None


class _NoValues(dict[str, None]):
    def __missing__(self, name: str) -> None:
        return None


_NOTHING_SPENT: frozenset[str] = frozenset()

# What generated code reads through in place of `none`.
NOBODY = SimpleNamespace(
    values=_NoValues(),
    parent=None,
    gone=False,
    kind=SimpleNamespace(name="", functions={}, watched_functions={}),
)
