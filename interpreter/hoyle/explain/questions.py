"""Explains expressions, refusals, interactions, skills and mutations, and lists a prop's writes."""

from contextlib import nullcontext
from functools import lru_cache

from hoyle import ir
from hoyle.explain.answers import Row, Why
from hoyle.explain.evidence import Scene
from hoyle.explain.values import follow, why_value, write_rows
from hoyle.model.analysis import is_pure
from hoyle.numbers import ONE, rounded, show_duration, show_number
from hoyle.output.terminal import counted
from hoyle.runtime.features import interactions
from hoyle.runtime.features.tasks import under_way
from hoyle.runtime.props.reading import read_base
from hoyle.runtime.state.history import KEPT
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Locals, Refusal
from hoyle.runtime.state.world import World
from hoyle.trees import walk

_BUILT_IN = {
    "wrong_instrument": "the instrument is missing, or is not of a kind that it takes",
    "interrupted": "one of those taking part is gone",
    "not_accepted": "the slot does not take that kind of object from a player",
    "slot_full": "the slot has no room for it",
    "bound": "it is bound to its owner",
    "locked": "the slot that it is in is locked",
    "inside_itself": "it would be inside itself",
}


def why_member(
    thing: Object, name: str, instrument: Object | None = None, agent: Object | None = None
) -> Why:
    """Of a prop, a mutation or an interaction of the object, whichever has that name."""
    node = thing.kind.node
    if name == "ready" and node.skill is not None:
        return why_skill(thing)
    if name in node.props:
        return why_value(thing, name)
    return (
        why_mutation(thing, name)
        if name in node.mutations
        else why_interaction(thing, name, instrument, agent)
    )


def why_expression(
    world: World, expr: ir.Expr, subject: Object | None = None, locals: Locals | None = None
) -> Why:
    scene = Scene(world, subject, locals or {})
    if not scene.can_evaluate(expr):
        return Why(f"`{scene.words(expr)}` cannot be explained: it draws chance or changes the world")
    if isinstance(expr, ir.Read) and (thing := scene.value(expr.target)) and expr.name in thing.kind.props:
        if expr.facet == "value":
            return why_member(thing, expr.name)
    elif (
        isinstance(expr, ir.Has) and expr.mutation and isinstance(thing := scene.value(expr.subject), Object)
    ):
        if expr.mutation in thing.kind.node.mutations:
            return why_mutation(thing, expr.mutation)
    elif isinstance(expr.type, ir.ObjectType) and (thing := scene.value(expr)) and thing.kind.node.skill:
        return why_skill(thing)
    elif why := _why_written(scene, expr):
        return why
    return Why(f"`{scene.words(expr)}` is {scene.shown(expr)}", *grounds(scene, expr))


def _why_written(scene: Scene, expr: ir.Expr, depth: int = 2) -> Why | None:
    """Of a field of a table's record; or of a type's first value, with those that it is made of."""
    headline, at = f"`{scene.words(expr)}` is {scene.shown(expr)}", scene.written_at(expr)
    if not isinstance(expr, ir.FirstOf) or not (prop := scene.prop_of(expr)):
        return at and Why(headline, (Row("stored", scene.shown(expr), "field", at, f"from {at.cell}"),))
    first = prop.first
    if at:
        return Why(headline, (Row("stored", scene.shown(first), "first value", at, f"from {at.cell}"),))
    reads = {
        part.name: ir.FirstOf(expr.target, part.name, type=part.type)
        for part in walk(first)
        if depth and isinstance(part, ir.Read) and isinstance(part.target, ir.Self)
    }
    below = filter(None, (_why_written(scene, read, depth - 1) for read in reads.values()))
    return Why(headline, (Row("formula", "", f"= {scene.words(first)}", first.place),), tuple(below))


