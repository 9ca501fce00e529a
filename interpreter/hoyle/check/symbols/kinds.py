"""Which types each place can hold, and which members those types have."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from hoyle import ir
from hoyle.check.symbols.entries import BUILT_IN_TRAITS, Entry, Holder, Shape, key_of
from hoyle.check.symbols.findings import Findings, Loose, an
from hoyle.check.symbols.merging import Merger
from hoyle.check.symbols.mixing import ANY, Mixer, tag_key
from hoyle.check.symbols.names import KINDS, Names
from hoyle.check.symbols.survey import Survey
from hoyle.diagnostics import listed
from hoyle.syntax import nodes

Keys = frozenset[str]
NO_KINDS: Keys = frozenset()


class Kinds:
    """A *kind* is a type or a trait, by its key. `becomes` takes each to those that it can turn into."""

    def __init__(
        self, names: Names, survey: Survey, learnt: Iterable[tuple[str, str]], out: Findings
    ) -> None:
        self.names = names
        mixer = Mixer(names, out)
        self.shapes, self.holders, self.tags = mixer.shapes, mixer.holders, mixer.tags
        merger = Merger(names, self.holders, self.shapes, out)
        self.mutations_prop, self._givers = merger.mutations, merger.givers
        # These are asked again and again.
        self.having, self.members = cache(merger.having), cache(self._members)
        self.describe, self.object = cache(self._describe), cache(self._object)
        self.types_among, self.closed = cache(self._types_among), cache(self._closed)
        self.inside, self._held = cache(self._inside), cache(self._any_accepted)
        self.parents, self.ancestors = cache(self._parents), cache(self._ancestors)
        # A named handler inside a passive has no key, and is defined as part of that.
        self.defined = [e for holder in self.holders for e in (*holder.entries, *holder.copies) if e.full]
        self.all = frozenset(self.shapes)
        self.concrete = frozenset(key for key, shape in self.shapes.items() if shape.concrete)
        self.incomplete = frozenset(key for key, shape in self.shapes.items() if shape.incomplete)

        groups: dict[str, list[str]] = {}
        for key, shape in self.shapes.items():
            for group in (*shape.traits, *map(tag_key, shape.tags)):
                groups.setdefault(group, []).append(key)
        self.groups = {group: frozenset(keys) for group, keys in sorted(groups.items())}
        self.statuses, self.skills = (self._all_that_may_be(form) for form in ("status", "skill"))
        self.mutations = frozenset(name for space, name in self._givers if space == "mutation")
        self.any_type = ir.TypeType(self.all, self.mutations)

        self.becomes: dict[str, set[str]] = {}
        for source, target in (*learnt, *self._plain_becomes(survey)):
            self.becomes.setdefault(source, set()).add(target)

        self.accepts = {entry: self._accepted(entry, out) for entry in self.defined if entry.kind == "slot"}
        self._holders_of = self._invert_slots()

    def _all_that_may_be(self, form: str) -> Keys:
        """The statuses or the skills, and the traits that are meant for them."""
        base = self.shapes[BUILT_IN_TRAITS[form]].holder.entries[0]
        having = self.owners(self.all, base.space, base.name)
        return frozenset(key for key, entry in having.items() if entry is base)

    def matching(self, ref: nodes.Ref, pack: str | None, out: Findings, *also: str) -> Keys | None:
        """What a type, trait or tag matches, or None after an error. `also` are further near misses."""
        found = self.find(ref, pack, out)
        if found is not None:
            return found
        name = ref.name.text
        if ref.kind == "tag":
            out.loose.append(Loose("tag", name, ref.name.place))
            return self.all if ref.negated else NO_KINDS
        if ref.kind:
            self.names.missing(ref, (ref.kind,), ref.kind, pack, out)
        else:
            self.names.missing(ref, KINDS, "type, trait or tag", pack, out, [*self.tags, ANY, *also])
        return None

    def find(self, ref: nodes.Ref, pack: str | None, out: Findings) -> Keys | None:
        """As `matching`, but silent about a name that is none of those."""
        name = ref.name.text
        entries = self.names.resolve(ref, (ref.kind,) if ref.kind else KINDS, pack, out)
        found = [self.groups[key_of(entry)] for entry in entries]
        if not ref.pack and ref.kind in (None, "tag") and name in self.tags:
            out.refer(ref.name.place, self.tags[name])
            found.append(self.groups.get(tag_key(name), NO_KINDS))
        if found and ref.negated:
            return self.all.difference(*found)
        if found:
            return found[0] if len(found) == 1 else NO_KINDS.union(*found)
        return self.all if name == ANY and not ref.pack and not ref.kind else None

    def any_of(self, refs: Sequence[nodes.Ref], pack: str | None, out: Findings) -> Keys | None:
        """What any of them matches; None, for anything, if there are none or one is unknown."""
        found = [self.matching(ref, pack, out) for ref in refs]
        known = [keys for keys in found if keys is not None]
        if not known or len(known) < len(found):
            return None
        return known[0] if len(known) == 1 else NO_KINDS.union(*known)

    def _accepted(self, slot: Entry, out: Findings) -> Keys | None:
        node, pack = slot.node, slot.module.pack
        whole = self.any_of(node.accepts, pack, out)
        cells = [self.any_of(cell.accepts, pack, out) for cell in node.cells or ()]
        if not cells or None in cells:
            return whole
        joined = NO_KINDS.union(*filter(None, cells))
        return joined if whole is None else joined & whole

    def _plain_becomes(self, survey: Survey) -> Iterator[tuple[str, str]]:
        """Those that can be read without types. The others are learnt as they are checked."""
        for holder in self.holders:
            for node in survey.becomes.get(id(holder.node), ()):
                what = node.what
                if table := self.table_by_type(what, holder.module.pack):
                    for key, value in table.entries:
                        yield from self._edges(self._types_named(key, holder), value, holder)
                elif node.subject is None or node.subject == nodes.Role("self"):
                    yield from self._edges(holder.kinds, what, holder)

    def _edges(self, sources: Iterable[str], what: nodes.Expr, holder: Holder) -> list[tuple[str, str]]:
        return [(source, target) for target in self._types_named(what, holder) for source in sources]

    def _types_named(self, node: nodes.Expr, holder: Holder) -> list[str]:
        if isinstance(node, nodes.Name):
            node = nodes.Ref(nodes.Ident(node.text))
        if not isinstance(node, nodes.Ref):
            return []
        return [entry.full for entry in self.names.resolve(node, ("type",), holder.module.pack, Findings())]

    def table_by_type(self, what: nodes.Expr, pack: str | None) -> nodes.MapOf | None:
        """YAML's variants are lowered to `table[type_of(x)]`, which says exactly what becomes what."""
        match what:
            case nodes.Subscript(nodes.Name(name), nodes.Call(nodes.Name("type_of"), _, True)):
                tables = (const.node.value for const in self.names.find(name, ("const",), pack))
                return next((table for table in tables if isinstance(table, nodes.MapOf)), None)
        return None

    def _types_among(self, kinds: Keys) -> Keys:
        """Without the traits, which only the checker counts."""
        return kinds & self.concrete

    def _closed(self, kinds: Keys) -> Keys:
        """With everything that they can become."""
        found, waiting = set(kinds), [key for key in kinds if key in self.becomes]
        while waiting:
            fresh = self.becomes.get(waiting.pop(), NO_KINDS) - found
            found |= fresh
            waiting += fresh
        return kinds if len(found) == len(kinds) else frozenset(found)

    def _object(self, kinds: Keys) -> ir.ObjectType:
        """The type of an object that is now of one of these kinds."""
        return ir.ObjectType(self.closed(kinds))

    def live(self, type: ir.Type) -> ir.Type:
        """What a place that was given a value of this type may hold later."""
        if not self.becomes or isinstance(type, ir.Scalar):
            return type
        if isinstance(type, ir.ObjectType):
            return self.object(type.kinds)
        if isinstance(type, ir.ListType):
            return ir.ListType(self.live(type.item))
        if isinstance(type, ir.MapType):
            return ir.MapType(self.live(type.key), self.live(type.value))
        return type

    def held_by(self, slots: Iterable[Entry]) -> Keys:
        return self._held(frozenset(self.accepts[slot] for slot in slots))

    def _any_accepted(self, accepted: frozenset[Keys | None]) -> Keys:
        return self.closed(self.all if None in accepted else NO_KINDS.union(*filter(None, accepted)))

    def slots_of(self, kinds: Keys) -> list[Entry]:
        members = (entry for key in sorted(kinds) for entry in self.shapes[key].entries)
        return list(dict.fromkeys(entry for entry in members if entry.kind == "slot"))

    def _inside(self, kinds: Keys) -> Keys:
        """What their slots can hold."""
        return self.held_by(self.slots_of(kinds))

    def _invert_slots(self) -> dict[str, list[set[str]]]:
        """For each kind, the owners of the slots that accept it. Slots that accept the same share a set."""
        owners: dict[Keys, set[str]] = {}
        held = {slot: self.held_by([slot]) for slot in self.accepts}
        for space, name in self._givers:
            for key, slot in self.owners(self.all, space, name).items() if space == "slot" else ():
                owners.setdefault(held[slot], set()).add(key)
        holders: dict[str, list[set[str]]] = {}
        for keys, some in owners.items():
            for key in keys:
                holders.setdefault(key, []).append(some)
        return holders

    def _parents(self, kinds: Keys) -> Keys:
        if not kinds.isdisjoint(self.statuses):
            return self.all
        found = {id(owners): owners for key in kinds for owners in self._holders_of.get(key, ())}
        return self.closed(NO_KINDS.union(*found.values()))

    def _ancestors(self, kinds: Keys) -> Keys:
        found: set[str] = set()
        above = self.parents(kinds)
        while above:
            found |= above
            above = self.parents(above) - found
        return frozenset(found)

    def owners(self, kinds: Keys, space: str, name: str) -> dict[str, Entry]:
        """Those of the kinds that have such a member, in order, each with its own."""
        return {
            key: self.shapes[key].members[space, name] for key in sorted(kinds & self.having(space, name))
        }

    def _members(self, kinds: Keys, spaces: tuple[str, ...], name: str) -> tuple[Entry, ...]:
        """The distinct members of that name which any of the kinds has, space by space."""
        found: list[Entry] = []
        for space in spaces:
            givers = self._givers.get((space, name), ())
            if len(givers) > 1:
                found += dict.fromkeys(self.owners(kinds, space, name).values())
            elif givers and not kinds.isdisjoint(givers[0]):  # One body gives it, so all have the same.
                found.append(self.shapes[next(iter(givers[0]))].members[space, name])
        return tuple(found)

    def member_names(self, kinds: Keys, spaces: Sequence[str]) -> set[str]:
        return {name for key in kinds for space, name in self.shapes[key].members if space in spaces}

    def types(self) -> Iterator[Shape]:
        return (shape for shape in self.shapes.values() if shape.concrete)

    def name_for(self, kinds: Keys) -> list[str]:
        """The few names that best say what these kinds are."""
        if kinds == self.all:
            return [ANY]
        rest, names = set(kinds), []
        fitting = [(group, keys) for group, keys in self.groups.items() if keys <= kinds]
        for group, keys in sorted(fitting, key=lambda pair: (-len(pair[1]), pair[0].startswith("tag "))):
            if not rest.isdisjoint(keys):
                rest -= keys
                names.append(group)
        return list(
            dict.fromkeys(self.names.shown(name.rpartition(" ")[2]) for name in (*names, *sorted(rest)))
        )

    def _describe(self, kinds: Keys) -> str:
        """As in `a camper`, or `a cat or a dog`."""
        names = self.name_for(kinds)
        return listed(map(an, names), most=4) if names and names != [ANY] else "an object"
