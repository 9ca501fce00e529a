"""Finds a member on the types that an object may have, and reads it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hoyle import ir
from hoyle.check.scope import Scope, unknown
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Loose
from hoyle.check.symbols.fitting import fits, is_open
from hoyle.check.symbols.kinds import Keys
from hoyle.diagnostics import Note, Place, quoted
from hoyle.syntax import nodes

Spaces = tuple[str, ...]

VALUES = ("prop", "slot")
NAVIGATION = ("parent", "contents", "statuses")
FACETS = ("base", "min", "max", "stage")
ANY_LIST = ir.ListType(ir.UNKNOWN)


def near_members(cx: Scope, name: str, spaces: Spaces) -> Sequence[Entry]:
    """The members of `self` that come before globals: those that the author of this body could see."""
    found = cx.an.kinds.members(cx.holder.near, spaces, name) if cx.holder else ()
    return (
        [e for e in found if cx.an.names.visible(cx.pack, e.module.pack)]
        if found and (cx.pack or cx.an.names.outside)
        else found
    )


def far_members(cx: Scope, name: str, spaces: Spaces) -> Sequence[Entry]:
    """The members of any type that `self` may be."""
    return cx.an.kinds.members(cx.an.kinds.closed(cx.holder.kinds), spaces, name) if cx.holder else ()


def find_members(cx: Scope, target: ir.Expr, name: nodes.Ident, spaces: Spaces) -> Sequence[Entry]:
    """The members that `target.name` may be. Where the lack of one is no error, those of any other type."""
    kinds = cx.kinds_of(target)
    if kinds is None:
        if target.type is not ir.UNKNOWN:
            is_list = isinstance(target.type, ir.ListType)
            help = f"read it of one item, as in `first(xs).{name.text}`, or use `for`" if is_list else None
            if is_list and name.text in ("count", "length", "size", "first", "last"):
                help = f"write `{name.text if name.text in ('first', 'last') else 'count'}(xs)`"
            cx.out.error(
                "unknown-member", f"{cx.describe(target.type)} has no `{name.text}`", name.place, help
            )
        return ()
    return find_on_kinds(cx, kinds, name, spaces, target)


def find_on_kinds(
    cx: Scope, kinds: Keys, name: nodes.Ident, spaces: Spaces, target: ir.Expr | None = None
) -> Sequence[Entry]:
    found = cx.an.kinds.members(kinds, spaces, name.text)
    if not found:
        found = cx.an.kinds.members(cx.an.kinds.all, spaces, name.text)
        if not cx.module.codex or (not found and spaces[0] not in VALUES):
            report_lack(cx, kinds, name, spaces, found, target)
            found = () if kinds else found
        elif not found:
            cx.out.loose.append(Loose(spaces[0], name.text, name.place))
    if found:
        cx.out.refer(name.place, found)
    return found


def report_lack(
    cx: Scope,
    keys: Keys,
    name: nodes.Ident,
    spaces: Spaces,
    elsewhere: Sequence[Entry],
    target: ir.Expr | None,
) -> None:
    kinds, word = cx.an.kinds, name.text
    is_above = isinstance(target, ir.Parent | ir.Ancestor)
    if not keys.isdisjoint(kinds.incomplete) or (is_above and cx.an.survey.broken_body):
        return
    if not keys:
        _report_no_type(cx, name, spaces, target)
        return
    noun = "" if spaces == VALUES else f"{'formula or action' if spaces[0] == 'function' else spaces[0]} "
    subject = "no object has any" if keys == kinds.all else f"{kinds.describe(keys)} has no"
    if isinstance(target, ir.Ancestor):
        subject = "no possible ancestor has any"
    known = kinds.member_names(keys, spaces) | set(NAVIGATION if spaces == VALUES else ())
    other = cx.an.kinds.members(keys, ("prop", "slot", "function", "interaction", "mutation"), word)
    help = f"it has {quoted(sorted(known), 'and')}" if known and noun else None
    if other:
        help, known = f"`{word}` is {_usage(other[0])}", set()
    elif elsewhere:
        owners = quoted(dict.fromkeys(e.owner or "a mutation" for e in elsewhere), "and", 4)
        help = f"`{word}` exists, but on {owners}"
    notes = _why_those_types(cx, target, keys)
    if elsewhere and cx.out.near_miss(word, known) and elsewhere[0].place.file:
        notes.append(Note(f"`{word}` exists, but on `{elsewhere[0].owner}`", elsewhere[0].place))
    cx.out.unknown("unknown-member", f"{subject} {noun}`{word}`", name.place, word, known, help, notes)


def _usage(entry: Entry) -> str:
    name = entry.name
    return {
        "formula": f"a formula: call it, as in `{name}(…)`",
        "action": f"an action: call it, as in `{name}(…)`",
        "interaction": f"an interaction: write `do x.{name}`",
        "mutation": f"a mutation: test it with `x has {name}`",
    }.get(entry.kind, f"a {entry.noun}")


def _report_no_type(cx: Scope, name: nodes.Ident, spaces: Spaces, target: ir.Expr | None) -> None:
    message = f"no type is possible here, so `{name.text}` cannot be checked"
    help = "this reads as `none` until some type can be there"
    if isinstance(target, ir.Parent | ir.Ancestor) and isinstance(target.target.type, ir.ObjectType):
        help = f"no slot accepts {cx.describe(target.target.type)}, so it never has a parent"
    exists = cx.an.kinds.members(cx.an.kinds.all, spaces, name.text)
    known = () if exists else cx.an.kinds.member_names(cx.an.kinds.all, spaces)
    cx.out.unknown("no-possible-type", message, name.place, name.text, known, help, severity="warning")


def _why_those_types(cx: Scope, target: ir.Expr | None, keys: Keys) -> list[Note]:
    kinds = cx.an.kinds
    inner = cx.kinds_of(target.target) if isinstance(target, ir.Parent) else None
    notes: list[Note] = []
    for slot in kinds.slots_of(keys) if inner and keys != kinds.all else ():
        if inner and len(notes) < 3 and not kinds.held_by([slot]).isdisjoint(inner):
            accepts = ", ".join(ref.name.text for ref in slot.node.accepts)
            text = f"`slot {slot.name}" + (f" accepts {accepts}`" if accepts else "`, which accepts anything")
            owner = kinds.describe(slot.holder.kinds if slot.holder else keys)
            verb = "is" if owner == kinds.describe(keys) else "can be"
            notes.append(Note(f"`parent` {verb} {owner} here, because of {text}", slot.place))
    return notes


def path_of(value: ir.Expr) -> tuple[object, ...] | None:
    """What names an expression that is the same wherever it is written, such as `self.mate`."""
    if isinstance(value, ir.Self):
        return ("self",)
    if isinstance(value, ir.LocalOf):
        return (value.local,)
    if isinstance(value, ir.Parent | ir.Read | ir.Field) and (base := path_of(value.target)):
        return (*base, type(value), getattr(value, "name", None), getattr(value, "index", None))
    return None


def once(value: ir.Expr, use: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
    """`use(value)`, where `use` names it several times, with `value` still worked out only once."""
    if path_of(value):
        return use(value)
    place, local = value.place, ir.Local("that one", value.type, place=value.place)
    item = use(ir.LocalOf(local, type=value.type, place=place))
    source = ir.ListOf((value,), type=ir.ListType(value.type), place=place)
    query = ir.Query(local, source, None, (), None, item, type=ir.ListType(item.type), place=place)
    return ir.Aggregate("first", query, type=item.type, place=place)


def settle(
    cx: Scope,
    target: ir.Expr,
    name: nodes.Ident,
    found: Sequence[Entry],
    agree: Callable[[Sequence[Entry]], bool],
    suits: Callable[[Entry], bool],
) -> tuple[ir.Expr, Sequence[Entry]]:
    """Where types give one name to members that differ, those that must be meant.

    The target then reads as `none` when it is of any other type.
    """
    kinds, keys = cx.an.kinds, getattr(target.type, "kinds", cx.an.kinds.all)
    known = cx.facts.get(path_of(target) or (), kinds.all)
    filters: list[Callable[[Entry], bool]] = [
        lambda entry: entry in kinds.members(keys & known, (entry.space,), entry.name),
        lambda entry: cx.an.names.visible(cx.pack, entry.module.pack),
        suits,
        lambda entry: entry.module.pack == cx.pack,
        lambda entry: not entry.built_in,
    ]
    if cx.module.codex:
        filters.append(lambda entry: agree([meant[0], entry]))
    meant = found
    for keep in filters:
        meant = [entry for entry in meant if keep(entry)] or meant
        if agree(meant):
            break
    else:
        other = next((entry for entry in meant if not agree([meant[0], entry])), meant[-1])
        cx.out.error(
            "ambiguous-member",
            f"`{name.text}` is {_summary(cx, meant[0])} on `{meant[0].owner}`, "
            f"but {_summary(cx, other)} on `{other.owner}`, and this may be either",
            name.place,
            f"test which it is first, as in `x is {meant[0].owner} and …`, or give it a narrower type",
            *(Note(f"`{entry.owner}` declares it here", entry.place) for entry in (meant[0], other)),
        )
        return target, ()
    spaces = {entry.space for entry in meant}
    unmeant = {
        key
        for space in spaces
        for key, entry in kinds.owners(keys, space, name.text).items()
        if entry not in meant
    }
    if not unmeant:
        return target, meant
    made = ir.TypeType if isinstance(target.type, ir.TypeType) else ir.ObjectType
    type, place = made(keys - unmeant), target.place

    def only(value: ir.Expr) -> ir.Expr:
        test = ir.Is(value, type.kinds & kinds.concrete, type=ir.BOOL, place=place)
        return ir.Conditional(test, value, ir.Value(None, type=ir.NONE, place=place), type=type, place=place)

    return once(target, only), meant


def _summary(cx: Scope, entry: Entry) -> str:
    if entry.space == "function":
        parameters = ", ".join(local.name for local, _ in cx.an.function(entry).parameters)
        return f"the {entry.kind} `{entry.name}({parameters})`, giving {cx.describe(cx.an.type_of(entry))},"
    return "a slot" if entry.kind == "slot" else cx.describe(cx.an.type_of(entry))


def _type_of_all(cx: Scope, found: Sequence[Entry]) -> ir.Type | None:
    """Slots come last among members of one name."""
    if found[-1].kind != "slot":
        return cx.an.type_of_all(found)
    return ir.ListType(ir.ObjectType(cx.an.kinds.held_by(found))) if found[0].kind == "slot" else None


def read_member(
    cx: Scope, target: ir.Expr, name: nodes.Ident, spaces: Spaces, want: ir.Type | None, place: Place
) -> ir.Expr:
    """`target.name`, for a prop, a derived value, a memory, a slot, or one of the built-in ways about."""
    word, keys = name.text, cx.kinds_of(target)
    if word in NAVIGATION and spaces == VALUES and keys is not None:
        own = cx.an.kinds.members(keys, ("prop",) if word == "contents" else VALUES, word)
        if not any(cx.an.names.visible(cx.pack, entry.module.pack) for entry in own):
            return navigate(cx, target, word, place)
    if word == ir.MUTATIONS and keys is not None and not cx.an.kinds.members(keys, VALUES, word):
        return ir.ListOf((), type=cx.an.type_of(cx.an.kinds.mutations_prop), place=place)
    found = find_members(cx, target, name, spaces)
    type = _type_of_all(cx, found) if found else ir.UNKNOWN
    if type is None:

        def suits(entry: Entry) -> bool:
            if entry.kind == "slot":
                return isinstance(want, ir.ListType)
            return fits(cx.an.type_of(entry), want or ir.UNKNOWN, cx.an.kinds)

        target, found = settle(cx, target, name, found, lambda some: bool(_type_of_all(cx, some)), suits)
        type = (found and _type_of_all(cx, found)) or ir.UNKNOWN
    if found[0].kind == "slot" if found else spaces[0] == "slot":
        return _noted(
            cx, ir.Items(target, word, type=ANY_LIST if is_open(type) else type, place=place), found
        )
    return _noted(cx, ir.Read(target, word, type=cx.an.kinds.live(type), place=place), found)


def read_first(cx: Scope, target: ir.Expr, kinds: Keys, name: nodes.Ident, want: ir.Type | None) -> ir.Expr:
    """`jab.cost`, where `target` is one of those types."""
    an, place = cx.an, target.place.to(name.place)
    found = find_on_kinds(cx, kinds, name, ("prop",))
    if found and an.type_of_all(found) is None:

        def suits(entry: Entry) -> bool:
            return fits(an.type_of(entry), want or ir.UNKNOWN, an.kinds)

        target, found = settle(cx, target, name, found, lambda some: bool(an.type_of_all(some)), suits)
    type = (found and an.type_of_all(found)) or ir.UNKNOWN
    return _noted(cx, ir.FirstOf(target, name.text, type=type, place=place), found)


def _noted(cx: Scope, value: ir.Expr, found: Sequence[Entry]) -> ir.Expr:
    cx.an.meanings[value] = found
    return value


def navigate(cx: Scope, target: ir.Expr, word: str, place: Place) -> ir.Expr:
    """`parent`, `statuses`, `contents`, or `every` slot's objects."""
    kinds, keys = cx.an.kinds, cx.kinds_of(target)
    if keys is None:
        return unknown(place)
    if word == "parent":
        return ir.Parent(target, type=ir.ObjectType(kinds.parents(keys)), place=place)
    if word == "statuses":
        return ir.Contents(target, "statuses", type=ir.ListType(ir.ObjectType(kinds.statuses)), place=place)
    type = ir.ListType(ir.ObjectType(kinds.inside(keys)))
    return ir.Contents(target, "every" if word == "every" else "contents", type=type, place=place)


