"""Text to tokens, naming and where possible mending the characters that do not belong."""

import re
import unicodedata
from typing import Any

from hoyle import limits, numbers
from hoyle.diagnostics import Diagnostic
from hoyle.syntax import nodes
from hoyle.syntax.tokens import (
    DURATION,
    END,
    HEAD,
    LINE_BREAK,
    MIDDLE,
    NAME,
    NUMBER,
    RESERVED,
    STRAY,
    TAIL,
    TEXT,
    UNIT_WORDS,
    Piece,
    Token,
    TokenStream,
    decimal_comma,
    shortened,
    too_long,
)
from hoyle.values import PLACEHOLDER, Dice

_TOKEN = re.compile(
    r"""[ \t]*+(?:
      (?P<word>[A-Za-z_]\w*+(?![^\x00-\x7f]))
    | (?P<slip>&&?|\|\|?|[=!]==|<>|~=|=<|:=|/=|\.\.\.|\+\+|\*\*|//|/\*|!(?!=)|[%^]|\?(?!\?))
    | (?P<sign>[-+*=!<>]=|=>|->|\.\.|\?\?|[-+*/=<>()\[\]{},:;]|\.(?!\d))
    | (?P<number>(?P<digits>(?:\d[\d_]*+(?:\.\d[\d_]*+)?|\.\d++)(?:[eE][-+]?\d++)?)(?P<unit>%|[A-Za-z]\w*+)?)
    | (?P<text>"(?:[^"\\]|\\.)*+")
    | (?P<template>\$")
    | (?P<comment>\#.*)
    | (?P<other>.)
    )""",
    re.VERBOSE | re.ASCII,
)
_PIECE = re.compile(r"""((?:\\u\{\w*+\}|\\.|\{\{|\}\}|[^"\\{}])*+)(["{}]?)""")
_HOLE_END = re.compile(r"[ \t]*+((:[^{}\[\]()\"]*+)?\})")
_SIDES = re.compile(r"d[0-9_]+")
_PADDED = re.compile(r"(?<=\d,)0\d")
_DEPTHS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)

# Later steps hold the limits exactly. These let a text that is far past one be refused unread.
_DEEPEST = 2 * limits.NESTING + limits.SYNTAX_ERRORS
_LONGEST_RUN = 100 * limits.CHAIN  # Tokens on one line with no comma among them.

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|(.))|\{\{|\}\}")
_BRACES = "a value stands in braces, as in `{damage}`; a brace itself is `{{` or `}}`"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}

# Persian, Indic and Japanese names need these, which only later versions of Unicode allow in one.
_JOINERS = "\u200c\u200d\u30fb\uff65"
_CLOSING_QUOTES = {
    '"': "[“”＂]",
    **dict.fromkeys("“”„＂", '[“”＂"]'),
    **dict.fromkeys("'‘’‚", "['‘’]"),
    **{"`": "`", "«": "»", "「": "」"},
}
_ODDITIES = 1_000  # Characters out of place on one line, after which the rest of it is passed over.
_LOOK_ALIKES = {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "、": ",", "。": "."}
_MEANT = {"≤": "<=", "≥": ">=", "≠": "!=", "…": "..", "→": "->"}

# What other languages write, and the sign or word that Hoyle has for it.
_REPLACEMENTS = {
    **{"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not"},
    **{"===": "==", "!==": "!=", "<>": "!=", "~=": "!=", "=<": "<=", ":=": "=", "...": ".."},
}
_ADVICE = {
    "/=": "write `x = x / n`, or `x *= 1 / n`",
    "++": "write `+= 1`",
    "**": "a power is `pow(a, b)`",
    "^": "a power is `pow(a, b)`",
    "?": "a choice is `a if test else b`, and a default `a ?? b`",
}


def scan(source: TokenStream, text: str, line: int = 1) -> None:
    """Fills `source` with the tokens of `text`, and an END after each line that has any."""
    for number, content in enumerate(LINE_BREAK.split(text.removeprefix("\ufeff")), line):
        if content:
            _LineScanner(source, content, number).scan()


