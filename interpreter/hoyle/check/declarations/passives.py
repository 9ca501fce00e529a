"""The lines of passives, and handlers, wherever they stand."""

from collections.abc import Sequence
from typing import NamedTuple

from hoyle import ir
from hoyle.check.clock import period_length
from hoyle.check.declarations.gates import check_gate
from hoyle.check.expressions.lists import collection, knowing
from hoyle.check.scope import RULE, Fields, Scope, fixed, steady
from hoyle.check.statements.objects import transfer
from hoyle.check.statements.plain import declared_type, stored, timer, value_for
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import AMOUNTS, fits
from hoyle.check.wording import words_of
from hoyle.diagnostics import Place, quoted
from hoyle.syntax import nodes

_NOUNS: dict[type, str] = {
    nodes.Stage: "`stage` belongs in the braces of a prop or a derived value",
    nodes.Stacking: "`stacking` belongs directly in a status",
    nodes.Gain: "`gain` belongs directly in a skill",
    nodes.Trigger: "`trigger` belongs directly in a skill",
    nodes.Spend: "`spend ammo` belongs directly in a skill",
    nodes.Require: "`require` belongs in an interaction, an action, or directly in a skill",
    nodes.FirstValue: "a first value belongs directly in a type or a trait",
    nodes.When: "`when` belongs directly in a type or a trait",
    nodes.Counts: "`counts turns` belongs directly in a status",
}


class Around(NamedTuple):
    """What a line stands in: its gates and loops, the passive that names it, and the hooks allowed there.

    `written` are the gates as the author gave them.
    """

    scope: tuple[ir.Guard | ir.Loop, ...] = ()
    origin: ir.Passive | None = None
    hooks: dict[str, list[ir.Block]] | None = None
    written: tuple[nodes.Expr, ...] = ()

    @property
    def guards(self) -> tuple[ir.Guard, ...]:
        return tuple(part for part in self.scope if isinstance(part, ir.Guard))


def report_misplaced(cx: Scope, node: nodes.Node) -> None:
    word = type(node).__name__.lower()
    message = _NOUNS.get(type(node), f"`{word}` belongs directly in a type or a trait")
    help = (
        "to set a value while this holds, write `modify p = v`"
        if isinstance(node, nodes.FirstValue)
        else None
    )
    name = getattr(node, "name", None)
    cx.out.error("misplaced", message, name.place if name else node.place, help)


def guarded(cx: Scope, around: Around, name: str, test: ir.Expr | None, place: Place) -> Around:
    """The inside of a passive, a stage or a mutation."""
    scope = (*around.scope, ir.Guard(test, place=test.place)) if test else around.scope
    origin = ir.Passive(name, Around(scope).guards, place=place)
    if not any(isinstance(part, ir.Loop) for part in scope):
        cx.out.pieces.passives.append(origin)
    return Around(scope, origin, written=around.written)


def check_lines(cx: Scope, body: Sequence[nodes.Node], around: Around) -> None:
    for node in body:
        check_line(cx, node, around)


def check_line(cx: Scope, node: nodes.Node, around: Around) -> None:
    line: ir.PassiveLine | None = None
    match node:
        case nodes.Modify():
            line = _modifier(cx.inner(steady("a modifier")), node, around)
        case nodes.Rate():
            line = _rate(cx.inner(steady("a rate")), node, around)
        case nodes.Flow():
            if moved := transfer(node.transfer, cx.inner(steady("a transfer on each tick"))):
                per = period_length(cx, node.per, node.place)
                line = ir.Flow(around.scope, around.origin, moved, per, place=node.place)
        case nodes.Passive():
            gate = check_gate(cx, node.gate) if node.gate else None
            name = (
                f"passive {node.name.text}"
                if node.name
                else around.origin.name
                if around.origin
                else "passive"
            )
            around = around._replace(written=(*around.written, node.gate) if node.gate else around.written)
            check_lines(knowing(cx, gate), node.body, guarded(cx, around, name, gate, node.place))
        case nodes.Aura():
            _aura(cx.inner(steady("an aura")), node, around)
        case nodes.Handler():
            check_handler(cx, node, around)
        case nodes.Timer() if node.repeats:
            _every(cx, node, around)
        case nodes.Timer():
            message = "`after` is a statement, and cannot stand bare in a type"
            cx.out.error("misplaced", message, node.place, "write `on spawn { after … { … } }`")
        case nodes.Broken():
            if node.name:
                cx.out.excused.add(node.name.text)
        case _:
            report_misplaced(cx, node)
    if line:
        cx.out.pieces.lines.append(line)


