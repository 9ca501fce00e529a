"""Finds the statuses and skills that are timed more finely than the default clock, of one second, can tell.

A time is followed back from where it takes effect, through locals, parameters, props, fields and tables,
to the fixed values that it comes from. Order and conditions are ignored: whatever is ever given counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.folding import fold
from hoyle.check.symbols.built_in import COUNTDOWNS
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Findings
from hoyle.diagnostics import Note
from hoyle.numbers import ONE, SECOND, show_duration
from hoyle.syntax import nodes
from hoyle.trees import children

_APPLIED = ("applying", 3)  # The field of that event which holds a new status's time.


def check_timing(an: Analysis, out: Findings) -> None:
    declarations = (node for module in an.names.modules for node in module.declarations)
    if any(isinstance(node, nodes.Clock | nodes.Broken) for node in declarations):
        return
    given: dict[object, list[ir.Expr]] = defaultdict(list)
    for holders, value in _flows(an, out):
        for holder in holders:
            given[holder] += [value] if value else []
    times = [time for holder, values in given.items() if _is_timing(holder) for time in values]
    seen: set[object] = set()
    for time in dict.fromkeys(times):
        for origin, length in _origins(an, time, given, seen):
            if length % SECOND:
                message = f"a time of {show_duration(length)} needs a clock: with none, a tick is 1s"
                help = "give the program one that is fine enough, as in `clock 10 per second`"
                notes = [Note("the time comes from here", origin.place)] * (origin is not time)
                out.error("needs-clock", message, time.place, help, *notes)
                break


def _is_timing(holder: object) -> bool:
    while isinstance(holder, Entry) and holder.replaced:
        holder = holder.replaced
    if isinstance(holder, Entry):
        return holder.built_in and holder.name in ("duration", *COUNTDOWNS)
    return holder == _APPLIED


def _holders(an: Analysis, value: ir.Expr) -> Sequence[Any]:
    """Whatever it reads or calls, if that is given its value elsewhere."""
    match value:
        case ir.LocalOf(local):
            return [local]
        case ir.ConstOf(name):
            return [an.consts[name]]
        case ir.Field(ir.Expr(type=ir.RecordType(name)), index):
            return [(name, index)]
        case ir.Call(_, function) if function in an.function_entries:
            return [an.function_entries[function]]
        case ir.MethodCall(ir.Expr(type=ir.ObjectType(keys)), name):
            return an.kinds.members(keys, ("function",), name)
    return an.meanings.get(value, ())


def _flows(an: Analysis, out: Findings) -> Iterator[tuple[Iterable[object], ir.Expr | None]]:
    """Each value that is given to something, after all that may thereby hold it."""
    kinds = an.kinds
    lines: list[ir.PassiveLine] = []
    for entry in (*an.names.current, *kinds.defined):
        if entry.kind == "first value" and entry.holder:
            yield kinds.members(entry.holder.kinds, ("prop",), entry.name), entry.value
        else:
            yield [entry], entry.value
        lines += entry.pieces.lines if entry.pieces else ()
    for function in an.function_entries:
        yield from (([local], default) for local, default in function.parameters)
    for node in (*out.statements, *out.expressions, *lines):
        match node:
            case ir.Let(local, value) | ir.For(local, value) | ir.Query(local, value):
                yield [local], value
            case ir.Assign(target, op, value) | ir.Modifier(_, _, target, op, value) if op[0] in "=+-":
                yield _holders(an, target), value
            case ir.RecordOf(name, fields) | ir.Emit(name, fields):
                yield from (([(name, index)], field) for index, field in enumerate(fields))
            case ir.Call(_, _, arguments) | ir.MethodCall(_, _, arguments):
                for entry in _holders(an, node):
                    locals = ([local] for local, _ in entry.made.parameters)
                    yield from zip(locals, arguments, strict=False)
            case ir.Spawn(what, values) | ir.Apply(what, values) if isinstance(what.type, ir.TypeType):
                yield from ((kinds.members(what.type.kinds, ("prop",), name), v) for name, v in values)
                yield [_APPLIED], node.duration if isinstance(node, ir.Apply) else None


def _origins(
    an: Analysis, time: ir.Expr, given: dict[object, list[ir.Expr]], seen: set[object]
) -> Iterator[tuple[ir.Expr, int]]:
    """The fixed durations that go into a time, each times the fixed factors that it meets on the way.

    What has been `seen` for an earlier time is not followed again, so the work grows only with the program.
    """
    waiting = [(time, Fraction(1))]
    while waiting:
        value, scale = waiting.pop()
        if value.type is ir.DURATION and type(length := fold(an, value)) is int:
            yield value, round(length * scale)
        elif isinstance(value, ir.Binary) and value.op in ("*", "/"):
            part, other = (value.left, value.right)[:: 1 if value.left.type is ir.DURATION else -1]
            factor = Fraction(fold(an, other) or ONE, ONE) if other.type is ir.NUMBER else 1
            waiting.append((part, scale * factor if value.op == "*" else scale / factor))
        elif holders := _holders(an, value):
            waiting += [(v, scale) for h in holders if (h, scale == 1) not in seen for v in given[h]]
            seen.update((holder, scale == 1) for holder in holders)
        else:
            parts = (part for part in children(value) if isinstance(part, ir.Expr))
            waiting += [(part, scale) for part in parts if part.type not in (ir.NUMBER, ir.BOOL)]
