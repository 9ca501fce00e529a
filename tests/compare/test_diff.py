"""`hoyle diff` tells what an edit changed, and nothing else."""

import subprocess

import pytest
from markdown_it import MarkdownIt

import hoyle
from hoyle.compare.declarations import changes
from hoyle.compare.saves import obstacles

GAME = """
const sharp = 6
trait card {
  prop damage = sharp
  prop wear = 0
  derived twice = 2 * damage
  action play() { wear += 1 }
}
type jab: card {}
type anvil: card { damage = 32 }
scenario "a jab is light" { expect jab.damage < 7 }
scenario "a noisy fight" { measure harm = random_int(0, 1000) + jab.damage }
scenario "an anvil" { measure harm = random_int(0, 9) + anvil.damage }
"""
SHARPER = GAME.replace("sharp = 6", "sharp = 8")


@pytest.fixture
def diff(write, cli):
    def diff(old, new, *more):
        write({"old/a.hoyle": old, "new/b.hoyle": new})
        return cli("diff", "old", "new", "--runs", 20, "--jobs", 1, *more)

    return diff


def listed(old, new):
    return [(each.name, each.change, each.old, each.new) for each in changes(old, new)]


def test_a_const_is_shown_with_what_follows_from_it(diff):
    reply = diff(GAME, SHARPER, "--format", "json")
    assert reply.status == 0
    assert [(d["name"], d["old"], d["new"], d["follows"]) for d in reply.json["declarations"]] == [
        ("sharp", 6, 8, []),
        ("jab.damage", 6, 8, ["sharp"]),
        ("jab.twice", 12, 16, ["jab.damage"]),
    ]
    flip, fight = reply.json["scenarios"]
    assert (flip["name"], flip["old"], flip["new"]) == ("a jab is light", "passed", "failed")
    assert [fight["measures"]["harm"][key] for key in ("change", "low", "high")] == [2, 2, 2]


def test_moving_reformatting_and_commenting_are_no_change(load):
    moved = {
        "a.hoyle": "type anvil: card { damage = 2 * 16 }\ntype jab: card {}\n## Edge.\nconst sharp = 6.0",
        "b.hoyle": """
            trait card { prop wear = 0; prop damage = sharp; derived twice = (2 * damage) }
            extend card {
              ## Once.
              action play() {
                wear += 1  # A little.
              }
            }
        """,
    }
    assert listed(load(GAME), load(files=moved)) == []


def test_a_setting_changes_a_value_and_no_rule(load):
    new = load(GAME, settings={"anvil.damage": 30, "card.wear": 1})
    assert [each[0] for each in listed(load(GAME), new)] == [
        "anvil.damage",
        "anvil.wear",
        "anvil.twice",
        "jab.wear",
    ]


def test_a_changed_block_is_shown_once_for_its_trait(load):
    new = GAME.replace("wear += 1", "wear += 2") + "type flick: card {}"
    assert listed(load(GAME), load(new)) == [
        ("flick", "added", None, "type flick: card {}"),
        ("card.play", "changed", "action play() { wear += 1 }", "action play() { wear += 2 }"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("type a { prop p = random(1, 2) }", "type a { prop p = random(1, 3) }", "a.p"),
        ("type a { prop p = 1 in 0..5 }", "type a { prop p = 1 in 0..6 }", "a.p"),
        ("type a { prop p = 1; derived d = p * 1 }", "type a { prop p = 1; derived d = p * p }", "a.d"),
        ("type a { prop p = 1; p += 1 per second }", "type a { prop p = 1; p += 1 per hour }", "a.rate"),
        ("trait t {}\ntype a {}", "trait t {}\ntype a: t {}", "a"),
        ("type a { tags hot }", "type a { tags cold }", "a.tags"),
        ("const c = 1", "const c = 1s", "c"),
        ("const c = 1", "const c = true", "c"),
        ("const c = [1]\nextend c += [2]", "const c = [1]\nextend c += [3]", "c"),
        ("clock 1s", "clock 2s", "clock"),
        ("event e()\non e { signal a }", "event e()\non e { signal b }", "on e"),
    ],
)
def test_each_kind_of_edit_is_seen(load, old, new, name):
    assert [each[:2] for each in listed(load(old), load(new))] == [(name, "changed")]


