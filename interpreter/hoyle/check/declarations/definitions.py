"""Checks each declaration and each member, once."""

from hoyle import ir, numbers
from hoyle.check.analysis import Analysis, Unit
from hoyle.check.declarations.additions import with_additions
from hoyle.check.declarations.decisions import decision_value
from hoyle.check.declarations.gates import check_gate
from hoyle.check.declarations.passives import Around, check_handler, check_line
from hoyle.check.declarations.props import define_memory, define_prop, define_slot, described, time_taken
from hoyle.check.declarations.specs import (
    define_counts,
    define_mutation,
    define_skill_line,
    define_stacking,
    may_be,
)
from hoyle.check.expressions.lists import knowing
from hoyle.check.expressions.members import find_members
from hoyle.check.folding import fold_or_fail
from hoyle.check.scope import ACTION, FORMULA, IN_SCENARIO, RULE, Scope, drawn, fixed, steady
from hoyle.check.statements.plain import is_writable, opening_requires, value_for
from hoyle.check.symbols.entries import SKILL_LINES, Declaration, Entry
from hoyle.check.symbols.findings import an as article
from hoyle.check.symbols.fitting import fits, join, spell
from hoyle.check.wording import words_of
from hoyle.diagnostics import Note
from hoyle.syntax import nodes

_BUILT_IN = nodes.Name("builtin")
_OUTSIDE = nodes.Module("", ())  # Where a setting is read.
_FIRST_VALUE = RULE._replace(what="a first value")


def scope_of(an: Analysis, entry: Entry, unit: Unit) -> Scope:
    cx = Scope(an, unit, entry.module, entry.holder, key=entry.full)
    if entry.replaced and not entry.holder:
        cx.key = f"{entry.full} in {entry.module.pack or 'the program'}"
    return cx


def evaluate(an: Analysis, entry: Entry, unit: Unit) -> ir.Expr | None:
    """Checks the one expression that is a const's, prop's, field's, derived value's or formula's value."""
    cx, node, name = scope_of(an, entry, unit), entry.node, entry.name
    if entry.kind == "first value":
        return _first_value(cx.inner(_FIRST_VALUE), node)
    if entry.kind == "decision":
        _bind_parameters(cx, an.function(entry))
        unit.scopes.append((node.place, cx))
        return decision_value(cx, entry)
    if entry.kind == "formula":
        cx.mode, written, what = FORMULA, node.value, f"the result of `{name}`"
        _bind_parameters(cx, an.function(entry))
        unit.scopes.append((node.place, cx))
        if cx.pack and node.result and not cx.holder and written == _BUILT_IN:
            arguments = [ir.LocalOf(p, type=p.type, place=p.place) for p, _ in an.function(entry).parameters]
            return ir.Builtin(entry.full, tuple(arguments), type=an.type_of(entry), place=written.place)
    elif entry.kind == "prop":
        cx.mode, written, what = _FIRST_VALUE, node.first, f"the first value of `{name}`"
    elif entry.kind == "derived":
        cx.mode, written, what = steady("a derived value"), node.value, f"the value of `{name}`"
    elif entry.kind == "field":
        cx.mode, written, what = fixed("a field's default"), node.default, f"the default of `{name}`"
    else:
        cx.mode, written, what = fixed("a const"), node.value, f"the value of `{name}`"
    if written is None:
        return an.value_of(entry.replaced) if entry.replaced else None
    inherited = an.type_of(entry.replaced) if entry.replaced else None
    value = cx.value(written, entry.type, what) if entry.type else cx.expr(written, inherited)
    if entry in an.names.additions:
        value = with_additions(cx, entry, value)
    if entry in an.settings:
        type = entry.type or value.type
        cx.module = _OUTSIDE
        value = cx.expr(_read(cx, an.settings[entry], type, isinstance(written, nodes.Text)), type)
        value = cx.fit(
            value, (not entry.node.type and join(type, value.type)) or type, f"the setting of `{name}`"
        )
        value.type = join(type, value.type) or type
    return value


def _read(cx: Scope, setting: nodes.Expr, type: ir.Type, is_text: bool) -> nodes.Expr:
    """A shell and TOML both eat one pair of quotes, so a text needs none."""
    if not isinstance(setting, nodes.Unread):
        return _as_wanted(setting, type)
    if is_text and not setting.text.startswith(('"', '$"')):
        return nodes.Text(setting.text, place=setting.place)
    may_be_row = setting.text[:1].isdigit() and (type is ir.NONE or isinstance(type, ir.TypeType))
    if may_be_row and cx.an.names.find(setting.text, ("type",), cx.pack):
        return nodes.Ref(nodes.Ident(setting.text, place=setting.place), kind="type", place=setting.place)
    from hoyle.syntax.parser import parse_expression

    value, mistakes = parse_expression(setting.text, setting.place.file)
    cx.out.diagnostics += mistakes[:1]
    return _as_wanted(value, type) if value else nodes.Nothing(place=setting.place)


