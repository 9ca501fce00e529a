"""One YAML file, read and held to the schema."""

import re
from typing import NamedTuple

from hoyle.codex.reading.data import Item
from hoyle.codex.reading.reader import read_items
from hoyle.codex.reading.shape import Shape, codex_schema
from hoyle.diagnostics import Diagnostic, start_of
from hoyle.syntax.nodes import Use


class Document(NamedTuple):
    """`root` is what is sound in the file, and `lost` the names in what is not."""

    file: str
    pack: str | None
    root: Item
    uses: tuple[Use, ...]
    lost: frozenset[str]


def is_foreign(text: str) -> bool:
    """Whether it holds something, and no key of a codex at its top. It need not be valid YAML."""
    keys = codex_schema()["properties"]
    if re.search(rf"(?m)^(?:{'|'.join(keys)}):", text):
        return False
    root, mistakes, _ = read_items(text, "")
    return root is None or (
        (root.value is not None or bool(mistakes)) and not any(key in root for key in keys)
    )


def read(text: str, file: str, pack: str | None = None) -> tuple[Document, list[Diagnostic]]:
    root, diagnostics, lost = read_items(text, file)
    start = start_of(file)
    root = Item(None, start, start) if root is None else Shape(diagnostics, lost).file(root)
    uses = tuple(Use(use.value, not use.value.isidentifier(), place=use.place) for use in root.each("use"))
    return Document(file, pack, root, uses, frozenset(lost)), diagnostics
