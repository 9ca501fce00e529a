"""The latest writes to each stored value, and what made them."""

from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle.diagnostics import Place

if TYPE_CHECKING:
    from hoyle.runtime.cells import Cell

KEPT = 200  # For each prop of each object.


class Write(NamedTuple):
    """`causes` are the blocks that were running, outermost first, and `place` is the line that wrote."""

    time: int
    old: Any
    new: Any
    causes: tuple[str, ...]
    place: Place


class History:
    """By object id and prop name, so that it stays true of a world that is saved and restored."""

    def __init__(self) -> None:
        self.writes: dict[tuple[int, str], deque[Write]] = {}

    def note(self, cell: "Cell", old: Any, new: Any, cause: str | None = None) -> None:
        world = cell.world
        causes = (*world.running(), cause) if cause else world.running()
        write = Write(world.now, old, new, causes, world.place())
        self.writes.setdefault((cell.owner.id, cell.spec.name), deque(maxlen=KEPT)).append(write)

    def copy(self) -> "History":
        twin = History()
        twin.writes = {key: writes.copy() for key, writes in self.writes.items()}
        return twin
