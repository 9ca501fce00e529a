"""Calls of formulas and actions, records, `emit` and `super`, and the binding of their arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from hoyle import ir
from hoyle.check.analysis import ACTS, CHANCE
from hoyle.check.expressions.dotted import as_ref
from hoyle.check.expressions.library import call_built_in
from hoyle.check.expressions.members import VALUES, far_members, find_members, near_members, settle
from hoyle.check.scope import Scope, checks, declaration_of, unknown
from hoyle.check.symbols.entries import FUNCTIONS, Declaration, Entry
from hoyle.check.symbols.findings import an
from hoyle.check.symbols.fitting import fits, join_all
from hoyle.check.symbols.names import GLOBALS
from hoyle.diagnostics import Place, nearest, quoted
from hoyle.model.functions import BUILTINS, SIGNATURES
from hoyle.syntax import nodes

CALLABLE = (*FUNCTIONS, "record")
FUNCTION = ("function",)
_NEEDS = {"action": ACTS, "decision": CHANCE}

# Wanted of a call that stands as a statement.
DISCARDED = ir.Scalar("discarded")


class Parameter(NamedTuple):
    """A parameter or a field, as a caller sees it."""

    name: str
    type: ir.Type
    required: bool
    declaration: Declaration


def bind(
    cx: Scope,
    callee: str,
    noun: str,
    parameters: Sequence[Parameter],
    node: nodes.Call | nodes.Emit | nodes.Remember,
) -> tuple[ir.Expr | None, ...]:
    """The argument for each parameter, or None where its default stands."""
    by_name = {parameter.name: parameter for parameter in parameters}
    given: dict[str, ir.Expr] = {}
    excused: set[str | None] = set()
    labelled = False
    for position, argument in enumerate(node.arguments):
        label, parameter = argument.label, None
        labelled = labelled or label is not None
        if label and label.text not in by_name:
            help = f"it has {quoted(by_name, 'and')}" if by_name else None
            message = f"`{callee}` has no {noun} `{label.text}`"
            cx.out.unknown("unknown-argument", message, label.place, label.text, by_name, help)
            excused.add(nearest(label.text, by_name))
        elif label and label.text in given:
            cx.out.error("bad-arguments", f"`{label.text}` is given twice", label.place)
        elif label:
            parameter = by_name[label.text]
            cx.out.refer(label.place, (parameter.declaration,))
        elif labelled:
            cx.out.error("bad-arguments", "after an argument with a label, each needs one", argument.place)
            excused.add(None)
        elif position < len(parameters):
            parameter = parameters[position]
        elif position == len(parameters):
            takes = f"{position} argument{'s' * (position != 1)}"
            message = f"`{callee}` takes {takes}, but is given {len(node.arguments)}"
            cx.out.error("bad-arguments", message, argument.place, f"write `{callee}({', '.join(by_name)})`")
        if parameter:
            given[parameter.name] = cx.value(
                argument.value, parameter.type, f"`{parameter.name}` of `{callee}`"
            )
        else:
            cx.expr(argument.value, ir.UNKNOWN)
    missing = [p.name for p in parameters if p.required and p.name not in given and p.name not in excused]
    if missing and None not in excused:
        message = f"`{callee}` needs a value for {quoted(missing, 'and')}"
        cx.out.error("missing-argument", message, node.place, f"add `{missing[0]}: …`")
    return tuple(given.get(parameter.name) for parameter in parameters)


def skip_arguments(cx: Scope, arguments: Sequence[nodes.Argument], place: Place) -> ir.Expr:
    """Checks the arguments of something that is itself unknown."""
    for argument in arguments:
        cx.expr(argument.value, ir.UNKNOWN)
    return unknown(place)


def fields_for(
    cx: Scope, record: Entry, node: nodes.Call | nodes.Emit | nodes.Remember
) -> tuple[ir.Expr, ...]:
    """Every field of a record or an event, with defaults filled in."""
    parts = list(record.parts.values())
    parameters = [Parameter(p.name, cx.an.type_of(p), p.node.default is None, p) for p in parts]
    fields = []
    for part, value in zip(parts, bind(cx, record.name, "field", parameters, node), strict=True):
        default = None if value or not part.node.default else cx.an.value_of(part)
        if not value and not default and part.node.default and cx.an.is_busy(part):
            message = f"the default of `{part.name}` depends on itself, in a loop"
            cx.out.error("const-loop", message, node.place, f"give `{part.name}` here")
        fields.append(value or default or unknown(node.place))
    return tuple(fields)


@checks(nodes.Emit)
def emit(node: nodes.Emit, cx: Scope, want: ir.Type | None) -> ir.Expr:
    cx.need(ACTS, node.place, "`emit`")
    event = cx.an.names.require(node.event, "event", cx.pack, cx.out)
    if not event:
        return skip_arguments(cx, node.arguments, node.place)
    return ir.Emit(event.full, fields_for(cx, event, node), type=ir.RecordType(event.full), place=node.place)


@checks(nodes.Call)
def call(node: nodes.Call, cx: Scope, want: ir.Type | None) -> ir.Expr:
    callee, names = node.callee, cx.an.names
    ref = as_ref(cx, callee)
    if ref is None and isinstance(callee, nodes.Member):
        return _call_member(cx, cx.expr(callee.target), callee.name, node, want)
    if ref is None:
        cx.out.error("not-callable", "only a formula, an action or a record can be called", callee.place)
        return skip_arguments(cx, node.arguments, node.place)
    word = ref.name.text
    if node.builtin:
        return call_built_in(cx, word, node, want)
    if not ref.pack and word == "super":
        return _call_super(cx, node, want)
    if not ref.pack and near_members(cx, word, FUNCTION):
        return _call_member(cx, cx.this(callee.place), ref.name, node, want)
    if found := names.resolve(ref, CALLABLE, cx.pack, cx.out):
        if found[0].kind == "record":
            type = ir.RecordType(found[0].full)
            return ir.RecordOf(found[0].full, fields_for(cx, found[0], node), type=type, place=node.place)
        return _call_function(cx, None, found[0], node, want)
    if not ref.pack and word in BUILTINS and not (BUILTINS[word].yields and far_members(cx, word, FUNCTION)):
        return call_built_in(cx, word, node, want)
    if not ref.pack and far_members(cx, word, FUNCTION):
        return _call_member(cx, cx.this(callee.place), ref.name, node, want)
    _report_uncallable(cx, ref)
    return skip_arguments(cx, node.arguments, node.place)


_STATEMENTS = {
    "print": "write `show x` to print a value",
    "shuffle": "write `shuffle deck`, with no brackets, to mix a slot; `shuffled(xs)` gives a mixed list",
}


def _report_uncallable(cx: Scope, ref: nodes.Ref) -> None:
    word, kinds = ref.name.text, cx.an.kinds
    others = [*far_members(cx, word, (*VALUES, "interaction")), *cx.an.names.find(word, GLOBALS, cx.pack)]
    if others and not ref.pack:
        help = {
            "event": f"write `emit {word}(…)`",
            "type": f"write `spawn {word}(…)`",
            "interaction": f"write `do self.{word}`",
        }
        message = f"`{word}` is {an(others[0].noun)}, which cannot be called"
        cx.out.error("not-callable", message, ref.name.place, help.get(others[0].kind))
    elif word in _STATEMENTS and not ref.pack:
        message = f"there is no formula or action called `{word}`"
        cx.out.unknown("unknown-name", message, ref.name.place, word, (), _STATEMENTS[word])
    elif not cx.holder or cx.holder.kinds.isdisjoint(kinds.incomplete):
        own = kinds.member_names(cx.holder.kinds, FUNCTION) if cx.holder else set()
        cx.an.names.missing(ref, CALLABLE, "formula or action", cx.pack, cx.out, [*own, *SIGNATURES])


def _parameters(cx: Scope, found: Sequence[Entry]) -> list[Parameter] | None:
    """What a call must give to suit each of these functions, if anything can."""
    key = tuple(found)
    if key not in cx.an.signatures:
        cx.an.signatures[key] = _merged_parameters(cx, found)
    known: list[Parameter] | None = cx.an.signatures[key]
    return known


def _merged_parameters(cx: Scope, found: Sequence[Entry]) -> list[Parameter] | None:
    lists = [cx.an.function(entry).parameters for entry in found]
    if any(len(parameters) != len(lists[0]) for parameters in lists):
        return None
    merged = []
    for position, (local, _) in enumerate(lists[0]):
        type = join_all(parameters[position][0].type for parameters in lists)
        if type is None:
            return None
        required = any(entry.node.parameters[position].default is None for entry in found)
        merged.append(Parameter(local.name, type, required, declaration_of(local, "parameter")))
    return merged


def _result(cx: Scope, found: Sequence[Entry], node: nodes.Call, want: ir.Type | None) -> ir.Type:
    """Notes the call's effects, and gives its type."""
    name = found[0].name
    kind = next((entry.kind for entry in found if entry.kind in _NEEDS), None)
    if kind:
        cx.need(_NEEDS[kind], node.place, f"the {kind} `{name}`")
    if not kind or _NEEDS[kind] in cx.mode.allows:
        cx.calls(found, node.place)
    type = cx.an.type_of_all(found) or ir.UNKNOWN
    if type is ir.NONE and want is not DISCARDED and all(entry.kind == "action" for entry in found):
        if ACTS in cx.mode.allows:
            help = "call it on a line of its own, or declare what it returns, as in `-> number`"
            cx.out.error("no-value", f"the action `{name}` gives no value", node.place, help)
        return ir.UNKNOWN
    return cx.an.kinds.live(type)


