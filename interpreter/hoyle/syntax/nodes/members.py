"""Nodes for what stands in the body of a type, a prop, a stage or a passive."""

from dataclasses import field
from typing import Any, Literal

from hoyle.syntax.nodes.expressions import Argument, Expr, Ident, Node, Ref, TypeExpr
from hoyle.syntax.nodes.statements import Block, Transfer
from hoyle.trees import node

Period = Literal["tick", "second", "minute", "hour", "day"]

# A body may be given any member, `Require`, `Timer` or `Broken`: the checker says what is out of place.
Body = tuple[Node, ...]


@node
class Named(Node):
    """A declaration or member with a name, its `##` text, and from YAML its metadata, as JSON data."""

    name: Ident
    doc: str | None = field(default=None, kw_only=True)
    override: bool = field(default=False, kw_only=True)
    metadata: dict[str, Any] | None = field(default=None, kw_only=True)


@node
class Prop(Named):
    """`prop name: type = first in low..high keeps ratio { body }`. A trait may leave `first` open."""

    first: Expr | None = None
    type: TypeExpr | None = None
    low: Expr | None = None
    high: Expr | None = None
    keeps_ratio: bool = False
    body: Body = ()


@node
class Derived(Named):
    """`derived name: type = value { body }`."""

    value: Expr
    type: TypeExpr | None = None
    body: Body = ()


@node
class Stage(Named):
    """`stage name from start alert level { body }`. On a prop of an enum it holds while that is `name`."""

    start: Expr | None = None
    alert: Ident | None = None
    body: Body = ()


@node
class FirstValue(Node):
    """`name = value`, which replaces an inherited first value."""

    name: Ident
    value: Expr


@node
class SlotCell(Node):
    """`cell accepts a, b holds height`: room for one stack of objects of the very same type."""

    accepts: tuple[Ref, ...] = ()
    height: Expr | None = None


@node
class Slot(Named):
    """`dormant slot name accepts a, b holds n cells n of height capacity n of prop placement auto, manual
    put_in time ordered locked { cells }`, each clause optional and in any order. `placement none` is `()`.
    """

    accepts: tuple[Ref, ...] = ()
    holds: Expr | None = None
    put_in: Expr | None = None
    dormant: bool = False
    cell_count: Expr | None = None
    cell_height: Expr | None = None
    cells: tuple[SlotCell, ...] | None = None
    capacity: Expr | None = None
    capacity_of: Ident | None = None
    placement: tuple[Ident, ...] | None = None
    ordered: bool = False
    locked: bool = False


@node
class Tags(Node):
    """`tags a, b`."""

    names: tuple[Ident, ...]


@node
class Flag(Node):
    """`bound`; `unstackable`, which takes a cell to itself; `unusable`, which is never an instrument."""

    word: Literal["bound", "unstackable", "unusable"]


@node
class Passive(Node):
    """`passive name when gate { body }`."""

    body: Body
    name: Ident | None = None
    gate: Expr | None = None
    doc: str | None = None
    override: bool = False


@node
class Modify(Node):
    """`modify target op value`, or `boost target by value`; either may end in `group name`."""

    target: Expr
    op: Literal["=", "+=", "-=", "*=", "boost"]
    value: Expr
    group: Ident | None = None


@node
class Rate(Node):
    """`target op amount per period`."""

    target: Expr
    op: Literal["+=", "-="]
    amount: Expr
    per: Period = "tick"


@node
class Flow(Node):
    """`transfer … per period`."""

    transfer: Transfer
    per: Period = "tick"


@node
class Aura(Node):
    """`for name in source where test { body }`."""

    name: Ident
    source: Expr
    body: Body
    where: Expr | None = None


@node
class Hearing(Node):
    """`event(filters) priority n when test`: what follows any `on`."""

    event: Ref
    filters: tuple[Argument, ...] = ()
    priority: Expr | None = None
    when: Expr | None = None


@node
class Handler(Node):
    """`once on hearing as name { }`. The event may be `tick`, `spawn`, `destroy`, `min`, `max`, `enter`,
    `exit`, `start`, `end`, `gained` or `lost`.
    """

    hearing: Hearing
    body: Block
    once: bool = False
    name: Ident | None = None
    doc: str | None = None
    override: bool = False


@node
class When(Node):
    """`when test { }`."""

    test: Expr
    body: Block


@node
class Invariant(Node):
    """`invariant test`."""

    test: Expr


@node
class Interaction(Named):
    """`interaction name with a, b takes time { body }`, whose `require` lines open the body.

    From YAML: `opening` runs before its time passes and `closing` after, even if it is interrupted.
    """

    body: Block
    instrument: tuple[Ref, ...] = ()
    takes: Expr | None = None
    opening: Block | None = None
    closing: Block | None = None


@node
class Parameter(Node):
    """`name: type = default`, of a function or as a field; an event's `var` field is `mutable`."""

    name: Ident
    type: TypeExpr
    default: Expr | None = None
    mutable: bool = False


@node
class Formula(Named):
    """`formula name(parameters) -> result = value`."""

    parameters: tuple[Parameter, ...]
    value: Expr
    result: TypeExpr | None = None


@node
class Action(Named):
    """`action name(parameters) -> result { body }`."""

    parameters: tuple[Parameter, ...]
    body: Block
    result: TypeExpr | None = None


@node
class Stacking(Node):
    """`stacking policy argument`; the argument is a count, or for `strongest` the `Name` of a prop."""

    policy: Ident
    argument: Expr | None = None


@node
class Counts(Node):
    """`counts turns on end`, or `counts turns from start to end`."""

    end: Hearing
    start: Hearing | None = None


@node
class Gain(Node):
    """`gain amount per period when test`, or `gain amount on hearing`."""

    amount: Expr
    per: Period | None = None
    when: Expr | None = None
    hearing: Hearing | None = None


@node
class Trigger(Node):
    """`trigger when test`, `trigger on hearing`, or with neither, `trigger manual`."""

    when: Expr | None = None
    hearing: Hearing | None = None


@node
class Spend(Node):
    """`spend ammo on hearing`."""

    hearing: Hearing


@node
class Memory(Named):
    """`memory name keeps n { fields }`, or `memory name: record keeps n`."""

    keeps: Expr
    fields: tuple[Parameter, ...] = ()
    record: Ref | None = None


@node
class Mutation(Named):
    """`mutation name when test until ending { body }`. Without `when` it is only ever granted."""

    when: Expr | None = None
    until: Expr | None = None
    body: Body = ()
