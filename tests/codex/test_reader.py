"""YAML as people save it, and the limits on it."""

import unicodedata
from decimal import Decimal

import pytest
import yaml

from hoyle import limits
from hoyle.codex import lower, read
from hoyle.codex.reading.reader import read_items
from tests.codex.helpers import MILL, errors, marked, said

CLEAN = (MILL / "mill.yaml").read_text("utf-8")


def tree(text):
    document, mistakes = read(text, "a.yaml")
    modules, more = lower([document])
    assert mistakes + more == []
    return modules[0].declarations


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "  \n"),
        f"%YAML 1.2\n---\n{CLEAN}...\n",
        f"---\n{CLEAN}---\n",
        CLEAN.replace("# A mill", "# “A”\u3000mill"),
        CLEAN.replace("value: still", "'value': \"still\""),
    ],
    ids=["bom", "crlf", "cr", "no last newline", "spaces", "directive", "dashes", "comment", "quotes"],
)
def test_a_saved_file_means_what_the_clean_one_does(saved):
    assert tree(saved) == tree(CLEAN)


@pytest.mark.parametrize("code", ["0085", "2028", "2029"])
@pytest.mark.parametrize("line", ["a: one{}two", 'a: "on{}two"', "# note{}a: 1"])
def test_a_hidden_line_end_is_named(line, code):
    root, (mistake,), _ = read_items("b: 1\n" + line.format(chr(int(code, 16))), "a.yaml")
    assert (root, mistake.code, mistake.line, mistake.column) == (None, "character", 2, 7)
    assert f"U+{code}" in mistake.message
    assert read_items(f'a: "\\u{code}"', "a.yaml")[0].plain("a") == chr(int(code, 16))


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", "---\n", "object_defs:\ntraits:\n"])
def test_an_empty_file_declares_nothing(text):
    assert tree(text) == ()


def test_scalars_are_those_of_yaml_1_2():
    root, mistakes, _ = read_items(
        "[on, no, 0x1f, 0o17, 017, 0.1, 1e3, -.5, 1:30, ~, True, '1', !!str 2]", "a"
    )
    values = [item.value for item in root.value]
    assert not mistakes
    assert values == [
        "on",
        "no",
        31,
        15,
        17,
        Decimal("0.1"),
        1000,
        Decimal("-0.5"),
        "1:30",
        None,
        True,
        "1",
        "2",
    ]


def test_anchors_aliases_and_merges_mean_what_they_stand_for():
    short = """
anchors: [&whole {min: 0, max: 9}, &gauge {value: 1, range: *whole}]
object_defs: {a: {props: {p: *gauge, q: {<<: *gauge, value: 2}, r: {value: 3, <<: [*gauge]}}}}
"""
    props = ", ".join(f"{name}: {{value: {n}, range: {{min: 0, max: 9}}}}" for n, name in enumerate("pqr", 1))
    assert tree(short) == tree(f"object_defs: {{a: {{props: {{{props}}}}}}}")


def test_names_are_in_any_script_and_either_form_of_accent():
    text = "object_defs: {焚き火: {tags: [café], props: {燃料: {value: 1}}}}"
    assert tree(unicodedata.normalize("NFD", text)) == tree(text)


PROP = "object_defs:\n  a:\n    props:\n"


