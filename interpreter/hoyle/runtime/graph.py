"""Who has read what: the nodes that are worked out once and dropped when a source changes.

A *source* is anything with `readers`. Watched code adds the world's `reader` to them; a change calls `tell`.
"""

from operator import attrgetter
from typing import TYPE_CHECKING, Any, Protocol

from hoyle.compile.unit import Compiled
from hoyle.runtime.agenda import NEVER
from hoyle.runtime.errors import FAULTS

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

Readers = dict["Node", None]


class Readable(Protocol):
    readers: Readers


class Source:
    """A source that is nothing else."""

    __slots__ = ("readers",)

    def __init__(self) -> None:
        self.readers: Readers = {}


class _Deaf(dict["Node", None]):
    def __setitem__(self, key: "Node", value: None) -> None:
        pass


# The readers of what will never change again, and so need not remember them.
NO_READERS: Readers = _Deaf()


def tell(source: Readable) -> None:
    readers = source.readers
    if readers:
        source.readers = {}
        for reader in readers:
            reader.invalidate()


class Deeper(Exception):
    """A chain of values is too long for Python's stack, so `node` must be worked out first, by itself."""

    def __init__(self, node: "Node") -> None:
        self.node = node


class Node:
    """Something that reads sources. `until` is the tick on which time alone makes it stale.

    While it is worked out, `depth` is about how many frames lie under it, and `calls` counts its formulas.
    """

    __slots__ = ("asker", "calls", "depth", "retired", "until", "world")

    def __init__(self, world: "World") -> None:
        self.world = world
        self.until = NEVER
        self.retired = False
        self.asker: Node | None = None  # While it is being worked out, who wanted it.
        self.depth = self.calls = 0

    def invalidate(self) -> None:
        """A source has changed."""

    def compute(self) -> Any:
        """Works out the value that it keeps, if it keeps one."""

    def expire(self, tick: int) -> None:
        if tick < self.until:
            self.until = tick

    def evaluate(self, function: Compiled, subject: "Object | None", fallback: Any = None) -> Any:
        """Runs watched code as this node. After an error, which is recorded, the result is `fallback`."""
        world = self.world
        asker = self.asker = world.reader
        booked, self.until = self.until, NEVER
        self.depth, self.calls = asker.depth + asker.calls + 6 if asker.depth else 1, 0
        world.reader = self
        try:
            while True:
                try:
                    return function(world, subject)
                except Deeper as deeper:
                    if asker.depth:
                        raise
                    far = deeper.node
                self._work_back_from(far)
        except FAULTS as fault:
            world.record(fault)
            return fallback
        finally:
            world.reader = asker
            self.asker = None
            if self.until != booked:
                world.expiries.book(self, self.until)

    def _work_back_from(self, far: "Node") -> None:
        """Works out a long chain in stretches, from its far end. What waits counts as being worked out."""
        waiting = [far]
        try:
            while waiting:
                node = waiting[-1]
                node.asker = None
                try:
                    node.compute()
                    waiting.pop()
                except Deeper as deeper:
                    node.asker = self
                    waiting.append(deeper.node)
        finally:
            for node in waiting:
                node.asker = None

    def retire(self) -> None:
        self.retired = True
        if self.until != NEVER:
            self.until = NEVER
            self.world.expiries.cancel(self)


class Watcher(Node):
    """A node that waits in one of the world's queues when it is stale. Queues run in order of `rank`."""

    __slots__ = ("owner", "queue", "rank")

    def __init__(self, owner: "Object", queue: dict[Any, None], position: int = 0) -> None:
        self.world = owner.world
        self.until = NEVER
        self.retired = False
        self.asker = None
        self.owner = owner
        self.queue = queue
        self.rank = owner.id << 20 | position
        queue[self] = None

    def invalidate(self) -> None:
        if not self.retired:
            self.queue[self] = None

    def nudge(self) -> None:
        """Gives it a turn, though nothing that it has read has changed."""
        self.queue[self] = None

    def retire(self) -> None:
        Node.retire(self)
        if self in self.queue:
            del self.queue[self]


rank_of = attrgetter("rank")


def drain(queue: dict[Any, None]) -> list[Any]:
    """Empties a queue of watchers: oldest object first, then in written order."""
    waiting = sorted(queue, key=rank_of) if len(queue) > 1 else [*queue]
    queue.clear()
    return waiting
