"""What happened in one run of a scenario, as data for a timeline, charts or a report."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from hoyle import limits
from hoyle.numbers import ONE
from hoyle.output.rounding import brief_duration, number_data
from hoyle.output.terminal import counted
from hoyle.testing.results import Result, result_data

Point = tuple[int, int | None]

STEP = "step"  # What a run in which no time passes is counted by.
SPANS_NOTE = "where it turns too often to keep, a band shows its lowest and highest"


class Shown(NamedTuple):
    """One value of a `show`: a table if it has `columns`, and otherwise lines, of one cell each."""

    rows: tuple[tuple[str, ...], ...]
    columns: tuple[str, ...] = ()


class Moment(NamedTuple):
    """One thing that happened. `subject` is an object's number, and `alert` that of a stage entered.

    Moments with one `kind` and `topic` are the same thing happening again, perhaps to another object.
    `step` is the count of what the recording is `by`.
    """

    time: int
    kind: str
    topic: str
    text: str
    subject: int | None = None
    alert: str | None = None
    shown: tuple[Shown, ...] = ()
    step: int = 0


class Band(NamedTuple):
    """A stage. The lowest may have no `start`."""

    name: str
    start: int | None
    alert: str


class Span(NamedTuple):
    """A time in which a value turned too often to be kept, with the lowest and highest that it was."""

    start: int
    end: int
    low: int
    high: int


class Series(NamedTuple):
    """The effective value of a prop that moved, as `(time, value)` in steps.

    The line through the points has its value at each `tick`. None is a gap: it had no value, or see `spans`.
    With `by`, each time is a count of that.
    """

    subject: int
    owner: str
    prop: str
    is_duration: bool
    bands: tuple[Band, ...]
    points: tuple[Point, ...]
    has_range: bool = False
    spans: tuple[Span, ...] = ()
    tick: int = 0
    by: str | None = None

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.prop}"

    @property
    def values(self) -> list[int]:
        """From its first to its last, with its lowest and highest among them."""
        values = [value for _, value in self.points if value is not None]
        return values[:1] + [end for span in self.spans for end in (span.low, span.high)] + values[1:]

    @property
    def moves(self) -> bool:
        return len(set(self.values)) > 1

    def after_set_up(self) -> "Series":
        """Without what changed in its first instant, unless nothing else moved it."""
        first = sum(time == self.points[0][0] for time, _ in self.points) - 1
        later = self._replace(points=self.points[first:])
        return later if later.moves and not self.spans else self

    def outline(self) -> Iterator[Point]:
        """The points to draw. A change that takes one tick is a step, as the value is never in between."""
        yield from self.points[:1]
        for (before, old), (time, new) in pairwise(self.points):
            if 0 < time - before <= self.tick and old != new:
                yield time, old
            yield time, new

    def band_of(self, value: int) -> Band | None:
        return next(
            (band for band in reversed(self.bands) if band.start is None or band.start <= value), None
        )


class Recording(NamedTuple):
    """`series` come most informative first. `unrecorded` counts the moments that came after the limit."""

    result: Result
    seed: int
    end: int
    objects: Mapping[int, str]
    moments: list[Moment]
    series: list[Series]
    unrecorded: int = 0
    by: str | None = None  # `STEP`, or the event that stands in for time.
    steps: int = 0

    @property
    def length(self) -> int:
        """Of its charts' axis."""
        return self.steps * ONE if self.by else self.end

    @property
    def extent(self) -> str:
        """As in `rules.hoyle:4, seed 0, lasting 2h`."""
        count = counted(self.steps, STEP) if self.by == STEP else f"{self.steps:,} × {self.by}"
        lengths = [brief_duration(self.end)] * bool(self.end) + [count] * bool(self.by)
        return f"{self.result.place}, seed {self.seed}, lasting {' and '.join(lengths)}"

    @property
    def overflow(self) -> str:
        return f"{self.unrecorded:,} came past the limit on a timeline, {limits.MOMENTS:,}"


def recording_data(recording: Recording) -> dict[str, Any]:
    """For JSON, with times and durations in seconds."""
    return {
        "scenarios": [result_data(recording.result)],
        "seed": recording.seed,
        "end": number_data(recording.end),
        "by": recording.by,
        "steps": recording.steps,
        "objects": [{"id": number, "name": name} for number, name in recording.objects.items()],
        "timeline": [_moment_data(moment) for moment in recording.moments],
        "unrecorded": recording.unrecorded,
        "series": [_series_data(series) for series in recording.series],
    }


def _moment_data(moment: Moment) -> dict[str, Any]:
    shown = [part._asdict() for part in moment.shown]
    return moment._asdict() | {"time": number_data(moment.time), "shown": shown}


def _series_data(series: Series) -> dict[str, Any]:
    return {
        "subject": series.subject,
        "owner": series.owner,
        "prop": series.prop,
        "unit": "seconds" if series.is_duration else None,
        "stages": [
            band._asdict() | {"start": band.start and number_data(band.start)} for band in series.bands
        ],
        "points": [[number_data(time), value and number_data(value)] for time, value in series.points],
        "spans": [dict(zip(Span._fields, map(number_data, span), strict=True)) for span in series.spans],
    }
