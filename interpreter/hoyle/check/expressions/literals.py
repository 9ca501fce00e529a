"""Numbers, durations, bools and `none`."""

from hoyle import ir, numbers
from hoyle.check.clock import tick_length
from hoyle.check.scope import Scope, checks, unknown
from hoyle.syntax import nodes


@checks(nodes.Number)
def number(node: nodes.Number, cx: Scope, want: ir.Type | None) -> ir.Expr:
    if node.truth and want is ir.BOOL:
        return ir.Value(bool(node.value), type=ir.BOOL, place=node.place)
    return ir.Value(node.value, type=ir.NUMBER, place=node.place)


@checks(nodes.Duration)
def duration(node: nodes.Duration, cx: Scope, want: ir.Type | None) -> ir.Expr:
    try:
        length = numbers.multiply(node.value, tick_length(cx, node.place)) if node.ticks else node.value
    except numbers.NumberError as error:
        cx.out.error("bad-number", str(error), node.place)
        return unknown(node.place)
    return ir.Value(length, type=ir.DURATION, place=node.place)


@checks(nodes.Bool)
def truth(node: nodes.Bool, cx: Scope, want: ir.Type | None) -> ir.Expr:
    return ir.Value(node.value, type=ir.BOOL, place=node.place)


@checks(nodes.Nothing)
def nothing(node: nodes.Nothing, cx: Scope, want: ir.Type | None) -> ir.Expr:
    return ir.Value(None, type=ir.NONE, place=node.place)


@checks(nodes.Dice)
def dice(node: nodes.Dice, cx: Scope, want: ir.Type | None) -> ir.Expr:
    return ir.Value(node.value, type=ir.DICE, place=node.place)
