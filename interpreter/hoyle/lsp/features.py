"""Each request and notification, answered by `hoyle.ide`."""

import gc
import logging
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from hoyle.ide import completion, fixes, navigation, renaming, symbols
from hoyle.ide.hover import hover
from hoyle.lsp.server import Server
from hoyle.lsp.wire import completion_kind

server = Server()
on = server.feature


def serve() -> int:
    """Runs until the client ends it, and gives the exit status that the protocol asks for."""
    # A refused rename is an answer to the client, and no fault to log.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    )
    # The collector would take as long as a check itself, so it runs only while the author rests.
    gc.freeze()
    gc.disable()
    server.start_io()
    return int(not server.protocol.has_ended)


@on(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    server.note_folders()
    if server.can("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [
            types.FileSystemWatcher(f"**/{name}")
            for name in ("*.{hoyle,yaml,yml,csv,tsv,json,xlsx,ods}", "hoyle.toml")
        ]
        # A folder that is deleted or renamed is told of by its own name alone, and not by its files'.
        watchers.append(types.FileSystemWatcher("**/*", types.WatchKind.Create | types.WatchKind.Delete))
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        watch = types.Registration("rule files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
    server.note_folders()


@on(types.TEXT_DOCUMENT_DID_OPEN)
@on(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    server.note_text(params.text_document.uri)


@on(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    server.note_closed(params.text_document)


@on(types.TEXT_DOCUMENT_DID_SAVE)
@on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def disk_changed(params: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams) -> None:
    server.ide.look_again()
    server.check_soon()


def _markup(markdown: str, formats: str) -> types.MarkupContent:
    is_read = types.MarkupKind.Markdown in (server.can(f"text_document.{formats}") or ())
    return types.MarkupContent(types.MarkupKind.Markdown if is_read else types.MarkupKind.PlainText, markdown)


@on(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "("]))
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    place, offers = completion.complete(server.ide, server.point(params))
    typed = server.wire().range(place)
    return [
        types.CompletionItem(
            name + suffix.strip(),
            kind=completion_kind(kind),
            detail=detail,
            documentation=_markup(doc, "completion.completion_item.documentation_format") if doc else None,
            sort_text=f"{number:05}",
            text_edit=types.TextEdit(typed, name + suffix),
        )
        for number, (name, kind, detail, doc, suffix) in enumerate(offers)
    ]


@on(types.TEXT_DOCUMENT_HOVER)
def explain(params: types.HoverParams) -> types.Hover | None:
    found = hover(server.ide, server.point(params))
    if not found:
        return None
    return types.Hover(_markup(found.markdown, "hover.content_format"), server.wire().range(found.place))


@on(types.TEXT_DOCUMENT_DEFINITION)
def definitions(params: types.DefinitionParams) -> list[types.Location]:
    return list(map(server.wire().location, navigation.definitions(server.ide, server.point(params))))


@on(types.TEXT_DOCUMENT_REFERENCES)
def references(params: types.ReferenceParams) -> list[types.Location]:
    found = navigation.references(server.ide, server.point(params), params.context.include_declaration)
    return list(map(server.wire().location, found))


@on(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlights(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    ranges = map(server.wire().range, navigation.highlights(server.ide, server.point(params)))
    return list(map(types.DocumentHighlight, ranges))


def _unless_refused(work: Any, *arguments: object) -> Any:
    try:
        return work(server.ide, *arguments)
    except renaming.CannotRename as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None


@on(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: types.PrepareRenameParams) -> types.Range:
    return server.wire().range(_unless_refused(renaming.renamable, server.point(params)))


@on(types.TEXT_DOCUMENT_RENAME)
def rename(params: types.RenameParams) -> types.WorkspaceEdit:
    edits = _unless_refused(renaming.rename, server.point(params), params.new_name)
    wire, changes = server.wire(), dict[str, list[types.TextEdit]]()
    for place, text in edits:
        changes.setdefault(wire.uri(Path(place.file)), []).append(types.TextEdit(wire.range(place), text))
    return types.WorkspaceEdit(changes)


@on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    found, wire = symbols.outline(server.ide, server.path(params.text_document)), server.wire()
    is_nested = server.can("text_document.document_symbol.hierarchical_document_symbol_support")
    return list(map(wire.nested, found)) if is_nested else wire.flat(found)


@on(types.WORKSPACE_SYMBOL)
def search(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return server.wire().flat(symbols.search(server.ide, params.query))


@on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    kind, wire, path = types.CodeActionKind.QuickFix, server.wire(), server.path(params.text_document)
    is_wanted = not params.context.only or kind in params.context.only
    if not is_wanted or not server.can("text_document.code_action.code_action_literal_support"):
        return []
    return [
        types.CodeAction(
            title,
            kind,
            [server.diagnostic(wire, mistake)],
            is_preferred=is_likeliest,
            edit=types.WorkspaceEdit({wire.uri(path): [types.TextEdit(wire.range(mistake.place), text)]}),
        )
        for title, mistake, text, is_likeliest in fixes.fixes(
            server.ide, path, params.range.start.line + 1, params.range.end.line + 1
        )
    ]


@on(types.TEXT_DOCUMENT_FORMATTING)
def formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    wire, edits = server.wire(), fixes.formatting(server.ide, server.path(params.text_document))
    return [types.TextEdit(wire.range(place), text) for place, text in edits]
