"""Locals, writes and the flow of control."""

from collections.abc import Sequence
from itertools import takewhile

from hoyle import ir
from hoyle.check.analysis import ACTS
from hoyle.check.expressions.calls import DISCARDED
from hoyle.check.expressions.lists import collection, knowing
from hoyle.check.expressions.members import field_names
from hoyle.check.expressions.operators import negated
from hoyle.check.folding import fold
from hoyle.check.scope import RULE, Scope, checks, drawn
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import AMOUNTS, is_open, join, spell
from hoyle.check.wording import words_of
from hoyle.diagnostics import Note, Place
from hoyle.syntax import nodes


@checks(nodes.Broken)
def broken(node: nodes.Broken, cx: Scope) -> None:
    cx.out.excused = cx.out.excused | {node.name.text if node.name else ""}
    if node.name:
        cx.bind(node.name, ir.UNKNOWN, mutable=True)


@checks(nodes.Let)
def let(node: nodes.Let, cx: Scope) -> ir.Statement:
    widens = None
    if node.type:
        type = cx.an.annotation(node.type, cx.pack, cx.out)
        value = cx.value(node.value, type, f"the value of `{node.name.text}`")
    else:
        learnt = cx.an.lessons.types.get(id(node)) if node.mutable and not cx.at_prompt else None
        value = cx.expr(node.value, learnt)
        type = join(value.type, learnt or ir.NONE) or value.type
        widens = id(node) if node.mutable else None
    local = cx.bind(node.name, type, node.mutable, widens)
    made = ir.Let(local, value, place=node.place)
    if not cx.module.pack and not cx.module.codex:
        cx.out.lets.append(made)
    return made


def stored(cx: Scope, node: nodes.Expr, verb: str, want: ir.Type | None = None) -> ir.Read | None:
    """The prop that is to be written or modified; None after an error."""
    return as_stored(cx, cx.expr(node, want), verb)


def as_stored(cx: Scope, target: ir.Expr, verb: str) -> ir.Read | None:
    place = target.place
    if not isinstance(target, ir.Read):
        if isinstance(target, ir.ConstOf):
            message = f"`{cx.an.consts[target.name].name}` is a const, so it cannot be {verb}"
            cx.out.error("not-writable", message, place, "keep what changes in a prop")
        elif isinstance(target, ir.Items | ir.Contents | ir.Parent):
            what = "an object's `parent`" if isinstance(target, ir.Parent) else "what an object holds"
            cx.out.error("not-writable", f"{what} cannot be {verb}", place, "use `move`, `put` or `spawn`")
        elif isinstance(target, ir.Now):
            cx.out.error(
                "not-writable", f"`now` cannot be {verb}", place, "in a scenario, `wait` moves it on"
            )
        elif isinstance(target, ir.Field | ir.Subscript):
            message = f"records, lists and maps are immutable, so a part of one cannot be {verb}"
            example = (
                "m = m + [key: value]"
                if isinstance(target, ir.Subscript)
                else "r = offset(row: 1, col: r.col)"
            )
            cx.out.error("not-writable", message, place, f"make a new one, as in `{example}`")
        elif target.type is not ir.UNKNOWN:
            cx.out.error("not-writable", f"only a prop can be {verb}, and this is not one", place)
        return None
    if target.facet != "value":
        help = (
            f"write `{target.name}` itself" if target.facet == "base" else "change what it is worked out from"
        )
        cx.out.error("not-writable", f"`{target.name}.{target.facet}` can only be read", place, help)
        return None
    return target if is_writable(cx, cx.an.meanings.get(target, ()), place, verb) else None


def is_writable(cx: Scope, found: Sequence[Entry], place: Place, verb: str) -> bool:
    kinds = ("prop", "derived") if verb == "modified" else ("prop",)
    if not found or any(e.kind in kinds and not (e.built_in and e.name in built_in.READ_ONLY) for e in found):
        return True
    name, kind = found[0].name, found[0].kind
    message, help = f"`{name}` is kept by the engine, so it cannot be {verb}", None
    if kind == "derived":
        message = f"`{name}` is a derived value, with no stored value, so it cannot be {verb}"
        help = None if found[0].built_in else "change what it is worked out from, or make it a `prop`"
    elif kind == "memory":
        message, help = f"`{name}` is a memory, so it cannot be {verb}", "add to it with `remember`"
    elif name in ("active", "mutations"):
        help = "use `activate` or `deactivate`" if name == "active" else "use `grant` or `remove`"
    cx.out.error("not-writable", message, place, help)
    return False


