"""What a literal, a bare name or a dotted name means."""

from collections.abc import Iterable, Iterator, Sequence

from hoyle import numbers, values
from hoyle.check import ir
from hoyle.check.analysis import WORLD
from hoyle.check.clock import tick_length
from hoyle.check.expressions.members import (
    FACETS,
    NAVIGATION,
    VALUES,
    Spaces,
    field_names,
    read_facet,
    read_field,
    read_member,
)
from hoyle.check.scope import Fields, Scope, checks, unknown
from hoyle.check.tables.entries import Entry
from hoyle.check.tables.findings import Loose, an, quoted
from hoyle.check.tables.fitting import join
from hoyle.check.tables.names import GLOBALS
from hoyle.diagnostics import Note, Place
from hoyle.syntax import nodes

_MISSING_ROLES = {
    "instrument": "only an interaction that says `with` has an `instrument`",
    "agent": "only an interaction has an `agent`",
    "event": "only a handler of a declared event has an `event`",
    "super": "write `super(…)`, inside an `override`",
}


@checks(nodes.Number, nodes.Duration, nodes.Text, nodes.Bool, nodes.Nothing)
def literal(node: nodes.Expr, cx: Scope, want: ir.Type | None) -> ir.Expr:
    place = node.place
    match node:
        case nodes.Number(value, True) if want is ir.BOOL:
            return ir.Value(bool(value), type=ir.BOOL, place=place)
        case nodes.Number(value):
            return ir.Value(value, type=ir.NUMBER, place=place)
        case nodes.Duration(value, False):
            return ir.Value(value, type=ir.DURATION, place=place)
        case nodes.Duration(value):
            try:
                return ir.Value(
                    numbers.multiply(value, tick_length(cx, place)), type=ir.DURATION, place=place
                )
            except numbers.NumberError as error:
                cx.out.error("bad-number", str(error), place)
                return unknown(place)
        case nodes.Text(text):
            return ir.Value(text, type=ir.TEXT, place=place)
        case nodes.Bool(truth):
            return ir.Value(truth, type=ir.BOOL, place=place)
    return ir.Value(None, type=ir.NONE, place=place)


def ident_of(node: nodes.Name | nodes.Word | nodes.Role) -> nodes.Ident:
    return nodes.Ident(node.name if isinstance(node, nodes.Role) else node.text, place=node.place)


def near_members(cx: Scope, name: str, spaces: Spaces) -> Sequence[Entry]:
    """The members of `self` that come before globals: those that the author of this body could see."""
    found = cx.an.kinds.members(cx.holder.near, spaces, name) if cx.holder else ()
    return [e for e in found if cx.an.names.visible(cx.pack, e.module.pack)] if cx.pack else found


def far_members(cx: Scope, name: str, spaces: Spaces) -> Sequence[Entry]:
    """The members of any type that `self` may be."""
    return cx.an.kinds.members(cx.an.kinds.closed(cx.holder.kinds), spaces, name) if cx.holder else ()


def has_field(cx: Scope, name: str) -> bool:
    return bool(cx.fields and cx.fields.record and name in field_names(cx.fields.record))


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
    return isinstance(node, nodes.Word | nodes.Nothing) or (isinstance(node, nodes.Number) and node.truth)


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


def nearby_holds(cx: Scope, word: str, want: ir.Type) -> bool:
    if word in cx.locals:
        return _holds(cx.locals[word].local.type, want)
    if cx.fields and cx.fields.record and (part := cx.fields.record.parts.get(word)):
        return _holds(cx.an.type_of(part), want)
    return any(_holds(cx.an.type_of(entry), want) for entry in near_members(cx, word, ("prop",)))


