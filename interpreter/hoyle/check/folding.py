"""Works out constant expressions, so that stages, shares, counts and the clock can be checked."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hoyle import ir, numbers
from hoyle.check.analysis import Analysis
from hoyle.check.symbols.entries import Entry
from hoyle.model.functions import BUILTINS

_STEPS = 5_000  # Past this much work a value is left to the engine, which has its own limits.

_OPERATORS: dict[str, Callable[..., Any]] = {
    "mod": numbers.modulo,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    **{name: builtin.on_numbers for name, builtin in BUILTINS.items() if builtin.on_numbers},
}


class _Unknown(Exception):
    """The value is not one that can be had here."""


def fold(an: Analysis, value: ir.Expr | None, tunable: bool = True) -> Any:
    """The value, or None if it is not known. Unless `tunable`, what rests on a const is not known."""
    try:
        return fold_or_fail(an, value, tunable)
    except numbers.NumberError:
        return None


def fold_or_fail(an: Analysis, value: ir.Expr | None, tunable: bool = True) -> Any:
    """As `fold`, but a calculation with no answer raises."""
    if value is None or isinstance(value, ir.Value):
        return value and value.value
    try:
        return _Folder(an, tunable).fold(value, {})
    except _Unknown:
        return None


class _Folder:
    def __init__(self, an: Analysis, tunable: bool) -> None:
        self.an, self.tunable = an, tunable
        self.steps = self.depth = 0

    def fold(self, value: ir.Expr | None, locals: dict[ir.Local, Any]) -> Any:
        self.steps += 1
        if value is None or value.type is ir.UNKNOWN or self.steps > _STEPS:
            raise _Unknown
        match value:
            case ir.Value(constant):
                return constant
            case ir.ConstOf(name) if self.tunable:
                return self.const(self.an.consts[name])
            case ir.LocalOf(local) if local in locals:
                return locals[local]
            case ir.Unary("not", operand):
                return not self.fold(operand, locals)
            case _ if ir.is_arithmetic(value):
                top, bottom = self.exactly(value, locals).as_integer_ratio()
                if top and 2 * abs(top) < bottom:
                    raise numbers.too_small()
                return numbers.quotient(top, bottom)
            case ir.Binary(op, left, right):
                return self.binary(op, self.fold(left, locals), right, locals)
            case ir.Conditional(test, then, otherwise):
                return self.fold(then if self.fold(test, locals) else otherwise, locals)
            case ir.ListOf(items) | ir.RecordOf(_, items):
                return tuple([self.fold(item, locals) for item in items])
            case ir.MapOf(entries):
                pairs = [(self.fold(key, locals), self.fold(item, locals)) for key, item in entries]
                return {key: item for key, item in pairs if isinstance(key, int | str)}
            case ir.Field(target, index) if isinstance(record := self.fold(target, locals), tuple):
                return record[index]
            case ir.Subscript(target, key):
                return _item(self.fold(target, locals), self.fold(key, locals))
            case ir.Builtin(name, arguments):
                return self.apply(name, *[self.fold(argument, locals) for argument in arguments])
            case ir.Call(None, function, given) if function in self.an.function_entries and function.pure:
                return self.call(function, [self.fold(argument, locals) for argument in given])
        raise _Unknown

    def exactly(self, value: ir.Expr, locals: dict[ir.Local, Any]) -> Fraction:
        """In steps."""
        match value:
            case ir.Unary("-", operand):
                return -self.exactly(operand, locals)
            case ir.Binary(op, left, right) if ir.is_arithmetic(value):
                x, y = self.exactly(left, locals), self.exactly(right, locals)
                if op == "/":
                    numbers.rounded(0, y.numerator)  # It may be 0.
                    return x / y * numbers.ONE
                return x * y / numbers.ONE if op == "*" else x + y if op == "+" else x - y
        if type(steps := self.fold(value, locals)) is not int:
            raise _Unknown
        return Fraction(steps)

    def const(self, entry: Entry) -> Any:
        folded = self.an.folded
        if entry not in folded:
            folded[entry] = None
            try:
                folded[entry] = self.fold(self.an.value_of(entry), {})
            except numbers.NumberError:
                raise _Unknown from None
        if folded[entry] is None:
            raise _Unknown
        return folded[entry]

    def call(self, function: ir.Function, arguments: list[Any]) -> Any:
        if self.depth > 30:
            raise _Unknown
        self.depth += 1
        locals = {local: value for (local, _), value in zip(function.parameters, arguments, strict=True)}
        result = self.fold(self.an.value_of(self.an.function_entries[function]), locals)
        self.depth -= 1
        return result

    def binary(self, op: str, left: Any, right: ir.Expr, locals: dict[ir.Local, Any]) -> Any:
        if op in ("and", "or"):
            return bool(self.fold(right, locals) if bool(left) == (op == "and") else left)
        if op == "??":
            return self.fold(right, locals) if left is None else left
        # Lists that share their parts can take for ever to compare.
        if op in ("==", "!=") and not isinstance(left, tuple | dict):
            return (left == self.fold(right, locals)) == (op == "==")
        other = self.fold(right, locals)
        if op == "join" and type(left) is type(other) is str and len(left + other) < _STEPS:
            return left + other
        return self.apply(op, left, other)

    def apply(self, name: str, *arguments: Any) -> Any:
        if name not in _OPERATORS or any(type(argument) is not int for argument in arguments):
            raise _Unknown
        return _OPERATORS[name](*arguments)


def _item(collection: Any, key: Any) -> Any:
    if isinstance(collection, dict) and isinstance(key, int | str):
        return collection.get(key)
    if isinstance(collection, tuple) and type(key) is int and not key % numbers.ONE:
        return collection[key // numbers.ONE] if 0 <= key // numbers.ONE < len(collection) else None
    raise _Unknown
