"""Explains the effective value of one prop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.diagnostics import CellPlace
from hoyle.explain.answers import Role, Row, Why
from hoyle.explain.evidence import Scene
from hoyle.numbers import ONE, PERIODS, multiply, power, rounded, show_duration, show_number, whole
from hoyle.runtime.builtins.display import show
from hoyle.runtime.props.reading import read_max, read_min
from hoyle.runtime.state.cells import Cell
from hoyle.runtime.state.history import Write
from hoyle.runtime.state.modifiers import lines_on, size_of, unclamped
from hoyle.runtime.state.objects import Object
from hoyle.values import Dice, short_name

_DEPTH = 4  # Values resting on values that are followed down.
_MOST_BELOW = 12
_LAST_WRITES = 3
_PERIOD_NAMES = {length: name for name, length in PERIODS.items()}
_SECTIONS = ("not applied", "rate", "stopped rate")  # After the rows that make the value.
_STAYS_NONE = "a value that is none stays so"

Seen = set[tuple[Object, str]]


class _Reach(NamedTuple):
    """A line that aims at the prop, with the first of its gates that is shut.

    `idle` says why it does not apply, if it does not.
    """

    source: Object
    line: ir.PassiveLine
    scene: Scene
    gate: ir.Expr | None
    idle: str

    @property
    def stacks(self) -> Any:
        return self.source.world.peek(self.source, "stacks") if self.source.kind.status else ONE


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
        base = own.value(formula)
    else:
        base = cell.stored()
        rows = [_stored(cell, own, base)]
        if name == ir.TURNS_LEFT:
            rows += _counting(thing)
    reaches = _with_overruled(cell, base, list(_reaches(thing, name)))
    applied = [(r, r.line) for r in reaches if isinstance(r.line, ir.Modifier) and not r.idle]
    rows += [*_arithmetic(cell, base, applied), *_clamp(cell, value)]
    others = (_row(cell, r) for r in reaches if r.idle or not isinstance(r.line, ir.Modifier))
    rows += sorted(others, key=lambda row: _SECTIONS.index(row.role))
    reads += (read for reach, line in applied for read in reach.scene.reads(line.value))
    reads += (read for reach in reaches if reach.gate for read in reach.scene.reads(reach.gate))
    if world.history is not None:
        rows += write_rows(cell, list(world.history.writes.get((thing.id, name), ()))[-_LAST_WRITES:])
    return Why(headline, tuple(rows), follow(reads, seen, depth - 1))


def _stored(cell: Cell, own: Scene, base: Any) -> Row:
    """With the cell of a table that gave the first value, if one did."""
    first, figure = cell.spec.node.first, _shown(cell, base)
    if not isinstance(place := first.place, CellPlace):
        return Row("stored", figure, "stored")
    was = "" if own.value(first) == base else f"at first {own.shown(first)}, "
    return Row("stored", figure, "stored", place, f"{was}from {place.cell}")


def _counting(status: Object) -> list[Row]:
    """The event that it waits for. Its first such handler ends a turn, and any second begins one."""
    handlers = [handler for handler in status.kind.node.handlers if handler.counts]
    scene, records, rows = Scene(status.world, status, {}), status.world.program.records, []
    waits = len(handlers) > 1 and not status.values[ir.IN_TURN]
    for handler, verb in zip(
        handlers[: 1 + waits], ("a turn is counted", "but first one must begin,"), strict=False
    ):
        filters = (
            f"{records[handler.event].fields[i].name}: {scene.shown(value)}" for i, value in handler.filters
        )
        rows.append(
            Row("fact", "", f"{verb} on {short_name(handler.event)}({', '.join(filters)})", handler.place)
        )
    return rows


def follow(
    reads: Iterable[tuple[Object, str]], seen: Seen, depth: int = _DEPTH, all: bool = False
) -> tuple[Why, ...]:
    """Explains the values that are more than what is stored, or `all`, each once."""
    below: list[Why] = []
    for thing, name in dict.fromkeys(reads) if depth else ():
        if (thing, name) not in seen and len(below) < _MOST_BELOW and " " not in name:
            if not (all or _is_worked_out(thing, name)):
                continue
            why = why_value(thing, name, seen, depth)
            if all or any(row.role in ("formula", "modifier", "clamp") for row in why.rows):
                below.append(why)
    return tuple(below)


def _is_worked_out(thing: Object, name: str) -> bool:
    cell = thing.cell(name)
    return cell is not None and bool(cell.spec.derived or cell.ends or lines_on(cell))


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


def _targets(line: ir.PassiveLine) -> list[ir.Read]:
    if isinstance(line, ir.Flow):
        return [line.transfer.source, line.transfer.target, *(read for read, _ in line.transfer.linked)]
    return [line.target] if isinstance(line, ir.Modifier | ir.Rate) else []


def _reaches(thing: Object, name: str) -> Iterator[_Reach]:
    """Every line in the world that aims at the prop, whether or not its gates are open, oldest first."""
    world = thing.world
    aimed: dict[ir.TypeDef, list[tuple[ir.PassiveLine, list[ir.Expr]]]] = {}
    for source in list(world.objects.values()):
        node = source.kind.node
        if node not in aimed:
            aims = ((line, [r.target for r in _targets(line) if r.name == name]) for line in node.lines)
            aimed[node] = [(line, targets) for line, targets in aims if targets]
        for line, targets in aimed[node]:
            if source is thing or len(targets) > 1 or not isinstance(targets[0], ir.Self):
                for scene in _turns(Scene(world, source, {}), line.scope, targets, thing):
                    yield _reach(source, line, scene)


def _turns(
    scene: Scene, scope: Sequence[ir.Guard | ir.Loop], targets: Sequence[ir.Expr], thing: Object
) -> Iterator[Scene]:
    """Each turn of the loops around a line in which one of its `targets` is `thing`."""
    for at, part in enumerate(scope):
        if isinstance(part, ir.Loop):
            items = scene.value(part.source) or ()
            if all(isinstance(target, ir.LocalOf) and target.local is part.local for target in targets):
                items = [item for item in items if item is thing]
            for item in items:
                yield from _turns(scene.knowing(part.local, item), scope[at + 1 :], targets, thing)
            return
    if thing in map(scene.value, targets):
        yield scene


def _reach(source: Object, line: ir.PassiveLine, scene: Scene) -> _Reach:
    if not source.active:
        idle = "a stronger one acts in its place" if source.displaced else "it is dormant"
        return _Reach(source, line, scene, None, idle)
    gate = next((p.test for p in line.scope if isinstance(p, ir.Guard) and not scene.value(p.test)), None)
    return _Reach(source, line, scene, gate, scene.because(gate) if gate else "")


def _with_overruled(cell: Cell, base: Any, reaches: list[_Reach]) -> list[_Reach]:
    """With a reason for each line that changes nothing, though its gates are open."""
    idle, sets, sums = {}, {}, []
    for at, (_, line, scene, _, reason) in enumerate(reaches):
        if isinstance(line, ir.Modifier) and not reason:
            amount = scene.value(line.value)
            if amount is None and (cell.spec.numeric or line.op != "="):
                idle[at] = "its amount is none"
            elif line.op == "=":
                sets[at] = amount
            else:
                sums.append(at)
        elif not reason and (base is None or not cell.spec.takes_rates):
            idle[at] = _STAYS_NONE if base is None else "no rate can move it"
    idle |= _outdone({at: reaches[at] for at in sums})
    if sets:
        winner = max(sets, key=lambda at: (sets[at] is True, at))
        rule = "`true` wins" if sets[winner] is True else "the newest wins"
        idle |= {at: f"{reaches[winner].source} sets it too, and {rule}" for at in sets if at != winner}
    elif base is None:
        idle |= dict.fromkeys(sums, _STAYS_NONE)
    return [reach._replace(idle=idle[at]) if at in idle else reach for at, reach in enumerate(reaches)]


def _outdone(reaches: dict[int, _Reach]) -> dict[int, str]:
    """The lines that give way to a larger one of their group."""
    groups: dict[tuple[str, str, bool], dict[int, Any]] = {}
    for at, reach in reaches.items():
        if isinstance(line := reach.line, ir.Modifier) and line.group:
            size = size_of(amount := _amount(reach, line)) - ONE * (line.op == "*=")
            groups.setdefault((line.group, line.op.replace("-", "+"), size > 0), {})[at] = size, amount
    idle: dict[int, str] = {}
    for (group, _, is_bonus), sizes in groups.items():
        best = (max if is_bonus else min)(sizes, key=sizes.__getitem__)
        rule = f"only the largest {'bonus' if is_bonus else 'penalty'} of the group `{group}` counts"
        idle |= {at: f"{rule}, and {reaches[best].source} gives it" for at in sizes if at != best}
    return idle


def _arithmetic(cell: Cell, value: Any, applied: Sequence[tuple[_Reach, ir.Modifier]]) -> Iterator[Row]:
    """The modifiers that apply, in the order in which they are worked out."""
    for ops in (("=",), ("+=", "-="), ("boost",), ("*=",)):
        group = [(reach, line) for reach, line in applied if line.op in ops]
        yield from (_row(cell, reach) for reach, _ in group)
        amounts = [_amount(reach, line) for reach, line in group]
        if amounts and "=" in ops:
            value = amounts[0]
        elif amounts and "+=" in ops:
            value = sum(amounts, value) if cell.spec.numeric else value
        elif "boost" in ops and ((total := sum(amounts)) < -ONE or len(amounts) > 1):
            figure = _shown(cell, rounded(value * max(0, ONE + total), ONE))
            text = f"the boosts add up to {_percent(total)}"
            if total < -ONE:
                yield Row("clamp", figure, f"{text}, and anything below -100% gives 0")
            else:
                yield Row("fact", figure, f"so far, as {text}")


def _row(cell: Cell, reach: _Reach) -> Row:
    source, line, scene, _, idle = reach
    stacks = reach.stacks
    text = f"{source}, {line.origin.name}" if line.origin else str(source)
    role: Role
    if isinstance(line, ir.Modifier):
        amount = line.value
        figure = _modifier_figure(cell, line.op, _amount(reach, line))
        role = "not applied" if idle else "modifier"
    else:
        assert isinstance(line, ir.Rate | ir.Flow)
        amount, sign = (
            (line.amount, 1) if isinstance(line, ir.Rate) else _flow_amount(cell, line.transfer, scene)
        )
        size = scene.value(amount)
        size = size and multiply(size, sign * stacks)
        period = "tick" if line.per == cell.world.clock else _PERIOD_NAMES.get(line.per, "tick")
        figure = _signed(cell, size)
        text = f"per {period}{', at most, by transfer' if isinstance(line, ir.Flow) else ''}: {text}"
        role = "stopped rate" if idle else "rate"
    counted = [f"{show_number(stacks)} stacks"] if stacks != ONE else []
    return Row(role, figure, text, line.place, idle or ", ".join(scene.facts(amount) + counted), source.id)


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
    shown = _shown(cell, amount)
    return shown if amount is None or shown.startswith("-") else f"+{shown}"


def _amount(reach: _Reach, line: ir.Modifier) -> Any:
    """With its sign, and for all of its stacks."""
    amount, stacks = reach.scene.value(line.value), reach.stacks
    if amount is None or line.op == "=":
        return amount
    if isinstance(amount, Dice):
        return amount.times(whole(stacks) * (-1 if line.op == "-=" else 1))
    return (
        power(amount, stacks) if line.op == "*=" else multiply(amount, -stacks if line.op == "-=" else stacks)
    )


def _percent(amount: int) -> str:
    return f"{'+' * (amount >= 0)}{show_number(amount * 100)}%"


def _modifier_figure(cell: Cell, op: str, amount: Any) -> str:
    if op == "=":
        return f"={_shown(cell, amount)}"
    if amount is None:
        return "none"
    if op == "*=":
        return f"×{show_number(amount)}"
    return _percent(amount) if op == "boost" else _signed(cell, amount)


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
