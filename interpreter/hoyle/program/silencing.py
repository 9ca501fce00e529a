"""Drops the warnings that an author has silenced, or that lie in a pack which is only used."""

import re

from hoyle.diagnostics import Diagnostic, misspelt
from hoyle.program.sources import Snapshot

WARNINGS = (
    *("no-possible-type", "never-holds", "stage-outside-range", "empty-slot", "unused-name", "lonely-name"),
    *("undeclared-name", "no-range", "no-effect", "certain-chance", "endless-skill", "repeated-title"),
    *("odd-metadata", "repeated-key", "bad-variant", "no-agent", "unread-column", "unfilled-text"),
    *("endless-events", "cell-outside-range"),
)

# With no quote after it, so that it is not inside a text.
_SILENCER = re.compile(r'#\s*hoyle:\s*ignore(?:\[([^\]]*)\]|(?![\w\[]))[^"]*$')


def unsilenced(diagnostics: list[Diagnostic], snapshot: Snapshot) -> list[Diagnostic]:
    warnings = [d for d in diagnostics if d.severity == "warning"]
    files = {d.file for d in warnings}
    sources = {source.file: source for source in snapshot.sources if source.file in files}
    lines = {file: source.text.split("\n") for file, source in sources.items()}
    ignored = dict(snapshot.ignore)

    def is_silenced(warning: Diagnostic) -> bool:
        source = sources.get(warning.file)
        # A file that is only used may serve other programs, which need what this one does not.
        only_used = source and not source.named and (source.pack or warning.code == "unused-name")
        # No pack has such a chance of its own, so it comes of a setting or an override.
        if warning.code in ignored or (only_used and warning.code != "certain-chance"):
            return True
        mark = _SILENCER.search("".join(lines.get(warning.file, [])[warning.line - 1 : warning.line]))
        return bool(mark and (mark[1] is None or warning.code in mark[1].replace(",", " ").split()))

    heard = [d for d in diagnostics if d.severity == "error" or not is_silenced(d)]
    for code, place in snapshot.ignore:
        if code not in WARNINGS:
            doubt = misspelt(
                "bad-config", f"no warning has the code `{code}`", place, code, WARNINGS, "warning"
            )
            heard.append(doubt._replace(help=doubt.help or "only a warning can be silenced, and no error"))
    return heard
