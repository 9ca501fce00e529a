"""Parses line by line, so that a syntax error costs only the line that it is on."""

from typing import Any

from hoyle.diagnostics import Diagnostic, nearest
from hoyle.syntax import mistakes, nodes
from hoyle.syntax.machine import Machine, Stack, Stuck, accepts, begin, expected
from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import BROKEN, END, EOF, NAME, Token, TokenStream

_PREFIXES = frozenset({"override", "singleton", "dormant", "once"})
_WITH_MEMBERS = frozenset(
    {"type", "trait", "status", "skill", "prop", "derived", "stage", "passive", "mutation"}
)
_WITH_STATEMENTS = frozenset(
    {"action", "scenario", "interaction", "on", "when", "if", "repeat", "after", "every", "expect", "while"}
)
_NAMING = _WITH_MEMBERS | frozenset(
    {"const", "table", "enum", "record", "event", "formula", "action", "decision", "let", "var"}
    | {"slot", "interaction", "memory"}
)
_DANGLING = frozenset({"+", "-", "*", "/", ",", "=", "==", "??", "and", "or", "."})

Position = tuple[Stack, int]  # With the index of the next token.


def read(source: TokenStream, tokens: list[Token], start: str, at_prompt: bool = False) -> Any:
    """The tree of `tokens` from the grammar's rule `start`; None if that has no lines, and is broken."""
    return _Reader(source, [*tokens, Token(EOF, "", 0, 0)], at_prompt).read(begin(start))


class _Reader(Machine):
    def read(self, stack: Stack) -> Any:
        at, tokens = 0, self.tokens
        line = (stack, at)  # Where the line being read began.
        outer: list[Position] = []  # Likewise the lines whose blocks it is in.
        while at < len(tokens):
            result = self.advance(stack, at)
            if isinstance(result, Stuck):
                resumed = self.respell(stack, at, result) or self.skip(line, stack, at, result)
                if resumed is None:
                    return None
                result = resumed
            stack, at = result
            if (kind := tokens[at - 1].kind) == "{":
                outer.append(line)
            line = outer.pop() if kind == "}" else (stack, at)
        return stack[1]

    def respell(self, stack: Stack, start: int, stuck: Stuck) -> Position | None:
        """Reads on with a keyword in place of a word that is close to it, if the line then parses."""
        if self.is_explained(start, stuck.at) or stuck.at - start > 200:
            return None
        if mistakes.wrong_clause(self.source, self.tokens[start : stuck.at], self.tokens[stuck.at]):
            return None
        for index in dict.fromkeys((stuck.at, start, stuck.at - 1, start + 1, stuck.at - 2)):
            token = self.tokens[index] if start <= index <= stuck.at else None
            if not token or not (word := token.word) or len(word) < 2 or word in mistakes.FOREIGN:
                continue
            if word in tables().keywords and index != stuck.at:
                continue
            untried = set(tables().keywords)
            while keyword := nearest(word, untried):
                untried.remove(keyword)
                token.kind, token.value = keyword, keyword
                result = self.advance(stack, start)
                token.kind, token.value = NAME, word
                if not isinstance(result, Stuck):
                    message, help = f"`{word}` means nothing here", f"did you mean `{keyword}`?"
                    self.source.report(
                        Diagnostic("syntax", message, self.source.place(token), help, fix=keyword)
                    )
                    if word not in tables().keywords:
                        return result
                    # A keyword may well be meant, and what follows from a wrong guess is only noise.
                    self.source.troubled.add(token.line)
                    return None
        return None

    def is_explained(self, first: int, last: int) -> bool:
        return any(token.line in self.source.troubled for token in self.tokens[first : last + 1])

    def skip(self, line: Position, stack: Stack, start: int, stuck: Stuck) -> Position | None:
        """Reports a line, and reads on after it with a `Broken` in its place."""
        tokens, (before, first) = self.tokens, line
        end, blocks = self.rest_of_line(stuck.at)
        if not self.is_explained(start, blocks[0][0] if blocks else end):
            context = mistakes.Context(self.source, tokens, start, stuck.at, expected(before))
            self.source.report(stuck.complaint or mistakes.explain(context, expected(stuck.stack)))
        if not accepts(before, BROKEN):
            return None

        word, name = self.heading(first)
        if word == "for":
            word = "if" if accepts(before, "let") else "passive"
        if word in _WITH_MEMBERS or word in _WITH_STATEMENTS:
            rule = "members" if word in _WITH_MEMBERS else "statements"
            for opened, closed in blocks:
                if tokens[opened - 1].kind != "=":  # These are read only for their own mistakes.
                    read(self.source, tokens[opened + 1 : closed], rule, self.builder.at_prompt)

        last, after = tokens[end - 1], tokens[end + 1]
        if (last.word or last.kind) in _DANGLING and after.column > tokens[first].column:
            self.source.troubled.add(after.line)  # It was meant to go on with this one.

        if stuck.at == start > first and not stuck.complaint:
            # Only what follows its `}` is wrong, so the rest of it is kept.
            wrong, tokens[start] = tokens[start], tokens[end]
            result = self.advance(stack, start)
            tokens[start] = wrong
            if not isinstance(result, Stuck):
                return result[0], end + 1

        broken = nodes.Broken(name, place=self.source.place(tokens[first], tokens[max(first, end - 1)]))
        fed = self.feed(before, BROKEN, first)
        ended = fed and self.feed((fed[0], broken, *fed[2:]), END, end)
        return ended and (ended, end + 1)

    def heading(self, at: int) -> tuple[str | None, nodes.Ident | None]:
        """The keyword that says what a line is, and the name that it declares."""
        tokens = self.tokens
        while tokens[at + 1].kind == NAME and (
            tokens[at].word in _PREFIXES or tokens[at + 1].word == "skill"
        ):
            if tokens[at].word in _NAMING - {"passive"}:
                break
            at += 1
        word, named = tokens[at].word, tokens[at + 1]
        declares = word in _NAMING or word not in tables().keywords
        if not (word and declares and named.kind == NAME) or (word, named.word) == ("passive", "when"):
            return word, None
        return word, nodes.Ident(named.value, place=self.source.place(named))

    def rest_of_line(self, at: int) -> tuple[int, list[tuple[int, int]]]:
        """The index of the END that ends this line, and of the braces of each block on the way."""
        blocks, depth, opened = [], 0, at
        while (kind := self.tokens[at].kind) != EOF and (kind != END or depth):
            if kind == "{":
                opened, depth = opened if depth else at, depth + 1
            elif kind == "}" and not (depth := depth - 1):
                blocks.append((opened, at))
            at += 1
        return at, blocks
