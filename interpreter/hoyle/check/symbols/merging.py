"""Settles which members each type has, of those in its traits, body and extensions: which replaces which."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from hoyle import ir
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import (
    BUILT_IN_TRAITS,
    SKILL_LINES,
    STATUS_LINES,
    Entry,
    Holder,
    Shape,
    new_entry,
)
from hoyle.check.symbols.findings import Findings, an
from hoyle.check.symbols.names import Names, report_rival_overrides
from hoyle.diagnostics import NOWHERE, Note, Place

Name = tuple[str, str]  # A member's space and its name.

_RIVAL_SPACES = {"slot": ("prop",), "function": ("prop", "slot")}
_MUTATIONS = "prop", ir.MUTATIONS


class _Body:
    """One holder's entries, in tables that the many types which have it can take whole."""

    def __init__(self, holder: Holder) -> None:
        self.groups: dict[Name, list[Entry]] = {}
        self.written: dict[Name | Entry, Entry] = {}
        self.forms: set[str] = set()
        for entry in holder.entries:
            if entry.name or entry.kind in STATUS_LINES:
                self.groups.setdefault((entry.space, entry.name), []).append(entry)
                self.written[entry.space, entry.name] = entry
            else:
                self.written[entry] = entry
            if holder.key and (isinstance(entry.node, SKILL_LINES) or entry.kind in STATUS_LINES):
                self.forms.add("status" if entry.kind in STATUS_LINES else "skill")
        self.named = {name: group[0] for name, group in self.groups.items()}
        self.repeated = {name for name, group in self.groups.items() if len(group) > 1}


