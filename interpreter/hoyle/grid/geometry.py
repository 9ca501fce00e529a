"""Tiles, points, offsets and the four directions.

All three records are a row and a column, in steps. Row 0 is at the bottom, and a tile is the square of
side one around its whole row and column. Every rounding here is the same after a quarter turn.
"""

from collections.abc import Iterator
from math import hypot, isqrt
from typing import Any

from hoyle import limits
from hoyle.numbers import HALF, ONE, NumberError, rounded, show_number
from hoyle.values import record_class

Pair = tuple[Any, ...]

Tile = record_class("grid.tile", ("row", "col"))
Point = record_class("grid.point", ("row", "col"))
Offset = record_class("grid.offset", ("row", "col"))

# The sine and cosine of the turn from `right`, which are also one step forward.
FORWARD = {"right": (0, 1), "up": (1, 0), "left": (0, -1), "down": (-1, 0)}

_NEAR = 1 << 43  # Steps: about 100 tiles.


class GridError(NumberError):
    """A question of geometry with no answer; the text is for the author."""


def within_limit(tiles: int, what: str) -> None:
    if tiles > limits.GRID_TILES:
        raise GridError(f"{what} passed the limit on tiles, {limits.GRID_TILES:_}")


def indexes(tile: Pair) -> tuple[int, int]:
    """A tile's row and column as plain counts."""
    (row, above), (col, beside) = divmod(tile[0], ONE), divmod(tile[1], ONE)
    if above or beside:
        raise GridError(
            f"a tile's row and column are whole numbers, not {show_number(tile[0])} and "
            f"{show_number(tile[1])}; `tile_of` gives the tile under a point"
        )
    return row, col


def tile_at(row: int, col: int) -> Pair:
    return Tile((row * ONE, col * ONE))


def nearest(n: int) -> int:
    """The whole number nearest to `n`; a tie goes to the even one, which a mirror or a turn keeps even."""
    above = n + HALF
    part = above % ONE
    return above - part if part else above - above % (2 * ONE)


def tile_of(point: Pair) -> Pair:
    return Tile((nearest(point[0]), nearest(point[1])))


def centre(tile: Pair) -> Pair:
    return Point(tile)


def distance(a: Pair, b: Pair) -> int:
    rows, cols = b[0] - a[0], b[1] - a[1]
    return _size(rows, cols) if rows and cols else abs(int(rows + cols))


def _size(rows: int, cols: int) -> int:
    if abs(rows) + abs(cols) < _NEAR:
        # A float is then right to a hundredth of a step, so away from a tie it gives the exact answer.
        guess = hypot(rows, cols) + 0.5
        if 0.02 < guess % 1 < 0.98:
            return int(guess)
    return (isqrt(4 * (rows * rows + cols * cols)) + 1) // 2


def rotated(offset: Pair, facing: str) -> Pair:
    """An offset written for one who faces right, as it lies for one who faces `facing`."""
    sine, cosine = FORWARD[facing]
    return Offset((offset[0] * cosine + offset[1] * sine, offset[1] * cosine - offset[0] * sine))


def seen_from(origin: Pair, facing: str, tile: Pair) -> Pair:
    """The offset that, rotated to `facing`, leads from `origin` to `tile`."""
    sine, cosine = FORWARD[facing]
    rows, cols = tile[0] - origin[0], tile[1] - origin[1]
    return Offset((rows * cosine - cols * sine, cols * cosine + rows * sine))


def toward(start: Pair, goal: Pair, length: int) -> Pair:
    """The point `length` along the straight way to `goal`, and not past it; a negative length leads away."""
    return short_of(start, goal, length) or Point(goal)


def short_of(start: Pair, goal: Pair, length: int) -> Pair | None:
    """The same, or None if that is far enough to arrive."""
    row, col = start[0], start[1]
    rows, cols = goal[0] - row, goal[1] - col
    if rows and cols:
        whole = _size(rows, cols)
        if whole > length:
            return _along(start, rows, cols, length, whole)
    elif cols and abs(cols) > length:
        return Point((row, col + length if cols > 0 else col - length))
    elif rows and abs(rows) > length:
        return Point((row + length if rows > 0 else row - length, col))
    return None


def ahead(start: Pair, heading: Pair, length: int) -> Pair:
    """The point `length` from `start` in the direction of an offset of any size."""
    whole = distance((0, 0), heading)
    return _along(start, heading[0], heading[1], length, whole) if whole else Point(start)


def _along(start: Pair, rows: int, cols: int, part: int, whole: int) -> Pair:
    """The point that share of so many rows and columns from `start`."""
    return Point((start[0] + rounded(rows * part, whole), start[1] + rounded(cols * part, whole)))


def touched(start: Pair, end: Pair) -> Iterator[tuple[int, int]]:
    """The row and column of each tile that a segment touches, be it only at an edge or a corner."""
    (row, col), (last_row, last_col) = sorted((start, end), key=lambda point: point[1])
    rows, cols = last_row - row, last_col - col
    within_limit((abs(rows) + cols) // ONE, "a line")
    for column in range(-((HALF - col) // ONE), (last_col + HALF) // ONE + 1):
        # The rows at which it enters and leaves this column, as fractions over `scale`.
        scale = cols or 1
        enters = row * scale + rows * (max(column * ONE - HALF, col) - col)
        leaves = row * scale + rows * (min(column * ONE + HALF, last_col) - col if cols else 1)
        low, high = min(enters, leaves), max(enters, leaves)
        first = -((HALF * scale - low) // (ONE * scale))
        for line in range(first, (high + HALF * scale) // (ONE * scale) + 1):
            yield line, column
