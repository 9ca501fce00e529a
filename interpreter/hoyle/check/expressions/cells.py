"""The rows and cells of a table, each read as the type that is wanted of it."""

from collections.abc import Iterable

from hoyle import ir, numbers
from hoyle.check.expressions.words import enum_member, type_value
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, checks, unknown
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import AMOUNTS, is_open
from hoyle.diagnostics import CellPlace, Place, has_errors, quoted
from hoyle.syntax import nodes
from hoyle.tables import cells
from hoyle.tables.cells import BadCell
from hoyle.tables.sheets import folded, near_heading, type_name


@checks(nodes.TableRows)
def table_rows(node: nodes.TableRows, cx: Scope, want: ir.Type | None) -> ir.Expr:
    if not isinstance(want, ir.ListType | ir.MapType):
        return unknown(node.place)
    item = want.item if isinstance(want, ir.ListType) else want.value
    fields = cx.an.names.records[item.name].parts if isinstance(item, ir.RecordType) else {}
    for heading in (heading for heading in node.headings if heading.text in fields):
        cx.out.refer(heading.place, (fields[heading.text],))
    rows = tuple(cx.expr(row, item) for _, row in node.items)
    keys = [cx.expr(key, getattr(want, "key", ir.TEXT)) for key, _ in node.items if key]
    _report_repeats(cx, keys)
    if isinstance(want, ir.ListType):
        return ir.ListOf(rows, type=want, place=node.place)
    return ir.MapOf(tuple(zip(keys, rows, strict=True)), type=want, place=node.place)


def _report_repeats(cx: Scope, keys: list[ir.Expr]) -> None:
    seen: dict[object, ir.Expr] = {}
    for key in keys:
        if isinstance(value := fold(cx.an, key), int | str) and seen.setdefault(value, key) is not key:
            help = f"the other is at {seen[value].place}; change or remove one"
            shown = cells.quote(value if isinstance(value, str) else numbers.show_number(value))
            cx.out.error("duplicate-key", f"the key {shown} is given twice", key.place, help)


@checks(nodes.TableCell)
def table_cell(node: nodes.TableCell, cx: Scope, want: ir.Type | None) -> ir.Expr:
    name = node.place.of.name if isinstance(node.place, CellPlace) else ""
    return _checked(cx, node, node.value, want or ir.NONE, f"`{name}`")


def _checked(cx: Scope, cell: nodes.TableCell, value: object, want: ir.Type, what: str) -> ir.Expr:
    """`value` is what the cell holds, or a part of that."""
    if isinstance(value, nodes.TableCell):
        return table_cell(value, cx, want)
    try:
        if value is None:
            raise BadCell(f"{what} is blank, and has no default", "fill it in, or give it a default")
        return _read(cx, cell, value, ir.NUMBER if is_open(want) else want, what)
    except numbers.NumberError as error:
        cx.out.error("bad-cell", f"{cells.quote(value)} cannot be used: {error}", cell.place)
    except BadCell as bad:
        wanted, help = cx.describe(ir.NUMBER if is_open(want) else want), bad.help
        if is_open(want) and not bad.message:
            help = "for any other type, state it where this is declared, as in `prop name: text`"
        if want is not ir.UNKNOWN or not has_errors(cx.an.out.diagnostics):
            message = bad.message or f"{what} must be {wanted}, but this is {cells.quote(value)}"
            cx.out.error("bad-cell", message, cell.place, help)
    return unknown(cell.place)


