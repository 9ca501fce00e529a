"""Plain data as Hoyle values, read by the type that is wanted, and the declarations that hold it."""

from hoyle.codex import build
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context
from hoyle.diagnostics import Place
from hoyle.syntax import nodes as n


def type_of_prop(prop: n.Prop) -> n.TypeExpr | None:
    """Its annotation, or what its first value shows, as far as reading data depends on it."""
    return prop.type or _type_shown(prop.first, prop.place)


def _type_shown(value: n.Expr | None, place: Place) -> n.TypeExpr | None:
    if isinstance(value, n.Text | n.Bool):
        return build.named_type("text" if isinstance(value, n.Text) else "bool", place)
    if isinstance(value, n.Call) and isinstance(value.callee, n.Name):
        return build.named_type(value.callee.text, place)
    if isinstance(value, n.ListOf) and value.items and (item := _type_shown(value.items[0], place)):
        return n.ListType(item, place=place)
    return None


def datum(context: Context, item: Item, wanted: n.TypeExpr | None, truth: bool = False) -> n.Expr:
    """A string is text where text is wanted, and else an expression. With `truth`, `true` may be 1."""
    place = item.place
    name = wanted.ref.name.text if isinstance(wanted, n.NamedType) else None
    if item.value is None:
        return n.Nothing(place=place)
    if item.is_text and name == "text":
        return n.Text(item.value, place=place)
    if isinstance(item.value, bool) and (name == "bool" or not truth):
        return n.Bool(item.value, place=place)
    if isinstance(wanted, n.NamedType) and name in context.catalog.records and (item.is_map or item.is_list):
        return _record(context, item, wanted.ref)
    if item.is_list:
        inner = wanted.item if isinstance(wanted, n.ListType) else None
        return n.ListOf(tuple(datum(context, element, inner) for element in item.value), place=place)
    if item.is_map:
        key, value = (wanted.key, wanted.value) if isinstance(wanted, n.MapType) else (None, None)
        entries = (
            (datum(context, Item(text, entry.key, entry.key), key), datum(context, entry, value))
            for text, entry in item.value.items()
        )
        return n.MapOf(tuple(entries), place=place)
    return context.expression(item)


def _record(context: Context, item: Item, record: n.Ref) -> n.Expr:
    """From a map of its fields, or a list of them in order."""
    place = item.place
    types = {field.name.text: field.type for field in context.catalog.records[record.name.text]}
    if item.is_map:
        arguments = [
            n.Argument(datum(context, entry, types.get(key)), n.Ident(key, place=entry.key), place=entry.key)
            for key, entry in item.value.items()
        ]
    else:
        ordered = iter(types.values())
        arguments = [
            n.Argument(datum(context, entry, next(ordered, None)), place=entry.place) for entry in item.value
        ]
    callee: n.Expr = n.Name(record.name.text, place=place)
    if record.pack:
        pack = n.Name(record.pack.text, place=place)
        callee = n.Member(pack, n.Ident(record.name.text, place=place), place=place)
    return n.Call(callee, tuple(arguments), place=place)


def fields(context: Context, item: Item) -> tuple[n.Parameter, ...]:
    made = []
    for name, field in item.value.items():
        wanted = context.annotation(field["type"] if field.is_map else field)
        default = datum(context, field["default"], wanted) if "default" in field else None
        made.append(n.Parameter(n.Ident(name, place=field.key), wanted, default, place=field.key))
    return tuple(made)


def records(context: Context, root: Item) -> list[n.Node]:
    return [
        n.Record(n.Ident(name, place=item.key), fields(context, item), place=item.key)
        for name, item in root.entries("records")
    ]


def enums(root: Item) -> list[n.Node]:
    return [
        n.Enum(n.Ident(name, place=item.key), tuple(map(build.ident, item.value)), place=item.key)
        for name, item in root.entries("enums")
    ]


def consts(context: Context, root: Item) -> list[n.Node]:
    made: list[n.Node] = []
    for name, item in root.entries("consts"):
        wanted = context.annotation(item["type"]) if "type" in item else None
        made.append(
            n.Const(
                n.Ident(name, place=item.key),
                datum(context, item["value"] if item.is_map else item, wanted),
                wanted,
                doc=item.plain("doc"),
                override=item.plain("override", False),
                place=item.key,
            )
        )
    return made
