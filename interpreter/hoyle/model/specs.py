"""Types and their members as the runtime is given them: what is fixed worked out, and the rest as functions.

Each function takes the world and `self`, and then what its field says. One that is *watched* tells all that
it reads who is reading, and may give a number that moves with the clock. Specs are shared by all worlds.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Final, NamedTuple

from hoyle import ir
from hoyle.model.stacking import Stacking
from hoyle.values import Symbol

Compiled = Callable[..., Any]
Getter = Callable[[object, object], Any]
Test = Callable[[object, object], object]  # Watched.
Limit = Callable[..., int | None]
Hook = Callable[[Any], None]  # The runtime's own, on an object. Its features fill these in.


class Omitted(Enum):
    """An argument or a clause that was left out, which is not the same as `none`."""

    OMITTED = 0


OMITTED: Final = Omitted.OMITTED


class Runnable(NamedTuple):
    block: ir.Block
    function: Callable[..., None]


class ModifierSpec(NamedTuple):
    """`position` is among its type's lines. Both functions are watched."""

    node: ir.Modifier
    op: str
    position: int
    amount: Compiled  # Takes the values of its loops' names, and gives `OMITTED` if a gate is shut.
    targets: Getter  # Gives each object that it may reach, with those values.
    group: str | None


class RateSpec(NamedTuple):
    node: ir.Rate
    amounts: Compiled  # Watched. Gives each object that it acts on, with the amount as a top and a bottom.


class AuraSpec(NamedTuple):
    """A line that aims at each member of some groups. The functions of `line` take the member."""

    groups: Getter  # Watched. Gives none while an outer gate is shut.
    line: ModifierSpec | RateSpec


class FlowSpec(NamedTuple):
    node: ir.Flow
    transfers: Getter  # Watched. Gives the arguments of each transfer that it now makes.


class WhenSpec(NamedTuple):
    node: ir.When
    test: Test
    body: Runnable


class StageSpec(NamedTuple):
    """It holds the values from `low` up to, but not including, `high`."""

    node: ir.Stage
    low: int | None
    high: int | None
    on_enter: tuple[Runnable, ...]
    on_exit: tuple[Runnable, ...]


@dataclass(slots=True, eq=False, repr=False)
class PropSpec:
    """Without `first`, every object starts at `initial`; without `ends`, `low` and `high` are fixed."""

    node: ir.Prop
    name: str
    position: int
    numeric: bool
    countdown: bool
    on_min: tuple[Runnable, ...]
    on_max: tuple[Runnable, ...]
    stages: list[StageSpec]
    stage_index: dict[str, int]
    edges: list[int]  # Where its stages start.
    keeps: int | None
    derived: Getter | None = None  # Watched.
    first: Getter | None = None
    initial: Any = None
    low: int | None = None
    high: int | None = None
    ends: tuple[Getter | None, Getter | None] | None = None  # Watched.
    modifiers: list[ModifierSpec] = field(default_factory=list)  # The type's own, that aim straight at it.
    plain: bool = True  # With no modifier from elsewhere, its effective value is the stored one.
    after_write: Hook | None = None
    when_empty: Hook | None = None  # When it runs down to 0.

    @property
    def takes_rates(self) -> bool:
        return self.numeric and not (self.derived or self.countdown)

    def stage_of(self, value: Any) -> int:
        """The position of the stage that holds `value`, or -1."""
        if not self.numeric:
            return self.stage_index.get(value, -1)
        return (
            -1 if value is None else bisect_right(self.edges, value) - 1 + len(self.stages) - len(self.edges)
        )


@dataclass(slots=True, eq=False, repr=False)
class SlotSpec:
    """`cells` has the match and height of each cell; a slot of like cells has one there, and `cell_count`."""

    node: ir.Slot
    name: str
    dormant: bool
    holds: tuple[Limit, Limit] | None  # Not watched, and watched.
    capacity: tuple[Limit, Limit] | None
    put_in: Limit | None  # Takes what is put.
    cells: list[tuple[frozenset[str] | None, int | None]] | None
    cell_count: int | None

    def accepts(self, name: str) -> bool:
        if self.node.accepts is not None and name not in self.node.accepts:
            return False
        return self.cells is None or any(match is None or name in match for match, _ in self.cells)


