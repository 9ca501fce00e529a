"""What can follow a text that stops in the middle of a line, for completion."""

from contextlib import suppress

from hoyle.syntax.build import Malformed
from hoyle.syntax.machine import Machine, Stack, Stuck, begin, expected
from hoyle.syntax.scanner import scan
from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import END, NAME, STRAY, GiveUp, Token, TokenStream

# What a line is ended with, by preference. The operators come last, for they never bring the end nearer.
_ENDINGS = (
    *(END, "{", ")", "]", "none", NAME, "into", "to", "from", "by", "within", "else", "=>"),
    *("per", "tick", "+=", "=", ":", "of", "match", "keeps", "with", "..", "in"),
)
_LONGEST_ENDING = 30


def keywords_after(text: str) -> list[str]:
    _, stack = _read(text)
    return sorted(expected(stack) & tables().keywords) if stack else []


def ending_of(text: str) -> list[str]:
    """Words and signs after which the last line would parse. If it needs a block, they end with `{`."""
    machine, stack = _read(text)
    words: list[str] = []
    while stack and len(words) < _LONGEST_ENDING and "{" not in words:
        kind, stack = _preferred(machine, stack)
        if stack:
            words.append("x" if kind == NAME else kind)
    return words


def _preferred(machine: Machine, stack: Stack) -> tuple[str, Stack | None]:
    """The next token of an ending, and the stack after it, which is None if the line ends here."""
    for kind in _ENDINGS:
        with suppress(Malformed):
            if after := machine.feed(stack, kind, len(machine.tokens) - 1):
                return kind, None if kind == END else after
    return END, None


def _read(text: str) -> tuple[Machine, Stack | None]:
    source = TokenStream("")
    with suppress(GiveUp):
        scan(source, text)
    last_line = text.count("\n") + 1
    written = [token for token in source.tokens if token.text != "\n" or token.line < last_line]
    tokens = [*_still_open(written), Token(STRAY, "", 0, 0)]
    machine = Machine(source, tokens, at_prompt=False)
    result = machine.advance(begin("file"), 0)
    while not isinstance(result, Stuck):
        result = machine.advance(*result)
    return machine, result.stack if result.at == len(tokens) - 1 else None


def _still_open(tokens: list[Token]) -> list[Token]:
    """The unfinished line and the headings of the blocks around it, so that no other mistake matters."""
    kept: list[Token] = []
    starts, brackets = [0], 0
    for token in tokens:
        if token.kind == END:
            if brackets <= 0:
                del kept[starts[-1] :]
                brackets = 0
            continue
        if token.kind == "}":
            del kept[starts.pop() if len(starts) > 1 else 0 :]
        kept.append(token)
        if token.kind == "{":
            starts.append(len(kept))
        brackets += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
        brackets *= token.kind not in ("{", "}")
    return kept
