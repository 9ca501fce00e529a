"""Finds a key or a value in a YAML text, with the parts of the schema that apply to it."""

from collections.abc import Iterator
from typing import NamedTuple

from hoyle.codex.reading.data import Item
from hoyle.codex.reading.reader import read_items
from hoyle.codex.reading.shape import Schema, branches, codex_schema
from hoyle.ide.view import Point


class Spot(NamedTuple):
    """`key` is the one that `item` stands under, or that its list does. `above` is what holds it."""

    item: Item
    key: str
    schemas: list[Schema]
    above: "Spot | None"

    def allowing(self, kind: str) -> list[Schema]:
        """The parts of its schemas for a JSON type."""
        return [branch for part in self.schemas for type, branch in branches(part) if type == kind]

    @property
    def holder(self) -> "Spot | None":
        """The nearest map that holds it."""
        return self.above if not self.above or self.above.item.is_map else self.above.holder


def spots(text: str, file: str) -> Iterator[Spot]:
    """Every value, outermost first. There are none if the text is not YAML."""
    root = read_items(text, file)[0]
    waiting = [Spot(root, "", [codex_schema()], None)] if root else []
    for spot in waiting:
        yield spot
        if spot.item.is_map:
            maps = spot.allowing("object")
            for key, item in spot.item.value.items():
                parts = (part.get("properties", {}).get(key, part["additionalProperties"]) for part in maps)
                waiting.append(Spot(item, key, [part for part in parts if part], spot))
        elif spot.item.is_list:
            each = [part["items"] for part in spot.allowing("array") if "items" in part]
            waiting += [Spot(item, spot.key, each, spot) for item in spot.item.value]


def key_at(text: str, point: Point) -> Spot | None:
    """The value whose key the cursor is on."""
    for spot in spots(text, str(point.path)):
        key = spot.item.key
        is_there = key.line == point.line and key.column <= point.column <= key.end_column
        if is_there and spot.above and spot.above.item.is_map:
            return spot
    return None
