"""Lets `thing["p"] += 1` in Python change the stored value, as `p += 1` does in rules."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hoyle.numbers import ONE, rounded


def _in_place(operate: Callable[[Any, Any], Any]) -> Callable[["Reading", Any], Any]:
    def method(reading: "Reading", other: Any) -> Any:
        shown = operate(float(reading), other)
        try:
            exact = Fraction(str(other))
            stored = operate(Fraction(reading.stored, ONE), float(exact) if operate is pow else exact) * ONE
            return Changed(shown, reading.prop, rounded(*stored.as_integer_ratio()))
        except (ArithmeticError, AttributeError, TypeError, ValueError):
            return shown

    return method


class Reading(float):
    """An effective value that is not the stored one, or that no float holds. `prop` says whose it is.

    It is a plain float to all but `+=` and its kin, which carry the stored value along, in steps.
    """

    __slots__ = ("prop", "stored")
    prop: object
    stored: int

    def __new__(cls, shown: float, prop: object, stored: int) -> "Reading":
        reading = super().__new__(cls, shown)
        reading.prop, reading.stored = prop, stored
        return reading

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)

    __iadd__, __isub__, __imul__ = map(_in_place, (operator.add, operator.sub, operator.mul))
    __itruediv__, __ifloordiv__ = map(_in_place, (operator.truediv, operator.floordiv))
    __imod__, __ipow__ = _in_place(operator.mod), _in_place(pow)


class Changed(Reading):
    """What `+=` gives. Written to the prop that it came from, it stands for its `stored`."""

    __slots__ = ()