def of_wanted_type(cx: Scope, name: nodes.Ident, want: ir.Type) -> ir.Expr | None:
    """What the word is among the enum's members, the reasons, the stages or the types, if it is one."""
    word, place, an = name.text, name.place, cx.an
    match want:
        case ir.EnumType(enum) if word in an.names.enums[enum].parts:
            return enum_member(cx, an.names.enums[enum], name, place)
        case ir.Scalar("reason") if word in an.survey.reasons:
            cx.out.refer(place, an.survey.reasons[word])
            return ir.Value(values.symbol(values.REASON, word), type=ir.REASON, place=place)
        case ir.StageType(stages) if word in stages:
            cx.out.refer(place, [p.parts[word] for p in an.staged.get(want, ()) if word in p.parts])
            return ir.Value(values.symbol(values.STAGE, word), type=want, place=place)
        case ir.TypeType(_, mutations):
            types = an.names.find(word, ("type",), cx.pack)
            if word in mutations and not (types and want.kinds):
                return mutation_value(cx, name)
            if types:
                an.names.resolve(nodes.Ref(name), ("type",), cx.pack, cx.out)
                return type_value(types[0], place)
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
    name, word, place, an = ident_of(node), node.text, node.place, cx.an
    near = is_nearby(cx, word)
    if want is ir.REASON or isinstance(want, ir.EnumType | ir.StageType | ir.TypeType):
        assert want
        consts = an.names.find(word, ("const",), cx.pack) if not near else ()
        held = nearby_holds(cx, word, want) if near else any(_holds(an.type_of(c), want) for c in consts)
        if not held and (value := of_wanted_type(cx, name, want)):
            return value
    if near:
        return nearby(cx, name, want)
    if word == "event" and cx.fields and cx.fields.is_event and cx.fields.local.type is not ir.NONE:
        return event_value(cx.fields, place)
    if not _is_own_enum_member(cx, word, want) and (
        found := an.names.resolve(nodes.Ref(name), ("const", "type"), cx.pack, cx.out)
    ):
        return global_value(cx, found[0], want, place)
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
    for type in (ir.REASON, ir.TypeType(frozenset(), an.kinds.mutations)):
        if value := of_wanted_type(cx, name, type):
            return value
    if found := an.names.resolve(nodes.Ref(name), GLOBALS, cx.pack, cx.out):
        return global_value(cx, found[0], want, place)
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
        return ir.Singleton(
            entry.full, type=ir.ObjectType(cx.an.kinds.closed(frozenset({entry.full}))), place=place
        )
    if entry.kind == "type":
        return type_value(entry, place)
    help = {
        "enum": f"name one of its members, as in `{name}.{next(iter(entry.parts), 'x')}`",
        "trait": "name a type that has it",
        "event": f"write `emit {name}(…)`, or `on {name} {{ … }}`",
    }.get(entry.kind, f"call it, as in `{name}(…)`")
    wanted = "a type" if isinstance(want, ir.TypeType) else "a value"
    cx.out.error("not-a-value", f"`{name}` is {an(entry.kind)}, but {wanted} is needed here", place, help)
    return unknown(place)


def names_in_reach(cx: Scope) -> Iterator[str]:
    yield from cx.locals
    if cx.fields and cx.fields.record:
        yield from (*field_names(cx.fields.record), "event")
    if cx.holder:
        yield from cx.an.kinds.member_names(cx.an.kinds.closed(cx.holder.kinds), VALUES)
        yield from (*NAVIGATION, "ancestor", "self")
    yield from cx.an.names.known(("const", "type", "enum"), cx.pack)
    yield from (*cx.an.names.enum_members, *cx.an.names.packs, "now", "true", "false", "none")


def report_unknown(cx: Scope, name: nodes.Ident, want: ir.Type | None) -> None:
    word, kinds = name.text, cx.an.kinds
    unread_event = cx.fields and not cx.fields.record and cx.fields.local.type is ir.UNKNOWN
    if unread_event or (cx.holder and not cx.holder.kinds.isdisjoint(kinds.incomplete)):
        return
    known: Iterable[str] = names_in_reach(cx)
    message, help = f"nothing here is called `{word}`", None
    if word in _MISSING_ROLES:
        message, known, help = f"there is no `{word}` here", [], _MISSING_ROLES[word]
    elif not cx.holder and (word in NAVIGATION or word == "ancestor"):
        known, help = [], f"there is no `self` here; write `x.{word}`"
    elif own := far_members(cx, word, ("function", "interaction")):
        known, help = (
            [],
            f"write `do self.{word}`" if own[0].kind == "interaction" else f"call it: `{word}(…)`",
        )
    elif word in kinds.tags:
        known, help = [], f"`{word}` is a tag, which is no value; test it with `x is {word}`"
    elif isinstance(want, ir.EnumType):
        enum = cx.an.names.enums[want.name]
        message = f"`{enum.name}` has no member `{word}`, and nothing else here is called that"
        known, help = [*enum.parts, *cx.locals], f"it has {quoted(enum.parts, 'and')}"
    elif isinstance(want, ir.StageType):
        message, known = f"there is no stage `{word}` here", list(want.names)
    elif want is ir.REASON:
        if cx.an.survey.broken_block:
            return
        message, known = f"nothing gives the reason `{word}`", [*cx.an.survey.reasons, *cx.locals]
    elif isinstance(want, ir.TypeType):
        message = f"there is no type called `{word}`"
        known = [*cx.an.names.known(("type",), cx.pack), *want.mutations, *cx.locals]
    elif elsewhere := cx.an.kinds.members(kinds.all, VALUES, word):
        help = f"`{elsewhere[0].owner}` has {an(elsewhere[0].noun)} of that name; say whose, as in `x.{word}`"
    if want is not ir.UNKNOWN or not _is_any_stage(cx, word):
        cx.out.unknown("unknown-name", message, name.place, word, known, help)


def _is_any_stage(cx: Scope, word: str) -> bool:
    return any(word in entry.parts for holder in cx.an.kinds.holders for entry in holder.entries)


