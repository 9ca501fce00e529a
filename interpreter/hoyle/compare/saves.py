"""What a save of the old rules may hold that the new rules would refuse."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hoyle import ir
from hoyle.diagnostics import nearest
from hoyle.runtime.saves.blocks import Catalog, Finder, Keyed, keyed_under, members
from hoyle.runtime.saves.matching import describe
from hoyle.runtime.saves.naming import Names
from hoyle.values import short_name

Listings = dict[str, Collection[str]]


class Obstacle(NamedTuple):
    """`renamed` is the line that would mend it, if something new looks like its successor."""

    message: str
    renamed: str | None = None


def obstacles(old: ir.Program, new: ir.Program) -> list[Obstacle]:
    return list(dict.fromkeys(_Audit(old, new).run()))


def _gone(what: str, name: str, added: Collection[str], owner: str = "") -> Obstacle:
    name, added = short_name(name), [short_name(each) for each in added if " " not in each]
    heir = added[0] if len(added) == 1 else nearest(name, added)
    path = f"{owner}.{name}" if owner else name
    return Obstacle(f"the {what} `{path}` is gone", heir and f"renamed {path} to {heir}")


def _members_of(program: ir.Program) -> Listings:
    return {name: enum.members for name, enum in program.enums.items()}


def _fields_of(program: ir.Program) -> Listings:
    return {name: [field.name for field in r.fields] for name, r in program.records.items() if not r.event}


def _decisions_of(program: ir.Program) -> Listings:
    return {name: () for name, function in program.functions.items() if function.decision}


class _Audit:
    def __init__(self, old: ir.Program, new: ir.Program) -> None:
        self.old, self.new, self.names = old, new, Names(new)
        self.before, after = Catalog(old), Catalog(new)
        self.finder = Finder(after, {key: node.words for key, node in self.before.nodes.items()}, after.nodes)
        self.types = {name: self.names.of_global(name, new.types) for name in old.types}

    def run(self) -> Iterator[Obstacle]:
        old, new = self.old, self.new
        added = new.types.keys() - self.types.values()
        for name, heir in self.types.items():
            if heir:
                yield from self.type(old.types[name], new.types[heir])
            else:
                alike = [each for each in sorted(added) if new.types[each].traits == old.types[name].traits]
                yield _gone("type", name, alike)
        yield from self.listings("enum", "member", _members_of(old), _members_of(new))
        yield from self.listings("record", "field", _fields_of(old), _fields_of(new))
        yield from self.listings("decision", "", _decisions_of(old), _decisions_of(new))
        yield from self.blocks(
            keyed_under((*old.handlers, *(f for f in old.functions.values() if not f.for_scenarios))), None
        )

    def listings(self, what: str, part: str, was: Listings, now: Listings) -> Iterator[Obstacle]:
        for name, parts in was.items():
            if heir := self.names.of_global(name, now):
                yield from self.lost(part, [heir, name], parts, now[heir])
            else:
                yield _gone(what, name, sorted(now.keys() - was.keys()))

    def lost(
        self, what: str, owners: list[str], was: Collection[str], now: Collection[str]
    ) -> Iterator[Obstacle]:
        heirs = {name: self.names.of_member(owners, name, now) for name in was}
        added = [name for name in now if name not in heirs.values()]
        for name in (name for name, heir in heirs.items() if not heir and " " not in name):
            yield _gone(what, name, added, self.home(owners, name))

    def home(self, owners: list[str], member: str) -> str:
        """The first trait that gave it, so that one line mends all of its types."""
        traits = [(owner, self.old.traits.get(f"trait {owner}")) for owner in owners]
        had = [(len(t.traits), o) for o, t in traits if t and member in t.props | t.slots | t.mutations]
        return short_name(min(had)[1] if had else owners[0])

    def type(self, old: ir.TypeDef, new: ir.TypeDef) -> Iterator[Obstacle]:
        owners = [new.name, old.name, *sorted(new.traits), *sorted(new.tags), "any"]
        was, now = ({name: p for name, p in kind.props.items() if not p.derived} for kind in (old, new))
        yield from self.lost("prop", owners, was, now)
        yield from self.lost("slot", owners, old.slots, new.slots)
        yield from self.lost("mutation", owners, old.mutations, new.mutations)
        for name, prop in was.items():
            heir = now.get(self.names.of_member(owners, name, now) or "")
            if heir and not self.fits(prop.type, heir.type):
                yield Obstacle(f"the prop `{self.home(owners, name)}.{name}` holds another type of value")
        for name, slot in old.slots.items():
            place = new.slots.get(self.names.of_member(owners, name, new.slots) or "")
            if place and place.accepts is not None:
                held = filter(None, map(self.types.get, self.types if slot.accepts is None else slot.accepts))
                if refused := short_name(min(set(held) - place.accepts, default="")):
                    yield Obstacle(f"the slot `{self.home(owners, name)}.{name}` refuses `{refused}`")
        yield from self.blocks(keyed_under(members(old)), new)

    def fits(self, old: ir.Type, new: ir.Type) -> bool:
        match old, new:
            case ir.ListType(a), ir.ListType(b):
                return self.fits(a, b)
            case ir.MapType(key, a), ir.MapType(new_key, b):
                return self.fits(key, new_key) and self.fits(a, b)
            case (ir.ObjectType(was), ir.ObjectType(now)) | (ir.TypeType(was), ir.TypeType(now)):
                return all(heir in now for name in was if (heir := self.types.get(name)))
            case (ir.EnumType(name), ir.EnumType(heir)) | (ir.RecordType(name), ir.RecordType(heir)):
                return self.names.of_global(name, {*self.new.enums, *self.new.records}) in (heir, None)
        return old == new or old is ir.NONE or isinstance(old, ir.StageType)

    def blocks(self, keyed: dict[str, Keyed], kind: ir.TypeDef | None) -> Iterator[Obstacle]:
        for key, node in keyed.items():
            if not self.finder.find(key, kind):
                yield Obstacle(f"{describe(key, node.words)} is gone, or edited past knowing")
