"""The report of one run: a replay of what it showed, its props over time, and its timeline."""

from collections.abc import Iterator, Mapping

from hoyle.numbers import show_number
from hoyle.testing.results import render_failure
from hoyle.timeline.recording import Moment, Recording
from hoyle.web import blocks, charts
from hoyle.web.page import page

_DRAWN = 12


def run_page(recording: Recording, texts: Mapping[str, str], command: str, everything: bool = False) -> str:
    return page(recording.result.name, _content(recording, texts, everything), command)


def _content(recording: Recording, texts: Mapping[str, str], everything: bool) -> Iterator[blocks.Block]:
    result = recording.result
    yield blocks.title(result.name, recording.extent, result.passed)
    if not result.passed:
        yield blocks.failure(render_failure(result, texts))
    if result.measures:
        yield blocks.figures(result.shown_measures())
    drawn = recording.series[: None if everything else _DRAWN]
    more = len(recording.series) - len(drawn)
    yield {
        "is": "run",
        "moments": [moment_data(moment, recording.by) for moment in recording.moments],
        "series": [charts.over_time(series, recording.length) for series in drawn],
        "note": f"{more:,} more moved; --chart WORDS chooses, and --all draws every one." * bool(more),
    }
    if recording.unrecorded:
        yield blocks.text(f"{recording.overflow}.", "notice")


def moment_data(moment: Moment, by: str | None = None) -> dict[str, object]:
    """As `frontend/src/run/moments.ts` has it. A `show` of lines is a frame of the replay."""
    frames = ["\n".join(line for (line,) in part.rows) for part in moment.shown if not part.columns]
    data = {
        "time": str(moment.step) if by else show_number(moment.time),
        "by": by,
        "kind": moment.kind,
        "topic": moment.topic,
        "text": moment.text,
        "alert": moment.alert,
        "frame": "\n\n".join(frames),
        "tables": [(part.columns, *part.rows) for part in moment.shown if part.columns],
    }
    return {key: value for key, value in data.items() if value}
