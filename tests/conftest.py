"""Fixtures for all tests."""

import gc
from textwrap import dedent
from typing import NamedTuple

import pytest
from click import unstyle

from hoyle.output.diagnostics import render_diagnostic


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="write the snapshot of generated code anew")


def pytest_configure():
    gc.set_threshold(50_000)  # As the command does.


def pytest_collection_finish():
    gc.freeze()  # The programs loaded so far live to the end.


def load_source(text=None, *, files=None, settings=None):
    """The program of `text`, as test.hoyle, and of `files`, which takes names to texts. No disk is used."""
    from hoyle.program import load_texts

    texts = ({} if text is None else {"test.hoyle": text}) | (files or {})
    return load_texts({name: dedent(text) for name, text in texts.items()}, settings)


def require_clean(loaded, warnings=False):
    found = [d for d in loaded.diagnostics if warnings or d.severity == "error"]
    if found:
        pytest.fail(unstyle("\n\n".join(render_diagnostic(d, loaded.texts) for d in found)), pytrace=False)


def run_source(text=None, *, files=None, settings=None, seed=0, step=False):
    """The outcome of each scenario of rules that must have no error."""
    from hoyle.testing.scenarios import run_scenario

    loaded = load_source(text, files=files, settings=settings)
    require_clean(loaded)
    model = loaded.model()
    return [run_scenario(model, scenario, seed=seed, step=step) for scenario in loaded.scenarios]


def require_passed(outcome, texts):
    from hoyle.testing.results import Result, render_failure

    if not outcome.passed:
        pytest.fail(unstyle(render_failure(Result.of(outcome), texts)), pytrace=False)


@pytest.fixture
def load():
    """`load(text, files=, settings=)` gives a `hoyle.program.Loaded`."""
    return load_source


@pytest.fixture
def diagnose():
    """`diagnose(text, files=, settings=)` gives the errors and warnings."""
    return lambda *text, **more: load_source(*text, **more).diagnostics


@pytest.fixture
def outcomes():
    """`outcomes(text, files=, settings=, seed=, step=)` gives each scenario's `Outcome`."""
    return run_source


@pytest.fixture
def passes():
    """`passes(text, files=, settings=, seed=)`: there are scenarios, and all pass, jumping and stepping."""

    def passes(*text, **more):
        jumped, stepped = (run_source(*text, **more, step=step) for step in (False, True))
        assert jumped, "there is no scenario"
        for outcome in jumped + stepped:
            require_passed(outcome, {})
        assert [o.measures for o in jumped] == [o.measures for o in stepped]
        return jumped

    return passes


class Reply(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        import json

        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """`cli("test", path, ...)` runs the command in this process, and gives `.status .out .err .json`."""
    from hoyle.cli import main

    def cli(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Reply(status, *capsys.readouterr())

    return cli


@pytest.fixture
def write(tmp_path, monkeypatch):
    """`write({name: text or bytes})` puts files in an empty folder, which is the current one."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return tmp_path

    return write
