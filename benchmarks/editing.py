"""Measures how soon an editor has diagnostics after an edit, beside a cold `hoyle check` of the same program.

Run `python benchmarks/editing.py [FOLDER…]` on idle cores. It talks to a real `hoyle lsp` and reads the wall
clock, so the server's pause and the protocol count. It exits with 1 if an edit takes over a third of a check.
"""

import argparse
import asyncio
import compileall
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from lsprotocol import types
from programs import write_codex, write_rules
from pygls.lsp.client import LanguageClient

import hoyle
from hoyle import bundle
from hoyle.ide.view import Edit, View, edited
from hoyle.program import load

LINES = 5_000
GOAL = 1 / 3
HOYLE = (sys.executable, "-m", "hoyle")
REST = 2  # Seconds for the server to collect its garbage, which would slow a check that ran beside it.


def battle_project(folder: Path) -> None:
    """The battle pack, and as many files of its scenarios as bring it to `LINES`."""
    scenarios = bundle.ROOT / "tests" / "packs" / "battle"
    (folder / "hoyle.toml").write_text('packs = ["battle"]\n')
    for file in sorted(scenarios.glob("*.hoyle"), key=lambda file: file.stem != "practice"):
        shutil.copy(file, folder)
        loaded = load(folder)
        if not loaded.ok:  # It builds on a file that is not there yet.
            (folder / file.name).unlink()
        elif sum(text.count("\n") for text in loaded.texts.values()) >= LINES:
            break


def own_programs(top: Path) -> list[Path]:
    folders = battle, rules, codex = [top / name for name in ("battle", "rules", "codex")]
    for folder in folders:
        folder.mkdir()
    battle_project(battle)
    write_rules(rules, LINES)
    write_codex(codex, LINES)
    return folders


def slips(view: View) -> Iterator[tuple[str, list[str]]]:
    """Files, from the middle size up, each with a use misspelt in a body and with a used type renamed."""
    files = sorted(view.loaded.named, key=lambda file: len(view.loaded.texts[file]))
    for file in files[len(files) // 2 :]:
        uses = [(place, found[0]) for place, found in view.references if place != found[0].place]
        props = [place for place, meant in uses if place.file == file and meant.kind == "prop"]
        kinds = [meant.place for _, meant in uses if meant.place.file == file and meant.kind == "type"]
        if props and kinds:
            places = props[len(props) // 2], kinds[0]
            yield file, [edited(view.loaded.texts[file], [Edit(p, view.written(p) + "x")]) for p in places]


class Editor:
    """One open file."""

    def __init__(self, file: Path) -> None:
        self.uri, self.version = file.as_uri(), 0
        self.client = LanguageClient("benchmark", "1")
        self.published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published.put_nowait(p))

    async def open(self, folder: Path, text: str) -> None:
        await self.client.start_io(*HOYLE, "lsp")
        start = types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri())
        await self.client.initialize_async(start)
        self.client.initialized(types.InitializedParams())
        document = types.TextDocumentItem(self.uri, "hoyle", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        await self.diagnostics()

    async def diagnostics(self) -> list[tuple[str, str]]:
        """Those that were sent, up to the open file's."""
        found: list[tuple[str, str]] = []
        while True:
            params = await self.published.get()
            found += [(params.uri, diagnostic.message) for diagnostic in params.diagnostics]
            if (params.uri, params.version) == (self.uri, self.version):
                return found

    async def type(self, text: str) -> float:
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.DidChangeTextDocumentParams(
            document, [types.TextDocumentContentChangeWholeDocument(text)]
        )
        start = time.perf_counter()
        self.client.text_document_did_change(change)
        found = await self.diagnostics()
        taken = time.perf_counter() - start
        assert found, "the slip went unreported"
        return taken

    async def close(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()


def cold_check(folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run([*HOYLE, "check", folder], check=True, capture_output=True)
    return time.perf_counter() - start


async def measure(folder: Path, rounds: int) -> float:
    """Prints a row, and gives the share of a check that the slower edit takes."""
    view = View(load(folder))
    file, texts = next(slips(view))
    editor, times = Editor(view.paths[file]), []
    await editor.open(folder, view.loaded.texts[file])
    for _ in range(rounds):
        edits = [await editor.type(text) for text in texts]
        await asyncio.sleep(REST)
        times.append((cold_check(folder), *edits))
    await editor.close()
    cold, *warm = map(median, zip(*times, strict=True))
    lines = sum(text.count("\n") for text in view.loaded.texts.values())
    shares = "".join(f"{taken * 1000:11.0f} ms {taken / cold:.2f}" for taken in warm)
    print(f"{folder.name:10}{lines:7,}{cold * 1000:10.0f} ms{shares}")
    return max(warm) / cold


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="programs to measure as well")
    parser.add_argument("--rounds", type=int, default=7)
    given = parser.parse_args()
    # As in an installed copy; compiling the source on each run would flatter the edits.
    compileall.compile_dir(Path(hoyle.__file__).parent, quiet=1)
    print(f"Medians of {given.rounds} rounds; each edit also as a share of a cold check.")
    print(f"{'program':10}{'lines':>7}{'cold check':>13}{'edit to a body':>19}{'to a declaration':>19}")
    with tempfile.TemporaryDirectory() as temporary:
        folders = [*own_programs(Path(temporary)), *given.folders]
        shares = [asyncio.run(measure(folder.resolve(), given.rounds)) for folder in folders]
    return int(max(shares) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
