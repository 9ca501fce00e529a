"""Evaluates parts of an expression again, to say which values it read and which part of it fails."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.diagnostics import CellPlace
from hoyle.explain.unparse import phrase
from hoyle.model.analysis import free_locals, is_pure
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Locals
from hoyle.runtime.state.world import World
from hoyle.trees import children

_MOST_ITEMS = 12  # Of a query, whose values are followed.
_MOST_CALLS = 4  # Formulas and derived values inside one another that are followed.

# Expressions whose value says something that their words do not.
_INFORMATIVE = (
    ir.Read
    | ir.FirstOf
    | ir.ConstOf
    | ir.LocalOf
    | ir.Now
    | ir.Field
    | ir.Subscript
    | ir.Aggregate
    | ir.Signals
    | ir.Items
) | (ir.Call | ir.MethodCall | ir.Contents | ir.Instances)


@lru_cache(maxsize=1024)
def _needs(expr: ir.Expr, program: ir.Program) -> tuple[ir.Local, ...] | None:
    """The locals that it uses, or None if it draws chance or changes the world."""
    return tuple(free_locals(expr)) if is_pure(expr, program) else None


class Scene(NamedTuple):
    """Where an expression stands: a world, a `self` and some locals."""

    world: World
    subject: Object | None
    locals: Locals

    def knowing(self, local: ir.Local, value: Any) -> "Scene":
        return Scene(self.world, self.subject, {**self.locals, local: value})

    def can_evaluate(self, expr: ir.Expr) -> bool:
        given = _needs(expr, self.world.program)
        return given is not None and all(local in self.locals for local in given)

    def value(self, expr: ir.Expr) -> Any:
        """None if it fails, or if evaluating it would change something."""
        if isinstance(expr, ir.Self):
            return self.subject
        if isinstance(expr, ir.LocalOf):
            return self.locals.get(expr.local)
        if isinstance(expr, ir.Parent):
            return (child := self.value(expr.target)) and child.parent
        if not self.can_evaluate(expr):
            return None
        world, given = self.world, _needs(expr, self.world.program) or ()
        with world.quietly():
            try:
                function = world.model.value(expr, given)
                return function(world, self.subject, *(self.locals[local] for local in given))
            except FAULTS:
                return None

    def fails(self, test: ir.Expr) -> bool:
        """Whether it is known not to hold."""
        return self.can_evaluate(test) and not self.value(test)

    def words(self, expr: ir.Expr) -> str:
        return phrase(expr, self.world.program)

    def shown(self, expr: ir.Expr) -> str:
        return show(self.value(expr), expr.type, self.world.program, room=200)

    def facts(self, expr: ir.Expr) -> list[str]:
        """As in `fuel is 40`, for each value that stands in it."""
        if not self.can_evaluate(expr) or not isinstance(expr, _INFORMATIVE):
            parts = [] if isinstance(expr, ir.Query) else children(expr)
            return list(
                dict.fromkeys(f for part in parts if isinstance(part, ir.Expr) for f in self.facts(part))
            )
        if isinstance(expr.type, ir.ObjectType) and isinstance(expr, ir.LocalOf):
            return []
        return [f"{self.words(expr)} is {self.shown(expr)}{self._absence(expr)}{self._cell(expr)}"]

    def _cell(self, expr: ir.Expr) -> str:
        at = self.written_at(expr)
        return f" ({PurePath(at.file).name}, {at.cell})" if at else ""

    def written_at(self, expr: ir.Expr) -> CellPlace | None:
        """The cell of a table that holds a field of a record, or the first value of a type."""
        if not isinstance(expr, ir.Field | ir.FirstOf) or (record := self.value(expr.target)) is None:
            return None
        if isinstance(expr, ir.FirstOf):
            prop = self.prop_of(expr)
            return prop.first.place if prop and isinstance(prop.first.place, CellPlace) else None
        for const in self.world.program.consts.values():
            if rows := ir.rows_of(const.value):
                table = self.world.model.const(const.name)
                for row, made in zip(rows, table.values() if isinstance(table, dict) else table, strict=True):
                    if made is record and isinstance(row, ir.RecordOf):
                        at = row.fields[expr.index].place
                        return at if isinstance(at, CellPlace) else None
        return None

    def prop_of(self, expr: ir.FirstOf) -> ir.Prop | None:
        """The one whose first value it is."""
        kind = self.world.program.types.get(self.value(expr.target))
        return kind.props.get(expr.name) if kind and expr.facet in ("value", "base") else None

    def _absence(self, expr: ir.Expr) -> str:
        """Why a read gives `none`, if something on its way is missing."""
        if not isinstance(expr, ir.Read | ir.Items):
            return ""
        target = self.value(expr.target)
        if target is None:
            inner = self._absence(expr.target)
            return inner or f", as {self.words(expr.target)} is none"
        members = target.kind.props if isinstance(expr, ir.Read) else target.kind.slots
        return "" if expr.name in members else f", as {target} has no `{expr.name}`"

    def because(self, test: ir.Expr, calls: int = _MOST_CALLS) -> str:
        """The part of a condition that decides it, with the values in that part."""
        if not self.can_evaluate(test):
            return self._about_unknown(test, calls)
        holds = bool(self.value(test))
        if calls and (inside := self.inside(test) or self._derivation(test)):
            return f"{self.because(test, 0)}, as {inside[0].because(inside[1], calls - 1)}"
        match test:
            case ir.Binary("and" | "or" as op, left, right):
                deciding = [side for side in (left, right) if bool(self.value(side)) == holds]
                deciding = deciding if holds == (op == "and") else deciding[:1]
                return "; ".join(self.because(side, calls) for side in deciding)
            case ir.Unary("not", operand):
                return self.because(operand, calls)
            case ir.InStage():
                return self._about_stage(test, holds)
            case ir.Read() | ir.LocalOf() | ir.Field():
                return "; ".join(self.facts(test))
            case ir.Has(subject, kinds) if kinds and not isinstance(self.value(subject), tuple):
                facts = self._about_holding(test, holds)
            case ir.Is(subject) | ir.IsGone(subject):
                facts = [f"{self.words(subject)} is {self.shown(subject)}"]
            case ir.Binary("in", left, ir.Items()) if isinstance(thing := self.value(left), Object):
                facts = [f"{thing} is in {thing.slot or 'no slot'}"]
            case _:
                facts = self.facts(test)
        verdict = f"`{self.words(test)}` is {'true' if holds else 'false'}"
        facts = [fact for fact in facts if not fact.startswith(f"{self.words(test)} is")]
        return f"{verdict}: {', '.join(facts)}" if facts else verdict

    def _derivation(self, test: ir.Expr) -> tuple["Scene", ir.Expr] | None:
        """For a derived value that no modifier overrules, its expression and where that stands."""
        if not isinstance(test, ir.Read) or (thing := self.value(test.target)) is None:
            return None
        prop, scene = thing.kind.node.props.get(test.name), Scene(self.world, thing, {})
        is_plain = prop and prop.derived and not thing.gone and scene.value(prop.first) == self.value(test)
        return (scene, prop.first) if is_plain else None

    def _about_unknown(self, test: ir.Expr, calls: int) -> str:
        """For a condition that cannot be evaluated again, though a side of it may be."""
        if isinstance(test, ir.Binary) and test.op in ("and", "or"):
            return f"{self.because(test.left, calls)}; {self.because(test.right, calls)}"
        return f"`{self.words(test)}` draws chance or changes the world"

    def _about_holding(self, test: ir.Has, holds: bool) -> list[str]:
        if (thing := self.value(test.subject)) is None:
            return [f"{self.words(test.subject)} is none"]
        kinds = {self.value(test.kinds)} if isinstance(test.kinds, ir.Expr) else test.kinds
        held = tuple(x for slot in thing.slots.values() for x in slot.members if x.kind.name in kinds)
        if not held:
            return [] if holds else [f"{thing} holds none"]
        return [f"{thing} holds {show(held, ir.UNKNOWN, self.world.program, room=60)[1:-1]}"]

    def _about_stage(self, test: ir.InStage, holds: bool) -> str:
        thing = self.value(test.target)
        spec = thing.kind.props.get(test.name) if thing else None
        read = ir.Read(test.target, test.name, type=spec.node.type if spec else ir.UNKNOWN)
        value = self.world.peek(thing, test.name) if spec else None
        fact = f"{self.words(read)} is {show(value, read.type, self.world.program)}{self._absence(read)}"
        if spec is None or not spec.numeric or value is None:
            return fact
        if test.stage not in spec.stage_index:
            return f"{fact}; it has no stage `{test.stage}`"
        _, low, high, _, _ = spec.stages[spec.stage_index[test.stage]]
        if low is not None and value < low:
            return f"{fact}; stage {test.stage} starts at {show(low, read.type, self.world.program)}"
        if high is not None and value >= high and not holds:
            return f"{fact}; stage {test.stage} ends at {show(high, read.type, self.world.program)}"
        return f"{fact}, in stage {spec.node.stages[spec.stage_of(value)].name}"

    def reads(self, expr: ir.Expr, calls: int = _MOST_CALLS) -> Iterator[tuple[Object, str]]:
        """The props whose values it reads, through its queries and formulas too."""
        if isinstance(expr, ir.Read | ir.InStage):
            thing = self.value(expr.target)
            if thing is not None and expr.name in thing.kind.props:
                yield thing, expr.name
        elif isinstance(expr, ir.Query):
            scenes = (self.knowing(expr.local, item) for item in self.value(expr.source) or ())
            for scene in islice(
                (s for s in scenes if expr.where is None or s.value(expr.where)), _MOST_ITEMS
            ):
                yield from scene.reads(expr.item, calls)
        else:
            for part in children(expr):
                if isinstance(part, ir.Expr):
                    yield from self.reads(part, calls)
            if calls and (inside := self.inside(expr)):
                yield from inside[0].reads(inside[1], calls - 1)

    def inside(self, call: ir.Expr) -> tuple["Scene", ir.Expr] | None:
        """For a call of a formula, its expression and where that stands."""
        if not isinstance(call, ir.Call | ir.MethodCall) or not self.can_evaluate(call):
            return None
        receiver = None if call.receiver is None else self.value(call.receiver)
        function = call.function if isinstance(call, ir.Call) else None
        if isinstance(call, ir.MethodCall) and receiver is not None:
            function = receiver.kind.node.functions.get(call.name)
        result = function.body.statements[0] if function else None
        if function is None or not isinstance(result, ir.Return) or result.value is None:
            return None
        scene = Scene(self.world, receiver, {})
        for (local, default), argument in zip(function.parameters, call.arguments, strict=False):
            given = self.value(argument) if argument else scene.value(default) if default else None
            scene = scene.knowing(local, given)
        return scene, result.value
