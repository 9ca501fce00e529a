"""The types and traits of a whole program, in YAML and in text, and how their entries mix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from hoyle.bundle import Mod
from hoyle.codex.reading.data import Item
from hoyle.codex.reading.document import Document
from hoyle.diagnostics import Place
from hoyle.syntax import nodes as n

Form = Literal["trait", "type", "status", "skill"]
SECTIONS: dict[str, Form] = {
    "traits": "trait",
    "object_defs": "type",
    "statuses": "status",
    "skills": "skill",
}
_KINDS = {
    "props": "prop",
    "derived": "derived",
    "slots": "slot",
    "actions": "interaction",
    "combinations": "interaction",
    "interactions": "interaction",
    "memory": "memory",
    "mutations": "mutation",
}
_NODE_KINDS: dict[type, str] = {
    n.Prop: "prop",
    n.Derived: "derived",
    n.Slot: "slot",
    n.Interaction: "interaction",
    n.Memory: "memory",
    n.Mutation: "mutation",
}


@dataclass(eq=False)
class TypeSource:
    """A trait, type, status or skill: `body` if it is written in YAML, and `members` for what is in text."""

    name: str
    form: Form
    pack: str | None
    place: Place
    body: Item
    members: n.Body = ()
    text_traits: tuple[n.Ref, ...] = ()
    singleton: bool = False
    in_yaml: bool = True

    def trait_names(self) -> list[str]:
        written = [
            f"{ref.pack.text}.{ref.name.text}" if ref.pack else ref.name.text for ref in self.text_traits
        ]
        return written + [item.value for item in self.body.each("traits")]

    def tags(self) -> list[n.Ident]:
        in_text = [name for member in self.members if isinstance(member, n.Tags) for name in member.names]
        return in_text + [n.Ident(tag.value, place=tag.inner) for tag in self.body.each("tags")]


class Entry(NamedTuple):
    """A prop, slot or other named member, as `data` laid over `base`, the text member beneath it.

    `section` is the key that it was written under, `under` the inherited entry that it overlays, and
    `first` a first value that a trait in text gave it.
    """

    kind: str
    name: str
    section: str
    data: Item
    base: n.Named | None = None
    under: "Entry | None" = None
    first: n.Expr | None = None

    @property
    def ident(self) -> n.Ident:
        return n.Ident(self.name, place=self.data.key)


Entries = dict[tuple[str, str], Entry]  # By kind and name.


def _laid_over(own: Entry, under: Entry) -> Entry:
    data = own.data
    if data.is_map and under.data.is_map and own.kind in ("prop", "slot", "interaction"):
        entries = {**under.data.value, **data.value}
        if own.kind == "prop" and (tags := data.get("tags")):
            joined = {tag.value: tag for tag in under.data.each("tags") + tags.value}
            entries["tags"] = tags.holding(list(joined.values()))
        for spelling, other in (("with", "trigger"), ("trigger", "with")):
            if spelling in data:
                entries.pop(other, None)
        if under.first is not None and "value" not in data:
            entries.pop("value", None)
        data = data.holding(entries, under.data.damaged)
    elif under.data.is_broken:
        data = data.holding(data.value, damaged=True)
    return own._replace(data=data, base=under.base, under=under, first=under.first)


class Catalog:
    """Finds declarations by the names that one file uses for them."""

    def __init__(self) -> None:
        self.sources: list[TypeSource] = []
        self.by_name: dict[tuple[bool, str], list[TypeSource]] = {}
        self.extensions: dict[str, n.Body] = {}
        self.records: dict[str, tuple[n.Parameter, ...]] = {}
        self.consts: set[str] = set()
        self.lineages: dict[tuple[object, ...], tuple[TypeSource, ...]] = {}
        self.mixes: dict[tuple[TypeSource, ...], Entries] = {}
        self.members: dict[str, set[str]] = {kind: set() for kind in _KINDS.values()}
        # These are asked again and again, and only once all patches are made.
        self.traits_of, self.knows_traits = cache(self._traits_of), cache(self._knows_traits)
        self.written, self.own, self.mixed = cache(self._written), cache(self._own), cache(self._mixed)
        self._finds_traits, self._given = cache(self._all_traits_found), cache(self._given_by)

    def add(self, source: TypeSource, override: bool) -> TypeSource:
        self.sources.append(source)
        namesakes = self.by_name.setdefault((source.form == "trait", source.name), [])
        namesakes.insert(0 if override else len(namesakes), source)
        return source

    def add_text(self, declarations: Sequence[n.Node], pack: str | None) -> None:
        for node in declarations:
            if isinstance(node, n.Definition):
                empty = Item(None, node.place, node.place)
                source = TypeSource(
                    node.name.text, node.form, pack, node.name.place, empty, node.body, node.traits
                )
                source.singleton, source.in_yaml = node.singleton, False
                self.add(source, node.override)
            elif isinstance(node, n.Extend):
                name = node.target.name.text
                self.extensions[name] = self.extensions.get(name, ()) + node.body
            elif isinstance(node, n.Record):
                self.records[node.name.text] = node.fields
            elif isinstance(node, n.Const):
                self.consts.add(node.name.text)

    def add_yaml(self, document: Document) -> list[TypeSource]:
        self.consts.update(name for name, _ in document.root.entries("consts"))
        return [
            self.add(TypeSource(name, form, document.pack, body.key, body), body.plain("override", False))
            for section, form in SECTIONS.items()
            for name, body in document.root.entries(section)
        ]

    def note_members(self) -> None:
        """Gathers the names of all members, once patches are made."""
        for source in self.sources:
            for entry in self.written(source):
                self.members[entry.kind].add(entry.name)
        for body in self.extensions.values():
            for entry in _text_entries(body):
                self.members[entry.kind].add(entry.name)

    @cached_property
    def tagged(self) -> dict[str, list[TypeSource]]:
        """The declared types that have each tag."""
        found: dict[str, list[TypeSource]] = {}
        for source in self.sources:
            for tag in self.tags_of(source) if source.form == "type" else ():
                found.setdefault(tag.text, []).append(source)
        return found

    def find(self, name: str, pack: str | None, trait: bool = False) -> TypeSource | None:
        """A file's own pack, or program, hides the others."""
        qualifier, _, name = name.rpartition(".")
        namesakes = self.by_name.get((trait, name), [])
        own = next((source for source in namesakes if source.pack == (qualifier or pack)), None)
        if own or qualifier:
            return own
        game = [source for source in namesakes if source.pack is None and type(pack) is Mod]
        packs = [source for source in namesakes if source.pack and type(source.pack) is not Mod]
        return next(iter(game + packs), None)

    def type_names(self) -> list[str]:
        return [name for trait, name in self.by_name if not trait]

    def _traits_of(self, source: TypeSource) -> tuple[TypeSource, ...]:
        """All its traits, each after those that it builds on."""
        key = source.pack, source if source.form == "trait" else None, *source.trait_names()
        if key not in self.lineages:
            self.lineages[key] = self._lineage(source)
        return self.lineages[key]

    def _lineage(self, source: TypeSource) -> tuple[TypeSource, ...]:
        seen, ordered = {source}, []
        stack = [(source, iter(source.trait_names()))]
        while stack:
            user, names = stack[-1]
            name = next(names, None)
            if name is None:
                ordered.append(stack.pop()[0])
            elif (trait := self.find(name, user.pack, trait=True)) and trait not in seen:
                seen.add(trait)
                stack.append((trait, iter(trait.trait_names())))
        return tuple(ordered[:-1])

    def _knows_traits(self, source: TypeSource) -> bool:
        """Whether all that it inherits is known, so that what it lacks is truly missing."""
        return all(map(self._finds_traits, (source, *self.traits_of(source))))

    def _all_traits_found(self, user: TypeSource) -> bool:
        if user.body.damaged or ("traits" in user.body and user.body["traits"].damaged):
            return False
        return all(self.find(name, user.pack, trait=True) for name in user.trait_names())

    def tags_of(self, source: TypeSource) -> list[n.Ident]:
        tags = {tag.text: tag for part in (*self.traits_of(source), source) for tag in part.tags()}
        return list(tags.values())

    def _written(self, source: TypeSource) -> list[Entry]:
        """The entries that it gives itself, those with a mistake too."""
        in_yaml = [
            Entry(_KINDS[section], name, section, data)
            for section, entries in source.body.entries()
            if section in _KINDS
            for name, data in entries.value.items()
        ]
        return [*in_yaml, *_text_entries(source.members)]

    def inherited(self, source: TypeSource) -> Entries:
        traits = self.traits_of(source)
        if traits in self.mixes:
            return self.mixes[traits]
        entries = self.mixes[traits] = {}
        for trait in traits:
            given, first_values = self._given(trait)
            entries |= given
            for member in first_values:
                if (key := ("prop", member.name.text)) in entries:
                    entries[key] = entries[key]._replace(first=member.value)
        return entries

    def _given_by(self, trait: TypeSource) -> tuple[Entries, list[n.FirstValue]]:
        entries = (*self.written(trait), *_text_entries(self.extensions.get(trait.name, ())))
        first_values = [member for member in trait.members if isinstance(member, n.FirstValue)]
        return {(entry.kind, entry.name): entry for entry in entries}, first_values

    def _own(self, source: TypeSource) -> list[Entry]:
        """The entries that it writes in YAML, each laid over the inherited one of its name."""
        own = [entry for entry in self.written(source) if entry.base is None]
        inherited = self.inherited(source) if own else {}
        return [_laid_over(e, under) if (under := inherited.get((e.kind, e.name))) else e for e in own]

    def _mixed(self, source: TypeSource) -> Entries:
        """All its entries."""
        own = (*self.written(source), *self.own(source))
        extended = _text_entries(self.extensions.get(source.name, ()))
        return self.inherited(source) | {(entry.kind, entry.name): entry for entry in (*extended, *own)}

    def yaml_props(self, source: TypeSource) -> list[Entry]:
        """Those of all its props that YAML says something of."""
        return [entry for entry in self.mixed(source).values() if entry.data.value and entry.kind == "prop"]


def _text_entries(members: n.Body) -> Iterator[Entry]:
    for member in members:
        if isinstance(member, n.Named) and type(member) in _NODE_KINDS:
            empty = Item({}, member.place, member.name.place)
            yield Entry(_NODE_KINDS[type(member)], member.name.text, "", empty, member)
