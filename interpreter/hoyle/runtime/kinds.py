"""A type as the runtime wants it: compiled, with what is fixed worked out, and shared by all worlds."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import ir
from hoyle.compile import analysis
from hoyle.compile.compiler import Compiler
from hoyle.compile.unit import Compiled
from hoyle.numbers import ONE
from hoyle.values import TYPE, symbol

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

Hook = Callable[["Object"], None]


class Runnable(NamedTuple):
    """A block and its function."""

    block: ir.Block
    function: Compiled


def runnables(compiler: Compiler, blocks: tuple[ir.Block, ...]) -> tuple[Runnable, ...]:
    return tuple(Runnable(block, compiler.block(block)) for block in blocks)


def clamped(value: Any, low: Any, high: Any) -> Any:
    if value is None:
        return None
    if high is not None and value > high:
        value = high
    return low if low is not None and value < low else value


@dataclass(frozen=True, slots=True, eq=False)
class ModifierSpec:
    """`position` is among its type's lines."""

    node: ir.Modifier
    op: str
    position: int
    amount: Compiled
    targets: Compiled


class PropSpec:
    """Without `first`, every object starts at `initial`; without `ends`, `low` and `high` are fixed."""

    def __init__(self, compiler: Compiler, node: ir.Prop, position: int) -> None:
        self.node = node
        self.name = intern(node.name)  # As names in generated code are, so that a look-up compares no text.
        self.position = position
        self.countdown = node.countdown
        self.numeric = analysis.is_numeric(node.type)
        self.takes_rates = self.numeric and not (node.derived or node.countdown)
        self.derived = compiler.value(node.first, watched=True) if node.derived else None
        self.low: int | None = None
        self.high: int | None = None
        self.ends: tuple[Compiled | None, Compiled | None] | None = None
        if all(end is None or analysis.is_fixed(end) for end in (node.low, node.high)):
            self.low, self.high = compiler.fixed(node.low), compiler.fixed(node.high)
        else:
            low, high = (compiler.value(end, watched=True) if end else None for end in (node.low, node.high))
            self.ends = (low, high)
        self.first: Compiled | None = None
        self.initial: Any = None
        if not node.derived:
            if analysis.is_fixed(node.first):
                self.initial = clamped(compiler.fixed(node.first), self.low, self.high)
            else:
                self.first = compiler.value(node.first)
        self.on_min = runnables(compiler, node.on_min)
        self.on_max = runnables(compiler, node.on_max)
        self.keeps: int | None = None if node.keeps is None else compiler.fixed(node.keeps) // ONE
        self.modifiers: list[ModifierSpec] = []  # The type's own lines that aim straight at it.
        self.after_write: Hook | None = None
        self.when_empty: Hook | None = None  # What the runtime itself does when it runs down to 0.
        # With no modifier, its effective value is the stored one.
        self.plain = not (node.derived or node.countdown or self.ends)
        self.stage_index = {stage.name: index for index, stage in enumerate(node.stages)}
        starts = [compiler.fixed(stage.start) for stage in node.stages]
        self.bands = list(zip(starts, [*starts[1:], None], strict=False))  # Where each starts, and the next.
        self._open_below = bool(starts) and starts[0] is None
        self._edges = [start for start in starts if start is not None]

    def stage_of(self, value: Any) -> int:
        """The position of the stage that holds `value`, or -1."""
        if not self.numeric:
            return self.stage_index.get(value, -1)
        return -1 if value is None else bisect_right(self._edges, value) - 1 + self._open_below


class SlotSpec:
    """`cells` has the match and height of each cell; a slot of like cells has one there, and `cell_count`."""

    def __init__(self, compiler: Compiler, node: ir.Slot) -> None:
        self.node = node
        self.name = node.name
        self.dormant = node.dormant
        self.cell_count: int | None = None
        self.cells: list[tuple[frozenset[str] | None, int | None]] | None = None
        if node.cells is not None:
            self.cells = [(cell.accepts, compiler.fixed(cell.height)) for cell in node.cells]
            self.cell_count = len(self.cells)
        elif node.cell_count is not None:
            self.cells = [(None, compiler.fixed(node.cell_height))]
            self.cell_count = compiler.fixed(node.cell_count) // ONE

    def accepts(self, name: str) -> bool:
        if self.node.accepts is not None and name not in self.node.accepts:
            return False
        return self.cells is None or any(match is None or name in match for match, _ in self.cells)


