"""Pairs brackets and braces, and decides where lines end.

Only where braces do not pair does indentation count: it shows which one the author left out.
"""

from hoyle import limits
from hoyle.diagnostics import Diagnostic, Note
from hoyle.syntax.tokens import END, NAME, RESERVED, STRAY, Token, TokenStream

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DECLARING = frozenset({"type", "trait", "status", "scenario", "extend", "enum", "const", "table", "event"})


def lay_out(source: TokenStream, one_line: bool = False) -> None:
    """Leaves an END just where a line of the grammar ends, and braces that pair."""
    tokens = _join_lines(source, _pair_brackets(source))
    if one_line:
        tokens = [token for token in tokens[:-1] if token.text != "\n"] + tokens[-1:]
    missing = sum((token.kind == "{") - (token.kind == "}") for token in tokens)
    if missing < 0:
        tokens = _open_blocks(source, tokens, -missing)
    source.tokens = _close_blocks(source, tokens, max(missing, 0))


def _pair_brackets(source: TokenStream) -> list[Token]:
    """The tokens without the line ends inside brackets."""
    tokens, indents = source.tokens, source.indents
    opened: list[tuple[Token, list[int]]] = []  # Each with the ENDs directly inside it.
    dropped: set[int] = set()
    last = Token(END, "", 0, 0)

    def abandon() -> None:
        opener, ends = opened.pop()
        help = f"add its `{CLOSERS[opener.value]}`"
        source.fault(opener, "unclosed", f"this `{opener.value}` is never closed", help)
        for end in ends:
            after = tokens[min(end + 1, len(tokens) - 1)]
            if end + 1 == len(tokens) or after.kind == "}" or after.column <= indents[opener.line]:
                break
            dropped.add(end)

    for index, token in enumerate(tokens):
        kind = token.kind
        if kind in ("(", "[") or (kind == "{" and opened and last.kind in ("(", "[", ",", ":")):
            if len(opened) >= limits.NESTING:
                source.too_deep(token)
            opened.append((token, []))
            token.kind = STRAY if kind == "{" else kind
        elif not opened:
            pass
        elif kind == END:
            opened[-1][1].append(index)
            continue
        elif kind in (")", "]") or (kind == "}" and opened[-1][0].value == "{"):
            if any(CLOSERS[opener.value] == kind for opener, _ in opened):
                while CLOSERS[opened[-1][0].value] != kind:
                    abandon()
            opener, ends = opened.pop()
            if (wanted := CLOSERS[opener.value]) != kind:
                _mismatch(source, opener, token)
            token.kind = STRAY if wanted == "}" else wanted
            for end in ends:
                if tokens[end].text == ";":
                    tokens[end].kind = STRAY
                else:
                    dropped.add(end)
        elif kind in ("{", "}"):
            while opened:
                abandon()
        elif kind == ":" and opened[-1][0].kind == "(" and last.kind in RESERVED:
            last.kind, last.is_keyword = NAME, False  # A label.
        last = token
    while opened:
        abandon()
    return [token for index, token in enumerate(tokens) if index not in dropped]


def _mismatch(source: TokenStream, opener: Token, closer: Token) -> None:
    wanted = CLOSERS[opener.value]
    message = f"this `{closer.kind}` cannot close a `{opener.value}`"
    note = Note(f"the `{opener.value}` opens here", source.place(opener))
    source.troubled.add(closer.line)
    place = source.place(closer)
    source.report(Diagnostic("unclosed", message, place, f"write `{wanted}`", notes=(note,), fix=wanted))


def _join_lines(source: TokenStream, tokens: list[Token]) -> list[Token]:
    """Reports an `else` or a `{` that opens a line, and reads on as if it stood on the line before."""
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        if (token.kind == "{" or token.word == "else") and len(joined) > 1 and joined[-1].text == "\n":
            after = tokens[index + 1]
            if token.kind == "{":
                help = "move it to the end of the line above"
                source.fault(token, "syntax", "a `{` cannot open a line", help)
                joined.pop()
            elif joined[-2].kind == "}" and (after.kind == "{" or after.word == "if" or after.text == "\n"):
                help = "write `} else {`"
                source.fault(token, "syntax", "`else` must be on the same line as the `}` before it", help)
                joined.pop()
        joined.append(token)
    return joined


def _open_blocks(source: TokenStream, tokens: list[Token], surplus: int) -> list[Token]:
    """For each `}` too many, puts in the `{` that its header lacks, or leaves it out."""
    kept: list[Token] = []
    opened: list[int] = []  # The indentation of each open block's header.
    above: list[tuple[int, int, bool]] = []  # Lines that enclose this one: indentation, END, has a brace.
    inserted: set[int] = set()
    indent, has_brace = 0, False
    following = dict(zip(source.indents, list(source.indents.values())[1:], strict=False))
    for token in tokens:
        opens_line = not kept or kept[-1].text == "\n"
        if opens_line:
            indent, has_brace = token.column, False
        if token.kind == "{":
            opened.append(indent)
        elif token.kind == "}":
            inside = (
                opened and indent > opened[-1] and (opens_line or following.get(token.line, 0) > opened[-1])
            )
            if surplus and (inside or not opened):
                surplus -= 1
                header = next((line for line in reversed(above) if line[0] <= indent), None)
                if not (opens_line and header) or header[0] != indent or header[2] or header is above[-1]:
                    source.fault(token, "syntax", "this `}` closes nothing", "delete it", "")
                    continue
                inserted.add(header[1])
                source.fault(kept[header[1]], "syntax", "this line lacks the `{` that opens its block")
            elif opened:
                opened.pop()
        elif token.text == "\n":
            while above and above[-1][0] >= indent:
                above.pop()
            above.append((indent, len(kept), has_brace))
        has_brace = has_brace or token.kind in ("{", "}")
        kept.append(token)
    for index in sorted(inserted, reverse=True):
        kept.insert(index, Token("{", "", kept[index].line, kept[index].column))
    return kept


def _close_blocks(source: TokenStream, tokens: list[Token], missing: int) -> list[Token]:
    """Ends the last line of each block, and closes those that the author did not."""
    laid: list[Token] = []
    opened: list[tuple[Token, int]] = []  # Each `{`, with the indentation of its line.
    indent, is_flat = 0, len(set(source.indents.values())) == 1

    def close() -> None:
        opener, last = opened.pop()[0], laid[-1]
        help = f"add a `}}` after line {last.line}"
        source.report(Diagnostic("unclosed", "this `{` is never closed", source.place(opener), help))
        laid.extend(Token(kind, "", last.line, last.column) for kind in ("}", END))

    for token in tokens:
        if not laid or laid[-1].text == "\n":
            indent = token.column
            while missing and opened and indent + (token.kind == "}") <= opened[-1][1]:
                if is_flat and laid[-2].kind == "{" and token.word not in _DECLARING:
                    opened[-1] = (opened[-1][0], 0)
                    break
                missing -= 1
                close()
        if token.kind == "{":
            if len(opened) >= limits.NESTING:
                source.too_deep(token)
            opened.append((token, indent))
        elif token.kind == "}":
            if not opened:
                source.fault(token, "syntax", "this `}` closes nothing", "delete it", "")
                continue
            opened.pop()
            if laid[-1].kind != END:
                laid.append(Token(END, "", token.line, token.column, "}"))
        laid.append(token)
    while opened:
        close()
    return laid
