"""How rules read a prop. With a `reader`, each of these also notes what was read."""

from typing import Any

from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.state.cells import Cell, make_cell, watch
from hoyle.runtime.state.objects import Object
from hoyle.values import STAGE, Symbol, symbol


def read(thing: Object, name: str, reader: Node | None) -> Any:
    return thing.values[name] if reader is None else watch(thing, name, reader)


def read_base(thing: Object | None, name: str, reader: Node | None) -> Any:
    if thing is None:
        return None
    if reader is not None:
        thing.readers[reader] = None
    cell = thing.cell(name)
    if cell is None or reader is None:
        return cell and cell.stored()
    return cell.watch_base(reader)


def read_ends(thing: Object | None, name: str, reader: Node | None) -> tuple[int | None, int | None]:
    """A first value may ask for these, even its own, so they never ask for one."""
    if thing is None:
        return None, None
    if reader is not None:
        thing.readers[reader] = None
    spec, early = thing.kind.props.get(name), thing.world.early
    if spec is None or not spec.ends:
        return (spec.low, spec.high) if spec else (None, None)
    if spec.first is None or name in thing.cells or thing.gone:
        cell = thing.cells.get(name) or make_cell(thing, spec)
    else:
        cell = early[thing, name] = early.get((thing, name)) or Cell(thing, spec, None)
    assert cell.ends is not None
    return cell.ends.read(reader)


def read_min(thing: Object | None, name: str, reader: Node | None) -> int | None:
    return read_ends(thing, name, reader)[0]


def read_max(thing: Object | None, name: str, reader: Node | None) -> int | None:
    return read_ends(thing, name, reader)[1]


def read_stage(thing: Object | None, name: str, reader: Node | None) -> Symbol | None:
    if thing is None:
        return None
    value, spec = read(thing, name, reader), thing.kind.props.get(name)
    if spec is None or (index := spec.stage_of(value)) < 0:
        return None
    return symbol(STAGE, spec.node.stages[index].name)


def in_stage(thing: Object | None, name: str, stage: str, mode: str, reader: Node | None) -> bool:
    if thing is None:
        return False
    value = thing.values[name] if reader is None else watch(thing, name, reader)
    if value is None:
        return False
    spec = thing.kind.props[name]
    wanted = spec.stage_index.get(stage)
    if wanted is None:
        return False
    if spec.numeric:
        # Only the edges that matter are compared, so that a moving value wakes nobody at the others.
        _, low, high, _, _ = spec.stages[wanted]
        reached = mode == "is at most" or low is None or value >= low
        holds = reached and (mode == "is at least" or high is None or value < high)
    else:
        index = spec.stage_of(value)
        holds = (index >= wanted or mode == "is at most") and (0 <= index <= wanted or mode == "is at least")
    return holds != (mode == "is not")
