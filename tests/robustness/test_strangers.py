"""What a stranger's mod says stays text, and what it uses stays inside the folders that it was given."""

import json
import os
import re
import sys
from xml.etree import ElementTree

import pytest

import hoyle
from hoyle import __main__ as start

WORDS = "\x1b[2J\x07\x9b\u202e ]]><b>&amp; [red] ##[error]x\n::error::y"
WRITTEN = "".join(c if " " <= c <= "~" else f"\\u{{{ord(c):x}}}" for c in WORDS)
FAILING = f'scenario "{WRITTEN}" {{\n  show "{WRITTEN}"\n  expect "{WRITTEN}" == ""\n}}\n'
BROKEN = f'use "{WRITTEN}" # \x1b[2J ##[error]z\n'


@pytest.mark.parametrize(
    ("text", "call"),
    [
        *((FAILING, call) for call in ("test", "run", "test --format json", "sim --runs 1 --jobs 1")),
        *((BROKEN, f"check --format {form}") for form in ("text", "json", "sarif")),
    ],
    ids=lambda value: value[:20],
)
def test_no_output_holds_a_command_for_a_terminal_or_a_ci_runner(write, cli, text, call):
    write({"::mod\x1b.hoyle": text})
    reply = cli(*call.split())
    assert reply.status == 1
    assert "[red]" in reply.out
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[|^\s*::", reply.out + reply.err, re.M)


def test_json_and_junit_give_the_words_back(write, cli):
    folder = write({"mod.hoyle": FAILING})
    assert cli("test", "--format", "json", "--junit", "out.xml").json["scenarios"][0]["name"] == WORDS
    (case,) = ElementTree.parse(folder / "out.xml").iter("testcase")
    assert "]]><b>&amp; [red]" in case.get("name")
    assert [(child.tag, child.get("type")) for child in case] == [("failure", "failed-scenario")]


def test_an_annotation_is_one_command(write, cli):
    write({"mod.hoyle": BROKEN})
    (line,) = cli("check", "--format", "github").out.splitlines()
    assert line.startswith("::error file=mod.hoyle,")
    assert line.isprintable()


def test_sarif_keeps_a_fix_that_deletes(write, cli):
    write({"mod.hoyle": "const a = 1\n}\n"})
    (run,) = json.loads(cli("check", "--format", "sarif").out)["runs"]
    (change,) = run["results"][-1]["fixes"][0]["artifactChanges"]
    assert change["replacements"][0]["insertedContent"] == {"text": ""}
    assert {"shortDescription", "fullDescription", "help"} < run["tool"]["driver"]["rules"][0].keys()


@pytest.mark.parametrize(
    "files",
    [
        {"mod/a.hoyle": 'use "../private/hidden.hoyle"'},
        {"mod/a.hoyle": 'use "../private/hiden.hoyle"'},
        {"mod/a.hoyle": 'use ".door"'},
        {"mod/a.hoyle": 'use ".door/hidden.hoyle"'},
        {"mod/a.hoyle": 'use ".door/../private"'},
        {"mod/a.hoyle": 'use ".link.hoyle"'},
        {"mod/a.yaml": "use: [../private]"},
        {"mod/hoyle.toml": 'paths = ["../private"]'},
    ],
)
def test_confine_holds_through_links(write, files):
    folder = write({"private/hidden.hoyle": "const password = oops", **files})
    (folder / "mod/.door").symlink_to(folder / "private")
    (folder / "mod/.link.hoyle").symlink_to(folder / "private/hidden.hoyle")
    with pytest.raises(hoyle.CheckError) as refusal:
        hoyle.load("mod", confine=["mod"])
    assert [found.code for found in refusal.value.diagnostics] == ["forbidden-path"]


def test_confine_holds_for_a_link_that_is_only_found(write):
    folder = write({"private/hidden.hoyle": "const password = oops", "mod/a.hoyle": ""})
    (folder / "mod/b.hoyle").symlink_to(folder / "private/hidden.hoyle")
    (folder / "mod/door").symlink_to(folder / "private")
    with pytest.raises(hoyle.CheckError, match="outside the folders") as refusal:
        hoyle.load("mod", confine=["mod"])
    assert "oops" not in str(refusal.value)


@pytest.mark.parametrize("target", ["pipe.hoyle", "loop.hoyle", "loop.hoyle/x", "x" * 5000, "a.hoyle/x", "~"])
def test_an_odd_path_is_a_message(write, cli, target):
    folder = write({"a.hoyle": f'use "{target}"'})
    os.mkfifo(folder / "pipe.hoyle")
    (folder / "loop.hoyle").symlink_to("loop.hoyle")
    (folder / "again").symlink_to(".")
    assert {found["code"] for found in cli("check", "--format", "json").json["diagnostics"]} == {
        "missing-file",
        "unreadable-file",
    }


def test_ctrl_c_while_the_command_line_loads_is_quiet(monkeypatch):
    class Interrupting:
        def find_spec(self, *_):
            raise KeyboardInterrupt

    monkeypatch.delitem(sys.modules, "hoyle.cli", raising=False)
    monkeypatch.delattr(hoyle, "cli", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "meta_path", [Interrupting()])
        assert start.main() == 130


def test_running_out_of_memory_is_a_message(write, cli, monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    write({"mod.hoyle": 'scenario "s" { }'})
    monkeypatch.setattr("hoyle.testing.scenarios.run_scenario", exhaust)
    assert cli("test")[::2] == (1, "error: the rules passed the limit on memory that the system sets\n")
