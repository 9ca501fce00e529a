"""Ways over a map: flow fields with costs, smoothing by line of sight, advancing and pushing."""

from functools import lru_cache
from heapq import heappop, heappush

from hoyle.grid.geometry import (
    GridError,
    Pair,
    Point,
    ahead,
    distance,
    indexes,
    short_of,
    tile_at,
    tile_of,
    touched,
)
from hoyle.grid.maps import glyphs
from hoyle.numbers import ONE, show_number
from hoyle.values import record_class

_Square = tuple[int, int]
Progress = record_class("grid.progress", ("position", "path"))

# A push moves by this much at a time, and so ends within this of what stops it.
PUSH_STEP = ONE // 10
FIELDS_KEPT = 16


class Ground:
    """What it costs to enter each tile of a terrain, with the flow fields that have been asked for."""

    def __init__(self, terrain: Pair) -> None:
        rows, prices, obstacles, obstacle_cost = terrain
        prices = {glyph: cost for glyph, cost in (prices or {}).items() if cost is not None}
        for cost in (*prices.values(), obstacle_cost):
            if cost is not None and cost <= 0:
                raise GridError(f"the cost of a tile must be above 0, not {show_number(cost)}")
        self.costs: dict[_Square, int] = {
            (row, col): prices[glyph] for row, col, glyph in glyphs(rows or ()) if glyph in prices
        }
        self.obstacles = {indexes(tile) for tile in obstacles or () if tile is not None}
        self.open = self.costs.keys() - self.obstacles
        cheapest = min((self.costs[cell] for cell in self.open), default=0)
        self.plain = {cell for cell in self.open if self.costs[cell] == cheapest}
        for cell in self.obstacles & self.costs.keys():
            if obstacle_cost is None:
                del self.costs[cell]
            else:
                self.costs[cell] = obstacle_cost
        self.field = lru_cache(maxsize=FIELDS_KEPT)(self._field)
        self.waypoints = lru_cache(maxsize=1024)(self._waypoints)

    def _field(self, goal: _Square) -> dict[_Square, int]:
        """The least cost of reaching `goal` from each tile that can, and from each tile beside one."""
        field, costs = {goal: 0}, self.costs
        frontier = [(0, goal)]
        while frontier:
            cost, cell = heappop(frontier)
            if cost > field[cell] or cell not in costs:
                continue
            cost += costs[cell]
            for beside in _around(cell):
                known = field.get(beside)
                if known is None or cost < known:
                    field[beside] = cost
                    heappush(frontier, (cost, beside))
        return field

    def route(self, start: _Square, goal: _Square) -> list[_Square] | None:
        """The tiles of a cheapest way, both ends included."""
        field = self.field(goal)
        if start not in field:
            return None
        route = [start]
        while (cell := route[-1]) != goal:
            steps = [
                beside
                for beside in _around(cell)
                if beside in self.costs and field.get(beside) == field[cell] - self.costs[beside]
            ]
            route.append(min(steps, key=lambda step: _preference(cell, step, goal)))
        return route

    def _waypoints(self, start: _Square, goal: _Square) -> tuple[tuple[Pair, ...], set[_Square]] | None:
        """The corners of the smoothed route, and the tiles that the route itself walks."""
        route = self.route(start, goal)
        if route is None:
            return None
        walked = set(route)
        corners = [Point(tile_at(*cell)) for cell in route]
        kept, anchor = [], 0
        while anchor < len(route) - 1:
            reach = anchor + 1
            while reach + 1 < len(route) and self.shortcut(corners[anchor], corners[reach + 1], walked):
                reach += 1
            kept.append(corners[reach])
            anchor = reach
        return tuple(kept), walked

    def shortcut(self, start: Pair, end: Pair, walked: set[_Square]) -> bool:
        """Whether a straight line keeps to the route's own tiles and the cheapest ground."""
        return all(cell in walked or cell in self.plain for cell in touched(start, end))


def _around(cell: _Square) -> tuple[_Square, ...]:
    row, col = cell
    return (row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col)


def _preference(cell: _Square, step: _Square, goal: _Square) -> tuple[int, int]:
    """Of equally cheap steps, the one most toward the goal, then the one to its left: no compass decides."""
    rows, cols = goal[0] - cell[0], goal[1] - cell[1]
    up, across = step[0] - cell[0], step[1] - cell[1]
    return -(rows * up + cols * across), rows * across - cols * up


ground_of = lru_cache(maxsize=8)(Ground)


def passable(terrain: Pair, tile: Pair) -> bool:
    return indexes(tile) in ground_of(terrain).open


def in_sight(terrain: Pair, start: Pair, end: Pair) -> bool:
    """Whether all that a straight line touches between the tiles of its ends is passable."""
    ground, ends = ground_of(terrain), (indexes(tile_of(start)), indexes(tile_of(end)))
    return all(cell in ground.open or cell in ends for cell in touched(start, end))


def path_cost(terrain: Pair, start: Pair, goal: Pair) -> int | None:
    return ground_of(terrain).field(indexes(goal)).get(indexes(start))


def tile_path(terrain: Pair, start: Pair, goal: Pair) -> tuple[Pair, ...] | None:
    route = ground_of(terrain).route(indexes(start), indexes(goal))
    return None if route is None else tuple(tile_at(*cell) for cell in route)


def smooth_path(terrain: Pair, start: Pair, goal: Pair) -> tuple[Pair, ...] | None:
    """The points to walk through. One who is off centre steps back first, if it would clip a corner."""
    ground, centre = ground_of(terrain), Point(tile_of(start))
    found = ground.waypoints(indexes(centre), indexes(goal))
    if found is None:
        return None
    corners, walked = found
    if start == centre or (corners and ground.shortcut(start, corners[0], walked)):
        return corners
    return (centre, *corners)


def advance(position: Pair, path: tuple[Pair, ...], length: int) -> Pair:
    """Where one stands after walking `length` along a path, and what is left of the path."""
    length, passed = length if length > 0 else 0, 0
    for corner in path:
        if reached := short_of(position, corner, length):
            return Progress((reached, path[passed:] if passed else path))
        position, length, passed = corner, length - distance(position, corner), passed + 1
    return Progress((position, ()))


def path_length(position: Pair, path: tuple[Pair, ...]) -> int:
    return sum(map(distance, (position, *path), path))


def pushed(terrain: Pair, start: Pair, heading: Pair, length: int) -> Pair:
    """Where a push along `heading` ends: after `length`, or short of the first tile that is not passable."""
    ground, reached = ground_of(terrain), Point(start)
    if not any(heading):
        return reached
    standing_on = set(touched(start, start))
    for part in range(PUSH_STEP, length + PUSH_STEP, PUSH_STEP):
        step = ahead(start, heading, min(part, length))
        if not all(cell in ground.open or cell in standing_on for cell in touched(reached, step)):
            break
        reached = Point(step)
    return reached
