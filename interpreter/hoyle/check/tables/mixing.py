"""Mixes traits and extensions into types, and settles which member replaces which."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from hoyle import limits
from hoyle.check import ir
from hoyle.check.tables import built_in
from hoyle.check.tables.entries import Declaration, Entry, Holder, Shape, key_of, new_entry, trait_key
from hoyle.check.tables.findings import Findings, an
from hoyle.check.tables.names import KINDS, Names, report_rival_overrides
from hoyle.diagnostics import NOWHERE, Diagnostic, Note
from hoyle.syntax import nodes

ANY = "any"
BUILT_IN_TRAITS = {form: trait_key(f"built-in {form}") for form in ("status", "skill")}
SKILL_LINES = (nodes.Gain, nodes.Trigger, nodes.Spend, nodes.Require)


def tag_key(tag: str) -> str:
    return f"tag {tag}"


_RIVAL_SPACES = {"slot": ("prop",), "function": ("prop", "slot")}


def is_skill_line(node: nodes.Node) -> bool:
    return isinstance(node, SKILL_LINES)


class Mixer:
    """`shapes` has each type and trait by its key, in sorted order, and `tags` where each tag is given."""

    def __init__(self, names: Names, findings: Findings) -> None:
        self.names, self.out = names, findings
        self.holders: list[Holder] = []
        self.tags: dict[str, list[Declaration]] = {}
        self.shapes: dict[str, Shape] = {}
        self._extensions: dict[str, list[Holder]] = {}
        self._copies: dict[tuple[Entry, Entry], Entry] = {}
        self._based: set[Entry] = set()
        self._overloaded: set[Holder] = set()
        self._labels: Counter[str] = Counter()

        base = [new_entry(node, built_in.MODULE, "", "") for node in (built_in.STATUS, built_in.SKILL)]
        for entry in base:
            entry.full = f"built-in {entry.name}"
        current = set(names.current)
        for entry in (*base, *(e for e in names.entries if e.kind in KINDS and e in current)):
            label = entry.name if entry.built_in else entry.full
            holder = self._hold(entry.node, entry.module, label, key_of(entry))
            self.shapes[key_of(entry)] = Shape(key_of(entry), entry, holder)
        self.shapes = dict(sorted(self.shapes.items()))
        self.mutations = new_entry(built_in.MUTATIONS, built_in.MODULE, "", ir.MUTATIONS)

        extensions = [self._hold(node, module, _label(node, module)) for node, module in names.extensions]
        for holder in extensions:
            self._aim(holder)
        for shape in self.shapes.values():
            self._find_traits(shape.holder)
        self._order = {holder: position for position, holder in enumerate(self.holders)}
        reached: dict[Holder, list[str]] = {holder: [] for holder in self.holders}
        for shape in sorted(self.shapes.values(), key=lambda shape: self._order[shape.holder]):
            self._gather(shape)
            for holder in shape.holders:
                reached[holder].append(shape.key)
        for holder, keys in reached.items():
            holder.kinds = frozenset(keys)
            declared = holder.kinds.difference(BUILT_IN_TRAITS.values())
            holder.near = declared if ANY in holder.targets else holder.kinds
            if holder.key:
                holder.near = frozenset({holder.key})
        for shape in self.shapes.values():
            self._merge(shape)
        self._check_overrides()

    def _hold(
        self, node: nodes.Definition | nodes.Extend, module: nodes.Module, label: str, key: str | None = None
    ) -> Holder:
        self._labels[label] += 1
        if self._labels[label] > 1:
            label += f" {self._labels[label]}"
        holder = Holder(label, module, node, key)
        self.holders.append(holder)
        counts: Counter[str] = Counter()
        for member in node.body:
            if isinstance(member, nodes.Tags):
                holder.tags += member.names
            elif isinstance(member, nodes.Flag):
                holder.flags.add(member.word)
            elif isinstance(member, nodes.Broken):
                self._excuse(member, holder)
            elif isinstance(member, nodes.Ident):
                holder.strays.append(member)
            else:
                entry = new_entry(member, module, label, "", holder)
                word = f"{entry.kind} {entry.name}" if entry.name else _word_for(member)
                counts[word] += 1
                entry.full = f"{label}/{word}" + (
                    "" if entry.name and counts[word] == 1 else f" {counts[word]}"
                )
                holder.entries.append(self.out.declare(entry))
                for inner in _named_handlers(member):
                    nested = new_entry(inner, module, label, "", holder)
                    holder.entries.append(self.out.declare(nested))
        for tag in holder.tags:
            declaration = Declaration("tag", "", tag.text, tag.place)
            self.tags.setdefault(tag.text, []).append(declaration)
            self.out.declarations.append(declaration)
        return holder

    def _excuse(self, broken: nodes.Broken, holder: Holder) -> None:
        if broken.name:
            self.out.excused.add(broken.name.text)
        else:
            holder.incomplete = True

    def _aim(self, holder: Holder) -> None:
        """Finds what an extension extends."""
        assert isinstance(holder.node, nodes.Extend)
        ref, pack = holder.node.target, holder.module.pack
        targets = [key_of(entry) for entry in self.names.resolve(ref, KINDS, pack, self.out)]
        name = ref.name.text
        if not ref.pack and name in self.tags:
            targets.append(tag_key(name))
            self.out.refer(ref.name.place, self.tags[name])
        if not targets and not ref.pack and name == ANY:
            targets.append(ANY)
        if not targets:
            noun = "type, trait, tag or enum"
            self.names.missing(ref, (*KINDS, "enum"), noun, pack, self.out, [*self.tags, ANY])
            holder.incomplete = True
            self.out.excused.update(entry.name for entry in holder.entries if entry.name)
            self.out.excused.update(word.text for word in holder.strays)
            holder.entries.clear()
        for word in holder.strays if targets else ():
            message = f"`{name}` is no enum, so the bare word `{word.text}` adds nothing to it"
            help, fix = f"did you mean `prop {word.text} = …`?", f"prop {word.text} = 0"
            self.out.diagnostics.append(Diagnostic("misplaced", message, word.place, help, fix=fix))
        holder.targets = frozenset(targets)
        for target in targets:
            self._extensions.setdefault(target, []).append(holder)

    def _find_traits(self, holder: Holder) -> None:
        assert isinstance(holder.node, nodes.Definition)
        for ref in holder.node.traits:
            found = self.names.resolve(ref, ("trait",), holder.module.pack, self.out)
            if found:
                holder.traits.append(self.shapes[key_of(found[0])].holder)
            else:
                self.names.missing(ref, ("trait",), "trait", holder.module.pack, self.out)
                holder.incomplete = True

    def _lineage(self, shape: Shape) -> list[Holder]:
        """Its traits, each once and after its own traits, and last its own body."""
        order: list[Holder] = []
        seen, path = {shape.holder}, [(shape.holder, iter(shape.holder.traits))]
        while path:
            trait = next(path[-1][1], None)
            if trait is None:
                order.append(path.pop()[0])
            elif trait in self._overloaded or len(seen) > limits.CHAIN:
                if not self._overloaded:
                    message = f"`{shape.entry.name}` passes the limit on traits in one type, {limits.CHAIN}"
                    self.out.error("limit", message, shape.entry.place)
                self._overloaded.add(shape.holder)
                shape.holder.incomplete = True
                return [shape.holder]
            elif trait not in seen:
                seen.add(trait)
                path.append((trait, iter(trait.traits)))
            elif trait is shape.holder and all(self._order[h] <= self._order[trait] for h, _ in path):
                chain = " -> ".join(f"`{holder.label}`" for holder in (*(h for h, _ in path), trait))
                message = f"the trait `{trait.label}` builds on itself, in the loop {chain}"
                self.out.error("trait-loop", message, shape.entry.place, "take one trait out of the loop")
        return order

    def _gather(self, shape: Shape) -> None:
        lineage = self._lineage(shape)
        if shape.form in BUILT_IN_TRAITS:
            lineage.insert(0, self.shapes[BUILT_IN_TRAITS[shape.form]].holder)
        shape.traits = {holder.key for holder in lineage if holder.key}
        extensions: set[Holder] = set()
        waiting = [ANY, *shape.traits, *(tag_key(tag.text) for holder in lineage for tag in holder.tags)]
        while waiting:
            for holder in self._extensions.get(waiting.pop(), ()):
                if holder not in extensions:
                    extensions.add(holder)
                    waiting += (tag_key(tag.text) for tag in holder.tags)
        shape.holders = lineage + sorted(extensions, key=self._order.__getitem__)
        shape.tags = {tag.text for holder in shape.holders for tag in holder.tags}
        shape.incomplete = any(holder.incomplete for holder in shape.holders)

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

    def _merge(self, shape: Shape) -> None:
        groups: dict[tuple[str, str], list[Entry]] = {}
        order: list[Entry | tuple[str, str]] = []
        for holder in shape.holders:
            for entry in holder.entries:
                key = entry.space, entry.name
                if not entry.name and entry.kind != "stacking":
                    order.append(entry)
                elif key in groups:
                    groups[key].append(entry)
                else:
                    groups[key] = [entry]
                    order.append(key)
        for key, group in groups.items():
            shape.members[key] = group[0] if len(group) == 1 else self._choose(group, shape)
        shape.entries = [shape.members[item] if isinstance(item, tuple) else item for item in order]
        if not shape.concrete:
            self._lend_built_ins(shape)
        if any(space == "mutation" for space, _ in groups):
            own = shape.members.setdefault(("prop", ir.MUTATIONS), self.mutations)
            if own is not self.mutations:
                self.out.twice(self.mutations, own)
        self._check_spaces(shape)

    def _lend_built_ins(self, shape: Shape) -> None:
        """A trait that is plainly meant for skills or statuses can read their members before any uses it."""
        written = [e.node for holder in shape.holders if holder.key for e in holder.entries]
        meant = {
            "skill": "skill" in shape.tags or any(map(is_skill_line, written)),
            "status": "status" in shape.tags or any(isinstance(node, nodes.Stacking) for node in written),
        }
        for form, key in BUILT_IN_TRAITS.items():
            for entry in self.shapes[key].holder.entries if meant[form] else ():
                shape.members.setdefault((entry.space, entry.name), entry)

    def _choose(self, group: list[Entry], shape: Shape) -> Entry:
        """The one that stands, of several members with one name."""
        ranked = sorted(group, key=lambda entry: self._rank(_holder(entry), shape))
        if group[0].kind in ("first value", "stacking"):
            return self._choose_setting(ranked, shape)
        plain = [entry for entry in group if not entry.overrides]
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
                what = f"the first value of `{last.name}`" if last.name else "`stacking`"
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

    def _check_spaces(self, shape: Shape) -> None:
        """One name cannot mean two things after a dot, though YAML names props and slots apart."""
        for (space, name), entry in shape.members.items():
            for other_space in _RIVAL_SPACES.get(space, ()):
                other = shape.members.get((other_space, name))
                if other and other.holder and not (entry.module.codex or other.module.codex):
                    pair = sorted((entry, other), key=lambda e: (_position(e, shape), e.place))
                    self._clash(pair[0], pair[1], shape)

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


def _position(entry: Entry, shape: Shape) -> int:
    return shape.holders.index(_holder(entry)) if entry.place != NOWHERE else -1


def _label(node: nodes.Extend, module: nodes.Module) -> str:
    return f"extend {node.target.name.text}" + (f" in {module.pack}" if module.pack else "")


def _word_for(member: nodes.Node) -> str:
    if isinstance(member, nodes.Handler):
        return f"on {member.hearing.event.name.text}"
    return "every" if isinstance(member, nodes.Timer) else type(member).__name__.lower()


def _named_handlers(member: nodes.Node) -> Iterator[nodes.Handler]:
    """Those inside a passive, a stage or a mutation, which `override` can reach too."""
    body = getattr(member, "body", ())
    for inner in body if isinstance(body, tuple) else ():
        if isinstance(inner, nodes.Handler) and inner.name:
            yield inner
        yield from _named_handlers(inner)
