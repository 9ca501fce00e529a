"""What a name after a dot means: a pack's global, an enum's member, a field, a facet or a member."""

from hoyle import ir
from hoyle.check.analysis import WORLD
from hoyle.check.expressions.members import (
    FACETS,
    VALUES,
    near_members,
    read_facet,
    read_field,
    read_first,
    read_member,
)
from hoyle.check.expressions.words import (
    enum_member,
    global_value,
    has_field,
    ident_of,
    is_nearby,
    nearby_holds,
)
from hoyle.check.scope import Scope, checks, unknown
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.names import GLOBALS
from hoyle.diagnostics import quoted
from hoyle.model.functions import DICE_FIGURES
from hoyle.syntax import nodes
from hoyle.values import short_name

_PROPS = (ir.Read, ir.FirstOf)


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


def _may_qualify(cx: Scope, node: nodes.Expr) -> bool:
    """Whether it has the name of a pack or an enum, which most of what stands before a dot has not."""
    if isinstance(node, nodes.Name):
        return node.text in cx.an.names.qualifiers
    return isinstance(node, (nodes.Member, nodes.Ref)) and node.name.text in cx.an.names.qualifiers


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
    may_be_global = not node.kind and _may_qualify(cx, node.target)
    if may_be_global and (ref := as_ref(cx, node)):
        if found := names.resolve(ref, GLOBALS, cx.pack, cx.out):
            return global_value(cx, found[0], want, place)
        names.missing(ref, GLOBALS, "declaration", cx.pack, cx.out)
        return unknown(place)
    if may_be_global and (enum := _enum_named(cx, node)):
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
    if target.type is ir.DICE and not (name.text == "base" and isinstance(target, _PROPS)):
        if name.text in DICE_FIGURES:
            return ir.Builtin(DICE_FIGURES[name.text], (target,), type=ir.NUMBER, place=place)
        help = f"they have {quoted(DICE_FIGURES, 'and')}; to throw them, write `roll(…)`"
        cx.out.unknown(
            "unknown-member", f"dice have no `{name.text}`", name.place, name.text, DICE_FIGURES, help
        )
        return unknown(place)
    if isinstance(target.type, ir.RecordType):
        record = names.records[target.type.name]
        if name.text in record.parts or name.text not in FACETS or not isinstance(target, _PROPS):
            return read_field(cx, target, record, name, place)
    types = target.type.kinds if isinstance(target.type, ir.TypeType) else None
    if isinstance(target, _PROPS) and target.facet == "value" and not node.kind:
        keys = types or cx.kinds_of(target)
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
    if types and node.kind != "slot":
        if isinstance(target, ir.Value) and cx.an.kinds.shapes[target.value].entry.node.singleton:
            cx.need(WORLD, target.place, f"the singleton `{short_name(target.value)}`")
        return read_first(cx, target, types, name, want)
    return read_member(cx, target, name, spaces, want, place)
