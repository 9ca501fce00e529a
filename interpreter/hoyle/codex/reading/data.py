"""YAML values that know their places."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from hoyle.diagnostics import Place

# The value of an item that had a mistake, which has been reported.
BROKEN: Any = type("Broken", (), {"__reduce__": lambda _: "BROKEN"})()

WORD = re.compile(r"[^\W\d]\w*")


class Item:
    """None, a bool, an int, a Decimal, a str, a list of items, or a dict from names to items.

    `key` is the place of the key that it stands under, or else its own. `source` is a string as it was
    written, if that differs from its value. A `damaged` map has lost an entry to a mistake.
    Items are shared by aliases, patches and overlays, so none is changed once it is made.
    """

    __slots__ = ("damaged", "key", "place", "source", "value")

    def __init__(
        self, value: Any, place: Place, key: Place, source: str | None = None, damaged: bool = False
    ) -> None:
        self.value = value
        self.place = place
        self.key = key
        self.source = source
        self.damaged = damaged

    def holding(self, value: Any, damaged: bool = False) -> "Item":
        """Another value at the same place."""
        return Item(value, self.place, self.key, None, self.damaged or damaged)

    def under(self, key: Place) -> "Item":
        return Item(self.value, self.place, key, self.source, self.damaged)

    @property
    def inner(self) -> Place:
        """The place of a name, without its quotes or its anchor."""
        if self.source is None or "\n" in self.source or (start := self.source.rfind(self.value)) < 0:
            return self.place
        column = self.place.column + start
        return self.place._replace(column=column, end_column=column + len(self.value))

    @property
    def is_map(self) -> bool:
        return type(self.value) is dict

    @property
    def is_list(self) -> bool:
        return type(self.value) is list

    @property
    def is_text(self) -> bool:
        return type(self.value) is str

    @property
    def is_number(self) -> bool:
        return type(self.value) in (int, Decimal)

    @property
    def is_broken(self) -> bool:
        return self.value is BROKEN

    def __contains__(self, key: str) -> bool:
        """Whether the key was written, even with a mistake in its value."""
        return type(self.value) is dict and key in self.value

    def __getitem__(self, key: str) -> "Item":
        found: Item = self.value[key]
        return found

    def get(self, key: str) -> "Item | None":
        found = self.value.get(key) if type(self.value) is dict else None
        return None if found is None or found.value is BROKEN else found

    def plain(self, key: str, default: Any = None) -> Any:
        """The value under a key, without its place."""
        found = self.get(key)
        return default if found is None else found.value

    def entries(self, key: str | None = None) -> list[tuple[str, "Item"]]:
        """The sound entries of this map, or of the one under `key`."""
        found = self if key is None else self.get(key)
        if found is None or type(found.value) is not dict:
            return []
        return [entry for entry in found.value.items() if entry[1].value is not BROKEN]

    def each(self, key: str | None = None) -> list["Item"]:
        """The elements of this list, or of the one under `key`. A lone value is a list of one."""
        found = self if key is None else self.get(key)
        if found is None or found.value is None:
            return []
        return found.value if type(found.value) is list else [found]

    def json(self) -> Any:
        if self.is_map:
            return {key: item.json() for key, item in self.entries()}
        if self.is_list:
            return [item.json() for item in self.value if not item.is_broken]
        return float(self.value) if type(self.value) is Decimal else self.value

    def size(self) -> int:
        """How many values it holds, itself among them."""
        return 1 + sum(item.size() for item in self.parts())

    def parts(self) -> Iterable["Item"]:
        inner: Iterable[Item] = self.value.values() if self.is_map else self.value if self.is_list else ()
        return inner

    def words(self) -> Iterator[str]:
        """Every name that is written in it."""
        if self.is_text:
            yield from WORD.findall(self.value)
        elif self.is_map:
            yield from self.value
        for item in self.parts():
            yield from item.words()
