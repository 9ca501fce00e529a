"""Places, mistakes and explanations, each with its line of source, as `workbench/data.ts` has them."""

from collections.abc import Mapping
from pathlib import PurePath

from hoyle.diagnostics import CellPlace, Diagnostic, Place
from hoyle.explain import Why
from hoyle.output.diagnostics import lines_of
from hoyle.session.typed import with_names_as_numbers

Data = dict[str, object]
Texts = Mapping[str, str]

_AROUND = 12  # Lines on each side of one that is looked at.
_LONGEST = 300


def _parts(place: Place, texts: Texts) -> tuple[str, str, str]:
    """Of its first line: what is before it, itself, and what is after it. In a workbook, nothing."""
    span = place.in_text()
    line = "".join(lines_of(texts.get(place.file, ""))[span.line - 1 : span.line])
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    return line[: span.column - 1], line[span.column - 1 : end], line[end:]


def written_at(place: Place, texts: Texts) -> str:
    return _parts(place, texts)[1]


def _cell(place: CellPlace) -> str:
    """Without its heading."""
    return place.cell.removesuffix(f" `{place.of.heading[:60]}`") if not place.of.in_json else place.cell


def place_data(place: Place | None, texts: Texts) -> Data | None:
    if place is None or not place.file:
        return None
    name = PurePath(place.file).name
    before, span, after = (part.replace("\t", "    ") for part in _parts(place, texts))
    return {
        "file": place.file,
        "line": place.in_text().line,
        "label": f"{name}, {_cell(place)}" if isinstance(place, CellPlace) else f"{name}:{place.line}",
        "parts": [before.lstrip()[-_LONGEST:], span[:_LONGEST], after[:_LONGEST]],
    }


def source(file: str, line: int, texts: Texts) -> Data:
    """Only of what the rules were read from."""
    first = max(1, line - _AROUND)
    lines = lines_of(texts[file])[first - 1 : line + _AROUND] if file in texts else []
    return {"first": first, "lines": [each[:_LONGEST].replace("\t", "    ") for each in lines]}


def problem(diagnostic: Diagnostic, texts: Texts) -> Data:
    notes = (note.text + (f" ({note.place})" if note.place else "") for note in diagnostic.notes)
    return {
        "severity": diagnostic.severity,
        "message": with_names_as_numbers(diagnostic.message),
        "help": diagnostic.help,
        "place": place_data(diagnostic.place, texts),
        "notes": list(notes),
    }


def why_data(why: Why, texts: Texts) -> Data:
    return {
        "headline": why.headline,
        "rows": [row._asdict() | {"place": place_data(row.place, texts)} for row in why.rows],
        "below": [why_data(each, texts) for each in why.below],
    }
