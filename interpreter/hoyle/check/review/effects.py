"""Follows chance and the passing of time through calls, to the places that do not allow them."""

from collections.abc import Iterable, Sequence

from hoyle import ir
from hoyle.check.analysis import CHANCE, SCENARIO, WAITS, WORLD, Analysis, CallSite
from hoyle.check.folding import fold
from hoyle.check.scope import report_effect
from hoyle.check.symbols.entries import Effect, Entry
from hoyle.check.symbols.findings import Findings
from hoyle.diagnostics import Note


def _takes_time(an: Analysis, entry: Entry) -> bool:
    made = entry.made
    time = made.takes if isinstance(made, ir.Interaction) else made.put_in
    return time is not None and fold(an, time) != 0


def _is_call(site: CallSite) -> bool:
    return site.callees[0].space == "function"


def _what_takes_time(site: CallSite) -> str:
    entry = site.callees[0]
    return (
        f"`do` of `{entry.name}`, which takes time,"
        if entry.kind == "interaction"
        else f"`put` into `{entry.name}`, which takes time,"
    )


def spread_effects(an: Analysis) -> None:
    """Gives each function the effects of all that it calls, and marks the actions that are for scenarios."""
    sites = [site for site in an.calls if site.callees]
    callers: dict[Entry, list[CallSite]] = {}
    may_take_time = []
    for site in sites:
        if _is_call(site):
            for callee in site.callees:
                callers.setdefault(callee, []).append(site)
        elif site.caller and site.waits and any(timed := [_takes_time(an, entry) for entry in site.callees]):
            may_take_time.append(site.caller)
            if all(timed):
                cause = Effect(site.place, _what_takes_time(site).rstrip(","))
                site.caller.effects = {SCENARIO: cause, WAITS: cause} | site.caller.effects
    for effect in (CHANCE, WORLD, SCENARIO, WAITS):
        reached = [entry for entry in an.function_entries.values() if effect in entry.effects]
        for entry in reached:
            for site in callers.get(entry, ()):
                if site.caller and effect not in site.caller.effects:
                    site.caller.effects[effect] = entry.effects[effect]
                    reached.append(site.caller)
    # An action that takes time only with some types is for scenarios just if no rule can reach it.
    for_rules = _reached_from_rules(sites)
    for entry in may_take_time:
        may_take_time += {
            s.caller: 0 for s in callers.get(entry, ()) if s.caller and s.caller not in may_take_time
        }
    for function, entry in an.function_entries.items():
        function.waits = WAITS in entry.effects or (entry in may_take_time and entry not in for_rules)
        function.for_scenarios = function.waits or (SCENARIO in entry.effects and not function.pure)


def _reached_from_rules(sites: Sequence[CallSite]) -> set[Entry]:
    callees: dict[Entry | None, list[Entry]] = {}
    for site in sites:
        if site.caller or SCENARIO not in site.mode.allows:
            callees.setdefault(site.caller, []).extend(site.callees)
    reached: set[Entry] = set()
    waiting = list(callees.get(None, ()))
    while waiting:
        if (entry := waiting.pop()) not in reached:
            reached.add(entry)
            waiting += callees.get(entry, ())
    return reached


def report_effects(an: Analysis, sites: Iterable[CallSite], out: Findings) -> None:
    for site in sites:
        if not site.callees or not site.waits:
            continue
        if not _is_call(site):
            if SCENARIO not in site.mode.allows and all(_takes_time(an, entry) for entry in site.callees):
                note = Note("its time is given here", site.callees[0].place)
                report_effect(out, SCENARIO, site.mode, site.place, _what_takes_time(site), note)
            continue
        found = (
            (effect, entry)
            for effect in (CHANCE, SCENARIO, WORLD)
            for entry in site.callees
            if effect not in site.mode.allows and effect in entry.effects
        )
        for effect, entry in list(found)[:1]:
            cause = entry.effects[effect]
            what = f"`{entry.name}` (it uses {cause.what})"
            report_effect(
                out, effect, site.mode, site.place, what, Note(f"{cause.what} is here", cause.place)
            )
