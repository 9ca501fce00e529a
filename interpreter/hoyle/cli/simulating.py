"""What the commands that make many runs share: their workers, their progress bar, and ending early."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hoyle import limits
from hoyle.cli import options, output, reports
from hoyle.diagnostics import NOWHERE, Diagnostic, errors_in, in_order
from hoyle.output.command_line import Call
from hoyle.output.diagnostics import render_diagnostic
from hoyle.output.terminal import echo
from hoyle.program import WrongCall
from hoyle.testing.programs import Chosen, Programs

if TYPE_CHECKING:
    from hoyle.sim.jobs import Job
    from hoyle.sim.running import Progress
    from hoyle.sim.samples import Sample
    from hoyle.sim.studies import Study
    from hoyle.sim.workers import Pool

DEFAULT_RUNS = 1_000


class Count(click.ParamType):  # type: ignore[type-arg]
    """A whole number from 1 up to a limit."""

    name = "N"

    def __init__(self, limit: int, of: str) -> None:
        self.limit, self.of = limit, of

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        count: int = click.INT.convert(value, param, ctx)
        if count < 1:
            self.fail("it must be 1 or more", param, ctx)
        if count > self.limit:
            self.fail(f"{count:,} is past the limit on {self.of}, {self.limit:,}", param, ctx)
        return count


RUNS = Count(limits.RUNS, "runs")


def runs(about: str) -> Callable[[options.F], options.F]:
    return click.option(
        "--runs", type=RUNS, default=DEFAULT_RUNS, help=f"{about}; {DEFAULT_RUNS} unless given."
    )


jobs = click.option(
    "--jobs", type=Count(limits.WORKERS, "workers"), help="Worker processes; one for each core unless given."
)
# Their values are for `Simulation`.
running_options = options.together(
    options.words,
    options.settings,
    options.seed,
    jobs,
    click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
    options.html,
)
shared_options = options.together(options.paths, running_options, options.formats("json", "csv"))


@dataclass
class Simulation:
    """One call. It keeps what stopped the runs, so that those which are done can still be told."""

    varied: Iterable[str]
    paths: Sequence[str]
    words: str | None
    settings: dict[str, str]
    seed: int
    jobs: int | None
    scheduler: str | None
    html: Path | None
    form: str

    def __post_init__(self) -> None:
        from hoyle.sim.jobs import PARSED

        if twice := sorted(self.settings.keys() & self.varied):
            raise WrongCall(f"`{twice[0]}` cannot be both set and varied", "leave it out of --set")
        if self.jobs and self.scheduler is not None:
            raise WrongCall("--jobs is for this machine, and cannot go with --scheduler")
        self.programs = Programs(self.paths, self.settings, cache=PARSED)
        self.call = Call(self.paths, self.settings)
        self.stops: list[Diagnostic] = []
        self.warnings = [d for d in self.programs.diagnostics if d.severity == "warning"]
        self.status = 0

    def stop(self, status: int, *why: Diagnostic) -> None:
        self.status = status
        self.stops += why

    @property
    def cut_short(self) -> list[str]:
        return [f"Not complete: {stop.message}." for stop in self.stops]

    @contextmanager
    def may_stop(self) -> Iterator[None]:
        from hoyle.sim.workers import WorkersLost

        try:
            yield
        except KeyboardInterrupt:
            self.stop(130, Diagnostic("interrupted", "stopped by Ctrl-C before all runs were done", NOWHERE))
        except WorkersLost as loss:
            self.stop(2, Diagnostic("workers-lost", str(loss), NOWHERE))

    @contextmanager
    def working(self, most: int) -> "Iterator[tuple[Pool, Progress | None]]":
        """A pool that has use for no more than `most` workers, and a progress bar if someone is watching."""
        from hoyle.sim.workers import cores, local_pool

        if self.scheduler is None:
            opening = local_pool(min(self.jobs or cores(), most))
        else:
            from hoyle.sim.cluster import cluster_pool

            opening = cluster_pool(self.scheduler)
        with opening as pool, _bar() if sys.stderr.isatty() else nullcontext() as progress:
            yield pool, progress

    def scenarios(self, wanted: Sequence[str]) -> list[Chosen]:
        """Those that have something to measure."""
        from hoyle.sim.choosing import with_measures

        found = self.runnable()
        return found and with_measures(found, self.words, wanted)

    def runnable(self) -> list[Chosen]:
        """With none to run, the simulation stops."""
        if not self.programs.ok:
            self.stop(1, *errors_in(self.programs.diagnostics))
            return []
        found = self.programs.scenarios(self.words)
        if not found:
            self.stop(1, self.programs.no_scenario(self.words))
        return found

    def job(self, chosen: Chosen) -> "Job":
        from hoyle.sim.choosing import job_for

        return job_for(self.programs, self.call, chosen, self.seed)

    def warn(self, samples: "Iterable[Sample]") -> None:
        """Adds the warnings that the consts' values bring, and shows all that may bear on a figure."""
        found = (*self.warnings, *(warning for sample in samples for warning in sample.warnings))
        self.warnings = in_order({(d.place, d.code): d for d in found}.values())
        if self.form != "json":
            shown = (warning for warning in self.warnings if warning.code != "unused-name")
            output.echo_diagnostics(shown, self.programs.texts, err=self.form == "csv")

    def tell(self, studies: "Sequence[Study]") -> None:
        from hoyle.sim.reports.text import render_study

        for at, study in enumerate(studies):
            echo("\n" * bool(at) + render_study(study, self.programs.texts))

    def command_line(self, command: str, **given: object) -> str:
        """That which makes the page again. `given` are the command's own options."""
        return self.call.line(command, self.words, **given, seed=self.seed, html=self.html)

    def write_page(self, page: str) -> None:
        assert self.html
        output.write_report(self.html, page, self.form)
        self.html = None

    def close(self, failed: bool, **reply: object) -> int:
        """Gives the JSON reply, or else says what stopped the runs. Returns the exit status."""
        if self.html:  # There was nothing to put on the page.
            reports.write_failure(self.html, "--html", self.stops, self.programs.texts)
        if self.form == "json":
            output.reply(self.stops + self.warnings, seed=self.seed, complete=not self.stops, **reply)
            return self.status or int(failed)
        for diagnostic in self.stops:
            echo("\n" + render_diagnostic(diagnostic, self.programs.texts), err=self.form != "text")
        if self.form == "text":
            self.programs.hint_at_project()
        return self.status or int(failed)


@contextmanager
def _bar() -> "Iterator[Progress]":
    from rich import progress
    from rich.console import Console

    columns: Sequence[str | progress.ProgressColumn] = (
        progress.BarColumn(),
        "{task.completed:,} of {task.total:,} runs",
        progress.TimeRemainingColumn(),
        "[dim]Ctrl-C stops and reports",
    )
    # With no thread to redraw it, it is safe to fork workers.
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=0, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True, refresh=True)