@checks(nodes.Role)
def role(node: nodes.Role, cx: Scope, want: ir.Type | None) -> ir.Expr:
    place = node.place
    if node.name in ("agent", "instrument"):
        if node.name in cx.locals:
            return local_value(cx, node.name, place)
        cx.out.error("unknown-name", f"there is no `{node.name}` here", place, _MISSING_ROLES[node.name])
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
    if found := cx.an.names.resolve(node, ("type",), cx.pack, cx.out):
        is_object = isinstance(want, ir.ObjectType)
        return global_value(cx, found[0], want, node.place) if is_object else type_value(found[0], node.place)
    cx.an.names.missing(node, ("type",), "type", cx.pack, cx.out)
    return unknown(node.place)


def as_ref(cx: Scope, node: nodes.Expr) -> nodes.Ref | None:
    """`name` or `pack.name`, if the expression can be read as one."""
    if isinstance(node, nodes.Name):
        return nodes.Ref(ident_of(node), place=node.place)
    if not isinstance(node, nodes.Member) or not isinstance(node.target, nodes.Name):
        return node if isinstance(node, nodes.Ref) else None
    names, pack, word = cx.an.names, node.target.text, node.name.text
    if pack not in names.packs:
        return None
    if is_nearby(cx, pack) or names.find(pack, ("const", "type", "enum"), cx.pack):
        on_an_object = cx.an.kinds.members(cx.an.kinds.all, (*VALUES, "function"), word)
        if not names.within(pack, word, GLOBALS) or (on_an_object and not near_members(cx, pack, ("slot",))):
            return None
    return nodes.Ref(node.name, ident_of(node.target), place=node.place)


def _enum_named(cx: Scope, node: nodes.Member) -> Entry | None:
    ref = as_ref(cx, node.target)
    if not ref:
        return None
    names, word = cx.an.names, ref.name.text
    found = names.within(ref.pack.text, word, ("enum",)) if ref.pack else names.find(word, ("enum",), cx.pack)
    if not found:
        return None
    if not ref.pack and node.name.text not in found[0].parts and is_nearby(cx, word):
        is_of_the_enum = nearby_holds(cx, word, ir.EnumType(found[0].full))
        if node.name.text in FACETS or not is_of_the_enum:
            return None
    return names.resolve(ref, ("enum",), cx.pack, cx.out)[0]


def ancestor_start(cx: Scope, node: nodes.Expr) -> ir.Expr | None:
    """If this is `ancestor` or `x.ancestor`, the object to look up from."""
    if isinstance(node, nodes.Member) and node.name.text == "ancestor" and not node.kind:
        hidden = cx.an.kinds.members(cx.an.kinds.all, VALUES, "ancestor")
        return None if hidden else cx.object(node.target, "what has an `ancestor`")
    if isinstance(node, nodes.Name) and node.text == "ancestor" and cx.holder:
        if "ancestor" in cx.locals or has_field(cx, "ancestor") or near_members(cx, "ancestor", VALUES):
            return None
    elif not isinstance(node, nodes.Role) or node.name != "ancestor":
        return None
    cx.need(WORLD, node.place, "`ancestor`")
    return cx.this(node.place)


@checks(nodes.Member)
def dotted(node: nodes.Member, cx: Scope, want: ir.Type | None) -> ir.Expr:
    name, place, names = node.name, node.place, cx.an.names
    spaces = (node.kind,) if node.kind else VALUES
    if not node.kind and (ref := as_ref(cx, node)):
        if found := names.resolve(ref, GLOBALS, cx.pack, cx.out):
            return global_value(cx, found[0], want, place)
        names.missing(ref, GLOBALS, "declaration", cx.pack, cx.out)
        return unknown(place)
    if not node.kind and (enum := _enum_named(cx, node)):
        return enum_member(cx, enum, name, place)
    target: ir.Expr
    if start := ancestor_start(cx, node.target):
        keys = cx.kinds_of(start)
        type = ir.UNKNOWN if keys is None else ir.ObjectType(cx.an.kinds.ancestors(keys))
        target = ir.Ancestor(start, name.text, type=type, place=node.target.place)
    else:
        is_facet = name.text in FACETS and not node.kind
        hint = ir.ObjectType(cx.an.kinds.all) if isinstance(node.target, nodes.Ref) else None
        target = cx.expr(node.target, want if is_facet and want in (ir.NUMBER, ir.DURATION) else hint)
    if isinstance(target.type, ir.RecordType):
        record = names.records[target.type.name]
        if name.text in record.parts or name.text not in FACETS or not isinstance(target, ir.Read):
            return read_field(cx, target, record, name, place)
    if isinstance(target, ir.Read) and target.facet == "value" and not node.kind:
        keys = cx.kinds_of(target)
        if name.text in FACETS and not (keys and cx.an.kinds.members(keys, VALUES, name.text)):
            return read_facet(cx, target, name, place)
        if keys is None and target.type is not ir.UNKNOWN:
            message = f"`{target.name}` is {cx.describe(target.type)}, and has no `{name.text}`"
            cx.out.unknown(
                "unknown-member",
                message,
                name.place,
                name.text,
                FACETS,
                f"a prop has {quoted(FACETS, 'and')}",
            )
            return unknown(place)
    return read_member(cx, target, name, spaces, want, place)
