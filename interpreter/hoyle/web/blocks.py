"""What a page is made of, as plain data. `frontend/src/report/Blocks.tsx` draws it, with words as text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from hoyle.output.terminal import unstyle

Block = dict[str, object]


def title(words: str, under: str = "", passed: bool | None = None) -> Block:
    return {"is": "title", "text": words, "under": under, "passed": passed}


def heading(words: str) -> Block:
    return {"is": "heading", "text": words}


def text(words: str, style: Literal["", "faint", "notice", "good", "bad"] = "") -> Block:
    return {"is": "text", "text": words, "style": style}


def command(line: str) -> Block:
    return {"is": "code", "text": line, "style": "command"}


def failure(painted: str) -> Block:
    """A diagnostic, as it was rendered for a terminal."""
    return {"is": "code", "text": unstyle(painted), "style": "failure"}


def figures(values: Mapping[str, str]) -> Block:
    return {"is": "figures", "figures": list(values.items())}


def table(rows: Sequence[Sequence[str]], label: str) -> Block:
    """The first row is the heading. `label` is for a screen reader."""
    return {"is": "table", "rows": rows, "label": label}


def group(style: Literal["card", "cards", "answer"], blocks: Iterable[Block]) -> Block:
    """`cards` sets each `card` in it beside the others, where there is room."""
    return {"is": "group", "style": style, "blocks": list(blocks)}


def card(*blocks: Block) -> Block:
    return group("card", blocks)


def fold(words: str, *blocks: Block) -> Block:
    return {"is": "fold", "title": words, "blocks": blocks}


def choice(words: str, key: str, options: Mapping[str, Sequence[Block]], first: int = 0) -> Block:
    """One option is shown at a time. The page's address keeps which, under `key`."""
    return {"is": "choice", "title": words, "key": key, "options": list(options.items()), "first": first}
