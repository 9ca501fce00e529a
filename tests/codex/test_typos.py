"""The benchmark that seeds typos."""

import random

from benchmarks import typos
from hoyle.diagnostics import edit_distance
from tests.codex.helpers import MILL, findings


def test_a_typo_is_one_edit():
    chance = random.Random(1)
    assert {edit_distance(word, typos.typo(word, chance), 3) for word in ("a", "to", "value") * 50} == {1}


def test_words_are_told_apart(load):
    codex = "object_defs:\n  pot:\n    doc: prose\n    props: {heat: {value: low}}  # a note\n"
    loaded = load('scenario "a title" { let p = spawn pot }', files={"a.yaml": codex})
    assert {token.word: token.kind for token in typos.tokens_of(loaded) if token.word != "pot"} == {
        **dict.fromkeys(("object_defs", "doc", "props", "heat", "value"), typos.KEYS),
        **dict.fromkeys(("low", "scenario", "let", "spawn"), typos.WORDS),
        "p": typos.COINED,
    }


def test_nearly_all_typos_in_the_sample_are_caught(load):
    tally = typos.measure(load(files={"a.yaml": (MILL / "mill.yaml").read_text("utf-8")}), count=30, seed=1)
    counted = tally[typos.KEYS] + tally[typos.WORDS]
    assert counted.total() > 20
    assert counted["caught"] >= 0.9 * counted.total()


def test_names_of_one_letter_are_no_slips_for_each_other():
    assert findings("object_defs: {spot: {props: {x: {value: 0}, y: {value: 0}}}}") == []
