"""What `--html` and `--junit` may replace and what they leave after a failure, and output for programs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

RULES = 'const fee = 1\nscenario "屋台" { measure cost = fee }\n'
SIM = ["--runs", "2", "--jobs", "1"]
CALLS = [
    ["run", "--html"],
    ["test", "--junit"],
    ["sim", *SIM, "--html"],
    ["solve", *SIM, "--vary", "fee=0..2", "--target", "cost=1", "--html"],
]
each_call = pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0])


@each_call
@pytest.mark.parametrize(
    "name",
    ["b.hoyle", "b.HOYLE", "b.Yml", "Hoyle.toml", "b.csv", "b.TSV", "b.xlsx", "b.ods", "b.json", "notes"],
)
def test_a_report_replaces_no_file_of_the_authors(write, cli, call, name):
    write({"a.hoyle": RULES, name: "# Mine."})
    Path("link.html").symlink_to(name)
    for path in (name, "link.html"):
        assert cli(*call, path, "a.hoyle").status == 2
        assert cli(*call, path, "--no-such-option").status == 2
    assert Path(name).read_text() == "# Mine."


def test_a_report_makes_no_rule_file(write, cli):
    write({"a.hoyle": RULES})
    assert cli("run", "--html", "b.hoyle").status == 2
    assert not Path("b.hoyle").exists()


@each_call
@pytest.mark.parametrize(
    ("rules", "more", "said"),
    [
        ("const fee = <b>", [], "const fee = &lt;b&gt;"),
        ("", [], "there is no scenario"),
        (RULES, ["--set", "fie=1"], "fie"),
        (RULES, ["--no-such-option"], "--no-such-option"),
        (RULES, ["missing.hoyle"], "missing.hoyle"),
    ],
)
def test_a_failure_replaces_an_earlier_report(write, cli, call, rules, more, said):
    write({"a.hoyle": RULES})
    assert cli(*call, "fee=1").status == 0
    assert "屋台" in Path("fee=1").read_text("utf-8")
    write({"a.hoyle": rules})
    assert cli(*call, "fee=1", *more).status
    report = Path("fee=1").read_text("utf-8")
    assert said in report and "屋台" not in report


def test_a_run_that_is_cut_off_leaves_no_green_report(write, cli, monkeypatch):
    write({"a.hoyle": RULES})
    cli("test", "--junit", "out.xml")
    monkeypatch.setattr("hoyle.testing.scenarios.run_scenario", lambda *_, **__: sys.exit(9))
    with pytest.raises(SystemExit):
        cli("test", "--junit", "out.xml")
    assert JUnitXml.fromfile("out.xml").errors == 1


@pytest.mark.parametrize(
    ("config", "more", "errors"), [("", [], 0), ("", ["--strict"], 1), ("strict = true", [], 1)]
)
def test_junit_fails_just_when_strict_does(write, cli, config, more, errors):
    write({"a.hoyle": RULES + "const idle = 1", "hoyle.toml": config})
    assert cli("test", "--junit", "out.xml", *more).status == errors
    assert JUnitXml.fromfile("out.xml").errors == errors


@pytest.mark.parametrize(
    "call", [["sim", *SIM, "--format", "csv"], ["fmt", "--diff"], ["check", "--format", "github"]]
)
@pytest.mark.parametrize("console", ["cp1252", "utf-16"])
def test_output_for_programs_is_utf8(write, call, console):
    write({"a.hoyle": RULES + "const  屋台 = 1"})
    env = os.environ | {"PYTHONIOENCODING": console}
    done = subprocess.run([sys.executable, "-m", "hoyle", *call], capture_output=True, env=env)
    assert "屋台" in done.stdout.decode()


def test_the_hooks_that_take_the_whole_program_run_when_a_file_is_only_deleted():
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert [hook["id"] for hook in hooks if hook.get("always_run")] == ["hoyle-check", "hoyle-test"]


def test_a_read_only_file_is_not_replaced(write, cli):
    write({"a.hoyle": "const  fee=1"})
    Path("a.hoyle").chmod(0o444)
    assert "read-only" in cli("fmt").err
    assert Path("a.hoyle").read_text() == "const  fee=1"
