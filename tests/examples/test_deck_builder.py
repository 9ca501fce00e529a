"""The example card game, played through its standard input."""

import runpy
from pathlib import Path

import hoyle

FOLDER = Path(__file__).parents[2] / "examples" / "deck-builder"


def play(monkeypatch, capsys, reply, seed=1):
    """`reply` is given what has been printed since it was last asked."""
    monkeypatch.setattr("builtins.input", lambda _: reply(capsys.readouterr().out))
    monkeypatch.setattr("sys.argv", ["play.py", "--seed", str(seed)])
    runpy.run_path(str(FOLDER / "play.py"), run_name="__main__")
    return capsys.readouterr().out


def test_the_hints_win(monkeypatch, capsys):
    def reply(printed):
        return printed.split()[-1].rstrip(".") if printed.startswith("The bot") else "hint"

    assert any(play(monkeypatch, capsys, reply, seed).endswith("You win.\n") for seed in range(2, 8))


def test_ending_each_turn_at_once_loses(monkeypatch, capsys):
    def reply(printed):
        return printed.splitlines()[-1].split(".")[0]

    assert play(monkeypatch, capsys, reply).endswith("You lose.\n")


def test_every_card_can_be_played_in_a_voyage():
    rules = hoyle.load(FOLDER)
    for seed, kind in enumerate(rules.types("card")):
        world, played = rules.world(seed), set()
        hero = world.call("set_sail")
        for _ in range(3):
            world.spawn(kind, into=hero, slot="deck")
        world.on("played", lambda event, played=played: played.add(event.fields.card.type))
        while hero["fate"] == "sailing":
            world.call("go_on", hero)
        assert (kind in played, world.errors) == (True, [])
