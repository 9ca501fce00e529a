"""The members of a type as the *rules* of its entry: stages, interactions and the rest, in plain words."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from hoyle import ir
from hoyle.model.analysis import is_fixed
from hoyle.reference.sentences import Lines, Sentences, under

_STACKING = {
    "replace": "takes the place of the first",
    "extend": "gives the first its values, and the later end stands",
    "prolong": "gives the first its values, and adds its time or turns to what is left",
    "stack": "adds to its stacks, up to {most}, and restarts the time",
    "independent": "runs beside the first; past {most}, the oldest goes",
    "keep": "is ignored",
    "strongest": "competes: only the one with the highest {by} acts",
}
_SKILLS = {
    "instant": "It acts at once.",
    "duration": "It stays active for its duration.",
    "ammo": "It stays active until its ammo is spent.",
    "next": "It stays active for one use.",
    "toggle": "It stays active until it is turned off.",
    "passive": "It is always active.",
}


class Member(NamedTuple):
    """Types that share a member have the same `key` for it, so that it is put in words once."""

    key: Hashable
    section: str
    name: str
    described: ir.Described | None
    write: Callable[[], Lines]


def members_of(type: ir.TypeDef, props: list[ir.Prop], say: Sentences) -> Iterator[Member]:
    """In the order in which a reader wants them."""
    held: dict[Hashable, list[ir.PassiveLine]] = {}
    gains = []
    for line in type.lines:
        match line:  # The first is what a skill's `gain … per` is lowered to.
            case ir.Rate(amount=ir.Binary("*", points, ir.Read(_, "gain_rate"))) if (
                line.target.name == "points"
            ):
                gains.append(Member(line, "Skill", "", None, partial(_gain, say, line, points)))
            case _:
                held.setdefault(_home_of(line), []).append(line)
    if status := type.status:
        yield Member((type, status), "Status", "", None, partial(_status, say, status))
    if skill := type.skill:
        yield Member((type, skill), "Skill", "", None, partial(_skill, say, skill))
    yield from gains
    for prop in props:
        first = prop.first if _is_worked_out(prop) else None
        if prop.place.file or first:
            yield Member((prop.place, prop.name, first), "Values", prop.name, prop, partial(_prop, say, prop))
        for position, stage in enumerate(prop.stages):
            lines = held.pop((prop.name, stage.name), [])
            name = f"{prop.name}: {stage.name}"
            yield Member(stage, "Stages", name, stage, partial(_stage, say, prop, position, lines))
    for interaction in type.interactions.values():
        write = partial(_interaction, say, interaction)
        yield Member(interaction, "Interactions", interaction.name, interaction, write)
    for mutation in type.mutations.values():
        write = partial(_mutation, say, mutation, held.pop(mutation.name, []))
        yield Member(mutation, "Mutations", mutation.name, mutation, write)
    for lines in held.values():
        name = lines[0].origin.name.removeprefix("passive").strip() if lines[0].origin else ""
        yield Member(lines[0], "Effects", name, None, partial(say.passive, lines))
    for handler in type.handlers:
        section = "Skill" if _has_step(handler.body, ir.SkillStep) else "Reactions"
        yield Member(
            handler, "Status" if handler.counts else section, "", None, partial(say.handler, handler)
        )
    for when in type.reactions:
        # That by which a mutation is gained is told with the mutation.
        if isinstance(when, ir.When) and not ("/mutation " in when.key and _has_step(when.body, ir.Grant)):
            yield Member(when, "Reactions", "", None, partial(_when, say, when))
    for timer in type.timers:
        yield Member(timer, "Reactions", "", None, partial(say.step, timer))
    for slot in type.slots.values():
        yield Member(slot, "Slots", slot.name, slot, partial(_slot, say, slot))
    for function in type.functions.values():
        write = partial(say.blocks, function.body)
        if not function.for_scenarios:
            yield Member(function, "Formulas and actions", signature(function), function, write)


def signature(function: ir.Function) -> str:
    return f"{function.name.rpartition('.')[2]}({', '.join(local.name for local, _ in function.parameters)})"


def _home_of(line: ir.PassiveLine) -> Hashable:
    """Its stage, its mutation or its passive; a bare line stands alone."""
    if line.origin and line.scope and isinstance(line.scope[0], ir.Guard):
        match line.origin.name.partition(" ")[0], line.scope[0].test:
            case "stage", ir.InStage(_, prop, stage):
                return prop, stage
            case "mutation", ir.Has(_, _, mutation):
                return mutation
    return line.origin or line


def _has_step(block: ir.Block, kind: type[ir.Statement]) -> bool:
    return any(isinstance(step, kind) for step in block.statements)


def _status(say: Sentences, status: ir.Status) -> Lines:
    words = _STACKING.get(status.policy, f"stacks by {status.policy}")
    return [f"A second application {words.format(most=status.most and say.text(status.most), by=status.by)}."]


def _gain(say: Sentences, line: ir.Rate, points: ir.Expr) -> Lines:
    """Its first two gates are those that every skill has."""
    gates = "".join(f", while {say.text(part.test)}" for part in line.scope[2:] if isinstance(part, ir.Guard))
    return [f"Points gained {say.every(line.per)}: {say.text(points)}{gates}."]


def _skill(say: Sentences, skill: ir.Skill) -> Lines:
    lines = [_SKILLS[skill.kind]]
    lines += (f"Once ready, it starts by itself when {say.text(test)}." for test in skill.triggers)
    lines += (line for require in skill.requires for line in say.step(require))
    lines += under("When it starts", say.blocks(*skill.on_start))
    return lines + under("When it ends", say.blocks(*skill.on_end))


def _is_worked_out(prop: ir.Prop) -> bool:
    return prop.derived or not (isinstance(prop.first, ir.Value) or is_fixed(prop.first))


def _prop(say: Sentences, prop: ir.Prop) -> Lines:
    verb = "is" if prop.derived else "starts as"
    lines = [f"It {verb} {say.text(prop.first)}."] if _is_worked_out(prop) else []
    if prop.low or prop.high:
        ends = (f"{word} {say.text(end, 5)}" for word, end in (("from", prop.low), ("to", prop.high)) if end)
        lines.append(f"It runs {' '.join(ends)}.")
    lines += under("At its lowest", say.blocks(*prop.on_min))
    return lines + under("At its highest", say.blocks(*prop.on_max))


def _stage(say: Sentences, prop: ir.Prop, position: int, held: list[ir.PassiveLine]) -> Lines:
    stage, end = prop.stages[position], next((s.start for s in prop.stages[position + 1 :]), None)
    band = [f"{word} {say.text(edge)}" for word, edge in (("at least", stage.start), ("under", end)) if edge]
    alert = f" Alert: {stage.alert}." * (stage.alert != "safe")
    lines = [f"While its {prop.name} is {' and '.join(band) or stage.name}.{alert}", *say.passive(held, 1)]
    lines += under("On entering it", say.blocks(*stage.on_enter))
    return lines + under("On leaving it", say.blocks(*stage.on_exit))


def _interaction(say: Sentences, node: ir.Interaction) -> Lines:
    lines = [f"The instrument is {say.kinds(node.accepts, node.place)}."] if node.accepts is not None else []
    lines += [f"It takes {say.text(node.takes)}."] if node.takes else []
    lines += (line for require in node.requires for line in say.step(require))
    return lines + say.blocks(node.opening, node.body, node.closing)


def _mutation(say: Sentences, node: ir.Mutation, held: list[ir.PassiveLine]) -> Lines:
    lines = [f"It is gained when {say.text(node.when)}."] if node.when else []
    if node.share:
        memory, share, least, matches = node.share
        test, after = matches.where or matches.item, f", after {say.text(least)} of them" if least else ""
        lines = [f"It is gained when {say.text(share)} of its {memory} match this{after}: {say.text(test)}."]
    lines += say.passive(held, 1) + under("When it is gained", say.blocks(*node.on_gained))
    return lines + under("When it is lost", say.blocks(*node.on_lost))


def _when(say: Sentences, node: ir.When) -> Lines:
    return under(f"As soon as {say.text(node.test)}", say.blocks(node.body))


def _slot(say: Sentences, slot: ir.Slot) -> Lines:
    lines = [
        f"It holds {say.kinds(slot.accepts, slot.place)}"
        + (f", up to {say.text(slot.holds)}." if slot.holds else ".")
    ]
    if slot.capacity:
        lines.append(f"Their {slot.capacity_of} may add up to {say.text(slot.capacity)}.")
    if slot.cell_count or slot.cells:
        lines.append(f"Cells: {say.text(slot.cell_count) if slot.cell_count else len(slot.cells or ())}.")
    if slot.put_in:
        lines.append(f"Putting something in takes {say.text(slot.put_in)}.")
    lines += ["It has an order of its own."] * slot.ordered + ["Nothing can be taken out."] * slot.locked
    return lines + ["What it holds lies dormant."] * slot.dormant
