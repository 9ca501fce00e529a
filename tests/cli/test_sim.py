"""`hoyle sim`."""

import csv
import io
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys

import pytest

from tests.sim.helpers import DICE, RISKY


@pytest.fixture(autouse=True)
def rules(write):
    write({"a.hoyle": DICE + RISKY + 'scenario "dice at rest" { expect true }'})


@pytest.fixture
def sim(cli):
    return lambda words, *more: cli("sim", "-k", words, "--jobs", 1, "--runs", 200, *more)


def test_results_are_the_same_for_any_number_of_workers(cli):
    call = ["sim", "--sweep", "risk=0,0.1", "--until-error", "6%", "--seed", 7, "--format", "json"]
    one, three = (cli(*call, "--jobs", jobs).json["results"] for jobs in (1, 3))
    assert one == three
    assert [(r["name"], r["tight"], r["failed"] > 0) for r in one] == [
        ("dice", True, False),
        ("dice", True, False),
        ("risky", True, False),
        ("risky", True, True),
    ]
    assert cli(*call, "--jobs", 1, "--seed", 8).json["results"] != one


def test_named_seeds_replay_those_runs(sim, cli):
    time = sim("dice", "--set", "delay=1h", "--format=json").json["results"][0]["measures"]["time"]
    for rank, key in (("lowest", "min"), ("median", "p50"), ("highest", "max")):
        run = cli("run", "-k", "dice", "--set", "delay=1h", "--seed", time["seeds"][rank], "--format=json")
        assert run.json["scenarios"][0]["measures"]["time"] == time[key]
    assert (time["type"], sum(part["runs"] for part in time["histogram"])) == ("duration", 200)


def test_the_text_has_intervals_and_histograms(sim):
    reply = sim("dice")
    assert reply.status == 0
    for line in (
        r"hit  [\d.]+% \(95%: [\d.]+% to [\d.]+%\)",
        r" +7 +\d+  █+",
        r" +0s to 10s .*",
        r"  lowest +2  seed \d+",
    ):
        assert re.search(f"(?m)^{line}$", reply.out), line
    assert "1 other scenario did not run" in reply.out


def test_failed_runs_are_counted_left_out_and_replayed(sim, cli):
    reply, text = sim("risky", "--format=json"), sim("risky")
    [result] = reply.json["results"]
    [failure] = result["failures"]
    assert (reply.status, text.status) == (1, 1)
    assert result["failed"] == len(failure["seeds"]) == 200 - result["measures"]["roll"]["runs"] > 0
    assert result["measures"]["roll"]["min"] >= 0.05
    assert f"failed {result['failed']} of 200 runs, seeds {failure['seeds'][0]}, " in text.out
    replay = cli(*shlex.split(re.search("Replay it: hoyle (.*)", text.out)[1]))
    assert (replay.status, failure["error"]["message"] in replay.out) == (1, True)


def test_all_runs_failing_or_none_measuring_is_said(sim):
    failing = sim("risky", "--set", "risk=2", "--until-error", "1%")
    assert (failing.status, "100 of 100 runs failed" in failing.out) == (1, True)
    assert "No run gave a figure" in sim("rest").out
    assert sim("flood", "--format=json").json["results"] == []


def test_until_error_stops_soon_after_it_is_met(sim):
    def run(*more):
        return sim("dice", "--runs", 50_000, "--format=json", *more).json["results"][0]

    result = run("--until-error", "2%", "--measure", "hit")
    assert list(result["measures"]) == ["hit"]
    assert 0.0185 < (result["measures"]["hit"]["high"] - result["measures"]["hit"]["low"]) / 2 <= 0.02
    total = run("--until-error", "2%", "--measure", "total")["measures"]["total"]
    assert 0.0185 < total["high"] / total["mean"] - 1 <= 0.02
    time = run("--until-error", "3s", "--measure", "time")["measures"]["time"]
    assert 2.7 < time["high"] - time["mean"] <= 3
    assert "still above what was asked" in sim("dice", "--until-error", "0.1%").out


def test_a_sweep_shares_seeds_so_that_a_paired_difference_is_exact(sim):
    results = sim("dice", "--sweep", "bonus=0..4:2", "--sweep", "delay=1min,1h", "--format=json").json[
        "results"
    ]
    assert [tuple(r["settings"].values()) for r in results] == [(b, d) for d in (60, 3600) for b in (0, 2, 4)]
    assert [change["from"] for change in results[4]["changes"]] == [{"bonus": 0}, {"delay": 60}]
    assert results[4]["changes"][0]["measures"]["total"] == {
        "runs": 200,
        "mean": 2,
        "low": 2,
        "high": 2,
        "deviation": 0,
    }
    text = sim("dice", "--sweep", "bonus=0..4:2", "--measure", "total").out
    assert re.search(r"(?m)^ +4 .* \+2 +2 to 2$", text)
    assert re.search("[\u2801-\u28ff]", text)


