"""`hoyle run`: one scenario as a timeline, with charts."""

from pathlib import Path
from typing import Any

import click

from hoyle.cli import options, output, reports
from hoyle.diagnostics import errors_in
from hoyle.output.command_line import Call
from hoyle.output.terminal import counted, echo, paint
from hoyle.testing.programs import Programs, closest, words_for
from hoyle.testing.results import matches
from hoyle.timeline.recording import recording_data


@click.command("run")
@options.playing
@click.option("--chart", "charts", multiple=True, metavar="WORDS", help="Draw only props with these words.")
@click.option("--by", metavar="EVENT", help="Chart and group by this event, in place of time.")
@click.option("--all", "everything", is_flag=True, help="Leave nothing out, however long the run.")
@options.html
@options.formats("json")
def command(
    charts: tuple[str, ...], by: str | None, everything: bool, html: Path | None, form: str, **playing: Any
) -> int:
    """Show one scenario as a timeline, with charts."""
    paths, words, settings, seed, step = options.Playing(**playing)
    programs = Programs(paths, settings)
    found = programs.scenarios(words)
    if not (found and programs.ok):
        diagnostics = programs.diagnostics + [programs.no_scenario(words)] * programs.ok
        errors = errors_in(diagnostics)
        if html:
            reports.write_failure(html, "--html", errors, programs.texts)
        if form == "json":
            output.reply(diagnostics, scenarios=[])
        else:
            output.echo_diagnostics(errors, programs.texts)
            programs.hint_at_project()
        return 1

    from hoyle.api.errors import UnknownName
    from hoyle.api.subscriptions import announced
    from hoyle.timeline.runs import record

    loaded, scenario = closest(found, words)
    try:
        event = by and announced(loaded.program, by)[-1][1]
    except UnknownName as error:
        raise click.BadParameter(str(error), param_hint="--by") from None
    recording = record(loaded.model(), scenario, seed, step, event)
    if by and not recording.steps and recording.result.passed:
        raise click.BadParameter(f"`{by}` never comes in this run", param_hint="--by")
    if charts:
        chosen = [s for s in recording.series if any(matches(s.title, wanted) for wanted in charts)]
        if not chosen:
            moved = ", ".join(series.title for series in recording.series[:12]) or "none"
            raise click.BadParameter(
                f"no prop that moved has those words; these moved: {moved}", param_hint="--chart"
            )
        recording = recording._replace(series=chosen)
    if form == "text":
        from hoyle.timeline.report import render_recording

        echo(render_recording(recording, programs.texts, everything, bool(charts)))
        if len(found) > 1:
            advice = f"-k WORDS chooses among {counted(len(found), 'scenario')}; `hoyle test` lists them"
            echo(paint(advice, "faint"))
    if html:
        from hoyle.web.run_page import run_page

        line = Call(paths, settings).line(
            "run",
            words_for(loaded, scenario),
            chart=charts,
            all=everything,
            by=by,
            step=step,
            seed=seed,
            html=html,
        )
        output.write_report(html, run_page(recording, programs.texts, line, everything), form)
    if form == "json":
        output.reply(programs.diagnostics, **recording_data(recording))
    return int(not recording.result.passed)
