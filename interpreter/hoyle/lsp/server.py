"""The server's state: the open files, and the diagnostics that the client is showing."""

import asyncio
import gc
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from hoyle.ide.view import Point
from hoyle.ide.workspace import Workspace
from hoyle.lsp.wire import Wire, path_of
from hoyle.program.files import real

_PAUSE = 0.01  # Seconds without a change before a check: enough for the messages that wait to be read.
_REST = 1.0  # Likewise, after which garbage is collected.
_MOST_UNCOLLECTED = 2_000_000  # Python objects, past which it is collected without waiting for a rest.


class _InTurn(LanguageServerProtocol):
    """Refuses a request before `initialize` or after `shutdown`. pygls would fail on it, or never answer."""

    has_begun = has_ended = False

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        self.has_begun |= method == types.INITIALIZE
        if method in (None, types.EXIT) or (self.has_begun and not self.has_ended):
            self.has_ended |= method == types.SHUTDOWN
            super().handle_message(message)
        elif hasattr(message, "id"):
            early = types.ErrorCodes.ServerNotInitialized, "the server is not yet initialized"
            late = types.ErrorCodes.InvalidRequest, "the server has shut down"
            code, reason = late if self.has_ended else early
            self._send_response(message.id, error=types.ResponseError(code.value, reason))


class Server(LanguageServer):
    protocol: _InTurn

    def __init__(self) -> None:
        # Whole texts, because pygls ends lines at characters such as U+2028 and the protocol does not.
        super().__init__("hoyle", version("hoyle"), types.TextDocumentSyncKind.Full, protocol_cls=_InTurn)
        self.ide = Workspace()
        self.routes: dict[Path, str] = {}
        self._unnamed: dict[str, Path] = {}
        self._shown: dict[str, list[types.Diagnostic]] = {}
        self._changed: set[str] = set()
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability, None)

    def wire(self) -> Wire:
        self._later(0 if gc.get_count()[0] > _MOST_UNCOLLECTED else _REST, gc.collect)
        return Wire(self.ide, self.routes, self.workspace.position_codec)

    def path(self, document: Any) -> Path:
        """What is neither a file nor an unnamed buffer gets a path that is no rule file's."""
        return self._unnamed.get(document.uri) or real(path_of(document.uri) or "/")

    def point(self, params: Any) -> Point:
        return self.wire().point(self.path(params.text_document), params.position)

    def note_folders(self) -> None:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        folders = {real(path): uri for uri in uris if uri and (path := path_of(uri))}
        self.routes |= folders
        self.ide.roots = list(folders)

    def note_text(self, uri: str) -> None:
        document = self.workspace.get_text_document(uri)
        if uri.startswith("untitled:") and uri not in self._unnamed:
            self._unnamed[uri] = self.ide.unnamed(uri.partition(":")[2], document.language_id == "yaml")
        if uri in self._unnamed or path_of(uri):
            self.routes[self.path(document)] = uri
            self.ide.edit(self.path(document), document.source)
            self._changed.add(uri)
            self.check_soon()

    def note_closed(self, document: Any) -> None:
        self.ide.close(self.path(document))
        self._unnamed.pop(document.uri, None)  # It may come back in another language.
        self.check_soon()

    def check_soon(self) -> None:
        self._later(_PAUSE, self._publish)

    def _later(self, delay: float, work: Any) -> None:
        if timer := self._timers.get(work.__name__):
            timer.cancel()
        self._timers[work.__name__] = asyncio.get_running_loop().call_later(delay, work)

    def diagnostic(self, wire: Wire, found: Any) -> types.Diagnostic:
        return wire.diagnostic(found, bool(self.can("text_document.publish_diagnostics.related_information")))

    def _publish(self) -> None:
        if self.protocol.has_ended:
            return
        wire = self.wire()
        now = {
            wire.uri(path): [self.diagnostic(wire, found) for found in some]
            for path, some in self.ide.diagnostics().items()
        }
        # Files are cleared first, as one that has just been opened may now go by another spelling.
        for uri in sorted({*now, *self._shown, *self._changed}, key=lambda uri: (uri in now, uri)):
            # A client moves its marks as the text changes, so they are sent again even if they are the same.
            if uri in self._changed or now.get(uri) != self._shown.get(uri):
                revision = self.workspace.get_text_document(uri).version
                params = types.PublishDiagnosticsParams(uri, now.get(uri, []), revision)
                self.text_document_publish_diagnostics(params)
        self._shown, self._changed = now, set()
