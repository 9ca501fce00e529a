"""A recording's moments as lines for a terminal, with repeats folded so that a long run stays readable."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from hoyle.lab.recording import Moment, Shown
from hoyle.lab.results import brief_duration
from hoyle.lab.terminal import ALERTS, Style, pad, paint, plain, width

_LINES = 60
_TOPICS_LISTED = 12
_STYLES: dict[str, Style] = {"refused": "warn", "do": "name", "mutation": "good"}


def render_timeline(moments: Sequence[Moment], everything: bool = False) -> list[str]:
    runs = [(moment, len(list(same))) for moment, same in groupby(moments)]
    kept, left_out = (runs, Counter[tuple[str, str]]()) if everything else _fold(runs)
    times = [brief_duration(moment.time) for moment, _ in kept]
    time_width = max(map(len, times), default=0)
    kind_width = max((len(moment.kind) for moment, _ in kept), default=0)
    lines = []
    for at, (moment, count) in enumerate(kept):
        time = "" if at and kept[at - 1][0].time == moment.time else times[at]
        margin = f"{pad(paint(time, 'strong'), time_width, right=True)} {paint('│', 'faint')} "
        text = paint(moment.text, ALERTS.get(moment.alert or "") or _STYLES.get(moment.kind))
        repeats = paint(f" ×{count}", "faint") if count > 1 else ""
        lines.append(f"{margin}{pad(paint(moment.kind, 'faint'), kind_width)}  {text}{repeats}".rstrip())
        margin = f"{' ' * time_width} {paint('│', 'faint')}   "
        lines += [(margin + line).rstrip() for shown in moment.shown for line in _render_shown(shown)]
    if left_out:
        lines += ["", paint(f"{left_out.total():,} more are left out; --all shows them:", "faint")]
        for (kind, topic), count in left_out.most_common(_TOPICS_LISTED):
            lines.append(paint(f"{count:>8,} × {kind} {topic}", "faint"))
    return lines


def _fold(runs: list[tuple[Moment, int]]) -> tuple[list[tuple[Moment, int]], Counter[tuple[str, str]]]:
    """Keeps the first few and the last of each topic: as many as fit, so that what is rare stands out."""
    totals = Counter((moment.kind, moment.topic) for moment, _ in runs if moment.kind != "show")
    fits = (most for most in range(_LINES, 1, -1) if sum(min(n, most) for n in totals.values()) <= _LINES)
    most = next(fits, 2)
    kept, seen, left_out = [], Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for moment, count in runs:
        topic = moment.kind, moment.topic
        seen[topic] += 1
        if most <= seen[topic] < totals[topic]:
            left_out[topic] += count
        else:
            kept.append((moment, count))
    return kept, left_out


def _render_shown(shown: Shown) -> Iterator[str]:
    if not shown.columns:
        yield from (plain(line) for (line,) in shown.rows)
        return
    rows = [[plain(cell) for cell in row] for row in shown.rows]
    columns = list(zip(shown.columns, *rows, strict=True))
    widths = [max(map(width, column)) for column in columns]
    numeric = [
        all(cell.lstrip("-")[:1].isdigit() or cell == "none" for cell in column[1:]) for column in columns
    ]
    for row in ([paint(name, "strong") for name in shown.columns], *rows):
        yield "  ".join(map(pad, row, widths, numeric))
