"""Gives a file the one style. It changes only spacing, so comments, spellings and meaning stay."""

from hoyle.diagnostics import Diagnostic, in_order
from hoyle.syntax.parser import parse_source
from hoyle.syntax.tokens import (
    DURATION,
    END,
    HEAD,
    LINE_BREAK,
    MIDDLE,
    NAME,
    NUMBER,
    TAIL,
    TEXT,
    Token,
    TokenStream,
)

INDENT = "  "

_VALUE_ENDS = frozenset({NUMBER, DURATION, TEXT, TAIL, ")", "]", "true", "false", "none", "self"})
_NO_SPACE_BEFORE = frozenset({")", "]", ",", ":", ".", "..", MIDDLE, TAIL})
_NO_SPACE_AFTER = frozenset({"(", "[", ".", "..", HEAD, MIDDLE})


def format_text(text: str, file: str) -> tuple[str, list[Diagnostic]]:
    """The formatted text, with its own line ends and byte-order mark. One with errors comes back as it is."""
    _, source = parse_source("file", text, file)
    if source.diagnostics:
        return text, in_order(source.diagnostics)
    first_break = LINE_BREAK.search(text)
    line_end = "\r\n" if first_break and first_break[0] == "\r\n" else "\n"
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    return mark + "".join(line + line_end for line in _Writer(source).write()), []


class _Writer:
    """Keeps the author's line breaks, and adds one where a block that spans lines shares one."""

    def __init__(self, source: TokenStream) -> None:
        self.tokens = source.tokens
        self.comments = sorted(source.comments.values(), key=lambda comment: -comment.line)
        self.lines: list[list[str]] = []
        self.level = 0  # Of the line being written.
        self.opened: list[tuple[int, bool]] = []  # Each open bracket's level, and if it is a tall block.
        self.row = 0  # The line of the source that was written last.
        self.after_opener = True

    def write(self) -> list[str]:
        tokens, spanning = self.tokens, self.spanning_blocks()
        written = [Token(END, "", 0, 0)] * 2  # The last two, oldest first.
        ended = is_prefix = False
        for index, token in enumerate(tokens):
            last = written[-1]
            if token.kind == END:
                ended = True
                continue
            if token.kind == "," and self.is_spare_comma(index):
                continue
            closes = token.kind in (")", "]", "}")
            in_tall_block = self.opened[-1][1] if self.opened else True
            has_comments = bool(self.comments) and self.comments[-1].line < token.line
            if token.kind == "}" and last.kind == "{" and not has_comments:
                self.lines[-1].append("}")
            elif token.line > last.line or (in_tall_block and (ended or last.kind == "{")):
                self.write_comments(token.line)
                self.begin_line(token.line, self.opened[-1][0] if closes else self.inner_level(), closes)
                self.lines[-1].append(token.text)
            elif ended and not closes and last.kind != "{":
                self.lines[-1].append(f"; {token.text}")
            else:
                gap = "" if is_prefix or _is_tight(written, token) else " "
                self.lines[-1].append(gap + token.text)
            if closes:
                self.opened.pop()
            elif token.kind == "{":
                self.opened.append((self.inner_level(), index in spanning))
            elif token.kind in ("(", "["):
                self.opened.append((self.level, False))
            self.row, self.after_opener = token.line, token.kind in ("(", "[", "{")
            is_prefix = token.kind == "-" and (ended or not _ends_value(written))
            written, ended = [last, token], False
        self.write_comments(None)
        return ["".join(parts) for parts in self.lines]

    def spanning_blocks(self) -> set[int]:
        """The index of each `{` whose `}` is on a later line."""
        opened, found = [], set()
        for index, token in enumerate(self.tokens):
            if token.kind == "{":
                opened.append(index)
            elif token.kind == "}" and self.tokens[opener := opened.pop()].line < token.line:
                found.add(opener)
        return found

    def is_spare_comma(self, index: int) -> bool:
        """Whether it stands right before a closing bracket, on the same line."""
        before, comma, after = self.tokens[index - 1 : index + 2]
        return before.line == comma.line == after.line and after.kind in (")", "]")

    def inner_level(self) -> int:
        return self.opened[-1][0] + 1 if self.opened else 0

    def begin_line(self, row: int, level: int, closes: bool = False) -> None:
        if row > self.row + 1 and not self.after_opener and not closes:
            self.lines.append([])
        self.lines.append([INDENT * level])
        self.level = level

    def write_comments(self, before: int | None) -> None:
        while self.comments and (before is None or self.comments[-1].line < before):
            comment = self.comments.pop()
            if comment.line == self.row:
                self.lines[-1].append(f"  {comment.text.rstrip()}")
            else:
                self.begin_line(comment.line, self.inner_level())
                self.lines[-1].append(comment.text.rstrip())
                self.row, self.after_opener = comment.line, False


def _ends_value(written: list[Token]) -> bool:
    """Whether a `(`, a `[` or a `-` after these would go on with a value, and not begin one."""
    before, last = written
    if last.kind != NAME:
        return last.kind in _VALUE_ENDS
    if last.is_keyword:
        return before.kind == NUMBER and last.word in ("tick", "ticks")
    return not (before.is_keyword and before.word == "stacking")


def _is_tight(written: list[Token], token: Token) -> bool:
    if token.kind in _NO_SPACE_BEFORE or written[-1].kind in _NO_SPACE_AFTER:
        return True
    return token.kind in ("(", "[") and _ends_value(written)
