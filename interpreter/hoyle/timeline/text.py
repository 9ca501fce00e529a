"""A recording's moments as lines for a terminal, with repeats folded so that a long run stays readable."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from hoyle.numbers import ONE
from hoyle.output.rounding import brief_duration, brief_number
from hoyle.output.terminal import ALERT_STYLES, Style, counted, pad, paint, plain, width
from hoyle.timeline.recording import STEP, Moment, Series, Shown

_LINES = 60
_FEW = 3
_FRAMES = 10
_TOPICS_LISTED = 6
# What goes altogether, in this order, when even two of each topic are too many.
_LESSER_KINDS = (("event",), ("move",), ("spawn", "gone"), ("status",))
GAP = "…"  # The kind of a moment that stands in for others.
_STYLES: dict[str, Style] = {GAP: "faint", "refused": "warn", "do": "name", "mutation": "good"}


def is_told_in_frames(moments: Sequence[Moment]) -> bool:
    """Whether a run draws pictures of its own, which the rest of a long timeline would bury."""
    has_frames = any(not shown.columns for moment in moments for shown in moment.shown)
    return has_frames and sum(moment.kind != "show" for moment in moments) > _LINES


def chief_shows(moments: Sequence[Moment]) -> list[bool]:
    """Whether each moment is a `show`, but of many frames only the last and a few evenly spaced."""
    frames = [
        at for at, moment in enumerate(moments) if moment.shown and not any(s.columns for s in moment.shown)
    ]
    passed_over = set(frames[:-1]) - set(frames[:: len(frames) // (_FRAMES + 1) + 1])
    return [moment.kind == "show" and at not in passed_over for at, moment in enumerate(moments)]


def with_gaps(moments: Sequence[Moment], kept: Iterable[bool], advice: str = "") -> list[Moment]:
    """With a mark in each place where some are not `kept`. A lone line takes no more room, and stays."""
    marked: list[Moment] = []
    for is_kept, group in groupby(zip(moments, kept, strict=True), lambda pair: pair[1]):
        run = [moment for moment, _ in group]
        if is_kept or len(run) == 1:
            marked += run
        else:
            topics = [topic for topic, _ in Counter(moment.topic for moment in run).most_common()]
            about = advice or f": {', '.join(topics[:_FEW] + [GAP] * (len(topics) > _FEW))}"
            marked.append(
                Moment(run[0].time, GAP, "", counted(len(run), "more line") + about, step=run[0].step)
            )
    return marked


def render_timeline(
    moments: Sequence[Moment],
    everything: bool = False,
    columns: int = 200,
    by: str | None = None,
    series: Sequence[Series] = (),
) -> list[str]:
    """Unless `everything` is wanted, a long run is folded, and an event is cut to the `columns`.

    `by` steps, those stand in place of times. By an event, each time that it comes has a heading, with what
    then became of the first few `series` that moved.
    """
    headings = _headings(series) if by not in (None, STEP) else None
    left_out = Counter[tuple[str, str]]()
    if not everything:
        is_grouped = headings is not None and len({moment.step for moment in moments}) <= _LINES
        folded = (_with_a_gap_each if is_grouped else with_gaps)(moments, _fold(_runs(moments)))
        left_out = Counter(map(_topic, moments)) - Counter(map(_topic, folded))
        moments = folded
    kept = _runs(moments)
    has_times = not by or any(moment.time for moment in moments)
    times = [str(m.step) if by == STEP else brief_duration(m.time) * has_times for m, _ in kept]
    time_width = max(map(len, times), default=0)
    kind_width = max((len(moment.kind) for moment, _ in kept), default=0)
    lines = []
    for at, (moment, count) in enumerate(kept):
        is_next = moment.step != (kept[at - 1][0].step if at else 0)
        if is_next and headings is not None:
            title, moves = paint(f"{by} {moment.step}", "strong"), ", ".join(headings[moment.step][:_FEW])
            lines.append(f"{' ' * time_width} {paint('├─', 'faint')} {title}  {plain(moves)}".rstrip())
        time = times[at] if is_next or not at or kept[at - 1][0].time != moment.time else ""
        margin = f"{pad(paint(time, 'strong'), time_width, right=True)} {paint('│', 'faint')} "
        room = max(40, columns - time_width - kind_width - 10)
        is_cut = moment.kind == "event" and not everything and len(moment.text) > room
        text = paint(
            moment.text[:room] + "…" if is_cut else moment.text,
            ALERT_STYLES.get(moment.alert or "") or _STYLES.get(moment.kind),
        )
        repeats = paint(f" ×{count}", "faint") if count > 1 else ""
        lines.append(f"{margin}{pad(paint(moment.kind, 'faint'), kind_width)}  {text}{repeats}".rstrip())
        margin = f"{' ' * time_width} {paint('│', 'faint')}   "
        lines += [(margin + line).rstrip() for shown in moment.shown for line in _render_shown(shown)]
    if left_out:
        lines += [
            "",
            paint(f"{left_out.total():,} more are left out, which --all shows. The commonest:", "faint"),
        ]
        for (kind, topic), count in left_out.most_common(_TOPICS_LISTED):
            lines.append(paint(f"{count:>8,} × {kind} {topic}", "faint"))
    return lines


def _headings(series: Sequence[Series]) -> defaultdict[int, list[str]]:
    found = defaultdict[int, list[str]](list)
    for one in series:
        words = brief_duration if one.is_duration else brief_number
        for (_, old), (count, new) in pairwise(one.points):
            if old != new and old is not None and new is not None:
                found[count // ONE].append(f"{one.title} {words(old)} → {words(new)}")
    return found


def _with_a_gap_each(moments: Sequence[Moment], kept: Iterable[bool]) -> list[Moment]:
    """All that a group leaves out is one line, at its end."""
    marked: list[Moment] = []
    for _, group in groupby(zip(moments, kept, strict=True), lambda pair: pair[0].step):
        pairs = list(group)
        end = pairs[-1][0].time
        if sum(not is_kept for _, is_kept in pairs) > 1:
            pairs = [p for p in pairs if p[1]] + [(m._replace(time=end), False) for m, k in pairs if not k]
        marked += with_gaps([moment for moment, _ in pairs], (is_kept for _, is_kept in pairs))
    return marked


def _topic(moment: Moment) -> tuple[str, str]:
    return moment.kind, moment.topic


def _runs(moments: Sequence[Moment]) -> list[tuple[Moment, int]]:
    return [(moment, len(list(same))) for moment, same in groupby(moments)]


def _fold(runs: list[tuple[Moment, int]]) -> Iterator[bool]:
    """Whether each moment is kept: rare topics whole, and of each other its first few and its last."""
    totals = Counter(_topic(moment) for moment, _ in runs if moment.kind not in ("show", GAP))
    dropped: list[str] = []

    def length(most: int) -> int:
        return sum(
            n if n <= most else min(most, _FEW) for (kind, _), n in totals.items() if kind not in dropped
        )

    for kinds in _LESSER_KINDS:
        if length(2) > _LINES:
            dropped += kinds
    most = next((most for most in range(_LINES, 2, -1) if length(most) <= _LINES), 2)
    seen = Counter[tuple[str, str]]()
    for moment, count in runs:
        topic = _topic(moment)
        seen[topic] += 1
        is_common = totals[topic] > most and min(most, _FEW) <= seen[topic] < totals[topic]
        yield from [not (is_common or moment.kind in dropped)] * count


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
