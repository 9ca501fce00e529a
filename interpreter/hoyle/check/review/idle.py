"""Warns of rules that can never act, and of names that nothing uses."""

from collections.abc import Iterable, Iterator
from functools import cache

from hoyle import ir
from hoyle.check.analysis import Analysis, CallSite
from hoyle.check.declarations.props import shown
from hoyle.check.folding import fold
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.fitting import AMOUNTS
from hoyle.diagnostics import Note, Place
from hoyle.syntax import nodes
from hoyle.trees import walk

# Types, actions, events and members are left out, as a host may use them.
_NEEDS_A_USE = ("const", "formula", "enum", "record", "trait")
_ACTIVE = (ir.Spawn, ir.Emit, ir.Try, ir.Call, ir.MethodCall)  # A local may hold one for its effect alone.


def check_stage_ranges(an: Analysis) -> None:
    """A trait's stage is idle only if no type that has it can reach it."""
    idle: dict[Place, tuple[str, str]] = {}
    reached: set[Place] = set()
    for prop in [entry.made for entry in an.kinds.defined if entry.space == "prop" and entry.made.stages]:
        for stage, why in _stage_verdicts(an, prop) if prop.type in AMOUNTS else ():
            if why:
                idle[stage.place] = why
            else:
                reached.add(stage.place)
    for place, (message, help) in idle.items():
        if place not in reached:
            an.out.warn("stage-outside-range", message, place, help)


def check_cell_ranges(an: Analysis) -> None:
    """A cell or a setting past the range of its prop would be clamped, as `60` is where `60%` was meant."""
    ends = cache(lambda prop: (fold(an, prop.made.low), fold(an, prop.made.high)))
    for cell in an.kinds.defined:
        row = cell.kind == "first value" and cell.holder and cell.holder.key
        if not row or (cell.module.file and not isinstance(cell.node.value, nodes.TableCell)):
            continue
        prop = an.kinds.shapes[row].members.get(("prop", cell.name))
        if prop and isinstance(cell.made, ir.Value) and (type := cell.made.type) in AMOUNTS:
            (low, high), value = ends(prop), cell.made.value
            kept = max(value, value if low is None else low)
            kept = min(kept, kept if high is None else high)
            if kept != value:
                message = f"{shown(value, type)} is outside the range of `{cell.name}`"
                help, note = f"it becomes {shown(kept, type)}", Note("the range is here", prop.place)
                an.out.warn("cell-outside-range", message, cell.made.place, help, note)


def _stage_verdicts(an: Analysis, prop: ir.Prop) -> Iterator[tuple[ir.Stage, tuple[str, str] | None]]:
    low, high = fold(an, prop.low), fold(an, prop.high)
    starts = [fold(an, stage.start) for stage in prop.stages]
    for stage, start, end in zip(prop.stages, starts, [*starts[1:], None], strict=False):
        subject, name = f"the stage `{stage.name}`", prop.name
        if start is not None and high is not None and start > high:
            message = f"{subject} starts at {shown(start, prop.type)}, above the range of `{name}`"
            yield stage, (message, f"`{name}` is at most {shown(high, prop.type)}")
        elif end is not None and low is not None and end <= low and (start is None or start < end):
            message = f"{subject} ends at {shown(end, prop.type)}, below the range of `{name}`"
            yield stage, (message, f"`{name}` is at least {shown(low, prop.type)}")
        else:
            yield stage, None


def check_slots(an: Analysis) -> None:
    kinds = an.kinds
    for slot, accepts in kinds.accepts.items():
        if accepts and accepts.isdisjoint(kinds.concrete) and not slot.module.pack:
            message = f"the slot `{slot.name}` accepts only {kinds.describe(accepts)}, and no type is one"
            an.out.warn("empty-slot", message, slot.place, "it stays empty until such a type is declared")


def check_agents(an: Analysis, sites: Iterable[CallSite], out: Findings) -> None:
    """An interaction that asks whether it has an agent is written to do without one."""

    @cache
    def use_in(entry: Entry) -> ir.Expr | None:
        parts = list(walk(entry.made)) if isinstance(entry.made, ir.Interaction) else []
        uses = [part for part in parts if isinstance(part, ir.LocalOf) and part.local is entry.made.agent]
        earlier = entry.replaced and an.bodies.get(entry.replaced)
        inherited = None
        for part in parts:
            match part:
                case ir.Binary("??", role) | ir.Binary("==" | "!=", role, ir.Value(None)) if role in uses:
                    return None
                case ir.Call(_, function, (_, role)) if entry.replaced and function is earlier:
                    uses, inherited = [use for use in uses if use is not role], use_in(entry.replaced)
        return uses[0] if uses else inherited

    unmanned = {made.place for made in out.statements if isinstance(made, ir.Do) and not made.agent}
    unmanned -= {part.place for s in out.statements if isinstance(s, ir.ExpectRefused) for part in walk(s)}
    for site in sites:
        for entry in site.callees if site.place in unmanned else ():
            if use := use_in(entry):
                message = f"`{entry.name}` uses `agent`, and this `do` names none, so those lines do nothing"
                note = Note("`agent` is used here", use.place)
                out.warn("no-agent", message, site.place, "say who does it, with `by`", note)
                break


def check_uses(an: Analysis) -> None:
    groups = {id(found): found for _, found in an.out.references}
    used = {declaration for found in groups.values() for declaration in found}
    used.update(an.consts[name] for name in an.doc_consts.values())
    for entry in an.names.current:
        exempt = entry.module.pack or entry.overrides or (entry.module.codex and entry.kind == "trait")
        exempt = exempt or _declares_types(entry)
        if entry.kind in _NEEDS_A_USE and not exempt and used.isdisjoint((entry, *entry.parts.values())):
            _report_unused(an, entry.kind, entry.name, entry.place)
    places = {declaration.place for declaration in used if declaration.kind == "local"}
    for let in an.out.lets:
        local = let.local
        if local.place not in places and not any(isinstance(part, _ACTIVE) for part in walk(let.value)):
            _report_unused(an, "local", local.name, local.place)


def _declares_types(entry: Entry) -> bool:
    rows = getattr(entry.node, "value", None)
    return isinstance(rows, nodes.TableRows) and not any(
        isinstance(r, nodes.TableCell) for _, r in rows.items[:1]
    )


def _report_unused(an: Analysis, kind: str, name: str, place: Place) -> None:
    if " " not in name and not name.startswith("_"):
        an.out.warn("unused-name", f"nothing uses the {kind} `{name}`", place, "use it, or remove it")


def check_titles(an: Analysis, scenarios: list[ir.Scenario]) -> None:
    seen: dict[tuple[str, str], ir.Scenario] = {}
    for scenario in scenarios:
        first = seen.setdefault((scenario.place.file, scenario.name), scenario)
        if first is not scenario:
            place = scenario.place._replace(
                end_line=scenario.place.line, end_column=scenario.place.column + 8
            )
            note = Note("the other is here", first.place)
            an.out.warn(
                "repeated-title", "two scenarios of this file have this title", place, "reword one", note
            )
