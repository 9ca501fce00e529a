"""Words the mistakes that lie in cells: each names its cell, and one cause is told once."""

import re
from collections.abc import Iterable

from hoyle.diagnostics import CellPlace, Diagnostic, Note, in_order

_MOST_CAUSES = (
    5  # Of one code in one column. More than these have one cause too: the column is of another kind.
)
_MOST_NOTES = 4


def by_cause(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    told: list[Diagnostic] = []
    columns: dict[object, list[Diagnostic]] = {}
    for each in diagnostics:
        if isinstance(place := each.place, CellPlace) and each.code != "missing-column":
            columns.setdefault((place.file, place.of, each.code), []).append(each)
        else:
            told.append(_told([each]))
    for column in map(in_order, columns.values()):
        causes: dict[str, list[Diagnostic]] = {}
        for each in column:
            causes.setdefault(re.sub(r"\d+", "0", each.message), []).append(each)
        told += map(_told, causes.values() if len(causes) <= _MOST_CAUSES else [column])
    return told


def _told(alike: list[Diagnostic]) -> Diagnostic:
    first, *others = alike
    if not isinstance(first.place, CellPlace):
        return first
    count = f", and likewise in {len(others):,} more ({len(alike):,} in all)" if others else ""
    notes = (
        Note("here too" if d.message == first.message else d.message, d.place) for d in others[:_MOST_NOTES]
    )
    message = f"{first.place.cell}: {first.message}{count}"
    return first._replace(message=message, notes=(*first.notes, *notes), fix=None)
