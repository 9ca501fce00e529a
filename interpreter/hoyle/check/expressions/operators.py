"""Arithmetic with its units, comparisons, logic and `??`."""

from hoyle import ir
from hoyle.check.expressions.lists import alike, collection, knowing, ranked, shared_enum
from hoyle.check.expressions.members import ANY_LIST
from hoyle.check.expressions.words import is_bare_word
from hoyle.check.scope import Scope, as_dice, checks, unknown
from hoyle.check.symbols.fitting import AMOUNTS, is_open, join
from hoyle.diagnostics import Place
from hoyle.syntax import nodes

N, D = ir.NUMBER, ir.DURATION
_SAME: dict[tuple[ir.Type, ir.Type], ir.Type] = {(N, N): N, (D, D): D}
_RESULTS: dict[str, dict[tuple[ir.Type, ir.Type], ir.Type]] = {
    "+": _SAME,
    "-": _SAME,
    "mod": _SAME,
    "*": {(N, N): N, (N, D): D, (D, N): D},
    "/": {(N, N): N, (D, N): D, (D, D): N},
}
_VERBS = {"+": "add {1} to {0}", "-": "take {1} from {0}", "*": "multiply {0} by {1}"}
_UNIT_HELP = "a duration is not a number: write `n * 1s` to make one, or `d / 1s` to count its seconds"
_LITERALS: dict[type, ir.Type] = {
    nodes.Number: N,
    nodes.Duration: D,
    nodes.Dice: ir.DICE,
    **dict.fromkeys((nodes.Text, nodes.Braced, nodes.Template), ir.TEXT),
    nodes.Bool: ir.BOOL,
}


@checks(nodes.Unary)
def unary(node: nodes.Unary, cx: Scope, want: ir.Type | None) -> ir.Expr:
    if node.op == "not":
        return ir.Unary("not", cx.test(node.operand, "what follows `not`"), type=ir.BOOL, place=node.place)
    operand = cx.expr(node.operand, want if want is D else N)
    if operand.type is ir.DICE:
        return negated(operand, node.place)
    type = cx.amount(operand, "what follows `-`")
    if isinstance(operand, ir.Value) and type in AMOUNTS:
        return ir.Value(-operand.value, type=type, place=node.place)
    return ir.Unary("-", operand, type=type, place=node.place)


def negated(dice: ir.Expr, place: Place) -> ir.Expr:
    if isinstance(dice, ir.Value) and dice.value is not None:
        return ir.Value(dice.value.times(-1), type=ir.DICE, place=place)
    return ir.Builtin("negated", (dice,), type=ir.DICE, place=place)


@checks(nodes.Conditional)
def conditional(node: nodes.Conditional, cx: Scope, want: ir.Type | None) -> ir.Expr:
    test = cx.test(node.test)
    what = "each side of `if … else`"
    (then, otherwise), type = alike(knowing(cx, test), (node.then, node.otherwise), want, what)
    return ir.Conditional(test, then, otherwise, type=type, place=node.place)


@checks(nodes.Binary)
def binary(node: nodes.Binary, cx: Scope, want: ir.Type | None) -> ir.Expr:
    op, place = node.op, node.place
    if op in _RESULTS:
        return _arithmetic(node, cx, want)
    if op in ("and", "or"):
        left = cx.test(node.left, f"each side of `{op}`")
        right = knowing(cx, left, op == "and").test(node.right, f"each side of `{op}`")
        return ir.Binary(op, left, right, type=ir.BOOL, place=place)
    if op == "??":
        hint = _LITERALS.get(type(node.right), want)
        (left, right), joined = alike(cx, (node.left, node.right), hint, "the default after `??`")
        return ir.Binary(op, left, right, type=joined, place=place)
    if op == "..":
        left, right = (cx.value(end, N, "each end of `..` in a list") for end in (node.left, node.right))
        return ir.Binary(op, left, right, type=ir.ListType(N), place=place)
    if op in ("in", "not in"):
        test = _membership(node, cx)
        return test if op == "in" else ir.Unary("not", test, type=ir.BOOL, place=place)
    return _comparison(node, cx)


