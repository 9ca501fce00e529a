"""A program's names as Python types, so that a type checker and an editor know them.

Each class narrows one of the API's, and exists only for the checker. An author's text is always quoted, and a
name stands bare only if it is an identifier.
"""

import keyword
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from hoyle import ir
from hoyle.api.values import visible_name
from hoyle.output.files import is_stream, spare_rules, write_file
from hoyle.program import WrongCall

_HEADING = "# Written by `hoyle build --stubs`. Do not edit it."

_OPENING = """
# mypy: ignore-errors
# pyright: reportIncompatibleMethodOverride=false, reportOverlappingOverload=false
# ruff: noqa
from __future__ import annotations

import builtins as _b
import collections.abc as _c
import datetime as _d
import typing as _t

import hoyle as _h


def typed(world: _h.World) -> World:
    \"""The same world, with the names of its rules.\"""
    return _t.cast("World", world)


if _t.TYPE_CHECKING:
"""
_SCALARS = {"number": "_b.float", "duration": "_b.float", "bool": "_b.bool", "none": "None"}
_SCALARS |= dict.fromkeys(("text", "dice", "reason"), "_b.str")
_GIVEN = {"duration": "_b.float | _b.str | _d.timedelta", "dice": "_b.float | _b.str"}
_STOP = "_c.Callable[[], None]"

Signature = tuple[str, str]  # Parameters after `self`, and the result.


def write_stubs(program: ir.Program, path: Path) -> None:
    """Raises `WrongCall` if another file is in the way."""
    spare_rules(path)
    if not is_stream(path) and path.exists():
        with path.open("rb") as file:
            if (opening := file.read(100)) and not opening.startswith(_HEADING.encode()):
                raise WrongCall(
                    f"`{path}` is there already, and Hoyle did not write it", "choose another name"
                )
    write_file(path, _Writer(program).text())


def _one_of(names: Iterable[str]) -> str:
    quoted = ", ".join(map(repr, sorted(set(map(str, names)))))
    return f"_t.Literal[{quoted}]" if quoted else "_t.Never"


