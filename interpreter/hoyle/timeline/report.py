"""All of a recording, for a terminal: its timeline, its charts and how it ended."""

from collections.abc import Mapping

from hoyle.output.terminal import paint, room
from hoyle.testing.results import render_failure, render_result
from hoyle.timeline.charts import render_charts
from hoyle.timeline.recording import Recording
from hoyle.timeline.text import chief_shows, is_told_in_frames, render_timeline, with_gaps


def render_recording(
    recording: Recording, texts: Mapping[str, str], everything: bool, wants_charts: bool
) -> str:
    result, moments, series = recording.result, recording.moments, recording.series
    lines = [paint(result.name, "strong"), paint(recording.extent, "faint"), ""]
    if not everything and is_told_in_frames(moments):
        advice = "This is just what it shows. --all adds all that happened, and --chart WORDS a chart."
        lines += [paint(advice, "faint"), ""]
        moments, series = with_gaps(moments, chief_shows(moments)), series * wants_charts
    lines += render_timeline(moments, everything, room(), recording.by, recording.series)
    if recording.unrecorded:
        lines.append(paint(recording.overflow, "warn"))
    lines += [*render_charts(series, recording.length, room(), everything), ""]
    if not result.passed:
        lines += [render_failure(result, texts), ""]
    return "\n".join([*lines, render_result(result)])
