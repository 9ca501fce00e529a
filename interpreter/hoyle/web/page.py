"""One page, with its blocks and the style and script that draw them inside it."""

import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from hoyle.output.terminal import plain, unstyle
from hoyle.web import blocks

# The browser itself then refuses any request.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def page(title: str, content: Iterable[blocks.Block], command: str | None = None) -> str:
    """`command` is the line that makes it again."""
    foot = [blocks.heading("To make this again"), blocks.command(command)] if command else []
    data = json.dumps(legible([*content, *foot]), ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")
    return _document(
        title,
        "<noscript>This report is drawn by the script inside it, so it needs JavaScript.</noscript>"
        f'<script type="application/json" id="blocks">{data}</script><script>{built("report.js")}</script>',
    )


def failure_page(diagnostics: Iterable[str]) -> str:
    """Why there is no result, from diagnostics as rendered for a terminal. It needs no script."""
    title = "This run gave no result"
    said = "".join(f'<pre class="failure">{escape(unstyle(each), quote=False)}</pre>' for each in diagnostics)
    return _document(title, f"<main><header><h1>{title}</h1></header>{said}</main>")


def _document(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(plain(title))}</title><style>{built('report.css')}</style></head>"
        f"<body>{body}</body></html>"
    )


def built(name: str) -> str:
    """A file that `frontend/build.js` wrote."""
    return (files(__package__) / "static" / name).read_text("utf-8")


def legible(data: object) -> object:
    """With each character that would hide or reorder words written out, as in a terminal."""
    if isinstance(data, str):
        return data if data.isprintable() else "\n".join(map(plain, data.split("\n")))
    if isinstance(data, dict):
        return {key: legible(value) for key, value in data.items()}
    return list(map(legible, data)) if isinstance(data, list | tuple) else data