def _is_plain(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and name != "self" and not name.startswith("_")


def _method(name: str, signatures: Iterable[Signature]) -> list[str]:
    listed = list(signatures) or [("name: _t.Never, /", "_t.Never")]
    mark = ["@_t.overload"] * (len(listed) > 1)
    return [
        line for given, result in listed for line in (*mark, f"def {name}(self, {given}) -> {result}: ...")
    ]


def _by_type(types: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each type once, with all the names that have it."""
    names: dict[str, list[str]] = {}
    for name, text in types:
        names.setdefault(text, []).append(name)
    return [(_one_of(some), text) for text, some in names.items()]


def _keywords(types: Mapping[str, str], taken: Iterable[str] = (), needed: Iterable[str] = ()) -> str:
    names = [name for name in types if _is_plain(name) and name not in taken]
    return "".join(f", {name}: {types[name]}{'' if name in needed else ' = ...'}" for name in names)


class _Writer:
    """A type is `given` where the game passes the value in, and more forms will do."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.titles: dict[str, str] = {}
        taken = {"World", "Thing", "None", "True", "False"}
        for full in (*sorted(program.types), *sorted(program.records)):
            title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", self._name(full)))
            title = title if title.isidentifier() else f"Type{len(taken)}"
            while title in taken:
                title += "_"
            taken.add(title)
            self.titles[full] = title

    def text(self) -> str:
        program, titles = self.program, self.titles
        classes = {"Thing(_h.Object)": self._object(program.types.values())}
        firsts: dict[tuple[str, ...], str] = {}  # Types with the same members share a class.
        same = {
            full: firsts.setdefault(tuple(self._object([node])), titles[full])
            for full, node in program.types.items()
        }
        classes |= {f"{title}(Thing)": list(body) for body, title in firsts.items()}
        for full, record in program.records.items():
            fields = {field.name: self._type(field.type) for field in record.fields}
            classes[f"{titles[full]}(_h.Record)"] = [
                *(f"{name}: {text}" for name, text in fields.items() if _is_plain(name)),
                *_method("__getitem__", ((f"field: {n}", text) for n, text in _by_type(fields.items()))),
                "__getattr__: None",
            ]
            if record.event:
                classes[f"_On{titles[full]}(_h.Happening)"] = [f"fields: {titles[full]}"]
        classes["World(_h.World)"] = self._world(same)
        lines = [line for head, body in classes.items() for line in (f"class {head}:", *_indented(body))]
        lines += [f"{titles[full]} = {title}" for full, title in same.items() if titles[full] != title]
        bases = {"World": "World", "Thing": "Object"}
        bases |= {title: "Object" if full in program.types else "Record" for full, title in titles.items()}
        aliases = (f"{title} = _h.{base}" for title, base in bases.items())
        return _HEADING + _OPENING + "\n".join([*_indented(lines), "else:", *_indented(aliases), ""])

    def _name(self, full: str) -> str:
        return visible_name(self.program, full)

    def _given(self, node: ir.TypeDef) -> dict[str, str]:
        props = (prop for prop in node.props.values() if prop.writable and not prop.derived)
        return {prop.name: self._type(prop.type, given=True) for prop in props if " " not in prop.name}

    def _object(self, types: Iterable[ir.TypeDef]) -> list[str]:
        nodes = list(types)
        props = [
            (n, self._type(prop.type)) for node in nodes for n, prop in node.props.items() if " " not in n
        ]
        writes = _by_type(pair for node in nodes for pair in self._given(node).items())
        slots = [(n, self._class_of(slot.accepts)) for node in nodes for n, slot in node.slots.items()]
        reads = [(f"name: {names}", text) for names, text in _by_type(props)]
        any_prop = f"name: {_one_of(name for name, _ in props)}"
        return [
            *_method("__getitem__", reads),
            *_method("base", reads),
            *_method("__setitem__", ((f"name: {names}, value: {text}", "None") for names, text in writes)),
            *_method("add", [(f"{any_prop}, amount: {_GIVEN['duration']}", "None")]),
            *_method("stage", [(any_prop, "_b.str | None")]),
            *_method("slot", ((f"name: {names}", f"_b.list[{text}]") for names, text in _by_type(slots))),
            *_method("call", {self._call(n, f): 0 for node in nodes for n, f in node.functions.items()}),
        ]

    def _call(self, name: str, function: ir.Function) -> Signature:
        given, optional = f"_name: {_one_of([name])}, /", False
        for at, (local, default) in enumerate(function.parameters):
            optional = optional or default is not None
            word = local.name if _is_plain(local.name) else f"_{at}"
            given += f", {word}: {self._type(local.type, given=True)}{' = ...' * optional}"
        return given, self._type(function.result)

    def _world(self, classes: Mapping[str, str]) -> list[str]:
        program, name = self.program, self._name
        events = {full: record for full, record in program.records.items() if record.event}
        nodes = program.types.values()
        values = "_values: _c.Mapping[_b.str, _t.Any] | None = ..., /, *"
        place = "into: _h.Object | None = ..., slot: _b.str | None = ..."
        alike: dict[Signature, list[str]] = {}
        for full, node in program.types.items():
            if not node.status:
                words = _keywords(self._given(node), taken=("into", "slot"))
                alike.setdefault((words, classes[full]), []).append(name(full))
        spawns = [
            (f"_type: {_one_of(names)}, {values}, {place}{words}", title)
            for (words, title), names in alike.items()
        ]
        emits, hearings = [], []
        for full, record in events.items():
            fields, title, called = record.fields[:-1], self.titles[full], _one_of([name(full)])
            types = {field.name: self._type(field.type, given=True) for field in fields}
            words = _keywords(types, needed=[field.name for field in fields if field.default is None])
            rest = ", **_rest: _t.Any" * any(not _is_plain(field) for field in types)
            emits.append((f"_event: {called}, /{', *' * bool(words)}{words}{rest}", title))
            hearings.append((f"name: {called}, callback: _c.Callable[[_On{title}], _b.object]", _STOP))
        others = _one_of([*program.signals, "spawn", "destroy"])
        hearings.append((f"name: {others}, callback: _c.Callable[[_h.Happening], _b.object]", _STOP))
        kinds = _by_type((kind, self._class_of(types)) for kind, types in program.kinds.items())
        rosters = [("kind: None = ...", "_b.list[Thing]")]
        rosters += [(f"kind: {names}", f"_b.list[{title}]") for names, title in kinds]
        interaction = (
            f"thing: _h.Object, name: {_one_of(each for node in nodes for each in node.interactions)},"
            " instrument: _h.Object | None = ..., agent: _h.Object | None = ..."
        )
        actions = _one_of(name(full) for full, function in program.functions.items() if not function.pure)
        props = _one_of(prop for node in nodes for prop in node.props if " " not in prop)
        return [
            *_method("spawn", spawns),
            *_method("objects", rosters),
            *_method("object", [("which: _b.int | _h.Object", "Thing")]),
            *_method("call", (self._call(name(full), node) for full, node in program.functions.items())),
            *_method("emit", emits),
            *_method("on", hearings),
            *_method("do", [(interaction, "None")]),
            *_method("start", [(interaction, "_h.Task")]),
            *_method("watch", [(f"*props: {props}", "_h.Feed")]),
            *_method("bind", [(f"name: {actions}, function: _c.Callable[..., _b.object] | None", "None")]),
            "def fork(self) -> World: ...",
        ]

    def _class_of(self, kinds: frozenset[str] | None) -> str:
        types = (kinds or frozenset()).intersection(self.program.types)
        return self.titles[min(types)] if len(types) == 1 else "Thing"

    def _type(self, type: ir.Type, given: bool = False) -> str:
        """Any value of the rules may be `none`, but only an object is typed so, as it often is."""
        match type:
            case ir.Scalar(name):
                return _GIVEN[name] if given and name in _GIVEN else _SCALARS.get(name, "_t.Any")
            case ir.EnumType(name):
                return _one_of(self.program.enums[name].members)
            case ir.RecordType(name):
                return "_c.Mapping[_b.str, _t.Any]" if given else self.titles[name]
            case ir.ObjectType(kinds):
                return f"{'_h.Object' if given else self._class_of(kinds)} | None"
            case ir.ListType(ir.ObjectType(kinds)) if not given:
                return f"_b.list[{self._class_of(kinds)}]"
            case ir.ListType(item):
                return f"{'_c.Iterable' if given else '_b.list'}[{self._type(item, given)}]"
            case ir.MapType(key, value):
                keys = "_t.Any" if given else self._type(key)
                return f"{'_c.Mapping' if given else '_b.dict'}[{keys}, {self._type(value, given)}]"
        return "_b.str"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]
