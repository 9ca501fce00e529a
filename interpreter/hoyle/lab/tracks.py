"""Follows the numbers of a world's objects over time, in bounded memory."""

from collections.abc import Iterable, Mapping
from itertools import groupby, islice
from typing import Any

from hoyle import limits
from hoyle.check import ir
from hoyle.lab.recording import Band, Series
from hoyle.lab.terminal import ALERTS
from hoyle.runtime.kinds import Kind, PropSpec
from hoyle.runtime.objects import Object
from hoyle.runtime.world import World

Point = tuple[int, int | None]

_MOST_POINTS = 4_000


class _Track:
    """One prop's corners: a point is kept only where its line bends."""

    def __init__(self, spec: PropSpec) -> None:
        self.spec = spec
        self.points: list[Point] = []

    def add(self, time: int, value: int | None) -> None:
        points = self.points
        if points and points[-1] == (time, value):
            return
        if len(points) > 1 and _is_straight(points[-2], points[-1], (time, value)):
            points.pop()
        points.append((time, value))
        if len(points) > _MOST_POINTS:
            self.points = _thinned(points)

    def series(self, thing: Object) -> Series | None:
        """What changed in its first instant is set-up, and is left out unless nothing else moved it."""
        points, node = self.points, self.spec.node
        later = points[sum(time == points[0][0] for time, _ in points) - 1 :]
        if not _moves(points):
            return None
        stages = zip(node.stages, self.spec.bands, strict=True)
        bands = tuple(Band(stage.name, start, stage.alert) for stage, (start, _) in stages)
        kept = tuple(later if _moves(later) else points)
        return Series(
            thing.id, str(thing), node.name, node.type == ir.DURATION, bands, kept, node.high is not None
        )


def _is_straight(first: Point, second: Point, third: Point) -> bool:
    (t0, a), (t1, b), (t2, c) = first, second, third
    if a is None or b is None or c is None:
        return a == b == c
    return t0 < t1 < t2 and (b - a) * (t2 - t1) == (c - b) * (t1 - t0)


def _thinned(points: list[Point]) -> list[Point]:
    """The first, lowest, highest and last of each slice of time, so that no spike is lost."""
    span = (points[-1][0] - points[0][0]) // (_MOST_POINTS // 8) + 1
    kept: list[Point] = []
    for _, group in groupby(points, lambda point: point[0] // span):
        part = list(group)
        known = [(value, at) for at, (_, value) in enumerate(part) if value is not None] or [(0, 0)]
        kept += [part[at] for at in sorted({0, min(known)[1], max(known)[1], len(part) - 1})]
    return kept


class _Subject:
    """One object's tracks. `row` has the values of `names` at `time`, when it was last looked at."""

    def __init__(self, thing: Object) -> None:
        self.thing = thing
        self.tracks: dict[str, _Track] = {}
        self.kind: Kind | None = None
        self.names: list[str] = []
        self.row: list[Any] = []
        self.time = 0

    def look(self, now: int) -> None:
        is_new = self.thing.kind is not self.kind
        if is_new:
            self.close()
            self.kind = self.thing.kind
            specs = [
                p
                for p in self.kind.props.values()
                if p.numeric and not p.node.countdown and " " not in p.name
            ]
            self.names = [spec.name for spec in specs]
            for spec in specs:
                self.tracks.setdefault(spec.name, _Track(spec))
        row = list(map(self.thing.values.__getitem__, self.names))
        if is_new:
            self.row, self.time = row, now
            self.close()
        elif row != self.row:
            last_tick = now - now % self.thing.world.clock
            for name, old, new in zip(self.names, self.row, row, strict=True):
                if old != new:
                    self.tracks[name].add(self.time, old)
                    self.tracks[name].add(last_tick if last_tick > self.time else now, new)
        self.row, self.time = row, now

    def close(self) -> None:
        for name, value in zip(self.names, self.row, strict=True):
            self.tracks[name].add(self.time, value)


class Tracks:
    """Values are taken to move in a line from one look to the next."""

    def __init__(self) -> None:
        self.living: dict[int, _Subject] = {}
        self.finished: list[Series] = []

    def look(self, world: World) -> None:
        with world.quietly():
            for number, thing in islice(world.objects.items(), limits.CHARTED_OBJECTS):
                if number not in self.living:
                    self.living[number] = _Subject(thing)
                self.living[number].look(world.now)

    def follow(self, thing: Object) -> None:
        """Notes an object's values now, so that a change before any time passes is seen."""
        if thing.id not in self.living and not thing.gone and len(self.living) < limits.CHARTED_OBJECTS:
            self.living[thing.id] = _Subject(thing)
            with thing.world.quietly():
                self.living[thing.id].look(thing.world.now)

    def finish(self, thing: Object) -> None:
        subject = self.living.pop(thing.id, None)
        if subject is None or len(self.finished) >= limits.CHARTED_PROPS:
            return
        with thing.world.quietly():
            subject.look(thing.world.now)
        subject.close()
        self.finished += filter(None, (track.series(thing) for track in subject.tracks.values()))

    def series(self, names: Mapping[int, str]) -> list[Series]:
        """Those that moved, most telling first. `names` has what some objects are called."""
        for subject in list(self.living.values()):
            self.finish(subject.thing)
        ranked = sorted(self.finished, key=lambda series: _rank(series, series.subject in names))
        return [series._replace(owner=names.get(series.subject, series.owner)) for series in ranked]


def _moves(points: Iterable[Point]) -> bool:
    return len({value for _, value in points} - {None}) > 1


def _rank(series: Series, is_named: bool) -> tuple[int, ...]:
    """A gauge says more than a counter, and one that changed stage says most."""
    bands = {band for value in series.values if (band := series.band_of(value))}
    worst = max(list(ALERTS).index(band.alert) for band in bands) if len(bands) > 1 else -1
    is_gauge = series.has_range or bool(series.bands)
    return (
        not _moves(dict(series.points).items()),
        not is_gauge,
        series.is_duration and not is_gauge,  # Most often a note of when something happened.
        not is_named,
        -worst,
        not series.bands,
        series.subject,
    )
