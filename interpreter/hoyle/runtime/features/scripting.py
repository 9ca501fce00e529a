"""The statements that only a scenario or the prompt has."""

from hoyle import ir, limits
from hoyle.model.specs import Compiled
from hoyle.numbers import ONE
from hoyle.runtime.errors import LimitPassed, RuleError
from hoyle.runtime.reactive.graph import Condition
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Locals, Refusal, Unmet
from hoyle.runtime.state.world import World
from hoyle.runtime.time.clock import advance
from hoyle.runtime.time.settling import settle


def pause(world: World) -> None:
    """What follows each statement of a scenario, and each call from a host."""
    settle(world)
    if world.journal is not None:
        world.journal.paused(world)
    if world.fuel != limits.WORK:
        world.turns -= (limits.WORK - world.fuel) * limits.WORK // limits.SCENARIO_WORK
        if world.turns < 0:
            most = f"{limits.SCENARIO_WORK:_} loop turns and calls"
            raise LimitPassed(f"the rules passed the limit on work in one scenario, {most}")
    world.refuel()


def name_object(thing: Object | None, name: str) -> Object | None:
    if thing is not None and thing.world.journal is not None:
        thing.world.journal.named(thing, name)
    return thing


def wait(world: World, span: int | None) -> None:
    if span is not None:
        advance(world, span)


def wait_until(
    world: World, node: ir.Wait, test: Compiled, span: int | None, subject: Object | None, locals: Locals
) -> None:
    condition = Condition(world, lambda world, subject: test(world, subject, *locals.values()), subject)
    try:
        if not advance(world, span or 0, condition):
            raise Unmet(node, (span,), subject, locals)
    finally:
        condition.retire()
        world.buried()


def expect_refusal(world: World, node: ir.ExpectRefused, refusal: Refusal | None) -> None:
    if refusal is None or node.reason not in (None, refusal.reason):
        raise Unmet(node, (refusal,))
    if world.journal is not None:
        world.journal.refused(refusal)


def measure(world: World, node: ir.Measure, value: int | None) -> None:
    if value is None:
        raise RuleError("empty-measure", f"the measure `{node.name}` is none, so there is no figure to give")
    world.measure_types[node.name] = node.value.type
    world.measures[node.name] = value * ONE if isinstance(value, bool) else value


def show(world: World, node: ir.Show, values: tuple[object, ...]) -> None:
    if world.journal is not None:
        world.journal.shown(values, tuple(value.type for value in node.values))
