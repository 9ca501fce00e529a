"""Numbers that move with the clock, and that tell whoever compares them when the answer will change."""

from typing import Any, NamedTuple, Union

from hoyle import numbers
from hoyle.numbers import FINE, rounded
from hoyle.runtime.reactive.graph import Graph

Number = Union[int, "Line"]

_MOST_STAIRS = 200  # In one number. With more, it is worked out anew on each tick.


class Stair(NamedTuple):
    """`(start + slope * tick + stairs) * top / bottom`, rounded. `size` counts it and those inside it."""

    start: int
    slope: int
    stairs: "Stairs"
    top: int
    bottom: int
    size: int


Stairs = tuple[tuple[Stair, int], ...]  # Each with how many times it counts.


def _at(line: "Line | Stair", tick: int) -> int:
    value = line.start + line.slope * tick
    for stair, count in line.stairs:
        value += count * rounded(_at(stair, tick) * stair.top, stair.bottom)
    return value


def _smoothed(line: "Line | Stair") -> tuple[int, int, int]:
    """A straight line in fine parts of a step, as its start and slope, and how far off it can ever be."""
    start, slope, error = line.start * FINE, line.slope * FINE, 0
    for stair, count in line.stairs:
        its_start, its_slope, its_error = _smoothed(stair)
        start += its_start * stair.top // stair.bottom * count
        slope += its_slope * stair.top // stair.bottom * count
        error += (abs(its_error * stair.top // stair.bottom) + FINE * 3 // 5) * abs(count)
    return start, slope, error


class Line:
    """The number that is `start + slope * tick`, plus `stairs` if it does not move by whole steps.

    Sums and multiples of lines are lines. A comparison books for the world's reader the first tick on
    which it could flip, so any formula made of these predicts itself. Anything else calls `still`, which
    books the next tick.
    """

    __slots__ = ("graph", "slope", "stairs", "start")

    def __init__(self, graph: Graph, start: int, slope: int, stairs: Stairs = ()) -> None:
        self.graph = graph
        self.start = start
        self.slope = slope
        self.stairs = stairs

    def now(self) -> int:
        return _at(self, self.graph.tick) if self.stairs else self.start + self.slope * self.graph.tick

    def shifted(self, steps: int) -> "Line":
        return Line(self.graph, self.start + steps, self.slope, self.stairs)

    def __add__(self, other: Number) -> Number:
        if not isinstance(other, Line):
            return self.shifted(other)
        start, slope, stairs = self.start + other.start, self.slope + other.slope, self.stairs or other.stairs
        if self.stairs and other.stairs:
            counts = dict(self.stairs)
            for stair, count in other.stairs:
                counts[stair] = counts.get(stair, 0) + count
            stairs = tuple(pair for pair in counts.items() if pair[1])
            if len(stairs) > _MOST_STAIRS:
                return int(still(self)) + other.now()
        return Line(self.graph, start, slope, stairs) if slope or stairs else start

    def __radd__(self, other: int) -> Number:
        return self.shifted(other)

    def __mul__(self, other: Number) -> Number:
        factor = still(other)
        stairs = self.stairs and tuple((stair, count * factor) for stair, count in self.stairs)
        return factor and Line(self.graph, self.start * factor, self.slope * factor, stairs)

    def __rmul__(self, other: int) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -1

    def __abs__(self) -> Number:
        return -self if self < 0 else self

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: int) -> Number:
        return -self + other

    def _below(self, other: Number, margin: int) -> bool:
        """Whether `self - other < margin`."""
        if isinstance(other, Line):
            difference = self - other
            return difference._below(0, margin) if isinstance(difference, Line) else difference < margin
        graph, edge = self.graph, other + margin
        if self.stairs:
            start, slope, error = _smoothed(self)
            below = self.now() < edge
            start += error - edge * FINE if below else -error - (edge - 1) * FINE - 1
            if (start + slope * (graph.tick + 1) < 0) != below:
                graph.reader.expire(graph.tick + 1)
                return below
        else:
            start, slope = self.start - edge, self.slope
            below = start + slope * graph.tick < 0
        if below and slope > 0:
            graph.reader.expire(-(start // slope))
        elif not below and slope < 0:
            graph.reader.expire(start // -slope + 1)
        return below

    def __lt__(self, other: Number) -> bool:
        return self._below(other, 0)

    def __le__(self, other: Number) -> bool:
        return self._below(other, 1)

    def __gt__(self, other: Number) -> bool:
        return not self._below(other, 1)

    def __ge__(self, other: Number) -> bool:
        return not self._below(other, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Line) and self._below(other, 1) and not self._below(other, 0)


def still(value: Any) -> Any:
    """The value as it is on this tick."""
    if type(value) is not Line:
        return value
    value.graph.reader.expire(value.graph.tick + 1)
    return value.now()


def scale(value: Number, top: int, bottom: int) -> Number:
    """`value * top / bottom`, rounded once."""
    if not isinstance(value, Line):
        return numbers.quotient(value * top, bottom)
    if not top:
        return 0
    start, slope, stairs = value.start, value.slope, value.stairs
    if not (stairs or slope * top % bottom) and 2 * (start * top % bottom) != bottom:
        return Line(
            value.graph, rounded(start * top, bottom), slope * top // bottom
        )  # All points round alike.
    size = 1 + sum(stair.size for stair, _ in stairs)
    if size > _MOST_STAIRS:
        return scale(still(value), top, bottom)
    return Line(value.graph, 0, 0, ((Stair(start, slope, stairs, top, bottom, size), 1),))


def rounded_down(line: Line, height: int) -> int:
    """The multiple of `height` at or below the line, which holds until the line reaches another."""
    foot: int = line.now() // height * height
    _ = line < foot, line < foot + height
    return foot


def remainder(a: Number | None, b: Number | None) -> Number | None:
    if a is None or b is None:
        return None
    height: int = still(b)
    if type(a) is Line and height > 0:
        return a - rounded_down(a, height)
    return numbers.modulo(still(a), height)


def watch_now(graph: Graph) -> Number:
    """A line while the time is on a tick. Whoever read it is told when the time stops between two."""
    reader = graph.reader
    graph.between_ticks.readers[reader] = None
    if graph.step or graph.now != graph.tick * graph.clock:
        reader.expire(graph.tick + 1)
        return graph.now
    return Line(graph, 0, graph.clock)
