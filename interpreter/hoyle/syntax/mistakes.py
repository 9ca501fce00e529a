"""Words for a syntax error: what was expected, and the usual slip behind it."""

from typing import NamedTuple

from hoyle.diagnostics import Diagnostic, Note, Place, listed, nearest
from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import (
    BROKEN,
    DURATION,
    END,
    EOF,
    HEAD,
    MIDDLE,
    NAME,
    NUMBER,
    RESERVED,
    TAIL,
    TEXT,
    UNIT_WORDS,
    Token,
    TokenStream,
    decimal_comma,
    shortened,
)

# Words of other languages, and what Hoyle has for each.
FOREIGN = {
    word: advice
    for words, advice in {
        "while loop": "every loop must end: use `repeat n { … }` with `break`, or `every 1s { … }`",
        "elif elsif elseif": "write `else if`",
        "def fn func function": "write `action` for statements, or `formula` for a value",
        "class struct object": "write `type` for objects, or `record` for plain values",
        "import include": "write `use`",
        "assert": "write `expect` in a scenario, or `invariant` in a type",
        "print log": "write `show`",
        "test": 'write `scenario "title" { … }`',
        "switch": "write `if` and `else if`",
        "unless": "write `if not`",
        "then": "a block is `{ … }`",
        "set": "write `name = value`, or `let name = value` for a new name",
        "skill": "a skill begins with its kind: `instant`, `duration`, `ammo`, `next`, `toggle` or `passive`",
        "extends": "traits follow a colon, as in `type log: burnable {`",
    }.items()
    for word in words.split()
}

# A statement or member, a clause of it, and the clause that must follow that one.
_CLAUSE_ORDERS = (
    ("apply", "for", "from"),
    ("do", "with", "by"),
    ("start", "with", "by"),
    ("interaction", "with", "takes"),
)

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "is", "has", "in"})
_OPERATORS = _COMPARISONS | {"+", "-", "*", "/", "mod", "??", "..", "and", "or", "not", "if"}
_VALUE_STARTS = RESERVED | {NAME, NUMBER, DURATION, TEXT, HEAD, "(", "[", "-"}
_SHOWN = {NAME: "a name", TEXT: "a text in double quotes", END: "the end of the line", TAIL: "`}`"}
_WRAP = "to go on over several lines, put the whole value in `( )`"

# A rule of the grammar, what its lines are called, and where they belong.
_LEVELS = (
    ("statements", "a statement", "inside an action, an interaction, a scenario or an `on …` block"),
    ("members", "a member", "inside a type, a trait or a status"),
    ("file", "a declaration", "at the top of a file, outside all `{ }`"),
)


class Context(NamedTuple):
    """The tokens, from which one the parser was reading, at which it stopped, and what may open its line."""

    source: TokenStream
    tokens: list[Token]
    start: int
    at: int
    openers: set[str]


def reserved_name(word: str, place: Place) -> Diagnostic:
    help = f"choose another; only {', '.join(f'`{w}`' for w in sorted(RESERVED))} are reserved"
    return Diagnostic("syntax", f"`{word}` is a reserved word, so it cannot be a name", place, help)


def wrong_clause(source: TokenStream, read: list[Token], token: Token) -> Diagnostic | None:
    """The mistake, if `token` opens a clause that cannot follow what has been `read`."""
    words = {_spelling(other) for other in read}
    bracket = _open_bracket(read) if token.word == "for" else None
    if bracket and any(other.is_keyword and other.word == "for" for other in read[read.index(bracket) :]):
        help = "put one query inside another, or write two loops"
        return Diagnostic("syntax", "a query has only one `for`", source.place(token), help)
    if token.word in ("asc", "ascending", "descending") and {"order", "by"} <= words:
        help = "the order is ascending unless a key is followed by `desc`"
        return Diagnostic("syntax", f"`{token.word}` means nothing here", source.place(token), help)
    for opening, first, second in _CLAUSE_ORDERS:
        if token.word == first and {opening, second} <= words and first not in words:
            message, help = f"`{first}` comes before `{second}`", f"write `{opening} … {first} … {second} …`"
            return Diagnostic("syntax", message, source.place(token), help)
    return None


def explain(context: Context, expected: set[str]) -> Diagnostic:
    source, tokens, start, at, _ = context
    return (
        wrong_clause(source, tokens[start:at], tokens[at])
        or _slip(context, expected)
        or _bad_opening(context)
        or _unexpected(context, expected)
    )


def _spelling(token: Token) -> str:
    return token.word or token.kind


