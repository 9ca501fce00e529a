"""Ranges, which are lists of offsets written for one who faces right: reading, extending and laying them."""

from functools import lru_cache

from hoyle.grid.geometry import GridError, Offset, Pair, Tile, rotated, within_limit
from hoyle.grid.maps import BLANK, Rows, glyphs
from hoyle.numbers import ONE

Range = tuple[Pair, ...]
COVERED, OWN, OWN_UNCOVERED, UNCOVERED = "#", "@", "o", "."


@lru_cache(maxsize=256)
def range_of(picture: Rows) -> Range:
    """The range in a picture, in reading order."""
    cells = list(glyphs(picture))
    for _, _, glyph in cells:
        if glyph not in (COVERED, OWN, OWN_UNCOVERED, UNCOVERED, BLANK):
            raise GridError(f"a range is drawn with `#`, `.` and one `@` or `o`, not `{glyph}`")
    origins = [(row, col) for row, col, glyph in cells if glyph in (OWN, OWN_UNCOVERED)]
    if len(origins) != 1:
        raise GridError(f"a range needs one `@` or `o` where its owner stands, and this has {len(origins)}")
    ((bottom, left),) = origins
    return tuple(
        Offset(((row - bottom) * ONE, (col - left) * ONE))
        for row, col, glyph in cells
        if glyph in (COVERED, OWN)
    )


def extended(offsets: Range, tiles: int) -> Range:
    """The range with so many more tiles at the front of each of its rows."""
    fronts: dict[int, int] = {}
    for row, col in offsets:
        fronts[row] = max(col, fronts.setdefault(row, col))
    count = max(tiles // ONE, 0)
    within_limit(len(offsets) + count * len(fronts), "a range")
    return offsets + tuple(
        Offset((row, front + step * ONE)) for row, front in fronts.items() for step in range(1, count + 1)
    )


def tiles_of(offsets: Range, origin: Pair, facing: str) -> tuple[Pair, ...]:
    """The tiles that a range covers for one who stands on `origin`."""
    turned = (rotated(offset, facing) for offset in offsets)
    return tuple(Tile((origin[0] + rows, origin[1] + cols)) for rows, cols in turned)
