"""One page, with its style, script, data and chart library inside it.

It is built as a tree, so that an author's words can only ever be text.
"""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any
from xml.etree.ElementTree import Element, tostring

from hoyle.output.terminal import plain, unstyle

Figure = dict[str, Any]

# The browser itself then refuses any request.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def tag(name: str, /, *content: Element | str | Iterable[Element], **attributes: str) -> Element:
    """`name` may have a class after a dot. A text among the content comes before the elements."""
    name, _, style = name.partition(".")
    element = Element(name, {key.replace("_", "-"): plain(value) for key, value in attributes.items()})
    if style:
        element.set("class", style)
    for part in content:
        if isinstance(part, str):
            element.text = "\n".join(map(plain, part.split("\n")))
        else:
            element.extend([part] if isinstance(part, Element) else list(part))
    return element


def table(rows: Sequence[Sequence[str]]) -> Element:
    """The first row is the heading."""
    lines = (tag("tr", (tag("td" if at else "th", cell) for cell in row)) for at, row in enumerate(rows))
    return tag("div.scrolls", tag("table", lines))


def from_terminal(painted: str) -> Element:
    return tag("pre.failure", unstyle(painted))


class Page:
    def __init__(self) -> None:
        self.figures: list[Figure] = []

    def chart(self, figure: Figure, label: str) -> Element:
        """A place in which the script draws a figure, when it comes into view."""
        self.figures.append(figure)
        return tag("div.chart", data_figure=str(len(self.figures) - 1), role="img", aria_label=label)

    def html(self, title: str, content: Iterable[Element], command: str, **data: object) -> str:
        from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

        def verbatim(name: str, text: str, **attributes: str) -> Element:
            element = tag(name, **attributes)
            element.text = text
            return element

        own = files(__package__)
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", title),
            verbatim("style", (own / "page.css").read_text("utf-8")),
        )
        footer = tag("footer", tag("h2", "To make this again"), tag("pre.command", command, id="command"))
        main = tag("main", content, footer)
        encoded = json.dumps({"figures": self.figures, **data}, separators=(",", ":"))
        body = tag(
            "body",
            main,
            verbatim("script", encoded.replace("<", "\\u003c"), type="application/json", id="data"),
            verbatim("script", get_plotlyjs()),
            verbatim("script", (own / "page.js").read_text("utf-8")),
        )
        return "<!doctype html>\n" + tostring(tag("html", head, body, lang="en"), "unicode", method="html")