def grounds(scene: Scene, expr: ir.Expr) -> tuple[tuple[Row, ...], tuple[Why, ...]]:
    """What decides an expression, and where each value in it comes from."""
    inside = scene.inside(expr)
    if expr.type != ir.BOOL:
        facts = scene.facts(expr)
    else:  # A formula or a prop that is all of it is followed further down.
        is_whole = inside or isinstance(expr, ir.Read)
        facts = (scene.because(expr, 0) if is_whole else scene.because(expr)).split("; `")
    said = f"`{scene.words(expr)}` is "
    rows = []
    for index, fact in enumerate(facts):
        fact = f"`{fact}" if index and expr.type == ir.BOOL else fact
        fact = fact.partition(": ")[2] if fact.startswith(said) else fact
        if fact and not fact.startswith(said.replace("`", "")):
            rows.append(Row("fact", "", fact))
    if inside:
        inner, formula = inside
        rows.append(
            Row("formula", "", f"= {inner.words(formula)}", formula.place, ", ".join(inner.facts(formula)))
        )
    mutations = [
        why_mutation(thing, part.mutation)
        for part in walk(expr)
        if isinstance(part, ir.Has)
        and part.mutation
        and isinstance(thing := scene.value(part.subject), Object)
        if part.mutation in thing.kind.node.mutations
    ]
    return tuple(rows), (*mutations, *follow(scene.reads(expr), set(), all=True))


def why_refused(world: World, refusal: Refusal) -> Why:
    headline = f"{refusal.attempt or 'an action'} is refused with `{refusal.reason}`"
    if refusal.require is not None:
        scene = Scene(world, refusal.subject, refusal.locals)
        with interactions.taking_part(*refusal.party) if refusal.party else nullcontext():
            rows = (_unmet(scene, refusal.require),)
            return Why(headline, rows, follow(scene.reads(refusal.require.test), set()))
    if refusal.reason == "not_ready" and refusal.subject is not None and refusal.subject.kind.node.skill:
        return why_skill(refusal.subject)._replace(headline=headline)
    return Why(headline, (Row("fact", "", refusal.detail or _BUILT_IN.get(refusal.reason, "")),))


def _unmet(scene: Scene, require: ir.Require) -> Row:
    because = scene.because(require.test).removeprefix(f"`{scene.words(require.test)}` is false")
    return Row(
        "fact",
        "",
        f"require {scene.words(require.test)}",
        require.place,
        because.removeprefix(": ").removeprefix(", as "),
    )


@lru_cache(maxsize=1_000)
def _can_be_foreseen(node: ir.Interaction, program: ir.Program) -> bool:
    return all(is_pure(require, program, chance=True) for require in node.requires)


def refusal_of(thing: Object, name: str, instrument: Object | None, agent: Object | None) -> Refusal | None:
    """What `do` would meet before any time passes. The world, and its chance, are left as they were."""
    world = thing.world
    node = thing.kind.node.interactions.get(name)
    if node is not None and not _can_be_foreseen(node, world.program):
        return None
    chance = world.chance
    world.chance = chance.copy()
    try:
        interactions.check(thing, name, instrument, agent)
    except Refusal as refusal:
        return refusal
    finally:
        world.chance = chance
    return None


def why_interaction(
    thing: Object, name: str, instrument: Object | None = None, agent: Object | None = None
) -> Why:
    with interactions.taking_part(thing, instrument, agent):
        return _why_interaction(thing, name, instrument, agent)


def _why_interaction(thing: Object, name: str, instrument: Object | None, agent: Object | None) -> Why:
    refusal = refusal_of(thing, name, instrument, agent)
    if refusal is not None:
        return why_refused(thing.world, refusal)
    node = thing.kind.node.interactions[name]
    scene = Scene(thing.world, thing, {node.instrument: instrument, node.agent: agent})
    rows = [
        Row("fact", "", f"require {scene.words(r.test)}", r.place, scene.because(r.test))
        for r in node.requires
    ]
    for task in under_way(thing.world):
        if task.party[0] is thing and task.name == name:
            left, by = show_duration(max(0, task.due - thing.world.now)), task.party[2]
            rows.append(Row("fact", "", f"under way{f' by {by}' if by else ''}, with {left} left"))
    takes = f", and takes {scene.shown(node.takes)}" if node.takes else ""
    verb = "can be done" if all(scene.can_evaluate(r.test) for r in node.requires) else "may be refused"
    return Why(f"`{name}` on {thing} {verb}{takes}", tuple(rows))