class _LineScanner:
    def __init__(self, source: TokenStream, text: str, number: int) -> None:
        self.source = source
        self.text = text.rstrip(" \t")
        self.number = number

        self.first = len(source.tokens)
        self.oddities = 0
        self.templates: list[Token] = []  # The HEAD of each that is open.

    def token(self, kind: str, start: int, end: int, value: Any = None) -> Token:
        return Token(kind, self.text[start:end], self.number, start + 1, value)

    def scan(self) -> None:
        tokens, at, run = self.source.tokens, 0, 0
        while found := _TOKEN.match(self.text, at):
            group = found.lastgroup or ""
            start, at = found.span(group)
            if (run := run + 1) > _LONGEST_RUN:
                self.source.give_up(too_long(self.source.place(self.token(STRAY, start, at))))
            if len(tokens) > limits.TOKENS:
                self.too_many(start, at)
            if self.templates and (closing := _HOLE_END.match(self.text, start)):
                at = self.piece(start, closing.end(), closing[2])
            elif group == "word":
                self.word(start, at, found[group])
            elif group == "sign":
                self.sign(start, at, found[group])
                run = 0 if found[group] in ",;" else run
            elif group == "number" and found["unit"] and _SIDES.fullmatch(found["unit"]):
                self.literal_dice(self.token(NUMBER, start, at))
            elif group == "number":
                self.literal_number(self.token(NUMBER, start, at), found["digits"], found["unit"])
                if _PADDED.match(self.text, start):
                    self.padded_number(tokens[-1])
            elif group == "text":
                self.literal_text(start, at)
            elif group == "template":
                at = self.piece(start, at, None)
            elif group == "comment":
                self.source.comments[self.number] = self.token("#", start, at)
            elif group == "slip":
                at = self.slip(start, at)
            else:
                at = self.other(start)
        for head in self.templates[:1]:
            self.source.fault(head, "unclosed", "a `{` in this text is never closed", _BRACES)
        if len(tokens) > self.first:
            self.source.indents[self.number] = tokens[self.first].column
            tokens.append(Token(END, "\n", self.number, tokens[-1].end))

    def too_many(self, start: int, end: int) -> None:
        message = f"this file passes the limit on words, numbers and signs, {limits.TOKENS:,}"
        place = self.source.place(self.token(STRAY, start, end))
        self.source.give_up(Diagnostic("limit", message, place, "split it into several files"))

    def sign(self, start: int, end: int, sign: str) -> None:
        source, token = self.source, self.token(END if sign == ";" else sign, start, end)
        if sign != ";" or len(source.tokens) > self.first:
            source.tokens.append(token)
        source.depth += _DEPTHS.get(sign, 0)
        if source.depth > _DEEPEST:
            source.too_deep(token)

    def word(self, start: int, end: int, name: str) -> None:
        tokens = self.source.tokens
        token = self.token(NAME, start, end, name)
        if len(tokens) > self.first and tokens[-1].kind == ".":
            pass
        elif name in RESERVED:
            token.kind, token.is_keyword = name, True
        elif name in ("show", "shuffle") and self.text.startswith("(", end):
            pass  # An author's own `show(x)`.
        else:
            token.word = name
        tokens.append(token)

    def literal_dice(self, token: Token) -> None:
        """To the parser, dice are a number."""
        try:
            token.value = nodes.Dice(Dice.parse(token.text.replace("_", "")), place=self.source.place(token))
        except numbers.NumberError as error:
            self.source.fault(token, "syntax", f"`{shortened(token.text)}` is no dice", str(error))
            token.kind = STRAY
        self.source.tokens.append(token)

    def literal_number(self, token: Token, digits: str, unit: str | None) -> None:
        if digits[0] == ".":
            meant = f"0{token.text}"
            self.source.fault(token, "syntax", "a number begins with a digit", f"write `{meant}`", meant)
        scale = numbers.ONE // 100 if unit == "%" else numbers.UNITS.get(unit or "", numbers.ONE)
        try:
            steps = numbers.from_decimal(digits.replace("_", ""), scale)
        except numbers.NumberError as error:
            steps = 0
            self.source.fault(token, "limit", str(error))
            token.kind = STRAY
        if unit in numbers.UNITS:
            token.kind = DURATION if token.kind == NUMBER else STRAY
        elif unit and unit != "%":
            self.unknown_unit(token, digits, unit)
        made = nodes.Duration if token.kind == DURATION else nodes.Number
        token.value = made(steps, place=self.source.place(token))
        self.source.tokens.append(token)

    def padded_number(self, token: Token) -> None:
        """Nobody means `1,000` as two items, even where two could stand."""
        slip = decimal_comma(self.source, self.source.place(token))
        if slip and token.line not in self.source.troubled:
            self.source.troubled.add(token.line)
            self.source.report(slip)
            token.kind = STRAY

    def unknown_unit(self, token: Token, digits: str, unit: str) -> None:
        token.kind = STRAY
        fix, help = None, "the units are `ms`, `s`, `min`, `h` and `d`; a name cannot begin with a digit"
        parts = re.findall(r"\d+(?:ms|min|s|h|d)", token.text[:100])
        if unit.lower() in UNIT_WORDS:
            fix = digits + UNIT_WORDS[unit.lower()]
        elif _SIDES.fullmatch(unit.lower()):
            fix = token.text.lower()
        elif re.fullmatch("[wW][0-9]+", unit):  # German dice.
            fix = f"{digits}d{unit[1:]}"
        elif unit in ("tick", "ticks"):
            fix = f"{digits} {unit}"
        elif "".join(parts) == token.text:
            fix = f"({' + '.join(parts)})"
        message = f"`{shortened(token.text)}` is neither a number nor a duration"
        self.source.fault(token, "syntax", message, f"write `{fix}`" if fix else help, fix)

    def unescaped(self, token: Token, start: int, end: int, doubled: bool = False) -> str:
        """What a stretch of a text stands for. With `doubled`, two braces are one."""

        def meant(escape: re.Match[str]) -> str:
            if escape[0] in ("{{", "}}"):
                return escape[0][doubled:]
            if escape[3] in _ESCAPED:
                return _ESCAPED[escape[3]]
            code = -1 if escape[3] else int(escape[1] or escape[2], 16)
            if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF:
                return chr(code)
            where = self.token(STRAY, start + escape.start(), start + escape.end())
            help = r"a text may hold `\"`, `\\`, `\n`, `\t` and `\u{e9}`; in a path, write `/`"
            self.source.fault(where, "syntax", f"`{escape[0]}` means nothing in a text", help)
            token.kind = STRAY
            return ""

        return _ESCAPE.sub(meant, self.text[start:end])

    def literal_text(self, start: int, end: int) -> None:
        token = self.token(TEXT, start, end)
        text = self.unescaped(token, start + 1, end - 1)
        made = nodes.Braced if PLACEHOLDER.search(text) else nodes.Text
        token.value = made(text, place=self.source.place(token))
        self.source.tokens.append(token)

    def piece(self, start: int, after: int, format: str | None) -> int:
        """Reads on from a `$"`, or from the end of a value in it, to its next value or its end."""
        found, source, opens = _PIECE.match(self.text, after), self.source, self.text[start] == "$"
        assert found
        kind = (HEAD if opens else MIDDLE) if found[2] == "{" else TEXT if opens else TAIL
        token = self.token(kind, start, found.end())
        text = self.unescaped(token, *found.span(1), doubled=True)
        token.value = Piece(text, bool(format))
        if kind == TEXT:
            token.value = nodes.Text(text, place=source.place(token))
        elif kind == HEAD:
            self.templates.append(token)
            if len(self.templates) > limits.NESTING:
                source.too_deep(token)
        elif kind == TAIL:
            self.templates.pop()
        if format and format[1:].strip() != "%":
            help = "the one format is `:%`; for fewer decimals, write `round(x * 10) / 10`"
            source.fault(token, "syntax", f"`{shortened(format)}` is no way to show a value", help)
        elif not opens and source.tokens[-1].kind in (HEAD, MIDDLE):
            source.fault(token, "syntax", "there is no value between these braces", _BRACES)
        elif found[2] == "}":
            source.fault(self.token(STRAY, *found.span(2)), "syntax", "this `}` closes nothing", _BRACES)
        elif not found[2]:
            source.fault(token, "unclosed", "this text is never closed", 'end it with `"` on its line')
        source.tokens.append(token)
        rest = found[2] == "}" and _TOKEN.match(f'"{self.text[found.end() :]}')
        return found.end() + (len(rest["text"]) - 1 if rest and rest["text"] else 0)

    def slip(self, start: int, end: int) -> int:
        token = self.token(STRAY, start, end)
        sign, tokens = token.text, self.source.tokens
        message = f"Hoyle has no `{sign}`"
        if sign in ("//", "/*"):
            fix = "#" if sign == "//" else None
            self.source.fault(token, "syntax", message, "a comment starts with `#`", fix)
            return len(self.text)
        if sign == "%":
            help = "the remainder is `a mod b`, and a percentage has no space, as in `60%`"
            self.source.fault(token, "syntax", "`%` stands only right after a number", help)
        elif meant := _REPLACEMENTS.get(sign):
            self.replace(token, "syntax", message, meant)
        else:
            self.source.fault(token, "syntax", message, _ADVICE[sign])
        tokens.append(token)
        return end

    def replace(self, token: Token, code: str, message: str, meant: str) -> None:
        fix = meant
        if meant.isalpha():
            start, end = token.column - 1, token.end - 1
            before, after = self.text[start - 1 : start], self.text[end : end + 1]
            fix = f"{'' if before in ' ([' else ' '}{meant}{'' if after == ' ' else ' '}"
        self.source.fault(token, code, message, f"write `{meant}`", fix)
        token.kind = token.value = meant

    def other(self, start: int) -> int:
        """Reads a name in any script, or else a character that is out of place."""
        text, end = self.text, start + 1
        if text[start].isidentifier():
            while end < len(text) and (f"a{text[end]}".isidentifier() or text[end] in _JOINERS):
                end += 1
            self.word(start, end, unicodedata.normalize("NFC", text[start:end]))
            return end
        self.oddities += len(text) // 100 + 1  # Each may cost a pass over the line.
        if self.oddities > _ODDITIES and self.number in self.source.troubled:
            return len(text)
        if text[start] in _CLOSING_QUOTES:
            return self.quotation(start)
        character, token = text[start], self.token(STRAY, start, end)
        described = _described(character)
        plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
        if character.isspace() or unicodedata.category(character) == "Cf":
            fix = " " if character.isspace() else ""
            help: str | None = "type a plain space instead" if fix else "delete it"
            self.source.fault(token, "character", f"{described} cannot stand in code", help, fix)
            return end
        if character in _MEANT:
            self.replace(token, "character", f"{described} cannot stand in code", _MEANT[character])
        elif plain != character and len(plain) == 1 and plain.isascii():
            message = f"{described} only looks like `{plain}`"
            self.source.fault(token, "character", message, f"write `{plain}`", plain)
            self.text = text[:start] + plain + text[end:]
            return start
        else:
            help = "a line goes on only inside `( )` or `[ ]`" if character == "\\" else None
            self.source.fault(token, "character", f"{described} cannot stand in code", help)
        self.source.tokens.append(token)
        return end

    def quotation(self, start: int) -> int:
        """Reads a text in the wrong quotes as if they were right, or else one that is never closed."""
        text, opening = self.text, self.text[start]
        closing = re.compile(_CLOSING_QUOTES[opening]).search(text, start + 1)
        if closing:
            token = self.token(TEXT, start, closing.end())
            token.value = nodes.Text(token.text[1:-1], place=self.source.place(token))
            wrong = closing[0] if opening == '"' else opening
            message, fix = f"{_described(wrong)} cannot enclose a text", f'"{token.text[1:-1]}"'
            self.source.fault(token, "character", message, 'use straight double quotes, `"`', fix)
        elif opening == '"' and self.templates:
            return len(text)  # It was meant to end the template.
        elif opening == '"':
            # The `{` of a scenario whose title is left open still opens its block.
            token = self.token(STRAY, start, len(text.removesuffix("{")))
            self.source.fault(token, "unclosed", "this text is never closed", 'end it with `"` on its line')
        else:
            token = self.token(STRAY, start, start + 1)
            self.source.fault(token, "character", f"{_described(opening)} cannot stand in code")
        self.source.tokens.append(token)
        return token.end - 1


def _described(character: str) -> str:
    code = f"U+{ord(character):04X}"
    known = {"\u3000": "a full-width space", "\xa0": "a no-break space", "\ufeff": "a byte-order mark"}
    if character in known:
        return f"{known[character]} ({code})"
    if character in "‘’‚“”„":
        return f"the curly quote `{character}`"
    if "\uff01" <= character <= "\uff5e":
        return f"the full-width `{character}`"
    if character == "`":
        return "a backtick"
    if character.isascii() and character.isprintable():
        return f"`{character}`"
    name = unicodedata.name(character, "control character").lower()
    return f"`{character}` ({name})" if character.isprintable() else f"an invisible {name} ({code})"
