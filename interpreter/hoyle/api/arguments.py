"""A host's values and names, checked and turned into those of the rules."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any

from hoyle import ir, numbers
from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.api.readings import Exact
from hoyle.model.specs import OMITTED
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state.objects import Object as Thing
from hoyle.values import MUTATION, REASON, STAGE, TYPE, Dice, Map, Symbol, short_name, symbol

if TYPE_CHECKING:
    from hoyle.api.world import World

Duration = str | float | timedelta

_SPAN = re.compile(r"\s*([0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)\s*(ms|min|s|h|d|ticks?)(?![a-z])\s*")


def full_name(program: ir.Program, name: str, table: Mapping[str, object], what: str) -> str:
    full = name if name in table else program.names.get(name)
    if full is None or full not in table:
        raise unknown(f"there is no {what}", name, table)
    return full


def number(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"{what} takes a number, not {value!r}")
    try:
        if isinstance(value, Exact):
            return numbers.bounded(value.steps)
        if isinstance(value, Integral | Rational):
            return numbers.given(int(value.numerator) * numbers.ONE, int(value.denominator))
        return numbers.from_decimal(value if isinstance(value, Decimal) else float(value))
    except numbers.NumberError as error:
        raise ValueError(f"{what}: {error}") from None


def duration(value: object, clock: int, what: str) -> int:
    """Of seconds, a `timedelta`, or a text such as `"1h"`, `"1h 30min"` or `"96 ticks"`."""
    if isinstance(value, timedelta):
        return value // timedelta(microseconds=1) * (numbers.SECOND // 10**6)
    if not isinstance(value, str):
        if isinstance(value, bool) or not isinstance(value, Real | Decimal):
            raise TypeError(f'{what} takes a duration, such as "15min" or a number of seconds, not {value!r}')
        return number(value, what)
    return _written_duration(value, clock, what)


@lru_cache(64)  # A game asks for the same span on every frame.
def _written_duration(value: str, clock: int, what: str) -> int:
    if not value or _SPAN.sub("", value):
        raise ValueError(
            f"{what}: {value!r} is no duration; write it as 500ms, 2s, 15min, 1h, 2d or 96 ticks"
        )
    try:
        return sum(
            numbers.from_decimal(n, numbers.UNITS.get(unit, clock)) for n, unit in _SPAN.findall(value)
        )
    except numbers.NumberError as error:
        raise ValueError(f"{what}: {error}") from None


def dice(value: object, what: str) -> Dice:
    """Of a text such as `"2d6+3"`, or a number."""
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise TypeError(f'{what} takes dice, such as "2d6+3" or a number, not {value!r}')
    try:
        return Dice.parse(value) if isinstance(value, str) else Dice.of((), number(value, what))
    except numbers.NumberError as error:
        raise ValueError(f"{what} cannot be {value!r}: {error}") from None


class Importer:
    """Takes a host's values to the types that the rules want. `what` names the place, for errors."""

    def __init__(self, world: "World") -> None:
        self.world = world

    @property
    def program(self) -> ir.Program:
        return self.world._inner.program

    def thing(self, handle: Object) -> Thing:
        if not isinstance(handle, Object):
            raise TypeError(f"an object is wanted here, not {handle!r}")
        if handle.world is not self.world:
            advice = "`world.object(it)` gives its twin in this one"
            raise ValueError(f"{handle} belongs to another world; {advice}")
        return handle._inner

    def optional(self, handle: Object | None) -> Thing | None:
        return None if handle is None else self.thing(handle)

    def to_keep(self, handle: Object | None) -> Thing | None:
        """Rules may keep what they are given, so one that a reload left behind is `none` to them."""
        thing = self.optional(handle)
        return thing if thing is not None and thing.world is self.world._inner else None

    def skill(self, handle: Object) -> Thing:
        if self.thing(handle).kind.node.skill is None:
            raise TypeError(f"{handle} is no skill")
        return handle._inner

    def place(self, into: Object | None, slot: str | None) -> tuple[Thing, str | None]:
        if into is None:
            raise TypeError("`slot` needs `into`, the object whose slot it is")
        owner = self.thing(into)
        return owner, None if slot is None else self.member(owner, slot, owner.kind.slots, "slot")

    def interaction(
        self, handle: Object, name: str, instrument: Object | None, agent: Object | None
    ) -> tuple[Thing, str, Thing | None, Thing | None]:
        thing = self.thing(handle)
        name = self.member(thing, name, thing.kind.node.interactions, "interaction")
        return thing, name, self.optional(instrument), self.optional(agent)

    def function(self, handle: Object | None, name: str) -> ir.Function:
        """An object's, or with None one of the top level."""
        if handle is None:
            functions = self.program.functions
            return functions[self.declared(name, functions, "formula or action")]
        functions = self.thing(handle).kind.node.functions
        return functions[self.member(handle._inner, name, functions, "formula or action")]

    def heir(self, name: str, known: Collection[str], owner: str | None = None) -> str:
        """A call that is played again may come from a save, so its names follow `renamed` lines."""
        if not (self.world._questions and self.world._questions.is_replaying):
            return name
        names = Names(self.program)
        return (names.of_part(owner, name, known) if owner else names.of_global(name, known)) or name

    def declared(self, name: str, table: Mapping[str, object], what: str) -> str:
        return full_name(self.program, self.heir(name, table), table, what)

    def member(self, thing: Thing, name: str, known: Collection[str], what: str) -> str:
        if name not in known and (name := self.heir(name, known, thing.kind.name)) not in known:
            raise unknown(f"{thing} has no {what}", name, known)
        return name

    def value(self, value: Any, kind: ir.Type, what: str) -> Any:
        if value is None:
            return None
        if kind == ir.NUMBER:
            return number(value, what)
        if kind == ir.DURATION:
            return duration(value, self.program.clock, what)
        if kind == ir.DICE:
            return dice(value, what)
        if (kind == ir.BOOL and isinstance(value, bool)) or (kind == ir.TEXT and type(value) is str):
            return value
        if isinstance(kind, ir.ObjectType) and isinstance(value, Object):
            thing = self.to_keep(value)
            if thing is not None and thing.kind.name not in kind.kinds:
                raise TypeError(f"{what} cannot be {thing}")
            return thing
        if isinstance(value, str):
            if found := self._symbol(value, kind, what):
                return found
        elif isinstance(value, Mapping):
            if isinstance(kind, ir.MapType):
                pairs = value.items()
                return Map((self.value(k, kind.key, what), self.value(v, kind.value, what)) for k, v in pairs)
            if isinstance(kind, ir.RecordType):
                record = self.program.records[kind.name]
                return self.world._inner.model.record(kind.name)(self.fields(record, record.fields, value))
        elif isinstance(kind, ir.ListType) and isinstance(value, Iterable):
            return tuple(self.value(item, kind.item, what) for item in value)
        raise TypeError(f"{what} takes {_described(kind)}, not {value!r}")

    def _symbol(self, name: str, kind: ir.Type, what: str) -> Symbol | None:
        known: Collection[str]
        if isinstance(kind, ir.EnumType):
            domain, known = kind.name, self.program.enums[kind.name].members
            name = self.heir(name, known, domain)
        elif isinstance(kind, ir.StageType):
            domain, known = STAGE, kind.names
        elif kind == ir.REASON:
            domain, known = REASON, {*self.program.reasons, *ir.BUILT_IN_REASONS}
        elif isinstance(kind, ir.TypeType):
            if name in kind.mutations:
                return symbol(MUTATION, name)
            domain, known = TYPE, [each for each in kind.kinds if each in self.program.types]
            name = self.heir(self.program.names.get(name, name), known)
        else:
            return None
        if name not in known:
            raise unknown(f"{what} cannot be", name, known)
        return symbol(domain, name)

    def fields(
        self, record: ir.Record, fields: tuple[ir.FieldDef, ...], given: Mapping[str, Any]
    ) -> list[Any]:
        title = f"`{short_name(record.name)}`"
        defaults = {field.name: field.default for field in fields}
        given = {self.heir(name, defaults, record.name): value for name, value in given.items()}
        _require_fit(title, "field", given, defaults)
        return [
            self.value(given[field.name], field.type, f"`{field.name}` of {title}")
            if field.name in given
            else self.world._inner.model.fixed(field.default)
            for field in fields
        ]

    def arguments(self, function: ir.Function, listed: Sequence[Any], named: Mapping[str, Any]) -> list[Any]:
        if not (function.parameters or listed or named):
            return []
        title = f"`{short_name(function.name)}`"
        defaults = {local.name: default for local, default in function.parameters}
        given = dict(zip(defaults, listed, strict=False))
        if len(listed) > len(defaults) or named.keys() & given:
            raise TypeError(f"{title} takes ({', '.join(defaults)}), each once")
        given |= named
        _require_fit(title, "parameter", given, defaults)
        return [
            self.value(given[local.name], local.type, f"`{local.name}` of {title}")
            if local.name in given
            else OMITTED
            for local, _ in function.parameters
        ]

    def first_values(
        self, node: ir.TypeDef, mapped: Mapping[str, Any] | None, named: Mapping[str, Any]
    ) -> dict[str, Any]:
        if not isinstance(mapped, Mapping | None):
            raise TypeError(f"{mapped!r} stands where a dict of first values does; give it with its keyword")
        title, given = f"`{short_name(node.name)}`", {**(mapped or {}), **named}
        given = {self.heir(name, node.props, node.name): value for name, value in given.items()}
        return {
            name: self.value(value, writable_prop(node, name, title).type, f"`{name}` of {title}")
            for name, value in given.items()
        }


def _require_fit(title: str, what: str, given: Mapping[str, Any], defaults: Mapping[str, object]) -> None:
    """Each name given must be known, and each that has no default must be given."""
    for name in given:
        if name not in defaults:
            raise unknown(f"{title} has no {what}", name, defaults)
    if absent := [f"`{name}`" for name, default in defaults.items() if default is None and name not in given]:
        raise TypeError(f"{title} needs a value for {', '.join(absent)}")


def writable_prop(node: ir.TypeDef, name: str, owner: object) -> ir.Prop:
    prop = node.props.get(name)
    if prop is None:
        raise unknown(f"{owner} has no prop", name, node.props)
    if prop.derived or not prop.writable:
        raise TypeError(
            f"`{name}` of {owner} is {'derived' if prop.derived else 'kept by Hoyle'}: it takes no value"
        )
    return prop


def _described(kind: ir.Type) -> str:
    if isinstance(kind, ir.Scalar):
        return f"a {kind.name}"
    if isinstance(kind, ir.EnumType):
        return "the name of one of its members"
    return {
        ir.ObjectType: "an object",
        ir.ListType: "a list",
        ir.MapType: "a dict",
        ir.RecordType: "a dict of fields",
    }.get(type(kind), "a name")
