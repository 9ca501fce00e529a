"""Numbers that move with the clock, and that tell whoever compares them when the answer will change."""

from typing import TYPE_CHECKING, Any

from hoyle import numbers
from hoyle.numbers import HALF, LARGEST, ONE

if TYPE_CHECKING:
    from hoyle.runtime.world import World


class Line:
    """The number that is `start + slope * tick`, with a slope that is never 0.

    Sums of lines are lines. A comparison books the tick on which it flips for the world's reader, so any
    formula made of these predicts itself. Anything else calls `still`, which books the next tick.
    """

    __slots__ = ("slope", "start", "world")

    def __init__(self, world: "World", start: int, slope: int) -> None:
        self.world = world
        self.start = start
        self.slope = slope

    def now(self) -> int:
        return self.start + self.slope * self.world.tick

    def __add__(self, other: "int | Line") -> "int | Line":
        if isinstance(other, Line):
            start, slope = self.start + other.start, self.slope + other.slope
            return Line(self.world, start, slope) if slope else start
        return Line(self.world, self.start + other, self.slope)

    __radd__ = __add__

    def __neg__(self) -> "Line":
        return Line(self.world, -self.start, -self.slope)

    def __sub__(self, other: "int | Line") -> "int | Line":
        return self + -other

    def __rsub__(self, other: int) -> "Line":
        return Line(self.world, other - self.start, -self.slope)

    def _below(self, other: "int | Line", margin: int) -> bool:
        """Whether `self - other < margin`."""
        if isinstance(other, Line):
            start, slope = self.start - other.start - margin, self.slope - other.slope
        else:
            start, slope = self.start - other - margin, self.slope
        world = self.world
        if start + slope * world.tick < 0:
            if slope > 0:
                world.reader.expire(-(start // slope))
            return True
        if slope < 0:
            world.reader.expire(start // -slope + 1)
        return False

    def __lt__(self, other: "int | Line") -> bool:
        return self._below(other, 0)

    def __le__(self, other: "int | Line") -> bool:
        return self._below(other, 1)

    def __gt__(self, other: "int | Line") -> bool:
        return not self._below(other, 1)

    def __ge__(self, other: "int | Line") -> bool:
        return not self._below(other, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Line) and self._below(other, 1) and not self._below(other, 0)


def still(value: Any) -> Any:
    """The value as it is on this tick."""
    if type(value) is not Line:
        return value
    world = value.world
    world.reader.expire(world.tick + 1)
    return value.start + value.slope * world.tick


def scale(value: int | Line, top: int, bottom: int) -> int | Line:
    """`value * top / bottom`, rounded once. A line stays one if each of its points would round alike."""
    if isinstance(value, Line):
        if bottom and not value.slope * top % bottom and 2 * (value.start * top % bottom) != bottom:
            if not top:
                return 0
            return Line(value.world, numbers.rounded(value.start * top, bottom), value.slope * top // bottom)
        return scale(still(value), top, bottom)
    return numbers.bounded(numbers.rounded(value * top, bottom))


def times(a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int:
        p = a * b
        n = (p + HALF) // ONE if p >= 0 else -((HALF - p) // ONE)
        return n if -LARGEST <= n <= LARGEST else numbers.bounded(n)
    if a is None or b is None:
        return None
    line, factor = (a, b) if type(a) is Line else (b, a)
    return scale(line + 0, still(factor) + 0, ONE)  # The sums refuse what is no number.


def over(a: Any, b: Any) -> Any:
    return None if a is None or b is None else scale(a + 0, ONE, still(b))


def stair(line: Line, height: int) -> int:
    """The multiple of `height` at or below the line, which holds until the line leaves that stair."""
    foot = line.now() // height * height
    _ = line < foot, line < foot + height
    return foot


def remainder(a: Any, b: Any) -> Any:
    if a is None or b is None:
        return None
    b = still(b)
    if type(a) is Line and b > 0:
        return a - stair(a, b)
    return numbers.modulo(still(a) + 0, b)