def test_csv_keeps_an_authors_text_as_text(write, sim):
    write({"a.hoyle": 'const mean = 0\nconst t = "a"\nscenario "=1+1, \\"\x1b" { measure n = mean }'})
    reply = sim("1+1", "--sweep", "mean=-1,2", "--sweep", "t=@x", "--format=csv")
    rows = list(csv.DictReader(io.StringIO(reply.out)))
    assert [(r["scenario"], r["const.mean"], r["t"], r["mean"], r["change"]) for r in rows] == [
        ("'=1+1, \"\\x1b", "-1", "'@x", "-1", ""),
        ("'=1+1, \"\\x1b", "2", "'@x", "2", "3"),
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--runs 0", "1 or more"),
        ("--runs 99999999999", "limit on runs"),
        ("--jobs 5000", "limit on workers"),
        ("--sweep lukc=1..2", "did you mean `luck`?"),
        ("--sweep luck", "NAME=VALUE"),
        ("--sweep luck=1s..2s", "cannot be set to"),
        ("--sweep luck=0,1 --set luck=1", "both set and varied"),
        ("--measure totl", "did you mean `total`?"),
        ("--until-error 0", "above 0"),
        ("--until-error tight", "not a number"),
        ("--scheduler 127.0.0.1:1", "cannot go with"),
        ("--html a.hoyle/page.html", "cannot write"),
    ],
)
def test_wrong_calls(sim, arguments, said):
    reply = sim("dice", *arguments.split(), "--format", "json")
    assert (reply.status, reply.json["results"]) == (2, [])
    assert said in reply.err


def test_a_value_that_breaks_the_rules_is_named(write, sim):
    write({"b.hoyle": "type jar { prop fill = 0 { stage low from 1; stage high from 2 + bonus } }"})
    reply = sim("dice", "--sweep", "bonus=0,-5,1")
    assert (reply.status, "at bonus = -5, " in reply.err) == (2, True)


