"""The person at the prompt answers decisions."""

import pytest

from hoyle.repl.commands import SUMMARIES
from hoyle.session.completion import complete

RULES = """
## Worth {worth}.
type coin { prop worth = 1 }
type miser { slot purse accepts coin; prop paid = 0 }
## Which coin to part with.
decision pay(who: miser) from who.purse = first(options)
decision tip() from [10, 20] = 10
action dine(who: miser) -> number {
  signal served
  destroy pay(who)
  who.paid = tip()
  return who.paid
}
"""


@pytest.fixture
def say(typist, write):
    write({"inn.hoyle": RULES})
    say = typist("inn.hoyle")
    say("let ann = spawn miser\nlet penny = spawn coin into ann\nspawn coin into ann")
    return say


def test_options_are_numbered_and_each_thing_is_told_once(say):
    assert say("dine(ann)").splitlines()[:4] == [
        "0s │ signal  served",
        "pay(ann)  Which coin to part with.",
        "   1  penny (coin #2)  Worth 1.",
        "   2  coin #3          Worth 1.",
    ]
    assert say("2").splitlines()[:4] == [
        "0s │ decide  pay(ann) → coin #3",
        "   │ gone    coin #3",
        "tip()",
        "   1  10",
    ]
    assert say("answer tip with 20") == "0s │ decide  tip() → 20\n20"


def test_at_a_question_the_world_can_be_read_and_not_changed(say):
    before = say.saved()
    say("dine(ann)\n1")
    assert say("penny is gone") == "true"
    for text in ("ann.paid = 3", "const n = 1", ":save a.json", "3", "answer tip with 15"):
        assert "type 1 to 2" in say(text, wrong=True)
    assert say(":undo").startswith("took back `dine(ann)`")
    assert say.saved() == before


def test_an_answer_given_beforehand_comes_first_and_the_bot_can_do_the_rest(say):
    say("answer pay with ann.purse[1]\nann.paid = 1")
    assert "tip()" in say("dine(ann)")
    assert say(":bot") == "0s │ decide  tip() → 10, by bot\n10"
    assert say("ann.purse") == "[coin #2]"


def test_replies_are_written_into_a_scenario(say):
    say("dine(ann)\n1\n2")
    assert "  answer pay with penny\n  answer tip with 20\n  expect dine(ann) == 20\n" in say(":scenario")


def test_a_row_whose_name_no_rule_can_say_is_written_into_a_scenario(typist, write):
    rules = 'trait item {}\ntable items: [type item] from "a.csv" key name\ndecision buy() from items\n'
    write({"a.hoyle": rules, "a.csv": "name\nNone\n+1 Sword\n"})
    say = typist("a.hoyle")
    say("spawn (buy())\n1\nspawn (buy())\n2\ndestroy #2")
    written = say(":scenario")
    assert "answer buy with types(item)[1]\n" in written and "answer buy with types(item)[0]\n" in written
    assert "instances(item)[1]" in written


def test_after_answer_the_decisions_are_offered(say):
    assert [each.text for each in complete(say.session.live, "answer ", SUMMARIES)] == ["pay", "tip"]
