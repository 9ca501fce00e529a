"""The tests `is` and `has`, and a mutation's share of its memory."""

from collections.abc import Callable, Sequence

from hoyle import ir, numbers, values
from hoyle.check.expressions.dotted import as_ref
from hoyle.check.expressions.members import ANY_LIST, far_members, find_members, once
from hoyle.check.expressions.words import holds_type_nearby, is_nearby
from hoyle.check.folding import fold
from hoyle.check.scope import Fields, Scope, checks, fixed, unknown
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Loose
from hoyle.check.symbols.fitting import is_open
from hoyle.check.symbols.kinds import NO_KINDS, Keys
from hoyle.diagnostics import Place, quoted
from hoyle.syntax import nodes


def kinds_meant(cx: Scope, node: nodes.Expr, what: str, also: Sequence[str] = ()) -> Keys | ir.Expr | None:
    """Where a type is expected: what a type, trait or tag matches, or a value that holds a type."""
    ref, want, an = as_ref(cx, node), cx.an.kinds.any_type, cx.an
    if ref is None:
        value = cx.value(node, want, what)
        return None if value.type is ir.UNKNOWN else value
    word, bare = ref.name.text, isinstance(node, nodes.Name)
    if bare and holds_type_nearby(cx, word):
        return cx.expr(node, want)
    if (found := an.kinds.find(ref, cx.pack, cx.out)) is not None:
        return found
    holders = [*an.names.find(word, ("const",), cx.pack), *far_members(cx, word, ("prop",))]
    if not ref.kind and (
        holders or (bare and is_nearby(cx, word)) or (ref.pack and ref.pack.text in an.names.packs)
    ):
        value = cx.value(node, want, what)
        return None if value.type is ir.UNKNOWN else value
    return an.kinds.matching(ref, cx.pack, cx.out, *also)


def concrete(cx: Scope, meant: Keys | ir.Expr | None) -> Keys | ir.Expr:
    return meant if isinstance(meant, ir.Expr) else cx.an.kinds.types_among(meant or NO_KINDS)


def _word(node: nodes.Expr) -> str | None:
    if isinstance(node, nodes.Ref):
        return node.name.text
    if isinstance(node, nodes.Nothing):
        return "none"
    return node.text if isinstance(node, nodes.Name | nodes.Word) else None


def _boolean(op: str, left: ir.Expr, right: ir.Expr, place: Place) -> ir.Expr:
    return ir.Binary(op, left, right, type=ir.BOOL, place=place)


def _is_not(subject: ir.Expr, test: Callable[[ir.Expr], ir.Expr], place: Place) -> ir.Expr:
    """The opposite of a test, except that both are false of `none`."""

    def opposite(value: ir.Expr) -> ir.Expr:
        exists = _boolean("!=", value, ir.Value(None, type=ir.NONE, place=place), place)
        return _boolean("and", exists, ir.Unary("not", test(value), type=ir.BOOL, place=place), place)

    return once(subject, opposite)


@checks(nodes.Is)
def is_test(node: nodes.Is, cx: Scope, want: ir.Type | None) -> ir.Expr:
    subject, word, place = cx.expr(node.subject), _word(node.what), node.place
    found: Sequence[Entry] = ()
    if isinstance(subject, ir.Read) and subject.facet in ("value", "stage"):
        found = [entry for entry in cx.an.meanings.get(subject, ()) if entry.kind != "memory"]
        is_stage = any(word in entry.parts for entry in found)
        if word and (is_stage or (isinstance(node.what, nodes.Ref) and node.what.kind == "stage")):
            return _stage_test(cx, node, subject, found, word)
    if isinstance(node.what, nodes.Nothing) and node.mode in ("is", "is not"):
        return _boolean("==" if node.mode == "is" else "!=", subject, cx.expr(node.what), place)
    if subject.type is ir.UNKNOWN:
        return ir.Value(False, type=ir.BOOL, place=place)
    if isinstance(subject.type, ir.EnumType | ir.StageType) or subject.type is ir.REASON:
        return _symbol_test(cx, node, subject)
    if isinstance(subject.type, ir.ObjectType | ir.TypeType) or subject.type is ir.NONE:
        return _type_test(cx, node, subject, word)
    if isinstance(subject, ir.Read) and found and word and not isinstance(subject.type, ir.ListType):
        return _stage_test(cx, node, subject, found, word)
    help = "write `has`" if isinstance(subject.type, ir.ListType) else "to compare values, write `==`"
    cx.mismatch(subject, "an object, or a prop with stages", "what stands before `is`", help)
    return ir.Value(False, type=ir.BOOL, place=place)


