"""The built-in functions."""

from collections.abc import Callable, Sequence
from functools import partial

from hoyle import ir, numbers
from hoyle.check.analysis import CHANCE, SCENARIO, WORLD
from hoyle.check.expressions.dotted import as_ref
from hoyle.check.expressions.lists import alike, collection
from hoyle.check.expressions.members import navigate
from hoyle.check.expressions.predicates import kinds_meant
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, unknown
from hoyle.check.symbols.fitting import AMOUNTS, is_open
from hoyle.diagnostics import Place, quoted
from hoyle.model.functions import DRAWS, SIGNATURES, labels_of
from hoyle.syntax import nodes
from hoyle.values import TYPE, short_name, symbol

Arguments = Sequence[nodes.Expr]


def call_built_in(cx: Scope, name: str, node: nodes.Call, want: ir.Type | None) -> ir.Expr:
    labels, plain = labels_of(name), []
    named: dict[str, nodes.Expr] = {}
    for argument in node.arguments:
        if not argument.label or not labels:
            plain.append(argument)
        elif (label := argument.label.text) not in labels:
            message, help = (
                f"`{name}` has no parameter `{label}`",
                f"it takes {quoted(labels, 'and')} by name",
            )
            cx.out.unknown("unknown-argument", message, argument.label.place, label, labels, help)
            return unknown(node.place)
        elif named.setdefault(label, argument.value) is not argument.value:
            cx.out.error("bad-arguments", f"`{label}` is given twice", argument.label.place)
    made = _call(cx, name, plain, want, node.place)
    stream = cx.optional(named.get("stream"), ir.TEXT, "the name of a stream")
    weights = cx.optional(named.get("weights"), ir.ListType(ir.NUMBER), "`weights`")
    if stream and isinstance(made, ir.Builtin):
        made.stream = stream
    if weights and isinstance(made, ir.Builtin):
        made.name, made.arguments = "weighted", (*made.arguments, weights)
        lists = [each.items if isinstance(each, ir.ListOf) else fold(cx.an, each) for each in made.arguments]
        if all(isinstance(each, tuple) for each in lists) and len(lists[0]) != len(lists[1]):
            message = f"`choose` needs a weight for each item, and has {len(lists[1])} for {len(lists[0])}"
            cx.out.error("bad-arguments", message, weights.place)
    return made


def _call(
    cx: Scope, name: str, given: Sequence[nodes.Argument], want: ir.Type | None, place: Place
) -> ir.Expr:
    arguments = [argument.value for argument in given]
    signature = SIGNATURES.get(name, f"{name}(x)")
    count = signature.count(",") + 1
    if len(arguments) != count and not (name in ("min", "max") and arguments):
        message = f"`{name}` takes {count} argument{'s' * (count > 1)}, but is given {len(arguments)}"
        cx.out.error("bad-arguments", message, place, f"write `{signature}`")
        return unknown(place)
    for label in (argument.label for argument in given if argument.label):
        cx.out.error(
            "bad-arguments", f"the arguments of `{name}` have no labels", label.place, f"write `{signature}`"
        )
    if name in DRAWS:
        cx.need(CHANCE, place, f"`{name}`")
    if name in ("count", "sum", "any", "all", "first") or (name in ("min", "max") and len(arguments) == 1):
        return _aggregate(cx, name, arguments[0], place)
    if name in _SPECIAL:
        return _SPECIAL[name](cx, arguments, place)
    if name in ("min", "max", "abs", "clamp", "random"):
        hint = want if want in AMOUNTS else ir.NUMBER
        checked, type = alike(cx, arguments, hint, f"each argument of `{name}`")
        sample = next((value for value in checked if value.type == type), checked[0])
        return ir.Builtin(
            name, tuple(checked), type=cx.amount(sample, f"an argument of `{name}`"), place=place
        )
    checked = [cx.value(argument, ir.NUMBER, f"an argument of `{name}`") for argument in arguments]
    if name == "chance" and (odds := _highest(cx, checked[0])) > numbers.ONE:
        message = f"this chance is {numbers.show_number(odds * 100)}%, so it always holds"
        cx.out.warn("certain-chance", message, place, "write it with a percent sign, as in `chance(30%)`")
    return ir.Builtin(name, tuple(checked), type=ir.BOOL if name == "chance" else ir.NUMBER, place=place)


