"""Checked expressions. Parts are evaluated in field order, and reading through `none` gives `none`."""

from dataclasses import field
from typing import TYPE_CHECKING, Any, Literal

from hoyle.diagnostics import CellPlace
from hoyle.ir.types import UNKNOWN, Type
from hoyle.trees import Declared, Placed, children, node

if TYPE_CHECKING:
    from hoyle.ir.declarations import Function


@node
class Local(Declared, Placed):
    """A `let`, `var`, parameter or loop name; also a handler's event, and `agent` and `instrument`."""

    name: str
    type: Type


@node
class Expr(Placed):
    """An expression."""

    type: Type = field(default=UNKNOWN, kw_only=True)


@node
class Value(Expr):
    """A literal, as `hoyle.values` has it: `1 tick` is in steps of a second, and a name is a `Symbol`."""

    value: Any


@node
class ConstOf(Expr):
    """A const, by full name."""

    name: str


@node
class LocalOf(Expr):
    """A local's value."""

    local: Local


@node
class Self(Expr):
    """`self`."""


@node
class Now(Expr):
    """`now`."""


@node
class Singleton(Expr):
    """The living object of that type."""

    name: str


@node
class Instances(Expr):
    """The living objects of those types that are not dormant, oldest first."""

    kinds: frozenset[str]


@node
class Signals(Expr):
    """How often a signal of that name, or an event of that full name, has been announced."""

    name: str


@node
class Parent(Expr):
    """`target.parent`."""

    target: Expr


@node
class Ancestor(Expr):
    """The nearest object above `target` that has a prop, derived value or slot called `having`."""

    target: Expr
    having: str


@node
class Read(Expr):
    """A prop, derived value or memory of an object: its effective value, or another facet."""

    target: Expr
    name: str
    facet: Literal["value", "base", "min", "max", "stage"] = "value"


@node
class FirstOf(Expr):
    """As `Read`, but of the type that `target` gives: what its objects start with, before any modifier.

    It is `none` if that needs chance or a world, and an end of a range that does is no end.
    """

    target: Expr
    name: str
    facet: Literal["value", "base", "min", "max", "stage"] = "value"


@node
class Items(Expr):
    """What the slot `name` holds: oldest first, or in its own order."""

    target: Expr
    name: str


@node
class Contents(Expr):
    """Oldest first: `every` slot's objects; `contents`, the same unless a slot has that name; `statuses`."""

    target: Expr
    which: Literal["every", "contents", "statuses"]


@node
class Field(Expr):
    """A field of a record or an event, by position. An event's last field is `cancelled`."""

    target: Expr
    index: int


@node
class Subscript(Expr):
    """Of a list or of a map, as the type of `target` says."""

    target: Expr
    key: Expr


@node
class Unary(Expr):
    """`not none` is true."""

    op: Literal["-", "not"]
    operand: Expr


@node
class Binary(Expr):
    """`+ - * / mod` on numbers and durations; `join` on lists, texts or dice; `merge` on maps;
    `== != < <= > >=`; `in`, a list or a map's keys; `and or ??`, which may skip the right side;
    `..`, the list of numbers from one to the other by 1.
    """

    op: str
    left: Expr
    right: Expr


def is_arithmetic(expr: Expr) -> bool:
    """Whether it is one of `+ - * /`. A whole expression of these is worked out exactly, and rounded once."""
    return isinstance(expr, Unary | Binary) and expr.op in ("+", "-", "*", "/")


def operands(expr: Expr) -> list[Expr]:
    """What an expression of `+ - * /` is made of. All are evaluated first; if one is `none`, so is it."""
    if not is_arithmetic(expr):
        return [expr]
    return [operand for part in children(expr) if isinstance(part, Expr) for operand in operands(part)]


@node
class Between(Expr):
    """`value in low..high`."""

    value: Expr
    low: Expr
    high: Expr


@node
class Conditional(Expr):
    """`then if test else otherwise`."""

    test: Expr
    then: Expr
    otherwise: Expr


@node
class Is(Expr):
    """Whether an object, or a type as a value, is one of `kinds`: a fixed set, or a value that holds one."""

    subject: Expr
    kinds: frozenset[str] | Expr


