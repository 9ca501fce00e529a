"""`hoyle diff`: what did my edit change?"""

from pathlib import Path
from typing import Any

import click

from hoyle.cli import options, simulating
from hoyle.diagnostics import Note
from hoyle.output.terminal import echo
from hoyle.program import WrongCall, find_plan, load


@click.command("diff")
@click.argument("given", nargs=-1, metavar="OLD NEW | --against REF [PATH]...")
@click.option("--against", "ref", metavar="REF", help="Compare the working copy with this git ref.")
@simulating.runs("How many seeds each scenario with measures plays in both")
@simulating.running_options
@options.formats("json", "markdown")
def command(given: tuple[str, ...], ref: str | None, runs: int, **shared: Any) -> int:
    """Compare two versions of the rules by what they mean."""
    from hoyle.compare import declarations, saves, scenarios
    from hoyle.compare.report import Comparison
    from hoyle.compare.versions import load_at
    from hoyle.sim.running import Goal, fill

    if ref is None and len(given) != 2:
        raise WrongCall("there must be two versions", "give OLD and NEW, or a git ref as in `--against HEAD`")
    paths = given[1:] if ref is None else given
    plan = find_plan(paths)
    simulation = simulating.Simulation((), paths, **shared)
    new = simulation.programs.all[0]
    old = (
        load(given[0], simulation.settings) if ref is None else load_at(ref, plan.paths, simulation.settings)
    )
    simulation.warnings = []
    for loaded, version in ((new, "new"), (old, "old")):
        if errors := loaded.errors:
            simulation.programs.texts = loaded.texts
            simulation.stop(
                1, *(d._replace(notes=(*d.notes, Note(f"in the {version} version"))) for d in errors)
            )
            return simulation.close(True, declarations=[], scenarios=[])

    pairs = []
    with simulation.may_stop():
        pairs = scenarios.paired(old, new, simulation.words, simulation.seed)
        if samples := scenarios.to_run(pairs):
            with simulation.working(runs * len(samples)) as (pool, progress):
                fill(samples, Goal(runs), pool, progress)
    found = Comparison(
        f"From {ref} to the working copy" if ref else f"From {Path(given[0])} to {Path(given[1])}",
        declarations.changes(old, new),
        *scenarios.conclude(pairs),
        runs,
        saves.obstacles(old.program, new.program),
        not simulation.stops,
    )
    if simulation.form != "json":
        echo(found.text() if simulation.form == "text" else found.markdown())
    if simulation.html:
        simulation.call = simulation.call._replace(paths=given)
        line = simulation.command_line("diff", against=ref, runs=runs)
        simulation.write_page(found.page(line, simulation.cut_short))
    return simulation.close(False, **found.data())