class Merger:
    """Gives each shape its members. `givers` has, for each name, the kinds reached by each body with it."""

    def __init__(
        self, names: Names, holders: Sequence[Holder], shapes: Mapping[str, Shape], findings: Findings
    ) -> None:
        self.names, self.holders, self.shapes, self.out = names, holders, shapes, findings
        self.mutations = new_entry(built_in.MUTATIONS, built_in.MODULE, "", ir.MUTATIONS)
        self.givers: dict[Name, list[frozenset[str]]] = {}
        self._order = {holder: position for position, holder in enumerate(holders)}
        self._bodies = {holder: _Body(holder) for holder in holders}
        self._copies: dict[tuple[Entry, Entry], Entry] = {}
        self._based: set[Entry] = set()
        for holder, body in self._bodies.items():
            for name in body.named if holder.kinds else ():
                self.givers.setdefault(name, []).append(holder.kinds)
        for shape in shapes.values():
            self._merge(shape)
        self._lend_built_ins()
        self._list_mutations()
        self._check_spaces()
        self._check_overrides()

    def having(self, space: str, name: str) -> frozenset[str]:
        """The kinds that have such a member."""
        givers = self.givers.get((space, name), ())
        return givers[0] if len(givers) == 1 else frozenset[str]().union(*givers)

    def _merge(self, shape: Shape) -> None:
        bodies = [self._bodies[holder] for holder in shape.holders]
        written: dict[Name | Entry, Entry] = {}
        contested: set[Name] = set()
        for body in bodies:
            contested.update(body.repeated, shape.members.keys() & body.named.keys())
            shape.members |= body.named
            written |= body.written
        for name in sorted(contested):
            group = [entry for body in bodies for entry in body.groups.get(name, ())]
            shape.members[name] = written[name] = self._choose(group, shape)
        shape.entries = list(written.values())

    def _lend_built_ins(self) -> None:
        """A trait that is plainly meant for skills or statuses can read their members before any uses it."""
        traits = [shape for shape in self.shapes.values() if not shape.concrete]
        forms = {s: s.tags.union(*(self._bodies[holder].forms for holder in s.holders)) for s in traits}
        for form, key in BUILT_IN_TRAITS.items():
            meant = [shape for shape in traits if form in forms[shape]]
            for entry in self.shapes[key].holder.entries:
                self._lend((entry.space, entry.name), entry, meant)

    def _lend(self, name: Name, entry: Entry, shapes: Sequence[Shape]) -> None:
        self.givers.setdefault(name, []).append(frozenset(shape.key for shape in shapes))
        for shape in shapes:
            shape.members.setdefault(name, entry)

    def _list_mutations(self) -> None:
        """Whatever can gain a mutation has a prop that lists those that it has."""
        keys = {key for space, name in self.givers if space == "mutation" for key in self.having(space, name)}
        shapes = [self.shapes[key] for key in sorted(keys)]
        for shape in shapes:
            if own := shape.members.get(_MUTATIONS):
                self.out.twice(self.mutations, own)
        self._lend(_MUTATIONS, self.mutations, shapes)

    def _rank(self, holder: Holder, shape: Shape) -> tuple[int, int]:
        """From general to particular: each trait and its extensions, extensions by tag, then the type."""
        if holder.key:
            return 2 * shape.holders.index(holder) + (holder is shape.holder), -1
        for position, other in reversed(list(enumerate(shape.holders))):
            if other.key in holder.targets:
                return 2 * position + (other is shape.holder), self._order[holder]
        return 2 * shape.holders.index(shape.holder), self._order[holder]

    def _builds_on(self, upper: Holder, lower: Holder, shape: Shape) -> bool:
        """Whether `upper`, which does not rank below `lower`, was written knowing of it."""
        if upper is lower:
            return False
        if self._rank(upper, shape)[0] == self._rank(lower, shape)[0]:
            return bool(lower.key) or self.names.builds_on(upper.module.pack, lower.module.pack)
        bases = [upper.key] if upper.key else sorted(upper.targets & shape.traits)
        return not bases or lower in self.shapes[bases[0]].holders

    def _choose(self, group: list[Entry], shape: Shape) -> Entry:
        """The one that stands, of several members with one name."""
        ranked = sorted(group, key=lambda entry: self._rank(_holder(entry), shape))
        if group[0].kind in ("first value", *STATUS_LINES):
            return self._choose_setting(ranked, shape)
        plain = [entry for entry in group if entry.built_in][:1]  # Each body that counts turns has its own.
        plain += [entry for entry in group if not (entry.overrides or entry.built_in)]
        for entry in plain[1:]:
            self._clash(plain[0], entry, shape)
        overrides = [entry for entry in ranked if entry.overrides]
        standing = plain[0] if plain else overrides.pop(0)
        for entry in overrides:
            if entry.holder is standing.holder or standing.built_in:
                self._clash(standing, entry, shape)
            elif standing.overrides and not self._builds_on(_holder(entry), _holder(standing), shape):
                report_rival_overrides(*_by_place(standing, entry), self.out)
            elif _holder(entry).key and not self._builds_on(_holder(entry), _holder(standing), shape):
                continue
            else:
                standing = self._over(entry, standing)
            self._based.add(entry)
        return standing

    def _choose_setting(self, ranked: list[Entry], shape: Shape) -> Entry:
        last = ranked[-1]
        for entry in ranked[:-1]:
            if not self._builds_on(_holder(last), _holder(entry), shape):
                what = f"the first value of `{last.name}`" if last.name else f"`{last.kind}`"
                traits = entry.holder is not last.holder and _holder(entry).key and _holder(last).key
                self.out.error(
                    "rival-overrides" if entry.holder is not last.holder else "duplicate-name",
                    f"{what} is given twice for `{shape.entry.name}`, and neither builds on the other",
                    shape.entry.place if traits else last.place,
                    f"give it in `{shape.entry.name}` itself" if traits else "remove one",
                    *(Note("it is given here", e.place) for e in ((entry, last) if traits else (entry,))),
                )
        return last

    def _over(self, entry: Entry, old: Entry) -> Entry:
        """`entry`, replacing `old`. An extension gets a copy for each further thing that it replaces."""
        if entry.replaced is None or entry.replaced is old:
            entry.replaced = old
            return entry
        if (entry, old) not in self._copies:
            copy = replace(entry, replaced=old, full=f"{entry.full} of {old.owner}", effects={})
            self._copies[entry, old] = copy
            self._based.add(copy)
            _holder(entry).copies.append(copy)
        return self._copies[entry, old]

    def _clash(self, first: Entry, second: Entry, shape: Shape) -> None:
        upper, lower = _holder(second), _holder(first)
        if first.built_in:
            settable = first.kind == "prop" and first.name not in built_in.READ_ONLY
            help = f"to give it a value, write `{first.name} = …`" if settable else "rename it"
            self.out.error(
                "duplicate-name", f"every {first.owner} already has `{first.name}`", second.place, help
            )
        elif upper is lower or not upper.key:
            self.out.twice(*_by_place(first, second))
        elif lower in self.shapes[upper.key].holders:
            help = f"to replace the one from `{first.owner}`, write `override` before it"
            if first.kind == second.kind == "prop":
                help = f"to change its first value, write `{first.name} = …`; to replace it, `override`"
            self.out.twice(first, second, help if first.space == second.space else None)
        elif not any({upper, lower} <= set(self.shapes[t.key].holders) for t in shape.holder.traits if t.key):
            self.out.error(
                "trait-clash",
                f"`{shape.entry.name}` gets `{first.name}` from both `{first.owner}` and `{second.owner}`",
                shape.entry.place,
                "move it to one trait that both build on, or rename one",
                *(Note(f"`{e.owner}` declares it here", e.place) for e in (first, second)),
            )

    def _check_spaces(self) -> None:
        """One name cannot mean two things after a dot, though YAML names props and slots apart."""
        for space, name in self.givers:
            for rival in _RIVAL_SPACES.get(space, ()):
                for key in sorted(self.having(rival, name) & self.having(space, name)):
                    shape = self.shapes[key]
                    entry, other = shape.members[space, name], shape.members[rival, name]
                    if other.holder and not (entry.module.codex or other.module.codex):
                        first, second = sorted((entry, other), key=partial(_position, shape))
                        self._clash(first, second, shape)

    def _check_overrides(self) -> None:
        for holder in self.holders:
            shapes = [self.shapes[key] for key in sorted(holder.near)]
            for entry in holder.entries:
                if not entry.overrides or entry in self._based or any(s.incomplete for s in shapes):
                    continue
                known = (name for shape in shapes for space, name in shape.members if space == entry.space)
                what = f"`{entry.name}`" if entry.name else "with a name"
                message = f"`{holder.label}` inherits no {entry.noun} {what} to override"
                help = (
                    "remove `override`"
                    if entry.name
                    else f"only {an(entry.noun)} with a name can be replaced"
                )
                self.out.unknown("nothing-to-override", message, entry.place, entry.name, known, help)


def _holder(entry: Entry) -> Holder:
    assert entry.holder
    return entry.holder


def _by_place(a: Entry, b: Entry) -> tuple[Entry, Entry]:
    return (b, a) if b.place.file == a.place.file and b.place < a.place else (a, b)


def _position(shape: Shape, entry: Entry) -> tuple[int, Place]:
    return shape.holders.index(_holder(entry)) if entry.place != NOWHERE else -1, entry.place
