"""`hoyle test`: does it do what I meant?"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from hoyle.cli import options, output
from hoyle.diagnostics import Diagnostic
from hoyle.output.files import write_file
from hoyle.output.terminal import counted, echo, paint
from hoyle.program import ParseCache
from hoyle.testing.coverage import Coverage
from hoyle.testing.programs import Programs, run_all
from hoyle.testing.results import Result, render_failure, render_result, result_data


@click.command("test")
@options.playing
@options.strict
@options.report("--junit", "Also write JUnit XML here.")
@click.option("--coverage", "covering", is_flag=True, help="List the rules that no scenario reached.")
@options.formats("json")
@options.watch
def command(strict: bool, junit: Path | None, covering: bool, form: str, watch: bool, **playing: Any) -> int:
    """Run the scenarios of the files named."""
    paths, words, settings, seed, step = options.Playing(**playing)

    def attempt(cache: ParseCache) -> int:
        programs = Programs(paths, settings, strict, cache)
        lacking = [programs.no_scenario(words)] if programs.ok and not programs.scenarios(words) else []
        diagnostics = programs.diagnostics + lacking
        coverage = Coverage() if covering else None
        running = run_all(programs.scenarios(words), seed, step, coverage)
        results = list(running) if form == "json" else _tell(running, programs, diagnostics, coverage)
        if junit:
            from hoyle.testing.junit import junit_xml

            write_file(junit, junit_xml(results, programs.failing + lacking, programs.texts))
        if form == "json":
            more = {"coverage": coverage.data()} if coverage else {}
            output.reply(diagnostics, scenarios=[result_data(result) for result in results], **more)
        return int(programs.failed or not results or not all(r.passed for r in results))

    return options.once_or_watching(watch, paths, attempt)


def _tell(
    running: Iterator[Result], programs: Programs, diagnostics: list[Diagnostic], coverage: Coverage | None
) -> list[Result]:
    """Prints each result as it comes, then the failures in full."""
    # Warnings in files that are only used would bury the results, so they are counted instead.
    named = {file for loaded in programs.all for file in loaded.named}
    failing = set(programs.failing)
    shown = [d for d in diagnostics if d.severity == "error" or d.file in named or d in failing]
    output.echo_diagnostics(shown, programs.texts)
    results: list[Result] = []
    for result in running:
        if not results or results[-1].place.file != result.place.file:
            echo(paint(result.place.file, "name"))
        echo(f"  {render_result(result)}")
        results.append(result)
    failures = [result for result in results if not result.passed]
    for failure in failures:
        echo("\n" + render_failure(failure, programs.texts))
    if results:
        echo("\n" + coverage.render() if coverage else "")
    passed = paint(f"{len(results) - len(failures):,} passed", "good")
    parts = [passed] * bool(results) + [paint(f"{len(failures):,} failed", "bad")] * bool(failures)
    summary = ", ".join(filter(None, [*parts, output.tally(diagnostics)]))
    more = "; `hoyle check` lists them all" * (len(shown) < len(diagnostics))
    echo(f"Ran {counted(len(results), 'scenario')}: {summary}{more}")
    programs.hint_at_project()
    return results
