"""Follows the numbers of a world's objects over time, in bounded memory."""

from collections.abc import Callable, Mapping
from itertools import groupby, islice
from typing import Any

from hoyle import ir, limits
from hoyle.model.specs import Kind, PropSpec
from hoyle.numbers import ONE, SLACK, rounded
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World
from hoyle.timeline.recording import Band, Point, Series, Span
from hoyle.values import ALERTS

_SHARE = 4_000  # The corners that any track may keep, and how many more it asks for at a time.

_Slope = tuple[int, int]  # A rise, and the time that it takes.


class _Track:
    """One prop's corners: a point is kept only where its line bends.

    `fan` has the least and most slope of a last line that passes all the points that were dropped from it.
    It need only pass within `SLACK`, since a rate's value is rounded to a step on each tick.
    """

    def __init__(self, spec: PropSpec, tracks: "Tracks") -> None:
        self.spec, self.tracks = spec, tracks
        self.points: list[Point] = []
        self.spans: list[Span] = []
        self.fan: tuple[_Slope, _Slope] | None = None
        self.room = _SHARE

    def add(self, time: int, value: int | None) -> None:
        points = self.points
        if points and points[-1] == (time, value):
            return
        if self.tracks.count and points and points[-1][0] == time:
            points.pop()
            if points and points[-1][0] < time - ONE:
                points.append((time - ONE, points[-1][1]))
        if len(points) > 1 and self._goes_straight_to(time, value):
            points.pop()
        else:
            self.fan = None
        points.append((time, value))
        if len(points) > self.room:
            if self.room < limits.CHART_CORNERS and self.tracks.spare >= _SHARE:
                self.room += _SHARE
                self.tracks.spare -= _SHARE
            else:
                self._fold()

    def _goes_straight_to(self, time: int, value: int | None) -> bool:
        (start, first), (middle, second) = self.points[-2:]
        if first is None or second is None or value is None or self.tracks.count:
            return first == second == value
        if not start < middle < time:
            return False
        least, most = (second - first - SLACK, middle - start), (second - first + SLACK, middle - start)
        if self.fan:
            least = self.fan[0] if _is_steeper(self.fan[0], least) else least
            most = self.fan[1] if _is_steeper(most, self.fan[1]) else most
        self.fan, slope = (least, most), (value - first, time - start)
        return not (_is_steeper(least, slope) or _is_steeper(slope, most))

    def _fold(self) -> None:
        """Halves the points at least: a slice of time with many corners becomes a span. No line is made up.

        A slice's length is a power of two that never shrinks, so each older span lies within one slice.
        """
        bits = ((self.points[-1][0] - self.points[0][0]) * 8 // self.room).bit_length()
        older = {at: list(spans) for at, spans in groupby(self.spans, lambda span: span.start >> bits)}
        slices = groupby(self.points, lambda point: point[0] >> bits)
        self.points, self.spans = [], []
        for at, corners in slices:
            points = list(corners)
            if len(points) > 4 or at in older:
                values = [value for _, value in points if value is not None]
                values += (end for span in older.get(at, ()) for end in (span.low, span.high))
                self.spans.append(Span(points[0][0], points[-1][0], min(values), max(values)))
                points = [points[0], (points[0][0], None), points[-1]]
            self.points += points

    def series(self, thing: Object) -> Series | None:
        points, node, count = tuple(self.points), self.spec.node, self.tracks.count
        if not self.spans and len({value for _, value in points}) < 2:
            return None
        bands = tuple(Band(stage.node.name, stage.low, stage.node.alert) for stage in self.spec.stages)
        series = Series(thing.id, str(thing), node.name, node.type == ir.DURATION, bands, points)
        return series._replace(
            has_range=node.high is not None, spans=(*self.spans,), tick=ONE if count else thing.world.clock
        )


def _is_steeper(one: _Slope, other: _Slope) -> bool:
    return one[0] * other[1] > other[0] * one[1]


class _Subject:
    """One object's tracks. `row` has the values of `names` at `time`, when it was last looked at."""

    def __init__(self, thing: Object, owner: "Tracks") -> None:
        self.thing, self.owner = thing, owner
        self.tracks: dict[str, _Track] = {}
        self.kind: Kind | None = None
        self.names: list[str] = []
        self.row: list[Any] = []
        self.time = 0

    def look(self) -> None:
        count, world = self.owner.count, self.thing.world
        now, clock = (count(), ONE) if count else (world.now, world.clock)
        if count:  # Nothing moves by itself.
            self.time = max(self.time, now - ONE)
        is_new = self.thing.kind is not self.kind
        if is_new:
            self.close()
            self.kind = self.thing.kind
            specs = [
                p
                for p in self.kind.props.values()
                if p.numeric and not p.node.countdown and " " not in p.name
            ]
            before, self.names = self.names, [spec.name for spec in specs]
            for name in set(before) - set(self.names):
                self.tracks[name].add(now, None)
            for spec in specs:
                self.tracks.setdefault(spec.name, _Track(spec, self.owner))
        row = list(map(self.thing.values.__getitem__, self.names))
        if is_new:
            self.row, self.time = row, now
            self.close()
        elif row != self.row:
            ticks, last_tick = now // clock - self.time // clock, now - now % clock
            for name, old, new in zip(self.names, self.row, row, strict=True):
                if old != new:
                    track = self.tracks[name]
                    track.add(self.time, old)
                    if self.time % clock and ticks > 1 and None not in (old, new):  # It moves on ticks alone.
                        track.add(last_tick - (ticks - 1) * clock, old + rounded(new - old, ticks))
                    track.add(last_tick if ticks else now, new)
        self.row, self.time = row, now

    def close(self) -> None:
        for name, value in zip(self.names, self.row, strict=True):
            self.tracks[name].add(self.time, value)


class Tracks:
    """Values are taken to move in a line from one look to the next. `spare` counts corners to give out.

    `count` stands in for the time, if it is given. A value at each count is then the last that it had.
    """

    def __init__(self, count: Callable[[], int] | None = None) -> None:
        self.count = count
        self.living: dict[int, _Subject] = {}
        self.finished: list[Series] = []
        self.spare = limits.CHARTED_CORNERS

    def look(self, world: World) -> None:
        """The world may be the last one under other rules."""
        living = self.living
        for number, thing in islice(world.objects.items(), limits.CHARTED_OBJECTS):
            if number in living:
                living[number].thing = thing
            elif len(living) < limits.CHARTED_OBJECTS:
                living[number] = _Subject(thing, self)
        with world.quietly():
            for subject in living.values():
                subject.look()

    def follow(self, thing: Object) -> None:
        """Notes an object's values now, so that a change before any time passes is seen."""
        if thing.id not in self.living and not thing.gone and len(self.living) < 2 * limits.CHARTED_OBJECTS:
            self.living[thing.id] = _Subject(thing, self)
        elif not (self.count and thing.id in self.living):
            return
        with thing.world.quietly():
            self.living[thing.id].look()

    def finish(self, thing: Object) -> None:
        subject = self.living.pop(thing.id, None)
        if subject is None or (thing.gone and len(self.finished) >= limits.CHARTED_PROPS):
            return
        with thing.world.quietly():
            subject.look()
        subject.close()
        self.finished += filter(None, (track.series(thing) for track in subject.tracks.values()))

    def changes(self) -> list[Series]:
        """Ends the tracks, and gives each that changed at all."""
        for subject in list(self.living.values()):
            self.finish(subject.thing)
        return self.finished

    def series(self, names: Mapping[int, str]) -> list[Series]:
        """Those that moved, most informative first. `names` has what some objects are called."""
        moved = (series.after_set_up() for series in self.changes() if series.moves)
        ranked = sorted(moved, key=lambda series: _rank(series, series.subject in names))
        return [series._replace(owner=names.get(series.subject, series.owner)) for series in ranked]


def _rank(series: Series, is_named: bool) -> tuple[int, ...]:
    """A gauge says more than a counter, and one that changed stage says most."""
    bands = {band for value in set(series.values) if (band := series.band_of(value))}
    worst = max(ALERTS.index(band.alert) for band in bands) if len(bands) > 1 else -1
    is_gauge = series.has_range or bool(series.bands)
    return (
        not series._replace(points=tuple(dict(series.points).items())).moves,
        not is_gauge,
        series.is_duration and not is_gauge,  # Most often a note of when something happened.
        not is_named,
        -worst,
        not series.bands,
        series.subject,
    )