def _has_range(entry: Entry) -> bool:
    return entry.kind == "prop" and bool(entry.node.low or entry.node.high)


def read_facet(cx: Scope, read: ir.Read | ir.FirstOf, name: nodes.Ident, place: Place) -> ir.Expr:
    """`p.base`, `p.min`, `p.max` or `p.stage`."""
    found, type, word = cx.an.meanings.get(read, ()), read.type, name.text
    checked = bool(found) and not cx.module.codex
    if word == "base" and checked and all(entry.kind == "derived" for entry in found):
        message = f"`{read.name}` is a derived value, so it has no stored value for `.base` to read"
        cx.out.error("unknown-member", message, name.place, "leave out `.base`")
    elif word == "stage":
        type = ir.StageType(tuple(dict.fromkeys(stage for entry in found for stage in entry.parts)))
        cx.an.staged[type] = found
        if not type.names or found[0].kind == "memory":
            type = ir.UNKNOWN
            if checked and not cx.an.survey.broken_block:
                cx.out.error("unknown-member", f"`{read.name}` has no stages", name.place)
    elif word != "base" and checked and not any(map(_has_range, found)):
        message = f"`{read.name}` has no range, so its `{word}` is always `none`"
        cx.out.warn("no-range", message, name.place, f"give it one: `prop {read.name} = … in 0..100`")
    return _noted(cx, replace(read, facet=word, type=type, place=place), found)  # type: ignore[arg-type]


def read_field(cx: Scope, target: ir.Expr, record: Entry, name: nodes.Ident, place: Place) -> ir.Expr:
    """A field of a record or an event."""
    fields = field_names(record)
    if name.text not in fields:
        message = f"the {record.kind} `{record.name}` has no field `{name.text}`"
        help = f"it has {quoted(fields, 'and')}" if fields else None
        cx.out.unknown("unknown-member", message, name.place, name.text, fields, help)
        return unknown(place)
    type: ir.Type = ir.BOOL
    if part := record.parts.get(name.text):
        cx.out.refer(name.place, (part,))
        type = cx.an.kinds.live(cx.an.type_of(part))
    return ir.Field(target, fields.index(name.text), type=type, place=place)


def field_names(record: Entry) -> list[str]:
    return [*record.parts, "cancelled"] if record.kind == "event" else list(record.parts)
