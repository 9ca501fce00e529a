"""`hoyle sim`: is it balanced?"""

import re
from typing import Any

import click

from hoyle.cli import options, simulating
from hoyle.output.terminal import counted, echo, paint
from hoyle.program import WrongCall

_RUNS_UNTIL_ERROR = 100_000


@click.command("sim")
@click.option(
    "--runs", type=simulating.RUNS, help="How many runs; 1000 unless given. With --until-error, the most."
)
@click.option(
    "--until-error", "error", metavar="SIZE", help="Run until each mean is known to within this, such as 1%."
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    callback=options.pairs_of,
    metavar="NAME=VALUES",
    help="Try a const at each of 0..8, 0..8:2, 1,2,5 or `each LIST`. Several make a grid.",
)
@click.option(
    "--baseline", metavar="VALUE", help="Rank the points of a sweep by how they differ from this one."
)
@click.option(
    "--measure", "only", multiple=True, metavar="NAME", help="Show, and wait for, only this measure."
)
@simulating.shared_options
def command(
    runs: int | None,
    error: str | None,
    sweeps: dict[str, str],
    only: tuple[str, ...],
    baseline: str | None,
    **shared: Any,
) -> int:
    """Run scenarios many times, and sum up their measures."""
    from hoyle.sim import running, studies
    from hoyle.sim.jobs import compiled
    from hoyle.sim.quantities import Quantity
    from hoyle.sim.reports import data
    from hoyle.sim.sweeps import axis_for, with_baseline

    simulation = simulating.Simulation(sweeps, **shared)
    chosen = simulation.scenarios(only)
    if not chosen:
        return simulation.close(True, results=[])
    clock = chosen[0][0].program.clock
    in_ticks = any(re.search(r"\d *tick", text) for text in (*sweeps.values(), error or ""))
    if in_ticks and any(loaded.program.clock != clock for loaded, _ in chosen):
        raise WrongCall(
            "these programs have different clocks, so a tick has no one length", "write it in `s`"
        )
    axes = [axis_for(const, text, chosen[0][0]) for const, text in sweeps.items()]
    if baseline:
        axes = with_baseline(axes, baseline.strip(), clock)
    allowed = None if error is None else Quantity.read(error, clock)
    if allowed and allowed.value <= 0:
        raise click.BadParameter("it must be above 0", param_hint="--until-error")
    goal = running.Goal(runs or (_RUNS_UNTIL_ERROR if allowed else simulating.DEFAULT_RUNS), allowed, only)
    samples = studies.samples_for(list(map(simulation.job, chosen)), axes)
    with simulation.may_stop():
        # Most values that a const cannot have are at an end, and are best refused before any run.
        for sample in (samples[-1], samples[0]) if axes else ():
            compiled(sample.job.rules, sample.job.values)
        with simulation.working(goal.runs * len(samples)) as (pool, progress):
            running.fill(samples, goal, pool, progress)
    found = studies.conclude(samples, axes, goal)
    simulation.warn(samples)

    if simulation.form == "text":
        simulation.tell(found)
        if passed_over := len(simulation.programs.scenarios(simulation.words)) - len(chosen):
            echo(paint(f"{counted(passed_over, 'other scenario')} did not run; -k WORDS chooses", "faint"))
    elif simulation.form == "csv":
        click.echo(data.results_csv(found), nl=False)
    if simulation.html and found:
        from hoyle.web.sim_page import Setup, sim_page

        line = simulation.command_line(
            "sim", sweep=sweeps, baseline=baseline, measure=only, until_error=error, runs=goal.runs
        )
        simulation.write_page(sim_page(found, Setup(line, simulation.programs.texts, simulation.cut_short)))
    failed = any(study.failed for study in found)
    return simulation.close(failed, results=data.results_data(found))
