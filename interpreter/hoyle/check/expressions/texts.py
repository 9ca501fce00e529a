"""Texts, plain or with values in them."""

from collections.abc import Sequence

from hoyle import ir, numbers
from hoyle.check.expressions.members import once
from hoyle.check.expressions.words import is_nearby
from hoyle.check.scope import Scope, checks
from hoyle.diagnostics import Place
from hoyle.syntax import nodes
from hoyle.values import PLACEHOLDER


def _text(text: str, place: Place) -> ir.Expr:
    return ir.Value(text, type=ir.TEXT, place=place)


@checks(nodes.Text)
def plain(node: nodes.Text, cx: Scope, want: ir.Type | None) -> ir.Expr:
    return _text(node.value, node.place)


@checks(nodes.Braced)
def braced(node: nodes.Braced, cx: Scope, want: ir.Type | None) -> ir.Expr:
    for found in PLACEHOLDER.finditer(node.value) if cx.module.file else ():
        word = found[1].partition(".")[0]
        is_global = cx.an.names.find(word, ("const", "type") if "." in found[1] else ("const",), cx.pack)
        if is_global or is_nearby(cx, word) or (word == "self" and cx.holder):
            message = f"this text has no `$`, so `{found[0]}` stands in it as it is"
            help = 'write `$"…"` to fill it in; there, `{{` and `}}` are braces'
            cx.out.warn("unfilled-text", message, node.place, help)
            break
    return _text(node.value, node.place)


@checks(nodes.Template)
def template(node: nodes.Template, cx: Scope, want: ir.Type | None) -> ir.Expr:
    parts = [_text(node.head, node.place)] if node.head else []
    for hole in node.holes:
        if hole.percent:
            parts.append(once(cx.value(hole.value, ir.NUMBER, "what `:%` shows"), _as_percentage))
        else:
            parts.append(_shown(cx.expr(hole.value)))
        parts += [_text(hole.after, node.place)] if hole.after else []
    return joined("join", parts, ir.TEXT, node.place)


def _shown(value: ir.Expr) -> ir.Expr:
    return ir.Builtin("text", (value,), type=ir.TEXT, place=value.place)


def _as_percentage(share: ir.Expr) -> ir.Expr:
    place = share.place
    hundred = ir.Value(100 * numbers.ONE, type=ir.NUMBER, place=place)
    figure = _shown(ir.Binary("*", share, hundred, type=ir.NUMBER, place=place))
    is_none = ir.Binary("==", share, ir.Value(None, type=ir.NONE, place=place), type=ir.BOOL, place=place)
    percentage = joined("join", [figure, _text("%", place)], ir.TEXT, place)
    return ir.Conditional(is_none, _text("none", place), percentage, type=ir.TEXT, place=place)


def joined(op: str, parts: Sequence[ir.Expr], type: ir.Type, place: Place) -> ir.Expr:
    """`a + b + …`, of texts, lists or maps. A long row is halved, so that it does not nest deeply."""
    if len(parts) == 1:
        return parts[0]
    cut = len(parts) - 1 if len(parts) < 16 else len(parts) // 2
    left, right = (joined(op, half, type, place) for half in (parts[:cut], parts[cut:]))
    return ir.Binary(op, left, right, type=type, place=place)
