"""A host's handle on an object."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import ir
from hoyle.api.errors import Refused, unknown
from hoyle.api.readings import EXACT_AS_FLOAT, Changed, Exact, Reading, as_float, plain_steps
from hoyle.explain.evidence import Scene
from hoyle.explain.questions import refusal_of
from hoyle.limits import WORK
from hoyle.numbers import ONE, SMALLEST, to_float
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.features.interactions import taking_part
from hoyle.runtime.objects import queries
from hoyle.runtime.props import reading
from hoyle.runtime.props.writing import write
from hoyle.runtime.state import objects
from hoyle.runtime.time.settling import catch_up, settle

if TYPE_CHECKING:
    from hoyle.api.world import World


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


def option_for(
    world: "World",
    thing: objects.Object,
    node: ir.Interaction,
    instrument: objects.Object | None,
    agent: objects.Object | None,
) -> Option:
    tool, kinds, names = None, None, thing.world.program.names
    if node.accepts is not None:
        tool, kinds = (
            instrument,
            [each for each in world.rules.types() if names.get(each, each) in node.accepts],
        )
    with taking_part(thing, tool, agent):
        refusal = refusal_of(thing, node.name, tool, agent)
        refused = world._refused(refusal) if refusal else None
        scene = Scene(thing.world, thing, {node.instrument: tool, node.agent: agent})
        takes = scene.value(node.takes) if node.takes else 0
    doc = filled(thing.world.model, node.doc, node.place.file, thing.kind.node)
    return Option(node.name, refused, kinds, to_float(max(0, takes or 0)), doc)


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
        world, thing = self.world, self._thing
        if thing.world is not world._inner:
            thing = self._inner
        values, cell = thing.values, thing.cells.get(name)
        if name in values or (cell is not None and cell.fresh):
            value = values[name]
        elif cell is None:
            value = world._read(thing, self._prop(name).name)
            cell = thing.cells.get(name)
        else:
            value = world._read(thing, name)
        if type(value) is not int:
            return value if type(value) is bool else world._export(value)
        stored = None if cell is None else cell.stored() if cell.slope or cell.spec.countdown else cell.base
        if (stored is None or stored == value) and SMALLEST <= value <= EXACT_AS_FLOAT:
            return value / ONE
        if stored is not None and (stored != value or abs(value) > EXACT_AS_FLOAT):
            return Reading(value, (self, name), stored)
        return as_float(value)

    def _effective(self, name: str) -> Any:
        return self.world._read(self._inner, self._prop(name).name)

    def __setitem__(self, name: str, value: Any) -> None:
        world, thing, steps = self.world, self._thing, plain_steps(value)
        inner, spec = thing.world, thing.kind.props.get(name)
        is_plain = spec and spec.numeric and spec.node.writable and not spec.derived and steps is not None
        if not is_plain or inner is not world._inner or world._questions or world._host.is_running:
            if type(value) is Changed and value.prop == (self, name):
                value = Exact(value.stored)
            world._write(self, name, value, False)
            return
        # A frame's usual write, which needs no check and is kept for no question.
        try:
            if inner.idle_since is not None:
                catch_up(inner)
            write(thing, name, steps)
            if not world._batches:
                settle(inner)
        except BaseException as error:
            world._fail(error)
        if inner.fuel != WORK or world._subscriptions.waiting:
            world._finish()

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
        low, high = self.world._act(reading.read_ends, self._inner, self._prop(name).name, None, acts=False)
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
