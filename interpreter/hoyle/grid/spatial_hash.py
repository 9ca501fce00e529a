"""Who is where: things kept by the tile that they stand on."""

from collections.abc import Hashable, Iterable
from itertools import product
from typing import Generic, TypeVar

from hoyle.grid.geometry import Pair, nearest
from hoyle.numbers import HALF, ONE

Thing = TypeVar("Thing", bound=Hashable)

# Past this radius, looking at every thing is cheaper than looking at every tile.
WIDE = 6 * ONE


def around(centre: Pair, radius: int) -> list[Pair] | None:
    """The tiles of the square around a circle, or None if it is too wide for them to be worth listing."""
    if radius > WIDE:
        return None
    rows, cols = (range(nearest(at - radius), nearest(at + radius) + 1, ONE) for at in centre)
    return [*product(rows, cols)]


def covers(centre: Pair, radius: int, point: Pair | None) -> bool:
    if point is None or radius < 0:
        return False
    rows, cols = point[0] - centre[0], point[1] - centre[1]
    return bool(rows * rows + cols * cols <= radius * radius)


class SpatialHash(Generic[Thing]):
    """Things by tile. Answers are in no particular order."""

    def __init__(self) -> None:
        self.points: dict[Thing, Pair] = {}
        self.tiles: dict[Thing, Pair] = {}
        self.standing: dict[Pair, list[Thing]] = {}

    def place(self, thing: Thing, point: Pair | None) -> tuple[Pair | None, Pair | None]:
        """Puts a thing at a point, or with None takes it off; gives its old tile and its new one."""
        old, new = self.tiles.get(thing), None
        if point is None:
            self.points.pop(thing, None)
        else:
            self.points[thing] = point
            if old is not None and abs(point[0] - old[0]) < HALF and abs(point[1] - old[1]) < HALF:
                return old, old
            new = nearest(point[0]), nearest(point[1])
        if old != new:
            if old is not None:
                del self.tiles[thing]
                self.standing[old].remove(thing)
                if not self.standing[old]:
                    del self.standing[old]
            if new is not None:
                self.tiles[thing] = new
                self.standing.setdefault(new, []).append(thing)
        return old, new

    def on(self, tiles: Iterable[Pair]) -> set[Thing]:
        standing = self.standing
        return {thing for tile in tiles if tile in standing for thing in standing[tile]}

    def within(self, centre: Pair, radius: int) -> list[Thing]:
        """The things no farther than `radius` from a point."""
        tiles, points = around(centre, radius), self.points
        nearby = points if tiles is None else self.on(tiles)
        return [thing for thing in nearby if covers(centre, radius, points[thing])]
