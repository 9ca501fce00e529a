"""The report of one run: a replay of what it showed, its props over time, and its timeline."""

from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from hoyle import limits
from hoyle.output.rounding import brief_duration
from hoyle.output.terminal import plain
from hoyle.testing.results import render_failure
from hoyle.timeline.recording import SPANS_NOTE, Moment, Recording
from hoyle.web import figures
from hoyle.web.page import Page, from_terminal, table, tag

_DRAWN = 12


def run_page(recording: Recording, texts: Mapping[str, str], command: str, everything: bool = False) -> str:
    page, moments = Page(), [_moment_data(moment) for moment in recording.moments]
    content = [
        *_verdict(recording, texts),
        *[_replay()] * any(moment["frame"] for moment in moments),
        *_charts(page, recording, len(recording.series) if everything else _DRAWN),
        *_timeline(recording),
    ]
    return page.html(recording.result.name, content, command, moments=moments)


def _moment_data(moment: Moment) -> dict[str, Any]:
    """A `show` of lines is a frame of the replay."""
    frames = ["\n".join(plain(line) for (line,) in part.rows) for part in moment.shown if not part.columns]
    tables = [(part.columns, *part.rows) for part in moment.shown if part.columns]
    return {
        "time": brief_duration(moment.time),
        "kind": moment.kind,
        "topic": moment.topic,
        "text": plain(moment.text),
        "alert": moment.alert,
        "frame": "\n\n".join(frames),
        "tables": [[list(map(plain, row)) for row in rows] for rows in tables],
    }


def _verdict(recording: Recording, texts: Mapping[str, str]) -> Iterator[Element]:
    result = recording.result
    badge = tag("span.badge good", "passed") if result.passed else tag("span.badge bad", "failed")
    yield tag("header", tag("h1", result.name, badge), tag("p.faint", recording.extent))
    if not result.passed:
        yield from_terminal(render_failure(result, texts))
    if result.measures:
        shown = result.shown_measures()
        yield tag("div.measures", table([list(shown), list(shown.values())]))


def _replay() -> Element:
    controls = tag(
        "div.controls",
        tag("button", "Play", id="play"),
        tag("input", type="range", id="slider", min="0", value="0", aria_label="Time"),
        tag("output", id="clock"),
    )
    stage = tag(
        "div.stage", tag("pre", id="frame"), tag("ul", id="lately", aria_label="Since the frame before")
    )
    return tag("section", tag("h2", "Replay"), tag("div.card", stage, controls), id="replay")


def _charts(page: Page, recording: Recording, most: int) -> Iterator[Element]:
    cards = [
        tag(
            "section.card",
            tag("h3", series.title),
            page.chart(figures.over_time(series, recording.end), f"{series.title} over time"),
            [tag("p.faint", f"{SPANS_NOTE.capitalize()}.")] * bool(series.spans),
        )
        for series in recording.series[:most]
    ]
    if cards:
        yield tag("section", tag("h2", "Props over time"), tag("div.cards", cards))
    if more := len(recording.series) - len(cards):
        yield tag("p.faint", f"{more:,} more moved; --chart WORDS chooses, and --all draws every one.")


def _timeline(recording: Recording) -> Iterator[Element]:
    search = tag("input", type="search", id="search", placeholder="Only lines with these words")
    lines = tag("div.card", tag("table", id="timeline"), tag("button", id="more"))
    yield tag("section", tag("label.heading", tag("h2", "Timeline"), search), lines)
    if recording.unrecorded:
        yield tag(
            "p.caution", f"{recording.unrecorded:,} came past the limit on a timeline, {limits.MOMENTS:,}."
        )
