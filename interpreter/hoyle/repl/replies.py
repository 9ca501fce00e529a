"""What came of an input, as lines for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from hoyle import ir
from hoyle.diagnostics import Diagnostic
from hoyle.explain import Why
from hoyle.output.diagnostics import render_diagnostic
from hoyle.output.rounding import brief_duration
from hoyle.output.terminal import paint, plain
from hoyle.repl.views import Views
from hoyle.runtime.builtins.display import show
from hoyle.session.session import Outcome, Session
from hoyle.session.typed import PROMPT, with_names_as_numbers
from hoyle.syntax import nodes
from hoyle.testing.results import Result, render_failure, render_result
from hoyle.testing.scenarios import run_scenario
from hoyle.timeline.recording import Moment
from hoyle.timeline.text import render_timeline, with_gaps

_FIRST, _LAST = 8, 6  # Moments of one statement.
# These are true of most declarations until the next one is typed.
_PREMATURE = ("unused-name", "empty-slot")


def diagnostic_lines(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str]) -> list[str]:
    return [render_diagnostic(d, texts) for d in diagnostics if d.code not in _PREMATURE]


def why_lines(answers: Iterable[Why]) -> list[str]:
    lines = ((n, with_names_as_numbers(line)) for why in answers for n, line in enumerate(why.lines()))
    return [paint(line, None if n else "strong") for n, line in lines]


def outcome_lines(session: Session, outcome: Outcome) -> Iterator[str]:
    yield from diagnostic_lines(outcome.warnings, session.texts)
    if replaced := [node for node in outcome.replaced if not isinstance(node, nodes.Use)]:
        yield paint(
            f"this replaces {', '.join(dict.fromkeys(str(node.place) for node in replaced))}", "faint"
        )
    if outcome.clock:
        yield paint(f"a tick is now {brief_duration(outcome.clock)}", "faint")
    yield from change_lines(outcome.changes)
    yield from moment_lines(outcome.moments)
    for step in outcome.steps:
        yield from moment_lines(step.moments)
        if step.refusal and session.refusal:
            headline, *rest = session.refusal._replace(below=()).lines()
            yield from (paint(headline, "warn"), *map(plain, rest))
        elif step.kind and not (
            isinstance(step.node, nodes.Evaluate) and _tells_itself(step.node, step.moments)
        ):
            yield plain(show(step.value, step.kind, session.rules.program))
        elif isinstance(step.checked, ir.Measure):
            name, kind = step.checked.name, step.checked.value.type
            figure = session.live.world.measures.get(name)
            shown = show(bool(figure) if kind == ir.BOOL else figure, kind, session.rules.program)
            yield plain(f"{name} = {shown}")
    yield from diagnostic_lines(outcome.errors, session.texts)
    if outcome.errors and outcome.can_undo:
        yield paint("the world has gone on; `:undo` takes this back", "faint")
    if (now := session.live.world.now) != outcome.began:
        yield paint(f"now {brief_duration(now)}", "faint")
    if outcome.asks and session.question:
        yield from Views(session.live).question(session.question.asked)


def _tells_itself(node: nodes.Evaluate, moments: Sequence[Moment]) -> bool:
    return bool(moments) and isinstance(node.value, nodes.Spawn | nodes.Emit)


def change_lines(changes: Sequence[str]) -> list[str]:
    return [paint("these no longer fit:", "warn"), *(f"  {plain(c)}" for c in changes)] if changes else []


def moment_lines(moments: Sequence[Moment]) -> list[str]:
    """The first few and the last few, and all that is shown on purpose."""
    others = [n for n, moment in enumerate(moments) if moment.kind != "show"]
    hidden = set(others[_FIRST:-_LAST]) if len(others) > _FIRST + _LAST + 2 else set()
    kept = with_gaps(moments, (n not in hidden for n in range(len(moments))), ", which `:log` shows")
    return render_timeline(kept, everything=True)


def scenario_results(session: Session, outcome: Outcome) -> list[Result]:
    """A scenario that is typed is run, in a world of its own."""
    titles = {node.title for node in outcome.declarations if isinstance(node, nodes.Scenario)}
    typed = (s for s in session.rules.program.scenarios if s.place.file == PROMPT and s.name in titles)
    return [Result.of(run_scenario(session.rules.model, scenario, session.seed)) for scenario in typed]


def result_lines(session: Session, results: Iterable[Result]) -> list[str]:
    return [render_result(r) if r.passed else render_failure(r, session.texts) for r in results]