def _highest(cx: Scope, odds: ir.Expr) -> int:
    """Of the fixed values that it may be: its own, a branch's, an item's of a table, or a `let`'s."""
    if (value := fold(cx.an, odds)) is not None:
        return value if type(value) is int else 0
    match odds:
        case ir.Conditional(_, then, otherwise):
            return max(_highest(cx, then), _highest(cx, otherwise))
        case ir.Subscript(table) if isinstance(items := fold(cx.an, table), tuple | dict):
            return max(filter(None, items.values() if isinstance(items, dict) else items), default=0)
        case ir.LocalOf(local) if (bound := cx.locals.get(local.name)) and not bound.mutable:
            return next((_highest(cx, let.value) for let in reversed(cx.out.lets) if let.local is local), 0)
    return 0


def _as_list(cx: Scope, node: nodes.Expr, name: str) -> tuple[ir.Expr, ir.Type]:
    source, each = collection(cx, node, f"the argument of `{name}`")
    if isinstance(source.type, ir.MapType):
        local, place = ir.Local("each key", each, place=source.place), source.place
        item = ir.LocalOf(local, type=each, place=place)
        source = ir.Query(local, source, None, (), None, item, type=ir.ListType(each), place=place)
    return source, each


def _aggregate(cx: Scope, name: str, node: nodes.Expr, place: Place) -> ir.Expr:
    source, each = _as_list(cx, node, name)
    sample = source.item if isinstance(source, ir.Query) else ir.Value(None, type=each, place=source.place)
    type = each
    if name == "any" and isinstance(each, ir.ObjectType) and not isinstance(source, ir.Query):
        size = ir.Aggregate("count", source, type=ir.NUMBER, place=place)
        return ir.Binary(">", size, ir.Value(0, type=ir.NUMBER, place=place), type=ir.BOOL, place=place)
    if name in ("any", "all"):
        cx.fit(sample, ir.BOOL, f"each item given to `{name}`")
        type = ir.BOOL
    elif name == "count" or (name == "sum" and each is ir.NONE):
        type = ir.NUMBER
    elif name != "first":
        type = cx.amount(sample, f"each item given to `{name}`")
    return ir.Aggregate(name, source, type=type, place=place)  # type: ignore[arg-type]


