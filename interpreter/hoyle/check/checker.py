"""Checks a program's syntax trees, and gives the checked program with all that is wrong in it."""

import gc
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from hoyle import ir, numbers
from hoyle.check.analysis import TRIES, Analysis, Lessons, Unit
from hoyle.check.clock import settle_clock
from hoyle.check.declarations.assembly import assemble
from hoyle.check.declarations.definitions import define, define_record, evaluate
from hoyle.check.expressions import cells, literals, operators, texts  # noqa: F401  (Imported for the rules that they enter.)
from hoyle.check.index import Index
from hoyle.check.review import (
    completeness,
    effects,
    event_loops,
    first_values,
    idle,
    inputs,
    loops,
    timing,
    yaml_names,
)
from hoyle.check.scope import IN_SCENARIO, Binding, Scope
from hoyle.check.statements import scenarios as _  # noqa: F401  (Likewise.)
from hoyle.check.symbols.entries import Entry, new_entry
from hoyle.check.symbols.findings import Findings
from hoyle.diagnostics import Diagnostic, has_errors, in_order
from hoyle.syntax import nodes

# Values are typed as they are needed, so a chain of them is as deep in Python as it is long.
_FRAMES = 30_000

Locals = Mapping[str, Binding]


class Checked:
    """`scenarios` is None if the check could not be finished."""

    def __init__(self, analysis: Analysis, scenarios: list[Entry] | None) -> None:
        self._analysis = analysis
        self._scenarios = scenarios
        self.index = Index(analysis)
        self.diagnostics = in_order(analysis.out.diagnostics)

    @cached_property
    def program(self) -> ir.Program:
        """It may be run only if no diagnostic is an error. They do not need it, so it is made on demand."""
        if self._scenarios is None:
            return ir.Program(numbers.SECOND)
        return assemble(self._analysis, self._scenarios)

    def statements(self, block: nodes.Block, locals: Locals) -> tuple[ir.Block, Locals, list[Diagnostic]]:
        """Checks what is typed at a prompt, as the next lines of a scenario.

        Start with no `locals`, and pass on those that come back; each has its `ir.Local` as `.local`.
        """
        an = self._analysis
        an.prompts += 1
        an.survey.visit(block)
        unit = Unit(Findings(), None)
        cx = Scope(
            an,
            unit,
            nodes.Module(block.place.file, (), an.names.outside),
            None,
            IN_SCENARIO,
            f"prompt {an.prompts}",
            dict(locals),
        )
        cx.at_prompt = True
        with _room_to_work():
            checked = cx.fill(block, "prompt")
            effects.report_effects(an, unit.calls, unit)
            idle.check_agents(an, unit.calls, unit)
            timing.check_timing(an, unit)
            first_values.check_first_values(an, unit.expressions, unit)
        return checked, cx.locals, in_order(unit.diagnostics)


@contextmanager
def _room_to_work() -> Iterator[None]:
    """A check makes many small objects and frees hardly any, so collecting them only costs time."""
    limit, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collects:
            gc.enable()


def check(modules: Sequence[nodes.Module], settings: Mapping[str, nodes.Expr] | None = None) -> Checked:
    """`settings` takes the name of a const, or `type.prop`, to the expression that replaces its value."""
    lessons, settings = Lessons(), settings or {}
    with _room_to_work():
        for count in range(TRIES):
            lessons.closed = count == TRIES - 1
            an = Analysis(modules, settings, lessons, evaluate)
            try:
                found = _define_all(an)
            except RecursionError:
                an.report_endless_chain()
                return Checked(an, None)
            if not an.stale:
                break
        lessons.closed = True
        _review(an, found)
    return Checked(an, found)


def _review(an: Analysis, scenarios: list[Entry]) -> None:
    effects.spread_effects(an)
    effects.report_effects(an, an.calls, an.out)
    completeness.check_types(an)
    loops.check_loops(an)
    first_values.check_first_values(an, an.out.expressions, an.out)
    first_values.find_consts_in_docs(an)
    inputs.check_renames(an)
    yaml_names.check_mentions(an)
    yaml_names.check_yaml_names(an)
    timing.check_timing(an, an.out)
    idle.check_agents(an, an.calls, an.out)
    idle.check_stage_ranges(an)
    idle.check_titles(an, [entry.made for entry in scenarios])
    # What seems idle beside a mistake is most often just what the mistake meant to name.
    if not an.survey.broken_block and not has_errors(an.out.diagnostics):
        event_loops.check_event_loops(an)
        idle.check_cell_ranges(an)
        idle.check_slots(an)
        idle.check_uses(an)


def _define_all(an: Analysis) -> list[Entry]:
    """Checks every global, member and scenario, and gives the scenarios."""
    an.clock = settle_clock(an)
    counts: Counter[str] = Counter()
    found = []
    for module in an.names.modules:
        for node in module.declarations:
            if isinstance(node, nodes.Scenario):
                found.append(new_entry(node, module, "", f"scenario {node.title}"))
    for entry in (*an.names.entries, *found):
        if entry.kind == "handler" and not entry.name:
            entry.full += f"on {entry.node.hearing.event.name.text}"
        counts[entry.full] += 1
        if not entry.name and (entry.kind == "handler" or counts[entry.full] > 1):
            entry.full += f" {counts[entry.full]}"
    for entry in (*an.names.entries, *an.kinds.defined, *found):
        if entry.kind not in ("type", "trait"):
            define(an, entry)
    for name, entry in an.names.records.items():
        an.records[name] = define_record(an, entry, name) if entry.kind == "memory" else entry.made
    return found
