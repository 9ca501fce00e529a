"""Names every feature of the language, from the engine's own tables, and finds those that a program uses."""

from functools import cache
from inspect import get_annotations
from types import NoneType
from typing import Literal, get_args, get_origin

import yaml

from hoyle import ir
from hoyle.codex.reading.shape import codex_schema
from hoyle.model.stacking import STACKING
from hoyle.runtime.builtins.library import LIBRARY
from hoyle.syntax import nodes
from hoyle.trees import Placed, walk
from tests.oracle.naive.expressions import ARITHMETIC, ORDERINGS

TREES = {"checked": ir, "written": nodes}
# These fields hold a text that chooses what the node does.
WORDS = {
    (ir.Status, "policy"): set(STACKING),
    (ir.Builtin, "name"): set(LIBRARY),
    (ir.Binary, "op"): {*ARITHMETIC, *ORDERINGS, "==", "!=", "in", "and", "or", "??"},
}

# What is there for hosts and readers, and changes no rule.
INERT_FIELDS = {"place", "doc", "metadata"}
INERT_KEYS = {
    *("doc", "property_tags", "recipe_categories", "axes", "location_types", "generation_scopes", "unit"),
    *("visible_slots", "storage", "art_by_stage", "stack_order", "gauge", "art", "icon"),
    *("showMenu", "allow_multiple", "card_filters", "worsens", "situation"),
}
NEVER = {
    "written Broken",  # A syntax error.
    "written Table",  # It is lowered to a const, with `TableRows`.
    "written Unread",  # A setting.
    "written Clock.per tick",  # An error too.
    "written Module.pack",  # Only a pack's own files have it.
    *("written Mention.kind prop", "written Mention.kind slot"),  # These come from metadata.
}


@cache
def fields_of(cls):
    """The name and type of each field, and the name of its feature, which is after the class that has it."""
    tree = "checked" if cls.__module__.startswith(ir.__name__) else "written"
    bases = [base for base in cls.__mro__ if issubclass(base, Placed)]
    return f"{tree} {cls.__name__}", [
        (name, options_of(base, name, type), f"{tree} {base.__name__}.{name}")
        for base in bases
        for name, type in get_annotations(base).items()
        if name not in INERT_FIELDS
    ]


def options_of(cls, name, type):
    """Each word of a choice, both truths, `None` and `...` for an optional part, or `...` for a list."""
    if (cls, name) in WORDS:
        return WORDS[cls, name]
    if type is bool:
        return {True, False}
    if get_origin(type) is Literal:
        return set(get_args(type))
    if NoneType in get_args(type):
        return {None, *(options_of(cls, name, get_args(type)[0]) or {...})}
    return {...} if get_origin(type) in (tuple, dict, frozenset) else set()


def named(field, option):
    return {...: field, None: f"{field} left out"}.get(option, f"{field} {option}")


def of_node(node):
    name, fields = fields_of(type(node))
    yield name
    for field, options, feature in fields:
        value = getattr(node, field)
        if ... in options and value is not None:
            yield from [feature] * bool(value)
        elif options:
            yield named(feature, value)


def declarations_in(program):
    """Its nodes, but for expressions. `walk` would not enter what has a name."""
    found, pending = set(), [vars(program)]
    for value in pending:
        if isinstance(value, tuple | dict):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, Placed) and not isinstance(value, ir.Expr) and value not in found:
            found.add(value)
            pending.append(value.parts())
    return found


def keys_in(value):
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from keys_in(item)


def keys_allowed(schema, seen):
    """The keys that the schema names anywhere, but for metadata and what lies under that."""
    if "$ref" in schema and schema["$ref"] not in seen:
        seen.add(schema["$ref"])
        yield from keys_allowed(codex_schema()["$defs"][schema["$ref"].rpartition("/")[2]], seen)
    keys = {key: part for key, part in schema.get("properties", {}).items() if key not in INERT_KEYS}
    yield from keys
    for part in (
        *keys.values(),
        *schema.get("anyOf", ()),
        schema.get("items"),
        schema.get("additionalProperties"),
    ):
        if isinstance(part, dict):
            yield from keys_allowed(part, seen)


def every_feature():
    found = {f"YAML key {key}" for key in keys_allowed(codex_schema(), set())}
    for tree in TREES.values():
        for cls in vars(tree).values():
            is_node = isinstance(cls, type) and issubclass(cls, Placed) and not cls.__subclasses__()
            if is_node and fields_of(cls)[0] not in NEVER:
                name, fields = fields_of(cls)
                found |= {name, *(named(feature, o) for _, options, feature in fields for o in options)}
    return found - NEVER


def features_of(loaded, ran):
    """Those in a program's own files. A checked expression or statement counts only if it is among `ran`."""
    own = {source.file: source.text for source in loaded.snapshot.sources if not source.pack}
    packs = {source.file for source in loaded.snapshot.sources if source.pack}
    written = (node for module in loaded.modules if not module.pack for node in walk(module))
    declared = (
        node
        for node in declarations_in(loaded.program)
        if node.place.file not in packs and not isinstance(node, ir.Statement)
    )
    documents = [yaml.load(text, yaml.CSafeLoader) for file, text in own.items() if file.endswith(".yaml")]
    found = {feature for node in (*written, *declared, *ran) for feature in of_node(node)}
    return found | {f"YAML key {key}" for key in keys_in(documents)}
