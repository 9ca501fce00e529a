"""Checked types and their members, functions, scenarios, and the program that holds them.

An expression called *fixed* reads only literals, consts and global formulas. A `key` and `words` are as
a `Timer`'s, but of handlers only a `once` has words.
"""

from dataclasses import field
from typing import Any, Literal

from hoyle.ir.expressions import Decide, Expr, Local, Query, Read
from hoyle.ir.statements import Block, Require, Timer, Transfer
from hoyle.ir.types import Type
from hoyle.trees import Declared, Placed, node

# A type with mutations has this prop: a list of `Symbol`s, in the order gained.
MUTATIONS = "mutations"

# A status that counts turns has these: a number or `none`, and whether a turn that will count has begun.
TURNS_LEFT, IN_TURN = "turns_left", "in turn"

# Where rules ask who takes part in an interaction, each type has this prop. It lists the subject, instrument
# and agent of each one that the object is in, oldest first, and only the runtime writes it.
PARTIES = "parties under way"

# While an object has this prop and it is true, `put` can only set it down in something that it is inside.
RESISTS = "resists carrying"


def total_of(memory: str) -> str:
    """The name of the made-up prop that counts all that a memory was ever given."""
    return f"{memory} in all"


@node
class Described(Declared, Placed):
    """Something with a name, whose place is that of the name."""

    name: str
    doc: str | None = field(default=None, kw_only=True)
    metadata: dict[str, Any] | None = field(default=None, kw_only=True)


@node
class Function(Described):
    """A formula, whose body is one `Return`, or an action. A default may read `self` and earlier parameters.

    An action `for_scenarios` that `waits`, by letting time pass, settles the world after each statement.
    """

    parameters: tuple[tuple[Local, Expr | None], ...]
    result: Type
    body: Block
    pure: bool
    for_scenarios: bool = False
    waits: bool = False

    @property
    def decision(self) -> Decide | None:
        """A decision is a formula whose value is this."""
        value = self.body.statements[0].value if self.pure else None  # type: ignore[attr-defined]
        return value if isinstance(value, Decide) else None


@node
class Stage(Described):
    """`start` is fixed. The lines of its body are among its type's, with a guard."""

    start: Expr | None
    alert: str = "safe"
    on_enter: tuple[Block, ...] = ()
    on_exit: tuple[Block, ...] = ()


@node
class Prop(Described):
    """A prop; with `derived`, a derived value, which `first` computes; with `keeps` (fixed), a memory.

    A stage of a prop of an enum holds while the value equals its name. `writable` is for the checker and
    for hosts. A `countdown` is a duration that the runtime runs down, and takes no modifier or rate.
    """

    type: Type
    first: Expr
    derived: bool = False
    low: Expr | None = None
    high: Expr | None = None
    keeps_ratio: bool = False
    stages: tuple[Stage, ...] = ()
    on_min: tuple[Block, ...] = ()
    on_max: tuple[Block, ...] = ()
    keeps: Expr | None = None
    writable: bool = True
    countdown: bool = False


@node
class SlotCell(Placed):
    """Room for one stack. `accepts` is None for anything; `height` is fixed."""

    accepts: frozenset[str] | None
    height: Expr | None


@node
class Slot(Described):
    """`accepts` is None for anything. `cell_count` and `cell_height` are fixed. `put_in` may read `item`."""

    accepts: frozenset[str] | None = None
    holds: Expr | None = None
    put_in: Expr | None = None
    item: Local | None = None
    dormant: bool = False
    cell_count: Expr | None = None
    cell_height: Expr | None = None
    cells: tuple[SlotCell, ...] | None = None
    capacity: Expr | None = None
    capacity_of: str | None = None
    auto: bool = True
    manual: bool = True
    ordered: bool = False
    locked: bool = False


@node
class Guard(Placed):
    """A gate, a stage, a mutation or an aura's `where`, around a line."""

    test: Expr


@node
class Loop(Placed):
    """An aura's `for`, around a line."""

    local: Local
    source: Expr


@node
class Passive(Declared, Placed):
    """A passive, a stage or a mutation. `name` is for authors, as in `passive radiates` or `stage hot`."""

    name: str
    guards: tuple[Guard, ...]


@node
class PassiveLine(Placed):
    """A line of a passive. `scope` is all that is around it, outermost first; `origin` is None if bare."""

    scope: tuple[Guard | Loop, ...]
    origin: Passive | None


@node
class Modifier(PassiveLine):
    """`modify` or `boost`. For a status, the runtime counts it once a stack, as it does rates and flows.

    Of one `group`, only the largest bonus and penalty count: of sums, boosts and products apart.
    """

    target: Read
    op: Literal["=", "+=", "-=", "*=", "boost"]
    value: Expr
    group: str | None = None


@node
class Rate(PassiveLine):
    """Each tick adds `amount` * clock / `per`, none of it rounded; `amount` is negated for `-=`."""

    target: Read
    amount: Expr
    per: int


@node
class Flow(PassiveLine):
    """A transfer on each tick, its amounts scaled as a rate's are."""

    transfer: Transfer
    per: int


