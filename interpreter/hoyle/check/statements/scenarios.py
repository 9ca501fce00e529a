"""The statements of scenarios."""

from hoyle import ir
from hoyle.check.analysis import SCENARIO, WAITS, WORLD, Mode
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, checks
from hoyle.check.symbols.entries import Effect
from hoyle.check.symbols.fitting import AMOUNTS, is_open, join
from hoyle.syntax import nodes

_UNTIL = Mode("the condition of `wait until`", frozenset({WORLD, SCENARIO}))


@checks(nodes.Wait)
def wait(node: nodes.Wait, cx: Scope) -> ir.Statement:
    cx.need(SCENARIO, node.place, "`wait`")
    cx.out.effects.setdefault(WAITS, Effect(node.place, "`wait`"))
    until = cx.inner(_UNTIL).test(node.until) if node.until else None
    span = cx.value(node.span, ir.DURATION, "the time to wait")
    if (fold(cx.an, span) or 0) < 0:
        cx.out.error("bad-time", "the time to wait must be 0s or longer", span.place)
    return ir.Wait(span, until, place=node.place)


@checks(nodes.Expect)
def expect(node: nodes.Expect, cx: Scope) -> ir.Statement:
    cx.need(SCENARIO, node.place, "`expect`")
    test = cx.test(node.test, "what is expected")
    if not node.tolerance:
        return ir.Expect(test, None, place=node.place)
    type: ir.Type = ir.UNKNOWN
    if isinstance(test, ir.Binary) and test.op == "==":
        type = join(test.left.type, test.right.type) or ir.UNKNOWN
    if test.type is not ir.UNKNOWN and (
        getattr(test, "op", "") != "==" or not (type in AMOUNTS or is_open(type))
    ):
        message = "`within` needs two numbers or two durations, compared with `==`"
        cx.out.error("misplaced", message, node.tolerance.place, "write `expect a == b within 0.01`")
    tolerance = cx.value(node.tolerance, type if type in AMOUNTS else ir.UNKNOWN, "the tolerance")
    return ir.Expect(test, tolerance, place=node.place)


@checks(nodes.ExpectRefused)
def expect_refused(node: nodes.ExpectRefused, cx: Scope) -> ir.Statement:
    cx.need(SCENARIO, node.place, "`expect refused`")
    reason, survey = node.reason, cx.an.survey
    if reason and reason.text in survey.reasons:
        cx.out.refer(reason.place, survey.reasons[reason.text])
    elif reason and not survey.broken_block:
        message, help = (
            f"nothing gives the reason `{reason.text}`",
            "a reason is named after a `require`'s `else`",
        )
        cx.out.unknown("unknown-reason", message, reason.place, reason.text, survey.reasons, help)
    body = cx.block(node.body, "expect refused")
    return ir.ExpectRefused(body, reason.text if reason else None, place=node.place)


@checks(nodes.Measure)
def measure(node: nodes.Measure, cx: Scope) -> ir.Statement:
    cx.need(SCENARIO, node.place, "`measure`")
    value = cx.expr(node.value, ir.NUMBER)
    if value.type not in (*AMOUNTS, ir.BOOL) and not is_open(value.type):
        cx.mismatch(value, "a number, a duration or a bool", "a measure")
    return ir.Measure(node.name.text, value, place=node.place)


@checks(nodes.Show)
def show(node: nodes.Show, cx: Scope) -> ir.Statement:
    return ir.Show(tuple(cx.expr(value) for value in node.values), place=node.place)
