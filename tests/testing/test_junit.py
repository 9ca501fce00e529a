"""JUnit XML, as a stock reader sees it."""

from junitparser import Error, Failure, JUnitXml

from hoyle.diagnostics import NOWHERE, Diagnostic, Place
from hoyle.numbers import ONE
from hoyle.testing.junit import junit_xml
from hoyle.testing.results import Result

A, B = (Place(file, 2, 1, 2, 5) for file in ("a.hoyle", "b.hoyle"))


def test_results_and_errors_are_cases_in_suites_by_file():
    results = [
        Result("fine", A, True, None, None, {"hours": ONE // 2}, []),
        Result('<b>&"水"]]>\x01', A, False, "3 < 4\nat 2h", A, {}, [Diagnostic("x", "at 2h", A)]),
    ]
    report = JUnitXml.fromstring(junit_xml(results, [Diagnostic("syntax", "a \x00", B)], {}).encode())
    assert (report.tests, report.failures, report.errors) == (3, 1, 1)
    suites = {suite.name: list(suite) for suite in report}
    (fine, failed), (broken,) = suites["a.hoyle"], suites["b.hoyle"]
    assert (fine.is_passed, fine.system_out) == (True, "hours = 0.5")
    assert failed.name == '<b>&"水"]]>\\x01'
    assert [(type(r), r.message) for r in failed.result] == [(Failure, "3 < 4")]
    assert "at 2h" in failed.result[0].text
    assert [type(r) for r in broken.result] == [Error]


def test_an_error_with_no_place_claims_none():
    (suite,) = JUnitXml.fromstring(junit_xml([], [Diagnostic("no-scenario", "none", NOWHERE)], {}).encode())
    (case,) = suite
    assert (suite.name, case.name, b"line=" in case.tostring()) == ("hoyle", "no-scenario", False)
