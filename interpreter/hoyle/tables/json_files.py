"""Reads a JSON list of objects as a sheet, whose header is all their keys."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal, DecimalException
from functools import partial

from hoyle.diagnostics import CheckError, Diagnostic, Place
from hoyle.tables.sheets import Row, Sheet, folded, limit_size, refusal

_GAP = re.compile(r"[\s,:]*")
_SHAPE = 'write it as `[{"name": "Rat", "health": 7}, …]`'

Spans = dict[int, tuple[int, int]]


def read_json(text: str, file: str) -> Sheet:
    limit_size(file, cells=max(map(text.count, ",[{\n")))
    breaks = [-1, *(found.start() for found in re.finditer("\n", text))]

    def span(spans: Spans, position: int) -> Place:
        """That of the object's brace, which is under -1, if it has no such key."""
        start, end = spans.get(position, spans[-1])
        line = bisect_left(breaks, start)
        return Place(file, line, start - breaks[line - 1], line, end - breaks[line - 1])

    def mistake(message: str, at: int, help: str | None = None) -> CheckError:
        return CheckError([Diagnostic("bad-table", message, span({-1: (at, at + 1)}, -1), help)])

    decoder = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal, parse_constant=str)
    try:
        whole = json.loads(
            text, object_pairs_hook=bool, parse_float=Decimal, parse_int=len
        )  # Only its shape.
    except json.JSONDecodeError as error:
        raise mistake(f"this is not JSON: {error.msg.removesuffix(' at').lower()}", error.pos) from None
    except (RecursionError, DecimalException):
        raise refusal("limit", "this JSON passes the limit on nesting, or on a number", file) from None
    if not isinstance(whole, list):
        raise mistake("a table in JSON must be a list of objects", 0, _SHAPE)
    limit_size(file, rows=len(whole))
    del whole

    def parts(opening: int) -> Iterator[tuple[object, int, int]]:
        """The items of a list, or the keys and values of an object, each with its start and end."""
        end = opening + 1
        while (gap := _GAP.match(text, end)) and text[gap.end()] not in "]}":
            value, end = decoder.raw_decode(text, gap.end())
            yield value, gap.end(), end

    positions: dict[str, int] = {}
    keys: Spans = {-1: (0, 1)}
    header: dict[int, object] = {}
    rows = [Row(0, header, partial(span, keys))]
    for item, opening, _ in parts(text.index("[")):
        if not isinstance(item, dict):
            raise mistake("each item of a table in JSON must be an object", opening, _SHAPE)
        spans, inside = {-1: (opening, opening + 1)}, parts(opening)
        cells: dict[int, object] = {}
        rows.append(Row(0, cells, partial(span, spans)))
        for (key, at, after), (value, start, end) in zip(inside, inside, strict=True):
            position = positions.setdefault(folded(str(key)), len(positions))
            if position in spans:
                raise mistake(f"this object has the key `{key}` twice", at, "remove one")
            header.setdefault(position, key)
            keys.setdefault(position, (at, after))
            spans[position] = start, end
            if (value := value.strip() if isinstance(value, str) else value) not in (None, ""):
                cells[position] = value
    return Sheet(rows)
