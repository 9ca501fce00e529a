"""What a lowering knows: the whole program, and the roles that stand at its place."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal, TypeVar

from hoyle import ir, limits
from hoyle.codex import build
from hoyle.codex.catalog import Catalog
from hoyle.codex.embedded import Parser, String, parse_inside
from hoyle.codex.reading.data import Item
from hoyle.diagnostics import (
    CheckError,
    Diagnostic,
    Note,
    Place,
    Severity,
    misspelt,
    quoted,
    while_few,
)
from hoyle.syntax import nodes as n
from hoyle.syntax import parser

NEWER = {"actor": "agent", "dragged": "instrument"}
AROUND = ("self", "parent", "ancestor")
PARTY = ("patient", "instrument", "agent")  # In the order of `ir.PARTIES`.
T = TypeVar("T")


@dataclass
class Symbols:
    """The members of the enum of all symbol props of one name. If `open`, a `set` declares one too."""

    members: dict[str, n.Ident] = field(default_factory=dict)
    open: bool = False


@dataclass
class Context:
    """What is shared by all the lowerings of one program.

    `holders` are the props that hold an object, and `type_holders` those that hold a type. A family is a type
    with axes, under None, and each of its variants, under its axis and value. `destinations` holds the table
    of each distinct `become`, and `everywhere` the members that all types need, by name. `extensions` are
    for those with a tag.
    """

    catalog: Catalog = field(default_factory=Catalog)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    lost: set[str] = field(default_factory=set)
    mentions: list[n.Mention] = field(default_factory=list)
    symbols: dict[str, Symbols] = field(default_factory=dict)
    holders: set[str] = field(default_factory=set)
    type_holders: set[str] = field(default_factory=set)
    everywhere: dict[str, n.Node] = field(default_factory=dict)
    extensions: dict[str, n.Extend] = field(default_factory=dict)
    in_progress_tags: set[str] | None = None
    axes: set[str] = field(default_factory=set)
    families: list[dict[tuple[str, str] | None, str]] = field(default_factory=list)
    crafting_conditions: list[Item] = field(default_factory=list)
    destinations: dict[tuple[str | None, str], n.Const | None] = field(default_factory=dict)
    copied: int = 0
    parses: Counter[String] = field(default_factory=Counter)

    def copy(self, size: int, place: Place) -> None:
        """Counts what variants and overlays repeat. Past the limit it raises CheckError."""
        self.copied += size
        if self.copied > limits.YAML_NODES:
            message = f"variants and overlays pass the limit on YAML values, {limits.YAML_NODES:_} in all"
            raise CheckError([Diagnostic("limit", message, place)])

    def report(
        self,
        code: str,
        message: str,
        place: Place,
        hint: str | None = None,
        severity: Severity = "error",
        notes: tuple[Note, ...] = (),
    ) -> None:
        self.diagnostics.append(Diagnostic(code, message, place, hint, severity, notes))

    def refer(self, name: n.Ident, known: Any, code: str, message: str, severity: Severity = "error") -> bool:
        """Whether the name is among `known`. If not, it is reported, unless a mistake may have hidden it."""
        if name.text not in known and name.text not in self.lost:
            near = while_few(self.diagnostics, known)
            self.diagnostics.append(misspelt(code, message, name.place, name.text, near, severity))
        return name.text in known

    def mention(self, name: n.Ident, kind: Literal["type", "tag", "prop", "slot"]) -> None:
        self.mentions.append(n.Mention(name, kind, place=name.place))

    def common(self, member: n.Named, owner: n.Expr) -> n.Member:
        """`owner`'s prop, which is given to all types."""
        self.everywhere.setdefault(member.name.text, member)
        return build.prop(owner, replace(member.name))

    def partner(self, role: str, place: Place) -> n.Expr:
        """Who has that role in the latest interaction that `self` is still taking part in."""
        type = n.ListType(n.ListType(build.named_type("any", place), place=place), place=place)
        parties = n.Prop(n.Ident(ir.PARTIES, place=place), n.ListOf((), place=place), type, place=place)
        latest = build.call("last", place, self.common(parties, build.this(place)))
        who = n.Subscript(latest, build.number(PARTY.index(role), place), place=place)
        return self.common(
            n.Derived(n.Ident(f"current {role}", place=place), who, place=place), build.this(place)
        )

    def unreadable(self, place: Place) -> n.Name:
        self.lost.add(build.UNREADABLE)
        return n.Name(build.UNREADABLE, place=place)

    def parsed(self, item: Item, parse: Parser[T], prefix: str = "") -> T:
        """The Hoyle text in a string."""
        string = String(item.value, item.place, item.source)
        if parse is not parser.parse_expression:  # The checker tells declarations apart by their identity.
            self.parses[string] += 1
        tree: T
        tree, mistakes = parse_inside(string, parse, prefix, self.parses[string])
        self.diagnostics += mistakes
        return tree

    def expression(self, item: Item) -> n.Expr:
        """A number, `true` or `false`, or a Hoyle expression in a string."""
        if isinstance(item.value, (int, Decimal)):
            return n.Number(build.steps(item.value), isinstance(item.value, bool), place=item.place)
        parsed = self.parsed(item, parser.parse_expression) if item.is_text else None
        return parsed or self.unreadable(item.place)

    def optional(self, item: Item, key: str) -> n.Expr | None:
        return self.expression(item[key]) if key in item else None

    def annotation(self, item: Item) -> n.TypeExpr:
        parsed = self.parsed(item, parser.parse_type) if item.is_text else None
        return parsed or build.named_type(self.unreadable(item.place).text, item.place)

    def members(self, item: Item, key: str = "hoyle", prefix: str = "") -> list[n.Node]:
        """The members that the string, or each string, under `key` writes in Hoyle text."""
        return [
            member
            for text in item.each(key)
            for member in self.parsed(text, parser.parse_members, prefix) or ()
        ]


