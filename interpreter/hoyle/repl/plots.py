"""Props over time: as they have been in this session, or as they will be if nothing is done."""

from collections.abc import Sequence

from hoyle.check import ir
from hoyle.lab.brief import brief_duration, brief_number
from hoyle.lab.recording import Band, Series
from hoyle.lab.terminal import paint, room
from hoyle.lab.tracks import Point
from hoyle.repl import questions, telling
from hoyle.repl.commands import misused
from hoyle.repl.mistakes import insist, wrong
from hoyle.repl.session import Session, Stretch
from hoyle.repl.table import Watcher
from hoyle.repl.typed import PROMPT, Text
from hoyle.runtime.objects import Object
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_input


def plot(session: Session, text: Text) -> list[str]:
    """`text` has blanks in place of `:plot`."""
    from hoyle.lab.charts import render_charts

    props, span = text.split(r"\bfor\b(?!\s+\w+\s+in\b)")
    table = session.twin() if span else session.table
    chosen = [questions.prop_of(table, node, props) for node in _expressions(props)]
    start, stretches = session.state.past.start, session.state.past.stretches
    if span:
        node, start, watcher = questions.expression_in(span), table.world.now, Watcher(table.rules.program)
        table.world.history = None
        table.run(table.check([nodes.Wait(node, place=node.place)], span), watcher)
        stretches = (Stretch(watcher.tracks.series({}), {}),)
    if table.world.now == start:
        raise wrong("no time has passed, so there is nothing to plot", "`:plot x.p for 1d` looks ahead")
    names = table.names()
    series = [_series_of(x, name, names.get(x.id, str(x)), stretches, start) for x, name in chosen]
    moving = [each for each in series if len(set(each.values)) > 1]
    lines = [_level_line(each) for each in series if each not in moving]
    lines += render_charts(moving, table.world.now - start, room(), everything=True)[0 if lines else 1 :]
    origin = f"0 is {'now' if span else 'when it was loaded'}, {brief_duration(start)}"
    origin += "; this is a look ahead, and no time has passed" * bool(span)
    errors = telling.diagnostic_lines(table.errors() if span else (), session.texts)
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


def _level_line(series: Series) -> str:
    """In place of the chart of what does not move."""
    figure = (brief_duration if series.is_duration else brief_number)(series.values[0])
    return f"{paint(series.title, 'strong')} is {figure} all the time"