def _every(cx: Scope, node: nodes.Timer, around: Around) -> None:
    if any(isinstance(part, ir.Loop) for part in around.scope):
        cx.out.error(
            "misplaced", "`every` cannot stand inside `for`", node.place, "write the loop in its block"
        )
    made = timer(node, cx)
    made.words += "".join(f" if {words_of(gate)}" for gate in around.written)
    for test in (guard.test for guard in around.guards):
        made.gate = ir.Binary("and", made.gate, test, type=ir.BOOL, place=test.place) if made.gate else test
    if made.gate:  # Another timer of the same tick may have shut it.
        made.body = ir.Block(
            (ir.If(made.gate, made.body, None, place=node.place),), "every", place=node.place
        )
    cx.out.pieces.timers.append(made)


def _changeable(cx: Scope, node: nodes.Expr, verb: str, want: ir.Type | None) -> ir.Read | None:
    target = stored(cx, node, verb, want)
    found = cx.an.meanings.get(target, ()) if target else ()
    if found and all(
        entry.built_in and entry.name in (*built_in.COUNTDOWNS, ir.TURNS_LEFT) for entry in found
    ):
        message = f"`{found[0].name}` runs down by itself, so it cannot be {verb}"
        cx.out.error("not-writable", message, node.place, "write to it in a statement")
    return target


def _modifier(cx: Scope, node: nodes.Modify, around: Around) -> ir.PassiveLine | None:
    target = _changeable(cx, node.target, "modified", None if node.op == "=" else ir.NUMBER)
    if not target:
        cx.expr(node.value, ir.UNKNOWN)
        return None
    if node.op == "=":
        found = cx.an.meanings.get(target, ())
        value = value_for(cx, node.value, found, declared_type(cx, target), f"the value for `{target.name}`")
    else:
        adds_dice = target.type is ir.DICE and node.op in ("+=", "-=")
        type = ir.DICE if adds_dice else cx.amount(target, f"what `{node.op}` changes")
        wanted = type if node.op in ("+=", "-=") and type is not ir.NONE else ir.NUMBER
        value = cx.value(node.value, wanted, f"the amount for `{target.name}`")
    if node.group and node.op == "=":
        message = "`modify … =` is no bonus or penalty, so it cannot be in a `group`"
        cx.out.error("misplaced", message, node.group.place, "of several, the newest object's wins already")
    group = node.group.text if node.group else None
    return ir.Modifier(around.scope, around.origin, target, node.op, value, group, place=node.place)


def _rate(cx: Scope, node: nodes.Rate, around: Around) -> ir.PassiveLine | None:
    target = _changeable(cx, node.target, "given a rate", ir.NUMBER)
    if not target:
        cx.expr(node.amount, ir.UNKNOWN)
        return None
    type = cx.amount(target, "what a rate changes")
    amount = value_for(cx, node.amount, cx.an.meanings.get(target, ()), type, f"the rate of `{target.name}`")
    if node.op == "-=" and isinstance(amount, ir.Value) and amount.type in AMOUNTS:
        amount = ir.Value(-amount.value, type=amount.type, place=amount.place)
    elif node.op == "-=":
        amount = ir.Unary("-", amount, type=amount.type, place=amount.place)
    return ir.Rate(
        around.scope, around.origin, target, amount, period_length(cx, node.per, node.place), place=node.place
    )


def _aura(cx: Scope, node: nodes.Aura, around: Around) -> None:
    source, each = collection(cx, node.source, "what `for` goes through")
    cx.out.scopes.append((node.place, cx))
    scope = (*around.scope, ir.Loop(cx.bind(node.name, each), source, place=source.place))
    where = check_gate(cx, node.where) if node.where else None
    if where:
        scope = (*scope, ir.Guard(where, place=where.place))
    check_lines(knowing(cx, where), node.body, Around(scope, around.origin))


class Heard(NamedTuple):
    """A checked `on …`: the scope of what follows it, and all of a handler but its body."""

    cx: Scope
    handler: ir.Handler


