"""Props over time, drawn for a terminal, with their stages."""

from collections.abc import Sequence
from itertools import chain, groupby, pairwise

from plotille import Canvas  # type: ignore[import-untyped]

from hoyle import numbers
from hoyle.output.rounding import ROUND_TIMES, brief_duration, brief_number
from hoyle.output.terminal import ALERT_STYLES, Style, pad, paint, width
from hoyle.timeline.recording import SPANS_NOTE, Band, Series
from hoyle.values import ALERTS

Scale = tuple[int, int]

_ROWS = range(5, 10)  # The fewest that give each stage a row of its own.
_ROUND_COUNTS = [lead * 10**power * numbers.ONE for power in range(10) for lead in (1, 2, 5)]
_DRAWN = 6
_LISTED = 14
_BLANK = "\u2800"


def render_charts(series: Sequence[Series], end: int, columns: int, everything: bool = False) -> list[str]:
    """The first few in full, and the next as one line each. All share one axis of time."""
    drawn = series[: 0 if not end else len(series) if everything else _DRAWN]
    listed = series[len(drawn) : None if everything else len(drawn) + _LISTED]
    charts = _scaled(drawn)
    left = max((len(_show(s, value, scale)) for s, scale in charts for value in scale), default=0) + 2
    right = (
        max(
            (width(_edge_label(s, band, scale)) for s, scale in charts for band in _edges(s, scale)),
            default=0,
        )
        + 1
    )
    right = max([right, *(width(one.by or "") for one in drawn)])
    lines = []
    for one, scale in charts:
        lines += ["", *_chart(one, scale, end, left, max(20, columns - left - right - 3))]
    if listed:
        title = max(width(one.title) for one in listed)
        lines.append("")
        for one in listed:
            spark = "".join(_plot(one, _scale_of([one]), end, 20, 1)) + "  " if end else ""
            lines.append(f"{pad(paint(one.title, 'strong'), title)}  {spark}{_course(one)}")
    if more := len(series) - len(drawn) - len(listed):
        lines.append(paint(f"{more:,} more moved; --chart WORDS chooses, and --all draws every one", "faint"))
    return lines


def _scale_of(series: Sequence[Series]) -> Scale:
    values = [value for one in series for value in one.values]
    return min(values), max(values)


def _scaled(series: Sequence[Series]) -> list[tuple[Series, Scale]]:
    """One prop of several objects stands together, on one scale, so that they can be compared."""
    alike: dict[tuple[str, bool, tuple[Band, ...]], list[Series]] = {}
    for one in series:
        alike.setdefault((one.prop, one.is_duration, one.bands), []).append(one)
    scales = [(group, _scale_of(group)) for group in alike.values()]
    return [(one, scale) for group, scale in scales for one in group]


def _show(series: Series, value: int, scale: Scale) -> str:
    """With the decimals that it takes to tell the ends of the scale apart."""
    if series.is_duration:
        return brief_duration(value)
    low, high = scale
    enough = (
        decimals for decimals in range(2, 10) if brief_number(low, decimals) != brief_number(high, decimals)
    )
    return brief_number(value, next(enough, 2))


def _course(series: Series) -> str:
    """As in `40 → 0, highest 63`."""
    values = series.values
    ends, scale = (values[0], values[-1]), (min(values), max(values))
    extremes = zip(("lowest", "highest"), scale, strict=True)
    more = "".join(f", {name} {_show(series, value, scale)}" for name, value in extremes if value not in ends)
    return " → ".join(_show(series, value, scale) for value in ends) + paint(more, "faint")


def _edges(series: Series, scale: Scale) -> list[Band]:
    low, high = scale
    return [band for band in series.bands if band.start is not None and low < band.start <= high]


def _edge_label(series: Series, band: Band, scale: Scale) -> str:
    return f"{band.name} ≥ {_show(series, band.start or 0, scale)}"


