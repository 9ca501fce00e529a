"""Who listens for what, and running an event's handlers."""

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from hoyle import limits
from hoyle.compile.statements import SERIAL, STOPPED
from hoyle.runtime.errors import FAULTS, overworked
from hoyle.runtime.graph import Readers, tell
from hoyle.runtime.kinds import HandlerSpec
from hoyle.runtime.operators import snapshot

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


_CALL_DEPTH = limits.CALL_DEPTH


class Listener:
    """One handler of one object. They run in order of `rank`. It is `sure` until its object changes."""

    __slots__ = ("body", "function", "node", "owner", "rank", "sure")

    def __init__(self, owner: "Object | None", spec: HandlerSpec) -> None:
        self.rank = spec.rank + (owner.id << 20 if owner else 0)
        self.function, self.node, self.body = spec.function, spec.node, spec.node.body
        self.owner = owner
        self.sure = True

    def still_listens(self) -> bool:
        return self.owner is None or (self.owner.active and self.node in self.owner.kind.node.handlers)


_by_rank = attrgetter("rank")


class Audience:
    """The listeners for an event, or for the events that name one object in one field."""

    __slots__ = ("listeners", "ordered")

    def __init__(self) -> None:
        self.listeners: dict[Listener, None] = {}
        self.ordered: list[Listener] | None = []

    def add(self, listener: Listener) -> None:
        self.listeners[listener] = None
        self.ordered = None

    def read(self) -> list[Listener]:
        if self.ordered is None:
            self.ordered = sorted(self.listeners, key=_by_rank)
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
    for audience, listener in thing.listening:
        del audience.listeners[listener]
        audience.ordered = None
        listener.sure = False
    thing.listening = ()
    if not thing.active:
        return
    for spec in thing.kind.handlers:
        named = thing.parent if spec.of_parent else thing
        if spec.near is None or named is None:
            audience = thing.world.channel(spec.node.event)
        else:
            if spec.near not in named.audiences:
                named.audiences = {**named.audiences, spec.near: Audience()}
            audience = named.audiences[spec.near]
        audience.add(listener := Listener(thing, spec))
        thing.listening += ((audience, listener),)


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
                listeners = sorted(listeners + near, key=_by_rank)
    if listeners:
        event[SERIAL] = world.events_emitted = world.events_emitted + 1
        dispatch(world, listeners, event)
    if world.journal is not None:
        world.journal.emitted(snapshot(world.engine.compiler.record(name), event))
    return event


def announce(world: "World", name: str, *fields: Any) -> list[Any]:
    return emit(world, name, [*fields, False, False, 0])


def dispatch(world: "World", listeners: list[Listener], event: list[Any]) -> None:
    """Runs each that is still listening at its turn."""
    chain = world.chain
    fuel = world.fuel = world.fuel - len(listeners)
    if fuel < 0:
        overworked()
    if len(chain) >= _CALL_DEPTH:
        _skip(world, listeners, event)
        return
    for listener in listeners:
        if listener.sure or listener.still_listens():
            chain.append(listener.body)
            try:
                listener.function(world, listener.owner, event)
            except FAULTS as fault:
                world.abandon(fault, listener.node.place)
            finally:
                chain.pop()
            if event[STOPPED]:
                return


def _skip(world: "World", listeners: list[Listener], event: list[Any]) -> None:
    """It is an error only for those that would have run."""
    for listener in listeners:
        would_run = world.engine.compiler.handler(listener.node, only_test=True)
        if (listener.sure or listener.still_listens()) and would_run(world, listener.owner, event):
            world.skip(world.chain, listener.body)


def run_own(thing: "Object", specs: list[HandlerSpec]) -> None:
    """Runs an object's `on spawn` or `on destroy`, which it hears even while it is dormant."""
    event = [False, False, 0]
    for spec in specs:
        if not (thing.gone or event[STOPPED]) and spec.node in thing.kind.node.handlers:
            dispatch(thing.world, [Listener(thing, spec)], event)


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
