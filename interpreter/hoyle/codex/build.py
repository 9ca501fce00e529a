"""Short ways to make the nodes that lowerings need again and again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from hoyle.codex.reading.data import Item
from hoyle.diagnostics import Place
from hoyle.numbers import MINUTE, from_decimal
from hoyle.syntax import nodes as n

# Stands for an expression that had a mistake. It is declared `Broken`, so the checker lets it be.
UNREADABLE = "unreadable expression"

# A codex has the same few numbers again and again.
steps = lru_cache(10_000)(from_decimal)


def ident(item: Item) -> n.Ident:
    return n.Ident(item.value, place=item.inner)


def ref(item: Item, kind: Literal["type", "trait", "tag", "stage"] | None) -> n.Ref:
    """A reference to `name` or `pack.name`."""
    pack, dot, name = item.value.rpartition(".")
    place = item.inner
    if not dot:
        return n.Ref(n.Ident(name, place=place), kind=kind, place=place)
    split = place.column + len(pack)
    qualifier = n.Ident(pack, place=place._replace(end_column=split))
    return n.Ref(n.Ident(name, place=place._replace(column=split + 1)), qualifier, kind, place=place)


def type_ref(name: str, place: Place) -> n.Ref:
    return ref(Item(name, place, place), "type")


def named_type(name: str, place: Place) -> n.NamedType:
    return n.NamedType(n.Ref(n.Ident(name, place=place), place=place), place=place)


def name_of(type: n.TypeExpr | None) -> str | None:
    """The name that an annotation is, if it is one bare name."""
    return type.ref.name.text if isinstance(type, n.NamedType) and not type.ref.pack else None


def match(item: Item) -> n.Ref:
    """Of `{tag: t}`, `{object: T}` or `{not: match}`."""
    if "not" in item:
        inner = match(item["not"])
        return replace(inner, negated=not inner.negated)
    return ref(item["tag"], "tag") if "tag" in item else ref(item["object"], "type")


def number(value: int, place: Place) -> n.Number:
    return n.Number(steps(value), place=place)


def minutes(count: n.Expr) -> n.Expr:
    if isinstance(count, n.Number):
        return n.Duration(count.value * 60, place=count.place)
    return binary("*", count, n.Duration(MINUTE, place=count.place))


def this(place: Place) -> n.Role:
    return n.Role("self", place=place)


def is_role(node: n.Expr, name: str) -> bool:
    return isinstance(node, n.Role) and node.name == name


def prop(owner: n.Expr, name: n.Ident) -> n.Member:
    return n.Member(owner, name, "prop", place=name.place)


def slot(owner: n.Expr, name: n.Ident) -> n.Member:
    return n.Member(owner, name, "slot", place=name.place)


def facet(target: n.Expr, name: str) -> n.Member:
    """`.base`, `.min`, `.max` or `.parent`."""
    return n.Member(target, n.Ident(name, place=target.place), place=target.place)


def call(function: str, place: Place, *arguments: n.Expr) -> n.Call:
    wrapped = tuple(n.Argument(argument, place=argument.place) for argument in arguments)
    return n.Call(n.Name(function, place=place), wrapped, builtin=True, place=place)


def binary(op: str, left: n.Expr, right: n.Expr, place: Place | None = None) -> n.Binary:
    return n.Binary(op, left, right, place=place or left.place)


def negated(test: n.Expr, place: Place | None = None) -> n.Unary:
    return n.Unary("not", test, place=place or test.place)


def present(value: n.Expr) -> n.Binary:
    return binary("!=", value, n.Nothing(place=value.place))


def or_zero(value: n.Expr) -> n.Binary:
    return binary("??", value, number(0, value.place))


def joined(op: str, parts: Sequence[n.Expr], place: Place) -> n.Expr:
    """`and`, `or` or `+` over all the parts. The tree is balanced, so a long list does not nest deeply."""
    if len(parts) <= 1:
        return parts[0] if parts else n.Bool(op == "and", place=place)
    half = (len(parts) + 1) // 2
    return binary(op, joined(op, parts[:half], place), joined(op, parts[half:], place), place)


def let(name: str, value: n.Expr, place: Place, mutable: bool = False) -> n.Let:
    return n.Let(n.Ident(name, place=place), value, None, mutable, place=place)


def block(statements: Iterable[n.Statement], place: Place) -> n.Block:
    return n.Block(tuple(statements), place=place)


def handler(event: str, body: n.Block, place: Place) -> n.Handler:
    hearing = n.Hearing(n.Ref(n.Ident(event, place=place), place=place), place=place)
    return n.Handler(hearing, body, place=place)


def query(name: str, source: n.Expr, where: n.Expr | None, take: n.Expr | None = None) -> n.Query:
    """The objects of `source` for which `where` holds, in which each is called `name`."""
    place = source.place
    return n.Query(
        n.Name(name, place=place), n.Ident(name, place=place), source, where, (), take, place=place
    )
