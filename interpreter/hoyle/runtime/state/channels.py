"""Who listens for each event."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hoyle.model.specs import HandlerSpec
from hoyle.runtime.reactive.graph import Readers
from hoyle.runtime.state.watchers import rank_of

if TYPE_CHECKING:
    from hoyle.runtime.state.objects import Object


class Listener:
    """One handler of one object. They run in order of `rank`."""

    __slots__ = ("audience", "body", "function", "halts", "named", "owner", "rank", "spec")
    audience: "Audience"
    named: "Object | None"

    def __init__(self, owner: "Object | None", spec: HandlerSpec) -> None:
        self.spec, self.function, self.body, self.halts = spec, spec.function, spec.node.body, spec.halts
        self.rank = spec.rank + (owner.id << 20 if owner else 0)
        self.owner = owner

    def still_listens(self) -> bool:
        owner = self.owner
        if owner is None:
            return True
        node = self.spec.node
        return (owner.active or (node.counts and owner.only_displaced)) and node in owner.kind.node.handlers

    def run_if_still_listening(self, world: object, owner: object, event: object) -> None:
        if self.still_listens():
            self.spec.function(world, owner, event)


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
        if listener.owner is not None and listener.owner.world.chain:  # An event may yet come to it.
            listener.function = listener.run_if_still_listening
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
