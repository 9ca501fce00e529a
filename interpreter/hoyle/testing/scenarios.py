"""Running one scenario, and saying how it went."""

from typing import NamedTuple

from hoyle import ir
from hoyle.api import driver
from hoyle.diagnostics import Diagnostic, Place
from hoyle.explain import failures
from hoyle.model.model import Model
from hoyle.runtime.builtins.decisions import left_over
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.world import World


class Outcome(NamedTuple):
    """`message` and `place` are of the first thing that went wrong; `errors` has each, in order.

    `measures` are in steps. A message's further lines explain its first.
    """

    scenario: ir.Scenario
    passed: bool
    message: str | None
    place: Place | None
    measures: dict[str, int]
    errors: tuple[Diagnostic, ...]
    world: World


def run_scenario(
    model: Model, scenario: ir.Scenario, seed: int = 0, step: bool = False, journal: Journal | None = None
) -> Outcome:
    outcome = _run(
        driver.start(model, seed, history=journal is not None, step=step, journal=journal), scenario
    )
    if journal is None and outcome.errors and outcome.errors[0].code == "failed-expectation":
        # Runs are repeatable, so the writes that explain a failure need only be recorded once there is one.
        explained = _run(driver.start(model, seed, history=True, step=step), scenario)
        # If that passes, the runtime's short ways are at fault, which must not be hidden.
        return outcome if explained.passed else explained
    return outcome


def _run(world: World, scenario: ir.Scenario) -> Outcome:
    last: tuple[Diagnostic, ...] = ()
    try:
        driver.run(world, scenario.body, scenario.place)
    except driver.Stopped as stop:
        last = (stop.diagnose(),)
    if world.journal is not None:
        world.journal.look(world)
    errors = (*world.errors.values(), *last) or tuple(left_over(world))
    message, place = (failures.in_full(errors[0]), errors[0].place) if errors else (None, None)
    return Outcome(scenario, not errors, message, place, world.measures, errors, world)
