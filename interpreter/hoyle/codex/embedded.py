"""Hoyle text inside YAML strings, parsed and placed where it was written."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from hoyle.codex.reading.data import Item
from hoyle.diagnostics import Diagnostic, Place
from hoyle.syntax.nodes import Node
from hoyle.trees import walk

T = TypeVar("T")
Parser = Callable[[str, str], tuple[T, list[Diagnostic]]]

_OPENING = re.compile(r"""(?:[&!]\S*\s+)*(?:(?P<quote>["'])|[|>][^\n]*\n?)?""")
_ESCAPE = re.compile(r"\\(?:x..|u....|U........|.)", re.DOTALL)
_BLANK = " \t\n"


def _offsets(text: str, source: str) -> list[tuple[int, int]]:
    """Where each character of a string starts and ends in its source.

    Folding and indentation change only blanks, so the other characters are matched up in order.
    """
    opening = _OPENING.match(source)
    assert opening
    quote, at = opening["quote"], opening.end()
    spans: list[tuple[int, int]] = []
    for character in text:
        if character in _BLANK:
            spans.append((at, at))
            continue
        while True:
            escape = _ESCAPE.match(source, at) if quote == '"' else None
            width = len(escape[0]) if escape else 1
            blank = escape[0][1] in "nt" + _BLANK if escape else source[at : at + 1] in tuple(_BLANK)
            if not blank:
                break
            at += width
        width = 2 if quote == character == "'" else width
        spans.append((at, at + width))
        at += width
    return spans or [(at, at)]


def locator(item: Item, prefix: str = "") -> Callable[[Place], Place]:
    """Takes a place in `prefix` and the item's text to the place in the file."""
    text, start = item.value, item.place
    if item.source is None:
        shift = start.column - 1 - len(prefix)
        return lambda place: Place(
            start.file,
            start.line,
            min(max(start.column, place.column + shift), start.end_column),
            start.line,
            min(max(start.column, place.end_column + shift), start.end_column),
        )

    source = item.source
    spans = _offsets(text, source)
    line_starts = [-len(prefix), *(match.end() for match in re.finditer("\n", text))]
    positions = [
        (start.line + number, column + (1 if number else start.column))
        for number, line in enumerate(source.split("\n"))
        for column in range(len(line) + 1)
    ]

    def position(line: int, column: int, side: int) -> tuple[int, int]:
        index = max(0, line_starts[min(line, len(line_starts)) - 1] + column - 1 - side)
        offset = spans[index][side] if index < len(spans) and line <= len(line_starts) else spans[-1][1]
        return positions[min(offset, len(source))]

    def locate(place: Place) -> Place:
        first = position(place.line, place.column, 0)
        return Place(start.file, *first, *max(first, position(place.end_line, place.end_column, 1)))

    return locate


class String(NamedTuple):
    """An item that is a text, by value."""

    text: str
    place: Place
    source: str | None


@lru_cache(20_000)
def parse_inside(string: String, parse: Parser[Any], prefix: str, copy: int) -> tuple[Any, list[Diagnostic]]:
    """What `parse` makes of a string after `prefix`, and its mistakes. Each `copy` has nodes of its own.

    They are kept, as an editor lowers the same items again after every edit to another file.
    """
    item = Item(string.text, string.place, string.place, string.source)
    parsed, found = parse(prefix + item.value.rstrip(), item.place.file)
    locate = locator(item, prefix)
    roots = parsed if isinstance(parsed, tuple) else (parsed,)
    nodes = {id(node): node for root in roots if isinstance(root, Node) for node in walk(root)}
    for node in nodes.values():
        node.place = locate(node.place)
    diagnostics = []
    for diagnostic in found:
        notes = tuple(note._replace(place=note.place and locate(note.place)) for note in diagnostic.notes)
        diagnostics.append(diagnostic._replace(place=locate(diagnostic.place), notes=notes))
    return parsed, diagnostics
