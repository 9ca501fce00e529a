"""A live world with the prompt's locals: checking and running statements in it, and making it anew."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from hoyle import ir, limits
from hoyle.api import driver
from hoyle.diagnostics import Diagnostic, Place, has_errors
from hoyle.explain import Why, why_refused
from hoyle.runtime.saves.matching import TYPED
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.world import World
from hoyle.session.asking import Person
from hoyle.session.locals import Locals, binding, key_in_save, retyped
from hoyle.session.mistakes import Mistake, raise_errors
from hoyle.session.rulebook import Rulebook
from hoyle.session.typed import Text
from hoyle.syntax import nodes
from hoyle.testing.spelling import list_with
from hoyle.timeline.recorder import Recorder
from hoyle.timeline.recording import Moment
from hoyle.timeline.text import GAP
from hoyle.trees import walk

_NUMBERED = re.compile(r"_([0-9]{1,9})")


class Typed(NamedTuple):
    """Checked statements. `before` are the locals that they can use, and `after` has their own too."""

    text: Text
    source: nodes.Block
    block: ir.Block
    before: Locals
    after: Locals
    numbered: dict[str, Object]
    warnings: list[Diagnostic]


class Step(NamedTuple):
    """One statement that has run. An expression that gives a value has a `kind`."""

    node: nodes.Statement
    checked: ir.Statement
    moments: list[Moment]
    value: Any = None
    kind: ir.Type | None = None
    refusal: Refusal | None = None


class PromptRecorder(Recorder):
    """Also explains the refusals that the prompt tries or expects, while their causes still stand."""

    refusal: Why | None = None

    def note(self, kind: str, topic: str, text: str, thing: Object | None, **more: Any) -> None:
        super().note(kind, topic, text, thing, **more)
        if self.unrecorded == 1:
            rest = f"the rest came past the limit on a timeline, {limits.MOMENTS:,}"
            self.moments.append(Moment(self.moments[-1].time, GAP, "", rest))

    def refused(self, refusal: Refusal) -> None:
        super().refused(refusal)
        if self.world is not None and not self.world.chain:
            self.refusal = why_refused(self.world, refusal)

    def named_moments(self, live: "LiveWorld") -> list[Moment]:
        """With the names of the live world's locals for their objects."""
        self.labels |= {str(value): value.id for value in live.values.values() if isinstance(value, Object)}
        return self.with_names(live.names())


