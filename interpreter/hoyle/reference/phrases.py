"""Expressions in plain words, with each const given as its value."""

import re
from functools import cache
from typing import Any

from hoyle import ir, numbers
from hoyle.api.values import visible_name
from hoyle.diagnostics import NOWHERE, Place, listed
from hoyle.explain.unparse import Phraser, spoken
from hoyle.model.analysis import is_fixed
from hoyle.output.rounding import brief_duration, brief_number, number_data
from hoyle.program import Loaded
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.trees import walk
from hoyle.values import TYPE, Map, Record, Symbol, short_name

_OPERATORS = {
    **{"==": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"},
    **{"in": "is among", "..": "to", "*": "×", "??": "or else"},
}
_FUNCTIONS = {
    "random": "any number from {} to {}",
    "random_int": "a whole number from {} to {}",
    "choose": "one of {}, by chance",
    "weighted": "one of {}, by the weights {}",
    "roll": "a roll of {}",
    "shuffled": "{}, shuffled",
    "allot": "a set from {} in the numbers {}",
    "last": "the last of {}",
    "min": "the lesser of {} and {}",
    "max": "the greater of {} and {}",
    "clamp": "{}, kept from {} to {}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded",
}
_AGGREGATES = {"count": "the number", "sum": "the sum", "min": "the least", "max": "the greatest"}
_FACETS = {"base": "stored", "min": "least", "max": "greatest", "stage": "stage of"}
_PERIODS = {numbers.SECOND: "second", numbers.MINUTE: "minute", numbers.HOUR: "hour", numbers.DAY: "day"}
_LOOSE, _TEST, _ATOM = 0, 4, 10  # How tightly words hold together, as `Phraser` has it.
_FEW = 8  # Types that are named one by one.


def kind_of(function: ir.Function) -> str:
    return "decision" if function.decision else "formula" if function.pure else "action"


class Phrases(Phraser):
    """`links` gathers `(relation, id)` for each entry of the reference that has been put in words."""

    def __init__(self, loaded: Loaded) -> None:
        super().__init__(loaded.program)
        self.model = loaded.model()
        self.links: dict[tuple[str, str], None] = {}
        self._lines = cache(lambda file: loaded.texts.get(file, "").split("\n"))
        self.near = NOWHERE  # What is being put in words.
        self._groups: dict[frozenset[str], list[str]] = {}  # The names that match just these types.
        for name in sorted(self.program.kinds, key=lambda name: (not self.id_of(name), "." in name, name)):
            self._groups.setdefault(self.program.kinds[name], []).append(name)

    def text(self, expr: ir.Expr, least: int = 0) -> str:
        self.near = expr.place
        return super().text(expr, least)

    def name_of(self, full: str) -> str:
        return visible_name(self.program, full.removeprefix("trait "))

    def id_of(self, name: str) -> str | None:
        """Of a type or a trait."""
        full = self.program.names.get(name, name)
        if full in self.program.types:
            return self.name_of(full)
        return f"trait {self.name_of(full)}" if f"trait {full}" in self.program.traits else None

    def written(self, place: Place) -> str:
        """The author's own words, up to the end of the line."""
        line = "".join(self._lines(place.file)[place.line - 1 : place.line])
        return line[place.column - 1 : place.end_column - 1 if place.end_line == place.line else None]

    def is_share(self, expr: ir.Expr) -> bool:
        """Whether its author wrote it as a percentage."""
        while isinstance(expr, ir.ConstOf):
            expr = self.program.consts[expr.name].value
        return isinstance(expr, ir.Value) and self.written(expr.place).endswith("%")

    def fixed(self, expr: ir.Expr | None) -> Any:
        try:
            return self.model.fixed(expr) if expr and is_fixed(expr) else None
        except (*FAULTS, LimitPassed):
            return None

    def shown(self, value: Any, type: ir.Type, share: bool = False) -> str:
        """A value, for a reader."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int):
            if type is ir.DURATION:
                return brief_duration(value)
            return f"{brief_number(value * 100, 2)}%" if share else brief_number(value)
        if isinstance(value, Symbol):
            return self.name_of(value) if value.domain == TYPE else str(value)
        if isinstance(value, tuple) and isinstance(type, ir.ListType) and len(value) <= 100:
            return ", ".join(self.shown(item, type.item) for item in value)
        return value if isinstance(value, str) else show(value, type, self.program)

    def data(self, value: Any, room: list[int]) -> Any:
        """As JSON has it. A duration is in seconds."""
        room[0] -= 1
        if isinstance(value, Symbol):
            return self.shown(value, ir.UNKNOWN)
        if isinstance(value, Record):
            return {name: self.data(item, room) for name, item in zip(value.fields, value, strict=True)}
        if isinstance(value, Map):
            pairs = (pair for pair in value.items() if room[0] > 0)
            return {self.shown(key, ir.UNKNOWN): self.data(item, room) for key, item in pairs}
        if isinstance(value, tuple):
            return [self.data(item, room) for item in value if room[0] > 0]
        return number_data(value) if type(value) is int else value

    def note(self, value: Any, relation: str = "used_by") -> None:
        """Links to each type that a value holds."""
        pending, seen = [value], set()
        for part in pending:
            if isinstance(part, Symbol) and part.domain == TYPE:
                self.links[relation, self.name_of(part)] = None
            elif isinstance(part, tuple | dict) and id(part) not in seen:
                seen.add(id(part))
                pending += [*part, *part.values()] if isinstance(part, dict) else part

    def note_consts(self, expr: ir.Expr) -> None:
        """Links to those in a fixed expression, of which a reader sees only the value."""
        if not isinstance(expr, ir.Value) and is_fixed(expr):
            consts = (part.name for part in walk(expr) if isinstance(part, ir.ConstOf))
            self.links.update({("used_by", f"const {self.name_of(name)}"): None for name in consts})

    def made(self, what: ir.Expr, relation: str) -> str:
        """What is spawned, become or applied. One that is held in a prop differs from type to type."""
        what = what.value if isinstance(what, ir.Narrow) else what
        kinds = what.type.kinds if isinstance(what.type, ir.TypeType) else frozenset()
        if isinstance(what, ir.Read) and isinstance(what.target, ir.Self):
            self.links[relation, f".{what.name}"] = None
        elif kinds <= self.program.types.keys():
            self.links.update({(relation, self.name_of(kind)): None for kind in sorted(kinds)})
        elif names := self._groups.get(frozenset(kinds & self.program.types.keys())):
            self.links[relation, self.id_of(names[0]) or ""] = None
        return self.text(what)

    def _kinds(self, kinds: frozenset[str] | ir.Expr) -> str:
        if isinstance(kinds, ir.Expr):
            return self.text(kinds, _ATOM)
        if len(kinds) == len(self.program.types) and kinds not in self._groups:
            return "anything"
        rest, names = set(kinds), []
        fitting = [kinds] if kinds in self._groups else [group for group in self._groups if group <= kinds]
        for group in sorted(fitting, key=len, reverse=True):
            if not rest.isdisjoint(group) or not kinds:
                rest -= group
                names.append(self._as_written(self._groups[group]))
        self.links.update({("used_by", id): None for name in names if (id := self.id_of(name))})
        return listed(names, "or", _FEW) or "nothing"

    def _as_written(self, names: list[str]) -> str:
        """Of names that happen to match the same types, the one that the author chose."""
        file, line, column = self.near[:3]
        after = "\n".join(self._lines(file)[line - 1 : line + _FEW])[column - 1 :]
        return next((word for word in re.findall(r"\w+", after) if word in names), names[0])

    def kinds(self, kinds: frozenset[str] | ir.Expr | None, near: Place) -> str:
        self.near = near
        return "anything" if kinds is None else self._kinds(kinds)

    def prop(self, read: ir.Expr) -> str:
        """As what is written to, where `text` would make a test of a bool."""
        return self._member(read.target, read.name) if isinstance(read, ir.Read) else self.text(read)

    def _claim(self, read: ir.Read, denied: bool) -> str:
        """As in `it is stunned`, or where the name has its own verb, `it can_act`."""
        subject, verb = self.text(read.target, _ATOM), read.name.partition("_")[0]
        if verb == "can" or (verb.endswith("s") and not verb.endswith(("ss", "us"))):
            return f"not ({subject} {read.name})" if denied else f"{subject} {read.name}"
        return f"{subject} is {'not ' * denied}{read.name}"

    def _member(self, target: ir.Expr, name: str) -> str:
        if isinstance(target, ir.LocalOf) and (" " in target.local.name or target.local.name == "event"):
            return name
        owner = self.text(target, _ATOM)
        return f"its {name}" if owner == "it" else f"{owner}'s {name}"

    def _operator(self, expr: ir.Expr) -> tuple[int, str] | None:
        text = self.text
        if not isinstance(expr, ir.Value) and isinstance(value := self.fixed(expr), int | str):
            return _ATOM, self._value(value, expr)
        match expr:
            case ir.Read(facet="value", type=ir.BOOL):
                return _TEST, self._claim(expr, denied=False)
            case ir.Unary("not", ir.Read(facet="value") as read):
                return _TEST, self._claim(read, denied=True)
            case ir.Binary("*", left, right) if self.fixed(right) == numbers.ONE and right.type is ir.NUMBER:
                self.note_consts(right)
                return self._operator(left) or (_ATOM, self._atom(left))
            case ir.Binary("join") if expr.type is ir.TEXT:
                return _ATOM, f'"{self._filled(expr)}"'
            case ir.Binary("!=", ir.Read(_, name)) if name.startswith("self of "):
                pass
            case ir.Binary("==" | "!=" as op, left, ir.Value(None)):
                return _TEST, f"{text(left, 5)} {'is none' if op == '==' else 'exists'}"
            case ir.Binary(op, left, right) if op in _OPERATORS:
                level = {"*": 8, "..": 5, "??": 3}.get(op, _TEST)
                return level, f"{text(left, max(level, 5))} {_OPERATORS[op]} {text(right, level + 1)}"
            case ir.Unary("not", operand):
                said = text(operand, _TEST)
                if isinstance(operand, ir.Is | ir.IsGone | ir.Has) or getattr(operand, "mode", "") == "is":
                    verb, opposite = (
                        (" has ", " lacks ") if isinstance(operand, ir.Has) else (" is ", " is not ")
                    )
                    return _TEST, opposite.join(said.rsplit(verb, 1))
                return 3, f"not {text(operand, 5)}"
            case ir.Conditional(test, then, otherwise):
                return _LOOSE, f"{text(then, 1)} if {text(test, 1)}, else {text(otherwise)}"
            case ir.Between(value, low, high):
                return _TEST, f"{text(value, 5)} is from {text(low, 6)} to {text(high, 6)}"
            case ir.Builtin("chance", (odds, *_)):
                share = self.fixed(odds)
                size = self.shown(share, ir.NUMBER, share=True) if share is not None else text(odds, _ATOM)
                return _TEST, f"a chance of {size} comes up"
            case ir.Builtin(name, given) if _FUNCTIONS.get(name, "").count("{}") == len(given) > 0:
                return 3, _FUNCTIONS[name].format(*(text(argument, 5) for argument in given))
            case ir.Aggregate(name, source):
                return 5, self._aggregate(name, source)
            case ir.Spawn(what, values, into, copies):
                made = f"a copy of {text(what, 5)}" if copies else f"a new {self.made(what, 'made_by')}"
                return 3, made + self.given(values) + (f" in {self.place(into)}" if into else "")
            case ir.Query():
                return 3, self._query(expr)
        return super()._operator(expr)

    def _value(self, value: Any, expr: ir.Expr) -> str:
        self.note(value)
        self.note_consts(expr)
        if type(value) in (str, bool):
            return show(value, expr.type, self.program)
        return self.shown(value, expr.type, self.is_share(expr))

    def _filled(self, expr: ir.Expr) -> str:
        """A text that is put together, with braces around its values."""
        match expr:
            case ir.Value(str() as words):
                return show(words, ir.TEXT, self.program)[1:-1]
            case ir.Binary("join", left, right):
                return self._filled(left) + self._filled(right)
            case ir.Conditional(ir.Binary("==", share), ir.Value("none")):
                return f"{{{self.text(share)}, as a percentage}}"
            case ir.Builtin("text", (value,)):
                expr = value
        return f"{{{self.text(expr)}}}"

    def _aggregate(self, name: str, source: ir.Expr) -> str:
        if name in ("any", "all") and isinstance(source, ir.Query):
            which = "some" if name == "any" else "every"
            return f"({self.text(source.item)}, for {which} {self._items(source)})"
        return f"{_AGGREGATES.get(name) or 'the ' * (name == 'first') + name} of {self.text(source, 5)}"

    def _items(self, query: ir.Query) -> str:
        words = f"{spoken(query.local)} in {self.text(query.source, 1)}"
        if query.where:
            words += f" where {self.text(query.where)}"
        for key, descends in query.order:
            words += f", {'highest' if descends else 'lowest'} {self.text(key, 5)} first"
        return words + (f", up to {self.text(query.take)} of them" if query.take else "")

    def _query(self, query: ir.Query) -> str:
        is_itself = isinstance(query.item, ir.LocalOf) and query.item.local is query.local
        return f"{'' if is_itself else self.text(query.item, 1) + ' for '}each {self._items(query)}"

    def _atom(self, expr: ir.Expr) -> str:
        match expr:
            case ir.Value(tuple() as kinds) if kinds and isinstance(kinds[0], Symbol):
                return f"the types of {self._kinds(frozenset(kinds))}"
            case ir.Value(value) if not isinstance(value, tuple):
                return self._value(value, expr)
            case ir.Self():
                return "it"
            case ir.Now():
                return "the time"
            case ir.Parent(target):
                return self._member(target, "holder")
            case ir.Ancestor(target):
                return self._member(target, "nearest such holder")
            case ir.Read(target, name, facet) | ir.FirstOf(target, name, facet) if facet != "value":
                return self._member(target, f"{_FACETS[facet]} {name}")
            case ir.Instances(kinds):
                return f"every {self._kinds(kinds)}"
            case ir.Builtin("rank", (member,)):
                return self.text(member, _ATOM)
            case ir.Builtin("type_of", (thing,)):
                return self._member(thing, "type")
            case ir.Builtin(name, arguments) if "." in name:
                return f"{short_name(name)}({self._list(arguments)})"
            case ir.ConstOf():
                self.note_consts(expr)
            case ir.Singleton(name):
                self.links["used_by", self.name_of(name)] = None
                return f"the {self.name_of(name)}"
            case ir.Call(None, function):
                self.links["used_by", f"{kind_of(function)} {self.name_of(function.name)}"] = None
        words = super()._atom(expr)
        return (self.written(expr.place) or words) if words.endswith("…") else words

    def given(self, values: tuple[tuple[str, ir.Expr], ...]) -> str:
        said = ", ".join(f"{name} {self.text(value, 5)}" for name, value in values)
        return said and f" (with {said})"

    def place(self, into: ir.Into) -> str:
        return self._member(into.target, into.slot) if into.slot else self.text(into.target)

    def every(self, period: int) -> str:
        return f"every {_PERIODS.get(period) or brief_duration(period)}"
