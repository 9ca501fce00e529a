"""Props over time: as they have been in this session, or as they will be if nothing is done."""

from collections.abc import Sequence
from itertools import islice

from hoyle import ir, limits
from hoyle.output.rounding import brief_duration, brief_number
from hoyle.output.terminal import paint, room
from hoyle.repl import replies
from hoyle.repl.commands import misused
from hoyle.runtime.state.objects import Object
from hoyle.session import questions
from hoyle.session.live import Watcher
from hoyle.session.mistakes import insist, wrong
from hoyle.session.session import Session, Stretch
from hoyle.session.typed import PROMPT, Text
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_input
from hoyle.timeline.recording import Band, Point, Series, Span

_AHEAD = "`:plot x.p for 1d` looks ahead"


def plot(session: Session, text: Text) -> list[str]:
    """`text` has blanks in place of `:plot`."""
    from hoyle.timeline.charts import render_charts

    props, span = text.split(r"\bfor\b(?!\s+\w+\s+in\b)")
    live = session.twin() if span else session.live
    chosen = [questions.prop_of(live, node, props) for node in _expressions(props)]
    start, stretches = session.state.past.start, session.state.past.stretches
    if span:
        node, start, watcher = questions.expression_in(span), live.world.now, Watcher(live.rules.program)
        live.world.history = None
        for thing, _ in chosen:
            watcher.tracks.follow(thing)
        live.run(live.check([nodes.Wait(node, place=node.place)], span), watcher)
        stretches = (Stretch(watcher.tracks.changes(), {}),)
    else:
        followed = set(islice(live.world.objects.values(), limits.CHARTED_OBJECTS))
        if missed := [thing for thing, _ in chosen if not thing.gone and thing not in followed]:
            most = f"{limits.CHARTED_OBJECTS:,}"
            raise wrong(
                f"the past of {missed[0]} is not kept, as it is not among the oldest {most} objects", _AHEAD
            )
    if live.world.now == start:
        raise wrong("no time has passed, so there is nothing to plot", _AHEAD)
    names = live.names()
    series = [_series_of(x, name, names.get(x.id, str(x)), stretches, start) for x, name in chosen]
    moving = [each.after_set_up() for each in series if each.moves]
    lines = [_level_line(each) for each in series if not each.moves]
    lines += render_charts(moving, live.world.now - start, room(), everything=True)[0 if lines else 1 :]
    origin = f"0 is {'now' if span else 'when it was loaded'}, {brief_duration(start)}"
    origin += "; this is a look ahead, and no time has passed" * bool(span)
    errors = replies.diagnostic_lines(live.errors() if span else (), session.texts)
    return [*lines, *errors, *[paint(origin, "faint")] * bool(span or start)]


def _expressions(text: Text) -> tuple[nodes.Expr, ...]:
    """They are read as those of a `show`, a word that fits where the command was."""
    entries, diagnostics = parse_input("show" + text.text[4:], PROMPT, text.line)
    insist(diagnostics)
    if len(entries) != 1 or not isinstance(entries[0], nodes.Show):
        raise misused("plot")
    return entries[0].values


def _series_of(thing: Object, name: str, owner: str, stretches: Sequence[Stretch], start: int) -> Series:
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


def _level_line(series: Series) -> str:
    """In place of the chart of what does not move."""
    figure = (brief_duration if series.is_duration else brief_number)(series.values[0])
    when = "whenever it is not none" if any(value is None for _, value in series.points) else "all the time"
    return f"{paint(series.title, 'strong')} is {figure} {when}"
