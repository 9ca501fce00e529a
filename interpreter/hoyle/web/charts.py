"""The data of charts, as blocks. `frontend/src/charts/data.ts` says what each field means."""

from collections.abc import Iterable, Mapping, Sequence

from hoyle.numbers import show_number, to_float
from hoyle.output.terminal import counted
from hoyle.sim.intervals import Estimate
from hoyle.sim.jobs import Unit
from hoyle.sim.reports import wording
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Finding
from hoyle.timeline.recording import Series
from hoyle.web.blocks import Block

_UNITS = {"number": "number", "duration": "duration", "bool": "percent"}


def _exact(steps: int | None) -> str | None:
    return None if steps is None else show_number(steps)


def _float(steps: int | None) -> float | None:
    return None if steps is None else to_float(steps)


def over_time(series: Series, end: int) -> Block:
    """A prop, over the bands of its stages."""
    return {
        "is": "series",
        "title": series.title,
        "unit": "duration" if series.is_duration else "number",
        "by": series.by,
        "end": _exact(end),
        "tick": _exact(series.tick),
        "points": [list(map(_exact, point)) for point in series.points],
        "spans": [list(map(_exact, span)) for span in series.spans],
        "stages": [band._asdict() | {"start": _exact(band.start)} for band in series.bands],
    }


def distribution(finding: Finding, name: str) -> Block:
    """A histogram of one measure, with its lowest, median and highest runs."""
    summary = finding.measures[name]
    bins, unit = summary.histogram, summary.unit
    labels = [wording.bin_label(part, unit) for part in bins]
    is_named = unit == "bool" or len(bins) == 1
    return {
        "is": "distribution",
        "title": name,
        "note": f"mean {wording.mean(summary.estimate, unit)}",
        "unit": _UNITS[unit],
        "names": labels if is_named else None,
        "mean": None if is_named else to_float(summary.estimate.mean),
        "bins": [
            {
                "start": at if is_named else to_float(part.start),
                "end": at if is_named else to_float(part.end),
                "runs": part.runs,
                "text": f"{labels[at]}: {part.runs:,} of {counted(summary.estimate.runs, 'run')}",
            }
            for at, part in enumerate(bins)
        ],
        "runs": [
            {
                "rank": rank,
                "text": wording.value(run.value, unit),
                "seed": str(run.seed),
                "values": finding.job.values,
                "command": finding.job.replay(run.seed),
            }
            for rank, run in wording.notable_runs(summary).items()
        ],
    }


def curves(
    title: str,
    unit: Unit,
    along: str,
    places: Mapping[str, int] | Sequence[str],
    lines: Mapping[str, Iterable[tuple[str, Estimate]]],
    x_unit: Unit = "number",
    target: int | None = None,
) -> Block:
    """Each line has an estimate at some of the `places`, which are names, or names with values in steps."""
    is_scaled = isinstance(places, Mapping)
    x = {
        name: to_float(places[name]) if isinstance(places, Mapping) else at for at, name in enumerate(places)
    }

    def point(place: str, found: Estimate) -> dict[str, object]:
        heights = {"y": to_float(found.mean), "low": _float(found.low), "high": _float(found.high)}
        return {"x": x[place], **heights, "text": f"{along} = {place}: {wording.mean(found, unit)}"}

    return {
        "is": "curves",
        "title": title,
        "note": "the mean, with its 95% interval" + "; the target is dashed" * (target is not None),
        "along": along,
        "xUnit": _UNITS[x_unit],
        "names": None if is_scaled else list(places),
        "unit": _UNITS[unit],
        "target": _float(target),
        "curves": [
            {"name": name, "points": [point(*each) for each in sorted(line, key=lambda each: x[each[0]])]}
            for name, line in lines.items()
        ],
    }


def sweep(study: Study, name: str, target: int | None = None) -> Block:
    """A measure along the first const: one curve for each mix of the other consts."""
    axis = study.axes[0]
    lines = {
        curve[0].other_consts: [
            (found.position, found.measures[name].estimate) for found in curve if name in found.measures
        ]
        for curve in study.curves()
    }
    x_unit: Unit = "bool" if any(each.is_percentage for each in axis.quantities.values()) else "number"
    if any(each.is_duration for each in axis.quantities.values()):
        x_unit = "duration"
    places = {value: quantity.value for value, quantity in axis.quantities.items()}
    order = [found.position for found in wording.ranked(study.curves()[0], axis, name)]
    names = list(dict.fromkeys([*order, *axis.values]))
    return curves(name, study.units[name], axis.const, places or names, lines, x_unit, target)
