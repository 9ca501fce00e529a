"""Lists, maps, indexing and queries."""

from collections.abc import Sequence

from hoyle import ir, limits
from hoyle.check.expressions.members import ANY_LIST, path_of
from hoyle.check.expressions.words import enums_with, is_bare_word
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, as_dice, checks, unknown
from hoyle.check.symbols.fitting import AMOUNTS, is_open, join
from hoyle.syntax import nodes


def shared_enum(cx: Scope, words: Sequence[nodes.Expr]) -> ir.Type | None:
    """The one enum that has every one of these bare words, unless each of them is also a global."""
    texts = [word.text for word in words if isinstance(word, nodes.Name)]
    if not texts or all(cx.an.names.find(text, ("const", "type"), cx.pack) for text in texts):
        return None
    enums = [enum for enum in enums_with(cx, texts[0]) if all(text in enum.parts for text in texts)]
    return ir.EnumType(enums[0].full) if len(enums) == 1 else None


def alike(
    cx: Scope, items: Sequence[nodes.Expr], want: ir.Type | None, what: str
) -> tuple[list[ir.Expr], ir.Type]:
    """Checks expressions that must be of one type. Bare words come last, when the rest have shown it."""
    bare = [is_bare_word(cx, item) for item in items]
    checked: dict[int, ir.Expr] = {}
    type: ir.Type = ir.NONE
    if want is None and all(bare):
        want = shared_enum(cx, items)
    for position in sorted(range(len(items)), key=bare.__getitem__):
        hint = want if type is ir.NONE or (want and join(type, want)) else type
        value = checked[position] = cx.expr(items[position], hint)
        joined = ir.DICE if {type, value.type} == {ir.DICE, ir.NUMBER} else join(type, value.type)
        if joined is None:
            cx.mismatch(value, cx.describe(type), what)
        type = joined or type
    values = [checked[position] for position in range(len(items))]
    return list(map(as_dice, values)) if type is ir.DICE else values, type


def facts_of(test: ir.Expr, holds: bool = True) -> dict[tuple[object, ...], frozenset[str]]:
    """The types that a test shows things to be, when it holds."""
    match test:
        case ir.Is(subject, frozenset() as kinds) if holds and (path := path_of(subject)):
            return {path: kinds}
        case ir.Binary(op, left, right) if op == ("and" if holds else "or"):
            return facts_of(left, holds) | facts_of(right, holds)
        case ir.Unary("not", operand):
            return facts_of(operand, not holds)
    return {}


def knowing(cx: Scope, test: ir.Expr | None, holds: bool = True) -> Scope:
    facts = facts_of(test, holds) if test else None
    if not facts:
        return cx
    inner = cx.inner()
    inner.facts = cx.facts | facts
    return inner


def _bounded(cx: Scope, type: ir.Type, node: nodes.Expr) -> ir.Type:
    """A map from maps to maps doubles its type's size, so a few lines could make one that is endless."""
    parts = [type]
    for part in parts:
        if isinstance(part, ir.ListType | ir.MapType):
            parts += vars(part).values()
        if len(parts) > limits.CHAIN:
            message = f"the type of this value passes the limit on its parts, {limits.CHAIN}"
            cx.out.error("limit", message, node.place, "nest fewer lists and maps in one another")
            return ir.UNKNOWN
    return type


@checks(nodes.ListOf)
def list_of(node: nodes.ListOf, cx: Scope, want: ir.Type | None) -> ir.Expr:
    hint = want.item if isinstance(want, ir.ListType) else want if want is ir.UNKNOWN else None
    items, type = alike(cx, node.items, None if want is ANY_LIST else hint, "each item of this list")
    return ir.ListOf(tuple(items), type=_bounded(cx, ir.ListType(type), node), place=node.place)