def why_skill(thing: Object) -> Why:
    world, skill = thing.world, thing.kind.node.skill
    assert skill is not None
    scene = Scene(world, thing, {})
    active, left, points, cost, stored, charges = (
        world.peek(thing, name) for name in ("active", "time_left", "points", "cost", "stored", "charges")
    )
    if not thing.active:
        return Why(f"{thing} is not ready: it is {'gone' if thing.gone else 'dormant'}")
    rows = [_unmet(scene, require) for require in skill.requires if scene.fails(require.test)]
    if skill.kind == "passive":
        return Why(f"{thing} is not ready: it is passive, and always active", tuple(rows))
    if active:
        rest = [f"{show_duration(left)} left"] if left else []
        if skill.kind in ("ammo", "next"):
            rest.append(f"{show_number(world.peek(thing, 'ammo_left') or 0)} ammo left")
        return Why(f"{thing} is not ready: it is active{''.join(f', {part}' for part in rest)}")
    if stored < ONE:
        progress = f"{show_number(points)} of {show_number(cost)} points"
        reads = [(thing, "points"), *([(thing, "cost")] if cost != read_base(thing, "cost", None) else [])]
        return Why(f"{thing} is not ready: {progress}", (), follow(reads, set(), all=True))
    headline = f"{thing} is ready, with {show_number(stored)} of {show_number(charges)} charges"
    headline += ", but cannot start" if rows else ""
    rows += [
        Row("fact", "", f"trigger when {scene.words(t)}", t.place, scene.because(t)) for t in skill.triggers
    ]
    return Why(headline, tuple(rows))


def why_mutation(thing: Object, name: str) -> Why:
    node, scene = thing.kind.node.mutations[name], Scene(thing.world, thing, {})
    headline = f"{thing} {'has' if name in thing.values[ir.MUTATIONS] else 'does not have'} {name}"
    if node.when is None:
        return Why(headline, (Row("fact", "", "it has no condition, and is only ever granted", node.place),))
    if node.share is None:
        row = Row("fact", "", f"when {scene.words(node.when)}", node.place, scene.because(node.when))
        return Why(headline, (row,), follow(scene.reads(node.when), set()))
    memory, share, least, matching = node.share
    kept, total = len(thing.values[memory]), thing.values[ir.total_of(memory)]
    percent = rounded(100 * len(scene.value(matching) or ()), kept) if kept else 0
    needed = scene.value(least) if least else None
    progress = (
        f"{show_number(total)}{f' of {show_number(needed)}' if needed else ''} {memory}, {percent}% match"
    )
    test = scene.words(matching.where) if matching.where else "anything"
    rule = f"when {show_number((scene.value(share) or 0) * 100)}% of {memory} match {test}"
    return Why(f"{headline}: {progress}", (Row("fact", "", rule, node.place),))


def history_of(thing: Object, name: str) -> Why:
    """The writes to a stored value, oldest first."""
    history, cell = thing.world.history, thing.cell(name)
    assert cell is not None
    if cell.spec.derived:
        return Why(f"{name} of {thing} is derived, so nothing writes it")
    if history is None:
        return Why("history is not being recorded in this world; `history=True` turns it on")
    rows = write_rows(cell, list(history.writes.get((thing.id, name), ())))
    count = counted(len(rows), "write") if rows else "no write"
    if len(rows) == KEPT:
        count = f"at least {count}, and older ones are not kept"
    return Why(f"{name} of {thing} has had {count}; rates are not writes", tuple(rows))
