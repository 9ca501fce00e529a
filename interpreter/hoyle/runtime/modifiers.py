"""Combines a stored value with the modifiers on it, exactly, so that their order cannot matter."""

from typing import TYPE_CHECKING, Any

from hoyle import numbers
from hoyle.numbers import ONE
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.graph import Node
from hoyle.runtime.kinds import ModifierSpec
from hoyle.runtime.library import OMITTED
from hoyle.runtime.lines import scale, still, times
from hoyle.runtime.reading import watch

if TYPE_CHECKING:
    from hoyle.runtime.cells import Cell
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

_MOST_EXACT_STACKS = 256


def lines_on(cell: "Cell") -> list[tuple[ModifierSpec, "Object", tuple[Any, ...]]]:
    """Each line that aims at the prop, open or shut, with its object and the values of its loops' names."""
    found: list[tuple[ModifierSpec, Object, tuple[Any, ...]]] = []
    if cell.spec.modifiers and cell.owner.active:
        found = [(spec, cell.owner, ()) for spec in cell.spec.modifiers]
    if cell.links:
        for link, all in cell.links.items():
            for each in all:
                found.append((link.spec, link.owner, each))
    return found


def unclamped(cell: "Cell") -> Any:
    """The effective value before its range is applied, worked out afresh."""

    def work_out(world: "World", owner: "Object") -> Any:
        derived = cell.spec.derived
        return still(modified(cell, derived(world, owner) if derived else cell.stored()))

    probe = Node(cell.world)
    value = probe.evaluate(work_out, cell.owner)
    probe.retire()
    return value


def modified(cell: "Cell", value: Any) -> Any:
    world, numeric = cell.world, cell.spec.numeric
    added: Any = 0
    boost: Any = ONE
    top = bottom = 1
    newest: tuple[bool, int, int] | None = None
    for spec, source, bindings in lines_on(cell):
        try:
            amount = spec.amount(world, source, *bindings) if bindings else spec.amount(world, source)
            if amount is OMITTED or (amount is None and numeric):
                continue
            op = spec.op
            if op == "=":
                rank = (amount is True, source.id, spec.position)
                if newest is None or rank >= newest:
                    newest, value = rank, amount
                continue
            stacks = ONE if source.kind.status is None else still(watch(source, "stacks", world.reader))
            if op == "*=":
                amount, count = still(amount), stacks // ONE
                if stacks % ONE or count > _MOST_EXACT_STACKS:
                    amount, count = numbers.power(amount, stacks), 1
                top *= amount**count
                bottom *= ONE**count
                continue
            if stacks != ONE:
                amount = times(amount, stacks)
            if op == "+=":
                added = added + amount
            elif op == "-=":
                added = added - amount
            else:
                boost = boost + amount
        except FAULTS as fault:
            world.record(fault, spec.node.place)
    if not numeric or value is None:
        return value
    value = value + added
    boost = still(boost)
    if boost == ONE and top == bottom:
        return value
    return scale(value, top * boost if boost > 0 else 0, bottom * ONE)
