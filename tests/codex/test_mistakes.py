"""Load errors, each alone and on its line, and the findings about names."""

import pytest

from tests.codex.helpers import MILL, errors, findings, marked, said

RANGED = "value: 1, range: {min: 0, max: 9}"


def around(body):
    return f"""
property_tags: {{shown: }}
traits:
  t: {{actions: {{poke: {{}}}}, props: {{q: {{{RANGED}}}}}, slots: {{s: {{cell_count: 1}}}}}}
object_defs:
  b: {{tags: [thing]}}
  a: {{traits: [t], {body}}}
"""


def acting(keys):
    return f"actions: {{go: {{{keys}}}}}"


def asking(entry):
    return acting(f"conditions: [{entry}]")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("props: {p: {}}", "needs a `value`"),
        ("props: {p: {value: 1, on_min: {destroy: self}}}", "`on_min` needs a `range`"),
        ("props: {p: {value: 1, gauge: {min: bad, max: good}}}", "`gauge` needs a `range`"),
        ("props: {p: {value: wet, stages: [{name: wet, min: 1}]}}", "no `min`"),
        ("props: {p: {value: wte, stages: [{name: wet}]}}", "`wet`"),
        ("props: {p: {value: 1, tags: [shwon]}}", "`shown`"),
        ("props: {p: {value: {min: 2, max: 1}}}", "above `max`"),
        ("props: {p: 40}", "`{value: 40}`"),
        ("props: {p: {value: 0, stages: [{name: x}, {name: y}]}}", "needs a `min`"),
        (acting("spawn: b"), "`{object: b}`"),
        (acting("spawn: {object: b, into: ancestor}"), "it can be `same_slot`"),
        ("props: {p: {value: [1]}}", "not a list"),
        ("props: {q: {on_max: {add: {ancestor: {q: 1}}}}}", "`self` and `parent` only"),
        ("props: {q: {on_max: {spawn: {object: b, into: actor}}}}", "no role `actor`"),
        ("slots: {s: {cells: []}}", "beside `cell_count`"),
        ("slots: {r: {cell: {accept: {tag: thing, object: b}}}}", "exactly one"),
        ("slots: {r: {cell: {accept: {object: bb}}}}", "`b`"),
        ("combinations: {poke: {with: {tag: thing}}}", "an action and a combination"),
        ("actions: {go: {}}, combinations: {go: {with: {tag: thing}}}", "`go`"),
        ("combinations: {go: {}}", "needs `with`"),
        ("interactions: {go: {}}", "needs `trigger`"),
        (asking("{prop: q}"), "operator"),
        (asking("{}"), "operator"),
        (asking("{prop: q, slot: s, matches: {tag: thing}}"), "not both"),
        (asking("{slot: s}"), "needs `matches`"),
        (asking("{all: [], any: []}"), "only one"),
        (asking("{subject: world, prop: q, gt: 0}"), "`world`"),
        (asking("{subject: dragged, prop: q, gt: 0}"), "no role `dragged`"),
        (asking("{prop: q, lt: max}"), "`max` cannot be a value"),
        (asking("{subject: ancestor, in_slot: s}"), "`ancestor`"),
        (asking("{not: {prop: q, gt: 0, reason: why}}"), "outermost"),
        ("passives: [{conditions: [{subject: picked, prop: q, gt: 0}], add: {self: {q: 1}}}]", "no role"),
        (acting("add: {child: {q: 1}}"), "no role `child`"),
        (acting("destroy: ancestor"), "`ancestor`"),
        (acting("spawn: {object: b, count: 0}"), "whole number from 1"),
        (acting("spawn: {object: b, count: 1.5}"), "whole number from 1"),
        (acting("transfer: {from_prop: q, to_prop: q, amount: 1, to_amount: 0}"), "above 0"),
        (acting("move: {to: parent}"), "exactly one"),
        (acting("move: {subject: self, to: parent, to_object: b}"), "exactly one"),
        (acting("move: {subject: self, to_object: b}"), "singleton"),
        (acting("become: {subject: self}"), "needs an axis"),
        (acting("become: {hue: none}"), "axis `hue`"),
        (acting("pick: [{destroy: self}]"), "needs `weight`"),
        ("recipes: {r: {steps: []}}", "cannot be empty"),
        ("recipes: {r: {steps: [{requires: [], duration: 1}]}}", "cannot be empty"),
        ("recipes: {r: {steps: [{requires: [{object: b}], duration: 1}]}}", "needs `consume`"),
        ("recipes: {r: {steps: [{requires: [{object: b, consume: true}], duration: 0}]}}", "above 0"),
    ],
)
def test_a_load_error_is_reported_once_on_its_line(body, words):
    (error,) = errors(around(body))
    assert error.line == 7
    assert words in said(error)


