"""Props, derived values, their stages, memories and slots."""

from typing import Any

from hoyle import ir, numbers
from hoyle.check.declarations.passives import Around, check_line, check_lines, guarded
from hoyle.check.expressions.members import find_on_kinds
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, drawn, fixed, steady
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import AMOUNTS, is_open
from hoyle.diagnostics import Note, quoted
from hoyle.syntax import nodes
from hoyle.values import ALERTS


def described(entry: Entry) -> dict[str, Any]:
    """The keywords that every named node of the checked program takes."""
    return {"doc": entry.doc, "metadata": getattr(entry.node, "metadata", None), "place": entry.place}


def whole_count(cx: Scope, node: nodes.Expr | None, what: str, least: int = 1) -> ir.Expr | None:
    """A constant that must be a whole number."""
    value = cx.inner(fixed(what)).optional(node, ir.NUMBER, what)
    count = fold(cx.an, value)
    if value and count is not None and (count % numbers.ONE or count < least * numbers.ONE):
        message = f"{what} must be a whole number from {least}, but this is {numbers.show_number(count)}"
        cx.out.error("bad-count", message, value.place)
    return value


def shown(steps: int, type: ir.Type) -> str:
    return numbers.show_duration(steps) if type is ir.DURATION else numbers.show_number(steps)


def define_prop(cx: Scope, entry: Entry) -> ir.Prop:
    node, an = entry.node, cx.an
    type, first = an.type_of(entry), an.value_of(entry)
    prop = ir.Prop(
        entry.name, type, first or ir.Value(None, type=ir.NONE, place=entry.place), **described(entry)
    )
    prop.derived = entry.kind == "derived"
    prop.writable = not prop.derived and not (entry.built_in and entry.name in built_in.READ_ONLY)
    prop.countdown = entry.built_in and entry.name in built_in.COUNTDOWNS
    if not prop.derived:
        _range(cx, node, prop)
    hooks: dict[str, list[ir.Block]] = {"min": [], "max": []}
    stages = []
    for member in node.body:
        if isinstance(member, nodes.Stage):
            stages.append(_stage(cx, entry, member))
        else:
            check_line(cx, member, Around(hooks=hooks))
        end = member.hearing.event.name.text if isinstance(member, nodes.Handler) else None
        if end in hooks and not (prop.low if end == "min" else prop.high):
            help = None if prop.derived else f"give it one: `prop {entry.name} = … in 0..100`"
            cx.out.error(
                "needs-range",
                f"`on {end}` needs a range, and `{entry.name}` has none",
                member.hearing.place,
                help,
            )
    prop.stages, prop.on_min, prop.on_max = tuple(stages), tuple(hooks["min"]), tuple(hooks["max"])
    if stages:
        _check_stage_order(cx, prop)
    if type is ir.UNKNOWN:
        prop.type = ir.NUMBER
    elif type is ir.NONE:
        prop.type = ir.ObjectType(an.kinds.all)
    return prop


def _range(cx: Scope, node: nodes.Prop, prop: ir.Prop) -> None:
    name, type = prop.name, prop.type
    if node.keeps_ratio and not (node.low and node.high):
        cx.out.error("needs-range", f"`keeps ratio` needs a range, and `{name}` has none", prop.place)
    end = node.low or node.high
    if end and type not in AMOUNTS and not is_open(type):
        message = f"only a number or a duration can have a range, but `{name}` is {cx.describe(type)}"
        cx.out.error("type-mismatch", message, end.place)
        type = ir.UNKNOWN
    inner, wanted = cx.inner(steady("a range end")), ir.UNKNOWN if type is ir.NONE else type
    prop.low, prop.high = (
        inner.optional(e, wanted, f"an end of the range of `{name}`") for e in (node.low, node.high)
    )
    prop.keeps_ratio = node.keeps_ratio
    if prop.low and type is ir.NONE and cx.out.entry:
        cx.an.learn(cx.out.entry, prop.low.type)
    low, high = fold(cx.an, prop.low), fold(cx.an, prop.high)
    if prop.low and prop.high and type in AMOUNTS and low is not None and high is not None and low > high:
        message = f"the range of `{name}` is empty: {shown(low, type)} is above {shown(high, type)}"
        cx.out.error("empty-range", message, prop.low.place, "write the lower end first")


def _stage(cx: Scope, entry: Entry, node: nodes.Stage) -> ir.Stage:
    type, name, place = cx.an.type_of(entry), node.name.text, node.name.place
    start = None
    if isinstance(type, ir.EnumType):
        enum = cx.an.names.enums[type.name]
        if name not in enum.parts:
            message = f"a stage of `{entry.name}` must be a member of `{enum.name}`, and `{name}` is not"
            cx.out.unknown("unknown-stage", message, place, name, enum.parts)
        else:
            cx.out.refer(place, (enum.parts[name],))
        if node.start:
            message = f"a stage of an enum holds while that is `{name}`, so it takes no `from`"
            cx.out.error("bad-stage", message, node.start.place)
    elif type in AMOUNTS or is_open(type):
        wanted = ir.UNKNOWN if is_open(type) else type
        start = cx.inner(fixed("the start of a stage")).optional(node.start, wanted, f"the start of `{name}`")
    else:
        message = (
            f"only a number, a duration or an enum can have stages, but `{entry.name}` is {cx.describe(type)}"
        )
        cx.out.error("bad-stage", message, place)
    alert = node.alert.text if node.alert else "safe"
    if node.alert and alert not in ALERTS:
        help = f"the alerts are {quoted(ALERTS, 'and')}"
        cx.out.unknown("unknown-name", f"there is no alert `{alert}`", node.alert.place, alert, ALERTS, help)
    hooks: dict[str, list[ir.Block]] = {"enter": [], "exit": []}
    if node.body:
        inner = cx.inner()
        inner.key = f"{cx.key}/stage {name}"
        test = ir.InStage(cx.this(place), entry.name, name, "is", type=ir.BOOL, place=place)
        check_lines(
            inner, node.body, guarded(cx, Around(), f"stage {name}", test, place)._replace(hooks=hooks)
        )
    blocks = tuple(hooks["enter"]), tuple(hooks["exit"])
    return ir.Stage(name, start, alert, *blocks, doc=node.doc, metadata=node.metadata, place=place)


