"""Which watchers each object of a type needs."""

from functools import partial

from hoyle import ir
from hoyle.model.specs import Kind, PropSpec, Test, WhenSpec
from hoyle.runtime.features.skills import equip_skill
from hoyle.runtime.features.statuses import equip_status
from hoyle.runtime.props.auras import Aura
from hoyle.runtime.props.contributions import Link, RateWatcher
from hoyle.runtime.props.transfers import FlowWatcher
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Gate
from hoyle.runtime.state.world import World
from hoyle.runtime.time.settling import Invariant, Probe, StageWatcher, WhenWatcher
from hoyle.runtime.time.timers import Gated


def equip(kind: Kind) -> None:
    """Fills in the hooks and the wiring of a new type."""
    wiring = kind.wiring
    if kind.skill is not None:
        equip_skill(kind, kind.skill)
    wiring += [lambda owner, spec=spec: Link(owner, spec) for spec in kind.links]
    wiring += [partial(Aura, spec=spec) for spec in kind.auras]
    wiring += [lambda owner, spec=spec: RateWatcher(owner, spec) for spec in kind.rates]
    wiring += [partial(FlowWatcher, spec=spec, position=i) for i, spec in enumerate(kind.flows)]
    for i, spec in enumerate(kind.reactions):
        if isinstance(spec, WhenSpec):
            wiring.append(partial(WhenWatcher, position=i, spec=spec))
        else:
            acts = any(stage.on_enter or stage.on_exit for stage in spec.stages)
            wiring.append(partial(StageWatcher if acts else _stages_if_observed, position=i, spec=spec))
    for i, timer in enumerate(kind.timers, len(kind.reactions)):
        if timer.gate is not None:
            wiring.append(partial(Gated, position=i, spec=timer, gate=timer.gate))
    for i, (claim, test) in enumerate(kind.invariants):
        wiring.append(partial(_invariant, position=i, node=claim, test=test))
    wiring += [partial(_tick_gate, test=test) for test in kind.tick_gates]
    wiring += [partial(Probe, node=passive, test=test) for passive, test in kind.probes]
    if kind.status is not None:
        equip_status(kind, kind.status)


def _stages_if_observed(owner: Object, position: int, spec: PropSpec) -> StageWatcher | None:
    """Stages with no blocks need watching only for a journal."""
    return None if owner.world.journal is None else StageWatcher(owner, position, spec)


def observe(world: World, journal: Journal) -> None:
    """Gives a journal to a world that has none, and starts watching the stages that only it cares for."""
    world.journal = journal
    world.note_observers()
    for thing in world.objects.values():
        watched = {w.spec for w in thing.watchers if isinstance(w, StageWatcher)}
        for position, spec in enumerate(thing.kind.reactions):
            if isinstance(spec, PropSpec) and spec not in watched:
                watcher = StageWatcher(thing, position, spec)
                thing.watchers = (*thing.watchers, watcher)
                watcher.notice()


def _invariant(owner: Object, position: int, node: ir.Expr, test: Test) -> Invariant | None:
    return Invariant(owner, position, node, test) if owner.world.checks_invariants else None


def _tick_gate(owner: Object, test: Test) -> Gate:
    return Gate(owner, owner.world.tick_gates, owner.world.ticking, test)
