"""What there is to see and to do in a world, as plain values, for the prompt and the workbench to draw."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from hoyle import explain, ir
from hoyle.explain.evidence import Scene
from hoyle.explain.questions import refusal_of
from hoyle.output.rounding import brief_duration, brief_number
from hoyle.output.terminal import ALERT_STYLES, Style
from hoyle.runtime.builtins.display import show
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.features.interactions import check_put, taking_part
from hoyle.runtime.props import reading
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.objects import Object, Slot
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.world import World
from hoyle.session.questions import instruments_for
from hoyle.values import short_name

_MOST_LISTED = 8


class Offer(NamedTuple):
    """A statement that a player might try, and why it would be refused, if it would."""

    words: str
    objection: str | None
    remark: str = ""


class Survey:
    """`names` has what some objects are called, by their numbers."""

    def __init__(self, world: World, names: Mapping[int, str]) -> None:
        self.world, self.names = world, names

    def handle(self, thing: Object) -> str:
        """What to type for it."""
        return self.names.get(thing.id) or f"#{thing.id}"

    def title(self, thing: Object) -> str:
        return self.names.get(thing.id) or str(thing)

    def doc(self, node: ir.Described, owner: ir.TypeDef | None = None) -> str | None:
        return filled(self.world.model, node.doc, node.place.file, owner)

    def figure(self, thing: Object, name: str) -> str:
        return self.brief(self.world.peek(thing, name), thing.kind.props[name].node.type)

    def brief(self, value: object, kind: ir.Type) -> str:
        if type(value) is int:
            return brief_duration(value) if kind == ir.DURATION else brief_number(value)
        return show(value, kind, self.world.program, room=60)

    def stage(self, thing: Object, name: str) -> ir.Stage | None:
        with self.world.quietly():
            now = reading.read_stage(thing, name, None)
        return next((stage for stage in thing.kind.props[name].node.stages if stage.name == now), None)

    def ends(self, thing: Object, name: str) -> list[int | None]:
        """A prop's lowest, highest and stored values, if it is a number."""
        reads, numeric = (
            (reading.read_min, reading.read_max, reading.read_base),
            thing.kind.props[name].numeric,
        )
        with self.world.quietly():
            return [read(thing, name, None) if numeric else None for read in reads]

    def remarks(self, thing: Object) -> list[tuple[str, Style | None]]:
        """What would catch the eye: stages with an alert, the state of a status or a skill, mutations."""
        alerts: list[tuple[str, Style | None]] = []
        found, node = [], thing.kind.node
        if not thing.active:
            alerts.append(("gone" if thing.gone else "dormant", "warn"))
        for name, prop in node.props.items():
            if prop.stages and (stage := self.stage(thing, name)) and ALERT_STYLES[stage.alert]:
                alerts.append((f"{name} is {stage.name}", ALERT_STYLES[stage.alert]))
        if node.status:
            stacks, left = self.figure(thing, "stacks"), self.figure(thing, "remaining")
            found += [f"{stacks} stacks"] * (stacks != "1") + [f"{left} left"] * (left != "none")
            if node.status.counts and (turns := self.figure(thing, ir.TURNS_LEFT)) != "none":
                found.append(f"{turns} turn{'s' * (turns != '1')} left")
        if node.skill:
            found += [state for state in ("active", "ready") if self.world.peek(thing, state)]
        if node.mutations:
            found += [f"has {name}" for name in thing.values[ir.MUTATIONS]]
        return alerts + [(each, None) for each in found]

    def option(self, asked: Asked, option: object) -> str:
        return show(option, asked.node.type, self.world.program, 80)

    def about(self, asked: Asked, option: object) -> str:
        """A line about one of a question's options."""
        node = self.world.program.types.get(str(option)) if isinstance(asked.node.type, ir.TypeType) else None
        node = option.kind.node if isinstance(option, Object) else node
        about = self.doc(node, node) if node else None
        if not about and isinstance(option, Object):
            props = props_of(option)[: _MOST_LISTED // 2]
            about = ", ".join(f"{name} {self.figure(option, name)}" for name in props)
        return (about or "").partition("\n")[0]

    def offers(self, thing: Object, agent: Object | None) -> Iterator[Offer]:
        node, handle = thing.kind.node, self.handle(thing)
        by = f" by {self.handle(agent)}" if agent else ""
        for name, interaction in node.interactions.items():
            tools: Sequence[Object | None] = instruments_for(thing, name)[:_MOST_LISTED]
            if interaction.accepts is not None and not tools:
                kinds = " or ".join(sorted(map(short_name, interaction.accepts))[:_MOST_LISTED])
                yield Offer(f"do {handle}.{name} with …{by}", f"there is no {kinds or 'instrument'} to use")
                continue
            for tool in tools or [None]:
                words = f"do {handle}.{name}{f' with {self.handle(tool)}' if tool else ''}{by}"
                scene = Scene(self.world, thing, {interaction.instrument: tool, interaction.agent: agent})
                with taking_part(thing, tool, agent):
                    refusal = refusal_of(thing, name, tool, agent)
                    offer = self._attempt(words, refusal, scene, interaction.takes)
                yield offer
        for name, slot in node.slots.items():
            if slot.put_in is not None and slot.accepts is not None:
                others = (
                    x for x in self.world.roster(slot.accepts).read() if x.slot is not thing.slot_named(name)
                )
                for other in islice(others, _MOST_LISTED):
                    words = f"put {self.handle(other)} into {handle}.{name}"
                    scene = Scene(self.world, thing, {slot.item: other} if slot.item else {})
                    yield self._attempt(words, _refusal_to_put(other, thing, name), scene, slot.put_in)
        if node.skill and node.skill.kind != "passive":
            answer, scene = explain.why_skill(thing), Scene(self.world, thing, {})
            state = answer.headline.removeprefix(f"{thing} is ")
            unmet = [require.reason for require in node.skill.requires if scene.fails(require.test)]
            if not (thing.active and self.world.peek(thing, "ready")):
                yield Offer(f"activate {handle}", state)
            elif unmet:
                yield Offer(
                    f"activate {handle}", f"{unmet[0]}: {answer.rows[0].remark or answer.rows[0].text}"
                )
            else:
                yield Offer(f"activate {handle}", None, state)

    def _attempt(self, words: str, refusal: Refusal | None, scene: Scene, takes: ir.Expr | None) -> Offer:
        if refusal is None:
            return Offer(words, None, f"takes {scene.shown(takes)}" if takes and scene.value(takes) else "")
        row = explain.why_refused(self.world, refusal).rows[0]
        cause = f"{row.text.replace('require', 'needs', 1)}, but {row.remark}" if row.remark else row.text
        return Offer(words, f"{refusal.reason}: {cause}")


def props_of(thing: Object) -> list[str]:
    """Without those that Hoyle keeps for itself."""
    return [name for name in thing.kind.props if " " not in name]


def slots_of(thing: Object) -> list[tuple[str, Slot]]:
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
