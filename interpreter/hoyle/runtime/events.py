"""Who listens for what, and running an event's handlers."""

from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import limits
from hoyle.check import ir
from hoyle.compile.statements import SERIAL, STOPPED
from hoyle.compile.unit import Compiled
from hoyle.runtime.errors import FAULTS, overworked
from hoyle.runtime.graph import tell
from hoyle.runtime.kinds import HandlerSpec
from hoyle.runtime.operators import snapshot

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


class Listener(NamedTuple):
    """These sort into the order in which they run."""

    order: int
    age: int
    position: int
    function: Compiled
    owner: "Object | None"
    node: ir.Handler


class Audience:
    """The listeners for an event, or for the events that name one object in one field."""

    __slots__ = ("by_owner", "ordered")

    def __init__(self) -> None:
        self.by_owner: dict[Object | None, list[Listener]] = {}
        self.ordered: list[Listener] | None = None

    def add(self, owner: "Object | None", spec: HandlerSpec) -> None:
        listener = Listener(
            spec.order, owner.id if owner else 0, spec.position, spec.function, owner, spec.node
        )
        self.by_owner.setdefault(owner, []).append(listener)
        self.ordered = None

    def read(self) -> list[Listener]:
        if self.ordered is None:
            self.ordered = sorted([listener for each in self.by_owner.values() for listener in each])
        return self.ordered


def listen(thing: "Object") -> None:
    """Puts the object in the audiences that it belongs to now, and in no others."""
    for audience in thing.listening:
        if audience.by_owner.pop(thing, None):
            audience.ordered = None
    thing.listening.clear()
    if not thing.active:
        return
    for spec in thing.kind.handlers:
        if spec.near is None:
            audience = thing.world.audiences[spec.node.event]
        elif named := thing.parent if spec.of_parent else thing:
            key = (spec.node.event, spec.near)
            audience = named.audiences.get(key) or named.audiences.setdefault(key, Audience())
        else:
            audience = thing.world.audiences[spec.node.event]
        audience.add(thing, spec)
        thing.listening.append(audience)


def emit(world: "World", name: str, event: list[Any]) -> list[Any]:
    """`event` is its fields, then whether it was cancelled, whether it was stopped, and its number."""
    _count(world, name)
    event[SERIAL] = world.events_emitted = world.events_emitted + 1
    audience = world.audiences.get(name)
    listeners = audience and (audience.ordered or audience.read())
    for key in world.engine.near_keys.get(name, ()):
        named = event[key[1]]
        if named is not None and (audience := named.audiences.get(key)):
            near = audience.ordered or audience.read()
            listeners = sorted(listeners + near) if listeners else near
    if listeners:
        dispatch(world, listeners, event)
    if world.journal is not None:
        world.journal.emitted(snapshot(world.engine.compiler.record(name), event))
    return event


def announce(world: "World", name: str, *fields: Any) -> list[Any]:
    return emit(world, name, [*fields, False, False, 0])


def dispatch(world: "World", listeners: list[Listener], event: list[Any], always: bool = False) -> None:
    """Runs each that is still listening at its turn, or with `always`, whose object is not gone."""
    chain = world.chain
    too_deep = len(chain) >= limits.CALL_DEPTH
    world.fuel -= len(listeners)
    if world.fuel < 0:
        overworked()
    changes = world.type_changes
    for _, _, _, function, owner, node in listeners:
        if owner is not None:
            if not owner.active and (owner.gone or not always):
                continue
            if world.type_changes != changes and node not in owner.kind.node.handlers:
                continue
        chain.append(node.body)
        try:
            if not too_deep:
                function(world, owner, event)
            elif world.engine.compiler.handler(node, only_test=True)(world, owner, event):
                world.skip(chain[:-1], node.body)
        except FAULTS as fault:
            world.abandon(fault, node.place)
        finally:
            chain.pop()
        if event[STOPPED]:
            return


def run_own(thing: "Object", specs: list[HandlerSpec]) -> None:
    """Runs an object's `on spawn` or `on destroy`."""
    listeners = [Listener(0, 0, 0, spec.function, thing, spec.node) for spec in specs]
    dispatch(thing.world, listeners, [False, False, 0], always=True)


def signal(world: "World", name: str, thing: "Object | None") -> None:
    _count(world, name)
    if world.journal is not None:
        world.journal.signalled(name, thing)


def _count(world: "World", name: str) -> None:
    world.counts[name] = world.counts.get(name, 0) + 1
    if name in world.announcements:
        tell(world.announcements[name])
        world.relink()


def is_spent(world: "World", owner: "Object | None", key: str) -> bool:
    return key in (owner or world).spent


def use_up(world: "World", owner: "Object | None", key: str) -> None:
    (owner or world).spent |= {key}
