"""The files of `--html` and `--junit`: never in place of an author's file, and never left stale."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.output.files import is_stream, spare_rules, write_file
from hoyle.program import WrongCall
from hoyle.program.files import real

_SUFFIXES = (".html", ".htm", ".xml")
_OPENINGS = (
    b'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
    b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="hoyle"',
)


def _is_taken(path: Path) -> bool:
    """Whether an earlier report is there. Raises `WrongCall` if anything else would be lost."""
    spare_rules(path)
    if is_stream(path) or not path.exists():
        return False
    if real(path).suffix.lower() not in _SUFFIXES:
        with path.open("rb") as file:
            if (opening := file.read(100)) and not opening.startswith(_OPENINGS):
                raise WrongCall(f"`{path}` is there already, and is no report", "choose another name")
    return True


def claim(path: Path, option: str) -> None:
    """Outdates an earlier report before the work begins, since a process that is killed cannot."""
    if _is_taken(path):
        message = "the run that was to write this report is still going, or was cut off"
        write_failure(path, option, [Diagnostic("interrupted", message, NOWHERE)], {})


def write_failure(path: Path, option: str, errors: Sequence[Diagnostic], texts: Mapping[str, str]) -> None:
    """A report that says why there is no result."""
    _is_taken(path)
    if option == "--junit":
        from hoyle.testing.junit import junit_xml

        write_file(path, junit_xml([], errors, texts))
    else:
        from hoyle.output.diagnostics import render_diagnostic
        from hoyle.web.page import failure_page

        write_file(path, failure_page(render_diagnostic(error, texts) for error in errors))
