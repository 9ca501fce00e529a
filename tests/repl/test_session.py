"""Statements, declarations, mistakes, undo, saves and reload."""

import random
from pathlib import Path

import pytest

from hoyle import limits
from hoyle.session.live import LiveWorld, PromptRecorder


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("farm.noise", "5"),
        ("0.1 + 0.2; 90min", "0.3\n1h 30min"),
        ("none", "none"),
        ("m.water is turning", "true"),
        ("farm.ground", "[mill #2, sack #3]"),
        ("#3.kind", "rye"),
        ('"#3" # 3', '"#3"'),
        ("m.borrow(5)", "5"),
        ("try m.borrow(51)", "0s │ refused  too_much\ntoo_much"),
        ("var n = 1\nrepeat 3 { n *= 2 }\nn", "8"),
        ("let n = 1\nlet n = n + 1\nn", "2"),
        ("let why = 3\nwhy + 1\nwhy", "4\n3"),
        ("measure left = 2h", "left = 2h"),
        ("[1,\n 2]", "[1, 2]"),
        ("# only a comment", ""),
        ('"\x1b[2J"', '"\\x1b[2J"'),
        ("become sack for m\nm.weight", "0s │ become  mill #2 → sack\n30"),
    ],
)
def test_inputs(say, typed, printed):
    assert say(typed) == printed


def test_what_happens_is_told(say):
    assert say("m.water = 90; wait 3h").splitlines() == [
        "0s │ stage   m.water: turning → racing",
        "   │ signal  creak from m",
        "2h 45min │ stage  m.water: racing → turning",
        "now 3h",
    ]


def test_much_is_told_in_brief(say):
    assert "26 more lines" in (printed := say("repeat 40 { spawn sack }"))
    assert len(printed.splitlines()) == 15
    assert len(say(":log").splitlines()) == 40


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("m.flour = 3; m.flowr = 4", "did you mean `flour`?"),
        ("m.flour = 3; let = ", "error[syntax]"),
        ("m.flour = random(1, 9); wait 2h; m.flour = 1 / m.debt", "division by zero"),
        ("let bag = spawn mill; expect bag.flour == 1", "the left side is 0"),
        ("wait until m.flour > 0 within 2d", "still false"),
        ("m.flour = 2; m.debt = 101", "an invariant of mill #2 fails"),
        ("destroy bag; m.borrow(99)", "refused with `too_much`"),
        ("after 1h { m.flour = 1 }; repeat 10_000_000 { m.flour += 1 }", "limit"),
        ("type cart { prop size = 1 }; spawn cart; expect false", "expected `false`"),
        ("type cart { prop size = nothing }", "`nothing`"),
        ("extend mill { invariant flour > 0 }", "an invariant"),
        ("const scoop = 1", ":set NAME = VALUE"),
        ("use injurys", "did you mean `injuries`?"),
        ("#9.weight", "no object #9"),
        (":set scop = 1", "did you mean `scoop`?"),
        (':set scoop = "a"', "scoop"),
        (":udno", "did you mean `undo`?"),
        (":undo 2", "write it as `:undo`"),
        (":show", "write it as `:show x`"),
        (":show 3", "an object is wanted"),
        (":show spawn sack", "changes the world"),
        (":load nothing.json", "there is no file"),
        (":load mill.hoyle", "not a Hoyle save"),
        (':load "a', "write it as"),
        (":save mill.hoyle", "is no save"),
        (":save mill.hoyle/x", "cannot write"),
        (":plot m.water", "no time has passed"),
        (":plot bag.kind for 1h", "no number"),
        ("history 3", "a prop is wanted"),
        ("why", "nothing has been refused"),
        ("why wait 1h", "explains one value"),
        ("why 1 / m.debt", "division by zero"),
        ("why m.grnd", "did you mean `grind`?"),
    ],
)
def test_a_mistake_changes_nothing(say, typed, cause):
    before, rules = say.saved(), say.session.rules
    assert cause in say(typed, wrong=True)
    assert (say.saved(), say.session.rules) == (before, rules)
    assert "no write" in say("history m.flour")
    assert "let bag = spawn sack" in say(":undo")


def test_an_input_past_the_limit(say):
    assert "limit" in say("1" * (limits.FILE_BYTES + 1), wrong=True)


