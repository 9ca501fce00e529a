"""The `builtin` formulas of the pack `grid`."""

from collections.abc import Callable
from typing import Any

from hoyle.grid import geometry, maps, paths, ranges
from hoyle.grid.geometry import Pair
from hoyle.model.specs import Compiled
from hoyle.runtime.features.boards import board_of
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.state.memory import note_items
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World

Function = Compiled

FUNCTIONS: dict[str, tuple[Function, bool]] = {}  # Each with whether it needs the world.

_QUICK: tuple[Function, ...] = (
    *(geometry.tile_of, geometry.centre, geometry.distance, geometry.rotated, geometry.seen_from),
    *(geometry.toward, geometry.ahead, maps.glyph_at),
    *(paths.advance, paths.path_length, paths.passable),
)
_ON_MAPS: tuple[Function, ...] = (
    *(ranges.range_of, maps.tiles_with),
    *(maps.cropped, maps.painted, maps.turned_map, maps.draw),
)
_ON_TERRAINS: tuple[Function, ...] = (paths.path_cost, paths.tile_path, paths.smooth_path)
_ON_LINES: tuple[Function, ...] = (paths.in_sight, paths.pushed)
_ON_LISTS: tuple[Function, ...] = (ranges.extended, ranges.tiles_of)

# Work is counted by the world, never by a cache that worlds share, so that no result depends on one.
_TILES_A_TURN = 8
_TURNS_A_SEARCHED_TILE = 2


def _holds_none(value: object) -> bool:
    return value is None or (isinstance(value, tuple) and any(map(_holds_none, value)))


def _passing_none(function: Function) -> Function:
    """As in arithmetic, `none` is passed on from inside a record or a list."""

    def call(*arguments: object) -> object:
        try:
            return function(*arguments)
        except TypeError:  # Looking inside every argument beforehand would cost more than most of these do.
            if _holds_none(arguments):
                return None
            raise

    return call


def _is_new_search(world: World, terrain: Pair, goal: Pair) -> bool:
    recent = world.searches
    is_new = (terrain, goal) not in recent
    recent.pop((terrain, goal), None)
    recent[terrain, goal] = None
    if len(recent) > paths.FIELDS_KEPT:
        del recent[next(iter(recent))]
    return is_new


def _add_costly(function: Function, tiles_in: Callable[..., int], searches: bool = False) -> None:
    """Adds a function whose work grows with its first argument, and with its result."""
    safe, measure = _passing_none(function), _passing_none(tiles_in)

    def call(world: World, _: Node | None, *arguments: Any) -> object:
        result = safe(*arguments)
        tiles, made = measure(arguments[0]) or 0, len(result) if type(result) is tuple else 0
        world.spend((tiles + made) // _TILES_A_TURN)
        note_items(world, 3 * made)
        if searches and _is_new_search(world, arguments[0], arguments[2]):
            world.spend(tiles * _TURNS_A_SEARCHED_TILE)
        return result

    FUNCTIONS[function.__name__] = call, True


def _map_size(rows: maps.Rows) -> int:
    return sum(map(len, rows))


def _longest_line(terrain: Pair) -> int:
    rows: maps.Rows = terrain[0]
    return _TILES_A_TURN * (len(rows) + max(map(len, rows), default=0))


for _function in _QUICK:
    FUNCTIONS[_function.__name__] = _passing_none(_function), False
for _function in _ON_MAPS:
    _add_costly(_function, _map_size)
for _function in _ON_TERRAINS:
    _add_costly(_function, lambda terrain: _map_size(terrain[0]), searches=True)
for _function in _ON_LINES:
    _add_costly(_function, _longest_line)
for _function in _ON_LISTS:
    _add_costly(_function, len)


def pieces_on(world: World, reader: Node | None, board: Object, tile: Pair) -> object:
    return board_of(world, board).on((tile,), reader)


def pieces_in(world: World, reader: Node | None, board: Object, tiles: tuple[Pair, ...]) -> object:
    return board_of(world, board).on(tiles, reader)


def pieces_within(world: World, reader: Node | None, board: Object, centre: Pair, radius: int) -> object:
    return None if None in centre else board_of(world, board).within(centre, radius, reader)


for _function in (pieces_on, pieces_in, pieces_within):
    FUNCTIONS[_function.__name__] = _function, True
