"""Settling: the watchers of stages, conditions and invariants, and the rounds in which they run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hoyle import ir, limits
from hoyle.compile.unit import Compiled
from hoyle.runtime.contributions import relink
from hoyle.runtime.errors import RuleError
from hoyle.runtime.graph import Watcher, drain
from hoyle.runtime.kinds import PropSpec
from hoyle.runtime.reading import watch
from hoyle.runtime.writing import fit

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


class Reaction(Watcher):
    """Remembers a `state`, and acts when a round finds it changed."""

    __slots__ = ("node", "state")
    node: Any
    state: Any

    def notice(self) -> Any:
        """What there is to do, or None."""

    def act(self, change: Any) -> None:
        """Does it."""

    def stands(self) -> bool:
        """Whether its object still has this member, as it may after becoming another type."""
        return not self.retired or (not self.owner.gone and self.node in self.owner.kind.node.reactions)


class WhenWatcher(Reaction):
    __slots__ = ("body", "test")

    def __init__(self, owner: "Object", position: int, node: ir.When, test: Compiled, body: Compiled) -> None:
        super().__init__(owner, owner.world.reactions, position)
        self.node, self.test, self.body = node, test, body
        self.state = False

    def __str__(self) -> str:
        return f"`when` of {self.owner} ({self.node.place})"

    def notice(self) -> bool | None:
        was, self.state = self.state, bool(self.evaluate(self.test, self.owner))
        return (self.state and not was) or None

    def act(self, change: bool) -> None:
        self.world.run(self.node.body, self.body, self.owner)


class StageWatcher(Reaction):
    """Its state is the position of the stage, or -1; None until the stage of its birth is noted."""

    __slots__ = ("spec",)

    def __init__(self, owner: "Object", position: int, spec: PropSpec) -> None:
        super().__init__(owner, owner.world.reactions, position)
        self.node, self.spec = spec.node, spec
        self.state = None

    def __str__(self) -> str:
        return f"the stages of `{self.spec.name}` of {self.owner}"

    def _work_out(self, world: "World", owner: "Object") -> int:
        return self.spec.stage_of(watch(owner, self.spec.name, self))

    def notice(self) -> tuple[int, int] | None:
        was, self.state = self.state, self.evaluate(self._work_out, self.owner, -1)
        return None if was is None or was == self.state else (was, self.state)

    def act(self, change: tuple[int, int]) -> None:
        world, owner = self.world, self.owner
        old, new = (self.node.stages[index] if index >= 0 else None for index in change)
        if world.journal is not None:
            world.journal.staged(owner, self.spec.name, old, new)
        for block in (*(old.on_exit if old else ()), *(new.on_enter if new else ())):
            if self.stands():
                world.run(block, world.engine.compiler.block(block), owner)


class Probe(Reaction):
    """Notes for coverage that a passive's gate has held."""

    __slots__ = ("test",)

    def __init__(self, owner: "Object", node: ir.Passive, test: Compiled) -> None:
        super().__init__(owner, owner.world.reactions)
        self.node, self.test = node, test
        self.state = None

    def notice(self) -> None:
        if self.node not in self.world.reached:
            with self.world.quietly():
                if self.evaluate(self.test, self.owner):
                    self.world.reached.add(self.node)


class Upkeep(Watcher):
    """Runs `mend` before a round whenever `needed` holds: the runtime's own bookkeeping."""

    __slots__ = ("mend", "needed")

    def __init__(self, owner: "Object", needed: Compiled, mend: Callable[["Object"], None]) -> None:
        super().__init__(owner, owner.world.upkeep)
        self.needed, self.mend = needed, mend

    def look(self) -> Any:
        return self.evaluate(self.needed, self.owner)

    def refresh(self) -> None:
        if not self.retired and self.look():
            self.mend(self.owner)


class Invariant(Watcher):
    __slots__ = ("node", "test")

    def __init__(self, owner: "Object", position: int, node: ir.Expr, test: Compiled) -> None:
        super().__init__(owner, owner.world.invariants, position)
        self.node, self.test = node, test

    def refresh(self) -> None:
        if self.owner.active and not self.evaluate(self.test, self.owner, True):
            self.world.broken_invariant(self.owner, self.node)


class Gate(Watcher):
    """Stands in `open` while its test holds."""

    __slots__ = ("open", "test")

    def __init__(
        self, owner: "Object", queue: dict[Any, None], open: dict[Any, None], test: Compiled
    ) -> None:
        super().__init__(owner, queue)
        self.open, self.test = open, test

    def refresh(self, after_error: bool = False) -> None:
        if self.owner.active and self.evaluate(self.test, self.owner, after_error):
            self.open[self] = None
        else:
            self.open.pop(self, None)

    def retire(self) -> None:
        super().retire()
        self.open.pop(self, None)


def settle(world: "World") -> None:
    """Runs what is due, unless that is being done already, or nothing has acted since a wait ended."""
    if not (world.ranges or world.upkeep or world.reactions or world.invariants or world.resting):
        return
    if world.settling or world.unborn or world.idle_since is not None:
        return
    world.settling = True
    try:
        _run_rounds(world)
    finally:
        world.settling = False
    for queue in (world.resting, world.invariants):
        for watcher in drain(queue) if queue else ():
            watcher.refresh()


def catch_up(world: "World") -> None:
    """Must come before whatever acts on the world from outside, since a wait may have left it idle."""
    if world.idle_since is not None:
        world.idle_since = None
        settle(world)


def _run_rounds(world: "World") -> None:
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
    due: list[tuple[Reaction, Any, Any]] = []
    turn = 0
    try:
        for reaction in stale:
            was = reaction.state
            if reaction.owner.active and (change := reaction.notice()):
                due.append((reaction, was, change))
        for reaction, _, change in due:
            turn += 1
            if reaction.owner.active and reaction.stands():
                reaction.act(change)
    finally:
        for reaction, was, _ in due[turn:]:
            reaction.state = was
    return [reaction for reaction, _, _ in due]


def _cut_off(world: "World", acted: list[Reaction]) -> None:
    """Gives up on what is due. Each watcher still reads its sources, so that it wakes for the next change."""
    stuck = [*acted, *world.ranges, *(watcher.owner for watcher in world.upkeep)]
    chain = " → ".join(dict.fromkeys(map(str, stuck)))
    message = f"the world does not settle within the limit of {limits.SETTLE_ROUNDS:_} rounds: {chain}"
    world.record(RuleError("never-settles", message), acted[-1].node.place if acted else None)
    relink(world)
    for ends in drain(world.ranges):
        ends.read()
    for watcher in drain(world.upkeep):
        watcher.look()
    for reaction in drain(world.reactions):
        if reaction.owner.active:
            reaction.notice()
