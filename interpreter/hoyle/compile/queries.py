"""Writes a query, with the aggregate around it if there is one, as the body of a function."""

import ast

from hoyle import ir
from hoyle.compile import build as b
from hoyle.compile.expressions import ExpressionWriter

# What each aggregate that can stop early gives when it does not.
_UNDECIDED = {"any": False, "all": True, "first": None}


def write_query(writer: ExpressionWriter, query: ir.Query, aggregate: str | None) -> list[ast.stmt]:
    name = writer.name(query.local)
    # A query's turn costs a quarter of a loop's.
    effort = b.operate(b.operate(b.call("len", "source"), ">>", b.literal(2)), "+", b.literal(1))
    body = [b.assign("source", writer.collection(query.source)), *b.spend("fuel", effort)]
    where = query.where
    if aggregate == "first" and len(query.order) == 1 and query.take is None:
        body += _foremost(writer, query)
        where = None
    elif query.order or query.take is not None:
        body += _narrowed(writer, query)
        where = None

    def each(step: ast.stmt) -> ast.stmt:
        return b.loop(name, "source", [step if where is None else b.when(writer.expr(where), [step])])

    if aggregate in _UNDECIDED:
        value = writer.expr(query.item)
        step = {
            "any": b.when(value, [b.give(b.literal(True))]),
            "all": b.when(b.negate(value), [b.give(b.literal(False))]),
            "first": b.give(value),
        }[aggregate]
        return [*body, each(step), b.give(b.literal(_UNDECIDED[aggregate]))]
    value = writer.expr(query.item) if aggregate else writer.still(query.item)
    found = "source"
    if where is not None or not (isinstance(value, ast.Name) and value.id == name):
        found = "found"
        body += [b.assign(found, b.list_of(())), each(b.run(b.attribute(found, "append"), value))]
    return [*body, b.give(b.aggregate(aggregate, found) if aggregate else b.call("listed", "w", found))]


def _foremost(writer: ExpressionWriter, query: ir.Query) -> list[ast.stmt]:
    """Replaces `source` by the one item that sorting would put first, if any passes `where`."""
    name, [(key, descending)] = writer.name(query.local), query.order
    outdoes = b.any_of([b.is_none("best"), b.compare("key", ">" if descending else "<", "best")])
    wins = b.any_of([b.negate("rows"), b.all_of([b.negate(b.is_none("key")), outdoes])])
    step = [
        b.assign("key", writer.still(key)),
        b.when(wins, [b.assign("best", "key"), b.assign("rows", b.tuple_of([name]))]),
    ]
    passes = [] if query.where is None else [writer.expr(query.where)]
    return [
        b.assign("rows", b.tuple_of(())),
        b.loop(name, "source", b.only_if(passes, step)),
        b.assign("source", "rows"),
    ]


def _narrowed(writer: ExpressionWriter, query: ir.Query) -> list[ast.stmt]:
    """Replaces `source` by what passes `where`, sorted and cut short."""
    name = writer.name(query.local)
    row = b.tuple_of([name, *(writer.still(key) for key, _ in query.order)]) if query.order else name
    keep = b.run(b.attribute("rows", "append"), row)
    code = []
    if query.order or query.where is not None:
        step = keep if query.where is None else b.when(writer.expr(query.where), [keep])
        descending = b.tuple_of(b.literal(down) for _, down in query.order)
        code = [
            b.assign("rows", b.list_of(())),
            b.loop(name, "source", [step]),
            b.assign("source", b.call("arranged", "rows", descending) if query.order else "rows"),
        ]
    if query.take is not None:
        code.append(b.assign("source", b.call("taken", "source", writer.still(query.take))))
    return code
