"""The timers, `when`s and `once` handlers of some rules, and which of them a save means."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

from hoyle import ir
from hoyle.model.model import Model
from hoyle.runtime.saves.matching import TYPED, UNKNOWN, Matcher, digest, home_of
from hoyle.runtime.saves.naming import Names
from hoyle.trees import Placed, walk

Keyed = ir.Timer | ir.When | ir.Handler


def members(node: ir.TypeDef) -> Iterator[Placed]:
    yield from (*node.handlers, *node.timers, *(r for r in node.reactions if isinstance(r, ir.When)))
    yield from (*node.functions.values(), *node.interactions.values(), *node.mutations.values())
    yield from node.props.values()
    yield from (stage for prop in node.props.values() for stage in prop.stages)
    if node.skill is not None:
        yield node.skill


def keyed_under(roots: Iterable[Placed]) -> dict[str, Keyed]:
    found: dict[str, Keyed] = {}
    seen: set[Placed] = set()
    pending = list(roots)
    while pending:
        root = pending.pop()
        if root not in seen:
            seen.add(root)
            for part in walk(root):
                if isinstance(part, Keyed) and part.words:
                    found[part.key] = part
                elif isinstance(part, ir.Call):
                    pending.append(part.function)  # What `super` means is in no table.
    return found


def _owner(key: str) -> str:
    return home_of(key).partition("/")[0]


class Catalog:
    """What is worked out once for a program."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program

    @cached_property
    def top_level(self) -> dict[str, Keyed]:
        program = self.program
        return keyed_under((*program.handlers, *program.functions.values(), *program.scenarios))

    @cached_property
    def nodes(self) -> dict[str, Keyed]:
        return self.top_level | keyed_under(x for node in self.program.types.values() for x in members(node))

    @cached_property
    def member_timers(self) -> set[ir.Timer]:
        return {timer for node in self.program.types.values() for timer in node.timers}

    @cached_property
    def _listing(self) -> list[tuple[str, str, str, str]]:
        return [(key, home_of(key), node.words, digest(node.words)) for key, node in self.nodes.items()]

    def listed(self, named: Mapping[str, str]) -> dict[str, str]:
        """For a save that holds state for the `named`: the words of all in their homes, and digests."""
        homes, listing = set(map(home_of, named)), self._listing if named else []
        rest = {key: words if home in homes else short for key, home, words, short in listing}
        return dict(sorted({**rest, **named}.items()))


_catalogs: WeakKeyDictionary[Model, Catalog] = WeakKeyDictionary()


def catalog_of(model: Model) -> Catalog:
    return _catalogs.get(model) or _catalogs.setdefault(model, Catalog(model.program))


class Finder:
    """`saved` takes a save's keys to words. `nodes` are the catalog's, with any from the prompt."""

    def __init__(self, catalog: Catalog, saved: Mapping[str, str], nodes: Mapping[str, Keyed]) -> None:
        self.catalog, self.saved, self.nodes = catalog, saved, nodes
        self._matches: dict[tuple[str, ir.TypeDef | None], dict[str, str]] = {}
        self._found: dict[tuple[str, ir.TypeDef | None], Keyed | None] = {}

    def find(self, key: str, kind: ir.TypeDef | None) -> Keyed | None:
        """The block that an object of this type, or the top level, now has for that key."""
        if (key, kind) not in self._found:
            node = self.nodes.get(self._stayed.get(key, ""))
            if not (node and self._fits(node, kind)) and key in self.saved and not key.startswith(TYPED):
                node = self.nodes.get(self._moved(_owner(key), kind).get(key, ""))
            self._found[key, kind] = node if node and self._fits(node, kind) else None
        return self._found[key, kind]

    def _fits(self, node: Keyed, kind: ir.TypeDef | None) -> bool:
        """A timer that a statement set outlives a `become`. All else goes with the type."""
        if isinstance(node, ir.Timer) and node not in self.catalog.member_timers:
            return True
        if kind is None:
            return node.key in self.catalog.top_level
        return node in kind.timers or node in kind.reactions or node in kind.handlers

    @cached_property
    def _stayed(self) -> Mapping[str, str]:
        if self.saved == self.catalog.listed({k: n.words for k in self._worded if (n := self.nodes.get(k))}):
            return {key: key for key in self._worded}
        return self._matcher.stayed

    @cached_property
    def _worded(self) -> list[str]:
        return [key for key, words in self.saved.items() if not words.startswith(UNKNOWN)]

    @cached_property
    def _matcher(self) -> Matcher:
        renames = [(old[-1], new) for old, new in self.catalog.program.renames.items()]
        return Matcher(self.saved, {key: node.words for key, node in self.nodes.items()}, renames)

    @cached_property
    def _by_owner(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for key in self.saved:
            keys.setdefault(_owner(key), []).append(key)
        return keys

    @cached_property
    def _lost(self) -> dict[str | None, list[str]]:
        """By the type or trait that they stood in, if these rules still have it."""
        program = self.catalog.program
        names = Names(program)
        owners = {*program.types, *(trait for node in program.types.values() for trait in node.traits)}
        keys: dict[str | None, list[str]] = {}
        for key in self._matcher.lost:
            keys.setdefault(names.of_global(_owner(key), owners), []).append(key)
        return keys

    def _moved(self, owner: str, kind: ir.TypeDef | None) -> dict[str, str]:
        """Each type is matched apart, since the blocks of several may become one trait's, or the reverse."""
        if (owner, kind) not in self._matches:
            matcher, program = self._matcher, self.catalog.program
            kinds = {kind, program.types.get(Names(program).of_global(owner, program.types) or "")} - {None}
            reach = keyed_under(member for node in kinds if node for member in members(node))
            reach |= self.catalog.top_level
            owners = [None, *(name for node in kinds if node for name in (node.name, *node.traits))]
            old = {key for name in owners for key in self._lost.get(name, ())}
            for key in self._by_owner[owner]:
                if key in matcher.lost or matcher.stayed[key] not in reach:
                    old.add(key)
            self._matches[owner, kind] = matcher.match(old, matcher.gained.intersection(reach))
        return self._matches[owner, kind]
