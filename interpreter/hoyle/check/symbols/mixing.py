"""Finds the bodies that each type is mixed from: its traits, its own, and the extensions that reach it."""

from collections import Counter
from collections.abc import Iterator

from hoyle import limits
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import BUILT_IN_TRAITS, Declaration, Holder, Shape, key_of, new_entry
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.names import KINDS, Names
from hoyle.diagnostics import Diagnostic
from hoyle.syntax import nodes

ANY = "any"


def tag_key(tag: str) -> str:
    return f"tag {tag}"


class Mixer:
    """`shapes` has each type and trait by its key, in sorted order, and `tags` where each tag is given."""

    def __init__(self, names: Names, findings: Findings) -> None:
        self.names, self.out = names, findings
        self.holders: list[Holder] = []
        self.tags: dict[str, list[Declaration]] = {}
        self.shapes: dict[str, Shape] = {}
        self._extensions: dict[str, list[Holder]] = {}
        self._overloaded: set[Holder] = set()
        self._labels: Counter[str] = Counter()

        base = [new_entry(node, built_in.MODULE, "", "") for node in (built_in.STATUS, built_in.SKILL)]
        for entry in base:
            entry.full = f"built-in {entry.name}"
        for entry in (*base, *(e for e in names.standing() if e.kind in KINDS)):
            label = entry.name if entry.built_in else entry.full
            holder = self._hold(entry.node, entry.module, label, key_of(entry))
            self.shapes[key_of(entry)] = Shape(key_of(entry), entry, holder)
        self.shapes = dict(sorted(self.shapes.items()))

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

    def _hold(
        self, node: nodes.Definition | nodes.Extend, module: nodes.Module, label: str, key: str | None = None
    ) -> Holder:
        self._labels[label] += 1
        if self._labels[label] > 1:
            label += f" {self._labels[label]}"
        holder = Holder(label, module, node, key)
        self.holders.append(holder)
        counts: dict[str, int] = {}
        if any(type(member) is nodes.Counts for member in node.body):
            for prop in built_in.COUNTING:
                key = f"{label}/prop {prop.name.text}"
                holder.entries.append(
                    new_entry(prop, built_in.MODULE, "status that counts turns", key, holder)
                )
        for member in node.body:
            if type(member) is nodes.Tags:
                holder.tags += member.names
            elif type(member) is nodes.Flag:
                holder.flags.add(member.word)
            elif type(member) is nodes.Broken:
                self._excuse(member, holder)
            elif type(member) is nodes.Ident:
                holder.strays.append(member)
            else:
                entry = new_entry(member, module, label, "", holder)
                word = f"{entry.kind} {entry.name}" if entry.name else _word_for(member)
                count = counts[word] = counts.get(word, 0) + 1
                entry.full = f"{label}/{word}" if entry.name and count == 1 else f"{label}/{word} {count}"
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
            if trait := self.names.require(ref, "trait", holder.module.pack, self.out):
                holder.traits.append(self.shapes[key_of(trait)].holder)
            else:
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
