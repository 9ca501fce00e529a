"""What Pyodide is given: the stored program, and the source of the parts of Hoyle that run one."""

import ast
import gzip
import json
import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from hoyle.ir import storing
from hoyle.program import Loaded
from hoyle.program.files import real

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = ("api", "compile", "explain", "grid", "ir", "model", "output", "runtime", "serve")

# `why` lines up its columns with this library, whose tables are larger than all the rest.
_WCWIDTH = """from unicodedata import combining, east_asian_width
def width(text): return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)
"""


def archive(loaded: Loaded) -> bytes:
    """Gzipped JSON, from names of files to their texts. The same rules give the same bytes anywhere."""
    sources = [*_PACKAGE.glob("*.py"), *(p for name in _FOLDERS for p in (_PACKAGE / name).rglob("*.py"))]
    files = {p.relative_to(_PACKAGE.parent).as_posix(): _lean(p) for p in sources}
    files |= {"wcwidth.py": _WCWIDTH, "program.json": _stored(loaded)}
    return gzip.compress(json.dumps(files, sort_keys=True).encode(), mtime=0)


def _stored(loaded: Loaded) -> str:
    """Players get no scenarios, and no names of the folders that the rules were built in."""
    packs = {source.file: source.pack for source in loaded.snapshot.sources if source.pack}
    own = {file: real(file) for file in loaded.snapshot.contents() if file not in packs}
    top = os.path.commonpath([path.parent for path in own.values()] or [Path()])
    names = {file: path.relative_to(top).as_posix() for file, path in own.items()}
    names |= {file: f"{pack}/{Path(file).name}" for file, pack in packs.items()}
    docs = {(names.get(file, file), name): const for (file, name), const in loaded.program.doc_consts.items()}
    return storing.dumps(replace(loaded.program, scenarios=(), doc_consts=docs), names)


@cache
def _lean(path: Path) -> str:
    """Pyodide compiles this on every start, so what only a reader or a type checker needs is left out."""
    tree = ast.parse(path.read_text("utf-8"))
    served = path.parent.name in ("api", "serve")  # Their signatures are read as they run.
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as doc):
                doc.value = "."  # With none, a dataclass takes long to write its own.
            case ast.If(ast.Name("TYPE_CHECKING")):
                node.body = [ast.Pass()]
            case ast.FunctionDef():
                node.returns = None
            case ast.arg() if not served:
                node.annotation = None
            case ast.AnnAssign() if not re.search("ClassVar|InitVar|KW_ONLY", ast.unparse(node.annotation)):
                node.annotation = ast.Name("object")
    return ast.unparse(tree)
