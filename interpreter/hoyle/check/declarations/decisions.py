"""Decisions, which are formulas that draw by chance to their callers, and the statement that answers one."""

from hoyle import ir
from hoyle.check.analysis import CHANCE, SCENARIO
from hoyle.check.expressions.lists import collection
from hoyle.check.scope import FORMULA, Scope, checks, unknown
from hoyle.check.symbols.entries import Effect, Entry
from hoyle.check.symbols.fitting import join
from hoyle.syntax import nodes

_OPTIONS = FORMULA._replace(what="a decision's list of options")
_BOT = FORMULA._replace(what="a decision's bot")


def decision_value(cx: Scope, entry: Entry) -> ir.Expr:
    """`cx` has the parameters."""
    node, place = entry.node, entry.node.place
    cx.out.effects.setdefault(CHANCE, Effect(entry.place, f"the decision `{entry.name}`"))
    parameters = [local for local, _ in cx.an.function(entry).parameters]
    arguments = tuple(ir.LocalOf(local, type=local.type) for local in parameters)
    if node.options:
        options, item = collection(cx.inner(_OPTIONS), node.options, "what stands after `from`")
    else:
        options, item = _inherited_options(cx, entry, arguments)
    local, bot = ir.Local("options", ir.ListType(item), place=entry.place), None
    if node.bot:
        inner = cx.inner(_BOT)
        inner.adopt(local, "role")
        cx.out.scopes.append((node.bot.place, inner))
        bot = inner.expr(node.bot, item)
        if join(bot.type, item) is None:
            cx.mismatch(bot, cx.describe(item), "the bot's answer", "it is one of `options`")
    return ir.Decide(entry.full, arguments, options, local, bot, type=item, place=place)


def _inherited_options(cx: Scope, entry: Entry, arguments: tuple[ir.Expr, ...]) -> tuple[ir.Expr, ir.Type]:
    old = entry.replaced and cx.an.value_of(entry.replaced)
    if not (entry.replaced and isinstance(old, ir.Decide)):
        if not entry.overrides:
            help = "list them after `from`, as in `decision door() from [1, 2, 3]`"
            cx.out.error("missing-value", f"the decision `{entry.name}` has no options", entry.place, help)
        return unknown(entry.place), ir.UNKNOWN
    parameters, type = cx.an.function(entry.replaced).parameters, old.options.type
    listing = ir.Function(old.name, parameters, type, ir.Block((ir.Return(old.options),)), True)
    return ir.Call(None, listing, arguments, type=type, place=entry.place), old.type


@checks(nodes.Answer)
def answer(node: nodes.Answer, cx: Scope) -> ir.Statement | None:
    cx.need(SCENARIO, node.place, "`answer`")
    decision = cx.an.names.require(node.decision, "decision", cx.pack, cx.out)
    if not decision:
        cx.expr(node.value, ir.UNKNOWN)
        return None
    type = cx.an.kinds.live(cx.an.type_of(decision))
    value = cx.value(node.value, type, f"an answer to `{decision.name}`")
    return ir.Answer(decision.full, value, place=node.place)