@pytest.mark.parametrize(
    ("owner", "method"), [(PromptRecorder, "staged"), (LiveWorld, "save"), (LiveWorld, "errors")]
)
def test_ctrl_c_changes_nothing(say, monkeypatch, owner, method):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = say.saved()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, method, interrupt)
        say("let n = 1; m.flour = random(1, 9); wait 2d")
    assert say.saved() == before
    assert "`n`" in say("n", wrong=True)


def test_a_lone_refusal_is_an_answer(say):
    say("after 15min { destroy bag }")
    assert "refused with `interrupted`" in say("do m.grind with bag")
    assert say("now") == "1h"


def test_an_error_in_a_rule_lets_the_world_go_on(say):
    printed = say("do m.jam", wrong=True)
    assert "division by zero" in printed and "mill.hoyle:" in printed
    assert say("m.flour") == "1"
    assert say(":undo\nm.flour").endswith("\n0")


def test_undo_passes_over_what_changed_nothing(say):
    before = say.saved()
    say("wait 1h\nm.water\nm.flour = 0\nwhy m.water\nm.borrow(60)")
    assert say(":undo") == "took back `wait 1h`; now 0s"
    assert say.saved() == before
    say("type cart {}\n:undo\n:undo\n:undo\n:undo")
    assert "nothing to undo" in say(":undo", wrong=True)
    assert "cart" in say("spawn cart", wrong=True)


def test_detours_leave_no_trace(typist):
    chance = random.Random(6)
    moves = ["wait 45min", "m.water += random(0, 30)", "try do m.grind with bag", "bag.weight += 9"]
    moves += ["after 2h { m.flour += random(1, 5) }", "remember m.jobs(fine: chance(50%))"]
    straight, winding = typist("mill.hoyle"), typist("mill.hoyle")
    for each in (straight, winding):
        each("let farm = spawn yard; let m = spawn mill into farm; let bag = spawn sack")
    for turn in range(16):
        move = chance.choice(moves)
        straight(move)
        winding(f"{chance.choice(moves)}; expect false", wrong=True)
        winding(
            chance.choice(["wait 5h\n:undo", ":save w\n:load w", f"const c = {turn}", ":plot m.water for 1h"])
        )
        winding(move)
        look = "m.water; m.flour; m.jobs; bag.weight; now"
        assert winding(look) == straight(look)


def test_a_plot_has_each_change_at_its_time(typist):
    say = typist()
    cart = "type cart { prop size = 2; derived load = 4 if size < 5 else none; derived worth = 1 }"
    say(f"{cart}\nlet c = spawn cart\nwait 1h")
    say("c.size = 5; wait 1h; c.size = 6")
    say(cart.replace("worth = 1", "worth = 3") + "\nwait 1h")
    assert "c.size  2 → 6" in say(":plot c.size")
    assert "c.worth  1 → 3" in say(":plot c.worth")
    assert "c.load is 4 whenever it is not none" in say(":plot c.load")
    assert say("measure full = c.size > 5") == "full = true"


def test_a_declaration_typed_again_replaces(say):
    say("type cart { prop size = 2; prop wheels = 4 }\nlet c = spawn cart\nc.size = 7")
    printed = say("type cart { prop size = 3; prop paint = 5 }")
    assert "replaces <prompt>:4" in printed and "the prop `wheels` of `cart`" in printed
    assert say("c.size; c.paint") == "7\n5"


def test_members_of_extensions_and_handlers_replace(say):
    say("extend mill { derived a = 1; derived b = 2 }\nextend mill { derived a = 3 }")
    assert say("m.a; m.b") == "3\n2"
    say("event bell\non bell { first(instances(mill)).flour += 1 }")
    say("on bell { first(instances(mill)).flour += 5 }")
    assert say("emit bell\nm.flour").endswith("\n5")


def test_a_typed_scenario_is_run(say):
    assert say('scenario "a" { expect scoop == 20 }') == "passed  a"
    assert "the left side is 20" in say('scenario "a" { expect scoop == 1 }', wrong=True)


