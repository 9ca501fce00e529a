"""Slots and their cells."""

from dataclasses import replace

from hoyle.codex import build
from hoyle.codex.catalog import Entry, TypeSource
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context, Scope
from hoyle.syntax import nodes as n

# The prop that the format fixes as the measure of `capacity`.
_MEASURE = "volume"


def slot(scope: Scope, entry: Entry) -> n.Slot:
    context, data = scope.context, entry.data
    base = entry.base if isinstance(entry.base, n.Slot) else n.Slot(entry.ident)
    made = replace(
        base,
        name=entry.ident,
        holds=context.optional(data, "holds") or base.holds,
        dormant=data.plain("dormant", base.dormant),
        ordered=data.plain("ordered", base.ordered),
        locked=data.plain("locked", base.locked),
        cell_count=context.optional(data, "cell_count") or base.cell_count,
        doc=data.plain("doc", base.doc),
        override=entry.under is not None,
        place=data.key,
    )
    if every := data.get("cell"):
        cell = _cell(scope, every)
        made.accepts, made.cell_height = cell.accepts, cell.height
    if cells := data.get("cells"):
        if others := [key for key in ("cell", "cell_count") if key in data]:
            last = data[[key for key in data.value if key in ("cells", *others)][-1]]
            message = f"`cells` lists every cell, so it cannot stand beside `{others[0]}`"
            context.report("key-conflict", message, last.key)
        made.cells = tuple(_cell(scope, cell) for cell in cells.value)
        made.accepts, made.cell_count, made.cell_height = (), None, None
    if capacity := data.get("capacity"):
        made.capacity = context.expression(capacity)
        made.capacity_of = base.capacity_of or n.Ident(_MEASURE, place=capacity.key)
    if placement := data.get("placement"):
        made.placement = tuple({way.value: build.ident(way) for way in placement.value}.values())
    if put_in := data.get("put_in"):
        made.put_in = scope.at("`put_in`", "instrument").time(put_in["duration"], whole=False)
    return made


def removed_slots(context: Context, source: TypeSource) -> tuple[str, ...]:
    """A trait may name a slot of another trait that it is mixed with."""
    catalog, names = context.catalog, source.body.each("remove_slots")
    for name in names:
        context.mention(build.ident(name), "slot")
        if name.value in dict(source.body.entries("slots")):
            message = f"`{source.name}` both declares the slot `{name.value}` and removes it"
            context.report("key-conflict", message, name.place)
        elif source.form == "type" and catalog.knows_traits(source) and name.value in catalog.members["slot"]:
            slots = {slot for kind, slot in catalog.inherited(source) if kind == "slot"}
            message = f"`{source.name}` inherits no slot `{name.value}`"
            context.refer(build.ident(name), slots, "undeclared-name", message, "warning")
    return tuple(name.value for name in names)


def _cell(scope: Scope, cell: Item) -> n.SlotCell:
    accepts = (build.match(cell["accept"]),) if cell.get("accept") else ()
    return n.SlotCell(accepts, scope.context.optional(cell, "max"), place=cell.place)
