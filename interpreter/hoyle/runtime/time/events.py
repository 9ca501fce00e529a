"""Running an event's handlers."""

from collections.abc import Sequence
from typing import Any

from hoyle import ir, limits
from hoyle.model.layout import FLAGS, STOPPED
from hoyle.model.specs import HandlerSpec
from hoyle.numbers import ONE
from hoyle.runtime.errors import FAULTS, overworked
from hoyle.runtime.reactive.graph import Node, tell
from hoyle.runtime.state.channels import Channel, Listener
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import rank_of
from hoyle.runtime.state.world import World
from hoyle.values import Record

Event = list[Any]  # Laid out as `model.layout` says.

_CALL_DEPTH = limits.CALL_DEPTH
_NO_BLOCK = ir.Block(())


def listen(thing: Object) -> None:
    """Puts the object in the audiences that it belongs to now, and in no others."""
    for listener in thing.listening:
        listener.audience.remove(listener)
    thing.listening = ()
    for spec in thing.kind.handlers if thing.active else _counters(thing):
        listener, channel = Listener(thing, spec), thing.world.channel(spec.node.event)
        named = thing.parent if spec.of_parent else thing
        for audience in channel.near if named is not None else ():
            if audience.field == spec.field:
                audience.add(listener, named)
                listener.function = spec.when_found
                break
        else:
            channel.everyone.add(listener, None)
        thing.listening += (listener,)


def _counters(thing: Object) -> list[HandlerSpec]:
    return [spec for spec in thing.kind.handlers if spec.node.counts] if thing.only_displaced else []


def emit(world: World, name: str, event: Event) -> Event:
    try:
        channel = world.channels[name]
    except KeyError:
        channel = world.channel(name)
    if world.journal is not None:
        world.journal.announcing(world, name)
    channel.count += 1
    if channel.readers:
        tell(channel)
        world.relink()
    everyone = channel.everyone
    listeners = (everyone.ordered[None] or everyone.read(None)) if everyone.ordered else None
    for audience in channel.near:
        named = event[audience.field]
        if named in audience.ordered:
            near = audience.ordered[named] or audience.read(named)
            listeners = near if listeners is None else _merged(listeners, near)
    if listeners is not None:
        dispatch(world, listeners, event)
    if world.journal is not None:
        world.journal.emitted(snapshot(world.model.record(name), event))
    return event


def _merged(some: tuple[Listener, ...], more: tuple[Listener, ...]) -> tuple[Listener, ...]:
    if some[-1].rank < more[0].rank:
        return some + more
    return more + some if more[-1].rank < some[0].rank else tuple(sorted(some + more, key=rank_of))


def announce(world: World, name: str, *fields: object) -> Event:
    return emit(world, name, [*fields, *FLAGS, world.fuel])


def mention(world: World, channel: Channel, *fields: object) -> None:
    """Announces a built-in event, of which the runtime needs nothing back."""
    if channel.heeded:
        announce(world, channel.name, *fields)
    else:
        channel.count += 1


def dispatch(world: World, listeners: tuple[Listener, ...], event: Event) -> None:
    """Runs each that is still listening at its turn."""
    chain = world.chain
    fuel = world.fuel = world.fuel - len(listeners)
    if fuel < world.reserve:
        overworked()
    depth = len(chain)
    if depth >= _CALL_DEPTH:
        _skip(world, listeners, event)
        return
    chain.append(_NO_BLOCK)
    try:
        for listener in listeners:
            chain[depth] = listener.body
            function = listener.function
            try:
                if world.work_limit:
                    world.metered(function, listener.owner, event)
                else:
                    function(world, listener.owner, event)
            except FAULTS as fault:
                world.abandon(fault, listener.spec.node.place)
            if listener.halts and event[STOPPED]:
                break
        else:
            return
    finally:
        chain.pop()
    if counters := tuple(each for each in listeners if each.spec.node.counts):
        dispatch(world, counters, event)


def _skip(world: World, listeners: tuple[Listener, ...], event: Event) -> None:
    """It is an error only for those that would have run."""
    for listener in listeners:
        if (
            listener.still_listens() or listener.spec.node.event in ("spawn", "destroy")
        ) and listener.spec.applies(world, listener.owner, event):
            world.skip(world.chain, listener.body)


def run_own(thing: Object, specs: list[HandlerSpec]) -> None:
    """Runs an object's `on spawn` or `on destroy`, which it hears even while it is dormant."""
    event = [*FLAGS, thing.world.fuel]
    for spec in specs:
        if not (thing.gone or event[STOPPED]) and spec.node in thing.kind.node.handlers:
            dispatch(thing.world, (Listener(thing, spec),), event)


def signal(world: World, name: str, thing: Object | None) -> None:
    channel = world.channel(name)
    if world.journal is not None:
        world.journal.announcing(world, name)
    channel.count += 1
    tell(channel)
    world.relink()
    if world.journal is not None:
        world.journal.signalled(name, thing)


def is_spent(world: World, owner: Object | None, key: str) -> bool:
    return key in (owner or world).spent


def use_up(world: World, owner: Object | None, key: str) -> None:
    (owner or world).spent |= {key}


def snapshot(record: type[Record], event: Sequence[object]) -> Record:
    return record(event[: len(record.fields)])


def signals(world: World, name: str, reader: Node | None) -> int:
    channel = world.channel(name)
    if reader is not None:
        channel.readers[reader] = None
        channel.heeded = True
    return channel.count * ONE
