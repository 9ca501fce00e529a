"""`extend drops += […]`: what other lines add to a const that is a list or a map."""

from collections.abc import Iterator

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.expressions.texts import joined
from hoyle.check.folding import fold
from hoyle.check.scope import Scope
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import join
from hoyle.diagnostics import Note, Place


def with_additions(cx: Scope, const: Entry, value: ir.Expr) -> ir.Expr:
    """Its own items come first, then those of each line, in the order of `Names.modules`."""
    type, parts = const.type or value.type, [value]
    for node, module in cx.an.names.additions[const]:
        inner, what = cx.inner(), f"what is added to `{const.name}`"
        inner.module = module
        if not isinstance(type, ir.ListType | ir.MapType):
            inner.expr(node.value, ir.UNKNOWN)
            if type is not ir.UNKNOWN:
                message = f"only a list or a map can be added to, but `{const.name}` is {cx.describe(type)}"
                help = f"to give it another value, write `override const {const.name} = …`"
                cx.out.error("type-mismatch", message, node.target.place, help)
            continue
        added = inner.expr(node.value, type)
        if isinstance(type, ir.ListType) and not join(added.type, ir.ListType(ir.UNKNOWN)):
            inner.mismatch(added, "a list", what, "to add one item, put it in brackets: `+= [x]`")
            continue
        type = (not const.node.type and join(type, added.type)) or type
        parts.append(inner.fit(added, type, what))
    if isinstance(type, ir.MapType):
        _check_keys(cx, const, parts)
    return joined("merge" if isinstance(type, ir.MapType) else "join", parts, type, value.place)


def _check_keys(cx: Scope, const: Entry, parts: list[ir.Expr]) -> None:
    """No line may replace another's value, for then the names of the files would decide which stands."""
    seen: dict[object, tuple[ir.Expr, Place]] = {}
    for part in parts:
        for key, place in _keys(cx.an, part, {const.full}):
            if key is None:
                message = f"`{const.name}` is added to, so each key of it must be plain to see"
                cx.out.error("not-constant", message, place, "write the key itself, or a const")
            elif (first := seen.setdefault(key, (part, place)))[0] is not part:
                message = f"`{const.name}` already has a value for this key"
                help = f"the other is at {first[1]}; keep one, or replace the map with `override const`"
                cx.out.error("duplicate-name", message, place, help, Note("the other is here", first[1]))


def _keys(an: Analysis, map: ir.Expr | None, within: set[str]) -> Iterator[tuple[object, Place]]:
    """Each with its place. One that cannot be worked out here is None."""
    match map:
        case None | ir.Expr(type=ir.UNKNOWN):
            pass
        case ir.MapOf(entries):
            for key in (key for key, _ in entries if key.type is not ir.UNKNOWN):
                found = fold(an, key)
                is_flat = isinstance(found, tuple) and all(isinstance(x, int | str) for x in found)
                yield found if is_flat or isinstance(found, int | str) else None, key.place
        case ir.Binary("merge", left, right):
            yield from (key for side in (left, right) for key in _keys(an, side, within))
        case ir.ConstOf(name):
            if name not in within:
                within.add(name)
                yield from _keys(an, an.value_of(an.consts[name]), within)
        case _:
            found = fold(an, map)
            yield from ((key, map.place) for key in (found if isinstance(found, dict) else [None]))
