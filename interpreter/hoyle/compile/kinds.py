"""Makes the specs of a type and its members."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from sys import intern
from typing import TYPE_CHECKING

from hoyle import ir
from hoyle.model import analysis
from hoyle.model.specs import (
    AuraSpec,
    FlowSpec,
    HandlerSpec,
    InteractionSpec,
    Kind,
    ModifierSpec,
    MutationSpec,
    PropSpec,
    RateSpec,
    Runnable,
    SkillSpec,
    SlotSpec,
    StageSpec,
    StatusSpec,
    Test,
    WhenSpec,
    clamped,
)
from hoyle.model.stacking import STACKING
from hoyle.numbers import LARGEST, ONE
from hoyle.values import TYPE, symbol

if TYPE_CHECKING:
    from hoyle.compile.compiler import Compiler


def make_kind(compiler: "Compiler", node: ir.TypeDef) -> Kind:
    kind = Kind(node, symbol(TYPE, node.name))
    props = [_prop(compiler, prop, position) for position, prop in enumerate(node.props.values())]
    kind.props = {prop.name: prop for prop in props}
    kind.slots = {name: _slot(compiler, slot) for name, slot in node.slots.items()}
    kind.functions = {name: compiler.function(f) for name, f in node.functions.items()}
    kind.watched_functions = {
        name: compiler.function(f, True) for name, f in node.functions.items() if f.pure
    }
    kind.interactions = {name: _interaction(compiler, each) for name, each in node.interactions.items()}
    for name, mutation in node.mutations.items():
        kind.mutations[name] = MutationSpec(
            _all(compiler, mutation.on_gained), _all(compiler, mutation.on_lost)
        )
    for handler in handler_specs(compiler, node.handlers):
        {"spawn": kind.on_spawn, "destroy": kind.on_destroy}.get(handler.node.event, kind.handlers).append(
            handler
        )
    kind.tick_gates = tick_gates(compiler, node.handlers)
    kind.timers = [compiler.timer(timer) for timer in node.timers]
    kind.reactions = [
        WhenSpec(each, compiler.gate([each.test]), *_all(compiler, [each.body]))
        if isinstance(each, ir.When)
        else kind.props[each.name]
        for each in node.reactions
    ]
    kind.invariants = [(claim, compiler.gate([claim])) for claim in node.invariants]
    if compiler.coverage:
        kind.probes = [(each, compiler.gate([g.test for g in each.guards])) for each in node.passives]
    for position, line in enumerate(node.lines):
        _add_line(compiler, kind, line, position)

    kind.countdowns = [p.name for p in props if p.countdown]
    kind.made_at_birth = [p.name for p in props if p.first or p.ends or p.countdown]
    kind.constants = {p.name: p.initial for p in props if p.plain and not p.first}
    kind.weight = 4 + 4 * len(kind.made_at_birth)
    if node.status is not None:
        kind.status = _status(compiler, kind, node.status)
    if node.skill is not None:
        skill = _skill(compiler, kind, node.skill)
        kind.skill, kind.passive = (None, skill) if skill.mode == "passive" else (skill, None)
    return kind


def _all(compiler: "Compiler", blocks: Sequence[ir.Block]) -> tuple[Runnable, ...]:
    return tuple(Runnable(block, compiler.block(block)) for block in blocks)


def _prop(compiler: "Compiler", node: ir.Prop, position: int) -> PropSpec:
    starts = [compiler.fixed(stage.start) for stage in node.stages]
    spec = PropSpec(
        node,
        intern(node.name),  # As names in generated code are, so that a look-up compares no text.
        position,
        numeric=analysis.is_numeric(node.type),
        countdown=node.countdown,
        on_min=_all(compiler, node.on_min),
        on_max=_all(compiler, node.on_max),
        stages=[
            StageSpec(stage, low, high, _all(compiler, stage.on_enter), _all(compiler, stage.on_exit))
            for stage, low, high in zip(node.stages, starts, [*starts[1:], None], strict=False)
        ],
        stage_index={stage.name: index for index, stage in enumerate(node.stages)},
        edges=[start for start in starts if start is not None],
        keeps=compiler.fixed(node.keeps) // ONE if node.keeps else None,
    )
    if all(end is None or analysis.is_fixed(end) for end in (node.low, node.high)):
        spec.low, spec.high = compiler.fixed(node.low), compiler.fixed(node.high)
    else:
        low, high = (compiler.value(end, watched=True) if end else None for end in (node.low, node.high))
        spec.ends = (low, high)
    if node.derived:
        spec.derived = compiler.value(node.first, watched=True, title=node.name)
    elif analysis.is_fixed(node.first):
        spec.initial = clamped(compiler.fixed(node.first), spec.low, spec.high)
    else:
        spec.first = compiler.value(node.first, title=f"first {node.name}")
    spec.plain = not (node.derived or node.countdown or spec.ends)
    return spec


def _slot(compiler: "Compiler", node: ir.Slot) -> SlotSpec:
    holds, capacity = (
        (compiler.value(limit), compiler.value(limit, watched=True)) if limit else None
        for limit in (node.holds, node.capacity)
    )
    cells, count = None, None
    if node.cells is not None:
        cells, count = [(cell.accepts, compiler.fixed(cell.height)) for cell in node.cells], len(node.cells)
    elif node.cell_count is not None:
        cells, count = [(None, compiler.fixed(node.cell_height))], compiler.fixed(node.cell_count) // ONE
    item = node.item or ir.Local("item", ir.UNKNOWN)
    put_in = compiler.value(node.put_in, [item]) if node.put_in else None
    return SlotSpec(node, node.name, node.dormant, holds, capacity, put_in, cells, count)


def _interaction(compiler: "Compiler", node: ir.Interaction) -> InteractionSpec:
    roles = (node.instrument, node.agent)
    opening, closing = (
        Runnable(block, compiler.block(block, roles)) if block else None
        for block in (node.opening, node.closing)
    )
    takes = compiler.value(node.takes, roles) if node.takes else None
    body = Runnable(node.body, compiler.block(node.body, roles))
    return InteractionSpec(node, compiler.requires(node.requires, roles), takes, opening, closing, body)


def _add_line(compiler: "Compiler", kind: Kind, line: ir.PassiveLine, position: int) -> None:
    if isinstance(line, ir.Modifier | ir.Rate) and (at := _wide_loop(line)) is not None:
        kind.auras.append(AuraSpec(compiler.groups(line, at), _for_one(compiler, line, at, position)))
    elif isinstance(line, ir.Flow):
        kind.flows.append(FlowSpec(line, compiler.flows(line)))
    elif isinstance(line, ir.Rate):
        if line.target.name in kind.props or not isinstance(line.target.target, ir.Self):
            kind.rates.append(RateSpec(line, compiler.rates(line)))
    elif isinstance(line, ir.Modifier):
        spec = _modifier(compiler, line, position)
        if not isinstance(line.target.target, ir.Self) or any(isinstance(p, ir.Loop) for p in line.scope):
            kind.links.append(spec)
        elif line.target.name in kind.props:
            kind.props[line.target.name].modifiers.append(spec)
            kind.props[line.target.name].plain = False


def _wide_loop(line: ir.Modifier | ir.Rate) -> int | None:
    """Where its one loop stands in its scope, if that goes over slots or a type, and aims at each item."""
    loops = [(at, part) for at, part in enumerate(line.scope) if isinstance(part, ir.Loop)]
    match loops, line.target.target:
        case [(at, ir.Loop(item, ir.Items() | ir.Contents() | ir.Instances()))], ir.LocalOf(local):
            return at if local is item else None
    return None


def _modifier(compiler: "Compiler", line: ir.Modifier, position: int) -> ModifierSpec:
    return ModifierSpec(line, line.op, position, compiler.amount(line), compiler.targets(line), line.group)


def _for_one(
    compiler: "Compiler", line: ir.Modifier | ir.Rate, at: int, position: int
) -> ModifierSpec | RateSpec:
    if isinstance(line, ir.Modifier):
        return _modifier(compiler, line, position)
    return RateSpec(
        line, compiler.rates(replace(line, scope=line.scope[at + 1 :]), analysis.loop_locals(line))
    )


def near_filter(program: ir.Program, handler: ir.Handler) -> tuple[int | None, bool]:
    """The field that must be `self` or its parent, if there is one, and whether it is the parent."""
    for index, value in handler.filters:
        while isinstance(value, ir.Narrow):
            value = value.value
        of_parent = isinstance(value, ir.Parent) and isinstance(value.target, ir.Self)
        is_steady = not program.records[handler.event].fields[index].mutable
        if is_steady and (of_parent or isinstance(value, ir.Self)):
            return index, of_parent
    return None, False


def handler_specs(compiler: "Compiler", handlers: Sequence[ir.Handler]) -> list[HandlerSpec]:
    """Higher priority first, then in written order."""
    specs = []
    for position, node in enumerate(handlers):
        field, of_parent = near_filter(compiler.program, node)
        priority = -LARGEST - 1 if node.counts else compiler.fixed(node.priority) or 0
        rank = (-priority << 84) + position
        halts = analysis.contains(node.body, ir.Halt, ir.Call)  # A call may be `super()`.
        function, found = compiler.handler(node), compiler.handler(node, found_by=field)
        applies = compiler.handler(node, only_test=True)
        specs.append(HandlerSpec(node, rank, halts, field, of_parent, function, found, applies))
    return sorted(specs, key=lambda spec: spec.rank)


def tick_gates(compiler: "Compiler", handlers: Sequence[ir.Handler]) -> list[Test]:
    """What must hold for each `on tick` to run, as far as that can be watched."""

    def can_be_watched(guard: ir.Guard) -> bool:
        return analysis.is_pure(guard, compiler.program)

    on_tick = [handler for handler in handlers if handler.event == "tick"]
    return [compiler.gate([guard.test for guard in takewhile(can_be_watched, h.guards)]) for h in on_tick]


def _status(compiler: "Compiler", kind: Kind, node: ir.Status) -> StatusSpec:
    stacking, props = STACKING[node.policy], kind.props.values()
    own = ("stacks", "remaining", ir.MUTATIONS, *((ir.TURNS_LEFT, ir.IN_TURN) if node.counts else ()))
    runs_nothing = not node.counts and not any(spec.first or spec.ends for spec in props)
    return StatusSpec(
        stacking,
        most=None if node.by else compiler.fixed(node.most) // ONE if node.most and not stacking.time else 1,
        by=node.by,
        counts=node.counts,
        brought=[
            spec for spec in props if stacking.takes_props and spec.name not in own and not spec.derived
        ],
        starts_plain=runs_nothing and (kind.constants.get("stacks") or 0) > 0 and not kind.node.singleton,
    )


def _skill(compiler: "Compiler", kind: Kind, node: ir.Skill) -> SkillSpec:
    """It takes a bare skill's gains out of the type's rates."""
    bare = all(kind.props[name].plain and name not in compiler.aimed_at for name in ("active", "stored"))
    gains = [rate.node for rate in kind.rates if bare and _is_gain(rate.node)]
    kind.rates = [rate for rate in kind.rates if rate.node not in gains]
    is_free = bare and "ready" not in compiler.aimed_at and not node.requires
    return SkillSpec(
        node.kind,
        bare,
        eager=is_free and any(_is_own(test, "ready") for test in node.triggers),
        gains=[RateSpec(line, compiler.rates(replace(line, scope=line.scope[2:]))) for line in gains],
        triggers=[compiler.gate([test]) for test in node.triggers],
        allowed=compiler.gate([require.test for require in node.requires]) if node.requires else None,
        requires=compiler.requires(node.requires) if node.requires else None,
        on_start=_all(compiler, node.on_start),
        on_end=_all(compiler, node.on_end),
    )


def _is_own(expr: ir.Expr, name: str) -> bool:
    return (
        isinstance(expr, ir.Read)
        and isinstance(expr.target, ir.Self)
        and (expr.name, expr.facet) == (name, "value")
    )


def _is_gain(line: ir.Rate) -> bool:
    """Whether its gate opens with `not active and stored < charges`."""
    match line.scope:
        case [ir.Guard(ir.Unary("not", active)), ir.Guard(ir.Binary("<", stored, charges)), *_]:
            return _is_own(active, "active") and _is_own(stored, "stored") and _is_own(charges, "charges")
    return False
