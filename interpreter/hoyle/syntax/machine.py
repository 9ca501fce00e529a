"""Runs the parse tables over tokens, reading a word as a keyword only where that lets its line parse."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from hoyle import limits
from hoyle.diagnostics import Diagnostic, Place
from hoyle.syntax.build import Builder, Malformed
from hoyle.syntax.nodes import Ident
from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import END, EOF, NAME, Token, TokenStream, too_long

# A state's row, a value, the index of its first token, its depth as a tree, and the stack below.
# No stack is ever changed, so to go back is only to take up an older one.
Stack = tuple[dict[str, int], Any, int, int, Any]

# One line can hold many words that read both ways, and their combinations must not all be tried.
_SECOND_TRIES = 60
_PAUSES = (END, "{", "}")
_AFTER_A_NAME = frozenset({"=", "+=", "-=", "*=", ".", "[", ",", END})
_LISTS = frozenset({"line", "link", "first_link", "listed", "block", "else_if", "arguments", "argument"})


class Stuck(NamedTuple):
    """The token at which the furthest reading failed, with its stack and any complaint of a builder."""

    at: int
    stack: Stack
    complaint: Diagnostic | None = None


@cache
def _reductions() -> list[tuple[str, int, Callable[..., Any] | None, list[int], bool]]:
    return [
        (makes, size, Builder.named(alias) if alias else None, kept, bool(alias) and alias not in _LISTS)
        for makes, size, alias, kept in tables().rules
    ]


def begin(start: str) -> Stack:
    return tables().rows[tables().starts[start]], None, 0, 0, None


def accepts(stack: Stack, kind: str) -> bool:
    """Whether a token of that kind could come next."""
    rows, rules = tables().rows, tables().rules
    while (action := stack[0].get(kind)) is not None and action < 0:
        rule = rules[~action]
        for _ in range(rule.size):
            stack = stack[4]
        stack = (rows[stack[0][rule.makes]], None, 0, 0, stack)
    return action is not None


def expected(stack: Stack) -> set[str]:
    """The kinds of token that could come next."""
    return {kind for kind in stack[0] if (kind == ":" or kind[-1] != ":") and accepts(stack, kind)}


class Machine:
    def __init__(self, source: TokenStream, tokens: list[Token], at_prompt: bool) -> None:
        self.source = source
        self.tokens = tokens
        self.builder = Builder(source, at_prompt)

    def advance(self, stack: Stack, at: int) -> tuple[Stack, int] | Stuck:
        """Reads on to just after the next END or brace; or to EOF, with the whole tree on the stack."""
        tokens, start = self.tokens, at
        choices: list[tuple[Stack, int]] = []
        stuck, tries, as_name = Stuck(-1, stack), 0, False
        while True:
            token = tokens[at]
            kind, row = token.kind, stack[0]
            if kind == NAME and not as_name:
                token.is_keyword = token.word in row
                if token.word in row:
                    kind = token.value
                    if NAME in row and (at > start or self.may_open_as_name(at)):
                        choices.append((stack, at))
            elif as_name:
                token.is_keyword = as_name = False
            complaint = None
            try:
                shifted = self.feed(stack, kind, at)
            except Malformed as malformed:
                shifted, complaint = None, malformed.diagnostic
                if complaint.code == "limit":
                    return Stuck(at, stack, complaint)
            if shifted:
                stack, at = shifted, at + 1
                if kind in _PAUSES or kind == EOF:
                    return stack, at
                continue
            if at > stuck.at:
                stuck, tries = Stuck(at, stack, complaint), 0
            if not choices or (tries := tries + 1) > _SECOND_TRIES:
                return stuck
            (stack, at), as_name = choices.pop(), True

    def may_open_as_name(self, at: int) -> bool:
        word, after = self.tokens[at : at + 2]
        if after.kind == "(":
            return word.touches(after)
        return after.kind in _AFTER_A_NAME or self.builder.at_prompt

    def feed(self, stack: Stack, kind: str, at: int) -> Stack | None:
        """The stack after the token at `at` is read as `kind`, if it can be."""
        rows, reductions, tokens, file = tables().rows, _reductions(), self.tokens, self.source.file
        while (action := stack[0].get(kind)) is not None:
            if action >= 0:
                token = tokens[at]
                value = Ident(token.value, place=self.source.place(token)) if kind == NAME else token.value
                return rows[action], value, at, 0, stack
            makes, size, build, kept, deepens = reductions[~action]
            if size == 1 and not build:
                _, value, first, depth, stack = stack
            else:
                children, first, depth = [None] * (size + 1), at, 0
                for position in range(size - 1, -1, -1):
                    _, children[position], first, below, stack = stack
                    depth = below if below > depth else depth
                if build:
                    head, tail = tokens[first], tokens[at - 1]
                    place = Place(file, head.line, head.column, tail.line, tail.end)
                    if (depth := depth + deepens) > limits.CHAIN:
                        raise Malformed(too_long(place))
                    value = build(self.builder, place, *[children[position] for position in kept])
                else:
                    value = children[kept[0]]
            stack = rows[stack[0][makes]], value, first, depth, stack
            if kind == EOF and stack[4][4] is None and EOF not in stack[0]:
                return stack
        return None
