"""Choosing scenarios by their titles, and what came of each, as data and as text."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import ir
from hoyle.diagnostics import Diagnostic, Place
from hoyle.output.diagnostics import diagnostic_data, place_data, render_diagnostic
from hoyle.output.rounding import brief_duration, brief_number, number_data
from hoyle.output.terminal import paint, plain

if TYPE_CHECKING:
    from hoyle.testing.scenarios import Outcome


def matches(title: str, words: str | None) -> bool:
    """Whether a title holds every one of the words, in any case and order."""
    return all(word in title.casefold() for word in (words or "").casefold().split())


class Result(NamedTuple):
    """An outcome without its world. `place` is the scenario's, and `failed_at` the failure's."""

    name: str
    place: Place
    passed: bool
    message: str | None
    failed_at: Place | None
    measures: dict[str, int]
    errors: list[Diagnostic]
    seconds: float = 0
    measure_types: Mapping[str, ir.Type] = {}

    @classmethod
    def of(cls, outcome: "Outcome", seconds: float = 0) -> "Result":
        return cls(
            outcome.scenario.name,
            outcome.scenario.place,
            outcome.passed,
            outcome.message or None,
            outcome.place,
            dict(outcome.measures),
            list(outcome.errors),
            seconds,
            dict(outcome.world.measure_types),
        )

    def shown_measures(self, number: Callable[[int], str] = brief_number) -> dict[str, str]:
        """Each as what it is: a bool, a duration or a number."""

        def shown(value: int, kind: ir.Type | None) -> str:
            if kind == ir.BOOL:
                return "true" if value else "false"
            return brief_duration(value) if kind == ir.DURATION else number(value)

        return {name: shown(value, self.measure_types.get(name)) for name, value in self.measures.items()}


def result_data(result: Result) -> dict[str, Any]:
    return {
        "name": result.name,
        "file": result.place.file,
        "line": result.place.line,
        "status": "passed" if result.passed else "failed",
        "message": result.message,
        "measures": {name: number_data(value) for name, value in result.measures.items()},
        "failed_at": result.failed_at and place_data(result.failed_at),
        "errors": [diagnostic_data(error) for error in result.errors],
    }


def render_result(result: Result) -> str:
    """One line, with the measures."""
    verdict = paint("passed", "good") if result.passed else paint("FAILED", "bad")
    measures = ", ".join(f"{name} = {figure}" for name, figure in result.shown_measures().items())
    return f"{verdict}  {plain(result.name)}  {paint(measures and f'({measures})', 'faint')}".rstrip()


def render_failure(result: Result, texts: Mapping[str, str]) -> str:
    """Each thing that went wrong in a scenario, in order."""
    heading = paint("failed", "bad") + paint(f": {result.name}", "strong")
    lines = (line for error in result.errors for line in render_diagnostic(error, texts).split("\n"))
    return "\n  ".join([heading, *lines])
