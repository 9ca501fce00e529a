"""The page of diagnostics has every code of the project, and no other, each with a true example.

The examples marked `error=CODE` are run with the rest of the docs. Those marked `fails=CODE` are run here.
"""

import ast
import re
from pathlib import Path

import pytest

from hoyle.compile.compiler import Compiler
from hoyle.program.silencing import WARNINGS
from hoyle.testing.scenarios import run_scenario
from tests.check.checking import program

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "diagnostics.md").read_text("utf-8")
ENTRIES = dict(re.findall(r"(?ms)^### (\S+)\n(.*?)(?=^##|\Z)", PAGE))
CODE = re.compile(r"[a-z]+(-[a-z0-9]+)*")

# What takes a code before its message.
REPORTERS = {
    "Diagnostic",
    "RuleError",
    "Runaway",
    "misspelt",
    "error",
    "warn",
    "unknown",
    "report",
    "fault",
    "refer",
}


def candidates(node):
    """The expressions in a node that give a diagnostic its code."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [*before, _], keywords) if name in REPORTERS:
            return [*before[:3], *(k.value for k in keywords if k.arg == "code")][
                : 1 if name[0].isupper() else None
            ]
        case ast.Call(keywords=keywords):
            return [keyword.value for keyword in keywords if keyword.arg == "code"]
        case ast.Assign([ast.Name("code")], value) | ast.Assign([ast.Tuple([ast.Name("code"), *_])], value):
            return [value]
        case ast.FunctionDef("describe", returns=ast.Subscript(ast.Name("tuple"))):
            return [inner.value for inner in ast.walk(node) if isinstance(inner, ast.Return)]
    return []


def texts(node):
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp(_, then, otherwise):
            return texts(then) + texts(otherwise)
        case ast.Tuple([first, *_]):
            return texts(first)
    return []


@pytest.fixture(scope="module")
def source():
    return [
        node
        for path in (ROOT / "interpreter").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]


def test_every_code_is_listed(source):
    given = {
        text for node in source for value in candidates(node) for text in texts(value) if CODE.fullmatch(text)
    }
    assert {"syntax", "unknown-member", "unknown-key", "arithmetic"} <= given
    assert sorted(given - set(ENTRIES)) == []


def test_every_listed_code_is_in_the_source(source):
    assert sorted(set(ENTRIES) - {node.value for node in source if isinstance(node, ast.Constant)}) == []


def test_the_codes_that_can_be_silenced_are_those_of_the_warnings(source):
    def warns(call):
        given = [text for part in (*call.args, *(k.value for k in call.keywords)) for text in texts(part)]
        return getattr(call.func, "attr", None) == "warn" or "warning" in given

    calls = [node for node in source if isinstance(node, ast.Call) and warns(node)]
    given = {text for call in calls for value in candidates(call) for text in texts(value)}
    assert given & set(ENTRIES) == {*WARNINGS, "bad-config"}


def test_every_code_has_an_example():
    assert [
        code for code, text in ENTRIES.items() if not re.search(rf"(error|fails)={code}\n|Example: ", text)
    ] == []


@pytest.mark.parametrize(
    ("code", "rules"),
    [pytest.param(*found, id=found[0]) for found in re.findall(r"(?s)fails=(\S+)\n(.*?)```", PAGE)],
)
def test_an_example_that_fails_as_it_runs(code, rules):
    made = program(rules)
    assert code in [error.code for error in run_scenario(Compiler(made), made.scenarios[0]).errors]
