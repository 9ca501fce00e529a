"""YAML to the same tree as text gives: `read` takes one file, and `lower` all the files of a program."""

from hoyle.codex.lowering import lower
from hoyle.codex.reading.document import Document, read

__all__ = ["Document", "lower", "read"]
