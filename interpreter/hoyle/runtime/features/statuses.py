"""Applying a status, by its way of stacking."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from hoyle import ir
from hoyle.model.layout import CANCELLED, position_of
from hoyle.model.specs import OMITTED, Kind, Omitted, StatusSpec, clamped
from hoyle.numbers import bounded
from hoyle.runtime.errors import RuleError
from hoyle.runtime.features import mutations, turns
from hoyle.runtime.features.rivals import Rival, rivals_on
from hoyle.runtime.objects.lifecycle import (
    Given,
    bring_in,
    conceive,
    destroy,
    discard,
    give_first_values,
)
from hoyle.runtime.objects.queries import items
from hoyle.runtime.props.reading import read_base
from hoyle.runtime.props.writing import write, write_sum
from hoyle.runtime.state.cells import Countdown
from hoyle.runtime.state.objects import STATUSES, Object
from hoyle.runtime.time.events import announce, mention
from hoyle.values import short_name

_DURATION, _TURNS = position_of("applying", "duration"), position_of("applying", "turns")


def equip_status(kind: Kind, spec: StatusSpec) -> None:
    kind.props["stacks"].when_empty = kind.props["remaining"].when_empty = destroy
    if spec.counts:
        turns.equip(kind)
    if spec.most != 1:
        kind.wiring.append(Rival)
    if spec.by is not None:
        kind.after_destroy = _elect_among


def _alike(holder: Object, kind: Kind) -> tuple[Iterable[Object], int]:
    """Those of that type on the holder, oldest first, and how many they are."""
    if rivals := rivals_on(holder, kind):
        return rivals.statuses(), len(rivals.members)
    can_have = kind.status is not None and kind.status.most == 1
    found = (
        [status for status in items(holder, STATUSES, None) or () if status.kind is kind] if can_have else []
    )
    return found, len(found)


def _set_time(status: Object, duration: int | None) -> None:
    cell = status.cells["remaining"]
    assert type(cell) is Countdown
    cell.run_for(duration)


def apply(
    name: str | None,
    given: Given,
    target: Object | None,
    duration: int | Omitted | None,
    source: Object | None,
    count: int | Omitted | None = OMITTED,
) -> None:
    """`count` is of turns."""
    if name is None or target is None or target.gone or duration is None or count is None:
        return
    world = target.world
    kind = world.model.kind(name)
    if kind.status is None:
        raise RuleError("wrong-object", f"`{short_name(name)}` is no status, so it cannot be applied")
    if count is not OMITTED:
        if not kind.status.counts:
            message = f"`{short_name(name)}` cannot last for turns, as it has no `counts turns` line"
            raise RuleError("counts-no-turns", message)
        given = {**given, ir.TURNS_LEFT: count}
    if source is not None:
        given = {**given, "source": source}
    if (
        not kind.status.starts_plain
        or kind.status.most != 1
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
        assert duration is not OMITTED
    if (duration is not None and duration <= 0) or (first is not None and not kind.status.stacking.time):
        _apply_made(conceive(world, kind, given), target, duration, source)
        return
    world.applying.count += 1
    if first is None:
        survivor = conceive(world, kind, given)
        countdown = survivor.cells["remaining"] = Countdown(survivor, kind.props["remaining"], duration)
        countdown.running = duration is not None
        bring_in(survivor, slot)
    else:
        world.spend(kind.weight)
        world.objects_made += 1
        survivor = first
        values = _first_values(kind.status, given) if kind.status.brought else ()
        _merge(first, kind.status, duration, kind.constants["stacks"], values)
    mention(world, world.applied, target, source, survivor, first is None)


def _first_values(status: StatusSpec, given: Given) -> list[object]:
    values = []
    for spec in status.brought:
        value = given.get(spec.name, spec.initial)
        if spec.numeric:
            value = spec.initial if value is None else clamped(value, spec.low, spec.high)
        values.append(value)
    return values


def _apply_made(
    newcomer: Object, target: Object, duration: int | Omitted | None, source: Object | None
) -> None:
    world, kind = target.world, newcomer.kind
    assert kind.status is not None
    newcomer.parent, newcomer.slot = target, target.slot_named(STATUSES)
    give_first_values(newcomer)
    if duration is OMITTED:
        duration = newcomer.cells["remaining"].base
    counter = newcomer.cell(ir.TURNS_LEFT) if kind.status.counts else None
    event = announce(world, "applying", target, source, newcomer, duration, counter and counter.base)
    duration, lasts = event[_DURATION], event[_TURNS] if counter else None
    older, count = _alike(target, kind)
    survivor = None
    wanted = not (event[CANCELLED] or target.gone or newcomer.gone) and (newcomer.values["stacks"] or 0) > 0
    if wanted and (duration is None or duration > 0) and (lasts is None or lasts > 0):
        if counter:
            counter.store(counter.base, lasts)
        survivor = _take_hold(newcomer, kind.status, older, count, duration)
    # One that was not let in need only be made gone if something could have seen it.
    if not newcomer.born and not newcomer.gone and (world.applying.heeded or len(kind.made_at_birth) > 1):
        discard(newcomer)
    if survivor is not None:
        mention(world, world.applied, target, source, survivor, not count)


def _merge(
    first: Object,
    spec: StatusSpec,
    duration: int | None,
    stacks: int,
    values: Sequence[object],
    count: int | None = None,
) -> None:
    """A second application that keeps the first object. `values` are those of the props that it brings."""
    time: str | None = spec.stacking.time
    if spec.counts and time != "kept":
        time = turns.merge(first, spec, duration, count)
    if time == "restarted":
        _set_time(first, duration)
    elif time == "latest":
        left = first.cells["remaining"].stored()
        if left is not None and (duration is None or duration > left):
            _set_time(first, duration)
    elif time == "summed":
        left = first.cells["remaining"].stored()
        _set_time(first, None if left is None or duration is None else bounded(left + duration))
    if spec.stacking.adds_stacks:
        write_sum(first, "stacks", stacks)
    for position, value in enumerate(values):
        write(first, spec.brought[position].name, value)


def _take_hold(
    newcomer: Object, spec: StatusSpec, older: Iterable[Object], count: int, duration: int | None
) -> Object | None:
    holder = newcomer.parent
    if count and spec.stacking.time:
        first = next(iter(older))
        values = [read_base(newcomer, prop.name, None) for prop in spec.brought]
        lasts = read_base(newcomer, ir.TURNS_LEFT, None) if spec.counts else None
        _merge(first, spec, duration, newcomer.values["stacks"], values, lasts)
        return first
    if spec.most is not None:
        for status in list(islice(older, max(0, count + 1 - spec.most))):
            destroy(status)
    if holder is None or holder.gone or newcomer.gone:
        return None
    if spec.by and (rivals := rivals_on(holder, newcomer.kind)):
        most, strength = rivals.look().values[spec.by], newcomer.values[spec.by]
        newcomer.displaced = strength is None or (most is not None and strength <= most)
        if not newcomer.displaced:
            rivals.let_act(newcomer)
    _set_time(newcomer, duration)
    bring_in(newcomer, newcomer.slot)
    return newcomer


def _elect_among(status: Object) -> None:
    if rivals := rivals_on(status.parent, status.kind):
        rivals.refresh()


def remove(target: Object | None, kinds: Collection[str | None], mutation: str | None) -> None:
    if target is None or target.gone:
        return
    for status in items(target, STATUSES, None) or ():
        if status.kind.name in kinds:
            destroy(status)
    for name in kinds if isinstance(kinds, tuple) else (mutation,):
        mutations.lose(name, target)