def _check_stage_order(cx: Scope, prop: ir.Prop) -> None:
    if prop.type not in AMOUNTS:
        return
    below: tuple[ir.Stage, int] | None = None
    starts = [fold(cx.an, stage.start) for stage in prop.stages]
    for position, (stage, start) in enumerate(zip(prop.stages, starts, strict=True)):
        if position and not stage.start:
            message = f"the stage `{stage.name}` needs a `from`: only the lowest stage has none"
            cx.out.error("stage-order", message, stage.place, f"write `stage {stage.name} from …`")
        if start is None:
            continue
        if below and start <= below[1]:
            cx.out.error(
                "stage-order",
                f"stages must ascend, but `{stage.name}` starts at {shown(start, prop.type)}, "
                f"after `{below[0].name}` at {shown(below[1], prop.type)}",
                stage.place,
                "put the stages in order, lowest first",
                Note(f"`{below[0].name}` is declared here", below[0].place),
            )
            return
        below = stage, start


def define_memory(cx: Scope, entry: Entry) -> ir.Prop:
    type = cx.an.type_of(entry)
    keeps = whole_count(cx, entry.node.keeps, "the count after `keeps`")
    first = ir.Value((), type=type, place=entry.place)
    return ir.Prop(entry.name, type, first, keeps=keeps, writable=False, **described(entry))


def define_slot(cx: Scope, entry: Entry) -> ir.Slot:
    node, kinds = entry.node, cx.an.kinds

    def types(keys: frozenset[str] | None) -> frozenset[str] | None:
        return None if keys is None else kinds.types_among(keys)

    slot = ir.Slot(entry.name, types(kinds.accepts[entry]), dormant=node.dormant, **described(entry))
    slot.ordered, slot.locked = node.ordered, node.locked
    slot.holds = cx.inner(steady("a slot's `holds`")).optional(
        node.holds, ir.NUMBER, "the count after `holds`"
    )
    slot.capacity = cx.inner(steady("a slot's `capacity`")).optional(node.capacity, ir.NUMBER, "a capacity")
    if slot.holds and (fold(cx.an, slot.holds) or 0) < 0:
        cx.out.error("bad-count", "the count after `holds` cannot be below 0", slot.holds.place)
    if node.put_in:
        inner = cx.inner(drawn("a slot's `put_in`"))
        slot.item = ir.Local("instrument", ir.ObjectType(kinds.held_by([entry])), place=node.put_in.place)
        inner.adopt(slot.item, "role")
        slot.put_in = time_taken(inner, node.put_in, "`put_in`")
    slot.cell_count = whole_count(cx, node.cell_count, "the count of cells", 0)
    slot.cell_height = whole_count(cx, node.cell_height, "the height of a cell", 0)
    if node.cells is not None:
        slot.cells = tuple(
            ir.SlotCell(
                types(kinds.any_of(cell.accepts, cx.pack, cx.aside().out)),
                whole_count(cx, cell.height, "the height of a cell", 0),
                place=cell.place,
            )
            for cell in node.cells
        )
        if node.cell_count:
            cx.out.error(
                "misplaced", "a slot that lists its cells takes no `cells` count", node.cell_count.place
            )
    if node.capacity_of:
        slot.capacity_of = node.capacity_of.text
        _check_measure(cx, entry, node.capacity_of)
    if node.placement is not None:
        words = [word.text for word in node.placement]
        slot.auto, slot.manual = "auto" in words, "manual" in words
        for word in (word for word in node.placement if word.text not in ("auto", "manual")):
            message, help = f"there is no placement `{word.text}`", "write `auto`, `manual` or `none`"
            cx.out.unknown("unknown-name", message, word.place, word.text, ("auto", "manual", "none"), help)
    return slot


def _check_measure(cx: Scope, slot: Entry, name: nodes.Ident) -> None:
    """The prop that a capacity adds up. In YAML it is always `volume`, which nothing need have."""
    kinds = cx.an.kinds
    if cx.module.codex:
        cx.out.refer(name.place, kinds.members(kinds.all, ("prop",), name.text))
    for entry in () if cx.module.codex else find_on_kinds(cx, kinds.held_by([slot]), name, ("prop",)):
        cx.fit(
            ir.Value(None, type=cx.an.type_of(entry), place=name.place), ir.NUMBER, "what a capacity adds up"
        )


def time_taken(cx: Scope, node: nodes.Expr, word: str) -> ir.Expr:
    value = cx.value(node, ir.DURATION, f"the time after {word}")
    if (fold(cx.an, value) or 0) < 0:
        cx.out.error("bad-time", f"the time after {word} must be 0s or longer", value.place)
    return value
