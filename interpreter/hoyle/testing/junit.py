"""Results as JUnit XML: a suite for each file, and a case for each scenario."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hoyle.diagnostics import Diagnostic, Place
from hoyle.numbers import show_number
from hoyle.output.diagnostics import render_diagnostic
from hoyle.output.terminal import plain, unstyle
from hoyle.testing.results import Result, render_failure


def junit_xml(results: Sequence[Result], errors: Sequence[Diagnostic], texts: Mapping[str, str]) -> str:
    """`errors` is all else that fails the command. Each is a case too, so that the file is not green."""
    root = Element("testsuites", name="hoyle")
    suites: dict[str, Element] = {}

    def add_case(name: str, place: Place, seconds: float) -> Element:
        file = plain(place.file) or "hoyle"
        if file not in suites:
            suites[file] = SubElement(root, "testsuite", name=file, skipped="0")
        about = {"name": plain(name), "classname": file}
        if place.file:
            about |= {"file": file, "line": str(place.line)}
        return SubElement(suites[file], "testcase", about, time=f"{seconds:.3f}")

    for error in errors:
        case = add_case(f"{error.code} at line {error.line}" if error.file else error.code, error.place, 0)
        fault = SubElement(case, "error", type=error.code, message=plain(error.message))
        fault.text = unstyle(render_diagnostic(error, texts))
    for result in results:
        case = add_case(result.name, result.place, result.seconds)
        if not result.passed:
            message = plain((result.message or "").split("\n")[0])
            fault = SubElement(case, "failure", type="failed-scenario", message=message)
            fault.text = unstyle(render_failure(result, texts))
        if result.measures:
            lines = (f"{name} = {figure}" for name, figure in result.shown_measures(show_number).items())
            SubElement(case, "system-out").text = "\n".join(lines)
    for group in (root, *suites.values()):
        for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(key, str(len(list(group.iter(tag)))))
        group.set("time", f"{sum(float(case.attrib['time']) for case in group.iter('testcase')):.3f}")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