def _read(cx: Scope, cell: nodes.TableCell, value: object, want: ir.Type, what: str) -> ir.Expr:
    place, names = cell.place, cx.an.names
    if want is ir.NUMBER:
        return ir.Value(cells.number(value, cell.mark), type=want, place=place)
    if want is ir.TEXT or want is ir.BOOL:
        return ir.Value((cells.text_of if want is ir.TEXT else cells.truth)(value), type=want, place=place)
    if want is ir.DICE:
        return ir.Value(cells.dice(value, cell.mark), type=want, place=place)
    if want is ir.DURATION:
        return cx.expr(nodes.Duration(*cells.duration(value, cell.mark), place=place))
    match want:
        case ir.EnumType(name):
            return _member(cx, cells.text_of(value), names.enums[name], place)
        case ir.TypeType():
            return _type(cx, cells.text_of(value), place)
        case ir.ListType(item):
            parts = cells.items(value, item in AMOUNTS)
            items = tuple(_checked(cx, cell, part, item, f"each of {what}") for part in parts)
            return ir.ListOf(items, type=_list_of(items, want), place=place)
        case ir.MapType(key, item) if isinstance(value, dict):
            keys = [_checked(cx, cell, each, key, f"each key of {what}") for each in value]
            items = tuple(_checked(cx, cell, each, item, f"each of {what}") for each in value.values())
            _report_repeats(cx, keys)
            return ir.MapOf(tuple(zip(keys, items, strict=True)), type=want, place=place)
        case ir.RecordType(name) if isinstance(value, dict) and names.records[name].kind == "record":
            return ir.RecordOf(name, _fields(cx, cell, value, names.records[name]), type=want, place=place)
        case ir.MapType() | ir.RecordType():
            cells.text_of(value)
            raise BadCell(None, "only an object in JSON can fill one")
    help = "a cell can name a type, so declare it with `type` before the trait's name"
    raise BadCell(f"{what} is {cx.describe(want)}, which no cell can hold", help)


def _list_of(items: tuple[ir.Expr, ...], want: ir.ListType) -> ir.Type:
    """Its own type, by which a prop that states none is widened."""
    if isinstance(want.item, ir.TypeType):
        kinds = (item.type.kinds for item in items if isinstance(item.type, ir.TypeType))
        return ir.ListType(ir.TypeType(frozenset[str]().union(*kinds)))
    return ir.ListType(ir.NUMBER) if is_open(want.item) else want


def _no_such(cx: Scope, text: str, known: Iterable[str], help: str | None = None) -> BadCell:
    if folded(text) in ("none", "_", "n/a"):
        return BadCell(None, "leave it blank for the default")
    near = cx.out.near_miss(type_name(text), known)
    return BadCell(None, f"did you mean `{near}`?" if near else help)


def _member(cx: Scope, text: str, enum: Entry, place: Place) -> ir.Expr:
    wanted = folded(text), folded(type_name(text))
    name = text if text in enum.parts else next((each for each in enum.parts if folded(each) in wanted), None)
    if name is None:
        raise _no_such(cx, text, enum.parts, f"it has {quoted(enum.parts, 'and')}")
    return enum_member(cx, enum, nodes.Ident(name, place=place), place)


def _type(cx: Scope, text: str, place: Place) -> ir.Expr:
    names, known, name = cx.an.names, cx.an.folded_types, type_name(text)
    if not known:
        known.update((folded(each), each) for each in names.known(("type",), None))
    for spelling in text, name, known.get(folded(name), ""):
        if found := names.find(spelling, ("type",), cx.pack):
            return type_value(names.meant(found, place, cx.out), place)
    if cx.out.excuses(name):
        return unknown(place)
    raise _no_such(cx, text, known.values())


def _fields(cx: Scope, cell: nodes.TableCell, given: dict[str, object], record: Entry) -> tuple[ir.Expr, ...]:
    """A row has its cells by their fields' names, and an object inside a cell has its keys as written."""
    values, fields = {folded(key): value for key, value in given.items()}, []
    for name, part in record.parts.items():
        value, type = values.get(folded(name)), cx.an.type_of(part)
        if folded(name) not in values and isinstance(cell.place, CellPlace) and cell.place.of.name:
            others = (key for key in given if folded(key) not in map(folded, record.parts))
            if near := near_heading(name, others):
                message = f"`{near}` is not read, so `{name}` is not filled"
                cx.out.warn("unread-column", message, cell.place, f"did you mean `{name}`?")
        if value in (None, "") and part.node.default:
            fields.append(cx.an.value_of(part) or unknown(cell.place))
        else:
            read = _checked(cx, cell, None if value == "" else value, type, f"`{name}`")
            fields.append(cx.fit(read, type, f"`{name}`"))
    return tuple(fields)
