"""`hoyle explore`: can a player break it?"""

from typing import Any

import click

from hoyle.cli import options, simulating
from hoyle.output.terminal import echo


@click.command("explore")
@simulating.runs("How many plays in all")
@options.together(options.paths, options.words, options.settings, options.seed, simulating.jobs)
@options.formats("json")
def command(runs: int, **shared: Any) -> int:
    """Play on from each scenario, and look for what breaks."""
    from hoyle.explore.report import render_search, search_data
    from hoyle.explore.search import Search

    simulation = simulating.Simulation((), scheduler=None, html=None, **shared)
    search = Search(simulation.runnable(), simulation.seed)
    if search.scenarios:
        with simulation.may_stop(), simulation.working(runs) as (pool, progress):
            search.run(runs, pool, progress)
        if simulation.form == "text":
            echo(render_search(search, simulation.programs.texts))
    return simulation.close(bool(search.findings), **search_data(search))
