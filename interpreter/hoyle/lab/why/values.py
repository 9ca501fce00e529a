"""Explains the effective value of one prop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hoyle.check import ir
from hoyle.lab.why.answers import Role, Row, Why
from hoyle.lab.why.evidence import Scene
from hoyle.numbers import ONE, PERIODS, power, show_duration, show_number
from hoyle.runtime.cells import Cell
from hoyle.runtime.display import show
from hoyle.runtime.history import Write
from hoyle.runtime.lines import times
from hoyle.runtime.modifiers import unclamped
from hoyle.runtime.objects import Object
from hoyle.runtime.reading import read_max, read_min

_DEPTH = 4  # Values resting on values that are followed down.
_MOST_BELOW = 12
_LAST_WRITES = 3
_PERIOD_NAMES = {length: name for name, length in PERIODS.items()}

Seen = set[tuple[Object, str]]


class _Reach(NamedTuple):
    """A line that aims at the prop. `shut` says why it does not apply, if it does not."""

    source: Object
    line: ir.Line
    scene: Scene
    shut: str


def why_value(thing: Object, name: str, seen: Seen | None = None, depth: int = _DEPTH) -> Why:
    world, spec, cell = thing.world, thing.kind.props[name], thing.cell(name)
    assert cell is not None
    seen = set() if seen is None else seen
    seen.add((thing, name))
    value = world.peek(thing, name)
    stage = spec.stage_of(value) if spec.node.stages and spec.numeric else -1
    headline = f"{name} of {thing} is {_shown(cell, value)}"
    headline += f" ({spec.node.stages[stage].name})" if stage >= 0 else ""
    if thing.gone:
        return Why(f"{headline}, as it was when the object went")

    own = Scene(world, thing, {})
    reads: list[tuple[Object, str]] = []
    if spec.derived:
        formula = spec.node.first
        facts = own.because(formula) if formula.type == ir.BOOL else ", ".join(own.facts(formula))
        rows = [Row("formula", own.shown(formula), f"= {own.words(formula)}", spec.node.place, facts)]
        reads += own.reads(formula)
    else:
        rows = [Row("stored", _shown(cell, cell.stored()), "stored")]
    reaches = list(_reaches(thing, name))
    for reach in reaches:
        if isinstance(reach.line, ir.Modifier) and not reach.shut:
            reads += reach.scene.reads(reach.line.value)
    rows += sorted([*(_row(cell, reach) for reach in reaches), *_clamp(cell, value)], key=_section)
    if world.history is not None:
        rows += write_rows(cell, list(world.history.writes.get((thing.id, name), ()))[-_LAST_WRITES:])
    return Why(headline, tuple(rows), follow(reads, seen, depth - 1))


def follow(
    reads: Iterable[tuple[Object, str]], seen: Seen, depth: int = _DEPTH, all: bool = False
) -> tuple[Why, ...]:
    """Explains the values that are more than what is stored, or `all`, each once."""
    below: list[Why] = []
    for thing, name in reads if depth else ():
        if (thing, name) not in seen and len(below) < _MOST_BELOW and " " not in name:
            why = why_value(thing, name, seen, depth)
            if all or any(row.role in ("formula", "modifier", "clamp") for row in why.rows):
                below.append(why)
    return tuple(below)


def write_rows(cell: Cell, writes: Sequence[Write]) -> list[Row]:
    return [
        Row(
            "write",
            _shown(cell, write.new),
            f"at {show_duration(write.time)}, from {_shown(cell, write.old)}",
            write.place if write.place.file else None,
            " → ".join(write.causes),
        )
        for write in writes
    ]


def _shown(cell: Cell, value: Any) -> str:
    return show(value, cell.spec.node.type, cell.world.program, room=300)


def _section(row: Row) -> int:
    return ("modifier", "clamp", "not applied", "rate", "stopped rate").index(row.role)


def _targets(line: ir.Line) -> list[ir.Read]:
    if isinstance(line, ir.Flow):
        return [line.transfer.source, line.transfer.target, *(read for read, _ in line.transfer.linked)]
    return [line.target] if isinstance(line, ir.Modifier | ir.Rate) else []


def _reaches(thing: Object, name: str) -> Iterator[_Reach]:
    """Every line in the world that aims at the prop, whether or not its gates are open."""
    world = thing.world
    aimed: dict[ir.TypeDef, list[ir.Line]] = {}
    for source in list(world.objects.values()):
        node = source.kind.node
        if node not in aimed:
            aimed[node] = [line for line in node.lines if any(read.name == name for read in _targets(line))]
        asleep = "a stronger one acts in its place" if source.displaced else "it is dormant"
        for line in aimed[node]:
            for scene, shut in _scenes(Scene(world, source, {}), line.scope, None):
                if any(read.name == name and scene.value(read.target) is thing for read in _targets(line)):
                    reason = asleep if not source.active else scene.because(shut) if shut else ""
                    yield _Reach(source, line, scene, reason)


def _scenes(
    scene: Scene, scope: Sequence[ir.Guard | ir.Loop], shut: ir.Expr | None
) -> Iterator[tuple[Scene, ir.Expr | None]]:
    """Each turn of the loops around a line, with the first gate that is shut in it."""
    if not scope:
        yield scene, shut
    elif isinstance(part := scope[0], ir.Guard):
        yield from _scenes(scene, scope[1:], shut or (None if scene.value(part.test) else part.test))
    else:
        for item in scene.value(part.source) or ():
            yield from _scenes(scene.knowing(part.local, item), scope[1:], shut)


def _row(cell: Cell, reach: _Reach) -> Row:
    source, line, scene, shut = reach
    stacks = cell.world.peek(source, "stacks") if source.kind.status else ONE
    text = f"{source}, {line.origin.name}" if line.origin else str(source)
    role: Role
    if isinstance(line, ir.Modifier):
        amount = line.value
        figure = _modifier_figure(cell, line.op, scene.value(amount), stacks)
        if cell.spec.numeric and scene.value(amount) is None:
            shut = shut or "its amount is none"
        role = "not applied" if shut else "modifier"
    else:
        assert isinstance(line, ir.Rate | ir.Flow)
        amount, sign = (
            (line.amount, 1) if isinstance(line, ir.Rate) else _flow_amount(cell, line.transfer, scene)
        )
        size = times(scene.value(amount), sign * stacks)
        period = "tick" if line.per == cell.world.clock else _PERIOD_NAMES.get(line.per, "tick")
        figure = _signed(cell, size)
        text = f"per {period}{', at most, by transfer' if isinstance(line, ir.Flow) else ''}: {text}"
        role = "stopped rate" if shut else "rate"
    facts = scene.facts(amount) + ([f"{show_number(stacks)} stacks"] if stacks != ONE else [])
    return Row(role, figure, text, line.place, shut or ", ".join(facts), source.id)


def _flow_amount(cell: Cell, transfer: ir.Transfer, scene: Scene) -> tuple[ir.Expr, int]:
    ends = [
        (transfer.source, transfer.amount, -1),
        (transfer.target, transfer.arriving or transfer.amount, 1),
    ]
    ends += [(read, amount, 1) for read, amount in transfer.linked]
    here = (cell.spec.name, cell.owner)
    return next(
        (amount, sign) for read, amount, sign in ends if (read.name, scene.value(read.target)) == here
    )


def _signed(cell: Cell, amount: int | None) -> str:
    return ("+" if amount is not None and amount >= 0 else "") + _shown(cell, amount)


def _modifier_figure(cell: Cell, op: str, amount: Any, stacks: int) -> str:
    if op == "=":
        return f"={_shown(cell, amount)}"
    if amount is None:
        return "none"
    if op == "*=":
        return f"×{show_number(amount if stacks == ONE else power(amount, stacks))}"
    amount = times(amount, -stacks if op == "-=" else stacks)
    return f"{'+' * (amount >= 0)}{show_number(amount * 100)}%" if op == "boost" else _signed(cell, amount)


def _clamp(cell: Cell, value: Any) -> list[Row]:
    if not cell.spec.numeric or value is None:
        return []
    with cell.world.quietly():
        raw = unclamped(cell)
        low, high = (read(cell.owner, cell.spec.name, None) for read in (read_min, read_max))
    if raw == value or raw is None:
        return []
    span = "..".join("" if end is None else _shown(cell, end) for end in (low, high))
    text = f"clamped from {_shown(cell, raw)} to the range {span}"
    return [Row("clamp", _shown(cell, value), text, cell.spec.node.place)]
