"""`hoyle test` and `hoyle init`."""

import shutil
from pathlib import Path

import pytest
from junitparser import JUnitXml

RULES = """\
const fee = 2
type jar { prop beans = 0; action share() { beans = 1 / beans } }
scenario "The fee is small" {
  measure fee = fee / 4
  measure roll = random_int(1, 1_000_000)
  expect fee < 3
}
scenario "an empty jar is shared" {
  let j = spawn jar
  j.share()
}
"""


@pytest.fixture(autouse=True)
def rules(write):
    write({"a.hoyle": RULES})


def test_the_json_reply(cli):
    reply = cli("test", "--format", "json")
    good, bad = reply.json["scenarios"]
    assert reply.status == 1
    assert [d for d in reply.json["diagnostics"] if d["severity"] == "error"] == []
    assert (good["name"], good["file"], good["status"]) == ("The fee is small", "a.hoyle", "passed")
    assert good["measures"]["fee"] == 0.5
    assert (bad["status"], [error["line"] for error in bad["errors"]]) == ("failed", [2])
    assert "division by zero" in bad["message"]


def test_a_failure_shows_its_line(cli):
    reply = cli("test", "-k", "SMALL fee", "--set", "fee=4")
    assert reply.status == 1
    assert "failed: The fee is small\n  error[failed-expectation]" in reply.out
    assert "    a.hoyle:6:3\n" in reply.out
    assert "  6 |   expect fee < 3\n" in reply.out
    assert "Ran 1 scenario: 0 passed, 1 failed" in reply.out


def test_an_error_in_a_rule_is_told_once(cli):
    assert cli("test", "-k", "jar").out.count("division by zero") == 1


def test_the_seed_decides_chance(cli):
    def roll(*flags):
        return cli("test", "-k", "fee", "--format=json", *flags).json["scenarios"][0]["measures"]["roll"]

    assert roll() == roll("--seed", 0) == roll("--step") != roll("--seed", 1)


def test_no_scenario_is_a_failure(write, cli):
    reply = cli("test", "-k", "emtpy jar")
    assert reply.status == 1
    assert "did you mean `empty jar`?" in reply.out
    write({"a.hoyle": ""})
    reply = cli("test", "--format=json")
    assert (reply.status, reply.json["scenarios"]) == (1, [])


def test_a_broken_program_fails_but_does_not_stop_the_others(write, cli):
    write({"b/hoyle.toml": "", "b/b.hoyle": "type {"})
    assert cli("test", "-k", "fee", "--junit", "out/report.xml").status == 1
    report = JUnitXml.fromfile("out/report.xml")
    assert (report.tests - report.errors, report.failures) == (1, 0)
    assert report.errors > 0
    assert [path.name for path in Path("out").iterdir()] == ["report.xml"]


def test_a_report_to_a_stream_is_added_to_it(cli):
    with Path("log").open("a") as log:
        print("before", file=log, flush=True)
        cli("test", "--junit", f"/dev/fd/{log.fileno()}")
    assert Path("log").read_text().startswith("before\n<?xml")


def test_init_writes_a_working_project_once(cli):
    assert cli("init", "new game").status == 0
    assert cli("test", "new game", "--strict").status == 0
    Path("new game/hoyle.toml").unlink()
    assert cli("init", "new game").status == 2
    assert not Path("new game/hoyle.toml").exists()


def test_an_example_passes_on_a_copy(cli):
    shutil.copytree(Path(__file__).parents[2] / "examples/orchard", "copy/orchard")
    assert cli("test", "copy").status == 0
