"""What a search found, for a reader and as data."""

from collections.abc import Mapping

from hoyle.explore.search import Search
from hoyle.output.diagnostics import place_data, render_diagnostic
from hoyle.output.terminal import counted, paint


def search_data(search: Search) -> dict[str, object]:
    findings = [
        {
            "code": f.error.code,
            "message": f.error.message,
            **place_data(f.error.place),
            "scenario": f.scenario,
        }
        for f in search.findings
    ]
    return {"runs": search.runs, "findings": findings, "unreached": search.coverage.data()["missed"]}


def render_search(search: Search, texts: Mapping[str, str]) -> str:
    parts = []
    for finding in search.findings:
        when = f"{counted(finding.steps, 'step')} after" if finding.steps else "Inside"
        lead = paint(f'{when} "{finding.after}". To see it, put this beside the rules:', "strong")
        scenario = "\n".join(paint(line, None) for line in finding.scenario.splitlines())
        parts += [render_diagnostic(finding.error, texts), lead, scenario]
    count = len(search.findings)
    verdict = paint(counted(count, "finding"), "bad") if count else paint("nothing broke", "good")
    played = (
        f"Played {counted(search.runs, 'run')} from {counted(len(search.scenarios), 'scenario')}: {verdict}"
    )
    return "\n\n".join([*parts, search.coverage.render("Never reached:") + "\n" + played])
