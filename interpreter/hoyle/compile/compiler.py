"""The model of a checked program: each part becomes a Python function of `(w, self, …)` when first called."""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from traceback import walk_stack, walk_tb
from types import FrameType, TracebackType
from typing import Any

from hoyle import ir, limits
from hoyle.compile import build as b
from hoyle.compile.expressions import ExpressionWriter
from hoyle.compile.first_values import FirstValues
from hoyle.compile.kinds import handler_specs, make_kind, near_filter, tick_gates
from hoyle.compile.queries import write_query
from hoyle.compile.statements import StatementWriter
from hoyle.compile.unit import Definition, Unit
from hoyle.compile.vocabulary import VOCABULARY
from hoyle.diagnostics import NOWHERE, Place
from hoyle.model import analysis
from hoyle.model.model import Model, Recall
from hoyle.model.specs import Compiled, Kind, Runnable, TimerSpec
from hoyle.runtime.errors import FAULTS, LimitPassed, RuleError
from hoyle.runtime.state.world import Sandbox
from hoyle.runtime.wiring import equip
from hoyle.values import Map, short_name

Scope = Sequence[ir.Guard | ir.Loop]

_FLAT = 100  # Values in each item of a list, up to which it need not be weighed when it is made.


def _is_word(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Value) and not isinstance(expr.value, tuple)


