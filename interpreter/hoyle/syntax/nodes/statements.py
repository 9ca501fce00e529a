"""Nodes for statements."""

from typing import Literal

from hoyle.syntax.nodes.expressions import Argument, Expr, Ident, Node, Ref, TypeExpr
from hoyle.trees import node


class Statement(Node):
    """A statement."""


@node
class Block(Node):
    """`{ statements }`."""

    statements: tuple[Statement, ...] = ()


@node
class Broken(Statement):
    """What a syntax error left of a statement, member or declaration, so that its name raises no more."""

    name: Ident | None = None


@node
class Let(Statement):
    """`let name: type = value`; `var` if `mutable`."""

    name: Ident
    value: Expr
    type: TypeExpr | None = None
    mutable: bool = False


@node
class Assign(Statement):
    """`target op value`."""

    target: Expr
    op: Literal["=", "+=", "-=", "*="]
    value: Expr


@node
class Evaluate(Statement):
    """A call, `spawn`, `emit` or `try` on a line of its own; at the prompt, any expression."""

    value: Expr


@node
class If(Statement):
    """`if test { } else { }`; an `else if` is an `otherwise` that holds one `If`."""

    test: Expr
    then: Block
    otherwise: Block | None = None


@node
class For(Statement):
    """`for name in source where test { }`."""

    name: Ident
    source: Expr
    body: Block
    where: Expr | None = None


@node
class Repeat(Statement):
    """`repeat count { }`."""

    count: Expr
    body: Block


@node
class Jump(Statement):
    """`break`, `continue`, `cancel` or `stop`."""

    word: Literal["break", "continue", "cancel", "stop"]


@node
class Settle(Statement):
    """`settle`."""


@node
class Return(Statement):
    """`return value`."""

    value: Expr | None = None


@node
class Branch(Node):
    """`weight => { }`."""

    weight: Expr
    body: Block


@node
class Pick(Statement):
    """`pick { branches }`. With `or_first`, as in YAML, the first runs if no weight is above 0."""

    branches: tuple[Branch, ...]
    or_first: bool = False


@node
class Require(Statement):
    """`require test else reason`; also a member of a skill."""

    test: Expr
    reason: Ident | None = None


@node
class Move(Statement):
    """`move`, `put` or `drop what into target at position`. A `drop` falls when there is no room."""

    verb: Literal["move", "put", "drop"]
    what: Expr
    into: Expr
    at: Expr | None = None


@node
class Shuffle(Statement):
    """`shuffle slot`."""

    slot: Expr


@node
class Destroy(Statement):
    """`destroy what`."""

    what: Expr


@node
class Become(Statement):
    """`become what`, of `self`; or `become what for subject`."""

    what: Expr
    subject: Expr | None = None


@node
class Transfer(Statement):
    """`transfer amount from source to target as arriving`.

    From YAML: with `overflow` the target's room is no limit, and each `(prop, n)` of `linked` is added
    to in the share of `amount` that moved.
    """

    amount: Expr
    source: Expr
    target: Expr
    arriving: Expr | None = None
    overflow: bool = False
    linked: tuple[tuple[Expr, Expr], ...] = ()


@node
class Do(Statement):
    """`do subject.name with instrument by agent`, or the same with `start`."""

    subject: Expr
    name: Ident
    instrument: Expr | None = None
    agent: Expr | None = None
    starts: bool = False


@node
class Try(Expr):
    """`try` before a `Do`, an `Activate`, a `put`, or the `Evaluate` of a call."""

    attempt: Statement


@node
class Signal(Statement):
    """`signal name`."""

    name: Ident


@node
class Timer(Statement):
    """`after delay { }`, or with `repeats`, `every delay { }`, which is also a member."""

    delay: Expr
    body: Block
    repeats: bool = False


@node
class Apply(Statement):
    """`apply what(arguments) to target for duration from source`, or `… for turns turns …`."""

    what: Expr
    target: Expr
    arguments: tuple[Argument, ...] = ()
    duration: Expr | None = None
    source: Expr | None = None
    turns: Expr | None = None


@node
class Remove(Statement):
    """`remove what from target`, of a status or a mutation."""

    what: Expr
    target: Expr


@node
class Grant(Statement):
    """`grant what to target`."""

    what: Expr
    target: Expr


@node
class Activate(Statement):
    """`activate skill`, or without `on`, `deactivate skill`."""

    skill: Expr
    on: bool = True


@node
class Remember(Statement):
    """`remember memory(arguments)`."""

    memory: Expr
    arguments: tuple[Argument, ...] = ()


@node
class Wait(Statement):
    """`wait span`, or `wait until test within span`."""

    span: Expr
    until: Expr | None = None


@node
class Expect(Statement):
    """`expect test within tolerance`."""

    test: Expr
    tolerance: Expr | None = None


@node
class ExpectRefused(Statement):
    """`expect refused reason { }`."""

    body: Block
    reason: Ident | None = None


@node
class Answer(Statement):
    """`answer decision with value`."""

    decision: Ref
    value: Expr


@node
class Measure(Statement):
    """`measure name = value`."""

    name: Ident
    value: Expr


@node
class Show(Statement):
    """`show a, b`: values for `hoyle run` to print, a list of records as a table."""

    values: tuple[Expr, ...]
