"""A host's handle on an object."""

from copy import deepcopy
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import ir
from hoyle.api.errors import Refused, unknown
from hoyle.api.readings import Changed, Reading
from hoyle.numbers import ONE, to_float
from hoyle.runtime.objects import queries
from hoyle.runtime.props import reading
from hoyle.runtime.state import objects

if TYPE_CHECKING:
    from hoyle.api.world import World

_EXACT_AS_FLOAT = 1_000 * ONE  # Up to here a float tells each step from the next, with room to spare.


class Option(NamedTuple):
    """An interaction, and the refusal that it would meet now, if any."""

    name: str
    refusal: Refused | None
    instruments: list[str] | None  # The types that it takes, if it takes one.
    takes: float  # Seconds.
    doc: str | None

    @property
    def needs_instrument(self) -> bool:
        return self.instruments is not None

    @property
    def reason(self) -> str | None:
        return self.refusal.reason if self.refusal else None


class Object:
    """`thing["prop"]` reads an effective value, and assigning to it writes the stored one."""

    __slots__ = ("_thing", "world")

    def __init__(self, world: "World", thing: objects.Object) -> None:
        self.world = world
        self._thing = thing

    @property
    def _inner(self) -> objects.Object:
        """After a reload, the object of that id in the world as it now is."""
        thing, live = self._thing, self.world._inner
        if thing.world is not live:
            self._thing = self.world._follow(thing)
        return self._thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and other.world is self.world and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return repr(self._inner)

    def _prop(self, name: str) -> ir.Prop:
        props = self._inner.kind.node.props
        if name not in props:
            raise unknown(f"{self} has no prop", name, props)
        return props[name]

    def __getitem__(self, name: str) -> Any:
        value, cell = self._effective(name), self._thing.cells.get(name)
        stored = cell.stored() if cell is not None and type(value) is int else None
        if stored is not None and (stored != value or abs(value) > _EXACT_AS_FLOAT):
            return Reading(to_float(value), (self, name), stored)
        return self.world._export(value)

    def _effective(self, name: str) -> Any:
        values = self._inner.values
        if name in values:
            return values[name]
        name = self._prop(name).name
        with self.world._calling(acts=False):
            return values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if type(value) is Changed and value.prop == (self, name):
            value = Fraction(value.stored, ONE)
        self.world._write(self, name, value, False)

    def add(self, name: str, amount: Any) -> None:
        """`+=` on a number or a duration: exact at any size, and it stores no modifier."""
        if self._prop(name).type not in (ir.NUMBER, ir.DURATION):
            raise TypeError(f"`{name}` of {self} is no number or duration, so nothing can be added to it")
        self.world._write(self, name, amount, True)

    if not TYPE_CHECKING:  # So that a type checker still finds a misspelt attribute.

        def __getattr__(self, name: str) -> Any:
            is_prop = not name.startswith("_") and name in self
            hint = f'; a prop is read as `thing["{name}"]`' if is_prop else ""
            raise AttributeError(f"'Object' object has no attribute {name!r}{hint}")

    def __contains__(self, name: object) -> bool:
        return name in self._inner.kind.props

    __iter__ = None  # Without this, Python would try to walk it by index.

    def get(self, name: str, default: Any = None) -> Any:
        """The effective value, or `default` if it has no such prop."""
        return self.world._export(self._effective(name)) if name in self else default

    def base(self, name: str) -> Any:
        """The stored value."""
        return self.world._export(reading.read_base(self._inner, self._prop(name).name, None))

    def range(self, name: str) -> tuple[float | None, float | None]:
        thing, name = self._inner, self._prop(name).name
        with self.world._calling(acts=False):
            low, high = reading.read_min(thing, name, None), reading.read_max(thing, name, None)
        return self.world._export(low), self.world._export(high)

    def stage(self, name: str) -> str | None:
        self._effective(name)
        stage = reading.read_stage(self._inner, name, None)
        return None if stage is None else str(stage)

    def stages(self, name: str) -> dict[str, float | None]:
        """Each stage of a prop in order, with where it starts."""
        fixed = self._inner.world.model.fixed
        return {stage.name: self.world._export(fixed(stage.start)) for stage in self._prop(name).stages}

    def alert(self, name: str) -> str:
        """That of the stage that the prop is in."""
        stage = self.stage(name)
        return next((each.alert for each in self._prop(name).stages if each.name == stage), "safe")

    @property
    def id(self) -> int:
        """It stays the same in a restored or forked world: see `World.object`."""
        return self._thing.id

    @property
    def type(self) -> str:
        name: str = self.world._export(self._inner.kind.name)
        return name

    @property
    def gone(self) -> bool:
        return self._inner.gone

    @property
    def dormant(self) -> bool:
        return not self._inner.active and not self.gone

    @property
    def props(self) -> dict[str, Any]:
        """Each prop's effective value."""
        return {name: self.get(name) for name in self._inner.kind.props if " " not in name}

    @property
    def parent(self) -> "Object | None":
        parent = self._inner.parent
        return None if parent is None else Object(self.world, parent)

    @property
    def slot_name(self) -> str | None:
        """Of the slot of its parent that it is in."""
        slot = self._inner.slot
        return slot.spec.name if slot is not None and slot.spec is not None else None

    def slot(self, name: str) -> list["Object"]:
        """What one of its slots holds: oldest first, or if it is ordered, in its order."""
        slots = self._inner.kind.slots
        if name not in slots:
            raise unknown(f"{self} has no slot", name, slots)
        return self._handles(queries.items(self._inner, name, None))

    @property
    def slots(self) -> dict[str, list["Object"]]:
        return {name: self.slot(name) for name in self._inner.kind.slots}

    @property
    def contents(self) -> list["Object"]:
        return self._handles(queries.contents(self._inner, "every", None))

    @property
    def statuses(self) -> list["Object"]:
        return self._handles(queries.contents(self._inner, "statuses", None))

    @property
    def mutations(self) -> list[str]:
        thing = self._inner
        return list(map(str, thing.values[ir.MUTATIONS])) if thing.kind.node.mutations else []

    def is_a(self, name: str) -> bool:
        """`is`, with the name of a type, a trait or a tag."""
        return self._inner.kind.name in self.world.rules._kinds(name)

    def has(self, name: str) -> bool:
        """`has`, with the name of a type, a trait, a tag, a status or a mutation."""
        if any(name in node.mutations for node in self._inner.world.program.types.values()):
            kinds = self._inner.world.program.kinds.get(name, frozenset())
            return queries.has(self._inner, kinds, name, None)
        return queries.has(self._inner, self.world.rules._kinds(name), None, None)

    def call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        """One of its formulas or actions."""
        return self.world._call(self, name, arguments, named)

    @property
    def metadata(self) -> dict[str, Any]:
        """Of its type; `Rules.metadata` has that of members too."""
        return deepcopy(self._inner.kind.node.metadata or {})

    def _handles(self, things: tuple[objects.Object, ...] | None) -> list["Object"]:
        return [Object(self.world, thing) for thing in things or ()]
