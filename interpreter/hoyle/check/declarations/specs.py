"""Lowers the lines of statuses, skills and mutations onto rates, handlers and reactions."""

from hoyle import ir
from hoyle.check.clock import period_length
from hoyle.check.declarations.gates import check_gate
from hoyle.check.declarations.passives import Around, check_hearing, check_lines, guarded, report_misplaced
from hoyle.check.declarations.props import described, whole_count
from hoyle.check.expressions.members import find_members
from hoyle.check.expressions.words import mutation_value
from hoyle.check.scope import Scope, drawn, steady
from hoyle.check.statements.plain import requirement
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.kinds import NO_KINDS, Keys
from hoyle.check.wording import words_of
from hoyle.diagnostics import Place, quoted
from hoyle.model.stacking import STACKING
from hoyle.numbers import ONE
from hoyle.syntax import nodes
from hoyle.trees import walk


def may_be(cx: Scope, keys: Keys) -> bool:
    """Whether `self` may be one of these."""
    return bool(cx.holder and not cx.holder.kinds.isdisjoint(keys))


def define_stacking(cx: Scope, node: nodes.Stacking) -> ir.Status:
    policy, argument, status = node.policy.text, node.argument, ir.Status(place=node.place)
    if not may_be(cx, cx.an.kinds.statuses):
        report_misplaced(cx, node)
    elif policy not in STACKING:
        message, help = f"there is no stacking `{policy}`", f"write {quoted(STACKING)}"
        cx.out.unknown("unknown-name", message, node.policy.place, policy, STACKING, help)
    elif STACKING[policy].argument == "prop" and isinstance(argument, nodes.Name):
        status.policy, status.by = policy, argument.text
        name = nodes.Ident(argument.text, place=argument.place)
        for entry in find_members(cx, cx.this(name.place), name, ("prop",)):
            cx.amount(
                ir.Value(None, type=cx.an.type_of(entry), place=name.place), f"what `{policy}` compares"
            )
    elif STACKING[policy].argument == "prop":
        message = f"`stacking {policy}` needs the name of the prop to compare"
        cx.out.error("bad-stacking", message, node.place, f"write it as in `stacking {policy} amount`")
    elif bool(STACKING[policy].argument) != bool(argument):
        message = f"`stacking {policy}` " + ("takes nothing after it" if argument else "needs a count")
        cx.out.error(
            "bad-stacking", message, node.place, f"write `stacking {policy}{'' if argument else ' 3'}`"
        )
    else:
        status.policy = policy
        status.most = whole_count(cx, argument, f"the count after `{policy}`")
    return status


def define_counts(cx: Scope, node: nodes.Counts) -> None:
    """The end is heard before the start, as one event may be both.

    The turns of a source that is gone would never come, so the status then ends.
    """
    if not may_be(cx, cx.an.kinds.statuses):
        report_misplaced(cx, node)
        return
    place = node.place
    left, in_turn = _own(cx, ir.TURNS_LEFT, ir.NUMBER, place), _own(cx, ir.IN_TURN, ir.BOOL, place)
    yes, no = (ir.Value(truth, type=ir.BOOL, place=place) for truth in (True, False))
    count = ir.Assign(left, "-=", ir.Value(ONE, type=ir.NUMBER, place=place), place=place)

    named: list[ir.Expr] = []

    def hear(hearing: nodes.Hearing, guards: tuple[ir.Guard, ...], *body: ir.Statement) -> None:
        handler = check_hearing(cx, hearing, guards, cx.next_key("on")).handler
        if hearing.priority:
            message = "a turn is counted after all handlers of its event, so it takes no `priority`"
            cx.out.error("misplaced", message, hearing.priority.place)
        if handler.event in ("spawn", "destroy"):
            message = f"`{handler.event}` happens to a status only once, so it cannot mark its turns"
            cx.out.error("misplaced", message, hearing.place, "declare an event, such as `turn_end`")
        handler.counts, handler.place = True, place
        handler.body = ir.Block(body, f"counts turns on {hearing.event.name.text}", place=place)
        cx.out.pieces.handlers.append((node, handler))
        named.extend(value for _, value in handler.filters if isinstance(value.type, ir.ObjectType))

    if node.start:
        hear(node.end, (ir.Guard(in_turn, place=place),), ir.Assign(in_turn, "=", no, place=place), count)
        hear(node.start, (), ir.Assign(in_turn, "=", yes, place=place))
    else:
        hear(node.end, (), count)
    if value := next((each for each in named if any(map(_is_source, walk(each)))), None):
        counting = ir.Binary("!=", left, ir.Value(None, type=ir.NONE, place=place), type=ir.BOOL, place=place)
        test = ir.Binary(
            "and", ir.IsGone(value, type=ir.BOOL, place=place), counting, type=ir.BOOL, place=place
        )
        end = ir.Block((ir.Destroy(cx.this(place), place=place),), place=place)
        words = "when source is gone { destroy self }"
        cx.out.pieces.reactions.append(ir.When(cx.next_key("when"), test, end, words, place=place))


