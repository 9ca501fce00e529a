"""`hoyle open`: the workbench."""

from contextlib import suppress
from functools import partial
from threading import Thread

import click

from hoyle.cli import options
from hoyle.output.terminal import echo, paint


@click.command("open")
@options.paths
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port; a free one unless given."
)
def command(paths: tuple[str, ...], no_browser: bool, port: int) -> None:
    """Tune, look into, play and balance the rules in a browser.

    It serves a page to this machine alone, and follows the files until Ctrl-C.
    """
    import webbrowser

    from hoyle.cli.watching import changes
    from hoyle.serve.sockets import Server
    from hoyle.workbench.connection import Connection
    from hoyle.workbench.pages import page
    from hoyle.workbench.playing import Playing
    from hoyle.workbench.project import Project

    project = Project(paths)
    project.reread()
    playing = Playing(project)
    server = Server(port, lambda peer: Connection(peer, project, playing).serve(), partial(page, project))
    Thread(target=server.run, daemon=True).start()
    with suppress(KeyboardInterrupt):
        click.echo(server.page_address)
        echo(
            paint("The workbench is at that address, and follows the files. Ctrl-C stops it.", "faint"),
            err=True,
        )
        if not no_browser:
            Thread(target=webbrowser.open, args=(server.page_address,), daemon=True).start()
        for _ in changes(paths, project.cache):
            project.reread()