@pytest.mark.parametrize(
    ("text", "code", "line", "span", "words"),
    [
        (PROP + "      p: {value: 1}\n      p: {value: 2}\n", "repeated-key", 5, "p", "repeated"),
        (PROP + "\tp: {value: 1}\n", "tab-indentation", 4, "\t", "tab"),
        (PROP + "      p:\n        value: 1\n    \tunit: g\n", "tab-indentation", 6, "\t", "tab"),
        (PROP + "      p: {value: 0,5}\n", "decimal-comma", 4, "0,5", "`0.5`"),
        (PROP + "      p:\n        value: -0,5\n", "decimal-comma", 5, "-0,5", "`-0.5`"),
        (PROP + "      p: {value: 1,000, unit: g}\n", "decimal-comma", 4, "1,000", "thousands"),
        (PROP + "      p:\u3000{value: 1}\n", "character", 4, "\u3000", "full-width space"),
        (PROP + "\u3000\u3000p: {value: 1}\n", "character", 4, "\u3000", "full-width space"),
        (PROP + "      p: {value:\u30001}\n", "character", 4, "\u3000", "full-width space"),
        (PROP + "      p: {value: “wet”}\n", "character", 4, "“", "curly quote"),
        (PROP + "      p：{value: 1}\n", "character", 4, "：", "full-width colon"),
        (PROP + "      p: {value: 1\n      q: {value: 2}\n", "yaml-syntax", 4, "{", "not closed"),
        (PROP + "      p: {value: 'wet}\n\n", "yaml-syntax", 4, "'", "quote is not closed"),
        (PROP + "      p: {value: \x07}\n", "yaml-syntax", 4, "\x07", "control character"),
        (PROP + "      p: *gauge\n", "yaml-syntax", 4, "gauge", "no anchor"),
        (PROP + "      p: {value: !big 1}\n", "yaml-syntax", 4, "!big 1", "tag"),
        (PROP + "      p: {value:1}\n", "unknown-key", 4, "value:1", "needs a space"),
        (PROP + "      p: {value: .inf}\n", "wrong-shape", 4, ".inf", "finite"),
        ("```yaml\ntraits: {}\n```\n", "yaml-syntax", 1, "`", "code fence"),
        ("traits: {a: {stackable: 'true'}}", "unknown-word", 1, "'true'", "without quotes"),
        ("traits: {a: {on_spawn: {destroy: ｓｅｌｆ}}}", "unknown-role", 1, "ｓｅｌｆ", "`self`?"),
        ("traits: !%ed%a0%80 x", "yaml-syntax", 1, "traits", "no character"),
        ("traits: {}\n---\ntraits: {}\n", "several-documents", 2, "---", "second YAML document"),
    ],
)
def test_a_slip_is_named_as_the_cause(text, code, line, span, words):
    (error,) = errors(text)
    assert (error.code, error.line, marked(text, error)) == (code, line, span)
    assert words in said(error)


def test_a_long_list_is_refused_where_it_passes_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "YAML_NODES", 10)
    (error,) = errors("anchors:\n" + "- x\n" * 100)
    assert (error.code, error.line) == ("limit", 10)


def test_prose_may_hold_any_character():
    assert errors("object_defs:\n  a:\n    doc: the miller’s\u3000“own”\n") == []


def test_a_file_that_is_not_yaml_causes_no_errors_in_others():
    broken = "traits:\n  warm: {props: {heat: {value: 1}\nobject_defs:\n  stove: {traits: [warm]}\n"
    rules = 'type oven: warm {}\nscenario "s" { let s = spawn stove; expect s.heat == 1 }'
    assert [(error.file, error.code) for error in errors(broken, rules)] == [("a.yaml", "yaml-syntax")]


BOMB = "anchors:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)
TOWER = "anchors:\n  a0: &a0 []\n" + "".join(f"  a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 200))
SQUARE = "traits: {t: {tags: [v]}}\nobject_defs:\n" + "".join(
    f"  v{n}: {{traits: [t]}}\n  a{n}: {{variation_axes: {{x: {{of: {{tag: v}}}}}}}}\n" for n in range(200)
)


@pytest.mark.parametrize(
    ("text", "which"),
    [
        ("anchors: " + "[" * 100_000, "nesting"),
        ("anchors:\n" + "- " * 100_000, "nesting"),
        (TOWER, "nesting"),
        (BOMB, "aliases expanded"),
        (SQUARE, "variants"),
        ("anchors: &a [*a]", "alias expansion"),
        ("consts: {a: " + "9" * 10_000 + "}", "size"),
        ("consts: {a: 1e999999999999999999999}", "size"),
        (f"consts: {{a: {limits.NUMBER + 1}}}", "size"),
    ],
    ids=[
        "flow",
        "block",
        "aliased depth",
        "bomb",
        "variants",
        "recursion",
        "digits",
        "exponent",
        "just past",
    ],
)
def test_input_past_a_limit_is_refused(text, which):
    (error,) = errors(text)
    assert "limit" in error.message
    assert which in error.message


def test_a_core_tag_decides_what_a_scalar_is():
    root, mistakes, _ = read_items("[!!int '5', !!float 1.5, !!bool \"true\", !!null '', ! 3, !!seq []]", "a")
    assert mistakes == []
    assert [item.value for item in root.value] == [5, Decimal("1.5"), True, None, "3", []]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: !!int five", "the tag `!!int` does not fit"),
        ("a: !!str [1]", "the tag `!!str` does not fit"),
        ("a: !!binary aGk=", "`!!binary` is a YAML tag"),
        ("a: !!python/object:os.system {}", "`!!python/object:os.system` is a YAML tag"),
        ("!big a: 1", "`!big` is a YAML tag"),
    ],
)
def test_no_tag_is_passed_over(text, words):
    (mistake,) = read_items(text, "a")[1]
    assert words in mistake.message


