"""`hoyle repl`: why is this number 17?"""

import io
import sys

import click

from hoyle.cli import options, output
from hoyle.output.terminal import echo
from hoyle.program import find_plan


@click.command("repl")
@options.paths
@options.settings
@options.seed
def command(paths: tuple[str, ...], settings: dict[str, str], seed: int) -> int:
    """Poke at a live world, and ask why.

    With no PATH it starts with no rules. Input may be piped in; the exit status is then 1 if any of it
    was a mistake, or met an error in a rule.
    """
    from hoyle.repl.console import Console
    from hoyle.session.mistakes import Mistake, wrong
    from hoyle.session.rulebook import Rulebook
    from hoyle.session.session import Session
    from hoyle.session.typed import inputs

    try:
        console = Console(Session(Rulebook(find_plan(paths) if paths else None, settings), seed))
    except Mistake as mistake:
        output.echo_diagnostics(mistake.diagnostics, mistake.texts)
        return 1
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        from hoyle.repl.terminal import converse

        converse(console)
        return 0
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    for text in inputs(sys.stdin or ()):
        for line in console.answer(text):
            echo(line)
        if console.done:
            break
    if console.session.question and not console.done:
        output.echo_diagnostics(wrong("the input has ended at an open question").diagnostics, {})
        return 1
    return int(console.failed)
