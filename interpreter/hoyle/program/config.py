"""Reads hoyle.toml, and finds the line of each mistake in it."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Any

from hoyle import limits
from hoyle.diagnostics import Diagnostic, Place, misspelt, place_at
from hoyle.program.sources import Setting

Entry = tuple[str, Place]
KEYS = ("paths", "packs", "ignore", "strict", "settings")
# tomllib takes time and memory by the square of a key's parts.
_DEEP_KEY = re.compile(rf"(?:\.[^.,\n]++){{{limits.NESTING}}}")
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),\d|(?<=\d,0)\d")
_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r"})


@dataclass
class Config:
    """`paths` is None if it is not given. `ignore` holds the codes of silenced warnings."""

    paths: list[Entry] | None = None
    packs: list[Entry] = field(default_factory=list)
    ignore: list[Entry] = field(default_factory=list)
    strict: bool = False
    settings: list[Setting] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def read_config(text: str, file: str) -> Config:
    return _Reader(text, file).read()


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.config = Config()

    def read(self) -> Config:
        import tomllib

        if passed := self.limit_passed():
            self.config.diagnostics.append(passed)
            return self.config
        try:
            table = tomllib.loads(self.text, parse_float=Decimal)
        except (ValueError, RecursionError) as error:
            self.not_toml(error)
            return self.config
        for key, value in table.items():
            start, place = self.find_key(key)
            if key not in KEYS:
                mistake = misspelt("bad-config", f"hoyle.toml has no key `{key}`", place, key, KEYS)
                advice = mistake.help or f"its keys are {', '.join(KEYS)}; a const goes under [settings]"
                self.config.diagnostics.append(mistake._replace(help=advice))
            elif key == "strict":
                if isinstance(value, bool):
                    self.config.strict = value
                else:
                    self.wrong("`strict` must be true or false", place)
            elif key == "settings":
                if isinstance(value, dict):
                    self.settings(value, "", start)
                else:
                    self.wrong(
                        "`settings` must be a table", place, "write [settings], then `name = value` lines"
                    )
            elif isinstance(value, list) and all(isinstance(item, str) for item in value):
                setattr(self.config, key, self.entries(value, start))
            else:
                self.wrong(f"`{key}` must be a list of texts", place, f'write {key} = ["one", "another"]')
        return self.config

    def limit_passed(self) -> Diagnostic | None:
        if len(self.text) > limits.CONFIG_CHARACTERS:
            what, start = f"its size, {limits.CONFIG_CHARACTERS:,} characters", 0
        elif dotted := _DEEP_KEY.search(self.text):
            what, start = f"nesting, {limits.NESTING} levels", dotted.start()
        else:
            return None
        return Diagnostic("limit", f"hoyle.toml passes the limit on {what}", self.find("", start)[1])

    def entries(self, items: list[str], start: int) -> list[Entry]:
        entries = []
        for item in items:
            start, place = self.find(rf"(?<=[\"']){re.escape(item)}(?=[\"'])", start)
            entries.append((item, place))
        return entries

    def settings(self, table: dict[str, Any], prefix: str, start: int) -> None:
        for name, value in table.items():
            at, place = self.find_key(name, start)
            if isinstance(value, dict):
                self.settings(value, f"{prefix}{name}.", at)
            elif name in KEYS and not prefix and isinstance(value, list | bool):
                self.wrong(f"`{name}` stands under [settings]", place, "move it above that line")
            else:
                self.config.settings.append(Setting(prefix + name, as_expression(value), place))

    def not_toml(self, error: Exception) -> None:
        said = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error))
        cause = said[1][0].lower() + said[1][1:] if said else "a value passes the limit on size or nesting"
        last = self.text.rstrip().count("\n") + 1
        line, column = (int(said[2]), int(said[3])) if said and said[2] else (last, 1)
        needs_quotes = cause.startswith(("invalid value", "expected newline"))
        advice = (
            'anything but a plain number or a bool goes in quotes, as in "15min"' if needs_quotes else None
        )
        whole = "".join(self.text.split("\n")[line - 1 : line])
        rest = whole[column - 1 :]
        if rest.startswith("```"):
            cause, advice = "this is a Markdown code fence", "delete the line"
        elif _COMMA_IN_NUMBER.match(whole, column - 1):
            cause, advice = "a number cannot hold a comma", "write `1.5`, or for thousands `1_000`"
        elif not rest[:1].isascii() and not rest[0].isalnum():
            cause = (
                f"a {unicodedata.name(rest[0], 'character').lower()} (U+{ord(rest[0]):04X}) cannot stand here"
            )
            advice = "type plain spaces, quotes and signs"
        self.wrong(
            f"this is not valid TOML: {cause}", Place(self.file, line, column, line, column + 1), advice
        )

    def wrong(self, message: str, place: Place, advice: str | None = None) -> None:
        self.config.diagnostics.append(Diagnostic("bad-config", message, place, advice))

    def find_key(self, key: str, start: int = 0) -> tuple[int, Place]:
        return self.find(rf"(?<![\w-]){re.escape(key)}(?=[\"']?[ \t]*[=.\]])", start)

    def find(self, pattern: str, start: int) -> tuple[int, Place]:
        """The first match outside a comment, since tomllib keeps no places."""
        matches = re.compile(rf"({pattern})|#.*").finditer(self.text, start)
        begin, end = next((match.span() for match in matches if match[1] is not None), (start, start))
        return begin, place_at(self.file, self.text, begin, end)


def as_expression(value: object, is_item: bool = False) -> str:
    """A setting's value as Hoyle would have it written. A text on its own is taken to be that already."""
    if isinstance(value, str) and is_item:
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(as_expression(item, is_item=True) for item in value)}]"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    return str(value)
