"""Feeds: which effective values have changed since a host last asked.

Each object has a tracker, a reader in the world's graph, so asking costs only what has been told of a change
and what moves with the clock. A feed books no tick and keeps no write from its short way.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.api.readings import as_float
from hoyle.runtime.reactive.graph import Relay
from hoyle.runtime.reactive.lines import Line
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state import world as runtime
from hoyle.runtime.state.cells import watch

if TYPE_CHECKING:
    from hoyle.api.world import World


class Change(NamedTuple):
    """`old` is None for an object that is new to the world."""

    object: Object
    prop: str
    old: Any
    new: Any


class _Tracker:
    """`told` is what the host last heard of the object."""

    __slots__ = ("handle", "reader", "stale", "told")

    def __init__(self, handle: Object, stale: dict[int, "_Tracker"], told: dict[str, Any]) -> None:
        self.reader = Relay(handle._thing.world, self.invalidate)
        self.handle, self.stale, self.told = handle, stale, told
        self.invalidate()

    def invalidate(self) -> None:
        self.stale[self.handle._thing.id] = self


class Feed:
    """Made by `World.watch`. One that is no longer asked costs nothing."""

    _inner: runtime.World
    _tick: int
    _newest: int  # The id of the latest object that it knows of.
    _stale: dict[int, _Tracker]
    _moving: dict[int, _Tracker]  # Those with a value that moves with the clock.

    def __init__(self, world: "World", props: Sequence[str]) -> None:
        known = {name for node in world._inner.program.types.values() for name in node.props}
        if not props:
            raise TypeError('`watch` takes the names of props, as in `world.watch("hp", "mana")`')
        for name in props:
            if not isinstance(name, str) or name not in known:
                raise unknown("no type has a prop", name, known)
        self.world = world
        self._props = dict.fromkeys(props)
        self._trackers: dict[int, _Tracker] = {}
        self._follow(world._inner)
        self.changes()

    def changes(self) -> list[Change]:
        """One for each watched prop that now differs, oldest object first."""
        return self.world._act(self._changes, acts=False)

    def _changes(self) -> list[Change]:
        inner, found = self.world._inner, list[Change]()
        if inner is not self._inner:
            self._follow(inner)
        for id in range(self._newest + 1, inner.objects_made + 1):
            if id in inner.objects:
                self._trackers[id] = _Tracker(Object(self.world, inner.objects[id]), self._stale, {})
        self._newest = inner.objects_made
        if inner.tick != self._tick:
            self._stale.update(self._moving)
            self._tick, self._moving = inner.tick, {}
        for id in sorted(self._stale):
            self._look(self._stale.pop(id), found)
        return found

    def _look(self, tracker: _Tracker, found: list[Change]) -> None:
        handle, told, export = tracker.handle, tracker.told, self.world._export
        thing = handle._thing
        thing.readers[tracker.reader] = None
        for name in self._props:
            new = watch(thing, name, tracker.reader) if name in thing.kind.props else None
            if type(new) is Line:
                new, self._moving[thing.id] = new.now(), tracker
            if new != (old := told.get(name)):
                told[name] = new
                if type(new) is int and type(old) is int:
                    found.append(Change(handle, name, as_float(old), as_float(new)))
                elif (before := export(old)) != (after := export(new)):
                    found.append(Change(handle, name, before, after))
        if thing.gone:
            self._trackers.pop(thing.id, None)

    def _follow_names(self) -> None:
        inner = self.world._inner
        names = Names(inner.program)
        self._props |= dict.fromkeys(new for name in self._props for new in names.of_props(name))
        for id in self._trackers.keys() & inner.objects.keys():
            tracker, node = self._trackers[id], inner.objects[id].kind.node
            tracker.told = {names.of_prop(node, name) or name: old for name, old in tracker.told.items()}

    def _follow(self, inner: runtime.World) -> None:
        """Takes up a world that has been reloaded, rebuilt or replayed, and keeps what the host was told."""
        self._inner, self._tick, self._newest = inner, inner.tick, inner.objects_made
        old, self._stale, self._moving = self._trackers, {}, {}
        things = {id: tracker.handle._inner for id, tracker in old.items()} | inner.objects
        self._trackers = {
            id: _Tracker(Object(self.world, thing), self._stale, old[id].told if id in old else {})
            for id, thing in things.items()
        }
