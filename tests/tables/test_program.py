"""A table is part of its program, wherever that goes."""

import pickle
import subprocess
import sys

import pytest

import hoyle
from hoyle import bundle
from hoyle.cli.watching import _look
from hoyle.ide.navigation import definitions
from hoyle.ide.renaming import CannotRename, rename
from hoyle.ide.view import Point
from hoyle.ide.workspace import Workspace
from hoyle.program import ParseCache, find_plan, load
from hoyle.repl.console import Console
from hoyle.session.rulebook import Rulebook
from hoyle.session.session import Session
from tests.tables.sheets import CLEAN, ROWS, RULES, files, xlsx

GAME = RULES + 'scenario "s" { measure paid = (spawn éclair).cost }\n'
DEARER = xlsx(S=[*ROWS[:4], ["Éclair", 8]])


def codes(*paths):
    return [d.code for d in load(paths).diagnostics]


def test_a_table_lies_with_its_rules(write):
    top = write({"spells.csv": CLEAN, "game/.old/spells.csv": CLEAN, "game/keys.txt": CLEAN})
    (top / "game/link.csv").symlink_to(top / "spells.csv")
    (top / "game/keys.csv").symlink_to(top / "game/keys.txt")
    for path in "../spells.csv", "../absent.csv", "link.csv", "keys.csv", ".old/spells.csv":
        write({"game/a.hoyle": GAME.replace("FILE", path)})
        assert codes("game") == codes("game/a.hoyle") == ["forbidden-path"]
    write({"game/a.hoyle": GAME.replace("FILE", "../spells.csv")})
    assert codes(".") == []
    write({"hoyle.toml": ""})
    assert codes("game/a.hoyle") == []
    with pytest.raises(hoyle.CheckError, match="forbidden-path"):
        hoyle.load("game", confine="game")


def test_rules_carry_their_tables(write):
    top = write(files(DEARER, "a.xlsx"))
    packed = pickle.dumps(hoyle.load("."))
    (top / "a.xlsx").unlink()
    assert pickle.loads(packed).world().spawn("éclair")["cost"] == 8


def test_a_cell_can_be_tuned(write, cli):
    write(files(CLEAN, "spells.csv", GAME))

    def means(*options):
        results = cli("sim", ".", "--runs", 2, "--format", "json", *options).json["results"]
        return [result["measures"]["paid"]["mean"] for result in results]

    assert means("--set", "éclair.cost=5", "--jobs", 1) == [5]
    assert means("--sweep", "éclair.cost=4,6", "--jobs", 2) == [4, 6]
    solved = cli(
        "solve", ".", "--vary", "éclair.cost=0..16", "--target", "paid=12", "--jobs", 1, "--format", "json"
    )
    assert solved.json["solution"]["value"] == 12


def test_a_watch_sees_a_table_and_not_its_lock_file(write):
    top = write({"game.hoyle": GAME.replace("FILE", "data/a.xlsx"), "data/a.xlsx": xlsx(S=ROWS)})
    before, folders = _look(["game.hoyle"], ParseCache())
    write({"data/~$a.xlsx": b"lock"})
    assert (top / "data").resolve() in folders
    assert _look(["game.hoyle"], ParseCache())[0] == before
    write({"data/a.xlsx": DEARER})
    assert _look(["game.hoyle"], ParseCache())[0] != before


def test_the_prompt_takes_in_a_table_only_on_a_reload(write):
    write(files(xlsx(S=ROWS), "a.xlsx", GAME))
    console = Console(Session(Rulebook(find_plan(["."]), {})))
    write({"a.xlsx": DEARER})
    said = ["\n".join(console.answer(line)) for line in ("const a = 1", "(spawn éclair).cost", ":reload")]
    assert (said[1][-1], "reloaded a.xlsx" in said[2]) == ("3", True)
    assert "\n".join(console.answer("(spawn éclair).cost"))[-1] == "8"


def test_an_editor_goes_to_a_rows_line(write):
    top = write(files('name,cost,notes\nIce Lance,1,"a\nb"\nÉclair,3,\n', "spells.csv", GAME)).resolve()
    workspace, game = Workspace([top]), top / "game.hoyle"
    workspace.edit(game, game.read_text())
    (place,) = definitions(workspace, Point(game, 10, 40))
    assert place == (str(top / "spells.csv"), 4, 1, 4, 7)
    with pytest.raises(CannotRename, match=r"spells\.csv:1"):
        rename(workspace, Point(game, 4, 9), "price")
    write({"spells.csv": "name,cost\nÉclair,free\n"})
    workspace.look_again()
    assert {path.name: found[0].code for path, found in workspace.diagnostics().items()} == {
        "spells.csv": "bad-cell"
    }


def test_ci_is_told_the_cell(write, cli):
    write(files(CLEAN.replace(",3,", ",free,")))
    assert "file=spells.csv,line=3,endLine=3,col=8,endColumn=12" in cli("check", "--format", "github").out
    (result,) = cli("check", "--format", "sarif").json["runs"][0]["results"]
    assert result["message"]["text"].startswith("row 3, column B `cost`")


@pytest.mark.parametrize("command", [("test", "--junit"), ("run", "--html"), ("sim", "--html")])
def test_no_command_replaces_a_table(write, cli, command):
    top = write(files(CLEAN, "spells.csv", GAME))
    assert cli(*command, "spells.csv").status == 2
    assert (top / "spells.csv").read_text() == CLEAN


def test_calamine_is_imported_only_for_a_workbook(write):
    write(files(CLEAN))
    code = "import hoyle, sys; hoyle.load('.'); sys.exit('python_calamine' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_bestiary_answers_its_question(cli):
    options = "-k", "bog", "--sweep", "bog_troll.health=30,60", "--runs", 100, "--jobs", 1, "--format", "json"
    results = cli("sim", bundle.ROOT / "examples/bestiary", *options).json["results"]
    weaker, as_written = (result["measures"]["won"]["mean"] for result in results)
    assert as_written < 0.8 < weaker
