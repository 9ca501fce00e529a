"""The `builtin` formulas of the pack `grid`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hoyle.grid import geometry, maps, paths, ranges
from hoyle.grid.geometry import Pair
from hoyle.runtime.boards import board_of
from hoyle.runtime.graph import Node
from hoyle.runtime.library import builtin
from hoyle.runtime.objects import Object

if TYPE_CHECKING:
    from hoyle.runtime.world import World

_PURE: tuple[Callable[..., Any], ...] = (
    *(geometry.tile_of, geometry.centre, geometry.distance, geometry.rotated, geometry.seen_from),
    *(geometry.toward, geometry.ahead),
    *(ranges.range_of, ranges.extended, ranges.tiles_of),
    *(maps.glyph_at, maps.tiles_with, maps.cropped, maps.turned_map, maps.draw),
    *(paths.passable, paths.in_sight, paths.path_cost, paths.tile_path, paths.smooth_path),
    *(paths.path_length, paths.advance, paths.pushed),
)


def _holds_none(value: Any) -> bool:
    return value is None or (isinstance(value, tuple) and any(map(_holds_none, value)))


def _passing_none(function: Callable[..., Any]) -> Callable[..., Any]:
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


for _function in _PURE:
    builtin(f"grid.{_function.__name__}", takes_none=True)(_passing_none(_function))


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