class HandlerSpec:
    """If the event's `field` must be `self`, or its parent, the handler is found by that object.

    `rank` holds its priority and its written position, and leaves room between them for an object's id.
    """

    def __init__(self, compiler: Compiler, node: ir.Handler, position: int) -> None:
        self.node = node
        self.rank = (-(compiler.fixed(node.priority) or 0) << 84) + position
        self.halts = analysis.contains(node.body, ir.Halt, ir.Call)  # A call may be `super()`.
        self.field, self.of_parent = near_filter(compiler.program, node)
        self.function = compiler.handler(node)
        self.when_found = compiler.handler(node, found_by=self.field)
        self.if_still_its: Compiled = self._run_if_still_its

    def belongs_to(self, owner: "Object | None") -> bool:
        return owner is None or (owner.active and self.node in owner.kind.node.handlers)

    def _run_if_still_its(self, world: "World", owner: "Object", event: list[Any]) -> None:
        if self.belongs_to(owner):
            self.function(world, owner, event)


def near_filter(program: ir.Program, handler: ir.Handler) -> tuple[int | None, bool]:
    for index, value in handler.filters:
        while isinstance(value, ir.Narrow):
            value = value.value
        of_parent = isinstance(value, ir.Parent) and isinstance(value.target, ir.Self)
        if (of_parent or isinstance(value, ir.Self)) and not program.records[handler.event].fields[
            index
        ].mutable:
            return index, of_parent
    return None, False


def handler_specs(compiler: Compiler, handlers: tuple[ir.Handler, ...]) -> list[HandlerSpec]:
    """Higher priority first, then in written order."""
    specs = [HandlerSpec(compiler, node, position) for position, node in enumerate(handlers)]
    return sorted(specs, key=lambda spec: spec.rank)


class Kind:
    """A type."""

    def __init__(self, compiler: Compiler, node: ir.TypeDef) -> None:
        self.node = node
        self.name = symbol(TYPE, node.name)
        self.status = node.status
        self.is_passive = node.skill is not None and node.skill.kind == "passive"
        self.props = {intern(p.name): PropSpec(compiler, p, i) for i, p in enumerate(node.props.values())}
        self.slots = {name: SlotSpec(compiler, slot) for name, slot in node.slots.items()}
        self.functions = {name: compiler.function(f) for name, f in node.functions.items()}
        self.watched_functions = {
            name: compiler.function(f, True) for name, f in node.functions.items() if f.pure
        }

        handlers = handler_specs(compiler, node.handlers)
        self.on_spawn = [h for h in handlers if h.node.event == "spawn"]
        self.on_destroy = [h for h in handlers if h.node.event == "destroy"]
        self.handlers = [h for h in handlers if h.node.event not in ("spawn", "destroy")]

        self.links: list[ModifierSpec] = []  # Modifiers that aim at other objects.
        self.rates: list[tuple[ir.Rate, Compiled]] = []
        self.flows: list[tuple[ir.Flow, Compiled]] = []
        for position, line in enumerate(node.lines):
            self._add_line(compiler, line, position)

        self.countdowns = [p.name for p in self.props.values() if p.countdown]
        self.made_at_birth = [p.name for p in self.props.values() if p.first or p.ends or p.countdown]
        self.weight = 4 + 4 * len(self.made_at_birth)  # The work of making one.
        # An object needs nothing of its own for these until one is written or modified.
        self.constants = {
            p.name: p.initial
            for p in self.props.values()
            if not (p.first or p.ends or p.derived or p.modifiers or p.countdown)
        }
        self.brought: list[PropSpec] = []  # Of a status: what a second application writes on the first.
        self.starts_plain = False  # Of a status: no rule runs to give it its first values.
        self.on_start: tuple[Runnable, ...] = ()
        self.on_end: tuple[Runnable, ...] = ()
        self.at_birth: Hook | None = None
        self.after_destroy: Hook | None = None
        self.wiring: list[Callable[[Object], Any]] = []  # Each makes one watcher for a new object.

    def _add_line(self, compiler: Compiler, line: ir.PassiveLine, position: int) -> None:
        if isinstance(line, ir.Flow):
            self.flows.append((line, compiler.flows(line)))
        elif isinstance(line, ir.Rate):
            if line.target.name in self.props or not isinstance(line.target.target, ir.Self):
                self.rates.append((line, compiler.rates(line)))
        elif isinstance(line, ir.Modifier):
            spec = ModifierSpec(line, line.op, position, compiler.amount(line), compiler.targets(line))
            if not isinstance(line.target.target, ir.Self) or any(isinstance(p, ir.Loop) for p in line.scope):
                self.links.append(spec)
            elif line.target.name in self.props:
                self.props[line.target.name].modifiers.append(spec)
                self.props[line.target.name].plain = False
