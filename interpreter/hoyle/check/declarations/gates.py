"""Checks gates, and warns of those that can never hold."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from hoyle import ir
from hoyle.check.analysis import Analysis, Unit
from hoyle.check.expressions.members import path_of
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, steady
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import AMOUNTS
from hoyle.syntax import nodes

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


class Span(NamedTuple):
    """The steps from `low` to `high`, both included."""

    low: float = -inf
    high: float = inf

    def __and__(self, other: "Span") -> "Span":
        return Span(max(self.low, other.low), min(self.high, other.high))

    @property
    def empty(self) -> bool:
        return self.low > self.high


def check_gate(cx: Scope, node: nodes.Expr, what: str = "a gate") -> ir.Expr:
    before = len(cx.out.diagnostics)
    test = cx.inner(steady(what)).test(node, what)
    if len(cx.out.diagnostics) == before and (why := _why_never(cx, test)):
        cx.out.warn("never-holds", f"this condition can never hold: {why}", node.place)
    return test


def _why_never(cx: Scope, test: ir.Expr) -> str | None:
    """A test of consts alone is a switch, which is meant to be off at times."""
    spans: dict[tuple[object, ...], Span] = {}
    symbols: dict[tuple[object, ...], object] = {}
    for part in _conjuncts(test):
        if isinstance(part, ir.Binary) and part.op == "or":
            if (why := _why_never(cx, part.left)) and _why_never(cx, part.right):
                return why
        elif fold(cx.an, part, tunable=False) is False and not cx.module.codex:
            return "it is always false"
        elif bound := _bound(cx, part):
            read, span = bound
            ends = _range_of(cx.an, cx.an.meanings.get(read, ()))
            if (span & ends).empty:
                return f"`{read.name}` stays within its range"
            if path := path_of(read):
                spans[path] = span & spans.get(path, ends)
                if spans[path].empty:
                    return f"no value of `{read.name}` passes every test"
        elif (choice := _choice(part)) and symbols.setdefault(choice[0], choice[2]) != choice[2]:
            return f"`{choice[1]}` cannot be two things at once"
    return None


def _conjuncts(test: ir.Expr) -> Iterator[ir.Expr]:
    waiting = [test]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ir.Binary) and part.op == "and":
            waiting += (part.right, part.left)
        else:
            yield part


def _bound(cx: Scope, test: ir.Expr) -> tuple[ir.Read, Span] | None:
    if not isinstance(test, ir.Binary) or test.op not in _MIRRORED:
        return None
    for op, read, other in ((test.op, test.left, test.right), (_MIRRORED[test.op], test.right, test.left)):
        if isinstance(read, ir.Read) and read.facet == "value" and read.type in AMOUNTS:
            limit = fold(cx.an, other)
            if type(limit) is int:
                low = {">": limit + 1, ">=": limit, "==": limit}.get(op, -inf)
                return read, Span(low, {"<": limit - 1, "<=": limit, "==": limit}.get(op, inf))
    return None


def _choice(test: ir.Expr) -> tuple[tuple[object, ...], str, object] | None:
    """For a test that a prop is one certain stage or symbol: the prop's path and name, and which."""
    match test:
        case ir.InStage(target, name, stage, "is") if path := path_of(target):
            return (*path, name), name, stage
        case ir.Binary("==", ir.Read() as read, ir.Value(value)) if (
            path := path_of(read)
        ) and value is not None:
            return (*path, read.facet), read.name, value
    return None


def _range_of(an: Analysis, found: Sequence[Entry]) -> Span:
    """What every one of these props stays within, as far as fixed ends say."""
    spans = []
    for entry in found:
        low, high = (_fixed_end(an, entry, end) for end in ("low", "high"))
        spans.append(Span() if low is None else Span(low, inf if high is None else max(low, high)))
    return Span(min(span.low for span in spans), max(span.high for span in spans)) if spans else Span()


def _fixed_end(an: Analysis, entry: Entry, end: str) -> int | None:
    """The prop may not have been checked yet, so its end is checked aside."""
    node = getattr(entry.node, end, None)
    value = node and fold(an, Scope(an, Unit(an.out, entry), entry.module, entry.holder).expr(node))
    return value if type(value) is int else None
