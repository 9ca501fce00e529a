"""Text to tree: whole files, and the fragments that YAML and the prompt hold. Nothing here raises."""

from typing import Any

from hoyle.diagnostics import Diagnostic, Place, in_order
from hoyle.syntax import nodes
from hoyle.syntax.layout import lay_out
from hoyle.syntax.recovery import read
from hoyle.syntax.scanner import scan
from hoyle.syntax.tokens import END, LINE_BREAK, GiveUp, Token, TokenStream


def parse(text: str, file: str) -> tuple[nodes.Module, list[Diagnostic]]:
    """A file's declarations, with a `Broken` for each line that has a syntax error."""
    declarations, diagnostics = _lines("file", text, file)
    return nodes.Module(file, declarations, place=_whole(text, file)), diagnostics


def parse_expression(text: str, file: str, line: int = 1) -> tuple[nodes.Expr | None, list[Diagnostic]]:
    """One expression, which may run over several lines. The first has the number `line`."""
    return _lone("lone_expression", text, file, line)


def parse_type(text: str, file: str) -> tuple[nodes.TypeExpr | None, list[Diagnostic]]:
    return _lone("lone_type", text, file)


def parse_statements(text: str, file: str) -> tuple[nodes.Block, list[Diagnostic]]:
    """The lines of a block, without its braces."""
    statements, diagnostics = _lines("statements", text, file)
    return nodes.Block(statements, place=_whole(text, file)), diagnostics


def parse_members(text: str, file: str) -> tuple[nodes.Body, list[Diagnostic]]:
    """The lines of a body, without its braces."""
    return _lines("members", text, file)


def parse_input(text: str, file: str, line: int = 1) -> tuple[tuple[nodes.Node, ...], list[Diagnostic]]:
    """Declarations and statements in any mix, where a bare expression is an `Evaluate`."""
    return _lines("input", text, file, line)


def left_open(text: str, depth: int = 0) -> int:
    """The brackets and blocks open after `text`, given those open before it. After a stray closer, none."""
    source = TokenStream("")
    try:
        scan(source, text)
    except GiveUp:
        return 0
    for token in source.tokens:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth < 0:
            return 0
    return depth


def parse_source(rule: str, text: str, file: str, line: int = 1) -> tuple[Any, TokenStream]:
    """What a rule of the grammar makes of `text`, or None; and the tokens, with keywords told from names."""
    source, is_lone = TokenStream(file), rule.startswith("lone_")
    try:
        scan(source, text, line)
        lay_out(source, one_line=is_lone)
        if is_lone and not source.tokens:
            source.tokens.append(Token(END, "\n", line, 1))
        return read(source, source.tokens, rule, at_prompt=rule == "input"), source
    except GiveUp:
        return None, source


def _lines(rule: str, text: str, file: str, line: int = 1) -> tuple[tuple[Any, ...], list[Diagnostic]]:
    lines, source = parse_source(rule, text, file, line)
    if lines is None:
        lines = (nodes.Broken(place=_whole(text, file, line)),)
    return lines, in_order(source.diagnostics)


def _lone(rule: str, text: str, file: str, line: int = 1) -> tuple[Any, list[Diagnostic]]:
    tree, source = parse_source(rule, text, file, line)
    return None if source.diagnostics else tree, in_order(source.diagnostics)


def _whole(text: str, file: str, line: int = 1) -> Place:
    lines = LINE_BREAK.split(text)
    return Place(file, line, 1, line + len(lines) - 1, len(lines[-1]) + 1)
