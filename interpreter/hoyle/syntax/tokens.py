"""Tokens, and the stream of them that one text gives, with what is wrong in it."""

import re
from bisect import bisect_left
from typing import Any, NamedTuple

from hoyle import limits
from hoyle.diagnostics import Diagnostic, Place

NAME, NUMBER, DURATION, TEXT = "<name>", "<number>", "<time>", "<text>"
HEAD, MIDDLE, TAIL = "<head>", "<middle>", "<tail>"  # The pieces of a `$"…"` around its values.
END, BROKEN, EOF, STRAY = "<end>", "<broken>", "<$end>", "<stray>"

RESERVED = frozenset({"true", "false", "none", "self", "not", "spawn", "emit", "try"})
LINE_BREAK = re.compile(r"\r\n?|\n")


UNIT_WORDS = {
    word: unit
    for unit, words in {
        "ms": "ms msec millisecond milliseconds",
        "s": "s sec secs second seconds",
        "min": "m min mins minute minutes",
        "h": "h hr hrs hour hours",
        "d": "d day days",
    }.items()
    for word in words.split()
}


class Token:
    """A word, sign or literal. `word` is set on a name that could be a keyword, and the parser decides."""

    __slots__ = ("column", "end", "is_keyword", "kind", "line", "text", "value", "word")

    def __init__(self, kind: str, text: str, line: int, column: int, value: Any = None) -> None:
        self.kind = kind
        self.text = text
        self.line = line
        self.column = column
        self.end = column + len(text)
        self.value = kind if value is None else value
        self.word: str | None = None
        self.is_keyword = False

    def touches(self, after: "Token") -> bool:
        return self.line == after.line and self.end == after.column


class Piece(NamedTuple):
    """The text of a HEAD, a MIDDLE or a TAIL, and whether the value before it is shown as a percentage."""

    text: str
    percent: bool


class GiveUp(Exception):
    """The text is past a limit, which has been reported, and is read no further."""


class TokenStream:
    """One text as it is being read: its tokens, its comments and what is wrong with it."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.tokens: list[Token] = []
        self.comments: dict[int, Token] = {}
        self.indents: dict[int, int] = {}  # The column of each line's first token.
        self.depth = 0  # Brackets and braces opened, less those closed.
        self.diagnostics: list[Diagnostic] = []
        self.troubled: set[int] = set()  # Lines whose mistake is named already, so the parser is quiet.

    def place(self, first: Token, last: Token | None = None) -> Place:
        last = last or first
        return Place(self.file, first.line, first.column, last.line, last.end)

    def report(self, diagnostic: Diagnostic) -> None:
        if len(self.diagnostics) >= limits.SYNTAX_ERRORS:
            message = f"this file is past the limit of {limits.SYNTAX_ERRORS} syntax errors"
            self.give_up(Diagnostic("limit", message, diagnostic.place, "the rest of it was not read"))
        self.diagnostics.append(diagnostic)

    def give_up(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)
        raise GiveUp

    def too_deep(self, token: Token) -> None:
        message = f"this is past the limit on nesting, {limits.NESTING} levels of brackets or blocks"
        self.give_up(Diagnostic("limit", message, self.place(token), "give the inner parts names"))

    def fault(
        self, token: Token, code: str, message: str, help: str | None = None, fix: str | None = None
    ) -> None:
        """Reports the first mistake of a line, which explains whatever else is odd about it."""
        if token.line not in self.troubled:
            self.troubled.add(token.line)
            self.report(Diagnostic(code, message, self.place(token), help, fix=fix))

    def doc(self, place: Place) -> str | None:
        """The text of the `##` lines above a declaration, if it is the first thing on its line."""
        if self.indents.get(place.line) != place.column:
            return None
        found, line = [], place.line
        while (line := line - 1) not in self.indents and (comment := self.comments.get(line)):
            if comment.text.startswith("##") and not comment.text.startswith("###"):
                found.append(comment.text[2:].removeprefix(" ").rstrip())
        return "\n".join(reversed(found)) or None


def decimal_comma(source: TokenStream, digits: Place) -> Diagnostic | None:
    """The mistake, if what is at `digits` is the second half of something like `0,5`."""
    tokens = source.tokens
    at = bisect_left(tokens, (digits.line, digits.column), key=lambda token: (token.line, token.column))
    if not 2 <= at < len(tokens):
        return None
    whole, comma, part = tokens[at - 2 : at + 1]
    if comma.kind != "," or not (whole.text.replace("_", "").isdigit() and part.kind in (NUMBER, DURATION)):
        return None
    if not (whole.touches(comma) and comma.touches(part)):
        return None
    written, fix = shortened(f"{whole.text},{part.text}"), f"{whole.text}.{part.text}"
    help = f"write `{shortened(fix)}`"
    message = f"`{written}` has a decimal comma, and a number takes a point"
    if whole.text != "0" and re.match(r"\d{3}(?!\d)", part.text):
        help += f", or for thousands `{written.replace(',', '_')}`"
        message, fix = f"`{written}` has a comma, which a number cannot hold", ""
    return Diagnostic("decimal-comma", message, source.place(whole, part), help, fix=fix or None)


def too_long(place: Place) -> Diagnostic:
    message = f"this is past the limit on nesting, {limits.CHAIN} operators or `else if`s in one chain"
    start = Place(place.file, place.line, place.column, place.line, place.column + 1)
    return Diagnostic("limit", message, start, "break it up, or use a list or a map")


def shortened(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"
