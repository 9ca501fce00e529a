"""The example game, played through its standard input."""

import io
import re
import runpy
from pathlib import Path

import pytest

import hoyle

GAME = Path(__file__).parents[2] / "examples" / "shipwreck" / "play.py"


@pytest.fixture
def play(monkeypatch, capsys):
    def play(*answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        monkeypatch.setattr("sys.argv", ["play.py", "--seed", "1"])
        runpy.run_path(str(GAME), run_name="__main__")
        return capsys.readouterr().out

    return play


def test_resting_alone_is_fatal(play):
    assert play(*["1"] * 20).endswith("You die of thirst on day 4, 00:00.\n")


def test_care_is_rewarded(play):
    day = ["rest", "rest", "rest", "climb", "wash", "drink", "drink"]
    assert play("search", "put", *day * 9).endswith("You are saved.\n")


def test_questions_take_no_time(play):
    printed = play("why pain", "why pian", "ahead", "99", "quit")
    assert "+60  gore #5, passive hurts" in printed and "did you mean `pain`?" in printed
    assert "If you do nothing for a day: hydration watered, pain hurting" in printed
    assert "(Wash the gore: already clean)" in printed
    assert re.findall(r"== (day \d, \S+)\.", printed) == ["day 1, 00:00"]


def test_it_uses_only_the_public_api():
    source = GAME.read_text()
    assert set(re.findall(r"\bhoyle\.(\w+)", source)) <= set(hoyle.__all__)
    assert not re.search(r"from hoyle|\._[a-z]", source)
