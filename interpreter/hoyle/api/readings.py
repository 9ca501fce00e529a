"""Lets `thing["p"] += 1` in Python change the stored value, as `p += 1` does in rules, and a number
that is handed straight back keep all its digits."""

import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from hoyle.numbers import ONE, SMALLEST, rounded

EXACT_AS_FLOAT = 1_000 * ONE  # Up to here a float tells each step from the next, with room to spare.


def _in_place(operate: Callable[[Any, Any], Any]) -> Callable[["Reading", Any], Any]:
    def method(reading: "Reading", other: Any) -> Any:
        shown = operate(float(reading), other)
        try:
            exact: Fraction | float = (
                Fraction(other.steps, ONE) if isinstance(other, Exact) else Fraction(str(other))
            )
            exact = float(exact) if operate is pow else exact
            steps, stored = (
                rounded(*(operate(Fraction(each, ONE), exact) * ONE).as_integer_ratio())
                for each in (reading.steps, reading.stored)
            )
            return Changed(steps, reading.prop, stored)
        except (ArithmeticError, AttributeError, TypeError, ValueError):
            return shown

    return method


class Exact(float):
    """A number of the rules that no float holds. Handed back to them, it stands for its `steps`."""

    __slots__ = ("steps",)
    steps: int

    def __new__(cls, steps: int) -> Self:
        number = float.__new__(cls, steps / ONE)
        number.steps = steps
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def as_float(steps: int) -> float:
    size = abs(steps)
    if SMALLEST <= size <= EXACT_AS_FLOAT or (size < ONE << 53 and not steps % ONE):
        return steps / ONE
    return Exact(steps)


class Reading(Exact):
    """An effective value that is not the stored one, or that no float holds. `prop` says whose it is.

    It is a plain float to all but `+=` and its kin, which carry the stored value along, in steps.
    """

    __slots__ = ("prop", "stored")
    prop: object
    stored: int

    def __new__(cls, steps: int, prop: object, stored: int) -> Self:
        reading = float.__new__(cls, steps / ONE)
        reading.steps, reading.prop, reading.stored = steps, prop, stored
        return reading

    __iadd__, __isub__, __imul__ = map(_in_place, (operator.add, operator.sub, operator.mul))
    __itruediv__, __ifloordiv__ = map(_in_place, (operator.truediv, operator.floordiv))
    __imod__, __ipow__ = _in_place(operator.mod), _in_place(pow)


class Changed(Reading):
    """What `+=` gives. Written to the prop that it came from, it stands for its `stored`."""

    __slots__ = ()


def plain_steps(value: object) -> int | None:
    """The steps of an `int` or a `float` that is well within the limits."""
    if type(value) is float:
        size = abs(scaled := value * ONE)
        if SMALLEST < size < 1e30 or not size:
            steps = round(scaled)
            # Float arithmetic serves wherever its error cannot have missed the nearest step.
            if abs(scaled - steps) + size * 2.3e-16 < 0.5:
                return steps
            top, bottom = Decimal(repr(value)).as_integer_ratio()
            return rounded(top * ONE, bottom)
    elif type(value) is int and -1e15 < value < 1e15:
        return value * ONE
    return None