def test_an_alias_of_the_merge_sign_is_an_ordinary_key():
    root, mistakes, _ = read_items('{a: &sign "<<", *sign : 1}', "a")
    assert (list(root.value), mistakes) == (["a", "<<"], [])


def test_pyyaml_without_libyaml_reads_the_same(monkeypatch):
    broken = "a: [1,\nb: {"
    wanted = tree(CLEAN), read_items(broken, "a")[1][0].code
    monkeypatch.setattr("hoyle.codex.reading.reader._Loader", yaml.SafeLoader)
    assert (tree(CLEAN), read_items(broken, "a")[1][0].code) == wanted


@pytest.mark.parametrize(
    ("row", "number"),
    [
        ("[axe, 1,5]", "1,5"),
        ("[-12,5%, axe]", "-12,5%"),
        ("[axe, 2 * 1,5s]", "2 * 1,5s"),
        ("['axe', 1,200.5]", "1,200.5"),
        ("[[1,2], 1.200,5]", "1.200,5"),
        ("[axe, 1,200,500]", "1,200,500"),
        ("[1,000]", "1,000"),
        ("[\n  2,05\n  ]", "2,05"),
        ("{a: 1,000}", "1,000"),
    ],
)
def test_a_comma_in_a_number_is_named(row, number):
    (error,) = read_items(f"a: {row}", "a.yaml")[1]
    assert (error.code, error.message.split("`")[1]) == ("decimal-comma", number)


@pytest.mark.parametrize(
    "row",
    [
        "[1,5]",
        "[1,0,0.5]",
        "[[0,1], [1,2]]",
        "[1,2,3, 4,5,6]",
        "[1,0,\n  0,1]",
        "[a1,5, b]",
        "['1,000', '1','5']",
    ],
)
def test_a_tight_row_is_read_as_it_stands(row):
    root, mistakes, _ = read_items(f"a: {row}", "a.yaml")
    assert (root.json(), mistakes) == (yaml.safe_load(f"a: {row}"), [])


def test_a_blank_line_may_hold_tabs():
    assert read_items("a:\n  b: 1\n\t\n \t \n  c: |\n    x\n\t\n    y\n\t", "a.yaml")[0].json() == {
        "a": {"b": 1, "c": "x\n\ny\n"}
    }


@pytest.mark.parametrize("value", ["&基本 1", "*基本", "&café 1", "&a.b 1"])
def test_an_anchor_that_cannot_be_read_is_named(value):
    (error,) = read_items(f"a: 1\nb: {value}", "a.yaml")[1]
    assert error.line == 2 and "the name of an anchor" in error.message


@pytest.mark.parametrize("number", ["1e-12", "-0.0000000001", "1e-9999999999999999999999"])
def test_a_number_too_small_to_hold_is_refused(number):
    (error,) = errors(f"consts:\n  a: {number}")
    assert (error.line, error.column) == (2, 6) and "not 0" in error.message


@pytest.mark.parametrize(("written", "value"), [("1e12", 10**12), ("1.5E+3", 1500), (str(10**300), 10**300)])
def test_a_large_number_is_exact(passes, written, value):
    passes(f'scenario "s" {{ expect a == {value} }}', files={"a.yaml": f"consts: {{a: {written}}}"})
