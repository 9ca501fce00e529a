"""The global names of the program and of each pack: who sees which, and what `override` replaces."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from hoyle.bundle import Mod
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import BUILT_IN, FUNCTIONS, Entry, new_entry
from hoyle.check.symbols.findings import Findings, an
from hoyle.diagnostics import Note, Place, listed, quoted
from hoyle.syntax import nodes
from hoyle.values import short_name

GLOBALS = ("const", "enum", "record", "event", *FUNCTIONS, "type", "trait")
KINDS = ("type", "trait")

OUTSIDE = Mod("<outside>")  # The scope of a host, a setting and the prompt, which see the mods' names too.

Table = dict[str, list[Entry]]
Seen = tuple[str | None, ...]


class Names:
    """`modules` are in the one order that everything else follows: packs, the program, mods; then by file.

    `entries` has every global, the replaced and the repeated among them.
    """

    def __init__(self, modules: Sequence[nodes.Module], findings: Findings) -> None:
        self.findings = findings
        self.packs = sorted({module.pack for module in modules if module.pack})
        self.sees = _visibility(modules, self.packs)
        self._mods = {pack for pack in self.packs if type(pack) is Mod}
        self.outside = OUTSIDE if OUTSIDE in self.sees else None
        self.modules = sorted(
            modules,
            key=lambda m: (type(m.pack) is Mod, m.pack is None, len(self.sees[m.pack]), m.pack or "", m.file),
        )
        self.tables: dict[str | None, Table] = {pack: {} for pack in self.sees}
        self.entries: list[Entry] = []
        self.extensions: list[tuple[nodes.Extend, nodes.Module]] = []
        self.additions: dict[Entry, list[tuple[nodes.Addition, nodes.Module]]] = {}
        self.enum_members: dict[str, list[Entry]] = {}
        self._declare_all()
        self._declared = {entry.name for entry in self.entries}
        self._found: dict[tuple[str, tuple[str, ...], str | None], list[Entry]] = {}
        self.current = [e for table in self.tables.values() for found in table.values() for e in found]
        self.records = {e.full: e for e in self.current if e.kind in ("record", "event")}
        self.enums = {e.full: e for e in self.current if e.kind == "enum"}
        self.qualifiers = {*self.packs, *(enum.name for enum in self.enums.values())}
        self._extend_enums()
        self._find_additions()

    def standing(self) -> list[Entry]:
        """Those of `entries` that nothing replaces or repeats, the handlers with no name among them."""
        current = set(self.current)
        return [entry for entry in self.entries if not entry.name or entry in current]

    def builds_on(self, pack: str | None, other: str | None) -> bool:
        return other != pack and (other == BUILT_IN or other in self.sees[pack])

    def visible(self, pack: str | None, other: str | None) -> bool:
        return (pack is None and type(other) is not Mod) or other == pack or self.builds_on(pack, other)

    def find(self, name: str, kinds: tuple[str, ...], pack: str | None) -> list[Entry]:
        """The globals of those kinds that `name` may mean in the files of `pack`."""
        if name not in self._declared:
            return []
        found = self._found.get((name, kinds, pack))
        if found is None:
            found = self._found[name, kinds, pack] = self._search(name, kinds, pack)
        return found

    def called(self, name: str, kinds: tuple[str, ...], pack: str | None = None) -> list[Entry]:
        """As `find`, for a name that may have its pack and a dot before it."""
        given, _, short = name.rpartition(".")
        if given:
            return self.within(given, short, kinds) if given in self.packs else []
        return self.find(name, kinds, pack)

    def _search(self, name: str, kinds: tuple[str, ...], pack: str | None) -> list[Entry]:
        seen = [entry for other in self.sees[pack] if other for entry in self.within(other, name, kinds)]
        return (
            self.within(pack, name, kinds)
            or (self.within(None, name, kinds) if type(pack) is Mod else [])
            or [entry for entry in seen if entry.owner not in self._mods]
            or self.within(BUILT_IN, name, kinds)
            or seen
        )

    def within(self, pack: str | None, name: str, kinds: tuple[str, ...]) -> list[Entry]:
        same = self.tables[pack].get(name)
        return [entry for entry in same if entry.kind in kinds] if same else []

    def shown(self, full: str) -> str:
        """A full name, without its pack if the program can leave that out."""
        short = short_name(full)
        return short if all(entry.full == full for entry in self.find(short, GLOBALS, None)) else full

    def known(self, kinds: tuple[str, ...], pack: str | None) -> Iterator[str]:
        for other in (pack, *self.sees[pack], BUILT_IN):
            yield from (name for name in self.tables[other] if self.within(other, name, kinds))

    def resolve(self, ref: nodes.Ref, kinds: tuple[str, ...], pack: str | None, out: Findings) -> list[Entry]:
        """As `find`, noting the reference and reporting a clash of packs. Nothing found is not reported."""
        name, place = ref.name.text, ref.name.place
        if ref.pack:
            found = self.within(ref.pack.text, name, kinds) if ref.pack.text in self.packs else []
        else:
            found = self.find(name, kinds, pack)
        if found:
            self.meant(found, place, out)
        return found

    def require(self, ref: nodes.Ref, kind: str, pack: str | None, out: Findings) -> Entry | None:
        """As `resolve`, for one kind, and reporting that there is none."""
        if found := self.resolve(ref, (kind,), pack, out):
            return found[0]
        self.missing(ref, (kind,), kind, pack, out)
        return None

    def meant(self, found: Sequence[Entry], place: Place, out: Findings) -> Entry:
        """Notes that the name at a place means what `find` gave."""
        if len(found) > 1:
            self.one_pack(found, place, out)
        out.refer(place, found)
        return found[0]

    def one_pack(self, found: Sequence[Entry], place: Place, out: Findings) -> None:
        if len(found) > 1 and len(owners := list(dict.fromkeys(entry.owner for entry in found))) > 1:
            name = found[0].name
            out.error(
                "ambiguous-name",
                f"the packs {listed(owners, 'and')} each declare `{name}`",
                place,
                f"write {quoted(f'{owner}.{name}' for owner in owners)}",
                *(Note(f"`{entry.full}` is declared here", entry.place) for entry in found),
            )

    def missing(
        self,
        ref: nodes.Ref,
        kinds: tuple[str, ...],
        noun: str,
        pack: str | None,
        out: Findings,
        also: Collection[str] = (),
    ) -> None:
        """Reports that `resolve` found no such `noun`; `also` are further candidates for a near miss."""
        name = ref.name.text
        if ref.pack and ref.pack.text not in self.packs:
            message = f"no pack called `{ref.pack.text}` is in use"
            out.unknown("unknown-name", message, ref.pack.place, ref.pack.text, self.packs)
        elif ref.pack:
            known = (n for n in self.tables[ref.pack.text] if self.within(ref.pack.text, n, kinds))
            message = f"the pack {ref.pack.text} has no {noun} called `{name}`"
            out.unknown("unknown-name", message, ref.name.place, name, known)
        else:
            other = self.find(name, GLOBALS, pack)
            message = f"there is no {noun} called `{name}`"
            if other:
                message = f"`{name}` is {an(other[0].noun)}, but {an(noun)} is needed here"
            out.unknown("unknown-name", message, ref.name.place, name, chain(self.known(kinds, pack), also))

    def _declare_all(self) -> None:
        overrides = []
        for module in (built_in.MODULE, *self.modules):
            for node in module.declarations:
                if isinstance(node, nodes.Extend):
                    self.extensions.append((node, module))
                if not isinstance(node, nodes.Named | nodes.Handler):
                    continue
                prefix = f"{module.pack}." if module.pack not in (None, BUILT_IN) else ""
                entry = new_entry(node, module, prefix[:-1], "")
                entry.full = prefix + entry.name
                if entry.kind not in (*GLOBALS, "handler"):
                    continue
                self.entries.append(entry)
                if entry.overrides and entry.name:
                    overrides.append(entry)
                elif entry.name:
                    self._add(entry)
        for entry in overrides:
            self._override(entry)
        for entry in self.entries:
            self.findings.declare(entry)

    def _add(self, entry: Entry) -> None:
        same = self.tables[entry.module.pack].setdefault(entry.name, [])
        rivals = [other for other in same if not _may_share_a_name(other, entry)]
        if entry.kind in ("event", "record") and entry.module.pack is None:
            rivals += self.within(BUILT_IN, entry.name, GLOBALS)
        if entry.kind == "event" and entry.name in built_in.PLAIN_EVENTS:
            self.findings.error("duplicate-name", f"the event `{entry.name}` is built in", entry.place)
        elif rivals:
            self.findings.twice(rivals[0], entry)
        if all(other.kind != entry.kind for other in same):
            same.append(entry)
        else:
            self._drop(entry)

    def _drop(self, entry: Entry) -> None:
        """What only a repeated declaration gives must raise no further errors."""
        node = entry.node
        for part in getattr(node, "fields", ()) or getattr(node, "members", ()):
            self.findings.excused.add(part.text if isinstance(part, nodes.Ident) else part.name.text)
        for member in node.body if isinstance(node, nodes.Definition) else ():
            if isinstance(member, nodes.Named):
                self.findings.excused.add(member.name.text)
            elif isinstance(member, nodes.Tags):
                self.findings.excused.update(tag.text for tag in member.names)

    def _override(self, entry: Entry) -> None:
        pack, out = entry.module.pack, self.findings
        found = [e for e in self._search(entry.name, (entry.kind,), pack) if not e.built_in]
        if not found:
            known = self.known((entry.kind,), pack)
            message = f"no pack in use has {an(entry.noun)} `{entry.name}` to override"
            out.unknown("nothing-to-override", message, entry.place, entry.name, known, "remove `override`")
            self.tables[pack].setdefault(entry.name, []).append(entry)
            return
        self.one_pack(found, entry.place, out)
        old = entry.replaced = found[0]
        if old.overrides and not self.builds_on(pack, old.module.pack):
            report_rival_overrides(old, entry, out)
            return
        if old.module is entry.module:
            out.twice(old, entry, "`override` replaces what a pack or another file declares; remove one")
            return
        entry.full, entry.owner = old.full, old.owner
        same = self.tables[old.owner or None][entry.name]
        same[same.index(old)] = entry

    def _find_additions(self) -> None:
        for module in self.modules:
            for node in (node for node in module.declarations if isinstance(node, nodes.Addition)):
                if const := self.require(node.target, "const", module.pack, self.findings):
                    self.additions.setdefault(const, []).append((node, module))

    def _extend_enums(self) -> None:
        others = []
        for node, module in self.extensions:
            enums = self.resolve(node.target, ("enum",), module.pack, self.findings)
            if not enums:
                others.append((node, module))
                continue
            for written in node.body:
                member = (
                    nodes.Ident(written.word, place=written.place)
                    if isinstance(written, nodes.Flag)
                    else written
                )
                if isinstance(member, nodes.Ident):
                    self.findings.add_parts(enums[0], [member], new_entry(node, module, "", ""))
                elif not isinstance(member, nodes.Broken):
                    message = f"`{enums[0].name}` is an enum, so it can only be given more members"
                    self.findings.error("misplaced", message, member.place, "list their names")
        self.extensions = others
        for enum in self.enums.values():
            for name in enum.parts:
                self.enum_members.setdefault(name, []).append(enum)


def report_rival_overrides(first: Entry, second: Entry, out: Findings) -> None:
    out.error(
        "rival-overrides",
        f"`{second.name}` has two overrides, and neither builds on the other",
        second.place,
        f"the other is at {first.place}; keep one, or let one build on the other",
        Note("the other override is here", first.place),
    )


def _may_share_a_name(a: Entry, b: Entry) -> bool:
    if "handler" in (a.kind, b.kind):
        return a.kind != b.kind
    return {a.kind, b.kind} == set(KINDS) and (a.module.codex or b.module.codex)


def _visibility(modules: Sequence[nodes.Module], packs: Sequence[str]) -> dict[str | None, Seen]:
    """The program sees every pack; a pack, those that it uses, directly or not; a mod, all but other mods."""
    mods, packs = [p for p in packs if type(p) is Mod], [p for p in packs if type(p) is not Mod]
    uses: dict[str | None, set[str]] = {pack: set() for pack in packs}
    for module in modules:
        for node in module.declarations if module.pack else ():
            if isinstance(node, nodes.Use) and not node.is_path and {node.target, module.pack} <= uses.keys():
                uses[module.pack].add(node.target)
    sees: dict[str | None, Seen] = {BUILT_IN: ()}
    for pack in packs:
        reached = [pack]
        for other in reached:
            reached += sorted(uses[other].difference(reached))
        sees[pack] = tuple(sorted(reached[1:]))
    sees[None] = tuple(packs)
    sees |= dict.fromkeys(mods, (None, *packs))
    if mods:
        sees[OUTSIDE] = (None, *packs, *mods)
    return sees
