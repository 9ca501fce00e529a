"""A checked program as JSON text and back, so that a game can start with no parser and no checker.

Each node is one row of a table, and is named by its position there, so what is shared stays shared. The
text is for the Hoyle that wrote it, and no other.
"""

import json
from typing import Any

from hoyle import ir
from hoyle.diagnostics import CellPlace, Column, Place
from hoyle.values import Dice, Symbol, symbol

_CLASSES = {name: cls for name, cls in vars(ir).items() if isinstance(cls, type)}
_SCALARS = {kind.name: kind for kind in vars(ir).values() if isinstance(kind, ir.Scalar)}


def dumps(program: ir.Program) -> str:
    nodes: list[object] = [program]
    rows = {id(program): 0}

    def data(value: object) -> object:
        """A list that does not stand for a tuple is inside a map, whose one key says what it stands for."""
        match value:
            case Symbol():
                return {"symbol": [value.domain, str(value)]}
            case Dice():
                return {"dice": str(value)}
            case None | int() | float() | str():
                return value
            case ir.Scalar(name):
                return {"scalar": name}
            case CellPlace():
                return {"cell": [value, value.of]}
            case Place():
                return {"place": value}
            case tuple():
                return [data(item) for item in value]
            case list():
                return {"list": [data(item) for item in value]}
            case frozenset():
                return {"set": sorted(value)}
            case dict():
                return {"map": [[data(key), data(item)] for key, item in value.items()]}
        if id(value) not in rows:
            rows[id(value)] = len(nodes)
            nodes.append(value)
        return {"node": rows[id(value)]}

    table = [[type(node).__name__, {k: data(v) for k, v in vars(node).items()}] for node in nodes]
    return json.dumps(table, separators=(",", ":"))


def loads(text: str) -> ir.Program:
    table = json.loads(text)
    nodes: list[Any] = [object.__new__(_CLASSES[name]) for name, _ in table]

    def value(data: Any) -> object:
        if type(data) is list:
            return tuple(map(value, data))
        if type(data) is not dict:
            return data
        [(form, inner)] = data.items()
        match form:
            case "node":
                return nodes[inner]
            case "place":
                return Place(*inner)
            case "cell":
                place = CellPlace(*inner[0])
                place.of = Column(*inner[1])
                return place
            case "scalar":
                return _SCALARS[inner]
            case "symbol":
                return symbol(*inner)
            case "dice":
                return Dice.parse(inner)
            case "set":
                return frozenset(inner)
            case "list":
                return list(map(value, inner))
        return {value(key): value(item) for key, item in inner}

    for node, (_, fields) in zip(nodes, table, strict=True):
        vars(node).update({name: value(data) for name, data in fields.items()})
    program: ir.Program = nodes[0]
    return program
