"""The index of who stands where on a board, kept in step with the world and read like any other source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hoyle.grid.geometry import Pair
from hoyle.grid.spatial_hash import SpatialHash, around, covers
from hoyle.numbers import HALF
from hoyle.runtime.reactive.graph import Node, Readable, Source, tell
from hoyle.runtime.state.cells import watch
from hoyle.runtime.state.objects import Object, Slot, by_age
from hoyle.runtime.state.world import World

PIECE, POSITION = "grid.piece", "position"

# A reader may leave old circles behind. With more than this it starts afresh at the next move near it.
_MOST_CIRCLES = 8


class Board(Node):
    """The pieces in one object's slots. It holds nothing that their props do not, so it is never saved.

    A reader of `tiles` is told when a piece comes onto one or leaves it, and a reader of `circles` when a
    piece crosses the edge of one. `near` finds the latter by tile, and under None if the circle is wide.
    """

    __slots__ = ("circles", "index", "near", "owner", "slots", "tiles", "unsure")

    def __init__(self, owner: Object) -> None:
        super().__init__(owner.world)
        self.owner = owner
        self.index = SpatialHash[Object]()
        self.tiles: defaultdict[Pair, Source] = defaultdict(Source)
        self.near: defaultdict[Pair | None, Source] = defaultdict(Source)
        self.circles: dict[Node, set[tuple[Pair, int]]] = {}
        self.unsure: dict[Tracker, None] = {}
        owner.readers[self] = None
        slots = (owner.slot_named(name) for name, spec in owner.kind.slots.items() if not spec.node.dormant)
        self.slots = [SlotTracker(self, slot) for slot in slots if slot is not None]

    def sources(self) -> Iterator[Readable]:
        self.circles = {reader: circles for reader, circles in self.circles.items() if not reader.retired}
        yield from (*self.tiles.values(), *self.near.values())

    def invalidate(self) -> None:
        """The owner has moved, gone or become something else, so the next reader builds a new index."""
        if not self.retired:
            self.retire()
            del self.owner.world.indexes[self.owner]
            for slot in self.slots:
                slot.retire()
            self.tell_all()

    def tell_all(self) -> None:
        for source in [*self.sources()]:
            tell(source)

    def place(self, piece: Object, point: Pair | None) -> Pair | None:
        before = self.index.points.get(piece)
        after = None if point is None or point[0] is None or point[1] is None else point
        old, new = self.index.place(piece, after)
        if old is not new and old != new:
            for tile in (old, new):
                if tile is not None and tile in self.tiles:
                    tell(self.tiles.pop(tile))
        if self.circles:
            for tile in (None, new) if old == new else (None, old, new):
                if tile in self.near:
                    self._tell_crossed(self.near[tile], before, after)
        return new

    def _tell_crossed(self, source: Source, before: Pair | None, after: Pair | None) -> None:
        for reader in [*source.readers]:
            circles = self.circles.get(reader, ())
            if not 0 < len(circles) <= _MOST_CIRCLES or _crosses(circles, before, after):
                source.readers.pop(reader, None)
                if self.circles.pop(reader, None):
                    reader.invalidate()

    def on(self, tiles: Iterable[Pair], reader: Node | None) -> tuple[Object, ...]:
        if reader is not None:
            for tile in tiles:
                self.tiles[tile].readers[reader] = None
        return tuple(sorted(self.index.on(tiles), key=by_age))

    def within(self, centre: Pair, radius: int, reader: Node | None) -> tuple[Object, ...]:
        if reader is not None:
            self.circles.setdefault(reader, set()).add((centre, radius))
            for tile in around(centre, radius) or (None,):
                self.near[tile].readers[reader] = None
        return tuple(sorted(self.index.within(centre, radius), key=by_age))


def _crosses(circles: Iterable[tuple[Pair, int]], before: Pair | None, after: Pair | None) -> bool:
    for centre, radius in circles:
        # A circle around the piece that moves is most likely about to move with it.
        if before == centre or covers(centre, radius, before) != covers(centre, radius, after):
            return True
    return False


class SlotTracker(Node):
    """Follows what enters and leaves one slot of a board."""

    __slots__ = ("board", "slot", "trackers")

    def __init__(self, board: Board, slot: Slot) -> None:
        super().__init__(board.graph)
        self.board, self.slot = board, slot
        self.trackers: dict[Object, Tracker | None] = {}
        self.invalidate()

    def invalidate(self) -> None:
        if self.retired:
            return
        self.slot.readers[self] = None
        for thing in sorted(self.slot.members.keys() ^ self.trackers.keys(), key=by_age):
            if thing not in self.trackers:
                self.trackers[thing] = Tracker(self.board, thing) if PIECE in thing.kind.node.traits else None
            elif tracker := self.trackers.pop(thing):
                tracker.retire()
                self.board.place(thing, None)

    def retire(self) -> None:
        super().retire()
        for tracker in filter(None, self.trackers.values()):
            tracker.retire()


class Tracker(Node):
    """Follows the position of one piece. It keeps the edges of its tile, since most moves stay inside."""

    __slots__ = ("board", "bottom", "left", "piece", "right", "top")

    def __init__(self, board: Board, piece: Object) -> None:
        super().__init__(board.graph)
        self.board, self.piece = board, piece
        self.bottom = self.top = self.left = self.right = 0
        self.invalidate()

    def invalidate(self) -> None:
        cell = self.piece.cells.get(POSITION) or self.piece.cell(POSITION)
        if self.retired or cell is None:
            return
        if cell.links or not cell.spec.plain:
            # No rule can run while a change is still spreading, so this one is looked at by the next reader.
            self.board.unsure[self] = None
            self.board.tell_all()
            return
        cell.readers[self] = None
        point = cell.base
        if point is not None and not self.board.circles:
            row, col = point[0], point[1]
            if (
                row is not None
                and col is not None
                and self.bottom < row < self.top
                and self.left < col < self.right
            ):
                self.board.index.points[self.piece] = point
                return
        self.place(point)

    def place(self, point: Pair | None) -> None:
        tile = self.board.place(self.piece, point)
        if tile is None:
            self.top = self.bottom
        else:
            self.bottom, self.top = tile[0] - HALF, tile[0] + HALF
            self.left, self.right = tile[1] - HALF, tile[1] + HALF


def board_of(world: World, owner: Object) -> Board:
    board = world.indexes.get(owner)
    if not isinstance(board, Board):
        board = world.indexes[owner] = Board(owner)
    while board.unsure:
        tracker, _ = board.unsure.popitem()
        if not tracker.retired:
            tracker.place(watch(tracker.piece, POSITION, tracker))
    return board
