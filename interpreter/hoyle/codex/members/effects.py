"""Effects, which run in written order."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from hoyle.codex import build
from hoyle.codex.members.conditions import gate
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Scope
from hoyle.codex.variants import destination
from hoyle.syntax import nodes as n
from hoyle.syntax import parser

EFFECTS = ("set", "add", "transfer", "spawn", "destroy", "move", "become", "signal", "pick", "run")
_START = "first place"
_CANDIDATE = "a content"


def effects(scope: Scope, owner: Item) -> list[n.Statement]:
    """The effects among the keys of an interaction or a block."""
    lowering = _Effects()
    statements = list(lowering.of(scope, owner))
    if not lowering.needs_start:
        return statements
    place = owner.key
    start = build.call("place_of", place, build.this(place))
    return [build.let(_START, start, place), *statements]


def handlers(scope: Scope, owner: Item, *events: str, near_only: bool = False) -> list[n.Node]:
    """A handler for each `on_EVENT` of `owner` that does something."""
    made: list[n.Node] = []
    for event in events:
        if item := owner.get(f"on_{event}"):
            inner = scope.at(f"`on_{event}`", near_only=near_only)
            statements = effects(inner, item)
            if test := gate(inner, item):
                statements = [n.If(test, build.block(statements, item.key), place=item.key)]
            if statements:
                made.append(build.handler(event, build.block(statements, item.key), item.key))
    return made


def targets(scope: Scope, by_role: Item) -> Iterator[tuple[n.Member, Item]]:
    """Each prop of `{role: {prop: value}}`, with its value."""
    for role, values in by_role.entries():
        for name, value in values.entries():
            owner = scope.changed(scope.role(role, values.key))
            yield build.prop(owner, n.Ident(name, place=value.key)), value


def transfer_end(scope: Scope, item: Item, end: Literal["from", "to"]) -> n.Member:
    return build.prop(scope.changed(scope.subject(item, end)), build.ident(item[f"{end}_prop"]))


def transfer(scope: Scope, item: Item) -> n.Transfer:
    context = scope.context
    linked = targets(scope, item["linked_add"]) if item.get("linked_add") else ()
    return n.Transfer(
        context.expression(item["amount"]),
        transfer_end(scope, item, "from"),
        transfer_end(scope, item, "to"),
        context.optional(item, "to_amount"),
        item.plain("allow_overflow", False),
        tuple((target, context.expression(amount)) for target, amount in linked),
        place=item.key,
    )


def signals(item: Item) -> list[n.Statement]:
    names = [item] if item.is_text else [name for _, name in item.entries()]
    return [n.Signal(build.ident(name), place=name.place) for name in names]


def held(name: Item) -> n.Expr:
    """The object in a prop of `self`."""
    return build.prop(build.this(name.place), build.ident(name))


def move_target(scope: Scope, item: Item) -> n.Expr:
    if "to" in item:
        return scope.subject(item, "to")
    if "to_prop" in item:
        return held(item["to_prop"])
    name = item["to_object"]
    if name.is_map:
        value, place = scope.object(name), name.place
        is_type = name["prop"].value in scope.context.type_holders
        return build.call("first", place, build.call("instances", place, value)) if is_type else value
    found = scope.context.catalog.find(name.value, scope.pack)
    if found and not (found.singleton or found.body.plain("singleton") or found.body.damaged):
        message = f"`to_object` needs a singleton, and `{name.value}` is not one"
        scope.context.report("wrong-shape", message, name.place)
    return build.call("first", name.place, build.call("instances", name.place, build.ref(name, "type")))


class _Effects:
    """Lowers one run of effects, and notes whether a spawn needs the slot that `self` began in."""

    def __init__(self) -> None:
        self.may_have_moved = False
        self.needs_start = False

    def of(self, scope: Scope, owner: Item) -> Iterator[n.Statement]:
        for key, item in owner.entries():
            if key not in EFFECTS:
                continue
            if key == "pick":
                yield from self.pick(scope, item)
                continue
            for one in item.each():
                yield from self.effect(scope, key, one)
                # Even a write may move `self`, through a range end.
                self.may_have_moved |= key not in ("signal", "spawn") and one.value != "self"

    def effect(self, scope: Scope, key: str, item: Item) -> Iterator[n.Statement]:
        context, place = scope.context, item.key
        if key == "set":
            for target, value in targets(scope, item):
                written = scope.written(target.name.text, value)
                yield n.Assign(target, "=", written, place=value.key.to(value.place))
        elif key == "add":
            for target, value in targets(scope, item):
                yield n.Assign(target, "+=", context.expression(value), place=value.key.to(value.place))
        elif key == "transfer":
            yield transfer(scope, item)
        elif key == "spawn":
            once = n.Evaluate(self.spawn(scope, item), place=item.place)
            count = context.optional(item, "count")
            yield n.Repeat(count, build.block([once], place), place=place) if count else once
        elif key == "destroy":
            if reason := item.get("reason"):
                at = reason.place
                cause, type = n.Ident("destroy_reason", place=at), build.named_type("text", at)
                target = context.common(
                    n.Prop(cause, n.Nothing(place=at), type, place=at), scope.object(item)
                )
                yield n.Assign(target, "=", n.Text(reason.value, place=at), place=at)
            yield n.Destroy(scope.object(item), place=place)
        elif key == "move":
            what = scope.subject(item) if "subject" in item else held(item["subject_prop"])
            into = move_target(scope, item)
            into = build.slot(into, build.ident(item["to_slot"])) if "to_slot" in item else into
            yield n.Move("move", what, into, context.optional(item, "at"), place=place)
        elif key == "become":
            subject = scope.subject(item)
            if variant := destination(scope, item, scope.subject(item)):
                yield n.Become(variant, None if build.is_role(subject, "self") else subject, place=place)
        elif key == "signal":
            for role, name in item.entries():
                scope.role(role, name.key)
            yield from signals(item)
        elif statements := context.parsed(item, parser.parse_statements):
            yield from statements.statements

    def spawn(self, scope: Scope, item: Item) -> n.Expr:
        word = item.plain("into", "same_slot")
        place = item["into"].place if "into" in item else item.place

        def into(target: n.Expr | None) -> n.Expr:
            if "copy_of" in item:
                return n.Copy(scope.object(item["copy_of"]), target, place=item.place)
            return n.Spawn(build.ref(item["object"], "type"), (), target, place=item.place)

        if word == "same_slot" and self.may_have_moved:
            self.needs_start = True
            # An object at the root is in no slot, and what it spawns is a root too.
            was_held = build.present(n.Name(_START, place=place))
            return n.Conditional(into(n.Name(_START, place=place)), was_held, into(None), place=place)
        if word != "child":
            return into(None if word == "same_slot" else scope.subject(item, "into"))
        kind: n.Expr
        if "copy_of" in item:
            kind = build.call("type_of", place, scope.object(item["copy_of"]))
        else:
            kind = build.ref(item["object"], "type")
        fits = build.call("has_room", place, n.Name(_CANDIDATE, place=place), kind)
        takers = build.query(_CANDIDATE, build.call("every_content", place, build.this(place)), fits)
        return into(build.binary("??", build.call("first", place, takers), build.this(place)))

    def pick(self, scope: Scope, item: Item) -> list[n.Statement]:
        branches, place = tuple(self.branch(scope, branch) for branch in item.value), item.key
        if not any(branch.get("among") for branch in item.value):
            return [n.Pick(branches, or_first=True, place=place)] if branches else []

        def number(value: int) -> n.Number:
            return build.number(value, place)

        def local(name: str) -> n.Name:
            return n.Name(name, place=place)

        # A branch with no candidate has no weight, and is not the first, which runs if none has any.
        weights, positions = list[n.Expr](), list[n.Expr]()
        for index, (branch, written) in enumerate(zip(branches, item.value, strict=True)):
            is_open: n.Expr = n.Bool(True, place=place)
            if among := written.get("among"):
                is_open = build.present(build.call("first", place, _candidates(scope, among)))
            weights.append(n.Conditional(branch.weight, is_open, number(0), place=place))
            positions.append(n.Conditional(number(index), is_open, number(len(branches)), place=place))
            own = n.Subscript(local("all weights"), number(index), place=place)
            is_first = build.binary("==", local("first left"), number(index))
            branch.weight = n.Conditional(number(1), is_first, own, place=place)
        heaviest = build.call("max", place, local("all weights"))
        first = build.call("min", place, n.ListOf(tuple(positions), place=place))
        any_weight = build.binary(">", heaviest, number(0))
        return [
            build.let("all weights", n.ListOf(tuple(weights), place=place), place),
            build.let(
                "first left", n.Conditional(n.Nothing(place=place), any_weight, first, place=place), place
            ),
            n.Pick(branches, place=place),
        ]

    def branch(self, scope: Scope, item: Item) -> n.Branch:
        weight = scope.quantity(item["weight"])
        draw: list[n.Statement] = []
        if "among" in item:
            draw = _draw(scope, item["among"])
            scope = scope.naming("picked", "picked")
        return n.Branch(weight, build.block([*draw, *self.of(scope, item)], item.place), place=item.place)


def _candidates(scope: Scope, among: Item) -> n.Expr:
    wanted, each = among.get("matches"), n.Name(_CANDIDATE, place=among.key)
    fits = n.Is(each, build.match(wanted), place=wanted.place) if wanted else None
    return build.query(_CANDIDATE, build.slot(scope.subject(among), build.ident(among["slot"])), fits)


def _draw(scope: Scope, among: Item) -> list[n.Statement]:
    """Statements that leave one object of a slot in the local `picked`."""
    place, let = among.key, partial(build.let, place=among.key)

    def local(name: str) -> n.Name:
        return n.Name(name, place=place)

    if among.is_broken:
        return [let("picked", scope.context.unreadable(place))]
    pool = _candidates(scope, among)
    if not among.get("weight"):
        return [let("picked", build.call("choose", place, pool))]

    def weight() -> n.Expr:
        own = scope.naming("picked", "picked").quantity(among["weight"])
        return build.call("max", place, own, build.number(0, place))

    # Each object in turn takes the lead with its share of the weight so far, which is a fair draw of one.
    total, leader = "weight so far", "in the lead"
    some_weight = build.binary(">", weight(), build.number(0, place))
    takes_lead = build.call("chance", place, build.binary("/", weight(), local(total)))
    lead = n.Assign(local(leader), "=", local("picked"), place=place)
    turn = [
        n.Assign(local(total), "+=", weight(), place=place),
        n.If(takes_lead, build.block([lead], place), place=place),
    ]
    return [
        let("all drawn from", pool),
        let(total, build.number(0, place), mutable=True),
        let(leader, build.call("first", place, local("all drawn from")), mutable=True),
        n.For(
            n.Ident("picked", place=place),
            local("all drawn from"),
            build.block(turn, place),
            some_weight,
            place=place,
        ),
        let("picked", local(leader)),
    ]
