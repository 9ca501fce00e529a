"""Combines a stored value with the modifiers on it, exactly, so that their order cannot matter."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hoyle import numbers
from hoyle.model.specs import OMITTED, ModifierSpec
from hoyle.numbers import ONE
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.reactive.lines import Number, scale, still
from hoyle.values import Dice

if TYPE_CHECKING:
    from hoyle.runtime.state.cells import Aim, Cell
    from hoyle.runtime.state.objects import Object
    from hoyle.runtime.state.world import World

_MOST_EXACT_STACKS = 256

Apart = dict[tuple[str | int, str, bool], Any]  # By the group, the operator and whether it is a bonus.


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


def _powered(factor: Number, stacks: int) -> tuple[int, int]:
    """A factor once for each stack, as a base and a whole exponent."""
    if stacks % ONE or stacks // ONE > _MOST_EXACT_STACKS:
        return numbers.power(still(factor), stacks), 1
    return still(factor), stacks // ONE


def _set_apart(apart: "Apart", spec: ModifierSpec, amount: Any, stacks: int) -> None:
    """Keeps a line that is in a group, if it is the largest there so far, or one that adds dice."""
    op, sign = "+=" if spec.op == "-=" else spec.op, -1 if spec.op == "-=" else 1
    if isinstance(amount, Dice):
        amount = amount.times(sign * numbers.whole(stacks))
    elif op == "*=":
        base, count = _powered(amount, stacks)
        amount = Fraction(base, ONE) ** count
    else:
        amount = scale(amount, sign * stacks, ONE)
    is_bonus = size_of(amount) > (1 if op == "*=" else 0)
    key = spec.group or len(apart), op, is_bonus
    rival = apart.setdefault(key, amount)
    if rival is not amount and _outdoes(amount, rival, is_bonus):
        apart[key] = amount


def size_of(amount: Any) -> Any:
    return amount.mean if isinstance(amount, Dice) else amount


def _outdoes(amount: Any, rival: Any, is_bonus: bool) -> bool:
    """Dice of one mean are told apart by their spelling, so that order cannot matter."""
    if isinstance(amount, Dice):
        amount, rival = (amount.mean, amount), (rival.mean, rival)
    return bool(amount > rival if is_bonus else amount < rival)


def modified(cell: "Cell", value: Any) -> Any:
    world, numeric = cell.world, cell.spec.numeric
    added: Any = 0
    boost: Any = ONE
    top = bottom = 1
    newest: tuple[bool, int, int] | None = None
    apart: Apart | None = None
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
            if spec.group is not None or not numeric:
                if numeric or isinstance(amount, Dice):
                    _set_apart(apart := apart or {}, spec, amount, stacks)
                continue
            if op == "*=":
                amount, count = (still(amount), 1) if stacks == ONE else _powered(amount, stacks)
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
    if apart and value is not None:
        for (_, op, _), amount in apart.items():
            if op == "*=":
                top, bottom = top * amount.numerator, bottom * amount.denominator
            elif op == "boost":
                boost = boost + amount
            else:
                value = value + amount
    if not numeric or value is None:
        return value
    value = value + added
    boost = still(boost)
    if boost == ONE and top == bottom:
        return value
    return scale(value, top * boost if boost > 0 else 0, bottom * ONE)
