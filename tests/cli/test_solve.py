"""`hoyle solve`."""

import csv
import io

import pytest

from tests.sim.helpers import DICE, RISKY


@pytest.fixture
def solve(write, cli):
    write({"a.hoyle": DICE + RISKY})
    return lambda vary, target, *more: cli(
        "solve", "--vary", vary, "--target", target, "--runs", 150, "--jobs", 1, *more
    )


def test_the_answer_is_a_value_that_sim_confirms(solve, cli):
    reply = solve("delay=1min..1h", "time=10min", "--format=json")
    answer = reply.json["solution"]
    assert (reply.status, answer["found"]) == (0, True)
    assert 1000 < answer["low"] < 1200 < answer["high"] < 1450
    assert answer["mean"] == pytest.approx(600, abs=2)
    check = cli("sim", "-k", "dice", "--runs", 150, "--set", f"delay={answer['value']}s", "--format=json")
    assert check.json["results"][0]["measures"]["time"]["mean"] == answer["mean"]
    assert solve("delay=1min..1h", "time=10min", "--format=json", "--jobs", 2).json == reply.json


def test_whole_steps_may_pass_over_the_target(solve):
    assert "total passes 9.5 at bonus = " in solve("bonus=0..5:1", "total=9.5").out
    [row] = csv.DictReader(io.StringIO(solve("bonus=0..5:1", "total=9.5", "--format=csv").out))
    assert (row["found"], row["low"], row["high"]) == ("true", "2", "3")


def test_a_range_with_no_answer_says_so(solve):
    reply = solve("luck=0..20%:10%", "hit=90%")
    assert reply.status == 1
    assert "No luck that was tried from 0% to 20% brings hit to 90%." in reply.out
    answer = solve("luck=0..20%:10%", "hit=90%", "--format=json").json["solution"]
    assert (answer["found"], answer["value"], answer["nearest"]) == (False, None, 0.2)


def test_failed_runs_spoil_the_exit_status(solve):
    reply = solve("risk=0..0.4:0.2", "roll=0.6")
    assert (reply.status, "runs failed" in reply.out) == (1, True)
    nothing = solve("risk=2..3:1", "roll=0.6", "--format=json")
    assert (nothing.status, nothing.json["solution"], nothing.json["diagnostics"][0]["code"]) == (
        1,
        None,
        "no-figure",
    )


@pytest.mark.parametrize(
    ("vary", "target", "said"),
    [
        ("luck=1", "hit=1", "not a range"),
        ("luck=0..1", "hti=1", "did you mean `hit`?"),
        ("luck=0..1", "hit", "NAME=VALUE"),
        ("lukc=0..1", "hit=1", "did you mean `luck`?"),
        ("delay=1..5", "hit=1", "cannot be set to"),
    ],
)
def test_wrong_calls(solve, vary, target, said):
    reply = solve(vary, target)
    assert (reply.status, said in reply.err) == (2, True)


def test_a_measure_that_levels_off_is_not_sent_to_a_wider_range(write, cli):
    write({"a.hoyle": 'const dose = 1\nscenario "s" { measure relief = min(dose, 5) }'})
    level, rising = (
        cli("solve", "--vary", f"dose={span}", "--target", "relief=9", "--runs", 2, "--jobs", 1).out
        for span in ("0..12", "0..4")
    )
    assert level.endswith("so a wider one may not help.\n")
    assert rising.endswith("Try a wider range.\n")


def test_runs_and_failed_are_of_one_value_and_the_totals_of_all(solve):
    reply = solve("risk=0..0.4:0.2", "roll=0.6", "--format=json").json
    answer, points = reply["solution"], reply["results"]
    assert (answer["value"], answer["runs"] + answer["failed"]) == (0.2, 150)
    assert (answer["all_runs"], answer["all_failed"]) == (450, sum(point["failed"] for point in points))
    assert 0 < answer["failed"] < answer["all_failed"]


def test_a_peak_between_the_first_values_is_found(write, cli):
    write({"a.hoyle": 'const price = 1\nscenario "s" { measure takings = 100 - abs(price - 26) * 10 }'})
    reply = cli("solve", "--vary", "price=0..60", "--target", "takings=90", "--runs", 2, "--jobs", 1)
    assert (reply.status, "takings is 90 at price = 25 " in reply.out) == (0, True)
