"""`hoyle code`: the Python that the rules become."""

import click

from hoyle.cli import options, output
from hoyle.testing.programs import Programs


@click.command("code")
@options.paths
def command(paths: tuple[str, ...]) -> int:
    """Print the Python that the rules become, to read beside a profile."""
    programs = Programs(paths)
    if not programs.ok:
        output.echo_diagnostics(programs.diagnostics, programs.texts)
        return 1
    for loaded in programs.all:
        for function in loaded.model().listing(loaded.scenarios):
            click.echo(f"{function}\n")
    return 0
