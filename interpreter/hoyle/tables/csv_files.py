"""Reads CSV and TSV, with the separator that the header uses."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from hoyle.diagnostics import CheckError, Place
from hoyle.tables.sheets import ABOVE_HEADER, Row, Sheet, find_header, limit_size, refusal

# In a tie the first is taken, so the cells of a lone column are not parted at their commas.
_SEPARATORS = "\t;,"


def read_csv(text: str, file: str, names: Collection[str]) -> Sheet:
    if "\0" in text:
        message = "this file is not UTF-8 text: it holds a zero byte"
        line = text.count("\n", 0, text.index("\0")) + 1
        raise refusal("not-utf8", message, file, "save it again as CSV UTF-8", line)
    end = text.find("\n", len(text.rstrip(_SEPARATORS + " \n")))
    text = text if end < 0 else text[:end]
    limit_size(file, cells=max(map(text.count, _SEPARATORS + "\n")))
    lines = text.split("\n")
    limit_size(file, rows=0 if '"' in text else len(lines))

    def merit(separator: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(CheckError):
            rows.extend(islice(_rows(lines, file, separator), ABOVE_HEADER))
        count, position = find_header(rows, names)
        return count, rows[position].width if rows else 0

    separator = max(_SEPARATORS, key=merit)
    return Sheet(list(_rows(lines, file, separator)), separator=separator)


def _rows(lines: list[str], file: str, separator: str) -> Iterator[Row]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, 1):
            limit_size(file, rows=number)
            if filled := {at: text for at, cell in enumerate(cells) if (text := cell.strip())}:
                written = "\n".join(lines[start : reader.line_num])
                yield Row(number, filled, partial(_span, file, start + 1, written, separator), len(cells))
            start = reader.line_num
    except csv.Error as error:
        message = f"row {number + 1} has a cell in quotes that does not end with its closing quote"
        help = 'put the whole cell in quotes, and write `""` for each quote inside it'
        if "limit" in str(error):
            message = f"row {number + 1} passes the limit on characters in a cell, {csv.field_size_limit():,}"
            help = "look for a quote that is never closed"
        raise refusal("bad-table", message, file, help, number + 1) from None


@lru_cache(1)
def _bounds(written: str, separator: str) -> list[tuple[int, int]]:
    """Where each cell of a row starts and ends, which the csv module does not tell."""
    cell = rf'((?: *"(?:[^"]|"")*")?[^{separator}]*){separator}'
    return [found.span(1) for found in re.finditer(cell, written + separator)]


def _span(file: str, line: int, written: str, separator: str, position: int) -> Place:
    bounds = _bounds(written, separator)
    start, end = bounds[position] if position < len(bounds) else (len(written), len(written))
    line, before = line + written.count("\n", 0, start), written.rfind("\n", 0, start)
    return Place(file, line, start - before, line, end - before)
