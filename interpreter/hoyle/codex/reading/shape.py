"""Holds placed values to codex.schema.json, and gives back what is sound in them.

It reads the few keywords that the schema uses, since importing `jsonschema` takes longer than checking a
large codex. The branches of an `anyOf` differ in type, and `allOf` holds rules on which keys go together.
A near miss of a key or a fixed word is reported and then read as what was meant.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from hoyle import bundle
from hoyle.codex.reading.data import BROKEN, Item
from hoyle.diagnostics import Diagnostic, Place, edit_distance, listed, nearest, quoted

Schema = dict[str, Any]

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    Decimal: "number",
    type(None): "null",
}
_TYPE_WORDS = {
    "object": "a map",
    "array": "a list",
    "string": "text",
    "boolean": "`true` or `false`",
    "number": "a number",
    "integer": "a whole number",
}
_NEEDS_SPACE = "a key's `:` needs a space after it"
_MOST_LISTED = 16
# Keys that the schema leaves out on purpose, by the title of their place.
_REFUSED = {
    ("a slot", "accepts"): "is retired: write `cell: {accept: …}`",
    ("a slot", "unit_capacity"): "is retired: write `cell_count`, or `cell: {max: …}`",
    ("a slot", "fixed_positions"): "is retired: write `cell_count` or `cells`",
    ("a slot", "stackable"): "is retired on a slot: write it on the type that is held",
    ("a slot", "auto_placement"): "is retired: write `placement`",
    ("a trait", "traits"): "cannot stand in a trait, which cannot use another",
    **{
        ("a trait", key): "belongs to a type, and cannot stand in a trait"
        for key in ("recipes", "singleton", "variation_axes", "values")
    },
}


@cache
def codex_schema() -> Schema:
    loaded: Schema = json.loads((bundle.SCHEMAS / "codex.schema.json").read_bytes())
    return loaded


def _resolved(schema: Schema) -> Schema:
    while "$ref" in schema:
        schema = codex_schema()["$defs"][schema["$ref"].rpartition("/")[2]]
    return schema


def branches(schema: Schema) -> Iterator[tuple[str, Schema]]:
    """Each type that the schema allows, with the part of it that applies to that type."""
    schema = _resolved(schema)
    for branch in schema.get("anyOf", ()):
        yield from branches(branch)
    kinds = schema.get("type", ())
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        yield kind, schema


def description(schemas: Iterable[Schema]) -> str | None:
    """The first that any of them has, itself or in a branch."""
    parts = (part for schema in schemas for part in (schema, *(branch for _, branch in branches(schema))))
    return next((part["description"] for part in parts if "description" in part), None)


def _holds(rule: Schema, keys: dict[str, Item]) -> bool:
    if "required" in rule:
        return all(key in keys for key in rule["required"])
    if "anyOf" in rule:
        return any(_holds(part, keys) for part in rule["anyOf"])
    if "oneOf" in rule:
        return sum(_holds(part, keys) for part in rule["oneOf"]) == 1
    if "not" in rule:
        return not _holds(rule["not"], keys)
    branch = rule.get("then" if _holds(rule["if"], keys) else "else")
    return branch is None or _holds(branch, keys)


def _wanted(kind: str, schema: Schema) -> str:
    if "enum" in schema:
        return quoted(schema["enum"], most=None)
    if kind == "string":
        return str(schema.get("title", "text"))
    if kind == "object" and len(schema.get("properties", ())) in (1, 2):
        return f"a map of {quoted(schema['properties'], 'and', None)}"
    if "minimum" in schema:
        return f"{_TYPE_WORDS[kind]} from {schema['minimum']}"
    if "exclusiveMinimum" in schema:
        return f"{_TYPE_WORDS[kind]} above {schema['exclusiveMinimum']}"
    return _TYPE_WORDS[kind]


def _found(item: Item) -> str:
    if item.is_map or item.is_list:
        return _TYPE_WORDS[_TYPES[type(item.value)]]
    if item.value is None:
        return "empty"
    shown = str(item.value).lower() if isinstance(item.value, bool) else str(item.value)
    return f"`{shown}`" if len(shown) <= 40 and "\n" not in shown else "text"


class Shape:
    """Gathers the mistakes in what it is shown, and the names that were lost with them."""

    def __init__(self, diagnostics: list[Diagnostic], lost: set[str]) -> None:
        self.diagnostics = diagnostics
        self.lost = lost
        self.choices: dict[int, dict[str, Schema]] = {}
        self.verdicts: dict[tuple[Any, ...], Schema | None] = {}

    def file(self, root: Item) -> Item:
        return self.sound(root, codex_schema(), "a codex file")

    def type_body(self, body: Item) -> Item:
        return self.sound(body, codex_schema()["$defs"]["type"], "a type")

    def drop(self, item: Item, code: str, message: str, place: Place, hint: str | None = None) -> Item:
        self.diagnostics.append(Diagnostic(code, message, place, hint))
        return self.without(item)

    def without(self, item: Item) -> Item:
        self.lost.update(item.words())
        return item.holding(BROKEN)

    def sound(self, item: Item, schema: Schema, label: str) -> Item:
        """`item` as far as it fits. `label` names it in a message."""
        choices = self.choices.get(id(schema))
        if choices is None:
            choices = self.choices[id(schema)] = dict(branches(schema))
        if not choices or item.value is BROKEN:
            return item
        kind = _TYPES[type(item.value)]
        if kind == "number" and "integer" in choices and item.value == int(item.value):
            kind = "integer"
        branch = choices.get(kind)
        if branch is None and item.is_text and "boolean" in choices:
            meant = self.meant_word(item, {"enum": ["true", "false"]}, label)
            return meant if meant.is_broken else item.holding(meant.value == "true")
        if branch is None:
            self.diagnostics.append(_wrong_type(item, choices, label))
            return self.without(item)
        if kind == "object":
            return self.sound_map(item, branch, label)
        if kind == "array":
            return self.sound_list(item, branch, label)
        if kind == "string":
            if "enum" in branch and item.value not in branch["enum"]:
                return self.meant_word(item, branch, label)
            fits = "pattern" not in branch or re.fullmatch(branch["pattern"], item.value)
        elif "minimum" in branch:
            fits = item.value >= branch["minimum"]
        else:
            fits = "exclusiveMinimum" not in branch or item.value > branch["exclusiveMinimum"]
        if fits:
            return item
        message = f"{label} must be {_wanted(kind, branch)}, not {_found(item)}"
        return self.drop(item, "wrong-shape", message, item.place)

    def meant_word(self, item: Item, schema: Schema, label: str) -> Item:
        narrow = unicodedata.normalize("NFKC", item.value)
        near = narrow if narrow in schema["enum"] else nearest(item.value, schema["enum"])
        if _is_role(item.value):
            near = None
        code = "unknown-role" if "self" in schema["enum"] else "unknown-word"
        hint = f"did you mean `{near}`?" if near else f"it can be {_wanted('string', schema)}"
        message = f"{label} cannot be {_found(item)}"
        place = item.inner
        if near == item.value:
            message, hint, place = f"{label} cannot be text", f"write `{near}` without quotes", item.place
        self.diagnostics.append(Diagnostic(code, message, place, hint, fix=near))
        return item.holding(near or BROKEN)

    def sound_list(self, item: Item, schema: Schema, label: str) -> Item:
        if len(item.value) < schema.get("minItems", 0):
            return self.drop(item, "wrong-shape", f"{label} cannot be empty", item.key)
        each = f"an element of {label}"
        sound = [self.sound(element, schema.get("items", {}), each) for element in item.value]
        kept = [element for element in sound if element.value is not BROKEN]
        if not kept and "minItems" in schema:
            return item.holding(BROKEN)
        return item.holding(kept, len(kept) < len(sound))

    def sound_map(self, item: Item, schema: Schema, label: str) -> Item:
        known = schema.get("properties", {})
        others = schema["additionalProperties"]
        title = schema.get("title", label)
        entries: dict[str, Item] = {}
        dropped = False
        for key, value in item.value.items():
            if key not in known:
                if others is False:
                    meant = self.meant_key(key, value, item, schema)
                else:
                    meant = self.sound_name(key, value, schema)
                if meant is None:
                    self.lost.update(Item({key: value}, item.place, item.key).words())
                    dropped = True
                    continue
                key = meant
            entries[key] = self.sound(value, known.get(key, others), f"`{key}`")
        sound = item.holding(entries, dropped or any(e.value is BROKEN for e in entries.values()))

        for key in schema.get("required", ()):
            if key not in entries and not (dropped or item.damaged):
                return self.drop(sound, "missing-key", f"{title} needs `{key}`", item.key)
            if sound.get(key) is None:
                return self.without(sound)
        if "allOf" in schema:
            if sound.damaged:
                return self.without(sound)
            if broken := self.broken_rule(schema, entries):
                named = json.dumps(broken)
                given = [value.key for key, value in entries.items() if f'"{key}"' in named]
                place = given[-1] if given else item.key
                return self.drop(sound, "key-conflict", broken["errorMessage"], place)
        return sound

    def broken_rule(self, schema: Schema, entries: dict[str, Item]) -> Schema | None:
        case = (id(schema), *entries)
        if case not in self.verdicts:
            self.verdicts[case] = next((rule for rule in schema["allOf"] if not _holds(rule, entries)), None)
        return self.verdicts[case]

    def sound_name(self, key: str, value: Item, schema: Schema) -> str | None:
        name = self.sound(Item(key, value.key, value.key), schema["propertyNames"], "this key")
        return None if name.is_broken else key

    def meant_key(self, key: str, value: Item, item: Item, schema: Schema) -> str | None:
        title, known = schema["title"], list(schema["properties"])
        if refusal := _REFUSED.get((title, key)):
            self.diagnostics.append(Diagnostic("unsupported-key", f"`{key}` {refusal}", value.key))
            return None
        unused = _nearest_ones(key, [name for name in known if name not in item])
        # A guess is acted on only if the value suits it; otherwise its mistakes would be the guess's.
        suitable = [name for name in unused if _suits(value, schema["properties"][name])]
        guesses = suitable or unused or _nearest_ones(key, known)
        names = quoted(guesses or known, most=None)
        hint = f"did you mean {names}?" if guesses else f"it takes {names}"
        if not guesses and len(known) > _MOST_LISTED:
            hint = "`hoyle schema` lists its keys; a description goes under `doc`, or in a comment"
        if ":" in key:
            hint = _NEEDS_SPACE
        code, noun = ("unknown-role", "role") if "self" in known else ("unknown-key", "key")
        fix = guesses[0] if guesses else None
        self.diagnostics.append(Diagnostic(code, f"{title} has no {noun} `{key}`", value.key, hint, fix=fix))
        return suitable[0] if len(suitable) == 1 else None


def _is_role(word: str) -> bool:
    """A role in the wrong place is no slip of the pen."""
    return word == "child" or word in codex_schema()["$defs"]["role"]["enum"]


def _nearest_ones(word: str, known: list[str]) -> list[str]:
    """The near miss, and any others that are only one edit away."""
    best = None if _is_role(word) else nearest(word, known)
    others = [name for name in known if name != best and edit_distance(word, name, 1) == 1]
    return [best, *others] if best else []


def _wrong_type(item: Item, choices: dict[str, Schema], label: str) -> Diagnostic:
    wanted = listed((_wanted(*choice) for choice in choices.items() if choice[0] != "null"), most=None)
    hint = fix = None
    map = choices.get("object", {})
    first = next(iter(map.get("required") or map.get("properties", ())), "")
    is_word = item.is_number or (item.is_text and item.value.isidentifier())
    if item.is_text and re.fullmatch(r"[^\s:]+:\S.*", item.value):
        hint = _NEEDS_SPACE
    elif first and is_word and not _mistakes(item.holding({first: item}), choices["object"]):
        fix = f"{{{first}: {item.value}}}"
        hint = f"did you mean `{fix}`?"
    elif "array" in choices and item.value is not None:
        hint = "start each element of a list with `- `, or put them in `[ ]`"
    place = item.key if item.place.line != item.key.line and not fix else item.place
    return Diagnostic("wrong-shape", f"{label} must be {wanted}, not {_found(item)}", place, hint, fix=fix)


def _mistakes(value: Item, schema: Schema) -> list[Diagnostic]:
    trial = Shape([], set())
    trial.sound(value, schema, "")
    return trial.diagnostics


def _suits(value: Item, schema: Schema) -> bool:
    """Whether it has no mistakes but misspellings."""
    return all(
        m.code == "unknown-key" or (m.fix and m.code != "wrong-shape") for m in _mistakes(value, schema)
    )