@node
class IsGone(Expr):
    """`subject is gone`, which is false of `none`."""

    subject: Expr


@node
class InStage(Expr):
    """A test of the stage of `target.name`: false, in every mode, if that lacks the prop or the stage."""

    target: Expr
    name: str
    stage: str
    mode: Literal["is", "is not", "is at least", "is at most"]


@node
class Has(Expr):
    """Whether a list holds, or an object has as content or status, one of `kinds`, as in `Is`.

    An object also has `mutation`, and a mutation that `kinds` holds as a value.
    """

    subject: Expr
    kinds: frozenset[str] | Expr
    mutation: str | None = None


@node
class Narrow(Expr):
    """`value`, with an error at run time if it, or an item of it, is an object or type outside `kinds`."""

    value: Expr
    kinds: frozenset[str]
    wanted: str


@node
class ListOf(Expr):
    """A list."""

    items: tuple[Expr, ...]


@node
class MapOf(Expr):
    """A map."""

    entries: tuple[tuple[Expr, Expr], ...]


@node
class RecordOf(Expr):
    """A record, by full name, with every field in declared order and defaults filled in."""

    name: str
    fields: tuple[Expr, ...]


@node
class Query(Expr):
    """A list. A `source` of `none` is empty, and a map gives its keys. Each key of `order` is a number,
    duration, text or bool, with whether it descends; `none` sorts last. `item` is evaluated last.
    """

    local: Local
    source: Expr
    where: Expr | None
    order: tuple[tuple[Expr, bool], ...]
    take: Expr | None
    item: Expr


@node
class Aggregate(Expr):
    """Over a list, with `none` as the empty one. `sum`, `min` and `max` pass over items that are `none`."""

    name: Literal["count", "sum", "min", "max", "any", "all", "first"]
    source: Expr


@node
class Builtin(Expr):
    """A function of the library. Unless said otherwise, an argument of `none` gives `none`.

    `min max abs floor ceil round clamp sqrt pow`; `random random_int chance choose`; `type_of(x)`;
    `last shuffled keys values`, to which `none` is an empty collection;
    `roll(d)`; `weighted(items, weights)`; `as_dice(n)`, `negated(d)`, and `least most mean` of dice;
    `rank(member)`, its position in its enum; `text(x)`, as it would be shown, `none` too;
    `place_of(x)`, the slot that holds `x` now; `has_room(x, T)`, whether `spawn T into x` would stay in `x`;
    `allot(lists, counts)`, so many items from each list with none used twice, as lists, or `none`.

    One that draws by chance works out its `stream` first, and with `none` uses the world's own.
    """

    name: str
    arguments: tuple[Expr, ...]
    stream: Expr | None = None


@node
class Call(Expr):
    """A global function, or with `receiver`, what `super` means. An argument left out is None."""

    receiver: Expr | None
    function: "Function"
    arguments: tuple[Expr | None, ...]


@node
class Decide(Expr):
    """All of a decision's body: one of `options`, or `none` if there are none. `bot` has them in `local`."""

    name: str
    arguments: tuple[LocalOf, ...]
    options: Expr
    local: Local
    bot: Expr | None


@node
class MethodCall(Expr):
    """The formula or action `name` of the receiver's type; `none` if there is no such thing."""

    receiver: Expr
    name: str
    arguments: tuple[Expr | None, ...]


@node
class Into(Placed):
    """Where an object goes: a slot of `target`, any slot of it, or the place that `target` holds."""

    target: Expr
    slot: str | None = None


@node
class Spawn(Expr):
    """`what` gives a type, or if it `copies`, an object. Without `into`, it takes the slot of any `self`."""

    what: Expr
    values: tuple[tuple[str, Expr], ...]
    into: Into | None
    copies: bool = False


@node
class Emit(Expr):
    """An event, by full name, with its declared fields as in `RecordOf`. It gives the event as a record."""

    name: str
    fields: tuple[Expr, ...]


def rows_of(value: Expr) -> tuple[Expr, ...]:
    """The items of a list or a map, if they were read from a table."""
    rows = tuple(row for _, row in value.entries) if isinstance(value, MapOf) else getattr(value, "items", ())
    return rows if rows and isinstance(rows[0].place, CellPlace) else ()
