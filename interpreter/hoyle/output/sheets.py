"""Rows as CSV, in which an author's text stays text."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from hoyle.output.terminal import plain


def as_csv(rows: Sequence[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet would run a text that opens like a formula, unless an apostrophe comes first."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(tuple("=+-@＝＋－＠")) + plain(value)
    return value
