"""`hoyle check`: is this well formed?"""

import click

from hoyle.cli import options, output
from hoyle.output.terminal import counted, echo, paint
from hoyle.program import ParseCache
from hoyle.testing.programs import Programs


@click.command("check")
@options.paths
@options.strict
@options.formats("json", "sarif", "github")
@options.watch
def command(paths: tuple[str, ...], strict: bool, form: str, watch: bool) -> int:
    """Find every mistake in the rules."""

    def attempt(cache: ParseCache) -> int:
        programs = Programs(paths, strict=strict, cache=cache)
        _report(programs, form)
        return int(programs.failed)

    return options.once_or_watching(watch, paths, attempt)


def _report(programs: Programs, form: str) -> None:
    diagnostics = programs.diagnostics
    if form == "json":
        output.reply(diagnostics)
    elif form == "sarif":
        output.echo_sarif(diagnostics)
    elif form == "github":
        from hoyle.output.sarif import github_annotation

        for diagnostic in diagnostics:
            click.echo(github_annotation(diagnostic))
    else:
        output.echo_diagnostics(diagnostics, programs.texts)
        files = {s.file for p in programs.all for s in p.snapshot.sources if s.named or not s.pack}
        verdict = output.tally(diagnostics) or paint("no mistakes", "good")
        only_warnings = programs.failed and programs.ok
        echo(f"Checked {counted(len(files), 'file')}: {verdict}{' (strict)' * only_warnings}")
        programs.hint_at_project()
