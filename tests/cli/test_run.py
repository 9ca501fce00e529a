"""`hoyle run`."""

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
