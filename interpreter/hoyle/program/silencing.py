"""Drops the warnings that an author has silenced, or that lie in a pack which is only used."""

import re

from hoyle.diagnostics import Diagnostic, misspelt
from hoyle.program.sources import Snapshot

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
        if warning.code in ignored or only_used:
            return True
        mark = _SILENCER.search("".join(lines.get(warning.file, [])[warning.line - 1 : warning.line]))
        return bool(mark and (mark[1] is None or warning.code in mark[1].replace(",", " ").split()))

    heard = [d for d in diagnostics if d.severity == "error" or not is_silenced(d)]
    # A code that silences nothing may be there for later, so it is a mistake only if it nearly does.
    given, still_given = {d.code for d in warnings}, {d.code for d in heard if d.severity == "warning"}
    for code, place in ignored.items():
        doubt = misspelt(
            "bad-config", f"no warning has the code `{code}`", place, code, still_given, "warning"
        )
        if doubt.fix and code not in given:
            heard.append(doubt)
    return heard
