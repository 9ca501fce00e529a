"""A Pygments lexer. It tells keywords from names by their neighbours, and so needs no whole file."""

import re
from collections.abc import Iterator
from functools import cache

from pygments import token as style
from pygments.lexer import Lexer
from pygments.token import _TokenType as Style

from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import RESERVED

CONSTANTS = frozenset({"true", "false", "none"})
ROLES = frozenset({"self", "parent", "ancestor", "now", "event", "super", "agent", "instrument"})

_PIECE = re.compile(
    r"""(?P<space>\s+) | (?P<comment>\#.*)
    | (?P<text>\$"(?:[^"\\\n{]|\\.|\{\{|\{[^{}\n]*\}|\{)*"? | "(?:[^"\\\n]|\\.)*"?)
    | (?P<number>[0-9][0-9_]*(?:\.[0-9][0-9_]*)?(?:[eE][-+]?[0-9]+)?(?:%|(?:ms|min|s|h|d[0-9_]*)\b)?)
    | (?P<word>(?:\w|[^\x00-\x7f\s])+)
    | (?P<operator>[-+*=!<>]=|=>|->|\.\.|\?\?|[-+*/=<>]) | (?P<mark>[()\[\]{},:;.]) | (?P<other>.)""",
    re.VERBOSE,
)
_NAME_FOLLOWS = re.compile(r"[ \t]*(?:[-+*]?=|[.,])")
_LABEL_FOLLOWS = re.compile(r"[ \t]*:")
_PLAIN = {"text": style.String, "number": style.Number, "other": style.Error}

# The keywords that may come straight after another, where a name might too.
_PAIRS = {
    first: frozenset(seconds.split())
    for firsts, seconds in {
        "per": "tick second minute hour day",
        "is": "at",
        "not": "in",
        "at": "least most",
        "keeps": "ratio",
        "wait": "until",
        "expect": "refused",
        "passive": "when skill",
        "instant duration ammo next toggle": "skill on",
        "trigger": "when on manual",
        "spend": "ammo",
        "else": "if",
        "order": "by",
        "try": "do start put activate",
        "singleton": "type",
        "dormant": "slot",
        "once": "on",
        "spawn": "copy",
        "counts": "turns",
        "turns": "on from",
        "copy": "of",
        "ordered locked": "ordered locked accepts holds put_in cells capacity placement",
        "cell": "accepts holds",
    }.items()
    for first in firsts.split()
}
_ENDING = frozenset({"tick", "ticks", "second", "minute", "hour", "day", "desc", "turn"})
_DECLARED = {
    **dict.fromkeys(("type", "trait", "status", "skill", "enum", "record", "event"), style.Name.Class),
    **dict.fromkeys(("formula", "action", "decision", "interaction"), style.Name.Function),
}


@cache
def _openers() -> frozenset[str]:
    """The keywords that can begin a line."""
    rows, starts = tables().rows, tables().starts
    return tables().keywords & {"cell", *rows[starts["input"]], *rows[starts["members"]]}


class HoyleLexer(Lexer):
    name = "Hoyle"
    aliases = ["hoyle"]  # noqa: RUF012
    filenames = ["*.hoyle"]  # noqa: RUF012
    mimetypes = ["text/x-hoyle"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Style, str]]:
        last, depth = "{", 0  # `last` is a keyword, a sign, or "" after a value.
        for piece in _PIECE.finditer(text):
            group, written = piece.lastgroup or "", piece[0]
            if group == "word":
                kind = _word_style(piece, last, depth)
                last = written if kind is style.Keyword and written not in _ENDING else ""
            elif group == "comment":
                kind = style.Comment.Special if written.startswith("##") else style.Comment.Single
            elif group == "space":
                kind = style.Whitespace
                last = ";" if "\n" in written and not depth else last
            elif group in _PLAIN:
                kind, last = _PLAIN[group], ""
            else:
                kind = style.Operator if group == "operator" else style.Punctuation
                depth = 0 if written in "{}" else max(0, depth + (written in "([") - (written in ")]"))
                last = "" if written in ")]}" else written
            yield piece.start(), kind, written


def _word_style(piece: re.Match[str], last: str, depth: int) -> Style:
    word, text, end = piece[0], piece.string, piece.end()
    if last == "." or (depth and last in ("(", ",") and word != "self" and _LABEL_FOLLOWS.match(text, end)):
        return style.Name.Attribute
    if word in CONSTANTS:
        return style.Keyword.Constant
    if last in ("{", ";", "override"):
        is_keyword = word in _openers() and not _NAME_FOLLOWS.match(text, end)
    elif last in ("(", ",", "["):
        is_keyword = word == ("type" if last == "[" else "var") and text[end + 1 : end + 2].isidentifier()
    elif last in (":", "->"):
        is_keyword = word == "type"
    else:
        is_keyword = word in (_PAIRS.get(last, ()) if last else tables().keywords)
    if word != "self" and (is_keyword or word in RESERVED):
        return style.Keyword
    if last in _DECLARED:
        return _DECLARED[last]
    if word in ROLES:
        return style.Name.Builtin.Pseudo
    return style.Name.Function if text.startswith("(", end) else style.Name