def value_for(cx: Scope, node: nodes.Expr, found: Sequence[Entry], wanted: ir.Type, what: str) -> ir.Expr:
    """What is written to a prop. One with no stated type widens to hold it."""
    value = cx.expr(node, None if wanted is ir.NONE else wanted)
    if value.type is not wanted and any([cx.an.learn(entry, value.type) for entry in found]):  # noqa: C419
        return value
    return cx.fit(value, ir.ObjectType(cx.an.kinds.all) if wanted is ir.NONE else wanted, what)


def declared_type(cx: Scope, target: ir.Read) -> ir.Type:
    """What may be written to it, which leaves out what its value may later become."""
    found = cx.an.meanings.get(target)
    return (found and cx.an.type_of_all(found)) or target.type


@checks(nodes.Assign)
def assign(node: nodes.Assign, cx: Scope) -> ir.Statement | None:
    before = len(cx.out.diagnostics)
    target = cx.expr(node.target, None if node.op == "=" else ir.NUMBER)
    if len(cx.out.diagnostics) > before and node.op == "=" and isinstance(node.target, nodes.Name):
        _suggest_let(cx, node.target)
    found: Sequence[Entry] = ()
    if isinstance(target, ir.LocalOf):
        name, type = target.local.name, _local_type(cx, target)
    elif isinstance(target, ir.Field) and _is_this_event(cx, target.target):
        name, type = _event_field(cx, target)
    elif read := as_stored(cx, target, "written"):
        name, type, found = read.name, declared_type(cx, read), cx.an.meanings.get(read, ())
    else:
        cx.expr(node.value, target.type)
        return None
    op: str = node.op
    if op == "*=":
        cx.amount(target, "what `*=` multiplies")
        return ir.Assign(target, "*=", cx.value(node.value, ir.NUMBER, "what follows `*=`"), place=node.place)
    if op != "=" and not _can_add(type, op):
        cx.mismatch(target, "a number or a duration", f"what `{op}` changes")
        type = ir.UNKNOWN
    binding = cx.locals.get(name) if isinstance(target, ir.LocalOf) else None
    what = f"the value for `{name}`" if op == "=" else f"the amount for `{name}`"
    if binding and binding.widens and type is not ir.UNKNOWN:
        value = cx.expr(node.value, None if type is ir.NONE else type)
        wider = join(type, value.type)
        if wider and wider != type and value.type is not ir.UNKNOWN and not cx.out.last_try:
            type = binding.local.type = binding.declaration.type = wider
            cx.an.lessons.types[binding.widens] = wider
            cx.out.stale = not cx.at_prompt
        value = cx.fit(value, type, what)
    else:
        value = value_for(cx, node.value, found, type, what)
    if op == "-=" and value.type is ir.DICE:
        op, value = "+=", negated(value, value.place)
    if op == "+=" and type not in AMOUNTS and not is_open(type):
        op = "merge" if isinstance(type, ir.MapType) else "join"
    return ir.Assign(target, op, value, place=node.place)  # type: ignore[arg-type]


def _suggest_let(cx: Scope, name: nodes.Name) -> None:
    """After `x = …` with no such `x`. Later lines may then use it, with no further error."""
    last = cx.out.diagnostics[-1]
    if last.code == "unknown-name" and not last.help:
        cx.out.diagnostics[-1] = last._replace(help=f"a new local is written `let {name.text} = …`")
        cx.bind(nodes.Ident(name.text, place=name.place), ir.UNKNOWN, mutable=True)


def _can_add(type: ir.Type, op: str) -> bool:
    joins = type is ir.TEXT or isinstance(type, ir.ListType | ir.MapType)
    return type in (*AMOUNTS, ir.DICE) or is_open(type) or (joins and op == "+=")


