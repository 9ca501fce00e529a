"""The state of one check, and the types of declarations, each worked out when it is first needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.check.symbols.entries import Effect, Entry, Pieces
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.fitting import join, join_all
from hoyle.check.symbols.kinds import Kinds
from hoyle.check.symbols.names import Names
from hoyle.check.symbols.settings import apply_settings
from hoyle.check.symbols.survey import Survey
from hoyle.diagnostics import Place
from hoyle.syntax import nodes

SCALARS = {type.name: type for type in (ir.NUMBER, ir.DURATION, ir.BOOL, ir.TEXT, ir.REASON)}

# A type that is learnt only ever widens, so this many tries are reached only by one that has no end.
TRIES = 8
_UNREACHED = 1 << 30

CHANCE, ACTS, SCENARIO, WORLD = "chance", "acts", "scenario", "world"
WAITS = "waits"  # Allowed wherever `SCENARIO` is.


class Mode(NamedTuple):
    """A kind of place, and the effects that it allows. In a `function` they count against its callers."""

    what: str
    allows: frozenset[str]
    function: bool = False


class CallSite(NamedTuple):
    """A call, `do` or `put`, whose effects are known only when all of `callees` have been checked."""

    place: Place
    callees: Sequence[Entry]
    mode: Mode
    caller: Entry | None
    waits: bool = True  # For the time that it takes, as a `start` does not.


@dataclass
class Lessons:
    """What later statements showed of earlier things: what becomes what, and what a `none` is to hold."""

    becomes: set[tuple[str, str]] = field(default_factory=set)
    types: dict[int, ir.Type] = field(default_factory=dict)
    closed: bool = False


class Unit(Findings):
    """One try at checking a declaration, which counts only if it is kept. If `stale`, a `var` widened."""

    def __init__(self, within: Findings, entry: Entry | None) -> None:
        super().__init__(within)
        self.entry = entry
        self.effects: dict[str, Effect] = {}
        self.calls: list[CallSite] = []
        self.counts: dict[str, int] = {}
        self.added: Pieces | None = None
        self.stale = False
        self.last_try = False

    @property
    def pieces(self) -> Pieces:
        """What it has `added` to its types, which for most is nothing."""
        self.added = self.added or Pieces()
        return self.added


class Analysis:
    """`evaluate` checks the expression that gives an entry its type; it is handed in, as it needs this."""

    def __init__(
        self,
        modules: Sequence[nodes.Module],
        settings: Mapping[str, nodes.Expr],
        lessons: Lessons,
        evaluate: Callable[["Analysis", Entry, Unit], ir.Expr | None],
    ) -> None:
        self.out = Findings()
        self.lessons, self._evaluate = lessons, evaluate
        self.names = Names(modules, self.out)
        self.survey = Survey(self.names.modules, self.out)
        self.kinds = Kinds(self.names, self.survey, sorted(lessons.becomes), self.out)
        self.settings, self.settings_known = apply_settings(settings, self.kinds, self.out)
        self.stale = False
        self.clock: int | None = None
        self.calls: list[CallSite] = []
        self.meanings: dict[ir.Expr, Sequence[Entry]] = {}
        self.function_entries: dict[ir.Function, Entry] = {}
        self.signatures: dict[tuple[Entry, ...], Any] = {}  # What a call of any of these must give.
        self.consts = {entry.full: entry for entry in self.names.current if entry.kind == "const"}
        self.folded: dict[Entry, object] = {}
        self.bodies: dict[Entry, ir.Function] = {}
        self.shares: dict[ir.Expr, tuple[str, ir.Expr, ir.Expr | None, ir.Query]] = {}
        self.staged: dict[ir.Type, Sequence[Entry]] = {}
        self.records: dict[str, ir.Record] = {}
        self.memories: dict[str, str] = {}
        self.doc_consts: dict[tuple[str, str], str] = {}
        self.folded_types: dict[str, str] = {}  # Their names, as a table matches them.
        self.prompts = 0
        self._open: dict[Entry, int] = {}
        self._joined: dict[int, tuple[Sequence[Entry], ir.Type | None]] = {}
        self._guesses: dict[Entry, ir.Type] = {}
        self._busy: set[Entry] = set()
        self._reach, self._changes = _UNREACHED, 0
        self.kinds.mutations_prop.type = ir.ListType(ir.TypeType(frozenset(), self.kinds.mutations))

    def tries(self, entry: Entry | None, work: Callable[[Unit], object]) -> Unit:
        """Does `work` until the types of its locals stand still."""
        for count in range(TRIES):
            unit = Unit(self.out, entry)
            unit.last_try = count == TRIES - 1
            work(unit)
            if not unit.stale:
                break
        return unit

    def keep(self, unit: Unit) -> None:
        self.out.absorb(unit)
        self.calls += unit.calls
        if unit.entry:
            unit.entry.effects.update(unit.effects)

    def annotation(self, node: nodes.TypeExpr, pack: str | None, out: Findings) -> ir.Type:
        match node:
            case nodes.ListType(item):
                return ir.ListType(self.annotation(item, pack, out))
            case nodes.MapType(key, value):
                return ir.MapType(self.annotation(key, pack, out), self.annotation(value, pack, out))
            case nodes.TypeType(None):
                return self.kinds.any_type
            case nodes.TypeType(nodes.Ref() as bound):
                keys = self.kinds.matching(bound, pack, out)
                return ir.UNKNOWN if keys is None else ir.TypeType(keys)
            case nodes.NamedType(ref):
                return self._named_type(ref, pack, out)
        return ir.UNKNOWN

    def _named_type(self, ref: nodes.Ref, pack: str | None, out: Findings) -> ir.Type:
        name, names = ref.name.text, self.names
        if not ref.pack and name in SCALARS:
            return SCALARS[name]
        data, every = ("enum", "record", "event"), ("enum", "record", "event", "type", "trait")
        nearest = names.find(name, every, pack) if not ref.pack else []
        if len({entry.owner for entry in nearest}) > 1:
            names.resolve(ref, every, pack, out)
            return ir.UNKNOWN
        if all(entry.kind in data for entry in nearest) and (found := names.resolve(ref, data, pack, out)):
            return ir.EnumType(found[0].full) if found[0].kind == "enum" else ir.RecordType(found[0].full)
        keys = self.kinds.find(ref, pack, out)
        if keys is not None:
            return ir.ObjectType(keys)
        if not ref.pack and name == ir.DICE.name:  # A declaration may hide it.
            return ir.DICE
        names.missing(ref, every, "type", pack, out, [*SCALARS, ir.DICE.name, *self.kinds.tags, "any"])
        return ir.UNKNOWN

    def _stated(self, entry: Entry) -> ir.Type | None:
        """The type that a declaration states, if it does."""
        node, pack = entry.node, entry.module.pack
        if entry.kind == "memory":
            return ir.ListType(self._memory_record(entry))
        written = getattr(node, "result" if entry.space == "function" else "type", None)
        if written:
            return self.annotation(written, pack, self.out)
        if entry.kind == "action":
            return self.type_of(entry.replaced) if entry.replaced else ir.NONE
        if entry.kind == "prop" and node.first is None:
            return self.type_of(entry.replaced) if entry.replaced else ir.UNKNOWN
        return None

    def _memory_record(self, entry: Entry) -> ir.Type:
        node, pack = entry.node, entry.module.pack
        if node.record:
            record = self.names.require(node.record, "record", pack, self.out)
            return ir.RecordType(record.full) if record else ir.UNKNOWN
        # Memories that are written alike share one record, so that what one holds fits the other.
        likeness = repr((pack, entry.name, node.fields))
        name = self.memories.setdefault(likeness, f"{entry.owner} {entry.name}")
        self.names.records.setdefault(name, entry)
        return ir.RecordType(name)

    def type_of(self, entry: Entry) -> ir.Type:
        """Of a const, prop, derived value, memory or field; of a function, its result."""
        if entry.type is None and entry not in self._open:
            entry.type = self._stated(entry)
        return entry.type or self._infer(entry)

    def type_of_all(self, found: Sequence[Entry]) -> ir.Type | None:
        """What holds the value of any of them. Many types may declare one name, so the answer is kept."""
        if len(found) == 1:
            return self.type_of(found[0])
        if id(found) in self._joined:
            return self._joined[id(found)][1]
        type = join_all([self.type_of(entry) for entry in found])
        if all(entry.type for entry in found):
            self._joined[id(found)] = found, type
        return type

    def _infer(self, entry: Entry) -> ir.Type:
        """Values that read each other start as unknown, and are gone through until no type changes."""
        if entry in self._open:
            self._reach = min(self._reach, self._open[entry])
            return self._guesses.get(entry, ir.UNKNOWN)
        depth, outer = len(self._open), self._reach
        for _ in range(TRIES):
            self._open[entry], self._reach, changes = depth, _UNREACHED, self._changes
            unit, value = self._try_value(entry)
            type = self._widened(entry, value.type if value else ir.UNKNOWN)
            if self._reach == _UNREACHED:
                del self._open[entry]
                entry.type, entry.value, self._reach = type, value, outer
                self.keep(unit)
                return type
            if self._guesses.get(entry, ir.UNKNOWN) != type:
                self._guesses[entry] = type
                self._changes += 1
            if self._reach < depth:
                self._reach = min(outer, self._reach)
                return type
            group = list(self._open)[depth:]
            for member in group:
                del self._open[member]
            if self._changes == changes:
                break
        for member in group:
            member.type = self._guesses.get(member, ir.UNKNOWN)
        self._reach = outer
        return entry.type or type

    def _widened(self, entry: Entry, type: ir.Type) -> ir.Type:
        type = join(type, self.lessons.types.get(id(entry.node), ir.NONE)) or type
        if entry.replaced and entry.kind != "first value":
            type = join(type, self.type_of(entry.replaced)) or type
        return type

    def _try_value(self, entry: Entry) -> tuple[Unit, ir.Expr | None]:
        unit = Unit(self.out, entry)
        return unit, self._evaluate(self, entry, unit)

    def value_of(self, entry: Entry) -> ir.Expr | None:
        """Its checked expression; None if it has none, or if that is being checked right now."""
        if entry.kind != "first value":
            self.type_of(entry)
        if entry.value is None and entry not in self._busy and entry not in self._open:
            self._busy.add(entry)
            outer, self._reach = self._reach, _UNREACHED
            unit, value = self._try_value(entry)
            self._busy.remove(entry)
            if self._reach == _UNREACHED:
                entry.value = value
                self.keep(unit)
            self._reach = min(outer, self._reach)
            return value
        return entry.value

    def report_endless_chain(self) -> None:
        first = next(iter(self._open), None) or min(self._busy or self.names.entries, key=lambda e: e.place)
        message = (
            f"`{first.name}` starts a chain of values, each read by the last, that is past the limit on depth"
        )
        self.out.error("limit", message, first.place, "declare each one after those that it reads")

    def is_busy(self, entry: Entry) -> bool:
        return entry in self._busy

    def body_as_action(self, entry: Entry) -> ir.Function:
        """What `super()` runs in place of a handler or an interaction. Its body is filled in at the end."""
        if entry not in self.bodies:
            names = ("event",) if entry.kind == "handler" else ("instrument", "agent")
            parameters = tuple((ir.Local(name, ir.UNKNOWN), None) for name in names)
            self.bodies[entry] = ir.Function(
                entry.name, parameters, ir.NONE, ir.Block(()), False, place=entry.place
            )
        return self.bodies[entry]

    def learn_becomes(self, sources: frozenset[str], targets: frozenset[str]) -> None:
        for source in sources if not self.lessons.closed else ():
            if not targets <= self.kinds.closed(frozenset({source})):
                self.lessons.becomes.update((source, target) for target in targets)
                self.stale = True

    def function(self, entry: Entry) -> ir.Function:
        """What calls point at. Its defaults, result and body are filled in when it is defined."""
        if entry.made is None:
            node, parameters = entry.node, []
            for parameter in node.parameters:
                type = self.annotation(parameter.type, entry.module.pack, self.out)
                parameters.append((ir.Local(parameter.name.text, type, place=parameter.name.place), None))
            entry.made = ir.Function(
                entry.name if entry.holder else entry.full,
                tuple(parameters),
                ir.UNKNOWN,
                ir.Block(()),
                entry.kind != "action",
                doc=node.doc,
                metadata=node.metadata,
                place=entry.place,
            )
            self.function_entries[entry.made] = entry
        made: ir.Function = entry.made
        return made

    def learn(self, entry: Entry, given: ir.Type) -> bool:
        """Widens a prop whose type is only inferred, to hold what is written to it. The check then reruns."""
        if entry.kind != "prop" or entry.node.type or entry.built_in or self.lessons.closed:
            return False
        current = self.type_of(entry)
        wider = join(current, given)
        if not wider or current is ir.UNKNOWN or given is ir.UNKNOWN or wider == current:
            return False
        known = self.lessons.types.get(id(entry.node), ir.NONE)
        self.lessons.types[id(entry.node)] = join(known, wider) or known
        self.stale = True
        return True
