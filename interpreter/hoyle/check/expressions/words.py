"""What a bare name means."""

import re

from hoyle import ir, values
from hoyle.check.analysis import WORLD
from hoyle.check.expressions.members import (
    NAVIGATION,
    VALUES,
    far_members,
    field_names,
    near_members,
    read_field,
    read_member,
)
from hoyle.check.expressions.unknowns import MISSING_ROLES, report_unknown
from hoyle.check.scope import Fields, Scope, checks, unknown
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Loose, an
from hoyle.check.symbols.fitting import join
from hoyle.check.symbols.names import GLOBALS
from hoyle.diagnostics import Note, Place, quoted
from hoyle.syntax import nodes


def ident_of(node: nodes.Name | nodes.Word | nodes.Role) -> nodes.Ident:
    return nodes.Ident(node.name if isinstance(node, nodes.Role) else node.text, place=node.place)


def has_field(cx: Scope, name: str) -> bool:
    """A name of the program's own hides the `turns` of `applying`."""
    record = cx.fields and cx.fields.record
    if record and record.built_in and name == "turns":
        own = far_members(cx, name, VALUES) or cx.an.names.find(name, ("const", "type"), cx.pack)
        return not (own or enums_with(cx, name)) and name in record.parts
    return bool(record and name in field_names(record))


def is_nearby(cx: Scope, name: str) -> bool:
    """Whether it is a local, a field or a member, any of which hides a global."""
    if name in cx.locals or has_field(cx, name) or near_members(cx, name, VALUES):
        return True
    return bool(cx.holder) and (name in NAVIGATION or name == "ancestor")


def is_bare_word(cx: Scope, node: nodes.Expr) -> bool:
    """Whether what it means may depend on the type that is wanted."""
    if isinstance(node, nodes.Name):
        return node.text != "now" and not is_nearby(cx, node.text) and not far_members(cx, node.text, VALUES)
    if isinstance(node, nodes.ListOf):
        return all(is_bare_word(cx, item) for item in node.items)
    return isinstance(node, (nodes.Word, nodes.Nothing)) or (isinstance(node, nodes.Number) and node.truth)


def local_value(cx: Scope, name: str, place: Place) -> ir.Expr:
    binding = cx.locals[name]
    cx.out.refer(place, (binding.declaration,))
    return ir.LocalOf(binding.local, type=cx.an.kinds.live(binding.local.type), place=place)


def event_value(fields: Fields, place: Place) -> ir.Expr:
    return ir.LocalOf(fields.local, type=fields.local.type, place=place)


def own_member(cx: Scope, name: nodes.Ident, want: ir.Type | None) -> ir.Expr:
    cx.need(WORLD, name.place, f"`{name.text}`")
    return read_member(cx, cx.this(name.place), name, VALUES, want, name.place)


def nearby(cx: Scope, name: nodes.Ident, want: ir.Type | None) -> ir.Expr:
    word, place = name.text, name.place
    if word in cx.locals:
        return local_value(cx, word, place)
    own = near_members(cx, word, VALUES)
    if cx.fields and cx.fields.record and has_field(cx, word):
        if own and cx.fields.is_event:
            message = f"`{word}` is both a field of `{cx.fields.record.name}` and a member of `self`"
            notes = [Note("the member is declared here", own[0].place)] if own[0].place.file else []
            cx.out.error("ambiguous-name", message, place, f"write `event.{word}` or `self.{word}`", *notes)
            return unknown(place)
        return read_field(cx, event_value(cx.fields, place), cx.fields.record, name, place)
    if word == "ancestor" and not own:
        return _lone_ancestor(cx, place)
    return own_member(cx, name, want)


def _lone_ancestor(cx: Scope, place: Place) -> ir.Expr:
    help = "write `ancestor.p`, which is `p` on the nearest ancestor that has it"
    cx.out.error("not-a-value", "`ancestor` alone names no one object", place, help)
    return unknown(place)


def _holds(type: ir.Type, want: ir.Type) -> bool:
    return type is ir.UNKNOWN or (type is not ir.NONE and join(type, want) is not None)


def holds_type_nearby(cx: Scope, word: str) -> bool:
    """Then it hides a type or a mutation of its name."""
    return is_nearby(cx, word) and nearby_holds(cx, word, cx.an.kinds.any_type)


