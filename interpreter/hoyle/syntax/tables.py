"""The parse tables that Lark makes of the grammar, as plain data: shipped in a wheel, or else cached."""

import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

GRAMMAR = Path(__file__).with_name("grammar.lark")
SHIPPED = Path(__file__).with_name("tables.json")  # A checkout has none, since its grammar may change.
STARTS = ["file", "members", "statements", "input", "lone_expression", "lone_type"]


class Rule(NamedTuple):
    """A production. `kept` has the positions of the children for its builder, and -1 for one left out."""

    makes: str
    size: int
    builder: str | None
    kept: list[int]


class Tables(NamedTuple):
    """A row for each state: a symbol gives the next state, or `~n` to reduce by rule `n`.

    A keyword or a sign is its own symbol; other terminals are like `<name>`, and rules like `expr:`.
    """

    rows: list[dict[str, int]]
    rules: list[Rule]
    starts: dict[str, int]
    keywords: frozenset[str]


@cache
def tables() -> Tables:
    """Made once for each version of the grammar. The cache is JSON, so nothing in it is ever run."""
    if SHIPPED.exists():
        return _unpacked(json.loads(SHIPPED.read_bytes()))
    path = _cache_file()
    try:
        if path:
            return _unpacked(json.loads(path.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError):
        pass
    data = _generated()
    if path:
        _store(path, data)
    return _unpacked(data)


def ship(folder: str) -> str:
    """Writes them into a folder, for a wheel or a frozen game to carry, and gives the file's path."""
    path = Path(folder, SHIPPED.name)
    path.write_text(json.dumps(_generated(), separators=(",", ":")), "utf-8")
    return str(path)


def _cache_file() -> Path | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    try:
        folder = Path(home) if home else Path.home() / ".cache"
    except RuntimeError:
        return None
    version = crc32(GRAMMAR.read_bytes() + Path(__file__).read_bytes())
    return folder / "hoyle" / f"grammar-{version:08x}.json"


def _store(path: Path, data: dict[str, Any]) -> None:
    """Replaces the file in one step, for another run may be reading it. To fail only costs time."""
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            draft.write_text(json.dumps(data, separators=(",", ":")), "utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _unpacked(data: dict[str, Any]) -> Tables:
    rules = [Rule(*rule) for rule in data["rules"]]
    return Tables(data["rows"], rules, data["starts"], frozenset(data["keywords"]))


def _generated() -> dict[str, Any]:
    """Lark documents no way to its tables, so its version is bounded and a test compares the two."""
    from lark import Lark
    from lark.lexer import Lexer
    from lark.parsers.lalr_analysis import Shift

    class NoLexer(Lexer):
        def __init__(self, settings: object) -> None:
            pass

        def lex(self, lexer_state: Any, parser_state: Any) -> Any:
            return iter(())

    # `strict` makes a conflict an error, where Lark would otherwise pick a side.
    lark = Lark(GRAMMAR.read_text("utf-8"), parser="lalr", lexer=NoLexer, start=STARTS, strict=True)
    table = lark.parse_interactive("", "file").parser_state.parse_conf.parse_table
    spelling = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    symbols = {str(rule.origin.name): f"{rule.origin.name}:" for rule in lark.rules} | spelling
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    rows = [
        {
            symbols.get(name) or f"<{name.strip('_').lower()}>": to if action is Shift else ~numbers[to]
            for name, (action, to) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (symbols[rule.origin.name], len(rule.expansion), rule.alias and str(rule.alias), _kept(rule))
        for rule in lark.rules
    ]
    keywords = sorted(word for word in spelling.values() if word.isidentifier())
    return {"rows": rows, "rules": rules, "starts": table.start_states, "keywords": keywords}


def _kept(rule: Any) -> list[int]:
    kept, written = [], iter(enumerate(rule.expansion))
    for left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        position, symbol = (-1, None) if left_out else next(written)
        if symbol is None or rule.options.keep_all_tokens or not (symbol.is_term and symbol.filter_out):
            kept.append(position)
    return kept
