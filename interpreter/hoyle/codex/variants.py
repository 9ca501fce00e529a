"""The types that `variation_axes` makes, and which of them a `become` leads to."""

from dataclasses import replace

from hoyle.codex import build
from hoyle.codex.catalog import TypeSource
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context, Scope
from hoyle.diagnostics import Note, Place, nearest
from hoyle.syntax import nodes as n

# What a type and a row of a `become`'s table cost, counted in YAML values.
_TYPE_SIZE = 50
_ROW_SIZE = 5


def variants_of(context: Context, source: TypeSource) -> list[TypeSource]:
    """One type for each axis and each declared type that matches it."""
    axes = source.body.entries("variation_axes")
    if not axes:
        return []
    prefix = f"{source.pack}." if source.pack else ""
    family: dict[tuple[str, str] | None, str] = {None: prefix + source.name}
    context.families.append(family)
    kept = {key: item for key, item in source.body.value.items() if key not in ("variation_axes", "recipes")}
    kept.pop("override", None)
    size = source.body.size() + _TYPE_SIZE
    made = []
    for axis, item in axes:
        context.axes.add(axis)
        for value in _matching(context, source, item["of"]):
            context.copy(size, item.key)
            traits = {trait.value: trait for trait in source.body.each("traits") + value.body.each("traits")}
            for name, ref in zip(value.trait_names(), value.text_traits, strict=False):
                traits.setdefault(name, Item(name, ref.place, ref.place))
            body = source.body.holding({**kept, "traits": item.holding(list(traits.values()))})
            name = f"{source.name}__{axis}_{value.name}"
            family[axis, value.name] = prefix + name
            made.append(replace(source, name=name, place=item.key, body=body))
    return made


def _matching(context: Context, source: TypeSource, match: Item) -> list[TypeSource]:
    catalog, wanted = context.catalog, build.match(match)
    context.mention(wanted.name, "tag" if wanted.kind == "tag" else "type")
    if wanted.kind == "tag":
        found = catalog.tagged.get(wanted.name.text, [])
    else:
        named = catalog.find(".".join(part.text for part in (wanted.pack, wanted.name) if part), source.pack)
        found = [named] if named else []
    if wanted.negated:
        left_out = {source, *found}
        found = [each for each in catalog.sources if each.form == "type" and each not in left_out]
    for value in found:
        extra = [item.key for key, item in value.body.entries() if key not in ("traits", "doc")]
        if extra := extra or [member.place for member in value.members]:
            message = f"`{value.name}` is a value of a variation axis, so it may declare only `traits`"
            notes = (Note(f"the axis of `{source.name}` that it matches", match.place),)
            context.report("bad-variant", message, extra[0], "move the rest into a trait", notes=notes)
        context.mention(n.Ident(value.name, place=wanted.place), "type")
    return sorted({value.name: value for value in found}.values(), key=lambda value: value.name)


def _misspells_none(scope: Scope, value: Item) -> bool:
    context = scope.context
    if context.catalog.find(value.value, scope.pack) or not nearest(value.value, ["none"]):
        return False
    known = ["none", *context.catalog.type_names()]
    return not context.refer(build.ident(value), known, "unknown-name", f"no type is called `{value.value}`")


def destination(scope: Scope, become: Item, subject: n.Expr) -> n.Expr | None:
    """The type that `subject` would become, which may be `none`; None if no type has anywhere to go."""
    context, place = scope.context, become.key
    changes = {axis: value for axis, value in become.entries() if axis != "subject"}
    if not changes and not become.damaged:
        context.report("missing-key", "`become` needs an axis, as in `{content: water}`", place)
    known = True
    for axis, value in changes.items():
        name = n.Ident(axis, place=value.key)
        message = f"no type has a variation axis `{axis}`"
        # `subject` is offered too: beside the axes, it is the one fixed key.
        is_axis = context.refer(name, {*context.axes, "subject"}, "unknown-axis", message)
        if not is_axis or _misspells_none(scope, value):
            known = False
        elif value.value != "none":
            context.mention(build.ident(value), "type")
            if not any((axis, value.value) in family for family in context.families):
                known = False
                if context.catalog.find(value.value, scope.pack) and not context.lost:
                    message = f"no axis `{axis}` has the value `{value.value}`, so nothing can become that"
                    context.report("bad-variant", message, value.place, severity="warning")

    if not (known and changes):
        return None
    values = {axis: changes[axis].value for axis in sorted(changes)}
    title = "variants with " + ", ".join(f"{axis} {value}" for axis, value in values.items())
    if (scope.pack, title) not in context.destinations:
        table = _table(scope, values, place)
        const = n.Const(n.Ident(title, place=place), table, place=place) if table.entries else None
        context.destinations[scope.pack, title] = const
    if context.destinations[scope.pack, title] is None:
        return None
    return n.Subscript(n.Name(title, place=place), build.call("type_of", place, subject), place=place)


def _table(scope: Scope, values: dict[str, str], place: Place) -> n.MapOf:
    """Takes each type to the one that differs from it by having those values on its axes."""
    rows = []
    # A pack cannot name the program's types.
    for family in (f for f in scope.context.families if scope.pack is None or "." in f[None]):
        scope.context.copy(len(family) * _ROW_SIZE, place)
        for position, member in family.items():
            moved = dict([position] if position else []) | values
            left = [entry for entry in moved.items() if entry[1] != "none"]
            if len(left) <= 1 and (goal := family.get(left[0] if left else None)):
                rows.append((build.type_ref(member, place), build.type_ref(goal, place)))
    return n.MapOf(tuple(rows), place=place)
