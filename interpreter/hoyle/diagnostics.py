"""Places, codes and messages, as data."""

from collections.abc import Iterable, Sequence, Sized
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """A span of a file. Lines and columns count characters from 1, and the end column is not included."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def to(self, last: "Place") -> "Place":
        """The span from the start of this one to the end of `last`."""
        return Place(self.file, self.line, self.column, last.end_line, last.end_column)

    def cut_from(self, lines: Sequence[str]) -> list[str]:
        """What it spans of a file's lines."""
        spanned = list(lines[self.line - 1 : self.end_line]) or [""]
        spanned[-1] = spanned[-1][: self.end_column - 1]
        spanned[0] = spanned[0][self.column - 1 :]
        return spanned

    def in_text(self) -> "Place":
        """Where an editor finds it."""
        return self


class Column(NamedTuple):
    """Of a table. `position` counts from 0, and is -1 for a whole row. It fills what has that `name`."""

    sheet: str = ""
    position: int = -1
    heading: str = ""
    name: str = ""
    in_json: bool = False


class CellPlace(Place):
    """A cell `of` a column. `line` is its row, as a spreadsheet numbers it; in JSON, its line.

    The span is that of its characters, and in a workbook that of its column. It has `moved` in a CSV file
    if a cell before it holds a line break.
    """

    of = Column()
    moved: Place | None = None

    def in_text(self) -> Place:
        return self.moved or Place(*self)

    @property
    def cell(self) -> str:
        """As in ``sheet `Beasts`, row 4, column C `Health` ``."""
        sheet, position, heading, _, in_json = self.of
        heading = heading and f" `{heading[:60]}`"
        if in_json:
            return f"key{heading}" if heading else f"line {self.line}"
        letters = ""
        while position >= 0:
            letters, position = chr(65 + position % 26) + letters, position // 26 - 1
        column = letters and f", column {letters}{heading}"
        return f"{sheet and f'sheet `{sheet}`, '}row {self.line}{column}"


def start_of(file: str) -> Place:
    return Place(file, 1, 1, 1, 1)


def place_at(file: str, text: str, start: int, end: int, first_line: int = 1) -> Place:
    """Of `text[start:end]`, which holds no line break."""
    line, column = first_line + text.count("\n", 0, start), start - text.rfind("\n", 0, start)
    return Place(file, line, column, line, column + end - start)


NOWHERE = start_of("")


class Note(NamedTuple):
    """A further fact about a diagnostic, often at another place."""

    text: str
    place: Place | None = None


class Diagnostic(NamedTuple):
    """One finding. `code` is stable, and `fix` is text that would mend it in place of the span."""

    code: str
    message: str
    place: Place
    help: str | None = None
    severity: Severity = "error"
    notes: tuple[Note, ...] = ()
    fix: str | None = None

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def column(self) -> int:
        return self.place.column

    def __str__(self) -> str:
        hint = f" ({self.help})" if self.help else ""
        return f"{self.place}:{self.column}: {self.severity}[{self.code}]: {self.message}{hint}"


class CheckError(Exception):
    """The rules have mistakes, which `diagnostics` lists."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by place, with each finding once."""
    unique = {(d.place, d.code, d.message): d for d in diagnostics}
    return [unique[key] for key in sorted(unique)]


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(d.severity == "error" for d in diagnostics)


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [d for d in diagnostics if d.severity == "error"]


def listed(words: Iterable[str], joiner: str = "or", most: int | None = 6) -> str:
    """As in `a, b or c`."""
    items = list(words)
    if most and len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} others"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(words: Iterable[str], joiner: str = "or", most: int | None = 8) -> str:
    """As `listed`, with each as code."""
    return listed((f"`{word}`" for word in words), joiner, most)


def edit_distance(a: str, b: str, most: int) -> int:
    """Insertions, deletions, changes and swaps from `a` to `b`; anything past `most` is `most + 1`."""
    if abs(len(a) - len(b)) > most:
        return most + 1
    older: list[int] = []
    old = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            cost = min(old[j] + 1, row[-1] + 1, old[j - 1] + (x != y))
            if i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]:
                cost = min(cost, older[j - 2] + 1)
            row.append(cost)
        if min(row) > most:
            return most + 1
        older, old = old, row
    return min(old[-1], most + 1)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` most likely misspells."""
    if len(word) > 100:
        return None
    most = min(3, max(1, len(word) // 3))
    folded = word.casefold()
    letters = set(folded)
    scored = (
        (edit_distance(folded, name.casefold(), most), sorted(name) != sorted(word), name)
        for name in known
        # An edit takes away at most one letter, and this is far quicker to see than the distance.
        if name != word and len(letters.difference(name.casefold())) <= most
    )
    distance, _, name = min(scored, default=(most + 1, False, ""))
    # Any one letter is a single edit from any other, but is no slip for it.
    return name if distance <= most and distance < max(len(word), len(name)) else None


def while_few(found: Sized, known: Iterable[str]) -> Iterable[str]:
    """No names, once so much is wrong that looking for each near miss would take minutes."""
    return known if len(found) < 200 else ()


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    near = nearest(word, known)
    return f"did you mean `{near}`?" if near else None


def misspelt(
    code: str, message: str, place: Place, word: str, known: Iterable[str], severity: Severity = "error"
) -> Diagnostic:
    """A diagnostic for the unknown `word` at `place`, with the near miss as its help and fix."""
    near = nearest(word, known)
    return Diagnostic(code, message, place, near and f"did you mean `{near}`?", severity, fix=near)
