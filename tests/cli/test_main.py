"""What holds for every command: help, exit statuses, JSON on failure, and the terminal."""

import os
import pty
import subprocess
import sys
from importlib.metadata import version

import pytest

from hoyle.cli import COMMANDS

HOYLE = [sys.executable, "-m", "hoyle"]
PASSING = 'type 壺 { prop fill = 9; fill -= 1 per tick }\nscenario "水" { spawn 壺; wait 5s }'


def test_version_and_help(cli):
    assert cli("--version") == (0, f"hoyle {version('hoyle')}\n", "")
    listing = cli("--help").out
    for name in COMMANDS:
        assert f"\n  {name} " in listing
        assert cli(name, "-h").out.startswith(f"Usage: hoyle {name}")
    assert "A PATH is" in cli("test", "-h").out
    assert cli().status == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["chekc"], "did you mean `check`?"),
        (["why"], "at the prompt of `hoyle repl PATH`"),
        (["a.hoyle"], "as in `hoyle test a.hoyle`"),
        (["check", "b.hoyle"], "did you mean `a.hoyle`?"),
        (["check", "--strcit"], "--strict"),
        (["test", "--seed", "x"], "--seed"),
        (["test", "--set", "fee"], "NAME=VALUE"),
        (["test", "--set", "fee=1"], "no const `fee`"),
        (["test", "--junit", "a.hoyle/report.xml"], "cannot write"),
        (["run", "--set", "fee=1"], "no const `fee`"),
    ],
)
def test_a_wrong_call_exits_with_2_and_json_is_still_json(write, cli, arguments, said):
    write({"a.hoyle": PASSING})
    text, data = cli(*arguments), cli(*arguments, "--format", "json")
    assert (text.status, data.status) == (2, 2)
    assert said in text.err
    assert [d["code"] for d in data.json["diagnostics"]] == ["wrong-call"]
    assert data.json.get("scenarios") == ([] if arguments[0] in ("test", "run") else None)


def test_ctrl_c_is_quiet(write, cli, monkeypatch):
    def interrupt(*arguments, **more):
        raise KeyboardInterrupt

    write({"a.hoyle": PASSING})
    monkeypatch.setattr("hoyle.testing.scenarios.run_scenario", interrupt)
    reply = cli("test", "--format=json")
    assert (reply.status, reply.err.strip(), reply.json["scenarios"]) == (130, "error: interrupted", [])


def test_a_closed_pipe_is_quiet(write):
    write({"a.hoyle": PASSING})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*HOYLE, "test"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_narrow_encoding_gets_escapes_and_plain_drawings(write):
    write({"a.hoyle": PASSING})
    done = subprocess.run(
        [*HOYLE, "run"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "latin-1"}
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\\u6c34" in done.stdout
    assert b"***" in done.stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(write, cli, monkeypatch, no_color, coloured):
    write({"a.hoyle": PASSING})
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" not in cli("check").out
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patched:
        patched.setattr(sys, "stdout", stream)
        cli("check")
        assert (b"\x1b[" in os.read(screen, 10_000)) == coloured
    os.close(screen)


def test_a_plain_test_imports_no_heavy_library(write):
    write({"a.hoyle": PASSING})
    script = (
        "import sys, hoyle.cli; hoyle.cli.main(['test', '--format=json']); sys.exit(' '.join(sys.modules))"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.split()
    assert "hoyle.testing.scenarios" in imported
    assert {"rich", "yaml", "jsonschema", "plotille", "watchfiles"}.isdisjoint(imported)
