"""The outline of a file, and the search for a name in all programs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hoyle.check.symbols.entries import kind_of, part_nodes
from hoyle.diagnostics import Place
from hoyle.ide.navigation import distinct
from hoyle.ide.view import View, composed
from hoyle.ide.workspace import Workspace
from hoyle.syntax import nodes

_UNLISTED = ("local", "parameter", "role")
_MOST_MATCHES = 500


class Symbol(NamedTuple):
    """`place` is that of its name, which lies within `extent`, as its children do."""

    name: str
    kind: str
    place: Place
    extent: Place
    children: Sequence["Symbol"] = ()
    owner: str = ""


def heading(node: nodes.Node) -> tuple[str, str, Place] | None:
    """The kind of a declaration or a member, what to call it, and where that is written."""
    name = node if isinstance(node, nodes.Ident) else getattr(node, "name", None)
    match node:
        case nodes.Scenario(title):
            return "scenario", title.strip() or "scenario", node.place
        case nodes.Extend(target) | nodes.Addition(target):
            return "extend", target.name.text, target.place
        case nodes.Handler(hearing) if not name:
            return "handler", f"on {hearing.event.name.text}", hearing.event.place
        case _ if isinstance(name, nodes.Ident) and kind_of(node) not in ("line", "first value"):
            return getattr(node, "form", kind_of(node)), name.text, name.place
    return None


def outline(workspace: Workspace, path: Path) -> list[Symbol]:
    view = workspace.view(path)
    module = view and view.module(path)
    if not view or not module:
        return []
    lines = view.lines[module.file]
    whole = Place(module.file, 1, 1, len(lines), len(lines[-1]) + 1)
    return sorted(_symbols(view, module.declarations, whole, module.codex), key=lambda symbol: symbol.place)


def _symbols(view: View, among: Sequence[nodes.Node], around: Place, codex: bool) -> Iterator[Symbol]:
    for node in among:
        if not (found := heading(node)):
            continue
        kind, name, place = found
        is_made_up = codex and kind not in ("scenario", "handler") and view.written(place) != name
        if is_made_up or not _holds(around, place):
            continue
        extent = node.place if _holds(node.place, place) else place
        if codex:
            extent = _with_indented(view, extent)
        extent = extent if _holds(around, extent) else place
        body = getattr(node, "body", None)
        inner = body if isinstance(body, tuple) else part_nodes(node)
        children = sorted(_symbols(view, inner, extent, codex), key=lambda symbol: symbol.place)
        yield Symbol(name, kind, place, extent, children)


def _holds(outer: Place, inner: Place) -> bool:
    return outer.file == inner.file and outer[1:3] <= inner[1:3] and inner[3:] <= outer[3:]


def _with_indented(view: View, start: Place) -> Place:
    """A YAML key, with the rest of its line and all that is indented below it."""
    lines = view.lines[start.file]
    first, last = lines[start.line - 1], start.end_line
    indent = len(first) - len(first.lstrip())
    for number in range(last + 1, len(lines) + 1):
        content = lines[number - 1].lstrip()
        if content and not content.startswith("#"):
            if len(lines[number - 1]) - len(content) <= indent:
                break
            last = number
    return start._replace(end_line=last, end_column=len(lines[last - 1]) + 1)


def search(workspace: Workspace, query: str) -> list[Symbol]:
    """The names that have the letters of `query` in order, the closest first."""
    wanted = composed(query).casefold()
    found: dict[Place, Symbol] = {}
    for view in workspace.all_views():
        named = [
            (d.kind, d.name, d.place, "" if d.owner in ("", d.name) else d.owner)
            for d in view.index.declarations
            if d.kind not in _UNLISTED and view.is_written(d)
        ]
        named += [("scenario", s.name, s.place, "") for s in view.loaded.program.scenarios if s.name.strip()]
        for kind, name, place, owner in named:
            letters = iter(name.casefold())
            if all(letter in letters for letter in wanted):
                for there in distinct(view, [place]):
                    found.setdefault(there, Symbol(name, kind, there, there, owner=owner))
    ranked = sorted(
        found.values(), key=lambda s: (wanted not in s.name.casefold(), len(s.name), s.name, s.place)
    )
    return ranked[:_MOST_MATCHES]