def _local_type(cx: Scope, target: ir.LocalOf) -> ir.Type:
    local = target.local
    binding = cx.locals.get(local.name)
    if not binding or not binding.mutable:
        help = f"declare it with `var` instead of `let`, or copy it: `var my_{local.name} = {local.name}`"
        note = Note(f"`{local.name}` is declared here", local.place)
        cx.out.error(
            "not-writable", f"`{local.name}` is fixed, so it cannot be written", target.place, help, note
        )
        return ir.UNKNOWN
    return local.type


def _is_this_event(cx: Scope, value: ir.Expr) -> bool:
    return bool(
        cx.fields and cx.fields.is_event and isinstance(value, ir.LocalOf) and value.local is cx.fields.local
    )


def _event_field(cx: Scope, target: ir.Field) -> tuple[str, ir.Type]:
    assert cx.fields and cx.fields.record
    event = cx.fields.record
    name = field_names(event)[target.index]
    part = event.parts.get(name)
    if cx.fields.over:
        message = f"the event is over when this timer runs, so `{name}` cannot be written"
        cx.out.error("not-writable", message, target.place)
    elif not part or not part.node.mutable:
        message = f"`{name}` is not a `var` field of `{event.name}`, so it cannot be written"
        help = None if event.built_in else f"declare it as `var {name}: …`"
        notes = [Note("the field is declared here", part.place)] if part and not event.built_in else []
        cx.out.error("not-writable", message, target.place, help if part else "write `cancel`", *notes)
    return name, cx.an.type_of(part) if part else ir.BOOL


@checks(nodes.Evaluate)
def evaluate(node: nodes.Evaluate, cx: Scope) -> ir.Statement:
    before = len(cx.out.calls)
    value = cx.expr(node.value, DISCARDED if isinstance(node.value, nodes.Call) else None)
    calls_action = any(
        e.kind in ("action", "decision") for site in cx.out.calls[before:] for e in site.callees
    )
    is_value = value.type is not ir.UNKNOWN and value.type is not ir.NONE
    if isinstance(node.value, nodes.Call) and is_value and not calls_action and not cx.at_prompt:
        message = "this only works out a value, and nothing uses it"
        cx.out.warn("no-effect", message, node.place, "keep it with `let`, or write it to a prop")
    return ir.Evaluate(value, place=node.place)


@checks(nodes.If)
def if_statement(node: nodes.If, cx: Scope) -> ir.Statement:
    test = cx.test(node.test)
    then = knowing(cx, test).block(node.then, "if branch")
    otherwise = knowing(cx, test, False).block(node.otherwise, "else branch") if node.otherwise else None
    return ir.If(test, then, otherwise, place=node.place)


@checks(nodes.For)
def for_statement(node: nodes.For, cx: Scope) -> ir.Statement:
    source, each = collection(cx, node.source, "what `for` goes through")
    inner = cx.inner()
    inner.in_loop = True
    cx.out.scopes.append((node.place, inner))
    local = inner.bind(node.name, each)
    where = inner.test(node.where, "`where`") if node.where else None
    return ir.For(local, source, where, knowing(inner, where).block(node.body, "for loop"), place=node.place)


@checks(nodes.Repeat)
def repeat(node: nodes.Repeat, cx: Scope) -> ir.Statement:
    count, inner = cx.value(node.count, ir.NUMBER, "the count after `repeat`"), cx.inner()
    inner.in_loop = True
    return ir.Repeat(count, inner.fill(node.body, "repeat loop"), place=node.place)


@checks(nodes.Jump)
def jump(node: nodes.Jump, cx: Scope) -> ir.Statement | None:
    word, place, fields = node.word, node.place, cx.fields
    if word in ("break", "continue"):
        if not cx.in_loop:
            cx.out.error(
                "misplaced",
                f"`{word}` must be inside a `for` or `repeat` loop",
                place,
                "to leave a block, `return`",
            )
        return (ir.Break if word == "break" else ir.Continue)(place=place)
    if not fields or fields.over or fields.local.type is ir.NONE:
        help = "only a declared event can be cancellable" if word == "cancel" else None
        message = f"`{word}` must be directly inside a handler of an event"
        if fields and not fields.over:
            message = (
                f"`{word}` needs a declared event: `tick`, `spawn` and `destroy` always reach every handler"
            )
            help = help or "to leave this block, write `return`"
        cx.out.error("misplaced", message, place, help)
        return None
    if word == "cancel" and fields.record and not fields.record.node.cancellable:
        event = fields.record
        help = "use `stop`" if event.built_in else "write `cancellable` after its declaration, or use `stop`"
        notes = [] if event.built_in else [Note("the event is declared here", event.place)]
        cx.out.error("not-cancellable", f"the event `{event.name}` is not cancellable", place, help, *notes)
    return ir.Halt(fields.local, word == "cancel", place=place)


