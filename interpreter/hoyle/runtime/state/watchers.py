"""The nodes that belong to an object, and wait in one of the world's queues while they are stale."""

from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from hoyle import ir
from hoyle.diagnostics import Place
from hoyle.model.specs import Test
from hoyle.runtime.reactive.agenda import NEVER
from hoyle.runtime.reactive.graph import Node

if TYPE_CHECKING:
    from hoyle.runtime.state.objects import Object
    from hoyle.runtime.state.world import World

T = TypeVar("T")

rank_of = attrgetter("rank")


def drain(queue: dict[T, None]) -> list[T]:
    """Empties a queue of watchers: oldest object first, then in written order."""
    waiting = sorted(queue, key=rank_of) if len(queue) > 1 else [*queue]
    queue.clear()
    return waiting


class Watcher(Node):
    """Whoever takes it from its queue must refresh it, or it will never hear of a change again."""

    __slots__ = ("owner", "queue", "rank", "world")

    def __init__(self, owner: "Object", queue: dict[Any, None], position: int = 0) -> None:
        self.world: World = owner.world
        self.graph = owner.world
        self.until = NEVER
        self.retired = False
        self.asker = None
        self.owner = owner
        self.queue = queue
        self.rank = owner.id << 20 | position
        queue[self] = None

    def place(self) -> Place | None:
        """Of what it watches, for an error."""
        return None

    def invalidate(self) -> None:
        if not self.retired:
            self.queue[self] = None

    def nudge(self) -> None:
        """Gives it a turn, though nothing that it has read has changed."""
        self.queue[self] = None

    def refresh(self) -> None:
        """Reads its sources, and does what they ask for."""

    def look(self) -> object:
        """Reads its sources, and does nothing."""

    def retire(self) -> None:
        Node.retire(self)
        if self in self.queue:
            del self.queue[self]


class Reaction(Watcher):
    """Remembers a `state`, and acts when a round of settling finds that changed."""

    __slots__ = ("state",)
    state: int | None

    def member(self) -> ir.When | ir.Prop | None:
        """What it watches."""
        return None

    def place(self) -> Place | None:
        member = self.member()
        return member.place if member else None

    def notice(self) -> bool:
        """Brings `state` up to date, and says whether it is to act."""
        return False

    def act(self, was: int | None, now: int | None) -> None:
        """On that change of its state."""

    def stands(self) -> bool:
        """Whether its object still has this member, as it may after becoming another type."""
        return not self.retired or (not self.owner.gone and self.member() in self.owner.kind.node.reactions)


class Step(Watcher):
    """Stands in `open` while it has something to do on a tick."""

    __slots__ = ("open",)
    open: dict["Step", None]

    def can_run(self) -> bool:
        return True

    def run(self) -> None:
        """Does it."""

    def retire(self) -> None:
        Watcher.retire(self)
        self.open.pop(self, None)


class Gate(Step):
    """Is open while its test holds."""

    __slots__ = ("test",)

    def __init__(
        self, owner: "Object", queue: dict["Gate", None], open: dict[Step, None], test: Test
    ) -> None:
        super().__init__(owner, queue)
        self.open, self.test = open, test

    def refresh(self, after_error: bool = False) -> None:
        if self.owner.active and self.evaluate(self.test, self.owner, after_error):
            self.open[self] = None
        else:
            self.open.pop(self, None)
