"""What a player does, which may take time and may be refused: `do` and `put`."""

from collections.abc import Iterator
from contextlib import contextmanager

from hoyle import ir
from hoyle.diagnostics import did_you_mean
from hoyle.model.specs import Compiled, InteractionSpec, Runnable
from hoyle.runtime.errors import RuleError
from hoyle.runtime.objects.lifecycle import is_tied, relocate
from hoyle.runtime.objects.placement import objection, slots_of, target_of
from hoyle.runtime.state.objects import Object, Slot
from hoyle.runtime.state.refusals import Refusal, attempting
from hoyle.runtime.state.world import World
from hoyle.runtime.time.clock import advance
from hoyle.runtime.time.settling import catch_up

Party = tuple[Object, Object | None, Object | None]  # The subject, the instrument and the agent.


def take_part(party: tuple[Object | None, ...], joining: bool) -> None:
    """Lets each of them know that it has joined the party, or left it, if any rule asks."""
    for thing in dict.fromkeys(party):
        if thing and ir.PARTIES in thing.kind.props and not thing.gone and (cell := thing.cell(ir.PARTIES)):
            parties = list(cell.base)
            if joining:
                parties.append(party)
            elif party in parties:
                del parties[-1 - parties[::-1].index(party)]
            cell.set_base(tuple(parties))
            thing.world.relink()


@contextmanager
def taking_part(*party: *Party) -> Iterator[None]:
    world = party[0].world
    was_suspended = world.suspended  # It is then only being asked.
    take_part(party, True)
    try:
        yield
    except Refusal as refusal:
        refusal.party = refusal.party or party
        raise
    finally:
        if world.suspended == was_suspended:
            take_part(party, False)


def _anyone_gone(*participants: Object | None) -> bool:
    return any(each is not None and each.gone for each in participants)


def check(thing: Object, name: str, instrument: Object | None, agent: Object | None) -> InteractionSpec:
    """Raises the refusal that `do` would meet before any time passes."""
    interactions = thing.kind.interactions
    spec = interactions.get(name)
    if spec is None:
        hint = did_you_mean(name, interactions)
        raise RuleError(
            "wrong-object", f"{thing} has no interaction `{name}`" + (f"; {hint}" if hint else "")
        )
    node = spec.node
    with attempting(f"`{name}` on", thing):
        if _anyone_gone(thing, instrument, agent):
            raise Refusal("interrupted")
        if (instrument is None) != (node.accepts is None):
            raise Refusal("wrong_instrument", detail=f"it takes {'no' if instrument else 'an'} instrument")
        if instrument and not (instrument.kind.node.usable and instrument.kind.name in (node.accepts or ())):
            raise Refusal("wrong_instrument", detail=f"{instrument} is not of a kind that it takes")
        with taking_part(thing, instrument, agent):
            spec.requires(thing.world, thing, instrument, agent)
    return spec


def do(
    thing: Object | None, name: str, instrument: Object | None, agent: Object | None, tried: bool
) -> Exception | None:
    """Gives the first error in the interaction's own statements, which has been recorded."""
    if thing is None:
        return None
    spec = check(thing, name, instrument, agent)
    with taking_part(thing, instrument, agent):
        return _carry_out(spec, thing, instrument, agent, tried)


def _carry_out(
    spec: InteractionSpec, thing: Object, instrument: Object | None, agent: Object | None, tried: bool
) -> Exception | None:
    world, name = thing.world, spec.node.name

    def run(runnable: Runnable | None, refusable: bool = False) -> Exception | None:
        return world.run(runnable, thing, instrument, agent, refusable=refusable) if runnable else None

    takes = spec.takes(world, thing, instrument, agent) if spec.takes else None
    opening = run(spec.opening)
    try:
        if takes is not None and takes > 0:
            advance(world, takes)
            catch_up(world)
    finally:
        closing = None if world.suspended else run(spec.closing)
    with attempting(f"`{name}` on", thing):
        if _anyone_gone(thing, instrument, agent):
            raise Refusal("interrupted")
    if world.journal is not None:
        world.journal.interacted(thing, name, instrument, agent)
    body = run(spec.body, refusable=tried)
    return opening or closing or body


def check_put(thing: Object, owner: Object, name: str | None) -> Slot:
    """The slot that `put` would use, or its refusal."""
    with attempting("putting", thing, "into", f"{owner}.{name}" if name else owner):
        return _slot_for_put(thing, owner, name)


def _slot_for_put(thing: Object, owner: Object, name: str | None) -> Slot:
    if _anyone_gone(thing, owner) or not thing.born:
        raise Refusal("interrupted")
    if thing in owner.lineage():
        raise Refusal("inside_itself")
    if is_tied(thing, owner):
        raise Refusal("bound")
    if ir.RESISTS in thing.kind.props and owner not in thing.lineage() and thing.values[ir.RESISTS]:
        raise Refusal("not_accepted", detail=f"{thing} resists being carried")
    locked = thing.slot is not None and thing.slot.spec is not None and thing.slot.spec.node.locked
    reason = "locked" if locked else "not_accepted"
    for slot in slots_of(owner, name, manual=True):
        if thing in slot.members:
            return slot
        if slot.spec is not None and slot.spec.node.manual and not locked:
            problem = objection(slot, thing.kind, thing)
            if problem is None:
                return slot
            if problem == "slot_full":
                reason = problem
    raise Refusal(reason)


def put(thing: Object | None, target: Object | Slot | None, name: str | None) -> None:
    owner, name = target_of(target, name)
    if thing is None or owner is None:
        return
    world = thing.world
    slot = check_put(thing, owner, name)
    assert slot.spec is not None
    if slot.spec.put_in is not None and thing not in slot.members:
        name, takes = slot.spec.name, slot.spec.put_in(world, owner, thing)
        if takes is not None and takes > 0:
            advance(world, takes)
            catch_up(world)
            slot = check_put(thing, owner, name)
    relocate(thing, slot)


def attempt(world: World, function: Compiled, *arguments: object) -> str | None:
    """`try`."""
    try:
        function(world, *arguments)
    except Refusal as refusal:
        if world.journal is not None:
            world.journal.refused(refusal)
        return refusal.reason
    return None
