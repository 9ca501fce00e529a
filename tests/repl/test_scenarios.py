"""What is typed, written as a scenario that passes."""

from pathlib import Path

import pytest


def passes(cli, *arguments):
    reply = cli("test", *arguments, "--format", "json")
    return reply.status == 0 and [s["status"] for s in reply.json["scenarios"]] == ["passed"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("farm.noise", "expect farm.noise == 5"),
        ("1 / 3 * 2", "expect 1 / 3 * 2 == 0.66666666667"),
        ("wait 90min\nnow", "expect now == 90min"),
        ("1.5s - 1min", "== -58.5s"),
        ("m.flour > 1", "expect not (m.flour > 1)"),
        ("m.water is turning", "expect m.water is turning"),
        ("m.water.stage", "expect m.water.stage == turning"),
        ("1 if m.flour > 0 else 2", "expect (1 if m.flour > 0 else 2) == 2"),
        ("m.parent", "expect m.parent == farm"),
        ("farm.parent", "expect farm.parent == none"),
        ("farm.ground", "expect farm.ground == [m, bag]"),
        ("spawn sack into farm\nfarm.ground", "expect count(farm.ground) == 3"),
        ("spawn sack into m\nm.hopper[0]", "expect m.hopper[0] is sack"),
        ("[rye: load(kind: oats, takes: 1h)]", "== [rye: load(kind: oats, takes: 1h)]"),
        ("let rye = 1\nbag.kind", "expect bag.kind == grain.rye"),
        ('"a\\"b" + "\\n"', '== "a\\"b\\n"'),
        ("type_of(m)", "expect type_of(m) == mill"),
        ("m.borrow(5)\nm.debt", "expect m.borrow(5) == 5\n  expect m.debt == 5"),
        ("m.borrow(500)", "expect refused too_much { m.borrow(500) }"),
        ("try m.borrow(500)", "== too_much"),
        ("bag.weight = 1\ndo #2.grind with bag", "expect refused too_light { do _2.grind with bag }"),
        ("spawn sack into farm.shed\n#4.weight", "let _4 = farm.shed[0]\n  expect _4.weight == 30"),
        (
            "let m = m.water + 1\n[m for m in [m, (m)]]",
            "let m_2 = m.water + 1\n  expect ([m for m in [m_2, (m_2)]])",
        ),
        ("var n = 1\nlet n_2 = 5\nvar n = n\nn += n_2\nn", "n_3 += n_2\n  expect n_3 == 6"),
        ("random(1, 5) > 0", "expect random(1, 5) > 0"),
        ("## A cart.\ntype cart {}\ntype cart { prop a = 1 }; spawn cart", "type cart { prop a = 1 }"),
        ("for x in farm.ground {\nx.weight += 1\n}", "  for x in farm.ground {\n    x.weight += 1\n  }"),
    ],
)
def test_each_form(say, cli, typed, written):
    say(typed)
    say(":scenario checks/mine")
    assert written in Path("checks/mine.hoyle").read_text()
    assert passes(cli, "checks/mine.hoyle")


def test_mistakes_and_what_was_undone_are_left_out(say, cli):
    say("m.flour = 1; expect false", wrong=True)
    say("do m.jam", wrong=True)
    printed = say('wait 1h\nm.water\n:undo\nm.flour\n:scenario out.hoyle A "long" title')
    assert "`do m.jam` is left out: division by zero" in printed
    assert "`m.flour` gave 1, and now gives 0" in printed
    text = Path("out.hoyle").read_text()
    assert text.endswith("into farm\n  expect m.flour == 0\n}\n") and 'scenario "A long title"' in text
    assert passes(cli, "out.hoyle")


def test_it_follows_edited_rules(say, edit, cli):
    say("do m.grind with bag\nm.flour")
    edit("flour += 15", "flour += 16")
    assert "gave 15, and now gives 16" in say(":reload\n:scenario out")
    assert passes(cli, "out.hoyle")


def test_seed_and_settings_are_named(typist, cli):
    say = typist("mill.hoyle", settings={"scoop": "3"}, seed=5)
    printed = say("random(0, scoop)\n:scenario out")
    assert "`hoyle test out.hoyle --seed=5 --set=scoop=3` passes" in printed
    assert passes(cli, "out.hoyle", "--seed=5", "--set=scoop=3")


def test_packs_and_typed_uses(typist, write, cli):
    write({"more/extra.hoyle": "const extra = 4"})
    say = typist("injuries")
    say('use "more"\nlet ann = spawn person\nspawn bite into ann\nann.pain + extra\n:scenario deep/out')
    assert Path("deep/out.hoyle").read_text().startswith('use injuries\nuse "../more"\n')
    assert passes(cli, "deep/out.hoyle")


def test_written_into_its_own_project(typist, write, cli):
    write({"hoyle.toml": ""})
    say = typist(".")
    say("type cart { prop size = 2 }\nlet c = spawn cart\nc.size\n:scenario out\nc.size + 1\n:scenario out")
    say(":reload")
    assert say("c.size") == "2"
    assert passes(cli, ".")


def test_no_other_file_is_replaced(say):
    before = Path("mill.hoyle").read_text()
    assert "is there already" in say(":scenario mill", wrong=True)
    assert Path("mill.hoyle").read_text() == before


def test_a_scenario_that_was_edited_since_is_not_replaced(say):
    say("m.flour\n:scenario out")
    Path("out.hoyle").write_text(edited := Path("out.hoyle").read_text() + "# Mine.\n")
    assert "is there already" in say(":scenario out", wrong=True)
    assert Path("out.hoyle").read_text() == edited


@pytest.mark.parametrize("name", ["hoyle.toml", "new.YAML", "new.hoyle"])
def test_a_save_is_not_written_where_rules_are_read(say, name):
    assert "names a file of rules" in say(f":save {name}", wrong=True)
    assert not Path(name).exists()
