"""YAML to the same tree as text gives: `read` takes one file, and `lower` all the files of a program."""

from hoyle.codex.document import Document, read
from hoyle.codex.lowering import lower

__all__ = ["Document", "lower", "read"]