@dataclass(slots=True, eq=False, repr=False)
class HandlerSpec:
    """Its functions take the event. If that must name `self` in `field`, or its parent, it is found so.

    `rank` holds its priority and its written position, and leaves room between them for an object's id.
    """

    node: ir.Handler
    rank: int
    halts: bool  # It may stop the event.
    field: int | None
    of_parent: bool
    function: Callable[..., None]
    when_found: Callable[..., None]  # The same, with no test of `field`.
    applies: Callable[..., bool]  # Whether it would run.


@dataclass(slots=True, eq=False, repr=False)
class TimerSpec:
    """`body` takes a list of the values of `kept`, and an `every`'s `period` the values themselves."""

    node: ir.Timer
    kept: list[ir.Local]
    body: Runnable
    period: Limit
    watched_period: Compiled | None  # Unless it draws by chance.
    gate: Test | None


class InteractionSpec(NamedTuple):
    """Its functions take the instrument and the agent. `requires` raises the first refusal."""

    node: ir.Interaction
    requires: Callable[..., None]
    takes: Limit | None
    opening: Runnable | None
    closing: Runnable | None
    body: Runnable


class MutationSpec(NamedTuple):
    on_gained: tuple[Runnable, ...]
    on_lost: tuple[Runnable, ...]


@dataclass(slots=True, eq=False, repr=False)
class StatusSpec:
    stacking: Stacking
    most: int | None  # How many can stand side by side, if there is a limit.
    by: str | None  # The prop by which they compete.
    counts: str | None  # How it counts turns, if it does.
    brought: list[PropSpec]  # What a second application writes on the first.
    starts_plain: bool  # No rule runs to give it its first values.


@dataclass(slots=True, eq=False, repr=False)
class SkillSpec:
    """A skill is `bare` if no modifier or rate aims at `active` or `stored`."""

    mode: str
    bare: bool
    eager: bool  # It starts whenever it is ready.
    gains: list[RateSpec]  # Those of a bare skill, without the test of whether it can gain at all.
    triggers: list[Test]
    allowed: Test | None  # Whether its `require` lines hold.
    requires: Callable[[object, object], None] | None  # Raises the first refusal.
    on_start: tuple[Runnable, ...]
    on_end: tuple[Runnable, ...]


@dataclass(slots=True, eq=False, repr=False)
class Kind:
    """A type."""

    node: ir.TypeDef
    name: Symbol
    props: dict[str, PropSpec] = field(default_factory=dict)
    slots: dict[str, SlotSpec] = field(default_factory=dict)
    functions: dict[str, Compiled] = field(default_factory=dict)
    watched_functions: dict[str, Compiled] = field(default_factory=dict)
    interactions: dict[str, InteractionSpec] = field(default_factory=dict)
    mutations: dict[str, MutationSpec] = field(default_factory=dict)
    status: StatusSpec | None = None
    skill: SkillSpec | None = None
    passive: SkillSpec | None = None  # In place of `skill`.

    handlers: list[HandlerSpec] = field(default_factory=list)
    on_spawn: list[HandlerSpec] = field(default_factory=list)
    on_destroy: list[HandlerSpec] = field(default_factory=list)
    tick_gates: list[Test] = field(default_factory=list)  # What must hold for each `on tick` to run.
    timers: list[TimerSpec] = field(default_factory=list)
    reactions: list[WhenSpec | PropSpec] = field(default_factory=list)
    invariants: list[tuple[ir.Expr, Test]] = field(default_factory=list)
    probes: list[tuple[ir.Passive, Test]] = field(default_factory=list)  # Only where coverage is measured.
    links: list[ModifierSpec] = field(default_factory=list)  # Modifiers that aim at other objects.
    rates: list[RateSpec] = field(default_factory=list)
    auras: list[AuraSpec] = field(default_factory=list)
    flows: list[FlowSpec] = field(default_factory=list)

    constants: dict[str, Any] = field(default_factory=dict)  # Props that need no cell until they change.
    made_at_birth: list[str] = field(default_factory=list)
    countdowns: list[str] = field(default_factory=list)
    weight: int = 0  # The work of making one.

    wiring: list[Compiled] = field(default_factory=list)  # Each makes a watcher for a new object, or None.
    at_birth: Hook | None = None
    after_destroy: Hook | None = None


def clamped(value: Any, low: Any, high: Any) -> Any:
    if value is None:
        return None
    if high is not None and value > high:
        value = high
    return low if low is not None and value < low else value
