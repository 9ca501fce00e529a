"""What is typed, as text: its spans, its objects called by number, and its declarations."""

import re
from collections.abc import Iterable, Iterator

from hoyle.diagnostics import Place
from hoyle.session.mistakes import raise_errors
from hoyle.syntax import nodes
from hoyle.syntax.parser import left_open, parse, parse_input

# All that is typed counts as the lines of one file of this name.
PROMPT = "<prompt>"

_NUMBERED = re.compile(r'"(?:[^"\\\n]|\\.)*"|#([0-9]{1,9})\b|#.*')


def with_numbers_as_names(text: str) -> str:
    """`#3` becomes the name `_3`, which leaves every column where it was."""
    return _NUMBERED.sub(lambda found: f"_{found[1]}" if found[1] else found[0], text)


def with_names_as_numbers(text: str) -> str:
    return re.sub(r"\b_([0-9]+)\b", r"#\1", text)


def inputs(lines: Iterable[str]) -> Iterator[str]:
    """Each line by itself, or with those that follow it while a bracket is open."""
    waiting, depth = [], 0
    for line in lines:
        waiting.append(line.rstrip("\r\n"))
        is_command = not depth and line.lstrip().startswith(":")
        depth = 0 if is_command else left_open(with_numbers_as_names(line), depth)
        if not depth:
            yield "\n".join(waiting)
            waiting = []
    if waiting:
        yield "\n".join(waiting)


class Text:
    """Some lines of the prompt, the first of which has the number `line`."""

    def __init__(self, text: str, line: int = 1) -> None:
        self.text = text
        self.line = line
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    @property
    def code(self) -> str:
        """What stands before any comment."""
        return self.text.partition("#")[0].strip()

    def entries(self) -> tuple[nodes.Node, ...]:
        """Its declarations and statements. Raises `Mistake`."""
        entries, diagnostics = parse_input(self.text, PROMPT, self.line)
        raise_errors(diagnostics)
        return entries

    def after(self, found: re.Match[str]) -> "Text":
        """With blanks up to the end of a match, so that what follows keeps its place."""
        return Text(re.sub(".", " ", self.text[: found.end()]) + self.text[found.end() :], self.line)

    def split(self, pattern: str) -> tuple["Text", "Text | None"]:
        """What comes before the first match, and what comes after it if there is one."""
        found = re.search(pattern, self.text)
        return (Text(self.text[: found.start()], self.line), self.after(found)) if found else (self, None)

    def span(self, place: Place) -> tuple[int, int]:
        first, last = (self._starts[line - self.line] for line in (place.line, place.end_line))
        return first + place.column - 1, last + place.end_column - 1

    def at(self, place: Place) -> str:
        return self.text[slice(*self.span(place))]

    def edited(self, edits: Iterable[tuple[Place, str]], within: Place | None = None) -> str:
        """With each of some places, which do not overlap, replaced."""
        at, last = self.span(within) if within else (0, len(self.text))
        pieces = []
        for place, new in sorted(edits):
            start, end = self.span(place)
            pieces += [self.text[at:start], new]
            at = end
        return "".join([*pieces, self.text[at:last]])

    def without(self, parts: Iterable[nodes.Node]) -> str:
        """With blanks in place of some nodes, so that the rest keep their places."""
        return self.edited((node.place, re.sub(".", " ", self.at(node.place))) for node in parts)


def declarations_in(text: str) -> tuple[nodes.Node, ...]:
    return parse(text, PROMPT)[0].declarations


def _identity(node: nodes.Node) -> str:
    """What two declarations, or two members, share if the later is the earlier typed again."""
    match node:
        case nodes.Named(name) | nodes.FirstValue(name) | nodes.Handler(name=nodes.Ident() as name):
            return name.text
        case nodes.Passive(name=nodes.Ident() as name):
            return name.text
        case nodes.Handler(hearing):
            return repr(hearing)
        case nodes.Scenario(title):
            return f"scenario {title}"
        case nodes.Clock():
            return "the clock"
    return repr(node)


def replaced_by(old: Iterable[nodes.Node], new: Iterable[nodes.Node]) -> list[nodes.Node]:
    """The old declarations, and the members of old extensions, that the new ones take the place of."""
    again: set[str] = set()
    members: set[tuple[str, str]] = set()
    for node in new:
        again.add(_identity(node))
        if isinstance(node, nodes.Extend):
            members.update((repr(node.target), _identity(member)) for member in node.body)
    found: list[nodes.Node] = []
    for node in old:
        if _identity(node) in again:
            found.append(node)
        elif isinstance(node, nodes.Extend):
            gone = [member for member in node.body if (repr(node.target), _identity(member)) in members]
            if len(gone) == len(node.body):
                found.append(node)
            else:  # An enum's members share a line, with commas that would be left behind.
                found += [member for member in gone if not isinstance(member, nodes.Ident)]
    return found
