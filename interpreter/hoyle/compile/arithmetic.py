"""Writes an expression of `+ - * /` as one fraction of whole numbers, so that it is rounded only once."""

import ast
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from hoyle import ir
from hoyle.compile import build as b
from hoyle.diagnostics import Place
from hoyle.numbers import LARGEST, ONE, rounded


class Ratio(NamedTuple):
    """The number of steps `factor * top / bottom`, in which None is 1. `bottom` is a name, and never 0."""

    factor: Fraction
    top: ast.expr | None = None
    bottom: ast.expr | None = None


def _product(*factors: ast.expr | int | None) -> ast.expr | None:
    found: ast.expr | None = None
    for factor in factors:
        if factor == -1 and found is not None:
            found = ast.UnaryOp(ast.USub(), found)
        elif factor is not None and factor != 1:
            code = b.literal(factor) if isinstance(factor, int) else factor
            found = code if found is None else b.operate(found, "*", code)
    return found


def _or_one(code: ast.expr | None) -> ast.expr:
    return code or b.literal(1)


class FractionWriter:
    """Writes one expression. `operands` are names or constants for its `ir.operands`, never `none`."""

    def __init__(
        self,
        expr: ir.Expr,
        operands: Iterable[ast.expr],
        watched: bool,
        temporary: Callable[[], str],
        mark: Callable[[ast.expr, Place], ast.expr],
    ) -> None:
        self.watched, self.temporary, self.mark = watched, temporary, mark
        self.operands = iter(operands)
        self.divisors: list[tuple[ast.expr, Place]] = []  # Each is named, and tested for 0, beforehand.
        self.multiplies = False
        self.ratio = self._ratio(expr)

    def rounded(self) -> ast.expr:
        factor, top, bottom = self.ratio
        over, under = factor.as_integer_ratio()
        if top is None and bottom is None and abs(factor) <= LARGEST:
            code = b.literal(rounded(over, under))
        elif not self.multiplies or (factor == 1 and isinstance(top, ast.Name) and bottom is None):
            code = _or_one(_product(top, over))
        elif self.watched:
            code = b.call("scale", _or_one(top), b.literal(over), _or_one(_product(bottom, under)))
        elif isinstance(top, ast.Name) and bottom is None and 0 < factor < 1:  # It cannot pass the limit.
            part, half, whole = _or_one(_product(top, over)), b.literal(under // 2), b.literal(under)
            up = b.operate(b.operate(part, "+", half), "//", whole)
            down = ast.UnaryOp(ast.USub(), b.operate(b.operate(half, "-", part), "//", whole))
            code = b.choose(b.compare(top, ">=", b.literal(0)), up, down)
        else:
            code = b.call("quotient", _or_one(_product(top, over)), _or_one(_product(bottom, under)))
        return self._unless_zero(code)

    def exact(self) -> ast.expr:
        """The top and the bottom, as a pair."""
        factor, top, bottom = self.ratio
        over = _or_one(_product(top and self._still(top), factor.numerator))
        return self._unless_zero(b.tuple_of([over, _or_one(_product(bottom, factor.denominator))]))

    def _still(self, code: ast.expr) -> ast.expr:
        return b.call("still", code) if self.watched else code

    def _unless_zero(self, code: ast.expr) -> ast.expr:
        for divisor, place in reversed(self.divisors):
            code = b.choose(divisor, code, self.mark(b.call("quotient", b.literal(1), b.literal(0)), place))
        return code

    def _divisor(self, code: ast.expr | None, place: Place) -> ast.expr | None:
        if code is None:
            return None
        name = self.temporary()
        self.divisors.append((b.named(name, code), place))
        return b.load(name)

    def _ratio(self, expr: ir.Expr) -> Ratio:
        if not ir.is_arithmetic(expr):
            code = next(self.operands)
            if isinstance(code, ast.Constant) and isinstance(code.value, int):
                return Ratio(Fraction(code.value))
            return Ratio(Fraction(1), code)
        if isinstance(expr, ir.Unary):
            inner = self._ratio(expr.operand)
            return inner._replace(factor=-inner.factor)
        assert isinstance(expr, ir.Binary)
        x, y = self._ratio(expr.left), self._ratio(expr.right)
        self.multiplies |= expr.op in "*/"
        if expr.op == "/":
            if not y.factor:
                self.divisors.append((b.literal(0), expr.place))
                return x
            bottom = self._divisor(_product(x.bottom, y.top and self._still(y.top)), expr.place)
            return Ratio(x.factor / y.factor * ONE, _product(x.top, y.bottom), bottom)
        bottom = x.bottom or y.bottom
        if x.bottom and y.bottom:
            bottom = self._divisor(_product(x.bottom, y.bottom), expr.place)
        if expr.op == "*":
            return Ratio(x.factor * y.factor / ONE, _product(x.top, y.top), bottom)
        if not (x.top or y.top or bottom):
            return Ratio(x.factor + y.factor if expr.op == "+" else x.factor - y.factor)
        over = gcd(x.factor.numerator, y.factor.numerator) or 1
        common = Fraction(over, lcm(x.factor.denominator, y.factor.denominator))
        left = _product(x.top, y.bottom, int(x.factor / common))
        right = _product(y.top, x.bottom, int(y.factor / common))
        return Ratio(common, b.operate(_or_one(left), expr.op, _or_one(right)), bottom)
