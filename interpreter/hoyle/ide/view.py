"""One checked program as an editor sees it: by path, and with the names that are really written there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hoyle import ir
from hoyle.check.index import Reference
from hoyle.check.symbols.entries import Declaration, Entry
from hoyle.codex import Document
from hoyle.codex.patches import path_of
from hoyle.codex.reading.data import Item
from hoyle.diagnostics import Place
from hoyle.ide.patched import PATCHES, WithoutPatches, echoed, echoes
from hoyle.model.model import Model
from hoyle.program import Loaded, ParseCache, Snapshot, SourceFile, build
from hoyle.program.config import read_config
from hoyle.program.files import is_yaml, real
from hoyle.syntax import nodes
from hoyle.values import PLACEHOLDER

_SECTIONS = {
    **{"props": "prop", "derived": "derived", "slots": "slot", "memory": "memory", "mutations": "mutation"},
    **dict.fromkeys(("interactions", "actions", "combinations"), "interaction"),
}


class Point(NamedTuple):
    """A cursor, before the character at that line and column, which count from 1."""

    path: Path
    line: int
    column: int


class Edit(NamedTuple):
    """`text` in place of a span within one line."""

    place: Place
    text: str


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_in_name(character: str) -> bool:
    return f"a{character}".isidentifier() or character in "\u200c\u200d\u30fb\uff65"


def edited(text: str, edits: Iterable[Edit]) -> str:
    lines = text.split("\n")
    for place, new in sorted(edits, reverse=True):
        line = lines[place.line - 1]
        lines[place.line - 1] = line[: place.column - 1] + new + line[place.end_column - 1 :]
    return "\n".join(lines)


class View:
    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.index = loaded.checked.index
        self.paths = {file: real(file) for file in loaded.snapshot.contents()}
        self.files = {path: file for file, path in self.paths.items()}

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {file: text.split("\n") for file, text in self.loaded.texts.items()}

    @cached_property
    def model(self) -> Model | None:
        """For the values in doc comments, which only rules with no error have."""
        return self.loaded.model() if self.loaded.ok else None

    def module(self, path: Path) -> nodes.Module | None:
        return next((module for module in self.loaded.modules if module.file == self.files.get(path)), None)

    def written(self, place: Place) -> str:
        """The text of a span, as one line."""
        lines = place.in_text().cut_from(self.lines.get(place.file, []))
        return composed(" ".join(line.strip() for line in lines))

    def is_written(self, declaration: Declaration) -> bool:
        """Whether an author named it, and not the language or a codex's recipe or axis."""
        return self.written(declaration.place) == declaration.name

    @cached_property
    def references(self) -> list[Reference]:
        """What a lowering makes up borrows the place of something else, and is left out."""
        found = []
        for place, declarations in sorted(
            [*self.index.references, *self._from_outside(), *self._in_docs()], key=lambda r: r.place
        ):
            word = self.written(place)
            if meant := [declaration for declaration in declarations if declaration.name == word]:
                found.append(Reference(place, meant))
        return found

    def _in_docs(self) -> Iterator[Reference]:
        """The names in the braces of a doc comment, so that a rename reaches them too."""
        for entry in self.index.declarations:
            if not (isinstance(entry, Entry) and entry.doc and "{" in entry.doc):
                continue
            file, line = entry.place[:2]
            lines = self.lines.get(file, [])
            while 0 < (line := line - 1) <= len(lines) and lines[line - 1].lstrip().startswith("#"):
                for found in PLACEHOLDER.finditer(lines[line - 1]):
                    start = found.start(1) + found[1].rfind(".") + 2
                    place = Place(file, line, start, line, found.end(1) + 1)
                    yield Reference(place, self.index.in_doc_of(entry, found[1]))

    def _props(self, owner: str, name: str) -> list[Declaration]:
        """What a setting such as `jab.cost` names."""
        kinds = self.loaded.program.kinds.get(owner, frozenset())
        return [d for d in self.index.members_of(ir.TypeType(kinds)) if d.name == name]

    def _from_outside(self) -> Iterator[Reference]:
        """The names in settings and in the paths of patches, which are dealt with before the checker runs."""
        indexed = {reference.place for reference in self.index.references}
        named = {(d.kind, d.name): d for d in reversed(self.index.globals())}
        for name, _, place in self.loaded.snapshot.settings:
            pack, _, short = name.rpartition(".")
            consts = [d for d in self.index.globals(pack or None) if (d.kind, d.name) == ("const", short)]
            if place and place not in indexed:
                yield Reference(place, consts[:1] or self._props(pack, short))
        for root in self.codex_roots():
            for (owner, place), *steps in map(path_of, root.each(PATCHES)):
                if isinstance(type := named.get(("type", owner)), Entry):
                    yield Reference(place, [type])
                    for _, inner in steps[1:2]:
                        if inner not in indexed:
                            kind = _SECTIONS.get(steps[0][0])
                            members = self.index.members_of(ir.ObjectType(frozenset({type.full})))
                            yield Reference(inner, [member for member in members if member.kind == kind])

    def codex_roots(self) -> Iterator[Item]:
        for source in self.loaded.snapshot.sources:
            if isinstance(document := self.loaded.cache.parse(source)[0], Document):
                yield document.root

    @cached_property
    def meanings(self) -> dict[Place, list[Declaration]]:
        return {place: list(declarations) for place, declarations in self.references}

    @cached_property
    def _patched(self) -> list[Reference]:
        """The names in what patches repeat or take away, which only a check without the patches can read."""
        repeated = list(echoes(list(self.codex_roots())))
        if not repeated:
            return []
        unpatched = View(build(self.loaded.snapshot, cache=WithoutPatches(self.loaded.cache)))
        before = unpatched.meanings
        lines = {line: list(places) for line, places in groupby(before, lambda place: place[:2])}
        for span, echo in repeated:
            for place in lines.get(span[:2], ()):
                if (again := echoed(place, span, echo)) and self.written(again) == self.written(place):
                    before[again] = before[place]
        own = {declaration.identity: declaration for declaration in self.index.declarations}
        found = (
            (place, [own[d.identity] for d in meant if d.identity in own]) for place, meant in before.items()
        )
        return sorted(
            Reference(place, meant) for place, meant in found if meant and place not in self.meanings
        )

    def _in_made_names(self) -> Iterator[Reference]:
        """The types in a name that a codex makes: `jar` and `water` in `jar__content_water`."""
        types = [d for d in self.index.declarations if d.kind == "type"]
        for place, (made, *_) in self.references:
            if made.kind == "type" and not self.is_written(made):
                base, _, value = made.name.rpartition(f"__{self.written(made.place)}")
                start = place._replace(end_column=place.column + len(base))
                end = place._replace(column=place.end_column - len(value[1:]))
                yield Reference(start, [d for d in types if (d.owner, d.name) == (made.owner, base)])
                yield Reference(end, [d for d in types if d.name == value[1:]])

    def name_at(self, point: Point) -> Reference | None:
        """The name that the cursor is in, or else that it is just after."""
        line = self.files.get(point.path), point.line

        def among(references: list[Reference]) -> Reference | None:
            near = [r for r in references if r.place[:2] == line and r.place.column <= point.column]
            return next((r for r in reversed(near) if point.column <= r.place.end_column), None)

        return among(self.references) or (among(self._patched) if is_yaml(point.path) else None)

    def uses(self, family: Iterable[Declaration], quick: bool = False) -> list[Place]:
        """Where any of these is declared or named. If `quick`, without those that take a further check."""
        wanted = {declaration.identity for declaration in family}
        every = (*self.references, *self._in_made_names(), *(() if quick else self._patched))
        return sorted(place for place, found in every if any(d.identity in wanted for d in found))

    def spellings(self, file: str, word: str) -> Iterator[Place]:
        """Each place outside a comment where a word stands, whatever it means there."""
        pattern = re.compile(rf"(?<!\w)({re.escape(word)})(?!\w)|#.*")
        for number, line in enumerate(self.lines[file], 1):
            for match in pattern.finditer(line):
                if match[1]:
                    yield Place(file, number, match.start() + 1, number, match.end() + 1)


def view_with(snapshot: Snapshot, cache: ParseCache, texts: Mapping[str, str]) -> View:
    """A program as it would be if those files held those texts, but with the same files in it."""
    for file in (config.file for config in snapshot.configs[:1] if snapshot.settings):
        if file in texts:
            snapshot = snapshot._replace(settings=tuple(read_config(texts[file], file).settings))
    sources = tuple(source._replace(text=texts.get(source.file, source.text)) for source in snapshot.sources)
    return View(build(snapshot._replace(sources=sources), cache=cache))


class Draft:
    """One file of a program, for trying other texts in its place without checking the one that it has."""

    def __init__(self, snapshot: Snapshot, cache: ParseCache, source: SourceFile) -> None:
        self.file = source.file
        self._snapshot = snapshot
        self._cache = cache
        self._source = source
        self._views: dict[str, View] = {}

    def parsed(self, text: str) -> nodes.Module | Document:
        return self._cache.parse(self._source._replace(text=text))[0]

    def checked(self, text: str) -> View:
        if text not in self._views:
            self._views[text] = view_with(self._snapshot, self._cache, {self.file: text})
        return self._views[text]
