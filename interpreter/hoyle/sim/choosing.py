"""Which scenarios a simulation takes, and the job for each."""

from collections.abc import Sequence
from dataclasses import replace

from hoyle.diagnostics import did_you_mean
from hoyle.output.command_line import Call
from hoyle.program import WrongCall, find_plans
from hoyle.sim.jobs import Job, measures_of
from hoyle.testing.programs import Chosen, Programs, words_for


def with_measures(found: list[Chosen], words: str | None, wanted: Sequence[str]) -> list[Chosen]:
    """Those with a wanted measure, or else with any. A whole title wins."""
    found = [pair for pair in found if pair[1].name.casefold() == (words or "").casefold()] or found
    measures = {scenario: measures_of(scenario, loaded.program) for loaded, scenario in found}
    known = list(dict.fromkeys(name for names in measures.values() for name in names))
    for name in wanted:
        if name not in known:
            hint = did_you_mean(name, known) or f"the measures are: {', '.join(known) or 'none'}"
            raise WrongCall(f"there is no measure `{name}`", hint)
    return [pair for pair in found if set(measures[pair[1]]) & set(wanted or known)] or found


def job_for(programs: Programs, call: Call, chosen: Chosen, seed: int) -> Job:
    """It has only its own program's paths and settings."""
    loaded, scenario = chosen
    if len(programs.all) > 1:
        plan = find_plans(call.paths)[programs.all.index(loaded)]
        settings = {name: v for name, v in call.settings.items() if name in loaded.program.settings}
        call = Call([path.as_posix() for path in plan.paths], settings)
        own = tuple(each for each in loaded.snapshot.settings if each.place or each.name in settings)
        loaded = replace(loaded, snapshot=loaded.snapshot._replace(settings=own))
    return Job.of(loaded, scenario, seed, call.line("run", words_for(loaded, scenario)))
