"""A journal that puts what happens into words."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from hoyle import ir, limits
from hoyle.output.rounding import brief_duration
from hoyle.runtime.builtins.decisions import spelled
from hoyle.runtime.builtins.display import show
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.world import World
from hoyle.timeline.recording import Moment, Shown
from hoyle.timeline.tracks import Tracks
from hoyle.values import Record, short_name


def _kind_of(thing: Object) -> str:
    return short_name(thing.kind.name)


class Recorder(Journal):
    """`check_stop` is called as time passes, and may end the run by raising."""

    def __init__(self, program: ir.Program, check_stop: Callable[[], None] = lambda: None) -> None:
        self.program, self.check_stop = program, check_stop
        self.world: World | None = None
        self.moments: list[Moment] = []
        self.unrecorded = self.step = 0
        self.labels: dict[str, int] = {}
        self.given: dict[int, tuple[int, str]] = {}  # A name, and how deep in actions it was given.
        self.tracks = Tracks()

    def note(self, kind: str, topic: str, text: str, thing: Object | None, **more: Any) -> None:
        if len(self.moments) >= limits.MOMENTS:
            self.unrecorded += 1
            return
        if thing is not None:
            self.world = thing.world
            self.labels[str(thing)] = thing.id
        now = self.world.now if self.world else 0
        self.moments.append(
            Moment(now, kind, topic, text, thing.id if thing else None, step=self.step, **more)
        )

    def names(self) -> dict[int, str]:
        """By number. A name that a loop or an action gave to several objects names none of them."""
        uses = Counter(self.given.values())
        outermost = {name: depth for depth, name in sorted(uses, reverse=True)}
        return {
            n: name
            for n, (depth, name) in self.given.items()
            if uses[depth, name] == 1 and outermost[name] == depth
        }

    def with_names(self, known: dict[int, str]) -> list[Moment]:
        """A name is learnt only after its object is made, so names are put in last."""
        names = {label: known[number] for label, number in self.labels.items() if number in known}
        if not names:
            return self.moments
        labels = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\d)")

        def renamed(text: str) -> str:
            return labels.sub(lambda found: names[found[0]], text)

        def with_names(moment: Moment) -> Moment:
            text = renamed(moment.text)
            if moment.kind == "spawn" and (own := labels.match(moment.text)):
                text = f"{names[own[0]]} ({own[0]}){renamed(moment.text[own.end() :])}"
            shown = (s._replace(rows=tuple(tuple(map(renamed, row)) for row in s.rows)) for s in moment.shown)
            return moment._replace(text=text, shown=tuple(shown))

        return [with_names(moment) for moment in self.moments]

    def look(self, world: World) -> None:
        self.check_stop()
        self.world = world
        self.tracks.look(world)

    def named(self, thing: Object, name: str) -> None:
        depth = len(thing.world.scenario_chain)
        if thing.id not in self.given or depth < self.given[thing.id][0]:
            self.given[thing.id] = depth, name
        self.tracks.follow(thing)

    def spawned(self, thing: Object) -> None:
        if thing.kind.status is None:
            self.note(
                "spawn", _kind_of(thing), f"{thing} in {thing.slot}" if thing.slot else str(thing), thing
            )

    def destroyed(self, thing: Object) -> None:
        self.tracks.finish(thing)
        kind = _kind_of(thing)
        if thing.kind.status is None:
            self.note("gone", kind, str(thing), thing)
        else:
            self.note("status", f"{kind} ends", f"{thing.parent} loses {kind}", thing.parent)

    def moved(self, thing: Object) -> None:
        self.note("move", _kind_of(thing), f"{thing} → {thing.slot}", thing)

    def became(self, thing: Object, old_type: str) -> None:
        self.note("become", _kind_of(thing), f"{short_name(old_type)} #{thing.id} → {_kind_of(thing)}", thing)

    def staged(self, thing: Object, prop: str, old: ir.Stage | None, new: ir.Stage | None) -> None:
        before, after = (stage.name if stage else "no stage" for stage in (old, new))
        text = f"{thing}.{prop}: {before} → {after}"
        self.note("stage", f"{prop} → {after}", text, thing, alert=new and new.alert)

    def interacted(self, thing: Object, name: str, instrument: Object | None, agent: Object | None) -> None:
        text = f"{thing}.{name}" + f" with {instrument}" * bool(instrument) + f" by {agent}" * bool(agent)
        self.note("do", name, text, thing)

    def refused(self, refusal: Refusal) -> None:
        text = f"{refusal.attempt}: {refusal.reason}" if refusal.attempt else refusal.reason
        self.note("refused", refusal.reason, str(text), refusal.subject)

    def signalled(self, name: str, thing: Object | None) -> None:
        self.note("signal", name, f"{name} from {thing}" if thing else name, thing)

    def emitted(self, event: Record) -> None:
        fields = dict(zip(event.fields, event, strict=True))
        if event.name in ("started", "ended"):
            skill, verb = fields["skill"], "starts" if event.name == "started" else "ends"
            user = f" of {skill.parent}" if skill.parent else ""
            self.note("skill", f"{_kind_of(skill)} {verb}", f"{_kind_of(skill)}{user} {verb}", skill)
        elif event.name == "applied":
            self.applied(fields["target"], fields["effect"], fields["source"])
        elif event.name == "applying":
            if fields["cancelled"]:
                kind = _kind_of(fields["effect"])
                self.note(
                    "status",
                    f"{kind} cancelled",
                    f"{kind} on {fields['target']} is cancelled",
                    fields["target"],
                )
        else:
            declared = self.program.records[event.name].fields[:-1]
            listed = ", ".join(
                f"{f.name}: {show(fields[f.name], f.type, self.program, 80)}" for f in declared
            )
            name = short_name(event.name)
            self.note("event", name, f"{name}({listed}){' is cancelled' * bool(fields['cancelled'])}", None)

    def applied(self, target: Object, effect: Object, source: Object | None) -> None:
        stacks, remaining = (effect.world.peek(effect, name) for name in ("stacks", "remaining"))
        count = show(stacks, ir.NUMBER, self.program)
        text = f"{target} gets {_kind_of(effect)}" + f" ({count} stacks)" * (count != "1")
        if effect.kind.status and effect.kind.status.counts and (turns := effect.values[ir.TURNS_LEFT]):
            text += f" for {(shown := show(turns, ir.NUMBER, self.program))} turn{'s' * (shown != '1')}"
        text += (f" for {brief_duration(remaining)}" if remaining else "") + f" from {source}" * bool(source)
        self.note("status", _kind_of(effect), text, target)

    def mutated(self, thing: Object, name: str, gained: bool) -> None:
        verb = "gains" if gained else "loses"
        self.note("mutation", f"{verb} {name}", f"{thing} {verb} {name}", thing)

    def decided(self, asked: Asked, chosen: object, by: str) -> None:
        answer = show(chosen, asked.node.type, self.program, 80)
        text = f"{spelled(asked, self.program)} → {answer}" + f", by {by}" * (by in ("bot", "chance"))
        self.note("decide", short_name(asked.node.name), text, chosen if isinstance(chosen, Object) else None)

    def shown(self, values: tuple[Any, ...], types: tuple[ir.Type, ...]) -> None:
        words, below = [], []
        for value, kind in zip(values, types, strict=True):
            if shown := self.spread(value):
                below.append(shown)
            else:
                words.append(self.cell(value, kind))
        self.note("show", "", " ".join(words), None, shown=tuple(below))

    def spread(self, value: Any) -> Shown | None:
        """A value that takes several lines."""
        if type(value) is str and "\n" in value:
            value = tuple(value.split("\n"))
        if type(value) is not tuple or not value:
            return None
        if all(type(item) is str for item in value):
            return Shown(tuple((line,) for line in value))
        if all(isinstance(item, Record) for item in value):
            fields = self.program.records[value[0].name].fields
            rows = (
                tuple(self.cell(cell, f.type) for cell, f in zip(row, fields, strict=True)) for row in value
            )
            return Shown(tuple(rows), tuple(f.name for f in fields))
        return None

    def cell(self, value: Any, kind: ir.Type) -> str:
        return value if type(value) is str else show(value, kind, self.program)
