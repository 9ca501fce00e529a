"""Checked statements. An effect on `none`, or by a numeric amount of `none`, does nothing."""

from typing import Literal

from hoyle.ir.expressions import Expr, Into, Local, Read
from hoyle.trees import Placed, node

UNMET = "unmet"
BUILT_IN_REASONS = (
    UNMET,
    "wrong_instrument",
    "interrupted",
    "not_accepted",
    "slot_full",
    "bound",
    "locked",
    "inside_itself",
    "not_ready",
)


class Statement(Placed):
    """A statement."""


@node
class Block(Placed):
    """Statements. `label` names it for authors, as in `on hit`, `interaction wash` or `else branch`."""

    statements: tuple[Statement, ...]
    label: str = ""


@node
class Let(Statement):
    """Gives a local its first value."""

    local: Local
    value: Expr


@node
class Assign(Statement):
    """Writes a stored value (`Read`), a `var` (`LocalOf`) or a field of the event being handled (`Field`).

    After `=`, a `Read` of the very prop that is written gives its stored value. After `*=`, the value is
    not rounded.
    """

    target: Expr
    op: Literal["=", "+=", "-=", "*=", "join", "merge"]
    value: Expr


@node
class Evaluate(Statement):
    """An expression, for its effects."""

    value: Expr


@node
class If(Statement):
    """`if`."""

    test: Expr
    then: Block
    otherwise: Block | None


@node
class For(Statement):
    """Over what `source` holds at the start, as in a query; `where` is tested at each item's turn."""

    local: Local
    source: Expr
    where: Expr | None
    body: Block


@node
class Repeat(Statement):
    """`count` times, rounded down."""

    count: Expr
    body: Block


@node
class Break(Statement):
    """`break`."""


@node
class Continue(Statement):
    """`continue`."""


@node
class Return(Statement):
    """Ends a function, or any other block."""

    value: Expr | None


@node
class Halt(Statement):
    """`stop`, or with `cancel`, `cancel`, of the event in that local."""

    event: Local
    cancel: bool


@node
class Pick(Statement):
    """One block by weight. If no weight is above 0, none runs, or with `or_first` the first."""

    branches: tuple[tuple[Expr, Block], ...]
    or_first: bool = False


@node
class Settle(Statement):
    """`settle`."""


@node
class Require(Statement):
    """Refuses with `reason` unless `test` holds."""

    test: Expr
    reason: str


@node
class Move(Statement):
    """`move`, `put` or `drop`. Only a `move` has an `at`."""

    verb: Literal["move", "put", "drop"]
    what: Expr
    into: Into
    at: Expr | None = None


@node
class Shuffle(Statement):
    """`shuffle`."""

    slot: Into


@node
class Destroy(Statement):
    """`destroy`."""

    what: Expr


@node
class Become(Statement):
    """`what` gives a type."""

    subject: Expr
    what: Expr


@node
class Transfer(Statement):
    """As the syntax node of this name."""

    amount: Expr
    source: Read
    target: Read
    arriving: Expr | None = None
    overflow: bool = False
    linked: tuple[tuple[Read, Expr], ...] = ()


@node
class Do(Statement):
    """An interaction of the subject's type. One that `starts` is a task, which does not wait."""

    subject: Expr
    name: str
    instrument: Expr | None
    agent: Expr | None
    starts: bool = False


@node
class Try(Expr):
    """The reason for which `attempt` is refused, or `none`."""

    attempt: Statement


@node
class Signal(Statement):
    """`signal`."""

    name: str


@node
class Timer(Statement):
    """`after`, or `every`, whose `delay` is read anew for each turn; also a member.

    It takes a copy of the locals that it uses. `key` is unique in the program and holds no line number:
    the owner, the member, and a count within that member, as in `egg/on spawn 1/after 1`. `words` are
    the author's, by which a save finds it again. A member with a `gate` is set by the settling that finds
    that open, and cancelled by one that finds it shut.
    """

    key: str
    delay: Expr
    body: Block
    repeats: bool
    words: str = ""
    gate: Expr | None = None


@node
class Apply(Statement):
    """`what` gives a status type. It has a `duration` or `turns`, or neither."""

    what: Expr
    values: tuple[tuple[str, Expr], ...]
    target: Expr
    duration: Expr | None
    source: Expr | None
    turns: Expr | None = None


@node
class Remove(Statement):
    """Takes off the statuses of `kinds`, and `mutation`, as `Has` would find them."""

    target: Expr
    kinds: frozenset[str] | Expr
    mutation: str | None = None


@node
class Grant(Statement):
    """`what` gives a mutation. Nothing happens if the target has it, or its type does not declare it."""

    what: Expr
    target: Expr


@node
class Activate(Statement):
    """`activate`, or without `on`, `deactivate`."""

    skill: Expr
    on: bool


@node
class SkillStep(Statement):
    """What a skill's `gain amount on`, `spend ammo on` or `trigger on` does to `self` in its handler.

    The runtime knows when each applies, and multiplies `amount` by `gain_rate`.
    """

    step: Literal["gain", "spend", "trigger"]
    event: Local
    amount: Expr | None = None


@node
class Remember(Statement):
    """Adds `record` to the memory `name` of `target`."""

    target: Expr
    name: str
    record: Expr


@node
class Wait(Statement):
    """`wait span`, or `wait until` within it. `until` is pure, like a gate."""

    span: Expr
    until: Expr | None


@node
class Expect(Statement):
    """With a `tolerance`, `test` is a `Binary` `==`."""

    test: Expr
    tolerance: Expr | None


@node
class ExpectRefused(Statement):
    """`expect refused`."""

    body: Block
    reason: str | None


@node
class Answer(Statement):
    """Queues an answer to the decision of that name."""

    name: str
    value: Expr


@node
class Measure(Statement):
    """Of a number, a bool, or a duration, which counts in seconds."""

    name: str
    value: Expr


@node
class Show(Statement):
    """`show`."""

    values: tuple[Expr, ...]
