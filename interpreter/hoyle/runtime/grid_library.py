"""The `builtin` formulas of the pack `grid`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hoyle.grid import geometry, maps, paths, ranges
from hoyle.grid.geometry import Pair
from hoyle.runtime.boards import board_of
from hoyle.runtime.errors import spend
from hoyle.runtime.graph import Node
from hoyle.runtime.library import builtin
from hoyle.runtime.objects import Object

if TYPE_CHECKING:
    from hoyle.runtime.world import World

Function = Callable[..., Any]

_QUICK: tuple[Function, ...] = (
    *(geometry.tile_of, geometry.centre, geometry.distance, geometry.rotated, geometry.seen_from),
    *(geometry.toward, geometry.ahead, maps.glyph_at),
    *(paths.advance, paths.path_length, paths.passable),
)
_ON_MAPS: tuple[Function, ...] = (ranges.range_of, maps.tiles_with, maps.cropped, maps.turned_map, maps.draw)
_ON_TERRAINS: tuple[Function, ...] = (paths.path_cost, paths.tile_path, paths.smooth_path)
_ON_LINES: tuple[Function, ...] = (paths.in_sight, paths.pushed)
_ON_LISTS: tuple[Function, ...] = (ranges.extended, ranges.tiles_of)

# So many tiles cost one turn of the budget of work, cached or not, so that no result depends on a cache.
_TILES_A_TURN = 8


def _holds_none(value: Any) -> bool:
    return value is None or (isinstance(value, tuple) and any(map(_holds_none, value)))


def _passing_none(function: Function) -> Function:
    """As in arithmetic, `none` is passed on, also from inside a record or a list."""

    def call(*arguments: Any) -> Any:
        if None in arguments:
            return None
        try:
            return function(*arguments)
        except TypeError:  # Looking inside every argument beforehand would cost more than most of these do.
            if _holds_none(arguments):
                return None
            raise

    return call


def _add_costly(function: Function, tiles_in: Callable[[Any], int]) -> None:
    """Adds a function whose work grows with its first argument, and with its result."""
    safe, measure = _passing_none(function), _passing_none(tiles_in)

    @builtin(f"grid.{function.__name__}", needs_world=True)
    def call(world: "World", _: Node | None, *arguments: Any) -> Any:
        result = safe(*arguments)
        tiles = (measure(arguments[0]) or 0) + (len(result) if type(result) is tuple else 0)
        spend(world, tiles // _TILES_A_TURN)
        return result


def _map_size(rows: maps.Rows) -> int:
    return sum(map(len, rows))


def _longest_line(terrain: Pair) -> int:
    rows: maps.Rows = terrain[0]
    return _TILES_A_TURN * (len(rows) + max(map(len, rows), default=0))


for _function in _QUICK:
    builtin(f"grid.{_function.__name__}", takes_none=True)(_passing_none(_function))
for _function in _ON_MAPS:
    _add_costly(_function, _map_size)
for _function in _ON_TERRAINS:
    _add_costly(_function, lambda terrain: _map_size(terrain[0]))
for _function in _ON_LINES:
    _add_costly(_function, _longest_line)
for _function in _ON_LISTS:
    _add_costly(_function, len)


@builtin("grid.pieces_on", needs_world=True)
def _pieces_on(world: "World", reader: Node | None, board: Object, tile: Pair) -> tuple[Object, ...]:
    return board_of(world, board).on((tile,), reader)


@builtin("grid.pieces_in", needs_world=True)
def _pieces_in(
    world: "World", reader: Node | None, board: Object, tiles: tuple[Pair, ...]
) -> tuple[Object, ...]:
    return board_of(world, board).on(tiles, reader)


@builtin("grid.pieces_within", needs_world=True)
def _pieces_within(
    world: "World", reader: Node | None, board: Object, centre: Pair, radius: int
) -> tuple[Object, ...] | None:
    return None if None in centre else board_of(world, board).within(centre, radius, reader)
