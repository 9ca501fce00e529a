"""The report of a simulation: curves, distributions and failures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hoyle.output.diagnostics import render_diagnostic
from hoyle.sim.jobs import where
from hoyle.sim.reports import wording
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Finding
from hoyle.web import figures
from hoyle.web.page import Page, from_terminal, table, tag


class Setup(NamedTuple):
    """What a page says beside its studies. `stops` are why the runs ended early; the rest is of a solve."""

    command: str
    texts: Mapping[str, str]
    stops: Sequence[str] = ()
    answer: Sequence[str] = ()
    target: int | None = None


def sim_page(studies: Sequence[Study], setup: Setup) -> str:
    page = Page()
    articles = [tag("article", _study(page, study, setup)) for study in studies]
    return page.html(studies[0].job.title, articles, setup.command)


def _study(page: Page, study: Study, setup: Setup) -> Iterator[Element]:
    yield tag("header", tag("h1", study.job.title), tag("p.faint", wording.extent(study)))
    for caution in (*setup.stops, *wording.cautions(study)):
        yield tag("p.caution", caution)
    if setup.answer:
        yield tag("div.answer", (tag("p", line) for line in setup.answer))
    if len(study.findings) == 1:
        yield _point(page, study.findings[0])
    else:
        curves = [tag("section.card", _curves(page, study, name, setup.target)) for name in study.units]
        yield tag("div.cards", curves)
        choices = [tag("option", where(finding.job.values)) for finding in study.findings]
        points = [_point(page, finding) for finding in study.findings]
        middle = (len(points) - 1) // 2
        choices[middle].set("selected", "")
        for other in points[:middle] + points[middle + 1 :]:
            other.set("hidden", "")
        heading = tag("label.heading", tag("h2", "The runs at"), tag("select", choices, autocomplete="off"))
        yield tag("div.choice", heading, points)
    yield from _failures(study, setup)


def _curves(page: Page, study: Study, name: str, target: int | None) -> Iterator[Element]:
    yield tag("h3", name, tag("span.faint", "the mean, with its 95% interval"))
    yield page.chart(figures.sweep(study, name, target), f"{name} against {study.axes[0].const}")
    curves = study.curves()
    for curve in curves:
        caption = tag("summary", where(curve[0].job.values[1:]) or "The figures")
        unfolded = {"open": ""} if len(curves) == 1 else {}
        yield tag("details", caption, table(wording.curve_table(curve, name)), **unfolded)


def _point(page: Page, finding: Finding) -> Element:
    cards = []
    for name, summary in finding.measures.items():
        notable = wording.notable_runs(summary).items()
        runs = [[rank, wording.value(run.value, summary.unit), str(run.seed)] for rank, run in notable]
        card = tag(
            "section.card",
            tag("h3", name, tag("span", wording.mean(summary.estimate, summary.unit))),
            page.chart(figures.distribution(summary), f"the distribution of {name}"),
            [tag("p.faint", wording.spread(summary))] * (summary.unit != "bool"),
            table([[f"of {summary.estimate.runs:,}", name, "seed"], *runs]),
        )
        cards.append(card)
    replay = tag("p.faint", "Replay one: ", tag("code", finding.job.replay("SEED")))
    return tag("div.chosen", tag("div.cards", cards), replay)


def _failures(study: Study, setup: Setup) -> Iterator[Element]:
    for way in study.ways_of_failing():
        finding, first = way[0]
        yield tag(
            "section.card",
            tag("h3.bad", "Failed runs"),
            from_terminal(render_diagnostic(first.error, setup.texts)),
            tag("ul", (tag("li", wording.failed_runs(*each)) for each in way)),
            tag("p.faint", "Replay it: ", tag("code", finding.job.replay(first.seeds[0]))),
        )
