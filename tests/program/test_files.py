"""Files as people save them."""

import os

import pytest

from hoyle import limits
from hoyle.program import load

TEXTS = {
    "a.hoyle": "# 水\ntype jug {\n  prop fill = 1\n  derived more = fil + 1\n}\n",
    "a.yaml": "# 水\nobject_defs:\n  jug:\n    prosp: {}\n",
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "save",
    [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: t.replace("\n", "\r"), str.rstrip],
    ids=["byte-order mark", "CRLF", "CR", "no last newline"],
)
def test_it_is_the_same_as_a_clean_file(write, name, save):
    write({name: TEXTS[name].encode()})
    clean = load(name).diagnostics
    write({name: save(TEXTS[name]).encode()})
    assert load(name).diagnostics == clean
    assert [d.line for d in clean if d.severity == "error"] == [4]


@pytest.mark.parametrize(
    ("content", "line", "column"),
    [
        ("type a {}\r\n# 水".encode("shift_jis"), 2, 3),
        ("\ufeff\n\n# 水 caf".encode() + b"\xe9\n", 3, 8),
        ("type a {}".encode("utf-16"), 1, 1),
    ],
)
def test_another_encoding_is_named_with_its_line(write, content, line, column):
    write({"a.hoyle": content, "b.hoyle": 'scenario "s" { spawn a_thing }'})
    [error] = load(".").diagnostics
    assert (error.code, error.file, error.line, error.column) == ("not-utf8", "a.hoyle", line, column)
    assert "UTF-8" in error.message


def test_a_file_past_the_limit_is_refused(write):
    write({"a.hoyle": b"#" * (limits.FILE_BYTES + 1)})
    [error] = load("a.hoyle").diagnostics
    assert "limit on file size" in error.message


def test_what_is_not_a_plain_file_is_not_read(write):
    top = write({})
    (top / "broken.hoyle").symlink_to("nowhere")
    (top / "loop.hoyle").symlink_to("loop.hoyle")
    os.mkfifo(top / "pipe.hoyle")
    assert [d.code for d in load(".").diagnostics] == ["unreadable-file"] * 3


SECRET = "hush"


@pytest.mark.parametrize("command", ["check", "test", "run", "fmt"])
@pytest.mark.parametrize("given", ["mod", "mod/a.hoyle", "."])
@pytest.mark.parametrize("target", ["../.private/env", "../.private/keys.yaml", ".env"])
def test_nothing_is_quoted_through_a_link(write, cli, command, given, target):
    top = write(
        {".private/env": f"A={SECRET}", ".private/keys.yaml": f"a: {SECRET}", "mod/.env": f"A={SECRET}"}
    )
    (top / "mod/a.hoyle").symlink_to(target)
    reply = cli(command, given)
    assert reply.status == 1 and "mod/a.hoyle" in reply.out and SECRET not in reply.out + reply.err


def test_nothing_is_quoted_through_a_linked_config(write, cli):
    top = write({"private.toml": f"key = '{SECRET}'", "mod/a.hoyle": ""})
    (top / "mod/hoyle.toml").symlink_to("../private.toml")
    reply = cli("check", "mod")
    assert reply.status == 1 and SECRET not in reply.out


@pytest.mark.parametrize(
    "text", ["hush: 1", "hush: [", "- hush", "hush", "a:\n  consts: hush", "a: 1\n---\nhush: 2"]
)
@pytest.mark.parametrize(
    "way", [{"mod/a.hoyle": 'use "../private"'}, {"mod/hoyle.toml": 'paths = ["../private"]'}]
)
def test_other_yaml_outside_is_named_and_not_quoted(write, cli, text, way):
    write({"private/keys.yaml": text} | way)
    out = cli("check", "mod").out
    assert "not-a-codex" in out and "private/keys.yaml" in out and SECRET not in out


@pytest.mark.parametrize(
    "text", ["consts: {fee: 1}", '{"consts": {"fee": 1}}', "  consts:\n    fee: 1\n# End."]
)
def test_rules_outside_are_read(write, cli, text):
    rules = 'use "../lib"\nscenario "s" { expect fee == more + most }'
    top = write(
        {"lib/a.yaml": text, "lib/b.yml": "# Empty.", "c.hoyle": "const more = 1", "mod/a.hoyle": rules}
    )
    write({"mod/d.txt": "const most = 0"})
    (top / "mod/c.hoyle").symlink_to("../c.hoyle")
    (top / "mod/d.hoyle").symlink_to("d.txt")
    assert cli("test", "mod").status == 0
