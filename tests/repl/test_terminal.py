"""The prompt, driven by keys; and piped input."""

import io
import re

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from hoyle.repl.terminal import converse
from tests.repl.conftest import Typist
from tests.test_docs import BLOCKS, is_shown_by


@pytest.fixture
def press(typist, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("HOYLE_HISTORY", str(tmp_path / "kept" / "history"))

    def press(keys):
        with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
            pipe.send_text(keys + "\x04")
            converse(typist("mill.hoyle").console)
        return capsys.readouterr().out.splitlines()[1:]

    return press


def test_a_block_takes_several_lines(press):
    assert press("var n = 0\rrepeat 2 {\rn += scoop\r}\rn\r") == ["40"]


def test_two_empty_lines_end_an_open_input(press):
    assert press("(1 +\r\r\r2\r")[-1] == "2"


def test_ctrl_c_clears_the_line(press):
    assert press("nonsense\x031 + 1\r") == ["2"]


def test_what_is_pasted_stops_at_its_first_mistake(press):
    printed = press("\x1b[200~scoop\nwhy scoop > 1\noops\n77\x1b[201~\r")
    assert printed[:2] == ["20", "`scoop > 1` is true"] and "77" not in printed


def test_history_lasts(press, tmp_path):
    press("scoop * 3\r")
    assert "+scoop * 3" in (tmp_path / "kept" / "history").read_text()


@pytest.fixture
def pipe(typist, cli, monkeypatch):
    def pipe(data, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("repl", *arguments)

    return pipe


def test_piped_input_prints_only_answers(pipe):
    typed = "\ufefflet a = [\r\n  scoop]\r\n\r\na[0] # é\r\n:quit\r\n5".encode()
    assert pipe(typed, "mill.hoyle", "--set", "scoop=4") == (0, "4\n", "")


def test_piped_input_goes_on_after_a_mistake(pipe):
    status, out, _ = pipe(b"\n\xff\n6 * 7\nif true {\n")
    assert status == 1
    assert re.findall(r"<prompt>:\d+|^42$", out, re.MULTILINE) == ["<prompt>:2", "42", "<prompt>:4"]


def test_a_project_with_another_inside_it_opens_alone(pipe, write):
    write({"game/hoyle.toml": "", "game/rules.hoyle": "const a = 1"})
    write({"game/demo/hoyle.toml": "", "game/demo/rules.hoyle": "const a = 2"})
    assert pipe(b"a\n", "game") == (0, "1\n", "")
    assert pipe(b"a\n", "game/demo") == (0, "2\n", "")


def test_rules_that_do_not_load(pipe, write):
    write({"bad.hoyle": "const a = b"})
    status, out, _ = pipe(b"1\n", "bad.hoyle")
    assert status == 1 and "const a = b" in out
    assert pipe(b"", "missing.hoyle").status == 2


TRANSCRIPTS = [(page, block) for page in BLOCKS for block in BLOCKS[page] if "repl" in block.words]


@pytest.mark.parametrize("block", [pytest.param(b, id=f"{page}:{b.line}") for page, b in TRANSCRIPTS])
def test_transcript(block, write, monkeypatch):
    """A fence with `repl=PATH` is a session: `> ` begins an input, and `. ` goes on with it."""
    monkeypatch.setenv("COLUMNS", "80")
    write({name: text.encode() for name, text in block.files.items()})
    say = Typist(block.words["repl"].split())
    turns = re.findall(r"(?m)^(> .*\n(?:\. .*\n)*)((?:(?!> ).*\n)*)", block.text)
    assert turns
    for typed, shown in turns:
        printed = say(re.sub(r"(?m)^[>.] ", "", typed), wrong=shown.startswith("error"))
        assert is_shown_by(shown, printed), f"{typed}printed:\n{printed}"


def test_the_manual_has_a_transcript():
    assert "docs/repl.md" in [page for page, _ in TRANSCRIPTS]


def test_piped_input_that_is_not_utf8_is_named(pipe):
    status, out, _ = pipe('1\n"café" == "cafè"\n'.encode("cp1252"))
    assert status == 1 and "not-utf8" in out and "<prompt>:2:5" in out and "true" not in out