def test_ctrl_c_takes_the_bar_away_and_reports_the_runs_so_far(sim):
    screen, terminal = pty.openpty()
    call = [sys.executable, "-m", "hoyle", "sim", "-k", "dice", "--runs=2000000", "--jobs=2", "--format=json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(call, **pipes, start_new_session=True) as process:
        os.close(terminal)
        drawn = b""
        while not re.search(rb"[1-9][\d,]* of 2,000,000 runs", drawn):
            drawn += os.read(screen, 10_000)
        os.killpg(process.pid, signal.SIGINT)
        reply = json.loads(process.communicate(timeout=60)[0])
    assert b"Traceback" not in os.read(screen, 100_000)
    os.close(screen)
    assert (process.returncode, reply["complete"]) == (130, False)
    assert (
        reply["results"]
        == sim("dice", "--runs", reply["results"][0]["runs"], "--format=json").json["results"]
    )


def test_until_error_trusts_no_interval_without_a_width(write, cli):
    write({"a.hoyle": 'scenario "s" { measure loot = 100_000 if chance(0.2%) else 1; measure flat = 1 }'})
    call = ["sim", "--jobs", 1, "--runs", 1500, "--until-error", "1%", "--measure"]
    for seed in 0, 6, 8:
        [result] = cli(*call, "loot", "--seed", seed, "--format=json").json["results"]
        assert (result["runs"], result["tight"]) == (1500, False)
    assert "Nothing bounds the error of flat:" in cli(*call, "flat").out


@pytest.mark.parametrize("odds", ["2%", "0.5%"])
def test_until_error_waits_for_a_hundred_values_of_each_measure(write, cli, odds):
    rare = f"if chance({odds}) {{ measure rare = random_int(1, 3) }}"
    write({"a.hoyle": f'scenario "s" {{ measure usual = random(0, 1); {rare} }}'})
    [result] = cli("sim", "--jobs", 1, "--until-error", "1", "--format=json").json["results"]
    assert result["tight"]
    assert 100 <= result["measures"]["rare"]["runs"] < 250


def test_each_replay_hint_plays_its_own_scenario(write, cli):
    fight = 'scenario "fight" {{ measure harm = {} }}'.format
    write({"old/hoyle.toml": "", "old/a.hoyle": fight(1), "old/b.hoyle": fight(2)})
    write({"new/hoyle.toml": "", "new/a.hoyle": "const bonus = 0\n" + fight("bonus")})
    told = cli("sim", "old", "new", "--runs", 2, "--jobs", 1, "--set", "bonus=3").out
    hints = [shlex.split(hint) for hint in re.findall("Replay one: hoyle (.*) --seed SEED", told)]
    assert [re.search(r"harm = (\d)", cli(*hint).out)[1] for hint in hints] == ["1", "2", "3"]


def test_a_warning_that_a_value_brings_is_shown(sim):
    assert "certain-chance" not in sim("dice", "--sweep", "luck=0.1,0.3").out
    assert sim("dice", "--sweep", "luck=0.1,30,40,0.3").out.count("warning[certain-chance]") == 1
    assert "this chance is 3000%" in sim("dice", "--set", "luck=30", "--format=csv").err
    found = sim("dice", "--sweep", "luck=0.1,30", "--format=json").json["diagnostics"]
    assert "certain-chance" in [diagnostic["code"] for diagnostic in found]


@pytest.mark.parametrize("given", ["--sweep bonus=1,000", "--sweep bonus=0..1,000", "--set bonus=1,000"])
def test_a_comma_in_a_number_is_refused(sim, given):
    reply = sim("dice", *given.split())
    assert (reply.status, "`1_000`" in reply.err) == (2, True)


def test_ticks_are_not_swept_over_two_clocks(write, cli):
    for name, clock in ("a", "1s"), ("b", "1min"):
        rules = f'clock {clock}\nconst d = 1s\nscenario "s" {{ measure m = d }}'
        write({f"{name}/hoyle.toml": "", f"{name}/a.hoyle": rules})
    assert "different clocks" in cli("sim", "--sweep", "d=1 tick..3 ticks").err


HUGE = """
const size = 1
const span = 1s
scenario "s" { measure gold = random(-1, 1) * size; measure time = random(0, 1) * span; measure flat = size }
"""


def test_figures_go_up_to_the_limit_on_size(write, cli):
    write({"a.hoyle": HUGE})
    call = ["sim", "--jobs", 1, "--runs", 200, "--sweep", "size=1,1e300", "--set", "span=1e299s"]
    small, large = (point["measures"]["gold"] for point in cli(*call, "--format=json").json["results"])
    for key in ("mean", "low", "high", "deviation", "min", "p75"):
        assert large[key] == pytest.approx(small[key] * 1e300)
    for more in (["--html", "a.html"], ["--format=csv"], ["--until-error", "500%"], ["--runs", 2]):
        assert cli(*call, *more).status == 0
    told = cli("sim", "--jobs", 1, "--runs", 50, "--set", "size=1e300", "--set", "span=1e299s").out
    assert "flat  always 1e300" in told
    assert max(map(len, told.splitlines())) < 120
    solved = cli("solve", "--vary", "size=0..1e300", "--target", "flat=2.5e299", "--runs", 2, "--jobs", 1)
    assert "flat is 2.5e299 at size = 2.5e299" in solved.out


@pytest.mark.parametrize(
    ("values", "meant"),
    [
        ("1e12..3e12", [1e12, 2e12, 3e12]),
        ("0..1e12", [n * 1e11 for n in range(11)]),
        ("1e-3..3e-3", [0.001, 0.002, 0.003]),
        ("1e-3", [0.001]),
    ],
)
def test_a_sweep_takes_exponents(sim, values, meant):
    results = sim("dice", "--sweep", f"bonus={values}", "--runs", 1, "--format=json").json["results"]
    assert [result["settings"]["bonus"] for result in results] == meant


@pytest.mark.parametrize(
    "call",
    [
        "sim --set size={}",
        "sim --sweep size=1,{},2",
        "sim --sweep size={}..1",
        "sim --until-error {}",
        "solve --vary size=0..1:{} --target flat=1",
        "solve --vary size=0..1 --target flat={}",
    ],
)
@pytest.mark.parametrize(("number", "said"), [("1e-12", "small"), ("1e301", "limit on size")])
def test_a_number_that_cannot_be_held_is_refused(write, cli, call, number, said):
    write({"a.hoyle": HUGE})
    reply = cli(*call.format(number).split(), "--runs", 2, "--jobs", 1)
    assert (reply.status, said in reply.err) == (2, True), reply.err
