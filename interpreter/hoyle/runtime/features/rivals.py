"""The statuses of one type that stand side by side on one holder, and which of them is the strongest."""

from collections import OrderedDict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush

from hoyle.model.specs import Kind
from hoyle.runtime.objects.lifecycle import displace
from hoyle.runtime.reactive.graph import Readable
from hoyle.runtime.reactive.lines import Line, Number
from hoyle.runtime.state.cells import watch
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Watcher, drain


class Rivals(Watcher):
    """`members` are by id, oldest first. They compete if there is a prop to do it `by`.

    Strengths that stand still are in `heap`, which may hold old ones too, and the others in `moving`.
    """

    __slots__ = ("acting", "by", "heap", "kind", "members", "moving", "stale")

    def __init__(self, holder: Object, kind: Kind) -> None:
        super().__init__(holder, holder.world.upkeep)
        self.kind, self.by = kind, kind.status.by if kind.status else None
        self.members: OrderedDict[int, Rival] = OrderedDict()
        self.stale: dict[Rival, None] = {}
        self.moving: dict[int, Line] = {}
        self.heap: list[tuple[int, int]] = []
        self.acting: set[int] = set()
        self.world.indexes[holder, kind] = self

    def sources(self) -> Iterator[Readable]:
        return iter(())

    def statuses(self) -> Iterator[Object]:
        return (rival.owner for rival in self.members.values())

    def join(self, rival: "Rival") -> None:
        id, members = rival.owner.id, self.members
        is_newest = id > next(reversed(members), 0)
        members[id] = rival
        if not is_newest:
            self.members = OrderedDict(sorted(members.items()))
        if not rival.owner.displaced:
            self.acting.add(id)
        self._changed()

    def leave(self, id: int) -> None:
        del self.members[id]
        self.moving.pop(id, None)
        self.acting.discard(id)
        if self.members:
            self._changed()
        else:
            del self.world.indexes[self.owner, self.kind]
            self.retire()

    def _changed(self) -> None:
        if self.by is not None:
            self.rank = next(iter(self.members)) << 20
            self.nudge()

    def look(self) -> Object:
        """The strongest; in a tie, the older."""
        while self.stale:
            for rival in drain(self.stale):
                self._weigh(rival)
        return self.members[self.evaluate(self._best, None, None) or next(iter(self.members))].owner

    def _weigh(self, rival: "Rival") -> None:
        id, strength = rival.owner.id, rival.evaluate(rival.read, rival.owner, None)
        self.moving.pop(id, None)
        rival.steady = None if isinstance(strength, Line) else strength
        if isinstance(strength, Line):
            self.moving[id] = strength
        elif len(self.heap) > 2 * len(self.members):
            self.heap = [(-r.steady, id) for id, r in self.members.items() if r.steady is not None]
            heapify(self.heap)
        elif strength is not None:
            heappush(self.heap, (-strength, id))

    def _best(self, *_: object) -> int | None:
        heap, members = self.heap, self.members
        while heap and (heap[0][1] not in members or members[heap[0][1]].steady != -heap[0][0]):
            heappop(heap)
        strengths: dict[int, Number] = {id: -strength for strength, id in heap[:1]}
        strengths |= self.moving
        self.world.spend(len(self.moving) >> 1)
        return max(sorted(strengths), key=strengths.__getitem__, default=None)

    def refresh(self) -> None:
        if self.by is not None and not self.retired:
            self.let_act(self.look())

    def let_act(self, best: Object) -> None:
        """Displaces all others. `best` may be a newcomer, which has yet to join."""
        for id in sorted(self.acting ^ {best.id}):
            if id in self.members:
                self.acting ^= {id}
                displace(self.members[id].owner, id != best.id)


class Rival(Watcher):
    """Keeps a status among its rivals, and watches its strength."""

    __slots__ = ("rivals", "steady")

    def __init__(self, status: Object) -> None:
        holder = status.parent or status  # It has none only while a save that has lost it is opened.
        self.rivals = rivals_on(holder, status.kind) or Rivals(holder, status.kind)
        self.steady: int | None = None
        super().__init__(status, self.rivals.stale)
        self.rivals.join(self)

    def read(self, world: object, status: Object) -> Number | None:
        strength: Number | None = watch(status, self.rivals.by or "", self)
        return strength

    def invalidate(self) -> None:
        super().invalidate()
        self.rivals.invalidate()

    def retire(self) -> None:
        super().retire()
        self.rivals.leave(self.owner.id)


def rivals_on(holder: Object | None, kind: Kind) -> Rivals | None:
    found = holder.world.indexes.get((holder, kind)) if holder else None
    return found if isinstance(found, Rivals) else None
