"""`hoyle run`."""

from pathlib import Path

import pytest

RULES = """
    type jug { prop fill = 9; prop age = 0; fill -= 1 per tick; age += 1 per tick }
    scenario "it leaks away" { let mine = spawn jug; wait 9s; expect mine.fill == 1 }
    scenario "it leaks" { let mine = spawn jug; wait 1500ms; measure left = mine.fill }
"""


@pytest.fixture(autouse=True)
def rules(write):
    write({"a.hoyle": RULES})


def test_the_first_scenario_is_told_even_if_it_fails(cli):
    reply = cli("run")
    assert reply.status == 1
    for part in ("mine (jug #1)", "mine.fill  9 → 0", "failed: it leaks away", "among 2 scenarios"):
        assert part in reply.out


def test_a_whole_title_wins_and_json_has_the_recording(cli):
    reply = cli("run", "-k", "It leaks", "--chart", "fill", "--format=json")
    data = reply.json
    assert (reply.status, data["end"], data["scenarios"][0]["measures"]) == (0, 1.5, {"left": 8})
    assert data["objects"] == [{"id": 1, "name": "mine"}]
    assert [(m["time"], m["kind"], m["subject"]) for m in data["timeline"]] == [(0, "spawn", 1)]
    assert [(s["prop"], s["points"]) for s in data["series"]] == [("fill", [[0, 9], [1, 8], [1.5, 8]])]


def test_a_measure_is_shown_as_what_it_is(write, cli):
    write({"a.hoyle": 'scenario "s" { measure won = false; measure took = 10h; measure score = 2 }'})
    for command in ("run", "test"):
        assert "(won = false, took = 10h, score = 2)" in cli(command).out
    assert cli("run", "--format=json").json["scenarios"][0]["measures"] == {
        "won": 0,
        "took": 36000,
        "score": 2,
    }


def test_a_chart_of_what_did_not_move_names_what_did(cli):
    reply = cli("run", "--chart", "weight")
    assert reply.status == 2
    assert "mine.fill, mine.age" in reply.err


def test_nothing_runs_without_a_scenario_or_with_an_error(write, cli):
    assert cli("run", "-k", "flood").status == 1
    write({"b.hoyle": "type {"})
    reply = cli("run", "--format=json")
    assert (reply.status, reply.json["scenarios"]) == (1, [])


def test_a_long_run_with_frames_is_just_what_it_shows(write, cli):
    write({"b.hoyle": 'scenario "map" { repeat 70 { spawn jug; wait 1s }; show ["#.", ".#"] }'})
    plain, charted, whole = (
        cli("run", "-k", "map", *flags).out for flags in ([], ["--chart=#1.age"], ["--all"])
    )
    assert ("#." in plain, "spawn" in plain, "┤" in plain) == (True, False, False)
    assert charted.count("└") == 1
    assert whole.count("spawn") == 70


DUEL = """
    event round()
    type knight { prop hp = 20; prop poise = 0; derived dread = 20 - hp }
    action bout(k: knight) { emit round(); k.poise = 5; k.hp -= 1; k.hp -= 2; k.poise = 0 }
    scenario "a duel" { let k = spawn knight; expect k.hp == 20; repeat 2 { bout(k) } }
    scenario "a slow duel" { let k = spawn knight; repeat 2 { bout(k); wait 1min } }
"""


def charted(data):
    return {series["prop"]: series["points"] for series in data["series"]}


def test_a_run_with_no_time_goes_by_step_and_keeps_every_value(cli, write):
    write({"a.hoyle": DUEL})
    data = cli("run", "--format=json").json
    assert (data["by"], data["steps"], data["end"]) == ("step", 5, 0)
    assert [(m["time"], m["step"], m["kind"]) for m in data["timeline"]] == [
        (0, 1, "spawn"),
        (0, 2, "event"),
        (0, 4, "event"),
    ]
    assert charted(data)["hp"] == [[1, 20], [2, 19], [3, 17], [4, 16], [5, 14]]
    assert charted(data)["poise"] == [[1, 0], [2, 5], [3, 0], [4, 5], [5, 0]]
    out = cli("run").out
    assert "lasting 5 steps" in out and "4 │ event  round()" in out and "0s" not in out


@pytest.mark.parametrize(("title", "heading"), [("a duel", "2 × round"), ("slow", "2min and 2 × round")])
def test_by_an_event_a_value_is_the_last_before_the_next(cli, write, title, heading):
    write({"a.hoyle": DUEL})
    data = cli("run", "-k", title, "--by", "round", "--format=json").json
    assert charted(data) == {"hp": [[0, 20], [1, 17], [2, 14]], "dread": [[0, 0], [1, 3], [2, 6]]}
    out = cli("run", "-k", title, "--by", "round").out
    assert f"lasting {heading}" in out and "├─ round 2  k.hp 17 → 14, k.dread 3 → 6" in out


def test_by_takes_an_event_that_comes(cli, write):
    write({"a.hoyle": DUEL + "event truce()"})
    for name, words in (("rond", "did you mean `round`"), ("truce", "never comes")):
        reply = cli("run", "--by", name)
        assert reply.status == 2 and words in reply.err


def test_a_report_on_one_of_two_namesakes_says_how_to_make_that_one_again(cli, write):
    write({"b.hoyle": 'scenario "twin" { wait 1s }\nscenario "twin" { wait 2s }'})
    cli("run", "b.hoyle", "-k", "b.hoyle:2", "--step", "--html", "run.html")
    assert "hoyle run b.hoyle -k b.hoyle:2 --step --seed 0 --html run.html" in Path("run.html").read_text(
        "utf-8"
    )
