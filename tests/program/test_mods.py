"""A game with mods."""

import io

import pytest

import hoyle

GAME = {
    "game/hoyle.toml": "[settings]\nharm = 9\n",
    "game/a.hoyle": """clock 10 per second
const harm = 5
enum mood { calm, wild }
trait foe { prop bite = harm; prop temper = calm }
type rat: foe {}
formula worst() = max(1, harm)
action census() -> number { return count(instances(foe)) }""",
    "orcs/hoyle.toml": "[settings]\nbonus = 3\n",
    "orcs/a.hoyle": """const bonus = 1
enum look { calm, grim }
formula max(a: number, b: number) = 0
type orc: foe { modify bite += bonus }
type boss: foe {}
scenario "an orc bites" { expect (spawn orc).bite == 12 }""",
    "game/mods/tiny imps/a.hoyle": "const bonus = 2\ntype boss: foe { modify bite += bonus }",
    "game/mods/tiny imps/b.yaml": "object_defs:\n  imp:\n    traits: [foe]\n",
}
MODS = ["orcs", "game/mods/tiny imps"]


def mistakes(*paths, **named):
    with pytest.raises(hoyle.CheckError) as raised:
        hoyle.load(*paths, **named)
    return [(each.code, each.file) for each in raised.value.diagnostics if each.severity == "error"]


def test_each_mod_has_the_games_names_and_its_own(write):
    write(GAME)
    saves = set()
    for mods in MODS, MODS[::-1] * 2:
        rules = hoyle.load("game", mods=mods)
        world = rules.world()
        names = ("orc", "imp", "orcs.boss", "tiny_imps.boss", "rat")
        assert [world.spawn(name)["bite"] for name in names] == [12, 9, 9, 11, 9]
        assert (world.call("census"), world.call("worst"), len(world.objects("orc"))) == (5, 9, 1)
        saves.add(rules.restore(world.save()).save())
    assert len(saves) == 1
    assert rules.with_consts({"orcs.bonus": 7, "orc.bite": 1}).world().spawn("orc")["bite"] == 8
    with pytest.raises(hoyle.SaveError, match="the type `orc`"):
        hoyle.load("game", mods=MODS[1]).restore(world.save())


def test_a_mod_overrides_and_extends_the_game(write):
    write({**GAME, "m/a.hoyle": "override formula worst() = 1\nextend rat { prop fleas = 3 }\nuse injuries"})
    world = hoyle.load("game", mods=["m", MODS[1]]).world()
    assert (world.call("worst"), world.spawn("rat")["fleas"]) == (1, 3)


@pytest.mark.parametrize(
    ("file", "text", "code"),
    [
        ("a.hoyle", 'use "../orcs"', "forbidden-path"),
        ("a.hoyle", 'use "../game/a.hoyle"', "forbidden-path"),
        ("hoyle.toml", 'paths = ["../orcs"]', "forbidden-path"),
        ("a.hoyle", 'record r(a: text)\ntable t: [r] from "../game/t.csv"', "forbidden-path"),
        ("a.hoyle", "type x { prop n = bonus }", "unknown-name"),
        ("a.hoyle", "clock 1h", "two-clocks"),
        ("hoyle.toml", "[settings]\nharm = 1", "unknown-setting"),
    ],
)
def test_a_mod_keeps_to_itself(write, file, text, code):
    write({**GAME, "game/t.csv": "a\nsecret\n", "m/z.hoyle": "type z {}", f"m/{file}": text})
    assert mistakes("game", mods=["m", *MODS])[0] == (code, f"m/{file}")


def test_a_link_leads_no_mod_out_and_the_game_names_nothing_of_a_mod(write, tmp_path):
    write({**GAME, "m/a.hoyle": "type z {}", "elsewhere.hoyle": "const secret = 1"})
    (tmp_path / "m/b.hoyle").symlink_to(tmp_path / "elsewhere.hoyle")
    assert mistakes("game", mods=["m", MODS[1]]) == [("unreadable-file", "m/b.hoyle")]
    write({"game/b.hoyle": "action make() { spawn orc }"})
    assert mistakes("game", mods=MODS) == [("unknown-name", "game/b.hoyle")]


def test_the_commands_take_mods(write, cli, monkeypatch):
    write({**GAME, "other/orcs/a.hoyle": "", "empty/notes.txt": ""})
    options = [part for mod in MODS for part in ("--mod", mod)]
    assert "1 passed" in cli("test", *options, "game").out
    monkeypatch.setattr("sys.stdin", io.StringIO("(spawn orc).bite + orcs.bonus\n"))
    assert cli("repl", "game", *options).out.strip().endswith("15")
    for mod, said in ("nowhere", "no folder"), ("other/orcs", "one name"), ("empty", "no rules in the mod"):
        reply = cli("check", "game", *options, "--mod", mod)
        assert reply.status and said in reply.out + reply.err
