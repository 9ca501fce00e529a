"""Pictures of a live world: its tree, one object, and what can be done."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hoyle import explain, ir
from hoyle.explain.evidence import Scene
from hoyle.explain.questions import refusal_of
from hoyle.output.rounding import brief_duration, brief_number
from hoyle.output.terminal import ALERTS, Style, pad, paint, plain, width
from hoyle.runtime.builtins.decisions import spelled
from hoyle.runtime.builtins.display import show
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.features.interactions import check_put
from hoyle.runtime.props import reading
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.objects import Object, Slot
from hoyle.runtime.state.refusals import Refusal
from hoyle.session.asking import how_to_answer
from hoyle.session.live import LiveWorld
from hoyle.session.questions import instruments_for
from hoyle.values import short_name

_GAUGE = 20
_MOST_LINES = 200
_MOST_LISTED = 8


def columns(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Painted cells in line. A row's last cell may run on, and an empty column takes no room."""
    rows = [row[: max((n + 1 for n, cell in enumerate(row) if cell), default=0)] for row in rows]
    widths = [
        max((width(row[n]) for row in rows if n < len(row) - (n not in right)), default=0)
        for n in range(max(map(len, rows), default=0))
    ]
    return [
        "  ".join(
            pad(cell, widths[n], n in right) for n, cell in enumerate(row) if cell or widths[n]
        ).rstrip()
        for row in rows
    ]


def _cut(lines: Iterator[str], advice: str) -> list[str]:
    kept = list(islice(lines, _MOST_LINES))
    return kept + [paint(f"… and more; {advice}", "faint")] * (next(lines, None) is not None)


