"""What a naive world is made of, and the ways out of a block."""

from dataclasses import dataclass, field

from hoyle import ir
from hoyle.values import short_name


class RuleError(Exception):
    """Abandons the enclosing block."""

    place = None


class Refusal(Exception):
    def __init__(self, reason):
        self.reason = reason
        self.place = None


class Failure(Exception):
    """Ends a scenario."""


class Runaway(Exception):
    """The rules ask for more than a naive world can do in good time."""


class Returned(Exception):
    def __init__(self, value):
        self.value = value


class Broke(Exception):
    """`break`."""


class Continued(Exception):
    """`continue`."""


@dataclass(eq=False)
class Thing:
    """An object. A countdown is stored as the time left, which is below 0 when it is overdue."""

    number: int
    type: ir.TypeDef
    parent: "Thing | None" = None
    slot: str | None = None
    cell: int | None = None
    rank: int = 0  # An ordered slot lists its objects by this.
    stowed: bool = False  # The slot that it last entered is dormant, or was until a `become` took it away.
    placed: bool = False
    loose: bool = False  # Out of its slot during a `become`.
    shapes: int = 0  # How often it has become another type.
    gone: bool = False
    going: bool = False
    waiting: bool = False  # Under a stronger status of its kind.
    ending: bool = False  # A skill in its `on end`.
    stored: dict = field(default_factory=dict)
    unborn: set = field(default_factory=set)  # The first values still to be worked out.
    frozen: dict = field(default_factory=dict)
    ends: dict = field(default_factory=dict)  # The range that each stored value was last brought into.
    carries: dict = field(default_factory=dict)  # What rates have moved it by, short of a step.
    ratios: dict = field(default_factory=dict)
    at_end: set = field(default_factory=set)  # The props whose `on min` or `on max` is running.
    noted: dict = field(default_factory=dict)  # Each reaction's last stage or truth.
    used: set = field(default_factory=set)

    def __repr__(self):
        return f"{short_name(self.type.name)} #{self.number}"

    def ancestors(self):
        above = self.parent
        while above is not None:
            yield above
            above = above.parent

    @property
    def shelved(self):
        """Whether it lies in a dormant slot, or in something that is dormant."""
        return self.parent is not None and (self.stowed or self.parent.dormant)

    @property
    def dormant(self):
        return self.waiting or self.shelved

    @property
    def awake(self):
        return self.placed and not self.gone and not self.dormant


@dataclass
class Frame:
    """Where code runs: its `self` and its locals."""

    me: Thing | None
    locals: dict = field(default_factory=dict)
    settles: bool = False
    writing: tuple | None = None  # On the right side of `=`: the object and the prop on its left.

    def plus(self, local, value):
        return Frame(self.me, {**self.locals, local: value}, writing=self.writing)


@dataclass(eq=False)
class Event:
    record: type
    values: list
    stopped: bool = False
    deaf: set = field(default_factory=set)  # The skills that ended, and the statuses renewed, meanwhile.


@dataclass(eq=False)
class Timer:
    source: ir.Timer
    frame: Frame
    left: int | None  # None while an `every` rests.
    member: bool
    tried: int = 0  # The latest tick on which its period was drawn, or on which it slept.


@dataclass(eq=False)
class Task:
    party: list  # The subject, the instrument and the agent.
    interaction: ir.Interaction
    due: int