def _call_function(
    cx: Scope, receiver: ir.Expr | None, entry: Entry, node: nodes.Call, want: ir.Type | None
) -> ir.Expr:
    arguments = bind(cx, entry.name, "parameter", _parameters(cx, [entry]) or (), node)
    return ir.Call(
        receiver, cx.an.function(entry), arguments, type=_result(cx, [entry], node, want), place=node.place
    )


def _call_member(
    cx: Scope, receiver: ir.Expr, name: nodes.Ident, node: nodes.Call, want: ir.Type | None
) -> ir.Expr:
    found = find_members(cx, receiver, name, FUNCTION)

    def agree(some: Sequence[Entry]) -> bool:
        results = want is DISCARDED or cx.an.type_of_all(some) is not None
        return results and _parameters(cx, some) is not None

    def suits(entry: Entry) -> bool:
        parameters = entry.node.parameters
        enough = sum(p.default is None for p in parameters) <= len(node.arguments) <= len(parameters)
        return enough and (
            want in (None, DISCARDED) or fits(cx.an.type_of(entry), want or ir.UNKNOWN, cx.an.kinds)
        )

    if len(found) > 1 and not agree(found):
        receiver, found = settle(cx, receiver, name, found, agree, suits)
    if not found:
        return skip_arguments(cx, node.arguments, node.place)
    arguments = bind(cx, name.text, "parameter", _parameters(cx, found) or (), node)
    return ir.MethodCall(
        receiver, name.text, arguments, type=_result(cx, found, node, want), place=node.place
    )