def _arithmetic(node: nodes.Binary, cx: Scope, want: ir.Type | None) -> ir.Expr:
    op, place = node.op, node.place
    hint = want if op in "+-" and want not in (None, ir.UNKNOWN, ir.BOOL, ir.DICE) else N
    if op == "+" and is_bare_word(cx, node.left) and not is_bare_word(cx, node.right):
        right = cx.expr(node.right, hint)
        left = cx.expr(node.left, hint if is_open(right.type) else right.type)
    else:
        left = cx.expr(node.left, hint)
        right = cx.expr(node.right, left.type if op in "+-" and not is_open(left.type) else hint)
    a, b = left.type, right.type
    if result := _RESULTS[op].get((a, b)):
        return ir.Binary(op, left, right, type=result, place=place)
    if op in "+-" and ir.DICE in (a, b) and all(t in (ir.DICE, N) or is_open(t) for t in (a, b)):
        more = as_dice(right) if op == "+" else negated(as_dice(right), right.place)
        return ir.Binary("join", as_dice(left), more, type=ir.DICE, place=place)
    joined = join(a, b)
    if op == "+" and (joined is ir.TEXT or isinstance(joined, ir.ListType | ir.MapType)):
        assert joined
        return ir.Binary(
            "merge" if isinstance(joined, ir.MapType) else "join", left, right, type=joined, place=place
        )
    results = {
        result for (x, y), result in _RESULTS[op].items() if (a is x or is_open(a)) and (b is y or is_open(b))
    }
    if len(results) == 1:
        return ir.Binary(op, left, right, type=results.pop(), place=place)
    if results:
        return ir.Binary(op, left, right, type=ir.UNKNOWN if ir.UNKNOWN in (a, b) else N, place=place)
    help = _UNIT_HELP if a in AMOUNTS and b in AMOUNTS else None
    if op == "+" and ir.TEXT in (a, b):
        help = 'turn it into a text first, with `text(…)`, or write `$"… {x} …"`'
    elif op == "+" and isinstance(a, ir.ListType) != isinstance(b, ir.ListType):
        help = "to add one item, put it in brackets: `xs + [x]`"
    elif ir.DICE in (a, b):
        help = "dice only add up; throw them first with `roll(…)`, or take their `.mean`"
    elif ir.BOOL in (a, b):
        help = "a bool is no number: write `(1 if c else 0)`"
    sides = ("something" if type is ir.UNKNOWN else cx.describe(type) for type in (a, b))
    cx.out.error("type-mismatch", "cannot " + _VERBS.get(op, "divide {0} by {1}").format(*sides), place, help)
    return unknown(place)


def _sides(cx: Scope, first: nodes.Expr, second: nodes.Expr) -> tuple[ir.Expr, ir.Expr]:
    """Each side tells the other what its bare words mean."""
    if is_bare_word(cx, first) and not is_bare_word(cx, second):
        right, left = _sides(cx, second, first)
        return left, right
    hint = _LITERALS.get(type(second))
    if is_bare_word(cx, second) and not hint:
        hint = shared_enum(cx, (first, second) if is_bare_word(cx, first) else (second,))
    left = cx.expr(first, hint)
    right = cx.expr(second, None if left.type is ir.NONE else left.type)
    return as_dice(left) if right.type is ir.DICE else left, right


def _comparison(node: nodes.Binary, cx: Scope) -> ir.Expr:
    left, right = _sides(cx, node.left, node.right)
    joined = join(left.type, right.type)
    if joined is None:
        _cannot_compare(cx, node, left.type, right.type)
    elif node.op not in ("==", "!="):
        if isinstance(joined, ir.EnumType):
            left, right = ranked(left), ranked(right)
        elif joined not in (*AMOUNTS, ir.TEXT) and not is_open(joined):
            help = "write `is at least` or `is at most`" if isinstance(joined, ir.StageType) else None
            help = "throw them with `roll(…)`, or compare their `.mean`" if joined is ir.DICE else help
            message = f"`{node.op}` needs numbers or durations, but each side is {cx.describe(joined)}"
            cx.out.error("type-mismatch", message, node.place, help)
    return ir.Binary(node.op, left, right, type=ir.BOOL, place=node.place)


def _cannot_compare(cx: Scope, node: nodes.Binary, a: ir.Type, b: ir.Type) -> None:
    help = _UNIT_HELP if a in AMOUNTS and b in AMOUNTS else None
    if {type(a), type(b)} == {ir.ObjectType, ir.TypeType}:
        help = "to test an object's type, write `x is T`"
    if node.op in ("in", "not in"):
        message = f"{cx.describe(a)} cannot be found where each item is {cx.describe(b)}"
        help = "to look for a type, write `slot has T`" if isinstance(a, ir.TypeType) else help
    else:
        message = f"cannot compare {cx.describe(a)} with {cx.describe(b)}"
    cx.out.error("type-mismatch", message, node.place, help)


def _membership(node: nodes.Binary, cx: Scope) -> ir.Expr:
    span, place = node.right, node.place
    if isinstance(span, nodes.Binary) and span.op == "..":
        value = cx.expr(node.left, N)
        hint = value.type if not is_open(value.type) else N
        (low, high), type = alike(cx, (span.left, span.right), hint, "each end of the range")
        if join(value.type, type) is None:
            _cannot_compare(cx, node, value.type, type)
        elif type not in AMOUNTS and not is_open(type) and not isinstance(type, ir.EnumType):
            cx.mismatch(value, "a number or a duration", "what is tested against a range")
        return ir.Between(ranked(value), ranked(low), ranked(high), type=ir.BOOL, place=place)
    if isinstance(span, nodes.ListOf) and not (is_bare_word(cx, node.left) and not is_bare_word(cx, span)):
        item = cx.expr(node.left, shared_enum(cx, span.items) if is_bare_word(cx, span) else None)
        source = cx.expr(span, ANY_LIST if item.type is ir.NONE else ir.ListType(item.type))
        each = source.type.item if isinstance(source.type, ir.ListType) else ir.UNKNOWN
    else:
        source, each = collection(cx, span, "what follows `in`")
        item = cx.expr(node.left, None if each is ir.NONE else each)
    if join(item.type, each) is None:
        _cannot_compare(cx, node, item.type, each)
    return ir.Binary("in", item, source, type=ir.BOOL, place=place)
