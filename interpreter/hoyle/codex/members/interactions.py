"""Interactions, in both spellings, with the refusals that a combination makes by itself."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from hoyle.codex import build
from hoyle.codex.catalog import Entry
from hoyle.codex.members.conditions import requires
from hoyle.codex.members.effects import EFFECTS, effects, move_target, signals, transfer_end
from hoyle.codex.members.passives import passives
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Scope
from hoyle.codex.variants import destination
from hoyle.diagnostics import Note
from hoyle.syntax import nodes as n
from hoyle.trees import walk


def _takes_instrument(entry: Entry) -> bool:
    if entry.section in ("actions", "combinations"):
        return entry.section == "combinations"
    if trigger := entry.data.get("trigger"):
        return trigger.is_map
    if entry.under:
        return _takes_instrument(entry.under)
    return bool(entry.base.instrument) if isinstance(entry.base, n.Interaction) else True


def _is_instrument(item: Item, key: str) -> bool:
    return item.plain(key) in ("instrument", "dragged")


def interaction(scope: Scope, entry: Entry, owner: str, sure: bool) -> list[n.Node]:
    """The interaction, and what its passives need. `sure` says that no trait can add to it."""
    context, data, place = scope.context, entry.data, entry.data.key
    combines = _takes_instrument(entry)
    if entry.under and combines != _takes_instrument(entry.under) and not data.damaged:
        message = f"`{entry.name}` is both an action and a combination, which share one set of names"
        notes = (Note("the trait has it here", entry.under.data.key),)
        context.report("duplicate-name", message, place, notes=notes)
    roles = ("agent", "instrument") if combines else ("agent",)
    scope = scope.at("a combination" if combines else "an action", *roles)
    base = entry.base if isinstance(entry.base, n.Interaction) else n.Interaction(entry.ident, n.Block())

    trigger = data.get("trigger")
    match = data.get("with") or (trigger and trigger.get("drag"))
    instrument = (build.match(match),) if match else base.instrument
    if combines and not instrument:
        if sure and not data.damaged and not entry.under:
            key = "with" if entry.section == "combinations" else "trigger"
            context.report("missing-key", f"`{entry.name}` needs `{key}`", place)
        instrument = (n.Ref(n.Ident("any", place=place), place=place),)

    inherited = base.body.statements
    opening = [statement for statement in inherited if isinstance(statement, n.Require)]
    rest = list(inherited[len(opening) :])
    if "conditions" in data:
        opening = requires(scope, data.each("conditions"))
    if any(key in data for key in EFFECTS):
        rest = effects(scope, data)
    opening += _room(scope, data, combines) + (_worth_doing(scope, data) if combines else [])

    before = [signal for item in data.each("announce") for signal in signals(item)]
    members, begin, end = _while_underway(scope, entry, owner, roles)
    made = replace(
        base,
        name=entry.ident,
        body=build.block([*opening, *rest], place),
        instrument=instrument if combines else (),
        takes=scope.time(data["duration"], whole=True) if data.get("duration") else base.takes,
        opening=build.block(before + begin, place) if before or begin else None,
        closing=build.block(end, place) if end else None,
        doc=data.plain("doc", base.doc),
        override=entry.under is not None,
        metadata=_metadata(scope, data, combines),
        place=place,
    )
    return [made, *members]


def _metadata(scope: Scope, data: Item, combines: bool) -> dict[str, Any]:
    """In the older spelling, whichever was written."""
    trigger = data.get("trigger")
    if not combines:
        hidden = trigger is not None and trigger.value == "tick"
        shown = data.plain("showMenu", "never" if hidden else "always")
        return {"showMenu": shown} | ({"trigger": trigger.json()} if trigger else {})
    multiple = data.get("allow_multiple") or (trigger and trigger.get("allow_multiple"))
    if multiple and multiple.value and len(data.each("transfer")) != 1 and not data.damaged:
        message = "`allow_multiple` needs exactly one `transfer` to count by"
        scope.context.report("odd-metadata", message, multiple.key, severity="warning")
    return {"allow_multiple": bool(multiple and multiple.value)}


def _spare(scope: Scope, transfer: Item) -> n.Expr:
    """What the source of a transfer can give."""
    lowest = build.or_zero(build.facet(transfer_end(scope, transfer, "from"), "min"))
    return build.binary("-", build.facet(transfer_end(scope, transfer, "from"), "base"), lowest)


def _space(scope: Scope, transfer: Item) -> n.Expr:
    """What the target of a transfer can take, which is `none` if it has no range."""
    highest, stored = (build.facet(transfer_end(scope, transfer, "to"), facet) for facet in ("max", "base"))
    return build.binary("-", highest, stored)


def _worth_doing(scope: Scope, data: Item) -> list[n.Require]:
    """Refuses a combination whose transfer would move nothing, or whose `become` leads nowhere."""
    made = []
    if first := next((one for one in data.each("transfer") if not _is_instrument(one, "to")), None):
        place = first.key
        tests = [_spare(scope, first)]
        if not (first["amount"].is_number and first["amount"].value > 0):
            tests.append(scope.context.expression(first["amount"]))
        tests = [build.binary(">", amount, build.number(0, place)) for amount in tests]
        tests.append(build.present(build.facet(transfer_end(scope, first, "to"), "base")))
        if not first.plain("allow_overflow"):
            tests.append(build.negated(build.binary("<=", _space(scope, first), build.number(0, place))))
        made.append(n.Require(build.joined("and", tests, first.place), place=place))
    if become := data.get("become"):
        variant = destination(scope, become, scope.subject(become))
        test = build.present(variant) if variant else n.Bool(False, place=become.key)
        made.append(n.Require(test, place=become.key))
    return made


def _room(scope: Scope, data: Item, combines: bool) -> list[n.Require]:
    """What `no_room_reason` refuses."""
    context, reason = scope.context, data.get("no_room_reason")
    if reason is None:
        return []
    place = reason.key
    tests: list[n.Expr] = []
    for one in data.each("transfer") if combines else ():
        if _is_instrument(one, "from"):
            leaving: n.Expr = build.call("min", place, context.expression(one["amount"]), _spare(scope, one))
            if scale := context.optional(one, "to_amount"):
                leaving = build.binary(
                    "/", build.binary("*", leaving, scale), context.expression(one["amount"])
                )
            tests.append(build.negated(build.binary(">", leaving, _space(scope, one))))
    for one in data.each("move") if combines else ():
        if _is_instrument(one, "subject"):
            kind = build.call("type_of", place, scope.subject(one))
            tests.append(build.call("has_room", place, move_target(scope, one), kind))
    if not tests and not data.damaged:
        message = "`no_room_reason` needs a `transfer` from the instrument, or a `move` of it"
        context.report("key-conflict", message, place)
    return [n.Require(build.joined("and", tests, place), build.ident(reason), place=place)]


def _while_underway(
    scope: Scope, entry: Entry, owner: str, roles: tuple[str, ...]
) -> tuple[list[n.Node], list[n.Statement], list[n.Statement]]:
    """The members that make its passives hold while its time passes, and what turns them on and off."""
    if not entry.data.each("passives"):
        return [], [], []
    place = entry.data["passives"].key
    names = {role: f"{role} of {owner} {entry.name}" for role in ("self", *roles)}
    members: list[n.Node] = []
    begin: list[n.Statement] = []
    end: list[n.Statement] = []
    for role, name in names.items():
        anything, nothing = build.named_type("any", place), n.Nothing(place=place)
        members.append(n.Prop(n.Ident(name, place=place), nothing, anything, place=place))
        begin.append(n.Assign(n.Name(name, place=place), "=", scope.role(role, place), place=place))
        end.append(n.Assign(n.Name(name, place=place), "=", n.Nothing(place=place), place=place))
    underway = build.present(n.Name(names.pop("self"), place=place))
    inner = scope.at("this passive", "patient", near_only=False, **names)
    lines = passives(inner, entry.data, during=underway)
    return members + [_with_roles_as(line, names) for line in lines], begin, end


def _with_roles_as(passive: n.Node, names: dict[str, str]) -> n.Node:
    """Where a string names `agent` or `instrument`, it too must read the prop that holds that one."""
    binders = (n.Query, n.Aura, n.For, n.Let)
    free = names.keys() - {node.name.text for node in walk(passive) if isinstance(node, binders)}
    if any(isinstance(node, n.Name) and node.text in free for node in walk(passive)):
        passive = deepcopy(passive)  # The trees of strings are shared.
        for node in walk(passive):
            if isinstance(node, n.Name) and node.text in free:
                node.text = names[node.text]
    return passive
