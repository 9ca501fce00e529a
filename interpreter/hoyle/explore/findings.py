"""Makes the steps that led to an error as few as they can be, and writes them as a scenario."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from hoyle import ir
from hoyle.diagnostics import Diagnostic, Place
from hoyle.explore.naming import Names, literal
from hoyle.explore.playing import Play, Played, Step
from hoyle.model.model import Model
from hoyle.runtime.state.objects import Object
from hoyle.syntax.formatter import format_text
from hoyle.values import short_name


class Finding(NamedTuple):
    """`scenario` is the text of one that fails with `error`, `steps` after the end of the one `after`."""

    error: Diagnostic
    after: str
    steps: int
    scenario: str


def shrunk(model: Model, scenario: ir.Scenario, steps: list[Step], place: Place) -> Play:
    """A play that fails at `place`, and that would not without any one of the player's steps."""
    best = Play.of(model, scenario, steps)
    while True:
        plays = (Play.of(model, scenario, fewer) for fewer in _shorter(best.steps))
        failing = (play for play in plays if any(error.place == place for error in play.errors))
        smaller = next((play for play in failing if _size(play) < _size(best)), None)
        if smaller is None:
            return best
        best = smaller


def _shorter(steps: list[Step]) -> Iterator[list[Step]]:
    """With a stretch of the player's steps left out, the longest first; then with one made simpler."""
    first = sum(step.verb == "statement" for step in steps)
    width = len(steps) - first
    while width:
        yield from (steps[:at] + steps[at + width :] for at in range(first, len(steps), width))
        width //= 2
    for at, (one, other) in enumerate(pairwise(steps)):
        if one.verb == other.verb == "wait":
            both = one._replace(ticks=one.ticks + other.ticks, answers=one.answers + other.answers)
            yield [*steps[:at], both, *steps[at + 2 :]]
    for at, step in enumerate(steps):
        simpler = [step._replace(answers=step.answers[:count]) for count in range(len(step.answers))]
        simpler += [
            step._replace(ticks=step.ticks - (step.ticks >> n)) for n in range(1, step.ticks.bit_length())
        ]
        yield from ([*steps[:at], each, *steps[at + 1 :]] for each in simpler)


def _size(play: Play) -> tuple[int, ...]:
    steps = play.steps
    moves = sum(step.verb != "statement" for step in steps)
    return moves, sum(len(step.answers) for step in steps), sum(step.ticks for step in steps)


def written(failed: Play, place: Place, texts: Mapping[str, str]) -> Finding:
    """It plays again, so as to name each object as the world stands before the step that needs it."""
    model, scenario, lines = failed.world.model, failed.scenario, list[str]()
    play = Play(model, scenario)
    names = Names(model.program, {local.name for local in play.locals})
    for played in failed.played:
        held = {local.name: value for local, value in play.locals.items()}
        names.known = {id: name for id, name in names.known.items() if name not in held}
        names.known |= {value.id: name for name, value in held.items() if isinstance(value, Object)}
        step = _lines(played, play, names, texts)
        lines, names.lines = lines + names.lines + step, []
        play.take(played.step)
    error = next(error for error in failed.errors if error.place == place)
    title = f"{error.code.replace('-', ' ')} at {place}"
    text = "\n".join([f"scenario {literal(title, ir.TEXT, model.program)} {{", *lines, "}", ""])
    return Finding(error, scenario.name, _size(failed)[0], format_text(text, "finding.hoyle")[0])


def _lines(played: Played, play: Play, names: Names, texts: Mapping[str, str]) -> list[str]:
    step, program = played.step, play.world.program

    def name(value: object, kind: ir.Type = ir.UNKNOWN) -> str:
        twin = play.world.objects.get(value.id) if isinstance(value, Object) else None
        return names.of(twin) if twin else literal(value, kind, program)

    answers = [
        f"answer {short_name(asked.node.name)} with {name(v, asked.node.type)}" for asked, v in played.given
    ]
    if step.verb == "statement":
        return [*answers, _source(play.scenario.body.statements[step.id].place, texts)]
    if step.verb == "wait":
        return [*answers, f"wait {literal(step.ticks * program.clock, ir.DURATION, program)}"]
    subject, *others = played.things
    line = f"{step.verb} {name(subject)}"
    if step.verb == "do":
        roles = zip(("with", "by"), others, strict=True)
        line += f".{step.name}" + "".join(f" {word} {name(each)}" for word, each in roles if each)
    elif step.verb == "put":
        line += f" into {name(others[0])}.{step.name}"
    return [*answers, "try " * played.refused + line]


def _source(place: Place, texts: Mapping[str, str]) -> str:
    return "\n".join(place.cut_from(texts[place.file].split("\n")))
