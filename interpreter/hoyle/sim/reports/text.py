"""A study drawn for a terminal: histograms for one point, and tables and curves for a sweep."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from plotille import Canvas  # type: ignore[import-untyped]

from hoyle.numbers import rounded
from hoyle.output.diagnostics import render_diagnostic
from hoyle.output.terminal import counted, pad, paint, plain, table, width
from hoyle.sim.jobs import Unit
from hoyle.sim.quantities import figure
from hoyle.sim.reports import wording
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Finding, Summary
from hoyle.sim.sweeps import Axis

_BAR = 40
_CURVE_COLUMNS = 56
_CURVE_ROWS = 7
_CURVES_DRAWN = 6
_FAILURES_LISTED = 6


def render_study(study: Study, texts: Mapping[str, str]) -> str:
    lines = [paint(study.job.title, "strong"), paint(wording.extent(study), "faint")]
    if len(study.findings) > 1:
        lines += _sweep(study)
    elif measures := study.findings[0].measures:
        for name, summary in measures.items():
            lines += ["", *_distribution(name, summary, study.findings[0].runs)]
        lines += ["", paint(f"Replay one: {study.job.replay('SEED')}", "faint")]
    lines += _failures(study, texts)
    lines += [f"\n{paint(caution, 'warn')}" for caution in wording.cautions(study)]
    return "\n".join(lines)


def _distribution(name: str, summary: Summary, runs: int) -> Iterator[str]:
    unit, found = summary.unit, summary.estimate
    given = f", in the {counted(found.runs, 'run')} that gave it" * (found.runs < runs)
    if unit != "bool" and summary.lowest == summary.highest:
        each = wording.value(found.mean, unit)
        yield f"{paint(name, 'strong')}  always {each}{given}"
        return
    yield f"{paint(name, 'strong')}  {wording.mean(found, unit)}{given}"
    if unit != "bool":
        yield "  " + paint(wording.spread(summary), "faint")
    tallest = max(part.runs for part in summary.histogram)
    bars = [
        (
            wording.bin_label(part, unit),
            f"{part.runs:,}",
            paint("█" * -(-part.runs * _BAR // tallest), "name"),
        )
        for part in summary.histogram
    ]
    yield from table(bars, left=[2])
    notable = wording.notable_runs(summary).items()
    yield from table(
        [
            [paint(cell, "faint") for cell in (rank, wording.value(run.value, unit), f"seed {run.seed}")]
            for rank, run in notable
        ],
        left=[0, 2],
    )


def _sweep(study: Study) -> Iterator[str]:
    curves = study.curves()
    for name, unit in study.units.items():
        found = [finding.measures[name].estimate for finding in study.findings if name in finding.measures]
        ends = [end for each in found for end in (each.low, each.mean, each.high) if end is not None]
        for curve in curves:
            others = curve[0].other_consts
            yield "\n" + paint(name, "strong") + plain(others and f", with {others}")
            heading, *rows = wording.curve_table(curve, study.axes[0], name)
            yield from table(
                [[paint(c, "faint") for c in heading], *([plain(c) for c in row] for row in rows)]
            )
            is_ranking = study.axes[0].baseline is not None and not study.axes[0].quantities
            if len(curves) <= _CURVES_DRAWN and min(ends) < max(ends) and len(curve) > 1 and not is_ranking:
                yield ""
                yield from _curve(curve, study.axes[0], name, unit, min(ends), max(ends))


def _curve(curve: Sequence[Finding], axis: Axis, name: str, unit: Unit, low: int, high: int) -> Iterator[str]:
    """The means, joined if the const is a quantity, each with its interval as an upright stroke."""
    labels = [finding.position for finding in curve]
    places = [axis.quantities[label].value if axis.quantities else at for at, label in enumerate(labels)]
    first, length = min(places), max(places) - min(places) or 1
    columns = [rounded((place - first) * (2 * _CURVE_COLUMNS - 3), length) + 1 for place in places]
    canvas = Canvas(_CURVE_COLUMNS, _CURVE_ROWS, xmax=2 * _CURVE_COLUMNS, ymax=4 * _CURVE_ROWS)

    def height(value: int) -> int:
        return rounded((value - low) * (4 * _CURVE_ROWS - 1), high - low)

    means = []
    for column, finding in zip(columns, curve, strict=True):
        if name in finding.measures:
            _, mean, least, most, _ = finding.measures[name].estimate
            means.append((column, height(mean)))
            canvas.line(column - 1, height(mean), column + 1, height(mean))
            if least is not None and most is not None:
                canvas.line(column, height(least), column, height(most))
    for here, there in pairwise(sorted(means) if axis.quantities else ()):
        canvas.line(*here, *there)

    scale = [figure(high, unit), *[""] * (_CURVE_ROWS - 2), figure(low, unit)]
    margin = max(map(len, scale)) + 2
    for label, row in zip(scale, canvas.plot("\n").replace("\u2800", " ").split("\n"), strict=True):
        yield f"{label:>{margin}} {paint('┤' if label else '│', 'faint')}{paint(row.rstrip(), 'name')}"
    marks = {column // 2: plain(label) for column, label in sorted(zip(columns, labels, strict=True))}
    line = "".join("┬" if column in marks else "─" for column in range(_CURVE_COLUMNS))
    below = ""
    for column, label in marks.items():
        if not below or width(below) < column:
            below = pad(below, column) + label
    yield " " * (margin + 1) + paint(f"└{line}", "faint")
    yield " " * (margin + 2) + paint(below, "faint")


def _failures(study: Study, texts: Mapping[str, str]) -> Iterator[str]:
    """Each way of failing is explained once, and then counted at each point."""
    for way in study.ways_of_failing():
        finding, first = way[0]
        yield "\n" + render_diagnostic(first.error, texts)
        for each in way[:_FAILURES_LISTED]:
            yield f"  {paint('failed', 'bad')} {plain(wording.failed_runs(*each))}"
        if more := way[_FAILURES_LISTED:]:
            yield f"  and at {counted(len(more), 'more point')}, which --format json lists"
        yield paint(f"  Replay it: {finding.job.replay(first.seeds[0])}", "faint")
