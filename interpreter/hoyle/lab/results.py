"""Choosing scenarios by their titles, and what came of each, as data and as text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from hoyle import numbers
from hoyle.diagnostics import Diagnostic, Place
from hoyle.lab.rendering import diagnostic_data, place_data, render_diagnostic
from hoyle.lab.terminal import paint, plain

if TYPE_CHECKING:
    from hoyle.lab.scenarios import Outcome

# The intervals at which an axis of time may be marked.
ROUND_TIMES = [
    count * numbers.UNITS[unit]
    for unit, counts in (
        ("ms", (1, 10, 50, 100, 250, 500)),
        ("s", (1, 2, 5, 10, 15, 30)),
        ("min", (1, 2, 5, 10, 15, 30)),
        ("h", (1, 2, 3, 6, 12)),
        ("d", [lead * 10**power for power in range(15) for lead in (1, 2, 5)]),
    )
    for count in counts
]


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
        )


def number_data(steps: int) -> int | float:
    whole, part = divmod(steps, numbers.ONE)
    return numbers.to_float(steps) if part else whole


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


def _shortened(steps: int, decimals: int) -> int:
    """To so many decimals, or more where those would show fewer than two digits."""
    while decimals < 9 and abs(steps) * 10**decimals < 10 * numbers.ONE:
        decimals += 1
    last_digit: int = numbers.ONE // 10**decimals
    return numbers.rounded(steps, last_digit) * last_digit


def brief_number(steps: int, decimals: int = 4) -> str:
    return numbers.show_number(_shortened(steps, decimals))


def brief_duration(steps: int) -> str:
    return numbers.show_duration(_shortened(steps, 3))


def render_result(result: Result) -> str:
    """One line, with the measures."""
    verdict = paint("passed", "good") if result.passed else paint("FAILED", "bad")
    measures = ", ".join(f"{name} = {brief_number(value)}" for name, value in result.measures.items())
    return f"{verdict}  {plain(result.name)}  {paint(measures and f'({measures})', 'faint')}".rstrip()


def render_failure(result: Result, texts: Mapping[str, str]) -> str:
    """Each thing that went wrong in a scenario, in order."""
    heading = paint("failed", "bad") + paint(f": {result.name}", "strong")
    lines = (line for error in result.errors for line in render_diagnostic(error, texts).split("\n"))
    return "\n  ".join([heading, *lines])
