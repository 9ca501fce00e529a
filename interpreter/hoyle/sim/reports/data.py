"""Findings as JSON data and as CSV. Durations are in seconds, and a bool's mean is a share of 1."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hoyle.output.diagnostics import diagnostic_data
from hoyle.output.rounding import number_data
from hoyle.output.sheets import as_csv
from hoyle.sim.intervals import Estimate
from hoyle.sim.reports.wording import notable_runs
from hoyle.sim.solving import Question, Solution
from hoyle.sim.studies import Study
from hoyle.sim.summaries import PERCENTILES, Finding, Summary

Data = dict[str, Any]

_FIGURES = (
    *("measure", "type", "runs", "failed", "mean", "low", "high", "deviation"),
    *("min", *(f"p{p}" for p in PERCENTILES), "max", "change", "change_low", "change_high"),
    *("lowest_seed", "median_seed", "highest_seed"),
)


def _number(steps: int | None) -> int | float | None:
    return None if steps is None else number_data(steps)


def _estimate_data(found: Estimate) -> Data:
    return {name: value if name == "runs" else _number(value) for name, value in found._asdict().items()}


def _summary_data(summary: Summary) -> Data:
    return {
        "type": summary.unit,
        **_estimate_data(summary.estimate),
        "min": _number(summary.lowest.value),
        **{f"p{p}": _number(value) for p, value in summary.percentiles.items()},
        "max": _number(summary.highest.value),
        "seeds": {rank: run.seed for rank, run in notable_runs(summary).items()},
        "histogram": [
            {"start": _number(part.start), "end": _number(part.end), "runs": part.runs}
            for part in summary.histogram
        ],
    }


def _settings(study: Study, values: Mapping[str, str]) -> Data:
    """A quantity as a number, and any other value as it was written."""
    return {
        axis.const: _number(axis.quantities[value].value) if axis.quantities else value
        for axis in study.axes
        if (value := values.get(axis.const))
    }


def _finding_data(study: Study, finding: Finding) -> Data:
    job = finding.job
    return {
        "name": job.title,
        "file": job.place.file,
        "line": job.place.line,
        "settings": _settings(study, dict(job.values)),
        "runs": finding.runs,
        "failed": finding.failed,
        "tight": finding.tight,
        "measures": {name: _summary_data(summary) for name, summary in finding.measures.items()},
        "changes": [
            {
                "from": _settings(study, {change.const: change.before}),
                "measures": {name: _estimate_data(gap) for name, gap in change.measures.items()},
            }
            for change in finding.changes
        ],
        "failures": [
            {"runs": failure.runs, "seeds": failure.seeds, "error": diagnostic_data(failure.error)}
            for failure in finding.failures
        ],
    }


def results_data(studies: Sequence[Study]) -> list[Data]:
    return [_finding_data(study, finding) for study in studies for finding in study.findings]


def solution_data(question: Question, solution: Solution, study: Study) -> Data:
    """The figures are of the `nearest` value, the answer if there is one; `all_` is of every value."""
    point = study.at(question.span.written(solution.value))
    there = point.measures[question.measure].estimate
    return {
        "scenario": study.job.title,
        "const": question.const,
        "measure": question.measure,
        "target": _number(question.target),
        "found": solution.found,
        "value": _number(solution.value if solution.found else None),
        **{name: _number(getattr(solution, name)) for name in ("low", "high", "again")},
        "nearest": _number(solution.value),
        "mean": _number(there.mean),
        "mean_low": _number(there.low),
        "mean_high": _number(there.high),
        "runs": there.runs,
        "failed": point.failed,
        "all_runs": study.runs,
        "all_failed": study.failed,
    }


def results_csv(studies: Sequence[Study]) -> str:
    """A row for each measure at each point. `change` is along the first const."""
    consts = [axis.const for study in studies[:1] for axis in study.axes]
    heading = ["scenario", *(f"const.{c}" if c in ("scenario", *_FIGURES) else c for c in consts), *_FIGURES]
    return as_csv([heading, *(row for result in results_data(studies) for row in _rows(result, consts))])


def _rows(result: Data, consts: Sequence[str]) -> Iterator[list[Any]]:
    changes: Data = next((c["measures"] for c in result["changes"] if consts[0] in c["from"]), {})
    for name, figures in result["measures"].items() or [("", {"runs": 0})]:
        gap = changes.get(name, {})
        cells = figures | {f"{rank}_seed": seed for rank, seed in figures.get("seeds", {}).items()}
        cells |= {"measure": name, "failed": result["failed"], "change": gap.get("mean")}
        cells |= {f"change_{end}": gap.get(end) for end in ("low", "high")}
        yield [result["name"], *result["settings"].values(), *map(cells.get, _FIGURES)]
