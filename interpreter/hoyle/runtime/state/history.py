"""The latest writes to each stored value, and what made them."""

from collections import deque
from typing import NamedTuple

from hoyle.diagnostics import Place

KEPT = 200  # For each prop of each object.


class Write(NamedTuple):
    """`causes` are the blocks that were running, outermost first, and `place` is the line that wrote."""

    time: int
    old: object
    new: object
    causes: tuple[str, ...]
    place: Place


class History:
    """By object id and prop name, so that it stays true of a world that is saved and restored."""

    def __init__(self) -> None:
        self.writes: dict[tuple[int, str], deque[Write]] = {}

    def note(self, id: int, prop: str, write: Write) -> None:
        self.writes.setdefault((id, prop), deque(maxlen=KEPT)).append(write)

    def copy(self) -> "History":
        twin = History()
        twin.writes = {key: writes.copy() for key, writes in self.writes.items()}
        return twin