def _of_list(name: str, cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    source, each = _as_list(cx, arguments[0], name)
    return ir.Builtin(name, (source,), type=ir.ListType(each) if name == "shuffled" else each, place=place)


def _roll(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    return ir.Builtin(
        "roll", (cx.value(arguments[0], ir.DICE, "what is rolled"),), type=ir.NUMBER, place=place
    )


def _side_of_map(name: str, cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    table = cx.expr(arguments[0])
    each: ir.Type = ir.UNKNOWN
    if isinstance(table.type, ir.MapType):
        each = cx.an.kinds.live(table.type.key if name == "keys" else table.type.value)
    elif not is_open(table.type):
        cx.mismatch(table, "a map", f"the argument of `{name}`")
    return ir.Builtin(name, (table,), type=ir.ListType(each), place=place)


def _instances(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    cx.need(WORLD, place, "`instances`")
    meant, kinds = kinds_meant(cx, arguments[0], "the argument of `instances`"), cx.an.kinds
    if meant is None:
        return unknown(place)
    keys = meant if isinstance(meant, frozenset) else getattr(meant.type, "kinds", kinds.all)
    each = kinds.object(keys)
    found = ir.Instances(keys & kinds.concrete, type=ir.ListType(each), place=place)
    if isinstance(meant, frozenset):
        return found
    local = ir.Local("each object", each, place=place)
    item = ir.LocalOf(local, type=each, place=place)
    where = ir.Is(item, meant, type=ir.BOOL, place=place)
    return ir.Query(local, found, where, (), None, item, type=found.type, place=place)


def _types(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    meant = kinds_meant(cx, arguments[0], "the argument of `types`")
    if isinstance(meant, ir.Expr):
        cx.out.error("bad-arguments", "`types` takes the bare name of a trait or a tag", meant.place)
    if not isinstance(meant, frozenset):
        return unknown(place)
    names = sorted(cx.an.kinds.types_among(meant), key=lambda name: (short_name(name), name))
    found = tuple(symbol(TYPE, name) for name in names)
    return ir.Value(found, type=ir.ListType(ir.TypeType(meant)), place=place)


def _signals(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    cx.need(SCENARIO, place, "`signals`")
    ref, an = as_ref(cx, arguments[0]), cx.an
    if ref is None:
        cx.out.error(
            "bad-arguments", "`signals` takes the bare name of a signal or an event", arguments[0].place
        )
        return unknown(place)
    name = ref.name.text
    if not ref.pack and name in an.survey.signals:
        cx.out.refer(ref.name.place, an.survey.signals[name])
    elif events := an.names.resolve(ref, ("event",), cx.pack, cx.out):
        name = events[0].full
    elif not an.survey.broken_block:
        known = [*an.survey.signals, *an.names.known(("event",), cx.pack)]
        message, help = f"nothing gives the signal `{name}`", f"announce it somewhere with `signal {name}`"
        cx.out.unknown("unknown-signal", message, ref.name.place, name, known, help)
    return ir.Signals(name, type=ir.NUMBER, place=place)


def _type_of(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    value = cx.object(arguments[0], "the argument of `type_of`")
    keys = cx.kinds_of(value)
    return ir.Builtin(
        "type_of", (value,), type=ir.UNKNOWN if keys is None else ir.TypeType(keys), place=place
    )


def _text(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    return ir.Builtin("text", (cx.expr(arguments[0]),), type=ir.TEXT, place=place)


def _place_of(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    return ir.Builtin(
        "place_of", (cx.object(arguments[0], "the argument of `place_of`"),), type=ir.PLACE, place=place
    )


def _has_room(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    owner = cx.object(arguments[0], "the first argument of `has_room`")
    type = cx.value(arguments[1], cx.an.kinds.any_type, "the second argument of `has_room`")
    return ir.Builtin("has_room", (owner, type), type=ir.BOOL, place=place)


def _allot(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    lists = cx.value(arguments[0], ir.ListType(ir.ListType(ir.UNKNOWN)), "the first argument of `allot`")
    counts = cx.value(arguments[1], ir.ListType(ir.NUMBER), "the second argument of `allot`")
    return ir.Builtin("allot", (lists, counts), type=lists.type, place=place)


def _every_content(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    return navigate(cx, cx.object(arguments[0], "what has contents"), "every", place)


def _as_minutes(cx: Scope, arguments: Arguments, place: Place) -> ir.Expr:
    value = cx.expr(arguments[0], ir.NUMBER)
    if cx.amount(value, "a time in minutes") is ir.DURATION:
        return value
    value = ir.Builtin("floor", (value,), type=ir.NUMBER, place=place)
    minute = ir.Value(numbers.MINUTE, type=ir.DURATION, place=place)
    return ir.Binary("*", value, minute, type=ir.DURATION, place=place)


# The last two are what YAML is lowered to; text cannot name them.
_SPECIAL: dict[str, Callable[[Scope, Arguments, Place], ir.Expr]] = {
    "choose": partial(_of_list, "choose"),
    "last": partial(_of_list, "last"),
    "shuffled": partial(_of_list, "shuffled"),
    "roll": _roll,
    "keys": partial(_side_of_map, "keys"),
    "values": partial(_side_of_map, "values"),
    "instances": _instances,
    "types": _types,
    "signals": _signals,
    "type_of": _type_of,
    "text": _text,
    "place_of": _place_of,
    "has_room": _has_room,
    "allot": _allot,
    "every_content": _every_content,
    "as_minutes": _as_minutes,
}
