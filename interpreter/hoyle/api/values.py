"""Values on their way between Python and the rules."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any

from hoyle import numbers, values
from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.check import ir
from hoyle.runtime import objects
from hoyle.runtime.engine import Engine
from hoyle.values import MUTATION, REASON, STAGE, TYPE, Map, Symbol, short_name, symbol

if TYPE_CHECKING:
    from hoyle.api.world import World

Duration = str | float | timedelta

_SPAN = re.compile(r"\s*([0-9][0-9_]*(?:\.[0-9]+)?)\s*(ms|min|s|h|d|ticks?)\b\s*")


class Record(Mapping[str, Any]):
    """A record or an event. Its fields can be read as `record["field"]` or `record.field`."""

    def __init__(self, name: str, fields: Mapping[str, Any]) -> None:
        self._name = name
        self._fields = dict(fields)

    def __getitem__(self, field: str) -> Any:
        if field not in self._fields:
            raise unknown(f"`{self._name}` has no field", field, self._fields)
        return self._fields[field]

    def __getattr__(self, field: str) -> Any:
        if field.startswith("_"):
            raise AttributeError(field)
        try:
            return self[field]
        except KeyError as error:
            raise AttributeError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __hash__(self) -> int:
        return hash(frozenset(self._fields))

    def __repr__(self) -> str:
        return f"{self._name}({', '.join(f'{k}={v!r}' for k, v in self._fields.items())})"


def visible_name(program: ir.Program, full_name: str) -> str:
    """The shortest name that means it."""
    short = short_name(full_name)
    return short if program.names.get(short, full_name) == full_name else str(full_name)


def full_name(program: ir.Program, name: str, table: Mapping[str, object], what: str) -> str:
    full = name if name in table else program.names.get(name)
    if full is None or full not in table:
        raise unknown(f"there is no {what}", name, table)
    return full


def to_python(value: Any, program: ir.Program, world: "World | None" = None) -> Any:
    """A number is a float, and so is a duration, in seconds."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return numbers.to_float(value)
    if isinstance(value, str):
        return (
            visible_name(program, value) if isinstance(value, Symbol) and value.domain == TYPE else str(value)
        )
    if isinstance(value, objects.Object) and world is not None:
        return Object(world, value)
    if isinstance(value, values.Record):
        fields = zip(value.fields, value, strict=True)
        return Record(
            short_name(value.name), {name: to_python(item, program, world) for name, item in fields}
        )
    if isinstance(value, Map):
        keys = (to_python(key, program, world) for key in value)
        return {
            tuple(key) if isinstance(key, list) else key: to_python(item, program, world)
            for key, item in zip(keys, value.values(), strict=True)
        }
    return [to_python(item, program, world) for item in value] if isinstance(value, tuple) else str(value)


def number(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"{what} takes a number, not {value!r}")
    try:
        if isinstance(value, Integral | Rational):
            return numbers.bounded(
                numbers.rounded(int(value.numerator) * numbers.ONE, int(value.denominator))
            )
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


class Importer:
    """Takes a host's values to the types that the rules want. `what` names the place, for errors."""

    def __init__(self, engine: Engine, world: "World") -> None:
        self.engine = engine
        self.program = engine.program
        self.world = world

    def value(self, value: Any, kind: ir.Type, what: str) -> Any:
        if value is None:
            return None
        if kind == ir.NUMBER:
            return number(value, what)
        if kind == ir.DURATION:
            return duration(value, self.program.clock, what)
        if (kind == ir.BOOL and isinstance(value, bool)) or (kind == ir.TEXT and type(value) is str):
            return value
        if isinstance(kind, ir.ObjectType) and isinstance(value, Object):
            thing = self.world._own(value)
            if thing.kind.name not in kind.kinds:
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
                return self.engine.compiler.record(kind.name)(self.fields(record, record.fields, value))
        elif isinstance(kind, ir.ListType) and isinstance(value, Iterable):
            return tuple(self.value(item, kind.item, what) for item in value)
        raise TypeError(f"{what} takes {_described(kind)}, not {value!r}")

    def _symbol(self, name: str, kind: ir.Type, what: str) -> Symbol | None:
        known: Iterable[str]
        if isinstance(kind, ir.EnumType):
            domain, known = kind.name, self.program.enums[kind.name].members
        elif isinstance(kind, ir.StageType):
            domain, known = STAGE, kind.names
        elif kind == ir.REASON:
            domain, known = REASON, {*self.program.reasons, *ir.BUILT_IN_REASONS}
        elif isinstance(kind, ir.TypeType):
            if name in kind.mutations:
                return symbol(MUTATION, name)
            domain, known = TYPE, [each for each in kind.kinds if each in self.program.types]
            name = self.program.names.get(name, name)
        else:
            return None
        if name not in known:
            raise unknown(f"{what} cannot be", name, known)
        return symbol(domain, name)

    def fields(
        self, record: ir.Record, fields: tuple[ir.FieldDef, ...], given: Mapping[str, Any]
    ) -> list[Any]:
        title, names = f"`{short_name(record.name)}`", [field.name for field in fields]
        for name in given:
            if name not in names:
                raise unknown(f"{title} has no field", name, names)
        if absent := [f.name for f in fields if f.name not in given and f.default is None]:
            raise TypeError(f"{title} needs a value for {', '.join(f'`{name}`' for name in absent)}")
        return [
            self.value(given[field.name], field.type, f"`{field.name}` of {title}")
            if field.name in given
            else self.engine.compiler.fixed(field.default)
            for field in fields
        ]

    def first_values(self, node: ir.TypeDef, given: Mapping[str, Any]) -> dict[str, Any]:
        title = f"`{short_name(node.name)}`"
        return {
            name: self.value(value, writable_prop(node, name, title).type, f"`{name}` of {title}")
            for name, value in given.items()
        }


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
