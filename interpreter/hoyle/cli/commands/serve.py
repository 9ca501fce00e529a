"""`hoyle serve`: the API, for a game in any language."""

import sys
from contextlib import suppress

import click

from hoyle import program
from hoyle.cli import options, output


@click.command("serve")
@options.paths
@options.settings
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen for WebSockets on this machine alone, and print the address. 0 takes a free port.",
)
def command(paths: tuple[str, ...], settings: dict[str, str], port: int | None) -> int:
    """Serve a game in any language, with JSON-RPC 2.0.

    It reads a message to a line from standard input, and writes replies to standard output, until the
    input ends.
    """
    from hoyle.api.rules import Rules
    from hoyle.serve import stdio
    from hoyle.serve.rpc import Peer
    from hoyle.serve.session import Session

    loaded = program.load(paths, settings)
    output.echo_diagnostics(loaded.diagnostics, loaded.texts, err=True)
    if not loaded.ok:
        return 1
    rules = Rules(loaded)

    def reread() -> Rules:
        try:
            return Rules(program.load(paths, settings))
        except program.WrongCall as wrong:
            raise ValueError(str(wrong)) from None

    def converse(peer: Peer) -> None:
        Session(peer, rules, reread).serve()

    if port is None:
        with suppress(BrokenPipeError):
            converse(stdio.peer(sys.stdin.buffer, sys.stdout.buffer))
    else:
        from hoyle.serve.sockets import Server

        server = Server(port, converse)
        click.echo(server.address)
        server.run()
    return 0