@node
class Handler(Placed):
    """Hears the event of that full name, or `tick`, `spawn` or `destroy`, which have no fields.

    It runs if each `(field index, value)` of `filters` is equal and then all `guards` hold: those of the
    passive that it stands in, then its own `when`. `priority` is fixed.

    One that `counts` a status's turns runs after all others, even if they stop the event or its status is
    displaced. It does not run for an event that was in progress when the count began anew.
    """

    key: str
    event: str
    local: Local
    filters: tuple[tuple[int, Expr], ...]
    guards: tuple[Guard, ...]
    priority: Expr | None
    once: bool
    body: Block
    words: str = ""
    counts: bool = False


@node
class When(Placed):
    """Runs each time `test` turns true. A mutation's `when` and `until` become these."""

    key: str
    test: Expr
    body: Block
    words: str = ""


@node
class Interaction(Described):
    """`accepts` is None if it takes no instrument. `requires` are not part of `body`."""

    accepts: frozenset[str] | None
    instrument: Local
    agent: Local
    requires: tuple[Require, ...]
    takes: Expr | None
    body: Block
    opening: Block | None = None
    closing: Block | None = None


@node
class Mutation(Described):
    """The lines of its body are among its type's, with a guard. `when` is its condition, for explanations."""

    when: Expr | None = None
    on_gained: tuple[Block, ...] = ()
    on_lost: tuple[Block, ...] = ()
    share: tuple[str, Expr, Expr | None, Query] | None = None  # The memory, share, `after` and its matches.


@node
class Status(Placed):
    """`most` (fixed) is the N of `stack` and `independent`, and `by` the prop of `strongest`.

    The type has the props `source` (none), `stacks` (1, from 0, and up to the N of `stack`) and
    `remaining` (a countdown, none). `counts turns` is lowered to handlers that write `TURNS_LEFT`.
    """

    policy: str = "replace"
    most: Expr | None = None
    by: str | None = None
    counts: Literal["on", "from"] | None = None


@node
class Skill(Placed):
    """`triggers` are the tests of its `trigger when` lines. They and `requires` are pure.

    The type has the props `cost initial charges gain_rate ammo duration` (all from 0 up; the last two are
    none unless given), `points` (`initial`), `stored ammo_left` (0; these three from 0 up), `time_left`
    (a countdown, 0s), and, not writable, `activations` (0), `active` (true only if `passive`), the bool
    `was full` (false) and the derived `ready`. `gain … per` is a `Rate` on `points`, times `gain_rate`,
    under `not active and stored < charges`; the other lines are handlers with a `SkillStep`.
    """

    kind: Literal["instant", "duration", "ammo", "next", "toggle", "passive"]
    requires: tuple[Require, ...] = ()
    triggers: tuple[Expr, ...] = ()
    on_start: tuple[Block, ...] = ()
    on_end: tuple[Block, ...] = ()


@node
class TypeDef(Described):
    """A type with all its members in written order: its traits', its own, then its extensions'.

    Extensions, like top-level handlers, are in an order that does not depend on how files were loaded.
    `reactions` holds each `When`, and each prop with stages at the point where it is written.
    `claims` are pairs of a slot's name and a word: no slot of that name holds two objects that share one.
    """

    traits: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    singleton: bool = False
    bound: bool = False
    stackable: bool = True
    usable: bool = True
    claims: frozenset[tuple[str, str]] = frozenset()
    props: dict[str, Prop] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    interactions: dict[str, Interaction] = field(default_factory=dict)
    mutations: dict[str, Mutation] = field(default_factory=dict)
    passives: tuple[Passive, ...] = ()
    lines: tuple[PassiveLine, ...] = ()
    handlers: tuple[Handler, ...] = ()
    reactions: tuple[When | Prop, ...] = ()
    timers: tuple[Timer, ...] = ()
    invariants: tuple[Expr, ...] = ()
    status: Status | None = None
    skill: Skill | None = None


@node
class Const(Described):
    """`value` is fixed, and is what a setting gave if one did."""

    value: Expr


@node
class Enum(Described):
    """Its members, in order."""

    members: tuple[str, ...]


@node
class FieldDef(Described):
    """A field; `default` is fixed."""

    type: Type
    default: Expr | None = None
    mutable: bool = False


@node
class Record(Described):
    """A record, or an `event`, whose last field is then `cancelled`."""

    fields: tuple[FieldDef, ...]
    event: bool = False
    cancellable: bool = False


@node
class Scenario(Described):
    """`name` is its title."""

    body: Block


@node
class Program:
    """All by full name. `records` always has the events `applying`, `applied`, `started` and `ended`.

    `names` takes each global name that the program's own files can use to its full name, and `kinds`
    takes each such name of a type, trait or tag to the types that it matches. `renames` takes a path as
    written in `renamed` to the new name. `traits` are for readers, each named `trait ` and its full name.
    `doc_consts` takes a file, and a name that a doc there has in braces, to the const that it means.
    """

    clock: int
    types: dict[str, TypeDef] = field(default_factory=dict)
    traits: dict[str, TypeDef] = field(default_factory=dict)
    consts: dict[str, Const] = field(default_factory=dict)
    enums: dict[str, Enum] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    handlers: tuple[Handler, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    names: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, frozenset[str]] = field(default_factory=dict)
    signals: frozenset[str] = frozenset()
    reasons: frozenset[str] = frozenset()
    renames: dict[tuple[str, ...], str] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)
    doc_consts: dict[tuple[str, str], str] = field(default_factory=dict)
    settings: frozenset[str] = frozenset()  # The names, as given, of the settings that it took.
