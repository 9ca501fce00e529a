"""Who listens for what, and running an event's handlers."""

from typing import TYPE_CHECKING, Any

from hoyle import limits
from hoyle.check import ir
from hoyle.compile.statements import SERIAL, STOPPED
from hoyle.compile.unit import Compiled
from hoyle.runtime.errors import FAULTS, overworked
from hoyle.runtime.graph import Readers, tell
from hoyle.runtime.kinds import HandlerSpec
from hoyle.runtime.operators import snapshot

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


_CALL_DEPTH = limits.CALL_DEPTH

# Minus the priority, the owner's age and the written position, by which these sort; then what to run.
Listener = tuple[int, int, int, Compiled, "Object | None", ir.Handler]


class Audience:
    """The listeners for an event, or for the events that name one object in one field."""

    __slots__ = ("by_owner", "ordered")

    def __init__(self) -> None:
        self.by_owner: dict[Object | None, list[Listener]] = {}
        self.ordered: list[Listener] | None = []

    def add(self, owner: "Object | None", spec: HandlerSpec) -> None:
        listener = (spec.order, owner.id if owner else 0, spec.position, spec.function, owner, spec.node)
        self.by_owner.setdefault(owner, []).append(listener)
        self.ordered = None

    def read(self) -> list[Listener]:
        if self.ordered is None:
            self.ordered = sorted([listener for each in self.by_owner.values() for listener in each])
        return self.ordered


class Channel(Audience):
    """An event or a signal. `near` has the keys and fields by whose objects some listeners are found."""

    __slots__ = ("count", "near", "readers")

    def __init__(self, near: dict[str, int]) -> None:
        super().__init__()
        self.near = tuple(near.items())
        self.count = 0
        self.readers: Readers = {}


def listen(thing: "Object") -> None:
    """Puts the object in the audiences that it belongs to now, and in no others."""
    for audience in thing.listening:
        if audience.by_owner.pop(thing, None):
            audience.ordered = None
    thing.listening.clear()
    if not thing.active:
        return
    for spec in thing.kind.handlers:
        named = thing.parent if spec.of_parent else thing
        if spec.near is None or named is None:
            audience = thing.world.channel(spec.node.event)
        else:
            audience = named.audiences.get(spec.near) or named.audiences.setdefault(spec.near, Audience())
        audience.add(thing, spec)
        thing.listening.append(audience)


def emit(world: "World", name: str, event: list[Any]) -> list[Any]:
    """`event` is its fields, then whether it was cancelled, whether it was stopped, and its number."""
    try:
        channel = world.channels[name]
    except KeyError:
        channel = world.channel(name)
    channel.count += 1
    if channel.readers:
        tell(channel)
        world.relink()
    listeners = channel.ordered
    if listeners is None:
        listeners = channel.read()
    for key, field in channel.near:
        named = event[field]
        if named is not None and key in named.audiences:
            near = named.audiences[key].ordered
            if near is None:
                near = named.audiences[key].read()
            if not listeners:
                listeners = near
            elif near:
                listeners = listeners + near
                listeners.sort()
    if listeners:
        event[SERIAL] = world.events_emitted = world.events_emitted + 1
        dispatch(world, listeners, event)
    if world.journal is not None:
        world.journal.emitted(snapshot(world.engine.compiler.record(name), event))
    return event


def announce(world: "World", name: str, *fields: Any) -> list[Any]:
    return emit(world, name, [*fields, False, False, 0])


def dispatch(world: "World", listeners: list[Listener], event: list[Any], always: bool = False) -> None:
    """Runs each that is still listening at its turn, or with `always`, whose object is not gone."""
    chain = world.chain
    depth = len(chain)
    fuel = world.fuel = world.fuel - len(listeners)
    if fuel < 0:
        overworked()
    changes = world.type_changes
    chain.append(listeners[0][5].body)
    try:
        for _, _, _, function, owner, node in listeners:
            if owner is not None:
                if not owner.active and (owner.gone or not always):
                    continue
                if world.type_changes != changes and node not in owner.kind.node.handlers:
                    continue
            chain[depth] = node.body
            try:
                if depth < _CALL_DEPTH:
                    function(world, owner, event)
                elif world.engine.compiler.handler(node, only_test=True)(world, owner, event):
                    world.skip(chain[:depth], node.body)
            except FAULTS as fault:
                world.abandon(fault, node.place)
            if event[STOPPED]:
                return
    finally:
        chain.pop()


def run_own(thing: "Object", specs: list[HandlerSpec]) -> None:
    """Runs an object's `on spawn` or `on destroy`."""
    listeners: list[Listener] = [(0, 0, 0, spec.function, thing, spec.node) for spec in specs]
    dispatch(thing.world, listeners, [False, False, 0], always=True)


def signal(world: "World", name: str, thing: "Object | None") -> None:
    channel = world.channel(name)
    channel.count += 1
    tell(channel)
    world.relink()
    if world.journal is not None:
        world.journal.signalled(name, thing)


def is_spent(world: "World", owner: "Object | None", key: str) -> bool:
    return key in (owner or world).spent


def use_up(world: "World", owner: "Object | None", key: str) -> None:
    (owner or world).spent |= {key}