def _stage_test(cx: Scope, node: nodes.Is, subject: ir.Read, found: Sequence[Entry], word: str) -> ir.Expr:
    place = node.what.place
    if cx.module.codex and found:
        found = cx.an.kinds.members(cx.an.kinds.all, ("prop",), subject.name)
    stages = [entry.parts[word] for entry in found if word in entry.parts]
    known = list(dict.fromkeys(stage for entry in found for stage in entry.parts))
    if stages:
        cx.out.refer(place, stages)
    elif found and cx.module.codex and not known:
        cx.out.loose.append(Loose("stage", word, place))
    elif found and not any(
        isinstance(part, nodes.Broken) and not part.name for e in found for part in e.node.body
    ):
        message = f"`{subject.name}` has no stage `{word}`" if known else f"`{subject.name}` has no stages"
        help = f"its stages are {quoted(known, 'and')}" if known else "to compare values, write `==`"
        cx.out.unknown("unknown-stage", message, place, word, known, help)
    return ir.InStage(subject.target, subject.name, word, node.mode, type=ir.BOOL, place=node.place)


def _symbol_test(cx: Scope, node: nodes.Is, subject: ir.Expr) -> ir.Expr:
    type, place = subject.type, node.place
    other = cx.value(node.what, type, f"what follows `{node.mode}`")
    if node.mode == "is":
        return _boolean("==", subject, other, place)
    if node.mode == "is not":
        return _is_not(subject, lambda value: _boolean("==", value, other, place), place)
    if isinstance(type, ir.EnumType):
        left, right = (ir.Builtin("rank", (side,), type=ir.NUMBER, place=place) for side in (subject, other))
        return _boolean(">=" if node.mode == "is at least" else "<=", left, right, place)
    if isinstance(type, ir.StageType) and isinstance(other, ir.Value) and other.value in type.names:
        at = type.names.index(other.value)
        names = type.names[at:] if node.mode == "is at least" else type.names[: at + 1]
        items = tuple(ir.Value(values.symbol(values.STAGE, name), type=type, place=place) for name in names)
        return _boolean("in", subject, ir.ListOf(items, type=ir.ListType(type), place=place), place)
    if other.type is not ir.UNKNOWN:
        cx.out.error("type-mismatch", f"`{node.mode}` needs the name of a stage", other.place)
    return unknown(place)


def _type_test(cx: Scope, node: nodes.Is, subject: ir.Expr, word: str | None) -> ir.Expr:
    place = node.place
    if node.mode not in ("is", "is not"):
        message = f"`{node.mode}` compares stages, but this is {cx.describe(subject.type)}"
        cx.out.error("type-mismatch", message, subject.place, "name a prop that has stages")
        return unknown(place)
    if word == "gone" and isinstance(node.what, nodes.Name) and not isinstance(subject.type, ir.TypeType):
        if node.mode == "is":
            return ir.IsGone(subject, type=ir.BOOL, place=place)
        return _is_not(subject, lambda value: ir.IsGone(value, type=ir.BOOL, place=place), place)
    is_mutation = isinstance(subject.type, ir.TypeType) and word in subject.type.mutations
    if is_mutation and not cx.an.names.find(word or "", ("type", "trait"), cx.pack):
        return _symbol_test(cx, node, subject)
    kinds = concrete(cx, kinds_meant(cx, node.what, "what follows `is`", ["gone"]))
    if node.mode == "is":
        return ir.Is(subject, kinds, type=ir.BOOL, place=place)
    if isinstance(kinds, frozenset) and not getattr(subject.type, "mutations", None):
        return ir.Is(subject, cx.an.kinds.concrete - kinds, type=ir.BOOL, place=place)
    return _is_not(subject, lambda value: ir.Is(value, kinds, type=ir.BOOL, place=place), place)


