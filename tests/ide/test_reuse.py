"""Whatever an editor keeps from one check to the next, it finds what a check from nothing finds."""

import random
import re

import pytest

from hoyle.codex import embedded, scope
from hoyle.codex.members import props
from hoyle.ide.workspace import Workspace
from hoyle.program import Files, load_plan
from hoyle.program.plans import Plan
from hoyle.trees import walk
from tests.codex.helpers import MILL
from tests.ide.helpers import CAMP

WORD = re.compile(r"\w+")
STRINGS = """\
hoyle: "record pair(left: number, right: number = 2)"
traits:
  counting:
    hoyle: "prop tally = none"
    props: {span: {type: pair, value: {left: 1 + 1}}, held: {value: 0}}
object_defs:
  abacus: &abacus
    traits: [counting]
    actions:
      slide: {run: "var step = none; step = span.left; tally = step", destroy: {prop: held}}
  twin: *abacus
"""


def edited(text, chance):
    """With a word swapped, a line dropped or repeated, or all its lines moved down."""
    lines, words = text.split("\n"), list(WORD.finditer(text))
    at, old = chance.randrange(len(lines)), chance.choice(words)
    swapped = text[: old.start()] + chance.choice(words)[0] + text[old.end() :]
    others = [lines[:at] + lines[at + 1 :], lines[: at + 1] + lines[at:], ["", *lines]]
    return chance.choice([swapped] * 3 + ["\n".join(other) for other in others])


def outcome(loaded):
    """The diagnostics, and the trees, which no check may have changed."""
    places = [node.place for module in loaded.modules for node in walk(module)]
    return loaded.diagnostics, repr(loaded.modules), places


@pytest.mark.parametrize("folder", [CAMP, MILL], ids=["camp", "mill"])
def test_after_random_edits_the_findings_are_those_of_a_cold_check(folder, monkeypatch):
    chance, workspace = random.Random(1), Workspace([folder])
    texts = {path: path.read_text("utf-8") for path in sorted(folder.iterdir()) if path.suffix != ".toml"}
    texts[folder / "strings.yaml"] = STRINGS
    for path, text in {folder / "hoyle.toml": "", **texts}.items():
        workspace.edit(path, text)
    codes = set()
    for _ in range(12):
        path = chance.choice(list(texts))
        workspace.edit(path, edited(texts[path], chance))
        warm = workspace.view(folder / "hoyle.toml").loaded
        with monkeypatch.context() as forgetting:
            forgetting.setattr(scope, "parse_inside", embedded.parse_inside.__wrapped__)
            forgetting.setattr(props, "_holders_in", props._holders_in.__wrapped__)
            cold = load_plan(Plan((folder,), project=True), files=Files(workspace.buffers))
        assert outcome(warm) == outcome(cold)
        codes.update(found.code for found in cold.diagnostics)
    assert len(codes) > 2
