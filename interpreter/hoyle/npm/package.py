"""The files of the package, and writing them where they replace nothing but an earlier build."""

import json
import re
from base64 import b64encode
from inspect import Parameter
from pathlib import Path

from hoyle.npm.archive import archive
from hoyle.npm.typescript import declarations
from hoyle.output.files import write_file
from hoyle.program import Loaded, WrongCall
from hoyle.program.files import real
from hoyle.serve.session import OWN, members
from hoyle.serve.signatures import signature_of

PYODIDE = "314.0.8"  # Just the one that saves are compared on.

_SAME_FOR_ALL = Path(__file__).with_name("index.d.ts"), Path(__file__).with_name("static") / "index.js"
_MARK = "Written by `hoyle build --web`, which replaces it."


def write(loaded: Loaded, folder: Path) -> None:
    """Raises `WrongCall`, before it writes anything, if a file of the author's is in the way."""
    manifest = {
        "name": re.sub(r"[^a-z0-9]+", "-", real(folder).name.lower()).strip("-") or "rules",
        "description": _MARK,
        "version": "0.0.0",
        "private": True,
        "type": "module",
        "exports": {"types": "./index.d.ts", "default": "./index.js"},
        "dependencies": {"pyodide": PYODIDE},
    }
    data = {"archive": b64encode(archive(loaded)).decode(), "methods": _methods()}
    code = {path.name: path.read_text("utf-8") for path in _SAME_FOR_ALL} | {
        "data.js": "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in data.items()),
        "names.d.ts": declarations(loaded.program),
    }
    files = {folder / name: f"// {_MARK}\n{text}" for name, text in code.items()}
    files[folder / "package.json"] = json.dumps(manifest, indent=2) + "\n"
    for path in files:
        if path.is_symlink() or (path.exists() and not _is_built(path, manifest)):
            advice = "give the package a folder of its own"
            raise WrongCall(f"`{path}` is not as a build left it, so nothing was written", advice)
    for path, text in files.items():
        write_file(path, text)


def _is_built(path: Path, manifest: dict[str, object]) -> bool:
    """npm edits a package.json, so one with more in it than a build puts there is the author's."""
    if not path.is_file() or _MARK.encode() not in (content := path.read_bytes())[:300]:
        return False
    return path.suffix != ".json" or content.count(b'":') == json.dumps(manifest).count('":')


def _methods() -> dict[str, object]:
    """How the client names a call's arguments. An attribute has None."""

    def described(method: str, member: object) -> object:
        if not callable(member):
            return None
        signature = signature_of(member)
        declared = {name: p for name, p in signature.declared.items() if name != method.partition(".")[0]}
        return {
            "positional": [name for name in signature.positional if name in declared],
            "required": sum(p.default is Parameter.empty for p in declared.values()),
            "named": [name for name, p in declared.items() if p.kind != p.POSITIONAL_ONLY],
            "open": signature.takes_any_name,
        }

    return {method: described(method, member) for method, member in (members() | OWN).items()}