def test_starting_empty_and_changing_the_clock(typist):
    say = typist()
    say("wait 7s\nafter 1h { signal rang }")
    assert say("use injuries") == "a tick is now 15min"
    say("let ann = spawn person\nlet cut = spawn bite into ann")
    assert "1h 15min │ signal  rang" in say("wait 2h")
    assert say("cut.severity") == "352"


def test_declaring_does_not_read_edits(say, edit):
    edit("scoop = 20", "scoop = oops")
    assert say("const twice = 2 * scoop\ntwice") == "40"


def test_set(say):
    say(":set scoop = 31")
    assert "too_light" in say("do m.grind with bag")
    assert say(":undo\nscoop").endswith("\n20")


def test_reload_keeps_the_world(say, edit):
    say("bag.weight = 30\nwait 1h\n:undo")
    say("m.flour = 9\nlet g = grain.oats\nevery 1h { m.flour += 1 }\nwait 30min")
    edit("prop debt = 0", "prop debt = 0\n  prop age = 3")
    edit("weight = 30 in 0..50", "weight = 3 in 0..25")
    edit("rye, oats", "rye")
    printed = say(":reload")
    assert "`weight` of sack #3 was 30, and is now 25" in printed and "`g` is now none" in printed
    assert say("wait 30min\nm.age; m.flour; m.water") == "now 1h\n3\n10\n46"
    assert say(":reload") == "no file has changed"


def test_reload_of_a_lost_type(say, edit):
    say("after 1h { bag.weight = 1 }\nlet both = [m, bag]")
    edit("sack", "bale")
    printed = say(":reload")
    assert "the type `sack`" in printed and "`bag` is now none" in printed
    assert say("bag; both") == "none\n[mill #2, none]"
    say("wait 2h")


def test_reload_with_errors_keeps_the_old_rules(say, edit):
    edit("flour += 15", "flower += 99")
    printed = say(":reload", wrong=True)
    assert "flower += 99" in printed and "the old rules are still running" in printed
    assert say("do m.grind with bag\nm.flour").endswith("\n15")


def test_a_declaration_can_move_into_a_file(say, edit):
    say("type cart { prop size = 2 }\nlet c = spawn cart")
    edit("type yard", "type cart { prop size = 3; prop more = 1 }\ntype yard")
    assert "typed at <prompt>:4" in say(":reload")
    assert say("c.size; c.more") == "3\n1"


def test_locals_come_back_in_another_session(say, typist):
    say("var span = 90min; let spans = [rye: [1h]]; let job = load(kind: oats, takes: 2s); let t = sack")
    say('wait 1h\n:save "my world.json"')
    other = typist("mill.hoyle")
    assert other(':load "my world.json"') == "loaded 3 objects at 1h, with bag, farm, job, m, spans, t, span"
    assert other.saved() == say.saved()
    assert (
        other("span += 1h\nspan; spans; job.takes; m.water; bag is t")
        == "2h 30min\n[rye: [1h]]\n2s\n46\ntrue"
    )
    assert "fixed" in other("t = mill", wrong=True)
    assert "came from a save" in other(":scenario", wrong=True)


def test_load_drops_only_when_told(say, typist):
    say("type cart {}\nlet c = spawn cart\nafter 1h { m.flour = 1 }\n:save w")
    other = typist("mill.hoyle")
    printed = other(":load w", wrong=True)
    assert (
        "the type `cart`" in printed and "after 1h { m.flour = 1 }" in printed and ":load w drop" in printed
    )
    assert other(":tree") == "the world is empty"
    assert "the type `cart`" in other(":load w drop")
    assert other("c; m") == "none\nmill #2"


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: b"\xff" + data, lambda data: b"[]"])
def test_a_damaged_save(say, damage):
    say(":save w")
    Path("w").write_bytes(damage(Path("w").read_bytes()))
    assert "error[bad-save]" in say(":load w", wrong=True)


def test_habits_from_other_prompts(say):
    assert say(":why farm.noise") == say("why farm.noise")
    assert say("?") == say(":help")
    assert "the command begins with a colon: `:tree`" in say("tree", wrong=True)
    assert "the command begins with a colon: `:plot`" in say("plot m.water", wrong=True)
    assert say("let tree = 3\ntree") == "3"
    say(":q")
    assert say.console.done


def test_an_empty_session_can_load_the_folder(typist):
    assert typist()('use "."\nscoop').endswith("20")
