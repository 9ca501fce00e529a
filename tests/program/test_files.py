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