def _call_super(cx: Scope, node: nodes.Call, want: ir.Type | None) -> ir.Expr:
    entry, place = cx.out.entry, node.place
    old = entry.replaced if entry else None
    if old is None:
        if not (entry and entry.overrides):
            help = "write `override` before the declaration that replaces another"
            cx.out.error(
                "nothing-to-override",
                "`super` can be used only inside an `override`",
                node.callee.place,
                help,
            )
        return skip_arguments(cx, node.arguments, place)
    receiver = cx.this(place) if cx.holder else None
    if old.space == "function":
        return _call_function(cx, receiver, old, node, want)
    bind(cx, "super", "parameter", (), node)
    if old.kind in ("const", "derived", "prop"):
        return cx.an.value_of(old) or ir.Value(None, type=cx.an.type_of(old), place=place)
    if old.kind not in ("handler", "interaction"):
        cx.out.error("not-callable", f"`super` cannot call {an(old.noun)}", node.callee.place)
        return unknown(place)
    cx.need(ACTS, place, "`super`")
    earlier = cx.an.body_as_action(old)
    mine = {name: binding.local for name, binding in cx.locals.items()}
    if cx.fields:
        mine["event"] = cx.fields.local
    arguments = tuple(
        ir.LocalOf(mine[local.name], type=local.type, place=place)
        if local.name in mine
        else ir.Value(None, type=ir.NONE)
        for local, _ in earlier.parameters
    )
    return ir.Call(receiver, earlier, arguments, type=ir.NONE, place=place)