@pytest.mark.parametrize(
    ("text", "other", "words"),
    [
        ("object_defs: {a: {}}", "object_defs: {a: {}}", "twice"),
        ("traits: {a: {}}", "traits: {a: {}}", "twice"),
        ("traits: {warm: {}}", "object_defs: {a: {traits: [wram]}}", "`warm`"),
        ("traits: {t: {props: {p: {}}}}", "object_defs: {a: {traits: [t]}}", "`p`"),
        ("traits: {t: {slots: {s: {}}}, u: {slots: {s: {}}}}", "object_defs: {a: {traits: [t, u]}}", "`s`"),
        (
            "traits: {t: {slots: {s: {}}}, u: {slots: {s: {}}}}",
            "object_defs: {a: {traits: [t, u], slots: {s: {}}}}",
            "`s`",
        ),
        (
            "object_defs: {a: {variation_axes: {x: {of: {object: v}}}}}",
            "object_defs: {v: {tags: [t]}}",
            "only",
        ),
    ],
)
def test_a_mistake_between_files(text, other, words):
    (error,) = errors(text, b=other)
    assert error.file == "b.yaml"
    assert words in said(error)


def test_a_trait_and_a_type_may_share_a_name():
    assert errors("traits: {a: {tags: [a], props: {a: {value: 1}}}}\nobject_defs: {a: {traits: [a]}}") == []


def test_the_sample_has_no_findings():
    assert findings((MILL / "mill.yaml").read_text("utf-8"), (MILL / "mill.hoyle").read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("right", "wrong", "severity"),
    [
        ("prop: damp", "prop: dmap", "warning"),
        ("tag: timber}, max", "tag: timbre}, max", "warning"),
        ("to_slot: floor", "to_slot: flor", "warning"),
        ("visible_slots: [arms]", "visible_slots: [arsm]", "warning"),
        ("in_stage: hale", "in_stage: hael", "error"),
        ("in: [gusty]", "in: [gutsy]", "error"),
        ("object: peg, count: 2}", "object: pge, count: 2}", "error"),
        ("load: flour", "laod: flour", "error"),
        ("load: flour", "load: fluor", "error"),
        ("load: none", "load: noen", "error"),
    ],
)
def test_an_undeclared_name_is_one_finding_with_its_near_miss(right, wrong, severity):
    text = (MILL / "mill.yaml").read_text("utf-8").replace(right, wrong, 1)
    (finding,) = [d for d in findings(text) if d.code != "lonely-name"]
    assert finding.severity == severity
    assert wrong.replace(marked(text, finding), finding.fix) == right


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("art_by_stage: q, props: {p: {value: 0, stages: [{name: low, art: dim}]}}", "never shown"),
        (
            "props: {q: {stages: [{name: a, alert: danger}, {name: b, min: 2},"
            " {name: c, min: 5, alert: watch}]}}",
            "both",
        ),
        (
            "props: {q: {gauge: {min: good, max: bad},"
            " stages: [{name: a, alert: danger}, {name: b, min: 2}]}}",
            "gauge",
        ),
        ("combinations: {go: {with: {tag: thing}, allow_multiple: true}}", "exactly one `transfer`"),
    ],
)
def test_odd_metadata_is_a_warning(body, words):
    (finding,) = [d for d in findings(around(body)) if d.code == "odd-metadata"]
    assert (finding.severity, finding.line) == ("warning", 7)
    assert words in finding.message