def check_hearing(cx: Scope, node: nodes.Hearing, guards: tuple[ir.Guard, ...], key: str) -> Heard:
    ref, names = node.event, cx.an.names
    word, event = ref.name.text, None
    type: ir.Type = ir.UNKNOWN
    if not ref.pack and word in built_in.PLAIN_EVENTS:
        type = ir.NONE
        if word != "tick" and not cx.holder:
            cx.out.error(
                "misplaced", f"`on {word}` belongs in a type or a trait, as it is an object's own", ref.place
            )
    elif found := names.resolve(ref, ("event",), cx.pack, cx.out):
        event = found[0]
        word, type = event.full, ir.RecordType(event.full)
    elif not ref.pack and word in built_in.HOOKS:
        cx.out.error("misplaced", f"`on {word}` belongs directly in {built_in.HOOKS[word]}", ref.place)
    elif not ref.pack and word in cx.an.survey.signals:
        message = f"`{word}` is a signal, and only an event can be heard"
        cx.out.error("unknown-name", message, ref.place, f"declare `event {word}()`, and `emit` it")
    else:
        names.missing(ref, ("event",), "event", cx.pack, cx.out, [*built_in.PLAIN_EVENTS, *built_in.HOOKS])
    filters = _filters(cx.inner(steady("a handler's filter")), node, event, type)
    priority = cx.inner(fixed("a priority")).optional(node.priority, ir.NUMBER, "a priority")
    inner = cx.inner(RULE)
    inner.fields = Fields(ir.Local("event", type, place=ref.place), event)
    if node.when:
        cx.out.scopes.append((node.when.place, inner))
        test = check_gate(inner, node.when)
        guards, inner = (*guards, ir.Guard(test, place=test.place)), knowing(inner, test)
    assert inner.fields
    handler = ir.Handler(
        key, word, inner.fields.local, filters, guards, priority, False, ir.Block(()), place=node.place
    )
    return Heard(inner, handler)


def _filters(
    cx: Scope, node: nodes.Hearing, event: Entry | None, type: ir.Type
) -> tuple[tuple[int, ir.Expr], ...]:
    filters: dict[int, ir.Expr] = {}
    parts = event.parts if event else {}
    for argument in node.filters:
        label = argument.label
        part = parts.get(label.text) if label else None
        wanted = cx.an.type_of(part) if part else ir.UNKNOWN
        value = cx.expr(argument.value, wanted)
        if not label:
            message = "a filter needs the name of its field"
            cx.out.error("bad-arguments", message, argument.place, "write it as in `target: self`")
        elif part:
            cx.out.refer(label.place, (part,))
            if not fits(value.type, cx.an.kinds.live(wanted), cx.an.kinds):
                cx.mismatch(value, cx.describe(wanted), f"the filter on `{label.text}`")
            if filters.setdefault(list(parts).index(label.text), value) is not value:
                cx.out.error("bad-arguments", f"`{label.text}` is given twice", label.place)
        elif type is not ir.UNKNOWN:
            message = f"the event `{node.event.name.text}` has no field `{label.text}`"
            help = f"it has {quoted(parts, 'and')}" if parts else None
            cx.out.unknown("unknown-argument", message, label.place, label.text, parts, help)
    return tuple(filters.items())


def check_handler(cx: Scope, node: nodes.Handler, around: Around) -> None:
    hearing = node.hearing
    word = hearing.event.name.text
    if around.hooks is not None and word in around.hooks and not hearing.event.pack:
        around.hooks[word].append(_hook(cx, node))
        return
    if any(isinstance(part, ir.Loop) for part in around.scope):
        cx.out.error(
            "misplaced", "a handler cannot stand inside `for`", hearing.place, "move it out of the loop"
        )
    is_member = cx.out.entry is not None and cx.out.entry.node is node
    inner, handler = check_hearing(
        cx, hearing, around.guards, cx.key if is_member else cx.next_key(f"on {word}")
    )
    inner.key = handler.key
    handler.once, handler.place = node.once, node.place
    if node.once:
        handler.words = words_of(node) + "".join(f" if {words_of(gate)}" for gate in around.written)
    handler.body = inner.block(node.body, f"on {word}" + (f" as {node.name.text}" if node.name else ""))
    cx.out.pieces.handlers.append((node, handler))


def _hook(cx: Scope, node: nodes.Handler) -> ir.Block:
    hearing, inner = node.hearing, cx.inner(RULE)
    label = f"on {hearing.event.name.text}"
    if hearing.filters or hearing.priority or node.once:
        cx.out.error("misplaced", f"`{label}` takes no filter, `priority` or `once`", hearing.place)
    inner.key = cx.next_key(label)
    test = check_gate(inner, hearing.when) if hearing.when else None
    body = inner.block(node.body, label)
    return ir.Block((ir.If(test, body, None, place=node.place),), label, place=node.place) if test else body
