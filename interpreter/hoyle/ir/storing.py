"""A checked program as JSON text and back, so that a game can start with no parser and no checker.

Each value is one row of a table, and is named by its position there, so what is shared stays shared and what
is equal is written once. A row is a plain value, or a form and the earlier rows that it is made of. Nodes may
form circles, so they start empty, and a second table fills them. The text is for the Hoyle that wrote it.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from hoyle import ir
from hoyle.diagnostics import CellPlace, Column, Place
from hoyle.values import Dice, Symbol, symbol

_CLASSES = {name: cls for name, cls in vars(ir).items() if isinstance(cls, type)}
_SCALARS = {kind.name: kind for kind in vars(ir).values() if isinstance(kind, ir.Scalar)}


def _cell(parts: Iterator[Any]) -> CellPlace:
    place = CellPlace(*next(parts))
    place.of = Column(*next(parts))
    return place


_FORMS: dict[str, Callable[[Iterator[Any]], object]] = {
    "node": lambda parts: object.__new__(_CLASSES[next(parts)]),
    "map": lambda parts: dict(zip(next(parts), parts, strict=True)),
    "symbol": lambda parts: symbol(*parts),
    "scalar": lambda parts: _SCALARS[next(parts)],
    "dice": lambda parts: Dice.parse(*parts),
    "cell": _cell,
    "place": Place._make,
    "tuple": tuple,
    "list": list,
    "set": frozenset,
}


def dumps(program: ir.Program, files: Mapping[str, str] = {}) -> str:
    """`files` gives other names for those in places."""
    rows: list[object] = []
    known: dict[object, int] = {}
    nodes: list[tuple[int, object]] = []

    def row(key: object, content: object) -> int:
        if key not in known:
            known[key] = len(rows)
            rows.append(content)
        return known[key]

    def made(form: str, parts: Iterable[object], shared: bool = True) -> int:
        content = (form, *map(index, parts))
        return row(content if shared else object(), content)

    def index(value: object) -> int:
        match value:
            case Symbol():
                return made("symbol", (value.domain, str(value)))
            case Dice():
                return made("dice", [str(value)])
            case None | int() | float() | str():
                return row((type(value).__name__, repr(value)), value)
            case ir.Scalar(name):
                return made("scalar", [name])
            case CellPlace():
                return made("cell", (Place(*value), tuple(value.of)))
            case Place():
                return made("place", (files.get(value.file, value.file), *value[1:]))
            case tuple():
                return made("tuple", value)
            case frozenset():
                return made("set", sorted(value))
            case list():
                return made("list", value, shared=False)
            case dict():
                return made("map", (tuple(value), *value.values()), shared=False)
        key = value if isinstance(value, ir.Type) else id(value)
        if key not in known:
            known[key] = made("node", [type(value).__name__], shared=False)
            nodes.append((known[key], value))
        return known[key]

    index(program)
    fields = [[at, index(tuple(vars(node))), *map(index, vars(node).values())] for at, node in nodes]
    return json.dumps([rows, fields], separators=(",", ":"))


def loads(text: str) -> ir.Program:
    rows, fields = json.loads(text)
    at = rows.__getitem__
    for n, row in enumerate(rows):
        if type(row) is list:
            rows[n] = _FORMS[row[0]](map(at, row[1:]))
    for row in fields:
        parts = map(at, row)
        vars(next(parts)).update(zip(next(parts), parts, strict=True))
    program: ir.Program = rows[fields[0][0]]
    return program
