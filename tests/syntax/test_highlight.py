"""Both highlighters know just the keywords that the grammar has."""

import json
import re
from pathlib import Path

import pytest
from pygments import token as style
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from hoyle.syntax.highlight import ROLES, HoyleLexer
from hoyle.syntax.parser import parse_source
from hoyle.syntax.tables import tables
from tests.syntax.helpers import EVERYTHING

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
KEYWORDS = [token for token in parse_source("file", EVERYTHING, "t.hoyle")[1].tokens if token.is_keyword]


def styled(text, wanted):
    return [piece for _, kind, piece in HoyleLexer().get_tokens_unprocessed(text) if kind in wanted]


def test_the_sample_uses_every_keyword():
    assert {token.text for token in KEYWORDS} == tables().keywords


def test_the_lexer_takes_for_keywords_just_what_the_parser_does():
    assert styled(EVERYTHING, style.Keyword) == [token.text for token in KEYWORDS if token.text != "self"]
    assert styled(EVERYTHING, style.Error) == []


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("prop type = cost + duration", ["prop"]),
        ("duration = 2s; wait.x += 1", []),
        ("f(for: a.if, not: 1 tick)", ["tick"]),
        ('"if" # if', []),
    ],
)
def test_a_keyword_used_as_a_name_is_coloured_as_one(text, keywords):
    assert styled(text, style.Keyword) == keywords


def test_no_text_is_lost_however_broken():
    text = EVERYTHING + ')]} "open\n$ 体力\u3000“x” \\'
    assert "".join(styled(text, style.Token)) == text


def test_pygments_finds_the_lexer():
    assert type(get_lexer_by_name("hoyle")) is type(get_lexer_for_filename("a.hoyle")) is HoyleLexer


def test_the_textmate_grammar_has_the_same_words():
    patterns = json.loads((EXTENSION / "syntaxes" / "hoyle.tmLanguage.json").read_text("utf-8"))["patterns"]
    expressions = " ".join(pattern.get("match", "") for pattern in patterns).replace("ticks?", "ticks")
    words = set(re.findall(r"[a-z][a-z_]+", re.sub(r"\\p\{\w+\}|\\.", " ", expressions)))
    assert words - {"ms", "min"} == tables().keywords | ROLES


def test_the_extension_names_files_that_exist():
    given = json.loads((EXTENSION / "package.json").read_text("utf-8"))["contributes"]
    assert (EXTENSION / given["grammars"][0]["path"]).is_file()
    assert json.loads((EXTENSION / given["languages"][0]["configuration"]).read_text("utf-8"))["brackets"]
