"""Every word that is not reserved works wherever a name does."""

import re

import pytest

from hoyle.syntax import nodes as n
from hoyle.syntax.formatter import format_text
from hoyle.syntax.parser import parse, parse_statements
from hoyle.syntax.tables import tables
from hoyle.syntax.tokens import RESERVED
from tests.syntax.helpers import expression, member, module, statement

CONTEXTUAL = sorted(tables().keywords - RESERVED)

EVERY_POSITION = """\
use WORD
renamed WORD.WORD to WORD
table WORD: [a] from "a.ods" sheet "a" key WORD
const WORD = WORD
enum WORD { WORD, WORD }
enum e {
  WORD
}
extend WORD { WORD, WORD }
record WORD(WORD: number, WORD: [WORD.WORD] = WORD)
event WORD(WORD: number, var WORD: number) cancellable
formula WORD(WORD: number) = WORD(WORD) + WORD
action WORD(WORD: type WORD) {}
trait WORD: WORD, WORD.WORD {}
instant skill WORD: WORD {}
on WORD(WORD: WORD) priority WORD when WORD as WORD {}

status WORD {
  tags WORD, WORD
  WORD = WORD
  WORD += WORD per tick
  WORD.WORD -= WORD per tick
  prop WORD = WORD in WORD..WORD keeps ratio {
    stage WORD
    stage WORD from WORD alert WORD {}
  }
  derived WORD = WORD {}
  dormant slot WORD accepts WORD, WORD holds WORD put_in WORD
  slot WORD cells WORD of WORD capacity WORD of WORD placement WORD { cell accepts WORD holds WORD }
  passive WORD {}
  passive WORD when WORD { modify WORD += WORD; boost WORD by WORD }
  passive when WORD {}
  transfer WORD from WORD to WORD as WORD per tick
  for WORD in WORD where WORD {}
  when WORD {}
  every WORD {}
  invariant WORD
  interaction WORD with WORD takes WORD { require WORD else WORD }
  stacking strongest WORD
  gain WORD per second when WORD
  gain WORD on WORD when WORD
  trigger when WORD
  spend ammo on WORD
  memory WORD keeps WORD { WORD: number }
  memory WORD: WORD keeps WORD
  mutation WORD when WORD of WORD match WORD after WORD until WORD {}
}

scenario "s" {
  let WORD = WORD
  var WORD = -WORD * WORD[WORD] ?? WORD
  WORD = WORD if WORD else WORD
  WORD *= WORD
  WORD.WORD(WORD, WORD: WORD)
  if WORD {} else if not WORD {}
  for WORD in WORD where WORD {}
  repeat WORD { return WORD }
  pick { WORD => {} }
  spawn WORD(WORD: WORD) into WORD
  emit WORD(WORD: WORD)
  try WORD(WORD: WORD)
  try do WORD.WORD with WORD by WORD
  do WORD.WORD with WORD by WORD
  move WORD into WORD
  destroy WORD
  become WORD for WORD
  signal WORD
  apply WORD to WORD for WORD from WORD
  remove WORD from WORD
  grant WORD to WORD
  activate WORD
  remember WORD(WORD: WORD)
  wait WORD
  wait WORD + WORD
  wait until WORD within WORD
  expect WORD
  expect WORD == WORD within WORD
  expect WORD is WORD and WORD is not WORD or WORD is at least WORD
  expect WORD has WORD and WORD in [WORD, WORD] and WORD not in [WORD: WORD]
  expect count(WORD for WORD in WORD where WORD order by WORD desc, WORD take WORD) > WORD
  expect refused WORD {}
  measure WORD = WORD
  show WORD, WORD
}
"""
PLAIN = repr(module(EVERY_POSITION))


@pytest.mark.parametrize("word", CONTEXTUAL)
def test_a_keyword_is_a_name_in_every_position(word):
    text = EVERY_POSITION.replace("WORD", word)
    assert repr(module(text)) == PLAIN.replace("WORD", word)
    assert format_text(text, "t.hoyle") == (text, [])


def test_only_eight_words_are_reserved():
    assert {"true", "false", "none", "self", "not", "spawn", "emit", "try"} == RESERVED
    assert len(CONTEXTUAL) > 100


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_is_a_name_after_a_dot_and_as_a_label(word):
    name, label = n.Ident(word), n.Argument(n.Name("b"), n.Ident(word))
    assert expression(f"a.{word}({word}: b, {word}\n: b)") == n.Call(
        n.Member(n.Name("a"), name), (label, label)
    )


@pytest.mark.parametrize("word", sorted(RESERVED))
@pytest.mark.parametrize(
    "form", ["type W {}", "type t { prop W = 1 }", "action f(W: number) {}", "action f() { let W = 1 }"]
)
def test_a_reserved_word_is_refused_as_a_name(word, form):
    [error] = parse(form.replace("W", word), "t.hoyle")[1]
    assert error.message == f"`{word}` is a reserved word, so it cannot be a name"


@pytest.mark.parametrize("word", ["drop", "show", "move", "stop", "pick", "cost", "type"])
def test_an_action_named_like_a_keyword_can_be_called(word):
    assert statement(f"{word}(a)") == n.Evaluate(n.Call(n.Name(word), (n.Argument(n.Name("a")),)))


def test_a_keyword_that_opens_a_line_wins_where_both_readings_parse():
    assert statement("wait(a)") == statement("wait (a)") == n.Wait(n.Name("a"))
    assert statement("return -a") == n.Return(n.Unary("-", n.Name("a")))
    assert statement("show (a), b") == n.Show((n.Name("a"), n.Name("b")))


def test_none_and_spawn_where_they_are_names():
    assert member("stage none").name == n.Ident("none")
    assert expression("x is none") == n.Is(n.Name("x"), n.Nothing())
    assert member("on spawn {}").hearing.event == n.Ref(n.Ident("spawn"))
    assert member("on destroy {}").hearing.event == n.Ref(n.Ident("destroy"))


def test_a_line_may_hold_any_number_of_words_that_read_both_ways():
    assert len(expression(f"[{'x is at, ' * 500}]").items) == 500


def test_such_a_line_with_a_mistake_is_not_tried_every_way():
    fields = ", ".join(f"f{i}: type" for i in range(200))
    [error] = parse(f"record r({fields}) oops", "t.hoyle")[1]
    assert re.search("found `oops`", error.message)


def test_the_names_of_terminals_are_ordinary_names():
    assert not parse_statements("NAME = END + BROKEN + TIME + expr", "t.hoyle")[1]