def _dot(value: int, low: int, high: int, dots: int) -> int:
    return numbers.rounded((value - low) * (dots - 1), high - low) if high > low else 0


def _plot(
    series: Series, scale: Scale, end: int, columns: int, rows: int, rules: Sequence[int] = ()
) -> list[str]:
    """Rows from the top, each column in the colour of its worst stage. `rules` are rows to dot."""
    low, high = scale
    canvas = Canvas(columns, rows, xmax=columns * 2, ymax=rows * 4)
    points = (None if value is None else (time, value) for time, value in series.outline())
    strokes = chain(
        ((*point, *(after or point)) for point, after in pairwise([*points, None]) if point),
        ((time, span.low, time, span.high) for span in series.spans for time in (span.start, span.end)),
    )
    dots, seen = set(), [set[int]() for _ in range(columns)]
    for start, first, stop, last in strokes:
        left, right = _dot(start, 0, end, columns * 2), _dot(stop, 0, end, columns * 2)
        dots.add((left, _dot(first, low, high, rows * 4), right, _dot(last, low, high, rows * 4)))
        seen[right // 2].add(last)
        for x in range(left, right + 1):
            seen[x // 2].add(first + (last - first) * (x - left) // (right - left or 1))
    for stroke in dots:
        canvas.line(*stroke)
    extremes = ([min(values), max(values)] if values else [] for values in seen)
    alerts = ([band.alert for band in map(series.band_of, values) if band] for values in extremes)
    styles: list[Style] = [
        ALERT_STYLES[max(each, key=ALERTS.index, default="safe")] or "name" for each in alerts
    ]
    lines = []
    for row, text in enumerate(canvas.plot("\n").split("\n")):
        blank: tuple[str, Style | None] = ("┈", "faint") if row in rules else (" ", None)
        cells = [blank if cell == _BLANK else (cell, style) for cell, style in zip(text, styles, strict=True)]
        lines.append(
            "".join(paint("".join(c for c, _ in run), s) for s, run in groupby(cells, lambda c: c[1]))
        )
    return lines


def _chart(series: Series, scale: Scale, end: int, left: int, columns: int) -> list[str]:
    low, high = scale
    bands = _edges(series, scale)
    for rows in _ROWS:
        edges = {rows - 1 - _dot(band.start or 0, low, high, rows * 4) // 4: band for band in bands}
        if len(edges) == len(bands):
            break
    lines = [f"{paint(series.title, 'strong')}  {_course(series)}"]
    for row, drawing in enumerate(_plot(series, scale, end, columns, rows, list(edges))):
        figure = _show(series, low if row else high, scale) if row in (0, rows - 1) else ""
        band = edges.get(row)
        label = paint(_edge_label(series, band, scale), ALERT_STYLES[band.alert] or "faint") if band else ""
        lines.append(f"{figure:>{left}} {paint('┤' if figure else '│', 'faint')}{drawing} {label}".rstrip())
    under = [*_time_axis(end, columns, series.by), *[SPANS_NOTE] * bool(series.spans)]
    return lines + [" " * (left + 1) + paint(line, "faint") for line in under]


def _time_axis(end: int, columns: int, by: str | None) -> tuple[str, str]:
    """The line and its labels, at the shortest round interval whose labels have room."""
    words = brief_number if by else brief_duration
    for interval in _ROUND_COUNTS if by else ROUND_TIMES:
        if interval * columns >= end * 8:
            times = range(0, end + 1, interval)
            marks = {_dot(time, 0, end, columns * 2) // 2: words(time) if time else "0" for time in times}
            if all(a + len(marks[a]) + 2 <= b for a, b in pairwise(marks)):
                break
    labels = ""
    for column, label in marks.items():
        labels = labels.ljust(column) + label * (column + len(label) <= columns + 1)
    line = "".join("┬" if column in marks else "─" for column in range(columns))
    return f"└{line} {by or ''}".rstrip(), " " + labels.rstrip()