@checks(nodes.MapOf)
def map_of(node: nodes.MapOf, cx: Scope, want: ir.Type | None) -> ir.Expr:
    hints = (want.key, want.value) if isinstance(want, ir.MapType) else (None, None)
    keys, key_type = alike(cx, [key for key, _ in node.entries], hints[0], "each key of this map")
    items, item_type = alike(cx, [item for _, item in node.entries], hints[1], "each value of this map")
    seen = set()
    for key in keys:
        if isinstance(value := fold(cx.an, key), int | str):
            if value in seen:
                cx.out.warn("repeated-key", "this key is in the map twice, and the last one wins", key.place)
            seen.add(value)
    entries = tuple(zip(keys, items, strict=True))
    return ir.MapOf(entries, type=_bounded(cx, ir.MapType(key_type, item_type), node), place=node.place)


@checks(nodes.Subscript)
def index(node: nodes.Subscript, cx: Scope, want: ir.Type | None) -> ir.Expr:
    target = cx.expr(node.target)
    if isinstance(target.type, ir.ListType):
        key, type = cx.value(node.key, ir.NUMBER, "a position in a list"), target.type.item
        if isinstance(key, ir.Value) and isinstance(key.value, int) and key.value < 0:
            help = "for the last item, write `last(xs)`; for the one before it, `xs[count(xs) - 2]`"
            cx.out.error("negative-index", "a position in a list counts up from 0", key.place, help)
    elif isinstance(target.type, ir.MapType):
        key, type = cx.expr(node.key, target.type.key), target.type.value
        if join(key.type, target.type.key) is None:
            cx.mismatch(key, cx.describe(target.type.key), "a key of this map")
    else:
        cx.expr(node.key, ir.UNKNOWN)
        if not is_open(target.type):
            cx.mismatch(target, "a list or a map", "what stands before `[`")
        return unknown(node.place)
    return ir.Subscript(target, key, type=cx.an.kinds.live(type), place=node.place)


def collection(cx: Scope, node: nodes.Expr, what: str) -> tuple[ir.Expr, ir.Type]:
    """What a loop or a query goes through, and the type of each item; a map gives its keys."""
    source = cx.expr(node, ANY_LIST)
    if isinstance(source.type, ir.ListType):
        return source, source.type.item
    if isinstance(source.type, ir.MapType):
        return source, source.type.key
    if not is_open(source.type):
        is_type = isinstance(source.type, ir.TypeType)
        help = "write `instances(…)` for its objects, or `types(…)` for the types" if is_type else None
        cx.mismatch(source, "a list, a slot or a map", what, help)
    return source, ir.UNKNOWN


def ranked(value: ir.Expr) -> ir.Expr:
    """An enum's members are ordered as they are declared."""
    if isinstance(value.type, ir.EnumType):
        return ir.Builtin("rank", (value,), type=ir.NUMBER, place=value.place)
    return value


@checks(nodes.Query)
def query(node: nodes.Query, cx: Scope, want: ir.Type | None) -> ir.Expr:
    source, item_type = collection(cx, node.source, "what `for` goes through")
    take = cx.optional(node.take, ir.NUMBER, "the count after `take`")
    inner = cx.inner()
    inner.is_query = True
    cx.out.scopes.append((node.place, inner))
    local = inner.bind(node.name, item_type)
    where = inner.test(node.where, "`where`") if node.where else None
    inner = knowing(inner, where)
    order = []
    for term in node.order:
        key = ranked(inner.expr(term.key))
        if key.type not in (*AMOUNTS, ir.TEXT, ir.BOOL) and not is_open(key.type):
            cx.mismatch(key, "a number, a duration, a text, a bool or an enum", "a key of `order by`")
        order.append((key, term.descending))
    item = inner.expr(
        node.item, want.item if isinstance(want, ir.ListType) and want is not ANY_LIST else None
    )
    return ir.Query(
        local,
        source,
        where,
        tuple(order),
        take,
        item,
        type=_bounded(cx, ir.ListType(item.type), node),
        place=node.place,
    )