def _as_wanted(setting: nodes.Expr, type: ir.Type) -> nodes.Expr:
    """TOML and Python have only texts with which to list durations, dice, types and enums' members."""
    if isinstance(setting, nodes.ListOf) and isinstance(type, ir.ListType):
        return nodes.ListOf(tuple(_as_wanted(item, type.item) for item in setting.items), place=setting.place)
    is_named = isinstance(type, ir.EnumType | ir.TypeType)
    if isinstance(setting, nodes.Text) and (is_named or type in (ir.DURATION, ir.DICE)):
        from hoyle.syntax.parser import parse_expression

        read, _ = parse_expression(setting.value, setting.place.file)
        if read and (
            type is ir.DICE or isinstance(read, nodes.Name | nodes.Member if is_named else nodes.Duration)
        ):
            return read
    return setting


def _first_value(cx: Scope, node: nodes.FirstValue) -> ir.Expr | None:
    name, is_setting = node.name, not cx.module.file
    found = find_members(cx, cx.this(name.place), name, ("prop",))
    declared = (e for e in found if e.holder is cx.holder and e.kind == "prop" and e.node.first)
    for own in () if is_setting else declared:
        cx.out.twice(
            own, Declaration("prop", "", name.text, name.place), "give the value where the prop is declared"
        )
    if not found or not is_writable(cx, found, name.place, "given a first value"):
        if not is_setting:
            cx.expr(node.value, ir.UNKNOWN)
        return None
    type = cx.an.type_of_all(found) or ir.UNKNOWN
    value = _read(cx, node.value, type, type is ir.TEXT) if is_setting else node.value
    return value_for(cx, value, found, type, f"the first value of `{name.text}`")


def _bind_parameters(cx: Scope, function: ir.Function) -> None:
    for local, _ in function.parameters:
        cx.adopt(local, "parameter")


def define(an: Analysis, entry: Entry) -> None:
    """Gives an entry what it has `made`, and its `pieces`."""
    if entry.kind == "first value":
        entry.made = an.value_of(entry)
        return

    def work(unit: Unit) -> None:
        cx = scope_of(an, entry, unit)
        unit.scopes.append((entry.node.place, cx))
        entry.made = _define(cx, entry)

    unit = an.tries(entry, work)
    an.keep(unit)
    entry.pieces = unit.added
    if entry.replaced and entry.space in ("prop", "function", "const"):
        _check_replacement(an, entry, entry.replaced)


def _define(cx: Scope, entry: Entry) -> object:
    node = entry.node
    match node:
        case nodes.Prop() | nodes.Derived():
            return define_prop(cx, entry)
        case nodes.Const():
            return _const(cx, entry)
        case nodes.Enum():
            return ir.Enum(entry.full, tuple(entry.parts), **described(entry))
        case nodes.Record() | nodes.Event():
            return define_record(cx.an, entry, entry.full)
        case nodes.Formula() | nodes.Action() | nodes.Decision():
            return _function(cx, entry)
        case nodes.Scenario():
            cx.mode = IN_SCENARIO
            return ir.Scenario(node.title, cx.block(node.body, "scenario"), doc=node.doc, place=node.place)
        case nodes.Memory():
            return define_memory(cx, entry)
        case nodes.Slot():
            return define_slot(cx, entry)
        case nodes.Interaction():
            return _interaction(cx, entry)
        case nodes.Mutation():
            return define_mutation(cx, entry)
        case nodes.Stacking():
            return define_stacking(cx, node)
        case nodes.Counts():
            define_counts(cx, node)
        case nodes.Handler():
            cx.out.pieces.hooks = {"start": [], "end": []} if _may_have_skill_hooks(cx, node) else {}
            check_handler(cx, node, Around(hooks=cx.out.pieces.hooks))
        case nodes.When():
            test = check_gate(cx, node.test, "the condition of `when`")
            body = knowing(cx, test).block(node.body, "when")
            cx.out.pieces.reactions.append(ir.When(cx.key, test, body, words_of(node), place=node.place))
        case nodes.Invariant():
            cx.out.pieces.invariants.append(cx.inner(steady("an invariant")).test(node.test, "an invariant"))
        case _ if isinstance(node, SKILL_LINES):
            define_skill_line(cx, node)
        case _:
            check_line(cx, node, Around())
    return None


def _may_have_skill_hooks(cx: Scope, node: nodes.Handler) -> bool:
    """In a trait that nothing uses yet, `on start` is a skill's unless there is an event of that name."""
    holder = cx.holder
    if not holder or may_be(cx, cx.an.kinds.skills):
        return bool(holder)
    is_unused = holder.kinds.isdisjoint(cx.an.kinds.concrete)
    return is_unused and not cx.an.names.find(node.hearing.event.name.text, ("event",), cx.pack)


