"""What every command writes: replies in JSON, diagnostics, and why it stopped."""

import codecs
import io
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import click

from hoyle.diagnostics import NOWHERE, Diagnostic, errors_in
from hoyle.output.diagnostics import diagnostic_data, render_diagnostic
from hoyle.output.terminal import counted, echo, paint, plain

# The list that a command's JSON reply always has, beside its diagnostics.
_LISTS = {
    "test": "scenarios",
    "run": "scenarios",
    "sim": "results",
    "solve": "results",
    "explore": "findings",
    "diff": "declarations",
    "doc": "types",
}
_REPORTS = {"test": "--junit", "run": "--html", "sim": "--html", "solve": "--html", "diff": "--html"}
_IN_ASCII = dict(zip("─│┤┬└┈·…×→≥█", "-|+++...x>>#", strict=True)) | {
    chr(0x2800 + n): "*" for n in range(256)
}


def tolerate_any_locale() -> None:
    """Where the output cannot hold a character, a drawing gets its like in ASCII and a text an escape."""
    codecs.register_error("hoyle", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="hoyle")


def write_for_programs() -> None:
    """From here on, standard output is UTF-8 with its line ends as given, whatever the console's own are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character) or ascii(character)[1:-1], error.start + 1


def echo_json(reply: object) -> None:
    import json

    write_for_programs()
    # GitHub's runner obeys `##[name]` anywhere in a log.
    click.echo(json.dumps(reply, indent=2).replace("##[", r"##\u005b"))


def reply(diagnostics: Iterable[Diagnostic], **more: object) -> None:
    """The JSON reply of a command."""
    echo_json({"diagnostics": [diagnostic_data(d) for d in diagnostics], **more})


def echo_sarif(diagnostics: Sequence[Diagnostic]) -> None:
    from importlib.metadata import version

    from hoyle.output.sarif import sarif_log

    echo_json(sarif_log(diagnostics, version("hoyle")))


def echo_diagnostics(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str], err: bool = False) -> None:
    for diagnostic in diagnostics:
        echo(render_diagnostic(diagnostic, texts) + "\n", err=err)


def tally(diagnostics: Sequence[Diagnostic]) -> str:
    """As in `2 errors, 1 warning`."""
    errors = len(errors_in(diagnostics))
    warnings = len(diagnostics) - errors
    parts = [paint(counted(errors, "error"), "bad")] * bool(errors)
    return ", ".join(parts + [paint(counted(warnings, "warning"), "warn")] * bool(warnings))


def give_up(arguments: Sequence[str], code: str, message: str, advice: str | None = None) -> None:
    """Says why a command stopped, also in the format and report asked for, though the call may be wrong."""
    echo(f"{paint('error', 'bad')}: {plain(message)}" + (f"\n  {plain(advice)}" if advice else ""), err=True)
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    given = dict(pairwise(words))
    form, diagnostic = given.get("--format"), Diagnostic(code, message, NOWHERE, advice)
    command = words[0] if words else ""
    if (option := _REPORTS.get(command, "")) and option in given and not given[option].startswith("-"):
        from hoyle.cli.reports import write_failure
        from hoyle.program import WrongCall

        with suppress(WrongCall, OSError):  # That may be just what stopped it.
            write_failure(Path(given[option]), option, [diagnostic], {})
    if form == "json":
        reply([diagnostic], **({_LISTS[command]: []} if command in _LISTS else {}))
    elif form == "sarif":
        echo_sarif([diagnostic])


def write_report(path: Path, page: str, form: str) -> None:
    from hoyle.output.files import write_file

    write_file(path, page)
    echo(paint(f"Wrote {path}", "faint"), err=form != "text")
