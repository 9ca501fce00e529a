"""The schema, and that `hoyle check` holds files to it exactly as stock jsonschema does."""

import copy
import json
import random
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from hoyle import bundle
from hoyle.codex import read
from tests.codex.helpers import MILL, errors, marked, said
from tests.conftest import load_source

SCHEMA = json.loads((bundle.SCHEMAS / "codex.schema.json").read_text("utf-8"))
STOCK = Draft202012Validator(SCHEMA)
PAGE = (Path(__file__).parents[2] / "docs" / "codex.md").read_text("utf-8")
SAMPLES = [(MILL / "mill.yaml").read_text("utf-8"), *re.findall(r"```yaml codex\n(.*?)```", PAGE, re.DOTALL)]


def schemas(schema):
    """A schema and those within it, but for the rules on which keys go together."""
    yield schema
    inner = [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", ()),
    ]
    for part in (*inner, *(schema.get(key) for key in ("items", "additionalProperties", "propertyNames"))):
        if isinstance(part, dict):
            yield from schemas(part)


def test_the_schema_is_valid_closed_and_described():
    Draft202012Validator.check_schema(SCHEMA)
    for schema in schemas(SCHEMA):
        if "object" in schema.get("type", ()):
            assert schema["additionalProperties"] is False or "propertyNames" in schema
        assert all(key["description"] for key in schema.get("properties", {}).values())


def test_the_schema_uses_only_what_is_enforced():
    enforced = {
        "$ref",
        "type",
        "enum",
        "anyOf",
        "allOf",
        "properties",
        "additionalProperties",
        "propertyNames",
    }
    enforced |= {"required", "items", "minItems", "pattern", "minimum", "exclusiveMinimum"}
    used = {keyword for schema in schemas(SCHEMA) for keyword in schema}
    assert used - enforced == {"$schema", "$defs", "title", "description"}


def test_every_bundled_file_passes_under_stock_jsonschema():
    files = [path for root in (bundle.CODEX, bundle.ROOT / "examples") for path in root.rglob("*.y*ml")]
    for text in SAMPLES + [path.read_text("utf-8") for path in files]:
        STOCK.validate(yaml.safe_load(text))


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


def spoilt(count):
    """Single declarations from the samples, each with one or two random edits."""
    chance = random.Random(7)
    parts = [
        {section: {name: body}} if isinstance(entries, dict) else {section: entries}
        for sample in SAMPLES
        for section, entries in yaml.safe_load(sample).items()
        for name, body in (entries.items() if isinstance(entries, dict) else [("", None)])
    ]
    keys = sorted(
        {key for schema in schemas(SCHEMA) for key in schema.get("properties", ())} | {"a b", "odd"}
    )
    values = [None, True, 0, -1, 2.5, 3.0, "self", "child", "a.b", "a b", "", [], {}, ["a"], {"tag": "a"}]
    for _ in range(count):
        data = copy.deepcopy(chance.choice(parts))
        for _ in range(chance.randint(1, 2)):
            holder = chance.choice(list(containers(data)))
            places = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
            value = copy.deepcopy(
                chance.choice(chance.choice([values, list(containers(chance.choice(parts)))]))
            )
            if isinstance(holder, dict) and (not places or chance.random() < 0.4):
                holder[chance.choice(keys)] = value
            elif places and chance.random() < 0.5:
                del holder[chance.choice(places)]
            elif places:
                holder[chance.choice(places)] = value
        yield data


def test_check_agrees_with_stock_jsonschema():
    verdicts = []
    for data in spoilt(1_000):
        _, mistakes = read(json.dumps(data), "a.yaml")
        verdicts.append(STOCK.is_valid(data))
        assert (not mistakes) == verdicts[-1], (data, mistakes)
    assert 100 < sum(verdicts) < 900


def test_whatever_the_shape_every_finding_has_a_place():
    for data in spoilt(300):
        text = json.dumps(data, indent=1)
        for finding in load_source(files={"a.yaml": text}).diagnostics:
            assert finding.file == "a.yaml", (data, finding)
            assert "unreadable" not in finding.message, (data, finding)


@pytest.mark.parametrize(
    ("body", "span", "fix"),
    [
        ("{prosp: {p: {value: 1}}}", "prosp", "props"),
        ("{props: {p: {vaule: 1}}}", "vaule", "value"),
        ("{props: {p: {value: 1, range: {min: 0, mx: 1}, on_min: {destroy: self}}}}", "mx", "max"),
        ("{props: {p: {value: 1, stages: [{name: s, alert: dangr}]}}}", "dangr", "danger"),
        ("{slots: {s: {cell: {accept: {objet: a}}}}}", "objet", "object"),
        ("{props: {p: {value: 1}}, passives: [{add: {slef: {p: 1}}}]}", "slef", "self"),
        ("{actions: {go: {destroy: [self, 'actr']}}}", "actr", "actor"),
        ("{props: {p: {value: 1}}, actions: {go: {conditions: [{prop: p, gtee: 1}]}}}", "gtee", "gte"),
        ("{props: {p: {value: 1, stages: [{name: s}, {nam: t, min: 1}]}}}", "nam", "name"),
        ("{stackable: flase}", "flase", "false"),
    ],
)
def test_a_near_miss_is_one_error(body, span, fix):
    text = f"object_defs:\n  a: {body}\n"
    (error,) = errors(text)
    assert (error.line, marked(text, error), error.fix) == (2, span, fix)


@pytest.mark.parametrize(
    ("text", "key", "words"),
    [
        ("traits: {a: {slots: {s: {accepts: []}}}}", "accepts", "retired"),
        ("traits: {a: {slots: {s: {auto_placement: false}}}}", "auto_placement", "retired"),
        ("traits: {a: {recipes: {}}}", "recipes", "trait"),
        ("traits: {b: {}, a: {traits: [b]}}", "traits", "cannot use another"),
    ],
)
def test_a_key_that_is_left_out_on_purpose_is_refused_by_name(text, key, words):
    (error,) = errors(text)
    assert marked(text, error) == key
    assert f"`{key}`" in error.message
    assert words in said(error)


def test_near_misses_that_tie_are_all_named():
    (error,) = errors("traits: {t: {passives: [{conditions: [{prop: p, gtx: 1}]}]}}")
    assert error.help == "did you mean `gt` or `gte`?"


def test_what_has_a_mistake_is_still_declared_and_the_rest_is_checked():
    text = """
    object_defs:
      a:
        props: {p: 5}
        slots: [s]
      b: 3
      c: {traits: [nowhere]}
    """
    rules = 'scenario "s" { let x = spawn a(p: 1); spawn b into x.s; expect x.p == 1 }'
    assert [(error.file, error.line) for error in errors(text, rules)] == [
        ("a.yaml", n) for n in (4, 5, 6, 7)
    ]


@pytest.mark.parametrize("text", ['object_defs: {"a\\n": {}}', 'object_defs: {a: {tags: ["b\\n"]}}'])
def test_a_name_cannot_end_in_a_line_break(text):
    assert [d.code for d in errors(text)] == ["wrong-shape"]