@checks(nodes.Return)
def return_statement(node: nodes.Return, cx: Scope) -> ir.Statement:
    if node.value and cx.result not in (None, ir.NONE):
        return ir.Return(cx.value(node.value, cx.result or ir.UNKNOWN, "what is returned"), place=node.place)
    if node.value and (value := cx.expr(node.value)).type is not ir.NONE:
        if cx.result:
            type = "number" if value.type is ir.UNKNOWN else spell(value.type, cx.an.kinds)
            help = f"write `-> {type}` after its parameters"
            cx.out.error("no-value", "this action does not say that it returns a value", node.place, help)
        else:
            cx.out.error(
                "misplaced", "only an action can `return` a value", node.place, "write `return` alone"
            )
    return ir.Return(None, place=node.place)


@checks(nodes.Pick)
def pick(node: nodes.Pick, cx: Scope) -> ir.Statement:
    branches = [
        (cx.value(b.weight, ir.NUMBER, "a weight"), cx.block(b.body, "pick branch")) for b in node.branches
    ]
    return ir.Pick(tuple(branches), node.or_first, place=node.place)


@checks(nodes.Settle)
def settle(node: nodes.Settle, cx: Scope) -> ir.Statement:
    return ir.Settle(place=node.place)


def requirement(cx: Scope, node: nodes.Require) -> ir.Require:
    reason = node.reason.text if node.reason else ir.UNMET
    return ir.Require(cx.test(node.test, "what is required"), reason, place=node.place)


def opening_requires(cx: Scope, block: nodes.Block) -> tuple[list[ir.Require], int]:
    """The `require` lines that open a block, and how many of its statements that accounts for."""
    opening = list(takewhile(lambda s: isinstance(s, nodes.Require | nodes.Broken), block.statements))
    while opening and not isinstance(opening[-1], nodes.Require):
        opening.pop()
    for line in opening:
        if isinstance(line, nodes.Broken):
            broken(line, cx)
    return [requirement(cx, line) for line in opening if isinstance(line, nodes.Require)], len(opening)


@checks(nodes.Require)
def late_require(node: nodes.Require, cx: Scope) -> ir.Statement:
    message = "`require` lines must come first in an interaction or an action"
    cx.out.error("misplaced", message, node.place, "move it before the other statements, or write `if`")
    return requirement(cx, node)


@checks(nodes.Try)
def try_expression(node: nodes.Try, cx: Scope, want: ir.Type | None) -> ir.Expr:
    if ACTS not in cx.mode.allows:
        cx.need(ACTS, node.place, "`try`")
        return ir.Value(None, type=ir.REASON, place=node.place)
    attempt = cx.statement(node.attempt) or ir.Evaluate(ir.Value(None))
    return ir.Try(attempt, type=ir.REASON, place=node.place)


@checks(nodes.Signal)
def signal(node: nodes.Signal, cx: Scope) -> ir.Statement:
    return ir.Signal(node.name.text, place=node.place)


@checks(nodes.Timer)
def timer(node: nodes.Timer, cx: Scope) -> ir.Timer:
    word = "every" if node.repeats else "after"
    delay = (cx.inner(drawn("the period of `every`")) if node.repeats else cx).value(
        node.delay, ir.DURATION, f"the time after `{word}`"
    )
    length = fold(cx.an, delay)
    if length is not None and (length <= 0 if node.repeats else length < 0):
        least = "longer than 0s" if node.repeats else "0s or longer"
        cx.out.error("bad-time", f"the time after `{word}` must be {least}", delay.place)
    inner = cx.inner(RULE._replace(what=f"the block of `{word}`, which runs as a rule"))
    inner.in_loop, inner.result, inner.at_prompt = False, None, False
    inner.fields = cx.fields and cx.fields._replace(over=True)
    key = cx.next_key(word)
    return ir.Timer(key, delay, inner.fill(node.body, word), node.repeats, words_of(node), place=node.place)
