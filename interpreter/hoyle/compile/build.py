"""Short ways to build Python `ast` nodes. A `str` given for an expression is one of our own names."""

import ast
from collections.abc import Iterable, Sequence

from hoyle.numbers import ONE

Code = ast.expr | str

_LOAD, _STORE = ast.Load(), ast.Store()
_COMPARISONS: dict[str, ast.cmpop] = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
    "in": ast.In(),
    "is": ast.Is(),
    "is not": ast.IsNot(),
}
_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "//": ast.FloorDiv(),
    ">>": ast.RShift(),
    "|": ast.BitOr(),
}


def load(code: Code) -> ast.expr:
    return ast.Name(code, _LOAD) if isinstance(code, str) else code


def store(name: str) -> ast.Name:
    return ast.Name(name, _STORE)


def literal(value: int | str | None) -> ast.expr:
    return ast.Constant(value)


def attribute(target: Code, *names: str) -> ast.expr:
    code = load(target)
    for name in names:
        code = ast.Attribute(code, name, _LOAD)
    return code


def item(target: Code, key: int | str) -> ast.expr:
    return ast.Subscript(load(target), literal(key), _LOAD)


def call(function: Code, *arguments: Code) -> ast.expr:
    return ast.Call(load(function), [load(a) for a in arguments], [])


def aggregate(name: str, items: Code) -> ast.expr:
    return operate(call("len", items), "*", literal(ONE)) if name == "count" else call(f"{name}_of", items)


def tuple_of(items: Iterable[Code]) -> ast.expr:
    return ast.Tuple([load(i) for i in items], _LOAD)


def list_of(items: Iterable[Code]) -> ast.expr:
    return ast.List([load(i) for i in items], _LOAD)


def compare(left: Code, op: str, right: Code) -> ast.expr:
    return ast.Compare(load(left), [_COMPARISONS[op]], [load(right)])


def operate(left: Code, op: str, right: Code) -> ast.expr:
    return ast.BinOp(load(left), _OPERATORS[op], load(right))


def is_none(code: Code) -> ast.expr:
    return compare(code, "is", literal(None))


def negate(code: Code) -> ast.expr:
    return ast.UnaryOp(ast.Not(), load(code))


def all_of(tests: Sequence[ast.expr]) -> ast.expr:
    if len(tests) > 1:
        return ast.BoolOp(ast.And(), list(tests))
    return tests[0] if tests else literal(True)


def any_of(tests: Sequence[ast.expr]) -> ast.expr:
    return ast.BoolOp(ast.Or(), list(tests)) if len(tests) > 1 else tests[0]


def either(first: Code, second: Code) -> ast.expr:
    return ast.BoolOp(ast.Or(), [load(first), load(second)])


def choose(test: Code, then: Code, otherwise: Code) -> ast.expr:
    return ast.IfExp(load(test), load(then), load(otherwise))


def named(name: str, value: Code) -> ast.expr:
    return ast.NamedExpr(store(name), load(value))


def run(function: Code, *arguments: Code) -> ast.stmt:
    return ast.Expr(call(function, *arguments))


def assign(name: str, value: Code) -> ast.stmt:
    return ast.Assign([store(name)], load(value))


def assign_item(target: Code, index: int, value: Code) -> ast.stmt:
    return ast.Assign([ast.Subscript(load(target), literal(index), _STORE)], load(value))


def give(value: Code) -> ast.stmt:
    return ast.Return(load(value))


def when(test: Code, then: list[ast.stmt], otherwise: Sequence[ast.stmt] = ()) -> ast.stmt:
    return ast.If(load(test), then or [ast.Pass()], list(otherwise))


def only_if(tests: Sequence[ast.expr], then: list[ast.stmt]) -> list[ast.stmt]:
    return [when(all_of(tests), then)] if tests else then


def loop(name: str, source: Code, body: list[ast.stmt]) -> ast.stmt:
    return ast.For(store(name), load(source), body or [ast.Pass()], [])


def finally_(body: list[ast.stmt], last: list[ast.stmt]) -> ast.stmt:
    return ast.Try(body or [ast.Pass()], [], [], last)


def add_to(target: Code, name: str, amount: int) -> ast.stmt:
    return ast.AugAssign(ast.Attribute(load(target), name, _STORE), ast.Add(), literal(amount))


def spend(budget: str, amount: Code) -> list[ast.stmt]:
    """Takes `amount` from one of the world's budgets of work."""
    least = attribute("w", "reserve") if budget == "fuel" else literal(0)
    return [
        ast.AugAssign(ast.Attribute(load("w"), budget, _STORE), ast.Sub(), load(amount)),
        when(compare(attribute("w", budget), "<", least), [run("overworked")]),
    ]


def module(name: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.Module:
    """A module that defines one function."""
    signature = ast.arguments([], [ast.arg(p) for p in parameters], None, [], [], None, [])
    function = ast.FunctionDef(name=name, args=signature, body=body or [ast.Pass()], decorator_list=[])
    return ast.fix_missing_locations(ast.Module([function], []))
