"""Scenarios as the tests of another project."""

import subprocess
import sys
from importlib.metadata import entry_points

import pytest

pytest_plugins = ["pytester"]

RULES = "const size = 2\n"
GOOD = 'scenario "it is two" { expect size == 2; measure twice = 2 * size }\n'
BAD = 'scenario "it is three" {\n  expect size == 3\n}\n'


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(files, *arguments):
        for name, text in files.items():
            (pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
            (pytester.path / name).write_text(text)
        return pytester.runpytest_inprocess("-p", "hoyle.pytest_plugin", *arguments)

    return run


@pytest.fixture(autouse=True)
def imported(load):
    """Pytester forgets the modules that a run imports, which would leave two of each class about."""
    import hoyle.testing.results
    import hoyle.testing.scenarios  # noqa: F401

    load(RULES).model()


def test_a_failure_shows_the_rules_and_no_python(run):
    result = run({"rules.hoyle": RULES + BAD, "test_size.hoyle": 'use "rules.hoyle"\n' + GOOD + BAD})
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*scenario: it is three*", "*the left side is 2*", "  test_size.hoyle:4:3"])
    result.stdout.no_fnmatch_line("*.py*")


def test_other_files_are_left_alone_unless_named(run):
    run({"size.hoyle": RULES + GOOD + BAD, "test_a.yaml": "a: b"}).assert_outcomes()
    run({}, "size.hoyle", "-k", "two").assert_outcomes(passed=1, deselected=1)
    run({}, "size.hoyle::it is three").assert_outcomes(failed=1)


def test_a_project_is_one_program_with_its_settings(run):
    files = {"game/hoyle.toml": "[settings]\nsize = 3\n", "game/a.hoyle": RULES, "game/in/b.hoyle": BAD}
    run(files).assert_outcomes(passed=1)


def test_listed_paths(run, pytester):
    files = {
        "pytest.ini": "[pytest]\nhoyle_paths = content",
        "content/a.hoyle": RULES,
        "content/b.hoyle": GOOD,
    }
    run(files, "--junitxml=out.xml", "--hoyle-step").assert_outcomes(passed=1)
    assert '<property name="twice" value="4"' in (pytester.path / "out.xml").read_text()


def test_mistakes_are_told_once(run):
    result = run({"hoyle.toml": "", "a.hoyle": "const size = sise", "b.hoyle": GOOD})
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*1 | const size = sise"])


def test_the_seed(run):
    files = {"test_a.hoyle": 'scenario "heads" { expect chance(50%) }'}
    assert {int(run(files, f"--hoyle-seed={seed}").ret) for seed in range(5)} == {0, 1}


def test_it_is_installed_and_cheap_to_import():
    assert entry_points(group="pytest11")["hoyle"].value == "hoyle.pytest_plugin"
    code = "import sys, hoyle.pytest_plugin; print(sorted(m for m in sys.modules if m.startswith('hoyle')))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed == "['hoyle', 'hoyle.pytest_plugin']\n"


@pytest.mark.parametrize("scope", ["function", "class", "module", "package", "session"])
@pytest.mark.parametrize("params", [None, ["a", "b"]])
def test_an_autouse_fixture_of_any_scope_is_run(run, pytester, scope, params):
    conftest = (
        f"import pytest\n@pytest.fixture(autouse=True, scope={scope!r}, params={params})\n"
        "def around(request):\n  yield\n  with open('log', 'a') as log: log.write('x')"
    )
    result = run({"conftest.py": conftest, "test_a.hoyle": RULES + GOOD + BAD})
    each = len(params or [0])
    result.assert_outcomes(passed=each, failed=each)
    assert len((pytester.path / "log").read_text()) == each * (2 if scope in ("function", "class") else 1)


def test_scenarios_in_a_projects_yaml_are_collected(run):
    files = {
        "game/hoyle.toml": 'paths = ["a.yaml", "B.HOYLE"]',
        "game/a.yaml": f"consts: {{size: 2}}\nhoyle: |\n  {GOOD}",
        "game/B.HOYLE": BAD,
        "game/other.yaml": "scenario: [",
        "test_other.yaml": "scenario: [",
    }
    run(files).assert_outcomes(passed=1, failed=1)
