"""Conditions. A test of something absent is false, whatever its operator."""

from hoyle.codex import build
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Scope
from hoyle.syntax import nodes as n

_ORDERINGS = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
_EQUALITIES = {"eq": "==", "neq": "!="}


def gate(scope: Scope, owner: Item, key: str = "conditions") -> n.Expr | None:
    """All the conditions under `key`, as one."""
    if key not in owner:
        return None
    tests = [_entry(scope, entry) for entry in owner.each(key)]
    if owner[key].is_broken or owner[key].damaged:
        tests.append(scope.context.unreadable(owner[key].place))
    if not tests:
        return None
    return build.joined("and", tests, tests[0].place.to(tests[-1].place))


def requires(scope: Scope, entries: list[Item]) -> list[n.Require]:
    return [
        n.Require(
            _entry(scope, entry, outermost=True),
            build.ident(entry["reason"]) if "reason" in entry else None,
            place=entry.place,
        )
        for entry in entries
    ]


def _entry(scope: Scope, entry: Item, outermost: bool = False) -> n.Expr:
    context = scope.context
    if "reason" in entry and not outermost:
        message = "`reason` belongs on an outermost condition of an interaction, a recipe or a skill"
        context.report("key-conflict", message, entry["reason"].key)
    if entry.is_text or "test" in entry:
        return context.expression(entry if entry.is_text else entry["test"])
    if "not" in entry:
        return build.negated(_entry(scope, entry["not"]), entry.place)
    for key, op in (("all", "and"), ("any", "or")):
        if key in entry:
            if entry[key].damaged:
                return context.unreadable(entry.place)
            return build.joined(op, [_entry(scope, part) for part in entry.each(key)], entry.place)

    tests = [test for key, operand in entry.entries() if (test := _test(scope, entry, key, operand))]
    return build.joined("and", tests, entry.place)


def _test(scope: Scope, entry: Item, key: str, operand: Item) -> n.Expr | None:
    place = entry.place
    if key in ("subject", "prop", "slot", "reason"):
        return None
    if key in ("matches", "in_slot"):
        return _placement(scope, entry, key)
    if key in ("in_stage", "in_stage_or_above"):
        stage = build.ref(operand, "stage")
        return n.Is(scope.reading(entry), stage, "is" if key == "in_stage" else "is at least", place=place)

    name = entry["prop"].value
    if name in scope.context.holders and operand.is_number:
        return _holding(scope, entry, key, operand)
    if key in ("in", "not_in"):
        values = n.ListOf(tuple(_operand(scope, name, item) for item in operand.value), place=operand.place)
        test = build.binary(key.replace("_", " "), scope.reading(entry), values, place)
    else:
        sides = [scope.reading(entry), _operand(scope, name, operand, key in _ORDERINGS)]
        if operand.is_map and len({name, operand["prop"].value} & scope.context.symbols.keys()) == 2:
            # Each prop has an enum of its own, but a symbol is only its name.
            sides = [build.call("text", side.place, side) for side in sides]
        test = build.binary(_ORDERINGS.get(key) or _EQUALITIES[key], sides[0], sides[1], place)

    # Hoyle's `==` and `!=` treat `none` as an ordinary value.
    guards = []
    if key in ("neq", "not_in") or (key == "eq" and operand.is_map):
        guards.append(build.present(scope.reading(entry)))
    if key in _EQUALITIES and operand.is_map:
        guards.append(build.present(scope.reading(operand)))
    return build.joined("and", [*guards, test], place)


def _operand(scope: Scope, prop: str, item: Item, ordering: bool = False) -> n.Expr:
    if item.is_map:
        return scope.reading(item)
    if item.value in ("min", "max"):
        message = f"`{item.value}` cannot be a value in a condition"
        scope.context.report("wrong-shape", message, item.place, f"write a number, or `{prop}.{item.value}`")
        return scope.context.unreadable(item.place)
    return scope.context.expression(item) if ordering else scope.value_for(prop, item)


def _holding(scope: Scope, entry: Item, key: str, operand: Item) -> n.Expr:
    """A prop that holds an object, against a number: `none` is 0, and any object is above it."""
    value, place = scope.reading(entry), entry.place
    if (key, operand.value) in (("neq", 0), ("gt", 0), ("gte", 1)):
        return build.binary("!=", value, n.Nothing(place=operand.place), place)
    if (key, operand.value) in (("eq", 0), ("lte", 0), ("lt", 1)):
        empty = build.binary("==", value, n.Nothing(place=operand.place), place)
        owner = scope.subject(entry)
        is_ancestor = build.is_role(owner, "ancestor")
        return empty if is_ancestor else build.binary("and", build.present(owner), empty, place)
    message = f"`{entry['prop'].value}` holds an object, and can only be compared with 0, which is none"
    scope.context.report("wrong-shape", message, operand.place)
    return scope.context.unreadable(place)


def _placement(scope: Scope, entry: Item, key: str) -> n.Expr:
    subject, place = scope.subject(entry), entry.place
    if key == "matches" and "slot" in entry:
        return n.Has(build.slot(subject, build.ident(entry["slot"])), build.match(entry[key]), place=place)
    if build.is_role(subject, "ancestor"):
        hint = "`ancestor` is the nearest object that has a given prop or slot"
        scope.context.report("unknown-role", f"`{key}` cannot test `ancestor`", subject.place, hint)
        return scope.context.unreadable(place)
    if key == "matches":
        return n.Is(subject, build.match(entry[key]), place=place)
    holder = build.facet(scope.subject(entry), "parent")
    return build.binary("in", subject, build.slot(holder, build.ident(entry[key])), place)
