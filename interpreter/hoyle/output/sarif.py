"""Diagnostics for a CI service: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hoyle.diagnostics import Diagnostic, Place
from hoyle.output.terminal import plain

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def sarif_log(diagnostics: Sequence[Diagnostic], version: str) -> dict[str, Any]:
    """A diagnostic with no file, such as a wrong call, is no finding: it says that the run itself failed."""
    found = [d for d in diagnostics if d.place.file]
    failures = [d for d in diagnostics if not d.place.file]
    codes = sorted({d.code for d in found})
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "hoyle", "version": version, "rules": [*map(_rule, codes)]}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\r", "\n"],
    }
    if failures:
        notices = [{"descriptor": {"id": d.code}, **_said(d)} for d in failures]
        run["invocations"] = [{"executionSuccessful": False, "toolExecutionNotifications": notices}]
    if found or not failures:  # An empty list would say that the rules were read, and are clean.
        run["results"] = [_result(d, codes.index(d.code)) for d in found]
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> dict[str, Any]:
    """With all three texts, which GitHub shows on an alert."""
    words = {"text": code.replace("-", " ")}
    advice = {"text": f"See `{code}` in docs/diagnostics.md, in Hoyle's manual."}
    return {"id": code, "shortDescription": words, "fullDescription": words, "help": advice}


def _result(diagnostic: Diagnostic, rule: int) -> dict[str, Any]:
    place = diagnostic.place
    result = {"ruleId": diagnostic.code, "ruleIndex": rule, **_said(diagnostic)}
    result["locations"] = [_location(place)]
    result["relatedLocations"] = [
        {"id": n, "message": _message(note.text), **_location(note.place)}
        for n, note in enumerate(diagnostic.notes)
        if note.place and note.place.file
    ]
    if diagnostic.fix is not None:
        replacement = {"deletedRegion": _region(place), "insertedContent": {"text": diagnostic.fix}}
        result["fixes"] = [
            {"artifactChanges": [{"artifactLocation": _file(place), "replacements": [replacement]}]}
        ]
    return result


def _said(diagnostic: Diagnostic) -> dict[str, Any]:
    return {"level": diagnostic.severity, "message": _message(_full_text(diagnostic))}


def _message(text: str) -> dict[str, str]:
    # In SARIF, braces mark arguments, and `[words](target)` is a link.
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(place: Place) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _file(place), "region": _region(place)}}


def _file(place: Place) -> dict[str, str]:
    path = _in_checkout(place)
    if path.is_absolute():
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(path.as_posix())), "uriBaseId": "%SRCROOT%"}


def _in_checkout(place: Place) -> Path:
    """A service finds a file by its path from the top of the checkout, where commands run."""
    path = Path(place.file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _region(place: Place) -> dict[str, int]:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), place.in_text()[1:], strict=True))


def _full_text(diagnostic: Diagnostic) -> str:
    notes = (f"{note.text} ({note.place})" if note.place else note.text for note in diagnostic.notes)
    return "\n".join(filter(None, [diagnostic.message, diagnostic.help, *notes]))


def github_annotation(diagnostic: Diagnostic) -> str:
    place = diagnostic.place.in_text()
    fields: dict[str, object] = {}
    if place.file:
        fields = {"file": _in_checkout(place).as_posix(), "line": place.line, "endLine": place.end_line}
        if place.end_line == place.line:  # GitHub takes columns only within one line.
            fields |= {"col": place.column, "endColumn": place.end_column}
    fields["title"] = diagnostic.code
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in fields.items()
    )
    return f"::{diagnostic.severity} {listed}::{_escaped(_full_text(diagnostic))}"


def _escaped(text: str) -> str:
    return plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
