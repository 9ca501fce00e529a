"""Who listens for what, and running an event's handlers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hoyle import ir, limits
from hoyle.compile.statements import STOPPED
from hoyle.runtime.errors import FAULTS, overworked
from hoyle.runtime.graph import Readers, rank_of, tell
from hoyle.runtime.kinds import HandlerSpec
from hoyle.runtime.operators import snapshot

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


_CALL_DEPTH = limits.CALL_DEPTH
_NO_BLOCK = ir.Block(())


class Listener:
    """One handler of one object. They run in order of `rank`."""

    __slots__ = ("audience", "body", "function", "halts", "named", "owner", "rank", "spec")
    audience: "Audience"
    named: "Object | None"

    def __init__(self, owner: "Object | None", spec: HandlerSpec) -> None:
        self.spec, self.function, self.body, self.halts = spec, spec.function, spec.node.body, spec.halts
        self.rank = spec.rank + (owner.id << 20 if owner else 0)
        self.owner = owner


class Audience:
    """Listeners, by the object that they wait for an event to name in one `field`.

    `ordered` has the same keys as `listeners`, and an empty tuple for those that must be sorted again.
    """

    __slots__ = ("field", "listeners", "ordered")

    def __init__(self, field: int) -> None:
        self.field = field
        self.listeners: dict[Object | None, dict[Listener, None]] = {}
        self.ordered: dict[Object | None, tuple[Listener, ...]] = {}

    def add(self, listener: Listener, named: "Object | None") -> None:
        listener.audience, listener.named = self, named
        if named in self.listeners:
            self.listeners[named][listener] = None
            self.ordered[named] = ()
        else:
            self.listeners[named] = {listener: None}
            self.ordered[named] = (listener,)

    def remove(self, listener: Listener) -> None:
        listener.function = listener.spec.if_still_its  # An event in progress may yet come to it.
        named = listener.named
        others = self.listeners[named]
        if len(others) > 1:
            del others[listener]
            self.ordered[named] = ()
        else:
            del self.listeners[named], self.ordered[named]

    def read(self, named: "Object | None") -> tuple[Listener, ...]:
        ordered = self.ordered.get(named, ())
        if not ordered and named in self.listeners:
            ordered = self.ordered[named] = tuple(sorted(self.listeners[named], key=rank_of))
        return ordered


class Channel:
    """An event or a signal. Those who listen whatever it names are in `everyone`, under `None`.

    Until it is `heeded`, by a handler, a reader or an observer, to announce it is only to count it.
    """

    __slots__ = ("count", "everyone", "heeded", "name", "near", "readers")

    def __init__(self, name: str, fields: Iterable[int], heeded: bool) -> None:
        self.name = name
        self.everyone = Audience(-1)
        self.near = tuple(map(Audience, sorted(fields)))
        self.count = 0
        self.heeded = heeded
        self.readers: Readers = {}


def listen(thing: "Object") -> None:
    """Puts the object in the audiences that it belongs to now, and in no others."""
    for listener in thing.listening:
        listener.audience.remove(listener)
    thing.listening = ()
    if not thing.active:
        return
    for spec in thing.kind.handlers:
        listener, channel = Listener(thing, spec), thing.world.channel(spec.node.event)
        named = thing.parent if spec.of_parent else thing
        for audience in channel.near if named is not None else ():
            if audience.field == spec.field:
                audience.add(listener, named)
                listener.function = spec.when_found
                break
        else:
            channel.everyone.add(listener, None)
        thing.listening += (listener,)


def emit(world: "World", name: str, event: list[Any]) -> list[Any]:
    """`event` is its fields, then whether it was cancelled, whether it was stopped, and the world's fuel."""
    try:
        channel = world.channels[name]
    except KeyError:
        channel = world.channel(name)
    channel.count += 1
    if channel.readers:
        tell(channel)
        world.relink()
    listeners = channel.everyone.read(None) if channel.everyone.listeners else None
    for audience in channel.near:
        named = event[audience.field]
        if named in audience.ordered:
            near = audience.ordered[named] or audience.read(named)
            listeners = near if listeners is None else _merged(listeners, near)
    if listeners is not None:
        dispatch(world, listeners, event)
    if world.journal is not None:
        world.journal.emitted(snapshot(world.engine.compiler.record(name), event))
    return event


def _merged(some: tuple[Listener, ...], more: tuple[Listener, ...]) -> tuple[Listener, ...]:
    if some[-1].rank < more[0].rank:
        return some + more
    return more + some if more[-1].rank < some[0].rank else tuple(sorted(some + more, key=rank_of))


def announce(world: "World", name: str, *fields: Any) -> list[Any]:
    return emit(world, name, [*fields, False, False, world.fuel])


def mention(world: "World", channel: Channel, *fields: Any) -> None:
    """Announces a built-in event, of which the runtime needs nothing back."""
    if channel.heeded:
        announce(world, channel.name, *fields)
    else:
        channel.count += 1


def dispatch(world: "World", listeners: tuple[Listener, ...], event: list[Any]) -> None:
    """Runs each that is still listening at its turn."""
    chain = world.chain
    fuel = world.fuel = world.fuel - len(listeners)
    if fuel < 0:
        overworked()
    depth = len(chain)
    if depth >= _CALL_DEPTH:
        _skip(world, listeners, event)
        return
    chain.append(_NO_BLOCK)
    try:
        for listener in listeners:
            chain[depth] = listener.body
            function = listener.function
            try:
                function(world, listener.owner, event)
            except FAULTS as fault:
                world.abandon(fault, listener.spec.node.place)
            if listener.halts and event[STOPPED]:
                return
    finally:
        chain.pop()


def _skip(world: "World", listeners: tuple[Listener, ...], event: list[Any]) -> None:
    """It is an error only for those that would have run."""
    for listener in listeners:
        spec, owner = listener.spec, listener.owner
        listens = listener.function is not spec.if_still_its or spec.belongs_to(owner)
        if listens and world.engine.compiler.handler(spec.node, only_test=True)(world, owner, event):
            world.skip(world.chain, listener.body)


def run_own(thing: "Object", specs: list[HandlerSpec]) -> None:
    """Runs an object's `on spawn` or `on destroy`, which it hears even while it is dormant."""
    event = [False, False, thing.world.fuel]
    for spec in specs:
        if not (thing.gone or event[STOPPED]) and spec.node in thing.kind.node.handlers:
            dispatch(thing.world, (Listener(thing, spec),), event)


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
