"""Findings as words and tables, the same for a terminal and for a page."""

from collections.abc import Sequence

from hoyle.numbers import ONE, SECOND, show_duration
from hoyle.output.rounding import VAST
from hoyle.output.terminal import counted
from hoyle.sim.intervals import Estimate
from hoyle.sim.jobs import Unit, where
from hoyle.sim.quantities import Quantity, figure
from hoyle.sim.running import FEWEST_VALUES
from hoyle.sim.samples import Failure
from hoyle.sim.solving import Question, Solution
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Bin, Finding, Run, Summary
from hoyle.sim.sweeps import Axis

_SEEDS_SHOWN = 5


def extent(study: Study) -> str:
    """As in `rules.hoyle:4, 1,000 runs at each of 5 points, from seed 0`."""
    fewest, most = (extreme(finding.runs for finding in study.findings) for extreme in (min, max))
    runs = f"{fewest:,} to " * (fewest < most) + counted(most, "run")
    points = f" at each of {len(study.findings)} points" * (len(study.findings) > 1)
    if len(study.findings) == 1 and study.axes:
        points = f" at {where(study.job.values)}"
    return f"{study.job.place}, {runs}{points}, from seed {study.job.seed}"


def mean_and_interval(found: Estimate, unit: Unit) -> tuple[str, str]:
    """With enough digits to tell the ends apart."""
    if found.low is None or found.high is None:
        return figure(found.mean, unit), "unknown"
    digits = 3 if found.high > found.low else 6
    while 0 < (found.high - found.low) * 10 ** (digits - 2) < abs(found.mean):
        digits += 1
    middle, low, high = (
        figure(steps, unit, digits, found.mean) for steps in (found.mean, found.low, found.high)
    )
    return middle, f"{low} to {high}"


def mean(found: Estimate, unit: Unit) -> str:
    return "{} (95%: {})".format(*mean_and_interval(found, unit))


def value(steps: int, unit: Unit) -> str:
    """That of one run."""
    if unit == "bool":
        return "true" if steps else "false"
    return (
        show_duration(steps)
        if unit == "duration" and steps % (SECOND // 1000) == 0 and abs(steps) < VAST
        else figure(steps, unit, 6)
    )


def bin_label(part: Bin, unit: Unit) -> str:
    return value(part.start, unit) + f" to {value(part.end, unit)}" * (part.end > part.start)


def spread(summary: Summary) -> str:
    """As in `deviation 2.4; p5 3, p25 5…`."""
    deviation = summary.estimate.deviation
    percentiles = ", ".join(f"p{p} {figure(at, summary.unit)}" for p, at in summary.percentiles.items())
    return (f"deviation {figure(deviation, summary.unit, 3)}; " if deviation else "") + percentiles


def notable_runs(summary: Summary) -> dict[str, Run]:
    return {"lowest": summary.lowest, "median": summary.median, "highest": summary.highest}


def _gap(finding: Finding, axis: Axis, name: str) -> Estimate | None:
    return next((change.measures.get(name) for change in finding.changes if change.const == axis.const), None)


def ranked(curve: Sequence[Finding], axis: Axis, name: str) -> Sequence[Finding]:
    """With a baseline, the point that gains most on it comes first."""
    if axis.baseline is None:
        return curve
    return sorted(
        curve, key=lambda f: (name not in f.measures, -gap.mean if (gap := _gap(f, axis, name)) else 0)
    )


def curve_table(curve: Sequence[Finding], axis: Axis, name: str) -> list[list[str]]:
    """A heading, and a row for each point. The runs are counted only if not all gave the measure alike."""
    change = "change" if axis.baseline is None else f"against {axis.baseline}"
    rows = [[axis.const, "mean", "95% interval", change, "95% interval", "runs"]]
    for finding in ranked(curve, axis, name):
        row = [finding.position, "", "", "", "", "0"]
        if summary := finding.measures.get(name):
            found, unit = summary.estimate, summary.unit
            row[1:3], row[5] = mean_and_interval(found, unit), f"{found.runs:,}"
            if gap := _gap(finding, axis, name):
                size, bounds = mean_and_interval(gap, unit)
                row[3:5] = "+" * (gap.mean > 0) + size, bounds
        rows.append(row)
    is_whole = all(row[5] == f"{curve[0].runs:,}" for row in rows[1:])
    has_changes = any(row[3] for row in rows[1:])
    return [row[: 5 if has_changes else 3] + row[5:] * (not is_whole) for row in rows]


def failed_runs(finding: Finding, failure: Failure) -> str:
    seeds = ", ".join(map(str, failure.seeds[:_SEEDS_SHOWN])) + ", …" * (failure.runs > _SEEDS_SHOWN)
    point = f" at {where(finding.job.values)}" * bool(finding.job.values)
    return (
        f"{failure.runs:,} of {counted(finding.runs, 'run')}{point}, seed{'s' * (failure.runs > 1)} {seeds}"
    )


def cautions(study: Study) -> list[str]:
    """What a reader must know before trusting the figures."""
    said = []
    if study.failed:
        runs = counted(study.runs, "run")
        said.append(f"{study.failed:,} of {runs} failed. The figures are of the runs that passed.")
    elif not study.units:
        said.append("No run gave a figure. Add one with `measure NAME = EXPRESSION`.")
    if study.units and (loose := [finding for finding in study.findings if finding.tight is False]):
        points = f" at {counted(len(loose), 'point')}" * bool(study.axes)
        said.append(f"The error{points} is still above what was asked. A higher --runs allows more runs.")
        if thin := [name for name in study.job.measures if any(name in f.unproven for f in loose)]:
            said.append(
                f"Nothing bounds the error of {', '.join(thin)}: that takes {FEWEST_VALUES} values, "
                "not all alike. --measure chooses the measures to wait for."
            )
    return said


def answer(question: Question, solution: Solution, study: Study) -> list[str]:
    """The verdict, and then what bears on it."""
    const, span, name, target = question
    best_value = span.written(solution.value)
    summary = study.at(best_value).measures[name]
    wanted = str(Quantity(target, summary.unit == "duration", summary.unit == "bool"))
    best = f"{const} = {best_value}"
    measured = mean(summary.estimate, summary.unit)
    misses = summary.estimate.side_of(target)
    if not solution.found:
        ends = f"{span.written(span.first.value)} to {span.written(span.last)}"
        if summary.unit == "bool" and not 0 <= target <= ONE:
            advice = "A share lies from 0% to 100%, and is written as in `50%`."
        elif not misses:
            advice = "That is within chance of it: try more --runs, or a wider range."
        elif best_value in (study.findings[end].position for end in (0, -1)):
            advice = "Try a wider range."
        else:
            advice = "It comes no nearer at either end of the range, so a wider one may not help."
        return [
            f"No {const} that was tried from {ends} brings {name} to {wanted}.",
            f"The nearest is {measured}, at {best}.",
            advice,
        ]
    low = "the range's start or less" if solution.low is None else span.written(solution.low)
    high = "the range's end or more" if solution.high is None else span.written(solution.high)
    said = [f"{name} {'passes' if misses else 'is'} {wanted} at {best} (95%: {low} to {high})."]
    said.append(f"There it measures {measured}" + (", and it steps over the target." if misses else "."))
    if solution.again is not None:
        said.append(f"It has turned back by {span.written(solution.again)}, so there is another answer.")
    return said
