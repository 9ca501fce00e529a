"""Tune and Look: one run of a scenario, beside the run that the files give, or at one of its moments."""

from collections import Counter, OrderedDict

from hoyle import ir
from hoyle.model.model import Model
from hoyle.numbers import ONE, from_decimal, show_duration, show_number
from hoyle.output.terminal import counted
from hoyle.session.survey import Survey
from hoyle.testing.results import matches
from hoyle.timeline.recording import Moment, Series
from hoyle.web import charts
from hoyle.web.run_page import moment_data
from hoyle.workbench import scenes
from hoyle.workbench.places import Data, place_data, problem
from hoyle.workbench.project import Project, Settings, Version
from hoyle.workbench.runs import CheckStop, Run, play, world_at

_KEPT = 3  # Runs.
_DRAWN = 8
_BEFORE, _AFTER = 7, 4  # Moments that are listed round the one that is looked at.


class Tuning:
    """For one thread, since a model compiles as it goes."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._runs = OrderedDict[object, tuple[Model, ir.Scenario, Run]]()

    def _run(
        self, version: Version, title: str, seed: str, settings: Settings, check_stop: CheckStop
    ) -> tuple[Model, ir.Scenario, Run]:
        key = version, title, int(seed), *sorted(settings.items())
        if key not in self._runs:
            loaded = version.tuned(settings)
            model, scenario = loaded.model(), version.scenario(title, loaded)
            self._runs[key] = model, scenario, play(model, scenario, int(seed), check_stop)
        self._runs.move_to_end(key)
        if len(self._runs) > _KEPT:
            self._runs.popitem(last=False)
        return self._runs[key]

    def tune(
        self, check_stop: CheckStop, scenario: str, seed: str, settings: Settings, words: str = ""
    ) -> Data:
        """The charts keep the order that they have in the files' run, so that none jumps during a drag."""
        version = self.project.good
        texts, first = version.texts, self._run(version, scenario, seed, {}, check_stop)[2]
        run = self._run(version, scenario, seed, settings, check_stop)[2]
        before, after = _by_role(first), _by_role(run)
        before = before if bool(first.end) == bool(run.end) else {}  # Time and steps share no axis.
        roles = [role for role, series in (before | after).items() if matches(series.title, words)]

        def chart(role: object) -> Data:
            # Of a prop that no longer moves, only the ghost is drawn.
            series = after.get(role) or before[role]._replace(points=((0, None),), spans=())
            drawn = charts.over_time(series, run.length)
            if settings and role in before:
                drawn["ghost"] = charts.over_time(before[role], first.length)  # Drawn faintly behind it.
            return drawn

        return {
            "passed": not run.problems and all(check.held for check in run.checks),
            "problems": [problem(each, texts) for each in run.problems],
            "figures": [
                {
                    "name": name,
                    "value": run.measures.get(name, "none"),
                    "was": first.measures.get(name, "none"),
                }
                for name in first.measures | run.measures
            ],
            "lasts": {"name": "lasts", "value": _length(run), "was": _length(first)},
            "checks": [
                {
                    "place": place_data(check.place, texts),
                    "held": check.held,
                    "seen": check.seen,
                    "was": {"held": old.held, "seen": old.seen},
                    "failure": check.failure and problem(check.failure, texts),
                }
                for check, old in zip(run.checks, first.checks, strict=True)
            ],
            "charts": list(map(chart, roles[:_DRAWN])),
            "moved": len(before | after),
            "more": len(roles[_DRAWN:]),
        }

    def look(
        self,
        check_stop: CheckStop,
        scenario: str,
        seed: str,
        settings: Settings,
        time: str | None = None,
        moment: int | None = None,
        thing: int | None = None,
        prop: str = "",
        find: str = "",
    ) -> Data:
        """Just after a `moment`, counted from 1, or at a `time`: in seconds, or in steps if none pass."""
        version = self.project.good
        model, node, run = self._run(version, scenario, seed, settings, check_stop)
        at = max(0, from_decimal(time or "0"))
        if time and not (moment or run.end) and at < run.length:
            moment = sum(each.step * ONE <= at for each in run.moments) or 1
        world, count = world_at(model, node, int(seed), check_stop, None if moment else at, moment)
        survey, first = Survey(world, run.names), max(0, count - _BEFORE)
        subject = scenes.chosen(survey, thing)
        key = subject.id if subject else thing or 0, prop
        series = next((each for each in run.series if (each.subject, each.prop) == key), None)
        failures = [check.failure for check in run.checks if check.failure]
        return scenes.scene(survey, version.texts, thing, prop, find) | {
            "time": show_number(world.now),
            "step": str(run.moments[count - 1].step if moment and count else run.length // ONE),
            "end": show_number(run.end),
            "tick": show_number(world.clock),
            "moment": count,
            "moments": len(run.moments),
            "near": [
                moment_data(each._replace(shown=())) | {"number": number}
                for number, each in enumerate(run.moments[first : first + _BEFORE + _AFTER], first + 1)
            ],
            "shown": _last_shown(run.moments[:count]),
            "lastly": _last_shown(run.moments),
            "chart": series and charts.over_time(series, run.length),
            "measures": list(run.measures.items()),
            "problems": [problem(each, version.texts) for each in (*failures, *run.problems)],
        }


def _by_role(run: Run) -> dict[object, Series]:
    """An object's number may differ from run to run, so one with no name is the nth of its type."""
    counts, roles = Counter[str](), {}
    for moment in run.moments:
        if moment.kind == "spawn" and moment.subject not in run.names:
            counts[moment.topic] += 1
            roles[moment.subject] = moment.topic, counts[moment.topic]
    return {(roles.get(series.subject, series.owner), series.prop): series for series in run.series}


def _last_shown(moments: list[Moment]) -> Data | None:
    """The last frame, and the last table with each heading."""
    parts = {part.columns: part for moment in moments for part in moment.shown}
    return moment_data(Moment(0, "show", "", "", shown=tuple(parts.values()))) if parts else None


def _length(run: Run) -> str:
    return show_duration(run.end) if run.end else counted(run.length // ONE, "step")
