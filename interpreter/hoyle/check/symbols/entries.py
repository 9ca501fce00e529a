"""What the checker knows of each declaration, of each body of members, and of each type once it is mixed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.diagnostics import Place
from hoyle.syntax import nodes

BUILT_IN = "<built in>"  # The pack of what the language itself declares.

KINDS: dict[type, str] = {
    nodes.Const: "const",
    nodes.Enum: "enum",
    nodes.Record: "record",
    nodes.Event: "event",
    nodes.Formula: "formula",
    nodes.Action: "action",
    nodes.Decision: "decision",
    nodes.Handler: "handler",
    nodes.Prop: "prop",
    nodes.Derived: "derived",
    nodes.Memory: "memory",
    nodes.Slot: "slot",
    nodes.Interaction: "interaction",
    nodes.Mutation: "mutation",
    nodes.Passive: "passive",
    nodes.FirstValue: "first value",
    nodes.Stacking: "stacking",
    nodes.Counts: "counts",
    nodes.Stage: "stage",
    nodes.Parameter: "field",
    nodes.Ident: "enum member",
    nodes.Scenario: "scenario",
}

FUNCTIONS = ("formula", "action", "decision")

# Members of one space are looked up together, and replace or clash with each other.
SPACES = {"derived": "prop", "memory": "prop"} | dict.fromkeys(FUNCTIONS, "function")

STATUS_LINES = ("stacking", "counts")  # A status has one of each: that of its most particular body.
SKILL_LINES = (nodes.Gain, nodes.Trigger, nodes.Spend, nodes.Require)


@dataclass(eq=False)
class Declaration:
    """Anything that a name can mean. `owner` is the type, trait, record or pack that it stands in."""

    kind: str
    owner: str
    name: str
    place: Place
    doc: str | None = None
    type: ir.Type | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for the same thing, from one check to the next."""
        return self.kind, self.owner, self.name


class Effect(NamedTuple):
    """Where a function does something that not every caller may, and what."""

    place: Place
    what: str


@dataclass
class Pieces:
    """What one member adds to each type that has it. `hooks` are by event, such as `start` or `min`."""

    passives: list[ir.Passive] = field(default_factory=list)
    lines: list[ir.PassiveLine] = field(default_factory=list)
    handlers: list[tuple[nodes.Node, ir.Handler]] = field(default_factory=list)
    reactions: list[ir.When] = field(default_factory=list)
    timers: list[ir.Timer] = field(default_factory=list)
    invariants: list[ir.Expr] = field(default_factory=list)
    requires: list[ir.Require] = field(default_factory=list)
    triggers: list[ir.Expr] = field(default_factory=list)
    hooks: dict[str, list[ir.Block]] = field(default_factory=dict)


@dataclass(eq=False, repr=False, kw_only=True)
class Entry(Declaration):
    """A global or a member, named or not.

    `full` is a global's full name, or a member's key; it is empty for a handler that another member holds.
    `parts` are its fields, stages or enum members.
    `value` is the checked expression that gives it its type, and `made` its node in the checked program.
    """

    space: str
    node: Any
    module: nodes.Module
    full: str
    holder: "Holder | None" = None
    replaced: "Entry | None" = None
    parts: dict[str, "Entry"] = field(default_factory=dict)
    value: ir.Expr | None = None
    made: Any = None
    pieces: Pieces | None = None
    effects: dict[str, Effect] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.full}>"

    @property
    def overrides(self) -> bool:
        return bool(getattr(self.node, "override", False))

    @property
    def built_in(self) -> bool:
        return self.module.pack == BUILT_IN

    @property
    def only_for(self) -> str | None:
        """`skill` or `status`, if it is a line that only those can have."""
        if isinstance(self.node, SKILL_LINES) or (self.pieces and any(self.pieces.hooks.values())):
            return "skill"
        return "status" if self.kind in STATUS_LINES else None

    @property
    def noun(self) -> str:
        """Its kind, as an author would say it."""
        return "derived value" if self.kind == "derived" else getattr(self.node, "form", self.kind)


@dataclass(eq=False, repr=False)
class Holder:
    """The body of a type, a trait or an extension, which is checked once for all of `kinds`.

    `key` is the kind that it declares, if it is no extension. A bare name means a member of `near` before
    it means a global.
    """

    label: str
    module: nodes.Module
    node: nodes.Definition | nodes.Extend
    key: str | None = None
    entries: list[Entry] = field(default_factory=list)
    copies: list[Entry] = field(default_factory=list)
    tags: list[nodes.Ident] = field(default_factory=list)
    strays: list[nodes.Ident] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    traits: list["Holder"] = field(default_factory=list)
    targets: frozenset[str] = frozenset()
    kinds: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()
    incomplete: bool = False


@dataclass(eq=False, repr=False)
class Shape:
    """A type or a trait with everything mixed in. `entries` are in written order, less what was replaced."""

    key: str
    entry: Entry
    holder: Holder
    holders: list[Holder] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    entries: list[Entry] = field(default_factory=list)
    members: dict[tuple[str, str], Entry] = field(default_factory=dict)
    settings: dict[str, Entry] = field(default_factory=dict)  # First values that come before any line's.
    incomplete: bool = False

    @property
    def form(self) -> str:
        return str(self.entry.node.form)

    @property
    def concrete(self) -> bool:
        return self.entry.kind == "type"

    def has(self, member: Entry) -> bool:
        """Whether a member of one of its bodies has not been replaced."""
        return self.members.get((member.space, member.name), member) is member

    def first_value(self, prop: Entry, set: bool = True) -> Entry | None:
        """The line that gives a prop another first value, unless an override has given it one since."""
        if set and prop.name in self.settings:
            return self.settings[prop.name]
        first = self.members.get(("first value", prop.name))
        if first and first.holder and prop.holder and prop.overrides and prop.node.first:
            return first if self.holders.index(first.holder) > self.holders.index(prop.holder) else None
        return first


def trait_key(full: str) -> str:
    """A trait among possible types, where it must differ from a type of its name."""
    return f"trait {full}"


BUILT_IN_TRAITS = {form: trait_key(f"built-in {form}") for form in ("status", "skill")}


def key_of(entry: Entry) -> str:
    return trait_key(entry.full) if entry.kind == "trait" else entry.full


def kind_of(node: nodes.Node) -> str:
    if type(node) is nodes.Definition:
        return "trait" if node.form == "trait" else "type"
    return KINDS.get(type(node), "line")


def part_nodes(node: nodes.Node) -> Sequence[Any]:
    """The fields, stages or enum members that a declaration holds."""
    if isinstance(node, (nodes.Prop, nodes.Derived)):
        return [part for part in node.body if isinstance(part, nodes.Stage)]
    if isinstance(node, nodes.Enum):
        return node.members
    return getattr(node, "fields", ())


def new_entry(node: Any, module: nodes.Module, owner: str, full: str, holder: Holder | None = None) -> Entry:
    kind = kind_of(node)
    ident = node if kind == "enum member" else None if kind == "line" else getattr(node, "name", None)
    name, place = (ident.text, ident.place) if ident else ("", node.place)
    doc, space = getattr(node, "doc", None), SPACES.get(kind, kind)
    return Entry(
        kind, owner, name, place, doc, space=space, node=node, module=module, full=full, holder=holder
    )
