"""Applying a status, by its way of stacking."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from hoyle import ir
from hoyle.compile.statements import CANCELLED
from hoyle.numbers import ONE
from hoyle.runtime import mutations
from hoyle.runtime.cells import Countdown
from hoyle.runtime.errors import RuleError, spend
from hoyle.runtime.events import announce, mention
from hoyle.runtime.graph import Node
from hoyle.runtime.kinds import Kind, clamped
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
_MERGING = ("keep", "extend", "stack")


def equip(kind: Kind) -> None:
    assert kind.status is not None
    kind.props["stacks"].when_empty = kind.props["remaining"].when_empty = destroy
    if kind.status.policy == "extend":
        own = ("stacks", "remaining", ir.MUTATIONS)
        kind.brought = [spec for spec in kind.props.values() if spec.name not in own and not spec.derived]
    runs_nothing = not any(spec.first or spec.ends for spec in kind.props.values())
    has_stacks = (kind.constants.get("stacks") or 0) > 0
    kind.starts_plain = runs_nothing and has_stacks and not kind.node.singleton
    if kind.status.policy == "strongest":
        kind.wiring.append(lambda status: Upkeep(status, _is_misplaced, _elect_among))
        kind.after_destroy = _elect_among


def _alike(holder: Object | None, kind: Kind, reader: Node | None = None) -> list[Object]:
    return [status for status in items(holder, STATUSES, reader) or () if status.kind is kind]


def _set_time(status: Object, duration: int | None) -> None:
    cell = status.cells["remaining"]
    assert type(cell) is Countdown
    cell.run_for(duration)


def apply(
    name: str | None, given: Given, target: Object | None, duration: Any, source: Object | None
) -> None:
    if name is None or target is None or target.gone or duration is None:
        return
    world = target.world
    kind = world.engine.kind(name)
    if kind.status is None:
        raise RuleError("wrong-object", f"`{short_name(name)}` is no status, so it cannot be applied")
    if source is not None:
        given = {**given, "source": source}
    if (
        not kind.starts_plain
        or world.applying.heeded
        or (given and ("stacks" in given or "remaining" in given))
    ):
        _apply_made(conceive(world, kind, given), target, duration, source)
        return

    # No rule can see the newcomer before it takes hold, so it is made only if it does.
    slot = target.slots[STATUSES] if STATUSES in target.slots else target.slot_named(STATUSES)
    assert slot is not None
    first = None
    for status in slot.members:
        if status.kind is kind and (first is None or status.id < first.id):
            first = status
    world.fuel -= len(slot.members) >> 2
    if duration is OMITTED:
        duration = kind.props["remaining"].initial
    if (duration is not None and duration <= 0) or (first is not None and kind.status.policy not in _MERGING):
        _apply_made(conceive(world, kind, given), target, duration, source)
        return
    world.applying.count += 1
    if first is None:
        survivor = conceive(world, kind, given)
        countdown = survivor.cells["remaining"] = Countdown(survivor, kind.props["remaining"], duration)
        countdown.running = duration is not None
        bring_in(survivor, slot)
    else:
        spend(world, kind.weight)
        world.objects_made += 1
        survivor = first
        _merge(first, duration, kind.constants["stacks"], _first_values(kind, given) if kind.brought else ())
    mention(world, world.applied, target, source, survivor, first is None)


def _first_values(kind: Kind, given: Given) -> list[Any]:
    values = []
    for spec in kind.brought:
        value = given.get(spec.name, spec.initial)
        if spec.numeric:
            value = spec.initial if value is None else clamped(value, spec.low, spec.high)
        values.append(value)
    return values


def _apply_made(newcomer: Object, target: Object, duration: Any, source: Object | None) -> None:
    world, kind = target.world, newcomer.kind
    assert kind.status is not None
    newcomer.parent, newcomer.slot = target, target.slot_named(STATUSES)
    give_first_values(newcomer)
    if duration is OMITTED:
        duration = newcomer.cells["remaining"].base
    event = announce(world, "applying", target, source, newcomer, duration)
    duration = event[_DURATION]
    older = _alike(target, kind)
    if len(older) > 3:
        spend(world, len(older) * (24 if kind.status.policy == "strongest" else 1))
    survivor = None
    wanted = not (event[CANCELLED] or target.gone or newcomer.gone) and (newcomer.values["stacks"] or 0) > 0
    if wanted and (duration is None or duration > 0):
        survivor = _take_hold(newcomer, kind.status, older, duration)
    # One that was not let in need only be made gone if something could have seen it.
    if not newcomer.born and not newcomer.gone and (world.applying.heeded or len(kind.made_at_birth) > 1):
        discard(newcomer)
    if survivor is not None:
        mention(world, world.applied, target, source, survivor, not older)


def _merge(first: Object, duration: int | None, stacks: int, values: Sequence[Any]) -> None:
    """A second application that keeps the first object. `values` are those of the type's `brought`."""
    kind = first.kind
    assert kind.status is not None
    if kind.status.policy == "stack":
        _set_time(first, duration)
        write_sum(first, "stacks", stacks)
    elif kind.status.policy == "extend":
        left = first.cells["remaining"].stored()
        if left is not None and (duration is None or duration > left):
            _set_time(first, duration)
        for spec, value in zip(kind.brought, values, strict=True):
            write(first, spec.name, value)


def _take_hold(
    newcomer: Object, status: ir.Status, older: list[Object], duration: int | None
) -> Object | None:
    policy, holder = status.policy, newcomer.parent
    if older and policy in _MERGING:
        values = [read_base(newcomer, spec.name, None) for spec in newcomer.kind.brought]
        _merge(older[0], duration, newcomer.values["stacks"], values)
        return older[0]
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
