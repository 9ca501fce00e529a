"""Maps written as rows of glyphs, top row first: reading, cropping, painting, turning and drawing them."""

from collections.abc import Iterable, Iterator

from hoyle.grid.geometry import FORWARD, Pair, indexes, tile_at, within_limit
from hoyle.numbers import ONE

Rows = tuple[str, ...]
BLANK = " "


def glyphs(rows: Rows) -> Iterator[tuple[int, int, str]]:
    """Each row, column and glyph, in reading order."""
    within_limit(sum(map(len, rows)), "a map")
    for depth, line in enumerate(rows):
        for col, glyph in enumerate(line):
            yield len(rows) - 1 - depth, col, glyph


def glyph_at(rows: Rows, tile: Pair) -> str | None:
    row, col = indexes(tile)
    if 0 <= row < len(rows) and 0 <= col < len(rows[-1 - row]):
        return rows[-1 - row][col]
    return None


def tiles_with(rows: Rows, wanted: str) -> tuple[Pair, ...]:
    return tuple(tile_at(row, col) for row, col, glyph in glyphs(rows) if glyph in wanted)


def cropped(rows: Rows, area: Pair) -> Rows:
    """The map with blanks outside an area, so that what is left keeps its rows and columns."""
    (bottom, left), (top, right) = indexes(area[:2]), indexes(area[2:])
    left = max(left, 0)
    kept = (
        line[left : max(right + 1, 0)] if bottom <= len(rows) - 1 - depth <= top else ""
        for depth, line in enumerate(rows)
    )
    return tuple(BLANK * left + line if line else "" for line in kept)


def painted(rows: Rows, marks: Iterable[Pair]) -> Rows:
    """The map with the first character of each mark in place of its tile's glyph. A blank stays blank."""
    within_limit(sum(map(len, rows)), "a map")
    lines = [list(line) for line in rows]
    for tile, text in marks:
        if tile is not None and text and glyph_at(rows, tile) not in (None, BLANK):
            row, col = indexes(tile)
            lines[-1 - row][col] = text[0]
    return tuple(map("".join, lines))


def turned_map(rows: Rows, facing: str) -> Rows:
    """The map turned until what pointed right points to `facing`."""
    width = max(map(len, rows), default=0)
    within_limit(width * len(rows), "a map")
    for _ in range(list(FORWARD).index(facing)):
        width = max(map(len, rows), default=0)
        rows = tuple(map("".join, zip(*(line.ljust(width) for line in rows), strict=True)))[::-1]
    return rows


def draw(rows: Rows, marks: Iterable[Pair], width: int = ONE) -> Rows:
    """The map with each mark, a tile and a text, laid over it in turn. Blank margins are left off.

    Every tile gets `width` or the room of the longest mark, and a space, so that tiles look about square.
    """
    cells = {(row, col): glyph for row, col, glyph in glyphs(rows) if glyph != BLANK}
    for tile, text in marks:
        if tile is not None and text and glyph_at(rows, tile) is not None:
            cells[indexes(tile)] = text
    if not cells:
        return ()
    down, across = zip(*cells, strict=True)
    lines, columns = range(max(down), min(down) - 1, -1), range(min(across), max(across) + 1)
    room = max(width // ONE, *map(len, cells.values()))
    within_limit(len(lines) * len(columns) * room, "a drawing")
    return tuple(
        BLANK.join(cells.get((row, col), BLANK).ljust(room) for col in columns).rstrip() for row in lines
    )
