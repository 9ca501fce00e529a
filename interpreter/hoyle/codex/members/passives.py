"""Passives."""

from typing import Any

from hoyle.codex import build
from hoyle.codex.members.conditions import gate
from hoyle.codex.members.effects import targets, transfer
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Scope
from hoyle.syntax import nodes as n

_MODIFIERS: dict[str, Any] = {"modify": "+=", "boost": "boost", "multiply": "*="}


def passives(scope: Scope, owner: Item, key: str = "passives", during: n.Expr | None = None) -> list[n.Node]:
    """The passives under `key`, which with `during` hold only while that does too."""
    return [node for item in owner.each(key) for node in _passive(scope.with_partners(), item, during)]


def _passive(scope: Scope, item: Item, during: n.Expr | None) -> list[n.Node]:
    place, per = item.place, item.plain("per", "tick")
    name = build.ident(item["group"]) if item.get("group") else None
    lines: list[n.Node] = []
    on_children: list[n.Node] = []
    for key, by_role in item.entries():
        if key == "transfer":
            lines += [n.Flow(transfer(scope, one), per, place=one.key) for one in by_role.each()]
        elif key == "add" or key in _MODIFIERS:
            for target, value in targets(scope.naming("child", "child"), by_role):
                amount, at = scope.context.expression(value), value.key.to(value.place)
                is_child = isinstance(target.target, n.Name) and target.target.text == "child"
                group = on_children if is_child else lines
                if key == "add":
                    group.append(n.Rate(target, "+=", amount, per, place=at))
                else:
                    group.append(n.Modify(target, _MODIFIERS[key], amount, name, place=at))
    lines += scope.context.members(item)

    made: list[n.Node] = []
    if lines or not on_children:
        tests = [test for test in (during, gate(scope, item)) if test]
        test = build.joined("and", tests, tests[-1].place) if tests else None
        made.append(n.Passive(tuple(lines), None, test, item.plain("doc"), place=place))
    if on_children:
        children = build.call("every_content", place, build.this(place))
        where = gate(scope.naming("self", "child"), item)
        aura = n.Aura(n.Ident("child", place=place), children, tuple(on_children), where, place=place)
        made.append(n.Passive((aura,), None, during, item.plain("doc"), place=place))
    return made
