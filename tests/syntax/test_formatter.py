"""The one style, and that formatting keeps the tree and the comments and then changes nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle.syntax.formatter import format_text
from hoyle.syntax.parser import parse_source
from hoyle.syntax.tokens import END
from tests.syntax.helpers import EVERYTHING, clean, module


def formatted(text):
    return clean(format_text(text, "t.hoyle"))


def comments(text):
    return [comment.text.rstrip() for comment in parse_source("file", text, "t.hoyle")[1].comments.values()]


def test_a_file_in_style_stays_as_it_is():
    assert formatted(EVERYTHING) == EVERYTHING


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("\n \n", ""),
        ("const a=-1+f (b , c :[ 1 , ] ) [0] . d", "const a = -1 + f(b, c: [1])[0].d\n"),
        ("const a = 0 .. 1 tick -(b)", "const a = 0..1 tick - (b)\n"),
        ("type a:b,c{ }", "type a: b, c {}\n"),
        ("type a {\n\n}", "type a {}\n"),
        ("type a {prop b=1;bound;}", "type a { prop b = 1; bound }\n"),
        ("type a { prop b = 1; bound\n\t\tslot c }", "type a {\n  prop b = 1\n  bound\n  slot c\n}\n"),
        ("\n\nuse a; use b\n\n\n\nuse c\n\n", "use a\nuse b\n\nuse c\n"),
        ("type a {\n\n  bound\n\n\n  slot b\n\n}", "type a {\n  bound\n\n  slot b\n}\n"),
        ("type a {#one \n#two\n}#three\n\n\n #four", "type a {  #one\n  #two\n}  #three\n\n#four\n"),
        ("const a = [\n1, # x\n      f(\n2),\n  ]", "const a = [\n  1,  # x\n  f(\n    2),\n]\n"),
        ("on a when(b\nand c){\nexpect(d)\n}", "on a when (b\n  and c) {\n  expect (d)\n}\n"),
        ("\ufeffuse  a\r\nuse b\nuse c", "\ufeffuse a\r\nuse b\r\nuse c\r\n"),
    ],
)
def test_style(before, after):
    assert formatted(before) == after
    assert formatted(after) == after


def test_a_file_with_an_error_is_left_as_it_is():
    text, [error] = format_text("type  a { porp b=1 }", "t.hoyle")
    assert (text, error.code) == ("type  a { porp b=1 }", "syntax")


TOKENS = parse_source("file", EVERYTHING, "t.hoyle")[1].tokens
SPACES = [" ", "  ", "\t"]
BREAKS = ["\n", "\r\n", "\n\n\n", " # aside \n", "\n## Told.\n", "\n\n  #\n\n"]


def respaced(chance):
    """The sample's tokens, with any spacing, line breaks, semicolons and comments that are allowed."""
    parts, depth, last = [], 0, None
    for token in TOKENS:
        if token.kind == END:
            parts.append(chance.choice([*BREAKS, ";", ";\n", "\n;", *[""] * 9 * (token.text == "")]))
            continue
        if last and last.kind == "{":
            parts.append(chance.choice([*BREAKS, "", ";"]))
        elif depth and last.kind != "." and chance.random() < 0.2:
            parts.append(chance.choice(BREAKS))
        elif last and (last.text[-1].isalnum() or not last.touches(token) or chance.random() < 0.3):
            parts.append(chance.choice(SPACES))
        depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
        parts.append(token.text)
        last = token
    return "".join(parts)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_formatting_keeps_the_tree_and_the_comments_and_is_final(chance):
    text = respaced(chance)
    once = formatted(text)
    assert module(once) == module(text)
    assert comments(once) == comments(text)
    assert formatted(once) == once


def test_a_comma_in_a_number_is_not_spaced_into_two_items():
    text = "const prices = [1,000, 2,500]\n"
    formatted, [mistake] = format_text(text, "a.hoyle")
    assert (formatted, mistake.code) == (text, "decimal-comma")
