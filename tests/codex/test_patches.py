"""Patches, and the ways in which one can fail."""

import pytest

from hoyle.codex import lower, read
from tests.codex.helpers import errors, marked, said

BASE = """
traits:
  t: {props: {q: {value: 1}}}
object_defs:
  a:
    traits: [t]
    tags: [%s]
    props: {%s}
    actions:
      go:
        pick: [%s]
"""
TAGS, PROPS = "old, worn", "p: {value: 1}"
FIRST, SECOND = "{weight: 1, destroy: [self, actor]}", "{weight: 1, signal: s}"
PICK = f"{FIRST}, {SECOND}"


def tree(*texts):
    modules, mistakes = lower([read(text, f"{n}.yaml")[0] for n, text in enumerate(texts)])
    assert mistakes == []
    return modules[0].declarations


@pytest.mark.parametrize(
    ("patches", "result"),
    [
        ("{add: a.props.r, value: {value: 2}}", (TAGS, PROPS + ", r: {value: 2}", PICK)),
        ("{append: a.tags, value: new}", (TAGS + ", new", PROPS, PICK)),
        ("{set: a.props.p.value, value: 5}", (TAGS, "p: {value: 5}", PICK)),
        ("{remove: a.props.p}", (TAGS, "", PICK)),
        ("{remove: a.tags, where: old}", ("worn", PROPS, PICK)),
        ("{remove: a.actions.go.pick, where: {destroy: [self, actor]}}", (TAGS, PROPS, SECOND)),
        (
            "{set: a.actions.go.pick, where: {signal: s}, value: {weight: 3}}",
            (TAGS, PROPS, FIRST + ", {weight: 3}"),
        ),
        (
            "{add: a.props.r, value: {}}, {add: a.props.r.value, value: 2}",
            (TAGS, PROPS + ", r: {value: 2}", PICK),
        ),
    ],
)
def test_a_patch_gives_what_could_have_been_written(patches, result):
    assert tree(BASE % (TAGS, PROPS, PICK), f"patch_object_defs: [{patches}]") == tree(BASE % result)


def test_a_patch_changes_neither_the_document_nor_what_shares_an_anchor():
    document, _ = read("object_defs: {a: &same {tags: [old]}, b: *same}", "a.yaml")
    mod, _ = read("patch_object_defs: [{append: a.tags, value: new}]", "b.yaml")
    for _ in range(2):
        a, b = lower([document, mod])[0][0].declarations
        assert [[name.text for name in made.body[0].names] for made in (a, b)] == [["old", "new"], ["old"]]


@pytest.mark.parametrize(
    ("patches", "span", "words"),
    [
        ("{remove: aa.props}", "aa", "`a`?"),
        ("{remove: a.prosp.p}", "prosp", "`props`?"),
        ("{set: a.actions.poke, value: {}}", "poke", "not its traits"),
        ("{add: a.props.p, value: {}}", "p", "already there"),
        ("{append: a.props, value: 1}", "props", "not a list"),
        ("{remove: a.tags.old}", "old", "not a map"),
        ("{set: a.props.p.value, value: 2}, {remove: a.props.p.value}", "value", "two patches"),
        ("{remove: a.actions.go.pick, where: {weight: 1}}", "where", "2 elements"),
        ("{remove: a.actions.go.pick, where: {weight: 2}}", "where", "no element"),
        ("{append: a.actions.go.pick, value: {wieght: 2}}", "wieght", "`weight`?"),
        ("{add: a.props.p.uint, value: g}", "uint", "`unit`?"),
        ("{remove: a.tags, value: 1}", "value", "takes no `value`"),
        ("{add: a.storage}", "add", "needs a `value`"),
    ],
)
def test_a_bad_patch_is_one_error_in_the_mod(patches, span, words):
    mod = f"patch_object_defs: [{patches}]"
    (error,) = errors(BASE % (TAGS, PROPS, PICK), mod=mod)
    assert (error.file, marked(mod, error)) == ("mod.yaml", span)
    assert words in said(error)
