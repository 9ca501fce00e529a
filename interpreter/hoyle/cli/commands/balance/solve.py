"""`hoyle solve`: what value would make it so?"""

from typing import Any

import click

from hoyle.cli import options, simulating
from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.output.sheets import as_csv
from hoyle.output.terminal import counted, echo, paint


def _pair(context: click.Context, option: click.Parameter, given: str) -> tuple[str, str]:
    return options.pairs_of(context, option, (given,)).popitem()


@click.command("solve")
@click.option(
    "--vary",
    required=True,
    callback=_pair,
    metavar="NAME=RANGE",
    help="The const, and where to look: 0..8, or 0..8:1 for whole numbers.",
)
@click.option(
    "--target",
    required=True,
    callback=_pair,
    metavar="MEASURE=MEAN",
    help="The mean to reach, such as won=50%.",
)
@simulating.runs("Runs at each value")
@simulating.shared_options
def command(vary: tuple[str, str], target: tuple[str, str], runs: int, **shared: Any) -> int:
    """Find the value of a const at which a measure meets a target."""
    from hoyle.sim import solving
    from hoyle.sim.quantities import Quantity
    from hoyle.sim.reports import data, wording
    from hoyle.sim.sweeps import Span

    simulation = simulating.Simulation([vary[0]], **shared)
    chosen = simulation.scenarios([target[0]])
    if not chosen:
        return simulation.close(True, solution=None, results=[])
    clock = chosen[0][0].program.clock
    question = solving.Question(
        vary[0], Span.read(vary[1], clock), target[0], Quantity.read(target[1], clock).value
    )
    search, solution = solving.Search(simulation.job(chosen[0]), question, runs), None
    with simulation.may_stop(), simulation.working(runs) as (pool, progress):
        solution = search.run(pool, progress)
        if solution is None:
            simulation.stop(1, Diagnostic("no-figure", f"no run gave the measure `{target[0]}`", NOWHERE))

    studies = search.studies()
    simulation.warn(search.samples.values())
    answer = wording.answer(question, solution, studies[0]) if solution else []
    answer_data = solution and data.solution_data(question, solution, studies[0])
    if simulation.form == "text":
        simulation.tell(studies)
        if len(chosen) > 1:
            echo("\n" + paint(f"-k WORDS chooses among {counted(len(chosen), 'scenario')}", "faint"))
        if solution:
            echo("\n" + paint(answer[0], "strong" if solution.found else "warn"))
            echo("\n".join(paint(line, None) for line in answer[1:]))
    elif simulation.form == "csv" and answer_data:
        click.echo(as_csv([list(answer_data), list(answer_data.values())]), nl=False)
    if simulation.html and studies:
        from hoyle.web.sim_page import Setup, sim_page

        line = simulation.command_line("solve", vary="=".join(vary), target="=".join(target), runs=runs)
        best = question.span.written(solution.value) if solution else None
        setup = Setup(line, simulation.programs.texts, simulation.cut_short, answer, question.target, best)
        simulation.write_page(sim_page(studies, setup))
    failed = not answer_data or not answer_data["found"] or answer_data["all_failed"] > 0
    return simulation.close(failed, solution=answer_data, results=data.results_data(studies))