def test_a_cell_is_named_by_its_row_and_column(load):
    rules = """
        trait beast { prop health = 1 }
        table beasts: [type beast] from "beasts.csv" key name
        record drop(name: text, gold: number)
        table loot: [drop] from "loot.csv"
    """
    old = load(rules, files={"beasts.csv": "name,health\nrat,3\n", "loot.csv": "name,gold\na,1\nb,2\n"})
    new = load(
        rules, files={"beasts.csv": "name,health\nrat,4\nelk,9\n", "loot.csv": "name,gold\nz,0\na,1\nb,5\n"}
    )
    found = {each.name: each for each in changes(old, new)}
    assert (found["rat.health"].old, found["rat.health"].new) == (3, 4)
    assert found["elk"].new == "type elk: beast {\n  health = 9\n}"
    assert found["loot"].rows == (("loot[0]", "", 'drop(name: "z", gold: 0)'), ("loot[2].gold", "2", "5"))


def test_many_measures_of_equal_programs_raise_no_alarm(write, cli):
    """One draw more gives every seed other numbers. Plain 95% intervals would flag two of 40 a run."""
    lines = "; ".join(f"measure m{n} = random(0, 1); measure b{n} = chance(30%)" for n in range(20))
    write(
        {
            "a.hoyle": f'scenario "s" {{ {lines} }}',
            "b.hoyle": f'scenario "s" {{ let x = random(0, 1); {lines} }}',
        }
    )
    words = "--runs", 40, "--jobs", 1, "--format", "json"
    replies = [cli("diff", "a.hoyle", "b.hoyle", "--seed", seed, *words).json for seed in range(10)]
    assert sum(bool(reply["scenarios"]) for reply in replies) <= 1
    assert min(reply["doubtful"] for reply in replies) >= 39
    same = cli("diff", "a.hoyle", "a.hoyle", *words).json
    assert (same["declarations"], same["scenarios"], same["doubtful"]) == ([], [], 0)


def test_scenarios_and_measures_that_come_and_go(diff):
    old, new = 'scenario "a" { measure x = 1 }\nscenario "b" {}', 'scenario "a" { measure y = 2 }'
    a, b = diff(old, new, "--format", "json").json["scenarios"]
    assert [(m["old"], m["new"]) for m in a["measures"].values()] == [(None, 2), (1, None)]
    assert (b["old"], b["new"]) == ("passed", None)


FARM = """
enum mood { calm, cross }
trait bird { prop eggs = 1; prop temper = cross; action brood() { after 1h { eggs += 1 } } }
type hen: bird {}
type goose: bird {}
"""


def test_the_missing_renamed_lines_are_those_that_open_an_old_save(load):
    new = FARM.replace("hen", "duck").replace("eggs", "laid").replace("cross", "angry")
    lines = [each.renamed for each in obstacles(load(FARM).program, load(new).program) if each.renamed]
    assert sorted(lines) == [
        "renamed bird.eggs to laid",
        "renamed hen to duck",
        "renamed mood.cross to angry",
    ]
    new += "\n".join(lines)
    assert obstacles(load(FARM).program, load(new).program) == []
    world = hoyle.load_texts({"a.hoyle": FARM}).world()
    world.spawn("hen", eggs=3).call("brood")
    assert hoyle.load_texts({"a.hoyle": new}).restore(world.save()).changes == []


def test_a_decision_that_a_game_took_over_must_stay(load):
    old, new = "decision door() from [1, 2]\n", "decision gate() from [1, 2]\n"
    world = hoyle.load_texts({"a.hoyle": old}).world()
    world.take_over("door")
    with pytest.raises(hoyle.SaveError):
        hoyle.load_texts({"a.hoyle": new}).restore(world.save())
    [(message, line)] = obstacles(load(old).program, load(new).program)
    assert (message, line) == ("the decision `door` is gone", "renamed door to gate")
    assert obstacles(load(old).program, load(new + line).program) == []
    assert hoyle.load_texts({"a.hoyle": new + line}).restore(world.save()).changes == []


