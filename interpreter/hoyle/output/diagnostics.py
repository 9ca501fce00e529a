"""Diagnostics as text for a terminal, and as JSON data."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from hoyle.diagnostics import NOWHERE, Diagnostic, Place
from hoyle.output.terminal import Style, paint, plain, width

_LONGEST_LINE = 160
_TAB = "    "


def render_diagnostic(diagnostic: Diagnostic, texts: Mapping[str, str]) -> str:
    """The message, its line of source with the span marked, and its notes. `texts` are by file name."""
    style: Style = "bad" if diagnostic.severity == "error" else "warn"
    first, *more = diagnostic.message.split("\n")
    lines = [paint(f"{diagnostic.severity}[{diagnostic.code}]", style) + paint(f": {first}", "strong")]
    lines += excerpt(diagnostic.place, texts, style, diagnostic.help)
    lines += [f"  {plain(line)}" for line in more]
    for note in diagnostic.notes:
        where = " " + paint(f"({note.place})", "faint") if note.place and note.place.file else ""
        lines.append(f"  {plain(note.text)}{where}")
    return "\n".join(lines)


@lru_cache(maxsize=16)
def lines_of(text: str) -> list[str]:
    return text.split("\n")


def excerpt(place: Place, texts: Mapping[str, str], style: Style, label: str | None = None) -> list[str]:
    """Where a place is, and its first line with the span marked and `label` beside the marks."""
    place = place.in_text()
    is_whole = place.file not in texts and place[1:] == NOWHERE[1:]  # A folder, or a file that was not read.
    where = place.file if is_whole else f"{place.file}:{place.line}:{place.column}"
    lines = ["  " + paint(where, "name")] if place.file else []
    source = lines_of(texts.get(place.file, ""))[place.line - 1 : place.line]
    if not source or not source[0].strip():
        return [*lines, f"  {plain(label)}"] if label else lines
    line, start = source[0], place.column - 1
    end = max(start, place.end_column - 1) if place.end_line == place.line else len(line.rstrip())
    before, span, after = line[:start], line[start:end], line[end:].rstrip()
    if len(line) > _LONGEST_LINE:
        before = "…" + before[-40:] if len(before) > 40 else before
        span, after = (span[:80], "…") if len(span) > 80 else (span, after[:40] + "…" * (len(after) > 40))
    before, span, after = (plain(part.replace("\t", _TAB)) for part in (before, span, after))
    number = str(place.line)
    marks = "^" * max(1, width(span)) + (f" {label}" if label else "")
    lines.append(f"  {paint(number + ' |', 'frame')} {before}{span}{after}")
    lines.append(f"  {paint(' ' * len(number) + ' |', 'frame')} {' ' * width(before)}{paint(marks, style)}")
    return lines


def place_data(place: Place) -> dict[str, Any]:
    return place._asdict()


def diagnostic_data(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **place_data(diagnostic.place),
        "help": diagnostic.help,
        "fix": diagnostic.fix,
        "notes": [
            {"message": note.text, **(place_data(note.place) if note.place else {})}
            for note in diagnostic.notes
        ],
    }
