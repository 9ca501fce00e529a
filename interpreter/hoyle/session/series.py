"""One prop's course over a session, joined from what each input recorded of it."""

from collections.abc import Sequence

from hoyle import ir
from hoyle.runtime.state.objects import Object
from hoyle.session.mistakes import wrong
from hoyle.session.session import Stretch
from hoyle.timeline.recording import Band, Point, Series, Span


def series_of(thing: Object, name: str, owner: str, stretches: Sequence[Stretch], start: int) -> Series:
    """From `start`, which becomes time 0, until now. Between the stretches in which it moved, it is level."""
    spec, world = thing.kind.props[name], thing.world
    if not spec.numeric or spec.node.countdown:
        raise wrong(f"`{name}` of {thing} is no number that can be plotted", f"try `history {owner}.{name}`")
    born = next((s.births[thing.id] for s in reversed(stretches) if thing.id in s.births), start)
    points: list[Point] = []
    spans: list[Span] = []
    for series in (s for stretch in stretches for s in stretch.series):
        if (series.subject, series.prop) == (thing.id, name):
            time, value = series.points[0]
            points += [(time, points[-1][1]) if points else (born, value), *series.outline()]
            spans += (s._replace(start=s.start - start, end=s.end - start) for s in series.spans)
    value = world.peek(thing, name)
    if not points:
        points = [(born, value)]
    if not thing.gone:
        points += [(world.now, points[-1][1]), (world.now, value)]
    if all(value is None for _, value in points):
        raise wrong(f"`{name}` of {thing} has been none all the time")
    bands = tuple(Band(stage.node.name, stage.low, stage.node.alert) for stage in spec.stages)
    shifted = tuple((time - start, value) for time, value in points)
    is_duration = spec.node.type == ir.DURATION
    return Series(thing.id, owner, name, is_duration, bands, shifted, spans=(*spans,))
