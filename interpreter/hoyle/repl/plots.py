"""Props over time: as they have been in this session, or as they will be if nothing is done."""

from collections.abc import Sequence

from hoyle.check import ir
from hoyle.lab.recording import Band, Series
from hoyle.lab.results import brief_duration, brief_number
from hoyle.lab.terminal import paint
from hoyle.lab.tracks import Point
from hoyle.repl.mistakes import wrong
from hoyle.repl.session import Stretch
from hoyle.runtime.objects import Object


def series_of(thing: Object, name: str, owner: str, stretches: Sequence[Stretch], start: int) -> Series:
    """From `start`, which becomes time 0, until now. Between the stretches in which it moved, it is level."""
    spec, world = thing.kind.props[name], thing.world
    if not spec.numeric or spec.node.countdown:
        raise wrong(f"`{name}` of {thing} is no number that can be plotted", f"try `history {owner}.{name}`")
    born = next((s.births[thing.id] for s in reversed(stretches) if thing.id in s.births), start)
    points: list[Point] = []
    for series in (s for stretch in stretches for s in stretch.series):
        if (series.subject, series.prop) == (thing.id, name):
            time, value = series.points[0]
            points += [(time, points[-1][1]) if points else (born, value), *series.points]
    value = world.peek(thing, name)
    if not points:
        points = [(born, value)]
    if not thing.gone:
        points += [(world.now, points[-1][1]), (world.now, value)]
    if all(value is None for _, value in points):
        raise wrong(f"`{name}` of {thing} has been none all the time")
    stages = zip(spec.node.stages, spec.bands, strict=True)
    bands = tuple(Band(stage.name, low, stage.alert) for stage, (low, _) in stages)
    shifted = tuple((time - start, value) for time, value in points)
    return Series(thing.id, owner, name, spec.node.type == ir.DURATION, bands, shifted)


def level_line(series: Series) -> str:
    """In place of the chart of what does not move."""
    figure = (brief_duration if series.is_duration else brief_number)(series.values[0])
    return f"{paint(series.title, 'strong')} is {figure} all the time"
