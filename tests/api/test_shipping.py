"""What a Python game is built with: types for its names, and the example."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

RULES = """
enum mood { calm, wild }
event hit(who: orc, harm: number = 1)
event from(class: number)
type world { prop self_ = 1; prop lambda = "x" }
type 斧 { prop edge = 1 }
type orc { prop health = 10; prop temper = calm; prop nap = 1s; derived strong = health > 5
  slot gear accepts 斧
  interaction poke {}
  formula twice(n: number) = n * 2 }
action raid(n: number, loud: bool = false) -> number { return n }
"""
GAME = """\
import hoyle
from names import Orc, typed

world = typed(hoyle.load("a.hoyle").world())
orc: Orc = world.spawn("orc", health=3, nap="2s")
orc["health"] += orc.call("twice", 2) + world.call("raid", 1, loud=True)
orc["temper"] = "wild"
world.on("hit", lambda hit: print(hit.fields.harm + 1, hit.fields["who"]))
world.emit("hit", who=orc)
world.start(orc, "poke")
print([axe["edge"] + 1 for axe in orc.slot("gear")], world.objects("orc")[0]["strong"])
if not world:
    orc["helth"]  # wrong
    orc["edge"]  # wrong
    orc["strong"] = True  # wrong
    orc["temper"] = "tame"  # wrong
    orc["health"].upper()  # wrong
    world.spawn("ork")  # wrong
    world.spawn("orc", helth=1)  # wrong
    world.on("hti", print)  # wrong
    world.emit("hit")  # wrong
    world.emit("hit", who=orc).hram  # wrong
    world.call("raid", "many")  # wrong
    world.do(orc, "pok")  # wrong
    world.watch("helth")  # wrong
"""


def test_stubs_catch_wrong_names_and_run(write, cli, request):
    write({"a.hoyle": RULES, "game.py": GAME})
    assert cli("build", "a.hoyle", "--stubs", "names.py").status == 0
    ran = subprocess.run([sys.executable, "game.py"], capture_output=True, text=True)
    assert ran.stdout == "2.0 orc #1\n[] True\n", ran.stderr
    cache = f"--cache-dir={request.config.cache.mkdir('mypy')}"
    found = subprocess.run([sys.executable, "-m", "mypy", "--strict", cache, "game.py"], capture_output=True)
    lines = {int(line) for line in re.findall(r"^game.py:(\d+): error", found.stdout.decode(), re.M)}
    assert lines == {n for n, line in enumerate(GAME.splitlines(), 1) if "# wrong" in line}, found.stdout


@pytest.mark.parametrize("pack", ["injuries", "mastery"])
def test_stubs_replace_only_their_own_kind(write, cli, pack):
    write({"mine.py": "print(1)\n"})
    assert [cli("build", pack, "--stubs", name).status for name in ("s.py", "s.py", "mine.py")] == [0, 0, 2]
    assert Path("mine.py").read_text() == "print(1)\n"
    assert runpy.run_path("s.py")["typed"](7) == 7


def test_the_meadow_is_shorn(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["play.py", "--fast"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/meadow/play.py"))
    assert capsys.readouterr().out.count("is no longer shaggy") == 3
