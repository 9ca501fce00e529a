import pytest

from hoyle.ide.fixes import fixes, formatting
from hoyle.ide.view import Edit
from tests.ide.helpers import CAMP, apply, codes, opened


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("camp.hoyle", "parent.warmth", "parent.wamrth"),
        ("camp.hoyle", "is cosy", "is cozy"),
        ("camp.hoyle", "modify mood", "modfy mood"),
        ("camp.hoyle", "accepts blanket", "accepts blanet"),
        ("camp.hoyle", "(target: who", "(traget: who"),
        ("camp.hoyle", "sky == rain", "sky === rain"),
        ("camp.hoyle", "type hiker: living {}", "type hiker: livng {}"),
        ("scenarios.hoyle", "refused too_cold", "refused to_cold"),
        ("things.yaml", "interactions:", "interactons:"),
        ("things.yaml", "in_stage: blazing", "in_stage: blazng"),
        ("things.yaml", "fuel > chill", "fuel > chil"),
        ("things.yaml", "{agent: {", "{agnet: {"),
        ("things.yaml", "stove.props.fuel.value", "stove.props.feul.value"),
        ("hoyle.toml", "chill", "chil"),
    ],
)
def test_a_fix_brings_back_the_text_that_was_meant(file, right, wrong):
    path, text = CAMP / file, (CAMP / file).read_text()
    line = text[: text.index(right)].count("\n") + 1
    workspace, _ = opened(**{file.replace(".", "_"): text.replace(right, wrong, 1)})
    (fix,) = fixes(workspace, path, line, line)
    assert fixes(workspace, path, line + 1, line + 9) == []
    apply(workspace, [Edit(fix.diagnostic.place, fix.text)])
    assert workspace.text(path) == text
    assert codes(workspace) == {}


def test_a_bare_word_in_an_extension_becomes_a_prop():
    workspace, _ = opened(more_hoyle="extend camper { thirst }")
    assert [fix.text for fix in fixes(workspace, CAMP / "more.hoyle", 1, 1)] == ["prop thirst = 0"]


def test_each_of_several_guesses_is_offered():
    workspace, _ = opened(
        more_yaml="object_defs:\n  a: {on_spawn: {conditions: [{prop: fuel, ltee: 1, te: 3}]}}"
    )
    found = fixes(workspace, CAMP / "more.yaml", 2, 2)
    assert [(fix.text, fix.is_likeliest) for fix in found] == [("lte", True), ("gte", False), ("lte", False)]


def test_formatting_touches_only_the_lines_that_change_and_keeps_line_ends():
    workspace, _ = opened()
    workspace.edit(CAMP / "more.hoyle", "const a=1\r\nconst b = 2\r\nconst c =  3")
    edits = formatting(workspace, CAMP / "more.hoyle")
    assert [(place[1:], text) for place, text in edits] == [
        ((1, 1, 2, 1), "const a = 1\r\n"),
        ((3, 1, 3, 13), "const c = 3\r\n"),
    ]


def test_formatting_leaves_yaml_and_broken_text_alone():
    workspace, _ = opened(more_hoyle="const a=1\nconst = ", more_yaml="consts:   {b:  1}")
    assert formatting(workspace, CAMP / "more.hoyle") == formatting(workspace, CAMP / "more.yaml") == []
