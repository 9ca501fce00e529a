"""Text to placed values, by YAML 1.2's core schema and within the limits.

The values are built from the parser's events: its own composer recurses in C with no limit on depth.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import yaml

from hoyle import limits
from hoyle.codex.reading.data import BROKEN, WORD, Item
from hoyle.codex.reading.syntax_errors import (
    LOOK_ALIKE,
    decimal_comma,
    explain,
    look_alike,
    refuse_hidden_line_ends,
    split_numbers,
)
from hoyle.diagnostics import CheckError, Diagnostic, Note, Place, misspelt, start_of, while_few
from hoyle.numbers import NumberError, from_decimal, too_large

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_FIXED = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<whole>[-+]?[0-9]+)|(?P<based>0x[0-9a-fA-F]+|0o[0-7]+)"
    r"|(?P<decimal>[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"
    r"|(?P<endless>[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))|(?P<comma>[-+]?[0-9][0-9.]*(,[0-9][0-9.]*)+%?)"
)
_LONGEST_NUMBER = 400  # Characters. Python is slow to read a longer one, or refuses.
_VAST_EXPONENT = re.compile(r"([eE][-+]?0*+)[0-9]{5,}")
_STANDARD_TAG = "tag:yaml.org,2002:"
# The tags of YAML's core schema, and the values that each can stand on. A lone `!` makes a scalar text.
_TAGS: dict[str, tuple[type, ...]] = {
    "!": (str, list, dict),
    _STANDARD_TAG + "str": (str,),
    _STANDARD_TAG + "seq": (list,),
    _STANDARD_TAG + "map": (dict,),
    _STANDARD_TAG + "int": (int,),
    _STANDARD_TAG + "float": (int, Decimal),
    _STANDARD_TAG + "bool": (bool,),
    _STANDARD_TAG + "null": (type(None),),
}
# PyYAML takes a tab on a blank line for indentation.
_BLANK_WITH_TAB = re.compile(r"(?m)^ *+\t[ \t]*+$")
_PROSE_KEYS = ("doc", "unit", "icon", "art")


def read_items(text: str, file: str) -> tuple[Item | None, list[Diagnostic], set[str]]:
    """The file's value, or None if it is not YAML; its mistakes; and the names that those hid."""
    text = _BLANK_WITH_TAB.sub("", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    reader = _Reader(text, file)
    try:
        refuse_hidden_line_ends(text, file)
        return reader.document(), reader.diagnostics, reader.lost
    except yaml.YAMLError as error:
        fatal = [explain(error, text, file)]
    except (OverflowError, ValueError):
        message = "an escape after this point, in a tag or in quotes, stands for no character"
        fatal = [Diagnostic("yaml-syntax", message, reader.last)]
    except CheckError as error:
        fatal = error.diagnostics
    # What was found on the way to a syntax error on the same line is most often that error's doing.
    earlier = [d for d in reader.diagnostics if d.line < fatal[0].line]
    return None, earlier + fatal, set(WORD.findall(re.sub(r"(?m)(^|\s)#.*", "", text)))


def _composed(text: str) -> str:
    """A name is the same however its accents were saved, as it is in Hoyle text."""
    is_name = not text.isascii() and text.replace(".", "").isidentifier()
    return unicodedata.normalize("NFC", text) if is_name else text


def _is_bare(event: Any) -> bool:
    """A scalar with no quotes, anchor or tag."""
    return type(event) is yaml.ScalarEvent and not (event.anchor or event.style or event.tag)


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.lines = text.split("\n")
        self.diagnostics: list[Diagnostic] = []
        self.lost: set[str] = set()
        # An anchor's item, with its count of nodes and its depth once aliases are expanded.
        self.anchors: dict[str, tuple[Item, int, int] | None] = {}
        self.last = start_of(file)
        self.nodes = 0
        self.deepest = 0

    def document(self) -> Item:
        self.next = _Loader(self.text).get_event
        root = Item(None, self.last, self.last)
        self.next()
        while type(opening := self.next()) is yaml.DocumentStartEvent:
            item = self.item(self.next(), None, 0)
            self.next()
            if root.value is None:
                root = item
            elif item.value is not None:
                self.lost.update(item.words())
                message = "a second YAML document starts here, and a file holds only one"
                self.report("several-documents", message, self.place(opening), "give it a file of its own")
        return root

    def place(self, event: Any) -> Place:
        start, end = event.start_mark, event.end_mark
        self.last = Place(self.file, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
        return self.last

    def report(self, code: str, message: str, place: Place, hint: str | None = None) -> None:
        self.diagnostics.append(Diagnostic(code, message, place, hint))

    def grow(self, nodes: int, depth: int, place: Place) -> None:
        self.nodes += nodes
        if depth > self.deepest:
            self.deepest = depth
        if depth > limits.NESTING:
            passed = f"nesting, {limits.NESTING} levels"
        elif self.nodes > limits.YAML_NODES:
            passed = f"YAML values in a file, {limits.YAML_NODES:_} with aliases expanded"
        else:
            return
        raise CheckError([Diagnostic("limit", f"this passes the limit on {passed}", place)])

    def item(self, event: Any, key: Place | None, depth: int, prose: bool = False) -> Item:
        place = self.place(event)
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event.anchor, place, depth).under(key or place)
        if event.anchor:
            self.anchors[event.anchor] = None
            nodes, deepest, self.deepest = self.nodes, self.deepest, depth
        if kind is yaml.ScalarEvent:
            self.grow(1, depth, place)
            item = self.scalar(event, place, key or place, prose)
        else:
            self.grow(1, depth + 1, place)
            value, end = (self.mapping if kind is yaml.MappingStartEvent else self.sequence)(depth + 1)
            # A block's end is wherever the next thing starts, so its first line stands for it.
            place = place.to(self.place(end)) if event.flow_style else self.rest_of_line(place)
            item = Item(value, place, key or place)
        if event.tag and type(item.value) not in _TAGS.get(event.tag, ()) and not item.is_broken:
            self.wrong_tag(event.tag, place)
            item = item.holding(BROKEN)
        if event.anchor:
            self.anchors[event.anchor] = item, self.nodes - nodes, self.deepest - depth
            self.deepest = max(self.deepest, deepest)
        return item

    def wrong_tag(self, tag: str, place: Place) -> None:
        written = tag.replace(_STANDARD_TAG, "!!")
        if tag in _TAGS:
            self.report(
                "yaml-syntax", f"the tag `{written}` does not fit this value", place, "delete the tag"
            )
        else:
            message = f"`{written}` is a YAML tag, which a codex does not use"
            self.report("yaml-syntax", message, place, "put text that starts with `!` in quotes")

    def rest_of_line(self, start: Place) -> Place:
        end = len(self.lines[start.line - 1].partition(" #")[0].rstrip()) + 1
        return Place(self.file, start.line, start.column, start.line, end)

    def alias(self, name: str, place: Place, depth: int) -> Item:
        if name not in self.anchors:
            message = f"no anchor `&{name}` stands before this alias"
            word = place._replace(column=place.column + 1)
            known = while_few(self.diagnostics, self.anchors)
            self.diagnostics.append(misspelt("yaml-syntax", message, word, name, known))
            return Item(BROKEN, place, place)
        found = self.anchors[name]
        if found is None:
            message = f"`*{name}` stands inside its own anchor, and would pass any limit on alias expansion"
            raise CheckError([Diagnostic("limit", message, place)])
        item, nodes, height = found
        self.grow(nodes, depth + height, place)
        return item

    def scalar(self, event: Any, place: Place, key: Place, prose: bool) -> Item:
        text: str = event.value
        if str not in _TAGS.get(event.tag, (str,)) if event.tag else not event.style:
            if text in _FIXED:
                return Item(_FIXED[text], place if text else key, key)
            if text[0] in "0123456789-+." and (match := _NUMBER.fullmatch(text)):
                return Item(self.number(match, place), place, key)
            if not (prose or text.isascii()):
                self.refuse_look_alikes(text, place)
        text = _composed(text)
        if place.line == place.end_line and place.end_column - place.column == len(text):
            return Item(text, place, key)
        return Item(text, place, key, self.source(place))

    def source(self, place: Place) -> str:
        return "\n".join(place.cut_from(self.lines))

    def refuse_look_alikes(self, text: str, place: Place) -> None:
        """They change how YAML divides a line, so nothing that follows can be trusted."""
        if LOOK_ALIKE.search(text) and (found := look_alike(self.lines, place, place.end_line)):
            raise CheckError([found])

    def number(self, match: re.Match[str], place: Place) -> Any:
        text = match[0]
        if match["comma"]:
            self.diagnostics.append(decimal_comma(text, place))
        elif match["endless"]:
            self.report("wrong-shape", f"`{text}` is not a finite number", place)
        elif len(text) > _LONGEST_NUMBER:
            self.report("limit", str(too_large()), place)
        else:
            text = _VAST_EXPONENT.sub(r"\g<1>9999", text) if match["decimal"] else text
            value = Decimal(text) if match["decimal"] else int(text, 0 if match["based"] else 10)
            try:
                from_decimal(value)
                return value
            except NumberError as error:
                self.report("limit", str(error), place)
        return BROKEN

    def sequence(self, depth: int) -> tuple[Any, Any]:
        items: list[Item] = []
        runs: list[list[str]] = []
        end, is_spaced = (-1, -1), False
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            line, column = event.start_mark.line + 1, event.start_mark.column + 1
            if end != (line, column - 1):
                is_spaced |= end[0] == line
                runs.append([])
            runs[-1].append(event.value if _is_bare(event) else "")
            items.append(self.item(event, None, depth))
            end = self.last.end_line, self.last.end_column
        for start, stop in reversed(split_numbers(runs, is_spaced)):
            whole = items[start].place.to(items[stop - 1].place)
            self.diagnostics.append(decimal_comma(self.source(whole), whole))
            items[start:stop] = [Item(BROKEN, whole, whole)]
        return items, event

    def mapping(self, depth: int) -> tuple[Any, Any]:
        entries: dict[str, Item] = {}
        merged: set[str] = set()
        last = ""
        while type(event := self.next()) is not yaml.MappingEndEvent:
            name, place = self.key(event, depth)
            item = self.item(self.next(), place, depth, name in _PROSE_KEYS)
            if name == "<<" and _is_bare(event):
                for other, value in self.merging(item):
                    if other not in entries:
                        entries[other] = value
                        merged.add(other)
            elif item.value is None and last and self.follows_comma(entries[last], name, place):
                whole = entries[last].place.to(place)
                self.diagnostics.append(decimal_comma(self.source(whole), whole))
                entries[last] = Item(BROKEN, whole, entries[last].key)
            elif name in entries and name not in merged:
                self.lost.update(item.words())
                first = Note("it is first given here", entries[name].key)
                message = f"the key `{name}` is repeated"
                self.diagnostics.append(Diagnostic("repeated-key", message, place, notes=(first,)))
            else:
                merged.discard(name)
                entries[last := name] = item
        return entries, event

    def key(self, event: Any, depth: int) -> tuple[str, Place]:
        """A key is always a name, even `true` or `12`."""
        if _is_bare(event):
            place = self.place(event)
            if not event.value.isascii():
                self.refuse_look_alikes(event.value, place)
            return _composed(event.value), place
        item = self.item(event, None, depth)
        if not item.is_text:
            is_told = item.is_broken and getattr(event, "tag", None)
            raise CheckError(
                [
                    self.diagnostics.pop()
                    if is_told
                    else Diagnostic("yaml-syntax", "a key must be a name", item.place)
                ]
            )
        return item.value, item.inner

    def merging(self, item: Item) -> list[tuple[str, Item]]:
        if not all(part.is_map or part.is_broken for part in item.each()):
            self.report("yaml-syntax", "`<<` merges a map, or a list of maps", item.key)
        return [entry for part in item.each() for entry in part.entries()]

    @staticmethod
    def follows_comma(before: Item, name: str, place: Place) -> bool:
        """In `{value: 0,5}` YAML sees the entry `value: 0`, and then a key `5`."""
        adjoins = (before.place.end_line, before.place.end_column + 1) == (place.line, place.column)
        return adjoins and name[:1].isdecimal() and (before.is_number or before.is_broken)
