"""A program's texts as plain data, and parsing each of them once."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from hoyle.diagnostics import Diagnostic, Place
from hoyle.syntax import nodes

if TYPE_CHECKING:
    from hoyle.codex import Document

Parsed: TypeAlias = "tuple[nodes.Module | Document, list[Diagnostic]]"


class SourceFile(NamedTuple):
    """One file. It is `named` if a path led to it, and not only a `use`."""

    file: str
    text: str
    pack: str | None = None
    named: bool = True


class TableFile(NamedTuple):
    """A workbook's bytes, or another table's text. `asked_at` is the rule file and its path to this."""

    file: str
    content: str | bytes
    asked_at: tuple[str, str]


class Setting(NamedTuple):
    """An expression in place of a const's value. `place` is in hoyle.toml, or None if the caller gave it."""

    name: str
    value: str
    place: Place | None = None


class Snapshot(NamedTuple):
    """All that a program is built from, with no need of a disk. `sources` are in reading order.

    `problems` are those met in finding and reading files. It is not `whole` if one could not be had.
    An `excerpt` is a part of a project, so some of the project's settings may name no const of it.
    """

    sources: tuple[SourceFile, ...]
    settings: tuple[Setting, ...] = ()
    ignore: tuple[tuple[str, Place], ...] = ()
    strict: bool = False
    configs: tuple[SourceFile, ...] = ()
    problems: tuple[Diagnostic, ...] = ()
    whole: bool = True
    excerpt: bool = False
    tables: tuple[TableFile, ...] = ()

    def contents(self) -> dict[str, str | bytes]:
        """What each file holds, by the name that places give it."""
        texts: dict[str, str | bytes] = {source.file: source.text for source in self.sources + self.configs}
        return texts | {table.file: table.content for table in self.tables}


class ParseCache:
    """The tree of each file's latest text."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str | None], tuple[str, Parsed]] = {}

    def parse(self, source: SourceFile) -> Parsed:
        key = source.file, source.pack
        if key not in self._latest or self._latest[key][0] != source.text:
            self._latest[key] = source.text, _parse(source)
        return self._latest[key][1]


def _parse(source: SourceFile) -> Parsed:
    if source.file.lower().endswith((".yaml", ".yml")):
        from hoyle import codex

        return codex.read(source.text, source.file, source.pack)
    from hoyle.syntax.parser import parse

    module, diagnostics = parse(source.text, source.file)
    module.pack = source.pack
    return module, diagnostics