class Views:
    def __init__(self, live: LiveWorld) -> None:
        self.world = live.world
        self.names = live.names()

    def _handle(self, thing: Object) -> str:
        """What to type for it."""
        return self.names.get(thing.id) or f"#{thing.id}"

    def _title(self, thing: Object) -> str:
        name = self.names.get(thing.id)
        return f"{paint(name, 'name')} {paint(f'({thing})', 'faint')}" if name else plain(str(thing))

    def figure(self, thing: Object, name: str) -> str:
        return self._brief(self.world.peek(thing, name), thing.kind.props[name].node.type)

    def _brief(self, value: object, kind: ir.Type) -> str:
        if type(value) is int:
            return brief_duration(value) if kind == ir.DURATION else brief_number(value)
        return show(value, kind, self.world.program, room=60)

    def stage(self, thing: Object, name: str) -> ir.Stage | None:
        with self.world.quietly():
            now = reading.read_stage(thing, name, None)
        return next((stage for stage in thing.kind.props[name].node.stages if stage.name == now), None)

    def _remarks(self, thing: Object) -> list[str]:
        """What would catch the eye: stages with an alert, the state of a status or a skill, mutations."""
        found, node = [], thing.kind.node
        if not thing.active:
            found.append(paint("gone" if thing.gone else "dormant", "warn"))
        for name, prop in node.props.items():
            if prop.stages and (stage := self.stage(thing, name)) and ALERTS[stage.alert]:
                found.append(paint(f"{name} is {stage.name}", ALERTS[stage.alert]))
        if node.status:
            stacks, left = self.figure(thing, "stacks"), self.figure(thing, "remaining")
            found += [f"{stacks} stacks"] * (stacks != "1") + [f"{left} left"] * (left != "none")
            if node.status.counts and (turns := self.figure(thing, ir.TURNS_LEFT)) != "none":
                found.append(f"{turns} turn{'s' * (turns != '1')} left")
        if node.skill:
            found += [state for state in ("active", "ready") if self.world.peek(thing, state)]
        if node.mutations:
            found += [plain(f"has {name}") for name in thing.values[ir.MUTATIONS]]
        return found

    def tree(self, root: Object | None = None) -> list[str]:
        roots = [root] if root else [thing for thing in self.world.objects.values() if thing.parent is None]
        lines = _cut(
            (line for thing in roots for line in self._branch(thing, "", "")), "`:tree x` shows a part"
        )
        return lines or ["the world is empty"]

    def _branch(self, thing: Object, first: str, rest: str) -> Iterator[str]:
        yield f"{paint(first, 'faint')}{self._title(thing)}  {', '.join(self._remarks(thing))}".rstrip()
        held = [(name, inner) for name, slot in _slots(thing) for inner in slot.read()]
        for count, (name, inner) in enumerate(held, 1):
            fork, stem = ("└─", "   ") if count == len(held) else ("├─", "│  ")
            yield from self._branch(inner, f"{rest}{fork} {name}: ", rest + stem)

    def question(self, asked: Asked) -> list[str]:
        """With its options by number."""
        model, program = self.world.model, self.world.program
        decision, rows = program.functions[asked.node.name], []
        for number, option in enumerate(asked.options, 1):
            node: ir.TypeDef | None
            if isinstance(option, Object):
                title, node = self._title(option), option.kind.node
            else:
                title = plain(show(option, asked.node.type, program, 80))
                node = program.types.get(str(option)) if isinstance(asked.node.type, ir.TypeType) else None
            about = filled(model, node.doc, node.place.file, node) if node else None
            if not about and isinstance(option, Object):
                props = islice((name for name in option.kind.props if " " not in name), _MOST_LISTED // 2)
                about = ", ".join(f"{name} {self.figure(option, name)}" for name in props)
            rows.append(
                [paint(f"{number:>4}", "name"), title, paint((about or "").partition("\n")[0], "faint")]
            )
        doc = filled(model, decision.doc, decision.place.file) or ""
        call = spelled(asked, program, self.names)
        heading = f"{paint(call, 'strong')}  {plain(' '.join(doc.split()))}".rstrip()
        return [
            heading,
            *_cut(iter(columns(rows)), "`answer … with …` gives any"),
            paint(how_to_answer(asked), "faint"),
        ]

    def sheet(self, thing: Object) -> list[str]:
        slot, owner = thing.slot, thing.parent
        place = (
            f" in {self._handle(owner)}.{slot.spec.name if slot.spec else 'statuses'}"
            if slot and owner
            else ""
        )
        state = "" if thing.active else paint(", gone" if thing.gone else ", dormant", "warn")
        props = [self._prop(thing, name) for name in thing.kind.props if " " not in name]
        held = [[plain(name), self._listed(slot.read())] for name, slot in _slots(thing)]
        rows = [*columns(props, right=[1]), *columns(held)]
        return [self._title(thing) + plain(place) + state, *(f"  {row}" for row in rows)]

    def _listed(self, things: Sequence[Object]) -> str:
        more = [f"and {len(things) - _MOST_LISTED:,} more"] * (len(things) > _MOST_LISTED)
        return ", ".join([*map(self._title, things[:_MOST_LISTED]), *more]) or paint("empty", "faint")

    def _prop(self, thing: Object, name: str) -> list[str]:
        spec, value = thing.kind.props[name], self.world.peek(thing, name)
        kind, figure = spec.node.type, plain(self.figure(thing, name))
        if spec.keeps:
            return [plain(name), str(len(value)), "", "", "", paint("records kept", "faint")]
        if not spec.numeric and width(figure) > 12:
            return [plain(name), "", "", "", "", figure]
        with self.world.quietly():
            low, high, base = (
                read(thing, name, None) if spec.numeric else None
                for read in (reading.read_min, reading.read_max, reading.read_base)
            )
        stage = self.stage(thing, name)
        style = ALERTS[stage.alert] if stage else None
        gauge = span = ""
        if value is not None and low is not None and high is not None:
            gauge, span = (
                _gauge(value - low, high - low, style),
                "..".join(self._brief(e, kind) for e in (low, high)),
            )
        stored = f"stored {self._brief(base, kind)}" if base not in (None, value) else ""
        remark = paint("derived" if spec.derived else stored, "faint")
        return [
            plain(name),
            figure,
            gauge,
            paint(span, "faint"),
            paint(stage.name if stage else "", style),
            remark,
        ]

    def options(self, thing: Object | None, agent: Object | None) -> list[str]:
        """For an object and all that it holds, or for the whole world: each as what to type."""
        things = (x for x in self.world.objects.values() if thing is None or thing in x.lineage())
        rows = list(islice((row for x in things for row in self._options(x, agent)), _MOST_LINES + 1))
        nothing = f"{self._title(thing) if thing else 'the world'} has no interaction or skill"
        return _cut(iter(columns(rows)), "`:can x` shows a part") or [nothing]

    def _options(self, thing: Object, agent: Object | None) -> Iterator[list[str]]:
        node, handle = thing.kind.node, self._handle(thing)
        by = f" by {self._handle(agent)}" if agent else ""
        for name, interaction in node.interactions.items():
            tools: Sequence[Object | None] = instruments_for(thing, name)[:_MOST_LISTED]
            if interaction.accepts is not None and not tools:
                kinds = " or ".join(sorted(map(short_name, interaction.accepts))[:_MOST_LISTED])
                yield _option(f"do {handle}.{name} with …{by}", f"there is no {kinds or 'instrument'} to use")
                continue
            for tool in tools or [None]:
                words = f"do {handle}.{name}{f' with {self._handle(tool)}' if tool else ''}{by}"
                scene = Scene(self.world, thing, {interaction.instrument: tool, interaction.agent: agent})
                yield self._attempt(words, refusal_of(thing, name, tool, agent), scene, interaction.takes)
        for name, slot in node.slots.items():
            if slot.put_in is not None and slot.accepts is not None:
                others = (
                    x for x in self.world.roster(slot.accepts).read() if x.slot is not thing.slot_named(name)
                )
                for other in islice(others, _MOST_LISTED):
                    words = f"put {self._handle(other)} into {handle}.{name}"
                    scene = Scene(self.world, thing, {slot.item: other} if slot.item else {})
                    yield self._attempt(words, _refusal_to_put(other, thing, name), scene, slot.put_in)
        if node.skill and node.skill.kind != "passive":
            answer, scene = explain.why_skill(thing), Scene(self.world, thing, {})
            state = answer.headline.removeprefix(f"{thing} is ")
            unmet = [require.reason for require in node.skill.requires if scene.fails(require.test)]
            if not (thing.active and self.world.peek(thing, "ready")):
                yield _option(f"activate {handle}", state)
            elif unmet:
                yield _option(
                    f"activate {handle}", f"{unmet[0]}: {answer.rows[0].remark or answer.rows[0].text}"
                )
            else:
                yield _option(f"activate {handle}", None, state)

    def _attempt(self, words: str, refusal: Refusal | None, scene: Scene, takes: ir.Expr | None) -> list[str]:
        if refusal is None:
            return _option(words, None, f"takes {scene.shown(takes)}" if takes and scene.value(takes) else "")
        row = explain.why_refused(self.world, refusal).rows[0]
        cause = f"{row.text.replace('require', 'needs', 1)}, but {row.remark}" if row.remark else row.text
        return _option(words, f"{refusal.reason}: {cause}")


def _slots(thing: Object) -> list[tuple[str, Slot]]:
    """Its slots as they are declared, and then its statuses if it has any."""
    slots = ((name, thing.slot_named(name)) for name in thing.kind.slots)
    return [(name, slot) for name, slot in slots if slot] + [
        ("statuses", slot) for slot in thing.slots.values() if slot.spec is None and slot.members
    ]


def _refusal_to_put(thing: Object, owner: Object, slot: str) -> Refusal | None:
    try:
        check_put(thing, owner, slot)
    except Refusal as refusal:
        return refusal
    return None


def _option(words: str, objection: str | None, remark: str = "") -> list[str]:
    mark = paint("no", "grave") if objection else paint("yes", "good")
    return [mark, plain(words), plain(objection) if objection else paint(remark, "faint")]


def _gauge(part: int, whole: int, style: Style | None) -> str:
    """It is empty or full only at the very ends."""
    full = _GAUGE if part >= whole else min(_GAUGE - 1, -(-part * _GAUGE // whole))
    return paint("█" * full, style or "name") + paint("·" * (_GAUGE - full), "faint")
