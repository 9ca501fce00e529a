"""Props over time: as they have been in this session, or as they will be if nothing is done."""

from itertools import islice

from hoyle import limits
from hoyle.output.rounding import brief_duration, brief_number
from hoyle.output.terminal import paint, room
from hoyle.repl import replies
from hoyle.repl.commands import misused
from hoyle.session import questions
from hoyle.session.live import PromptRecorder
from hoyle.session.mistakes import wrong
from hoyle.session.series import series_of
from hoyle.session.session import Session, Stretch
from hoyle.session.typed import Text
from hoyle.syntax import nodes
from hoyle.timeline.recording import Series

_AHEAD = "`:plot x.p for 1d` looks ahead"


def plot(session: Session, text: Text) -> list[str]:
    """`text` has blanks in place of `:plot`."""
    from hoyle.timeline.charts import render_charts

    props, span = text.split(r"\bfor\b(?!\s+\w+\s+in\b)")
    live = session.twin() if span else session.live
    chosen = [questions.prop_of(live, node, props) for node in _expressions(props)]
    start, stretches = session.state.past.start, session.state.past.stretches
    if span:
        node, start, recorder = (
            questions.expression_in(span),
            live.world.now,
            PromptRecorder(live.rules.program),
        )
        live.world.history = None
        for thing, _ in chosen:
            recorder.tracks.follow(thing)
        live.run(live.check([nodes.Wait(node, place=node.place)], span), recorder)
        stretches = (Stretch(recorder.tracks.changes(), {}),)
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
    series = [series_of(x, name, names.get(x.id, str(x)), stretches, start) for x, name in chosen]
    moving = [each.after_set_up() for each in series if each.moves]
    lines = [_level_line(each) for each in series if not each.moves]
    lines += render_charts(moving, live.world.now - start, room(), everything=True)[0 if lines else 1 :]
    origin = f"0 is {'now' if span else 'when it was loaded'}, {brief_duration(start)}"
    origin += "; this is a look ahead, and no time has passed" * bool(span)
    errors = replies.diagnostic_lines(live.errors() if span else (), session.texts)
    return [*lines, *errors, *[paint(origin, "faint")] * bool(span or start)]


def _expressions(text: Text) -> tuple[nodes.Expr, ...]:
    """They are read as those of a `show`, a word that fits where the command was."""
    entries = Text("show" + text.text[4:], text.line).entries()
    if len(entries) != 1 or not isinstance(entries[0], nodes.Show):
        raise misused("plot")
    return entries[0].values


def _level_line(series: Series) -> str:
    """In place of the chart of what does not move."""
    figure = (brief_duration if series.is_duration else brief_number)(series.values[0])
    when = "whenever it is not none" if any(value is None for _, value in series.points) else "all the time"
    return f"{paint(series.title, 'strong')} is {figure} {when}"
