"""The report of a simulation: curves, distributions and failures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hoyle.output.diagnostics import render_diagnostic
from hoyle.sim.jobs import where
from hoyle.sim.reports import wording
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Finding
from hoyle.web import blocks, charts
from hoyle.web.blocks import Block
from hoyle.web.page import page


class Setup(NamedTuple):
    """What a page says beside its studies. `stops` are why the runs ended early; the rest is of a solve."""

    command: str
    texts: Mapping[str, str]
    stops: Sequence[str] = ()
    answer: Sequence[str] = ()
    target: int | None = None
    best: str | None = None


def sim_page(studies: Sequence[Study], setup: Setup) -> str:
    content = (
        block for at, study in enumerate(studies) for block in _study(study, setup, f"point{at or ''}")
    )
    return page(studies[0].job.title, content, setup.command)


def _study(study: Study, setup: Setup, key: str) -> Iterator[Block]:
    yield blocks.title(study.job.title, wording.extent(study))
    for caution in (*setup.stops, *wording.cautions(study)):
        yield blocks.text(caution, "notice")
    if setup.answer:
        yield blocks.group("answer", map(blocks.text, setup.answer))
    yield from findings(study, key, setup.target, setup.best)
    yield from _failures(study, setup)


def findings(study: Study, key: str, target: int | None = None, best: str | None = None) -> Iterator[Block]:
    """The curves, and the runs at one point, which the address keeps under `key`."""
    points = study.findings
    if len(points) == 1:
        yield from _point(points[0])
    else:
        yield blocks.group("cards", (blocks.card(*_curves(study, name, target)) for name in study.units))
        first = points.index(study.at(best)) if best else (len(points) - 1) // 2
        yield blocks.choice("The runs at", key, {where(f.job.values): _point(f) for f in points}, first)


def _curves(study: Study, name: str, target: int | None) -> Iterator[Block]:
    yield charts.sweep(study, name, target)
    tables = []
    for curve in study.curves():
        others = curve[0].other_consts
        tables += [blocks.text(others)] * bool(others)
        tables.append(
            blocks.table(wording.curve_table(curve, study.axes[0], name), f"{name} {others}".strip())
        )
    yield tables[0] if len(tables) == 1 else blocks.fold("The figures", *tables)


def distribution(finding: Finding, name: str) -> Block:
    summary = finding.measures[name]
    spread = [blocks.text(wording.spread(summary), "faint")] * (summary.unit != "bool")
    return blocks.card(charts.distribution(finding, name), *spread)


def _point(finding: Finding) -> list[Block]:
    cards = (distribution(finding, name) for name in finding.measures)
    return [blocks.group("cards", cards), blocks.text(f"Replay one: {finding.job.replay('SEED')}", "faint")]


def _failures(study: Study, setup: Setup) -> Iterator[Block]:
    for way in study.ways_of_failing():
        finding, first = way[0]
        yield blocks.card(
            blocks.heading("Failed runs"),
            blocks.failure(render_diagnostic(first.error, setup.texts)),
            *(blocks.text(wording.failed_runs(*each)) for each in way),
            blocks.command(finding.job.replay(first.seeds[0])),
        )
