"""One world: its state, the queues of what is stale in it, and the running of a block."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Protocol

from hoyle import ir, limits
from hoyle.diagnostics import NOWHERE, Diagnostic, Note, Place
from hoyle.model.model import Model
from hoyle.model.specs import Kind, Runnable
from hoyle.numbers import show_duration
from hoyle.runtime.chance import Chance
from hoyle.runtime.errors import FAULTS, RuleError, Runaway, describe, overworked
from hoyle.runtime.reactive.agenda import Agenda
from hoyle.runtime.reactive.graph import Graph, Readable, Source
from hoyle.runtime.state.asking import Asked, Given, Suspended
from hoyle.runtime.state.cells import Cell, Countdown, Ends
from hoyle.runtime.state.channels import Channel, Listener
from hoyle.runtime.state.history import History, Write
from hoyle.runtime.state.host import Host, Token
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import Group, Object, Timer
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.watchers import Gate, Reaction, Step, Watcher, drain
from hoyle.values import TYPE, short_name, symbol

Running = ir.Block | ir.Function

_TOP_LEVEL = Kind(ir.TypeDef(""), symbol(TYPE, ""))
_MOST_SKIPS = 200  # Blocks skipped for nesting too deeply, in one call, before all of them are given up.


class Derived(Protocol):
    """Something derived from a world, such as who stands where, that can be built again at any time."""

    def sources(self) -> Iterator[Readable]: ...


class Sandbox(Graph):
    """All of a world that an expression needs if it reads none: what the limits are kept in."""

    __slots__ = ("new_items", "objects", "program", "searches", "timers")

    def __init__(self, program: ir.Program, step: bool = False) -> None:
        super().__init__(program.clock, step)
        self.program = program
        self.objects: dict[int, Object] = {}
        self.timers: dict[Timer, None] = {}
        self.new_items = 0  # Made since all were last counted, less an allowance for that count.
        self.searches: dict[object, None] = {}  # The latest terrains and goals of paths, oldest first.


class World(Sandbox):
    """With `step`, the clock predicts nothing and visits every tick."""

    # Python is slow to find an attribute among more than 30, unless it is a slot.
    __slots__ = (
        "_buried", "_history", "_skips", "alarms", "answers", "applied", "applying", "armed", "arrivals",
        "bound", "chain", "chance", "channels", "checks_invariants", "chooser", "countdowns", "deaf_since",
        "early", "ended", "errors", "explain_invariant", "finishes", "flowing", "flows", "host", "idle_since",
        "indexes", "invariants", "journal", "links", "measure_types", "measures", "model", "objects_made",
        "observed", "ranges", "rates", "reached", "reactions", "resting", "restless", "rosters", "rosters_of",
        "scenario_chain", "settling", "singleton_changes", "singletons", "skills_ending", "spent", "started",
        "suspended", "tasks", "tasks_made", "tick_gates", "ticking", "timers_made", "token", "top_level",
        "triggers", "turns", "unborn", "upkeep",
    )  # fmt: skip

    def __init__(
        self,
        model: Model,
        seed: int = 0,
        step: bool = False,
        journal: Journal | None = None,
        invariants: bool = True,
        host: Host | None = None,
    ) -> None:
        super().__init__(model.program, step)
        self.host = host = host or Host()
        self.work_limit, self.bound = host.work_limit, host.actions(model.program)
        self.reserve = -self.work_limit
        self.model, self.token = model, Token()
        self.journal = journal
        self._history: History | None = None
        self.observed = journal is not None  # Whether each write is to be reported.
        self.checks_invariants = invariants
        # Asked before the bot. It gives an option, or `OMITTED` to pass, or calls `suspend`.
        self.chooser: Callable[[World, Asked], object] | None = None

        # The state, beside what objects hold. All the rest is derived from it.
        self.idle_since: int | None = None  # When it last acted, if a wait has since ended between ticks.
        self.chance = Chance(seed)
        self.objects_made = self.timers_made = self.tasks_made = 0
        self.tasks: dict[int, Step] = {}
        self.channels: dict[str, Channel] = {}
        self.spent: frozenset[str] = frozenset()
        self.answers: dict[str, deque[Given]] = {}

        # What a run leaves to report.
        self.errors: dict[tuple[Place, str], Diagnostic] = {}
        self.measures: dict[str, int] = {}
        self.measure_types: dict[str, ir.Type] = {}
        self.reached: set[ir.Block | ir.Passive] = set()
        self.explain_invariant: Callable[[Object, ir.Expr], str] | None = None

        # Ways to find things, and sources that belong to no object.
        self.rosters: dict[frozenset[str], Group] = {}
        self.rosters_of: dict[str, list[Group]] = {}
        self.singletons: dict[str, Object] = {}
        self.indexes: dict[object, Derived] = {}
        self.singleton_changes = Source()

        # Queues of stale watchers, in the order in which a tick comes to them, and those that are now open.
        self.links: dict[Watcher, None] = {}
        self.rates: dict[Watcher, None] = {}
        self.restless: dict[Cell, None] = {}
        self.flows: dict[Watcher, None] = {}
        self.flowing: dict[Step, None] = {}
        self.ranges: dict[Ends, None] = {}
        self.upkeep: dict[Watcher, None] = {}
        self.reactions: dict[Reaction, None] = {}
        self.resting: dict[Watcher, None] = {}
        self.invariants: dict[Watcher, None] = {}
        self.triggers: dict[Gate, None] = {}
        self.armed: dict[Step, None] = {}
        self.tick_gates: dict[Gate, None] = {}
        self.ticking: dict[Step, None] = {}

        # What is booked: the first by tick, the others by time.
        self.arrivals: Agenda[Cell] = Agenda()
        self.alarms: Agenda[Timer] = Agenda()
        self.countdowns: Agenda[Countdown] = Agenda()
        self.finishes: Agenda[Step] = Agenda()

        # What is running.
        self.chain: list[Running] = []
        self.scenario_chain: list[Running] = []
        self.turns = limits.WORK
        self.settling = self.suspended = False
        self.unborn = 0  # Objects that are getting their first values.
        self.early: dict[
            tuple[Object, str], Cell
        ] = {}  # Their props whose ends are known before their values.
        self.skills_ending: set[Object] = set()
        self.deaf_since: dict[Object, int] = {}  # The fuel left when a skill ended, or a count began anew.
        self._skips = self._buried = 0

        self.applying, self.applied = self.channel("applying"), self.channel("applied")
        self.started, self.ended = self.channel("started"), self.channel("ended")
        self.top_level = Object(self, _TOP_LEVEL, 0)  # It owns the watchers that no object does.
        for spec in model.handlers:
            self.channel(spec.node.event).everyone.add(Listener(None, spec), None)
        for test in model.tick_gates:
            Gate(self.top_level, self.tick_gates, self.ticking, test)

    @property
    def history(self) -> History | None:
        return self._history

    @history.setter
    def history(self, history: History | None) -> None:
        self._history = history
        self.note_observers()

    def note_observers(self) -> None:
        """An observer hears of each write and each event, so from now on none may take the short way."""
        self.observed = self.journal is not None or self._history is not None
        if self.observed:
            for channel in self.channels.values():
                channel.heeded = True
            for thing in self.objects.values():
                for cell in thing.cells.values():
                    cell.observe()

    def channel(self, name: str) -> Channel:
        channel = self.channels.get(name)
        if channel is None:
            heeded = self.observed or name in self.model.heard
            channel = Channel(name, self.model.near_fields.get(name, ()), heeded)
            self.channels[sys.intern(str(name))] = channel
        return channel

    @property
    def counts(self) -> dict[str, int]:
        """How often each signal and event has been announced."""
        return {name: channel.count for name, channel in self.channels.items() if channel.count}

    def roster(self, kinds: frozenset[str]) -> Group:
        """The active objects of those types, kept up to date from now on."""
        roster = self.rosters.get(kinds)
        if roster is None:
            roster = self.rosters[kinds] = Group()
            for name in kinds:
                self.rosters_of.setdefault(name, []).append(roster)
            for thing in self.objects.values():
                if thing.active and thing.kind.name in kinds:
                    roster.add(thing)
        return roster

    def relink(self) -> None:
        """Must follow every change before rules read again, or a modifier may be on the wrong props."""
        rounds = 0
        while self.links:
            stale = drain(self.links)
            rounds += 1
            if rounds > limits.SETTLE_ROUNDS:
                message = f"a value depends on itself: {stale[0]} keeps changing"
                self.record(RuleError("value-loop", message), stale[0].place())
                return
            for link in stale:
                link.refresh()

    def report(self, cell: Cell, old: object, new: object, cause: str | None = None) -> None:
        """Tells the observers of a write."""
        if self._history is not None:
            causes = (*self.running(), cause) if cause else self.running()
            self._history.note(cell.owner.id, cell.spec.name, Write(self.now, old, new, causes, self.place()))
        if self.journal is not None:
            self.journal.wrote(cell.owner, cell.spec.name, old, new)

    def refuel(self) -> None:
        """Starts a tick or a call from outside, with a full budget of work."""
        self.fuel, self.reserve = limits.WORK, -self.work_limit
        self._skips = self.forgiven = 0
        if self.deaf_since:
            self.deaf_since.clear()

    def run(
        self, runnable: Runnable, owner: Object | None, *more: object, refusable: bool = False
    ) -> Exception | None:
        """Runs a block, and gives the error that abandoned it. A refusal passes out of a `refusable` one."""
        block, function, chain = runnable.block, runnable.function, self.chain
        if len(chain) >= limits.CALL_DEPTH:
            self.skip(chain, block)
            return None
        self.fuel -= 1
        if self.fuel < self.reserve:
            overworked()
        chain.append(block)
        try:
            if self.work_limit:
                self.metered(function, owner, *more)
            elif more:
                function(self, owner, *more)
            else:  # Python makes such a call in half the time.
                function(self, owner)
        except FAULTS as fault:
            if refusable and isinstance(fault, Refusal):
                raise
            self.abandon(fault, block.place)
            return fault
        finally:
            chain.pop()
        return None

    def suspend(self, asked: Asked) -> NoReturn:
        """Leaves all that is running, and tidies nothing away. From then on the world can only be read."""
        self.suspended = True
        raise Suspended(asked)

    def recurs(self) -> bool:
        return bool(self.chain) and self.chain.count(self.chain[-1]) > 1

    def abandon(self, fault: Exception, place: Place) -> None:
        """Deals with an error in the innermost block."""
        if not isinstance(fault, Runaway):
            self.record(fault, place)
        elif len(self.chain) > 1:
            raise fault

    def skip(self, chain: list[Running], block: Running) -> None:
        """Records that `block` would nest too deeply."""
        self._skips += 1
        if self._skips > _MOST_SKIPS:
            raise Runaway("too-deep", f"rules keep nesting past the limit of {limits.CALL_DEPTH} deep")
        names = [f"`{_name(each)}` ({each.place})" for each in (*chain, block)]
        first = max((i for i, name in enumerate(names[:-1]) if name == names[-1]), default=0)
        message = f"rules nest past the limit of {limits.CALL_DEPTH} deep: {' → '.join(names[first:])} → …"
        self.record(RuleError("too-deep", message), block.place)

    def record(self, fault: Exception, place: Place | None = None) -> None:
        """Each is kept once for its place, and the host hears of it each time."""
        if self._hushed is not None:
            self._hushed.append(self.reader)
            return
        diagnostic = self.diagnose(fault, place)
        self.errors.setdefault((diagnostic.place, diagnostic.code), diagnostic)
        self.host.erred(diagnostic)

    def diagnose(self, fault: Exception, place: Place | None = None) -> Diagnostic:
        found = self.model.place_of_failure(fault.__traceback__)
        if found is NOWHERE:
            found = (
                place or (self.reader.place() if isinstance(self.reader, Watcher) else None) or self.place()
            )
        return Diagnostic(*describe(fault), found, notes=(Note(f"at {show_duration(self.now)}"),))

    def broken_invariant(self, thing: Object, claim: ir.Expr) -> None:
        if self.host.hears_errors() or (claim.place, "broken-invariant") not in self.errors:
            why = f": {self.explain_invariant(thing, claim)}" if self.explain_invariant else ""
            self.record(RuleError("broken-invariant", f"an invariant of {thing} fails{why}"), claim.place)

    def running(self) -> tuple[str, ...]:
        """The names of the blocks that are running, outermost first."""
        return tuple(map(_name, self.chain))

    def place(self) -> Place:
        """The innermost line of the rules that is running."""
        return self.model.place_of_frame(sys._getframe())

    def peek(self, thing: Object, name: str) -> Any:
        """An effective value, for an observer."""
        if name in thing.values:
            return thing.values[name]
        with self.quietly():
            return thing.values[name]

    def buried(self) -> None:
        """Counts a thing that is gone. Now and then the sources that outlive their readers forget them."""
        self._buried += 1
        if self._buried > 1_000 + 4 * len(self.objects):
            self._buried = 0
            for source in self._sources():
                if source.readers:
                    source.readers = {reader: None for reader in source.readers if not reader.retired}

    def _sources(self) -> Iterator[Readable]:
        yield from (self.singleton_changes, self.between_ticks)
        yield from self.rosters.values()
        yield from self.channels.values()
        for index in self.indexes.values():
            yield from index.sources()
        for thing in self.objects.values():
            yield thing
            yield from thing.constants.values()
            yield from thing.slots.values()
            yield from thing.cells.values()
            yield from (cell.ends for cell in thing.cells.values() if cell.ends)


def _name(running: Running) -> str:
    return (
        f"action {short_name(running.name)}"
        if isinstance(running, ir.Function)
        else running.label or "a block"
    )
