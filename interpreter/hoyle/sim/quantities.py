"""Numbers, percentages and durations as they are typed in an option, and as figures are shown."""

from typing import NamedTuple

from hoyle import numbers
from hoyle.numbers import ONE, SMALLEST
from hoyle.output.rounding import ROUND_TIMES, VAST, to_multiple
from hoyle.program import WrongCall
from hoyle.sim.jobs import Unit
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_expression


class Quantity(NamedTuple):
    """A value in steps, and how it was written."""

    value: int
    is_duration: bool = False
    is_percentage: bool = False

    @classmethod
    def read(cls, text: str, clock: int) -> "Quantity":
        node, mistakes = parse_expression(text.strip(), "")
        sign = 1
        if isinstance(node, nodes.Unary) and node.op == "-":
            node, sign = node.operand, -1
        if mistakes and mistakes[0].code in ("limit", "bad-number", "decimal-comma"):
            raise WrongCall(f"`{text}` cannot be used: {mistakes[0].message}", mistakes[0].help)
        if mistakes or not isinstance(node, nodes.Number | nodes.Duration):
            raise WrongCall(f"`{text}` is not a number or a duration", "write one as `12.5`, `30%` or `2h`")
        if isinstance(node, nodes.Number):
            return cls(sign * node.value, is_percentage="%" in text)
        return cls(sign * (numbers.rounded(node.value * clock, ONE) if node.ticks else node.value), True)

    def __str__(self) -> str:
        """As an expression, which gives just this value."""
        if abs(self.value) >= VAST and not (self.value % ONE or self.is_duration or self.is_percentage):
            return _with_exponent(self.value // ONE)
        if self.is_duration:
            for unit, size in numbers.UNITS.items():
                if abs(self.value) >= size and not self.value % size:
                    return f"{self.value // size}{unit}"
            return f"{numbers.show_number(self.value)}s"
        return numbers.show_number(self.value * (100 if self.is_percentage else 1)) + "%" * self.is_percentage


def round_size(least: int, is_duration: bool = False) -> int:
    """The smallest round number, or round time, that is at least so much."""
    plain = [lead * _last_digit(least, 1) for lead in (1, 2, 5, 10)]
    sizes = ROUND_TIMES if is_duration and least <= ROUND_TIMES[-1] else plain
    return next(size for size in sizes if size >= least)


def _last_digit(value: int, digits: int) -> int:
    """What the last of so many significant digits is worth."""
    return int(SMALLEST * 10 ** max(0, len(str(abs(value) // SMALLEST)) - digits))


def time_unit(largest: int) -> tuple[int, str]:
    """The size and name of a unit that suits durations up to this."""
    name = next((name for name in ("d", "h", "min") if abs(largest) >= 2 * numbers.UNITS[name]), "s")
    return numbers.UNITS[name], name


def figure(value: int, unit: Unit, digits: int = 4, like: int = 0) -> str:
    """To so many significant digits. A bool's mean is a percentage, and a duration has the unit of `like`."""
    if unit == "bool":
        from_end = min(abs(value), ONE - abs(value))
        places = next((places for places in range(1, 6) if from_end * 200 * 10**places >= ONE), 6)
        return numbers.show_number(to_multiple(value * 100, ONE // 10**places)) + "%"
    size, suffix = time_unit(like or value) if unit == "duration" else (ONE, "")
    value = numbers.rounded(value * ONE, size)
    last = _last_digit(value, digits)
    if abs(value) >= VAST:
        return _with_exponent(to_multiple(value, max(last, ONE)) // ONE) + suffix
    return numbers.show_number(to_multiple(value, min(last, ONE))) + suffix


def _with_exponent(whole: int) -> str:
    digits = str(abs(whole))
    return "-" * (whole < 0) + f"{digits[0]}.{digits[1:]}".rstrip("0").rstrip(".") + f"e{len(digits) - 1}"
