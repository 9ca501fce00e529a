"""Paths, places and findings in the protocol's terms, and back."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from hoyle.diagnostics import Diagnostic, Place
from hoyle.ide.symbols import Symbol
from hoyle.ide.view import Point
from hoyle.ide.workspace import Workspace
from hoyle.program.files import real

# Each kind of name as a symbol and as a completion. These are all in the protocol's first version.
_KINDS = {
    kind: (types.SymbolKind[symbol], types.CompletionItemKind[item])
    for kinds, symbol, item in (
        ("type,status,skill,extend", "Class", "Class"),
        ("trait,tag", "Interface", "Interface"),
        ("prop,derived,key,facet", "Property", "Property"),
        ("slot,memory,field", "Field", "Field"),
        ("formula,action,decision,function", "Function", "Function"),
        ("interaction,handler,passive,mutation", "Method", "Method"),
        ("record,event", "Constructor", "Constructor"),
        ("enum", "Enum", "Enum"),
        ("const,enum member,stage,reason,signal", "Constant", "Value"),
        ("pack,scenario", "Module", "Module"),
        ("keyword,word", "Variable", "Keyword"),
    )
    for kind in kinds.split(",")
}
_OTHER = types.SymbolKind.Variable, types.CompletionItemKind.Variable
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def completion_kind(kind: str) -> types.CompletionItemKind:
    return _KINDS.get(kind, _OTHER)[1]


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path else None


class Wire:
    """For one message. `routes` takes real files and folders to the URIs by which the client knows them."""

    def __init__(self, workspace: Workspace, routes: dict[Path, str], codec: PositionCodec) -> None:
        self.workspace = workspace
        self.routes = routes
        self.units: Callable[[str], int] = codec.client_num_units
        self._lines: dict[str, list[str]] = {}

    def uri(self, path: Path) -> str:
        """The client would take another spelling, or the far end of a link, for another file."""
        if path in self.routes:
            return self.routes[path]
        for folder in path.parents:
            if folder in self.routes and (route := path_of(self.routes[folder])):
                return (route / path.relative_to(folder)).as_uri()
        return path.as_uri()

    def lines(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = self.workspace.text(real(file)).split("\n")
        return self._lines[file]

    def mark(self, file: str, line: int) -> int:
        """The units of a byte-order mark, which a client counts only if it sent one."""
        is_marked = line == 1 and self.workspace.buffers.get(real(file), "").startswith("\ufeff")
        return self.units("\ufeff") * is_marked

    def point(self, path: Path, position: types.Position) -> Point:
        lines = self.lines(str(path))
        line = min(position.line + 1, len(lines))
        units = position.character - self.mark(str(path), line)
        passed = sum(end <= units for end in accumulate(map(self.units, lines[line - 1])))
        return Point(path, line, passed + 1)

    def position(self, file: str, line: int, column: int) -> types.Position:
        lines = self.lines(file)
        if line > len(lines):
            line, column = len(lines), len(lines[-1]) + 1
        return types.Position(line - 1, self.mark(file, line) + self.units(lines[line - 1][: column - 1]))

    def range(self, place: Place) -> types.Range:
        return types.Range(self.position(*place[:3]), self.position(place.file, *place[3:]))

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(real(place.file)), self.range(place.in_text()))

    def diagnostic(self, found: Diagnostic, with_related: bool) -> types.Diagnostic:
        related, said = [], [found.message, found.help]
        for text, place in found.notes:
            if place and place.file and with_related:
                related.append(types.DiagnosticRelatedInformation(self.location(place), text))
            else:
                said.append(
                    f"{text} ({Path(place.file).name}:{place.line})" if place and place.file else text
                )
        message = "\n".join(filter(None, said))
        for root in self.workspace.roots:
            message = message.replace(f" {root.as_posix()}/", " ")
        return types.Diagnostic(
            self.range(found.place),
            message,
            _SEVERITIES[found.severity],
            found.code,
            source="hoyle",
            related_information=related or None,
        )

    def nested(self, symbol: Symbol) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=symbol.name,
            kind=_KINDS.get(symbol.kind, _OTHER)[0],
            range=self.range(symbol.extent),
            selection_range=self.range(symbol.place),
            detail=symbol.kind,
            children=[self.nested(child) for child in symbol.children],
        )

    def flat(self, symbols: Iterable[Symbol], owner: str = "") -> list[types.SymbolInformation]:
        found = []
        for symbol in symbols:
            kind, where = _KINDS.get(symbol.kind, _OTHER)[0], self.location(symbol.extent)
            found.append(
                types.SymbolInformation(where, symbol.name, kind, container_name=symbol.owner or owner)
            )
            found += self.flat(symbol.children, symbol.name)
        return found
