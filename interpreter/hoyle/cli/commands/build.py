"""`hoyle build`: what a game ships with."""

from pathlib import Path

import click

from hoyle import program
from hoyle.cli import options, output
from hoyle.output.terminal import echo, plain


@click.command("build")
@options.paths
@options.settings
@click.option(
    "--web",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write an npm package here, which runs the rules in a browser or in Node.",
)
@click.option(
    "--stubs",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a Python module here, with types for the names in the rules.",
)
def command(paths: tuple[str, ...], settings: dict[str, str], web: Path | None, stubs: Path | None) -> int:
    """Make the rules ready for a game."""
    if web is None and stubs is None:
        raise click.UsageError("say what to build, as in `--web FOLDER` or `--stubs FILE`")
    loaded = program.load(paths, settings)
    output.echo_diagnostics(loaded.diagnostics, loaded.texts)
    if not loaded.ok:
        return 1
    if stubs is not None:
        from hoyle.reference.stubs import write_stubs

        write_stubs(loaded.program, stubs)
        echo(plain(f"Wrote {stubs}"))
    if web is not None:
        from hoyle.npm import package

        package.write(loaded, web)
        echo(plain(f"Wrote {web}"))
    return 0