class Compiler(Model):
    """With `coverage`, its worlds note in `reached` the blocks that ran and the passives that held."""

    def __init__(self, program: ir.Program, coverage: bool = False, recall: Recall | None = None) -> None:
        limits.make_room()
        self.program, self.coverage, self.recall = program, coverage, recall
        self.unit = Unit(VOCABULARY)
        self.on_types = False  # In its code, every object is the name of its type.
        self.live_events: set[ir.Local] = set()
        self._made: dict[Hashable, Compiled] = {}
        self._fixed: dict[ir.Expr, Any] = {}
        self._sizes: dict[str, int] = {}
        self._kinds: dict[str, Kind] = {}
        self._timers: dict[ir.Timer, TimerSpec] = {}

        self.handlers = handler_specs(self, program.handlers)
        self.tick_gates = tick_gates(self, program.handlers)
        self.heard, self.near_fields = {handler.event for handler in program.handlers}, {}
        for handler in {h: None for node in program.types.values() for h in node.handlers}:
            self.heard.add(handler.event)
            if (field := near_filter(program, handler)[0]) is not None:
                self.near_fields.setdefault(handler.event, set()).add(field)

    @cached_property
    def aimed_at(self) -> set[str]:
        """The name of each prop that a modifier or a rate aims at."""
        lines = (line for node in self.program.types.values() for line in node.lines)
        return {line.target.name for line in lines if isinstance(line, ir.Modifier | ir.Rate)}

    @cached_property
    def first_values(self) -> FirstValues:
        twin = copy(self)
        twin.on_types, twin._made = True, {}
        twin.first_values = FirstValues(twin)
        return twin.first_values

    def first_value(self, kind: str, name: str, facet: str = "value") -> Any:
        return self.first_values.read(kind, name, facet)

    def kind(self, name: str) -> Kind:
        kind = self._kinds.get(name)
        if kind is None:
            if name not in self.program.types:
                raise RuleError("wrong-object", f"`{name}` is not a type that an object can have")
            kind = make_kind(self, self.program.types[name])
            equip(kind)
            self._kinds[name] = kind
        return kind

    def timer(self, node: ir.Timer) -> TimerSpec:
        if node not in self._timers:
            kept = analysis.kept_by(node)
            is_steady = node.repeats and analysis.is_pure(node.delay, self.program)
            watched = self.value(node.delay, kept, watched=True) if is_steady else None
            body = Runnable(node.body, self.block_keeping(node.body, kept))
            gate = self.gate([node.gate]) if node.gate else None
            self._timers[node] = TimerSpec(node, kept, body, self.value(node.delay, kept), watched, gate)
        return self._timers[node]

    def place_of_failure(self, trace: TracebackType | None, outermost: bool = False) -> Place:
        lines = list(walk_tb(trace))
        return self.unit.first_place(lines if outermost else reversed(lines))

    def place_of_frame(self, frame: FrameType | None) -> Place:
        return self.unit.first_place(walk_stack(frame))

    def nests(self, kind: ir.Type) -> bool:
        """Whether a value of the type could hold far more than the longest list."""
        return self._most_in(kind) > _FLAT * limits.ITEMS

    def _most_in(self, kind: ir.Type) -> int:
        match kind:
            case ir.ListType(item):
                return limits.ITEMS * self._most_in(item)
            case ir.MapType(key, item):
                return limits.ITEMS * (self._most_in(key) + self._most_in(item))
            case ir.RecordType(name):
                if name not in self._sizes:
                    vast = self._sizes[name] = _FLAT * limits.ITEMS + 1  # Meant if it holds itself.
                    fields = self.program.records[name].fields
                    self._sizes[name] = min(vast, 1 + sum(self._most_in(field.type) for field in fields))
                return self._sizes[name]
        return 1

    def _define_all(self) -> None:
        for name in self.program.types:
            with suppress(*FAULTS, LimitPassed):  # It is met again, and reported, when one is spawned.
                self.kind(name)
        for function in self.program.functions.values():
            self.function(function)

    def prepare(self) -> None:
        self._define_all()
        self.unit.finish_all()
        for prop, facet in self.first_values.wanted:
            for name in self.program.types:
                with suppress(*FAULTS, LimitPassed):
                    self.first_value(name, prop, facet)

    def listing(self, scenarios: Iterable[ir.Scenario]) -> Iterator[str]:
        self._define_all()
        for scenario in scenarios:
            self.block(scenario.body, settles=True)
        return self.unit.listing()

    def _once(self, key: tuple[Hashable, ...], write: Callable[[], Definition], title: str = "") -> Compiled:
        """`key` starts with the job, which serves if there is no `title`, and the part of the program."""
        made = self._made.get(key)
        if made is None:
            place = getattr(key[1], "place", NOWHERE) if key[1:] else NOWHERE
            made = self._made[key] = self.unit.define(write, title or str(key[0]), place)
        return made

    def fixed(self, expr: ir.Expr | None) -> Any:
        if expr is None or isinstance(expr, ir.Value):
            return expr and expr.value
        if expr not in self._fixed:
            if isinstance(expr, ir.ListOf) and all(map(_is_word, expr.items)):
                return self._fixed.setdefault(expr, tuple(map(self.fixed, expr.items)))  # Spares compiling.
            if isinstance(expr, ir.ConstOf):
                return self.const(expr.name)
            if ir.rows_of(expr):
                self._fixed[expr] = self._data(expr)
            else:
                self._fixed[expr] = self.value(expr)(Sandbox(self.program), None)
        return self._fixed[expr]

    def _data(self, expr: ir.Expr) -> Any:
        """A table is large, and needs no code."""
        match expr:
            case ir.ListOf(items):
                return tuple(map(self._data, items))
            case ir.MapOf(entries):
                return Map((self._data(key), self._data(item)) for key, item in entries)
            case ir.RecordOf(name, fields):
                return self.record(name)(map(self._data, fields))
        return self.fixed(expr)

    def value(
        self, expr: ir.Expr, given: Sequence[ir.Local] = (), watched: bool = False, title: str = ""
    ) -> Compiled:
        def write() -> Definition:
            writer = ExpressionWriter(self, watched)
            return [writer.name(local) for local in given], [b.give(writer.expr(expr))]

        return self._once(("value", expr, watched, *given), write, title)

    def gate(self, tests: Sequence[ir.Expr]) -> Compiled:
        """`(w, self)` to whether all the tests hold, watched."""

        def write() -> Definition:
            writer = ExpressionWriter(self, watched=True)
            return [], [b.give(b.all_of([writer.expr(test) for test in tests]))]

        return self._once(("gate", *tests), write)

    def block(self, block: ir.Block, given: Sequence[ir.Local] = (), settles: bool = False) -> Compiled:
        def write() -> Definition:
            writer = StatementWriter(self, settles)
            return [writer.name(local) for local in given], writer.block(block)

        return self._once(("block", block, *given), write, block.label)

    def block_keeping(self, block: ir.Block, kept: Sequence[ir.Local], settles: bool = False) -> Compiled:
        def write() -> Definition:
            writer = StatementWriter(self, settles)
            names = [writer.name(local) for local in kept]
            code = writer.block(block)
            if names:
                code = [b.finally_(code, [b.assign_item("kept", i, name) for i, name in enumerate(names)])]
            return ["kept"], [*(b.assign(name, b.item("kept", i)) for i, name in enumerate(names)), *code]

        return self._once(("keeping", block, *kept), write, block.label)

    def requires(self, requires: Sequence[ir.Require], given: Sequence[ir.Local] = ()) -> Compiled:
        """`(w, self, *given)` raises the first refusal, if there is one."""

        def write() -> Definition:
            writer = StatementWriter(self)
            names = [writer.name(local) for local in given]
            return names, [line for require in requires for line in writer.statement(require)]

        return self._once(("requires", *requires, *given), write)

    def attempt(self, statement: ir.Statement, given: Sequence[ir.Local]) -> Compiled:
        def write() -> Definition:
            writer = StatementWriter(self, tried=True)
            return [writer.name(local) for local in given], writer.statement(statement)

        return self._once(("attempt", statement), write)

    def query(
        self,
        query: ir.Query,
        aggregate: str | None,
        given: Sequence[ir.Local],
        watched: bool,
        written: tuple[str, ir.Local] | None,
    ) -> Compiled:
        def write() -> Definition:
            writer = ExpressionWriter(self, watched)
            writer.written = written
            return [writer.name(local) for local in given], write_query(writer, query, aggregate)

        return self._once(
            ("query", query, aggregate, watched, written), write, f"{aggregate or 'each'} {query.local.name}"
        )

    def function(self, function: ir.Function, watched: bool = False) -> Compiled:
        if made := self._made.get(("function", function, watched)):  # A host asks on each call.
            return made

        def write() -> Definition:
            writer = StatementWriter(self, function.waits)
            writer.names_objects = function.for_scenarios
            writer.watched = watched
            names = [writer.name(local) for local, _ in function.parameters]
            code = [
                b.when(b.compare(name, "is", "OMITTED"), [b.assign(name, writer.expr(default))])
                for name, (_, default) in zip(names, function.parameters, strict=True)
                if default is not None
            ]
            if not function.pure:
                steps = writer.block(function.body)
                if self.program.functions.get(function.name) is function:
                    key, bound = b.literal(str(function.name)), b.attribute("w", "bound")
                    stand_in = b.call(b.item(bound, str(function.name)), *names)
                    steps.insert(0, b.when(b.compare(key, "in", bound), [b.give(stand_in)]))
                return names, code + self._nested(function, steps)
            body = [line for s in function.body.statements for line in writer.statement(s)]
            if not analysis.contains(function.body, ir.Call, ir.MethodCall):
                return names, code + body
            too_deep = b.compare(b.attribute("reader", "calls"), ">=", b.literal(limits.FORMULA_DEPTH))
            return names, [
                *code,
                *b.spend("fuel", b.literal(1)),
                b.assign("reader", b.attribute("w", "reader")),
                b.when(too_deep, [self.unit.mark(b.run("formulas_too_deep"), function.place)]),
                b.add_to("reader", "calls", 1),
                b.finally_(body, [b.add_to("reader", "calls", -1)]),
            ]

        return self._once(
            ("function", function, watched), write, short_name(function.name) + " watched" * watched
        )

    def _nested(self, action: ir.Function, body: list[ast.stmt]) -> list[ast.stmt]:
        """The body of an action, counted among the blocks that are running."""
        link = self.unit.constant(action)
        too_deep = b.compare(b.call("len", "chain"), ">=", b.literal(limits.CALL_DEPTH))
        return [
            b.assign("chain", b.attribute("w", "scenario_chain" if action.waits else "chain")),
            b.when(too_deep, [b.give(b.call("skip", "w", "chain", link))]),
            *b.spend("turns" if action.waits else "fuel", b.literal(1)),
            b.run(b.attribute("chain", "append"), link),
            b.finally_(body, [b.run(b.attribute("chain", "pop"))]),
        ]

    def handler(self, handler: ir.Handler, only_test: bool = False, found_by: int | None = None) -> Compiled:
        """`(w, self, event)` runs the handler if it applies; with `only_test`, says whether it would.

        `found_by` is a field whose filter is known to hold.
        """

        def write() -> Definition:
            self.live_events.add(handler.local)
            writer = StatementWriter(self)
            event, key = writer.name(handler.local), b.literal(handler.key)
            tests = [b.negate(b.call("is_spent", "w", "self", key))] if handler.once else []
            filters = [(i, value) for i, value in handler.filters if i != found_by]
            tests += [b.compare(b.item(event, i), "==", writer.expr(value)) for i, value in filters]
            tests += [writer.expr(guard.test) for guard in handler.guards]
            if only_test:
                return [event], [b.give(b.all_of(tests))]
            once = [b.run("use_up", "w", "self", key)] if handler.once else []
            return [event], b.only_if(tests, once + writer.block(handler.body))

        title = handler.body.label + " applies" * only_test + " found" * (found_by is not None)
        return self._once(("handler", handler, only_test, found_by), write, title)

    def targets(self, line: ir.Modifier) -> Compiled:
        """`(w, self)` to `(object, values of the loops' names)` for all that the line may reach, watched.

        Gates are left to `amount` where they can be, so that a gate that flips touches one target alone.
        """
        scope = list(line.scope)
        while analysis.is_structural(line.target.target) and scope and isinstance(scope[-1], ir.Guard):
            scope.pop()

        def entry(writer: StatementWriter) -> list[ast.expr]:
            return [writer.expr(line.target.target), b.tuple_of(map(writer.name, analysis.loop_locals(line)))]

        return self._gather("targets", line, scope, entry)

    def amount(self, line: ir.Modifier) -> Compiled:
        """`(w, self, *values of the loops' names)` to the line's value, or `OMITTED` if a gate is shut."""

        def write() -> Definition:
            writer = ExpressionWriter(self, watched=True)
            names = [writer.name(local) for local in analysis.loop_locals(line)]
            gates = [writer.expr(part.test) for part in line.scope if isinstance(part, ir.Guard)]
            applies = [b.give(writer.expr(line.value))]
            if self.coverage and line.origin is not None:  # Its gate may open and shut between two settlings.
                applies.insert(0, b.run(b.attribute("w", "reached", "add"), self.unit.constant(line.origin)))
            return names, [b.when(b.all_of(gates), applies), b.give("OMITTED")] if gates else applies

        return self._once(("amount", line), write, f"{line.target.name} amount")

    def groups(self, line: ir.PassiveLine, at: int) -> Compiled:
        """`(w, self)` to the groups that the loop at that point of its scope goes over now, watched."""

        def write() -> Definition:
            writer = ExpressionWriter(self, watched=True)
            *guards, loop = line.scope[: at + 1]
            assert isinstance(loop, ir.Loop)
            gate = b.all_of([writer.expr(part.test) for part in guards if isinstance(part, ir.Guard)])
            return [], [b.give(b.choose(gate, writer.groups(loop.source), b.tuple_of(())))]

        return self._once(("groups", line), write, "aura")

    def rates(self, line: ir.Rate, given: Sequence[ir.Local] = ()) -> Compiled:
        """`(w, self, *given)` to `(object, amount)` wherever the rate now acts, watched."""
        return self._gather(
            "rates",
            line,
            line.scope,
            lambda writer: [writer.expr(line.target.target), writer.exact(line.amount)],
            given,
        )

    def flows(self, line: ir.Flow) -> Compiled:
        """`(w, self)` to the arguments of each transfer that the line now makes, watched."""
        return self._gather(
            "flows", line, line.scope, lambda writer: writer.transfer(line.transfer, writer.exact)
        )

    def _gather(
        self,
        job: str,
        line: ir.PassiveLine,
        scope: Scope,
        entry: Callable[[StatementWriter], list[ast.expr]],
        given: Sequence[ir.Local] = (),
    ) -> Compiled:
        def write() -> Definition:
            writer = StatementWriter(self)
            writer.watched = True
            code = [b.run(b.attribute("found", "append"), b.tuple_of(entry(writer)))]
            for part in reversed(scope):
                if isinstance(part, ir.Guard):
                    code = [b.when(writer.expr(part.test), code)]
                else:
                    items = writer.temporary()
                    code = [
                        b.assign(items, writer.collection(part.source)),
                        *b.spend("fuel", b.call("len", items)),
                        b.loop(writer.name(part.local), items, code),
                    ]
            code = [self.unit.mark(statement, line.place) for statement in code]
            return [*map(writer.name, given)], [b.assign("found", b.list_of(())), *code, b.give("found")]

        return self._once(
            (job, line),
            write,
            f"{line.target.name} {job}" if isinstance(line, ir.Modifier | ir.Rate) else job,
        )