def nearby_holds(cx: Scope, word: str, want: ir.Type) -> bool:
    if word in cx.locals:
        return _holds(cx.locals[word].local.type, want)
    if has_field(cx, word) and cx.fields and cx.fields.record and (part := cx.fields.record.parts.get(word)):
        return _holds(cx.an.type_of(part), want)
    return any(_holds(cx.an.type_of(entry), want) for entry in near_members(cx, word, ("prop",)))


def of_wanted_type(cx: Scope, name: nodes.Ident, want: ir.Type) -> ir.Expr | None:
    """What the word is among the enum's members, the reasons, the stages or the types, if it is one."""
    word, place, an = name.text, name.place, cx.an
    if isinstance(want, ir.TypeType):
        types = an.names.find(word, ("type",), cx.pack)
        if word in want.mutations and not (types and want.kinds):
            return mutation_value(cx, name)
        return type_value(an.names.meant(types, place, cx.out), place) if types else None
    if isinstance(want, ir.EnumType) and word in an.names.enums[want.name].parts:
        return enum_member(cx, an.names.enums[want.name], name, place)
    if want is ir.REASON and word in an.survey.reasons:
        cx.out.refer(place, an.survey.reasons[word])
        return ir.Value(values.symbol(values.REASON, word), type=ir.REASON, place=place)
    if isinstance(want, ir.StageType) and word in want.names:
        cx.out.refer(place, [p.parts[word] for p in an.staged.get(want, ()) if word in p.parts])
        return ir.Value(values.symbol(values.STAGE, word), type=want, place=place)
    return None


def enum_member(cx: Scope, enum: Entry, name: nodes.Ident, place: Place) -> ir.Expr:
    if part := enum.parts.get(name.text):
        cx.out.refer(name.place, (part,))
    else:
        message, help = f"`{enum.name}` has no member `{name.text}`", f"it has {quoted(enum.parts, 'and')}"
        cx.out.unknown("unknown-member", message, name.place, name.text, enum.parts, help)
    return ir.Value(values.symbol(enum.full, name.text), type=ir.EnumType(enum.full), place=place)


def type_value(entry: Entry, place: Place) -> ir.Expr:
    type = ir.TypeType(frozenset({entry.full}))
    return ir.Value(values.symbol(values.TYPE, entry.full), type=type, place=place)


def mutation_value(cx: Scope, name: nodes.Ident) -> ir.Expr:
    cx.out.refer(name.place, cx.an.kinds.members(cx.an.kinds.all, ("mutation",), name.text))
    type = ir.TypeType(frozenset(), frozenset({name.text}))
    return ir.Value(values.symbol(values.MUTATION, name.text), type=type, place=name.place)


def enums_with(cx: Scope, word: str) -> list[Entry]:
    """The enums that a bare word may be a member of: the nearest first, and YAML's symbols last."""
    names = cx.an.names
    found = [e for e in names.enum_members.get(word, ()) if names.visible(cx.pack, e.module.pack)]
    found = [enum for enum in found if " " not in enum.name] or found
    return [enum for enum in found if enum.module.pack == cx.pack] or found


def _is_own_enum_member(cx: Scope, word: str, want: ir.Type | None) -> bool:
    """Whether the author's own enum hides a pack's const or type, which they may never have heard of."""
    if want not in (None, ir.UNKNOWN) or cx.an.names.within(cx.pack, word, ("const", "type")):
        return False
    return any(enum.module.pack == cx.pack and " " not in enum.name for enum in enums_with(cx, word))