def test_a_lost_timer_and_a_prop_of_another_type_stand_in_the_way(load):
    new = FARM.replace("after 1h { eggs += 1 }", "").replace("eggs = 1", 'eggs = "one"')
    assert [each.message for each in obstacles(load(FARM).program, load(new).program)] == [
        "the prop `bird.eggs` holds another type of value",
        "`after 1h { eggs += 1 }` in `action brood` of `bird` is gone, or edited past knowing",
    ]


def test_against_a_commit_which_leaves_the_working_copy_alone(write, cli, monkeypatch):
    def git(*words):
        names = "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"
        return subprocess.run(["git", *names, *words], capture_output=True, check=True, text=True).stdout

    root = write({"lib/cards.hoyle": GAME, "game/hoyle.toml": "", "game/a.hoyle": 'use "../lib/cards.hoyle"'})
    git("init"), git("add", "."), git("commit", "-m", "Begin")
    write({"lib/cards.hoyle": SHARPER})
    monkeypatch.chdir(root / "game")
    before = git("status", "--porcelain")
    assert cli("diff", "--against", "HEAD", "--format", "json").json["declarations"][0]["new"] == 8
    assert git("status", "--porcelain") == before
    wrong = cli("diff", "--against", "--nothing")
    assert wrong.status == 2
    assert "--nothing" in wrong.err


def test_words_that_match_no_scenario_do_not_pass_for_no_change(diff):
    reply = diff(GAME, GAME, "-k", "noisey")
    assert reply.status == 2 and "`noisey`" in reply.err


def test_a_version_with_a_mistake_is_named(diff):
    reply = diff("const a = b", "const a = 1")
    assert reply.status == 1
    assert "const a = b" in reply.out
    assert "in the old version" in reply.out


def test_an_authors_text_stays_text(diff, tmp_path):
    text = "<script>x</script> | ``` [a](b) @all"
    old, new = (f'const c = "{t}"\nformula f() = "{t}"' for t in ("a", text))
    html = MarkdownIt("gfm-like", {"linkify": False}).render(diff(old, new, "--format", "markdown").out)
    assert html.count("&lt;script&gt;x&lt;/script&gt; | ``` [a](b) @all") == 2
    diff(old, new, "--html", "page.html")
    assert "<script>x" not in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("where", ["hoyle.compare.scenarios.run_scenario", "hoyle.sim.running.fill"])
def test_ctrl_c_does_not_pass_for_no_change(diff, monkeypatch, where):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(where, interrupt)
    reply = diff('scenario "a" { measure x = 1 }', 'scenario "a" { measure x = 2 }')
    assert reply.status == 130 and "stopped by Ctrl-C" in reply.out
    assert "Nothing has changed" not in reply.out


def test_what_a_renamed_line_names_is_compared_under_its_new_name(load, diff):
    lines = "renamed hen to duck\nrenamed bird.eggs to laid\nrenamed bird.brood to sit\n"
    new = FARM.replace("hen", "duck").replace("eggs", "laid").replace("brood", "sit") + lines
    names = [("duck", "hen", "duck"), ("bird.laid", "eggs", "laid"), ("bird.sit", "brood", "sit")]
    names = [(name, "changed", was, now) for name, was, now in names]
    assert listed(load(FARM), load(new)) == names
    assert listed(load(new), load(new)) == []
    edited = new.replace("duck: bird {}", "duck: bird { laid = 2 }").replace("1h", "2h")
    assert listed(load(FARM), load(edited))[3:] == [
        ("duck.laid", "changed", 1, 2),
        (
            "bird.sit (rule)",
            "changed",
            "action brood() { after 1h { eggs += 1 } }",
            "action sit() { after 2h { laid += 1 } }",
        ),
    ]
    assert "Renamed old new hen duck bird.eggs bird.laid" in " ".join(diff(FARM, new).out.split())


def test_a_rename_in_one_type_hides_no_edit_in_another(load):
    old = "type a { prop p = 1 }\ntype b { prop p = 1; prop q = 1; action f() { p += 1 } }"
    new = old.replace("a { prop p", "a { prop q").replace("p += 1", "q += 1") + "\nrenamed a.p to q"
    assert [each[:2] for each in listed(load(old), load(new))] == [("a.q", "changed"), ("b.f", "changed")]
    merged = listed(load("type a {}\ntype b {}"), load("type b {}\nrenamed a to b"))
    assert merged == [("b", "changed", "a", "b"), ("a", "removed", "type a {}", None)]