def _const(cx: Scope, entry: Entry) -> ir.Const:
    value = cx.an.value_of(entry) or ir.Value(None)
    try:
        fold_or_fail(cx.an, value)
    except numbers.NumberError as error:
        cx.out.error("bad-number", f"`{entry.name}` cannot be worked out: {error}", value.place)
    return ir.Const(entry.full, value, **described(entry))


def define_record(an: Analysis, entry: Entry, name: str) -> ir.Record:
    is_event, fields = entry.kind == "event", []
    for part in entry.parts.values():
        fields.append(
            ir.FieldDef(part.name, an.type_of(part), an.value_of(part), part.node.mutable, place=part.place)
        )
        if part.node.mutable and not is_event:
            message = f"a {entry.kind} is immutable, so only an event can have a `var` field"
            an.out.error("misplaced", message, part.place, "remove `var`")
        if is_event and part.name == "cancelled":
            an.out.error("duplicate-name", "every event already has `cancelled`", part.place, "rename it")
    if is_event:
        fields.append(ir.FieldDef("cancelled", ir.BOOL, place=entry.place))
    return ir.Record(name, tuple(fields), is_event, is_event and entry.node.cancellable, **described(entry))


def _function(cx: Scope, entry: Entry) -> ir.Function:
    node, an = entry.node, cx.an
    function = an.function(entry)
    cx.mode = FORMULA if function.pure else ACTION
    parameters = []
    for (local, _), written in zip(function.parameters, node.parameters, strict=True):
        parameters.append((local, cx.optional(written.default, local.type, f"the default of `{local.name}`")))
        earlier = cx.locals.get(local.name)
        cx.adopt(local, "parameter")
        if earlier:
            cx.out.twice(earlier.declaration, cx.locals[local.name].declaration)
        if written.mutable:
            cx.out.error("misplaced", "only an event can have a `var` field", local.place, "remove `var`")
    function.parameters, function.result = tuple(parameters), an.type_of(entry)
    label = f"{entry.kind} {entry.name}"
    if function.pure:
        result = ir.Return(an.value_of(entry), place=getattr(node, "value", node).place)
        function.body = ir.Block((result,), label, place=node.place)
    else:
        cx.result = function.result
        requires, count = opening_requires(cx, node.body)
        body = cx.inner().fill(node.body, label, count)
        function.body = ir.Block((*requires, *body.statements), label, place=body.place)
    return function


def _interaction(cx: Scope, entry: Entry) -> ir.Interaction:
    node, kinds, label = entry.node, cx.an.kinds, f"interaction {entry.name}"
    accepts = kinds.any_of(node.instrument, cx.pack, cx.out)
    instrument = ir.Local(
        "instrument", ir.UNKNOWN if accepts is None else ir.ObjectType(accepts), place=entry.place
    )
    agent = ir.Local("agent", ir.ObjectType(kinds.all), place=entry.place)
    for local in (instrument, agent) if node.instrument else (agent,):
        cx.adopt(local, "role")
    takes = (
        time_taken(cx.inner(drawn("the time after `takes`")), node.takes, "`takes`") if node.takes else None
    )
    requires, count = opening_requires(cx.inner(drawn("a `require` line")), node.body)
    body = cx.inner().fill(node.body, label, count)
    opening, closing = (block and cx.block(block, label) for block in (node.opening, node.closing))
    types = None if accepts is None else kinds.types_among(accepts)
    return ir.Interaction(
        entry.name,
        types,
        instrument,
        agent,
        tuple(requires),
        takes,
        body,
        opening,
        closing,
        **described(entry),
    )


def _check_replacement(an: Analysis, new: Entry, old: Entry) -> None:
    """Whatever was written for the replaced one must still work."""
    cx, problem = Scope(an, Unit(an.out, new), new.module), None
    if new.kind != old.kind and (
        new.space == "function" or "memory" in (new.kind, old.kind) or new.kind == "derived"
    ):
        problem = f"it is {article(new.noun)}, but replaces {article(old.noun)}"
    elif join(an.type_of(new), an.type_of(old)) is None:
        now, before = (cx.describe(an.type_of(entry)) for entry in (new, old))
        problem = f"it gives {now}, but replaces one that gives {before}"
    elif new.space == "function":
        mine, theirs = ([local for local, _ in an.function(entry).parameters] for entry in (new, old))
        pairs = list(zip(mine, theirs, new.node.parameters, old.node.parameters, strict=False))
        if len(mine) != len(theirs) or not all(fits(b.type, a.type, an.kinds) for a, b, _, _ in pairs):
            wanted = ", ".join(f"{local.name}: {spell(local.type, an.kinds)}" for local in theirs)
            problem = f"its parameters must be like `({wanted})`"
        elif lost := [a.name for a, _, mine, its in pairs if its.default and not mine.default]:
            problem = f"its parameter `{lost[0]}` needs a default, as callers may leave it out"
    if problem:
        message = f"`{new.name}` does not match what it overrides: {problem}"
        an.out.error("override-mismatch", message, new.place, None, Note("it overrides this", old.place))