@dataclass(slots=True)
class Scope:
    """A place in a rule. `names` takes a role to the local or prop that stands for it there.

    In a range end, effects are `near_only`. In a passive, the roles of an interaction are `partners`.
    """

    context: Context
    what: str
    pack: str | None = None
    roles: tuple[str, ...] = AROUND
    names: Mapping[str, str] = field(default_factory=dict)
    near_only: bool = False
    partners: bool = False

    def at(self, what: str, *roles: str, near_only: bool = False, **names: str) -> "Scope":
        """Another place, with those roles beside the ones that every object has around it."""
        return Scope(self.context, what, self.pack, (*AROUND, *roles, *names), names, near_only)

    def naming(self, role: str, name: str) -> "Scope":
        roles = self.roles if role in self.roles else (*self.roles, role)
        return replace(self, roles=roles, names={**self.names, role: name})

    def with_partners(self) -> "Scope":
        """For a passive. One of an interaction has that interaction's roles already."""
        return self if "agent" in self.roles else replace(self, roles=(*self.roles, *PARTY), partners=True)

    def role(self, word: str, place: Place) -> n.Expr:
        role: Any = NEWER.get(word, word)
        if role not in self.roles:
            hint = f"it has {quoted(self.roles, 'and', None)}"
            self.context.report("unknown-role", f"{self.what} has no role `{word}`", place, hint)
            return self.context.unreadable(place)
        if self.partners and role in PARTY:
            return self.context.partner(role, place)
        if role in self.names:
            return n.Name(self.names[role], place=place)
        return n.Role("self" if role == "patient" else role, place=place)

    def object(self, item: Item) -> n.Expr:
        """A role, or the object that `{subject, prop}` holds."""
        if item.is_broken:
            return self.context.unreadable(item.place)
        if item.is_map:
            return self.reading(item) if "prop" in item else self.subject(item)
        return self.role(item.value, item.inner)

    def subject(self, item: Item, key: str = "subject") -> n.Expr:
        """The object under `key`, which is `self` unless given."""
        return self.object(item[key]) if key in item else self.role("self", item.place)

    def changed(self, role: n.Expr) -> n.Expr:
        """A role that an effect acts on."""
        if self.near_only and build.is_role(role, "ancestor"):
            message = f"{self.what} has effects on `self` and `parent` only, and not on `ancestor`"
            self.context.report("unknown-role", message, role.place)
        return role

    def reading(self, item: Item) -> n.Expr:
        """`{subject, prop}`, which is `none` if absent."""
        return build.prop(self.subject(item), build.ident(item["prop"]))

    def quantity(self, item: Item) -> n.Expr:
        return build.or_zero(self.reading(item)) if item.is_map else self.context.expression(item)

    def time(self, item: Item, whole: bool) -> n.Expr:
        """A quantity of minutes, or a string that gives minutes or a duration."""
        amount = self.quantity(item)
        if isinstance(amount, n.Duration):
            return amount
        if item.is_text:
            return build.call("as_minutes", amount.place, amount)
        if item.is_number:
            count = max(0, int(item.value) if whole else item.value)
            return build.minutes(build.number(count, item.place))
        amount = build.call("floor", item.place, amount) if whole else amount
        return build.minutes(build.call("max", item.place, amount, build.number(0, item.place)))

    def value_for(self, prop: str, item: Item) -> n.Expr:
        """What a prop is set to or compared with, where a bare word is most often a symbol."""
        context, word = self.context, item.value
        if item.is_map:
            return context.unreadable(item.place) if item.damaged else self.subject(item)
        if item.is_number and word == 0 and prop in context.holders:
            return n.Nothing(place=item.place)
        if item.is_text and word.isidentifier():
            members = context.catalog.members
            props = (members["prop"], members["derived"])
            plain = prop not in context.symbols and any(prop in names for names in props)
            if plain and NEWER.get(word, word) in self.roles:
                return self.role(word, item.inner)
            named = word in ("none", "now", "true", "false") or any(word in names for names in props)
            if not (plain and (named or context.catalog.find(word, self.pack))):
                return n.Word(word, place=item.inner)
        return context.expression(item)

    def written(self, prop: str, item: Item) -> n.Expr:
        """A value that is written to a prop, which declares a symbol unless stages list them all."""
        value, symbols = self.value_for(prop, item), self.context.symbols.get(prop)
        if symbols and symbols.open and isinstance(value, n.Word):
            symbols.members.setdefault(value.text, build.ident(item))
        return value