@checks(nodes.Name)
def bare_name(node: nodes.Name, cx: Scope, want: ir.Type | None) -> ir.Expr:
    word, place, an = node.text, node.place, cx.an
    wants_word = want is ir.REASON or isinstance(want, (ir.EnumType, ir.StageType, ir.TypeType))
    if word in cx.locals and not wants_word:
        return local_value(cx, word, place)
    name, near = ident_of(node), is_nearby(cx, word)
    if wants_word:
        assert want
        consts = an.names.find(word, ("const",), cx.pack) if not near else ()
        held = nearby_holds(cx, word, want) if near else any(_holds(an.type_of(c), want) for c in consts)
        if not held and (value := of_wanted_type(cx, name, want)):
            return value
    if near:
        return nearby(cx, name, want)
    if word == "event" and cx.fields and cx.fields.is_event and cx.fields.local.type is not ir.NONE:
        return event_value(cx.fields, place)
    if (found := an.names.find(word, ("const", "type"), cx.pack)) and not _is_own_enum_member(cx, word, want):
        return global_value(cx, an.names.meant(found, place, cx.out), want, place)
    if word == "now":
        cx.need(WORLD, place, "`now`")
        return ir.Now(type=ir.DURATION, place=place)
    if far_members(cx, word, VALUES):
        return own_member(cx, name, want)
    if enums := enums_with(cx, word):
        if len(enums) > 1 and want is not ir.UNKNOWN:
            message = f"`{word}` is a member of {quoted((enum.name for enum in enums), 'and')}"
            help = f"write {quoted(f'{enum.name}.{word}' for enum in enums)}"
            cx.out.error("ambiguous-name", message, place, help)
        return enum_member(cx, enums[0], name, place) if len(enums) == 1 else unknown(place)
    mutation = ir.TypeType(frozenset(), an.kinds.mutations)
    for type in (mutation, ir.REASON) if word in ir.BUILT_IN_REASONS else (ir.REASON, mutation):
        if value := of_wanted_type(cx, name, type):
            return value
    if found := an.names.resolve(nodes.Ref(name), GLOBALS, cx.pack, cx.out):
        return global_value(cx, found[0], want, place)
    if re.fullmatch(r"d[1-9][0-9]{0,17}", word):  # One die, unless something has that name.
        return ir.Value(values.Dice.parse(word), type=ir.DICE, place=place)
    report_unknown(cx, name, want)
    return unknown(place)


def global_value(cx: Scope, entry: Entry, want: ir.Type | None, place: Place) -> ir.Expr:
    name = entry.name
    if entry.kind == "const":
        return ir.ConstOf(entry.full, type=cx.an.type_of(entry), place=place)
    if (
        entry.kind == "type"
        and entry.node.singleton
        and not isinstance(want, ir.TypeType)
        and (want or cx.mode.allows)
    ):
        cx.need(WORLD, place, f"the singleton `{name}`")
        return ir.Singleton(entry.full, type=cx.an.kinds.object(frozenset({entry.full})), place=place)
    if entry.kind == "type":
        return type_value(entry, place)
    help = {
        "enum": f"name one of its members, as in `{name}.{next(iter(entry.parts), 'x')}`, or list them",
        "trait": f"name a type that has it, or list them with `types({name})`",
        "event": f"write `emit {name}(…)`, or `on {name} {{ … }}`",
    }.get(entry.kind, f"call it, as in `{name}(…)`")
    wanted = "a type" if isinstance(want, ir.TypeType) else "a value"
    cx.out.error("not-a-value", f"`{name}` is {an(entry.kind)}, but {wanted} is needed here", place, help)
    return unknown(place)


@checks(nodes.Role)
def role(node: nodes.Role, cx: Scope, want: ir.Type | None) -> ir.Expr:
    place = node.place
    if node.name in ("agent", "instrument"):
        if node.name in cx.locals:
            return local_value(cx, node.name, place)
        cx.out.error("unknown-name", f"there is no `{node.name}` here", place, MISSING_ROLES[node.name])
        return unknown(place)
    if node.name == "ancestor":
        return _lone_ancestor(cx, place)
    if cx.holder:
        cx.need(WORLD, place, f"`{node.name}`")
    this = cx.this(place)
    if node.name == "self" or not isinstance(this.type, ir.ObjectType):
        return this
    return ir.Parent(this, type=ir.ObjectType(cx.an.kinds.parents(this.type.kinds)), place=place)


@checks(nodes.Word)
def yaml_word(node: nodes.Word, cx: Scope, want: ir.Type | None) -> ir.Expr:
    name = ident_of(node)
    if want is ir.UNKNOWN:
        return unknown(node.place)
    if want and (value := of_wanted_type(cx, name, want)):
        return value
    if found := cx.an.names.resolve(nodes.Ref(name), ("const",), cx.pack, cx.out):
        return global_value(cx, found[0], want, node.place)
    if isinstance(want, ir.EnumType) and " " in want.name:
        cx.out.loose.append(Loose(want.name, node.text, node.place))
        return ir.Value(values.symbol(want.name, node.text), type=want, place=node.place)
    return bare_name(nodes.Name(node.text, place=node.place), cx, want)


@checks(nodes.Ref)
def yaml_type(node: nodes.Ref, cx: Scope, want: ir.Type | None) -> ir.Expr:
    type = cx.an.names.require(node, "type", cx.pack, cx.out)
    if type and isinstance(want, ir.ObjectType):
        return global_value(cx, type, want, node.place)
    return type_value(type, node.place) if type else unknown(node.place)
