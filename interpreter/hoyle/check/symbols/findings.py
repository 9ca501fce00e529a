"""Collects diagnostics, and what each name was found to mean, while some part of a program is checked."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.check.symbols.entries import Declaration, Entry, new_entry, part_nodes
from hoyle.diagnostics import Diagnostic, Note, Place, Severity, nearest

# Thousands of mistakes among thousands of names would take minutes, so the later ones get no near miss.
_COMPARISONS = 100_000


class Loose(NamedTuple):
    """A name in YAML that nothing declares. Its near miss can be chosen only when all have been seen."""

    kind: str
    name: str
    place: Place


class Findings:
    """`excused` are the names that a mistake already reported may account for; "" stands for all.

    `lets` are those that the program's own text has, each of which should be used.
    """

    def __init__(self, within: "Findings | None" = None) -> None:
        self.root: Findings = within.root if within else self
        self.excused: set[str] = within.excused if within else set()
        self.compared = 0
        self.diagnostics: list[Diagnostic] = []
        self.declarations: list[Declaration] = []
        self.references: list[tuple[Place, Sequence[Declaration]]] = []
        self.expressions: list[ir.Expr] = []
        self.statements: list[ir.Statement] = []
        self.scopes: list[tuple[Place, Any]] = []
        self.loose: list[Loose] = []
        self.lets: list[ir.Let] = []

    def absorb(self, other: "Findings") -> None:
        self.diagnostics += other.diagnostics
        self.declarations += other.declarations
        self.references += other.references
        self.expressions += other.expressions
        self.statements += other.statements
        self.scopes += other.scopes
        self.loose += other.loose
        self.lets += other.lets

    def error(self, code: str, message: str, place: Place, help: str | None = None, *notes: Note) -> None:
        self.diagnostics.append(Diagnostic(code, message, place, help, notes=notes))

    def warn(self, code: str, message: str, place: Place, help: str | None = None, *notes: Note) -> None:
        self.diagnostics.append(Diagnostic(code, message, place, help, "warning", notes))

    def refer(self, place: Place, declarations: Sequence[Declaration]) -> None:
        self.references.append((place, declarations))

    def excuses(self, word: str) -> bool:
        return word in self.excused or "" in self.excused

    def near_miss(self, word: str, known: Iterable[str]) -> str | None:
        names = [name for name in known if " " not in name] if self.root.compared < _COMPARISONS else []
        self.root.compared += max(len(names), 500)  # Few may be left of many that were sifted.
        return nearest(word, names)

    def unknown(
        self,
        code: str,
        message: str,
        place: Place,
        word: str,
        known: Iterable[str],
        help: str | None = None,
        notes: Sequence[Note] = (),
        severity: Severity = "error",
    ) -> None:
        """Reports `word` with its near miss among `known`, or else with `help`."""
        if self.excuses(word):
            return
        near = self.near_miss(word, known)
        hint = f"did you mean `{near}`?" if near else help
        self.diagnostics.append(Diagnostic(code, message, place, hint, severity, tuple(notes), near))

    def twice(self, first: Declaration, second: Declaration, help: str | None = None) -> None:
        if not first.place.file:
            self.error("duplicate-name", f"`{second.name}` is built in", second.place, help or "rename it")
            return
        help = help or f"the other is at {first.place}; rename or remove one"
        note = Note(f"`{first.name}` is first declared here", first.place)
        self.error("duplicate-name", f"`{second.name}` is declared twice", second.place, help, note)

    def declare(self, entry: Entry) -> Entry:
        """Notes an entry for the index, and gives it its parts."""
        if entry.name and entry.kind != "first value":
            self.declarations.append(entry)
        self.add_parts(entry, part_nodes(entry.node), entry)
        return entry

    def add_parts(self, entry: Entry, parts: Sequence[Any], writer: Entry) -> None:
        for node in parts:
            part = new_entry(node, writer.module, entry.full, entry.full)
            if entry.parts.setdefault(part.name, part) is part:
                self.declarations.append(part)
            else:
                self.twice(entry.parts[part.name], part)


def an(noun: str) -> str:
    """With its article."""
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(("uni", "use", "eu"))
    return f"{'an' if vowel else 'a'} {noun}"
