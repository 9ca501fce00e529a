"""Text for a terminal: colour, widths, and an author's words kept as plain text."""

import os
import re
import shutil
from collections.abc import Sequence
from typing import Literal

from hoyle.values import ALERTS

Style = Literal["bad", "warn", "good", "name", "faint", "strong", "frame", "mild", "grave"]

_STYLES: dict[Style, str] = {
    "bad": "1;31",
    "warn": "1;33",
    "good": "32",
    "name": "36",
    "faint": "2",
    "strong": "1",
    "frame": "34",
    "mild": "33",
    "grave": "31",
}
ALERT_STYLES: dict[str, Style | None] = dict(zip(ALERTS, (None, "mild", "warn", "grave", "bad"), strict=True))

_WIDEST = 110
_STYLING = re.compile(r"\x1b\[[\d;]*m")

# Control characters, and the marks that reorder text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What GitHub's runner obeys in a log: `::name::` at the start of a line, and `##[name]` anywhere.
_COMMAND = re.compile(r"^(?:[^\S\n]|\x1b\[[\d;]*m)*+::|##\[", re.MULTILINE)


def plain(text: str) -> str:
    """With each character that a terminal would act on written out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def paint(text: str, style: Style | None) -> str:
    """One line of any text, in a style. `echo` takes the colour off where it is not wanted."""
    return f"\x1b[{_STYLES[style]}m{plain(text)}\x1b[0m" if style and text else plain(text)


def unstyle(text: str) -> str:
    return _STYLING.sub("", text)


def width(text: str) -> int:
    """The columns that a line takes, painted or not."""
    text = unstyle(text)
    if text.isascii():
        return len(text)
    import wcwidth

    return wcwidth.width(text)


def room() -> int:
    """The columns that a drawing may take."""
    return min(shutil.get_terminal_size().columns, _WIDEST)


def pad(text: str, columns: int, right: bool = False) -> str:
    gap = " " * (columns - width(text))
    return gap + text if right else text + gap


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def echo(text: str = "", err: bool = False) -> None:
    """Prints, with colour only on a terminal that has not asked for none."""
    import click  # Not at the top: a game that explains a value must not load it.

    wants_none = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    text = _COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", text)
    click.echo(text, err=err, color=False if wants_none else None)


def table(rows: Sequence[Sequence[str]], left: Sequence[int] = ()) -> list[str]:
    """Of painted cells, set to the right in all columns but `left`."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    to_right = [column not in left for column in range(len(widths))]
    return [("  " + "  ".join(map(pad, row, widths, to_right))).rstrip() for row in rows]
