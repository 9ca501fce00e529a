"""A checked program made ready to run. It holds no state, so any number of worlds can share it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import ir
from hoyle.compile import analysis
from hoyle.compile.compiler import Compiler
from hoyle.compile.unit import Compiled
from hoyle.runtime import skills, statuses
from hoyle.runtime.contributions import Link, RateWatcher
from hoyle.runtime.errors import RuleError
from hoyle.runtime.journal import Journal
from hoyle.runtime.kinds import Kind, PropSpec, handler_specs, near_filter
from hoyle.runtime.objects import Object
from hoyle.runtime.reactions import Gate, Invariant, Probe, StageWatcher, WhenWatcher
from hoyle.runtime.transfers import FlowWatcher
from hoyle.runtime.vocabulary import LIBRARY, VOCABULARY
from hoyle.runtime.world import World

if TYPE_CHECKING:
    from hoyle.runtime.saves.blocks import Catalog, Recall


class TimerSpec(NamedTuple):
    """`body` takes a list of the values of `kept`; an `every`'s `delay` takes the values themselves.

    `watched_delay` is the same as watched code, unless it draws by chance.
    """

    kept: list[ir.Local]
    delay: Compiled
    watched_delay: Compiled | None
    body: Compiled


class Engine:
    """With `coverage`, its worlds note in `reached` the blocks that ran and the passives that held."""

    def __init__(self, program: ir.Program, coverage: bool = False, recall: "Recall | None" = None) -> None:
        self.program = program
        self.compiler = Compiler(program, VOCABULARY, LIBRARY, coverage)
        self.handlers = handler_specs(self.compiler, program.handlers)
        self.top_level = Kind(self.compiler, ir.TypeDef(""))  # Of the stand-in owner of top-level gates.
        self.recall = recall
        self.catalog: Catalog | None = None  # Of its timers, `when`s and `once`s, made by the first save.
        self._kinds: dict[str, Kind] = {}
        self._timers: dict[ir.Timer, TimerSpec] = {}

        # For each event, the fields by which some handler asks for `self` or `parent`.
        self.near_fields: dict[str, set[int]] = {}
        self.heard = {handler.event for handler in program.handlers}
        for handler in {h: None for node in program.types.values() for h in node.handlers}:
            self.heard.add(handler.event)
            field, _ = near_filter(program, handler)
            if field is not None:
                self.near_fields.setdefault(handler.event, set()).add(field)

    @cached_property
    def _aimed_at(self) -> set[str]:
        lines = (line for node in self.program.types.values() for line in node.lines)
        return {line.target.name for line in lines if isinstance(line, ir.Modifier | ir.Rate)}

    def kind(self, name: str) -> Kind:
        kind = self._kinds.get(name)
        if kind is None:
            if name not in self.program.types:
                raise RuleError("wrong-object", f"`{name}` is not a type that an object can have")
            kind = Kind(self.compiler, self.program.types[name])
            self._wire(kind)
            self._kinds[name] = kind
        return kind

    def timer(self, node: ir.Timer) -> TimerSpec:
        spec = self._timers.get(node)
        if spec is None:
            kept = analysis.kept_by(node)
            delay, body = self.compiler.value(node.delay, kept), self.compiler.block_keeping(node.body, kept)
            is_steady = node.repeats and analysis.is_pure(node.delay, self.program)
            watched = self.compiler.value(node.delay, kept, watched=True) if is_steady else None
            spec = self._timers[node] = TimerSpec(kept, delay, watched, body)
        return spec

    def tick_gate(self, handler: ir.Handler) -> Compiled:
        """What must hold for an `on tick` to run, as far as that can be watched."""
        tests = []
        for guard in handler.guards:
            if not analysis.is_pure(guard, self.program):
                break
            tests.append(guard.test)
        return self.compiler.gate(tests)

    def _wire(self, kind: Kind) -> None:
        """Lists the watchers that each object of the type needs."""
        compiler, node, wiring = self.compiler, kind.node, kind.wiring
        if node.skill is not None:
            skills.equip(compiler, kind, node.skill, self._aimed_at)
        wiring += [partial(Link, spec=spec) for spec in kind.links]
        wiring += [partial(RateWatcher, node=line, function=function) for line, function in kind.rates]
        for i, (line, function) in enumerate(kind.flows):
            wiring.append(partial(FlowWatcher, node=line, function=function, position=i))
        for i, reaction in enumerate(node.reactions):
            if isinstance(reaction, ir.When):
                test, body = compiler.gate([reaction.test]), compiler.block(reaction.body)
                wiring.append(partial(WhenWatcher, position=i, node=reaction, test=test, body=body))
            else:
                spec = kind.props[reaction.name]
                acts = any(stage.on_enter or stage.on_exit for stage in spec.node.stages)
                wiring.append(partial(StageWatcher if acts else watch_stages_if_asked, position=i, spec=spec))
        for i, claim in enumerate(node.invariants):
            wiring.append(partial(_invariant, position=i, node=claim, test=compiler.gate([claim])))
        wiring += [partial(_tick_gate, test=self.tick_gate(h)) for h in node.handlers if h.event == "tick"]
        for passive in node.passives if compiler.coverage else ():
            wiring.append(partial(Probe, node=passive, test=compiler.gate([g.test for g in passive.guards])))
        if node.status is not None:
            statuses.equip(kind)


def watch_stages_if_asked(owner: Object, position: int, spec: PropSpec) -> StageWatcher | None:
    """Stages with no blocks need watching only for a journal."""
    return None if owner.world.journal is None else StageWatcher(owner, position, spec)


def observe(world: World, journal: Journal) -> None:
    """Gives a journal to a world that has none, and starts watching the stages that only it cares for."""
    world.journal = journal
    world.note_observers()
    for thing in world.objects.values():
        watched = {w.node for w in thing.watchers if isinstance(w, StageWatcher)}
        for position, prop in enumerate(thing.kind.node.reactions):
            if isinstance(prop, ir.Prop) and prop not in watched:
                watcher = StageWatcher(thing, position, thing.kind.props[prop.name])
                thing.watchers = (*thing.watchers, watcher)
                watcher.notice()


def _invariant(owner: Object, **rest: Any) -> Invariant | None:
    return Invariant(owner, **rest) if owner.world.checks_invariants else None


def _tick_gate(owner: Object, test: Compiled) -> Gate:
    return Gate(owner, owner.world.tick_gates, owner.world.ticking, test)
