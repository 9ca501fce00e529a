"""The values that a const is given in turn, and the grid that several consts make."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from hoyle import ir, limits, numbers
from hoyle.api.values import visible_name
from hoyle.diagnostics import errors_in
from hoyle.model.analysis import is_fixed
from hoyle.program import Loaded, WrongCall
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.sim.jobs import Values
from hoyle.sim.quantities import Quantity, figure, round_size
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_expression
from hoyle.testing.spelling import type_literal
from hoyle.values import TYPE, Symbol

_WHOLE_STEPS = 20
_ROUND_STEPS = 10
_EACH = re.compile(r"each(?:\s+|(?=\[))")
_NUMBER = re.compile(r"\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?")
_DASHED = re.compile(r"([0-9][\w.%]*)(?<![eE]) ?[-–] ?([0-9][\w.%]*)")


class Span(NamedTuple):
    """`first..last`, or `first..last:step`. `first` knows how they were written."""

    first: Quantity
    last: int
    step: int | None

    @classmethod
    def read(cls, text: str, clock: int) -> "Span":
        first, dots, rest = text.partition("..")
        if not dots:
            raise WrongCall(f"`{text}` is not a range", "write one as `0..8`, or with a step, `0..8:2`")
        start, end, *step = parts = [Quantity.read(part, clock) for part in (first, *rest.split(":", 1))]
        is_duration = any(part.is_duration for part in parts)
        if any(part.value and part.is_duration != is_duration for part in parts):
            raise WrongCall(f"`{text}` mixes numbers and durations", "give each part its unit")
        if end.value < start.value:
            raise WrongCall(f"`{text}` runs backwards", "give the lower end first")
        if step and step[0].value <= 0:
            raise WrongCall(f"the step of `{text}` must be above 0")
        start = Quantity(start.value, is_duration, any(part.is_percentage for part in parts))
        return cls(start, end.value, step[0].value if step else None)

    def written(self, value: int) -> str:
        return str(self.first._replace(value=value))


class Axis(NamedTuple):
    """A const and its values, as expressions. `quantities` has them too, if all are numbers or durations.

    With a `baseline`, which is one of the values, each is compared with that, and not with the one before.
    """

    const: str
    values: tuple[str, ...]
    quantities: dict[str, Quantity]
    baseline: str | None = None

    @classmethod
    def read(cls, const: str, text: str, clock: int) -> "Axis":
        items = _items(text)
        if len(items) == 1 and ".." in text and text[0] not in '"[':
            items = _stepped(text, clock)
        if len(items) == 1 and (dashed := _DASHED.fullmatch(items[0])):
            advice = f"a range is written `{dashed[1]}..{dashed[2]}`"
            raise WrongCall(f"`{text}` would be one value, a subtraction", advice)
        if not all(items):
            raise WrongCall(f"`{const}={text}` lacks a value", "write a range, `0..8`, or a list, `1,2,5`")
        return cls.of(const, items, clock)

    @classmethod
    def of(cls, const: str, items: Sequence[str], clock: int) -> "Axis":
        try:
            quantities = {item: Quantity.read(item, clock) for item in items}
        except WrongCall:
            quantities = {}
        return cls(const, tuple(dict.fromkeys(items)), quantities)

    def find(self, value: str, clock: int) -> str | None:
        """As this axis writes it."""
        wanted = Axis.of(self.const, [value], clock).quantities.get(value)
        alike = (text for text, each in self.quantities.items() if wanted and each[:2] == wanted[:2])
        return value if value in self.values else next(alike, None)

    def before(self, value: str) -> str | None:
        """The value that this one is compared with."""
        if self.baseline is not None:
            return None if value == self.baseline else self.baseline
        at = self.values.index(value)
        return self.values[at - 1] if at else None


def axis_for(const: str, text: str, loaded: Loaded) -> Axis:
    """Also of `each LIST`, whose first item is the baseline."""
    if each := _EACH.match(text):
        items = _each(text[each.end() :], loaded)
        return Axis.of(const, items, loaded.program.clock)._replace(baseline=items[0])
    return Axis.read(const, text, loaded.program.clock)


def with_baseline(axes: Sequence[Axis], value: str, clock: int) -> list[Axis]:
    """For the first axis that has the value. If none has, it becomes the first point of the first."""
    if not axes:
        raise WrongCall("--baseline is one of the points of a sweep", "give --sweep too")
    for axis in axes:
        if found := axis.find(value, clock):
            return [each._replace(baseline=found) if each is axis else each for each in axes]
    return [Axis.of(axes[0].const, [value, *axes[0].values], clock)._replace(baseline=value), *axes[1:]]


def _each(text: str, loaded: Loaded) -> list[str]:
    """The items of a list that needs no world, as expressions."""
    node, mistakes = parse_expression(text, "")
    if node and not mistakes:
        line = nodes.Let(nodes.Ident("all"), node)
        block, _, mistakes = loaded.checked.statements(nodes.Block((line,)), {})
    if errors := errors_in(mistakes):
        raise WrongCall(f"in `each {text}`, {errors[0].message}", errors[0].help)
    match block.statements:
        case (ir.Let(_, ir.Expr(type=ir.ListType(kind)) as source),) if is_fixed(source):
            with suppress(*FAULTS, LimitPassed):
                if items := loaded.model().fixed(source):
                    _refuse_past_limit(len(items))
                    return [_written(item, kind, loaded.program) for item in items]
    advice = "`each` takes a list that needs no world, as in `each types(card)`"
    raise WrongCall(f"`{text}` gives no items", advice)


def _written(item: object, kind: ir.Type, program: ir.Program) -> str:
    if isinstance(item, Symbol) and item.domain == TYPE and not item[0].isdigit():
        return type_literal(program, item)
    if isinstance(item, Symbol):
        return visible_name(program, item)
    return show(item, kind, program, room=limits.FILE_BYTES)


def _items(text: str) -> list[str]:
    """Parted at the commas that lie outside quotes and brackets."""
    for slip in parse_expression(f"[{text}]", "")[1]:
        if slip.code == "decimal-comma":
            raise WrongCall(slip.message, slip.help)
    items: list[str] = []
    for part in text.split(","):
        last = items[-1].strip() if items else ""
        if set(last) & set('"([') and parse_expression(last, "")[1]:
            items[-1] += f",{part}"
        else:
            items.append(part)
    return [item.strip() for item in items]


def _stepped(text: str, clock: int) -> list[str]:
    span = Span.read(text, clock)
    first, step = span.first.value, span.step or _fitting_step(span, text, clock)
    _refuse_past_limit((span.last - first) // step + 1)
    values = [*range(first, span.last + 1, step), *[span.last] * (span.step is None)]
    return [span.written(value) for value in values]


def _fitting_step(span: Span, text: str, clock: int) -> int:
    """One of the smallest unit written, if that makes few points, and else a round step that does."""
    length = span.last - span.first.value
    if span.first.is_duration:
        unit = min(numbers.UNITS.get(name, clock) for name in re.findall("[a-z]+", _NUMBER.sub(" ", text)))
    else:
        unit = numbers.ONE // (100 if span.first.is_percentage else 1)
    ends = [Decimal(end.replace("_", "")) for end in _NUMBER.findall(text)]
    last_digit = min(int(end.as_tuple().exponent) for end in ends)
    grain = max(numbers.SMALLEST, int(unit * Fraction(10) ** last_digit))
    if length <= grain * _WHOLE_STEPS:
        return grain
    if "tick" in text:
        return max(1, round_size(length * numbers.ONE // clock // _ROUND_STEPS) * clock // numbers.ONE)
    return round_size(length // _ROUND_STEPS, span.first.is_duration)


def grid(axes: Sequence[Axis]) -> list[Values]:
    """Every mix of values. The first const changes fastest, since it is the one that a curve runs along."""
    _refuse_past_limit(prod(len(axis.values) for axis in axes))
    choices = ([(axis.const, value) for value in axis.values] for axis in reversed(axes))
    return [mix[::-1] for mix in product(*choices)]


def _refuse_past_limit(points: int) -> None:
    if points > limits.SWEEP_POINTS:
        count = f"{points:,}" if points < 10**18 else figure(points * numbers.ONE, "number")
        raise WrongCall(
            f"{count} points are past the limit on a sweep, {limits.SWEEP_POINTS:,}", "take a longer step"
        )