def _slip(context: Context, expected: set[str]) -> Diagnostic | None:
    source, tokens, start, at, _ = context
    token, before = tokens[at], tokens[max(at - 1, start)]
    word, place = _spelling(token), source.place(token)

    for near in tokens[max(at - 1, start) : at + 2]:
        if slip := decimal_comma(source, source.place(near)):
            return slip
    if word in RESERVED and NAME in expected and NUMBER not in expected:
        return reserved_name(word, place)
    if word in ("=", "+=", "-=", "*=") and at == start + 1 and before.kind in RESERVED:
        return reserved_name(before.kind, source.place(before))
    if before.kind == NUMBER and at > start and word in UNIT_WORDS:
        fix = before.text + UNIT_WORDS[word]
        message = "a duration has its unit right after the number"
        return Diagnostic("syntax", message, source.place(before, token), f"write `{fix}`", fix=fix)
    if (
        before.text.endswith("%")
        and at > start
        and token.kind in (NUMBER, NAME, "(")
        and before.touches(token)
    ):
        message = "`%` makes a percentage, not a remainder"
        return Diagnostic("syntax", message, source.place(before, token), "the remainder is `a mod b`")
    if word == "=" and {":", ")"} <= expected:
        fix = f"{before.text}:"
        message, help = "an argument's name takes a colon", f"write `{fix}`, or `==` to compare"
        return Diagnostic("syntax", message, source.place(before, token), help, fix=fix)
    if word == "=" and "==" in expected and not {"keeps", "holds", "alert"} & expected:
        return Diagnostic("syntax", "`=` assigns, and cannot compare", place, "write `==`", fix="==")
    if word == "==" and "=" in expected:
        return Diagnostic("syntax", "`==` compares, and cannot give a value", place, "write `=`", fix="=")
    if word in _COMPARISONS and "and" in expected and "==" not in expected:
        help = "join them with `and`, as in `a < b and b < c`, or write `b in a..c`"
        return Diagnostic("syntax", "comparisons cannot be chained", place, help)
    if token.kind == END and "per" in expected and END not in expected and "on" not in expected:
        help = "add `per tick` (or `second`, `minute`, `hour`, `day`)"
        if _spelling(tokens[start]) != "transfer":
            help += "; `modify` before it gives a steady bonus instead"
        message = "in a body this is a rate, so it needs a period such as `per tick`"
        return Diagnostic("syntax", message, source.place(tokens[start], before), help)
    if word in (")", "]") and not any(t.kind in ("(", "[") for t in tokens[start:at]):
        return Diagnostic("syntax", f"this `{word}` closes nothing", place, "delete it", fix="")
    return None


def _level(openers: set[str]) -> str | None:
    if "let" in openers:
        return "a statement"
    if "prop" in openers:
        return "a member"
    return "a declaration" if "scenario" in openers else None


def _bad_opening(context: Context) -> Diagnostic | None:
    """A line that begins with a word of another language, or with one that belongs elsewhere."""
    source, tokens, start, at, openers = context
    token, level = tokens[start], _level(openers)
    word, place = _spelling(token), source.place(token)
    if not level or at > start + 1 or (start and tokens[start - 1].kind == "}"):
        return None
    if word in openers and word not in ("spawn", "emit"):
        return None
    if word in _OPERATORS - {"if", "not"} or word == ".":
        return Diagnostic("syntax", f"a line cannot begin with `{word}`", place, _WRAP)
    if word == "else":
        return Diagnostic("syntax", "this `else` follows no `if … { }`", place, "write `} else {`")
    if token.word in tables().keywords or word in ("spawn", "emit", "try"):
        for rule, called, home in _LEVELS:
            if word in tables().rows[tables().starts[rule]] and called != level:
                help = f"it belongs {home}"
                if word == "if" and level == "a member":
                    help += "; here, write `passive when … { }` or `when … { }`"
                return Diagnostic("syntax", f"`{word}` begins {called}, which cannot stand here", place, help)
    if token.kind == NAME and (at == start or word in FOREIGN or tokens[at].kind not in (END, ":", "*=")):
        message = f"`{shortened(token.text)}` does not begin {level}"
        help = FOREIGN.get(word) or _examples(level)
        if tokens[start + 1].kind == "=":
            help = f"a named value is `const {shortened(token.text)} = …`"
        elif word not in FOREIGN and (near := nearest(word, openers & tables().keywords)):
            return Diagnostic("syntax", message, place, f"did you mean `{near}`?", fix=near)
        elif _spelling(tokens[start + 1]) == "skill":
            help = FOREIGN["skill"]
        return Diagnostic("syntax", message, place, help)
    return None


def _examples(level: str) -> str:
    return {
        "a statement": "statements begin like `let`, `if`, `for`, `spawn`, `expect`, `x = …` or `f(…)`",
        "a member": "members begin like `prop`, `slot`, `passive`, `modify`, `on` or `interaction`",
        "a declaration": "declarations begin like `type`, `trait`, `const`, `action` or `scenario`",
    }[level]