def _is_source(part: object) -> bool:
    return isinstance(part, ir.Read) and part.name == "source" and isinstance(part.target, ir.Self)


def define_skill_line(cx: Scope, node: nodes.Gain | nodes.Trigger | nodes.Spend | nodes.Require) -> None:
    pieces = cx.out.pieces
    if not may_be(cx, cx.an.kinds.skills):
        report_misplaced(cx, node)
        return
    _check_kind(cx, node)
    if isinstance(node, nodes.Require):
        pieces.requires.append(requirement(cx.inner(steady("a skill's `require`")), node))
    elif node.hearing:
        inner, handler = check_hearing(cx, node.hearing, (), cx.key)
        step = ir.SkillStep(
            "spend" if isinstance(node, nodes.Spend) else "trigger", handler.local, place=node.place
        )
        if isinstance(node, nodes.Gain):
            step.step = "gain"
            step.amount = inner.inner(drawn("a gain")).value(node.amount, ir.NUMBER, "the points to gain")
        handler.place = node.place
        handler.body = ir.Block((step,), f"{step.step} on {node.hearing.event.name.text}", place=node.place)
        pieces.handlers.append((node, handler))
    elif isinstance(node, nodes.Gain):
        pieces.lines.append(_gain_over_time(cx, node))
    elif isinstance(node, nodes.Trigger) and node.when:
        pieces.triggers.append(check_gate(cx, node.when, "a trigger's condition"))


def _check_kind(cx: Scope, node: nodes.Node) -> None:
    """A trait or an extension may serve several kinds, so only a skill's own lines are held to its kind."""
    kind = getattr(cx.holder and cx.holder.node, "skill", None)
    if kind == "passive" and isinstance(node, nodes.Gain | nodes.Trigger):
        message = "a passive skill is always active and has no points, so it takes no `gain` or `trigger`"
        cx.out.error(
            "wrong-skill-kind", message, node.place, "remove the line, or choose another kind of skill"
        )
    elif kind not in (None, "ammo", "next") and isinstance(node, nodes.Spend):
        message = f"only an `ammo` or a `next` skill can `spend ammo`, but this one is `{kind}`"
        cx.out.error("wrong-skill-kind", message, node.place)


def _own(cx: Scope, name: str, type: ir.Type, place: Place) -> ir.Read:
    return ir.Read(cx.this(place), name, type=type, place=place)


def _gain_over_time(cx: Scope, node: nodes.Gain) -> ir.Rate:
    place = node.place
    amount = cx.inner(steady("a rate")).value(node.amount, ir.NUMBER, "the points to gain")
    stored, charges, rate, points = (
        _own(cx, n, ir.NUMBER, place) for n in ("stored", "charges", "gain_rate", "points")
    )
    tests = [
        ir.Unary("not", _own(cx, "active", ir.BOOL, place), type=ir.BOOL, place=place),
        ir.Binary("<", stored, charges, type=ir.BOOL, place=place),
        *([check_gate(cx, node.when)] if node.when else []),
    ]
    scope = tuple(ir.Guard(test, place=test.place) for test in tests)
    amount = ir.Binary("*", amount, rate, type=ir.NUMBER, place=amount.place)
    return ir.Rate(scope, None, points, amount, period_length(cx, node.per or "tick", place), place=place)


def define_mutation(cx: Scope, entry: Entry) -> ir.Mutation:
    node, place, pieces = entry.node, entry.place, cx.out.pieces
    had = ir.Has(cx.this(place), NO_KINDS, entry.name, type=ir.BOOL, place=place)
    when = check_gate(cx, node.when, "a mutation's condition") if node.when else None
    if when:
        grant = ir.Grant(mutation_value(cx.aside(), node.name), cx.this(place), place=place)
        body = ir.Block((grant,), f"mutation {entry.name}", place=place)
        words = f"when {words_of(node.when)} {{ grant {entry.name} }}"
        pieces.reactions.append(ir.When(f"{cx.key}/when", when, body, words, place=place))
    if node.until:
        until = check_gate(cx, node.until, "a mutation's condition")
        test = ir.Binary("and", had, until, type=ir.BOOL, place=until.place)
        remove = ir.Remove(cx.this(place), NO_KINDS, entry.name, place=until.place)
        body = ir.Block((remove,), f"mutation {entry.name}, until", place=until.place)
        words = f"until {words_of(node.until)} {{ remove {entry.name} }}"
        pieces.reactions.append(ir.When(f"{cx.key}/until", test, body, words, place=until.place))
    hooks: dict[str, list[ir.Block]] = {"gained": [], "lost": []}
    check_lines(
        cx, node.body, guarded(cx, Around(), f"mutation {entry.name}", had, place)._replace(hooks=hooks)
    )
    made = ir.Mutation(entry.name, when, tuple(hooks["gained"]), tuple(hooks["lost"]), **described(entry))
    parts = (part for part in walk(when) if isinstance(part, ir.Expr)) if when else ()
    made.share = next(filter(None, map(cx.an.shares.get, parts)), None)
    return made
