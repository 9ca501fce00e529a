"""`why`, `history`, the views and the plots. None of them changes the world."""

import pytest


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("why farm.noise", ["noise of yard #1 is 5", "+4  mill #2, stage turning", "racing starts at 80"]),
        ("why #2.water > 60", ["`#2.water > 60` is false", "water of mill #2 is 50"]),
        ("why do m.grind with light by bag", ["refused with `too_light`", "instrument.weight is 5"]),
        ("why m.grind with bag", ["can be done, and takes 1h"]),
        (
            "why m.grind",
            ["with sack #3, `grind` on mill #2 can be", "with sack #4, `grind` on mill #2 is ref"],
        ),
        ("why do m.grind with farm", ["wrong_instrument"]),
        ("why put bag into m.hopper", ["can be done, and takes 30min"]),
        ("why put farm into m.hopper", ["inside_itself"]),
        ("why m.borrow(70)", ["too_much", "sum is 70"]),
        ("why m.borrow(7)", ["`m.borrow(7)` can be done"]),
        ("why wind", ["not ready: 0 of 8 points"]),
        ("why activate wind", ["not ready: 0 of 8 points"]),
        ("why m.worn", ["1 of 4 jobs, 100% match"]),
        ("why m has worn", ["1 of 4 jobs"]),
        ("why worn", ["mill #2 does not have worn"]),
        ("history m.flour", ["1 write", "2  at 0s, from 0", "<prompt>:7"]),
        (":tree m", ["m (mill #2)"]),
        (":show m", ["50  ██████████··········  0..100  turning", "hopper  empty", "records kept"]),
        (":show farm", ["noise  5  stored 1", "ground  m (mill #2), bag (sack #3)"]),
        (":can m by #3", ["yes  do m.grind with bag by bag", "no   do m.grind with light by bag  too_light"]),
        (":can", ["yes  put bag into m.hopper", "no   activate wind", "0 of 8 points"]),
        (":can bag", ["has no interaction or skill"]),
        (":plot m.water, m.flour for 1d", ["m.water  50 → 0", "turning ≥ 10", "m.flour is 2 all the time"]),
        (":help", [":reload", "history x.p"]),
        ("help", [":reload"]),
    ],
)
def test_questions(say, typed, parts):
    say("let light = spawn sack(weight: 5)\nlet wind = spawn gust into farm\nremember m.jobs(fine: true)")
    say("m.flour = 2")
    before = say.saved()
    printed = say(typed)
    assert [part for part in parts if part not in printed] == [], printed
    assert say.saved() == before
    assert "no write" in say("history m.debt")


@pytest.mark.parametrize("attempt", ["do m.grind with bag", "try do m.grind with bag"])
def test_bare_why_is_of_the_last_refusal_as_things_stood(say, attempt):
    say(f"bag.weight = 5\n{attempt}\nbag.weight = 40")
    assert "instrument.weight is 5" in say("why")


def test_why_of_a_prop_that_holds_a_skill(say):
    say("extend mill { prop knack: gust = none }\nm.knack = spawn gust into farm")
    assert "gust #4 is not ready: 0 of 8 points" in say("why m.knack")


def test_tree(say):
    say("status damp { stacking stack 3 }\nrepeat 2 { apply damp to bag for 2h }")
    say("m.water = 0; move bag into m; spawn sack into farm.shed")
    assert say(":tree").splitlines() == [
        "farm (yard #1)",
        "├─ ground: m (mill #2)  water is dry",
        "│  └─ hopper: bag (sack #3)",
        "│     └─ statuses: damp #4  2 stacks, 2h left",
        "└─ shed: sack #6  dormant",
    ]


def test_a_long_tree_is_cut(say):
    say("repeat 300 { spawn sack }")
    assert len(say(":tree").splitlines()) == 201


def test_a_plot_covers_the_session_without_what_was_undone(say):
    say("wait 5h\nm.water = 95\n:undo\nm.water = 70\nconst c = 1\nwait 5h")
    assert say(":plot m.water").startswith("m.water  50 → 50, lowest 30, highest 70\n")