def kinds_or_mutation(
    cx: Scope, node: nodes.Expr, holder: ir.Expr, what: str
) -> tuple[Keys | ir.Expr | None, str | None]:
    """What `has` or `remove` names. A mutation is looked up on its holder, and may share a type's name."""
    keys, kinds = cx.kinds_of(holder), cx.an.kinds
    if holder.type is ir.UNKNOWN:
        keys = kinds.all
    if not isinstance(node, nodes.Name) or keys is None:
        return kinds_meant(cx, node, what), None
    word, name = node.text, nodes.Ident(node.text, place=node.place)
    if word in kinds.mutations and not holds_type_nearby(cx, word):
        same_name = kinds.find(nodes.Ref(name), cx.pack, cx.out)
        if same_name is None or kinds.members(keys, ("mutation",), word):
            find_members(cx, holder, name, ("mutation",))
            return same_name or NO_KINDS, word
    gainable = [other for other in sorted(kinds.mutations) if kinds.members(keys, ("mutation",), other)]
    return kinds_meant(cx, node, what, gainable), None


@checks(nodes.Has)
def has_test(node: nodes.Has, cx: Scope, want: ir.Type | None) -> ir.Expr:
    subject = cx.expr(node.subject, ANY_LIST)
    each = subject.type.item if isinstance(subject.type, ir.ListType) else subject.type
    if isinstance(each, ir.TypeType) and each is not subject.type and each.mutations:
        return _boolean("in", cx.value(node.what, each, "what follows `has`"), subject, node.place)
    if not isinstance(each, ir.ObjectType) and not is_open(each):
        help = "to look for a value, write `x in xs`" if each is not subject.type else None
        cx.mismatch(subject, "an object, a slot or a list of objects", "what stands before `has`", help)
        return unknown(node.place)
    kinds, mutation = kinds_or_mutation(cx, node.what, subject, "what follows `has`")
    return ir.Has(subject, concrete(cx, kinds), mutation, type=ir.BOOL, place=node.place)


@checks(nodes.Share)
def share(node: nodes.Share, cx: Scope, want: ir.Type | None) -> ir.Expr:
    place, constant = node.place, cx.inner(fixed("a mutation's share"))
    part = constant.value(node.share, ir.NUMBER, "the share")
    if (folded := fold(cx.an, part)) is not None and not 0 <= folded <= numbers.ONE:
        message = f"a share must be from 0% to 100%, but this is {numbers.show_number(folded * 100)}%"
        cx.out.error("bad-share", message, part.place, "write it with a percent sign, as in `60%`")
    least = constant.optional(node.least, ir.NUMBER, "the count after `after`")
    if least and (fold(cx.an, least) or 0) < 0:
        cx.out.error("bad-count", "the count after `after` cannot be below 0", least.place)
    this = cx.this(node.memory.place)
    found = find_members(cx, this, node.memory, ("prop",))
    if found and found[0].kind != "memory":
        cx.out.error(
            "type-mismatch", f"`{node.memory.text}` is a {found[0].noun}, not a memory", node.memory.place
        )
    type = cx.an.type_of(found[0]) if found and found[0].kind == "memory" else ANY_LIST
    each = type.item if isinstance(type, ir.ListType) else ir.UNKNOWN
    local, inner = ir.Local("each record", each, place=place), cx.inner()
    inner.fields = Fields(
        local, cx.an.names.records[each.name] if isinstance(each, ir.RecordType) else None, False
    )
    cx.out.scopes.append((place, inner))
    test = inner.test(node.test, "what follows `match`")

    kept = ir.Read(this, node.memory.text, type=type, place=node.memory.place)
    item = ir.LocalOf(local, type=each, place=place)
    matching = ir.Query(local, kept, test, (), None, item, type=type, place=place)
    size, matches = (ir.Aggregate("count", some, type=ir.NUMBER, place=place) for some in (kept, matching))
    enough = _boolean(">", size, ir.Value(0, type=ir.NUMBER, place=place), place)
    if least:
        total = ir.Read(this, ir.total_of(node.memory.text), type=ir.NUMBER, place=least.place)
        enough = _boolean("and", _boolean(">=", total, least, least.place), enough, place)
    needed = ir.Binary("*", part, size, type=ir.NUMBER, place=place)
    whole = _boolean("and", enough, _boolean(">=", matches, needed, place), place)
    cx.an.shares[whole] = node.memory.text, part, least, matching
    return whole
