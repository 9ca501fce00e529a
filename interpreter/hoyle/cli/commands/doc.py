"""`hoyle doc`: what is in the game?"""

from pathlib import Path

import click

from hoyle.cli import options, output
from hoyle.output.terminal import counted, echo
from hoyle.program import ParseCache, load
from hoyle.reference.entries import reference
from hoyle.reference.formats import FORMATS, format_for, write_reference


@click.command("doc")
@options.paths
@click.option(
    "-o", "--output", "path", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    help="The form of the output. Unless given, it goes by the file's ending, or is Markdown.",
)
@click.option("--only", metavar="TRAIT", help="Take only the types with this trait or tag.")
@options.settings
@options.watch
def command(
    paths: tuple[str, ...],
    path: Path | None,
    form: str | None,
    only: str | None,
    settings: dict[str, str],
    watch: bool,
) -> int:
    """Write the game's reference from its rules."""
    chosen = form or format_for(path)

    def attempt(cache: ParseCache) -> int:
        loaded = load(paths, settings, cache=cache)
        if chosen == "json" and not path and not loaded.ok:
            output.reply(loaded.diagnostics, types=[])
            return 1
        shown = (d for d in loaded.diagnostics if d.severity == "error" or d.code != "unused-name")
        output.echo_diagnostics(shown, loaded.texts, err=True)
        if not loaded.ok:
            return 1
        data = reference(loaded, only)
        text = FORMATS[chosen](data)
        if path:
            write_reference(path, text, loaded)
            echo(f"Wrote {path}: {counted(len(data['types']), 'type')}", err=True)
        else:
            output.write_for_programs()
            click.echo(text, nl=False)
        return 0

    return options.once_or_watching(watch, paths, attempt)
