"""Balance: a simulation or a sweep, told as it goes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic

from hoyle import limits
from hoyle.numbers import ONE
from hoyle.output.command_line import Call
from hoyle.program import WrongCall
from hoyle.sim.intervals import Estimate
from hoyle.sim.jobs import Job, where
from hoyle.sim.reports import wording
from hoyle.sim.running import Goal, fill
from hoyle.sim.studies import Study, conclude, samples_for
from hoyle.sim.sweeps import axis_for
from hoyle.sim.workers import cores, local_pool
from hoyle.testing.programs import words_for
from hoyle.web import blocks, charts
from hoyle.web.sim_page import distribution, findings
from hoyle.workbench.places import Data, Texts, problem
from hoyle.workbench.project import Project, Settings
from hoyle.workbench.runs import CheckStop

_PAUSE = 0.25  # Seconds between reports, at the least.
_FIRST_ROUND, _GROWTH = 16, 3
_SEEDS = 5  # Of each way of failing.


def simulate(
    project: Project,
    check_stop: CheckStop,
    report: Callable[[Data], None],
    scenario: str,
    seed: str,
    settings: Settings,
    runs: int,
    sweep: Settings,
) -> Data:
    """It goes in rounds, so that all points narrow together. The runs are just those of `hoyle sim`."""
    if not 1 <= runs <= limits.RUNS:
        raise WrongCall(f"the number of runs must be from 1 to {limits.RUNS:,}")
    version, fixed = project.good, {name: value for name, value in settings.items() if name not in sweep}
    loaded, call = version.tuned(fixed), Call(project.paths, fixed)
    node = version.scenario(scenario, loaded)
    axes = [axis_for(name, values, loaded) for name, values in sweep.items()]
    words = words_for(loaded, node)
    samples = samples_for([Job.of(loaded, node, int(seed), call.line("run", words))], axes)
    command = call.line("sim", words, sweep=sweep, runs=runs, seed=seed)
    history: dict[int, dict[str, Estimate]] = {}
    due = 0.0

    def so_far() -> Data:
        done = sum(sample.runs for sample in samples)
        data: Data = {
            "done": done,
            "total": runs * len(samples),
            "command": command,
            "blocks": [],
            "failures": [],
        }
        for study in conclude(samples, axes, Goal(runs)):
            cautions = [blocks.text(each, "notice") for each in wording.cautions(study)]
            if axes:
                data["blocks"] = [*cautions, *findings(study, "point")]
            else:
                history[done] = {name: each.estimate for name, each in study.findings[0].measures.items()}
                data["blocks"] = [*cautions, blocks.group("cards", _narrowing(study, history))]
            data["failures"] = list(_failures(study, version.texts))
        return data

    def progress(*_: int) -> None:
        nonlocal due
        if (began := monotonic()) >= due:
            report(so_far())
            due = monotonic() + max(_PAUSE, 4 * (monotonic() - began))
        check_stop()

    # This process has threads, so a worker must not be a fork of it.
    with suppress(KeyboardInterrupt), local_pool(min(cores(), runs * len(samples)), "spawn") as pool:
        size = _FIRST_ROUND
        while samples[-1].runs < runs:
            fill(samples, Goal(min(size, runs)), pool, progress)
            if not axes:
                report(so_far())
            size *= _GROWTH
    return so_far()


def _narrowing(study: Study, history: dict[int, dict[str, Estimate]]) -> Iterator[Data]:
    """Each measure's mean and interval, against the number of runs, and then its distribution."""
    least = min(_FIRST_ROUND, max(history))
    kept = {f"{runs:,}": runs for runs in list(history)[:: -(len(history) // 40 + 1)] if runs >= least}
    for name, unit in study.units.items():
        line = [(label, history[runs][name]) for label, runs in kept.items() if name in history[runs]]
        places = {label: runs * ONE for label, runs in kept.items()}
        yield blocks.card(charts.curves(name, unit, "runs", places, {"": line}))
        yield distribution(study.findings[0], name)


def _failures(study: Study, texts: Texts) -> Iterator[Data]:
    for way in study.ways_of_failing():
        finding, first = max(way, key=lambda each: each[1].runs)
        yield {
            "problem": problem(first.error, texts),
            "runs": sum(failure.runs for _, failure in way),
            "at": where(finding.job.values),
            "values": finding.job.values,
            "seeds": list(map(str, first.seeds[:_SEEDS])),
        }
