"""Hoyle text inside strings is placed where it was written."""

import pytest

from tests.codex.helpers import errors, marked

HEAD = "consts:\n  speed: 2\n  it: "


@pytest.mark.parametrize(
    "scalar",
    [
        "1 + sped * 2",
        "'1 + sped'",
        '"1 + sped"',
        "&name 1 + sped",
        r'''"(1 if \"a\u00e9\" == \"\\\\\" else\t2) + sped"''',
        """'(1 if "it''s" == "" else 2) + sped'""",
        "1 +\n    2 +\n\n      sped",
        '"1 + \\\n    2 + sped"',
        "|  # a note\n    (1 +\n      2 + sped)\n",
        ">-\n    1 +\n    2 + sped\n",
        '\'(1 if "火𠮷" == "" else 2) + sped\'',
    ],
)
def test_an_unknown_name_is_marked_inside_the_string(scalar):
    (error,) = errors(HEAD + scalar)
    assert (marked(HEAD + scalar, error), error.fix) == ("sped", "speed")


@pytest.mark.parametrize(
    ("text", "span"),
    [
        (HEAD + '"1 + * 2"', "*"),
        ("statuses:\n  s:\n    stacking: stack mny\n", "mny"),
        ("skills:\n  s:\n    kind: instant\n    gain: '1 on hti'\n", "hti"),
        ("traits:\n  t:\n    hoyle: |\n      prop p = 1\n\n      p += q per tick\n", "q"),
        ("records:\n  r: {a: '[nubmer]'}\n", "nubmer"),
    ],
)
def test_other_kinds_of_text(text, span):
    (error,) = errors(text)
    assert marked(text, error) == span
