"""`hoyle lsp` as a real process, through a real client."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.filterwarnings("error::pytest_lsp.LspSpecificationWarning"),
]

PEOPLE = """\
type 旅人 {
  ## How warm it is.
  prop 体温 = 30 in 0..40 { stage cold; stage warm from 20 }
  slot worn accepts blanket
}
"""
THINGS = "object_defs:\n  blanket: {doc: 🧣🧣, passives: [{modify: {parent: {体温: 4}}}]}\n"
MISTAKE = 'scenario "🔥𠮷" { let 人 = spawn 旅人; expect 人.体湿 == 30 }\n'
BYTES = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}


class Editor:
    """Counts units on its own, from the encodings themselves."""

    def __init__(self, client, root, encoding):
        self.client, self.root, self.encoding = client, root, encoding
        self.texts, self.version, self.checked = {}, 0, set()
        handlers, method = client.protocol.fm.features, types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        keep = handlers[method]
        handlers[method] = lambda params: (keep(params), self.checked.add(params.version))

    def uri(self, name):
        if name.startswith("untitled:"):
            return name.rpartition(".")[0]
        # As VS Code does, it escapes more than Python would.
        return (self.root / name).as_uri().replace("-", "%2D")

    def file(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.texts.get(name) or (self.root / name).read_text("utf-8-sig")

    def range(self, name, word, skip=0):
        codec, width = BYTES[self.encoding]
        text = self.text(name)
        start = [match.start() for match in re.finditer(re.escape(word), text)][skip]
        ends = (re.split(r"\r\n?|\n", text[:offset]) for offset in (start, start + len(word)))
        return types.Range(*(types.Position(len(e) - 1, len(e[-1].encode(codec)) // width) for e in ends))

    def at(self, name, word, skip=0):
        return {"text_document": self.file(name), "position": self.range(name, word, skip).start}

    async def published(self):
        await asyncio.wait_for(self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60)
        return await self.shown()

    async def shown(self):
        """Waits for the diagnostics that were sent with the last."""
        await self.client.text_document_hover_async(
            types.HoverParams(self.file("none"), types.Position(0, 0))
        )
        shown = self.client.diagnostics.items()
        return {uri.rpartition("/")[2]: list(found) for uri, found in shown if found}

    async def type(self, name, text):
        self.version += 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(name), name.rpartition(".")[2], self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        async with asyncio.timeout(60):
            while self.version not in self.checked:  # Diagnostics for an earlier text may come first.
                await asyncio.sleep(0.005)
        return await self.shown()

    async def close_all(self):
        for name in self.texts:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.file(name)))
        self.texts.clear()


@asynccontextmanager
async def started(folder, capabilities):
    """The project is reached by a link, and has spaces in its path."""
    real = folder / "real 森"
    real.mkdir()
    (real / "hoyle.toml").write_text("")
    (real / "people.hoyle").write_bytes(PEOPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    (real / "things.yaml").write_text(THINGS, "utf-8")
    root = folder / "my #1 game-rules"
    root.symlink_to(real)
    client = await ClientServerConfig([sys.executable, "-m", "hoyle", "lsp", "--stdio"]).start()
    client.registered = []
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(
        lambda params: client.registered.extend(params.registrations)
    )
    reply = await client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    try:
        yield Editor(client, root, reply.capabilities.position_encoding)
    finally:
        await client.shutdown_session()
        status = client._server.returncode
        await client.stop()
    assert (status, client.messages) == (0, [])


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("lsp"), client_capabilities("visual-studio-code")) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(running):
    yield running
    await running.close_all()


async def test_a_buffer_with_no_name_is_a_program_of_its_own(editor):
    name = "untitled:Untitled-1.hoyle"
    await editor.type("people.hoyle", PEOPLE)
    assert await editor.type(name, "type 旅人 {}") == {}
    (found,) = (await editor.type(name, f'use "."\n{MISTAKE}'))["untitled:Untitled-1"]
    assert (found.code, found.range) == ("unknown-member", editor.range(name, "体湿"))
    (there,) = await editor.client.text_document_definition_async(
        types.DefinitionParams(**editor.at(name, "旅人"))
    )
    assert there.uri == editor.uri("people.hoyle")
    shown = await editor.type("untitled:Untitled-2.yaml", "object_defs: {box: {porps: {}}}")
    assert [found.code for found in shown["untitled:Untitled-2"]] == ["unknown-key"]


async def test_a_mistake_is_marked_in_utf_16_units_and_its_fix_clears_it(editor):
    assert editor.encoding == "utf-16"
    (found,) = (await editor.type("new.hoyle", MISTAKE))["new.hoyle"]
    assert (found.code, found.source, found.severity) == ("unknown-member", "hoyle", 1)
    assert found.message.endswith("did you mean `体温`?")
    assert found.range == editor.range("new.hoyle", "体湿")
    assert found.range.start.character == MISTAKE.index("体湿") + 2

    params = types.CodeActionParams(editor.file("new.hoyle"), found.range, types.CodeActionContext([found]))
    (action,) = await editor.client.text_document_code_action_async(params)
    assert (action.title, list(action.diagnostics)) == ("Change to `体温`", [found])
    assert list(action.edit.changes[editor.uri("new.hoyle")]) == [types.TextEdit(found.range, "体温")]
    assert await editor.type("new.hoyle", MISTAKE.replace("体湿", "体温")) == {}


@pytest.mark.parametrize("start", ["\ufeff", "\r\n\r\n", "# a\r\r", "# a\u2028b\x0cc\n"])
async def test_line_ends_and_byte_order_marks(editor, start):
    shown = await editor.type("new.hoyle", start + MISTAKE.replace("\n", "\r\n"))
    assert editor.range("new.hoyle", "体湿") in [found.range for found in shown["new.hoyle"]]
    hover = await editor.client.text_document_hover_async(types.HoverParams(**editor.at("new.hoyle", "旅人")))
    assert hover.range == editor.range("new.hoyle", "旅人")


async def test_an_unsaved_edit_marks_a_closed_file_until_the_edit_is_dropped(editor):
    shown = await editor.type("people.hoyle", PEOPLE.replace("体温", "warmth"))
    assert [found.range for found in shown["things.yaml"]] == [editor.range("things.yaml", "体温")]
    await editor.close_all()
    assert await editor.published() == {}


async def test_a_change_on_the_disk_is_noticed(editor):
    assert [r.method for r in editor.client.registered] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    assert await editor.type("people.hoyle", PEOPLE) == {}
    (editor.root / "twin.hoyle").write_text("type 旅人 {}", "utf-8")
    event = types.FileEvent(editor.uri("twin.hoyle"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    shown = await editor.published()
    (editor.root / "twin.hoyle").unlink()
    (related,) = shown["twin.hoyle"][0].related_information
    assert related.location == types.Location(
        editor.uri("people.hoyle"), editor.range("people.hoyle", "旅人")
    )


async def test_a_deleted_folder_is_noticed(editor):
    (editor.root / "more").mkdir()
    (editor.root / "more/twin.hoyle").write_text("type 旅人 {}", "utf-8")
    shown = await editor.type("people.hoyle", PEOPLE)
    (editor.root / "more/twin.hoyle").unlink()
    (editor.root / "more").rmdir()
    assert shown
    watchers = editor.client.registered[0].register_options["watchers"]
    assert {"globPattern": "**/*", "kind": types.WatchKind.Create | types.WatchKind.Delete} in watchers
    event = types.FileEvent(editor.uri("more"), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await editor.published() == {}


async def test_completion_on_a_line_that_does_not_parse(editor):
    await editor.type("new.hoyle", 'extend blanket {\r\n  passive when "🔥" == "" and parent.体\r\n}')
    typed = editor.range("new.hoyle", "体")
    items = await editor.client.text_document_completion_async(
        types.CompletionParams(editor.file("new.hoyle"), typed.end)
    )
    assert [item.label for item in items[:2]] == ["体温", "worn"]
    assert items[0].text_edit == types.TextEdit(typed, "体温")
    assert (items[0].detail, items[0].documentation.value) == (
        "prop 体温: number = 30 in 0..40",
        "How warm it is.",
    )


async def test_hover_definition_references_and_rename_from_yaml(editor):
    await editor.type("people.hoyle", PEOPLE)
    await editor.close_all()  # A closed file keeps the client's spelling of its name.
    await editor.type("things.yaml", THINGS)
    client, there = editor.client, editor.at("things.yaml", "体温")
    declared = types.Location(editor.uri("people.hoyle"), editor.range("people.hoyle", "体温"))
    used = types.Location(editor.uri("things.yaml"), editor.range("things.yaml", "体温"))

    hover = await client.text_document_hover_async(types.HoverParams(**there))
    assert hover.contents.kind == "markdown"
    assert "stage warm from 20" in hover.contents.value
    assert "**Modified by**" in hover.contents.value
    assert list(await client.text_document_definition_async(types.DefinitionParams(**there))) == [declared]
    everywhere = types.ReferenceParams(context=types.ReferenceContext(True), **there)
    assert list(await client.text_document_references_async(everywhere)) == [declared, used]
    marks = await client.text_document_document_highlight_async(types.DocumentHighlightParams(**there))
    assert [mark.range for mark in marks] == [used.range]

    assert await client.text_document_prepare_rename_async(types.PrepareRenameParams(**there)) == used.range
    edit = await client.text_document_rename_async(types.RenameParams(new_name="heat", **there))
    assert {uri: list(edits) for uri, edits in edit.changes.items()} == {
        place.uri: [types.TextEdit(place.range, "heat")] for place in (declared, used)
    }
    with pytest.raises(JsonRpcException, match="`2hot` is not a name") as refusal:
        await client.text_document_rename_async(types.RenameParams(new_name="2hot", **there))
    assert refusal.value.code == types.LSPErrorCodes.RequestFailed


async def test_symbols_and_formatting(editor):
    await editor.type("people.hoyle", PEOPLE.replace("slot worn", "slot   worn"))
    client, file = editor.client, editor.file("people.hoyle")
    (type,) = await client.text_document_document_symbol_async(types.DocumentSymbolParams(file))
    assert (type.name, [child.name for child in type.children]) == ("旅人", ["体温", "worn"])
    (found,) = await client.workspace_symbol_async(types.WorkspaceSymbolParams("blank"))
    assert (found.name, found.location.range) == ("blanket", editor.range("things.yaml", "blanket"))
    params = types.DocumentFormattingParams(file, types.FormattingOptions(4, True))
    line = types.Range(types.Position(3, 0), types.Position(4, 0))
    assert list(await client.text_document_formatting_async(params)) == [
        types.TextEdit(line, "  slot worn accepts blanket\n")
    ]


@pytest.mark.parametrize("name", ["notes.txt", "../compose.yml", "empty.hoyle", "hoyle.toml", "git"])
async def test_a_request_past_the_end_of_any_file_has_an_empty_answer(editor, name):
    client, file = editor.client, editor.file(name)
    if name == "git":
        file = types.TextDocumentIdentifier("git:/old.hoyle")
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(file.uri, "hoyle", 1, "x"))
        )
    else:
        assert await editor.type(name, "services: {}\nvolumes: {}" * name.endswith("yml")) == {}
    far = types.Position(99, 99)
    assert not await client.text_document_hover_async(types.HoverParams(file, far))
    assert not await client.text_document_definition_async(types.DefinitionParams(file, far))
    assert not await client.text_document_document_symbol_async(types.DocumentSymbolParams(file))
    items = await client.text_document_completion_async(types.CompletionParams(file, far))
    assert bool(items) == (name == "empty.hoyle")


async def test_a_client_that_counts_bytes_and_can_do_nothing_else(tmp_path):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8", "utf-16"])
    async with started(tmp_path, types.ClientCapabilities(general=general)) as editor:
        assert editor.encoding == "utf-8"
        shown = await editor.type("twin.hoyle", "const 定数 = 1; type 旅人 { prop p = 1 }; const c = 定数")
        (found,) = shown["twin.hoyle"]
        assert (found.range, found.related_information) == (editor.range("twin.hoyle", "旅人"), None)
        assert "the other is at people.hoyle:1" in found.message
        assert found.message.endswith("first declared here (people.hoyle:1)")
        client = editor.client
        hover = await client.text_document_hover_async(
            types.HoverParams(**editor.at("twin.hoyle", "定数", 1))
        )
        assert (hover.contents.kind, hover.range) == ("plaintext", editor.range("twin.hoyle", "定数", 1))
        flat = await client.text_document_document_symbol_async(
            types.DocumentSymbolParams(editor.file("twin.hoyle"))
        )
        assert [(s.name, s.container_name) for s in flat] == [
            ("定数", ""),
            ("旅人", ""),
            ("p", "旅人"),
            ("c", ""),
        ]
        assert client.registered == []
        (found,) = (await editor.type("twin.hoyle", MISTAKE))["twin.hoyle"]
        asked = types.CodeActionParams(editor.file("twin.hoyle"), found.range, types.CodeActionContext([]))
        assert not await client.text_document_code_action_async(asked)


async def test_a_request_out_of_turn_is_refused():
    client = await ClientServerConfig([sys.executable, "-m", "hoyle", "lsp"]).start()
    client.capabilities = types.ClientCapabilities()

    async def refusal():
        with pytest.raises(JsonRpcException) as refused:
            await asyncio.wait_for(client.workspace_symbol_async(types.WorkspaceSymbolParams("")), 60)
        return refused.value.code

    client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier("a:b")))
    early = await refusal()
    await client.initialize_session(types.InitializeParams(client.capabilities))
    await client.shutdown_async(None)
    late = await refusal()
    client.exit(None)
    await client.stop()
    assert (early, late) == (types.ErrorCodes.ServerNotInitialized, types.ErrorCodes.InvalidRequest)
    assert client.messages == []