class LiveWorld:
    """`timers` are the inputs that may have set one, which a save's timers are looked for in."""

    def __init__(
        self, rules: Rulebook, world: World, locals: Locals, values: dict[str, Any], timers: Sequence[Typed]
    ) -> None:
        self.rules, self.world, self.values, self.timers = rules, world, values, tuple(timers)
        self.locals = retyped(locals, values, rules.program)

    @classmethod
    def empty(cls, rules: Rulebook, seed: int) -> "LiveWorld":
        return cls(rules, driver.start(rules.model, seed, history=True, journal=Journal()), {}, {}, ())

    @classmethod
    def restored(
        cls,
        rules: Rulebook,
        saved: str,
        locals: Locals,
        timers: Sequence[Typed],
        drop: bool = True,
        report: list[str] | None = None,
        journal: Journal | None = None,
    ) -> "LiveWorld":
        held: dict[str, Any] = {key_in_save(*pair): ir.UNKNOWN for pair in locals.items()}
        world = driver.restore(
            rules.model,
            saved,
            history=True,
            drop=drop,
            report=report,
            held=held,
            blocks=[typed.block for typed in timers],
            journal=journal or Journal(),
        )
        return cls(rules, world, locals, dict(zip(locals, held.values(), strict=True)), timers)

    def save(self, retune: bool = False) -> str:
        held = {key_in_save(name, b): (self.values[name], b.local.type) for name, b in self.locals.items()}
        return driver.save(self.world, held, retune)

    def timers_under(self, rules: Rulebook) -> list[Typed]:
        """Those that still check."""
        found = []
        for old in self.timers:
            before = retyped(old.before, {}, rules.program)
            block, _, diagnostics = rules.loaded.checked.statements(old.source, before)
            if not has_errors(diagnostics):
                found.append(old._replace(block=_with_lasting_keys(block, old.text)))
        return found

    def names(self) -> dict[int, str]:
        """For each object that a local holds, by its number, the name of the first such local."""
        return {v.id: name for name, v in reversed(self.values.items()) if isinstance(v, Object)}

    def route_to(self, thing: Object) -> str:
        """An expression that gives the object now."""
        if name := self.names().get(thing.id):
            return name
        where, at = list_with(thing, self.route_to)
        return f"{where}[{at}]"

    def check(self, statements: Sequence[nodes.Statement], text: Text) -> Typed:
        place = statements[0].place.to(statements[-1].place)
        source, numbered = nodes.Block(tuple(statements), place=place), {}
        for node in walk(source):
            name = node.text if isinstance(node, nodes.Name) else ""
            if (number := _NUMBERED.fullmatch(name)) and name not in self.locals:
                if int(number[1]) not in self.world.objects:
                    message = f"no object #{number[1]} lives in this world"
                    raise Mistake([Diagnostic("unknown-object", message, node.place, "`:tree` lists them")])
                numbered[name] = self.world.objects[int(number[1])]
        before = self.locals | {
            n: binding(n, ir.ObjectType(frozenset({x.kind.name}))) for n, x in numbered.items()
        }
        block, after, diagnostics = self.rules.loaded.checked.statements(source, before)
        raise_errors(diagnostics)
        return Typed(
            text, source, _with_lasting_keys(block, text), before, dict(after), numbered, diagnostics
        )

    def given(self, typed: Typed) -> dict[ir.Local, Any]:
        """The values of the locals that some statements can use."""
        values = self.values | typed.numbered
        return {local.local: values[name] for name, local in typed.before.items()}

    def run(self, typed: Typed, recorder: PromptRecorder, person: Person | None = None) -> list[Step]:
        """After a `Mistake` the world is in no state to be used. A lone attempt's refusal is no mistake."""
        world, values, steps = self.world, self.given(typed), []
        world.journal, world.chooser = recorder, person
        driver.begin(world)
        recorder.look(world)
        for node, statement in zip(typed.source.statements, typed.block.statements, strict=True):
            told = len(recorder.moments)
            try:
                step = Step(node, statement, [], *self._perform(statement, node.place, values))
            except driver.Stopped as stop:
                if stop.refusal:
                    recorder.refusal = why_refused(world, stop.refusal)
                if not (stop.refusal and _is_one_attempt(typed.block)):
                    raise Mistake([*self.errors(), stop.diagnose()]) from None
                step = Step(node, statement, [], refusal=stop.refusal)
                self._settle()
            step.moments.extend(recorder.moments[told:])
            steps.append(step)
        world.chooser = None
        recorder.look(world)
        kept = {n: b for n, b in typed.after.items() if n not in typed.numbered or b is not typed.before[n]}
        self.values = {name: values.get(local.local) for name, local in kept.items()}
        self.locals = retyped(kept, self.values, self.rules.program)
        if any(isinstance(part, ir.Timer) for part in walk(typed.block)):
            self.timers += (typed._replace(numbered={}),)
        return steps

    def _perform(
        self, statement: ir.Statement, place: Place, values: dict[ir.Local, Any]
    ) -> tuple[Any, ir.Type | None]:
        """Keeps `values` up to date, and gives an expression's value and type."""
        result = None
        if isinstance(statement, ir.Evaluate) and _gives_value(statement.value):
            result = ir.Local("it", statement.value.type)
            statement = ir.Let(result, statement.value, place=statement.place)
        if isinstance(statement, ir.Let):
            values[statement.local] = None
        driver.run(self.world, ir.Block((statement,), "prompt", place=statement.place), place, values)
        return (values.pop(result), result.type) if result else (None, None)

    def _settle(self) -> None:
        try:
            driver.settle(self.world)
        except driver.Stopped as stop:
            raise Mistake([stop.diagnose()]) from None

    def errors(self) -> list[Diagnostic]:
        """Those in rules since this was last asked."""
        found = list(self.world.errors.values())
        self.world.errors.clear()
        return found


def _gives_value(expr: ir.Expr) -> bool:
    return not isinstance(expr, ir.Call | ir.MethodCall) or expr.type not in (ir.NONE, ir.UNKNOWN)


def _is_one_attempt(block: ir.Block) -> bool:
    first, *rest = block.statements
    return not rest and isinstance(first, ir.Do | ir.Move | ir.Activate | ir.Evaluate)


def _with_lasting_keys(block: ir.Block, text: Text) -> ir.Block:
    """Gives timers keys that stay the same under whatever rules."""
    for part in walk(block):
        if isinstance(part, ir.Timer):
            words = " ".join(text.at(part.place).split())[:80]
            part.key = f"{TYPED}{part.place.line}:{part.place.column}, {words}"
    return block
