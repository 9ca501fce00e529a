"""Settling: the watchers of stages, conditions and invariants, and the rounds in which they run.

A change runs no `when` and no stage by itself. It only puts their watchers in a queue, and so the rules
that a block sets off never run in the middle of it. `settle` empties those queues in rounds. Each round
takes the first that is not empty: ranges that have moved, then the runtime's own upkeep, then reactions.
All reactions that are due are noted before any runs, oldest object first, so that the result does not
depend on the order in which they went stale. Invariants, and timers that rest, see only the end.

A wait that ends between ticks leaves the world *idle*: values follow `now`, and their watchers wait in
the queues. Only `catch_up` ends that, or the next tick, which starts from the time of the last act.
"""

from hoyle import ir, limits
from hoyle.diagnostics import Place
from hoyle.model.specs import PropSpec, Test, WhenSpec
from hoyle.runtime.errors import RuleError
from hoyle.runtime.props.writing import fit
from hoyle.runtime.state.cells import watch
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Reaction, Watcher, drain
from hoyle.runtime.state.world import World


class WhenWatcher(Reaction):
    """Its state is whether the test held."""

    __slots__ = ("spec",)

    def __init__(self, owner: Object, position: int, spec: WhenSpec) -> None:
        super().__init__(owner, owner.world.reactions, position)
        self.spec, self.state = spec, False

    def __str__(self) -> str:
        return f"`when` of {self.owner} ({self.place()})"

    def member(self) -> ir.When:
        return self.spec.node

    def notice(self) -> bool:
        was, self.state = self.state, bool(self.evaluate(self.spec.test, self.owner, False))
        return self.state and not was

    def act(self, was: int | None, now: int | None) -> None:
        self.world.run(self.spec.body, self.owner)


class StageWatcher(Reaction):
    """Its state is the position of the stage, or -1; None until the stage of its birth is noted."""

    __slots__ = ("spec",)

    def __init__(self, owner: Object, position: int, spec: PropSpec) -> None:
        super().__init__(owner, owner.world.reactions, position)
        self.spec, self.state = spec, None

    def __str__(self) -> str:
        return f"the stages of `{self.spec.name}` of {self.owner}"

    def member(self) -> ir.Prop:
        return self.spec.node

    def _work_out(self, world: World, owner: Object) -> int:
        return self.spec.stage_of(watch(owner, self.spec.name, self))

    def notice(self) -> bool:
        was, self.state = self.state, self.evaluate(self._work_out, self.owner, -1)
        return was is not None and was != self.state

    def act(self, was: int | None, now: int | None) -> None:
        world, owner = self.world, self.owner
        old, new = (None if at is None or at < 0 else self.spec.stages[at] for at in (was, now))
        if world.journal is not None:
            world.journal.staged(owner, self.spec.name, old.node if old else None, new.node if new else None)
        for runnable in (*(old.on_exit if old else ()), *(new.on_enter if new else ())):
            if self.stands():
                world.run(runnable, owner)


class Probe(Reaction):
    """Notes for coverage that a passive's gate has held."""

    __slots__ = ("node", "test")

    def __init__(self, owner: Object, node: ir.Passive, test: Test) -> None:
        super().__init__(owner, owner.world.reactions)
        self.node, self.test, self.state = node, test, None

    def notice(self) -> bool:
        if self.node not in self.world.reached:
            with self.world.quietly():
                if self.evaluate(self.test, self.owner, False):
                    self.world.reached.add(self.node)
        return False


class Invariant(Watcher):
    __slots__ = ("node", "test")

    def __init__(self, owner: Object, position: int, node: ir.Expr, test: Test) -> None:
        super().__init__(owner, owner.world.invariants, position)
        self.node, self.test = node, test

    def place(self) -> Place:
        return self.node.place

    def refresh(self) -> None:
        if self.owner.active and not self.evaluate(self.test, self.owner, True):
            self.world.broken_invariant(self.owner, self.node)


def settle(world: World) -> None:
    """Runs what is due, unless that is being done already, or nothing has acted since a wait ended."""
    if not (world.ranges or world.upkeep or world.reactions or world.invariants or world.resting):
        return
    if world.settling or world.suspended or world.unborn or world.idle_since is not None:
        return
    world.settling = True
    try:
        _run_rounds(world)
    finally:
        world.settling = False
    for queue in (world.resting, world.invariants):
        for watcher in drain(queue) if queue else ():
            watcher.refresh()


def catch_up(world: World) -> None:
    """Must come before whatever acts on the world from outside, since a wait may have left it idle."""
    if world.idle_since is not None:
        world.idle_since = None
        settle(world)


def _run_rounds(world: World) -> None:
    ranges, upkeep, reactions = world.ranges, world.upkeep, world.reactions
    rounds = 0
    acted: list[Reaction] = []
    while ranges or upkeep or reactions:
        rounds += 1
        if rounds > limits.SETTLE_ROUNDS:
            _cut_off(world, acted)
            break
        if ranges:
            for ends in drain(ranges):
                fit(ends.cell)
        elif upkeep:
            for watcher in drain(upkeep):
                watcher.refresh()
        else:
            acted = acted[-8:] + _react(drain(reactions))[:4]


def _react(stale: list[Reaction]) -> list[Reaction]:
    """Notes which are due, and then runs those. If that is broken off, the rest are still due afterwards."""
    due: list[tuple[Reaction, int | None, int | None]] = []
    turn = 0
    try:
        for reaction in stale:
            was = reaction.state
            if reaction.owner.active and reaction.notice():
                due.append((reaction, was, reaction.state))
        for reaction, was, now in due:
            turn += 1
            if reaction.owner.active and reaction.stands():
                reaction.act(was, now)
    finally:
        for reaction, was, _ in due[turn:]:
            reaction.state = was
    return [reaction for reaction, _, _ in due]


def _cut_off(world: World, acted: list[Reaction]) -> None:
    """Gives up on what is due. Each watcher still reads its sources, so that it wakes for the next change."""
    stuck = [*acted, *world.ranges, *(watcher.owner for watcher in world.upkeep)]
    chain = " → ".join(dict.fromkeys(map(str, stuck)))
    message = f"the world does not settle within the limit of {limits.SETTLE_ROUNDS:_} rounds: {chain}"
    world.record(RuleError("never-settles", message), acted[-1].place() if acted else None)
    world.relink()
    for ends in drain(world.ranges):
        ends.read()
    for watcher in drain(world.upkeep):
        watcher.look()
    for reaction in drain(world.reactions):
        if reaction.owner.active:
            reaction.notice()
