"""Values as an author would write them."""

from hoyle import ir
from hoyle.numbers import show_duration, show_number
from hoyle.values import Dice, Map, Record, Symbol, short_name

_MOST_SHOWN = 2_000  # Characters. Lists that share their parts can be vast when written out.


def show(value: object, kind: ir.Type, program: ir.Program, room: int = _MOST_SHOWN) -> str:
    """`kind` tells a duration from a number."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return show_duration(value) if kind == ir.DURATION else show_number(value)
    if isinstance(value, Symbol):
        return str(short_name(value))  # A plain text, even where that is the very symbol.
    if isinstance(value, str) and not isinstance(value, Dice):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    if isinstance(value, Record):
        fields = zip(program.records[value.name].fields, value, strict=True)
        inner = _listed([(f"{f.name}: ", item, f.type) for f, item in fields], program, room)
        return f"{short_name(value.name)}({inner})"
    if isinstance(value, Map):
        keys, items = (kind.key, kind.value) if isinstance(kind, ir.MapType) else (ir.UNKNOWN, ir.UNKNOWN)
        entries = [(f"{show(k, keys, program, room)}: ", v, items) for k, v in list(value.items())[:room]]
        return f"[{_listed(entries, program, room) or ':'}]"
    if isinstance(value, tuple):
        items = kind.item if isinstance(kind, ir.ListType) else ir.UNKNOWN
        return f"[{_listed([('', item, items) for item in value[:room]], program, room)}]"
    return str(value)


def _listed(entries: list[tuple[str, object, ir.Type]], program: ir.Program, room: int) -> str:
    parts = []
    for label, value, kind in entries:
        if room <= 2:
            parts.append("…")
            break
        parts.append(label + show(value, kind, program, room))
        room -= len(parts[-1]) + 2
    return ", ".join(parts)
