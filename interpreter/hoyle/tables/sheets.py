"""A table as it was found, whatever its format, and how the names in it are matched."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from hoyle import limits
from hoyle.diagnostics import CellPlace, CheckError, Column, Diagnostic, Place, nearest

WORKBOOKS = (".xlsx", ".ods")
SUFFIXES = (".csv", ".tsv", ".json", *WORKBOOKS)
ABOVE_HEADER = 100  # Filled rows, among which the header is looked for.

# Full-width letters, digits and signs, as a Chinese or Japanese keyboard types them.
NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


class Fault(NamedTuple):
    """What a workbook has in place of a value: an error such as `#REF!`, or with no text, a bare formula."""

    text: str = ""


class Row(NamedTuple):
    """`cells` has those that are not blank, by their column from 0, and `span` gives where one is written.

    `number` is the spreadsheet's, and 0 in JSON. `width` counts a CSV row's cells, blank or not.
    """

    number: int
    cells: Mapping[int, object]
    span: Callable[[int], Place]
    width: int = 0

    def place(self, column: Column) -> CellPlace:
        span = self.span(max(0, column.position) if self.number else column.position)
        line = self.number or span.line
        place = CellPlace(span.file, line, span.column, line, span.end_column)
        place.of = column
        if line != span.line:
            place.moved = span
        return place


class Sheet(NamedTuple):
    """The rows that are not empty. `name` is a workbook's for it, and `separator` a CSV file's."""

    rows: list[Row]
    name: str = ""
    separator: str = ""


def is_table_file(path: PurePath) -> bool:
    """Excel keeps a lock file, `~$name.xlsx`, beside a workbook that is open."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith("~$")


@lru_cache(10_000)
def folded(text: str) -> str:
    """What names are matched by: `Max HP` and `max_hp` are one."""
    return re.sub(
        r"[\s_\-‐-―]+", "_", unicodedata.normalize("NFC", text.translate(NARROW).strip().casefold())
    )


def type_name(text: str) -> str:
    """`Giant Rat` is `giant_rat`. Other signs part words too, but an apostrophe does not."""
    plain = unicodedata.normalize("NFC", re.sub("['’]", "", text.translate(NARROW).lower()))
    if plain.isidentifier():
        return plain
    return "_".join("".join(each if f"a{each}".isidentifier() else " " for each in plain).split())


def near_heading(name: str, headings: Iterable[str]) -> str | None:
    """The heading that was most likely meant for `name`: a slip, or one with a unit, as `Cost (gp)` has."""
    known, wanted = {folded(heading): heading for heading in headings}, folded(name)
    alike = (
        each
        for each in known
        if folded(type_name(re.split(r"[(\[]", each)[0])).replace("_", "") == wanted.replace("_", "")
    )
    return known.get(next(alike, None) or nearest(wanted, known) or "")


def find_header(rows: Iterable[Row], names: Collection[str]) -> tuple[int, int]:
    """How many of the folded `names` the header has, and its position: the first row with the most."""
    counts = [
        len({folded(cell) for cell in row.cells.values() if isinstance(cell, str)}.intersection(names))
        for row in islice(rows, ABOVE_HEADER)
    ] or [0]
    return max(counts), counts.index(max(counts))


def refusal(code: str, message: str, file: str, help: str | None = None, line: int = 1) -> CheckError:
    return CheckError([Diagnostic(code, message, Place(file, line, 1, line, 1), help)])


def limit_size(file: str, rows: int = 0, cells: int = 0, unpacked: int = 0) -> None:
    for size, most, what in (
        (rows, limits.TABLE_ROWS, "rows"),
        (cells, limits.TABLE_CELLS, "cells"),
        (unpacked, limits.UNPACKED_BYTES, "unpacked bytes"),
    ):
        if size > most:
            help = "clear any stray cell far from the rest, or split it into several tables"
            raise refusal("limit", f"this table passes the limit on {what}, {most:,}", file, help)
