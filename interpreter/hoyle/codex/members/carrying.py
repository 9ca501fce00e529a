"""What can be worn together, and what will not be carried."""

from typing import Any

from hoyle import ir
from hoyle.codex import build
from hoyle.codex.members.conditions import gate
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context, Scope
from hoyle.syntax import nodes as n

# The slot and the tags that the format fixes.
_WORN = "equipment"
_GROUND, _CARRIER = "location", "character"


def claims(metadata: dict[str, Any]) -> frozenset[tuple[str, str]]:
    parts, layer = metadata.get("covers", []), metadata.get("layer")
    parts = [parts] if isinstance(parts, str) else parts
    return frozenset((_WORN, f"{part} {layer}") for part in parts if layer is not None)


def resistance(scope: Scope, body: Item) -> list[n.Node]:
    """The members by which it refuses a `put`, and gets down from whatever holds it."""
    test = gate(scope.at("`resists`"), body, "resists")
    if test is None:
        return []
    context, place = scope.context, body["resists"].key
    flag = n.Prop(n.Ident(ir.RESISTS, place=place), n.Bool(False, place=place), place=place)

    def resists() -> n.Expr:
        return context.common(flag, build.this(place))

    def ground() -> n.Expr:
        return context.common(_ground(context, body["resists"]), build.this(place))

    line = n.Modify(resists(), "=", n.Bool(True, place=place), place=place)
    is_held = [build.present(ground()), build.binary("!=", ground(), n.Role("parent", place=place))]
    get_down = build.block([n.Move("drop", build.this(place), ground(), place=place)], place)
    return [
        n.Passive((line,), None, test, place=place),
        n.When(build.joined("and", [resists(), *is_held], place), get_down, place=place),
    ]


def _ground(context: Context, at: Item) -> n.Derived:
    """The nearest location above `self`, or without one, whatever the nearest character above it is in."""
    place = at.key
    found: n.Expr = n.Nothing(place=place)
    for tag in (_CARRIER, _GROUND):
        if tag in context.catalog.tagged:
            name, type = n.Ident(f"footing of a {tag}", place=place), build.named_type("any", place)
            value = n.Role("self" if tag == _GROUND else "parent", place=place)
            target = n.Ref(n.Ident(tag, place=place), place=place)
            context.extensions[tag] = n.Extend(
                target, (n.Derived(name, value, type, place=place),), place=place
            )
            found = build.binary("??", build.prop(n.Role("ancestor", place=place), name), found)
    return n.Derived(
        n.Ident("nearest ground", place=place), found, build.named_type("any", place), place=place
    )
