"""Combines a stored value with the modifiers on it, exactly, so that their order cannot matter."""

from typing import TYPE_CHECKING, Any

from hoyle import numbers
from hoyle.model.specs import OMITTED
from hoyle.numbers import ONE
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.reactive.lines import scale, still

if TYPE_CHECKING:
    from hoyle.runtime.state.cells import Aim, Cell
    from hoyle.runtime.state.objects import Object
    from hoyle.runtime.state.world import World

_MOST_EXACT_STACKS = 256


def lines_on(cell: "Cell") -> "list[Aim]":
    """Each line that aims at the prop, open or shut."""
    found: list[Aim] = []
    if cell.spec.modifiers and cell.owner.active:
        found = [(spec, cell.owner, ()) for spec in cell.spec.modifiers]
    if cell.links:
        for aims in cell.links.values():
            found += aims
    return found


def unclamped(cell: "Cell") -> object:
    """The effective value before its range is applied, worked out afresh."""

    def work_out(world: "World", owner: "Object") -> object:
        derived = cell.spec.derived
        return still(modified(cell, derived(world, owner) if derived else cell.stored()))

    probe = Node(cell.world)
    value = probe.evaluate(work_out, cell.owner, None)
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
            stacks = ONE if source.kind.status is None else source.stacks(world.reader)
            if op == "*=":
                amount, count = still(amount), stacks // ONE
                if stacks % ONE or count > _MOST_EXACT_STACKS:
                    amount, count = numbers.power(amount, stacks), 1
                top *= amount**count
                bottom *= ONE**count
                continue
            if stacks != ONE:
                amount = scale(amount, stacks, ONE)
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
