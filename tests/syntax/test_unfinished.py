import pytest

from hoyle.syntax.parser import parse
from hoyle.syntax.unfinished import ending_of, keywords_after

BODY, BLOCK = "type t {\n  prop = = (\n  on spawn { a() }\n  ", "action f() {\n  "


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (BODY + "modify a.b", "+= none"),
        (BODY + "transfer a", "from none to none per tick"),
        (BODY + "prop p = 1 in a", ".. none"),
        (BODY + "passive when max(1,\n  [a", "] ) {"),
        (BLOCK + "a.b", "+= none"),
        (BLOCK + "wait until a", "within none"),
        (BLOCK + "if a {\n  b()\n} else if c", "{"),
        (BLOCK + "let x = a if b", "else none"),
        (BLOCK + "destroy a", ""),
    ],
)
def test_the_ending_makes_the_line_parse(text, ending):
    assert " ".join(ending_of(text)) == ending
    whole = f"{text} {ending}".replace("  prop = = (\n", "")
    assert parse(whole + "}" * (whole.count("{") - whole.count("}")), "t")[1] == []


def test_keywords_are_those_that_the_grammar_takes_there():
    assert keywords_after(BODY + "a += 1 per ") == ["day", "hour", "minute", "second", "tick"]
    assert "let" in keywords_after(BLOCK)
    assert "let" not in keywords_after(BODY)
    assert keywords_after(BLOCK + "let 1 ") == []
