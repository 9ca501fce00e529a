"""Quick fixes and formatting."""

import difflib
import re
from pathlib import Path
from typing import NamedTuple

from hoyle.diagnostics import Diagnostic, Place
from hoyle.ide.workspace import Workspace
from hoyle.program.files import is_hoyle
from hoyle.syntax.formatter import format_text
from hoyle.syntax.tokens import LINE_BREAK

_GUESS = "did you mean "  # What follows may be several names, of which the fix is the first.


class Fix(NamedTuple):
    """`text` in place of the diagnostic's span."""

    title: str
    diagnostic: Diagnostic
    text: str
    is_likeliest: bool


def fixes(workspace: Workspace, path: Path, first: int, last: int) -> list[Fix]:
    """For the mistakes on those lines."""
    found = []
    for mistake in workspace.diagnostics().get(path, ()):
        if mistake.fix is not None and mistake.line <= last and first <= mistake.place.end_line:
            guesses = re.findall("`(.+?)`", mistake.help) if mistake.help and _GUESS in mistake.help else []
            texts = guesses if guesses[:1] == [mistake.fix] else [mistake.fix]
            for text in texts:
                title = f"Change to `{text.strip()}`" if text.strip() else "Delete it"
                found.append(Fix(title, mistake, text, len(texts) == 1))
    return found


def formatting(workspace: Workspace, path: Path) -> list[tuple[Place, str]]:
    """The runs of lines that change, so that the cursor and marks elsewhere stay where they are."""
    if not is_hoyle(path):
        return []
    text = workspace.text(path)
    first_break = LINE_BREAK.search(workspace.buffers.get(path, ""))
    old, new = (re.findall(r".*\n|.+", some) for some in (text, format_text(text, str(path))[0]))
    edits = []
    for change, start, end, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            lines = "".join(new[first:last]).replace("\n", first_break[0] if first_break else "\n")
            is_open = end == len(old) and not text.endswith("\n")
            stop = (end, len(old[-1]) + 1) if is_open else (end + 1, 1)
            edits.append((Place(str(path), start + 1, 1, *stop), lines))
    return edits
