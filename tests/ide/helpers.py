"""A project in memory, with a cursor in it."""

import re
from pathlib import Path
from textwrap import dedent

from hoyle.ide.view import Point, edited
from hoyle.ide.workspace import Workspace
from hoyle.program import ParseCache

CAMP = Path(__file__).resolve().parent / "camp"
CURSOR = "‸"
_CACHE = ParseCache()


def opened(root=CAMP, **texts):
    """`camp_hoyle="…"` is an unsaved camp.hoyle. It gives the workspace, and the point at the cursor."""
    workspace, point = Workspace([root], _CACHE), None
    for name, text in texts.items():
        path, text = root / name.replace("_", "."), dedent(text)
        if CURSOR in text:
            lines = text.partition(CURSOR)[0].split("\n")
            point = Point(path, len(lines), len(lines[-1]) + 1)
        workspace.edit(path, text.replace(CURSOR, ""))
    return workspace, point


def at(name, marked):
    """The camp with one file open, and the cursor as in `marked`, which is a piece of that file."""
    text = (CAMP / name).read_text()
    assert marked.replace(CURSOR, "") in text
    return opened(**{name.replace(".", "_"): text.replace(marked.replace(CURSOR, ""), marked, 1)})


def apply(workspace, edits):
    for file in {edit.place.file for edit in edits}:
        own = [edit for edit in edits if edit.place.file == file]
        workspace.edit(Path(file), edited(workspace.text(Path(file)), own))


def brief(places):
    return [f"{Path(place.file).name}:{place.line}" for place in places]


def codes(workspace):
    return {path.name: [d.code for d in found] for path, found in workspace.diagnostics().items()}


def count_of(workspace, word):
    texts = (workspace.text(path) for path in sorted(CAMP.iterdir()))
    return sum(len(re.findall(rf"(?<![^\W_]){word}(?![^\W_])", text)) for text in texts)
