"""An explanation as data, and as text."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from hoyle.diagnostics import Place
from hoyle.output.terminal import pad, width

Role = Literal[
    "stored", "formula", "modifier", "clamp", "not applied", "rate", "stopped rate", "write", "fact"
]

_HEADINGS = {
    "not applied": "not applied:",
    "rate": "rates:",
    "stopped rate": "rates not acting:",
    "write": "writes:",
}


class Row(NamedTuple):
    """One line of an explanation: a figure, what gives it, where that is written, and a remark.

    `source` is the id of the object whose rule it is.
    """

    role: Role
    figure: str
    text: str
    place: Place | None = None
    remark: str = ""
    source: int | None = None


class Why(NamedTuple):
    """An explanation, with those of the values that it rests on `below`. `str` gives it as text."""

    headline: str
    rows: tuple[Row, ...] = ()
    below: tuple["Why", ...] = ()

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        yield self.headline
        figure_width = max((width(row.figure) for row in self.rows), default=0)
        placed = [row for row in self.rows if row.place]
        text_width = max((width(row.text) for row in placed if width(row.text) < 60), default=0)
        place_width = max((width(_short(row.place)) for row in placed), default=0)
        role = None
        for row in self.rows:
            if row.role != role and row.role in _HEADINGS:
                yield f"  {_HEADINGS[row.role]}"
            role = row.role
            figure = pad(row.figure, figure_width, right=True) + "  " if figure_width else ""
            columns = [pad(row.text, text_width), pad(_short(row.place), place_width), row.remark]
            yield f"  {figure}{'   '.join(c for c in columns if c.strip())}".rstrip()
        for why in self.below:
            yield from (f"  {line}" for line in why.lines())

    def as_data(self) -> dict[str, Any]:
        """For JSON."""
        rows = [
            {**row._asdict(), "place": row.place and {"file": row.place.file, "line": row.place.line}}
            for row in self.rows
        ]
        return {"headline": self.headline, "rows": rows, "below": [why.as_data() for why in self.below]}


def _short(place: Place | None) -> str:
    return f"{PurePath(place.file).name}:{place.line}" if place and place.file else ""