def _wanted(expected: set[str]) -> str:
    rest, parts = expected - {EOF, BROKEN, MIDDLE}, []
    if BROKEN in expected and (level := _level(expected)):
        return level
    if NUMBER in rest:
        parts, rest = ["a value"], rest - _VALUE_STARTS
    elif {"type", "[", NAME} <= rest:
        parts, rest = ["a type"], rest - {"type", "[", NAME}
    elif "[" in rest and "." in rest:
        rest -= {".", "(", "["}
    if "and" in rest:
        rest -= _OPERATORS
    elif "??" in rest:
        rest -= {"+", "-", "*", "/", "mod", "??", "if"}
    if "ticks" in rest:
        rest -= {"tick", "ticks"}
    if len(rest) > 1:
        rest -= {".", "of"} if ")" in rest else {"."}
    if BROKEN in expected:
        rest -= {END}
    ordered = sorted(rest, key=lambda kind: (kind == END, kind not in _SHOWN, not kind.isalpha(), kind))
    parts += [_SHOWN.get(kind, f"`{kind}`") for kind in ordered]
    return listed(parts, most=None) or "an operator"


def _found(token: Token) -> str:
    if token.kind == END and token.text != ";":
        return "`}`" if token.value == "}" else "the end of the line"
    return "nothing" if token.kind == EOF else f"`{shortened(token.text)}`"


def _unexpected(context: Context, expected: set[str]) -> Diagnostic:
    source, tokens, start, at, _ = context
    token = tokens[at]
    after = f" after `{shortened(tokens[at - 1].text)}`" if at > start else ""
    message = f"expected {_wanted(expected)}{after}, but found {_found(token)}"
    place = source.place(token)
    if token.kind == END and token.text != ";":
        place = source.place(tokens[at - 1]) if at else place
    notes: tuple[Note, ...] = ()
    opener = _open_bracket(tokens[start:at])
    if opener and opener.line < token.line:
        notes = (Note(f"the `{opener.text}` that is still open here", source.place(opener)),)
    return Diagnostic("syntax", message, place, _advice(context, expected), notes=notes)


def _open_bracket(tokens: list[Token]) -> Token | None:
    opened = []
    for token in tokens:
        if token.kind in ("(", "["):
            opened.append(token)
        elif token.kind in (")", "]") and opened:
            opened.pop()
    return opened[-1] if opened else None


def _advice(context: Context, expected: set[str]) -> str | None:
    _, tokens, start, at, _ = context
    token, opening, last = tokens[at], _spelling(tokens[start]), _spelling(tokens[max(at - 1, 0)])
    word = _spelling(token)
    if word in FOREIGN and word not in ("test", "log", "object", "set", "loop", "switch", "skill"):
        return FOREIGN[word]
    if opening in FOREIGN and at == start + 1:
        return FOREIGN[opening]
    if opening == "formula" and token.text == "{" and tokens[at - 1].kind not in ("(", "[", ",", ":"):
        return "a formula is `=` and one value; for statements, write an `action`"
    if opening == "use":
        return 'write `use pack` for a bundled pack, or `use "path"` for a file or folder'
    if word == "-" and tokens[at - 1].kind == NAME and tokens[at - 1].touches(token):
        return "a name cannot hold a `-`; write `_`"
    if word == "+" and NUMBER in expected:
        return "a number needs no `+` before it"
    if word == "," and END in expected:
        return "`;` separates two things on one line"
    if token.text == "{" and NUMBER in expected and last in ("=", "(", "[", ",", ":"):
        return "a list is `[a, b]` and a map `[key: value]`"
    if (
        token.text == "\n"
        and last in {*_OPERATORS, "=", "."}
        and tokens[at + 1].column > tokens[start].column
    ):
        return _WRAP
    if word in ("tick", "ticks") and "*" in expected:
        return "only a plain number takes `ticks`; write `n * 1 tick`"
    if word in ("round", "rounds") and "turns" in expected:
        return "write `turns`; a status's `counts turns on` says which event that is"
    if word in ("turn", "turns", "round", "rounds") and (last == "per" or last == NUMBER):
        return "a turn is an event of yours, and takes no time: hear it with `on`, or count it in a status"
    if word == "at" and opening == "spawn":
        return "a newcomer goes last; then `move` it, with `at`"
    if word == "per" and opening in ("modify", "boost"):
        return f"a rate has no `{opening}` before it"
    if word == "per" and "let" in context.openers:
        return "a rate stands in a type or a passive; among statements, use `every 1 tick { … }`"
    if word == ":" and "{" in expected and tokens[at + 1].kind == END:
        return "a block is `{ … }`"
    if opening == "prop" and ".." in expected and "and" not in expected:
        return "here `in` begins the range, `low..high`; put an `in` test in `( )`"
    if expected == {":"}:
        return f"give it a type, as in `{shortened(tokens[at - 1].text)}: number`"
    if "within" in expected and token.kind == END:
        return "say how long to wait at most, as in `within 1d`"
    if "(" in expected and len(expected) == 1:
        return "write `()` where there are no parameters"
    return None
