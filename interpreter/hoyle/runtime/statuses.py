"""Applying a status, by its way of stacking."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from hoyle.check import ir
from hoyle.compile.statements import CANCELLED
from hoyle.numbers import ONE
from hoyle.runtime import mutations
from hoyle.runtime.cells import Countdown
from hoyle.runtime.errors import RuleError, spend
from hoyle.runtime.events import emit
from hoyle.runtime.graph import Node
from hoyle.runtime.kinds import Kind
from hoyle.runtime.library import OMITTED
from hoyle.runtime.lifecycle import Given, bring_in, conceive, destroy, discard, displace, give_first_values
from hoyle.runtime.objects import Object
from hoyle.runtime.reactions import Upkeep
from hoyle.runtime.reading import STATUSES, items, read, read_base
from hoyle.runtime.writing import write, write_sum
from hoyle.values import short_name

if TYPE_CHECKING:
    from hoyle.runtime.world import World

_DURATION = 3  # The position of that field of `applying`.


def equip(kind: Kind) -> None:
    assert kind.status is not None
    kind.props["stacks"].when_empty = kind.props["remaining"].when_empty = destroy
    if kind.status.policy == "strongest":
        kind.wiring.append(lambda status: Upkeep(status, _is_misplaced, _elect_among))
        kind.after_destroy = _elect_among


def _alike(holder: Object | None, kind: Kind, reader: Node | None = None) -> list[Object]:
    return [status for status in items(holder, STATUSES, reader) or () if status.kind is kind]


def _set_time(status: Object, duration: int | None) -> None:
    cell = status.cells["remaining"]
    assert isinstance(cell, Countdown)
    cell.run_for(duration)
    status.world.relink()


def apply(
    name: str | None, given: Given, target: Object | None, duration: Any, source: Object | None
) -> None:
    if name is None or target is None or target.gone or duration is None:
        return
    world = target.world
    kind = world.engine.kind(name)
    if kind.status is None:
        raise RuleError("wrong-object", f"`{short_name(name)}` is no status, so it cannot be applied")
    newcomer = conceive(world, kind, given if source is None else {**given, "source": source})
    newcomer.parent, newcomer.slot = target, target.slot_named(STATUSES)
    give_first_values(newcomer)
    if duration is OMITTED:
        duration = newcomer.cells["remaining"].base
    event = emit(world, "applying", [target, source, newcomer, duration, False, False, 0])
    duration = event[_DURATION]
    older = _alike(target, kind)
    if len(older) > 3:
        spend(world, len(older) * (24 if kind.status.policy == "strongest" else 1))
    survivor = None
    wanted = not (event[CANCELLED] or target.gone or newcomer.gone) and newcomer.values["stacks"] > 0
    if wanted and (duration is None or duration > 0):
        survivor = _take_hold(newcomer, kind.status, older, duration)
    # One that was not let in need only be made gone if something could have seen it.
    seen = "applying" in world.engine.heard or world.journal is not None or len(kind.made_at_birth) > 1
    if seen and not newcomer.born and not newcomer.gone:
        discard(newcomer)
    if survivor is not None:
        emit(world, "applied", [target, source, survivor, not older, False, False, 0])


def _take_hold(
    newcomer: Object, status: ir.Status, older: list[Object], duration: int | None
) -> Object | None:
    policy, holder = status.policy, newcomer.parent
    if older and policy in ("keep", "extend", "stack"):
        first = older[0]
        if policy == "extend":
            left = first.cells["remaining"].stored()
            if left is not None and (duration is None or duration > left):
                _set_time(first, duration)
            for name, spec in newcomer.kind.props.items():
                if name not in ("stacks", "remaining", ir.MUTATIONS) and not spec.derived:
                    write(first, name, read_base(newcomer, name, None))
        elif policy == "stack":
            _set_time(first, duration)
            write_sum(first, "stacks", newcomer.values["stacks"])
        return first
    if policy == "replace" or (policy == "independent" and status.most is not None):
        room = newcomer.world.engine.compiler.fixed(status.most) // ONE if policy == "independent" else 1
        for status_object in older[: max(0, len(older) + 1 - room)]:
            destroy(status_object)
    if holder is None or holder.gone or newcomer.gone:
        return None
    if policy == "strongest" and older:
        newcomer.displaced = _strongest([*older, newcomer], None) is not newcomer
        for rival in older if not newcomer.displaced else ():
            displace(rival, True)
    _set_time(newcomer, duration)
    bring_in(newcomer, newcomer.slot)
    return newcomer


def _strongest(rivals: list[Object], reader: Node | None) -> Object:
    """In a tie, the older."""
    best, most = rivals[0], None
    status = best.kind.status
    assert status is not None and status.by is not None
    for rival in rivals:
        strength = read(rival, status.by, reader)
        if strength is not None and (most is None or strength > most):
            best, most = rival, strength
    return best


def _is_misplaced(world: "World", status: Object) -> bool:
    """The oldest of its kind watches for all of them."""
    rivals = _alike(status.parent, status.kind, world.reader)
    if not rivals or rivals[0] is not status:
        return False
    best = _strongest(rivals, world.reader) if len(rivals) > 1 else status
    return any(rival.displaced == (rival is best) for rival in rivals)


def _elect_among(status: Object) -> None:
    rivals = _alike(status.parent, status.kind)
    if rivals:
        best = _strongest(rivals, None)
        for rival in rivals:
            if rival.displaced == (rival is best):
                displace(rival, rival is not best)


def remove(target: Object | None, kinds: Collection[str | None], mutation: str | None) -> None:
    if target is None or target.gone:
        return
    for status in items(target, STATUSES, None) or ():
        if status.kind.name in kinds:
            destroy(status)
    for name in kinds if isinstance(kinds, tuple) else (mutation,):
        mutations.lose(name, target)
